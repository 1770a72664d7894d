-- sqleval's DuckDB macros
-- Generated from sql/ by `make generate`. They need DuckDB 2.0 or later.
--
--   .read macros.sql
--   FROM sqleval_evaluate('preds.parquet', y, p, groups := ['region']);
--   SELECT region, sqleval_mcc(y, p) FROM 'preds.parquet' GROUP BY region;
--
-- Names with two underscores are private.

-- The functions that the stages share. sql/functions.sql and sql/intervals/ explain them.

CREATE OR REPLACE MACRO sqleval__as_stored(x, float32) AS
  CASE WHEN float32 AND ABS(x) > 1e-44 AND ABS(x) < 3.4e+38 THEN CAST(CAST(x AS REAL) AS DOUBLE)
    ELSE x END;

CREATE OR REPLACE MACRO sqleval__signed(x, is_reversed) AS
  CASE WHEN is_reversed THEN 0::DOUBLE - x ELSE x + 0::DOUBLE END;

CREATE OR REPLACE MACRO sqleval__clip(x, low, high) AS
  CASE WHEN x < low THEN low WHEN x > high THEN high ELSE x END;

CREATE OR REPLACE MACRO sqleval__log_loss_of(p) AS
  -LN(sqleval__clip(p, 2.220446049250313e-16, '0.9999999999999998'::DOUBLE));

CREATE OR REPLACE MACRO sqleval__nearest_edge(x, steps) AS
  FLOOR(sqleval__clip(x, 0, 1) * steps + 0.5::DOUBLE);

CREATE OR REPLACE MACRO sqleval__residual_in_bin(bin, tenth, y, p) AS
  CASE WHEN tenth <> bin THEN 0 ELSE CASE WHEN y THEN 1 - p ELSE -p END END;

CREATE OR REPLACE MACRO sqleval__geometric_mean(a, b) AS
  a * SQRT(b / NULLIF(a, 0));

CREATE OR REPLACE MACRO sqleval__likely_weight(weight_, own, same_class, same_flag, opposite) AS
  CASE WHEN weight_ > 0 AND same_class > own AND same_flag > own
    THEN (weight_ * own + POWER(LEAST(same_class, same_flag), 2))
    / NULLIF(weight_ + LEAST(same_class, same_flag), 0) WHEN weight_ > 0 THEN own
    WHEN same_class IS NULL OR same_flag IS NULL THEN COALESCE(same_class, same_flag)
    ELSE sqleval__clip(COALESCE(same_class * (same_flag / NULLIF(opposite, 0)),
        CAST('Infinity' AS DOUBLE)), LEAST(same_class, same_flag), GREATEST(same_class, same_flag))
    END;

CREATE OR REPLACE MACRO sqleval__for_leverage(excess, z) AS
  COALESCE(POWER((1 + (z * z + 1) / 4 * sqleval__clip(excess, 0, 0.75::DOUBLE))
      / NULLIF(1 - sqleval__clip(excess, 0, 0.75::DOUBLE), 0), 2), 1);

CREATE OR REPLACE MACRO sqleval__smoothed(cell, typical, class_weight, other_typical) AS
  COALESCE((cell + typical) * (class_weight / NULLIF(class_weight + (typical + other_typical), 0)),
    0);

CREATE OR REPLACE MACRO sqleval__mean_variance(m, w, w2x2, w2x, w2) AS
  CASE WHEN w2x2 - 2 * m * w2x + POWER(m, 2) * w2 <= 1e-12 * ABS(w2x2) THEN 0
    ELSE w2x2 - 2 * m * w2x + POWER(m, 2) * w2 END / NULLIF(w * w - w2, 0);

CREATE OR REPLACE MACRO sqleval__effective_size(p, whole, inside, outside) AS
  whole / NULLIF(inside * (1 - p) + outside * p, 0);

CREATE OR REPLACE MACRO sqleval__less(a, b) AS
  CASE WHEN ABS(a - b) <= 1e-12 * ABS(a) THEN 0 ELSE a - b END;

CREATE OR REPLACE MACRO sqleval__leverage(weight_, square, whole) AS
  COALESCE(sqleval__less(weight_, square / NULLIF(weight_, 0)) / NULLIF(whole, 0), 0);

CREATE OR REPLACE MACRO sqleval__freedom(crowding, clusters, classic) AS
  CASE WHEN NOT classic AND crowding * clusters > 1
    THEN GREATEST(CEIL(1 / NULLIF(crowding, 0) - 1e-06) - 1, 1) ELSE clusters - 1 END;

CREATE OR REPLACE MACRO sqleval__clustered(squares, clusters, classic) AS
  CASE WHEN clusters > 1 THEN squares * CASE WHEN classic THEN clusters / NULLIF(clusters - 1, 0)
      ELSE (clusters - 1) / NULLIF(clusters, 0) END END;

CREATE OR REPLACE MACRO sqleval__with_excess(by_row, by_cluster, ratio) AS
  by_row + ratio * ratio * CASE WHEN by_cluster - by_row < 0 THEN 0 ELSE by_cluster - by_row END;

CREATE OR REPLACE MACRO sqleval__discounted(p, n) AS
  GREATEST(p / 2, LEAST(p, (11 * p - 6 / NULLIF(n, 0)) / 10));

CREATE OR REPLACE MACRO sqleval__delta_margin(x, variance, z) AS
  CASE WHEN variance > POWER(1e-09 * x, 2) THEN z * SQRT(ABS(variance)) END;

CREATE OR REPLACE MACRO sqleval__unseen_variance(weight_, x, whole) AS
  CASE WHEN weight_ > 0 THEN POWER(x * weight_ / NULLIF(whole + weight_, 0), 2) ELSE 0 END;

CREATE OR REPLACE MACRO sqleval__informative_cases(p, n) AS
  LEAST(n - 1, 4 * n * p * (1 - p));

CREATE OR REPLACE MACRO sqleval__wilson_low(p, n, z) AS
  p * p * n / NULLIF(p * n + z * z / 2 + z * SQRT(p * (1 - p) * n + z * z / 4), 0);

CREATE OR REPLACE MACRO sqleval__factor(margin, slope) AS
  EXP(CASE WHEN margin > 50 * slope THEN 50 ELSE margin / NULLIF(slope, 0) END);

CREATE OR REPLACE MACRO sqleval__shrunk_upwards(observed, cases, modelled, prior_cases) AS
  GREATEST(observed, (cases * observed + prior_cases * modelled) / NULLIF(cases + prior_cases, 0));

CREATE OR REPLACE MACRO sqleval__round_bits(x, factor) AS
  x * factor - (x * factor - x);

CREATE OR REPLACE MACRO sqleval__meets(low, high, comparison, bound) AS
  CASE WHEN comparison = '>=' THEN high
    >= bound - CASE WHEN bound = 0 THEN 1e-15 ELSE 1e-12 * ABS(bound) END
    WHEN comparison = '>' THEN high
    > bound + CASE WHEN bound = 0 THEN 1e-15 ELSE 1e-12 * ABS(bound) END
    WHEN comparison = '<=' THEN low
    <= bound + CASE WHEN bound = 0 THEN 1e-15 ELSE 1e-12 * ABS(bound) END
    WHEN comparison = '<' THEN low < bound
    - CASE WHEN bound = 0 THEN 1e-15 ELSE 1e-12 * ABS(bound) END
    ELSE high >= bound - CASE WHEN bound = 0 THEN 1e-15 ELSE 1e-12 * ABS(bound) END
    AND low <= bound + CASE WHEN bound = 0 THEN 1e-15 ELSE 1e-12 * ABS(bound) END END;

CREATE OR REPLACE MACRO sqleval__as_probability(x) AS
  sqleval__clip(x, 0, 1);

CREATE OR REPLACE MACRO sqleval__pair_of_letters(folded) AS
  CASE WHEN folded IN ('y', 'n') THEN 1 WHEN folded IN ('t', 'f') THEN 2 END;

CREATE OR REPLACE MACRO sqleval__bad_weight(x) AS
  x < 0 OR x > 1e+100;

CREATE OR REPLACE MACRO sqleval__bad_count(x) AS
  x < 0 OR x > 1e+18 OR x <> FLOOR(x);

-- Reading and checking the arguments.

CREATE OR REPLACE MACRO sqleval__given(x) AS typeof(x) <> '"NULL"';

-- A zero of the type that counts take. With no weight x is NULL, which picks the second form.
CREATE OR REPLACE MACRO sqleval__unit(x) AS 0::DOUBLE, (x BOOLEAN) AS 0::BIGINT;

-- A window's partition. With no groups it is a constant, by which DuckDB sorts four times as fast.
CREATE OR REPLACE MACRO sqleval__part(x) AS x,
  (x STRUCT(sqleval__unit BIGINT)) AS true, (x STRUCT(sqleval__unit DOUBLE)) AS true;

-- The cast of a long decimal can miss the nearest double, and the cast of its text cannot.
CREATE OR REPLACE MACRO sqleval__double(x) AS if(starts_with(typeof(x), 'DECIMAL'), x::TEXT::DOUBLE, x::DOUBLE);

CREATE OR REPLACE MACRO sqleval__cut(threshold) AS coalesce(sqleval__double(threshold), 0.5);

CREATE OR REPLACE MACRO sqleval__stored(x, float32) AS
  sqleval__as_stored(x, float32);

-- This is true if the arguments are valid, and raises otherwise.
CREATE OR REPLACE MACRO sqleval__valid(direction, threshold := NULL, beta := 1, max_fpr := 0.1) AS CASE
  WHEN coalesce(direction NOT IN ('higher', 'lower'), true) THEN error('direction must be ''higher'' or ''lower''.')
  WHEN isnan(threshold::DOUBLE) THEN error('threshold must be a number, not NaN.')
  WHEN (beta > 0 AND beta < 1e100) IS NOT TRUE THEN error('beta must be a number above 0.')
  WHEN (max_fpr > 0 AND max_fpr <= 1) IS NOT TRUE THEN error('max_fpr must be above 0 and at most 1.')
  ELSE true
END;

-- The normal quantile for a confidence level. DuckDB has no erf, so Newton's method runs on its series.
CREATE OR REPLACE MACRO sqleval__z(ci, ci_method) AS CASE
  WHEN (ci > 0 AND ci < 1) IS NOT TRUE THEN error('ci must be between 0 and 1, such as 0.95.')
  WHEN coalesce(ci_method NOT IN ('adjusted', 'classic'), true) THEN error('ci_method must be ''adjusted'' or ''classic''.')
  ELSE list_reduce(list_resize([0::DOUBLE], 40), lambda z__, unused__: z__ + ci / 2 * sqrt(2 * pi()) * exp(z__ * z__ / 2)
    - list_sum([pow(z__, 2 * k + 1) * exp(k * ln(2) + lgamma(k + 1) - lgamma(2 * k + 2)) FOR k IN range(150)]))
END;

CREATE OR REPLACE MACRO sqleval__size(x, name) AS
  if(x >= 1 AND x = floor(x), true, error(name || ' must be a whole number of at least 1.'));

-- A cost is a column's name or a number. The other of the two is then zero.
CREATE OR REPLACE MACRO sqleval__cost_column(x) AS if(typeof(x) = 'VARCHAR', x::TEXT, 'sqleval__unit');

CREATE OR REPLACE MACRO sqleval__cost_number(x) AS if(typeof(x) = 'VARCHAR' OR x IS NULL, 0, x::TEXT::DOUBLE);

CREATE OR REPLACE MACRO sqleval__free(groups, taken) AS if(
  list_has_any([lower(name) FOR name IN groups::TEXT[]], taken),
  error('A column in groups ' || groups::TEXT || ' has the name of a result column. Rename it in a view or CTE.'),
  true
);

-- In single quotes, a column's name would be one text for every row.
CREATE OR REPLACE MACRO sqleval__bare(x) AS if(
  regexp_full_match(alias(x), '''[^'']*'''),
  error(alias(x) || ' is text, because of its single quotes. Write the name of a column bare, or in double quotes.'),
  true
);

-- This raises on a name that is not known. COLUMNS cannot raise, so it is given only the known ones.
CREATE OR REPLACE MACRO sqleval__among(names, known, kind) AS if(
  list_has_all(known, names::TEXT[]), true,
  error('No ' || kind || ' "' || [name FOR name IN names::TEXT[] IF NOT list_contains(known, name)][1]
    || '". Choose from ' || list_aggregate(known, 'string_agg', ', ') || '.')
);

CREATE OR REPLACE MACRO sqleval__metrics() AS ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'balanced_accuracy', 'precision', 'recall',
  'f1', 'mcc', 'lift', 'roc_auc', 'average_precision', 'log_loss', 'brier', 'flagged',
  'flagged_rate', 'ppv', 'consistency', 'sensitivity', 'tpr', 'coverage', 'specificity', 'npv',
  'fpr', 'fnr', 'fdr', 'fbeta', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive',
  'lr_negative', 'odds_ratio', 'net_benefit', 'gini', 'ks', 'partial_auc', 'roc_auc_error',
  'brier_skill', 'ece'];

CREATE OR REPLACE MACRO sqleval__at_a_threshold() AS ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'balanced_accuracy', 'precision', 'recall',
  'f1', 'mcc', 'lift', 'flagged', 'flagged_rate', 'ppv', 'consistency', 'sensitivity', 'tpr',
  'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa', 'jaccard', 'youden',
  'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit'];

-- This sorts a list of thresholds, from the one that flags most.
CREATE OR REPLACE MACRO sqleval__sorted(thresholds, direction) AS
  list_sort(list_distinct(thresholds::TEXT[]::DOUBLE[]), 'ASC')[:-:if(direction = 'lower', -1, 1)];

CREATE OR REPLACE MACRO sqleval__nth(place, sorted, direction) AS sorted[place::BIGINT + 1];

CREATE OR REPLACE MACRO sqleval__last_met(x, sorted, float32, direction) AS
  CASE WHEN x IS NOT NULL THEN len(list_filter(
    sorted, lambda edge: x >= if(direction = 'lower', -1, 1) * sqleval__stored(edge, float32)
  )) - 1::DOUBLE END;

-- Whether a list of decimals was written with an integer in it, which widens its type to ten whole digits.
CREATE OR REPLACE MACRO sqleval__had_integer(list) AS
  TRY_CAST(regexp_extract(typeof(list), '([0-9]+),', 1) AS INT)
    - TRY_CAST(regexp_extract(typeof(list), ', ?([0-9]+)', 1) AS INT) >= 10;

-- In top, 1 is one case and 1.0 is all of them. A list has one type, which may not show how a 1 was written.
CREATE OR REPLACE MACRO sqleval__one_is_all(top, spelled) AS CASE
  WHEN typeof(top) SIMILAR TO '([A-Z]*INT(EGER)?|VARCHAR).*' THEN trim(spelled) <> '1'
  WHEN typeof(top) ^@ 'DECIMAL' AND NOT sqleval__had_integer(top) THEN true
  WHEN typeof(top) ^@ 'DECIMAL' AND len([x FOR x IN top::TEXT[]::DOUBLE[] IF x >= 1]) = 1 THEN false
  ELSE error('In this top, a 1 could be one case or all. Write the list as text, such as [''1'', ''100'', ''1.0''].')
END;

CREATE OR REPLACE MACRO sqleval__cuts(top) AS [
  {size: cut::DOUBLE, is_share: if(cut::DOUBLE = 1, sqleval__one_is_all(top, cut), cut::DOUBLE < 1)}
  FOR cut IN top::TEXT[]
];

-- The observations. With no groups there is one more row, which stands for no cases, so that an
-- empty source still has a result.
CREATE OR REPLACE MACRO sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, cluster, cost_fp, cost_fn, taken) AS TABLE
WITH sqleval__named_columns AS (
  SELECT
    CASE WHEN TYPEOF(COLUMNS(list_append(groups, 'sqleval__unit'))) IN ('FLOAT', 'DOUBLE')
          AND COLUMNS(list_append(groups, 'sqleval__unit'))::TEXT LIKE '%nan' THEN NULL
          ELSE COLUMNS(list_append(groups, 'sqleval__unit')) END AS "\0",
    CASE WHEN sqleval__extra IS NULL THEN label END AS sqleval__label,
    COLUMNS([sqleval__cost_column(cost_fp)])::DOUBLE + sqleval__cost_number(cost_fp) AS sqleval__cost_fp,
    COLUMNS([sqleval__cost_column(cost_fn)])::DOUBLE + sqleval__cost_number(cost_fn) AS sqleval__cost_fn,
    score AS sqleval__score,
    COLUMNS([coalesce(cluster, 'sqleval__unit')]) AS sqleval__cluster,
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
    -- DuckDB reads a union in one thread to keep its order, unless a join has given that up.
    WHERE coalesce(sqleval__extra, true) IN (SELECT unnest([true]))
  )
  WHERE sqleval__bare(label) AND sqleval__bare(score)
),
sqleval__given_columns AS (
  SELECT
    struct_pack(*COLUMNS(list_append(groups, 'sqleval__unit'))) AS group_1,
    sqleval__label AS in_label, sqleval__score AS in_model_1, sqleval__weight AS in_weight, sqleval__count AS in_count,
    sqleval__cluster AS in_cluster, sqleval__cost_fp AS in_cost_fp, sqleval__cost_fn AS in_cost_fn
  FROM sqleval__named_columns
)
FROM (
  WITH
  sqleval__source AS (
    SELECT group_1, in_label, in_weight, in_count, in_cluster, in_cost_fp, in_cost_fn, in_model_1
    FROM sqleval__given_columns
  ),
  sqleval__inputs AS (
    SELECT group_1,
      IF(TYPEOF(in_label) SIMILAR TO '[A-Z]*INT(EGER)?|BOOLEAN', in_label::TEXT,
        NULLIF(TRIM(in_label::TEXT), '')) AS label_spelled,
      IF(TYPEOF(in_weight) ^@ 'DECIMAL', in_weight::TEXT::DOUBLE, in_weight::DOUBLE) AS read_weight,
      IF(TYPEOF(in_count) ^@ 'DECIMAL', in_count::TEXT::DOUBLE, in_count::DOUBLE) AS read_count,
      CASE WHEN TYPEOF(in_cluster) IN ('FLOAT', 'DOUBLE') AND in_cluster::TEXT LIKE '%nan' THEN NULL
        ELSE in_cluster END AS cluster_key,
      IF(TYPEOF(in_cost_fp) ^@ 'DECIMAL', in_cost_fp::TEXT::DOUBLE,
        in_cost_fp::DOUBLE) AS read_cost_fp,
      IF(TYPEOF(in_cost_fn) ^@ 'DECIMAL', in_cost_fn::TEXT::DOUBLE,
        in_cost_fn::DOUBLE) AS read_cost_fn,
      IF(TYPEOF(in_model_1) ^@ 'DECIMAL', in_model_1::TEXT::DOUBLE, in_model_1::DOUBLE) AS read_score,
      (TYPEOF(in_model_1) = 'FLOAT') AS float32,
      CASE WHEN ABS(CAST(in_model_1 AS DOUBLE)) >= '9007199254740992'::DOUBLE
        THEN RTRIM(TRIM(CAST(in_model_1 AS TEXT)), '0123456789-') = '' ELSE FALSE END AS too_long
    FROM sqleval__source
  ),
  -- NaN is missing, and a higher score always means positive.
  sqleval__cleaned AS (
    SELECT group_1, label_spelled, cluster_key, float32, too_long,
      CASE WHEN (ISFINITE(read_weight) OR ISINF(read_weight)) THEN read_weight END AS case_weight,
      CASE WHEN (ISFINITE(read_count) OR ISINF(read_count)) THEN read_count END AS given_cases,
      CASE WHEN (ISFINITE(read_cost_fp) OR ISINF(read_cost_fp)) THEN read_cost_fp END AS cost_fp_,
      CASE WHEN (ISFINITE(read_cost_fn) OR ISINF(read_cost_fn)) THEN read_cost_fn END AS cost_fn_,
      CASE WHEN LOWER(COALESCE(trim(positive::TEXT), '1')) IN ('0', '1')
        THEN LOWER(COALESCE(trim(positive::TEXT), '1'))
        WHEN LOWER(COALESCE(trim(positive::TEXT), '1')) = 'true'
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
      sqleval__signed(CASE WHEN (ISFINITE(read_score) OR ISINF(read_score)) THEN read_score END,
        (direction = 'lower')) AS given_score,
      CASE WHEN label_spelled IN ('0', '1') THEN label_spelled
        WHEN LOWER(trim(positive::TEXT)) = 'nan' OR LOWER(label_spelled) NOT IN ('nan', '-nan')
        THEN LOWER(label_spelled) END AS label_folded,
      COALESCE(LOWER(trim(positive::TEXT)) IN ('1', '0', 'true', 'false', 'yes', 'no'),
        TRUE) AS reads_letters
    FROM sqleval__inputs
  ),
  -- One code for each class, however it is spelled: yes, true and 1.0 are all 1.
  sqleval__coded AS (
    SELECT * EXCLUDE (label_folded, label_spelled, reads_letters),
      CASE WHEN label_folded IN ('0', '1') THEN label_folded
        WHEN label_folded = 'true' OR label_folded = 'yes'
        OR (reads_letters AND label_folded IN ('y', 't')) THEN '1'
        WHEN label_folded = 'false' OR label_folded = 'no'
        OR (reads_letters AND label_folded IN ('n', 'f')) THEN '0'
        WHEN RTRIM(RTRIM(label_folded, '0'), '.') <> RTRIM(label_folded, '0')
        AND RTRIM(RTRIM(RTRIM(label_folded, '0'), '.'), '0123456789-') = ''
        THEN RTRIM(RTRIM(label_folded, '0'), '.') ELSE CASE WHEN COALESCE(match_case::BOOLEAN, FALSE)
          AND label_folded IS NOT NULL THEN label_spelled ELSE label_folded END END AS label_,
      CASE WHEN reads_letters THEN sqleval__pair_of_letters(label_folded) END AS letters
    FROM sqleval__cleaned
  ),
  -- Whether each case is positive, and whether it holds a value that has no meaning.
  sqleval__outcomes AS (
    SELECT * EXCLUDE (cost_fn_, cost_fp_, positive_, too_long),
      FALSE AS is_unscored,
      CASE WHEN label_ = positive_ THEN cost_fn_ ELSE cost_fp_ END AS price,
      label_ = positive_ AS outcome,
      CASE WHEN label_ <> positive_ THEN label_ END AS other_label,
      cluster_key IS NULL OR CASE WHEN label_ IS NULL THEN 0
        ELSE CASE WHEN label_ = positive_ THEN cost_fn_ ELSE cost_fp_ END END IS NULL AS incomplete,
      too_long OR (trim(positive::TEXT) IS NULL AND label_ NOT IN ('1', '0', '-1'))
        OR sqleval__bad_weight(CASE WHEN label_ = positive_ THEN cost_fn_
          ELSE cost_fp_ END) AS refused
    FROM sqleval__coded
  ),
  -- Marks the rows that lack a value (missing), and those whose values have no meaning (invalid).
  sqleval__observations AS (
    SELECT * EXCLUDE (price, refused),
      label_ IS NULL OR given_score IS NULL OR case_weight IS NULL OR given_cases IS NULL
        OR incomplete AS missing,
      COALESCE(refused OR (case_weight < 0 OR case_weight > 1e+100)
        OR sqleval__bad_count(given_cases), FALSE) AS invalid,
      COALESCE(given_cases, 1) AS cases, case_weight * given_cases AS weight_,
      -- Intervals need the squared weights: count repeats a row, and weight scales it.
      case_weight * case_weight * given_cases AS square,
      case_weight * given_cases * price AS cost
    FROM sqleval__outcomes
  ),
  sqleval__observations_2 AS (
    SELECT * EXCLUDE (given_cases, given_score, incomplete, label_, other_label, outcome),
      -- The outcome, or NULL on a row that is left out.
      CASE WHEN NOT missing AND NOT invalid THEN outcome END AS y,
      CASE WHEN NOT missing AND NOT invalid AND case_weight * given_cases > 0
        THEN given_score END AS score_,
      -- A case that lacks only its label can still be flagged, so it uses up part of a budget.
      CASE WHEN label_ IS NULL AND NOT incomplete AND NOT invalid AND case_weight * given_cases > 0
        THEN given_score END AS unlabeled_score,
      CASE WHEN NOT invalid THEN other_label END AS other
    FROM sqleval__observations
  ),
  sqleval__classes AS (
    SELECT *, score_ AS level, sqleval__as_probability(score_) AS probability,
      CASE WHEN y THEN weight_ ELSE 0 END AS pos, CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg,
      CASE WHEN y THEN square ELSE 0 END AS pos_square,
      CASE WHEN NOT y THEN square ELSE 0 END AS neg_square,
      CASE WHEN y THEN cost ELSE 0 END AS pos_cost,
      CASE WHEN NOT y THEN cost ELSE 0 END AS neg_cost
    FROM sqleval__observations_2
  )
  SELECT group_1, cluster_key, float32, case_weight, letters, is_unscored, missing, invalid, cases,
    weight_, square, cost, y, score_, unlabeled_score, other, level, probability, pos, neg,
    pos_square, neg_square, pos_cost, neg_cost
  FROM sqleval__classes
)
-- The type of this column shows whether the call has a weight or a count, before any row is read.
LEFT JOIN (SELECT sqleval__unit(weight) + sqleval__unit(count) AS amounts FROM query_table(source) LIMIT 0) ON true
WHERE sqleval__free(groups, taken);

CREATE OR REPLACE MACRO sqleval_evaluate(
  source, label, score, groups := [], weight := NULL, count := NULL, threshold := NULL,
  positive := NULL, direction := 'higher', beta := 1, max_fpr := 0.1,
  metrics := ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'balanced_accuracy', 'precision', 'recall',
    'f1', 'mcc', 'lift', 'roc_auc', 'average_precision', 'log_loss', 'brier'],
  match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(groups, ['n', 'positives', 'n_missing', 'n_invalid'], list_intersect(metrics::TEXT[], sqleval__metrics())))
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, float32, letters, is_unscored, missing, invalid, cases, weight_, y, score_,
      unlabeled_score, other, probability, pos, neg, amounts
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, NULL, NULL, NULL,
      ['n', 'positives', 'n_missing', 'tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy',
      'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift', 'roc_auc', 'average_precision',
      'log_loss', 'brier', 'flagged', 'flagged_rate', 'ppv', 'consistency', 'sensitivity', 'tpr',
      'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa', 'jaccard', 'youden',
      'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit', 'gini', 'ks',
      'partial_auc', 'roc_auc_error', 'brier_skill', 'ece', 'n_invalid'])
  ),
  sqleval__flags AS (
    SELECT * EXCLUDE (unlabeled_score),
      score_ >= sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
        (direction = 'lower')) AS flagged,
      CAST(CAST(unlabeled_score >= sqleval__signed(sqleval__as_stored(sqleval__cut(threshold),
              float32), (direction = 'lower')) AS INT) AS DOUBLE) AS unlabeled_flag
    FROM sqleval__observations
  ),
  sqleval__losses AS (
    SELECT * EXCLUDE (float32),
      sqleval__log_loss_of(CASE WHEN y THEN probability ELSE 1 - probability END) AS log_loss_each,
      POWER(CASE WHEN y THEN 1 - probability ELSE probability END, 2) AS brier_each,
      sqleval__clip(sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
            ELSE score_ END, 10::DOUBLE) - CAST(score_
          < CASE WHEN (direction = 'lower')
            THEN -CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN 10::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, 10::DOUBLE)
                  ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, 10::DOUBLE) END / 10::DOUBLE AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN 10::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, 10::DOUBLE)
                ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, 10::DOUBLE) END / 10::DOUBLE END
            ELSE CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN 10::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, 10::DOUBLE)
                  ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, 10::DOUBLE) END / 10::DOUBLE AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN 10::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, 10::DOUBLE)
                ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_
                  END, 10::DOUBLE) END / 10::DOUBLE END END AS INT), 0, 9::DOUBLE) AS tenth
    FROM sqleval__flags
  ),
  -- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
  sqleval__confusion AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y AND flagged THEN weight_ END), 0) AS tp,
      COALESCE(SUM(CASE WHEN NOT y AND flagged THEN weight_ END), 0) AS fp,
      COALESCE(SUM(CASE WHEN y AND NOT flagged THEN weight_ END), 0) AS fn,
      COALESCE(SUM(CASE WHEN NOT y AND NOT flagged THEN weight_ END), 0) AS tn,
      -- The cases with no label: uf are flagged, and uu are unflagged.
      COALESCE(SUM(weight_ * unlabeled_flag), 0) AS uf,
      COALESCE(SUM(weight_ * (1 - unlabeled_flag)), 0) AS uu,
      COALESCE(SUM(CASE WHEN is_unscored AND y IS NOT NULL THEN cases END), 0) AS n_unscored,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
      COALESCE(SUM(CASE WHEN y THEN cases END), 0) AS n_positive,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing,
      COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
      COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
      MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
      MAX(letters) AS letters_high,
      MIN(CASE WHEN NOT is_unscored THEN score_ END) AS score_low,
      MAX(CASE WHEN NOT is_unscored THEN score_ END) AS score_high,
      SUM(weight_ * log_loss_each) AS log_loss_sum, SUM(weight_ * brier_each) AS brier_sum,
      SUM(weight_ * POWER(CASE WHEN y THEN 1 - probability ELSE probability END,
          2)) AS brier_skill_sum,
      SUM(pos) AS positives, SUM(neg) AS neg_weight,
      SUM(weight_ * sqleval__residual_in_bin(0, tenth, y, probability)) AS ece_sum,
      SUM(weight_ * sqleval__residual_in_bin(1, tenth, y, probability)) AS ece_sum_2,
      SUM(weight_ * sqleval__residual_in_bin(2, tenth, y, probability)) AS ece_sum_3,
      SUM(weight_ * sqleval__residual_in_bin(3, tenth, y, probability)) AS ece_sum_4,
      SUM(weight_ * sqleval__residual_in_bin(4, tenth, y, probability)) AS ece_sum_5,
      SUM(weight_ * sqleval__residual_in_bin(5, tenth, y, probability)) AS ece_sum_6,
      SUM(weight_ * sqleval__residual_in_bin(6, tenth, y, probability)) AS ece_sum_7,
      SUM(weight_ * sqleval__residual_in_bin(7, tenth, y, probability)) AS ece_sum_8,
      SUM(weight_ * sqleval__residual_in_bin(8, tenth, y, probability)) AS ece_sum_9,
      SUM(weight_ * sqleval__residual_in_bin(9, tenth, y, probability)) AS ece_sum_10
    FROM sqleval__losses
    GROUP BY group_1
  ),
  sqleval__chosen AS (
    SELECT group_1, y, score_
    FROM sqleval__losses
    WHERE (typeof(amounts) = 'BIGINT')
  ),
  sqleval__chosen_2 AS (
    SELECT *
    FROM sqleval__chosen
    WHERE NOT (len(groups) = 0)
  ),
  -- Ranks the rows by score, with one sort and no tally. The two ranks mark the ends of a tie.
  sqleval__ranks AS (
    SELECT *,
      RANK() OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC) - 1 AS above,
      CUME_DIST() OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC) AS reached
    FROM sqleval__chosen_2
    WHERE score_ IS NOT NULL
  ),
  sqleval__chosen_3 AS (
    SELECT *
    FROM sqleval__chosen
    WHERE (len(groups) = 0)
  ),
  sqleval__ranks_2 AS (
    SELECT *, RANK() OVER (ORDER BY score_ DESC) - 1 AS above,
      CUME_DIST() OVER (ORDER BY score_ DESC) AS reached
    FROM sqleval__chosen_3
    WHERE score_ IS NOT NULL
  ),
  sqleval__stacked AS (
    SELECT *
    FROM sqleval__ranks
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__ranks_2
  ),
  -- Tallies the positives by score, as ranking metrics read only the scores that a positive has.
  sqleval__ranks_tally AS (
    SELECT group_1, score_, SUM(1::DOUBLE) AS pos, MAX(above) AS above, MAX(reached) AS reached
    FROM sqleval__stacked
    WHERE y
    GROUP BY group_1, score_
  ),
  sqleval__with_confusion AS (
    SELECT sqleval__ranks_tally.group_1 AS group_1, score_, pos, above, reached, pos_total, neg_total
    FROM sqleval__ranks_tally
    JOIN sqleval__confusion ON sqleval__ranks_tally.group_1 IS NOT DISTINCT FROM sqleval__confusion.group_1
  ),
  -- The rows of the sweep that hold a positive.
  sqleval__ranks_sweep AS (
    SELECT group_1, pos,
      ROUND(reached * (pos_total + neg_total)) - above - pos AS neg,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      ROUND(reached * (pos_total + neg_total)) - SUM(pos) OVER (PARTITION BY sqleval__part(group_1)
        ORDER BY score_ DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      pos_total - SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fn,
      neg_total - (ROUND(reached * (pos_total + neg_total)) - SUM(pos)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)) AS tn
    FROM sqleval__with_confusion
  ),
  sqleval__chosen_4 AS (
    SELECT group_1, score_, pos, neg
    FROM sqleval__losses
    WHERE NOT (typeof(amounts) = 'BIGINT')
  ),
  -- Ranking metrics and the usual best thresholds change only at a positive's score. So each negative
  -- joins the bucket of the nearest positive at or below it, and the tally has a row for each bucket.
  sqleval__buckets AS (
    SELECT *,
      COALESCE(MAX(CASE WHEN pos > 0 THEN score_ END)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC, pos DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW), CAST('-Infinity' AS DOUBLE)) AS bucket
    FROM sqleval__chosen_4
  ),
  -- Marks the negatives that tie with their bucket's positives.
  sqleval__levels AS (
    SELECT group_1, bucket AS level, pos, neg,
      CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied
    FROM sqleval__buckets
  ),
  -- The weight of each class at each distinct score, or in each bucket of scores.
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied
    FROM sqleval__levels
    GROUP BY group_1, level
  ),
  -- The confusion matrix with each score as the threshold.
  sqleval__sweep AS (
    SELECT group_1, pos, tied,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1)) - SUM(pos)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fn,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1)) - SUM(neg)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tn
    FROM sqleval__tally
  ),
  -- Of a bucket's negatives, only those at its own score tie with its positives.
  sqleval__ties AS (
    SELECT group_1, pos, tied AS neg, tp, fp, fn, tn
    FROM sqleval__sweep
  ),
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__ranks_sweep
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__ties
  ),
  sqleval__ranking AS (
    SELECT group_1, SUM(pos * (tn + neg / 2)) AS pairs_won, MAX(fp + tn) AS negatives,
      SUM(pos * (tp / NULLIF(tp + fp, 0))) AS precisions,
      MAX(CASE WHEN pos > 0 THEN GREATEST(ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)),
            ABS((tp - pos) / NULLIF(tp + fn, 0) - (fp - neg) / NULLIF(fp + tn, 0))) END) AS ks_filter,
      SUM(pos * CASE WHEN fp / NULLIF(fp + tn, 0) <= max_fpr::DOUBLE
          THEN max_fpr::DOUBLE * (fp + tn) - (fp - neg / 2)
          WHEN (fp - neg) / NULLIF(fp + tn, 0) < max_fpr::DOUBLE THEN POWER(max_fpr::DOUBLE
            * (fp + tn) - (fp - neg), 2) / NULLIF(2 * neg, 0) ELSE 0 END) AS pairs_won_early,
      SUM(pos * neg) AS pairs_tied
    FROM sqleval__stacked_2
    GROUP BY group_1
  ),
  sqleval__with_ranking AS (
    SELECT sqleval__confusion.*, sqleval__ranking.* EXCLUDE (group_1)
    FROM sqleval__confusion
    LEFT JOIN sqleval__ranking ON sqleval__confusion.group_1 IS NOT DISTINCT FROM sqleval__ranking.group_1
  ),
  -- Detects a third label that is spread over groups which each hold only two. Their negative labels
  -- then differ.
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__with_ranking
  ),
  -- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  -- Decides which metrics a group can have. The default threshold suits only probabilities.
  sqleval__guards AS (
    SELECT *, n_invalid = 0 AS is_valid,
      n_invalid = 0 AND n_unscored = 0 AND NOT (direction = 'lower') AND COALESCE(score_low
        >= -0.0001::DOUBLE AND score_high <= 1.0001::DOUBLE, TRUE) AS has_probabilities,
      n_invalid = 0 AND ((threshold IS NOT NULL) OR (NOT (direction = 'lower') AND COALESCE(score_low
            >= -0.0001::DOUBLE AND score_high <= 1.0001::DOUBLE, TRUE))) AS has_threshold
    FROM sqleval__audit
  ),
  sqleval__metrics AS (
    SELECT *,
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
      CASE WHEN has_threshold THEN 2 * tp / NULLIF(2 * tp + fp + fn, 0) END AS f1_value,
      -- Correlation between the flags and the outcomes (Matthews); chance is 0.
      CASE WHEN has_threshold THEN (tp * tn - fp * fn) / NULLIF(sqleval__geometric_mean((tp + fp)
            * (tn + fn), (tp + fn) * (tn + fp)), 0) END AS mcc_raw,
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
      CASE WHEN has_threshold THEN tp + (fp + uf) END AS flagged_value,
      -- Share of cases that are flagged.
      CASE WHEN has_threshold THEN (tp + (fp + uf))
        / NULLIF(tp + (fp + uf) + fn + (tn + uu), 0) END AS flagged_rate_value,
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
      CASE WHEN has_threshold THEN (1 + beta::DOUBLE * beta::DOUBLE) * tp / NULLIF((1 + beta::DOUBLE
            * beta::DOUBLE) * tp + beta::DOUBLE * beta::DOUBLE * fn + fp, 0) END AS fbeta_value,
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
      CASE WHEN is_valid THEN ks_filter END AS ks_raw,
      -- Area under the ROC curve up to max_fpr, standardized so that chance is 0.5 (McClish).
      CASE WHEN is_valid THEN (1 + (pairs_won_early / NULLIF(positives * negatives, 0)
            - max_fpr::DOUBLE * max_fpr::DOUBLE / 2) / NULLIF(max_fpr::DOUBLE
            - max_fpr::DOUBLE * max_fpr::DOUBLE / 2, 0)) / 2 END AS partial_auc_raw,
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
    SELECT *,
      sqleval__clip(balanced_accuracy_raw, 0, 1) AS balanced_accuracy_value,
      sqleval__clip(mcc_raw, -1, 1) AS mcc_value,
      sqleval__clip(roc_auc_raw, 0, 1) AS roc_auc_value,
      sqleval__clip(average_precision_raw, 0, 1) AS average_precision_value,
      sqleval__clip(brier_raw, 0, 1) AS brier_value, sqleval__clip(kappa_raw, -1, 1) AS kappa_value,
      sqleval__clip(youden_raw, -1, 1) AS youden_value,
      sqleval__clip(markedness_raw, -1, 1) AS markedness_value,
      sqleval__clip(gini_raw, -1, 1) AS gini_value, sqleval__clip(ks_raw, 0, 1) AS ks_value,
      sqleval__clip(partial_auc_raw, 0, 1) AS partial_auc_value,
      sqleval__clip(roc_auc_error_raw, 0, 0.5::DOUBLE) AS roc_auc_error_value,
      sqleval__clip(ece_raw, 0, 1) AS ece_value
    FROM sqleval__metrics
  ),
  sqleval__positives_known AS (
    SELECT *, n_positive AS shown_positives
    FROM sqleval__in_range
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
  FROM sqleval__positives_known
  ORDER BY sqleval__positives_known.group_1 ASC NULLS LAST
)
WHERE sqleval__valid(direction, threshold, beta, max_fpr) AND sqleval__among(metrics, sqleval__metrics(), 'metric'),
(
  source, label, score, ci DOUBLE, groups := [], weight := NULL, count := NULL, threshold := NULL,
  positive := NULL, direction := 'higher', beta := 1, max_fpr := 0.1,
  metrics := ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'balanced_accuracy', 'precision', 'recall',
    'f1', 'mcc', 'lift', 'roc_auc', 'average_precision', 'log_loss', 'brier'],
  match_case := NULL, ci_method := 'adjusted', cluster := NULL
) AS TABLE
SELECT COLUMNS(list_concat(
  groups, ['n', 'positives', 'n_missing', 'n_invalid'], if(cluster IS NULL, [], ['clusters']),
  flatten([[name, name || '_low', name || '_high'] FOR name IN list_intersect(metrics::TEXT[], sqleval__metrics())])
))
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, cluster_key, float32, case_weight, letters, is_unscored, missing, invalid, cases,
      weight_, square, y, score_, unlabeled_score, other, probability, pos, neg, pos_square,
      neg_square, amounts
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, cluster, NULL, NULL,
      ['n', 'positives', 'n_missing', 'clusters',
      'tp', 'tp_low', 'tp_high',
      'fp', 'fp_low', 'fp_high',
      'fn', 'fn_low', 'fn_high',
      'tn', 'tn_low', 'tn_high',
      'prevalence', 'prevalence_low', 'prevalence_high',
      'accuracy', 'accuracy_low', 'accuracy_high',
      'balanced_accuracy', 'balanced_accuracy_low', 'balanced_accuracy_high',
      'precision', 'precision_low', 'precision_high',
      'recall', 'recall_low', 'recall_high',
      'f1', 'f1_low', 'f1_high',
      'mcc', 'mcc_low', 'mcc_high',
      'lift', 'lift_low', 'lift_high',
      'roc_auc', 'roc_auc_low', 'roc_auc_high',
      'average_precision', 'average_precision_low', 'average_precision_high',
      'log_loss', 'log_loss_low', 'log_loss_high',
      'brier', 'brier_low', 'brier_high',
      'flagged', 'flagged_low', 'flagged_high',
      'flagged_rate', 'flagged_rate_low', 'flagged_rate_high',
      'ppv', 'ppv_low', 'ppv_high', 'consistency', 'consistency_low', 'consistency_high',
      'sensitivity', 'sensitivity_low', 'sensitivity_high', 'tpr', 'tpr_low', 'tpr_high', 'coverage',
      'coverage_low', 'coverage_high',
      'specificity', 'specificity_low', 'specificity_high',
      'npv', 'npv_low', 'npv_high',
      'fpr', 'fpr_low', 'fpr_high',
      'fnr', 'fnr_low', 'fnr_high',
      'fdr', 'fdr_low', 'fdr_high',
      'fbeta', 'fbeta_low', 'fbeta_high',
      'kappa', 'kappa_low', 'kappa_high',
      'jaccard', 'jaccard_low', 'jaccard_high',
      'youden', 'youden_low', 'youden_high',
      'markedness', 'markedness_low', 'markedness_high',
      'lr_positive', 'lr_positive_low', 'lr_positive_high',
      'lr_negative', 'lr_negative_low', 'lr_negative_high',
      'odds_ratio', 'odds_ratio_low', 'odds_ratio_high',
      'net_benefit', 'net_benefit_low', 'net_benefit_high',
      'gini', 'gini_low', 'gini_high',
      'ks', 'ks_low', 'ks_high',
      'partial_auc', 'partial_auc_low', 'partial_auc_high',
      'roc_auc_error', 'roc_auc_error_low', 'roc_auc_error_high',
      'brier_skill', 'brier_skill_low', 'brier_skill_high',
      'ece', 'ece_low', 'ece_high',
      'n_invalid'])
  ),
  sqleval__flags AS (
    SELECT *,
      score_ >= sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
        (direction = 'lower')) AS flagged,
      CAST(CAST(unlabeled_score >= sqleval__signed(sqleval__as_stored(sqleval__cut(threshold),
              float32), (direction = 'lower')) AS INT) AS DOUBLE) AS unlabeled_flag
    FROM sqleval__observations
  ),
  sqleval__losses AS (
    SELECT * EXCLUDE (cluster_key, float32, unlabeled_score),
      sqleval__log_loss_of(CASE WHEN y THEN probability ELSE 1 - probability END) AS log_loss_each,
      POWER(CASE WHEN y THEN 1 - probability ELSE probability END, 2) AS brier_each,
      sqleval__clip(sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
            ELSE score_ END, 10::DOUBLE) - CAST(score_
          < CASE WHEN (direction = 'lower')
            THEN -CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN 10::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, 10::DOUBLE)
                  ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, 10::DOUBLE) END / 10::DOUBLE AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN 10::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, 10::DOUBLE)
                ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, 10::DOUBLE) END / 10::DOUBLE END
            ELSE CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN 10::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, 10::DOUBLE)
                  ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, 10::DOUBLE) END / 10::DOUBLE AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN 10::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, 10::DOUBLE)
                ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_
                  END, 10::DOUBLE) END / 10::DOUBLE END END AS INT), 0, 9::DOUBLE) AS tenth
    FROM sqleval__flags
  ),
  sqleval__confusion AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y AND flagged THEN weight_ END), 0) AS tp,
      COALESCE(SUM(CASE WHEN NOT y AND flagged THEN weight_ END), 0) AS fp,
      COALESCE(SUM(CASE WHEN y AND NOT flagged THEN weight_ END), 0) AS fn,
      COALESCE(SUM(CASE WHEN NOT y AND NOT flagged THEN weight_ END), 0) AS tn,
      COALESCE(SUM(CASE WHEN y AND flagged THEN square END), 0) AS tp_square,
      COALESCE(SUM(CASE WHEN NOT y AND flagged THEN square END), 0) AS fp_square,
      COALESCE(SUM(CASE WHEN y AND NOT flagged THEN square END), 0) AS fn_square,
      COALESCE(SUM(CASE WHEN NOT y AND NOT flagged THEN square END), 0) AS tn_square,
      COALESCE(SUM(CASE WHEN y AND flagged THEN cases END), 0) AS tp_cases,
      COALESCE(SUM(CASE WHEN NOT y AND flagged THEN cases END), 0) AS fp_cases,
      COALESCE(SUM(CASE WHEN y AND NOT flagged THEN cases END), 0) AS fn_cases,
      COALESCE(SUM(CASE WHEN NOT y AND NOT flagged THEN cases END), 0) AS tn_cases,
      -- The cases with no label: uf are flagged, and uu are unflagged.
      COALESCE(SUM(weight_ * unlabeled_flag), 0) AS uf,
      COALESCE(SUM(weight_ * (1 - unlabeled_flag)), 0) AS uu,
      COALESCE(SUM(square * unlabeled_flag), 0) AS uf_square,
      COALESCE(SUM(square * (1 - unlabeled_flag)), 0) AS uu_square,
      COALESCE(SUM(CASE WHEN is_unscored AND y IS NOT NULL THEN cases END), 0) AS n_unscored,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y THEN square END), 0) AS pos_total_square,
      COALESCE(SUM(CASE WHEN NOT y THEN square END), 0) AS neg_total_square,
      MIN(CASE WHEN score_ IS NOT NULL THEN case_weight END) AS lightest,
      MIN(CASE WHEN score_ IS NOT NULL AND y THEN case_weight END) AS pos_lightest,
      MIN(CASE WHEN score_ IS NOT NULL AND NOT y THEN case_weight END) AS neg_lightest,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
      COALESCE(SUM(CASE WHEN y THEN cases END), 0) AS n_positive,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing,
      COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
      COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
      MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
      MAX(letters) AS letters_high,
      MIN(CASE WHEN NOT is_unscored THEN score_ END) AS score_low,
      MAX(CASE WHEN NOT is_unscored THEN score_ END) AS score_high,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ * score_ END), 0) AS neg_scores,
      SUM(weight_ * log_loss_each) AS log_loss_sum,
      SUM(square * POWER(log_loss_each, 2)) AS log_loss_spread_sum,
      SUM(square * log_loss_each) AS log_loss_spread_sum_2,
      SUM(weight_ * brier_each) AS brier_sum,
      SUM(square * POWER(brier_each, 2)) AS brier_spread_sum,
      SUM(square * brier_each) AS brier_spread_sum_2,
      SUM(weight_ * POWER(CASE WHEN y THEN 1 - probability ELSE probability END,
          2)) AS brier_skill_sum,
      SUM(pos) AS positives, SUM(neg) AS neg_weight,
      SUM(weight_ * sqleval__residual_in_bin(0, tenth, y, probability)) AS ece_sum,
      SUM(weight_ * sqleval__residual_in_bin(1, tenth, y, probability)) AS ece_sum_2,
      SUM(weight_ * sqleval__residual_in_bin(2, tenth, y, probability)) AS ece_sum_3,
      SUM(weight_ * sqleval__residual_in_bin(3, tenth, y, probability)) AS ece_sum_4,
      SUM(weight_ * sqleval__residual_in_bin(4, tenth, y, probability)) AS ece_sum_5,
      SUM(weight_ * sqleval__residual_in_bin(5, tenth, y, probability)) AS ece_sum_6,
      SUM(weight_ * sqleval__residual_in_bin(6, tenth, y, probability)) AS ece_sum_7,
      SUM(weight_ * sqleval__residual_in_bin(7, tenth, y, probability)) AS ece_sum_8,
      SUM(weight_ * sqleval__residual_in_bin(8, tenth, y, probability)) AS ece_sum_9,
      SUM(weight_ * sqleval__residual_in_bin(9, tenth, y, probability)) AS ece_sum_10,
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
          ELSE probability * (1 - probability) END) AS bins_noise_sum_10
    FROM sqleval__losses
    GROUP BY group_1
  ),
  sqleval__chosen AS (
    SELECT group_1, y, score_
    FROM sqleval__losses
    WHERE (typeof(amounts) = 'BIGINT')
  ),
  sqleval__chosen_2 AS (
    SELECT *
    FROM sqleval__chosen
    WHERE NOT (len(groups) = 0)
  ),
  sqleval__ranks AS (
    SELECT *,
      RANK() OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC) - 1 AS above,
      CUME_DIST() OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC) AS reached
    FROM sqleval__chosen_2
    WHERE score_ IS NOT NULL
  ),
  sqleval__chosen_3 AS (
    SELECT *
    FROM sqleval__chosen
    WHERE (len(groups) = 0)
  ),
  sqleval__ranks_2 AS (
    SELECT *, RANK() OVER (ORDER BY score_ DESC) - 1 AS above,
      CUME_DIST() OVER (ORDER BY score_ DESC) AS reached
    FROM sqleval__chosen_3
    WHERE score_ IS NOT NULL
  ),
  sqleval__stacked AS (
    SELECT *
    FROM sqleval__ranks
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__ranks_2
  ),
  sqleval__ranks_tally AS (
    SELECT group_1, score_, SUM(1::DOUBLE) AS pos, MAX(above) AS above, MAX(reached) AS reached
    FROM sqleval__stacked
    WHERE y
    GROUP BY group_1, score_
  ),
  sqleval__with_confusion AS (
    SELECT sqleval__ranks_tally.group_1 AS group_1, score_, pos, above, reached, pos_total, neg_total
    FROM sqleval__ranks_tally
    JOIN sqleval__confusion ON sqleval__ranks_tally.group_1 IS NOT DISTINCT FROM sqleval__confusion.group_1
  ),
  sqleval__ranks_sweep AS (
    SELECT group_1, score_, pos,
      ROUND(reached * (pos_total + neg_total)) - above - pos AS neg,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      ROUND(reached * (pos_total + neg_total)) - SUM(pos) OVER (PARTITION BY sqleval__part(group_1)
        ORDER BY score_ DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      pos_total - SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fn,
      neg_total - (ROUND(reached * (pos_total + neg_total)) - SUM(pos)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)) AS tn
    FROM sqleval__with_confusion
  ),
  sqleval__squares AS (
    SELECT *, pos AS pos_square, neg AS neg_square, fp AS fp_square, tn AS tn_square
    FROM sqleval__ranks_sweep
  ),
  sqleval__chosen_4 AS (
    SELECT group_1, score_, pos, neg, pos_square, neg_square
    FROM sqleval__losses
    WHERE NOT (typeof(amounts) = 'BIGINT')
  ),
  sqleval__buckets AS (
    SELECT *,
      COALESCE(MAX(CASE WHEN pos > 0 THEN score_ END)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC, pos DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW), CAST('-Infinity' AS DOUBLE)) AS bucket
    FROM sqleval__chosen_4
  ),
  sqleval__levels AS (
    SELECT group_1, bucket AS level, pos, neg, pos_square, neg_square,
      CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied,
      CASE WHEN score_ = bucket THEN neg_square ELSE 0 END AS tied_square
    FROM sqleval__buckets
  ),
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_square) AS pos_square,
      SUM(neg_square) AS neg_square, SUM(tied) AS tied, SUM(tied_square) AS tied_square
    FROM sqleval__levels
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (
    SELECT group_1, score_, pos, pos_square, tied, tied_square,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1)) - SUM(pos)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fn,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1)) - SUM(neg)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tn,
      SUM(neg_square) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp_square,
      SUM(neg_square) OVER (PARTITION BY sqleval__part(group_1)) - SUM(neg_square)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tn_square
    FROM sqleval__tally
  ),
  sqleval__ties AS (
    SELECT * EXCLUDE (tied, tied_square), tied AS neg, tied_square AS neg_square
    FROM sqleval__sweep
  ),
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__squares
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__ties
  ),
  -- The influence of one more case at this score on the AUC and the average precision.
  sqleval__level_influences AS (
    SELECT * EXCLUDE (score_),
      -- DeLong's placement: the share of the negatives that this score beats.
      (tn + neg / 2) / NULLIF(fp + tn, 0) AS placement,
      pos / NULLIF(tp + fn, 0) AS pos_share,
      SUM(pos_square) OVER (PARTITION BY sqleval__part(group_1))
        / NULLIF(POWER(tp + fn, 2), 0) AS inverse_pos_size,
      -- A case here changes the precision of every positive at or below this score.
      SUM(pos * fp / NULLIF(POWER(tp + fp, 2), 0))
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) + tp / NULLIF(tp + fp, 0) AS pos_influence,
      SUM(pos * tp / NULLIF(POWER(tp + fp, 2), 0)) OVER (PARTITION BY sqleval__part(group_1)
        ORDER BY score_ ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS neg_influence,
      pos * tp / NULLIF(POWER(tp + fp, 2), 0) AS neg_influence_here,
      pos > 0 AND ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)) + 1e-12
        >= MAX(CASE WHEN pos > 0 THEN ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)) END)
        OVER (PARTITION BY sqleval__part(group_1)) AS is_peak
    FROM sqleval__stacked_2
  ),
  sqleval__ranking AS (
    SELECT group_1, SUM(pos * (tn + neg / 2)) AS pairs_won, MAX(fp + tn) AS negatives,
      SUM(pos_square * placement * placement) AS pos_placements_squared,
      SUM(pos * placement) AS placements, SUM(pos_square * placement) AS pos_placements,
      SUM(pos_square) AS positive_squares,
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
            * (0.24::DOUBLE + 2 * inverse_pos_size), 0))) AS corrected_precisions,
      MAX(CASE WHEN is_peak THEN tp / NULLIF(tp + fn, 0) END) AS peak_recall,
      MAX(CASE WHEN is_peak THEN fp / NULLIF(fp + tn, 0) END) AS peak_fpr,
      MAX(CASE WHEN pos > 0 THEN GREATEST(ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)),
            ABS((tp - pos) / NULLIF(tp + fn, 0) - (fp - neg) / NULLIF(fp + tn, 0))) END) AS ks_filter,
      SUM(pos * CASE WHEN fp / NULLIF(fp + tn, 0) <= max_fpr::DOUBLE
          THEN max_fpr::DOUBLE * (fp + tn) - (fp - neg / 2)
          WHEN (fp - neg) / NULLIF(fp + tn, 0) < max_fpr::DOUBLE THEN POWER(max_fpr::DOUBLE
            * (fp + tn) - (fp - neg), 2) / NULLIF(2 * neg, 0) ELSE 0 END) AS pairs_won_early,
      SUM(pos * neg) AS pairs_tied
    FROM sqleval__level_influences
    GROUP BY group_1
  ),
  sqleval__with_ranking AS (
    SELECT sqleval__confusion.*, sqleval__ranking.* EXCLUDE (group_1)
    FROM sqleval__confusion
    LEFT JOIN sqleval__ranking ON sqleval__confusion.group_1 IS NOT DISTINCT FROM sqleval__ranking.group_1
  ),
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__with_ranking
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__guards AS (
    SELECT *, n_invalid = 0 AS is_valid,
      n_invalid = 0 AND n_unscored = 0 AND NOT (direction = 'lower') AND COALESCE(score_low
        >= -0.0001::DOUBLE AND score_high <= 1.0001::DOUBLE, TRUE) AS has_probabilities,
      n_invalid = 0 AND ((threshold IS NOT NULL) OR (NOT (direction = 'lower') AND COALESCE(score_low
            >= -0.0001::DOUBLE AND score_high <= 1.0001::DOUBLE, TRUE))) AS has_threshold
    FROM sqleval__audit
  ),
  sqleval__metrics AS (
    SELECT *,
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
      CASE WHEN has_threshold THEN 2 * tp / NULLIF(2 * tp + fp + fn, 0) END AS f1_value,
      -- Correlation between the flags and the outcomes (Matthews); chance is 0.
      CASE WHEN has_threshold THEN (tp * tn - fp * fn) / NULLIF(sqleval__geometric_mean((tp + fp)
            * (tn + fn), (tp + fn) * (tn + fp)), 0) END AS mcc_raw,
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
      CASE WHEN has_threshold THEN tp + (fp + uf) END AS flagged_value,
      -- Share of cases that are flagged.
      CASE WHEN has_threshold THEN (tp + (fp + uf))
        / NULLIF(tp + (fp + uf) + fn + (tn + uu), 0) END AS flagged_rate_value,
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
      CASE WHEN has_threshold THEN (1 + beta::DOUBLE * beta::DOUBLE) * tp / NULLIF((1 + beta::DOUBLE
            * beta::DOUBLE) * tp + beta::DOUBLE * beta::DOUBLE * fn + fp, 0) END AS fbeta_value,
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
      CASE WHEN is_valid THEN ks_filter END AS ks_raw,
      -- Area under the ROC curve up to max_fpr, standardized so that chance is 0.5 (McClish).
      CASE WHEN is_valid THEN (1 + (pairs_won_early / NULLIF(positives * negatives, 0)
            - max_fpr::DOUBLE * max_fpr::DOUBLE / 2) / NULLIF(max_fpr::DOUBLE
            - max_fpr::DOUBLE * max_fpr::DOUBLE / 2, 0)) / 2 END AS partial_auc_raw,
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
  sqleval__in_range AS (
    SELECT *,
      sqleval__clip(balanced_accuracy_raw, 0, 1) AS balanced_accuracy_value,
      sqleval__clip(mcc_raw, -1, 1) AS mcc_value,
      sqleval__clip(roc_auc_raw, 0, 1) AS roc_auc_value,
      sqleval__clip(average_precision_raw, 0, 1) AS average_precision_value,
      sqleval__clip(brier_raw, 0, 1) AS brier_value, sqleval__clip(kappa_raw, -1, 1) AS kappa_value,
      sqleval__clip(youden_raw, -1, 1) AS youden_value,
      sqleval__clip(markedness_raw, -1, 1) AS markedness_value,
      sqleval__clip(gini_raw, -1, 1) AS gini_value, sqleval__clip(ks_raw, 0, 1) AS ks_value,
      sqleval__clip(partial_auc_raw, 0, 1) AS partial_auc_value,
      sqleval__clip(roc_auc_error_raw, 0, 0.5::DOUBLE) AS roc_auc_error_value,
      sqleval__clip(ece_raw, 0, 1) AS ece_value
    FROM sqleval__metrics
  ),
  -- Each class's effective sample size (Kish), and the typical weight of the cases in each cell.
  sqleval__sizes AS (
    SELECT *, pos_total + neg_total AS whole,
      pos_total_square + neg_total_square AS whole_square,
      pos_total_square / NULLIF(pos_total, 0) AS pos_typical,
      neg_total_square / NULLIF(neg_total, 0) AS neg_typical,
      tp_square / NULLIF(tp, 0) AS tp_seen, fp_square / NULLIF(fp, 0) AS fp_seen,
      fn_square / NULLIF(fn, 0) AS fn_seen, tn_square / NULLIF(tn, 0) AS tn_seen,
      COALESCE(uf_square / NULLIF(uf, 0), lightest, 1::DOUBLE) AS uf_typical,
      COALESCE(uu_square / NULLIF(uu, 0), lightest, 1::DOUBLE) AS uu_typical
    FROM sqleval__in_range
  ),
  sqleval__sizes_2 AS (
    SELECT *,
      whole / NULLIF(whole_square, 0) * whole AS whole_size,
      pos_total / NULLIF(pos_typical, 0) AS pos_size, neg_total / NULLIF(neg_typical, 0) AS neg_size,
      -- If the weights go by the score, as in an audit, a positive that the sample lacks may weigh
      -- what a typical negative does. If they go by the class, the lightest case of each shows by how
      -- much less.
      CASE WHEN NOT (ci_method = 'classic')
        THEN COALESCE(CASE WHEN neg_typical
            * sqleval__clip(pos_lightest / NULLIF(neg_lightest, 0), 0, 1) - pos_typical < 0 THEN 0
            ELSE neg_typical * sqleval__clip(pos_lightest / NULLIF(neg_lightest, 0), 0, 1)
            - pos_typical END, 0) ELSE 0 END AS unseen,
      COALESCE(CASE WHEN (ci_method = 'classic') THEN tp_seen ELSE sqleval__likely_weight(tp, tp_seen,
            fn_seen, fp_seen, tn_seen) END, pos_typical, lightest) AS tp_likely,
      COALESCE(CASE WHEN (ci_method = 'classic') THEN fp_seen ELSE sqleval__likely_weight(fp, fp_seen,
            tn_seen, tp_seen, fn_seen) END, neg_typical, lightest) AS fp_likely,
      COALESCE(CASE WHEN (ci_method = 'classic') THEN fn_seen ELSE sqleval__likely_weight(fn, fn_seen,
            tp_seen, tn_seen, fp_seen) END, pos_typical, lightest) AS fn_likely,
      COALESCE(CASE WHEN (ci_method = 'classic') THEN tn_seen ELSE sqleval__likely_weight(tn, tn_seen,
            fp_seen, fn_seen, tp_seen) END, neg_typical, lightest) AS tn_likely
    FROM sqleval__sizes
  ),
  sqleval__sizes_3 AS (
    SELECT *,
      LEAST(COALESCE(pos_size, 0), COALESCE(neg_size, 0)) AS fewer,
      CASE WHEN NOT (ci_method = 'classic')
        THEN tp_likely * sqleval__for_leverage(tp_seen / NULLIF(tp, 0) - 1 / NULLIF(tp_cases, 0),
          sqleval__z(ci, ci_method)) ELSE tp_likely END AS tp_typical,
      CASE WHEN NOT (ci_method = 'classic')
        THEN fp_likely * sqleval__for_leverage(fp_seen / NULLIF(fp, 0) - 1 / NULLIF(fp_cases, 0),
          sqleval__z(ci, ci_method)) ELSE fp_likely END AS fp_typical,
      CASE WHEN NOT (ci_method = 'classic')
        THEN fn_likely * sqleval__for_leverage(fn_seen / NULLIF(fn, 0) - 1 / NULLIF(fn_cases, 0),
          sqleval__z(ci, ci_method)) ELSE fn_likely END AS fn_typical,
      CASE WHEN NOT (ci_method = 'classic')
        THEN tn_likely * sqleval__for_leverage(tn_seen / NULLIF(tn, 0) - 1 / NULLIF(tn_cases, 0),
          sqleval__z(ci, ci_method)) ELSE tn_likely END AS tn_typical
    FROM sqleval__sizes_2
  ),
  -- The counts at which slopes are taken: with one more case in each cell (Agresti and Caffo 2000).
  sqleval__smoothed AS (
    SELECT *,
      CASE WHEN (ci_method = 'classic') THEN tp
        ELSE sqleval__smoothed(tp, tp_likely, pos_total, fn_likely) END AS tp_mid,
      CASE WHEN (ci_method = 'classic') THEN fp
        ELSE sqleval__smoothed(fp, fp_likely, neg_total, tn_likely) END AS fp_mid,
      CASE WHEN (ci_method = 'classic') THEN fn
        ELSE sqleval__smoothed(fn, fn_likely, pos_total, tp_likely) END AS fn_mid,
      CASE WHEN (ci_method = 'classic') THEN tn
        ELSE sqleval__smoothed(tn, tn_likely, neg_total, fp_likely) END AS tn_mid
    FROM sqleval__sizes_3
  ),
  sqleval__steps AS (
    SELECT *,
      -- Moves a count a little up and down, to find a formula's slope by it.
      CASE WHEN tp_mid = 0 THEN 0.001::DOUBLE * tp_typical ELSE tp_mid * 1.00001::DOUBLE END AS tp_up,
      tp_mid * 0.99999::DOUBLE AS tp_down,
      CASE WHEN fp_mid = 0 THEN 0.001::DOUBLE * fp_typical ELSE fp_mid * 1.00001::DOUBLE END AS fp_up,
      fp_mid * 0.99999::DOUBLE AS fp_down,
      CASE WHEN fn_mid = 0 THEN 0.001::DOUBLE * fn_typical ELSE fn_mid * 1.00001::DOUBLE END AS fn_up,
      fn_mid * 0.99999::DOUBLE AS fn_down,
      CASE WHEN tn_mid = 0 THEN 0.001::DOUBLE * tn_typical ELSE tn_mid * 1.00001::DOUBLE END AS tn_up,
      tn_mid * 0.99999::DOUBLE AS tn_down
    FROM sqleval__smoothed
  ),
  -- How each formula changes with each count, for the delta method.
  sqleval__slopes AS (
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
        / NULLIF(sqleval__geometric_mean((tp_up + fp_mid) * (tn_mid + fn_mid),
            (tp_up + fn_mid) * (tn_mid + fp_mid)), 0)
        - (tp_down * tn_mid - fp_mid * fn_mid)
        / NULLIF(sqleval__geometric_mean((tp_down + fp_mid) * (tn_mid + fn_mid),
            (tp_down + fn_mid) * (tn_mid + fp_mid)), 0)) / NULLIF(tp_up - tp_down, 0) AS mcc_by_tp,
      ((tp_mid * tn_mid - fp_up * fn_mid)
        / NULLIF(sqleval__geometric_mean((tp_mid + fp_up) * (tn_mid + fn_mid),
            (tp_mid + fn_mid) * (tn_mid + fp_up)), 0)
        - (tp_mid * tn_mid - fp_down * fn_mid)
        / NULLIF(sqleval__geometric_mean((tp_mid + fp_down) * (tn_mid + fn_mid),
            (tp_mid + fn_mid) * (tn_mid + fp_down)), 0)) / NULLIF(fp_up - fp_down, 0) AS mcc_by_fp,
      ((tp_mid * tn_mid - fp_mid * fn_up)
        / NULLIF(sqleval__geometric_mean((tp_mid + fp_mid) * (tn_mid + fn_up),
            (tp_mid + fn_up) * (tn_mid + fp_mid)), 0)
        - (tp_mid * tn_mid - fp_mid * fn_down)
        / NULLIF(sqleval__geometric_mean((tp_mid + fp_mid) * (tn_mid + fn_down),
            (tp_mid + fn_down) * (tn_mid + fp_mid)), 0)) / NULLIF(fn_up - fn_down, 0) AS mcc_by_fn,
      ((tp_mid * tn_up - fp_mid * fn_mid)
        / NULLIF(sqleval__geometric_mean((tp_mid + fp_mid) * (tn_up + fn_mid),
            (tp_mid + fn_mid) * (tn_up + fp_mid)), 0)
        - (tp_mid * tn_down - fp_mid * fn_mid)
        / NULLIF(sqleval__geometric_mean((tp_mid + fp_mid) * (tn_down + fn_mid),
            (tp_mid + fn_mid) * (tn_down + fp_mid)), 0)) / NULLIF(tn_up - tn_down, 0) AS mcc_by_tn,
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
      ((1 + beta::DOUBLE * beta::DOUBLE) * tp_up
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp_up + beta::DOUBLE * beta::DOUBLE * fn_mid
          + fp_mid, 0) - (1 + beta::DOUBLE * beta::DOUBLE) * tp_down
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp_down + beta::DOUBLE * beta::DOUBLE * fn_mid
          + fp_mid, 0)) / NULLIF(tp_up - tp_down, 0) AS fbeta_by_tp,
      ((1 + beta::DOUBLE * beta::DOUBLE) * tp_mid
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp_mid + beta::DOUBLE * beta::DOUBLE * fn_mid
          + fp_up, 0) - (1 + beta::DOUBLE * beta::DOUBLE) * tp_mid
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp_mid + beta::DOUBLE * beta::DOUBLE * fn_mid
          + fp_down, 0)) / NULLIF(fp_up - fp_down, 0) AS fbeta_by_fp,
      ((1 + beta::DOUBLE * beta::DOUBLE) * tp_mid
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp_mid + beta::DOUBLE * beta::DOUBLE * fn_up
          + fp_mid, 0) - (1 + beta::DOUBLE * beta::DOUBLE) * tp_mid
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp_mid + beta::DOUBLE * beta::DOUBLE * fn_down
          + fp_mid, 0)) / NULLIF(fn_up - fn_down, 0) AS fbeta_by_fn,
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
      (CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp_up - fp_mid * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp_up + fp_mid = 0 THEN 0 END
        / NULLIF(tp_up + fp_mid + fn_mid + tn_mid, 0)
        - CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp_down - fp_mid * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp_down + fp_mid = 0 THEN 0 END / NULLIF(tp_down
          + fp_mid + fn_mid + tn_mid, 0)) / NULLIF(tp_up - tp_down, 0) AS net_benefit_by_tp,
      (CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp_mid - fp_up * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp_mid + fp_up = 0 THEN 0 END
        / NULLIF(tp_mid + fp_up + fn_mid + tn_mid, 0)
        - CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp_mid - fp_down * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp_mid + fp_down = 0 THEN 0 END / NULLIF(tp_mid
          + fp_down + fn_mid + tn_mid, 0)) / NULLIF(fp_up - fp_down, 0) AS net_benefit_by_fp,
      (CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp_mid - fp_mid * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp_mid + fp_mid = 0 THEN 0 END
        / NULLIF(tp_mid + fp_mid + fn_up + tn_mid, 0)
        - CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp_mid - fp_mid * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp_mid + fp_mid = 0 THEN 0 END / NULLIF(tp_mid + fp_mid
          + fn_down + tn_mid, 0)) / NULLIF(fn_up - fn_down, 0) AS net_benefit_by_fn,
      (CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp_mid - fp_mid * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp_mid + fp_mid = 0 THEN 0 END
        / NULLIF(tp_mid + fp_mid + fn_mid + tn_up, 0)
        - CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp_mid - fp_mid * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp_mid + fp_mid = 0 THEN 0 END / NULLIF(tp_mid + fp_mid
          + fn_mid + tn_down, 0)) / NULLIF(tn_up - tn_down, 0) AS net_benefit_by_tn
    FROM sqleval__steps
  ),
  -- A variance, or the number of cases behind a share.
  sqleval__spreads AS (
    SELECT *,
      sqleval__mean_variance(placements / NULLIF(positives, 0), positives, pos_placements_squared,
        pos_placements, positive_squares) + sqleval__mean_variance(placements / NULLIF(positives, 0),
        negatives, neg_placements_squared, neg_placements, negative_squares) AS roc_auc_variance,
      4 * (sqleval__mean_variance(placements / NULLIF(positives, 0), positives,
          pos_placements_squared, pos_placements, positive_squares)
        + sqleval__mean_variance(placements / NULLIF(positives, 0), negatives, neg_placements_squared,
          neg_placements, negative_squares)) AS gini_variance,
      (pos_influences_squared - 2 * (precisions / NULLIF(positives, 0)) * pos_influences
        + POWER(precisions / NULLIF(positives, 0), 2) * positive_squares + neg_influences_squared
        + CASE WHEN (ci_method = 'classic')
          THEN POWER(precisions / NULLIF(positives, 0) * (negative_squares / NULLIF(negatives, 0)), 2)
          ELSE 0 END) / NULLIF(positives * positives - positive_squares,
        0) AS average_precision_variance,
      corrected_precisions / NULLIF(positives, 0) AS corrected_ap,
      sqleval__mean_variance(log_loss_value, whole, log_loss_spread_sum, log_loss_spread_sum_2,
        whole_square) AS log_loss_variance,
      sqleval__mean_variance(brier_value, whole, brier_spread_sum, brier_spread_sum_2,
        whole_square) AS brier_variance,
      gaps_squared / NULLIF(ece_variance_sum, 0) / NULLIF(ece_variance_sum, 0) AS ece_variance,
      SQRT(bins_noise_sum) + SQRT(bins_noise_sum_2) + SQRT(bins_noise_sum_3) + SQRT(bins_noise_sum_4)
        + SQRT(bins_noise_sum_5) + SQRT(bins_noise_sum_6) + SQRT(bins_noise_sum_7)
        + SQRT(bins_noise_sum_8) + SQRT(bins_noise_sum_9) + SQRT(bins_noise_sum_10) AS bins_noise,
      tp_value / NULLIF(tp_typical * (whole / NULLIF(lightest, 0)), 0) AS tp_share,
      whole / NULLIF(lightest, 0) AS tp_size,
      tp_typical * (whole / NULLIF(lightest, 0)) AS tp_scale,
      fp_value / NULLIF(fp_typical * (whole / NULLIF(lightest, 0)), 0) AS fp_share,
      fp_typical * (whole / NULLIF(lightest, 0)) AS fp_scale,
      fn_value / NULLIF(fn_typical * (whole / NULLIF(lightest, 0)), 0) AS fn_share,
      fn_typical * (whole / NULLIF(lightest, 0)) AS fn_scale,
      tn_value / NULLIF(tn_typical * (whole / NULLIF(lightest, 0)), 0) AS tn_share,
      tn_typical * (whole / NULLIF(lightest, 0)) AS tn_scale,
      sqleval__effective_size(prevalence_value, tp + fp + fn + tn,
        COALESCE((fn_mid * fn_typical + tp_mid * tp_typical) / NULLIF(fn_mid + tp_mid, 0),
          (pos_total * fn_typical + pos_total * tp_typical) / NULLIF(pos_total + pos_total, 0),
          lightest), COALESCE((fp_mid * fp_typical + tn_mid * tn_typical)
          / NULLIF(fp_mid + tn_mid, 0), (neg_total * fp_typical + neg_total * tn_typical)
          / NULLIF(neg_total + neg_total, 0), lightest)) AS prevalence_size,
      sqleval__effective_size(accuracy_value, tp + fp + fn + tn,
        COALESCE((tn_mid * tn_typical + tp_mid * tp_typical) / NULLIF(tn_mid + tp_mid, 0),
          (neg_total * tn_typical + pos_total * tp_typical) / NULLIF(neg_total + pos_total, 0),
          lightest), COALESCE((fn_mid * fn_typical + fp_mid * fp_typical)
          / NULLIF(fn_mid + fp_mid, 0), (pos_total * fn_typical + neg_total * fp_typical)
          / NULLIF(pos_total + neg_total, 0), lightest)) AS accuracy_size,
      (tp_mid / NULLIF(tp_mid + fn_mid, 0) + tn_mid / NULLIF(tn_mid + fp_mid, 0))
        / 2 AS balanced_accuracy_centre,
      CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND ((NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
          AND (NOT (ci_method = 'classic') OR (tn > 0 OR tn_typical <= lightest * 1.000001::DOUBLE)))
        THEN tp_mid * tp_typical * POWER(balanced_accuracy_by_tp, 2)
        + fp_mid * fp_typical * POWER(balanced_accuracy_by_fp, 2)
        + (fn_mid * fn_typical * POWER(balanced_accuracy_by_fn, 2) + tn_mid * tn_typical
          * POWER(balanced_accuracy_by_tn, 2)) END AS balanced_accuracy_variance,
      sqleval__effective_size(precision_value, tp + fp, tp_typical, fp_typical) AS precision_size,
      sqleval__effective_size(recall_value, tp + fn, tp_typical, fn_typical) AS recall_size,
      2 * tp_mid / NULLIF(2 * tp_mid + fp_mid + fn_mid, 0) AS f1_centre,
      CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
        THEN tp_mid * tp_typical * POWER(f1_by_tp, 2) + fp_mid * fp_typical * POWER(f1_by_fp, 2)
        + fn_mid * fn_typical * POWER(f1_by_fn, 2) END AS f1_variance,
      (tp_mid * tn_mid - fp_mid * fn_mid) / NULLIF(sqleval__geometric_mean((tp_mid + fp_mid)
          * (tn_mid + fn_mid), (tp_mid + fn_mid) * (tn_mid + fp_mid)), 0) AS mcc_centre,
      CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND ((NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
          AND (NOT (ci_method = 'classic') OR (tn > 0 OR tn_typical <= lightest * 1.000001::DOUBLE)))
        THEN tp_mid * tp_typical * POWER(mcc_by_tp, 2) + fp_mid * fp_typical * POWER(mcc_by_fp, 2)
        + (fn_mid * fn_typical * POWER(mcc_by_fn, 2) + tn_mid * tn_typical * POWER(mcc_by_tn, 2))
        END AS mcc_variance,
      tp_mid / NULLIF(tp_mid + fn_mid, 0)
        / NULLIF((tp_mid + fp_mid) / NULLIF(tp_mid + fp_mid + fn_mid + tn_mid, 0), 0) AS lift_centre,
      CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND ((NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
          AND (NOT (ci_method = 'classic') OR (tn > 0 OR tn_typical <= lightest * 1.000001::DOUBLE)))
        THEN tp_mid * tp_typical * POWER(lift_by_tp, 2) + fp_mid * fp_typical * POWER(lift_by_fp, 2)
        + (fn_mid * fn_typical * POWER(lift_by_fn, 2) + tn_mid * tn_typical * POWER(lift_by_tn, 2))
        END AS lift_variance,
      flagged_value / NULLIF(COALESCE((fp_mid * fp_typical + tp_mid * tp_typical + uf * uf_typical)
          / NULLIF(fp_mid + tp_mid + uf, 0),
          (neg_total * fp_typical + pos_total * tp_typical + uf * uf_typical)
          / NULLIF(neg_total + pos_total + uf, 0), lightest)
        * ((whole + uf + uu) / NULLIF(lightest, 0)), 0) AS flagged_share,
      (whole + uf + uu) / NULLIF(lightest, 0) AS flagged_size,
      COALESCE((fp_mid * fp_typical + tp_mid * tp_typical + uf * uf_typical)
        / NULLIF(fp_mid + tp_mid + uf, 0),
        (neg_total * fp_typical + pos_total * tp_typical + uf * uf_typical)
        / NULLIF(neg_total + pos_total + uf, 0), lightest)
        * ((whole + uf + uu) / NULLIF(lightest, 0)) AS flagged_scale,
      sqleval__effective_size(flagged_rate_value, tp + (fp + uf) + fn + (tn + uu),
        COALESCE((fp_mid * fp_typical + tp_mid * tp_typical + uf * uf_typical)
          / NULLIF(fp_mid + tp_mid + uf, 0),
          (neg_total * fp_typical + pos_total * tp_typical + uf * uf_typical)
          / NULLIF(neg_total + pos_total + uf, 0), lightest),
        COALESCE((fn_mid * fn_typical + tn_mid * tn_typical + uu * uu_typical)
          / NULLIF(fn_mid + tn_mid + uu, 0), (pos_total * fn_typical + neg_total * tn_typical + uu
            * uu_typical) / NULLIF(pos_total + neg_total + uu, 0), lightest)) AS flagged_rate_size,
      sqleval__effective_size(specificity_value, tn + fp, tn_typical, fp_typical) AS specificity_size,
      sqleval__effective_size(npv_value, tn + fn, tn_typical, fn_typical) AS npv_size,
      sqleval__effective_size(fpr_value, fp + tn, fp_typical, tn_typical) AS fpr_size,
      sqleval__effective_size(fnr_value, tp + fn, fn_typical, tp_typical) AS fnr_size,
      sqleval__effective_size(fdr_value, tp + fp, fp_typical, tp_typical) AS fdr_size,
      (1 + beta::DOUBLE * beta::DOUBLE) * tp_mid / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp_mid
        + beta::DOUBLE * beta::DOUBLE * fn_mid + fp_mid, 0) AS fbeta_centre,
      CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
        THEN tp_mid * tp_typical * POWER(fbeta_by_tp, 2) + fp_mid * fp_typical * POWER(fbeta_by_fp, 2)
        + fn_mid * fn_typical * POWER(fbeta_by_fn, 2) END AS fbeta_variance,
      2 * (tp_mid * tn_mid - fp_mid * fn_mid) / NULLIF((tp_mid + fp_mid) * (fp_mid + tn_mid)
        + (tp_mid + fn_mid) * (fn_mid + tn_mid), 0) AS kappa_centre,
      CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND ((NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
          AND (NOT (ci_method = 'classic') OR (tn > 0 OR tn_typical <= lightest * 1.000001::DOUBLE)))
        THEN tp_mid * tp_typical * POWER(kappa_by_tp, 2) + fp_mid * fp_typical * POWER(kappa_by_fp, 2)
        + (fn_mid * fn_typical * POWER(kappa_by_fn, 2) + tn_mid * tn_typical * POWER(kappa_by_tn, 2))
        END AS kappa_variance,
      sqleval__effective_size(jaccard_value, tp + fp + fn, tp_typical,
        COALESCE((fn_mid * fn_typical + fp_mid * fp_typical) / NULLIF(fn_mid + fp_mid, 0),
          (pos_total * fn_typical + neg_total * fp_typical) / NULLIF(pos_total + neg_total, 0),
          lightest)) AS jaccard_size,
      tp_mid / NULLIF(tp_mid + fn_mid, 0) - fp_mid / NULLIF(fp_mid + tn_mid, 0) AS youden_centre,
      CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND ((NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
          AND (NOT (ci_method = 'classic') OR (tn > 0 OR tn_typical <= lightest * 1.000001::DOUBLE)))
        THEN tp_mid * tp_typical * POWER(youden_by_tp, 2)
        + fp_mid * fp_typical * POWER(youden_by_fp, 2) + (fn_mid * fn_typical * POWER(youden_by_fn, 2)
          + tn_mid * tn_typical * POWER(youden_by_tn, 2)) END AS youden_variance,
      tp_mid / NULLIF(tp_mid + fp_mid, 0) - fn_mid / NULLIF(tn_mid + fn_mid, 0) AS markedness_centre,
      CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND ((NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
          AND (NOT (ci_method = 'classic') OR (tn > 0 OR tn_typical <= lightest * 1.000001::DOUBLE)))
        THEN tp_mid * tp_typical * POWER(markedness_by_tp, 2)
        + fp_mid * fp_typical * POWER(markedness_by_fp, 2)
        + (fn_mid * fn_typical * POWER(markedness_by_fn, 2)
          + tn_mid * tn_typical * POWER(markedness_by_tn, 2)) END AS markedness_variance,
      tp_mid / NULLIF(tp_mid + fn_mid, 0)
        / NULLIF(fp_mid / NULLIF(fp_mid + tn_mid, 0), 0) AS lr_positive_centre,
      CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND ((NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
          AND (NOT (ci_method = 'classic') OR (tn > 0 OR tn_typical <= lightest * 1.000001::DOUBLE)))
        THEN tp_mid * tp_typical * POWER(lr_positive_by_tp, 2)
        + fp_mid * fp_typical * POWER(lr_positive_by_fp, 2)
        + (fn_mid * fn_typical * POWER(lr_positive_by_fn, 2)
          + tn_mid * tn_typical * POWER(lr_positive_by_tn, 2)) END AS lr_positive_variance,
      fn_mid / NULLIF(tp_mid + fn_mid, 0)
        / NULLIF(tn_mid / NULLIF(tn_mid + fp_mid, 0), 0) AS lr_negative_centre,
      CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND ((NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
          AND (NOT (ci_method = 'classic') OR (tn > 0 OR tn_typical <= lightest * 1.000001::DOUBLE)))
        THEN tp_mid * tp_typical * POWER(lr_negative_by_tp, 2)
        + fp_mid * fp_typical * POWER(lr_negative_by_fp, 2)
        + (fn_mid * fn_typical * POWER(lr_negative_by_fn, 2)
          + tn_mid * tn_typical * POWER(lr_negative_by_tn, 2)) END AS lr_negative_variance,
      tp_mid * tn_mid / NULLIF(fp_mid * fn_mid, 0) AS odds_ratio_centre,
      CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND ((NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
          AND (NOT (ci_method = 'classic') OR (tn > 0 OR tn_typical <= lightest * 1.000001::DOUBLE)))
        THEN tp_mid * tp_typical * POWER(odds_ratio_by_tp, 2)
        + fp_mid * fp_typical * POWER(odds_ratio_by_fp, 2)
        + (fn_mid * fn_typical * POWER(odds_ratio_by_fn, 2)
          + tn_mid * tn_typical * POWER(odds_ratio_by_tn, 2)) END AS odds_ratio_variance,
      CASE WHEN (direction = 'lower') THEN NULL
        WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
        THEN tp_mid - fp_mid * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
        WHEN sqleval__cut(threshold) > 1 AND tp_mid + fp_mid = 0 THEN 0 END
        / NULLIF(tp_mid + fp_mid + fn_mid + tn_mid, 0) AS net_benefit_centre,
      CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND ((NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
          AND (NOT (ci_method = 'classic') OR (tn > 0 OR tn_typical <= lightest * 1.000001::DOUBLE)))
        THEN tp_mid * tp_typical * POWER(net_benefit_by_tp, 2)
        + fp_mid * fp_typical * POWER(net_benefit_by_fp, 2)
        + (fn_mid * fn_typical * POWER(net_benefit_by_fn, 2)
          + tn_mid * tn_typical * POWER(net_benefit_by_tn, 2)) END AS net_benefit_variance
    FROM sqleval__slopes
  ),
  sqleval__any AS (
    SELECT * EXCLUDE (amounts, cases, float32, invalid, is_unscored, letters, missing, other)
    FROM sqleval__flags
    WHERE (cluster IS NOT NULL)
  ),
  sqleval__flag_shares AS (
    SELECT * EXCLUDE (flagged, neg, neg_square, pos, pos_square, probability, unlabeled_flag),
      COALESCE(CAST(CAST(flagged AS INT) AS DOUBLE), unlabeled_flag) AS flag
    FROM sqleval__any
  ),
  sqleval__scored AS (
    SELECT * EXCLUDE (unlabeled_score)
    FROM sqleval__flag_shares
    WHERE COALESCE(score_, unlabeled_score) IS NOT NULL
  ),
  sqleval__alike AS (
    SELECT group_1, y, flag, cluster_key, SUM(weight_) AS weight_, SUM(square) AS square,
      MIN(score_) AS score_, MIN(case_weight) AS case_weight
    FROM sqleval__scored
    GROUP BY group_1, y, flag, cluster_key
  ),
  -- Splits each row's weight by class, so that it is a tally of one row. Rows of equal level tie.
  sqleval__classes AS (
    SELECT
      *, CASE WHEN y THEN weight_ ELSE 0 END AS pos, CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg,
      CASE WHEN y THEN square ELSE 0 END AS pos_square,
      CASE WHEN NOT y THEN square ELSE 0 END AS neg_square
    FROM sqleval__alike
  ),
  sqleval__unlabeled AS (
    SELECT *,
      CASE WHEN y IS NULL THEN flag END AS unlabeled_flag
    FROM sqleval__classes
  ),
  sqleval__confusion_2 AS (
    SELECT group_1,
      -- The cases with no label: uf are flagged, and uu are unflagged.
      COALESCE(SUM(weight_ * unlabeled_flag), 0) AS uf,
      COALESCE(SUM(weight_ * (1 - unlabeled_flag)), 0) AS uu,
      COALESCE(SUM(square * unlabeled_flag), 0) AS uf_square,
      COALESCE(SUM(square * (1 - unlabeled_flag)), 0) AS uu_square,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y THEN square END), 0) AS pos_total_square,
      COALESCE(SUM(CASE WHEN NOT y THEN square END), 0) AS neg_total_square,
      MIN(CASE WHEN score_ IS NOT NULL THEN case_weight END) AS lightest,
      COALESCE(SUM(CASE WHEN y THEN weight_ * flag END), 0) AS tp,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ * flag END), 0) AS fp,
      COALESCE(SUM(CASE WHEN y THEN weight_ * (1 - flag) END), 0) AS fn,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ * (1 - flag) END), 0) AS tn,
      COALESCE(SUM(CASE WHEN y THEN square * flag END), 0) AS tp_square,
      COALESCE(SUM(CASE WHEN NOT y THEN square * flag END), 0) AS fp_square,
      COALESCE(SUM(CASE WHEN y THEN square * (1 - flag) END), 0) AS fn_square,
      COALESCE(SUM(CASE WHEN NOT y THEN square * (1 - flag) END), 0) AS tn_square
    FROM sqleval__unlabeled
    GROUP BY group_1
  ),
  sqleval__sizes_4 AS (
    SELECT *, pos_total + neg_total AS whole,
      pos_total_square / NULLIF(pos_total, 0) AS pos_typical,
      neg_total_square / NULLIF(neg_total, 0) AS neg_typical,
      tp_square / NULLIF(tp, 0) AS tp_seen, fp_square / NULLIF(fp, 0) AS fp_seen,
      fn_square / NULLIF(fn, 0) AS fn_seen, tn_square / NULLIF(tn, 0) AS tn_seen,
      COALESCE(uf_square / NULLIF(uf, 0), lightest, 1::DOUBLE) AS uf_typical,
      COALESCE(uu_square / NULLIF(uu, 0), lightest, 1::DOUBLE) AS uu_typical
    FROM sqleval__confusion_2
  ),
  sqleval__sizes_5 AS (
    SELECT *,
      COALESCE(tp_seen, pos_typical, lightest) AS tp_likely,
      COALESCE(fp_seen, neg_typical, lightest) AS fp_likely,
      COALESCE(fn_seen, pos_typical, lightest) AS fn_likely,
      COALESCE(tn_seen, neg_typical, lightest) AS tn_likely
    FROM sqleval__sizes_4
  ),
  sqleval__steps_2 AS (
    SELECT *,
      -- Moves a count a little up and down, to find a formula's slope by it.
      CASE WHEN tp = 0 THEN 0.001::DOUBLE * tp_likely ELSE tp * 1.00001::DOUBLE END AS tp_up,
      tp * 0.99999::DOUBLE AS tp_down,
      CASE WHEN fp = 0 THEN 0.001::DOUBLE * fp_likely ELSE fp * 1.00001::DOUBLE END AS fp_up,
      fp * 0.99999::DOUBLE AS fp_down,
      CASE WHEN fn = 0 THEN 0.001::DOUBLE * fn_likely ELSE fn * 1.00001::DOUBLE END AS fn_up,
      fn * 0.99999::DOUBLE AS fn_down,
      CASE WHEN tn = 0 THEN 0.001::DOUBLE * tn_likely ELSE tn * 1.00001::DOUBLE END AS tn_up,
      tn * 0.99999::DOUBLE AS tn_down,
      CASE WHEN uf = 0 THEN 0.001::DOUBLE * uf_typical ELSE uf * 1.00001::DOUBLE END AS uf_up,
      uf * 0.99999::DOUBLE AS uf_down,
      CASE WHEN uu = 0 THEN 0.001::DOUBLE * uu_typical ELSE uu * 1.00001::DOUBLE END AS uu_up,
      uu * 0.99999::DOUBLE AS uu_down
    FROM sqleval__sizes_5
  ),
  sqleval__slopes_2 AS (
    SELECT *,
      (tp_up - tp_down) / NULLIF(tp_up - tp_down, 0) AS tp_by_tp,
      0::DOUBLE AS tp_by_fp, 0::DOUBLE AS tp_by_fn, 0::DOUBLE AS tp_by_tn, 0::DOUBLE AS tp_by_uf,
      0::DOUBLE AS tp_by_uu,
      0::DOUBLE AS fp_by_tp,
      (fp_up - fp_down) / NULLIF(fp_up - fp_down, 0) AS fp_by_fp,
      0::DOUBLE AS fp_by_fn, 0::DOUBLE AS fp_by_tn, 0::DOUBLE AS fp_by_uf, 0::DOUBLE AS fp_by_uu,
      0::DOUBLE AS fn_by_tp, 0::DOUBLE AS fn_by_fp,
      (fn_up - fn_down) / NULLIF(fn_up - fn_down, 0) AS fn_by_fn,
      0::DOUBLE AS fn_by_tn, 0::DOUBLE AS fn_by_uf, 0::DOUBLE AS fn_by_uu,
      0::DOUBLE AS tn_by_tp, 0::DOUBLE AS tn_by_fp, 0::DOUBLE AS tn_by_fn,
      (tn_up - tn_down) / NULLIF(tn_up - tn_down, 0) AS tn_by_tn,
      0::DOUBLE AS tn_by_uf, 0::DOUBLE AS tn_by_uu,
      ((tp_up + fn) / NULLIF(tp_up + fp + fn + tn, 0) - (tp_down + fn)
        / NULLIF(tp_down + fp + fn + tn, 0)) / NULLIF(tp_up - tp_down, 0) AS prevalence_by_tp,
      ((tp + fn) / NULLIF(tp + fp_up + fn + tn, 0) - (tp + fn) / NULLIF(tp + fp_down + fn + tn, 0))
        / NULLIF(fp_up - fp_down, 0) AS prevalence_by_fp,
      ((tp + fn_up) / NULLIF(tp + fp + fn_up + tn, 0) - (tp + fn_down)
        / NULLIF(tp + fp + fn_down + tn, 0)) / NULLIF(fn_up - fn_down, 0) AS prevalence_by_fn,
      ((tp + fn) / NULLIF(tp + fp + fn + tn_up, 0) - (tp + fn) / NULLIF(tp + fp + fn + tn_down, 0))
        / NULLIF(tn_up - tn_down, 0) AS prevalence_by_tn,
      0::DOUBLE AS prevalence_by_uf, 0::DOUBLE AS prevalence_by_uu,
      ((tp_up + tn) / NULLIF(tp_up + fp + fn + tn, 0) - (tp_down + tn)
        / NULLIF(tp_down + fp + fn + tn, 0)) / NULLIF(tp_up - tp_down, 0) AS accuracy_by_tp,
      ((tp + tn) / NULLIF(tp + fp_up + fn + tn, 0) - (tp + tn) / NULLIF(tp + fp_down + fn + tn, 0))
        / NULLIF(fp_up - fp_down, 0) AS accuracy_by_fp,
      ((tp + tn) / NULLIF(tp + fp + fn_up + tn, 0) - (tp + tn) / NULLIF(tp + fp + fn_down + tn, 0))
        / NULLIF(fn_up - fn_down, 0) AS accuracy_by_fn,
      ((tp + tn_up) / NULLIF(tp + fp + fn + tn_up, 0) - (tp + tn_down)
        / NULLIF(tp + fp + fn + tn_down, 0)) / NULLIF(tn_up - tn_down, 0) AS accuracy_by_tn,
      0::DOUBLE AS accuracy_by_uf, 0::DOUBLE AS accuracy_by_uu,
      ((tp_up / NULLIF(tp_up + fn, 0) + tn / NULLIF(tn + fp, 0)) / 2
        - (tp_down / NULLIF(tp_down + fn, 0) + tn / NULLIF(tn + fp, 0)) / 2)
        / NULLIF(tp_up - tp_down, 0) AS balanced_accuracy_by_tp,
      ((tp / NULLIF(tp + fn, 0) + tn / NULLIF(tn + fp_up, 0)) / 2 - (tp / NULLIF(tp + fn, 0) + tn
          / NULLIF(tn + fp_down, 0)) / 2) / NULLIF(fp_up - fp_down, 0) AS balanced_accuracy_by_fp,
      ((tp / NULLIF(tp + fn_up, 0) + tn / NULLIF(tn + fp, 0)) / 2 - (tp / NULLIF(tp + fn_down, 0)
          + tn / NULLIF(tn + fp, 0)) / 2) / NULLIF(fn_up - fn_down, 0) AS balanced_accuracy_by_fn,
      ((tp / NULLIF(tp + fn, 0) + tn_up / NULLIF(tn_up + fp, 0)) / 2
        - (tp / NULLIF(tp + fn, 0) + tn_down / NULLIF(tn_down + fp, 0)) / 2)
        / NULLIF(tn_up - tn_down, 0) AS balanced_accuracy_by_tn,
      0::DOUBLE AS balanced_accuracy_by_uf, 0::DOUBLE AS balanced_accuracy_by_uu,
      (tp_up / NULLIF(tp_up + fp, 0) - tp_down / NULLIF(tp_down + fp, 0))
        / NULLIF(tp_up - tp_down, 0) AS precision_by_tp,
      (tp / NULLIF(tp + fp_up, 0) - tp / NULLIF(tp + fp_down, 0))
        / NULLIF(fp_up - fp_down, 0) AS precision_by_fp,
      0::DOUBLE AS precision_by_fn, 0::DOUBLE AS precision_by_tn, 0::DOUBLE AS precision_by_uf,
      0::DOUBLE AS precision_by_uu,
      (tp_up / NULLIF(tp_up + fn, 0) - tp_down / NULLIF(tp_down + fn, 0))
        / NULLIF(tp_up - tp_down, 0) AS recall_by_tp,
      0::DOUBLE AS recall_by_fp,
      (tp / NULLIF(tp + fn_up, 0) - tp / NULLIF(tp + fn_down, 0))
        / NULLIF(fn_up - fn_down, 0) AS recall_by_fn,
      0::DOUBLE AS recall_by_tn, 0::DOUBLE AS recall_by_uf, 0::DOUBLE AS recall_by_uu,
      (2 * tp_up / NULLIF(2 * tp_up + fp + fn, 0) - 2 * tp_down / NULLIF(2 * tp_down + fp + fn, 0))
        / NULLIF(tp_up - tp_down, 0) AS f1_by_tp,
      (2 * tp / NULLIF(2 * tp + fp_up + fn, 0) - 2 * tp / NULLIF(2 * tp + fp_down + fn, 0))
        / NULLIF(fp_up - fp_down, 0) AS f1_by_fp,
      (2 * tp / NULLIF(2 * tp + fp + fn_up, 0) - 2 * tp / NULLIF(2 * tp + fp + fn_down, 0))
        / NULLIF(fn_up - fn_down, 0) AS f1_by_fn,
      0::DOUBLE AS f1_by_tn, 0::DOUBLE AS f1_by_uf, 0::DOUBLE AS f1_by_uu,
      ((tp_up * tn - fp * fn) / NULLIF(sqleval__geometric_mean((tp_up + fp) * (tn + fn),
            (tp_up + fn) * (tn + fp)), 0) - (tp_down * tn - fp * fn)
        / NULLIF(sqleval__geometric_mean((tp_down + fp) * (tn + fn), (tp_down + fn) * (tn + fp)), 0))
        / NULLIF(tp_up - tp_down, 0) AS mcc_by_tp,
      ((tp * tn - fp_up * fn) / NULLIF(sqleval__geometric_mean((tp + fp_up) * (tn + fn),
            (tp + fn) * (tn + fp_up)), 0) - (tp * tn - fp_down * fn)
        / NULLIF(sqleval__geometric_mean((tp + fp_down) * (tn + fn), (tp + fn) * (tn + fp_down)), 0))
        / NULLIF(fp_up - fp_down, 0) AS mcc_by_fp,
      ((tp * tn - fp * fn_up) / NULLIF(sqleval__geometric_mean((tp + fp) * (tn + fn_up),
            (tp + fn_up) * (tn + fp)), 0) - (tp * tn - fp * fn_down)
        / NULLIF(sqleval__geometric_mean((tp + fp) * (tn + fn_down), (tp + fn_down) * (tn + fp)), 0))
        / NULLIF(fn_up - fn_down, 0) AS mcc_by_fn,
      ((tp * tn_up - fp * fn) / NULLIF(sqleval__geometric_mean((tp + fp) * (tn_up + fn),
            (tp + fn) * (tn_up + fp)), 0) - (tp * tn_down - fp * fn)
        / NULLIF(sqleval__geometric_mean((tp + fp) * (tn_down + fn), (tp + fn) * (tn_down + fp)), 0))
        / NULLIF(tn_up - tn_down, 0) AS mcc_by_tn,
      0::DOUBLE AS mcc_by_uf, 0::DOUBLE AS mcc_by_uu,
      (tp_up / NULLIF(tp_up + fn, 0) / NULLIF((tp_up + fp) / NULLIF(tp_up + fp + fn + tn, 0), 0)
        - tp_down / NULLIF(tp_down + fn, 0) / NULLIF((tp_down + fp)
          / NULLIF(tp_down + fp + fn + tn, 0), 0)) / NULLIF(tp_up - tp_down, 0) AS lift_by_tp,
      (tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp_up) / NULLIF(tp + fp_up + fn + tn, 0), 0)
        - tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp_down) / NULLIF(tp + fp_down + fn + tn, 0), 0))
        / NULLIF(fp_up - fp_down, 0) AS lift_by_fp,
      (tp / NULLIF(tp + fn_up, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn_up + tn, 0), 0)
        - tp / NULLIF(tp + fn_down, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn_down + tn, 0), 0))
        / NULLIF(fn_up - fn_down, 0) AS lift_by_fn,
      (tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn_up, 0), 0)
        - tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn_down, 0), 0))
        / NULLIF(tn_up - tn_down, 0) AS lift_by_tn,
      0::DOUBLE AS lift_by_uf, 0::DOUBLE AS lift_by_uu,
      (tp_up + (fp + uf) - (tp_down + (fp + uf))) / NULLIF(tp_up - tp_down, 0) AS flagged_by_tp,
      (tp + (fp_up + uf) - (tp + (fp_down + uf))) / NULLIF(fp_up - fp_down, 0) AS flagged_by_fp,
      0::DOUBLE AS flagged_by_fn, 0::DOUBLE AS flagged_by_tn,
      (tp + (fp + uf_up) - (tp + (fp + uf_down))) / NULLIF(uf_up - uf_down, 0) AS flagged_by_uf,
      0::DOUBLE AS flagged_by_uu,
      ((tp_up + (fp + uf)) / NULLIF(tp_up + (fp + uf) + fn + (tn + uu), 0)
        - (tp_down + (fp + uf)) / NULLIF(tp_down + (fp + uf) + fn + (tn + uu), 0))
        / NULLIF(tp_up - tp_down, 0) AS flagged_rate_by_tp,
      ((tp + (fp_up + uf)) / NULLIF(tp + (fp_up + uf) + fn + (tn + uu), 0)
        - (tp + (fp_down + uf)) / NULLIF(tp + (fp_down + uf) + fn + (tn + uu), 0))
        / NULLIF(fp_up - fp_down, 0) AS flagged_rate_by_fp,
      ((tp + (fp + uf)) / NULLIF(tp + (fp + uf) + fn_up + (tn + uu), 0) - (tp + (fp + uf)) / NULLIF(tp
          + (fp + uf) + fn_down + (tn + uu), 0)) / NULLIF(fn_up - fn_down, 0) AS flagged_rate_by_fn,
      ((tp + (fp + uf)) / NULLIF(tp + (fp + uf) + fn + (tn_up + uu), 0) - (tp + (fp + uf)) / NULLIF(tp
          + (fp + uf) + fn + (tn_down + uu), 0)) / NULLIF(tn_up - tn_down, 0) AS flagged_rate_by_tn,
      ((tp + (fp + uf_up)) / NULLIF(tp + (fp + uf_up) + fn + (tn + uu), 0)
        - (tp + (fp + uf_down)) / NULLIF(tp + (fp + uf_down) + fn + (tn + uu), 0))
        / NULLIF(uf_up - uf_down, 0) AS flagged_rate_by_uf,
      ((tp + (fp + uf)) / NULLIF(tp + (fp + uf) + fn + (tn + uu_up), 0) - (tp + (fp + uf)) / NULLIF(tp
          + (fp + uf) + fn + (tn + uu_down), 0)) / NULLIF(uu_up - uu_down, 0) AS flagged_rate_by_uu,
      0::DOUBLE AS specificity_by_tp,
      (tn / NULLIF(tn + fp_up, 0) - tn / NULLIF(tn + fp_down, 0))
        / NULLIF(fp_up - fp_down, 0) AS specificity_by_fp,
      0::DOUBLE AS specificity_by_fn,
      (tn_up / NULLIF(tn_up + fp, 0) - tn_down / NULLIF(tn_down + fp, 0))
        / NULLIF(tn_up - tn_down, 0) AS specificity_by_tn,
      0::DOUBLE AS specificity_by_uf, 0::DOUBLE AS specificity_by_uu,
      0::DOUBLE AS npv_by_tp, 0::DOUBLE AS npv_by_fp,
      (tn / NULLIF(tn + fn_up, 0) - tn / NULLIF(tn + fn_down, 0))
        / NULLIF(fn_up - fn_down, 0) AS npv_by_fn,
      (tn_up / NULLIF(tn_up + fn, 0) - tn_down / NULLIF(tn_down + fn, 0))
        / NULLIF(tn_up - tn_down, 0) AS npv_by_tn,
      0::DOUBLE AS npv_by_uf, 0::DOUBLE AS npv_by_uu,
      0::DOUBLE AS fpr_by_tp,
      (fp_up / NULLIF(fp_up + tn, 0) - fp_down / NULLIF(fp_down + tn, 0))
        / NULLIF(fp_up - fp_down, 0) AS fpr_by_fp,
      0::DOUBLE AS fpr_by_fn,
      (fp / NULLIF(fp + tn_up, 0) - fp / NULLIF(fp + tn_down, 0))
        / NULLIF(tn_up - tn_down, 0) AS fpr_by_tn,
      0::DOUBLE AS fpr_by_uf, 0::DOUBLE AS fpr_by_uu,
      (fn / NULLIF(tp_up + fn, 0) - fn / NULLIF(tp_down + fn, 0))
        / NULLIF(tp_up - tp_down, 0) AS fnr_by_tp,
      0::DOUBLE AS fnr_by_fp,
      (fn_up / NULLIF(tp + fn_up, 0) - fn_down / NULLIF(tp + fn_down, 0))
        / NULLIF(fn_up - fn_down, 0) AS fnr_by_fn,
      0::DOUBLE AS fnr_by_tn, 0::DOUBLE AS fnr_by_uf, 0::DOUBLE AS fnr_by_uu,
      (fp / NULLIF(tp_up + fp, 0) - fp / NULLIF(tp_down + fp, 0))
        / NULLIF(tp_up - tp_down, 0) AS fdr_by_tp,
      (fp_up / NULLIF(tp + fp_up, 0) - fp_down / NULLIF(tp + fp_down, 0))
        / NULLIF(fp_up - fp_down, 0) AS fdr_by_fp,
      0::DOUBLE AS fdr_by_fn, 0::DOUBLE AS fdr_by_tn, 0::DOUBLE AS fdr_by_uf, 0::DOUBLE AS fdr_by_uu,
      ((1 + beta::DOUBLE * beta::DOUBLE) * tp_up
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp_up + beta::DOUBLE * beta::DOUBLE * fn + fp, 0)
        - (1 + beta::DOUBLE * beta::DOUBLE) * tp_down
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp_down + beta::DOUBLE * beta::DOUBLE * fn + fp,
          0)) / NULLIF(tp_up - tp_down, 0) AS fbeta_by_tp,
      ((1 + beta::DOUBLE * beta::DOUBLE) * tp
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp + beta::DOUBLE * beta::DOUBLE * fn + fp_up, 0)
        - (1 + beta::DOUBLE * beta::DOUBLE) * tp
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp + beta::DOUBLE * beta::DOUBLE * fn + fp_down,
          0)) / NULLIF(fp_up - fp_down, 0) AS fbeta_by_fp,
      ((1 + beta::DOUBLE * beta::DOUBLE) * tp
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp + beta::DOUBLE * beta::DOUBLE * fn_up + fp, 0)
        - (1 + beta::DOUBLE * beta::DOUBLE) * tp
        / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp + beta::DOUBLE * beta::DOUBLE * fn_down + fp,
          0)) / NULLIF(fn_up - fn_down, 0) AS fbeta_by_fn,
      0::DOUBLE AS fbeta_by_tn, 0::DOUBLE AS fbeta_by_uf, 0::DOUBLE AS fbeta_by_uu,
      (2 * (tp_up * tn - fp * fn) / NULLIF((tp_up + fp) * (fp + tn) + (tp_up + fn) * (fn + tn), 0)
        - 2 * (tp_down * tn - fp * fn) / NULLIF((tp_down + fp) * (fp + tn)
          + (tp_down + fn) * (fn + tn), 0)) / NULLIF(tp_up - tp_down, 0) AS kappa_by_tp,
      (2 * (tp * tn - fp_up * fn) / NULLIF((tp + fp_up) * (fp_up + tn) + (tp + fn) * (fn + tn), 0)
        - 2 * (tp * tn - fp_down * fn) / NULLIF((tp + fp_down) * (fp_down + tn)
          + (tp + fn) * (fn + tn), 0)) / NULLIF(fp_up - fp_down, 0) AS kappa_by_fp,
      (2 * (tp * tn - fp * fn_up) / NULLIF((tp + fp) * (fp + tn) + (tp + fn_up) * (fn_up + tn), 0)
        - 2 * (tp * tn - fp * fn_down) / NULLIF((tp + fp) * (fp + tn)
          + (tp + fn_down) * (fn_down + tn), 0)) / NULLIF(fn_up - fn_down, 0) AS kappa_by_fn,
      (2 * (tp * tn_up - fp * fn) / NULLIF((tp + fp) * (fp + tn_up) + (tp + fn) * (fn + tn_up), 0)
        - 2 * (tp * tn_down - fp * fn) / NULLIF((tp + fp) * (fp + tn_down)
          + (tp + fn) * (fn + tn_down), 0)) / NULLIF(tn_up - tn_down, 0) AS kappa_by_tn,
      0::DOUBLE AS kappa_by_uf, 0::DOUBLE AS kappa_by_uu,
      (tp_up / NULLIF(tp_up + fp + fn, 0) - tp_down / NULLIF(tp_down + fp + fn, 0))
        / NULLIF(tp_up - tp_down, 0) AS jaccard_by_tp,
      (tp / NULLIF(tp + fp_up + fn, 0) - tp / NULLIF(tp + fp_down + fn, 0))
        / NULLIF(fp_up - fp_down, 0) AS jaccard_by_fp,
      (tp / NULLIF(tp + fp + fn_up, 0) - tp / NULLIF(tp + fp + fn_down, 0))
        / NULLIF(fn_up - fn_down, 0) AS jaccard_by_fn,
      0::DOUBLE AS jaccard_by_tn, 0::DOUBLE AS jaccard_by_uf, 0::DOUBLE AS jaccard_by_uu,
      (tp_up / NULLIF(tp_up + fn, 0) - fp / NULLIF(fp + tn, 0) - (tp_down / NULLIF(tp_down + fn, 0)
          - fp / NULLIF(fp + tn, 0))) / NULLIF(tp_up - tp_down, 0) AS youden_by_tp,
      (tp / NULLIF(tp + fn, 0) - fp_up / NULLIF(fp_up + tn, 0) - (tp / NULLIF(tp + fn, 0)
          - fp_down / NULLIF(fp_down + tn, 0))) / NULLIF(fp_up - fp_down, 0) AS youden_by_fp,
      (tp / NULLIF(tp + fn_up, 0) - fp / NULLIF(fp + tn, 0) - (tp / NULLIF(tp + fn_down, 0)
          - fp / NULLIF(fp + tn, 0))) / NULLIF(fn_up - fn_down, 0) AS youden_by_fn,
      (tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn_up, 0) - (tp / NULLIF(tp + fn, 0)
          - fp / NULLIF(fp + tn_down, 0))) / NULLIF(tn_up - tn_down, 0) AS youden_by_tn,
      0::DOUBLE AS youden_by_uf, 0::DOUBLE AS youden_by_uu,
      (tp_up / NULLIF(tp_up + fp, 0) - fn / NULLIF(tn + fn, 0) - (tp_down / NULLIF(tp_down + fp, 0)
          - fn / NULLIF(tn + fn, 0))) / NULLIF(tp_up - tp_down, 0) AS markedness_by_tp,
      (tp / NULLIF(tp + fp_up, 0) - fn / NULLIF(tn + fn, 0) - (tp / NULLIF(tp + fp_down, 0)
          - fn / NULLIF(tn + fn, 0))) / NULLIF(fp_up - fp_down, 0) AS markedness_by_fp,
      (tp / NULLIF(tp + fp, 0) - fn_up / NULLIF(tn + fn_up, 0) - (tp / NULLIF(tp + fp, 0)
          - fn_down / NULLIF(tn + fn_down, 0))) / NULLIF(fn_up - fn_down, 0) AS markedness_by_fn,
      (tp / NULLIF(tp + fp, 0) - fn / NULLIF(tn_up + fn, 0) - (tp / NULLIF(tp + fp, 0)
          - fn / NULLIF(tn_down + fn, 0))) / NULLIF(tn_up - tn_down, 0) AS markedness_by_tn,
      0::DOUBLE AS markedness_by_uf, 0::DOUBLE AS markedness_by_uu,
      (tp_up / NULLIF(tp_up + fn, 0) / NULLIF(fp / NULLIF(fp + tn, 0), 0)
        - tp_down / NULLIF(tp_down + fn, 0) / NULLIF(fp / NULLIF(fp + tn, 0), 0))
        / NULLIF(tp_up - tp_down, 0) AS lr_positive_by_tp,
      (tp / NULLIF(tp + fn, 0) / NULLIF(fp_up / NULLIF(fp_up + tn, 0), 0)
        - tp / NULLIF(tp + fn, 0) / NULLIF(fp_down / NULLIF(fp_down + tn, 0), 0))
        / NULLIF(fp_up - fp_down, 0) AS lr_positive_by_fp,
      (tp / NULLIF(tp + fn_up, 0) / NULLIF(fp / NULLIF(fp + tn, 0), 0) - tp / NULLIF(tp + fn_down, 0)
        / NULLIF(fp / NULLIF(fp + tn, 0), 0)) / NULLIF(fn_up - fn_down, 0) AS lr_positive_by_fn,
      (tp / NULLIF(tp + fn, 0) / NULLIF(fp / NULLIF(fp + tn_up, 0), 0) - tp / NULLIF(tp + fn, 0)
        / NULLIF(fp / NULLIF(fp + tn_down, 0), 0)) / NULLIF(tn_up - tn_down, 0) AS lr_positive_by_tn,
      0::DOUBLE AS lr_positive_by_uf, 0::DOUBLE AS lr_positive_by_uu,
      (fn / NULLIF(tp_up + fn, 0) / NULLIF(tn / NULLIF(tn + fp, 0), 0) - fn / NULLIF(tp_down + fn, 0)
        / NULLIF(tn / NULLIF(tn + fp, 0), 0)) / NULLIF(tp_up - tp_down, 0) AS lr_negative_by_tp,
      (fn / NULLIF(tp + fn, 0) / NULLIF(tn / NULLIF(tn + fp_up, 0), 0) - fn / NULLIF(tp + fn, 0)
        / NULLIF(tn / NULLIF(tn + fp_down, 0), 0)) / NULLIF(fp_up - fp_down, 0) AS lr_negative_by_fp,
      (fn_up / NULLIF(tp + fn_up, 0) / NULLIF(tn / NULLIF(tn + fp, 0), 0)
        - fn_down / NULLIF(tp + fn_down, 0) / NULLIF(tn / NULLIF(tn + fp, 0), 0))
        / NULLIF(fn_up - fn_down, 0) AS lr_negative_by_fn,
      (fn / NULLIF(tp + fn, 0) / NULLIF(tn_up / NULLIF(tn_up + fp, 0), 0)
        - fn / NULLIF(tp + fn, 0) / NULLIF(tn_down / NULLIF(tn_down + fp, 0), 0))
        / NULLIF(tn_up - tn_down, 0) AS lr_negative_by_tn,
      0::DOUBLE AS lr_negative_by_uf, 0::DOUBLE AS lr_negative_by_uu,
      (tp_up * tn / NULLIF(fp * fn, 0) - tp_down * tn / NULLIF(fp * fn, 0))
        / NULLIF(tp_up - tp_down, 0) AS odds_ratio_by_tp,
      (tp * tn / NULLIF(fp_up * fn, 0) - tp * tn / NULLIF(fp_down * fn, 0))
        / NULLIF(fp_up - fp_down, 0) AS odds_ratio_by_fp,
      (tp * tn / NULLIF(fp * fn_up, 0) - tp * tn / NULLIF(fp * fn_down, 0))
        / NULLIF(fn_up - fn_down, 0) AS odds_ratio_by_fn,
      (tp * tn_up / NULLIF(fp * fn, 0) - tp * tn_down / NULLIF(fp * fn, 0))
        / NULLIF(tn_up - tn_down, 0) AS odds_ratio_by_tn,
      0::DOUBLE AS odds_ratio_by_uf, 0::DOUBLE AS odds_ratio_by_uu,
      (CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp_up - fp * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp_up + fp = 0 THEN 0 END
        / NULLIF(tp_up + fp + fn + tn, 0)
        - CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp_down - fp * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp_down + fp = 0 THEN 0 END
        / NULLIF(tp_down + fp + fn + tn, 0)) / NULLIF(tp_up - tp_down, 0) AS net_benefit_by_tp,
      (CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp - fp_up * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp + fp_up = 0 THEN 0 END
        / NULLIF(tp + fp_up + fn + tn, 0)
        - CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp - fp_down * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp + fp_down = 0 THEN 0 END
        / NULLIF(tp + fp_down + fn + tn, 0)) / NULLIF(fp_up - fp_down, 0) AS net_benefit_by_fp,
      (CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp - fp * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp + fp = 0 THEN 0 END
        / NULLIF(tp + fp + fn_up + tn, 0)
        - CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp - fp * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp + fp = 0 THEN 0 END
        / NULLIF(tp + fp + fn_down + tn, 0)) / NULLIF(fn_up - fn_down, 0) AS net_benefit_by_fn,
      (CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp - fp * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp + fp = 0 THEN 0 END
        / NULLIF(tp + fp + fn + tn_up, 0)
        - CASE WHEN (direction = 'lower') THEN NULL
          WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
          THEN tp - fp * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
          WHEN sqleval__cut(threshold) > 1 AND tp + fp = 0 THEN 0 END
        / NULLIF(tp + fp + fn + tn_down, 0)) / NULLIF(tn_up - tn_down, 0) AS net_benefit_by_tn,
      0::DOUBLE AS net_benefit_by_uf, 0::DOUBLE AS net_benefit_by_uu
    FROM sqleval__steps_2
  ),
  sqleval__mean_slopes AS (
    SELECT *,
      (tp * tp_by_tp + fp * 0::DOUBLE + (fn * 0::DOUBLE + tn * 0::DOUBLE))
        / NULLIF(whole, 0) AS tp_mean_slope,
      (tp * 0::DOUBLE + fp * fp_by_fp + (fn * 0::DOUBLE + tn * 0::DOUBLE))
        / NULLIF(whole, 0) AS fp_mean_slope,
      (tp * 0::DOUBLE + fp * 0::DOUBLE + (fn * fn_by_fn + tn * 0::DOUBLE))
        / NULLIF(whole, 0) AS fn_mean_slope,
      (tp * 0::DOUBLE + fp * 0::DOUBLE + (fn * 0::DOUBLE + tn * tn_by_tn))
        / NULLIF(whole, 0) AS tn_mean_slope,
      (tp * prevalence_by_tp + fp * prevalence_by_fp + (fn * prevalence_by_fn
          + tn * prevalence_by_tn)) / NULLIF(whole, 0) AS prevalence_mean_slope,
      (tp * accuracy_by_tp + fp * accuracy_by_fp + (fn * accuracy_by_fn + tn * accuracy_by_tn))
        / NULLIF(whole, 0) AS accuracy_mean_slope,
      (tp * balanced_accuracy_by_tp + fp * balanced_accuracy_by_fp + (fn * balanced_accuracy_by_fn
          + tn * balanced_accuracy_by_tn)) / NULLIF(whole, 0) AS balanced_accuracy_mean_slope,
      (tp * precision_by_tp + fp * precision_by_fp + (fn * 0::DOUBLE + tn * 0::DOUBLE))
        / NULLIF(whole, 0) AS precision_mean_slope,
      (tp * recall_by_tp + fp * 0::DOUBLE + (fn * recall_by_fn + tn * 0::DOUBLE))
        / NULLIF(whole, 0) AS recall_mean_slope,
      (tp * f1_by_tp + fp * f1_by_fp + (fn * f1_by_fn + tn * 0::DOUBLE))
        / NULLIF(whole, 0) AS f1_mean_slope,
      (tp * mcc_by_tp + fp * mcc_by_fp + (fn * mcc_by_fn + tn * mcc_by_tn))
        / NULLIF(whole, 0) AS mcc_mean_slope,
      (tp * lift_by_tp + fp * lift_by_fp + (fn * lift_by_fn + tn * lift_by_tn))
        / NULLIF(whole, 0) AS lift_mean_slope,
      (tp * flagged_by_tp + fp * flagged_by_fp + fn * 0::DOUBLE + (tn * 0::DOUBLE + uf * flagged_by_uf
          + uu * 0::DOUBLE)) / NULLIF(whole + uf + uu, 0) AS flagged_mean_slope,
      (tp * flagged_rate_by_tp + fp * flagged_rate_by_fp + fn * flagged_rate_by_fn
        + (tn * flagged_rate_by_tn + uf * flagged_rate_by_uf + uu * flagged_rate_by_uu))
        / NULLIF(whole + uf + uu, 0) AS flagged_rate_mean_slope,
      (tp * 0::DOUBLE + fp * specificity_by_fp + (fn * 0::DOUBLE + tn * specificity_by_tn))
        / NULLIF(whole, 0) AS specificity_mean_slope,
      (tp * 0::DOUBLE + fp * 0::DOUBLE + (fn * npv_by_fn + tn * npv_by_tn))
        / NULLIF(whole, 0) AS npv_mean_slope,
      (tp * 0::DOUBLE + fp * fpr_by_fp + (fn * 0::DOUBLE + tn * fpr_by_tn))
        / NULLIF(whole, 0) AS fpr_mean_slope,
      (tp * fnr_by_tp + fp * 0::DOUBLE + (fn * fnr_by_fn + tn * 0::DOUBLE))
        / NULLIF(whole, 0) AS fnr_mean_slope,
      (tp * fdr_by_tp + fp * fdr_by_fp + (fn * 0::DOUBLE + tn * 0::DOUBLE))
        / NULLIF(whole, 0) AS fdr_mean_slope,
      (tp * fbeta_by_tp + fp * fbeta_by_fp + (fn * fbeta_by_fn + tn * 0::DOUBLE))
        / NULLIF(whole, 0) AS fbeta_mean_slope,
      (tp * kappa_by_tp + fp * kappa_by_fp + (fn * kappa_by_fn + tn * kappa_by_tn))
        / NULLIF(whole, 0) AS kappa_mean_slope,
      (tp * jaccard_by_tp + fp * jaccard_by_fp + (fn * jaccard_by_fn + tn * 0::DOUBLE))
        / NULLIF(whole, 0) AS jaccard_mean_slope,
      (tp * youden_by_tp + fp * youden_by_fp + (fn * youden_by_fn + tn * youden_by_tn))
        / NULLIF(whole, 0) AS youden_mean_slope,
      (tp * markedness_by_tp + fp * markedness_by_fp + (fn * markedness_by_fn
          + tn * markedness_by_tn)) / NULLIF(whole, 0) AS markedness_mean_slope,
      (tp * lr_positive_by_tp + fp * lr_positive_by_fp + (fn * lr_positive_by_fn
          + tn * lr_positive_by_tn)) / NULLIF(whole, 0) AS lr_positive_mean_slope,
      (tp * lr_negative_by_tp + fp * lr_negative_by_fp + (fn * lr_negative_by_fn
          + tn * lr_negative_by_tn)) / NULLIF(whole, 0) AS lr_negative_mean_slope,
      (tp * odds_ratio_by_tp + fp * odds_ratio_by_fp + (fn * odds_ratio_by_fn
          + tn * odds_ratio_by_tn)) / NULLIF(whole, 0) AS odds_ratio_mean_slope,
      (tp * net_benefit_by_tp + fp * net_benefit_by_fp + (fn * net_benefit_by_fn
          + tn * net_benefit_by_tn)) / NULLIF(whole, 0) AS net_benefit_mean_slope
    FROM sqleval__slopes_2
  ),
  sqleval__with_mean_slopes AS (
    SELECT sqleval__unlabeled.* EXCLUDE (case_weight, score_, unlabeled_flag),
      sqleval__mean_slopes.* EXCLUDE (fn, fn_down, fn_likely, fn_seen, fn_square, fn_up, fp, fp_down, fp_likely, fp_seen,
        fp_square, fp_up, group_1,
        lightest, neg_total, neg_total_square, neg_typical, pos_total, pos_total_square,
        pos_typical,
        tn, tn_down, tn_likely, tn_seen, tn_square, tn_up, tp, tp_down, tp_likely, tp_seen,
        tp_square, tp_up, uf, uf_down, uf_square, uf_typical, uf_up, uu, uu_down, uu_square,
        uu_typical, uu_up, whole)
    FROM sqleval__unlabeled
    LEFT JOIN sqleval__mean_slopes ON sqleval__unlabeled.group_1 IS NOT DISTINCT FROM sqleval__mean_slopes.group_1
  ),
  sqleval__influences AS (
    SELECT
      * EXCLUDE (accuracy_mean_slope, balanced_accuracy_mean_slope,
        f1_mean_slope, fbeta_mean_slope, fdr_mean_slope, fn_mean_slope, fnr_mean_slope,
        fp_mean_slope, fpr_mean_slope, jaccard_mean_slope, kappa_mean_slope,
        lift_mean_slope, lr_negative_mean_slope, lr_positive_mean_slope,
        markedness_mean_slope, mcc_mean_slope, net_benefit_mean_slope, npv_mean_slope,
        odds_ratio_mean_slope, precision_mean_slope, prevalence_mean_slope,
        recall_mean_slope, specificity_mean_slope, tn_mean_slope, tp_mean_slope,
        youden_mean_slope),
      CASE WHEN y IS NOT NULL THEN tp_mean_slope ELSE 0 END AS tp_drift,
      CASE WHEN y IS NOT NULL THEN fp_mean_slope ELSE 0 END AS fp_drift,
      CASE WHEN y IS NOT NULL THEN fn_mean_slope ELSE 0 END AS fn_drift,
      CASE WHEN y IS NOT NULL THEN tn_mean_slope ELSE 0 END AS tn_drift,
      CASE WHEN y IS NOT NULL THEN prevalence_mean_slope ELSE 0 END AS prevalence_drift,
      CASE WHEN y IS NOT NULL THEN accuracy_mean_slope ELSE 0 END AS accuracy_drift,
      CASE WHEN y IS NOT NULL THEN balanced_accuracy_mean_slope ELSE 0 END AS balanced_accuracy_drift,
      CASE WHEN y IS NOT NULL THEN precision_mean_slope ELSE 0 END AS precision_drift,
      CASE WHEN y IS NOT NULL THEN recall_mean_slope ELSE 0 END AS recall_drift,
      CASE WHEN y IS NOT NULL THEN f1_mean_slope ELSE 0 END AS f1_drift,
      CASE WHEN y IS NOT NULL THEN mcc_mean_slope ELSE 0 END AS mcc_drift,
      CASE WHEN y IS NOT NULL THEN lift_mean_slope ELSE 0 END AS lift_drift,
      CASE WHEN y IS NOT NULL THEN specificity_mean_slope ELSE 0 END AS specificity_drift,
      CASE WHEN y IS NOT NULL THEN npv_mean_slope ELSE 0 END AS npv_drift,
      CASE WHEN y IS NOT NULL THEN fpr_mean_slope ELSE 0 END AS fpr_drift,
      CASE WHEN y IS NOT NULL THEN fnr_mean_slope ELSE 0 END AS fnr_drift,
      CASE WHEN y IS NOT NULL THEN fdr_mean_slope ELSE 0 END AS fdr_drift,
      CASE WHEN y IS NOT NULL THEN fbeta_mean_slope ELSE 0 END AS fbeta_drift,
      CASE WHEN y IS NOT NULL THEN kappa_mean_slope ELSE 0 END AS kappa_drift,
      CASE WHEN y IS NOT NULL THEN jaccard_mean_slope ELSE 0 END AS jaccard_drift,
      CASE WHEN y IS NOT NULL THEN youden_mean_slope ELSE 0 END AS youden_drift,
      CASE WHEN y IS NOT NULL THEN markedness_mean_slope ELSE 0 END AS markedness_drift,
      CASE WHEN y IS NOT NULL THEN lr_positive_mean_slope ELSE 0 END AS lr_positive_drift,
      CASE WHEN y IS NOT NULL THEN lr_negative_mean_slope ELSE 0 END AS lr_negative_drift,
      CASE WHEN y IS NOT NULL THEN odds_ratio_mean_slope ELSE 0 END AS odds_ratio_drift,
      CASE WHEN y IS NOT NULL THEN net_benefit_mean_slope ELSE 0 END AS net_benefit_drift
    FROM sqleval__with_mean_slopes
  ),
  sqleval__influences_2 AS (
    SELECT group_1, y, flag, cluster_key, weight_, square, pos, neg, pos_square, neg_square,
      flagged_mean_slope, flagged_rate_mean_slope, tp_drift, fp_drift, fn_drift, tn_drift,
      prevalence_drift, accuracy_drift, balanced_accuracy_drift, precision_drift, recall_drift,
      f1_drift, mcc_drift, lift_drift, specificity_drift, npv_drift, fpr_drift, fnr_drift, fdr_drift,
      fbeta_drift, kappa_drift, jaccard_drift, youden_drift, markedness_drift, lr_positive_drift,
      lr_negative_drift, odds_ratio_drift, net_benefit_drift,
      CASE WHEN y THEN tp_by_tp WHEN NOT y THEN tp_by_fp ELSE tp_by_uf END AS tp_if_flagged,
      CASE WHEN y THEN tp_by_fn WHEN NOT y THEN tp_by_tn ELSE tp_by_uu END AS tp_if_unflagged,
      CASE WHEN y THEN fp_by_tp WHEN NOT y THEN fp_by_fp ELSE fp_by_uf END AS fp_if_flagged,
      CASE WHEN y THEN fp_by_fn WHEN NOT y THEN fp_by_tn ELSE fp_by_uu END AS fp_if_unflagged,
      CASE WHEN y THEN fn_by_tp WHEN NOT y THEN fn_by_fp ELSE fn_by_uf END AS fn_if_flagged,
      CASE WHEN y THEN fn_by_fn WHEN NOT y THEN fn_by_tn ELSE fn_by_uu END AS fn_if_unflagged,
      CASE WHEN y THEN tn_by_tp WHEN NOT y THEN tn_by_fp ELSE tn_by_uf END AS tn_if_flagged,
      CASE WHEN y THEN tn_by_fn WHEN NOT y THEN tn_by_tn ELSE tn_by_uu END AS tn_if_unflagged,
      CASE WHEN y THEN prevalence_by_tp WHEN NOT y THEN prevalence_by_fp
        ELSE prevalence_by_uf END AS prevalence_if_flagged,
      CASE WHEN y THEN prevalence_by_fn WHEN NOT y THEN prevalence_by_tn
        ELSE prevalence_by_uu END AS prevalence_if_unflagged,
      CASE WHEN y THEN accuracy_by_tp WHEN NOT y THEN accuracy_by_fp
        ELSE accuracy_by_uf END AS accuracy_if_flagged,
      CASE WHEN y THEN accuracy_by_fn WHEN NOT y THEN accuracy_by_tn
        ELSE accuracy_by_uu END AS accuracy_if_unflagged,
      CASE WHEN y THEN balanced_accuracy_by_tp WHEN NOT y THEN balanced_accuracy_by_fp
        ELSE balanced_accuracy_by_uf END AS balanced_accuracy_if_flagged,
      CASE WHEN y THEN balanced_accuracy_by_fn WHEN NOT y THEN balanced_accuracy_by_tn
        ELSE balanced_accuracy_by_uu END AS balanced_accuracy_if_unflagged,
      CASE WHEN y THEN precision_by_tp WHEN NOT y THEN precision_by_fp
        ELSE precision_by_uf END AS precision_if_flagged,
      CASE WHEN y THEN precision_by_fn WHEN NOT y THEN precision_by_tn
        ELSE precision_by_uu END AS precision_if_unflagged,
      CASE WHEN y THEN recall_by_tp WHEN NOT y THEN recall_by_fp
        ELSE recall_by_uf END AS recall_if_flagged,
      CASE WHEN y THEN recall_by_fn WHEN NOT y THEN recall_by_tn
        ELSE recall_by_uu END AS recall_if_unflagged,
      CASE WHEN y THEN f1_by_tp WHEN NOT y THEN f1_by_fp ELSE f1_by_uf END AS f1_if_flagged,
      CASE WHEN y THEN f1_by_fn WHEN NOT y THEN f1_by_tn ELSE f1_by_uu END AS f1_if_unflagged,
      CASE WHEN y THEN mcc_by_tp WHEN NOT y THEN mcc_by_fp ELSE mcc_by_uf END AS mcc_if_flagged,
      CASE WHEN y THEN mcc_by_fn WHEN NOT y THEN mcc_by_tn ELSE mcc_by_uu END AS mcc_if_unflagged,
      CASE WHEN y THEN lift_by_tp WHEN NOT y THEN lift_by_fp ELSE lift_by_uf END AS lift_if_flagged,
      CASE WHEN y THEN lift_by_fn WHEN NOT y THEN lift_by_tn ELSE lift_by_uu END AS lift_if_unflagged,
      CASE WHEN y THEN flagged_by_tp WHEN NOT y THEN flagged_by_fp
        ELSE flagged_by_uf END AS flagged_if_flagged,
      CASE WHEN y THEN flagged_by_fn WHEN NOT y THEN flagged_by_tn
        ELSE flagged_by_uu END AS flagged_if_unflagged,
      CASE WHEN y THEN flagged_rate_by_tp WHEN NOT y THEN flagged_rate_by_fp
        ELSE flagged_rate_by_uf END AS flagged_rate_if_flagged,
      CASE WHEN y THEN flagged_rate_by_fn WHEN NOT y THEN flagged_rate_by_tn
        ELSE flagged_rate_by_uu END AS flagged_rate_if_unflagged,
      CASE WHEN y THEN specificity_by_tp WHEN NOT y THEN specificity_by_fp
        ELSE specificity_by_uf END AS specificity_if_flagged,
      CASE WHEN y THEN specificity_by_fn WHEN NOT y THEN specificity_by_tn
        ELSE specificity_by_uu END AS specificity_if_unflagged,
      CASE WHEN y THEN npv_by_tp WHEN NOT y THEN npv_by_fp ELSE npv_by_uf END AS npv_if_flagged,
      CASE WHEN y THEN npv_by_fn WHEN NOT y THEN npv_by_tn ELSE npv_by_uu END AS npv_if_unflagged,
      CASE WHEN y THEN fpr_by_tp WHEN NOT y THEN fpr_by_fp ELSE fpr_by_uf END AS fpr_if_flagged,
      CASE WHEN y THEN fpr_by_fn WHEN NOT y THEN fpr_by_tn ELSE fpr_by_uu END AS fpr_if_unflagged,
      CASE WHEN y THEN fnr_by_tp WHEN NOT y THEN fnr_by_fp ELSE fnr_by_uf END AS fnr_if_flagged,
      CASE WHEN y THEN fnr_by_fn WHEN NOT y THEN fnr_by_tn ELSE fnr_by_uu END AS fnr_if_unflagged,
      CASE WHEN y THEN fdr_by_tp WHEN NOT y THEN fdr_by_fp ELSE fdr_by_uf END AS fdr_if_flagged,
      CASE WHEN y THEN fdr_by_fn WHEN NOT y THEN fdr_by_tn ELSE fdr_by_uu END AS fdr_if_unflagged,
      CASE WHEN y THEN fbeta_by_tp WHEN NOT y THEN fbeta_by_fp
        ELSE fbeta_by_uf END AS fbeta_if_flagged,
      CASE WHEN y THEN fbeta_by_fn WHEN NOT y THEN fbeta_by_tn
        ELSE fbeta_by_uu END AS fbeta_if_unflagged,
      CASE WHEN y THEN kappa_by_tp WHEN NOT y THEN kappa_by_fp
        ELSE kappa_by_uf END AS kappa_if_flagged,
      CASE WHEN y THEN kappa_by_fn WHEN NOT y THEN kappa_by_tn
        ELSE kappa_by_uu END AS kappa_if_unflagged,
      CASE WHEN y THEN jaccard_by_tp WHEN NOT y THEN jaccard_by_fp
        ELSE jaccard_by_uf END AS jaccard_if_flagged,
      CASE WHEN y THEN jaccard_by_fn WHEN NOT y THEN jaccard_by_tn
        ELSE jaccard_by_uu END AS jaccard_if_unflagged,
      CASE WHEN y THEN youden_by_tp WHEN NOT y THEN youden_by_fp
        ELSE youden_by_uf END AS youden_if_flagged,
      CASE WHEN y THEN youden_by_fn WHEN NOT y THEN youden_by_tn
        ELSE youden_by_uu END AS youden_if_unflagged,
      CASE WHEN y THEN markedness_by_tp WHEN NOT y THEN markedness_by_fp
        ELSE markedness_by_uf END AS markedness_if_flagged,
      CASE WHEN y THEN markedness_by_fn WHEN NOT y THEN markedness_by_tn
        ELSE markedness_by_uu END AS markedness_if_unflagged,
      CASE WHEN y THEN lr_positive_by_tp WHEN NOT y THEN lr_positive_by_fp
        ELSE lr_positive_by_uf END AS lr_positive_if_flagged,
      CASE WHEN y THEN lr_positive_by_fn WHEN NOT y THEN lr_positive_by_tn
        ELSE lr_positive_by_uu END AS lr_positive_if_unflagged,
      CASE WHEN y THEN lr_negative_by_tp WHEN NOT y THEN lr_negative_by_fp
        ELSE lr_negative_by_uf END AS lr_negative_if_flagged,
      CASE WHEN y THEN lr_negative_by_fn WHEN NOT y THEN lr_negative_by_tn
        ELSE lr_negative_by_uu END AS lr_negative_if_unflagged,
      CASE WHEN y THEN odds_ratio_by_tp WHEN NOT y THEN odds_ratio_by_fp
        ELSE odds_ratio_by_uf END AS odds_ratio_if_flagged,
      CASE WHEN y THEN odds_ratio_by_fn WHEN NOT y THEN odds_ratio_by_tn
        ELSE odds_ratio_by_uu END AS odds_ratio_if_unflagged,
      CASE WHEN y THEN net_benefit_by_tp WHEN NOT y THEN net_benefit_by_fp
        ELSE net_benefit_by_uf END AS net_benefit_if_flagged,
      CASE WHEN y THEN net_benefit_by_fn WHEN NOT y THEN net_benefit_by_tn
        ELSE net_benefit_by_uu END AS net_benefit_if_unflagged
    FROM sqleval__influences
  ),
  sqleval__influences_3 AS (
    SELECT group_1, y, flag, cluster_key, weight_, square, pos, neg, pos_square, neg_square,
      tp_if_flagged - tp_if_unflagged AS tp_switch,
      flag * tp_if_flagged + (1 - flag) * tp_if_unflagged - tp_drift AS tp_influence,
      fp_if_flagged - fp_if_unflagged AS fp_switch,
      flag * fp_if_flagged + (1 - flag) * fp_if_unflagged - fp_drift AS fp_influence,
      fn_if_flagged - fn_if_unflagged AS fn_switch,
      flag * fn_if_flagged + (1 - flag) * fn_if_unflagged - fn_drift AS fn_influence,
      tn_if_flagged - tn_if_unflagged AS tn_switch,
      flag * tn_if_flagged + (1 - flag) * tn_if_unflagged - tn_drift AS tn_influence,
      prevalence_if_flagged - prevalence_if_unflagged AS prevalence_switch,
      flag * prevalence_if_flagged + (1 - flag) * prevalence_if_unflagged
        - prevalence_drift AS prevalence_influence,
      accuracy_if_flagged - accuracy_if_unflagged AS accuracy_switch,
      flag * accuracy_if_flagged + (1 - flag) * accuracy_if_unflagged
        - accuracy_drift AS accuracy_influence,
      balanced_accuracy_if_flagged - balanced_accuracy_if_unflagged AS balanced_accuracy_switch,
      flag * balanced_accuracy_if_flagged + (1 - flag) * balanced_accuracy_if_unflagged
        - balanced_accuracy_drift AS balanced_accuracy_influence,
      precision_if_flagged - precision_if_unflagged AS precision_switch,
      flag * precision_if_flagged + (1 - flag) * precision_if_unflagged
        - precision_drift AS precision_influence,
      recall_if_flagged - recall_if_unflagged AS recall_switch,
      flag * recall_if_flagged + (1 - flag) * recall_if_unflagged - recall_drift AS recall_influence,
      f1_if_flagged - f1_if_unflagged AS f1_switch,
      flag * f1_if_flagged + (1 - flag) * f1_if_unflagged - f1_drift AS f1_influence,
      mcc_if_flagged - mcc_if_unflagged AS mcc_switch,
      flag * mcc_if_flagged + (1 - flag) * mcc_if_unflagged - mcc_drift AS mcc_influence,
      lift_if_flagged - lift_if_unflagged AS lift_switch,
      flag * lift_if_flagged + (1 - flag) * lift_if_unflagged - lift_drift AS lift_influence,
      flagged_if_flagged - flagged_if_unflagged AS flagged_switch,
      flag * flagged_if_flagged + (1 - flag) * flagged_if_unflagged
        - flagged_mean_slope AS flagged_influence,
      flagged_rate_if_flagged - flagged_rate_if_unflagged AS flagged_rate_switch,
      flag * flagged_rate_if_flagged + (1 - flag) * flagged_rate_if_unflagged
        - flagged_rate_mean_slope AS flagged_rate_influence,
      specificity_if_flagged - specificity_if_unflagged AS specificity_switch,
      flag * specificity_if_flagged + (1 - flag) * specificity_if_unflagged
        - specificity_drift AS specificity_influence,
      npv_if_flagged - npv_if_unflagged AS npv_switch,
      flag * npv_if_flagged + (1 - flag) * npv_if_unflagged - npv_drift AS npv_influence,
      fpr_if_flagged - fpr_if_unflagged AS fpr_switch,
      flag * fpr_if_flagged + (1 - flag) * fpr_if_unflagged - fpr_drift AS fpr_influence,
      fnr_if_flagged - fnr_if_unflagged AS fnr_switch,
      flag * fnr_if_flagged + (1 - flag) * fnr_if_unflagged - fnr_drift AS fnr_influence,
      fdr_if_flagged - fdr_if_unflagged AS fdr_switch,
      flag * fdr_if_flagged + (1 - flag) * fdr_if_unflagged - fdr_drift AS fdr_influence,
      fbeta_if_flagged - fbeta_if_unflagged AS fbeta_switch,
      flag * fbeta_if_flagged + (1 - flag) * fbeta_if_unflagged - fbeta_drift AS fbeta_influence,
      kappa_if_flagged - kappa_if_unflagged AS kappa_switch,
      flag * kappa_if_flagged + (1 - flag) * kappa_if_unflagged - kappa_drift AS kappa_influence,
      jaccard_if_flagged - jaccard_if_unflagged AS jaccard_switch,
      flag * jaccard_if_flagged + (1 - flag) * jaccard_if_unflagged
        - jaccard_drift AS jaccard_influence,
      youden_if_flagged - youden_if_unflagged AS youden_switch,
      flag * youden_if_flagged + (1 - flag) * youden_if_unflagged - youden_drift AS youden_influence,
      markedness_if_flagged - markedness_if_unflagged AS markedness_switch,
      flag * markedness_if_flagged + (1 - flag) * markedness_if_unflagged
        - markedness_drift AS markedness_influence,
      lr_positive_if_flagged - lr_positive_if_unflagged AS lr_positive_switch,
      flag * lr_positive_if_flagged + (1 - flag) * lr_positive_if_unflagged
        - lr_positive_drift AS lr_positive_influence,
      lr_negative_if_flagged - lr_negative_if_unflagged AS lr_negative_switch,
      flag * lr_negative_if_flagged + (1 - flag) * lr_negative_if_unflagged
        - lr_negative_drift AS lr_negative_influence,
      odds_ratio_if_flagged - odds_ratio_if_unflagged AS odds_ratio_switch,
      flag * odds_ratio_if_flagged + (1 - flag) * odds_ratio_if_unflagged
        - odds_ratio_drift AS odds_ratio_influence,
      net_benefit_if_flagged - net_benefit_if_unflagged AS net_benefit_switch,
      flag * net_benefit_if_flagged + (1 - flag) * net_benefit_if_unflagged
        - net_benefit_drift AS net_benefit_influence
    FROM sqleval__influences_2
  ),
  sqleval__influences_4 AS (
    SELECT
      * EXCLUDE (accuracy_switch, balanced_accuracy_switch,
        f1_switch, fbeta_switch, fdr_switch, flagged_rate_switch, flagged_switch, fn_switch,
        fnr_switch, fp_switch, fpr_switch, jaccard_switch, kappa_switch,
        lift_switch, lr_negative_switch, lr_positive_switch, markedness_switch, mcc_switch,
        net_benefit_switch, npv_switch, odds_ratio_switch, precision_switch,
        prevalence_switch,
        recall_switch, specificity_switch, tn_switch, tp_switch,
        youden_switch),
      CASE WHEN (ci_method = 'classic') THEN tp_switch * tp_switch * flag * (1 - flag)
        ELSE 0 END AS tp_extra,
      CASE WHEN (ci_method = 'classic') THEN fp_switch * fp_switch * flag * (1 - flag)
        ELSE 0 END AS fp_extra,
      CASE WHEN (ci_method = 'classic') THEN fn_switch * fn_switch * flag * (1 - flag)
        ELSE 0 END AS fn_extra,
      CASE WHEN (ci_method = 'classic') THEN tn_switch * tn_switch * flag * (1 - flag)
        ELSE 0 END AS tn_extra,
      CASE WHEN (ci_method = 'classic') THEN prevalence_switch * prevalence_switch * flag * (1 - flag)
        ELSE 0 END AS prevalence_extra,
      CASE WHEN (ci_method = 'classic') THEN accuracy_switch * accuracy_switch * flag * (1 - flag)
        ELSE 0 END AS accuracy_extra,
      CASE WHEN (ci_method = 'classic') THEN balanced_accuracy_switch * balanced_accuracy_switch
        * flag * (1 - flag) ELSE 0 END AS balanced_accuracy_extra,
      CASE WHEN (ci_method = 'classic') THEN precision_switch * precision_switch * flag * (1 - flag)
        ELSE 0 END AS precision_extra,
      CASE WHEN (ci_method = 'classic') THEN recall_switch * recall_switch * flag * (1 - flag)
        ELSE 0 END AS recall_extra,
      CASE WHEN (ci_method = 'classic') THEN f1_switch * f1_switch * flag * (1 - flag)
        ELSE 0 END AS f1_extra,
      CASE WHEN (ci_method = 'classic') THEN mcc_switch * mcc_switch * flag * (1 - flag)
        ELSE 0 END AS mcc_extra,
      CASE WHEN (ci_method = 'classic') THEN lift_switch * lift_switch * flag * (1 - flag)
        ELSE 0 END AS lift_extra,
      CASE WHEN (ci_method = 'classic') THEN flagged_switch * flagged_switch * flag * (1 - flag)
        ELSE 0 END AS flagged_extra,
      CASE WHEN (ci_method = 'classic') THEN flagged_rate_switch * flagged_rate_switch * flag
        * (1 - flag) ELSE 0 END AS flagged_rate_extra,
      CASE WHEN (ci_method = 'classic') THEN specificity_switch * specificity_switch * flag
        * (1 - flag) ELSE 0 END AS specificity_extra,
      CASE WHEN (ci_method = 'classic') THEN npv_switch * npv_switch * flag * (1 - flag)
        ELSE 0 END AS npv_extra,
      CASE WHEN (ci_method = 'classic') THEN fpr_switch * fpr_switch * flag * (1 - flag)
        ELSE 0 END AS fpr_extra,
      CASE WHEN (ci_method = 'classic') THEN fnr_switch * fnr_switch * flag * (1 - flag)
        ELSE 0 END AS fnr_extra,
      CASE WHEN (ci_method = 'classic') THEN fdr_switch * fdr_switch * flag * (1 - flag)
        ELSE 0 END AS fdr_extra,
      CASE WHEN (ci_method = 'classic') THEN fbeta_switch * fbeta_switch * flag * (1 - flag)
        ELSE 0 END AS fbeta_extra,
      CASE WHEN (ci_method = 'classic') THEN kappa_switch * kappa_switch * flag * (1 - flag)
        ELSE 0 END AS kappa_extra,
      CASE WHEN (ci_method = 'classic') THEN jaccard_switch * jaccard_switch * flag * (1 - flag)
        ELSE 0 END AS jaccard_extra,
      CASE WHEN (ci_method = 'classic') THEN youden_switch * youden_switch * flag * (1 - flag)
        ELSE 0 END AS youden_extra,
      CASE WHEN (ci_method = 'classic') THEN markedness_switch * markedness_switch * flag * (1 - flag)
        ELSE 0 END AS markedness_extra,
      CASE WHEN (ci_method = 'classic') THEN lr_positive_switch * lr_positive_switch * flag
        * (1 - flag) ELSE 0 END AS lr_positive_extra,
      CASE WHEN (ci_method = 'classic') THEN lr_negative_switch * lr_negative_switch * flag
        * (1 - flag) ELSE 0 END AS lr_negative_extra,
      CASE WHEN (ci_method = 'classic') THEN odds_ratio_switch * odds_ratio_switch * flag * (1 - flag)
        ELSE 0 END AS odds_ratio_extra,
      CASE WHEN (ci_method = 'classic') THEN net_benefit_switch * net_benefit_switch * flag
        * (1 - flag) ELSE 0 END AS net_benefit_extra
    FROM sqleval__influences_3
  ),
  sqleval__units AS (
    SELECT group_1, SUM(pos) AS pos_total, SUM(neg) AS neg_total, SUM(pos_square) AS pos_total_square,
      SUM(neg_square) AS neg_total_square,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN weight_ * flag END), 0) AS flagged_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN square * flag * flag END), 0) AS flagged_total_square,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN weight_ * (1 - flag) END), 0) AS unflagged_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN square * (1 - flag) * (1 - flag) END),
        0) AS unflagged_total_square,
      SUM(weight_) AS scored_total, SUM(square) AS scored_total_square,
      -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
      -- `pull` is how far they move it together.
      SUM(weight_ * tp_influence) AS tp_pull,
      SUM(square * tp_influence * tp_influence + COALESCE(square * tp_extra, 0)) AS tp_by_row,
      SUM(weight_ * fp_influence) AS fp_pull,
      SUM(square * fp_influence * fp_influence + COALESCE(square * fp_extra, 0)) AS fp_by_row,
      SUM(weight_ * fn_influence) AS fn_pull,
      SUM(square * fn_influence * fn_influence + COALESCE(square * fn_extra, 0)) AS fn_by_row,
      SUM(weight_ * tn_influence) AS tn_pull,
      SUM(square * tn_influence * tn_influence + COALESCE(square * tn_extra, 0)) AS tn_by_row,
      SUM(weight_ * prevalence_influence) AS prevalence_pull,
      SUM(square * prevalence_influence * prevalence_influence
        + COALESCE(square * prevalence_extra, 0)) AS prevalence_by_row,
      SUM(weight_ * accuracy_influence) AS accuracy_pull,
      SUM(square * accuracy_influence * accuracy_influence
        + COALESCE(square * accuracy_extra, 0)) AS accuracy_by_row,
      SUM(weight_ * balanced_accuracy_influence) AS balanced_accuracy_pull,
      SUM(square * balanced_accuracy_influence * balanced_accuracy_influence
        + COALESCE(square * balanced_accuracy_extra, 0)) AS balanced_accuracy_by_row,
      SUM(weight_ * precision_influence) AS precision_pull,
      SUM(square * precision_influence * precision_influence
        + COALESCE(square * precision_extra, 0)) AS precision_by_row,
      SUM(weight_ * recall_influence) AS recall_pull,
      SUM(square * recall_influence * recall_influence
        + COALESCE(square * recall_extra, 0)) AS recall_by_row,
      SUM(weight_ * f1_influence) AS f1_pull,
      SUM(square * f1_influence * f1_influence + COALESCE(square * f1_extra, 0)) AS f1_by_row,
      SUM(weight_ * mcc_influence) AS mcc_pull,
      SUM(square * mcc_influence * mcc_influence + COALESCE(square * mcc_extra, 0)) AS mcc_by_row,
      SUM(weight_ * lift_influence) AS lift_pull,
      SUM(square * lift_influence * lift_influence + COALESCE(square * lift_extra, 0)) AS lift_by_row,
      SUM(weight_ * flagged_influence) AS flagged_pull,
      SUM(square * flagged_influence * flagged_influence
        + COALESCE(square * flagged_extra, 0)) AS flagged_by_row,
      SUM(weight_ * flagged_rate_influence) AS flagged_rate_pull,
      SUM(square * flagged_rate_influence * flagged_rate_influence
        + COALESCE(square * flagged_rate_extra, 0)) AS flagged_rate_by_row,
      SUM(weight_ * specificity_influence) AS specificity_pull,
      SUM(square * specificity_influence * specificity_influence
        + COALESCE(square * specificity_extra, 0)) AS specificity_by_row,
      SUM(weight_ * npv_influence) AS npv_pull,
      SUM(square * npv_influence * npv_influence + COALESCE(square * npv_extra, 0)) AS npv_by_row,
      SUM(weight_ * fpr_influence) AS fpr_pull,
      SUM(square * fpr_influence * fpr_influence + COALESCE(square * fpr_extra, 0)) AS fpr_by_row,
      SUM(weight_ * fnr_influence) AS fnr_pull,
      SUM(square * fnr_influence * fnr_influence + COALESCE(square * fnr_extra, 0)) AS fnr_by_row,
      SUM(weight_ * fdr_influence) AS fdr_pull,
      SUM(square * fdr_influence * fdr_influence + COALESCE(square * fdr_extra, 0)) AS fdr_by_row,
      SUM(weight_ * fbeta_influence) AS fbeta_pull,
      SUM(square * fbeta_influence * fbeta_influence
        + COALESCE(square * fbeta_extra, 0)) AS fbeta_by_row,
      SUM(weight_ * kappa_influence) AS kappa_pull,
      SUM(square * kappa_influence * kappa_influence
        + COALESCE(square * kappa_extra, 0)) AS kappa_by_row,
      SUM(weight_ * jaccard_influence) AS jaccard_pull,
      SUM(square * jaccard_influence * jaccard_influence
        + COALESCE(square * jaccard_extra, 0)) AS jaccard_by_row,
      SUM(weight_ * youden_influence) AS youden_pull,
      SUM(square * youden_influence * youden_influence
        + COALESCE(square * youden_extra, 0)) AS youden_by_row,
      SUM(weight_ * markedness_influence) AS markedness_pull,
      SUM(square * markedness_influence * markedness_influence
        + COALESCE(square * markedness_extra, 0)) AS markedness_by_row,
      SUM(weight_ * lr_positive_influence) AS lr_positive_pull,
      SUM(square * lr_positive_influence * lr_positive_influence
        + COALESCE(square * lr_positive_extra, 0)) AS lr_positive_by_row,
      SUM(weight_ * lr_negative_influence) AS lr_negative_pull,
      SUM(square * lr_negative_influence * lr_negative_influence
        + COALESCE(square * lr_negative_extra, 0)) AS lr_negative_by_row,
      SUM(weight_ * odds_ratio_influence) AS odds_ratio_pull,
      SUM(square * odds_ratio_influence * odds_ratio_influence
        + COALESCE(square * odds_ratio_extra, 0)) AS odds_ratio_by_row,
      SUM(weight_ * net_benefit_influence) AS net_benefit_pull,
      SUM(square * net_benefit_influence * net_benefit_influence
        + COALESCE(square * net_benefit_extra, 0)) AS net_benefit_by_row
    FROM sqleval__influences_4
    GROUP BY group_1, cluster_key
  ),
  -- Each cluster's leverage: its share of the cases that a metric divides by. A metric that rests on
  -- both classes, as the AUC does, takes the larger of its two shares.
  sqleval__leverages AS (
    SELECT * EXCLUDE (flagged_total_square, scored_total_square, unflagged_total_square),
      sqleval__leverage(pos_total, pos_total_square,
        SUM(pos_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_positives,
      sqleval__leverage(neg_total, neg_total_square,
        SUM(neg_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_negatives,
      sqleval__leverage(flagged_total, flagged_total_square,
        SUM(flagged_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_flagged,
      sqleval__leverage(unflagged_total, unflagged_total_square,
        SUM(unflagged_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_unflagged,
      sqleval__leverage(pos_total + neg_total, pos_total_square + neg_total_square,
        SUM(pos_total + neg_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_labeled,
      sqleval__leverage(scored_total, scored_total_square,
        SUM(scored_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_scored
    FROM sqleval__units
  ),
  sqleval__leverages_2 AS (
    SELECT *,
      GREATEST(among_positives, among_negatives) AS among_classes
    FROM sqleval__leverages
  ),
  sqleval__pulls AS (
    SELECT
      * EXCLUDE (accuracy_pull, among_classes, balanced_accuracy_pull,
        f1_pull, fbeta_pull, fdr_pull, flagged_pull, flagged_rate_pull, fn_pull, fnr_pull,
        fp_pull, fpr_pull, jaccard_pull, kappa_pull,
        lift_pull, lr_negative_pull, lr_positive_pull, markedness_pull, mcc_pull,
        net_benefit_pull, npv_pull, odds_ratio_pull, precision_pull, prevalence_pull,
        recall_pull, specificity_pull, tn_pull, tp_pull,
        youden_pull),
      -- A large cluster draws the estimate towards itself, which hides its own influence. The
      -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
      -- 1985).
      CASE WHEN (ci_method = 'classic') THEN tp_pull ELSE tp_pull
        / NULLIF(1 - sqleval__clip(among_positives, 0, 0.75::DOUBLE), 0) END AS tp_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN fp_pull ELSE fp_pull
        / NULLIF(1 - sqleval__clip(among_negatives, 0, 0.75::DOUBLE), 0) END AS fp_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN fn_pull ELSE fn_pull
        / NULLIF(1 - sqleval__clip(among_positives, 0, 0.75::DOUBLE), 0) END AS fn_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN tn_pull ELSE tn_pull
        / NULLIF(1 - sqleval__clip(among_negatives, 0, 0.75::DOUBLE), 0) END AS tn_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN prevalence_pull ELSE prevalence_pull
        / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS prevalence_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN accuracy_pull ELSE accuracy_pull
        / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS accuracy_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN balanced_accuracy_pull
        ELSE balanced_accuracy_pull / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0)
        END AS balanced_accuracy_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN precision_pull ELSE precision_pull
        / NULLIF(1 - sqleval__clip(among_flagged, 0, 0.75::DOUBLE), 0) END AS precision_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN recall_pull ELSE recall_pull
        / NULLIF(1 - sqleval__clip(among_positives, 0, 0.75::DOUBLE), 0) END AS recall_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN f1_pull ELSE f1_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS f1_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN mcc_pull ELSE mcc_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS mcc_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN lift_pull ELSE lift_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS lift_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN flagged_pull ELSE flagged_pull
        / NULLIF(1 - sqleval__clip(among_scored, 0, 0.75::DOUBLE), 0) END AS flagged_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN flagged_rate_pull ELSE flagged_rate_pull
        / NULLIF(1 - sqleval__clip(among_scored, 0, 0.75::DOUBLE), 0) END AS flagged_rate_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN specificity_pull ELSE specificity_pull / NULLIF(1
          - sqleval__clip(among_negatives, 0, 0.75::DOUBLE), 0) END AS specificity_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN npv_pull ELSE npv_pull
        / NULLIF(1 - sqleval__clip(among_unflagged, 0, 0.75::DOUBLE), 0) END AS npv_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN fpr_pull ELSE fpr_pull
        / NULLIF(1 - sqleval__clip(among_negatives, 0, 0.75::DOUBLE), 0) END AS fpr_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN fnr_pull ELSE fnr_pull
        / NULLIF(1 - sqleval__clip(among_positives, 0, 0.75::DOUBLE), 0) END AS fnr_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN fdr_pull ELSE fdr_pull
        / NULLIF(1 - sqleval__clip(among_flagged, 0, 0.75::DOUBLE), 0) END AS fdr_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN fbeta_pull ELSE fbeta_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS fbeta_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN kappa_pull ELSE kappa_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS kappa_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN jaccard_pull ELSE jaccard_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS jaccard_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN youden_pull ELSE youden_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS youden_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN markedness_pull ELSE markedness_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS markedness_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN lr_positive_pull ELSE lr_positive_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS lr_positive_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN lr_negative_pull ELSE lr_negative_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS lr_negative_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN odds_ratio_pull ELSE odds_ratio_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS odds_ratio_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN net_benefit_pull ELSE net_benefit_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS net_benefit_whole_pull
    FROM sqleval__leverages_2
  ),
  sqleval__pulls_2 AS (
    SELECT
      * EXCLUDE (accuracy_whole_pull, balanced_accuracy_whole_pull,
        f1_whole_pull, fbeta_whole_pull, fdr_whole_pull, flagged_rate_whole_pull,
        flagged_whole_pull, fn_whole_pull, fnr_whole_pull, fp_whole_pull, fpr_whole_pull,
        jaccard_whole_pull, kappa_whole_pull,
        lift_whole_pull, lr_negative_whole_pull, lr_positive_whole_pull,
        markedness_whole_pull, mcc_whole_pull, net_benefit_whole_pull, npv_whole_pull,
        odds_ratio_whole_pull, precision_whole_pull, prevalence_whole_pull,
        recall_whole_pull, specificity_whole_pull, tn_whole_pull, tp_whole_pull,
        youden_whole_pull),
      tp_whole_pull * tp_whole_pull AS tp_pull_squares,
      fp_whole_pull * fp_whole_pull AS fp_pull_squares,
      fn_whole_pull * fn_whole_pull AS fn_pull_squares,
      tn_whole_pull * tn_whole_pull AS tn_pull_squares,
      prevalence_whole_pull * prevalence_whole_pull AS prevalence_pull_squares,
      accuracy_whole_pull * accuracy_whole_pull AS accuracy_pull_squares,
      balanced_accuracy_whole_pull * balanced_accuracy_whole_pull AS balanced_accuracy_pull_squares,
      precision_whole_pull * precision_whole_pull AS precision_pull_squares,
      recall_whole_pull * recall_whole_pull AS recall_pull_squares,
      f1_whole_pull * f1_whole_pull AS f1_pull_squares,
      mcc_whole_pull * mcc_whole_pull AS mcc_pull_squares,
      lift_whole_pull * lift_whole_pull AS lift_pull_squares,
      flagged_whole_pull * flagged_whole_pull AS flagged_pull_squares,
      flagged_rate_whole_pull * flagged_rate_whole_pull AS flagged_rate_pull_squares,
      specificity_whole_pull * specificity_whole_pull AS specificity_pull_squares,
      npv_whole_pull * npv_whole_pull AS npv_pull_squares,
      fpr_whole_pull * fpr_whole_pull AS fpr_pull_squares,
      fnr_whole_pull * fnr_whole_pull AS fnr_pull_squares,
      fdr_whole_pull * fdr_whole_pull AS fdr_pull_squares,
      fbeta_whole_pull * fbeta_whole_pull AS fbeta_pull_squares,
      kappa_whole_pull * kappa_whole_pull AS kappa_pull_squares,
      jaccard_whole_pull * jaccard_whole_pull AS jaccard_pull_squares,
      youden_whole_pull * youden_whole_pull AS youden_pull_squares,
      markedness_whole_pull * markedness_whole_pull AS markedness_pull_squares,
      lr_positive_whole_pull * lr_positive_whole_pull AS lr_positive_pull_squares,
      lr_negative_whole_pull * lr_negative_whole_pull AS lr_negative_pull_squares,
      odds_ratio_whole_pull * odds_ratio_whole_pull AS odds_ratio_pull_squares,
      net_benefit_whole_pull * net_benefit_whole_pull AS net_benefit_pull_squares
    FROM sqleval__pulls
  ),
  sqleval__scored_2 AS (
    SELECT * EXCLUDE (case_weight, flagged, square, unlabeled_flag, unlabeled_score)
    FROM sqleval__any
    WHERE score_ IS NOT NULL
  ),
  sqleval__buckets_2 AS (
    SELECT *,
      COALESCE(MAX(CASE WHEN pos > 0 THEN score_ END)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC, pos DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW), CAST('-Infinity' AS DOUBLE)) AS bucket
    FROM sqleval__scored_2
  ),
  sqleval__levels_2 AS (
    SELECT * EXCLUDE (bucket), bucket AS level,
      CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied
    FROM sqleval__buckets_2
  ),
  sqleval__tally_2 AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied
    FROM sqleval__levels_2
    GROUP BY group_1, level
  ),
  sqleval__sweep_2 AS (
    SELECT group_1, score_, pos, tied,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1)) - SUM(pos)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fn,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1)) - SUM(neg)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tn
    FROM sqleval__tally_2
  ),
  sqleval__ties_2 AS (
    SELECT group_1, score_, pos, tied AS neg, tp, fp, fn, tn
    FROM sqleval__sweep_2
  ),
  sqleval__level_influences_2 AS (
    SELECT *,
      -- A case here changes the precision of every positive at or below this score.
      SUM(pos * fp / NULLIF(POWER(tp + fp, 2), 0))
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) + tp / NULLIF(tp + fp, 0) AS pos_influence,
      SUM(pos * tp / NULLIF(POWER(tp + fp, 2), 0)) OVER (PARTITION BY sqleval__part(group_1)
        ORDER BY score_ ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS neg_influence
    FROM sqleval__ties_2
  ),
  sqleval__levels_3 AS (
    SELECT group_1, score_ AS level, tp / NULLIF(tp + fp, 0) AS level_precision, pos AS level_pos,
      tp AS level_tp, fn AS level_fn, neg AS level_neg, fp AS level_fp, tn AS level_tn,
      pos_influence AS level_pos_influence, neg_influence AS level_neg_influence
    FROM sqleval__level_influences_2
  ),
  sqleval__with_levels AS (
    SELECT sqleval__levels_2.* EXCLUDE (tied), sqleval__levels_3.* EXCLUDE (group_1, level)
    FROM sqleval__levels_2
    LEFT JOIN sqleval__levels_3 ON sqleval__levels_2.group_1 IS NOT DISTINCT FROM sqleval__levels_3.group_1
      AND sqleval__levels_2.level IS NOT DISTINCT FROM sqleval__levels_3.level
  ),
  -- DeLong's placement of each row: the share of the other class below it, a tie counting half. It is
  -- read from the row's level of the sweep, which saves a sort.
  sqleval__looked_up AS (
    SELECT * EXCLUDE (level, level_fn, level_fp, level_neg, level_pos, level_tn, level_tp, score_),
      CASE WHEN y THEN (level_tn + level_neg / 2) / NULLIF(level_fp + level_tn, 0)
        ELSE (level_fn + CASE WHEN score_ = level THEN level_pos / 2 ELSE level_pos END)
        / NULLIF(level_tp + level_fn, 0) END AS placement
    FROM sqleval__with_levels
  ),
  sqleval__losses_2 AS (
    SELECT * EXCLUDE (probability),
      sqleval__log_loss_of(CASE WHEN y THEN probability ELSE 1 - probability END) AS log_loss_each,
      POWER(CASE WHEN y THEN 1 - probability ELSE probability END, 2) AS brier_each,
      CASE WHEN y THEN 1 - probability ELSE -probability END AS ece_each
    FROM sqleval__looked_up
  ),
  -- The totals and means of a group, from which each of its rows' influences are measured.
  sqleval__totals AS (
    SELECT
      group_1, SUM(pos) AS pos_total, SUM(neg) AS neg_total, SUM(pos) + SUM(neg) AS labeled_total,
      SUM(pos * placement) / NULLIF(SUM(pos), 0) AS mean_placement,
      SUM(pos * level_precision) / NULLIF(SUM(pos), 0) AS mean_precision,
      SUM(weight_ * log_loss_each) / NULLIF(SUM(pos) + SUM(neg), 0) AS log_loss_mean_of_each,
      SUM(weight_ * brier_each) / NULLIF(SUM(pos) + SUM(neg), 0) AS brier_mean_of_each,
      SUM(weight_ * ece_each) / NULLIF(SUM(pos) + SUM(neg), 0) AS ece_mean_of_each
    FROM sqleval__losses_2
    GROUP BY group_1
  ),
  sqleval__with_totals AS (
    SELECT sqleval__losses_2.* EXCLUDE (level_precision), sqleval__totals.* EXCLUDE (group_1)
    FROM sqleval__losses_2
    LEFT JOIN sqleval__totals ON sqleval__losses_2.group_1 IS NOT DISTINCT FROM sqleval__totals.group_1
  ),
  sqleval__influences_5 AS (
    SELECT group_1, cluster_key, weight_, pos, neg, pos_square, neg_square,
      -- A case's influence on a mean is its distance from that mean, over the weight of all the
      -- cases.
      sqleval__less(log_loss_each, log_loss_mean_of_each)
        / NULLIF(labeled_total, 0) AS log_loss_influence,
      sqleval__less(brier_each, brier_mean_of_each) / NULLIF(labeled_total, 0) AS brier_influence,
      sqleval__less(ece_each, ece_mean_of_each) / NULLIF(labeled_total, 0) AS ece_influence,
      -- A case's influence on the AUC is the share of the other class that it is on the right side
      -- of, less the AUC, over the weight of its own class (DeLong, DeLong and Clarke-Pearson 1988).
      sqleval__less(CASE WHEN y THEN placement ELSE 1 - placement END, mean_placement)
        / NULLIF(CASE WHEN y THEN pos_total ELSE neg_total END, 0) AS roc_auc_influence,
      -- A case's influence on the average precision is how it moves the precision of the positives at
      -- or below its score. A positive also adds its own precision to their mean.
      CASE WHEN y THEN level_pos_influence - mean_precision ELSE -level_neg_influence END
        / NULLIF(pos_total, 0) AS average_precision_influence,
      2::DOUBLE * sqleval__less(CASE WHEN y THEN placement ELSE 1 - placement END, mean_placement)
        / NULLIF(CASE WHEN y THEN pos_total ELSE neg_total END, 0) AS gini_influence
    FROM sqleval__with_totals
  ),
  sqleval__units_2 AS (
    SELECT group_1, SUM(pos) AS pos_total, SUM(neg) AS neg_total, SUM(pos_square) AS pos_total_square,
      SUM(neg_square) AS neg_total_square,
      -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
      -- `pull` is how far they move it together.
      SUM(weight_ * roc_auc_influence) AS roc_auc_pull,
      SUM(weight_ * average_precision_influence) AS average_precision_pull,
      SUM(weight_ * log_loss_influence) AS log_loss_pull,
      SUM(weight_ * brier_influence) AS brier_pull, SUM(weight_ * gini_influence) AS gini_pull,
      SUM(weight_ * ece_influence) AS ece_pull
    FROM sqleval__influences_5
    GROUP BY group_1, cluster_key
  ),
  sqleval__leverages_3 AS (
    SELECT
      group_1, roc_auc_pull, average_precision_pull, log_loss_pull, brier_pull, gini_pull, ece_pull,
      sqleval__leverage(pos_total, pos_total_square,
        SUM(pos_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_positives,
      sqleval__leverage(neg_total, neg_total_square,
        SUM(neg_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_negatives,
      sqleval__leverage(pos_total + neg_total, pos_total_square + neg_total_square,
        SUM(pos_total + neg_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_labeled
    FROM sqleval__units_2
  ),
  sqleval__leverages_4 AS (
    SELECT * EXCLUDE (among_negatives, among_positives),
      GREATEST(among_positives, among_negatives) AS among_classes
    FROM sqleval__leverages_3
  ),
  sqleval__pulls_3 AS (
    SELECT group_1,
      -- A large cluster draws the estimate towards itself, which hides its own influence. The
      -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
      -- 1985).
      CASE WHEN (ci_method = 'classic') THEN roc_auc_pull ELSE roc_auc_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS roc_auc_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN average_precision_pull
        ELSE average_precision_pull / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0)
        END AS average_precision_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN log_loss_pull ELSE log_loss_pull
        / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS log_loss_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN brier_pull ELSE brier_pull
        / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS brier_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN gini_pull ELSE gini_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS gini_whole_pull,
      CASE WHEN (ci_method = 'classic') THEN ece_pull ELSE ece_pull
        / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS ece_whole_pull
    FROM sqleval__leverages_4
  ),
  sqleval__pulls_4 AS (
    SELECT group_1,
      roc_auc_whole_pull * roc_auc_whole_pull AS roc_auc_pull_squares,
      average_precision_whole_pull * average_precision_whole_pull AS average_precision_pull_squares,
      log_loss_whole_pull * log_loss_whole_pull AS log_loss_pull_squares,
      brier_whole_pull * brier_whole_pull AS brier_pull_squares,
      gini_whole_pull * gini_whole_pull AS gini_pull_squares,
      roc_auc_whole_pull * roc_auc_whole_pull AS ks_pull_squares,
      ece_whole_pull * ece_whole_pull AS ece_pull_squares
    FROM sqleval__pulls_3
  ),
  sqleval__stacked_3 AS (
    SELECT *
    FROM sqleval__pulls_2
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__pulls_4
  ),
  -- Counts the clusters, and gives the degrees of freedom for each kind of case that a metric may
  -- divide by. `cluster_size` is the mean number of cases of a class that share a cluster, for the
  -- class in which that is smaller.
  sqleval__clusters_2 AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN pos_total + neg_total > 0 THEN 1::DOUBLE END), 0) AS clusters,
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
      SUM(tp_by_row) AS tp_by_row, SUM(fp_by_row) AS fp_by_row, SUM(fn_by_row) AS fn_by_row,
      SUM(tn_by_row) AS tn_by_row, SUM(prevalence_by_row) AS prevalence_by_row,
      SUM(accuracy_by_row) AS accuracy_by_row,
      SUM(balanced_accuracy_by_row) AS balanced_accuracy_by_row,
      SUM(precision_by_row) AS precision_by_row, SUM(recall_by_row) AS recall_by_row,
      SUM(f1_by_row) AS f1_by_row, SUM(mcc_by_row) AS mcc_by_row, SUM(lift_by_row) AS lift_by_row,
      SUM(flagged_by_row) AS flagged_by_row, SUM(flagged_rate_by_row) AS flagged_rate_by_row,
      SUM(specificity_by_row) AS specificity_by_row, SUM(npv_by_row) AS npv_by_row,
      SUM(fpr_by_row) AS fpr_by_row, SUM(fnr_by_row) AS fnr_by_row, SUM(fdr_by_row) AS fdr_by_row,
      SUM(fbeta_by_row) AS fbeta_by_row, SUM(kappa_by_row) AS kappa_by_row,
      SUM(jaccard_by_row) AS jaccard_by_row, SUM(youden_by_row) AS youden_by_row,
      SUM(markedness_by_row) AS markedness_by_row, SUM(lr_positive_by_row) AS lr_positive_by_row,
      SUM(lr_negative_by_row) AS lr_negative_by_row, SUM(odds_ratio_by_row) AS odds_ratio_by_row,
      SUM(net_benefit_by_row) AS net_benefit_by_row, SUM(tp_pull_squares) AS tp_pull_squares,
      SUM(fp_pull_squares) AS fp_pull_squares, SUM(fn_pull_squares) AS fn_pull_squares,
      SUM(tn_pull_squares) AS tn_pull_squares,
      SUM(prevalence_pull_squares) AS prevalence_pull_squares,
      SUM(accuracy_pull_squares) AS accuracy_pull_squares,
      SUM(balanced_accuracy_pull_squares) AS balanced_accuracy_pull_squares,
      SUM(precision_pull_squares) AS precision_pull_squares,
      SUM(recall_pull_squares) AS recall_pull_squares, SUM(f1_pull_squares) AS f1_pull_squares,
      SUM(mcc_pull_squares) AS mcc_pull_squares, SUM(lift_pull_squares) AS lift_pull_squares,
      SUM(flagged_pull_squares) AS flagged_pull_squares,
      SUM(flagged_rate_pull_squares) AS flagged_rate_pull_squares,
      SUM(specificity_pull_squares) AS specificity_pull_squares,
      SUM(npv_pull_squares) AS npv_pull_squares, SUM(fpr_pull_squares) AS fpr_pull_squares,
      SUM(fnr_pull_squares) AS fnr_pull_squares, SUM(fdr_pull_squares) AS fdr_pull_squares,
      SUM(fbeta_pull_squares) AS fbeta_pull_squares, SUM(kappa_pull_squares) AS kappa_pull_squares,
      SUM(jaccard_pull_squares) AS jaccard_pull_squares,
      SUM(youden_pull_squares) AS youden_pull_squares,
      SUM(markedness_pull_squares) AS markedness_pull_squares,
      SUM(lr_positive_pull_squares) AS lr_positive_pull_squares,
      SUM(lr_negative_pull_squares) AS lr_negative_pull_squares,
      SUM(odds_ratio_pull_squares) AS odds_ratio_pull_squares,
      SUM(net_benefit_pull_squares) AS net_benefit_pull_squares,
      SUM(roc_auc_pull_squares) AS roc_auc_pull_squares,
      SUM(average_precision_pull_squares) AS average_precision_pull_squares,
      SUM(log_loss_pull_squares) AS log_loss_pull_squares,
      SUM(brier_pull_squares) AS brier_pull_squares, SUM(gini_pull_squares) AS gini_pull_squares,
      SUM(ks_pull_squares) AS ks_pull_squares, SUM(ece_pull_squares) AS ece_pull_squares
    FROM sqleval__stacked_3
    GROUP BY group_1
  ),
  sqleval__clusters_3 AS (
    SELECT *,
      LEAST(COALESCE(pos_cluster_size, neg_cluster_size),
        COALESCE(neg_cluster_size, pos_cluster_size)) AS cluster_size,
      clusters - 1 AS equal_freedom,
      sqleval__freedom(pos_crowding, clusters, (ci_method = 'classic')) AS among_positives_freedom,
      sqleval__freedom(neg_crowding, clusters, (ci_method = 'classic')) AS among_negatives_freedom,
      sqleval__freedom(flagged_crowding, clusters, (ci_method = 'classic')) AS among_flagged_freedom,
      sqleval__freedom(unflagged_crowding, clusters,
        (ci_method = 'classic')) AS among_unflagged_freedom,
      sqleval__freedom(labeled_crowding, clusters, (ci_method = 'classic')) AS among_labeled_freedom,
      sqleval__freedom(scored_crowding, clusters, (ci_method = 'classic')) AS among_scored_freedom
    FROM sqleval__clusters_2
  ),
  sqleval__clusters_4 AS (
    SELECT *,
      LEAST(among_positives_freedom, among_negatives_freedom) AS among_classes_freedom
    FROM sqleval__clusters_3
  ),
  sqleval__student AS (
    SELECT *,
      -- Sets z to the quantile of Student's t. With 1 or 2 degrees of freedom it has a closed form.
      -- With more, Hill's series gives it to five digits, at a confidence of up to 0.999.
      sqleval__z(ci, ci_method) * sqleval__z(ci, ci_method) AS among_positives_z2,
      CASE WHEN among_positives_freedom >= 1
        THEN among_positives_freedom - 0.5::DOUBLE END AS among_positives_t_a,
      CASE WHEN among_negatives_freedom >= 1
        THEN among_negatives_freedom - 0.5::DOUBLE END AS among_negatives_t_a,
      CASE WHEN among_flagged_freedom >= 1
        THEN among_flagged_freedom - 0.5::DOUBLE END AS among_flagged_t_a,
      CASE WHEN among_unflagged_freedom >= 1
        THEN among_unflagged_freedom - 0.5::DOUBLE END AS among_unflagged_t_a,
      CASE WHEN among_labeled_freedom >= 1
        THEN among_labeled_freedom - 0.5::DOUBLE END AS among_labeled_t_a,
      CASE WHEN among_scored_freedom >= 1
        THEN among_scored_freedom - 0.5::DOUBLE END AS among_scored_t_a,
      CASE WHEN among_classes_freedom >= 1
        THEN among_classes_freedom - 0.5::DOUBLE END AS among_classes_t_a,
      CASE WHEN equal_freedom >= 1 THEN equal_freedom - 0.5::DOUBLE END AS equal_t_a
    FROM sqleval__clusters_4
  ),
  sqleval__student_2 AS (
    SELECT *,
      48 * among_positives_t_a * among_positives_t_a AS among_positives_t_b,
      95.28::DOUBLE + among_positives_z2 * (1.639::DOUBLE + among_positives_z2 * 1.051::DOUBLE)
        - (43.59::DOUBLE + among_positives_z2
        * (4.307::DOUBLE - among_positives_z2 * (0.6911::DOUBLE - among_positives_z2
            * 0.0688::DOUBLE))) / NULLIF(among_positives_t_a, 0) AS among_positives_t_tail,
      48 * among_negatives_t_a * among_negatives_t_a AS among_negatives_t_b,
      95.28::DOUBLE + among_positives_z2 * (1.639::DOUBLE + among_positives_z2 * 1.051::DOUBLE)
        - (43.59::DOUBLE + among_positives_z2
        * (4.307::DOUBLE - among_positives_z2 * (0.6911::DOUBLE - among_positives_z2
            * 0.0688::DOUBLE))) / NULLIF(among_negatives_t_a, 0) AS among_negatives_t_tail,
      48 * among_flagged_t_a * among_flagged_t_a AS among_flagged_t_b,
      95.28::DOUBLE + among_positives_z2 * (1.639::DOUBLE + among_positives_z2 * 1.051::DOUBLE)
        - (43.59::DOUBLE + among_positives_z2
        * (4.307::DOUBLE - among_positives_z2 * (0.6911::DOUBLE - among_positives_z2
            * 0.0688::DOUBLE))) / NULLIF(among_flagged_t_a, 0) AS among_flagged_t_tail,
      48 * among_unflagged_t_a * among_unflagged_t_a AS among_unflagged_t_b,
      95.28::DOUBLE + among_positives_z2 * (1.639::DOUBLE + among_positives_z2 * 1.051::DOUBLE)
        - (43.59::DOUBLE + among_positives_z2
        * (4.307::DOUBLE - among_positives_z2 * (0.6911::DOUBLE - among_positives_z2
            * 0.0688::DOUBLE))) / NULLIF(among_unflagged_t_a, 0) AS among_unflagged_t_tail,
      48 * among_labeled_t_a * among_labeled_t_a AS among_labeled_t_b,
      95.28::DOUBLE + among_positives_z2 * (1.639::DOUBLE + among_positives_z2 * 1.051::DOUBLE)
        - (43.59::DOUBLE + among_positives_z2
        * (4.307::DOUBLE - among_positives_z2 * (0.6911::DOUBLE - among_positives_z2
            * 0.0688::DOUBLE))) / NULLIF(among_labeled_t_a, 0) AS among_labeled_t_tail,
      48 * among_scored_t_a * among_scored_t_a AS among_scored_t_b,
      95.28::DOUBLE + among_positives_z2 * (1.639::DOUBLE + among_positives_z2 * 1.051::DOUBLE)
        - (43.59::DOUBLE + among_positives_z2
        * (4.307::DOUBLE - among_positives_z2 * (0.6911::DOUBLE - among_positives_z2
            * 0.0688::DOUBLE))) / NULLIF(among_scored_t_a, 0) AS among_scored_t_tail,
      48 * among_classes_t_a * among_classes_t_a AS among_classes_t_b,
      95.28::DOUBLE + among_positives_z2 * (1.639::DOUBLE + among_positives_z2 * 1.051::DOUBLE)
        - (43.59::DOUBLE + among_positives_z2
        * (4.307::DOUBLE - among_positives_z2 * (0.6911::DOUBLE - among_positives_z2
            * 0.0688::DOUBLE))) / NULLIF(among_classes_t_a, 0) AS among_classes_t_tail,
      48 * equal_t_a * equal_t_a AS equal_t_b,
      95.28::DOUBLE + among_positives_z2 * (1.639::DOUBLE + among_positives_z2 * 1.051::DOUBLE)
        - (43.59::DOUBLE + among_positives_z2 * (4.307::DOUBLE - among_positives_z2 * (0.6911::DOUBLE
            - among_positives_z2 * 0.0688::DOUBLE))) / NULLIF(equal_t_a, 0) AS equal_t_tail
    FROM sqleval__student
  ),
  sqleval__student_3 AS (
    SELECT *,
      1 - (among_positives_z2 + 3) / NULLIF(among_positives_t_b, 0)
        + (94.5::DOUBLE + among_positives_z2
        * (36 + among_positives_z2 * (6.3::DOUBLE + among_positives_z2 * 0.4::DOUBLE)))
        / NULLIF(among_positives_t_b, 0)
        / NULLIF(among_positives_t_b + among_positives_t_tail, 0) AS among_positives_t_series,
      1 - (among_positives_z2 + 3) / NULLIF(among_negatives_t_b, 0)
        + (94.5::DOUBLE + among_positives_z2
        * (36 + among_positives_z2 * (6.3::DOUBLE + among_positives_z2 * 0.4::DOUBLE)))
        / NULLIF(among_negatives_t_b, 0)
        / NULLIF(among_negatives_t_b + among_negatives_t_tail, 0) AS among_negatives_t_series,
      1 - (among_positives_z2 + 3) / NULLIF(among_flagged_t_b, 0)
        + (94.5::DOUBLE + among_positives_z2
        * (36 + among_positives_z2 * (6.3::DOUBLE + among_positives_z2 * 0.4::DOUBLE)))
        / NULLIF(among_flagged_t_b, 0) / NULLIF(among_flagged_t_b + among_flagged_t_tail,
        0) AS among_flagged_t_series,
      1 - (among_positives_z2 + 3) / NULLIF(among_unflagged_t_b, 0)
        + (94.5::DOUBLE + among_positives_z2
        * (36 + among_positives_z2 * (6.3::DOUBLE + among_positives_z2 * 0.4::DOUBLE)))
        / NULLIF(among_unflagged_t_b, 0)
        / NULLIF(among_unflagged_t_b + among_unflagged_t_tail, 0) AS among_unflagged_t_series,
      1 - (among_positives_z2 + 3) / NULLIF(among_labeled_t_b, 0)
        + (94.5::DOUBLE + among_positives_z2
        * (36 + among_positives_z2 * (6.3::DOUBLE + among_positives_z2 * 0.4::DOUBLE)))
        / NULLIF(among_labeled_t_b, 0) / NULLIF(among_labeled_t_b + among_labeled_t_tail,
        0) AS among_labeled_t_series,
      1 - (among_positives_z2 + 3) / NULLIF(among_scored_t_b, 0)
        + (94.5::DOUBLE + among_positives_z2
        * (36 + among_positives_z2 * (6.3::DOUBLE + among_positives_z2 * 0.4::DOUBLE)))
        / NULLIF(among_scored_t_b, 0) / NULLIF(among_scored_t_b + among_scored_t_tail,
        0) AS among_scored_t_series,
      1 - (among_positives_z2 + 3) / NULLIF(among_classes_t_b, 0)
        + (94.5::DOUBLE + among_positives_z2
        * (36 + among_positives_z2 * (6.3::DOUBLE + among_positives_z2 * 0.4::DOUBLE)))
        / NULLIF(among_classes_t_b, 0) / NULLIF(among_classes_t_b + among_classes_t_tail,
        0) AS among_classes_t_series,
      1 - (among_positives_z2 + 3) / NULLIF(equal_t_b, 0)
        + (94.5::DOUBLE + among_positives_z2
        * (36 + among_positives_z2 * (6.3::DOUBLE + among_positives_z2 * 0.4::DOUBLE)))
        / NULLIF(equal_t_b, 0) / NULLIF(equal_t_b + equal_t_tail, 0) AS equal_t_series
    FROM sqleval__student_2
  ),
  sqleval__student_4 AS (
    SELECT *,
      sqleval__clip(among_positives_z2 * among_positives_t_series * among_positives_t_series
        / NULLIF(among_positives_t_a, 0), 0, 200) AS among_positives_t_log,
      sqleval__clip(among_positives_z2 * among_negatives_t_series * among_negatives_t_series
        / NULLIF(among_negatives_t_a, 0), 0, 200) AS among_negatives_t_log,
      sqleval__clip(among_positives_z2 * among_flagged_t_series * among_flagged_t_series
        / NULLIF(among_flagged_t_a, 0), 0, 200) AS among_flagged_t_log,
      sqleval__clip(among_positives_z2 * among_unflagged_t_series * among_unflagged_t_series
        / NULLIF(among_unflagged_t_a, 0), 0, 200) AS among_unflagged_t_log,
      sqleval__clip(among_positives_z2 * among_labeled_t_series * among_labeled_t_series
        / NULLIF(among_labeled_t_a, 0), 0, 200) AS among_labeled_t_log,
      sqleval__clip(among_positives_z2 * among_scored_t_series * among_scored_t_series
        / NULLIF(among_scored_t_a, 0), 0, 200) AS among_scored_t_log,
      sqleval__clip(among_positives_z2 * among_classes_t_series * among_classes_t_series
        / NULLIF(among_classes_t_a, 0), 0, 200) AS among_classes_t_log,
      sqleval__clip(among_positives_z2 * equal_t_series * equal_t_series / NULLIF(equal_t_a, 0), 0,
        200) AS equal_t_log
    FROM sqleval__student_3
  ),
  sqleval__student_5 AS (
    SELECT *,
      CASE WHEN among_positives_freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN among_positives_freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN among_positives_t_log < 0.01::DOUBLE
        THEN SQRT(among_positives_freedom * among_positives_t_log
          * (1 + among_positives_t_log / 2
            * (1 + among_positives_t_log / 3 * (1 + among_positives_t_log / 4))))
        ELSE SQRT(among_positives_freedom * (EXP(among_positives_t_log) - 1))
        END AS among_positives_z,
      CASE WHEN among_negatives_freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN among_negatives_freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN among_negatives_t_log < 0.01::DOUBLE
        THEN SQRT(among_negatives_freedom * among_negatives_t_log
          * (1 + among_negatives_t_log / 2
            * (1 + among_negatives_t_log / 3 * (1 + among_negatives_t_log / 4))))
        ELSE SQRT(among_negatives_freedom * (EXP(among_negatives_t_log) - 1))
        END AS among_negatives_z,
      CASE WHEN among_flagged_freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN among_flagged_freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN among_flagged_t_log < 0.01::DOUBLE
        THEN SQRT(among_flagged_freedom * among_flagged_t_log
          * (1 + among_flagged_t_log / 2 * (1
              + among_flagged_t_log / 3 * (1 + among_flagged_t_log / 4))))
        ELSE SQRT(among_flagged_freedom * (EXP(among_flagged_t_log) - 1)) END AS among_flagged_z,
      CASE WHEN among_unflagged_freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN among_unflagged_freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN among_unflagged_t_log < 0.01::DOUBLE
        THEN SQRT(among_unflagged_freedom * among_unflagged_t_log
          * (1 + among_unflagged_t_log / 2
            * (1 + among_unflagged_t_log / 3 * (1 + among_unflagged_t_log / 4))))
        ELSE SQRT(among_unflagged_freedom * (EXP(among_unflagged_t_log) - 1))
        END AS among_unflagged_z,
      CASE WHEN among_labeled_freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN among_labeled_freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN among_labeled_t_log < 0.01::DOUBLE
        THEN SQRT(among_labeled_freedom * among_labeled_t_log
          * (1 + among_labeled_t_log / 2 * (1
              + among_labeled_t_log / 3 * (1 + among_labeled_t_log / 4))))
        ELSE SQRT(among_labeled_freedom * (EXP(among_labeled_t_log) - 1)) END AS among_labeled_z,
      CASE WHEN among_scored_freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN among_scored_freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN among_scored_t_log < 0.01::DOUBLE
        THEN SQRT(among_scored_freedom * among_scored_t_log
          * (1 + among_scored_t_log / 2 * (1
              + among_scored_t_log / 3 * (1 + among_scored_t_log / 4))))
        ELSE SQRT(among_scored_freedom * (EXP(among_scored_t_log) - 1)) END AS among_scored_z,
      CASE WHEN among_classes_freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN among_classes_freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN among_classes_t_log < 0.01::DOUBLE
        THEN SQRT(among_classes_freedom * among_classes_t_log
          * (1 + among_classes_t_log / 2 * (1
              + among_classes_t_log / 3 * (1 + among_classes_t_log / 4))))
        ELSE SQRT(among_classes_freedom * (EXP(among_classes_t_log) - 1)) END AS among_classes_z,
      CASE WHEN equal_freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN equal_freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN equal_t_log < 0.01::DOUBLE
        THEN SQRT(equal_freedom * equal_t_log
          * (1 + equal_t_log / 2 * (1 + equal_t_log / 3 * (1 + equal_t_log / 4))))
        ELSE SQRT(equal_freedom * (EXP(equal_t_log) - 1)) END AS equal_z
    FROM sqleval__student_4
  ),
  sqleval__with_narrowed AS (
    SELECT sqleval__spreads.*, sqleval__student_5.* EXCLUDE (group_1)
    FROM sqleval__spreads
    LEFT JOIN sqleval__student_5 ON sqleval__spreads.group_1 IS NOT DISTINCT FROM sqleval__student_5.group_1
  ),
  sqleval__counted AS (
    SELECT * EXCLUDE (clusters), equal_z AS z, COALESCE(clusters, 0) AS clusters
    FROM sqleval__with_narrowed
  ),
  sqleval__effects AS (
    SELECT *,
      -- The design effect (Kish 1965): the variance with clusters over that of independent rows. The
      -- adjusted method keeps it at 1 or more. If the rows show no variance, it is the cluster size,
      -- so that each cluster counts as one case.
      CASE WHEN tp_by_row > POWER(1e-09 * tp_value, 2)
        THEN sqleval__clustered(tp_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(tp_by_row, 0) ELSE cluster_size END AS tp_observed_effect,
      CASE WHEN fp_by_row > POWER(1e-09 * fp_value, 2)
        THEN sqleval__clustered(fp_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(fp_by_row, 0) ELSE cluster_size END AS fp_observed_effect,
      CASE WHEN fn_by_row > POWER(1e-09 * fn_value, 2)
        THEN sqleval__clustered(fn_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(fn_by_row, 0) ELSE cluster_size END AS fn_observed_effect,
      CASE WHEN tn_by_row > POWER(1e-09 * tn_value, 2)
        THEN sqleval__clustered(tn_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(tn_by_row, 0) ELSE cluster_size END AS tn_observed_effect,
      CASE WHEN prevalence_by_row > POWER(1e-09 * prevalence_value, 2)
        THEN sqleval__clustered(prevalence_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(prevalence_by_row, 0) ELSE cluster_size END AS prevalence_observed_effect,
      CASE WHEN accuracy_by_row > POWER(1e-09 * accuracy_value, 2)
        THEN sqleval__clustered(accuracy_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(accuracy_by_row, 0) ELSE cluster_size END AS accuracy_observed_effect,
      CASE WHEN balanced_accuracy_by_row > POWER(1e-09 * balanced_accuracy_value, 2)
        THEN sqleval__clustered(balanced_accuracy_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(balanced_accuracy_by_row, 0)
        ELSE cluster_size END AS balanced_accuracy_observed_effect,
      CASE WHEN precision_by_row > POWER(1e-09 * precision_value, 2)
        THEN sqleval__clustered(precision_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(precision_by_row, 0) ELSE cluster_size END AS precision_observed_effect,
      CASE WHEN recall_by_row > POWER(1e-09 * recall_value, 2)
        THEN sqleval__clustered(recall_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(recall_by_row, 0) ELSE cluster_size END AS recall_observed_effect,
      CASE WHEN f1_by_row > POWER(1e-09 * f1_value, 2)
        THEN sqleval__clustered(f1_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(f1_by_row, 0) ELSE cluster_size END AS f1_observed_effect,
      CASE WHEN mcc_by_row > POWER(1e-09 * mcc_value, 2)
        THEN sqleval__clustered(mcc_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(mcc_by_row, 0) ELSE cluster_size END AS mcc_observed_effect,
      CASE WHEN lift_by_row > POWER(1e-09 * lift_value, 2)
        THEN sqleval__clustered(lift_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(lift_by_row, 0) ELSE cluster_size END AS lift_observed_effect,
      CASE WHEN roc_auc_variance > POWER(1e-09 * roc_auc_value, 2)
        THEN sqleval__clustered(roc_auc_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(roc_auc_variance, 0) ELSE cluster_size END AS roc_auc_observed_effect,
      CASE WHEN average_precision_variance > POWER(1e-09 * average_precision_value, 2)
        THEN sqleval__clustered(average_precision_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(average_precision_variance, 0)
        ELSE cluster_size END AS average_precision_observed_effect,
      CASE WHEN log_loss_variance > POWER(1e-09 * log_loss_value, 2)
        THEN sqleval__clustered(log_loss_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(log_loss_variance, 0) ELSE cluster_size END AS log_loss_observed_effect,
      CASE WHEN brier_variance > POWER(1e-09 * brier_value, 2)
        THEN sqleval__clustered(brier_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(brier_variance, 0) ELSE cluster_size END AS brier_observed_effect,
      CASE WHEN flagged_by_row > POWER(1e-09 * flagged_value, 2)
        THEN sqleval__clustered(flagged_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(flagged_by_row, 0) ELSE cluster_size END AS flagged_observed_effect,
      CASE WHEN flagged_rate_by_row > POWER(1e-09 * flagged_rate_value, 2)
        THEN sqleval__clustered(flagged_rate_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(flagged_rate_by_row, 0) ELSE cluster_size END AS flagged_rate_observed_effect,
      CASE WHEN specificity_by_row > POWER(1e-09 * specificity_value, 2)
        THEN sqleval__clustered(specificity_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(specificity_by_row, 0) ELSE cluster_size END AS specificity_observed_effect,
      CASE WHEN npv_by_row > POWER(1e-09 * npv_value, 2)
        THEN sqleval__clustered(npv_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(npv_by_row, 0) ELSE cluster_size END AS npv_observed_effect,
      CASE WHEN fpr_by_row > POWER(1e-09 * fpr_value, 2)
        THEN sqleval__clustered(fpr_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(fpr_by_row, 0) ELSE cluster_size END AS fpr_observed_effect,
      CASE WHEN fnr_by_row > POWER(1e-09 * fnr_value, 2)
        THEN sqleval__clustered(fnr_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(fnr_by_row, 0) ELSE cluster_size END AS fnr_observed_effect,
      CASE WHEN fdr_by_row > POWER(1e-09 * fdr_value, 2)
        THEN sqleval__clustered(fdr_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(fdr_by_row, 0) ELSE cluster_size END AS fdr_observed_effect,
      CASE WHEN fbeta_by_row > POWER(1e-09 * fbeta_value, 2)
        THEN sqleval__clustered(fbeta_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(fbeta_by_row, 0) ELSE cluster_size END AS fbeta_observed_effect,
      CASE WHEN kappa_by_row > POWER(1e-09 * kappa_value, 2)
        THEN sqleval__clustered(kappa_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(kappa_by_row, 0) ELSE cluster_size END AS kappa_observed_effect,
      CASE WHEN jaccard_by_row > POWER(1e-09 * jaccard_value, 2)
        THEN sqleval__clustered(jaccard_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(jaccard_by_row, 0) ELSE cluster_size END AS jaccard_observed_effect,
      CASE WHEN youden_by_row > POWER(1e-09 * youden_value, 2)
        THEN sqleval__clustered(youden_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(youden_by_row, 0) ELSE cluster_size END AS youden_observed_effect,
      CASE WHEN markedness_by_row > POWER(1e-09 * markedness_value, 2)
        THEN sqleval__clustered(markedness_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(markedness_by_row, 0) ELSE cluster_size END AS markedness_observed_effect,
      CASE WHEN lr_positive_by_row > POWER(1e-09 * lr_positive_value, 2)
        THEN sqleval__clustered(lr_positive_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(lr_positive_by_row, 0) ELSE cluster_size END AS lr_positive_observed_effect,
      CASE WHEN lr_negative_by_row > POWER(1e-09 * lr_negative_value, 2)
        THEN sqleval__clustered(lr_negative_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(lr_negative_by_row, 0) ELSE cluster_size END AS lr_negative_observed_effect,
      CASE WHEN odds_ratio_by_row > POWER(1e-09 * odds_ratio_value, 2)
        THEN sqleval__clustered(odds_ratio_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(odds_ratio_by_row, 0) ELSE cluster_size END AS odds_ratio_observed_effect,
      CASE WHEN net_benefit_by_row > POWER(1e-09 * net_benefit_value, 2)
        THEN sqleval__clustered(net_benefit_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(net_benefit_by_row, 0) ELSE cluster_size END AS net_benefit_observed_effect,
      CASE WHEN gini_variance > POWER(1e-09 * gini_value, 2)
        THEN sqleval__clustered(gini_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(gini_variance, 0) ELSE cluster_size END AS gini_observed_effect,
      CASE WHEN roc_auc_variance > POWER(1e-09 * ks_value, 2)
        THEN sqleval__clustered(ks_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(roc_auc_variance, 0) ELSE cluster_size END AS ks_observed_effect,
      CASE WHEN ece_variance > POWER(1e-09 * ece_value, 2)
        THEN sqleval__clustered(ece_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(ece_variance, 0) ELSE cluster_size END AS ece_observed_effect
    FROM sqleval__counted
  ),
  sqleval__effects_2 AS (
    SELECT *,
      CASE WHEN (ci_method = 'classic') THEN tp_observed_effect ELSE sqleval__with_excess(1,
          tp_observed_effect, among_positives_z / NULLIF(z, 0)) END AS tp_effect,
      CASE WHEN (ci_method = 'classic') THEN fp_observed_effect ELSE sqleval__with_excess(1,
          fp_observed_effect, among_negatives_z / NULLIF(z, 0)) END AS fp_effect,
      CASE WHEN (ci_method = 'classic') THEN fn_observed_effect ELSE sqleval__with_excess(1,
          fn_observed_effect, among_positives_z / NULLIF(z, 0)) END AS fn_effect,
      CASE WHEN (ci_method = 'classic') THEN tn_observed_effect ELSE sqleval__with_excess(1,
          tn_observed_effect, among_negatives_z / NULLIF(z, 0)) END AS tn_effect,
      CASE WHEN (ci_method = 'classic') THEN prevalence_observed_effect ELSE sqleval__with_excess(1,
          prevalence_observed_effect, among_labeled_z / NULLIF(z, 0)) END AS prevalence_effect,
      CASE WHEN (ci_method = 'classic') THEN accuracy_observed_effect ELSE sqleval__with_excess(1,
          accuracy_observed_effect, among_labeled_z / NULLIF(z, 0)) END AS accuracy_effect,
      CASE WHEN (ci_method = 'classic') THEN balanced_accuracy_observed_effect
        ELSE sqleval__with_excess(1, balanced_accuracy_observed_effect,
          among_classes_z / NULLIF(z, 0)) END AS balanced_accuracy_effect,
      CASE WHEN (ci_method = 'classic') THEN precision_observed_effect ELSE sqleval__with_excess(1,
          precision_observed_effect, among_flagged_z / NULLIF(z, 0)) END AS precision_effect,
      CASE WHEN (ci_method = 'classic') THEN recall_observed_effect ELSE sqleval__with_excess(1,
          recall_observed_effect, among_positives_z / NULLIF(z, 0)) END AS recall_effect,
      CASE WHEN (ci_method = 'classic') THEN f1_observed_effect ELSE sqleval__with_excess(1,
          f1_observed_effect, among_classes_z / NULLIF(z, 0)) END AS f1_effect,
      CASE WHEN (ci_method = 'classic') THEN mcc_observed_effect ELSE sqleval__with_excess(1,
          mcc_observed_effect, among_classes_z / NULLIF(z, 0)) END AS mcc_effect,
      CASE WHEN (ci_method = 'classic') THEN lift_observed_effect ELSE sqleval__with_excess(1,
          lift_observed_effect, among_classes_z / NULLIF(z, 0)) END AS lift_effect,
      CASE WHEN (ci_method = 'classic') THEN roc_auc_observed_effect ELSE sqleval__with_excess(1,
          roc_auc_observed_effect, among_classes_z / NULLIF(z, 0)) END AS roc_auc_effect,
      CASE WHEN (ci_method = 'classic') THEN average_precision_observed_effect
        ELSE sqleval__with_excess(1, average_precision_observed_effect,
          among_classes_z / NULLIF(z, 0)) END AS average_precision_effect,
      CASE WHEN (ci_method = 'classic') THEN log_loss_observed_effect ELSE sqleval__with_excess(1,
          log_loss_observed_effect, among_labeled_z / NULLIF(z, 0)) END AS log_loss_effect,
      CASE WHEN (ci_method = 'classic') THEN brier_observed_effect ELSE sqleval__with_excess(1,
          brier_observed_effect, among_labeled_z / NULLIF(z, 0)) END AS brier_effect,
      CASE WHEN (ci_method = 'classic') THEN flagged_observed_effect ELSE sqleval__with_excess(1,
          flagged_observed_effect, among_scored_z / NULLIF(z, 0)) END AS flagged_effect,
      CASE WHEN (ci_method = 'classic') THEN flagged_rate_observed_effect ELSE sqleval__with_excess(1,
          flagged_rate_observed_effect, among_scored_z / NULLIF(z, 0)) END AS flagged_rate_effect,
      CASE WHEN (ci_method = 'classic') THEN specificity_observed_effect ELSE sqleval__with_excess(1,
          specificity_observed_effect, among_negatives_z / NULLIF(z, 0)) END AS specificity_effect,
      CASE WHEN (ci_method = 'classic') THEN npv_observed_effect ELSE sqleval__with_excess(1,
          npv_observed_effect, among_unflagged_z / NULLIF(z, 0)) END AS npv_effect,
      CASE WHEN (ci_method = 'classic') THEN fpr_observed_effect ELSE sqleval__with_excess(1,
          fpr_observed_effect, among_negatives_z / NULLIF(z, 0)) END AS fpr_effect,
      CASE WHEN (ci_method = 'classic') THEN fnr_observed_effect ELSE sqleval__with_excess(1,
          fnr_observed_effect, among_positives_z / NULLIF(z, 0)) END AS fnr_effect,
      CASE WHEN (ci_method = 'classic') THEN fdr_observed_effect ELSE sqleval__with_excess(1,
          fdr_observed_effect, among_flagged_z / NULLIF(z, 0)) END AS fdr_effect,
      CASE WHEN (ci_method = 'classic') THEN fbeta_observed_effect ELSE sqleval__with_excess(1,
          fbeta_observed_effect, among_classes_z / NULLIF(z, 0)) END AS fbeta_effect,
      CASE WHEN (ci_method = 'classic') THEN kappa_observed_effect ELSE sqleval__with_excess(1,
          kappa_observed_effect, among_classes_z / NULLIF(z, 0)) END AS kappa_effect,
      CASE WHEN (ci_method = 'classic') THEN jaccard_observed_effect ELSE sqleval__with_excess(1,
          jaccard_observed_effect, among_classes_z / NULLIF(z, 0)) END AS jaccard_effect,
      CASE WHEN (ci_method = 'classic') THEN youden_observed_effect ELSE sqleval__with_excess(1,
          youden_observed_effect, among_classes_z / NULLIF(z, 0)) END AS youden_effect,
      CASE WHEN (ci_method = 'classic') THEN markedness_observed_effect ELSE sqleval__with_excess(1,
          markedness_observed_effect, among_classes_z / NULLIF(z, 0)) END AS markedness_effect,
      CASE WHEN (ci_method = 'classic') THEN lr_positive_observed_effect ELSE sqleval__with_excess(1,
          lr_positive_observed_effect, among_classes_z / NULLIF(z, 0)) END AS lr_positive_effect,
      CASE WHEN (ci_method = 'classic') THEN lr_negative_observed_effect ELSE sqleval__with_excess(1,
          lr_negative_observed_effect, among_classes_z / NULLIF(z, 0)) END AS lr_negative_effect,
      CASE WHEN (ci_method = 'classic') THEN odds_ratio_observed_effect ELSE sqleval__with_excess(1,
          odds_ratio_observed_effect, among_classes_z / NULLIF(z, 0)) END AS odds_ratio_effect,
      CASE WHEN (ci_method = 'classic') THEN net_benefit_observed_effect ELSE sqleval__with_excess(1,
          net_benefit_observed_effect, among_classes_z / NULLIF(z, 0)) END AS net_benefit_effect,
      CASE WHEN (ci_method = 'classic') THEN gini_observed_effect ELSE sqleval__with_excess(1,
          gini_observed_effect, among_classes_z / NULLIF(z, 0)) END AS gini_effect,
      CASE WHEN (ci_method = 'classic') THEN ks_observed_effect ELSE sqleval__with_excess(1,
          ks_observed_effect, among_classes_z / NULLIF(z, 0)) END AS ks_effect,
      CASE WHEN (ci_method = 'classic') THEN ece_observed_effect ELSE sqleval__with_excess(1,
          ece_observed_effect, among_labeled_z / NULLIF(z, 0)) END AS ece_effect
    FROM sqleval__effects
  ),
  sqleval__either AS (
    SELECT
      * EXCLUDE (accuracy_effect, average_precision_effect, balanced_accuracy_effect, brier_effect,
        ece_effect,
        f1_effect, fbeta_effect, fdr_effect, flagged_effect, flagged_rate_effect, fn_effect,
        fnr_effect, fp_effect, fpr_effect, gini_effect, jaccard_effect, kappa_effect,
        ks_effect,
        lift_effect, log_loss_effect, lr_negative_effect, lr_positive_effect,
        markedness_effect, mcc_effect, net_benefit_effect, npv_effect, odds_ratio_effect,
        precision_effect, prevalence_effect,
        recall_effect, roc_auc_effect, specificity_effect, tn_effect, tp_effect,
        youden_effect, z),
      CASE WHEN (cluster IS NOT NULL) THEN z ELSE sqleval__z(ci, ci_method) END AS z,
      CASE WHEN (cluster IS NOT NULL) THEN tp_effect ELSE 1 END AS tp_effect,
      CASE WHEN (cluster IS NOT NULL) THEN fp_effect ELSE 1 END AS fp_effect,
      CASE WHEN (cluster IS NOT NULL) THEN fn_effect ELSE 1 END AS fn_effect,
      CASE WHEN (cluster IS NOT NULL) THEN tn_effect ELSE 1 END AS tn_effect,
      CASE WHEN (cluster IS NOT NULL) THEN prevalence_effect ELSE 1 END AS prevalence_effect,
      CASE WHEN (cluster IS NOT NULL) THEN accuracy_effect ELSE 1 END AS accuracy_effect,
      CASE WHEN (cluster IS NOT NULL) THEN balanced_accuracy_effect
        ELSE 1 END AS balanced_accuracy_effect,
      CASE WHEN (cluster IS NOT NULL) THEN precision_effect ELSE 1 END AS precision_effect,
      CASE WHEN (cluster IS NOT NULL) THEN recall_effect ELSE 1 END AS recall_effect,
      CASE WHEN (cluster IS NOT NULL) THEN f1_effect ELSE 1 END AS f1_effect,
      CASE WHEN (cluster IS NOT NULL) THEN mcc_effect ELSE 1 END AS mcc_effect,
      CASE WHEN (cluster IS NOT NULL) THEN lift_effect ELSE 1 END AS lift_effect,
      CASE WHEN (cluster IS NOT NULL) THEN roc_auc_effect ELSE 1 END AS roc_auc_effect,
      CASE WHEN (cluster IS NOT NULL) THEN average_precision_effect
        ELSE 1 END AS average_precision_effect,
      CASE WHEN (cluster IS NOT NULL) THEN log_loss_effect ELSE 1 END AS log_loss_effect,
      CASE WHEN (cluster IS NOT NULL) THEN brier_effect ELSE 1 END AS brier_effect,
      CASE WHEN (cluster IS NOT NULL) THEN flagged_effect ELSE 1 END AS flagged_effect,
      CASE WHEN (cluster IS NOT NULL) THEN flagged_rate_effect ELSE 1 END AS flagged_rate_effect,
      CASE WHEN (cluster IS NOT NULL) THEN specificity_effect ELSE 1 END AS specificity_effect,
      CASE WHEN (cluster IS NOT NULL) THEN npv_effect ELSE 1 END AS npv_effect,
      CASE WHEN (cluster IS NOT NULL) THEN fpr_effect ELSE 1 END AS fpr_effect,
      CASE WHEN (cluster IS NOT NULL) THEN fnr_effect ELSE 1 END AS fnr_effect,
      CASE WHEN (cluster IS NOT NULL) THEN fdr_effect ELSE 1 END AS fdr_effect,
      CASE WHEN (cluster IS NOT NULL) THEN fbeta_effect ELSE 1 END AS fbeta_effect,
      CASE WHEN (cluster IS NOT NULL) THEN kappa_effect ELSE 1 END AS kappa_effect,
      CASE WHEN (cluster IS NOT NULL) THEN jaccard_effect ELSE 1 END AS jaccard_effect,
      CASE WHEN (cluster IS NOT NULL) THEN youden_effect ELSE 1 END AS youden_effect,
      CASE WHEN (cluster IS NOT NULL) THEN markedness_effect ELSE 1 END AS markedness_effect,
      CASE WHEN (cluster IS NOT NULL) THEN lr_positive_effect ELSE 1 END AS lr_positive_effect,
      CASE WHEN (cluster IS NOT NULL) THEN lr_negative_effect ELSE 1 END AS lr_negative_effect,
      CASE WHEN (cluster IS NOT NULL) THEN odds_ratio_effect ELSE 1 END AS odds_ratio_effect,
      CASE WHEN (cluster IS NOT NULL) THEN net_benefit_effect ELSE 1 END AS net_benefit_effect,
      CASE WHEN (cluster IS NOT NULL) THEN gini_effect ELSE 1 END AS gini_effect,
      CASE WHEN (cluster IS NOT NULL) THEN ks_effect ELSE 1 END AS ks_effect,
      CASE WHEN (cluster IS NOT NULL) THEN ece_effect ELSE 1 END AS ece_effect
    FROM sqleval__effects_2
  ),
  sqleval__chosen_5 AS (
    SELECT *
    FROM sqleval__either
    WHERE NOT (ci_method = 'classic')
  ),
  sqleval__no_method AS (
    SELECT *, CAST(NULL AS DOUBLE) AS partial_auc_low, CAST(NULL AS DOUBLE) AS partial_auc_high,
      CAST(NULL AS DOUBLE) AS roc_auc_error_low, CAST(NULL AS DOUBLE) AS roc_auc_error_high,
      CAST(NULL AS DOUBLE) AS brier_skill_low, CAST(NULL AS DOUBLE) AS brier_skill_high
    FROM sqleval__chosen_5
  ),
  sqleval__intervals AS (
    SELECT *,
      -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
      sqleval__discounted(tp_share, tp_size / NULLIF(tp_effect, 0)) AS tp_hits,
      sqleval__discounted(1 - tp_share, tp_size / NULLIF(tp_effect, 0)) AS tp_misses,
      sqleval__discounted(fp_share, tp_size / NULLIF(fp_effect, 0)) AS fp_hits,
      sqleval__discounted(1 - fp_share, tp_size / NULLIF(fp_effect, 0)) AS fp_misses,
      sqleval__discounted(fn_share, tp_size / NULLIF(fn_effect, 0)) AS fn_hits,
      sqleval__discounted(1 - fn_share, tp_size / NULLIF(fn_effect, 0)) AS fn_misses,
      sqleval__discounted(tn_share, tp_size / NULLIF(tn_effect, 0)) AS tn_hits,
      sqleval__discounted(1 - tn_share, tp_size / NULLIF(tn_effect, 0)) AS tn_misses,
      sqleval__discounted(prevalence_value,
        prevalence_size / NULLIF(prevalence_effect, 0)) AS prevalence_hits,
      sqleval__discounted(1 - prevalence_value,
        prevalence_size / NULLIF(prevalence_effect, 0)) AS prevalence_misses,
      sqleval__discounted(accuracy_value,
        accuracy_size / NULLIF(accuracy_effect, 0)) AS accuracy_hits,
      sqleval__discounted(1 - accuracy_value,
        accuracy_size / NULLIF(accuracy_effect, 0)) AS accuracy_misses,
      -- The delta method's interval at the smoothed counts, stretched halfway to the estimate.
      (3 * balanced_accuracy_centre + balanced_accuracy_value) / 4 AS balanced_accuracy_middle,
      sqleval__delta_margin(balanced_accuracy_value,
        balanced_accuracy_variance * balanced_accuracy_effect, z)
        + ABS(balanced_accuracy_centre - balanced_accuracy_value) / 4 AS balanced_accuracy_margin,
      sqleval__discounted(precision_value,
        precision_size / NULLIF(precision_effect, 0)) AS precision_hits,
      sqleval__discounted(1 - precision_value,
        precision_size / NULLIF(precision_effect, 0)) AS precision_misses,
      sqleval__discounted(recall_value, recall_size / NULLIF(recall_effect, 0)) AS recall_hits,
      sqleval__discounted(1 - recall_value, recall_size / NULLIF(recall_effect, 0)) AS recall_misses,
      -- The Wilson interval for an F-score, for as many cases as its variance implies.
      f1_centre * (1 - f1_centre) / NULLIF(f1_variance, 0) / NULLIF(f1_effect, 0) AS f1_size,
      (3 * mcc_centre + mcc_value) / 4 AS mcc_middle,
      sqleval__delta_margin(mcc_value, mcc_variance * mcc_effect, z)
        + ABS(mcc_centre - mcc_value) / 4 AS mcc_margin,
      (3 * lift_centre + lift_value) / 4 AS lift_middle,
      sqleval__delta_margin(lift_value, lift_variance * lift_effect, z)
        + ABS(lift_centre - lift_value) / 4 AS lift_margin,
      -- The Wilson interval for the AUC, as a share of as many cases as DeLong's variance implies.
      COALESCE(roc_auc_variance / NULLIF(roc_auc_value * (1 - roc_auc_value), 0), 0)
        + CASE WHEN unseen > 0 THEN POWER(unseen / NULLIF(pos_total + unseen, 0), 2)
        ELSE 0 END AS roc_auc_observed,
      -- The Wilson interval for the average precision, around a value that is corrected for its bias.
      COALESCE((average_precision_variance
          + sqleval__unseen_variance(unseen, average_precision_value, pos_total))
        / NULLIF(average_precision_value * (1 - average_precision_value), 0),
        0) AS average_precision_observed,
      sqleval__informative_cases(average_precision_value, fewer) AS average_precision_cases,
      1 - (3 * average_precision_value + corrected_ap) / 4 AS average_precision_misses,
      -- The score interval for a mean loss whose variance is proportional to it, as a Poisson mean's
      -- is. Half a case with a bad mistake is added to the variance, as a small sample may hold none.
      -LN(0.15::DOUBLE) / NULLIF(whole_size, 0) AS log_loss_step,
      POWER(0.85::DOUBLE, 2) / NULLIF(whole_size, 0) AS brier_step,
      sqleval__discounted(flagged_share, flagged_size / NULLIF(flagged_effect, 0)) AS flagged_hits,
      sqleval__discounted(1 - flagged_share,
        flagged_size / NULLIF(flagged_effect, 0)) AS flagged_misses,
      sqleval__discounted(flagged_rate_value,
        flagged_rate_size / NULLIF(flagged_rate_effect, 0)) AS flagged_rate_hits,
      sqleval__discounted(1 - flagged_rate_value,
        flagged_rate_size / NULLIF(flagged_rate_effect, 0)) AS flagged_rate_misses,
      sqleval__discounted(specificity_value,
        specificity_size / NULLIF(specificity_effect, 0)) AS specificity_hits,
      sqleval__discounted(1 - specificity_value,
        specificity_size / NULLIF(specificity_effect, 0)) AS specificity_misses,
      sqleval__discounted(npv_value, npv_size / NULLIF(npv_effect, 0)) AS npv_hits,
      sqleval__discounted(1 - npv_value, npv_size / NULLIF(npv_effect, 0)) AS npv_misses,
      sqleval__discounted(fpr_value, fpr_size / NULLIF(fpr_effect, 0)) AS fpr_hits,
      sqleval__discounted(1 - fpr_value, fpr_size / NULLIF(fpr_effect, 0)) AS fpr_misses,
      sqleval__discounted(fnr_value, fnr_size / NULLIF(fnr_effect, 0)) AS fnr_hits,
      sqleval__discounted(1 - fnr_value, fnr_size / NULLIF(fnr_effect, 0)) AS fnr_misses,
      sqleval__discounted(fdr_value, fdr_size / NULLIF(fdr_effect, 0)) AS fdr_hits,
      sqleval__discounted(1 - fdr_value, fdr_size / NULLIF(fdr_effect, 0)) AS fdr_misses,
      fbeta_centre * (1 - fbeta_centre) / NULLIF(fbeta_variance, 0)
        / NULLIF(fbeta_effect, 0) AS fbeta_size,
      (3 * kappa_centre + kappa_value) / 4 AS kappa_middle,
      sqleval__delta_margin(kappa_value, kappa_variance * kappa_effect, z)
        + ABS(kappa_centre - kappa_value) / 4 AS kappa_margin,
      sqleval__discounted(jaccard_value, jaccard_size / NULLIF(jaccard_effect, 0)) AS jaccard_hits,
      sqleval__discounted(1 - jaccard_value,
        jaccard_size / NULLIF(jaccard_effect, 0)) AS jaccard_misses,
      (3 * youden_centre + youden_value) / 4 AS youden_middle,
      sqleval__delta_margin(youden_value, youden_variance * youden_effect, z)
        + ABS(youden_centre - youden_value) / 4 AS youden_margin,
      (3 * markedness_centre + markedness_value) / 4 AS markedness_middle,
      sqleval__delta_margin(markedness_value, markedness_variance * markedness_effect, z)
        + ABS(markedness_centre - markedness_value) / 4 AS markedness_margin,
      (3 * lr_positive_centre + lr_positive_value) / 4 AS lr_positive_middle,
      sqleval__delta_margin(lr_positive_value, lr_positive_variance * lr_positive_effect, z)
        + ABS(lr_positive_centre - lr_positive_value) / 4 AS lr_positive_margin,
      (3 * lr_negative_centre + lr_negative_value) / 4 AS lr_negative_middle,
      sqleval__delta_margin(lr_negative_value, lr_negative_variance * lr_negative_effect, z)
        + ABS(lr_negative_centre - lr_negative_value) / 4 AS lr_negative_margin,
      (3 * odds_ratio_centre + odds_ratio_value) / 4 AS odds_ratio_middle,
      sqleval__delta_margin(odds_ratio_value, odds_ratio_variance * odds_ratio_effect, z)
        + ABS(odds_ratio_centre - odds_ratio_value) / 4 AS odds_ratio_margin,
      (3 * net_benefit_centre + net_benefit_value) / 4 AS net_benefit_middle,
      sqleval__delta_margin(net_benefit_value, net_benefit_variance * net_benefit_effect, z)
        + ABS(net_benefit_centre - net_benefit_value) / 4 AS net_benefit_margin,
      (gini_value - -1) / 2 AS gini_share,
      COALESCE(gini_variance / NULLIF((gini_value - -1) * (1 - gini_value), 0), 0) + CASE WHEN unseen
        > 0 THEN POWER(unseen / NULLIF(pos_total + unseen, 0), 2) ELSE 0 END AS gini_observed,
      -- The Wilson interval for the balanced accuracy, (1 + ks) / 2, at the threshold of the largest
      -- gap between the classes. The bounds are corrected for the upward bias of a maximum.
      SQRT(1 / NULLIF(pos_size, 0) + 1 / NULLIF(neg_size, 0)) AS ks_chance,
      (peak_recall * pos_size + 1) / NULLIF(pos_size + 2, 0) AS ks_peak_tp_rate,
      (peak_fpr * neg_size + 1) / NULLIF(neg_size + 2, 0) AS ks_peak_fp_rate,
      -- A normal interval for ece. Sampling noise biases each bin's absolute gap upwards, so the
      -- lower bound also subtracts the bias that calibrated scores would have.
      SQRT(ece_effect * GREATEST(gaps_squared, gaps_expected, whole_square / NULLIF(whole_size, 0)))
        / NULLIF(whole, 0) AS ece_error,
      -- For a standard normal x, |x| has a mean of 0.798 and a standard deviation of 0.603.
      0.798::DOUBLE * SQRT(ece_effect) * bins_noise / NULLIF(whole, 0) AS ece_bias
    FROM sqleval__no_method
  ),
  sqleval__intervals_2 AS (
    SELECT *,
      sqleval__wilson_low(tp_hits, tp_size / NULLIF(tp_effect, 0), z) * tp_scale AS tp_low,
      (1 - sqleval__wilson_low(tp_misses, tp_size / NULLIF(tp_effect, 0), z)) * tp_scale AS tp_high,
      sqleval__wilson_low(fp_hits, tp_size / NULLIF(fp_effect, 0), z) * fp_scale AS fp_low,
      (1 - sqleval__wilson_low(fp_misses, tp_size / NULLIF(fp_effect, 0), z)) * fp_scale AS fp_high,
      sqleval__wilson_low(fn_hits, tp_size / NULLIF(fn_effect, 0), z) * fn_scale AS fn_low,
      (1 - sqleval__wilson_low(fn_misses, tp_size / NULLIF(fn_effect, 0), z)) * fn_scale AS fn_high,
      sqleval__wilson_low(tn_hits, tp_size / NULLIF(tn_effect, 0), z) * tn_scale AS tn_low,
      (1 - sqleval__wilson_low(tn_misses, tp_size / NULLIF(tn_effect, 0), z)) * tn_scale AS tn_high,
      sqleval__wilson_low(prevalence_hits, prevalence_size / NULLIF(prevalence_effect, 0),
        z) AS prevalence_low,
      1 - sqleval__wilson_low(prevalence_misses, prevalence_size / NULLIF(prevalence_effect, 0),
        z) AS prevalence_high,
      sqleval__wilson_low(accuracy_hits, accuracy_size / NULLIF(accuracy_effect, 0),
        z) AS accuracy_low,
      1 - sqleval__wilson_low(accuracy_misses, accuracy_size / NULLIF(accuracy_effect, 0),
        z) AS accuracy_high,
      sqleval__clip(balanced_accuracy_middle - balanced_accuracy_margin, 0,
        balanced_accuracy_value) AS balanced_accuracy_low,
      sqleval__clip(balanced_accuracy_middle + balanced_accuracy_margin, balanced_accuracy_value,
        1) AS balanced_accuracy_high,
      sqleval__wilson_low(precision_hits, precision_size / NULLIF(precision_effect, 0),
        z) AS precision_low,
      1 - sqleval__wilson_low(precision_misses, precision_size / NULLIF(precision_effect, 0),
        z) AS precision_high,
      sqleval__wilson_low(recall_hits, recall_size / NULLIF(recall_effect, 0), z) AS recall_low,
      1 - sqleval__wilson_low(recall_misses, recall_size / NULLIF(recall_effect, 0),
        z) AS recall_high,
      sqleval__wilson_low(f1_value, f1_size, z) AS f1_low,
      1 - sqleval__wilson_low(1 - f1_value, f1_size, z) AS f1_high,
      sqleval__clip(mcc_middle - mcc_margin, -1, mcc_value) AS mcc_low,
      sqleval__clip(mcc_middle + mcc_margin, mcc_value, 1) AS mcc_high,
      sqleval__factor(lift_margin, lift_centre) AS lift_factor,
      -- Newcombe's variance, plus a term for a class so small that it could lie at the two extremes.
      (1 + ((pos_size + neg_size) / 2 - 1)
        * ((1 - roc_auc_value) / NULLIF(2 - roc_auc_value, 0)
          + roc_auc_value / NULLIF(1 + roc_auc_value, 0))) / NULLIF(pos_size * neg_size, 0)
        + 1 / NULLIF(POWER(fewer, 2), 0) AS roc_auc_modelled,
      sqleval__informative_cases(roc_auc_value, fewer) AS roc_auc_cases,
      1 / NULLIF(sqleval__shrunk_upwards(average_precision_observed, average_precision_cases,
          (average_precision_value + 2 / NULLIF(fewer, 0)) / NULLIF(fewer, 0), 2), 0)
        / NULLIF(average_precision_effect, 0) AS average_precision_size,
      z * z * log_loss_effect * (log_loss_variance + log_loss_step * log_loss_step / 2
        + sqleval__unseen_variance(unseen, sqleval__log_loss_of(neg_scores / NULLIF(neg_total, 0)),
          whole)) / NULLIF(log_loss_value + log_loss_step / 2, 0) AS log_loss_dispersion,
      z * z * brier_effect * (brier_variance + brier_step * brier_step / 2
        + sqleval__unseen_variance(unseen, POWER(1 - neg_scores / NULLIF(neg_total, 0), 2), whole))
        / NULLIF(brier_value + brier_step / 2, 0) AS brier_dispersion,
      sqleval__wilson_low(flagged_hits, flagged_size / NULLIF(flagged_effect, 0), z)
        * flagged_scale AS flagged_low,
      (1 - sqleval__wilson_low(flagged_misses, flagged_size / NULLIF(flagged_effect, 0), z))
        * flagged_scale AS flagged_high,
      sqleval__wilson_low(flagged_rate_hits, flagged_rate_size / NULLIF(flagged_rate_effect, 0),
        z) AS flagged_rate_low,
      1 - sqleval__wilson_low(flagged_rate_misses, flagged_rate_size / NULLIF(flagged_rate_effect, 0),
        z) AS flagged_rate_high,
      sqleval__wilson_low(specificity_hits, specificity_size / NULLIF(specificity_effect, 0),
        z) AS specificity_low,
      1 - sqleval__wilson_low(specificity_misses, specificity_size / NULLIF(specificity_effect, 0),
        z) AS specificity_high,
      sqleval__wilson_low(npv_hits, npv_size / NULLIF(npv_effect, 0), z) AS npv_low,
      1 - sqleval__wilson_low(npv_misses, npv_size / NULLIF(npv_effect, 0), z) AS npv_high,
      sqleval__wilson_low(fpr_hits, fpr_size / NULLIF(fpr_effect, 0), z) AS fpr_low,
      1 - sqleval__wilson_low(fpr_misses, fpr_size / NULLIF(fpr_effect, 0), z) AS fpr_high,
      sqleval__wilson_low(fnr_hits, fnr_size / NULLIF(fnr_effect, 0), z) AS fnr_low,
      1 - sqleval__wilson_low(fnr_misses, fnr_size / NULLIF(fnr_effect, 0), z) AS fnr_high,
      sqleval__wilson_low(fdr_hits, fdr_size / NULLIF(fdr_effect, 0), z) AS fdr_low,
      1 - sqleval__wilson_low(fdr_misses, fdr_size / NULLIF(fdr_effect, 0), z) AS fdr_high,
      sqleval__wilson_low(fbeta_value, fbeta_size, z) AS fbeta_low,
      1 - sqleval__wilson_low(1 - fbeta_value, fbeta_size, z) AS fbeta_high,
      sqleval__clip(kappa_middle - kappa_margin, -1, kappa_value) AS kappa_low,
      sqleval__clip(kappa_middle + kappa_margin, kappa_value, 1) AS kappa_high,
      sqleval__wilson_low(jaccard_hits, jaccard_size / NULLIF(jaccard_effect, 0), z) AS jaccard_low,
      1 - sqleval__wilson_low(jaccard_misses, jaccard_size / NULLIF(jaccard_effect, 0),
        z) AS jaccard_high,
      sqleval__clip(youden_middle - youden_margin, -1, youden_value) AS youden_low,
      sqleval__clip(youden_middle + youden_margin, youden_value, 1) AS youden_high,
      sqleval__clip(markedness_middle - markedness_margin, -1, markedness_value) AS markedness_low,
      sqleval__clip(markedness_middle + markedness_margin, markedness_value, 1) AS markedness_high,
      sqleval__factor(lr_positive_margin, lr_positive_centre) AS lr_positive_factor,
      sqleval__factor(lr_negative_margin, lr_negative_centre) AS lr_negative_factor,
      sqleval__factor(odds_ratio_margin, odds_ratio_centre) AS odds_ratio_factor,
      CASE WHEN net_benefit_middle - net_benefit_margin > net_benefit_value THEN net_benefit_value
        ELSE net_benefit_middle - net_benefit_margin END AS net_benefit_low,
      sqleval__clip(net_benefit_middle + net_benefit_margin, net_benefit_value,
        1) AS net_benefit_high,
      (1 + ((pos_size + neg_size) / 2 - 1)
        * ((1 - gini_share) / NULLIF(2 - gini_share, 0) + gini_share / NULLIF(1 + gini_share, 0)))
        / NULLIF(pos_size * neg_size, 0) + 1 / NULLIF(POWER(fewer, 2), 0) AS gini_modelled,
      sqleval__informative_cases(gini_share, fewer) AS gini_cases,
      (1 - POWER(ks_peak_tp_rate - ks_peak_fp_rate, 2)) * ks_chance * ks_chance / 4 AS ks_modelled,
      sqleval__clip(ece_value - GREATEST(ece_bias + 0.603::DOUBLE * z * ece_error, z * ece_error), 0,
        1) AS ece_low,
      sqleval__clip(ece_value + z * ece_error, 0, 1) AS ece_high
    FROM sqleval__intervals
  ),
  sqleval__intervals_3 AS (
    SELECT *,
      CASE WHEN lift_middle / NULLIF(lift_factor, 0) > lift_value THEN lift_value
        ELSE lift_middle / NULLIF(lift_factor, 0) END AS lift_low,
      CASE WHEN lift_middle * lift_factor < lift_value THEN lift_value
        ELSE lift_middle * lift_factor END AS lift_high,
      1 / NULLIF(sqleval__shrunk_upwards(roc_auc_observed, roc_auc_cases, roc_auc_modelled, 4), 0)
        / NULLIF(roc_auc_effect, 0) AS roc_auc_size,
      sqleval__wilson_low(corrected_ap, average_precision_size, z) AS average_precision_low,
      1 - sqleval__wilson_low(average_precision_misses, average_precision_size,
        z) AS average_precision_raw_high,
      log_loss_value + log_loss_dispersion / 2
        + SQRT(log_loss_dispersion * (log_loss_value + log_loss_dispersion / 4)) AS log_loss_raw_high,
      brier_value + brier_dispersion / 2
        + SQRT(brier_dispersion * (brier_value + brier_dispersion / 4)) AS brier_raw_high,
      CASE WHEN lr_positive_middle / NULLIF(lr_positive_factor, 0) > lr_positive_value
        THEN lr_positive_value ELSE lr_positive_middle
        / NULLIF(lr_positive_factor, 0) END AS lr_positive_low,
      CASE WHEN lr_positive_middle * lr_positive_factor < lr_positive_value THEN lr_positive_value
        ELSE lr_positive_middle * lr_positive_factor END AS lr_positive_high,
      CASE WHEN lr_negative_middle / NULLIF(lr_negative_factor, 0) > lr_negative_value
        THEN lr_negative_value ELSE lr_negative_middle
        / NULLIF(lr_negative_factor, 0) END AS lr_negative_low,
      CASE WHEN lr_negative_middle * lr_negative_factor < lr_negative_value THEN lr_negative_value
        ELSE lr_negative_middle * lr_negative_factor END AS lr_negative_high,
      CASE WHEN odds_ratio_middle / NULLIF(odds_ratio_factor, 0) > odds_ratio_value
        THEN odds_ratio_value ELSE odds_ratio_middle
        / NULLIF(odds_ratio_factor, 0) END AS odds_ratio_low,
      CASE WHEN odds_ratio_middle * odds_ratio_factor < odds_ratio_value THEN odds_ratio_value
        ELSE odds_ratio_middle * odds_ratio_factor END AS odds_ratio_high,
      1 / NULLIF(sqleval__shrunk_upwards(gini_observed, gini_cases, gini_modelled, 4), 0)
        / NULLIF(gini_effect, 0) AS gini_size,
      -- A peak no higher than chance could lie at any threshold, so its own rates then count for
      -- little.
      1 + sqleval__clip(POWER(ks_value / NULLIF(ks_chance, 0) / 3, 2), 0, 1)
        * ((ks_peak_tp_rate * (1 - ks_peak_tp_rate) / NULLIF(pos_size, 0)
          + ks_peak_fp_rate * (1 - ks_peak_fp_rate) / NULLIF(neg_size, 0)) / NULLIF(ks_modelled, 0)
        - 1) AS ks_variance_ratio
    FROM sqleval__intervals_2
  ),
  sqleval__intervals_4 AS (
    SELECT *,
      sqleval__wilson_low(roc_auc_value, roc_auc_size, z) AS roc_auc_low,
      1 - sqleval__wilson_low(1 - roc_auc_value, roc_auc_size, z) AS roc_auc_high,
      CASE WHEN average_precision_raw_high < average_precision_value THEN average_precision_value
        ELSE average_precision_raw_high END AS average_precision_high,
      log_loss_value * (log_loss_value / NULLIF(log_loss_raw_high, 0)) AS log_loss_low,
      log_loss_raw_high AS log_loss_high,
      brier_value * (brier_value / NULLIF(brier_raw_high, 0)) AS brier_low,
      CASE WHEN brier_raw_high > 1 THEN 1 ELSE brier_raw_high END AS brier_high,
      -1 + 2 * sqleval__wilson_low(gini_share, gini_size, z) AS gini_low,
      1 - 2 * sqleval__wilson_low(1 - gini_share, gini_size, z) AS gini_high,
      4 / NULLIF(ks_chance * ks_chance * ks_variance_ratio * ks_effect, 0) AS ks_size,
      -- The largest of many noisy gaps is biased upwards, and less so as the classes lie further
      -- apart.
      SQRT(ks_modelled * ks_variance_ratio * ks_effect)
        * CASE WHEN ks_value < 0.512::DOUBLE * ks_chance THEN 1
        ELSE 0.8::DOUBLE * POWER(ks_chance / NULLIF(ks_value, 0), 1::DOUBLE / 3) END AS ks_bias
    FROM sqleval__intervals_3
  ),
  sqleval__intervals_5 AS (
    SELECT *,
      sqleval__clip((1 + ks_value - ks_bias) / 2, 0, 1) AS ks_hits,
      sqleval__clip((1 - ks_value + ks_bias * (1 - POWER(ks_value, 3))) / 2, 0, 1) AS ks_misses
    FROM sqleval__intervals_4
  ),
  sqleval__intervals_6 AS (
    SELECT *,
      2 * sqleval__wilson_low(ks_hits, ks_size, z) - 1 AS ks_lowest,
      1 - 2 * sqleval__wilson_low(ks_misses, ks_size, z) AS ks_highest
    FROM sqleval__intervals_5
  ),
  sqleval__intervals_7 AS (
    SELECT *, sqleval__clip(ks_lowest, 0, ks_value) AS ks_low,
      sqleval__clip(ks_highest, ks_value, 1) AS ks_high
    FROM sqleval__intervals_6
  ),
  sqleval__chosen_6 AS (
    SELECT *
    FROM sqleval__either
    WHERE (ci_method = 'classic')
  ),
  sqleval__no_method_2 AS (
    SELECT *, CAST(NULL AS DOUBLE) AS ks_low, CAST(NULL AS DOUBLE) AS ks_high,
      CAST(NULL AS DOUBLE) AS partial_auc_low, CAST(NULL AS DOUBLE) AS partial_auc_high,
      CAST(NULL AS DOUBLE) AS roc_auc_error_low, CAST(NULL AS DOUBLE) AS roc_auc_error_high,
      CAST(NULL AS DOUBLE) AS brier_skill_low, CAST(NULL AS DOUBLE) AS brier_skill_high,
      CAST(NULL AS DOUBLE) AS ece_low, CAST(NULL AS DOUBLE) AS ece_high
    FROM sqleval__chosen_6
  ),
  sqleval__intervals_8 AS (
    SELECT *,
      -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
      1 - tp_share AS tp_misses,
      1 - fp_share AS fp_misses, 1 - fn_share AS fn_misses, 1 - tn_share AS tn_misses,
      1 - prevalence_value AS prevalence_misses, 1 - accuracy_value AS accuracy_misses,
      -- The Wald interval, on the plain, log or logit scale.
      sqleval__delta_margin(balanced_accuracy_value,
        balanced_accuracy_variance * balanced_accuracy_effect, z) AS balanced_accuracy_margin,
      1 - precision_value AS precision_misses, 1 - recall_value AS recall_misses,
      sqleval__delta_margin(f1_value, f1_variance * f1_effect, z) AS f1_margin,
      sqleval__delta_margin(mcc_value, mcc_variance * mcc_effect, z) AS mcc_margin,
      sqleval__delta_margin(lift_value, lift_variance * lift_effect, z) AS lift_margin,
      z * SQRT(ABS(roc_auc_variance * roc_auc_effect)) AS roc_auc_margin,
      sqleval__delta_margin(average_precision_value,
        average_precision_variance * average_precision_effect, z) AS average_precision_margin,
      sqleval__delta_margin(log_loss_value, log_loss_variance * log_loss_effect,
        z) AS log_loss_margin,
      sqleval__delta_margin(brier_value, brier_variance * brier_effect, z) AS brier_margin,
      1 - flagged_share AS flagged_misses, 1 - flagged_rate_value AS flagged_rate_misses,
      1 - specificity_value AS specificity_misses, 1 - npv_value AS npv_misses,
      1 - fpr_value AS fpr_misses, 1 - fnr_value AS fnr_misses, 1 - fdr_value AS fdr_misses,
      sqleval__delta_margin(fbeta_value, fbeta_variance * fbeta_effect, z) AS fbeta_margin,
      sqleval__delta_margin(kappa_value, kappa_variance * kappa_effect, z) AS kappa_margin,
      1 - jaccard_value AS jaccard_misses,
      sqleval__delta_margin(youden_value, youden_variance * youden_effect, z) AS youden_margin,
      sqleval__delta_margin(markedness_value, markedness_variance * markedness_effect,
        z) AS markedness_margin,
      sqleval__delta_margin(lr_positive_value, lr_positive_variance * lr_positive_effect,
        z) AS lr_positive_margin,
      sqleval__delta_margin(lr_negative_value, lr_negative_variance * lr_negative_effect,
        z) AS lr_negative_margin,
      sqleval__delta_margin(odds_ratio_value, odds_ratio_variance * odds_ratio_effect,
        z) AS odds_ratio_margin,
      sqleval__delta_margin(net_benefit_value, net_benefit_variance * net_benefit_effect,
        z) AS net_benefit_margin,
      z * SQRT(ABS(gini_variance * gini_effect)) AS gini_margin
    FROM sqleval__no_method_2
  ),
  sqleval__intervals_9 AS (
    SELECT *,
      sqleval__wilson_low(tp_share, tp_size / NULLIF(tp_effect, 0), z) * tp_scale AS tp_low,
      (1 - sqleval__wilson_low(tp_misses, tp_size / NULLIF(tp_effect, 0), z)) * tp_scale AS tp_high,
      sqleval__wilson_low(fp_share, tp_size / NULLIF(fp_effect, 0), z) * fp_scale AS fp_low,
      (1 - sqleval__wilson_low(fp_misses, tp_size / NULLIF(fp_effect, 0), z)) * fp_scale AS fp_high,
      sqleval__wilson_low(fn_share, tp_size / NULLIF(fn_effect, 0), z) * fn_scale AS fn_low,
      (1 - sqleval__wilson_low(fn_misses, tp_size / NULLIF(fn_effect, 0), z)) * fn_scale AS fn_high,
      sqleval__wilson_low(tn_share, tp_size / NULLIF(tn_effect, 0), z) * tn_scale AS tn_low,
      (1 - sqleval__wilson_low(tn_misses, tp_size / NULLIF(tn_effect, 0), z)) * tn_scale AS tn_high,
      sqleval__wilson_low(prevalence_value, prevalence_size / NULLIF(prevalence_effect, 0),
        z) AS prevalence_low,
      1 - sqleval__wilson_low(prevalence_misses, prevalence_size / NULLIF(prevalence_effect, 0),
        z) AS prevalence_high,
      sqleval__wilson_low(accuracy_value, accuracy_size / NULLIF(accuracy_effect, 0),
        z) AS accuracy_low,
      1 - sqleval__wilson_low(accuracy_misses, accuracy_size / NULLIF(accuracy_effect, 0),
        z) AS accuracy_high,
      CASE WHEN balanced_accuracy_value - balanced_accuracy_margin < 0 THEN 0
        ELSE balanced_accuracy_value - balanced_accuracy_margin END AS balanced_accuracy_low,
      CASE WHEN balanced_accuracy_value + balanced_accuracy_margin > 1 THEN 1
        ELSE balanced_accuracy_value + balanced_accuracy_margin END AS balanced_accuracy_high,
      sqleval__wilson_low(precision_value, precision_size / NULLIF(precision_effect, 0),
        z) AS precision_low,
      1 - sqleval__wilson_low(precision_misses, precision_size / NULLIF(precision_effect, 0),
        z) AS precision_high,
      sqleval__wilson_low(recall_value, recall_size / NULLIF(recall_effect, 0), z) AS recall_low,
      1 - sqleval__wilson_low(recall_misses, recall_size / NULLIF(recall_effect, 0),
        z) AS recall_high,
      CASE WHEN f1_value - f1_margin < 0 THEN 0 ELSE f1_value - f1_margin END AS f1_low,
      CASE WHEN f1_value + f1_margin > 1 THEN 1 ELSE f1_value + f1_margin END AS f1_high,
      CASE WHEN mcc_value - mcc_margin < -1 THEN -1 ELSE mcc_value - mcc_margin END AS mcc_low,
      CASE WHEN mcc_value + mcc_margin > 1 THEN 1 ELSE mcc_value + mcc_margin END AS mcc_high,
      sqleval__factor(lift_margin, lift_value) AS lift_factor,
      CASE WHEN roc_auc_value - roc_auc_margin < 0 THEN 0
        ELSE roc_auc_value - roc_auc_margin END AS roc_auc_low,
      CASE WHEN roc_auc_value + roc_auc_margin > 1 THEN 1
        ELSE roc_auc_value + roc_auc_margin END AS roc_auc_high,
      sqleval__factor(average_precision_margin,
        average_precision_value * (1 - average_precision_value)) AS average_precision_factor,
      sqleval__factor(log_loss_margin, log_loss_value) AS log_loss_factor,
      sqleval__factor(brier_margin, brier_value) AS brier_factor,
      sqleval__wilson_low(flagged_share, flagged_size / NULLIF(flagged_effect, 0), z)
        * flagged_scale AS flagged_low,
      (1 - sqleval__wilson_low(flagged_misses, flagged_size / NULLIF(flagged_effect, 0), z))
        * flagged_scale AS flagged_high,
      sqleval__wilson_low(flagged_rate_value, flagged_rate_size / NULLIF(flagged_rate_effect, 0),
        z) AS flagged_rate_low,
      1 - sqleval__wilson_low(flagged_rate_misses, flagged_rate_size / NULLIF(flagged_rate_effect, 0),
        z) AS flagged_rate_high,
      sqleval__wilson_low(specificity_value, specificity_size / NULLIF(specificity_effect, 0),
        z) AS specificity_low,
      1 - sqleval__wilson_low(specificity_misses, specificity_size / NULLIF(specificity_effect, 0),
        z) AS specificity_high,
      sqleval__wilson_low(npv_value, npv_size / NULLIF(npv_effect, 0), z) AS npv_low,
      1 - sqleval__wilson_low(npv_misses, npv_size / NULLIF(npv_effect, 0), z) AS npv_high,
      sqleval__wilson_low(fpr_value, fpr_size / NULLIF(fpr_effect, 0), z) AS fpr_low,
      1 - sqleval__wilson_low(fpr_misses, fpr_size / NULLIF(fpr_effect, 0), z) AS fpr_high,
      sqleval__wilson_low(fnr_value, fnr_size / NULLIF(fnr_effect, 0), z) AS fnr_low,
      1 - sqleval__wilson_low(fnr_misses, fnr_size / NULLIF(fnr_effect, 0), z) AS fnr_high,
      sqleval__wilson_low(fdr_value, fdr_size / NULLIF(fdr_effect, 0), z) AS fdr_low,
      1 - sqleval__wilson_low(fdr_misses, fdr_size / NULLIF(fdr_effect, 0), z) AS fdr_high,
      CASE WHEN fbeta_value - fbeta_margin < 0 THEN 0
        ELSE fbeta_value - fbeta_margin END AS fbeta_low,
      CASE WHEN fbeta_value + fbeta_margin > 1 THEN 1
        ELSE fbeta_value + fbeta_margin END AS fbeta_high,
      CASE WHEN kappa_value - kappa_margin < -1 THEN -1
        ELSE kappa_value - kappa_margin END AS kappa_low,
      CASE WHEN kappa_value + kappa_margin > 1 THEN 1
        ELSE kappa_value + kappa_margin END AS kappa_high,
      sqleval__wilson_low(jaccard_value, jaccard_size / NULLIF(jaccard_effect, 0), z) AS jaccard_low,
      1 - sqleval__wilson_low(jaccard_misses, jaccard_size / NULLIF(jaccard_effect, 0),
        z) AS jaccard_high,
      CASE WHEN youden_value - youden_margin < -1 THEN -1
        ELSE youden_value - youden_margin END AS youden_low,
      CASE WHEN youden_value + youden_margin > 1 THEN 1
        ELSE youden_value + youden_margin END AS youden_high,
      CASE WHEN markedness_value - markedness_margin < -1 THEN -1
        ELSE markedness_value - markedness_margin END AS markedness_low,
      CASE WHEN markedness_value + markedness_margin > 1 THEN 1
        ELSE markedness_value + markedness_margin END AS markedness_high,
      sqleval__factor(lr_positive_margin, lr_positive_value) AS lr_positive_factor,
      sqleval__factor(lr_negative_margin, lr_negative_value) AS lr_negative_factor,
      sqleval__factor(odds_ratio_margin, odds_ratio_value) AS odds_ratio_factor,
      net_benefit_value - net_benefit_margin AS net_benefit_low,
      CASE WHEN net_benefit_value + net_benefit_margin > 1 THEN 1
        ELSE net_benefit_value + net_benefit_margin END AS net_benefit_high,
      CASE WHEN gini_value - gini_margin < -1 THEN -1 ELSE gini_value - gini_margin END AS gini_low,
      CASE WHEN gini_value + gini_margin > 1 THEN 1 ELSE gini_value + gini_margin END AS gini_high
    FROM sqleval__intervals_8
  ),
  sqleval__intervals_10 AS (
    SELECT *, lift_value / NULLIF(lift_factor, 0) AS lift_low, lift_value * lift_factor AS lift_high,
      average_precision_value / NULLIF(average_precision_value
        + (1 - average_precision_value) * average_precision_factor, 0) AS average_precision_low,
      average_precision_value / NULLIF(average_precision_value + (1 - average_precision_value)
        / NULLIF(average_precision_factor, 0), 0) AS average_precision_high,
      log_loss_value / NULLIF(log_loss_factor, 0) AS log_loss_low,
      log_loss_value * log_loss_factor AS log_loss_high,
      brier_value / NULLIF(brier_factor, 0) AS brier_low,
      CASE WHEN brier_value * brier_factor > 1 THEN 1
        ELSE brier_value * brier_factor END AS brier_high,
      lr_positive_value / NULLIF(lr_positive_factor, 0) AS lr_positive_low,
      lr_positive_value * lr_positive_factor AS lr_positive_high,
      lr_negative_value / NULLIF(lr_negative_factor, 0) AS lr_negative_low,
      lr_negative_value * lr_negative_factor AS lr_negative_high,
      odds_ratio_value / NULLIF(odds_ratio_factor, 0) AS odds_ratio_low,
      odds_ratio_value * odds_ratio_factor AS odds_ratio_high
    FROM sqleval__intervals_9
  ),
  sqleval__stacked_4 AS (
    SELECT accuracy_high, accuracy_low, accuracy_value,
      average_precision_high, average_precision_low, average_precision_value,
      balanced_accuracy_high, balanced_accuracy_low, balanced_accuracy_value,
      brier_high, brier_low,
      brier_skill_high, brier_skill_low, brier_skill_value,
      brier_value, clusters,
      ece_high, ece_low, ece_value,
      f1_high, f1_low, f1_value,
      fbeta_high, fbeta_low, fbeta_value,
      fdr_high, fdr_low, fdr_value,
      flagged_high, flagged_low,
      flagged_rate_high, flagged_rate_low, flagged_rate_value,
      flagged_value,
      fn_high, fn_low, fn_value,
      fnr_high, fnr_low, fnr_value,
      fp_high, fp_low, fp_value,
      fpr_high, fpr_low, fpr_value,
      gini_high, gini_low, gini_value,
      group_1,
      jaccard_high, jaccard_low, jaccard_value,
      kappa_high, kappa_low, kappa_value,
      ks_high, ks_low, ks_value,
      lift_high, lift_low, lift_value,
      log_loss_high, log_loss_low, log_loss_value,
      lr_negative_high, lr_negative_low, lr_negative_value,
      lr_positive_high, lr_positive_low, lr_positive_value,
      markedness_high, markedness_low, markedness_value,
      mcc_high, mcc_low, mcc_value,
      n, n_invalid, n_missing, n_positive,
      net_benefit_high, net_benefit_low, net_benefit_value,
      npv_high, npv_low, npv_value,
      odds_ratio_high, odds_ratio_low, odds_ratio_value,
      partial_auc_high, partial_auc_low, partial_auc_value,
      precision_high, precision_low, precision_value,
      prevalence_high, prevalence_low, prevalence_value,
      recall_high, recall_low, recall_value,
      roc_auc_error_high, roc_auc_error_low, roc_auc_error_value,
      roc_auc_high, roc_auc_low, roc_auc_value,
      specificity_high, specificity_low, specificity_value,
      tn_high, tn_low, tn_value,
      tp_high, tp_low, tp_value,
      youden_high, youden_low, youden_value
    FROM sqleval__intervals_7
    UNION ALL BY NAME
    SELECT accuracy_high, accuracy_low, accuracy_value,
      average_precision_high, average_precision_low, average_precision_value,
      balanced_accuracy_high, balanced_accuracy_low, balanced_accuracy_value,
      brier_high, brier_low,
      brier_skill_high, brier_skill_low, brier_skill_value,
      brier_value, clusters,
      ece_high, ece_low, ece_value,
      f1_high, f1_low, f1_value,
      fbeta_high, fbeta_low, fbeta_value,
      fdr_high, fdr_low, fdr_value,
      flagged_high, flagged_low,
      flagged_rate_high, flagged_rate_low, flagged_rate_value,
      flagged_value,
      fn_high, fn_low, fn_value,
      fnr_high, fnr_low, fnr_value,
      fp_high, fp_low, fp_value,
      fpr_high, fpr_low, fpr_value,
      gini_high, gini_low, gini_value,
      group_1,
      jaccard_high, jaccard_low, jaccard_value,
      kappa_high, kappa_low, kappa_value,
      ks_high, ks_low, ks_value,
      lift_high, lift_low, lift_value,
      log_loss_high, log_loss_low, log_loss_value,
      lr_negative_high, lr_negative_low, lr_negative_value,
      lr_positive_high, lr_positive_low, lr_positive_value,
      markedness_high, markedness_low, markedness_value,
      mcc_high, mcc_low, mcc_value,
      n, n_invalid, n_missing, n_positive,
      net_benefit_high, net_benefit_low, net_benefit_value,
      npv_high, npv_low, npv_value,
      odds_ratio_high, odds_ratio_low, odds_ratio_value,
      partial_auc_high, partial_auc_low, partial_auc_value,
      precision_high, precision_low, precision_value,
      prevalence_high, prevalence_low, prevalence_value,
      recall_high, recall_low, recall_value,
      roc_auc_error_high, roc_auc_error_low, roc_auc_error_value,
      roc_auc_high, roc_auc_low, roc_auc_value,
      specificity_high, specificity_low, specificity_value,
      tn_high, tn_low, tn_value,
      tp_high, tp_low, tp_value,
      youden_high, youden_low, youden_value
    FROM sqleval__intervals_10
  ),
  sqleval__positives_known AS (
    SELECT *, n_positive AS shown_positives
    FROM sqleval__stacked_4
  )
  SELECT
    unnest(group_1) AS "groups", CAST(n AS BIGINT) AS "n", CAST(n_positive AS BIGINT) AS "positives",
    CAST(n_missing AS BIGINT) AS "n_missing", CAST(clusters AS BIGINT) AS "clusters",
    cast_to_type(tp_value, group_1.sqleval__unit) AS "tp",
    tp_low AS "tp_low", tp_high AS "tp_high",
    cast_to_type(fp_value, group_1.sqleval__unit) AS "fp",
    fp_low AS "fp_low", fp_high AS "fp_high",
    cast_to_type(fn_value, group_1.sqleval__unit) AS "fn",
    fn_low AS "fn_low", fn_high AS "fn_high",
    cast_to_type(tn_value, group_1.sqleval__unit) AS "tn",
    tn_low AS "tn_low", tn_high AS "tn_high",
    prevalence_value AS "prevalence", prevalence_low AS "prevalence_low",
    prevalence_high AS "prevalence_high",
    accuracy_value AS "accuracy", accuracy_low AS "accuracy_low", accuracy_high AS "accuracy_high",
    balanced_accuracy_value AS "balanced_accuracy",
    balanced_accuracy_low AS "balanced_accuracy_low",
    balanced_accuracy_high AS "balanced_accuracy_high",
    precision_value AS "precision", precision_low AS "precision_low",
    precision_high AS "precision_high",
    recall_value AS "recall", recall_low AS "recall_low", recall_high AS "recall_high",
    f1_value AS "f1", f1_low AS "f1_low", f1_high AS "f1_high",
    mcc_value AS "mcc", mcc_low AS "mcc_low", mcc_high AS "mcc_high",
    lift_value AS "lift", lift_low AS "lift_low", lift_high AS "lift_high",
    roc_auc_value AS "roc_auc", roc_auc_low AS "roc_auc_low", roc_auc_high AS "roc_auc_high",
    average_precision_value AS "average_precision",
    average_precision_low AS "average_precision_low",
    average_precision_high AS "average_precision_high",
    log_loss_value AS "log_loss", log_loss_low AS "log_loss_low", log_loss_high AS "log_loss_high",
    brier_value AS "brier", brier_low AS "brier_low", brier_high AS "brier_high",
    cast_to_type(flagged_value, group_1.sqleval__unit) AS "flagged",
    flagged_low AS "flagged_low", flagged_high AS "flagged_high",
    flagged_rate_value AS "flagged_rate", flagged_rate_low AS "flagged_rate_low",
    flagged_rate_high AS "flagged_rate_high",
    precision_value AS "ppv", precision_low AS "ppv_low", precision_high AS "ppv_high",
    precision_value AS "consistency", precision_low AS "consistency_low",
    precision_high AS "consistency_high", recall_value AS "sensitivity",
    recall_low AS "sensitivity_low", recall_high AS "sensitivity_high", recall_value AS "tpr",
    recall_low AS "tpr_low", recall_high AS "tpr_high", recall_value AS "coverage",
    recall_low AS "coverage_low", recall_high AS "coverage_high",
    specificity_value AS "specificity", specificity_low AS "specificity_low",
    specificity_high AS "specificity_high",
    npv_value AS "npv", npv_low AS "npv_low", npv_high AS "npv_high",
    fpr_value AS "fpr", fpr_low AS "fpr_low", fpr_high AS "fpr_high",
    fnr_value AS "fnr", fnr_low AS "fnr_low", fnr_high AS "fnr_high",
    fdr_value AS "fdr", fdr_low AS "fdr_low", fdr_high AS "fdr_high",
    fbeta_value AS "fbeta", fbeta_low AS "fbeta_low", fbeta_high AS "fbeta_high",
    kappa_value AS "kappa", kappa_low AS "kappa_low", kappa_high AS "kappa_high",
    jaccard_value AS "jaccard", jaccard_low AS "jaccard_low", jaccard_high AS "jaccard_high",
    youden_value AS "youden", youden_low AS "youden_low", youden_high AS "youden_high",
    markedness_value AS "markedness", markedness_low AS "markedness_low",
    markedness_high AS "markedness_high",
    lr_positive_value AS "lr_positive", lr_positive_low AS "lr_positive_low",
    lr_positive_high AS "lr_positive_high",
    lr_negative_value AS "lr_negative", lr_negative_low AS "lr_negative_low",
    lr_negative_high AS "lr_negative_high",
    odds_ratio_value AS "odds_ratio", odds_ratio_low AS "odds_ratio_low",
    odds_ratio_high AS "odds_ratio_high",
    net_benefit_value AS "net_benefit", net_benefit_low AS "net_benefit_low",
    net_benefit_high AS "net_benefit_high",
    gini_value AS "gini", gini_low AS "gini_low", gini_high AS "gini_high",
    ks_value AS "ks", ks_low AS "ks_low", ks_high AS "ks_high",
    partial_auc_value AS "partial_auc", partial_auc_low AS "partial_auc_low",
    partial_auc_high AS "partial_auc_high",
    roc_auc_error_value AS "roc_auc_error", roc_auc_error_low AS "roc_auc_error_low",
    roc_auc_error_high AS "roc_auc_error_high",
    brier_skill_value AS "brier_skill", brier_skill_low AS "brier_skill_low",
    brier_skill_high AS "brier_skill_high",
    ece_value AS "ece", ece_low AS "ece_low", ece_high AS "ece_high",
    CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__positives_known
  ORDER BY sqleval__positives_known.group_1 ASC NULLS LAST
)
WHERE sqleval__valid(direction, threshold, beta, max_fpr) AND sqleval__among(metrics, sqleval__metrics(), 'metric');

CREATE OR REPLACE MACRO sqleval_sweep(
  source, label, score, thresholds BIGINT := 101, groups := [], weight := NULL, count := NULL,
  positive := NULL, direction := 'higher', beta := 1,
  metrics := ['accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift'],
  match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(groups, ['threshold', 'tp', 'fp', 'fn', 'tn', 'n_invalid'], list_intersect(metrics::TEXT[], sqleval__at_a_threshold())))
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, float32, letters, invalid, cases, weight_, y, score_, other, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, NULL, NULL, NULL,
      ['threshold', 'tp', 'fp', 'fn', 'tn', 'accuracy', 'balanced_accuracy', 'precision', 'recall',
      'f1', 'mcc', 'lift', 'prevalence', 'flagged', 'flagged_rate', 'ppv', 'consistency',
      'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa',
      'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit',
      'n_invalid'])
  ),
  sqleval__buckets AS (
    SELECT group_1,
      sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1 ELSE score_ END,
        thresholds - 1::DOUBLE) - CAST(score_
        < CASE WHEN (direction = 'lower')
          THEN -CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN thresholds - 1::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, thresholds - 1::DOUBLE)
                  ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, thresholds - 1::DOUBLE) END
                / NULLIF(thresholds - 1::DOUBLE, 0) AS REAL) AS DOUBLE)
            ELSE CASE WHEN (direction = 'lower')
              THEN thresholds - 1::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, thresholds - 1::DOUBLE)
              ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, thresholds - 1::DOUBLE) END / NULLIF(thresholds - 1::DOUBLE, 0) END
          ELSE CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN thresholds - 1::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, thresholds - 1::DOUBLE)
                  ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, thresholds - 1::DOUBLE) END
                / NULLIF(thresholds - 1::DOUBLE, 0) AS REAL) AS DOUBLE)
            ELSE CASE WHEN (direction = 'lower')
              THEN thresholds - 1::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, thresholds - 1::DOUBLE)
              ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, thresholds - 1::DOUBLE) END / NULLIF(thresholds - 1::DOUBLE, 0) END
          END AS INT) AS level,
      pos, neg
    FROM sqleval__observations
  ),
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
    SELECT *
    FROM sqleval__levels
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__empty_levels
  ),
  sqleval__tally_2 AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__stacked
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (
    SELECT group_1, score_,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
      COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
    FROM sqleval__tally_2
  ),
  sqleval__thresholds AS (
    SELECT group_1, tp, fp, fn, tn,
      CASE WHEN (direction = 'lower') THEN thresholds - 1::DOUBLE - score_ ELSE score_ END
        / NULLIF(thresholds - 1::DOUBLE, 0) AS threshold_
    FROM sqleval__sweep
    WHERE score_ >= 0
  ),
  sqleval__metrics AS (
    SELECT group_1, threshold_,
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
      2 * tp / NULLIF(2 * tp + fp + fn, 0) AS f1_value,
      -- Correlation between the flags and the outcomes (Matthews); chance is 0.
      (tp * tn - fp * fn) / NULLIF(sqleval__geometric_mean((tp + fp) * (tn + fn),
          (tp + fn) * (tn + fp)), 0) AS mcc_raw,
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
      (1 + beta::DOUBLE * beta::DOUBLE) * tp / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp
        + beta::DOUBLE * beta::DOUBLE * fn + fp, 0) AS fbeta_value,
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
  sqleval__in_range AS (
    SELECT * EXCLUDE (balanced_accuracy_raw, kappa_raw, markedness_raw, mcc_raw, youden_raw),
      sqleval__clip(balanced_accuracy_raw, 0, 1) AS balanced_accuracy_value,
      sqleval__clip(mcc_raw, -1, 1) AS mcc_value, sqleval__clip(kappa_raw, -1, 1) AS kappa_value,
      sqleval__clip(youden_raw, -1, 1) AS youden_value,
      sqleval__clip(markedness_raw, -1, 1) AS markedness_value
    FROM sqleval__metrics
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__in_range
  ),
  sqleval__confusion AS (
    SELECT group_1,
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
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__confusion
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  -- An invalid group keeps only the row that says so.
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT * EXCLUDE (most_invalid)
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT unnest(group_1) AS "groups", threshold_ AS "threshold",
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
WHERE sqleval__valid(direction, beta := beta) AND sqleval__among(metrics, sqleval__at_a_threshold(), 'metric at a threshold')
  AND if(thresholds >= 2, true, error('thresholds, as a number of steps, must be at least 2.')),
(
  source, label, score, thresholds, groups := [], weight := NULL, count := NULL,
  positive := NULL, direction := 'higher', beta := 1,
  metrics := ['accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift'],
  match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(groups, ['threshold', 'tp', 'fp', 'fn', 'tn', 'n_invalid'], list_intersect(metrics::TEXT[], sqleval__at_a_threshold())))
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, float32, letters, invalid, cases, weight_, y, score_, other, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, NULL, NULL, NULL,
      ['threshold', 'tp', 'fp', 'fn', 'tn', 'accuracy', 'balanced_accuracy', 'precision', 'recall',
      'f1', 'mcc', 'lift', 'prevalence', 'flagged', 'flagged_rate', 'ppv', 'consistency',
      'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa',
      'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit',
      'n_invalid'])
  ),
  sqleval__buckets AS (
    SELECT group_1,
      sqleval__last_met(score_, sqleval__sorted(thresholds, direction), float32, direction) AS level,
      pos, neg
    FROM sqleval__observations
  ),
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
    SELECT *
    FROM sqleval__levels
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__empty_levels
  ),
  sqleval__tally_2 AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__stacked
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (
    SELECT group_1, score_,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
      COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
    FROM sqleval__tally_2
  ),
  sqleval__thresholds AS (
    SELECT group_1, tp, fp, fn, tn,
      sqleval__nth(score_, sqleval__sorted(thresholds, direction), direction) AS threshold_
    FROM sqleval__sweep
    WHERE score_ >= 0
  ),
  sqleval__metrics AS (
    SELECT group_1, threshold_,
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
      2 * tp / NULLIF(2 * tp + fp + fn, 0) AS f1_value,
      -- Correlation between the flags and the outcomes (Matthews); chance is 0.
      (tp * tn - fp * fn) / NULLIF(sqleval__geometric_mean((tp + fp) * (tn + fn),
          (tp + fn) * (tn + fp)), 0) AS mcc_raw,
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
      (1 + beta::DOUBLE * beta::DOUBLE) * tp / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp
        + beta::DOUBLE * beta::DOUBLE * fn + fp, 0) AS fbeta_value,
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
  sqleval__in_range AS (
    SELECT * EXCLUDE (balanced_accuracy_raw, kappa_raw, markedness_raw, mcc_raw, youden_raw),
      sqleval__clip(balanced_accuracy_raw, 0, 1) AS balanced_accuracy_value,
      sqleval__clip(mcc_raw, -1, 1) AS mcc_value, sqleval__clip(kappa_raw, -1, 1) AS kappa_value,
      sqleval__clip(youden_raw, -1, 1) AS youden_value,
      sqleval__clip(markedness_raw, -1, 1) AS markedness_value
    FROM sqleval__metrics
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__in_range
  ),
  sqleval__confusion AS (
    SELECT group_1,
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
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__confusion
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT * EXCLUDE (most_invalid)
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT unnest(group_1) AS "groups", threshold_ AS "threshold",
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
WHERE sqleval__valid(direction, beta := beta) AND sqleval__among(metrics, sqleval__at_a_threshold(), 'metric at a threshold')
  AND if(isnan(list_max(thresholds)::DOUBLE) IS FALSE, true, error('thresholds must hold numbers.')),
(
  source, label, score, thresholds TEXT, groups := [], weight := NULL, count := NULL,
  positive := NULL, direction := 'higher', beta := 1,
  metrics := ['accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift'],
  match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(groups, ['threshold', 'tp', 'fp', 'fn', 'tn', 'n_invalid'], list_intersect(metrics::TEXT[], sqleval__at_a_threshold())))
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, letters, missing, invalid, cases, weight_, y, score_, other, level, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, NULL, NULL, NULL,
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
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__scored
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (
    SELECT group_1, score_,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
      COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
    FROM sqleval__tally
  ),
  sqleval__confusion AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing
    FROM sqleval__observations
    GROUP BY group_1
  ),
  -- A placeholder row of the sweep, so that a group whose cases were all left out does not vanish.
  sqleval__empty_group AS (
    SELECT *, CAST(NULL AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp, 0::DOUBLE AS fn,
      0::DOUBLE AS tn
    FROM sqleval__confusion
    WHERE n_missing > 0 AND pos_total + neg_total = 0
  ),
  sqleval__stacked AS (
    SELECT *
    FROM sqleval__sweep
    UNION ALL BY NAME
    SELECT * EXCLUDE (n_missing, neg_total, pos_total)
    FROM sqleval__empty_group
  ),
  sqleval__thresholds AS (
    SELECT group_1, tp, fp, fn, tn,
      CASE WHEN (direction = 'lower') THEN 0::DOUBLE - score_
        ELSE score_ + 0::DOUBLE END AS threshold_
    FROM sqleval__stacked
  ),
  sqleval__metrics AS (
    SELECT group_1, threshold_,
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
      2 * tp / NULLIF(2 * tp + fp + fn, 0) AS f1_value,
      -- Correlation between the flags and the outcomes (Matthews); chance is 0.
      (tp * tn - fp * fn) / NULLIF(sqleval__geometric_mean((tp + fp) * (tn + fn),
          (tp + fn) * (tn + fp)), 0) AS mcc_raw,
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
      (1 + beta::DOUBLE * beta::DOUBLE) * tp / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp
        + beta::DOUBLE * beta::DOUBLE * fn + fp, 0) AS fbeta_value,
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
  sqleval__in_range AS (
    SELECT * EXCLUDE (balanced_accuracy_raw, kappa_raw, markedness_raw, mcc_raw, youden_raw),
      sqleval__clip(balanced_accuracy_raw, 0, 1) AS balanced_accuracy_value,
      sqleval__clip(mcc_raw, -1, 1) AS mcc_value, sqleval__clip(kappa_raw, -1, 1) AS kappa_value,
      sqleval__clip(youden_raw, -1, 1) AS youden_value,
      sqleval__clip(markedness_raw, -1, 1) AS markedness_value
    FROM sqleval__metrics
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__in_range
  ),
  sqleval__confusion_2 AS (
    SELECT group_1,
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
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__confusion_2
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT * EXCLUDE (most_invalid)
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT unnest(group_1) AS "groups", threshold_ AS "threshold",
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
WHERE sqleval__valid(direction, beta := beta) AND sqleval__among(metrics, sqleval__at_a_threshold(), 'metric at a threshold')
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
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, NULL, NULL, NULL,
      ['threshold', 'fpr', 'tpr', 'n_invalid'])
  ),
  sqleval__scored AS (
    SELECT group_1, level, pos, neg
    FROM sqleval__observations
    WHERE score_ IS NOT NULL
  ),
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__scored
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (
    SELECT group_1, score_,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
      COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
    FROM sqleval__tally
  ),
  sqleval__confusion AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing
    FROM sqleval__observations
    GROUP BY group_1
  ),
  -- The row that the sweep lacks: a threshold that flags nobody.
  sqleval__nobody AS (
    SELECT *, CAST('Infinity' AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp, pos_total AS fn,
      neg_total AS tn
    FROM sqleval__confusion
    WHERE pos_total + neg_total > 0
  ),
  sqleval__empty_group AS (
    SELECT *, CAST(NULL AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp, 0::DOUBLE AS fn,
      0::DOUBLE AS tn
    FROM sqleval__confusion
    WHERE n_missing > 0 AND pos_total + neg_total = 0
  ),
  sqleval__stacked AS (
    SELECT *
    FROM sqleval__sweep
    UNION ALL BY NAME
    SELECT * EXCLUDE (n_missing, neg_total, pos_total)
    FROM sqleval__nobody
    UNION ALL BY NAME
    SELECT * EXCLUDE (n_missing, neg_total, pos_total)
    FROM sqleval__empty_group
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
    SELECT group_1, score_, size, threshold_,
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
  sqleval__confusion_2 AS (
    SELECT group_1,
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
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__confusion_2
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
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
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, NULL, NULL, NULL,
      ['threshold', 'recall', 'precision', 'n_invalid'])
  ),
  sqleval__scored AS (
    SELECT group_1, level, pos, neg
    FROM sqleval__observations
    WHERE score_ IS NOT NULL
  ),
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__scored
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (
    SELECT group_1, score_,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn
    FROM sqleval__tally
  ),
  sqleval__confusion AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing
    FROM sqleval__observations
    GROUP BY group_1
  ),
  sqleval__empty_group AS (
    SELECT *, CAST(NULL AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp, 0::DOUBLE AS fn
    FROM sqleval__confusion
    WHERE n_missing > 0 AND pos_total + neg_total = 0
  ),
  sqleval__stacked AS (
    SELECT *
    FROM sqleval__sweep
    UNION ALL BY NAME
    SELECT * EXCLUDE (n_missing, neg_total, pos_total)
    FROM sqleval__empty_group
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
    SELECT group_1, score_, size, threshold_,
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
  sqleval__confusion_2 AS (
    SELECT group_1,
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
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__confusion_2
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT group_1, threshold_, recall_value, precision_value, score_, size, n_invalid
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT unnest(group_1) AS "groups", threshold_ AS "threshold", recall_value AS "recall",
    precision_value AS "precision", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.score_ DESC NULLS LAST,
    sqleval__kept.size ASC NULLS LAST
)
WHERE sqleval__valid(direction);

CREATE OR REPLACE MACRO sqleval_gains(
  source, label, score, bands DOUBLE := 10, groups := [], weight := NULL, count := NULL, positive := NULL,
  direction := 'higher', match_case := NULL
) AS TABLE
SELECT * EXCLUDE (sqleval__unit)
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, letters, is_unscored, missing, invalid, cases, weight_, y, score_, other, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, NULL, NULL, NULL,
      ['band', 'low', 'high', 'n', 'positives', 'rate', 'band_lift', 'flagged', 'precision', 'recall',
      'lift', 'ks', 'n_invalid'])
  ),
  sqleval__scored AS (
    SELECT group_1, score_, pos, neg
    FROM sqleval__observations
    WHERE score_ IS NOT NULL
  ),
  sqleval__ranged AS (
    SELECT *,
      CASE WHEN ABS(score_) < 0.25::DOUBLE OR ABS(score_) > 1.5::DOUBLE
        THEN sqleval__round_bits(sqleval__clip(score_, -1e+290, 1e+290), 140737488355329::DOUBLE)
        WHEN ABS(score_) < 0.75::DOUBLE
        THEN SIGN(score_) / 2 + sqleval__round_bits(score_ - SIGN(score_) / 2,
          140737488355329::DOUBLE) ELSE SIGN(score_)
        + sqleval__round_bits(score_ - SIGN(score_), 140737488355329::DOUBLE) END AS score_range
    FROM sqleval__scored
  ),
  sqleval__coarse AS (
    SELECT group_1, score_, score_range AS level, pos, neg
    FROM sqleval__ranged
  ),
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, MIN(score_) AS low
    FROM sqleval__coarse
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (
    SELECT *,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
      COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
    FROM sqleval__tally
  ),
  sqleval__ranges AS (
    SELECT group_1, score_ AS score_range, low AS range_low,
      FLOOR((tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))) * bands::BIGINT
        / NULLIF(tp + fp + (fn + tn), 0)) >= (tp + fp - pos - neg - 1000 * (1e-12
          * ABS(tp + fp + (fn + tn)))) * bands::BIGINT / NULLIF(tp + fp + (fn + tn), 0) AS is_touched
    FROM sqleval__sweep
  ),
  sqleval__with_ranges AS (
    SELECT sqleval__ranged.group_1 AS group_1, score_, pos, neg, range_low, is_touched
    FROM sqleval__ranged
    JOIN sqleval__ranges ON sqleval__ranged.group_1 IS NOT DISTINCT FROM sqleval__ranges.group_1
      AND sqleval__ranged.score_range IS NOT DISTINCT FROM sqleval__ranges.score_range
  ),
  -- Keeps the distinct scores only in the ranges that hold a cut. Every other range becomes one
  -- level, at its lowest score.
  sqleval__opened AS (
    SELECT group_1,
      CASE WHEN is_touched THEN score_ ELSE range_low END AS level,
      pos, neg
    FROM sqleval__with_ranges
  ),
  sqleval__tally_2 AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__opened
    GROUP BY group_1, level
  ),
  sqleval__sweep_2 AS (
    SELECT *,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
      COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
    FROM sqleval__tally_2
  ),
  sqleval__near_cuts AS (
    SELECT *
    FROM sqleval__sweep_2
    WHERE FLOOR((tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))) * bands::BIGINT
      / NULLIF(tp + fp + (fn + tn), 0)) >= (tp + fp - pos - neg
      - 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))) * bands::BIGINT / NULLIF(tp + fp + (fn + tn), 0)
  ),
  -- Lays out the rows of the sweep so that they can be sorted in among the cuts. `before` and
  -- `reached` are the weight that is flagged without and with the row's own cases.
  sqleval__points AS (
    SELECT
      group_1, score_, tp, tp - pos AS tp_before, tp + fp AS reached, tp + fp - pos - neg AS before,
      tp + fp AS past, tp + fp AS short, tp + fp + (fn + tn) AS swept, 0 AS is_cut
    FROM sqleval__near_cuts
  ),
  sqleval__confusion AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing,
      MAX(CASE WHEN NOT is_unscored THEN score_ END) AS score_high
    FROM sqleval__observations
    GROUP BY group_1
  ),
  sqleval__sized AS (
    SELECT *, pos_total + neg_total AS total
    FROM sqleval__confusion
    WHERE pos_total + neg_total + n_missing > 0
  ),
  sqleval__steps AS (
    SELECT range AS step FROM range(bands::BIGINT)
  ),
  sqleval__with_steps AS (
    SELECT group_1, pos_total, neg_total, score_high, total, step
    FROM sqleval__sized
    CROSS JOIN sqleval__steps
  ),
  sqleval__each_step AS (
    SELECT group_1, pos_total, neg_total, score_high, step,
      total * (step + 1) / NULLIF(bands::BIGINT, 0) AS cut
    FROM sqleval__with_steps
  ),
  -- Gives each cut a mark just past it and one just short of it, to allow for rounding in sums of
  -- weights.
  sqleval__marks AS (
    SELECT group_1, step, cut, pos_total, neg_total, score_high AS highest,
      cut + 1e-12 * ABS(pos_total + neg_total) AS past,
      cut - 1e-12 * ABS(pos_total + neg_total) AS short,
      1 AS is_cut
    FROM sqleval__each_step
  ),
  sqleval__stacked AS (
    SELECT *
    FROM sqleval__points
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__marks
  ),
  -- Finds, for each cut, the first row of the sweep that goes past it and the first score that
  -- reaches it. Counts are monotone, so these extremes all come from one row.
  sqleval__neighbours AS (
    SELECT group_1, is_cut, step, cut, pos_total, neg_total, highest,
      MIN(tp) OVER (PARTITION BY sqleval__part(group_1) ORDER BY past DESC,
        is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS next_tp,
      MIN(tp_before) OVER (PARTITION BY sqleval__part(group_1) ORDER BY past DESC,
        is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS last_tp,
      MIN(reached) OVER (PARTITION BY sqleval__part(group_1) ORDER BY past DESC,
        is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS next_reached,
      MIN(before) OVER (PARTITION BY sqleval__part(group_1) ORDER BY past DESC,
        is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS last_reached,
      MAX(swept) OVER (PARTITION BY sqleval__part(group_1) ORDER BY past DESC,
        is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS whole,
      MAX(score_) OVER (PARTITION BY sqleval__part(group_1) ORDER BY past DESC,
        is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS next_high,
      MAX(score_) OVER (PARTITION BY sqleval__part(group_1) ORDER BY short DESC,
        is_cut ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS low
    FROM sqleval__stacked
  ),
  sqleval__agreed AS (
    SELECT * EXCLUDE (whole)
    FROM sqleval__neighbours
  ),
  -- Flags the highest scores down to each step's cut. If the cut falls inside a tie, the tie's
  -- positives are shared pro rata.
  sqleval__cuts AS (
    SELECT group_1, step, pos_total, neg_total, highest, low, next_high, cut AS flagged,
      COALESCE(last_tp + (next_tp - last_tp) * COALESCE(sqleval__clip((cut - last_reached)
            / NULLIF(next_reached - last_reached, 0), 0, 1), 0), pos_total) AS tp
    FROM sqleval__agreed
    WHERE is_cut = 1
  ),
  -- The confusion matrix at each cut, and the counts of the band between it and the cut before.
  sqleval__bands AS (
    SELECT group_1, pos_total, neg_total, low, flagged, tp, step + 1 AS band,
      sqleval__clip(flagged - tp, 0, neg_total) AS fp,
      sqleval__clip(pos_total - tp, 0, pos_total) AS fn,
      sqleval__clip(neg_total - (flagged - tp), 0, neg_total) AS tn,
      flagged - COALESCE(MAX(flagged) OVER (PARTITION BY sqleval__part(group_1) ORDER BY flagged ASC,
          step ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS n,
      tp - COALESCE(MAX(tp) OVER (PARTITION BY sqleval__part(group_1) ORDER BY flagged ASC,
          step ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS positives,
      COALESCE(MIN(next_high) OVER (PARTITION BY sqleval__part(group_1) ORDER BY flagged ASC,
          step ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), highest) AS high
    FROM sqleval__cuts
  ),
  sqleval__bands_2 AS (
    SELECT *,
      CASE WHEN n > 1e-12 * ABS(flagged)
        THEN sqleval__clip(positives / NULLIF(n, 0), 0, 1) END AS rate
    FROM sqleval__bands
  ),
  sqleval__bands_3 AS (
    SELECT * EXCLUDE (neg_total, pos_total),
      rate * (pos_total + neg_total) / NULLIF(pos_total, 0) AS band_lift
    FROM sqleval__bands_2
  ),
  sqleval__figures AS (
    SELECT * EXCLUDE (high, low),
      sqleval__signed(CASE WHEN (direction = 'lower') THEN high ELSE low END,
        (direction = 'lower')) AS least,
      sqleval__signed(CASE WHEN (direction = 'lower') THEN low ELSE high END,
        (direction = 'lower')) AS most,
      ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)) AS ks
    FROM sqleval__bands_3
  ),
  sqleval__metrics AS (
    SELECT * EXCLUDE (fn, fp, tn, tp),
      -- Share of flagged cases that are positive.
      tp / NULLIF(tp + fp, 0) AS precision_value,
      -- Share of positives that are flagged.
      tp / NULLIF(tp + fn, 0) AS recall_value,
      -- How many times more positives are found than by flagging as many at random; chance is 1.
      tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn, 0), 0) AS lift_value
    FROM sqleval__figures
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__metrics
  ),
  sqleval__confusion_2 AS (
    SELECT group_1,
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
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__confusion_2
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT * EXCLUDE (most_invalid)
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT unnest(group_1) AS "groups", CAST(band AS BIGINT) AS "band", least AS "low", most AS "high",
    n AS "n", positives AS "positives", rate AS "rate", band_lift AS "band_lift",
    flagged AS "flagged", precision_value AS "precision", recall_value AS "recall",
    lift_value AS "lift", ks AS "ks", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.band ASC NULLS LAST
)
WHERE sqleval__valid(direction) AND sqleval__size(bands, 'bands'),
(
  source, label, score, top, groups := [], weight := NULL, count := NULL, positive := NULL,
  direction := 'higher', match_case := NULL
) AS TABLE
SELECT * EXCLUDE (sqleval__unit)
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, letters, is_unscored, missing, invalid, cases, weight_, y, score_, other, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, NULL, NULL, NULL,
      ['band', 'low', 'high', 'n', 'positives', 'rate', 'band_lift', 'flagged', 'precision', 'recall',
      'lift', 'ks', 'n_invalid'])
  ),
  sqleval__scored AS (
    SELECT group_1, score_, pos, neg
    FROM sqleval__observations
    WHERE score_ IS NOT NULL
  ),
  sqleval__ranged AS (
    SELECT *,
      CASE WHEN ABS(score_) < 0.25::DOUBLE OR ABS(score_) > 1.5::DOUBLE
        THEN sqleval__round_bits(sqleval__clip(score_, -1e+290, 1e+290), 140737488355329::DOUBLE)
        WHEN ABS(score_) < 0.75::DOUBLE
        THEN SIGN(score_) / 2 + sqleval__round_bits(score_ - SIGN(score_) / 2,
          140737488355329::DOUBLE) ELSE SIGN(score_)
        + sqleval__round_bits(score_ - SIGN(score_), 140737488355329::DOUBLE) END AS score_range
    FROM sqleval__scored
  ),
  sqleval__coarse AS (
    SELECT group_1, score_, score_range AS level, pos, neg
    FROM sqleval__ranged
  ),
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, MIN(score_) AS low
    FROM sqleval__coarse
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (
    SELECT *,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
      COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
    FROM sqleval__tally
  ),
  sqleval__ranges AS (
    SELECT group_1, score_ AS score_range, low AS range_low,
      tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn))) >= tp + fp + (fn + tn)
        OR sqleval__last_met(tp + fp - pos - neg - 1000 * (1e-12 * ABS(tp + fp + (fn + tn))),
        list_distinct([if(x.is_share, 0, x.size) FOR x IN sqleval__cuts(top)]), false, 'higher')
        < sqleval__last_met(tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn))),
        list_distinct([if(x.is_share, 0, x.size) FOR x IN sqleval__cuts(top)]), false, 'higher')
        OR sqleval__last_met((tp + fp - pos - neg - 1000 * (1e-12 * ABS(tp + fp + (fn + tn))))
        / NULLIF(tp + fp + (fn + tn), 0),
        list_distinct([if(x.is_share, x.size, 0) FOR x IN sqleval__cuts(top)]), false, 'higher')
        < sqleval__last_met((tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn))))
        / NULLIF(tp + fp + (fn + tn), 0), list_distinct([if(x.is_share, x.size,
            0) FOR x IN sqleval__cuts(top)]), false, 'higher') AS is_touched
    FROM sqleval__sweep
  ),
  sqleval__with_ranges AS (
    SELECT sqleval__ranged.group_1 AS group_1, score_, pos, neg, range_low, is_touched
    FROM sqleval__ranged
    JOIN sqleval__ranges ON sqleval__ranged.group_1 IS NOT DISTINCT FROM sqleval__ranges.group_1
      AND sqleval__ranged.score_range IS NOT DISTINCT FROM sqleval__ranges.score_range
  ),
  sqleval__opened AS (
    SELECT group_1,
      CASE WHEN is_touched THEN score_ ELSE range_low END AS level,
      pos, neg
    FROM sqleval__with_ranges
  ),
  sqleval__tally_2 AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    FROM sqleval__opened
    GROUP BY group_1, level
  ),
  sqleval__sweep_2 AS (
    SELECT *,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
      COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
    FROM sqleval__tally_2
  ),
  sqleval__near_cuts AS (
    SELECT *
    FROM sqleval__sweep_2
    WHERE tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn))) >= tp + fp + (fn + tn)
      OR sqleval__last_met(tp + fp - pos - neg - 1000 * (1e-12 * ABS(tp + fp + (fn + tn))),
      list_distinct([if(x.is_share, 0, x.size) FOR x IN sqleval__cuts(top)]), false, 'higher')
      < sqleval__last_met(tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn))),
      list_distinct([if(x.is_share, 0, x.size) FOR x IN sqleval__cuts(top)]), false, 'higher')
      OR sqleval__last_met((tp + fp - pos - neg - 1000 * (1e-12 * ABS(tp + fp + (fn + tn))))
      / NULLIF(tp + fp + (fn + tn), 0),
      list_distinct([if(x.is_share, x.size, 0) FOR x IN sqleval__cuts(top)]), false, 'higher')
      < sqleval__last_met((tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn))))
      / NULLIF(tp + fp + (fn + tn), 0),
      list_distinct([if(x.is_share, x.size, 0) FOR x IN sqleval__cuts(top)]), false, 'higher')
  ),
  sqleval__points AS (
    SELECT
      group_1, score_, tp, tp - pos AS tp_before, tp + fp AS reached, tp + fp - pos - neg AS before,
      tp + fp AS past, tp + fp AS short, tp + fp + (fn + tn) AS swept, 0 AS is_cut
    FROM sqleval__near_cuts
  ),
  sqleval__confusion AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing,
      MAX(CASE WHEN NOT is_unscored THEN score_ END) AS score_high
    FROM sqleval__observations
    GROUP BY group_1
  ),
  sqleval__sized AS (
    SELECT *, pos_total + neg_total AS total
    FROM sqleval__confusion
    WHERE pos_total + neg_total + n_missing > 0
  ),
  sqleval__steps AS (
    SELECT range AS step FROM range(len(top))
  ),
  sqleval__with_steps AS (
    SELECT group_1, pos_total, neg_total, score_high, total, step
    FROM sqleval__sized
    CROSS JOIN sqleval__steps
  ),
  sqleval__each_step AS (
    SELECT group_1, pos_total, neg_total, score_high, step,
      LEAST(sqleval__nth(step, [if(x.is_share, 0, x.size) FOR x IN sqleval__cuts(top)], direction)
        + total * sqleval__nth(step, [if(x.is_share, x.size, 0) FOR x IN sqleval__cuts(top)],
          direction), total) AS cut
    FROM sqleval__with_steps
  ),
  sqleval__marks AS (
    SELECT group_1, step, cut, pos_total, neg_total, score_high AS highest,
      cut + 1e-12 * ABS(pos_total + neg_total) AS past,
      cut - 1e-12 * ABS(pos_total + neg_total) AS short,
      1 AS is_cut
    FROM sqleval__each_step
  ),
  sqleval__stacked AS (
    SELECT *
    FROM sqleval__points
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__marks
  ),
  sqleval__neighbours AS (
    SELECT group_1, is_cut, step, cut, pos_total, neg_total, highest,
      MIN(tp) OVER (PARTITION BY sqleval__part(group_1) ORDER BY past DESC,
        is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS next_tp,
      MIN(tp_before) OVER (PARTITION BY sqleval__part(group_1) ORDER BY past DESC,
        is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS last_tp,
      MIN(reached) OVER (PARTITION BY sqleval__part(group_1) ORDER BY past DESC,
        is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS next_reached,
      MIN(before) OVER (PARTITION BY sqleval__part(group_1) ORDER BY past DESC,
        is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS last_reached,
      MAX(swept) OVER (PARTITION BY sqleval__part(group_1) ORDER BY past DESC,
        is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS whole,
      MAX(score_) OVER (PARTITION BY sqleval__part(group_1) ORDER BY past DESC,
        is_cut DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS next_high,
      MAX(score_) OVER (PARTITION BY sqleval__part(group_1) ORDER BY short DESC,
        is_cut ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS low
    FROM sqleval__stacked
  ),
  sqleval__agreed AS (
    SELECT * EXCLUDE (whole)
    FROM sqleval__neighbours
  ),
  sqleval__cuts AS (
    SELECT group_1, step, pos_total, neg_total, highest, low, next_high, cut AS flagged,
      COALESCE(last_tp + (next_tp - last_tp) * COALESCE(sqleval__clip((cut - last_reached)
            / NULLIF(next_reached - last_reached, 0), 0, 1), 0), pos_total) AS tp
    FROM sqleval__agreed
    WHERE is_cut = 1
  ),
  sqleval__bands AS (
    SELECT group_1, pos_total, neg_total, low, flagged, tp, step + 1 AS band,
      sqleval__clip(flagged - tp, 0, neg_total) AS fp,
      sqleval__clip(pos_total - tp, 0, pos_total) AS fn,
      sqleval__clip(neg_total - (flagged - tp), 0, neg_total) AS tn,
      flagged - COALESCE(MAX(flagged) OVER (PARTITION BY sqleval__part(group_1) ORDER BY flagged ASC,
          step ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS n,
      tp - COALESCE(MAX(tp) OVER (PARTITION BY sqleval__part(group_1) ORDER BY flagged ASC,
          step ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS positives,
      COALESCE(MIN(next_high) OVER (PARTITION BY sqleval__part(group_1) ORDER BY flagged ASC,
          step ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), highest) AS high
    FROM sqleval__cuts
  ),
  sqleval__bands_2 AS (
    SELECT *,
      CASE WHEN n > 1e-12 * ABS(flagged)
        THEN sqleval__clip(positives / NULLIF(n, 0), 0, 1) END AS rate
    FROM sqleval__bands
  ),
  sqleval__bands_3 AS (
    SELECT * EXCLUDE (neg_total, pos_total),
      rate * (pos_total + neg_total) / NULLIF(pos_total, 0) AS band_lift
    FROM sqleval__bands_2
  ),
  sqleval__figures AS (
    SELECT * EXCLUDE (high, low),
      sqleval__signed(CASE WHEN (direction = 'lower') THEN high ELSE low END,
        (direction = 'lower')) AS least,
      sqleval__signed(CASE WHEN (direction = 'lower') THEN low ELSE high END,
        (direction = 'lower')) AS most,
      ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)) AS ks
    FROM sqleval__bands_3
  ),
  sqleval__metrics AS (
    SELECT * EXCLUDE (fn, fp, tn, tp),
      -- Share of flagged cases that are positive.
      tp / NULLIF(tp + fp, 0) AS precision_value,
      -- Share of positives that are flagged.
      tp / NULLIF(tp + fn, 0) AS recall_value,
      -- How many times more positives are found than by flagging as many at random; chance is 1.
      tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn, 0), 0) AS lift_value
    FROM sqleval__figures
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__metrics
  ),
  sqleval__confusion_2 AS (
    SELECT group_1,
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
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__confusion_2
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT * EXCLUDE (most_invalid)
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT unnest(group_1) AS "groups", CAST(band AS BIGINT) AS "band", least AS "low", most AS "high",
    n AS "n", positives AS "positives", rate AS "rate", band_lift AS "band_lift",
    flagged AS "flagged", precision_value AS "precision", recall_value AS "recall",
    lift_value AS "lift", ks AS "ks", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.band ASC NULLS LAST
)
WHERE sqleval__valid(direction) AND if(
  list_bool_and([coalesce(x > 0 AND (x < 1 OR x = floor(x)), false) FOR x IN top::TEXT[]::DOUBLE[]]), true,
  error('top holds whole numbers of cases, such as 100, or shares between 0 and 1.')
);

CREATE OR REPLACE MACRO sqleval__calibration(
  source, label, score, bins, strategy, ci, ci_method, cluster, groups, weight, count, positive, direction, match_case
) AS TABLE
FROM (
  WITH
  sqleval__observations AS (
    SELECT
      group_1, cluster_key, float32, letters, is_unscored, invalid, cases, weight_, square, y, score_,
      other, pos, neg, pos_square, neg_square
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, cluster, NULL, NULL,
      ['bin', 'low', 'high', 'n', 'positives', 'clusters', 'mean_score', 'rate', 'rate_low',
      'rate_high', 'n_invalid'])
  ),
  sqleval__levels AS (
    SELECT * EXCLUDE (cases, float32, invalid, is_unscored, letters, other),
      sqleval__clip(sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
            ELSE score_ END, bins + 1 - 1::DOUBLE)
        - CAST(score_ < CASE WHEN (direction = 'lower')
            THEN -CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN bins + 1 - 1::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, bins + 1 - 1::DOUBLE)
                  ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, bins + 1 - 1::DOUBLE) END
                  / NULLIF(bins + 1 - 1::DOUBLE, 0) AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN bins + 1 - 1::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, bins + 1 - 1::DOUBLE)
                ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, bins + 1 - 1::DOUBLE) END / NULLIF(bins + 1 - 1::DOUBLE, 0) END
            ELSE CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN bins + 1 - 1::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, bins + 1 - 1::DOUBLE)
                  ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, bins + 1 - 1::DOUBLE) END
                  / NULLIF(bins + 1 - 1::DOUBLE, 0) AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN bins + 1 - 1::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, bins + 1 - 1::DOUBLE)
                ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, bins + 1 - 1::DOUBLE) END / NULLIF(bins + 1 - 1::DOUBLE, 0) END
            END AS INT), 0, bins + 1 - 1::DOUBLE - 1) AS level
    FROM sqleval__observations
  ),
  sqleval__binned AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_square) AS pos_square,
      SUM(neg_square) AS neg_square,
      SUM((pos + neg) * sqleval__as_probability(score_)) AS score_sum
    FROM sqleval__levels
    GROUP BY group_1, level
  ),
  sqleval__levels_2 AS (
    SELECT group_1, pos, neg, pos_square, neg_square, score_sum, score_ AS level
    FROM sqleval__binned
  ),
  sqleval__groups_2 AS (
    SELECT group_1
    FROM sqleval__binned
    GROUP BY group_1
  ),
  sqleval__steps AS (
    SELECT range AS step FROM range(bins)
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
    SELECT *
    FROM sqleval__levels_2
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__empty_levels
  ),
  sqleval__reliability AS (
    SELECT
      group_1, level AS bin, SUM(pos) + SUM(neg) AS n, SUM(pos) AS positives, SUM(neg) AS negatives,
      SUM(pos_square) AS pos_square, SUM(neg_square) AS neg_square,
      sqleval__clip(SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0), 0, 1) AS mean_score,
      SUM(pos) / NULLIF(SUM(pos) + SUM(neg), 0) AS rate
    FROM sqleval__stacked
    WHERE level IS NOT NULL
    GROUP BY group_1, level
  ),
  sqleval__edges AS (
    SELECT *,
      CASE WHEN (direction = 'lower') THEN bins + 1 - 1::DOUBLE - bin ELSE bin END
        / NULLIF(bins + 1 - 1::DOUBLE, 0) AS low,
      CASE WHEN (direction = 'lower') THEN bins + 1 - 1::DOUBLE - (bin + 1) ELSE bin + 1 END
        / NULLIF(bins + 1 - 1::DOUBLE, 0) AS high
    FROM sqleval__reliability
  ),
  sqleval__calibration AS (
    SELECT * EXCLUDE (neg_square, negatives, pos_square),
      COALESCE(pos_square / NULLIF(positives, 0),
        SUM(pos_square) OVER (PARTITION BY sqleval__part(group_1))
        / NULLIF(SUM(positives) OVER (PARTITION BY sqleval__part(group_1)), 0)) AS pos_weight,
      COALESCE(neg_square / NULLIF(negatives, 0),
        SUM(neg_square) OVER (PARTITION BY sqleval__part(group_1))
        / NULLIF(SUM(negatives) OVER (PARTITION BY sqleval__part(group_1)), 0)) AS neg_weight
    FROM sqleval__edges
  ),
  sqleval__calibration_2 AS (
    SELECT * EXCLUDE (neg_weight, pos_weight),
      sqleval__effective_size(rate, n, COALESCE(pos_weight, neg_weight),
        COALESCE(neg_weight, pos_weight)) AS rate_size
    FROM sqleval__calibration
  ),
  sqleval__binned_2 AS (
    SELECT * EXCLUDE (level, score_), level AS bin
    FROM sqleval__levels
    WHERE score_ IS NOT NULL
  ),
  sqleval__losses AS (
    SELECT * EXCLUDE (y), CAST(CAST(y AS INT) AS DOUBLE) AS rate_each
    FROM sqleval__binned_2
  ),
  sqleval__totals AS (
    SELECT group_1, bin, SUM(pos) + SUM(neg) AS labeled_total,
      SUM(weight_ * rate_each) / NULLIF(SUM(pos) + SUM(neg), 0) AS rate_mean_of_each
    FROM sqleval__losses
    GROUP BY group_1, bin
  ),
  sqleval__with_totals AS (
    SELECT sqleval__losses.*, sqleval__totals.* EXCLUDE (bin, group_1)
    FROM sqleval__losses
    LEFT JOIN sqleval__totals ON sqleval__losses.group_1 IS NOT DISTINCT FROM sqleval__totals.group_1
      AND sqleval__losses.bin IS NOT DISTINCT FROM sqleval__totals.bin
  ),
  sqleval__influences AS (
    SELECT * EXCLUDE (labeled_total, rate_each, rate_mean_of_each),
      -- A case's influence on a mean is its distance from that mean, over the weight of all the
      -- cases.
      sqleval__less(rate_each, rate_mean_of_each) / NULLIF(labeled_total, 0) AS rate_influence
    FROM sqleval__with_totals
  ),
  sqleval__units AS (
    SELECT
      group_1, bin, SUM(pos) AS pos_total, SUM(neg) AS neg_total, SUM(pos_square) AS pos_total_square,
      SUM(neg_square) AS neg_total_square,
      -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
      -- `pull` is how far they move it together.
      SUM(weight_ * rate_influence) AS rate_pull,
      SUM(square * rate_influence * rate_influence) AS rate_by_row
    FROM sqleval__influences
    GROUP BY group_1, bin, cluster_key
  ),
  sqleval__leverages AS (
    SELECT *,
      sqleval__leverage(pos_total + neg_total, pos_total_square + neg_total_square,
        SUM(pos_total + neg_total) OVER (PARTITION BY sqleval__part(group_1), bin)) AS among_labeled
    FROM sqleval__units
  ),
  sqleval__pulls AS (
    SELECT * EXCLUDE (rate_pull),
      -- A large cluster draws the estimate towards itself, which hides its own influence. The
      -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
      -- 1985).
      CASE WHEN (ci_method = 'classic') THEN rate_pull ELSE rate_pull
        / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS rate_whole_pull
    FROM sqleval__leverages
  ),
  sqleval__pulls_2 AS (
    SELECT * EXCLUDE (rate_whole_pull),
      rate_whole_pull * rate_whole_pull AS rate_pull_squares
    FROM sqleval__pulls
  ),
  sqleval__clusters_2 AS (
    SELECT group_1, bin,
      COALESCE(SUM(CASE WHEN pos_total + neg_total > 0 THEN 1::DOUBLE END), 0) AS clusters,
      SUM(pos_total * pos_total) / NULLIF(SUM(pos_total_square), 0) AS pos_cluster_size,
      SUM(neg_total * neg_total) / NULLIF(SUM(neg_total_square), 0) AS neg_cluster_size,
      SUM((pos_total + neg_total) * among_labeled)
        / NULLIF(SUM(pos_total + neg_total), 0) AS labeled_crowding,
      SUM(rate_by_row) AS rate_by_row, SUM(rate_pull_squares) AS rate_pull_squares
    FROM sqleval__pulls_2
    GROUP BY group_1, bin
  ),
  sqleval__clusters_3 AS (
    SELECT *,
      LEAST(COALESCE(pos_cluster_size, neg_cluster_size),
        COALESCE(neg_cluster_size, pos_cluster_size)) AS cluster_size,
      clusters - 1 AS equal_freedom,
      sqleval__freedom(labeled_crowding, clusters, (ci_method = 'classic')) AS among_labeled_freedom
    FROM sqleval__clusters_2
  ),
  sqleval__student AS (
    SELECT *,
      -- Sets z to the quantile of Student's t. With 1 or 2 degrees of freedom it has a closed form.
      -- With more, Hill's series gives it to five digits, at a confidence of up to 0.999.
      sqleval__z(ci, ci_method) * sqleval__z(ci, ci_method) AS among_positives_z2,
      CASE WHEN among_labeled_freedom >= 1
        THEN among_labeled_freedom - 0.5::DOUBLE END AS among_labeled_t_a,
      CASE WHEN equal_freedom >= 1 THEN equal_freedom - 0.5::DOUBLE END AS equal_t_a
    FROM sqleval__clusters_3
  ),
  sqleval__student_2 AS (
    SELECT *,
      48 * among_labeled_t_a * among_labeled_t_a AS among_labeled_t_b,
      95.28::DOUBLE + among_positives_z2 * (1.639::DOUBLE + among_positives_z2 * 1.051::DOUBLE)
        - (43.59::DOUBLE + among_positives_z2
        * (4.307::DOUBLE - among_positives_z2 * (0.6911::DOUBLE - among_positives_z2
            * 0.0688::DOUBLE))) / NULLIF(among_labeled_t_a, 0) AS among_labeled_t_tail,
      48 * equal_t_a * equal_t_a AS equal_t_b,
      95.28::DOUBLE + among_positives_z2 * (1.639::DOUBLE + among_positives_z2 * 1.051::DOUBLE)
        - (43.59::DOUBLE + among_positives_z2 * (4.307::DOUBLE - among_positives_z2 * (0.6911::DOUBLE
            - among_positives_z2 * 0.0688::DOUBLE))) / NULLIF(equal_t_a, 0) AS equal_t_tail
    FROM sqleval__student
  ),
  sqleval__student_3 AS (
    SELECT *,
      1 - (among_positives_z2 + 3) / NULLIF(among_labeled_t_b, 0)
        + (94.5::DOUBLE + among_positives_z2
        * (36 + among_positives_z2 * (6.3::DOUBLE + among_positives_z2 * 0.4::DOUBLE)))
        / NULLIF(among_labeled_t_b, 0) / NULLIF(among_labeled_t_b + among_labeled_t_tail,
        0) AS among_labeled_t_series,
      1 - (among_positives_z2 + 3) / NULLIF(equal_t_b, 0)
        + (94.5::DOUBLE + among_positives_z2
        * (36 + among_positives_z2 * (6.3::DOUBLE + among_positives_z2 * 0.4::DOUBLE)))
        / NULLIF(equal_t_b, 0) / NULLIF(equal_t_b + equal_t_tail, 0) AS equal_t_series
    FROM sqleval__student_2
  ),
  sqleval__student_4 AS (
    SELECT *,
      sqleval__clip(among_positives_z2 * among_labeled_t_series * among_labeled_t_series
        / NULLIF(among_labeled_t_a, 0), 0, 200) AS among_labeled_t_log,
      sqleval__clip(among_positives_z2 * equal_t_series * equal_t_series / NULLIF(equal_t_a, 0), 0,
        200) AS equal_t_log
    FROM sqleval__student_3
  ),
  sqleval__student_5 AS (
    SELECT *,
      CASE WHEN among_labeled_freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN among_labeled_freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN among_labeled_t_log < 0.01::DOUBLE
        THEN SQRT(among_labeled_freedom * among_labeled_t_log
          * (1 + among_labeled_t_log / 2 * (1
              + among_labeled_t_log / 3 * (1 + among_labeled_t_log / 4))))
        ELSE SQRT(among_labeled_freedom * (EXP(among_labeled_t_log) - 1)) END AS among_labeled_z,
      CASE WHEN equal_freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN equal_freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN equal_t_log < 0.01::DOUBLE
        THEN SQRT(equal_freedom * equal_t_log
          * (1 + equal_t_log / 2 * (1 + equal_t_log / 3 * (1 + equal_t_log / 4))))
        ELSE SQRT(equal_freedom * (EXP(equal_t_log) - 1)) END AS equal_z
    FROM sqleval__student_4
  ),
  sqleval__with_student AS (
    SELECT sqleval__calibration_2.group_1 AS group_1, sqleval__calibration_2.bin AS bin, low, high, n,
      positives, mean_score, rate, rate_size, clusters, rate_by_row, rate_pull_squares, cluster_size,
      among_labeled_z, equal_z
    FROM sqleval__calibration_2
    LEFT JOIN sqleval__student_5 ON sqleval__calibration_2.group_1 IS NOT DISTINCT FROM sqleval__student_5.group_1
      AND sqleval__calibration_2.bin IS NOT DISTINCT FROM sqleval__student_5.bin
  ),
  sqleval__counted AS (
    SELECT * EXCLUDE (clusters), COALESCE(clusters, 0) AS clusters
    FROM sqleval__with_student
  ),
  sqleval__effects AS (
    SELECT * EXCLUDE (cluster_size, rate_by_row, rate_pull_squares),
      -- The design effect (Kish 1965): the variance with clusters over that of independent rows. The
      -- adjusted method keeps it at 1 or more. If the rows show no variance, it is the cluster size,
      -- so that each cluster counts as one case.
      CASE WHEN rate_by_row > POWER(1e-09 * rate, 2)
        THEN sqleval__clustered(rate_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(rate_by_row, 0) ELSE cluster_size END AS rate_observed_effect
    FROM sqleval__counted
  ),
  sqleval__effects_2 AS (
    SELECT * EXCLUDE (among_labeled_z, rate_observed_effect),
      CASE WHEN (ci_method = 'classic') THEN rate_observed_effect ELSE sqleval__with_excess(1,
          rate_observed_effect, among_labeled_z / NULLIF(equal_z, 0)) END AS rate_effect
    FROM sqleval__effects
  ),
  sqleval__bounds AS (
    SELECT *,
      -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
      CASE WHEN (ci_method = 'classic') THEN rate
        ELSE sqleval__discounted(rate, rate_size / NULLIF(rate_effect, 0)) END AS rate_hits,
      CASE WHEN (ci_method = 'classic') THEN 1 - rate
        ELSE sqleval__discounted(1 - rate, rate_size / NULLIF(rate_effect, 0)) END AS rate_misses
    FROM sqleval__effects_2
  ),
  sqleval__bounds_2 AS (
    SELECT * EXCLUDE (equal_z, rate_effect, rate_hits, rate_misses, rate_size),
      sqleval__wilson_low(rate_hits, rate_size / NULLIF(rate_effect, 0), equal_z) AS rate_low,
      1 - sqleval__wilson_low(rate_misses, rate_size / NULLIF(rate_effect, 0), equal_z) AS rate_high
    FROM sqleval__bounds
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__bounds_2
  ),
  sqleval__improbable AS (
    SELECT group_1, letters,
      invalid OR (NOT is_unscored AND NOT COALESCE(score_ >= -0.0001::DOUBLE
          AND score_ <= 1.0001::DOUBLE, TRUE)) AS invalid,
      cases, weight_, y, other
    FROM sqleval__observations
  ),
  sqleval__confusion AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
      COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
      COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
      MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
      MAX(letters) AS letters_high
    FROM sqleval__improbable
    GROUP BY group_1
  ),
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__confusion
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT * EXCLUDE (most_invalid)
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT unnest(group_1) AS "groups", CAST(bin AS BIGINT) AS "bin", low AS "low", high AS "high",
    cast_to_type(n, group_1.sqleval__unit) AS "n",
    cast_to_type(positives, group_1.sqleval__unit) AS "positives",
    CAST(clusters AS BIGINT) AS "clusters", mean_score AS "mean_score", rate AS "rate",
    rate_low AS "rate_low", rate_high AS "rate_high", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.bin ASC NULLS LAST
) WHERE sqleval__among([strategy], ['uniform', 'quantile'], 'strategy') AND strategy <> 'quantile' AND cluster IS NOT NULL
UNION ALL BY NAME FROM (
  WITH
  sqleval__observations AS (
    SELECT
      group_1, cluster_key, letters, is_unscored, missing, invalid, cases, weight_, square, y, score_,
      other, level, pos, neg, pos_square, neg_square
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, cluster, NULL, NULL,
      ['bin', 'low', 'high', 'n', 'positives', 'clusters', 'mean_score', 'rate', 'rate_low',
      'rate_high', 'n_invalid'])
  ),
  sqleval__scored AS (
    SELECT group_1, level, pos, neg, pos_square, neg_square
    FROM sqleval__observations
    WHERE score_ IS NOT NULL
  ),
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_square) AS pos_square,
      SUM(neg_square) AS neg_square
    FROM sqleval__scored
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (
    SELECT *,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
      COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
    FROM sqleval__tally
  ),
  sqleval__confusion AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing
    FROM sqleval__observations
    GROUP BY group_1
  ),
  sqleval__empty_group AS (
    SELECT *, CAST(NULL AS DOUBLE) AS score_, 0::DOUBLE AS pos, 0::DOUBLE AS neg, 0::DOUBLE AS tp,
      0::DOUBLE AS fp, 0::DOUBLE AS fn, 0::DOUBLE AS tn
    FROM sqleval__confusion
    WHERE n_missing > 0 AND pos_total + neg_total = 0
  ),
  sqleval__stacked AS (
    SELECT *
    FROM sqleval__sweep
    UNION ALL BY NAME
    SELECT * EXCLUDE (n_missing, neg_total, pos_total)
    FROM sqleval__empty_group
  ),
  sqleval__quantiles AS (
    SELECT group_1, score_, pos, neg, pos_square, neg_square,
      sqleval__clip(FLOOR((fn + tn) * bins / NULLIF(tp + fp + fn + tn, 0) + 1e-09), 0,
        bins - 1) AS level
    FROM sqleval__stacked
  ),
  sqleval__binned AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_square) AS pos_square,
      SUM(neg_square) AS neg_square,
      SUM((pos + neg) * sqleval__as_probability(score_)) AS score_sum,
      sqleval__clip(MIN(score_), 0, 1) AS low, sqleval__clip(MAX(score_), 0, 1) AS high
    FROM sqleval__quantiles
    GROUP BY group_1, level
  ),
  sqleval__levels AS (
    SELECT * EXCLUDE (score_), score_ AS level
    FROM sqleval__binned
  ),
  sqleval__groups_2 AS (
    SELECT group_1
    FROM sqleval__binned
    GROUP BY group_1
  ),
  sqleval__steps AS (
    SELECT range AS step FROM range(bins)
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
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__levels
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__empty_levels
  ),
  sqleval__reliability AS (
    SELECT group_1, level AS bin, MIN(low) AS low, MAX(high) AS high, SUM(pos) + SUM(neg) AS n,
      SUM(pos) AS positives, SUM(neg) AS negatives, SUM(pos_square) AS pos_square,
      SUM(neg_square) AS neg_square,
      sqleval__clip(SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0), 0, 1) AS mean_score,
      SUM(pos) / NULLIF(SUM(pos) + SUM(neg), 0) AS rate
    FROM sqleval__stacked_2
    WHERE level IS NOT NULL
    GROUP BY group_1, level
  ),
  sqleval__calibration AS (
    SELECT * EXCLUDE (neg_square, negatives, pos_square),
      COALESCE(pos_square / NULLIF(positives, 0),
        SUM(pos_square) OVER (PARTITION BY sqleval__part(group_1))
        / NULLIF(SUM(positives) OVER (PARTITION BY sqleval__part(group_1)), 0)) AS pos_weight,
      COALESCE(neg_square / NULLIF(negatives, 0),
        SUM(neg_square) OVER (PARTITION BY sqleval__part(group_1))
        / NULLIF(SUM(negatives) OVER (PARTITION BY sqleval__part(group_1)), 0)) AS neg_weight
    FROM sqleval__reliability
  ),
  sqleval__calibration_2 AS (
    SELECT * EXCLUDE (neg_weight, pos_weight),
      sqleval__effective_size(rate, n, COALESCE(pos_weight, neg_weight),
        COALESCE(neg_weight, pos_weight)) AS rate_size
    FROM sqleval__calibration
  ),
  sqleval__scored_2 AS (
    SELECT * EXCLUDE (cases, invalid, is_unscored, letters, level, missing, other)
    FROM sqleval__observations
    WHERE score_ IS NOT NULL
  ),
  sqleval__binned_2 AS (
    SELECT group_1, score_, level AS bin
    FROM sqleval__quantiles
    WHERE score_ IS NOT NULL
  ),
  sqleval__with_bins AS (
    SELECT sqleval__scored_2.* EXCLUDE (score_), sqleval__binned_2.* EXCLUDE (group_1, score_)
    FROM sqleval__scored_2
    LEFT JOIN sqleval__binned_2 ON sqleval__scored_2.group_1 IS NOT DISTINCT FROM sqleval__binned_2.group_1
      AND sqleval__scored_2.score_ IS NOT DISTINCT FROM sqleval__binned_2.score_
  ),
  sqleval__losses AS (
    SELECT * EXCLUDE (y), CAST(CAST(y AS INT) AS DOUBLE) AS rate_each
    FROM sqleval__with_bins
  ),
  sqleval__totals AS (
    SELECT group_1, bin, SUM(pos) + SUM(neg) AS labeled_total,
      SUM(weight_ * rate_each) / NULLIF(SUM(pos) + SUM(neg), 0) AS rate_mean_of_each
    FROM sqleval__losses
    GROUP BY group_1, bin
  ),
  sqleval__with_totals AS (
    SELECT sqleval__losses.*, sqleval__totals.* EXCLUDE (bin, group_1)
    FROM sqleval__losses
    LEFT JOIN sqleval__totals ON sqleval__losses.group_1 IS NOT DISTINCT FROM sqleval__totals.group_1
      AND sqleval__losses.bin IS NOT DISTINCT FROM sqleval__totals.bin
  ),
  sqleval__influences AS (
    SELECT * EXCLUDE (labeled_total, rate_each, rate_mean_of_each),
      -- A case's influence on a mean is its distance from that mean, over the weight of all the
      -- cases.
      sqleval__less(rate_each, rate_mean_of_each) / NULLIF(labeled_total, 0) AS rate_influence
    FROM sqleval__with_totals
  ),
  sqleval__units AS (
    SELECT
      group_1, bin, SUM(pos) AS pos_total, SUM(neg) AS neg_total, SUM(pos_square) AS pos_total_square,
      SUM(neg_square) AS neg_total_square,
      -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
      -- `pull` is how far they move it together.
      SUM(weight_ * rate_influence) AS rate_pull,
      SUM(square * rate_influence * rate_influence) AS rate_by_row
    FROM sqleval__influences
    GROUP BY group_1, bin, cluster_key
  ),
  sqleval__leverages AS (
    SELECT *,
      sqleval__leverage(pos_total + neg_total, pos_total_square + neg_total_square,
        SUM(pos_total + neg_total) OVER (PARTITION BY sqleval__part(group_1), bin)) AS among_labeled
    FROM sqleval__units
  ),
  sqleval__pulls AS (
    SELECT * EXCLUDE (rate_pull),
      -- A large cluster draws the estimate towards itself, which hides its own influence. The
      -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
      -- 1985).
      CASE WHEN (ci_method = 'classic') THEN rate_pull ELSE rate_pull
        / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS rate_whole_pull
    FROM sqleval__leverages
  ),
  sqleval__pulls_2 AS (
    SELECT * EXCLUDE (rate_whole_pull),
      rate_whole_pull * rate_whole_pull AS rate_pull_squares
    FROM sqleval__pulls
  ),
  sqleval__clusters_2 AS (
    SELECT group_1, bin,
      COALESCE(SUM(CASE WHEN pos_total + neg_total > 0 THEN 1::DOUBLE END), 0) AS clusters,
      SUM(pos_total * pos_total) / NULLIF(SUM(pos_total_square), 0) AS pos_cluster_size,
      SUM(neg_total * neg_total) / NULLIF(SUM(neg_total_square), 0) AS neg_cluster_size,
      SUM((pos_total + neg_total) * among_labeled)
        / NULLIF(SUM(pos_total + neg_total), 0) AS labeled_crowding,
      SUM(rate_by_row) AS rate_by_row, SUM(rate_pull_squares) AS rate_pull_squares
    FROM sqleval__pulls_2
    GROUP BY group_1, bin
  ),
  sqleval__clusters_3 AS (
    SELECT *,
      LEAST(COALESCE(pos_cluster_size, neg_cluster_size),
        COALESCE(neg_cluster_size, pos_cluster_size)) AS cluster_size,
      clusters - 1 AS equal_freedom,
      sqleval__freedom(labeled_crowding, clusters, (ci_method = 'classic')) AS among_labeled_freedom
    FROM sqleval__clusters_2
  ),
  sqleval__student AS (
    SELECT *,
      -- Sets z to the quantile of Student's t. With 1 or 2 degrees of freedom it has a closed form.
      -- With more, Hill's series gives it to five digits, at a confidence of up to 0.999.
      sqleval__z(ci, ci_method) * sqleval__z(ci, ci_method) AS among_positives_z2,
      CASE WHEN among_labeled_freedom >= 1
        THEN among_labeled_freedom - 0.5::DOUBLE END AS among_labeled_t_a,
      CASE WHEN equal_freedom >= 1 THEN equal_freedom - 0.5::DOUBLE END AS equal_t_a
    FROM sqleval__clusters_3
  ),
  sqleval__student_2 AS (
    SELECT *,
      48 * among_labeled_t_a * among_labeled_t_a AS among_labeled_t_b,
      95.28::DOUBLE + among_positives_z2 * (1.639::DOUBLE + among_positives_z2 * 1.051::DOUBLE)
        - (43.59::DOUBLE + among_positives_z2
        * (4.307::DOUBLE - among_positives_z2 * (0.6911::DOUBLE - among_positives_z2
            * 0.0688::DOUBLE))) / NULLIF(among_labeled_t_a, 0) AS among_labeled_t_tail,
      48 * equal_t_a * equal_t_a AS equal_t_b,
      95.28::DOUBLE + among_positives_z2 * (1.639::DOUBLE + among_positives_z2 * 1.051::DOUBLE)
        - (43.59::DOUBLE + among_positives_z2 * (4.307::DOUBLE - among_positives_z2 * (0.6911::DOUBLE
            - among_positives_z2 * 0.0688::DOUBLE))) / NULLIF(equal_t_a, 0) AS equal_t_tail
    FROM sqleval__student
  ),
  sqleval__student_3 AS (
    SELECT *,
      1 - (among_positives_z2 + 3) / NULLIF(among_labeled_t_b, 0)
        + (94.5::DOUBLE + among_positives_z2
        * (36 + among_positives_z2 * (6.3::DOUBLE + among_positives_z2 * 0.4::DOUBLE)))
        / NULLIF(among_labeled_t_b, 0) / NULLIF(among_labeled_t_b + among_labeled_t_tail,
        0) AS among_labeled_t_series,
      1 - (among_positives_z2 + 3) / NULLIF(equal_t_b, 0)
        + (94.5::DOUBLE + among_positives_z2
        * (36 + among_positives_z2 * (6.3::DOUBLE + among_positives_z2 * 0.4::DOUBLE)))
        / NULLIF(equal_t_b, 0) / NULLIF(equal_t_b + equal_t_tail, 0) AS equal_t_series
    FROM sqleval__student_2
  ),
  sqleval__student_4 AS (
    SELECT *,
      sqleval__clip(among_positives_z2 * among_labeled_t_series * among_labeled_t_series
        / NULLIF(among_labeled_t_a, 0), 0, 200) AS among_labeled_t_log,
      sqleval__clip(among_positives_z2 * equal_t_series * equal_t_series / NULLIF(equal_t_a, 0), 0,
        200) AS equal_t_log
    FROM sqleval__student_3
  ),
  sqleval__student_5 AS (
    SELECT *,
      CASE WHEN among_labeled_freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN among_labeled_freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN among_labeled_t_log < 0.01::DOUBLE
        THEN SQRT(among_labeled_freedom * among_labeled_t_log
          * (1 + among_labeled_t_log / 2 * (1
              + among_labeled_t_log / 3 * (1 + among_labeled_t_log / 4))))
        ELSE SQRT(among_labeled_freedom * (EXP(among_labeled_t_log) - 1)) END AS among_labeled_z,
      CASE WHEN equal_freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN equal_freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN equal_t_log < 0.01::DOUBLE
        THEN SQRT(equal_freedom * equal_t_log
          * (1 + equal_t_log / 2 * (1 + equal_t_log / 3 * (1 + equal_t_log / 4))))
        ELSE SQRT(equal_freedom * (EXP(equal_t_log) - 1)) END AS equal_z
    FROM sqleval__student_4
  ),
  sqleval__with_student AS (
    SELECT sqleval__calibration_2.group_1 AS group_1, sqleval__calibration_2.bin AS bin, low, high, n,
      positives, mean_score, rate, rate_size, clusters, rate_by_row, rate_pull_squares, cluster_size,
      among_labeled_z, equal_z
    FROM sqleval__calibration_2
    LEFT JOIN sqleval__student_5 ON sqleval__calibration_2.group_1 IS NOT DISTINCT FROM sqleval__student_5.group_1
      AND sqleval__calibration_2.bin IS NOT DISTINCT FROM sqleval__student_5.bin
  ),
  sqleval__counted AS (
    SELECT * EXCLUDE (clusters), COALESCE(clusters, 0) AS clusters
    FROM sqleval__with_student
  ),
  sqleval__effects AS (
    SELECT * EXCLUDE (cluster_size, rate_by_row, rate_pull_squares),
      -- The design effect (Kish 1965): the variance with clusters over that of independent rows. The
      -- adjusted method keeps it at 1 or more. If the rows show no variance, it is the cluster size,
      -- so that each cluster counts as one case.
      CASE WHEN rate_by_row > POWER(1e-09 * rate, 2)
        THEN sqleval__clustered(rate_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(rate_by_row, 0) ELSE cluster_size END AS rate_observed_effect
    FROM sqleval__counted
  ),
  sqleval__effects_2 AS (
    SELECT * EXCLUDE (among_labeled_z, rate_observed_effect),
      CASE WHEN (ci_method = 'classic') THEN rate_observed_effect ELSE sqleval__with_excess(1,
          rate_observed_effect, among_labeled_z / NULLIF(equal_z, 0)) END AS rate_effect
    FROM sqleval__effects
  ),
  sqleval__bounds AS (
    SELECT *,
      -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
      CASE WHEN (ci_method = 'classic') THEN rate
        ELSE sqleval__discounted(rate, rate_size / NULLIF(rate_effect, 0)) END AS rate_hits,
      CASE WHEN (ci_method = 'classic') THEN 1 - rate
        ELSE sqleval__discounted(1 - rate, rate_size / NULLIF(rate_effect, 0)) END AS rate_misses
    FROM sqleval__effects_2
  ),
  sqleval__bounds_2 AS (
    SELECT * EXCLUDE (equal_z, rate_effect, rate_hits, rate_misses, rate_size),
      sqleval__wilson_low(rate_hits, rate_size / NULLIF(rate_effect, 0), equal_z) AS rate_low,
      1 - sqleval__wilson_low(rate_misses, rate_size / NULLIF(rate_effect, 0), equal_z) AS rate_high
    FROM sqleval__bounds
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__bounds_2
  ),
  sqleval__improbable AS (
    SELECT group_1, letters,
      invalid OR (NOT is_unscored AND NOT COALESCE(score_ >= -0.0001::DOUBLE
          AND score_ <= 1.0001::DOUBLE, TRUE)) AS invalid,
      cases, weight_, y, other
    FROM sqleval__observations
  ),
  sqleval__confusion_2 AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
      COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
      COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
      MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
      MAX(letters) AS letters_high
    FROM sqleval__improbable
    GROUP BY group_1
  ),
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__confusion_2
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_3 AS (
    SELECT *
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
    FROM sqleval__stacked_3
  ),
  sqleval__kept AS (
    SELECT * EXCLUDE (most_invalid)
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT unnest(group_1) AS "groups", CAST(bin AS BIGINT) AS "bin", low AS "low", high AS "high",
    cast_to_type(n, group_1.sqleval__unit) AS "n",
    cast_to_type(positives, group_1.sqleval__unit) AS "positives",
    CAST(clusters AS BIGINT) AS "clusters", mean_score AS "mean_score", rate AS "rate",
    rate_low AS "rate_low", rate_high AS "rate_high", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.bin ASC NULLS LAST
) WHERE strategy = 'quantile' AND cluster IS NOT NULL
UNION ALL BY NAME FROM (
  WITH
  sqleval__observations AS (
    SELECT
      group_1, float32, letters, is_unscored, invalid, cases, weight_, y, score_, other, pos, neg,
      pos_square, neg_square
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, NULL, NULL, NULL,
      ['bin', 'low', 'high', 'n', 'positives', 'mean_score', 'rate', 'rate_low', 'rate_high',
      'n_invalid'])
  ),
  sqleval__levels AS (
    SELECT group_1, score_,
      sqleval__clip(sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
            ELSE score_ END, bins + 1 - 1::DOUBLE)
        - CAST(score_ < CASE WHEN (direction = 'lower')
            THEN -CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN bins + 1 - 1::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, bins + 1 - 1::DOUBLE)
                  ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, bins + 1 - 1::DOUBLE) END
                  / NULLIF(bins + 1 - 1::DOUBLE, 0) AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN bins + 1 - 1::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, bins + 1 - 1::DOUBLE)
                ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, bins + 1 - 1::DOUBLE) END / NULLIF(bins + 1 - 1::DOUBLE, 0) END
            ELSE CASE WHEN float32 THEN CAST(CAST(CASE WHEN (direction = 'lower')
                  THEN bins + 1 - 1::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, bins + 1 - 1::DOUBLE)
                  ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, bins + 1 - 1::DOUBLE) END
                  / NULLIF(bins + 1 - 1::DOUBLE, 0) AS REAL) AS DOUBLE)
              ELSE CASE WHEN (direction = 'lower')
                THEN bins + 1 - 1::DOUBLE - sqleval__nearest_edge(CASE WHEN (direction = 'lower')
                  THEN score_ + 1 ELSE score_ END, bins + 1 - 1::DOUBLE)
                ELSE sqleval__nearest_edge(CASE WHEN (direction = 'lower') THEN score_ + 1
                  ELSE score_ END, bins + 1 - 1::DOUBLE) END / NULLIF(bins + 1 - 1::DOUBLE, 0) END
            END AS INT), 0, bins + 1 - 1::DOUBLE - 1) AS level,
      pos, neg, pos_square, neg_square
    FROM sqleval__observations
  ),
  -- The weight of each class, and the sum of the scores, in each bin that holds any cases.
  sqleval__binned AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_square) AS pos_square,
      SUM(neg_square) AS neg_square,
      SUM((pos + neg) * sqleval__as_probability(score_)) AS score_sum
    FROM sqleval__levels
    GROUP BY group_1, level
  ),
  sqleval__levels_2 AS (
    SELECT group_1, pos, neg, pos_square, neg_square, score_sum, score_ AS level
    FROM sqleval__binned
  ),
  sqleval__groups_2 AS (
    SELECT group_1
    FROM sqleval__binned
    GROUP BY group_1
  ),
  sqleval__steps AS (
    SELECT range AS step FROM range(bins)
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
    SELECT *
    FROM sqleval__levels_2
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__empty_levels
  ),
  -- The mean score of each bin, beside the share of its cases that are positive.
  sqleval__reliability AS (
    SELECT
      group_1, level AS bin, SUM(pos) + SUM(neg) AS n, SUM(pos) AS positives, SUM(neg) AS negatives,
      SUM(pos_square) AS pos_square, SUM(neg_square) AS neg_square,
      sqleval__clip(SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0), 0, 1) AS mean_score,
      SUM(pos) / NULLIF(SUM(pos) + SUM(neg), 0) AS rate
    FROM sqleval__stacked
    WHERE level IS NOT NULL
    GROUP BY group_1, level
  ),
  sqleval__edges AS (
    SELECT *,
      CASE WHEN (direction = 'lower') THEN bins + 1 - 1::DOUBLE - bin ELSE bin END
        / NULLIF(bins + 1 - 1::DOUBLE, 0) AS low,
      CASE WHEN (direction = 'lower') THEN bins + 1 - 1::DOUBLE - (bin + 1) ELSE bin + 1 END
        / NULLIF(bins + 1 - 1::DOUBLE, 0) AS high
    FROM sqleval__reliability
  ),
  -- The effective sample size behind each bin's rate of positives. A class that no bin holds borrows
  -- the other class's typical weight.
  sqleval__calibration AS (
    SELECT * EXCLUDE (neg_square, negatives, pos_square),
      COALESCE(pos_square / NULLIF(positives, 0),
        SUM(pos_square) OVER (PARTITION BY sqleval__part(group_1))
        / NULLIF(SUM(positives) OVER (PARTITION BY sqleval__part(group_1)), 0)) AS pos_weight,
      COALESCE(neg_square / NULLIF(negatives, 0),
        SUM(neg_square) OVER (PARTITION BY sqleval__part(group_1))
        / NULLIF(SUM(negatives) OVER (PARTITION BY sqleval__part(group_1)), 0)) AS neg_weight
    FROM sqleval__edges
  ),
  sqleval__calibration_2 AS (
    SELECT * EXCLUDE (neg_weight, pos_weight),
      sqleval__effective_size(rate, n, COALESCE(pos_weight, neg_weight),
        COALESCE(neg_weight, pos_weight)) AS rate_size
    FROM sqleval__calibration
  ),
  sqleval__independent AS (
    SELECT *, sqleval__z(ci, ci_method) AS z
    FROM sqleval__calibration_2
  ),
  sqleval__bounds AS (
    SELECT *,
      -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
      CASE WHEN (ci_method = 'classic') THEN rate
        ELSE sqleval__discounted(rate, rate_size) END AS rate_hits,
      CASE WHEN (ci_method = 'classic') THEN 1 - rate
        ELSE sqleval__discounted(1 - rate, rate_size) END AS rate_misses
    FROM sqleval__independent
  ),
  sqleval__bounds_2 AS (
    SELECT * EXCLUDE (rate_hits, rate_misses, rate_size, z),
      sqleval__wilson_low(rate_hits, rate_size, z) AS rate_low,
      1 - sqleval__wilson_low(rate_misses, rate_size, z) AS rate_high
    FROM sqleval__bounds
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__bounds_2
  ),
  sqleval__improbable AS (
    SELECT group_1, letters,
      invalid OR (NOT is_unscored AND NOT COALESCE(score_ >= -0.0001::DOUBLE
          AND score_ <= 1.0001::DOUBLE, TRUE)) AS invalid,
      cases, weight_, y, other
    FROM sqleval__observations
  ),
  sqleval__confusion AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
      COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
      COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
      MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
      MAX(letters) AS letters_high
    FROM sqleval__improbable
    GROUP BY group_1
  ),
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__confusion
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
    FROM sqleval__stacked_2
  ),
  sqleval__kept AS (
    SELECT * EXCLUDE (most_invalid)
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT unnest(group_1) AS "groups", CAST(bin AS BIGINT) AS "bin", low AS "low", high AS "high",
    cast_to_type(n, group_1.sqleval__unit) AS "n",
    cast_to_type(positives, group_1.sqleval__unit) AS "positives",
    mean_score AS "mean_score", rate AS "rate", rate_low AS "rate_low", rate_high AS "rate_high",
    CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.bin ASC NULLS LAST
) WHERE sqleval__among([strategy], ['uniform', 'quantile'], 'strategy') AND strategy <> 'quantile' AND cluster IS NULL
UNION ALL BY NAME FROM (
  WITH
  sqleval__observations AS (
    SELECT
      group_1, letters, is_unscored, missing, invalid, cases, weight_, y, score_, other, level, pos,
      neg, pos_square, neg_square
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, NULL, NULL, NULL,
      ['bin', 'low', 'high', 'n', 'positives', 'mean_score', 'rate', 'rate_low', 'rate_high',
      'n_invalid'])
  ),
  sqleval__scored AS (
    SELECT group_1, level, pos, neg, pos_square, neg_square
    FROM sqleval__observations
    WHERE score_ IS NOT NULL
  ),
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_square) AS pos_square,
      SUM(neg_square) AS neg_square
    FROM sqleval__scored
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (
    SELECT *,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
      COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
    FROM sqleval__tally
  ),
  sqleval__confusion AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing
    FROM sqleval__observations
    GROUP BY group_1
  ),
  sqleval__empty_group AS (
    SELECT *, CAST(NULL AS DOUBLE) AS score_, 0::DOUBLE AS pos, 0::DOUBLE AS neg, 0::DOUBLE AS tp,
      0::DOUBLE AS fp, 0::DOUBLE AS fn, 0::DOUBLE AS tn
    FROM sqleval__confusion
    WHERE n_missing > 0 AND pos_total + neg_total = 0
  ),
  sqleval__stacked AS (
    SELECT *
    FROM sqleval__sweep
    UNION ALL BY NAME
    SELECT * EXCLUDE (n_missing, neg_total, pos_total)
    FROM sqleval__empty_group
  ),
  -- Assigns the scores to bins of equal weight. Tied cases all go to the bin in which the tie starts.
  sqleval__quantiles AS (
    SELECT group_1, score_, pos, neg, pos_square, neg_square,
      sqleval__clip(FLOOR((fn + tn) * bins / NULLIF(tp + fp + fn + tn, 0) + 1e-09), 0,
        bins - 1) AS level
    FROM sqleval__stacked
  ),
  sqleval__binned AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_square) AS pos_square,
      SUM(neg_square) AS neg_square,
      SUM((pos + neg) * sqleval__as_probability(score_)) AS score_sum,
      sqleval__clip(MIN(score_), 0, 1) AS low, sqleval__clip(MAX(score_), 0, 1) AS high
    FROM sqleval__quantiles
    GROUP BY group_1, level
  ),
  sqleval__levels AS (
    SELECT * EXCLUDE (score_), score_ AS level
    FROM sqleval__binned
  ),
  sqleval__groups_2 AS (
    SELECT group_1
    FROM sqleval__binned
    GROUP BY group_1
  ),
  sqleval__steps AS (
    SELECT range AS step FROM range(bins)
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
  sqleval__stacked_2 AS (
    SELECT *
    FROM sqleval__levels
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__empty_levels
  ),
  sqleval__reliability AS (
    SELECT group_1, level AS bin, MIN(low) AS low, MAX(high) AS high, SUM(pos) + SUM(neg) AS n,
      SUM(pos) AS positives, SUM(neg) AS negatives, SUM(pos_square) AS pos_square,
      SUM(neg_square) AS neg_square,
      sqleval__clip(SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0), 0, 1) AS mean_score,
      SUM(pos) / NULLIF(SUM(pos) + SUM(neg), 0) AS rate
    FROM sqleval__stacked_2
    WHERE level IS NOT NULL
    GROUP BY group_1, level
  ),
  sqleval__calibration AS (
    SELECT * EXCLUDE (neg_square, negatives, pos_square),
      COALESCE(pos_square / NULLIF(positives, 0),
        SUM(pos_square) OVER (PARTITION BY sqleval__part(group_1))
        / NULLIF(SUM(positives) OVER (PARTITION BY sqleval__part(group_1)), 0)) AS pos_weight,
      COALESCE(neg_square / NULLIF(negatives, 0),
        SUM(neg_square) OVER (PARTITION BY sqleval__part(group_1))
        / NULLIF(SUM(negatives) OVER (PARTITION BY sqleval__part(group_1)), 0)) AS neg_weight
    FROM sqleval__reliability
  ),
  sqleval__calibration_2 AS (
    SELECT * EXCLUDE (neg_weight, pos_weight),
      sqleval__effective_size(rate, n, COALESCE(pos_weight, neg_weight),
        COALESCE(neg_weight, pos_weight)) AS rate_size
    FROM sqleval__calibration
  ),
  sqleval__independent AS (
    SELECT *, sqleval__z(ci, ci_method) AS z
    FROM sqleval__calibration_2
  ),
  sqleval__bounds AS (
    SELECT *,
      -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
      CASE WHEN (ci_method = 'classic') THEN rate
        ELSE sqleval__discounted(rate, rate_size) END AS rate_hits,
      CASE WHEN (ci_method = 'classic') THEN 1 - rate
        ELSE sqleval__discounted(1 - rate, rate_size) END AS rate_misses
    FROM sqleval__independent
  ),
  sqleval__bounds_2 AS (
    SELECT * EXCLUDE (rate_hits, rate_misses, rate_size, z),
      sqleval__wilson_low(rate_hits, rate_size, z) AS rate_low,
      1 - sqleval__wilson_low(rate_misses, rate_size, z) AS rate_high
    FROM sqleval__bounds
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__bounds_2
  ),
  sqleval__improbable AS (
    SELECT group_1, letters,
      invalid OR (NOT is_unscored AND NOT COALESCE(score_ >= -0.0001::DOUBLE
          AND score_ <= 1.0001::DOUBLE, TRUE)) AS invalid,
      cases, weight_, y, other
    FROM sqleval__observations
  ),
  sqleval__confusion_2 AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
      COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
      COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
      MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
      MAX(letters) AS letters_high
    FROM sqleval__improbable
    GROUP BY group_1
  ),
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__confusion_2
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_3 AS (
    SELECT *
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
    FROM sqleval__stacked_3
  ),
  sqleval__kept AS (
    SELECT * EXCLUDE (most_invalid)
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT unnest(group_1) AS "groups", CAST(bin AS BIGINT) AS "bin", low AS "low", high AS "high",
    cast_to_type(n, group_1.sqleval__unit) AS "n",
    cast_to_type(positives, group_1.sqleval__unit) AS "positives",
    mean_score AS "mean_score", rate AS "rate", rate_low AS "rate_low", rate_high AS "rate_high",
    CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.bin ASC NULLS LAST
) WHERE strategy = 'quantile' AND cluster IS NULL;

CREATE OR REPLACE MACRO sqleval_calibration(
  source, label, score, bins := 10, strategy := 'uniform', ci := NULL, ci_method := 'adjusted', cluster := NULL,
  groups := [], weight := NULL, count := NULL, positive := NULL, match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(groups, ['bin', 'low', 'high', 'n', 'positives'], if(cluster IS NULL, [], ['clusters']),
  ['mean_score', 'rate'], if(ci IS NULL, [], ['rate_low', 'rate_high']),
  ['n_invalid']
))
FROM sqleval__calibration(
  source, label, score, bins, strategy, coalesce(ci::DOUBLE, 0.95), ci_method, cluster, groups, weight, count, positive,
  'higher', match_case
)
WHERE sqleval__size(bins, 'bins');

CREATE OR REPLACE MACRO sqleval__by_cost(maximize, minimize) AS
  maximize IS NULL AND coalesce(minimize::TEXT, 'cost') = 'cost';

-- This parses conditions such as 'recall >= 0.6', alone or in a list.
CREATE OR REPLACE MACRO sqleval__rules(texts) AS [
  {
    name: part['name'],
    comparison: replace(part['comparison'], '==', '='),
    bound: try_cast(part['bound'] AS DOUBLE) / if(part['percent'] = '', 1, 100)
  }
  FOR part IN [
    regexp_extract(text, '^ *(\w+) *(>=|<=|==|>|<|=) *([-+.\de]+) *(%?) *$', ['name', 'comparison', 'bound', 'percent'])
    FOR text IN string_split(regexp_replace(texts::TEXT, '[]['']', '', 'g'), ',') IF text <> ''
  ]
];

CREATE OR REPLACE MACRO sqleval__named(metrics, subject_to, maximize, minimize) AS list_concat(
  metrics::TEXT[], [rule['name'] FOR rule IN sqleval__rules(subject_to)],
  if(sqleval__by_cost(maximize, minimize), [], [coalesce(maximize, minimize)::TEXT])
);

CREATE OR REPLACE MACRO sqleval_best_threshold(
  source, label, score, maximize := NULL, minimize := NULL, subject_to := [], cost_fp := NULL, cost_fn := NULL,
  groups := [], weight := NULL, count := NULL, positive := NULL, direction := 'higher', beta := 1,
  metrics := ['accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift'],
  match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(
  groups, ['threshold', 'tp', 'fp', 'fn', 'tn', 'n_missing', 'n_invalid'],
  list_intersect(sqleval__named(metrics, subject_to, maximize, minimize), sqleval__at_a_threshold()),
  if(cost_fp IS NOT NULL, ['cost', 'cost_at_half', 'cost_flag_all', 'cost_flag_none'], [])
))
FROM (
  WITH
  sqleval__observations AS (
    SELECT
      group_1, letters, is_unscored, missing, invalid, cases, weight_, cost, y, score_, other, level,
      pos, neg, pos_cost, neg_cost
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, NULL, cost_fp, cost_fn,
      ['threshold', 'tp', 'fp', 'fn', 'tn', 'accuracy', 'balanced_accuracy', 'precision', 'recall',
      'f1', 'mcc', 'lift', 'prevalence', 'flagged', 'flagged_rate', 'ppv', 'consistency',
      'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa',
      'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit',
      'cost', 'cost_at_half', 'cost_flag_all', 'cost_flag_none', 'n_missing', 'n_invalid'])
  ),
  sqleval__flags AS (
    SELECT * EXCLUDE (letters, level, neg, neg_cost, other, pos, pos_cost),
      score_ >= CASE WHEN (direction = 'lower') THEN -0.5::DOUBLE ELSE 0.5::DOUBLE END AS flagged
    FROM sqleval__observations
  ),
  sqleval__confusion AS (
    SELECT group_1,
      COALESCE(SUM(CASE WHEN NOT y AND flagged THEN cost END), 0) AS fp_cost,
      COALESCE(SUM(CASE WHEN y AND NOT flagged THEN cost END), 0) AS fn_cost,
      COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
      COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
      COALESCE(SUM(CASE WHEN y THEN cost END), 0) AS pos_total_cost,
      COALESCE(SUM(CASE WHEN NOT y THEN cost END), 0) AS neg_total_cost,
      COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing,
      MIN(CASE WHEN NOT is_unscored THEN score_ END) AS score_low,
      MAX(CASE WHEN NOT is_unscored THEN score_ END) AS score_high
    FROM sqleval__flags
    GROUP BY group_1
  ),
  -- The costs of three simple rules: a threshold of 0.5, flagging everyone, and flagging nobody.
  sqleval__baselines AS (
    SELECT *,
      CASE WHEN NOT (direction = 'lower') AND COALESCE(score_low >= -0.0001::DOUBLE
          AND score_high <= 1.0001::DOUBLE, TRUE) THEN fp_cost + fn_cost END AS cost_at_half,
      neg_total_cost AS cost_flag_all, pos_total_cost AS cost_flag_none
    FROM sqleval__confusion
  ),
  sqleval__scored AS (
    SELECT group_1, level, pos, neg, pos_cost, neg_cost
    FROM sqleval__observations
    WHERE score_ IS NOT NULL
  ),
  sqleval__tally AS (
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_cost) AS pos_cost,
      SUM(neg_cost) AS neg_cost
    FROM sqleval__scored
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (
    SELECT group_1, score_,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
      COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn,
      SUM(neg_cost) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp_cost,
      COALESCE(SUM(pos_cost) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn_cost
    FROM sqleval__tally
  ),
  sqleval__nobody AS (
    SELECT group_1, CAST('Infinity' AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp,
      pos_total AS fn, neg_total AS tn, 0::DOUBLE AS fp_cost, pos_total_cost AS fn_cost
    FROM sqleval__confusion
    WHERE pos_total + neg_total > 0
  ),
  sqleval__stacked AS (
    SELECT *
    FROM sqleval__sweep
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__nobody
  ),
  sqleval__thresholds AS (
    SELECT *,
      CASE WHEN (direction = 'lower') THEN 0::DOUBLE - score_
        ELSE score_ + 0::DOUBLE END AS threshold_
    FROM sqleval__stacked
  ),
  sqleval__metrics AS (
    SELECT * EXCLUDE (threshold_),
      -- Share of cases called correctly. When positives are rare, flagging nobody scores well.
      (tp + tn) / NULLIF(tp + fp + fn + tn, 0) AS accuracy_value,
      -- Mean of the shares of positives and of negatives called correctly; chance is 0.5.
      (tp / NULLIF(tp + fn, 0) + tn / NULLIF(tn + fp, 0)) / 2 AS balanced_accuracy_raw,
      -- Share of flagged cases that are positive.
      tp / NULLIF(tp + fp, 0) AS precision_value,
      -- Share of positives that are flagged.
      tp / NULLIF(tp + fn, 0) AS recall_value,
      -- Harmonic mean of precision and recall.
      2 * tp / NULLIF(2 * tp + fp + fn, 0) AS f1_value,
      -- Correlation between the flags and the outcomes (Matthews); chance is 0.
      (tp * tn - fp * fn) / NULLIF(sqleval__geometric_mean((tp + fp) * (tn + fn),
          (tp + fn) * (tn + fp)), 0) AS mcc_raw,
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
      (1 + beta::DOUBLE * beta::DOUBLE) * tp / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp
        + beta::DOUBLE * beta::DOUBLE * fn + fp, 0) AS fbeta_value,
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
  sqleval__in_range AS (
    SELECT * EXCLUDE (balanced_accuracy_raw, kappa_raw, markedness_raw, mcc_raw, youden_raw),
      sqleval__clip(balanced_accuracy_raw, 0, 1) AS balanced_accuracy_value,
      sqleval__clip(mcc_raw, -1, 1) AS mcc_value, sqleval__clip(kappa_raw, -1, 1) AS kappa_value,
      sqleval__clip(youden_raw, -1, 1) AS youden_value,
      sqleval__clip(markedness_raw, -1, 1) AS markedness_value
    FROM sqleval__metrics
  ),
  sqleval__objectives AS (
    SELECT group_1, score_, tp, fp, fn, tn, fp_cost, fn_cost,
      CASE WHEN sqleval__by_cost(maximize, minimize) THEN -(fp_cost + fn_cost)
        WHEN (maximize IS NOT NULL) THEN CASE WHEN coalesce(maximize, minimize)::TEXT = 'tp' THEN tp
          WHEN coalesce(maximize, minimize)::TEXT = 'fp' THEN fp
          WHEN coalesce(maximize, minimize)::TEXT = 'fn' THEN fn
          WHEN coalesce(maximize, minimize)::TEXT = 'tn' THEN tn
          WHEN coalesce(maximize, minimize)::TEXT = 'accuracy' THEN accuracy_value
          WHEN coalesce(maximize, minimize)::TEXT = 'balanced_accuracy' THEN balanced_accuracy_value
          WHEN coalesce(maximize, minimize)::TEXT = 'precision' THEN precision_value
          WHEN coalesce(maximize, minimize)::TEXT = 'recall' THEN recall_value
          WHEN coalesce(maximize, minimize)::TEXT = 'f1' THEN f1_value
          WHEN coalesce(maximize, minimize)::TEXT = 'mcc' THEN mcc_value
          WHEN coalesce(maximize, minimize)::TEXT = 'lift' THEN lift_value
          WHEN coalesce(maximize, minimize)::TEXT = 'prevalence' THEN prevalence_value
          WHEN coalesce(maximize, minimize)::TEXT = 'flagged' THEN flagged_value
          WHEN coalesce(maximize, minimize)::TEXT = 'flagged_rate' THEN flagged_rate_value
          WHEN coalesce(maximize, minimize)::TEXT = 'ppv' THEN precision_value
          WHEN coalesce(maximize, minimize)::TEXT = 'consistency' THEN precision_value
          WHEN coalesce(maximize, minimize)::TEXT = 'sensitivity' THEN recall_value
          WHEN coalesce(maximize, minimize)::TEXT = 'tpr' THEN recall_value
          WHEN coalesce(maximize, minimize)::TEXT = 'coverage' THEN recall_value
          WHEN coalesce(maximize, minimize)::TEXT = 'specificity' THEN specificity_value
          WHEN coalesce(maximize, minimize)::TEXT = 'npv' THEN npv_value
          WHEN coalesce(maximize, minimize)::TEXT = 'fpr' THEN fpr_value
          WHEN coalesce(maximize, minimize)::TEXT = 'fnr' THEN fnr_value
          WHEN coalesce(maximize, minimize)::TEXT = 'fdr' THEN fdr_value
          WHEN coalesce(maximize, minimize)::TEXT = 'fbeta' THEN fbeta_value
          WHEN coalesce(maximize, minimize)::TEXT = 'kappa' THEN kappa_value
          WHEN coalesce(maximize, minimize)::TEXT = 'jaccard' THEN jaccard_value
          WHEN coalesce(maximize, minimize)::TEXT = 'youden' THEN youden_value
          WHEN coalesce(maximize, minimize)::TEXT = 'markedness' THEN markedness_value
          WHEN coalesce(maximize, minimize)::TEXT = 'lr_positive' THEN lr_positive_value
          WHEN coalesce(maximize, minimize)::TEXT = 'lr_negative' THEN lr_negative_value
          WHEN coalesce(maximize, minimize)::TEXT = 'odds_ratio' THEN odds_ratio_value
          WHEN coalesce(maximize, minimize)::TEXT = 'net_benefit' THEN net_benefit_value END
        ELSE -CASE WHEN coalesce(maximize, minimize)::TEXT = 'tp' THEN tp
          WHEN coalesce(maximize, minimize)::TEXT = 'fp' THEN fp
          WHEN coalesce(maximize, minimize)::TEXT = 'fn' THEN fn
          WHEN coalesce(maximize, minimize)::TEXT = 'tn' THEN tn
          WHEN coalesce(maximize, minimize)::TEXT = 'accuracy' THEN accuracy_value
          WHEN coalesce(maximize, minimize)::TEXT = 'balanced_accuracy' THEN balanced_accuracy_value
          WHEN coalesce(maximize, minimize)::TEXT = 'precision' THEN precision_value
          WHEN coalesce(maximize, minimize)::TEXT = 'recall' THEN recall_value
          WHEN coalesce(maximize, minimize)::TEXT = 'f1' THEN f1_value
          WHEN coalesce(maximize, minimize)::TEXT = 'mcc' THEN mcc_value
          WHEN coalesce(maximize, minimize)::TEXT = 'lift' THEN lift_value
          WHEN coalesce(maximize, minimize)::TEXT = 'prevalence' THEN prevalence_value
          WHEN coalesce(maximize, minimize)::TEXT = 'flagged' THEN flagged_value
          WHEN coalesce(maximize, minimize)::TEXT = 'flagged_rate' THEN flagged_rate_value
          WHEN coalesce(maximize, minimize)::TEXT = 'ppv' THEN precision_value
          WHEN coalesce(maximize, minimize)::TEXT = 'consistency' THEN precision_value
          WHEN coalesce(maximize, minimize)::TEXT = 'sensitivity' THEN recall_value
          WHEN coalesce(maximize, minimize)::TEXT = 'tpr' THEN recall_value
          WHEN coalesce(maximize, minimize)::TEXT = 'coverage' THEN recall_value
          WHEN coalesce(maximize, minimize)::TEXT = 'specificity' THEN specificity_value
          WHEN coalesce(maximize, minimize)::TEXT = 'npv' THEN npv_value
          WHEN coalesce(maximize, minimize)::TEXT = 'fpr' THEN fpr_value
          WHEN coalesce(maximize, minimize)::TEXT = 'fnr' THEN fnr_value
          WHEN coalesce(maximize, minimize)::TEXT = 'fdr' THEN fdr_value
          WHEN coalesce(maximize, minimize)::TEXT = 'fbeta' THEN fbeta_value
          WHEN coalesce(maximize, minimize)::TEXT = 'kappa' THEN kappa_value
          WHEN coalesce(maximize, minimize)::TEXT = 'jaccard' THEN jaccard_value
          WHEN coalesce(maximize, minimize)::TEXT = 'youden' THEN youden_value
          WHEN coalesce(maximize, minimize)::TEXT = 'markedness' THEN markedness_value
          WHEN coalesce(maximize, minimize)::TEXT = 'lr_positive' THEN lr_positive_value
          WHEN coalesce(maximize, minimize)::TEXT = 'lr_negative' THEN lr_negative_value
          WHEN coalesce(maximize, minimize)::TEXT = 'odds_ratio' THEN odds_ratio_value
          WHEN coalesce(maximize, minimize)::TEXT = 'net_benefit' THEN net_benefit_value END
        END AS objective
    FROM sqleval__in_range
    WHERE coalesce(list_bool_and([coalesce(sqleval__meets(CASE WHEN rule__['name'] = 'tp' THEN tp
              WHEN rule__['name'] = 'fp' THEN fp WHEN rule__['name'] = 'fn' THEN fn
              WHEN rule__['name'] = 'tn' THEN tn WHEN rule__['name'] = 'accuracy' THEN accuracy_value
              WHEN rule__['name'] = 'balanced_accuracy' THEN balanced_accuracy_value
              WHEN rule__['name'] = 'precision' THEN precision_value
              WHEN rule__['name'] = 'recall' THEN recall_value
              WHEN rule__['name'] = 'f1' THEN f1_value WHEN rule__['name'] = 'mcc' THEN mcc_value
              WHEN rule__['name'] = 'lift' THEN lift_value
              WHEN rule__['name'] = 'prevalence' THEN prevalence_value
              WHEN rule__['name'] = 'flagged' THEN flagged_value
              WHEN rule__['name'] = 'flagged_rate' THEN flagged_rate_value
              WHEN rule__['name'] = 'ppv' THEN precision_value
              WHEN rule__['name'] = 'consistency' THEN precision_value
              WHEN rule__['name'] = 'sensitivity' THEN recall_value
              WHEN rule__['name'] = 'tpr' THEN recall_value
              WHEN rule__['name'] = 'coverage' THEN recall_value
              WHEN rule__['name'] = 'specificity' THEN specificity_value
              WHEN rule__['name'] = 'npv' THEN npv_value WHEN rule__['name'] = 'fpr' THEN fpr_value
              WHEN rule__['name'] = 'fnr' THEN fnr_value WHEN rule__['name'] = 'fdr' THEN fdr_value
              WHEN rule__['name'] = 'fbeta' THEN fbeta_value
              WHEN rule__['name'] = 'kappa' THEN kappa_value
              WHEN rule__['name'] = 'jaccard' THEN jaccard_value
              WHEN rule__['name'] = 'youden' THEN youden_value
              WHEN rule__['name'] = 'markedness' THEN markedness_value
              WHEN rule__['name'] = 'lr_positive' THEN lr_positive_value
              WHEN rule__['name'] = 'lr_negative' THEN lr_negative_value
              WHEN rule__['name'] = 'odds_ratio' THEN odds_ratio_value
              WHEN rule__['name'] = 'net_benefit' THEN net_benefit_value END,
            CASE WHEN rule__['name'] = 'tp' THEN tp WHEN rule__['name'] = 'fp' THEN fp
              WHEN rule__['name'] = 'fn' THEN fn WHEN rule__['name'] = 'tn' THEN tn
              WHEN rule__['name'] = 'accuracy' THEN accuracy_value
              WHEN rule__['name'] = 'balanced_accuracy' THEN balanced_accuracy_value
              WHEN rule__['name'] = 'precision' THEN precision_value
              WHEN rule__['name'] = 'recall' THEN recall_value
              WHEN rule__['name'] = 'f1' THEN f1_value WHEN rule__['name'] = 'mcc' THEN mcc_value
              WHEN rule__['name'] = 'lift' THEN lift_value
              WHEN rule__['name'] = 'prevalence' THEN prevalence_value
              WHEN rule__['name'] = 'flagged' THEN flagged_value
              WHEN rule__['name'] = 'flagged_rate' THEN flagged_rate_value
              WHEN rule__['name'] = 'ppv' THEN precision_value
              WHEN rule__['name'] = 'consistency' THEN precision_value
              WHEN rule__['name'] = 'sensitivity' THEN recall_value
              WHEN rule__['name'] = 'tpr' THEN recall_value
              WHEN rule__['name'] = 'coverage' THEN recall_value
              WHEN rule__['name'] = 'specificity' THEN specificity_value
              WHEN rule__['name'] = 'npv' THEN npv_value WHEN rule__['name'] = 'fpr' THEN fpr_value
              WHEN rule__['name'] = 'fnr' THEN fnr_value WHEN rule__['name'] = 'fdr' THEN fdr_value
              WHEN rule__['name'] = 'fbeta' THEN fbeta_value
              WHEN rule__['name'] = 'kappa' THEN kappa_value
              WHEN rule__['name'] = 'jaccard' THEN jaccard_value
              WHEN rule__['name'] = 'youden' THEN youden_value
              WHEN rule__['name'] = 'markedness' THEN markedness_value
              WHEN rule__['name'] = 'lr_positive' THEN lr_positive_value
              WHEN rule__['name'] = 'lr_negative' THEN lr_negative_value
              WHEN rule__['name'] = 'odds_ratio' THEN odds_ratio_value
              WHEN rule__['name'] = 'net_benefit' THEN net_benefit_value END, rule__['comparison'],
            rule__['bound']), false) FOR rule__ IN sqleval__rules(subject_to)]), true)
  ),
  sqleval__candidates AS (
    SELECT *,
      MAX(objective) OVER (PARTITION BY sqleval__part(group_1)) AS peak
    FROM sqleval__objectives
  ),
  -- Of the candidates that share the best objective, the one that flags fewest. Counts are monotone
  -- in the threshold, so these extremes all come from one row.
  sqleval__best AS (
    SELECT group_1, MAX(score_) AS score_, MIN(tp) AS tp, MIN(fp) AS fp, MAX(fn) AS fn, MAX(tn) AS tn,
      MIN(fp_cost) + MAX(fn_cost) AS cost, MAX(tp + fn) AS pos_total, MAX(fp + tn) AS neg_total
    FROM sqleval__candidates
    WHERE objective >= peak - 1e-12
      * ABS(ABS(peak) + CASE WHEN coalesce(maximize, minimize)::TEXT = 'mcc'
        OR coalesce(maximize, minimize)::TEXT = 'kappa'
        OR (coalesce(maximize, minimize)::TEXT = 'youden'
          OR coalesce(maximize, minimize)::TEXT = 'markedness') THEN 0.01::DOUBLE ELSE 0 END)
    GROUP BY group_1
  ),
  sqleval__stacked_2 AS (
    SELECT * EXCLUDE (fn_cost, fp_cost, neg_total_cost, pos_total_cost, score_high, score_low)
    FROM sqleval__baselines
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__best
  ),
  sqleval__merged AS (
    SELECT
      group_1, MAX(n_missing) AS n_missing, MAX(pos_total) AS pos_total, MAX(neg_total) AS neg_total,
      MAX(cost_at_half) AS cost_at_half, MAX(cost_flag_all) AS cost_flag_all,
      MAX(cost_flag_none) AS cost_flag_none, MAX(score_) AS score_, MAX(tp) AS tp, MAX(fp) AS fp,
      MAX(fn) AS fn, MAX(tn) AS tn, MAX(cost) AS cost, MIN(pos_total) AS least_pos_total,
      MIN(neg_total) AS least_neg_total
    FROM sqleval__stacked_2
    GROUP BY group_1
  ),
  sqleval__agreed AS (
    SELECT *
    FROM sqleval__merged
  ),
  sqleval__thresholds_2 AS (
    SELECT *,
      CASE WHEN (direction = 'lower') THEN 0::DOUBLE - score_
        ELSE score_ + 0::DOUBLE END AS threshold_
    FROM sqleval__agreed
  ),
  sqleval__metrics_2 AS (
    SELECT *,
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
      2 * tp / NULLIF(2 * tp + fp + fn, 0) AS f1_value,
      -- Correlation between the flags and the outcomes (Matthews); chance is 0.
      (tp * tn - fp * fn) / NULLIF(sqleval__geometric_mean((tp + fp) * (tn + fn),
          (tp + fn) * (tn + fp)), 0) AS mcc_raw,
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
      (1 + beta::DOUBLE * beta::DOUBLE) * tp / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp
        + beta::DOUBLE * beta::DOUBLE * fn + fp, 0) AS fbeta_value,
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
    FROM sqleval__thresholds_2
  ),
  sqleval__in_range_2 AS (
    SELECT *,
      sqleval__clip(balanced_accuracy_raw, 0, 1) AS balanced_accuracy_value,
      sqleval__clip(mcc_raw, -1, 1) AS mcc_value, sqleval__clip(kappa_raw, -1, 1) AS kappa_value,
      sqleval__clip(youden_raw, -1, 1) AS youden_value,
      sqleval__clip(markedness_raw, -1, 1) AS markedness_value
    FROM sqleval__metrics_2
  ),
  sqleval__valid AS (
    SELECT *, 0::DOUBLE AS n_invalid
    FROM sqleval__in_range_2
  ),
  sqleval__confusion_2 AS (
    SELECT group_1,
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
  sqleval__labels_across AS (
    SELECT *,
      COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
        OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
        OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
        OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
        FALSE) AS labels_differ
    FROM sqleval__confusion_2
  ),
  sqleval__audit AS (
    SELECT *,
      n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
        OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
        THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
        THEN n ELSE 0 END AS n_invalid
    FROM sqleval__labels_across
  ),
  sqleval__invalid_groups AS (
    SELECT *
    FROM sqleval__audit
    WHERE n_invalid > 0
  ),
  sqleval__stacked_3 AS (
    SELECT * EXCLUDE (balanced_accuracy_raw, fn, fp, kappa_raw, least_neg_total, least_pos_total,
        markedness_raw, mcc_raw, neg_total, pos_total, score_, tn, tp, youden_raw)
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
    FROM sqleval__stacked_3
  ),
  sqleval__kept AS (
    SELECT *
    FROM sqleval__worst
    WHERE n_invalid = most_invalid
  )
  SELECT unnest(group_1) AS "groups", threshold_ AS "threshold",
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
    net_benefit_value AS "net_benefit", cost AS "cost", cost_at_half AS "cost_at_half",
    cost_flag_all AS "cost_flag_all", cost_flag_none AS "cost_flag_none",
    CAST(n_missing AS BIGINT) AS "n_missing", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST
)
WHERE sqleval__valid(direction, beta := beta) AND CASE
  WHEN (cost_fp IS NULL) <> (cost_fn IS NULL) THEN error('Give both cost_fp and cost_fn.')
  WHEN maximize IS NOT NULL AND minimize IS NOT NULL THEN error('Give maximize or minimize, not both.')
  WHEN sqleval__by_cost(maximize, minimize) AND cost_fp IS NULL
    THEN error('Say what is best: cost_fp and cost_fn, or a metric, as in maximize := ''f1''.')
  WHEN len([rule FOR rule IN sqleval__rules(subject_to) IF rule['bound'] IS NULL]) > 0
    THEN error('Write each of subject_to as a metric, one of >=, >, <=, < and =, and a number.')
  ELSE sqleval__among(
    sqleval__named(metrics, subject_to, maximize, minimize), sqleval__at_a_threshold(), 'metric at a threshold'
  )
END;

-- Aggregates. Each is one expression, so its stages run on a list that holds one struct.
-- Fields are in brackets because HAVING would take x.field for a table's column.

-- Nothing that is worked out for each row may raise. DuckDB would then do it again for each sum.
CREATE OR REPLACE MACRO sqleval__columns(label, score, weight, count) AS {
  in_label: label,
  in_model_1: score,
  in_weight: if(sqleval__given(weight), weight::DOUBLE, 1),
  in_count: if(sqleval__given(count), count::DOUBLE, 1)
};

CREATE OR REPLACE MACRO sqleval__observed(given, positive, direction, match_case) AS given.list_transform(lambda r__: {
  label_spelled: IF(TYPEOF(r__['in_label']) SIMILAR TO '[A-Z]*INT(EGER)?|BOOLEAN', r__['in_label']::TEXT,
      NULLIF(TRIM(r__['in_label']::TEXT), '')),
  read_weight: IF(TYPEOF(r__['in_weight']) ^@ 'DECIMAL', r__['in_weight']::TEXT::DOUBLE,
      r__['in_weight']::DOUBLE),
  read_count: IF(TYPEOF(r__['in_count']) ^@ 'DECIMAL', r__['in_count']::TEXT::DOUBLE, r__['in_count']::DOUBLE),
  read_score: IF(TYPEOF(r__['in_model_1']) ^@ 'DECIMAL', r__['in_model_1']::TEXT::DOUBLE,
      r__['in_model_1']::DOUBLE),
  float32: (TYPEOF(r__['in_model_1']) = 'FLOAT'),
  too_long: CASE WHEN ABS(CAST(r__['in_model_1'] AS DOUBLE)) >= '9007199254740992'::DOUBLE
      THEN RTRIM(TRIM(CAST(r__['in_model_1'] AS TEXT)), '0123456789-') = '' ELSE FALSE END
}).list_transform(lambda r__: {
  label_spelled: r__['label_spelled'], float32: r__['float32'], too_long: r__['too_long'],
  case_weight: CASE WHEN (ISFINITE(r__['read_weight']) OR ISINF(r__['read_weight']))
      THEN r__['read_weight'] END,
  given_cases: CASE WHEN (ISFINITE(r__['read_count']) OR ISINF(r__['read_count'])) THEN r__['read_count'] END,
  positive: CASE WHEN LOWER(COALESCE(trim(positive::TEXT), '1')) IN ('0', '1')
      THEN LOWER(COALESCE(trim(positive::TEXT), '1'))
      WHEN LOWER(COALESCE(trim(positive::TEXT), '1')) = 'true'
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
  given_score: sqleval__signed(CASE WHEN (ISFINITE(r__['read_score']) OR ISINF(r__['read_score']))
        THEN r__['read_score'] END, (direction = 'lower')),
  label_folded: CASE WHEN r__['label_spelled'] IN ('0', '1') THEN r__['label_spelled']
      WHEN LOWER(trim(positive::TEXT)) = 'nan' OR LOWER(r__['label_spelled']) NOT IN ('nan', '-nan')
      THEN LOWER(r__['label_spelled']) END,
  reads_letters: COALESCE(LOWER(trim(positive::TEXT)) IN ('1', '0', 'true', 'false', 'yes', 'no'), TRUE)
}).list_transform(lambda r__: {
  float32: r__['float32'], too_long: r__['too_long'], case_weight: r__['case_weight'],
  given_cases: r__['given_cases'], positive: r__['positive'], given_score: r__['given_score'],
  label: CASE WHEN r__['label_folded'] IN ('0', '1') THEN r__['label_folded']
      WHEN r__['label_folded'] = 'true' OR r__['label_folded'] = 'yes'
      OR (r__['reads_letters'] AND r__['label_folded'] IN ('y', 't')) THEN '1'
      WHEN r__['label_folded'] = 'false' OR r__['label_folded'] = 'no'
      OR (r__['reads_letters'] AND r__['label_folded'] IN ('n', 'f')) THEN '0'
      WHEN RTRIM(RTRIM(r__['label_folded'], '0'), '.') <> RTRIM(r__['label_folded'], '0')
      AND RTRIM(RTRIM(RTRIM(r__['label_folded'], '0'), '.'), '0123456789-') = ''
      THEN RTRIM(RTRIM(r__['label_folded'], '0'), '.')
      ELSE CASE WHEN COALESCE(match_case::BOOLEAN, FALSE) AND r__['label_folded'] IS NOT NULL
        THEN r__['label_spelled'] ELSE r__['label_folded'] END END,
  letters: CASE WHEN r__['reads_letters'] THEN sqleval__pair_of_letters(r__['label_folded']) END
}).list_transform(lambda r__: {
  float32: r__['float32'], case_weight: r__['case_weight'], given_cases: r__['given_cases'],
  given_score: r__['given_score'], label: r__['label'], letters: r__['letters'],
  is_unscored: FALSE,
  outcome: r__['label'] = r__['positive'],
  other_label: CASE WHEN r__['label'] <> r__['positive'] THEN r__['label'] END,
  refused: r__['too_long'] OR (trim(positive::TEXT) IS NULL AND r__['label'] NOT IN ('1', '0', '-1'))
}).list_transform(lambda r__: {
  float32: r__['float32'], case_weight: r__['case_weight'], given_cases: r__['given_cases'],
  given_score: r__['given_score'], label: r__['label'], letters: r__['letters'],
  is_unscored: r__['is_unscored'], outcome: r__['outcome'], other_label: r__['other_label'],
  missing: r__['label'] IS NULL OR r__['given_score'] IS NULL OR r__['case_weight'] IS NULL
      OR r__['given_cases'] IS NULL,
  invalid: COALESCE(r__['refused'] OR (r__['case_weight'] < 0 OR r__['case_weight'] > 1e+100)
      OR sqleval__bad_count(r__['given_cases']), FALSE),
  cases: COALESCE(r__['given_cases'], 1),
  weight: r__['case_weight'] * r__['given_cases']
}).list_transform(lambda r__: {
  float32: r__['float32'], letters: r__['letters'], is_unscored: r__['is_unscored'],
  invalid: r__['invalid'], cases: r__['cases'], weight: r__['weight'],
  y: CASE WHEN NOT r__['missing'] AND NOT r__['invalid'] THEN r__['outcome'] END,
  score: CASE WHEN NOT r__['missing'] AND NOT r__['invalid']
      AND r__['case_weight'] * r__['given_cases'] > 0 THEN r__['given_score'] END,
  unlabeled_score: CASE WHEN r__['label'] IS NULL AND NOT r__['invalid']
      AND r__['case_weight'] * r__['given_cases'] > 0 THEN r__['given_score'] END,
  other: CASE WHEN NOT r__['invalid'] THEN r__['other_label'] END
}).list_transform(lambda r__: {
  float32: r__['float32'], letters: r__['letters'], is_unscored: r__['is_unscored'],
  invalid: r__['invalid'], cases: r__['cases'], weight: r__['weight'], y: r__['y'],
  score: r__['score'], unlabeled_score: r__['unlabeled_score'], other: r__['other'],
  probability: sqleval__as_probability(r__['score']),
  pos: CASE WHEN r__['y'] THEN r__['weight'] ELSE 0 END,
  neg: CASE WHEN NOT r__['y'] THEN r__['weight'] ELSE 0 END
}).list_transform(lambda r__: {
  float32: r__['float32'], letters: r__['letters'], is_unscored: r__['is_unscored'],
  invalid: r__['invalid'], cases: r__['cases'], weight: r__['weight'], y: r__['y'],
  score: r__['score'], unlabeled_score: r__['unlabeled_score'], other: r__['other'],
  probability: r__['probability'], pos: r__['pos'], neg: r__['neg']
});

CREATE OR REPLACE MACRO sqleval__named_bare(label, score) AS
  bool_and(sqleval__bare(label) AND sqleval__bare(score)) IS NOT FALSE;

-- An aggregate has no room for n_invalid, so it raises.
CREATE OR REPLACE MACRO sqleval__audited(results, valid) AS list_transform(results, lambda r__: CASE
  WHEN r__['n_invalid'] > 0 THEN error(
    'A group has a third label value, labels that need positive := ..., or a weight or count that is '
    || 'negative or infinite. sqleval_evaluate counts such rows in n_invalid.'
  )
  WHEN valid THEN r__
END)[1];

CREATE OR REPLACE MACRO sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case) AS
sqleval__observed([sqleval__columns(label, score, weight, count)], positive, direction, match_case).list_transform(lambda r__: {
  letters: r__['letters'], is_unscored: r__['is_unscored'], invalid: r__['invalid'],
  cases: r__['cases'], weight: r__['weight'], y: r__['y'], score: r__['score'], other: r__['other'],
  flagged: r__['score'] >= sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), r__['float32']),
      (direction = 'lower')),
  unlabeled_flag: CAST(CAST(r__['unlabeled_score'] >= sqleval__signed(sqleval__as_stored(sqleval__cut(threshold),
            r__['float32']), (direction = 'lower')) AS INT) AS DOUBLE)
}).list_transform(lambda r__: {
  term_1: CASE WHEN r__['y'] AND r__['flagged'] THEN r__['weight'] END,
  term_2: CASE WHEN NOT r__['y'] AND r__['flagged'] THEN r__['weight'] END,
  term_3: CASE WHEN r__['y'] AND NOT r__['flagged'] THEN r__['weight'] END,
  term_4: CASE WHEN NOT r__['y'] AND NOT r__['flagged'] THEN r__['weight'] END,
  term_5: r__['weight'] * r__['unlabeled_flag'],
  term_6: r__['weight'] * (1 - r__['unlabeled_flag']),
  term_7: CASE WHEN r__['y'] THEN r__['weight'] END,
  term_8: CASE WHEN NOT r__['y'] THEN r__['weight'] END,
  term_9: CASE WHEN r__['y'] IS NOT NULL THEN r__['cases'] END,
  term_10: CASE WHEN r__['invalid'] THEN 1::DOUBLE END,
  term_11: CASE WHEN r__['other'] IS NOT NULL THEN 1::DOUBLE END,
  term_12: r__['other'],
  term_13: r__['letters'],
  term_14: CASE WHEN NOT r__['is_unscored'] THEN r__['score'] END
})[1];

CREATE OR REPLACE MACRO sqleval__threshold_metrics(label, score, weight, count, threshold, positive, direction, beta, match_case) AS
sqleval__audited([{
  tp: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_1), 0),
  fp: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_2), 0),
  fn: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_3), 0),
  tn: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_4), 0),
  uf: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_5), 0),
  uu: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_6), 0),
  pos_total: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_7), 0),
  neg_total: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_8), 0),
  n: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_9), 0),
  n_refused: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_10), 0),
  n_other: COALESCE(sum(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_11), 0),
  other_low: min(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_12),
  other_high: max(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_12),
  letters_low: min(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_13),
  letters_high: max(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_13),
  score_low: min(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_14),
  score_high: max(sqleval__threshold_terms(label, score, weight, count, threshold, positive, direction, beta, match_case).term_14)
}].list_transform(lambda r__: {
  tp: r__['tp'], fp: r__['fp'], fn: r__['fn'], tn: r__['tn'], uf: r__['uf'], uu: r__['uu'],
  score_low: r__['score_low'], score_high: r__['score_high'],
  n_invalid: r__['n_refused'] + CASE WHEN r__['other_low'] <> r__['other_high']
      OR COALESCE(r__['letters_low'] <> r__['letters_high'], FALSE) THEN GREATEST(r__['n_other'], 1)
      WHEN r__['pos_total'] + r__['neg_total'] > 0 AND r__['pos_total'] + r__['neg_total'] < 1e-100
      THEN r__['n'] ELSE 0 END
}).list_transform(lambda r__: {
  tp: r__['tp'], fp: r__['fp'], fn: r__['fn'], tn: r__['tn'], uf: r__['uf'], uu: r__['uu'],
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
  flagged_value: CASE WHEN r__['has_threshold'] THEN r__['tp'] + (r__['fp'] + r__['uf']) END,
  flagged_rate_value: CASE WHEN r__['has_threshold'] THEN (r__['tp'] + (r__['fp'] + r__['uf']))
      / NULLIF(r__['tp'] + (r__['fp'] + r__['uf']) + r__['fn'] + (r__['tn'] + r__['uu']), 0) END,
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
  f1_value: CASE WHEN r__['has_threshold'] THEN 2 * r__['tp']
      / NULLIF(2 * r__['tp'] + r__['fp'] + r__['fn'], 0) END,
  fbeta_value: CASE WHEN r__['has_threshold'] THEN (1 + beta::DOUBLE * beta::DOUBLE) * r__['tp']
      / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * r__['tp']
        + beta::DOUBLE * beta::DOUBLE * r__['fn'] + r__['fp'], 0) END,
  mcc_raw: CASE WHEN r__['has_threshold'] THEN (r__['tp'] * r__['tn'] - r__['fp'] * r__['fn'])
      / NULLIF(sqleval__geometric_mean((r__['tp'] + r__['fp']) * (r__['tn'] + r__['fn']),
          (r__['tp'] + r__['fn']) * (r__['tn'] + r__['fp'])), 0) END,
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
        / NULLIF(1 - sqleval__cut(threshold), 0) WHEN sqleval__cut(threshold) > 1 AND r__['tp']
        + r__['fp'] = 0 THEN 0 END / NULLIF(r__['tp'] + r__['fp'] + r__['fn'] + r__['tn'], 0) END
}).list_transform(lambda r__: {
  n_invalid: r__['n_invalid'], tp_value: r__['tp_value'], fp_value: r__['fp_value'],
  fn_value: r__['fn_value'], tn_value: r__['tn_value'], flagged_value: r__['flagged_value'],
  flagged_rate_value: r__['flagged_rate_value'], prevalence_value: r__['prevalence_value'],
  accuracy_value: r__['accuracy_value'], precision_value: r__['precision_value'],
  recall_value: r__['recall_value'], specificity_value: r__['specificity_value'],
  npv_value: r__['npv_value'], fpr_value: r__['fpr_value'], fnr_value: r__['fnr_value'],
  fdr_value: r__['fdr_value'], f1_value: r__['f1_value'], fbeta_value: r__['fbeta_value'],
  jaccard_value: r__['jaccard_value'], lr_positive_value: r__['lr_positive_value'],
  lr_negative_value: r__['lr_negative_value'], odds_ratio_value: r__['odds_ratio_value'],
  lift_value: r__['lift_value'], net_benefit_value: r__['net_benefit_value'],
  balanced_accuracy_value: sqleval__clip(r__['balanced_accuracy_raw'], 0, 1),
  mcc_value: sqleval__clip(r__['mcc_raw'], -1, 1),
  kappa_value: sqleval__clip(r__['kappa_raw'], -1, 1),
  youden_value: sqleval__clip(r__['youden_raw'], -1, 1),
  markedness_value: sqleval__clip(r__['markedness_raw'], -1, 1)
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
}), sqleval__named_bare(label, score) AND sqleval__valid(direction, threshold, beta));

CREATE OR REPLACE MACRO sqleval__probability_terms(label, score, weight, count, positive, match_case) AS
sqleval__observed([sqleval__columns(label, score, weight, count)], positive, 'higher', match_case).list_transform(lambda r__: {
  letters: r__['letters'], is_unscored: r__['is_unscored'], invalid: r__['invalid'],
  cases: r__['cases'], weight: r__['weight'], y: r__['y'], score: r__['score'], other: r__['other'],
  probability: r__['probability'], pos: r__['pos'], neg: r__['neg'],
  log_loss_each: sqleval__log_loss_of(CASE WHEN r__['y'] THEN r__['probability'] ELSE 1 - r__['probability'] END),
  brier_each: POWER(CASE WHEN r__['y'] THEN 1 - r__['probability'] ELSE r__['probability'] END, 2),
  tenth: sqleval__clip(sqleval__nearest_edge(r__['score'], 10::DOUBLE)
      - CAST(r__['score'] < CASE WHEN r__['float32']
          THEN CAST(CAST(sqleval__nearest_edge(r__['score'], 10::DOUBLE)
              / 10::DOUBLE AS REAL) AS DOUBLE) ELSE sqleval__nearest_edge(r__['score'], 10::DOUBLE)
          / 10::DOUBLE END AS INT), 0, 9::DOUBLE)
}).list_transform(lambda r__: {
  term_1: CASE WHEN r__['is_unscored'] AND r__['y'] IS NOT NULL THEN r__['cases'] END,
  term_2: CASE WHEN r__['y'] THEN r__['weight'] END,
  term_3: CASE WHEN NOT r__['y'] THEN r__['weight'] END,
  term_4: CASE WHEN r__['y'] IS NOT NULL THEN r__['cases'] END,
  term_5: CASE WHEN r__['invalid'] THEN 1::DOUBLE END,
  term_6: CASE WHEN r__['other'] IS NOT NULL THEN 1::DOUBLE END,
  term_7: r__['other'],
  term_8: r__['letters'],
  term_9: CASE WHEN NOT r__['is_unscored'] THEN r__['score'] END,
  term_10: r__['weight'] * r__['log_loss_each'],
  term_11: r__['weight'] * r__['brier_each'],
  term_12: r__['weight'] * POWER(CASE WHEN r__['y'] THEN 1 - r__['probability']
        ELSE r__['probability'] END, 2),
  term_13: r__['pos'],
  term_14: r__['neg'],
  term_15: r__['weight'] * sqleval__residual_in_bin(0, r__['tenth'], r__['y'], r__['probability']),
  term_16: r__['weight'] * sqleval__residual_in_bin(1, r__['tenth'], r__['y'], r__['probability']),
  term_17: r__['weight'] * sqleval__residual_in_bin(2, r__['tenth'], r__['y'], r__['probability']),
  term_18: r__['weight'] * sqleval__residual_in_bin(3, r__['tenth'], r__['y'], r__['probability']),
  term_19: r__['weight'] * sqleval__residual_in_bin(4, r__['tenth'], r__['y'], r__['probability']),
  term_20: r__['weight'] * sqleval__residual_in_bin(5, r__['tenth'], r__['y'], r__['probability']),
  term_21: r__['weight'] * sqleval__residual_in_bin(6, r__['tenth'], r__['y'], r__['probability']),
  term_22: r__['weight'] * sqleval__residual_in_bin(7, r__['tenth'], r__['y'], r__['probability']),
  term_23: r__['weight'] * sqleval__residual_in_bin(8, r__['tenth'], r__['y'], r__['probability']),
  term_24: r__['weight'] * sqleval__residual_in_bin(9, r__['tenth'], r__['y'], r__['probability'])
})[1];

CREATE OR REPLACE MACRO sqleval__probability_metrics(label, score, weight, count, positive, match_case) AS
sqleval__audited([{
  n_unscored: COALESCE(sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_1), 0),
  pos_total: COALESCE(sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_2), 0),
  neg_total: COALESCE(sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_3), 0),
  n: COALESCE(sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_4), 0),
  n_refused: COALESCE(sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_5), 0),
  n_other: COALESCE(sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_6), 0),
  other_low: min(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_7),
  other_high: max(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_7),
  letters_low: min(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_8),
  letters_high: max(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_8),
  score_low: min(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_9),
  score_high: max(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_9),
  log_loss_sum: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_10),
  brier_sum: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_11),
  brier_skill_sum: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_12),
  positives: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_13),
  neg_weight: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_14),
  ece_sum: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_15),
  ece_sum_2: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_16),
  ece_sum_3: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_17),
  ece_sum_4: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_18),
  ece_sum_5: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_19),
  ece_sum_6: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_20),
  ece_sum_7: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_21),
  ece_sum_8: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_22),
  ece_sum_9: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_23),
  ece_sum_10: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_24)
}].list_transform(lambda r__: {
  n_unscored: r__['n_unscored'], pos_total: r__['pos_total'], neg_total: r__['neg_total'],
  score_low: r__['score_low'], score_high: r__['score_high'], log_loss_sum: r__['log_loss_sum'],
  brier_sum: r__['brier_sum'], brier_skill_sum: r__['brier_skill_sum'], positives: r__['positives'],
  neg_weight: r__['neg_weight'], ece_sum: r__['ece_sum'], ece_sum_2: r__['ece_sum_2'],
  ece_sum_3: r__['ece_sum_3'], ece_sum_4: r__['ece_sum_4'], ece_sum_5: r__['ece_sum_5'],
  ece_sum_6: r__['ece_sum_6'], ece_sum_7: r__['ece_sum_7'], ece_sum_8: r__['ece_sum_8'],
  ece_sum_9: r__['ece_sum_9'], ece_sum_10: r__['ece_sum_10'],
  n_invalid: r__['n_refused'] + CASE WHEN r__['other_low'] <> r__['other_high']
      OR COALESCE(r__['letters_low'] <> r__['letters_high'], FALSE) THEN GREATEST(r__['n_other'], 1)
      WHEN r__['pos_total'] + r__['neg_total'] > 0 AND r__['pos_total'] + r__['neg_total'] < 1e-100
      THEN r__['n'] ELSE 0 END
}).list_transform(lambda r__: {
  pos_total: r__['pos_total'], neg_total: r__['neg_total'], log_loss_sum: r__['log_loss_sum'],
  brier_sum: r__['brier_sum'], brier_skill_sum: r__['brier_skill_sum'], positives: r__['positives'],
  neg_weight: r__['neg_weight'], ece_sum: r__['ece_sum'], ece_sum_2: r__['ece_sum_2'],
  ece_sum_3: r__['ece_sum_3'], ece_sum_4: r__['ece_sum_4'], ece_sum_5: r__['ece_sum_5'],
  ece_sum_6: r__['ece_sum_6'], ece_sum_7: r__['ece_sum_7'], ece_sum_8: r__['ece_sum_8'],
  ece_sum_9: r__['ece_sum_9'], ece_sum_10: r__['ece_sum_10'], n_invalid: r__['n_invalid'],
  has_probabilities: r__['n_invalid'] = 0 AND r__['n_unscored'] = 0 AND COALESCE(r__['score_low'] >= -0.0001::DOUBLE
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
  n_invalid: r__['n_invalid'], log_loss_value: r__['log_loss_value'],
  brier_skill_value: r__['brier_skill_value'],
  brier_value: sqleval__clip(r__['brier_raw'], 0, 1),
  ece_value: sqleval__clip(r__['ece_raw'], 0, 1)
}).list_transform(lambda r__: {
  n_invalid: r__['n_invalid'],
  log_loss: r__['log_loss_value'],
  brier: r__['brier_value'],
  brier_skill: r__['brier_skill_value'],
  ece: r__['ece_value']
}), sqleval__named_bare(label, score));

-- Ranking needs only each row's outcome and score. It audits a row for each distinct label instead.
CREATE OR REPLACE MACRO sqleval__ranked(label, score, positive, direction, match_case) AS
CASE WHEN typeof(label) SIMILAR TO '[A-Z]*INT(EGER)?|BOOLEAN' AND positive IS NULL THEN {y: CASE WHEN (label::DOUBLE = 1) IS NOT NULL
      AND sqleval__signed(CASE WHEN (ISFINITE(IF(TYPEOF(score) ^@ 'DECIMAL', score::TEXT::DOUBLE,
                score::DOUBLE)) OR ISINF(IF(TYPEOF(score) ^@ 'DECIMAL', score::TEXT::DOUBLE,
                score::DOUBLE))) THEN IF(TYPEOF(score) ^@ 'DECIMAL', score::TEXT::DOUBLE,
            score::DOUBLE) END, (direction = 'lower')) IS NOT NULL THEN label::DOUBLE = 1 END,
  score: CASE WHEN (label::DOUBLE = 1) IS NOT NULL
      AND sqleval__signed(CASE WHEN (ISFINITE(IF(TYPEOF(score) ^@ 'DECIMAL', score::TEXT::DOUBLE,
                score::DOUBLE)) OR ISINF(IF(TYPEOF(score) ^@ 'DECIMAL', score::TEXT::DOUBLE,
                score::DOUBLE))) THEN IF(TYPEOF(score) ^@ 'DECIMAL', score::TEXT::DOUBLE,
            score::DOUBLE) END, (direction = 'lower')) IS NOT NULL
      THEN sqleval__signed(CASE WHEN (ISFINITE(IF(TYPEOF(score) ^@ 'DECIMAL', score::TEXT::DOUBLE,
                score::DOUBLE)) OR ISINF(IF(TYPEOF(score) ^@ 'DECIMAL', score::TEXT::DOUBLE,
                score::DOUBLE))) THEN IF(TYPEOF(score) ^@ 'DECIMAL', score::TEXT::DOUBLE,
            score::DOUBLE) END, (direction = 'lower')) END}
ELSE [sqleval__columns(label, score, NULL, NULL)].list_transform(lambda r__: {
  label_spelled: IF(TYPEOF(r__['in_label']) SIMILAR TO '[A-Z]*INT(EGER)?|BOOLEAN', r__['in_label']::TEXT,
      NULLIF(TRIM(r__['in_label']::TEXT), '')),
  read_score: IF(TYPEOF(r__['in_model_1']) ^@ 'DECIMAL', r__['in_model_1']::TEXT::DOUBLE,
      r__['in_model_1']::DOUBLE)
}).list_transform(lambda r__: {
  label_spelled: r__['label_spelled'],
  positive: CASE WHEN LOWER(COALESCE(trim(positive::TEXT), '1')) IN ('0', '1')
      THEN LOWER(COALESCE(trim(positive::TEXT), '1'))
      WHEN LOWER(COALESCE(trim(positive::TEXT), '1')) = 'true'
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
  given_score: sqleval__signed(CASE WHEN (ISFINITE(r__['read_score']) OR ISINF(r__['read_score']))
        THEN r__['read_score'] END, (direction = 'lower')),
  label_folded: CASE WHEN r__['label_spelled'] IN ('0', '1') THEN r__['label_spelled']
      WHEN LOWER(trim(positive::TEXT)) = 'nan' OR LOWER(r__['label_spelled']) NOT IN ('nan', '-nan')
      THEN LOWER(r__['label_spelled']) END,
  reads_letters: COALESCE(LOWER(trim(positive::TEXT)) IN ('1', '0', 'true', 'false', 'yes', 'no'), TRUE)
}).list_transform(lambda r__: {
  positive: r__['positive'], given_score: r__['given_score'],
  label: CASE WHEN r__['label_folded'] IN ('0', '1') THEN r__['label_folded']
      WHEN r__['label_folded'] = 'true' OR r__['label_folded'] = 'yes'
      OR (r__['reads_letters'] AND r__['label_folded'] IN ('y', 't')) THEN '1'
      WHEN r__['label_folded'] = 'false' OR r__['label_folded'] = 'no'
      OR (r__['reads_letters'] AND r__['label_folded'] IN ('n', 'f')) THEN '0'
      WHEN RTRIM(RTRIM(r__['label_folded'], '0'), '.') <> RTRIM(r__['label_folded'], '0')
      AND RTRIM(RTRIM(RTRIM(r__['label_folded'], '0'), '.'), '0123456789-') = ''
      THEN RTRIM(RTRIM(r__['label_folded'], '0'), '.')
      ELSE CASE WHEN COALESCE(match_case::BOOLEAN, FALSE) AND r__['label_folded'] IS NOT NULL
        THEN r__['label_spelled'] ELSE r__['label_folded'] END END
}).list_transform(lambda r__: {
  given_score: r__['given_score'],
  outcome: r__['label'] = r__['positive']
}).list_transform(lambda r__: {
  y: CASE WHEN r__['outcome'] IS NOT NULL AND r__['given_score'] IS NOT NULL THEN r__['outcome'] END,
  score: CASE WHEN r__['outcome'] IS NOT NULL AND r__['given_score'] IS NOT NULL
      THEN r__['given_score'] END
})[1] END;

CREATE OR REPLACE MACRO sqleval__label_audit(label, score, positive, direction, match_case) AS
[sqleval__observed(
  [{labels: coalesce(list(DISTINCT label), []), widest: arg_max(score, CASE WHEN isfinite(score::DOUBLE) THEN abs(score::DOUBLE) END)}]
    .list_transform(lambda r__: [sqleval__columns(l__, r__['widest'], NULL, NULL) FOR l__ IN r__['labels']])[1],
  positive, direction, match_case
).list_transform(lambda r__: {
  term_1: CASE WHEN r__['y'] THEN r__['weight'] END,
  term_2: CASE WHEN NOT r__['y'] THEN r__['weight'] END,
  term_3: CASE WHEN r__['y'] IS NOT NULL THEN r__['cases'] END,
  term_4: CASE WHEN r__['invalid'] THEN 1::DOUBLE END,
  term_5: CASE WHEN r__['other'] IS NOT NULL THEN 1::DOUBLE END,
  term_6: r__['other'],
  term_7: r__['letters']
})].list_transform(lambda r__: {
  pos_total: COALESCE(list_sum(list_transform(r__, lambda t: t['term_1'])), 0),
  neg_total: COALESCE(list_sum(list_transform(r__, lambda t: t['term_2'])), 0),
  n: COALESCE(list_sum(list_transform(r__, lambda t: t['term_3'])), 0),
  n_refused: COALESCE(list_sum(list_transform(r__, lambda t: t['term_4'])), 0),
  n_other: COALESCE(list_sum(list_transform(r__, lambda t: t['term_5'])), 0),
  other_low: list_min(list_transform(r__, lambda t: t['term_6'])),
  other_high: list_max(list_transform(r__, lambda t: t['term_6'])),
  letters_low: list_min(list_transform(r__, lambda t: t['term_7'])),
  letters_high: list_max(list_transform(r__, lambda t: t['term_7']))
}).list_transform(lambda r__: {
  n_invalid: r__['n_refused'] + CASE WHEN r__['other_low'] <> r__['other_high']
      OR COALESCE(r__['letters_low'] <> r__['letters_high'], FALSE) THEN GREATEST(r__['n_other'], 1)
      WHEN r__['pos_total'] + r__['neg_total'] > 0 AND r__['pos_total'] + r__['neg_total'] < 1e-100
      THEN r__['n'] ELSE 0 END
}).list_transform(lambda r__: {
  n_invalid: r__['n_invalid']
});

-- For each positive in a sorted list of outcomes, this gives the number of negatives before it.
CREATE OR REPLACE MACRO sqleval__negatives_before(outcomes) AS
list_transform(outcomes, lambda y__, i__: CASE WHEN y__ THEN i__ END)
  .list_filter(lambda i__: i__ IS NOT NULL)
  .list_transform(lambda i__, k__: (i__ - k__)::DOUBLE);

-- The rows of the sweep that hold a positive. Lists have no running sum, but they have positions. Ties are
-- sorted both ways, which counts the negatives above each positive and then those that tie with it too.
CREATE OR REPLACE MACRO sqleval__listed_sweep(o) AS [{
  above: sqleval__negatives_before(list(o['y'] ORDER BY o['score'] DESC NULLS LAST, o['y'] DESC)),
  reached: sqleval__negatives_before(list(o['y'] ORDER BY o['score'] DESC NULLS LAST, o['y'] ASC)),
  scores: list_sort(list_filter(list(CASE WHEN o['y'] THEN o['score'] END), lambda s__: s__ IS NOT NULL), 'DESC'),
  negatives: count_if(NOT o['y'])::DOUBLE
}]
.list_transform(lambda r__: {
  -- The last positive of each tie stands for it.
  ties: list_zip(r__['scores'], r__['scores'][2:], r__['above'], r__['reached'], range(1, len(r__['scores']) + 1))
    .list_filter(lambda e__: e__[1] IS DISTINCT FROM e__[2])
    .list_transform(lambda e__: {tp: e__[5]::DOUBLE, fp: e__[4], neg: e__[4] - e__[3]}),
  positives: len(r__['scores']),
  negatives: r__['negatives']
})
.list_transform(lambda r__: list_transform(list_zip(r__['ties'], list_prepend(NULL, r__['ties']), true), lambda pair__: {
  tp: pair__[1]['tp'],
  fp: pair__[1]['fp'],
  fn: r__['positives'] - pair__[1]['tp'],
  tn: r__['negatives'] - pair__[1]['fp'],
  pos: pair__[1]['tp'] - coalesce(pair__[2]['tp'], 0),
  neg: pair__[1]['neg']
}))[1];

CREATE OR REPLACE MACRO sqleval__ranking_metrics(label, score, positive, direction, max_fpr, match_case) AS
CASE WHEN sqleval__audited(
  sqleval__label_audit(label, score, positive, direction, match_case),
  sqleval__named_bare(label, score) AND sqleval__valid(direction, max_fpr := max_fpr)
)['n_invalid'] = 0
THEN [sqleval__listed_sweep(sqleval__ranked(label, score, positive, direction, match_case)).list_transform(lambda r__: {
  pairs_won: r__['pos'] * (r__['tn'] + r__['neg'] / 2),
  positives: r__['pos'],
  negatives: r__['fp'] + r__['tn'],
  precisions: r__['pos'] * (r__['tp'] / NULLIF(r__['tp'] + r__['fp'], 0)),
  ks_filter: CASE WHEN r__['pos'] > 0 THEN GREATEST(ABS(r__['tp'] / NULLIF(r__['tp'] + r__['fn'], 0)
          - r__['fp'] / NULLIF(r__['fp'] + r__['tn'], 0)),
        ABS((r__['tp'] - r__['pos']) / NULLIF(r__['tp'] + r__['fn'], 0)
          - (r__['fp'] - r__['neg']) / NULLIF(r__['fp'] + r__['tn'], 0))) END,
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
  ks_filter: list_max(list_transform(r__, lambda t: t['ks_filter'])),
  pairs_won_early: list_sum(list_transform(r__, lambda t: t['pairs_won_early'])),
  pairs_tied: list_sum(list_transform(r__, lambda t: t['pairs_tied']))
}).list_transform(lambda r__: {
  ks_filter: r__['ks_filter'],
  roc_auc_raw: r__['pairs_won'] / NULLIF(r__['positives'] * r__['negatives'], 0),
  gini_raw: 2 * (r__['pairs_won'] / NULLIF(r__['positives'] * r__['negatives'], 0)) - 1,
  average_precision_raw: r__['precisions'] / NULLIF(r__['positives'], 0),
  partial_auc_raw: (1 + (r__['pairs_won_early'] / NULLIF(r__['positives'] * r__['negatives'], 0)
        - max_fpr::DOUBLE * max_fpr::DOUBLE / 2)
      / NULLIF(max_fpr::DOUBLE - max_fpr::DOUBLE * max_fpr::DOUBLE / 2, 0)) / 2,
  roc_auc_error_raw: r__['pairs_tied'] / 2 / NULLIF(r__['positives'] * r__['negatives'], 0)
}).list_transform(lambda r__: {
  roc_auc_value: sqleval__clip(r__['roc_auc_raw'], 0, 1),
  gini_value: sqleval__clip(r__['gini_raw'], -1, 1),
  average_precision_value: sqleval__clip(r__['average_precision_raw'], 0, 1),
  ks_value: sqleval__clip(r__['ks_filter'], 0, 1),
  partial_auc_value: sqleval__clip(r__['partial_auc_raw'], 0, 1),
  roc_auc_error_value: sqleval__clip(r__['roc_auc_error_raw'], 0, 0.5::DOUBLE)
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
