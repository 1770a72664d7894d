{# Generated from sql/ by `make generate`. #}

{% macro tame(x) %}{{ adapter.dispatch('tame', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__tame(x) %}{{ x }}{% endmacro %}
{% macro postgres__tame(x) %}CASE WHEN ABS({{ x }}) BETWEEN 1e-50 AND 1e50 THEN {{ x }} ELSE 0 END{% endmacro %}
{% macro spark__tame(x) %}{{ x }}{% endmacro %}

{% macro is_number(x) %}{{ adapter.dispatch('is_number', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__is_number(x) %}(ISFINITE({{ x }}) OR ISINF({{ x }})){% endmacro %}
{% macro postgres__is_number(x) %}({{ x }} <> 'NaN'){% endmacro %}
{% macro spark__is_number(x) %}NOT ISNAN({{ x }}){% endmacro %}

{% macro strict_double(x) %}{{ adapter.dispatch('strict_double', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__strict_double(x) %}CAST({{ x }} AS DOUBLE){% endmacro %}
{% macro postgres__strict_double(x) %}CAST({{ x }} AS DOUBLE PRECISION){% endmacro %}
{% macro spark__strict_double(x) %}CASE WHEN {{ x }} IS NOT NULL AND TRY_CAST({{ x }} AS DOUBLE) IS NULL THEN RAISE_ERROR(CONCAT('not a number: ', CAST({{ x }} AS STRING))) ELSE CAST({{ x }} AS DOUBLE) END{% endmacro %}

{% macro to_text(x) %}{{ adapter.dispatch('to_text', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__to_text(x) %}CAST({{ x }} AS TEXT){% endmacro %}
{% macro postgres__to_text(x) %}CAST({{ x }} AS TEXT){% endmacro %}
{% macro spark__to_text(x) %}CAST({{ x }} AS STRING){% endmacro %}

{% macro untyped_double(x) %}{{ adapter.dispatch('untyped_double', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__untyped_double(x) %}IF(TYPEOF({{ x }}) ^@ 'DECIMAL', {{ x }}::TEXT::DOUBLE, {{ x }}::DOUBLE){% endmacro %}
{% macro postgres__untyped_double(x) %}CAST({{ x }} AS DOUBLE PRECISION){% endmacro %}
{% macro spark__untyped_double(x) %}CASE WHEN {{ x }} IS NOT NULL AND TRY_CAST({{ x }} AS DOUBLE) IS NULL THEN RAISE_ERROR(CONCAT('not a number: ', CAST({{ x }} AS STRING))) ELSE CAST({{ x }} AS DOUBLE) END{% endmacro %}

{% macro untyped_key(x) %}{{ adapter.dispatch('untyped_key', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__untyped_key(x) %}CASE WHEN TYPEOF({{ x }}) IN ('FLOAT', 'DOUBLE') AND {{ x }}::TEXT LIKE '%nan' THEN NULL ELSE {{ x }} END{% endmacro %}
{% macro postgres__untyped_key(x) %}CASE WHEN PG_TYPEOF({{ x }})::text IN ('real', 'double precision', 'numeric') AND {{ x }}::text = 'NaN' THEN NULL ELSE {{ x }} END{% endmacro %}
{% macro spark__untyped_key(x) %}CASE WHEN TYPEOF({{ x }}) IN ('float', 'double') AND CAST({{ x }} AS STRING) = 'NaN' THEN NULL ELSE {{ x }} END{% endmacro %}

{% macro is_float32(x) %}{{ adapter.dispatch('is_float32', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__is_float32(x) %}(TYPEOF({{ x }}) = 'FLOAT'){% endmacro %}
{% macro postgres__is_float32(x) %}(PG_TYPEOF({{ x }}) = 'real'::regtype){% endmacro %}
{% macro spark__is_float32(x) %}(TYPEOF({{ x }}) = 'float'){% endmacro %}

{% macro is_numeric(x) %}{{ adapter.dispatch('is_numeric', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__is_numeric(x) %}(TYPEOF({{ x }}) SIMILAR TO '[A-Z]*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*'){% endmacro %}
{% macro postgres__is_numeric(x) %}(PG_TYPEOF({{ x }})::text ~ '^(.*int|integer|real|double precision|numeric)$'){% endmacro %}
{% macro spark__is_numeric(x) %}(TYPEOF({{ x }}) RLIKE '^([a-z]*int|float|double|decimal.*)$'){% endmacro %}

{% macro same_rows(x) %}{{ adapter.dispatch('same_rows', 'sqleval')(x) }}{% endmacro %}
{% macro duckdb__same_rows(x) %}TRUE{% endmacro %}
{% macro postgres__same_rows(x) %}TRUE{% endmacro %}
{% macro spark__same_rows(x) %}(ASSERT_TRUE({{ x }}, 'The source gave other rows when it was read again. Store it as a table first.') IS NULL){% endmacro %}

{% macro duckdb__dialect() -%}
{% do return({'double': 'DOUBLE',
 'text': 'TEXT',
 'is_cluster': False,
 'fence': '',
 'backslashes': False,
 'substitutes': False,
 'tally': '(SELECT *, sqleval_weight AS sqleval_stored_weight FROM (SELECT *, 1 AS sqleval_one FROM {} AS tally) AS '
          'tally NATURAL LEFT JOIN (SELECT 1 AS sqleval_one, CAST(NULL AS DOUBLE) AS sqleval_weight) AS plain)'}) %}
{%- endmacro %}

{% macro postgres__dialect() -%}
{% do return({'double': 'DOUBLE PRECISION',
 'text': 'TEXT',
 'is_cluster': False,
 'fence': 'OFFSET 0',
 'backslashes': False,
 'substitutes': False,
 'tally': '(SELECT *, sqleval_weight AS sqleval_stored_weight FROM (SELECT *, 1 AS sqleval_one FROM {} AS tally) AS '
          'tally NATURAL LEFT JOIN (SELECT 1 AS sqleval_one, CAST(NULL AS DOUBLE PRECISION) AS sqleval_weight) AS '
          'plain)'}) %}
{%- endmacro %}

{% macro spark__dialect() -%}
{% do return({'double': 'DOUBLE',
 'text': 'STRING',
 'is_cluster': True,
 'fence': '',
 'backslashes': True,
 'substitutes': True,
 'tally': '(SELECT *, sqleval_weight AS sqleval_stored_weight FROM (SELECT *, 1 AS sqleval_one FROM {} AS tally) AS '
          'tally NATURAL LEFT JOIN (SELECT 1 AS sqleval_one, CAST(NULL AS DOUBLE) AS sqleval_weight) AS plain)'}) %}
{%- endmacro %}
