"""The start of a period of time, in each dialect."""

_USUAL = {
    "date": "CAST({} AS DATE)",
    "time": "CAST({} AS TIMESTAMP)",
    "hour": "DATE_TRUNC('hour', {0})",
    "day": "{0}",
    **{
        unit: f"CAST(DATE_TRUNC('{unit}', {{0}}) AS DATE)"
        for unit in ("week", "month", "quarter", "year")
    },
}
# DATE gives NULL for what it cannot read. A bad JSON path is the one way to raise an error.
_SQLITE_READS = (
    "CASE WHEN {{0}} GLOB '[0-9][0-9][0-9][0-9]-*' AND {0} IS NOT NULL THEN {0}"
    " WHEN {{0}} IS NOT NULL THEN JSON_EXTRACT(0, 'not an ISO date: ' || {{0}}) END"
)
_OWN = {
    "bigquery": {
        "time": "CAST({} AS DATETIME)",
        "hour": "TIMESTAMP_TRUNC({0}, HOUR)",
        "week": "DATE_TRUNC({0}, ISOWEEK)",
        **{unit: f"DATE_TRUNC({{0}}, {unit.upper()})" for unit in ("month", "quarter", "year")},
    },
    # Its own functions for these give 1970 for every earlier day.
    "clickhouse": {
        "date": "toDate32({})",
        "time": "parseDateTimeBestEffort({})",
        "hour": "toStartOfHour({0})",
        "week": "subtractDays({0}, toDayOfWeek({0}) - 1)",
        "month": "subtractDays({0}, toDayOfMonth({0}) - 1)",
        "quarter": "makeDate32(toYear({0}), toQuarter({0}) * 3 - 2, 1)",
        "year": "subtractDays({0}, toDayOfYear({0}) - 1)",
    },
    # Its DATE_TRUNC follows the session's WEEK_START.
    "snowflake": {"week": "DATEADD(DAY, 1 - DAYOFWEEKISO({0}), {0})"},
    "sqlite": {
        "date": _SQLITE_READS.format("DATE(SUBSTR({0}, 1, 10))"),
        "time": "{}",
        "hour": _SQLITE_READS.format("STRFTIME('%Y-%m-%d %H:00:00', SUBSTR({0}, 1, 16))"),
        "week": "DATE({0}, '-6 days', 'weekday 1')",
        "month": "DATE({0}, 'start of month')",
        "quarter": "DATE({0}, 'start of month', -((STRFTIME('%m', {0}) - 1) % 3) || ' months')",
        "year": "DATE({0}, 'start of year')",
    },
}


def start_of(dialect: str, value: str, unit: str, is_text: bool = False) -> str:
    """Text is read up to its offset, so that a time stays in its own zone."""
    forms = _USUAL | _OWN.get(dialect, {})
    if is_text:
        value = f"NULLIF(SUBSTR(TRIM({value}), 1, {19 if unit == 'hour' else 10}), '')"
    if unit != "hour":
        value = forms["date"].format(value)
    elif is_text:
        value = forms["time"].format(value)
    return forms[unit].format(value)
