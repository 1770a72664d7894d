{# Each join is a model's query, or the source of another macro. Its stages and formulas are in generated/. #}

{# Returns the mature predictions, with a label from another table. #}
{% macro join_labels(
  predictions, outcomes, on=none, label=none, absent=none, time=none, wait=none, as_of=none, outcome_time=none, within=none
) %}
  {% set given = dict(
    on=on, label=label, absent=absent, time=time, wait=wait, as_of=as_of, outcome_time=outcome_time, within=within
  ) %}
  {% set q = sqleval.join_request('join_labels', given, predictions, varargs, kwargs) %}
  {% if label is not string %}
    {% do sqleval.refuse(q, "Name the outcomes' column, as in label='fraud', or a constant, as in label='1 as fraud'.") %}
  {% elif [outcome_time, within] != [none, none] and none in [time, outcome_time, within] %}
    {% do sqleval.refuse(q, "Give all of time, outcome_time and within, as in time='scored_at', outcome_time='churned_at', within='30d'.") %}
  {% endif %}
  {% set label = sqleval.titled(dict(q, finds_nan_keys=true), 'label', label) %}
  {% do q.update(
    absent='NULL' if absent is none else sqleval.literal(q, absent) if absent is string else absent,
    message=sqleval.literal(q, q.constants.conflict_message.format(q.own_keys[0])),
    aliases=[label.alias],
  ) %}
  {% do q.columns.update(given=label.sql, **({'given_time': sqleval.as_sql(q, 'outcome_time', outcome_time)} if within is not none else {})) %}
  {% set rows = sqleval.users_columns(q, 'outcome_source', outcomes ~ ' AS sqleval_outcomes', q.columns) %}
  {% if [time, wait, as_of] == [none, none, none] %}
    {% do return(sqleval.labels_by_key(q, rows)) %}
  {% endif %}
  {% do q.update(within=within and sqleval.seconds_in(q, 'within', within) * 10 ** 6) %}
  {% do q.update(mature='(' ~ sqleval.is_mature(q, time, wait or within, as_of) ~ ')', time=sqleval.bracketed(time)) %}
  {% do return(sqleval.labels_in_window(q, rows) if within is not none else sqleval.labels_after_wait(q, rows)) %}
{% endmacro %}


{# Returns the first model's rows of a table in long form, with a column of scores named after each model. #}
{% macro join_models(scores, model=none, models=none, on=none, score=none) %}
  {% set q = sqleval.join_request('join_models', dict(model=model, models=models, on=on, score=score), scores, varargs, kwargs) %}
  {% set names = sqleval.as_list(models) | map('string') | list %}
  {% if not names or names | unique | list != names or on is mapping %}
    {% do sqleval.refuse(q, "List the values of model to take, each once, as in model='version', models=['champion', 'challenger'].") %}
  {% endif %}
  {% for name in ['model', 'score'] %}
    {% do q.update({name: sqleval.bracketed(sqleval.as_sql(q, name, q.given[name]))}) %}
  {% endfor %}
  {% do q.columns.update(given_model=model, given=score) %}
  {% do q.update(first=sqleval.literal(q, names[0]), message=sqleval.literal(q, q.constants.repeat_message.format(q.own_keys[0]))) %}
  {% for name in names[1:] or names %}
    {% set aliases = [sqleval.quoted(q, names[0]) if loop.first else none, sqleval.quoted(q, name) if names[1:] else none] %}
    {% do q.update(other=sqleval.literal(q, name), aliases=aliases, stages={}) %}
    {% do q.update(table=sqleval.model_beside_first(q, sqleval.users_columns(q, 'model_source', scores ~ ' AS sqleval_scores', q.columns))) %}
  {% endfor %}
  {% do return(q.table) %}
{% endmacro %}


{# Returns q for a join. Its keys are the groups of its stages, and q.columns has the SQL of those in the other table. #}
{% macro join_request(verb, given, table, extra, unknown) %}
  {% set q = dict(adapter.dispatch('dialect', 'sqleval')(), verb=verb, given=given, constants=sqleval.constants()) %}
  {% do sqleval.refuse_others(q, extra, unknown) %}
  {% set keys = given.on.items() | list if given.on is mapping else zip(sqleval.as_list(given.on), sqleval.as_list(given.on)) | list %}
  {% if not keys %}
    {% do sqleval.refuse(q, "Name the key, as in on='payment_id'.") %}
  {% endif %}
  {% do q.update(table=table, own_keys=keys | map('first') | list, columns={}, stages={}, is_subquery=true) %}
  {% for own, other in keys %}
    {% do q.columns.update({'group_' ~ loop.index: sqleval.as_sql(q, 'on', other)}) %}
  {% endfor %}
  {% do return(dict(q, groups=q.columns | list)) %}
{% endmacro %}


{# Returns q.table with all its columns, and those of `added` under the names in q.aliases. The formulas may read the
   `offers` of the row of `values` that has the same keys. With `at`, that is the next one in time. #}
{% macro extended(q, values, offers, added, where, at=none, is_next=none) -%}
{%- set is_as_of, held, entries = at and q.has_as_of_join, sqleval.column_types(q.table), [] -%}
{%- for alias, value in zip(q.aliases, added) if alias -%}
  {%- if alias.strip('"`') | lower in held -%}
    {%- do sqleval.refuse(q, q.table ~ ' has a column ' ~ alias ~ ' already, and the join adds one of that name. Rename or drop it.') -%}
  {%- endif -%}
  {%- do entries.append(value ~ ' AS ' ~ alias) -%}
{%- endfor -%}
{%- do entries.append('0 AS ' ~ q.constants.conflict) if q.verb == 'join_labels' and q.constants.conflict not in held else none -%}
{#- If dbt cannot see the table's columns, the new ones come first. Of two with one name, DuckDB reads the first. -#}
{%- do entries.insert(0 if held else entries | length, 'sqleval_p.*') -%}
(
SELECT
  {{ entries | join(',\n  ') }}
FROM {{ q.table }} AS sqleval_p
{{ 'ASOF ' if is_as_of }}LEFT JOIN (
{% call(table) sqleval.statement(dict(q, scope=''), values) %}
SELECT {% for name in q.groups + offers %}{{ name }} AS sqleval_{{ name }}{{ ', ' if not loop.last }}{% endfor %}
FROM {{ table }}
{% endcall %}
) AS sqleval_o ON
  {%- for key in q.own_keys %} {{ 'AND ' if not loop.first }}sqleval_p.{{ key }} = sqleval_o.sqleval_{{ q.groups[loop.index0] }}{% endfor %}
  {%- if at %}
  AND {{ at ~ ' <= sqleval_o.sqleval_matched_at' if is_as_of else is_next }}
  {%- endif %}
WHERE {{ where }}
)
{%- endmacro %}


{# Returns the condition that a prediction's wait is over. The database reads a time that has no zone in its session's. #}
{% macro is_mature(q, time, wait, as_of) %}
  {% if time is not string or wait is none %}
    {% do sqleval.refuse(q, "To leave out recent rows, give both time and wait, as in time='paid_at', wait='90d'.") %}
  {% endif %}
  {% set seconds, forms = sqleval.seconds_in(q, 'wait', wait), q.instants %}

  {# Not every engine reads an ISO time that has a T, a Z or no seconds. #}
  {% set written = modules.re.sub('(?<=\\d)T', ' ', as_of | string | trim) %}
  {% set written = modules.re.sub('(?<=\\d) ?Z$', '+00:00', written) %}
  {% set written = modules.re.sub('( \\d\\d:\\d\\d)(?!:)', '\\1:00', written) %}
  {% set present = forms.present_instant if as_of is none else sqleval.literal(q, written) %}
  {% set is_instant = as_of is none or modules.re.search(':\\d\\d.*[-+A-Za-z]', written) %}
  {% if is_instant or modules.re.search('(?i)h|min', wait) %}
    {% set latest = forms.earlier_instant.format(forms.as_instant.format(present), seconds) %}
  {% else %}
    {# Days before a time with no zone follow the calendar, even if the clocks have changed. #}
    {% set latest = forms.as_instant.format('CAST(' ~ present ~ ' AS TIMESTAMP) - ' ~ q.seconds.format(seconds)) %}
  {% endif %}
  {% do return(forms.as_instant.format(time) ~ ' <= ' ~ latest) %}
{% endmacro %}
