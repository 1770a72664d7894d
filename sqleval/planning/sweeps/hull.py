"""Finds the convex hull of the ROC curve.

At any prices, one of its corners is the cheapest threshold (Provost and Fawcett 2001). Its edges
are the steps of the isotonic regression (Fawcett and Niculescu-Mizil 2007).
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl


def corners(points: "pl.DataFrame", alarms: "pl.Expr", misses: "pl.Expr") -> "pl.DataFrame":
    """Keeps the points that are corners. They come in order, from the one that flags fewest."""
    import polars as pl

    x, y = alarms, misses
    points = points.filter(pl.struct(x, y).ne_missing(pl.struct(x, y).shift()))
    turns = (x - x.shift()) * (y.shift(-1) - y) > (y - y.shift()) * (x.shift(-1) - x)
    while (kept := points.filter(turns.fill_null(True))).height < points.height:
        points = kept
    return points
