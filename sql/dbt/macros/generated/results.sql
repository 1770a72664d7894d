{# Generated from sql/ by `make generate`.

   Each macro is a verb's last SELECT. `q` holds the call's arguments, `q.wanted` the metrics and
   options that add columns, and `rows` names the last stage. #}

{% macro select_compare_result(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['baseline', 'metric', 'n', 'n_missing', 'clusters', 'groups', 'groups_undefined',
    'model_value', 'baseline_value', 'difference', 'difference_low', 'difference_high', 'statistic', 'n_invalid']) }}
  baseline,
  metric,
  CAST(n AS {{ q.bigint }}) AS n,
  CAST(n_missing AS {{ q.bigint }}) AS n_missing,
  {%- if 'cluster' in q.wanted %}
  CAST(clusters AS {{ q.bigint }}) AS clusters,
  {%- endif %}
  {%- if 'groups' in q.wanted %}
  CAST(n_groups AS {{ q.bigint }}) AS {{ sqleval.quoted(q, 'groups') }},
  {%- endif %}
  {%- if 'groups' in q.wanted %}
  CAST(n_undefined AS {{ q.bigint }}) AS groups_undefined,
  {%- endif %}
  model_value,
  baseline_value,
  difference,
  difference_low,
  difference_high,
  statistic,
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['title_number ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_compare_segments(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['baseline', 'across', 'segment', 'metric', 'n', 'n_missing', 'clusters', 'groups',
    'groups_undefined', 'model_value', 'baseline_value', 'difference', 'difference_low', 'difference_high', 'statistic',
    'n_invalid']) }}
  baseline,
  across,
  segment,
  metric,
  CAST(n AS {{ q.bigint }}) AS n,
  CAST(n_missing AS {{ q.bigint }}) AS n_missing,
  {%- if 'cluster' in q.wanted %}
  CAST(clusters AS {{ q.bigint }}) AS clusters,
  {%- endif %}
  {%- if 'groups' in q.wanted %}
  CAST(n_groups AS {{ q.bigint }}) AS {{ sqleval.quoted(q, 'groups') }},
  {%- endif %}
  {%- if 'groups' in q.wanted %}
  CAST(n_undefined AS {{ q.bigint }}) AS groups_undefined,
  {%- endif %}
  model_value,
  baseline_value,
  difference,
  difference_low,
  difference_high,
  statistic,
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['set_number ASC', 'place ASC', 'first_part ASC', 'second_part ASC',
    'third_part ASC', 'title_number ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_summarize_result(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['metric', 'mean', 'mean_low', 'mean_high', 'std', 'min', 'max', 'groups',
    'groups_undefined', 'n_missing', 'clusters', 'n_invalid']) }}
  metric,
  mean,
  {%- if 'ci' in q.wanted %}
  mean_low,
  {%- endif %}
  {%- if 'ci' in q.wanted %}
  mean_high,
  {%- endif %}
  std,
  lowest AS min,
  highest AS max,
  {%- if 'groups' in q.wanted %}
  CAST(n_groups AS {{ q.bigint }}) AS {{ sqleval.quoted(q, 'groups') }},
  {%- endif %}
  {%- if 'groups' in q.wanted %}
  CAST(n_undefined AS {{ q.bigint }}) AS groups_undefined,
  {%- endif %}
  CAST(n_missing AS {{ q.bigint }}) AS n_missing,
  {%- if 'cluster' in q.wanted %}
  CAST(clusters AS {{ q.bigint }}) AS clusters,
  {%- endif %}
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['title_number ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_evaluate_result(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['n', 'positives', 'n_missing', 'clusters', 'n_invalid']) }}
  CAST(n AS {{ q.bigint }}) AS n,
  CAST(shown_positives AS {{ q.bigint }}) AS positives,
  CAST(n_missing AS {{ q.bigint }}) AS n_missing,
  {%- if 'cluster' in q.wanted %}
  CAST(clusters AS {{ q.bigint }}) AS clusters,
  {%- endif %}
  {{- sqleval.metric_columns(q) }}
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, []) }}
{% endcall %}
{%- endmacro %}

{% macro select_check_result(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['requirement', 'value', 'value_low', 'value_high', 'n', 'n_missing', 'clusters',
    'status', 'reason', 'n_invalid']) }}
  requirement,
  value,
  {%- if 'ci' in q.wanted %}
  value_low,
  {%- endif %}
  {%- if 'ci' in q.wanted %}
  value_high,
  {%- endif %}
  CAST(n AS {{ q.bigint }}) AS n,
  CAST(n_missing AS {{ q.bigint }}) AS n_missing,
  {%- if 'cluster' in q.wanted %}
  CAST(clusters AS {{ q.bigint }}) AS clusters,
  {%- endif %}
  status,
  {%- if 'reason' in q.wanted %}
  reason,
  {%- endif %}
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['step ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_check_changes(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['requirement', 'value', 'value_low', 'value_high', 'reference_value', 'n',
    'n_missing', 'clusters', 'status', 'reason', 'n_invalid']) }}
  requirement,
  value,
  {%- if 'ci' in q.wanted %}
  value_low,
  {%- endif %}
  {%- if 'ci' in q.wanted %}
  value_high,
  {%- endif %}
  reference_value,
  CAST(n AS {{ q.bigint }}) AS n,
  CAST(n_missing AS {{ q.bigint }}) AS n_missing,
  {%- if 'cluster' in q.wanted %}
  CAST(clusters AS {{ q.bigint }}) AS clusters,
  {%- endif %}
  status,
  {%- if 'reason' in q.wanted %}
  reason,
  {%- endif %}
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['step ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_contrast_result(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['across', 'segment', 'metric', 'n', 'positives', 'clusters', 'value',
    'reference_value', 'difference', 'difference_low', 'difference_high', 'ratio', 'ratio_low', 'ratio_high',
    'n_invalid']) }}
  across,
  segment,
  metric,
  CAST(n AS {{ q.bigint }}) AS n,
  CAST(shown_positives AS {{ q.bigint }}) AS positives,
  {%- if 'cluster' in q.wanted %}
  CAST(clusters AS {{ q.bigint }}) AS clusters,
  {%- endif %}
  value,
  reference_value,
  difference,
  difference_low,
  difference_high,
  ratio,
  ratio_low,
  ratio_high,
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['shortfall ASC', 'set_number ASC', 'first_part ASC', 'second_part ASC',
    'third_part ASC', 'step ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_bands_quantiles(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['over', 'band', 'low', 'high', 'n', 'share', 'reference_share', 'psi', 'positives',
    'rate', 'mean_score', 'recall', 'ks', 'n_invalid']) }}
  {%- if 'over' in q.wanted %}
  split_1 AS {{ q.over.alias }},
  {%- endif %}
  CAST(band AS {{ q.bigint }}) AS band,
  low,
  high,
  CAST(n AS {{ q.count_type }}) AS n,
  share,
  {%- if 'reference' in q.wanted %}
  reference_share,
  {%- endif %}
  {%- if 'reference' in q.wanted %}
  psi,
  {%- endif %}
  {%- if 'label' in q.wanted %}
  CAST(positives AS {{ q.count_type }}) AS positives,
  {%- endif %}
  {%- if 'label' in q.wanted %}
  rate,
  {%- endif %}
  {%- if 'label' in q.wanted %}
  mean_score,
  {%- endif %}
  {%- if 'label' in q.wanted %}
  recall,
  {%- endif %}
  {%- if 'label' in q.wanted %}
  ks,
  {%- endif %}
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['split_1 ASC', 'band ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_drift_quantiles(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['n', 'missing_rate', 'psi', 'psi_noise', 'n_invalid']) }}
  CAST(n AS {{ q.count_type }}) AS n,
  missing_rate,
  psi,
  psi_noise,
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.groups + ['split_1'] + q.models, []) }}
{% endcall %}
{%- endmacro %}

{% macro select_confusion_numbered(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['actual', 'predicted', 'n', 'n_invalid']) }}
  actual,
  predicted,
  CAST(n AS {{ q.count_type }}) AS n,
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['actual ASC', 'predicted ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_budget_confusion_numbered(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['actual', 'predicted', 'n', 'n_invalid']) }}
  actual,
  predicted,
  n,
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['actual ASC', 'predicted ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_sweep_steps(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['threshold', 'n_invalid']) }}
  threshold,
  {{- sqleval.metric_columns(q) }}
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['threshold ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_roc_whole(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['threshold', 'fpr', 'tpr', 'n_invalid']) }}
  threshold,
  fpr_value AS fpr,
  recall_value AS tpr,
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['score DESC', 'size ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_pr_whole(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['threshold', 'recall', 'precision', 'n_invalid']) }}
  threshold,
  recall_value AS recall,
  precision_value AS {{ sqleval.quoted(q, 'precision') }},
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['score DESC', 'size ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_best_threshold_fixed(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['threshold', 'cost', 'cost_at_half', 'cost_flag_all', 'cost_flag_none', 'n_missing',
    'n_invalid']) }}
  threshold,
  {{- sqleval.metric_columns(q) }}
  {%- if 'costs' in q.wanted %}
  cost,
  {%- endif %}
  {%- if 'costs' in q.wanted %}
  cost_at_half,
  {%- endif %}
  {%- if 'costs' in q.wanted %}
  cost_flag_all,
  {%- endif %}
  {%- if 'costs' in q.wanted %}
  cost_flag_none,
  {%- endif %}
  CAST(n_missing AS {{ q.bigint }}) AS n_missing,
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, []) }}
{% endcall %}
{%- endmacro %}

{% macro select_gains_bands(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['band', 'low', 'high', 'n', 'positives', 'rate', 'band_lift', 'flagged', 'precision',
    'recall', 'lift', 'ks', 'n_invalid']) }}
  CAST(band AS {{ q.bigint }}) AS band,
  least AS low,
  most AS high,
  n,
  positives,
  rate,
  band_lift,
  flagged,
  precision_value AS {{ sqleval.quoted(q, 'precision') }},
  recall_value AS recall,
  lift_value AS lift,
  ks,
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['band ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_calibration_uniform(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['bin', 'low', 'high', 'n', 'positives', 'mean_score', 'rate', 'rate_low',
    'rate_high', 'n_invalid']) }}
  CAST(bin AS {{ q.bigint }}) AS bin,
  low,
  high,
  CAST(n AS {{ q.count_type }}) AS n,
  CAST(positives AS {{ q.count_type }}) AS positives,
  mean_score,
  rate,
  {%- if 'ci' in q.wanted %}
  rate_low,
  {%- endif %}
  {%- if 'ci' in q.wanted %}
  rate_high,
  {%- endif %}
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['bin ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_calibration_uniform_clustered(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['bin', 'low', 'high', 'n', 'positives', 'clusters', 'mean_score', 'rate', 'rate_low',
    'rate_high', 'n_invalid']) }}
  CAST(bin AS {{ q.bigint }}) AS bin,
  low,
  high,
  CAST(n AS {{ q.count_type }}) AS n,
  CAST(positives AS {{ q.count_type }}) AS positives,
  {%- if 'cluster' in q.wanted %}
  CAST(clusters AS {{ q.bigint }}) AS clusters,
  {%- endif %}
  mean_score,
  rate,
  {%- if 'ci' in q.wanted %}
  rate_low,
  {%- endif %}
  {%- if 'ci' in q.wanted %}
  rate_high,
  {%- endif %}
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['bin ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_tally_exact(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['label', 'score', 'count', 'sqleval_weight', 'n_invalid']) }}
  CAST(stored_label AS {{ q.bigint }}) AS label,
  CAST(stored_score AS {{ q.score_type }}) AS score,
  CAST(cases AS {{ q.bigint }}) AS count,
  {%- if 'weighted' in q.wanted %}
  stored_weight AS sqleval_weight,
  {%- endif %}
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['stored_score ASC', 'stored_label ASC', 'stored_weight ASC']) }}
{% endcall %}
{%- endmacro %}

{% macro select_tally_snapped(q, rows) -%}
{% call(table) sqleval.statement(q, rows) %}
SELECT{{ sqleval.group_columns(q, ['label', 'score', 'count', 'sqleval_weight', 'n_invalid']) }}
  CAST(stored_label AS {{ q.bigint }}) AS label,
  stored_score AS score,
  CAST(cases AS {{ q.bigint }}) AS count,
  {%- if 'weighted' in q.wanted %}
  stored_weight AS sqleval_weight,
  {%- endif %}
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM {{ table }}
{{ sqleval.order_by(q, table, q.group_keys, ['stored_score ASC', 'stored_label ASC', 'stored_weight ASC']) }}
{% endcall %}
{%- endmacro %}
