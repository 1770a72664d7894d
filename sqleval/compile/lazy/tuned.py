"""Native plans for the stages that sort every row. Sorting bare values is what makes them fast."""

from collections.abc import Callable

import polars as pl

from sqleval.compile.lazy.expressions import Resolve, struct
from sqleval.ir.graph import Running, Tuned

Step = Callable[..., pl.LazyFrame]

SIGN = -(2**63)


def step(relation: Tuned) -> Step:
    plans = (searched, counted, packed, running, placements)
    return {plan.__name__: plan for plan in plans}[relation.method](relation)


def _fields(relation: Tuned) -> dict[str, Running]:
    return {name: field for name, field in relation.sums.items() if name in relation.columns}


def _search(
    relation: Tuned, resolve: Resolve, sorted_: Resolve
) -> tuple[dict[str, pl.Expr], pl.Expr]:
    """Each class sorted into a list, and from those lists a struct for each score of a positive.

    Polars repeats a sort wherever it is mentioned, hence two steps. `sorted_` reads the first's.
    """
    fields = _fields(relation)
    amounts = sorted({field.amount for field in fields.values() if field.amount})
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
        found = sorted_(side).explode(empty_as_null=False)
        return found.struct.field(name) if amounts else found

    starts = values("pos").ne_missing(values("pos").shift())
    cuts = values("pos").filter(starts)

    def total(is_positive: bool, amount: str | None, part: str) -> pl.Expr:
        side = "pos" if is_positive else "neg"
        size = values(side).len()
        if is_positive:
            index = starts.arg_true()
            index = index.shift(-1).fill_null(size) if part == "above" else index
        else:
            index = values(side).search_sorted(cuts, "right" if part == "above" else "left")
        if not amount:
            return size if part == "all" else size - index
        running = values(side, amount).cum_sum(reverse=True).append(0.0)
        return running.first() if part == "all" else running.gather(index)

    return lists, struct({"score": cuts} | {name: total(*field) for name, field in fields.items()})


def searched_rows(relation: Tuned, resolve: Resolve) -> pl.Expr:
    """An aggregate: one group's rows, as a list of structs."""
    lists, rows = _search(relation, resolve, pl.element().struct.field)
    return struct(lists).implode().list.eval(rows)


def searched(relation: Tuned) -> Step:
    """The positives are looked up among the sorted negatives."""
    if not relation.keys:
        lists, rows = _search(relation, pl.col, pl.col)
        return lambda frame: frame.select(**lists).select(rows=rows).unnest("rows")
    rows = searched_rows(relation, pl.col)
    return lambda frame: (
        frame.group_by(relation.keys)
        .agg(rows=rows)
        .explode("rows", empty_as_null=False)
        .unnest("rows")
    )


def counted(relation: Tuned) -> Step:
    """A first tally of unweighted rows. Counting Booleans by integer keys takes half the time."""
    bits = pl.col("level").cast(pl.Float64).reinterpret(dtype=pl.UInt64)
    level, pos = pl.col("level").reinterpret(dtype=pl.Float64), pl.col("pos").cast(pl.Float64)
    return lambda frame: (
        frame.group_by(*relation.keys, bits)
        .agg(pos=pl.col("y").sum(), rows=pl.col("y").count())
        .select(*relation.keys, level, pos, neg=pl.col("rows") - pos)
    )


def packed(relation: Tuned) -> Step:
    """Unweighted, for any number of groups: group, score and class as one integer to sort."""
    keys, every_score = list(relation.keys), relation.every_score
    key, group = pl.col("key"), pl.col("group")

    def wide(value: int) -> pl.Expr:
        return pl.lit(value, pl.Int128)

    def flip(bits: pl.Expr) -> pl.Expr:
        """An integer that is lower where the double is higher, and the same for both zeros."""
        return pl.when(bits < 0).then((bits ^ SIGN) - 1).otherwise(-1 - bits)

    def unflip(order: pl.Expr) -> pl.Expr:
        return pl.when(order >= 0).then((order + 1) ^ SIGN).otherwise(-1 - order)

    pack = flip(pl.col("score").reinterpret(dtype=pl.Int64)).cast(pl.Int128) * wide(2) + pl.col("y")
    pack = pack + group.cast(pl.Int128) * wide(2**66) if keys else pack
    tie = key | wide(1)
    sums = {}
    for name, (is_positive, _, part) in _fields(relation).items():
        side = "pos" if is_positive else "neg"
        seen, size = pl.col(f"{side}_seen"), pl.col(f"{side}_total")
        seen = pl.col(f"{side}_before") if part == "above" else seen
        seen = seen - pl.col(f"{side}_start") if keys else seen
        sums[name] = size if part == "all" else seen

    def apply(rows: pl.LazyFrame, totals: pl.LazyFrame) -> pl.LazyFrame:
        rows = rows.drop_nulls("score")
        totals = totals.select(*keys, "pos_total", "neg_total")
        if keys:
            # Sorted, so that the two uses number the groups alike even if computed twice.
            totals = totals.sort(keys).with_row_index("group")
            starts = {
                f"{s}_start": pl.col(f"{s}_total").cum_sum().shift(fill_value=0)
                for s in ("pos", "neg")
            }
            totals = totals.with_columns(**starts).cache()
            rows = rows.join(totals.select(*keys, "group"), keys, nulls_equal=True)
        ends = (
            rows.select(key=pack)
            .sort("key")
            .with_row_index("seen", 1)
            .with_columns(pos_seen=(key == tie).cum_sum())
            .filter(tie.ne_missing(tie.shift(-1)))
            .with_columns(
                before=pl.col("seen").shift(fill_value=0),
                pos_before=pl.col("pos_seen").shift(fill_value=0),
            )
        )
        ends = ends if every_score else ends.filter(key == tie)  # a tie's positives sort last
        ends = ends.with_columns(
            neg_seen=pl.col("seen") - pl.col("pos_seen"),
            neg_before=pl.col("before") - pl.col("pos_before"),
            score=unflip((key // wide(2)).cast(pl.Int64, wrap_numerical=True)).reinterpret(
                dtype=pl.Float64
            ),
        )
        if keys:
            ends = ends.with_columns(
                group=((key + wide(2**65)) // wide(2**66)).cast(pl.get_index_type())
            )
        ends = ends.join(totals, "group") if keys else ends.join(totals, how="cross")
        return ends.select(*keys, "score", **sums)

    return apply


def running(relation: Tuned) -> Step:
    """Weighted: running sums over the sorted rows, kept at the last row of each tie."""
    score, fields = pl.col("score"), _fields(relation)

    def within(value: pl.Expr) -> pl.Expr:
        return value.over(relation.keys) if relation.keys else value

    sums, earlier = {}, {}
    for name, (is_positive, amount, part) in fields.items():
        own = pl.when(pl.col("y") == is_positive).then(amount or 1.0).otherwise(0.0)
        if part == "below":
            sums[name] = within(own.cum_sum(reverse=True).shift(-1, fill_value=0.0))
            continue
        so_far = pl.col(running := f"running {is_positive} {amount}")
        sums[running] = within(own.cum_sum())
        ends = {
            "from": so_far,
            "all": within(so_far.last()),
            "above": within(so_far.shift(fill_value=0.0)),
        }
        earlier[name] = ends[part]

    return lambda frame: (
        frame.drop_nulls("score")
        .sort("score", descending=True)
        .with_columns(**sums)
        .filter(within(score.ne_missing(score.shift(-1))))
        .with_columns(**earlier)
        .select(list(relation.columns))
    )


def placements(relation: Tuned) -> Step:
    """sql/intervals/placements.sql with one sort in place of two."""
    score = pl.col("score")

    def middle(weight: pl.Expr) -> pl.Expr:
        so_far = weight.cum_sum()
        before = pl.when(score.ne_missing(score.shift(1))).then(so_far.shift(fill_value=0.0))
        after = pl.when(score.ne_missing(score.shift(-1))).then(so_far)
        return (before.forward_fill() + after.backward_fill()) / (2 * so_far.last())

    placement = pl.when("y").then(middle(pl.col("neg"))).otherwise(middle(pl.col("pos")))
    placement = placement.over(relation.keys) if relation.keys else placement
    columns = list(relation.columns)
    return lambda frame: frame.sort("score").with_columns(placement=placement).select(columns)


PLANS = {plan.__name__: plan for plan in (searched, counted, packed, running, placements)}
