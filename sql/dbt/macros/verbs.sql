{# Each verb reads its own arguments and picks its sections, whose SQL is in generated/. #}

{% macro build_evaluate(q) %}
  {% do sqleval.show_chosen(q, q.constants.default) %}
  {% if q.digits and sqleval.is_ranked(q) %}
    {% do sqleval.show(q, 'metrics', 'roc_auc_error') %}
  {% endif %}
  {% do q.update(metrics=q.metrics | rejectattr(1, 'eq', 'cost') | list + q.metrics | selectattr(1, 'eq', 'cost') | list) %}
  {% do return(sqleval.evaluate_result(q, sqleval.estimates(q)[0])) %}
{% endmacro %}


{% macro build_check(q) %}
  {% set rules = sqleval.read_rules(q, 'require') %}
  {% if not rules %}
    {% do sqleval.refuse(q, 'There is nothing to check. Pass require, such as "roc_auc >= 0.8".') %}
  {% endif %}
  {% set is_paired = q.ci and q.clustered and rules | selectattr('is_change') | list %}
  {% set unbounded = 'CAST(NULL AS ' ~ q.double ~ ')' %}
  {% set compared = [] %}
  {% for rule in rules %}
    {% set metric = none if rule.name | lower in q.constants.sizes else sqleval.metric(q, 'require', rule.name) %}
    {% set stem = metric ~ '_difference' if rule.is_difference else metric %}
    {% set is_chance = q.ci and not (q.has_top and metric in q.constants.fixed_by_budget) %}
    {% set has_interval = is_chance and metric in q.constants.with_intervals[q.ci_method]
      and (metric in q.constants.with_tests or not rule.is_difference) %}
    {% if rule.is_difference and not metric %}
      {% do sqleval.refuse(q, 'Paired models have the same ' ~ rule.name ~ '. difference() takes a metric.') %}
    {% endif %}
    {% do compared.append(metric) if rule.is_difference and metric not in compared else none %}
    {% do rule.update(
      column=stem if rule.is_difference else metric ~ '_value' if metric else q.constants.sizes[rule.name | lower],
      cases=q.constants.figures[metric] | last if metric else 'n',
      low_column=stem ~ '_low' if has_interval else unbounded,
      high_column=stem ~ '_high' if has_interval else unbounded,
      needs_flags=metric in q.constants.need_flags,
      has_interval=has_interval,
      is_untested=rule.is_difference and is_chance and not has_interval,
      **sqleval.dependence(q, metric, is_paired)
    ) %}
  {% endfor %}
  {% if compared and (q.predictors | length < 2 or q.predictors[0] in q.predictors[1:]) %}
    {% do sqleval.refuse(q, "difference() sets each later model against the first. Name two or more, as in score=['old', 'new'].") %}
  {% endif %}
  {% set most = sqleval.real(q, 'max_missing', 'a share from 0 to 1', 0, 1) %}
  {% do q.update(rules=rules, n_rules=rules | length, n_steps=rules | length + 1, has_pairs=compared | length > 0) %}
  {% do q.update(max_missing=sqleval.double(q, most), max_missing_text=sqleval.literal(q, '%g%%' | format(most * 100))) %}
  {% do q.update(needs_flags=rules | selectattr('needs_flags') | list | length > 0) %}
  {% do q.update(needs_reference=rules | selectattr('is_change') | list | length > 0) %}
  {% for name in ['min_n', 'min_positives'] %}
    {% do q.update({name: 0 if q.given[name] is none else sqleval.whole(q, name, 0)}) %}
  {% endfor %}
  {% do sqleval.need_label(q) if q.min_positives or 'positives' in rules | map(attribute='name') | map('lower') else none %}
  {% do sqleval.read_tested_period(q) %}
  {% set estimates, units = sqleval.estimates(q) %}
  {% set estimates = sqleval.with_pairs(q, estimates, compared) if compared else estimates %}
  {% if not q.over %}
    {% do return(sqleval.check_result(q, estimates)) %}
  {% endif %}
  {% set roles = sqleval.period_roles(q, estimates) %}
  {% do return(sqleval.check_changes(q, sqleval.period_clusters(q, roles, units) if is_paired else roles)) %}
{% endmacro %}


{# Returns the rows of a check that fail a test, each with what was tested and why it failed. #}
{% macro failures(q) -%}
{%- do q.wanted.append('reason') -%}
SELECT checks.*, {{ sqleval.literal(q, modules.re.sub('\\s*--\\s+', ' ', q.heading) | trim) }} AS tested
FROM (
{{ sqleval.build_check(q) }}
) AS checks
WHERE status IN ('{{ q.constants.failing[q.given.strict == true] | join("', '") }}')
{%- endmacro %}


{% macro build_confusion(q) %}
  {% set is_named = q.given.positive is not none %}
  {% if q.prediction and not is_named %}
    {% do return(sqleval.confusion_classes(q, sqleval.inputs(q))) %}
  {% endif %}
  {% if q.lower and not q.threshold_given %}
    {% do sqleval.refuse(q, 'With direction="lower" there is no default threshold. Pass threshold.') %}
  {% endif %}
  {% set cases = sqleval.observations(q) %}
  {% if q.has_top %}
    {% set rows = sqleval.flagged(q, cases) %}
    {% do return(sqleval.budget_confusion_named(q, rows) if is_named else sqleval.budget_confusion_numbered(q, rows)) %}
  {% endif %}
  {% do return(sqleval.confusion_named(q, cases) if is_named else sqleval.confusion_numbered(q, cases)) %}
{% endmacro %}


{% macro show_with_counts(q) %}
  {% set metrics = q.constants.default_at_a_threshold if q.given.metrics is none else q.given.metrics %}
  {% do sqleval.show(q, 'metrics', q.constants.counts + sqleval.as_list(metrics), at_a_threshold=true) %}
{% endmacro %}


{% macro build_sweep(q) %}
  {% set given = q.given.thresholds %}
  {% do sqleval.show_with_counts(q) %}
  {% if given == 'all' %}
    {% do return(sqleval.sweep_all(q, sqleval.observations(q))) %}
  {% elif given is integer %}
    {% do q.update(size=sqleval.whole(q, 'thresholds', 2, 'steps in thresholds')) %}
    {% do return(sqleval.sweep_steps(q, sqleval.observations(q))) %}
  {% endif %}
  {% set values = sqleval.as_list(given) %}
  {% for value in values or [given] if not sqleval.is_real(value) %}
    {% do sqleval.refuse(q, 'thresholds takes a number of steps, a list of numbers, or "all", not "' ~ given ~ '".') %}
  {% endfor %}
  {% set thresholds = sqleval.searchable(q, values | unique | sort(reverse=q.lower)) %}
  {% do thresholds.update(cuts=[]) %}
  {% for value in thresholds.numbers %}
    {% do thresholds.cuts.append(sqleval.as_cut(q, value)) %}
  {% endfor %}
  {% do q.update(thresholds=thresholds, size=sqleval.limited(q, 'thresholds in a list', thresholds.numbers | length)) %}
  {% do return(sqleval.sweep_list(q, sqleval.observations(q))) %}
{% endmacro %}


{% macro is_thinned(q) %}
  {% do q.update(max_points=none if q.given.max_points is none else sqleval.whole(q, 'max_points', 2)) %}
  {% do return(q.max_points is not none) %}
{% endmacro %}


{% macro build_roc_curve(q) %}
  {% set cases = sqleval.observations(q) %}
  {% do return(sqleval.roc_thinned(q, cases) if sqleval.is_thinned(q) else sqleval.roc_whole(q, cases)) %}
{% endmacro %}


{% macro build_pr_curve(q) %}
  {% set cases = sqleval.observations(q) %}
  {% do return(sqleval.pr_thinned(q, cases) if sqleval.is_thinned(q) else sqleval.pr_whole(q, cases)) %}
{% endmacro %}


{% macro build_best_threshold(q) %}
  {% set given = q.given %}
  {% set priced = q.costs | length > 0 %}
  {% set target = given.minimize if given.maximize is none else given.maximize %}
  {% if given.maximize is not none and given.minimize is not none %}
    {% do sqleval.refuse(q, 'Give maximize or minimize, not both. Put the other in subject_to.') %}
  {% elif target is none and not priced %}
    {% do sqleval.refuse(q, "Say what is best: cost_fp and cost_fn, or a metric, as in maximize='f1'.") %}
  {% endif %}
  {# Costs that are the same for every case need not be added up. #}
  {% if given.cost_fp is not string and given.cost_fn is not string %}
    {% do q.update(q.costs or dict.fromkeys(['cost_fp', 'cost_fn'], sqleval.double(q, 0)), costs={}) %}
  {% endif %}
  {% do q.wanted.extend(['costs'] if priced else []) %}

  {% do sqleval.show_with_counts(q) %}
  {% do q.update(by_cost=priced and given.maximize is none and given.minimize in [none, 'cost']) %}
  {% set argument = 'minimize' if given.maximize is none else 'maximize' %}
  {% set goal = 'tp' if q.by_cost else sqleval.metric(q, argument, target, at_a_threshold=true) %}
  {% do sqleval.show(q, argument, none if q.by_cost else target, at_a_threshold=true) %}
  {% do q.update(goal_column=goal ~ '_value', maximize=given.maximize is not none, centered=goal in q.constants.centered) %}
  {% do q.update(rules=sqleval.read_rules(q, 'subject_to')) %}
  {% do q.update(turns_at_positives=goal in q.constants.no_gain['>' if q.maximize else '<']) %}
  {% for rule in q.rules %}
    {% set metric = sqleval.metric(q, 'subject_to', rule.name, at_a_threshold=true) %}
    {% do rule.update(column=metric ~ '_value') %}
    {% do q.update(turns_at_positives=q.turns_at_positives and metric in q.constants.no_gain[rule.comparison[1]]) %}
    {% do sqleval.show(q, 'subject_to', rule.name, at_a_threshold=true) %}
  {% endfor %}
  {% set cases = sqleval.observations(q) %}
  {% do return(sqleval.best_threshold_priced(q, cases) if q.costs else sqleval.best_threshold_fixed(q, cases)) %}
{% endmacro %}


{% macro build_gains(q) %}
  {% if q.given.top is none %}
    {% do q.update(size=10 if q.given.bands is none else sqleval.whole(q, 'bands', 1, 'bands')) %}
    {% do return(sqleval.gains_bands(q, sqleval.observations(q))) %}
  {% elif q.given.bands is not none %}
    {% do sqleval.refuse(q, 'Give bands or top, not both.') %}
  {% endif %}
  {% set counts, shares = [], [] %}
  {% for cut in sqleval.as_list(q.given.top) or [q.given.top] %}
    {% set count, share = sqleval.count_or_share(q, 'Each of top', cut) %}
    {% do counts.append(count) %}
    {% do shares.append(share) %}
  {% endfor %}
  {% do q.update(size=sqleval.limited(q, 'cuts in top', counts | length)) %}
  {% do q.update(counts=sqleval.searchable(q, counts), shares=sqleval.searchable(q, shares)) %}
  {% do return(sqleval.gains_top(q, sqleval.observations(q))) %}
{% endmacro %}


{% macro build_calibration(q) %}
  {% if q.lower %}
    {% do sqleval.refuse(q, 'It needs probabilities of the positive class, and scores with direction="lower" are not.') %}
  {% elif q.ranks_unscored %}
    {% do sqleval.refuse(q, 'It needs a probability for each case, and unscored="last" gives only a rank.') %}
  {% elif q.given.strategy not in ['uniform', 'quantile'] %}
    {% do sqleval.refuse(q, 'strategy is "' ~ q.given.strategy ~ '". Choose from uniform and quantile.') %}
  {% endif %}
  {% do q.update(size=sqleval.whole(q, 'bins', 1, 'bins')) %}
  {% set cases = sqleval.observations(q) %}
  {% if q.given.strategy == 'uniform' %}
    {% do return(sqleval.calibration_uniform_clustered(q, cases) if q.clustered else sqleval.calibration_uniform(q, cases)) %}
  {% else %}
    {% do return(sqleval.calibration_quantile_clustered(q, cases) if q.clustered else sqleval.calibration_quantile(q, cases)) %}
  {% endif %}
{% endmacro %}


{% macro build_tally(q) %}
  {% set cases = sqleval.observations(q) %}
  {% do return(sqleval.tally_coarse(q, cases) if q.digits > 1
    else sqleval.tally_snapped(q, cases) if q.digits else sqleval.tally_exact(q, cases)) %}
{% endmacro %}
