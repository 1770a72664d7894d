"""Finds the columns that several metrics compute alike, so that generated SQL says each once."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from sqlglot import exp

from codegen.symbolic import stem_of
from sqleval.ir.expressions import fill, names
from sqleval.ir.folding import Expr

# This gives a name for the column of any metric, from what is before and after the metric's stem.
Slot = Callable[[str, str], str]


class Formula(NamedTuple):
    """This is a column that a stage computes."""

    node: Expr
    null_type: str
    note: str


def parts(name: str) -> tuple[str, str, str] | None:
    """Splits the name of a metric's column around the metric's stem, as in model_ f1 _value."""
    bare = re.sub("^(model|baseline)_", "", name)
    stem = stem_of(bare)
    if stem is None or stem == bare:
        return None
    return name.removesuffix(bare), stem, bare.removeprefix(stem)


def with_slots(node: Expr, stem: str, slot: Slot) -> Expr:
    """Returns a formula with a slot in place of each of this metric's own columns."""
    split = {name: re.fullmatch(f"(model_|baseline_|){stem}(_.*)", name) for name in names(node)}
    return fill(node, {name: exp.Var(this=slot(*x.groups())) for name, x in split.items() if x})


def by_metrics(
    formulas: Mapping[str, Formula], slot: Slot
) -> dict[tuple[str, ...], dict[str, Formula]]:
    """Groups the columns that several metrics compute alike, under those metrics' stems.

    Their names and formulas hold slots. The other columns are under (), as they are.
    """
    alike: dict[tuple[str, Expr, str], dict[str, str]] = {}
    for name, formula in formulas.items():
        if split := parts(name):
            before, stem, after = split
            template = slot(before, after), with_slots(formula.node, stem, slot), formula.null_type
            alike.setdefault(template, {})[stem] = name
        else:
            alike[name, formula.node, formula.null_type] = {"": name}

    groups: dict[tuple[str, ...], dict[str, Formula]] = {}
    for (alias, node, null_type), columns in alike.items():
        notes = {formulas[name].note for name in columns.values()} - {""}
        if len(columns) > 1 and len(notes) <= 1:
            groups.setdefault(tuple(columns), {})[alias] = Formula(node, null_type, "".join(notes))
        else:
            groups.setdefault((), {}).update({name: formulas[name] for name in columns.values()})
    return groups
