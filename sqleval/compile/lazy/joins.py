"""Joins columns to the user's frame, as `Extended` describes."""

from typing import Any

import polars as pl

from sqleval.compile.lazy.expressions import inlined, named
from sqleval.compile.lazy.frames import Frames, compiled
from sqleval.ir.expressions import called, column, extracted
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Extended, Source

_NANOSECONDS = {"day": 86_400 * 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
_TIME = "sqleval time"


def extended(rows: Extended, frames: Frames) -> pl.LazyFrame:
    """Returns the rows. The values' columns get private names while they are beside the user's."""
    source, _ = rows.inputs
    assert isinstance(source, Source)
    frame = frames[source.table]
    own = rows.kept if rows.kept is not None else frame.collect_schema().names()

    def read(name: str) -> pl.Expr:
        return named(source.columns[name].name if name in source.columns else f"sqleval {name}")

    def value(node: Expr) -> pl.Expr:
        return inlined(extracted(node, _is_time, lambda _: column("time")), read)

    (values,) = compiled(rows.values(*([column(rows.TIME)] if rows.at else [])))(frames)
    values = values.rename(lambda name: f"sqleval {name}")
    # The row's time is read once, as several formulas use it and it may be text.
    nodes = filter(None, [rows.at, rows.where, *rows.columns.values()])
    if time := next((part for node in nodes for part in node.walk() if _is_time(part)), None):
        frame = frame.with_columns(inlined(time, read).alias(_TIME))
    ours = {f"sqleval key {name}": value(key) for name, key in rows.on.items()}
    theirs = {f"sqleval key {name}": read(name) for name in rows.on}
    frame, values = _with_exact(frame, ours), _with_exact(values, theirs)
    # Whole numbers may have two widths.
    both = [frame.select(*ours), values.select(*ours)]
    types = pl.concat(both, how="vertical_relaxed").collect_schema()
    frame, values = frame.cast(types), values.cast(types)
    if rows.at:
        joined = frame.sort(_TIME).join_asof(
            values.drop_nulls(list(ours)).with_columns(read(rows.TIME).alias(_TIME)).sort(_TIME),
            on=_TIME,
            by=list(ours),
            strategy="forward",
            check_sortedness=False,
        )
    else:
        joined = frame.join(values, list(ours), how="left")
    if rows.where:
        joined = joined.filter(value(rows.where))
    added = (value(node).alias(name) for name, node in rows.columns.items())
    return joined.select(*map(named, own), *added)


def _is_time(node: Expr) -> bool:
    return called(node) == "in_micros"


def _with_exact(frame: pl.LazyFrame, keys: dict[str, pl.Expr]) -> pl.LazyFrame:
    """Adds the keys, with times as nanoseconds. Polars would refuse two zones, and round units."""

    def exact(key: pl.Expr, dtype: Any) -> pl.Expr:
        if dtype not in (pl.Date, pl.Datetime, pl.Duration):
            return key
        return key.to_physical().cast(pl.Int128) * _NANOSECONDS[getattr(dtype, "time_unit", "day")]

    types = frame.select(**keys).collect_schema()
    return frame.with_columns(exact(key, types[name]).alias(name) for name, key in keys.items())
