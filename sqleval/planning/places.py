"""Numbers the rows of each group in order, as SQL's row_number does."""

from collections.abc import Iterable

from sqleval.ir.expressions import sql
from sqleval.ir.folding import Expr
from sqleval.planning.inputs.columns import ANY_LISTS, Inputs


def place(*order: str) -> Expr:
    """Builds a window that gives each row its place from 1, in the order of these ORDER BY keys."""
    frame = "rows between unbounded preceding and current row"
    return sql(f"sum(1.0) over (order by {', '.join(order)} {frame})")


def sortable(inputs: Inputs, keys: Iterable[str]) -> list[str]:
    """Returns the keys that every engine can sort, which it cannot do with lists or JSON."""
    return [key for key in keys if inputs.columns[key].kind not in ("other", *ANY_LISTS)]
