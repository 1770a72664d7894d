"""Finds a formula's slope by each cell of the confusion matrix, which is a case's influence on it.

This is the delta method. The slopes are finite differences, so any formula has them.
"""

from collections.abc import Iterable, Mapping

from sqlglot import exp

from sqleval.catalog import COUNTS, UNLABELED
from sqleval.ir.expressions import Flag, Number, column, fill, joined, names, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Use

CELLS = (*COUNTS, *UNLABELED)
Slopes = Mapping[str, Expr]  # by the name of a cell


def at_mid(formula: Expr, variables: Iterable[str] = CELLS) -> Expr:
    """Returns a formula over the columns <variable>_mid, at which its slopes are taken."""
    return fill(formula, {name: column(f"{name}_mid") for name in variables})


def with_slopes(
    rows: Relation,
    formulas: Mapping[str, Expr],
    variables: Iterable[str] = CELLS,
    if_empty: float = 0.001,
) -> Relation:
    """Adds <stem>_by_<variable>: each formula's partial derivative by each variable."""
    variables = list(variables)

    def slope(formula: Expr, name: str) -> Expr:
        if name not in names(formula):
            return sql("0.0")
        up, down = column(f"{name}_up"), column(f"{name}_down")
        above, below = (at_mid(fill(formula, {name: x}), variables) for x in (up, down))
        return sql("slope($above, $below, $up, $down)", above=above, below=below, up=up, down=down)

    steps = rows.each(
        "steps",
        [Use(name, "intervals/influences/steps", {"if_empty": if_empty}) for name in variables],
    )
    slopes = {f"{s}_by_{name}": slope(formulas[s], name) for s in formulas for name in variables}
    comment = "How each formula changes with each count, for the delta method."
    return steps.add("slopes", slopes, comment=comment, fenced=True)


def of_totals(
    totals: Relation,
    formulas: Mapping[str, Expr],
    weighted: Flag,
    classic: Flag = True,
    z: Number | None = None,
) -> Relation:
    """Adds sizes and slopes to each group's totals. Unless `classic`, the counts are smoothed."""
    sizes = totals.stage("intervals/sizes", weighted=weighted, classic=classic, z=z)
    return with_slopes(sizes.stage("intervals/smoothed", classic=classic), formulas)


def with_displacement(rows: Relation, stems: Iterable[str], reach: object = 1) -> Relation:
    """Adjusts the slopes for a budget, whose cut moves with the sample."""
    uses = [Use(stem, "intervals/influences/displacement", {"reach": reach}) for stem in stems]
    moved = {f"{u.stem}_by_{c}": f"{u.stem}_top_by_{c}" for u in uses for c in ("tp", "fp", "uf")}
    return rows.each("displacements", uses).add("moved", moved, fenced=True)


def of(stem: str, cells: Iterable[str] = CELLS) -> Slopes:
    return {cell: column(f"{stem}_by_{cell}") for cell in cells}


def population(cells: Iterable[str]) -> Expr:
    """Returns the weight of all the cases, including the unlabelled if the cells count them."""
    return sql("whole + uf + uu" if set(cells) & set(UNLABELED) else "whole")


def total(slopes: Slopes) -> Expr:
    """Builds the sum of each column times its slope."""
    return joined(exp.Add, (sql("$x * $by", x=column(n), by=slopes[n]) for n in slopes), 0.0)


def mean(slopes: Slopes) -> Expr:
    """Builds the mean slope of a case. It is zero for a ratio of counts."""
    return sql("$total / $whole", total=total(slopes), whole=population(slopes))
