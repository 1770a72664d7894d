"""Counts the rows of a result that has a row for each group, model and cell of a grid.

Only a result that is fetched has a limit. One that plain SQL leaves in a database has none.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqleval.ir.expressions import call, column, joined, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Join, Relation, Steps
from sqleval.ir.passes import rebuilt
from sqleval.planning.inputs.columns import Inputs

Grid = Sequence[Relation]  # a relation for each axis. The groups are joined to the first.


def of_source(inputs: Inputs, grid: Grid, models: int) -> Relation:
    """Returns a probe whose one row has `result_rows`. It reads only the groups' columns."""
    keys = {key: inputs.columns[key].as_key(column(key)) for key in inputs.keys}
    groups = inputs.source().select("keys", keys or {"one": "1"})
    groups = groups.select("groups", {"n_rows": "sum(1.0)"}, group=())
    counts, per_group = _rows_per_group(_count(groups), grid, models)
    return counts.select("size", {"result_rows": sql("n_counted * $each", each=per_group)})


def gated(inputs: Inputs, result: Relation, grid: Grid, models: int) -> Relation:
    """Returns a copy of a Polars result that raises, if it is too large, before it is built."""

    def change(old: Relation, new: Relation) -> Relation:
        if not isinstance(old, Join) or old.inputs[1] is not grid[0]:
            return old if old.inputs == new.inputs else new  # A copy would be computed again.
        groups, per_group = _rows_per_group(old.inputs[0], grid, models)
        fits = call("result_fits", per_group, *map(column, inputs.keys))
        return replace(old, inputs=(groups.add("gate", where=fits), grid[0]))

    return rebuilt(result, change)


def _rows_per_group(rows: Relation, grid: Grid, models: int) -> tuple[Relation, Expr]:
    """Returns `rows` with the sizes of the grid's axes, and the number of result rows per group."""
    per_group = literal(float(models))
    for axis, times in Counter(grid).items():
        if isinstance(axis, Steps):
            size = literal(axis.count)
        else:
            name = f"n_{axis.name}"
            rows, size = rows.join(_count(axis, name)), column(name)
        per_group = joined(exp.Mul, [per_group, *[size] * times])
    return rows, per_group


def _count(rows: Relation, name: str = "n_counted") -> Relation:
    return rows.select("counted", {name: "coalesce(sum(1.0), 0)"}, keys=(), group=())
