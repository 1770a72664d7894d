{# The predictions with a label from another table. It is a model's query, or another macro's source. #}

{% macro join_labels(predictions, outcomes, on=none, label=none, absent=none, time=none, wait=none, as_of=none) -%}
{%- set q = {'verb': 'join_labels'} -%}
{%- do q.update(adapter.dispatch('dialect', 'sqleval')()) -%}
{%- set keys = sqleval.as_list(on) -%}
{%- if not keys or label is not string -%}
  {%- do sqleval.refuse(q, "Name the key and the outcomes' column, as in on='payment_id', label='fraud'.") -%}
{%- endif -%}
{%- set label = sqleval.named(label) -%}
{%- set folded = "NULLIF(NULLIF(LOWER(TRIM(CAST(outcome AS " ~ q.text ~ "))), ''), 'nan')" -%}
{%- set default = 'NULL' if absent is none else sqleval.literal(q, absent) if absent is string else absent -%}
{%- set each_key = 'PARTITION BY key_' ~ range(keys | length) | join(', key_') -%}
(
SELECT
  sqleval_p.*,
  CASE
    {%- if time is not none %}
    WHEN ({{ time }}) IS NULL THEN NULL
    {%- endif %}
    WHEN sqleval_o.sqleval_differ IS NULL THEN {{ default }}
    WHEN sqleval_o.sqleval_differ = 0 THEN sqleval_o.sqleval_outcome
  END AS {{ label.alias }},
  COALESCE(sqleval_o.sqleval_differ, 0) AS {{ sqleval.facts().conflict }}
FROM {{ predictions }} AS sqleval_p
LEFT JOIN (
  -- A row for each key. Repeats of an outcome count once, and a NULL gives way to a value.
  SELECT
    {%- for key in keys %}
    key_{{ loop.index0 }} AS sqleval_key_{{ loop.index0 }},
    {%- endfor %}
    outcome AS sqleval_outcome,
    CASE WHEN MIN({{ folded }}) OVER ({{ each_key }}) <> MAX({{ folded }}) OVER ({{ each_key }}) THEN 1 ELSE 0 END
      AS sqleval_differ,
    ROW_NUMBER() OVER ({{ each_key }} ORDER BY {{ folded }} ASC NULLS LAST) AS sqleval_place
  FROM (
    SELECT {% for key in keys %}{{ key }} AS key_{{ loop.index0 }}, {% endfor %}{{ label.sql }} AS outcome
    FROM {{ outcomes }} AS sqleval_outcomes
  ) AS sqleval_outcome_rows
) AS sqleval_o ON sqleval_o.sqleval_place = 1
  {%- for key in keys %} AND sqleval_p.{{ key }} = sqleval_o.sqleval_key_{{ loop.index0 }}{% endfor %}
{%- if [time, wait, as_of] != [none, none, none] %}
WHERE COALESCE(CAST({{ time }} AS TIMESTAMP) <= {{ sqleval.latest_mature(q, time, wait, as_of) }}, TRUE)
{%- endif %}
)
{%- endmacro %}


{% macro latest_mature(q, time, wait, as_of) %}
  {% set units = sqleval.facts().seconds %}
  {% set parts = wait is string and modules.re.fullmatch(' *(\\d{1,5}) *([a-z]+) *', wait | lower) %}
  {% if time is not string or not parts or parts.group(2) not in units %}
    {% do sqleval.refuse(q, "To leave out recent rows, give both time and wait, as in time='paid_at', wait='90d'.") %}
  {% endif %}
  {% set present = 'CURRENT_TIMESTAMP' if as_of is none else sqleval.literal(q, as_of | string) %}
  {% set seconds = parts.group(1) | int * units[parts.group(2)] %}
  {% do return('CAST(' ~ present ~ ' AS TIMESTAMP) - ' ~ q.seconds.format(seconds)) %}
{% endmacro %}
