"""Runs the stages that sort every row by plans that are written by hand for Polars."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import polars as pl

from sqleval.compile.lazy.expressions import Resolve, struct
from sqleval.compile.lazy.keys import thread_count
from sqleval.compile.lazy.searching import Search
from sqleval.ir.graph import Part, Running, Tuned
from sqleval.progress import progress

Step = Callable[..., pl.LazyFrame]

# A Python function that is applied with these gets all of its input, whatever reads its result.
AS_GIVEN: dict[str, Any] = {f"{x}_pushdown": False for x in ("predicate", "projection", "slice")}
SAMPLE = 50_000
SHORTEST_SLICE = 2_000_000  # Rows that carry weights take more memory, so their slices are shorter.
SCORE, Y = pl.col("score"), pl.col("y")


def step(relation: Tuned) -> Step:
    steps = {"searched": searched, "counted": counted, "placements": placements, "buckets": buckets}
    return steps[relation.method](relation)


def _fields(relation: Tuned) -> dict[str, Running]:
    """Returns the running sums that some later stage reads."""
    return {name: field for name, field in relation.sums.items() if name in relation.columns}


def _amounts(fields: Mapping[str, Running]) -> list[str]:
    return sorted({field.amount for field in fields.values() if field.amount})


def _on_all_rows(
    frame: pl.LazyFrame, function: Callable[[pl.DataFrame], pl.DataFrame], schema: Mapping
) -> pl.LazyFrame:
    """Applies a function to all the rows at once, so that it can suit itself to them.

    The result is cached, as Polars would otherwise call a Python function again for each reader.
    """
    thread_count()
    return frame.map_batches(
        lambda rows: function(rows)[list(schema)],
        schema=dict(schema),
        **AS_GIVEN,
    ).cache()


def counted(relation: Tuned) -> Step:
    """Tallies unweighted rows by level. Counting Booleans by integer keys takes half the time."""
    bits = pl.col("level").cast(pl.Float64).reinterpret(dtype=pl.UInt64)
    level, pos = pl.col("level").reinterpret(dtype=pl.Float64), pl.col("pos").cast(pl.Float64)
    return lambda frame: (
        frame.group_by(*relation.keys, bits)
        .agg(pos=pl.col("y").sum(), rows=pl.col("y").count())
        .select(*relation.keys, level, pos, neg=pl.col("rows") - pos)
    )


def searched(relation: Tuned) -> Step:
    """Builds a sweep by sorting the rows whose scores it needs, and searching the others."""
    keys, fields = list(relation.keys), _fields(relation)

    def whole(rows: pl.DataFrame) -> pl.DataFrame:
        summed = fields
        if _repeats(rows, keys):
            rows = _tallied(rows, keys, _amounts(fields))
            summed = {
                name: f._replace(amount=f.amount or "merged_rows") for name, f in fields.items()
            }
        is_own = _is_own(relation, rows)
        search = Search(rows if is_own is None else rows.filter(is_own), keys, summed)
        if is_own is not None:
            for y, is_left_out in ((False, is_own | rows["y"]), (True, is_own | ~rows["y"])):
                if not is_left_out.all():
                    search.among(y, rows, is_left_out)
        return _sweep(relation, search)

    def in_slices(frame: pl.LazyFrame) -> pl.DataFrame:
        search = Search(frame.filter(Y).collect(engine="streaming"), keys, fields)
        shortest = SHORTEST_SLICE // (1 + 2 * len(_amounts(fields)))
        size = max(2 * len(search.cuts.points.bits), shortest)
        with progress("Ranking", relation.sliced_rows) as advance:
            for rows in frame.collect_batches(
                chunk_size=size, maintain_order=False, engine="streaming"
            ):
                search.among(False, rows, rows["y"])
                advance(rows.height)
        return _sweep(relation, search)

    def apply(frame: pl.LazyFrame) -> pl.LazyFrame:
        frame = frame.select(*keys, Y, SCORE, *_amounts(fields)).filter(SCORE.is_not_null())
        schema: dict[str, Any] = dict.fromkeys(relation.columns, pl.Float64)
        schema |= frame.select(keys).collect_schema() if keys else {}
        if relation.sliced_rows is None:
            return _on_all_rows(frame, whole, schema)
        return _on_all_rows(pl.LazyFrame({"once": [0]}), lambda _: in_slices(frame), schema)

    return apply


def _repeats(rows: pl.DataFrame, keys: Sequence[str]) -> bool:
    """Returns whether many scores recur within their group, by a sample from all over the rows."""
    if rows.height < 2 * SAMPLE:
        return False
    sample = rows.select(*keys, SCORE).gather_every(rows.height // SAMPLE)
    return sample["score"].n_unique() < 0.8 * sample.height > sample.n_unique()


def _tallied(rows: pl.DataFrame, keys: Sequence[str], amounts: list[str]) -> pl.DataFrame:
    """Merges the rows of equal group, class and score, and counts them in `merged_rows`."""
    return (
        rows.lazy()
        .group_by(*keys, Y, SCORE.reinterpret(dtype=pl.UInt64))
        .agg(pl.col(amounts).sum(), merged_rows=pl.len().cast(pl.Float64))
        .with_columns(SCORE.reinterpret(dtype=pl.Float64))
        .collect(engine="streaming")
    )


def _is_own(relation: Tuned, rows: pl.DataFrame) -> pl.Series | None:
    """Marks the rows whose scores the sweep needs, or returns None if it needs them all."""
    if relation.scores == "positive":
        return rows["y"]
    if relation.scores == "positive_or_highest":
        highest = SCORE.max().over(relation.keys) if relation.keys else SCORE.max()
        return rows.select(Y | (highest == SCORE)).to_series()
    if relation.reach and rows.height >= 2 * SAMPLE:
        return _is_within_reach(rows, relation.keys, *relation.reach)
    return None


def _sweep(relation: Tuned, search: Search) -> pl.DataFrame:
    """Returns a row for each cut. For ranking, a floor is the level of the lowest negatives."""
    is_kept = ~pl.col("is_floor")
    if relation.scores == "positive":  # A group with no cut, or one at minus infinity, needs none.
        is_kept |= SCORE.shift(-1) > -math.inf
    return search.with_keys(search.sums().filter(is_kept))


def _is_within_reach(
    rows: pl.DataFrame, keys: Sequence[str], count: float, share: float
) -> pl.Series | None:
    """Marks the rows that an alert budget may reach, or returns None if it may reach many.

    The budget is `count` cases and a `share` of each group. The bound comes from a sample, so a
    group keeps all its scores unless enough of its cases lie above that bound.
    """
    amount = next((name for name in ("weight", "cases") if name in rows.columns), None)
    weight = pl.col(amount) if amount else Y.is_not_null().cast(pl.Int8)
    sample = rows.gather_every(rows.height // SAMPLE)
    n_groups = sample.select(keys).n_unique() if keys else 1
    kept = 2 * (count * n_groups / rows.select(weight.sum()).item() + share)
    if kept > 0.3:
        return None
    is_high = sample["score"].quantile(1 - kept, "lower") <= SCORE
    is_short = (weight * is_high).sum() <= count + share * weight.sum()
    if not keys:
        return rows.select(is_high | is_short).to_series()
    groups = rows.lazy().group_by(keys).agg(is_short=is_short).collect(engine="streaming")
    if groups["is_short"].any():
        rows = rows.join(groups, keys, "left", nulls_equal=True, maintain_order="left")
        is_high |= pl.col("is_short")
    return rows.select(is_high).to_series()


def _differs(value: pl.Expr, by: int) -> pl.Expr:
    """Tests whether a value differs from the one `by` rows before it."""
    return value.ne_missing(value.shift(by))


def searched_rows(relation: Tuned, resolve: Resolve) -> pl.Expr:
    """Returns the sweep of `searched` as an aggregate: a list with a struct for each positive
    score.

    Polars repeats a sort wherever it is mentioned, so each class is first sorted into a list.
    """
    fields = _fields(relation)
    amounts = _amounts(fields)
    score, y = resolve("score"), resolve("y")
    lists = {}
    for side, holds in (("pos", y), ("neg", ~y)):
        if amounts:
            holds = holds & score.is_not_null()
            rows = struct({name: resolve(name) for name in ("score", *amounts)})
            lists[side] = rows.filter(holds).sort_by(score.filter(holds)).implode()
        else:
            lists[side] = score.filter(holds).sort().implode()

    def values(side: str, name: str = "score") -> pl.Expr:
        listed = pl.element().struct.field(side).explode(empty_as_null=False)
        return listed.struct.field(name) if amounts else listed

    starts = _differs(values("pos"), 1)
    cuts = values("pos").filter(starts)

    def total(is_positive: bool, amount: str | None, part: str) -> pl.Expr:
        if part == "at":
            return total(is_positive, amount, "from") - total(is_positive, amount, "above")
        side = "pos" if is_positive else "neg"
        size = values(side).len()
        if is_positive:
            index = starts.arg_true()
            index = index.shift(-1).fill_null(size) if part == "above" else index
        else:
            index = values(side).search_sorted(cuts, "right" if part == "above" else "left")
        if not amount:
            return (size if part == "all" else size - index).cast(pl.Float64)
        running = values(side, amount).cum_sum(reverse=True).append(0.0)
        return running.first() if part == "all" else running.gather(index)

    sweep_row = struct({"score": cuts} | {name: total(*field) for name, field in fields.items()})
    return struct(lists).implode().list.eval(sweep_row)


def placements(relation: Tuned) -> Step:
    """Computes sql/intervals/placements.sql by looking each class up in the other.

    A case's placement value (DeLong et al. 1988) is the share of the other class that scores below
    it, with a tie counted half.
    """
    amount = "weight" if "weight" in relation.needs else None
    parts: tuple[Part, ...] = ("at", "below", "all")
    fields = {f"{y}_{part}": Running(y, amount, part) for y in (True, False) for part in parts}

    def beaten(y: bool, share_of_tie: float) -> pl.Expr:
        at, below, total = (pl.col(f"{y}_{part}") for part in parts)
        return (below + share_of_tie * at) / total

    def at_cuts(sums: pl.DataFrame) -> pl.DataFrame:
        return sums.select(
            positive=beaten(False, 0.5), tied=beaten(True, 0.5), above=beaten(True, 1)
        )

    return _each_row(relation, "placement", fields, at_cuts)


def buckets(relation: Tuned) -> Step:
    """Computes the `bucket` of sql/stages/sweep/buckets.sql.

    That is the highest score of a positive at or below a row's score, in its group.
    """
    return _each_row(
        relation, "bucket", {}, lambda sums: sums.select(positive=SCORE, tied=SCORE, above=SCORE)
    )


def _each_row(
    relation: Tuned,
    added: str,
    fields: Mapping[str, Running],
    at_cuts: Callable[[pl.DataFrame], pl.DataFrame],
) -> Step:
    """Returns a step that gives each row a value of the highest positive score at or below it.

    From the sums that `fields` name, `at_cuts` makes three values: one for a `positive`, one for a
    negative that is `tied` with that score, and one for a negative `above` it.
    """
    carried = sorted({*relation.columns, *relation.keys, *relation.needs} - {added})

    def whole(rows: pl.DataFrame) -> pl.DataFrame:
        search = Search(rows.filter(Y), relation.keys, fields, keeps_order=True)
        negatives = search.among(False, rows, rows["y"])
        positive, tied, above = at_cuts(search.sums())
        of_positives = search.own.of_each_row(positive, positive)
        values = negatives.of_each_row(tied, above, of_positives).alias(added)
        has_nan = any(each.is_nan().any() for each in (positive, tied, above))
        return rows.with_columns(values.fill_nan(None) if has_nan else values)

    def apply(frame: pl.LazyFrame) -> pl.LazyFrame:
        types = frame.collect_schema()
        schema = {name: types.get(name, pl.Float64) for name in relation.columns}
        return _on_all_rows(frame.select(carried), whole, schema)

    return apply
