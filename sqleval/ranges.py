"""Windows over all of a group's scores, rewritten so that a cluster can share the work.

Such a window sends the whole group to one task. Here it runs inside each range of scores, and
is then offset by the same window over a row per range. The windows are sums or maxima, either of
the whole group or running in order of score.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlglot import exp

from sqleval.data import Data
from sqleval.relation import Relation, passed, read_stage, same_rows
from sqleval.tree import Node, column, fill, parse, rewrite, sql

RANGE = "score_range"


def shared(data: Data, stage: Relation, tallied: bool = False) -> Relation:
    """`stage`, which has windows over rows with a `score`, as it should run for `data`.

    If its input is `tallied`, the ranges' totals come from a second, coarse tally of the source.
    That costs a scan, where finding them among the rows costs two more shuffles.
    """
    if data.style != "ranged":
        return stage
    windows: dict[Node, int] = {}

    def split(node: Node) -> Node:
        if not isinstance(node, exp.Window):
            return node
        i = windows.setdefault(node.copy(), len(windows))
        if not node.args.get("order"):
            return column(f"outside_{i}")
        return sql(f"coalesce(outside_{i}, 0.0) + coalesce(inside_{i}, 0.0)")

    columns = {name: rewrite(node, split) for name, node in stage.columns.items()}
    (source,) = stage.inputs
    rows = source.add("ranged", {RANGE: _range_of("score")})
    inside = {f"inside_{i}": window for window, i in windows.items()}
    if tallied:
        coarse = source.inputs[0].add("coarse", {"level": _range_of("level")}).stage("tally")
        outside = {f"outside_{i}": _across(w, w.this.this, "score") for w, i in windows.items()}
        outside |= {f"coarse_{side}": column(side) for side in ("pos", "neg")}
        inside |= {f"fine_{side}": sql(f"sum({side}) over ()") for side in ("pos", "neg")}
        offsets = coarse.select("offsets", {RANGE: "score", **outside})
        within = rows.add("within_ranges", inside, keys=(*stage.keys, RANGE))
        joined = within.add("with_offsets", passed(outside), join=offsets)
        totals = [(sql(f"fine_{s}"), sql(f"coalesce(coarse_{s}, 0.0)")) for s in ("pos", "neg")]
        rows = replace(joined, kind="outer").add("agreed", where=same_rows(totals))
    else:
        rows = _from_leaders(rows, inside, windows)
    return rows.select(stage.name, columns, keys=stage.keys)


def _from_leaders(
    rows: Relation, inside: Mapping[str, Node], windows: Mapping[Node, int]
) -> Relation:
    """One row leads each range: it takes its totals to the other leaders, and gets the offsets."""
    totals = {f"total_{i}": exp.Window(this=w.this.copy()) for w, i in windows.items()}
    first = "sum(1.0) over (order by score rows between unbounded preceding and current row) = 1"
    rows = _over(rows, "within_ranges", {**inside, **totals, "leads": parse(first)}, [RANGE])
    rows = rows.add("leaders", {"led_range": sql(f"case when not leads then {RANGE} end")})
    offsets = {
        f"offset_{i}": sql(
            "case when leads then $offset end",
            offset=_across(window, sql(f"case when leads then total_{i} end"), RANGE),
        )
        for window, i in windows.items()
    }
    rows = _over(rows, "offsets", offsets, ["led_range"])
    outside = {f"outside_{i}": sql(f"max(offset_{i}) over ()") for i in windows.values()}
    return _over(rows, "with_offsets", outside, [RANGE])


def _over(rows: Relation, name: str, columns: Mapping[str, Node], by: Sequence[str]) -> Relation:
    """Windows also partitioned `by` columns that stay ordinary ones, and so can be pruned."""
    return replace(rows.add(name, columns, keys=(*rows.keys, *by)), keys=rows.keys)


def _range_of(score: str) -> Node:
    return fill(read_stage("ranges")[1][RANGE], {"level": column(score)})


def _across(window: Node, total: Node, by: str) -> Node:
    """The window over a row per range, leaving out the row's own range if it is a running one."""
    frame = ""
    if order := window.args.get("order"):
        direction = "desc" if order.expressions[0].args.get("desc") else ""
        frame = f"order by {by} {direction} rows between unbounded preceding and 1 preceding"
    return sql(f"{window.this.key}($total) over ({frame})", total=total)
