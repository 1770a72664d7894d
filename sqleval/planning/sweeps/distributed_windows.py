"""Rewrites windows over a whole group's scores, so that a distributed engine can share the work.

Such a window sends the whole group to one task. Here it runs inside each range of scores, and is
then offset by the same window over a row per range. The windows are sums or maxima, either of the
whole group or running in order of score.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlglot import exp

from sqleval.ir import stages
from sqleval.ir.expressions import column, extracted, fill, parse, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Select, passed
from sqleval.planning.combine import same_rows

RANGE = "score_range"
# This is true of exactly one row of each partition.
IS_FIRST = "sum(1.0) over (order by score rows between unbounded preceding and current row) = 1"
Windows = Mapping[Expr, int]


def within_ranges(stage: Select, tallied: bool) -> Relation:
    """Returns the stage's rows, with each of its windows computed range by range.

    If its input is `tallied`, the ranges' totals come from a second, coarse tally of the source.
    That costs a scan, where finding them among the rows costs two more shuffles.
    """
    windows: dict[Expr, int] = {}

    def offset(window: Expr) -> Expr:
        i = windows.setdefault(window, len(windows))
        if not window.args.get("order"):
            return column(f"outside_{i}")
        return sql(f"coalesce(outside_{i}, 0) + coalesce(inside_{i}, 0)")

    columns = {
        name: extracted(node, lambda part: isinstance(part, exp.Window), offset)
        for name, node in stage.columns.items()
    }
    (source,) = stage.inputs
    # Rows that have their range already lie together by it, and a new column would hide that.
    rows = source.add("ranged", {} if RANGE in source.columns else {RANGE: range_of("score")})
    offset_rows = _from_tally(rows, windows) if tallied else _from_leaders(rows, windows)
    return offset_rows.select(
        stage.name, columns, keys=stage.keys, comment=stage.comment, notes=stage.notes
    )


def _from_tally(rows: Select, windows: Windows) -> Relation:
    """Adds each window's part `inside` the row's range, and its part `outside` from a tally."""
    (tally,) = rows.inputs
    coarse = tally.inputs[0].add("coarse", {"level": range_of("level")}).stage("sweep/tally")
    inside = {f"inside_{i}": window for window, i in windows.items()}
    outside = {f"outside_{i}": _across(w, w.this.this) for w, i in windows.items()}
    totals = []
    for side in ("pos", "neg"):
        inside[f"fine_{side}"], outside[f"coarse_{side}"] = (
            sql(f"sum({side}) over ()"),
            column(side),
        )
        totals.append((column(f"fine_{side}"), sql(f"coalesce(coarse_{side}, 0)")))
    sums = [name for name in coarse.columns if name != "score"]
    ranges = coarse.select("ranges", {RANGE: "score", **passed(sums)})
    offsets = ranges.select("offsets", passed([RANGE]) | outside)
    within = rows.add("within_ranges", inside, keys=(*rows.keys, RANGE))
    joined = within.join(offsets, on=within.keys, keeps_left=True)
    return joined.select("agreed", passed(joined.columns), where=same_rows(totals))


def _from_leaders(rows: Relation, windows: Windows) -> Relation:
    """Adds each window's parts `inside` and `outside` the row's range, with no second scan.

    The first row of each range is its leader. The leaders meet in one partition with their ranges'
    totals, find the offsets there, and then share them with their ranges.
    """
    inside = {f"inside_{i}": window for window, i in windows.items()}
    totals = {f"total_{i}": exp.Window(this=w.this) for w, i in windows.items()}
    rows = _over(rows, "within_ranges", {**inside, **totals, "leads": parse(IS_FIRST)}, [RANGE])
    rows = rows.add("leaders", {"led_range": sql(f"case when not leads then {RANGE} end")})
    offsets = {
        f"offset_{i}": sql(
            "case when leads then $offset end",
            offset=_across(window, sql(f"case when leads then total_{i} end")),
        )
        for window, i in windows.items()
    }
    rows = _over(rows, "offsets", offsets, ["led_range"])
    outside = {f"outside_{i}": sql(f"max(offset_{i}) over ()") for i in windows.values()}
    return _over(rows, "with_offsets", outside, [RANGE])


def _over(rows: Relation, name: str, columns: Mapping[str, Expr], by: Sequence[str]) -> Relation:
    """Adds windows that are also partitioned `by` columns which do not become group keys.

    As ordinary columns, those can still be pruned.
    """
    return replace(rows.add(name, columns, keys=(*rows.keys, *by)), keys=rows.keys)


def range_of(score: str, bits: int = 10) -> Expr:
    """Returns the range that a score column falls in. More `bits` make narrower ranges."""
    formula = stages.load("stages/sweep/ranges").columns[RANGE]
    return fill(formula, {"level": column(score)}, factor=2.0 ** (53 - bits) + 1)


def _across(window: Expr, total: Expr) -> Expr:
    """Builds a window over one row per range. A running one leaves out the row's own range."""
    frame = ""
    if order := window.args.get("order"):
        direction = "desc" if order.expressions[0].args.get("desc") else ""
        frame = f"order by {RANGE} {direction} rows between unbounded preceding and 1 preceding"
    return sql(f"{window.this.key}($total) over ({frame})", total=total)
