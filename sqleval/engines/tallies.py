"""Refuses a tally that is read without `count`, as each of its rows would pass for one case.

A tally carries no mark, since it may be stored anywhere. It is known by its columns' names, their
types and their values.
"""

from dataclasses import replace

from sqleval.engines.base import Engine
from sqleval.errors import Error
from sqleval.ir.expressions import column
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import NUMERIC, TALLY_COLUMNS, Inputs

# The label is NULL for cases that were left out, and 2 for a group that plain SQL found invalid.
_FITS_A_TALLY = (
    "coalesce(stored_label in (0, 1, 2), true)"
    " and stored_count >= 1 and not bad_count(stored_count)"
)


def with_unread_counts(call: Call, engine: Engine, inputs: Inputs) -> Inputs:
    """Adds the source's `label` and `count` to the inputs, if by its columns it could be a tally.

    As inputs they are copied with the others, where the source can be read only once.
    """
    if not call.may_read_a_tally or engine.joins:  # A tally has its labels already.
        return inputs
    found = []
    for name in TALLY_COLUMNS:
        source = engine.column_if_present(name)
        if not source or source.kind not in NUMERIC or source.kind == "bool":
            return inputs
        found.append((f"tally_{name}", source))
    return replace(inputs, named=(*inputs.named, *found))


def refuse_unread_counts(engine: Engine, inputs: Inputs) -> None:
    """Raises if the columns that `with_unread_counts` added hold only what a tally's do."""
    if not inputs.get("tally_count"):
        return
    numbers = {}
    for name in TALLY_COLUMNS:
        alias = f"in_tally_{name}"
        source = inputs.columns[alias]
        numbers[f"stored_{name}"] = source.without_nan(source.as_double(column(alias)))
    rows = inputs.source().select("stored_numbers", numbers, keys=())
    sizes = {"n_rows": "sum(1.0)", "n_fitting": f"total(1.0, {_FITS_A_TALLY})"}
    n_rows, n_fitting = next(engine.fetch(rows.select("sizes", sizes, group=()))).row(0)
    if n_rows and n_rows == n_fitting:
        raise Error(
            'The source looks like a tally, with its label, score and count. Pass count="count" '
            "to read it as one. "
            "If each row is one case, say so with count=raw('1')."
        )
