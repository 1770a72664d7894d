"""Makes an engine's source the predictions with their labels, and checks that join."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl
from sqlglot import exp

from sqleval.compile.lazy.expressions import inlined, iso_time, named
from sqleval.compile.sql import joins
from sqleval.engines.base import Engine
from sqleval.engines.duckdb import DuckDBEngine
from sqleval.engines.polars import PolarsEngine
from sqleval.engines.times import text_times
from sqleval.errors import Error, listed
from sqleval.files.table import caseless
from sqleval.ir.expressions import column
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.inputs.joined_labels import AUDITED, Audit, Join, LateLabels
from sqleval.planning.plan import planned

_NANOSECONDS = {"day": 86_400 * 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def attach(
    engine: Engine, other: Engine, spec: LateLabels, match_case: Any, is_audit: bool
) -> None:
    """Replaces the source of `engine` with its join to the outcomes, which are the source of
    `other`.

    Both are open in the same database or library. If `is_audit`, immature rows are kept.
    """
    is_polars = isinstance(engine, PolarsEngine)
    table = "outcomes" if is_polars else other.table
    join = Join.of(spec, engine.column, other.column, table, match_case)
    # The outcomes' label takes the place of any that the predictions have.
    kept = [name for name in engine.kinds if caseless(name) != caseless(spec.name)]
    _require_alike_zones(join, engine, other)
    cutoff = _cutoff(engine, join)
    if isinstance(engine, PolarsEngine) and isinstance(other, PolarsEngine):
        engine.frames["outcomes"] = other.frame
        audited = "audited"
        engine.frames[audited] = whole = _in_polars(engine, join, kept, cutoff)
        mature = whole.filter(AUDITED["is_kept"]).select(*map(named, [*kept, spec.name]))
        engine.frame = whole if is_audit else mature
        engine.rows = None
        added = engine.frame.collect_schema()
    else:
        columns = None if len(kept) == len(engine.kinds) else kept
        audited = joins.joined(join, engine.table, engine.dialect, cutoff, columns, audited=True)
        mature_sql = joins.joined(join, engine.table, engine.dialect, cutoff, columns)
        engine.table = audited if is_audit else mature_sql
        added = pl.Schema()
        if isinstance(engine, DuckDBEngine) and engine.dtypes:
            added = engine.polars_schema()
    engine.dtypes = {
        name: engine.dtypes.get(name, dtype) if name in kept else dtype
        for name, dtype in added.items()
    }
    del engine.kinds
    engine.join = Joined(engine, join, audited).checked


def _require_alike_zones(join: Join, engine: Engine, other: Engine) -> None:
    """Refuses to match instants with times that have no zone, as only a database has a default."""
    for ours, theirs in join.keys:
        types = [engine.dtypes.get(ours.name), other.dtypes.get(theirs.name)]
        are_zoned = {_zone(dtype) is not None for dtype in types if dtype in (pl.Date, pl.Datetime)}
        if len(are_zoned) > 1:
            raise Error(
                f'on "{ours.name}" has a time zone in one table and none in the other. '
                "Give both a zone."
            )


def _zone(dtype: Any) -> str | None:
    return getattr(dtype, "time_zone", None)


def _cutoff(engine: Engine, join: Join) -> datetime | None:
    """Returns the latest time that is mature, in UTC if the times have a zone.

    It is None with no wait, and in a database, where the session's zone and clock apply.
    """
    time, wait, as_of = join.time, join.spec.wait, join.spec.as_of
    if not (time and wait and engine.local and time.name in engine.dtypes):
        return None
    zone = _zone_of_times(engine, time, as_of)
    if zone is None:
        if as_of and as_of.utcoffset():
            raise Error(
                f'as_of has an offset, but time "{time.name}" has no zone. Write as_of with no '
                "offset, on the column's own clock, or give the column its zone."
            )
        return (as_of or datetime.now()).replace(tzinfo=None) - wait.length
    if as_of is None or as_of.tzinfo:
        return (as_of or datetime.now(UTC)).astimezone(UTC) - wait.length
    local = as_of.replace(tzinfo=ZoneInfo(zone))
    if local.timestamp() < local.replace(fold=1).timestamp():
        raise Error(f"as_of is {as_of}, which comes twice in {zone}. Add its offset.")
    if wait.follows_calendar(as_of):
        return (local - wait.length).astimezone(UTC)
    return local.astimezone(UTC) - wait.length


def _zone_of_times(engine: Engine, time: Column, as_of: datetime | None) -> str | None:
    """Returns the time zone of a column of times or of ISO text, or None if it has none."""
    if time.kind != "text":
        return _zone(engine.dtypes[time.name])
    times = text_times(engine, time)
    if times.has_offsets and not times.zone and as_of and not as_of.tzinfo:
        raise Error(f'time "{time.name}" holds times of several zones. Give as_of an offset.')
    if not times.has_offsets:
        return None
    return times.zone or "UTC"


def _exact(key: pl.Expr, dtype: Any) -> pl.Expr:
    """Turns a time into nanoseconds. Polars would refuse two zones, and round two units."""
    if dtype not in (pl.Date, pl.Datetime, pl.Duration):
        return key
    return key.to_physical().cast(pl.Int128) * _NANOSECONDS[getattr(dtype, "time_unit", "day")]


def _in_polars(
    engine: PolarsEngine, join: Join, kept: list[str], cutoff: datetime | None
) -> pl.LazyFrame:
    """Returns every prediction with its label, the columns of AUDITED, and the join's keys."""

    def value(node: exp.Expr) -> pl.Expr:
        return inlined(node, named)

    keys = dict(
        zip(
            join.spec.key_names,
            map(value, join.our_keys(lambda key_column: key_column.node)),
            strict=True,
        )
    )
    outcomes = engine.lazy(join.outcomes())
    our_types, their_types = engine.frame.select(**keys).collect_schema(), outcomes.collect_schema()
    keys = {name: _exact(key, our_types[name]) for name, key in keys.items()}
    outcomes = outcomes.with_columns(_exact(pl.col(name), their_types[name]) for name in keys)
    # Whole numbers may have two widths.
    both = [engine.frame.select(**keys), outcomes.select(*keys)]
    types = pl.concat(both, how="vertical_relaxed").collect_schema()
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
        .with_columns(sqleval_mature=_is_mature(join, cutoff))
        .select(
            *map(named, kept),
            value(states["label"]).alias(join.spec.name),
            *(value(states[name]).alias(alias) for name, alias in AUDITED.items()),
            *keys,
        )
    )


def _is_mature(join: Join, cutoff: datetime | None) -> pl.Expr:
    """Tests whether a prediction was made by the cutoff, and so has had time to get its label."""
    if not (join.time and cutoff):
        return pl.lit(True)
    time = named(join.time.name)
    if join.time.kind == "text":
        local, offset = iso_time(time)
        time = local - offset.fill_null(timedelta(0))
    elif cutoff.tzinfo:
        time = time.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    return time <= cutoff.replace(tzinfo=None)


@dataclass(frozen=True)
class Joined:
    engine: Engine
    join: Join
    audited: str  # This table has every prediction, and the columns of AUDITED.

    def checked(self) -> dict[str, int]:
        """Returns the join's audit counts, or raises if outcomes conflict or none matches."""
        join, engine = self.join, self.engine
        columns = tuple((name, Column(alias)) for name, alias in AUDITED.items())
        inputs = Inputs(self.audited, columns, splits=tuple(map(Column, join.spec.key_names)))
        results = engine.fetch(planned(Audit(), inputs).result, join.known())
        ours, theirs = (
            {k: int(v) for k, v in frame.row(0, named=True).items()} for frame in results
        )
        if theirs["conflicts"]:
            *key, one, other = next(engine.fetch(join.conflict())).row(0)
            where = ", ".join(
                f"{name}={value!r}" for name, value in zip(join.spec.on, key, strict=True)
            )
            more = ""
            if theirs["conflicts"] > 1:
                more = f" So do {theirs['conflicts'] - 1:,} more keys."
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
