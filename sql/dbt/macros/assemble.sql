{# These macros write the parts of a query that depend on the call's lists of groups and metrics. #}

{% macro partition_by(q, keys, end='') -%}
  {% for key in keys %}{{ 'PARTITION BY ' if loop.first else ', ' }}{{ q.key.format(key) }}{{ end if loop.last }}{% endfor %}
{%- endmacro %}


{# Bins go in the order of their edges, which is that of the labels in their SQL. #}
{% macro order_by(q, table, keys, more) -%}
  {% for key in keys + more -%}
    {%- set sql = q.by[q.groups.index(key)].sql if key in q.groups else '' -%}
    {%- set labels = modules.re.findall("(?:THEN|ELSE) ('[<>[][^']*')", sql) if sql.startswith('CASE /* bins */') else [] -%}
    {{ 'ORDER BY' if loop.first else ',' }} {{ 'CASE ' if labels }}{{ table }}.{{ key }}
    {%- for label in labels %} WHEN {{ label }} THEN {{ loop.index }}{{ ' END' if loop.last }}{% endfor %}
    {{- ' ASC' if key in keys }} NULLS LAST
  {%- endfor %}
{%- endmacro %}


{# Writes the result's first columns, whose names must differ from the `rest` and from the metrics'. #}
{% macro group_columns(q, rest) -%}
  {%- set taken = rest + q.leading | list + (['model'] if q.names_models else []) -%}
  {%- for name, _ in q.metrics -%}
    {%- do taken.extend([name | lower, name | lower ~ '_low', name | lower ~ '_high'] if q.ci else [name | lower]) -%}
  {%- endfor -%}
  {%- for group in q.by -%}
    {%- if group.name | lower in taken -%}
      {%- do sqleval.refuse(q, 'The result would have two columns called "' ~ group.name ~ '". Rename the one in by, as in "' ~ group.name ~ ' as segment", or name it only once.') -%}
    {%- endif -%}
    {%- do taken.append(group.name | lower) %}
  group_{{ loop.index }} AS {{ group.alias }},
  {%- endfor -%}
  {%- for alias, value in q.leading.items() %}
  {{ value }} AS {{ alias }},
  {%- endfor -%}
  {%- if q.names_models -%}
    {%- set names = [] -%}
    {%- for predictor in q.predictors -%}
      {%- do names.append(sqleval.literal(q, predictor.name)) -%}
    {%- endfor %}
  {{ sqleval.pick('model', names) }} AS {{ sqleval.quoted(q, 'column') if q.verb == 'drift' else 'model' }},
  {%- endif -%}
{%- endmacro %}


{% macro metric_columns(q) -%}
  {%- for name, metric in q.metrics %}
  {{ 'CAST(' ~ metric ~ '_value AS ' ~ q.count_type ~ ')' if metric in q.constants.whole else metric ~ '_value' }} AS {{ sqleval.quoted(q, name) }},
  {%- if q.ci %}
  {{ metric }}_low AS {{ sqleval.quoted(q, name ~ '_low') }}, {{ metric }}_high AS {{ sqleval.quoted(q, name ~ '_high') }},
  {%- endif %}
  {%- endfor %}
{%- endmacro %}


{# Quotes a name, in the letter case that it would have with no quotes. #}
{% macro quoted(q, name) %}
  {% do return(adapter.quote(name | upper if q.upper_case else name)) %}
{% endmacro %}
