WITH
source AS (
  SELECT src."outcome" AS in_label, src."risk" AS in_model_1
  FROM "predictions" AS src
),
inputs AS (
  SELECT
    IF(TYPEOF(in_label) SIMILAR TO '[A-Z]*INT(EGER)?|BOOLEAN', in_label::TEXT,
      NULLIF(TRIM(in_label::TEXT), '')) AS label_spelled,
    IF(TYPEOF(in_model_1) ^@ 'DECIMAL', in_model_1::TEXT::DOUBLE, in_model_1::DOUBLE) AS read_score,
    CASE WHEN ABS(CAST(in_model_1 AS DOUBLE)) >= '9007199254740992'::DOUBLE
      THEN RTRIM(TRIM(CAST(in_model_1 AS TEXT)), '0123456789-') = '' ELSE FALSE END AS too_long
  FROM source
),
-- NaN is missing, and a higher score always means positive.
cleaned AS (
  SELECT too_long,
    CASE WHEN (ISFINITE(read_score) OR ISINF(read_score)) THEN read_score END
      + 0::DOUBLE AS given_score,
    CASE WHEN label_spelled IN ('0', '1') THEN label_spelled
      WHEN LOWER(label_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(label_spelled) END AS label_folded
  FROM inputs
),
-- One code for each class, however it is spelled: yes, true and 1.0 are all 1.
coded AS (
  SELECT too_long, given_score,
    CASE WHEN label_folded IN ('0', '1') THEN label_folded
      WHEN label_folded = 'true' OR label_folded = 'yes' OR label_folded IN ('y', 't') THEN '1'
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
  SELECT given_score, label, letters, label = '1' AS outcome,
    CASE WHEN label <> '1' THEN label END AS other_label,
    too_long OR label NOT IN ('1', '0', '-1') AS refused
  FROM coded
),
-- Marks the rows that lack a value (missing), and those whose values have no meaning (invalid).
observations AS (
  SELECT
    given_score, letters, outcome, other_label, label IS NULL OR given_score IS NULL AS missing,
    COALESCE(refused, FALSE) AS invalid
  FROM outcomes
),
observations_2 AS (
  SELECT letters, missing, invalid,
    -- The outcome, or NULL on a row that is left out.
    CASE WHEN NOT missing AND NOT invalid THEN outcome END AS y,
    CASE WHEN NOT missing AND NOT invalid THEN given_score END AS score,
    CASE WHEN NOT invalid THEN other_label END AS other
  FROM observations
),
-- Splits each row's weight by class, so that it is a tally of one row. Rows of equal level tie.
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
  SELECT letters, missing, invalid, y, score, other, pos, neg, flagged,
    -LN(CASE WHEN CASE WHEN y THEN probability ELSE 1 - probability END < 2.220446049250313e-16
        THEN 2.220446049250313e-16 WHEN CASE WHEN y THEN probability ELSE 1 - probability END
        > '0.9999999999999998'::DOUBLE THEN '0.9999999999999998'::DOUBLE
        ELSE CASE WHEN y THEN probability ELSE 1 - probability END END) AS log_loss_each,
    POWER(CASE WHEN y THEN 1 - probability ELSE probability END, 2) AS brier_each
  FROM flags
),
-- Ranking metrics and the usual best thresholds change only at a positive's score. So each negative
-- joins the bucket of the nearest positive at or below it, and the tally has a row for each bucket.
buckets AS (
  SELECT *,
    COALESCE(MAX(CASE WHEN pos > 0 THEN score END) OVER (ORDER BY score ASC, pos DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW), CAST('-Infinity' AS DOUBLE)) AS bucket
  FROM losses
),
-- Marks the negatives that tie with their bucket's positives.
levels AS (
  SELECT
    letters, missing, invalid, y, score, other, bucket AS level, pos, neg, flagged, log_loss_each,
    brier_each,
    CASE WHEN score = bucket THEN neg ELSE 0 END AS tied
  FROM buckets
),
-- The weight of each class at each distinct score, or in each bucket of scores.
tally AS (
  SELECT level AS score, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied,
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
-- The influence of one more case at this score on the AUC and the average precision.
level_influences AS (
  SELECT pos, neg, tp_part, fp_part, fn_part, tn_part, pos_total_part, neg_total_part, n_part,
    n_missing_part, n_refused_part, n_other_part, other_low_part, other_high_part, letters_low_part,
    letters_high_part, score_low_part, score_high_part, log_loss_sum_part, log_loss_spread_sum_part,
    brier_sum_part, brier_spread_sum_part, tp, fp, fn, tn,
    -- DeLong's placement: the share of the negatives that this score beats.
    (tn + neg / 2) / NULLIF(fp + tn, 0) AS placement,
    pos / NULLIF(tp + fn, 0) AS pos_share,
    SUM(pos) OVER () / NULLIF(POWER(tp + fn, 2), 0) AS inverse_pos_size,
    -- A case here changes the precision of every positive at or below this score.
    SUM(pos * fp / NULLIF(POWER(tp + fp, 2), 0)) OVER (ORDER BY score ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) + tp / NULLIF(tp + fp, 0) AS pos_influence,
    SUM(pos * tp / NULLIF(POWER(tp + fp, 2), 0))
      OVER (ORDER BY score ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS neg_influence,
    pos * tp / NULLIF(POWER(tp + fp, 2), 0) AS neg_influence_here
  FROM ties
),
-- Each group's totals, and the sums that its metrics are made of.
totals AS (
  SELECT COALESCE(SUM(tp_part), 0) AS tp, COALESCE(SUM(fp_part), 0) AS fp,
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
    SUM(pos * pos_influence * pos_influence) AS pos_influences_squared,
    SUM(pos * (tp / NULLIF(tp + fp, 0))) AS precisions,
    SUM(pos * pos_influence) AS pos_influences,
    SUM(fp * neg_influence_here * (2 * neg_influence
        - neg_influence_here)) AS neg_influences_squared,
    SUM(pos * (tp / NULLIF(tp + fp + (fp + tn) / NULLIF(fp + tn, 0)
          * (0.24::DOUBLE + 2 * inverse_pos_size), 0))) AS corrected_precisions
  FROM level_influences
),
-- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
audit AS (
  SELECT *,
    n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
      THEN GREATEST(n_other, 1) ELSE 0 END AS n_invalid
  FROM totals
),
-- Decides which metrics a group can have. The default threshold suits only probabilities.
guards AS (
  SELECT *, n_invalid = 0 AS is_valid,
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
    CASE WHEN has_probabilities THEN 2 * tp / NULLIF(2 * tp + fp + fn, 0) END AS f1_value,
    -- Correlation between the flags and the outcomes (Matthews); chance is 0.
    CASE WHEN has_probabilities THEN (tp * tn - fp * fn) / NULLIF((tp + fp) * (tn + fn)
        * SQRT((tp + fn) * (tn + fp) / NULLIF((tp + fp) * (tn + fn), 0)), 0) END AS mcc_raw,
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
    CASE WHEN mcc_raw < -1 THEN -1 WHEN mcc_raw > 1 THEN 1 ELSE mcc_raw END AS mcc_value,
    CASE WHEN roc_auc_raw < 0 THEN 0 WHEN roc_auc_raw > 1 THEN 1
      ELSE roc_auc_raw END AS roc_auc_value,
    CASE WHEN average_precision_raw < 0 THEN 0 WHEN average_precision_raw > 1 THEN 1
      ELSE average_precision_raw END AS average_precision_value,
    CASE WHEN brier_raw < 0 THEN 0 WHEN brier_raw > 1 THEN 1 ELSE brier_raw END AS brier_value
  FROM metrics
),
-- Each class's effective sample size (Kish), and the typical weight of the cases in each cell.
sizes AS (
  SELECT *, pos_total + neg_total AS whole
  FROM in_range
),
sizes_2 AS (
  SELECT *,
    LEAST(COALESCE(pos_total, 0), COALESCE(neg_total, 0)) AS fewer
  FROM sizes
),
-- The counts at which slopes are taken: with one more case in each cell (Agresti and Caffo 2000).
smoothed AS (
  SELECT *,
    COALESCE((tp + 1::DOUBLE) * (pos_total / NULLIF(pos_total + 2::DOUBLE, 0)), 0) AS tp_mid,
    COALESCE((fp + 1::DOUBLE) * (neg_total / NULLIF(neg_total + 2::DOUBLE, 0)), 0) AS fp_mid,
    COALESCE((fn + 1::DOUBLE) * (pos_total / NULLIF(pos_total + 2::DOUBLE, 0)), 0) AS fn_mid,
    COALESCE((tn + 1::DOUBLE) * (neg_total / NULLIF(neg_total + 2::DOUBLE, 0)), 0) AS tn_mid
  FROM sizes_2
),
steps AS (
  SELECT *,
    -- Moves a count a little up and down, to find a formula's slope by it.
    CASE WHEN tp_mid = 0 THEN 0.001::DOUBLE ELSE tp_mid * 1.00001::DOUBLE END AS tp_up,
    tp_mid * 0.99999::DOUBLE AS tp_down,
    CASE WHEN fp_mid = 0 THEN 0.001::DOUBLE ELSE fp_mid * 1.00001::DOUBLE END AS fp_up,
    fp_mid * 0.99999::DOUBLE AS fp_down,
    CASE WHEN fn_mid = 0 THEN 0.001::DOUBLE ELSE fn_mid * 1.00001::DOUBLE END AS fn_up,
    fn_mid * 0.99999::DOUBLE AS fn_down,
    CASE WHEN tn_mid = 0 THEN 0.001::DOUBLE ELSE tn_mid * 1.00001::DOUBLE END AS tn_up,
    tn_mid * 0.99999::DOUBLE AS tn_down
  FROM smoothed
),
-- How each formula changes with each count, for the delta method.
slopes AS (
  SELECT *,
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
    ((tp_up * tn_mid - fp_mid * fn_mid)
      / NULLIF((tp_up + fp_mid) * (tn_mid + fn_mid)
        * SQRT((tp_up + fn_mid) * (tn_mid + fp_mid)
          / NULLIF((tp_up + fp_mid) * (tn_mid + fn_mid), 0)), 0)
      - (tp_down * tn_mid - fp_mid * fn_mid)
      / NULLIF((tp_down + fp_mid) * (tn_mid + fn_mid)
        * SQRT((tp_down + fn_mid) * (tn_mid + fp_mid) / NULLIF((tp_down + fp_mid)
            * (tn_mid + fn_mid), 0)), 0)) / NULLIF(tp_up - tp_down, 0) AS mcc_by_tp,
    ((tp_mid * tn_mid - fp_up * fn_mid)
      / NULLIF((tp_mid + fp_up) * (tn_mid + fn_mid)
        * SQRT((tp_mid + fn_mid) * (tn_mid + fp_up)
          / NULLIF((tp_mid + fp_up) * (tn_mid + fn_mid), 0)), 0)
      - (tp_mid * tn_mid - fp_down * fn_mid)
      / NULLIF((tp_mid + fp_down) * (tn_mid + fn_mid)
        * SQRT((tp_mid + fn_mid) * (tn_mid + fp_down) / NULLIF((tp_mid + fp_down)
            * (tn_mid + fn_mid), 0)), 0)) / NULLIF(fp_up - fp_down, 0) AS mcc_by_fp,
    ((tp_mid * tn_mid - fp_mid * fn_up)
      / NULLIF((tp_mid + fp_mid) * (tn_mid + fn_up)
        * SQRT((tp_mid + fn_up) * (tn_mid + fp_mid)
          / NULLIF((tp_mid + fp_mid) * (tn_mid + fn_up), 0)), 0)
      - (tp_mid * tn_mid - fp_mid * fn_down)
      / NULLIF((tp_mid + fp_mid) * (tn_mid + fn_down)
        * SQRT((tp_mid + fn_down) * (tn_mid + fp_mid) / NULLIF((tp_mid + fp_mid)
            * (tn_mid + fn_down), 0)), 0)) / NULLIF(fn_up - fn_down, 0) AS mcc_by_fn,
    ((tp_mid * tn_up - fp_mid * fn_mid)
      / NULLIF((tp_mid + fp_mid) * (tn_up + fn_mid)
        * SQRT((tp_mid + fn_mid) * (tn_up + fp_mid)
          / NULLIF((tp_mid + fp_mid) * (tn_up + fn_mid), 0)), 0)
      - (tp_mid * tn_down - fp_mid * fn_mid)
      / NULLIF((tp_mid + fp_mid) * (tn_down + fn_mid)
        * SQRT((tp_mid + fn_mid) * (tn_down + fp_mid) / NULLIF((tp_mid + fp_mid)
            * (tn_down + fn_mid), 0)), 0)) / NULLIF(tn_up - tn_down, 0) AS mcc_by_tn,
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
          + fn_mid + tn_down, 0), 0)) / NULLIF(tn_up - tn_down, 0) AS lift_by_tn
  FROM steps
),
-- A variance, or the number of cases behind a share.
spreads AS (
  SELECT *,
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
    (pos_influences_squared - 2 * (precisions / NULLIF(positives, 0)) * pos_influences
      + POWER(precisions / NULLIF(positives, 0), 2) * positives + neg_influences_squared)
      / NULLIF(positives * positives - positives, 0) AS average_precision_variance,
    corrected_precisions / NULLIF(positives, 0) AS corrected_ap,
    CASE WHEN log_loss_spread_sum - 2 * log_loss_value * log_loss_sum
      + POWER(log_loss_value, 2) * whole <= 1e-12 * ABS(log_loss_spread_sum) THEN 0
      ELSE log_loss_spread_sum - 2 * log_loss_value * log_loss_sum + POWER(log_loss_value, 2)
      * whole END / NULLIF(whole * whole - whole, 0) AS log_loss_variance,
    CASE WHEN brier_spread_sum - 2 * brier_value * brier_sum + POWER(brier_value, 2) * whole
      <= 1e-12 * ABS(brier_spread_sum) THEN 0 ELSE brier_spread_sum - 2 * brier_value * brier_sum
      + POWER(brier_value, 2) * whole END / NULLIF(whole * whole - whole, 0) AS brier_variance,
    '1.9599639845400536'::DOUBLE AS z, tp_value / NULLIF(whole, 0) AS tp_share,
    fp_value / NULLIF(whole, 0) AS fp_share, fn_value / NULLIF(whole, 0) AS fn_share,
    tn_value / NULLIF(whole, 0) AS tn_share, tp + fp + fn + tn AS prevalence_size,
    (tp_mid / NULLIF(tp_mid + fn_mid, 0) + tn_mid / NULLIF(tn_mid + fp_mid, 0))
      / 2 AS balanced_accuracy_centre,
    tp_mid * POWER(balanced_accuracy_by_tp, 2) + fp_mid * POWER(balanced_accuracy_by_fp, 2)
      + (fn_mid * POWER(balanced_accuracy_by_fn, 2)
      + tn_mid * POWER(balanced_accuracy_by_tn, 2)) AS balanced_accuracy_variance,
    tp + fp AS precision_size, tp + fn AS recall_size,
    2 * tp_mid / NULLIF(2 * tp_mid + fp_mid + fn_mid, 0) AS f1_centre,
    tp_mid * POWER(f1_by_tp, 2) + fp_mid * POWER(f1_by_fp, 2)
      + fn_mid * POWER(f1_by_fn, 2) AS f1_variance,
    (tp_mid * tn_mid - fp_mid * fn_mid)
      / NULLIF((tp_mid + fp_mid) * (tn_mid + fn_mid) * SQRT((tp_mid + fn_mid) * (tn_mid + fp_mid)
        / NULLIF((tp_mid + fp_mid) * (tn_mid + fn_mid), 0)), 0) AS mcc_centre,
    tp_mid * POWER(mcc_by_tp, 2) + fp_mid * POWER(mcc_by_fp, 2)
      + (fn_mid * POWER(mcc_by_fn, 2) + tn_mid * POWER(mcc_by_tn, 2)) AS mcc_variance,
    tp_mid / NULLIF(tp_mid + fn_mid, 0)
      / NULLIF((tp_mid + fp_mid) / NULLIF(tp_mid + fp_mid + fn_mid + tn_mid, 0), 0) AS lift_centre,
    tp_mid * POWER(lift_by_tp, 2) + fp_mid * POWER(lift_by_fp, 2)
      + (fn_mid * POWER(lift_by_fn, 2) + tn_mid * POWER(lift_by_tn, 2)) AS lift_variance
  FROM slopes
),
intervals AS (
  SELECT *,
    -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
    GREATEST(tp_share / 2, LEAST(tp_share, (11 * tp_share - 6 / NULLIF(whole, 0)) / 10)) AS tp_hits,
    GREATEST((1 - tp_share) / 2, LEAST(1 - tp_share,
        (11 * (1 - tp_share) - 6 / NULLIF(whole, 0)) / 10)) AS tp_misses,
    GREATEST(fp_share / 2, LEAST(fp_share, (11 * fp_share - 6 / NULLIF(whole, 0)) / 10)) AS fp_hits,
    GREATEST((1 - fp_share) / 2, LEAST(1 - fp_share,
        (11 * (1 - fp_share) - 6 / NULLIF(whole, 0)) / 10)) AS fp_misses,
    GREATEST(fn_share / 2, LEAST(fn_share, (11 * fn_share - 6 / NULLIF(whole, 0)) / 10)) AS fn_hits,
    GREATEST((1 - fn_share) / 2, LEAST(1 - fn_share,
        (11 * (1 - fn_share) - 6 / NULLIF(whole, 0)) / 10)) AS fn_misses,
    GREATEST(tn_share / 2, LEAST(tn_share, (11 * tn_share - 6 / NULLIF(whole, 0)) / 10)) AS tn_hits,
    GREATEST((1 - tn_share) / 2, LEAST(1 - tn_share,
        (11 * (1 - tn_share) - 6 / NULLIF(whole, 0)) / 10)) AS tn_misses,
    GREATEST(prevalence_value / 2, LEAST(prevalence_value,
        (11 * prevalence_value - 6 / NULLIF(prevalence_size, 0)) / 10)) AS prevalence_hits,
    GREATEST((1 - prevalence_value) / 2, LEAST(1 - prevalence_value,
        (11 * (1 - prevalence_value) - 6 / NULLIF(prevalence_size, 0)) / 10)) AS prevalence_misses,
    GREATEST(accuracy_value / 2, LEAST(accuracy_value,
        (11 * accuracy_value - 6 / NULLIF(prevalence_size, 0)) / 10)) AS accuracy_hits,
    GREATEST((1 - accuracy_value) / 2, LEAST(1 - accuracy_value,
        (11 * (1 - accuracy_value) - 6 / NULLIF(prevalence_size, 0)) / 10)) AS accuracy_misses,
    -- The delta method's interval at the smoothed counts, stretched halfway to the estimate.
    (3 * balanced_accuracy_centre + balanced_accuracy_value) / 4 AS balanced_accuracy_middle,
    CASE WHEN balanced_accuracy_variance > POWER(1e-09 * balanced_accuracy_value, 2)
      THEN z * SQRT(ABS(balanced_accuracy_variance)) END
      + ABS(balanced_accuracy_centre - balanced_accuracy_value) / 4 AS balanced_accuracy_margin,
    GREATEST(precision_value / 2, LEAST(precision_value,
        (11 * precision_value - 6 / NULLIF(precision_size, 0)) / 10)) AS precision_hits,
    GREATEST((1 - precision_value) / 2, LEAST(1 - precision_value,
        (11 * (1 - precision_value) - 6 / NULLIF(precision_size, 0)) / 10)) AS precision_misses,
    GREATEST(recall_value / 2, LEAST(recall_value,
        (11 * recall_value - 6 / NULLIF(recall_size, 0)) / 10)) AS recall_hits,
    GREATEST((1 - recall_value) / 2, LEAST(1 - recall_value,
        (11 * (1 - recall_value) - 6 / NULLIF(recall_size, 0)) / 10)) AS recall_misses,
    -- The Wilson interval for an F-score, for as many cases as its variance implies.
    f1_centre * (1 - f1_centre) / NULLIF(f1_variance, 0) AS f1_size,
    (3 * mcc_centre + mcc_value) / 4 AS mcc_middle,
    CASE WHEN mcc_variance > POWER(1e-09 * mcc_value, 2) THEN z * SQRT(ABS(mcc_variance)) END
      + ABS(mcc_centre - mcc_value) / 4 AS mcc_margin,
    (3 * lift_centre + lift_value) / 4 AS lift_middle,
    CASE WHEN lift_variance > POWER(1e-09 * lift_value, 2) THEN z * SQRT(ABS(lift_variance)) END
      + ABS(lift_centre - lift_value) / 4 AS lift_margin,
    -- The Wilson interval for the AUC, as a share of as many cases as DeLong's variance implies.
    COALESCE(roc_auc_variance / NULLIF(roc_auc_value * (1 - roc_auc_value), 0),
      0) AS roc_auc_observed,
    -- The Wilson interval for the average precision, around a value that is corrected for its bias.
    COALESCE(average_precision_variance / NULLIF(average_precision_value
        * (1 - average_precision_value), 0), 0) AS average_precision_observed,
    LEAST(fewer - 1, 4 * fewer * average_precision_value
      * (1 - average_precision_value)) AS average_precision_cases,
    1 - (3 * average_precision_value + corrected_ap) / 4 AS average_precision_misses,
    -- The score interval for a mean loss whose variance is proportional to it, as a Poisson mean's
    -- is. Half a case with a bad mistake is added to the variance, as a small sample may hold none.
    -LN(0.15::DOUBLE) / NULLIF(whole, 0) AS log_loss_step,
    POWER(0.85::DOUBLE, 2) / NULLIF(whole, 0) AS brier_step
  FROM spreads
),
intervals_2 AS (
  SELECT *,
    tp_hits * tp_hits * whole / NULLIF(tp_hits * whole + z * z / 2
      + z * SQRT(tp_hits * (1 - tp_hits) * whole + z * z / 4), 0) * whole AS tp_low,
    (1 - tp_misses * tp_misses * whole / NULLIF(tp_misses * whole + z * z / 2
        + z * SQRT(tp_misses * (1 - tp_misses) * whole + z * z / 4), 0)) * whole AS tp_high,
    fp_hits * fp_hits * whole / NULLIF(fp_hits * whole + z * z / 2
      + z * SQRT(fp_hits * (1 - fp_hits) * whole + z * z / 4), 0) * whole AS fp_low,
    (1 - fp_misses * fp_misses * whole / NULLIF(fp_misses * whole + z * z / 2
        + z * SQRT(fp_misses * (1 - fp_misses) * whole + z * z / 4), 0)) * whole AS fp_high,
    fn_hits * fn_hits * whole / NULLIF(fn_hits * whole + z * z / 2
      + z * SQRT(fn_hits * (1 - fn_hits) * whole + z * z / 4), 0) * whole AS fn_low,
    (1 - fn_misses * fn_misses * whole / NULLIF(fn_misses * whole + z * z / 2
        + z * SQRT(fn_misses * (1 - fn_misses) * whole + z * z / 4), 0)) * whole AS fn_high,
    tn_hits * tn_hits * whole / NULLIF(tn_hits * whole + z * z / 2
      + z * SQRT(tn_hits * (1 - tn_hits) * whole + z * z / 4), 0) * whole AS tn_low,
    (1 - tn_misses * tn_misses * whole / NULLIF(tn_misses * whole + z * z / 2
        + z * SQRT(tn_misses * (1 - tn_misses) * whole + z * z / 4), 0)) * whole AS tn_high,
    prevalence_hits * prevalence_hits * prevalence_size
      / NULLIF(prevalence_hits * prevalence_size + z * z / 2 + z * SQRT(prevalence_hits
        * (1 - prevalence_hits) * prevalence_size + z * z / 4), 0) AS prevalence_low,
    1 - prevalence_misses * prevalence_misses * prevalence_size
      / NULLIF(prevalence_misses * prevalence_size + z * z / 2 + z * SQRT(prevalence_misses
        * (1 - prevalence_misses) * prevalence_size + z * z / 4), 0) AS prevalence_high,
    accuracy_hits * accuracy_hits * prevalence_size
      / NULLIF(accuracy_hits * prevalence_size + z * z / 2 + z
      * SQRT(accuracy_hits * (1 - accuracy_hits) * prevalence_size + z * z / 4), 0) AS accuracy_low,
    1 - accuracy_misses * accuracy_misses * prevalence_size
      / NULLIF(accuracy_misses * prevalence_size + z * z / 2 + z * SQRT(accuracy_misses
        * (1 - accuracy_misses) * prevalence_size + z * z / 4), 0) AS accuracy_high,
    CASE WHEN balanced_accuracy_middle - balanced_accuracy_margin < 0 THEN 0
      WHEN balanced_accuracy_middle - balanced_accuracy_margin > balanced_accuracy_value
      THEN balanced_accuracy_value ELSE balanced_accuracy_middle
      - balanced_accuracy_margin END AS balanced_accuracy_low,
    CASE WHEN balanced_accuracy_middle + balanced_accuracy_margin < balanced_accuracy_value
      THEN balanced_accuracy_value WHEN balanced_accuracy_middle + balanced_accuracy_margin > 1
      THEN 1 ELSE balanced_accuracy_middle + balanced_accuracy_margin END AS balanced_accuracy_high,
    precision_hits * precision_hits * precision_size
      / NULLIF(precision_hits * precision_size + z * z / 2 + z * SQRT(precision_hits
        * (1 - precision_hits) * precision_size + z * z / 4), 0) AS precision_low,
    1 - precision_misses * precision_misses * precision_size
      / NULLIF(precision_misses * precision_size + z * z / 2 + z * SQRT(precision_misses
        * (1 - precision_misses) * precision_size + z * z / 4), 0) AS precision_high,
    recall_hits * recall_hits * recall_size / NULLIF(recall_hits * recall_size + z * z / 2
      + z * SQRT(recall_hits * (1 - recall_hits) * recall_size + z * z / 4), 0) AS recall_low,
    1 - recall_misses * recall_misses * recall_size / NULLIF(recall_misses * recall_size + z * z / 2
      + z * SQRT(recall_misses * (1 - recall_misses) * recall_size + z * z / 4), 0) AS recall_high,
    f1_value * f1_value * f1_size / NULLIF(f1_value * f1_size + z * z / 2
      + z * SQRT(f1_value * (1 - f1_value) * f1_size + z * z / 4), 0) AS f1_low,
    1 - (1 - f1_value) * (1 - f1_value) * f1_size / NULLIF((1 - f1_value) * f1_size + z * z / 2
      + z * SQRT((1 - f1_value) * (1 - (1 - f1_value)) * f1_size + z * z / 4), 0) AS f1_high,
    CASE WHEN mcc_middle - mcc_margin < -1 THEN -1 WHEN mcc_middle - mcc_margin > mcc_value
      THEN mcc_value ELSE mcc_middle - mcc_margin END AS mcc_low,
    CASE WHEN mcc_middle + mcc_margin < mcc_value THEN mcc_value
      WHEN mcc_middle + mcc_margin > 1 THEN 1 ELSE mcc_middle + mcc_margin END AS mcc_high,
    EXP(CASE WHEN lift_margin > 50 * lift_centre THEN 50
        ELSE lift_margin / NULLIF(lift_centre, 0) END) AS lift_factor,
    -- Newcombe's variance, plus a term for a class so small that it could lie at the two extremes.
    (1 + ((pos_total + neg_total) / 2 - 1)
      * ((1 - roc_auc_value) / NULLIF(2 - roc_auc_value, 0)
        + roc_auc_value / NULLIF(1 + roc_auc_value, 0))) / NULLIF(pos_total * neg_total, 0)
      + 1 / NULLIF(POWER(fewer, 2), 0) AS roc_auc_modelled,
    LEAST(fewer - 1, 4 * fewer * roc_auc_value * (1 - roc_auc_value)) AS roc_auc_cases,
    1 / NULLIF(GREATEST(average_precision_observed,
        (average_precision_cases * average_precision_observed
          + 2 * ((average_precision_value + 2 / NULLIF(fewer, 0)) / NULLIF(fewer, 0)))
        / NULLIF(average_precision_cases + 2, 0)), 0) AS average_precision_size,
    z * z * (log_loss_variance + log_loss_step * log_loss_step / 2)
      / NULLIF(log_loss_value + log_loss_step / 2, 0) AS log_loss_dispersion,
    z * z * (brier_variance + brier_step * brier_step / 2)
      / NULLIF(brier_value + brier_step / 2, 0) AS brier_dispersion
  FROM intervals
),
intervals_3 AS (
  SELECT *,
    CASE WHEN lift_middle / NULLIF(lift_factor, 0) > lift_value THEN lift_value
      ELSE lift_middle / NULLIF(lift_factor, 0) END AS lift_low,
    CASE WHEN lift_middle * lift_factor < lift_value THEN lift_value
      ELSE lift_middle * lift_factor END AS lift_high,
    1 / NULLIF(GREATEST(roc_auc_observed, (roc_auc_cases * roc_auc_observed + 4 * roc_auc_modelled)
        / NULLIF(roc_auc_cases + 4, 0)), 0) AS roc_auc_size,
    corrected_ap * corrected_ap * average_precision_size
      / NULLIF(corrected_ap * average_precision_size + z * z / 2 + z * SQRT(corrected_ap
        * (1 - corrected_ap) * average_precision_size + z * z / 4), 0) AS average_precision_low,
    1 - average_precision_misses * average_precision_misses * average_precision_size
      / NULLIF(average_precision_misses * average_precision_size + z * z / 2
      + z * SQRT(average_precision_misses * (1 - average_precision_misses) * average_precision_size
        + z * z / 4), 0) AS average_precision_raw_high,
    log_loss_value + log_loss_dispersion / 2
      + SQRT(log_loss_dispersion * (log_loss_value + log_loss_dispersion / 4)) AS log_loss_raw_high,
    brier_value + brier_dispersion / 2
      + SQRT(brier_dispersion * (brier_value + brier_dispersion / 4)) AS brier_raw_high
  FROM intervals_2
),
intervals_4 AS (
  SELECT *,
    roc_auc_value * roc_auc_value * roc_auc_size / NULLIF(roc_auc_value * roc_auc_size + z * z / 2
      + z * SQRT(roc_auc_value * (1 - roc_auc_value) * roc_auc_size + z * z / 4), 0) AS roc_auc_low,
    1 - (1 - roc_auc_value) * (1 - roc_auc_value) * roc_auc_size
      / NULLIF((1 - roc_auc_value) * roc_auc_size + z * z / 2 + z * SQRT((1 - roc_auc_value)
        * (1 - (1 - roc_auc_value)) * roc_auc_size + z * z / 4), 0) AS roc_auc_high,
    CASE WHEN average_precision_raw_high < average_precision_value THEN average_precision_value
      ELSE average_precision_raw_high END AS average_precision_high,
    log_loss_value * (log_loss_value / NULLIF(log_loss_raw_high, 0)) AS log_loss_low,
    brier_value * (brier_value / NULLIF(brier_raw_high, 0)) AS brier_low,
    CASE WHEN brier_raw_high > 1 THEN 1 ELSE brier_raw_high END AS brier_high
  FROM intervals_3
)
SELECT CAST(n AS BIGINT) AS "n", CAST(pos_total AS BIGINT) AS "positives",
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
  log_loss_value AS "log_loss", log_loss_low AS "log_loss_low",
  log_loss_raw_high AS "log_loss_high", brier_value AS "brier", brier_low AS "brier_low",
  brier_high AS "brier_high", CAST(n_invalid AS BIGINT) AS "n_invalid"
FROM intervals_4
