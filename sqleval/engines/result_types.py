"""Casts a result's columns to types that are the same whatever the engine gave."""

from functools import lru_cache
from typing import Any

import polars as pl

from sqleval.engines.base import Engine
from sqleval.engines.times import hour_zone
from sqleval.groupings import Bins, Every
from sqleval.ir.folding import number
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.inputs.labels import Coding
from sqleval.planning.plan import Output


def cast_output(inputs: Inputs, engine: Engine, output: Output, fetched_type: Any) -> pl.Expr:
    """Returns the expression that gives an output its final type. It arrives as `fetched_type`."""
    value = pl.col(output.column)
    if inputs.has_class_key and output.column == inputs.keys[-1]:
        coding = Coding([inputs.label], inputs.classes, inputs.match_case, binary=False)
        if inputs.tags:
            classes: list[Any] = list(inputs.tags)
        elif coding.numeric:
            classes = [number(coding.constant(value)) for value in inputs.classes]
        else:
            classes = [str(value) for value in inputs.classes]
        return pl.lit(pl.Series(classes, strict=False)).gather(value.cast(pl.Int64))
    if output.type == "key":
        return typed_key(inputs.columns[output.column], engine, value, fetched_type)
    numbers: dict[str, Any] = {"float": pl.Float64, "int": pl.Int64}
    is_half = any(score.kind == "float16" for score in inputs.scores)
    numbers["stored_score"] = pl.Float16 if is_half else pl.Float32
    numbers["count"] = pl.Float64 if inputs.weighted else pl.Int64
    if output.type in numbers:
        return _as_number(output.column, numbers[output.type])
    if output.type == "bool":
        return value.cast(pl.Boolean)
    if output.type == "text":
        return value.cast(pl.String)
    if output.type == "label":
        kinds = {source.kind for source in (inputs.label, *inputs.predictions)}
        if kinds == {"bool"}:
            return value.cast(pl.Boolean)
        if kinds <= {"bool", "int"}:
            return value.cast(pl.Int64)
    return value


@lru_cache(maxsize=1024)
def _as_number(name: str, dtype: Any) -> pl.Expr:
    return pl.col(name).cast(pl.Float64).fill_nan(None).cast(dtype)


def typed_key(source: Column, engine: Engine, value: pl.Expr, fetched_type: Any) -> pl.Expr:
    """Casts a group key back to its type in the source, or to that of its bins or periods."""
    dtype = None if source.sql or source.indicators else engine.dtypes.get(source.name)
    if isinstance(source.grouping, Bins):
        labels = source.grouping.labels
        places = dict(enumerate(labels))
        return value.cast(pl.Int64).replace_strict(places, return_dtype=pl.Enum(labels))
    if isinstance(source.grouping, Every):
        if fetched_type == pl.String:  # SQLite gives times as text.
            value = value.str.to_datetime("%F %T" if source.grouping.unit == "hour" else "%F")
        if source.grouping.unit != "hour":
            return value.cast(pl.Date)
        if source.kind == "text":
            zone = hour_zone(engine, source)
            in_utc = value.dt.replace_time_zone("UTC" if zone else None)
            return in_utc.dt.convert_time_zone(zone) if zone else in_utc
        return value.cast(dtype) if dtype == pl.Datetime else value
    if not dtype and source.kind == "float32":
        dtype = pl.Float32
    return value.cast(dtype) if dtype else value
