"""Turns relations into Polars lazy frames."""

from collections.abc import Callable, Mapping
from functools import lru_cache

import polars as pl
from sqlglot import exp

from sqleval.files.table import column as named
from sqleval.lazy.tuned import PLANS, Step
from sqleval.lazy.walker import walk
from sqleval.relation import Relation, prune
from sqleval.tree import Node, column


@lru_cache(maxsize=256)
def compiled(result: Relation) -> Callable[[pl.LazyFrame], pl.LazyFrame]:
    """A function from the source to the result. The expressions are built only once."""
    steps = [(relation, _step(relation)) for relation in prune(result)]

    def apply(source: pl.LazyFrame) -> pl.LazyFrame:
        frames: dict[Relation, pl.LazyFrame] = {}
        for relation, step in steps:
            frames[relation] = step(*[frames[given] for given in relation.inputs] or [source])
        return frames[relation]

    return apply


def _step(relation: Relation) -> Step:
    if relation.kind == "steps":
        return lambda _: pl.LazyFrame({"step": range(relation.detail)}, {"step": pl.Int64})
    if relation.kind == "native":
        return PLANS[relation.name](relation)
    if relation.kind == "source":
        columns = {name: user(node) for name, node in relation.columns.items()}
        if relation.where:
            return lambda frame: frame.filter(user(relation.where)).select(**columns)
        return lambda frame: frame.select(**columns)
    if relation.kind == "union":
        picks = [
            [name for name in relation.columns if name in offered] for offered in relation.detail
        ]
        return lambda *frames: pl.concat(
            [frame.select(names) for frame, names in zip(frames, picks, strict=True) if names],
            how="diagonal_relaxed",
        )
    if relation.kind == "spread":
        lists = [name for name in relation.columns if name in relation.detail]
        values = {
            name: pl.concat_list(walk(value) for value in relation.detail[name])
            if name in lists
            else walk(node)
            for name, node in relation.columns.items()
        }
        return lambda frame, _: (
            frame.with_columns(**values).select(list(values)).explode(lists, empty_as_null=False)
        )
    select = _select(relation)
    if len(relation.inputs) == 1:
        return select
    return lambda a, b: select(a.join(b, how="cross"))


def user(node: Node) -> pl.Expr:
    """A user's column or SQL."""
    return pl.sql_expr(node.this) if isinstance(node, exp.Var) else named(node.name)


def split(
    columns: Mapping[str, Node], is_part: Callable[[Node], bool]
) -> tuple[dict[str, Node], dict[str, Node]]:
    """The aggregates or windows in the columns, each once, and the columns in terms of them."""
    parts: dict[Node, str] = {}

    def take(node: Node) -> Node:
        return (
            column(parts.setdefault(node.copy(), f"part {len(parts)}")) if is_part(node) else node
        )

    outer = {name: node.transform(take) for name, node in columns.items()}
    return {name: node for node, name in parts.items()}, outer


def is_aggregate(node: Node) -> bool:
    return isinstance(node, exp.Filter | exp.AggFunc)


def _select(relation: Relation) -> Step:
    group = relation.group
    parts, outer = split(
        relation.columns,
        is_aggregate if group is not None else lambda node: isinstance(node, exp.Window),
    )
    final = [walk(node).alias(name) for name, node in outer.items()]
    where = relation.where and walk(relation.where)
    aggregates = [] if group is None else [walk(node).alias(name) for name, node in parts.items()]
    windows = _windows(parts, relation.keys) if group is None else []
    limit = relation.detail if relation.kind == "select" else None

    def apply(frame: pl.LazyFrame) -> pl.LazyFrame:
        if where is not None:
            frame = frame.filter(where)
        if group is not None:
            frame = frame.group_by(group).agg(aggregates) if group else frame.select(aggregates)
        for order, values in windows:
            if order:
                frame = frame.sort(
                    [name for name, _ in order],
                    descending=[down for _, down in order],
                    nulls_last=True,
                )
            frame = frame.with_columns(values)
        # A select of constants alone would give one row, whatever the input.
        frame = (
            frame.select(final) if has_columns else frame.with_columns(final).select(list(outer))
        )
        return frame.head(limit) if limit else frame

    has_columns = any(node.find(exp.Column) for node in outer.values())
    return apply


def _windows(
    parts: dict[str, Node], keys: tuple[str, ...]
) -> list[tuple[tuple[tuple[str, bool], ...], list[pl.Expr]]]:
    """Window columns by the order that they need, so that each order is sorted once."""
    by_order: dict[tuple[tuple[str, bool], ...], list[pl.Expr]] = {}
    for name, window in parts.items():
        function, order = window.this, window.args.get("order")
        ordering = (
            tuple((key.this.name, bool(key.args.get("desc"))) for key in order.expressions)
            if order
            else ()
        )
        if order:
            running = {exp.Sum: pl.Expr.cum_sum, exp.Min: pl.Expr.cum_min, exp.Max: pl.Expr.cum_max}
            value = running[type(function)](walk(function.this))
            value = value.fill_null(strategy="forward")  # SQL's aggregates pass over a NULL
            value = value.shift() if window.args["spec"].args.get("end_side") else value
        else:
            value = walk(function)
        by_order.setdefault(ordering, []).append((value.over(keys) if keys else value).alias(name))
    return list(by_order.items())
