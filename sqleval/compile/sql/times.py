"""Writes dates, times and durations as numbers and as instants, in each dialect.

The SQL has to compile whatever the column's type, which may be unknown, so it asks the engine for
the type.
"""

from functools import cache

from sqlglot import exp

from sqleval.compile.sql.periods import SQLITE_READS


def _by_type(type_name: str, conversions: dict[str, str]) -> str:
    """Returns a CASE on a type's name. `conversions` maps a LIKE pattern for it to the SQL."""
    branches = (f"WHEN {type_name} LIKE '{like}' THEN {sql}" for like, sql in conversions.items())
    return f"CASE {' '.join(branches)} END"


_POSTGRES_TIME = "CAST(EXTRACT(EPOCH FROM ({0})::text::timestamptz) AS float8)"
_POSTGRES_SPAN = "CAST(EXTRACT(EPOCH FROM ({0})::text::interval) AS float8)"
_SPARK_TIME = "CAST(CAST(CAST({0} AS STRING) AS TIMESTAMP) AS DOUBLE)"
_SPARK = _by_type(
    "TYPEOF({0})",
    {
        "date": _SPARK_TIME,
        "timestamp%": _SPARK_TIME,
        # These are the differences of two dates, and of two timestamps.
        "interval day": "86400D * CAST(CAST(CAST({0} AS STRING) AS INTERVAL DAY) AS BIGINT)",
        "interval day to second": "CAST(CAST(CAST(CAST({0} AS STRING) AS INTERVAL DAY TO SECOND)"
        " AS DECIMAL(38, 6)) AS DOUBLE)",
    },
)
_TRINO_TIME = "TO_UNIXTIME(TRY_CAST(CAST({0} AS VARCHAR) AS TIMESTAMP(6) WITH TIME ZONE))"
# An interval is written as -2 03:04:05.000.
_TRINO_SPAN = (
    "IF(CAST({0} AS VARCHAR) LIKE '-%', -1, 1) * REDUCE(ZIP_WITH("
    "REGEXP_EXTRACT_ALL(CAST({0} AS VARCHAR), '[0-9.]+'), ARRAY[86400, 3600, 60, 1],"
    " (part, unit) -> CAST(part AS DOUBLE) * unit), DOUBLE '0', (a, b) -> a + b, a -> a)"
)
_TRINO = _by_type(
    "TYPEOF({0})",
    {"date": _TRINO_TIME, "timestamp%": _TRINO_TIME, "interval day to second": _TRINO_SPAN},
)
_BIGQUERY_TIME = "UNIX_MICROS(SAFE_CAST(CAST({0} AS STRING) AS TIMESTAMP)) / 1e6"
_SNOWFLAKE_TIME = "DATE_PART(EPOCH_MICROSECOND, TRY_TO_TIMESTAMP_TZ(TO_VARCHAR({0})))::DOUBLE / 1e6"

# For a value of any other type these give NULL. Only the order of the numbers matters, so the zone
# that a time is read in does not.
_IN_SECONDS = {
    "duckdb": _by_type(
        "TYPEOF({0})",
        {
            "DATE": "EPOCH(TRY_CAST({0} AS DATE))",
            "TIMESTAMP WITH TIME ZONE": "EPOCH(TRY_CAST({0} AS TIMESTAMPTZ))",
            "TIMESTAMP%": "EPOCH(TRY_CAST({0} AS TIMESTAMP))",
            "TIME%": "EPOCH(TRY_CAST({0} AS TIME))",
            "INTERVAL": "EPOCH(TRY_CAST({0} AS INTERVAL))",
        },
    ),
    "postgres": _by_type(
        "PG_TYPEOF({0})::text",
        {
            "date": _POSTGRES_TIME,
            "timestamp with% time zone": _POSTGRES_TIME,
            "time without time zone": _POSTGRES_SPAN,
            "interval": _POSTGRES_SPAN,
        },
    ),
    # Redshift cannot ask a value's type, so text that spells a date counts too.
    "redshift": "CASE WHEN ({0})::text ~ '^[0-9]{{4}}-[0-9][0-9]-[0-9][0-9]( [0-9:.+-]+)?$'"
    f" THEN {_POSTGRES_TIME} END",
    "spark": _SPARK,
    "databricks": _SPARK,
    # The second parser reads any setting's output, but in 24.8 it misreads fractions before 1970.
    "clickhouse": "CASE WHEN match(toTypeName({0}), '(^|[(])Date')"
    " THEN toFloat64(coalesce(toDateTime64OrNull(toString({0}), 6, 'UTC'),"
    " parseDateTime64BestEffortOrNull(toString({0}), 6, 'UTC')))"
    " WHEN match(toTypeName({0}), '(^|[(])Interval') THEN toFloat64OrNull(toString({0})) END",
    "trino": _TRINO,
    # %T writes a value as a literal, which starts with its type.
    "bigquery": _by_type(
        "FORMAT('%T', {0})", {"DATE%": _BIGQUERY_TIME, "TIMESTAMP%": _BIGQUERY_TIME}
    ),
    "snowflake": _by_type(
        "TYPEOF(TO_VARIANT({0}))", {"DATE": _SNOWFLAKE_TIME, "TIMESTAMP%": _SNOWFLAKE_TIME}
    ),
    "sqlite": "CAST(NULL AS REAL)",  # It has no such types.
}

# This finds the zone or the offset that ends a time in text.
_OFFSET = "':[0-9][0-9].*[-+A-Za-z]'"
_SPARK_MICROS = (
    "UNIX_MICROS(CASE WHEN TYPEOF({0}) = 'timestamp'"
    f" OR TYPEOF({{0}}) = 'string' AND CAST({{0}} AS STRING) RLIKE {_OFFSET}"
    " THEN CAST({0} AS TIMESTAMP)"
    " ELSE CAST(CAST(CAST({0} AS TIMESTAMP_NTZ) AS STRING) || 'Z' AS TIMESTAMP) END)"
)
# A time with no zone is taken in UTC, so that the session's zone cannot make its days uneven.
_IN_MICROS = {
    "duckdb": "CASE WHEN TYPEOF({0}) = 'TIMESTAMP WITH TIME ZONE'"
    f" OR TYPEOF({{0}}) = 'VARCHAR' AND REGEXP_MATCHES(({{0}})::TEXT, {_OFFSET})"
    " THEN EPOCH_US(({0})::TIMESTAMPTZ) ELSE EPOCH_US(({0})::TIMESTAMP) END",
    "postgres": "ROUND(1e6 * CASE WHEN PG_TYPEOF({0}) IN ('date'::regtype, 'timestamp'::regtype)"
    f" OR PG_TYPEOF({{0}}) <> 'timestamptz'::regtype AND ({{0}})::text !~ {_OFFSET}"
    " THEN DATE_PART('epoch', ({0})::timestamp) ELSE DATE_PART('epoch', ({0})::timestamptz) END)",
    "redshift": "DATEDIFF(MICROSECOND, '1970-01-01'::timestamp,"
    f" CASE WHEN ({{0}})::text ~ {_OFFSET} THEN TIMEZONE('UTC', ({{0}})::timestamptz)"
    " ELSE ({0})::timestamp END)",
    "spark": _SPARK_MICROS,
    "databricks": _SPARK_MICROS,
    "clickhouse": "if(match(toTypeName({0}), 'DateTime'),"
    " toUnixTimestamp64Micro(toDateTime64({0}, 6)),"
    " toUnixTimestamp64Micro(parseDateTime64BestEffort(toString({0}), 6, 'UTC')))",
    "trino": "DATE_DIFF('millisecond', TIMESTAMP '1970-01-01 00:00:00 UTC',"
    f" IF(REGEXP_LIKE(CAST({{0}} AS VARCHAR), {_OFFSET}), CAST({{0}} AS TIMESTAMP WITH TIME ZONE),"
    " WITH_TIMEZONE(CAST({0} AS TIMESTAMP), 'UTC'))) * 1000",
    "bigquery": "UNIX_MICROS(CAST({0} AS TIMESTAMP))",
    "snowflake": "DATE_PART(EPOCH_MICROSECOND,"
    " CASE WHEN TYPEOF(TO_VARIANT({0})) IN ('TIMESTAMP_TZ', 'TIMESTAMP_LTZ')"
    f" OR TYPEOF(TO_VARIANT({{0}})) = 'VARCHAR' AND REGEXP_INSTR(({{0}})::TEXT, {_OFFSET}) > 0"
    " THEN CONVERT_TIMEZONE('UTC', ({0})::TIMESTAMP_TZ)::TIMESTAMP_NTZ"
    " ELSE ({0})::TIMESTAMP_NTZ END)",
    "sqlite": f"ROUND(({SQLITE_READS.format('JULIANDAY({0})')} - 2440587.5) * 86400000) * 1000",
}

# These are for the dialects whose instants sqlglot would get wrong. Spark would count the whole
# days of an interval by the calendar.
_SPARK_INSTANTS = {"earlier_instant": "TIMESTAMP_MICROS(UNIX_MICROS({0}) - {1} * 1000000L)"}
_INSTANTS = {
    "sqlite": {
        "as_instant": SQLITE_READS.format("JULIANDAY({0})"),
        "written_instant": "JULIANDAY({})",
        "present_instant": "JULIANDAY('now')",
        "earlier_instant": "JULIANDAY({0}, '-{1} seconds')",
    },
    "clickhouse": {
        "as_instant": "toDateTime64({}, 6)",
        "written_instant": "parseDateTime64BestEffort({}, 6)",
        "present_instant": "now64(6)",
        "earlier_instant": "subtractSeconds({0}, {1})",
    },
    "spark": _SPARK_INSTANTS,
    "databricks": _SPARK_INSTANTS,
}


@cache
def instants(dialect: str) -> dict[str, str]:
    """Returns how a dialect writes four instants: a column's, one that is written as a string, the
    present, and the instant {0} less {1} seconds of elapsed time."""
    as_instant = exp.cast(exp.Var(this="{}"), "timestamptz").sql(dialect)
    interval = exp.Interval(this=exp.Literal.string("86400"), unit=exp.var("SECOND")).sql(dialect)
    return {
        "as_instant": as_instant,
        "written_instant": as_instant,
        "present_instant": as_instant.format(exp.CurrentTimestamp().sql(dialect)),
        "earlier_instant": f"({{0}} - {interval.replace('86400', '{1}')})",
    } | _INSTANTS.get(dialect, {})


def forms(dialect: str) -> dict[str, str]:
    """Returns the template of each of this module's functions, by its name."""
    numbers = {"in_seconds": _IN_SECONDS[dialect], "in_micros": _IN_MICROS[dialect]}
    return numbers | instants(dialect)
