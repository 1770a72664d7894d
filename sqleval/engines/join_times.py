"""Settles the time zones of a join of labels, where the engine knows its columns' types."""

from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl

from sqleval.engines.base import Engine
from sqleval.engines.times import text_times
from sqleval.errors import Error
from sqleval.planning.inputs.columns import Column
from sqleval.planning.inputs.joined_labels import LabelJoin

EPOCH = datetime(1970, 1, 1)


def require_alike_zones(join: LabelJoin, engine: Engine, other: Engine) -> None:
    """Refuses to match instants with times that have no zone, as only a database has a default."""
    for ours, theirs in join.keys:
        types = [engine.dtypes.get(ours.name), other.dtypes.get(theirs.name)]
        are_zoned = {_zone(dtype) is not None for dtype in types if dtype in (pl.Date, pl.Datetime)}
        if len(are_zoned) > 1:
            raise Error(
                f'on "{ours.name}" has a time zone in one table and none in the other. '
                "Give both a zone."
            )
    if not (join.time and join.outcome_time and engine.local):
        return
    sides = [(engine, join.time), (other, join.outcome_time)]
    known = [(side, time) for side, time in sides if time.name in side.dtypes]
    if len({_zone_of_times(side, time, None) is None for side, time in known}) > 1:
        raise Error(
            f'Only one of time "{join.time.name}" and outcome_time "{join.outcome_time.name}" has '
            "a time zone. Give both a zone, or neither."
        )


def _zone(dtype: Any) -> str | None:
    return getattr(dtype, "time_zone", None)


def cutoff(engine: Engine, join: LabelJoin) -> datetime | None:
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
