{# Generated from sql/ by `make generate`. #}

{% macro as_key(q, x) -%}
  {{ sqleval.untyped_key(x) }}
{%- endmacro %}

{% macro as_spelled(q, x) -%}
  {{ sqleval.trimmed_text(x) }}
{%- endmacro %}

{% macro as_double(q, x) -%}
  {{ sqleval.untyped_double(x) }}
{%- endmacro %}

{% macro has_float32(q, x) -%}
  {{ sqleval.is_float32(x) }}
{%- endmacro %}

{% macro too_long(q, x) -%}
  CASE WHEN ABS({{ sqleval.strict_double(x) }}) >= CAST('9007199254740992.0' AS {{ q.double }})
      THEN {{ q.rtrim.format("TRIM(CAST(" ~ x ~ " AS " ~ q.text ~ "))", "'0123456789-'") }} = ''
      ELSE FALSE END
{%- endmacro %}

{% macro as_known(q, x) -%}
  CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
      THEN {{ sqleval.untyped_double(x) }} END
{%- endmacro %}

{% macro as_edge(q, x) -%}
  {{ sqleval.sql_as_stored(q, q.edge, sqleval.is_float32(x)) }}
{%- endmacro %}

{% macro as_cut(q, x) -%}
  {% if q.ranks_unscored %}CASE WHEN {% if q.lower %}(CAST(0 AS {{ q.double }})
        - {{ sqleval.sql_as_stored(q, x, "float32") }}){% else %}({{ sqleval.sql_as_stored(q, x, "float32") }}
        + CAST(0 AS {{ q.double }})){% endif %} < CAST('-1.7976931348623157e+308' AS {{ q.double }})
      THEN CAST('-1.7976931348623157e+308' AS {{ q.double }})
      ELSE {% if q.lower %}CAST(0 AS {{ q.double }})
      - {{ sqleval.sql_as_stored(q, x, "float32") }}{% else %}{{ sqleval.sql_as_stored(q, x, "float32") }}
      + CAST(0 AS {{ q.double }}){% endif %} END{% else %}{% if q.lower %}CAST(0 AS {{ q.double }})
      - {{ sqleval.sql_as_stored(q, x, "float32") }}{% else %}{{ sqleval.sql_as_stored(q, x, "float32") }}
      + CAST(0 AS {{ q.double }}){% endif %}{% endif %}
{%- endmacro %}

{% macro as_amount(q, x) -%}
  CASE WHEN {{ sqleval.is_numeric(x) }}
      THEN {{ sqleval.sql_number(q, "CAST(CAST(" ~ x ~ " AS " ~ q.text ~ ") AS " ~ q.double ~ ")") }}
      ELSE {{ sqleval.in_seconds(x) }} END + CAST(0 AS {{ q.double }})
{%- endmacro %}

{% macro as_category(q, x) -%}
  CASE WHEN NOT {{ sqleval.is_numeric(x) }} AND {{ sqleval.in_seconds(x) }} IS NULL
      THEN CAST({{ sqleval.untyped_key(x) }} AS {{ q.text }}) END
{%- endmacro %}

{% macro as_is_time(q, x) -%}
  {{ sqleval.in_seconds(x) }} IS NOT NULL
{%- endmacro %}

{% macro as_number(q, x) -%}
  {% if q.lower %}CAST(0 AS {{ q.double }})
      - {% if q.ranks_unscored %}COALESCE(CASE WHEN CAST(0 AS {{ q.double }})
        - {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
            THEN {{ sqleval.untyped_double(x) }} END < -700 THEN CAST(0 AS {{ q.double }})
          WHEN CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
            THEN {{ sqleval.untyped_double(x) }} END > 700 THEN CAST(1 AS {{ q.double }})
          ELSE 1 / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
                THEN {{ sqleval.untyped_double(x) }} END), 0)
          END{% else %}CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
          THEN {{ sqleval.untyped_double(x) }} END{% endif %}
        < CAST('-1.7976931348623157e+308' AS {{ q.double }})
        THEN CAST('-1.7976931348623157e+308' AS {{ q.double }})
        ELSE CAST(0 AS {{ q.double }})
        - {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
            THEN {{ sqleval.untyped_double(x) }} END < -700 THEN CAST(0 AS {{ q.double }})
          WHEN CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
            THEN {{ sqleval.untyped_double(x) }} END > 700 THEN CAST(1 AS {{ q.double }})
          ELSE 1 / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
                THEN {{ sqleval.untyped_double(x) }} END), 0)
          END{% else %}CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
          THEN {{ sqleval.untyped_double(x) }} END{% endif %} END,
      CAST('-Infinity' AS {{ q.double }})){% else %}(CAST(0 AS {{ q.double }})
      - {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
          THEN {{ sqleval.untyped_double(x) }} END < -700 THEN CAST(0 AS {{ q.double }})
        WHEN CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
          THEN {{ sqleval.untyped_double(x) }} END > 700 THEN CAST(1 AS {{ q.double }})
        ELSE 1 / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
              THEN {{ sqleval.untyped_double(x) }} END), 0)
        END{% else %}CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
        THEN {{ sqleval.untyped_double(x) }}
        END{% endif %}){% endif %}{% else %}{% if q.ranks_unscored %}COALESCE(CASE WHEN {%
            if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
            THEN {{ sqleval.untyped_double(x) }} END < -700 THEN CAST(0 AS {{ q.double }})
          WHEN CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
            THEN {{ sqleval.untyped_double(x) }} END > 700 THEN CAST(1 AS {{ q.double }})
          ELSE 1 / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
                THEN {{ sqleval.untyped_double(x) }} END), 0)
          END{% else %}CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
          THEN {{ sqleval.untyped_double(x) }} END{% endif %} + CAST(0 AS {{ q.double }})
        < CAST('-1.7976931348623157e+308' AS {{ q.double }})
        THEN CAST('-1.7976931348623157e+308' AS {{ q.double }})
        ELSE {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
            THEN {{ sqleval.untyped_double(x) }} END < -700 THEN CAST(0 AS {{ q.double }})
          WHEN CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
            THEN {{ sqleval.untyped_double(x) }} END > 700 THEN CAST(1 AS {{ q.double }})
          ELSE 1 / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
                THEN {{ sqleval.untyped_double(x) }} END), 0)
          END{% else %}CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
          THEN {{ sqleval.untyped_double(x) }} END{% endif %} + CAST(0 AS {{ q.double }}) END,
      CAST('-Infinity' AS {{ q.double }})){% else %}({%
          if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
          THEN {{ sqleval.untyped_double(x) }} END < -700 THEN CAST(0 AS {{ q.double }})
        WHEN CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
          THEN {{ sqleval.untyped_double(x) }} END > 700 THEN CAST(1 AS {{ q.double }})
        ELSE 1 / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
              THEN {{ sqleval.untyped_double(x) }} END), 0)
        END{% else %}CASE WHEN {{ sqleval.is_number(sqleval.untyped_double(x)) }}
        THEN {{ sqleval.untyped_double(x) }} END{% endif %} + CAST(0 AS {{ q.double }})){% endif %}
      + CAST(0 AS {{ q.double }}){% endif %}
{%- endmacro %}

{% macro few_values() -%}
{% do return(20) %}
{%- endmacro %}
