"""Turns a graph into Polars lazy frames."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Literal

import polars as pl
from sqlglot import exp

from sqleval.compile.lazy import filters, tuned
from sqleval.compile.lazy.expressions import named, walk
from sqleval.compile.lazy.tuned import Step
from sqleval.compile.lazy.user_lists import looked_into
from sqleval.ir.expressions import column, extracted, holds, is_aggregate, names
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Join, Relation, Select, Source, Steps, Tuned, Union, Unpivot, union
from sqleval.ir.passes import prune, readings

Frames = Mapping[str, pl.LazyFrame]
Rows = Literal["cached", "collected", "rescanned"]
WIDE = 32  # With more columns than this, a row's arithmetic is dear.
DEAR = (exp.Window, exp.Lower, exp.Trim)


# A query is collected with these, since `compiled` says itself which frames are computed once.
AS_COMPILED = pl.QueryOptFlags(comm_subplan_elim=False)


@lru_cache(maxsize=256)
def compiled(*results: Relation, rows: Rows = "cached") -> Callable[[Frames], list[pl.LazyFrame]]:
    """Returns a function from the sources, by name, to the results.

    The expressions are built only once, however often the function is called. `rows` says how a
    relation serves several readers.
    """
    *relations, all_results = prune(union(*results))
    large = _large(relations)
    steps = [(each, _step(each, rows == "collected" and each in large)) for each in relations]
    repeated = {each for each in large if rows == "rescanned" or _is_arithmetic(each)}
    if rows != "rescanned":  # Cleaning copies each score, so it is better done during the scan.
        repeated -= {each for each in relations if each.name == "cleaned"}
    counts = readings([*relations, all_results], repeated)
    shared = {each for each, count in counts.items() if count > 1} - repeated
    # A cache copies what its slowest reader has yet to see. While a sort runs, that is every row.
    sorts = any(isinstance(each, Tuned) and each.method != "counted" for each in relations)
    collected = shared if rows == "collected" and sorts else set()

    def apply(sources: Frames) -> list[pl.LazyFrame]:
        frames: dict[Relation, pl.LazyFrame] = {}
        for relation, step in steps:
            if isinstance(relation, Source):
                frame = step(sources[relation.table])
            else:
                frame = step(*(frames[parent] for parent in relation.inputs))
            if relation in collected:
                frame = frame.collect(engine="streaming", optimizations=AS_COMPILED).lazy()
            elif relation in shared:
                frame = frame.cache()
            frames[relation] = frame
        pairs = zip(all_results.inputs, results, strict=True)
        return [frames[pruned].select(list(result.columns)) for pruned, result in pairs]

    return apply


def _large(relations: Sequence[Relation]) -> set[Relation]:
    """Returns the relations that have a row for each of the source's."""
    large: set[Relation] = set()
    for each in relations:
        is_reduced = (isinstance(each, Select) and each.group is not None) or (
            isinstance(each, Tuned) and each.method in ("counted", "searched")
        )
        if isinstance(each, Source) or not (is_reduced or large.isdisjoint(each.inputs)):
            large.add(each)
    return large


def _is_arithmetic(relation: Relation) -> bool:
    """Returns whether a relation only computes numbers, or puts constants beside each row.

    To do that again costs less than to keep its rows.
    """
    if isinstance(relation, Join):
        return not relation.on
    if not isinstance(relation, Select):
        return False
    nodes = relation.columns.values()
    return len(relation.columns) <= WIDE and not any(holds(node, *DEAR) for node in nodes)


def _step(relation: Relation, has_many_rows: bool) -> Step:
    """Returns a function from the frames of a relation's inputs to its own frame."""
    match relation:
        case Source():
            return _source(relation)
        case Steps(count=int(count)):
            return lambda: pl.LazyFrame({"step": range(count)}, {"step": pl.Int64})
        case Select():
            return _select(relation)
        case Unpivot():
            return _unpivot(relation, has_many_rows)
        case Join():
            return _join(relation)
        case Union():
            return _union(relation)
        case Tuned():
            return tuned.step(relation)
    raise TypeError(f"Polars cannot run {relation.name}")


def _source(relation: Source) -> Step:
    columns = {name: _user_column(node) for name, node in relation.columns.items()}
    if not relation.where:
        return lambda frame: frame.select(**columns)
    where = relation.where.this

    def apply(frame: pl.LazyFrame) -> pl.LazyFrame:
        if (condition := filters.simple(where, frame.collect_schema())) is not None:
            return frame.filter(condition).select(**columns)
        # Only in a query does Polars read a string that is compared with a date as a date.
        return frame.sql(f"select * from self where ({where}\n)").select(**columns)

    return apply


def _user_column(node: Expr) -> pl.Expr:
    """Compiles one of the user's columns or raw() expressions, or a part of its lists."""
    if isinstance(node, exp.Anonymous):
        return looked_into(node, _user_column(node.expressions[0]))
    return pl.sql_expr(node.this) if isinstance(node, exp.Var) else named(node.name)


def _value(node: Expr) -> pl.Expr:
    return pl.lit(None, pl.Float64) if isinstance(node, exp.Null) else walk(node)


def _unpivot(relation: Unpivot, has_many_rows: bool) -> Step:
    lists = {
        name: list(map(_value, relation.lists[name]))
        for name in relation.columns
        if name in relation.lists
    }
    same = {name: _value(x) for name, x in relation.columns.items() if name not in lists}
    whole = same | {name: pl.concat_list(values) for name, values in lists.items()}
    key = relation.keys[-1]
    apart = {f"{name} {i}": x for name in lists.keys() - {key} for i, x in enumerate(lists[name])}

    def exploded(frame: pl.LazyFrame) -> pl.LazyFrame:
        return (
            frame.with_columns(**whole)
            .select(list(whole))
            .explode(list(lists), empty_as_null=False)
        )

    def stacked(frame: pl.LazyFrame) -> pl.LazyFrame:
        """Stacks the columns as they are, where lists would copy every value twice."""
        schema = exploded(frame).collect_schema()

        def copies(wide: pl.DataFrame) -> pl.DataFrame:
            columns = wide.to_dict()

            def copy(name: str, i: int) -> pl.Series:
                if name == key:
                    return pl.Series([i], dtype=schema[key]).new_from_index(0, wide.height)
                return columns[f"{name} {i}"].cast(schema[name]) if name in lists else columns[name]

            places = range(relation.count)
            return pl.DataFrame({n: pl.concat([copy(n, i) for i in places]) for n in schema})

        wide = frame.with_columns(**same, **apart).select(*same, *apart)
        return wide.map_batches(copies, schema=schema, streamable=True, **tuned.AS_GIVEN)

    # Stacking takes a few Python calls for each column, which only many values repay.
    return stacked if apart and relation.count > (2 if has_many_rows else WIDE) else exploded


def _join(relation: Join) -> Step:
    on = list(relation.on)
    picks = [
        list(dict.fromkeys([*on, *(name for name in relation.columns if name in offered)]))
        for offered in relation.offered
    ]

    def apply(*frames: pl.LazyFrame) -> pl.LazyFrame:
        left, right = (
            frame.select(names or pl.first().alias(f"unread {i}"))
            for i, (frame, names) in enumerate(zip(frames, picks, strict=True))
        )
        if not on:
            return left.join(right, how="cross").select(list(relation.columns))
        joined = left.join(right, on, "left" if relation.keeps_left else "inner", nulls_equal=True)
        return joined.select(list(relation.columns))

    return apply


def _union(relation: Union) -> Step:
    picks = [[name for name in relation.columns if name in offered] for offered in relation.offered]
    # An input that offers no column still gives its rows.
    blank = pl.first().is_null().alias("unread")
    return lambda *frames: pl.concat(
        [frame.select(names or blank) for frame, names in zip(frames, picks, strict=True)],
        how="diagonal_relaxed",
    ).select(list(relation.columns))


def split(
    columns: Mapping[str, Expr], is_part: Callable[[Expr], bool]
) -> tuple[dict[str, Expr], dict[str, Expr]]:
    """Separates the aggregates or windows that `is_part` finds from the arithmetic around them.

    It returns each such part once, under a new name, and the columns in terms of those names.
    """
    parts: dict[Expr, str] = {}

    def stand_in(part: Expr) -> Expr:
        return column(parts.setdefault(part, f"part {len(parts)}"))

    outer = {name: extracted(node, is_part, stand_in) for name, node in columns.items()}
    return {name: node for node, name in parts.items()}, outer


def is_total(node: Expr) -> bool:
    """Returns whether a node is an aggregate, perhaps with a constant for when it has no rows."""
    or_constant = isinstance(node, exp.Coalesce) and not any(
        e.find(exp.Column) for e in node.expressions
    )
    return is_aggregate(node.this if or_constant else node)


def _select(relation: Select) -> Step:
    group = relation.group
    is_part = is_total if group is not None else lambda node: isinstance(node, exp.Window)
    has_parts = group is not None or any(holds(x, exp.Window) for x in relation.columns.values())
    parts, outer = split(relation.columns, is_part) if has_parts else ({}, relation.columns)
    final = [_value(node).alias(name) for name, node in outer.items()]
    where = walk(relation.where).cast(pl.Boolean) if relation.where else None
    aggregates, nulls = ([], []) if group is None else _aggregates(parts, bool(group))
    windows = _windows(parts, relation.keys) if group is None else []
    # A select of constants alone would give one row, whatever the input.
    has_columns = bool(names(*outer.values()))

    def apply(frame: pl.LazyFrame) -> pl.LazyFrame:
        if where is not None:
            frame = frame.filter(where)
        if group:
            frame = frame.group_by(group).agg(aggregates)
            frame = frame.with_columns(nulls) if nulls else frame
        elif group is not None:
            frame = frame.select(aggregates or pl.len())
        for order, values in windows:
            if order:
                descending = [down for _, down in order]
                frame = frame.sort(
                    [name for name, _ in order], descending=descending, nulls_last=True
                )
            frame = frame.with_columns(values)
        if has_columns:
            frame = frame.select(final)
        else:
            frame = frame.with_columns(final).select(list(outer))
        return frame if relation.limit is None else frame.head(relation.limit)

    return apply


def _aggregates(parts: Mapping[str, Expr], is_grouped: bool) -> tuple[list[pl.Expr], list[pl.Expr]]:
    """Returns the aggregates, and the columns that then make a sum of no values NULL.

    Among many groups each aggregate is dear. So instead of a count for each sum, one integer has
    a bit for each, which says whether it met a value.
    """
    sums = [name for name, node in parts.items() if type(node) is exp.Sum and names(node)][:64]
    if not is_grouped or len(sums) < 3:
        return [walk(node).alias(name) for name, node in parts.items()], []
    values = {name: walk(parts[name].this) for name in sums}
    bits = {name: pl.lit(2**i, pl.UInt64) for i, name in enumerate(sums)}
    met = pl.sum_horizontal(values[name].is_not_null() * bits[name] for name in sums)
    aggregates = [(values[n].sum() if n in values else walk(x)).alias(n) for n, x in parts.items()]
    nulls: list[pl.Expr] = [
        pl.when((pl.col("sums met") & bits[name]) > 0).then(name) for name in sums
    ]
    return [*aggregates, met.bitwise_or().alias("sums met")], nulls


def _windows(
    parts: dict[str, Expr], keys: tuple[str, ...]
) -> list[tuple[tuple[tuple[str, bool], ...], list[pl.Expr]]]:
    """Groups window columns by the order that they need, so that each order is sorted once.

    An order is a tuple of pairs, each of a column and whether it descends.
    """
    by_order: dict[tuple[tuple[str, bool], ...], list[pl.Expr]] = {}
    for name, window in parts.items():
        function, order = window.this, window.args.get("order")
        ordering: tuple[tuple[str, bool], ...] = ()
        if order:
            ordering = tuple((k.this.name, bool(k.args.get("desc"))) for k in order.expressions)
            running = {exp.Sum: pl.Expr.cum_sum, exp.Min: pl.Expr.cum_min, exp.Max: pl.Expr.cum_max}
            value = walk(function.this)
            if not function.find(exp.Column):  # A constant would be one value, and not one a row.
                value = pl.repeat(value, pl.len())
            value = running[type(function)](value)
            value = value.fill_null(strategy="forward")  # SQL's aggregates pass over a NULL.
            if window.args["spec"].args.get("end_side"):  # The frame ends before the current row.
                value = value.shift()
        else:
            value = walk(function)
        by_order.setdefault(ordering, []).append((value.over(keys) if keys else value).alias(name))
    return list(by_order.items())
