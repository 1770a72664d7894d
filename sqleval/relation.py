"""A query as a graph of small SELECTs, which either renders as CTEs or runs as Polars frames.

Stages are written with no groups. A relation's `keys` are added to each select list, GROUP BY and
window for them. Stages may offer more than a caller needs: `prune` drops what nothing reads.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, Literal

from sqlglot import exp

from sqleval.tree import (
    SQL_DIR,
    Node,
    call,
    column,
    fill,
    fold,
    is_constant,
    literal,
    names,
    parse,
    pick,
    rewrite,
    sql,
)

Columns = Mapping[str, Node | str]
TOTALS = ("pos_total", "neg_total")


@dataclass(frozen=True, eq=False)
class Relation:
    """`kind` says how rows come from `inputs`, and `detail` holds what that kind needs.

    select  the first input, joined to any second on the keys they share; detail is a row limit
    outer   the same, but keeping the first input's rows that match none
    source  the user's table; detail is its FROM clause
    steps   the integers from 0 up to detail
    spread  a select from an input and steps, which picks from the lists in detail
    union   all the inputs' rows; detail is the columns that each one offers
    native  a tuned Polars plan called `name`
    """

    name: str
    columns: Mapping[str, Node]
    inputs: tuple[Relation, ...] = ()
    keys: tuple[str, ...] = ()
    where: Node = None
    group: tuple[str, ...] | None = None
    kind: Literal["select", "outer", "source", "steps", "spread", "union", "native"] = "select"
    detail: Any = None
    reads: frozenset[str] = field(default_factory=frozenset)

    @cached_property
    def constants(self) -> dict[str, Node]:
        """Columns that are the same on every row, which readers write in place."""
        plain = self.columns.items() if self.kind in ("select", "spread") else ()
        return {name: node for name, node in plain if is_constant(node) and name not in self.keys}

    def select(
        self,
        name: str,
        columns: Columns,
        *,
        where: Node | str = None,
        group: Sequence[str] | None = None,
        keys: Sequence[str] | None = None,
        join: Relation | None = None,
    ) -> Relation:
        """An aggregate if `group` is given, even empty. `keys` replaces the group keys."""
        keys = self.keys if keys is None else tuple(keys)
        inputs = (self, join) if join else (self,)
        constants = self.constants | (join.constants if join else {})

        def prepare(node: Node | str) -> Node:
            node = parse(node) if isinstance(node, str) else node
            if type(node) is exp.Column:
                return constants.get(node.name, node)
            node = fill(node, constants)
            for window in node.find_all(exp.Window):
                window.set("partition_by", [column(key) for key in keys])
            return node

        nodes = {key: column(key) for key in keys} | {k: prepare(v) for k, v in columns.items()}
        condition = None if where is None else prepare(where)
        return Relation(
            name,
            nodes,
            inputs,
            keys,
            None if condition == exp.true() else condition,
            None if group is None else (*keys, *group),
        )

    def add(self, name: str, columns: Mapping[str, Node] = {}, **options: Any) -> Relation:
        """Every column, with these added or replaced."""
        return self.select(name, {**passed(self.columns), **columns}, **options)

    def keyed(self, keys: Sequence[str]) -> Relation:
        """The same rows, grouped from here on by other columns."""
        return self.add("regrouped", keys=keys)

    def stage(
        self,
        name: str,
        extra: Mapping[str, Node] = {},
        join: Relation | None = None,
        **parameters: Any,
    ) -> Relation:
        """Runs sql/stages/<name>.sql on this relation, with `extra` columns beside its own."""
        star, columns, where, group = read_stage(name)
        own = {alias: fill(node, **parameters) for alias, node in columns.items()}
        return self.select(
            name,
            {**(passed(self.columns) if star else {}), **own, **extra},
            where=where and fill(where, **parameters),
            group=group,
            join=join,
        )

    def native(
        self,
        name: str,
        columns: Sequence[str],
        reads: Sequence[str],
        totals: Relation | None = None,
        detail: Any = None,
    ) -> Relation:
        return Relation(
            name,
            passed([*self.keys, *columns]),
            (self, totals) if totals else (self,),
            self.keys,
            kind="native",
            detail=detail,
            reads=frozenset(reads),
        )

    def spread(self, key: str, columns: Mapping[str, Sequence[Any]], count: int) -> Relation:
        """Each row `count` times, numbered by a new group key, with the i-th of each list."""
        lists = {
            name: [fill(literal(v), self.constants) for v in columns[name]] for name in columns
        }
        picked = {name: pick(column("step"), values) for name, values in lists.items()}
        same = {name: v[0] for name, v in lists.items() if is_constant(v[0]) and len(set(v)) == 1}
        lists, picked = {name: v for name, v in lists.items() if name not in same}, picked | same
        rows = self.add(
            f"each_{key}", {key: "step", **picked}, keys=(*self.keys, key), join=steps(count)
        )
        return replace(rows, kind="spread", detail=lists | {key: [*map(literal, range(count))]})


def passed(columns: Sequence[str] | Mapping[str, Any]) -> dict[str, Node]:
    return {name: column(name) for name in columns}


def steps(count: int) -> Relation:
    return Relation("steps", passed(["step"]), kind="steps", detail=count)


def union(*relations: Relation) -> Relation:
    """A column that an input lacks is NULL. One that is not a double must be in the first two."""
    columns = passed([name for relation in relations for name in relation.columns])
    offered = tuple(frozenset(relation.columns) for relation in relations)
    return Relation("stacked", columns, relations, relations[0].keys, kind="union", detail=offered)


def merge(*relations: Relation) -> Relation:
    """Relations of a row per group, side by side. A join on NULL-able keys is slow or absent in
    some engines, and this is neither."""
    if len(relations) == 1:
        return relations[0]
    rows = union(*relations)
    values = {name: f"max({name})" for name in rows.columns if name not in rows.keys}
    # Each relation may come from a reading of its own, and their totals show if those differed.
    totals = [name for name in TOTALS if sum(name in each.columns for each in relations) > 1]
    least = {f"least_{name}": f"min({name})" for name in totals}
    merged = rows.select("merged", values | least, group=())
    same = same_rows([(column(name), column(f"least_{name}")) for name in totals])
    return merged.select("agreed", passed(values), where=same) if totals else merged


def same_rows(totals: Sequence[tuple[Node, Node]]) -> Node:
    """True, or an error if the two readings of some total differ by more than rounding."""
    near = [sql("coalesce(abs($a - $b) <= 1e-9 * $a, true)", a=a, b=b) for a, b in totals]
    return call("same_rows", fold(exp.And, near, True))


def attach(rows: Relation, values: Relation, columns: Sequence[str]) -> Relation:
    """`rows` with columns from the row of `values` that has the same keys, again with no join."""
    both = union(rows.add("marked", {"is_row": "1"}), values.select("values", passed(columns)))
    spread = both.add(
        "attached", {name: f"max({name}) over ()" for name in columns}, keys=values.keys
    )
    return spread.add("rows", where="is_row = 1", keys=rows.keys)


def guard(condition: Node | str, node: Node) -> Node:
    """`node` where the condition holds, and NULL elsewhere."""
    when = parse(condition) if isinstance(condition, str) else condition
    return sql("case when $when then $value end", when=when, value=literal(node))


@cache
def read_stage(name: str) -> tuple[bool, dict[str, Node], Node, tuple[str, ...] | None]:
    """Whether it selects *, its other columns, its WHERE, and its GROUP BY if it aggregates."""
    select = parse((SQL_DIR / "stages" / f"{name}.sql").read_text(encoding="utf-8"))
    windows = {window.name: window for window in select.args.get("windows") or []}

    def inline(node: Node) -> Node:
        if isinstance(node, exp.Window) and node.args.get("alias"):
            frame = windows[node.args["alias"].name].copy().args
            return exp.Window(this=node.this, order=frame["order"], spec=frame.get("spec"))
        return node

    own = [node for node in select.expressions if not isinstance(node, exp.Star)]
    columns = {node.alias_or_name: rewrite(node.unalias(), inline) for node in own}
    aggregates = any(
        not found.find_ancestor(exp.Window)
        for node in columns.values()
        for found in node.find_all(exp.AggFunc)
    )
    where, group = select.args.get("where"), select.args.get("group")
    by = tuple(node.name for node in group.expressions) if group else ()
    return (
        len(own) < len(select.expressions),
        columns,
        where and where.this,
        by if aggregates else None,
    )


@lru_cache(maxsize=256)
def prune(result: Relation) -> list[Relation]:
    """The relations behind `result`, inputs first, with only the columns that are read."""
    order: dict[Relation, None] = {}

    def visit(relation: Relation) -> None:
        if relation not in order:
            for source in relation.inputs:
                visit(source)
            order[relation] = None

    visit(result)
    wanted = {relation: set(relation.keys) for relation in order}
    wanted[result] |= set(result.columns)
    kept: dict[Relation, dict[str, Node]] = {}
    for relation in reversed(order):
        columns = {
            name: node for name, node in relation.columns.items() if name in wanted[relation]
        }
        kept[relation] = columns or dict([next(iter(relation.columns.items()))])
        reads = names(*kept[relation].values(), relation.where) | set(relation.group or ())
        for source in relation.inputs:
            wanted[source] |= (reads | relation.reads) & set(source.columns)

    pruned: dict[Relation, Relation] = {}
    for relation in order:
        inputs = tuple(pruned[source] for source in relation.inputs)
        idle = (
            relation.kind == "select"
            and len(inputs) == 1
            and relation.where is relation.group is relation.detail is None
            and relation is not result
            and all(node == column(name) for name, node in kept[relation].items())
        )
        pruned[relation] = (
            inputs[0] if idle else replace(relation, columns=kept[relation], inputs=inputs)
        )
    return list(dict.fromkeys(pruned.values()))
