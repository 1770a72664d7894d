WITH
source AS (
  SELECT src."region" AS group_1, src."outcome" AS in_label, src."risk" AS in_model_1
  FROM "predictions" AS src
),
inputs AS (
  SELECT
    CASE WHEN PG_TYPEOF(group_1)::text IN ('real', 'double precision', 'numeric')
      AND group_1::text = 'NaN' THEN NULL ELSE group_1 END AS group_1,
    NULLIF(TRIM(CAST(in_label AS TEXT)), '') AS label_spelled,
    CAST(in_model_1 AS DOUBLE PRECISION) AS read_score,
    CASE WHEN ABS(CAST(in_model_1 AS DOUBLE PRECISION)) >= '9007199254740992.0'::float8
      THEN TRIM(TRAILING '0123456789-' FROM TRIM(CAST(in_model_1 AS TEXT))) = ''
      ELSE FALSE END AS too_long
  FROM source
  OFFSET 0
),
-- NaN is missing, and a higher score always means positive.
cleaned AS (
  SELECT group_1, too_long,
    CASE WHEN (read_score <> 'NaN') THEN read_score END + 0::float8 AS given_score,
    CASE WHEN label_spelled IN ('0', '1') THEN label_spelled
      WHEN LOWER(label_spelled) NOT IN ('nan', '-nan')
      THEN LOWER(label_spelled) END AS label_folded
  FROM inputs
  OFFSET 0
),
-- One code for each class, however it is spelled: yes, true and 1.0 are all 1.
coded AS (
  SELECT group_1, too_long, given_score,
    CASE WHEN label_folded IN ('0', '1') THEN label_folded
      WHEN label_folded = 'true' OR label_folded = 'yes' OR label_folded IN ('y', 't') THEN '1'
      WHEN label_folded = 'false' OR label_folded = 'no' OR label_folded IN ('n', 'f') THEN '0'
      WHEN TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM label_folded))
      <> TRIM(TRAILING '0' FROM label_folded)
      AND TRIM(TRAILING '0123456789-' FROM TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM label_folded)))
      = '' THEN TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM label_folded))
      ELSE label_folded END AS label,
    CASE WHEN label_folded IN ('y', 'n') THEN 1
      WHEN label_folded IN ('t', 'f') THEN 2 END AS letters
  FROM cleaned
  OFFSET 0
),
-- Whether each case is positive, and whether it holds a value that has no meaning.
outcomes AS (
  SELECT group_1, given_score, label, letters, label = '1' AS outcome,
    CASE WHEN label <> '1' THEN label END AS other_label,
    too_long OR label NOT IN ('1', '0', '-1') AS refused
  FROM coded
),
-- Marks the rows that lack a value (missing), and those whose values have no meaning (invalid).
observations AS (
  SELECT group_1, given_score, letters, outcome, other_label,
    label IS NULL OR given_score IS NULL AS missing, COALESCE(refused, FALSE) AS invalid
  FROM outcomes
),
observations_2 AS (
  SELECT group_1, letters, missing, invalid,
    -- The outcome, or NULL on a row that is left out.
    CASE WHEN NOT missing AND NOT invalid THEN outcome END AS y,
    CASE WHEN NOT missing AND NOT invalid THEN given_score END AS score,
    CASE WHEN NOT invalid THEN other_label END AS other
  FROM observations
  OFFSET 0
),
-- Splits each row's weight by class, so that it is a tally of one row. Rows of equal level tie.
classes AS (
  SELECT *, CASE WHEN y THEN 1::float8 ELSE 0 END AS pos,
    CASE WHEN NOT y THEN 1::float8 ELSE 0 END AS neg
  FROM observations_2
),
-- Ranking metrics and the usual best thresholds change only at a positive's score. So each negative
-- joins the bucket of the nearest positive at or below it, and the tally has a row for each bucket.
buckets AS (
  SELECT *,
    COALESCE(MAX(CASE WHEN pos > 0 THEN score END) OVER (PARTITION BY group_1 ORDER BY score ASC,
        pos DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW), '-Infinity'::float8) AS bucket
  FROM classes
),
-- Marks the negatives that tie with their bucket's positives.
levels AS (
  SELECT group_1, letters, missing, invalid, y, other, bucket AS level, pos, neg,
    CASE WHEN score = bucket THEN neg ELSE 0 END AS tied
  FROM buckets
),
-- The weight of each class at each distinct score, or in each bucket of scores.
tally AS (
  SELECT group_1, level AS score, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied,
    SUM(CASE WHEN y THEN 1::float8 END) AS pos_total_part,
    SUM(CASE WHEN y IS NOT NULL THEN 1::float8 END) AS n_part,
    SUM(CASE WHEN missing AND NOT invalid THEN 1::float8 END) AS n_missing_part,
    SUM(CASE WHEN invalid THEN 1::float8 END) AS n_refused_part,
    SUM(CASE WHEN other IS NOT NULL THEN 1::float8 END) AS n_other_part,
    MIN(other) AS other_low_part, MAX(other) AS other_high_part, MIN(letters) AS letters_low_part,
    MAX(letters) AS letters_high_part
  FROM levels
  GROUP BY group_1, level
),
-- The confusion matrix with each score as the threshold.
sweep AS (
  SELECT group_1, pos, tied, pos_total_part, n_part, n_missing_part, n_refused_part, n_other_part,
    other_low_part, other_high_part, letters_low_part, letters_high_part,
    SUM(neg) OVER (PARTITION BY group_1 ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
    SUM(neg) OVER (PARTITION BY group_1) - SUM(neg) OVER (PARTITION BY group_1 ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tn
  FROM tally
),
-- Of a bucket's negatives, only those at its own score tie with its positives.
ties AS (
  SELECT
    group_1, pos, tied AS neg, pos_total_part, n_part, n_missing_part, n_refused_part, n_other_part,
    other_low_part, other_high_part, letters_low_part, letters_high_part, fp, tn
  FROM sweep
),
-- Each group's totals, and the sums that its metrics are made of.
totals AS (
  SELECT group_1, COALESCE(SUM(pos_total_part), 0) AS pos_total, COALESCE(SUM(n_part), 0) AS n,
    COALESCE(SUM(n_missing_part), 0) AS n_missing, COALESCE(SUM(n_refused_part), 0) AS n_refused,
    COALESCE(SUM(n_other_part), 0) AS n_other, MIN(other_low_part) AS other_low,
    MAX(other_high_part) AS other_high, MIN(letters_low_part) AS letters_low,
    MAX(letters_high_part) AS letters_high, SUM(pos * (tn + neg / 2)) AS pairs_won,
    SUM(pos) AS positives, MAX(fp + tn) AS negatives
  FROM ties
  GROUP BY group_1
),
-- Detects a third label that is spread over groups which each hold only two. Their negative labels
-- then differ.
labels_across AS (
  SELECT *,
    COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
      OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
      OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
      OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
      FALSE) AS labels_differ
  FROM totals
),
-- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
audit AS (
  SELECT *,
    n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
      OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
      THEN GREATEST(n_other, 1) ELSE 0 END AS n_invalid
  FROM labels_across
),
-- Decides which metrics a group can have. The default threshold suits only probabilities.
guards AS (
  SELECT *, n_invalid = 0 AS is_valid
  FROM audit
),
metrics AS (
  SELECT *,
    -- Chance that a positive outscores a negative; a tie counts half.
    CASE WHEN is_valid THEN pairs_won / NULLIF(positives * negatives, 0) END AS roc_auc_raw
  FROM guards
),
-- Rounding must not carry a metric out of its range.
in_range AS (
  SELECT *,
    CASE WHEN roc_auc_raw < 0 THEN 0 WHEN roc_auc_raw > 1 THEN 1
      ELSE roc_auc_raw END AS roc_auc_value
  FROM metrics
)
SELECT group_1 AS "region", CAST(n AS BIGINT) AS "n", CAST(pos_total AS BIGINT) AS "positives",
  CAST(n_missing AS BIGINT) AS "n_missing", roc_auc_value AS "roc_auc",
  CAST(n_invalid AS BIGINT) AS "n_invalid"
FROM in_range
ORDER BY in_range.group_1 ASC NULLS LAST
