"""A score for each class: as a column of lists, a column each, or {class: column}."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqleval import limits
from sqleval.arguments import Name, as_list, title
from sqleval.errors import Error, listed
from sqleval.groupings import EachClass
from sqleval.planning import labels
from sqleval.planning.call import Call, Item, Scores
from sqleval.verbs import prepare
from sqleval.verbs.multiclass import named_classes

Width = Callable[[Name], int | None]  # of a column's lists, or None if it holds one number
YES = ("1", "true", "yes", "y", "t")


def lists_by_name(call: Call) -> int | None:
    """Where types cannot be seen: with `classes`, a score holds lists unless each class has one."""
    classes, given = as_list(call.shared.get("classes")), as_list(call.shared.get("score"))
    is_one_each = len(given) == len(classes) and call.needs != "baseline"
    return None if is_one_each else len(classes) or None


def resolved(call: Call, width: Width) -> Call:
    """The same call, with each model's scores in the form that its verb takes."""
    given, verb = call.shared.get("score"), call.given.get("verb")
    if given is None and call.shared.get("classes") is not None:
        raise Error("classes gives the order of a score for each class. Pass score, or drop it.")
    if given is None or call.needs == "columns":
        return call
    models = [given] if isinstance(given, Mapping) else as_list(given)
    classes, is_named = as_list(call.shared.get("classes")), call.names_models
    if classes:
        named_classes({**call.shared, "positive": None}, classes)
    each = [_by_class(model, classes, width) for model in models]
    if not any(each):
        if not classes and verb != "evaluate_multiclass":
            return call
        if len(models) != len(classes or models) or len(models) < 2:
            raise Error(
                "score needs a column for each class, or a column of lists: as in "
                'score=["p_cat", "p_dog"], classes=["cat", "dog"].'
            )
        each, is_named = [dict(zip(classes or models, models, strict=True))], False

    first = next(filter(None, each))
    order = named_classes({**call.shared, "positive": None}, list(first))
    if any(set(one) != set(first) if one else len(first) > 2 for one in each):
        raise Error("Each model needs a score for the same classes.")
    changed: dict[str, Any] = {"classes": None}
    is_argmax = len(first) > 2 and call.shared.get("positive") is None
    if verb == "evaluate_multiclass" or (verb == "confusion" and (is_argmax or first is given)):
        if len(each) > 1:
            raise Error(f"{verb} takes one model's class scores at a time.")
        return _again(call, changed | {"score": first})

    names = [
        f"model_{i}" if isinstance(model, Mapping) else title(model)
        for i, model in enumerate(models, 1)
    ]
    # In the order in which groups are sorted.
    pairs = sorted(
        zip(order, first, strict=True), key=lambda pair: (isinstance(pair[0], str), pair[0])
    )
    order, keys = tuple(pair[0] for pair in pairs), [pair[1] for pair in pairs]
    positive = _place(order, call.shared.get("positive"), bool(classes) or first is given)
    kept = [keys[positive]] if len(keys) == 2 else keys
    scores = [
        Scores(name, tuple(one[key] for key in kept)) if one else model
        for name, one, model in zip(names, each, models, strict=False)
    ]
    changed["score"] = scores if is_named else scores[0]
    if len(first) == 2:
        return _again(call, changed)
    if call.shared.get("label") is None:
        raise Error("To set each class against the rest, name the label too.")
    if positive is None:
        changed["by"] = [*call.by, EachClass(call.shared["label"])]
    return replace(_again(call, changed | {"positive": None}), against_rest=order, only=positive)


def _again(call: Call, changed: Mapping[str, Any]) -> Call:
    arguments = {**call.given, **changed}
    arguments.pop("source", None)
    again = prepare(arguments.pop("verb"), call.source, **arguments)
    return replace(again, strategy=call.strategy).changed(call.change)


def _by_class(model: Any, classes: Sequence[Any], width: Width) -> Mapping[Any, Any]:
    """Empty for a column of one number."""
    if isinstance(model, Mapping):
        if classes:
            raise Error("score names its classes itself. Drop classes.")
        return model
    if (size := width(model)) is None:
        return {}
    limits.check("score columns", size)
    if classes and size != len(classes):
        raise Error(
            f'score "{title(model)}" has {size} numbers a row, but classes names {len(classes)}: '
            f"{listed(classes)}."
        )
    if size < 2:
        raise Error(
            f'score "{title(model)}" holds lists of {size}. Pass a number, or one for each class.'
        )
    return {name: Item(model, i, size) for i, name in enumerate(classes or range(size))}


def _place(classes: Sequence[labels.Class], positive: Any, is_told: bool) -> Any:
    """Of the positive class. With more than two, there need not be one."""
    spelled = [str(each).strip().lower().removesuffix(".0") for each in classes]
    if positive is None:
        found = [i for i, each in enumerate(spelled) if each in YES]
        if len(classes) == 2 and len(found) != 1:
            raise Error(f"The classes are {listed(classes)}. Name the positive one with positive.")
        return found[0] if len(classes) == 2 else None
    wanted = str(labels.plain(positive)).strip()
    if wanted in (exact := [str(each).strip() for each in classes]):
        return exact.index(wanted)
    for each in (wanted.lower().removesuffix(".0"), *(YES if wanted.lower() in YES[:3] else ())):
        if each in spelled:
            return spelled.index(each)
    advice = "" if is_told else " Pass classes, in the order of the scores."
    raise Error(f"positive is {positive!r}, but the scores are for {listed(classes)}.{advice}")
