"""Reads a score for each class: a column of lists, a column each, or {class: column}."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqleval import limits
from sqleval.arguments import Name, as_list, title
from sqleval.errors import Error, listed, notify
from sqleval.groupings import EachClass
from sqleval.planning.call import IF_MODELS, Call
from sqleval.planning.inputs import labels
from sqleval.planning.inputs.models import Item, ScoredClasses, Scores
from sqleval.verbs import VERBS, tags
from sqleval.verbs.by_class import Lists, again, classes_of_columns, expected_width, own_thresholds
from sqleval.verbs.multiclass import named_classes
from sqleval.verbs.suitability import chooses_cut
from sqleval.verbs.traits import traits_of

YES = ("1", "true", "yes", "y", "t")


def resolved(call: Call, lists: Lists) -> Call:
    """Returns the call with its label and each model in the form that its verb takes."""
    form = traits_of(VERBS.get(call.given.get("verb", ""))).class_scores
    if form == "together":
        call = tags.with_one_hot(call, lists)
    elif form == "tags" or tags.has_several_labels(call, lists):
        return tags.resolved(call, lists, is_together=form == "tags")
    if call.per_class and call.has_predictions:
        raise Error("prediction is one column of classes. Pass a column per class as score.")
    return _with_class_scores(call, lists, form)


def _with_class_scores(call: Call, lists: Lists, form: str) -> Call:
    score = call.shared.get("score")
    if score is None and call.shared.get("classes") is not None:
        raise Error("classes gives the order of a score for each class. Pass score, or drop it.")
    if score is None or call.needs == "columns":
        return call
    is_averaged = form == "against_rest" and call.given.get("average") is not None
    classes, is_list = as_list(call.shared.get("classes")), call.names_models
    if classes:
        named_classes({**call.shared, "positive": None}, classes)
    passed: list[Any] = [score] if isinstance(score, Mapping) else as_list(score)
    names_classes = bool(classes) or any(isinstance(model, Mapping) for model in passed)
    expected = expected_width(call, passed, len(classes))

    def width(name: Name) -> int | None:
        are_numbers = (
            lists.holds_lists(name, bool(expected)) and lists.kind(name) != "list_of_texts"
        )
        return lists.width(name, expected) if are_numbers else None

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
            return again(call, {"score": scores if is_list else scores[0]})
        models, is_list = [_from_a_column_each(models, classes)], False

    first = next(model.by_class for model in models if model.by_class)
    order = named_classes({**call.shared, "positive": None}, list(first))
    _require_same_classes(models, first)
    label = call.shared.get("label")
    is_in_doubt = not names_classes and _sorts_otherwise_as_text(order)
    if is_in_doubt and isinstance(label, Name) and lists.kind(label) == "text":
        raise Error(
            f"score has {len(order)} classes, and the labels are text, in which '10' sorts before "
            "'2'. Give the scores' order in classes, as a model's classes_ does."
        )
    highest_wins = (len(first) > 2 or first is score) and call.shared.get("positive") is None
    is_whole = form == "together" or (form == "either" and highest_wins)
    if is_whole and chooses_cut(call.given):
        raise Error(
            "With a score per class the highest wins, so there is no threshold or top. Drop it."
        )
    if is_whole and len(models) == 1:
        return again(call, {"classes": None, "score": first})
    if is_whole and form == "either":
        raise Error(f"{call.given['verb']} takes one model's class scores at a time.")
    if is_whole or is_averaged:
        if not all(model.by_class for model in models):
            raise Error("To take the classes together, each model needs a score for each class.")
        scores = [Scores(m.name, tuple(m.by_class[key] for key in first)) for m in models]
        return again(call, {"classes": list(order), "score": scores if is_list else scores[0]})
    if len(first) == 2 and not names_classes and call.logits is None:
        _doubt_two_columns(models, lists)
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


def _model(
    passed: Any, number: int, classes: Sequence[Any], width: Callable[[Name], int | None]
) -> _Model:
    if isinstance(passed, Mapping):
        if classes:
            raise Error("score names its classes itself. Drop classes.")
        return _Model(f"model_{number}", passed, passed)
    if isinstance(passed, Scores):
        return _Model(passed.name, None, dict(zip(classes, passed.columns, strict=True)))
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
    keys = classes_of_columns(names, classes) if classes else names
    by_class = {key: model.column for key, model in zip(keys, columns, strict=True)}
    return _Model(names[0], None, by_class)


def _doubt_two_columns(models: Sequence[_Model], lists: Lists) -> None:
    """Warns of two scores for a case that do not sum to 1, as only one of them will be read."""
    for model in (model for model in models if model.by_class):
        rows = [row for row in lists.first_rows(model.column) if len(row) == 2]
        if 2 * sum(abs(sum(row) - 1) > 0.05 for row in rows) > len(rows):
            notify(
                f'The two columns of score "{model.name}" do not sum to 1, so they are probably '
                f"two models. They were read as one model's two classes. {IF_MODELS}"
            )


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
        return replace(again(call, changed), scored_classes=ScoredClasses(negatives=negatives))
    label = call.shared.get("label")
    if label is None:
        raise Error("To set each class against the rest, name the label too.")
    if positive is None:
        changed["by"] = [*call.by, EachClass(label)]
    changed |= {"positive": None} | own_thresholds(call, order, positive)
    return replace(again(call, changed), scored_classes=ScoredClasses(order, positive))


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
