{# Turns a call's stages into one statement.

   Each of the first macros adds a stage to q.stages, after its inputs, and returns its name. `statement` then drops
   the columns and stages that the result does not read, and writes the rest as CTEs. #}

{# Adds a SELECT from `rows`. The caller's text holds a comment, SELECT, and a line `expression AS name,` for each
   column that it computes.
   The columns of `rows` are passed on. The caller is given the names that are read, and may omit others.

   `joins` is more of the FROM clause. In it {ROWS} stands for `rows`, and {} for the stage `other`, which gives the
   columns in `offers`. #}
{% macro select(
  q, name, rows, where=none, group=none, is_total=false, limit=none, is_fenced=false, joins=none, other=none, offers=[]
) %}
  {% do return(sqleval.add_stage(q, name, dict(
    kind='select', text=caller, inputs=[rows, other] if other else [rows], where=none if where == 'TRUE' else where,
    group=group, is_total=is_total, limit=limit, is_fenced=is_fenced, joins=joins, offers=offers,
  ))) %}
{% endmacro %}


{# Adds a stage with every pair of rows. The columns in `offers` come from `other`. #}
{% macro cross_join(q, name, rows, other, offers) -%}
  {% call(reads) sqleval.select(q, name, rows, joins='CROSS JOIN {}', other=other, offers=offers) %}{% endcall %}
{%- endmacro %}


{# Adds a stage with the columns in `offers` from the row of `other` that has the same keys. The keys are joined as
   text, which an engine can hash though they may be NULL. #}
{% macro left_join(q, name, rows, other, keys, offers) -%}
  {%- set renamed, same = [], [] -%}
  {%- set as_text = "COALESCE('=' || CAST({} AS " ~ q.text ~ "), '')" -%}
  {%- for key in keys -%}
    {%- do renamed.append('other_' ~ key) -%}
    {%- do same.append(as_text.format('{ROWS}.' ~ key) ~ ' = ' ~ as_text.format(renamed[-1])) -%}
  {%- endfor -%}
  {%- set values -%}
{% call(reads) sqleval.select(q, 'keyed', other) -%}
SELECT
  {%- for key in keys %}
  {{ key }} AS other_{{ key }},
  {%- endfor %}
{% endcall %}
  {%- endset -%}
  {%- set joins = 'LEFT JOIN {} ON ' ~ same | join('\n    AND ') if same else 'CROSS JOIN {}' -%}
  {% call(reads) sqleval.select(q, name, rows, joins=joins, other=values, offers=renamed + offers) %}{% endcall %}
{%- endmacro %}


{# Adds a stage that repeats each row for each metric of q.measured. For each, `chosen` has the SQL of some columns. #}
{% macro each_metric(q, rows, chosen) -%}
  {%- set repeated = sqleval.cross_join(q, 'with_steps', rows, sqleval.numbers(q, chosen | length), ['step']) -%}
  {%- for metric in q.measured -%}
    {%- do chosen[loop.index0].update(metric_number=q.constants.in_order.index(metric)) -%}
  {%- endfor -%}
{% call(reads) sqleval.select(q, 'each_metric', repeated, is_fenced=true) -%}
SELECT
  {%- for name in chosen[0] %}
  {{ sqleval.pick('step', chosen | map(attribute=name) | list) }} AS {{ name }},
  {%- endfor %}
{% endcall %}
{%- endmacro %}


{# Adds a stage with all the inputs' rows. `offers` lists each input's columns, or holds none if it has them all. #}
{% macro union(q, inputs, offers) %}
  {% do return(sqleval.add_stage(q, 'stacked', dict(kind='union', inputs=inputs, offers=offers))) %}
{% endmacro %}


{# Adds a SELECT that is written as it is given, and has these columns. #}
{% macro verbatim(q, name, sql, columns) %}
  {% do return(sqleval.add_stage(q, name, dict(kind='verbatim', inputs=[], sql=sql, columns=columns))) %}
{% endmacro %}


{# Adds a stage with one column, `step`, of the integers from 0 up to `size`. #}
{% macro numbers(q, size) %}
  {% do return(sqleval.verbatim(q, 'steps', '  ' ~ sqleval.steps(size), ['step'])) %}
{% endmacro %}


{% macro add_stage(q, name, stage) %}
  {% set key = name ~ ' ' ~ q.stages | length %}
  {% do q.stages.update({key: dict(stage, name=name, reads={}, comment='', is_small=false)}) %}
  {% do return(key) %}
{% endmacro %}


{# Returns the whole statement. The caller writes its last SELECT, and is given the name of the CTE of `result`.

   The first pass goes backwards, and finds what each stage must give. The second names the stages that are left, and
   the third writes them. A column is known in SQL by being a bare word in lower case. #}
{% macro statement(q, result) %}
  {% set text = "'(?:[^'\\\\]|\\\\[\\s\\S])*'" if q.backslashes else "'[^']*'" %}
  {% set patterns = {
    'column': modules.re.compile(text ~ '|"[^"]*"|`[^`]*`|(?:AS |::)\\w+|\\b([a-z]\\w*)\\b(?!\\()'),
    'line': modules.re.compile('(?:' ~ text ~ "|[^'\\n])+"),
    'entry': modules.re.compile('(?m)^((?:  --.*\\n)*)  ((?:' ~ text ~ "|[^'])+?) AS (\\w+),$"),
  } %}
  {% do q.stages[result].reads.update(dict.fromkeys(patterns.column.findall(caller('result')))) %}
  {% for stage in q.stages.values() | reverse if stage.reads %}
    {% do sqleval.ask_inputs(q, stage, patterns) %}
  {% endfor %}

  {% set ctes, titles = [], {} %}
  {% for key, stage in q.stages.items() if stage.reads %}
    {% if stage.is_idle %}
      {% do q.stages.update({key: q.stages[stage.inputs[0]]}) %}
    {% else %}
      {% do titles.update({stage.name: titles.get(stage.name, 0) + 1}) %}
      {% do stage.update(title='sqleval_' ~ stage.name ~ ('_' ~ titles[stage.name] if titles[stage.name] > 1 else '')) %}
      {% do ctes.append(stage) %}
    {% endif %}
  {% endfor %}
  {% do sqleval.divide_into_scopes(q, ctes, q.stages[result]) if q.scope and ctes | length > q.constants.scope_sizes.most else none %}

  {% set parts = [] %}
  {% for stage in ctes %}
    {% set sql = stage.sql if stage.kind == 'verbatim'
      else sqleval.union_sql(q, stage) if stage.kind == 'union' else sqleval.select_sql(q, stage) %}
    {% if stage.is_nested or q.is_subquery %}
      {% do stage.update(table='(\n' ~ stage.comment ~ sql ~ '\n) AS ' ~ stage.title) %}
    {% else %}
      {% do stage.update(table=stage.title) %}
      {% do parts.append(stage.comment ~ stage.title ~ ' AS (\n' ~ (q.scope.format(sql) if stage.ends_scope else sql) ~ '\n)') %}
    {% endif %}
  {% endfor %}
  {# Redshift allows no WITH inside another. #}
  {% do return(caller(q.stages[result].table) | trim) if q.is_subquery else none %}
  {% do return(q.heading ~ '\nWITH ' ~ parts | join(',\n') ~ '\n' ~ caller(q.stages[result].title) | trim) %}
{% endmacro %}


{# Keeps those of a stage's formulas that are read, and notes in its inputs which of their columns it reads.
   The name '' is always among the reads, so that a stage whose rows alone matter is kept. #}
{% macro ask_inputs(q, stage, patterns) %}
  {% if stage.kind == 'union' %}
    {% for key in stage.inputs %}
      {% set offers = stage.offers[loop.index0] %}
      {% do q.stages[key].reads.update(stage.reads if offers is none else dict.fromkeys(offers | select('in', stage.reads)), **{'': none}) %}
    {% endfor %}
  {% elif stage.kind == 'select' %}
    {% set text, reads, formulas, sql = stage.text(' ' ~ stage.reads | join(' ')), stage.reads, {}, [stage.where or '', stage.joins or ''] %}
    {% for note, value, name in patterns.entry.findall(text) if name in reads and value != name %}
      {% do formulas.update({name: (sqleval.rejoined(patterns.line.findall(value), name) if '\n' in value else value, note)}) %}
      {% do sql.append(value) %}
    {% endfor %}
    {% set asked = [''] + reads | reject('in', formulas) | list + (stage.group or []) + patterns.column.findall(sql | join(' ')) %}
    {% do q.stages[stage.inputs[0]].reads.update(dict.fromkeys(asked | reject('in', stage.offers))) %}
    {% do q.stages[stage.inputs[1]].reads.update(dict.fromkeys([''] + asked | select('in', stage.offers) | list)) if stage.inputs[1:] else none %}
    {% do stage.update(
      formulas=formulas,
      comment=text.partition('SELECT\n')[0],
      is_idle=not (formulas or stage.where or stage.joins) and stage.group is none and stage.limit is none,
    ) %}
  {% endif %}
{% endmacro %}


{# A formula's lines were broken to hold its Jinja. This joins those that fit together without it. #}
{% macro rejoined(lines, name) %}
  {% set joined = lines[:1] %}
  {% for line in lines[1:] %}
    {% set fits = joined[-1] | length + line.lstrip() | length + (name | length + 5 if loop.last else 0) < 96 %}
    {% do joined.append(joined.pop() ~ ' ' ~ line.lstrip() if fits else line) %}
  {% endfor %}
  {% do return(joined | join('\n')) %}
{% endmacro %}


{# Spark's analyzer gives up on a long chain of CTEs. So a run of stages, of which each but the last is read only once
   and in that run, is nested in one LATERAL subquery. sqleval/compile/sql/scopes.py has the same rule. #}
{% macro divide_into_scopes(q, stages, result) %}
  {% set readers, runs = {result.title: [none]}, {} %}
  {% for stage in stages | reverse %}
    {% set ends = readers[stage.title] %}
    {% set joins_run = ends | length == 1 and ends[0] and runs[ends[0]] | length < q.constants.scope_sizes.most and stage.name != 'source' %}
    {% set end = ends[0] if joins_run else stage.title %}
    {% do runs.setdefault(end, []).append(stage) %}
    {% for key in stage.inputs %}
      {% do readers.setdefault(q.stages[key].title, []).append(end) %}
    {% endfor %}
  {% endfor %}
  {% for run in runs.values() if run | length >= q.constants.scope_sizes.fewest %}
    {% for stage in run %}
      {% do stage.update(ends_scope=loop.first, is_nested=not loop.first) %}
    {% endfor %}
  {% endfor %}
{% endmacro %}


{# Returns a stage's SELECT, and notes in the stage which columns it then has. #}
{% macro select_sql(q, stage) %}
  {% set rows, other = q.stages[stage.inputs[0]], q.stages[stage.inputs[-1]] %}
  {% set formulas, is_join = stage.formulas, stage.inputs | length > 1 %}
  {% set available = rows.columns if stage.group is none else stage.group %}
  {% set passed = available | reject('in', formulas) | reject('in', stage.offers) | select('in', stage.reads) | list %}
  {% do stage.update(is_small=stage.is_total or (rows.is_small and not stage.joins)) %}

  {# A * must not carry an unread column through many rows, and it costs Spark's analyzer a round. #}
  {% set has_star = stage.group is none and not stage.joins and not q.scope
    and not formulas | select('in', available) | list and (stage.is_small or passed | length == available | length) %}
  {% set entries = ['*'] if has_star else passed | list %}
  {% set columns = (available if has_star else passed) + formulas | list %}
  {% if is_join %}
    {% set entries, offered = [], stage.offers | select('in', stage.reads) | list %}
    {% for name in passed + offered %}
      {% set side = other if name in offered else rows %}
      {% do entries.append(side.title ~ '.' ~ name if name in rows.columns and name in other.columns else name) %}
    {% endfor %}
    {% do columns.extend(offered) %}
  {% endif %}
  {% set notes = [] %}
  {% for name, (value, note) in formulas.items() %}
    {% set comment = note.lstrip().replace('\n', '\n  ') ~ '  ' if note and note not in notes else '' %}
    {% do entries.append(comment ~ value ~ ' AS ' ~ name) %}
    {% do notes.append(note) %}
  {% endfor %}
  {# With no keys there is no GROUP BY, and only an aggregate makes the stage one row. #}
  {% if stage.group == [] and not modules.re.search('\\b(SUM|MIN|MAX)\\(', formulas.values() | map('first') | join(' ')) %}
    {% do entries.append('COUNT(*) AS n_rows') %}
  {% endif %}
  {% do stage.update(columns=columns) %}

  {% do return([
    sqleval.select_list(entries),
    'FROM ' ~ rows.table,
    stage.joins and (stage.joins.replace('{ROWS}', rows.title).replace('{}', other.table, 1) if is_join else stage.joins),
    stage.where and 'WHERE ' ~ stage.where,
    stage.group and 'GROUP BY ' ~ stage.group | join(', '),
    'LIMIT ' ~ stage.limit if stage.limit is not none else stage.is_fenced and q.fence,
  ] | select | join('\n  ')) %}
{% endmacro %}


{% macro union_sql(q, stage) %}
  {% set offered, selects = [], [] %}
  {% for key in stage.inputs %}
    {% set offers = stage.offers[loop.index0] %}
    {% do offered.append(q.stages[key].columns | select('in', stage.reads) | select('in', stage.reads if offers is none else offers) | list) %}
  {% endfor %}
  {% do stage.update(columns=offered | sum(start=[]) | unique | list) %}
  {% for key in stage.inputs %}
    {% set own, entries = offered[loop.index0], [] %}
    {% for name in stage.columns %}
      {# PostgreSQL types a union two inputs at a time, and takes two NULLs for text. #}
      {% set absent = 'NULL' if name in offered[0] or name in offered[1] else 'CAST(NULL AS ' ~ q.double ~ ')' %}
      {% do entries.append(name if name in own else absent ~ ' AS ' ~ name) %}
    {% endfor %}
    {% do selects.append(sqleval.select_list(entries) ~ '\n  FROM ' ~ q.stages[key].table) %}
  {% endfor %}
  {% do return(selects | join('\n  UNION ALL\n')) %}
{% endmacro %}


{# Returns SELECT and its entries. Those that fit share a line. #}
{% macro select_list(entries) %}
  {% set lines = ['  SELECT'] %}
  {% for entry in entries or ['1 AS unused'] %}
    {% set fits = lines[-1] | length + entry | length < 99 and '\n' not in entry and '\n' not in lines[-1] %}
    {% do lines.append((lines.pop() ~ ' ' if fits else '    ') ~ entry ~ ',') %}
  {% endfor %}
  {% do return((lines | join('\n'))[:-1]) %}
{% endmacro %}
