"""Reads a label or a prediction that has a column of 0s and 1s for each tag or class."""

from collections.abc import Iterable

from sqlglot import exp

from sqleval.ir.expressions import any_of, case, column, guard, joined, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, fenced
from sqleval.planning.inputs.columns import NUMERIC, Column, Inputs
from sqleval.planning.inputs.labels import Coding

MISMARKED = "mismarked"  # the column that marks a row whose indicators have no meaning


def with_indicators(inputs: Inputs, rows: Relation) -> Relation:
    """Turns the source's indicators into Booleans, and those that are one-hot into a class.

    A value other than 0 and 1 marks its row, and sets <name>_is_other. That includes -1, which
    often means "not labelled".
    """
    made = {alias: source for alias, source in inputs.columns.items() if source.indicators}
    parts = {name: each for alias in made for name, each in made[alias].by_class(alias).items()}
    if not parts:
        return rows
    rows = rows.add("spelled_indicators", {n: _read(x, column(n)) for n, x in parts.items()})
    if texts := [name for name, source in parts.items() if source.kind not in NUMERIC]:
        codes = {n: sql("class_code($x, $x, true, true, true, true)", x=column(n)) for n in texts}
        rows = fenced(fenced(rows).add("coded_indicators", codes))

    def each(form: str) -> dict[str, Expr]:
        bits = {name: ("0", "1") if name in texts else (0, 1) for name in parts}
        return {n: sql(form, x=column(n), no=no, yes=yes) for n, (no, yes) in bits.items()}

    are_other = {f"{name}_is_other": x for name, x in each("$x not in ($no, $yes)").items()}
    mismarked = {MISMARKED: sql("coalesce($x, false)", x=any_of(map(column, are_other)))}
    rows = fenced(rows.add("indicators", each("$x = $yes") | are_other).add("marked", mismarked))
    for alias, source in made.items():
        rows = _with_class(rows, alias, source) if source.one_hot else rows
    return rows


def counted(conditions: Iterable[Expr]) -> Expr:
    """Builds the number of the conditions that are true, which is NULL if any is."""
    return joined(exp.Add, [sql("$x::int::double", x=x) for x in conditions])


def _read(source: Column, value: Expr) -> Expr:
    """Returns a number, or text in lower case, which is NULL if it is missing."""
    if source.kind in NUMERIC:
        return source.without_nan(source.as_double(value))
    coding = Coding([source], (), None, binary=True)
    return coding.folded(coding.spelled(source, value))


def _with_class(rows: Relation, alias: str, source: Column) -> Relation:
    """Sets the column `alias` to the class whose indicator is 1. There must be exactly one."""
    are_set = list(map(column, source.by_class(alias)))
    names = source.one_hot if source.kind == "int" else map(str, source.one_hot)
    columns = {
        alias: guard("n_set = 1", case(zip(are_set, names, strict=True))),
        MISMARKED: sql(f"{MISMARKED} or coalesce(n_set <> 1, false)"),
    }
    return fenced(
        rows.add("counted_indicators", {"n_set": counted(are_set)}).add("one_hot", columns)
    )
