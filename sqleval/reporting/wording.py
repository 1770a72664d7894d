"""Figures as text for a reader who is not a statistician."""

import math
from typing import Any

from sqleval import catalog
from sqleval.arguments import count_or_share

UNDEFINED = "undefined"
# Where the catalog's description leans on a term of art.
PLAINER = {
    "average_precision": "The share of flags that are right, averaged down the list of positives.",
    "f1": "Recall and precision in one figure, which is high only when both are.",
    "mcc": "How closely the flags follow the outcomes: 1 is perfect and 0 is chance.",
    "log_loss": "Mean surprise at the outcome. Confident mistakes cost most.",
}


def sentence(metric: str) -> str:
    return PLAINER.get(metric) or catalog.find(metric).description


def _decimals(value: float, least: int) -> int:
    """Enough that a value close to 0 or to 1 is not shown as exactly that."""
    gap = min(abs(value), abs(1 - value))
    return least if gap < 1e-12 else max(least, 1 - math.floor(math.log10(gap)))


def percent(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value * 100:.{_decimals(value, 3) - 2}f}%"


def _is_share(metric: str) -> bool:
    return catalog.find(metric).interval == "wilson"


def figure(metric: str, value: float | None) -> str:
    if value is None or _is_share(metric):
        return percent(value)
    if metric == "lift":
        return f"{value:,.2f}\N{MULTIPLICATION SIGN}"
    least = 4 if catalog.find(metric).family == "probability" else 3  # losses differ by little
    return f"{value:z.{_decimals(value, least)}f}"


def change(metric: str, value: float | None) -> str:
    if value is None:
        return UNDEFINED
    decimals = _decimals(value, 3)
    if _is_share(metric):
        return f"{value * 100:+z.{decimals - 2}f} pts"
    return f"{value:+z.{decimals}f}"


def count(value: float) -> str:
    """Weighted counts need not be whole."""
    if 0 < value < 1:
        return f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}".removesuffix(".00")


def at_threshold(values: dict[str, Any]) -> str:
    """What the flags amount to, to follow the model's name."""
    flagged = values["tp"] + values["fp"]
    if not flagged:
        return "flags no case, so it misses every positive." if values["fn"] else "flags no case."
    total = flagged + values["fn"] + values["tn"]
    cases = "cases" if math.isclose(total, values["n"]) else "weighted cases"
    finds = ""
    if values["recall"] is not None:
        finds = f"it finds {percent(values['recall'])} of positives, and "
    right = f"{percent(values['precision'])} of its flags are right"
    return f"flags {count(flagged)} of {count(total)} {cases}: {finds}{right}."


def budget(top: float, per: list[str]) -> str:
    cases, share = count_or_share("top", top)
    size = (
        f"{share * 100:g}% of cases" if share else f"{cases:,.0f} case{'' if cases == 1 else 's'}"
    )
    return f"the top {size}" + (f" of each {' and '.join(per)}" if per else "")


def verdict(row: dict[str, Any], confidence: float) -> str:
    """Of a row of compare."""
    if row["p_adjusted"] is None:
        return "Not tested"
    if row["p_adjusted"] >= 1 - confidence:
        return "No clear difference"
    if row["metric"] == "flagged_rate":
        return "Flagging more" if row["difference"] > 0 else "Flagging fewer"
    is_better = (row["difference"] > 0) == (catalog.find(row["metric"]).better == "higher")
    return "Better" if is_better else "Worse"


def p_value(value: float | None) -> str:
    return "" if value is None else "p < 0.001" if value < 0.001 else f"p = {value:.3f}"
