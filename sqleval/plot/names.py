"""Metrics and groups as a reader sees them. This needs no library that draws."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqleval.planning.segments import MISSING

TITLES = {
    "roc_auc": "ROC AUC",
    "mcc": "MCC",
    "brier": "Brier score",
    "fpr": "False positive rate",
    "flagged_rate": "Share flagged",
    **{name: name.upper() for name in ("tp", "fp", "fn", "tn", "npv", "fnr", "fdr", "ks", "ece")},
}
LONGEST_LABEL = 60


def title(metric: str) -> str:
    return TITLES.get(metric) or metric[:1].upper() + metric[1:].replace("_", " ")


def labels(keys: Iterable[Sequence[Any]]) -> list[str]:
    """Short text for each row of key values. No two are alike, so no two rows merge."""
    taken: dict[str, None] = {}
    for key in keys:
        text = ", ".join(MISSING if v is None else str(v).strip() or "(blank)" for v in key)
        text = text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"
        options = (text if i == 1 else f"{text} ({i})" for i in range(1, len(taken) + 2))
        taken[next(option for option in options if option not in taken)] = None
    return list(taken)


def segment(row: Mapping[str, Any], between: str = ": ") -> str:
    """Of a row of contrast or explain."""
    return row["across"] + between + (MISSING if row["segment"] is None else row["segment"])
