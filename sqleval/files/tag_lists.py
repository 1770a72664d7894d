"""Reads a text file's cells such as ["hate", "spam"] as lists of tags."""

import ast
import re

import polars as pl

from sqleval.compile.lazy.expressions import named
from sqleval.errors import Error

LIST = r"(?s)^\s*(\[.*\]|\{.*\}|set\(\))\s*$"
QUOTED_LIST = r"""^\s*\[\s*["'\]]"""
# A lone word in brackets, such as [UNK], may be the name of a class.
NO_NAME = r"""[,"']|\d\s+\d|^\W*$|^set|np\."""
QUOTED = "|".join(rf"{mark}(?:[^{mark}\\]|\\.)*{mark}" for mark in "\"'")
NUMPY_SCALAR = rf"\bnp\.\w+\(({QUOTED}|[^()]*)\)"  # NumPy 2 writes 'a' as np.str_('a').
TRUTHS = {"true": "1", "false": "0"}


def parsed(distinct: pl.LazyFrame, name: str, source: str) -> pl.Expr | None:
    """Returns a column as lists, or None if its `distinct` cells hold something else.

    It reads lists as JSON, Python, NumPy, DuckDB and PostgreSQL write them.
    """
    cells = distinct.collect().to_series().drop_nulls()
    strays = cells.filter(~cells.str.contains(LIST))
    if 0 < strays.len() < cells.str.contains(QUOTED_LIST).sum():
        raise Error(
            f'Column "{name}" of {source} holds lists, and also {strays.sort()[0][:60]!r}, which '
            "is none. Write a case with no tag as [], and leave a missing label empty."
        )
    if strays.len() or not cells.str.contains(NO_NAME).any():
        return None
    lists = pl.Series(map(_items, cells), dtype=pl.List(pl.String))
    items = lists.explode(empty_as_null=False).drop_nulls()
    numbers = pl.element().str.to_lowercase().replace(TRUTHS).cast(pl.Float64, strict=False)
    as_numbers = lists.list.eval(numbers)
    if as_numbers.explode(empty_as_null=False).count() == items.len() > 0:
        lists = as_numbers
    return pl.lit(lists).gather(named(name).replace_strict(cells, range(len(cells)), default=None))


def _items(cell: str) -> list[str | None]:
    inside = re.sub(NUMPY_SCALAR, r"\1", cell.strip().removeprefix("set")[1:-1])
    is_numbers = re.fullmatch(r"([-+\d.\s]|True|False)*", inside)
    words = inside.split() if is_numbers else re.findall(rf"{QUOTED}|[^,\s][^,]*", inside)
    return [_unquoted(word.strip()) for word in words]


def _unquoted(word: str) -> str | None:
    if not re.fullmatch(QUOTED, word):
        return None if word in ("null", "None", "NULL", "nan") else word
    return ast.literal_eval(word.replace("\\/", "/")) if "\\" in word else word[1:-1]
