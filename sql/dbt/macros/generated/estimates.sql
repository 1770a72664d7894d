{# Generated from sql/ by `make generate`. #}

{% macro estimates(q) -%}
sqleval_metrics AS (
  SELECT *
    {%- if 'tp' in q.wanted %},
    -- Positives that are flagged.
    CASE WHEN has_threshold THEN tp END AS tp_value
    {%- endif %}
    {%- if 'fp' in q.wanted %},
    -- Negatives that are flagged: false alarms.
    CASE WHEN has_threshold THEN fp END AS fp_value
    {%- endif %}
    {%- if 'fn' in q.wanted %},
    -- Positives that are not flagged: misses.
    CASE WHEN has_threshold THEN fn END AS fn_value
    {%- endif %}
    {%- if 'tn' in q.wanted %},
    -- Negatives that are not flagged.
    CASE WHEN has_threshold THEN tn END AS tn_value
    {%- endif %}
    {%- if 'flagged' in q.wanted %},
    -- Cases that are flagged.
    CASE WHEN has_threshold THEN tp + fp END AS flagged_value
    {%- endif %}
    {%- if 'flagged_rate' in q.wanted %},
    -- Share of cases that are flagged.
    CASE WHEN has_threshold THEN (tp + fp) / NULLIF(tp + fp + fn + tn, 0) END AS flagged_rate_value
    {%- endif %}
    {%- if 'prevalence' in q.wanted %},
    -- Share of cases that are positive.
    CASE WHEN is_valid THEN (tp + fn) / NULLIF(tp + fp + fn + tn, 0) END AS prevalence_value
    {%- endif %}
    {%- if 'accuracy' in q.wanted %},
    -- Share of cases called correctly. When positives are rare, flagging nobody scores well.
    CASE WHEN has_threshold THEN (tp + tn) / NULLIF(tp + fp + fn + tn, 0) END AS accuracy_value
    {%- endif %}
    {%- if 'precision' in q.wanted %},
    -- Share of flagged cases that are positive.
    CASE WHEN has_threshold THEN tp / NULLIF(tp + fp, 0) END AS precision_value
    {%- endif %}
    {%- if 'recall' in q.wanted %},
    -- Share of positives that are flagged.
    CASE WHEN has_threshold THEN tp / NULLIF(tp + fn, 0) END AS recall_value
    {%- endif %}
    {%- if 'specificity' in q.wanted %},
    -- Share of negatives that are not flagged.
    CASE WHEN has_threshold THEN tn / NULLIF(tn + fp, 0) END AS specificity_value
    {%- endif %}
    {%- if 'npv' in q.wanted %},
    -- Share of unflagged cases that are negative.
    CASE WHEN has_threshold THEN tn / NULLIF(tn + fn, 0) END AS npv_value
    {%- endif %}
    {%- if 'fpr' in q.wanted %},
    -- Share of negatives that are flagged.
    CASE WHEN has_threshold THEN fp / NULLIF(fp + tn, 0) END AS fpr_value
    {%- endif %}
    {%- if 'fnr' in q.wanted %},
    -- Share of positives that are missed.
    CASE WHEN has_threshold THEN fn / NULLIF(tp + fn, 0) END AS fnr_value
    {%- endif %}
    {%- if 'fdr' in q.wanted %},
    -- Share of flagged cases that are false alarms.
    CASE WHEN has_threshold THEN fp / NULLIF(tp + fp, 0) END AS fdr_value
    {%- endif %}
    {%- if 'balanced_accuracy' in q.wanted %},
    -- Mean of the shares of positives and of negatives called correctly; chance is 0.5.
    CASE WHEN has_threshold THEN (tp / NULLIF(tp + fn, 0) + tn / NULLIF(tn + fp, 0))
      / 2 END AS balanced_accuracy_raw
    {%- endif %}
    {%- if 'f1' in q.wanted %},
    -- Harmonic mean of precision and recall.
    CASE WHEN has_threshold THEN 2 * tp / NULLIF(2 * tp + fp + fn, 0) END AS f1_raw
    {%- endif %}
    {%- if 'fbeta' in q.wanted %},
    -- F1 with recall counting beta times as much as precision.
    CASE WHEN has_threshold THEN (1 + {{ q.beta }} * {{ q.beta }}) * tp
      / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp + {{ q.beta }} * {{ q.beta }} * fn + fp, 0)
      END AS fbeta_raw
    {%- endif %}
    {%- if 'mcc' in q.wanted %},
    -- Correlation between the flags and the outcomes (Matthews); chance is 0.
    CASE WHEN has_threshold THEN (tp * tn - fp * fn)
      / NULLIF((tp + fp) * (tn + fn) * SQRT((tp + fn) * (tn + fp)
          / NULLIF((tp + fp) * (tn + fn), 0)), 0) END AS mcc_raw
    {%- endif %}
    {%- if 'kappa' in q.wanted %},
    -- Agreement beyond chance (Cohen).
    CASE WHEN has_threshold THEN 2 * (tp * tn - fp * fn)
      / NULLIF((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn), 0) END AS kappa_raw
    {%- endif %}
    {%- if 'jaccard' in q.wanted %},
    -- Overlap of the flagged cases and the positives.
    CASE WHEN has_threshold THEN tp / NULLIF(tp + fp + fn, 0) END AS jaccard_value
    {%- endif %}
    {%- if 'youden' in q.wanted %},
    -- Recall minus the false positive rate (Youden's J); chance is 0.
    CASE WHEN has_threshold THEN tp / NULLIF(tp + fn, 0)
      - fp / NULLIF(fp + tn, 0) END AS youden_raw
    {%- endif %}
    {%- if 'markedness' in q.wanted %},
    -- Precision minus the share of unflagged cases that are positive; chance is 0.
    CASE WHEN has_threshold THEN tp / NULLIF(tp + fp, 0)
      - fn / NULLIF(tn + fn, 0) END AS markedness_raw
    {%- endif %}
    {%- if 'lr_positive' in q.wanted %},
    -- How much a flag multiplies the odds of being positive.
    CASE WHEN has_threshold THEN tp / NULLIF(tp + fn, 0)
      / NULLIF(fp / NULLIF(fp + tn, 0), 0) END AS lr_positive_value
    {%- endif %}
    {%- if 'lr_negative' in q.wanted %},
    -- How much the lack of a flag multiplies the odds of being positive.
    CASE WHEN has_threshold THEN fn / NULLIF(tp + fn, 0)
      / NULLIF(tn / NULLIF(tn + fp, 0), 0) END AS lr_negative_value
    {%- endif %}
    {%- if 'odds_ratio' in q.wanted %},
    -- Odds of being positive when flagged, over the odds when not.
    CASE WHEN has_threshold THEN tp * tn / NULLIF(fp * fn, 0) END AS odds_ratio_value
    {%- endif %}
    {%- if 'lift' in q.wanted %},
    -- How many times more positives are found than by flagging as many at random; chance is 1.
    CASE WHEN has_threshold THEN tp / NULLIF(tp + fn, 0)
      / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn, 0), 0) END AS lift_value
    {%- endif %}
    {%- if 'net_benefit' in q.wanted %},
    -- True positives per case, less false alarms priced at the threshold's odds (decision curves).
    CASE WHEN has_threshold THEN CASE WHEN {{ q.lower }} THEN NULL
        WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
        THEN tp - fp * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
        WHEN {{ q.threshold }} > 1 AND tp + fp = 0 THEN 0 END
      / NULLIF(tp + fp + fn + tn, 0) END AS net_benefit_value
    {%- endif %}
    {%- if 'roc_auc' in q.wanted %},
    -- Chance that a positive outscores a negative; a tie counts half.
    CASE WHEN is_valid THEN pairs_won / NULLIF(positives * negatives, 0) END AS roc_auc_raw
    {%- endif %}
    {%- if 'gini' in q.wanted %},
    -- The AUC rescaled so that chance is 0.
    CASE WHEN is_valid THEN 2 * (pairs_won / NULLIF(positives * negatives, 0)) - 1 END AS gini_raw
    {%- endif %}
    {%- if 'average_precision' in q.wanted %},
    -- Precision at each positive's score, averaged over the positives; chance is the prevalence.
    CASE WHEN is_valid THEN precisions / NULLIF(positives, 0) END AS average_precision_raw
    {%- endif %}
    {%- if 'ks' in q.wanted %},
    -- Largest gap between the score distributions of the two classes (Kolmogorov-Smirnov).
    CASE WHEN is_valid THEN ks_max END AS ks_raw
    {%- endif %}
    {%- if 'partial_auc' in q.wanted %},
    -- Area under the ROC curve up to max_fpr, standardized so that chance is 0.5 (McClish).
    CASE WHEN is_valid THEN (1 + (pairs_won_early / NULLIF(positives * negatives, 0)
          - {{ q.max_fpr }} * {{ q.max_fpr }} / 2)
        / NULLIF({{ q.max_fpr }} - {{ q.max_fpr }} * {{ q.max_fpr }} / 2, 0))
      / 2 END AS partial_auc_raw
    {%- endif %}
    {%- if 'roc_auc_error' in q.wanted %},
    -- Half the share of tied pairs: the most that breaking the ties could move the AUC.
    CASE WHEN is_valid THEN pairs_tied / 2
      / NULLIF(positives * negatives, 0) END AS roc_auc_error_raw
    {%- endif %}
    {%- if 'log_loss' in q.wanted %},
    -- Mean surprise at the outcome. Confident mistakes cost most. Probabilities are clipped at
    -- 2^-52.
    CASE WHEN has_probabilities THEN log_loss_sum
      / NULLIF(pos_total + neg_total, 0) END AS log_loss_value
    {%- endif %}
    {%- if 'brier' in q.wanted %},
    -- Mean squared gap between the score and the outcome.
    CASE WHEN has_probabilities THEN brier_sum / NULLIF(pos_total + neg_total, 0) END AS brier_raw
    {%- endif %}
    {%- if 'brier_skill' in q.wanted %},
    -- Share of the Brier score saved over always predicting the prevalence; chance is 0.
    CASE WHEN has_probabilities THEN 1
      - brier_skill_sum / NULLIF(pos_total + neg_total, 0) * POWER(positives + neg_weight, 2)
      / NULLIF(positives * neg_weight, 0) END AS brier_skill_value
    {%- endif %}
    {%- if 'ece' in q.wanted %},
    -- Gap between the mean score and the rate of positives, averaged over ten equal-width bins.
    CASE WHEN has_probabilities THEN (ABS(ece_sum) + ABS(ece_sum_2) + ABS(ece_sum_3)
        + ABS(ece_sum_4) + ABS(ece_sum_5) + ABS(ece_sum_6) + ABS(ece_sum_7) + ABS(ece_sum_8)
        + ABS(ece_sum_9) + ABS(ece_sum_10)) / NULLIF(positives + neg_weight, 0) END AS ece_raw
    {%- endif %}
  FROM sqleval_totals
),
-- Rounding must not carry a metric out of its range.
sqleval_in_range AS (
  SELECT *
    {%- if 'balanced_accuracy' in q.wanted %},
    CASE WHEN balanced_accuracy_raw < 0 THEN 0 WHEN balanced_accuracy_raw > 1 THEN 1
      ELSE balanced_accuracy_raw END AS balanced_accuracy_value
    {%- endif %}
    {%- if 'f1' in q.wanted %},
    CASE WHEN f1_raw < 0 THEN 0 WHEN f1_raw > 1 THEN 1 ELSE f1_raw END AS f1_value
    {%- endif %}
    {%- if 'fbeta' in q.wanted %},
    CASE WHEN fbeta_raw < 0 THEN 0 WHEN fbeta_raw > 1 THEN 1 ELSE fbeta_raw END AS fbeta_value
    {%- endif %}
    {%- if 'mcc' in q.wanted %},
    CASE WHEN mcc_raw < -1 THEN -1 WHEN mcc_raw > 1 THEN 1 ELSE mcc_raw END AS mcc_value
    {%- endif %}
    {%- if 'kappa' in q.wanted %},
    CASE WHEN kappa_raw < -1 THEN -1 WHEN kappa_raw > 1 THEN 1 ELSE kappa_raw END AS kappa_value
    {%- endif %}
    {%- if 'youden' in q.wanted %},
    CASE WHEN youden_raw < -1 THEN -1 WHEN youden_raw > 1 THEN 1
      ELSE youden_raw END AS youden_value
    {%- endif %}
    {%- if 'markedness' in q.wanted %},
    CASE WHEN markedness_raw < -1 THEN -1 WHEN markedness_raw > 1 THEN 1
      ELSE markedness_raw END AS markedness_value
    {%- endif %}
    {%- if 'roc_auc' in q.wanted %},
    CASE WHEN roc_auc_raw < 0 THEN 0 WHEN roc_auc_raw > 1 THEN 1
      ELSE roc_auc_raw END AS roc_auc_value
    {%- endif %}
    {%- if 'gini' in q.wanted %},
    CASE WHEN gini_raw < -1 THEN -1 WHEN gini_raw > 1 THEN 1 ELSE gini_raw END AS gini_value
    {%- endif %}
    {%- if 'average_precision' in q.wanted %},
    CASE WHEN average_precision_raw < 0 THEN 0 WHEN average_precision_raw > 1 THEN 1
      ELSE average_precision_raw END AS average_precision_value
    {%- endif %}
    {%- if 'ks' in q.wanted %},
    CASE WHEN ks_raw < 0 THEN 0 WHEN ks_raw > 1 THEN 1 ELSE ks_raw END AS ks_value
    {%- endif %}
    {%- if 'partial_auc' in q.wanted %},
    CASE WHEN partial_auc_raw < 0 THEN 0 WHEN partial_auc_raw > 1 THEN 1
      ELSE partial_auc_raw END AS partial_auc_value
    {%- endif %}
    {%- if 'roc_auc_error' in q.wanted %},
    CASE WHEN roc_auc_error_raw < 0 THEN 0 WHEN roc_auc_error_raw > 0.5 THEN 0.5
      ELSE roc_auc_error_raw END AS roc_auc_error_value
    {%- endif %}
    {%- if 'brier' in q.wanted %},
    CASE WHEN brier_raw < 0 THEN 0 WHEN brier_raw > 1 THEN 1 ELSE brier_raw END AS brier_value
    {%- endif %}
    {%- if 'ece' in q.wanted %},
    CASE WHEN ece_raw < 0 THEN 0 WHEN ece_raw > 1 THEN 1 ELSE ece_raw END AS ece_value
    {%- endif %}
  FROM sqleval_metrics
),
-- Each count a little higher and lower, for the slopes of the delta method.
sqleval_nudges AS (
  SELECT {{ sqleval.leading(q.group_keys) }} pos_total, neg_total, n, n_positive, n_missing, n_invalid
    {%- if 'ci' in q.wanted %},
    tp, fp, fn, tn, tp_square, fp_square, fn_square, tn_square, pos_total_square, neg_total_square,
    CASE WHEN {{ q.weighted }} THEN lightest ELSE CAST(1 AS {{ q.double }}) END AS lightest
    {%- endif %}
    {%- if 'log_loss_ci' in q.wanted %},
    log_loss_spread_sum, log_loss_spread_sum_2
    {%- endif %}
    {%- if 'brier_ci' in q.wanted %},
    brier_spread_sum, brier_spread_sum_2
    {%- endif %}
    {%- if 'average_precision_ci' in q.wanted or 'gini_ci' in q.wanted or 'roc_auc_ci' in q.wanted %},
    positives, negatives
    {%- endif %}
    {%- if 'gini_ci' in q.wanted or 'roc_auc_ci' in q.wanted %},
    pos_placements_squared, placements, pos_placements
    {%- endif %}
    {%- if 'average_precision_ci' in q.wanted or 'gini_ci' in q.wanted or 'roc_auc_ci' in q.wanted %},
    positive_squares
    {%- endif %}
    {%- if 'gini_ci' in q.wanted or 'roc_auc_ci' in q.wanted %},
    neg_placements_squared, neg_placements
    {%- endif %}
    {%- if 'average_precision_ci' in q.wanted or 'gini_ci' in q.wanted or 'roc_auc_ci' in q.wanted %},
    negative_squares
    {%- endif %}
    {%- if 'average_precision_ci' in q.wanted %},
    precisions, pos_pulls_squared, pos_pulls, neg_pulls_squared
    {%- endif %}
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
    {%- if 'ci' in q.wanted %},
    {{ q.z }} AS z, pos_total + neg_total AS whole
    {%- endif %}
    {%- if 'brier_ci' in q.wanted or 'log_loss_ci' in q.wanted %},
    pos_total_square + neg_total_square AS whole_square
    {%- endif %}
    {%- if 'ci' in q.wanted %},
    tp * 1.00001 AS tp_up, tp * 0.99999 AS tp_down, fp * 1.00001 AS fp_up, fp * 0.99999 AS fp_down,
    fn * 1.00001 AS fn_up, fn * 0.99999 AS fn_down, tn * 1.00001 AS tn_up, tn * 0.99999 AS tn_down
    {%- endif %}
  FROM sqleval_in_range
),
-- How each formula changes with each count, for the delta method.
sqleval_slopes AS (
  SELECT *
    {%- if 'balanced_accuracy_ci' in q.wanted %},
    CASE WHEN tp > 0 THEN ((tp_up / NULLIF(tp_up + fn, 0) + tn / NULLIF(tn + fp, 0)) / 2
        - (tp_down / NULLIF(tp_down + fn, 0) + tn / NULLIF(tn + fp, 0)) / 2) / NULLIF(2e-05 * tp, 0)
      ELSE 0 END AS balanced_accuracy_by_tp,
    CASE WHEN fp > 0 THEN ((tp / NULLIF(tp + fn, 0) + tn / NULLIF(tn + fp_up, 0)) / 2
        - (tp / NULLIF(tp + fn, 0) + tn / NULLIF(tn + fp_down, 0)) / 2) / NULLIF(2e-05 * fp, 0)
      ELSE 0 END AS balanced_accuracy_by_fp,
    CASE WHEN fn > 0 THEN ((tp / NULLIF(tp + fn_up, 0) + tn / NULLIF(tn + fp, 0)) / 2
        - (tp / NULLIF(tp + fn_down, 0) + tn / NULLIF(tn + fp, 0)) / 2) / NULLIF(2e-05 * fn, 0)
      ELSE 0 END AS balanced_accuracy_by_fn,
    CASE WHEN tn > 0 THEN ((tp / NULLIF(tp + fn, 0) + tn_up / NULLIF(tn_up + fp, 0)) / 2
        - (tp / NULLIF(tp + fn, 0) + tn_down / NULLIF(tn_down + fp, 0)) / 2) / NULLIF(2e-05 * tn, 0)
      ELSE 0 END AS balanced_accuracy_by_tn
    {%- endif %}
    {%- if 'f1_ci' in q.wanted %},
    CASE WHEN tp > 0 THEN (2 * tp_up / NULLIF(2 * tp_up + fp + fn, 0)
        - 2 * tp_down / NULLIF(2 * tp_down + fp + fn, 0)) / NULLIF(2e-05 * tp, 0)
      ELSE 0 END AS f1_by_tp,
    CASE WHEN fp > 0 THEN (2 * tp / NULLIF(2 * tp + fp_up + fn, 0)
        - 2 * tp / NULLIF(2 * tp + fp_down + fn, 0)) / NULLIF(2e-05 * fp, 0) ELSE 0 END AS f1_by_fp,
    CASE WHEN fn > 0 THEN (2 * tp / NULLIF(2 * tp + fp + fn_up, 0)
        - 2 * tp / NULLIF(2 * tp + fp + fn_down, 0)) / NULLIF(2e-05 * fn, 0) ELSE 0 END AS f1_by_fn
    {%- endif %}
    {%- if 'fbeta_ci' in q.wanted %},
    CASE WHEN tp > 0 THEN ((1 + {{ q.beta }} * {{ q.beta }}) * tp_up
        / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp_up + {{ q.beta }} * {{ q.beta }} * fn + fp,
          0) - (1 + {{ q.beta }} * {{ q.beta }}) * tp_down
        / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp_down + {{ q.beta }} * {{ q.beta }} * fn
          + fp, 0)) / NULLIF(2e-05 * tp, 0) ELSE 0 END AS fbeta_by_tp,
    CASE WHEN fp > 0 THEN ((1 + {{ q.beta }} * {{ q.beta }}) * tp
        / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp + {{ q.beta }} * {{ q.beta }} * fn + fp_up,
          0) - (1 + {{ q.beta }} * {{ q.beta }}) * tp
        / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp + {{ q.beta }} * {{ q.beta }} * fn
          + fp_down, 0)) / NULLIF(2e-05 * fp, 0) ELSE 0 END AS fbeta_by_fp,
    CASE WHEN fn > 0 THEN ((1 + {{ q.beta }} * {{ q.beta }}) * tp
        / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp + {{ q.beta }} * {{ q.beta }} * fn_up + fp,
          0) - (1 + {{ q.beta }} * {{ q.beta }}) * tp
        / NULLIF((1 + {{ q.beta }} * {{ q.beta }}) * tp + {{ q.beta }} * {{ q.beta }} * fn_down
          + fp, 0)) / NULLIF(2e-05 * fn, 0) ELSE 0 END AS fbeta_by_fn
    {%- endif %}
    {%- if 'mcc_ci' in q.wanted %},
    CASE WHEN tp > 0 THEN ((tp_up * tn - fp * fn)
        / NULLIF((tp_up + fp) * (tn + fn)
          * SQRT((tp_up + fn) * (tn + fp) / NULLIF((tp_up + fp) * (tn + fn), 0)), 0)
        - (tp_down * tn - fp * fn) / NULLIF((tp_down + fp) * (tn + fn)
          * SQRT((tp_down + fn) * (tn + fp) / NULLIF((tp_down + fp) * (tn + fn), 0)), 0))
      / NULLIF(2e-05 * tp, 0) ELSE 0 END AS mcc_by_tp,
    CASE WHEN fp > 0 THEN ((tp * tn - fp_up * fn)
        / NULLIF((tp + fp_up) * (tn + fn)
          * SQRT((tp + fn) * (tn + fp_up) / NULLIF((tp + fp_up) * (tn + fn), 0)), 0)
        - (tp * tn - fp_down * fn) / NULLIF((tp + fp_down) * (tn + fn)
          * SQRT((tp + fn) * (tn + fp_down) / NULLIF((tp + fp_down) * (tn + fn), 0)), 0))
      / NULLIF(2e-05 * fp, 0) ELSE 0 END AS mcc_by_fp,
    CASE WHEN fn > 0 THEN ((tp * tn - fp * fn_up)
        / NULLIF((tp + fp) * (tn + fn_up)
          * SQRT((tp + fn_up) * (tn + fp) / NULLIF((tp + fp) * (tn + fn_up), 0)), 0)
        - (tp * tn - fp * fn_down) / NULLIF((tp + fp) * (tn + fn_down)
          * SQRT((tp + fn_down) * (tn + fp) / NULLIF((tp + fp) * (tn + fn_down), 0)), 0))
      / NULLIF(2e-05 * fn, 0) ELSE 0 END AS mcc_by_fn,
    CASE WHEN tn > 0 THEN ((tp * tn_up - fp * fn)
        / NULLIF((tp + fp) * (tn_up + fn)
          * SQRT((tp + fn) * (tn_up + fp) / NULLIF((tp + fp) * (tn_up + fn), 0)), 0)
        - (tp * tn_down - fp * fn) / NULLIF((tp + fp) * (tn_down + fn)
          * SQRT((tp + fn) * (tn_down + fp) / NULLIF((tp + fp) * (tn_down + fn), 0)), 0))
      / NULLIF(2e-05 * tn, 0) ELSE 0 END AS mcc_by_tn
    {%- endif %}
    {%- if 'kappa_ci' in q.wanted %},
    CASE WHEN tp > 0 THEN (2 * (tp_up * tn - fp * fn)
        / NULLIF((tp_up + fp) * (fp + tn) + (tp_up + fn) * (fn + tn), 0)
        - 2 * (tp_down * tn - fp * fn) / NULLIF((tp_down + fp) * (fp + tn)
          + (tp_down + fn) * (fn + tn), 0)) / NULLIF(2e-05 * tp, 0) ELSE 0 END AS kappa_by_tp,
    CASE WHEN fp > 0 THEN (2 * (tp * tn - fp_up * fn)
        / NULLIF((tp + fp_up) * (fp_up + tn) + (tp + fn) * (fn + tn), 0)
        - 2 * (tp * tn - fp_down * fn) / NULLIF((tp + fp_down) * (fp_down + tn)
          + (tp + fn) * (fn + tn), 0)) / NULLIF(2e-05 * fp, 0) ELSE 0 END AS kappa_by_fp,
    CASE WHEN fn > 0 THEN (2 * (tp * tn - fp * fn_up)
        / NULLIF((tp + fp) * (fp + tn) + (tp + fn_up) * (fn_up + tn), 0)
        - 2 * (tp * tn - fp * fn_down) / NULLIF((tp + fp) * (fp + tn)
          + (tp + fn_down) * (fn_down + tn), 0)) / NULLIF(2e-05 * fn, 0) ELSE 0 END AS kappa_by_fn,
    CASE WHEN tn > 0 THEN (2 * (tp * tn_up - fp * fn)
        / NULLIF((tp + fp) * (fp + tn_up) + (tp + fn) * (fn + tn_up), 0)
        - 2 * (tp * tn_down - fp * fn) / NULLIF((tp + fp) * (fp + tn_down)
          + (tp + fn) * (fn + tn_down), 0)) / NULLIF(2e-05 * tn, 0) ELSE 0 END AS kappa_by_tn
    {%- endif %}
    {%- if 'youden_ci' in q.wanted %},
    CASE WHEN tp > 0 THEN (tp_up / NULLIF(tp_up + fn, 0) - fp / NULLIF(fp + tn, 0)
        - (tp_down / NULLIF(tp_down + fn, 0) - fp / NULLIF(fp + tn, 0))) / NULLIF(2e-05 * tp, 0)
      ELSE 0 END AS youden_by_tp,
    CASE WHEN fp > 0 THEN (tp / NULLIF(tp + fn, 0) - fp_up / NULLIF(fp_up + tn, 0)
        - (tp / NULLIF(tp + fn, 0) - fp_down / NULLIF(fp_down + tn, 0))) / NULLIF(2e-05 * fp, 0)
      ELSE 0 END AS youden_by_fp,
    CASE WHEN fn > 0 THEN (tp / NULLIF(tp + fn_up, 0) - fp / NULLIF(fp + tn, 0)
        - (tp / NULLIF(tp + fn_down, 0) - fp / NULLIF(fp + tn, 0))) / NULLIF(2e-05 * fn, 0)
      ELSE 0 END AS youden_by_fn,
    CASE WHEN tn > 0 THEN (tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn_up, 0)
        - (tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn_down, 0))) / NULLIF(2e-05 * tn, 0)
      ELSE 0 END AS youden_by_tn
    {%- endif %}
    {%- if 'markedness_ci' in q.wanted %},
    CASE WHEN tp > 0 THEN (tp_up / NULLIF(tp_up + fp, 0) - fn / NULLIF(tn + fn, 0)
        - (tp_down / NULLIF(tp_down + fp, 0) - fn / NULLIF(tn + fn, 0))) / NULLIF(2e-05 * tp, 0)
      ELSE 0 END AS markedness_by_tp,
    CASE WHEN fp > 0 THEN (tp / NULLIF(tp + fp_up, 0) - fn / NULLIF(tn + fn, 0)
        - (tp / NULLIF(tp + fp_down, 0) - fn / NULLIF(tn + fn, 0))) / NULLIF(2e-05 * fp, 0)
      ELSE 0 END AS markedness_by_fp,
    CASE WHEN fn > 0 THEN (tp / NULLIF(tp + fp, 0) - fn_up / NULLIF(tn + fn_up, 0)
        - (tp / NULLIF(tp + fp, 0) - fn_down / NULLIF(tn + fn_down, 0))) / NULLIF(2e-05 * fn, 0)
      ELSE 0 END AS markedness_by_fn,
    CASE WHEN tn > 0 THEN (tp / NULLIF(tp + fp, 0) - fn / NULLIF(tn_up + fn, 0)
        - (tp / NULLIF(tp + fp, 0) - fn / NULLIF(tn_down + fn, 0))) / NULLIF(2e-05 * tn, 0)
      ELSE 0 END AS markedness_by_tn
    {%- endif %}
    {%- if 'lr_positive_ci' in q.wanted %},
    CASE WHEN tp > 0 THEN (tp_up / NULLIF(tp_up + fn, 0) / NULLIF(fp / NULLIF(fp + tn, 0), 0)
        - tp_down / NULLIF(tp_down + fn, 0) / NULLIF(fp / NULLIF(fp + tn, 0), 0))
      / NULLIF(2e-05 * tp, 0) ELSE 0 END AS lr_positive_by_tp,
    CASE WHEN fp > 0 THEN (tp / NULLIF(tp + fn, 0) / NULLIF(fp_up / NULLIF(fp_up + tn, 0), 0)
        - tp / NULLIF(tp + fn, 0) / NULLIF(fp_down / NULLIF(fp_down + tn, 0), 0))
      / NULLIF(2e-05 * fp, 0) ELSE 0 END AS lr_positive_by_fp,
    CASE WHEN fn > 0 THEN (tp / NULLIF(tp + fn_up, 0) / NULLIF(fp / NULLIF(fp + tn, 0), 0)
        - tp / NULLIF(tp + fn_down, 0) / NULLIF(fp / NULLIF(fp + tn, 0), 0)) / NULLIF(2e-05 * fn, 0)
      ELSE 0 END AS lr_positive_by_fn,
    CASE WHEN tn > 0 THEN (tp / NULLIF(tp + fn, 0) / NULLIF(fp / NULLIF(fp + tn_up, 0), 0)
        - tp / NULLIF(tp + fn, 0) / NULLIF(fp / NULLIF(fp + tn_down, 0), 0)) / NULLIF(2e-05 * tn, 0)
      ELSE 0 END AS lr_positive_by_tn
    {%- endif %}
    {%- if 'lr_negative_ci' in q.wanted %},
    CASE WHEN tp > 0 THEN (fn / NULLIF(tp_up + fn, 0) / NULLIF(tn / NULLIF(tn + fp, 0), 0)
        - fn / NULLIF(tp_down + fn, 0) / NULLIF(tn / NULLIF(tn + fp, 0), 0)) / NULLIF(2e-05 * tp, 0)
      ELSE 0 END AS lr_negative_by_tp,
    CASE WHEN fp > 0 THEN (fn / NULLIF(tp + fn, 0) / NULLIF(tn / NULLIF(tn + fp_up, 0), 0)
        - fn / NULLIF(tp + fn, 0) / NULLIF(tn / NULLIF(tn + fp_down, 0), 0)) / NULLIF(2e-05 * fp, 0)
      ELSE 0 END AS lr_negative_by_fp,
    CASE WHEN fn > 0 THEN (fn_up / NULLIF(tp + fn_up, 0) / NULLIF(tn / NULLIF(tn + fp, 0), 0)
        - fn_down / NULLIF(tp + fn_down, 0) / NULLIF(tn / NULLIF(tn + fp, 0), 0))
      / NULLIF(2e-05 * fn, 0) ELSE 0 END AS lr_negative_by_fn,
    CASE WHEN tn > 0 THEN (fn / NULLIF(tp + fn, 0) / NULLIF(tn_up / NULLIF(tn_up + fp, 0), 0)
        - fn / NULLIF(tp + fn, 0) / NULLIF(tn_down / NULLIF(tn_down + fp, 0), 0))
      / NULLIF(2e-05 * tn, 0) ELSE 0 END AS lr_negative_by_tn
    {%- endif %}
    {%- if 'odds_ratio_ci' in q.wanted %},
    CASE WHEN tp > 0 THEN (tp_up * tn / NULLIF(fp * fn, 0) - tp_down * tn / NULLIF(fp * fn, 0))
      / NULLIF(2e-05 * tp, 0) ELSE 0 END AS odds_ratio_by_tp,
    CASE WHEN fp > 0 THEN (tp * tn / NULLIF(fp_up * fn, 0) - tp * tn / NULLIF(fp_down * fn, 0))
      / NULLIF(2e-05 * fp, 0) ELSE 0 END AS odds_ratio_by_fp,
    CASE WHEN fn > 0 THEN (tp * tn / NULLIF(fp * fn_up, 0) - tp * tn / NULLIF(fp * fn_down, 0))
      / NULLIF(2e-05 * fn, 0) ELSE 0 END AS odds_ratio_by_fn,
    CASE WHEN tn > 0 THEN (tp * tn_up / NULLIF(fp * fn, 0) - tp * tn_down / NULLIF(fp * fn, 0))
      / NULLIF(2e-05 * tn, 0) ELSE 0 END AS odds_ratio_by_tn
    {%- endif %}
    {%- if 'lift_ci' in q.wanted %},
    CASE WHEN tp > 0 THEN (tp_up / NULLIF(tp_up + fn, 0)
        / NULLIF((tp_up + fp) / NULLIF(tp_up + fp + fn + tn, 0), 0)
        - tp_down / NULLIF(tp_down + fn, 0)
        / NULLIF((tp_down + fp) / NULLIF(tp_down + fp + fn + tn, 0), 0)) / NULLIF(2e-05 * tp, 0)
      ELSE 0 END AS lift_by_tp,
    CASE WHEN fp > 0 THEN (tp / NULLIF(tp + fn, 0)
        / NULLIF((tp + fp_up) / NULLIF(tp + fp_up + fn + tn, 0), 0)
        - tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp_down) / NULLIF(tp + fp_down + fn + tn, 0), 0))
      / NULLIF(2e-05 * fp, 0) ELSE 0 END AS lift_by_fp,
    CASE WHEN fn > 0 THEN (tp / NULLIF(tp + fn_up, 0)
        / NULLIF((tp + fp) / NULLIF(tp + fp + fn_up + tn, 0), 0)
        - tp / NULLIF(tp + fn_down, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn_down + tn, 0), 0))
      / NULLIF(2e-05 * fn, 0) ELSE 0 END AS lift_by_fn,
    CASE WHEN tn > 0 THEN (tp / NULLIF(tp + fn, 0)
        / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn_up, 0), 0)
        - tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn_down, 0), 0))
      / NULLIF(2e-05 * tn, 0) ELSE 0 END AS lift_by_tn
    {%- endif %}
    {%- if 'net_benefit_ci' in q.wanted %},
    CASE WHEN tp > 0 THEN (CASE WHEN {{ q.lower }} THEN NULL
          WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
          THEN tp_up - fp * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
          WHEN {{ q.threshold }} > 1 AND tp_up + fp = 0 THEN 0 END / NULLIF(tp_up + fp + fn + tn, 0)
        - CASE WHEN {{ q.lower }} THEN NULL
          WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
          THEN tp_down - fp * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
          WHEN {{ q.threshold }} > 1 AND tp_down + fp = 0 THEN 0 END
        / NULLIF(tp_down + fp + fn + tn, 0)) / NULLIF(2e-05 * tp, 0)
      ELSE 0 END AS net_benefit_by_tp,
    CASE WHEN fp > 0 THEN (CASE WHEN {{ q.lower }} THEN NULL
          WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
          THEN tp - fp_up * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
          WHEN {{ q.threshold }} > 1 AND tp + fp_up = 0 THEN 0 END / NULLIF(tp + fp_up + fn + tn, 0)
        - CASE WHEN {{ q.lower }} THEN NULL
          WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
          THEN tp - fp_down * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
          WHEN {{ q.threshold }} > 1 AND tp + fp_down = 0 THEN 0 END
        / NULLIF(tp + fp_down + fn + tn, 0)) / NULLIF(2e-05 * fp, 0)
      ELSE 0 END AS net_benefit_by_fp,
    CASE WHEN fn > 0 THEN (CASE WHEN {{ q.lower }} THEN NULL
          WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
          THEN tp - fp * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
          WHEN {{ q.threshold }} > 1 AND tp + fp = 0 THEN 0 END / NULLIF(tp + fp + fn_up + tn, 0)
        - CASE WHEN {{ q.lower }} THEN NULL
          WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
          THEN tp - fp * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
          WHEN {{ q.threshold }} > 1 AND tp + fp = 0 THEN 0 END / NULLIF(tp + fp + fn_down + tn, 0))
      / NULLIF(2e-05 * fn, 0) ELSE 0 END AS net_benefit_by_fn,
    CASE WHEN tn > 0 THEN (CASE WHEN {{ q.lower }} THEN NULL
          WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
          THEN tp - fp * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
          WHEN {{ q.threshold }} > 1 AND tp + fp = 0 THEN 0 END / NULLIF(tp + fp + fn + tn_up, 0)
        - CASE WHEN {{ q.lower }} THEN NULL
          WHEN {{ q.threshold }} >= 0 AND {{ q.threshold }} < 1
          THEN tp - fp * {{ q.threshold }} / NULLIF(1 - {{ q.threshold }}, 0)
          WHEN {{ q.threshold }} > 1 AND tp + fp = 0 THEN 0 END / NULLIF(tp + fp + fn + tn_down, 0))
      / NULLIF(2e-05 * tn, 0) ELSE 0 END AS net_benefit_by_tn
    {%- endif %}
  FROM sqleval_nudges
),
-- A variance, or the number of cases behind a share.
sqleval_spreads AS (
  SELECT *
    {%- if 'tp_ci' in q.wanted %},
    tp_value / NULLIF(CASE WHEN {{ q.weighted }}
        THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0), pos_total_square / NULLIF(pos_total, 0)),
          lightest) ELSE CAST(1 AS {{ q.double }}) END * (whole / NULLIF(lightest, 0)),
      0) AS tp_share
    {%- endif %}
    {%- if 'ci' in q.wanted %},
    whole / NULLIF(lightest, 0) AS tp_size
    {%- endif %}
    {%- if 'tp_ci' in q.wanted %},
    CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
          pos_total_square / NULLIF(pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
      * (whole / NULLIF(lightest, 0)) AS tp_scale
    {%- endif %}
    {%- if 'fp_ci' in q.wanted %},
    fp_value / NULLIF(CASE WHEN {{ q.weighted }}
        THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0), neg_total_square / NULLIF(neg_total, 0)),
          lightest) ELSE CAST(1 AS {{ q.double }}) END * (whole / NULLIF(lightest, 0)),
      0) AS fp_share,
    CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
          neg_total_square / NULLIF(neg_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
      * (whole / NULLIF(lightest, 0)) AS fp_scale
    {%- endif %}
    {%- if 'fn_ci' in q.wanted %},
    fn_value / NULLIF(CASE WHEN {{ q.weighted }}
        THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0), pos_total_square / NULLIF(pos_total, 0)),
          lightest) ELSE CAST(1 AS {{ q.double }}) END * (whole / NULLIF(lightest, 0)),
      0) AS fn_share,
    CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
          pos_total_square / NULLIF(pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
      * (whole / NULLIF(lightest, 0)) AS fn_scale
    {%- endif %}
    {%- if 'tn_ci' in q.wanted %},
    tn_value / NULLIF(CASE WHEN {{ q.weighted }}
        THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0), neg_total_square / NULLIF(neg_total, 0)),
          lightest) ELSE CAST(1 AS {{ q.double }}) END * (whole / NULLIF(lightest, 0)),
      0) AS tn_share,
    CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
          neg_total_square / NULLIF(neg_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
      * (whole / NULLIF(lightest, 0)) AS tn_scale
    {%- endif %}
    {%- if 'flagged_ci' in q.wanted %},
    flagged_value / NULLIF(CASE WHEN {{ q.weighted }}
        THEN COALESCE(COALESCE((fp_square + tp_square) / NULLIF(fp + tp, 0),
            (neg_total_square + pos_total_square) / NULLIF(neg_total + pos_total, 0)), lightest)
        ELSE CAST(1 AS {{ q.double }}) END * (whole / NULLIF(lightest, 0)), 0) AS flagged_share,
    CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE((fp_square + tp_square) / NULLIF(fp + tp, 0),
          (neg_total_square + pos_total_square) / NULLIF(neg_total + pos_total, 0)), lightest)
      ELSE CAST(1 AS {{ q.double }}) END * (whole / NULLIF(lightest, 0)) AS flagged_scale
    {%- endif %}
    {%- if 'flagged_rate_ci' in q.wanted %},
    CASE WHEN {{ q.weighted }} THEN (tp + fp + fn + tn)
      / NULLIF(CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE((fp_square + tp_square) / NULLIF(fp + tp, 0),
              (neg_total_square + pos_total_square) / NULLIF(neg_total + pos_total, 0)), lightest)
          ELSE CAST(1 AS {{ q.double }}) END * (1 - flagged_rate_value)
        + CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE((fn_square + tn_square)
              / NULLIF(fn + tn, 0), (neg_total_square + pos_total_square)
              / NULLIF(neg_total + pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * flagged_rate_value, 0) ELSE tp + fp + fn + tn END AS flagged_rate_size
    {%- endif %}
    {%- if 'prevalence_ci' in q.wanted %},
    CASE WHEN {{ q.weighted }} THEN (tp + fp + fn + tn)
      / NULLIF(CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE((fn_square + tp_square) / NULLIF(fn + tp, 0),
              pos_total_square / NULLIF(pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * (1 - prevalence_value) + CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE((fp_square + tn_square) / NULLIF(fp + tn, 0),
              neg_total_square / NULLIF(neg_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * prevalence_value, 0) ELSE tp + fp + fn + tn END AS prevalence_size
    {%- endif %}
    {%- if 'accuracy_ci' in q.wanted %},
    CASE WHEN {{ q.weighted }} THEN (tp + fp + fn + tn)
      / NULLIF(CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE((tn_square + tp_square) / NULLIF(tn + tp, 0),
              (neg_total_square + pos_total_square) / NULLIF(neg_total + pos_total, 0)), lightest)
          ELSE CAST(1 AS {{ q.double }}) END * (1 - accuracy_value)
        + CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE((fn_square + fp_square)
              / NULLIF(fn + fp, 0), (neg_total_square + pos_total_square)
              / NULLIF(neg_total + pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * accuracy_value, 0) ELSE tp + fp + fn + tn END AS accuracy_size
    {%- endif %}
    {%- if 'precision_ci' in q.wanted %},
    CASE WHEN {{ q.weighted }} THEN (tp + fp)
      / NULLIF(CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
              pos_total_square / NULLIF(pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * (1 - precision_value) + CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
              neg_total_square / NULLIF(neg_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * precision_value, 0) ELSE tp + fp END AS precision_size
    {%- endif %}
    {%- if 'recall_ci' in q.wanted %},
    CASE WHEN {{ q.weighted }} THEN (tp + fn)
      / NULLIF(CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
              pos_total_square / NULLIF(pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * (1 - recall_value) + CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
              pos_total_square / NULLIF(pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * recall_value, 0) ELSE tp + fn END AS recall_size
    {%- endif %}
    {%- if 'specificity_ci' in q.wanted %},
    CASE WHEN {{ q.weighted }} THEN (tn + fp)
      / NULLIF(CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
              neg_total_square / NULLIF(neg_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * (1 - specificity_value) + CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
              neg_total_square / NULLIF(neg_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * specificity_value, 0) ELSE tn + fp END AS specificity_size
    {%- endif %}
    {%- if 'npv_ci' in q.wanted %},
    CASE WHEN {{ q.weighted }} THEN (tn + fn)
      / NULLIF(CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
              neg_total_square / NULLIF(neg_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * (1 - npv_value) + CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
              pos_total_square / NULLIF(pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * npv_value, 0) ELSE tn + fn END AS npv_size
    {%- endif %}
    {%- if 'fpr_ci' in q.wanted %},
    CASE WHEN {{ q.weighted }} THEN (fp + tn)
      / NULLIF(CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
              neg_total_square / NULLIF(neg_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * (1 - fpr_value) + CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
              neg_total_square / NULLIF(neg_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * fpr_value, 0) ELSE fp + tn END AS fpr_size
    {%- endif %}
    {%- if 'fnr_ci' in q.wanted %},
    CASE WHEN {{ q.weighted }} THEN (tp + fn)
      / NULLIF(CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
              pos_total_square / NULLIF(pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * (1 - fnr_value) + CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
              pos_total_square / NULLIF(pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * fnr_value, 0) ELSE tp + fn END AS fnr_size
    {%- endif %}
    {%- if 'fdr_ci' in q.wanted %},
    CASE WHEN {{ q.weighted }} THEN (tp + fp)
      / NULLIF(CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
              neg_total_square / NULLIF(neg_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * (1 - fdr_value) + CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
              pos_total_square / NULLIF(pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * fdr_value, 0) ELSE tp + fp END AS fdr_size
    {%- endif %}
    {%- if 'balanced_accuracy_ci' in q.wanted %},
    CASE WHEN (NOT {{ q.weighted }}
        OR (fn > 0 OR CASE WHEN {{ q.weighted }}
            THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (fp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND ((NOT {{ q.weighted }} OR (tn > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
        AND (NOT {{ q.weighted }} OR (tp > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001)))
      THEN tp_square * POWER(balanced_accuracy_by_tp, 2)
      + fp_square * POWER(balanced_accuracy_by_fp, 2)
      + (fn_square * POWER(balanced_accuracy_by_fn, 2)
        + tn_square * POWER(balanced_accuracy_by_tn, 2))
      - POWER(tp * balanced_accuracy_by_tp + fp * balanced_accuracy_by_fp
        + (fn * balanced_accuracy_by_fn + tn * balanced_accuracy_by_tn), 2)
      * (lightest / NULLIF(whole, 0)) END AS balanced_accuracy_variance
    {%- endif %}
    {%- if 'f1_ci' in q.wanted %},
    CASE WHEN (NOT {{ q.weighted }}
        OR (fn > 0 OR CASE WHEN {{ q.weighted }}
            THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (fp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (tp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      THEN tp_square * POWER(f1_by_tp, 2) + fp_square * POWER(f1_by_fp, 2)
      + fn_square * POWER(f1_by_fn, 2)
      - POWER(tp * f1_by_tp + fp * f1_by_fp + fn * f1_by_fn, 2)
      * (lightest / NULLIF(whole, 0)) END AS f1_variance
    {%- endif %}
    {%- if 'fbeta_ci' in q.wanted %},
    CASE WHEN (NOT {{ q.weighted }}
        OR (fn > 0 OR CASE WHEN {{ q.weighted }}
            THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (fp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (tp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      THEN tp_square * POWER(fbeta_by_tp, 2) + fp_square * POWER(fbeta_by_fp, 2)
      + fn_square * POWER(fbeta_by_fn, 2)
      - POWER(tp * fbeta_by_tp + fp * fbeta_by_fp + fn * fbeta_by_fn, 2)
      * (lightest / NULLIF(whole, 0)) END AS fbeta_variance
    {%- endif %}
    {%- if 'mcc_ci' in q.wanted %},
    CASE WHEN (NOT {{ q.weighted }}
        OR (fn > 0 OR CASE WHEN {{ q.weighted }}
            THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (fp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND ((NOT {{ q.weighted }} OR (tn > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
        AND (NOT {{ q.weighted }} OR (tp > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001)))
      THEN tp_square * POWER(mcc_by_tp, 2) + fp_square * POWER(mcc_by_fp, 2)
      + (fn_square * POWER(mcc_by_fn, 2) + tn_square * POWER(mcc_by_tn, 2))
      - POWER(tp * mcc_by_tp + fp * mcc_by_fp + (fn * mcc_by_fn + tn * mcc_by_tn), 2)
      * (lightest / NULLIF(whole, 0)) END AS mcc_variance
    {%- endif %}
    {%- if 'kappa_ci' in q.wanted %},
    CASE WHEN (NOT {{ q.weighted }}
        OR (fn > 0 OR CASE WHEN {{ q.weighted }}
            THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (fp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND ((NOT {{ q.weighted }} OR (tn > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
        AND (NOT {{ q.weighted }} OR (tp > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001)))
      THEN tp_square * POWER(kappa_by_tp, 2) + fp_square * POWER(kappa_by_fp, 2)
      + (fn_square * POWER(kappa_by_fn, 2) + tn_square * POWER(kappa_by_tn, 2))
      - POWER(tp * kappa_by_tp + fp * kappa_by_fp + (fn * kappa_by_fn + tn * kappa_by_tn), 2)
      * (lightest / NULLIF(whole, 0)) END AS kappa_variance
    {%- endif %}
    {%- if 'jaccard_ci' in q.wanted %},
    CASE WHEN {{ q.weighted }} THEN (tp + fp + fn)
      / NULLIF(CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
              pos_total_square / NULLIF(pos_total, 0)), lightest) ELSE CAST(1 AS {{ q.double }}) END
        * (1 - jaccard_value) + CASE WHEN {{ q.weighted }}
          THEN COALESCE(COALESCE((fn_square + fp_square) / NULLIF(fn + fp, 0),
              (neg_total_square + pos_total_square) / NULLIF(neg_total + pos_total, 0)), lightest)
          ELSE CAST(1 AS {{ q.double }}) END * jaccard_value, 0)
      ELSE tp + fp + fn END AS jaccard_size
    {%- endif %}
    {%- if 'youden_ci' in q.wanted %},
    CASE WHEN (NOT {{ q.weighted }}
        OR (fn > 0 OR CASE WHEN {{ q.weighted }}
            THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (fp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND ((NOT {{ q.weighted }} OR (tn > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
        AND (NOT {{ q.weighted }} OR (tp > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001)))
      THEN tp_square * POWER(youden_by_tp, 2) + fp_square * POWER(youden_by_fp, 2)
      + (fn_square * POWER(youden_by_fn, 2) + tn_square * POWER(youden_by_tn, 2))
      - POWER(tp * youden_by_tp + fp * youden_by_fp + (fn * youden_by_fn + tn * youden_by_tn), 2)
      * (lightest / NULLIF(whole, 0)) END AS youden_variance
    {%- endif %}
    {%- if 'markedness_ci' in q.wanted %},
    CASE WHEN (NOT {{ q.weighted }}
        OR (fn > 0 OR CASE WHEN {{ q.weighted }}
            THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (fp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND ((NOT {{ q.weighted }} OR (tn > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
        AND (NOT {{ q.weighted }} OR (tp > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001)))
      THEN tp_square * POWER(markedness_by_tp, 2) + fp_square * POWER(markedness_by_fp, 2)
      + (fn_square * POWER(markedness_by_fn, 2) + tn_square * POWER(markedness_by_tn, 2))
      - POWER(tp * markedness_by_tp + fp * markedness_by_fp
        + (fn * markedness_by_fn + tn * markedness_by_tn), 2)
      * (lightest / NULLIF(whole, 0)) END AS markedness_variance
    {%- endif %}
    {%- if 'lr_positive_ci' in q.wanted %},
    CASE WHEN (NOT {{ q.weighted }}
        OR (fn > 0 OR CASE WHEN {{ q.weighted }}
            THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (fp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND ((NOT {{ q.weighted }} OR (tn > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
        AND (NOT {{ q.weighted }} OR (tp > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001)))
      THEN tp_square * POWER(lr_positive_by_tp, 2) + fp_square * POWER(lr_positive_by_fp, 2)
      + (fn_square * POWER(lr_positive_by_fn, 2) + tn_square * POWER(lr_positive_by_tn, 2))
      - POWER(tp * lr_positive_by_tp + fp * lr_positive_by_fp
        + (fn * lr_positive_by_fn + tn * lr_positive_by_tn), 2)
      * (lightest / NULLIF(whole, 0)) END AS lr_positive_variance
    {%- endif %}
    {%- if 'lr_negative_ci' in q.wanted %},
    CASE WHEN (NOT {{ q.weighted }}
        OR (fn > 0 OR CASE WHEN {{ q.weighted }}
            THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (fp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND ((NOT {{ q.weighted }} OR (tn > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
        AND (NOT {{ q.weighted }} OR (tp > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001)))
      THEN tp_square * POWER(lr_negative_by_tp, 2) + fp_square * POWER(lr_negative_by_fp, 2)
      + (fn_square * POWER(lr_negative_by_fn, 2) + tn_square * POWER(lr_negative_by_tn, 2))
      - POWER(tp * lr_negative_by_tp + fp * lr_negative_by_fp
        + (fn * lr_negative_by_fn + tn * lr_negative_by_tn), 2)
      * (lightest / NULLIF(whole, 0)) END AS lr_negative_variance
    {%- endif %}
    {%- if 'odds_ratio_ci' in q.wanted %},
    CASE WHEN (NOT {{ q.weighted }}
        OR (fn > 0 OR CASE WHEN {{ q.weighted }}
            THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (fp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND ((NOT {{ q.weighted }} OR (tn > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
        AND (NOT {{ q.weighted }} OR (tp > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001)))
      THEN tp_square * POWER(odds_ratio_by_tp, 2) + fp_square * POWER(odds_ratio_by_fp, 2)
      + (fn_square * POWER(odds_ratio_by_fn, 2) + tn_square * POWER(odds_ratio_by_tn, 2))
      - POWER(tp * odds_ratio_by_tp + fp * odds_ratio_by_fp
        + (fn * odds_ratio_by_fn + tn * odds_ratio_by_tn), 2)
      * (lightest / NULLIF(whole, 0)) END AS odds_ratio_variance
    {%- endif %}
    {%- if 'lift_ci' in q.wanted %},
    CASE WHEN (NOT {{ q.weighted }}
        OR (fn > 0 OR CASE WHEN {{ q.weighted }}
            THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (fp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND ((NOT {{ q.weighted }} OR (tn > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
        AND (NOT {{ q.weighted }} OR (tp > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001)))
      THEN tp_square * POWER(lift_by_tp, 2) + fp_square * POWER(lift_by_fp, 2)
      + (fn_square * POWER(lift_by_fn, 2) + tn_square * POWER(lift_by_tn, 2))
      - POWER(tp * lift_by_tp + fp * lift_by_fp + (fn * lift_by_fn + tn * lift_by_tn), 2)
      * (lightest / NULLIF(whole, 0)) END AS lift_variance
    {%- endif %}
    {%- if 'net_benefit_ci' in q.wanted %},
    CASE WHEN (NOT {{ q.weighted }}
        OR (fn > 0 OR CASE WHEN {{ q.weighted }}
            THEN COALESCE(COALESCE(fn_square / NULLIF(fn, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND (NOT {{ q.weighted }} OR (fp > 0
          OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(fp_square / NULLIF(fp, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
            ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
      AND ((NOT {{ q.weighted }} OR (tn > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tn_square / NULLIF(tn, 0),
                neg_total_square / NULLIF(neg_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001))
        AND (NOT {{ q.weighted }} OR (tp > 0
            OR CASE WHEN {{ q.weighted }} THEN COALESCE(COALESCE(tp_square / NULLIF(tp, 0),
                pos_total_square / NULLIF(pos_total, 0)), lightest)
              ELSE CAST(1 AS {{ q.double }}) END <= lightest * 1.000001)))
      THEN tp_square * POWER(net_benefit_by_tp, 2) + fp_square * POWER(net_benefit_by_fp, 2)
      + (fn_square * POWER(net_benefit_by_fn, 2) + tn_square * POWER(net_benefit_by_tn, 2))
      - POWER(tp * net_benefit_by_tp + fp * net_benefit_by_fp
        + (fn * net_benefit_by_fn + tn * net_benefit_by_tn), 2)
      * (lightest / NULLIF(whole, 0)) END AS net_benefit_variance
    {%- endif %}
    {%- if 'roc_auc_ci' in q.wanted %},
    CASE WHEN pos_placements_squared - 2 * (placements / NULLIF(positives, 0)) * pos_placements
      + POWER(placements / NULLIF(positives, 0), 2) * positive_squares
      <= 1e-12 * ABS(pos_placements_squared) THEN 0
      ELSE pos_placements_squared - 2 * (placements / NULLIF(positives, 0)) * pos_placements
      + POWER(placements / NULLIF(positives, 0), 2) * positive_squares END
      / NULLIF(positives * positives - positive_squares, 0)
      + CASE WHEN neg_placements_squared - 2 * (placements / NULLIF(positives, 0)) * neg_placements
      + POWER(placements / NULLIF(positives, 0), 2) * negative_squares
      <= 1e-12 * ABS(neg_placements_squared) THEN 0
      ELSE neg_placements_squared - 2 * (placements / NULLIF(positives, 0)) * neg_placements
      + POWER(placements / NULLIF(positives, 0), 2) * negative_squares END
      / NULLIF(negatives * negatives - negative_squares, 0) AS roc_auc_variance
    {%- endif %}
    {%- if 'gini_ci' in q.wanted %},
    4 * (CASE WHEN pos_placements_squared - 2 * (placements / NULLIF(positives, 0)) * pos_placements
        + POWER(placements / NULLIF(positives, 0), 2) * positive_squares
        <= 1e-12 * ABS(pos_placements_squared) THEN 0
        ELSE pos_placements_squared - 2 * (placements / NULLIF(positives, 0)) * pos_placements
        + POWER(placements / NULLIF(positives, 0), 2) * positive_squares END
      / NULLIF(positives * positives - positive_squares, 0)
      + CASE WHEN neg_placements_squared - 2 * (placements / NULLIF(positives, 0)) * neg_placements
        + POWER(placements / NULLIF(positives, 0), 2) * negative_squares
        <= 1e-12 * ABS(neg_placements_squared) THEN 0
        ELSE neg_placements_squared - 2 * (placements / NULLIF(positives, 0)) * neg_placements
        + POWER(placements / NULLIF(positives, 0), 2) * negative_squares END
      / NULLIF(negatives * negatives - negative_squares, 0)) AS gini_variance
    {%- endif %}
    {%- if 'average_precision_ci' in q.wanted %},
    (pos_pulls_squared - 2 * (precisions / NULLIF(positives, 0)) * pos_pulls
      + POWER(precisions / NULLIF(positives, 0), 2) * positive_squares + neg_pulls_squared
      + POWER(precisions / NULLIF(positives, 0) * (negative_squares / NULLIF(negatives, 0)), 2))
      / NULLIF(positives * positives - positive_squares, 0) AS average_precision_variance
    {%- endif %}
    {%- if 'log_loss_ci' in q.wanted %},
    CASE WHEN log_loss_spread_sum - 2 * log_loss_value * log_loss_spread_sum_2
      + POWER(log_loss_value, 2) * whole_square <= 1e-12 * ABS(log_loss_spread_sum) THEN 0
      ELSE log_loss_spread_sum - 2 * log_loss_value * log_loss_spread_sum_2
      + POWER(log_loss_value, 2) * whole_square END
      / NULLIF(whole * whole - whole_square, 0) AS log_loss_variance
    {%- endif %}
    {%- if 'brier_ci' in q.wanted %},
    CASE WHEN brier_spread_sum - 2 * brier_value * brier_spread_sum_2
      + POWER(brier_value, 2) * whole_square <= 1e-12 * ABS(brier_spread_sum) THEN 0
      ELSE brier_spread_sum - 2 * brier_value * brier_spread_sum_2
      + POWER(brier_value, 2) * whole_square END
      / NULLIF(whole * whole - whole_square, 0) AS brier_variance
    {%- endif %}
  FROM sqleval_slopes
),
-- Wilson's for shares and counts, and otherwise Wald's.
sqleval_margins AS (
  SELECT *
    {%- if 'tp_ci' in q.wanted %},
    tp_share * tp_size + z * z / 2 + z
      * SQRT(tp_share * (1 - tp_share) * tp_size + z * z / 4) AS tp_reach
    {%- endif %}
    {%- if 'fp_ci' in q.wanted %},
    fp_share * tp_size + z * z / 2 + z
      * SQRT(fp_share * (1 - fp_share) * tp_size + z * z / 4) AS fp_reach
    {%- endif %}
    {%- if 'fn_ci' in q.wanted %},
    fn_share * tp_size + z * z / 2 + z
      * SQRT(fn_share * (1 - fn_share) * tp_size + z * z / 4) AS fn_reach
    {%- endif %}
    {%- if 'tn_ci' in q.wanted %},
    tn_share * tp_size + z * z / 2 + z
      * SQRT(tn_share * (1 - tn_share) * tp_size + z * z / 4) AS tn_reach
    {%- endif %}
    {%- if 'flagged_ci' in q.wanted %},
    flagged_share * tp_size + z * z / 2
      + z * SQRT(flagged_share * (1 - flagged_share) * tp_size + z * z / 4) AS flagged_reach
    {%- endif %}
    {%- if 'flagged_rate_ci' in q.wanted %},
    flagged_rate_value * flagged_rate_size + z * z / 2
      + z * SQRT(flagged_rate_value * (1 - flagged_rate_value) * flagged_rate_size
      + z * z / 4) AS flagged_rate_reach
    {%- endif %}
    {%- if 'prevalence_ci' in q.wanted %},
    prevalence_value * prevalence_size + z * z / 2
      + z * SQRT(prevalence_value * (1 - prevalence_value) * prevalence_size
      + z * z / 4) AS prevalence_reach
    {%- endif %}
    {%- if 'accuracy_ci' in q.wanted %},
    accuracy_value * accuracy_size + z * z / 2
      + z * SQRT(accuracy_value * (1 - accuracy_value) * accuracy_size
      + z * z / 4) AS accuracy_reach
    {%- endif %}
    {%- if 'precision_ci' in q.wanted %},
    precision_value * precision_size + z * z / 2
      + z * SQRT(precision_value * (1 - precision_value) * precision_size
      + z * z / 4) AS precision_reach
    {%- endif %}
    {%- if 'recall_ci' in q.wanted %},
    recall_value * recall_size + z * z / 2
      + z * SQRT(recall_value * (1 - recall_value) * recall_size + z * z / 4) AS recall_reach
    {%- endif %}
    {%- if 'specificity_ci' in q.wanted %},
    specificity_value * specificity_size + z * z / 2
      + z * SQRT(specificity_value * (1 - specificity_value) * specificity_size
      + z * z / 4) AS specificity_reach
    {%- endif %}
    {%- if 'npv_ci' in q.wanted %},
    npv_value * npv_size + z * z / 2
      + z * SQRT(npv_value * (1 - npv_value) * npv_size + z * z / 4) AS npv_reach
    {%- endif %}
    {%- if 'fpr_ci' in q.wanted %},
    fpr_value * fpr_size + z * z / 2
      + z * SQRT(fpr_value * (1 - fpr_value) * fpr_size + z * z / 4) AS fpr_reach
    {%- endif %}
    {%- if 'fnr_ci' in q.wanted %},
    fnr_value * fnr_size + z * z / 2
      + z * SQRT(fnr_value * (1 - fnr_value) * fnr_size + z * z / 4) AS fnr_reach
    {%- endif %}
    {%- if 'fdr_ci' in q.wanted %},
    fdr_value * fdr_size + z * z / 2
      + z * SQRT(fdr_value * (1 - fdr_value) * fdr_size + z * z / 4) AS fdr_reach
    {%- endif %}
    {%- if 'balanced_accuracy_ci' in q.wanted %},
    CASE WHEN balanced_accuracy_variance > POWER(1e-09 * balanced_accuracy_value, 2)
      THEN z * SQRT(ABS(balanced_accuracy_variance)) END AS balanced_accuracy_margin
    {%- endif %}
    {%- if 'f1_ci' in q.wanted %},
    CASE WHEN f1_variance > POWER(1e-09 * f1_value, 2)
      THEN z * SQRT(ABS(f1_variance)) END AS f1_margin
    {%- endif %}
    {%- if 'fbeta_ci' in q.wanted %},
    CASE WHEN fbeta_variance > POWER(1e-09 * fbeta_value, 2)
      THEN z * SQRT(ABS(fbeta_variance)) END AS fbeta_margin
    {%- endif %}
    {%- if 'mcc_ci' in q.wanted %},
    CASE WHEN mcc_variance > POWER(1e-09 * mcc_value, 2)
      THEN z * SQRT(ABS(mcc_variance)) END AS mcc_margin
    {%- endif %}
    {%- if 'kappa_ci' in q.wanted %},
    CASE WHEN kappa_variance > POWER(1e-09 * kappa_value, 2)
      THEN z * SQRT(ABS(kappa_variance)) END AS kappa_margin
    {%- endif %}
    {%- if 'jaccard_ci' in q.wanted %},
    jaccard_value * jaccard_size + z * z / 2
      + z * SQRT(jaccard_value * (1 - jaccard_value) * jaccard_size + z * z / 4) AS jaccard_reach
    {%- endif %}
    {%- if 'youden_ci' in q.wanted %},
    CASE WHEN youden_variance > POWER(1e-09 * youden_value, 2)
      THEN z * SQRT(ABS(youden_variance)) END AS youden_margin
    {%- endif %}
    {%- if 'markedness_ci' in q.wanted %},
    CASE WHEN markedness_variance > POWER(1e-09 * markedness_value, 2)
      THEN z * SQRT(ABS(markedness_variance)) END AS markedness_margin
    {%- endif %}
    {%- if 'lr_positive_ci' in q.wanted %},
    CASE WHEN lr_positive_variance > POWER(1e-09 * lr_positive_value, 2)
      THEN z * SQRT(ABS(lr_positive_variance)) END AS lr_positive_margin
    {%- endif %}
    {%- if 'lr_negative_ci' in q.wanted %},
    CASE WHEN lr_negative_variance > POWER(1e-09 * lr_negative_value, 2)
      THEN z * SQRT(ABS(lr_negative_variance)) END AS lr_negative_margin
    {%- endif %}
    {%- if 'odds_ratio_ci' in q.wanted %},
    CASE WHEN odds_ratio_variance > POWER(1e-09 * odds_ratio_value, 2)
      THEN z * SQRT(ABS(odds_ratio_variance)) END AS odds_ratio_margin
    {%- endif %}
    {%- if 'lift_ci' in q.wanted %},
    CASE WHEN lift_variance > POWER(1e-09 * lift_value, 2)
      THEN z * SQRT(ABS(lift_variance)) END AS lift_margin
    {%- endif %}
    {%- if 'net_benefit_ci' in q.wanted %},
    CASE WHEN net_benefit_variance > POWER(1e-09 * net_benefit_value, 2)
      THEN z * SQRT(ABS(net_benefit_variance)) END AS net_benefit_margin
    {%- endif %}
    {%- if 'roc_auc_ci' in q.wanted %},
    z * SQRT(ABS(roc_auc_variance)) AS roc_auc_margin
    {%- endif %}
    {%- if 'gini_ci' in q.wanted %},
    z * SQRT(ABS(gini_variance)) AS gini_margin
    {%- endif %}
    {%- if 'average_precision_ci' in q.wanted %},
    CASE WHEN average_precision_variance > POWER(1e-09 * average_precision_value, 2)
      THEN z * SQRT(ABS(average_precision_variance)) END AS average_precision_margin
    {%- endif %}
    {%- if 'log_loss_ci' in q.wanted %},
    CASE WHEN log_loss_variance > POWER(1e-09 * log_loss_value, 2)
      THEN z * SQRT(ABS(log_loss_variance)) END AS log_loss_margin
    {%- endif %}
    {%- if 'brier_ci' in q.wanted %},
    CASE WHEN brier_variance > POWER(1e-09 * brier_value, 2)
      THEN z * SQRT(ABS(brier_variance)) END AS brier_margin
    {%- endif %}
  FROM sqleval_spreads
),
-- A ratio's margin is taken on the log scale, and average precision's on the logit.
sqleval_factors AS (
  SELECT *
    {%- if 'lr_positive_ci' in q.wanted %},
    EXP(CASE WHEN lr_positive_margin > 50 * lr_positive_value THEN 50
        ELSE lr_positive_margin / NULLIF(lr_positive_value, 0) END) AS lr_positive_factor
    {%- endif %}
    {%- if 'lr_negative_ci' in q.wanted %},
    EXP(CASE WHEN lr_negative_margin > 50 * lr_negative_value THEN 50
        ELSE lr_negative_margin / NULLIF(lr_negative_value, 0) END) AS lr_negative_factor
    {%- endif %}
    {%- if 'odds_ratio_ci' in q.wanted %},
    EXP(CASE WHEN odds_ratio_margin > 50 * odds_ratio_value THEN 50
        ELSE odds_ratio_margin / NULLIF(odds_ratio_value, 0) END) AS odds_ratio_factor
    {%- endif %}
    {%- if 'lift_ci' in q.wanted %},
    EXP(CASE WHEN lift_margin > 50 * lift_value THEN 50
        ELSE lift_margin / NULLIF(lift_value, 0) END) AS lift_factor
    {%- endif %}
    {%- if 'average_precision_ci' in q.wanted %},
    EXP(CASE WHEN average_precision_margin
        > 50 * (average_precision_value * (1 - average_precision_value)) THEN 50
        ELSE average_precision_margin / NULLIF(average_precision_value
          * (1 - average_precision_value), 0) END) AS average_precision_factor
    {%- endif %}
    {%- if 'log_loss_ci' in q.wanted %},
    EXP(CASE WHEN log_loss_margin > 50 * log_loss_value THEN 50
        ELSE log_loss_margin / NULLIF(log_loss_value, 0) END) AS log_loss_factor
    {%- endif %}
    {%- if 'brier_ci' in q.wanted %},
    EXP(CASE WHEN brier_margin > 50 * brier_value THEN 50
        ELSE brier_margin / NULLIF(brier_value, 0) END) AS brier_factor
    {%- endif %}
  FROM sqleval_margins
),
-- The ends, within each metric's range.
sqleval_estimates AS (
  SELECT *
    {%- if 'tp_ci' in q.wanted %},
    tp_share * tp_share * tp_size / NULLIF(tp_reach, 0) * tp_scale AS tp_low,
    tp_reach / NULLIF(GREATEST(tp_reach, tp_size + z * z / 2 + z * z / 2), 0) * tp_scale AS tp_high
    {%- endif %}
    {%- if 'fp_ci' in q.wanted %},
    fp_share * fp_share * tp_size / NULLIF(fp_reach, 0) * fp_scale AS fp_low,
    fp_reach / NULLIF(GREATEST(fp_reach, tp_size + z * z / 2 + z * z / 2), 0) * fp_scale AS fp_high
    {%- endif %}
    {%- if 'fn_ci' in q.wanted %},
    fn_share * fn_share * tp_size / NULLIF(fn_reach, 0) * fn_scale AS fn_low,
    fn_reach / NULLIF(GREATEST(fn_reach, tp_size + z * z / 2 + z * z / 2), 0) * fn_scale AS fn_high
    {%- endif %}
    {%- if 'tn_ci' in q.wanted %},
    tn_share * tn_share * tp_size / NULLIF(tn_reach, 0) * tn_scale AS tn_low,
    tn_reach / NULLIF(GREATEST(tn_reach, tp_size + z * z / 2 + z * z / 2), 0) * tn_scale AS tn_high
    {%- endif %}
    {%- if 'flagged_ci' in q.wanted %},
    flagged_share * flagged_share * tp_size / NULLIF(flagged_reach, 0)
      * flagged_scale AS flagged_low,
    flagged_reach / NULLIF(GREATEST(flagged_reach, tp_size + z * z / 2 + z * z / 2), 0)
      * flagged_scale AS flagged_high
    {%- endif %}
    {%- if 'flagged_rate_ci' in q.wanted %},
    flagged_rate_value * flagged_rate_value * flagged_rate_size
      / NULLIF(flagged_rate_reach, 0) AS flagged_rate_low,
    flagged_rate_reach / NULLIF(GREATEST(flagged_rate_reach,
        flagged_rate_size + z * z / 2 + z * z / 2), 0) AS flagged_rate_high
    {%- endif %}
    {%- if 'prevalence_ci' in q.wanted %},
    prevalence_value * prevalence_value * prevalence_size
      / NULLIF(prevalence_reach, 0) AS prevalence_low,
    prevalence_reach / NULLIF(GREATEST(prevalence_reach, prevalence_size + z * z / 2 + z * z / 2),
      0) AS prevalence_high
    {%- endif %}
    {%- if 'accuracy_ci' in q.wanted %},
    accuracy_value * accuracy_value * accuracy_size / NULLIF(accuracy_reach, 0) AS accuracy_low,
    accuracy_reach / NULLIF(GREATEST(accuracy_reach, accuracy_size + z * z / 2 + z * z / 2),
      0) AS accuracy_high
    {%- endif %}
    {%- if 'precision_ci' in q.wanted %},
    precision_value * precision_value * precision_size
      / NULLIF(precision_reach, 0) AS precision_low,
    precision_reach / NULLIF(GREATEST(precision_reach, precision_size + z * z / 2 + z * z / 2),
      0) AS precision_high
    {%- endif %}
    {%- if 'recall_ci' in q.wanted %},
    recall_value * recall_value * recall_size / NULLIF(recall_reach, 0) AS recall_low,
    recall_reach / NULLIF(GREATEST(recall_reach, recall_size + z * z / 2 + z * z / 2),
      0) AS recall_high
    {%- endif %}
    {%- if 'specificity_ci' in q.wanted %},
    specificity_value * specificity_value * specificity_size
      / NULLIF(specificity_reach, 0) AS specificity_low,
    specificity_reach / NULLIF(GREATEST(specificity_reach,
        specificity_size + z * z / 2 + z * z / 2), 0) AS specificity_high
    {%- endif %}
    {%- if 'npv_ci' in q.wanted %},
    npv_value * npv_value * npv_size / NULLIF(npv_reach, 0) AS npv_low,
    npv_reach / NULLIF(GREATEST(npv_reach, npv_size + z * z / 2 + z * z / 2), 0) AS npv_high
    {%- endif %}
    {%- if 'fpr_ci' in q.wanted %},
    fpr_value * fpr_value * fpr_size / NULLIF(fpr_reach, 0) AS fpr_low,
    fpr_reach / NULLIF(GREATEST(fpr_reach, fpr_size + z * z / 2 + z * z / 2), 0) AS fpr_high
    {%- endif %}
    {%- if 'fnr_ci' in q.wanted %},
    fnr_value * fnr_value * fnr_size / NULLIF(fnr_reach, 0) AS fnr_low,
    fnr_reach / NULLIF(GREATEST(fnr_reach, fnr_size + z * z / 2 + z * z / 2), 0) AS fnr_high
    {%- endif %}
    {%- if 'fdr_ci' in q.wanted %},
    fdr_value * fdr_value * fdr_size / NULLIF(fdr_reach, 0) AS fdr_low,
    fdr_reach / NULLIF(GREATEST(fdr_reach, fdr_size + z * z / 2 + z * z / 2), 0) AS fdr_high
    {%- endif %}
    {%- if 'balanced_accuracy_ci' in q.wanted %},
    CASE WHEN balanced_accuracy_value - balanced_accuracy_margin < 0 THEN 0
      ELSE balanced_accuracy_value - balanced_accuracy_margin END AS balanced_accuracy_low,
    CASE WHEN balanced_accuracy_value + balanced_accuracy_margin > 1 THEN 1
      ELSE balanced_accuracy_value + balanced_accuracy_margin END AS balanced_accuracy_high
    {%- endif %}
    {%- if 'f1_ci' in q.wanted %},
    CASE WHEN f1_value - f1_margin < 0 THEN 0 ELSE f1_value - f1_margin END AS f1_low,
    CASE WHEN f1_value + f1_margin > 1 THEN 1 ELSE f1_value + f1_margin END AS f1_high
    {%- endif %}
    {%- if 'fbeta_ci' in q.wanted %},
    CASE WHEN fbeta_value - fbeta_margin < 0 THEN 0
      ELSE fbeta_value - fbeta_margin END AS fbeta_low,
    CASE WHEN fbeta_value + fbeta_margin > 1 THEN 1
      ELSE fbeta_value + fbeta_margin END AS fbeta_high
    {%- endif %}
    {%- if 'mcc_ci' in q.wanted %},
    CASE WHEN mcc_value - mcc_margin < -1 THEN -1 ELSE mcc_value - mcc_margin END AS mcc_low,
    CASE WHEN mcc_value + mcc_margin > 1 THEN 1 ELSE mcc_value + mcc_margin END AS mcc_high
    {%- endif %}
    {%- if 'kappa_ci' in q.wanted %},
    CASE WHEN kappa_value - kappa_margin < -1 THEN -1
      ELSE kappa_value - kappa_margin END AS kappa_low,
    CASE WHEN kappa_value + kappa_margin > 1 THEN 1
      ELSE kappa_value + kappa_margin END AS kappa_high
    {%- endif %}
    {%- if 'jaccard_ci' in q.wanted %},
    jaccard_value * jaccard_value * jaccard_size / NULLIF(jaccard_reach, 0) AS jaccard_low,
    jaccard_reach / NULLIF(GREATEST(jaccard_reach, jaccard_size + z * z / 2 + z * z / 2),
      0) AS jaccard_high
    {%- endif %}
    {%- if 'youden_ci' in q.wanted %},
    CASE WHEN youden_value - youden_margin < -1 THEN -1
      ELSE youden_value - youden_margin END AS youden_low,
    CASE WHEN youden_value + youden_margin > 1 THEN 1
      ELSE youden_value + youden_margin END AS youden_high
    {%- endif %}
    {%- if 'markedness_ci' in q.wanted %},
    CASE WHEN markedness_value - markedness_margin < -1 THEN -1
      ELSE markedness_value - markedness_margin END AS markedness_low,
    CASE WHEN markedness_value + markedness_margin > 1 THEN 1
      ELSE markedness_value + markedness_margin END AS markedness_high
    {%- endif %}
    {%- if 'lr_positive_ci' in q.wanted %},
    lr_positive_value / NULLIF(lr_positive_factor, 0) AS lr_positive_low,
    lr_positive_value * lr_positive_factor AS lr_positive_high
    {%- endif %}
    {%- if 'lr_negative_ci' in q.wanted %},
    lr_negative_value / NULLIF(lr_negative_factor, 0) AS lr_negative_low,
    lr_negative_value * lr_negative_factor AS lr_negative_high
    {%- endif %}
    {%- if 'odds_ratio_ci' in q.wanted %},
    odds_ratio_value / NULLIF(odds_ratio_factor, 0) AS odds_ratio_low,
    odds_ratio_value * odds_ratio_factor AS odds_ratio_high
    {%- endif %}
    {%- if 'lift_ci' in q.wanted %},
    lift_value / NULLIF(lift_factor, 0) AS lift_low, lift_value * lift_factor AS lift_high
    {%- endif %}
    {%- if 'net_benefit_ci' in q.wanted %},
    net_benefit_value - net_benefit_margin AS net_benefit_low,
    CASE WHEN net_benefit_value + net_benefit_margin > 1 THEN 1
      ELSE net_benefit_value + net_benefit_margin END AS net_benefit_high
    {%- endif %}
    {%- if 'roc_auc_ci' in q.wanted %},
    CASE WHEN roc_auc_value - roc_auc_margin < 0 THEN 0
      ELSE roc_auc_value - roc_auc_margin END AS roc_auc_low,
    CASE WHEN roc_auc_value + roc_auc_margin > 1 THEN 1
      ELSE roc_auc_value + roc_auc_margin END AS roc_auc_high
    {%- endif %}
    {%- if 'gini_ci' in q.wanted %},
    CASE WHEN gini_value - gini_margin < -1 THEN -1 ELSE gini_value - gini_margin END AS gini_low,
    CASE WHEN gini_value + gini_margin > 1 THEN 1 ELSE gini_value + gini_margin END AS gini_high
    {%- endif %}
    {%- if 'average_precision_ci' in q.wanted %},
    average_precision_value / NULLIF(average_precision_value
      + (1 - average_precision_value) * average_precision_factor, 0) AS average_precision_low,
    average_precision_value / NULLIF(average_precision_value
      + (1 - average_precision_value) / NULLIF(average_precision_factor, 0),
      0) AS average_precision_high
    {%- endif %}
    {%- if 'ks_ci' in q.wanted %},
    CAST(NULL AS {{ q.double }}) AS ks_low, CAST(NULL AS {{ q.double }}) AS ks_high
    {%- endif %}
    {%- if 'partial_auc_ci' in q.wanted %},
    CAST(NULL AS {{ q.double }}) AS partial_auc_low,
    CAST(NULL AS {{ q.double }}) AS partial_auc_high
    {%- endif %}
    {%- if 'roc_auc_error_ci' in q.wanted %},
    CAST(NULL AS {{ q.double }}) AS roc_auc_error_low,
    CAST(NULL AS {{ q.double }}) AS roc_auc_error_high
    {%- endif %}
    {%- if 'log_loss_ci' in q.wanted %},
    log_loss_value / NULLIF(log_loss_factor, 0) AS log_loss_low,
    log_loss_value * log_loss_factor AS log_loss_high
    {%- endif %}
    {%- if 'brier_ci' in q.wanted %},
    brier_value / NULLIF(brier_factor, 0) AS brier_low,
    CASE WHEN brier_value * brier_factor > 1 THEN 1
      ELSE brier_value * brier_factor END AS brier_high
    {%- endif %}
    {%- if 'brier_skill_ci' in q.wanted %},
    CAST(NULL AS {{ q.double }}) AS brier_skill_low,
    CAST(NULL AS {{ q.double }}) AS brier_skill_high
    {%- endif %}
    {%- if 'ece_ci' in q.wanted %},
    CAST(NULL AS {{ q.double }}) AS ece_low, CAST(NULL AS {{ q.double }}) AS ece_high
    {%- endif %}
  FROM sqleval_factors
)
{%- endmacro %}
