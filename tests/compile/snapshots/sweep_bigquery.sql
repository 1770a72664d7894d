WITH
source AS (
  SELECT src.`outcome` AS in_label, src.`risk` AS in_model_1
  FROM `predictions` AS src
),
inputs AS (
  SELECT NULLIF(TRIM(CAST(in_label AS STRING)), '') AS label_spelled,
    CAST(in_model_1 AS FLOAT64) AS read_score, FALSE AS float32,
    CASE WHEN ABS(CAST(in_model_1 AS FLOAT64)) >= 9007199254740992.0
      THEN RTRIM(TRIM(CAST(in_model_1 AS STRING)), '0123456789-') = '' ELSE FALSE END AS too_long
  FROM source
),
-- NaN is missing, and a higher score always means positive.
cleaned AS (
  SELECT float32, too_long,
    CASE WHEN (NOT IS_NAN(read_score)) THEN read_score END + 0.0 AS given_score,
    CASE WHEN label_spelled IN ('0', '1') THEN label_spelled
      WHEN LOWER(label_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(label_spelled) END AS label_folded
  FROM inputs
),
-- One code for each class, however it is spelled: yes, true and 1.0 are all 1.
coded AS (
  SELECT float32, too_long, given_score,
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
  SELECT float32, given_score, label, letters, label = '1' AS outcome,
    CASE WHEN label <> '1' THEN label END AS other_label,
    too_long OR label NOT IN ('1', '0', '-1') AS refused
  FROM coded
),
-- Marks the rows that lack a value (missing), and those whose values have no meaning (invalid).
observations AS (
  SELECT float32, given_score, letters, outcome, other_label,
    label IS NULL OR given_score IS NULL AS missing, COALESCE(refused, FALSE) AS invalid
  FROM outcomes
),
observations_2 AS (
  SELECT float32, letters, invalid,
    -- The outcome, or NULL on a row that is left out.
    CASE WHEN NOT missing AND NOT invalid THEN outcome END AS y,
    CASE WHEN NOT missing AND NOT invalid THEN given_score END AS score,
    CASE WHEN NOT invalid THEN other_label END AS other
  FROM observations
),
-- Splits each row's weight by class, so that it is a tally of one row. Rows of equal level tie.
classes AS (
  SELECT float32, letters, invalid, score, other, CASE WHEN y THEN 1.0 ELSE 0 END AS pos,
    CASE WHEN NOT y THEN 1.0 ELSE 0 END AS neg
  FROM observations_2
),
buckets AS (
  SELECT
    FLOOR(CASE WHEN score < 0 THEN 0 WHEN score > 1 THEN 1 ELSE score END * 10.0 + 0.5)
      - CAST(score < CASE WHEN float32
        THEN CAST(CAST(FLOOR(CASE WHEN score < 0 THEN 0 WHEN score > 1 THEN 1 ELSE score END * 10.0
              + 0.5) / 10.0 AS FLOAT64) AS FLOAT64) ELSE FLOOR(CASE WHEN score < 0 THEN 0
            WHEN score > 1 THEN 1 ELSE score END * 10.0 + 0.5) / 10.0 END AS INT64) AS level,
    pos, neg
  FROM classes
),
-- The weight of each class at each distinct score, or in each bucket of scores.
tally AS (
  SELECT level AS score, SUM(pos) AS pos, SUM(neg) AS neg
  FROM buckets
  GROUP BY level
),
levels AS (
  SELECT pos, neg, score AS level
  FROM tally
),
`groups` AS (
  SELECT SUM(1.0) AS n_rows
  FROM tally
),
steps AS (
  SELECT 0 AS step UNION ALL SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3 UNION ALL SELECT 4
  UNION ALL SELECT 5 UNION ALL SELECT 6 UNION ALL SELECT 7 UNION ALL SELECT 8 UNION ALL SELECT 9
  UNION ALL SELECT 10
),
with_steps AS (
  SELECT step
  FROM `groups`
  CROSS JOIN steps
),
empty_levels AS (
  SELECT CAST(step AS FLOAT64) AS level, 0.0 AS pos, 0.0 AS neg
  FROM with_steps
),
stacked AS (
  SELECT pos, neg, level
  FROM levels
  UNION ALL
  SELECT pos, neg, level
  FROM empty_levels
),
-- The weight of each class at each distinct score, or in each bucket of scores.
tally_2 AS (
  SELECT level AS score, SUM(pos) AS pos, SUM(neg) AS neg
  FROM stacked
  GROUP BY level
),
-- The confusion matrix with each score as the threshold.
sweep AS (
  SELECT score,
    SUM(pos) OVER (ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
    SUM(neg) OVER (ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
    SUM(pos) OVER () - SUM(pos) OVER (ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fn,
    SUM(neg) OVER () - SUM(neg) OVER (ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tn
  FROM tally_2
),
thresholds AS (
  SELECT tp, fp, fn, tn, score / 10.0 AS threshold
  FROM sweep
  WHERE score >= 0
),
metrics AS (
  SELECT threshold,
    -- Positives that are flagged.
    tp AS tp_value,
    -- Negatives that are flagged: false alarms.
    fp AS fp_value,
    -- Positives that are not flagged: misses.
    fn AS fn_value,
    -- Negatives that are not flagged.
    tn AS tn_value,
    -- Harmonic mean of precision and recall.
    2 * tp / NULLIF(2 * tp + fp + fn, 0) AS f1_value
  FROM thresholds
),
valid AS (
  SELECT *, 0.0 AS n_invalid
  FROM metrics
),
-- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
confusion AS (
  SELECT COALESCE(SUM(CASE WHEN invalid THEN 1.0 END), 0) AS n_refused,
    COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1.0 END), 0) AS n_other,
    MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
    MAX(letters) AS letters_high
  FROM classes
),
-- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
audit AS (
  SELECT *,
    n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
      THEN GREATEST(n_other, 1) ELSE 0 END AS n_invalid
  FROM confusion
),
invalid_groups AS (
  SELECT *
  FROM audit
  WHERE n_invalid > 0
),
stacked_2 AS (
  SELECT threshold, tp_value, fp_value, fn_value, tn_value, f1_value, n_invalid
  FROM valid
  UNION ALL
  SELECT NULL AS threshold, NULL AS tp_value, NULL AS fp_value, NULL AS fn_value, NULL AS tn_value,
    NULL AS f1_value, n_invalid
  FROM invalid_groups
),
-- An invalid group keeps only the row that says so.
worst AS (
  SELECT *, MAX(n_invalid) OVER () AS most_invalid
  FROM stacked_2
),
kept AS (
  SELECT threshold, tp_value, fp_value, fn_value, tn_value, f1_value, n_invalid
  FROM worst
  WHERE n_invalid = most_invalid
)
SELECT threshold AS `threshold`, CAST(tp_value AS INT64) AS `tp`, CAST(fp_value AS INT64) AS `fp`,
  CAST(fn_value AS INT64) AS `fn`, CAST(tn_value AS INT64) AS `tn`, f1_value AS `f1`,
  CAST(n_invalid AS INT64) AS `n_invalid`
FROM kept
ORDER BY kept.threshold ASC NULLS LAST
