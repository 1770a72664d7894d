"""Turns a simple `where` into a Polars expression that keeps the same rows as DuckDB would.

Simple means columns compared with constants of their own type, and joined by AND, OR and NOT. The
two engines may differ on anything else, such as arithmetic, a cast or a time zone.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from typing import Any

import polars as pl
import sqlglot
from sqlglot import exp

from sqleval.compile.lazy.expressions import named
from sqleval.ir.folding import COMPARISONS, Expr

Types = Mapping[str, Any]
_WHOLE = (pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.UInt8, pl.UInt16, pl.UInt32)


class _NotSimple(Exception):
    pass


def simple(where: str, types: Types) -> pl.Expr | None:
    """Returns the condition over columns of these types, or None if it is not simple."""
    with suppress(_NotSimple, sqlglot.errors.SqlglotError, ValueError, RecursionError):
        return _condition(_parsed(where), types)
    return None


@lru_cache(maxsize=128)
def _parsed(where: str) -> Expr:
    return sqlglot.parse_one(f"({where}\n)", read="duckdb")


def _condition(node: Expr, types: Types) -> pl.Expr:
    this = node.args.get("this")
    match node:
        case exp.Paren():
            return _condition(node.this, types)
        case exp.Not():
            return ~_condition(node.this, types)
        case exp.And() | exp.Or():
            left, right = (_condition(side, types) for side in (node.this, node.expression))
            return left & right if isinstance(node, exp.And) else left | right
        case exp.Column() if _type(node, types) == pl.Boolean:
            return named(node.name)
        case exp.Is(expression=exp.Null()) if not _type(this, types).is_nested():
            column = named(node.this.name)
            return column.is_not_null() if node.args.get("negate") else column.is_null()
        case exp.In() if node.expressions:
            return pl.any_horizontal(_compared(exp.EQ, this, x, types) for x in node.expressions)
        case exp.Between() if not node.args.get("symmetric"):
            low = _compared(exp.GTE, this, node.args["low"], types)
            return low & _compared(exp.LTE, this, node.args["high"], types)
    if type(node) in COMPARISONS:
        return _compared(type(node), this, node.expression, types)
    raise _NotSimple


def _type(node: Any, types: Types) -> Any:
    """Returns a column's type. SQL ignores case, so no other name may differ from it only so."""
    is_named = type(node) is exp.Column and not node.table and node.name in types
    if not is_named or [name.lower() for name in types].count(node.name.lower()) > 1:
        raise _NotSimple
    return types[node.name]


def _compared(operator: type, column: Any, constant: Expr, types: Types) -> pl.Expr:
    dtype, value = _type(column, types), named(column.name)
    if isinstance(dtype, pl.Categorical | pl.Enum) and operator in (exp.EQ, exp.NEQ):
        dtype, value = pl.String(), value.cast(pl.String)
    return COMPARISONS[operator](value, _constant(constant, dtype))


def _constant(node: Expr, dtype: Any) -> pl.Expr:
    """Reads a constant that both engines take as the same value of a column's type."""
    if isinstance(node, exp.Boolean) and dtype == pl.Boolean:
        return pl.lit(node.this)
    if node.is_string and dtype == pl.String:
        return pl.lit(node.name)
    if node.is_number:
        # With up to 15 digits, a decimal has the same nearest double in DuckDB.
        text = node.sql()
        if dtype in _WHOLE and re.fullmatch(r"-?\d{1,18}", text):
            return pl.lit(int(text), pl.Int64)
        if dtype == pl.Float64 and re.fullmatch(r"-?[\d.]{1,15}", text):
            return pl.lit(float(text), pl.Float64)
    day = node.this if type(node) is exp.Cast and node.is_type("date") else node
    if day.is_string and re.fullmatch(r"(19|20|21)\d\d-\d\d-\d\d", day.name):
        if dtype == pl.Date:
            return pl.lit(date.fromisoformat(day.name))
        if dtype == pl.Datetime and dtype.time_zone is None:
            return pl.lit(datetime.fromisoformat(day.name), dtype)
    raise _NotSimple
