{# Each verb reads its own arguments and picks its sections, whose SQL is in generated/. #}

{# Adds the stages that make the observations. They take the verb's own columns as more group keys. #}
{% macro observations(q) %}
  {% set q = sqleval.with_verb_keys(q) %}
  {% set inputs = sqleval.inputs(q) %}
  {% do return(sqleval.observe_predictions(q, inputs) if q.prediction
    else sqleval.observe_costs(q, inputs) if q.costs
    else sqleval.observe_scores(q, inputs) if q.weighted or q.cases != '1' or q.clustered
    else sqleval.observe_unweighted(q, inputs)) %}
{% endmacro %}


{% macro is_ranked(q) %}
  {% do return(q.wanted | select('in', q.constants.families.ranking) | list | length > 0) %}
{% endmacro %}


{# Adds the stages that compute each group's metrics, with their intervals if the call asks for them. It returns those,
   and the units whose influences were added up, if any were. `whole` is for `units`.
   Each section is called by name, which is how dbt finds the macros that a test needs. #}
{% macro estimates(q, whole=none) %}
  {% set cases, is_ranked = sqleval.observations(q), sqleval.is_ranked(q) %}
  {% set q = sqleval.with_verb_keys(q) %}
  {% set totals = sqleval.totals_unsorted(q, cases) if not is_ranked
    else sqleval.totals_coarse(q, cases) if q.digits > 1
    else sqleval.totals_snapped(q, cases) if q.digits else sqleval.totals_ranked(q, cases) %}
  {% set figures = sqleval.figures(q, totals) %}
  {% if not (q.ci or q.clustered) %}
    {% do return([figures, none]) %}
  {% endif %}
  {% set spreads = sqleval.spreads(q, figures) %}
  {% set units = sqleval.units(q, cases, whole) if q.clustered or whole else none %}
  {% set effects = sqleval.effects(q, spreads, units) if q.clustered
    else sqleval.no_effects(q, sqleval.with_sums(q, spreads, units) if units else spreads) %}
  {% do return([sqleval.bounds_classic(q, effects) if q.classic else sqleval.bounds_adjusted(q, effects), units]) %}
{% endmacro %}


{# Adds the stages that add up the rows' influences, in one pass for the confusion matrix and one for the scores. If
   `whole` is given, it is q with the keys of the rows whose figures are the reference. #}
{% macro units(q, cases, whole) %}
  {% set parts, offers, kinds = [], [], {} %}
  {% for kind, metrics in q.constants.influences.items() %}
    {% do kinds.update({kind: metrics | select('in', q.wanted if q.ci else []) | list}) %}
  {% endfor %}
  {% for kind, metrics in kinds.items() if metrics or (kind == 'cells' and not kinds.scores) %}
    {% set rows = sqleval.alike_cases(q, cases) if kind == 'cells' else sqleval.scored_cases(q, cases) %}
    {% set rows = sqleval.as_reference(q, sqleval.influences(whole, kind, rows)) if whole else rows %}
    {% set rows = sqleval.influences(q, kind, rows) %}
    {% do parts.append(sqleval.units_of_clusters(q, rows) if q.clustered else sqleval.units_of_rows(q, rows)) %}
    {% do offers.append(q.group_keys + ['cluster_key'] + (q.constants.units.shared if loop.first else [])) %}
    {% for metric in metrics %}
      {% for name in q.constants.units.own %}
        {% do offers[-1].append(metric ~ '_' ~ name) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {% do return(sqleval.union(q, parts, offers) if parts[1:] else parts[0]) %}
{% endmacro %}


{% macro influences(q, kind, rows) %}
  {% do return(sqleval.influences_cells(q, rows) if kind == 'cells'
    else sqleval.influences_unsorted(q, rows) if not sqleval.is_ranked(q)
    else sqleval.influences_coarse(q, rows) if q.digits > 1
    else sqleval.influences_snapped(q, rows) if q.digits else sqleval.influences_ranked(q, rows)) %}
{% endmacro %}


{# Returns the fields of a rule or a figure that say how its reference moves with it, if that `is_known`. #}
{% macro dependence(q, metric, is_known) %}
  {% set is_known = is_known and metric in q.constants.influences.values() | sum(start=[]) %}
  {% do return(dict(
    slope_column=metric ~ '_slope' if is_known else sqleval.double(q, 0),
    unexplained_column=metric ~ '_unexplained' if is_known else sqleval.double(q, 1),
  )) %}
{% endmacro %}


{% macro build_evaluate(q) %}
  {% if q.given.metrics is none %}
    {# What does not suit the scores is NULL in the default set, and an error only when named. #}
    {% for name in q.constants.default if not q.prediction or name in q.constants.families.threshold %}
      {% do q.metrics.append([name, name]) %}
      {% do sqleval.want(q, name) %}
    {% endfor %}
  {% endif %}
  {% do sqleval.show(q, 'metrics', q.given.metrics) %}
  {% if not q.metrics %}
    {% do sqleval.refuse(q, 'metrics is empty. Name some, or leave it out for the default set.') %}
  {% endif %}
  {% if q.digits and sqleval.is_ranked(q) %}
    {% do sqleval.show(q, 'metrics', 'roc_auc_error') %}
  {% endif %}
  {% do return(sqleval.evaluate_result(q, sqleval.estimates(q)[0])) %}
{% endmacro %}


{% macro build_check(q) %}
  {% set rules = sqleval.rules(q, 'require') %}
  {% if not rules %}
    {% do sqleval.refuse(q, 'There is nothing to check. Pass require, such as "roc_auc >= 0.8".') %}
  {% endif %}
  {% set is_paired = q.ci and q.clustered and rules | selectattr('is_change') | list %}
  {% set unbounded = 'CAST(NULL AS ' ~ q.double ~ ')' %}
  {% for rule in rules %}
    {% set metric = none if rule.name | lower in q.constants.sizes else sqleval.metric(q, 'require', rule.name) %}
    {% do rule.update(
      column=metric ~ '_value' if metric else q.constants.sizes[rule.name | lower],
      cases=q.constants.figures[metric] | last if metric else 'n',
      low_column=metric ~ '_low' if metric and q.ci else unbounded,
      high_column=metric ~ '_high' if metric and q.ci else unbounded,
      needs_flags=metric in q.constants.need_flags,
      has_interval=q.ci and metric in q.constants.with_intervals[q.ci_method],
      **sqleval.dependence(q, metric, is_paired)
    ) %}
  {% endfor %}
  {% set most = sqleval.real(q, 'max_missing', 'a share from 0 to 1', 0, 1) %}
  {% do q.update(rules=rules, n_rules=rules | length, n_steps=rules | length + 1) %}
  {% do q.update(max_missing=sqleval.double(q, most), max_missing_text=sqleval.literal(q, '%g%%' | format(most * 100))) %}
  {% do q.update(needs_flags=rules | selectattr('needs_flags') | list | length > 0) %}
  {% do q.update(needs_reference=rules | selectattr('is_change') | list | length > 0) %}
  {% for name in ['min_n', 'min_positives'] %}
    {% do q.update({name: 0 if q.given[name] is none else sqleval.whole(q, name, 0)}) %}
  {% endfor %}
  {% do sqleval.need_label(q) if q.min_positives or 'positives' in rules | map(attribute='name') | map('lower') else none %}
  {% do sqleval.read_tested_period(q) %}
  {% set estimates, units = sqleval.estimates(q) %}
  {% if not q.over %}
    {% do return(sqleval.check_result(q, estimates)) %}
  {% endif %}
  {% set roles = sqleval.period_roles(q, estimates) %}
  {% do return(sqleval.check_changes(q, sqleval.period_clusters(q, roles, units) if is_paired else roles)) %}
{% endmacro %}


{% macro build_confusion(q) %}
  {% set is_named = q.given.positive is not none %}
  {% if q.prediction and not is_named %}
    {% do return(sqleval.confusion_classes(q, sqleval.inputs(q))) %}
  {% endif %}
  {% if q.lower and not q.threshold_given %}
    {% do sqleval.refuse(q, 'With direction="lower" there is no default threshold. Pass threshold.') %}
  {% endif %}
  {% set cases = sqleval.observations(q) %}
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


{% macro build_best_threshold(q) %}
  {% set given = q.given %}
  {% set priced = given.cost_fp is not none %}
  {% set target = given.minimize if given.maximize is none else given.maximize %}
  {% if priced != (given.cost_fn is not none) %}
    {% do sqleval.refuse(q, 'Give both cost_fp, the cost of a false alarm, and cost_fn, the cost of a miss.') %}
  {% elif given.cost_fp == 0 and given.cost_fn == 0 %}
    {% do sqleval.refuse(q, 'cost_fp and cost_fn are both 0, so every threshold is as good. Raise one.') %}
  {% elif given.maximize is not none and given.minimize is not none %}
    {% do sqleval.refuse(q, 'Give maximize or minimize, not both. Put the other in subject_to.') %}
  {% elif target is none and not priced %}
    {% do sqleval.refuse(q, "Say what is best: cost_fp and cost_fn, or a metric, as in maximize='f1'.") %}
  {% endif %}
  {% for name in ['cost_fp', 'cost_fn'] %}
    {% set price = sqleval.as_sql(q, name, given[name]) if given[name] is string else sqleval.double(
      q, sqleval.real(q, name, 'a column or a number from 0 to 1e100', 0, 1e100) if priced else 0
    ) %}
    {% do (q.costs if given.cost_fp is string or given.cost_fn is string else q).update({name: price}) %}
  {% endfor %}
  {% do q.wanted.extend(['costs'] if priced else []) %}

  {% do sqleval.show_with_counts(q) %}
  {% do q.update(by_cost=priced and given.maximize is none and given.minimize in [none, 'cost']) %}
  {% set argument = 'minimize' if given.maximize is none else 'maximize' %}
  {% set goal = 'tp' if q.by_cost else sqleval.metric(q, argument, target, at_a_threshold=true) %}
  {% do sqleval.show(q, argument, none if q.by_cost else target, at_a_threshold=true) %}
  {% do q.update(goal_column=goal ~ '_value', maximize=given.maximize is not none, centered=goal in q.constants.centered) %}
  {% do q.update(rules=sqleval.rules(q, 'subject_to')) %}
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
    {% if not sqleval.is_real(cut) or cut <= 0 or (cut > 1 and cut % 1 != 0) %}
      {% do sqleval.refuse(q, 'Each of top must be a whole number of cases, such as 100, or a share above 0, such as 0.01, not "' ~ cut ~ '".') %}
    {% endif %}
    {% set is_share = cut is float and cut <= 1 %}
    {% do counts.append(0 if is_share else cut) %}
    {% do shares.append(cut if is_share else 0) %}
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
