{# These macros read the user's table. Later stages see only private names of columns. #}

{% macro read_source(q) %}
  {% set types = sqleval.column_types(q.given.source) %}
  {% set narrow = [] %}
  {% for predictor in q.predictors if not q.prediction %}
    {% set column = sqleval.named(predictor.sql) %}
    {% if column.alias and types.get(column.name | lower) in ['real', 'float', 'float4'] %}
      {% do narrow.append(predictor) %}
    {% endif %}
  {% endfor %}
  {% do q.update(source=q.given.source, weight=q.given.weight, narrow=narrow == q.predictors) %}

  {# A call of join_labels or join_models is a subquery, which needs a name. #}
  {% if q.source is string and q.source.startswith('(\nSELECT\n') and 'sqleval_p.*' in q.source and q.source.endswith(')') %}
    {% do q.update(source=q.source ~ ' AS sqleval_joined') %}
  {% endif %}

  {# A table that an earlier join_labels stored marks the rows whose outcomes conflict. Such a row gets a negative
     count, which makes its group invalid. #}
  {% do q.update(cases=q.given['count'] or '1') %}
  {% if q.constants.conflict in types %}
    {% do q.update(cases='CASE WHEN ' ~ q.constants.conflict ~ ' > 0 THEN -1 ELSE ' ~ sqleval.bracketed(q.cases) ~ ' END') %}
  {% endif %}

  {% if q.given['count'] is not none and q.weight is none %}
    {% if q.constants.tally_weight in types %}
      {% do q.update(weight='COALESCE(' ~ q.constants.tally_weight ~ ', 1)') %}
    {% elif not types %}
      {% do sqleval.look_for_weights(q) %}
    {% endif %}
  {% endif %}
  {% do q.update(weighted=q.weight is not none) %}
  {% do q.update(count_type=q.double if q.weighted or q.has_top else q.bigint, score_type=q.float if q.narrow else q.double) %}
  {% do q.wanted.extend(['weighted'] if q.weighted else []) %}
{% endmacro %}


{# A tally may have a column of weights. Where dbt cannot see whether it does, the SQL looks.

   Weights make every count a double. So they apply only if the call reads the source as a tally: its count, or else
   its label and score, have a tally's names. Any other call keeps its whole counts, and fails if there are weights. #}
{% macro look_for_weights(q) %}
  {% set names = [sqleval.named(q.given.label or 'label').name] + q.predictors | map(attribute='name') | list %}
  {% set is_tally = sqleval.named(q.given['count']).name | lower == 'count' or names | map('lower') | list == ['label', 'score'] %}
  {% set stored = q.constants.stored_weight %}
  {% if q.tally %}
    {# The rows keep the source's name, which the user's SQL may use. #}
    {% set last_word = modules.re.search('(\\w+|"[^"]+"|`[^`.]+`)\\s*$', q.source | string) %}
    {% set alias = ' AS ' ~ (last_word.group(1) if last_word else 'sqleval_stored') %}
    {% set rows = q.tally.format('(SELECT * FROM ' ~ q.source ~ ')') %}
    {% if is_tally %}
      {% do q.update(source=rows ~ alias, weight='COALESCE(' ~ stored ~ ', 1)') %}
    {% else %}
      {% set message = 'This tally has weights. Pass weight=' ~ q.constants.tally_weight ~ '. One of them is ' %}
      {% set has_none = sqleval.fails_if(q, stored ~ ' <> 1', message, stored) %}
      {% do q.update(source='(SELECT * FROM ' ~ rows ~ ' AS tally WHERE ' ~ has_none ~ ')' ~ alias) %}
    {% endif %}
  {% elif is_tally and execute %}
    {% do sqleval.refuse(q, "dbt cannot see whether this tally has weights. Say which: weight='" ~ q.constants.tally_weight ~ "', or weight='1'.") %}
  {% endif %}
{% endmacro %}


{# Returns a condition that is true, unless the given one is, and then the query fails. Engines share no way to raise an
   error, but each refuses to read words as a number, and shows them. The words end in a row's value, so that no
   planner reads them ahead of time. #}
{% macro fails_if(q, condition, message, value) %}
  {% set words = sqleval.literal(q, message) ~ ' || CAST(' ~ value ~ ' AS ' ~ q.text ~ ')' %}
  {% do return(sqleval.strict_double('COALESCE(CASE WHEN ' ~ condition ~ ' THEN ' ~ words ~ " END, '0')") ~ ' = 0') %}
{% endmacro %}


{# Returns each column's type. There are none for a CTE, a subquery or an ephemeral model, which dbt cannot look up. #}
{% macro column_types(source) %}
  {% if not execute or (source is not string and source.is_cte) %}
    {% do return({}) %}
  {% endif %}
  {% if source is string %}
    {# A test with a `where` config is given its model inside a subquery. #}
    {% set word = '"([^"]+)"|`([^`]+)`|(\\w+)' %}
    {% set path = '((?:(?:' ~ word ~ ')\\.){1,2}(?:' ~ word ~ '))' %}
    {% set found = modules.re.fullmatch(path, source)
      or modules.re.fullmatch('(?s)\\(select \\* from ' ~ path ~ ' where .*\\) dbt_subquery', source) %}
    {% if not found %}
      {% do return({}) %}
    {% endif %}
    {% set parts = [target.get('database')] + modules.re.findall(word, found.group(1)) | map('join') | list %}
    {% set source = api.Relation.create(database=parts[-3], schema=parts[-2], identifier=parts[-1]) %}
  {% endif %}
  {% set types = {} %}
  {% for column in adapter.get_columns_in_relation(source) %}
    {% do types.update({column.name | lower: column.dtype | lower}) %}
  {% endfor %}
  {% do return(types) %}
{% endmacro %}


{# The line break ends any comment in the user's SQL. #}
{% macro bracketed(text) %}
  {% do return('(' ~ text ~ ('\n)' if '--' in text else ')')) %}
{% endmacro %}


{# Adds the first stage, which is the only one with the user's SQL. #}
{% macro source_rows(q) %}
  {% set columns = {} %}
  {% for group in q.by %}
    {% do columns.update({'group_' ~ loop.index: group.sql}) %}
  {% endfor %}
  {% for predictor in q.predictors %}
    {% do columns.update({'in_model_' ~ loop.index: predictor.sql}) %}
  {% endfor %}
  {% do columns.update(in_baseline=q.baseline.sql) if q.baseline else none %}
  {% for name, value in sqleval.amounts(q).items() if value != '1' %}
    {% do columns.update({'in_' ~ name: value}) %}
  {% endfor %}
  {% do columns.update(q.extra, **({'in_cluster': q.given.cluster} if q.clustered else {})) %}
  {% do columns.update(in_label=q.given.label or ('1' if q.given.positive is none else q.positive)) %}
  {% do return(sqleval.users_columns(q, 'source', q.source, columns, q.given.where)) %}
{% endmacro %}


{# Adds a stage that gives private names to some SQL over the user's table. #}
{% macro users_columns(q, name, table, columns, where=none) %}
  {% set entries = [] %}
  {% for alias, value in columns.items() %}
    {% do entries.append(sqleval.bracketed(value) ~ ' AS ' ~ alias) %}
  {% endfor %}
  {% set filter = '' if where is none else '\n  WHERE ' ~ sqleval.bracketed(where) %}
  {% do return(sqleval.verbatim(q, name, sqleval.select_list(entries) ~ '\n  FROM ' ~ table ~ filter, columns | list)) %}
{% endmacro %}


{% macro amounts(q) %}
  {% do return(dict(weight=q.weight or '1', count=q.cases, **q.costs)) %}
{% endmacro %}


{# Adds the stage that reads classes as they are spelled, and numbers as doubles. It repeats each row for each model, and
   for each grouping set. #}
{% macro inputs(q) -%}
{%- set models, repeats, joins = [], {}, [] -%}
{%- for _ in q.predictors -%}
  {%- do models.append(sqleval.model_column(q, 'in_model_' ~ loop.index)) -%}
{%- endfor -%}
{%- do repeats.update(model=q.predictors | length) if q.models else none -%}
{%- do repeats.update(set_number=q.n_sets) if q.n_sets else none -%}
{%- for name, size in repeats.items() -%}
  {%- do joins.append('CROSS JOIN (' ~ sqleval.steps(size, name) ~ ') AS sqleval_' ~ name ~ 's') -%}
{%- endfor -%}
{% call(reads) sqleval.select(q, 'inputs', sqleval.source_rows(q), is_fenced=true, joins=joins | join('\n  ')) -%}
SELECT
  {%- for name in repeats %}
  sqleval_{{ name }}s.{{ name }} AS {{ name }},
  {%- endfor %}
  {%- for key in q.groups %}
  {%- if q.given.totals %}
  CASE WHEN set_number < {{ loop.revindex }} THEN {{ sqleval.as_key(q, key) }} END AS {{ key }},
  {%- else %}
  {{ sqleval.as_key(q, key) }} AS {{ key }},
  {%- endif %}
  {%- endfor %}
  {%- for name, value in dict(q.verb_columns, **q.per).items() if name not in repeats %}
  {{ value }} AS {{ name }},
  {%- endfor %}
  {%- for name in models[0] %}
  {{ sqleval.pick('model', models | map(attribute=name) | list) }} AS {{ name }},
  {%- endfor %}
  {%- for name, value in (sqleval.model_column(q, 'in_baseline') if q.baseline else {}).items() %}
  {{ value }} AS baseline_{{ name }},
  {%- endfor %}
  {%- for name, value in sqleval.amounts(q).items() %}
  {{ 'CAST(1 AS ' ~ q.double ~ ')' if value == '1' else sqleval.as_double(q, 'in_' ~ name) }} AS read_{{ name }},
  {%- endfor %}
  {{ sqleval.as_key(q, 'in_cluster') if q.clustered else 1 }} AS cluster_key,
  {{ sqleval.as_spelled(q, 'in_label') }} AS label_spelled,
{% endcall %}
{%- endmacro %}


{# Returns the SQL of what is read from a model's column x. #}
{% macro model_column(q, x) %}
  {% do return({'guess_spelled': sqleval.as_spelled(q, x)} if q.prediction else {
    'read_score': sqleval.double(q, 0), 'float32': 'FALSE', 'too_long': 'FALSE',
  } if q.verb == 'drift' else {
    'read_score': sqleval.as_double(q, x),
    'float32': sqleval.has_float32(q, x),
    'too_long': sqleval.too_long(q, x),
  }) %}
{% endmacro %}
