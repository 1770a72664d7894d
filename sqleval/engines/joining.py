"""Makes an engine's source the predictions with their labels, and checks that join."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl
from sqlglot import exp

from sqleval.compile.lazy.expressions import named, walk
from sqleval.compile.sql import joins
from sqleval.engines.base import Engine
from sqleval.engines.duckdb import DuckDBEngine
from sqleval.engines.polars import PolarsEngine
from sqleval.errors import Error, listed
from sqleval.files.table import caseless
from sqleval.ir.expressions import column
from sqleval.planning.inputs import Column, Inputs
from sqleval.planning.late_labels import AUDITED, Audit, Join, LateLabels
from sqleval.planning.plan import planned


def attach(
    engine: Engine, other: Engine, spec: LateLabels, match_case: Any, is_audit: bool
) -> None:
    """`other` has the outcomes, in the same engine. For an audit, immature rows stay."""
    is_polars = isinstance(engine, PolarsEngine)
    table = "outcomes" if is_polars else other.table
    join = Join.of(spec, engine.column, other.column, table, match_case)
    # The outcomes' label takes the place of any that the predictions have.
    kept = [name for name in engine.kinds if caseless(name) != caseless(spec.name)]
    cutoff = _cutoff(spec, engine.dtypes.get(join.time.name) if join.time else None, is_polars)
    if isinstance(engine, PolarsEngine) and isinstance(other, PolarsEngine):
        engine.frames["outcomes"] = other.frame
        engine.frames["audited"] = whole = _in_polars(engine, join, kept, cutoff)
        mature = whole.filter(AUDITED["is_kept"]).select(*map(named, [*kept, spec.name]))
        engine.frame, engine.rows, audited = whole if is_audit else mature, None, "audited"
        added = engine.frame.collect_schema()
    else:
        columns = None if len(kept) == len(engine.kinds) else kept
        audited = joins.joined(join, engine.table, engine.dialect, cutoff, columns, audited=True)
        mature_sql = joins.joined(join, engine.table, engine.dialect, cutoff, columns)
        engine.table = audited if is_audit else mature_sql
        added = (
            engine.polars_schema()
            if isinstance(engine, DuckDBEngine) and engine.dtypes
            else pl.Schema()
        )
    engine.dtypes = {
        name: engine.dtypes.get(name, dtype) if name in kept else dtype
        for name, dtype in added.items()
    }
    del engine.kinds
    engine.join = Joined(engine, join, audited).checked


def _cutoff(spec: LateLabels, dtype: Any, needs_clock: bool) -> datetime | None:
    """The latest time that is mature. One with no zone is in the column's."""
    if spec.wait is None or (spec.as_of is None and not needs_clock):
        return None
    zone = getattr(dtype, "time_zone", None)
    as_of = spec.as_of or (datetime.now(UTC) if zone else datetime.now())
    if zone and not as_of.tzinfo:
        as_of = as_of.replace(tzinfo=ZoneInfo(zone))
    elif dtype is not None and not zone:
        as_of = as_of.replace(tzinfo=None)
    return as_of - spec.wait


def _in_polars(
    engine: PolarsEngine, join: Join, kept: list[str], cutoff: datetime | None
) -> pl.LazyFrame:
    def value(node: exp.Expr) -> pl.Expr:
        return walk(node, named)

    keys = dict(
        zip(join.spec.key_names, map(value, join.our_keys(lambda each: each.node)), strict=True)
    )
    outcomes = engine.lazy(join.outcomes())
    # Whole numbers of two widths, or times in two units.
    both = [engine.frame.select(**keys), outcomes.select(*keys)]
    types = pl.concat(both, how="vertical_relaxed").collect_schema()
    mature = pl.lit(True)
    if join.time and cutoff:
        time = named(join.time.name)
        time = time.cast(pl.String).str.to_datetime() if join.time.kind == "text" else time
        if cutoff.tzinfo:
            time, cutoff = time.dt.convert_time_zone("UTC"), cutoff.astimezone(UTC)
        mature = time <= cutoff
    read = {
        name: column(f"sqleval_{name}") for name in ("outcome", "repeats", "conflict", "mature")
    }
    states = read | join.states(read)
    theirs = [pl.col(name).alias(f"sqleval_{name}") for name in read if name != "mature"]
    return (
        engine.frame.join(
            outcomes.select(*(pl.col(name).cast(types[name]) for name in keys), *theirs),
            left_on=[key.cast(types[name]) for name, key in keys.items()],
            right_on=list(keys),
            how="left",
            coalesce=False,
        )
        .with_columns(sqleval_mature=mature)
        .select(
            *map(named, kept),
            value(states["label"]).alias(join.spec.name),
            *(value(states[name]).alias(alias) for name, alias in AUDITED.items()),
            *keys,
        )
    )


@dataclass(frozen=True)
class Joined:
    engine: Engine
    join: Join
    audited: str  # the table with every prediction, and the columns of AUDITED

    def checked(self) -> dict[str, int]:
        """The audit of the whole join, with its `orphans`. Raises unless the join is sound."""
        join, engine = self.join, self.engine
        columns = tuple((name, Column(alias)) for name, alias in AUDITED.items())
        inputs = Inputs(self.audited, columns, splits=tuple(map(Column, join.spec.key_names)))
        results = engine.fetch(planned(Audit(), inputs).result, join.known())
        ours, theirs = ({k: int(v) for k, v in each.row(0, named=True).items()} for each in results)
        if theirs["conflicts"]:
            *key, one, other = next(engine.fetch(join.conflict())).row(0)
            where = ", ".join(
                f"{name}={value!r}" for name, value in zip(join.spec.on, key, strict=True)
            )
            more = (
                f" So do {theirs['conflicts'] - 1:,} more keys." if theirs["conflicts"] > 1 else ""
            )
            raise Error(
                f"The outcomes conflict: {where} has both {one!r} and {other!r} for "
                f'"{join.spec.name}".{more} Keep one outcome for each key, such as the latest.'
            )
        if ours["n"] and theirs["outcomes"] and not ours["matched"]:
            raise Error(
                f"No prediction matches an outcome on {listed(join.spec.on)}. Check that both "
                "tables spell their keys alike: 007 is not 7."
            )
        orphans = theirs["outcomes"] - ours["matched"]
        return ours | {"duplicates": theirs["duplicates"], "orphans": orphans}
