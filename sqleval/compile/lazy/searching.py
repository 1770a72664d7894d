"""Sums each class on either side of some cuts, which are the scores of a few of the rows.

Only those rows are sorted together. The others are searched a batch at a time, as their sums add up
over the batches.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import polars as pl

from sqleval.compile.lazy.keys import FEWEST_FOR_THREADS, Cuts, Found, Tally
from sqleval.ir.graph import Part, Running

GROUP = pl.col("group")


class Groups:
    """Numbers the groups of some rows from 0. Rows of any other group share the last number."""

    def __init__(self, rows: pl.DataFrame, keys: Sequence[str]) -> None:
        self.keys, self.count = list(keys), 1
        self.codes: range | None = None  # Dense integers, dates and categories need no hashing.
        if not keys:
            return
        codes = rows[keys[0]].to_physical()
        if len(keys) == 1 and codes.dtype.is_integer() and codes.null_count() < rows.height:
            low, high = _ends(codes)
            low = 0 if 0 < low < 1000 else low  # The codes can then stand as they are.
            if -(2**30) < low <= high < min(2**30, low + 4 * rows.height + 1000):
                self.codes = range(low, high + 1)
                self.count = len(self.codes) + 2  # NULL comes after them.
                return
        self.table = _collected(rows.lazy().select(keys).unique(), rows).with_row_index("group")
        self.count = self.table.height + 1

    def points(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Returns each row's `score` and, if there are keys, the number of its `group`."""
        if not self.keys:
            return rows["score"].to_frame()
        if self.codes is not None:
            return rows.select("score", group=self._of_codes(rows[self.keys[0]].to_physical()))
        joined = rows.lazy().join(
            self.table.lazy(), self.keys, "left", nulls_equal=True, maintain_order="left"
        )
        return _collected(joined.select("score", GROUP.fill_null(self.count - 1)), rows)

    def _of_codes(self, codes: pl.Series) -> pl.Expr:
        assert self.codes
        code, low, high = pl.lit(codes), self.codes[0], self.codes[-1]
        within = code.cast(pl.Int32, strict=False) - low
        if codes.len() and not codes.has_nulls() and all(end in self.codes for end in _ends(codes)):
            return within if low or codes.dtype in (pl.Int128, pl.UInt128) else code
        other = self.count - 1 - code.is_null().cast(pl.Int32)
        return pl.when(code.is_between(low, high)).then(within).otherwise(other)


def _ends(codes: pl.Series) -> tuple[int, int]:
    return int(codes.min()), int(codes.max())  # type: ignore[arg-type]


def _collected(query: pl.LazyFrame, rows: pl.DataFrame) -> pl.DataFrame:
    return query.collect(engine="streaming" if rows.height > FEWEST_FOR_THREADS else "in-memory")


class Search:
    """A Search holds the tally of each class at the cuts, which are the scores of the `own` rows.

    Rows have the `keys`, `y`, `score` and the amounts that the `fields` sum.
    """

    def __init__(
        self,
        own: pl.DataFrame,
        keys: Sequence[str],
        fields: Mapping[str, Running],
        keeps_order: bool = False,
    ) -> None:
        """Sorts the `own` rows. With `keeps_order`, a `Found` can give a value to each row."""
        self.groups, self.fields = Groups(own, keys), fields
        self.keeps_order = keeps_order or any(field.amount for field in fields.values())
        positives = own["y"].sum()
        is_mixed = 0 < positives < own.height
        points = self.groups.points(own)
        self.cuts, self.own = Cuts.of(points, self.groups.count, self.keeps_order or is_mixed)
        self.keys = own.select(keys)[self.cuts.first_rows] if keys else None
        self.tallies: dict[tuple[bool, str | None], Tally] = {}
        for y in (True, False) if is_mixed else (positives > 0,):
            self._add(y, own, self.own, own["y"] == y if is_mixed else None)

    def among(self, y: bool, rows: pl.DataFrame, is_left_out: pl.Series) -> Found:
        """Adds some more rows to the tallies. All but those left out must be of the class `y`."""
        found = self.cuts.among(self.groups.points(rows), is_left_out, self.keeps_order)
        self._add(y, rows, found)
        return found

    def _add(
        self, y: bool, rows: pl.DataFrame, found: Found, is_held: pl.Series | None = None
    ) -> None:
        """Adds the rows that were found to a class's tallies, or only those that it holds."""
        for amount in {field.amount for field in self.fields.values() if field.is_positive == y}:
            values = is_held
            if amount:
                values = rows[amount] if is_held is None else rows[amount].set(~is_held, 0.0)
            tally, before = found.tally(values), self.tallies.get((y, amount))
            self.tallies[y, amount] = tally if before is None else before.plus(tally)

    def sums(self) -> pl.DataFrame:
        """Returns a row for each cut: the columns of `Cuts.frame`, and the sums of the `fields`."""
        frame = self.cuts.frame()
        sums = dict.fromkeys(self.fields, pl.lit(0.0))
        for (y, amount), tally in self.tallies.items():
            parts = {name: f.part for name, f in self.fields.items() if f[:2] == (y, amount)}
            sums |= {name: pl.lit(tally.tied) for name, part in parts.items() if part == "at"}
            if others := {name: part for name, part in parts.items() if part != "at"}:
                running = (_running_sums if amount else _running_counts)(frame, tally.bucket)
                sums |= {name: running(part) for name, part in others.items()}
        return frame.with_columns(
            value.cast(pl.Float64).alias(name) for name, value in sums.items()
        )

    def with_keys(self, sums: pl.DataFrame) -> pl.DataFrame:
        """Adds the group keys to some rows of `sums`, each of a group that has own rows."""
        return sums if self.keys is None else sums.with_columns(self.keys[sums["group"]])


def _of_group(cuts: pl.DataFrame, values: pl.Series) -> pl.Expr:
    """Gives each cut its group's item of `values`."""
    return pl.lit(values).gather(GROUP) if "group" in cuts.columns else pl.lit(values[0])


def _running_counts(cuts: pl.DataFrame, buckets: pl.Series) -> Callable[[Part], pl.Expr]:
    """Counts are exact, so a group's are differences of sums that run through all the groups."""
    before = buckets.cum_sum() - buckets
    start, end = pl.lit(0), pl.lit(before[-1] + buckets[-1], before.dtype)
    if "group" in cuts.columns:
        starts = before.filter(cuts["is_floor"])
        start, end = _of_group(cuts, starts), _of_group(cuts, starts.shift(-1, fill_value=end))
    return {"all": end - start, "from": end - before, "below": pl.lit(before) - start}.__getitem__


def _running_sums(cuts: pl.DataFrame, buckets: pl.Series) -> Callable[[Part], pl.Expr]:
    """Weights are summed within each group and from each end, as a difference could cancel."""

    @cache
    def running(is_upward: bool) -> pl.Series:
        total = pl.col("bucket").cum_sum(reverse=not is_upward)
        total = total.shift(fill_value=0) if is_upward else total
        total = total.over(GROUP) if "group" in cuts.columns else total
        return cuts.with_columns(bucket=buckets).select(total).to_series()

    def of(part: Part) -> pl.Expr:
        sums = running(part == "below")
        return _of_group(cuts, sums.filter(cuts["is_floor"])) if part == "all" else pl.lit(sums)

    return of
