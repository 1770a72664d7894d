{# Generated from sql/ by `make generate`. #}

{% macro check_result(q) -%}
sqleval_missing_shares AS (
  SELECT *,
    n_missing / NULLIF(n + n_missing, 0) AS missing_share
  FROM sqleval_estimates
),
sqleval_steps AS (
  {{ sqleval.steps(q.n_rules) }}
),
sqleval_with_steps AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    tp, fp, fn, tn, pos_total, neg_total, n, n_positive, known_positives, known_negatives,
    n_missing, n_invalid, missing_share, step
    {%- if 'tp' in q.wanted %},
    tp_value
    {%- endif %}
    {%- if 'fp' in q.wanted %},
    fp_value
    {%- endif %}
    {%- if 'fn' in q.wanted %},
    fn_value
    {%- endif %}
    {%- if 'tn' in q.wanted %},
    tn_value
    {%- endif %}
    {%- if 'flagged' in q.wanted %},
    flagged_value
    {%- endif %}
    {%- if 'flagged_rate' in q.wanted %},
    flagged_rate_value
    {%- endif %}
    {%- if 'prevalence' in q.wanted %},
    prevalence_value
    {%- endif %}
    {%- if 'accuracy' in q.wanted %},
    accuracy_value
    {%- endif %}
    {%- if 'precision' in q.wanted %},
    precision_value
    {%- endif %}
    {%- if 'recall' in q.wanted %},
    recall_value
    {%- endif %}
    {%- if 'specificity' in q.wanted %},
    specificity_value
    {%- endif %}
    {%- if 'npv' in q.wanted %},
    npv_value
    {%- endif %}
    {%- if 'fpr' in q.wanted %},
    fpr_value
    {%- endif %}
    {%- if 'fnr' in q.wanted %},
    fnr_value
    {%- endif %}
    {%- if 'fdr' in q.wanted %},
    fdr_value
    {%- endif %}
    {%- if 'jaccard' in q.wanted %},
    jaccard_value
    {%- endif %}
    {%- if 'lr_positive' in q.wanted %},
    lr_positive_value
    {%- endif %}
    {%- if 'lr_negative' in q.wanted %},
    lr_negative_value
    {%- endif %}
    {%- if 'odds_ratio' in q.wanted %},
    odds_ratio_value
    {%- endif %}
    {%- if 'lift' in q.wanted %},
    lift_value
    {%- endif %}
    {%- if 'net_benefit' in q.wanted %},
    net_benefit_value
    {%- endif %}
    {%- if 'log_loss' in q.wanted %},
    log_loss_value
    {%- endif %}
    {%- if 'brier_skill' in q.wanted %},
    brier_skill_value
    {%- endif %}
    {%- if 'balanced_accuracy' in q.wanted %},
    balanced_accuracy_value
    {%- endif %}
    {%- if 'f1' in q.wanted %},
    f1_value
    {%- endif %}
    {%- if 'fbeta' in q.wanted %},
    fbeta_value
    {%- endif %}
    {%- if 'mcc' in q.wanted %},
    mcc_value
    {%- endif %}
    {%- if 'kappa' in q.wanted %},
    kappa_value
    {%- endif %}
    {%- if 'youden' in q.wanted %},
    youden_value
    {%- endif %}
    {%- if 'markedness' in q.wanted %},
    markedness_value
    {%- endif %}
    {%- if 'roc_auc' in q.wanted %},
    roc_auc_value
    {%- endif %}
    {%- if 'gini' in q.wanted %},
    gini_value
    {%- endif %}
    {%- if 'average_precision' in q.wanted %},
    average_precision_value
    {%- endif %}
    {%- if 'ks' in q.wanted %},
    ks_value
    {%- endif %}
    {%- if 'partial_auc' in q.wanted %},
    partial_auc_value
    {%- endif %}
    {%- if 'roc_auc_error' in q.wanted %},
    roc_auc_error_value
    {%- endif %}
    {%- if 'brier' in q.wanted %},
    brier_value
    {%- endif %}
    {%- if 'ece' in q.wanted %},
    ece_value
    {%- endif %}
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
    {%- if 'ks_ci' in q.wanted %},
    ks_low, ks_high
    {%- endif %}
    {%- if 'partial_auc_ci' in q.wanted %},
    partial_auc_low, partial_auc_high
    {%- endif %}
    {%- if 'roc_auc_error_ci' in q.wanted %},
    roc_auc_error_low, roc_auc_error_high
    {%- endif %}
    {%- if 'brier_skill_ci' in q.wanted %},
    brier_skill_low, brier_skill_high
    {%- endif %}
    {%- if 'ece_ci' in q.wanted %},
    ece_low, ece_high
    {%- endif %}
    {%- if 'tp_ci' in q.wanted %},
    tp_low, tp_high
    {%- endif %}
    {%- if 'fp_ci' in q.wanted %},
    fp_low, fp_high
    {%- endif %}
    {%- if 'fn_ci' in q.wanted %},
    fn_low, fn_high
    {%- endif %}
    {%- if 'tn_ci' in q.wanted %},
    tn_low, tn_high
    {%- endif %}
    {%- if 'flagged_ci' in q.wanted %},
    flagged_low, flagged_high
    {%- endif %}
    {%- if 'flagged_rate_ci' in q.wanted %},
    flagged_rate_low, flagged_rate_high
    {%- endif %}
    {%- if 'prevalence_ci' in q.wanted %},
    prevalence_low, prevalence_high
    {%- endif %}
    {%- if 'accuracy_ci' in q.wanted %},
    accuracy_low, accuracy_high
    {%- endif %}
    {%- if 'precision_ci' in q.wanted %},
    precision_low, precision_high
    {%- endif %}
    {%- if 'recall_ci' in q.wanted %},
    recall_low, recall_high
    {%- endif %}
    {%- if 'specificity_ci' in q.wanted %},
    specificity_low, specificity_high
    {%- endif %}
    {%- if 'npv_ci' in q.wanted %},
    npv_low, npv_high
    {%- endif %}
    {%- if 'fpr_ci' in q.wanted %},
    fpr_low, fpr_high
    {%- endif %}
    {%- if 'fnr_ci' in q.wanted %},
    fnr_low, fnr_high
    {%- endif %}
    {%- if 'fdr_ci' in q.wanted %},
    fdr_low, fdr_high
    {%- endif %}
    {%- if 'balanced_accuracy_ci' in q.wanted %},
    balanced_accuracy_low, balanced_accuracy_high
    {%- endif %}
    {%- if 'f1_ci' in q.wanted %},
    f1_low, f1_high
    {%- endif %}
    {%- if 'fbeta_ci' in q.wanted %},
    fbeta_low, fbeta_high
    {%- endif %}
    {%- if 'mcc_ci' in q.wanted %},
    mcc_low, mcc_high
    {%- endif %}
    {%- if 'kappa_ci' in q.wanted %},
    kappa_low, kappa_high
    {%- endif %}
    {%- if 'jaccard_ci' in q.wanted %},
    jaccard_low, jaccard_high
    {%- endif %}
    {%- if 'youden_ci' in q.wanted %},
    youden_low, youden_high
    {%- endif %}
    {%- if 'markedness_ci' in q.wanted %},
    markedness_low, markedness_high
    {%- endif %}
    {%- if 'net_benefit_ci' in q.wanted %},
    net_benefit_low, net_benefit_high
    {%- endif %}
    {%- if 'roc_auc_ci' in q.wanted %},
    roc_auc_low, roc_auc_high
    {%- endif %}
    {%- if 'gini_ci' in q.wanted %},
    gini_low, gini_high
    {%- endif %}
    {%- if 'lr_positive_ci' in q.wanted %},
    lr_positive_low, lr_positive_high
    {%- endif %}
    {%- if 'lr_negative_ci' in q.wanted %},
    lr_negative_low, lr_negative_high
    {%- endif %}
    {%- if 'odds_ratio_ci' in q.wanted %},
    odds_ratio_low, odds_ratio_high
    {%- endif %}
    {%- if 'lift_ci' in q.wanted %},
    lift_low, lift_high
    {%- endif %}
    {%- if 'average_precision_ci' in q.wanted %},
    average_precision_low, average_precision_high
    {%- endif %}
    {%- if 'log_loss_ci' in q.wanted %},
    log_loss_low, log_loss_high
    {%- endif %}
    {%- if 'brier_ci' in q.wanted %},
    brier_low, brier_high
    {%- endif %}
  FROM sqleval_missing_shares
  CROSS JOIN sqleval_steps
),
sqleval_each_rule AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    step, n, n_missing, n_invalid, pos_total, neg_total, known_positives, known_negatives,
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.column }} {%- endfor %} END AS value,
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.low_column }} {%- endfor %} END AS low,
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.high_column }} {%- endfor %} END AS high
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
  FROM sqleval_with_steps
),
sqleval_each_group AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    step, n, n_missing, n_invalid, pos_total, neg_total, known_positives, known_negatives, value,
    low AS value_low, high AS value_high, CAST(1 AS {{ q.double }}) AS is_group
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
  FROM sqleval_each_rule
),
sqleval_stacked_3 AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    step, n, n_missing, n_invalid, pos_total, neg_total, known_positives, known_negatives, value,
    value_low, value_high, is_group
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
  FROM sqleval_each_group
  UNION ALL
  SELECT {{ sqleval.leading(q.group_keys, 'NULL AS ') }}
    step, NULL AS n, NULL AS n_missing, NULL AS n_invalid, NULL AS pos_total, NULL AS neg_total,
    NULL AS known_positives, NULL AS known_negatives, NULL AS value, NULL AS value_low,
    NULL AS value_high, NULL AS is_group
    {%- if 'cluster' in q.wanted %},
    NULL AS clusters
    {%- endif %}
  FROM sqleval_steps
),
sqleval_groups_present AS (
  SELECT *, MAX(is_group) OVER () AS any_group
  FROM sqleval_stacked_3
),
sqleval_requirements AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    step, n, n_missing, n_invalid, pos_total, neg_total, known_positives, known_negatives, value,
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.text }} {%- endfor %} END AS requirement,
    -- Each bound is moved by a part in 10^12, so that rounding alone decides nothing.
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN CASE WHEN {{ rule.has_interval }}
        THEN CASE WHEN {{ rule.comparison }} = '>='
          THEN value_high >= {{ rule.bound }}
          - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '>'
          THEN value_high > {{ rule.bound }}
          + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<='
          THEN value_low <= {{ rule.bound }}
          + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<'
          THEN value_low < {{ rule.bound }}
          - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          ELSE value_high >= {{ rule.bound }}
          - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          AND value_low <= {{ rule.bound }}
          + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END END
        ELSE CASE WHEN {{ rule.comparison }} = '>='
          THEN value >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '>'
          THEN value > {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<='
          THEN value <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<'
          THEN value < {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          ELSE value >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          AND value <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END END END {%- endfor %} END AS maybe_met,
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN CASE WHEN {{ rule.has_interval }}
        THEN CASE WHEN {{ rule.comparison }} = '>='
          THEN value_low >= {{ rule.bound }}
          - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '>'
          THEN value_low > {{ rule.bound }}
          + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<='
          THEN value_high <= {{ rule.bound }}
          + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<'
          THEN value_high < {{ rule.bound }}
          - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          ELSE value_low >= {{ rule.bound }}
          - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          AND value_high <= {{ rule.bound }}
          + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END END
        ELSE CASE WHEN {{ rule.comparison }} = '>='
          THEN value >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '>'
          THEN value > {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<='
          THEN value <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<'
          THEN value < {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          ELSE value >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          AND value <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END END END {%- endfor %} END AS surely_met,
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.quiet }} {%- endfor %} END AS quiet
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
    {%- if 'ci' in q.wanted %},
    value_low, value_high
    {%- endif %}
  FROM sqleval_groups_present
  WHERE is_group IS NOT NULL OR any_group IS NULL
),
-- An undefined value never passes, and nor does a check in which every group is too small. Cases
-- that were left out count towards a group's size, so that losing them is no way to skip.
sqleval_verdicts AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    step, COALESCE(n, 0) AS n, COALESCE(n_missing, 0) AS n_missing, n_invalid, pos_total, neg_total,
    value, requirement, maybe_met, surely_met, quiet, n + n_missing >= {{ q.min_n }} AS has_cases,
    {{ q.min_positives }} = 0 OR LEAST(known_positives, known_negatives)
      >= {{ q.min_positives }} AS has_classes
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
    {%- if 'ci' in q.wanted %},
    value_low, value_high
    {%- endif %}
  FROM sqleval_requirements
),
sqleval_verdicts_2 AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    step, n, n_missing, n_invalid, value, requirement, maybe_met, quiet,
    CASE WHEN n_invalid > 0 OR MAX(CASE WHEN has_cases AND has_classes THEN 1 ELSE 0 END)
      OVER ({{ sqleval.partition_by(q, q.models) }}) = 0 THEN 'fail'
      WHEN NOT has_cases OR NOT (has_classes OR quiet) THEN 'skipped'
      WHEN NOT COALESCE(pos_total + neg_total > 0, FALSE) OR value IS NULL THEN 'fail'
      WHEN surely_met THEN 'pass' WHEN NOT maybe_met THEN 'fail' ELSE 'inconclusive' END AS status
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
    {%- if 'ci' in q.wanted %},
    value_low, value_high
    {%- endif %}
  FROM sqleval_verdicts
),
sqleval_shown AS (
  SELECT {{ sqleval.leading(q.group_keys) }} step, n, n_missing, n_invalid, value, requirement, status
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
    {%- if 'ci' in q.wanted %},
    value_low, value_high
    {%- endif %}
  FROM sqleval_verdicts_2
  WHERE NOT quiet OR (status = 'fail' AND NOT COALESCE(maybe_met, TRUE))
)
SELECT {{ sqleval.group_columns(q, ['requirement', 'value', 'value_low', 'value_high', 'n', 'n_missing', 'clusters', 'status', 'n_invalid']) }}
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
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM sqleval_shown
{{ sqleval.order_by('sqleval_shown', q.group_keys, ['step ASC']) }}
{%- endmacro %}

{% macro check_changes(q) -%}
sqleval_missing_shares AS (
  SELECT *,
    n_missing / NULLIF(n + n_missing, 0) AS missing_share
  FROM sqleval_estimates
),
sqleval_steps AS (
  {{ sqleval.steps(q.n_rules) }}
),
sqleval_with_steps AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    is_current, tp, fp, fn, tn, pos_total, neg_total, n, n_positive, known_positives,
    known_negatives, n_missing, n_invalid, missing_share, step
    {%- if 'tp' in q.wanted %},
    tp_value
    {%- endif %}
    {%- if 'fp' in q.wanted %},
    fp_value
    {%- endif %}
    {%- if 'fn' in q.wanted %},
    fn_value
    {%- endif %}
    {%- if 'tn' in q.wanted %},
    tn_value
    {%- endif %}
    {%- if 'flagged' in q.wanted %},
    flagged_value
    {%- endif %}
    {%- if 'flagged_rate' in q.wanted %},
    flagged_rate_value
    {%- endif %}
    {%- if 'prevalence' in q.wanted %},
    prevalence_value
    {%- endif %}
    {%- if 'accuracy' in q.wanted %},
    accuracy_value
    {%- endif %}
    {%- if 'precision' in q.wanted %},
    precision_value
    {%- endif %}
    {%- if 'recall' in q.wanted %},
    recall_value
    {%- endif %}
    {%- if 'specificity' in q.wanted %},
    specificity_value
    {%- endif %}
    {%- if 'npv' in q.wanted %},
    npv_value
    {%- endif %}
    {%- if 'fpr' in q.wanted %},
    fpr_value
    {%- endif %}
    {%- if 'fnr' in q.wanted %},
    fnr_value
    {%- endif %}
    {%- if 'fdr' in q.wanted %},
    fdr_value
    {%- endif %}
    {%- if 'jaccard' in q.wanted %},
    jaccard_value
    {%- endif %}
    {%- if 'lr_positive' in q.wanted %},
    lr_positive_value
    {%- endif %}
    {%- if 'lr_negative' in q.wanted %},
    lr_negative_value
    {%- endif %}
    {%- if 'odds_ratio' in q.wanted %},
    odds_ratio_value
    {%- endif %}
    {%- if 'lift' in q.wanted %},
    lift_value
    {%- endif %}
    {%- if 'net_benefit' in q.wanted %},
    net_benefit_value
    {%- endif %}
    {%- if 'log_loss' in q.wanted %},
    log_loss_value
    {%- endif %}
    {%- if 'brier_skill' in q.wanted %},
    brier_skill_value
    {%- endif %}
    {%- if 'balanced_accuracy' in q.wanted %},
    balanced_accuracy_value
    {%- endif %}
    {%- if 'f1' in q.wanted %},
    f1_value
    {%- endif %}
    {%- if 'fbeta' in q.wanted %},
    fbeta_value
    {%- endif %}
    {%- if 'mcc' in q.wanted %},
    mcc_value
    {%- endif %}
    {%- if 'kappa' in q.wanted %},
    kappa_value
    {%- endif %}
    {%- if 'youden' in q.wanted %},
    youden_value
    {%- endif %}
    {%- if 'markedness' in q.wanted %},
    markedness_value
    {%- endif %}
    {%- if 'roc_auc' in q.wanted %},
    roc_auc_value
    {%- endif %}
    {%- if 'gini' in q.wanted %},
    gini_value
    {%- endif %}
    {%- if 'average_precision' in q.wanted %},
    average_precision_value
    {%- endif %}
    {%- if 'ks' in q.wanted %},
    ks_value
    {%- endif %}
    {%- if 'partial_auc' in q.wanted %},
    partial_auc_value
    {%- endif %}
    {%- if 'roc_auc_error' in q.wanted %},
    roc_auc_error_value
    {%- endif %}
    {%- if 'brier' in q.wanted %},
    brier_value
    {%- endif %}
    {%- if 'ece' in q.wanted %},
    ece_value
    {%- endif %}
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
    {%- if 'ks_ci' in q.wanted %},
    ks_low, ks_high
    {%- endif %}
    {%- if 'partial_auc_ci' in q.wanted %},
    partial_auc_low, partial_auc_high
    {%- endif %}
    {%- if 'roc_auc_error_ci' in q.wanted %},
    roc_auc_error_low, roc_auc_error_high
    {%- endif %}
    {%- if 'brier_skill_ci' in q.wanted %},
    brier_skill_low, brier_skill_high
    {%- endif %}
    {%- if 'ece_ci' in q.wanted %},
    ece_low, ece_high
    {%- endif %}
    {%- if 'tp_ci' in q.wanted %},
    tp_low, tp_high
    {%- endif %}
    {%- if 'fp_ci' in q.wanted %},
    fp_low, fp_high
    {%- endif %}
    {%- if 'fn_ci' in q.wanted %},
    fn_low, fn_high
    {%- endif %}
    {%- if 'tn_ci' in q.wanted %},
    tn_low, tn_high
    {%- endif %}
    {%- if 'flagged_ci' in q.wanted %},
    flagged_low, flagged_high
    {%- endif %}
    {%- if 'flagged_rate_ci' in q.wanted %},
    flagged_rate_low, flagged_rate_high
    {%- endif %}
    {%- if 'prevalence_ci' in q.wanted %},
    prevalence_low, prevalence_high
    {%- endif %}
    {%- if 'accuracy_ci' in q.wanted %},
    accuracy_low, accuracy_high
    {%- endif %}
    {%- if 'precision_ci' in q.wanted %},
    precision_low, precision_high
    {%- endif %}
    {%- if 'recall_ci' in q.wanted %},
    recall_low, recall_high
    {%- endif %}
    {%- if 'specificity_ci' in q.wanted %},
    specificity_low, specificity_high
    {%- endif %}
    {%- if 'npv_ci' in q.wanted %},
    npv_low, npv_high
    {%- endif %}
    {%- if 'fpr_ci' in q.wanted %},
    fpr_low, fpr_high
    {%- endif %}
    {%- if 'fnr_ci' in q.wanted %},
    fnr_low, fnr_high
    {%- endif %}
    {%- if 'fdr_ci' in q.wanted %},
    fdr_low, fdr_high
    {%- endif %}
    {%- if 'balanced_accuracy_ci' in q.wanted %},
    balanced_accuracy_low, balanced_accuracy_high
    {%- endif %}
    {%- if 'f1_ci' in q.wanted %},
    f1_low, f1_high
    {%- endif %}
    {%- if 'fbeta_ci' in q.wanted %},
    fbeta_low, fbeta_high
    {%- endif %}
    {%- if 'mcc_ci' in q.wanted %},
    mcc_low, mcc_high
    {%- endif %}
    {%- if 'kappa_ci' in q.wanted %},
    kappa_low, kappa_high
    {%- endif %}
    {%- if 'jaccard_ci' in q.wanted %},
    jaccard_low, jaccard_high
    {%- endif %}
    {%- if 'youden_ci' in q.wanted %},
    youden_low, youden_high
    {%- endif %}
    {%- if 'markedness_ci' in q.wanted %},
    markedness_low, markedness_high
    {%- endif %}
    {%- if 'net_benefit_ci' in q.wanted %},
    net_benefit_low, net_benefit_high
    {%- endif %}
    {%- if 'roc_auc_ci' in q.wanted %},
    roc_auc_low, roc_auc_high
    {%- endif %}
    {%- if 'gini_ci' in q.wanted %},
    gini_low, gini_high
    {%- endif %}
    {%- if 'lr_positive_ci' in q.wanted %},
    lr_positive_low, lr_positive_high
    {%- endif %}
    {%- if 'lr_negative_ci' in q.wanted %},
    lr_negative_low, lr_negative_high
    {%- endif %}
    {%- if 'odds_ratio_ci' in q.wanted %},
    odds_ratio_low, odds_ratio_high
    {%- endif %}
    {%- if 'lift_ci' in q.wanted %},
    lift_low, lift_high
    {%- endif %}
    {%- if 'average_precision_ci' in q.wanted %},
    average_precision_low, average_precision_high
    {%- endif %}
    {%- if 'log_loss_ci' in q.wanted %},
    log_loss_low, log_loss_high
    {%- endif %}
    {%- if 'brier_ci' in q.wanted %},
    brier_low, brier_high
    {%- endif %}
  FROM sqleval_missing_shares
  CROSS JOIN sqleval_steps
),
sqleval_each_rule AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    is_current, step, n, n_missing, n_invalid, pos_total, neg_total, known_positives,
    known_negatives,
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.column }} {%- endfor %} END AS value,
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.low_column }} {%- endfor %} END AS low,
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.high_column }} {%- endfor %} END AS high
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
  FROM sqleval_with_steps
),
-- The current figure beside the reference's. They share no cases.
sqleval_periods AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    step,
    MAX(CASE WHEN is_current THEN value END) AS value,
    MAX(CASE WHEN is_current THEN low END) AS low, MAX(CASE WHEN is_current THEN high END) AS high,
    MAX(CASE WHEN NOT is_current THEN value END) AS reference_value,
    MAX(CASE WHEN NOT is_current THEN low END) AS reference_low,
    MAX(CASE WHEN NOT is_current THEN high END) AS reference_high,
    MAX(CASE WHEN is_current THEN n END) AS n,
    MAX(CASE WHEN is_current THEN n_missing END) AS n_missing,
    SUM(n_invalid) AS n_invalid,
    MAX(CASE WHEN is_current THEN pos_total END) AS pos_total,
    MAX(CASE WHEN is_current THEN neg_total END) AS neg_total,
    MAX(CASE WHEN is_current THEN known_positives END) AS known_positives,
    MAX(CASE WHEN is_current THEN known_negatives END) AS known_negatives
    {%- if 'cluster' in q.wanted %},
    MAX(CASE WHEN is_current THEN clusters END) AS clusters
    {%- endif %}
  FROM sqleval_each_rule
  {{ sqleval.group_by(q.group_keys + ['step']) }}
),
-- A figure against a reference, from the interval of each. If its cases are a `part` of the
-- reference's, it is set against the rest of them, with which it shares none.
sqleval_contrast AS (
  SELECT *,
    CASE WHEN ABS(value - reference_value) <= 1e-12 * ABS(value) THEN 0
      ELSE value - reference_value END AS difference
  FROM sqleval_periods
  {{ q.fence }}
),
sqleval_contrast_2 AS (
  SELECT *,
    (reference_value - reference_low) / NULLIF(SQRT(CAST(1 AS {{ q.double }})), 0) AS rest_below,
    (reference_high - reference_value) / NULLIF(SQRT(CAST(1 AS {{ q.double }})), 0) AS rest_above
  FROM sqleval_contrast
  {{ q.fence }}
),
sqleval_contrast_3 AS (
  SELECT *,
    -- Newcombe's interval for a difference, and Donner and Zou's for a ratio.
    SQRT(POWER(value - low, 2) + POWER(rest_above, 2)) AS below,
    SQRT(POWER(high - value, 2) + POWER(rest_below, 2)) AS above
  FROM sqleval_contrast_2
  {{ q.fence }}
),
sqleval_contrast_4 AS (
  SELECT *, difference - below AS difference_low, difference + above AS difference_high
  FROM sqleval_contrast_3
  {{ q.fence }}
),
sqleval_each_group AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    step, n, n_missing, n_invalid, pos_total, neg_total, known_positives, known_negatives,
    CASE WHEN CASE {% for rule in q.rules %}
        WHEN step = {{ loop.index0 }} THEN {{ rule.is_change }} {%- endfor %} END THEN difference
      ELSE value END AS value,
    CASE WHEN CASE {% for rule in q.rules %}
        WHEN step = {{ loop.index0 }} THEN {{ rule.is_change }} {%- endfor %} END
      THEN difference_low ELSE low END AS value_low,
    CASE WHEN CASE {% for rule in q.rules %}
        WHEN step = {{ loop.index0 }} THEN {{ rule.is_change }} {%- endfor %} END
      THEN difference_high ELSE high END AS value_high,
    CAST(1 AS {{ q.double }}) AS is_group
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
  FROM sqleval_contrast_4
),
sqleval_stacked_3 AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    step, n, n_missing, n_invalid, pos_total, neg_total, known_positives, known_negatives, value,
    value_low, value_high, is_group
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
  FROM sqleval_each_group
  UNION ALL
  SELECT {{ sqleval.leading(q.group_keys, 'NULL AS ') }}
    step, NULL AS n, NULL AS n_missing, NULL AS n_invalid, NULL AS pos_total, NULL AS neg_total,
    NULL AS known_positives, NULL AS known_negatives, NULL AS value, NULL AS value_low,
    NULL AS value_high, NULL AS is_group
    {%- if 'cluster' in q.wanted %},
    NULL AS clusters
    {%- endif %}
  FROM sqleval_steps
),
sqleval_groups_present AS (
  SELECT *, MAX(is_group) OVER () AS any_group
  FROM sqleval_stacked_3
),
sqleval_requirements AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    step, n, n_missing, n_invalid, pos_total, neg_total, known_positives, known_negatives, value,
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.text }} {%- endfor %} END AS requirement,
    -- Each bound is moved by a part in 10^12, so that rounding alone decides nothing.
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN CASE WHEN {{ rule.has_interval }}
        THEN CASE WHEN {{ rule.comparison }} = '>='
          THEN value_high >= {{ rule.bound }}
          - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '>'
          THEN value_high > {{ rule.bound }}
          + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<='
          THEN value_low <= {{ rule.bound }}
          + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<'
          THEN value_low < {{ rule.bound }}
          - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          ELSE value_high >= {{ rule.bound }}
          - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          AND value_low <= {{ rule.bound }}
          + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END END
        ELSE CASE WHEN {{ rule.comparison }} = '>='
          THEN value >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '>'
          THEN value > {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<='
          THEN value <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<'
          THEN value < {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          ELSE value >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          AND value <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END END END {%- endfor %} END AS maybe_met,
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN CASE WHEN {{ rule.has_interval }}
        THEN CASE WHEN {{ rule.comparison }} = '>='
          THEN value_low >= {{ rule.bound }}
          - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '>'
          THEN value_low > {{ rule.bound }}
          + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<='
          THEN value_high <= {{ rule.bound }}
          + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<'
          THEN value_high < {{ rule.bound }}
          - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          ELSE value_low >= {{ rule.bound }}
          - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END
          AND value_high <= {{ rule.bound }}
          + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15 ELSE 1e-12 * ABS({{ rule.bound }}) END END
        ELSE CASE WHEN {{ rule.comparison }} = '>='
          THEN value >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '>'
          THEN value > {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<='
          THEN value <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          WHEN {{ rule.comparison }} = '<'
          THEN value < {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          ELSE value >= {{ rule.bound }} - CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END
          AND value <= {{ rule.bound }} + CASE WHEN {{ rule.bound }} = 0 THEN 1e-15
            ELSE 1e-12 * ABS({{ rule.bound }}) END END END {%- endfor %} END AS surely_met,
    CASE {% for rule in q.rules %} WHEN step = {{ loop.index0 }}
      THEN {{ rule.quiet }} {%- endfor %} END AS quiet
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
    {%- if 'ci' in q.wanted %},
    value_low, value_high
    {%- endif %}
  FROM sqleval_groups_present
  WHERE is_group IS NOT NULL OR any_group IS NULL
),
-- An undefined value never passes, and nor does a check in which every group is too small. Cases
-- that were left out count towards a group's size, so that losing them is no way to skip.
sqleval_verdicts AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    step, COALESCE(n, 0) AS n, COALESCE(n_missing, 0) AS n_missing, n_invalid, pos_total, neg_total,
    value, requirement, maybe_met, surely_met, quiet, n + n_missing >= {{ q.min_n }} AS has_cases,
    {{ q.min_positives }} = 0 OR LEAST(known_positives, known_negatives)
      >= {{ q.min_positives }} AS has_classes
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
    {%- if 'ci' in q.wanted %},
    value_low, value_high
    {%- endif %}
  FROM sqleval_requirements
),
sqleval_verdicts_2 AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    step, n, n_missing, n_invalid, value, requirement, maybe_met, quiet,
    CASE WHEN n_invalid > 0 OR MAX(CASE WHEN has_cases AND has_classes THEN 1 ELSE 0 END)
      OVER ({{ sqleval.partition_by(q, q.models) }}) = 0 THEN 'fail'
      WHEN NOT has_cases OR NOT (has_classes OR quiet) THEN 'skipped'
      WHEN NOT COALESCE(pos_total + neg_total > 0, FALSE) OR value IS NULL THEN 'fail'
      WHEN surely_met THEN 'pass' WHEN NOT maybe_met THEN 'fail' ELSE 'inconclusive' END AS status
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
    {%- if 'ci' in q.wanted %},
    value_low, value_high
    {%- endif %}
  FROM sqleval_verdicts
),
sqleval_shown AS (
  SELECT {{ sqleval.leading(q.group_keys) }} step, n, n_missing, n_invalid, value, requirement, status
    {%- if 'cluster' in q.wanted %},
    clusters
    {%- endif %}
    {%- if 'ci' in q.wanted %},
    value_low, value_high
    {%- endif %}
  FROM sqleval_verdicts_2
  WHERE NOT quiet OR (status = 'fail' AND NOT COALESCE(maybe_met, TRUE))
)
SELECT {{ sqleval.group_columns(q, ['requirement', 'value', 'value_low', 'value_high', 'n', 'n_missing', 'clusters', 'status', 'n_invalid']) }}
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
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM sqleval_shown
{{ sqleval.order_by('sqleval_shown', q.group_keys, ['step ASC']) }}
{%- endmacro %}
