{# Generated from sql/ by `make generate`. #}

{% macro summable(x) %}{{ adapter.dispatch('summable', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__summable(x) %}{{ x }}{% endmacro %}
{% macro postgres__summable(x) %}CASE WHEN ABS({{ x }}) BETWEEN 1e-50 AND 1e50 THEN {{ x }} WHEN {{ x }} IS NOT NULL THEN 0 END{% endmacro %}
{% macro spark__summable(x) %}{{ x }}{% endmacro %}
{% macro redshift__summable(x) %}CASE WHEN ABS({{ x }}) BETWEEN 1e-50 AND 1e50 THEN {{ x }} WHEN {{ x }} IS NOT NULL THEN 0 END{% endmacro %}
{% macro databricks__summable(x) %}{{ x }}{% endmacro %}
{% macro snowflake__summable(x) %}{{ x }}{% endmacro %}
{% macro bigquery__summable(x) %}CASE WHEN ABS({{ x }}) BETWEEN 1e-50 AND 1e50 THEN {{ x }} WHEN {{ x }} IS NOT NULL THEN 0 END{% endmacro %}
{% macro trino__summable(x) %}{{ x }}{% endmacro %}

{% macro in_seconds(x) %}{{ adapter.dispatch('in_seconds', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__in_seconds(x) %}CASE WHEN TYPEOF({{ x }}) LIKE 'DATE' THEN EPOCH(TRY_CAST({{ x }} AS DATE)) WHEN TYPEOF({{ x }}) LIKE 'TIMESTAMP WITH TIME ZONE' THEN EPOCH(TRY_CAST({{ x }} AS TIMESTAMPTZ)) WHEN TYPEOF({{ x }}) LIKE 'TIMESTAMP%' THEN EPOCH(TRY_CAST({{ x }} AS TIMESTAMP)) WHEN TYPEOF({{ x }}) LIKE 'TIME%' THEN EPOCH(TRY_CAST({{ x }} AS TIME)) WHEN TYPEOF({{ x }}) LIKE 'INTERVAL' THEN EPOCH(TRY_CAST({{ x }} AS INTERVAL)) END{% endmacro %}
{% macro postgres__in_seconds(x) %}CASE WHEN PG_TYPEOF({{ x }})::text LIKE 'date' THEN CAST(EXTRACT(EPOCH FROM ({{ x }})::text::timestamptz) AS float8) WHEN PG_TYPEOF({{ x }})::text LIKE 'timestamp with% time zone' THEN CAST(EXTRACT(EPOCH FROM ({{ x }})::text::timestamptz) AS float8) WHEN PG_TYPEOF({{ x }})::text LIKE 'time without time zone' THEN CAST(EXTRACT(EPOCH FROM ({{ x }})::text::interval) AS float8) WHEN PG_TYPEOF({{ x }})::text LIKE 'interval' THEN CAST(EXTRACT(EPOCH FROM ({{ x }})::text::interval) AS float8) END{% endmacro %}
{% macro spark__in_seconds(x) %}CASE WHEN TYPEOF({{ x }}) LIKE 'date' THEN CAST(CAST(CAST({{ x }} AS STRING) AS TIMESTAMP) AS DOUBLE) WHEN TYPEOF({{ x }}) LIKE 'timestamp%' THEN CAST(CAST(CAST({{ x }} AS STRING) AS TIMESTAMP) AS DOUBLE) WHEN TYPEOF({{ x }}) LIKE 'interval day' THEN 86400D * CAST(CAST(CAST({{ x }} AS STRING) AS INTERVAL DAY) AS BIGINT) WHEN TYPEOF({{ x }}) LIKE 'interval day to second' THEN CAST(CAST(CAST(CAST({{ x }} AS STRING) AS INTERVAL DAY TO SECOND) AS DECIMAL(38, 6)) AS DOUBLE) END{% endmacro %}
{% macro redshift__in_seconds(x) %}CASE WHEN ({{ x }})::text ~ '^[0-9]{4}-[0-9][0-9]-[0-9][0-9]( [0-9:.+-]+)?$' THEN CAST(EXTRACT(EPOCH FROM ({{ x }})::text::timestamptz) AS float8) END{% endmacro %}
{% macro databricks__in_seconds(x) %}CASE WHEN TYPEOF({{ x }}) LIKE 'date' THEN CAST(CAST(CAST({{ x }} AS STRING) AS TIMESTAMP) AS DOUBLE) WHEN TYPEOF({{ x }}) LIKE 'timestamp%' THEN CAST(CAST(CAST({{ x }} AS STRING) AS TIMESTAMP) AS DOUBLE) WHEN TYPEOF({{ x }}) LIKE 'interval day' THEN 86400D * CAST(CAST(CAST({{ x }} AS STRING) AS INTERVAL DAY) AS BIGINT) WHEN TYPEOF({{ x }}) LIKE 'interval day to second' THEN CAST(CAST(CAST(CAST({{ x }} AS STRING) AS INTERVAL DAY TO SECOND) AS DECIMAL(38, 6)) AS DOUBLE) END{% endmacro %}
{% macro snowflake__in_seconds(x) %}CASE WHEN TYPEOF(TO_VARIANT({{ x }})) LIKE 'DATE' THEN DATE_PART(EPOCH_MICROSECOND, TRY_TO_TIMESTAMP_TZ(TO_VARCHAR({{ x }})))::DOUBLE / 1e6 WHEN TYPEOF(TO_VARIANT({{ x }})) LIKE 'TIMESTAMP%' THEN DATE_PART(EPOCH_MICROSECOND, TRY_TO_TIMESTAMP_TZ(TO_VARCHAR({{ x }})))::DOUBLE / 1e6 END{% endmacro %}
{% macro bigquery__in_seconds(x) %}CASE WHEN FORMAT('%T', {{ x }}) LIKE 'DATE%' THEN UNIX_MICROS(SAFE_CAST(CAST({{ x }} AS STRING) AS TIMESTAMP)) / 1e6 WHEN FORMAT('%T', {{ x }}) LIKE 'TIMESTAMP%' THEN UNIX_MICROS(SAFE_CAST(CAST({{ x }} AS STRING) AS TIMESTAMP)) / 1e6 END{% endmacro %}
{% macro trino__in_seconds(x) %}CASE WHEN TYPEOF({{ x }}) LIKE 'date' THEN TO_UNIXTIME(TRY_CAST(CAST({{ x }} AS VARCHAR) AS TIMESTAMP(6) WITH TIME ZONE)) WHEN TYPEOF({{ x }}) LIKE 'timestamp%' THEN TO_UNIXTIME(TRY_CAST(CAST({{ x }} AS VARCHAR) AS TIMESTAMP(6) WITH TIME ZONE)) WHEN TYPEOF({{ x }}) LIKE 'interval day to second' THEN IF(CAST({{ x }} AS VARCHAR) LIKE '-%', -1, 1) * REDUCE(ZIP_WITH(REGEXP_EXTRACT_ALL(CAST({{ x }} AS VARCHAR), '[0-9.]+'), ARRAY[86400, 3600, 60, 1], (part, unit) -> CAST(part AS DOUBLE) * unit), DOUBLE '0', (a, b) -> a + b, a -> a) END{% endmacro %}

{% macro in_micros(x) %}{{ adapter.dispatch('in_micros', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__in_micros(x) %}CASE WHEN TYPEOF({{ x }}) = 'TIMESTAMP WITH TIME ZONE' OR TYPEOF({{ x }}) = 'VARCHAR' AND REGEXP_MATCHES(({{ x }})::TEXT, ':[0-9][0-9].*[-+A-Za-z]') THEN EPOCH_US(({{ x }})::TIMESTAMPTZ) ELSE EPOCH_US(({{ x }})::TIMESTAMP) END{% endmacro %}
{% macro postgres__in_micros(x) %}ROUND(1e6 * CASE WHEN PG_TYPEOF({{ x }}) IN ('date'::regtype, 'timestamp'::regtype) OR PG_TYPEOF({{ x }}) <> 'timestamptz'::regtype AND ({{ x }})::text !~ ':[0-9][0-9].*[-+A-Za-z]' THEN DATE_PART('epoch', ({{ x }})::timestamp) ELSE DATE_PART('epoch', ({{ x }})::timestamptz) END){% endmacro %}
{% macro spark__in_micros(x) %}UNIX_MICROS(CASE WHEN TYPEOF({{ x }}) = 'timestamp' OR TYPEOF({{ x }}) = 'string' AND CAST({{ x }} AS STRING) RLIKE ':[0-9][0-9].*[-+A-Za-z]' THEN CAST({{ x }} AS TIMESTAMP) ELSE CAST(CAST(CAST({{ x }} AS TIMESTAMP_NTZ) AS STRING) || 'Z' AS TIMESTAMP) END){% endmacro %}
{% macro redshift__in_micros(x) %}DATEDIFF(MICROSECOND, '1970-01-01'::timestamp, CASE WHEN ({{ x }})::text ~ ':[0-9][0-9].*[-+A-Za-z]' THEN TIMEZONE('UTC', ({{ x }})::timestamptz) ELSE ({{ x }})::timestamp END){% endmacro %}
{% macro databricks__in_micros(x) %}UNIX_MICROS(CASE WHEN TYPEOF({{ x }}) = 'timestamp' OR TYPEOF({{ x }}) = 'string' AND CAST({{ x }} AS STRING) RLIKE ':[0-9][0-9].*[-+A-Za-z]' THEN CAST({{ x }} AS TIMESTAMP) ELSE CAST(CAST(CAST({{ x }} AS TIMESTAMP_NTZ) AS STRING) || 'Z' AS TIMESTAMP) END){% endmacro %}
{% macro snowflake__in_micros(x) %}DATE_PART(EPOCH_MICROSECOND, CASE WHEN TYPEOF(TO_VARIANT({{ x }})) IN ('TIMESTAMP_TZ', 'TIMESTAMP_LTZ') OR TYPEOF(TO_VARIANT({{ x }})) = 'VARCHAR' AND REGEXP_INSTR(({{ x }})::TEXT, ':[0-9][0-9].*[-+A-Za-z]') > 0 THEN CONVERT_TIMEZONE('UTC', ({{ x }})::TIMESTAMP_TZ)::TIMESTAMP_NTZ ELSE ({{ x }})::TIMESTAMP_NTZ END){% endmacro %}
{% macro bigquery__in_micros(x) %}UNIX_MICROS(CAST({{ x }} AS TIMESTAMP)){% endmacro %}
{% macro trino__in_micros(x) %}DATE_DIFF('millisecond', TIMESTAMP '1970-01-01 00:00:00 UTC', IF(REGEXP_LIKE(CAST({{ x }} AS VARCHAR), ':[0-9][0-9].*[-+A-Za-z]'), CAST({{ x }} AS TIMESTAMP WITH TIME ZONE), WITH_TIMEZONE(CAST({{ x }} AS TIMESTAMP), 'UTC'))) * 1000{% endmacro %}

{% macro any_known(x) %}{{ adapter.dispatch('any_known', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__any_known(x) %}MIN({{ x }}){% endmacro %}
{% macro postgres__any_known(x) %}MODE() WITHIN GROUP (ORDER BY {{ x }}){% endmacro %}
{% macro spark__any_known(x) %}MIN({{ x }}){% endmacro %}
{% macro redshift__any_known(x) %}MIN({{ x }}){% endmacro %}
{% macro databricks__any_known(x) %}MIN({{ x }}){% endmacro %}
{% macro snowflake__any_known(x) %}MIN({{ x }}){% endmacro %}
{% macro bigquery__any_known(x) %}MIN({{ x }}){% endmacro %}
{% macro trino__any_known(x) %}MIN({{ x }}){% endmacro %}

{% macro is_number(x) %}{{ adapter.dispatch('is_number', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__is_number(x) %}(ISFINITE({{ x }}) OR ISINF({{ x }})){% endmacro %}
{% macro postgres__is_number(x) %}({{ x }} <> 'NaN'){% endmacro %}
{% macro spark__is_number(x) %}NOT ISNAN({{ x }}){% endmacro %}
{% macro redshift__is_number(x) %}({{ x }} <> 'NaN'){% endmacro %}
{% macro databricks__is_number(x) %}NOT ISNAN({{ x }}){% endmacro %}
{% macro snowflake__is_number(x) %}({{ x }} <> 'NaN'){% endmacro %}
{% macro bigquery__is_number(x) %}(NOT IS_NAN({{ x }})){% endmacro %}
{% macro trino__is_number(x) %}(NOT IS_NAN({{ x }})){% endmacro %}

{% macro strict_double(x) %}{{ adapter.dispatch('strict_double', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__strict_double(x) %}CAST({{ x }} AS DOUBLE){% endmacro %}
{% macro postgres__strict_double(x) %}CAST({{ x }} AS DOUBLE PRECISION){% endmacro %}
{% macro spark__strict_double(x) %}CASE WHEN {{ x }} IS NOT NULL AND TRY_CAST({{ x }} AS DOUBLE) IS NULL THEN RAISE_ERROR(CONCAT('not a number: ', CAST({{ x }} AS STRING))) ELSE CAST({{ x }} AS DOUBLE) END{% endmacro %}
{% macro redshift__strict_double(x) %}CAST({{ x }} AS DOUBLE PRECISION){% endmacro %}
{% macro databricks__strict_double(x) %}CASE WHEN {{ x }} IS NOT NULL AND TRY_CAST({{ x }} AS DOUBLE) IS NULL THEN RAISE_ERROR(CONCAT('not a number: ', CAST({{ x }} AS STRING))) ELSE CAST({{ x }} AS DOUBLE) END{% endmacro %}
{% macro snowflake__strict_double(x) %}CAST({{ x }} AS DOUBLE){% endmacro %}
{% macro bigquery__strict_double(x) %}CAST({{ x }} AS FLOAT64){% endmacro %}
{% macro trino__strict_double(x) %}CAST({{ x }} AS DOUBLE){% endmacro %}

{% macro to_text(x) %}{{ adapter.dispatch('to_text', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__to_text(x) %}CAST({{ x }} AS TEXT){% endmacro %}
{% macro postgres__to_text(x) %}CAST({{ x }} AS TEXT){% endmacro %}
{% macro spark__to_text(x) %}CAST({{ x }} AS STRING){% endmacro %}
{% macro redshift__to_text(x) %}CAST({{ x }} AS VARCHAR(MAX)){% endmacro %}
{% macro databricks__to_text(x) %}CAST({{ x }} AS STRING){% endmacro %}
{% macro snowflake__to_text(x) %}CAST({{ x }} AS VARCHAR){% endmacro %}
{% macro bigquery__to_text(x) %}CAST({{ x }} AS STRING){% endmacro %}
{% macro trino__to_text(x) %}CASE CAST({{ x }} AS VARCHAR) WHEN '1.0E0' THEN '1' WHEN '0E0' THEN '0' WHEN '-1.0E0' THEN '-1' ELSE CAST({{ x }} AS VARCHAR) END{% endmacro %}

{% macro untyped_double(x) %}{{ adapter.dispatch('untyped_double', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__untyped_double(x) %}IF(TYPEOF({{ x }}) ^@ 'DECIMAL', {{ x }}::TEXT::DOUBLE, {{ x }}::DOUBLE){% endmacro %}
{% macro postgres__untyped_double(x) %}CAST({{ x }} AS DOUBLE PRECISION){% endmacro %}
{% macro spark__untyped_double(x) %}CASE WHEN {{ x }} IS NOT NULL AND TRY_CAST({{ x }} AS DOUBLE) IS NULL THEN RAISE_ERROR(CONCAT('not a number: ', CAST({{ x }} AS STRING))) ELSE CAST({{ x }} AS DOUBLE) END{% endmacro %}
{% macro redshift__untyped_double(x) %}CAST({{ x }} AS DOUBLE PRECISION){% endmacro %}
{% macro databricks__untyped_double(x) %}CASE WHEN {{ x }} IS NOT NULL AND TRY_CAST({{ x }} AS DOUBLE) IS NULL THEN RAISE_ERROR(CONCAT('not a number: ', CAST({{ x }} AS STRING))) ELSE CAST({{ x }} AS DOUBLE) END{% endmacro %}
{% macro snowflake__untyped_double(x) %}CAST({{ x }} AS DOUBLE){% endmacro %}
{% macro bigquery__untyped_double(x) %}CAST({{ x }} AS FLOAT64){% endmacro %}
{% macro trino__untyped_double(x) %}CAST({{ x }} AS DOUBLE){% endmacro %}

{% macro untyped_key(x) %}{{ adapter.dispatch('untyped_key', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__untyped_key(x) %}CASE WHEN TYPEOF({{ x }}) IN ('FLOAT', 'DOUBLE') AND {{ x }}::TEXT LIKE '%nan' THEN NULL ELSE {{ x }} END{% endmacro %}
{% macro postgres__untyped_key(x) %}CASE WHEN PG_TYPEOF({{ x }})::text IN ('real', 'double precision', 'numeric') AND {{ x }}::text = 'NaN' THEN NULL ELSE {{ x }} END{% endmacro %}
{% macro spark__untyped_key(x) %}CASE WHEN TYPEOF({{ x }}) IN ('float', 'double') AND CAST({{ x }} AS STRING) = 'NaN' THEN NULL ELSE {{ x }} END{% endmacro %}
{% macro redshift__untyped_key(x) %}{{ x }}{% endmacro %}
{% macro databricks__untyped_key(x) %}CASE WHEN TYPEOF({{ x }}) IN ('float', 'double') AND CAST({{ x }} AS STRING) = 'NaN' THEN NULL ELSE {{ x }} END{% endmacro %}
{% macro snowflake__untyped_key(x) %}CASE WHEN TYPEOF(TO_VARIANT({{ x }})) = 'DOUBLE' AND {{ x }}::TEXT = 'NaN' THEN NULL ELSE {{ x }} END{% endmacro %}
{% macro bigquery__untyped_key(x) %}CASE WHEN {{ x }} <> {{ x }} THEN NULL ELSE {{ x }} END{% endmacro %}
{% macro trino__untyped_key(x) %}CASE WHEN TYPEOF({{ x }}) IN ('real', 'double') AND {{ x }} <> {{ x }} THEN NULL ELSE {{ x }} END{% endmacro %}

{% macro is_float32(x) %}{{ adapter.dispatch('is_float32', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__is_float32(x) %}(TYPEOF({{ x }}) = 'FLOAT'){% endmacro %}
{% macro postgres__is_float32(x) %}(PG_TYPEOF({{ x }}) = 'real'::regtype){% endmacro %}
{% macro spark__is_float32(x) %}(TYPEOF({{ x }}) = 'float'){% endmacro %}
{% macro redshift__is_float32(x) %}FALSE{% endmacro %}
{% macro databricks__is_float32(x) %}(TYPEOF({{ x }}) = 'float'){% endmacro %}
{% macro snowflake__is_float32(x) %}FALSE{% endmacro %}
{% macro bigquery__is_float32(x) %}FALSE{% endmacro %}
{% macro trino__is_float32(x) %}(TYPEOF({{ x }}) = 'real'){% endmacro %}

{% macro is_numeric(x) %}{{ adapter.dispatch('is_numeric', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__is_numeric(x) %}(TYPEOF({{ x }}) SIMILAR TO '[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*'){% endmacro %}
{% macro postgres__is_numeric(x) %}(PG_TYPEOF({{ x }})::text ~ '^(.*int|integer|real|double precision|numeric)$'){% endmacro %}
{% macro spark__is_numeric(x) %}(TYPEOF({{ x }}) RLIKE '^([a-z]*int|float|double|decimal.*)$'){% endmacro %}
{% macro redshift__is_numeric(x) %}(({{ x }})::text ~ '^(-?[0-9]+([.][0-9]+)?(e[-+][0-9]+)?|NaN)$'){% endmacro %}
{% macro databricks__is_numeric(x) %}(TYPEOF({{ x }}) RLIKE '^([a-z]*int|float|double|decimal.*)$'){% endmacro %}
{% macro snowflake__is_numeric(x) %}(TYPEOF(TO_VARIANT({{ x }})) IN ('INTEGER', 'DECIMAL', 'DOUBLE')){% endmacro %}
{% macro bigquery__is_numeric(x) %}REGEXP_CONTAINS(FORMAT('%T', {{ x }}), r'^(-?[0-9]|(BIG)?NUMERIC |CAST[(])'){% endmacro %}
{% macro trino__is_numeric(x) %}REGEXP_LIKE(TYPEOF({{ x }}), '^([a-z]*int|integer|real|double|decimal.*)$'){% endmacro %}

{% macro trimmed_text(x) %}{{ adapter.dispatch('trimmed_text', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__trimmed_text(x) %}IF(TYPEOF({{ x }}) SIMILAR TO '[A-Z]*INT(EGER)?|BOOLEAN', {{ x }}::TEXT, NULLIF(TRIM({{ x }}::TEXT), '')){% endmacro %}
{% macro postgres__trimmed_text(x) %}NULLIF(TRIM(CAST({{ x }} AS TEXT)), ''){% endmacro %}
{% macro spark__trimmed_text(x) %}NULLIF(TRIM(CAST({{ x }} AS STRING)), ''){% endmacro %}
{% macro redshift__trimmed_text(x) %}NULLIF(TRIM(CAST({{ x }} AS VARCHAR(MAX))), ''){% endmacro %}
{% macro databricks__trimmed_text(x) %}NULLIF(TRIM(CAST({{ x }} AS STRING)), ''){% endmacro %}
{% macro snowflake__trimmed_text(x) %}NULLIF(TRIM(CAST({{ x }} AS VARCHAR)), ''){% endmacro %}
{% macro bigquery__trimmed_text(x) %}NULLIF(TRIM(CAST({{ x }} AS STRING)), ''){% endmacro %}
{% macro trino__trimmed_text(x) %}NULLIF(TRIM(CASE CAST({{ x }} AS VARCHAR) WHEN '1.0E0' THEN '1' WHEN '0E0' THEN '0' WHEN '-1.0E0' THEN '-1' ELSE CAST({{ x }} AS VARCHAR) END), ''){% endmacro %}

{% macro is_enum(x) %}{{ adapter.dispatch('is_enum', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__is_enum(x) %}(TYPEOF({{ x }}) ^@ 'ENUM'){% endmacro %}
{% macro postgres__is_enum(x) %}(PG_TYPEOF({{ x }})::oid IN (SELECT enumtypid FROM pg_catalog.pg_enum)){% endmacro %}
{% macro spark__is_enum(x) %}FALSE{% endmacro %}
{% macro redshift__is_enum(x) %}FALSE{% endmacro %}
{% macro databricks__is_enum(x) %}FALSE{% endmacro %}
{% macro snowflake__is_enum(x) %}FALSE{% endmacro %}
{% macro bigquery__is_enum(x) %}FALSE{% endmacro %}
{% macro trino__is_enum(x) %}FALSE{% endmacro %}

{% macro same_rows(x) %}{{ adapter.dispatch('same_rows', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__same_rows(x) %}TRUE{% endmacro %}
{% macro postgres__same_rows(x) %}TRUE{% endmacro %}
{% macro spark__same_rows(x) %}(ASSERT_TRUE({{ x }}, 'The source gave other rows when it was read again. Store it as a table first.') IS NULL){% endmacro %}
{% macro redshift__same_rows(x) %}(CAST(CASE WHEN {{ x }} THEN '1' ELSE 'The source gave other rows when it was read again. Store it as a table first.' END AS INT) = 1){% endmacro %}
{% macro databricks__same_rows(x) %}(ASSERT_TRUE({{ x }}, 'The source gave other rows when it was read again. Store it as a table first.') IS NULL){% endmacro %}
{% macro snowflake__same_rows(x) %}(CAST(CASE WHEN {{ x }} THEN '1' ELSE 'The source gave other rows when it was read again. Store it as a table first.' END AS INT) = 1){% endmacro %}
{% macro bigquery__same_rows(x) %}IF({{ x }}, TRUE, ERROR('The source gave other rows when it was read again. Store it as a table first.')){% endmacro %}
{% macro trino__same_rows(x) %}IF({{ x }}, TRUE, FAIL('The source gave other rows when it was read again. Store it as a table first.')){% endmacro %}

{% macro duckdb__dialect() -%}
{% do return({'bigint': 'BIGINT',
 'double': 'DOUBLE',
 'float': 'REAL',
 'int': 'INT',
 'text': 'TEXT',
 'is_distributed': False,
 'scope': '',
 'finds_nan_keys': True,
 'upper_case': False,
 'key': '{}',
 'rtrim': 'RTRIM({0}, {1})',
 'seconds': "INTERVAL '{}' SECOND",
 'periods': {'hour': "CASE WHEN DATE_TRUNC('hour', {}) > {} THEN DATE_TRUNC('hour', {}) - INTERVAL 1 HOUR ELSE "
                     "DATE_TRUNC('hour', {}) END",
             'day': 'CAST({} AS DATE)',
             'week': "CAST(DATE_TRUNC('week', CAST({} AS DATE)) AS DATE)",
             'month': "CAST(DATE_TRUNC('month', CAST({} AS DATE)) AS DATE)",
             'quarter': "CAST(DATE_TRUNC('quarter', CAST({} AS DATE)) AS DATE)",
             'year': "CAST(DATE_TRUNC('year', CAST({} AS DATE)) AS DATE)"},
 'now': 'CAST(CURRENT_TIMESTAMP AS TEXT)',
 'instants': {'as_instant': 'CAST({} AS TIMESTAMPTZ)',
              'written_instant': 'CAST({} AS TIMESTAMPTZ)',
              'present_instant': 'CAST(CURRENT_TIMESTAMP AS TIMESTAMPTZ)',
              'earlier_instant': "({0} - INTERVAL '{1}' SECOND)"},
 'has_as_of_join': True,
 'fence': '',
 'backslashes': False,
 'substitutes': False,
 'tally': '(SELECT *, sqleval_weight AS sqleval_stored_weight FROM (SELECT *, 1 AS sqleval_one FROM {} AS tally) AS '
          'tally NATURAL LEFT JOIN (SELECT 1 AS sqleval_one, CAST(NULL AS DOUBLE) AS sqleval_weight) AS plain)'}) %}
{%- endmacro %}

{% macro postgres__dialect() -%}
{% do return({'bigint': 'BIGINT',
 'double': 'DOUBLE PRECISION',
 'float': 'REAL',
 'int': 'INT',
 'text': 'TEXT',
 'is_distributed': False,
 'scope': '',
 'finds_nan_keys': True,
 'upper_case': False,
 'key': '{}',
 'rtrim': 'TRIM(TRAILING {1} FROM {0})',
 'seconds': "INTERVAL '{} SECOND'",
 'periods': {'hour': "DATE_TRUNC('hour', {})",
             'day': 'CAST({} AS DATE)',
             'week': "CAST(DATE_TRUNC('week', CAST({} AS DATE)) AS DATE)",
             'month': "CAST(DATE_TRUNC('month', CAST({} AS DATE)) AS DATE)",
             'quarter': "CAST(DATE_TRUNC('quarter', CAST({} AS DATE)) AS DATE)",
             'year': "CAST(DATE_TRUNC('year', CAST({} AS DATE)) AS DATE)"},
 'now': 'CAST(CURRENT_TIMESTAMP AS TEXT)',
 'instants': {'as_instant': 'CAST({} AS TIMESTAMPTZ)',
              'written_instant': 'CAST({} AS TIMESTAMPTZ)',
              'present_instant': 'CAST(CURRENT_TIMESTAMP AS TIMESTAMPTZ)',
              'earlier_instant': "({0} - INTERVAL '{1} SECOND')"},
 'has_as_of_join': False,
 'fence': 'OFFSET 0',
 'backslashes': False,
 'substitutes': False,
 'tally': '(SELECT *, sqleval_weight AS sqleval_stored_weight FROM (SELECT *, 1 AS sqleval_one FROM {} AS tally) AS '
          'tally NATURAL LEFT JOIN (SELECT 1 AS sqleval_one, CAST(NULL AS DOUBLE PRECISION) AS sqleval_weight) AS '
          'plain)'}) %}
{%- endmacro %}

{% macro spark__dialect() -%}
{% do return({'bigint': 'BIGINT',
 'double': 'DOUBLE',
 'float': 'FLOAT',
 'int': 'INT',
 'text': 'STRING',
 'is_distributed': True,
 'scope': 'SELECT scoped.* FROM (SELECT 1) AS one_row, LATERAL (\n{}\n) AS scoped',
 'finds_nan_keys': True,
 'upper_case': False,
 'key': '{}',
 'rtrim': 'TRIM(TRAILING {1} FROM {0})',
 'seconds': "INTERVAL '{}' SECOND",
 'periods': {'hour': "DATE_TRUNC('hour', {})",
             'day': 'CAST({} AS DATE)',
             'week': "CAST(DATE_TRUNC('week', CAST({} AS DATE)) AS DATE)",
             'month': "CAST(DATE_TRUNC('month', CAST({} AS DATE)) AS DATE)",
             'quarter': "CAST(DATE_TRUNC('quarter', CAST({} AS DATE)) AS DATE)",
             'year': "CAST(DATE_TRUNC('year', CAST({} AS DATE)) AS DATE)"},
 'now': 'CAST(CURRENT_TIMESTAMP() AS STRING)',
 'instants': {'as_instant': 'CAST({} AS TIMESTAMP)',
              'written_instant': 'CAST({} AS TIMESTAMP)',
              'present_instant': 'CAST(CURRENT_TIMESTAMP() AS TIMESTAMP)',
              'earlier_instant': 'TIMESTAMP_MICROS(UNIX_MICROS({0}) - {1} * 1000000L)'},
 'has_as_of_join': False,
 'fence': '',
 'backslashes': True,
 'substitutes': True,
 'tally': '(SELECT *, sqleval_weight AS sqleval_stored_weight FROM (SELECT *, 1 AS sqleval_one FROM {} AS tally) AS '
          'tally NATURAL LEFT JOIN (SELECT 1 AS sqleval_one, CAST(NULL AS DOUBLE) AS sqleval_weight) AS plain)'}) %}
{%- endmacro %}

{% macro redshift__dialect() -%}
{% do return({'bigint': 'BIGINT',
 'double': 'DOUBLE PRECISION',
 'float': 'REAL',
 'int': 'INTEGER',
 'text': 'VARCHAR(MAX)',
 'is_distributed': False,
 'scope': '',
 'finds_nan_keys': False,
 'upper_case': False,
 'key': '{}',
 'rtrim': 'TRIM(TRAILING {1} FROM {0})',
 'seconds': "INTERVAL '{} SECOND'",
 'periods': {'hour': "DATE_TRUNC('hour', {})",
             'day': 'CAST({} AS DATE)',
             'week': "CAST(DATE_TRUNC('week', CAST({} AS DATE)) AS DATE)",
             'month': "CAST(DATE_TRUNC('month', CAST({} AS DATE)) AS DATE)",
             'quarter': "CAST(DATE_TRUNC('quarter', CAST({} AS DATE)) AS DATE)",
             'year': "CAST(DATE_TRUNC('year', CAST({} AS DATE)) AS DATE)"},
 'now': 'CAST(GETDATE() AS VARCHAR(MAX))',
 'instants': {'as_instant': 'CAST({} AS TIMESTAMP WITH TIME ZONE)',
              'written_instant': 'CAST({} AS TIMESTAMP WITH TIME ZONE)',
              'present_instant': 'CAST(GETDATE() AS TIMESTAMP WITH TIME ZONE)',
              'earlier_instant': "({0} - INTERVAL '{1} SECOND')"},
 'has_as_of_join': False,
 'fence': '',
 'backslashes': True,
 'substitutes': False,
 'tally': '(SELECT *, sqleval_weight AS sqleval_stored_weight FROM (SELECT *, 1 AS sqleval_one FROM {} AS tally) AS '
          'tally NATURAL LEFT JOIN (SELECT 1 AS sqleval_one, CAST(NULL AS DOUBLE PRECISION) AS sqleval_weight) AS '
          'plain)'}) %}
{%- endmacro %}

{% macro databricks__dialect() -%}
{% do return({'bigint': 'BIGINT',
 'double': 'DOUBLE',
 'float': 'FLOAT',
 'int': 'INT',
 'text': 'STRING',
 'is_distributed': True,
 'scope': 'SELECT scoped.* FROM (SELECT 1) AS one_row, LATERAL (\n{}\n) AS scoped',
 'finds_nan_keys': True,
 'upper_case': False,
 'key': '{}',
 'rtrim': 'TRIM(TRAILING {1} FROM {0})',
 'seconds': "INTERVAL '{}' SECOND",
 'periods': {'hour': "DATE_TRUNC('hour', {})",
             'day': 'CAST({} AS DATE)',
             'week': "CAST(DATE_TRUNC('week', CAST({} AS DATE)) AS DATE)",
             'month': "CAST(DATE_TRUNC('month', CAST({} AS DATE)) AS DATE)",
             'quarter': "CAST(DATE_TRUNC('quarter', CAST({} AS DATE)) AS DATE)",
             'year': "CAST(DATE_TRUNC('year', CAST({} AS DATE)) AS DATE)"},
 'now': 'CAST(CURRENT_TIMESTAMP() AS STRING)',
 'instants': {'as_instant': 'CAST({} AS TIMESTAMP)',
              'written_instant': 'CAST({} AS TIMESTAMP)',
              'present_instant': 'CAST(CURRENT_TIMESTAMP() AS TIMESTAMP)',
              'earlier_instant': 'TIMESTAMP_MICROS(UNIX_MICROS({0}) - {1} * 1000000L)'},
 'has_as_of_join': False,
 'fence': '',
 'backslashes': True,
 'substitutes': True,
 'tally': '(SELECT *, sqleval_weight AS sqleval_stored_weight FROM (SELECT *, 1 AS sqleval_one FROM {} AS tally) AS '
          'tally NATURAL LEFT JOIN (SELECT 1 AS sqleval_one, CAST(NULL AS DOUBLE) AS sqleval_weight) AS plain)'}) %}
{%- endmacro %}

{% macro snowflake__dialect() -%}
{% do return({'bigint': 'BIGINT',
 'double': 'DOUBLE',
 'float': 'FLOAT',
 'int': 'INT',
 'text': 'VARCHAR',
 'is_distributed': False,
 'scope': '',
 'finds_nan_keys': True,
 'upper_case': True,
 'key': '{}',
 'rtrim': 'RTRIM({0}, {1})',
 'seconds': "INTERVAL '{} SECOND'",
 'periods': {'hour': "DATE_TRUNC('hour', {})",
             'day': 'CAST({} AS DATE)',
             'week': 'DATEADD(DAY, 1 - DAYOFWEEKISO(CAST({} AS DATE)), CAST({} AS DATE))',
             'month': "CAST(DATE_TRUNC('month', CAST({} AS DATE)) AS DATE)",
             'quarter': "CAST(DATE_TRUNC('quarter', CAST({} AS DATE)) AS DATE)",
             'year': "CAST(DATE_TRUNC('year', CAST({} AS DATE)) AS DATE)"},
 'now': 'CAST(CURRENT_TIMESTAMP() AS VARCHAR)',
 'instants': {'as_instant': 'CAST({} AS TIMESTAMPTZ)',
              'written_instant': 'CAST({} AS TIMESTAMPTZ)',
              'present_instant': 'CAST(CURRENT_TIMESTAMP() AS TIMESTAMPTZ)',
              'earlier_instant': "({0} - INTERVAL '{1} SECOND')"},
 'has_as_of_join': False,
 'fence': '',
 'backslashes': True,
 'substitutes': False,
 'tally': '(SELECT *, sqleval_weight AS sqleval_stored_weight FROM (SELECT *, 1 AS sqleval_one FROM {} AS tally) AS '
          'tally NATURAL LEFT JOIN (SELECT 1 AS sqleval_one, CAST(NULL AS DOUBLE) AS sqleval_weight) AS plain)'}) %}
{%- endmacro %}

{% macro bigquery__dialect() -%}
{% do return({'bigint': 'INT64',
 'double': 'FLOAT64',
 'float': 'FLOAT64',
 'int': 'INT64',
 'text': 'STRING',
 'is_distributed': True,
 'scope': '',
 'finds_nan_keys': True,
 'upper_case': False,
 'key': "REGEXP_REPLACE(TO_JSON_STRING({}), '^-0$', '0')",
 'rtrim': 'RTRIM({0}, {1})',
 'seconds': "INTERVAL '{}' SECOND",
 'periods': {'hour': 'TIMESTAMP_TRUNC({}, HOUR)',
             'day': 'CAST({} AS DATE)',
             'week': 'DATE_TRUNC(CAST({} AS DATE), ISOWEEK)',
             'month': 'DATE_TRUNC(CAST({} AS DATE), MONTH)',
             'quarter': 'DATE_TRUNC(CAST({} AS DATE), QUARTER)',
             'year': 'DATE_TRUNC(CAST({} AS DATE), YEAR)'},
 'now': 'CAST(CURRENT_TIMESTAMP() AS STRING)',
 'instants': {'as_instant': 'CAST({} AS TIMESTAMP)',
              'written_instant': 'CAST({} AS TIMESTAMP)',
              'present_instant': 'CAST(CURRENT_TIMESTAMP() AS TIMESTAMP)',
              'earlier_instant': "({0} - INTERVAL '{1}' SECOND)"},
 'has_as_of_join': False,
 'fence': '',
 'backslashes': True,
 'substitutes': False,
 'tally': "(SELECT *, CAST(JSON_VALUE(TO_JSON_STRING(tally), '$.sqleval_weight') AS FLOAT64) AS sqleval_stored_weight "
          'FROM {} AS tally)'}) %}
{%- endmacro %}

{% macro trino__dialect() -%}
{% do return({'bigint': 'BIGINT',
 'double': 'DOUBLE',
 'float': 'REAL',
 'int': 'INTEGER',
 'text': 'VARCHAR',
 'is_distributed': True,
 'scope': '',
 'finds_nan_keys': True,
 'upper_case': False,
 'key': '{}',
 'rtrim': 'TRIM(TRAILING {1} FROM {0})',
 'seconds': "INTERVAL '{}' SECOND",
 'periods': {'hour': "DATE_TRUNC('hour', {})",
             'day': 'CAST({} AS DATE)',
             'week': "CAST(DATE_TRUNC('week', CAST({} AS DATE)) AS DATE)",
             'month': "CAST(DATE_TRUNC('month', CAST({} AS DATE)) AS DATE)",
             'quarter': "CAST(DATE_TRUNC('quarter', CAST({} AS DATE)) AS DATE)",
             'year': "CAST(DATE_TRUNC('year', CAST({} AS DATE)) AS DATE)"},
 'now': 'CAST(CURRENT_TIMESTAMP AS VARCHAR)',
 'instants': {'as_instant': 'CAST({} AS TIMESTAMP WITH TIME ZONE)',
              'written_instant': 'CAST({} AS TIMESTAMP WITH TIME ZONE)',
              'present_instant': 'CAST(CURRENT_TIMESTAMP AS TIMESTAMP WITH TIME ZONE)',
              'earlier_instant': "({0} - INTERVAL '{1}' SECOND)"},
 'has_as_of_join': False,
 'fence': '',
 'backslashes': False,
 'substitutes': False,
 'tally': ''}) %}
{%- endmacro %}
