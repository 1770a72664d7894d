-- sqleval's DuckDB macros
-- Generated from sql/ by `make generate`. They need DuckDB 2.0 or later.
--
--   .read macros.sql
--   FROM sqleval_evaluate('preds.parquet', y, p, groups := ['region']);
--   SELECT region, sqleval_mcc(y, p) FROM 'preds.parquet' GROUP BY region;
--
-- Names with two underscores are private.

CREATE OR REPLACE MACRO sqleval__given(x) AS typeof(x) <> '"NULL"';

-- A zero of the type that counts take. With no weight x is NULL, which picks the second form.
CREATE OR REPLACE MACRO sqleval__unit(x) AS 0::DOUBLE, (x BOOLEAN) AS 0::BIGINT;

-- The cast of a long decimal can miss the nearest double, and the cast of its text cannot.
CREATE OR REPLACE MACRO sqleval__double(x) AS if(starts_with(typeof(x), 'DECIMAL'), x::TEXT::DOUBLE, x::DOUBLE);

CREATE OR REPLACE MACRO sqleval__cut(threshold) AS coalesce(sqleval__double(threshold), 0.5);

CREATE OR REPLACE MACRO sqleval__stored(x, float32) AS
  CASE WHEN float32 AND ABS(x) > 1e-44 AND ABS(x) < 3.4e+38 THEN CAST(CAST(x AS REAL) AS DOUBLE)
        ELSE x END;

-- True, or an error.
CREATE OR REPLACE MACRO sqleval__valid(direction, threshold := NULL, beta := 1, max_fpr := 0.1) AS CASE
  WHEN coalesce(direction NOT IN ('higher', 'lower'), true) THEN error('direction must be ''higher'' or ''lower''.')
  WHEN isnan(threshold::DOUBLE) THEN error('threshold must be a number, not NaN.')
  WHEN (beta > 0 AND beta < 1e100) IS NOT TRUE THEN error('beta must be a number above 0.')
  WHEN (max_fpr > 0 AND max_fpr <= 1) IS NOT TRUE THEN error('max_fpr must be above 0 and at most 1.')
  ELSE true
END;

CREATE OR REPLACE MACRO sqleval__free(groups, taken) AS if(
  list_has_any([lower(name) FOR name IN groups::TEXT[]], taken),
  error('A column in groups ' || groups::TEXT || ' has the name of a result column. Rename it in a view or CTE.'),
  true
);

-- A list of thresholds, from the one that flags most.
CREATE OR REPLACE MACRO sqleval__sorted(thresholds, direction) AS
  list_sort(list_distinct(thresholds::TEXT[]::DOUBLE[]), 'ASC')[:-:if(direction = 'lower', -1, 1)];

CREATE OR REPLACE MACRO sqleval__nth(place, sorted, direction) AS sorted[place::BIGINT + 1];

CREATE OR REPLACE MACRO sqleval__last_met(x, sorted, float32, direction) AS
  CASE WHEN x IS NOT NULL THEN len(list_filter(
    sorted, lambda edge: x >= if(direction = 'lower', -1, 1) * sqleval__stored(edge, float32)
  )) - 1::DOUBLE END;

-- The observations. With no groups there is one more row, which stands for no cases, so that an
-- empty source still has a result.
CREATE OR REPLACE MACRO sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, taken) AS TABLE
WITH sqleval__named_columns AS (
  SELECT
    CASE WHEN TYPEOF(COLUMNS(list_append(groups, 'sqleval__unit'))) IN ('FLOAT', 'DOUBLE')
          AND COLUMNS(list_append(groups, 'sqleval__unit'))::TEXT LIKE '%nan' THEN NULL
          ELSE COLUMNS(list_append(groups, 'sqleval__unit')) END AS "\0",
    CASE WHEN sqleval__extra IS NULL THEN label END AS sqleval__label,
    score AS sqleval__score,
    CASE
      WHEN sqleval__given(weight) THEN weight::DOUBLE
      WHEN sqleval__given(count) THEN coalesce(sqleval_weight::DOUBLE, 1)
      ELSE 1
    END AS sqleval__weight,
    CASE WHEN sqleval__extra THEN 0 WHEN sqleval__given(count) THEN count::DOUBLE ELSE 1 END AS sqleval__count
  FROM (
    SELECT *, coalesce(sqleval__unit(weight), sqleval__unit(sqleval_weight)) AS sqleval__unit
    FROM (
      FROM query_table(source)
      UNION ALL BY NAME
      SELECT NULL AS sqleval_weight, true AS sqleval__extra WHERE len(groups) = 0
    )
  )
),
sqleval__given_columns AS (
  SELECT
    struct_pack(*COLUMNS(list_append(groups, 'sqleval__unit'))) AS group_1,
    sqleval__label AS in_label, sqleval__score AS in_model_1, sqleval__weight AS in_weight, sqleval__count AS in_count
  FROM sqleval__named_columns
)
FROM (
  WITH
  sqleval__source AS (
    SELECT group_1, in_label, in_weight, in_count, in_model_1
    FROM sqleval__given_columns
  ),
  sqleval__inputs AS (
    SELECT
      group_1,
      NULLIF(TRIM(CAST(in_label AS TEXT)), '') AS label_spelled,
      IF(TYPEOF(in_weight) ^@ 'DECIMAL', in_weight::TEXT::DOUBLE, in_weight::DOUBLE) AS read_weight,
      IF(TYPEOF(in_count) ^@ 'DECIMAL', in_count::TEXT::DOUBLE, in_count::DOUBLE) AS read_count,
      IF(TYPEOF(in_model_1) ^@ 'DECIMAL', in_model_1::TEXT::DOUBLE, in_model_1::DOUBLE) AS read_score,
      (TYPEOF(in_model_1) = 'FLOAT') AS float32,
      CASE WHEN ABS(CAST(in_model_1 AS DOUBLE)) >= '9007199254740992'::DOUBLE
        THEN RTRIM(TRIM(CAST(in_model_1 AS TEXT)), '0123456789-') = '' ELSE FALSE END AS too_long
    FROM sqleval__source
  ),
  -- NaN is missing, and a higher score always means positive.
  sqleval__cleaned AS (
    SELECT
      group_1, label_spelled, float32, too_long,
      CASE WHEN (ISFINITE(read_weight) OR ISINF(read_weight)) THEN read_weight END AS case_weight,
      CASE WHEN (ISFINITE(read_count) OR ISINF(read_count)) THEN read_count END AS given_cases,
      CASE WHEN LOWER(COALESCE(trim(positive::TEXT), '1')) = 'true'
        OR LOWER(COALESCE(trim(positive::TEXT), '1')) = 'yes' THEN '1'
        WHEN LOWER(COALESCE(trim(positive::TEXT), '1')) = 'false'
        OR LOWER(COALESCE(trim(positive::TEXT), '1')) = 'no' THEN '0'
        WHEN RTRIM(RTRIM(LOWER(COALESCE(trim(positive::TEXT), '1')), '0'), '.')
        <> RTRIM(LOWER(COALESCE(trim(positive::TEXT), '1')), '0')
        AND RTRIM(RTRIM(RTRIM(LOWER(COALESCE(trim(positive::TEXT), '1')), '0'), '.'), '0123456789-')
        = '' THEN RTRIM(RTRIM(LOWER(COALESCE(trim(positive::TEXT), '1')), '0'), '.')
        ELSE CASE WHEN COALESCE(match_case::BOOLEAN, FALSE)
          AND LOWER(COALESCE(trim(positive::TEXT), '1')) IS NOT NULL
          THEN COALESCE(trim(positive::TEXT), '1') ELSE LOWER(COALESCE(trim(positive::TEXT), '1')) END
        END AS positive_,
      CASE WHEN (direction = 'lower')
        THEN 0::DOUBLE - CASE WHEN (ISFINITE(read_score) OR ISINF(read_score)) THEN read_score END
        ELSE CASE WHEN (ISFINITE(read_score) OR ISINF(read_score)) THEN read_score END
        + 0::DOUBLE END AS given_score,
      CASE WHEN LOWER(trim(positive::TEXT)) = 'nan' OR LOWER(label_spelled) NOT IN ('nan', '-nan')
        THEN LOWER(label_spelled) END AS label_folded,
      COALESCE(LOWER(trim(positive::TEXT)) IN ('1', '0', 'true', 'false', 'yes', 'no'),
        TRUE) AS reads_letters
    FROM sqleval__inputs
  ),
  -- One code for each class, however it is spelled: yes, true and 1.0 are all 1.
  sqleval__coded AS (
    SELECT
      group_1, float32, too_long, case_weight, given_cases, positive_, given_score,
      CASE WHEN label_folded = 'true' OR label_folded = 'yes'
        OR (reads_letters AND label_folded IN ('y', 't')) THEN '1'
        WHEN label_folded = 'false' OR label_folded = 'no'
        OR (reads_letters AND label_folded IN ('n', 'f')) THEN '0'
        WHEN RTRIM(RTRIM(label_folded, '0'), '.') <> RTRIM(label_folded, '0')
        AND RTRIM(RTRIM(RTRIM(label_folded, '0'), '.'), '0123456789-') = ''
        THEN RTRIM(RTRIM(label_folded, '0'), '.')
        ELSE CASE WHEN COALESCE(match_case::BOOLEAN, FALSE) AND label_folded IS NOT NULL
          THEN label_spelled ELSE label_folded END END AS label_,
      CASE WHEN reads_letters THEN CASE WHEN label_folded IN ('y', 'n') THEN 1
          WHEN label_folded IN ('t', 'f') THEN 2 END END AS letters
    FROM sqleval__cleaned
  ),
  -- Whether each case is positive, and whether it holds a value that has no meaning.
  sqleval__outcomes AS (
    SELECT
      group_1, float32, case_weight, given_cases, given_score, label_, letters,
      label_ = positive_ AS outcome,
      CASE WHEN label_ <> positive_ THEN label_ END AS other_label,
      too_long OR (trim(positive::TEXT) IS NULL AND label_ NOT IN ('1', '0', '-1')) AS refused
    FROM sqleval__coded
  ),
  -- Leaves out the rows that lack a value (missing), and those that spoil a result (invalid).
  sqleval__observations AS (
    SELECT
      group_1, float32, case_weight, given_cases, given_score, letters, outcome, other_label,
      label_ IS NULL OR given_score IS NULL OR case_weight IS NULL OR given_cases IS NULL AS missing,
      COALESCE(refused OR (case_weight < 0 OR case_weight > 1e+100)
        OR (given_cases < 0 OR given_cases > 1e+18 OR given_cases <> FLOOR(given_cases)),
        FALSE) AS invalid,
      COALESCE(given_cases, 1) AS cases, case_weight * given_cases AS weight_
    FROM sqleval__outcomes
  ),
  sqleval__observations_2 AS (
    SELECT
      group_1, float32, letters, missing, invalid, cases, weight_,
      -- The outcome, or NULL on a row that is left out.
      CASE WHEN NOT missing AND NOT invalid THEN outcome END AS y,
      CASE WHEN NOT missing AND NOT invalid AND case_weight * given_cases > 0
        THEN given_score END AS score_,
      CASE WHEN NOT invalid THEN other_label END AS other
    FROM sqleval__observations
  ),
  -- Each row as a tally of one. Rows of equal level tie.
  sqleval__classes AS (
    SELECT
      *, score_ AS level,
      CASE WHEN score_ < 0 THEN 0 WHEN score_ > 1 THEN 1 ELSE score_ END AS probability,
      CASE WHEN y THEN weight_ ELSE 0 END AS pos, CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg
    FROM sqleval__observations_2
  )
  SELECT
    group_1, float32, letters, missing, invalid, cases, weight_, y, score_, other, level, probability,
    pos, neg
  FROM sqleval__classes
)
WHERE sqleval__free(groups, taken);

CREATE OR REPLACE MACRO sqleval_evaluate(
  source, label, score, groups := [], weight := NULL, count := NULL, threshold := NULL,
  positive := NULL, direction := 'higher', beta := 1, max_fpr := 0.1,
  metrics := ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'balanced_accuracy', 'precision', 'recall',
    'f1', 'mcc', 'lift', 'roc_auc', 'average_precision', 'log_loss', 'brier'],
  match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(groups, ['n', 'positives', 'n_missing', 'n_invalid'], metrics))
FROM (
  WITH
  sqleval__observations AS (
    SELECT
      group_1, float32, letters, missing, invalid, cases, weight_, y, score_, other, probability, pos,
      neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
      ['n', 'positives', 'n_missing', 'tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy',
      'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift', 'roc_auc', 'average_precision',
      'log_loss', 'brier', 'flagged', 'flagged_rate', 'ppv', 'consistency', 'sensitivity', 'tpr',
      'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa', 'jaccard', 'youden',
      'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit', 'gini', 'ks',
      'partial_auc', 'roc_auc_error', 'brier_skill', 'ece', 'n_invalid'])
  ),
  sqleval__flags AS (
    SELECT *,
      score_ >= CASE WHEN (direction = 'lower')
        THEN 0::DOUBLE - CASE WHEN float32 AND ABS(sqleval__cut(threshold)) > 1e-44
          AND ABS(sqleval__cut(threshold)) < 3.4e+38
          THEN CAST(CAST(sqleval__cut(threshold) AS REAL) AS DOUBLE) ELSE sqleval__cut(threshold) END
        ELSE CASE WHEN float32 AND ABS(sqleval__cut(threshold)) > 1e-44
          AND ABS(sqleval__cut(threshold)) < 3.4e+38
          THEN CAST(CAST(sqleval__cut(threshold) AS REAL) AS DOUBLE) ELSE sqleval__cut(threshold) END
        + 0::DOUBLE END AS flagged
    FROM sqleval__observations
  ),
  sqleval__losses AS (
    SELECT
      group_1, letters, missing, invalid, cases, weight_, y, score_, other, probability, pos, neg,
      flagged,
      -LN(CASE WHEN CASE WHEN y THEN probability ELSE 1 - probability END < 2.220446049250313e-16
          THEN 2.220446049250313e-16 WHEN CASE WHEN y THEN probability ELSE 1 - probability END
          > '0.9999999999999998'::DOUBLE THEN '0.9999999999999998'::DOUBLE
          ELSE CASE WHEN y THEN probability ELSE 1 - probability END END) AS log_loss_each,
      POWER(CASE WHEN y THEN 1 - probability ELSE probability END, 2) AS brier_each,
      CASE WHEN FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END < 0
            THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1 THEN 1
            ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END * 10::DOUBLE
          + 0.5::DOUBLE) - CAST(score_ < CASE WHEN (direction = 'lower')
            THEN -CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN 10::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
                  ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * 10::DOUBLE + 0.5::DOUBLE) END / 10::DOUBLE AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN 10::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
                ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * 10::DOUBLE + 0.5::DOUBLE) END / 10::DOUBLE END
            ELSE CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN 10::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
                  ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * 10::DOUBLE + 0.5::DOUBLE) END / 10::DOUBLE AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN 10::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
                ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * 10::DOUBLE + 0.5::DOUBLE) END / 10::DOUBLE END END AS INT) < 0 THEN 0
        WHEN FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END < 0
            THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1 THEN 1
            ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END * 10::DOUBLE
          + 0.5::DOUBLE) - CAST(score_ < CASE WHEN (direction = 'lower')
            THEN -CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN 10::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
                  ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * 10::DOUBLE + 0.5::DOUBLE) END / 10::DOUBLE AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN 10::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
                ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * 10::DOUBLE + 0.5::DOUBLE) END / 10::DOUBLE END
            ELSE CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN 10::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
                  ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * 10::DOUBLE + 0.5::DOUBLE) END / 10::DOUBLE AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN 10::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
                ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * 10::DOUBLE + 0.5::DOUBLE) END / 10::DOUBLE END END AS INT) > 9::DOUBLE
        THEN 9::DOUBLE ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
              ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
              ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
              ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
        - CAST(score_ < CASE WHEN (direction = 'lower')
            THEN -CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN 10::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
                  ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * 10::DOUBLE + 0.5::DOUBLE) END / 10::DOUBLE AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN 10::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
                ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * 10::DOUBLE + 0.5::DOUBLE) END / 10::DOUBLE END
            ELSE CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN 10::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
                  ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * 10::DOUBLE + 0.5::DOUBLE) END / 10::DOUBLE AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN 10::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END > 1 THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END END * 10::DOUBLE + 0.5::DOUBLE)
                ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * 10::DOUBLE + 0.5::DOUBLE) END / 10::DOUBLE END END AS INT) END AS tenth
    FROM sqleval__flags
  ),
  -- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
  sqleval__confusion AS (
    SELECT
      group_1,
      COALESCE(SUM(CASE WHEN y AND flagged THEN weight_ END), 0) AS tp,
      COALESCE(SUM(CASE WHEN NOT y AND flagged THEN weight_ END), 0) AS fp,
      COALESCE(SUM(CASE WHEN y AND NOT flagged THEN weight_ END), 0) AS fn,
      COALESCE(SUM(CASE WHEN NOT y AND NOT flagged THEN weight_ END), 0) AS tn,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
      COALESCE(SUM(CASE WHEN y THEN cases END), 0) AS n_positive,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing,
      COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
      COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
      MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
      MAX(letters) AS letters_high, MIN(score_) AS score_low, MAX(score_) AS score_high,
      SUM(weight_ * log_loss_each) AS log_loss_sum, SUM(weight_ * brier_each) AS brier_sum,
      SUM(weight_ * POWER(CASE WHEN y THEN 1 - probability ELSE probability END,
          2)) AS brier_skill_sum,
      SUM(pos) AS positives, SUM(neg) AS neg_weight,
      SUM(weight_ * CASE WHEN tenth <> 0 THEN 0 WHEN y THEN 1 - probability
          ELSE -probability END) AS ece_sum,
      SUM(weight_ * CASE WHEN tenth <> 1 THEN 0 WHEN y THEN 1 - probability
          ELSE -probability END) AS ece_sum_2,
      SUM(weight_ * CASE WHEN tenth <> 2 THEN 0 WHEN y THEN 1 - probability
          ELSE -probability END) AS ece_sum_3,
      SUM(weight_ * CASE WHEN tenth <> 3 THEN 0 WHEN y THEN 1 - probability
          ELSE -probability END) AS ece_sum_4,
      SUM(weight_ * CASE WHEN tenth <> 4 THEN 0 WHEN y THEN 1 - probability
          ELSE -probability END) AS ece_sum_5,
      SUM(weight_ * CASE WHEN tenth <> 5 THEN 0 WHEN y THEN 1 - probability
          ELSE -probability END) AS ece_sum_6,
      SUM(weight_ * CASE WHEN tenth <> 6 THEN 0 WHEN y THEN 1 - probability
          ELSE -probability END) AS ece_sum_7,
      SUM(weight_ * CASE WHEN tenth <> 7 THEN 0 WHEN y THEN 1 - probability
          ELSE -probability END) AS ece_sum_8,
      SUM(weight_ * CASE WHEN tenth <> 8 THEN 0 WHEN y THEN 1 - probability
          ELSE -probability END) AS ece_sum_9,
      SUM(weight_ * CASE WHEN tenth <> 9 THEN 0 WHEN y THEN 1 - probability
          ELSE -probability END) AS ece_sum_10
    FROM sqleval__losses
    GROUP BY group_1
  ),
  -- Ranking metrics and the usual thresholds turn only at a positive's score. So each negative joins
  -- the nearest positive at or below it, and the tally needs a row only for each of those.
  sqleval__buckets AS (
    SELECT
      group_1, score_, pos, neg,
      COALESCE(MAX(CASE WHEN pos > 0 THEN score_ END)
        OVER (PARTITION BY group_1 ORDER BY score_ ASC,
          pos DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW),
        CAST('-Infinity' AS DOUBLE)) AS bucket
    FROM sqleval__losses
  ),
  sqleval__buckets_2 AS (
    SELECT
      group_1, pos, neg, bucket,
      CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied
    FROM sqleval__buckets
  ),
  sqleval__levels AS (
    SELECT group_1, bucket AS level, pos, neg, tied
    FROM sqleval__buckets_2
  ),
  -- The weight of each class at each distinct score, or in each bucket of scores.
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied
    FROM sqleval__levels
    GROUP BY group_1, level
  ),
  -- The confusion matrix with each score as the threshold.
  sqleval__sweep AS (
    SELECT
      group_1, pos, tied,
      SUM(pos) OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      SUM(pos) OVER (PARTITION BY group_1) - SUM(pos)
        OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fn,
      SUM(neg) OVER (PARTITION BY group_1) - SUM(neg)
        OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tn
    FROM sqleval__tally
  ),
  -- Of a bucket's negatives, only those at its own score tie with its positives.
  sqleval__ties AS (
    SELECT group_1, pos, tied AS neg, tp, fp, fn, tn
    FROM sqleval__sweep
  ),
  sqleval__ranking AS (
    SELECT
      group_1, SUM(pos * (tn + neg / 2)) AS pairs_won, MAX(fp + tn) AS negatives,
      SUM(pos * (tp / NULLIF(tp + fp, 0))) AS precisions,
      MAX(GREATEST(ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)),
          ABS((tp - pos) / NULLIF(tp + fn, 0) - (fp - neg) / NULLIF(fp + tn, 0)))) AS ks_max,
      SUM(pos * CASE WHEN fp / NULLIF(fp + tn, 0) <= max_fpr::DOUBLE
          THEN max_fpr::DOUBLE * (fp + tn) - (fp - neg / 2)
          WHEN (fp - neg) / NULLIF(fp + tn, 0) < max_fpr::DOUBLE
          THEN POWER(max_fpr::DOUBLE * (fp + tn) - (fp - neg), 2) / NULLIF(2 * neg, 0)
          ELSE 0 END) AS pairs_won_early,
      SUM(pos * neg) AS pairs_tied
    FROM sqleval__ties
    GROUP BY group_1
  ),
  sqleval__with_ranking AS (
    SELECT
      sqleval__confusion.group_1 AS group_1, tp, fp, fn, tn, pos_total, neg_total, n, n_positive,
      n_missing, n_refused, n_other, other_low, other_high, letters_low, letters_high, score_low,
      score_high, log_loss_sum, brier_sum, brier_skill_sum, positives, neg_weight, ece_sum, ece_sum_2,
      ece_sum_3, ece_sum_4, ece_sum_5, ece_sum_6, ece_sum_7, ece_sum_8, ece_sum_9, ece_sum_10,
      pairs_won, negatives, precisions, ks_max, pairs_won_early, pairs_tied
    FROM sqleval__confusion
    LEFT JOIN sqleval__ranking ON sqleval__confusion.group_1 IS NOT DISTINCT FROM sqleval__ranking.group_1
  ),
  -- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
  sqleval__audit AS (
    SELECT
      group_1, tp, fp, fn, tn, pos_total, neg_total, n, n_positive, n_missing, score_low, score_high,
      log_loss_sum, brier_sum, brier_skill_sum, positives, neg_weight, ece_sum, ece_sum_2, ece_sum_3,
      ece_sum_4, ece_sum_5, ece_sum_6, ece_sum_7, ece_sum_8, ece_sum_9, ece_sum_10, pairs_won,
      negatives, precisions, ks_max, pairs_won_early, pairs_tied,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        THEN GREATEST(n_other, 1) WHEN true AND pos_total + neg_total > 0
        AND pos_total + neg_total < 1e-100 THEN n ELSE 0 END AS n_invalid
    FROM sqleval__with_ranking
  ),
  -- Which metrics a group can have. The default threshold suits only probabilities.
  sqleval__guards AS (
    SELECT
      group_1, tp, fp, fn, tn, pos_total, neg_total, n, n_positive, n_missing, log_loss_sum,
      brier_sum, brier_skill_sum, positives, neg_weight, ece_sum, ece_sum_2, ece_sum_3, ece_sum_4,
      ece_sum_5, ece_sum_6, ece_sum_7, ece_sum_8, ece_sum_9, ece_sum_10, pairs_won, negatives,
      precisions, ks_max, pairs_won_early, pairs_tied, n_invalid, n_invalid = 0 AS is_valid,
      n_invalid = 0 AND NOT (direction = 'lower')
        AND COALESCE(score_low >= -0.0001::DOUBLE AND score_high <= 1.0001::DOUBLE,
        TRUE) AS has_probabilities,
      n_invalid = 0 AND ((threshold IS NOT NULL)
        OR (NOT (direction = 'lower') AND COALESCE(score_low >= -0.0001::DOUBLE
            AND score_high <= 1.0001::DOUBLE, TRUE))) AS has_threshold
    FROM sqleval__audit
  ),
  sqleval__metrics AS (
    SELECT
      group_1, n, n_positive, n_missing, n_invalid,
      -- Positives that are flagged.
      CASE WHEN has_threshold THEN tp END AS tp_value,
      -- Negatives that are flagged: false alarms.
      CASE WHEN has_threshold THEN fp END AS fp_value,
      -- Positives that are not flagged: misses.
      CASE WHEN has_threshold THEN fn END AS fn_value,
      -- Negatives that are not flagged.
      CASE WHEN has_threshold THEN tn END AS tn_value,
      -- Share of cases that are positive.
      CASE WHEN is_valid THEN (tp + fn) / NULLIF(tp + fp + fn + tn, 0) END AS prevalence_value,
      -- Share of cases called correctly. When positives are rare, flagging nobody scores well.
      CASE WHEN has_threshold THEN (tp + tn) / NULLIF(tp + fp + fn + tn, 0) END AS accuracy_value,
      -- Mean of the shares of positives and of negatives called correctly; chance is 0.5.
      CASE WHEN has_threshold THEN (tp / NULLIF(tp + fn, 0) + tn / NULLIF(tn + fp, 0))
        / 2 END AS balanced_accuracy_raw,
      -- Share of flagged cases that are positive.
      CASE WHEN has_threshold THEN tp / NULLIF(tp + fp, 0) END AS precision_value,
      -- Share of positives that are flagged.
      CASE WHEN has_threshold THEN tp / NULLIF(tp + fn, 0) END AS recall_value,
      -- Harmonic mean of precision and recall.
      CASE WHEN has_threshold THEN 2 * tp / NULLIF(2 * tp + fp + fn, 0) END AS f1_raw,
      -- Correlation between the flags and the outcomes (Matthews); chance is 0.
      CASE WHEN has_threshold THEN (tp * tn - fp * fn)
        / NULLIF((tp + fp) * (tn + fn) * SQRT((tp + fn) * (tn + fp)
            / NULLIF((tp + fp) * (tn + fn), 0)), 0) END AS mcc_raw,
      -- How many times more positives are found than by flagging as many at random; chance is 1.
      CASE WHEN has_threshold THEN tp / NULLIF(tp + fn, 0)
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
      CASE WHEN has_probabilities THEN brier_sum / NULLIF(pos_total + neg_total, 0) END AS brier_raw,
      -- Cases that are flagged.
      CASE WHEN has_threshold THEN tp + fp END AS flagged_value,
      -- Share of cases that are flagged.
      CASE WHEN has_threshold THEN (tp + fp) / NULLIF(tp + fp + fn + tn, 0) END AS flagged_rate_value,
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
      -- F1 with recall counting beta times as much as precision.
      CASE WHEN has_threshold THEN (1 + beta::DOUBLE * beta::DOUBLE) * tp
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp + beta::DOUBLE * beta::DOUBLE * fn + fp, 0)
        END AS fbeta_raw,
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
      -- True positives per case, less false alarms priced at the threshold's odds (decision curves).
      CASE WHEN has_threshold THEN CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp - fp * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp + fp = 0 THEN 0 END
        / NULLIF(tp + fp + fn + tn, 0) END AS net_benefit_value,
      -- The AUC rescaled so that chance is 0.
      CASE WHEN is_valid THEN 2 * (pairs_won / NULLIF(positives * negatives, 0)) - 1 END AS gini_raw,
      -- Largest gap between the score distributions of the two classes (Kolmogorov-Smirnov).
      CASE WHEN is_valid THEN ks_max END AS ks_raw,
      -- Area under the ROC curve up to max_fpr, standardized so that chance is 0.5 (McClish).
      CASE WHEN is_valid THEN (1 + (pairs_won_early / NULLIF(positives * negatives, 0)
            - max_fpr::DOUBLE * max_fpr::DOUBLE / 2)
          / NULLIF(max_fpr::DOUBLE - max_fpr::DOUBLE * max_fpr::DOUBLE / 2, 0))
        / 2 END AS partial_auc_raw,
      -- Half the share of tied pairs: the most that breaking the ties could move the AUC.
      CASE WHEN is_valid THEN pairs_tied / 2
        / NULLIF(positives * negatives, 0) END AS roc_auc_error_raw,
      -- Share of the Brier score saved over always predicting the prevalence; chance is 0.
      CASE WHEN has_probabilities THEN 1
        - brier_skill_sum / NULLIF(pos_total + neg_total, 0) * POWER(positives + neg_weight, 2)
        / NULLIF(positives * neg_weight, 0) END AS brier_skill_value,
      -- Gap between the mean score and the rate of positives, averaged over ten equal-width bins.
      CASE WHEN has_probabilities THEN (ABS(ece_sum) + ABS(ece_sum_2) + ABS(ece_sum_3)
          + ABS(ece_sum_4) + ABS(ece_sum_5) + ABS(ece_sum_6) + ABS(ece_sum_7) + ABS(ece_sum_8)
          + ABS(ece_sum_9) + ABS(ece_sum_10)) / NULLIF(positives + neg_weight, 0) END AS ece_raw
    FROM sqleval__guards
  ),
  -- Rounding must not carry a metric out of its range.
  sqleval__in_range AS (
    SELECT
      group_1, n, n_positive, n_missing, n_invalid, tp_value, fp_value, fn_value, tn_value,
      prevalence_value, accuracy_value, precision_value, recall_value, lift_value, log_loss_value,
      flagged_value, flagged_rate_value, specificity_value, npv_value, fpr_value, fnr_value,
      fdr_value, jaccard_value, lr_positive_value, lr_negative_value, odds_ratio_value,
      net_benefit_value, brier_skill_value,
      CASE WHEN balanced_accuracy_raw < 0 THEN 0 WHEN balanced_accuracy_raw > 1 THEN 1
        ELSE balanced_accuracy_raw END AS balanced_accuracy_value,
      CASE WHEN f1_raw < 0 THEN 0 WHEN f1_raw > 1 THEN 1 ELSE f1_raw END AS f1_value,
      CASE WHEN mcc_raw < -1 THEN -1 WHEN mcc_raw > 1 THEN 1 ELSE mcc_raw END AS mcc_value,
      CASE WHEN roc_auc_raw < 0 THEN 0 WHEN roc_auc_raw > 1 THEN 1
        ELSE roc_auc_raw END AS roc_auc_value,
      CASE WHEN average_precision_raw < 0 THEN 0 WHEN average_precision_raw > 1 THEN 1
        ELSE average_precision_raw END AS average_precision_value,
      CASE WHEN brier_raw < 0 THEN 0 WHEN brier_raw > 1 THEN 1 ELSE brier_raw END AS brier_value,
      CASE WHEN fbeta_raw < 0 THEN 0 WHEN fbeta_raw > 1 THEN 1 ELSE fbeta_raw END AS fbeta_value,
      CASE WHEN kappa_raw < -1 THEN -1 WHEN kappa_raw > 1 THEN 1 ELSE kappa_raw END AS kappa_value,
      CASE WHEN youden_raw < -1 THEN -1 WHEN youden_raw > 1 THEN 1
        ELSE youden_raw END AS youden_value,
      CASE WHEN markedness_raw < -1 THEN -1 WHEN markedness_raw > 1 THEN 1
        ELSE markedness_raw END AS markedness_value,
      CASE WHEN gini_raw < -1 THEN -1 WHEN gini_raw > 1 THEN 1 ELSE gini_raw END AS gini_value,
      CASE WHEN ks_raw < 0 THEN 0 WHEN ks_raw > 1 THEN 1 ELSE ks_raw END AS ks_value,
      CASE WHEN partial_auc_raw < 0 THEN 0 WHEN partial_auc_raw > 1 THEN 1
        ELSE partial_auc_raw END AS partial_auc_value,
      CASE WHEN roc_auc_error_raw < 0 THEN 0 WHEN roc_auc_error_raw > 0.5::DOUBLE THEN 0.5::DOUBLE
        ELSE roc_auc_error_raw END AS roc_auc_error_value,
      CASE WHEN ece_raw < 0 THEN 0 WHEN ece_raw > 1 THEN 1 ELSE ece_raw END AS ece_value
    FROM sqleval__metrics
  )
  SELECT
    unnest(group_1) AS "groups", CAST(n AS BIGINT) AS "n", CAST(n_positive AS BIGINT) AS "positives",
    CAST(n_missing AS BIGINT) AS "n_missing",
    cast_to_type(tp_value, group_1.sqleval__unit) AS "tp",
    cast_to_type(fp_value, group_1.sqleval__unit) AS "fp",
    cast_to_type(fn_value, group_1.sqleval__unit) AS "fn",
    cast_to_type(tn_value, group_1.sqleval__unit) AS "tn",
    prevalence_value AS "prevalence", accuracy_value AS "accuracy",
    balanced_accuracy_value AS "balanced_accuracy", precision_value AS "precision",
    recall_value AS "recall", f1_value AS "f1", mcc_value AS "mcc", lift_value AS "lift",
    roc_auc_value AS "roc_auc", average_precision_value AS "average_precision",
    log_loss_value AS "log_loss", brier_value AS "brier",
    cast_to_type(flagged_value, group_1.sqleval__unit) AS "flagged",
    flagged_rate_value AS "flagged_rate", precision_value AS "ppv", precision_value AS "consistency",
    recall_value AS "sensitivity", recall_value AS "tpr", recall_value AS "coverage",
    specificity_value AS "specificity", npv_value AS "npv", fpr_value AS "fpr", fnr_value AS "fnr",
    fdr_value AS "fdr", fbeta_value AS "fbeta", kappa_value AS "kappa", jaccard_value AS "jaccard",
    youden_value AS "youden", markedness_value AS "markedness", lr_positive_value AS "lr_positive",
    lr_negative_value AS "lr_negative", odds_ratio_value AS "odds_ratio",
    net_benefit_value AS "net_benefit", gini_value AS "gini", ks_value AS "ks",
    partial_auc_value AS "partial_auc", roc_auc_error_value AS "roc_auc_error",
    brier_skill_value AS "brier_skill", ece_value AS "ece", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__in_range
  ORDER BY sqleval__in_range.group_1 ASC NULLS LAST
)
WHERE sqleval__valid(direction, threshold, beta, max_fpr);

CREATE OR REPLACE MACRO sqleval_sweep(
  source, label, score, thresholds BIGINT := 101, groups := [], weight := NULL, count := NULL,
  positive := NULL, direction := 'higher', beta := 1,
  metrics := ['accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift'],
  match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(groups, ['threshold', 'tp', 'fp', 'fn', 'tn', 'n_invalid'], metrics))
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, float32, letters, invalid, cases, weight_, y, score_, other, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
      ['threshold', 'tp', 'fp', 'fn', 'tn', 'accuracy', 'balanced_accuracy', 'precision', 'recall',
      'f1', 'mcc', 'lift', 'prevalence', 'flagged', 'flagged_rate', 'ppv', 'consistency',
      'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa',
      'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit',
      'n_invalid'])
  ),
  sqleval__buckets AS (
    SELECT
      group_1,
      FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END < 0 THEN 0
          WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1 THEN 1
          ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
        * (thresholds - 1::DOUBLE) + 0.5::DOUBLE)
        - CAST(score_ < CASE WHEN (direction = 'lower')
          THEN -CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN thresholds - 1::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END < 0 THEN 0
                  WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1 THEN 1
                  ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * (thresholds - 1::DOUBLE) + 0.5::DOUBLE)
                  ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * (thresholds - 1::DOUBLE) + 0.5::DOUBLE) END
                / NULLIF(thresholds - 1::DOUBLE, 0) AS REAL) AS DOUBLE)
            ELSE CASE WHEN (direction = 'lower')
              THEN thresholds - 1::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END < 0 THEN 0
                  WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1 THEN 1
                  ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                * (thresholds - 1::DOUBLE) + 0.5::DOUBLE)
              ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END < 0
                  THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                * (thresholds - 1::DOUBLE) + 0.5::DOUBLE) END / NULLIF(thresholds - 1::DOUBLE, 0) END
          ELSE CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN thresholds - 1::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END < 0 THEN 0
                  WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1 THEN 1
                  ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * (thresholds - 1::DOUBLE) + 0.5::DOUBLE)
                  ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END
                  < 0 THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                  * (thresholds - 1::DOUBLE) + 0.5::DOUBLE) END
                / NULLIF(thresholds - 1::DOUBLE, 0) AS REAL) AS DOUBLE)
            ELSE CASE WHEN (direction = 'lower')
              THEN thresholds - 1::DOUBLE - FLOOR(CASE WHEN CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END < 0 THEN 0
                  WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1 THEN 1
                  ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                * (thresholds - 1::DOUBLE) + 0.5::DOUBLE)
              ELSE FLOOR(CASE WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END < 0
                  THEN 0 WHEN CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END > 1
                  THEN 1 ELSE CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END END
                * (thresholds - 1::DOUBLE) + 0.5::DOUBLE) END / NULLIF(thresholds - 1::DOUBLE, 0) END
          END AS INT) AS level,
      pos, neg
    FROM sqleval__observations
  ),
  -- The weight of each class at each distinct score, or in each bucket of scores.
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__buckets
    GROUP BY group_1, level
  ),
  sqleval__levels AS (
    SELECT group_1, pos, neg, score_ AS level
    FROM sqleval__tally
  ),
  sqleval__groups_2 AS (
    SELECT group_1
    FROM sqleval__tally
    GROUP BY group_1
  ),
  sqleval__steps AS (
    SELECT range AS step FROM range(thresholds)
  ),
  sqleval__with_steps AS (
    SELECT group_1, step
    FROM sqleval__groups_2
    CROSS JOIN sqleval__steps
  ),
  sqleval__empty_levels AS (
    SELECT group_1, CAST(step AS DOUBLE) AS level, 0::DOUBLE AS pos, 0::DOUBLE AS neg
    FROM sqleval__with_steps
  ),
  sqleval__stacked AS (
    SELECT group_1, pos, neg, level
    FROM sqleval__levels
    UNION ALL
    SELECT group_1, pos, neg, level
    FROM sqleval__empty_levels
  ),
  -- The weight of each class at each distinct score, or in each bucket of scores.
  sqleval__tally_2 AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__stacked
    GROUP BY group_1, level
  ),
  -- The confusion matrix with each score as the threshold.
  sqleval__sweep AS (
    SELECT
      group_1, score_,
      SUM(pos) OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      CASE WHEN true THEN COALESCE(SUM(pos)
          OVER (PARTITION BY group_1 ORDER BY score_ ASC
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
        ELSE SUM(pos) OVER (PARTITION BY group_1) - SUM(pos)
        OVER (PARTITION BY group_1 ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) END AS fn,
      CASE WHEN true THEN COALESCE(SUM(neg)
          OVER (PARTITION BY group_1 ORDER BY score_ ASC
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
        ELSE SUM(neg) OVER (PARTITION BY group_1) - SUM(neg)
        OVER (PARTITION BY group_1 ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) END AS tn
    FROM sqleval__tally_2
  ),
  sqleval__thresholds AS (
    SELECT
      group_1, tp, fp, fn, tn,
      CASE WHEN (direction = 'lower') THEN thresholds - 1::DOUBLE - score_ ELSE score_ END
        / NULLIF(thresholds - 1::DOUBLE, 0) AS threshold_
    FROM sqleval__sweep
    WHERE score_ >= 0
  ),
  sqleval__metrics AS (
    SELECT
      group_1, threshold_,
      -- Positives that are flagged.
      tp AS tp_value,
      -- Negatives that are flagged: false alarms.
      fp AS fp_value,
      -- Positives that are not flagged: misses.
      fn AS fn_value,
      -- Negatives that are not flagged.
      tn AS tn_value,
      -- Share of cases called correctly. When positives are rare, flagging nobody scores well.
      (tp + tn) / NULLIF(tp + fp + fn + tn, 0) AS accuracy_value,
      -- Mean of the shares of positives and of negatives called correctly; chance is 0.5.
      (tp / NULLIF(tp + fn, 0) + tn / NULLIF(tn + fp, 0)) / 2 AS balanced_accuracy_raw,
      -- Share of flagged cases that are positive.
      tp / NULLIF(tp + fp, 0) AS precision_value,
      -- Share of positives that are flagged.
      tp / NULLIF(tp + fn, 0) AS recall_value,
      -- Harmonic mean of precision and recall.
      2 * tp / NULLIF(2 * tp + fp + fn, 0) AS f1_raw,
      -- Correlation between the flags and the outcomes (Matthews); chance is 0.
      (tp * tn - fp * fn) / NULLIF((tp + fp) * (tn + fn)
        * SQRT((tp + fn) * (tn + fp) / NULLIF((tp + fp) * (tn + fn), 0)), 0) AS mcc_raw,
      -- How many times more positives are found than by flagging as many at random; chance is 1.
      tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn, 0), 0) AS lift_value,
      -- Share of cases that are positive.
      (tp + fn) / NULLIF(tp + fp + fn + tn, 0) AS prevalence_value,
      -- Cases that are flagged.
      tp + fp AS flagged_value,
      -- Share of cases that are flagged.
      (tp + fp) / NULLIF(tp + fp + fn + tn, 0) AS flagged_rate_value,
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
      -- F1 with recall counting beta times as much as precision.
      (1 + beta::DOUBLE * beta::DOUBLE) * tp
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp + beta::DOUBLE * beta::DOUBLE * fn + fp,
        0) AS fbeta_raw,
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
      -- True positives per case, less false alarms priced at the threshold's odds (decision curves).
      CASE WHEN (direction = 'lower') THEN NULL
        WHEN threshold_ >= 0 AND threshold_ < 1 THEN tp - fp * threshold_ / NULLIF(1 - threshold_, 0)
        WHEN threshold_ > 1 AND tp + fp = 0 THEN 0 END
        / NULLIF(tp + fp + fn + tn, 0) AS net_benefit_value
    FROM sqleval__thresholds
  ),
  -- Rounding must not carry a metric out of its range.
  sqleval__in_range AS (
    SELECT
      group_1, threshold_, tp_value, fp_value, fn_value, tn_value, accuracy_value, precision_value,
      recall_value, lift_value, prevalence_value, flagged_value, flagged_rate_value,
      specificity_value, npv_value, fpr_value, fnr_value, fdr_value, jaccard_value, lr_positive_value,
      lr_negative_value, odds_ratio_value, net_benefit_value,
      CASE WHEN balanced_accuracy_raw < 0 THEN 0 WHEN balanced_accuracy_raw > 1 THEN 1
        ELSE balanced_accuracy_raw END AS balanced_accuracy_value,
      CASE WHEN f1_raw < 0 THEN 0 WHEN f1_raw > 1 THEN 1 ELSE f1_raw END AS f1_value,
      CASE WHEN mcc_raw < -1 THEN -1 WHEN mcc_raw > 1 THEN 1 ELSE mcc_raw END AS mcc_value,
      CASE WHEN fbeta_raw < 0 THEN 0 WHEN fbeta_raw > 1 THEN 1 ELSE fbeta_raw END AS fbeta_value,
      CASE WHEN kappa_raw < -1 THEN -1 WHEN kappa_raw > 1 THEN 1 ELSE kappa_raw END AS kappa_value,
      CASE WHEN youden_raw < -1 THEN -1 WHEN youden_raw > 1 THEN 1
        ELSE youden_raw END AS youden_value,
      CASE WHEN markedness_raw < -1 THEN -1 WHEN markedness_raw > 1 THEN 1
        ELSE markedness_raw END AS markedness_value
    FROM sqleval__metrics
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__in_range
  ),
  -- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
  sqleval__confusion AS (
    SELECT
      group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
      COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
      COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
      MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
      MAX(letters) AS letters_high
    FROM sqleval__observations
    GROUP BY group_1
  ),
  -- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        THEN GREATEST(n_other, 1) WHEN true AND pos_total + neg_total > 0
        AND pos_total + neg_total < 1e-100 THEN n ELSE 0 END AS n_invalid
    FROM sqleval__confusion
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT
      group_1, threshold_, tp_value, fp_value, fn_value, tn_value, accuracy_value,
      balanced_accuracy_value, precision_value, recall_value, f1_value, mcc_value, lift_value,
      prevalence_value, flagged_value, flagged_rate_value, specificity_value, npv_value, fpr_value,
      fnr_value, fdr_value, fbeta_value, kappa_value, jaccard_value, youden_value, markedness_value,
      lr_positive_value, lr_negative_value, odds_ratio_value, net_benefit_value, n_invalid
    FROM sqleval__valid
    UNION ALL
    SELECT
      group_1, NULL AS threshold_, NULL AS tp_value, NULL AS fp_value, NULL AS fn_value,
      NULL AS tn_value, NULL AS accuracy_value, NULL AS balanced_accuracy_value,
      NULL AS precision_value, NULL AS recall_value, NULL AS f1_value, NULL AS mcc_value,
      NULL AS lift_value, NULL AS prevalence_value, NULL AS flagged_value, NULL AS flagged_rate_value,
      NULL AS specificity_value, NULL AS npv_value, NULL AS fpr_value, NULL AS fnr_value,
      NULL AS fdr_value, NULL AS fbeta_value, NULL AS kappa_value, NULL AS jaccard_value,
      NULL AS youden_value, NULL AS markedness_value, NULL AS lr_positive_value,
      NULL AS lr_negative_value, NULL AS odds_ratio_value, NULL AS net_benefit_value, n_invalid
    FROM sqleval__invalid_groups
  ),
  -- An invalid group keeps only the row that says so.
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY group_1) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT
      group_1, threshold_, tp_value, fp_value, fn_value, tn_value, accuracy_value,
      balanced_accuracy_value, precision_value, recall_value, f1_value, mcc_value, lift_value,
      prevalence_value, flagged_value, flagged_rate_value, specificity_value, npv_value, fpr_value,
      fnr_value, fdr_value, fbeta_value, kappa_value, jaccard_value, youden_value, markedness_value,
      lr_positive_value, lr_negative_value, odds_ratio_value, net_benefit_value, n_invalid
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT
    unnest(group_1) AS "groups", threshold_ AS "threshold",
    cast_to_type(tp_value, group_1.sqleval__unit) AS "tp",
    cast_to_type(fp_value, group_1.sqleval__unit) AS "fp",
    cast_to_type(fn_value, group_1.sqleval__unit) AS "fn",
    cast_to_type(tn_value, group_1.sqleval__unit) AS "tn",
    accuracy_value AS "accuracy", balanced_accuracy_value AS "balanced_accuracy",
    precision_value AS "precision", recall_value AS "recall", f1_value AS "f1", mcc_value AS "mcc",
    lift_value AS "lift", prevalence_value AS "prevalence",
    cast_to_type(flagged_value, group_1.sqleval__unit) AS "flagged",
    flagged_rate_value AS "flagged_rate", precision_value AS "ppv", precision_value AS "consistency",
    recall_value AS "sensitivity", recall_value AS "tpr", recall_value AS "coverage",
    specificity_value AS "specificity", npv_value AS "npv", fpr_value AS "fpr", fnr_value AS "fnr",
    fdr_value AS "fdr", fbeta_value AS "fbeta", kappa_value AS "kappa", jaccard_value AS "jaccard",
    youden_value AS "youden", markedness_value AS "markedness", lr_positive_value AS "lr_positive",
    lr_negative_value AS "lr_negative", odds_ratio_value AS "odds_ratio",
    net_benefit_value AS "net_benefit", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.threshold_ ASC NULLS LAST
)
WHERE sqleval__valid(direction, beta := beta)
  AND if(thresholds >= 2, true, error('thresholds, as a number of steps, must be at least 2.')),
(
  source, label, score, thresholds, groups := [], weight := NULL, count := NULL,
  positive := NULL, direction := 'higher', beta := 1,
  metrics := ['accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift'],
  match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(groups, ['threshold', 'tp', 'fp', 'fn', 'tn', 'n_invalid'], metrics))
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, float32, letters, invalid, cases, weight_, y, score_, other, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
      ['threshold', 'tp', 'fp', 'fn', 'tn', 'accuracy', 'balanced_accuracy', 'precision', 'recall',
      'f1', 'mcc', 'lift', 'prevalence', 'flagged', 'flagged_rate', 'ppv', 'consistency',
      'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa',
      'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit',
      'n_invalid'])
  ),
  sqleval__buckets AS (
    SELECT
      group_1,
      sqleval__last_met(score_, sqleval__sorted(thresholds, direction), float32, direction) AS level,
      pos, neg
    FROM sqleval__observations
  ),
  -- The weight of each class at each distinct score, or in each bucket of scores.
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__buckets
    GROUP BY group_1, level
  ),
  sqleval__levels AS (
    SELECT group_1, pos, neg, score_ AS level
    FROM sqleval__tally
  ),
  sqleval__groups_2 AS (
    SELECT group_1
    FROM sqleval__tally
    GROUP BY group_1
  ),
  sqleval__steps AS (
    SELECT range AS step FROM range(len(sqleval__sorted(thresholds, direction)))
  ),
  sqleval__with_steps AS (
    SELECT group_1, step
    FROM sqleval__groups_2
    CROSS JOIN sqleval__steps
  ),
  sqleval__empty_levels AS (
    SELECT group_1, CAST(step AS DOUBLE) AS level, 0::DOUBLE AS pos, 0::DOUBLE AS neg
    FROM sqleval__with_steps
  ),
  sqleval__stacked AS (
    SELECT group_1, pos, neg, level
    FROM sqleval__levels
    UNION ALL
    SELECT group_1, pos, neg, level
    FROM sqleval__empty_levels
  ),
  -- The weight of each class at each distinct score, or in each bucket of scores.
  sqleval__tally_2 AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__stacked
    GROUP BY group_1, level
  ),
  -- The confusion matrix with each score as the threshold.
  sqleval__sweep AS (
    SELECT
      group_1, score_,
      SUM(pos) OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      CASE WHEN true THEN COALESCE(SUM(pos)
          OVER (PARTITION BY group_1 ORDER BY score_ ASC
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
        ELSE SUM(pos) OVER (PARTITION BY group_1) - SUM(pos)
        OVER (PARTITION BY group_1 ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) END AS fn,
      CASE WHEN true THEN COALESCE(SUM(neg)
          OVER (PARTITION BY group_1 ORDER BY score_ ASC
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
        ELSE SUM(neg) OVER (PARTITION BY group_1) - SUM(neg)
        OVER (PARTITION BY group_1 ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) END AS tn
    FROM sqleval__tally_2
  ),
  sqleval__thresholds AS (
    SELECT
      group_1, tp, fp, fn, tn,
      sqleval__nth(score_, sqleval__sorted(thresholds, direction), direction) AS threshold_
    FROM sqleval__sweep
    WHERE score_ >= 0
  ),
  sqleval__metrics AS (
    SELECT
      group_1, threshold_,
      -- Positives that are flagged.
      tp AS tp_value,
      -- Negatives that are flagged: false alarms.
      fp AS fp_value,
      -- Positives that are not flagged: misses.
      fn AS fn_value,
      -- Negatives that are not flagged.
      tn AS tn_value,
      -- Share of cases called correctly. When positives are rare, flagging nobody scores well.
      (tp + tn) / NULLIF(tp + fp + fn + tn, 0) AS accuracy_value,
      -- Mean of the shares of positives and of negatives called correctly; chance is 0.5.
      (tp / NULLIF(tp + fn, 0) + tn / NULLIF(tn + fp, 0)) / 2 AS balanced_accuracy_raw,
      -- Share of flagged cases that are positive.
      tp / NULLIF(tp + fp, 0) AS precision_value,
      -- Share of positives that are flagged.
      tp / NULLIF(tp + fn, 0) AS recall_value,
      -- Harmonic mean of precision and recall.
      2 * tp / NULLIF(2 * tp + fp + fn, 0) AS f1_raw,
      -- Correlation between the flags and the outcomes (Matthews); chance is 0.
      (tp * tn - fp * fn) / NULLIF((tp + fp) * (tn + fn)
        * SQRT((tp + fn) * (tn + fp) / NULLIF((tp + fp) * (tn + fn), 0)), 0) AS mcc_raw,
      -- How many times more positives are found than by flagging as many at random; chance is 1.
      tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn, 0), 0) AS lift_value,
      -- Share of cases that are positive.
      (tp + fn) / NULLIF(tp + fp + fn + tn, 0) AS prevalence_value,
      -- Cases that are flagged.
      tp + fp AS flagged_value,
      -- Share of cases that are flagged.
      (tp + fp) / NULLIF(tp + fp + fn + tn, 0) AS flagged_rate_value,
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
      -- F1 with recall counting beta times as much as precision.
      (1 + beta::DOUBLE * beta::DOUBLE) * tp
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp + beta::DOUBLE * beta::DOUBLE * fn + fp,
        0) AS fbeta_raw,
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
      -- True positives per case, less false alarms priced at the threshold's odds (decision curves).
      CASE WHEN (direction = 'lower') THEN NULL
        WHEN threshold_ >= 0 AND threshold_ < 1 THEN tp - fp * threshold_ / NULLIF(1 - threshold_, 0)
        WHEN threshold_ > 1 AND tp + fp = 0 THEN 0 END
        / NULLIF(tp + fp + fn + tn, 0) AS net_benefit_value
    FROM sqleval__thresholds
  ),
  -- Rounding must not carry a metric out of its range.
  sqleval__in_range AS (
    SELECT
      group_1, threshold_, tp_value, fp_value, fn_value, tn_value, accuracy_value, precision_value,
      recall_value, lift_value, prevalence_value, flagged_value, flagged_rate_value,
      specificity_value, npv_value, fpr_value, fnr_value, fdr_value, jaccard_value, lr_positive_value,
      lr_negative_value, odds_ratio_value, net_benefit_value,
      CASE WHEN balanced_accuracy_raw < 0 THEN 0 WHEN balanced_accuracy_raw > 1 THEN 1
        ELSE balanced_accuracy_raw END AS balanced_accuracy_value,
      CASE WHEN f1_raw < 0 THEN 0 WHEN f1_raw > 1 THEN 1 ELSE f1_raw END AS f1_value,
      CASE WHEN mcc_raw < -1 THEN -1 WHEN mcc_raw > 1 THEN 1 ELSE mcc_raw END AS mcc_value,
      CASE WHEN fbeta_raw < 0 THEN 0 WHEN fbeta_raw > 1 THEN 1 ELSE fbeta_raw END AS fbeta_value,
      CASE WHEN kappa_raw < -1 THEN -1 WHEN kappa_raw > 1 THEN 1 ELSE kappa_raw END AS kappa_value,
      CASE WHEN youden_raw < -1 THEN -1 WHEN youden_raw > 1 THEN 1
        ELSE youden_raw END AS youden_value,
      CASE WHEN markedness_raw < -1 THEN -1 WHEN markedness_raw > 1 THEN 1
        ELSE markedness_raw END AS markedness_value
    FROM sqleval__metrics
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__in_range
  ),
  -- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
  sqleval__confusion AS (
    SELECT
      group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
      COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
      COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
      MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
      MAX(letters) AS letters_high
    FROM sqleval__observations
    GROUP BY group_1
  ),
  -- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        THEN GREATEST(n_other, 1) WHEN true AND pos_total + neg_total > 0
        AND pos_total + neg_total < 1e-100 THEN n ELSE 0 END AS n_invalid
    FROM sqleval__confusion
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT
      group_1, threshold_, tp_value, fp_value, fn_value, tn_value, accuracy_value,
      balanced_accuracy_value, precision_value, recall_value, f1_value, mcc_value, lift_value,
      prevalence_value, flagged_value, flagged_rate_value, specificity_value, npv_value, fpr_value,
      fnr_value, fdr_value, fbeta_value, kappa_value, jaccard_value, youden_value, markedness_value,
      lr_positive_value, lr_negative_value, odds_ratio_value, net_benefit_value, n_invalid
    FROM sqleval__valid
    UNION ALL
    SELECT
      group_1, NULL AS threshold_, NULL AS tp_value, NULL AS fp_value, NULL AS fn_value,
      NULL AS tn_value, NULL AS accuracy_value, NULL AS balanced_accuracy_value,
      NULL AS precision_value, NULL AS recall_value, NULL AS f1_value, NULL AS mcc_value,
      NULL AS lift_value, NULL AS prevalence_value, NULL AS flagged_value, NULL AS flagged_rate_value,
      NULL AS specificity_value, NULL AS npv_value, NULL AS fpr_value, NULL AS fnr_value,
      NULL AS fdr_value, NULL AS fbeta_value, NULL AS kappa_value, NULL AS jaccard_value,
      NULL AS youden_value, NULL AS markedness_value, NULL AS lr_positive_value,
      NULL AS lr_negative_value, NULL AS odds_ratio_value, NULL AS net_benefit_value, n_invalid
    FROM sqleval__invalid_groups
  ),
  -- An invalid group keeps only the row that says so.
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY group_1) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT
      group_1, threshold_, tp_value, fp_value, fn_value, tn_value, accuracy_value,
      balanced_accuracy_value, precision_value, recall_value, f1_value, mcc_value, lift_value,
      prevalence_value, flagged_value, flagged_rate_value, specificity_value, npv_value, fpr_value,
      fnr_value, fdr_value, fbeta_value, kappa_value, jaccard_value, youden_value, markedness_value,
      lr_positive_value, lr_negative_value, odds_ratio_value, net_benefit_value, n_invalid
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT
    unnest(group_1) AS "groups", threshold_ AS "threshold",
    cast_to_type(tp_value, group_1.sqleval__unit) AS "tp",
    cast_to_type(fp_value, group_1.sqleval__unit) AS "fp",
    cast_to_type(fn_value, group_1.sqleval__unit) AS "fn",
    cast_to_type(tn_value, group_1.sqleval__unit) AS "tn",
    accuracy_value AS "accuracy", balanced_accuracy_value AS "balanced_accuracy",
    precision_value AS "precision", recall_value AS "recall", f1_value AS "f1", mcc_value AS "mcc",
    lift_value AS "lift", prevalence_value AS "prevalence",
    cast_to_type(flagged_value, group_1.sqleval__unit) AS "flagged",
    flagged_rate_value AS "flagged_rate", precision_value AS "ppv", precision_value AS "consistency",
    recall_value AS "sensitivity", recall_value AS "tpr", recall_value AS "coverage",
    specificity_value AS "specificity", npv_value AS "npv", fpr_value AS "fpr", fnr_value AS "fnr",
    fdr_value AS "fdr", fbeta_value AS "fbeta", kappa_value AS "kappa", jaccard_value AS "jaccard",
    youden_value AS "youden", markedness_value AS "markedness", lr_positive_value AS "lr_positive",
    lr_negative_value AS "lr_negative", odds_ratio_value AS "odds_ratio",
    net_benefit_value AS "net_benefit", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.threshold_ ASC NULLS LAST
)
WHERE sqleval__valid(direction, beta := beta)
  AND if(isnan(list_max(thresholds)::DOUBLE) IS FALSE, true, error('thresholds must hold numbers.')),
(
  source, label, score, thresholds TEXT, groups := [], weight := NULL, count := NULL,
  positive := NULL, direction := 'higher', beta := 1,
  metrics := ['accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift'],
  match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(groups, ['threshold', 'tp', 'fp', 'fn', 'tn', 'n_invalid'], metrics))
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, letters, missing, invalid, cases, weight_, y, score_, other, level, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
      ['threshold', 'tp', 'fp', 'fn', 'tn', 'accuracy', 'balanced_accuracy', 'precision', 'recall',
      'f1', 'mcc', 'lift', 'prevalence', 'flagged', 'flagged_rate', 'ppv', 'consistency',
      'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa',
      'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit',
      'n_invalid'])
  ),
  sqleval__scored AS (
    SELECT group_1, level, pos, neg
    FROM sqleval__observations
    WHERE score_ IS NOT NULL
  ),
  -- The weight of each class at each distinct score, or in each bucket of scores.
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__scored
    GROUP BY group_1, level
  ),
  -- The confusion matrix with each score as the threshold.
  sqleval__sweep AS (
    SELECT
      group_1, score_,
      SUM(pos) OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      CASE WHEN true THEN COALESCE(SUM(pos)
          OVER (PARTITION BY group_1 ORDER BY score_ ASC
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
        ELSE SUM(pos) OVER (PARTITION BY group_1) - SUM(pos)
        OVER (PARTITION BY group_1 ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) END AS fn,
      CASE WHEN true THEN COALESCE(SUM(neg)
          OVER (PARTITION BY group_1 ORDER BY score_ ASC
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
        ELSE SUM(neg) OVER (PARTITION BY group_1) - SUM(neg)
        OVER (PARTITION BY group_1 ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) END AS tn
    FROM sqleval__tally
  ),
  -- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
  sqleval__confusion AS (
    SELECT
      group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing
    FROM sqleval__observations
    GROUP BY group_1
  ),
  -- Stands in the sweep for a group whose cases were all left out, so that it does not vanish.
  sqleval__unscored AS (
    SELECT
      *, CAST(NULL AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp, 0::DOUBLE AS fn,
      0::DOUBLE AS tn
    FROM sqleval__confusion
    WHERE n_missing > 0 AND pos_total + neg_total = 0
  ),
  sqleval__stacked AS (
    SELECT group_1, score_, tp, fp, fn, tn
    FROM sqleval__sweep
    UNION ALL
    SELECT group_1, score_, tp, fp, fn, tn
    FROM sqleval__unscored
  ),
  sqleval__thresholds AS (
    SELECT
      group_1, tp, fp, fn, tn,
      CASE WHEN (direction = 'lower') THEN 0::DOUBLE - score_
        ELSE score_ + 0::DOUBLE END AS threshold_
    FROM sqleval__stacked
  ),
  sqleval__metrics AS (
    SELECT
      group_1, threshold_,
      -- Positives that are flagged.
      tp AS tp_value,
      -- Negatives that are flagged: false alarms.
      fp AS fp_value,
      -- Positives that are not flagged: misses.
      fn AS fn_value,
      -- Negatives that are not flagged.
      tn AS tn_value,
      -- Share of cases called correctly. When positives are rare, flagging nobody scores well.
      (tp + tn) / NULLIF(tp + fp + fn + tn, 0) AS accuracy_value,
      -- Mean of the shares of positives and of negatives called correctly; chance is 0.5.
      (tp / NULLIF(tp + fn, 0) + tn / NULLIF(tn + fp, 0)) / 2 AS balanced_accuracy_raw,
      -- Share of flagged cases that are positive.
      tp / NULLIF(tp + fp, 0) AS precision_value,
      -- Share of positives that are flagged.
      tp / NULLIF(tp + fn, 0) AS recall_value,
      -- Harmonic mean of precision and recall.
      2 * tp / NULLIF(2 * tp + fp + fn, 0) AS f1_raw,
      -- Correlation between the flags and the outcomes (Matthews); chance is 0.
      (tp * tn - fp * fn) / NULLIF((tp + fp) * (tn + fn)
        * SQRT((tp + fn) * (tn + fp) / NULLIF((tp + fp) * (tn + fn), 0)), 0) AS mcc_raw,
      -- How many times more positives are found than by flagging as many at random; chance is 1.
      tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn, 0), 0) AS lift_value,
      -- Share of cases that are positive.
      (tp + fn) / NULLIF(tp + fp + fn + tn, 0) AS prevalence_value,
      -- Cases that are flagged.
      tp + fp AS flagged_value,
      -- Share of cases that are flagged.
      (tp + fp) / NULLIF(tp + fp + fn + tn, 0) AS flagged_rate_value,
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
      -- F1 with recall counting beta times as much as precision.
      (1 + beta::DOUBLE * beta::DOUBLE) * tp
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp + beta::DOUBLE * beta::DOUBLE * fn + fp,
        0) AS fbeta_raw,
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
      -- True positives per case, less false alarms priced at the threshold's odds (decision curves).
      CASE WHEN (direction = 'lower') THEN NULL
        WHEN threshold_ >= 0 AND threshold_ < 1 THEN tp - fp * threshold_ / NULLIF(1 - threshold_, 0)
        WHEN threshold_ > 1 AND tp + fp = 0 THEN 0 END
        / NULLIF(tp + fp + fn + tn, 0) AS net_benefit_value
    FROM sqleval__thresholds
  ),
  -- Rounding must not carry a metric out of its range.
  sqleval__in_range AS (
    SELECT
      group_1, threshold_, tp_value, fp_value, fn_value, tn_value, accuracy_value, precision_value,
      recall_value, lift_value, prevalence_value, flagged_value, flagged_rate_value,
      specificity_value, npv_value, fpr_value, fnr_value, fdr_value, jaccard_value, lr_positive_value,
      lr_negative_value, odds_ratio_value, net_benefit_value,
      CASE WHEN balanced_accuracy_raw < 0 THEN 0 WHEN balanced_accuracy_raw > 1 THEN 1
        ELSE balanced_accuracy_raw END AS balanced_accuracy_value,
      CASE WHEN f1_raw < 0 THEN 0 WHEN f1_raw > 1 THEN 1 ELSE f1_raw END AS f1_value,
      CASE WHEN mcc_raw < -1 THEN -1 WHEN mcc_raw > 1 THEN 1 ELSE mcc_raw END AS mcc_value,
      CASE WHEN fbeta_raw < 0 THEN 0 WHEN fbeta_raw > 1 THEN 1 ELSE fbeta_raw END AS fbeta_value,
      CASE WHEN kappa_raw < -1 THEN -1 WHEN kappa_raw > 1 THEN 1 ELSE kappa_raw END AS kappa_value,
      CASE WHEN youden_raw < -1 THEN -1 WHEN youden_raw > 1 THEN 1
        ELSE youden_raw END AS youden_value,
      CASE WHEN markedness_raw < -1 THEN -1 WHEN markedness_raw > 1 THEN 1
        ELSE markedness_raw END AS markedness_value
    FROM sqleval__metrics
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__in_range
  ),
  -- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
  sqleval__confusion_2 AS (
    SELECT
      group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
      COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
      COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
      MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
      MAX(letters) AS letters_high
    FROM sqleval__observations
    GROUP BY group_1
  ),
  -- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        THEN GREATEST(n_other, 1) WHEN true AND pos_total + neg_total > 0
        AND pos_total + neg_total < 1e-100 THEN n ELSE 0 END AS n_invalid
    FROM sqleval__confusion_2
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT
      group_1, threshold_, tp_value, fp_value, fn_value, tn_value, accuracy_value,
      balanced_accuracy_value, precision_value, recall_value, f1_value, mcc_value, lift_value,
      prevalence_value, flagged_value, flagged_rate_value, specificity_value, npv_value, fpr_value,
      fnr_value, fdr_value, fbeta_value, kappa_value, jaccard_value, youden_value, markedness_value,
      lr_positive_value, lr_negative_value, odds_ratio_value, net_benefit_value, n_invalid
    FROM sqleval__valid
    UNION ALL
    SELECT
      group_1, NULL AS threshold_, NULL AS tp_value, NULL AS fp_value, NULL AS fn_value,
      NULL AS tn_value, NULL AS accuracy_value, NULL AS balanced_accuracy_value,
      NULL AS precision_value, NULL AS recall_value, NULL AS f1_value, NULL AS mcc_value,
      NULL AS lift_value, NULL AS prevalence_value, NULL AS flagged_value, NULL AS flagged_rate_value,
      NULL AS specificity_value, NULL AS npv_value, NULL AS fpr_value, NULL AS fnr_value,
      NULL AS fdr_value, NULL AS fbeta_value, NULL AS kappa_value, NULL AS jaccard_value,
      NULL AS youden_value, NULL AS markedness_value, NULL AS lr_positive_value,
      NULL AS lr_negative_value, NULL AS odds_ratio_value, NULL AS net_benefit_value, n_invalid
    FROM sqleval__invalid_groups
  ),
  -- An invalid group keeps only the row that says so.
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY group_1) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT
      group_1, threshold_, tp_value, fp_value, fn_value, tn_value, accuracy_value,
      balanced_accuracy_value, precision_value, recall_value, f1_value, mcc_value, lift_value,
      prevalence_value, flagged_value, flagged_rate_value, specificity_value, npv_value, fpr_value,
      fnr_value, fdr_value, fbeta_value, kappa_value, jaccard_value, youden_value, markedness_value,
      lr_positive_value, lr_negative_value, odds_ratio_value, net_benefit_value, n_invalid
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT
    unnest(group_1) AS "groups", threshold_ AS "threshold",
    cast_to_type(tp_value, group_1.sqleval__unit) AS "tp",
    cast_to_type(fp_value, group_1.sqleval__unit) AS "fp",
    cast_to_type(fn_value, group_1.sqleval__unit) AS "fn",
    cast_to_type(tn_value, group_1.sqleval__unit) AS "tn",
    accuracy_value AS "accuracy", balanced_accuracy_value AS "balanced_accuracy",
    precision_value AS "precision", recall_value AS "recall", f1_value AS "f1", mcc_value AS "mcc",
    lift_value AS "lift", prevalence_value AS "prevalence",
    cast_to_type(flagged_value, group_1.sqleval__unit) AS "flagged",
    flagged_rate_value AS "flagged_rate", precision_value AS "ppv", precision_value AS "consistency",
    recall_value AS "sensitivity", recall_value AS "tpr", recall_value AS "coverage",
    specificity_value AS "specificity", npv_value AS "npv", fpr_value AS "fpr", fnr_value AS "fnr",
    fdr_value AS "fdr", fbeta_value AS "fbeta", kappa_value AS "kappa", jaccard_value AS "jaccard",
    youden_value AS "youden", markedness_value AS "markedness", lr_positive_value AS "lr_positive",
    lr_negative_value AS "lr_negative", odds_ratio_value AS "odds_ratio",
    net_benefit_value AS "net_benefit", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.threshold_ ASC NULLS LAST
)
WHERE sqleval__valid(direction, beta := beta)
  AND if(thresholds = 'all', true, error('thresholds takes a number of steps, a list of numbers, or ''all''.'));

CREATE OR REPLACE MACRO sqleval_roc_curve(
  source, label, score, groups := [], weight := NULL, count := NULL, positive := NULL, direction := 'higher',
  match_case := NULL
) AS TABLE
SELECT * EXCLUDE (sqleval__unit)
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, letters, missing, invalid, cases, weight_, y, score_, other, level, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
      ['threshold', 'fpr', 'tpr', 'n_invalid'])
  ),
  sqleval__scored AS (
    SELECT group_1, level, pos, neg
    FROM sqleval__observations
    WHERE score_ IS NOT NULL
  ),
  -- The weight of each class at each distinct score, or in each bucket of scores.
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__scored
    GROUP BY group_1, level
  ),
  -- The confusion matrix with each score as the threshold.
  sqleval__sweep AS (
    SELECT
      group_1, score_,
      SUM(pos) OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      CASE WHEN true THEN COALESCE(SUM(pos)
          OVER (PARTITION BY group_1 ORDER BY score_ ASC
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
        ELSE SUM(pos) OVER (PARTITION BY group_1) - SUM(pos)
        OVER (PARTITION BY group_1 ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) END AS fn,
      CASE WHEN true THEN COALESCE(SUM(neg)
          OVER (PARTITION BY group_1 ORDER BY score_ ASC
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
        ELSE SUM(neg) OVER (PARTITION BY group_1) - SUM(neg)
        OVER (PARTITION BY group_1 ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) END AS tn
    FROM sqleval__tally
  ),
  -- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
  sqleval__confusion AS (
    SELECT
      group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing
    FROM sqleval__observations
    GROUP BY group_1
  ),
  -- The row that the sweep lacks: a threshold that flags nobody.
  sqleval__nobody AS (
    SELECT
      *, CAST('Infinity' AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp, pos_total AS fn,
      neg_total AS tn
    FROM sqleval__confusion
    WHERE pos_total + neg_total > 0
  ),
  -- Stands in the sweep for a group whose cases were all left out, so that it does not vanish.
  sqleval__unscored AS (
    SELECT
      *, CAST(NULL AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp, 0::DOUBLE AS fn,
      0::DOUBLE AS tn
    FROM sqleval__confusion
    WHERE n_missing > 0 AND pos_total + neg_total = 0
  ),
  sqleval__stacked AS (
    SELECT group_1, score_, tp, fp, fn, tn
    FROM sqleval__sweep
    UNION ALL
    SELECT group_1, score_, tp, fp, fn, tn
    FROM sqleval__nobody
    UNION ALL
    SELECT group_1, score_, tp, fp, fn, tn
    FROM sqleval__unscored
  ),
  sqleval__sizes AS (
    SELECT *, tp + fp AS size
    FROM sqleval__stacked
  ),
  sqleval__thresholds AS (
    SELECT *,
      CASE WHEN (direction = 'lower') THEN 0::DOUBLE - score_
        ELSE score_ + 0::DOUBLE END AS threshold_
    FROM sqleval__sizes
  ),
  sqleval__metrics AS (
    SELECT
      group_1, score_, size, threshold_,
      -- Share of negatives that are flagged.
      fp / NULLIF(fp + tn, 0) AS fpr_value,
      -- Share of positives that are flagged.
      tp / NULLIF(tp + fn, 0) AS recall_value
    FROM sqleval__thresholds
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__metrics
  ),
  -- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
  sqleval__confusion_2 AS (
    SELECT
      group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
      COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
      COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
      MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
      MAX(letters) AS letters_high
    FROM sqleval__observations
    GROUP BY group_1
  ),
  -- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        THEN GREATEST(n_other, 1) WHEN true AND pos_total + neg_total > 0
        AND pos_total + neg_total < 1e-100 THEN n ELSE 0 END AS n_invalid
    FROM sqleval__confusion_2
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT group_1, threshold_, fpr_value, recall_value, score_, size, n_invalid
    FROM sqleval__valid
    UNION ALL
    SELECT
      group_1, NULL AS threshold_, NULL AS fpr_value, NULL AS recall_value, NULL AS score_,
      NULL AS size, n_invalid
    FROM sqleval__invalid_groups
  ),
  -- An invalid group keeps only the row that says so.
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY group_1) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT group_1, threshold_, fpr_value, recall_value, score_, size, n_invalid
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT
    unnest(group_1) AS "groups", threshold_ AS "threshold", fpr_value AS "fpr", recall_value AS "tpr",
    CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.score_ DESC NULLS LAST,
    sqleval__kept.size ASC NULLS LAST
)
WHERE sqleval__valid(direction);

CREATE OR REPLACE MACRO sqleval_pr_curve(
  source, label, score, groups := [], weight := NULL, count := NULL, positive := NULL, direction := 'higher',
  match_case := NULL
) AS TABLE
SELECT * EXCLUDE (sqleval__unit)
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, letters, missing, invalid, cases, weight_, y, score_, other, level, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
      ['threshold', 'recall', 'precision', 'n_invalid'])
  ),
  sqleval__scored AS (
    SELECT group_1, level, pos, neg
    FROM sqleval__observations
    WHERE score_ IS NOT NULL
  ),
  -- The weight of each class at each distinct score, or in each bucket of scores.
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__scored
    GROUP BY group_1, level
  ),
  -- The confusion matrix with each score as the threshold.
  sqleval__sweep AS (
    SELECT
      group_1, score_,
      SUM(pos) OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY group_1 ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      CASE WHEN true THEN COALESCE(SUM(pos)
          OVER (PARTITION BY group_1 ORDER BY score_ ASC
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
        ELSE SUM(pos) OVER (PARTITION BY group_1) - SUM(pos)
        OVER (PARTITION BY group_1 ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) END AS fn
    FROM sqleval__tally
  ),
  -- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
  sqleval__confusion AS (
    SELECT
      group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing
    FROM sqleval__observations
    GROUP BY group_1
  ),
  -- Stands in the sweep for a group whose cases were all left out, so that it does not vanish.
  sqleval__unscored AS (
    SELECT *, CAST(NULL AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp, 0::DOUBLE AS fn
    FROM sqleval__confusion
    WHERE n_missing > 0 AND pos_total + neg_total = 0
  ),
  sqleval__stacked AS (
    SELECT group_1, score_, tp, fp, fn
    FROM sqleval__sweep
    UNION ALL
    SELECT group_1, score_, tp, fp, fn
    FROM sqleval__unscored
  ),
  sqleval__sizes AS (
    SELECT *, tp + fp AS size
    FROM sqleval__stacked
  ),
  sqleval__thresholds AS (
    SELECT *,
      CASE WHEN (direction = 'lower') THEN 0::DOUBLE - score_
        ELSE score_ + 0::DOUBLE END AS threshold_
    FROM sqleval__sizes
  ),
  sqleval__metrics AS (
    SELECT
      group_1, score_, size, threshold_,
      -- Share of positives that are flagged.
      tp / NULLIF(tp + fn, 0) AS recall_value,
      -- Share of flagged cases that are positive.
      tp / NULLIF(tp + fp, 0) AS precision_value
    FROM sqleval__thresholds
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__metrics
  ),
  -- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
  sqleval__confusion_2 AS (
    SELECT
      group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
      COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
      COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
      MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
      MAX(letters) AS letters_high
    FROM sqleval__observations
    GROUP BY group_1
  ),
  -- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        THEN GREATEST(n_other, 1) WHEN true AND pos_total + neg_total > 0
        AND pos_total + neg_total < 1e-100 THEN n ELSE 0 END AS n_invalid
    FROM sqleval__confusion_2
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT group_1, threshold_, recall_value, precision_value, score_, size, n_invalid
    FROM sqleval__valid
    UNION ALL
    SELECT
      group_1, NULL AS threshold_, NULL AS recall_value, NULL AS precision_value, NULL AS score_,
      NULL AS size, n_invalid
    FROM sqleval__invalid_groups
  ),
  -- An invalid group keeps only the row that says so.
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY group_1) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT group_1, threshold_, recall_value, precision_value, score_, size, n_invalid
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT
    unnest(group_1) AS "groups", threshold_ AS "threshold", recall_value AS "recall",
    precision_value AS "precision", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.score_ DESC NULLS LAST,
    sqleval__kept.size ASC NULLS LAST
)
WHERE sqleval__valid(direction);

-- Aggregates. Each is one expression, so its stages run on a list that holds one struct.
-- Fields are in brackets because HAVING would take x.field for a table's column.

CREATE OR REPLACE MACRO sqleval__row(label, score, weight, count, positive, direction, match_case) AS [{
  in_label: label,
  in_model_1: score,
  in_weight: if(sqleval__given(weight), weight::DOUBLE, 1),
  in_count: if(sqleval__given(count), count::DOUBLE, 1)
}].list_transform(lambda r__: {
  label_spelled: NULLIF(TRIM(CAST(r__['in_label'] AS TEXT)), ''),
  read_weight: IF(TYPEOF(r__['in_weight']) ^@ 'DECIMAL', r__['in_weight']::TEXT::DOUBLE,
      r__['in_weight']::DOUBLE),
  read_count: IF(TYPEOF(r__['in_count']) ^@ 'DECIMAL', r__['in_count']::TEXT::DOUBLE, r__['in_count']::DOUBLE),
  read_score: IF(TYPEOF(r__['in_model_1']) ^@ 'DECIMAL', r__['in_model_1']::TEXT::DOUBLE,
      r__['in_model_1']::DOUBLE),
  float32: (TYPEOF(r__['in_model_1']) = 'FLOAT'),
  too_long: CASE WHEN ABS(CAST(r__['in_model_1'] AS DOUBLE)) >= '9007199254740992'::DOUBLE
      THEN RTRIM(TRIM(CAST(r__['in_model_1'] AS TEXT)), '0123456789-') = '' ELSE FALSE END
}).list_transform(lambda r__: {
  label_spelled: r__['label_spelled'],
  float32: r__['float32'],
  too_long: r__['too_long'],
  case_weight: CASE WHEN (ISFINITE(r__['read_weight']) OR ISINF(r__['read_weight']))
      THEN r__['read_weight'] END,
  given_cases: CASE WHEN (ISFINITE(r__['read_count']) OR ISINF(r__['read_count'])) THEN r__['read_count'] END,
  positive: CASE WHEN LOWER(COALESCE(trim(positive::TEXT), '1')) = 'true'
      OR LOWER(COALESCE(trim(positive::TEXT), '1')) = 'yes' THEN '1'
      WHEN LOWER(COALESCE(trim(positive::TEXT), '1')) = 'false'
      OR LOWER(COALESCE(trim(positive::TEXT), '1')) = 'no' THEN '0'
      WHEN RTRIM(RTRIM(LOWER(COALESCE(trim(positive::TEXT), '1')), '0'), '.')
      <> RTRIM(LOWER(COALESCE(trim(positive::TEXT), '1')), '0')
      AND RTRIM(RTRIM(RTRIM(LOWER(COALESCE(trim(positive::TEXT), '1')), '0'), '.'), '0123456789-')
      = '' THEN RTRIM(RTRIM(LOWER(COALESCE(trim(positive::TEXT), '1')), '0'), '.')
      ELSE CASE WHEN COALESCE(match_case::BOOLEAN, FALSE)
        AND LOWER(COALESCE(trim(positive::TEXT), '1')) IS NOT NULL
        THEN COALESCE(trim(positive::TEXT), '1') ELSE LOWER(COALESCE(trim(positive::TEXT), '1')) END
      END,
  given_score: CASE WHEN (direction = 'lower')
      THEN 0::DOUBLE - CASE WHEN (ISFINITE(r__['read_score']) OR ISINF(r__['read_score']))
        THEN r__['read_score'] END ELSE CASE WHEN (ISFINITE(r__['read_score'])
          OR ISINF(r__['read_score'])) THEN r__['read_score'] END + 0::DOUBLE END,
  label_folded: CASE WHEN LOWER(trim(positive::TEXT)) = 'nan'
      OR LOWER(r__['label_spelled']) NOT IN ('nan', '-nan') THEN LOWER(r__['label_spelled']) END,
  reads_letters: COALESCE(LOWER(trim(positive::TEXT)) IN ('1', '0', 'true', 'false', 'yes', 'no'), TRUE)
}).list_transform(lambda r__: {
  float32: r__['float32'],
  too_long: r__['too_long'],
  case_weight: r__['case_weight'],
  given_cases: r__['given_cases'],
  positive: r__['positive'],
  given_score: r__['given_score'],
  label: CASE WHEN r__['label_folded'] = 'true' OR r__['label_folded'] = 'yes'
      OR (r__['reads_letters'] AND r__['label_folded'] IN ('y', 't')) THEN '1'
      WHEN r__['label_folded'] = 'false' OR r__['label_folded'] = 'no'
      OR (r__['reads_letters'] AND r__['label_folded'] IN ('n', 'f')) THEN '0'
      WHEN RTRIM(RTRIM(r__['label_folded'], '0'), '.') <> RTRIM(r__['label_folded'], '0')
      AND RTRIM(RTRIM(RTRIM(r__['label_folded'], '0'), '.'), '0123456789-') = ''
      THEN RTRIM(RTRIM(r__['label_folded'], '0'), '.')
      ELSE CASE WHEN COALESCE(match_case::BOOLEAN, FALSE) AND r__['label_folded'] IS NOT NULL
        THEN r__['label_spelled'] ELSE r__['label_folded'] END END,
  letters: CASE WHEN r__['reads_letters'] THEN CASE WHEN r__['label_folded'] IN ('y', 'n') THEN 1
        WHEN r__['label_folded'] IN ('t', 'f') THEN 2 END END
}).list_transform(lambda r__: {
  float32: r__['float32'],
  case_weight: r__['case_weight'],
  given_cases: r__['given_cases'],
  given_score: r__['given_score'],
  label: r__['label'],
  letters: r__['letters'],
  outcome: r__['label'] = r__['positive'],
  other_label: CASE WHEN r__['label'] <> r__['positive'] THEN r__['label'] END,
  refused: r__['too_long'] OR (trim(positive::TEXT) IS NULL AND r__['label'] NOT IN ('1', '0', '-1'))
}).list_transform(lambda r__: {
  float32: r__['float32'],
  case_weight: r__['case_weight'],
  given_cases: r__['given_cases'],
  given_score: r__['given_score'],
  letters: r__['letters'],
  outcome: r__['outcome'],
  other_label: r__['other_label'],
  missing: r__['label'] IS NULL OR r__['given_score'] IS NULL OR r__['case_weight'] IS NULL
      OR r__['given_cases'] IS NULL,
  invalid: COALESCE(r__['refused'] OR (r__['case_weight'] < 0 OR r__['case_weight'] > 1e+100)
      OR (r__['given_cases'] < 0 OR r__['given_cases'] > 1e+18
        OR r__['given_cases'] <> FLOOR(r__['given_cases'])), FALSE),
  cases: COALESCE(r__['given_cases'], 1),
  weight: r__['case_weight'] * r__['given_cases']
}).list_transform(lambda r__: {
  float32: r__['float32'],
  letters: r__['letters'],
  invalid: r__['invalid'],
  cases: r__['cases'],
  weight: r__['weight'],
  y: CASE WHEN NOT r__['missing'] AND NOT r__['invalid'] THEN r__['outcome'] END,
  score: CASE WHEN NOT r__['missing'] AND NOT r__['invalid']
      AND r__['case_weight'] * r__['given_cases'] > 0 THEN r__['given_score'] END,
  other: CASE WHEN NOT r__['invalid'] THEN r__['other_label'] END
}).list_transform(lambda r__: {
  float32: r__['float32'],
  letters: r__['letters'],
  invalid: r__['invalid'],
  cases: r__['cases'],
  weight: r__['weight'],
  y: r__['y'],
  score: r__['score'],
  other: r__['other'],
  probability: CASE WHEN r__['score'] < 0 THEN 0 WHEN r__['score'] > 1 THEN 1 ELSE r__['score'] END,
  pos: CASE WHEN r__['y'] THEN r__['weight'] ELSE 0 END,
  neg: CASE WHEN NOT r__['y'] THEN r__['weight'] ELSE 0 END
}).list_transform(lambda r__: {
  float32: r__['float32'],
  letters: r__['letters'],
  invalid: r__['invalid'],
  cases: r__['cases'],
  weight: r__['weight'],
  y: r__['y'],
  score: r__['score'],
  other: r__['other'],
  probability: r__['probability'],
  pos: r__['pos'],
  neg: r__['neg']
});

-- An aggregate has no room for n_invalid, so it raises.
CREATE OR REPLACE MACRO sqleval__audited(results, valid) AS list_transform(results, lambda r__: CASE
  WHEN r__['n_invalid'] > 0 THEN error(
    'A group has a third label value, labels that need positive := ..., or a weight or count that is '
    || 'negative or infinite. sqleval_evaluate counts such rows in n_invalid.'
  )
  WHEN valid THEN r__
END)[1];

CREATE OR REPLACE MACRO sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case) AS
sqleval__row(label, score, weight, count, positive, direction, match_case).list_transform(lambda r__: {
  letters: r__['letters'],
  invalid: r__['invalid'],
  cases: r__['cases'],
  weight: r__['weight'],
  y: r__['y'],
  score: r__['score'],
  other: r__['other'],
  flagged: r__['score'] >= CASE WHEN (direction = 'lower')
      THEN 0::DOUBLE - CASE WHEN r__['float32'] AND ABS(sqleval__cut(threshold)) > 1e-44
        AND ABS(sqleval__cut(threshold)) < 3.4e+38
        THEN CAST(CAST(sqleval__cut(threshold) AS REAL) AS DOUBLE) ELSE sqleval__cut(threshold) END
      ELSE CASE WHEN r__['float32'] AND ABS(sqleval__cut(threshold)) > 1e-44
        AND ABS(sqleval__cut(threshold)) < 3.4e+38
        THEN CAST(CAST(sqleval__cut(threshold) AS REAL) AS DOUBLE) ELSE sqleval__cut(threshold) END
      + 0::DOUBLE END
}).list_transform(lambda r__: {
  term_1: CASE WHEN r__['y'] AND r__['flagged'] THEN r__['weight'] END,
  term_2: CASE WHEN NOT r__['y'] AND r__['flagged'] THEN r__['weight'] END,
  term_3: CASE WHEN r__['y'] AND NOT r__['flagged'] THEN r__['weight'] END,
  term_4: CASE WHEN NOT r__['y'] AND NOT r__['flagged'] THEN r__['weight'] END,
  term_5: CASE WHEN r__['y'] THEN r__['weight'] END,
  term_6: CASE WHEN NOT r__['y'] THEN r__['weight'] END,
  term_7: CASE WHEN r__['y'] IS NOT NULL THEN r__['cases'] END,
  term_8: CASE WHEN r__['invalid'] THEN 1::DOUBLE END,
  term_9: CASE WHEN r__['other'] IS NOT NULL THEN 1::DOUBLE END,
  term_10: r__['other'],
  term_11: r__['other'],
  term_12: r__['letters'],
  term_13: r__['letters'],
  term_14: r__['score'],
  term_15: r__['score']
})[1];

CREATE OR REPLACE MACRO sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, beta, match_case) AS
sqleval__audited([{
  tp: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_1), 0),
  fp: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_2), 0),
  fn: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_3), 0),
  tn: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_4), 0),
  pos_total: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_5), 0),
  neg_total: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_6), 0),
  n: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_7), 0),
  n_refused: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_8), 0),
  n_other: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_9), 0),
  other_low: min(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_10),
  other_high: max(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_11),
  letters_low: min(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_12),
  letters_high: max(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_13),
  score_low: min(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_14),
  score_high: max(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_15)
}].list_transform(lambda r__: {
  tp: r__['tp'],
  fp: r__['fp'],
  fn: r__['fn'],
  tn: r__['tn'],
  score_low: r__['score_low'],
  score_high: r__['score_high'],
  n_invalid: r__['n_refused'] + CASE WHEN r__['other_low'] <> r__['other_high']
      OR COALESCE(r__['letters_low'] <> r__['letters_high'], FALSE) THEN GREATEST(r__['n_other'], 1)
      WHEN true AND r__['pos_total'] + r__['neg_total'] > 0
      AND r__['pos_total'] + r__['neg_total'] < 1e-100 THEN r__['n'] ELSE 0 END
}).list_transform(lambda r__: {
  tp: r__['tp'],
  fp: r__['fp'],
  fn: r__['fn'],
  tn: r__['tn'],
  n_invalid: r__['n_invalid'],
  is_valid: r__['n_invalid'] = 0,
  has_threshold: r__['n_invalid'] = 0 AND ((threshold IS NOT NULL)
      OR (NOT (direction = 'lower') AND COALESCE(r__['score_low'] >= -0.0001::DOUBLE
          AND r__['score_high'] <= 1.0001::DOUBLE, TRUE)))
}).list_transform(lambda r__: {
  n_invalid: r__['n_invalid'],
  tp_value: CASE WHEN r__['has_threshold'] THEN r__['tp'] END,
  fp_value: CASE WHEN r__['has_threshold'] THEN r__['fp'] END,
  fn_value: CASE WHEN r__['has_threshold'] THEN r__['fn'] END,
  tn_value: CASE WHEN r__['has_threshold'] THEN r__['tn'] END,
  flagged_value: CASE WHEN r__['has_threshold'] THEN r__['tp'] + r__['fp'] END,
  flagged_rate_value: CASE WHEN r__['has_threshold'] THEN (r__['tp'] + r__['fp'])
      / NULLIF(r__['tp'] + r__['fp'] + r__['fn'] + r__['tn'], 0) END,
  prevalence_value: CASE WHEN r__['is_valid'] THEN (r__['tp'] + r__['fn'])
      / NULLIF(r__['tp'] + r__['fp'] + r__['fn'] + r__['tn'], 0) END,
  accuracy_value: CASE WHEN r__['has_threshold'] THEN (r__['tp'] + r__['tn'])
      / NULLIF(r__['tp'] + r__['fp'] + r__['fn'] + r__['tn'], 0) END,
  precision_value: CASE WHEN r__['has_threshold'] THEN r__['tp'] / NULLIF(r__['tp'] + r__['fp'], 0) END,
  recall_value: CASE WHEN r__['has_threshold'] THEN r__['tp'] / NULLIF(r__['tp'] + r__['fn'], 0) END,
  specificity_value: CASE WHEN r__['has_threshold'] THEN r__['tn'] / NULLIF(r__['tn'] + r__['fp'], 0) END,
  npv_value: CASE WHEN r__['has_threshold'] THEN r__['tn'] / NULLIF(r__['tn'] + r__['fn'], 0) END,
  fpr_value: CASE WHEN r__['has_threshold'] THEN r__['fp'] / NULLIF(r__['fp'] + r__['tn'], 0) END,
  fnr_value: CASE WHEN r__['has_threshold'] THEN r__['fn'] / NULLIF(r__['tp'] + r__['fn'], 0) END,
  fdr_value: CASE WHEN r__['has_threshold'] THEN r__['fp'] / NULLIF(r__['tp'] + r__['fp'], 0) END,
  balanced_accuracy_raw: CASE WHEN r__['has_threshold'] THEN (r__['tp'] / NULLIF(r__['tp'] + r__['fn'], 0)
        + r__['tn'] / NULLIF(r__['tn'] + r__['fp'], 0)) / 2 END,
  f1_raw: CASE WHEN r__['has_threshold'] THEN 2 * r__['tp']
      / NULLIF(2 * r__['tp'] + r__['fp'] + r__['fn'], 0) END,
  fbeta_raw: CASE WHEN r__['has_threshold'] THEN (1 + beta::DOUBLE * beta::DOUBLE) * r__['tp']
      / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * r__['tp']
        + beta::DOUBLE * beta::DOUBLE * r__['fn'] + r__['fp'], 0) END,
  mcc_raw: CASE WHEN r__['has_threshold'] THEN (r__['tp'] * r__['tn'] - r__['fp'] * r__['fn'])
      / NULLIF((r__['tp'] + r__['fp']) * (r__['tn'] + r__['fn'])
        * SQRT((r__['tp'] + r__['fn']) * (r__['tn'] + r__['fp'])
          / NULLIF((r__['tp'] + r__['fp']) * (r__['tn'] + r__['fn']), 0)), 0) END,
  kappa_raw: CASE WHEN r__['has_threshold'] THEN 2 * (r__['tp'] * r__['tn'] - r__['fp'] * r__['fn'])
      / NULLIF((r__['tp'] + r__['fp']) * (r__['fp'] + r__['tn'])
        + (r__['tp'] + r__['fn']) * (r__['fn'] + r__['tn']), 0) END,
  jaccard_value: CASE WHEN r__['has_threshold'] THEN r__['tp'] / NULLIF(r__['tp'] + r__['fp'] + r__['fn'], 0) END,
  youden_raw: CASE WHEN r__['has_threshold'] THEN r__['tp'] / NULLIF(r__['tp'] + r__['fn'], 0)
      - r__['fp'] / NULLIF(r__['fp'] + r__['tn'], 0) END,
  markedness_raw: CASE WHEN r__['has_threshold'] THEN r__['tp'] / NULLIF(r__['tp'] + r__['fp'], 0)
      - r__['fn'] / NULLIF(r__['tn'] + r__['fn'], 0) END,
  lr_positive_value: CASE WHEN r__['has_threshold'] THEN r__['tp'] / NULLIF(r__['tp'] + r__['fn'], 0)
      / NULLIF(r__['fp'] / NULLIF(r__['fp'] + r__['tn'], 0), 0) END,
  lr_negative_value: CASE WHEN r__['has_threshold'] THEN r__['fn'] / NULLIF(r__['tp'] + r__['fn'], 0)
      / NULLIF(r__['tn'] / NULLIF(r__['tn'] + r__['fp'], 0), 0) END,
  odds_ratio_value: CASE WHEN r__['has_threshold'] THEN r__['tp'] * r__['tn'] / NULLIF(r__['fp'] * r__['fn'], 0) END,
  lift_value: CASE WHEN r__['has_threshold'] THEN r__['tp'] / NULLIF(r__['tp'] + r__['fn'], 0)
      / NULLIF((r__['tp'] + r__['fp']) / NULLIF(r__['tp'] + r__['fp'] + r__['fn'] + r__['tn'], 0),
        0) END,
  net_benefit_value: CASE WHEN r__['has_threshold'] THEN CASE WHEN (direction = 'lower') THEN NULL
        WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
        THEN r__['tp'] - r__['fp'] * sqleval__cut(threshold)
        / NULLIF(1 - sqleval__cut(threshold), 0)
        WHEN sqleval__cut(threshold) > 1 AND r__['tp'] + r__['fp'] = 0 THEN 0 END
      / NULLIF(r__['tp'] + r__['fp'] + r__['fn'] + r__['tn'], 0) END
}).list_transform(lambda r__: {
  n_invalid: r__['n_invalid'],
  tp_value: r__['tp_value'],
  fp_value: r__['fp_value'],
  fn_value: r__['fn_value'],
  tn_value: r__['tn_value'],
  flagged_value: r__['flagged_value'],
  flagged_rate_value: r__['flagged_rate_value'],
  prevalence_value: r__['prevalence_value'],
  accuracy_value: r__['accuracy_value'],
  precision_value: r__['precision_value'],
  recall_value: r__['recall_value'],
  specificity_value: r__['specificity_value'],
  npv_value: r__['npv_value'],
  fpr_value: r__['fpr_value'],
  fnr_value: r__['fnr_value'],
  fdr_value: r__['fdr_value'],
  jaccard_value: r__['jaccard_value'],
  lr_positive_value: r__['lr_positive_value'],
  lr_negative_value: r__['lr_negative_value'],
  odds_ratio_value: r__['odds_ratio_value'],
  lift_value: r__['lift_value'],
  net_benefit_value: r__['net_benefit_value'],
  balanced_accuracy_value: CASE WHEN r__['balanced_accuracy_raw'] < 0 THEN 0 WHEN r__['balanced_accuracy_raw'] > 1 THEN 1
      ELSE r__['balanced_accuracy_raw'] END,
  f1_value: CASE WHEN r__['f1_raw'] < 0 THEN 0 WHEN r__['f1_raw'] > 1 THEN 1 ELSE r__['f1_raw'] END,
  fbeta_value: CASE WHEN r__['fbeta_raw'] < 0 THEN 0 WHEN r__['fbeta_raw'] > 1 THEN 1 ELSE r__['fbeta_raw'] END,
  mcc_value: CASE WHEN r__['mcc_raw'] < -1 THEN -1 WHEN r__['mcc_raw'] > 1 THEN 1 ELSE r__['mcc_raw'] END,
  kappa_value: CASE WHEN r__['kappa_raw'] < -1 THEN -1 WHEN r__['kappa_raw'] > 1 THEN 1
      ELSE r__['kappa_raw'] END,
  youden_value: CASE WHEN r__['youden_raw'] < -1 THEN -1 WHEN r__['youden_raw'] > 1 THEN 1
      ELSE r__['youden_raw'] END,
  markedness_value: CASE WHEN r__['markedness_raw'] < -1 THEN -1 WHEN r__['markedness_raw'] > 1 THEN 1
      ELSE r__['markedness_raw'] END
}).list_transform(lambda r__: {
  n_invalid: r__['n_invalid'],
  tp: r__['tp_value'],
  fp: r__['fp_value'],
  fn: r__['fn_value'],
  tn: r__['tn_value'],
  flagged: r__['flagged_value'],
  flagged_rate: r__['flagged_rate_value'],
  prevalence: r__['prevalence_value'],
  accuracy: r__['accuracy_value'],
  precision: r__['precision_value'],
  recall: r__['recall_value'],
  specificity: r__['specificity_value'],
  npv: r__['npv_value'],
  fpr: r__['fpr_value'],
  fnr: r__['fnr_value'],
  fdr: r__['fdr_value'],
  balanced_accuracy: r__['balanced_accuracy_value'],
  f1: r__['f1_value'],
  fbeta: r__['fbeta_value'],
  mcc: r__['mcc_value'],
  kappa: r__['kappa_value'],
  jaccard: r__['jaccard_value'],
  youden: r__['youden_value'],
  markedness: r__['markedness_value'],
  lr_positive: r__['lr_positive_value'],
  lr_negative: r__['lr_negative_value'],
  odds_ratio: r__['odds_ratio_value'],
  lift: r__['lift_value'],
  net_benefit: r__['net_benefit_value']
}), sqleval__valid(direction, threshold, beta));

CREATE OR REPLACE MACRO sqleval__probability_terms(label, score, weight, count, positive, match_case) AS
sqleval__row(label, score, weight, count, positive, 'higher', match_case).list_transform(lambda r__: {
  letters: r__['letters'],
  invalid: r__['invalid'],
  cases: r__['cases'],
  weight: r__['weight'],
  y: r__['y'],
  score: r__['score'],
  other: r__['other'],
  probability: r__['probability'],
  pos: r__['pos'],
  neg: r__['neg'],
  log_loss_each: -LN(CASE WHEN CASE WHEN r__['y'] THEN r__['probability'] ELSE 1 - r__['probability'] END
        < 2.220446049250313e-16 THEN 2.220446049250313e-16
        WHEN CASE WHEN r__['y'] THEN r__['probability'] ELSE 1 - r__['probability'] END
        > '0.9999999999999998'::DOUBLE THEN '0.9999999999999998'::DOUBLE
        ELSE CASE WHEN r__['y'] THEN r__['probability'] ELSE 1 - r__['probability'] END END),
  brier_each: POWER(CASE WHEN r__['y'] THEN 1 - r__['probability'] ELSE r__['probability'] END, 2),
  tenth: CASE WHEN FLOOR(CASE WHEN r__['score'] < 0 THEN 0 WHEN r__['score'] > 1 THEN 1
          ELSE r__['score'] END * 10::DOUBLE + 0.5::DOUBLE)
      - CAST(r__['score'] < CASE WHEN r__['float32']
          THEN CAST(CAST(FLOOR(CASE WHEN r__['score'] < 0 THEN 0 WHEN r__['score'] > 1 THEN 1
                ELSE r__['score'] END * 10::DOUBLE + 0.5::DOUBLE) / 10::DOUBLE AS REAL) AS DOUBLE)
          ELSE FLOOR(CASE WHEN r__['score'] < 0 THEN 0 WHEN r__['score'] > 1 THEN 1
              ELSE r__['score'] END * 10::DOUBLE + 0.5::DOUBLE) / 10::DOUBLE END AS INT) < 0 THEN 0
      WHEN FLOOR(CASE WHEN r__['score'] < 0 THEN 0 WHEN r__['score'] > 1 THEN 1
          ELSE r__['score'] END * 10::DOUBLE + 0.5::DOUBLE)
      - CAST(r__['score'] < CASE WHEN r__['float32']
          THEN CAST(CAST(FLOOR(CASE WHEN r__['score'] < 0 THEN 0 WHEN r__['score'] > 1 THEN 1
                ELSE r__['score'] END * 10::DOUBLE + 0.5::DOUBLE) / 10::DOUBLE AS REAL) AS DOUBLE)
          ELSE FLOOR(CASE WHEN r__['score'] < 0 THEN 0 WHEN r__['score'] > 1 THEN 1
              ELSE r__['score'] END * 10::DOUBLE + 0.5::DOUBLE) / 10::DOUBLE END AS INT) > 9::DOUBLE
      THEN 9::DOUBLE ELSE FLOOR(CASE WHEN r__['score'] < 0 THEN 0 WHEN r__['score'] > 1 THEN 1
          ELSE r__['score'] END * 10::DOUBLE + 0.5::DOUBLE)
      - CAST(r__['score'] < CASE WHEN r__['float32']
          THEN CAST(CAST(FLOOR(CASE WHEN r__['score'] < 0 THEN 0 WHEN r__['score'] > 1 THEN 1
                ELSE r__['score'] END * 10::DOUBLE + 0.5::DOUBLE) / 10::DOUBLE AS REAL) AS DOUBLE)
          ELSE FLOOR(CASE WHEN r__['score'] < 0 THEN 0 WHEN r__['score'] > 1 THEN 1
              ELSE r__['score'] END * 10::DOUBLE + 0.5::DOUBLE) / 10::DOUBLE END AS INT) END
}).list_transform(lambda r__: {
  term_1: CASE WHEN r__['y'] THEN r__['weight'] END,
  term_2: CASE WHEN NOT r__['y'] THEN r__['weight'] END,
  term_3: CASE WHEN r__['y'] IS NOT NULL THEN r__['cases'] END,
  term_4: CASE WHEN r__['invalid'] THEN 1::DOUBLE END,
  term_5: CASE WHEN r__['other'] IS NOT NULL THEN 1::DOUBLE END,
  term_6: r__['other'],
  term_7: r__['other'],
  term_8: r__['letters'],
  term_9: r__['letters'],
  term_10: r__['score'],
  term_11: r__['score'],
  term_12: r__['weight'] * r__['log_loss_each'],
  term_13: r__['weight'] * r__['brier_each'],
  term_14: r__['weight'] * POWER(CASE WHEN r__['y'] THEN 1 - r__['probability']
        ELSE r__['probability'] END, 2),
  term_15: r__['pos'],
  term_16: r__['neg'],
  term_17: r__['weight'] * CASE WHEN r__['tenth'] <> 0 THEN 0 WHEN r__['y'] THEN 1 - r__['probability']
      ELSE -r__['probability'] END,
  term_18: r__['weight'] * CASE WHEN r__['tenth'] <> 1 THEN 0 WHEN r__['y'] THEN 1 - r__['probability']
      ELSE -r__['probability'] END,
  term_19: r__['weight'] * CASE WHEN r__['tenth'] <> 2 THEN 0 WHEN r__['y'] THEN 1 - r__['probability']
      ELSE -r__['probability'] END,
  term_20: r__['weight'] * CASE WHEN r__['tenth'] <> 3 THEN 0 WHEN r__['y'] THEN 1 - r__['probability']
      ELSE -r__['probability'] END,
  term_21: r__['weight'] * CASE WHEN r__['tenth'] <> 4 THEN 0 WHEN r__['y'] THEN 1 - r__['probability']
      ELSE -r__['probability'] END,
  term_22: r__['weight'] * CASE WHEN r__['tenth'] <> 5 THEN 0 WHEN r__['y'] THEN 1 - r__['probability']
      ELSE -r__['probability'] END,
  term_23: r__['weight'] * CASE WHEN r__['tenth'] <> 6 THEN 0 WHEN r__['y'] THEN 1 - r__['probability']
      ELSE -r__['probability'] END,
  term_24: r__['weight'] * CASE WHEN r__['tenth'] <> 7 THEN 0 WHEN r__['y'] THEN 1 - r__['probability']
      ELSE -r__['probability'] END,
  term_25: r__['weight'] * CASE WHEN r__['tenth'] <> 8 THEN 0 WHEN r__['y'] THEN 1 - r__['probability']
      ELSE -r__['probability'] END,
  term_26: r__['weight'] * CASE WHEN r__['tenth'] <> 9 THEN 0 WHEN r__['y'] THEN 1 - r__['probability']
      ELSE -r__['probability'] END
})[1];

CREATE OR REPLACE MACRO sqleval__probability_metrics(label, score, weight, count, positive, match_case) AS
sqleval__audited([{
  pos_total: COALESCE(sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_1), 0),
  neg_total: COALESCE(sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_2), 0),
  n: COALESCE(sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_3), 0),
  n_refused: COALESCE(sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_4), 0),
  n_other: COALESCE(sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_5), 0),
  other_low: min(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_6),
  other_high: max(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_7),
  letters_low: min(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_8),
  letters_high: max(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_9),
  score_low: min(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_10),
  score_high: max(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_11),
  log_loss_sum: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_12),
  brier_sum: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_13),
  brier_skill_sum: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_14),
  positives: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_15),
  neg_weight: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_16),
  ece_sum: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_17),
  ece_sum_2: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_18),
  ece_sum_3: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_19),
  ece_sum_4: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_20),
  ece_sum_5: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_21),
  ece_sum_6: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_22),
  ece_sum_7: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_23),
  ece_sum_8: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_24),
  ece_sum_9: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_25),
  ece_sum_10: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_26)
}].list_transform(lambda r__: {
  pos_total: r__['pos_total'],
  neg_total: r__['neg_total'],
  score_low: r__['score_low'],
  score_high: r__['score_high'],
  log_loss_sum: r__['log_loss_sum'],
  brier_sum: r__['brier_sum'],
  brier_skill_sum: r__['brier_skill_sum'],
  positives: r__['positives'],
  neg_weight: r__['neg_weight'],
  ece_sum: r__['ece_sum'],
  ece_sum_2: r__['ece_sum_2'],
  ece_sum_3: r__['ece_sum_3'],
  ece_sum_4: r__['ece_sum_4'],
  ece_sum_5: r__['ece_sum_5'],
  ece_sum_6: r__['ece_sum_6'],
  ece_sum_7: r__['ece_sum_7'],
  ece_sum_8: r__['ece_sum_8'],
  ece_sum_9: r__['ece_sum_9'],
  ece_sum_10: r__['ece_sum_10'],
  n_invalid: r__['n_refused'] + CASE WHEN r__['other_low'] <> r__['other_high']
      OR COALESCE(r__['letters_low'] <> r__['letters_high'], FALSE) THEN GREATEST(r__['n_other'], 1)
      WHEN true AND r__['pos_total'] + r__['neg_total'] > 0
      AND r__['pos_total'] + r__['neg_total'] < 1e-100 THEN r__['n'] ELSE 0 END
}).list_transform(lambda r__: {
  pos_total: r__['pos_total'],
  neg_total: r__['neg_total'],
  log_loss_sum: r__['log_loss_sum'],
  brier_sum: r__['brier_sum'],
  brier_skill_sum: r__['brier_skill_sum'],
  positives: r__['positives'],
  neg_weight: r__['neg_weight'],
  ece_sum: r__['ece_sum'],
  ece_sum_2: r__['ece_sum_2'],
  ece_sum_3: r__['ece_sum_3'],
  ece_sum_4: r__['ece_sum_4'],
  ece_sum_5: r__['ece_sum_5'],
  ece_sum_6: r__['ece_sum_6'],
  ece_sum_7: r__['ece_sum_7'],
  ece_sum_8: r__['ece_sum_8'],
  ece_sum_9: r__['ece_sum_9'],
  ece_sum_10: r__['ece_sum_10'],
  n_invalid: r__['n_invalid'],
  has_probabilities: r__['n_invalid'] = 0 AND COALESCE(r__['score_low'] >= -0.0001::DOUBLE
      AND r__['score_high'] <= 1.0001::DOUBLE, TRUE)
}).list_transform(lambda r__: {
  n_invalid: r__['n_invalid'],
  log_loss_value: CASE WHEN r__['has_probabilities']
      THEN r__['log_loss_sum'] / NULLIF(r__['pos_total'] + r__['neg_total'], 0) END,
  brier_raw: CASE WHEN r__['has_probabilities']
      THEN r__['brier_sum'] / NULLIF(r__['pos_total'] + r__['neg_total'], 0) END,
  brier_skill_value: CASE WHEN r__['has_probabilities']
      THEN 1 - r__['brier_skill_sum'] / NULLIF(r__['pos_total'] + r__['neg_total'], 0)
      * POWER(r__['positives'] + r__['neg_weight'], 2)
      / NULLIF(r__['positives'] * r__['neg_weight'], 0) END,
  ece_raw: CASE WHEN r__['has_probabilities']
      THEN (ABS(r__['ece_sum']) + ABS(r__['ece_sum_2']) + ABS(r__['ece_sum_3'])
        + ABS(r__['ece_sum_4']) + ABS(r__['ece_sum_5']) + ABS(r__['ece_sum_6'])
        + ABS(r__['ece_sum_7']) + ABS(r__['ece_sum_8']) + ABS(r__['ece_sum_9'])
        + ABS(r__['ece_sum_10'])) / NULLIF(r__['positives'] + r__['neg_weight'], 0) END
}).list_transform(lambda r__: {
  n_invalid: r__['n_invalid'],
  log_loss_value: r__['log_loss_value'],
  brier_skill_value: r__['brier_skill_value'],
  brier_value: CASE WHEN r__['brier_raw'] < 0 THEN 0 WHEN r__['brier_raw'] > 1 THEN 1 ELSE r__['brier_raw'] END,
  ece_value: CASE WHEN r__['ece_raw'] < 0 THEN 0 WHEN r__['ece_raw'] > 1 THEN 1 ELSE r__['ece_raw'] END
}).list_transform(lambda r__: {
  n_invalid: r__['n_invalid'],
  log_loss: r__['log_loss_value'],
  brier: r__['brier_value'],
  brier_skill: r__['brier_skill_value'],
  ece: r__['ece_value']
}), true);

-- The sweep of a list of unweighted rows. Lists have no running sum, but they have positions: a mark
-- is sorted in after each run of equal scores, and its place says how many rows come before it.
CREATE OR REPLACE MACRO sqleval__listed_sweep(observed) AS [
  list_sort(list_concat(
    [{s: o['score'], kind: if(o['y'], 2, 1)} FOR o IN observed IF o['score'] IS NOT NULL],
    [{s: s, kind: 0} FOR s IN list_distinct([o['score'] FOR o IN observed])]
  ), 'DESC')
  .list_transform(lambda e, i: {kind: e['kind'], among_all: i})
  .list_filter(lambda e: e['kind'] <> 1)
  .list_transform(lambda e, i: {kind: e['kind'], fp: e['among_all'] - i, among_positives: i})
  .list_filter(lambda e: e['kind'] = 0)
  .list_transform(lambda e, i: {tp: (e['among_positives'] - i)::DOUBLE, fp: e['fp']::DOUBLE})
]
.list_transform(lambda points: {pairs: list_zip(points, list_prepend(NULL, points), true), total: points[-1]})
.list_transform(lambda found: list_transform(found['pairs'], lambda pair: {
  tp: pair[1].tp,
  fp: pair[1].fp,
  fn: found['total']['tp'] - pair[1].tp,
  tn: found['total']['fp'] - pair[1].fp,
  pos: pair[1].tp - coalesce(pair[2].tp, 0),
  neg: pair[1].fp - coalesce(pair[2].fp, 0)
}))[1];

CREATE OR REPLACE MACRO sqleval__ranking_metrics(label, score, positive, direction, max_fpr, match_case) AS
CASE WHEN sqleval__threshold_metrics(label, score, NULL, NULL, 0, positive, direction, 1, match_case).n_invalid = 0
  AND sqleval__valid(direction, max_fpr := max_fpr)
THEN [sqleval__listed_sweep(list(
  sqleval__row(label, score, NULL, NULL, positive, direction, match_case)
    .list_transform(lambda o: {y: o['y'], score: o['score']})[1]
)).list_transform(lambda r__: {
  pairs_won: r__['pos'] * (r__['tn'] + r__['neg'] / 2),
  positives: r__['pos'],
  negatives: r__['fp'] + r__['tn'],
  precisions: r__['pos'] * (r__['tp'] / NULLIF(r__['tp'] + r__['fp'], 0)),
  ks_max: GREATEST(ABS(r__['tp'] / NULLIF(r__['tp'] + r__['fn'], 0)
        - r__['fp'] / NULLIF(r__['fp'] + r__['tn'], 0)),
      ABS((r__['tp'] - r__['pos']) / NULLIF(r__['tp'] + r__['fn'], 0)
        - (r__['fp'] - r__['neg']) / NULLIF(r__['fp'] + r__['tn'], 0))),
  pairs_won_early: r__['pos'] * CASE WHEN r__['fp'] / NULLIF(r__['fp'] + r__['tn'], 0) <= max_fpr::DOUBLE
      THEN max_fpr::DOUBLE * (r__['fp'] + r__['tn']) - (r__['fp'] - r__['neg'] / 2)
      WHEN (r__['fp'] - r__['neg']) / NULLIF(r__['fp'] + r__['tn'], 0) < max_fpr::DOUBLE
      THEN POWER(max_fpr::DOUBLE * (r__['fp'] + r__['tn']) - (r__['fp'] - r__['neg']), 2)
      / NULLIF(2 * r__['neg'], 0) ELSE 0 END,
  pairs_tied: r__['pos'] * r__['neg']
})].list_transform(lambda r__: {
  pairs_won: list_sum(list_transform(r__, lambda t: t['pairs_won'])),
  positives: list_sum(list_transform(r__, lambda t: t['positives'])),
  negatives: list_max(list_transform(r__, lambda t: t['negatives'])),
  precisions: list_sum(list_transform(r__, lambda t: t['precisions'])),
  ks_max: list_max(list_transform(r__, lambda t: t['ks_max'])),
  pairs_won_early: list_sum(list_transform(r__, lambda t: t['pairs_won_early'])),
  pairs_tied: list_sum(list_transform(r__, lambda t: t['pairs_tied']))
}).list_transform(lambda r__: {
  ks_max: r__['ks_max'],
  roc_auc_raw: r__['pairs_won'] / NULLIF(r__['positives'] * r__['negatives'], 0),
  gini_raw: 2 * (r__['pairs_won'] / NULLIF(r__['positives'] * r__['negatives'], 0)) - 1,
  average_precision_raw: r__['precisions'] / NULLIF(r__['positives'], 0),
  partial_auc_raw: (1 + (r__['pairs_won_early'] / NULLIF(r__['positives'] * r__['negatives'], 0)
        - max_fpr::DOUBLE * max_fpr::DOUBLE / 2)
      / NULLIF(max_fpr::DOUBLE - max_fpr::DOUBLE * max_fpr::DOUBLE / 2, 0)) / 2,
  roc_auc_error_raw: r__['pairs_tied'] / 2 / NULLIF(r__['positives'] * r__['negatives'], 0)
}).list_transform(lambda r__: {
  roc_auc_value: CASE WHEN r__['roc_auc_raw'] < 0 THEN 0 WHEN r__['roc_auc_raw'] > 1 THEN 1
      ELSE r__['roc_auc_raw'] END,
  gini_value: CASE WHEN r__['gini_raw'] < -1 THEN -1 WHEN r__['gini_raw'] > 1 THEN 1 ELSE r__['gini_raw'] END,
  average_precision_value: CASE WHEN r__['average_precision_raw'] < 0 THEN 0 WHEN r__['average_precision_raw'] > 1 THEN 1
      ELSE r__['average_precision_raw'] END,
  ks_value: CASE WHEN r__['ks_max'] < 0 THEN 0 WHEN r__['ks_max'] > 1 THEN 1 ELSE r__['ks_max'] END,
  partial_auc_value: CASE WHEN r__['partial_auc_raw'] < 0 THEN 0 WHEN r__['partial_auc_raw'] > 1 THEN 1
      ELSE r__['partial_auc_raw'] END,
  roc_auc_error_value: CASE WHEN r__['roc_auc_error_raw'] < 0 THEN 0
      WHEN r__['roc_auc_error_raw'] > 0.5::DOUBLE THEN 0.5::DOUBLE ELSE r__['roc_auc_error_raw'] END
}).list_transform(lambda r__: {
  roc_auc: r__['roc_auc_value'],
  gini: r__['gini_value'],
  average_precision: r__['average_precision_value'],
  ks: r__['ks_value'],
  partial_auc: r__['partial_auc_value'],
  roc_auc_error: r__['roc_auc_error_value']
})[1] END;

CREATE OR REPLACE MACRO sqleval_tp(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS cast_to_type(sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).tp, sqleval__unit(weight));
CREATE OR REPLACE MACRO sqleval_fp(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS cast_to_type(sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).fp, sqleval__unit(weight));
CREATE OR REPLACE MACRO sqleval_fn(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS cast_to_type(sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).fn, sqleval__unit(weight));
CREATE OR REPLACE MACRO sqleval_tn(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS cast_to_type(sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).tn, sqleval__unit(weight));
CREATE OR REPLACE MACRO sqleval_flagged(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS cast_to_type(sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).flagged, sqleval__unit(weight));
CREATE OR REPLACE MACRO sqleval_flagged_rate(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).flagged_rate;
CREATE OR REPLACE MACRO sqleval_prevalence(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).prevalence;
CREATE OR REPLACE MACRO sqleval_accuracy(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).accuracy;
CREATE OR REPLACE MACRO sqleval_precision(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).precision;
CREATE OR REPLACE MACRO sqleval_ppv(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).precision;
CREATE OR REPLACE MACRO sqleval_consistency(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).precision;
CREATE OR REPLACE MACRO sqleval_recall(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).recall;
CREATE OR REPLACE MACRO sqleval_sensitivity(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).recall;
CREATE OR REPLACE MACRO sqleval_tpr(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).recall;
CREATE OR REPLACE MACRO sqleval_coverage(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).recall;
CREATE OR REPLACE MACRO sqleval_specificity(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).specificity;
CREATE OR REPLACE MACRO sqleval_npv(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).npv;
CREATE OR REPLACE MACRO sqleval_fpr(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).fpr;
CREATE OR REPLACE MACRO sqleval_fnr(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).fnr;
CREATE OR REPLACE MACRO sqleval_fdr(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).fdr;
CREATE OR REPLACE MACRO sqleval_balanced_accuracy(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).balanced_accuracy;
CREATE OR REPLACE MACRO sqleval_f1(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).f1;
CREATE OR REPLACE MACRO sqleval_fbeta(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', beta := 1, match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, beta, match_case).fbeta;
CREATE OR REPLACE MACRO sqleval_mcc(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).mcc;
CREATE OR REPLACE MACRO sqleval_kappa(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).kappa;
CREATE OR REPLACE MACRO sqleval_jaccard(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).jaccard;
CREATE OR REPLACE MACRO sqleval_youden(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).youden;
CREATE OR REPLACE MACRO sqleval_markedness(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).markedness;
CREATE OR REPLACE MACRO sqleval_lr_positive(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).lr_positive;
CREATE OR REPLACE MACRO sqleval_lr_negative(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).lr_negative;
CREATE OR REPLACE MACRO sqleval_odds_ratio(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).odds_ratio;
CREATE OR REPLACE MACRO sqleval_lift(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, 1, match_case).lift;
CREATE OR REPLACE MACRO sqleval_net_benefit(
  label, score, weight := NULL, count := NULL, threshold := NULL, positive := NULL, match_case := NULL
) AS sqleval__threshold_metrics(label, score, weight, count, threshold, positive, 'higher', 1, match_case).net_benefit;
CREATE OR REPLACE MACRO sqleval_roc_auc(
  label, score, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__ranking_metrics(label, score, positive, direction, 0.1, match_case).roc_auc;
CREATE OR REPLACE MACRO sqleval_gini(
  label, score, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__ranking_metrics(label, score, positive, direction, 0.1, match_case).gini;
CREATE OR REPLACE MACRO sqleval_average_precision(
  label, score, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__ranking_metrics(label, score, positive, direction, 0.1, match_case).average_precision;
CREATE OR REPLACE MACRO sqleval_ks(
  label, score, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__ranking_metrics(label, score, positive, direction, 0.1, match_case).ks;
CREATE OR REPLACE MACRO sqleval_partial_auc(
  label, score, positive := NULL, direction := 'higher', max_fpr := 0.1, match_case := NULL
) AS sqleval__ranking_metrics(label, score, positive, direction, max_fpr, match_case).partial_auc;
CREATE OR REPLACE MACRO sqleval_roc_auc_error(
  label, score, positive := NULL, direction := 'higher', match_case := NULL
) AS sqleval__ranking_metrics(label, score, positive, direction, 0.1, match_case).roc_auc_error;
CREATE OR REPLACE MACRO sqleval_log_loss(
  label, score, weight := NULL, count := NULL, positive := NULL, match_case := NULL
) AS sqleval__probability_metrics(label, score, weight, count, positive, match_case).log_loss;
CREATE OR REPLACE MACRO sqleval_brier(
  label, score, weight := NULL, count := NULL, positive := NULL, match_case := NULL
) AS sqleval__probability_metrics(label, score, weight, count, positive, match_case).brier;
CREATE OR REPLACE MACRO sqleval_brier_skill(
  label, score, weight := NULL, count := NULL, positive := NULL, match_case := NULL
) AS sqleval__probability_metrics(label, score, weight, count, positive, match_case).brier_skill;
CREATE OR REPLACE MACRO sqleval_ece(
  label, score, weight := NULL, count := NULL, positive := NULL, match_case := NULL
) AS sqleval__probability_metrics(label, score, weight, count, positive, match_case).ece;
