"""Says how each SQL dialect differs from what sqlglot writes for it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

from sqleval.errors import Error, suggest

# Private names that some engine reserves, and that sqlglot would not quote for it.
# tests/compile/test_reserved_words.py finds any that is missing.
RESERVED = frozenset(
    {"groups", "precision", "references", "rows", "sample", "some", "top", "values", "within"}
)


def _cast(template: str) -> Callable[[float], str]:
    """Returns a function that writes a double by putting its digits into the template.

    A bare 0.7 is a decimal in most engines, and some then miss the nearest double.
    """

    def write(value: float) -> str:
        whole = value.is_integer() and abs(value) < 2**31
        return template.format(int(value) if whole else f"'{value!r}'")

    return write


def _short(value: float) -> str:
    """Writes a double for DuckDB, which reads an exponent or casts up to 15 digits exactly."""
    text = repr(value).removesuffix(".0")
    return text if "e" in text else f"{text}::DOUBLE" if len(text) < 16 else f"'{text}'::DOUBLE"


def _quotient(value: float) -> str:
    """Writes a double as arithmetic on whole numbers, as SQLite can miss a decimal by one bit."""
    if (value * 1024).is_integer() and abs(value) < 2**31:
        return repr(value)
    top, bottom = Decimal(repr(value)).as_integer_ratio()
    if max(abs(top), bottom) < 2**53:
        return f"({top}.0 / {bottom})"
    power = max(math.frexp(value)[1] - 53, -1074)
    return f"({int(math.ldexp(value, -power))} * POWER(2.0, {power}))"


@dataclass(frozen=True)
class Dialect:
    """This holds what is particular to one engine's SQL.

    `forms` holds templates for the operations that sqlglot would get wrong, by the name of their
    sqlglot node, and for the REPLACEABLE functions. The form `input` wraps a user's column when it
    is first read, and `key` wraps a key of a window or a join.
    """

    writer: str  # sqlglot's name for the dialect
    double: Callable[[float], str]
    infinity: str = "CAST('{}Infinity' AS DOUBLE)"
    forms: Mapping[str, str] = field(default_factory=dict)
    aliases_shadow: bool = False  # In `sum(x) as x, max(x)`, the last x is the alias.
    substitutes: bool = False  # It reads ${x} as a variable, even inside a string.
    limits_rounds: bool = False  # Its analyzer gives up on a long chain. See scopes.py.
    untyped_strings: bool = False  # Before PostgreSQL 10, a bare string in a CTE has no type.
    fence: str = ""  # This keeps the planner from copying a stage's expressions into each use.
    wide_fence: str = ""  # This fence is used only for a source of many columns.
    longest: int | None = None  # the bytes that a statement may hold
    longest_setting: str | None = None  # the server's setting, if `longest` is only its default
    when_deep: str = ""  # This ends a statement whose chain of stages nears the server's limit.
    recurses: bool = False  # Its analyzer overflows the stack on a long chain of stages.
    nests_ctes: bool = True  # A WITH may stand inside another.
    as_of_join: str = ""  # This is the condition of its ASOF JOIN, if it has one.
    # This adds {stored_weight} to a table, from its column {weight} if it has one.
    tally: str | None = (
        "(SELECT *, {weight} AS {stored_weight} FROM (SELECT *, 1 AS sqleval_one FROM {table} AS"
        " tally) AS tally NATURAL LEFT JOIN (SELECT 1 AS sqleval_one, {null} AS {weight}) AS plain)"
    )


def _null_if_nan(is_nan: str) -> str:
    """Returns the form that turns a NaN key into NULL. The text 'NaN' is a key like any other."""
    return f"CASE WHEN {is_nan} THEN NULL ELSE {{0}} END"


_EQUALS_NAN = {"is_number": "({} <> 'NaN')"}
# For engines in which overflow or underflow is an error.
_STRICT = {
    "summable": "CASE WHEN ABS({0}) BETWEEN 1e-50 AND 1e50 THEN {0} WHEN {0} IS NOT NULL THEN 0 END"
}
# For engines that run a stage again each time that it is read.
_CHANGED = "'The source gave other rows when it was read again. Store it as a table first.'"
_FAILS_TO_CAST = {"same_rows": f"(CAST(CASE WHEN {{}} THEN '1' ELSE {_CHANGED} END AS INT) = 1)"}

_POSTGRES = Dialect(
    "postgres",
    _cast("{}::float8"),
    "'{}Infinity'::float8",
    {
        **_EQUALS_NAN,
        **_STRICT,
        "any_known": "MODE() WITHIN GROUP (ORDER BY {})",  # It has no MIN for Booleans.
        "sorted_array": "ARRAY_AGG({0} ORDER BY {0})",
        "at_or_below": "{1}[WIDTH_BUCKET({0}, {2})]",  # It takes the sorted array twice.
        "is_enum": "(PG_TYPEOF({})::oid IN (SELECT enumtypid FROM pg_catalog.pg_enum))",
        "is_float32": "(PG_TYPEOF({}) = 'real'::regtype)",
        "is_numeric": "(PG_TYPEOF({})::text ~ '^(.*int|integer|real|double precision|numeric)$')",
        "untyped_key": _null_if_nan(
            "PG_TYPEOF({0})::text IN ('real', 'double precision', 'numeric') AND {0}::text = 'NaN'"
        ),
    },
    untyped_strings=True,
    fence="OFFSET 0",
)
_SPARK = Dialect(
    "spark",
    "{!r}D".format,
    forms={
        "is_float32": "(TYPEOF({}) = 'float')",
        "is_numeric": "(TYPEOF({}) RLIKE '^([a-z]*int|float|double|decimal.*)$')",
        "untyped_key": _null_if_nan(
            "TYPEOF({0}) IN ('float', 'double') AND CAST({0} AS STRING) = 'NaN'"
        ),
        # With ANSI mode off, a CAST that fails gives NULL.
        "strict_double": "CASE WHEN {0} IS NOT NULL AND TRY_CAST({0} AS DOUBLE) IS NULL"
        " THEN RAISE_ERROR(CONCAT('not a number: ', CAST({0} AS STRING)))"
        " ELSE CAST({0} AS DOUBLE) END",
        "same_rows": f"(ASSERT_TRUE({{}}, {_CHANGED}) IS NULL)",
    },
    substitutes=True,
    limits_rounds=True,
)
_TRINO = Dialect(
    "trino",
    "DOUBLE '{!r}'".format,
    "{}INFINITY()",
    {
        "is_number": "(NOT IS_NAN({}))",
        "is_float32": "(TYPEOF({}) = 'real')",
        "is_numeric": "REGEXP_LIKE(TYPEOF({}), '^([a-z]*int|integer|real|double|decimal.*)$')",
        "untyped_key": _null_if_nan("TYPEOF({0}) IN ('real', 'double') AND {0} <> {0}"),
        # The double 1 is written 1.0E0.
        "to_text": "CASE CAST({0} AS VARCHAR) WHEN '1.0E0' THEN '1' WHEN '0E0' THEN '0'"
        " WHEN '-1.0E0' THEN '-1' ELSE CAST({0} AS VARCHAR) END",
        "same_rows": f"IF({{}}, TRUE, FAIL({_CHANGED}))",
    },
    recurses=True,
    tally=None,
)

# SQLite's LOWER knows only ASCII, so other text goes letter by letter. Each run of Latin, Greek,
# Cyrillic or Armenian capitals has its first and last code, its step, and the way to lower case.
_CAPITALS = (
    "(65, 90, 1, 32), (192, 214, 1, 32), (216, 222, 1, 32), (256, 302, 2, 1), (306, 310, 2, 1),"
    " (313, 327, 2, 1), (330, 374, 2, 1), (376, 376, 1, -121), (377, 381, 2, 1), (416, 431, 15, 1),"
    " (536, 538, 2, 1), (902, 902, 1, 38), (904, 906, 1, 37), (908, 908, 1, 64), (910, 911, 1, 63),"
    " (913, 929, 1, 32), (931, 939, 1, 32), (1024, 1039, 1, 80), (1040, 1071, 1, 32),"
    " (1162, 1214, 2, 1), (1232, 1326, 2, 1), (1329, 1366, 1, 48), (7680, 7828, 2, 1),"
    " (7840, 7934, 2, 1)"
)
_SQLITE_LOWER = (
    "CASE WHEN {0} GLOB '*[^ -~]*' THEN (WITH RECURSIVE lowered(done, rest) AS (SELECT '', {0}"
    " UNION ALL SELECT done || CHAR(UNICODE(rest) + COALESCE((SELECT column4"
    f" FROM (VALUES {_CAPITALS}) WHERE UNICODE(rest) BETWEEN column1 AND column2"
    " AND (UNICODE(rest) - column1) % column3 = 0), 0)), SUBSTR(rest, 2) FROM lowered"
    " WHERE rest <> '') SELECT done FROM lowered WHERE rest = '') ELSE LOWER({0}) END"
)

DIALECTS = {
    "duckdb": Dialect(
        "duckdb",
        _short,
        forms={
            # Parquet's statistics omit NaN, and ISNAN is optimized away on their word.
            "is_number": "(ISFINITE({0}) OR ISINF({0}))",
            "is_float32": "(TYPEOF({}) = 'FLOAT')",
            "is_enum": "(TYPEOF({}) ^@ 'ENUM')",
            # The test of the type is made once, so a column of numbers is never trimmed.
            "trimmed_text": "IF(TYPEOF({0}) SIMILAR TO '[A-Z]*INT(EGER)?|BOOLEAN', {0}::TEXT,"
            " NULLIF(TRIM({0}::TEXT), ''))",
            "is_numeric": "(TYPEOF({}) SIMILAR TO '[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*')",
            "untyped_key": _null_if_nan(
                "TYPEOF({0}) IN ('FLOAT', 'DOUBLE') AND {0}::TEXT LIKE '%nan'"
            ),
            # The cast of a long decimal can miss the nearest double, and that of its text cannot.
            "untyped_double": "IF(TYPEOF({0}) ^@ 'DECIMAL', {0}::TEXT::DOUBLE, {0}::DOUBLE)",
        },
        wide_fence="OFFSET 0",
        as_of_join="$at <= matched_at",
    ),
    "postgres": _POSTGRES,
    "spark": _SPARK,
    "databricks": replace(_SPARK, writer="databricks"),
    "clickhouse": Dialect(
        "clickhouse",
        repr,
        "{}inf",
        {
            # An empty aggregate and an unmatched row give 0, unless their type allows NULL.
            "input": "toNullable({})",
            "sum": "sumOrNull({})",
            "min": "minOrNull({})",
            "max": "maxOrNull({})",
            "is_number": "(NOT isNaN({}))",
            "lower": "lowerUTF8({})",
            "is_enum": "match(toTypeName({}), '(^|[(])Enum')",
            "is_float32": "(position(toTypeName({}), 'Float32') > 0)",
            "is_numeric": "match(toTypeName({}), '(^|[(])(U?Int[0-9]|Float|Decimal)')",
            "same_rows": f"(throwIf(NOT ({{}}), {_CHANGED}) = 0)",
            # -0.0 and NaN would be groups of their own.
            "untyped_key": "if(position(toTypeName({0}), 'Float') > 0 AND toString({0}) = '-0',"
            " defaultValueOfArgumentType(assumeNotNull({0})), if({0} = {0}, {0}, NULL))",
            "strict_double": "(toFloat64({0})"
            " + throwIf({0} IS NOT NULL AND toFloat64({0}) IS NULL, 'A value is not a number'))",
        },
        aliases_shadow=True,
        # Before 25, a join takes no other inequality. The times must not be Nullable.
        as_of_join="coalesce($at, 9223372036854775807) <= coalesce(matched_at, 0)",
        longest=256 * 1024,
        longest_setting="max_query_size",
        when_deep="SETTINGS max_subquery_depth = 1000",
        tally="(SELECT *, coalesce(COLUMNS('^sqleval_weight$'), 1.) AS {stored_weight}"
        " FROM {table})",
    ),
    "trino": _TRINO,
    "athena": replace(_TRINO, longest=256 * 1024),
    "bigquery": Dialect(
        "bigquery",
        repr,
        "CAST('{}inf' AS FLOAT64)",
        {
            "is_number": "(NOT IS_NAN({}))",
            "untyped_key": _null_if_nan("{0} <> {0}"),
            # As a literal, only a number is bare digits or names its type. JSON would put quotes
            # around NaN, a long integer, and a NUMERIC that has a fraction.
            "is_numeric": "REGEXP_CONTAINS(FORMAT('%T', {}), r'^(-?[0-9]|(BIG)?NUMERIC |CAST[(])')",
            # It cannot partition by a FLOAT64, and an outer join needs a plain `=`.
            "key": "REGEXP_REPLACE(TO_JSON_STRING({}), '^-0$', '0')",
            "same_rows": f"IF({{}}, TRUE, ERROR({_CHANGED}))",
            **_STRICT,
        },
        tally="(SELECT *, CAST(JSON_VALUE(TO_JSON_STRING(tally), '$.sqleval_weight') AS FLOAT64)"
        " AS {stored_weight} FROM {table} AS tally)",
        longest=1024 * 1024,
    ),
    "snowflake": Dialect(
        "snowflake",
        _cast("{}::DOUBLE"),
        "'{}inf'::DOUBLE",
        {
            **_EQUALS_NAN,
            **_FAILS_TO_CAST,
            "is_numeric": "(TYPEOF(TO_VARIANT({})) IN ('INTEGER', 'DECIMAL', 'DOUBLE'))",
            "untyped_key": _null_if_nan("TYPEOF(TO_VARIANT({0})) = 'DOUBLE' AND {0}::TEXT = 'NaN'"),
        },
    ),
    "redshift": replace(
        _POSTGRES,
        writer="redshift",
        forms={
            **_EQUALS_NAN,
            **_STRICT,
            **_FAILS_TO_CAST,
            # It cannot ask a value's type, so digits in text count too.
            "is_numeric": "(({})::text ~ '^(-?[0-9]+([.][0-9]+)?(e[-+][0-9]+)?|NaN)$')",
        },
        fence="",
        nests_ctes=False,
    ),
    "sqlite": Dialect(
        "sqlite",
        _quotient,
        "{}9e999",
        {
            "is_number": "TRUE",  # NaN is stored as NULL
            "is_numeric": "(TYPEOF({}) IN ('integer', 'real'))",
            "lower": _SQLITE_LOWER,
            "greatest": "MAX({})",
            "least": "MIN({})",
            # CAST reads 'abc' as 0. A bad JSON path is the one way to raise an error that shows it.
            "strict_double": "CASE WHEN CAST({0} AS REAL) = {0} THEN CAST({0} AS REAL)"
            " WHEN LOWER(TRIM({0})) IN ('inf', 'infinity') THEN 9e999"
            " WHEN LOWER(TRIM({0})) IN ('-inf', '-infinity') THEN -9e999"
            " WHEN LOWER(TRIM({0})) NOT IN ('', 'nan')"
            " THEN JSON_EXTRACT(0, 'not a number: ' || {0}) END",
        },
        fence="LIMIT -1 OFFSET 0",
    ),
}

ALIASES = {
    "awsathena": "athena",
    "chdb": "clickhouse",
    "clickhousedb": "clickhouse",
    "googlesql": "bigquery",
    "pg": "postgres",
    "postgresql": "postgres",
    "pyspark": "spark",
    "sparksql": "spark",
    "sqlite3": "sqlite",
}


def canonical(name: str) -> str:
    """Returns the key of DIALECTS that `name` means, or raises."""
    key = str(name).strip().lower()
    key = ALIASES.get(key, key)
    if key not in DIALECTS:
        raise Error(f'No dialect "{name}". {suggest(key, DIALECTS)}')
    return key


def require_fit(statement: str, name: str, longest: int | None) -> None:
    """Raises if a statement holds more than `longest` bytes, which the engine would refuse."""
    if longest and (size := len(statement.encode())) > longest:
        setting = find(name).longest_setting
        advice = f" Or raise the server's {setting}." if setting else ""
        raise Error(
            f"This query has {size:,} bytes, and {name} takes {longest:,}. Ask for less in one "
            "call: a number of steps in place of a long list of thresholds or edges, or fewer "
            f"metrics, scores, classes or columns in across.{advice}"
        )


def find(name: str) -> Dialect:
    return DIALECTS[canonical(name)]
