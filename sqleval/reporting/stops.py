"""The thresholds at which the explorer stops.

Each is a short decimal, shown in full, so typing it into `evaluate` gives the counts on the page.
"""

import math
from collections.abc import Iterable, Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import polars as pl

from sqleval.catalog import COUNTS


def text(threshold: float) -> str:
    return repr(threshold + 0.0).removesuffix(".0").replace("inf", "∞")


def roundings(score: float, lower: bool) -> Iterator[float]:
    """Ever closer thresholds that still flag the score, ending with the score itself."""
    for digits in range(3, 12) if math.isfinite(score) else ():
        context = Context(digits, ROUND_CEILING if lower else ROUND_FLOOR)
        yield float(context.plus(Decimal(repr(score))))
    yield score


def near(scores: Iterable[float], lower: bool) -> list[float]:
    """A short threshold close to each score. A thinned curve's scores suit any scale."""
    ordered = sorted(set(scores), reverse=not lower)
    thresholds = []
    for i, score in enumerate(ordered):
        neighbour = ordered[i + 1] if i + 1 < len(ordered) else math.inf
        room = abs(score - neighbour) / 4
        thresholds.append(
            next(t for t in roundings(score, lower) if t == score or abs(t - score) < room)
        )
    return thresholds


def distinct(swept: pl.DataFrame, in_use: float | None) -> pl.DataFrame:
    """Of the thresholds that flag the same cases, the one in use, or else the shortest."""
    lengths = [
        0 if value == in_use else len(text(value)) if math.isfinite(value) else 99
        for value in swept["threshold"]
    ]
    shortest = swept.sort(pl.Series(lengths), maintain_order=True)
    return shortest.unique(COUNTS, keep="first").sort("threshold")
