{# These macros choose the sections that go from the user's rows to each group's metrics and intervals.
   Each section is called by name, which is how dbt finds the macros that a test needs. #}

{# Adds the stages that make the observations. They take the verb's own columns as more group keys. #}
{% macro observations(q) %}
  {% set q = sqleval.with_verb_keys(q) %}
  {% set inputs = sqleval.inputs(q) %}
  {% if q.baseline and q.prediction %}
    {% do return(sqleval.observe_paired_predictions_priced(q, inputs) if q.costs else sqleval.observe_paired_predictions(q, inputs)) %}
  {% elif q.baseline %}
    {% do return(sqleval.observe_paired_scores_priced(q, inputs) if q.costs else sqleval.observe_paired_scores(q, inputs)) %}
  {% elif q.prediction %}
    {% do return(sqleval.observe_predictions_priced(q, inputs) if q.costs else sqleval.observe_predictions(q, inputs)) %}
  {% endif %}
  {% do return(sqleval.observe_scores_priced(q, inputs) if q.costs
    else sqleval.observe_scores(q, inputs) if q.weighted or q.cases != '1' or q.clustered
    else sqleval.observe_unweighted(q, inputs)) %}
{% endmacro %}


{# Adds the stages that flag the observations. A budget is spent before the rows are split into segments. #}
{% macro flagged(q, cases) %}
  {% set keys = sqleval.with_verb_keys(q).group_keys | reject('in', q.constants.of_a_segment) | list %}
  {% do return(sqleval.flags_in_budget(dict(q, group_keys=keys + q.per | list), cases) if q.has_top
    else sqleval.flags_at_threshold(q, cases)) %}
{% endmacro %}


{% macro is_ranked(q) %}
  {% do return(q.wanted | select('in', q.constants.families.ranking) | list | length > 0) %}
{% endmacro %}


{# Adds the stages that compute each group's metrics from flagged rows, with no intervals. #}
{% macro point_estimates(q, rows) %}
  {% set is_ranked = sqleval.is_ranked(q) %}
  {% if q.has_top %}
    {% set totals = sqleval.budget_totals_unsorted(q, rows) if not is_ranked
      else sqleval.budget_totals_coarse(q, rows) if q.digits > 1
      else sqleval.budget_totals_snapped(q, rows) if q.digits else sqleval.budget_totals_ranked(q, rows) %}
  {% else %}
    {% set totals = sqleval.totals_unsorted(q, rows) if not is_ranked
      else sqleval.totals_coarse(q, rows) if q.digits > 1
      else sqleval.totals_snapped(q, rows) if q.digits else sqleval.totals_ranked(q, rows) %}
  {% endif %}
  {% do return(sqleval.figures(q, totals)) %}
{% endmacro %}


{# Adds the stages that compute each group's metrics, with their intervals if the call asks for them. It returns those,
   and the units whose influences were added up, if any were. If `whole` is given, it is q with the keys of the rows
   whose figures are the reference. #}
{% macro estimates(q, whole=none) %}
  {% set rows = sqleval.flagged(q, sqleval.observations(q)) %}
  {% set q = sqleval.with_verb_keys(q) %}
  {% set figures = sqleval.point_estimates(q, rows) %}
  {% if not (q.ci or q.clustered) %}
    {% do return([figures, none]) %}
  {% endif %}
  {# To a segment, the cut of a budget that it shares is as a threshold. #}
  {% set has_budget = q.has_top and not q.in_segments %}
  {% if q.has_top %}
    {% set spreads = sqleval.spreads(dict(q, weighted=true), sqleval.with_ties(q, figures)) %}
    {% set spreads = sqleval.under_a_budget(q, spreads) if has_budget else sqleval.at_a_fixed_cut(q, spreads) %}
  {% else %}
    {% set spreads = sqleval.spreads(q, figures) %}
  {% endif %}

  {# Only the cost has no closed form for its variance. #}
  {% set added = q.wanted if q.clustered or whole else q.wanted | select('eq', 'cost') | list %}
  {% set parts = {} %}
  {% for kind in sqleval.kinds(q, added if q.ci else []) if added %}
    {% set cases = sqleval.alike_cases(q, rows) if kind == 'cells' else sqleval.with_scores(q, kind, rows) %}
    {% set cases = sqleval.as_reference(q, sqleval.influences(whole, kind, cases)) if whole else cases %}
    {% do parts.update({kind: sqleval.influences(q, kind, cases, has_budget)}) %}
  {% endfor %}
  {% set units = sqleval.units(q, parts) if parts else none %}
  {% set effects = sqleval.effects(q, spreads, units) if q.clustered
    else sqleval.no_effects(q, sqleval.with_sums(q, spreads, units) if units else spreads) %}
  {% set bounds = sqleval.bounds_classic(q, effects) if q.classic else sqleval.bounds_adjusted(q, effects) %}
  {% do return([sqleval.fixed_by_budget(q, bounds) if has_budget else bounds, units]) %}
{% endmacro %}


{# Returns the passes over the rows that the metrics' influences take: one for the confusion matrix, one for all the
   scores, and one for those with a label. The first is also what counts the clusters. #}
{% macro kinds(q, metrics) %}
  {% set kinds = [] %}
  {% for kind, held in q.constants.influences.items() if held | select('in', metrics) | list %}
    {% do kinds.append(kind) %}
  {% endfor %}
  {% do return(kinds or ['cells']) %}
{% endmacro %}


{% macro with_scores(q, kind, rows) %}
  {% do return(sqleval.scored_cases(q, rows) if kind == 'scores'
    else sqleval.all_scored_pairs(q, rows) if q.baseline else sqleval.all_scored_cases(q, rows)) %}
{% endmacro %}


{% macro influences(q, kind, rows, has_budget=false) %}
  {% if kind == 'cells' %}
    {% do return(sqleval.influences_displaced(q, rows) if has_budget else sqleval.influences_cells(q, rows)) %}
  {% elif kind == 'all_scores' %}
    {% do return(sqleval.influences_all_scores(q, rows)) %}
  {% endif %}
  {% do return(sqleval.influences_unsorted(q, rows) if not sqleval.is_ranked(q)
    else sqleval.influences_coarse(q, rows) if q.digits > 1
    else sqleval.influences_snapped(q, rows) if q.digits else sqleval.influences_ranked(q, rows)) %}
{% endmacro %}


{# Adds the stages that add up the influences by unit. `parts` has the rows of each kind of pass. #}
{% macro units(q, parts) %}
  {% set units, offers = [], [] %}
  {% for kind, rows in parts.items() %}
    {% do units.append(sqleval.units_of_clusters(q, rows) if q.clustered else sqleval.units_of_rows(q, rows)) %}
    {% set own = sqleval.of_metrics(q.constants.influences[kind] | select('in', q.wanted), q.constants.units.own) %}
    {% do offers.append(q.group_keys + ['cluster_key'] + (q.constants.units.shared if loop.first else []) + own) %}
  {% endfor %}
  {% do return(sqleval.union(q, units, offers) if units[1:] else units[0]) %}
{% endmacro %}


{# Returns the fields of a rule or a figure that say how its reference moves with it, if that `is_known`. #}
{% macro dependence(q, metric, is_known) %}
  {% set is_known = is_known and metric in q.constants.influences.values() | sum(start=[]) %}
  {% do return(dict(
    slope_column=metric ~ '_slope' if is_known else sqleval.double(q, 0),
    unexplained_column=metric ~ '_unexplained' if is_known else sqleval.double(q, 1),
  )) %}
{% endmacro %}
