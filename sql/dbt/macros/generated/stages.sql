{# Generated from sql/ by `make generate`.

   Each macro lists the columns that one stage computes. `q` holds the call's arguments, and
   `rows` names the stage before. `sqleval.select`, in ../stages.sql, adds FROM and the columns
   that pass through, and keeps only the lines that the result reads. #}

{% macro stage_absent(q, rows) -%}
{% call(reads) sqleval.select(q, 'absent', rows) -%}
-- The PSI of a period in which all the reference's bands are empty. A period has no rows for its
-- empty bands, so their terms are later found from this sum.
SELECT
  SUM(portion) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS reference_bands,
  SUM(portion * ((0.0001e0 - CASE WHEN reference_share = 0 THEN 0.0001e0 ELSE reference_share END)
        * LN(0.0001e0 / NULLIF(CASE WHEN reference_share = 0 THEN 0.0001e0 ELSE reference_share END,
            0)))) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS all_absent,
{% endcall %}
{%- endmacro %}

{% macro stage_actual_classes(q, rows) -%}
{% call(reads) sqleval.select(q, 'actual_classes', rows) -%}
SELECT
  code AS label,
  spelled AS actual,
{% endcall %}
{%- endmacro %}

{% macro stage_added_up(q, rows) -%}
{% call(reads) sqleval.select(q, 'added_up', rows, group=q.group_keys, is_total=true) -%}
SELECT
  SUM(pos_total) AS pos_total,
  SUM(neg_total) AS neg_total,
  SUM(cost_by_row) AS cost_by_row,
  SUM(cost_step_squares) AS cost_step_squares,
  SUM(cost_steps) AS cost_steps,
  SUM(cost_spread) AS cost_spread,
  SUM(cost_pull_squares) AS cost_pull_squares,
  SUM(pos_total_square) AS pos_total_square,
  SUM(neg_total_square) AS neg_total_square,
  SUM(discordant) AS discordant,
  SUM(cost_pos_by_row) AS cost_pos_by_row,
  SUM(cost_pos_step_squares) AS cost_pos_step_squares,
  SUM(cost_pos_steps) AS cost_pos_steps,
  SUM(cost_swap_squares) AS cost_swap_squares,
  SUM(cost_swaps) AS cost_swaps,
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  SUM({{ metric }}_by_row) AS {{ metric }}_by_row,
  SUM({{ metric }}_spread) AS {{ metric }}_spread,
  SUM({{ metric }}_with_reference) AS {{ metric }}_with_reference,
  SUM({{ metric }}_pull_squares) AS {{ metric }}_pull_squares,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard',
      'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'mean_score',
      'roc_auc', 'gini', 'average_precision', 'log_loss', 'brier', 'oe_ratio'] if metric ~ '_' in reads %}
  SUM({{ metric }}_pos_by_row) AS {{ metric }}_pos_by_row,
  {%- endfor %}
  {%- for metric in q.constants.of_the_counts if metric ~ '_' in reads %}
  SUM({{ metric }}_step_squares) AS {{ metric }}_step_squares,
  SUM({{ metric }}_steps) AS {{ metric }}_steps,
  SUM({{ metric }}_pos_step_squares) AS {{ metric }}_pos_step_squares,
  SUM({{ metric }}_pos_steps) AS {{ metric }}_pos_steps,
  SUM({{ metric }}_swap_squares) AS {{ metric }}_swap_squares,
  SUM({{ metric }}_swaps) AS {{ metric }}_swaps,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_ages(q, rows) -%}
{% call(reads) sqleval.select(q, 'ages', rows) -%}
-- The age of each period: the days from its start to `clock`. If both have a UTC offset, they are
-- compared as instants.
SELECT
  {{ sqleval.sql_digits_at(q, "clock", "1", "4") }} AS clock_year,
  {{ sqleval.sql_digits_at(q, "clock", "6", "2") }} AS clock_month,
  {{ sqleval.sql_ending_of(q, "clock") }} AS clock_ending,
  -- A month outside 1 to 12 shows that the numbers are not months, so their starts are unknown.
  MAX(CASE WHEN unit = 'month' AND (part_number < 1 OR part_number > 12) THEN 1 ELSE 0 END)
      OVER () AS has_odd_months,
{% endcall %}
{%- endmacro %}

{% macro stage_ages_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'ages', rows) -%}
SELECT
  CASE WHEN has_odd_months = 0 AND unit <> 'own'
      THEN {{ sqleval.sql_first_of_month(q, "clock_year", "clock_month") }}
      + {{ sqleval.sql_digits_at(q, "clock", "9", "2") }} - 1
      + ({{ sqleval.sql_seconds_of_day(q, "clock") }} - wall_clock
        - COALESCE({{ sqleval.sql_offset_in(q, "clock_ending") }} - utc_offset, 0))
      / 86400 END AS age,
{% endcall %}
{%- endmacro %}

{% macro stage_agreed(q, rows) -%}
{% set where %}{{ sqleval.same_rows("COALESCE(ABS(pos_total - least_pos_total) <= 1e-09 * pos_total, TRUE) AND COALESCE(ABS(neg_total - least_neg_total) <= 1e-09 * neg_total, TRUE)") }}{% endset -%}
{% call(reads) sqleval.select(q, 'agreed', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_agreed_2(q, rows) -%}
{% set where %}{{ sqleval.same_rows("COALESCE(ABS(whole - (pos_total + neg_total)) <= 1e-09 * whole, TRUE)") }}{% endset -%}
{% call(reads) sqleval.select(q, 'agreed', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_alike(q, rows) -%}
{% call(reads) sqleval.select(q, 'alike', rows, group=q.group_keys + ['y', 'flag', 'edge_rate', 'reach', 'price', 'cluster_key']) -%}
SELECT
  SUM(weight) AS weight,
  SUM(square) AS square,
  SUM(cost) AS cost,
  SUM(cases) AS cases,
  MIN(score) AS score,
  MIN(case_weight) AS case_weight,
{% endcall %}
{%- endmacro %}

{% macro stage_alike_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'alike', rows, group=q.group_keys + ['y', 'flag', 'edge_rate', 'baseline_flag', 'baseline_edge_rate', 'reach', 'price', 'cluster_key']) -%}
SELECT
  SUM(weight) AS weight,
  SUM(square) AS square,
  SUM(cost) AS cost,
  SUM(cases) AS cases,
  MIN(score) AS score,
  MIN(case_weight) AS case_weight,
{% endcall %}
{%- endmacro %}

{% macro stage_all_cases(q, rows) -%}
{% call(reads) sqleval.select(q, 'all_cases', rows) -%}
SELECT
  NULLIF(across, '') AS across,
{% endcall %}
{%- endmacro %}

{% macro stage_all_scored(q, rows) -%}
{% call(reads) sqleval.select(q, 'all_scored', rows) -%}
-- Scores every case that has a score, labelled or not, for a budget or a metric that needs no
-- label. Neither reads the class, so a case with no label is counted among the negatives.
SELECT
  CASE WHEN unlabeled_score IS NOT NULL THEN FALSE ELSE y END AS y,
  COALESCE(score, unlabeled_score) AS score,
{% endcall %}
{%- endmacro %}

{% macro stage_all_scores(q, rows) -%}
{% set where %}COALESCE(score, unlabeled_score) IS NOT NULL{% endset -%}
{% call(reads) sqleval.select(q, 'all_scores', rows, where=where) -%}
SELECT
  COALESCE(score, unlabeled_score) AS score,
  COALESCE(baseline_score, baseline_unlabeled_score) AS baseline_score,
{% endcall %}
{%- endmacro %}

{% macro stage_amounts(q, rows) -%}
{% call(reads) sqleval.select(q, 'amounts', rows) -%}
SELECT
  {% if q.lower %}CAST(0 AS {{ q.double }}) - score{% else %}score
      + CAST(0 AS {{ q.double }}){% endif %} AS amount,
{% endcall %}
{%- endmacro %}

{% macro stage_at_a_threshold(q, rows) -%}
{% call(reads) sqleval.select(q, 'at_a_threshold', rows) -%}
SELECT
  tp_mid * tp_typical * POWER(tp_by_tp - tp_mid_slope, 2)
      + fp_mid * fp_typical * POWER(tp_by_fp - tp_mid_slope, 2)
      + fn_mid * fn_typical * POWER(tp_by_fn - tp_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(tp_by_tn - tp_mid_slope, 2)
      + uf_mid * uf_typical * POWER(tp_by_uf - tp_mid_slope, 2)
      + uu_mid * uu_typical * POWER(tp_by_uu - tp_mid_slope, 2)) AS tp_fixed,
  tp_mid * tp_typical * POWER(fp_by_tp - fp_mid_slope, 2)
      + fp_mid * fp_typical * POWER(fp_by_fp - fp_mid_slope, 2)
      + fn_mid * fn_typical * POWER(fp_by_fn - fp_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(fp_by_tn - fp_mid_slope, 2)
      + uf_mid * uf_typical * POWER(fp_by_uf - fp_mid_slope, 2)
      + uu_mid * uu_typical * POWER(fp_by_uu - fp_mid_slope, 2)) AS fp_fixed,
  tp_mid * tp_typical * POWER(fn_by_tp - fn_mid_slope, 2)
      + fp_mid * fp_typical * POWER(fn_by_fp - fn_mid_slope, 2)
      + fn_mid * fn_typical * POWER(fn_by_fn - fn_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(fn_by_tn - fn_mid_slope, 2)
      + uf_mid * uf_typical * POWER(fn_by_uf - fn_mid_slope, 2)
      + uu_mid * uu_typical * POWER(fn_by_uu - fn_mid_slope, 2)) AS fn_fixed,
  tp_mid * tp_typical * POWER(tn_by_tp - tn_mid_slope, 2)
      + fp_mid * fp_typical * POWER(tn_by_fp - tn_mid_slope, 2)
      + fn_mid * fn_typical * POWER(tn_by_fn - tn_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(tn_by_tn - tn_mid_slope, 2)
      + uf_mid * uf_typical * POWER(tn_by_uf - tn_mid_slope, 2)
      + uu_mid * uu_typical * POWER(tn_by_uu - tn_mid_slope, 2)) AS tn_fixed,
  {%- for metric in ['flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv',
      'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  tp_mid * tp_typical * POWER({{ metric }}_by_tp - {{ metric }}_mid_slope, 2)
      + fp_mid * fp_typical * POWER({{ metric }}_by_fp - {{ metric }}_mid_slope, 2)
      + fn_mid * fn_typical * POWER({{ metric }}_by_fn - {{ metric }}_mid_slope, 2)
      + (tn_mid * tn_typical * POWER({{ metric }}_by_tn - {{ metric }}_mid_slope, 2)
      + uf_mid * uf_typical * POWER({{ metric }}_by_uf - {{ metric }}_mid_slope, 2) + uu_mid
      * uu_typical * POWER({{ metric }}_by_uu - {{ metric }}_mid_slope, 2)) AS {{ metric }}_fixed,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_at_a_threshold_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'at_a_threshold', rows) -%}
SELECT
  tp_mid * tp_typical * POWER(tp_by_tp - tp_mid_slope, 2)
      + fp_mid * fp_typical * POWER(tp_by_fp - tp_mid_slope, 2)
      + fn_mid * fn_typical * POWER(CAST(0 AS {{ q.double }}) - tp_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(CAST(0 AS {{ q.double }}) - tp_mid_slope, 2)
      + uf_mid * uf_typical * POWER(tp_by_uf - tp_mid_slope, 2)
      + uu_mid * uu_typical * POWER(CAST(0 AS {{ q.double }}) - tp_mid_slope, 2)) AS tp_fixed,
  tp_mid * tp_typical * POWER(fp_by_tp - fp_mid_slope, 2)
      + fp_mid * fp_typical * POWER(fp_by_fp - fp_mid_slope, 2)
      + fn_mid * fn_typical * POWER(CAST(0 AS {{ q.double }}) - fp_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(CAST(0 AS {{ q.double }}) - fp_mid_slope, 2)
      + uf_mid * uf_typical * POWER(fp_by_uf - fp_mid_slope, 2)
      + uu_mid * uu_typical * POWER(CAST(0 AS {{ q.double }}) - fp_mid_slope, 2)) AS fp_fixed,
  tp_mid * tp_typical * POWER(fn_by_tp - fn_mid_slope, 2)
      + fp_mid * fp_typical * POWER(fn_by_fp - fn_mid_slope, 2)
      + fn_mid * fn_typical * POWER(fn_by_fn - fn_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(fn_by_tn - fn_mid_slope, 2)
      + uf_mid * uf_typical * POWER(fn_by_uf - fn_mid_slope, 2)
      + uu_mid * uu_typical * POWER(fn_by_uu - fn_mid_slope, 2)) AS fn_fixed,
  tp_mid * tp_typical * POWER(tn_by_tp - tn_mid_slope, 2)
      + fp_mid * fp_typical * POWER(tn_by_fp - tn_mid_slope, 2)
      + fn_mid * fn_typical * POWER(tn_by_fn - tn_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(tn_by_tn - tn_mid_slope, 2)
      + uf_mid * uf_typical * POWER(tn_by_uf - tn_mid_slope, 2)
      + uu_mid * uu_typical * POWER(tn_by_uu - tn_mid_slope, 2)) AS tn_fixed,
  {%- for metric in ['flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv',
      'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  tp_mid * tp_typical * POWER({{ metric }}_by_tp - {{ metric }}_mid_slope, 2)
      + fp_mid * fp_typical * POWER({{ metric }}_by_fp - {{ metric }}_mid_slope, 2)
      + fn_mid * fn_typical * POWER({{ metric }}_by_fn - {{ metric }}_mid_slope, 2)
      + (tn_mid * tn_typical * POWER({{ metric }}_by_tn - {{ metric }}_mid_slope, 2)
      + uf_mid * uf_typical * POWER({{ metric }}_by_uf - {{ metric }}_mid_slope, 2) + uu_mid
      * uu_typical * POWER({{ metric }}_by_uu - {{ metric }}_mid_slope, 2)) AS {{ metric }}_fixed,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_attached(q, rows) -%}
{% call(reads) sqleval.select(q, 'attached', rows) -%}
SELECT
  MAX(level_precision)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['level']) }}) AS level_precision,
  MAX(level_pos) OVER ({{ sqleval.partition_by(q, q.group_keys + ['level']) }}) AS level_pos,
  MAX(level_tp) OVER ({{ sqleval.partition_by(q, q.group_keys + ['level']) }}) AS level_tp,
  MAX(level_fn) OVER ({{ sqleval.partition_by(q, q.group_keys + ['level']) }}) AS level_fn,
  MAX(level_neg) OVER ({{ sqleval.partition_by(q, q.group_keys + ['level']) }}) AS level_neg,
  MAX(level_fp) OVER ({{ sqleval.partition_by(q, q.group_keys + ['level']) }}) AS level_fp,
  MAX(level_tn) OVER ({{ sqleval.partition_by(q, q.group_keys + ['level']) }}) AS level_tn,
  MAX(level_pos_influence)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['level']) }}) AS level_pos_influence,
  MAX(level_neg_influence)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['level']) }}) AS level_neg_influence,
{% endcall %}
{%- endmacro %}

{% macro stage_attached_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'attached', rows) -%}
SELECT
  MAX(part)
      OVER ({{ sqleval.partition_by(q, q.group_keys + q.overs + ['metric_number']) }}) AS part,
  MAX(mean_influence)
      OVER ({{ sqleval.partition_by(q, q.group_keys + q.overs + ['metric_number']) }}) AS mean_influence,
{% endcall %}
{%- endmacro %}

{% macro stage_attached_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'attached', rows) -%}
SELECT
  MAX(labeled_weight)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['split_1']) }}) AS labeled_weight,
  MAX(scored_weight)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['split_1']) }}) AS scored_weight,
{% endcall %}
{%- endmacro %}

{% macro stage_attached_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'attached', rows) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  MAX({{ metric }}_covariance)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['split_1']) }}) AS {{ metric }}_covariance,
  {%- endfor %}
  MAX(cost_covariance)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['split_1']) }}) AS cost_covariance,
{% endcall %}
{%- endmacro %}

{% macro stage_attached_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'attached', rows) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  MAX({{ metric }}_covariance)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['first_part', 'second_part', 'third_part',
          'set_number']) }}) AS {{ metric }}_covariance,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_attached_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'attached', rows) -%}
SELECT
  MAX(bin) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score']) }}) AS bin,
{% endcall %}
{%- endmacro %}

{% macro stage_audit(q, rows) -%}
{% call(reads) sqleval.select(q, 'audit', rows) -%}
-- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
SELECT
  n_refused + {% if q.weighted %}CASE WHEN other_low <> other_high
      OR COALESCE(letters_low <> letters_high, FALSE)
      OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
      THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
      THEN n ELSE 0 END{% else %}CASE WHEN other_low <> other_high
      OR COALESCE(letters_low <> letters_high, FALSE) OR (labels_differ AND (other_low IS NOT NULL
          OR letters_low IS NOT NULL)) THEN GREATEST(n_other, 1) ELSE 0 END{% endif %} AS n_invalid,
{% endcall %}
{%- endmacro %}

{% macro stage_audit_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'audit', rows) -%}
-- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
SELECT
  {% if q.weighted %}n_refused + CASE WHEN pos_total + neg_total > 0 AND pos_total + neg_total
      < 1e-100 THEN n ELSE 0 END{% else %}n_refused{% endif %} AS n_invalid,
{% endcall %}
{%- endmacro %}

{% macro stage_bands(q, rows) -%}
{% call(reads) sqleval.select(q, 'bands', rows) -%}
-- The confusion matrix at each cut, and the counts of the band between it and the cut before.
SELECT
  step + 1 AS band,
  {{ sqleval.sql_clip(q, "(flagged - tp)", "0", "neg_total") }} AS fp,
  {{ sqleval.sql_clip(q, "(pos_total - tp)", "0", "pos_total") }} AS fn,
  {{ sqleval.sql_clip(q, "(neg_total - (flagged - tp))", "0", "neg_total") }} AS tn,
  flagged - COALESCE(MAX(flagged)
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY flagged ASC,
        step ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS n,
  tp - COALESCE(MAX(tp)
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY flagged ASC,
        step ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS positives,
  COALESCE(MIN(next_high)
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY flagged ASC,
        step ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), highest) AS high,
{% endcall %}
{%- endmacro %}

{% macro stage_bands_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'bands', rows) -%}
SELECT
  CASE WHEN n > 1e-12 * ABS(flagged)
      THEN {{ sqleval.sql_clip(q, "(positives / NULLIF(n, 0))", "0", "1") }} END AS rate,
{% endcall %}
{%- endmacro %}

{% macro stage_bands_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'bands', rows) -%}
SELECT
  rate * (pos_total + neg_total) / NULLIF(pos_total, 0) AS band_lift,
{% endcall %}
{%- endmacro %}

{% macro stage_baseline_metrics(q, rows) -%}
{% call(reads) sqleval.select(q, 'baseline_metrics', rows) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard',
      'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini',
      'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece', 'oe_ratio',
      'mean_score'] if metric ~ '_' in reads %}
  {{ metric }}_value AS baseline_{{ metric }}_value,
  {%- endfor %}
  cost_value AS baseline_cost_value,
{% endcall %}
{%- endmacro %}

{% macro stage_baselines(q, rows) -%}
{% call(reads) sqleval.select(q, 'baselines', rows) -%}
SELECT
  {{ q.baseline_name }} AS baseline,
{% endcall %}
{%- endmacro %}

{% macro stage_baselines_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'baselines', rows) -%}
-- The costs of three simple rules: a threshold of 0.5, flagging everyone, and flagging nobody.
SELECT
  {% if q.lower %}CAST(NULL AS {{ q.double }}){% else %}CASE WHEN COALESCE(score_low >= -0.0001e0
        AND score_high <= 1.0001e0, TRUE) THEN fp_cost + fn_cost END{% endif %} AS cost_at_half,
  neg_total_cost AS cost_flag_all,
  pos_total_cost AS cost_flag_none,
{% endcall %}
{%- endmacro %}

{% macro stage_best(q, rows) -%}
{% set where %}objective >= peak - 1e-12 * ABS({% if q.centered %}ABS(peak)
    + 0.01e0{% else %}ABS(peak){% endif %}){% endset -%}
{% call(reads) sqleval.select(q, 'best', rows, group=q.group_keys, is_total=true, where=where) -%}
-- Of the candidates that share the best objective, the one that flags fewest. Counts are monotone
-- in the threshold, so these extremes all come from one row.
SELECT
  MAX(score) AS score,
  MIN(tp) AS tp,
  MIN(fp) AS fp,
  MAX(fn) AS fn,
  MAX(tn) AS tn,
  MIN(fp_cost) + MAX(fn_cost) AS cost,
  MAX(tp + fn) AS pos_total,
  MAX(fp + tn) AS neg_total,
{% endcall %}
{%- endmacro %}

{% macro stage_binned(q, rows) -%}
{% call(reads) sqleval.select(q, 'binned', rows, group=q.group_keys + ['level']) -%}
-- The weight of each class, and the sum of the scores, in each bin that holds any cases.
SELECT
  level AS score,
  SUM(pos) AS pos,
  SUM(neg) AS neg,
  SUM(pos_square) AS pos_square,
  SUM(neg_square) AS neg_square,
  SUM((pos + neg) * {{ sqleval.sql_as_probability(q, "score") }}) AS score_sum,
  {{ sqleval.sql_clip(q, "MIN(score)", "0", "1") }} AS low,
  {{ sqleval.sql_clip(q, "MAX(score)", "0", "1") }} AS high,
{% endcall %}
{%- endmacro %}

{% macro stage_binned_2(q, rows) -%}
{% set where %}score IS NOT NULL{% endset -%}
{% call(reads) sqleval.select(q, 'binned', rows, where=where) -%}
SELECT
  level AS bin,
{% endcall %}
{%- endmacro %}

{% macro stage_blur(q, rows) -%}
{% call(reads) sqleval.select(q, 'blur', rows) -%}
-- Marks a group as invalid if the grid of approximate=True ties too many of its distinct scores.
SELECT
  CASE WHEN {{ sqleval.sql_too_blurred(q, "blurred_pairs", "(pos_total + neg_total)",
      "(pos_total_square + neg_total_square)") }}
      THEN n ELSE n_invalid END AS n_invalid,
{% endcall %}
{%- endmacro %}

{% macro stage_blur_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'blur', rows, group=q.group_keys, is_total=true) -%}
SELECT
  SUM({{ sqleval.sql_pairs_in_cell(q, "cell_low", "cell_high", "(pos + neg)",
      "(pos_square + neg_square)") }}) AS example,
  SUM(pos + neg) AS w,
  SUM(pos_square + neg_square) AS w2,
{% endcall %}
{%- endmacro %}

{% macro stage_bounds(q, rows) -%}
{% call(reads) sqleval.select(q, 'bounds', rows, is_fenced=true) -%}
SELECT
  -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
  {% if q.classic %}rate{% else %}{{ sqleval.sql_discounted(q, "rate", "rate_size") }}{% endif %} AS rate_hits,
  {% if q.classic %}1
      - rate{% else %}{{ sqleval.sql_discounted(q, "(1 - rate)", "rate_size") }}{% endif %} AS rate_misses,
{% endcall %}
{%- endmacro %}

{% macro stage_bounds_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'bounds', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_wilson_low(q, "rate_hits", "rate_size", "z") }} AS rate_low,
  1 - {{ sqleval.sql_wilson_low(q, "rate_misses", "rate_size", "z") }} AS rate_high,
{% endcall %}
{%- endmacro %}

{% macro stage_bounds_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'bounds', rows, is_fenced=true) -%}
SELECT
  -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
  {% if q.classic %}rate{% else %}{{ sqleval.sql_discounted(q, "rate",
      "(rate_size / NULLIF(rate_effect, 0))") }}{% endif %} AS rate_hits,
  {% if q.classic %}1
      - rate{% else %}{{ sqleval.sql_discounted(q, "(1 - rate)",
          "(rate_size / NULLIF(rate_effect, 0))") }}{% endif %} AS rate_misses,
{% endcall %}
{%- endmacro %}

{% macro stage_bounds_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'bounds', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_wilson_low(q, "rate_hits", "(rate_size / NULLIF(rate_effect, 0))", "equal_z") }} AS rate_low,
  1
      - {{ sqleval.sql_wilson_low(q, "rate_misses", "(rate_size / NULLIF(rate_effect, 0))", "equal_z") }} AS rate_high,
{% endcall %}
{%- endmacro %}

{% macro stage_buckets(q, rows) -%}
{% call(reads) sqleval.select(q, 'buckets', rows) -%}
-- Ranking metrics and the usual best thresholds change only at a positive's score. So each negative
-- joins the bucket of the nearest positive at or below it, and the tally has a row for each bucket.
SELECT
  COALESCE(MAX(CASE WHEN pos > 0 THEN score END)
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score ASC,
        pos DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW),
      CAST('-Infinity' AS {{ q.double }})) AS bucket,
{% endcall %}
{%- endmacro %}

{% macro stage_buckets_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'buckets', rows) -%}
-- Ranking metrics and the usual best thresholds change only at a positive's score. So each negative
-- joins the bucket of the nearest positive at or below it, and the tally has a row for each bucket.
SELECT
  COALESCE(MAX(CASE WHEN pos > 0 THEN score END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC,
        pos DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW),
      MIN(score)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC,
        pos DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)) AS bucket,
{% endcall %}
{%- endmacro %}

{% macro stage_buckets_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'buckets', rows) -%}
SELECT
  {% if q.ranks_unscored %}CASE WHEN score = CAST('-Infinity' AS {{ q.double }})
      THEN CAST(-1 AS {{ q.double }})
      ELSE {{ sqleval.sql_nearest_edge(q, ("(score + 1)" if q.lower else "score"), "(" ~ q.size ~ " - CAST(1 AS "
          ~ q.double ~ "))") }}
      - CAST(score < {% if q.lower %}(-CASE WHEN float32
            THEN CAST(CAST(({{ q.size }} - CAST(1 AS {{ q.double }})
                - {{ sqleval.sql_nearest_edge(q, "(score + 1)", "(" ~ q.size ~ " - CAST(1 AS " ~ q.double ~ "))") }})
                / NULLIF({{ q.size }} - CAST(1 AS {{ q.double }}),
                0) AS {{ q.float }}) AS {{ q.double }})
            ELSE ({{ q.size }} - CAST(1 AS {{ q.double }})
              - {{ sqleval.sql_nearest_edge(q, "(score + 1)", "(" ~ q.size ~ " - CAST(1 AS " ~ q.double ~ "))") }})
            / NULLIF({{ q.size }} - CAST(1 AS {{ q.double }}), 0) END){% else %}CASE WHEN float32
          THEN CAST(CAST({{ sqleval.sql_nearest_edge(q, "score", "(" ~ q.size ~ " - CAST(1 AS " ~ q.double ~ "))") }}
              / NULLIF({{ q.size }} - CAST(1 AS {{ q.double }}),
                0) AS {{ q.float }}) AS {{ q.double }})
          ELSE {{ sqleval.sql_nearest_edge(q, "score", "(" ~ q.size ~ " - CAST(1 AS " ~ q.double ~ "))") }}
          / NULLIF({{ q.size }} - CAST(1 AS {{ q.double }}), 0) END{% endif %} AS {{ q.int }})
      END{% else %}{{ sqleval.sql_nearest_edge(q, ("(score + 1)" if q.lower else "score"), "(" ~ q.size
          ~ " - CAST(1 AS " ~ q.double ~ "))") }}
      - CAST(score < {% if q.lower %}(-CASE WHEN float32
          THEN CAST(CAST(({{ q.size }} - CAST(1 AS {{ q.double }})
                - {{ sqleval.sql_nearest_edge(q, "(score + 1)", "(" ~ q.size ~ " - CAST(1 AS " ~ q.double ~ "))") }})
              / NULLIF({{ q.size }} - CAST(1 AS {{ q.double }}),
                0) AS {{ q.float }}) AS {{ q.double }})
          ELSE ({{ q.size }} - CAST(1 AS {{ q.double }})
            - {{ sqleval.sql_nearest_edge(q, "(score + 1)", "(" ~ q.size ~ " - CAST(1 AS " ~ q.double ~ "))") }})
          / NULLIF({{ q.size }} - CAST(1 AS {{ q.double }}), 0) END){% else %}CASE WHEN float32
        THEN CAST(CAST({{ sqleval.sql_nearest_edge(q, "score", "(" ~ q.size ~ " - CAST(1 AS " ~ q.double ~ "))") }}
            / NULLIF({{ q.size }} - CAST(1 AS {{ q.double }}),
              0) AS {{ q.float }}) AS {{ q.double }})
        ELSE {{ sqleval.sql_nearest_edge(q, "score", "(" ~ q.size ~ " - CAST(1 AS " ~ q.double ~ "))") }}
        / NULLIF({{ q.size }} - CAST(1 AS {{ q.double }}), 0)
        END{% endif %} AS {{ q.int }}){% endif %} AS level,
{% endcall %}
{%- endmacro %}

{% macro stage_buckets_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'buckets', rows) -%}
SELECT
  {% if q.ranks_unscored %}CASE WHEN score = CAST('-Infinity' AS {{ q.double }})
      THEN CAST(-1 AS {{ q.double }}) ELSE {{ sqleval.last_met("score", q.thresholds, "float32") }}
      END{% else %}{{ sqleval.last_met("score", q.thresholds, "float32") }}{% endif %} AS level,
{% endcall %}
{%- endmacro %}

{% macro stage_buckets_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'buckets', rows) -%}
-- Ranking metrics and the usual best thresholds change only at a positive's score. So each negative
-- joins the bucket of the nearest positive at or below it, and the tally has a row for each bucket.
SELECT
  COALESCE(MAX(CASE WHEN pos > 0 OR is_highest THEN score END)
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score ASC,
        pos DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW),
      CAST('-Infinity' AS {{ q.double }})) AS bucket,
{% endcall %}
{%- endmacro %}

{% macro stage_buckets_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'buckets', rows) -%}
-- Ranking metrics and the usual best thresholds change only at a positive's score. So each negative
-- joins the bucket of the nearest positive at or below it, and the tally has a row for each bucket.
SELECT
  COALESCE(MAX(CASE WHEN pos > 0 OR is_highest THEN score END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC,
        pos DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW),
      MIN(score)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC,
        pos DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)) AS bucket,
{% endcall %}
{%- endmacro %}

{% macro stage_budget_flags(q, rows) -%}
{% call(reads) sqleval.select(q, 'budget_flags', rows) -%}
-- The share of each row that the budget flags. A case with no score is never flagged, even if some
-- of the budget is left.
SELECT
  CASE WHEN is_unscored THEN CAST(0 AS {{ q.double }})
      WHEN COALESCE(score, unlabeled_score) > cut_score THEN CAST(1 AS {{ q.double }})
      WHEN COALESCE(score, unlabeled_score) = cut_score THEN cut_share
      ELSE CAST(0 AS {{ q.double }}) END AS flag,
{% endcall %}
{%- endmacro %}

{% macro stage_budget_flags_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'budget_flags', rows) -%}
SELECT
  CASE WHEN unlabeled_score IS NOT NULL THEN flag END AS unlabeled_flag,
{% endcall %}
{%- endmacro %}

{% macro stage_budgeted(q, rows) -%}
{% call(reads) sqleval.select(q, 'budgeted', rows) -%}
SELECT
  {% if q.has_top %}CASE WHEN {% if q.in_segments %}set_number = 0
      AND is_fixed{% else %}is_fixed{% endif %} THEN NULL
      ELSE by_row END{% else %}by_row{% endif %} AS by_row,
  {% if q.has_top %}CASE WHEN {% if q.in_segments %}set_number = 0
      AND is_fixed{% else %}is_fixed{% endif %} THEN NULL
      ELSE pos_by_row END{% else %}pos_by_row{% endif %} AS pos_by_row,
  {% if q.has_top %}CASE WHEN {% if q.in_segments %}set_number = 0
      AND is_fixed{% else %}is_fixed{% endif %} THEN NULL
      ELSE swap_squares END{% else %}swap_squares{% endif %} AS swap_squares,
  {% if q.has_top %}CASE WHEN {% if q.in_segments %}set_number = 0
      AND is_fixed{% else %}is_fixed{% endif %} THEN NULL
      ELSE swaps END{% else %}swaps{% endif %} AS swaps,
  {% if q.has_top %}CASE WHEN {% if q.in_segments %}set_number = 0
      AND is_fixed{% else %}is_fixed{% endif %} THEN NULL
      ELSE step_squares END{% else %}step_squares{% endif %} AS step_squares,
  {% if q.has_top %}CASE WHEN {% if q.in_segments %}set_number = 0
      AND is_fixed{% else %}is_fixed{% endif %} THEN NULL
      ELSE steps END{% else %}steps{% endif %} AS steps,
  {% if q.has_top %}CASE WHEN {% if q.in_segments %}set_number = 0
      AND is_fixed{% else %}is_fixed{% endif %} THEN NULL
      ELSE pos_step_squares END{% else %}pos_step_squares{% endif %} AS pos_step_squares,
  {% if q.has_top %}CASE WHEN {% if q.in_segments %}set_number = 0
      AND is_fixed{% else %}is_fixed{% endif %} THEN NULL
      ELSE pos_steps END{% else %}pos_steps{% endif %} AS pos_steps,
  {% if q.has_top %}CASE WHEN {% if q.in_segments %}set_number = 0
      AND is_fixed{% else %}is_fixed{% endif %} THEN 'none'
      ELSE kind END{% else %}kind{% endif %} AS kind,
  {% if q.has_top %}{% if q.in_segments %}is_accuracy AND NOT (set_number
      = 0){% else %}FALSE{% endif %}{% else %}is_accuracy{% endif %} AS is_accuracy,
  {% if q.has_top %}CASE WHEN {% if q.in_segments %}set_number = 0
      AND is_fixed{% else %}is_fixed{% endif %} THEN NULL
      ELSE pull_squares END{% else %}pull_squares{% endif %} AS pull_squares,
{% endcall %}
{%- endmacro %}

{% macro stage_calibration(q, rows) -%}
{% call(reads) sqleval.select(q, 'calibration', rows, is_fenced=true) -%}
-- The effective sample size behind each bin's rate of positives. A class that no bin holds borrows
-- the other class's typical weight.
SELECT
  COALESCE(pos_square / NULLIF(positives, 0),
      SUM(pos_square) OVER ({{ sqleval.partition_by(q, q.group_keys) }})
      / NULLIF(SUM(positives) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)) AS pos_weight,
  COALESCE(neg_square / NULLIF(negatives, 0),
      SUM(neg_square) OVER ({{ sqleval.partition_by(q, q.group_keys) }})
      / NULLIF(SUM(negatives) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)) AS neg_weight,
{% endcall %}
{%- endmacro %}

{% macro stage_calibration_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'calibration', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_effective_size(q, "rate", "n", "COALESCE(pos_weight, neg_weight)",
      "COALESCE(neg_weight, pos_weight)") }} AS rate_size,
{% endcall %}
{%- endmacro %}

{% macro stage_candidates(q, rows) -%}
{% call(reads) sqleval.select(q, 'candidates', rows) -%}
SELECT
  MAX(objective) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS peak,
{% endcall %}
{%- endmacro %}

{% macro stage_candidates_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'candidates', rows) -%}
SELECT
  outside_0 AS peak,
{% endcall %}
{%- endmacro %}

{% macro stage_categories(q, rows) -%}
{% set where %}category IS NOT NULL{% endset -%}
{% call(reads) sqleval.select(q, 'categories', rows, group=q.models + ['category'], where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_cells(q, rows) -%}
{% call(reads) sqleval.select(q, 'cells', rows) -%}
SELECT
  {{ sqleval.sql_snap(q, "score") }} AS cell,
{% endcall %}
{%- endmacro %}

{% macro stage_cells_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'cells', rows, group=q.group_keys + q.overs + ['cluster_key']) -%}
SELECT
  SUM(CASE WHEN score IS NOT NULL THEN weight END) AS labeled,
  SUM(weight) AS scored,
{% endcall %}
{%- endmacro %}

{% macro stage_cells_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'cells', rows, group=q.group_keys + ['split_1', 'is_reference', 'level'], is_total=true) -%}
-- The weight of the cases in each band, and of the positives among them.
SELECT
  SUM(pos + neg) AS n,
  SUM(pos) AS positives,
  SUM((pos + neg) * {{ sqleval.summable("amount") }}) AS amounts,
  MIN(CASE WHEN is_reference AND score IS NOT NULL THEN amount END) AS least_amount,
{% endcall %}
{%- endmacro %}

{% macro stage_cells_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'cells', rows, group=q.group_keys + ['split_1', 'is_reference', 'level', 'category'], is_total=true) -%}
-- The weight of the cases in each band, and of the positives among them.
SELECT
  SUM(pos + neg) AS n,
  SUM(pos_square + neg_square) AS squares,
{% endcall %}
{%- endmacro %}

{% macro stage_cells_5(q, rows) -%}
{% set where %}score IS NOT NULL{% endset -%}
{% call(reads) sqleval.select(q, 'cells', rows, group=q.group_keys + ['label', 'guess'], where=where) -%}
-- The weight in each occupied cell of the confusion matrix, and how its classes are written.
SELECT
  SUM(weight) AS amount,
  MIN(label_spelled) AS label_first,
  MAX(label_spelled) AS label_last,
  MIN(guess_spelled) AS guess_first,
  MAX(guess_spelled) AS guess_last,
{% endcall %}
{%- endmacro %}

{% macro stage_changes(q, rows) -%}
{% call(reads) sqleval.select(q, 'changes', rows) -%}
SELECT
  CASE WHEN CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
        THEN {{ rule.is_change }} {%- endfor %} END THEN difference ELSE value END AS value,
  CASE WHEN CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
        THEN {{ rule.is_change }} {%- endfor %} END THEN difference_low ELSE low END AS low,
  CASE WHEN CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
        THEN {{ rule.is_change }} {%- endfor %} END THEN difference_high ELSE high END AS high,
  CASE WHEN CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
        THEN {{ rule.is_change }} {%- endfor %} END THEN reference_value END AS reference_value,
{% endcall %}
{%- endmacro %}

{% macro stage_class_forms(q, rows) -%}
{% call(reads) sqleval.select(q, 'class_forms', rows) -%}
SELECT
  {{ q.rtrim.format("code", "'0123456789'") }} IN ('0.', '-0.') AS has_fraction,
{% endcall %}
{%- endmacro %}

{% macro stage_class_names(q, rows) -%}
{% call(reads) sqleval.select(q, 'class_names', rows, group=['code']) -%}
SELECT
  COALESCE(MIN(CASE WHEN side = 0 THEN first_spelling END), MIN(first_spelling)) AS spelled,
{% endcall %}
{%- endmacro %}

{% macro stage_class_sides(q, rows) -%}
{% call(reads) sqleval.select(q, 'class_sides', rows, group=q.models + ['code']) -%}
SELECT
  SUM(CAST(1 AS {{ q.double }})) AS n_sides,
  MIN(side) AS side,
  MIN(example) AS example,
{% endcall %}
{%- endmacro %}

{% macro stage_classes(q, rows) -%}
{% call(reads) sqleval.select(q, 'classes', rows) -%}
-- Splits each row's weight by class, so that it is a tally of one row. Rows of equal level tie.
SELECT
  score AS level,
  {{ sqleval.sql_as_probability(q, "score") }} AS probability,
  CASE WHEN y THEN weight ELSE 0 END AS pos,
  CASE WHEN NOT y THEN weight ELSE 0 END AS neg,
  CASE WHEN y THEN square ELSE 0 END AS pos_square,
  CASE WHEN NOT y THEN square ELSE 0 END AS neg_square,
  CASE WHEN y THEN NULL ELSE 0 END AS pos_cost,
  CASE WHEN NOT y THEN NULL ELSE 0 END AS neg_cost,
{% endcall %}
{%- endmacro %}

{% macro stage_classes_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'classes', rows) -%}
-- Splits each row's weight by class, so that it is a tally of one row. Rows of equal level tie.
SELECT
  score AS level,
  {{ sqleval.sql_as_probability(q, "score") }} AS probability,
  CASE WHEN y THEN weight ELSE 0 END AS pos,
  CASE WHEN NOT y THEN weight ELSE 0 END AS neg,
  CASE WHEN y THEN square ELSE 0 END AS pos_square,
  CASE WHEN NOT y THEN square ELSE 0 END AS neg_square,
  CASE WHEN y THEN cost ELSE 0 END AS pos_cost,
  CASE WHEN NOT y THEN cost ELSE 0 END AS neg_cost,
  CASE WHEN y THEN cases ELSE 0 END AS pos_cases,
  CASE WHEN NOT y THEN cases ELSE 0 END AS neg_cases,
{% endcall %}
{%- endmacro %}

{% macro stage_classes_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'classes', rows) -%}
-- Splits each row's weight by class, so that it is a tally of one row. Rows of equal level tie.
SELECT
  score AS level,
  {{ sqleval.sql_as_probability(q, "score") }} AS probability,
  CASE WHEN y THEN CAST(1 AS {{ q.double }}) ELSE 0 END AS pos,
  CASE WHEN NOT y THEN CAST(1 AS {{ q.double }}) ELSE 0 END AS neg,
  CASE WHEN y THEN CAST(1 AS {{ q.double }}) ELSE 0 END AS pos_square,
  CASE WHEN NOT y THEN CAST(1 AS {{ q.double }}) ELSE 0 END AS neg_square,
  CASE WHEN y THEN NULL ELSE 0 END AS pos_cost,
  CASE WHEN NOT y THEN NULL ELSE 0 END AS neg_cost,
{% endcall %}
{%- endmacro %}

{% macro stage_cleaned(q, rows) -%}
{% call(reads) sqleval.select(q, 'cleaned', rows, is_fenced=true) -%}
-- NaN is missing, and a higher score always means positive.
SELECT
  {% if q.logits %}FALSE{% else %}float32{% endif %} AS float32,
  CASE WHEN {{ sqleval.is_number("read_weight") }} THEN read_weight END AS case_weight,
  CASE WHEN {{ sqleval.is_number("read_count") }} THEN read_count END AS given_cases,
  {% if q.given.positive is not none %}CASE WHEN LOWER(COALESCE({{ q.positive }}, '1')) IN ('0',
        '1') THEN LOWER(COALESCE({{ q.positive }}, '1'))
      WHEN LOWER(COALESCE({{ q.positive }}, '1')) = 'true'
      OR LOWER(COALESCE({{ q.positive }}, '1')) = 'yes' THEN '1'
      WHEN LOWER(COALESCE({{ q.positive }}, '1')) = 'false'
      OR LOWER(COALESCE({{ q.positive }}, '1')) = 'no' THEN '0'
      WHEN {{ q.rtrim.format(q.rtrim.format("LOWER(COALESCE(" ~ q.positive ~ ", '1'))", "'0'"), "'.'") }}
      <> {{ q.rtrim.format("LOWER(COALESCE(" ~ q.positive ~ ", '1'))", "'0'") }}
      AND {{ q.rtrim.format(q.rtrim.format(q.rtrim.format("LOWER(COALESCE(" ~ q.positive ~ ", '1'))", "'0'"), "'.'"),
          "'0123456789-'") }}
      = ''
      THEN {{ q.rtrim.format(q.rtrim.format("LOWER(COALESCE(" ~ q.positive ~ ", '1'))", "'0'"), "'.'") }}
      ELSE {% if q.match_case %}CASE WHEN LOWER(COALESCE({{ q.positive }}, '1')) IS NOT NULL
        THEN COALESCE({{ q.positive }}, '1')
        ELSE LOWER(COALESCE({{ q.positive }}, '1')) END{% else %}LOWER(COALESCE({{ q.positive }},
          '1')){% endif %} END{% else %}CAST('1' AS {{ q.text }}){% endif %} AS positive,
  {% if q.ranks_unscored %}COALESCE(CASE WHEN {% if q.lower %}(CAST(0 AS {{ q.double }})
          - {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("read_score") }}
              THEN read_score END < -700 THEN CAST(0 AS {{ q.double }})
            WHEN CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END > 700
            THEN CAST(1 AS {{ q.double }}) ELSE 1
            / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END),
              0) END{% else %}CASE WHEN {{ sqleval.is_number("read_score") }}
            THEN read_score
            END{% endif %}){% else %}({% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("read_score") }}
              THEN read_score END < -700 THEN CAST(0 AS {{ q.double }})
            WHEN CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END > 700
            THEN CAST(1 AS {{ q.double }}) ELSE 1
            / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END),
              0) END{% else %}CASE WHEN {{ sqleval.is_number("read_score") }}
            THEN read_score END{% endif %} + CAST(0 AS {{ q.double }})){% endif %}
        < CAST('-1.7976931348623157e+308' AS {{ q.double }})
        THEN CAST('-1.7976931348623157e+308' AS {{ q.double }})
        ELSE {% if q.lower %}CAST(0 AS {{ q.double }})
        - {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("read_score") }}
            THEN read_score END < -700 THEN CAST(0 AS {{ q.double }})
          WHEN CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END > 700
          THEN CAST(1 AS {{ q.double }}) ELSE 1
          / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END), 0)
          END{% else %}CASE WHEN {{ sqleval.is_number("read_score") }}
          THEN read_score
          END{% endif %}{% else %}{% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("read_score") }}
            THEN read_score END < -700 THEN CAST(0 AS {{ q.double }})
          WHEN CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END > 700
          THEN CAST(1 AS {{ q.double }}) ELSE 1
          / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END), 0)
          END{% else %}CASE WHEN {{ sqleval.is_number("read_score") }}
          THEN read_score END{% endif %} + CAST(0 AS {{ q.double }}){% endif %} END,
      CAST('-Infinity' AS {{ q.double }})){% else %}{% if q.lower %}CAST(0 AS {{ q.double }})
      - {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("read_score") }}
        THEN read_score END < -700 THEN CAST(0 AS {{ q.double }})
      WHEN CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END > 700
      THEN CAST(1 AS {{ q.double }}) ELSE 1
      / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END), 0)
      END{% else %}CASE WHEN {{ sqleval.is_number("read_score") }}
      THEN read_score
      END{% endif %}{% else %}{% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("read_score") }}
        THEN read_score END < -700 THEN CAST(0 AS {{ q.double }})
      WHEN CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END > 700
      THEN CAST(1 AS {{ q.double }}) ELSE 1
      / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END), 0)
      END{% else %}CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END{% endif %}
      + CAST(0 AS {{ q.double }}){% endif %}{% endif %} AS given_score,
  {% if q.given.positive is not none %}CASE WHEN label_spelled IN ('0', '1') THEN label_spelled
      WHEN LOWER({{ q.positive }}) = 'nan' OR LOWER(label_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(label_spelled) END{% else %}CASE WHEN label_spelled IN ('0', '1')
      THEN label_spelled WHEN LOWER(label_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(label_spelled) END{% endif %} AS label_folded,
  {% if q.given.positive is not none %}COALESCE(LOWER({{ q.positive }}) IN ('1', '0', 'true',
        'false', 'yes', 'no'), TRUE){% else %}TRUE{% endif %} AS reads_letters,
  CASE WHEN {{ sqleval.is_number("read_cost_fp") }} THEN read_cost_fp END AS cost_fp,
  CASE WHEN {{ sqleval.is_number("read_cost_fn") }} THEN read_cost_fn END AS cost_fn,
  {% if q.logits %}FALSE{% else %}baseline_float32{% endif %} AS baseline_float32,
  {% if q.ranks_unscored %}COALESCE(CASE WHEN {% if q.lower %}(CAST(0 AS {{ q.double }})
          - {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
              THEN baseline_read_score END < -700 THEN CAST(0 AS {{ q.double }})
            WHEN CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
              THEN baseline_read_score END > 700 THEN CAST(1 AS {{ q.double }})
            ELSE 1 / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
                THEN baseline_read_score END), 0)
            END{% else %}CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
            THEN baseline_read_score
            END{% endif %}){% else %}({%
                if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
              THEN baseline_read_score END < -700 THEN CAST(0 AS {{ q.double }})
            WHEN CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
              THEN baseline_read_score END > 700 THEN CAST(1 AS {{ q.double }})
            ELSE 1 / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
                THEN baseline_read_score END), 0)
            END{% else %}CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
            THEN baseline_read_score END{% endif %} + CAST(0 AS {{ q.double }})){% endif %}
        < CAST('-1.7976931348623157e+308' AS {{ q.double }})
        THEN CAST('-1.7976931348623157e+308' AS {{ q.double }})
        ELSE {% if q.lower %}CAST(0 AS {{ q.double }})
        - {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
            THEN baseline_read_score END < -700 THEN CAST(0 AS {{ q.double }})
          WHEN CASE WHEN {{ sqleval.is_number("baseline_read_score") }} THEN baseline_read_score END
          > 700 THEN CAST(1 AS {{ q.double }})
          ELSE 1 / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
                THEN baseline_read_score END), 0)
          END{% else %}CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
          THEN baseline_read_score
          END{% endif %}{% else %}{% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
            THEN baseline_read_score END < -700 THEN CAST(0 AS {{ q.double }})
          WHEN CASE WHEN {{ sqleval.is_number("baseline_read_score") }} THEN baseline_read_score END
          > 700 THEN CAST(1 AS {{ q.double }})
          ELSE 1 / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
                THEN baseline_read_score END), 0)
          END{% else %}CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
          THEN baseline_read_score END{% endif %} + CAST(0 AS {{ q.double }}){% endif %} END,
      CAST('-Infinity' AS {{ q.double }})){% else %}{% if q.lower %}CAST(0 AS {{ q.double }})
      - {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
        THEN baseline_read_score END < -700 THEN CAST(0 AS {{ q.double }})
      WHEN CASE WHEN {{ sqleval.is_number("baseline_read_score") }} THEN baseline_read_score END
      > 700 THEN CAST(1 AS {{ q.double }})
      ELSE 1 / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
            THEN baseline_read_score END), 0)
      END{% else %}CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
      THEN baseline_read_score
      END{% endif %}{% else %}{% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
        THEN baseline_read_score END < -700 THEN CAST(0 AS {{ q.double }})
      WHEN CASE WHEN {{ sqleval.is_number("baseline_read_score") }} THEN baseline_read_score END
      > 700 THEN CAST(1 AS {{ q.double }})
      ELSE 1 / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("baseline_read_score") }}
            THEN baseline_read_score END), 0)
      END{% else %}CASE WHEN {{ sqleval.is_number("baseline_read_score") }} THEN baseline_read_score
      END{% endif %} + CAST(0 AS {{ q.double }}){% endif %}{% endif %} AS baseline,
  {% if q.given.positive is not none %}CASE WHEN guess_spelled IN ('0', '1') THEN guess_spelled
      WHEN LOWER({{ q.positive }}) = 'nan' OR LOWER(guess_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(guess_spelled) END{% else %}CASE WHEN guess_spelled IN ('0', '1')
      THEN guess_spelled WHEN LOWER(guess_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(guess_spelled) END{% endif %} AS guess_folded,
  {% if q.given.positive is not none %}CASE WHEN baseline_guess_spelled IN ('0', '1')
      THEN baseline_guess_spelled WHEN LOWER({{ q.positive }}) = 'nan'
      OR LOWER(baseline_guess_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(baseline_guess_spelled) END{% else %}CASE WHEN baseline_guess_spelled IN ('0', '1')
      THEN baseline_guess_spelled WHEN LOWER(baseline_guess_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(baseline_guess_spelled) END{% endif %} AS baseline_guess_folded,
{% endcall %}
{%- endmacro %}

{% macro stage_cleaned_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'cleaned', rows, is_fenced=true) -%}
-- NaN is missing, and a higher score always means positive.
SELECT
  {% if q.logits %}FALSE{% else %}float32{% endif %} AS float32,
  CAST(1 AS {{ q.double }}) AS case_weight,
  {% if q.given.positive is not none %}CASE WHEN LOWER(COALESCE({{ q.positive }}, '1')) IN ('0',
        '1') THEN LOWER(COALESCE({{ q.positive }}, '1'))
      WHEN LOWER(COALESCE({{ q.positive }}, '1')) = 'true'
      OR LOWER(COALESCE({{ q.positive }}, '1')) = 'yes' THEN '1'
      WHEN LOWER(COALESCE({{ q.positive }}, '1')) = 'false'
      OR LOWER(COALESCE({{ q.positive }}, '1')) = 'no' THEN '0'
      WHEN {{ q.rtrim.format(q.rtrim.format("LOWER(COALESCE(" ~ q.positive ~ ", '1'))", "'0'"), "'.'") }}
      <> {{ q.rtrim.format("LOWER(COALESCE(" ~ q.positive ~ ", '1'))", "'0'") }}
      AND {{ q.rtrim.format(q.rtrim.format(q.rtrim.format("LOWER(COALESCE(" ~ q.positive ~ ", '1'))", "'0'"), "'.'"),
          "'0123456789-'") }}
      = ''
      THEN {{ q.rtrim.format(q.rtrim.format("LOWER(COALESCE(" ~ q.positive ~ ", '1'))", "'0'"), "'.'") }}
      ELSE {% if q.match_case %}CASE WHEN LOWER(COALESCE({{ q.positive }}, '1')) IS NOT NULL
        THEN COALESCE({{ q.positive }}, '1')
        ELSE LOWER(COALESCE({{ q.positive }}, '1')) END{% else %}LOWER(COALESCE({{ q.positive }},
          '1')){% endif %} END{% else %}CAST('1' AS {{ q.text }}){% endif %} AS positive,
  {% if q.ranks_unscored %}COALESCE(CASE WHEN {% if q.lower %}(CAST(0 AS {{ q.double }})
          - {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("read_score") }}
              THEN read_score END < -700 THEN CAST(0 AS {{ q.double }})
            WHEN CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END > 700
            THEN CAST(1 AS {{ q.double }}) ELSE 1
            / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END),
              0) END{% else %}CASE WHEN {{ sqleval.is_number("read_score") }}
            THEN read_score
            END{% endif %}){% else %}({% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("read_score") }}
              THEN read_score END < -700 THEN CAST(0 AS {{ q.double }})
            WHEN CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END > 700
            THEN CAST(1 AS {{ q.double }}) ELSE 1
            / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END),
              0) END{% else %}CASE WHEN {{ sqleval.is_number("read_score") }}
            THEN read_score END{% endif %} + CAST(0 AS {{ q.double }})){% endif %}
        < CAST('-1.7976931348623157e+308' AS {{ q.double }})
        THEN CAST('-1.7976931348623157e+308' AS {{ q.double }})
        ELSE {% if q.lower %}CAST(0 AS {{ q.double }})
        - {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("read_score") }}
            THEN read_score END < -700 THEN CAST(0 AS {{ q.double }})
          WHEN CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END > 700
          THEN CAST(1 AS {{ q.double }}) ELSE 1
          / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END), 0)
          END{% else %}CASE WHEN {{ sqleval.is_number("read_score") }}
          THEN read_score
          END{% endif %}{% else %}{% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("read_score") }}
            THEN read_score END < -700 THEN CAST(0 AS {{ q.double }})
          WHEN CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END > 700
          THEN CAST(1 AS {{ q.double }}) ELSE 1
          / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END), 0)
          END{% else %}CASE WHEN {{ sqleval.is_number("read_score") }}
          THEN read_score END{% endif %} + CAST(0 AS {{ q.double }}){% endif %} END,
      CAST('-Infinity' AS {{ q.double }})){% else %}{% if q.lower %}CAST(0 AS {{ q.double }})
      - {% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("read_score") }}
        THEN read_score END < -700 THEN CAST(0 AS {{ q.double }})
      WHEN CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END > 700
      THEN CAST(1 AS {{ q.double }}) ELSE 1
      / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END), 0)
      END{% else %}CASE WHEN {{ sqleval.is_number("read_score") }}
      THEN read_score
      END{% endif %}{% else %}{% if q.logits %}CASE WHEN CASE WHEN {{ sqleval.is_number("read_score") }}
        THEN read_score END < -700 THEN CAST(0 AS {{ q.double }})
      WHEN CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END > 700
      THEN CAST(1 AS {{ q.double }}) ELSE 1
      / NULLIF(1 + EXP(-CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END), 0)
      END{% else %}CASE WHEN {{ sqleval.is_number("read_score") }} THEN read_score END{% endif %}
      + CAST(0 AS {{ q.double }}){% endif %}{% endif %} AS given_score,
  {% if q.given.positive is not none %}CASE WHEN label_spelled IN ('0', '1') THEN label_spelled
      WHEN LOWER({{ q.positive }}) = 'nan' OR LOWER(label_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(label_spelled) END{% else %}CASE WHEN label_spelled IN ('0', '1')
      THEN label_spelled WHEN LOWER(label_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(label_spelled) END{% endif %} AS label_folded,
  {% if q.given.positive is not none %}COALESCE(LOWER({{ q.positive }}) IN ('1', '0', 'true',
        'false', 'yes', 'no'), TRUE){% else %}TRUE{% endif %} AS reads_letters,
{% endcall %}
{%- endmacro %}

{% macro stage_cleaned_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'cleaned', rows, is_fenced=true) -%}
-- NaN is missing, and a higher score always means positive.
SELECT
  CASE WHEN {{ sqleval.is_number("read_weight") }} THEN read_weight END AS case_weight,
  CASE WHEN {{ sqleval.is_number("read_count") }} THEN read_count END AS given_cases,
  CASE WHEN label_spelled IN ('0', '1') THEN label_spelled
      WHEN LOWER(label_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(label_spelled) END AS label_folded,
  CASE WHEN guess_spelled IN ('0', '1') THEN guess_spelled
      WHEN LOWER(guess_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(guess_spelled) END AS guess_folded,
{% endcall %}
{%- endmacro %}

{% macro stage_clocks(q, rows) -%}
{% call(reads) sqleval.select(q, 'clocks', rows) -%}
SELECT
  {{ q.clock }} AS clock,
{% endcall %}
{%- endmacro %}

{% macro stage_clustered(q, rows) -%}
{% call(reads) sqleval.select(q, 'clustered', rows) -%}
-- Takes the larger of the variances by group and by cluster, since groups may lie within clusters
-- or clusters within groups.
SELECT
  CASE WHEN clusters > 1 AND variance IS NOT NULL
      THEN GREATEST(variance, CASE WHEN clusters > 1
          THEN mean_pull_squares * {% if q.classic %}(clusters / NULLIF(clusters - 1,
              0)){% else %}((clusters - 1) / NULLIF(clusters, 0)){% endif %} END) END AS variance,
  {{ sqleval.sql_clip(q, "size", "0", "(among_labeled_freedom + 1)") }} AS size,
{% endcall %}
{%- endmacro %}

{% macro stage_clusters(q, rows) -%}
{% call(reads) sqleval.select(q, 'clusters', rows, group=q.group_keys, is_total=true) -%}
-- Counts the clusters, and gives the degrees of freedom for each kind of case that a metric may
-- divide by. `cluster_size` is the mean number of cases of a class that share a cluster, for the
-- class in which that is smaller.
SELECT
  COALESCE(SUM(CASE WHEN pos_total + neg_total > 0 THEN CAST(1 AS {{ q.double }}) END),
      0) AS clusters,
  COALESCE(SUM(pos_total), 0) AS pos_total,
  COALESCE(SUM(neg_total), 0) AS neg_total,
  SUM(pos_total * pos_total) / NULLIF(SUM(pos_total_square), 0) AS pos_cluster_size,
  SUM(neg_total * neg_total) / NULLIF(SUM(neg_total_square), 0) AS neg_cluster_size,
  -- Each of these is the chance that two such cases share a cluster.
  SUM(pos_total * among_positives) / NULLIF(SUM(pos_total), 0) AS pos_crowding,
  SUM(neg_total * among_negatives) / NULLIF(SUM(neg_total), 0) AS neg_crowding,
  SUM(flagged_total * among_flagged) / NULLIF(SUM(flagged_total), 0) AS flagged_crowding,
  SUM(unflagged_total * among_unflagged) / NULLIF(SUM(unflagged_total), 0) AS unflagged_crowding,
  SUM((pos_total + neg_total) * among_labeled)
      / NULLIF(SUM(pos_total + neg_total), 0) AS labeled_crowding,
  SUM(scored_total * among_scored) / NULLIF(SUM(scored_total), 0) AS scored_crowding,
  SUM(cost_by_row) AS cost_by_row,
  SUM(cost_step_squares) AS cost_step_squares,
  SUM(cost_steps) AS cost_steps,
  SUM(cost_spread) AS cost_spread,
  SUM(cost_pull_squares) AS cost_pull_squares,
  SUM(pos_total_square) AS pos_total_square,
  SUM(neg_total_square) AS neg_total_square,
  SUM(cost_pos_by_row) AS cost_pos_by_row,
  SUM(cost_pos_step_squares) AS cost_pos_step_squares,
  SUM(cost_pos_steps) AS cost_pos_steps,
  SUM(cost_swap_squares) AS cost_swap_squares,
  SUM(cost_swaps) AS cost_swaps,
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  SUM({{ metric }}_by_row) AS {{ metric }}_by_row,
  SUM({{ metric }}_spread) AS {{ metric }}_spread,
  SUM({{ metric }}_with_reference) AS {{ metric }}_with_reference,
  SUM({{ metric }}_pull_squares) AS {{ metric }}_pull_squares,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard',
      'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'mean_score',
      'roc_auc', 'gini', 'average_precision', 'log_loss', 'brier', 'oe_ratio'] if metric ~ '_' in reads %}
  SUM({{ metric }}_pos_by_row) AS {{ metric }}_pos_by_row,
  {%- endfor %}
  {%- for metric in q.constants.of_the_counts if metric ~ '_' in reads %}
  SUM({{ metric }}_step_squares) AS {{ metric }}_step_squares,
  SUM({{ metric }}_steps) AS {{ metric }}_steps,
  SUM({{ metric }}_pos_step_squares) AS {{ metric }}_pos_step_squares,
  SUM({{ metric }}_pos_steps) AS {{ metric }}_pos_steps,
  SUM({{ metric }}_swap_squares) AS {{ metric }}_swap_squares,
  SUM({{ metric }}_swaps) AS {{ metric }}_swaps,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_clusters_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'clusters', rows) -%}
SELECT
  LEAST(COALESCE(pos_cluster_size, neg_cluster_size),
      COALESCE(neg_cluster_size, pos_cluster_size)) AS cluster_size,
  clusters - 1 AS equal_freedom,
  {% if q.classic %}clusters - 1{% else %}CASE WHEN pos_crowding * clusters > 1
      THEN GREATEST(CEIL(1 / NULLIF(pos_crowding, 0) - 1e-06) - 1, 1)
      ELSE clusters - 1 END{% endif %} AS among_positives_freedom,
  {% if q.classic %}clusters - 1{% else %}CASE WHEN neg_crowding * clusters > 1
      THEN GREATEST(CEIL(1 / NULLIF(neg_crowding, 0) - 1e-06) - 1, 1)
      ELSE clusters - 1 END{% endif %} AS among_negatives_freedom,
  {% if q.classic %}clusters - 1{% else %}CASE WHEN flagged_crowding * clusters > 1
      THEN GREATEST(CEIL(1 / NULLIF(flagged_crowding, 0) - 1e-06) - 1, 1)
      ELSE clusters - 1 END{% endif %} AS among_flagged_freedom,
  {% if q.classic %}clusters - 1{% else %}CASE WHEN unflagged_crowding * clusters > 1
      THEN GREATEST(CEIL(1 / NULLIF(unflagged_crowding, 0) - 1e-06) - 1, 1)
      ELSE clusters - 1 END{% endif %} AS among_unflagged_freedom,
  {% if q.classic %}clusters - 1{% else %}CASE WHEN labeled_crowding * clusters > 1
      THEN GREATEST(CEIL(1 / NULLIF(labeled_crowding, 0) - 1e-06) - 1, 1)
      ELSE clusters - 1 END{% endif %} AS among_labeled_freedom,
  {% if q.classic %}clusters - 1{% else %}CASE WHEN scored_crowding * clusters > 1
      THEN GREATEST(CEIL(1 / NULLIF(scored_crowding, 0) - 1e-06) - 1, 1)
      ELSE clusters - 1 END{% endif %} AS among_scored_freedom,
{% endcall %}
{%- endmacro %}

{% macro stage_clusters_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'clusters', rows) -%}
SELECT
  LEAST(among_positives_freedom, among_negatives_freedom) AS among_classes_freedom,
{% endcall %}
{%- endmacro %}

{% macro stage_clusters_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'clusters', rows, group=q.group_keys + ['metric_number'], is_total=true) -%}
-- Counts the clusters, and gives the degrees of freedom for each kind of case that a metric may
-- divide by. `cluster_size` is the mean number of cases of a class that share a cluster, for the
-- class in which that is smaller.
SELECT
  COALESCE(SUM(CASE WHEN pos_total + neg_total > 0 THEN CAST(1 AS {{ q.double }}) END),
      0) AS clusters,
  SUM((pos_total + neg_total) * among_labeled)
      / NULLIF(SUM(pos_total + neg_total), 0) AS labeled_crowding,
  SUM(mean_pull_squares) AS mean_pull_squares,
{% endcall %}
{%- endmacro %}

{% macro stage_clusters_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'clusters', rows, group=q.group_keys + ['bin'], is_total=true) -%}
-- Counts the clusters, and gives the degrees of freedom for each kind of case that a metric may
-- divide by. `cluster_size` is the mean number of cases of a class that share a cluster, for the
-- class in which that is smaller.
SELECT
  COALESCE(SUM(CASE WHEN pos_total + neg_total > 0 THEN CAST(1 AS {{ q.double }}) END),
      0) AS clusters,
  SUM(pos_total * pos_total) / NULLIF(SUM(pos_total_square), 0) AS pos_cluster_size,
  SUM(neg_total * neg_total) / NULLIF(SUM(neg_total_square), 0) AS neg_cluster_size,
  SUM((pos_total + neg_total) * among_labeled)
      / NULLIF(SUM(pos_total + neg_total), 0) AS labeled_crowding,
  SUM(rate_by_row) AS rate_by_row,
  SUM(rate_pull_squares) AS rate_pull_squares,
{% endcall %}
{%- endmacro %}

{% macro stage_coarse_cells(q, rows) -%}
{% call(reads) sqleval.select(q, 'coarse_cells', rows) -%}
-- Rounds each cell down to a short decimal. A score then stays on its side of every threshold that
-- has as few digits.
SELECT
  CASE WHEN nearest <= cell THEN nearest ELSE COALESCE(previous, cell) END AS cell,
{% endcall %}
{%- endmacro %}

{% macro stage_coded(q, rows) -%}
{% call(reads) sqleval.select(q, 'coded', rows, is_fenced=true) -%}
-- One code for each class, however it is spelled: yes, true and 1.0 are all 1.
SELECT
  CASE WHEN label_folded IN ('0', '1') THEN label_folded
      WHEN label_folded = 'true' OR label_folded = 'yes'
      OR (reads_letters AND label_folded IN ('y', 't')) THEN '1'
      WHEN label_folded = 'false' OR label_folded = 'no'
      OR (reads_letters AND label_folded IN ('n', 'f')) THEN '0'
      WHEN {{ q.rtrim.format(q.rtrim.format("label_folded", "'0'"), "'.'") }}
      <> {{ q.rtrim.format("label_folded", "'0'") }}
      AND {{ q.rtrim.format(q.rtrim.format(q.rtrim.format("label_folded", "'0'"), "'.'"), "'0123456789-'") }}
      = '' THEN {{ q.rtrim.format(q.rtrim.format("label_folded", "'0'"), "'.'") }}
      ELSE {% if q.match_case %}CASE WHEN label_folded IS NOT NULL THEN label_spelled
        ELSE label_folded END{% else %}label_folded{% endif %} END AS label,
  CASE WHEN reads_letters THEN {{ sqleval.sql_pair_of_letters(q, "label_folded") }}
      END AS letters,
  CASE WHEN guess_folded IN ('0', '1') THEN guess_folded
      WHEN guess_folded = 'true' OR guess_folded = 'yes'
      OR (reads_letters AND guess_folded IN ('y', 't')) THEN '1'
      WHEN guess_folded = 'false' OR guess_folded = 'no'
      OR (reads_letters AND guess_folded IN ('n', 'f')) THEN '0'
      WHEN {{ q.rtrim.format(q.rtrim.format("guess_folded", "'0'"), "'.'") }}
      <> {{ q.rtrim.format("guess_folded", "'0'") }}
      AND {{ q.rtrim.format(q.rtrim.format(q.rtrim.format("guess_folded", "'0'"), "'.'"), "'0123456789-'") }}
      = '' THEN {{ q.rtrim.format(q.rtrim.format("guess_folded", "'0'"), "'.'") }}
      ELSE {% if q.match_case %}CASE WHEN guess_folded IS NOT NULL THEN guess_spelled
        ELSE guess_folded END{% else %}guess_folded{% endif %} END AS guess,
  CASE WHEN baseline_guess_folded IN ('0', '1') THEN baseline_guess_folded
      WHEN baseline_guess_folded = 'true' OR baseline_guess_folded = 'yes'
      OR (reads_letters AND baseline_guess_folded IN ('y', 't')) THEN '1'
      WHEN baseline_guess_folded = 'false' OR baseline_guess_folded = 'no'
      OR (reads_letters AND baseline_guess_folded IN ('n', 'f')) THEN '0'
      WHEN {{ q.rtrim.format(q.rtrim.format("baseline_guess_folded", "'0'"), "'.'") }}
      <> {{ q.rtrim.format("baseline_guess_folded", "'0'") }}
      AND {{ q.rtrim.format(q.rtrim.format(q.rtrim.format("baseline_guess_folded", "'0'"), "'.'"), "'0123456789-'") }}
      = '' THEN {{ q.rtrim.format(q.rtrim.format("baseline_guess_folded", "'0'"), "'.'") }}
      ELSE {% if q.match_case %}CASE WHEN baseline_guess_folded IS NOT NULL
        THEN baseline_guess_spelled ELSE baseline_guess_folded
        END{% else %}baseline_guess_folded{% endif %} END AS baseline_guess,
{% endcall %}
{%- endmacro %}

{% macro stage_coded_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'coded', rows, is_fenced=true) -%}
-- One code for each class, however it is spelled: yes, true and 1.0 are all 1.
SELECT
  CASE WHEN label_folded IN ('0', '1') THEN label_folded WHEN label_folded = 'true' THEN '1'
      WHEN label_folded = 'false' THEN '0'
      WHEN {{ q.rtrim.format(q.rtrim.format("label_folded", "'0'"), "'.'") }}
      <> {{ q.rtrim.format("label_folded", "'0'") }}
      AND {{ q.rtrim.format(q.rtrim.format(q.rtrim.format("label_folded", "'0'"), "'.'"), "'0123456789-'") }}
      = '' THEN {{ q.rtrim.format(q.rtrim.format("label_folded", "'0'"), "'.'") }}
      ELSE {% if q.match_case %}CASE WHEN label_folded IS NOT NULL THEN label_spelled
        ELSE label_folded END{% else %}label_folded{% endif %} END AS label,
  CASE WHEN guess_folded IN ('0', '1') THEN guess_folded WHEN guess_folded = 'true' THEN '1'
      WHEN guess_folded = 'false' THEN '0'
      WHEN {{ q.rtrim.format(q.rtrim.format("guess_folded", "'0'"), "'.'") }}
      <> {{ q.rtrim.format("guess_folded", "'0'") }}
      AND {{ q.rtrim.format(q.rtrim.format(q.rtrim.format("guess_folded", "'0'"), "'.'"), "'0123456789-'") }}
      = '' THEN {{ q.rtrim.format(q.rtrim.format("guess_folded", "'0'"), "'.'") }}
      ELSE {% if q.match_case %}CASE WHEN guess_folded IS NOT NULL THEN guess_spelled
        ELSE guess_folded END{% else %}guess_folded{% endif %} END AS guess,
{% endcall %}
{%- endmacro %}

{% macro stage_confusion(q, rows) -%}
{% call(reads) sqleval.select(q, 'confusion', rows, group=q.group_keys, is_total=true) -%}
-- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
SELECT
  COALESCE(SUM(CASE WHEN y AND flagged THEN weight END), 0) AS tp,
  COALESCE(SUM(CASE WHEN NOT y AND flagged THEN weight END), 0) AS fp,
  COALESCE(SUM(CASE WHEN y AND NOT flagged THEN weight END), 0) AS fn,
  COALESCE(SUM(CASE WHEN NOT y AND NOT flagged THEN weight END), 0) AS tn,
  COALESCE(SUM(CASE WHEN y AND flagged THEN square END), 0) AS tp_square,
  COALESCE(SUM(CASE WHEN NOT y AND flagged THEN square END), 0) AS fp_square,
  COALESCE(SUM(CASE WHEN y AND NOT flagged THEN square END), 0) AS fn_square,
  COALESCE(SUM(CASE WHEN NOT y AND NOT flagged THEN square END), 0) AS tn_square,
  COALESCE(SUM(CASE WHEN y AND flagged THEN cases END), 0) AS tp_cases,
  COALESCE(SUM(CASE WHEN NOT y AND flagged THEN cases END), 0) AS fp_cases,
  COALESCE(SUM(CASE WHEN y AND NOT flagged THEN cases END), 0) AS fn_cases,
  COALESCE(SUM(CASE WHEN NOT y AND NOT flagged THEN cases END), 0) AS tn_cases,
  -- The cases with no label: uf are flagged, and uu are unflagged.
  COALESCE(SUM(weight * unlabeled_flag), 0) AS uf,
  COALESCE(SUM(weight * (1 - unlabeled_flag)), 0) AS uu,
  COALESCE(SUM(square * unlabeled_flag), 0) AS uf_square,
  COALESCE(SUM(square * (1 - unlabeled_flag)), 0) AS uu_square,
  COALESCE(SUM(CASE WHEN unlabeled_score IS NOT NULL THEN cases END), 0) AS n_unlabeled,
  COALESCE(SUM(CASE WHEN is_unscored AND y IS NOT NULL THEN cases END), 0) AS n_unscored,
  COALESCE(SUM(CASE WHEN NOT y AND flagged THEN cost END), 0) AS fp_cost,
  COALESCE(SUM(CASE WHEN y AND NOT flagged THEN cost END), 0) AS fn_cost,
  COALESCE(SUM(CASE WHEN y THEN weight END), 0) AS pos_total,
  COALESCE(SUM(CASE WHEN NOT y THEN weight END), 0) AS neg_total,
  COALESCE(SUM(CASE WHEN y THEN square END), 0) AS pos_total_square,
  COALESCE(SUM(CASE WHEN NOT y THEN square END), 0) AS neg_total_square,
  MIN(CASE WHEN score IS NOT NULL THEN case_weight END) AS lightest,
  MIN(CASE WHEN score IS NOT NULL AND y THEN case_weight END) AS pos_lightest,
  MIN(CASE WHEN score IS NOT NULL AND NOT y THEN case_weight END) AS neg_lightest,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
  COALESCE(SUM(CASE WHEN y THEN cases END), 0) AS n_positive,
  COALESCE(SUM(CASE WHEN outcome AND NOT invalid THEN cases END), 0) AS known_positives,
  COALESCE(SUM(CASE WHEN NOT outcome AND NOT invalid THEN cases END), 0) AS known_negatives,
  COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing,
  COALESCE(SUM(CASE WHEN invalid THEN CAST(1 AS {{ q.double }}) END), 0) AS n_refused,
  COALESCE(SUM(CASE WHEN other IS NOT NULL THEN CAST(1 AS {{ q.double }}) END), 0) AS n_other,
  MIN(other) AS other_low,
  MAX(other) AS other_high,
  MIN(letters) AS letters_low,
  MAX(letters) AS letters_high,
  MIN(CASE WHEN NOT is_unscored THEN score END) AS score_low,
  MAX(CASE WHEN NOT is_unscored THEN score END) AS score_high,
  COALESCE(SUM(CASE WHEN NOT y THEN weight * {{ sqleval.summable("score") }} END),
      0) AS neg_scores,
  SUM(weight * POWER(CASE WHEN y THEN 1 - probability ELSE probability END,
        2)) AS brier_skill_sum,
  SUM(pos) AS positives,
  SUM(neg) AS neg_weight,
  SUM(weight * {{ sqleval.sql_residual_in_bin(q, "0", "tenth", "y", "probability") }}) AS ece_sum,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "1", "tenth", "y", "probability") }}) AS ece_sum_2,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "2", "tenth", "y", "probability") }}) AS ece_sum_3,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "3", "tenth", "y", "probability") }}) AS ece_sum_4,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "4", "tenth", "y", "probability") }}) AS ece_sum_5,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "5", "tenth", "y", "probability") }}) AS ece_sum_6,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "6", "tenth", "y", "probability") }}) AS ece_sum_7,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "7", "tenth", "y", "probability") }}) AS ece_sum_8,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "8", "tenth", "y", "probability") }}) AS ece_sum_9,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "9", "tenth", "y", "probability") }}) AS ece_sum_10,
  SUM(square * POWER(CASE WHEN y THEN 1 - probability ELSE -probability END, 2)) AS gaps_squared,
  SUM(pos + neg) AS ece_variance_sum,
  SUM(square * probability * (1 - probability)) AS gaps_expected,
  SUM(square * CASE WHEN tenth <> 0 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum,
  SUM(square * CASE WHEN tenth <> 1 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_2,
  SUM(square * CASE WHEN tenth <> 2 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_3,
  SUM(square * CASE WHEN tenth <> 3 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_4,
  SUM(square * CASE WHEN tenth <> 4 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_5,
  SUM(square * CASE WHEN tenth <> 5 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_6,
  SUM(square * CASE WHEN tenth <> 6 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_7,
  SUM(square * CASE WHEN tenth <> 7 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_8,
  SUM(square * CASE WHEN tenth <> 8 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_9,
  SUM(square * CASE WHEN tenth <> 9 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_10,
  SUM(weight * probability) AS expected_weight,
  SUM(pos_square) AS positive_squares,
  SUM(pos_square * probability) AS oe_ratio_variance_sum,
  SUM(square * POWER(probability, 2)) AS oe_ratio_variance_sum_2,
  SUM(neg_square) AS oe_ratio_size_sum,
  SUM(weight * {{ sqleval.sql_any_probability(q, "score", "unlabeled_score") }}) AS any_scores,
  SUM(CASE WHEN COALESCE(score, unlabeled_score) IS NOT NULL THEN weight END) AS any_weight,
  SUM(square * POWER({{ sqleval.sql_any_probability(q, "score", "unlabeled_score") }},
        2)) AS mean_score_variance_sum,
  SUM(square
      * {{ sqleval.sql_any_probability(q, "score", "unlabeled_score") }}) AS mean_score_variance_sum_2,
  SUM(CASE WHEN COALESCE(score, unlabeled_score) IS NOT NULL
        THEN square END) AS mean_score_variance_filter,
  MIN(unlabeled_score) AS unlabeled_low,
  MAX(unlabeled_score) AS unlabeled_high,
  COALESCE(SUM(CASE WHEN y THEN cost END), 0) AS pos_total_cost,
  COALESCE(SUM(CASE WHEN NOT y THEN cost END), 0) AS neg_total_cost,
  {%- for metric in ['log_loss', 'brier'] if metric ~ '_' in reads %}
  SUM(weight * {{ metric }}_each) AS {{ metric }}_sum,
  SUM(square * POWER({{ metric }}_each, 2)) AS {{ metric }}_spread_sum,
  SUM(square * {{ metric }}_each) AS {{ metric }}_spread_sum_2,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_confusion_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'confusion', rows, group=q.group_keys, is_total=true) -%}
-- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
SELECT
  COALESCE(SUM(CASE WHEN y THEN weight * flag END), 0) AS tp,
  COALESCE(SUM(CASE WHEN NOT y THEN weight * flag END), 0) AS fp,
  COALESCE(SUM(CASE WHEN y THEN weight * (1 - flag) END), 0) AS fn,
  COALESCE(SUM(CASE WHEN NOT y THEN weight * (1 - flag) END), 0) AS tn,
  COALESCE(SUM(CASE WHEN y THEN square * flag END), 0) AS tp_square,
  COALESCE(SUM(CASE WHEN NOT y THEN square * flag END), 0) AS fp_square,
  COALESCE(SUM(CASE WHEN y THEN square * (1 - flag) END), 0) AS fn_square,
  COALESCE(SUM(CASE WHEN NOT y THEN square * (1 - flag) END), 0) AS tn_square,
  COALESCE(SUM(CASE WHEN y AND score IS NOT NULL THEN cases * flag END), 0) AS tp_cases,
  COALESCE(SUM(CASE WHEN NOT y AND score IS NOT NULL THEN cases * flag END), 0) AS fp_cases,
  COALESCE(SUM(CASE WHEN y AND score IS NOT NULL THEN cases * (1 - flag) END), 0) AS fn_cases,
  COALESCE(SUM(CASE WHEN NOT y AND score IS NOT NULL THEN cases * (1 - flag) END), 0) AS tn_cases,
  -- The cases with no label: uf are flagged, and uu are unflagged.
  COALESCE(SUM(weight * unlabeled_flag), 0) AS uf,
  COALESCE(SUM(weight * (1 - unlabeled_flag)), 0) AS uu,
  COALESCE(SUM(square * unlabeled_flag), 0) AS uf_square,
  COALESCE(SUM(square * (1 - unlabeled_flag)), 0) AS uu_square,
  COALESCE(SUM(CASE WHEN unlabeled_score IS NOT NULL THEN cases END), 0) AS n_unlabeled,
  COALESCE(SUM(CASE WHEN is_unscored AND y IS NOT NULL THEN cases END), 0) AS n_unscored,
  COALESCE(SUM(CASE WHEN NOT y THEN cost * flag END), 0) AS fp_cost,
  COALESCE(SUM(CASE WHEN y THEN cost * (1 - flag) END), 0) AS fn_cost,
  COALESCE(SUM(CASE WHEN y THEN weight END), 0) AS pos_total,
  COALESCE(SUM(CASE WHEN NOT y THEN weight END), 0) AS neg_total,
  COALESCE(SUM(CASE WHEN y THEN square END), 0) AS pos_total_square,
  COALESCE(SUM(CASE WHEN NOT y THEN square END), 0) AS neg_total_square,
  MIN(CASE WHEN score IS NOT NULL THEN case_weight END) AS lightest,
  MIN(CASE WHEN score IS NOT NULL AND y THEN case_weight END) AS pos_lightest,
  MIN(CASE WHEN score IS NOT NULL AND NOT y THEN case_weight END) AS neg_lightest,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
  COALESCE(SUM(CASE WHEN y THEN cases END), 0) AS n_positive,
  COALESCE(SUM(CASE WHEN outcome AND NOT invalid THEN cases END), 0) AS known_positives,
  COALESCE(SUM(CASE WHEN NOT outcome AND NOT invalid THEN cases END), 0) AS known_negatives,
  COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing,
  COALESCE(SUM(CASE WHEN invalid THEN CAST(1 AS {{ q.double }}) END), 0) AS n_refused,
  COALESCE(SUM(CASE WHEN other IS NOT NULL THEN CAST(1 AS {{ q.double }}) END), 0) AS n_other,
  MIN(other) AS other_low,
  MAX(other) AS other_high,
  MIN(letters) AS letters_low,
  MAX(letters) AS letters_high,
  MIN(CASE WHEN NOT is_unscored THEN score END) AS score_low,
  MAX(CASE WHEN NOT is_unscored THEN score END) AS score_high,
  COALESCE(SUM(CASE WHEN NOT y THEN weight * {{ sqleval.summable("score") }} END),
      0) AS neg_scores,
  COALESCE(SUM(CASE WHEN y THEN square * flag * (1 - flag) END), 0) AS pos_ties,
  COALESCE(SUM(CASE WHEN NOT y THEN square * flag * (1 - flag) END), 0) AS neg_ties,
  COALESCE(SUM(CASE WHEN y IS NOT NULL AND edge_rate IS NOT NULL THEN weight * flag END),
      0) AS displacing,
  COALESCE(SUM(weight * flag * edge_rate), 0) AS displaced_pos,
  SUM(weight * POWER(CASE WHEN y THEN 1 - probability ELSE probability END,
        2)) AS brier_skill_sum,
  SUM(pos) AS positives,
  SUM(neg) AS neg_weight,
  SUM(weight * {{ sqleval.sql_residual_in_bin(q, "0", "tenth", "y", "probability") }}) AS ece_sum,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "1", "tenth", "y", "probability") }}) AS ece_sum_2,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "2", "tenth", "y", "probability") }}) AS ece_sum_3,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "3", "tenth", "y", "probability") }}) AS ece_sum_4,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "4", "tenth", "y", "probability") }}) AS ece_sum_5,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "5", "tenth", "y", "probability") }}) AS ece_sum_6,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "6", "tenth", "y", "probability") }}) AS ece_sum_7,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "7", "tenth", "y", "probability") }}) AS ece_sum_8,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "8", "tenth", "y", "probability") }}) AS ece_sum_9,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "9", "tenth", "y", "probability") }}) AS ece_sum_10,
  SUM(square * POWER(CASE WHEN y THEN 1 - probability ELSE -probability END, 2)) AS gaps_squared,
  SUM(pos + neg) AS ece_variance_sum,
  SUM(square * probability * (1 - probability)) AS gaps_expected,
  SUM(square * CASE WHEN tenth <> 0 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum,
  SUM(square * CASE WHEN tenth <> 1 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_2,
  SUM(square * CASE WHEN tenth <> 2 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_3,
  SUM(square * CASE WHEN tenth <> 3 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_4,
  SUM(square * CASE WHEN tenth <> 4 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_5,
  SUM(square * CASE WHEN tenth <> 5 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_6,
  SUM(square * CASE WHEN tenth <> 6 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_7,
  SUM(square * CASE WHEN tenth <> 7 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_8,
  SUM(square * CASE WHEN tenth <> 8 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_9,
  SUM(square * CASE WHEN tenth <> 9 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_10,
  SUM(weight * probability) AS expected_weight,
  SUM(pos_square) AS positive_squares,
  SUM(pos_square * probability) AS oe_ratio_variance_sum,
  SUM(square * POWER(probability, 2)) AS oe_ratio_variance_sum_2,
  SUM(neg_square) AS oe_ratio_size_sum,
  SUM(weight * {{ sqleval.sql_any_probability(q, "score", "unlabeled_score") }}) AS any_scores,
  SUM(CASE WHEN COALESCE(score, unlabeled_score) IS NOT NULL THEN weight END) AS any_weight,
  SUM(square * POWER({{ sqleval.sql_any_probability(q, "score", "unlabeled_score") }},
        2)) AS mean_score_variance_sum,
  SUM(square
      * {{ sqleval.sql_any_probability(q, "score", "unlabeled_score") }}) AS mean_score_variance_sum_2,
  SUM(CASE WHEN COALESCE(score, unlabeled_score) IS NOT NULL
        THEN square END) AS mean_score_variance_filter,
  MIN(unlabeled_score) AS unlabeled_low,
  MAX(unlabeled_score) AS unlabeled_high,
  {%- for metric in ['log_loss', 'brier'] if metric ~ '_' in reads %}
  SUM(weight * {{ metric }}_each) AS {{ metric }}_sum,
  SUM(square * POWER({{ metric }}_each, 2)) AS {{ metric }}_spread_sum,
  SUM(square * {{ metric }}_each) AS {{ metric }}_spread_sum_2,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_contrast(q, rows) -%}
{% call(reads) sqleval.select(q, 'contrast', rows, is_fenced=true) -%}
-- Compares a metric with its reference, from the interval that each has alone. `slope` and
-- `unexplained` say how the reference moves with the metric, and are 0 and 1 if it does not.
SELECT
  {{ sqleval.sql_less(q, "value", "reference_value") }} AS difference,
  value / NULLIF(reference_value, 0) AS ratio,
  CASE WHEN part < CAST('0.999999999' AS {{ q.double }}) THEN 1 - part END AS rest_part,
  -- A bounded metric is read as a share of its range, in as many cases as its interval implies.
  highest - lowest AS span,
{% endcall %}
{%- endmacro %}

{% macro stage_contrast_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'contrast', rows, is_fenced=true) -%}
SELECT
  (reference_value - reference_low) / NULLIF(SQRT(CAST(1 AS {{ q.double }})), 0) AS rest_below,
  (reference_high - reference_value) / NULLIF(SQRT(CAST(1 AS {{ q.double }})), 0) AS rest_above,
{% endcall %}
{%- endmacro %}

{% macro stage_contrast_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'contrast', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_joint_margin(q, "((1 - slope) * (value - low))", "rest_above", "unexplained") }} AS below,
  {{ sqleval.sql_joint_margin(q, "((1 - slope) * (high - value))", "rest_below", "unexplained") }} AS above,
{% endcall %}
{%- endmacro %}

{% macro stage_contrast_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'contrast', rows, is_fenced=true) -%}
SELECT
  difference - below AS difference_low,
  difference + above AS difference_high,
  CASE WHEN ratio >= 0 AND least_inverse >= 0
      THEN least_ratio / NULLIF(part * least_ratio + rest_part, 0) END AS ratio_low,
  CASE WHEN ratio >= 0 AND least_ratio >= 0
      THEN 1 / NULLIF(part + rest_part * least_inverse, 0) END AS ratio_high,
  {{ q.z }} * difference / NULLIF(CASE WHEN difference < 0 THEN above ELSE below END,
      0) AS by_interval,
  SQRT(ABS({{ sqleval.sql_deviance(q, "(pooled + excess / NULLIF(value_size, 0))", "pooled", "value_size") }}
        + {{ sqleval.sql_deviance(q, "(pooled - excess / NULLIF(rest_size, 0))", "pooled", "rest_size") }}))
      * rest_part * CASE WHEN difference < 0
      THEN SQRT((high - value) * (high - value) + rest_below * rest_below) / NULLIF(above, 0)
      ELSE SQRT((value - low) * (value - low) + rest_above * rest_above)
      / NULLIF(below, 0) END AS by_likelihood,
{% endcall %}
{%- endmacro %}

{% macro stage_contrast_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'contrast', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_implied_size(q, "((low - lowest) / NULLIF(span, 0))", "((high - lowest) / NULLIF(span, 0))",
      q.z) }} AS value_size,
  {{ sqleval.sql_implied_size(q, "((reference_low - lowest) / NULLIF(span, 0))",
      "((reference_high - lowest) / NULLIF(span, 0))", q.z) }}
      * (1 - part) AS rest_size,
  {{ sqleval.sql_clip(q, "((reference_value - part * value) / NULLIF(rest_part, 0))", "lowest", "highest") }} AS rest,
  (value - lowest) / NULLIF(span, 0) AS value_share,
{% endcall %}
{%- endmacro %}

{% macro stage_contrast_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'contrast', rows, is_fenced=true) -%}
SELECT
  (rest - lowest) / NULLIF(span, 0) AS rest_share,
{% endcall %}
{%- endmacro %}

{% macro stage_contrast_7(q, rows) -%}
{% call(reads) sqleval.select(q, 'contrast', rows, is_fenced=true) -%}
SELECT
  CASE WHEN part > 0 AND rest_size > 0
      THEN span * (rest_share - {{ sqleval.sql_wilson_low(q, "rest_share", "rest_size", q.z) }})
      ELSE (reference_value - reference_low) / NULLIF(SQRT(rest_part), 0) END AS rest_below,
  CASE WHEN part > 0 AND rest_size > 0
      THEN span * (1 - {{ sqleval.sql_wilson_low(q, "(1 - rest_share)", "rest_size", q.z) }}
        - rest_share) ELSE (reference_high - reference_value)
      / NULLIF(SQRT(rest_part), 0) END AS rest_above,
  -- Among many segments the far tail decides, and there a share of few cases is far from normal.
  -- So a likelihood ratio test with a continuity correction is also made, and the weaker test
  -- counts. That test is of independent sides, so it is scaled as their dependence scales the
  -- margin.
  (value_size * value_share + rest_size * rest_share)
      / NULLIF(value_size + rest_size, 0) AS pooled,
{% endcall %}
{%- endmacro %}

{% macro stage_contrast_8(q, rows) -%}
{% call(reads) sqleval.select(q, 'contrast', rows, is_fenced=true) -%}
SELECT
  rest_part
      * {{ sqleval.sql_joint_margin(q, "((1 - slope) * (value - low))", "rest_above", "unexplained") }} AS below,
  rest_part
      * {{ sqleval.sql_joint_margin(q, "((1 - slope) * (high - value))", "rest_below", "unexplained") }} AS above,
  CASE WHEN low < -1e-09 * ABS(value) OR rest < 0 THEN NULL
      WHEN low <= 1e-09 * value AND rest
      + {{ sqleval.sql_joint_margin(q, "(slope * (value - low))", "rest_above", "unexplained") }}
      > 0 THEN 0 ELSE low * (2 * value - low)
      / NULLIF(value * rest - slope * POWER(value - low, 2)
        + SQRT(ABS((value * rest - slope * POWER(value - low, 2))
            * (value * rest - slope * POWER(value - low, 2))
            - low * (2 * value - low) * (rest
              + {{ sqleval.sql_joint_margin(q, "(slope * (value - low))", "rest_above", "unexplained") }})
            * (2 * rest - (rest
                + {{ sqleval.sql_joint_margin(q, "(slope * (value - low))", "rest_above", "unexplained") }})))),
        0) END AS least_ratio,
  CASE WHEN rest
      - {{ sqleval.sql_joint_margin(q, "(slope * (high - value))", "rest_below", "unexplained") }}
      < -1e-09 * ABS(rest) OR value < 0 THEN NULL
      WHEN rest
      - {{ sqleval.sql_joint_margin(q, "(slope * (high - value))", "rest_below", "unexplained") }}
      <= 1e-09 * rest AND high > 0 THEN 0
      ELSE (rest
        - {{ sqleval.sql_joint_margin(q, "(slope * (high - value))", "rest_below", "unexplained") }})
      * (2 * rest - (rest
          - {{ sqleval.sql_joint_margin(q, "(slope * (high - value))", "rest_below", "unexplained") }}))
      / NULLIF(value * rest - slope * POWER(high - value, 2)
        + SQRT(ABS((value * rest - slope * POWER(high - value, 2))
            * (value * rest - slope * POWER(high - value, 2))
            - (rest
              - {{ sqleval.sql_joint_margin(q, "(slope * (high - value))", "rest_below", "unexplained") }})
            * (2 * rest - (rest
                - {{ sqleval.sql_joint_margin(q, "(slope * (high - value))", "rest_below", "unexplained") }}))
            * high * (2 * value - high))), 0) END AS least_inverse,
  SIGN(value_share - pooled)
      * {{ sqleval.sql_clip(q, "(value_size * ABS(value_share - pooled) - 0.5e0)", "0", "1e+300") }} AS excess,
{% endcall %}
{%- endmacro %}

{% macro stage_contrast_9(q, rows) -%}
{% call(reads) sqleval.select(q, 'contrast', rows, is_fenced=true) -%}
SELECT
  {% if q.classic %}by_interval{% else %}CASE WHEN by_likelihood < ABS(by_interval)
      THEN SIGN(difference) * by_likelihood ELSE by_interval END{% endif %} AS statistic,
{% endcall %}
{%- endmacro %}

{% macro stage_correlations(q, rows) -%}
{% call(reads) sqleval.select(q, 'correlations', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv',
      'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini', 'average_precision', 'ks',
      'log_loss', 'brier', 'ece', 'oe_ratio'] if metric ~ '_' in reads %}
  -- How a figure's reference moves with it, through the clusters that they share. `slope` is the
  -- regression of the reference on the figure, and `unexplained` the share of its variance that
  -- is left.
  SUM(labeled_weight * {{ metric }}_covariance)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS {{ metric }}_reference_squares,
  SUM(CASE WHEN {{ metric }}_value IS NOT NULL THEN labeled_weight END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS {{ metric }}_all_weights,
  {%- endfor %}
  {%- for metric in ['flagged', 'flagged_rate', 'mean_score'] if metric ~ '_' in reads %}
  SUM(scored_weight * {{ metric }}_covariance)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS {{ metric }}_reference_squares,
  SUM(CASE WHEN {{ metric }}_value IS NOT NULL THEN scored_weight END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS {{ metric }}_all_weights,
  {%- endfor %}
  SUM(labeled_weight * cost_covariance)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS cost_reference_squares,
  SUM(CASE WHEN cost_value IS NOT NULL THEN labeled_weight END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS cost_all_weights,
{% endcall %}
{%- endmacro %}

{% macro stage_correlations_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'correlations', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv',
      'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini', 'average_precision', 'ks',
      'log_loss', 'brier', 'ece', 'oe_ratio'] if metric ~ '_' in reads %}
  COALESCE(CASE WHEN {{ metric }}_reference_squares
        / NULLIF(SUM(labeled_weight * labeled_weight * {{ metric }}_pull_squares)
          OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) < 1 THEN 1
        ELSE {{ metric }}_reference_squares
        / NULLIF(SUM(labeled_weight * labeled_weight * {{ metric }}_pull_squares)
          OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) END, 1) AS {{ metric }}_overlap,
  {%- endfor %}
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  CASE WHEN {{ metric }}_pull_squares
      > 1e-12 * ABS({{ metric }}_reference_squares / NULLIF({{ metric }}_all_weights, 0)
        / NULLIF({{ metric }}_all_weights, 0))
      THEN COALESCE({{ sqleval.sql_clip(q, "(" ~ metric ~ "_covariance / NULLIF(" ~ metric
          ~ "_all_weights, 0) / NULLIF(" ~ metric ~ "_pull_squares, 0))", "(-1)", "1") }},
        0) ELSE 0 END AS {{ metric }}_slope,
  {%- endfor %}
  {%- for metric in ['flagged', 'flagged_rate', 'mean_score'] if metric ~ '_' in reads %}
  COALESCE(CASE WHEN {{ metric }}_reference_squares
        / NULLIF(SUM(scored_weight * scored_weight * {{ metric }}_pull_squares)
          OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) < 1 THEN 1
        ELSE {{ metric }}_reference_squares
        / NULLIF(SUM(scored_weight * scored_weight * {{ metric }}_pull_squares)
          OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) END, 1) AS {{ metric }}_overlap,
  {%- endfor %}
  COALESCE(CASE WHEN cost_reference_squares
        / NULLIF(SUM(labeled_weight * labeled_weight * cost_pull_squares)
          OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) < 1 THEN 1
        ELSE cost_reference_squares / NULLIF(SUM(labeled_weight * labeled_weight
            * cost_pull_squares) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) END,
      1) AS cost_overlap,
  CASE WHEN cost_pull_squares > 1e-12
      * ABS(cost_reference_squares / NULLIF(cost_all_weights, 0) / NULLIF(cost_all_weights, 0))
      THEN COALESCE({{ sqleval.sql_clip(q,
          "(cost_covariance / NULLIF(cost_all_weights, 0) / NULLIF(cost_pull_squares, 0))", "(-1)", "1") }},
        0) ELSE 0 END AS cost_slope,
{% endcall %}
{%- endmacro %}

{% macro stage_correlations_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'correlations', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  {{ sqleval.sql_left_over(q, metric ~ "_slope", "(" ~ metric ~ "_covariance / NULLIF(" ~ metric ~ "_all_weights, 0))",
      metric ~ "_pull_squares", "(" ~ metric ~ "_reference_squares / NULLIF(" ~ metric ~ "_all_weights, 0) / NULLIF("
      ~ metric ~ "_all_weights, 0))") }} AS {{ metric }}_left_by_cluster,
  {%- endfor %}
  {{ sqleval.sql_left_over(q, "cost_slope", "(cost_covariance / NULLIF(cost_all_weights, 0))", "cost_pull_squares",
      "(cost_reference_squares / NULLIF(cost_all_weights, 0) / NULLIF(cost_all_weights, 0))") }} AS cost_left_by_cluster,
{% endcall %}
{%- endmacro %}

{% macro stage_correlations_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'correlations', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard',
      'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini',
      'average_precision', 'ks'] if metric ~ '_' in reads %}
  {{ metric }}_overlap
      * {% if q.classic %}{{ metric }}_left_by_cluster{% else %}COALESCE({{ sqleval.sql_clip(q, "(" ~ metric
          ~ "_left_by_cluster + 1 / NULLIF(" ~ metric ~ "_spread * (" ~ metric ~ "_spread / NULLIF(" ~ metric
          ~ "_by_row, 0)) / 4, 0))", "0", "1") }},
      1){% endif %} AS {{ metric }}_unexplained,
  {%- endfor %}
  {%- for metric in ['log_loss', 'brier', 'ece', 'oe_ratio', 'mean_score'] if metric ~ '_' in reads %}
  {{ metric }}_overlap * {{ metric }}_left_by_cluster AS {{ metric }}_unexplained,
  {%- endfor %}
  cost_overlap
      * {% if q.classic %}cost_left_by_cluster{% else %}COALESCE({{ sqleval.sql_clip(q,
          "(cost_left_by_cluster + 1 / NULLIF(cost_spread * (cost_spread / NULLIF(cost_by_row, 0)) / 4, 0))", "0",
          "1") }},
      1){% endif %} AS cost_unexplained,
{% endcall %}
{%- endmacro %}

{% macro stage_correlations_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'correlations', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  -- How a figure's reference moves with it, through the clusters that they share. `slope` is the
  -- regression of the reference on the figure, and `unexplained` the share of its variance that
  -- is left.
  SUM(reference_weight * {{ metric }}_covariance)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['reference_set']) }}) AS {{ metric }}_reference_squares,
  SUM(CASE WHEN {{ metric }}_value IS NOT NULL THEN reference_weight END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['reference_set']) }}) AS {{ metric }}_all_weights,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_correlations_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'correlations', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  COALESCE(CASE WHEN {{ metric }}_reference_squares
        / NULLIF(SUM(reference_weight * reference_weight * {{ metric }}_pull_squares)
          OVER ({{ sqleval.partition_by(q, q.group_keys + ['reference_set']) }}), 0) < 1 THEN 1
        ELSE {{ metric }}_reference_squares
        / NULLIF(SUM(reference_weight * reference_weight * {{ metric }}_pull_squares)
          OVER ({{ sqleval.partition_by(q, q.group_keys + ['reference_set']) }}), 0) END,
      1) AS {{ metric }}_overlap,
  CASE WHEN {{ metric }}_pull_squares
      > 1e-12 * ABS({{ metric }}_reference_squares / NULLIF({{ metric }}_all_weights, 0)
        / NULLIF({{ metric }}_all_weights, 0))
      THEN COALESCE({{ sqleval.sql_clip(q, "(" ~ metric ~ "_covariance / NULLIF(" ~ metric
          ~ "_all_weights, 0) / NULLIF(" ~ metric ~ "_pull_squares, 0))", "(-1)", "1") }},
        0) ELSE 0 END AS {{ metric }}_slope,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_correlations_7(q, rows) -%}
{% call(reads) sqleval.select(q, 'correlations', rows) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  {{ metric }}_whole_slope AS {{ metric }}_slope,
  {{ metric }}_whole_unexplained AS {{ metric }}_unexplained,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_counted(q, rows) -%}
{% call(reads) sqleval.select(q, 'counted', rows) -%}
SELECT
  equal_z AS z,
  COALESCE(clusters, 0) AS clusters,
{% endcall %}
{%- endmacro %}

{% macro stage_counted_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'counted', rows, group=q.models, is_total=true) -%}
SELECT
  SUM(CAST(1 AS {{ q.double }})) AS n_values,
{% endcall %}
{%- endmacro %}

{% macro stage_counted_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'counted', rows, group=[], is_total=true) -%}
SELECT
  SUM(CAST(1 AS {{ q.double }})) AS example,
{% endcall %}
{%- endmacro %}

{% macro stage_counted_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'counted', rows) -%}
SELECT
  SUM(CAST(1 AS {{ q.double }})) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS n_points,
{% endcall %}
{%- endmacro %}

{% macro stage_counted_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'counted', rows) -%}
SELECT
  outside_0 AS n_points,
{% endcall %}
{%- endmacro %}

{% macro stage_covariances(q, rows) -%}
{% call(reads) sqleval.select(q, 'covariances', rows, group=q.group_keys + ['split_1'], is_total=true) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  -- A figure's covariance with its reference, through the clusters that they share.
  SUM({{ metric }}_whole_pull * {{ metric }}_reference_pull) AS {{ metric }}_covariance,
  {%- endfor %}
  SUM(cost_whole_pull * cost_reference_pull) AS cost_covariance,
{% endcall %}
{%- endmacro %}

{% macro stage_covariances_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'covariances', rows, group=q.group_keys + ['first_part', 'second_part', 'third_part', 'set_number'], is_total=true) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  -- A figure's covariance with its reference, through the clusters that they share.
  SUM({{ metric }}_whole_pull * {{ metric }}_reference_pull) AS {{ metric }}_covariance,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_cuts(q, rows) -%}
{% call(reads) sqleval.select(q, 'cuts', rows, group=q.group_keys, is_total=true) -%}
-- The score at which the budget runs out, and the share of that score's cases that is flagged.
-- `edge_rate` is the rate of positives in the band around the cut.
SELECT
  MAX(CASE WHEN tp + fp >= budget - 1e-12 * ABS(budget) THEN score END) AS cut_score,
  MAX(CASE WHEN tp + fp >= budget - 1e-12 * ABS(budget) THEN CASE WHEN tp + fp <= budget + 1e-12
          * ABS(budget) THEN 1 ELSE (budget - before) / NULLIF(pos + neg, 0) END END) AS cut_share,
  SUM(pos / NULLIF(pos + neg, 0) * GREATEST(LEAST(tp + fp, budget + band)
        - GREATEST(before, budget - band), 0))
      / NULLIF(MAX(CASE WHEN band > 1e-12 * ABS(cases) THEN 2 * band END), 0) AS edge_rate,
{% endcall %}
{%- endmacro %}

{% macro stage_cuts_2(q, rows) -%}
{% set where %}is_cut = 1{% endset -%}
{% call(reads) sqleval.select(q, 'cuts', rows, where=where) -%}
-- Flags the highest scores down to each step's cut. If the cut falls inside a tie, the tie's
-- positives are shared pro rata.
SELECT
  cut AS flagged,
  COALESCE(last_tp + (next_tp - last_tp)
      * COALESCE({{ sqleval.sql_clip(q, "((cut - last_reached) / NULLIF(next_reached - last_reached, 0))", "0", "1") }},
        0), pos_total) AS tp,
{% endcall %}
{%- endmacro %}

{% macro stage_decimals(q, rows) -%}
{% call(reads) sqleval.select(q, 'decimals', rows) -%}
-- Finds the short decimal that is nearest to a cell of the grid, and the one before it. Digits are
-- counted in the cell's value or, between a half and one, in its distance from one.
SELECT
  -- The number of decimal places. It is NULL where a power of ten would not be exact.
  3 - FLOOR(LN(CASE WHEN ABS(cell) > 0.5e0 AND ABS(cell) < CAST('0.99999999999' AS {{ q.double }})
          THEN 1 - ABS(cell) WHEN (ABS(cell) > 1e-11 AND ABS(cell) <= 0.5e0)
          OR (ABS(cell) >= 1 AND ABS(cell) < CAST('1000000000000000.0' AS {{ q.double }}))
          THEN ABS(cell) END) / CAST('2.302585092994046' AS {{ q.double }})) AS places,
{% endcall %}
{%- endmacro %}

{% macro stage_decimals_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'decimals', rows) -%}
SELECT
  -- The last place is worth tens / parts. Both are whole, so one division rounds exactly.
  FLOOR(POWER(CAST(10 AS {{ q.double }}), {{ sqleval.sql_clip(q, "places", "0", "15") }})
      + 0.5e0) AS parts,
  FLOOR(POWER(CAST(10 AS {{ q.double }}), {{ sqleval.sql_clip(q, "(-places)", "0", "15") }})
      + 0.5e0) AS tens,
{% endcall %}
{%- endmacro %}

{% macro stage_decimals_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'decimals', rows, is_fenced=true) -%}
SELECT
  FLOOR(cell * parts / NULLIF(tens, 0) + 0.5e0) * tens / NULLIF(parts, 0) AS nearest,
  FLOOR(cell * parts / NULLIF(tens, 0) - 0.5e0) * tens / NULLIF(parts, 0) AS previous,
{% endcall %}
{%- endmacro %}

{% macro stage_decimals_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'decimals', rows) -%}
-- Finds the short decimal that is nearest to a cell of the grid, and the one before it. Digits are
-- counted in the cell's value or, between a half and one, in its distance from one.
SELECT
  -- The number of decimal places. It is NULL where a power of ten would not be exact.
  {{ q.digits }} - 1 - FLOOR(LN(CASE WHEN ABS(cell) > 0.5e0
          AND ABS(cell) < CAST('0.99999999999' AS {{ q.double }}) THEN 1 - ABS(cell)
          WHEN (ABS(cell) > 1e-11 AND ABS(cell) <= 0.5e0)
          OR (ABS(cell) >= 1 AND ABS(cell) < CAST('1000000000000000.0' AS {{ q.double }}))
          THEN ABS(cell) END) / CAST('2.302585092994046' AS {{ q.double }})) AS places,
{% endcall %}
{%- endmacro %}

{% macro stage_differences(q, rows) -%}
{% call(reads) sqleval.select(q, 'differences', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  -- A case's influence on the difference between two models is the difference of its influences.
  {{ sqleval.sql_less(q, metric ~ "_influence", metric ~ "_reference_influence") }} AS {{ metric }}_influence,
  {%- endfor %}
  {%- for metric in q.constants.of_the_counts if metric ~ '_' in reads %}
  ({{ metric }}_switch + {{ metric }}_reference_switch) / 2 AS {{ metric }}_switch,
  {{ metric }}_extra + {{ metric }}_reference_extra
      + COALESCE({% if q.classic %}({{ metric }}_drift - {{ metric }}_reference_drift)
      * (2 * ({{ metric }}_influence - {{ metric }}_reference_influence)
        + ({{ metric }}_drift - {{ metric }}_reference_drift)
        * (1 - lightest * weight / NULLIF(square, 0)))
      - 2 * {{ metric }}_switch * {{ metric }}_reference_switch
      * (LEAST(flag, baseline_flag) - flag * baseline_flag){% else %}({{ metric }}_drift
        - {{ metric }}_reference_drift)
      * (2 * ({{ metric }}_influence - {{ metric }}_reference_influence)
        + ({{ metric }}_drift - {{ metric }}_reference_drift)
        * (1 - lightest * weight / NULLIF(square, 0))){% endif %}, 0) AS {{ metric }}_extra,
  {%- endfor %}
  {{ sqleval.sql_less(q, "cost_influence", "cost_reference_influence") }} AS cost_influence,
  (cost_switch + cost_reference_switch) / 2 AS cost_switch,
  cost_extra + cost_reference_extra
      + COALESCE({% if q.classic %}(cost_drift - cost_reference_drift)
      * (2 * (cost_influence - cost_reference_influence)
        + (cost_drift - cost_reference_drift) * (1 - lightest * weight / NULLIF(square, 0)))
      - 2 * cost_switch * cost_reference_switch
      * (LEAST(flag, baseline_flag) - flag * baseline_flag){% else %}(cost_drift
        - cost_reference_drift) * (2 * (cost_influence - cost_reference_influence)
        + (cost_drift - cost_reference_drift)
        * (1 - lightest * weight / NULLIF(square, 0))){% endif %}, 0) AS cost_extra,
{% endcall %}
{%- endmacro %}

{% macro stage_differences_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'differences', rows, group=q.group_keys, is_total=true) -%}
SELECT
  MAX(n) AS paired_n,
  MAX(n_missing) AS paired_n_missing,
  MAX(n_positive) AS paired_n_positive,
  MAX(CASE WHEN metric_number = 0 THEN difference END) AS tp_difference,
  MAX(CASE WHEN metric_number = 0 THEN difference_low END) AS tp_difference_low,
  MAX(CASE WHEN metric_number = 0 THEN difference_high END) AS tp_difference_high,
  MAX(CASE WHEN metric_number = 1 THEN difference END) AS fp_difference,
  MAX(CASE WHEN metric_number = 1 THEN difference_low END) AS fp_difference_low,
  MAX(CASE WHEN metric_number = 1 THEN difference_high END) AS fp_difference_high,
  MAX(CASE WHEN metric_number = 2 THEN difference END) AS fn_difference,
  MAX(CASE WHEN metric_number = 2 THEN difference_low END) AS fn_difference_low,
  MAX(CASE WHEN metric_number = 2 THEN difference_high END) AS fn_difference_high,
  MAX(CASE WHEN metric_number = 3 THEN difference END) AS tn_difference,
  MAX(CASE WHEN metric_number = 3 THEN difference_low END) AS tn_difference_low,
  MAX(CASE WHEN metric_number = 3 THEN difference_high END) AS tn_difference_high,
  MAX(CASE WHEN metric_number = 4 THEN difference END) AS flagged_difference,
  MAX(CASE WHEN metric_number = 4 THEN difference_low END) AS flagged_difference_low,
  MAX(CASE WHEN metric_number = 4 THEN difference_high END) AS flagged_difference_high,
  MAX(CASE WHEN metric_number = 5 THEN difference END) AS flagged_rate_difference,
  MAX(CASE WHEN metric_number = 5 THEN difference_low END) AS flagged_rate_difference_low,
  MAX(CASE WHEN metric_number = 5 THEN difference_high END) AS flagged_rate_difference_high,
  MAX(CASE WHEN metric_number = 6 THEN difference END) AS prevalence_difference,
  MAX(CASE WHEN metric_number = 6 THEN difference_low END) AS prevalence_difference_low,
  MAX(CASE WHEN metric_number = 6 THEN difference_high END) AS prevalence_difference_high,
  MAX(CASE WHEN metric_number = 7 THEN difference END) AS accuracy_difference,
  MAX(CASE WHEN metric_number = 7 THEN difference_low END) AS accuracy_difference_low,
  MAX(CASE WHEN metric_number = 7 THEN difference_high END) AS accuracy_difference_high,
  MAX(CASE WHEN metric_number = 8 THEN difference END) AS precision_difference,
  MAX(CASE WHEN metric_number = 8 THEN difference_low END) AS precision_difference_low,
  MAX(CASE WHEN metric_number = 8 THEN difference_high END) AS precision_difference_high,
  MAX(CASE WHEN metric_number = 9 THEN difference END) AS recall_difference,
  MAX(CASE WHEN metric_number = 9 THEN difference_low END) AS recall_difference_low,
  MAX(CASE WHEN metric_number = 9 THEN difference_high END) AS recall_difference_high,
  MAX(CASE WHEN metric_number = 10 THEN difference END) AS specificity_difference,
  MAX(CASE WHEN metric_number = 10 THEN difference_low END) AS specificity_difference_low,
  MAX(CASE WHEN metric_number = 10 THEN difference_high END) AS specificity_difference_high,
  MAX(CASE WHEN metric_number = 11 THEN difference END) AS npv_difference,
  MAX(CASE WHEN metric_number = 11 THEN difference_low END) AS npv_difference_low,
  MAX(CASE WHEN metric_number = 11 THEN difference_high END) AS npv_difference_high,
  MAX(CASE WHEN metric_number = 12 THEN difference END) AS fpr_difference,
  MAX(CASE WHEN metric_number = 12 THEN difference_low END) AS fpr_difference_low,
  MAX(CASE WHEN metric_number = 12 THEN difference_high END) AS fpr_difference_high,
  MAX(CASE WHEN metric_number = 13 THEN difference END) AS fnr_difference,
  MAX(CASE WHEN metric_number = 13 THEN difference_low END) AS fnr_difference_low,
  MAX(CASE WHEN metric_number = 13 THEN difference_high END) AS fnr_difference_high,
  MAX(CASE WHEN metric_number = 14 THEN difference END) AS fdr_difference,
  MAX(CASE WHEN metric_number = 14 THEN difference_low END) AS fdr_difference_low,
  MAX(CASE WHEN metric_number = 14 THEN difference_high END) AS fdr_difference_high,
  MAX(CASE WHEN metric_number = 15 THEN difference END) AS balanced_accuracy_difference,
  MAX(CASE WHEN metric_number = 15 THEN difference_low END) AS balanced_accuracy_difference_low,
  MAX(CASE WHEN metric_number = 15 THEN difference_high END) AS balanced_accuracy_difference_high,
  MAX(CASE WHEN metric_number = 16 THEN difference END) AS f1_difference,
  MAX(CASE WHEN metric_number = 16 THEN difference_low END) AS f1_difference_low,
  MAX(CASE WHEN metric_number = 16 THEN difference_high END) AS f1_difference_high,
  MAX(CASE WHEN metric_number = 17 THEN difference END) AS fbeta_difference,
  MAX(CASE WHEN metric_number = 17 THEN difference_low END) AS fbeta_difference_low,
  MAX(CASE WHEN metric_number = 17 THEN difference_high END) AS fbeta_difference_high,
  MAX(CASE WHEN metric_number = 18 THEN difference END) AS mcc_difference,
  MAX(CASE WHEN metric_number = 18 THEN difference_low END) AS mcc_difference_low,
  MAX(CASE WHEN metric_number = 18 THEN difference_high END) AS mcc_difference_high,
  MAX(CASE WHEN metric_number = 19 THEN difference END) AS kappa_difference,
  MAX(CASE WHEN metric_number = 19 THEN difference_low END) AS kappa_difference_low,
  MAX(CASE WHEN metric_number = 19 THEN difference_high END) AS kappa_difference_high,
  MAX(CASE WHEN metric_number = 20 THEN difference END) AS jaccard_difference,
  MAX(CASE WHEN metric_number = 20 THEN difference_low END) AS jaccard_difference_low,
  MAX(CASE WHEN metric_number = 20 THEN difference_high END) AS jaccard_difference_high,
  MAX(CASE WHEN metric_number = 21 THEN difference END) AS youden_difference,
  MAX(CASE WHEN metric_number = 21 THEN difference_low END) AS youden_difference_low,
  MAX(CASE WHEN metric_number = 21 THEN difference_high END) AS youden_difference_high,
  MAX(CASE WHEN metric_number = 22 THEN difference END) AS markedness_difference,
  MAX(CASE WHEN metric_number = 22 THEN difference_low END) AS markedness_difference_low,
  MAX(CASE WHEN metric_number = 22 THEN difference_high END) AS markedness_difference_high,
  MAX(CASE WHEN metric_number = 23 THEN difference END) AS lr_positive_difference,
  MAX(CASE WHEN metric_number = 23 THEN difference_low END) AS lr_positive_difference_low,
  MAX(CASE WHEN metric_number = 23 THEN difference_high END) AS lr_positive_difference_high,
  MAX(CASE WHEN metric_number = 24 THEN difference END) AS lr_negative_difference,
  MAX(CASE WHEN metric_number = 24 THEN difference_low END) AS lr_negative_difference_low,
  MAX(CASE WHEN metric_number = 24 THEN difference_high END) AS lr_negative_difference_high,
  MAX(CASE WHEN metric_number = 25 THEN difference END) AS odds_ratio_difference,
  MAX(CASE WHEN metric_number = 25 THEN difference_low END) AS odds_ratio_difference_low,
  MAX(CASE WHEN metric_number = 25 THEN difference_high END) AS odds_ratio_difference_high,
  MAX(CASE WHEN metric_number = 26 THEN difference END) AS lift_difference,
  MAX(CASE WHEN metric_number = 26 THEN difference_low END) AS lift_difference_low,
  MAX(CASE WHEN metric_number = 26 THEN difference_high END) AS lift_difference_high,
  MAX(CASE WHEN metric_number = 27 THEN difference END) AS net_benefit_difference,
  MAX(CASE WHEN metric_number = 27 THEN difference_low END) AS net_benefit_difference_low,
  MAX(CASE WHEN metric_number = 27 THEN difference_high END) AS net_benefit_difference_high,
  MAX(CASE WHEN metric_number = 28 THEN difference END) AS roc_auc_difference,
  MAX(CASE WHEN metric_number = 28 THEN difference_low END) AS roc_auc_difference_low,
  MAX(CASE WHEN metric_number = 28 THEN difference_high END) AS roc_auc_difference_high,
  MAX(CASE WHEN metric_number = 29 THEN difference END) AS gini_difference,
  MAX(CASE WHEN metric_number = 29 THEN difference_low END) AS gini_difference_low,
  MAX(CASE WHEN metric_number = 29 THEN difference_high END) AS gini_difference_high,
  MAX(CASE WHEN metric_number = 30 THEN difference END) AS average_precision_difference,
  MAX(CASE WHEN metric_number = 30 THEN difference_low END) AS average_precision_difference_low,
  MAX(CASE WHEN metric_number = 30 THEN difference_high END) AS average_precision_difference_high,
  MAX(CASE WHEN metric_number = 31 THEN difference END) AS ks_difference,
  MAX(CASE WHEN metric_number = 31 THEN difference_low END) AS ks_difference_low,
  MAX(CASE WHEN metric_number = 31 THEN difference_high END) AS ks_difference_high,
  MAX(CASE WHEN metric_number = 32 THEN difference END) AS partial_auc_difference,
  MAX(CASE WHEN metric_number = 32 THEN difference_low END) AS partial_auc_difference_low,
  MAX(CASE WHEN metric_number = 32 THEN difference_high END) AS partial_auc_difference_high,
  MAX(CASE WHEN metric_number = 33 THEN difference END) AS roc_auc_error_difference,
  MAX(CASE WHEN metric_number = 33 THEN difference_low END) AS roc_auc_error_difference_low,
  MAX(CASE WHEN metric_number = 33 THEN difference_high END) AS roc_auc_error_difference_high,
  MAX(CASE WHEN metric_number = 34 THEN difference END) AS log_loss_difference,
  MAX(CASE WHEN metric_number = 34 THEN difference_low END) AS log_loss_difference_low,
  MAX(CASE WHEN metric_number = 34 THEN difference_high END) AS log_loss_difference_high,
  MAX(CASE WHEN metric_number = 35 THEN difference END) AS brier_difference,
  MAX(CASE WHEN metric_number = 35 THEN difference_low END) AS brier_difference_low,
  MAX(CASE WHEN metric_number = 35 THEN difference_high END) AS brier_difference_high,
  MAX(CASE WHEN metric_number = 36 THEN difference END) AS brier_skill_difference,
  MAX(CASE WHEN metric_number = 36 THEN difference_low END) AS brier_skill_difference_low,
  MAX(CASE WHEN metric_number = 36 THEN difference_high END) AS brier_skill_difference_high,
  MAX(CASE WHEN metric_number = 37 THEN difference END) AS ece_difference,
  MAX(CASE WHEN metric_number = 37 THEN difference_low END) AS ece_difference_low,
  MAX(CASE WHEN metric_number = 37 THEN difference_high END) AS ece_difference_high,
  MAX(CASE WHEN metric_number = 38 THEN difference END) AS oe_ratio_difference,
  MAX(CASE WHEN metric_number = 38 THEN difference_low END) AS oe_ratio_difference_low,
  MAX(CASE WHEN metric_number = 38 THEN difference_high END) AS oe_ratio_difference_high,
  MAX(CASE WHEN metric_number = 39 THEN difference END) AS mean_score_difference,
  MAX(CASE WHEN metric_number = 39 THEN difference_low END) AS mean_score_difference_low,
  MAX(CASE WHEN metric_number = 39 THEN difference_high END) AS mean_score_difference_high,
  MAX(CASE WHEN metric_number = 40 THEN difference END) AS cost_difference,
  MAX(CASE WHEN metric_number = 40 THEN difference_low END) AS cost_difference_low,
  MAX(CASE WHEN metric_number = 40 THEN difference_high END) AS cost_difference_high,
{% endcall %}
{%- endmacro %}

{% macro stage_displacements(q, rows) -%}
{% call(reads) sqleval.select(q, 'displacements', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp'] if metric ~ '_' in reads %}
  -- Under a budget, one more flagged case displaces a case at the cut. This subtracts the
  -- displaced case's slope from the slope of each flagged cell.
  COALESCE((displaced_pos * ({{ metric }}_by_tp - CAST(0 AS {{ q.double }}))
        + GREATEST(displacing - displaced_pos, 0) * ({{ metric }}_by_fp - CAST(0 AS {{ q.double }}))
        + uf * ({{ metric }}_by_uf - CAST(0 AS {{ q.double }}))) / NULLIF(tp + fp + uf, 0),
      0) AS {{ metric }}_displaced_slope,
  {%- endfor %}
  {%- for metric in ['fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard',
      'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric
      ~ '_' in reads %}
  COALESCE((displaced_pos * ({{ metric }}_by_tp - {{ metric }}_by_fn)
        + GREATEST(displacing - displaced_pos, 0) * ({{ metric }}_by_fp - {{ metric }}_by_tn)
        + uf * ({{ metric }}_by_uf - {{ metric }}_by_uu)) / NULLIF(tp + fp + uf, 0),
      0) AS {{ metric }}_displaced_slope,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_displacements_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'displacements', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.of_the_counts if metric ~ '_' in reads %}
  {{ metric }}_by_tp - {{ metric }}_displaced_slope AS {{ metric }}_top_by_tp,
  {{ metric }}_by_fp - {{ metric }}_displaced_slope AS {{ metric }}_top_by_fp,
  {{ metric }}_by_uf - {{ metric }}_displaced_slope AS {{ metric }}_top_by_uf,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_displacements_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'displacements', rows, is_fenced=true) -%}
SELECT
  -- Under a budget, one more flagged case displaces a case at the cut. This subtracts the
  -- displaced case's slope from the slope of each flagged cell.
  reach * COALESCE((displaced_pos * (tp_by_tp - CAST(0 AS {{ q.double }}))
        + GREATEST(displacing - displaced_pos, 0) * CAST(0 AS {{ q.double }})
        + uf * CAST(0 AS {{ q.double }})) / NULLIF(tp + fp + uf, 0), 0) AS tp_displaced_slope,
  reach * COALESCE((displaced_pos * CAST(0 AS {{ q.double }})
        + GREATEST(displacing - displaced_pos, 0) * (fp_by_fp - CAST(0 AS {{ q.double }}))
        + uf * CAST(0 AS {{ q.double }})) / NULLIF(tp + fp + uf, 0), 0) AS fp_displaced_slope,
  reach * COALESCE((displaced_pos * (CAST(0 AS {{ q.double }}) - fn_by_fn)
        + GREATEST(displacing - displaced_pos, 0) * CAST(0 AS {{ q.double }})
        + uf * CAST(0 AS {{ q.double }})) / NULLIF(tp + fp + uf, 0), 0) AS fn_displaced_slope,
  reach * COALESCE((displaced_pos * CAST(0 AS {{ q.double }})
        + GREATEST(displacing - displaced_pos, 0) * (CAST(0 AS {{ q.double }}) - tn_by_tn)
        + uf * CAST(0 AS {{ q.double }})) / NULLIF(tp + fp + uf, 0), 0) AS tn_displaced_slope,
  reach * COALESCE((displaced_pos * (flagged_by_tp - CAST(0 AS {{ q.double }}))
        + GREATEST(displacing - displaced_pos, 0) * (flagged_by_fp - CAST(0 AS {{ q.double }}))
        + uf * (flagged_by_uf - CAST(0 AS {{ q.double }}))) / NULLIF(tp + fp + uf, 0),
      0) AS flagged_displaced_slope,
  reach * COALESCE((displaced_pos * (flagged_rate_by_tp - flagged_rate_by_fn)
        + GREATEST(displacing - displaced_pos, 0) * (flagged_rate_by_fp - flagged_rate_by_tn)
        + uf * (flagged_rate_by_uf - flagged_rate_by_uu)) / NULLIF(tp + fp + uf, 0),
      0) AS flagged_rate_displaced_slope,
  reach * COALESCE((displaced_pos * (CAST(0 AS {{ q.double }}) - npv_by_fn)
        + GREATEST(displacing - displaced_pos, 0) * (CAST(0 AS {{ q.double }}) - npv_by_tn)
        + uf * CAST(0 AS {{ q.double }})) / NULLIF(tp + fp + uf, 0), 0) AS npv_displaced_slope,
  reach * COALESCE((displaced_pos * (CAST(0 AS {{ q.double }}) - cost_by_fn)
        + GREATEST(displacing - displaced_pos, 0) * (cost_by_fp - CAST(0 AS {{ q.double }}))
        + uf * CAST(0 AS {{ q.double }})) / NULLIF(tp + fp + uf, 0), 0) AS cost_displaced_slope,
  {%- for metric in ['prevalence', 'accuracy', 'balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  reach * COALESCE((displaced_pos * ({{ metric }}_by_tp - {{ metric }}_by_fn)
        + GREATEST(displacing - displaced_pos, 0) * ({{ metric }}_by_fp - {{ metric }}_by_tn) + uf
        * CAST(0 AS {{ q.double }})) / NULLIF(tp + fp + uf, 0), 0) AS {{ metric }}_displaced_slope,
  {%- endfor %}
  {%- for metric in ['precision', 'fdr'] if metric ~ '_' in reads %}
  reach * COALESCE((displaced_pos * ({{ metric }}_by_tp - CAST(0 AS {{ q.double }}))
        + GREATEST(displacing - displaced_pos, 0) * ({{ metric }}_by_fp - CAST(0 AS {{ q.double }}))
        + uf * CAST(0 AS {{ q.double }})) / NULLIF(tp + fp + uf, 0),
      0) AS {{ metric }}_displaced_slope,
  {%- endfor %}
  {%- for metric in ['recall', 'fnr'] if metric ~ '_' in reads %}
  reach * COALESCE((displaced_pos * ({{ metric }}_by_tp - {{ metric }}_by_fn)
        + GREATEST(displacing - displaced_pos, 0) * CAST(0 AS {{ q.double }}) + uf
        * CAST(0 AS {{ q.double }})) / NULLIF(tp + fp + uf, 0), 0) AS {{ metric }}_displaced_slope,
  {%- endfor %}
  {%- for metric in ['specificity', 'fpr'] if metric ~ '_' in reads %}
  reach * COALESCE((displaced_pos * CAST(0 AS {{ q.double }})
        + GREATEST(displacing - displaced_pos, 0) * ({{ metric }}_by_fp - {{ metric }}_by_tn) + uf
        * CAST(0 AS {{ q.double }})) / NULLIF(tp + fp + uf, 0), 0) AS {{ metric }}_displaced_slope,
  {%- endfor %}
  {%- for metric in ['f1', 'fbeta', 'jaccard'] if metric ~ '_' in reads %}
  reach * COALESCE((displaced_pos * ({{ metric }}_by_tp - {{ metric }}_by_fn)
        + GREATEST(displacing - displaced_pos, 0) * ({{ metric }}_by_fp - CAST(0 AS {{ q.double }}))
        + uf * CAST(0 AS {{ q.double }})) / NULLIF(tp + fp + uf, 0),
      0) AS {{ metric }}_displaced_slope,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_displacements_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'displacements', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'fnr', 'fdr',
      'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive',
      'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  {{ metric }}_by_tp - {{ metric }}_displaced_slope AS {{ metric }}_top_by_tp,
  {%- endfor %}
  {%- for metric in ['tp', 'recall', 'fnr'] if metric ~ '_' in reads %}
  CAST(0 AS {{ q.double }}) - {{ metric }}_displaced_slope AS {{ metric }}_top_by_fp,
  {%- endfor %}
  {%- for metric in ['fp', 'fn', 'tn', 'specificity', 'npv', 'fpr'] if metric ~ '_' in reads %}
  CAST(0 AS {{ q.double }}) - {{ metric }}_displaced_slope AS {{ metric }}_top_by_tp,
  {%- endfor %}
  {%- for metric in ['fp', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'specificity', 'fpr',
      'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive',
      'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  {{ metric }}_by_fp - {{ metric }}_displaced_slope AS {{ metric }}_top_by_fp,
  {%- endfor %}
  {%- for metric in ['flagged', 'flagged_rate'] if metric ~ '_' in reads %}
  {{ metric }}_by_uf - {{ metric }}_displaced_slope AS {{ metric }}_top_by_uf,
  {%- endfor %}
  {%- for metric in ['prevalence', 'accuracy', 'precision', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa',
      'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric
      ~ '_' in reads %}
  CAST(0 AS {{ q.double }}) - {{ metric }}_displaced_slope AS {{ metric }}_top_by_uf,
  {%- endfor %}
  CAST(0 AS {{ q.double }}) - cost_displaced_slope AS cost_top_by_tp,
  cost_by_fp - cost_displaced_slope AS cost_top_by_fp,
{% endcall %}
{%- endmacro %}

{% macro stage_distinct_periods(q, rows) -%}
{% call(reads) sqleval.select(q, 'distinct_periods', rows, group=['split_1']) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_distinct_values(q, rows) -%}
{% call(reads) sqleval.select(q, 'distinct_values', rows) -%}
-- Adds the number of distinct values in the reference to each one's row.
SELECT
  SUM(CAST(1 AS {{ q.double }})) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS n_values,
{% endcall %}
{%- endmacro %}

{% macro stage_distinct_values_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'distinct_values', rows) -%}
-- Adds the number of distinct values in the reference to each one's row.
SELECT
  outside_0 AS n_values,
{% endcall %}
{%- endmacro %}

{% macro stage_drift(q, rows) -%}
{% call(reads) sqleval.select(q, 'drift', rows, group=q.group_keys + ['split_1'], is_total=true) -%}
-- A period's population stability index (PSI), over its own bands and those that only the reference
-- has. `psi_noise` is the PSI that sampling alone would give on average.
SELECT
  SUM(n) AS n,
  COALESCE(SUM(CASE WHEN level < 0 THEN n END), 0) / NULLIF(SUM(n), 0) AS missing_rate,
  SUM({{ sqleval.sql_psi_term(q, "share", "reference_share") }})
      + CASE WHEN ROUND(MAX(reference_bands))
      > COALESCE(SUM(CASE WHEN reference_n > 0 THEN CAST(1 AS {{ q.double }}) END), 0)
      THEN MAX(all_absent) - SUM((0.0001e0
          - CASE WHEN reference_share = 0 THEN 0.0001e0 ELSE reference_share END)
        * LN(0.0001e0 / NULLIF(CASE WHEN reference_share = 0 THEN 0.0001e0 ELSE reference_share END,
            0))) ELSE 0 END AS psi,
  (ROUND(MAX(reference_bands)) + COALESCE(SUM(CASE WHEN reference_n = 0 AND n > 0
            THEN CAST(1 AS {{ q.double }}) END), 0) - 1) * (SUM(squares) / NULLIF(POWER(SUM(n), 2),
        0) + MAX(reference_squares / NULLIF(POWER(reference_total, 2), 0))) AS psi_noise,
{% endcall %}
{%- endmacro %}

{% macro stage_each_cell(q, rows) -%}
{% call(reads) sqleval.select(q, 'each_cell', rows, is_fenced=true) -%}
SELECT
  step AS cell,
  CASE WHEN step = 0 THEN tn WHEN step = 1 THEN fp WHEN step = 2 THEN fn
      WHEN step = 3 THEN tp END AS n,
  CASE WHEN step = 0 THEN 0 WHEN step = 1 THEN 0 WHEN step = 2 THEN 1
      WHEN step = 3 THEN 1 END AS actual,
  CASE WHEN step = 0 THEN 0 WHEN step = 1 THEN 1 WHEN step = 2 THEN 0
      WHEN step = 3 THEN 1 END AS predicted,
{% endcall %}
{%- endmacro %}

{% macro stage_each_cell_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'each_cell', rows, is_fenced=true) -%}
SELECT
  step AS cell,
  CASE WHEN step = 0 THEN tn WHEN step = 1 THEN fp WHEN step = 2 THEN fn
      WHEN step = 3 THEN tp END AS n,
  CASE WHEN step = 0 THEN no_spelled WHEN step = 1 THEN no_spelled WHEN step = 2 THEN yes_spelled
      WHEN step = 3 THEN yes_spelled END AS actual,
  CASE WHEN step = 0 THEN no_spelled WHEN step = 1 THEN yes_spelled WHEN step = 2 THEN no_spelled
      WHEN step = 3 THEN yes_spelled END AS predicted,
{% endcall %}
{%- endmacro %}

{% macro stage_each_group(q, rows) -%}
{% call(reads) sqleval.select(q, 'each_group', rows) -%}
SELECT
  CAST(1 AS {{ q.double }}) AS is_group,
{% endcall %}
{%- endmacro %}

{% macro stage_each_metric(q, rows) -%}
{% call(reads) sqleval.select(q, 'each_metric', rows) -%}
SELECT
  CASE {% for figure in q.figures %}
      WHEN step = {{ loop.index0 }} THEN {{ figure.metric }} {%- endfor %} END AS metric,
  CASE {% for figure in q.figures %}
      WHEN step = {{ loop.index0 }} THEN {{ figure.column }} {%- endfor %} END AS value,
  CASE {% for figure in q.figures %}
      WHEN step = {{ loop.index0 }} THEN {{ figure.low_column }} {%- endfor %} END AS low,
  CASE {% for figure in q.figures %}
      WHEN step = {{ loop.index0 }} THEN {{ figure.high_column }} {%- endfor %} END AS high,
  CASE {% for figure in q.figures %}
      WHEN step = {{ loop.index0 }} THEN {{ figure.base }} {%- endfor %} END AS base,
  CASE {% for figure in q.figures %}
      WHEN step = {{ loop.index0 }} THEN {{ figure.lowest }} {%- endfor %} END AS lowest,
  CASE {% for figure in q.figures %}
      WHEN step = {{ loop.index0 }} THEN {{ figure.highest }} {%- endfor %} END AS highest,
  CASE {% for figure in q.figures %}
      WHEN step = {{ loop.index0 }} THEN {{ figure.better }} {%- endfor %} END AS better,
  CASE {% for figure in q.figures %}
      WHEN step = {{ loop.index0 }} THEN {{ figure.cases }} {%- endfor %} END AS cases,
  CASE {% for figure in q.figures %}
      WHEN step = {{ loop.index0 }} THEN {{ figure.slope_column }} {%- endfor %} END AS slope,
  CASE {% for figure in q.figures %} WHEN step = {{ loop.index0 }}
      THEN {{ figure.unexplained_column }} {%- endfor %} END AS unexplained,
{% endcall %}
{%- endmacro %}

{% macro stage_each_period(q, rows) -%}
{% call(reads) sqleval.select(q, 'each_period', rows, group=q.group_keys + ['split_1'], is_total=true) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_each_rule(q, rows) -%}
{% call(reads) sqleval.select(q, 'each_rule', rows) -%}
SELECT
  {% if q.has_pairs %}CASE WHEN step = {{ q.n_rules }}
      OR CASE {% for rule in q.rules %}
        WHEN step = {{ loop.index0 }} THEN {{ rule.is_difference }} {%- endfor %} END
      THEN COALESCE(paired_n, n) ELSE n END{% else %}n{% endif %} AS n,
  {% if q.has_pairs %}CASE WHEN step = {{ q.n_rules }}
      OR CASE {% for rule in q.rules %}
        WHEN step = {{ loop.index0 }} THEN {{ rule.is_difference }} {%- endfor %} END
      THEN COALESCE(paired_n_missing, n_missing)
      ELSE n_missing END{% else %}n_missing{% endif %} AS n_missing,
  {% if q.has_pairs %}CASE WHEN step = {{ q.n_rules }}
      OR CASE {% for rule in q.rules %}
        WHEN step = {{ loop.index0 }} THEN {{ rule.is_difference }} {%- endfor %} END
      THEN COALESCE(paired_n_positive, n_positive)
      ELSE n_positive END{% else %}n_positive{% endif %} AS n_positive,
  CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.column }} {%- endfor %} END AS value,
  CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.low_column }} {%- endfor %} END AS low,
  CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.high_column }} {%- endfor %} END AS high,
  CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.cases }} {%- endfor %} END AS cases,
  CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.slope_column }} {%- endfor %} END AS slope,
  CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.unexplained_column }} {%- endfor %} END AS unexplained,
{% endcall %}
{%- endmacro %}

{% macro stage_each_side(q, rows) -%}
{% call(reads) sqleval.select(q, 'each_side', rows, is_fenced=true) -%}
SELECT
  step AS side,
  CASE WHEN step = 0 THEN label WHEN step = 1 THEN guess END AS code,
  CASE WHEN step = 0 THEN label_first WHEN step = 1 THEN guess_first END AS first_spelling,
  CASE WHEN step = 0 THEN label_last WHEN step = 1 THEN guess_last END AS last_spelling,
{% endcall %}
{%- endmacro %}

{% macro stage_each_step(q, rows) -%}
{% call(reads) sqleval.select(q, 'each_step', rows) -%}
SELECT
  total * (step + 1) / NULLIF({{ q.size }}, 0) AS cut,
{% endcall %}
{%- endmacro %}

{% macro stage_each_step_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'each_step', rows) -%}
SELECT
  LEAST({{ sqleval.nth("step", q.counts) }} + total * {{ sqleval.nth("step", q.shares) }},
      total) AS cut,
{% endcall %}
{%- endmacro %}

{% macro stage_edges(q, rows) -%}
{% set where %}level = 0 OR first_amount IS NOT NULL{% endset -%}
{% call(reads) sqleval.select(q, 'edges', rows, where=where) -%}
SELECT
  CASE WHEN level = 0 THEN CAST('-Infinity' AS {{ q.double }}) ELSE first_amount END AS low,
  {% if q.lower %}level{% else %}-level{% endif %} AS place,
{% endcall %}
{%- endmacro %}

{% macro stage_edges_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'edges', rows) -%}
SELECT
  CASE WHEN level = 0 THEN CAST('-Infinity' AS {{ q.double }})
      ELSE {{ sqleval.nth("GREATEST(level - 1, 0)", q.edges) }} END AS low,
  {% if q.lower %}level{% else %}-level{% endif %} AS place,
{% endcall %}
{%- endmacro %}

{% macro stage_edges_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'edges', rows) -%}
SELECT
  {% if q.lower %}({{ q.size }} + 1 - CAST(1 AS {{ q.double }}) - bin){% else %}bin{% endif %}
      / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}), 0) AS low,
  {% if q.lower %}({{ q.size }} + 1 - CAST(1 AS {{ q.double }}) - (bin + 1)){% else %}(bin
      + 1){% endif %} / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}), 0) AS high,
{% endcall %}
{%- endmacro %}

{% macro stage_effects(q, rows) -%}
{% call(reads) sqleval.select(q, 'effects', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.of_the_counts if metric ~ '_' in reads %}
  -- The design effect (Kish 1965): the variance with clusters over that of independent rows. The
  -- adjusted method keeps it at 1 or more. If the rows show no variance, it is the cluster size,
  -- so that each cluster counts as one case.
  CASE WHEN {{ metric }}_by_row > POWER(1e-09 * {{ metric }}_value, 2)
      THEN CASE WHEN clusters > 1 THEN {{ metric }}_pull_squares
        * {% if q.classic %}(clusters / NULLIF(clusters - 1, 0)){% else %}((clusters - 1)
          / NULLIF(clusters, 0)){% endif %} END / NULLIF({{ metric }}_by_row, 0)
      ELSE cluster_size END AS {{ metric }}_observed_effect,
  {%- endfor %}
  {%- for metric in ['roc_auc', 'gini', 'average_precision', 'log_loss', 'brier', 'ece', 'oe_ratio', 'mean_score']
      if metric ~ '_' in reads %}
  CASE WHEN {{ metric }}_variance > POWER(1e-09 * {{ metric }}_value, 2)
      THEN CASE WHEN clusters > 1 THEN {{ metric }}_pull_squares
        * {% if q.classic %}(clusters / NULLIF(clusters - 1, 0)){% else %}((clusters - 1)
          / NULLIF(clusters, 0)){% endif %} END / NULLIF({{ metric }}_variance, 0)
      ELSE cluster_size END AS {{ metric }}_observed_effect,
  {%- endfor %}
  CASE WHEN roc_auc_variance > POWER(1e-09 * ks_value, 2)
      THEN CASE WHEN clusters > 1 THEN ks_pull_squares
        * {% if q.classic %}(clusters / NULLIF(clusters - 1, 0)){% else %}((clusters - 1)
          / NULLIF(clusters, 0)){% endif %} END / NULLIF(roc_auc_variance, 0)
      ELSE cluster_size END AS ks_observed_effect,
  CASE WHEN cost_variance > POWER(1e-09 * cost_value, 2)
      THEN CASE WHEN clusters > 1 THEN cost_pull_squares
        * {% if q.classic %}(clusters / NULLIF(clusters - 1, 0)){% else %}((clusters - 1)
          / NULLIF(clusters, 0)){% endif %} END / NULLIF(cost_variance, 0)
      ELSE cluster_size END AS cost_observed_effect,
{% endcall %}
{%- endmacro %}

{% macro stage_effects_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'effects', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fn', 'recall', 'fnr', 'oe_ratio'] if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_observed_effect{% else %}{{ sqleval.sql_with_excess(q, "1", metric
      ~ "_observed_effect", "(among_positives_z / NULLIF(z, 0))") }}{% endif %} AS {{ metric }}_effect,
  {%- endfor %}
  {%- for metric in ['fp', 'tn', 'specificity', 'fpr'] if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_observed_effect{% else %}{{ sqleval.sql_with_excess(q, "1", metric
      ~ "_observed_effect", "(among_negatives_z / NULLIF(z, 0))") }}{% endif %} AS {{ metric }}_effect,
  {%- endfor %}
  {%- for metric in ['flagged', 'flagged_rate', 'mean_score'] if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_observed_effect{% else %}{{ sqleval.sql_with_excess(q, "1", metric
      ~ "_observed_effect", "(among_scored_z / NULLIF(z, 0))") }}{% endif %} AS {{ metric }}_effect,
  {%- endfor %}
  {%- for metric in ['prevalence', 'accuracy', 'log_loss', 'brier', 'ece'] if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_observed_effect{% else %}{{ sqleval.sql_with_excess(q, "1", metric
      ~ "_observed_effect", "(among_labeled_z / NULLIF(z, 0))") }}{% endif %} AS {{ metric }}_effect,
  {%- endfor %}
  {%- for metric in ['precision', 'fdr'] if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_observed_effect{% else %}{{ sqleval.sql_with_excess(q, "1", metric
      ~ "_observed_effect", "(among_flagged_z / NULLIF(z, 0))") }}{% endif %} AS {{ metric }}_effect,
  {%- endfor %}
  {% if q.classic %}npv_observed_effect{% else %}{{ sqleval.sql_with_excess(q, "1", "npv_observed_effect",
      "(among_unflagged_z / NULLIF(z, 0))") }}{% endif %} AS npv_effect,
  {% if q.classic %}cost_observed_effect{% else %}{{ sqleval.sql_with_excess(q, "1", "cost_observed_effect",
      "(among_classes_z / NULLIF(z, 0))") }}{% endif %} AS cost_effect,
  {%- for metric in ['balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini', 'average_precision', 'ks']
      if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_observed_effect{% else %}{{ sqleval.sql_with_excess(q, "1", metric
      ~ "_observed_effect", "(among_classes_z / NULLIF(z, 0))") }}{% endif %} AS {{ metric }}_effect,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_effects_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'effects', rows, is_fenced=true) -%}
SELECT
  -- The design effect (Kish 1965): the variance with clusters over that of independent rows. The
  -- adjusted method keeps it at 1 or more. If the rows show no variance, it is the cluster size,
  -- so that each cluster counts as one case.
  CASE WHEN rate_by_row > POWER(1e-09 * rate, 2)
      THEN CASE WHEN clusters > 1 THEN rate_pull_squares
        * {% if q.classic %}(clusters / NULLIF(clusters - 1, 0)){% else %}((clusters - 1)
          / NULLIF(clusters, 0)){% endif %} END / NULLIF(rate_by_row, 0)
      ELSE cluster_size END AS rate_observed_effect,
{% endcall %}
{%- endmacro %}

{% macro stage_effects_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'effects', rows, is_fenced=true) -%}
SELECT
  {% if q.classic %}rate_observed_effect{% else %}{{ sqleval.sql_with_excess(q, "1", "rate_observed_effect",
      "(among_labeled_z / NULLIF(equal_z, 0))") }}{% endif %} AS rate_effect,
{% endcall %}
{%- endmacro %}

{% macro stage_empty_bands(q, rows) -%}
{% call(reads) sqleval.select(q, 'empty_bands', rows) -%}
SELECT
  CAST(step AS {{ q.double }}) AS level,
  CAST(0 AS {{ q.double }}) AS n,
  CAST(0 AS {{ q.double }}) AS positives,
{% endcall %}
{%- endmacro %}

{% macro stage_empty_group(q, rows) -%}
{% set where %}n_missing > 0 AND pos_total + neg_total = 0{% endset -%}
{% call(reads) sqleval.select(q, 'empty_group', rows, where=where) -%}
-- A placeholder row of the sweep, so that a group whose cases were all left out does not vanish.
SELECT
  CAST(NULL AS {{ q.double }}) AS score,
  CAST(0 AS {{ q.double }}) AS tp,
  CAST(0 AS {{ q.double }}) AS fp,
  CAST(0 AS {{ q.double }}) AS fn,
  CAST(0 AS {{ q.double }}) AS tn,
  CAST(0 AS {{ q.double }}) AS pos,
  CAST(0 AS {{ q.double }}) AS neg,
{% endcall %}
{%- endmacro %}

{% macro stage_empty_levels(q, rows) -%}
{% call(reads) sqleval.select(q, 'empty_levels', rows) -%}
SELECT
  CAST(step AS {{ q.double }}) AS level,
  CAST(0 AS {{ q.double }}) AS pos,
  CAST(0 AS {{ q.double }}) AS neg,
{% endcall %}
{%- endmacro %}

{% macro stage_faults(q, rows) -%}
{% call(reads) sqleval.select(q, 'faults', rows, group=[], is_total=true) -%}
SELECT
  SUM(CAST(1 AS {{ q.double }})) AS n_faults,
{% endcall %}
{%- endmacro %}

{% macro stage_faults_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'faults', rows, group=q.group_keys, is_total=true) -%}
SELECT
  SUM(CAST(1 AS {{ q.double }})) AS n_faults,
{% endcall %}
{%- endmacro %}

{% macro stage_few(q, rows) -%}
{% set where %}n_classes <= 2000{% endset -%}
{% call(reads) sqleval.select(q, 'few', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_figures(q, rows) -%}
{% call(reads) sqleval.select(q, 'figures', rows) -%}
SELECT
  {% if q.lower %}CAST(0 AS {{ q.double }}) - high{% else %}low
      + CAST(0 AS {{ q.double }}){% endif %} AS least,
  {% if q.lower %}CAST(0 AS {{ q.double }}) - low{% else %}high
      + CAST(0 AS {{ q.double }}){% endif %} AS most,
  ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)) AS ks,
{% endcall %}
{%- endmacro %}

{% macro stage_filled(q, rows) -%}
{% call(reads) sqleval.select(q, 'filled', rows, group=q.group_keys + ['split_1', 'level']) -%}
SELECT
  SUM(n) AS n,
  SUM(positives) AS positives,
  SUM(amounts) AS amounts,
  MAX(reference_n) AS reference_n,
  MAX(first_amount) AS first_amount,
{% endcall %}
{%- endmacro %}

{% macro stage_first_rows(q, rows) -%}
{% call(reads) sqleval.select(q, 'first_rows', rows) -%}
-- Marks one row of each period, so that periods can be counted.
SELECT
  CASE WHEN period_key IS NOT NULL AND SUM(CAST(1 AS {{ q.double }}))
      OVER ({{ sqleval.partition_by(q, ['period_key'], ' ') }}ORDER BY period_key ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) = 1 THEN CAST(1 AS {{ q.double }})
      ELSE CAST(0 AS {{ q.double }}) END AS is_first_row,
{% endcall %}
{%- endmacro %}

{% macro stage_fixed(q, rows) -%}
{% call(reads) sqleval.select(q, 'fixed', rows) -%}
SELECT
  {%- for metric in ['flagged', 'flagged_rate'] if metric ~ '_' in reads %}
  CAST(NULL AS {{ q.double }}) AS {{ metric }}_low,
  CAST(NULL AS {{ q.double }}) AS {{ metric }}_high,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_fixed_costs(q, rows) -%}
{% call(reads) sqleval.select(q, 'fixed_costs', rows) -%}
-- The cost of the errors, at one price for every false alarm and another for every miss.
SELECT
  {{ q.cost_fp }} * fp AS fp_cost,
  {{ q.cost_fn }} * fn AS fn_cost,
  {{ q.cost_fp }} * neg_total AS neg_total_cost,
  {{ q.cost_fn }} * pos_total AS pos_total_cost,
{% endcall %}
{%- endmacro %}

{% macro stage_flag_shares(q, rows) -%}
{% call(reads) sqleval.select(q, 'flag_shares', rows) -%}
SELECT
  COALESCE(CAST(CAST(flagged AS {{ q.int }}) AS {{ q.double }}), unlabeled_flag) AS flag,
{% endcall %}
{%- endmacro %}

{% macro stage_flags(q, rows) -%}
{% call(reads) sqleval.select(q, 'flags', rows) -%}
SELECT
  score >= {% if q.ranks_unscored %}CASE WHEN {% if q.lower %}(CAST(0 AS {{ q.double }})
        - {{ sqleval.sql_as_stored(q, q.threshold, "float32") }}){% else %}({{ sqleval.sql_as_stored(q, q.threshold,
            "float32") }}
        + CAST(0 AS {{ q.double }})){% endif %} < CAST('-1.7976931348623157e+308' AS {{ q.double }})
      THEN CAST('-1.7976931348623157e+308' AS {{ q.double }})
      ELSE {% if q.lower %}CAST(0 AS {{ q.double }})
      - {{ sqleval.sql_as_stored(q, q.threshold, "float32") }}{% else %}{{ sqleval.sql_as_stored(q, q.threshold,
          "float32") }}
      + CAST(0 AS {{ q.double }}){% endif %} END{% else %}{% if q.lower %}(CAST(0 AS {{ q.double }})
      - {{ sqleval.sql_as_stored(q, q.threshold, "float32") }}){% else %}({{ sqleval.sql_as_stored(q, q.threshold,
          "float32") }}
      + CAST(0 AS {{ q.double }})){% endif %}{% endif %} AS flagged,
  CAST(CAST(unlabeled_score
        >= {% if q.ranks_unscored %}CASE WHEN {% if q.lower %}(CAST(0 AS {{ q.double }})
            - {{ sqleval.sql_as_stored(q, q.threshold, "float32") }}){% else %}({{ sqleval.sql_as_stored(q, q.threshold,
                "float32") }}
            + CAST(0 AS {{ q.double }})){% endif %}
          < CAST('-1.7976931348623157e+308' AS {{ q.double }})
          THEN CAST('-1.7976931348623157e+308' AS {{ q.double }})
          ELSE {% if q.lower %}CAST(0 AS {{ q.double }})
          - {{ sqleval.sql_as_stored(q, q.threshold, "float32") }}{% else %}{{ sqleval.sql_as_stored(q, q.threshold,
              "float32") }}
          + CAST(0 AS {{ q.double }}){% endif %}
          END{% else %}{% if q.lower %}(CAST(0 AS {{ q.double }})
          - {{ sqleval.sql_as_stored(q, q.threshold, "float32") }}){% else %}({{ sqleval.sql_as_stored(q, q.threshold,
              "float32") }}
          + CAST(0 AS {{ q.double }})){% endif %}{% endif %} AS {{ q.int }}) AS {{ q.double }}) AS unlabeled_flag,
{% endcall %}
{%- endmacro %}

{% macro stage_flags_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'flags', rows) -%}
SELECT
  score >= {% if q.lower %}(-0.5e0){% else %}0.5e0{% endif %} AS flagged,
{% endcall %}
{%- endmacro %}

{% macro stage_fractions(q, rows) -%}
{% call(reads) sqleval.select(q, 'fractions', rows, group=q.models, is_total=true) -%}
-- Finds whether the labels hold a class that is not a whole number, and an example of one among the
-- predictions. Such predictions may be scores that were passed by mistake.
SELECT
  MAX(n_sides) = 2 AS share_a_class,
  COALESCE(SUM(CASE WHEN has_fraction AND side = 0 THEN CAST(1 AS {{ q.double }}) END), 0)
      > 0 AS labels_have_fractions,
  MIN(CASE WHEN has_fraction AND side = 1 THEN example END) AS fraction,
{% endcall %}
{%- endmacro %}

{% macro stage_freedoms(q, rows) -%}
{% call(reads) sqleval.select(q, 'freedoms', rows, is_fenced=true) -%}
SELECT
  CASE WHEN size > 1 THEN GREATEST(FLOOR(size + 1e-09), 2) - 1 END AS freedom,
{% endcall %}
{%- endmacro %}

{% macro stage_gaps(q, rows) -%}
{% call(reads) sqleval.select(q, 'gaps', rows) -%}
SELECT
  model_value - baseline_value AS value,
{% endcall %}
{%- endmacro %}

{% macro stage_gaps_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'gaps', rows) -%}
SELECT
  {{ sqleval.sql_less(q, "model_value", "baseline_value") }} AS difference,
{% endcall %}
{%- endmacro %}

{% macro stage_groups(q, rows) -%}
{% call(reads) sqleval.select(q, 'groups', rows, group=q.group_keys, is_total=true) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_groups_present(q, rows) -%}
{% call(reads) sqleval.select(q, 'groups_present', rows) -%}
SELECT
  MAX(is_group) OVER () AS any_group,
{% endcall %}
{%- endmacro %}

{% macro stage_guards(q, rows) -%}
{% call(reads) sqleval.select(q, 'guards', rows) -%}
-- Decides which metrics a group can have. The default threshold suits only probabilities.
SELECT
  n_invalid = 0 AS is_valid,
  {% if q.lower %}FALSE{% else %}n_invalid = 0 AND n_unscored = 0 AND COALESCE(score_low
      >= -0.0001e0 AND score_high <= 1.0001e0, TRUE){% endif %} AS has_probabilities,
  {% if q.threshold_given %}n_invalid = 0{% else %}{% if q.lower %}FALSE{% else %}n_invalid = 0
      AND COALESCE(score_low >= -0.0001e0 AND score_high <= 1.0001e0,
      TRUE){% endif %}{% endif %} AS has_threshold,
{% endcall %}
{%- endmacro %}

{% macro stage_guessed_classes(q, rows) -%}
{% call(reads) sqleval.select(q, 'guessed_classes', rows) -%}
SELECT
  code AS guess,
  spelled AS predicted,
{% endcall %}
{%- endmacro %}

{% macro stage_highest(q, rows) -%}
{% call(reads) sqleval.select(q, 'highest', rows) -%}
SELECT
  MAX(score) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS highest_score,
{% endcall %}
{%- endmacro %}

{% macro stage_highest_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'highest', rows) -%}
SELECT
  MAX(score)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS highest_score,
{% endcall %}
{%- endmacro %}

{% macro stage_highest_scores(q, rows) -%}
{% call(reads) sqleval.select(q, 'highest_scores', rows) -%}
SELECT
  {% if q.turns_at_positives %}score = highest_score{% else %}TRUE{% endif %} AS is_highest,
{% endcall %}
{%- endmacro %}

{% macro stage_improbable(q, rows) -%}
{% call(reads) sqleval.select(q, 'improbable', rows) -%}
SELECT
  {% if q.threshold_given %}invalid{% else %}invalid OR (NOT is_unscored
      AND NOT COALESCE(score >= -0.0001e0 AND score <= 1.0001e0, TRUE)){% endif %} AS invalid,
{% endcall %}
{%- endmacro %}

{% macro stage_improbable_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'improbable', rows) -%}
SELECT
  invalid OR (NOT is_unscored AND NOT COALESCE(score >= -0.0001e0 AND score <= 1.0001e0,
        TRUE)) AS invalid,
{% endcall %}
{%- endmacro %}

{% macro stage_in_range(q, rows) -%}
{% call(reads) sqleval.select(q, 'in_range', rows) -%}
-- Rounding must not carry a metric out of its range.
SELECT
  {%- for metric in ['balanced_accuracy', 'roc_auc', 'average_precision', 'ks', 'partial_auc', 'brier', 'ece',
      'mean_score'] if metric ~ '_' in reads %}
  {{ sqleval.sql_clip(q, metric ~ "_raw", "0", "1") }} AS {{ metric }}_value,
  {%- endfor %}
  {%- for metric in ['mcc', 'kappa', 'youden', 'markedness', 'gini'] if metric ~ '_' in reads %}
  {{ sqleval.sql_clip(q, metric ~ "_raw", "(-1)", "1") }} AS {{ metric }}_value,
  {%- endfor %}
  {{ sqleval.sql_clip(q, "roc_auc_error_raw", "0", "0.5e0") }} AS roc_auc_error_value,
{% endcall %}
{%- endmacro %}

{% macro stage_independent(q, rows) -%}
{% call(reads) sqleval.select(q, 'independent', rows) -%}
SELECT
  {{ q.z }} AS z,
{% endcall %}
{%- endmacro %}

{% macro stage_influences(q, rows) -%}
{% call(reads) sqleval.select(q, 'influences', rows, is_fenced=true) -%}
SELECT
  -- A case's influence on the mean score is as on any mean, but a case with no label counts too.
  expected_total / NULLIF(scored_total, 0) AS mean_score_mid,
{% endcall %}
{%- endmacro %}

{% macro stage_influences_10(q, rows) -%}
{% call(reads) sqleval.select(q, 'influences', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['log_loss', 'brier', 'ece'] if metric ~ '_' in reads %}
  -- A case's influence on a mean is its distance from that mean, over the weight of all the
  -- cases.
  {{ sqleval.sql_less(q, metric ~ "_each", metric ~ "_mean_of_each") }}
      / NULLIF(labeled_total, 0) AS {{ metric }}_influence,
  {%- endfor %}
  -- A case's influence on observed over expected is its outcome less what the ratio expects of
  -- it, over the sum of the scores.
  pos_total / NULLIF(expected_total, 0) AS oe_ratio_mid,
  CAST(2 AS {{ q.double }})
      * {{ sqleval.sql_less(q, "CASE WHEN y THEN placement ELSE 1 - placement END", "mean_placement") }}
      / NULLIF(CASE WHEN y THEN pos_total ELSE neg_total END, 0) AS gini_influence,
  -- A case's influence on the average precision is how it moves the precision of the positives at
  -- or below its score. A positive also adds its own precision to their mean.
  CASE WHEN y THEN level_pos_influence - mean_precision ELSE -level_neg_influence END
      / NULLIF(pos_total, 0) AS average_precision_influence,
  {%- for metric in ['roc_auc', 'ks'] if metric ~ '_' in reads %}
  -- A case's influence on the AUC is the share of the other class that it is on the right side
  -- of, less the AUC, over the weight of its own class (DeLong, DeLong and Clarke-Pearson 1988).
  {{ sqleval.sql_less(q, "CASE WHEN y THEN placement ELSE 1 - placement END", "mean_placement") }}
      / NULLIF(CASE WHEN y THEN pos_total ELSE neg_total END, 0) AS {{ metric }}_influence,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_influences_11(q, rows) -%}
{% call(reads) sqleval.select(q, 'influences', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_less(q, "CAST(CAST(y AS " ~ q.int ~ ") AS " ~ q.double ~ ")", "(oe_ratio_mid * probability)") }}
      / NULLIF(expected_total, 0) AS oe_ratio_influence,
{% endcall %}
{%- endmacro %}

{% macro stage_influences_12(q, rows) -%}
{% call(reads) sqleval.select(q, 'influences', rows, is_fenced=true) -%}
SELECT
  -- A case's influence on a mean is its distance from that mean, over the weight of all the
  -- cases.
  {{ sqleval.sql_less(q, "rate_each", "rate_mean_of_each") }}
      / NULLIF(labeled_total, 0) AS rate_influence,
{% endcall %}
{%- endmacro %}

{% macro stage_influences_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'influences', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_less(q, "probability", "mean_score_mid") }}
      / NULLIF(scored_total, 0) AS mean_score_influence,
{% endcall %}
{%- endmacro %}

{% macro stage_influences_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'influences', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv',
      'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  CASE WHEN y IS NOT NULL THEN {{ metric }}_mean_slope ELSE 0 END AS {{ metric }}_drift,
  {%- endfor %}
  {%- for metric in ['flagged', 'flagged_rate'] if metric ~ '_' in reads %}
  {{ metric }}_mean_slope AS {{ metric }}_drift,
  {%- endfor %}
  price - CASE WHEN y THEN fn_price ELSE fp_price END AS cost_surcharge,
  CASE WHEN y IS NOT NULL THEN cost_mean_slope ELSE 0 END AS cost_drift,
{% endcall %}
{%- endmacro %}

{% macro stage_influences_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'influences', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'recall', 'fnr'] if metric ~ '_' in reads %}
  CASE WHEN y THEN {{ metric }}_by_tp WHEN NOT y THEN CAST(0 AS {{ q.double }})
      ELSE CAST(0 AS {{ q.double }}) END AS {{ metric }}_if_flagged,
  {%- endfor %}
  {%- for metric in ['fp', 'specificity', 'fpr'] if metric ~ '_' in reads %}
  CASE WHEN y THEN CAST(0 AS {{ q.double }}) WHEN NOT y THEN {{ metric }}_by_fp
      ELSE CAST(0 AS {{ q.double }}) END AS {{ metric }}_if_flagged,
  {%- endfor %}
  {%- for metric in ['fn', 'recall', 'fnr', 'f1', 'fbeta', 'jaccard'] if metric ~ '_' in reads %}
  CASE WHEN y THEN {{ metric }}_by_fn WHEN NOT y THEN CAST(0 AS {{ q.double }})
      ELSE CAST(0 AS {{ q.double }}) END AS {{ metric }}_if_unflagged,
  {%- endfor %}
  {%- for metric in ['tn', 'specificity', 'fpr'] if metric ~ '_' in reads %}
  CASE WHEN y THEN CAST(0 AS {{ q.double }}) WHEN NOT y THEN {{ metric }}_by_tn
      ELSE CAST(0 AS {{ q.double }}) END AS {{ metric }}_if_unflagged,
  {%- endfor %}
  {%- for metric in ['flagged', 'flagged_rate'] if metric ~ '_' in reads %}
  CASE WHEN y THEN {{ metric }}_by_tp WHEN NOT y THEN {{ metric }}_by_fp
      ELSE {{ metric }}_by_uf END AS {{ metric }}_if_flagged,
  {%- endfor %}
  CASE WHEN y THEN flagged_rate_by_fn WHEN NOT y THEN flagged_rate_by_tn
      ELSE flagged_rate_by_uu END AS flagged_rate_if_unflagged,
  CASE WHEN y THEN CAST(0 AS {{ q.double }}) WHEN NOT y THEN cost_by_fp + cost_surcharge
      ELSE CAST(0 AS {{ q.double }}) END AS cost_if_flagged,
  CASE WHEN y THEN cost_by_fn + cost_surcharge WHEN NOT y THEN CAST(0 AS {{ q.double }})
      ELSE CAST(0 AS {{ q.double }}) END AS cost_if_unflagged,
  {%- for metric in ['prevalence', 'accuracy', 'precision', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa',
      'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric
      ~ '_' in reads %}
  CASE WHEN y THEN {{ metric }}_by_tp WHEN NOT y THEN {{ metric }}_by_fp
      ELSE CAST(0 AS {{ q.double }}) END AS {{ metric }}_if_flagged,
  {%- endfor %}
  {%- for metric in ['prevalence', 'accuracy', 'npv', 'balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  CASE WHEN y THEN {{ metric }}_by_fn WHEN NOT y THEN {{ metric }}_by_tn
      ELSE CAST(0 AS {{ q.double }}) END AS {{ metric }}_if_unflagged,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_influences_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'influences', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'flagged', 'precision', 'fdr'] if metric ~ '_' in reads %}
  {{ metric }}_if_flagged - CAST(0 AS {{ q.double }}) AS {{ metric }}_switch,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'precision', 'fdr'] if metric ~ '_' in reads %}
  flag * {{ metric }}_if_flagged + (1 - flag) * CAST(0 AS {{ q.double }})
      - {{ metric }}_drift AS {{ metric }}_influence,
  {%- endfor %}
  {%- for metric in ['fn', 'tn', 'npv'] if metric ~ '_' in reads %}
  CAST(0 AS {{ q.double }}) - {{ metric }}_if_unflagged AS {{ metric }}_switch,
  flag * CAST(0 AS {{ q.double }}) + (1 - flag) * {{ metric }}_if_unflagged
      - {{ metric }}_drift AS {{ metric }}_influence,
  {%- endfor %}
  flag * flagged_if_flagged + (1 - flag) * CAST(0 AS {{ q.double }})
      - flagged_mean_slope AS flagged_influence,
  flag * flagged_rate_if_flagged + (1 - flag) * flagged_rate_if_unflagged
      - flagged_rate_mean_slope AS flagged_rate_influence,
  cost_if_flagged - cost_if_unflagged AS cost_switch,
  flag * cost_if_flagged + (1 - flag) * cost_if_unflagged - cost_drift AS cost_influence,
  {%- for metric in ['flagged_rate', 'prevalence', 'accuracy', 'recall', 'specificity', 'fpr', 'fnr',
      'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive',
      'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  {{ metric }}_if_flagged - {{ metric }}_if_unflagged AS {{ metric }}_switch,
  {%- endfor %}
  {%- for metric in ['prevalence', 'accuracy', 'recall', 'specificity', 'fpr', 'fnr', 'balanced_accuracy', 'f1',
      'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift',
      'net_benefit'] if metric ~ '_' in reads %}
  flag * {{ metric }}_if_flagged + (1 - flag) * {{ metric }}_if_unflagged
      - {{ metric }}_drift AS {{ metric }}_influence,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_influences_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'influences', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.of_the_counts if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_switch * {{ metric }}_switch * flag
      * (1 - flag){% else %}0{% endif %} AS {{ metric }}_extra,
  {%- endfor %}
  {% if q.classic %}cost_switch * cost_switch * flag
      * (1 - flag){% else %}0{% endif %} AS cost_extra,
{% endcall %}
{%- endmacro %}

{% macro stage_influences_7(q, rows) -%}
{% call(reads) sqleval.select(q, 'influences', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.of_the_counts if metric ~ '_' in reads %}
  {{ metric }}_mean_slope AS {{ metric }}_drift,
  {%- endfor %}
  price - CASE WHEN y THEN fn_price ELSE fp_price END AS cost_surcharge,
  cost_mean_slope AS cost_drift,
{% endcall %}
{%- endmacro %}

{% macro stage_influences_8(q, rows) -%}
{% call(reads) sqleval.select(q, 'influences', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'recall', 'fnr'] if metric ~ '_' in reads %}
  CASE WHEN y THEN {{ metric }}_by_tp WHEN NOT y THEN {{ metric }}_by_fp
      ELSE {{ metric }}_by_fp END AS {{ metric }}_if_flagged,
  {%- endfor %}
  {%- for metric in ['fp', 'specificity', 'fpr'] if metric ~ '_' in reads %}
  CASE WHEN y THEN {{ metric }}_by_tp WHEN NOT y THEN {{ metric }}_by_fp
      ELSE {{ metric }}_by_tp END AS {{ metric }}_if_flagged,
  {%- endfor %}
  {%- for metric in ['fn', 'recall', 'fnr', 'f1', 'fbeta', 'jaccard'] if metric ~ '_' in reads %}
  CASE WHEN y THEN {{ metric }}_by_fn WHEN NOT y THEN CAST(0 AS {{ q.double }})
      ELSE CAST(0 AS {{ q.double }}) END AS {{ metric }}_if_unflagged,
  {%- endfor %}
  {%- for metric in ['tn', 'specificity', 'fpr'] if metric ~ '_' in reads %}
  CASE WHEN y THEN CAST(0 AS {{ q.double }}) WHEN NOT y THEN {{ metric }}_by_tn
      ELSE CAST(0 AS {{ q.double }}) END AS {{ metric }}_if_unflagged,
  {%- endfor %}
  {%- for metric in ['flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'fdr', 'balanced_accuracy', 'f1',
      'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift',
      'net_benefit'] if metric ~ '_' in reads %}
  CASE WHEN y THEN {{ metric }}_by_tp WHEN NOT y THEN {{ metric }}_by_fp
      ELSE {{ metric }}_by_uf END AS {{ metric }}_if_flagged,
  {%- endfor %}
  CASE WHEN y THEN flagged_rate_by_fn WHEN NOT y THEN flagged_rate_by_tn
      ELSE flagged_rate_by_uu END AS flagged_rate_if_unflagged,
  CASE WHEN y THEN cost_by_tp WHEN NOT y THEN cost_by_fp + cost_surcharge
      ELSE cost_by_tp END AS cost_if_flagged,
  CASE WHEN y THEN cost_by_fn + cost_surcharge WHEN NOT y THEN CAST(0 AS {{ q.double }})
      ELSE CAST(0 AS {{ q.double }}) END AS cost_if_unflagged,
  {%- for metric in ['prevalence', 'accuracy', 'npv', 'balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  CASE WHEN y THEN {{ metric }}_by_fn WHEN NOT y THEN {{ metric }}_by_tn
      ELSE CAST(0 AS {{ q.double }}) END AS {{ metric }}_if_unflagged,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_influences_9(q, rows) -%}
{% call(reads) sqleval.select(q, 'influences', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'flagged', 'precision', 'fdr'] if metric ~ '_' in reads %}
  {{ metric }}_if_flagged - CAST(0 AS {{ q.double }}) AS {{ metric }}_switch,
  flag * {{ metric }}_if_flagged + (1 - flag) * CAST(0 AS {{ q.double }})
      - {{ metric }}_mean_slope AS {{ metric }}_influence,
  {%- endfor %}
  {%- for metric in ['fn', 'tn', 'npv'] if metric ~ '_' in reads %}
  {{ metric }}_by_tp - {{ metric }}_if_unflagged AS {{ metric }}_switch,
  flag * {{ metric }}_by_tp + (1 - flag) * {{ metric }}_if_unflagged
      - {{ metric }}_mean_slope AS {{ metric }}_influence,
  {%- endfor %}
  {%- for metric in ['flagged_rate', 'prevalence', 'accuracy', 'recall', 'specificity', 'fpr', 'fnr',
      'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive',
      'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  {{ metric }}_if_flagged - {{ metric }}_if_unflagged AS {{ metric }}_switch,
  flag * {{ metric }}_if_flagged + (1 - flag) * {{ metric }}_if_unflagged
      - {{ metric }}_mean_slope AS {{ metric }}_influence,
  {%- endfor %}
  cost_if_flagged - cost_if_unflagged AS cost_switch,
  flag * cost_if_flagged + (1 - flag) * cost_if_unflagged - cost_mean_slope AS cost_influence,
{% endcall %}
{%- endmacro %}

{% macro stage_intervals(q, rows) -%}
{% call(reads) sqleval.select(q, 'intervals', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'jaccard', 'oe_ratio', 'mean_score'] if metric ~ '_' in reads %}
  -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
  {{ sqleval.sql_discounted(q, metric ~ "_share", "(" ~ metric ~ "_size / NULLIF(" ~ metric
      ~ "_effect, 0))") }} AS {{ metric }}_hits,
  {{ sqleval.sql_discounted(q, "(1 - " ~ metric ~ "_share)", "(" ~ metric ~ "_size / NULLIF(" ~ metric
      ~ "_effect, 0))") }} AS {{ metric }}_misses,
  {%- endfor %}
  {%- for metric in ['balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness', 'lr_positive', 'lr_negative',
      'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  -- The delta method's interval at the smoothed counts, stretched halfway to the estimate.
  (3 * {{ metric }}_centre + {{ metric }}_value) / 4 AS {{ metric }}_middle,
  {{ sqleval.sql_delta_margin(q, metric ~ "_value", "(" ~ metric ~ "_variance * " ~ metric ~ "_effect)", "z") }}
      + ABS({{ metric }}_centre - {{ metric }}_value) / 4 AS {{ metric }}_margin,
  {%- endfor %}
  {%- for metric in ['f1', 'fbeta'] if metric ~ '_' in reads %}
  -- The Wilson interval for an F-score, for as many cases as its variance implies.
  {{ metric }}_centre * (1 - {{ metric }}_centre) / NULLIF({{ metric }}_variance, 0)
      / NULLIF({{ metric }}_effect, 0) AS {{ metric }}_size,
  {%- endfor %}
  -- The Wilson interval for the AUC, as a share of as many cases as DeLong's variance implies.
  COALESCE(roc_auc_variance / NULLIF(roc_auc_value * (1 - roc_auc_value), 0), 0)
      + CASE WHEN unseen > 0 THEN POWER(unseen / NULLIF(pos_total + unseen, 0), 2)
      ELSE 0 END AS roc_auc_observed,
  (gini_value - -1) / 2 AS gini_share,
  COALESCE(gini_variance / NULLIF((gini_value - -1) * (1 - gini_value), 0), 0) + CASE WHEN unseen
      > 0 THEN POWER(unseen / NULLIF(pos_total + unseen, 0), 2) ELSE 0 END AS gini_observed,
  -- The Wilson interval for the average precision, around a value that is corrected for its bias.
  COALESCE((average_precision_variance
        + {{ sqleval.sql_unseen_variance(q, "unseen", "average_precision_value", "pos_total") }})
      / NULLIF(average_precision_value * (1 - average_precision_value), 0),
      0) AS average_precision_observed,
  {{ sqleval.sql_informative_cases(q, "average_precision_value", "fewer") }} AS average_precision_cases,
  1 - (3 * average_precision_value + corrected_ap) / 4 AS average_precision_misses,
  -- The Wilson interval for the balanced accuracy, (1 + ks) / 2, at the threshold of the largest
  -- gap between the classes. The bounds are corrected for the upward bias of a maximum.
  SQRT(1 / NULLIF(pos_size, 0) + 1 / NULLIF(neg_size, 0)) AS ks_chance,
  (peak_recall * pos_size + 1) / NULLIF(pos_size + 2, 0) AS ks_peak_tp_rate,
  (peak_fpr * neg_size + 1) / NULLIF(neg_size + 2, 0) AS ks_peak_fp_rate,
  -- The score interval for a mean loss whose variance is proportional to it, as a Poisson mean's
  -- is. Half a case with a bad mistake is added to the variance, as a small sample may hold none.
  -LN(0.15e0) / NULLIF(whole_size, 0) AS log_loss_step,
  POWER(0.85e0, 2) / NULLIF(whole_size, 0) AS brier_step,
  -- A normal interval for ece. Sampling noise biases each bin's absolute gap upwards, so the
  -- lower bound also subtracts the bias that calibrated scores would have.
  SQRT(ece_effect * GREATEST(gaps_squared, gaps_expected, whole_square / NULLIF(whole_size, 0)))
      / NULLIF(whole, 0) AS ece_error,
  -- For a standard normal x, |x| has a mean of 0.798 and a standard deviation of 0.603.
  0.798e0 * SQRT(ece_effect) * bins_noise / NULLIF(whole, 0) AS ece_bias,
  COALESCE(cost_step_squares / NULLIF(cost_steps, 0), 0) AS cost_step,
{% endcall %}
{%- endmacro %}

{% macro stage_intervals_10(q, rows) -%}
{% call(reads) sqleval.select(q, 'intervals', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'log_loss', 'brier'] if metric
      ~ '_' in reads %}
  {{ metric }}_value / NULLIF({{ metric }}_factor, 0) AS {{ metric }}_low,
  {%- endfor %}
  {%- for metric in ['lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'log_loss'] if metric ~ '_' in reads %}
  {{ metric }}_value * {{ metric }}_factor AS {{ metric }}_high,
  {%- endfor %}
  average_precision_value / NULLIF(average_precision_value
      + (1 - average_precision_value) * average_precision_factor, 0) AS average_precision_low,
  average_precision_value / NULLIF(average_precision_value + (1 - average_precision_value)
      / NULLIF(average_precision_factor, 0), 0) AS average_precision_high,
  CASE WHEN brier_value * brier_factor > 1 THEN 1
      ELSE brier_value * brier_factor END AS brier_high,
  cost_value / NULLIF(cost_factor, 0) AS cost_low,
  cost_value * cost_factor AS cost_high,
{% endcall %}
{%- endmacro %}

{% macro stage_intervals_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'intervals', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'jaccard', 'oe_ratio', 'mean_score'] if metric ~ '_' in reads %}
  {{ sqleval.sql_wilson_low(q, metric ~ "_hits", "(" ~ metric ~ "_size / NULLIF(" ~ metric ~ "_effect, 0))", "z") }}
      * {{ metric }}_scale AS {{ metric }}_low,
  (1
      - {{ sqleval.sql_wilson_low(q, metric ~ "_misses", "(" ~ metric ~ "_size / NULLIF(" ~ metric ~ "_effect, 0))",
          "z") }})
      * {{ metric }}_scale AS {{ metric }}_high,
  {%- endfor %}
  {{ sqleval.sql_clip(q, "(balanced_accuracy_middle - balanced_accuracy_margin)", "0",
      "balanced_accuracy_value") }} AS balanced_accuracy_low,
  CASE WHEN net_benefit_middle - net_benefit_margin > net_benefit_value THEN net_benefit_value
      ELSE net_benefit_middle - net_benefit_margin END AS net_benefit_low,
  -- Newcombe's variance, plus a term for a class so small that it could lie at the two extremes.
  (1 + ((pos_size + neg_size) / 2 - 1)
      * ((1 - roc_auc_value) / NULLIF(2 - roc_auc_value, 0)
        + roc_auc_value / NULLIF(1 + roc_auc_value, 0))) / NULLIF(pos_size * neg_size, 0)
      + 1 / NULLIF(POWER(fewer, 2), 0) AS roc_auc_modelled,
  {{ sqleval.sql_informative_cases(q, "roc_auc_value", "fewer") }} AS roc_auc_cases,
  (1 + ((pos_size + neg_size) / 2 - 1)
      * ((1 - gini_share) / NULLIF(2 - gini_share, 0) + gini_share / NULLIF(1 + gini_share, 0)))
      / NULLIF(pos_size * neg_size, 0) + 1 / NULLIF(POWER(fewer, 2), 0) AS gini_modelled,
  {{ sqleval.sql_informative_cases(q, "gini_share", "fewer") }} AS gini_cases,
  1
      / NULLIF({{ sqleval.sql_shrunk_upwards(q, "average_precision_observed", "average_precision_cases",
          "((average_precision_value + 2 / NULLIF(fewer, 0)) / NULLIF(fewer, 0))", "2") }},
      0) / NULLIF(average_precision_effect, 0) AS average_precision_size,
  (1 - POWER(ks_peak_tp_rate - ks_peak_fp_rate, 2)) * ks_chance * ks_chance / 4 AS ks_modelled,
  z * z * log_loss_effect * (log_loss_variance + log_loss_step * log_loss_step / 2
      + {{ sqleval.sql_unseen_variance(q, "unseen", sqleval.sql_log_loss_of(q, "(neg_scores / NULLIF(neg_total, 0))"),
          "whole") }})
      / NULLIF(log_loss_value + log_loss_step / 2, 0) AS log_loss_dispersion,
  z * z * brier_effect * (brier_variance + brier_step * brier_step / 2
      + {{ sqleval.sql_unseen_variance(q, "unseen", "(POWER(1 - neg_scores / NULLIF(neg_total, 0), 2))", "whole") }})
      / NULLIF(brier_value + brier_step / 2, 0) AS brier_dispersion,
  {{ sqleval.sql_clip(q, "(ece_value - GREATEST(ece_bias + 0.603e0 * z * ece_error, z * ece_error))", "0",
      "1") }} AS ece_low,
  {{ sqleval.sql_clip(q, "(ece_value + z * ece_error)", "0", "1") }} AS ece_high,
  z * z * cost_effect * (cost_variance + cost_step * cost_step / 2)
      / NULLIF(cost_value + cost_step / 2, 0) AS cost_dispersion,
  {%- for metric in ['balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness', 'net_benefit'] if metric
      ~ '_' in reads %}
  {{ sqleval.sql_clip(q, "(" ~ metric ~ "_middle + " ~ metric ~ "_margin)", metric ~ "_value",
      "1") }} AS {{ metric }}_high,
  {%- endfor %}
  {%- for metric in ['f1', 'fbeta'] if metric ~ '_' in reads %}
  {{ sqleval.sql_wilson_low(q, metric ~ "_value", metric ~ "_size", "z") }} AS {{ metric }}_low,
  1
      - {{ sqleval.sql_wilson_low(q, "(1 - " ~ metric ~ "_value)", metric ~ "_size", "z") }} AS {{ metric }}_high,
  {%- endfor %}
  {%- for metric in ['mcc', 'kappa', 'youden', 'markedness'] if metric ~ '_' in reads %}
  {{ sqleval.sql_clip(q, "(" ~ metric ~ "_middle - " ~ metric ~ "_margin)", "(-1)", metric
      ~ "_value") }} AS {{ metric }}_low,
  {%- endfor %}
  {%- for metric in ['lr_positive', 'lr_negative', 'odds_ratio', 'lift'] if metric ~ '_' in reads %}
  {{ sqleval.sql_factor(q, metric ~ "_margin", metric ~ "_centre") }} AS {{ metric }}_factor,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_intervals_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'intervals', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['lr_positive', 'lr_negative', 'odds_ratio', 'lift'] if metric ~ '_' in reads %}
  CASE WHEN {{ metric }}_middle / NULLIF({{ metric }}_factor, 0) > {{ metric }}_value
      THEN {{ metric }}_value ELSE {{ metric }}_middle
      / NULLIF({{ metric }}_factor, 0) END AS {{ metric }}_low,
  CASE WHEN {{ metric }}_middle * {{ metric }}_factor < {{ metric }}_value THEN {{ metric }}_value
      ELSE {{ metric }}_middle * {{ metric }}_factor END AS {{ metric }}_high,
  {%- endfor %}
  {%- for metric in ['roc_auc', 'gini'] if metric ~ '_' in reads %}
  1
      / NULLIF({{ sqleval.sql_shrunk_upwards(q, metric ~ "_observed", metric ~ "_cases", metric ~ "_modelled", "4") }},
      0) / NULLIF({{ metric }}_effect, 0) AS {{ metric }}_size,
  {%- endfor %}
  {{ sqleval.sql_wilson_low(q, "corrected_ap", "average_precision_size", "z") }} AS average_precision_low,
  1
      - {{ sqleval.sql_wilson_low(q, "average_precision_misses", "average_precision_size",
          "z") }} AS average_precision_raw_high,
  -- A peak no higher than chance could lie at any threshold, so its own rates then count for
  -- little.
  1 + {{ sqleval.sql_clip(q, "(POWER(ks_value / NULLIF(ks_chance, 0) / 3, 2))", "0", "1") }}
      * ((ks_peak_tp_rate * (1 - ks_peak_tp_rate) / NULLIF(pos_size, 0)
        + ks_peak_fp_rate * (1 - ks_peak_fp_rate) / NULLIF(neg_size, 0)) / NULLIF(ks_modelled, 0)
      - 1) AS ks_variance_ratio,
  cost_value + cost_dispersion / 2
      + SQRT(cost_dispersion * (cost_value + cost_dispersion / 4)) AS cost_raw_high,
  {%- for metric in ['log_loss', 'brier'] if metric ~ '_' in reads %}
  {{ metric }}_value + {{ metric }}_dispersion / 2 + SQRT({{ metric }}_dispersion
      * ({{ metric }}_value + {{ metric }}_dispersion / 4)) AS {{ metric }}_raw_high,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_intervals_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'intervals', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_wilson_low(q, "roc_auc_value", "roc_auc_size", "z") }} AS roc_auc_low,
  1 - {{ sqleval.sql_wilson_low(q, "(1 - roc_auc_value)", "roc_auc_size", "z") }} AS roc_auc_high,
  -1 + 2 * {{ sqleval.sql_wilson_low(q, "gini_share", "gini_size", "z") }} AS gini_low,
  1 - 2 * {{ sqleval.sql_wilson_low(q, "(1 - gini_share)", "gini_size", "z") }} AS gini_high,
  CASE WHEN average_precision_raw_high < average_precision_value THEN average_precision_value
      ELSE average_precision_raw_high END AS average_precision_high,
  4 / NULLIF(ks_chance * ks_chance * ks_variance_ratio * ks_effect, 0) AS ks_size,
  -- The largest of many noisy gaps is biased upwards, and less so as the classes lie further
  -- apart.
  SQRT(ks_modelled * ks_variance_ratio * ks_effect)
      * CASE WHEN ks_value < 0.512e0 * ks_chance THEN 1 ELSE 0.8e0
      * POWER(ks_chance / NULLIF(ks_value, 0), CAST(1 AS {{ q.double }}) / 3) END AS ks_bias,
  log_loss_raw_high AS log_loss_high,
  CASE WHEN brier_raw_high > 1 THEN 1 ELSE brier_raw_high END AS brier_high,
  cost_value * (cost_value / NULLIF(cost_raw_high, 0)) AS cost_low,
  cost_raw_high AS cost_high,
  {%- for metric in ['log_loss', 'brier'] if metric ~ '_' in reads %}
  {{ metric }}_value * ({{ metric }}_value
      / NULLIF({{ metric }}_raw_high, 0)) AS {{ metric }}_low,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_intervals_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'intervals', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_clip(q, "((1 + ks_value - ks_bias) / 2)", "0", "1") }} AS ks_hits,
  {{ sqleval.sql_clip(q, "((1 - ks_value + ks_bias * (1 - POWER(ks_value, 3))) / 2)", "0", "1") }} AS ks_misses,
{% endcall %}
{%- endmacro %}

{% macro stage_intervals_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'intervals', rows, is_fenced=true) -%}
SELECT
  2 * {{ sqleval.sql_wilson_low(q, "ks_hits", "ks_size", "z") }} - 1 AS ks_lowest,
  1 - 2 * {{ sqleval.sql_wilson_low(q, "ks_misses", "ks_size", "z") }} AS ks_highest,
{% endcall %}
{%- endmacro %}

{% macro stage_intervals_7(q, rows) -%}
{% call(reads) sqleval.select(q, 'intervals', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_clip(q, "ks_lowest", "0", "ks_value") }} AS ks_low,
  {{ sqleval.sql_clip(q, "ks_highest", "ks_value", "1") }} AS ks_high,
{% endcall %}
{%- endmacro %}

{% macro stage_intervals_8(q, rows) -%}
{% call(reads) sqleval.select(q, 'intervals', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'jaccard'] if metric ~ '_' in reads %}
  -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
  1 - {{ metric }}_share AS {{ metric }}_misses,
  {%- endfor %}
  {%- for metric in ['balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'youden', 'markedness', 'lr_positive',
      'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'average_precision', 'log_loss', 'brier', 'oe_ratio',
      'mean_score'] if metric ~ '_' in reads %}
  -- The Wald interval, on the plain, log or logit scale.
  {{ sqleval.sql_delta_margin(q, metric ~ "_value", "(" ~ metric ~ "_variance * " ~ metric ~ "_effect)",
      "z") }} AS {{ metric }}_margin,
  {%- endfor %}
  {%- for metric in ['roc_auc', 'gini'] if metric ~ '_' in reads %}
  z * SQRT(ABS({{ metric }}_variance * {{ metric }}_effect)) AS {{ metric }}_margin,
  {%- endfor %}
  {{ sqleval.sql_delta_margin(q, "cost_value", "(cost_variance * cost_effect)", "z") }} AS cost_margin,
{% endcall %}
{%- endmacro %}

{% macro stage_intervals_9(q, rows) -%}
{% call(reads) sqleval.select(q, 'intervals', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'jaccard'] if metric ~ '_' in reads %}
  {{ sqleval.sql_wilson_low(q, metric ~ "_share", "(" ~ metric ~ "_size / NULLIF(" ~ metric ~ "_effect, 0))", "z") }}
      * {{ metric }}_scale AS {{ metric }}_low,
  (1
      - {{ sqleval.sql_wilson_low(q, metric ~ "_misses", "(" ~ metric ~ "_size / NULLIF(" ~ metric ~ "_effect, 0))",
          "z") }})
      * {{ metric }}_scale AS {{ metric }}_high,
  {%- endfor %}
  {%- for metric in ['balanced_accuracy', 'f1', 'fbeta', 'roc_auc', 'oe_ratio', 'mean_score'] if metric
      ~ '_' in reads %}
  CASE WHEN {{ metric }}_value - {{ metric }}_margin < 0 THEN 0
      ELSE {{ metric }}_value - {{ metric }}_margin END AS {{ metric }}_low,
  {%- endfor %}
  {%- for metric in ['balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'youden', 'markedness', 'net_benefit',
      'roc_auc', 'gini', 'mean_score'] if metric ~ '_' in reads %}
  CASE WHEN {{ metric }}_value + {{ metric }}_margin > 1 THEN 1
      ELSE {{ metric }}_value + {{ metric }}_margin END AS {{ metric }}_high,
  {%- endfor %}
  {%- for metric in ['mcc', 'kappa', 'youden', 'markedness', 'gini'] if metric ~ '_' in reads %}
  CASE WHEN {{ metric }}_value - {{ metric }}_margin < -1 THEN -1
      ELSE {{ metric }}_value - {{ metric }}_margin END AS {{ metric }}_low,
  {%- endfor %}
  {%- for metric in ['lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'log_loss', 'brier'] if metric
      ~ '_' in reads %}
  {{ sqleval.sql_factor(q, metric ~ "_margin", metric ~ "_value") }} AS {{ metric }}_factor,
  {%- endfor %}
  net_benefit_value - net_benefit_margin AS net_benefit_low,
  {{ sqleval.sql_factor(q, "average_precision_margin",
      "(average_precision_value * (1 - average_precision_value))") }} AS average_precision_factor,
  oe_ratio_value + oe_ratio_margin AS oe_ratio_high,
  {{ sqleval.sql_factor(q, "cost_margin", "cost_value") }} AS cost_factor,
{% endcall %}
{%- endmacro %}

{% macro stage_invalid_groups(q, rows) -%}
{% set where %}n_invalid > 0{% endset -%}
{% call(reads) sqleval.select(q, 'invalid_groups', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_invalid_groups_2(q, rows) -%}
{% set where %}n_invalid > 0{% endset -%}
{% call(reads) sqleval.select(q, 'invalid_groups', rows, where=where) -%}
SELECT
  2 AS stored_label,
{% endcall %}
{%- endmacro %}

{% macro stage_kept(q, rows) -%}
{% set where %}n_invalid = most_invalid{% endset -%}
{% call(reads) sqleval.select(q, 'kept', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_kept_2(q, rows) -%}
{% set where %}is_kept{% endset -%}
{% call(reads) sqleval.select(q, 'kept', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_labels_across(q, rows) -%}
{% call(reads) sqleval.select(q, 'labels_across', rows) -%}
-- Detects a third label that is spread over groups which each hold only two. Their negative labels
-- then differ.
SELECT
  COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
      OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
      OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
      OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
      FALSE) AS labels_differ,
{% endcall %}
{%- endmacro %}

{% macro stage_leaders(q, rows) -%}
{% call(reads) sqleval.select(q, 'leaders', rows) -%}
SELECT
  CASE WHEN NOT leads THEN score_range END AS led_range,
{% endcall %}
{%- endmacro %}

{% macro stage_least_age(q, rows) -%}
{% call(reads) sqleval.select(q, 'least_age', rows) -%}
-- The age of the latest period that could have been tested. It is negative if that is in the
-- future.
SELECT
  MIN({% if q.names_current %}CASE WHEN is_current THEN age END{% else %}age{% endif %})
      OVER () AS least_age,
{% endcall %}
{%- endmacro %}

{% macro stage_level_influences(q, rows) -%}
{% call(reads) sqleval.select(q, 'level_influences', rows) -%}
-- The influence of one more case at this score on the AUC and the average precision.
SELECT
  -- DeLong's placement: the share of the negatives that this score beats.
  (tn + neg / 2) / NULLIF(fp + tn, 0) AS placement,
  pos / NULLIF(tp + fn, 0) AS pos_share,
  SUM(pos_square) OVER ({{ sqleval.partition_by(q, q.group_keys) }})
      / NULLIF(POWER(tp + fn, 2), 0) AS inverse_pos_size,
  -- A case here changes the precision of every positive at or below this score.
  SUM(pos * fp / NULLIF(POWER(tp + fp, 2), 0))
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) + tp / NULLIF(tp + fp, 0) AS pos_influence,
  SUM(pos * tp / NULLIF(POWER(tp + fp, 2), 0))
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS neg_influence,
  pos * tp / NULLIF(POWER(tp + fp, 2), 0) AS neg_influence_here,
  pos > 0 AND ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)) + 1e-12
      >= MAX(CASE WHEN pos > 0 THEN ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)) END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS is_peak,
{% endcall %}
{%- endmacro %}

{% macro stage_level_influences_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'level_influences', rows) -%}
-- The influence of one more case at this score on the AUC and the average precision.
SELECT
  -- DeLong's placement: the share of the negatives that this score beats.
  (tn + neg / 2) / NULLIF(fp + tn, 0) AS placement,
  pos / NULLIF(tp + fn, 0) AS pos_share,
  outside_0 / NULLIF(POWER(tp + fn, 2), 0) AS inverse_pos_size,
  -- A case here changes the precision of every positive at or below this score.
  COALESCE(outside_1, 0) + COALESCE(inside_1, 0) + tp / NULLIF(tp + fp, 0) AS pos_influence,
  COALESCE(outside_2, 0) + COALESCE(inside_2, 0) AS neg_influence,
  pos * tp / NULLIF(POWER(tp + fp, 2), 0) AS neg_influence_here,
  pos > 0 AND ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)) + 1e-12
      >= outside_3 AS is_peak,
{% endcall %}
{%- endmacro %}

{% macro stage_levels(q, rows) -%}
{% call(reads) sqleval.select(q, 'levels', rows) -%}
-- Marks the negatives that tie with their bucket's positives.
SELECT
  bucket AS level,
  CASE WHEN score = bucket THEN neg ELSE 0 END AS tied,
  CASE WHEN score = bucket THEN neg_square ELSE 0 END AS tied_square,
{% endcall %}
{%- endmacro %}

{% macro stage_levels_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'levels', rows) -%}
SELECT
  score AS level,
  tp / NULLIF(tp + fp, 0) AS level_precision,
  pos AS level_pos,
  tp AS level_tp,
  fn AS level_fn,
  neg AS level_neg,
  fp AS level_fp,
  tn AS level_tn,
  pos_influence AS level_pos_influence,
  neg_influence AS level_neg_influence,
{% endcall %}
{%- endmacro %}

{% macro stage_levels_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'levels', rows) -%}
SELECT
  COALESCE(reached, 0) AS level,
{% endcall %}
{%- endmacro %}

{% macro stage_levels_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'levels', rows) -%}
SELECT
  CASE WHEN amount IS NOT NULL THEN reached WHEN category IS NULL THEN -1 ELSE 0 END AS level,
{% endcall %}
{%- endmacro %}

{% macro stage_levels_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'levels', rows) -%}
SELECT
  {{ sqleval.sql_clip(q, "(" ~ sqleval.sql_nearest_edge(q, ("(score + 1)" if q.lower else "score"), "(" ~ q.size
      ~ " + 1 - CAST(1 AS " ~ q.double ~ "))") ~ " - CAST(score < " ~ ("(-CASE WHEN float32 THEN CAST(CAST((" ~ q.size
      ~ " + 1 - CAST(1 AS " ~ q.double ~ ") - " ~ sqleval.sql_nearest_edge(q, "(score + 1)", "(" ~ q.size
      ~ " + 1 - CAST(1 AS " ~ q.double ~ "))") ~ ") / NULLIF(" ~ q.size ~ " + 1 - CAST(1 AS " ~ q.double ~ "), 0) AS "
      ~ q.float ~ ") AS " ~ q.double ~ ") ELSE (" ~ q.size ~ " + 1 - CAST(1 AS " ~ q.double ~ ") - "
      ~ sqleval.sql_nearest_edge(q, "(score + 1)", "(" ~ q.size ~ " + 1 - CAST(1 AS " ~ q.double ~ "))") ~ ") / NULLIF("
      ~ q.size ~ " + 1 - CAST(1 AS " ~ q.double ~ "), 0) END)" if q.lower else "CASE WHEN float32 THEN CAST(CAST("
      ~ sqleval.sql_nearest_edge(q, "score", "(" ~ q.size ~ " + 1 - CAST(1 AS " ~ q.double ~ "))") ~ " / NULLIF("
      ~ q.size ~ " + 1 - CAST(1 AS " ~ q.double ~ "), 0) AS " ~ q.float ~ ") AS " ~ q.double ~ ") ELSE "
      ~ sqleval.sql_nearest_edge(q, "score", "(" ~ q.size ~ " + 1 - CAST(1 AS " ~ q.double ~ "))") ~ " / NULLIF("
      ~ q.size ~ " + 1 - CAST(1 AS " ~ q.double ~ "), 0) END") ~ " AS " ~ q.int ~ "))", "0", "(" ~ q.size
      ~ " + 1 - CAST(1 AS " ~ q.double ~ ") - 1)") }} AS level,
{% endcall %}
{%- endmacro %}

{% macro stage_leverages(q, rows) -%}
{% call(reads) sqleval.select(q, 'leverages', rows, is_fenced=true) -%}
-- Each cluster's leverage: its share of the cases that a metric divides by. A metric that rests on
-- both classes, as the AUC does, takes the larger of its two shares.
SELECT
  {{ sqleval.sql_leverage(q, "pos_total", "pos_total_square", "SUM(pos_total) OVER (" ~ sqleval.partition_by(q,
      q.group_keys) ~ ")") }} AS among_positives,
  {{ sqleval.sql_leverage(q, "neg_total", "neg_total_square", "SUM(neg_total) OVER (" ~ sqleval.partition_by(q,
      q.group_keys) ~ ")") }} AS among_negatives,
  {{ sqleval.sql_leverage(q, "flagged_total", "flagged_total_square", "SUM(flagged_total) OVER ("
      ~ sqleval.partition_by(q, q.group_keys) ~ ")") }} AS among_flagged,
  {{ sqleval.sql_leverage(q, "unflagged_total", "unflagged_total_square", "SUM(unflagged_total) OVER ("
      ~ sqleval.partition_by(q, q.group_keys) ~ ")") }} AS among_unflagged,
  {{ sqleval.sql_leverage(q, "(pos_total + neg_total)", "(pos_total_square + neg_total_square)",
      "SUM(pos_total + neg_total) OVER (" ~ sqleval.partition_by(q, q.group_keys) ~ ")") }} AS among_labeled,
  {{ sqleval.sql_leverage(q, "scored_total", "scored_total_square", "SUM(scored_total) OVER (" ~ sqleval.partition_by(q,
      q.group_keys) ~ ")") }} AS among_scored,
{% endcall %}
{%- endmacro %}

{% macro stage_leverages_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'leverages', rows, is_fenced=true) -%}
SELECT
  GREATEST(among_positives, among_negatives) AS among_classes,
{% endcall %}
{%- endmacro %}

{% macro stage_leverages_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'leverages', rows, is_fenced=true) -%}
-- Each cluster's leverage: its share of the cases that a metric divides by. A metric that rests on
-- both classes, as the AUC does, takes the larger of its two shares.
SELECT
  {{ sqleval.sql_leverage(q, "(pos_total + neg_total)", "(pos_total_square + neg_total)",
      "SUM(pos_total + neg_total) OVER (" ~ sqleval.partition_by(q, q.group_keys + ['metric_number'])
      ~ ")") }} AS among_labeled,
{% endcall %}
{%- endmacro %}

{% macro stage_leverages_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'leverages', rows, is_fenced=true) -%}
-- Each cluster's leverage: its share of the cases that a metric divides by. A metric that rests on
-- both classes, as the AUC does, takes the larger of its two shares.
SELECT
  {{ sqleval.sql_leverage(q, "(pos_total + neg_total)", "(pos_total_square + neg_total_square)",
      "SUM(pos_total + neg_total) OVER (" ~ sqleval.partition_by(q, q.group_keys + ['bin']) ~ ")") }} AS among_labeled,
{% endcall %}
{%- endmacro %}

{% macro stage_looked_up(q, rows) -%}
{% call(reads) sqleval.select(q, 'looked_up', rows) -%}
-- DeLong's placement of each row: the share of the other class below it, a tie counting half. It is
-- read from the row's level of the sweep, which saves a sort.
SELECT
  CASE WHEN y THEN (level_tn + level_neg / 2) / NULLIF(level_fp + level_tn, 0)
      ELSE (level_fn + CASE WHEN score = level THEN level_pos / 2 ELSE level_pos END)
      / NULLIF(level_tp + level_fn, 0) END AS placement,
{% endcall %}
{%- endmacro %}

{% macro stage_losses(q, rows) -%}
{% call(reads) sqleval.select(q, 'losses', rows) -%}
SELECT
  {{ sqleval.sql_log_loss_of(q, "CASE WHEN y THEN probability ELSE 1 - probability END") }} AS log_loss_each,
  POWER(CASE WHEN y THEN 1 - probability ELSE probability END, 2) AS brier_each,
  {{ sqleval.sql_clip(q, "(" ~ sqleval.sql_nearest_edge(q, ("(score + 1)" if q.lower else "score"), "CAST(10 AS "
      ~ q.double ~ ")") ~ " - CAST(score < " ~ ("(-CASE WHEN float32 THEN CAST(CAST((CAST(10 AS " ~ q.double ~ ") - "
      ~ sqleval.sql_nearest_edge(q, "(score + 1)", "CAST(10 AS " ~ q.double ~ ")") ~ ") / CAST(10 AS " ~ q.double
      ~ ") AS " ~ q.float ~ ") AS " ~ q.double ~ ") ELSE (CAST(10 AS " ~ q.double ~ ") - " ~ sqleval.sql_nearest_edge(q,
      "(score + 1)", "CAST(10 AS " ~ q.double ~ ")") ~ ") / CAST(10 AS " ~ q.double ~ ") END)" if q.lower
      else "CASE WHEN float32 THEN CAST(CAST(" ~ sqleval.sql_nearest_edge(q, "score", "CAST(10 AS " ~ q.double ~ ")")
      ~ " / CAST(10 AS " ~ q.double ~ ") AS " ~ q.float ~ ") AS " ~ q.double ~ ") ELSE " ~ sqleval.sql_nearest_edge(q,
      "score", "CAST(10 AS " ~ q.double ~ ")") ~ " / CAST(10 AS " ~ q.double ~ ") END") ~ " AS " ~ q.int ~ "))", "0",
      "CAST(9 AS " ~ q.double ~ ")") }} AS tenth,
  CASE WHEN y THEN 1 - probability ELSE -probability END AS ece_each,
{% endcall %}
{%- endmacro %}

{% macro stage_losses_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'losses', rows) -%}
SELECT
  CAST(CAST(y AS {{ q.int }}) AS {{ q.double }}) AS rate_each,
{% endcall %}
{%- endmacro %}

{% macro stage_many_unscored(q, rows) -%}
{% set where %}{% if q.doubts_unscored %}example
    > CAST('0.10000000000010001' AS {{ q.double }}){% else %}FALSE{% endif %}{% endset -%}
{% call(reads) sqleval.select(q, 'many_unscored', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_margins(q, rows) -%}
{% call(reads) sqleval.select(q, 'margins', rows) -%}
-- The interval of the reference's mean. Its periods' margins add in squares (Zou and Donner 2008),
-- and `unexplained` allows for any clusters that they share. A period that is too small for an
-- interval is assumed to have the same variance per case as the others.
SELECT
  reference_value - SQRT(squares_below / NULLIF(margin_divisor, 0)) AS reference_low,
  reference_value + SQRT(squares_above / NULLIF(margin_divisor, 0)) AS reference_high,
{% endcall %}
{%- endmacro %}

{% macro stage_marked(q, rows) -%}
{% call(reads) sqleval.select(q, 'marked', rows) -%}
SELECT
  1 AS is_row,
{% endcall %}
{%- endmacro %}

{% macro stage_marks(q, rows) -%}
{% call(reads) sqleval.select(q, 'marks', rows) -%}
-- Gives each cut a mark just past it and one just short of it, to allow for rounding in sums of
-- weights.
SELECT
  score_high AS highest,
  cut + 1e-12 * ABS(pos_total + neg_total) AS past,
  cut - 1e-12 * ABS(pos_total + neg_total) AS short,
  1 AS is_cut,
{% endcall %}
{%- endmacro %}

{% macro stage_matrix(q, rows) -%}
{% call(reads) sqleval.select(q, 'matrix', rows, group=q.group_keys + ['label', 'guess']) -%}
SELECT
  MAX(actual) AS actual,
  MAX(predicted) AS predicted,
  COALESCE(SUM(amount), CAST(0 AS {{ q.double }})) AS n,
{% endcall %}
{%- endmacro %}

{% macro stage_mean(q, rows) -%}
{% call(reads) sqleval.select(q, 'mean', rows) -%}
-- Student's t interval for the mean across groups, kept within the metric's range.
SELECT
  {{ sqleval.sql_clip(q, "(mean - z * SQRT(ABS(variance)))", "least_possible", "most_possible") }} AS mean_low,
  {{ sqleval.sql_clip(q, "(mean + z * SQRT(ABS(variance)))", "least_possible", "most_possible") }} AS mean_high,
{% endcall %}
{%- endmacro %}

{% macro stage_mean_slopes(q, rows) -%}
{% call(reads) sqleval.select(q, 'mean_slopes', rows, is_fenced=true) -%}
SELECT
  (tp * tp_by_tp + fp * CAST(0 AS {{ q.double }}) + (fn * CAST(0 AS {{ q.double }})
        + tn * CAST(0 AS {{ q.double }}))) / NULLIF(whole, 0) AS tp_mean_slope,
  (tp * CAST(0 AS {{ q.double }}) + fp * fp_by_fp + (fn * CAST(0 AS {{ q.double }})
        + tn * CAST(0 AS {{ q.double }}))) / NULLIF(whole, 0) AS fp_mean_slope,
  (tp * CAST(0 AS {{ q.double }}) + fp * CAST(0 AS {{ q.double }})
      + (fn * fn_by_fn + tn * CAST(0 AS {{ q.double }}))) / NULLIF(whole, 0) AS fn_mean_slope,
  (tp * CAST(0 AS {{ q.double }}) + fp * CAST(0 AS {{ q.double }})
      + (fn * CAST(0 AS {{ q.double }}) + tn * tn_by_tn)) / NULLIF(whole, 0) AS tn_mean_slope,
  (tp * flagged_by_tp + fp * flagged_by_fp + fn * CAST(0 AS {{ q.double }})
      + (tn * CAST(0 AS {{ q.double }}) + uf * flagged_by_uf + uu * CAST(0 AS {{ q.double }})))
      / NULLIF(whole + uf + uu, 0) AS flagged_mean_slope,
  (tp * flagged_rate_by_tp + fp * flagged_rate_by_fp + fn * flagged_rate_by_fn
      + (tn * flagged_rate_by_tn + uf * flagged_rate_by_uf + uu * flagged_rate_by_uu))
      / NULLIF(whole + uf + uu, 0) AS flagged_rate_mean_slope,
  (tp * CAST(0 AS {{ q.double }}) + fp * CAST(0 AS {{ q.double }})
      + (fn * npv_by_fn + tn * npv_by_tn)) / NULLIF(whole, 0) AS npv_mean_slope,
  (tp * CAST(0 AS {{ q.double }}) + fp * cost_by_fp
      + (fn * cost_by_fn + tn * CAST(0 AS {{ q.double }}))) / NULLIF(whole, 0) AS cost_mean_slope,
  {%- for metric in ['prevalence', 'accuracy', 'balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  (tp * {{ metric }}_by_tp + fp * {{ metric }}_by_fp + (fn * {{ metric }}_by_fn
        + tn * {{ metric }}_by_tn)) / NULLIF(whole, 0) AS {{ metric }}_mean_slope,
  {%- endfor %}
  {%- for metric in ['precision', 'fdr'] if metric ~ '_' in reads %}
  (tp * {{ metric }}_by_tp + fp * {{ metric }}_by_fp + (fn * CAST(0 AS {{ q.double }})
        + tn * CAST(0 AS {{ q.double }}))) / NULLIF(whole, 0) AS {{ metric }}_mean_slope,
  {%- endfor %}
  {%- for metric in ['recall', 'fnr'] if metric ~ '_' in reads %}
  (tp * {{ metric }}_by_tp + fp * CAST(0 AS {{ q.double }}) + (fn * {{ metric }}_by_fn
        + tn * CAST(0 AS {{ q.double }}))) / NULLIF(whole, 0) AS {{ metric }}_mean_slope,
  {%- endfor %}
  {%- for metric in ['specificity', 'fpr'] if metric ~ '_' in reads %}
  (tp * CAST(0 AS {{ q.double }}) + fp * {{ metric }}_by_fp + (fn * CAST(0 AS {{ q.double }})
        + tn * {{ metric }}_by_tn)) / NULLIF(whole, 0) AS {{ metric }}_mean_slope,
  {%- endfor %}
  {%- for metric in ['f1', 'fbeta', 'jaccard'] if metric ~ '_' in reads %}
  (tp * {{ metric }}_by_tp + fp * {{ metric }}_by_fp + (fn * {{ metric }}_by_fn
        + tn * CAST(0 AS {{ q.double }}))) / NULLIF(whole, 0) AS {{ metric }}_mean_slope,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_mean_slopes_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'mean_slopes', rows, is_fenced=true) -%}
SELECT
  (tp * tp_by_tp + fp * tp_by_fp + fn * CAST(0 AS {{ q.double }})
      + (tn * CAST(0 AS {{ q.double }}) + uf * tp_by_fp + uu * CAST(0 AS {{ q.double }})))
      / NULLIF(whole + uf + uu, 0) AS tp_mean_slope,
  (tp * fp_by_tp + fp * fp_by_fp + fn * CAST(0 AS {{ q.double }})
      + (tn * CAST(0 AS {{ q.double }}) + uf * fp_by_tp + uu * CAST(0 AS {{ q.double }})))
      / NULLIF(whole + uf + uu, 0) AS fp_mean_slope,
  (tp * fn_by_tp + fp * fn_by_tp + fn * fn_by_fn + (tn * CAST(0 AS {{ q.double }}) + uf * fn_by_tp
        + uu * CAST(0 AS {{ q.double }}))) / NULLIF(whole + uf + uu, 0) AS fn_mean_slope,
  (tp * tn_by_tp + fp * tn_by_tp + fn * CAST(0 AS {{ q.double }}) + (tn * tn_by_tn + uf * tn_by_tp
        + uu * CAST(0 AS {{ q.double }}))) / NULLIF(whole + uf + uu, 0) AS tn_mean_slope,
  (tp * flagged_rate_by_tp + fp * flagged_rate_by_fp + fn * flagged_rate_by_fn
      + (tn * flagged_rate_by_tn + uf * flagged_rate_by_uf + uu * flagged_rate_by_uu))
      / NULLIF(whole + uf + uu, 0) AS flagged_rate_mean_slope,
  (tp * npv_by_tp + fp * npv_by_tp + fn * npv_by_fn + (tn * npv_by_tn + uf * npv_by_tp
        + uu * CAST(0 AS {{ q.double }}))) / NULLIF(whole + uf + uu, 0) AS npv_mean_slope,
  (tp * cost_by_tp + fp * cost_by_fp + fn * cost_by_fn
      + (tn * CAST(0 AS {{ q.double }}) + uf * cost_by_tp + uu * CAST(0 AS {{ q.double }})))
      / NULLIF(whole + uf + uu, 0) AS cost_mean_slope,
  {%- for metric in ['flagged', 'precision', 'fdr'] if metric ~ '_' in reads %}
  (tp * {{ metric }}_by_tp + fp * {{ metric }}_by_fp + fn * CAST(0 AS {{ q.double }})
      + (tn * CAST(0 AS {{ q.double }}) + uf * {{ metric }}_by_uf + uu * CAST(0 AS {{ q.double }})))
      / NULLIF(whole + uf + uu, 0) AS {{ metric }}_mean_slope,
  {%- endfor %}
  {%- for metric in ['prevalence', 'accuracy', 'balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  (tp * {{ metric }}_by_tp + fp * {{ metric }}_by_fp + fn * {{ metric }}_by_fn
      + (tn * {{ metric }}_by_tn + uf * {{ metric }}_by_uf + uu * CAST(0 AS {{ q.double }})))
      / NULLIF(whole + uf + uu, 0) AS {{ metric }}_mean_slope,
  {%- endfor %}
  {%- for metric in ['recall', 'fnr'] if metric ~ '_' in reads %}
  (tp * {{ metric }}_by_tp + fp * {{ metric }}_by_fp + fn * {{ metric }}_by_fn
      + (tn * CAST(0 AS {{ q.double }}) + uf * {{ metric }}_by_fp + uu * CAST(0 AS {{ q.double }})))
      / NULLIF(whole + uf + uu, 0) AS {{ metric }}_mean_slope,
  {%- endfor %}
  {%- for metric in ['specificity', 'fpr'] if metric ~ '_' in reads %}
  (tp * {{ metric }}_by_tp + fp * {{ metric }}_by_fp + fn * CAST(0 AS {{ q.double }})
      + (tn * {{ metric }}_by_tn + uf * {{ metric }}_by_tp + uu * CAST(0 AS {{ q.double }})))
      / NULLIF(whole + uf + uu, 0) AS {{ metric }}_mean_slope,
  {%- endfor %}
  {%- for metric in ['f1', 'fbeta', 'jaccard'] if metric ~ '_' in reads %}
  (tp * {{ metric }}_by_tp + fp * {{ metric }}_by_fp + fn * {{ metric }}_by_fn
      + (tn * CAST(0 AS {{ q.double }}) + uf * {{ metric }}_by_uf + uu * CAST(0 AS {{ q.double }})))
      / NULLIF(whole + uf + uu, 0) AS {{ metric }}_mean_slope,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_means(q, rows) -%}
{% call(reads) sqleval.select(q, 'means', rows) -%}
-- Adds the weighted mean across groups to each group's row, with its part in that mean and its
-- influence on it.
SELECT
  SUM(share * value) OVER ({{ sqleval.partition_by(q, q.group_keys + ['metric_number']) }})
      / NULLIF(SUM(share) OVER ({{ sqleval.partition_by(q, q.group_keys + ['metric_number']) }}),
      0) AS mean,
  share / NULLIF(SUM(share)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['metric_number']) }}), 0) AS part,
{% endcall %}
{%- endmacro %}

{% macro stage_means_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'means', rows) -%}
SELECT
  value - mean AS mean_influence,
{% endcall %}
{%- endmacro %}

{% macro stage_merged(q, rows) -%}
{% call(reads) sqleval.select(q, 'merged', rows, group=q.group_keys, is_total=true) -%}
SELECT
  MAX(tp) AS tp,
  MAX(fp) AS fp,
  MAX(fn) AS fn,
  MAX(tn) AS tn,
  MAX(uf) AS uf,
  MAX(uu) AS uu,
  MAX(uf_square) AS uf_square,
  MAX(uu_square) AS uu_square,
  MAX(n_unlabeled) AS n_unlabeled,
  MAX(n_unscored) AS n_unscored,
  MAX(pos_total) AS pos_total,
  MAX(neg_total) AS neg_total,
  MAX(pos_total_square) AS pos_total_square,
  MAX(neg_total_square) AS neg_total_square,
  MAX(n) AS n,
  MAX(n_positive) AS n_positive,
  MAX(known_positives) AS known_positives,
  MAX(known_negatives) AS known_negatives,
  MAX(n_missing) AS n_missing,
  MAX(neg_scores) AS neg_scores,
  MAX(gaps_squared) AS gaps_squared,
  MAX(gaps_expected) AS gaps_expected,
  MAX(peak_recall) AS peak_recall,
  MAX(peak_fpr) AS peak_fpr,
  MAX(n_invalid) AS n_invalid,
  MAX(cost_value) AS cost_value,
  MAX(whole) AS whole,
  MAX(whole_square) AS whole_square,
  MAX(whole_size) AS whole_size,
  MAX(pos_size) AS pos_size,
  MAX(neg_size) AS neg_size,
  MAX(unseen) AS unseen,
  MAX(fewer) AS fewer,
  MAX(corrected_ap) AS corrected_ap,
  MAX(bins_noise) AS bins_noise,
  MAX(z) AS z,
  MAX(effect) AS effect,
  MAX(cost_by_row) AS cost_by_row,
  MAX(cost_step_squares) AS cost_step_squares,
  MAX(cost_steps) AS cost_steps,
  MAX(cost_spread) AS cost_spread,
  MAX(cost_pull_squares) AS cost_pull_squares,
  MIN(pos_total) AS least_pos_total,
  MIN(neg_total) AS least_neg_total,
  MAX(clusters) AS clusters,
  MAX(cluster_size) AS cluster_size,
  MAX(among_positives_z) AS among_positives_z,
  MAX(among_negatives_z) AS among_negatives_z,
  MAX(among_flagged_z) AS among_flagged_z,
  MAX(among_unflagged_z) AS among_unflagged_z,
  MAX(among_labeled_z) AS among_labeled_z,
  MAX(among_scored_z) AS among_scored_z,
  MAX(among_classes_z) AS among_classes_z,
  MAX(equal_z) AS equal_z,
  MAX(pos_lightest) AS pos_lightest,
  MAX(neg_lightest) AS neg_lightest,
  MAX(model_cost_value) AS model_cost_value,
  MAX(baseline_cost_value) AS baseline_cost_value,
  MAX(discordant) AS discordant,
  MAX(cost_pos_by_row) AS cost_pos_by_row,
  MAX(cost_pos_step_squares) AS cost_pos_step_squares,
  MAX(cost_pos_steps) AS cost_pos_steps,
  MAX(cost_swap_squares) AS cost_swap_squares,
  MAX(cost_swaps) AS cost_swaps,
  MAX(among_positives_freedom) AS among_positives_freedom,
  MAX(among_negatives_freedom) AS among_negatives_freedom,
  MAX(among_flagged_freedom) AS among_flagged_freedom,
  MAX(among_unflagged_freedom) AS among_unflagged_freedom,
  MAX(among_labeled_freedom) AS among_labeled_freedom,
  MAX(among_scored_freedom) AS among_scored_freedom,
  MAX(among_classes_freedom) AS among_classes_freedom,
  MAX(n_faults) AS n_faults,
  MAX(cost_at_half) AS cost_at_half,
  MAX(cost_flag_all) AS cost_flag_all,
  MAX(cost_flag_none) AS cost_flag_none,
  MAX(score) AS score,
  MAX(cost) AS cost,
  {%- for metric in ['tp', 'fp', 'fn', 'tn'] if metric ~ '_' in reads %}
  MAX({{ metric }}_square) AS {{ metric }}_square,
  MAX({{ metric }}_cases) AS {{ metric }}_cases,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'f1', 'fbeta', 'jaccard', 'lr_positive', 'lr_negative', 'odds_ratio',
      'lift', 'net_benefit', 'log_loss', 'brier_skill', 'oe_ratio', 'balanced_accuracy', 'mcc', 'kappa', 'youden',
      'markedness', 'roc_auc', 'gini', 'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'brier', 'ece',
      'mean_score'] if metric ~ '_' in reads %}
  MAX({{ metric }}_value) AS {{ metric }}_value,
  {%- endfor %}
  {%- for metric in ['roc_auc', 'gini', 'average_precision', 'log_loss', 'brier', 'oe_ratio', 'mean_score',
      'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'youden', 'markedness', 'lr_positive', 'lr_negative',
      'odds_ratio', 'lift', 'net_benefit', 'ece'] if metric ~ '_' in reads %}
  MAX({{ metric }}_variance) AS {{ metric }}_variance,
  {%- endfor %}
  {%- for metric in ['oe_ratio', 'mean_score', 'tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence',
      'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'jaccard'] if metric
      ~ '_' in reads %}
  MAX({{ metric }}_share) AS {{ metric }}_share,
  MAX({{ metric }}_scale) AS {{ metric }}_scale,
  MAX({{ metric }}_size) AS {{ metric }}_size,
  {%- endfor %}
  {%- for metric in ['balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'youden', 'markedness', 'lr_positive',
      'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  MAX({{ metric }}_centre) AS {{ metric }}_centre,
  {%- endfor %}
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  MAX({{ metric }}_by_row) AS {{ metric }}_by_row,
  MAX({{ metric }}_spread) AS {{ metric }}_spread,
  MAX({{ metric }}_with_reference) AS {{ metric }}_with_reference,
  MAX({{ metric }}_pull_squares) AS {{ metric }}_pull_squares,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard',
      'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini',
      'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece', 'oe_ratio',
      'mean_score'] if metric ~ '_' in reads %}
  MAX(model_{{ metric }}_value) AS model_{{ metric }}_value,
  MAX(baseline_{{ metric }}_value) AS baseline_{{ metric }}_value,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard',
      'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'mean_score',
      'roc_auc', 'gini', 'average_precision', 'log_loss', 'brier', 'oe_ratio'] if metric ~ '_' in reads %}
  MAX({{ metric }}_pos_by_row) AS {{ metric }}_pos_by_row,
  {%- endfor %}
  {%- for metric in q.constants.of_the_counts if metric ~ '_' in reads %}
  MAX({{ metric }}_step_squares) AS {{ metric }}_step_squares,
  MAX({{ metric }}_steps) AS {{ metric }}_steps,
  MAX({{ metric }}_pos_step_squares) AS {{ metric }}_pos_step_squares,
  MAX({{ metric }}_pos_steps) AS {{ metric }}_pos_steps,
  MAX({{ metric }}_swap_squares) AS {{ metric }}_swap_squares,
  MAX({{ metric }}_swaps) AS {{ metric }}_swaps,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_merged_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'merged', rows, group=q.group_keys + ['metric_number'], is_total=true) -%}
SELECT
  MAX(variance) AS variance,
  MAX(size) AS size,
  MAX(n_groups) AS n_groups,
  MAX(n_undefined) AS n_undefined,
  MAX(n_missing) AS n_missing,
  MAX(model_value) AS model_value,
  MAX(baseline_value) AS baseline_value,
  MAX(n) AS n,
  MAX(widest) AS widest,
  MAX(clusters) AS clusters,
  MAX(mean_pull_squares) AS mean_pull_squares,
  MAX(among_labeled_freedom) AS among_labeled_freedom,
  MAX(mean) AS mean,
  MAX(std) AS std,
  MAX(lowest) AS lowest,
  MAX(highest) AS highest,
{% endcall %}
{%- endmacro %}

{% macro stage_merged_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'merged', rows, group=q.group_keys + ['bin'], is_total=true) -%}
SELECT
  MAX(low) AS low,
  MAX(high) AS high,
  MAX(n) AS n,
  MAX(positives) AS positives,
  MAX(mean_score) AS mean_score,
  MAX(rate) AS rate,
  MAX(rate_size) AS rate_size,
  MAX(clusters) AS clusters,
  MAX(rate_by_row) AS rate_by_row,
  MAX(rate_pull_squares) AS rate_pull_squares,
  MAX(cluster_size) AS cluster_size,
  MAX(among_labeled_z) AS among_labeled_z,
  MAX(equal_z) AS equal_z,
{% endcall %}
{%- endmacro %}

{% macro stage_metric_rows(q, rows) -%}
  {% set chosen = [] %}
  {% for metric in q.measured %}
    {% do chosen.append({}) %}
    {% do chosen[-1].update(whole_size=(metric ~ "_cases") if metric in ['tp', 'fp', 'fn', 'tn'] else "whole_size") %}
    {% do chosen[-1].update(is_fixed=("TRUE") if metric in ['flagged', 'flagged_rate'] else "FALSE") %}
    {% do chosen[-1].update(by_row=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['ks', 'partial_auc',
        'roc_auc_error', 'brier_skill', 'ece'] else metric ~ "_by_row") %}
    {% do chosen[-1].update(pos_by_row=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['ks', 'partial_auc',
        'roc_auc_error', 'brier_skill', 'ece'] else metric ~ "_pos_by_row") %}
    {% do chosen[-1].update(swap_squares=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece',
        'oe_ratio', 'mean_score'] else metric ~ "_swap_squares") %}
    {% do chosen[-1].update(swaps=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece',
        'oe_ratio', 'mean_score'] else metric ~ "_swaps") %}
    {% do chosen[-1].update(step_squares=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece',
        'oe_ratio', 'mean_score'] else metric ~ "_step_squares") %}
    {% do chosen[-1].update(steps=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece',
        'oe_ratio', 'mean_score'] else metric ~ "_steps") %}
    {% do chosen[-1].update(pos_step_squares=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece',
        'oe_ratio', 'mean_score'] else metric ~ "_pos_step_squares") %}
    {% do chosen[-1].update(pos_steps=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece',
        'oe_ratio', 'mean_score'] else metric ~ "_pos_steps") %}
    {% do chosen[-1].update(kind=("CAST('ranks' AS " ~ q.text ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision'] else ("CAST('mean' AS " ~ q.text ~ ")") if metric in ['log_loss', 'brier', 'oe_ratio',
        'mean_score'] else ("CAST('none' AS " ~ q.text ~ ")") if metric in ['ks', 'partial_auc', 'roc_auc_error',
        'brier_skill', 'ece'] else "CAST('cells' AS " ~ q.text ~ ")") %}
    {% do chosen[-1].update(is_average_precision=("TRUE") if metric in ['average_precision'] else "FALSE") %}
    {% do chosen[-1].update(is_accuracy=("TRUE") if metric in ['accuracy'] else "FALSE") %}
    {% do chosen[-1].update(model_value="model_" ~ metric ~ "_value") %}
    {% do chosen[-1].update(baseline_value="baseline_" ~ metric ~ "_value") %}
    {% do chosen[-1].update(widest=("0.5e0") if metric in ['roc_auc_error'] else ("CAST(2 AS " ~ q.double ~ ")")
        if metric in ['mcc', 'kappa', 'youden', 'markedness', 'gini'] else ("1e+100") if metric in ['tp', 'fp', 'fn',
        'tn', 'flagged', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'log_loss', 'brier_skill',
        'oe_ratio', 'cost'] else "CAST(1 AS " ~ q.double ~ ")") %}
  {% endfor %}
  {% do return(sqleval.each_metric(q, rows, chosen)) %}
{%- endmacro %}

{% macro stage_metric_rows_2(q, rows) -%}
  {% set chosen = [] %}
  {% for metric in q.measured %}
    {% do chosen.append({}) %}
    {% do chosen[-1].update(model_value="model_" ~ metric ~ "_value") %}
    {% do chosen[-1].update(baseline_value="baseline_" ~ metric ~ "_value") %}
    {% do chosen[-1].update(widest=("0.5e0") if metric in ['roc_auc_error'] else ("CAST(2 AS " ~ q.double ~ ")")
        if metric in ['mcc', 'kappa', 'youden', 'markedness', 'gini'] else ("1e+100") if metric in ['tp', 'fp', 'fn',
        'tn', 'flagged', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'log_loss', 'brier_skill',
        'oe_ratio', 'cost'] else "CAST(1 AS " ~ q.double ~ ")") %}
  {% endfor %}
  {% do return(sqleval.each_metric(q, rows, chosen)) %}
{%- endmacro %}

{% macro stage_metric_rows_3(q, rows) -%}
  {% set chosen = [] %}
  {% for metric in q.measured %}
    {% do chosen.append({}) %}
    {% do chosen[-1].update(whole_size=(metric ~ "_cases") if metric in ['tp', 'fp', 'fn', 'tn'] else "whole_size") %}
    {% do chosen[-1].update(is_fixed=("TRUE") if metric in ['flagged', 'flagged_rate'] else "FALSE") %}
    {% do chosen[-1].update(by_row=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['ks', 'partial_auc',
        'roc_auc_error', 'brier_skill', 'ece'] else metric ~ "_by_row") %}
    {% do chosen[-1].update(pos_by_row=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['ks', 'partial_auc',
        'roc_auc_error', 'brier_skill', 'ece'] else metric ~ "_pos_by_row") %}
    {% do chosen[-1].update(pull_squares=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['ks', 'partial_auc',
        'roc_auc_error', 'brier_skill', 'ece'] else metric ~ "_pull_squares") %}
    {% do chosen[-1].update(swap_squares=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece',
        'oe_ratio', 'mean_score'] else metric ~ "_swap_squares") %}
    {% do chosen[-1].update(swaps=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece',
        'oe_ratio', 'mean_score'] else metric ~ "_swaps") %}
    {% do chosen[-1].update(step_squares=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece',
        'oe_ratio', 'mean_score'] else metric ~ "_step_squares") %}
    {% do chosen[-1].update(steps=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece',
        'oe_ratio', 'mean_score'] else metric ~ "_steps") %}
    {% do chosen[-1].update(pos_step_squares=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece',
        'oe_ratio', 'mean_score'] else metric ~ "_pos_step_squares") %}
    {% do chosen[-1].update(pos_steps=("CAST(NULL AS " ~ q.double ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece',
        'oe_ratio', 'mean_score'] else metric ~ "_pos_steps") %}
    {% do chosen[-1].update(kind=("CAST('ranks' AS " ~ q.text ~ ")") if metric in ['roc_auc', 'gini',
        'average_precision'] else ("CAST('mean' AS " ~ q.text ~ ")") if metric in ['log_loss', 'brier', 'oe_ratio',
        'mean_score'] else ("CAST('none' AS " ~ q.text ~ ")") if metric in ['ks', 'partial_auc', 'roc_auc_error',
        'brier_skill', 'ece'] else "CAST('cells' AS " ~ q.text ~ ")") %}
    {% do chosen[-1].update(is_average_precision=("TRUE") if metric in ['average_precision'] else "FALSE") %}
    {% do chosen[-1].update(cluster_freedom=("among_unflagged_freedom") if metric in ['npv']
        else ("among_flagged_freedom") if metric in ['precision', 'fdr'] else ("among_scored_freedom")
        if metric in ['flagged', 'flagged_rate', 'mean_score'] else ("CAST(NULL AS " ~ q.double ~ ")")
        if metric in ['partial_auc', 'roc_auc_error', 'brier_skill'] else ("among_negatives_freedom")
        if metric in ['fp', 'tn', 'specificity', 'fpr'] else ("among_positives_freedom") if metric in ['tp', 'fn',
        'recall', 'fnr', 'oe_ratio'] else ("among_labeled_freedom") if metric in ['prevalence', 'accuracy', 'log_loss',
        'brier', 'ece'] else "among_classes_freedom") %}
    {% do chosen[-1].update(model_value="model_" ~ metric ~ "_value") %}
    {% do chosen[-1].update(baseline_value="baseline_" ~ metric ~ "_value") %}
    {% do chosen[-1].update(widest=("0.5e0") if metric in ['roc_auc_error'] else ("CAST(2 AS " ~ q.double ~ ")")
        if metric in ['mcc', 'kappa', 'youden', 'markedness', 'gini'] else ("1e+100") if metric in ['tp', 'fp', 'fn',
        'tn', 'flagged', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'log_loss', 'brier_skill',
        'oe_ratio', 'cost'] else "CAST(1 AS " ~ q.double ~ ")") %}
  {% endfor %}
  {% do return(sqleval.each_metric(q, rows, chosen)) %}
{%- endmacro %}

{% macro stage_metric_rows_4(q, rows) -%}
  {% set chosen = [] %}
  {% for metric in q.measured %}
    {% do chosen.append({}) %}
    {% do chosen[-1].update(portion=("scored_portion") if metric in ['flagged', 'flagged_rate', 'mean_score']
        else "labeled_portion") %}
  {% endfor %}
  {% do return(sqleval.each_metric(q, rows, chosen)) %}
{%- endmacro %}

{% macro stage_metric_rows_5(q, rows) -%}
  {% set chosen = [] %}
  {% for metric in q.measured %}
    {% do chosen.append({}) %}
    {% do chosen[-1].update(model_value="model_" ~ metric ~ "_value") %}
    {% do chosen[-1].update(baseline_value="baseline_" ~ metric ~ "_value") %}
  {% endfor %}
  {% do return(sqleval.each_metric(q, rows, chosen)) %}
{%- endmacro %}

{% macro stage_metric_rows_6(q, rows) -%}
  {% set chosen = [] %}
  {% for metric in q.measured %}
    {% do chosen.append({}) %}
    {% do chosen[-1].update(value=metric ~ "_value") %}
  {% endfor %}
  {% do return(sqleval.each_metric(q, rows, chosen)) %}
{%- endmacro %}

{% macro stage_metrics(q, rows) -%}
{% call(reads) sqleval.select(q, 'metrics', rows) -%}
SELECT
  -- Positives that are flagged.
  CASE WHEN has_threshold THEN tp END AS tp_value,
  -- Negatives that are flagged: false alarms.
  CASE WHEN has_threshold THEN fp END AS fp_value,
  -- Positives that are not flagged: misses.
  CASE WHEN has_threshold THEN fn END AS fn_value,
  -- Negatives that are not flagged.
  CASE WHEN has_threshold THEN tn END AS tn_value,
  -- Cases that are flagged.
  CASE WHEN has_threshold THEN tp + (fp + uf) END AS flagged_value,
  -- Share of cases that are flagged.
  CASE WHEN has_threshold THEN (tp + (fp + uf))
      / NULLIF(tp + (fp + uf) + fn + (tn + uu), 0) END AS flagged_rate_value,
  -- Share of cases that are positive.
  CASE WHEN is_valid THEN (tp + fn) / NULLIF(tp + fp + fn + tn, 0) END AS prevalence_value,
  -- Share of cases called correctly. When positives are rare, flagging nobody scores well.
  CASE WHEN has_threshold THEN (tp + tn) / NULLIF(tp + fp + fn + tn, 0) END AS accuracy_value,
  -- Share of flagged cases that are positive.
  CASE WHEN has_threshold THEN tp / NULLIF(tp + fp, 0) END AS precision_value,
  -- Share of positives that are flagged.
  CASE WHEN has_threshold THEN tp / NULLIF(tp + fn, 0) END AS recall_value,
  -- Share of negatives that are not flagged.
  CASE WHEN has_threshold THEN tn / NULLIF(tn + fp, 0) END AS specificity_value,
  -- Share of unflagged cases that are negative.
  CASE WHEN has_threshold THEN tn / NULLIF(tn + fn, 0) END AS npv_value,
  -- Share of negatives that are flagged.
  CASE WHEN has_threshold THEN fp / NULLIF(fp + tn, 0) END AS fpr_value,
  -- Share of positives that are missed.
  CASE WHEN has_threshold THEN fn / NULLIF(tp + fn, 0) END AS fnr_value,
  -- Share of flagged cases that are false alarms.
  CASE WHEN has_threshold THEN fp / NULLIF(tp + fp, 0) END AS fdr_value,
  -- Mean of the shares of positives and of negatives called correctly; chance is 0.5.
  CASE WHEN has_threshold THEN (tp / NULLIF(tp + fn, 0) + tn / NULLIF(tn + fp, 0))
      / 2 END AS balanced_accuracy_raw,
  -- Harmonic mean of precision and recall.
  CASE WHEN has_threshold THEN 2 * tp / NULLIF(2 * tp + fp + fn, 0) END AS f1_value,
  -- F1 with recall counting beta times as much as precision.
  CASE WHEN has_threshold THEN (1 + {{ q.beta }} * {{ q.beta }}) * tp / NULLIF((1 + {{ q.beta }}
          * {{ q.beta }}) * tp + {{ q.beta }} * {{ q.beta }} * fn + fp, 0) END AS fbeta_value,
  -- Correlation between the flags and the outcomes (Matthews); chance is 0.
  CASE WHEN has_threshold THEN (tp * tn - fp * fn)
      / NULLIF({{ sqleval.sql_geometric_mean(q, "((tp + fp) * (tn + fn))", "((tp + fn) * (tn + fp))") }},
        0) END AS mcc_raw,
  -- Agreement beyond chance (Cohen).
  CASE WHEN has_threshold THEN 2 * (tp * tn - fp * fn)
      / NULLIF((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn), 0) END AS kappa_raw,
  -- Overlap of the flagged cases and the positives.
  CASE WHEN has_threshold THEN tp / NULLIF(tp + fp + fn, 0) END AS jaccard_value,
  -- Recall minus the false positive rate (Youden's J); chance is 0.
  CASE WHEN has_threshold THEN tp / NULLIF(tp + fn, 0)
      - fp / NULLIF(fp + tn, 0) END AS youden_raw,
  -- Precision minus the share of unflagged cases that are positive; chance is 0.
  CASE WHEN has_threshold THEN tp / NULLIF(tp + fp, 0)
      - fn / NULLIF(tn + fn, 0) END AS markedness_raw,
  -- How much a flag multiplies the odds of being positive.
  CASE WHEN has_threshold THEN tp / NULLIF(tp + fn, 0)
      / NULLIF(fp / NULLIF(fp + tn, 0), 0) END AS lr_positive_value,
  -- How much the lack of a flag multiplies the odds of being positive.
  CASE WHEN has_threshold THEN fn / NULLIF(tp + fn, 0)
      / NULLIF(tn / NULLIF(tn + fp, 0), 0) END AS lr_negative_value,
  -- Odds of being positive when flagged, over the odds when not.
  CASE WHEN has_threshold THEN tp * tn / NULLIF(fp * fn, 0) END AS odds_ratio_value,
  -- How many times more positives are found than by flagging as many at random; chance is 1.
  CASE WHEN has_threshold THEN tp / NULLIF(tp + fn, 0)
      / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn, 0), 0) END AS lift_value,
  -- True positives per case, less false alarms priced at the threshold's odds (decision curves).
  {% if q.lower %}CAST(NULL AS {{ q.double }}){% else %}CASE WHEN has_threshold
      THEN CASE WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
        THEN tp - fp * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
        WHEN {{ q.threshold }} > 1 AND tp + fp = 0 THEN 0 END
      / NULLIF(tp + fp + fn + tn, 0) END{% endif %} AS net_benefit_value,
  -- Chance that a positive outscores a negative; a tie counts half.
  CASE WHEN is_valid THEN pairs_won / NULLIF(positives * negatives, 0) END AS roc_auc_raw,
  -- The AUC rescaled so that chance is 0.
  CASE WHEN is_valid THEN 2 * (pairs_won / NULLIF(positives * negatives, 0)) - 1 END AS gini_raw,
  -- Precision at each positive's score, averaged over the positives; chance is the prevalence.
  CASE WHEN is_valid THEN precisions / NULLIF(positives, 0) END AS average_precision_raw,
  -- Largest gap between the score distributions of the two classes (Kolmogorov-Smirnov).
  CASE WHEN is_valid THEN ks_filter END AS ks_raw,
  -- Area under the ROC curve up to max_fpr, standardized so that chance is 0.5 (McClish).
  CASE WHEN is_valid THEN (1 + (pairs_won_early / NULLIF(positives * negatives, 0)
          - {{ q.max_fpr }} * {{ q.max_fpr }} / 2) / NULLIF({{ q.max_fpr }}
          - {{ q.max_fpr }} * {{ q.max_fpr }} / 2, 0)) / 2 END AS partial_auc_raw,
  -- Half the share of tied pairs: the most that breaking the ties could move the AUC.
  CASE WHEN is_valid THEN pairs_tied / 2
      / NULLIF(positives * negatives, 0) END AS roc_auc_error_raw,
  -- Mean surprise at the outcome. Confident mistakes cost most. Probabilities are clipped at
  -- 2^-52.
  CASE WHEN has_probabilities THEN log_loss_sum
      / NULLIF(pos_total + neg_total, 0) END AS log_loss_value,
  -- Mean squared gap between the score and the outcome.
  CASE WHEN has_probabilities THEN brier_sum / NULLIF(pos_total + neg_total, 0) END AS brier_raw,
  -- Share of the Brier score saved over always predicting the prevalence; chance is 0.
  CASE WHEN has_probabilities THEN 1
      - brier_skill_sum / NULLIF(pos_total + neg_total, 0) * POWER(positives + neg_weight, 2)
      / NULLIF(positives * neg_weight, 0) END AS brier_skill_value,
  -- Gap between the mean score and the rate of positives, averaged over ten equal-width bins.
  CASE WHEN has_probabilities THEN (ABS(ece_sum) + ABS(ece_sum_2) + ABS(ece_sum_3)
        + ABS(ece_sum_4) + ABS(ece_sum_5) + ABS(ece_sum_6) + ABS(ece_sum_7) + ABS(ece_sum_8)
        + ABS(ece_sum_9) + ABS(ece_sum_10)) / NULLIF(positives + neg_weight, 0) END AS ece_raw,
  -- Positives over the sum of the scores: observed over expected. Calibrated scores give 1.
  CASE WHEN has_probabilities THEN positives / NULLIF(expected_weight, 0) END AS oe_ratio_value,
  -- Mean score, which is the prevalence that the scores predict.
  CASE WHEN has_probabilities THEN CASE WHEN COALESCE(unlabeled_low >= -0.0001e0
          AND unlabeled_high <= 1.0001e0, TRUE) THEN any_scores / NULLIF(any_weight, 0) END
      END AS mean_score_raw,
  -- What the false alarms and the misses cost.
  CASE WHEN has_threshold THEN fp_cost + fn_cost END AS cost_value,
{% endcall %}
{%- endmacro %}

{% macro stage_metrics_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'metrics', rows) -%}
SELECT
  -- Positives that are flagged.
  tp AS tp_value,
  -- Negatives that are flagged: false alarms.
  fp AS fp_value,
  -- Positives that are not flagged: misses.
  fn AS fn_value,
  -- Negatives that are not flagged.
  tn AS tn_value,
  -- Cases that are flagged.
  tp + fp AS flagged_value,
  -- Share of cases that are flagged.
  (tp + fp) / NULLIF(tp + fp + fn + tn, 0) AS flagged_rate_value,
  -- Share of cases that are positive.
  (tp + fn) / NULLIF(tp + fp + fn + tn, 0) AS prevalence_value,
  -- Share of cases called correctly. When positives are rare, flagging nobody scores well.
  (tp + tn) / NULLIF(tp + fp + fn + tn, 0) AS accuracy_value,
  -- Share of flagged cases that are positive.
  tp / NULLIF(tp + fp, 0) AS precision_value,
  -- Share of positives that are flagged.
  tp / NULLIF(tp + fn, 0) AS recall_value,
  -- Share of negatives that are not flagged.
  tn / NULLIF(tn + fp, 0) AS specificity_value,
  -- Share of unflagged cases that are negative.
  tn / NULLIF(tn + fn, 0) AS npv_value,
  -- Share of negatives that are flagged.
  fp / NULLIF(fp + tn, 0) AS fpr_value,
  -- Share of positives that are missed.
  fn / NULLIF(tp + fn, 0) AS fnr_value,
  -- Share of flagged cases that are false alarms.
  fp / NULLIF(tp + fp, 0) AS fdr_value,
  -- Mean of the shares of positives and of negatives called correctly; chance is 0.5.
  (tp / NULLIF(tp + fn, 0) + tn / NULLIF(tn + fp, 0)) / 2 AS balanced_accuracy_raw,
  -- Harmonic mean of precision and recall.
  2 * tp / NULLIF(2 * tp + fp + fn, 0) AS f1_value,
  -- F1 with recall counting beta times as much as precision.
  (1 + {{ q.beta }} * {{ q.beta }}) * tp / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp
      + {{ q.beta }} * {{ q.beta }} * fn + fp, 0) AS fbeta_value,
  -- Correlation between the flags and the outcomes (Matthews); chance is 0.
  (tp * tn - fp * fn)
      / NULLIF({{ sqleval.sql_geometric_mean(q, "((tp + fp) * (tn + fn))", "((tp + fn) * (tn + fp))") }},
      0) AS mcc_raw,
  -- Agreement beyond chance (Cohen).
  2 * (tp * tn - fp * fn) / NULLIF((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn), 0) AS kappa_raw,
  -- Overlap of the flagged cases and the positives.
  tp / NULLIF(tp + fp + fn, 0) AS jaccard_value,
  -- Recall minus the false positive rate (Youden's J); chance is 0.
  tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0) AS youden_raw,
  -- Precision minus the share of unflagged cases that are positive; chance is 0.
  tp / NULLIF(tp + fp, 0) - fn / NULLIF(tn + fn, 0) AS markedness_raw,
  -- How much a flag multiplies the odds of being positive.
  tp / NULLIF(tp + fn, 0) / NULLIF(fp / NULLIF(fp + tn, 0), 0) AS lr_positive_value,
  -- How much the lack of a flag multiplies the odds of being positive.
  fn / NULLIF(tp + fn, 0) / NULLIF(tn / NULLIF(tn + fp, 0), 0) AS lr_negative_value,
  -- Odds of being positive when flagged, over the odds when not.
  tp * tn / NULLIF(fp * fn, 0) AS odds_ratio_value,
  -- How many times more positives are found than by flagging as many at random; chance is 1.
  tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn, 0), 0) AS lift_value,
  -- True positives per case, less false alarms priced at the threshold's odds (decision curves).
  {% if q.lower %}CAST(NULL AS {{ q.double }}){% else %}CASE WHEN threshold >= 0 AND threshold < 1
      THEN tp - fp * threshold / NULLIF(1 - threshold, 0) WHEN threshold > 1 AND tp + fp = 0
      THEN 0 END / NULLIF(tp + fp + fn + tn, 0){% endif %} AS net_benefit_value,
{% endcall %}
{%- endmacro %}

{% macro stage_mid_slopes(q, rows) -%}
{% call(reads) sqleval.select(q, 'mid_slopes', rows) -%}
SELECT
  (tp_mid * tp_by_tp + fp_mid * tp_by_fp + fn_mid * tp_by_fn + (tn_mid * tp_by_tn + uf_mid
        * tp_by_uf + uu_mid * tp_by_uu)) / NULLIF(whole + uf_mid + uu_mid, 0) AS tp_mid_slope,
  (tp_mid * fp_by_tp + fp_mid * fp_by_fp + fn_mid * fp_by_fn + (tn_mid * fp_by_tn + uf_mid
        * fp_by_uf + uu_mid * fp_by_uu)) / NULLIF(whole + uf_mid + uu_mid, 0) AS fp_mid_slope,
  (tp_mid * fn_by_tp + fp_mid * fn_by_fp + fn_mid * fn_by_fn + (tn_mid * fn_by_tn + uf_mid
        * fn_by_uf + uu_mid * fn_by_uu)) / NULLIF(whole + uf_mid + uu_mid, 0) AS fn_mid_slope,
  (tp_mid * tn_by_tp + fp_mid * tn_by_fp + fn_mid * tn_by_fn + (tn_mid * tn_by_tn + uf_mid
        * tn_by_uf + uu_mid * tn_by_uu)) / NULLIF(whole + uf_mid + uu_mid, 0) AS tn_mid_slope,
  {%- for metric in ['flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv',
      'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  (tp_mid * {{ metric }}_by_tp + fp_mid * {{ metric }}_by_fp + fn_mid * {{ metric }}_by_fn
      + (tn_mid * {{ metric }}_by_tn + uf_mid * {{ metric }}_by_uf + uu_mid * {{ metric }}_by_uu))
      / NULLIF(whole + uf_mid + uu_mid, 0) AS {{ metric }}_mid_slope,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_mid_slopes_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'mid_slopes', rows) -%}
SELECT
  (tp_mid * tp_by_tp + fp_mid * tp_by_fp + fn_mid * CAST(0 AS {{ q.double }})
      + (tn_mid * CAST(0 AS {{ q.double }}) + uf_mid * tp_by_uf
        + uu_mid * CAST(0 AS {{ q.double }}))) / NULLIF(whole + uf_mid + uu_mid, 0) AS tp_mid_slope,
  (tp_mid * fp_by_tp + fp_mid * fp_by_fp + fn_mid * CAST(0 AS {{ q.double }})
      + (tn_mid * CAST(0 AS {{ q.double }}) + uf_mid * fp_by_uf
        + uu_mid * CAST(0 AS {{ q.double }}))) / NULLIF(whole + uf_mid + uu_mid, 0) AS fp_mid_slope,
  (tp_mid * fn_by_tp + fp_mid * fn_by_fp + fn_mid * fn_by_fn + (tn_mid * fn_by_tn + uf_mid
        * fn_by_uf + uu_mid * fn_by_uu)) / NULLIF(whole + uf_mid + uu_mid, 0) AS fn_mid_slope,
  (tp_mid * tn_by_tp + fp_mid * tn_by_fp + fn_mid * tn_by_fn + (tn_mid * tn_by_tn + uf_mid
        * tn_by_uf + uu_mid * tn_by_uu)) / NULLIF(whole + uf_mid + uu_mid, 0) AS tn_mid_slope,
  {%- for metric in ['flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv',
      'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  (tp_mid * {{ metric }}_by_tp + fp_mid * {{ metric }}_by_fp + fn_mid * {{ metric }}_by_fn
      + (tn_mid * {{ metric }}_by_tn + uf_mid * {{ metric }}_by_uf + uu_mid * {{ metric }}_by_uu))
      / NULLIF(whole + uf_mid + uu_mid, 0) AS {{ metric }}_mid_slope,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_model_metrics(q, rows) -%}
{% call(reads) sqleval.select(q, 'model_metrics', rows) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard',
      'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini',
      'average_precision', 'ks', 'partial_auc', 'roc_auc_error', 'log_loss', 'brier', 'brier_skill', 'ece', 'oe_ratio',
      'mean_score'] if metric ~ '_' in reads %}
  {{ metric }}_value AS model_{{ metric }}_value,
  {%- endfor %}
  cost_value AS model_cost_value,
{% endcall %}
{%- endmacro %}

{% macro stage_model_rows(q, rows) -%}
{% call(reads) sqleval.select(q, 'model_rows', rows) -%}
SELECT
  {{ sqleval.to_text("given_model") }} = {{ q.first }} AS is_first,
  {{ sqleval.to_text("given_model") }} = {{ q.other }} AS is_other,
{% endcall %}
{%- endmacro %}

{% macro stage_moved(q, rows) -%}
{% call(reads) sqleval.select(q, 'moved', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.of_the_counts if metric ~ '_' in reads %}
  {{ metric }}_top_by_tp AS {{ metric }}_by_tp,
  {{ metric }}_top_by_fp AS {{ metric }}_by_fp,
  {{ metric }}_top_by_uf AS {{ metric }}_by_uf,
  {%- endfor %}
  cost_top_by_tp AS cost_by_tp,
  cost_top_by_fp AS cost_by_fp,
{% endcall %}
{%- endmacro %}

{% macro stage_named(q, rows) -%}
{% call(reads) sqleval.select(q, 'named', rows) -%}
SELECT
  CASE {% for kind in q.kinds %} WHEN set_number = {{ loop.index0 }}
      THEN {{ kind.across }} {%- endfor %} END AS across,
  CASE {% for kind in q.kinds %} WHEN set_number = {{ loop.index0 }}
      THEN {% if kind.has_third %}COALESCE(first_part,
        '(missing)') || ' & ' || COALESCE(second_part, '(missing)') || ' & ' || COALESCE(third_part,
        '(missing)'){% else %}{% if kind.has_second %}COALESCE(first_part,
        '(missing)') || ' & ' || COALESCE(second_part,
        '(missing)'){% else %}first_part{% endif %}{% endif %} {%- endfor %} END AS segment,
  CASE {% for kind in q.kinds %} WHEN set_number = {{ loop.index0 }}
      THEN {{ kind.has_reference }} {%- endfor %} END AS has_reference,
  CASE {% for kind in q.kinds %} WHEN set_number = {{ loop.index0 }}
      THEN {% if kind.has_reference %}COALESCE({% if kind.has_third %}{% if kind.has_second %}(first_part
          = {{ kind.first }} AND second_part = {{ kind.second }}){% else %}(first_part
          = {{ kind.first }}){% endif %} AND third_part
        = {{ kind.third }}{% else %}{% if kind.has_second %}first_part = {{ kind.first }}
        AND second_part = {{ kind.second }}{% else %}first_part
        = {{ kind.first }}{% endif %}{% endif %}, FALSE){% else %}FALSE{% endif %} {%- endfor %}
      END AS is_reference,
{% endcall %}
{%- endmacro %}

{% macro stage_named_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'named', rows) -%}
SELECT
  CASE WHEN metric_number IS NOT NULL
      THEN CASE WHEN metric_number < 21
        THEN CASE WHEN metric_number < 11 THEN CAST(0 AS {{ q.double }})
          ELSE CASE WHEN metric_number < 16 THEN CAST(0 AS {{ q.double }})
            ELSE CASE WHEN metric_number < 17 THEN CAST(0 AS {{ q.double }})
              WHEN metric_number < 18 THEN CAST(0 AS {{ q.double }})
              WHEN metric_number < 19 THEN CAST(-1 AS {{ q.double }})
              WHEN metric_number < 20 THEN CAST(-1 AS {{ q.double }})
              ELSE CAST(0 AS {{ q.double }}) END END END
        ELSE CASE WHEN metric_number < 31
          THEN CASE WHEN metric_number < 26
            THEN CASE WHEN metric_number < 22 THEN CAST(-1 AS {{ q.double }})
              WHEN metric_number < 23 THEN CAST(-1 AS {{ q.double }})
              WHEN metric_number < 24 THEN CAST(0 AS {{ q.double }})
              WHEN metric_number < 25 THEN CAST(0 AS {{ q.double }})
              ELSE CAST(0 AS {{ q.double }}) END
            ELSE CASE WHEN metric_number < 27 THEN CAST(0 AS {{ q.double }})
              WHEN metric_number < 28 THEN CAST('-Infinity' AS {{ q.double }})
              WHEN metric_number < 29 THEN CAST(0 AS {{ q.double }})
              WHEN metric_number < 30 THEN CAST(-1 AS {{ q.double }})
              ELSE CAST(0 AS {{ q.double }}) END END
          ELSE CASE WHEN metric_number < 36 THEN CAST(0 AS {{ q.double }})
            ELSE CASE WHEN metric_number < 37 THEN CAST('-Infinity' AS {{ q.double }})
              WHEN metric_number < 38 THEN CAST(0 AS {{ q.double }})
              WHEN metric_number < 39 THEN CAST(0 AS {{ q.double }})
              WHEN metric_number < 40 THEN CAST(0 AS {{ q.double }})
              ELSE CAST(0 AS {{ q.double }}) END END END END END AS least_possible,
  CASE WHEN metric_number IS NOT NULL
      THEN CASE WHEN metric_number < 21
        THEN CASE WHEN metric_number < 11
          THEN CASE WHEN metric_number < 6
            THEN CASE WHEN metric_number < 1 THEN CAST('Infinity' AS {{ q.double }})
              WHEN metric_number < 2 THEN CAST('Infinity' AS {{ q.double }})
              WHEN metric_number < 3 THEN CAST('Infinity' AS {{ q.double }})
              WHEN metric_number < 4 THEN CAST('Infinity' AS {{ q.double }})
              WHEN metric_number < 5 THEN CAST('Infinity' AS {{ q.double }})
              ELSE CAST(1 AS {{ q.double }}) END ELSE CAST(1 AS {{ q.double }}) END
          ELSE CAST(1 AS {{ q.double }}) END
        ELSE CASE WHEN metric_number < 31
          THEN CASE WHEN metric_number < 26
            THEN CASE WHEN metric_number < 22 THEN CAST(1 AS {{ q.double }})
              WHEN metric_number < 23 THEN CAST(1 AS {{ q.double }})
              WHEN metric_number < 24 THEN CAST('Infinity' AS {{ q.double }})
              WHEN metric_number < 25 THEN CAST('Infinity' AS {{ q.double }})
              ELSE CAST('Infinity' AS {{ q.double }}) END
            ELSE CASE WHEN metric_number < 27 THEN CAST('Infinity' AS {{ q.double }})
              WHEN metric_number < 28 THEN CAST(1 AS {{ q.double }})
              WHEN metric_number < 29 THEN CAST(1 AS {{ q.double }})
              WHEN metric_number < 30 THEN CAST(1 AS {{ q.double }})
              ELSE CAST(1 AS {{ q.double }}) END END
          ELSE CASE WHEN metric_number < 36
            THEN CASE WHEN metric_number < 32 THEN CAST(1 AS {{ q.double }})
              WHEN metric_number < 33 THEN CAST(1 AS {{ q.double }})
              WHEN metric_number < 34 THEN 0.5e0
              WHEN metric_number < 35 THEN CAST('Infinity' AS {{ q.double }})
              ELSE CAST(1 AS {{ q.double }}) END
            ELSE CASE WHEN metric_number < 37 THEN CAST(1 AS {{ q.double }})
              WHEN metric_number < 38 THEN CAST(1 AS {{ q.double }})
              WHEN metric_number < 39 THEN CAST('Infinity' AS {{ q.double }})
              WHEN metric_number < 40 THEN CAST(1 AS {{ q.double }})
              ELSE CAST('Infinity' AS {{ q.double }}) END END END END END AS most_possible,
{% endcall %}
{%- endmacro %}

{% macro stage_named_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'named', rows) -%}
SELECT
  CASE {% for kind in q.kinds %} WHEN set_number = {{ loop.index0 }}
      THEN {{ kind.has_reference }} {%- endfor %} END AS has_reference,
  CASE {% for kind in q.kinds %} WHEN set_number = {{ loop.index0 }}
      THEN {% if kind.has_reference %}COALESCE({% if kind.has_third %}{% if kind.has_second %}(first_part
          = {{ kind.first }} AND second_part = {{ kind.second }}){% else %}(first_part
          = {{ kind.first }}){% endif %} AND third_part
        = {{ kind.third }}{% else %}{% if kind.has_second %}first_part = {{ kind.first }}
        AND second_part = {{ kind.second }}{% else %}first_part
        = {{ kind.first }}{% endif %}{% endif %}, FALSE){% else %}FALSE{% endif %} {%- endfor %}
      END AS is_reference,
{% endcall %}
{%- endmacro %}

{% macro stage_named_cells(q, rows) -%}
{% call(reads) sqleval.select(q, 'named_cells', rows) -%}
-- A cell that holds a short decimal takes its value, so that a score of 0.7 stays 0.7.
SELECT
  CASE WHEN {{ sqleval.sql_snap(q, "nearest") }} = cell THEN nearest ELSE cell END AS cell,
{% endcall %}
{%- endmacro %}

{% macro stage_names(q, rows) -%}
{% call(reads) sqleval.select(q, 'names', rows) -%}
SELECT
  NOT ({% for reference in q.references %}(NOT COALESCE(spelled = {{ reference.text }}
          OR period_number = {{ reference.number }}
          OR (unit = 'time' AND CASE WHEN {{ reference.utc_offset }} IS NULL OR LENGTH(spelled) = 10
              THEN wall_clock = {{ reference.wall_clock }}
              ELSE wall_clock - utc_offset = {{ reference.wall_clock }}
              - {{ reference.utc_offset }} END), FALSE)) AND {% endfor %}TRUE) AS is_named,
  NOT ({% for current in q.currents %}(NOT COALESCE(spelled = {{ current.text }}
          OR period_number = {{ current.number }}
          OR (unit = 'time' AND CASE WHEN {{ current.utc_offset }} IS NULL OR LENGTH(spelled) = 10
              THEN wall_clock = {{ current.wall_clock }}
              ELSE wall_clock - utc_offset = {{ current.wall_clock }}
              - {{ current.utc_offset }} END), FALSE)) AND {% endfor %}TRUE) AS is_named_current,
  ({% for reference in q.references %}(MAX(CASE WHEN COALESCE(spelled = {{ reference.text }}
              OR period_number = {{ reference.number }}
              OR (unit = 'time' AND CASE WHEN {{ reference.utc_offset }} IS NULL
                OR LENGTH(spelled) = 10 THEN wall_clock = {{ reference.wall_clock }}
                ELSE wall_clock - utc_offset = {{ reference.wall_clock }}
                - {{ reference.utc_offset }} END), FALSE) THEN 1 ELSE 0 END) OVER () = 1)
      AND {% endfor %}TRUE) AND ({% for current in q.currents %}(MAX(CASE WHEN COALESCE(spelled
              = {{ current.text }} OR period_number = {{ current.number }}
              OR (unit = 'time' AND CASE WHEN {{ current.utc_offset }} IS NULL
                OR LENGTH(spelled) = 10 THEN wall_clock = {{ current.wall_clock }}
                ELSE wall_clock - utc_offset = {{ current.wall_clock }} - {{ current.utc_offset }}
                END), FALSE) THEN 1 ELSE 0 END) OVER () = 1) AND {% endfor %}TRUE) AS all_occur,
{% endcall %}
{%- endmacro %}

{% macro stage_names_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'names', rows) -%}
SELECT
  NOT ({% for reference in q.references %}(NOT COALESCE(spelled = {{ reference.text }} OR NULL
          OR (unit = 'time' AND NULL), FALSE)) AND {% endfor %}TRUE) AS is_named,
  ({% for reference in q.references %}(MAX(CASE WHEN COALESCE(spelled = {{ reference.text }}
              OR NULL OR (unit = 'time' AND NULL), FALSE) THEN 1 ELSE 0 END) OVER () = 1)
      AND {% endfor %}TRUE) AS all_occur,
{% endcall %}
{%- endmacro %}

{% macro stage_near_cuts(q, rows) -%}
{% set where %}tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))
    >= {% if q.with_band %}(LEAST({{ q.top_count }} + {{ q.top_share }} * (tp + fp + (fn + tn)),
      tp + fp + (fn + tn)) - LEAST(LEAST({{ q.top_count }}
        + {{ q.top_share }} * (tp + fp + (fn + tn)), tp + fp + (fn + tn)),
      tp + fp + (fn + tn) - LEAST({{ q.top_count }} + {{ q.top_share }} * (tp + fp + (fn + tn)),
        tp + fp + (fn + tn))) / 4){% else %}LEAST({{ q.top_count }}
    + {{ q.top_share }} * (tp + fp + (fn + tn)), tp + fp + (fn + tn)){% endif %}
    AND tp + fp - pos - neg - 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))
    <= {% if q.with_band %}(LEAST({{ q.top_count }} + {{ q.top_share }} * (tp + fp + (fn + tn)),
      tp + fp + (fn + tn)) + LEAST(LEAST({{ q.top_count }}
        + {{ q.top_share }} * (tp + fp + (fn + tn)), tp + fp + (fn + tn)),
      tp + fp + (fn + tn) - LEAST({{ q.top_count }} + {{ q.top_share }} * (tp + fp + (fn + tn)),
        tp + fp + (fn + tn))) / 4){% else %}LEAST({{ q.top_count }}
    + {{ q.top_share }} * (tp + fp + (fn + tn)), tp + fp + (fn + tn)){% endif %}{% endset -%}
{% call(reads) sqleval.select(q, 'near_cuts', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_near_cuts_2(q, rows) -%}
{% set where %}FLOOR((tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))) * {{ q.size }}
    / NULLIF(tp + fp + (fn + tn), 0)) >= (tp + fp - pos - neg
    - 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))) * {{ q.size }} / NULLIF(tp + fp + (fn + tn), 0){% endset -%}
{% call(reads) sqleval.select(q, 'near_cuts', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_near_cuts_3(q, rows) -%}
{% set where %}tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn))) >= tp + fp + (fn + tn)
    OR {{ sqleval.last_met("tp + fp - pos - neg - 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))", q.counts) }}
    < {{ sqleval.last_met("tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))", q.counts) }}
    OR {{ sqleval.last_met("(tp + fp - pos - neg - 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))) / NULLIF(tp + fp + (fn + tn), 0)",
        q.shares) }}
    < {{ sqleval.last_met("(tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))) / NULLIF(tp + fp + (fn + tn), 0)",
        q.shares) }}{% endset -%}
{% call(reads) sqleval.select(q, 'near_cuts', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_neighbours(q, rows) -%}
{% call(reads) sqleval.select(q, 'neighbours', rows) -%}
-- Finds, for each cut, the first row of the sweep that goes past it and the first score that
-- reaches it. Counts are monotone, so these extremes all come from one row.
SELECT
  MIN(tp) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY past DESC,
      is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS next_tp,
  MIN(tp_before) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY past DESC,
      is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS last_tp,
  MIN(reached) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY past DESC,
      is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS next_reached,
  MIN(before) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY past DESC,
      is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS last_reached,
  MAX(swept) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY past DESC,
      is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS whole,
  MAX(score) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY past DESC,
      is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS next_high,
  MAX(score) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY short DESC,
      is_cut ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS low,
{% endcall %}
{%- endmacro %}

{% macro stage_no_budget(q, rows) -%}
{% call(reads) sqleval.select(q, 'no_budget', rows) -%}
SELECT
  CAST(NULL AS {{ q.double }}) AS edge_rate,
  CAST(NULL AS {{ q.double }}) AS reach,
{% endcall %}
{%- endmacro %}

{% macro stage_no_effects(q, rows) -%}
{% call(reads) sqleval.select(q, 'no_effects', rows) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  effect AS {{ metric }}_effect,
  {%- endfor %}
  effect AS cost_effect,
{% endcall %}
{%- endmacro %}

{% macro stage_no_method(q, rows) -%}
{% call(reads) sqleval.select(q, 'no_method', rows) -%}
SELECT
  {%- for metric in ['partial_auc', 'roc_auc_error', 'brier_skill', 'ks', 'ece'] if metric ~ '_' in reads %}
  CAST(NULL AS {{ q.double }}) AS {{ metric }}_low,
  CAST(NULL AS {{ q.double }}) AS {{ metric }}_high,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_no_periods(q, rows) -%}
{% call(reads) sqleval.select(q, 'no_periods', rows) -%}
SELECT
  CAST(NULL AS {{ q.double }}) AS reference_n,
  CAST(NULL AS {{ q.double }}) AS reference_n_missing,
  CAST(NULL AS {{ q.double }}) AS reference_known_positives,
  CAST(NULL AS {{ q.double }}) AS reference_known_negatives,
  CAST(NULL AS {{ q.text }}) AS period_fault,
{% endcall %}
{%- endmacro %}

{% macro stage_nobody(q, rows) -%}
{% set where %}pos_total + neg_total > 0{% endset -%}
{% call(reads) sqleval.select(q, 'nobody', rows, where=where) -%}
-- The row that the sweep lacks: a threshold that flags nobody.
SELECT
  CAST('Infinity' AS {{ q.double }}) AS score,
  CAST(0 AS {{ q.double }}) AS tp,
  CAST(0 AS {{ q.double }}) AS fp,
  pos_total AS fn,
  neg_total AS tn,
  CAST(0 AS {{ q.double }}) AS fp_cost,
  pos_total_cost AS fn_cost,
{% endcall %}
{%- endmacro %}

{% macro stage_numbered_starts(q, rows) -%}
{% call(reads) sqleval.select(q, 'numbered_starts', rows) -%}
-- Numbers the bands by their lower edges, from the lowest.
SELECT
  SUM(CAST(1 AS {{ q.double }}))
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY edge ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS place,
{% endcall %}
{%- endmacro %}

{% macro stage_objected(q, rows) -%}
{% call(reads) sqleval.select(q, 'objected', rows) -%}
SELECT
  n_invalid + COALESCE(n_faults, 0) AS n_invalid,
{% endcall %}
{%- endmacro %}

{% macro stage_objectives(q, rows) -%}
{% set where %}({% for rule in q.rules %}({% if rule.comparison == "'>='" %}{{ rule.column }}
      >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }})
        END{% else %}{% if rule.comparison == "'>'" %}{{ rule.column }}
      > {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }})
        END{% else %}{% if rule.comparison == "'<='" %}{{ rule.column }}
      <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }})
        END{% else %}{% if rule.comparison == "'<'" %}{{ rule.column }}
      < {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{{ rule.column }}
      >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END
      AND {{ rule.column }} <= {{ rule.bound }}
      + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }})
        END{% endif %}{% endif %}{% endif %}{% endif %}) AND {% endfor %}TRUE){% endset -%}
{% call(reads) sqleval.select(q, 'objectives', rows, where=where) -%}
SELECT
  {% if q.by_cost %}-(fp_cost
      + fn_cost){% else %}{% if q.maximize %}{{ q.goal_column }}{%
          else %}-{{ q.goal_column }}{% endif %}{% endif %} AS objective,
{% endcall %}
{%- endmacro %}

{% macro stage_observations(q, rows) -%}
{% call(reads) sqleval.select(q, 'observations', rows) -%}
-- Marks the rows that lack a value (missing), and those whose values have no meaning (invalid).
SELECT
  label IS NULL OR given_score IS NULL OR case_weight IS NULL OR given_cases IS NULL
      OR incomplete AS missing,
  COALESCE(refused OR (case_weight < 0 OR case_weight > 1e+100)
      OR {{ sqleval.sql_bad_count(q, "given_cases") }}, FALSE) AS invalid,
  COALESCE(given_cases, 1) AS cases,
  case_weight * given_cases AS weight,
  -- Intervals need the squared weights: count repeats a row, and weight scales it.
  case_weight * case_weight * given_cases AS square,
  CAST(NULL AS {{ q.double }}) AS cost,
{% endcall %}
{%- endmacro %}

{% macro stage_observations_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'observations', rows, is_fenced=true) -%}
SELECT
  -- The outcome, or NULL on a row that is left out.
  CASE WHEN NOT missing AND NOT invalid THEN outcome END AS y,
  CASE WHEN NOT missing AND NOT invalid AND case_weight * given_cases > 0
      THEN given_score END AS score,
  -- A case that lacks only its label can still be flagged, so it uses up part of a budget.
  CASE WHEN label IS NULL AND NOT incomplete AND NOT invalid AND case_weight * given_cases > 0
      THEN given_score END AS unlabeled_score,
  CASE WHEN NOT invalid THEN other_label END AS other,
{% endcall %}
{%- endmacro %}

{% macro stage_observations_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'observations', rows) -%}
-- Marks the rows that lack a value (missing), and those whose values have no meaning (invalid).
SELECT
  label IS NULL OR given_score IS NULL OR case_weight IS NULL OR given_cases IS NULL
      OR incomplete AS missing,
  COALESCE(refused OR (case_weight < 0 OR case_weight > 1e+100)
      OR {{ sqleval.sql_bad_count(q, "given_cases") }}, FALSE) AS invalid,
  COALESCE(given_cases, 1) AS cases,
  case_weight * given_cases AS weight,
  -- Intervals need the squared weights: count repeats a row, and weight scales it.
  case_weight * case_weight * given_cases AS square,
  case_weight * given_cases * price AS cost,
{% endcall %}
{%- endmacro %}

{% macro stage_observations_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'observations', rows) -%}
-- Marks the rows that lack a value (missing), and those whose values have no meaning (invalid).
SELECT
  label IS NULL OR given_score IS NULL AS missing,
  COALESCE(refused, FALSE) AS invalid,
  CAST(1 AS {{ q.double }}) AS cases,
  CAST(1 AS {{ q.double }}) AS weight,
  -- Intervals need the squared weights: count repeats a row, and weight scales it.
  CAST(1 AS {{ q.double }}) AS square,
  CAST(NULL AS {{ q.double }}) AS cost,
{% endcall %}
{%- endmacro %}

{% macro stage_observations_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'observations', rows, is_fenced=true) -%}
SELECT
  -- The outcome, or NULL on a row that is left out.
  CASE WHEN NOT missing AND NOT invalid THEN outcome END AS y,
  CASE WHEN NOT missing AND NOT invalid THEN given_score END AS score,
  -- A case that lacks only its label can still be flagged, so it uses up part of a budget.
  CASE WHEN label IS NULL AND NOT invalid THEN given_score END AS unlabeled_score,
  CASE WHEN NOT invalid THEN other_label END AS other,
{% endcall %}
{%- endmacro %}

{% macro stage_observations_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'observations', rows) -%}
-- Marks the rows that lack a value (missing), and those whose values have no meaning (invalid).
SELECT
  label IS NULL OR case_weight IS NULL OR given_cases IS NULL OR incomplete AS missing,
  COALESCE(case_weight < 0 OR case_weight > 1e+100
      OR {{ sqleval.sql_bad_count(q, "given_cases") }}, FALSE) AS invalid,
  COALESCE(given_cases, 1) AS cases,
  case_weight * given_cases AS weight,
{% endcall %}
{%- endmacro %}

{% macro stage_observations_7(q, rows) -%}
{% call(reads) sqleval.select(q, 'observations', rows, is_fenced=true) -%}
SELECT
  -- The outcome, or NULL on a row that is left out.
  CASE WHEN NOT missing AND NOT invalid THEN outcome END AS y,
  CASE WHEN NOT missing AND NOT invalid AND case_weight * given_cases > 0
      THEN CAST(1 AS {{ q.double }}) END AS score,
{% endcall %}
{%- endmacro %}

{% macro stage_of_the_budget(q, rows) -%}
{% call(reads) sqleval.select(q, 'of_the_budget', rows) -%}
SELECT
  {%- for metric in ['tp', 'fp'] if metric ~ '_' in reads %}
  {{ metric }}_value / NULLIF(tp + fp + uf, 0) AS {{ metric }}_share,
  tp + fp + uf AS {{ metric }}_scale,
  {%- endfor %}
  {{ sqleval.sql_effective_size(q, "(tp_value / NULLIF(tp + fp + uf, 0))", "(tp + fp + uf)", "tp_typical",
      "COALESCE((fp_mid * fp_typical + uf_mid * uf_typical) / NULLIF(fp_mid + uf_mid, 0), (neg_total * fp_typical + uf * uf_typical) / NULLIF(neg_total + uf, 0), lightest)") }} AS tp_size,
  {{ sqleval.sql_effective_size(q, "(fp_value / NULLIF(tp + fp + uf, 0))", "(tp + fp + uf)", "fp_typical",
      "COALESCE((tp_mid * tp_typical + uf_mid * uf_typical) / NULLIF(tp_mid + uf_mid, 0), (pos_total * tp_typical + uf * uf_typical) / NULLIF(pos_total + uf, 0), lightest)") }} AS fp_size,
{% endcall %}
{%- endmacro %}

{% macro stage_offsets(q, rows) -%}
{% call(reads) sqleval.select(q, 'offsets', rows) -%}
SELECT
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_0 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range'], ' ') }}ORDER BY score_range DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) END AS offset_0,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_1 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range'], ' ') }}ORDER BY score_range DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) END AS offset_1,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_0 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range'], ' ') }}ORDER BY score_range ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) END AS offset_2,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_0 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_3,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_1 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range'], ' ') }}ORDER BY score_range ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) END AS offset_4,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_1 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_5,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_14 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range'], ' ') }}ORDER BY score_range DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) END AS offset_14,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_15 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range'], ' ') }}ORDER BY score_range ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) END AS offset_15,
{% endcall %}
{%- endmacro %}

{% macro stage_offsets_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'offsets', rows) -%}
SELECT
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_0 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range'], ' ') }}ORDER BY score_range DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) END AS offset_0,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_1 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range'], ' ') }}ORDER BY score_range DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) END AS offset_1,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_0 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_2,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_1 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_3,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_4 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range'], ' ') }}ORDER BY score_range DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) END AS offset_4,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_4 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_5,
{% endcall %}
{%- endmacro %}

{% macro stage_offsets_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'offsets', rows) -%}
SELECT
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_0 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_0,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_1 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range'], ' ') }}ORDER BY score_range ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) END AS offset_1,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN total_2 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range'], ' ') }}ORDER BY score_range ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) END AS offset_2,
  CASE WHEN leads THEN MAX(CASE WHEN leads THEN total_3 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_3,
{% endcall %}
{%- endmacro %}

{% macro stage_offsets_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'offsets', rows) -%}
SELECT
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN inside_0 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_0,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN inside_1 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_1,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN inside_3 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_3,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN inside_4 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_4,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN inside_5 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_5,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN inside_6 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_6,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN inside_7 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_7,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN inside_8 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_8,
{% endcall %}
{%- endmacro %}

{% macro stage_offsets_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'offsets', rows) -%}
SELECT
  CASE WHEN leads THEN MAX(CASE WHEN leads THEN total_0 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['led_range']) }}) END AS offset_0,
{% endcall %}
{%- endmacro %}

{% macro stage_offsets_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'offsets', rows) -%}
SELECT
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN inside_0 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin', 'led_range']) }}) END AS offset_0,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN inside_1 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin', 'led_range']) }}) END AS offset_1,
  CASE WHEN leads THEN SUM(CASE WHEN leads THEN inside_4 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin', 'led_range']) }}) END AS offset_4,
{% endcall %}
{%- endmacro %}

{% macro stage_on_the_grid(q, rows) -%}
{% call(reads) sqleval.select(q, 'on_the_grid', rows) -%}
SELECT
  level AS score,
{% endcall %}
{%- endmacro %}

{% macro stage_one_score(q, rows) -%}
{% call(reads) sqleval.select(q, 'one_score', rows) -%}
SELECT
  score AS baseline_score,
{% endcall %}
{%- endmacro %}

{% macro stage_ordering(q, rows) -%}
{% call(reads) sqleval.select(q, 'ordering', rows) -%}
-- Finds whether the periods have an order. They do if all have the same unit, and each has a place
-- of its own.
SELECT
  has_one_unit AND MAX(CASE WHEN period_key IS NOT NULL AND (place IS NULL OR is_twin) THEN 1
        ELSE 0 END) OVER () = 0 AS has_order,
{% endcall %}
{%- endmacro %}

{% macro stage_outcome_rows(q, rows) -%}
{% call(reads) sqleval.select(q, 'outcome_rows', rows) -%}
SELECT
  CASE WHEN LOWER(CASE WHEN LOWER(TRIM({{ sqleval.to_text("given") }})) NOT IN ('', 'nan')
          THEN TRIM({{ sqleval.to_text("given") }}) END) IS NOT NULL THEN given END AS outcome,
  LOWER(CASE WHEN LOWER(TRIM({{ sqleval.to_text("given") }})) NOT IN ('', 'nan')
        THEN TRIM({{ sqleval.to_text("given") }}) END) AS folded,
  {{ sqleval.in_micros("given_time") }} AS matched_at,
{% endcall %}
{%- endmacro %}

{% macro stage_outcomes(q, rows) -%}
{% call(reads) sqleval.select(q, 'outcomes', rows, group=q.groups, is_total=true) -%}
-- Reduces the outcomes to a row for each key, or with a window for each key and time. Repeats count
-- once, and a NULL gives way to a value.
SELECT
  {{ sqleval.any_known("outcome") }} AS outcome,
  SUM(CAST(1 AS {{ q.double }})) AS repeats,
  CASE WHEN MIN(folded) <> MAX(folded) THEN CAST(1 AS {{ q.double }})
      ELSE CAST(0 AS {{ q.double }}) END AS conflict,
{% endcall %}
{%- endmacro %}

{% macro stage_outcomes_10(q, rows) -%}
{% call(reads) sqleval.select(q, 'outcomes', rows) -%}
-- Whether each case is positive, and whether it holds a value that has no meaning.
SELECT
  FALSE AS is_unscored,
  CASE WHEN label = positive THEN cost_fn ELSE cost_fp END AS price,
  CAST(CAST(guess = positive AS {{ q.int }}) AS {{ q.double }}) AS given_score,
  FALSE AS float32,
  CAST(CAST(baseline_guess = positive AS {{ q.int }}) AS {{ q.double }}) AS baseline,
  FALSE AS baseline_float32,
  label = positive AS outcome,
  COALESCE(CASE WHEN label <> positive THEN label END, CASE WHEN guess <> positive THEN guess END,
      CASE WHEN baseline_guess <> positive THEN baseline_guess END) AS other_label,
  CAST(CAST(baseline_guess = positive AS {{ q.int }}) AS {{ q.double }}) IS NULL
      OR cluster_key IS NULL OR CASE WHEN label IS NULL THEN 0
      ELSE CASE WHEN label = positive THEN cost_fn ELSE cost_fp END END IS NULL AS incomplete,
  CASE WHEN label <> positive THEN label END <> CASE WHEN guess <> positive THEN guess END
      OR CASE WHEN label <> positive THEN label END
      <> CASE WHEN baseline_guess <> positive THEN baseline_guess END
      OR CASE WHEN guess <> positive THEN guess END
      <> CASE WHEN baseline_guess <> positive THEN baseline_guess END
      OR ({% if q.given.positive is not none %}({{ q.positive }} IS NULL
        AND (label NOT IN ('1', '0', '-1') OR guess NOT IN ('1', '0', '-1')
          OR baseline_guess NOT IN ('1', '0', '-1'))){% else %}(label NOT IN ('1', '0', '-1')
        OR guess NOT IN ('1', '0', '-1') OR baseline_guess NOT IN ('1', '0', '-1')){% endif %}
      OR {{ sqleval.sql_bad_weight(q, "CASE WHEN label = positive THEN cost_fn ELSE cost_fp END") }}) AS refused,
{% endcall %}
{%- endmacro %}

{% macro stage_outcomes_11(q, rows) -%}
{% call(reads) sqleval.select(q, 'outcomes', rows) -%}
-- Whether each case is positive, and whether it holds a value that has no meaning.
SELECT
  label = guess AS outcome,
  guess IS NULL OR cluster_key IS NULL AS incomplete,
{% endcall %}
{%- endmacro %}

{% macro stage_outcomes_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'outcomes', rows, group=q.groups + ['matched_at'], is_total=true) -%}
-- Reduces the outcomes to a row for each key, or with a window for each key and time. Repeats count
-- once, and a NULL gives way to a value.
SELECT
  {{ sqleval.any_known("outcome") }} AS outcome,
  SUM(CAST(1 AS {{ q.double }})) AS repeats,
  CASE WHEN MIN(folded) <> MAX(folded) THEN CAST(1 AS {{ q.double }})
      ELSE CAST(0 AS {{ q.double }}) END AS conflict,
{% endcall %}
{%- endmacro %}

{% macro stage_outcomes_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'outcomes', rows) -%}
-- Whether each case is positive, and whether it holds a value that has no meaning.
SELECT
  {% if q.ranks_unscored %}given_score
      = CAST('-Infinity' AS {{ q.double }}){% else %}FALSE{% endif %} AS is_unscored,
  CAST(NULL AS {{ q.double }}) AS price,
  label = positive AS outcome,
  CASE WHEN label <> positive THEN label END AS other_label,
  cluster_key IS NULL AS incomplete,
  too_long OR {% if q.given.positive is not none %}({{ q.positive }} IS NULL
      AND label NOT IN ('1', '0', '-1')){% else %}(label NOT IN ('1', '0',
        '-1')){% endif %} AS refused,
{% endcall %}
{%- endmacro %}

{% macro stage_outcomes_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'outcomes', rows) -%}
-- Whether each case is positive, and whether it holds a value that has no meaning.
SELECT
  {% if q.ranks_unscored %}given_score
      = CAST('-Infinity' AS {{ q.double }}){% else %}FALSE{% endif %} AS is_unscored,
  CASE WHEN label = positive THEN cost_fn ELSE cost_fp END AS price,
  label = positive AS outcome,
  CASE WHEN label <> positive THEN label END AS other_label,
  cluster_key IS NULL OR CASE WHEN label IS NULL THEN 0
      ELSE CASE WHEN label = positive THEN cost_fn ELSE cost_fp END END IS NULL AS incomplete,
  too_long OR {% if q.given.positive is not none %}({{ q.positive }} IS NULL
      AND label NOT IN ('1', '0', '-1')){% else %}(label NOT IN ('1', '0', '-1')){% endif %}
      OR {{ sqleval.sql_bad_weight(q, "CASE WHEN label = positive THEN cost_fn ELSE cost_fp END") }} AS refused,
{% endcall %}
{%- endmacro %}

{% macro stage_outcomes_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'outcomes', rows) -%}
-- Whether each case is positive, and whether it holds a value that has no meaning.
SELECT
  {% if q.ranks_unscored %}given_score
      = CAST('-Infinity' AS {{ q.double }}){% else %}FALSE{% endif %} AS is_unscored,
  CAST(NULL AS {{ q.double }}) AS price,
  label = positive AS outcome,
  CASE WHEN label <> positive THEN label END AS other_label,
  baseline IS NULL OR cluster_key IS NULL AS incomplete,
  too_long OR baseline_too_long OR {% if q.given.positive is not none %}({{ q.positive }} IS NULL
      AND label NOT IN ('1', '0', '-1')){% else %}(label NOT IN ('1', '0',
        '-1')){% endif %} AS refused,
{% endcall %}
{%- endmacro %}

{% macro stage_outcomes_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'outcomes', rows) -%}
-- Whether each case is positive, and whether it holds a value that has no meaning.
SELECT
  {% if q.ranks_unscored %}given_score
      = CAST('-Infinity' AS {{ q.double }}){% else %}FALSE{% endif %} AS is_unscored,
  CASE WHEN label = positive THEN cost_fn ELSE cost_fp END AS price,
  label = positive AS outcome,
  CASE WHEN label <> positive THEN label END AS other_label,
  baseline IS NULL OR cluster_key IS NULL OR CASE WHEN label IS NULL THEN 0
      ELSE CASE WHEN label = positive THEN cost_fn ELSE cost_fp END END IS NULL AS incomplete,
  too_long OR baseline_too_long OR ({% if q.given.positive is not none %}({{ q.positive }} IS NULL
        AND label NOT IN ('1', '0', '-1')){% else %}(label NOT IN ('1', '0', '-1')){% endif %}
      OR {{ sqleval.sql_bad_weight(q, "CASE WHEN label = positive THEN cost_fn ELSE cost_fp END") }}) AS refused,
{% endcall %}
{%- endmacro %}

{% macro stage_outcomes_7(q, rows) -%}
{% call(reads) sqleval.select(q, 'outcomes', rows) -%}
-- Whether each case is positive, and whether it holds a value that has no meaning.
SELECT
  FALSE AS is_unscored,
  CAST(NULL AS {{ q.double }}) AS price,
  CAST(CAST(guess = positive AS {{ q.int }}) AS {{ q.double }}) AS given_score,
  FALSE AS float32,
  label = positive AS outcome,
  COALESCE(CASE WHEN label <> positive THEN label END,
      CASE WHEN guess <> positive THEN guess END) AS other_label,
  cluster_key IS NULL AS incomplete,
  CASE WHEN label <> positive THEN label END <> CASE WHEN guess <> positive THEN guess END
      OR {% if q.given.positive is not none %}({{ q.positive }} IS NULL
      AND (label NOT IN ('1', '0', '-1')
        OR guess NOT IN ('1', '0', '-1'))){% else %}(label NOT IN ('1', '0', '-1')
      OR guess NOT IN ('1', '0', '-1')){% endif %} AS refused,
{% endcall %}
{%- endmacro %}

{% macro stage_outcomes_8(q, rows) -%}
{% call(reads) sqleval.select(q, 'outcomes', rows) -%}
-- Whether each case is positive, and whether it holds a value that has no meaning.
SELECT
  FALSE AS is_unscored,
  CASE WHEN label = positive THEN cost_fn ELSE cost_fp END AS price,
  CAST(CAST(guess = positive AS {{ q.int }}) AS {{ q.double }}) AS given_score,
  FALSE AS float32,
  label = positive AS outcome,
  COALESCE(CASE WHEN label <> positive THEN label END,
      CASE WHEN guess <> positive THEN guess END) AS other_label,
  cluster_key IS NULL OR CASE WHEN label IS NULL THEN 0
      ELSE CASE WHEN label = positive THEN cost_fn ELSE cost_fp END END IS NULL AS incomplete,
  CASE WHEN label <> positive THEN label END <> CASE WHEN guess <> positive THEN guess END
      OR {% if q.given.positive is not none %}({{ q.positive }} IS NULL
      AND (label NOT IN ('1', '0', '-1')
        OR guess NOT IN ('1', '0', '-1'))){% else %}(label NOT IN ('1', '0', '-1')
      OR guess NOT IN ('1', '0', '-1')){% endif %}
      OR {{ sqleval.sql_bad_weight(q, "CASE WHEN label = positive THEN cost_fn ELSE cost_fp END") }} AS refused,
{% endcall %}
{%- endmacro %}

{% macro stage_outcomes_9(q, rows) -%}
{% call(reads) sqleval.select(q, 'outcomes', rows) -%}
-- Whether each case is positive, and whether it holds a value that has no meaning.
SELECT
  FALSE AS is_unscored,
  CAST(NULL AS {{ q.double }}) AS price,
  CAST(CAST(guess = positive AS {{ q.int }}) AS {{ q.double }}) AS given_score,
  FALSE AS float32,
  CAST(CAST(baseline_guess = positive AS {{ q.int }}) AS {{ q.double }}) AS baseline,
  FALSE AS baseline_float32,
  label = positive AS outcome,
  COALESCE(CASE WHEN label <> positive THEN label END, CASE WHEN guess <> positive THEN guess END,
      CASE WHEN baseline_guess <> positive THEN baseline_guess END) AS other_label,
  CAST(CAST(baseline_guess = positive AS {{ q.int }}) AS {{ q.double }}) IS NULL
      OR cluster_key IS NULL AS incomplete,
  CASE WHEN label <> positive THEN label END <> CASE WHEN guess <> positive THEN guess END
      OR CASE WHEN label <> positive THEN label END
      <> CASE WHEN baseline_guess <> positive THEN baseline_guess END
      OR (CASE WHEN guess <> positive THEN guess END
      <> CASE WHEN baseline_guess <> positive THEN baseline_guess END
      OR {% if q.given.positive is not none %}({{ q.positive }} IS NULL
        AND (label NOT IN ('1', '0', '-1') OR guess NOT IN ('1', '0', '-1')
          OR baseline_guess NOT IN ('1', '0', '-1'))){% else %}(label NOT IN ('1', '0', '-1')
        OR guess NOT IN ('1', '0', '-1')
        OR baseline_guess NOT IN ('1', '0', '-1')){% endif %}) AS refused,
{% endcall %}
{%- endmacro %}

{% macro stage_own_values(q, rows) -%}
{% call(reads) sqleval.select(q, 'own_values', rows) -%}
-- Gives a value a band of its own if it fills a band's share of the reference, or if the reference
-- has few values. A value that fills a share spans at least one quantile, and starts the band of
-- the last.
SELECT
  (pos + neg) * {{ q.size }} / NULLIF(tp + fp + (fn + tn), 0)
      >= CAST('0.999999999' AS {{ q.double }}) AS fills_a_band,
{% endcall %}
{%- endmacro %}

{% macro stage_own_values_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'own_values', rows) -%}
SELECT
  fills_a_band OR n_values <= 20 AS is_own,
  CASE WHEN n_values <= 20 THEN score WHEN fills_a_band THEN FLOOR((fn + tn + pos + neg)
        * {{ q.size }} / NULLIF(tp + fp + (fn + tn), 0) + 2e-09) ELSE quantile END AS band_key,
{% endcall %}
{%- endmacro %}

{% macro stage_paired(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired', rows) -%}
SELECT
  CASE WHEN score IS NOT NULL THEN baseline END AS baseline_score,
  CASE WHEN unlabeled_score IS NOT NULL THEN baseline END AS baseline_unlabeled_score,
  {% if q.ranks_unscored %}baseline
      = CAST('-Infinity' AS {{ q.double }}){% else %}FALSE{% endif %} AS baseline_is_unscored,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired', rows) -%}
SELECT
  {% if q.has_pairs %}COALESCE(is_safeguard
      OR NOT (model = 0 AND CASE {% for rule in q.rules %}
          WHEN step = {{ loop.index0 }} THEN {{ rule.is_difference }} {%- endfor %} END),
      TRUE){% else %}TRUE{% endif %} AS is_kept,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_tests(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_tests', rows, is_fenced=true) -%}
-- The model's value minus the baseline's, with an interval and a z or t statistic.
SELECT
  -- An engine may add the same numbers in another order, and equal models must not differ.
  {{ sqleval.sql_less(q, "model_value", "baseline_value") }} AS difference,
  z * SQRT(ABS(variance)) + correction AS plain_margin,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_tests_10(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_tests', rows, is_fenced=true) -%}
SELECT
  -- A difference that is the same in every unit has no variance. It is given about the evidence
  -- of a sign test in which all the signs agree.
  {% if q.classic %}null_variance{% else %}CASE WHEN null_variance > POWER(1e-09 * difference, 2)
      THEN null_variance WHEN null_variance IS NOT NULL
      THEN POWER(difference, 2) / NULLIF(freedom + 1, 0) END{% endif %} AS test_variance,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_tests_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_tests', rows, is_fenced=true) -%}
SELECT
  -- A difference that is the same in every unit has no variance. It is given about the evidence
  -- of a sign test in which all the signs agree.
  {% if q.classic %}null_variance{% else %}CASE WHEN null_variance > POWER(1e-09 * difference, 2)
      THEN null_variance WHEN null_variance IS NOT NULL
      THEN POWER(difference, 2) / NULLIF(row_freedom + 1, 0) END{% endif %} AS test_variance,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_tests_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_tests', rows, is_fenced=true) -%}
SELECT
  z * SQRT(ABS(test_variance)) + correction AS test_margin,
  CASE WHEN z IS NULL OR test_variance IS NULL THEN NULL
      WHEN ABS(difference) - correction <= 1e-09 * correction THEN 0 ELSE (difference
        - SIGN(difference) * correction) / NULLIF(SQRT(ABS(test_variance)), 0) END AS statistic,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_tests_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_tests', rows, is_fenced=true) -%}
SELECT
  -- The interval excludes 0 exactly when the test rejects. Further from 0, the margin moves from
  -- that of the null variance towards that of the estimated one.
  {% if q.classic %}plain_margin{% else %}CASE WHEN ABS(difference) <= test_margin
      THEN test_margin ELSE plain_margin + (test_margin - plain_margin) * test_margin
      / NULLIF(ABS(difference), 0) END{% endif %} AS margin,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_tests_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_tests', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_clip(q, "(difference - margin)", "(-widest)", "widest") }} AS difference_low,
  {{ sqleval.sql_clip(q, "(difference + margin)", "(-widest)", "widest") }} AS difference_high,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_tests_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_tests', rows, is_fenced=true) -%}
-- The model's value minus the baseline's, with an interval and a z or t statistic.
SELECT
  -- An engine may add the same numbers in another order, and equal models must not differ.
  {{ sqleval.sql_less(q, "model_value", "baseline_value") }} AS difference,
  z * SQRT(ABS(variance)) AS plain_margin,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_tests_7(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_tests', rows, is_fenced=true) -%}
SELECT
  -- A difference that is the same in every unit has no variance. It is given about the evidence
  -- of a sign test in which all the signs agree.
  CASE WHEN variance > POWER(1e-09 * difference, 2) THEN variance WHEN variance IS NOT NULL
      THEN POWER(difference, 2) / NULLIF(freedom + 1, 0) END AS test_variance,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_tests_8(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_tests', rows, is_fenced=true) -%}
SELECT
  z * SQRT(ABS(test_variance)) AS test_margin,
  CASE WHEN z IS NULL OR test_variance IS NULL THEN NULL WHEN ABS(difference) <= 0 THEN 0
      ELSE (difference - SIGN(difference) * 0)
      / NULLIF(SQRT(ABS(test_variance)), 0) END AS statistic,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_tests_9(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_tests', rows, is_fenced=true) -%}
SELECT
  -- The interval excludes 0 exactly when the test rejects. Further from 0, the margin moves from
  -- that of the null variance towards that of the estimated one.
  CASE WHEN ABS(difference) <= test_margin THEN test_margin ELSE plain_margin
      + (test_margin - plain_margin) * test_margin / NULLIF(ABS(difference), 0) END AS margin,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_variances(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_variances', rows, is_fenced=true) -%}
-- Chooses a paired test's variance, continuity correction and degrees of freedom. The classic
-- method takes the textbook's variance. The adjusted one takes the largest of the candidates.
SELECT
  ABS(CASE WHEN kind = 'cells' THEN by_row
        WHEN kind = 'ranks' THEN CASE WHEN pos_size > CAST('1.000000001' AS {{ q.double }})
          THEN pos_by_row * pos_size / NULLIF(pos_size - 1, 0) END
        + CASE WHEN neg_size > CAST('1.000000001' AS {{ q.double }})
          THEN (by_row - pos_by_row) * neg_size / NULLIF(neg_size - 1, 0) END
        WHEN kind = 'mean' THEN CASE WHEN whole_size > CAST('1.000000001' AS {{ q.double }})
          THEN by_row * whole_size / NULLIF(whole_size - 1, 0) END END) AS row_variance,
  (model_value + baseline_value) / 2 AS midway,
  -- The continuity correction is one typical step, which comes close to the exact test.
  {% if q.classic %}0{% else %}COALESCE(swap_squares / NULLIF(swaps, 0),
      step_squares / NULLIF(steps, 0), 0){% endif %} AS correction,
  CASE WHEN clusters > 1 THEN pull_squares * {% if q.classic %}(clusters / NULLIF(clusters - 1,
          0)){% else %}((clusters - 1) / NULLIF(clusters, 0)){% endif %} END AS unit_variance,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_variances_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_variances', rows, is_fenced=true) -%}
SELECT
  -- A sample often lacks the cases that would matter most, so the adjusted method adds one. It is
  -- a positive of unseen weight, or as dear as the dear ones are. For the average precision it is
  -- also a negative among the positives. A mean over many classes has a `prior` for its small
  -- ones.
  {% if q.classic %}0{% else %}COALESCE(CASE WHEN kind = 'cells'
        THEN POWER((pos_step_squares / NULLIF(pos_steps, 0) * (pos_typical + unseen)
            - pos_steps / NULLIF(pos_size, 0)) * (pos_total / NULLIF(pos_total + unseen, 0)), 2)
        WHEN kind = 'mean'
        THEN {{ sqleval.sql_unseen_variance(q, "unseen", "(pos_total * SQRT(pos_by_row / NULLIF(pos_total_square, 0)))",
            "pos_total") }}
        ELSE CASE WHEN unseen > 0 THEN POWER(unseen / NULLIF(pos_total + unseen, 0), 2) ELSE 0 END
        * {{ sqleval.sql_clip(q, "((1 - midway) * (LEAST(widest, 2) - 1 + midway))", "0", "1") }}
        + CASE WHEN is_average_precision
          THEN {{ sqleval.sql_unseen_variance(q, "neg_typical", "midway", "pos_total") }} ELSE 0 END
        END, 0){% endif %} AS lacking,
  -- A mean has n - 1 degrees of freedom, and the two means of a ranking have Welch and
  -- Satterthwaite's.
  CASE WHEN pos_size > CAST('1.000000001' AS {{ q.double }}) THEN pos_by_row * pos_size
      / NULLIF(pos_size - 1, 0) END / NULLIF(row_variance, 0) AS pos_part,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_variances_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_variances', rows, is_fenced=true) -%}
SELECT
  {% if q.classic %}row_variance{% else %}CASE WHEN row_variance > row_variance THEN row_variance
      WHEN row_variance IS NOT NULL THEN row_variance END{% endif %} + lacking AS variance,
  -- The variance if the models' flags were exchangeable, which for a share is McNemar's. Models
  -- that never differ here may differ in another sample, so it is at least that of two switched
  -- flags, or of one reordered pair of cases. Those two flags may be of the kind that the sample
  -- lacks.
  2 * POWER(step_squares / NULLIF(steps, 0) + SQRT(lacking), 2) AS two_switches,
  {% if q.classic %}1e+18{% else %}CASE WHEN FLOOR(1e-09
        + CASE WHEN kind = 'cells' THEN 1e+18
          WHEN kind = 'ranks' THEN COALESCE(1
            / NULLIF(POWER(pos_part, 2) / NULLIF(pos_size - 1, 0)
              + POWER(1 - pos_part, 2) / NULLIF(neg_size - 1, 0), 0), fewer - 1)
          ELSE whole_size - 1 END) < 1 THEN 1
      ELSE FLOOR(1e-09 + CASE WHEN kind = 'cells' THEN 1e+18
          WHEN kind = 'ranks' THEN COALESCE(1
            / NULLIF(POWER(pos_part, 2) / NULLIF(pos_size - 1, 0)
              + POWER(1 - pos_part, 2) / NULLIF(neg_size - 1, 0), 0), fewer - 1)
          ELSE whole_size - 1 END) END{% endif %} AS row_freedom,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_variances_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_variances', rows, is_fenced=true) -%}
SELECT
  CASE WHEN kind = 'ranks' THEN POWER(LEAST(widest, 2) / NULLIF(pos_size * neg_size, 0), 2)
      WHEN swap_squares > two_switches THEN swap_squares ELSE two_switches END AS least_variance,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_variances_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_variances', rows, is_fenced=true) -%}
SELECT
  {% if q.classic %}CASE WHEN is_accuracy
      THEN discordant / NULLIF(POWER(pos_total + neg_total, 2), 0)
      ELSE variance END{% else %}CASE WHEN least_variance > variance THEN least_variance
      ELSE variance END{% endif %} AS null_variance,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_variances_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_variances', rows, is_fenced=true) -%}
SELECT
  {% if q.classic %}unit_variance{% else %}CASE WHEN unit_variance > row_variance
      THEN unit_variance WHEN unit_variance IS NOT NULL THEN row_variance END{% endif %}
      + lacking AS variance,
  -- The variance if the models' flags were exchangeable, which for a share is McNemar's. Models
  -- that never differ here may differ in another sample, so it is at least that of two switched
  -- flags, or of one reordered pair of cases. Those two flags may be of the kind that the sample
  -- lacks.
  2 * POWER(step_squares / NULLIF(steps, 0) + SQRT(lacking), 2) AS two_switches,
  {% if q.classic %}1e+18{% else %}CASE WHEN FLOOR(1e-09
        + CASE WHEN kind = 'cells' THEN 1e+18
          WHEN kind = 'ranks' THEN COALESCE(1
            / NULLIF(POWER(pos_part, 2) / NULLIF(pos_size - 1, 0)
              + POWER(1 - pos_part, 2) / NULLIF(neg_size - 1, 0), 0), fewer - 1)
          ELSE whole_size - 1 END) < 1 THEN 1
      ELSE FLOOR(1e-09 + CASE WHEN kind = 'cells' THEN 1e+18
          WHEN kind = 'ranks' THEN COALESCE(1
            / NULLIF(POWER(pos_part, 2) / NULLIF(pos_size - 1, 0)
              + POWER(1 - pos_part, 2) / NULLIF(neg_size - 1, 0), 0), fewer - 1)
          ELSE whole_size - 1 END) END{% endif %} AS row_freedom,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_variances_7(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_variances', rows, is_fenced=true) -%}
SELECT
  {% if q.classic %}variance{% else %}CASE WHEN least_variance > variance THEN least_variance
      ELSE variance END{% endif %} AS null_variance,
{% endcall %}
{%- endmacro %}

{% macro stage_paired_variances_8(q, rows) -%}
{% call(reads) sqleval.select(q, 'paired_variances', rows, is_fenced=true) -%}
SELECT
  -- Unequal clusters lower the degrees of freedom as far as the variance comes from them
  -- (Satterthwaite). If the models flag alike, both variances are rounding error, which must
  -- decide nothing.
  LEAST(row_freedom, clusters - 1,
      {% if q.classic %}1e+18{% else %}CASE WHEN unit_variance - row_variance
        > 1e-06 * null_variance THEN FLOOR(1e-06 + cluster_freedom * POWER(unit_variance
            / NULLIF(unit_variance - row_variance, 0), 2)) ELSE 1e+18 END{% endif %}) AS freedom,
{% endcall %}
{%- endmacro %}

{% macro stage_period_faults(q, rows) -%}
{% set where %}is_fault{% endset -%}
{% call(reads) sqleval.select(q, 'period_faults', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_period_starts(q, rows) -%}
{% call(reads) sqleval.select(q, 'period_starts', rows) -%}
-- Finds each period's `place` in time. Numbers and ordered categories have their own order. Other
-- values have one if their text is a date, a time, or a year and a part of it, such as 2026-01 or
-- 2026-W09.
SELECT
  {{ sqleval.sql_digits_at(q, "spelled", "1", "4") }} AS year_number,
  CASE WHEN SUBSTRING(spelled, 5, 1) IN ('-', '/', '.', '_', ' ') THEN SUBSTRING(spelled, 6, 40)
      ELSE SUBSTRING(spelled, 5, 40) END AS after_year,
  {{ sqleval.sql_ending_of(q, "spelled") }} AS ending,
  -- An engine may list an enum's values by the alphabet, so one that spells a year goes by its
  -- text.
  CASE WHEN LENGTH(spelled) >= 4
      THEN {{ sqleval.sql_digits_at(q, "spelled", "(LENGTH(spelled) - 3)", "4") }}
      END AS last_digits,
  CASE WHEN LENGTH(spelled) = 8 THEN {{ sqleval.sql_digits_at(q, "spelled", "7", "2") }}
      ELSE {{ sqleval.sql_digits_at(q, "spelled", "9", "2") }} END AS day_number,
{% endcall %}
{%- endmacro %}

{% macro stage_period_starts_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'period_starts', rows) -%}
SELECT
  {{ sqleval.sql_offset_in(q, "ending") }} AS utc_offset,
  CASE WHEN period_number IS NOT NULL THEN 'own'
      WHEN is_category AND NOT COALESCE((year_number >= 1900 AND year_number < 2200)
        OR (last_digits >= 1900 AND last_digits < 2200), FALSE) THEN 'own'
      WHEN LENGTH(after_year) = 0 THEN 'year'
      WHEN SUBSTRING(after_year, 1, 1) IN ('W', 'w') THEN 'week'
      WHEN SUBSTRING(after_year, 1, 1) IN ('Q', 'q') THEN 'quarter'
      WHEN SUBSTRING(after_year, 1, 1) IN ('H', 'h') THEN 'half'
      WHEN SUBSTRING(after_year, 1, 1) IN ('M', 'm') OR LENGTH(after_year) <= 2 THEN 'month'
      WHEN LENGTH(spelled) = 8 AND (spelled <> ''
        AND {{ q.rtrim.format("spelled", "'0123456789'") }} = '') THEN 'day'
      WHEN SUBSTRING(after_year, 3, 1) IN ('-', '/', '.') AND LENGTH(spelled) >= 10
      AND SUBSTRING(spelled, 11, 1) IN ('', ' ', 'T', '/') THEN 'time' END AS unit,
  CASE WHEN LENGTH(after_year) = 0 THEN 1
      WHEN SUBSTRING(after_year, 1, 1) IN ('W', 'w', 'Q', 'q', 'H', 'h', 'M', 'm')
      THEN CASE WHEN LENGTH(after_year) <= 3
        THEN {{ sqleval.sql_digits_at(q, "after_year", "2", "2") }} END
      ELSE {{ sqleval.sql_digits_at(q, "after_year", "1", "2") }} END AS part_number,
{% endcall %}
{%- endmacro %}

{% macro stage_period_starts_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'period_starts', rows) -%}
SELECT
  -- The seconds from 1970 on the period's own clock. The parts of a year stay in order here even
  -- if there is no such month, as in the 2026-37 of a week.
  CASE WHEN unit = 'time' OR (year_number >= 1900 AND year_number < 2200)
      THEN 86400 * CASE WHEN unit = 'week'
        THEN {{ sqleval.sql_monday_of(q, "(" ~ sqleval.sql_march_first(q, "(year_number - 1)") ~ " + 275 + 31 + 3)") }}
        + 7 * (part_number - 1) WHEN unit IN ('time', 'day')
        THEN {{ sqleval.sql_first_of_month(q, "year_number", "part_number") }} + day_number - 1
        WHEN unit = 'quarter'
        THEN {{ sqleval.sql_first_of_month(q, "year_number", "(3 * part_number - 2)") }}
        WHEN unit = 'half'
        THEN {{ sqleval.sql_first_of_month(q, "year_number", "(6 * part_number - 5)") }}
        WHEN unit IN ('month', 'year')
        THEN {{ sqleval.sql_first_of_month(q, "year_number", "part_number") }} END
      + {{ sqleval.sql_seconds_of_day(q, "spelled") }} END AS wall_clock,
{% endcall %}
{%- endmacro %}

{% macro stage_period_starts_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'period_starts', rows) -%}
SELECT
  CASE WHEN unit = 'own' THEN COALESCE(period_number, 0)
      ELSE wall_clock - COALESCE(utc_offset, 0) END AS place,
{% endcall %}
{%- endmacro %}

{% macro stage_periods(q, rows) -%}
{% call(reads) sqleval.select(q, 'periods', rows, group=q.group_keys + ['step'], is_total=true) -%}
-- Puts the tested period beside its reference. The reference's value is the mean of its periods'
-- values, because pooling their rows would read a shift in all the scores as a weak model.
SELECT
  MAX(CASE WHEN is_current THEN value END) AS value,
  MAX(CASE WHEN is_current THEN low END) AS low,
  MAX(CASE WHEN is_current THEN high END) AS high,
  -- `cases` counts the cases behind the value. For flagged_rate, they need not have a label.
  SUM(CASE WHEN is_reference THEN cases * value END) / NULLIF(SUM(CASE WHEN is_reference
          AND value IS NOT NULL THEN cases END), 0) AS reference_value,
  SUM(CASE WHEN is_reference AND value IS NOT NULL THEN cases END)
      * SUM(CASE WHEN is_reference AND high - low IS NOT NULL THEN cases END) AS margin_divisor,
  SUM(CASE WHEN is_reference THEN POWER(cases * (value - low), 2) END) AS squares_below,
  SUM(CASE WHEN is_reference THEN POWER(cases * (high - value), 2) END) AS squares_above,
  COALESCE(MAX(CASE WHEN is_current THEN slope END), 0) AS slope,
  COALESCE(MAX(CASE WHEN is_current THEN unexplained END), 1) AS unexplained,
  -- A row with no period may belong to the tested one, so it is missing there.
  COALESCE(SUM(CASE WHEN is_current THEN n END), 0) AS n,
  COALESCE(SUM(CASE WHEN is_current THEN n_missing END), 0)
      + COALESCE(SUM(CASE WHEN split_1 IS NULL THEN n + n_missing END), 0) AS n_missing,
  COALESCE(SUM(CASE WHEN is_current THEN n_positive END), 0) AS n_positive,
  COALESCE(SUM(CASE WHEN is_current OR split_1 IS NULL THEN known_positives END),
      0) AS known_positives,
  COALESCE(SUM(CASE WHEN is_current OR split_1 IS NULL THEN known_negatives END),
      0) AS known_negatives,
  COALESCE(SUM(CASE WHEN is_reference THEN n END), 0) AS reference_n,
  COALESCE(SUM(CASE WHEN is_reference THEN n_missing END), 0) AS reference_n_missing,
  COALESCE(SUM(CASE WHEN is_reference THEN n_positive END), 0) AS reference_n_positive,
  COALESCE(SUM(CASE WHEN is_reference THEN known_positives END), 0) AS reference_known_positives,
  COALESCE(SUM(CASE WHEN is_reference THEN known_negatives END), 0) AS reference_known_negatives,
  SUM(CASE WHEN is_reference THEN pos_total END) / NULLIF(SUM(CASE WHEN is_reference
          THEN pos_total + neg_total END), 0) AS reference_prevalence,
  MAX(period_fault) AS period_fault,
  SUM(n_invalid) + COALESCE(SUM(CASE WHEN period_fault IS NOT NULL
          THEN CAST(1 AS {{ q.double }}) END), 0) AS n_invalid,
  MAX(CASE WHEN is_current THEN pos_total END) AS pos_total,
  MAX(CASE WHEN is_current THEN neg_total END) AS neg_total,
  MAX(CASE WHEN is_current THEN clusters END) AS clusters,
  MAX(CASE WHEN is_current THEN tp END) AS tp,
  MAX(CASE WHEN is_current THEN fp END) AS fp,
  MAX(CASE WHEN is_current THEN uf END) AS uf,
  MAX(tested_age) AS age,
  MAX(least_age) AS least_age,
  MAX(tested_period) AS split_1,
{% endcall %}
{%- endmacro %}

{% macro stage_periods_in_use(q, rows) -%}
{% set where %}is_current OR is_reference OR period_key IS NULL OR period_fault IS NOT NULL{% endset -%}
{% call(reads) sqleval.select(q, 'periods_in_use', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_placed(q, rows) -%}
{% call(reads) sqleval.select(q, 'placed', rows) -%}
SELECT
  {{ sqleval.last_met("amount", q.edges, "float32") }} + 1 AS reached,
{% endcall %}
{%- endmacro %}

{% macro stage_places(q, rows) -%}
{% call(reads) sqleval.select(q, 'places', rows) -%}
-- Places each score against the budget, which is $count cases plus a $share of all the cases.
-- `before` is the weight of the cases above the score.
SELECT
  tp + fp + (fn + tn) AS cases,
  tp + fp - pos - neg AS before,
{% endcall %}
{%- endmacro %}

{% macro stage_places_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'places', rows) -%}
SELECT
  LEAST({{ q.top_count }} + {{ q.top_share }} * cases, cases) AS budget,
{% endcall %}
{%- endmacro %}

{% macro stage_places_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'places', rows) -%}
SELECT
  -- Intervals need the rate of positives at the cut. It is estimated from this many cases on
  -- either side.
  {% if q.with_band %}LEAST(budget, cases - budget) / 4{% else %}0{% endif %} AS band,
{% endcall %}
{%- endmacro %}

{% macro stage_points(q, rows) -%}
{% call(reads) sqleval.select(q, 'points', rows) -%}
-- Lays out the rows of the sweep so that they can be sorted in among the cuts. `before` and
-- `reached` are the weight that is flagged without and with the row's own cases.
SELECT
  tp - pos AS tp_before,
  tp + fp AS reached,
  tp + fp - pos - neg AS before,
  tp + fp AS past,
  tp + fp AS short,
  tp + fp + (fn + tn) AS swept,
  0 AS is_cut,
{% endcall %}
{%- endmacro %}

{% macro stage_pooled(q, rows) -%}
{% call(reads) sqleval.select(q, 'pooled', rows) -%}
-- Adds each band's weight in the reference to its row in every period.
SELECT
  SUM(CASE WHEN is_reference THEN n ELSE 0 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['level']) }}) AS reference_n,
  MIN(least_amount)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['level']) }}) AS first_amount,
{% endcall %}
{%- endmacro %}

{% macro stage_pooled_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'pooled', rows) -%}
-- Adds each band's weight in the reference to its row in every period.
SELECT
  CASE WHEN is_reference THEN n ELSE 0 END AS n_if_reference,
  SUM(CASE WHEN is_reference THEN n ELSE 0 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['level', 'category']) }}) AS reference_n,
{% endcall %}
{%- endmacro %}

{% macro stage_portions(q, rows) -%}
{% call(reads) sqleval.select(q, 'portions', rows) -%}
SELECT
  labeled / NULLIF(SUM(labeled) OVER ({{ sqleval.partition_by(q, q.group_keys + q.overs) }}),
      0) AS labeled_portion,
  scored / NULLIF(SUM(scored) OVER ({{ sqleval.partition_by(q, q.group_keys + q.overs) }}),
      0) AS scored_portion,
{% endcall %}
{%- endmacro %}

{% macro stage_portions_2(q, rows) -%}
{% set where %}portion * mean_influence IS NOT NULL{% endset -%}
{% call(reads) sqleval.select(q, 'portions', rows, where=where) -%}
-- Makes an observation of each cluster's portion of a group. A portion is no case, so it has no
-- variance of its own.
SELECT
  portion * part AS weight,
{% endcall %}
{%- endmacro %}

{% macro stage_positives_known(q, rows) -%}
{% call(reads) sqleval.select(q, 'positives_known', rows) -%}
SELECT
  {% if q.has_label %}n_positive{% else %}CAST(NULL AS {{ q.double }}){% endif %} AS shown_positives,
{% endcall %}
{%- endmacro %}

{% macro stage_prices(q, rows) -%}
{% call(reads) sqleval.select(q, 'prices', rows, is_fenced=true) -%}
-- The mean price of each kind of error. At these prices, cost is a formula of the four counts.
SELECT
  COALESCE(fp_cost / NULLIF(fp, 0), neg_total_cost / NULLIF(neg_total, 0), 0) AS fp_price,
  COALESCE(fn_cost / NULLIF(fn, 0), pos_total_cost / NULLIF(pos_total, 0), 0) AS fn_price,
{% endcall %}
{%- endmacro %}

{% macro stage_pulls(q, rows) -%}
{% call(reads) sqleval.select(q, 'pulls', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fn', 'recall', 'fnr', 'oe_ratio'] if metric ~ '_' in reads %}
  -- A large cluster draws the estimate towards itself, which hides its own influence. The
  -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
  -- 1985).
  {% if q.classic %}{{ metric }}_pull{% else %}{{ metric }}_pull
      / NULLIF(1 - {{ sqleval.sql_clip(q, "among_positives", "0", "0.75e0") }},
      0){% endif %} AS {{ metric }}_whole_pull,
  {%- endfor %}
  {%- for metric in ['fp', 'tn', 'specificity', 'fpr'] if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_pull{% else %}{{ metric }}_pull
      / NULLIF(1 - {{ sqleval.sql_clip(q, "among_negatives", "0", "0.75e0") }},
      0){% endif %} AS {{ metric }}_whole_pull,
  {%- endfor %}
  {%- for metric in ['flagged', 'flagged_rate', 'mean_score'] if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_pull{% else %}{{ metric }}_pull
      / NULLIF(1 - {{ sqleval.sql_clip(q, "among_scored", "0", "0.75e0") }},
      0){% endif %} AS {{ metric }}_whole_pull,
  {%- endfor %}
  {%- for metric in ['prevalence', 'accuracy', 'log_loss', 'brier', 'ece'] if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_pull{% else %}{{ metric }}_pull
      / NULLIF(1 - {{ sqleval.sql_clip(q, "among_labeled", "0", "0.75e0") }},
      0){% endif %} AS {{ metric }}_whole_pull,
  {%- endfor %}
  {%- for metric in ['precision', 'fdr'] if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_pull{% else %}{{ metric }}_pull
      / NULLIF(1 - {{ sqleval.sql_clip(q, "among_flagged", "0", "0.75e0") }},
      0){% endif %} AS {{ metric }}_whole_pull,
  {%- endfor %}
  {% if q.classic %}npv_pull{% else %}npv_pull
      / NULLIF(1 - {{ sqleval.sql_clip(q, "among_unflagged", "0", "0.75e0") }},
      0){% endif %} AS npv_whole_pull,
  {% if q.classic %}cost_pull{% else %}cost_pull / NULLIF(1
      - {{ sqleval.sql_clip(q, "among_classes", "0", "0.75e0") }}, 0){% endif %} AS cost_whole_pull,
  {%- for metric in ['balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini', 'average_precision', 'ks']
      if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_pull{% else %}{{ metric }}_pull
      / NULLIF(1 - {{ sqleval.sql_clip(q, "among_classes", "0", "0.75e0") }},
      0){% endif %} AS {{ metric }}_whole_pull,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_pulls_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'pulls', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  {{ metric }}_whole_pull * {{ metric }}_whole_pull AS {{ metric }}_pull_squares,
  {%- endfor %}
  cost_whole_pull * cost_whole_pull AS cost_pull_squares,
{% endcall %}
{%- endmacro %}

{% macro stage_pulls_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'pulls', rows, is_fenced=true) -%}
SELECT
  -- A large cluster draws the estimate towards itself, which hides its own influence. The
  -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
  -- 1985).
  {% if q.classic %}mean_pull{% else %}mean_pull / NULLIF(1
      - {{ sqleval.sql_clip(q, "among_labeled", "0", "0.75e0") }}, 0){% endif %} AS mean_whole_pull,
{% endcall %}
{%- endmacro %}

{% macro stage_pulls_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'pulls', rows, is_fenced=true) -%}
SELECT
  mean_whole_pull * mean_whole_pull AS mean_pull_squares,
{% endcall %}
{%- endmacro %}

{% macro stage_pulls_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'pulls', rows, is_fenced=true) -%}
SELECT
  -- A large cluster draws the estimate towards itself, which hides its own influence. The
  -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
  -- 1985).
  {% if q.classic %}rate_pull{% else %}rate_pull / NULLIF(1
      - {{ sqleval.sql_clip(q, "among_labeled", "0", "0.75e0") }}, 0){% endif %} AS rate_whole_pull,
{% endcall %}
{%- endmacro %}

{% macro stage_pulls_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'pulls', rows, is_fenced=true) -%}
SELECT
  rate_whole_pull * rate_whole_pull AS rate_pull_squares,
{% endcall %}
{%- endmacro %}

{% macro stage_quantiles(q, rows) -%}
{% call(reads) sqleval.select(q, 'quantiles', rows) -%}
-- Assigns each distinct value to the band of equal weight in which the middle of its cases lies.
-- The lowest value always goes to the first band.
SELECT
  CASE WHEN fn + tn > 0 THEN FLOOR((fn + tn + (pos + neg) / 2) * {{ q.size }}
        / NULLIF(tp + fp + (fn + tn), 0) + 1e-09) ELSE 0 END AS quantile,
{% endcall %}
{%- endmacro %}

{% macro stage_quantiles_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'quantiles', rows) -%}
-- Assigns the scores to bins of equal weight. Tied cases all go to the bin in which the tie starts.
SELECT
  {{ sqleval.sql_clip(q, "FLOOR((fn + tn) * " ~ q.size ~ " / NULLIF(tp + fp + fn + tn, 0) + 1e-09)", "0", "(" ~ q.size
      ~ " - 1)") }} AS level,
{% endcall %}
{%- endmacro %}

{% macro stage_ranged(q, rows) -%}
{% call(reads) sqleval.select(q, 'ranged', rows) -%}
SELECT
  CASE WHEN ABS(score) < 0.25e0 OR ABS(score) > 1.5e0
      THEN {{ sqleval.sql_round_bits(q, sqleval.sql_clip(q, "score", "(-1e+290)", "1e+290"),
          "CAST('8796093022209.0' AS " ~ q.double ~ ")") }}
      WHEN ABS(score) < 0.75e0 THEN SIGN(score) / 2
      + {{ sqleval.sql_round_bits(q, "(score - SIGN(score) / 2)", "CAST('8796093022209.0' AS " ~ q.double ~ ")") }}
      ELSE SIGN(score)
      + {{ sqleval.sql_round_bits(q, "(score - SIGN(score))", "CAST('8796093022209.0' AS " ~ q.double ~ ")") }}
      END AS score_range,
{% endcall %}
{%- endmacro %}

{% macro stage_reach(q, rows) -%}
{% call(reads) sqleval.select(q, 'reach', rows) -%}
-- How far a segment's flags displace its own cases, when it shares a budget with other segments.
SELECT
  COALESCE(1 - SQRT(ABS(1 - discordant / NULLIF(SUM(discordant)
            OVER ({{ sqleval.partition_by(q, q.group_keys + ['set_number']) }}), 0))), 0) AS reach,
{% endcall %}
{%- endmacro %}

{% macro stage_reasons(q, rows) -%}
{% call(reads) sqleval.select(q, 'reasons', rows) -%}
-- Says in words why a requirement did not pass. It follows the order in which the status is found.
SELECT
  CASE WHEN status IN ('pass', 'skipped') THEN CAST(NULL AS {{ q.text }})
      WHEN period_fault IS NOT NULL THEN 'There is no period to test, or none to compare it with.'
      WHEN n_invalid > 0 THEN 'Some labels, weights or counts are invalid.'
      WHEN is_safeguard THEN 'This safeguard is broken, so the figures cannot be trusted.'
      WHEN n + n_missing = 0 THEN 'There are no cases to test.'
      WHEN NOT (has_cases AND has_classes)
      THEN 'Every group is smaller than min_n or min_positives.'
      WHEN value IS NULL
      THEN 'The figure is undefined for these cases, such as an AUC of one class.'
      WHEN status = 'inconclusive' THEN 'Only a part of the interval meets the requirement.'
      WHEN low IS NOT NULL THEN 'No part of the interval meets the requirement.'
      ELSE 'The value does not meet the requirement.' END AS reason,
{% endcall %}
{%- endmacro %}

{% macro stage_recency(q, rows) -%}
{% call(reads) sqleval.select(q, 'recency', rows) -%}
-- Numbers the periods from the latest, skipping those that the call names as the reference.
SELECT
  SUM(CASE WHEN is_named THEN 0 ELSE is_first_row END) OVER (ORDER BY place DESC, period_key DESC,
      is_first_row DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS recency,
  -- Two spellings of one period, such as 2026-1 and 2026-01, leave open which is the later.
  is_first_row = 1 AND unit NOT IN ('time', 'own') AND MIN(place)
      OVER (ORDER BY place DESC, period_key DESC,
      is_first_row DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) = place AS is_twin,
  SUM(CASE WHEN is_named THEN 0 ELSE is_first_row END) OVER () AS n_unnamed,
  COALESCE(MIN(unit) OVER () = MAX(unit) OVER (), TRUE) AS has_one_unit,
{% endcall %}
{%- endmacro %}

{% macro stage_reference(q, rows) -%}
{% call(reads) sqleval.select(q, 'reference', rows) -%}
-- Each segment's reference: the named segment of its column if there is one, and otherwise all the
-- cases.
SELECT
  CASE WHEN has_reference THEN MAX(CASE WHEN is_reference THEN value END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['step', 'set_number']) }})
      ELSE whole_value END AS reference_value,
  CASE WHEN has_reference THEN MAX(CASE WHEN is_reference THEN low END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['step', 'set_number']) }})
      ELSE whole_low END AS reference_low,
  CASE WHEN has_reference THEN MAX(CASE WHEN is_reference THEN high END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['step', 'set_number']) }})
      ELSE whole_high END AS reference_high,
  CASE WHEN has_reference THEN 0 ELSE whole_part END AS part,
{% endcall %}
{%- endmacro %}

{% macro stage_reference_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'reference', rows) -%}
-- The reference's total weight, and each band's share of it. A band has a row in each of the
-- reference's periods, and `portion` adds up to 1 over those, so that sums can count the band once.
SELECT
  SUM(n_if_reference) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS reference_total,
  SUM(CASE WHEN is_reference THEN squares ELSE 0 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS reference_squares,
  n_if_reference / NULLIF(reference_n, 0) AS portion,
{% endcall %}
{%- endmacro %}

{% macro stage_reference_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'reference', rows) -%}
SELECT
  reference_n / NULLIF(reference_total, 0) AS reference_share,
{% endcall %}
{%- endmacro %}

{% macro stage_reference_rows(q, rows) -%}
{% set where %}is_reference AND score IS NOT NULL AND amount IS NOT NULL{% endset -%}
{% call(reads) sqleval.select(q, 'reference_rows', rows, where=where) -%}
SELECT
  amount AS score,
  amount AS level,
{% endcall %}
{%- endmacro %}

{% macro stage_references(q, rows) -%}
{% call(reads) sqleval.select(q, 'references', rows) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  {{ metric }}_influence AS {{ metric }}_reference_influence,
  {%- endfor %}
  {%- for metric in q.constants.of_the_counts if metric ~ '_' in reads %}
  {{ metric }}_switch AS {{ metric }}_reference_switch,
  {{ metric }}_drift AS {{ metric }}_reference_drift,
  {{ metric }}_extra AS {{ metric }}_reference_extra,
  {%- endfor %}
  cost_influence AS cost_reference_influence,
  cost_switch AS cost_reference_switch,
  cost_drift AS cost_reference_drift,
  cost_extra AS cost_reference_extra,
{% endcall %}
{%- endmacro %}

{% macro stage_references_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'references', rows) -%}
-- Marks the signs that the reference is wrong: a named period does not occur, or the least value
-- was taken for the first period and is not the first.
SELECT
  {% if q.takes_first %}NOT all_occur
      OR (n_unnamed > 1 AND (NOT has_order OR (period_key = MIN(period_key)
          OVER () AND recency < n_unnamed))){% else %}NOT all_occur{% endif %} AS is_fault,
{% endcall %}
{%- endmacro %}

{% macro stage_reliability(q, rows) -%}
{% set where %}level IS NOT NULL{% endset -%}
{% call(reads) sqleval.select(q, 'reliability', rows, group=q.group_keys + ['level'], where=where) -%}
-- The mean score of each bin, beside the share of its cases that are positive.
SELECT
  level AS bin,
  SUM(pos) + SUM(neg) AS n,
  SUM(pos) AS positives,
  SUM(neg) AS negatives,
  SUM(pos_square) AS pos_square,
  SUM(neg_square) AS neg_square,
  {{ sqleval.sql_clip(q, "(SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0))", "0", "1") }} AS mean_score,
  SUM(pos) / NULLIF(SUM(pos) + SUM(neg), 0) AS rate,
  MIN(low) AS low,
  MAX(high) AS high,
{% endcall %}
{%- endmacro %}

{% macro stage_requirements(q, rows) -%}
{% set where %}is_group IS NOT NULL OR any_group IS NULL{% endset -%}
{% call(reads) sqleval.select(q, 'requirements', rows, where=where) -%}
SELECT
  step = {{ q.n_rules }} AS is_safeguard,
  NOT (step = {{ q.n_rules }}) AND CASE {% for rule in q.rules %}
      WHEN step = {{ loop.index0 }} THEN {{ rule.is_change }} {%- endfor %} END AS is_change,
  -- Each bound is moved by a part in 10^12, so that rounding alone decides nothing.
  CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {% if rule.has_interval %}{% if rule.comparison == "'>='" %}high
      >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{% if rule.comparison == "'>'" %}high
      > {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{% if rule.comparison == "'<='" %}low
      <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{% if rule.comparison == "'<'" %}low
      < {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}high
      >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END
      AND low <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }})
        END{% endif %}{% endif %}{% endif %}{% endif %}{% else %}{% if rule.comparison == "'>='" %}value
      >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{% if rule.comparison == "'>'" %}value
      > {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{% if rule.comparison == "'<='" %}value
      <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{% if rule.comparison == "'<'" %}value
      < {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}value
      >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END
      AND value <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }})
        END{% endif %}{% endif %}{% endif %}{% endif %}{% endif %} {%- endfor %} END AS maybe_met,
  CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {% if rule.has_interval %}{% if rule.comparison == "'>='" %}low
      >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{% if rule.comparison == "'>'" %}low
      > {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{% if rule.comparison == "'<='" %}high
      <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{% if rule.comparison == "'<'" %}high
      < {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}low
      >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END
      AND high <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }})
        END{% endif %}{% endif %}{% endif %}{% endif %}{% else %}{% if rule.comparison == "'>='" %}value
      >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{% if rule.comparison == "'>'" %}value
      > {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{% if rule.comparison == "'<='" %}value
      <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}{% if rule.comparison == "'<'" %}value
      < {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END{% else %}value
      >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }}) END
      AND value <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
        ELSE 1e-12 * ABS({{ rule.bound }})
        END{% endif %}{% endif %}{% endif %}{% endif %}{% endif %} {%- endfor %} END
      AND NOT CASE {% for rule in q.rules %}
      WHEN step = {{ loop.index0 }} THEN {{ rule.is_untested }} {%- endfor %} END AS all_meet,
{% endcall %}
{%- endmacro %}

{% macro stage_roles(q, rows) -%}
{% call(reads) sqleval.select(q, 'roles', rows) -%}
-- Marks the tested period and its reference. If the periods have no order, one is chosen only when
-- no other is left to choose.
SELECT
  period_key IS NOT NULL AND {% if q.names_current %}is_named_current{% else %}(NOT is_named
      AND recency = {{ q.lag }} + 1 AND (has_order OR n_unnamed = 1)){% endif %} AS is_current,
{% endcall %}
{%- endmacro %}

{% macro stage_roles_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'roles', rows) -%}
SELECT
  MAX(CASE WHEN is_current THEN recency END) OVER () AS current_recency,
  SUM(CASE WHEN is_current THEN is_first_row ELSE 0 END) OVER () AS n_current,
{% endcall %}
{%- endmacro %}

{% macro stage_roles_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'roles', rows) -%}
SELECT
  period_key IS NOT NULL
      AND COALESCE({% if q.names_reference %}is_named{% else %}CASE WHEN has_order
        THEN recency > current_recency AND recency - current_recency <= {{ q.lookback }}
        ELSE n_unnamed = 2 AND recency <> current_recency END{% endif %}, FALSE) AS is_reference,
  CASE WHEN NOT all_occur THEN 'reference and current occur'
      WHEN n_current > 1 OR (is_current AND is_named) THEN 'current is one period of its own'
      WHEN NOT has_order
      AND {% if q.names_current %}{% if q.needs_reference %}{% if q.names_reference %}FALSE{% else %}(n_unnamed
        > 2){% endif %}{% else %}FALSE{% endif %}{% else %}{% if q.needs_reference %}{%
            if q.names_reference %}(n_unnamed
        > 1){% else %}(n_unnamed > 1 OR n_unnamed > 2){% endif %}{% else %}(n_unnamed
        > 1){% endif %}{% endif %} THEN 'periods have an order, or current and reference are named'
      END AS period_fault,
{% endcall %}
{%- endmacro %}

{% macro stage_roles_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'roles', rows) -%}
SELECT
  CASE WHEN has_reference THEN set_number ELSE 0 END AS reference_set,
  CASE WHEN is_reference OR set_number = 0 THEN CAST(1 AS {{ q.double }})
      ELSE CAST(0 AS {{ q.double }}) END AS reference_weight,
{% endcall %}
{%- endmacro %}

{% macro stage_rows(q, rows) -%}
{% set where %}is_row = 1{% endset -%}
{% call(reads) sqleval.select(q, 'rows', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_safeguards(q, rows) -%}
{% call(reads) sqleval.select(q, 'safeguards', rows) -%}
-- Tests whether a group's metrics can be trusted at all. `safeguard` names the first rule that the
-- group breaks, and `broken` is that rule's number.
SELECT
  -- A loss is beyond chance if its likelihood ratio statistic exceeds this. 9 is three standard
  -- errors, squared, and the logarithm is roughly Bonferroni's correction for the number of
  -- groups.
  9 + 2 * LN(SUM(CAST(1 AS {{ q.double }}))
      OVER ({{ sqleval.partition_by(q, q.models + ['step']) }})) AS beyond_chance,
  n_missing / NULLIF(n + n_missing, 0) AS missing_share,
  known_positives - n_positive AS lost_positives,
  known_negatives - (n - n_positive) AS lost_negatives,
  pos_total / NULLIF(pos_total + neg_total, 0) AS prevalence,
  (pos_total + neg_total) / NULLIF(n, 0) AS mean_weight,
  -- If the reference is too small, its changes are skipped, so its losses do not matter.
  {% if q.needs_reference %}CAST(NULL AS BOOLEAN){% else %}FALSE{% endif %} AS uses_reference,
{% endcall %}
{%- endmacro %}

{% macro stage_safeguards_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'safeguards', rows) -%}
SELECT
  -- One row with a wrong year would make any feed look fresh. A day allows for time zones. If a
  -- case with no outcome counts as negative, a broken feed of labels leaves no NULL behind. So
  -- this tests whether a class's cases are split between the periods in proportion to their
  -- sizes.
  {% if q.needs_flags %}CASE WHEN period_fault IS NOT NULL THEN 1
      WHEN {{ q.max_missing }} >= 1 THEN NULL
      WHEN missing_share > {{ q.max_missing }} + 1e-12 * ABS({{ q.max_missing }}) THEN 4
      WHEN {{ sqleval.sql_excess_over(q, "lost_positives", "known_positives", q.max_missing) }}
      > beyond_chance THEN 5
      WHEN {{ sqleval.sql_excess_over(q, "lost_negatives", "known_negatives", q.max_missing) }}
      > beyond_chance THEN 6
      WHEN {{ sqleval.sql_excess_over(q, "(uf / NULLIF(mean_weight, 0))", "((tp + fp + uf) / NULLIF(mean_weight, 0))",
          q.max_missing) }}
      > beyond_chance THEN 7 WHEN uses_reference AND NULL THEN 8 WHEN uses_reference AND NULL THEN 9
      WHEN uses_reference AND NULL THEN 10 END{% else %}CASE WHEN period_fault IS NOT NULL THEN 1
      WHEN {{ q.max_missing }} >= 1 THEN NULL
      WHEN missing_share > {{ q.max_missing }} + 1e-12 * ABS({{ q.max_missing }}) THEN 4
      WHEN {{ sqleval.sql_excess_over(q, "lost_positives", "known_positives", q.max_missing) }}
      > beyond_chance THEN 5
      WHEN {{ sqleval.sql_excess_over(q, "lost_negatives", "known_negatives", q.max_missing) }}
      > beyond_chance THEN 6 WHEN uses_reference AND NULL THEN 8 WHEN uses_reference AND NULL THEN 9
      WHEN uses_reference AND NULL THEN 10 END{% endif %} AS broken,
{% endcall %}
{%- endmacro %}

{% macro stage_safeguards_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'safeguards', rows) -%}
SELECT
  CASE WHEN broken = 1 THEN period_fault WHEN broken = 2 THEN 'age <= '
      WHEN broken = 3 THEN 'no period is in the future'
      WHEN broken = 4 THEN 'missing <= ' || {{ q.max_missing_text }}
      WHEN broken = 5 THEN 'missing positives <= ' || {{ q.max_missing_text }}
      WHEN broken = 6 THEN 'missing negatives <= ' || {{ q.max_missing_text }}
      WHEN broken = 7 THEN 'missing labels among the flagged <= ' || {{ q.max_missing_text }}
      WHEN broken = 8 THEN 'missing in the reference <= ' || {{ q.max_missing_text }}
      WHEN broken = 9 THEN 'missing positives in the reference <= ' || {{ q.max_missing_text }}
      WHEN broken = 10 THEN 'missing negatives in the reference <= ' || {{ q.max_missing_text }}
      WHEN broken = 11 THEN 'share of positives >= a fifth of the reference share'
      WHEN broken = 12 THEN 'share of negatives >= a fifth of the reference share'
      WHEN broken = 13 THEN 'missing in each class <= ' || {{ q.max_missing_text }}
      ELSE CAST(NULL AS {{ q.text }}) END AS safeguard,
  CASE WHEN broken = 2 THEN NULL WHEN broken = 3 THEN NULL WHEN broken = 4 THEN missing_share
      WHEN broken = 5 THEN lost_positives / NULLIF(known_positives, 0)
      WHEN broken = 6 THEN lost_negatives / NULLIF(known_negatives, 0)
      WHEN broken = 7 THEN uf / NULLIF(tp + fp + uf, 0) WHEN broken = 8 THEN NULL
      WHEN broken = 9 THEN NULL WHEN broken = 10 THEN NULL WHEN broken = 11 THEN prevalence
      WHEN broken = 12 THEN 1 - prevalence WHEN broken = 13 THEN NULL END AS safeguard_value,
{% endcall %}
{%- endmacro %}

{% macro stage_safeguards_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'safeguards', rows) -%}
-- Tests whether a group's metrics can be trusted at all. `safeguard` names the first rule that the
-- group breaks, and `broken` is that rule's number.
SELECT
  -- A loss is beyond chance if its likelihood ratio statistic exceeds this. 9 is three standard
  -- errors, squared, and the logarithm is roughly Bonferroni's correction for the number of
  -- groups.
  9 + 2 * LN(SUM(CAST(1 AS {{ q.double }}))
      OVER ({{ sqleval.partition_by(q, q.models + ['step']) }})) AS beyond_chance,
  n_missing / NULLIF(n + n_missing, 0) AS missing_share,
  known_positives - n_positive AS lost_positives,
  known_negatives - (n - n_positive) AS lost_negatives,
  reference_known_positives - reference_n_positive AS reference_lost_positives,
  reference_known_negatives - (reference_n - reference_n_positive) AS reference_lost_negatives,
  pos_total / NULLIF(pos_total + neg_total, 0) AS prevalence,
  (pos_total + neg_total) / NULLIF(n, 0) AS mean_weight,
  -- If the reference is too small, its changes are skipped, so its losses do not matter.
  {% if q.needs_reference %}reference_n + reference_n_missing
      >= {{ q.min_n }}{% else %}FALSE{% endif %} AS uses_reference,
{% endcall %}
{%- endmacro %}

{% macro stage_safeguards_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'safeguards', rows) -%}
SELECT
  -- One row with a wrong year would make any feed look fresh. A day allows for time zones. If a
  -- case with no outcome counts as negative, a broken feed of labels leaves no NULL behind. So
  -- this tests whether a class's cases are split between the periods in proportion to their
  -- sizes.
  {% if q.needs_flags %}{% if q.given.max_age is not none %}CASE WHEN period_fault IS NOT NULL
      THEN 1 WHEN {{ q.max_age }} IS NOT NULL
      AND NOT COALESCE(age <= {{ q.max_age }} + 1e-12 * ABS({{ q.max_age }}), FALSE) THEN 2
      WHEN {{ q.max_age }} IS NOT NULL AND least_age < -1 THEN 3
      WHEN {{ q.max_missing }} >= 1 THEN NULL
      WHEN missing_share > {{ q.max_missing }} + 1e-12 * ABS({{ q.max_missing }}) THEN 4
      WHEN {{ sqleval.sql_excess_over(q, "lost_positives", "known_positives", q.max_missing) }}
      > beyond_chance THEN 5
      WHEN {{ sqleval.sql_excess_over(q, "lost_negatives", "known_negatives", q.max_missing) }}
      > beyond_chance THEN 6
      WHEN {{ sqleval.sql_excess_over(q, "(uf / NULLIF(mean_weight, 0))", "((tp + fp + uf) / NULLIF(mean_weight, 0))",
          q.max_missing) }}
      > beyond_chance THEN 7 WHEN uses_reference
      AND reference_n_missing / NULLIF(reference_n + reference_n_missing, 0)
      > {{ q.max_missing }} + 1e-12 * ABS({{ q.max_missing }}) THEN 8
      WHEN uses_reference
      AND {{ sqleval.sql_excess_over(q, "reference_lost_positives", "reference_known_positives", q.max_missing) }}
      > beyond_chance THEN 9 WHEN uses_reference
      AND {{ sqleval.sql_excess_over(q, "reference_lost_negatives", "reference_known_negatives", q.max_missing) }}
      > beyond_chance THEN 10 WHEN prevalence < reference_prevalence / 5
      AND {{ sqleval.sql_excess_over(q, "reference_n_positive", "(reference_n_positive + n_positive)",
          "(reference_n / NULLIF(reference_n + n, 0))") }}
      > beyond_chance THEN 11 WHEN 1 - prevalence < (1 - reference_prevalence) / 5
      AND {{ sqleval.sql_excess_over(q, "(reference_n - reference_n_positive)",
          "(reference_n - reference_n_positive + (n - n_positive))", "(reference_n / NULLIF(reference_n + n, 0))") }}
      > beyond_chance THEN 12 END{% else %}CASE WHEN period_fault IS NOT NULL THEN 1
      WHEN {{ q.max_missing }} >= 1 THEN NULL
      WHEN missing_share > {{ q.max_missing }} + 1e-12 * ABS({{ q.max_missing }}) THEN 4
      WHEN {{ sqleval.sql_excess_over(q, "lost_positives", "known_positives", q.max_missing) }}
      > beyond_chance THEN 5
      WHEN {{ sqleval.sql_excess_over(q, "lost_negatives", "known_negatives", q.max_missing) }}
      > beyond_chance THEN 6
      WHEN {{ sqleval.sql_excess_over(q, "(uf / NULLIF(mean_weight, 0))", "((tp + fp + uf) / NULLIF(mean_weight, 0))",
          q.max_missing) }}
      > beyond_chance THEN 7 WHEN uses_reference
      AND reference_n_missing / NULLIF(reference_n + reference_n_missing, 0)
      > {{ q.max_missing }} + 1e-12 * ABS({{ q.max_missing }}) THEN 8
      WHEN uses_reference
      AND {{ sqleval.sql_excess_over(q, "reference_lost_positives", "reference_known_positives", q.max_missing) }}
      > beyond_chance THEN 9 WHEN uses_reference
      AND {{ sqleval.sql_excess_over(q, "reference_lost_negatives", "reference_known_negatives", q.max_missing) }}
      > beyond_chance THEN 10 WHEN prevalence < reference_prevalence / 5
      AND {{ sqleval.sql_excess_over(q, "reference_n_positive", "(reference_n_positive + n_positive)",
          "(reference_n / NULLIF(reference_n + n, 0))") }}
      > beyond_chance THEN 11 WHEN 1 - prevalence < (1 - reference_prevalence) / 5
      AND {{ sqleval.sql_excess_over(q, "(reference_n - reference_n_positive)",
          "(reference_n - reference_n_positive + (n - n_positive))", "(reference_n / NULLIF(reference_n + n, 0))") }}
      > beyond_chance THEN 12
      END{% endif %}{% else %}{% if q.given.max_age is not none %}CASE WHEN period_fault IS NOT NULL
      THEN 1 WHEN {{ q.max_age }} IS NOT NULL
      AND NOT COALESCE(age <= {{ q.max_age }} + 1e-12 * ABS({{ q.max_age }}), FALSE) THEN 2
      WHEN {{ q.max_age }} IS NOT NULL AND least_age < -1 THEN 3
      WHEN {{ q.max_missing }} >= 1 THEN NULL
      WHEN missing_share > {{ q.max_missing }} + 1e-12 * ABS({{ q.max_missing }}) THEN 4
      WHEN {{ sqleval.sql_excess_over(q, "lost_positives", "known_positives", q.max_missing) }}
      > beyond_chance THEN 5
      WHEN {{ sqleval.sql_excess_over(q, "lost_negatives", "known_negatives", q.max_missing) }}
      > beyond_chance THEN 6 WHEN uses_reference
      AND reference_n_missing / NULLIF(reference_n + reference_n_missing, 0)
      > {{ q.max_missing }} + 1e-12 * ABS({{ q.max_missing }}) THEN 8
      WHEN uses_reference
      AND {{ sqleval.sql_excess_over(q, "reference_lost_positives", "reference_known_positives", q.max_missing) }}
      > beyond_chance THEN 9 WHEN uses_reference
      AND {{ sqleval.sql_excess_over(q, "reference_lost_negatives", "reference_known_negatives", q.max_missing) }}
      > beyond_chance THEN 10 WHEN prevalence < reference_prevalence / 5
      AND {{ sqleval.sql_excess_over(q, "reference_n_positive", "(reference_n_positive + n_positive)",
          "(reference_n / NULLIF(reference_n + n, 0))") }}
      > beyond_chance THEN 11 WHEN 1 - prevalence < (1 - reference_prevalence) / 5
      AND {{ sqleval.sql_excess_over(q, "(reference_n - reference_n_positive)",
          "(reference_n - reference_n_positive + (n - n_positive))", "(reference_n / NULLIF(reference_n + n, 0))") }}
      > beyond_chance THEN 12 END{% else %}CASE WHEN period_fault IS NOT NULL THEN 1
      WHEN {{ q.max_missing }} >= 1 THEN NULL
      WHEN missing_share > {{ q.max_missing }} + 1e-12 * ABS({{ q.max_missing }}) THEN 4
      WHEN {{ sqleval.sql_excess_over(q, "lost_positives", "known_positives", q.max_missing) }}
      > beyond_chance THEN 5
      WHEN {{ sqleval.sql_excess_over(q, "lost_negatives", "known_negatives", q.max_missing) }}
      > beyond_chance THEN 6 WHEN uses_reference
      AND reference_n_missing / NULLIF(reference_n + reference_n_missing, 0)
      > {{ q.max_missing }} + 1e-12 * ABS({{ q.max_missing }}) THEN 8
      WHEN uses_reference
      AND {{ sqleval.sql_excess_over(q, "reference_lost_positives", "reference_known_positives", q.max_missing) }}
      > beyond_chance THEN 9 WHEN uses_reference
      AND {{ sqleval.sql_excess_over(q, "reference_lost_negatives", "reference_known_negatives", q.max_missing) }}
      > beyond_chance THEN 10 WHEN prevalence < reference_prevalence / 5
      AND {{ sqleval.sql_excess_over(q, "reference_n_positive", "(reference_n_positive + n_positive)",
          "(reference_n / NULLIF(reference_n + n, 0))") }}
      > beyond_chance THEN 11 WHEN 1 - prevalence < (1 - reference_prevalence) / 5
      AND {{ sqleval.sql_excess_over(q, "(reference_n - reference_n_positive)",
          "(reference_n - reference_n_positive + (n - n_positive))", "(reference_n / NULLIF(reference_n + n, 0))") }}
      > beyond_chance THEN 12 END{% endif %}{% endif %} AS broken,
{% endcall %}
{%- endmacro %}

{% macro stage_safeguards_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'safeguards', rows) -%}
SELECT
  CASE WHEN broken = 1 THEN period_fault WHEN broken = 2 THEN 'age <= ' || {{ q.max_age_text }}
      WHEN broken = 3 THEN 'no period is in the future'
      WHEN broken = 4 THEN 'missing <= ' || {{ q.max_missing_text }}
      WHEN broken = 5 THEN 'missing positives <= ' || {{ q.max_missing_text }}
      WHEN broken = 6 THEN 'missing negatives <= ' || {{ q.max_missing_text }}
      WHEN broken = 7 THEN 'missing labels among the flagged <= ' || {{ q.max_missing_text }}
      WHEN broken = 8 THEN 'missing in the reference <= ' || {{ q.max_missing_text }}
      WHEN broken = 9 THEN 'missing positives in the reference <= ' || {{ q.max_missing_text }}
      WHEN broken = 10 THEN 'missing negatives in the reference <= ' || {{ q.max_missing_text }}
      WHEN broken = 11 THEN 'share of positives >= a fifth of the reference share'
      WHEN broken = 12 THEN 'share of negatives >= a fifth of the reference share'
      WHEN broken = 13 THEN 'missing in each class <= ' || {{ q.max_missing_text }}
      ELSE CAST(NULL AS {{ q.text }}) END AS safeguard,
  CASE WHEN broken = 2 THEN age WHEN broken = 3 THEN least_age WHEN broken = 4 THEN missing_share
      WHEN broken = 5 THEN lost_positives / NULLIF(known_positives, 0)
      WHEN broken = 6 THEN lost_negatives / NULLIF(known_negatives, 0)
      WHEN broken = 7 THEN uf / NULLIF(tp + fp + uf, 0)
      WHEN broken = 8 THEN reference_n_missing / NULLIF(reference_n + reference_n_missing, 0)
      WHEN broken = 9 THEN reference_lost_positives / NULLIF(reference_known_positives, 0)
      WHEN broken = 10 THEN reference_lost_negatives / NULLIF(reference_known_negatives, 0)
      WHEN broken = 11 THEN prevalence WHEN broken = 12 THEN 1 - prevalence
      WHEN broken = 13 THEN NULL END AS safeguard_value,
  CASE WHEN broken = 11 THEN reference_prevalence
      WHEN broken = 12 THEN 1 - reference_prevalence END AS safeguard_reference,
{% endcall %}
{%- endmacro %}

{% macro stage_scorecard(q, rows) -%}
{% call(reads) sqleval.select(q, 'scorecard', rows) -%}
-- The scorecard of one period: each band's share, PSI term and rate of positives, and the running
-- rates from the most positive band down.
SELECT
  SUM(CAST(1 AS {{ q.double }}))
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['split_1'], ' ') }}ORDER BY place ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS band,
  COALESCE(MIN(low)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['split_1'], ' ') }}ORDER BY level DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
      CAST('Infinity' AS {{ q.double }})) AS high,
  n / NULLIF(SUM(n) OVER ({{ sqleval.partition_by(q, q.group_keys + ['split_1']) }}), 0) AS share,
  reference_n / NULLIF(SUM(reference_n)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['split_1']) }}), 0) AS reference_share,
  positives / NULLIF(n, 0) AS rate,
  amounts / NULLIF(n, 0) AS mean_score,
  {{ sqleval.sql_clip(q, "(SUM(positives) OVER (" ~ sqleval.partition_by(q, q.group_keys + ['split_1'], ' ')
      ~ "ORDER BY place ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) / NULLIF(SUM(positives) OVER ("
      ~ sqleval.partition_by(q, q.group_keys + ['split_1']) ~ "), 0))", "0", "1") }} AS recall,
  {{ sqleval.sql_clip(q, "(SUM(n - positives) OVER (" ~ sqleval.partition_by(q, q.group_keys + ['split_1'], ' ')
      ~ "ORDER BY place ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) / NULLIF(SUM(n - positives) OVER ("
      ~ sqleval.partition_by(q, q.group_keys + ['split_1']) ~ "), 0))", "0", "1") }} AS fpr,
{% endcall %}
{%- endmacro %}

{% macro stage_scorecard_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'scorecard', rows) -%}
SELECT
  {{ sqleval.sql_psi_term(q, "share", "reference_share") }} AS psi,
  ABS(recall - fpr) AS ks,
{% endcall %}
{%- endmacro %}

{% macro stage_scored(q, rows) -%}
{% set where %}score IS NOT NULL{% endset -%}
{% call(reads) sqleval.select(q, 'scored', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_scored_2(q, rows) -%}
{% set where %}COALESCE(score, unlabeled_score) IS NOT NULL{% endset -%}
{% call(reads) sqleval.select(q, 'scored', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_scores(q, rows) -%}
{% set where %}is_first OR is_other{% endset -%}
{% call(reads) sqleval.select(q, 'scores', rows, group=q.groups, is_total=true, where=where) -%}
-- For each key, the other model's score, and the number of rows that each of the two models has.
SELECT
  {{ sqleval.any_known("CASE WHEN is_other THEN given END") }} AS other_score,
  COALESCE(SUM(CASE WHEN is_first THEN CAST(1 AS {{ q.double }}) END), 0) AS firsts,
  COALESCE(SUM(CASE WHEN is_other THEN CAST(1 AS {{ q.double }}) END), 0) AS others,
{% endcall %}
{%- endmacro %}

{% macro stage_scores_as_classes(q, rows) -%}
{% set where %}fraction IS NOT NULL AND NOT (labels_have_fractions AND share_a_class){% endset -%}
{% call(reads) sqleval.select(q, 'scores_as_classes', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_segments(q, rows) -%}
{% call(reads) sqleval.select(q, 'segments', rows, group=q.group_keys + ['set_number', 'first_part', 'second_part', 'third_part'], is_total=true) -%}
SELECT
  SUM(weight * ABS(flag - baseline_flag)) AS discordant,
{% endcall %}
{%- endmacro %}

{% macro stage_shared_clusters(q, rows) -%}
{% call(reads) sqleval.select(q, 'shared_clusters', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv',
      'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini', 'average_precision', 'ks',
      'log_loss', 'brier', 'ece', 'oe_ratio'] if metric ~ '_' in reads %}
  -- Each cluster's influence on the reference, which is a weighted mean of some figures.
  SUM(labeled_weight * {{ metric }}_whole_pull)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['cluster_key']) }}) AS {{ metric }}_reference_pull,
  {%- endfor %}
  {%- for metric in ['flagged', 'flagged_rate', 'mean_score'] if metric ~ '_' in reads %}
  SUM(scored_weight * {{ metric }}_whole_pull)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['cluster_key']) }}) AS {{ metric }}_reference_pull,
  {%- endfor %}
  SUM(labeled_weight * cost_whole_pull)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['cluster_key']) }}) AS cost_reference_pull,
{% endcall %}
{%- endmacro %}

{% macro stage_shared_clusters_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'shared_clusters', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  -- Each cluster's influence on the reference, which is a weighted mean of some figures.
  SUM(reference_weight * {{ metric }}_whole_pull)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['reference_set',
          'cluster_key']) }}) AS {{ metric }}_reference_pull,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_shares(q, rows) -%}
{% call(reads) sqleval.select(q, 'shares', rows) -%}
-- Each group's weight in the mean, as a share of the largest group's weight.
SELECT
  CASE WHEN value IS NULL THEN NULL ELSE CAST(1 AS {{ q.double }}) END AS size,
{% endcall %}
{%- endmacro %}

{% macro stage_shares_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'shares', rows) -%}
SELECT
  size / NULLIF(MAX(size) OVER ({{ sqleval.partition_by(q, q.group_keys + ['metric_number']) }}),
      0) AS share,
{% endcall %}
{%- endmacro %}

{% macro stage_shares_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'shares', rows) -%}
-- Each group's weight in the mean, as a share of the largest group's weight.
SELECT
  {% if q.weighting == "'rows'" %}CASE WHEN value IS NULL THEN NULL
      ELSE pos_total + neg_total + CASE WHEN metric_number IS NOT NULL
        THEN CASE WHEN metric_number < 21
          THEN CASE WHEN metric_number < 11
            THEN CASE WHEN metric_number < 6
              THEN CASE WHEN metric_number < 1 THEN 0 WHEN metric_number < 2 THEN 0
                WHEN metric_number < 3 THEN 0 WHEN metric_number < 4 THEN 0
                WHEN metric_number < 5 THEN uf + uu ELSE uf + uu END ELSE 0 END ELSE 0 END
          ELSE CASE WHEN metric_number < 31 THEN 0
            ELSE CASE WHEN metric_number < 36 THEN 0
              ELSE CASE WHEN metric_number < 37 THEN 0 WHEN metric_number < 38 THEN 0
                WHEN metric_number < 39 THEN 0 WHEN metric_number < 40 THEN uf + uu ELSE 0 END END
            END END END END{% else %}{% if q.weighting == "'positives'" %}CASE WHEN value IS NULL
      THEN NULL ELSE pos_total END{% else %}{% if q.weighting == "'pairs'" %}CASE WHEN value IS NULL
      THEN NULL ELSE pos_total * neg_total END{% else %}CASE WHEN value IS NULL THEN NULL
      ELSE CAST(1 AS {{ q.double }}) END{% endif %}{% endif %}{% endif %} AS size,
{% endcall %}
{%- endmacro %}

{% macro stage_shares_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'shares', rows) -%}
SELECT
  n / NULLIF(SUM(n) OVER ({{ sqleval.partition_by(q, q.group_keys + ['split_1']) }}), 0) AS share,
{% endcall %}
{%- endmacro %}

{% macro stage_shortfalls(q, rows) -%}
{% call(reads) sqleval.select(q, 'shortfalls', rows) -%}
-- Marks the segments that are large enough to show, and orders them by `shortfall`, worst first. A
-- metric with no better direction, such as the share flagged, follows the clear shortfalls in the
-- others.
SELECT
  set_number > 0 AND NOT is_reference AND (cases >= {{ q.min_n }} OR n_invalid > 0) AS is_kept,
  ROUND(CAST(1000000 AS {{ q.double }})
      * CASE WHEN better = 'lower' THEN -statistic WHEN better = 'neither' AND statistic < -3 THEN
        -3 - 1 / NULLIF(1 - 3 / NULLIF(statistic, 0), 0) / 100 ELSE statistic END) AS shortfall,
{% endcall %}
{%- endmacro %}

{% macro stage_shown(q, rows) -%}
{% set where %}NOT is_safeguard OR (safeguard IS NOT NULL AND status = 'fail'){% endset -%}
{% call(reads) sqleval.select(q, 'shown', rows, where=where) -%}
SELECT
  CASE WHEN is_safeguard THEN safeguard_value ELSE value END AS value,
  CASE WHEN is_safeguard THEN safeguard ELSE CASE {% for rule in q.rules %}
        WHEN step = {{ loop.index0 }} THEN {{ rule.text }} {%- endfor %} END END AS requirement,
  CASE WHEN is_safeguard THEN NULL ELSE low END AS value_low,
  CASE WHEN is_safeguard THEN NULL ELSE high END AS value_high,
{% endcall %}
{%- endmacro %}

{% macro stage_shown_2(q, rows) -%}
{% set where %}NOT is_safeguard OR (safeguard IS NOT NULL AND status = 'fail'){% endset -%}
{% call(reads) sqleval.select(q, 'shown', rows, where=where) -%}
SELECT
  CASE WHEN is_safeguard THEN safeguard_value ELSE value END AS value,
  CASE WHEN is_safeguard THEN safeguard_reference ELSE reference_value END AS reference_value,
  CASE WHEN is_safeguard THEN safeguard ELSE CASE {% for rule in q.rules %}
        WHEN step = {{ loop.index0 }} THEN {{ rule.text }} {%- endfor %} END END AS requirement,
  CASE WHEN is_safeguard THEN NULL ELSE low END AS value_low,
  CASE WHEN is_safeguard THEN NULL ELSE high END AS value_high,
{% endcall %}
{%- endmacro %}

{% macro stage_signed(q, rows) -%}
{% call(reads) sqleval.select(q, 'signed', rows) -%}
SELECT
  {% if q.lower %}CAST(0 AS {{ q.double }}) - cell{% else %}cell
      + CAST(0 AS {{ q.double }}){% endif %} AS stored_score,
{% endcall %}
{%- endmacro %}

{% macro stage_sized(q, rows) -%}
{% call(reads) sqleval.select(q, 'sized', rows) -%}
SELECT
  SUM(CAST(1 AS {{ q.double }})) OVER () AS n_classes,
{% endcall %}
{%- endmacro %}

{% macro stage_sized_2(q, rows) -%}
{% set where %}pos_total + neg_total + n_missing > 0{% endset -%}
{% call(reads) sqleval.select(q, 'sized', rows, where=where) -%}
SELECT
  pos_total + neg_total AS total,
{% endcall %}
{%- endmacro %}

{% macro stage_sizes(q, rows) -%}
{% call(reads) sqleval.select(q, 'sizes', rows, is_fenced=true) -%}
-- Each class's effective sample size (Kish), and the typical weight of the cases in each cell.
SELECT
  {% if q.weighted %}lightest{% else %}CAST(1 AS {{ q.double }}){% endif %} AS lightest,
  pos_total + neg_total AS whole,
  pos_total_square + neg_total_square AS whole_square,
  {% if q.weighted %}pos_total_square
      / NULLIF(pos_total, 0){% else %}CAST(1 AS {{ q.double }}){% endif %} AS pos_typical,
  {% if q.weighted %}neg_total_square
      / NULLIF(neg_total, 0){% else %}CAST(1 AS {{ q.double }}){% endif %} AS neg_typical,
  tp_square / NULLIF(tp, 0) AS tp_seen,
  fp_square / NULLIF(fp, 0) AS fp_seen,
  fn_square / NULLIF(fn, 0) AS fn_seen,
  tn_square / NULLIF(tn, 0) AS tn_seen,
  {% if q.weighted %}COALESCE(uf_square / NULLIF(uf, 0), lightest,
      CAST(1 AS {{ q.double }})){% else %}CAST(1 AS {{ q.double }}){% endif %} AS uf_typical,
  {% if q.weighted %}COALESCE(uu_square / NULLIF(uu, 0), lightest,
      CAST(1 AS {{ q.double }})){% else %}CAST(1 AS {{ q.double }}){% endif %} AS uu_typical,
{% endcall %}
{%- endmacro %}

{% macro stage_sizes_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'sizes', rows, is_fenced=true) -%}
SELECT
  {% if q.weighted %}whole / NULLIF(whole_square, 0)
      * whole{% else %}whole{% endif %} AS whole_size,
  pos_total / NULLIF(pos_typical, 0) AS pos_size,
  neg_total / NULLIF(neg_typical, 0) AS neg_size,
  -- If the weights go by the score, as in an audit, a positive that the sample lacks may weigh
  -- what a typical negative does. If they go by the class, the lightest case of each shows by how
  -- much less.
  {% if q.weighted %}{% if q.classic %}0{% else %}COALESCE(CASE WHEN neg_typical
        * {{ sqleval.sql_clip(q, "(pos_lightest / NULLIF(neg_lightest, 0))", "0", "1") }}
        - pos_typical < 0 THEN 0 ELSE neg_typical
        * {{ sqleval.sql_clip(q, "(pos_lightest / NULLIF(neg_lightest, 0))", "0", "1") }}
        - pos_typical END, 0){% endif %}{% else %}0{% endif %} AS unseen,
  {% if q.weighted %}COALESCE({% if q.classic %}tp_seen{% else %}{{ sqleval.sql_likely_weight(q, "tp", "tp_seen",
      "fn_seen", "fp_seen", "tn_seen") }}{% endif %},
      pos_typical, lightest){% else %}CAST(1 AS {{ q.double }}){% endif %} AS tp_likely,
  {% if q.weighted %}COALESCE({% if q.classic %}fp_seen{% else %}{{ sqleval.sql_likely_weight(q, "fp", "fp_seen",
      "tn_seen", "tp_seen", "fn_seen") }}{% endif %},
      neg_typical, lightest){% else %}CAST(1 AS {{ q.double }}){% endif %} AS fp_likely,
  {% if q.weighted %}COALESCE({% if q.classic %}fn_seen{% else %}{{ sqleval.sql_likely_weight(q, "fn", "fn_seen",
      "tp_seen", "tn_seen", "fp_seen") }}{% endif %},
      pos_typical, lightest){% else %}CAST(1 AS {{ q.double }}){% endif %} AS fn_likely,
  {% if q.weighted %}COALESCE({% if q.classic %}tn_seen{% else %}{{ sqleval.sql_likely_weight(q, "tn", "tn_seen",
      "fp_seen", "fn_seen", "tp_seen") }}{% endif %},
      neg_typical, lightest){% else %}CAST(1 AS {{ q.double }}){% endif %} AS tn_likely,
{% endcall %}
{%- endmacro %}

{% macro stage_sizes_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'sizes', rows, is_fenced=true) -%}
SELECT
  LEAST(COALESCE(pos_size, 0), COALESCE(neg_size, 0)) AS fewer,
  {% if q.weighted %}{% if q.classic %}tp_likely{% else %}tp_likely
      * {{ sqleval.sql_for_leverage(q, "(tp_seen / NULLIF(tp, 0) - 1 / NULLIF(tp_cases, 0))", q.z) }}{% endif %}{%
          else %}tp_likely{% endif %} AS tp_typical,
  {% if q.weighted %}{% if q.classic %}fp_likely{% else %}fp_likely
      * {{ sqleval.sql_for_leverage(q, "(fp_seen / NULLIF(fp, 0) - 1 / NULLIF(fp_cases, 0))", q.z) }}{% endif %}{%
          else %}fp_likely{% endif %} AS fp_typical,
  {% if q.weighted %}{% if q.classic %}fn_likely{% else %}fn_likely
      * {{ sqleval.sql_for_leverage(q, "(fn_seen / NULLIF(fn, 0) - 1 / NULLIF(fn_cases, 0))", q.z) }}{% endif %}{%
          else %}fn_likely{% endif %} AS fn_typical,
  {% if q.weighted %}{% if q.classic %}tn_likely{% else %}tn_likely
      * {{ sqleval.sql_for_leverage(q, "(tn_seen / NULLIF(tn, 0) - 1 / NULLIF(tn_cases, 0))", q.z) }}{% endif %}{%
          else %}tn_likely{% endif %} AS tn_typical,
{% endcall %}
{%- endmacro %}

{% macro stage_sizes_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'sizes', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fn'] if metric ~ '_' in reads %}
  {% if q.weighted %}COALESCE({{ metric }}_seen, pos_typical,
      lightest){% else %}CAST(1 AS {{ q.double }}){% endif %} AS {{ metric }}_likely,
  {%- endfor %}
  {%- for metric in ['fp', 'tn'] if metric ~ '_' in reads %}
  {% if q.weighted %}COALESCE({{ metric }}_seen, neg_typical,
      lightest){% else %}CAST(1 AS {{ q.double }}){% endif %} AS {{ metric }}_likely,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_sizes_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'sizes', rows) -%}
SELECT
  tp + fp AS size,
{% endcall %}
{%- endmacro %}

{% macro stage_slopes(q, rows) -%}
{% call(reads) sqleval.select(q, 'slopes', rows, is_fenced=true) -%}
-- How each formula changes with each count, for the delta method.
SELECT
  (tp_up - tp_down) / NULLIF(tp_up - tp_down, 0) AS tp_by_tp,
  (fp_up - fp_down) / NULLIF(fp_up - fp_down, 0) AS fp_by_fp,
  (fn_up - fn_down) / NULLIF(fn_up - fn_down, 0) AS fn_by_fn,
  (tn_up - tn_down) / NULLIF(tn_up - tn_down, 0) AS tn_by_tn,
  (tp_up + (fp_mid + uf_mid) - (tp_down + (fp_mid + uf_mid)))
      / NULLIF(tp_up - tp_down, 0) AS flagged_by_tp,
  (tp_mid + (fp_up + uf_mid) - (tp_mid + (fp_down + uf_mid)))
      / NULLIF(fp_up - fp_down, 0) AS flagged_by_fp,
  (tp_mid + (fp_mid + uf_up) - (tp_mid + (fp_mid + uf_down)))
      / NULLIF(uf_up - uf_down, 0) AS flagged_by_uf,
  ((tp_up + (fp_mid + uf_mid)) / NULLIF(tp_up + (fp_mid + uf_mid) + fn_mid + (tn_mid + uu_mid), 0)
      - (tp_down + (fp_mid + uf_mid)) / NULLIF(tp_down + (fp_mid + uf_mid) + fn_mid
        + (tn_mid + uu_mid), 0)) / NULLIF(tp_up - tp_down, 0) AS flagged_rate_by_tp,
  ((tp_mid + (fp_up + uf_mid)) / NULLIF(tp_mid + (fp_up + uf_mid) + fn_mid + (tn_mid + uu_mid), 0)
      - (tp_mid + (fp_down + uf_mid)) / NULLIF(tp_mid + (fp_down + uf_mid) + fn_mid
        + (tn_mid + uu_mid), 0)) / NULLIF(fp_up - fp_down, 0) AS flagged_rate_by_fp,
  ((tp_mid + (fp_mid + uf_mid)) / NULLIF(tp_mid + (fp_mid + uf_mid) + fn_up + (tn_mid + uu_mid),
        0) - (tp_mid + (fp_mid + uf_mid)) / NULLIF(tp_mid + (fp_mid + uf_mid) + fn_down
        + (tn_mid + uu_mid), 0)) / NULLIF(fn_up - fn_down, 0) AS flagged_rate_by_fn,
  ((tp_mid + (fp_mid + uf_mid)) / NULLIF(tp_mid + (fp_mid + uf_mid) + fn_mid + (tn_up + uu_mid),
        0) - (tp_mid + (fp_mid + uf_mid)) / NULLIF(tp_mid + (fp_mid + uf_mid) + fn_mid
        + (tn_down + uu_mid), 0)) / NULLIF(tn_up - tn_down, 0) AS flagged_rate_by_tn,
  ((tp_mid + (fp_mid + uf_up)) / NULLIF(tp_mid + (fp_mid + uf_up) + fn_mid + (tn_mid + uu_mid), 0)
      - (tp_mid + (fp_mid + uf_down)) / NULLIF(tp_mid + (fp_mid + uf_down) + fn_mid
        + (tn_mid + uu_mid), 0)) / NULLIF(uf_up - uf_down, 0) AS flagged_rate_by_uf,
  ((tp_mid + (fp_mid + uf_mid)) / NULLIF(tp_mid + (fp_mid + uf_mid) + fn_mid + (tn_mid + uu_up),
        0) - (tp_mid + (fp_mid + uf_mid)) / NULLIF(tp_mid + (fp_mid + uf_mid) + fn_mid
        + (tn_mid + uu_down), 0)) / NULLIF(uu_up - uu_down, 0) AS flagged_rate_by_uu,
  ((tp_up + fn_mid) / NULLIF(tp_up + fp_mid + fn_mid + tn_mid, 0)
      - (tp_down + fn_mid) / NULLIF(tp_down + fp_mid + fn_mid + tn_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS prevalence_by_tp,
  ((tp_mid + fn_mid) / NULLIF(tp_mid + fp_up + fn_mid + tn_mid, 0)
      - (tp_mid + fn_mid) / NULLIF(tp_mid + fp_down + fn_mid + tn_mid, 0))
      / NULLIF(fp_up - fp_down, 0) AS prevalence_by_fp,
  ((tp_mid + fn_up) / NULLIF(tp_mid + fp_mid + fn_up + tn_mid, 0)
      - (tp_mid + fn_down) / NULLIF(tp_mid + fp_mid + fn_down + tn_mid, 0))
      / NULLIF(fn_up - fn_down, 0) AS prevalence_by_fn,
  ((tp_mid + fn_mid) / NULLIF(tp_mid + fp_mid + fn_mid + tn_up, 0)
      - (tp_mid + fn_mid) / NULLIF(tp_mid + fp_mid + fn_mid + tn_down, 0))
      / NULLIF(tn_up - tn_down, 0) AS prevalence_by_tn,
  ((tp_up + tn_mid) / NULLIF(tp_up + fp_mid + fn_mid + tn_mid, 0)
      - (tp_down + tn_mid) / NULLIF(tp_down + fp_mid + fn_mid + tn_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS accuracy_by_tp,
  ((tp_mid + tn_mid) / NULLIF(tp_mid + fp_up + fn_mid + tn_mid, 0)
      - (tp_mid + tn_mid) / NULLIF(tp_mid + fp_down + fn_mid + tn_mid, 0))
      / NULLIF(fp_up - fp_down, 0) AS accuracy_by_fp,
  ((tp_mid + tn_mid) / NULLIF(tp_mid + fp_mid + fn_up + tn_mid, 0)
      - (tp_mid + tn_mid) / NULLIF(tp_mid + fp_mid + fn_down + tn_mid, 0))
      / NULLIF(fn_up - fn_down, 0) AS accuracy_by_fn,
  ((tp_mid + tn_up) / NULLIF(tp_mid + fp_mid + fn_mid + tn_up, 0)
      - (tp_mid + tn_down) / NULLIF(tp_mid + fp_mid + fn_mid + tn_down, 0))
      / NULLIF(tn_up - tn_down, 0) AS accuracy_by_tn,
  (tp_up / NULLIF(tp_up + fp_mid, 0) - tp_down / NULLIF(tp_down + fp_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS precision_by_tp,
  (tp_mid / NULLIF(tp_mid + fp_up, 0) - tp_mid / NULLIF(tp_mid + fp_down, 0))
      / NULLIF(fp_up - fp_down, 0) AS precision_by_fp,
  (tp_up / NULLIF(tp_up + fn_mid, 0) - tp_down / NULLIF(tp_down + fn_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS recall_by_tp,
  (tp_mid / NULLIF(tp_mid + fn_up, 0) - tp_mid / NULLIF(tp_mid + fn_down, 0))
      / NULLIF(fn_up - fn_down, 0) AS recall_by_fn,
  (tn_mid / NULLIF(tn_mid + fp_up, 0) - tn_mid / NULLIF(tn_mid + fp_down, 0))
      / NULLIF(fp_up - fp_down, 0) AS specificity_by_fp,
  (tn_up / NULLIF(tn_up + fp_mid, 0) - tn_down / NULLIF(tn_down + fp_mid, 0))
      / NULLIF(tn_up - tn_down, 0) AS specificity_by_tn,
  (tn_mid / NULLIF(tn_mid + fn_up, 0) - tn_mid / NULLIF(tn_mid + fn_down, 0))
      / NULLIF(fn_up - fn_down, 0) AS npv_by_fn,
  (tn_up / NULLIF(tn_up + fn_mid, 0) - tn_down / NULLIF(tn_down + fn_mid, 0))
      / NULLIF(tn_up - tn_down, 0) AS npv_by_tn,
  (fp_up / NULLIF(fp_up + tn_mid, 0) - fp_down / NULLIF(fp_down + tn_mid, 0))
      / NULLIF(fp_up - fp_down, 0) AS fpr_by_fp,
  (fp_mid / NULLIF(fp_mid + tn_up, 0) - fp_mid / NULLIF(fp_mid + tn_down, 0))
      / NULLIF(tn_up - tn_down, 0) AS fpr_by_tn,
  (fn_mid / NULLIF(tp_up + fn_mid, 0) - fn_mid / NULLIF(tp_down + fn_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS fnr_by_tp,
  (fn_up / NULLIF(tp_mid + fn_up, 0) - fn_down / NULLIF(tp_mid + fn_down, 0))
      / NULLIF(fn_up - fn_down, 0) AS fnr_by_fn,
  (fp_mid / NULLIF(tp_up + fp_mid, 0) - fp_mid / NULLIF(tp_down + fp_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS fdr_by_tp,
  (fp_up / NULLIF(tp_mid + fp_up, 0) - fp_down / NULLIF(tp_mid + fp_down, 0))
      / NULLIF(fp_up - fp_down, 0) AS fdr_by_fp,
  ((tp_up / NULLIF(tp_up + fn_mid, 0) + tn_mid / NULLIF(tn_mid + fp_mid, 0)) / 2
      - (tp_down / NULLIF(tp_down + fn_mid, 0) + tn_mid / NULLIF(tn_mid + fp_mid, 0)) / 2)
      / NULLIF(tp_up - tp_down, 0) AS balanced_accuracy_by_tp,
  ((tp_mid / NULLIF(tp_mid + fn_mid, 0) + tn_mid / NULLIF(tn_mid + fp_up, 0)) / 2
      - (tp_mid / NULLIF(tp_mid + fn_mid, 0) + tn_mid / NULLIF(tn_mid + fp_down, 0)) / 2)
      / NULLIF(fp_up - fp_down, 0) AS balanced_accuracy_by_fp,
  ((tp_mid / NULLIF(tp_mid + fn_up, 0) + tn_mid / NULLIF(tn_mid + fp_mid, 0)) / 2
      - (tp_mid / NULLIF(tp_mid + fn_down, 0) + tn_mid / NULLIF(tn_mid + fp_mid, 0)) / 2)
      / NULLIF(fn_up - fn_down, 0) AS balanced_accuracy_by_fn,
  ((tp_mid / NULLIF(tp_mid + fn_mid, 0) + tn_up / NULLIF(tn_up + fp_mid, 0)) / 2
      - (tp_mid / NULLIF(tp_mid + fn_mid, 0) + tn_down / NULLIF(tn_down + fp_mid, 0)) / 2)
      / NULLIF(tn_up - tn_down, 0) AS balanced_accuracy_by_tn,
  (2 * tp_up / NULLIF(2 * tp_up + fp_mid + fn_mid, 0) - 2 * tp_down
      / NULLIF(2 * tp_down + fp_mid + fn_mid, 0)) / NULLIF(tp_up - tp_down, 0) AS f1_by_tp,
  (2 * tp_mid / NULLIF(2 * tp_mid + fp_up + fn_mid, 0) - 2 * tp_mid
      / NULLIF(2 * tp_mid + fp_down + fn_mid, 0)) / NULLIF(fp_up - fp_down, 0) AS f1_by_fp,
  (2 * tp_mid / NULLIF(2 * tp_mid + fp_mid + fn_up, 0) - 2 * tp_mid
      / NULLIF(2 * tp_mid + fp_mid + fn_down, 0)) / NULLIF(fn_up - fn_down, 0) AS f1_by_fn,
  ((1 + {{ q.beta }} * {{ q.beta }}) * tp_up
      / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp_up + {{ q.beta }} * {{ q.beta }} * fn_mid
        + fp_mid, 0) - (1 + {{ q.beta }} * {{ q.beta }}) * tp_down
      / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp_down + {{ q.beta }} * {{ q.beta }} * fn_mid
        + fp_mid, 0)) / NULLIF(tp_up - tp_down, 0) AS fbeta_by_tp,
  ((1 + {{ q.beta }} * {{ q.beta }}) * tp_mid
      / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp_mid + {{ q.beta }} * {{ q.beta }} * fn_mid
        + fp_up, 0) - (1 + {{ q.beta }} * {{ q.beta }}) * tp_mid
      / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp_mid + {{ q.beta }} * {{ q.beta }} * fn_mid
        + fp_down, 0)) / NULLIF(fp_up - fp_down, 0) AS fbeta_by_fp,
  ((1 + {{ q.beta }} * {{ q.beta }}) * tp_mid
      / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp_mid + {{ q.beta }} * {{ q.beta }} * fn_up
        + fp_mid, 0) - (1 + {{ q.beta }} * {{ q.beta }}) * tp_mid
      / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp_mid + {{ q.beta }} * {{ q.beta }} * fn_down
        + fp_mid, 0)) / NULLIF(fn_up - fn_down, 0) AS fbeta_by_fn,
  ((tp_up * tn_mid - fp_mid * fn_mid)
      / NULLIF({{ sqleval.sql_geometric_mean(q, "((tp_up + fp_mid) * (tn_mid + fn_mid))",
          "((tp_up + fn_mid) * (tn_mid + fp_mid))") }},
        0) - (tp_down * tn_mid - fp_mid * fn_mid)
      / NULLIF({{ sqleval.sql_geometric_mean(q, "((tp_down + fp_mid) * (tn_mid + fn_mid))",
          "((tp_down + fn_mid) * (tn_mid + fp_mid))") }},
        0)) / NULLIF(tp_up - tp_down, 0) AS mcc_by_tp,
  ((tp_mid * tn_mid - fp_up * fn_mid)
      / NULLIF({{ sqleval.sql_geometric_mean(q, "((tp_mid + fp_up) * (tn_mid + fn_mid))",
          "((tp_mid + fn_mid) * (tn_mid + fp_up))") }},
        0) - (tp_mid * tn_mid - fp_down * fn_mid)
      / NULLIF({{ sqleval.sql_geometric_mean(q, "((tp_mid + fp_down) * (tn_mid + fn_mid))",
          "((tp_mid + fn_mid) * (tn_mid + fp_down))") }},
        0)) / NULLIF(fp_up - fp_down, 0) AS mcc_by_fp,
  ((tp_mid * tn_mid - fp_mid * fn_up)
      / NULLIF({{ sqleval.sql_geometric_mean(q, "((tp_mid + fp_mid) * (tn_mid + fn_up))",
          "((tp_mid + fn_up) * (tn_mid + fp_mid))") }},
        0) - (tp_mid * tn_mid - fp_mid * fn_down)
      / NULLIF({{ sqleval.sql_geometric_mean(q, "((tp_mid + fp_mid) * (tn_mid + fn_down))",
          "((tp_mid + fn_down) * (tn_mid + fp_mid))") }},
        0)) / NULLIF(fn_up - fn_down, 0) AS mcc_by_fn,
  ((tp_mid * tn_up - fp_mid * fn_mid)
      / NULLIF({{ sqleval.sql_geometric_mean(q, "((tp_mid + fp_mid) * (tn_up + fn_mid))",
          "((tp_mid + fn_mid) * (tn_up + fp_mid))") }},
        0) - (tp_mid * tn_down - fp_mid * fn_mid)
      / NULLIF({{ sqleval.sql_geometric_mean(q, "((tp_mid + fp_mid) * (tn_down + fn_mid))",
          "((tp_mid + fn_mid) * (tn_down + fp_mid))") }},
        0)) / NULLIF(tn_up - tn_down, 0) AS mcc_by_tn,
  (2 * (tp_up * tn_mid - fp_mid * fn_mid)
      / NULLIF((tp_up + fp_mid) * (fp_mid + tn_mid) + (tp_up + fn_mid) * (fn_mid + tn_mid), 0)
      - 2 * (tp_down * tn_mid - fp_mid * fn_mid) / NULLIF((tp_down + fp_mid) * (fp_mid + tn_mid)
        + (tp_down + fn_mid) * (fn_mid + tn_mid), 0)) / NULLIF(tp_up - tp_down, 0) AS kappa_by_tp,
  (2 * (tp_mid * tn_mid - fp_up * fn_mid)
      / NULLIF((tp_mid + fp_up) * (fp_up + tn_mid) + (tp_mid + fn_mid) * (fn_mid + tn_mid), 0)
      - 2 * (tp_mid * tn_mid - fp_down * fn_mid) / NULLIF((tp_mid + fp_down) * (fp_down + tn_mid)
        + (tp_mid + fn_mid) * (fn_mid + tn_mid), 0)) / NULLIF(fp_up - fp_down, 0) AS kappa_by_fp,
  (2 * (tp_mid * tn_mid - fp_mid * fn_up)
      / NULLIF((tp_mid + fp_mid) * (fp_mid + tn_mid) + (tp_mid + fn_up) * (fn_up + tn_mid), 0)
      - 2 * (tp_mid * tn_mid - fp_mid * fn_down) / NULLIF((tp_mid + fp_mid) * (fp_mid + tn_mid)
        + (tp_mid + fn_down) * (fn_down + tn_mid), 0)) / NULLIF(fn_up - fn_down, 0) AS kappa_by_fn,
  (2 * (tp_mid * tn_up - fp_mid * fn_mid)
      / NULLIF((tp_mid + fp_mid) * (fp_mid + tn_up) + (tp_mid + fn_mid) * (fn_mid + tn_up), 0)
      - 2 * (tp_mid * tn_down - fp_mid * fn_mid) / NULLIF((tp_mid + fp_mid) * (fp_mid + tn_down)
        + (tp_mid + fn_mid) * (fn_mid + tn_down), 0)) / NULLIF(tn_up - tn_down, 0) AS kappa_by_tn,
  (tp_up / NULLIF(tp_up + fp_mid + fn_mid, 0) - tp_down / NULLIF(tp_down + fp_mid + fn_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS jaccard_by_tp,
  (tp_mid / NULLIF(tp_mid + fp_up + fn_mid, 0) - tp_mid / NULLIF(tp_mid + fp_down + fn_mid, 0))
      / NULLIF(fp_up - fp_down, 0) AS jaccard_by_fp,
  (tp_mid / NULLIF(tp_mid + fp_mid + fn_up, 0) - tp_mid / NULLIF(tp_mid + fp_mid + fn_down, 0))
      / NULLIF(fn_up - fn_down, 0) AS jaccard_by_fn,
  (tp_up / NULLIF(tp_up + fn_mid, 0) - fp_mid / NULLIF(fp_mid + tn_mid, 0)
      - (tp_down / NULLIF(tp_down + fn_mid, 0) - fp_mid / NULLIF(fp_mid + tn_mid, 0)))
      / NULLIF(tp_up - tp_down, 0) AS youden_by_tp,
  (tp_mid / NULLIF(tp_mid + fn_mid, 0) - fp_up / NULLIF(fp_up + tn_mid, 0)
      - (tp_mid / NULLIF(tp_mid + fn_mid, 0) - fp_down / NULLIF(fp_down + tn_mid, 0)))
      / NULLIF(fp_up - fp_down, 0) AS youden_by_fp,
  (tp_mid / NULLIF(tp_mid + fn_up, 0) - fp_mid / NULLIF(fp_mid + tn_mid, 0)
      - (tp_mid / NULLIF(tp_mid + fn_down, 0) - fp_mid / NULLIF(fp_mid + tn_mid, 0)))
      / NULLIF(fn_up - fn_down, 0) AS youden_by_fn,
  (tp_mid / NULLIF(tp_mid + fn_mid, 0) - fp_mid / NULLIF(fp_mid + tn_up, 0)
      - (tp_mid / NULLIF(tp_mid + fn_mid, 0) - fp_mid / NULLIF(fp_mid + tn_down, 0)))
      / NULLIF(tn_up - tn_down, 0) AS youden_by_tn,
  (tp_up / NULLIF(tp_up + fp_mid, 0) - fn_mid / NULLIF(tn_mid + fn_mid, 0)
      - (tp_down / NULLIF(tp_down + fp_mid, 0) - fn_mid / NULLIF(tn_mid + fn_mid, 0)))
      / NULLIF(tp_up - tp_down, 0) AS markedness_by_tp,
  (tp_mid / NULLIF(tp_mid + fp_up, 0) - fn_mid / NULLIF(tn_mid + fn_mid, 0)
      - (tp_mid / NULLIF(tp_mid + fp_down, 0) - fn_mid / NULLIF(tn_mid + fn_mid, 0)))
      / NULLIF(fp_up - fp_down, 0) AS markedness_by_fp,
  (tp_mid / NULLIF(tp_mid + fp_mid, 0) - fn_up / NULLIF(tn_mid + fn_up, 0)
      - (tp_mid / NULLIF(tp_mid + fp_mid, 0) - fn_down / NULLIF(tn_mid + fn_down, 0)))
      / NULLIF(fn_up - fn_down, 0) AS markedness_by_fn,
  (tp_mid / NULLIF(tp_mid + fp_mid, 0) - fn_mid / NULLIF(tn_up + fn_mid, 0)
      - (tp_mid / NULLIF(tp_mid + fp_mid, 0) - fn_mid / NULLIF(tn_down + fn_mid, 0)))
      / NULLIF(tn_up - tn_down, 0) AS markedness_by_tn,
  (tp_up / NULLIF(tp_up + fn_mid, 0) / NULLIF(fp_mid / NULLIF(fp_mid + tn_mid, 0), 0)
      - tp_down / NULLIF(tp_down + fn_mid, 0) / NULLIF(fp_mid / NULLIF(fp_mid + tn_mid, 0), 0))
      / NULLIF(tp_up - tp_down, 0) AS lr_positive_by_tp,
  (tp_mid / NULLIF(tp_mid + fn_mid, 0) / NULLIF(fp_up / NULLIF(fp_up + tn_mid, 0), 0)
      - tp_mid / NULLIF(tp_mid + fn_mid, 0) / NULLIF(fp_down / NULLIF(fp_down + tn_mid, 0), 0))
      / NULLIF(fp_up - fp_down, 0) AS lr_positive_by_fp,
  (tp_mid / NULLIF(tp_mid + fn_up, 0) / NULLIF(fp_mid / NULLIF(fp_mid + tn_mid, 0), 0)
      - tp_mid / NULLIF(tp_mid + fn_down, 0) / NULLIF(fp_mid / NULLIF(fp_mid + tn_mid, 0), 0))
      / NULLIF(fn_up - fn_down, 0) AS lr_positive_by_fn,
  (tp_mid / NULLIF(tp_mid + fn_mid, 0) / NULLIF(fp_mid / NULLIF(fp_mid + tn_up, 0), 0)
      - tp_mid / NULLIF(tp_mid + fn_mid, 0) / NULLIF(fp_mid / NULLIF(fp_mid + tn_down, 0), 0))
      / NULLIF(tn_up - tn_down, 0) AS lr_positive_by_tn,
  (fn_mid / NULLIF(tp_up + fn_mid, 0) / NULLIF(tn_mid / NULLIF(tn_mid + fp_mid, 0), 0)
      - fn_mid / NULLIF(tp_down + fn_mid, 0) / NULLIF(tn_mid / NULLIF(tn_mid + fp_mid, 0), 0))
      / NULLIF(tp_up - tp_down, 0) AS lr_negative_by_tp,
  (fn_mid / NULLIF(tp_mid + fn_mid, 0) / NULLIF(tn_mid / NULLIF(tn_mid + fp_up, 0), 0)
      - fn_mid / NULLIF(tp_mid + fn_mid, 0) / NULLIF(tn_mid / NULLIF(tn_mid + fp_down, 0), 0))
      / NULLIF(fp_up - fp_down, 0) AS lr_negative_by_fp,
  (fn_up / NULLIF(tp_mid + fn_up, 0) / NULLIF(tn_mid / NULLIF(tn_mid + fp_mid, 0), 0)
      - fn_down / NULLIF(tp_mid + fn_down, 0) / NULLIF(tn_mid / NULLIF(tn_mid + fp_mid, 0), 0))
      / NULLIF(fn_up - fn_down, 0) AS lr_negative_by_fn,
  (fn_mid / NULLIF(tp_mid + fn_mid, 0) / NULLIF(tn_up / NULLIF(tn_up + fp_mid, 0), 0)
      - fn_mid / NULLIF(tp_mid + fn_mid, 0) / NULLIF(tn_down / NULLIF(tn_down + fp_mid, 0), 0))
      / NULLIF(tn_up - tn_down, 0) AS lr_negative_by_tn,
  (tp_up * tn_mid / NULLIF(fp_mid * fn_mid, 0) - tp_down * tn_mid / NULLIF(fp_mid * fn_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS odds_ratio_by_tp,
  (tp_mid * tn_mid / NULLIF(fp_up * fn_mid, 0) - tp_mid * tn_mid / NULLIF(fp_down * fn_mid, 0))
      / NULLIF(fp_up - fp_down, 0) AS odds_ratio_by_fp,
  (tp_mid * tn_mid / NULLIF(fp_mid * fn_up, 0) - tp_mid * tn_mid / NULLIF(fp_mid * fn_down, 0))
      / NULLIF(fn_up - fn_down, 0) AS odds_ratio_by_fn,
  (tp_mid * tn_up / NULLIF(fp_mid * fn_mid, 0) - tp_mid * tn_down / NULLIF(fp_mid * fn_mid, 0))
      / NULLIF(tn_up - tn_down, 0) AS odds_ratio_by_tn,
  (tp_up / NULLIF(tp_up + fn_mid, 0)
      / NULLIF((tp_up + fp_mid) / NULLIF(tp_up + fp_mid + fn_mid + tn_mid, 0), 0)
      - tp_down / NULLIF(tp_down + fn_mid, 0) / NULLIF((tp_down + fp_mid) / NULLIF(tp_down + fp_mid
          + fn_mid + tn_mid, 0), 0)) / NULLIF(tp_up - tp_down, 0) AS lift_by_tp,
  (tp_mid / NULLIF(tp_mid + fn_mid, 0)
      / NULLIF((tp_mid + fp_up) / NULLIF(tp_mid + fp_up + fn_mid + tn_mid, 0), 0)
      - tp_mid / NULLIF(tp_mid + fn_mid, 0) / NULLIF((tp_mid + fp_down) / NULLIF(tp_mid + fp_down
          + fn_mid + tn_mid, 0), 0)) / NULLIF(fp_up - fp_down, 0) AS lift_by_fp,
  (tp_mid / NULLIF(tp_mid + fn_up, 0)
      / NULLIF((tp_mid + fp_mid) / NULLIF(tp_mid + fp_mid + fn_up + tn_mid, 0), 0)
      - tp_mid / NULLIF(tp_mid + fn_down, 0) / NULLIF((tp_mid + fp_mid) / NULLIF(tp_mid + fp_mid
          + fn_down + tn_mid, 0), 0)) / NULLIF(fn_up - fn_down, 0) AS lift_by_fn,
  (tp_mid / NULLIF(tp_mid + fn_mid, 0)
      / NULLIF((tp_mid + fp_mid) / NULLIF(tp_mid + fp_mid + fn_mid + tn_up, 0), 0)
      - tp_mid / NULLIF(tp_mid + fn_mid, 0) / NULLIF((tp_mid + fp_mid) / NULLIF(tp_mid + fp_mid
          + fn_mid + tn_down, 0), 0)) / NULLIF(tn_up - tn_down, 0) AS lift_by_tn,
  {% if q.lower %}CAST(NULL AS {{ q.double }}){% else %}(CASE WHEN {{ q.threshold }} >= 0
        AND {{ q.threshold }} < 1 THEN tp_up
        - fp_mid * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
        WHEN {{ q.threshold }} > 1 AND tp_up + fp_mid = 0 THEN 0 END
      / NULLIF(tp_up + fp_mid + fn_mid + tn_mid, 0)
      - CASE WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
        THEN tp_down - fp_mid * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
        WHEN {{ q.threshold }} > 1 AND tp_down + fp_mid = 0 THEN 0 END / NULLIF(tp_down + fp_mid
        + fn_mid + tn_mid, 0)) / NULLIF(tp_up - tp_down, 0){% endif %} AS net_benefit_by_tp,
  {% if q.lower %}CAST(NULL AS {{ q.double }}){% else %}(CASE WHEN {{ q.threshold }} >= 0
        AND {{ q.threshold }} < 1 THEN tp_mid
        - fp_up * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
        WHEN {{ q.threshold }} > 1 AND tp_mid + fp_up = 0 THEN 0 END
      / NULLIF(tp_mid + fp_up + fn_mid + tn_mid, 0)
      - CASE WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
        THEN tp_mid - fp_down * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
        WHEN {{ q.threshold }} > 1 AND tp_mid + fp_down = 0 THEN 0 END / NULLIF(tp_mid + fp_down
        + fn_mid + tn_mid, 0)) / NULLIF(fp_up - fp_down, 0){% endif %} AS net_benefit_by_fp,
  {% if q.lower %}CAST(NULL AS {{ q.double }}){% else %}(CASE WHEN {{ q.threshold }} >= 0
        AND {{ q.threshold }} < 1 THEN tp_mid
        - fp_mid * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
        WHEN {{ q.threshold }} > 1 AND tp_mid + fp_mid = 0 THEN 0 END
      / NULLIF(tp_mid + fp_mid + fn_up + tn_mid, 0)
      - CASE WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
        THEN tp_mid - fp_mid * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
        WHEN {{ q.threshold }} > 1 AND tp_mid + fp_mid = 0 THEN 0 END / NULLIF(tp_mid + fp_mid
        + fn_down + tn_mid, 0)) / NULLIF(fn_up - fn_down, 0){% endif %} AS net_benefit_by_fn,
  {% if q.lower %}CAST(NULL AS {{ q.double }}){% else %}(CASE WHEN {{ q.threshold }} >= 0
        AND {{ q.threshold }} < 1 THEN tp_mid
        - fp_mid * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
        WHEN {{ q.threshold }} > 1 AND tp_mid + fp_mid = 0 THEN 0 END
      / NULLIF(tp_mid + fp_mid + fn_mid + tn_up, 0)
      - CASE WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
        THEN tp_mid - fp_mid * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
        WHEN {{ q.threshold }} > 1 AND tp_mid + fp_mid = 0 THEN 0 END / NULLIF(tp_mid + fp_mid
        + fn_mid + tn_down, 0)) / NULLIF(tn_up - tn_down, 0){% endif %} AS net_benefit_by_tn,
  (fp_up * fp_price + fn_mid * fn_price - (fp_down * fp_price + fn_mid * fn_price))
      / NULLIF(fp_up - fp_down, 0) AS cost_by_fp,
  (fp_mid * fp_price + fn_up * fn_price - (fp_mid * fp_price + fn_down * fn_price))
      / NULLIF(fn_up - fn_down, 0) AS cost_by_fn,
  {%- for metric in ['tp', 'fn', 'tn', 'recall', 'npv', 'fnr'] if metric ~ '_' in reads %}
  CAST(0 AS {{ q.double }}) AS {{ metric }}_by_fp,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'tn', 'flagged', 'precision', 'specificity', 'fpr', 'fdr'] if metric ~ '_' in reads %}
  CAST(0 AS {{ q.double }}) AS {{ metric }}_by_fn,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'fn', 'flagged', 'precision', 'recall', 'fnr', 'fdr', 'f1', 'fbeta', 'jaccard']
      if metric ~ '_' in reads %}
  CAST(0 AS {{ q.double }}) AS {{ metric }}_by_tn,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv',
      'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  CAST(0 AS {{ q.double }}) AS {{ metric }}_by_uf,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity',
      'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  CAST(0 AS {{ q.double }}) AS {{ metric }}_by_uu,
  {%- endfor %}
  {%- for metric in ['fp', 'fn', 'tn', 'specificity', 'npv', 'fpr'] if metric ~ '_' in reads %}
  CAST(0 AS {{ q.double }}) AS {{ metric }}_by_tp,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_slopes_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'slopes', rows, is_fenced=true) -%}
-- How each formula changes with each count, for the delta method.
SELECT
  (tp_up / NULLIF(tp_up + fp_mid + uf_mid, 0) - tp_down / NULLIF(tp_down + fp_mid + uf_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS tp_by_tp,
  (tp_mid / NULLIF(tp_mid + fp_up + uf_mid, 0) - tp_mid / NULLIF(tp_mid + fp_down + uf_mid, 0))
      / NULLIF(fp_up - fp_down, 0) AS tp_by_fp,
  (tp_mid / NULLIF(tp_mid + fp_mid + uf_up, 0) - tp_mid / NULLIF(tp_mid + fp_mid + uf_down, 0))
      / NULLIF(uf_up - uf_down, 0) AS tp_by_uf,
  (fp_mid / NULLIF(tp_up + fp_mid + uf_mid, 0) - fp_mid / NULLIF(tp_down + fp_mid + uf_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS fp_by_tp,
  (fp_up / NULLIF(tp_mid + fp_up + uf_mid, 0) - fp_down / NULLIF(tp_mid + fp_down + uf_mid, 0))
      / NULLIF(fp_up - fp_down, 0) AS fp_by_fp,
  (fp_mid / NULLIF(tp_mid + fp_mid + uf_up, 0) - fp_mid / NULLIF(tp_mid + fp_mid + uf_down, 0))
      / NULLIF(uf_up - uf_down, 0) AS fp_by_uf,
  {%- for metric in ['tp', 'fp'] if metric ~ '_' in reads %}
  CAST(0 AS {{ q.double }}) AS {{ metric }}_by_fn,
  CAST(0 AS {{ q.double }}) AS {{ metric }}_by_tn,
  CAST(0 AS {{ q.double }}) AS {{ metric }}_by_uu,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_smoothed(q, rows) -%}
{% call(reads) sqleval.select(q, 'smoothed', rows) -%}
-- The counts at which slopes are taken: with one more case in each cell (Agresti and Caffo 2000).
SELECT
  {% if q.classic %}tp{% else %}{{ sqleval.sql_smoothed(q, "tp", "tp_likely", "pos_total",
      "fn_likely") }}{% endif %} AS tp_mid,
  {% if q.classic %}fp{% else %}{{ sqleval.sql_smoothed(q, "fp", "fp_likely", "neg_total",
      "tn_likely") }}{% endif %} AS fp_mid,
  {% if q.classic %}fn{% else %}{{ sqleval.sql_smoothed(q, "fn", "fn_likely", "pos_total",
      "tp_likely") }}{% endif %} AS fn_mid,
  {% if q.classic %}tn{% else %}{{ sqleval.sql_smoothed(q, "tn", "tn_likely", "neg_total",
      "fp_likely") }}{% endif %} AS tn_mid,
  uf AS uf_mid,
  uu AS uu_mid,
{% endcall %}
{%- endmacro %}

{% macro stage_smoothed_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'smoothed', rows) -%}
-- The counts at which slopes are taken: with one more case in each cell (Agresti and Caffo 2000).
SELECT
  tp AS tp_mid,
  fp AS fp_mid,
  fn AS fn_mid,
  tn AS tn_mid,
  uf AS uf_mid,
  uu AS uu_mid,
{% endcall %}
{%- endmacro %}

{% macro stage_snapped(q, rows) -%}
{% call(reads) sqleval.select(q, 'snapped', rows) -%}
SELECT
  cell AS level,
  NULLIF(score, cell) AS off_grid,
{% endcall %}
{%- endmacro %}

{% macro stage_spelled_twice(q, rows) -%}
{% set where %}{% if q.given.match_case is none %}example <> last_spelling{% else %}FALSE{% endif %}{% endset -%}
{% call(reads) sqleval.select(q, 'spelled_twice', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_spellings(q, rows) -%}
{% call(reads) sqleval.select(q, 'spellings', rows) -%}
SELECT
  split_1 AS period_key,
  TRIM(CAST(split_1 AS {{ q.text }})) AS spelled,
  CASE WHEN {{ sqleval.is_numeric("split_1") }}
      THEN CAST(CAST(split_1 AS {{ q.text }}) AS {{ q.double }}) END AS period_number,
  {{ sqleval.is_enum("split_1") }}
      OR CAST(split_1 AS {{ q.text }}) IN ('true', 'false') AS is_category,
{% endcall %}
{%- endmacro %}

{% macro stage_spellings_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'spellings', rows, group=[], is_total=true) -%}
SELECT
  COALESCE(MIN(CASE WHEN y THEN label_spelled END),
      {% if q.given.positive is not none %}{{ q.positive }}{% else %}NULL{% endif %}) AS yes_spelled,
  COALESCE(MIN(CASE WHEN NOT y THEN label_spelled END),
      'not ' || {% if q.given.positive is not none %}{{ q.positive }}{% else %}NULL{% endif %}) AS no_spelled,
{% endcall %}
{%- endmacro %}

{% macro stage_spellings_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'spellings', rows, group=q.models + ['side', 'code']) -%}
-- The first and the last spelling of each class, in the labels (side 0) and the predictions (side
-- 1).
SELECT
  MIN(first_spelling) AS example,
  MAX(last_spelling) AS last_spelling,
{% endcall %}
{%- endmacro %}

{% macro stage_spreads(q, rows) -%}
{% call(reads) sqleval.select(q, 'spreads', rows, is_fenced=true) -%}
-- A variance, or the number of cases behind a share.
SELECT
  {{ sqleval.sql_mean_variance(q, "(placements / NULLIF(positives, 0))", "positives", "pos_placements_squared",
      "pos_placements", "positive_squares") }}
      + {{ sqleval.sql_mean_variance(q, "(placements / NULLIF(positives, 0))", "negatives", "neg_placements_squared",
          "neg_placements", "negative_squares") }} AS roc_auc_variance,
  4
      * ({{ sqleval.sql_mean_variance(q, "(placements / NULLIF(positives, 0))", "positives", "pos_placements_squared",
          "pos_placements", "positive_squares") }}
      + {{ sqleval.sql_mean_variance(q, "(placements / NULLIF(positives, 0))", "negatives", "neg_placements_squared",
          "neg_placements", "negative_squares") }}) AS gini_variance,
  {% if q.classic %}(pos_influences_squared
      - 2 * (precisions / NULLIF(positives, 0)) * pos_influences
      + POWER(precisions / NULLIF(positives, 0), 2) * positive_squares + neg_influences_squared
      + POWER(precisions / NULLIF(positives, 0) * (negative_squares / NULLIF(negatives, 0)),
        2)){% else %}(pos_influences_squared
      - 2 * (precisions / NULLIF(positives, 0)) * pos_influences
      + POWER(precisions / NULLIF(positives, 0), 2) * positive_squares
      + neg_influences_squared){% endif %}
      / NULLIF(positives * positives - positive_squares, 0) AS average_precision_variance,
  corrected_precisions / NULLIF(positives, 0) AS corrected_ap,
  gaps_squared / NULLIF(ece_variance_sum, 0) / NULLIF(ece_variance_sum, 0) AS ece_variance,
  SQRT(bins_noise_sum) + SQRT(bins_noise_sum_2) + SQRT(bins_noise_sum_3) + SQRT(bins_noise_sum_4)
      + SQRT(bins_noise_sum_5) + SQRT(bins_noise_sum_6) + SQRT(bins_noise_sum_7)
      + SQRT(bins_noise_sum_8) + SQRT(bins_noise_sum_9) + SQRT(bins_noise_sum_10) AS bins_noise,
  positives / NULLIF(positives + neg_weight, 0) AS oe_ratio_share,
  (positives + neg_weight) / NULLIF(expected_weight, 0) AS oe_ratio_scale,
  {{ sqleval.sql_ratio_variance(q, "(positives / NULLIF(expected_weight, 0))", "expected_weight", "positive_squares",
      "oe_ratio_variance_sum", "oe_ratio_variance_sum_2") }} AS oe_ratio_variance,
  {{ sqleval.sql_observed_size(q, "(" ~ sqleval.sql_ratio_variance(q, "(positives / NULLIF(expected_weight, 0))",
      "expected_weight", "positive_squares", "oe_ratio_variance_sum", "oe_ratio_variance_sum_2")
      ~ " * POWER(expected_weight, 2))", "positives", "neg_weight", "positive_squares",
      "oe_ratio_size_sum") }} AS oe_ratio_size,
  any_scores / NULLIF(any_weight, 0) AS mean_score_share,
  {{ sqleval.sql_mean_variance(q, "(any_scores / NULLIF(any_weight, 0))", "any_weight", "mean_score_variance_sum",
      "mean_score_variance_sum_2", "mean_score_variance_filter") }} AS mean_score_variance,
  (any_scores / NULLIF(any_weight, 0) * (1 - any_scores / NULLIF(any_weight, 0)) + 1e-20)
      / NULLIF({{ sqleval.sql_mean_variance(q, "(any_scores / NULLIF(any_weight, 0))", "any_weight",
          "mean_score_variance_sum", "mean_score_variance_sum_2", "mean_score_variance_filter") }}
      + 1e-50, 0) AS mean_score_size,
  {{ q.z }} AS z,
  1 AS effect,
  flagged_value / NULLIF({% if q.weighted %}(COALESCE((fp_mid * fp_typical + tp_mid * tp_typical
            + uf_mid * uf_typical) / NULLIF(fp_mid + tp_mid + uf_mid, 0),
          (neg_total * fp_typical + pos_total * tp_typical + uf * uf_typical)
          / NULLIF(neg_total + pos_total + uf, 0), lightest) * ((whole + uf + uu) / NULLIF(lightest,
            0))){% else %}((whole + uf + uu) / NULLIF(lightest, 0)){% endif %}, 0) AS flagged_share,
  (whole + uf + uu) / NULLIF(lightest, 0) AS flagged_size,
  {% if q.weighted %}COALESCE((fp_mid * fp_typical + tp_mid * tp_typical + uf_mid * uf_typical)
      / NULLIF(fp_mid + tp_mid + uf_mid, 0),
      (neg_total * fp_typical + pos_total * tp_typical + uf * uf_typical)
      / NULLIF(neg_total + pos_total + uf, 0), lightest) * ((whole + uf + uu) / NULLIF(lightest,
        0)){% else %}(whole + uf + uu) / NULLIF(lightest, 0){% endif %} AS flagged_scale,
  {% if q.weighted %}{{ sqleval.sql_effective_size(q, "flagged_rate_value", "(tp + (fp + uf) + fn + (tn + uu))",
      "COALESCE((fp_mid * fp_typical + tp_mid * tp_typical + uf_mid * uf_typical) / NULLIF(fp_mid + tp_mid + uf_mid, 0), (neg_total * fp_typical + pos_total * tp_typical + uf * uf_typical) / NULLIF(neg_total + pos_total + uf, 0), lightest)",
      "COALESCE((fn_mid * fn_typical + tn_mid * tn_typical + uu_mid * uu_typical) / NULLIF(fn_mid + tn_mid + uu_mid, 0), (pos_total * fn_typical + neg_total * tn_typical + uu * uu_typical) / NULLIF(pos_total + neg_total + uu, 0), lightest)") }}{%
      else %}tp
      + (fp + uf) + fn + (tn + uu){% endif %} AS flagged_rate_size,
  {% if q.weighted %}{{ sqleval.sql_effective_size(q, "prevalence_value", "(tp + fp + fn + tn)",
      "COALESCE((fn_mid * fn_typical + tp_mid * tp_typical) / NULLIF(fn_mid + tp_mid, 0), (pos_total * fn_typical + pos_total * tp_typical) / NULLIF(pos_total + pos_total, 0), lightest)",
      "COALESCE((fp_mid * fp_typical + tn_mid * tn_typical) / NULLIF(fp_mid + tn_mid, 0), (neg_total * fp_typical + neg_total * tn_typical) / NULLIF(neg_total + neg_total, 0), lightest)") }}{%
      else %}tp
      + fp + fn + tn{% endif %} AS prevalence_size,
  {% if q.weighted %}{{ sqleval.sql_effective_size(q, "accuracy_value", "(tp + fp + fn + tn)",
      "COALESCE((tn_mid * tn_typical + tp_mid * tp_typical) / NULLIF(tn_mid + tp_mid, 0), (neg_total * tn_typical + pos_total * tp_typical) / NULLIF(neg_total + pos_total, 0), lightest)",
      "COALESCE((fn_mid * fn_typical + fp_mid * fp_typical) / NULLIF(fn_mid + fp_mid, 0), (pos_total * fn_typical + neg_total * fp_typical) / NULLIF(pos_total + neg_total, 0), lightest)") }}{%
      else %}tp
      + fp + fn + tn{% endif %} AS accuracy_size,
  {% if q.weighted %}{{ sqleval.sql_effective_size(q, "precision_value", "(tp + fp)", "tp_typical", "fp_typical") }}{%
      else %}tp
      + fp{% endif %} AS precision_size,
  {% if q.weighted %}{{ sqleval.sql_effective_size(q, "recall_value", "(tp + fn)", "tp_typical", "fn_typical") }}{%
      else %}tp
      + fn{% endif %} AS recall_size,
  {% if q.weighted %}{{ sqleval.sql_effective_size(q, "specificity_value", "(tn + fp)", "tn_typical", "fp_typical") }}{%
      else %}tn
      + fp{% endif %} AS specificity_size,
  {% if q.weighted %}{{ sqleval.sql_effective_size(q, "npv_value", "(tn + fn)", "tn_typical", "fn_typical") }}{%
      else %}tn
      + fn{% endif %} AS npv_size,
  {% if q.weighted %}{{ sqleval.sql_effective_size(q, "fpr_value", "(fp + tn)", "fp_typical", "tn_typical") }}{%
      else %}fp
      + tn{% endif %} AS fpr_size,
  {% if q.weighted %}{{ sqleval.sql_effective_size(q, "fnr_value", "(tp + fn)", "fn_typical", "tp_typical") }}{%
      else %}tp
      + fn{% endif %} AS fnr_size,
  {% if q.weighted %}{{ sqleval.sql_effective_size(q, "fdr_value", "(tp + fp)", "fp_typical", "tp_typical") }}{%
      else %}tp
      + fp{% endif %} AS fdr_size,
  (tp_mid / NULLIF(tp_mid + fn_mid, 0) + tn_mid / NULLIF(tn_mid + fp_mid, 0))
      / 2 AS balanced_accuracy_centre,
  2 * tp_mid / NULLIF(2 * tp_mid + fp_mid + fn_mid, 0) AS f1_centre,
  (1 + {{ q.beta }} * {{ q.beta }}) * tp_mid / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp_mid
      + {{ q.beta }} * {{ q.beta }} * fn_mid + fp_mid, 0) AS fbeta_centre,
  (tp_mid * tn_mid - fp_mid * fn_mid)
      / NULLIF({{ sqleval.sql_geometric_mean(q, "((tp_mid + fp_mid) * (tn_mid + fn_mid))",
          "((tp_mid + fn_mid) * (tn_mid + fp_mid))") }},
      0) AS mcc_centre,
  2 * (tp_mid * tn_mid - fp_mid * fn_mid) / NULLIF((tp_mid + fp_mid) * (fp_mid + tn_mid)
      + (tp_mid + fn_mid) * (fn_mid + tn_mid), 0) AS kappa_centre,
  {% if q.weighted %}{{ sqleval.sql_effective_size(q, "jaccard_value", "(tp + fp + fn)", "tp_typical",
      "COALESCE((fn_mid * fn_typical + fp_mid * fp_typical) / NULLIF(fn_mid + fp_mid, 0), (pos_total * fn_typical + neg_total * fp_typical) / NULLIF(pos_total + neg_total, 0), lightest)") }}{%
      else %}tp
      + fp + fn{% endif %} AS jaccard_size,
  tp_mid / NULLIF(tp_mid + fn_mid, 0) - fp_mid / NULLIF(fp_mid + tn_mid, 0) AS youden_centre,
  tp_mid / NULLIF(tp_mid + fp_mid, 0) - fn_mid / NULLIF(tn_mid + fn_mid, 0) AS markedness_centre,
  tp_mid / NULLIF(tp_mid + fn_mid, 0)
      / NULLIF(fp_mid / NULLIF(fp_mid + tn_mid, 0), 0) AS lr_positive_centre,
  fn_mid / NULLIF(tp_mid + fn_mid, 0)
      / NULLIF(tn_mid / NULLIF(tn_mid + fp_mid, 0), 0) AS lr_negative_centre,
  tp_mid * tn_mid / NULLIF(fp_mid * fn_mid, 0) AS odds_ratio_centre,
  tp_mid / NULLIF(tp_mid + fn_mid, 0)
      / NULLIF((tp_mid + fp_mid) / NULLIF(tp_mid + fp_mid + fn_mid + tn_mid, 0), 0) AS lift_centre,
  {% if q.lower %}CAST(NULL AS {{ q.double }}){% else %}CASE WHEN {{ q.threshold }} >= 0
      AND {{ q.threshold }} < 1 THEN tp_mid
      - fp_mid * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
      WHEN {{ q.threshold }} > 1 AND tp_mid + fp_mid = 0 THEN 0 END
      / NULLIF(tp_mid + fp_mid + fn_mid + tn_mid, 0){% endif %} AS net_benefit_centre,
  {%- for metric in ['log_loss', 'brier'] if metric ~ '_' in reads %}
  {{ sqleval.sql_mean_variance(q, metric ~ "_value", "whole", metric ~ "_spread_sum", metric ~ "_spread_sum_2",
      "whole_square") }} AS {{ metric }}_variance,
  {%- endfor %}
  {%- for metric in ['mean_score', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity',
      'npv', 'fpr', 'fnr', 'fdr', 'jaccard'] if metric ~ '_' in reads %}
  1 AS {{ metric }}_scale,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'fn', 'tn'] if metric ~ '_' in reads %}
  {{ metric }}_value / NULLIF({% if q.weighted %}({{ metric }}_typical * (whole / NULLIF(lightest,
            0))){% else %}(whole / NULLIF(lightest, 0)){% endif %}, 0) AS {{ metric }}_share,
  whole / NULLIF(lightest, 0) AS {{ metric }}_size,
  {% if q.weighted %}{{ metric }}_typical * (whole / NULLIF(lightest, 0)){% else %}whole
      / NULLIF(lightest, 0){% endif %} AS {{ metric }}_scale,
  {%- endfor %}
  {%- for metric in ['flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr',
      'fnr', 'fdr', 'jaccard'] if metric ~ '_' in reads %}
  {{ metric }}_value AS {{ metric }}_share,
  {%- endfor %}
  {%- for metric in ['balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness', 'lr_positive', 'lr_negative',
      'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  {% if q.classic %}{% if q.weighted %}CASE WHEN (tp > 0 OR tp_typical <= lightest * 1.000001e0)
      AND (fp > 0 OR fp_typical <= lightest * 1.000001e0)
      AND ((fn > 0 OR fn_typical <= lightest * 1.000001e0)
        AND (tn > 0 OR tn_typical <= lightest * 1.000001e0))
      THEN tp_mid * tp_typical * POWER({{ metric }}_by_tp, 2)
      + fp_mid * fp_typical * POWER({{ metric }}_by_fp, 2)
      + (fn_mid * fn_typical * POWER({{ metric }}_by_fn, 2)
        + tn_mid * tn_typical * POWER({{ metric }}_by_tn, 2)) END{% else %}tp_mid * tp_typical
      * POWER({{ metric }}_by_tp, 2) + fp_mid * fp_typical * POWER({{ metric }}_by_fp, 2)
      + (fn_mid * fn_typical * POWER({{ metric }}_by_fn, 2)
      + tn_mid * tn_typical * POWER({{ metric }}_by_tn, 2)){% endif %}{% else %}tp_mid * tp_typical
      * POWER({{ metric }}_by_tp, 2) + fp_mid * fp_typical * POWER({{ metric }}_by_fp, 2)
      + (fn_mid * fn_typical * POWER({{ metric }}_by_fn, 2)
      + tn_mid * tn_typical * POWER({{ metric }}_by_tn, 2)){% endif %} AS {{ metric }}_variance,
  {%- endfor %}
  {%- for metric in ['f1', 'fbeta'] if metric ~ '_' in reads %}
  {% if q.classic %}{% if q.weighted %}CASE WHEN (tp > 0 OR tp_typical <= lightest * 1.000001e0)
      AND (fp > 0 OR fp_typical <= lightest * 1.000001e0)
      AND (fn > 0 OR fn_typical <= lightest * 1.000001e0)
      THEN tp_mid * tp_typical * POWER({{ metric }}_by_tp, 2)
      + fp_mid * fp_typical * POWER({{ metric }}_by_fp, 2)
      + fn_mid * fn_typical * POWER({{ metric }}_by_fn, 2) END{% else %}tp_mid * tp_typical
      * POWER({{ metric }}_by_tp, 2) + fp_mid * fp_typical * POWER({{ metric }}_by_fp, 2)
      + fn_mid * fn_typical * POWER({{ metric }}_by_fn, 2){% endif %}{% else %}tp_mid * tp_typical
      * POWER({{ metric }}_by_tp, 2) + fp_mid * fp_typical * POWER({{ metric }}_by_fp, 2)
      + fn_mid * fn_typical * POWER({{ metric }}_by_fn, 2){% endif %} AS {{ metric }}_variance,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_spreads_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'spreads', rows) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'jaccard'] if metric ~ '_' in reads %}
  {{ metric }}_size
      / NULLIF({{ sqleval.sql_budget_variance_ratio(q, metric ~ "_moved", metric ~ "_fixed") }},
      0) AS {{ metric }}_size,
  {%- endfor %}
  {%- for metric in ['balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'youden', 'markedness', 'lr_positive',
      'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  {{ metric }}_variance
      * {{ sqleval.sql_budget_variance_ratio(q, metric ~ "_moved", metric ~ "_fixed") }} AS {{ metric }}_variance,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_starts(q, rows) -%}
{% set where %}is_own OR quantile > 0{% endset -%}
{% call(reads) sqleval.select(q, 'starts', rows, group=q.group_keys + ['band_key'], where=where) -%}
-- The lowest value of each band, and the value that has a band of its own, if there is one.
SELECT
  MIN(score) AS edge,
  MIN(CASE WHEN is_own THEN score END) AS own_value,
{% endcall %}
{%- endmacro %}

{% macro stage_steps(q, rows) -%}
{% call(reads) sqleval.select(q, 'steps', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn'] if metric ~ '_' in reads %}
  -- Moves a count a little up and down, to find a formula's slope by it.
  CASE WHEN {{ metric }}_mid = 0 THEN 0.001e0 * {{ metric }}_typical
      ELSE {{ metric }}_mid * 1.00001e0 END AS {{ metric }}_up,
  {{ metric }}_mid * 0.99999e0 AS {{ metric }}_down,
  {%- endfor %}
  CASE WHEN uf_mid = 0 THEN 0.001e0 * uf_typical ELSE uf_mid * 1.00001e0 END AS uf_up,
  uf_mid * 0.99999e0 AS uf_down,
  CASE WHEN uu_mid = 0 THEN 0.001e0 * uu_typical ELSE uu_mid * 1.00001e0 END AS uu_up,
  uu_mid * 0.99999e0 AS uu_down,
{% endcall %}
{%- endmacro %}

{% macro stage_steps_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'steps', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'fn', 'tn'] if metric ~ '_' in reads %}
  -- Moves a count a little up and down, to find a formula's slope by it.
  CASE WHEN {{ metric }}_mid = 0 THEN 0.001e0 * {{ metric }}_likely
      ELSE {{ metric }}_mid * 1.00001e0 END AS {{ metric }}_up,
  {{ metric }}_mid * 0.99999e0 AS {{ metric }}_down,
  {%- endfor %}
  CASE WHEN uf_mid = 0 THEN 0.001e0 * uf_typical ELSE uf_mid * 1.00001e0 END AS uf_up,
  uf_mid * 0.99999e0 AS uf_down,
  CASE WHEN uu_mid = 0 THEN 0.001e0 * uu_typical ELSE uu_mid * 1.00001e0 END AS uu_up,
  uu_mid * 0.99999e0 AS uu_down,
{% endcall %}
{%- endmacro %}

{% macro stage_stored_scores(q, rows) -%}
{% call(reads) sqleval.select(q, 'stored_scores', rows) -%}
SELECT
  {% if q.narrow %}CASE WHEN y IS NULL OR is_unscored THEN NULL
      ELSE given_score END{% else %}CASE WHEN y IS NULL OR is_unscored THEN NULL
      WHEN float32 THEN {{ sqleval.sql_as_short_decimal(q, "given_score") }}
      ELSE given_score END{% endif %} AS level,
{% endcall %}
{%- endmacro %}

{% macro stage_stored_scores_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'stored_scores', rows) -%}
SELECT
  CASE WHEN y IS NULL OR is_unscored THEN NULL WHEN float32
      THEN {{ sqleval.sql_as_short_decimal(q, "given_score") }} ELSE given_score END AS score,
{% endcall %}
{%- endmacro %}

{% macro stage_stored_tally(q, rows) -%}
{% set where %}cases > 0{% endset -%}
{% call(reads) sqleval.select(q, 'stored_tally', rows, group=q.group_keys + ['stored_label', 'level', 'weight_level'], where=where) -%}
-- A tally as it is saved: the number of cases for each label, cell and weight.
SELECT
  level AS cell,
  SUM(cases) AS cases,
  CASE WHEN MIN(stored_weight) = MAX(stored_weight) THEN MIN(stored_weight)
      ELSE SUM(stored_weight * cases) / NULLIF(SUM(cases), 0) END AS stored_weight,
{% endcall %}
{%- endmacro %}

{% macro stage_stretches(q, rows) -%}
{% call(reads) sqleval.select(q, 'stretches', rows) -%}
-- Cuts a curve into stretches of equal length. If the curve has few enough points, each is kept
-- apart.
SELECT
  {{ sqleval.sql_stretch_at(q, "tp", "fn", "fp", "tn", "(" ~ q.max_points ~ " - 1)") }} AS stretch,
  CASE WHEN n_points <= {{ q.max_points }} - 1 THEN tp + fp END AS kept_point,
{% endcall %}
{%- endmacro %}

{% macro stage_stretches_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'stretches', rows) -%}
-- Cuts a curve into stretches of equal length. If the curve has few enough points, each is kept
-- apart.
SELECT
  {{ sqleval.sql_stretch_at(q, "tp", "fn", "fp", "tn", q.max_points) }} AS stretch,
  CASE WHEN n_points <= {{ q.max_points }} THEN tp + fp END AS kept_point,
{% endcall %}
{%- endmacro %}

{% macro stage_student(q, rows) -%}
{% call(reads) sqleval.select(q, 'student', rows, is_fenced=true) -%}
SELECT
  -- Sets z to the quantile of Student's t. With 1 or 2 degrees of freedom it has a closed form.
  -- With more, Hill's series gives it to five digits, at a confidence of up to 0.999.
  {{ q.z }} * {{ q.z }} AS among_positives_z2,
  CASE WHEN among_positives_freedom >= 1
      THEN among_positives_freedom - 0.5e0 END AS among_positives_t_a,
  CASE WHEN among_negatives_freedom >= 1
      THEN among_negatives_freedom - 0.5e0 END AS among_negatives_t_a,
  CASE WHEN among_flagged_freedom >= 1
      THEN among_flagged_freedom - 0.5e0 END AS among_flagged_t_a,
  CASE WHEN among_unflagged_freedom >= 1
      THEN among_unflagged_freedom - 0.5e0 END AS among_unflagged_t_a,
  CASE WHEN among_labeled_freedom >= 1
      THEN among_labeled_freedom - 0.5e0 END AS among_labeled_t_a,
  CASE WHEN among_scored_freedom >= 1 THEN among_scored_freedom - 0.5e0 END AS among_scored_t_a,
  CASE WHEN among_classes_freedom >= 1
      THEN among_classes_freedom - 0.5e0 END AS among_classes_t_a,
  CASE WHEN equal_freedom >= 1 THEN equal_freedom - 0.5e0 END AS equal_t_a,
{% endcall %}
{%- endmacro %}

{% macro stage_student_10(q, rows) -%}
{% call(reads) sqleval.select(q, 'student', rows, is_fenced=true) -%}
SELECT
  CASE WHEN row_freedom = 1 THEN TAN(CAST('1.5707963267948966' AS {{ q.double }})
        * {{ q.confidence }}) WHEN row_freedom = 2
      THEN {{ q.confidence }} * SQRT(2 / NULLIF(1 - {{ q.confidence }} * {{ q.confidence }}, 0))
      WHEN t_log < 0.01e0 THEN SQRT(row_freedom * t_log * (1 + t_log / 2
          * (1 + t_log / 3 * (1 + t_log / 4)))) ELSE SQRT(row_freedom * (EXP(t_log) - 1)) END AS z,
{% endcall %}
{%- endmacro %}

{% macro stage_student_11(q, rows) -%}
{% call(reads) sqleval.select(q, 'student', rows, is_fenced=true) -%}
-- Sets z to the quantile of Student's t. With 1 or 2 degrees of freedom it has a closed form. With
-- more, Hill's series gives it to five digits, at a confidence of up to 0.999.
SELECT
  {{ q.z }} * {{ q.z }} AS z2,
  CASE WHEN freedom >= 1 THEN freedom - 0.5e0 END AS t_a,
{% endcall %}
{%- endmacro %}

{% macro stage_student_12(q, rows) -%}
{% call(reads) sqleval.select(q, 'student', rows, is_fenced=true) -%}
SELECT
  CASE WHEN freedom = 1 THEN TAN(CAST('1.5707963267948966' AS {{ q.double }})
        * {{ q.confidence }}) WHEN freedom = 2
      THEN {{ q.confidence }} * SQRT(2 / NULLIF(1 - {{ q.confidence }} * {{ q.confidence }}, 0))
      WHEN t_log < 0.01e0 THEN SQRT(freedom * t_log * (1 + t_log / 2
          * (1 + t_log / 3 * (1 + t_log / 4)))) ELSE SQRT(freedom * (EXP(t_log) - 1)) END AS z,
{% endcall %}
{%- endmacro %}

{% macro stage_student_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'student', rows, is_fenced=true) -%}
SELECT
  48 * among_positives_t_a * among_positives_t_a AS among_positives_t_b,
  95.28e0 + among_positives_z2 * (1.639e0 + among_positives_z2 * 1.051e0)
      - (43.59e0 + among_positives_z2
      * (4.307e0 - among_positives_z2 * (0.6911e0 - among_positives_z2 * 0.0688e0)))
      / NULLIF(among_positives_t_a, 0) AS among_positives_t_tail,
  48 * among_negatives_t_a * among_negatives_t_a AS among_negatives_t_b,
  95.28e0 + among_positives_z2 * (1.639e0 + among_positives_z2 * 1.051e0)
      - (43.59e0 + among_positives_z2
      * (4.307e0 - among_positives_z2 * (0.6911e0 - among_positives_z2 * 0.0688e0)))
      / NULLIF(among_negatives_t_a, 0) AS among_negatives_t_tail,
  48 * among_flagged_t_a * among_flagged_t_a AS among_flagged_t_b,
  95.28e0 + among_positives_z2 * (1.639e0 + among_positives_z2 * 1.051e0)
      - (43.59e0 + among_positives_z2 * (4.307e0 - among_positives_z2 * (0.6911e0
          - among_positives_z2 * 0.0688e0))) / NULLIF(among_flagged_t_a, 0) AS among_flagged_t_tail,
  48 * among_unflagged_t_a * among_unflagged_t_a AS among_unflagged_t_b,
  95.28e0 + among_positives_z2 * (1.639e0 + among_positives_z2 * 1.051e0)
      - (43.59e0 + among_positives_z2
      * (4.307e0 - among_positives_z2 * (0.6911e0 - among_positives_z2 * 0.0688e0)))
      / NULLIF(among_unflagged_t_a, 0) AS among_unflagged_t_tail,
  48 * among_labeled_t_a * among_labeled_t_a AS among_labeled_t_b,
  95.28e0 + among_positives_z2 * (1.639e0 + among_positives_z2 * 1.051e0)
      - (43.59e0 + among_positives_z2 * (4.307e0 - among_positives_z2 * (0.6911e0
          - among_positives_z2 * 0.0688e0))) / NULLIF(among_labeled_t_a, 0) AS among_labeled_t_tail,
  48 * among_scored_t_a * among_scored_t_a AS among_scored_t_b,
  95.28e0 + among_positives_z2 * (1.639e0 + among_positives_z2 * 1.051e0)
      - (43.59e0 + among_positives_z2 * (4.307e0 - among_positives_z2 * (0.6911e0
          - among_positives_z2 * 0.0688e0))) / NULLIF(among_scored_t_a, 0) AS among_scored_t_tail,
  48 * among_classes_t_a * among_classes_t_a AS among_classes_t_b,
  95.28e0 + among_positives_z2 * (1.639e0 + among_positives_z2 * 1.051e0)
      - (43.59e0 + among_positives_z2 * (4.307e0 - among_positives_z2 * (0.6911e0
          - among_positives_z2 * 0.0688e0))) / NULLIF(among_classes_t_a, 0) AS among_classes_t_tail,
  48 * equal_t_a * equal_t_a AS equal_t_b,
  95.28e0 + among_positives_z2 * (1.639e0 + among_positives_z2 * 1.051e0)
      - (43.59e0 + among_positives_z2 * (4.307e0 - among_positives_z2
        * (0.6911e0 - among_positives_z2 * 0.0688e0))) / NULLIF(equal_t_a, 0) AS equal_t_tail,
{% endcall %}
{%- endmacro %}

{% macro stage_student_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'student', rows, is_fenced=true) -%}
SELECT
  1 - (among_positives_z2 + 3) / NULLIF(among_positives_t_b, 0)
      + (94.5e0 + among_positives_z2 * (36
        + among_positives_z2 * (6.3e0 + among_positives_z2 * 0.4e0))) / NULLIF(among_positives_t_b,
      0) / NULLIF(among_positives_t_b + among_positives_t_tail, 0) AS among_positives_t_series,
  1 - (among_positives_z2 + 3) / NULLIF(among_negatives_t_b, 0)
      + (94.5e0 + among_positives_z2 * (36
        + among_positives_z2 * (6.3e0 + among_positives_z2 * 0.4e0))) / NULLIF(among_negatives_t_b,
      0) / NULLIF(among_negatives_t_b + among_negatives_t_tail, 0) AS among_negatives_t_series,
  1 - (among_positives_z2 + 3) / NULLIF(among_flagged_t_b, 0)
      + (94.5e0 + among_positives_z2 * (36
        + among_positives_z2 * (6.3e0 + among_positives_z2 * 0.4e0))) / NULLIF(among_flagged_t_b, 0)
      / NULLIF(among_flagged_t_b + among_flagged_t_tail, 0) AS among_flagged_t_series,
  1 - (among_positives_z2 + 3) / NULLIF(among_unflagged_t_b, 0)
      + (94.5e0 + among_positives_z2 * (36
        + among_positives_z2 * (6.3e0 + among_positives_z2 * 0.4e0))) / NULLIF(among_unflagged_t_b,
      0) / NULLIF(among_unflagged_t_b + among_unflagged_t_tail, 0) AS among_unflagged_t_series,
  1 - (among_positives_z2 + 3) / NULLIF(among_labeled_t_b, 0)
      + (94.5e0 + among_positives_z2 * (36
        + among_positives_z2 * (6.3e0 + among_positives_z2 * 0.4e0))) / NULLIF(among_labeled_t_b, 0)
      / NULLIF(among_labeled_t_b + among_labeled_t_tail, 0) AS among_labeled_t_series,
  1 - (among_positives_z2 + 3) / NULLIF(among_scored_t_b, 0)
      + (94.5e0 + among_positives_z2 * (36
        + among_positives_z2 * (6.3e0 + among_positives_z2 * 0.4e0))) / NULLIF(among_scored_t_b, 0)
      / NULLIF(among_scored_t_b + among_scored_t_tail, 0) AS among_scored_t_series,
  1 - (among_positives_z2 + 3) / NULLIF(among_classes_t_b, 0)
      + (94.5e0 + among_positives_z2 * (36
        + among_positives_z2 * (6.3e0 + among_positives_z2 * 0.4e0))) / NULLIF(among_classes_t_b, 0)
      / NULLIF(among_classes_t_b + among_classes_t_tail, 0) AS among_classes_t_series,
  1 - (among_positives_z2 + 3) / NULLIF(equal_t_b, 0)
      + (94.5e0 + among_positives_z2 * (36 + among_positives_z2 * (6.3e0 + among_positives_z2
          * 0.4e0))) / NULLIF(equal_t_b, 0) / NULLIF(equal_t_b + equal_t_tail, 0) AS equal_t_series,
{% endcall %}
{%- endmacro %}

{% macro stage_student_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'student', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_clip(q,
      "(among_positives_z2 * among_positives_t_series * among_positives_t_series / NULLIF(among_positives_t_a, 0))",
      "0", "200") }} AS among_positives_t_log,
  {{ sqleval.sql_clip(q,
      "(among_positives_z2 * among_negatives_t_series * among_negatives_t_series / NULLIF(among_negatives_t_a, 0))",
      "0", "200") }} AS among_negatives_t_log,
  {{ sqleval.sql_clip(q,
      "(among_positives_z2 * among_flagged_t_series * among_flagged_t_series / NULLIF(among_flagged_t_a, 0))", "0",
      "200") }} AS among_flagged_t_log,
  {{ sqleval.sql_clip(q,
      "(among_positives_z2 * among_unflagged_t_series * among_unflagged_t_series / NULLIF(among_unflagged_t_a, 0))",
      "0", "200") }} AS among_unflagged_t_log,
  {{ sqleval.sql_clip(q,
      "(among_positives_z2 * among_labeled_t_series * among_labeled_t_series / NULLIF(among_labeled_t_a, 0))", "0",
      "200") }} AS among_labeled_t_log,
  {{ sqleval.sql_clip(q,
      "(among_positives_z2 * among_scored_t_series * among_scored_t_series / NULLIF(among_scored_t_a, 0))", "0",
      "200") }} AS among_scored_t_log,
  {{ sqleval.sql_clip(q,
      "(among_positives_z2 * among_classes_t_series * among_classes_t_series / NULLIF(among_classes_t_a, 0))", "0",
      "200") }} AS among_classes_t_log,
  {{ sqleval.sql_clip(q, "(among_positives_z2 * equal_t_series * equal_t_series / NULLIF(equal_t_a, 0))", "0",
      "200") }} AS equal_t_log,
{% endcall %}
{%- endmacro %}

{% macro stage_student_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'student', rows, is_fenced=true) -%}
SELECT
  CASE WHEN among_positives_freedom = 1
      THEN TAN(CAST('1.5707963267948966' AS {{ q.double }}) * {{ q.confidence }})
      WHEN among_positives_freedom = 2
      THEN {{ q.confidence }} * SQRT(2 / NULLIF(1 - {{ q.confidence }} * {{ q.confidence }}, 0))
      WHEN among_positives_t_log < 0.01e0
      THEN SQRT(among_positives_freedom * among_positives_t_log
        * (1 + among_positives_t_log / 2
          * (1 + among_positives_t_log / 3 * (1 + among_positives_t_log / 4))))
      ELSE SQRT(among_positives_freedom * (EXP(among_positives_t_log) - 1))
      END AS among_positives_z,
  CASE WHEN among_negatives_freedom = 1
      THEN TAN(CAST('1.5707963267948966' AS {{ q.double }}) * {{ q.confidence }})
      WHEN among_negatives_freedom = 2
      THEN {{ q.confidence }} * SQRT(2 / NULLIF(1 - {{ q.confidence }} * {{ q.confidence }}, 0))
      WHEN among_negatives_t_log < 0.01e0
      THEN SQRT(among_negatives_freedom * among_negatives_t_log
        * (1 + among_negatives_t_log / 2
          * (1 + among_negatives_t_log / 3 * (1 + among_negatives_t_log / 4))))
      ELSE SQRT(among_negatives_freedom * (EXP(among_negatives_t_log) - 1))
      END AS among_negatives_z,
  CASE WHEN among_flagged_freedom = 1
      THEN TAN(CAST('1.5707963267948966' AS {{ q.double }}) * {{ q.confidence }})
      WHEN among_flagged_freedom = 2 THEN {{ q.confidence }}
      * SQRT(2 / NULLIF(1 - {{ q.confidence }} * {{ q.confidence }}, 0))
      WHEN among_flagged_t_log < 0.01e0
      THEN SQRT(among_flagged_freedom * among_flagged_t_log
        * (1 + among_flagged_t_log / 2 * (1
            + among_flagged_t_log / 3 * (1 + among_flagged_t_log / 4))))
      ELSE SQRT(among_flagged_freedom * (EXP(among_flagged_t_log) - 1)) END AS among_flagged_z,
  CASE WHEN among_unflagged_freedom = 1
      THEN TAN(CAST('1.5707963267948966' AS {{ q.double }}) * {{ q.confidence }})
      WHEN among_unflagged_freedom = 2
      THEN {{ q.confidence }} * SQRT(2 / NULLIF(1 - {{ q.confidence }} * {{ q.confidence }}, 0))
      WHEN among_unflagged_t_log < 0.01e0
      THEN SQRT(among_unflagged_freedom * among_unflagged_t_log
        * (1 + among_unflagged_t_log / 2
          * (1 + among_unflagged_t_log / 3 * (1 + among_unflagged_t_log / 4))))
      ELSE SQRT(among_unflagged_freedom * (EXP(among_unflagged_t_log) - 1))
      END AS among_unflagged_z,
  CASE WHEN among_labeled_freedom = 1
      THEN TAN(CAST('1.5707963267948966' AS {{ q.double }}) * {{ q.confidence }})
      WHEN among_labeled_freedom = 2 THEN {{ q.confidence }}
      * SQRT(2 / NULLIF(1 - {{ q.confidence }} * {{ q.confidence }}, 0))
      WHEN among_labeled_t_log < 0.01e0
      THEN SQRT(among_labeled_freedom * among_labeled_t_log
        * (1 + among_labeled_t_log / 2 * (1
            + among_labeled_t_log / 3 * (1 + among_labeled_t_log / 4))))
      ELSE SQRT(among_labeled_freedom * (EXP(among_labeled_t_log) - 1)) END AS among_labeled_z,
  CASE WHEN among_scored_freedom = 1
      THEN TAN(CAST('1.5707963267948966' AS {{ q.double }}) * {{ q.confidence }})
      WHEN among_scored_freedom = 2 THEN {{ q.confidence }}
      * SQRT(2 / NULLIF(1 - {{ q.confidence }} * {{ q.confidence }}, 0))
      WHEN among_scored_t_log < 0.01e0
      THEN SQRT(among_scored_freedom * among_scored_t_log
        * (1 + among_scored_t_log / 2 * (1
            + among_scored_t_log / 3 * (1 + among_scored_t_log / 4))))
      ELSE SQRT(among_scored_freedom * (EXP(among_scored_t_log) - 1)) END AS among_scored_z,
  CASE WHEN among_classes_freedom = 1
      THEN TAN(CAST('1.5707963267948966' AS {{ q.double }}) * {{ q.confidence }})
      WHEN among_classes_freedom = 2 THEN {{ q.confidence }}
      * SQRT(2 / NULLIF(1 - {{ q.confidence }} * {{ q.confidence }}, 0))
      WHEN among_classes_t_log < 0.01e0
      THEN SQRT(among_classes_freedom * among_classes_t_log
        * (1 + among_classes_t_log / 2 * (1
            + among_classes_t_log / 3 * (1 + among_classes_t_log / 4))))
      ELSE SQRT(among_classes_freedom * (EXP(among_classes_t_log) - 1)) END AS among_classes_z,
  CASE WHEN equal_freedom = 1 THEN TAN(CAST('1.5707963267948966' AS {{ q.double }})
        * {{ q.confidence }}) WHEN equal_freedom = 2
      THEN {{ q.confidence }} * SQRT(2 / NULLIF(1 - {{ q.confidence }} * {{ q.confidence }}, 0))
      WHEN equal_t_log < 0.01e0 THEN SQRT(equal_freedom * equal_t_log
        * (1 + equal_t_log / 2 * (1 + equal_t_log / 3 * (1 + equal_t_log / 4))))
      ELSE SQRT(equal_freedom * (EXP(equal_t_log) - 1)) END AS equal_z,
{% endcall %}
{%- endmacro %}

{% macro stage_student_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'student', rows, is_fenced=true) -%}
-- Sets z to the quantile of Student's t. With 1 or 2 degrees of freedom it has a closed form. With
-- more, Hill's series gives it to five digits, at a confidence of up to 0.999.
SELECT
  {{ q.z }} * {{ q.z }} AS z2,
  CASE WHEN row_freedom >= 1 THEN row_freedom - 0.5e0 END AS t_a,
{% endcall %}
{%- endmacro %}

{% macro stage_student_7(q, rows) -%}
{% call(reads) sqleval.select(q, 'student', rows, is_fenced=true) -%}
SELECT
  48 * t_a * t_a AS t_b,
  95.28e0 + z2 * (1.639e0 + z2 * 1.051e0)
      - (43.59e0 + z2 * (4.307e0 - z2 * (0.6911e0 - z2 * 0.0688e0))) / NULLIF(t_a, 0) AS t_tail,
{% endcall %}
{%- endmacro %}

{% macro stage_student_8(q, rows) -%}
{% call(reads) sqleval.select(q, 'student', rows, is_fenced=true) -%}
SELECT
  1 - (z2 + 3) / NULLIF(t_b, 0) + (94.5e0 + z2 * (36 + z2 * (6.3e0 + z2 * 0.4e0)))
      / NULLIF(t_b, 0) / NULLIF(t_b + t_tail, 0) AS t_series,
{% endcall %}
{%- endmacro %}

{% macro stage_student_9(q, rows) -%}
{% call(reads) sqleval.select(q, 'student', rows, is_fenced=true) -%}
SELECT
  {{ sqleval.sql_clip(q, "(z2 * t_series * t_series / NULLIF(t_a, 0))", "0", "200") }} AS t_log,
{% endcall %}
{%- endmacro %}

{% macro stage_summary(q, rows) -%}
{% call(reads) sqleval.select(q, 'summary', rows, group=q.group_keys + ['metric_number'], is_total=true) -%}
-- Summarizes a metric across groups. With equal shares, std is the sample standard deviation.
SELECT
  -- The variance of the mean, and then the effective number of groups (Kish).
  SUM(POWER(share * (value - mean), 2))
      / NULLIF(SUM(share) * SUM(share) - SUM(share * share), 0) AS variance,
  SUM(share) * SUM(share) / NULLIF(SUM(share * share), 0) AS size,
  SUM(CAST(1 AS {{ q.double }})) AS n_groups,
  COALESCE(SUM(CASE WHEN value IS NULL THEN CAST(1 AS {{ q.double }}) END), 0) AS n_undefined,
  SUM(n_missing) AS n_missing,
  SUM(model_value * share) / NULLIF(SUM(share), 0) AS model_value,
  SUM(baseline_value * share) / NULLIF(SUM(share), 0) AS baseline_value,
  SUM(n) AS n,
  MAX(widest) AS widest,
  {{ sqleval.sql_clip(q, "MAX(mean)", "MIN(value)", "MAX(value)") }} AS mean,
  SQRT(SUM(share * POWER(value - mean, 2)) * SUM(share)
      / NULLIF(SUM(share) * SUM(share) - SUM(share * share), 0)) AS std,
  MIN(value) AS lowest,
  MAX(value) AS highest,
{% endcall %}
{%- endmacro %}

{% macro stage_sweep(q, rows) -%}
{% call(reads) sqleval.select(q, 'sweep', rows) -%}
-- The confusion matrix with each score as the threshold.
SELECT
  SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
  SUM(neg) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
  {% if q.weighted %}COALESCE(SUM(pos)
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0){% else %}SUM(pos)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) - SUM(pos)
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW){% endif %} AS fn,
  {% if q.weighted %}COALESCE(SUM(neg)
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0){% else %}SUM(neg)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) - SUM(neg)
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW){% endif %} AS tn,
  SUM(neg_cost) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp_cost,
  COALESCE(SUM(pos_cost) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn_cost,
{% endcall %}
{%- endmacro %}

{% macro stage_sweep_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'sweep', rows) -%}
-- The confusion matrix with each score as the threshold.
SELECT
  COALESCE(outside_0, 0) + COALESCE(inside_0, 0) AS tp,
  COALESCE(outside_1, 0) + COALESCE(inside_1, 0) AS fp,
  {% if q.weighted %}COALESCE(COALESCE(outside_2, 0) + COALESCE(inside_2, 0),
      0){% else %}outside_3 - (COALESCE(outside_0, 0) + COALESCE(inside_0, 0)){% endif %} AS fn,
  {% if q.weighted %}COALESCE(COALESCE(outside_4, 0) + COALESCE(inside_4, 0),
      0){% else %}outside_5 - (COALESCE(outside_1, 0) + COALESCE(inside_1, 0)){% endif %} AS tn,
  COALESCE(outside_14, 0) + COALESCE(inside_14, 0) AS fp_cost,
  COALESCE(COALESCE(outside_15, 0) + COALESCE(inside_15, 0), 0) AS fn_cost,
{% endcall %}
{%- endmacro %}

{% macro stage_sweep_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'sweep', rows) -%}
-- The confusion matrix with each score as the threshold.
SELECT
  SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
  SUM(neg) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
  SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) - SUM(pos)
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fn,
  SUM(neg) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) - SUM(neg)
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tn,
  SUM(neg_square) OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp_square,
  SUM(neg_square) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) - SUM(neg_square)
      OVER ({{ sqleval.partition_by(q, q.group_keys, ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tn_square,
{% endcall %}
{%- endmacro %}

{% macro stage_sweep_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'sweep', rows) -%}
-- The confusion matrix with each score as the threshold.
SELECT
  COALESCE(outside_0, 0) + COALESCE(inside_0, 0) AS tp,
  COALESCE(outside_1, 0) + COALESCE(inside_1, 0) AS fp,
  outside_2 - (COALESCE(outside_0, 0) + COALESCE(inside_0, 0)) AS fn,
  outside_3 - (COALESCE(outside_1, 0) + COALESCE(inside_1, 0)) AS tn,
  COALESCE(outside_4, 0) + COALESCE(inside_4, 0) AS fp_square,
  outside_5 - (COALESCE(outside_4, 0) + COALESCE(inside_4, 0)) AS tn_square,
{% endcall %}
{%- endmacro %}

{% macro stage_tally(q, rows) -%}
{% call(reads) sqleval.select(q, 'tally', rows, group=q.group_keys + ['level']) -%}
-- The weight of each class at each distinct score, or in each bucket of scores.
SELECT
  level AS score,
  SUM(pos) AS pos,
  SUM(neg) AS neg,
  SUM(pos_square) AS pos_square,
  SUM(neg_square) AS neg_square,
  SUM(tied) AS tied,
  SUM(tied_square) AS tied_square,
  SUM(CASE WHEN y AND flagged THEN weight END) AS tp_part,
  SUM(CASE WHEN NOT y AND flagged THEN weight END) AS fp_part,
  SUM(CASE WHEN y AND NOT flagged THEN weight END) AS fn_part,
  SUM(CASE WHEN NOT y AND NOT flagged THEN weight END) AS tn_part,
  SUM(CASE WHEN y AND flagged THEN square END) AS tp_square_part,
  SUM(CASE WHEN NOT y AND flagged THEN square END) AS fp_square_part,
  SUM(CASE WHEN y AND NOT flagged THEN square END) AS fn_square_part,
  SUM(CASE WHEN NOT y AND NOT flagged THEN square END) AS tn_square_part,
  SUM(CASE WHEN y AND flagged THEN cases END) AS tp_cases_part,
  SUM(CASE WHEN NOT y AND flagged THEN cases END) AS fp_cases_part,
  SUM(CASE WHEN y AND NOT flagged THEN cases END) AS fn_cases_part,
  SUM(CASE WHEN NOT y AND NOT flagged THEN cases END) AS tn_cases_part,
  SUM(weight * unlabeled_flag) AS uf_part,
  SUM(weight * (1 - unlabeled_flag)) AS uu_part,
  SUM(square * unlabeled_flag) AS uf_square_part,
  SUM(square * (1 - unlabeled_flag)) AS uu_square_part,
  SUM(CASE WHEN unlabeled_score IS NOT NULL THEN cases END) AS n_unlabeled_part,
  SUM(CASE WHEN is_unscored AND y IS NOT NULL THEN cases END) AS n_unscored_part,
  SUM(CASE WHEN NOT y AND flagged THEN cost END) AS fp_cost_part,
  SUM(CASE WHEN y AND NOT flagged THEN cost END) AS fn_cost_part,
  SUM(CASE WHEN y THEN weight END) AS pos_total_part,
  SUM(CASE WHEN NOT y THEN weight END) AS neg_total_part,
  SUM(CASE WHEN y THEN square END) AS pos_total_square_part,
  SUM(CASE WHEN NOT y THEN square END) AS neg_total_square_part,
  MIN(CASE WHEN score IS NOT NULL THEN case_weight END) AS lightest_part,
  MIN(CASE WHEN score IS NOT NULL AND y THEN case_weight END) AS pos_lightest_part,
  MIN(CASE WHEN score IS NOT NULL AND NOT y THEN case_weight END) AS neg_lightest_part,
  SUM(CASE WHEN y IS NOT NULL THEN cases END) AS n_part,
  SUM(CASE WHEN y THEN cases END) AS n_positive_part,
  SUM(CASE WHEN outcome AND NOT invalid THEN cases END) AS known_positives_part,
  SUM(CASE WHEN NOT outcome AND NOT invalid THEN cases END) AS known_negatives_part,
  SUM(CASE WHEN missing AND NOT invalid THEN cases END) AS n_missing_part,
  SUM(CASE WHEN invalid THEN CAST(1 AS {{ q.double }}) END) AS n_refused_part,
  SUM(CASE WHEN other IS NOT NULL THEN CAST(1 AS {{ q.double }}) END) AS n_other_part,
  MIN(other) AS other_low_part,
  MAX(other) AS other_high_part,
  MIN(letters) AS letters_low_part,
  MAX(letters) AS letters_high_part,
  MIN(CASE WHEN NOT is_unscored THEN score END) AS score_low_part,
  MAX(CASE WHEN NOT is_unscored THEN score END) AS score_high_part,
  SUM(CASE WHEN NOT y THEN weight * {{ sqleval.summable("score") }} END) AS neg_scores_part,
  SUM(weight * POWER(CASE WHEN y THEN 1 - probability ELSE probability END,
        2)) AS brier_skill_sum_part,
  SUM(neg) AS neg_weight_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "0", "tenth", "y", "probability") }}) AS ece_sum_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "1", "tenth", "y", "probability") }}) AS ece_sum_2_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "2", "tenth", "y", "probability") }}) AS ece_sum_3_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "3", "tenth", "y", "probability") }}) AS ece_sum_4_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "4", "tenth", "y", "probability") }}) AS ece_sum_5_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "5", "tenth", "y", "probability") }}) AS ece_sum_6_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "6", "tenth", "y", "probability") }}) AS ece_sum_7_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "7", "tenth", "y", "probability") }}) AS ece_sum_8_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "8", "tenth", "y", "probability") }}) AS ece_sum_9_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "9", "tenth", "y", "probability") }}) AS ece_sum_10_part,
  SUM(square * POWER(CASE WHEN y THEN 1 - probability ELSE -probability END,
        2)) AS gaps_squared_part,
  SUM(pos + neg) AS ece_variance_sum_part,
  SUM(square * probability * (1 - probability)) AS gaps_expected_part,
  SUM(square * CASE WHEN tenth <> 0 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_part,
  SUM(square * CASE WHEN tenth <> 1 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_2_part,
  SUM(square * CASE WHEN tenth <> 2 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_3_part,
  SUM(square * CASE WHEN tenth <> 3 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_4_part,
  SUM(square * CASE WHEN tenth <> 4 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_5_part,
  SUM(square * CASE WHEN tenth <> 5 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_6_part,
  SUM(square * CASE WHEN tenth <> 6 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_7_part,
  SUM(square * CASE WHEN tenth <> 7 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_8_part,
  SUM(square * CASE WHEN tenth <> 8 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_9_part,
  SUM(square * CASE WHEN tenth <> 9 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_10_part,
  SUM(weight * probability) AS expected_weight_part,
  SUM(pos_square * probability) AS oe_ratio_variance_sum_part,
  SUM(square * POWER(probability, 2)) AS oe_ratio_variance_sum_2_part,
  SUM(neg_square) AS oe_ratio_size_sum_part,
  SUM(weight
      * {{ sqleval.sql_any_probability(q, "score", "unlabeled_score") }}) AS any_scores_part,
  SUM(CASE WHEN COALESCE(score, unlabeled_score) IS NOT NULL THEN weight END) AS any_weight_part,
  SUM(square * POWER({{ sqleval.sql_any_probability(q, "score", "unlabeled_score") }},
        2)) AS mean_score_variance_sum_part,
  SUM(square
      * {{ sqleval.sql_any_probability(q, "score", "unlabeled_score") }}) AS mean_score_variance_sum_2_part,
  SUM(CASE WHEN COALESCE(score, unlabeled_score) IS NOT NULL
        THEN square END) AS mean_score_variance_filter_part,
  MIN(unlabeled_score) AS unlabeled_low_part,
  MAX(unlabeled_score) AS unlabeled_high_part,
  MIN(off_grid) AS cell_low,
  MAX(off_grid) AS cell_high,
  SUM(pos_cost) AS pos_cost,
  SUM(neg_cost) AS neg_cost,
  {%- for metric in ['log_loss', 'brier'] if metric ~ '_' in reads %}
  SUM(weight * {{ metric }}_each) AS {{ metric }}_sum_part,
  SUM(square * POWER({{ metric }}_each, 2)) AS {{ metric }}_spread_sum_part,
  SUM(square * {{ metric }}_each) AS {{ metric }}_spread_sum_2_part,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_tally_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'tally', rows, group=q.group_keys + ['level']) -%}
-- The weight of each class at each distinct score, or in each bucket of scores.
SELECT
  level AS score,
  SUM(pos) AS pos,
  SUM(neg) AS neg,
  SUM(pos_square) AS pos_square,
  SUM(neg_square) AS neg_square,
  SUM(tied) AS tied,
  SUM(tied_square) AS tied_square,
  SUM(uf_part) AS uf_part,
  SUM(uu_part) AS uu_part,
  SUM(uf_square_part) AS uf_square_part,
  SUM(uu_square_part) AS uu_square_part,
  SUM(n_unlabeled_part) AS n_unlabeled_part,
  SUM(n_unscored_part) AS n_unscored_part,
  SUM(pos_total_part) AS pos_total_part,
  SUM(neg_total_part) AS neg_total_part,
  SUM(pos_total_square_part) AS pos_total_square_part,
  SUM(neg_total_square_part) AS neg_total_square_part,
  MIN(lightest_part) AS lightest_part,
  MIN(pos_lightest_part) AS pos_lightest_part,
  MIN(neg_lightest_part) AS neg_lightest_part,
  SUM(n_part) AS n_part,
  SUM(n_positive_part) AS n_positive_part,
  SUM(known_positives_part) AS known_positives_part,
  SUM(known_negatives_part) AS known_negatives_part,
  SUM(n_missing_part) AS n_missing_part,
  SUM(n_refused_part) AS n_refused_part,
  SUM(n_other_part) AS n_other_part,
  MIN(other_low_part) AS other_low_part,
  MAX(other_high_part) AS other_high_part,
  MIN(letters_low_part) AS letters_low_part,
  MAX(letters_high_part) AS letters_high_part,
  MIN(score_low_part) AS score_low_part,
  MAX(score_high_part) AS score_high_part,
  SUM(neg_scores_part) AS neg_scores_part,
  SUM(neg) AS neg_weight_part,
  SUM(ece_sum_2_part) AS ece_sum_2_part,
  SUM(ece_sum_3_part) AS ece_sum_3_part,
  SUM(ece_sum_4_part) AS ece_sum_4_part,
  SUM(ece_sum_5_part) AS ece_sum_5_part,
  SUM(ece_sum_6_part) AS ece_sum_6_part,
  SUM(ece_sum_7_part) AS ece_sum_7_part,
  SUM(ece_sum_8_part) AS ece_sum_8_part,
  SUM(ece_sum_9_part) AS ece_sum_9_part,
  SUM(ece_sum_10_part) AS ece_sum_10_part,
  SUM(gaps_squared_part) AS gaps_squared_part,
  SUM(gaps_expected_part) AS gaps_expected_part,
  SUM(bins_noise_sum_part) AS bins_noise_sum_part,
  SUM(bins_noise_sum_2_part) AS bins_noise_sum_2_part,
  SUM(bins_noise_sum_3_part) AS bins_noise_sum_3_part,
  SUM(bins_noise_sum_4_part) AS bins_noise_sum_4_part,
  SUM(bins_noise_sum_5_part) AS bins_noise_sum_5_part,
  SUM(bins_noise_sum_6_part) AS bins_noise_sum_6_part,
  SUM(bins_noise_sum_7_part) AS bins_noise_sum_7_part,
  SUM(bins_noise_sum_8_part) AS bins_noise_sum_8_part,
  SUM(bins_noise_sum_9_part) AS bins_noise_sum_9_part,
  SUM(bins_noise_sum_10_part) AS bins_noise_sum_10_part,
  SUM(expected_weight_part) AS expected_weight_part,
  SUM(neg_square) AS oe_ratio_size_sum_part,
  SUM(any_scores_part) AS any_scores_part,
  SUM(any_weight_part) AS any_weight_part,
  SUM(mean_score_variance_filter_part) AS mean_score_variance_filter_part,
  MIN(unlabeled_low_part) AS unlabeled_low_part,
  MAX(unlabeled_high_part) AS unlabeled_high_part,
  SUM(pos_ties_part) AS pos_ties_part,
  SUM(neg_ties_part) AS neg_ties_part,
  SUM(displacing_part) AS displacing_part,
  SUM(displaced_pos_part) AS displaced_pos_part,
  {%- for metric in ['tp', 'fp', 'fn', 'tn'] if metric ~ '_' in reads %}
  SUM({{ metric }}_part) AS {{ metric }}_part,
  SUM({{ metric }}_square_part) AS {{ metric }}_square_part,
  SUM({{ metric }}_cases_part) AS {{ metric }}_cases_part,
  {%- endfor %}
  {%- for metric in ['fp', 'fn'] if metric ~ '_' in reads %}
  SUM({{ metric }}_cost_part) AS {{ metric }}_cost_part,
  {%- endfor %}
  {%- for metric in ['log_loss', 'brier', 'brier_skill', 'ece'] if metric ~ '_' in reads %}
  SUM({{ metric }}_sum_part) AS {{ metric }}_sum_part,
  {%- endfor %}
  {%- for metric in ['log_loss', 'brier'] if metric ~ '_' in reads %}
  SUM({{ metric }}_spread_sum_part) AS {{ metric }}_spread_sum_part,
  SUM({{ metric }}_spread_sum_2_part) AS {{ metric }}_spread_sum_2_part,
  {%- endfor %}
  {%- for metric in ['ece', 'oe_ratio', 'mean_score'] if metric ~ '_' in reads %}
  SUM({{ metric }}_variance_sum_part) AS {{ metric }}_variance_sum_part,
  {%- endfor %}
  {%- for metric in ['oe_ratio', 'mean_score'] if metric ~ '_' in reads %}
  SUM({{ metric }}_variance_sum_2_part) AS {{ metric }}_variance_sum_2_part,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_tally_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'tally', rows, group=q.group_keys + ['level']) -%}
-- The weight of each class at each distinct score, or in each bucket of scores.
SELECT
  level AS score,
  SUM(pos) AS pos,
  SUM(neg) AS neg,
  SUM(pos_square) AS pos_square,
  SUM(neg_square) AS neg_square,
  SUM(tied) AS tied,
  SUM(tied_square) AS tied_square,
  SUM(CASE WHEN y THEN weight * flag END) AS tp_part,
  SUM(CASE WHEN NOT y THEN weight * flag END) AS fp_part,
  SUM(CASE WHEN y THEN weight * (1 - flag) END) AS fn_part,
  SUM(CASE WHEN NOT y THEN weight * (1 - flag) END) AS tn_part,
  SUM(CASE WHEN y THEN square * flag END) AS tp_square_part,
  SUM(CASE WHEN NOT y THEN square * flag END) AS fp_square_part,
  SUM(CASE WHEN y THEN square * (1 - flag) END) AS fn_square_part,
  SUM(CASE WHEN NOT y THEN square * (1 - flag) END) AS tn_square_part,
  SUM(CASE WHEN y AND score IS NOT NULL THEN cases * flag END) AS tp_cases_part,
  SUM(CASE WHEN NOT y AND score IS NOT NULL THEN cases * flag END) AS fp_cases_part,
  SUM(CASE WHEN y AND score IS NOT NULL THEN cases * (1 - flag) END) AS fn_cases_part,
  SUM(CASE WHEN NOT y AND score IS NOT NULL THEN cases * (1 - flag) END) AS tn_cases_part,
  SUM(weight * unlabeled_flag) AS uf_part,
  SUM(weight * (1 - unlabeled_flag)) AS uu_part,
  SUM(square * unlabeled_flag) AS uf_square_part,
  SUM(square * (1 - unlabeled_flag)) AS uu_square_part,
  SUM(CASE WHEN unlabeled_score IS NOT NULL THEN cases END) AS n_unlabeled_part,
  SUM(CASE WHEN is_unscored AND y IS NOT NULL THEN cases END) AS n_unscored_part,
  SUM(CASE WHEN NOT y THEN cost * flag END) AS fp_cost_part,
  SUM(CASE WHEN y THEN cost * (1 - flag) END) AS fn_cost_part,
  SUM(CASE WHEN y THEN weight END) AS pos_total_part,
  SUM(CASE WHEN NOT y THEN weight END) AS neg_total_part,
  SUM(CASE WHEN y THEN square END) AS pos_total_square_part,
  SUM(CASE WHEN NOT y THEN square END) AS neg_total_square_part,
  MIN(CASE WHEN score IS NOT NULL THEN case_weight END) AS lightest_part,
  MIN(CASE WHEN score IS NOT NULL AND y THEN case_weight END) AS pos_lightest_part,
  MIN(CASE WHEN score IS NOT NULL AND NOT y THEN case_weight END) AS neg_lightest_part,
  SUM(CASE WHEN y IS NOT NULL THEN cases END) AS n_part,
  SUM(CASE WHEN y THEN cases END) AS n_positive_part,
  SUM(CASE WHEN outcome AND NOT invalid THEN cases END) AS known_positives_part,
  SUM(CASE WHEN NOT outcome AND NOT invalid THEN cases END) AS known_negatives_part,
  SUM(CASE WHEN missing AND NOT invalid THEN cases END) AS n_missing_part,
  SUM(CASE WHEN invalid THEN CAST(1 AS {{ q.double }}) END) AS n_refused_part,
  SUM(CASE WHEN other IS NOT NULL THEN CAST(1 AS {{ q.double }}) END) AS n_other_part,
  MIN(other) AS other_low_part,
  MAX(other) AS other_high_part,
  MIN(letters) AS letters_low_part,
  MAX(letters) AS letters_high_part,
  MIN(CASE WHEN NOT is_unscored THEN score END) AS score_low_part,
  MAX(CASE WHEN NOT is_unscored THEN score END) AS score_high_part,
  SUM(CASE WHEN NOT y THEN weight * {{ sqleval.summable("score") }} END) AS neg_scores_part,
  SUM(CASE WHEN y THEN square * flag * (1 - flag) END) AS pos_ties_part,
  SUM(CASE WHEN NOT y THEN square * flag * (1 - flag) END) AS neg_ties_part,
  SUM(CASE WHEN y IS NOT NULL AND edge_rate IS NOT NULL
        THEN weight * flag END) AS displacing_part,
  SUM(weight * flag * edge_rate) AS displaced_pos_part,
  SUM(weight * POWER(CASE WHEN y THEN 1 - probability ELSE probability END,
        2)) AS brier_skill_sum_part,
  SUM(neg) AS neg_weight_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "0", "tenth", "y", "probability") }}) AS ece_sum_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "1", "tenth", "y", "probability") }}) AS ece_sum_2_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "2", "tenth", "y", "probability") }}) AS ece_sum_3_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "3", "tenth", "y", "probability") }}) AS ece_sum_4_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "4", "tenth", "y", "probability") }}) AS ece_sum_5_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "5", "tenth", "y", "probability") }}) AS ece_sum_6_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "6", "tenth", "y", "probability") }}) AS ece_sum_7_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "7", "tenth", "y", "probability") }}) AS ece_sum_8_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "8", "tenth", "y", "probability") }}) AS ece_sum_9_part,
  SUM(weight
      * {{ sqleval.sql_residual_in_bin(q, "9", "tenth", "y", "probability") }}) AS ece_sum_10_part,
  SUM(square * POWER(CASE WHEN y THEN 1 - probability ELSE -probability END,
        2)) AS gaps_squared_part,
  SUM(pos + neg) AS ece_variance_sum_part,
  SUM(square * probability * (1 - probability)) AS gaps_expected_part,
  SUM(square * CASE WHEN tenth <> 0 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_part,
  SUM(square * CASE WHEN tenth <> 1 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_2_part,
  SUM(square * CASE WHEN tenth <> 2 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_3_part,
  SUM(square * CASE WHEN tenth <> 3 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_4_part,
  SUM(square * CASE WHEN tenth <> 4 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_5_part,
  SUM(square * CASE WHEN tenth <> 5 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_6_part,
  SUM(square * CASE WHEN tenth <> 6 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_7_part,
  SUM(square * CASE WHEN tenth <> 7 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_8_part,
  SUM(square * CASE WHEN tenth <> 8 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_9_part,
  SUM(square * CASE WHEN tenth <> 9 THEN 0
        ELSE probability * (1 - probability) END) AS bins_noise_sum_10_part,
  SUM(weight * probability) AS expected_weight_part,
  SUM(pos_square * probability) AS oe_ratio_variance_sum_part,
  SUM(square * POWER(probability, 2)) AS oe_ratio_variance_sum_2_part,
  SUM(neg_square) AS oe_ratio_size_sum_part,
  SUM(weight
      * {{ sqleval.sql_any_probability(q, "score", "unlabeled_score") }}) AS any_scores_part,
  SUM(CASE WHEN COALESCE(score, unlabeled_score) IS NOT NULL THEN weight END) AS any_weight_part,
  SUM(square * POWER({{ sqleval.sql_any_probability(q, "score", "unlabeled_score") }},
        2)) AS mean_score_variance_sum_part,
  SUM(square
      * {{ sqleval.sql_any_probability(q, "score", "unlabeled_score") }}) AS mean_score_variance_sum_2_part,
  SUM(CASE WHEN COALESCE(score, unlabeled_score) IS NOT NULL
        THEN square END) AS mean_score_variance_filter_part,
  MIN(unlabeled_score) AS unlabeled_low_part,
  MAX(unlabeled_score) AS unlabeled_high_part,
  MIN(off_grid) AS cell_low,
  MAX(off_grid) AS cell_high,
  {%- for metric in ['log_loss', 'brier'] if metric ~ '_' in reads %}
  SUM(weight * {{ metric }}_each) AS {{ metric }}_sum_part,
  SUM(square * POWER({{ metric }}_each, 2)) AS {{ metric }}_spread_sum_part,
  SUM(square * {{ metric }}_each) AS {{ metric }}_spread_sum_2_part,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_tally_rows(q, rows) -%}
{% call(reads) sqleval.select(q, 'tally_rows', rows) -%}
-- The label and weight that a tally keeps of each row. A row that was left out has no label, and a
-- weight of 1.
SELECT
  CAST(y AS {{ q.int }}) AS stored_label,
  {% if q.weighted %}CASE WHEN y IS NULL THEN CAST(1 AS {{ q.double }})
      ELSE case_weight END{% else %}case_weight{% endif %} AS stored_weight,
{% endcall %}
{%- endmacro %}

{% macro stage_tally_rows_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'tally_rows', rows) -%}
SELECT
  -- On a grid, weights alike to 5 bits share a row, and their mean keeps every estimate exact.
  stored_weight AS weight_level,
{% endcall %}
{%- endmacro %}

{% macro stage_tally_rows_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'tally_rows', rows) -%}
SELECT
  -- On a grid, weights alike to 5 bits share a row, and their mean keeps every estimate exact.
  {% if q.weighted %}stored_weight * CAST('281474976710657.0' AS {{ q.double }})
      - (stored_weight * CAST('281474976710657.0' AS {{ q.double }})
      - stored_weight){% else %}stored_weight{% endif %} AS weight_level,
{% endcall %}
{%- endmacro %}

{% macro stage_tested(q, rows) -%}
{% call(reads) sqleval.select(q, 'tested', rows) -%}
SELECT
  MAX(CASE WHEN is_current THEN split_1 END) OVER () AS tested_period,
  MAX(CASE WHEN is_current THEN age END) OVER () AS tested_age,
{% endcall %}
{%- endmacro %}

{% macro stage_thinned(q, rows) -%}
{% call(reads) sqleval.select(q, 'thinned', rows, group=q.group_keys + ['stretch', 'kept_point']) -%}
-- Keeps the last point of each stretch. Counts are monotone, so these extremes all come from one
-- row.
SELECT
  MIN(score) AS score,
  MAX(tp) AS tp,
  MAX(fp) AS fp,
  MIN(fn) AS fn,
  MIN(tn) AS tn,
{% endcall %}
{%- endmacro %}

{% macro stage_thresholds(q, rows) -%}
{% set where %}score >= 0{% endset -%}
{% call(reads) sqleval.select(q, 'thresholds', rows, where=where) -%}
SELECT
  {% if q.lower %}({{ q.size }} - CAST(1 AS {{ q.double }}) - score){% else %}score{% endif %}
      / NULLIF({{ q.size }} - CAST(1 AS {{ q.double }}), 0) AS threshold,
{% endcall %}
{%- endmacro %}

{% macro stage_thresholds_2(q, rows) -%}
{% set where %}score >= 0{% endset -%}
{% call(reads) sqleval.select(q, 'thresholds', rows, where=where) -%}
SELECT
  {{ sqleval.nth("score", q.thresholds) }} AS threshold,
{% endcall %}
{%- endmacro %}

{% macro stage_thresholds_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'thresholds', rows) -%}
SELECT
  {% if q.lower %}CAST(0 AS {{ q.double }}) - score{% else %}score
      + CAST(0 AS {{ q.double }}){% endif %} AS threshold,
{% endcall %}
{%- endmacro %}

{% macro stage_thresholds_only(q, rows) -%}
{% set where %}{% if q.ranks_unscored %}NOT (score
    = CAST('-Infinity' AS {{ q.double }})){% else %}TRUE{% endif %}{% endset -%}
{% call(reads) sqleval.select(q, 'thresholds_only', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_ties(q, rows) -%}
{% call(reads) sqleval.select(q, 'ties', rows) -%}
-- Of a bucket's negatives, only those at its own score tie with its positives.
SELECT
  tied AS neg,
  tied_square AS neg_square,
{% endcall %}
{%- endmacro %}

{% macro stage_ties_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'ties', rows) -%}
-- A case that a budget flags in part lies in two cells, with a part of its weight in each. This
-- gives each cell the square of its own part. `pos_ties` and `neg_ties` hold their products.
SELECT
  {%- for metric in ['tp', 'fn'] if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_square{% else %}{{ metric }}_square
      - pos_ties{% endif %} AS {{ metric }}_square,
  {%- endfor %}
  {%- for metric in ['fp', 'tn'] if metric ~ '_' in reads %}
  {% if q.classic %}{{ metric }}_square{% else %}{{ metric }}_square
      - neg_ties{% endif %} AS {{ metric }}_square,
  {%- endfor %}
  {% if q.classic %}0{% else %}pos_ties{% endif %} AS pos_ties,
  {% if q.classic %}0{% else %}neg_ties{% endif %} AS neg_ties,
{% endcall %}
{%- endmacro %}

{% macro stage_times(q, rows) -%}
{% set where %}is_time{% endset -%}
{% call(reads) sqleval.select(q, 'times', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_titled(q, rows) -%}
{% set where %}metric_number = CASE {% for title in q.titles %}
    WHEN step = {{ loop.index0 }} THEN {{ title.number }} {%- endfor %} END{% endset -%}
{% call(reads) sqleval.select(q, 'titled', rows, where=where) -%}
SELECT
  CASE {% for title in q.titles %}
      WHEN step = {{ loop.index0 }} THEN {{ title.text }} {%- endfor %} END AS metric,
  step AS title_number,
{% endcall %}
{%- endmacro %}

{% macro stage_too_blurred(q, rows) -%}
{% set where %}{{ sqleval.sql_too_blurred(q, "example", "w", "w2") }}{% endset -%}
{% call(reads) sqleval.select(q, 'too_blurred', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_too_many(q, rows) -%}
{% set where %}n_values > 1000{% endset -%}
{% call(reads) sqleval.select(q, 'too_many', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_too_many_2(q, rows) -%}
{% set where %}example > 2000{% endset -%}
{% call(reads) sqleval.select(q, 'too_many', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_totals(q, rows) -%}
{% call(reads) sqleval.select(q, 'totals', rows, group=q.group_keys, is_total=true) -%}
-- Each group's totals, and the sums that its metrics are made of.
SELECT
  COALESCE(SUM(tp_part), 0) AS tp,
  COALESCE(SUM(fp_part), 0) AS fp,
  COALESCE(SUM(fn_part), 0) AS fn,
  COALESCE(SUM(tn_part), 0) AS tn,
  COALESCE(SUM(uf_part), 0) AS uf,
  COALESCE(SUM(uu_part), 0) AS uu,
  COALESCE(SUM(uf_square_part), 0) AS uf_square,
  COALESCE(SUM(uu_square_part), 0) AS uu_square,
  COALESCE(SUM(n_unlabeled_part), 0) AS n_unlabeled,
  COALESCE(SUM(n_unscored_part), 0) AS n_unscored,
  COALESCE(SUM(pos_total_part), 0) AS pos_total,
  COALESCE(SUM(neg_total_part), 0) AS neg_total,
  COALESCE(SUM(pos_total_square_part), 0) AS pos_total_square,
  COALESCE(SUM(neg_total_square_part), 0) AS neg_total_square,
  MIN(lightest_part) AS lightest,
  MIN(pos_lightest_part) AS pos_lightest,
  MIN(neg_lightest_part) AS neg_lightest,
  COALESCE(SUM(n_part), 0) AS n,
  COALESCE(SUM(n_positive_part), 0) AS n_positive,
  COALESCE(SUM(known_positives_part), 0) AS known_positives,
  COALESCE(SUM(known_negatives_part), 0) AS known_negatives,
  COALESCE(SUM(n_missing_part), 0) AS n_missing,
  COALESCE(SUM(n_refused_part), 0) AS n_refused,
  COALESCE(SUM(n_other_part), 0) AS n_other,
  MIN(other_low_part) AS other_low,
  MAX(other_high_part) AS other_high,
  MIN(letters_low_part) AS letters_low,
  MAX(letters_high_part) AS letters_high,
  MIN(score_low_part) AS score_low,
  MAX(score_high_part) AS score_high,
  COALESCE(SUM(neg_scores_part), 0) AS neg_scores,
  SUM(pos) AS positives,
  SUM(neg_weight_part) AS neg_weight,
  SUM(ece_sum_2_part) AS ece_sum_2,
  SUM(ece_sum_3_part) AS ece_sum_3,
  SUM(ece_sum_4_part) AS ece_sum_4,
  SUM(ece_sum_5_part) AS ece_sum_5,
  SUM(ece_sum_6_part) AS ece_sum_6,
  SUM(ece_sum_7_part) AS ece_sum_7,
  SUM(ece_sum_8_part) AS ece_sum_8,
  SUM(ece_sum_9_part) AS ece_sum_9,
  SUM(ece_sum_10_part) AS ece_sum_10,
  SUM(gaps_squared_part) AS gaps_squared,
  SUM(gaps_expected_part) AS gaps_expected,
  SUM(bins_noise_sum_part) AS bins_noise_sum,
  SUM(bins_noise_sum_2_part) AS bins_noise_sum_2,
  SUM(bins_noise_sum_3_part) AS bins_noise_sum_3,
  SUM(bins_noise_sum_4_part) AS bins_noise_sum_4,
  SUM(bins_noise_sum_5_part) AS bins_noise_sum_5,
  SUM(bins_noise_sum_6_part) AS bins_noise_sum_6,
  SUM(bins_noise_sum_7_part) AS bins_noise_sum_7,
  SUM(bins_noise_sum_8_part) AS bins_noise_sum_8,
  SUM(bins_noise_sum_9_part) AS bins_noise_sum_9,
  SUM(bins_noise_sum_10_part) AS bins_noise_sum_10,
  SUM(expected_weight_part) AS expected_weight,
  SUM(pos_square) AS positive_squares,
  SUM(oe_ratio_size_sum_part) AS oe_ratio_size_sum,
  SUM(any_scores_part) AS any_scores,
  SUM(any_weight_part) AS any_weight,
  SUM(mean_score_variance_filter_part) AS mean_score_variance_filter,
  MIN(unlabeled_low_part) AS unlabeled_low,
  MAX(unlabeled_high_part) AS unlabeled_high,
  SUM(pos * (tn + neg / 2)) AS pairs_won,
  MAX(fp + tn) AS negatives,
  SUM(pos_square * placement * placement) AS pos_placements_squared,
  SUM(pos * placement) AS placements,
  SUM(pos_square * placement) AS pos_placements,
  SUM(pos_share * (neg_square * ((tp - 3 * pos / 4) / NULLIF(tp + fn, 0))
        + tn_square * ((2 * tp - pos) / NULLIF(tp + fn, 0)))) AS neg_placements_squared,
  SUM(pos_share * (tn_square + neg_square / 2)) AS neg_placements,
  MAX(fp_square + tn_square) AS negative_squares,
  SUM(pos_square * pos_influence * pos_influence) AS pos_influences_squared,
  SUM(pos * (tp / NULLIF(tp + fp, 0))) AS precisions,
  SUM(pos_square * pos_influence) AS pos_influences,
  SUM(fp_square * neg_influence_here
      * (2 * neg_influence - neg_influence_here)) AS neg_influences_squared,
  SUM(pos * (tp / NULLIF(tp + fp + (fp_square + tn_square) / NULLIF(fp + tn, 0)
          * (0.24e0 + 2 * inverse_pos_size), 0))) AS corrected_precisions,
  MAX(CASE WHEN is_peak THEN tp / NULLIF(tp + fn, 0) END) AS peak_recall,
  MAX(CASE WHEN is_peak THEN fp / NULLIF(fp + tn, 0) END) AS peak_fpr,
  MAX(CASE WHEN pos > 0 THEN GREATEST(ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)),
          ABS((tp - pos) / NULLIF(tp + fn, 0) - (fp - neg) / NULLIF(fp + tn, 0))) END) AS ks_filter,
  SUM(pos * CASE WHEN fp / NULLIF(fp + tn, 0) <= {{ q.max_fpr }}
        THEN {{ q.max_fpr }} * (fp + tn) - (fp - neg / 2)
        WHEN (fp - neg) / NULLIF(fp + tn, 0) < {{ q.max_fpr }} THEN POWER({{ q.max_fpr }}
          * (fp + tn) - (fp - neg), 2) / NULLIF(2 * neg, 0) ELSE 0 END) AS pairs_won_early,
  SUM(pos * neg) AS pairs_tied,
  COALESCE(SUM(pos_ties_part), 0) AS pos_ties,
  COALESCE(SUM(neg_ties_part), 0) AS neg_ties,
  COALESCE(SUM(displacing_part), 0) AS displacing,
  COALESCE(SUM(displaced_pos_part), 0) AS displaced_pos,
  {%- for metric in ['tp', 'fp', 'fn', 'tn'] if metric ~ '_' in reads %}
  COALESCE(SUM({{ metric }}_square_part), 0) AS {{ metric }}_square,
  COALESCE(SUM({{ metric }}_cases_part), 0) AS {{ metric }}_cases,
  {%- endfor %}
  {%- for metric in ['fp', 'fn'] if metric ~ '_' in reads %}
  COALESCE(SUM({{ metric }}_cost_part), 0) AS {{ metric }}_cost,
  {%- endfor %}
  {%- for metric in ['log_loss', 'brier', 'brier_skill', 'ece'] if metric ~ '_' in reads %}
  SUM({{ metric }}_sum_part) AS {{ metric }}_sum,
  {%- endfor %}
  {%- for metric in ['log_loss', 'brier'] if metric ~ '_' in reads %}
  SUM({{ metric }}_spread_sum_part) AS {{ metric }}_spread_sum,
  SUM({{ metric }}_spread_sum_2_part) AS {{ metric }}_spread_sum_2,
  {%- endfor %}
  {%- for metric in ['ece', 'oe_ratio', 'mean_score'] if metric ~ '_' in reads %}
  SUM({{ metric }}_variance_sum_part) AS {{ metric }}_variance_sum,
  {%- endfor %}
  {%- for metric in ['oe_ratio', 'mean_score'] if metric ~ '_' in reads %}
  SUM({{ metric }}_variance_sum_2_part) AS {{ metric }}_variance_sum_2,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_totals_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'totals', rows, group=q.group_keys, is_total=true) -%}
-- Each group's totals, and the sums that its metrics are made of.
SELECT
  COALESCE(SUM(tp_part), 0) AS tp,
  COALESCE(SUM(fp_part), 0) AS fp,
  COALESCE(SUM(fn_part), 0) AS fn,
  COALESCE(SUM(tn_part), 0) AS tn,
  COALESCE(SUM(uf_part), 0) AS uf,
  COALESCE(SUM(uu_part), 0) AS uu,
  COALESCE(SUM(uf_square_part), 0) AS uf_square,
  COALESCE(SUM(uu_square_part), 0) AS uu_square,
  COALESCE(SUM(n_unlabeled_part), 0) AS n_unlabeled,
  COALESCE(SUM(n_unscored_part), 0) AS n_unscored,
  COALESCE(SUM(pos_total_part), 0) AS pos_total,
  COALESCE(SUM(neg_total_part), 0) AS neg_total,
  COALESCE(SUM(pos_total_square_part), 0) AS pos_total_square,
  COALESCE(SUM(neg_total_square_part), 0) AS neg_total_square,
  MIN(lightest_part) AS lightest,
  MIN(pos_lightest_part) AS pos_lightest,
  MIN(neg_lightest_part) AS neg_lightest,
  COALESCE(SUM(n_part), 0) AS n,
  COALESCE(SUM(n_positive_part), 0) AS n_positive,
  COALESCE(SUM(known_positives_part), 0) AS known_positives,
  COALESCE(SUM(known_negatives_part), 0) AS known_negatives,
  COALESCE(SUM(n_missing_part), 0) AS n_missing,
  COALESCE(SUM(n_refused_part), 0) AS n_refused,
  COALESCE(SUM(n_other_part), 0) AS n_other,
  MIN(other_low_part) AS other_low,
  MAX(other_high_part) AS other_high,
  MIN(letters_low_part) AS letters_low,
  MAX(letters_high_part) AS letters_high,
  MIN(score_low_part) AS score_low,
  MAX(score_high_part) AS score_high,
  COALESCE(SUM(neg_scores_part), 0) AS neg_scores,
  SUM(pos) AS positives,
  SUM(neg) AS neg_weight,
  SUM(ece_sum_2_part) AS ece_sum_2,
  SUM(ece_sum_3_part) AS ece_sum_3,
  SUM(ece_sum_4_part) AS ece_sum_4,
  SUM(ece_sum_5_part) AS ece_sum_5,
  SUM(ece_sum_6_part) AS ece_sum_6,
  SUM(ece_sum_7_part) AS ece_sum_7,
  SUM(ece_sum_8_part) AS ece_sum_8,
  SUM(ece_sum_9_part) AS ece_sum_9,
  SUM(ece_sum_10_part) AS ece_sum_10,
  SUM(gaps_squared_part) AS gaps_squared,
  SUM(gaps_expected_part) AS gaps_expected,
  SUM(bins_noise_sum_part) AS bins_noise_sum,
  SUM(bins_noise_sum_2_part) AS bins_noise_sum_2,
  SUM(bins_noise_sum_3_part) AS bins_noise_sum_3,
  SUM(bins_noise_sum_4_part) AS bins_noise_sum_4,
  SUM(bins_noise_sum_5_part) AS bins_noise_sum_5,
  SUM(bins_noise_sum_6_part) AS bins_noise_sum_6,
  SUM(bins_noise_sum_7_part) AS bins_noise_sum_7,
  SUM(bins_noise_sum_8_part) AS bins_noise_sum_8,
  SUM(bins_noise_sum_9_part) AS bins_noise_sum_9,
  SUM(bins_noise_sum_10_part) AS bins_noise_sum_10,
  SUM(expected_weight_part) AS expected_weight,
  SUM(pos_square) AS positive_squares,
  SUM(neg_square) AS oe_ratio_size_sum,
  SUM(any_scores_part) AS any_scores,
  SUM(any_weight_part) AS any_weight,
  SUM(mean_score_variance_filter_part) AS mean_score_variance_filter,
  MIN(unlabeled_low_part) AS unlabeled_low,
  MAX(unlabeled_high_part) AS unlabeled_high,
  SUM(pos * (tn + neg / 2)) AS pairs_won,
  MAX(fp + tn) AS negatives,
  SUM(pos_square * placement * placement) AS pos_placements_squared,
  SUM(pos * placement) AS placements,
  SUM(pos_square * placement) AS pos_placements,
  SUM(pos_share * (neg_square * ((tp - 3 * pos / 4) / NULLIF(tp + fn, 0))
        + tn_square * ((2 * tp - pos) / NULLIF(tp + fn, 0)))) AS neg_placements_squared,
  SUM(pos_share * (tn_square + neg_square / 2)) AS neg_placements,
  MAX(fp_square + tn_square) AS negative_squares,
  SUM(pos_square * pos_influence * pos_influence) AS pos_influences_squared,
  SUM(pos * (tp / NULLIF(tp + fp, 0))) AS precisions,
  SUM(pos_square * pos_influence) AS pos_influences,
  SUM(fp_square * neg_influence_here
      * (2 * neg_influence - neg_influence_here)) AS neg_influences_squared,
  SUM(pos * (tp / NULLIF(tp + fp + (fp_square + tn_square) / NULLIF(fp + tn, 0)
          * (0.24e0 + 2 * inverse_pos_size), 0))) AS corrected_precisions,
  MAX(CASE WHEN is_peak THEN tp / NULLIF(tp + fn, 0) END) AS peak_recall,
  MAX(CASE WHEN is_peak THEN fp / NULLIF(fp + tn, 0) END) AS peak_fpr,
  MAX(CASE WHEN pos > 0 THEN GREATEST(ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)),
          ABS((tp - pos) / NULLIF(tp + fn, 0) - (fp - neg) / NULLIF(fp + tn, 0))) END) AS ks_filter,
  SUM(pos * CASE WHEN fp / NULLIF(fp + tn, 0) <= {{ q.max_fpr }}
        THEN {{ q.max_fpr }} * (fp + tn) - (fp - neg / 2)
        WHEN (fp - neg) / NULLIF(fp + tn, 0) < {{ q.max_fpr }} THEN POWER({{ q.max_fpr }}
          * (fp + tn) - (fp - neg), 2) / NULLIF(2 * neg, 0) ELSE 0 END) AS pairs_won_early,
  SUM(pos * neg) AS pairs_tied,
  SUM({{ sqleval.sql_pairs_in_cell(q, "cell_low", "cell_high", "(pos + neg)",
      "(pos_square + neg_square)") }}) AS blurred_pairs,
  COALESCE(SUM(pos_ties_part), 0) AS pos_ties,
  COALESCE(SUM(neg_ties_part), 0) AS neg_ties,
  COALESCE(SUM(displacing_part), 0) AS displacing,
  COALESCE(SUM(displaced_pos_part), 0) AS displaced_pos,
  {%- for metric in ['tp', 'fp', 'fn', 'tn'] if metric ~ '_' in reads %}
  COALESCE(SUM({{ metric }}_square_part), 0) AS {{ metric }}_square,
  COALESCE(SUM({{ metric }}_cases_part), 0) AS {{ metric }}_cases,
  {%- endfor %}
  {%- for metric in ['fp', 'fn'] if metric ~ '_' in reads %}
  COALESCE(SUM({{ metric }}_cost_part), 0) AS {{ metric }}_cost,
  {%- endfor %}
  {%- for metric in ['log_loss', 'brier', 'brier_skill', 'ece'] if metric ~ '_' in reads %}
  SUM({{ metric }}_sum_part) AS {{ metric }}_sum,
  {%- endfor %}
  {%- for metric in ['log_loss', 'brier'] if metric ~ '_' in reads %}
  SUM({{ metric }}_spread_sum_part) AS {{ metric }}_spread_sum,
  SUM({{ metric }}_spread_sum_2_part) AS {{ metric }}_spread_sum_2,
  {%- endfor %}
  {%- for metric in ['ece', 'oe_ratio', 'mean_score'] if metric ~ '_' in reads %}
  SUM({{ metric }}_variance_sum_part) AS {{ metric }}_variance_sum,
  {%- endfor %}
  {%- for metric in ['oe_ratio', 'mean_score'] if metric ~ '_' in reads %}
  SUM({{ metric }}_variance_sum_2_part) AS {{ metric }}_variance_sum_2,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_turned(q, rows) -%}
{% call(reads) sqleval.select(q, 'turned', rows) -%}
SELECT
  baseline_float32 AS float32,
  baseline_is_unscored AS is_unscored,
  baseline_score AS score,
  baseline_unlabeled_score AS unlabeled_score,
  baseline_edge_rate AS edge_rate,
  baseline_flag AS flag,
  baseline_unlabeled_flag AS unlabeled_flag,
  baseline_flagged AS flagged,
  score AS baseline_score,
  unlabeled_score AS baseline_unlabeled_score,
  is_unscored AS baseline_is_unscored,
  float32 AS baseline_float32,
  flag AS baseline_flag,
  flagged AS baseline_flagged,
  unlabeled_flag AS baseline_unlabeled_flag,
  edge_rate AS baseline_edge_rate,
{% endcall %}
{%- endmacro %}

{% macro stage_turns(q, rows) -%}
{% set where %}matched_at IS NOT NULL{% endset -%}
{% call(reads) sqleval.select(q, 'turns', rows, where=where) -%}
-- An outcome is the next one for the predictions that were made since the key's previous outcome.
SELECT
  MAX(matched_at) OVER ({{ sqleval.partition_by(q, q.groups, ' ') }}ORDER BY matched_at ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS previous_at,
{% endcall %}
{%- endmacro %}

{% macro stage_under_a_budget(q, rows) -%}
{% call(reads) sqleval.select(q, 'under_a_budget', rows, is_fenced=true) -%}
SELECT
  tp_mid * tp_typical * POWER(tp_by_tp - tp_mid_slope, 2)
      + fp_mid * fp_typical * POWER(tp_by_fp - tp_mid_slope, 2)
      + fn_mid * fn_typical * POWER(tp_by_fn - tp_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(tp_by_tn - tp_mid_slope, 2)
      + uf_mid * uf_typical * POWER(tp_by_uf - tp_mid_slope, 2)
      + uu_mid * uu_typical * POWER(tp_by_uu - tp_mid_slope, 2))
      + pos_ties * (2 * (tp_by_tp - tp_mid_slope) * (tp_by_fn - tp_mid_slope))
      + neg_ties * (2 * (tp_by_fp - tp_mid_slope) * (tp_by_tn - tp_mid_slope)) AS tp_moved,
  tp_mid * tp_typical * POWER(fp_by_tp - fp_mid_slope, 2)
      + fp_mid * fp_typical * POWER(fp_by_fp - fp_mid_slope, 2)
      + fn_mid * fn_typical * POWER(fp_by_fn - fp_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(fp_by_tn - fp_mid_slope, 2)
      + uf_mid * uf_typical * POWER(fp_by_uf - fp_mid_slope, 2)
      + uu_mid * uu_typical * POWER(fp_by_uu - fp_mid_slope, 2))
      + pos_ties * (2 * (fp_by_tp - fp_mid_slope) * (fp_by_fn - fp_mid_slope))
      + neg_ties * (2 * (fp_by_fp - fp_mid_slope) * (fp_by_tn - fp_mid_slope)) AS fp_moved,
  tp_mid * tp_typical * POWER(fn_by_tp - fn_mid_slope, 2)
      + fp_mid * fp_typical * POWER(fn_by_fp - fn_mid_slope, 2)
      + fn_mid * fn_typical * POWER(fn_by_fn - fn_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(fn_by_tn - fn_mid_slope, 2)
      + uf_mid * uf_typical * POWER(fn_by_uf - fn_mid_slope, 2)
      + uu_mid * uu_typical * POWER(fn_by_uu - fn_mid_slope, 2))
      + pos_ties * (2 * (fn_by_tp - fn_mid_slope) * (fn_by_fn - fn_mid_slope))
      + neg_ties * (2 * (fn_by_fp - fn_mid_slope) * (fn_by_tn - fn_mid_slope)) AS fn_moved,
  tp_mid * tp_typical * POWER(tn_by_tp - tn_mid_slope, 2)
      + fp_mid * fp_typical * POWER(tn_by_fp - tn_mid_slope, 2)
      + fn_mid * fn_typical * POWER(tn_by_fn - tn_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(tn_by_tn - tn_mid_slope, 2)
      + uf_mid * uf_typical * POWER(tn_by_uf - tn_mid_slope, 2)
      + uu_mid * uu_typical * POWER(tn_by_uu - tn_mid_slope, 2))
      + pos_ties * (2 * (tn_by_tp - tn_mid_slope) * (tn_by_fn - tn_mid_slope))
      + neg_ties * (2 * (tn_by_fp - tn_mid_slope) * (tn_by_tn - tn_mid_slope)) AS tn_moved,
  {%- for metric in ['flagged', 'flagged_rate'] if metric ~ '_' in reads %}
  tp_mid * tp_typical * POWER({{ metric }}_by_tp - {{ metric }}_mid_slope, 2)
      + fp_mid * fp_typical * POWER({{ metric }}_by_fp - {{ metric }}_mid_slope, 2)
      + fn_mid * fn_typical * POWER({{ metric }}_by_fn - {{ metric }}_mid_slope, 2)
      + (tn_mid * tn_typical * POWER({{ metric }}_by_tn - {{ metric }}_mid_slope, 2)
      + uf_mid * uf_typical * POWER({{ metric }}_by_uf - {{ metric }}_mid_slope, 2)
      + uu_mid * uu_typical * POWER({{ metric }}_by_uu - {{ metric }}_mid_slope, 2))
      + pos_ties * (POWER({{ metric }}_by_tp - {{ metric }}_mid_slope, 2)
      + POWER({{ metric }}_by_fn - {{ metric }}_mid_slope, 2))
      + neg_ties * (POWER({{ metric }}_by_fp - {{ metric }}_mid_slope, 2)
      + POWER({{ metric }}_by_tn - {{ metric }}_mid_slope, 2)) AS {{ metric }}_moved,
  {%- endfor %}
  {%- for metric in ['prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr',
      'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive',
      'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  tp_mid * tp_typical * POWER({{ metric }}_by_tp - {{ metric }}_mid_slope, 2)
      + fp_mid * fp_typical * POWER({{ metric }}_by_fp - {{ metric }}_mid_slope, 2)
      + fn_mid * fn_typical * POWER({{ metric }}_by_fn - {{ metric }}_mid_slope, 2)
      + (tn_mid * tn_typical * POWER({{ metric }}_by_tn - {{ metric }}_mid_slope, 2)
      + uf_mid * uf_typical * POWER({{ metric }}_by_uf - {{ metric }}_mid_slope, 2)
      + uu_mid * uu_typical * POWER({{ metric }}_by_uu - {{ metric }}_mid_slope, 2))
      + pos_ties * (2 * ({{ metric }}_by_tp - {{ metric }}_mid_slope)
      * ({{ metric }}_by_fn - {{ metric }}_mid_slope))
      + neg_ties * (2 * ({{ metric }}_by_fp - {{ metric }}_mid_slope)
      * ({{ metric }}_by_tn - {{ metric }}_mid_slope)) AS {{ metric }}_moved,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_under_a_budget_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'under_a_budget', rows, is_fenced=true) -%}
SELECT
  tp_mid * tp_typical * POWER(tp_by_tp - tp_mid_slope, 2)
      + fp_mid * fp_typical * POWER(tp_by_fp - tp_mid_slope, 2)
      + fn_mid * fn_typical * POWER(CAST(0 AS {{ q.double }}) - tp_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(CAST(0 AS {{ q.double }}) - tp_mid_slope, 2)
      + uf_mid * uf_typical * POWER(tp_by_uf - tp_mid_slope, 2)
      + uu_mid * uu_typical * POWER(CAST(0 AS {{ q.double }}) - tp_mid_slope, 2))
      + pos_ties * (2 * (tp_by_tp - tp_mid_slope) * (CAST(0 AS {{ q.double }}) - tp_mid_slope))
      + neg_ties * (2 * (tp_by_fp - tp_mid_slope)
      * (CAST(0 AS {{ q.double }}) - tp_mid_slope)) AS tp_moved,
  tp_mid * tp_typical * POWER(fp_by_tp - fp_mid_slope, 2)
      + fp_mid * fp_typical * POWER(fp_by_fp - fp_mid_slope, 2)
      + fn_mid * fn_typical * POWER(CAST(0 AS {{ q.double }}) - fp_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(CAST(0 AS {{ q.double }}) - fp_mid_slope, 2)
      + uf_mid * uf_typical * POWER(fp_by_uf - fp_mid_slope, 2)
      + uu_mid * uu_typical * POWER(CAST(0 AS {{ q.double }}) - fp_mid_slope, 2))
      + pos_ties * (2 * (fp_by_tp - fp_mid_slope) * (CAST(0 AS {{ q.double }}) - fp_mid_slope))
      + neg_ties * (2 * (fp_by_fp - fp_mid_slope)
      * (CAST(0 AS {{ q.double }}) - fp_mid_slope)) AS fp_moved,
  tp_mid * tp_typical * POWER(fn_by_tp - fn_mid_slope, 2)
      + fp_mid * fp_typical * POWER(fn_by_fp - fn_mid_slope, 2)
      + fn_mid * fn_typical * POWER(fn_by_fn - fn_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(fn_by_tn - fn_mid_slope, 2)
      + uf_mid * uf_typical * POWER(fn_by_uf - fn_mid_slope, 2)
      + uu_mid * uu_typical * POWER(fn_by_uu - fn_mid_slope, 2))
      + pos_ties * (2 * (fn_by_tp - fn_mid_slope) * (fn_by_fn - fn_mid_slope))
      + neg_ties * (2 * (fn_by_fp - fn_mid_slope) * (fn_by_tn - fn_mid_slope)) AS fn_moved,
  tp_mid * tp_typical * POWER(tn_by_tp - tn_mid_slope, 2)
      + fp_mid * fp_typical * POWER(tn_by_fp - tn_mid_slope, 2)
      + fn_mid * fn_typical * POWER(tn_by_fn - tn_mid_slope, 2)
      + (tn_mid * tn_typical * POWER(tn_by_tn - tn_mid_slope, 2)
      + uf_mid * uf_typical * POWER(tn_by_uf - tn_mid_slope, 2)
      + uu_mid * uu_typical * POWER(tn_by_uu - tn_mid_slope, 2))
      + pos_ties * (2 * (tn_by_tp - tn_mid_slope) * (tn_by_fn - tn_mid_slope))
      + neg_ties * (2 * (tn_by_fp - tn_mid_slope) * (tn_by_tn - tn_mid_slope)) AS tn_moved,
  {%- for metric in ['flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv',
      'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'] if metric ~ '_' in reads %}
  tp_mid * tp_typical * POWER({{ metric }}_by_tp - {{ metric }}_mid_slope, 2)
      + fp_mid * fp_typical * POWER({{ metric }}_by_fp - {{ metric }}_mid_slope, 2)
      + fn_mid * fn_typical * POWER({{ metric }}_by_fn - {{ metric }}_mid_slope, 2)
      + (tn_mid * tn_typical * POWER({{ metric }}_by_tn - {{ metric }}_mid_slope, 2)
      + uf_mid * uf_typical * POWER({{ metric }}_by_uf - {{ metric }}_mid_slope, 2)
      + uu_mid * uu_typical * POWER({{ metric }}_by_uu - {{ metric }}_mid_slope, 2))
      + pos_ties * (2 * ({{ metric }}_by_tp - {{ metric }}_mid_slope)
      * ({{ metric }}_by_fn - {{ metric }}_mid_slope))
      + neg_ties * (2 * ({{ metric }}_by_fp - {{ metric }}_mid_slope)
      * ({{ metric }}_by_tn - {{ metric }}_mid_slope)) AS {{ metric }}_moved,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_units(q, rows) -%}
{% call(reads) sqleval.select(q, 'units', rows, group=q.group_keys, is_total=true) -%}
SELECT
  SUM(pos) AS pos_total,
  SUM(neg) AS neg_total,
  SUM(pos_square) AS pos_total_square,
  SUM(neg_square) AS neg_total_square,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN weight * flag END), 0) AS flagged_total,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN weight * (1 - flag) END), 0) AS unflagged_total,
  SUM(weight) AS scored_total,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN square * ABS(flag - baseline_flag) END),
      0) AS discordant,
  SUM(square * cost_influence * cost_influence + COALESCE(square * cost_extra, 0)) AS cost_by_row,
  SUM(pos_square * cost_influence * cost_influence) AS cost_pos_by_row,
  SUM(square * cost_switch * cost_switch) AS cost_step_squares,
  SUM(weight * ABS(cost_switch)) AS cost_steps,
  SUM(pos * cost_switch * cost_switch) AS cost_pos_step_squares,
  SUM(pos * ABS(cost_switch)) AS cost_pos_steps,
  SUM(square * POWER(cost_switch * (flag - baseline_flag), 2)) AS cost_swap_squares,
  SUM(weight * ABS(cost_switch * (flag - baseline_flag))) AS cost_swaps,
  SUM(weight * ABS(cost_influence)) AS cost_spread,
  {%- for metric in q.constants.of_the_counts if metric ~ '_' in reads %}
  SUM(square * {{ metric }}_influence * {{ metric }}_influence
      + COALESCE(square * {{ metric }}_extra, 0)) AS {{ metric }}_by_row,
  SUM(square * {{ metric }}_switch * {{ metric }}_switch) AS {{ metric }}_step_squares,
  SUM(weight * ABS({{ metric }}_switch)) AS {{ metric }}_steps,
  SUM(pos * {{ metric }}_switch * {{ metric }}_switch) AS {{ metric }}_pos_step_squares,
  SUM(pos * ABS({{ metric }}_switch)) AS {{ metric }}_pos_steps,
  -- These two are over the cases that two models flag differently.
  SUM(square * POWER({{ metric }}_switch * (flag - baseline_flag),
        2)) AS {{ metric }}_swap_squares,
  SUM(weight * ABS({{ metric }}_switch * (flag - baseline_flag))) AS {{ metric }}_swaps,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard',
      'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'mean_score',
      'roc_auc', 'gini', 'average_precision', 'log_loss', 'brier', 'oe_ratio'] if metric ~ '_' in reads %}
  SUM(pos_square * {{ metric }}_influence * {{ metric }}_influence) AS {{ metric }}_pos_by_row,
  {%- endfor %}
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  SUM(weight * ABS({{ metric }}_influence)) AS {{ metric }}_spread,
  SUM(square * {{ metric }}_influence
      * {{ metric }}_reference_influence) AS {{ metric }}_with_reference,
  {%- endfor %}
  {%- for metric in ['mean_score', 'roc_auc', 'gini', 'average_precision', 'ks', 'log_loss', 'brier', 'ece', 'oe_ratio']
      if metric ~ '_' in reads %}
  SUM(square * {{ metric }}_influence * {{ metric }}_influence) AS {{ metric }}_by_row,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_units_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'units', rows, group=q.group_keys + ['cluster_key']) -%}
SELECT
  SUM(pos) AS pos_total,
  SUM(neg) AS neg_total,
  SUM(pos_square) AS pos_total_square,
  SUM(neg_square) AS neg_total_square,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN weight * flag END), 0) AS flagged_total,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN square * flag * flag END), 0) AS flagged_total_square,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN weight * (1 - flag) END), 0) AS unflagged_total,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN square * (1 - flag) * (1 - flag) END),
      0) AS unflagged_total_square,
  SUM(weight) AS scored_total,
  SUM(square) AS scored_total_square,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN square * ABS(flag - baseline_flag) END),
      0) AS discordant,
  SUM(weight * cost_influence) AS cost_pull,
  SUM(square * cost_influence * cost_influence + COALESCE(square * cost_extra, 0)) AS cost_by_row,
  SUM(pos_square * cost_influence * cost_influence) AS cost_pos_by_row,
  SUM(square * cost_switch * cost_switch) AS cost_step_squares,
  SUM(weight * ABS(cost_switch)) AS cost_steps,
  SUM(pos * cost_switch * cost_switch) AS cost_pos_step_squares,
  SUM(pos * ABS(cost_switch)) AS cost_pos_steps,
  SUM(square * POWER(cost_switch * (flag - baseline_flag), 2)) AS cost_swap_squares,
  SUM(weight * ABS(cost_switch * (flag - baseline_flag))) AS cost_swaps,
  SUM(weight * ABS(cost_influence)) AS cost_spread,
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
  -- `pull` is how far they move it together.
  SUM(weight * {{ metric }}_influence) AS {{ metric }}_pull,
  SUM(weight * ABS({{ metric }}_influence)) AS {{ metric }}_spread,
  SUM(square * {{ metric }}_influence
      * {{ metric }}_reference_influence) AS {{ metric }}_with_reference,
  {%- endfor %}
  {%- for metric in q.constants.of_the_counts if metric ~ '_' in reads %}
  SUM(square * {{ metric }}_influence * {{ metric }}_influence
      + COALESCE(square * {{ metric }}_extra, 0)) AS {{ metric }}_by_row,
  SUM(square * {{ metric }}_switch * {{ metric }}_switch) AS {{ metric }}_step_squares,
  SUM(weight * ABS({{ metric }}_switch)) AS {{ metric }}_steps,
  SUM(pos * {{ metric }}_switch * {{ metric }}_switch) AS {{ metric }}_pos_step_squares,
  SUM(pos * ABS({{ metric }}_switch)) AS {{ metric }}_pos_steps,
  -- These two are over the cases that two models flag differently.
  SUM(square * POWER({{ metric }}_switch * (flag - baseline_flag),
        2)) AS {{ metric }}_swap_squares,
  SUM(weight * ABS({{ metric }}_switch * (flag - baseline_flag))) AS {{ metric }}_swaps,
  {%- endfor %}
  {%- for metric in ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall',
      'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard',
      'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'mean_score',
      'roc_auc', 'gini', 'average_precision', 'log_loss', 'brier', 'oe_ratio'] if metric ~ '_' in reads %}
  SUM(pos_square * {{ metric }}_influence * {{ metric }}_influence) AS {{ metric }}_pos_by_row,
  {%- endfor %}
  {%- for metric in ['mean_score', 'roc_auc', 'gini', 'average_precision', 'ks', 'log_loss', 'brier', 'ece', 'oe_ratio']
      if metric ~ '_' in reads %}
  SUM(square * {{ metric }}_influence * {{ metric }}_influence) AS {{ metric }}_by_row,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_units_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'units', rows, group=q.group_keys + ['metric_number', 'cluster_key']) -%}
SELECT
  SUM(weight) AS pos_total,
  SUM(0) AS neg_total,
  SUM(CAST(0 AS {{ q.double }})) AS pos_total_square,
  -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
  -- `pull` is how far they move it together.
  SUM(weight * mean_influence) AS mean_pull,
{% endcall %}
{%- endmacro %}

{% macro stage_units_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'units', rows, group=q.group_keys + ['bin', 'cluster_key']) -%}
SELECT
  SUM(pos) AS pos_total,
  SUM(neg) AS neg_total,
  SUM(pos_square) AS pos_total_square,
  SUM(neg_square) AS neg_total_square,
  -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
  -- `pull` is how far they move it together.
  SUM(weight * rate_influence) AS rate_pull,
  SUM(square * rate_influence * rate_influence) AS rate_by_row,
{% endcall %}
{%- endmacro %}

{% macro stage_unlabeled(q, rows) -%}
{% call(reads) sqleval.select(q, 'unlabeled', rows) -%}
SELECT
  CASE WHEN y IS NULL THEN flag END AS unlabeled_flag,
{% endcall %}
{%- endmacro %}

{% macro stage_unlike(q, rows) -%}
{% set where %}NOT share_a_class AND (label_word IS NULL) <> (guess_word IS NULL){% endset -%}
{% call(reads) sqleval.select(q, 'unlike', rows, where=where) -%}
SELECT
{% endcall %}
{%- endmacro %}

{% macro stage_unplaced(q, rows) -%}
{% call(reads) sqleval.select(q, 'unplaced', rows) -%}
SELECT
  CAST(NULL AS {{ q.double }}) AS place,
{% endcall %}
{%- endmacro %}

{% macro stage_unscored_share(q, rows) -%}
{% call(reads) sqleval.select(q, 'unscored_share', rows, group=q.models, is_total=true) -%}
SELECT
  COALESCE(SUM(CASE WHEN given_score IS NULL OR baseline IS NULL THEN cases END), 0)
      / NULLIF(SUM(cases), 0) AS example,
{% endcall %}
{%- endmacro %}

{% macro stage_valid(q, rows) -%}
{% call(reads) sqleval.select(q, 'valid', rows) -%}
SELECT
  CAST(0 AS {{ q.double }}) AS n_invalid,
{% endcall %}
{%- endmacro %}

{% macro stage_valid_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'valid', rows) -%}
SELECT
  CASE WHEN n_invalid = 0 THEN value END AS value,
  CASE WHEN n_invalid = 0 THEN reference_value END AS reference_value,
{% endcall %}
{%- endmacro %}

{% macro stage_variances(q, rows) -%}
{% call(reads) sqleval.select(q, 'variances', rows, is_fenced=true) -%}
SELECT
  -- The variance of a figure that has no closed form. The adjusted method allows for a small
  -- class, and for the leverage of its heavy cases.
  {% if q.classic %}cost_by_row{% else %}cost_by_row
      * ({{ sqleval.sql_for_leverage(q, "(1 / NULLIF(fewer, 0))", q.z) }}
      / NULLIF(POWER(1
          - COALESCE({{ sqleval.sql_clip(q, "(1 / NULLIF(fewer, 0) - 1 / NULLIF(LEAST(n_positive, n - n_positive), 0))",
              "0", "0.75e0") }},
            0), 2), 0)){% endif %} AS cost_variance,
{% endcall %}
{%- endmacro %}

{% macro stage_verdicts(q, rows) -%}
{% call(reads) sqleval.select(q, 'verdicts', rows) -%}
-- Gives each requirement its status. An undefined value never passes, and nor does a requirement
-- for which every group is too small. Cases that were left out count towards a group's size, so
-- that losing cases cannot get a group skipped.
SELECT
  COALESCE(n, 0) AS n,
  COALESCE(n_missing, 0) AS n_missing,
  COALESCE(n + n_missing, 0) >= {{ q.min_n }} AND (NOT is_change
      OR COALESCE(reference_n + reference_n_missing, 0) >= {{ q.min_n }}) AS has_cases,
  COALESCE(LEAST(known_positives, COALESCE(known_negatives, known_positives)), 0)
      >= {{ q.min_positives }} AND (NOT is_change OR COALESCE(LEAST(reference_known_positives,
          reference_known_negatives), 0) >= {{ q.min_positives }}) AS has_classes,
{% endcall %}
{%- endmacro %}

{% macro stage_verdicts_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'verdicts', rows) -%}
SELECT
  CASE WHEN n_invalid > 0 THEN 'fail'
      WHEN is_safeguard THEN CASE WHEN has_cases OR broken <= 3 THEN 'fail' ELSE 'skipped' END
      WHEN MAX(CASE WHEN has_cases AND has_classes THEN 1 ELSE 0 END)
      OVER ({{ sqleval.partition_by(q, q.models + ['step']) }}) = 0 THEN 'fail'
      WHEN NOT (has_cases AND has_classes) THEN 'skipped'
      WHEN NOT COALESCE(pos_total + neg_total > 0, FALSE) OR value IS NULL THEN 'fail'
      WHEN all_meet THEN 'pass' WHEN NOT maybe_met THEN 'fail' ELSE 'inconclusive' END AS status,
{% endcall %}
{%- endmacro %}

{% macro stage_vocabularies(q, rows) -%}
{% call(reads) sqleval.select(q, 'vocabularies', rows, group=q.models, is_total=true) -%}
-- Finds whether the labels and the predictions share a class, and an example from each of a class
-- that is not a number.
SELECT
  MAX(n_sides) = 2 AS share_a_class,
  MIN(CASE WHEN side = 0 AND NOT ({{ q.rtrim.format("code", "'0123456789.-'") }} = '')
        THEN example END) AS label_word,
  MIN(CASE WHEN side = 1 AND NOT ({{ q.rtrim.format("code", "'0123456789.-'") }} = '')
        THEN example END) AS guess_word,
{% endcall %}
{%- endmacro %}

{% macro stage_weights(q, rows) -%}
{% call(reads) sqleval.select(q, 'weights', rows) -%}
SELECT
  CASE WHEN is_reference THEN n ELSE CAST(0 AS {{ q.double }}) END AS labeled_weight,
  CASE WHEN is_reference THEN n + n_unlabeled ELSE CAST(0 AS {{ q.double }}) END AS scored_weight,
{% endcall %}
{%- endmacro %}

{% macro stage_whole(q, rows) -%}
{% call(reads) sqleval.select(q, 'whole', rows) -%}
-- Adds the value and bounds of all the cases to each segment's row.
SELECT
  MAX(n_invalid) OVER ({{ sqleval.partition_by(q, q.group_keys + ['step']) }}) AS n_invalid,
  MAX(CASE WHEN set_number = 0 THEN value END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['step']) }}) AS whole_value,
  MAX(CASE WHEN set_number = 0 THEN low END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['step']) }}) AS whole_low,
  MAX(CASE WHEN set_number = 0 THEN high END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['step']) }}) AS whole_high,
  {% if q.by_rest %}COALESCE(base
      / NULLIF(MAX(base) OVER ({{ sqleval.partition_by(q, q.group_keys + ['step']) }}), 0),
      LEAST(COALESCE(pos_total / NULLIF(MAX(pos_total)
            OVER ({{ sqleval.partition_by(q, q.group_keys + ['step']) }}), 0), 1),
        COALESCE(neg_total / NULLIF(MAX(neg_total)
            OVER ({{ sqleval.partition_by(q, q.group_keys + ['step']) }}), 0),
          1))){% else %}CAST(0 AS {{ q.double }}){% endif %} AS whole_part,
{% endcall %}
{%- endmacro %}

{% macro stage_whole_reach(q, rows) -%}
{% call(reads) sqleval.select(q, 'whole_reach', rows) -%}
SELECT
  CAST(1 AS {{ q.double }}) AS reach,
{% endcall %}
{%- endmacro %}

{% macro stage_whole_reach_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'whole_reach', rows) -%}
SELECT
  CASE WHEN set_number = 0 THEN CAST(1 AS {{ q.double }}) ELSE reach END AS reach,
{% endcall %}
{%- endmacro %}

{% macro stage_with_offsets(q, rows) -%}
{% call(reads) sqleval.select(q, 'with_offsets', rows) -%}
SELECT
  MAX(offset_0) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS outside_0,
  MAX(offset_1) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS outside_1,
  MAX(offset_2) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS outside_2,
  MAX(offset_3) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS outside_3,
  MAX(offset_4) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS outside_4,
  MAX(offset_5) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS outside_5,
  MAX(offset_6) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS outside_6,
  MAX(offset_7) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS outside_7,
  MAX(offset_8) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS outside_8,
  MAX(offset_14)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS outside_14,
  MAX(offset_15)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS outside_15,
{% endcall %}
{%- endmacro %}

{% macro stage_with_offsets_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'with_offsets', rows) -%}
SELECT
  MAX(offset_0)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin', 'score_range']) }}) AS outside_0,
  MAX(offset_1)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin', 'score_range']) }}) AS outside_1,
  MAX(offset_4)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin', 'score_range']) }}) AS outside_4,
{% endcall %}
{%- endmacro %}

{% macro stage_with_totals(q, rows) -%}
{% call(reads) sqleval.select(q, 'with_totals', rows) -%}
-- The totals and means of a group, from which each of its rows' influences are measured.
SELECT
  SUM(weight) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS scored_total,
  SUM(weight * probability) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS expected_total,
  SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS pos_total,
  SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) + SUM(neg)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS labeled_total,
  SUM(neg) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS neg_total,
  SUM(pos * placement) OVER ({{ sqleval.partition_by(q, q.group_keys) }})
      / NULLIF(SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS mean_placement,
  SUM(pos * level_precision) OVER ({{ sqleval.partition_by(q, q.group_keys) }})
      / NULLIF(SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS mean_precision,
  {%- for metric in ['log_loss', 'brier', 'ece'] if metric ~ '_' in reads %}
  SUM(weight * {{ metric }}_each)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }})
      / NULLIF(SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) + SUM(neg)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS {{ metric }}_mean_of_each,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_with_totals_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'with_totals', rows, is_fenced=true) -%}
-- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
SELECT
  COALESCE(SUM(CASE WHEN y THEN weight * flag END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS tp,
  COALESCE(SUM(CASE WHEN NOT y THEN weight * flag END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS fp,
  COALESCE(SUM(CASE WHEN y THEN weight * (1 - flag) END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS fn,
  COALESCE(SUM(CASE WHEN NOT y THEN weight * (1 - flag) END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS tn,
  COALESCE(SUM(CASE WHEN y THEN square * flag END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS tp_square,
  COALESCE(SUM(CASE WHEN NOT y THEN square * flag END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS fp_square,
  COALESCE(SUM(CASE WHEN y THEN square * (1 - flag) END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS fn_square,
  COALESCE(SUM(CASE WHEN NOT y THEN square * (1 - flag) END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS tn_square,
  COALESCE(SUM(weight * unlabeled_flag) OVER ({{ sqleval.partition_by(q, q.group_keys) }}),
      0) AS uf,
  COALESCE(SUM(weight * (1 - unlabeled_flag)) OVER ({{ sqleval.partition_by(q, q.group_keys) }}),
      0) AS uu,
  COALESCE(SUM(square * unlabeled_flag) OVER ({{ sqleval.partition_by(q, q.group_keys) }}),
      0) AS uf_square,
  COALESCE(SUM(square * (1 - unlabeled_flag)) OVER ({{ sqleval.partition_by(q, q.group_keys) }}),
      0) AS uu_square,
  COALESCE(SUM(CASE WHEN NOT y THEN cost * flag END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS fp_cost,
  COALESCE(SUM(CASE WHEN y THEN cost * (1 - flag) END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS fn_cost,
  COALESCE(SUM(CASE WHEN y THEN weight END) OVER ({{ sqleval.partition_by(q, q.group_keys) }}),
      0) AS pos_total,
  COALESCE(SUM(CASE WHEN NOT y THEN weight END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS neg_total,
  COALESCE(SUM(CASE WHEN y THEN square END) OVER ({{ sqleval.partition_by(q, q.group_keys) }}),
      0) AS pos_total_square,
  COALESCE(SUM(CASE WHEN NOT y THEN square END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS neg_total_square,
  COALESCE(SUM(CASE WHEN y THEN cost END) OVER ({{ sqleval.partition_by(q, q.group_keys) }}),
      0) AS pos_total_cost,
  COALESCE(SUM(CASE WHEN NOT y THEN cost END) OVER ({{ sqleval.partition_by(q, q.group_keys) }}),
      0) AS neg_total_cost,
  MIN(CASE WHEN score IS NOT NULL THEN case_weight END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS lightest,
  MAX(reach) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS reach,
  COALESCE(SUM(CASE WHEN y IS NOT NULL AND edge_rate IS NOT NULL THEN weight * flag END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) AS displacing,
  COALESCE(SUM(weight * flag * edge_rate) OVER ({{ sqleval.partition_by(q, q.group_keys) }}),
      0) AS displaced_pos,
{% endcall %}
{%- endmacro %}

{% macro stage_with_totals_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'with_totals', rows) -%}
-- The totals and means of a group, from which each of its rows' influences are measured.
SELECT
  outside_0 AS pos_total,
  outside_1 AS neg_total,
  outside_0 + outside_1 AS labeled_total,
  outside_3 AS expected_total,
  outside_4 / NULLIF(outside_0, 0) AS mean_placement,
  outside_5 / NULLIF(outside_0, 0) AS mean_precision,
  outside_6 / NULLIF(outside_0 + outside_1, 0) AS log_loss_mean_of_each,
  outside_7 / NULLIF(outside_0 + outside_1, 0) AS brier_mean_of_each,
  outside_8 / NULLIF(outside_0 + outside_1, 0) AS ece_mean_of_each,
  outside_4 / NULLIF(outside_0 + outside_1, 0) AS rate_mean_of_each,
{% endcall %}
{%- endmacro %}

{% macro stage_with_totals_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'with_totals', rows) -%}
-- The totals and means of a group, from which each of its rows' influences are measured.
SELECT
  SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin']) }}) + SUM(neg)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin']) }}) AS labeled_total,
  SUM(weight * rate_each) OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin']) }})
      / NULLIF(SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin']) }}) + SUM(neg)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin']) }}), 0) AS rate_mean_of_each,
{% endcall %}
{%- endmacro %}

{% macro stage_within_ranges(q, rows) -%}
{% call(reads) sqleval.select(q, 'within_ranges', rows) -%}
SELECT
  SUM(pos)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS inside_0,
  SUM(neg)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS inside_1,
  SUM(pos)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS inside_2,
  SUM(neg)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS inside_4,
  SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_0,
  SUM(neg) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_1,
  SUM(CAST(1 AS {{ q.double }}))
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) = 1 AS leads,
  SUM(neg_cost)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS inside_14,
  SUM(pos_cost)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS inside_15,
  SUM(neg_cost) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_14,
  SUM(pos_cost) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_15,
{% endcall %}
{%- endmacro %}

{% macro stage_within_ranges_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'within_ranges', rows) -%}
SELECT
  SUM(pos)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS inside_0,
  SUM(neg)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS inside_1,
  SUM(neg_square)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS inside_4,
  SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_0,
  SUM(neg) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_1,
  SUM(neg_square) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_4,
  SUM(CAST(1 AS {{ q.double }}))
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) = 1 AS leads,
{% endcall %}
{%- endmacro %}

{% macro stage_within_ranges_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'within_ranges', rows) -%}
SELECT
  SUM(pos * fp / NULLIF(POWER(tp + fp, 2), 0))
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS inside_1,
  SUM(pos * tp / NULLIF(POWER(tp + fp, 2), 0))
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS inside_2,
  SUM(pos_square) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_0,
  SUM(pos * fp / NULLIF(POWER(tp + fp, 2), 0))
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_1,
  SUM(pos * tp / NULLIF(POWER(tp + fp, 2), 0))
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_2,
  MAX(CASE WHEN pos > 0 THEN ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)) END)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_3,
  SUM(CAST(1 AS {{ q.double }}))
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) = 1 AS leads,
{% endcall %}
{%- endmacro %}

{% macro stage_within_ranges_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'within_ranges', rows) -%}
SELECT
  SUM(pos) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS inside_0,
  SUM(neg) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS inside_1,
  SUM(weight * probability)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS inside_3,
  SUM(pos * placement)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS inside_4,
  SUM(pos * level_precision)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS inside_5,
  SUM(weight * log_loss_each)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS inside_6,
  SUM(weight * brier_each)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS inside_7,
  SUM(weight * ece_each)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS inside_8,
  SUM(CAST(1 AS {{ q.double }}))
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) = 1 AS leads,
  SUM(CAST(1 AS {{ q.double }}))
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_0,
{% endcall %}
{%- endmacro %}

{% macro stage_within_ranges_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'within_ranges', rows) -%}
SELECT
  MAX(objective) OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range']) }}) AS total_0,
  SUM(CAST(1 AS {{ q.double }}))
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['score_range'], ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) = 1 AS leads,
{% endcall %}
{%- endmacro %}

{% macro stage_within_ranges_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'within_ranges', rows) -%}
SELECT
  SUM(pos)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin', 'score_range']) }}) AS inside_0,
  SUM(neg)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin', 'score_range']) }}) AS inside_1,
  SUM(weight * rate_each)
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin', 'score_range']) }}) AS inside_4,
  SUM(CAST(1 AS {{ q.double }}))
      OVER ({{ sqleval.partition_by(q, q.group_keys + ['bin', 'score_range'], ' ') }}ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) = 1 AS leads,
{% endcall %}
{%- endmacro %}

{% macro stage_within_whole(q, rows) -%}
{% call(reads) sqleval.select(q, 'within_whole', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  -- How the figure of all the cases (set number 0) moves with a segment's, whose cases it holds.
  -- The last two columns take the place of those of correlation.sql.
  MAX(CASE WHEN set_number = 0 THEN {{ metric }}_by_row END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS {{ metric }}_whole_by_row,
  {%- endfor %}
  MAX(pos_total) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) <= MAX(neg_total)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS tp_is_rare,
{% endcall %}
{%- endmacro %}

{% macro stage_within_whole_2(q, rows) -%}
{% call(reads) sqleval.select(q, 'within_whole', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  CASE WHEN {{ metric }}_by_row > 1e-12 * ABS({{ metric }}_whole_by_row)
      THEN COALESCE({{ sqleval.sql_clip(q, "(" ~ metric ~ "_with_reference / NULLIF(" ~ metric ~ "_by_row, 0))", "(-1)",
          "1") }},
        0) ELSE 0 END AS {{ metric }}_row_slope,
  {%- endfor %}
  CASE WHEN fn + tp IS NOT NULL THEN (fn + tp)
      / NULLIF(MAX(fn + tp) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      WHEN tp_is_rare THEN pos_total / NULLIF(MAX(pos_total)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) ELSE neg_total
      / NULLIF(MAX(neg_total) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) END AS tp_part,
  1 - CASE WHEN fn_square + tp_square IS NOT NULL
      THEN (fn_square + tp_square) / NULLIF(MAX(fn_square + tp_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      WHEN tp_is_rare THEN pos_total_square
      / NULLIF(MAX(pos_total_square) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE neg_total_square / NULLIF(MAX(neg_total_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) END AS tp_seen_part,
  CASE WHEN fp + tn IS NOT NULL THEN (fp + tn)
      / NULLIF(MAX(fp + tn) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      WHEN tp_is_rare THEN pos_total / NULLIF(MAX(pos_total)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) ELSE neg_total
      / NULLIF(MAX(neg_total) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) END AS fp_part,
  1 - CASE WHEN fp_square + tn_square IS NOT NULL
      THEN (fp_square + tn_square) / NULLIF(MAX(fp_square + tn_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      WHEN tp_is_rare THEN pos_total_square
      / NULLIF(MAX(pos_total_square) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE neg_total_square / NULLIF(MAX(neg_total_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) END AS fp_seen_part,
  CASE WHEN fn + fp + tn + (tp + uf + uu) IS NOT NULL
      THEN (fn + fp + tn + (tp + uf + uu))
      / NULLIF(MAX(fn + fp + tn + (tp + uf + uu))
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      WHEN tp_is_rare THEN pos_total / NULLIF(MAX(pos_total)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE neg_total / NULLIF(MAX(neg_total) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      END AS flagged_part,
  1 - CASE WHEN fn_square + fp_square + tn_square
      + (tp_square + uf_square + uu_square) IS NOT NULL
      THEN (fn_square + fp_square + tn_square + (tp_square + uf_square + uu_square))
      / NULLIF(MAX(fn_square + fp_square + tn_square + (tp_square + uf_square + uu_square))
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      WHEN tp_is_rare THEN pos_total_square
      / NULLIF(MAX(pos_total_square) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE neg_total_square / NULLIF(MAX(neg_total_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) END AS flagged_seen_part,
  CASE WHEN fn + fp + (tn + tp) IS NOT NULL
      THEN (fn + fp + (tn + tp)) / NULLIF(MAX(fn + fp + (tn + tp))
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      WHEN tp_is_rare THEN pos_total / NULLIF(MAX(pos_total)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE neg_total / NULLIF(MAX(neg_total) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      END AS prevalence_part,
  1 - CASE WHEN fn_square + fp_square + (tn_square + tp_square) IS NOT NULL
      THEN (fn_square + fp_square + (tn_square + tp_square))
      / NULLIF(MAX(fn_square + fp_square + (tn_square + tp_square))
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      WHEN tp_is_rare THEN pos_total_square
      / NULLIF(MAX(pos_total_square) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE neg_total_square / NULLIF(MAX(neg_total_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) END AS prevalence_seen_part,
  CASE WHEN fp + tp IS NOT NULL THEN (fp + tp)
      / NULLIF(MAX(fp + tp) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      WHEN tp_is_rare THEN pos_total / NULLIF(MAX(pos_total)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE neg_total / NULLIF(MAX(neg_total) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      END AS precision_part,
  1 - CASE WHEN fp_square + tp_square IS NOT NULL
      THEN (fp_square + tp_square) / NULLIF(MAX(fp_square + tp_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      WHEN tp_is_rare THEN pos_total_square
      / NULLIF(MAX(pos_total_square) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE neg_total_square / NULLIF(MAX(neg_total_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) END AS precision_seen_part,
  CASE WHEN fn + tn IS NOT NULL THEN (fn + tn)
      / NULLIF(MAX(fn + tn) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      WHEN tp_is_rare THEN pos_total / NULLIF(MAX(pos_total)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE neg_total / NULLIF(MAX(neg_total) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      END AS npv_part,
  1 - CASE WHEN fn_square + tn_square IS NOT NULL
      THEN (fn_square + tn_square) / NULLIF(MAX(fn_square + tn_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      WHEN tp_is_rare THEN pos_total_square
      / NULLIF(MAX(pos_total_square) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE neg_total_square / NULLIF(MAX(neg_total_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) END AS npv_seen_part,
  CASE WHEN tp_is_rare THEN pos_total
      / NULLIF(MAX(pos_total) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE neg_total / NULLIF(MAX(neg_total) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      END AS balanced_accuracy_part,
  1 - CASE WHEN tp_is_rare THEN pos_total_square
      / NULLIF(MAX(pos_total_square) OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE neg_total_square / NULLIF(MAX(neg_total_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0) END AS balanced_accuracy_seen_part,
{% endcall %}
{%- endmacro %}

{% macro stage_within_whole_3(q, rows) -%}
{% call(reads) sqleval.select(q, 'within_whole', rows, is_fenced=true) -%}
SELECT
  {%- for metric in q.constants.with_influences if metric ~ '_' in reads %}
  {{ sqleval.sql_left_over(q, metric ~ "_row_slope", metric ~ "_with_reference", metric ~ "_by_row", metric
      ~ "_whole_by_row") }} AS {{ metric }}_left_by_row,
  -- One heavy case can make a slope too steep, so it is likewise shrunk towards the segment's
  -- part.
  {% if q.clustered %}{{ metric }}_slope{% else %}CASE WHEN has_reference THEN 0
      ELSE {{ metric }}_row_slope END{% endif %} AS {{ metric }}_seen_slope,
  {%- endfor %}
  -- If the rest holds only the larger class, it still moves such a metric, so its share of all
  -- the cases stands in.
  CASE WHEN fn + tp IS NULL AND tp_seen_part <= 1e-12
      THEN 1 - whole_square / NULLIF(MAX(whole_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE tp_seen_part END AS tp_rest_part,
  CASE WHEN fp + tn IS NULL AND fp_seen_part <= 1e-12
      THEN 1 - whole_square / NULLIF(MAX(whole_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE fp_seen_part END AS fp_rest_part,
  CASE WHEN fn + fp + tn + (tp + uf + uu) IS NULL AND flagged_seen_part <= 1e-12
      THEN 1 - whole_square / NULLIF(MAX(whole_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE flagged_seen_part END AS flagged_rest_part,
  CASE WHEN fn + fp + (tn + tp) IS NULL AND prevalence_seen_part <= 1e-12
      THEN 1 - whole_square / NULLIF(MAX(whole_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE prevalence_seen_part END AS prevalence_rest_part,
  CASE WHEN fp + tp IS NULL AND precision_seen_part <= 1e-12
      THEN 1 - whole_square / NULLIF(MAX(whole_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE precision_seen_part END AS precision_rest_part,
  CASE WHEN fn + tn IS NULL AND npv_seen_part <= 1e-12
      THEN 1 - whole_square / NULLIF(MAX(whole_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE npv_seen_part END AS npv_rest_part,
  CASE WHEN balanced_accuracy_seen_part <= 1e-12
      THEN 1 - whole_square / NULLIF(MAX(whole_square)
        OVER ({{ sqleval.partition_by(q, q.group_keys) }}), 0)
      ELSE balanced_accuracy_seen_part END AS balanced_accuracy_rest_part,
{% endcall %}
{%- endmacro %}

{% macro stage_within_whole_4(q, rows) -%}
{% call(reads) sqleval.select(q, 'within_whole', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'flagged', 'prevalence', 'precision', 'npv', 'balanced_accuracy'] if metric
      ~ '_' in reads %}
  {{ metric }}_rest_part * GREATEST(1,
      COALESCE({{ metric }}_by_row / NULLIF({{ metric }}_whole_by_row, 0) * {{ metric }}_part
        * {{ metric }}_part / NULLIF(1 - {{ metric }}_rest_part, 0),
        0)) AS {{ metric }}_modelled_left,
  MAX(CASE WHEN set_number = 0 THEN {{ metric }}_spread
        * ({{ metric }}_spread / NULLIF({{ metric }}_by_row, 0)) / 4 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) * POWER(1 - {{ metric }}_part, 2)
      / NULLIF({{ metric }}_rest_part, 0) AS {{ metric }}_rest_events,
  CASE WHEN has_reference THEN {{ metric }}_seen_slope
      ELSE
      -{{ sqleval.sql_shrunk_upwards(q, "(-" ~ metric ~ "_seen_slope)", "COALESCE(" ~ metric ~ "_spread * (" ~ metric
          ~ "_spread / NULLIF(" ~ metric ~ "_by_row, 0)) / 4, 0)", "(-COALESCE(" ~ metric ~ "_part, 0))", "4") }}
      END AS {{ metric }}_whole_slope,
  {%- endfor %}
  {%- for metric in ['fn', 'recall', 'fnr', 'oe_ratio'] if metric ~ '_' in reads %}
  tp_rest_part * GREATEST(1, COALESCE({{ metric }}_by_row / NULLIF({{ metric }}_whole_by_row, 0)
        * tp_part * tp_part / NULLIF(1 - tp_rest_part, 0), 0)) AS {{ metric }}_modelled_left,
  MAX(CASE WHEN set_number = 0 THEN {{ metric }}_spread
        * ({{ metric }}_spread / NULLIF({{ metric }}_by_row, 0)) / 4 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) * POWER(1 - tp_part, 2)
      / NULLIF(tp_rest_part, 0) AS {{ metric }}_rest_events,
  CASE WHEN has_reference THEN {{ metric }}_seen_slope
      ELSE
      -{{ sqleval.sql_shrunk_upwards(q, "(-" ~ metric ~ "_seen_slope)", "COALESCE(" ~ metric ~ "_spread * (" ~ metric
          ~ "_spread / NULLIF(" ~ metric ~ "_by_row, 0)) / 4, 0)", "(-COALESCE(tp_part, 0))", "4") }}
      END AS {{ metric }}_whole_slope,
  {%- endfor %}
  {%- for metric in ['tn', 'specificity', 'fpr'] if metric ~ '_' in reads %}
  fp_rest_part * GREATEST(1, COALESCE({{ metric }}_by_row / NULLIF({{ metric }}_whole_by_row, 0)
        * fp_part * fp_part / NULLIF(1 - fp_rest_part, 0), 0)) AS {{ metric }}_modelled_left,
  MAX(CASE WHEN set_number = 0 THEN {{ metric }}_spread
        * ({{ metric }}_spread / NULLIF({{ metric }}_by_row, 0)) / 4 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) * POWER(1 - fp_part, 2)
      / NULLIF(fp_rest_part, 0) AS {{ metric }}_rest_events,
  CASE WHEN has_reference THEN {{ metric }}_seen_slope
      ELSE
      -{{ sqleval.sql_shrunk_upwards(q, "(-" ~ metric ~ "_seen_slope)", "COALESCE(" ~ metric ~ "_spread * (" ~ metric
          ~ "_spread / NULLIF(" ~ metric ~ "_by_row, 0)) / 4, 0)", "(-COALESCE(fp_part, 0))", "4") }}
      END AS {{ metric }}_whole_slope,
  {%- endfor %}
  {%- for metric in ['flagged_rate', 'mean_score'] if metric ~ '_' in reads %}
  flagged_rest_part * GREATEST(1,
      COALESCE({{ metric }}_by_row / NULLIF({{ metric }}_whole_by_row, 0) * flagged_part
        * flagged_part / NULLIF(1 - flagged_rest_part, 0), 0)) AS {{ metric }}_modelled_left,
  MAX(CASE WHEN set_number = 0 THEN {{ metric }}_spread
        * ({{ metric }}_spread / NULLIF({{ metric }}_by_row, 0)) / 4 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) * POWER(1 - flagged_part, 2)
      / NULLIF(flagged_rest_part, 0) AS {{ metric }}_rest_events,
  CASE WHEN has_reference THEN {{ metric }}_seen_slope
      ELSE
      -{{ sqleval.sql_shrunk_upwards(q, "(-" ~ metric ~ "_seen_slope)", "COALESCE(" ~ metric ~ "_spread * (" ~ metric
          ~ "_spread / NULLIF(" ~ metric ~ "_by_row, 0)) / 4, 0)", "(-COALESCE(flagged_part, 0))", "4") }}
      END AS {{ metric }}_whole_slope,
  {%- endfor %}
  {%- for metric in ['accuracy', 'log_loss', 'brier', 'ece'] if metric ~ '_' in reads %}
  prevalence_rest_part * GREATEST(1,
      COALESCE({{ metric }}_by_row / NULLIF({{ metric }}_whole_by_row, 0) * prevalence_part
        * prevalence_part / NULLIF(1 - prevalence_rest_part, 0), 0)) AS {{ metric }}_modelled_left,
  MAX(CASE WHEN set_number = 0 THEN {{ metric }}_spread
        * ({{ metric }}_spread / NULLIF({{ metric }}_by_row, 0)) / 4 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) * POWER(1 - prevalence_part, 2)
      / NULLIF(prevalence_rest_part, 0) AS {{ metric }}_rest_events,
  CASE WHEN has_reference THEN {{ metric }}_seen_slope
      ELSE
      -{{ sqleval.sql_shrunk_upwards(q, "(-" ~ metric ~ "_seen_slope)", "COALESCE(" ~ metric ~ "_spread * (" ~ metric
          ~ "_spread / NULLIF(" ~ metric ~ "_by_row, 0)) / 4, 0)", "(-COALESCE(prevalence_part, 0))", "4") }}
      END AS {{ metric }}_whole_slope,
  {%- endfor %}
  precision_rest_part * GREATEST(1,
      COALESCE(fdr_by_row / NULLIF(fdr_whole_by_row, 0) * precision_part * precision_part
        / NULLIF(1 - precision_rest_part, 0), 0)) AS fdr_modelled_left,
  MAX(CASE WHEN set_number = 0 THEN fdr_spread * (fdr_spread / NULLIF(fdr_by_row, 0)) / 4 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) * POWER(1 - precision_part, 2)
      / NULLIF(precision_rest_part, 0) AS fdr_rest_events,
  CASE WHEN has_reference THEN fdr_seen_slope
      ELSE
      -{{ sqleval.sql_shrunk_upwards(q, "(-fdr_seen_slope)",
          "COALESCE(fdr_spread * (fdr_spread / NULLIF(fdr_by_row, 0)) / 4, 0)", "(-COALESCE(precision_part, 0))",
          "4") }}
      END AS fdr_whole_slope,
  {%- for metric in ['f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative',
      'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini', 'average_precision', 'ks'] if metric ~ '_' in reads %}
  balanced_accuracy_rest_part * GREATEST(1,
      COALESCE({{ metric }}_by_row / NULLIF({{ metric }}_whole_by_row, 0) * balanced_accuracy_part
        * balanced_accuracy_part / NULLIF(1 - balanced_accuracy_rest_part, 0),
        0)) AS {{ metric }}_modelled_left,
  MAX(CASE WHEN set_number = 0 THEN {{ metric }}_spread
        * ({{ metric }}_spread / NULLIF({{ metric }}_by_row, 0)) / 4 END)
      OVER ({{ sqleval.partition_by(q, q.group_keys) }}) * POWER(1 - balanced_accuracy_part, 2)
      / NULLIF(balanced_accuracy_rest_part, 0) AS {{ metric }}_rest_events,
  CASE WHEN has_reference THEN {{ metric }}_seen_slope
      ELSE
      -{{ sqleval.sql_shrunk_upwards(q, "(-" ~ metric ~ "_seen_slope)", "COALESCE(" ~ metric ~ "_spread * (" ~ metric
          ~ "_spread / NULLIF(" ~ metric ~ "_by_row, 0)) / 4, 0)", "(-COALESCE(balanced_accuracy_part, 0))", "4") }}
      END AS {{ metric }}_whole_slope,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_within_whole_5(q, rows) -%}
{% call(reads) sqleval.select(q, 'within_whole', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fn', 'recall', 'fnr', 'oe_ratio'] if metric ~ '_' in reads %}
  {{ sqleval.sql_shrunk_upwards(q, metric ~ "_left_by_row", "COALESCE(" ~ metric ~ "_rest_events, 0)", metric
      ~ "_modelled_left", "CASE WHEN fn + tp IS NULL THEN 2 ELSE 4 END") }} AS {{ metric }}_shrunk,
  {%- endfor %}
  {%- for metric in ['fp', 'tn', 'specificity', 'fpr'] if metric ~ '_' in reads %}
  {{ sqleval.sql_shrunk_upwards(q, metric ~ "_left_by_row", "COALESCE(" ~ metric ~ "_rest_events, 0)", metric
      ~ "_modelled_left", "CASE WHEN fp + tn IS NULL THEN 2 ELSE 4 END") }} AS {{ metric }}_shrunk,
  {%- endfor %}
  {%- for metric in ['flagged', 'flagged_rate', 'mean_score'] if metric ~ '_' in reads %}
  {{ sqleval.sql_shrunk_upwards(q, metric ~ "_left_by_row", "COALESCE(" ~ metric ~ "_rest_events, 0)", metric
      ~ "_modelled_left",
      "CASE WHEN fn + fp + tn + (tp + uf + uu) IS NULL THEN 2 ELSE 4 END") }} AS {{ metric }}_shrunk,
  {%- endfor %}
  {%- for metric in ['prevalence', 'accuracy', 'log_loss', 'brier', 'ece'] if metric ~ '_' in reads %}
  {{ sqleval.sql_shrunk_upwards(q, metric ~ "_left_by_row", "COALESCE(" ~ metric ~ "_rest_events, 0)", metric
      ~ "_modelled_left", "CASE WHEN fn + fp + (tn + tp) IS NULL THEN 2 ELSE 4 END") }} AS {{ metric }}_shrunk,
  {%- endfor %}
  {%- for metric in ['precision', 'fdr'] if metric ~ '_' in reads %}
  {{ sqleval.sql_shrunk_upwards(q, metric ~ "_left_by_row", "COALESCE(" ~ metric ~ "_rest_events, 0)", metric
      ~ "_modelled_left", "CASE WHEN fp + tp IS NULL THEN 2 ELSE 4 END") }} AS {{ metric }}_shrunk,
  {%- endfor %}
  {{ sqleval.sql_shrunk_upwards(q, "npv_left_by_row", "COALESCE(npv_rest_events, 0)", "npv_modelled_left",
      "CASE WHEN fn + tn IS NULL THEN 2 ELSE 4 END") }} AS npv_shrunk,
  {%- for metric in ['balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness',
      'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini', 'average_precision', 'ks']
      if metric ~ '_' in reads %}
  {{ sqleval.sql_shrunk_upwards(q, metric ~ "_left_by_row", "COALESCE(" ~ metric ~ "_rest_events, 0)", metric
      ~ "_modelled_left", "2") }} AS {{ metric }}_shrunk,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_within_whole_6(q, rows) -%}
{% call(reads) sqleval.select(q, 'within_whole', rows, is_fenced=true) -%}
SELECT
  {%- for metric in ['tp', 'fp', 'flagged', 'prevalence', 'precision', 'npv', 'balanced_accuracy'] if metric
      ~ '_' in reads %}
  -- A segment that holds all the cases has nothing to be compared with.
  CASE WHEN has_reference THEN {% if q.clustered %}{{ metric }}_unexplained{% else %}1{% endif %}
      WHEN {{ metric }}_rest_part > 1e-12
      THEN {% if q.clustered %}{{ metric }}_left_by_cluster + {{ metric }}_shrunk
      - {{ metric }}_left_by_row{% else %}{{ metric }}_shrunk{% endif %}
      END AS {{ metric }}_whole_unexplained,
  {%- endfor %}
  {%- for metric in ['fn', 'recall', 'fnr', 'oe_ratio'] if metric ~ '_' in reads %}
  CASE WHEN has_reference THEN {% if q.clustered %}{{ metric }}_unexplained{% else %}1{% endif %}
      WHEN tp_rest_part > 1e-12 THEN {% if q.clustered %}{{ metric }}_left_by_cluster
      + {{ metric }}_shrunk - {{ metric }}_left_by_row{% else %}{{ metric }}_shrunk{% endif %}
      END AS {{ metric }}_whole_unexplained,
  {%- endfor %}
  {%- for metric in ['tn', 'specificity', 'fpr'] if metric ~ '_' in reads %}
  CASE WHEN has_reference THEN {% if q.clustered %}{{ metric }}_unexplained{% else %}1{% endif %}
      WHEN fp_rest_part > 1e-12 THEN {% if q.clustered %}{{ metric }}_left_by_cluster
      + {{ metric }}_shrunk - {{ metric }}_left_by_row{% else %}{{ metric }}_shrunk{% endif %}
      END AS {{ metric }}_whole_unexplained,
  {%- endfor %}
  {%- for metric in ['flagged_rate', 'mean_score'] if metric ~ '_' in reads %}
  CASE WHEN has_reference THEN {% if q.clustered %}{{ metric }}_unexplained{% else %}1{% endif %}
      WHEN flagged_rest_part > 1e-12 THEN {% if q.clustered %}{{ metric }}_left_by_cluster
      + {{ metric }}_shrunk - {{ metric }}_left_by_row{% else %}{{ metric }}_shrunk{% endif %}
      END AS {{ metric }}_whole_unexplained,
  {%- endfor %}
  {%- for metric in ['accuracy', 'log_loss', 'brier', 'ece'] if metric ~ '_' in reads %}
  CASE WHEN has_reference THEN {% if q.clustered %}{{ metric }}_unexplained{% else %}1{% endif %}
      WHEN prevalence_rest_part > 1e-12
      THEN {% if q.clustered %}{{ metric }}_left_by_cluster + {{ metric }}_shrunk
      - {{ metric }}_left_by_row{% else %}{{ metric }}_shrunk{% endif %}
      END AS {{ metric }}_whole_unexplained,
  {%- endfor %}
  CASE WHEN has_reference THEN {% if q.clustered %}fdr_unexplained{% else %}1{% endif %}
      WHEN precision_rest_part > 1e-12 THEN {% if q.clustered %}fdr_left_by_cluster + fdr_shrunk
      - fdr_left_by_row{% else %}fdr_shrunk{% endif %} END AS fdr_whole_unexplained,
  {%- for metric in ['f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative',
      'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini', 'average_precision', 'ks'] if metric ~ '_' in reads %}
  CASE WHEN has_reference THEN {% if q.clustered %}{{ metric }}_unexplained{% else %}1{% endif %}
      WHEN balanced_accuracy_rest_part > 1e-12
      THEN {% if q.clustered %}{{ metric }}_left_by_cluster + {{ metric }}_shrunk
      - {{ metric }}_left_by_row{% else %}{{ metric }}_shrunk{% endif %}
      END AS {{ metric }}_whole_unexplained,
  {%- endfor %}
{% endcall %}
{%- endmacro %}

{% macro stage_worst(q, rows) -%}
{% call(reads) sqleval.select(q, 'worst', rows) -%}
-- An invalid group keeps only the row that says so.
SELECT
  MAX(n_invalid) OVER ({{ sqleval.partition_by(q, q.group_keys) }}) AS most_invalid,
{% endcall %}
{%- endmacro %}
