"""Lets one reading of the source answer several questions.

A warehouse runs a stage again for each stage that reads it, however few rows it has. So a plan that
branches from a small tally still scans the source for each branch. These functions keep it in line.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqleval.ir.expressions import column, extracted, is_aggregate, names, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Select, passed
from sqleval.planning.joins import as_windows


def in_parts(totals: Select) -> tuple[dict[str, Expr], dict[str, Expr]]:
    """Splits totals into aggregates for a finer tally, and the formulas that add those up."""
    parts: dict[Expr, str] = {}
    whole = {}
    for name, node in totals.columns.items():

        def again(term: Expr, name: str = name) -> Expr:
            function = term.this if isinstance(term, exp.Filter) else term
            return type(function)(this=column(parts.setdefault(term, f"{name}_part")))

        whole[name] = extracted(node, is_aggregate, again)
    return {name: term for term, name in parts.items()}, whole


def is_first(order: str) -> Expr:
    """Builds a test that holds on just one row of each group: one with the least `order`."""
    frame = "rows between unbounded preceding and current row"
    return sql(f"sum(1.0) over (order by {order} {frame}) = 1")


def steps_between(start: Relation, end: Relation) -> list[Select]:
    """Lists the SELECTs that lead from `start` to `end`."""
    steps: list[Select] = []
    while end is not start:
        assert isinstance(end, Select), f"{end.name} does not follow from {start.name} alone"
        steps.insert(0, end)
        (end,) = end.inputs
    return steps


def with_row_count(
    rows: Relation, name: str, steps: Sequence[Select], copies: Expr, keys: Sequence[str]
) -> Relation:
    """Adds the number of rows that some SELECTs would give for the `keys`, and drops no row.

    Each of `rows` stands for as many `copies` in the first one's input. A filter sets the copies to
    zero, and an aggregate becomes a window, whose first row stands for the result. So an aggregate
    may count rows only where each has one copy. A column whose inputs are absent is left out.
    """
    changed = {n for step in steps for n, node in step.columns.items() if node != column(n)}
    saved = {f"saved_{n}": n for n in rows.columns if n in changed}
    found = rows.add("candidates", {**saved, "copies": copies})
    for step in steps:
        if step.where:
            kept = sql("case when $kept then copies else 0 end", kept=step.where)
            found = found.add(step.name, {"copies": kept})
        columns = {n: x for n, x in step.columns.items() if names(x) <= found.columns.keys()}
        # The windows leave out the rows with no copies, which have a partition to themselves.
        found = found.add("counted", {"is_counted": "copies > 0"})
        if step.group is None:
            found = found.add(
                step.name, columns, keys=[*step.keys, "is_counted"], comment=step.comment
            )
            continue
        grouped = found.keyed([*step.group, "is_counted"])
        found = as_windows(replace(step, columns=columns, inputs=(grouped,)))
        one = sql("case when is_counted and $first then 1.0 else 0 end", first=is_first("copies"))
        found = found.add("one_of_each", {"copies": one})
    restored = {n: column(saved_as) for saved_as, n in saved.items()}
    counts = {**passed(rows.columns), name: sql("sum(copies) over ()")}
    counted = found.select(name, counts | passed(saved), keys=keys)
    return counted.select("restored", passed(counts) | restored, keys=rows.keys)
