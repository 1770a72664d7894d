"""Translates what drivers say of a column's type into a Polars type."""

import re
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

import polars as pl

_NAMES: dict[str, Any] = {
    "bool|boolean": pl.Boolean,
    "tinyint|int8": pl.Int8,
    "smallint|int16": pl.Int16,
    "int|integer|int32": pl.Int32,
    "bigint|int64": pl.Int64,
    "int128": pl.Int128,
    "uint8": pl.UInt8,
    "uint16": pl.UInt16,
    "uint32": pl.UInt32,
    "uint64": pl.UInt64,
    "real|float|float32": pl.Float32,
    "double|float64|void|nothing": pl.Float64,
    "decimal|numeric|bignumeric": pl.Decimal,
    r"(var)?char|text|(fixed)?string|enum\d*|uuid|ipv\d": pl.String,
    "date|date32": pl.Date,
    r"timestamp\w*|datetime\d*": pl.Datetime,
    # Binary stands for any type of which it only matters that it is not a number.
    "array|map|struct|row|tuple|vector|(var)?binary": pl.Binary,
}

_OIDS = {16: "bool", 20: "int64", 21: "int16", 23: "int32", 700: "float32", 701: "double"}
_OIDS |= {1082: "date", 1114: "timestamp", 1184: "timestamp", 1700: "decimal"}
_OIDS |= {1083: "time", 1186: "interval"}
_OIDS |= {1021: "array float32", **dict.fromkeys([1005, 1007, 1016, 1022, 1231], "array double")}
_OIDS |= {1000: "array bool", 1009: "array text", 1015: "array text"}

# These translate type codes that are numbers, and names that mean something else in one dialect.
_CODES: dict[str, dict[Any, str]] = {
    "postgres": _OIDS,
    "redshift": _OIDS,
    "snowflake": {0: "decimal", 1: "double", 2: "text", 3: "date", 8: "timestamp", 13: "bool"},
    "bigquery": {"FLOAT": "double", "INTEGER": "int64"},
}


def named(name: str) -> Any:
    """Returns the Polars type for the name of a SQL type, or None if the name is not known."""
    inner = re.sub(r"^((nullable|lowcardinality)\()+", "", name.lower())
    word, *sizes = re.findall(r"\w+", inner) or [""]
    if word == "array":
        item = named(" ".join(x for x in sizes if x not in ("nullable", "lowcardinality")))
        if item and item.is_numeric():
            return pl.List(pl.Float32 if item == pl.Float32 else pl.Float64)
        if item in (pl.String, pl.Boolean):
            return pl.List(item)
    dtype = next((dtype for names, dtype in _NAMES.items() if re.fullmatch(names, word)), None)
    if dtype is pl.Decimal and len(sizes) == 2 and int(sizes[0]) <= 38:
        return pl.Decimal(*map(int, sizes))
    return dtype


def described(column: Sequence[Any], dialect: str) -> Any:
    """Returns the Polars type for one entry of a cursor's description, or None."""
    codes, code = _CODES.get(dialect, {}), column[1]
    # PostgreSQL numbers each enum and domain anew, and any of them can be read as text.
    other = "text" if codes is _OIDS else str(code)
    dtype = named(codes.get(code, other) if isinstance(code, int | str) else str(code))
    if dtype is pl.Decimal and len(column) > 5 and 0 < (column[4] or 0) <= 38:
        whole = dialect == "snowflake" and not column[5]  # Snowflake's integers are decimals.
        return pl.Int64 if whole else pl.Decimal(column[4], column[5] or 0)
    return dtype


def series(values: Sequence[Any], dtype: Any) -> pl.Series:
    """Builds a Series. The values decide what `dtype` leaves open, such as a zone or a scale."""
    kinds = set(map(type, values)) - {type(None)}
    if not kinds:
        return pl.Series(values, dtype=pl.Decimal(38, 0) if dtype is pl.Decimal else dtype)
    if dtype is pl.String and kinds != {str}:
        return pl.Series([None if value is None else str(value) for value in values])
    if kinds == {Decimal} and not all(value is None or value.is_finite() for value in values):
        return pl.Series([None if value is None else float(value) for value in values])
    exact = len(kinds) == 1 and kinds != {datetime} and dtype is not pl.Decimal
    return pl.Series(values, dtype=dtype) if exact and dtype else pl.Series(values, strict=False)
