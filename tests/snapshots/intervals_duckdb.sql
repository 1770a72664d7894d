WITH
source AS (
  SELECT src."outcome" AS in_label, src."risk" AS in_model_1
  FROM "predictions" AS src
),
inputs AS (
  SELECT
    NULLIF(TRIM(CAST(in_label AS TEXT)), '') AS label_spelled,
    IF(TYPEOF(in_model_1) ^@ 'DECIMAL', in_model_1::TEXT::DOUBLE, in_model_1::DOUBLE) AS read_score,
    CASE WHEN ABS(CAST(in_model_1 AS DOUBLE)) >= '9007199254740992'::DOUBLE
      THEN RTRIM(TRIM(CAST(in_model_1 AS TEXT)), '0123456789-') = '' ELSE FALSE END AS too_long
  FROM source
),
-- NaN is missing, and a higher score always means positive.
cleaned AS (
  SELECT
    too_long,
    CASE WHEN (ISFINITE(read_score) OR ISINF(read_score)) THEN read_score END
      + 0::DOUBLE AS given_score,
    CASE WHEN LOWER(label_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(label_spelled) END AS label_folded
  FROM inputs
),
-- One code for each class, however it is spelled: yes, true and 1.0 are all 1.
coded AS (
  SELECT
    too_long, given_score,
    CASE WHEN label_folded = 'true' OR label_folded = 'yes' OR label_folded IN ('y', 't') THEN '1'
      WHEN label_folded = 'false' OR label_folded = 'no' OR label_folded IN ('n', 'f') THEN '0'
      WHEN RTRIM(RTRIM(label_folded, '0'), '.') <> RTRIM(label_folded, '0')
      AND RTRIM(RTRIM(RTRIM(label_folded, '0'), '.'), '0123456789-') = ''
      THEN RTRIM(RTRIM(label_folded, '0'), '.') ELSE label_folded END AS label,
    CASE WHEN label_folded IN ('y', 'n') THEN 1
      WHEN label_folded IN ('t', 'f') THEN 2 END AS letters
  FROM cleaned
),
-- Whether each case is positive, and whether it holds a value that has no meaning.
outcomes AS (
  SELECT
    given_score, label, letters, label = '1' AS outcome,
    CASE WHEN label <> '1' THEN label END AS other_label,
    too_long OR label NOT IN ('1', '0', '-1') AS refused
  FROM coded
),
-- Leaves out the rows that lack a value (missing), and those that spoil a result (invalid).
observations AS (
  SELECT
    given_score, letters, outcome, other_label, label IS NULL OR given_score IS NULL AS missing,
    COALESCE(refused, FALSE) AS invalid
  FROM outcomes
),
observations_2 AS (
  SELECT
    letters, missing, invalid,
    -- The outcome, or NULL on a row that is left out.
    CASE WHEN NOT missing AND NOT invalid THEN outcome END AS y,
    CASE WHEN NOT missing AND NOT invalid THEN given_score END AS score,
    CASE WHEN NOT invalid THEN other_label END AS other
  FROM observations
),
-- Each row as a tally of one. Rows of equal level tie.
classes AS (
  SELECT *,
    CASE WHEN score < 0 THEN 0 WHEN score > 1 THEN 1 ELSE score END AS probability,
    CASE WHEN y THEN 1::DOUBLE ELSE 0 END AS pos,
    CASE WHEN NOT y THEN 1::DOUBLE ELSE 0 END AS neg
  FROM observations_2
),
flags AS (
  SELECT *, score >= 0.5::DOUBLE AS flagged
  FROM classes
),
losses AS (
  SELECT
    letters, missing, invalid, y, score, other, pos, neg, flagged,
    -LN(CASE WHEN CASE WHEN y THEN probability ELSE 1 - probability END < 2.220446049250313e-16
        THEN 2.220446049250313e-16 WHEN CASE WHEN y THEN probability ELSE 1 - probability END
        > '0.9999999999999998'::DOUBLE THEN '0.9999999999999998'::DOUBLE
        ELSE CASE WHEN y THEN probability ELSE 1 - probability END END) AS log_loss_each,
    POWER(CASE WHEN y THEN 1 - probability ELSE probability END, 2) AS brier_each
  FROM flags
),
-- Ranking metrics and the usual thresholds turn only at a positive's score. So each negative joins
-- the nearest positive at or below it, and the tally needs a row only for each of those.
buckets AS (
  SELECT *,
    COALESCE(MAX(CASE WHEN pos > 0 THEN score END)
      OVER (ORDER BY score ASC, pos DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW),
      CAST('-Infinity' AS DOUBLE)) AS bucket
  FROM losses
),
buckets_2 AS (
  SELECT *,
    CASE WHEN score = bucket THEN neg ELSE 0 END AS tied
  FROM buckets
),
levels AS (
  SELECT
    letters, missing, invalid, y, score, other, bucket AS level, pos, neg, flagged, log_loss_each,
    brier_each, tied
  FROM buckets_2
),
-- The weight of each class at each distinct score, or in each bucket of scores.
tally AS (
  SELECT
    level AS score, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied,
    SUM(CASE WHEN y AND flagged THEN 1::DOUBLE END) AS tp_part,
    SUM(CASE WHEN NOT y AND flagged THEN 1::DOUBLE END) AS fp_part,
    SUM(CASE WHEN y AND NOT flagged THEN 1::DOUBLE END) AS fn_part,
    SUM(CASE WHEN NOT y AND NOT flagged THEN 1::DOUBLE END) AS tn_part,
    SUM(CASE WHEN y THEN 1::DOUBLE END) AS pos_total_part,
    SUM(CASE WHEN NOT y THEN 1::DOUBLE END) AS neg_total_part,
    SUM(CASE WHEN y IS NOT NULL THEN 1::DOUBLE END) AS n_part,
    SUM(CASE WHEN missing AND NOT invalid THEN 1::DOUBLE END) AS n_missing_part,
    SUM(CASE WHEN invalid THEN 1::DOUBLE END) AS n_refused_part,
    SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END) AS n_other_part,
    MIN(other) AS other_low_part, MAX(other) AS other_high_part, MIN(letters) AS letters_low_part,
    MAX(letters) AS letters_high_part, MIN(score) AS score_low_part, MAX(score) AS score_high_part,
    SUM(log_loss_each) AS log_loss_sum_part,
    SUM(POWER(log_loss_each, 2)) AS log_loss_spread_sum_part,
    SUM(brier_each) AS brier_sum_part,
    SUM(POWER(brier_each, 2)) AS brier_spread_sum_part
  FROM levels
  GROUP BY level
),
-- The confusion matrix with each score as the threshold.
sweep AS (
  SELECT
    score, pos, tied, tp_part, fp_part, fn_part, tn_part, pos_total_part, neg_total_part, n_part,
    n_missing_part, n_refused_part, n_other_part, other_low_part, other_high_part, letters_low_part,
    letters_high_part, score_low_part, score_high_part, log_loss_sum_part, log_loss_spread_sum_part,
    brier_sum_part, brier_spread_sum_part,
    SUM(pos) OVER (ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
    SUM(neg) OVER (ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
    SUM(pos) OVER () - SUM(pos) OVER (ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fn,
    SUM(neg) OVER () - SUM(neg) OVER (ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tn
  FROM tally
),
-- Of a bucket's negatives, only those at its own score tie with its positives.
ties AS (
  SELECT
    score, pos, tied AS neg, tp_part, fp_part, fn_part, tn_part, pos_total_part, neg_total_part,
    n_part, n_missing_part, n_refused_part, n_other_part, other_low_part, other_high_part,
    letters_low_part, letters_high_part, score_low_part, score_high_part, log_loss_sum_part,
    log_loss_spread_sum_part, brier_sum_part, brier_spread_sum_part, tp, fp, fn, tn
  FROM sweep
),
-- How much one more case at this score would move the AUC and the average precision.
pulls AS (
  SELECT
    pos, neg, tp_part, fp_part, fn_part, tn_part, pos_total_part, neg_total_part, n_part,
    n_missing_part, n_refused_part, n_other_part, other_low_part, other_high_part, letters_low_part,
    letters_high_part, score_low_part, score_high_part, log_loss_sum_part, log_loss_spread_sum_part,
    brier_sum_part, brier_spread_sum_part, tp, fp, fn, tn,
    -- DeLong's placement: the share of the negatives that this score beats.
    (tn + neg / 2) / NULLIF(fp + tn, 0) AS placement,
    pos / NULLIF(tp + fn, 0) AS pos_share,
    -- What a case here does to the precision that the positives at or below it see.
    SUM(pos * fp / NULLIF(POWER(tp + fp, 2), 0))
      OVER (ORDER BY score ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)
      + tp / NULLIF(tp + fp, 0) AS pos_pull,
    SUM(pos * tp / NULLIF(POWER(tp + fp, 2), 0))
      OVER (ORDER BY score ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS neg_pull,
    pos * tp / NULLIF(POWER(tp + fp, 2), 0) AS neg_pull_here
  FROM ties
),
-- Each group's totals, and the sums that its metrics are made of.
totals AS (
  SELECT
    COALESCE(SUM(tp_part), 0) AS tp, COALESCE(SUM(fp_part), 0) AS fp,
    COALESCE(SUM(fn_part), 0) AS fn, COALESCE(SUM(tn_part), 0) AS tn,
    COALESCE(SUM(pos_total_part), 0) AS pos_total, COALESCE(SUM(neg_total_part), 0) AS neg_total,
    COALESCE(SUM(n_part), 0) AS n, COALESCE(SUM(n_missing_part), 0) AS n_missing,
    COALESCE(SUM(n_refused_part), 0) AS n_refused, COALESCE(SUM(n_other_part), 0) AS n_other,
    MIN(other_low_part) AS other_low, MAX(other_high_part) AS other_high,
    MIN(letters_low_part) AS letters_low, MAX(letters_high_part) AS letters_high,
    MIN(score_low_part) AS score_low, MAX(score_high_part) AS score_high,
    SUM(log_loss_sum_part) AS log_loss_sum,
    SUM(log_loss_spread_sum_part) AS log_loss_spread_sum,
    SUM(brier_sum_part) AS brier_sum, SUM(brier_spread_sum_part) AS brier_spread_sum,
    SUM(pos * (tn + neg / 2)) AS pairs_won, SUM(pos) AS positives, MAX(fp + tn) AS negatives,
    SUM(pos * placement * placement) AS pos_placements_squared,
    SUM(pos * placement) AS placements,
    SUM(pos_share * (neg * ((tp - 3 * pos / 4) / NULLIF(tp + fn, 0))
        + tn * ((2 * tp - pos) / NULLIF(tp + fn, 0)))) AS neg_placements_squared,
    SUM(pos_share * (tn + neg / 2)) AS neg_placements,
    SUM(pos * (tp / NULLIF(tp + fp, 0))) AS precisions,
    SUM(pos * pos_pull * pos_pull) AS pos_pulls_squared,
    SUM(pos * pos_pull) AS pos_pulls,
    SUM(fp * neg_pull_here * (2 * neg_pull - neg_pull_here)) AS neg_pulls_squared
  FROM pulls
),
-- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
audit AS (
  SELECT *,
    n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
      THEN GREATEST(n_other, 1) ELSE 0 END AS n_invalid
  FROM totals
),
-- Which metrics a group can have. The default threshold suits only probabilities.
guards AS (
  SELECT
    *, n_invalid = 0 AS is_valid,
    n_invalid = 0 AND COALESCE(score_low >= -0.0001::DOUBLE AND score_high <= 1.0001::DOUBLE,
      TRUE) AS has_probabilities
  FROM audit
),
metrics AS (
  SELECT *,
    -- Positives that are flagged.
    CASE WHEN has_probabilities THEN tp END AS tp_value,
    -- Negatives that are flagged: false alarms.
    CASE WHEN has_probabilities THEN fp END AS fp_value,
    -- Positives that are not flagged: misses.
    CASE WHEN has_probabilities THEN fn END AS fn_value,
    -- Negatives that are not flagged.
    CASE WHEN has_probabilities THEN tn END AS tn_value,
    -- Share of cases that are positive.
    CASE WHEN is_valid THEN (tp + fn) / NULLIF(tp + fp + fn + tn, 0) END AS prevalence_value,
    -- Share of cases called correctly. When positives are rare, flagging nobody scores well.
    CASE WHEN has_probabilities THEN (tp + tn) / NULLIF(tp + fp + fn + tn, 0) END AS accuracy_value,
    -- Mean of the shares of positives and of negatives called correctly; chance is 0.5.
    CASE WHEN has_probabilities THEN (tp / NULLIF(tp + fn, 0) + tn / NULLIF(tn + fp, 0))
      / 2 END AS balanced_accuracy_raw,
    -- Share of flagged cases that are positive.
    CASE WHEN has_probabilities THEN tp / NULLIF(tp + fp, 0) END AS precision_value,
    -- Share of positives that are flagged.
    CASE WHEN has_probabilities THEN tp / NULLIF(tp + fn, 0) END AS recall_value,
    -- Harmonic mean of precision and recall.
    CASE WHEN has_probabilities THEN 2 * tp / NULLIF(2 * tp + fp + fn, 0) END AS f1_raw,
    -- Correlation between the flags and the outcomes (Matthews); chance is 0.
    CASE WHEN has_probabilities THEN (tp * tn - fp * fn)
      / NULLIF((tp + fp) * (tn + fn) * SQRT((tp + fn) * (tn + fp)
          / NULLIF((tp + fp) * (tn + fn), 0)), 0) END AS mcc_raw,
    -- How many times more positives are found than by flagging as many at random; chance is 1.
    CASE WHEN has_probabilities THEN tp / NULLIF(tp + fn, 0)
      / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn, 0), 0) END AS lift_value,
    -- Chance that a positive outscores a negative; a tie counts half.
    CASE WHEN is_valid THEN pairs_won / NULLIF(positives * negatives, 0) END AS roc_auc_raw,
    -- Precision at each positive's score, averaged over the positives; chance is the prevalence.
    CASE WHEN is_valid THEN precisions / NULLIF(positives, 0) END AS average_precision_raw,
    -- Mean surprise at the outcome. Confident mistakes cost most. Probabilities are clipped at
    -- 2^-52.
    CASE WHEN has_probabilities THEN log_loss_sum
      / NULLIF(pos_total + neg_total, 0) END AS log_loss_value,
    -- Mean squared gap between the score and the outcome.
    CASE WHEN has_probabilities THEN brier_sum / NULLIF(pos_total + neg_total, 0) END AS brier_raw
  FROM guards
),
-- Rounding must not carry a metric out of its range.
in_range AS (
  SELECT *,
    CASE WHEN balanced_accuracy_raw < 0 THEN 0 WHEN balanced_accuracy_raw > 1 THEN 1
      ELSE balanced_accuracy_raw END AS balanced_accuracy_value,
    CASE WHEN f1_raw < 0 THEN 0 WHEN f1_raw > 1 THEN 1 ELSE f1_raw END AS f1_value,
    CASE WHEN mcc_raw < -1 THEN -1 WHEN mcc_raw > 1 THEN 1 ELSE mcc_raw END AS mcc_value,
    CASE WHEN roc_auc_raw < 0 THEN 0 WHEN roc_auc_raw > 1 THEN 1
      ELSE roc_auc_raw END AS roc_auc_value,
    CASE WHEN average_precision_raw < 0 THEN 0 WHEN average_precision_raw > 1 THEN 1
      ELSE average_precision_raw END AS average_precision_value,
    CASE WHEN brier_raw < 0 THEN 0 WHEN brier_raw > 1 THEN 1 ELSE brier_raw END AS brier_value
  FROM metrics
),
-- Each count a little higher and lower, for the slopes of the delta method.
nudges AS (
  SELECT
    *, '1.9599639845400536'::DOUBLE AS z, pos_total + neg_total AS whole,
    tp * 1.00001::DOUBLE AS tp_up, tp * 0.99999::DOUBLE AS tp_down, fp * 1.00001::DOUBLE AS fp_up,
    fp * 0.99999::DOUBLE AS fp_down, fn * 1.00001::DOUBLE AS fn_up, fn * 0.99999::DOUBLE AS fn_down,
    tn * 1.00001::DOUBLE AS tn_up, tn * 0.99999::DOUBLE AS tn_down
  FROM in_range
),
-- How each formula changes with each count, for the delta method.
slopes AS (
  SELECT *,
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
      ELSE 0 END AS balanced_accuracy_by_tn,
    CASE WHEN tp > 0 THEN (2 * tp_up / NULLIF(2 * tp_up + fp + fn, 0)
        - 2 * tp_down / NULLIF(2 * tp_down + fp + fn, 0)) / NULLIF(2e-05 * tp, 0)
      ELSE 0 END AS f1_by_tp,
    CASE WHEN fp > 0 THEN (2 * tp / NULLIF(2 * tp + fp_up + fn, 0)
        - 2 * tp / NULLIF(2 * tp + fp_down + fn, 0)) / NULLIF(2e-05 * fp, 0) ELSE 0 END AS f1_by_fp,
    CASE WHEN fn > 0 THEN (2 * tp / NULLIF(2 * tp + fp + fn_up, 0)
        - 2 * tp / NULLIF(2 * tp + fp + fn_down, 0)) / NULLIF(2e-05 * fn, 0) ELSE 0 END AS f1_by_fn,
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
      / NULLIF(2e-05 * tn, 0) ELSE 0 END AS mcc_by_tn,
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
  FROM nudges
),
-- A variance, or the number of cases behind a share.
spreads AS (
  SELECT
    *, tp_value / NULLIF(whole, 0) AS tp_share, fp_value / NULLIF(whole, 0) AS fp_share,
    fn_value / NULLIF(whole, 0) AS fn_share, tn_value / NULLIF(whole, 0) AS tn_share,
    tp + fp + fn + tn AS prevalence_size,
    tp * POWER(balanced_accuracy_by_tp, 2) + fp * POWER(balanced_accuracy_by_fp, 2)
      + (fn * POWER(balanced_accuracy_by_fn, 2) + tn * POWER(balanced_accuracy_by_tn, 2))
      - POWER(tp * balanced_accuracy_by_tp + fp * balanced_accuracy_by_fp
      + (fn * balanced_accuracy_by_fn + tn * balanced_accuracy_by_tn), 2)
      * (1::DOUBLE / NULLIF(whole, 0)) AS balanced_accuracy_variance,
    tp + fp AS precision_size, tp + fn AS recall_size,
    tp * POWER(f1_by_tp, 2) + fp * POWER(f1_by_fp, 2) + fn * POWER(f1_by_fn, 2)
      - POWER(tp * f1_by_tp + fp * f1_by_fp + fn * f1_by_fn, 2)
      * (1::DOUBLE / NULLIF(whole, 0)) AS f1_variance,
    tp * POWER(mcc_by_tp, 2) + fp * POWER(mcc_by_fp, 2)
      + (fn * POWER(mcc_by_fn, 2) + tn * POWER(mcc_by_tn, 2))
      - POWER(tp * mcc_by_tp + fp * mcc_by_fp + (fn * mcc_by_fn + tn * mcc_by_tn), 2)
      * (1::DOUBLE / NULLIF(whole, 0)) AS mcc_variance,
    tp * POWER(lift_by_tp, 2) + fp * POWER(lift_by_fp, 2)
      + (fn * POWER(lift_by_fn, 2) + tn * POWER(lift_by_tn, 2))
      - POWER(tp * lift_by_tp + fp * lift_by_fp + (fn * lift_by_fn + tn * lift_by_tn), 2)
      * (1::DOUBLE / NULLIF(whole, 0)) AS lift_variance,
    CASE WHEN pos_placements_squared - 2 * (placements / NULLIF(positives, 0)) * placements
      + POWER(placements / NULLIF(positives, 0), 2) * positives
      <= 1e-12 * ABS(pos_placements_squared) THEN 0
      ELSE pos_placements_squared - 2 * (placements / NULLIF(positives, 0)) * placements
      + POWER(placements / NULLIF(positives, 0), 2) * positives END
      / NULLIF(positives * positives - positives, 0)
      + CASE WHEN neg_placements_squared - 2 * (placements / NULLIF(positives, 0)) * neg_placements
      + POWER(placements / NULLIF(positives, 0), 2) * negatives
      <= 1e-12 * ABS(neg_placements_squared) THEN 0
      ELSE neg_placements_squared - 2 * (placements / NULLIF(positives, 0)) * neg_placements
      + POWER(placements / NULLIF(positives, 0), 2) * negatives END
      / NULLIF(negatives * negatives - negatives, 0) AS roc_auc_variance,
    (pos_pulls_squared - 2 * (precisions / NULLIF(positives, 0)) * pos_pulls
      + POWER(precisions / NULLIF(positives, 0), 2) * positives + neg_pulls_squared
      + POWER(precisions / NULLIF(positives, 0) * (negatives / NULLIF(negatives, 0)), 2))
      / NULLIF(positives * positives - positives, 0) AS average_precision_variance,
    CASE WHEN log_loss_spread_sum - 2 * log_loss_value * log_loss_sum
      + POWER(log_loss_value, 2) * whole <= 1e-12 * ABS(log_loss_spread_sum) THEN 0
      ELSE log_loss_spread_sum - 2 * log_loss_value * log_loss_sum
      + POWER(log_loss_value, 2) * whole END
      / NULLIF(whole * whole - whole, 0) AS log_loss_variance,
    CASE WHEN brier_spread_sum - 2 * brier_value * brier_sum + POWER(brier_value, 2) * whole
      <= 1e-12 * ABS(brier_spread_sum) THEN 0
      ELSE brier_spread_sum - 2 * brier_value * brier_sum + POWER(brier_value, 2) * whole END
      / NULLIF(whole * whole - whole, 0) AS brier_variance
  FROM slopes
),
-- Wilson's for shares and counts, and otherwise Wald's.
margins AS (
  SELECT *,
    tp_share * whole + z * z / 2 + z
      * SQRT(tp_share * (1 - tp_share) * whole + z * z / 4) AS tp_reach,
    fp_share * whole + z * z / 2 + z
      * SQRT(fp_share * (1 - fp_share) * whole + z * z / 4) AS fp_reach,
    fn_share * whole + z * z / 2 + z
      * SQRT(fn_share * (1 - fn_share) * whole + z * z / 4) AS fn_reach,
    tn_share * whole + z * z / 2 + z
      * SQRT(tn_share * (1 - tn_share) * whole + z * z / 4) AS tn_reach,
    prevalence_value * prevalence_size + z * z / 2
      + z * SQRT(prevalence_value * (1 - prevalence_value) * prevalence_size
      + z * z / 4) AS prevalence_reach,
    accuracy_value * prevalence_size + z * z / 2
      + z * SQRT(accuracy_value * (1 - accuracy_value) * prevalence_size
      + z * z / 4) AS accuracy_reach,
    CASE WHEN balanced_accuracy_variance > POWER(1e-09 * balanced_accuracy_value, 2)
      THEN z * SQRT(ABS(balanced_accuracy_variance)) END AS balanced_accuracy_margin,
    precision_value * precision_size + z * z / 2
      + z * SQRT(precision_value * (1 - precision_value) * precision_size
      + z * z / 4) AS precision_reach,
    recall_value * recall_size + z * z / 2
      + z * SQRT(recall_value * (1 - recall_value) * recall_size + z * z / 4) AS recall_reach,
    CASE WHEN f1_variance > POWER(1e-09 * f1_value, 2)
      THEN z * SQRT(ABS(f1_variance)) END AS f1_margin,
    CASE WHEN mcc_variance > POWER(1e-09 * mcc_value, 2)
      THEN z * SQRT(ABS(mcc_variance)) END AS mcc_margin,
    CASE WHEN lift_variance > POWER(1e-09 * lift_value, 2)
      THEN z * SQRT(ABS(lift_variance)) END AS lift_margin,
    z * SQRT(ABS(roc_auc_variance)) AS roc_auc_margin,
    CASE WHEN average_precision_variance > POWER(1e-09 * average_precision_value, 2)
      THEN z * SQRT(ABS(average_precision_variance)) END AS average_precision_margin,
    CASE WHEN log_loss_variance > POWER(1e-09 * log_loss_value, 2)
      THEN z * SQRT(ABS(log_loss_variance)) END AS log_loss_margin,
    CASE WHEN brier_variance > POWER(1e-09 * brier_value, 2)
      THEN z * SQRT(ABS(brier_variance)) END AS brier_margin
  FROM spreads
),
-- A ratio's margin is taken on the log scale, and average precision's on the logit.
factors AS (
  SELECT *,
    EXP(CASE WHEN lift_margin > 50 * lift_value THEN 50
        ELSE lift_margin / NULLIF(lift_value, 0) END) AS lift_factor,
    EXP(CASE WHEN average_precision_margin
        > 50 * (average_precision_value * (1 - average_precision_value)) THEN 50
        ELSE average_precision_margin / NULLIF(average_precision_value
          * (1 - average_precision_value), 0) END) AS average_precision_factor,
    EXP(CASE WHEN log_loss_margin > 50 * log_loss_value THEN 50
        ELSE log_loss_margin / NULLIF(log_loss_value, 0) END) AS log_loss_factor,
    EXP(CASE WHEN brier_margin > 50 * brier_value THEN 50
        ELSE brier_margin / NULLIF(brier_value, 0) END) AS brier_factor
  FROM margins
),
-- The ends, within each metric's range.
intervals AS (
  SELECT *,
    tp_share * tp_share * whole / NULLIF(tp_reach, 0) * whole AS tp_low,
    tp_reach / NULLIF(GREATEST(tp_reach, whole + z * z / 2 + z * z / 2), 0) * whole AS tp_high,
    fp_share * fp_share * whole / NULLIF(fp_reach, 0) * whole AS fp_low,
    fp_reach / NULLIF(GREATEST(fp_reach, whole + z * z / 2 + z * z / 2), 0) * whole AS fp_high,
    fn_share * fn_share * whole / NULLIF(fn_reach, 0) * whole AS fn_low,
    fn_reach / NULLIF(GREATEST(fn_reach, whole + z * z / 2 + z * z / 2), 0) * whole AS fn_high,
    tn_share * tn_share * whole / NULLIF(tn_reach, 0) * whole AS tn_low,
    tn_reach / NULLIF(GREATEST(tn_reach, whole + z * z / 2 + z * z / 2), 0) * whole AS tn_high,
    prevalence_value * prevalence_value * prevalence_size
      / NULLIF(prevalence_reach, 0) AS prevalence_low,
    prevalence_reach / NULLIF(GREATEST(prevalence_reach, prevalence_size + z * z / 2 + z * z / 2),
      0) AS prevalence_high,
    accuracy_value * accuracy_value * prevalence_size / NULLIF(accuracy_reach, 0) AS accuracy_low,
    accuracy_reach / NULLIF(GREATEST(accuracy_reach, prevalence_size + z * z / 2 + z * z / 2),
      0) AS accuracy_high,
    CASE WHEN balanced_accuracy_value - balanced_accuracy_margin < 0 THEN 0
      ELSE balanced_accuracy_value - balanced_accuracy_margin END AS balanced_accuracy_low,
    CASE WHEN balanced_accuracy_value + balanced_accuracy_margin > 1 THEN 1
      ELSE balanced_accuracy_value + balanced_accuracy_margin END AS balanced_accuracy_high,
    precision_value * precision_value * precision_size
      / NULLIF(precision_reach, 0) AS precision_low,
    precision_reach / NULLIF(GREATEST(precision_reach, precision_size + z * z / 2 + z * z / 2),
      0) AS precision_high,
    recall_value * recall_value * recall_size / NULLIF(recall_reach, 0) AS recall_low,
    recall_reach / NULLIF(GREATEST(recall_reach, recall_size + z * z / 2 + z * z / 2),
      0) AS recall_high,
    CASE WHEN f1_value - f1_margin < 0 THEN 0 ELSE f1_value - f1_margin END AS f1_low,
    CASE WHEN f1_value + f1_margin > 1 THEN 1 ELSE f1_value + f1_margin END AS f1_high,
    CASE WHEN mcc_value - mcc_margin < -1 THEN -1 ELSE mcc_value - mcc_margin END AS mcc_low,
    CASE WHEN mcc_value + mcc_margin > 1 THEN 1 ELSE mcc_value + mcc_margin END AS mcc_high,
    lift_value / NULLIF(lift_factor, 0) AS lift_low, lift_value * lift_factor AS lift_high,
    CASE WHEN roc_auc_value - roc_auc_margin < 0 THEN 0
      ELSE roc_auc_value - roc_auc_margin END AS roc_auc_low,
    CASE WHEN roc_auc_value + roc_auc_margin > 1 THEN 1
      ELSE roc_auc_value + roc_auc_margin END AS roc_auc_high,
    average_precision_value / NULLIF(average_precision_value
      + (1 - average_precision_value) * average_precision_factor, 0) AS average_precision_low,
    average_precision_value / NULLIF(average_precision_value
      + (1 - average_precision_value) / NULLIF(average_precision_factor, 0),
      0) AS average_precision_high,
    log_loss_value / NULLIF(log_loss_factor, 0) AS log_loss_low,
    log_loss_value * log_loss_factor AS log_loss_high,
    brier_value / NULLIF(brier_factor, 0) AS brier_low,
    CASE WHEN brier_value * brier_factor > 1 THEN 1
      ELSE brier_value * brier_factor END AS brier_high
  FROM factors
)
SELECT
  CAST(n AS BIGINT) AS "n", CAST(pos_total AS BIGINT) AS "positives",
  CAST(n_missing AS BIGINT) AS "n_missing", CAST(tp_value AS BIGINT) AS "tp", tp_low AS "tp_low",
  tp_high AS "tp_high", CAST(fp_value AS BIGINT) AS "fp", fp_low AS "fp_low", fp_high AS "fp_high",
  CAST(fn_value AS BIGINT) AS "fn", fn_low AS "fn_low", fn_high AS "fn_high",
  CAST(tn_value AS BIGINT) AS "tn", tn_low AS "tn_low", tn_high AS "tn_high",
  prevalence_value AS "prevalence", prevalence_low AS "prevalence_low",
  prevalence_high AS "prevalence_high", accuracy_value AS "accuracy",
  accuracy_low AS "accuracy_low", accuracy_high AS "accuracy_high",
  balanced_accuracy_value AS "balanced_accuracy",
  balanced_accuracy_low AS "balanced_accuracy_low",
  balanced_accuracy_high AS "balanced_accuracy_high",
  precision_value AS "precision", precision_low AS "precision_low",
  precision_high AS "precision_high", recall_value AS "recall", recall_low AS "recall_low",
  recall_high AS "recall_high", f1_value AS "f1", f1_low AS "f1_low", f1_high AS "f1_high",
  mcc_value AS "mcc", mcc_low AS "mcc_low", mcc_high AS "mcc_high", lift_value AS "lift",
  lift_low AS "lift_low", lift_high AS "lift_high", roc_auc_value AS "roc_auc",
  roc_auc_low AS "roc_auc_low", roc_auc_high AS "roc_auc_high",
  average_precision_value AS "average_precision",
  average_precision_low AS "average_precision_low",
  average_precision_high AS "average_precision_high",
  log_loss_value AS "log_loss", log_loss_low AS "log_loss_low", log_loss_high AS "log_loss_high",
  brier_value AS "brier", brier_low AS "brier_low", brier_high AS "brier_high",
  CAST(n_invalid AS BIGINT) AS "n_invalid"
FROM intervals
