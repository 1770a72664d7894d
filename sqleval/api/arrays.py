"""With no source, the arguments are the data. They become the columns of a frame."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from sqleval.arguments import Argument, Grouping, Raw
from sqleval.engines import frames
from sqleval.engines.base import library
from sqleval.errors import Error


def with_source(
    known: Mapping[str, Argument], source: Any = None, /, **arguments: Any
) -> tuple[Any, dict[str, Any]]:
    """A source, and arguments that name its columns. `known` are those that the function takes."""
    if (source := arguments.pop("source", None) if source is None else source) is not None:
        return source, arguments
    table = _Table()
    given = [name for name in known if name in arguments and known[name].is_column]
    for name in given:
        if hasattr(arguments[name], "__len__") or isinstance(arguments[name], Raw | Grouping):
            arguments[name] = table.argument(name, arguments[name])
    if not table.columns:
        raise Error("Pass a source, such as a file or a frame, or arrays as label and score.")
    return pl.DataFrame(table.columns), arguments


class _Table:
    def __init__(self) -> None:
        self.columns: dict[str, pl.Series] = {}
        self.first: tuple[str, int] | None = None  # an argument, and its length

    def argument(self, name: str, value: Any) -> Any:
        if isinstance(value, Mapping):
            named = {key: self.add(name, each, str(key)) for key, each in value.items()}
            return named if name == "score" else list(named.values())
        if hasattr(value, "columns"):
            names = [self.add(name, value[key], str(key)) for key in value.columns]
            return names[0] if len(names) == 1 and name != "score" else names
        if isinstance(value, list | tuple) and self._are_columns(name, value):
            return [self.add(name, each, None, f"{name}_{i}") for i, each in enumerate(value, 1)]
        return self.add(name, value)

    def _are_columns(self, name: str, items: Any) -> bool:
        """And not one column's values, which for a score may be lists."""
        first: Any = next((each for each in items if each is not None), None)
        if isinstance(first, str) or not (hasattr(first, "__len__") or hasattr(first, "column")):
            return False
        rows = self.first[1] if self.first else None
        if name != "score" or rows is None or len(getattr(first, "shape", ())) > 1:
            return True
        if len(items) != rows:
            return len(first) == rows or len(items) < len(first)
        if len(first) == rows and isinstance(first, list | tuple):
            raise Error(
                f"score is {rows} lists of {rows}, which could be models or rows of class scores. "
                "Pass a list of NumPy arrays for models, or one matrix."
            )
        return len(first) == rows

    def add(self, argument: str, values: Any, title: str | None = None, usual: str = "") -> Any:
        if isinstance(values, Grouping):
            return replace(values, column=self.add(argument, values.column, title, usual))
        if isinstance(values, str | Raw):
            raise Error(f"{argument} names a column, so pass the source too. Or pass its values.")
        own = getattr(values, "name", None)
        title = title or (own if isinstance(own, str) else "") or usual or argument
        series = _series(argument, values)
        self.first = self.first or (argument, series.len())
        if series.len() != self.first[1]:
            raise Error(
                f"{self.first[0]} has {self.first[1]:,} values, but {argument} has "
                f"{series.len():,}. They need the same length: one value for each case."
            )
        options = (f"{title}_{i}" if i > 1 else title for i in range(1, len(self.columns) + 2))
        taken = {name.lower(): name for name in self.columns}
        for name in options:
            if name.lower() not in taken:
                break
            if argument in ("by", "across", "over") and self.columns[taken[name.lower()]].equals(
                series
            ):
                return taken[name.lower()]
        self.columns[name] = series
        return name


def _series(argument: str, values: Any) -> pl.Series:
    if library(values) not in ("polars", "pandas", "pyarrow", "numpy") and hasattr(
        values, "__array__"
    ):
        values = values.__array__()
    shape: Any = getattr(values, "shape", ())
    if len(shape) == 2 and shape[1] == 1 and library(values) == "numpy":
        values, shape = values[:, 0], shape[:1]
    if len(shape) > (2 if argument == "score" else 1):
        raise Error(f"{argument} has the shape {tuple(shape)}. It needs one value for each case.")
    if hasattr(values, "columns"):
        values = values.to_numpy()
    if library(values) == "numpy" and (values.dtype == object or hasattr(values, "mask")):
        values = values.tolist()
    if isinstance(values, list | tuple):
        values = [each.tolist() if hasattr(each, "tolist") else each for each in values]
        if any(isinstance(each, str) for each in values):  # as pandas marks missing text
            values = [None if isinstance(x, float) and math.isnan(x) else x for x in values]
        return pl.Series(values, strict=False)
    return frames.as_polars({"values": values}, {}).to_series()  # type: ignore[union-attr]
