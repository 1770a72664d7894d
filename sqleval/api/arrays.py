"""With no source, the arguments are the data. They become the columns of a frame."""

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from sqleval.api.polars_columns import with_expressions
from sqleval.arguments import Argument, Grouping, Raw, as_list
from sqleval.engines import frames
from sqleval.engines.arrays import require_one_order, shape_of
from sqleval.engines.base import library
from sqleval.errors import Error, find_column, refuse_unknown
from sqleval.groupings import Every

ROWS = (list, tuple, set, frozenset)  # A case's tags may come as any of these.


def with_source(
    function: str,
    known: Mapping[str, Argument],
    source: Any = None,
    /,
    *more: Any,
    **arguments: Any,
) -> tuple[Any, dict[str, Any]]:
    """Returns a source, and arguments that name its columns. `known` are the function's own."""
    if more or _holds_numbers(source):
        raise Error(f"{function} takes its columns by name: {function}(label=y, score=p).")
    refuse_unknown(function, arguments, known)
    source = arguments.pop("source", None) if source is None else source
    given = [name for name in known if arguments.get(name) is not None and known[name].is_column]
    if library(source) == "pandas" and hasattr(source, "columns"):
        for name in given:
            source, arguments[name] = _with_period_starts(source, arguments[name])
    if source is not None:
        return with_expressions(known, source, arguments)
    table = _Table(has_classes=arguments.get("classes") is not None)
    for name in given:
        takes_numbers = float in known[name].types or int in known[name].types
        if not (takes_numbers and isinstance(arguments[name], numbers.Number | Mapping)):
            arguments[name] = table.argument(known[name], arguments[name])
    if not table.columns:
        raise Error("Pass a source, such as a file or a frame, or arrays as label and score.")
    require_one_order(table.originals)
    return pl.DataFrame(table.columns), arguments


def _holds_numbers(value: Any) -> bool:
    """Whether this is an array of labels or scores. One of text may list the source's files."""
    # The type is asked first, as a DuckDB relation would use its connection to look for a column.
    return hasattr(type(value), "dtype") and getattr(value.dtype, "kind", "O") in "biuf"


def _with_period_starts(frame: Any, key: Any) -> tuple[Any, Any]:
    """Where every() cuts a pandas frame's column of Periods, it is given their starts instead."""
    if isinstance(key, list | tuple) and any(isinstance(each, Every) for each in key):
        keys = list(key)
        for i, each in enumerate(keys):
            frame, keys[i] = _with_period_starts(frame, each)
        return frame, keys
    if isinstance(key, Every) and isinstance(key.column, str):
        periods = {str(name): values for name, values in frame.items() if _are_periods(values)}
        if key.column.strip().lower() in {name.strip().lower() for name in periods}:
            name = find_column(key.column, periods, "the frame")
            starts = {f"start of {name}": _starts(periods[name])}
            return frame.assign(**starts), replace(key, column=f"start of {name}")
    return frame, key


def _are_periods(values: Any) -> bool:
    return str(getattr(values, "dtype", "")).startswith("period[")


def _starts(periods: Any) -> Any:
    return periods.dt.start_time if hasattr(periods, "dt") else periods.start_time


class _Table:
    """Collects the arrays of a call, each under a name of its own."""

    def __init__(self, has_classes: bool) -> None:
        self.has_classes = has_classes
        self.columns: dict[str, pl.Series] = {}
        self.originals: list[tuple[str, Any]] = []  # each argument's arrays, as they were passed
        self.first: tuple[str, int] | None = None  # an argument, and its length
        self.tags: list[str] | None = None  # set for a label of tags, and empty if it names none

    def argument(self, argument: Argument, value: Any) -> Any:
        """Adds the arrays that an argument holds, and gives their names in the same form."""
        name = argument.name
        if name == "label":
            return self._label(value)
        if self.tags is not None and name in ("score", "prediction"):
            return self._model_of_tags(name, value)
        if isinstance(value, Mapping):
            if name == "weight" and not any(map(shape_of, value.values())):
                raise Error("weight takes a number for each case, and not one for each class.")
            named = self._each(name, value)
            return named if name == "score" else list(named.values())
        is_matrix = name == "score" and self.has_classes and _is_unnamed(value)
        if (columns := _columns_of(value)) and not is_matrix:
            if len(columns) > 1 and not argument.is_list:
                raise Error(f"{name} has {len(columns)} columns. It needs one value for each case.")
            names = [self.add(name, each, title) for title, each in columns]
            return names[0] if len(names) == 1 and name != "score" else names
        if argument.is_list and isinstance(value, list | tuple) and self._are_columns(name, value):
            return [self.add(name, each, None, f"{name}_{i}") for i, each in enumerate(value, 1)]
        return self.add(name, value)

    def _each(self, argument: str, arrays: Mapping[Any, Any]) -> dict[Any, Any]:
        return {key: self.add(argument, each, str(key)) for key, each in arrays.items()}

    def _label(self, value: Any) -> Any:
        """Adds the label, which may be a case's tags in any of their forms."""
        columns = _columns_of(value)
        if len(columns) == 1:
            return self.add("label", columns[0][1], columns[0][0])
        if isinstance(value, Mapping) or (columns and not _is_unnamed(value)):
            named = value if isinstance(value, Mapping) else dict(columns)
            self.tags = list(map(str, named))
            return self._each("label", named)
        name = self.add("label", value)
        self.tags = [] if self.columns[name].dtype.is_nested() else None
        return name

    def _model_of_tags(self, argument: str, value: Any, usual: str = "") -> Any:
        """Adds a model that has a value for each tag, or a list of such models."""
        columns = [] if _is_unnamed(value) else _columns_of(value)
        if columns and sorted(dict(columns)) == sorted(self.tags or ()):
            value = dict(columns)
        if isinstance(value, Mapping):
            return self._each(argument, value)
        if columns and usual:  # In a list of models, each must name its tags as the label does.
            return self._each(argument, dict(columns))
        if columns:
            return [self.add(argument, each, title) for title, each in columns]
        first = next(iter(value), None) if isinstance(value, list | tuple) else None
        if not usual and (isinstance(first, Mapping) or _depth(first) > 1):
            each = enumerate(value, 1)
            models = [self._model_of_tags(argument, x, f"{argument}_{i}") for i, x in each]
            if argument == "score" and len(models) > 1 and all(map(self._is_of_one_tag, models)):
                raise Error(
                    "score is a list of matrices whose rows sum to 1, as predict_proba gives for "
                    "each tag of a forest. Pass numpy.column_stack([x[:, 1] for x in score]). If "
                    "they are models of two classes, pass label as one column of classes."
                )
            return models
        return self.add(argument, as_lists(value), None, usual)

    def _is_of_one_tag(self, model: Any) -> bool:
        scores = self.columns[model] if isinstance(model, str) else None
        if scores is None or getattr(scores.dtype, "size", 1) > 2:
            return False
        totals = scores.arr.sum() if scores.dtype == pl.Array else scores
        return totals.dtype.is_float() and bool(((totals - 1).abs() < 1e-4).all())

    def _are_columns(self, name: str, items: Sequence[Any]) -> bool:
        """Whether a list holds several columns, and not a value or a row for each case."""
        first: Any = next((each for each in items if each is not None), None)
        shape, rows = shape_of(first), self.first[1] if self.first else None
        if not items:
            return bool(rows)
        if isinstance(first, Grouping):
            return True
        if not shape or (set(shape) == {1} and len(items) > 1 and rows != 1):
            return False
        if rows is None or (len(shape) > 1 and shape[0] > 1):
            return True
        if len(items) != rows:
            return shape[0] == rows or len(items) < shape[0]
        if shape[0] == rows and name == "score" and isinstance(first, list | tuple):
            raise Error(
                f"score is {rows} lists of {rows}, which could be models or rows of class scores. "
                "Pass a list of NumPy arrays for models, or one matrix."
            )
        return shape[0] == rows

    def add(self, argument: str, values: Any, title: str | None = None, usual: str = "") -> Any:
        """Adds one array, and gives the name of its column."""
        if isinstance(values, Grouping):
            column = values.column
            if isinstance(values, Every) and _are_periods(column):
                column = _starts(column)
            return replace(values, column=self.add(argument, column, title, usual))
        if isinstance(values, str | Raw | pl.Expr):
            raise Error(f"{argument} names a column, so pass the source too. Or pass its values.")
        if not title and isinstance(getattr(values, "name", None), str):
            title = values.name
        title = title or usual or argument
        series = frames.as_column(argument, values)
        takes_lists = ("label", "score", "prediction" if self.tags is not None else "")
        if series.dtype.is_nested() and argument not in takes_lists:
            raise _not_one_value(argument, series)
        self.first = self.first or (argument, series.len())
        if series.len() != self.first[1]:
            raise Error(
                f"{self.first[0]} has {self.first[1]:,} values, but {argument} has "
                f"{series.len():,}. They need the same length: one value for each case."
            )
        self.originals.append((argument, values))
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


def as_lists(value: Any) -> Any:
    """Keeps each case's lone tag in a list, which would otherwise be read as a plain value."""
    if not (isinstance(value, list | tuple) and any(isinstance(row, ROWS) for row in value)):
        return value
    series = frames.as_column("The list of tags", value).alias("")
    if series.dtype.is_nested():
        return series
    return pl.select(pl.when(series.is_not_null()).then(pl.concat_list(series))).to_series()


def _depth(item: Any) -> int:
    """Returns how many dimensions an array, a frame or a list of lists has."""
    if isinstance(item, ROWS):
        return 1 + _depth(next(iter(item), None))
    return len(shape_of(item))


def _is_unnamed(frame: Any) -> bool:
    """Whether a frame has pandas' default names, which make it a matrix."""
    return type(getattr(frame, "columns", None)).__name__ == "RangeIndex"


def _columns_of(frame: Any) -> list[tuple[str, Any]]:
    """Returns the names and the columns of a frame. Anything else has none."""
    if library(frame) == "pandas" and hasattr(frame, "columns"):
        return [(str(name), values) for name, values in frame.items()]
    if isinstance(frame, pl.DataFrame):
        return [(values.name, values) for values in frame]
    names = getattr(frame, "column_names", None) or getattr(frame, "columns", None)
    is_eager = names is not None and hasattr(frame, "__len__")
    return [(str(name), frame[name]) for name in as_list(names)] if is_eager else []


def _not_one_value(argument: str, lists: pl.Series) -> Error:
    dtype = lists.dtype
    shape = f", in the shape {(len(lists), *dtype.shape)}" if isinstance(dtype, pl.Array) else ""
    advice = " Pass a score for each class as score." if argument == "prediction" else ""
    return Error(f"{argument} holds lists{shape}. It needs one value for each case.{advice}")
