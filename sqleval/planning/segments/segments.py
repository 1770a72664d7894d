"""Plans `across`: the segments of some columns and of their combinations, beside all the cases.

A set is one way to split the cases: by no column, or by up to three.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb
from typing import Any

from sqleval import limits
from sqleval.arguments import Key, as_list, one_of
from sqleval.errors import Error
from sqleval.groupings import Bins
from sqleval.ir.expressions import Flag, Items, Parameter, column, for_each, pick, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation
from sqleval.planning.inputs.columns import FLOATS, NUMERIC, Inputs
from sqleval.planning.plan import Probe, Value
from sqleval.planning.segments import banding
from sqleval.planning.segments.grouping_sets import SET, GroupingSets

# These hold a segment's value in each of its columns, as text.
PARTS = ("first_part", "second_part", "third_part")
MOST_NUMBERS = 20  # A numeric column with more distinct values is cut into quartiles.
MISSING = "(missing)"


def columns(across: Any, depth: Any) -> list[Key]:
    """Checks the arguments `across` and `depth`, and returns the columns that `across` names."""
    keys = as_list(across)
    if not keys:
        raise Error('Name the columns whose values are the segments, as in across="country".')
    one_of("depth", depth, [1, 2, 3])
    limits.check("sets of segments", sum(comb(len(keys), size + 1) for size in range(int(depth))))
    return keys


def places(n_columns: int, depth: int) -> list[tuple[int, ...]]:
    """Returns the indexes of each set's columns.

    The first set has none, and holds all the cases.
    """
    sizes = range(int(depth) + 1)
    return [chosen for size in sizes for chosen in combinations(range(n_columns), size)]


def settled(
    inputs: Inputs, probe: Probe, n_columns: int, by_value: Sequence[int] = ()
) -> tuple[Inputs, list[list[Value]]]:
    """Probes the values of each column of `across`, and returns the inputs and those values.

    A numeric column with many values is cut into quartiles in the returned inputs, unless its index
    is in `by_value`.
    """
    column_values = []
    for i, key in enumerate(inputs.split_keys[:n_columns]):
        source = inputs.splits[i]
        is_cut = source.kind in NUMERIC and not source.grouping and i not in by_value
        values = probe.values(
            inputs, key, MOST_NUMBERS if is_cut else limits.LIMITS["values in a column"]
        )
        if values is None and not is_cut:
            raise limits.too_many_values(source.title)
        if values is None:
            quartiles = Bins(source.name, banding.round_edges(inputs, key, 4, probe))
            splits = (
                *inputs.splits[:i],
                replace(source, grouping=quartiles),
                *inputs.splits[i + 1 :],
            )
            inputs, values = replace(inputs, splits=splits), [Value(x, x) for x in quartiles.labels]
        column_values.append(values)
    return inputs, column_values


def sets(inputs: Inputs, rows: Relation, column_sets: Sequence[tuple[int, ...]]) -> GroupingSets:
    """Returns the grouping sets that split `rows` by each tuple of columns from `places`."""
    parts = []
    for chosen in column_sets:
        keys = [inputs.split_keys[i] for i in chosen]
        texts = [inputs.columns[key].as_text(column(key)) for key in keys]
        blank = [sql("null::text")] * len(PARTS)
        parts.append(([*rows.keys, *keys], dict(zip(PARTS, texts + blank, strict=False))))
    return GroupingSets(
        [*rows.keys, *PARTS], parts, len(parts) > 1 and not inputs.strategy.is_local
    )


def place(inputs: Inputs, keys: Sequence[str]) -> Expr:
    """Returns a number that orders a set's segments, or NULL if their text orders them."""
    source = inputs.columns[keys[0]] if keys else None
    is_number = source and (isinstance(source.grouping, Bins) or source.kind in ("int", *FLOATS))
    return sql(f"{keys[0] if is_number else 'null'}::double")


@dataclass(frozen=True)
class Named:
    """This names a set of segments and, if it has one, the values of its reference segment."""

    across: str | Parameter
    has_second: Flag
    has_third: Flag
    has_reference: Flag = False
    first: str | Parameter = ""
    second: str | Parameter = ""
    third: str | Parameter = ""


def names(
    inputs: Inputs, column_sets: Sequence[tuple[int, ...]], references: Sequence[str | None] = ()
) -> tuple[Named, ...]:
    """Names each set. It has a reference only if `references` has a value for all its columns."""
    listed = []
    for chosen in column_sets:
        named = Named(
            " & ".join(inputs.splits[i].title for i in chosen), len(chosen) > 1, len(chosen) > 2
        )
        wanted = [references[i] for i in chosen] if references else []
        if wanted and None not in wanted:
            named = Named(named.across, named.has_second, named.has_third, True, *map(str, wanted))
        listed.append(named)
    return tuple(listed)


def with_names(rows: Relation, named: Items[Named]) -> Relation:
    """Adds `across`, `segment`, `has_reference` and `is_reference`."""
    first, second, third = (f"coalesce({part}, $missing)" for part in PARTS)
    pair = f"{first} || ' & ' || {second}"
    matches = (
        "first_part = $first and (not $has_second or second_part = $second)"
        " and (not $has_third or third_part = $third)"
    )
    formulas = {
        "across": "$across",
        "segment": f"case when $has_third then {pair} || ' & ' || {third}"
        f" when $has_second then {pair} else first_part end",
        "has_reference": "$has_reference",
        "is_reference": f"coalesce($has_reference and {matches}, false)",
    }

    def of_set(formula: str) -> Any:
        return pick(
            column(SET), for_each(named, lambda x: sql(formula, missing=MISSING, **vars(x)))
        )

    return rows.add("named", {name: of_set(formula) for name, formula in formulas.items()})
