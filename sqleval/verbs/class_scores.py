"""Reads a score for each class: a column of lists, a column each, or {class: column}."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqleval import limits
from sqleval.arguments import Name, as_list, title
from sqleval.errors import Error, listed
from sqleval.groupings import EachClass
from sqleval.planning.call import IF_MODELS, Call
from sqleval.planning.inputs import labels
from sqleval.planning.inputs.columns import Kind
from sqleval.planning.inputs.models import Item, ScoredClasses, Scores
from sqleval.verbs import VERBS, prepare
from sqleval.verbs.multiclass import named_classes
from sqleval.verbs.traits import traits_of

Width = Callable[[Name], int | None]  # gives the length of a column's lists, or None for numbers
YES = ("1", "true", "yes", "y", "t")


def lists_by_name(call: Call) -> int | None:
    """Returns the length of a score's lists, as far as the arguments alone tell it.

    This is for sources whose types cannot be seen. With `classes`, a score holds lists unless
    there is a column for each class.
    """
    classes, given = as_list(call.shared.get("classes")), as_list(call.shared.get("score"))
    is_one_each = len(given) == len(classes) and not call.has_baseline
    if is_one_each or not classes:
        return None
    return len(classes)


def resolved(call: Call, width: Width, kind: Callable[[Name], Kind] = lambda name: None) -> Call:
    """Returns the call with each model's scores in the form that its verb takes.

    `width` and `kind` tell what a column of the source holds, as far as that can be seen.
    """
    score = call.shared.get("score")
    if score is None and call.shared.get("classes") is not None:
        raise Error("classes gives the order of a score for each class. Pass score, or drop it.")
    if score is None or call.needs == "columns":
        return call
    verb = call.given["verb"]
    form = traits_of(VERBS[verb]).class_scores
    is_averaged = form == "against_rest" and call.given.get("average") is not None
    classes, is_list = as_list(call.shared.get("classes")), call.names_models
    if classes:
        named_classes({**call.shared, "positive": None}, classes)
    passed: list[Any] = [score] if isinstance(score, Mapping) else as_list(score)
    names_classes = bool(classes) or any(isinstance(model, Mapping) for model in passed)
    models = [_model(model, number, classes, width) for number, model in enumerate(passed, 1)]

    if not any(model.by_class for model in models):
        if is_averaged and call.has_baseline:
            raise Error(
                "average needs a score for each class from each model: a column of lists, or "
                "{class: column}. For predicted classes, pass prediction."
            )
        if not classes and form != "together" and not is_averaged:
            if not any(isinstance(model.column, Item) for model in models):
                return call
            scores = [model.as_one_score() for model in models]
            return _again(call, {"score": scores if is_list else scores[0]})
        models, is_list = [_from_a_column_each(models, classes)], False

    first = next(model.by_class for model in models if model.by_class)
    order = named_classes({**call.shared, "positive": None}, list(first))
    _require_same_classes(models, first)
    label = call.shared.get("label")
    if not names_classes and _sorts_otherwise_as_text(order) and label and kind(label) == "text":
        raise Error(
            f"score has {len(order)} classes, and the labels are text, in which '10' sorts before "
            "'2'. Give the scores' order in classes, as a model's classes_ does."
        )
    highest_wins = len(first) > 2 and call.shared.get("positive") is None
    if form == "together" or (form == "either" and (highest_wins or first is score)):
        if len(models) > 1:
            raise Error(f"{verb} takes one model's class scores at a time.")
        return _again(call, {"classes": None, "score": first})
    if is_averaged:
        if not all(model.by_class for model in models):
            raise Error("With average, each model needs a score for each class.")
        scores = [Scores(m.name, tuple(m.by_class[key] for key in first)) for m in models]
        return _again(call, {"classes": list(order), "score": scores if is_list else scores[0]})
    keys = dict(zip(order, first, strict=True))
    return _as_binary(call, models, keys, is_list, names_classes)


@dataclass(frozen=True)
class _Model:
    """One item of the argument `score`."""

    name: str
    column: Any  # its column, which matters only if it has one score
    by_class: Mapping[Any, Any]  # the column of each class, or nothing if it has one score

    def as_one_score(self) -> Any:
        return Scores(self.name, (self.column,)) if isinstance(self.column, Item) else self.column


def _model(passed: Any, number: int, classes: Sequence[Any], width: Width) -> _Model:
    if isinstance(passed, Mapping):
        if classes:
            raise Error("score names its classes itself. Drop classes.")
        return _Model(f"model_{number}", passed, passed)
    size = width(passed)
    if size is None:
        return _Model(title(passed), passed, {})
    if size == 1:  # A network with one output gives lists of one number.
        return _Model(title(passed), Item(passed, 0, 1), {})
    return _Model(title(passed), passed, _items_by_class(passed, classes, size))


def _from_a_column_each(columns: Sequence[_Model], classes: Sequence[Any]) -> _Model:
    """Reads plain columns as one model's scores, with a column for each class."""
    if len(columns) > 1 and len(columns) != len(classes or columns):
        raise Error(
            f"score names {len(columns)} columns, but classes names {len(classes)}: "
            f"{listed(classes)}. It needs a column for each class."
        )
    if len(columns) < 2:
        raise Error(
            "score needs a column for each class, or a column of lists: as in "
            'score=["p_cat", "p_dog"], classes=["cat", "dog"].'
        )
    names = [model.name for model in columns]
    keys = _classes_of_columns(names, classes) if classes else names
    by_class = {key: model.column for key, model in zip(keys, columns, strict=True)}
    return _Model(names[0], None, by_class)


def _require_same_classes(models: Sequence[_Model], first: Mapping[Any, Any]) -> None:
    """Refuses models whose classes differ. With two classes, a model may have just one score."""
    for model in models:
        differs = set(model.by_class) != set(first) if model.by_class else len(first) > 2
        if differs:
            raise Error("Each model needs a score for the same classes.")


def _as_binary(
    call: Call,
    models: Sequence[_Model],
    keys: Mapping[labels.Class, Any],
    is_list: bool,
    names_classes: bool,
) -> Call:
    """Returns a call that sets the positive class, or else each class in turn, against the rest.

    `keys` maps each class to its key in a model's `by_class`.
    """
    # This is the order in which groups are sorted.
    order = tuple(sorted(keys, key=lambda value: (isinstance(value, str), value)))
    try:
        positive = positive_position(order, call.shared.get("positive"), names_classes)
    except Error as error:
        raise (Error(f"{error} {IF_MODELS}") if call.per_class else error) from None
    read = (order[positive], order[1 - positive]) if len(order) == 2 else order
    scores = []
    for model in models:
        if model.by_class:
            scores.append(Scores(model.name, tuple(model.by_class[keys[c]] for c in read)))
        else:
            scores.append(model.as_one_score())
    changed: dict[str, Any] = {"classes": None, "score": scores if is_list else scores[0]}
    if len(order) == 2:
        negative = order[1 - positive]
        # Labels of -1 and 1 sort as 0 and 1 do, so the usual order suits them too.
        negatives = (negative, -1) if negative == 0 and not names_classes else (negative,)
        return replace(_again(call, changed), scored_classes=ScoredClasses(negatives=negatives))
    label = call.shared.get("label")
    if label is None:
        raise Error("To set each class against the rest, name the label too.")
    if positive is None:
        changed["by"] = [*call.by, EachClass(label)]
    again = _again(call, changed | {"positive": None})
    return replace(again, scored_classes=ScoredClasses(order, positive))


def _again(call: Call, changed: Mapping[str, Any]) -> Call:
    """Calls the verb again with some arguments changed, so that it checks the new ones."""
    arguments = {**call.given, **changed}
    arguments.pop("source", None)
    again = prepare(arguments.pop("verb"), call.source, **arguments)
    return replace(again, strategy=call.strategy).changed(call.change)


def _items_by_class(model: Name, classes: Sequence[Any], size: int) -> dict[Any, Item]:
    """Returns each class's position in a column whose lists hold `size` numbers."""
    limits.check("score columns", size)
    if classes and size != len(classes):
        raise Error(
            f'score "{title(model)}" has {size} numbers a row, but classes names {len(classes)}: '
            f"{listed(classes)}."
        )
    if size == 0:
        raise Error(f'score "{title(model)}" holds empty lists. Pass a number for each class.')
    return {name: Item(model, i, size) for i, name in enumerate(classes or range(size))}


def _classes_of_columns(names: Sequence[str], classes: Sequence[Any]) -> list[Any]:
    """Returns each column's class: by name if they are named as the classes, or by position.

    It is an error if the names only hint at another order than that of `classes`.
    """
    spelled = [str(labels.plain(each)).strip() for each in classes]
    if sorted(names) != sorted(spelled):  # letter case counts only where it settles the matter
        names = [name.strip().lower() for name in names]
        spelled = [each.lower() for each in spelled]
    stems = _without_common_ends(names)
    # Names that count upwards may be no more than the columns' positions.
    is_counting = any(stems == [str(start + i) for i in range(len(names))] for start in (0, 1))
    if sorted(names) == sorted(spelled) and not is_counting:
        return [classes[spelled.index(name)] for name in names]
    if is_counting:
        in_doubt = sorted(names) == sorted(spelled) and list(names) != spelled
    else:
        places = [(name, i) for each in (names, stems) for i, name in enumerate(each)]
        in_doubt = any(name in spelled and name != spelled[i] for name, i in places)
    if in_doubt:
        raise Error(
            f"The columns {listed(names)} are named in another order than classes, which is "
            f"{listed(map(labels.plain, classes))}. Put them in one order, or say which is which: "
            "score={class: column}."
        )
    return list(classes)


def _without_common_ends(names: Sequence[str]) -> list[str]:
    """Removes the words that all the names start or end with, so that p_cat becomes cat."""
    words = [re.split(r"([\W_]+)", name) for name in names]
    for end in (0, -1):
        while all(len(each) > 1 and each[end] == words[0][end] for each in words):
            words = [each[1:] if end == 0 else each[:-1] for each in words]
    return ["".join(each) for each in words]


def _sorts_otherwise_as_text(classes: Sequence[labels.Class]) -> bool:
    """Whether the classes are 0, 1, 2 and so on, and enough of them to have a second order."""
    spelled = list(map(str, classes))
    return spelled == list(map(str, range(len(classes)))) and spelled != sorted(spelled)


def positive_position(classes: Sequence[labels.Class], positive: Any, names_classes: bool) -> Any:
    """Returns the positive class's position, or None if over two classes have no positive one."""
    spelled = [str(each).strip().lower().removesuffix(".0") for each in classes]
    if positive is None:
        found = [i for i, each in enumerate(spelled) if each in YES]
        if len(classes) == 2 and len(found) != 1:
            raise Error(f"The classes are {listed(classes)}. Name the positive one with positive.")
        return found[0] if len(classes) == 2 else None
    wanted = str(labels.plain(positive)).strip()
    if wanted in (exact := [str(each).strip() for each in classes]):
        return exact.index(wanted)
    synonyms = YES if wanted.lower() in YES[:3] else ()
    for spelling in (wanted.lower().removesuffix(".0"), *synonyms):
        if spelling in spelled:
            return spelled.index(spelling)
    advice = "" if names_classes else " Pass classes, in the order of the scores."
    raise Error(f"positive is {positive!r}, but the scores are for {listed(classes)}.{advice}")
