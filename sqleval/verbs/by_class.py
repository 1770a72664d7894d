"""What class scores and tags have in common: each is an argument that is given for each class."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import Any

from sqleval.arguments import Name, declared, is_by_class, real
from sqleval.errors import Error, listed
from sqleval.ir.expressions import column, pick
from sqleval.planning.call import Call
from sqleval.planning.inputs import labels
from sqleval.planning.inputs.columns import Kind
from sqleval.planning.inputs.models import Class
from sqleval.verbs import VERBS, prepare


class Lists:
    """This tells what a source's columns of lists hold. Plain SQL cannot look, so it knows nothing.

    An engine has a subclass that does look.
    """

    def kind(self, name: Name) -> Kind:
        return None

    def holds_lists(self, name: Name, is_expected: bool) -> bool:
        """Whether a column holds lists. If its type does not tell, `is_expected` decides."""
        return is_expected

    def width(self, name: Name, expected: int | None) -> int | None:
        """Returns the one length of a column's lists, or None if that cannot be told."""
        return expected

    def holds_indicators(self, name: Name) -> bool:
        """Whether a column's lists have a 0 or 1 for each tag, and not the tags themselves."""
        return False

    def first_rows(self, name: Name) -> list[list[float]]:
        """Returns the first few of a column's lists, if they can be seen and hold numbers."""
        return []

    def tags(self, name: Name) -> dict[str, Class] | None:
        """Returns each tag in a column's lists by its text, or None if they cannot be seen."""
        return None


def expected_width(call: Call, given: Sequence[Any], n_classes: int) -> int | None:
    """Returns the length of the lists in the columns `given`, if the arguments alone tell it.

    The columns hold lists, unless there is one of them for each class.
    """
    is_one_each = len(given) == n_classes and not call.has_baseline
    return None if is_one_each else n_classes or None


def again(call: Call, changed: Mapping[str, Any]) -> Call:
    """Calls the verb again with some arguments changed, so that it checks the new ones."""
    arguments = {**call.given, **changed}
    arguments.pop("source", None)
    found = prepare(arguments.pop("verb"), call.source, **arguments)
    return replace(found, strategy=call.strategy).changed(call.change)


def folded(call: Call, value: Any) -> str:
    """Returns the text by which two classes that a call names are compared."""
    text = str(labels.plain(value)).strip()
    return text if call.shared.get("match_case") else text.lower()


def in_order(call: Call, argument: str, named: Mapping[Any, Any], order: Sequence[Class]) -> list:
    """Returns the values of {class: value}, which must name exactly the classes of `order`."""
    by_text = {folded(call, key): value for key, value in named.items()}
    if len(by_text) < len(named) or by_text.keys() != {folded(call, each) for each in order}:
        raise Error(
            f"{argument} is for {listed(map(labels.plain, named))}, but the call is for "
            f"{listed(order)}. Name each of those once."
        )
    return [by_text[folded(call, each)] for each in order]


def thresholds(call: Call, order: Sequence[Class]) -> list[float]:
    """Returns the call's threshold for each class, from a mapping or a table of them."""
    given = call.given["threshold"]
    if hasattr(given, "columns"):
        if not {"class", "threshold"} <= set(given.columns):
            raise Error(
                "A table of thresholds needs the columns class and threshold. "
                "Or pass {class: threshold}."
            )
        rows = list(zip(given["class"], given["threshold"], strict=True))
        if len(given := dict(rows)) < len(rows):
            raise Error("threshold has several rows for a class. Keep one model, group and fold.")
    values = in_order(call, "threshold", dict(given.items()), order)
    return [real(f"The threshold of {c!r}", x) for c, x in zip(order, values, strict=True)]


def own_thresholds(call: Call, order: Sequence[Class], only: int | None) -> dict[str, Any]:
    """Returns `threshold` for a verb that groups by class, if each class has its own."""
    if not is_by_class(call.given.get("threshold")):
        return {}
    each = thresholds(call, order)
    if only is not None:
        return {"threshold": each[only]}
    if declared(VERBS[call.given["verb"]])["threshold"].is_list:
        raise Error(
            f"{call.given['verb']} takes a threshold for each model, and not for each class. "
            "Name one class as positive."
        )
    return {"threshold": pick(column(f"group_{len(call.by) + 1}"), each)}


def classes_of_columns(
    names: Sequence[str], classes: Sequence[Any], argument: str = "score"
) -> list[Any]:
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
        ours, theirs = _cores(names), _cores(spelled)
        in_doubt |= any(_holds_another(names, each) for each in (spelled, theirs))
        in_doubt |= spelled != theirs != ours and sorted(ours) == sorted(theirs)  # as p1 beside y0
    if in_doubt:
        raise Error(
            f"The columns {listed(names)} are named in another order than the classes, which are "
            f"{listed(map(labels.plain, classes))}. Put them in one order, or say which is which: "
            f"{argument}={{class: column}}."
        )
    return list(classes)


def _holds_another(names: Sequence[str], classes: Sequence[str]) -> bool:
    """Whether a column's name holds another class's and not its own, as hateScore does for spam."""
    words = [each.lower() for each in classes if len(each) > 2]
    pairs = ((name.lower(), own.lower()) for name, own in zip(names, classes, strict=True))
    return any(own not in name and any(word in name for word in words) for name, own in pairs)


def _cores(names: Sequence[str]) -> list[str]:
    """Removes the letters that all the names start or end with, so that is_spam becomes spam."""
    for _ in range(2):
        start = len(commonprefix(names))  # noqa: RUF071, as these are not paths
        names = [name[start:][::-1] for name in names]
    return list(names)


def _without_common_ends(names: Sequence[str]) -> list[str]:
    """Removes the words that all the names start or end with, so that p_cat becomes cat."""
    words = [re.split(r"([\W_]+)", name) for name in names]
    for end in (0, -1):
        while all(len(each) > 1 and each[end] == words[0][end] for each in words):
            words = [each[1:] if end == 0 else each[:-1] for each in words]
    return ["".join(each) for each in words]
