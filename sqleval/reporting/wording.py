"""Puts figures into words for a reader who is not a statistician."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Self

from sqleval import catalog
from sqleval.errors import and_joined
from sqleval.planning.segments.segments import MISSING
from sqleval.plot.names import segment, title

UNDEFINED = "undefined"
WIDE = 0.2  # An interval this wide has room for both a useless model and a useful one.
TINY = 1e-12  # A smaller difference is an error of rounding.
NOTABLE_MIX = 0.2  # A shift between segments is named if it accounts for this share of a change.
MOSTLY_MIX = 0.8  # If it accounts for this share, no other column is blamed.
# These replace the catalog's descriptions where those lean on a term of art.
PLAINER = {
    "roc_auc": "Chance that a positive is ranked ahead of a negative; a tie counts half.",
    "average_precision": "The share of flags that are right, averaged down the list of positives.",
    "f1": "Recall and precision in one figure, which is high only when both are.",
    "mcc": "How closely the flags follow the outcomes: 1 is perfect and 0 is chance.",
    "log_loss": "Mean surprise at the outcome. Confident mistakes cost most.",
}
OF_MANY_CLASSES = {
    "balanced_accuracy": "The share of each class that is found, averaged over the classes.",
    "accuracy": "The share of all cases that get the right class.",
    "f1": "Recall and precision in one figure, averaged over the classes.",
    "mcc": "How closely the predictions follow the classes: 1 is perfect and 0 is chance.",
    "roc_auc": "How well each class is ranked ahead of the rest, averaged over the classes.",
    "brier": "Mean squared error of the classes' probabilities.",
}


class Claim(str):
    """A Claim is a sentence that gives a `finding`, and then the figures for it."""

    finding: str

    def __new__(cls, finding: str, figures: str) -> Self:
        claim = super().__new__(cls, f"{finding}: {figures}.")
        claim.finding = finding
        return claim


def described(metric: str) -> catalog.Metric:
    """Returns a binary metric, or one of all the tags, by its name."""
    return catalog.read(catalog.MULTILABEL).get(metric) or catalog.find(metric)


def some(names: Sequence[str]) -> str:
    """Lists the first three names, and counts the rest."""
    return and_joined([*names[:3], f"{len(names) - 3:,} more"] if names[3:] else names)


def sentence(metric: str, is_multiclass: bool = False) -> str:
    """Returns a sentence that says what a metric measures."""
    if is_multiclass and metric in OF_MANY_CLASSES:
        return OF_MANY_CLASSES[metric]
    return PLAINER.get(metric) or described(metric).description


def _decimals(value: float, least: int) -> int:
    """Returns enough decimals that a value close to 0 or to 1 is not shown as exactly that."""
    gap = min(abs(value), abs(1 - value))
    return least if gap < TINY else max(least, 1 - math.floor(math.log10(gap)))


def percent(value: float | None, extra: int = 0) -> str:
    return UNDEFINED if value is None else f"{value * 100:.{_decimals(value, 3 + extra) - 2}f}%"


def _is_share(metric: str) -> bool:
    return described(metric).interval == "wilson" or metric == "exact_match"


def figure(metric: str, value: float | None, extra: int = 0) -> str:
    """Formats a metric's value: a share as a percentage, and lift as a multiple."""
    if value is None or _is_share(metric):
        return percent(value, extra)
    if metric == "lift":
        return f"{value:,.2f}\N{MULTIPLICATION SIGN}"
    least = 4 if described(metric).family == "probability" else 3  # Losses differ by little.
    return f"{value:z.{_decimals(value, least + extra)}f}"


def apart(metric: str, first: float | None, *others: float | None) -> list[str]:
    """Formats values with enough decimals to tell the first from the others, if it differs."""
    unlike = [x for x in others if x is not None and first is not None and abs(x - first) > TINY]
    extra = 0
    while extra < 9 and figure(metric, first, extra) in [figure(metric, x, extra) for x in unlike]:
        extra += 1
    return [figure(metric, value, extra) for value in (first, *others)]


def change(metric: str, value: float | None) -> str:
    """Formats a difference with its sign, in percentage points if the metric is a share."""
    if value is None:
        return UNDEFINED
    decimals = _decimals(value, 3)
    if _is_share(metric):
        return f"{value * 100:+z.{decimals - 2}f} pts"
    return f"{value:+z.{decimals}f}"


def count(value: float) -> str:
    """Formats a count of cases, which need not be whole if they are weighted."""
    if 0 < value < 1:
        return f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}".removesuffix(".00")


def is_whole(value: float) -> bool:
    return math.isclose(value, round(value), abs_tol=1e-6)


def whole(cases: float) -> str:
    """Formats a number of cases for a sentence. A tie at a budget's cut can make it a fraction."""
    return f"{cases:,.0f}" if is_whole(cases) else f"about {max(cases, 1):,.0f}"


def width(row: dict[str, Any], column: str) -> float:
    """Returns the width of a column's interval, which is infinite if it has none."""
    low, high = row.get(f"{column}_low"), row.get(f"{column}_high")
    return math.inf if low is None or high is None else high - low


def interval(metric: str, row: dict[str, Any], column: str | None = None) -> str:
    """Formats the interval of a value or of a difference. The text is empty if it has none."""
    low, high = (row.get(f"{column or metric}_{end}") for end in ("low", "high"))
    if low is None or high is None:
        return ""
    formatted = change if column == "difference" else figure
    return f"{formatted(metric, low)} to {formatted(metric, high)}".replace(" pts", "")


def is_clear(row: dict[str, Any], confidence: float) -> bool:
    """Returns whether a row's difference is significant, after adjusting for multiple tests."""
    p_value = row["p_adjusted"]
    return p_value is not None and p_value < 1 - confidence and abs(row["difference"]) > TINY


def verdict(row: dict[str, Any], confidence: float, metric: str | None = None) -> str:
    """Returns the verdict, such as "Worse", on a row of compare, contrast or explain."""
    if row["p_adjusted"] is None:
        return "Not tested"
    if not is_clear(row, confidence):
        return "No clear difference"
    better = described(metric or row["metric"]).better
    if better == "neither":
        return "Flagging more" if row["difference"] > 0 else "Flagging fewer"
    return "Better" if (row["difference"] > 0) == (better == "higher") else "Worse"


def is_moved(row: dict[str, Any]) -> bool:
    """Returns whether the overall change in a row of explain is beyond chance."""
    low, high = row["overall_difference_low"], row["overall_difference_high"]
    return low is not None and high is not None and (low > 0 or high < 0)


def p_value(value: float | None) -> str:
    if value is None:
        return ""
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def explanation(rows: list[dict[str, Any]], metric: str, confidence: float | None) -> list[str]:
    """Returns up to three sentences on one model's rows of explain, which have their details."""
    first, name = rows[0], title(metric)
    then, now = first["overall_reference_value"], first["overall_value"]
    start, end = first["reference_period"], first["current_period"]
    if then is None or now is None:
        return [f"{name} is undefined in {start if then is None else end}: too few cases to tell."]
    moved, doubt = "went", ", which could be chance"
    room = width(first, "overall_difference")
    if is_moved(first):
        moved, doubt = "fell" if now < then else "rose", ", which is beyond chance"
    elif room == math.inf or (room > 2 * WIDE and max(abs(then), abs(now)) <= 1):
        doubt = ", with too few cases to tell whether that is chance"
    before, after = _ends(metric, then, now)
    said = f"{name} {moved} from {before} in {start} to {after} in {end}{doubt}."
    return [said, *(causes(rows, metric, confidence or 0.95) if first["across"] else [])]


def causes(rows: list[dict[str, Any]], metric: str, confidence: float) -> Iterator[str]:
    """Says what the segments in one model's rows of explain have to do with its change."""
    moved = rows[0]["overall_value"] - rows[0]["overall_reference_value"]
    among = ""
    if is_moved(rows[0]):
        yield _shift(rows, moved)
        # A shift in one column moves the figures of all the other columns' segments.
        if (mixed := _most_mixed(rows, moved)) and mixed["mix"] / moved >= MOSTLY_MIX:
            others = [row for row in rows if row["across"] != mixed["across"]]
            if any(is_clear(row, confidence) for row in others):
                rows, among = [row for row in rows if row not in others], f" of {mixed['across']}"
    if clear := [row for row in rows if is_clear(row, confidence)]:
        row = min(clear, key=lambda row: (row["difference"] * moved < 0, row["p_adjusted"]))
        then, now = _ends(metric, row["reference_value"], row["value"])
        where = segment(row, " ")
        if len(rows) > 2 and all((each["difference"] or 0) * moved > 0 for each in rows):
            yield f"All {len(rows):,} segments moved the same way."
        yield f"The clearest change within a segment is in {where}, from {then} to {now}."
    elif all(row["p_adjusted"] is None for row in rows):
        yield f"No segment{among} has enough cases in both periods to be tested."
    else:
        yield f"No segment{among} changed beyond chance."


def _ends(metric: str, then: float, now: float) -> list[str]:
    """Formats a change's two values. The metric may be a user's formula."""
    return (
        apart(metric, then, now) if metric in catalog.builtin() else [f"{then:,.4g}", f"{now:,.4g}"]
    )


def _most_mixed(rows: list[dict[str, Any]], overall: float) -> dict[str, Any] | None:
    """Returns a row of the column whose shift accounts for the most of the `overall` change."""
    split = [row for row in rows if row["mix"] is not None]
    return max(split, key=lambda row: row["mix"] / overall, default=None)


def _shift(rows: list[dict[str, Any]], overall: float) -> str:
    """Returns a sentence on how much of the `overall` change comes from the segments' shares."""
    unsplit = list(dict.fromkeys(row["across"] for row in rows if row["mix"] is None))
    mixed = _most_mixed(rows, overall)
    if mixed and mixed["mix"] / overall >= NOTABLE_MIX:
        part = mixed["mix"] / overall
        size = "all" if part > 0.995 else f"{part:.0%}"
        name = MISSING if mixed["mix_segment"] is None else mixed["mix_segment"]
        then, now = percent(mixed["mix_reference_share"]), percent(mixed["mix_share"])
        return (
            f"A shift in {mixed['across']} accounts for {size} of it: {name} went from {then} to "
            f"{now} of the cases."
        )
    if unsplit:
        return (
            f"The periods have too little in common in {and_joined(unsplit)} to tell a shift "
            "between segments from a change within them."
        )
    return "Shifts between these segments account for little of it."
