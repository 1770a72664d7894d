"""Metrics and groups as a reader sees them. This needs no library that draws."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from os.path import commonprefix
from typing import Any

from sqleval import arguments
from sqleval.planning.segments.segments import MISSING

TITLES = {
    "roc_auc": "ROC AUC",
    "mcc": "MCC",
    "brier": "Brier score",
    "fpr": "False positive rate",
    "flagged_rate": "Share flagged",
    **{name: name.upper() for name in ("tp", "fp", "fn", "tn", "npv", "fnr", "fdr", "ks", "ece")},
}
LONGEST_LABEL = 60
# Vega looks values up in plain JavaScript objects, which all have these members already.
INHERITED = re.compile(
    r"__\w+__|constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf"
)


def title(metric: str) -> str:
    return TITLES.get(metric) or metric[:1].upper() + metric[1:].replace("_", " ")


def within(metric: str) -> str:
    """Returns a metric's title as it is written inside a sentence."""
    words = title(metric)
    return (
        words
        if words[1:2].isupper() or metric in ("f1", "brier")
        else words[:1].lower() + words[1:]
    )


def labels(keys: Iterable[Sequence[Any]], most: int = LONGEST_LABEL) -> list[str]:
    """Returns a short label for each row of key values. No two are alike, so no rows merge.

    A label that Vega would mistake for part of an object gains a space, which does not show.
    """
    texts = [
        ", ".join(MISSING if v is None else str(v).strip() or "(blank)" for v in key)
        for key in keys
    ]
    taken: dict[str, None] = {}
    for text in map(_shortened(set(texts), most, most // 4).__getitem__, texts):
        options = (text if i == 1 else f"{text} ({i})" for i in range(1, len(taken) + 2))
        taken[next(option for option in options if option not in taken)] = None
    return [f"{text} " if INHERITED.fullmatch(text) else text for text in taken]


def _shortened(texts: set[str], most: int, head: int) -> dict[str, str]:
    """Shortens texts. Those that start alike lose their middle, and keep the part that differs."""
    short: dict[str, str] = {}
    for _, group in groupby(sorted(texts), lambda text: text[: most - 1]):
        alike = list(group)
        if len(alike) == 1 or max(map(len, alike)) <= most or not head:
            short |= {text: text if len(text) <= most else text[: most - 1] + "…" for text in alike}
            continue
        shared, room = commonprefix(alike), most - head - 1  # noqa: RUF071, as these are not paths
        word = len(re.split(r"[\W_]", shared)[-1])
        start = min(len(shared) - min(word, head // 2), max(map(len, alike)) - room)
        ends = _shortened({text[start:] for text in alike}, room, room // 2)
        short |= {text: f"{text[:head]}…{ends[text[start:]]}" for text in alike}
    return short


def outcome(label: Any) -> str:
    """Names what is predicted: the label's column, or the tags if each has a column."""
    return "tags" if isinstance(label, Mapping | list | tuple) else arguments.title(label)


def segment(row: Mapping[str, Any], between: str = ": ") -> str:
    """Names the segment of a row of contrast or explain."""
    return row["across"] + between + (MISSING if row["segment"] is None else row["segment"])


def reference(given: Any, across: str) -> str:
    """Names what the segments of `across` are set against, from contrast's `reference`."""
    if not isinstance(given, Mapping):
        return "all cases" if given is None else f"{across}: {given}"
    named = {name.lower(): value for name, value in given.items()}
    values = [named.get(name.lower()) for name in across.split(" & ")]
    return "all cases" if None in values else f"{across}: {' & '.join(map(str, values))}"


def rule(row: Mapping[str, Any]) -> str:
    """Spells out a row of rules, as in "plan: basic & age: < 25"."""
    names, values = row["across"].split(" & "), (row["segment"] or MISSING).split(" & ")
    if len(names) != len(values):  # A name or a value holds the separator itself.
        return segment(row)
    return " & ".join(f"{name}: {value}" for name, value in zip(names, values, strict=True))


def budget(top: float, per: Any, lower: bool = False) -> str:
    """Names the cases that a budget flags, which have the lowest scores if `lower` is true."""
    cases, share = arguments.count_or_share("top", top)
    size = (
        f"{share * 100:g}% of cases" if share else f"{cases:,.0f} case{'' if cases == 1 else 's'}"
    )
    each = " and ".join(map(arguments.title, arguments.as_list(per)))
    return f"the {'lowest-scoring' if lower else 'top'} {size}" + (
        f" of each {each}" if each else ""
    )
