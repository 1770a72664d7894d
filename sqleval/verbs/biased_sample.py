"""Tells whether the cases that have a label are a biased sample of all the cases."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

# The test reads these from the audit. `uf` and `uu` are the unlabeled cases, flagged and unflagged.
COUNTS = ("tp", "fp", "uf", "uu", "uf_square", "uu_square")
BY_CHANCE = 0.01  # A sample that is not biased is called so less often than this.


def notices(audit: "pl.DataFrame") -> Iterator[str]:
    """Warns if the cases with no label are flagged at another rate than those with one.

    Each group is tested by itself, and all of them together by the method of Mantel and Haenszel.
    """
    import polars as pl

    if not set(COUNTS) <= set(audit.columns) or not (audit["uf"] + audit["uu"]).sum():
        return
    groups = _flagged_rates(audit)
    excess = (pl.col("without") - pl.col("with_label")) * pl.col("size")
    together = _is_clear(excess.sum(), pl.sum("variance"), tests=1)
    alone = _is_clear(excess, pl.col("variance"), tests=groups.height or 1).any()
    if groups.select(together | alone).item():
        worst = groups.top_k(1, by=(excess**2 / pl.col("variance")).fill_nan(0)).row(0, named=True)
        where = "In one group, " if audit.height > 1 else ""
        yield (
            f"{where}{worst['without']:.1%} of the cases with no label are flagged, and "
            f"{worst['with_label']:.1%} of those with one. So these figures are of a biased "
            "sample. Use estimate, which allows for that."
        )


def _flagged_rates(audit: "pl.DataFrame") -> "pl.DataFrame":
    """Returns the rate with a label and the rate without, for each group that has both."""
    import polars as pl

    known, unknown = pl.col("pos_total") + pl.col("neg_total"), pl.col("uf") + pl.col("uu")
    flagged = pl.col("tp") + pl.col("fp")
    # This is the variance of the gap between the rates, over that of one case.
    spread = (pl.col("pos_total_square") + pl.col("neg_total_square")) / known**2
    spread += (pl.col("uf_square") + pl.col("uu_square")) / unknown**2
    pooled = (flagged + pl.col("uf")) / (known + unknown)
    return audit.filter(known > 0, unknown > 0).select(
        with_label=flagged / known,
        without=pl.col("uf") / unknown,
        size=1 / spread,
        variance=pooled * (1 - pooled) / spread,
    )


def _is_clear(excess: "pl.Expr", variance: "pl.Expr", tests: int) -> "pl.Expr":
    """Bernstein's inequality holds for a few cases too, where a normal test would not."""
    return excess**2 > 2 * math.log(tests / BY_CHANCE) * (variance + excess.abs() / 3)
