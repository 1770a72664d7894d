"""Reads several labels for a case: a column for each tag, or a column of lists.

A label, and each model, becomes a column for each tag, all in one order.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqleval import limits
from sqleval.arguments import Name, as_list, declared, is_by_class, title
from sqleval.errors import Error, listed, notify
from sqleval.groupings import EachClass
from sqleval.planning.call import Call
from sqleval.planning.inputs import labels
from sqleval.planning.inputs.models import Class, Indicators, Item, ScoredClasses, Scores, Tag
from sqleval.verbs import VERBS, by_class
from sqleval.verbs.by_class import Lists, again, classes_of_columns, folded
from sqleval.verbs.traits import traits_of


@dataclass(frozen=True)
class _Passed:
    """A label or a model, as the call gives it. It has `columns`, or else `lists` of tags."""

    argument: str
    name: str
    columns: Sequence[Any] = ()
    keys: Sequence[Any] = ()  # the tag of each column, if they came as {tag: column}
    lists: Any = None
    found: Mapping[str, Class] | None = None  # the tags in those lists, if they can be seen

    @property
    def names(self) -> list[str]:
        """The names of its columns, if they came as a plain list."""
        return [] if self.keys else [title(x) for x in self.columns if isinstance(x, Name)]


def has_several_labels(call: Call, lists: Lists) -> bool:
    label = call.shared.get("label")
    return isinstance(label, Indicators) or (label is not None and lists.holds_lists(label, False))


def resolved(call: Call, lists: Lists, is_together: bool) -> Call:
    """Returns the call with a column for each tag.

    Unless its verb takes the tags together, each is a binary problem in a group of its own.
    """
    passed, order = _read(call, lists)
    label, *models = (_as_columns(call, each, order) for each in passed)
    changed: dict[str, Any] = {"label": label} | _without(call, "classes")
    if models:
        has_models = len(models) > 1 or (call.names_models and not passed[1].names)
        changed[passed[1].argument] = models if has_models else models[0]
    if is_together:
        return again(call, changed | {"threshold": _thresholds(call, passed, order)})
    verb = call.given["verb"]
    if call.given.get("average") is not None:
        raise Error(
            f"{verb} takes each tag by itself, so drop average. evaluate_multilabel gives the "
            "means over the tags. If each case has one class, pass label as one column of classes."
        )
    if passed[0].columns and isinstance(first := passed[0].columns[0], Item):
        _doubt_one_hot(lists.first_rows(first.column))
    only = _position(call, order)
    if only is None:
        if "by" in traits_of(VERBS[verb]).refuses:
            raise Error(f"{verb} takes one tag at a time. Pass that tag's label and score.")
        changed["by"] = [*call.by, EachClass(label.columns[0])]
    changed |= _without(call, "positive") | by_class.own_thresholds(call, order, only)
    return replace(again(call, changed), scored_classes=ScoredClasses(order, only))


def _doubt_one_hot(rows: Sequence[Sequence[float]]) -> None:
    if len(rows) >= 20 and all(sum(row) == 1 for row in rows):
        notify(
            "Each case seems to have exactly one label, but each column was taken by itself, as a "
            "tag. So accuracy is that of one class against the rest. For all the classes at once, "
            "pass label as one column of classes."
        )


def with_one_hot(call: Call, lists: Lists) -> Call:
    """Returns the call with a one-hot label, and any such prediction, as one class for a case."""
    label = call.given.get("label")
    if not has_several_labels(call, lists):
        return call
    if isinstance(label, Name) and not lists.holds_indicators(label):
        raise labels.lists_as_classes("label", title(label))
    predictions = as_list(call.shared.get("prediction"))
    are_classes = predictions and not call.per_class
    are_classes = are_classes and not any(lists.holds_lists(x, False) for x in predictions)
    passed, order = _read(call, lists, with_models=not are_classes)
    if any(each.lists for each in passed):
        raise labels.lists_as_classes("prediction", passed[-1].name)
    label, *models = (_as_columns(call, each, order, is_one_hot=True) for each in passed)
    changed: dict[str, Any] = {"label": label, "classes": None}
    if call.has_predictions and models:
        changed["prediction"] = models if len(models) > 1 else models[0]
    elif len(models) == 1:
        changed["score"] = dict(zip(order, models[0].columns, strict=True))
    elif models:
        changed["classes"] = list(order)
        changed["score"] = models
    return again(call, changed)


def _without(call: Call, argument: str) -> dict[str, None]:
    return {argument: None} if argument in declared(VERBS[call.given["verb"]]) else {}


def _read(
    call: Call, lists: Lists, with_models: bool = True
) -> tuple[list[_Passed], tuple[Class, ...]]:
    """Returns the label and then each model, and the order of the tags.

    That order is from the first of these that the call has: `classes`, the keys of a mapping, the
    names of a list of columns, the places in a matrix, and the sorted tags of the lists.
    """
    role = "prediction" if call.has_predictions else "score"
    given = {"label": call.given["label"], role: call.shared.get(role) if with_models else None}
    items = {name: [x] if isinstance(x, Mapping) else as_list(x) for name, x in given.items()}
    mappings = (x for each in items.values() for x in each if isinstance(x, Mapping))
    order = as_list(call.shared.get("classes")) or list(next(mappings, ()))
    passed: list[_Passed] = []
    for argument, each in items.items():
        passed += _passed(call, lists, argument, each, len(order))
        order = order or next((x.names for x in passed if x.names), [])
    order = order or next((list(range(len(x.columns))) for x in passed if x.columns), [])
    return passed, _checked(call, order or _found(call, passed))


def _passed(
    call: Call, lists: Lists, argument: str, items: Sequence[Any], n_tags: int
) -> list[_Passed]:
    """Reads one argument, which may list several models or one model's columns."""
    expected = by_class.expected_width(call, items, n_tags)
    is_lone = len(items) == 1 and n_tags != 1
    is_expected = is_lone or (argument != "label" and bool(expected))

    def read(item: Any, number: int) -> _Passed | None:
        if isinstance(item, Mapping):
            name = argument if argument == "label" else f"model_{number}"
            return _Passed(argument, name, list(item.values()), list(item))
        if not lists.holds_lists(item, is_expected):
            return None
        if argument != "score" and not lists.holds_indicators(item):
            return _Passed(argument, title(item), lists=item, found=lists.tags(item))
        size = lists.width(item, n_tags or None)
        if not size:
            raise Error(f'Name the tags of the lists in {argument} "{title(item)}" with classes.')
        return _Passed(argument, title(item), [Item(item, i, size) for i in range(size)])

    found = [read(item, number) for number, item in enumerate(items, 1)]
    if all(found):
        return list(filter(None, found))
    if any(found) or is_lone:
        plain = next(item for item, each in zip(items, found, strict=True) if not each)
        raise _one_value(call.given["label"], argument, title(plain))
    return [_Passed(argument, argument, items)]


def _one_value(label: Any, argument: str, name: str) -> Error:
    """Returns the error for a column that has one value for each case, where tags are needed."""
    cause = f'{argument} "{name}" holds one value for each case.'
    if argument != "label":
        several = (
            f'"{title(label)}" holds lists'
            if isinstance(label, Name)
            else f"has {len(label)} columns"
        )
        cause = f"label {several}, so a case has several tags, but {cause}"
    return Error(
        f"{cause} For tags, pass a column of lists, a matrix or {{tag: column}}. Text such as a|b "
        "can be split with raw(), and a file's lists are read if the source is its path. With one "
        "label a case, use evaluate or evaluate_multiclass."
    )


def _found(call: Call, passed: Sequence[_Passed]) -> list[Class]:
    """Returns the tags that occur in the lists, sorted."""
    if any(each.found is None for each in passed):
        raise Error("Plain SQL cannot see which tags occur. Name them with classes.")
    tags: dict[str, Class] = {}
    for each in passed:
        own = sorted({x.strip() if isinstance(x, str) else x for x in (each.found or {}).values()})
        texts = [folded(call, tag) for tag in own]
        if call.shared.get("match_case") is None and len(set(texts)) < len(own):
            twins = [tag for tag, text in zip(own, texts, strict=True) if texts.count(text) > 1]
            raise Error(
                f'{each.argument} "{each.name}" holds {listed(twins)}, which differ only in letter '
                "case. Say what is meant: match_case=True (two tags) or match_case=False (one)."
            )
        if tags and texts and tags.keys().isdisjoint(texts):
            notify(f"The label and {each.name} share no tag: {listed([*tags.values(), *own])}.")
        tags = dict(zip(texts, own, strict=True)) | tags
    return sorted(tags.values(), key=lambda tag: (isinstance(tag, str), tag))


def _checked(call: Call, order: Sequence[Any]) -> tuple[Class, ...]:
    if not order or None in order:
        raise Error("There is no tag to evaluate. Name the tags with classes.")
    limits.check("score columns", len(order))
    if len({folded(call, tag) for tag in order}) < len(order):
        raise Error(f"One of the tags {listed(order)} is named twice.")
    tags: list[Any] = list(map(labels.plain, order))
    return tuple(tags if all(isinstance(tag, int) for tag in tags) else map(str, tags))


def _as_columns(
    call: Call, passed: _Passed, order: tuple[Class, ...], is_one_hot: bool = False
) -> Scores:
    """Returns a label or a model with a column for each tag, in their `order`."""
    argument, columns = passed.argument, passed.columns
    if passed.lists is not None:
        columns = _in_lists(call, passed, order)
    elif passed.keys:
        named = dict(zip(passed.keys, columns, strict=True))
        columns = by_class.in_order(call, argument, named, order)
    elif len(columns) != len(order):
        raise Error(
            f"{argument} has {len(columns)} values for each case, but there are {len(order)} "
            f"classes: {listed(order)}. It needs one for each."
        )
    elif passed.names:
        keys = classes_of_columns(passed.names, order, argument)
        columns = [columns[keys.index(tag)] for tag in order]
    if argument == "score":
        return Scores(passed.name, tuple(columns))
    return Indicators(passed.name, tuple(columns), order, is_one_hot)


def _in_lists(call: Call, passed: _Passed, order: Sequence[Class]) -> list[Tag]:
    """Returns the test for each tag in a column of lists, all of whose tags must be among them."""
    if passed.found is None:  # The first test makes a row with any other tag invalid.
        texts = tuple(map(str, order))
        return [Tag(passed.lists, (x,), () if i else texts) for i, x in enumerate(texts)]
    spellings: dict[str, list[str]] = {folded(call, tag): [] for tag in order}
    if others := [x for x in passed.found.values() if folded(call, x) not in spellings]:
        raise Error(
            f'{passed.argument} "{passed.name}" holds {listed(sorted(others))}, but the call is '
            f"only for {listed(order)}. Name the tags in classes, in the order of the scores. To "
            "leave some out, pass label as {tag: column}, or filter the lists with raw()."
        )
    for text, tag in passed.found.items():
        spellings[folded(call, tag)].append(text)
    return [Tag(passed.lists, tuple(sorted(own)) or (text,)) for text, own in spellings.items()]


def _position(call: Call, order: Sequence[Class]) -> int | None:
    """Returns the place of the one tag that `positive` names, if the call has that."""
    positive, texts = call.shared.get("positive"), [folded(call, tag) for tag in order]
    if positive is None:
        return None
    if folded(call, positive) not in texts:
        raise Error(f"positive names one of the tags, which are {listed(order)}, not {positive!r}.")
    return texts.index(folded(call, positive))


def _thresholds(call: Call, passed: Sequence[_Passed], order: Sequence[Class]) -> list[Any] | None:
    """Returns the call's threshold for each tag, if it has any."""
    given = call.given.get("threshold")
    if given is None or is_by_class(given):
        return None if given is None else by_class.thresholds(call, order)
    each = as_list(given)
    if len(each) == 1:
        return each * len(order)
    texts = [folded(call, tag) for tag in order]
    orders = ([folded(call, x) for x in own.keys or own.names] for own in passed)
    if len(each) != len(order) or any(x != texts and set(x) == set(texts) for x in orders):
        raise Error(
            f"threshold lists {len(each)} numbers, and it is not clear which of the tags "
            f"{listed(order)} each is for. Pass {{tag: threshold}}."
        )
    return each
