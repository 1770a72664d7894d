{# These macros are for the verbs that pair two models, or take a metric across the groups of `over`. #}

{# Adds the stages that test each model against q.baseline, in a row for each group and metric of q.measured. It
   returns those, and the pair's observations. #}
{% macro tests(q) %}
  {% set cases = sqleval.observations(q) %}
  {% set of_baseline = dict(q, threshold=q.baseline_threshold) %}
  {% set rows = sqleval.flagged(q, sqleval.turned(q, sqleval.flagged(of_baseline, sqleval.turned(q, cases)))) %}
  {% set q, of_baseline = sqleval.with_verb_keys(q), sqleval.with_verb_keys(of_baseline) %}
  {% set values = sqleval.paired_values(q, sqleval.point_estimates(of_baseline, sqleval.turned(q, rows)), sqleval.point_estimates(q, rows)) %}
  {% if q.overs %}
    {% set q = dict(q, group_keys=q.group_keys | reject('in', q.overs) | list) %}
    {% do return([sqleval.tests_over_clusters(q, cases, values) if q.clustered else sqleval.tests_over_rows(q, values), cases]) %}
  {% elif not q.ci %}
    {% do return([sqleval.gaps(q, values), cases]) %}
  {% endif %}

  {% if q.has_top and q.in_segments %}
    {% set rows = sqleval.segments_reach(dict(q, group_keys=q.groups + q.models), rows) %}
  {% endif %}
  {% set parts = {} %}
  {% for kind in sqleval.kinds(q, q.wanted) %}
    {% set pair = sqleval.alike_pairs(q, rows) if kind == 'cells' else sqleval.with_scores(q, kind, rows) %}
    {% set pair = sqleval.as_reference(q, sqleval.influences(of_baseline, kind, sqleval.turned(q, pair), q.has_top)) %}
    {% do parts.update({kind: sqleval.of_the_difference(q, sqleval.influences(q, kind, sqleval.turned(q, pair), q.has_top))}) %}
  {% endfor %}
  {% set units = sqleval.units(q, parts) %}
  {% do return([
    sqleval.tests_of_clusters(q, sqleval.sums_of_clusters(q, values, units)) if q.clustered
    else sqleval.tests_of_rows(q, sqleval.sums_of_rows(q, values, units)),
    cases,
  ]) %}
{% endmacro %}


{# Adds to a check's estimates the differences from the first model that its rules read. #}
{% macro with_pairs(q, estimates, metrics) %}
  {% set paired = dict(q, baseline=q.predictors[0], baseline_threshold=q.threshold, wanted=metrics, measured=metrics) %}
  {% do return(sqleval.with_differences(sqleval.with_verb_keys(q), estimates, sqleval.tests(paired)[0])) %}
{% endmacro %}


{% macro read_overs(q) %}
  {% for text in sqleval.as_list(q.given.over) %}
    {% set name = 'over_' ~ loop.index %}
    {% do q.extra.update({'in_' ~ name: sqleval.key_without_nan(q, sqleval.named(sqleval.as_sql(q, 'over', text)).sql)}) %}
    {% do q.verb_columns.update({name: sqleval.as_key(q, 'in_' ~ name)}) %}
    {% do q.overs.append(name) %}
    {% do q.wanted.append('groups') %}
  {% endfor %}
{% endmacro %}


{# Gives each of q.metrics a row of the result, where other verbs give it a column. #}
{% macro metrics_as_rows(q) %}
  {% do q.update(titles=[], n_titles=q.metrics | length, measured=q.metrics | map('last') | unique | list) %}
  {% for name, metric in q.metrics %}
    {% do q.titles.append(dict(text=sqleval.literal(q, name), number=q.constants.in_order.index(metric))) %}
  {% endfor %}
  {% do q.update(metrics=[]) %}
{% endmacro %}


{% macro build_compare(q) %}
  {% do sqleval.show_chosen(q, q.constants.default_for_pairs + (['mcc'] if q.prediction else [])) %}
  {# A model can win at a threshold just by flagging more. #}
  {% if q.wanted | select('in', q.constants.need_threshold) | list %}
    {% do sqleval.show_usual(q, 'flagged_rate') %}
  {% endif %}
  {% do sqleval.metrics_as_rows(q) %}
  {% do sqleval.read_overs(q) %}
  {% if q.given.across is not none %}
    {% do sqleval.read_segments(q) %}
  {% elif q.given.depth != 1 %}
    {% do sqleval.refuse(q, 'depth combines the columns of across. Pass those too, or drop it.') %}
  {% endif %}
  {% do q.update(baseline_name=sqleval.literal(q, q.baseline.name), doubts_unscored=q.has_top and q.given.unscored is none) %}
  {% set tests, cases = sqleval.tests(q) %}
  {% do return(sqleval.compare_segments(q, cases, tests) if q.in_segments else sqleval.compare_result(q, cases, tests)) %}
{% endmacro %}


{% macro build_summarize(q) %}
  {% do sqleval.read_overs(q) %}
  {% if not q.overs %}
    {% do sqleval.refuse(q, "Name the column to summarize across, as in over='fold'.") %}
  {% elif q.given.weighting not in q.constants.weightings %}
    {% do sqleval.refuse(q, 'weighting is "' ~ q.given.weighting ~ '". Choose from ' ~ q.constants.weightings | join(', ') ~ '.') %}
  {% endif %}
  {% do sqleval.need_label(q) if q.given.weighting in ['positives', 'pairs'] else none %}
  {% do q.update(weighting=sqleval.literal(q, q.given.weighting)) %}
  {% do sqleval.show_chosen(q, q.constants.default_for_summaries) %}
  {% do sqleval.metrics_as_rows(q) %}
  {% set cases = sqleval.observations(q) %}
  {% set groups = sqleval.point_estimates(sqleval.with_verb_keys(q), sqleval.flagged(q, cases)) %}
  {% set summary = sqleval.summary_of_clusters(q, cases, groups) if q.clustered else sqleval.summary_of_rows(q, groups) %}
  {% do return(sqleval.summarize_result(q, cases, summary)) %}
{% endmacro %}
