"""Converts a tensor, or anything that `numpy.asarray` takes, to a Polars Series.

NumPy is imported only for a value that is not a plain list, so lists work without it.
"""

import math
from collections.abc import Iterable, Iterator, Sequence, ValuesView
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any

import polars as pl

from sqleval.engines.base import library
from sqleval.errors import Error

SCALARS = (str, bytes, bool, int, float, Decimal, date, time, timedelta, Enum, type(None))
_ARRAY_PROTOCOLS = ("__array__", "__array_interface__", "__array_struct__", "detach", "numpy")
# pandas and NumPy mark a missing value with these types, which are named so as to import neither.
_MISSING = ("NoneType", "NAType", "NaTType", "MaskedConstant")
# Polars has only days, and milliseconds to nanoseconds. Each other unit maps to the nearest.
_TIME_UNITS = {
    **dict.fromkeys(["Y", "M", "W", "D"], "D"),
    **dict.fromkeys(["generic", "h", "m", "s", "ms"], "ms"),
    "us": "us",
}


class Unreadable(ValueError):
    """Its message says what is wrong with an array, in words that follow the array's name."""


def as_series(values: Any) -> pl.Series:
    """Returns a value for each case. A matrix gives a list for each, unless it has one column."""
    series = _from_anything(values)
    if series.dtype == pl.Object:
        kind = type(series.drop_nulls()[0]).__name__
        raise Unreadable(f"holds objects of the type {kind}. Pass numbers, text or dates.")
    return series


def shape_of(value: Any) -> tuple[int, ...]:
    """Returns an array's shape, or a list's length. A single value has the empty shape."""
    if isinstance(value, SCALARS):
        return ()
    if hasattr(value, "shape"):
        return tuple(value.shape)
    return (len(value),) if hasattr(value, "__len__") else ()


def require_one_order(columns: Iterable[tuple[str, Any]]) -> None:
    """Refuses pandas Series that would pair up in one way by position, and in another by index.

    `columns` holds pairs of a name for messages and an array.
    """
    seen: list[tuple[str, Any]] = []
    for name, values in columns:
        if library(values) != "pandas" or not hasattr(values, "index"):
            continue
        index = values.index
        if any(index.equals(earlier) for _, earlier in seen):
            continue
        for other, earlier in seen:
            is_alike = (len(index), index.nlevels) == (len(earlier), earlier.nlevels)
            if is_alike and index.isin(earlier).all() and earlier.isin(index).all():
                raise Error(
                    f"The index of {name} holds the same keys as that of {other}, in another "
                    "order. To match them by index, reindex one by the other's. To match them by "
                    "position, pass .to_numpy()."
                )
        seen.append((name, index))


def _from_anything(values: Any) -> pl.Series:
    if isinstance(values, pl.Series) and values.dtype != pl.Object:
        return values
    if isinstance(values, list | tuple | range | Iterator | ValuesView | pl.Series):
        return _from_items(list(values))
    if library(values) == "scipy" and hasattr(values, "toarray"):
        values = values.toarray()
    array = _as_numpy(values)
    if array.ndim == 0:
        raise Unreadable(
            f"is a single {type(values).__name__}. Pass an array, with a value for each case."
        )
    return _from_numpy(array)


def _as_numpy(values: Any) -> Any:
    """Returns a NumPy array, masked or plain, in a type that NumPy itself has."""
    import numpy as np

    # A tensor refuses to convert while it has a gradient, is on a GPU, or has a type NumPy lacks.
    for method in ("detach", "cpu"):
        values = getattr(values, method)() if hasattr(values, method) else values
    is_foreign = any(name in str(getattr(values, "dtype", "")) for name in ("bfloat", "float8"))
    if is_foreign and hasattr(values, "float"):
        values = values.float()
    if hasattr(values, "numpy") and not hasattr(values, "__array__"):
        values = values.numpy()
    array = values if isinstance(values, np.ma.MaskedArray) else np.asarray(values)
    return array.astype(np.float32, copy=False) if is_foreign else array


def _from_numpy(array: Any) -> pl.Series:
    import numpy as np

    widths = [size for size in array.shape[1:] if size != 1]
    if len(widths) > 1 or 0 in widths:
        raise Unreadable(
            f"has the shape {array.shape}. It needs one value, or one row, for each case."
        )
    if array.dtype.kind in "cV":
        raise Unreadable(
            f"has the type {array.dtype}. Pass an array of real numbers, text or dates."
        )
    flat = np.asarray(np.ma.getdata(array)).reshape(-1)
    if flat.dtype.kind in "OT":  # These are objects, or strings of any length.
        series = _from_items(flat.tolist())
    else:
        series = pl.Series(flat.astype(_supported(flat.dtype), copy=False))
    if np.ma.is_masked(array):
        is_kept = pl.Series(~np.ma.getmaskarray(array).reshape(-1))
        series = pl.select(pl.when(is_kept).then(series)).to_series()
    return series.reshape((len(array), *widths)) if widths else series


def _supported(dtype: Any) -> Any:
    """Returns the NumPy type nearest to this one that Polars can read."""
    import numpy as np

    if dtype.kind in "mM":
        unit = _TIME_UNITS.get(np.datetime_data(dtype)[0], "ns")
        return f"{dtype.kind}8[{'ms' if (dtype.kind, unit) == ('m', 'D') else unit}]"
    if dtype.kind == "S":
        return str
    return np.float64 if dtype.kind == "f" and dtype.itemsize > 8 else dtype.newbyteorder("=")


def _from_items(items: Sequence[Any]) -> pl.Series:
    """Builds a Series from Python objects, each of which is one case's value or row of values."""
    kinds = set(map(type, items))
    if kinds <= {bool, int, float, type(None)} or kinds <= {str, type(None)}:
        return pl.Series(items, strict=False)
    if len(kinds) == 1 and library(items[0]) == "numpy" and hasattr(items[0], "is_integer"):
        return _from_numpy(_as_numpy(items))  # list(array) gives NumPy's own numbers.
    places = [i for i, item in enumerate(items) if not _is_missing(item)]
    present = [items[i] for i in places]
    if present and all(map(is_array, present)):
        series = _stacked(list(map(_as_numpy, present)))
    else:
        series = _from_python(list(map(_as_python, present)))
    position = dict(zip(places, range(len(places)), strict=True))
    return series.gather(pl.Series(map(position.get, range(len(items))), dtype=pl.Int64))


def _stacked(arrays: Sequence[Any]) -> pl.Series:
    """Stacks one array for each case.

    Arrays of one shape keep their type, so that a float32 still meets its threshold.
    """
    import numpy as np

    if len({array.shape for array in arrays}) > 1 or any(map(np.ma.is_masked, arrays)):
        return _from_python([array.tolist() for array in arrays])
    return _from_numpy(np.array(arrays))


def _from_python(values: Sequence[Any]) -> pl.Series:
    """Builds a Series from plain values or lists of them, none of which is missing."""
    is_row = [isinstance(value, list) for value in values]
    if any(is_row) and not all(is_row):
        raise Unreadable("holds both single values and lists. Give every case the same form.")
    if any(is_row):
        flat = _from_items([item for row in values for item in row])
        sizes = set(map(len, values))
        if len(sizes) == 1 and 0 not in sizes:
            return flat if sizes == {1} else flat.reshape((len(values), *sizes))
    series = pl.Series(values, strict=False)
    if series.has_nulls():
        kinds = " and ".join(sorted({type(value).__name__ for value in values}))
        raise Unreadable(f"mixes values of the types {kinds}. Give them one type.")
    return series


def _as_python(item: Any) -> Any:
    if is_array(item):
        item = _as_numpy(item).tolist()
    if isinstance(item, Enum):
        return item.value
    if isinstance(item, bytes):
        return item.decode()
    return list(item) if isinstance(item, tuple | range | set | frozenset) else item


def is_array(item: Any) -> bool:
    return any(hasattr(item, name) for name in _ARRAY_PROTOCOLS)


def _is_missing(item: Any) -> bool:
    """Returns whether an item marks a missing value, as NaN does among pandas' text."""
    return type(item).__name__ in _MISSING or (isinstance(item, float) and math.isnan(item))
