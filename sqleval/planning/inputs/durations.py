"""Reads the arguments that are lengths of time or moments, such as `wait` and `as_of`."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from sqleval.errors import Error

DAY = timedelta(days=1)
_UNITS = {("w", "week"): 604_800, ("d", "day"): 86_400, ("h", "hour"): 3_600, ("min", "minute"): 60}
SECONDS = {
    name: size for (short, unit), size in _UNITS.items() for name in (short, unit, f"{unit}s")
}


@dataclass(frozen=True)
class Wait:
    """A wait is how long an outcome may take to arrive."""

    length: timedelta
    in_days: bool  # It was given in days or weeks, and not in hours or minutes.

    @classmethod
    def of(cls, wait: Any, as_of: datetime | None, argument: str = "wait") -> "Wait":
        length = duration(wait, argument)
        if length > (as_of or datetime.now()).replace(tzinfo=None) - datetime.min - 2 * DAY:
            raise Error(f"{argument} is {length.days:,} days, which reaches before the year 1.")
        in_hours = isinstance(wait, str) and re.search("h|min", wait.lower())
        return cls(length, in_days=not in_hours and not length % DAY)

    def follows_calendar(self, as_of: datetime | None) -> bool:
        """Whether the wait ends at the time of day of `as_of`, even if the clocks have changed.

        Otherwise it is elapsed time. An `as_of` with a zone is an instant, and has no time of day.
        """
        return self.in_days and as_of is not None and as_of.tzinfo is None


def duration(value: Any, argument: str) -> timedelta:
    """Reads a length of time such as "90d". An error names the `argument`."""
    parts = isinstance(value, str) and re.fullmatch(r" *(\d{1,5}) *([a-z]+) *", value.lower())
    if parts and parts[2] in SECONDS:
        return timedelta(seconds=int(parts[1]) * SECONDS[parts[2]])
    if isinstance(value, timedelta) and value >= timedelta(0):
        return value
    raise Error(
        f'{argument} must be a number and one of w, d, h and min, as in "90d", not {value!r}.'
    )


def moment(as_of: Any) -> datetime:
    """Reads `as_of`. A time with a zone keeps only its offset, so that arithmetic is elapsed."""
    try:
        return datetime.fromisoformat(as_of.isoformat() if isinstance(as_of, date) else as_of)
    except (TypeError, ValueError):
        raise Error(f'as_of must be a date or a time, as in "2026-06-01", not {as_of!r}.') from None
