{# These macros are for the verbs that split rows by periods, totals, segments and bands.

   q.extra is more of the user's SQL, and q.verb_columns the verb's own columns, which are made from that. #}

{# Returns a group for `by` or `over`: the first day of the period, or the start of the hour. #}
{% macro every(column, unit) %}
  {% set periods = adapter.dispatch('dialect', 'sqleval')().periods %}
  {% if column is not string or unit not in periods %}
    {% do sqleval.refuse({'verb': 'every'}, 'Give a column, and one of ' ~ periods | join(', ') ~ '.') %}
  {% endif %}
  {% do return(periods[unit].replace('{}', sqleval.bracketed(column)) ~ ' as ' ~ unit) %}
{% endmacro %}


{# Returns a group for `by`, `across` or `per`: the bin of a column of numbers. A bin holds its lower edge. #}
{% macro bins(column, edges) %}
  {% set q, edges = dict(adapter.dispatch('dialect', 'sqleval')(), verb='bins'), sqleval.as_list(edges) %}
  {% for edge in edges or [none] if column is not string or not sqleval.is_finite(edge) %}
    {% do sqleval.refuse(q, "Give a column and the numbers to cut it at, as in bins('age', [25, 45]).") %}
  {% endfor %}
  {% set named, ends, cuts, labels = sqleval.named(column), [], [], [] %}
  {% set x = sqleval.bracketed(named.sql) %}
  {% for edge in edges | map('float') | unique | sort %}
    {% do ends.append(modules.re.sub('\\.0$', '', (edge + 0.0) | string)) %}
    {% do cuts.append(sqleval.as_edge(dict(q, edge=sqleval.double(q, edge)), x)) %}
    {% do labels.append(sqleval.literal(q, '< ' ~ ends[0] if loop.first else '[' ~ ends[-2] ~ ', ' ~ ends[-1] ~ ')')) %}
  {% endfor %}
  {% set number = sqleval.as_known(q, x) %}
  {% set bin = sqleval.search(number, cuts, labels + [sqleval.literal(q, '>= ' ~ ends[-1])]) %}
  {% do return('CASE /* bins */ WHEN ' ~ number ~ ' IS NOT NULL THEN ' ~ bin ~ ' END as ' ~ (named.alias or 'bin')) %}
{% endmacro %}


{# Returns a copy of q, for the sections that take the verb's own columns as more group keys. #}
{% macro with_verb_keys(q) %}
  {% do return(dict(q, group_keys=q.group_keys + q.verb_columns | reject('in', q.group_keys) | list)) %}
{% endmacro %}


{% macro read_totals(q) %}
  {% set names = [] %}
  {% for size in range(q.by | length, -1, -1) %}
    {% do names.append(sqleval.literal(q, q.by[:size] | map(attribute='name') | join(', '))) %}
  {% endfor %}
  {% do q.update(n_sets=names | length, group_keys=q.groups + ['set_number'] + q.models) %}
  {% do q.verb_columns.update(set_number='set_number') %}
  {% do q.leading.update(grouped_by=sqleval.pick('set_number', names)) %}
{% endmacro %}


{# Returns the condition that `key`, which is made from the user's `column`, holds a value that the call names. As in
   Python, a number, a Boolean or a time may be spelled in another way than the engine's. #}
{% macro holds(q, key, column, value) %}
  {% if value is iterable and value is not string %}
    {% do sqleval.refuse(q, 'A reference is a value of its column, such as a date, not "' ~ value ~ '".') %}
  {% endif %}
  {% set text = sqleval.spelled(value, column) %}
  {% set time, spellings, literals = sqleval.as_time(text), [text], [] %}
  {% do spellings.append(text | lower) if text | lower in ['true', 'false'] else none %}
  {% do spellings.extend([time | string, sqleval.spelled(time, column)]) if time else none %}
  {% for spelling in spellings | unique(case_sensitive=true) %}
    {% do literals.append(sqleval.literal(q, spelling)) %}
  {% endfor %}
  {% set as_text = 'CAST(' ~ key ~ ' AS ' ~ q.text ~ ')' %}
  {% set condition = as_text ~ ' IN (' ~ literals | join(', ') ~ ')' %}
  {# From 2^53 up, a double stands for more than one whole number. #}
  {% if sqleval.is_numeral(text) and text | float | abs < 2 ** 53 %}
    {% set is_equal = 'CAST(' ~ as_text ~ ' AS ' ~ q.double ~ ') = ' ~ sqleval.double(q, text) %}
    {% set condition = condition ~ ' OR CASE WHEN ' ~ sqleval.is_numeric(key) ~ ' THEN ' ~ is_equal ~ ' END' %}
  {% endif %}
  {% do return('COALESCE(' ~ condition ~ ', FALSE)') %}
{% endmacro %}


{% macro is_numeral(text) %}
  {% do return(modules.re.fullmatch('[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,2})?', text) is not none) %}
{% endmacro %}


{# Returns a value as most engines write it. A month or a year stands for its first day. #}
{% macro spelled(value, column) %}
  {% set text = value | string | lower if value is boolean else value | string %}
  {% set text = text if value is string else modules.re.sub('(\\.0| 00:00:00)$', '', text) %}
  {% set is_long_period = modules.re.search('(?i)DATE_TRUNC.*(month|quarter|year)', column.sql) %}
  {% do return(text ~ '-01-01'[text | length - 4:] if is_long_period and text | length in [4, 7] else text) %}
{% endmacro %}


{# Sets q.over, its key, and the condition on the rows of the reference if there is one. #}
{% macro read_over(q) %}
  {% if q.given.over is none and q.given.reference is not none %}
    {% do sqleval.refuse(q, "reference is a value of over. Name that column, as in over='month'.") %}
  {% endif %}
  {% do q.update(over=q.given.over and sqleval.titled(q, 'over', q.given.over), is_named=none) %}
  {% if q.over %}
    {% do q.extra.update(in_over=q.over.sql) %}
    {% do q.update(over_key=sqleval.as_key(q, 'in_over')) %}
    {% set values = [] %}
    {% for value in sqleval.as_list(q.given.reference) %}
      {% do values.append(sqleval.holds(q, q.over_key, q.over, value)) %}
    {% endfor %}
    {% if values %}
      {% do q.update(is_named='(' ~ values | join(' OR ') ~ ')') %}
    {% endif %}
  {% endif %}
  {% do return(q.over) %}
{% endmacro %}


{# Reads `across`, `depth` and any `reference`. Each set of segments gets its own copy of all the rows. #}
{% macro read_segments(q) %}
  {% set given, columns = dict({'reference': none}, **q.given), [] %}
  {% for text in sqleval.as_list(given.across) %}
    {% do columns.append(sqleval.titled(q, 'across', text)) %}
    {% do q.extra.update({'in_across_' ~ loop.index0: columns[-1].sql}) %}
  {% endfor %}
  {% if not columns or given.depth not in [1, 2, 3] %}
    {% do sqleval.refuse(q, "Give across, as in across='country', and a depth of 1, 2 or 3.") %}
  {% endif %}
  {% set names = columns | map(attribute='name') | list %}
  {% set references = {} if given.reference is none else given.reference if given.reference is mapping
    else {names[0] if names | length == 1 else none: given.reference} %}
  {% for name in references if name not in names %}
    {% do sqleval.refuse(q, "Say which column of across holds the reference, as in reference={'" ~ names[0] ~ "': 'a'}.") %}
  {% endfor %}

  {% set sets = [[]] %}
  {% for size in range(given.depth | int) %}
    {% for places in sets | list if places | length == size %}
      {% for i in range(places[-1] + 1 if places else 0, columns | length) %}
        {% do sets.append(places + [i]) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {% do sqleval.limited(q, 'sets of segments', sets | length - 1) %}
  {% set kinds, parts, matches, blank = [], [[], [], []], [], 'CAST(NULL AS ' ~ q.text ~ ')' %}
  {% for places in sets %}
    {% set titles, values = [], [] %}
    {% for i in places %}
      {% do titles.append(names[i]) %}
      {% if references.get(names[i]) is not none %}
        {% do values.append(sqleval.holds(q, 'in_across_' ~ i, columns[i], references[names[i]])) %}
      {% endif %}
    {% endfor %}
    {% set has_reference = values | length == places | length and values | length > 0 %}
    {% do matches.append(values | join(' AND ') if has_reference else 'FALSE') %}
    {% for part in parts %}
      {% do part.append('CAST(' ~ sqleval.as_key(q, 'in_across_' ~ places[loop.index0]) ~ ' AS ' ~ q.text ~ ')'
        if loop.index0 < places | length else blank) %}
    {% endfor %}
    {% do kinds.append(dict(
      across=sqleval.literal(q, titles | join(' & ')),
      has_second=places | length > 1,
      has_third=places | length > 2,
      has_reference=has_reference,
      first='CASE WHEN is_named_segment THEN first_part END' if has_reference else blank,
      second='second_part',
      third='third_part',
    )) %}
  {% endfor %}
  {% do q.verb_columns.update(
    set_number='set_number',
    first_part=sqleval.pick('set_number', parts[0]),
    second_part=sqleval.pick('set_number', parts[1]),
    third_part=sqleval.pick('set_number', parts[2]),
  ) %}
  {# Only the first stages know a column's type, so they mark the reference's rows. #}
  {% do q.verb_columns.update(is_named_segment=sqleval.pick('set_number', matches)) if references else none %}
  {% do q.update(kinds=kinds, n_sets=sets | length, in_segments=true) %}
{% endmacro %}


{% macro build_contrast(q) %}
  {% set given, figures = q.given, [] %}
  {% do sqleval.read_segments(q) %}
  {% set is_within = not q.classic and q.kinds[1:] | rejectattr('has_reference') | list %}
  {% set nothing = 'CAST(NULL AS ' ~ q.double ~ ')' %}
  {% set usual = q.constants.default_for_segments | select('in', q.constants.families.threshold if q.prediction else q.constants.metrics) %}
  {% for name in (usual if given.metrics is none else sqleval.as_list(given.metrics) | unique(case_sensitive=true)) %}
    {% set metric = name if given.metrics is none else sqleval.metric(q, 'metrics', name) %}
    {% if metric in q.constants.whole %}
      {% do sqleval.refuse(q, name ~ " grows with a segment's size. Contrast a rate, such as recall.") %}
    {% endif %}
    {% do sqleval.want(q, metric) %}
    {% set base, lowest, highest, better, cases = q.constants.figures[metric] %}
    {% do figures.append(dict(
      metric=sqleval.literal(q, name | trim),
      column=metric ~ '_value',
      low_column=metric ~ '_low',
      high_column=metric ~ '_high',
      base=base or nothing,
      lowest=nothing if lowest is none else sqleval.double(q, lowest),
      highest=nothing if highest is none else sqleval.double(q, highest),
      better=sqleval.literal(q, better),
      cases=cases,
      **sqleval.dependence(q, metric, q.clustered or is_within)
    )) %}
  {% else %}
    {% do sqleval.refuse(q, 'metrics is empty. Name some, or leave it out for the default set.') %}
  {% endfor %}
  {% do q.update(figures=figures, n_figures=figures | length) %}
  {% do q.update(min_n=0 if given.min_n is none else sqleval.whole(q, 'min_n', 0)) %}
  {% do q.update(by_rest=q.classic and not q.clustered) %}
  {% set segments, units = sqleval.estimates(q, dict(q, group_keys=q.group_keys + ['set_number']) if is_within else none) %}
  {% set segments = sqleval.segment_clusters(q, segments, units) if q.clustered else segments %}
  {% do return(sqleval.contrast_result(q, sqleval.segments_within(q, segments) if is_within else segments)) %}
{% endmacro %}


{% macro build_bands(q) %}
  {% for name in ['label', 'reference', 'over'] if q.given[name] is not none %}
    {% do q.wanted.append(name) %}
  {% endfor %}
  {% set is_listed = sqleval.read_bands(q) %}
  {% set cases, faults = sqleval.cases_and_faults(q) %}
  {% if is_listed %}
    {% do return(sqleval.bands_listed(q, cases, faults)) %}
  {% endif %}
  {% set cuts = [] %}
  {% for i in range(1, q.size) %}
    {% do cuts.append(dict(test='>=', edge='MIN(CASE WHEN quantile >= ' ~ i ~ ' THEN score END)')) %}
  {% endfor %}
  {% set placed = sqleval.placed(q, cases, sqleval.quantiles(q, cases), cuts) %}
  {% do return(sqleval.bands_quantiles(q, faults, placed)) %}
{% endmacro %}


{% macro build_drift(q) %}
  {% set is_listed = sqleval.read_bands(q) %}
  {% do q.leading.update({q.over.alias: 'split_1'}) %}
  {% set cases, faults = sqleval.cases_and_faults(q) %}
  {% if is_listed %}
    {% do return(sqleval.drift_listed(q, cases, faults)) %}
  {% endif %}
  {# A value with a band of its own has two edges, one at it and one just above it. #}
  {% set cuts = [] %}
  {% for i in range(1, [q.size, sqleval.few_values()] | max + 1) %}
    {% do cuts.append(dict(test='>=', edge='MIN(CASE WHEN place = ' ~ i ~ ' THEN edge END)')) %}
    {% do cuts.append(dict(test='>', edge='MIN(CASE WHEN place = ' ~ i ~ ' THEN own_value END)')) %}
  {% endfor %}
  {% set placed = sqleval.placed(q, cases, sqleval.starts(q, cases), cuts) %}
  {% do return(sqleval.drift_quantiles(q, faults, placed)) %}
{% endmacro %}


{# Reads the arguments that `bands` and `drift` share. It returns true if the edges are listed. #}
{% macro read_bands(q) %}
  {% set amounts, categories, times, is_drift = [], [], [], q.verb == 'drift' %}
  {% for _ in q.predictors %}
    {% set x = 'in_model_' ~ loop.index %}
    {% do amounts.append(sqleval.as_amount(q, x) if is_drift else sqleval.as_number(q, x)) %}
    {% do categories.append(sqleval.as_category(q, x) if is_drift else '1') %}
    {% do times.append(sqleval.as_is_time(q, x) if is_drift else 'FALSE') %}
  {% endfor %}
  {% do sqleval.read_over(q) %}
  {% set is_first = q.over and 'COALESCE(' ~ q.over_key ~ ' = (SELECT MIN(' ~ q.over_key ~ ') FROM sqleval_source), FALSE)' %}
  {% do q.verb_columns.update(
    split_1=q.over_key if q.over else '1',
    is_reference=q.is_named or (is_first if is_drift else 'TRUE'),
    amount=sqleval.pick('model', amounts),
    category=sqleval.pick('model', categories),
    is_time=sqleval.pick('model', times),
  ) %}

  {% if q.given.edges is number %}
    {% do q.update(size=sqleval.whole(q, 'edges', 1, 'edges'), edges=none) %}
    {% do return(false) %}
  {% endif %}
  {% for value in sqleval.as_list(q.given.edges) or [none] if not sqleval.is_finite(value) %}
    {% do sqleval.refuse(q, 'edges takes a number of quantiles or a list of numbers, not "' ~ q.given.edges ~ '".') %}
  {% endfor %}
  {% set edges = sqleval.searchable(q, q.given.edges | unique | sort) %}
  {% do edges.update(cuts=[]) %}
  {% for value in edges.numbers %}
    {% do edges.cuts.append(sqleval.as_cut(dict(q, lower=false), value)) %}
  {% endfor %}
  {% do q.update(edges=edges, size=sqleval.limited(q, 'edges', edges.numbers | length) + 1) %}
  {% do return(true) %}
{% endmacro %}


{# Adds the stage of the observations, and the stage that says which of the reference's periods do not occur. #}
{% macro cases_and_faults(q) %}
  {% do q.update(references=sqleval.named_periods(q, 'reference')) %}
  {% do q.update(takes_first=q.verb == 'drift' and not q.references) %}
  {% set cases = sqleval.observations(q) %}
  {% do return([cases, sqleval.period_faults(q, cases)]) %}
{% endmacro %}


{# Adds the stage that counts how many of its group's edges each case reaches. A cut's edge is an aggregate of `rows`. #}
{% macro placed(q, cases, rows, cuts) -%}
{%- set offers = [] -%}
{%- for cut in cuts -%}
  {%- do offers.append('edge_' ~ loop.index) -%}
{%- endfor -%}
{%- set edges -%}
{% call(reads) sqleval.select(q, 'edges', rows, group=q.group_keys, is_total=true) -%}
SELECT
  {%- for cut in cuts %}
  {{ cut.edge }} AS edge_{{ loop.index }},
  {%- endfor %}
{% endcall %}
{%- endset -%}
{% call(reads) sqleval.select(q, 'placed', sqleval.left_join(q, 'with_edges', cases, edges, q.group_keys, offers)) -%}
SELECT
  CAST(0
    {%- for cut in cuts %}
    + CASE WHEN amount {{ cut.test }} edge_{{ loop.index }} THEN 1 ELSE 0 END
    {%- endfor %} AS {{ q.double }}) AS reached,
{% endcall %}
{%- endmacro %}
