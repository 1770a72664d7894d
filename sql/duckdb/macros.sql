-- sqleval's DuckDB macros
-- Generated from sql/ by `make generate`. They need DuckDB 2.0 or later.
--
--   .read macros.sql
--   FROM sqleval_evaluate('preds.parquet', y, p, groups := ['region']);
--   SELECT region, sqleval_mcc(y, p) FROM 'preds.parquet' GROUP BY region;
--
-- Beside a read-only database, load the file that `sqleval export duckdb --temporary` writes.
-- Names with two underscores are private.

-- The functions that the stages share. sql/functions.sql and sql/intervals/ explain them.

CREATE OR REPLACE MACRO sqleval__divergence_term(p, q) AS
  CASE WHEN p > 0 AND q > 0 THEN p * LN(p / NULLIF(q, 0)) WHEN p <= 0 THEN 0 END;

CREATE OR REPLACE MACRO sqleval__deviance(p, q, n) AS
  2 * n * (sqleval__divergence_term(p, q) + sqleval__divergence_term(1 - p, 1 - q));

CREATE OR REPLACE MACRO sqleval__excess_over(hits, n, q) AS
  CASE WHEN hits - 0.5::DOUBLE > q * n THEN CASE WHEN q > 0
      THEN sqleval__deviance((hits - 0.5::DOUBLE) / NULLIF(n, 0), q, n) ELSE 1e+100 END END;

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

CREATE OR REPLACE MACRO sqleval__clip(x, low, high) AS
  CASE WHEN x < low THEN low WHEN x > high THEN high ELSE x END;

CREATE OR REPLACE MACRO sqleval__round_bits(x, factor) AS
  x * factor - (x * factor - x);

CREATE OR REPLACE MACRO sqleval__as_stored(x, float32) AS
  CASE WHEN float32 AND ABS(x) > 1e-44 AND ABS(x) < 3.4e+38 THEN CAST(CAST(x AS REAL) AS DOUBLE)
    ELSE x END;

CREATE OR REPLACE MACRO sqleval__signed(x, is_reversed) AS
  CASE WHEN is_reversed THEN 0::DOUBLE - x ELSE x + 0::DOUBLE END;

CREATE OR REPLACE MACRO sqleval__log_loss_of(p) AS
  -LN(sqleval__clip(p, 2.220446049250313e-16, '0.9999999999999998'::DOUBLE));

CREATE OR REPLACE MACRO sqleval__nearest_edge(x, steps) AS
  FLOOR(sqleval__clip(x, 0, 1) * steps + 0.5::DOUBLE);

CREATE OR REPLACE MACRO sqleval__residual_in_bin(bin, tenth, y, p) AS
  CASE WHEN tenth <> bin THEN 0 ELSE CASE WHEN y THEN 1 - p ELSE -p END END;

CREATE OR REPLACE MACRO sqleval__as_probability(x) AS
  sqleval__clip(x, 0, 1);

CREATE OR REPLACE MACRO sqleval__any_probability(score_, unlabeled_score) AS
  sqleval__as_probability(COALESCE(score_, unlabeled_score));

CREATE OR REPLACE MACRO sqleval__geometric_mean(a, b) AS
  a * SQRT(b / NULLIF(a, 0));

CREATE OR REPLACE MACRO sqleval__balanced_accuracy_to_mean_score() AS ['balanced_accuracy', 'roc_auc', 'average_precision', 'ks', 'partial_auc', 'brier', 'ece', 'mean_score'];

CREATE OR REPLACE MACRO sqleval__mcc_to_gini() AS ['mcc', 'kappa', 'youden', 'markedness', 'gini'];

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

CREATE OR REPLACE MACRO sqleval__tp_to_tn() AS ['tp', 'fp', 'fn', 'tn'];

CREATE OR REPLACE MACRO sqleval__flagged_rate_to_jaccard() AS ['flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'jaccard'];

CREATE OR REPLACE MACRO sqleval__balanced_accuracy_to_net_benefit() AS ['balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'];

CREATE OR REPLACE MACRO sqleval__mean_variance(m, w, w2x2, w2x, w2) AS
  CASE WHEN w2x2 - 2 * m * w2x + POWER(m, 2) * w2 <= 1e-12 * ABS(w2x2) THEN 0
    ELSE w2x2 - 2 * m * w2x + POWER(m, 2) * w2 END / NULLIF(w * w - w2, 0);

CREATE OR REPLACE MACRO sqleval__ratio_variance(r, bottom, aa, ab, bb) AS
  ABS(aa - 2 * r * ab + r * r * bb) / NULLIF(bottom, 0) / NULLIF(bottom, 0);

CREATE OR REPLACE MACRO sqleval__effective_size(p, whole, inside, outside) AS
  whole / NULLIF(inside * (1 - p) + outside * p, 0);

CREATE OR REPLACE MACRO sqleval__explained_size(binomial_size, residual, binomial, typical) AS
  binomial_size / NULLIF(COALESCE(GREATEST(residual / NULLIF(binomial, 0),
        (residual / NULLIF(typical, 0) / NULLIF(typical, 0) * (residual / NULLIF(binomial, 0)) + 4)
        / NULLIF(residual / NULLIF(typical, 0) / NULLIF(typical, 0) + 4, 0)), 1), 0);

CREATE OR REPLACE MACRO sqleval__observed_size(residual, pos, neg, pos2, neg2) AS
  sqleval__explained_size(sqleval__effective_size(pos / NULLIF(pos + neg, 0), pos + neg,
      COALESCE(pos2 / NULLIF(pos, 0), neg2 / NULLIF(neg, 0)),
      COALESCE(neg2 / NULLIF(neg, 0), pos2 / NULLIF(pos, 0))), residual,
    pos2 * POWER(neg / NULLIF(pos + neg, 0), 2) + neg2 * POWER(pos / NULLIF(pos + neg, 0), 2),
    pos2 / NULLIF(pos, 0));

CREATE OR REPLACE MACRO sqleval__flagged_to_net_benefit() AS ['flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'];

CREATE OR REPLACE MACRO sqleval__tp_to_net_benefit() AS ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'];

CREATE OR REPLACE MACRO sqleval__budget_variance_ratio(moved, fixed) AS
  CASE WHEN moved > 0 AND fixed > 0 THEN moved / NULLIF(fixed, 0) ELSE 1 END;

CREATE OR REPLACE MACRO sqleval__tp_to_jaccard() AS ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'jaccard'];

CREATE OR REPLACE MACRO sqleval__balanced_accuracy_to_net_benefit_2() AS ['balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'];

CREATE OR REPLACE MACRO sqleval__tp_to_net_benefit_2() AS ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'];

CREATE OR REPLACE MACRO sqleval__less(a, b) AS
  CASE WHEN ABS(a - b) <= 1e-12 * ABS(a) THEN 0 ELSE a - b END;

CREATE OR REPLACE MACRO sqleval__leverage(weight_, square, whole) AS
  COALESCE(sqleval__less(weight_, square / NULLIF(weight_, 0)) / NULLIF(whole, 0), 0);

CREATE OR REPLACE MACRO sqleval__tp_to_fnr() AS ['tp', 'fn', 'recall', 'fnr'];

CREATE OR REPLACE MACRO sqleval__fp_to_fpr() AS ['fp', 'tn', 'specificity', 'fpr'];

CREATE OR REPLACE MACRO sqleval__balanced_accuracy_to_net_benefit_3() AS ['balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit'];

CREATE OR REPLACE MACRO sqleval__roc_auc_to_ks() AS ['roc_auc', 'gini', 'average_precision', 'ks'];

CREATE OR REPLACE MACRO sqleval__freedom(crowding, clusters, classic) AS
  CASE WHEN NOT classic AND crowding * clusters > 1
    THEN GREATEST(CEIL(1 / NULLIF(crowding, 0) - 1e-06) - 1, 1) ELSE clusters - 1 END;

CREATE OR REPLACE MACRO sqleval__clustered(squares, clusters, classic) AS
  CASE WHEN clusters > 1 THEN squares * CASE WHEN classic THEN clusters / NULLIF(clusters - 1, 0)
      ELSE (clusters - 1) / NULLIF(clusters, 0) END END;

CREATE OR REPLACE MACRO sqleval__roc_auc_to_mean_score() AS ['roc_auc', 'gini', 'average_precision', 'log_loss', 'brier', 'ece', 'oe_ratio', 'mean_score'];

CREATE OR REPLACE MACRO sqleval__with_excess(by_row, by_cluster, ratio) AS
  by_row + ratio * ratio * CASE WHEN by_cluster - by_row < 0 THEN 0 ELSE by_cluster - by_row END;

CREATE OR REPLACE MACRO sqleval__tp_to_oe_ratio() AS ['tp', 'fn', 'recall', 'fnr', 'oe_ratio'];

CREATE OR REPLACE MACRO sqleval__prevalence_to_ece() AS ['prevalence', 'accuracy', 'log_loss', 'brier', 'ece'];

CREATE OR REPLACE MACRO sqleval__balanced_accuracy_to_ks() AS ['balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'roc_auc', 'gini', 'average_precision', 'ks'];

CREATE OR REPLACE MACRO sqleval__delta_margin(x, variance, z) AS
  CASE WHEN variance > POWER(1e-09 * x, 2) THEN z * SQRT(ABS(variance)) END;

CREATE OR REPLACE MACRO sqleval__balanced_accuracy_to_mean_score_2() AS ['balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'net_benefit', 'average_precision', 'log_loss', 'brier', 'oe_ratio', 'mean_score'];

CREATE OR REPLACE MACRO sqleval__wilson_low(p, n, z) AS
  p * p * n / NULLIF(p * n + z * z / 2 + z * SQRT(p * (1 - p) * n + z * z / 4), 0);

CREATE OR REPLACE MACRO sqleval__balanced_accuracy_to_mean_score_3() AS ['balanced_accuracy', 'f1', 'fbeta', 'roc_auc', 'oe_ratio', 'mean_score'];

CREATE OR REPLACE MACRO sqleval__balanced_accuracy_to_mean_score_4() AS ['balanced_accuracy', 'f1', 'fbeta', 'mcc', 'kappa', 'youden', 'markedness', 'net_benefit', 'roc_auc', 'gini', 'mean_score'];

CREATE OR REPLACE MACRO sqleval__factor(margin, slope) AS
  EXP(CASE WHEN margin > 50 * slope THEN 50 ELSE margin / NULLIF(slope, 0) END);

CREATE OR REPLACE MACRO sqleval__lr_positive_to_brier() AS ['lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'log_loss', 'brier'];

CREATE OR REPLACE MACRO sqleval__lr_positive_to_log_loss() AS ['lr_positive', 'lr_negative', 'odds_ratio', 'lift', 'log_loss'];

CREATE OR REPLACE MACRO sqleval__discounted(p, n) AS
  GREATEST(p / 2, LEAST(p, (11 * p - 6 / NULLIF(n, 0)) / 10));

CREATE OR REPLACE MACRO sqleval__tp_to_mean_score() AS ['tp', 'fp', 'fn', 'tn', 'flagged', 'flagged_rate', 'prevalence', 'accuracy', 'precision', 'recall', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'jaccard', 'oe_ratio', 'mean_score'];

CREATE OR REPLACE MACRO sqleval__unseen_variance(weight_, x, whole) AS
  CASE WHEN weight_ > 0 THEN POWER(x * weight_ / NULLIF(whole + weight_, 0), 2) ELSE 0 END;

CREATE OR REPLACE MACRO sqleval__informative_cases(p, n) AS
  LEAST(n - 1, 4 * n * p * (1 - p));

CREATE OR REPLACE MACRO sqleval__balanced_accuracy_to_net_benefit_4() AS ['balanced_accuracy', 'mcc', 'kappa', 'youden', 'markedness', 'net_benefit'];

CREATE OR REPLACE MACRO sqleval__mcc_to_markedness() AS ['mcc', 'kappa', 'youden', 'markedness'];

CREATE OR REPLACE MACRO sqleval__lr_positive_to_lift() AS ['lr_positive', 'lr_negative', 'odds_ratio', 'lift'];

CREATE OR REPLACE MACRO sqleval__shrunk_upwards(observed, cases, modelled, prior_cases) AS
  GREATEST(observed, (cases * observed + prior_cases * modelled) / NULLIF(cases + prior_cases, 0));

CREATE OR REPLACE MACRO sqleval__balanced_accuracy_to_mean_score_5() AS ['balanced_accuracy', 'ks', 'partial_auc', 'brier', 'ece', 'mean_score'];

CREATE OR REPLACE MACRO sqleval__log_loss_to_oe_ratio() AS ['log_loss', 'brier', 'roc_auc', 'gini', 'average_precision', 'oe_ratio'];

CREATE OR REPLACE MACRO sqleval__axis_position(share) AS
  COALESCE(share + SQRT(SQRT(share)), 2);

CREATE OR REPLACE MACRO sqleval__stretch_at(tp, fn, fp, tn, points) AS
  CEIL(points * ((sqleval__axis_position(tp / NULLIF(tp + fn, 0))
        + sqleval__axis_position(fp / NULLIF(fp + tn, 0))) / 4));

CREATE OR REPLACE MACRO sqleval__pair_of_letters(folded) AS
  CASE WHEN folded IN ('y', 'n') THEN 1 WHEN folded IN ('t', 'f') THEN 2 END;

CREATE OR REPLACE MACRO sqleval__bad_weight(x) AS
  x < 0 OR x > 1e+100;

CREATE OR REPLACE MACRO sqleval__bad_count(x) AS
  x < 0 OR x > 1e+18 OR x <> FLOOR(x);

-- Reading and checking the arguments.

CREATE OR REPLACE MACRO sqleval__given(x) AS typeof(x) <> '"NULL"';

-- One name stands for a list of one.
CREATE OR REPLACE MACRO sqleval__list(x) AS x::TEXT[], (x TEXT) AS if(x IS NULL, [], [x]);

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

CREATE OR REPLACE MACRO sqleval__size(x, name, fewest := 1) AS
  if(x >= fewest AND x = floor(x), true, error(name || ' must be a whole number of at least ' || fewest || '.'));

-- A cost is a column's name or a number. The other of the two is then zero.
CREATE OR REPLACE MACRO sqleval__cost_column(x) AS if(typeof(x) = 'VARCHAR', x::TEXT, 'sqleval__unit');

CREATE OR REPLACE MACRO sqleval__cost_number(x) AS if(typeof(x) = 'VARCHAR' OR x IS NULL, 0, x::TEXT::DOUBLE);

CREATE OR REPLACE MACRO sqleval__free(groups, taken) AS if(
  list_has_any([lower(name) FOR name IN groups], taken),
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
  list_has_all(known, sqleval__list(names)), true,
  error('No ' || kind || ' "' || [name FOR name IN sqleval__list(names) IF NOT list_contains(known, name)][1]
    || '". Choose from ' || list_aggregate(known, 'string_agg', ', ') || '.')
);

CREATE OR REPLACE MACRO sqleval__metrics() AS ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift', 'roc_auc', 'average_precision', 'log_loss', 'brier', 'flagged', 'flagged_rate', 'ppv', 'consistency', 'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit', 'gini', 'ks', 'partial_auc', 'roc_auc_error', 'brier_skill', 'ece', 'oe_ratio', 'mean_score'];

CREATE OR REPLACE MACRO sqleval__at_a_threshold() AS ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift', 'flagged', 'flagged_rate', 'ppv', 'consistency', 'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit'];

-- Each metric has a number, which its aliases share. The sizes that a requirement may name follow.
CREATE OR REPLACE MACRO sqleval__number_of(name) AS [0, 1, 2, 3, 6, 7, 15, 8, 9, 16, 18, 26, 28, 30, 34, 35, 4, 5, 8, 8, 9, 9, 9, 10, 11, 12, 13, 14, 17, 19, 20, 21, 22, 23, 24, 25, 27, 29, 31, 32, 33, 36, 37, 38, 39, 40, 41, 42, 43][list_position(sqleval__metrics() || ['n', 'positives', 'n_missing', 'n_unscored'], name)];

CREATE OR REPLACE MACRO sqleval__wants(metrics, name) AS
  sqleval__number_of(name) IN [sqleval__number_of(name__) FOR name__ IN metrics];

CREATE OR REPLACE MACRO sqleval__need_threshold() AS ['tp', 'fp', 'fn', 'tn', 'accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift', 'flagged', 'flagged_rate', 'ppv', 'consistency', 'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit'];

CREATE OR REPLACE MACRO sqleval__need_flags() AS
  [name__ FOR name__ IN sqleval__need_threshold() IF name__ NOT IN ['flagged', 'flagged_rate', 'mean_score']];

CREATE OR REPLACE MACRO sqleval__has_interval(name, ci, ci_method, top) AS
  ci IS NOT NULL AND name NOT IN ['n', 'positives', 'n_missing', 'n_unscored'] AND NOT (top IS NOT NULL AND name IN ['flagged', 'flagged_rate'])
  AND name NOT IN if(ci_method = 'classic', ['ks', 'partial_auc', 'roc_auc_error', 'brier_skill', 'ece'], ['partial_auc', 'roc_auc_error', 'brier_skill']);

-- In top, 1 is one case and 1.0 is all of them.
CREATE OR REPLACE MACRO sqleval__is_share(top) AS top <= 1 AND typeof(top) NOT SIMILAR TO '[A-Z]*INT(EGER)?';

-- Only the default threshold needs probabilities. A budget is a cut of the call's own, so it stands for one.
CREATE OR REPLACE MACRO sqleval__chosen_cut(threshold, top) AS coalesce(sqleval__double(threshold), if(top IS NULL, NULL, 0));

CREATE OR REPLACE MACRO sqleval__valid_budget(top, per, threshold, metrics) AS CASE
  WHEN top IS NULL THEN if(len(sqleval__list(per)) = 0, true, error('per says where top applies. Pass top too, or use groups.'))
  WHEN threshold IS NOT NULL THEN error('Give top or threshold, not both. top flags the highest cases instead.')
  WHEN NOT (top > 0 AND isfinite(top) AND (top <= 1 OR top = floor(top)))
    THEN error('top is a whole number of cases, such as 100, or a share above 0, such as 0.01.')
  WHEN list_has_any(metrics, ['net_benefit']) THEN error('net_benefit prices errors by the threshold. Pass threshold instead of top.')
  ELSE true
END;

-- This parses conditions such as 'recall >= 0.6', alone or in a list.
CREATE OR REPLACE MACRO sqleval__rules(texts) AS [
  {
    text: part['text'],
    name: lower(part['name']),
    comparison: replace(part['comparison'], '==', '='),
    bound: try_cast(part['bound'] AS DOUBLE) / if(part['percent'] = '', 1, 100)
  }
  FOR part IN [
    regexp_extract(
      text, '^( *(\w+) *(>=|<=|==|>|<|=) *([-+.\deE]+) *(%?) *)$', ['text', 'name', 'comparison', 'bound', 'percent']
    )
    FOR text IN sqleval__list(texts)
  ]
];

CREATE OR REPLACE MACRO sqleval__readable(texts, argument) AS if(
  len([rule FOR rule IN sqleval__rules(texts) IF rule['bound'] IS NULL]) = 0, true,
  error('Write each of ' || argument || ' as a metric, one of >=, >, <=, < and =, and a number.')
);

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

-- A metric's columns are named after it, as in f1_low. In a pattern, @ stands for any metric.
CREATE OR REPLACE MACRO sqleval__any_metric() AS '(balanced_accuracy|average_precision|roc_auc_error|flagged_rate|specificity|lr_positive|lr_negative|net_benefit|partial_auc|brier_skill|prevalence|markedness|odds_ratio|mean_score|precision|accuracy|log_loss|oe_ratio|flagged|jaccard|roc_auc|recall|youden|fbeta|kappa|brier|lift|gini|npv|fpr|fnr|fdr|mcc|ece|tp|fp|fn|tn|f1|ks)';

CREATE OR REPLACE MACRO sqleval__of_each(pattern) AS '^' || replace(pattern, '@', sqleval__any_metric()) || '$';

-- This writes more of a select list: for each metric, a struct of the columns that match the patterns.
CREATE OR REPLACE MACRO sqleval__structs(stems, patterns, ending) AS list_aggregate([
  ', {' || list_aggregate(['"' || x__ || '": ' || replace(x__, '@', stem__) FOR x__ IN patterns], 'string_agg', ', ')
    || '} AS ' || stem__ || ending
  FOR stem__ IN stems
], 'string_agg', '');

CREATE OR REPLACE MACRO sqleval__among_columns(name, patterns) AS name IN patterns
  OR regexp_replace(name, '^(model_|baseline_)?' || sqleval__any_metric() || '_', '\1@_') IN patterns;

-- The stages that several macros have. Each takes the names of the CTEs that it reads.

-- Scores every case that has a score, labelled or not, for a budget or a metric that needs no
-- label. Neither reads the class, so a case with no label is counted among the negatives.
CREATE OR REPLACE MACRO sqleval__stage_all_scored(first__) AS TABLE
SELECT group_1, per_1, weight_,
  CASE WHEN unlabeled_score IS NOT NULL THEN FALSE ELSE y END AS y,
  COALESCE(score_, unlabeled_score) AS score_
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_ranged(first__) AS TABLE
SELECT *,
  CASE WHEN ABS(score_) < 0.25::DOUBLE OR ABS(score_) > 1.5::DOUBLE
      THEN sqleval__round_bits(sqleval__clip(score_, -1e+290, 1e+290), 140737488355329::DOUBLE)
      WHEN ABS(score_) < 0.75::DOUBLE
      THEN SIGN(score_) / 2 + sqleval__round_bits(score_ - SIGN(score_) / 2,
        140737488355329::DOUBLE) ELSE SIGN(score_)
      + sqleval__round_bits(score_ - SIGN(score_), 140737488355329::DOUBLE) END AS score_range
FROM query_table(first__);

-- The confusion matrix with each score as the threshold.
CREATE OR REPLACE MACRO sqleval__stage_sweep(first__) AS TABLE
SELECT *,
  SUM(pos) OVER (PARTITION BY sqleval__part(group_1),
      per_1 ORDER BY score_ DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
  SUM(neg) OVER (PARTITION BY sqleval__part(group_1),
      per_1 ORDER BY score_ DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
  COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1),
        per_1 ORDER BY score_ ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
  COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1),
        per_1 ORDER BY score_ ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_ranges(first__, top, ci) AS TABLE
SELECT group_1, per_1, score_ AS score_range, low AS range_low,
  tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))
      >= LEAST(if(sqleval__is_share(top), 0, top::DOUBLE)
      + if(sqleval__is_share(top), sqleval__double(top), 0) * (tp + fp + (fn + tn)),
      tp + fp + (fn + tn)) - CASE WHEN (ci IS NOT NULL)
      THEN LEAST(LEAST(if(sqleval__is_share(top), 0, top::DOUBLE)
          + if(sqleval__is_share(top), sqleval__double(top), 0) * (tp + fp + (fn + tn)),
          tp + fp + (fn + tn)), tp + fp + (fn + tn)
        - LEAST(if(sqleval__is_share(top), 0, top::DOUBLE)
          + if(sqleval__is_share(top), sqleval__double(top), 0) * (tp + fp + (fn + tn)),
          tp + fp + (fn + tn))) / 4 ELSE 0 END
      AND tp + fp - pos - neg - 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))
      <= LEAST(if(sqleval__is_share(top), 0, top::DOUBLE)
      + if(sqleval__is_share(top), sqleval__double(top), 0) * (tp + fp + (fn + tn)),
      tp + fp + (fn + tn)) + CASE WHEN (ci IS NOT NULL)
      THEN LEAST(LEAST(if(sqleval__is_share(top), 0, top::DOUBLE)
          + if(sqleval__is_share(top), sqleval__double(top), 0) * (tp + fp + (fn + tn)),
          tp + fp + (fn + tn)), tp + fp + (fn + tn)
        - LEAST(if(sqleval__is_share(top), 0, top::DOUBLE)
          + if(sqleval__is_share(top), sqleval__double(top), 0) * (tp + fp + (fn + tn)),
          tp + fp + (fn + tn))) / 4 ELSE 0 END AS is_touched
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_with_ranges(first__, second__) AS TABLE
SELECT sqleval__first.*,
  sqleval__second.* EXCLUDE (group_1, per_1, score_range)
FROM query_table(first__) sqleval__first
JOIN query_table(second__) sqleval__second ON sqleval__first.group_1 IS NOT DISTINCT FROM sqleval__second.group_1
    AND sqleval__first.per_1 IS NOT DISTINCT FROM sqleval__second.per_1
    AND sqleval__first.score_range IS NOT DISTINCT FROM sqleval__second.score_range;

CREATE OR REPLACE MACRO sqleval__stage_near_cuts(first__, top, ci) AS TABLE
SELECT *
FROM query_table(first__)
WHERE tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))
    >= LEAST(if(sqleval__is_share(top), 0, top::DOUBLE)
    + if(sqleval__is_share(top), sqleval__double(top), 0) * (tp + fp + (fn + tn)),
    tp + fp + (fn + tn)) - CASE WHEN (ci IS NOT NULL)
    THEN LEAST(LEAST(if(sqleval__is_share(top), 0, top::DOUBLE)
        + if(sqleval__is_share(top), sqleval__double(top), 0) * (tp + fp + (fn + tn)),
        tp + fp + (fn + tn)), tp + fp + (fn + tn)
      - LEAST(if(sqleval__is_share(top), 0, top::DOUBLE)
        + if(sqleval__is_share(top), sqleval__double(top), 0) * (tp + fp + (fn + tn)),
        tp + fp + (fn + tn))) / 4 ELSE 0 END
    AND tp + fp - pos - neg - 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))
    <= LEAST(if(sqleval__is_share(top), 0, top::DOUBLE)
    + if(sqleval__is_share(top), sqleval__double(top), 0) * (tp + fp + (fn + tn)),
    tp + fp + (fn + tn)) + CASE WHEN (ci IS NOT NULL)
    THEN LEAST(LEAST(if(sqleval__is_share(top), 0, top::DOUBLE)
        + if(sqleval__is_share(top), sqleval__double(top), 0) * (tp + fp + (fn + tn)),
        tp + fp + (fn + tn)), tp + fp + (fn + tn)
      - LEAST(if(sqleval__is_share(top), 0, top::DOUBLE) + if(sqleval__is_share(top),
          sqleval__double(top), 0) * (tp + fp + (fn + tn)), tp + fp + (fn + tn))) / 4 ELSE 0 END;

CREATE OR REPLACE MACRO sqleval__stage_places(first__, top) AS TABLE
SELECT *,
  LEAST(if(sqleval__is_share(top), 0, top::DOUBLE)
      + if(sqleval__is_share(top), sqleval__double(top), 0) * cases, cases) AS budget
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_places_2(first__, ci) AS TABLE
SELECT *,
  -- Intervals need the rate of positives at the cut. It is estimated from this many cases on
  -- either side.
  CASE WHEN (ci IS NOT NULL) THEN LEAST(budget, cases - budget) / 4 ELSE 0 END AS band
FROM query_table(first__);

-- The score at which the budget runs out, and the share of that score's cases that is flagged.
-- `edge_rate` is the rate of positives in the band around the cut.
CREATE OR REPLACE MACRO sqleval__stage_cuts(first__) AS TABLE
SELECT group_1, per_1,
  MAX(CASE WHEN tp + fp >= budget - 1e-12 * ABS(budget) THEN score_ END) AS cut_score,
  MAX(CASE WHEN tp + fp >= budget - 1e-12 * ABS(budget) THEN CASE WHEN tp + fp <= budget + 1e-12
          * ABS(budget) THEN 1 ELSE (budget - before) / NULLIF(pos + neg, 0) END END) AS cut_share,
  SUM(pos / NULLIF(pos + neg, 0) * GREATEST(LEAST(tp + fp, budget + band)
        - GREATEST(before, budget - band), 0))
      / NULLIF(MAX(CASE WHEN band > 1e-12 * ABS(cases) THEN 2 * band END), 0) AS edge_rate
FROM query_table(first__)
GROUP BY group_1, per_1;

CREATE OR REPLACE MACRO sqleval__stage_with_cuts(first__, second__) AS TABLE
SELECT sqleval__first.*, sqleval__second.* EXCLUDE (group_1, per_1)
FROM query_table(first__) sqleval__first
LEFT JOIN query_table(second__) sqleval__second ON sqleval__first.group_1 IS NOT DISTINCT FROM sqleval__second.group_1
    AND sqleval__first.per_1 IS NOT DISTINCT FROM sqleval__second.per_1;

-- The share of each row that the budget flags. A case with no score is never flagged, even if
-- some of the budget is left.
CREATE OR REPLACE MACRO sqleval__stage_budget_flags(first__) AS TABLE
SELECT *,
  CASE WHEN is_unscored THEN 0::DOUBLE
      WHEN COALESCE(score_, unlabeled_score) > cut_score THEN 1::DOUBLE
      WHEN COALESCE(score_, unlabeled_score) = cut_score THEN cut_share ELSE 0::DOUBLE END AS flag
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_losses(first__, direction) AS TABLE
SELECT *,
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
FROM query_table(first__);

-- Ranks the rows by score, with one sort and no tally. The two ranks mark the ends of a tie.
CREATE OR REPLACE MACRO sqleval__stage_ranks(first__) AS TABLE
SELECT group_1, y, score_,
  RANK() OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC) - 1 AS above,
  CUME_DIST() OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC) AS reached
FROM query_table(first__)
WHERE score_ IS NOT NULL;

CREATE OR REPLACE MACRO sqleval__stage_ranks_2(first__) AS TABLE
SELECT y, score_, RANK() OVER (ORDER BY score_ DESC) - 1 AS above,
  CUME_DIST() OVER (ORDER BY score_ DESC) AS reached,
  group_1
FROM query_table(first__)
WHERE score_ IS NOT NULL;

CREATE OR REPLACE MACRO sqleval__stage_stacked(first__, second__) AS TABLE
SELECT *
FROM query_table(first__)
UNION ALL BY NAME
SELECT *
FROM query_table(second__);

-- Tallies the positives by score, as ranking metrics read only the scores that a positive has.
CREATE OR REPLACE MACRO sqleval__stage_ranks_tally(first__) AS TABLE
SELECT group_1, score_, SUM(1::DOUBLE) AS pos, MAX(above) AS above, MAX(reached) AS reached
FROM query_table(first__)
WHERE y
GROUP BY group_1, score_;

-- Ranking metrics and the usual best thresholds change only at a positive's score. So each
-- negative joins the bucket of the nearest positive at or below it, and the tally has a row for
-- each bucket.
CREATE OR REPLACE MACRO sqleval__stage_buckets(first__) AS TABLE
SELECT *,
  COALESCE(MAX(CASE WHEN pos > 0 THEN score_ END)
      OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC, pos DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW), CAST('-Infinity' AS DOUBLE)) AS bucket
FROM query_table(first__);

-- Detects a third label that is spread over groups which each hold only two. Their negative
-- labels then differ.
CREATE OR REPLACE MACRO sqleval__stage_labels_across(first__) AS TABLE
SELECT *,
  COALESCE(MIN(CASE WHEN other_low = other_high THEN other_low END)
      OVER () <> MAX(CASE WHEN other_low = other_high THEN other_low END)
      OVER () OR MIN(CASE WHEN letters_low = letters_high THEN letters_low END)
      OVER () <> MAX(CASE WHEN letters_low = letters_high THEN letters_low END) OVER (),
      FALSE) AS labels_differ
FROM query_table(first__);

-- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
CREATE OR REPLACE MACRO sqleval__stage_audit(first__) AS TABLE
SELECT *,
  n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
      OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
      THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
      THEN n ELSE 0 END AS n_invalid
FROM query_table(first__);

-- Decides which metrics a group can have. The default threshold suits only probabilities.
CREATE OR REPLACE MACRO sqleval__stage_guards(first__, direction, threshold) AS TABLE
SELECT *, n_invalid = 0 AS is_valid,
  n_invalid = 0 AND n_unscored = 0 AND NOT (direction = 'lower') AND COALESCE(score_low
      >= -0.0001::DOUBLE AND score_high <= 1.0001::DOUBLE, TRUE) AS has_probabilities,
  n_invalid = 0 AND ((threshold IS NOT NULL) OR (NOT (direction = 'lower') AND COALESCE(score_low
          >= -0.0001::DOUBLE AND score_high <= 1.0001::DOUBLE, TRUE))) AS has_threshold
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_metrics(first__, direction, threshold, beta, max_fpr) AS TABLE
SELECT *,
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
  CASE WHEN has_threshold THEN (1 + beta::DOUBLE * beta::DOUBLE) * tp / NULLIF((1 + beta::DOUBLE
          * beta::DOUBLE) * tp + beta::DOUBLE * beta::DOUBLE * fn + fp, 0) END AS fbeta_value,
  -- Correlation between the flags and the outcomes (Matthews); chance is 0.
  CASE WHEN has_threshold THEN (tp * tn - fp * fn) / NULLIF(sqleval__geometric_mean((tp + fp)
          * (tn + fn), (tp + fn) * (tn + fp)), 0) END AS mcc_raw,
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
  CASE WHEN has_threshold THEN CASE WHEN (direction = 'lower') THEN NULL
        WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
        THEN tp - fp * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
        WHEN sqleval__cut(threshold) > 1 AND tp + fp = 0 THEN 0 END
      / NULLIF(tp + fp + fn + tn, 0) END AS net_benefit_value,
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
          - max_fpr::DOUBLE * max_fpr::DOUBLE / 2) / NULLIF(max_fpr::DOUBLE
          - max_fpr::DOUBLE * max_fpr::DOUBLE / 2, 0)) / 2 END AS partial_auc_raw,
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
  CASE WHEN has_probabilities THEN CASE WHEN COALESCE(unlabeled_low >= -0.0001::DOUBLE
          AND unlabeled_high <= 1.0001::DOUBLE, TRUE) THEN any_scores / NULLIF(any_weight, 0) END
      END AS mean_score_raw
FROM query_table(first__);

-- Rounding must not carry a metric out of its range.
CREATE OR REPLACE MACRO sqleval__stage_in_range(first__) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  sqleval__clip(roc_auc_error_raw, 0, 0.5::DOUBLE) AS roc_auc_error_value,
  sqleval__clip(COLUMNS('(.*)__1$')['@_raw'], 0, 1) AS '\1_value',
  sqleval__clip(COLUMNS('(.*)__2$')['@_raw'], -1, 1) AS '\1_value'
FROM query('SELECT *'
  || sqleval__structs(sqleval__balanced_accuracy_to_mean_score(), ['@_raw'], '__1')
  || sqleval__structs(sqleval__mcc_to_gini(), ['@_raw'], '__2') || ' FROM ' || first__);

CREATE OR REPLACE MACRO sqleval__stage_steps(first__) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  CASE WHEN uf_mid = 0 THEN 0.001::DOUBLE * uf_typical ELSE uf_mid * 1.00001::DOUBLE END AS uf_up,
  uf_mid * 0.99999::DOUBLE AS uf_down,
  CASE WHEN uu_mid = 0 THEN 0.001::DOUBLE * uu_typical ELSE uu_mid * 1.00001::DOUBLE END AS uu_up,
  uu_mid * 0.99999::DOUBLE AS uu_down,
  -- Moves a count a little up and down, to find a formula's slope by it.
  CASE WHEN COLUMNS('(.*)__1$')['@_mid'] = 0 THEN 0.001::DOUBLE * COLUMNS('(.*)__1$')['@_typical']
      ELSE COLUMNS('(.*)__1$')['@_mid'] * 1.00001::DOUBLE END AS '\1_up',
  COLUMNS(sqleval__of_each('@_mid')) * 0.99999::DOUBLE AS '\1_down'
FROM query('SELECT *'
  || sqleval__structs(sqleval__tp_to_tn(), ['@_mid', '@_typical'], '__1') || ' FROM ' || first__);

-- How each formula changes with each count, for the delta method.
CREATE OR REPLACE MACRO sqleval__stage_slopes(first__, direction, threshold, beta) AS TABLE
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
  (tp_up + (fp_mid + uf_mid) - (tp_down + (fp_mid + uf_mid)))
      / NULLIF(tp_up - tp_down, 0) AS flagged_by_tp,
  (tp_mid + (fp_up + uf_mid) - (tp_mid + (fp_down + uf_mid)))
      / NULLIF(fp_up - fp_down, 0) AS flagged_by_fp,
  0::DOUBLE AS flagged_by_fn, 0::DOUBLE AS flagged_by_tn,
  (tp_mid + (fp_mid + uf_up) - (tp_mid + (fp_mid + uf_down)))
      / NULLIF(uf_up - uf_down, 0) AS flagged_by_uf,
  0::DOUBLE AS flagged_by_uu,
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
  0::DOUBLE AS prevalence_by_uf, 0::DOUBLE AS prevalence_by_uu,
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
  0::DOUBLE AS accuracy_by_uf, 0::DOUBLE AS accuracy_by_uu,
  (tp_up / NULLIF(tp_up + fp_mid, 0) - tp_down / NULLIF(tp_down + fp_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS precision_by_tp,
  (tp_mid / NULLIF(tp_mid + fp_up, 0) - tp_mid / NULLIF(tp_mid + fp_down, 0))
      / NULLIF(fp_up - fp_down, 0) AS precision_by_fp,
  0::DOUBLE AS precision_by_fn, 0::DOUBLE AS precision_by_tn, 0::DOUBLE AS precision_by_uf,
  0::DOUBLE AS precision_by_uu,
  (tp_up / NULLIF(tp_up + fn_mid, 0) - tp_down / NULLIF(tp_down + fn_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS recall_by_tp,
  0::DOUBLE AS recall_by_fp,
  (tp_mid / NULLIF(tp_mid + fn_up, 0) - tp_mid / NULLIF(tp_mid + fn_down, 0))
      / NULLIF(fn_up - fn_down, 0) AS recall_by_fn,
  0::DOUBLE AS recall_by_tn, 0::DOUBLE AS recall_by_uf, 0::DOUBLE AS recall_by_uu,
  0::DOUBLE AS specificity_by_tp,
  (tn_mid / NULLIF(tn_mid + fp_up, 0) - tn_mid / NULLIF(tn_mid + fp_down, 0))
      / NULLIF(fp_up - fp_down, 0) AS specificity_by_fp,
  0::DOUBLE AS specificity_by_fn,
  (tn_up / NULLIF(tn_up + fp_mid, 0) - tn_down / NULLIF(tn_down + fp_mid, 0))
      / NULLIF(tn_up - tn_down, 0) AS specificity_by_tn,
  0::DOUBLE AS specificity_by_uf, 0::DOUBLE AS specificity_by_uu,
  0::DOUBLE AS npv_by_tp, 0::DOUBLE AS npv_by_fp,
  (tn_mid / NULLIF(tn_mid + fn_up, 0) - tn_mid / NULLIF(tn_mid + fn_down, 0))
      / NULLIF(fn_up - fn_down, 0) AS npv_by_fn,
  (tn_up / NULLIF(tn_up + fn_mid, 0) - tn_down / NULLIF(tn_down + fn_mid, 0))
      / NULLIF(tn_up - tn_down, 0) AS npv_by_tn,
  0::DOUBLE AS npv_by_uf, 0::DOUBLE AS npv_by_uu,
  0::DOUBLE AS fpr_by_tp,
  (fp_up / NULLIF(fp_up + tn_mid, 0) - fp_down / NULLIF(fp_down + tn_mid, 0))
      / NULLIF(fp_up - fp_down, 0) AS fpr_by_fp,
  0::DOUBLE AS fpr_by_fn,
  (fp_mid / NULLIF(fp_mid + tn_up, 0) - fp_mid / NULLIF(fp_mid + tn_down, 0))
      / NULLIF(tn_up - tn_down, 0) AS fpr_by_tn,
  0::DOUBLE AS fpr_by_uf, 0::DOUBLE AS fpr_by_uu,
  (fn_mid / NULLIF(tp_up + fn_mid, 0) - fn_mid / NULLIF(tp_down + fn_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS fnr_by_tp,
  0::DOUBLE AS fnr_by_fp,
  (fn_up / NULLIF(tp_mid + fn_up, 0) - fn_down / NULLIF(tp_mid + fn_down, 0))
      / NULLIF(fn_up - fn_down, 0) AS fnr_by_fn,
  0::DOUBLE AS fnr_by_tn, 0::DOUBLE AS fnr_by_uf, 0::DOUBLE AS fnr_by_uu,
  (fp_mid / NULLIF(tp_up + fp_mid, 0) - fp_mid / NULLIF(tp_down + fp_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS fdr_by_tp,
  (fp_up / NULLIF(tp_mid + fp_up, 0) - fp_down / NULLIF(tp_mid + fp_down, 0))
      / NULLIF(fp_up - fp_down, 0) AS fdr_by_fp,
  0::DOUBLE AS fdr_by_fn, 0::DOUBLE AS fdr_by_tn, 0::DOUBLE AS fdr_by_uf, 0::DOUBLE AS fdr_by_uu,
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
  0::DOUBLE AS balanced_accuracy_by_uf, 0::DOUBLE AS balanced_accuracy_by_uu,
  (2 * tp_up / NULLIF(2 * tp_up + fp_mid + fn_mid, 0) - 2 * tp_down
      / NULLIF(2 * tp_down + fp_mid + fn_mid, 0)) / NULLIF(tp_up - tp_down, 0) AS f1_by_tp,
  (2 * tp_mid / NULLIF(2 * tp_mid + fp_up + fn_mid, 0) - 2 * tp_mid
      / NULLIF(2 * tp_mid + fp_down + fn_mid, 0)) / NULLIF(fp_up - fp_down, 0) AS f1_by_fp,
  (2 * tp_mid / NULLIF(2 * tp_mid + fp_mid + fn_up, 0) - 2 * tp_mid
      / NULLIF(2 * tp_mid + fp_mid + fn_down, 0)) / NULLIF(fn_up - fn_down, 0) AS f1_by_fn,
  0::DOUBLE AS f1_by_tn, 0::DOUBLE AS f1_by_uf, 0::DOUBLE AS f1_by_uu,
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
  0::DOUBLE AS fbeta_by_tn, 0::DOUBLE AS fbeta_by_uf, 0::DOUBLE AS fbeta_by_uu,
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
  0::DOUBLE AS mcc_by_uf, 0::DOUBLE AS mcc_by_uu,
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
  0::DOUBLE AS kappa_by_uf, 0::DOUBLE AS kappa_by_uu,
  (tp_up / NULLIF(tp_up + fp_mid + fn_mid, 0) - tp_down / NULLIF(tp_down + fp_mid + fn_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS jaccard_by_tp,
  (tp_mid / NULLIF(tp_mid + fp_up + fn_mid, 0) - tp_mid / NULLIF(tp_mid + fp_down + fn_mid, 0))
      / NULLIF(fp_up - fp_down, 0) AS jaccard_by_fp,
  (tp_mid / NULLIF(tp_mid + fp_mid + fn_up, 0) - tp_mid / NULLIF(tp_mid + fp_mid + fn_down, 0))
      / NULLIF(fn_up - fn_down, 0) AS jaccard_by_fn,
  0::DOUBLE AS jaccard_by_tn, 0::DOUBLE AS jaccard_by_uf, 0::DOUBLE AS jaccard_by_uu,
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
  0::DOUBLE AS youden_by_uf, 0::DOUBLE AS youden_by_uu,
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
  0::DOUBLE AS markedness_by_uf, 0::DOUBLE AS markedness_by_uu,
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
  0::DOUBLE AS lr_positive_by_uf, 0::DOUBLE AS lr_positive_by_uu,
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
  0::DOUBLE AS lr_negative_by_uf, 0::DOUBLE AS lr_negative_by_uu,
  (tp_up * tn_mid / NULLIF(fp_mid * fn_mid, 0) - tp_down * tn_mid / NULLIF(fp_mid * fn_mid, 0))
      / NULLIF(tp_up - tp_down, 0) AS odds_ratio_by_tp,
  (tp_mid * tn_mid / NULLIF(fp_up * fn_mid, 0) - tp_mid * tn_mid / NULLIF(fp_down * fn_mid, 0))
      / NULLIF(fp_up - fp_down, 0) AS odds_ratio_by_fp,
  (tp_mid * tn_mid / NULLIF(fp_mid * fn_up, 0) - tp_mid * tn_mid / NULLIF(fp_mid * fn_down, 0))
      / NULLIF(fn_up - fn_down, 0) AS odds_ratio_by_fn,
  (tp_mid * tn_up / NULLIF(fp_mid * fn_mid, 0) - tp_mid * tn_down / NULLIF(fp_mid * fn_mid, 0))
      / NULLIF(tn_up - tn_down, 0) AS odds_ratio_by_tn,
  0::DOUBLE AS odds_ratio_by_uf, 0::DOUBLE AS odds_ratio_by_uu,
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
  0::DOUBLE AS lift_by_uf, 0::DOUBLE AS lift_by_uu,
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
        + fn_mid + tn_down, 0)) / NULLIF(tn_up - tn_down, 0) AS net_benefit_by_tn,
  0::DOUBLE AS net_benefit_by_uf, 0::DOUBLE AS net_benefit_by_uu
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_mid_slopes(first__) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  (tp_mid * tp_by_tp + fp_mid * tp_by_fp + fn_mid * tp_by_fn + (tn_mid * tp_by_tn + uf_mid
        * tp_by_uf + uu_mid * tp_by_uu)) / NULLIF(whole + uf_mid + uu_mid, 0) AS tp_mid_slope,
  (tp_mid * fp_by_tp + fp_mid * fp_by_fp + fn_mid * fp_by_fn + (tn_mid * fp_by_tn + uf_mid
        * fp_by_uf + uu_mid * fp_by_uu)) / NULLIF(whole + uf_mid + uu_mid, 0) AS fp_mid_slope,
  (tp_mid * fn_by_tp + fp_mid * fn_by_fp + fn_mid * fn_by_fn + (tn_mid * fn_by_tn + uf_mid
        * fn_by_uf + uu_mid * fn_by_uu)) / NULLIF(whole + uf_mid + uu_mid, 0) AS fn_mid_slope,
  (tp_mid * tn_by_tp + fp_mid * tn_by_fp + fn_mid * tn_by_fn + (tn_mid * tn_by_tn + uf_mid
        * tn_by_uf + uu_mid * tn_by_uu)) / NULLIF(whole + uf_mid + uu_mid, 0) AS tn_mid_slope,
  (tp_mid * COLUMNS('(.*)__1$')['@_by_tp'] + fp_mid * COLUMNS('(.*)__1$')['@_by_fp']
      + fn_mid * COLUMNS('(.*)__1$')['@_by_fn']
      + (tn_mid * COLUMNS('(.*)__1$')['@_by_tn'] + uf_mid * COLUMNS('(.*)__1$')['@_by_uf'] + uu_mid
        * COLUMNS('(.*)__1$')['@_by_uu'])) / NULLIF(whole + uf_mid + uu_mid, 0) AS '\1_mid_slope'
FROM query('SELECT *'
  || sqleval__structs(sqleval__flagged_to_net_benefit(), ['@_by_tp', '@_by_fp', '@_by_fn', '@_by_tn',
      '@_by_uf', '@_by_uu'], '__1') || ' FROM ' || first__);

CREATE OR REPLACE MACRO sqleval__stage_displacements(first__) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  COLUMNS('(.*)__1$')['@_by_tp'] - COLUMNS('(.*)__1$')['@_displaced_slope'] AS '\1_top_by_tp',
  COLUMNS('(.*)__1$')['@_by_fp'] - COLUMNS('(.*)__1$')['@_displaced_slope'] AS '\1_top_by_fp',
  COLUMNS('(.*)__1$')['@_by_uf'] - COLUMNS('(.*)__1$')['@_displaced_slope'] AS '\1_top_by_uf'
FROM query('SELECT *'
  || sqleval__structs(sqleval__tp_to_net_benefit(), ['@_by_tp', '@_displaced_slope', '@_by_fp',
      '@_by_uf'], '__1') || ' FROM ' || first__);

CREATE OR REPLACE MACRO sqleval__stage_moved(first__) AS TABLE
SELECT *,
  COLUMNS(sqleval__of_each('@_top_by_tp')) AS '\1_by_tp',
  COLUMNS(sqleval__of_each('@_top_by_fp')) AS '\1_by_fp',
  COLUMNS(sqleval__of_each('@_top_by_uf')) AS '\1_by_uf'
FROM query_table(first__);

-- Splits each row's weight by class, so that it is a tally of one row. Rows of equal level tie.
CREATE OR REPLACE MACRO sqleval__stage_classes(first__) AS TABLE
SELECT
  *, CASE WHEN y THEN weight_ ELSE 0 END AS pos, CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg,
  CASE WHEN y THEN square ELSE 0 END AS pos_square,
  CASE WHEN NOT y THEN square ELSE 0 END AS neg_square
FROM query_table(first__);

-- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
CREATE OR REPLACE MACRO sqleval__stage_confusion(first__) AS TABLE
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
  COALESCE(SUM(CASE WHEN NOT y THEN square * (1 - flag) END), 0) AS tn_square,
  COALESCE(SUM(CASE WHEN y IS NOT NULL AND edge_rate IS NOT NULL THEN weight_ * flag END),
      0) AS displacing,
  COALESCE(SUM(weight_ * flag * edge_rate), 0) AS displaced_pos,
  MAX(1::DOUBLE) AS reach
FROM query_table(first__)
GROUP BY group_1;

-- Each class's effective sample size (Kish), and the typical weight of the cases in each cell.
CREATE OR REPLACE MACRO sqleval__stage_sizes(first__) AS TABLE
SELECT *, pos_total + neg_total AS whole,
  pos_total_square / NULLIF(pos_total, 0) AS pos_typical,
  neg_total_square / NULLIF(neg_total, 0) AS neg_typical,
  tp_square / NULLIF(tp, 0) AS tp_seen, fp_square / NULLIF(fp, 0) AS fp_seen,
  fn_square / NULLIF(fn, 0) AS fn_seen, tn_square / NULLIF(tn, 0) AS tn_seen,
  COALESCE(uf_square / NULLIF(uf, 0), lightest, 1::DOUBLE) AS uf_typical,
  COALESCE(uu_square / NULLIF(uu, 0), lightest, 1::DOUBLE) AS uu_typical
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_sizes_2(first__) AS TABLE
SELECT *,
  COALESCE(tp_seen, pos_typical, lightest) AS tp_likely,
  COALESCE(fp_seen, neg_typical, lightest) AS fp_likely,
  COALESCE(fn_seen, pos_typical, lightest) AS fn_likely,
  COALESCE(tn_seen, neg_typical, lightest) AS tn_likely
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_displacements_2(first__) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  -- Under a budget, one more flagged case displaces a case at the cut. This subtracts the
  -- displaced case's slope from the slope of each flagged cell.
  reach * COALESCE((displaced_pos
        * (COLUMNS('(.*)__1$')['@_by_tp'] - COLUMNS('(.*)__1$')['@_by_fn'])
        + GREATEST(displacing - displaced_pos, 0)
        * (COLUMNS('(.*)__1$')['@_by_fp'] - COLUMNS('(.*)__1$')['@_by_tn'])
        + uf * (COLUMNS('(.*)__1$')['@_by_uf'] - COLUMNS('(.*)__1$')['@_by_uu']))
      / NULLIF(tp + fp + uf, 0), 0) AS '\1_displaced_slope'
FROM query('SELECT *'
  || sqleval__structs(sqleval__tp_to_net_benefit(), ['@_by_tp', '@_by_fn', '@_by_fp', '@_by_tn',
      '@_by_uf', '@_by_uu'], '__1') || ' FROM ' || first__);

CREATE OR REPLACE MACRO sqleval__stage_mean_slopes(first__) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  (tp * COLUMNS('(.*)__1$')['@_by_tp'] + fp * COLUMNS('(.*)__1$')['@_by_fp']
      + fn * COLUMNS('(.*)__1$')['@_by_fn']
      + (tn * COLUMNS('(.*)__1$')['@_by_tn'] + uf * COLUMNS('(.*)__1$')['@_by_uf']
        + uu * COLUMNS('(.*)__1$')['@_by_uu'])) / NULLIF(whole + uf + uu, 0) AS '\1_mean_slope'
FROM query('SELECT *'
  || sqleval__structs(sqleval__tp_to_net_benefit(), ['@_by_tp', '@_by_fp', '@_by_fn', '@_by_tn',
      '@_by_uf', '@_by_uu'], '__1') || ' FROM ' || first__);

CREATE OR REPLACE MACRO sqleval__stage_influences(first__) AS TABLE
SELECT *,
  -- A case's influence on a metric of the confusion matrix is the metric's slope by its cell.
  0 AS tp_surcharge,
  0 AS fp_surcharge, 0 AS fn_surcharge, 0 AS tn_surcharge, 0 AS flagged_surcharge,
  0 AS flagged_rate_surcharge,
  0 AS prevalence_surcharge, 0 AS accuracy_surcharge, 0 AS precision_surcharge,
  0 AS recall_surcharge,
  0 AS specificity_surcharge, 0 AS npv_surcharge, 0 AS fpr_surcharge, 0 AS fnr_surcharge,
  0 AS fdr_surcharge, 0 AS balanced_accuracy_surcharge,
  0 AS f1_surcharge, 0 AS fbeta_surcharge, 0 AS mcc_surcharge, 0 AS kappa_surcharge,
  0 AS jaccard_surcharge, 0 AS youden_surcharge, 0 AS markedness_surcharge,
  0 AS lr_positive_surcharge, 0 AS lr_negative_surcharge,
  0 AS odds_ratio_surcharge,
  0 AS lift_surcharge,
  0 AS net_benefit_surcharge,
  COLUMNS(sqleval__of_each('@_mean_slope')) AS '\1_drift'
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_influences_2(first__) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  CASE WHEN y THEN COLUMNS('(.*)__1$')['@_by_tp']
      WHEN NOT y THEN COLUMNS('(.*)__1$')['@_by_fp'] + COLUMNS('(.*)__1$')['@_surcharge']
      ELSE COLUMNS('(.*)__1$')['@_by_uf'] END AS '\1_if_flagged',
  CASE WHEN y THEN COLUMNS('(.*)__1$')['@_by_fn'] + COLUMNS('(.*)__1$')['@_surcharge']
      WHEN NOT y THEN COLUMNS('(.*)__1$')['@_by_tn']
      ELSE COLUMNS('(.*)__1$')['@_by_uu'] END AS '\1_if_unflagged'
FROM query('SELECT *'
  || sqleval__structs(sqleval__tp_to_net_benefit(), ['@_by_tp', '@_by_fp', '@_surcharge', '@_by_uf',
      '@_by_fn', '@_by_tn', '@_by_uu'], '__1') || ' FROM ' || first__);

CREATE OR REPLACE MACRO sqleval__stage_influences_3(first__) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  COLUMNS('(.*)__1$')['@_if_flagged'] - COLUMNS('(.*)__1$')['@_if_unflagged'] AS '\1_switch',
  flag * COLUMNS('(.*)__1$')['@_if_flagged'] + (1 - flag) * COLUMNS('(.*)__1$')['@_if_unflagged']
      - COLUMNS('(.*)__1$')['@_drift'] AS '\1_influence'
FROM query('SELECT *'
  || sqleval__structs(sqleval__tp_to_net_benefit(), ['@_if_flagged', '@_if_unflagged', '@_drift'],
      '__1') || ' FROM ' || first__);

CREATE OR REPLACE MACRO sqleval__stage_influences_4(first__, ci_method) AS TABLE
SELECT *,
  CASE WHEN (ci_method = 'classic') THEN COLUMNS(sqleval__of_each('@_switch'))
      * COLUMNS(sqleval__of_each('@_switch')) * flag * (1 - flag) ELSE 0 END AS '\1_extra'
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_confusion_2(first__) AS TABLE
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
FROM query_table(first__)
GROUP BY group_1;

CREATE OR REPLACE MACRO sqleval__stage_mean_slopes_2(first__) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  (tp * flagged_by_tp + fp * flagged_by_fp + fn * flagged_by_fn + (tn * flagged_by_tn + uf
        * flagged_by_uf + uu * flagged_by_uu)) / NULLIF(whole + uf + uu, 0) AS flagged_mean_slope,
  (tp * flagged_rate_by_tp + fp * flagged_rate_by_fp + fn * flagged_rate_by_fn
      + (tn * flagged_rate_by_tn + uf * flagged_rate_by_uf + uu * flagged_rate_by_uu))
      / NULLIF(whole + uf + uu, 0) AS flagged_rate_mean_slope,
  (tp * COLUMNS('(.*)__1$')['@_by_tp'] + fp * COLUMNS('(.*)__1$')['@_by_fp']
      + (fn * COLUMNS('(.*)__1$')['@_by_fn'] + tn * COLUMNS('(.*)__1$')['@_by_tn']))
      / NULLIF(whole, 0) AS '\1_mean_slope'
FROM query('SELECT *'
  || sqleval__structs(sqleval__tp_to_net_benefit_2(), ['@_by_tp', '@_by_fp', '@_by_fn', '@_by_tn'],
      '__1') || ' FROM ' || first__);

CREATE OR REPLACE MACRO sqleval__stage_influences_5(first__) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  -- A case's influence on a metric of the confusion matrix is the metric's slope by its cell.
  0 AS tp_surcharge,
  0 AS fp_surcharge, 0 AS fn_surcharge, 0 AS tn_surcharge, 0 AS flagged_surcharge,
  flagged_mean_slope AS flagged_drift,
  0 AS flagged_rate_surcharge, flagged_rate_mean_slope AS flagged_rate_drift,
  0 AS prevalence_surcharge, 0 AS accuracy_surcharge, 0 AS precision_surcharge,
  0 AS recall_surcharge,
  0 AS specificity_surcharge, 0 AS npv_surcharge, 0 AS fpr_surcharge, 0 AS fnr_surcharge,
  0 AS fdr_surcharge, 0 AS balanced_accuracy_surcharge,
  0 AS f1_surcharge, 0 AS fbeta_surcharge, 0 AS mcc_surcharge, 0 AS kappa_surcharge,
  0 AS jaccard_surcharge, 0 AS youden_surcharge, 0 AS markedness_surcharge,
  0 AS lr_positive_surcharge, 0 AS lr_negative_surcharge,
  0 AS odds_ratio_surcharge,
  0 AS lift_surcharge,
  0 AS net_benefit_surcharge,
  CASE WHEN y IS NOT NULL THEN COLUMNS('(.*)__1$')['@_mean_slope'] ELSE 0 END AS '\1_drift'
FROM query('SELECT *'
  || sqleval__structs(sqleval__tp_to_net_benefit_2(), ['@_mean_slope'], '__1') || ' FROM ' || first__);

-- Each cluster's leverage: its share of the cases that a metric divides by. A metric that rests
-- on both classes, as the AUC does, takes the larger of its two shares.
CREATE OR REPLACE MACRO sqleval__stage_leverages(first__) AS TABLE
SELECT *,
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
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_pulls(first__, ci_method) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  CASE WHEN (ci_method = 'classic') THEN flagged_pull ELSE flagged_pull
      / NULLIF(1 - sqleval__clip(among_scored, 0, 0.75::DOUBLE), 0) END AS flagged_whole_pull,
  CASE WHEN (ci_method = 'classic') THEN flagged_rate_pull ELSE flagged_rate_pull
      / NULLIF(1 - sqleval__clip(among_scored, 0, 0.75::DOUBLE), 0) END AS flagged_rate_whole_pull,
  CASE WHEN (ci_method = 'classic') THEN prevalence_pull ELSE prevalence_pull
      / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS prevalence_whole_pull,
  CASE WHEN (ci_method = 'classic') THEN accuracy_pull ELSE accuracy_pull
      / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS accuracy_whole_pull,
  CASE WHEN (ci_method = 'classic') THEN precision_pull ELSE precision_pull
      / NULLIF(1 - sqleval__clip(among_flagged, 0, 0.75::DOUBLE), 0) END AS precision_whole_pull,
  CASE WHEN (ci_method = 'classic') THEN npv_pull ELSE npv_pull
      / NULLIF(1 - sqleval__clip(among_unflagged, 0, 0.75::DOUBLE), 0) END AS npv_whole_pull,
  CASE WHEN (ci_method = 'classic') THEN fdr_pull ELSE fdr_pull
      / NULLIF(1 - sqleval__clip(among_flagged, 0, 0.75::DOUBLE), 0) END AS fdr_whole_pull,
  -- A large cluster draws the estimate towards itself, which hides its own influence. The
  -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
  -- 1985).
  CASE WHEN (ci_method = 'classic') THEN COLUMNS('(.*)__1$')['@_pull']
      ELSE COLUMNS('(.*)__1$')['@_pull']
      / NULLIF(1 - sqleval__clip(among_positives, 0, 0.75::DOUBLE), 0) END AS '\1_whole_pull',
  CASE WHEN (ci_method = 'classic') THEN COLUMNS('(.*)__2$')['@_pull']
      ELSE COLUMNS('(.*)__2$')['@_pull']
      / NULLIF(1 - sqleval__clip(among_negatives, 0, 0.75::DOUBLE), 0) END AS '\1_whole_pull',
  CASE WHEN (ci_method = 'classic') THEN COLUMNS('(.*)__3$')['@_pull']
      ELSE COLUMNS('(.*)__3$')['@_pull']
      / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS '\1_whole_pull'
FROM query('SELECT *'
  || sqleval__structs(sqleval__tp_to_fnr(), ['@_pull'], '__1')
  || sqleval__structs(sqleval__fp_to_fpr(), ['@_pull'], '__2')
  || sqleval__structs(sqleval__balanced_accuracy_to_net_benefit_3(), ['@_pull'], '__3') || ' FROM ' || first__);

CREATE OR REPLACE MACRO sqleval__stage_pulls_2(first__) AS TABLE
SELECT *,
  COLUMNS(sqleval__of_each('@_whole_pull'))
      * COLUMNS(sqleval__of_each('@_whole_pull')) AS '\1_pull_squares'
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_influences_6(first__) AS TABLE
SELECT *,
  -- A case's influence on the mean score is as on any mean, but a case with no label counts too.
  expected_total / NULLIF(scored_total, 0) AS mean_score_mid
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_sweep_2(first__) AS TABLE
SELECT *,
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
FROM query_table(first__);

-- The influence of one more case at this score on the AUC and the average precision.
CREATE OR REPLACE MACRO sqleval__stage_level_influences(first__) AS TABLE
SELECT *,
  -- A case here changes the precision of every positive at or below this score.
  SUM(pos * fp / NULLIF(POWER(tp + fp, 2), 0))
      OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) + tp / NULLIF(tp + fp, 0) AS pos_influence,
  SUM(pos * tp / NULLIF(POWER(tp + fp, 2), 0)) OVER (PARTITION BY sqleval__part(group_1)
      ORDER BY score_ ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS neg_influence
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_levels(first__) AS TABLE
SELECT group_1, score_ AS level, tp / NULLIF(tp + fp, 0) AS level_precision, pos AS level_pos,
  tp AS level_tp, fn AS level_fn, neg AS level_neg, fp AS level_fp, tn AS level_tn,
  pos_influence AS level_pos_influence, neg_influence AS level_neg_influence
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_with_levels(first__, second__) AS TABLE
SELECT sqleval__first.*, sqleval__second.* EXCLUDE (group_1, level)
FROM query_table(first__) sqleval__first
LEFT JOIN query_table(second__) sqleval__second ON sqleval__first.group_1 IS NOT DISTINCT FROM sqleval__second.group_1
    AND sqleval__first.level IS NOT DISTINCT FROM sqleval__second.level;

-- DeLong's placement of each row: the share of the other class below it, a tie counting half. It
-- is read from the row's level of the sweep, which saves a sort.
CREATE OR REPLACE MACRO sqleval__stage_looked_up(first__) AS TABLE
SELECT *,
  CASE WHEN y THEN (level_tn + level_neg / 2) / NULLIF(level_fp + level_tn, 0)
      ELSE (level_fn + CASE WHEN score_ = level THEN level_pos / 2 ELSE level_pos END)
      / NULLIF(level_tp + level_fn, 0) END AS placement
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_influences_7(first__) AS TABLE
SELECT *,
  sqleval__less(CAST(CAST(y AS INT) AS DOUBLE), oe_ratio_mid * probability)
      / NULLIF(expected_total, 0) AS oe_ratio_influence
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_leverages_2(first__) AS TABLE
SELECT *,
  sqleval__leverage(pos_total, pos_total_square,
      SUM(pos_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_positives,
  sqleval__leverage(neg_total, neg_total_square,
      SUM(neg_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_negatives,
  sqleval__leverage(pos_total + neg_total, pos_total_square + neg_total_square,
      SUM(pos_total + neg_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_labeled
FROM query_table(first__);

-- The rows of the sweep that hold a positive.
CREATE OR REPLACE MACRO sqleval__stage_ranks_sweep(first__) AS TABLE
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
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_sweep_3(first__) AS TABLE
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
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_stacked_2(first__, second__) AS TABLE
SELECT *
FROM query_table(first__)
UNION ALL BY NAME
SELECT * EXCLUDE (tied)
FROM query_table(second__);

CREATE OR REPLACE MACRO sqleval__stage_turned(first__) AS TABLE
SELECT
  * EXCLUDE (baseline_float32, baseline_is_unscored, baseline_score, baseline_unlabeled_score, float32, is_unscored, score_, unlabeled_score),
  float32 AS baseline_float32, baseline_float32 AS float32, baseline_is_unscored AS is_unscored,
  baseline_score AS score_, baseline_unlabeled_score AS unlabeled_score, score_ AS baseline_score,
  unlabeled_score AS baseline_unlabeled_score, is_unscored AS baseline_is_unscored
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_classes_2(first__) AS TABLE
SELECT
  *, sqleval__as_probability(score_) AS probability, CASE WHEN y THEN weight_ ELSE 0 END AS pos,
  CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_confusion_3(first__) AS TABLE
SELECT group_1,
  COALESCE(SUM(CASE WHEN y THEN weight_ * flag END), 0) AS tp,
  COALESCE(SUM(CASE WHEN NOT y THEN weight_ * flag END), 0) AS fp,
  COALESCE(SUM(CASE WHEN y THEN weight_ * (1 - flag) END), 0) AS fn,
  COALESCE(SUM(CASE WHEN NOT y THEN weight_ * (1 - flag) END), 0) AS tn,
  COALESCE(SUM(CASE WHEN y AND score_ IS NOT NULL THEN cases * flag END), 0) AS tp_cases,
  COALESCE(SUM(CASE WHEN NOT y AND score_ IS NOT NULL THEN cases * flag END), 0) AS fp_cases,
  COALESCE(SUM(CASE WHEN y AND score_ IS NOT NULL THEN cases * (1 - flag) END), 0) AS fn_cases,
  COALESCE(SUM(CASE WHEN NOT y AND score_ IS NOT NULL THEN cases * (1 - flag) END),
      0) AS tn_cases,
  -- The cases with no label: uf are flagged, and uu are unflagged.
  COALESCE(SUM(weight_ * unlabeled_flag), 0) AS uf,
  COALESCE(SUM(weight_ * (1 - unlabeled_flag)), 0) AS uu,
  COALESCE(SUM(CASE WHEN is_unscored AND y IS NOT NULL THEN cases END), 0) AS n_unscored,
  COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
  COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
  MIN(CASE WHEN score_ IS NOT NULL AND y THEN case_weight END) AS pos_lightest,
  MIN(CASE WHEN score_ IS NOT NULL AND NOT y THEN case_weight END) AS neg_lightest,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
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
  SUM(weight_ * sqleval__residual_in_bin(9, tenth, y, probability)) AS ece_sum_10,
  SUM(weight_ * probability) AS expected_weight, MIN(unlabeled_score) AS unlabeled_low,
  MAX(unlabeled_score) AS unlabeled_high,
  SUM(weight_ * sqleval__any_probability(score_, unlabeled_score)) AS any_scores,
  SUM(CASE WHEN COALESCE(score_, unlabeled_score) IS NOT NULL THEN weight_ END) AS any_weight
FROM query_table(first__)
GROUP BY group_1;

CREATE OR REPLACE MACRO sqleval__stage_ranking(first__, max_fpr) AS TABLE
SELECT group_1,
  MAX(CASE WHEN pos > 0 THEN GREATEST(ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)),
          ABS((tp - pos) / NULLIF(tp + fn, 0) - (fp - neg) / NULLIF(fp + tn, 0))) END) AS ks_filter,
  SUM(pos * CASE WHEN fp / NULLIF(fp + tn, 0) <= max_fpr::DOUBLE
        THEN max_fpr::DOUBLE * (fp + tn) - (fp - neg / 2)
        WHEN (fp - neg) / NULLIF(fp + tn, 0) < max_fpr::DOUBLE THEN POWER(max_fpr::DOUBLE
          * (fp + tn) - (fp - neg), 2) / NULLIF(2 * neg, 0) ELSE 0 END) AS pairs_won_early,
  MAX(fp + tn) AS negatives, SUM(pos * neg) AS pairs_tied
FROM query_table(first__)
GROUP BY group_1;

CREATE OR REPLACE MACRO sqleval__stage_metrics_2(first__, direction, threshold, beta, max_fpr) AS TABLE
SELECT *,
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
  CASE WHEN has_threshold THEN (1 + beta::DOUBLE * beta::DOUBLE) * tp / NULLIF((1 + beta::DOUBLE
          * beta::DOUBLE) * tp + beta::DOUBLE * beta::DOUBLE * fn + fp, 0) END AS fbeta_value,
  -- Correlation between the flags and the outcomes (Matthews); chance is 0.
  CASE WHEN has_threshold THEN (tp * tn - fp * fn) / NULLIF(sqleval__geometric_mean((tp + fp)
          * (tn + fn), (tp + fn) * (tn + fp)), 0) END AS mcc_raw,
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
  CASE WHEN has_threshold THEN CASE WHEN (direction = 'lower') THEN NULL
        WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
        THEN tp - fp * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
        WHEN sqleval__cut(threshold) > 1 AND tp + fp = 0 THEN 0 END
      / NULLIF(tp + fp + fn + tn, 0) END AS net_benefit_value,
  -- Largest gap between the score distributions of the two classes (Kolmogorov-Smirnov).
  CASE WHEN is_valid THEN ks_filter END AS ks_raw,
  -- Area under the ROC curve up to max_fpr, standardized so that chance is 0.5 (McClish).
  CASE WHEN is_valid THEN (1 + (pairs_won_early / NULLIF(positives * negatives, 0)
          - max_fpr::DOUBLE * max_fpr::DOUBLE / 2) / NULLIF(max_fpr::DOUBLE
          - max_fpr::DOUBLE * max_fpr::DOUBLE / 2, 0)) / 2 END AS partial_auc_raw,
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
  CASE WHEN has_probabilities THEN CASE WHEN COALESCE(unlabeled_low >= -0.0001::DOUBLE
          AND unlabeled_high <= 1.0001::DOUBLE, TRUE) THEN any_scores / NULLIF(any_weight, 0) END
      END AS mean_score_raw
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_in_range_2(first__) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  sqleval__clip(roc_auc_error_raw, 0, 0.5::DOUBLE) AS roc_auc_error_value,
  sqleval__clip(COLUMNS('(.*)__1$')['@_raw'], 0, 1) AS '\1_value',
  sqleval__clip(COLUMNS('(.*)__2$')['@_raw'], -1, 1) AS '\1_value'
FROM query('SELECT *'
  || sqleval__structs(sqleval__balanced_accuracy_to_mean_score_5(), ['@_raw'], '__1')
  || sqleval__structs(sqleval__mcc_to_markedness(), ['@_raw'], '__2') || ' FROM ' || first__);

CREATE OR REPLACE MACRO sqleval__stage_turned_2(first__) AS TABLE
SELECT * EXCLUDE (flag, float32, is_unscored, score_, unlabeled_flag, unlabeled_score),
  baseline_float32 AS float32, baseline_is_unscored AS is_unscored, baseline_score AS score_,
  baseline_unlabeled_score AS unlabeled_score, baseline_unlabeled_flag AS unlabeled_flag,
  baseline_flag AS flag
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_confusion_4(first__) AS TABLE
SELECT group_1,
  COALESCE(SUM(CASE WHEN y THEN weight_ * flag END), 0) AS tp,
  COALESCE(SUM(CASE WHEN NOT y THEN weight_ * flag END), 0) AS fp,
  COALESCE(SUM(CASE WHEN y THEN weight_ * (1 - flag) END), 0) AS fn,
  COALESCE(SUM(CASE WHEN NOT y THEN weight_ * (1 - flag) END), 0) AS tn,
  -- The cases with no label: uf are flagged, and uu are unflagged.
  COALESCE(SUM(weight_ * unlabeled_flag), 0) AS uf,
  COALESCE(SUM(weight_ * (1 - unlabeled_flag)), 0) AS uu,
  COALESCE(SUM(CASE WHEN is_unscored AND y IS NOT NULL THEN cases END), 0) AS n_unscored,
  COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
  COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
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
  SUM(weight_ * sqleval__residual_in_bin(9, tenth, y, probability)) AS ece_sum_10,
  SUM(weight_ * probability) AS expected_weight, MIN(unlabeled_score) AS unlabeled_low,
  MAX(unlabeled_score) AS unlabeled_high,
  SUM(weight_ * sqleval__any_probability(score_, unlabeled_score)) AS any_scores,
  SUM(CASE WHEN COALESCE(score_, unlabeled_score) IS NOT NULL THEN weight_ END) AS any_weight
FROM query_table(first__)
GROUP BY group_1;

CREATE OR REPLACE MACRO sqleval__stage_turned_3(first__) AS TABLE
SELECT * EXCLUDE (baseline_edge_rate, baseline_flag, edge_rate, flag),
  baseline_flag AS flag, baseline_edge_rate AS edge_rate, flag AS baseline_flag,
  edge_rate AS baseline_edge_rate
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_losses_2(first__) AS TABLE
SELECT *,
  sqleval__log_loss_of(CASE WHEN y THEN probability ELSE 1 - probability END) AS log_loss_each,
  POWER(CASE WHEN y THEN 1 - probability ELSE probability END, 2) AS brier_each
FROM query_table(first__);

-- The totals and means of a group, from which each of its rows' influences are measured.
CREATE OR REPLACE MACRO sqleval__stage_totals(first__) AS TABLE
SELECT
  group_1, SUM(pos) AS pos_total, SUM(neg) AS neg_total, SUM(pos) + SUM(neg) AS labeled_total,
  SUM(weight_ * probability) AS expected_total,
  SUM(pos * placement) / NULLIF(SUM(pos), 0) AS mean_placement,
  SUM(pos * level_precision) / NULLIF(SUM(pos), 0) AS mean_precision,
  SUM(weight_ * log_loss_each) / NULLIF(SUM(pos) + SUM(neg), 0) AS log_loss_mean_of_each,
  SUM(weight_ * brier_each) / NULLIF(SUM(pos) + SUM(neg), 0) AS brier_mean_of_each
FROM query_table(first__)
GROUP BY group_1;

CREATE OR REPLACE MACRO sqleval__stage_ranking_metrics(first__) AS TABLE
SELECT *,
  sqleval__clip(roc_auc_mid, 0, 1) AS model_roc_auc_value,
  sqleval__clip(gini_mid, -1, 1) AS model_gini_value,
  sqleval__clip(average_precision_mid, 0, 1) AS model_average_precision_value,
  sqleval__clip(roc_auc_reference_mid, 0, 1) AS baseline_roc_auc_value,
  sqleval__clip(gini_reference_mid, -1, 1) AS baseline_gini_value,
  sqleval__clip(average_precision_reference_mid, 0, 1) AS baseline_average_precision_value
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_confusion_5(first__) AS TABLE
SELECT group_1,
  COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
  COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
  COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
  COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
  COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
  MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
  MAX(letters) AS letters_high
FROM query_table(first__)
GROUP BY group_1;

CREATE OR REPLACE MACRO sqleval__stage_audit_2(first__) AS TABLE
SELECT group_1,
  n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
      OR (labels_differ AND (other_low IS NOT NULL OR letters_low IS NOT NULL))
      THEN GREATEST(n_other, 1) WHEN pos_total + neg_total > 0 AND pos_total + neg_total < 1e-100
      THEN n ELSE 0 END AS n_invalid
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_sweep_4(first__) AS TABLE
SELECT group_1, score_,
  SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
  SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
  COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
  COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_metrics_3(first__, direction, beta) AS TABLE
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
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_in_range_3(first__) AS TABLE
SELECT * NOT GLOB '*__[0-9]*',
  sqleval__clip(balanced_accuracy_raw, 0, 1) AS balanced_accuracy_value,
  sqleval__clip(COLUMNS('(.*)__1$')['@_raw'], -1, 1) AS '\1_value'
FROM query('SELECT *'
  || sqleval__structs(sqleval__mcc_to_markedness(), ['@_raw'], '__1') || ' FROM ' || first__);

CREATE OR REPLACE MACRO sqleval__stage_stacked_3(first__, second__) AS TABLE
SELECT * EXCLUDE (balanced_accuracy_raw, fn, fp, kappa_raw, markedness_raw, mcc_raw, score_, tn, tp, youden_raw)
FROM query_table(first__)
UNION ALL BY NAME
SELECT group_1, n_invalid
FROM query_table(second__);

CREATE OR REPLACE MACRO sqleval__stage_confusion_6(first__) AS TABLE
SELECT group_1,
  COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
  COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
  COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing
FROM query_table(first__)
GROUP BY group_1;

-- A placeholder row of the sweep, so that a group whose cases were all left out does not vanish.
CREATE OR REPLACE MACRO sqleval__stage_empty_group(first__) AS TABLE
SELECT group_1, CAST(NULL AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp, 0::DOUBLE AS fn,
  0::DOUBLE AS tn
FROM query_table(first__)
WHERE n_missing > 0 AND pos_total + neg_total = 0;

CREATE OR REPLACE MACRO sqleval__stage_thresholds(first__, direction) AS TABLE
SELECT *,
  CASE WHEN (direction = 'lower') THEN 0::DOUBLE - score_
      ELSE score_ + 0::DOUBLE END AS threshold_
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_sweep_5(first__) AS TABLE
SELECT *,
  SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
  SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
  COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn,
  COALESCE(SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS tn
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_with_ranges_2(first__, second__) AS TABLE
SELECT sqleval__first.*,
  sqleval__second.* EXCLUDE (group_1, score_range)
FROM query_table(first__) sqleval__first
JOIN query_table(second__) sqleval__second ON sqleval__first.group_1 IS NOT DISTINCT FROM sqleval__second.group_1
    AND sqleval__first.score_range IS NOT DISTINCT FROM sqleval__second.score_range;

-- Keeps the distinct scores only in the ranges that hold a cut. Every other range becomes one
-- level, at its lowest score.
CREATE OR REPLACE MACRO sqleval__stage_opened(first__) AS TABLE
SELECT group_1,
  CASE WHEN is_touched THEN score_ ELSE range_low END AS level,
  pos, neg
FROM query_table(first__);

-- Lays out the rows of the sweep so that they can be sorted in among the cuts. `before` and
-- `reached` are the weight that is flagged without and with the row's own cases.
CREATE OR REPLACE MACRO sqleval__stage_points(first__) AS TABLE
SELECT
  group_1, score_, tp, tp - pos AS tp_before, tp + fp AS reached, tp + fp - pos - neg AS before,
  tp + fp AS past, tp + fp AS short, tp + fp + (fn + tn) AS swept, 0 AS is_cut
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_confusion_7(first__) AS TABLE
SELECT group_1,
  COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
  COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
  COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing,
  MAX(CASE WHEN NOT is_unscored THEN score_ END) AS score_high
FROM query_table(first__)
GROUP BY group_1;

-- Gives each cut a mark just past it and one just short of it, to allow for rounding in sums of
-- weights.
CREATE OR REPLACE MACRO sqleval__stage_marks(first__) AS TABLE
SELECT *, score_high AS highest,
  cut + 1e-12 * ABS(pos_total + neg_total) AS past,
  cut - 1e-12 * ABS(pos_total + neg_total) AS short,
  1 AS is_cut
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_stacked_4(first__, second__) AS TABLE
SELECT *
FROM query_table(first__)
UNION ALL BY NAME
SELECT * EXCLUDE (n_missing, score_high, total)
FROM query_table(second__);

-- Finds, for each cut, the first row of the sweep that goes past it and the first score that
-- reaches it. Counts are monotone, so these extremes all come from one row.
CREATE OR REPLACE MACRO sqleval__stage_neighbours(first__) AS TABLE
SELECT *,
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
FROM query_table(first__);

-- Flags the highest scores down to each step's cut. If the cut falls inside a tie, the tie's
-- positives are shared pro rata.
CREATE OR REPLACE MACRO sqleval__stage_cuts_2(first__) AS TABLE
SELECT * EXCLUDE (tp), cut AS flagged,
  COALESCE(last_tp + (next_tp - last_tp) * COALESCE(sqleval__clip((cut - last_reached)
          / NULLIF(next_reached - last_reached, 0), 0, 1), 0), pos_total) AS tp
FROM query_table(first__)
WHERE is_cut = 1;

-- The confusion matrix at each cut, and the counts of the band between it and the cut before.
CREATE OR REPLACE MACRO sqleval__stage_bands(first__) AS TABLE
SELECT *, step + 1 AS band, sqleval__clip(flagged - tp, 0, neg_total) AS fp,
  sqleval__clip(pos_total - tp, 0, pos_total) AS fn,
  sqleval__clip(neg_total - (flagged - tp), 0, neg_total) AS tn,
  flagged - COALESCE(MAX(flagged) OVER (PARTITION BY sqleval__part(group_1) ORDER BY flagged ASC,
        step ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS n,
  tp - COALESCE(MAX(tp) OVER (PARTITION BY sqleval__part(group_1) ORDER BY flagged ASC,
        step ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS positives,
  COALESCE(MIN(next_high) OVER (PARTITION BY sqleval__part(group_1) ORDER BY flagged ASC,
        step ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), highest) AS high
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_bands_2(first__) AS TABLE
SELECT *,
  CASE WHEN n > 1e-12 * ABS(flagged)
      THEN sqleval__clip(positives / NULLIF(n, 0), 0, 1) END AS rate
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_figures(first__, direction) AS TABLE
SELECT *,
  sqleval__signed(CASE WHEN (direction = 'lower') THEN high ELSE low END,
      (direction = 'lower')) AS least,
  sqleval__signed(CASE WHEN (direction = 'lower') THEN low ELSE high END,
      (direction = 'lower')) AS most,
  ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)) AS ks
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_metrics_4(first__) AS TABLE
SELECT *,
  -- Share of flagged cases that are positive.
  tp / NULLIF(tp + fp, 0) AS precision_value,
  -- Share of positives that are flagged.
  tp / NULLIF(tp + fn, 0) AS recall_value,
  -- How many times more positives are found than by flagging as many at random; chance is 1.
  tp / NULLIF(tp + fn, 0) / NULLIF((tp + fp) / NULLIF(tp + fp + fn + tn, 0), 0) AS lift_value
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_stacked_5(first__, second__) AS TABLE
SELECT * EXCLUDE (before, cut, fn, fp, high, highest, is_cut, last_reached, last_tp, low, neg_total, next_high, next_reached, next_tp, past, pos_total, reached, score_, short, step, swept, tn, tp, tp_before, whole)
FROM query_table(first__)
UNION ALL BY NAME
SELECT group_1, n_invalid
FROM query_table(second__);

CREATE OR REPLACE MACRO sqleval__stage_levels_2(first__, direction, bins) AS TABLE
SELECT *,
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
FROM query_table(first__);

-- The weight of each class, and the sum of the scores, in each bin that holds any cases.
CREATE OR REPLACE MACRO sqleval__stage_binned(first__) AS TABLE
SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_square) AS pos_square,
  SUM(neg_square) AS neg_square,
  SUM((pos + neg) * sqleval__as_probability(score_)) AS score_sum
FROM query_table(first__)
GROUP BY group_1, level;

CREATE OR REPLACE MACRO sqleval__stage_stacked_6(first__, second__) AS TABLE
SELECT * EXCLUDE (score_)
FROM query_table(first__)
UNION ALL BY NAME
SELECT *
FROM query_table(second__);

-- The mean score of each bin, beside the share of its cases that are positive.
CREATE OR REPLACE MACRO sqleval__stage_reliability(first__) AS TABLE
SELECT
  group_1, level AS bin, SUM(pos) + SUM(neg) AS n, SUM(pos) AS positives, SUM(neg) AS negatives,
  SUM(pos_square) AS pos_square, SUM(neg_square) AS neg_square,
  sqleval__clip(SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0), 0, 1) AS mean_score,
  SUM(pos) / NULLIF(SUM(pos) + SUM(neg), 0) AS rate
FROM query_table(first__)
WHERE level IS NOT NULL
GROUP BY group_1, level;

CREATE OR REPLACE MACRO sqleval__stage_edges(first__, direction, bins) AS TABLE
SELECT *,
  CASE WHEN (direction = 'lower') THEN bins + 1 - 1::DOUBLE - bin ELSE bin END
      / NULLIF(bins + 1 - 1::DOUBLE, 0) AS low,
  CASE WHEN (direction = 'lower') THEN bins + 1 - 1::DOUBLE - (bin + 1) ELSE bin + 1 END
      / NULLIF(bins + 1 - 1::DOUBLE, 0) AS high
FROM query_table(first__);

-- The effective sample size behind each bin's rate of positives. A class that no bin holds
-- borrows the other class's typical weight.
CREATE OR REPLACE MACRO sqleval__stage_calibration(first__) AS TABLE
SELECT *,
  COALESCE(pos_square / NULLIF(positives, 0),
      SUM(pos_square) OVER (PARTITION BY sqleval__part(group_1))
      / NULLIF(SUM(positives) OVER (PARTITION BY sqleval__part(group_1)), 0)) AS pos_weight,
  COALESCE(neg_square / NULLIF(negatives, 0),
      SUM(neg_square) OVER (PARTITION BY sqleval__part(group_1))
      / NULLIF(SUM(negatives) OVER (PARTITION BY sqleval__part(group_1)), 0)) AS neg_weight
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_calibration_2(first__) AS TABLE
SELECT *,
  sqleval__effective_size(rate, n, COALESCE(pos_weight, neg_weight),
      COALESCE(neg_weight, pos_weight)) AS rate_size
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_bounds(first__, ci_method) AS TABLE
SELECT *,
  -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
  CASE WHEN (ci_method = 'classic') THEN rate
      ELSE sqleval__discounted(rate, rate_size) END AS rate_hits,
  CASE WHEN (ci_method = 'classic') THEN 1 - rate
      ELSE sqleval__discounted(1 - rate, rate_size) END AS rate_misses
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_bounds_2(first__) AS TABLE
SELECT *,
  sqleval__wilson_low(rate_hits, rate_size, z) AS rate_low,
  1 - sqleval__wilson_low(rate_misses, rate_size, z) AS rate_high
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_improbable(first__) AS TABLE
SELECT * EXCLUDE (invalid),
  invalid OR (NOT is_unscored AND NOT COALESCE(score_ >= -0.0001::DOUBLE
        AND score_ <= 1.0001::DOUBLE, TRUE)) AS invalid
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_stacked_7(first__, second__) AS TABLE
SELECT * EXCLUDE (neg_square, neg_weight, negatives, pos_square, pos_weight, rate_hits, rate_misses, rate_size, z)
FROM query_table(first__)
UNION ALL BY NAME
SELECT group_1, n_invalid
FROM query_table(second__);

CREATE OR REPLACE MACRO sqleval__stage_totals_2(first__) AS TABLE
SELECT group_1, bin, SUM(pos) + SUM(neg) AS labeled_total,
  SUM(weight_ * rate_each) / NULLIF(SUM(pos) + SUM(neg), 0) AS rate_mean_of_each
FROM query_table(first__)
GROUP BY group_1, bin;

CREATE OR REPLACE MACRO sqleval__stage_with_totals(first__, second__) AS TABLE
SELECT sqleval__first.*, sqleval__second.* EXCLUDE (bin, group_1)
FROM query_table(first__) sqleval__first
LEFT JOIN query_table(second__) sqleval__second ON sqleval__first.group_1 IS NOT DISTINCT FROM sqleval__second.group_1
    AND sqleval__first.bin IS NOT DISTINCT FROM sqleval__second.bin;

CREATE OR REPLACE MACRO sqleval__stage_influences_8(first__) AS TABLE
SELECT *,
  -- A case's influence on a mean is its distance from that mean, over the weight of all the
  -- cases.
  sqleval__less(rate_each, rate_mean_of_each) / NULLIF(labeled_total, 0) AS rate_influence
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_units(first__) AS TABLE
SELECT
  group_1, bin, SUM(pos) AS pos_total, SUM(neg) AS neg_total, SUM(pos_square) AS pos_total_square,
  SUM(neg_square) AS neg_total_square,
  -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
  -- `pull` is how far they move it together.
  SUM(weight_ * rate_influence) AS rate_pull,
  SUM(square * rate_influence * rate_influence) AS rate_by_row
FROM query_table(first__)
GROUP BY group_1, bin, cluster_key;

CREATE OR REPLACE MACRO sqleval__stage_leverages_3(first__) AS TABLE
SELECT *,
  sqleval__leverage(pos_total + neg_total, pos_total_square + neg_total_square,
      SUM(pos_total + neg_total) OVER (PARTITION BY sqleval__part(group_1), bin)) AS among_labeled
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_pulls_3(first__, ci_method) AS TABLE
SELECT *,
  -- A large cluster draws the estimate towards itself, which hides its own influence. The
  -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
  -- 1985).
  CASE WHEN (ci_method = 'classic') THEN rate_pull ELSE rate_pull
      / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS rate_whole_pull
FROM query_table(first__);

-- Counts the clusters, and gives the degrees of freedom for each kind of case that a metric may
-- divide by. `cluster_size` is the mean number of cases of a class that share a cluster, for the
-- class in which that is smaller.
CREATE OR REPLACE MACRO sqleval__stage_clusters(first__) AS TABLE
SELECT group_1, bin,
  COALESCE(SUM(CASE WHEN pos_total + neg_total > 0 THEN 1::DOUBLE END), 0) AS clusters,
  SUM(pos_total * pos_total) / NULLIF(SUM(pos_total_square), 0) AS pos_cluster_size,
  SUM(neg_total * neg_total) / NULLIF(SUM(neg_total_square), 0) AS neg_cluster_size,
  SUM((pos_total + neg_total) * among_labeled)
      / NULLIF(SUM(pos_total + neg_total), 0) AS labeled_crowding,
  SUM(rate_by_row) AS rate_by_row, SUM(rate_pull_squares) AS rate_pull_squares
FROM query_table(first__)
GROUP BY group_1, bin;

CREATE OR REPLACE MACRO sqleval__stage_clusters_2(first__, ci_method) AS TABLE
SELECT *,
  LEAST(COALESCE(pos_cluster_size, neg_cluster_size),
      COALESCE(neg_cluster_size, pos_cluster_size)) AS cluster_size,
  clusters - 1 AS equal_freedom,
  sqleval__freedom(labeled_crowding, clusters, (ci_method = 'classic')) AS among_labeled_freedom
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_student(first__, ci, ci_method) AS TABLE
SELECT *,
  -- Sets z to the quantile of Student's t. With 1 or 2 degrees of freedom it has a closed form.
  -- With more, Hill's series gives it to five digits, at a confidence of up to 0.999.
  sqleval__z(ci, ci_method) * sqleval__z(ci, ci_method) AS among_positives_z2,
  CASE WHEN among_labeled_freedom >= 1
      THEN among_labeled_freedom - 0.5::DOUBLE END AS among_labeled_t_a,
  CASE WHEN equal_freedom >= 1 THEN equal_freedom - 0.5::DOUBLE END AS equal_t_a
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_student_2(first__) AS TABLE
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
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_student_3(first__) AS TABLE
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
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_student_4(first__) AS TABLE
SELECT *,
  sqleval__clip(among_positives_z2 * among_labeled_t_series * among_labeled_t_series
      / NULLIF(among_labeled_t_a, 0), 0, 200) AS among_labeled_t_log,
  sqleval__clip(among_positives_z2 * equal_t_series * equal_t_series / NULLIF(equal_t_a, 0), 0,
      200) AS equal_t_log
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_student_5(first__, ci) AS TABLE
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
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_effects(first__, ci_method) AS TABLE
SELECT *,
  -- The design effect (Kish 1965): the variance with clusters over that of independent rows. The
  -- adjusted method keeps it at 1 or more. If the rows show no variance, it is the cluster size,
  -- so that each cluster counts as one case.
  CASE WHEN rate_by_row > POWER(1e-09 * rate, 2)
      THEN sqleval__clustered(rate_pull_squares, clusters, (ci_method = 'classic'))
      / NULLIF(rate_by_row, 0) ELSE cluster_size END AS rate_observed_effect
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_effects_2(first__, ci_method) AS TABLE
SELECT *,
  CASE WHEN (ci_method = 'classic') THEN rate_observed_effect ELSE sqleval__with_excess(1,
        rate_observed_effect, among_labeled_z / NULLIF(equal_z, 0)) END AS rate_effect
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_bounds_3(first__, ci_method) AS TABLE
SELECT *,
  -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
  CASE WHEN (ci_method = 'classic') THEN rate
      ELSE sqleval__discounted(rate, rate_size / NULLIF(rate_effect, 0)) END AS rate_hits,
  CASE WHEN (ci_method = 'classic') THEN 1 - rate
      ELSE sqleval__discounted(1 - rate, rate_size / NULLIF(rate_effect, 0)) END AS rate_misses
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_bounds_4(first__) AS TABLE
SELECT *,
  sqleval__wilson_low(rate_hits, rate_size / NULLIF(rate_effect, 0), equal_z) AS rate_low,
  1 - sqleval__wilson_low(rate_misses, rate_size / NULLIF(rate_effect, 0), equal_z) AS rate_high
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_stacked_8(first__, second__) AS TABLE
SELECT * EXCLUDE (among_labeled_freedom, among_labeled_t_a, among_labeled_t_b, among_labeled_t_log, among_labeled_t_series, among_labeled_t_tail, among_labeled_z, among_positives_z2, cluster_size, equal_freedom, equal_t_a, equal_t_b, equal_t_log, equal_t_series, equal_t_tail, equal_z, labeled_crowding, neg_cluster_size, neg_square, neg_weight, negatives, pos_cluster_size, pos_square, pos_weight, rate_by_row, rate_effect, rate_hits, rate_misses, rate_observed_effect, rate_pull_squares, rate_size)
FROM query_table(first__)
UNION ALL BY NAME
SELECT group_1, n_invalid
FROM query_table(second__);

-- The weight of each class at each distinct score, or in each bucket of scores.
CREATE OR REPLACE MACRO sqleval__stage_tally(first__) AS TABLE
SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_square) AS pos_square,
  SUM(neg_square) AS neg_square
FROM query_table(first__)
GROUP BY group_1, level;

CREATE OR REPLACE MACRO sqleval__stage_empty_group_2(first__) AS TABLE
SELECT
  group_1, CAST(NULL AS DOUBLE) AS score_, 0::DOUBLE AS pos, 0::DOUBLE AS neg, 0::DOUBLE AS tp,
  0::DOUBLE AS fp, 0::DOUBLE AS fn, 0::DOUBLE AS tn
FROM query_table(first__)
WHERE n_missing > 0 AND pos_total + neg_total = 0;

-- Assigns the scores to bins of equal weight. Tied cases all go to the bin in which the tie
-- starts.
CREATE OR REPLACE MACRO sqleval__stage_quantiles(first__, bins) AS TABLE
SELECT *,
  sqleval__clip(FLOOR((fn + tn) * bins / NULLIF(tp + fp + fn + tn, 0) + 1e-09), 0,
      bins - 1) AS level
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_binned_2(first__) AS TABLE
SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_square) AS pos_square,
  SUM(neg_square) AS neg_square,
  SUM((pos + neg) * sqleval__as_probability(score_)) AS score_sum,
  sqleval__clip(MIN(score_), 0, 1) AS low, sqleval__clip(MAX(score_), 0, 1) AS high
FROM query_table(first__)
GROUP BY group_1, level;

CREATE OR REPLACE MACRO sqleval__stage_reliability_2(first__) AS TABLE
SELECT group_1, level AS bin, MIN(low) AS low, MAX(high) AS high, SUM(pos) + SUM(neg) AS n,
  SUM(pos) AS positives, SUM(neg) AS negatives, SUM(pos_square) AS pos_square,
  SUM(neg_square) AS neg_square,
  sqleval__clip(SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0), 0, 1) AS mean_score,
  SUM(pos) / NULLIF(SUM(pos) + SUM(neg), 0) AS rate
FROM query_table(first__)
WHERE level IS NOT NULL
GROUP BY group_1, level;

-- One code for each class, however it is spelled: yes, true and 1.0 are all 1.
CREATE OR REPLACE MACRO sqleval__stage_coded(first__, match_case) AS TABLE
SELECT *,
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
FROM query_table(first__);

CREATE OR REPLACE MACRO sqleval__stage_observations(first__) AS TABLE
SELECT *,
  -- The outcome, or NULL on a row that is left out.
  CASE WHEN NOT missing AND NOT invalid THEN outcome END AS y,
  CASE WHEN NOT missing AND NOT invalid AND case_weight * given_cases > 0
      THEN given_score END AS score_,
  -- A case that lacks only its label can still be flagged, so it uses up part of a budget.
  CASE WHEN label_ IS NULL AND NOT incomplete AND NOT invalid AND case_weight * given_cases > 0
      THEN given_score END AS unlabeled_score,
  CASE WHEN NOT invalid THEN other_label END AS other
FROM query_table(first__);

-- The observations. With no groups there is one more row, which stands for no cases, so that an
-- empty source still has a result.
CREATE OR REPLACE MACRO sqleval__rows(
  source, label, score, weight, count, positive, direction, match_case, groups, taken, cluster := NULL,
  cost_fp := NULL, cost_fn := NULL, per := [], top := NULL, baseline := NULL, unscored := NULL, is_paired := false
) AS TABLE
WITH sqleval__named_columns AS (
  SELECT
    CASE WHEN TYPEOF(COLUMNS(list_distinct(sqleval__list(groups) || sqleval__list(per) || ['sqleval__unit']))) IN ('FLOAT',
            'DOUBLE')
          AND COLUMNS(list_distinct(sqleval__list(groups) || sqleval__list(per) || ['sqleval__unit']))::TEXT LIKE '%nan'
          THEN NULL
          ELSE COLUMNS(list_distinct(sqleval__list(groups) || sqleval__list(per) || ['sqleval__unit']))
          END AS "\0",
    CASE WHEN sqleval__extra IS NULL THEN label END AS sqleval__label,
    COLUMNS([sqleval__cost_column(cost_fp)])::DOUBLE + sqleval__cost_number(cost_fp) AS sqleval__cost_fp,
    COLUMNS([sqleval__cost_column(cost_fn)])::DOUBLE + sqleval__cost_number(cost_fn) AS sqleval__cost_fn,
    score AS sqleval__score,
    baseline AS sqleval__baseline,
    COLUMNS([coalesce(cluster, 'sqleval__unit')]) AS sqleval__cluster,
    CASE
      WHEN sqleval__given(weight) THEN weight::DOUBLE
      WHEN sqleval__given(count) THEN coalesce(sqleval_weight::DOUBLE, 1)
      ELSE 1
    END AS sqleval__weight,
    CASE WHEN sqleval__extra THEN 0 WHEN sqleval__given(count) THEN count::DOUBLE ELSE 1 END AS sqleval__count
  FROM (
    SELECT *, coalesce(sqleval__unit(weight), sqleval__unit(sqleval_weight), sqleval__unit(top)) AS sqleval__unit
    FROM (
      FROM query_table(source)
      UNION ALL BY NAME
      SELECT NULL AS sqleval_weight, true AS sqleval__extra WHERE len(sqleval__list(groups)) = 0
    )
    -- DuckDB reads a union in one thread to keep its order, unless a join has given that up.
    WHERE coalesce(sqleval__extra, true) IN (SELECT unnest([true]))
  )
  WHERE sqleval__bare(label) AND sqleval__bare(score) AND sqleval__bare(baseline)
),
sqleval__given_columns AS (
  SELECT
    struct_pack(*COLUMNS(list_append(sqleval__list(groups), 'sqleval__unit'))) AS group_1,
    struct_pack(*COLUMNS(list_append(sqleval__list(per), 'sqleval__unit'))) AS per_1,
    sqleval__label AS in_label, sqleval__score AS in_model_1, sqleval__baseline AS in_baseline,
    sqleval__weight AS in_weight, sqleval__count AS in_count,
    sqleval__cluster AS in_cluster, sqleval__cost_fp AS in_cost_fp, sqleval__cost_fn AS in_cost_fn
  FROM sqleval__named_columns
),
sqleval__of_one AS (
  WITH
  sqleval__source AS (
    SELECT
      group_1, per_1, in_label, in_weight, in_count, in_cluster, in_cost_fp, in_cost_fn, in_model_1
    FROM sqleval__given_columns
  ),
  sqleval__inputs AS (FROM sqleval__source
    SELECT group_1, per_1,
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
  ),
  -- NaN is missing, and a higher score always means positive.
  sqleval__cleaned AS (FROM sqleval__inputs
    SELECT *,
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
  ),
  sqleval__coded AS (FROM sqleval__stage_coded('sqleval__cleaned', match_case)),
  -- Whether each case is positive, and whether it holds a value that has no meaning.
  sqleval__outcomes AS (FROM sqleval__coded
    SELECT *, FALSE AS is_unscored,
      CASE WHEN label_ = positive_ THEN cost_fn_ ELSE cost_fp_ END AS price,
      label_ = positive_ AS outcome,
      CASE WHEN label_ <> positive_ THEN label_ END AS other_label,
      cluster_key IS NULL OR CASE WHEN label_ IS NULL THEN 0
          ELSE CASE WHEN label_ = positive_ THEN cost_fn_ ELSE cost_fp_ END END IS NULL AS incomplete,
      too_long OR (trim(positive::TEXT) IS NULL AND label_ NOT IN ('1', '0', '-1'))
          OR sqleval__bad_weight(CASE WHEN label_ = positive_ THEN cost_fn_
            ELSE cost_fp_ END) AS refused
  ),
  -- Marks the rows that lack a value (missing), and those whose values have no meaning (invalid).
  sqleval__observations AS (FROM sqleval__outcomes
    SELECT *,
      label_ IS NULL OR given_score IS NULL OR case_weight IS NULL OR given_cases IS NULL
          OR incomplete AS missing,
      COALESCE(refused OR (case_weight < 0 OR case_weight > 1e+100)
          OR sqleval__bad_count(given_cases), FALSE) AS invalid,
      COALESCE(given_cases, 1) AS cases, case_weight * given_cases AS weight_,
      -- Intervals need the squared weights: count repeats a row, and weight scales it.
      case_weight * case_weight * given_cases AS square,
      case_weight * given_cases * price AS cost
  ),
  sqleval__observations_2 AS (FROM sqleval__stage_observations('sqleval__observations')),
  sqleval__classes AS (FROM sqleval__observations_2
    SELECT *, score_ AS level, sqleval__as_probability(score_) AS probability,
      CASE WHEN y THEN weight_ ELSE 0 END AS pos, CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg,
      CASE WHEN y THEN square ELSE 0 END AS pos_square,
      CASE WHEN NOT y THEN square ELSE 0 END AS neg_square,
      CASE WHEN y THEN cost ELSE 0 END AS pos_cost,
      CASE WHEN NOT y THEN cost ELSE 0 END AS neg_cost
  )
  SELECT group_1, per_1, cluster_key, float32, case_weight, letters, is_unscored, outcome, missing,
    invalid, cases, weight_, square, cost, y, score_, unlabeled_score, other, level, probability, pos,
    neg, pos_square, neg_square, pos_cost, neg_cost
  FROM sqleval__classes
),
sqleval__of_pair AS (
  WITH
  sqleval__source AS (
    SELECT group_1, per_1, in_label, in_weight, in_count, in_cluster, in_baseline, in_model_1
    FROM sqleval__given_columns
  ),
  sqleval__inputs AS (FROM sqleval__source
    SELECT group_1, per_1,
      IF(TYPEOF(in_label) SIMILAR TO '[A-Z]*INT(EGER)?|BOOLEAN', in_label::TEXT,
          NULLIF(TRIM(in_label::TEXT), '')) AS label_spelled,
      IF(TYPEOF(in_weight) ^@ 'DECIMAL', in_weight::TEXT::DOUBLE, in_weight::DOUBLE) AS read_weight,
      IF(TYPEOF(in_count) ^@ 'DECIMAL', in_count::TEXT::DOUBLE, in_count::DOUBLE) AS read_count,
      CASE WHEN TYPEOF(in_cluster) IN ('FLOAT', 'DOUBLE') AND in_cluster::TEXT LIKE '%nan' THEN NULL
          ELSE in_cluster END AS cluster_key,
      IF(TYPEOF(in_baseline) ^@ 'DECIMAL', in_baseline::TEXT::DOUBLE,
          in_baseline::DOUBLE) AS baseline_read_score,
      (TYPEOF(in_baseline) = 'FLOAT') AS baseline_float32,
      CASE WHEN ABS(CAST(in_baseline AS DOUBLE)) >= '9007199254740992'::DOUBLE
          THEN RTRIM(TRIM(CAST(in_baseline AS TEXT)), '0123456789-') = ''
          ELSE FALSE END AS baseline_too_long,
      IF(TYPEOF(in_model_1) ^@ 'DECIMAL', in_model_1::TEXT::DOUBLE, in_model_1::DOUBLE) AS read_score,
      (TYPEOF(in_model_1) = 'FLOAT') AS float32,
      CASE WHEN ABS(CAST(in_model_1 AS DOUBLE)) >= '9007199254740992'::DOUBLE
          THEN RTRIM(TRIM(CAST(in_model_1 AS TEXT)), '0123456789-') = '' ELSE FALSE END AS too_long
  ),
  sqleval__cleaned AS (FROM sqleval__inputs
    SELECT *,
      CASE WHEN (ISFINITE(read_weight) OR ISINF(read_weight)) THEN read_weight END AS case_weight,
      CASE WHEN (ISFINITE(read_count) OR ISINF(read_count)) THEN read_count END AS given_cases,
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
      CASE WHEN coalesce(unscored = 'last', false)
          THEN COALESCE(CASE WHEN sqleval__signed(CASE WHEN (ISFINITE(read_score) OR ISINF(read_score))
                  THEN read_score END, (direction = 'lower')) < -1.7976931348623157e+308
              THEN -1.7976931348623157e+308 ELSE sqleval__signed(CASE WHEN (ISFINITE(read_score)
                    OR ISINF(read_score)) THEN read_score END, (direction = 'lower')) END,
            CAST('-Infinity' AS DOUBLE)) ELSE sqleval__signed(CASE WHEN (ISFINITE(read_score)
                OR ISINF(read_score)) THEN read_score END, (direction = 'lower')) END AS given_score,
      CASE WHEN coalesce(unscored = 'last', false)
          THEN COALESCE(CASE WHEN sqleval__signed(CASE WHEN (ISFINITE(baseline_read_score)
                    OR ISINF(baseline_read_score)) THEN baseline_read_score END, (direction = 'lower'))
              < -1.7976931348623157e+308 THEN -1.7976931348623157e+308
              ELSE sqleval__signed(CASE WHEN (ISFINITE(baseline_read_score)
                    OR ISINF(baseline_read_score)) THEN baseline_read_score END, (direction = 'lower'))
              END, CAST('-Infinity' AS DOUBLE))
          ELSE sqleval__signed(CASE WHEN (ISFINITE(baseline_read_score) OR ISINF(baseline_read_score))
              THEN baseline_read_score END, (direction = 'lower')) END AS baseline_,
      CASE WHEN label_spelled IN ('0', '1') THEN label_spelled
          WHEN LOWER(trim(positive::TEXT)) = 'nan' OR LOWER(label_spelled) NOT IN ('nan', '-nan')
          THEN LOWER(label_spelled) END AS label_folded,
      COALESCE(LOWER(trim(positive::TEXT)) IN ('1', '0', 'true', 'false', 'yes', 'no'),
          TRUE) AS reads_letters
  ),
  sqleval__coded AS (FROM sqleval__stage_coded('sqleval__cleaned', match_case)),
  sqleval__outcomes AS (FROM sqleval__coded
    SELECT *,
      coalesce(unscored = 'last', false) AND given_score = CAST('-Infinity' AS DOUBLE) AS is_unscored,
      label_ = positive_ AS outcome,
      CASE WHEN label_ <> positive_ THEN label_ END AS other_label,
      baseline_ IS NULL OR cluster_key IS NULL AS incomplete,
      too_long OR baseline_too_long OR (trim(positive::TEXT) IS NULL
          AND label_ NOT IN ('1', '0', '-1')) AS refused
  ),
  sqleval__observations AS (FROM sqleval__outcomes
    SELECT *,
      label_ IS NULL OR given_score IS NULL OR case_weight IS NULL OR given_cases IS NULL
          OR incomplete AS missing,
      COALESCE(refused OR (case_weight < 0 OR case_weight > 1e+100)
          OR sqleval__bad_count(given_cases), FALSE) AS invalid,
      COALESCE(given_cases, 1) AS cases, case_weight * given_cases AS weight_,
      -- Intervals need the squared weights: count repeats a row, and weight scales it.
      case_weight * case_weight * given_cases AS square
  ),
  sqleval__observations_2 AS (FROM sqleval__stage_observations('sqleval__observations')),
  sqleval__paired AS (FROM sqleval__observations_2
    SELECT *,
      CASE WHEN score_ IS NOT NULL THEN baseline_ END AS baseline_score,
      CASE WHEN unlabeled_score IS NOT NULL THEN baseline_ END AS baseline_unlabeled_score,
      coalesce(unscored = 'last', false)
          AND baseline_ = CAST('-Infinity' AS DOUBLE) AS baseline_is_unscored
  )
  SELECT group_1, per_1, cluster_key, baseline_float32, float32, case_weight, given_score, baseline_,
    letters, is_unscored, missing, invalid, cases, weight_, square, y, score_, unlabeled_score, other,
    baseline_score, baseline_unlabeled_score, baseline_is_unscored
  FROM sqleval__paired
)
FROM query_table(if(is_paired, 'sqleval__of_pair', 'sqleval__of_one'))
-- The type of this column shows whether the call has a weight or a count, before any row is read.
LEFT JOIN (SELECT sqleval__unit(weight) + sqleval__unit(count) AS amounts FROM query_table(source) LIMIT 0) ON true
WHERE sqleval__free(sqleval__list(groups), taken);

CREATE OR REPLACE MACRO sqleval__estimates(
  source, label, score, groups, weight, count, threshold, top, per, positive, direction, beta, max_fpr, match_case,
  ci, ci_method, cluster, taken
) AS TABLE
WITH
sqleval__observations AS (
  SELECT group_1, per_1, cluster_key, float32, case_weight, letters, is_unscored, outcome, missing,
    invalid, cases, weight_, square, y, score_, unlabeled_score, other, probability, pos, neg,
    pos_square, neg_square, amounts
  FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups, taken, cluster := cluster, per := per, top := top)
),
sqleval__all_scored AS (FROM sqleval__stage_all_scored('sqleval__observations')),
sqleval__classes AS (FROM sqleval__all_scored
  SELECT group_1, per_1, score_, CASE WHEN y THEN weight_ ELSE 0 END AS pos,
    CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg
),
sqleval__scored AS (SELECT * FROM sqleval__classes WHERE score_ IS NOT NULL),
sqleval__ranged AS (FROM sqleval__stage_ranged('sqleval__scored')),
sqleval__coarse AS (SELECT *, score_range AS level FROM sqleval__ranged),
sqleval__tally AS (FROM sqleval__coarse
  SELECT group_1, per_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, MIN(score_) AS low
  GROUP BY group_1, per_1, level
),
sqleval__sweep AS (FROM sqleval__stage_sweep('sqleval__tally')),
sqleval__ranges AS (FROM sqleval__stage_ranges('sqleval__sweep', top, ci)),
sqleval__with_ranges AS (FROM sqleval__stage_with_ranges('sqleval__ranged', 'sqleval__ranges')),
sqleval__opened AS (SELECT *, CASE WHEN is_touched THEN score_ ELSE range_low END AS level FROM sqleval__with_ranges),
sqleval__tally_2 AS (FROM sqleval__opened
  SELECT group_1, per_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
  GROUP BY group_1, per_1, level
),
sqleval__sweep_2 AS (FROM sqleval__stage_sweep('sqleval__tally_2')),
sqleval__near_cuts AS (FROM sqleval__stage_near_cuts('sqleval__sweep_2', top, ci)),
-- Places each score against the budget, which is $count cases plus a $share of all the cases.
-- `before` is the weight of the cases above the score.
sqleval__places AS (SELECT *, tp + fp + (fn + tn) AS cases, tp + fp - pos - neg AS before FROM sqleval__near_cuts),
sqleval__places_2 AS (FROM sqleval__stage_places('sqleval__places', top)),
sqleval__places_3 AS (FROM sqleval__stage_places_2('sqleval__places_2', ci)),
sqleval__cuts AS (FROM sqleval__stage_cuts('sqleval__places_3')),
sqleval__with_cuts AS (FROM sqleval__stage_with_cuts('sqleval__observations', 'sqleval__cuts')),
sqleval__budget_flags AS (FROM sqleval__stage_budget_flags('sqleval__with_cuts')),
sqleval__budget_flags_2 AS (FROM sqleval__budget_flags
  SELECT *,
    CASE WHEN unlabeled_score IS NOT NULL THEN flag END AS unlabeled_flag
),
sqleval__flags AS (FROM sqleval__observations
  SELECT *,
    score_ >= sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
        (direction = 'lower')) AS flagged,
    CAST(CAST(unlabeled_score >= sqleval__signed(sqleval__as_stored(sqleval__cut(threshold),
              float32), (direction = 'lower')) AS INT) AS DOUBLE) AS unlabeled_flag
),
sqleval__flag_shares AS (FROM sqleval__flags
  SELECT *,
    COALESCE(CAST(CAST(flagged AS INT) AS DOUBLE), unlabeled_flag) AS flag
),
sqleval__padded AS (SELECT *, CAST(NULL AS DOUBLE) AS edge_rate FROM sqleval__flag_shares),
sqleval__either AS (FROM (
  FROM query_table(if((top IS NOT NULL), 'sqleval__budget_flags_2', 'sqleval__padded'))
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['cut_score', 'cut_share', 'flagged', 'per_1']))),
sqleval__losses AS (FROM sqleval__stage_losses('sqleval__either', direction)),
sqleval__confusion AS (FROM sqleval__losses
  SELECT group_1,
    COALESCE(SUM(CASE WHEN y THEN weight_ * flag END), 0) AS tp,
    COALESCE(SUM(CASE WHEN NOT y THEN weight_ * flag END), 0) AS fp,
    COALESCE(SUM(CASE WHEN y THEN weight_ * (1 - flag) END), 0) AS fn,
    COALESCE(SUM(CASE WHEN NOT y THEN weight_ * (1 - flag) END), 0) AS tn,
    COALESCE(SUM(CASE WHEN y THEN square * flag END), 0) AS tp_square,
    COALESCE(SUM(CASE WHEN NOT y THEN square * flag END), 0) AS fp_square,
    COALESCE(SUM(CASE WHEN y THEN square * (1 - flag) END), 0) AS fn_square,
    COALESCE(SUM(CASE WHEN NOT y THEN square * (1 - flag) END), 0) AS tn_square,
    COALESCE(SUM(CASE WHEN y AND score_ IS NOT NULL THEN cases * flag END), 0) AS tp_cases,
    COALESCE(SUM(CASE WHEN NOT y AND score_ IS NOT NULL THEN cases * flag END), 0) AS fp_cases,
    COALESCE(SUM(CASE WHEN y AND score_ IS NOT NULL THEN cases * (1 - flag) END), 0) AS fn_cases,
    COALESCE(SUM(CASE WHEN NOT y AND score_ IS NOT NULL THEN cases * (1 - flag) END),
        0) AS tn_cases,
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
    COALESCE(SUM(CASE WHEN outcome AND NOT invalid THEN cases END), 0) AS known_positives,
    COALESCE(SUM(CASE WHEN NOT outcome AND NOT invalid THEN cases END), 0) AS known_negatives,
    COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing,
    COALESCE(SUM(CASE WHEN invalid THEN 1::DOUBLE END), 0) AS n_refused,
    COALESCE(SUM(CASE WHEN other IS NOT NULL THEN 1::DOUBLE END), 0) AS n_other,
    MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
    MAX(letters) AS letters_high,
    MIN(CASE WHEN NOT is_unscored THEN score_ END) AS score_low,
    MAX(CASE WHEN NOT is_unscored THEN score_ END) AS score_high,
    COALESCE(SUM(CASE WHEN NOT y THEN weight_ * score_ END), 0) AS neg_scores,
    COALESCE(SUM(CASE WHEN y THEN square * flag * (1 - flag) END), 0) AS pos_ties,
    COALESCE(SUM(CASE WHEN NOT y THEN square * flag * (1 - flag) END), 0) AS neg_ties,
    COALESCE(SUM(CASE WHEN y IS NOT NULL AND edge_rate IS NOT NULL THEN weight_ * flag END),
        0) AS displacing,
    COALESCE(SUM(weight_ * flag * edge_rate), 0) AS displaced_pos,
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
          ELSE probability * (1 - probability) END) AS bins_noise_sum_10,
    SUM(weight_ * probability) AS expected_weight, SUM(pos_square) AS positive_squares,
    SUM(pos_square * probability) AS oe_ratio_variance_sum,
    SUM(square * POWER(probability, 2)) AS oe_ratio_variance_sum_2,
    SUM(neg_square) AS oe_ratio_size_sum,
    SUM(weight_ * sqleval__any_probability(score_, unlabeled_score)) AS any_scores,
    SUM(CASE WHEN COALESCE(score_, unlabeled_score) IS NOT NULL THEN weight_ END) AS any_weight,
    SUM(square * POWER(sqleval__any_probability(score_, unlabeled_score),
          2)) AS mean_score_variance_sum,
    SUM(square * sqleval__any_probability(score_, unlabeled_score)) AS mean_score_variance_sum_2,
    SUM(CASE WHEN COALESCE(score_, unlabeled_score) IS NOT NULL
          THEN square END) AS mean_score_variance_filter,
    MIN(unlabeled_score) AS unlabeled_low, MAX(unlabeled_score) AS unlabeled_high
  GROUP BY group_1
),
sqleval__chosen AS (SELECT group_1, y, score_ FROM sqleval__losses WHERE (typeof(amounts) = 'BIGINT')),
sqleval__chosen_2 AS (SELECT group_1, y, score_ FROM sqleval__chosen WHERE NOT (len(sqleval__list(groups)) = 0)),
sqleval__ranks AS (FROM sqleval__stage_ranks('sqleval__chosen_2')),
sqleval__chosen_3 AS (SELECT group_1, y, score_ FROM sqleval__chosen WHERE (len(sqleval__list(groups)) = 0)),
sqleval__ranks_2 AS (FROM sqleval__stage_ranks_2('sqleval__chosen_3')),
sqleval__stacked AS (FROM sqleval__stage_stacked('sqleval__ranks', 'sqleval__ranks_2')),
sqleval__ranks_tally AS (FROM sqleval__stage_ranks_tally('sqleval__stacked')),
sqleval__with_confusion AS (FROM (
  SELECT sqleval__ranks_tally.*, sqleval__confusion.* EXCLUDE (group_1)
  FROM sqleval__ranks_tally
  JOIN sqleval__confusion ON sqleval__ranks_tally.group_1 IS NOT DISTINCT FROM sqleval__confusion.group_1
) SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['above', 'group_1', 'neg_total', 'pos', 'pos_total', 'reached', 'score_']))),
sqleval__ranks_sweep AS (FROM sqleval__with_confusion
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
),
sqleval__squares AS (FROM sqleval__ranks_sweep
  SELECT *, pos AS pos_square, neg AS neg_square, fp AS fp_square, tn AS tn_square
),
sqleval__chosen_4 AS (SELECT * FROM sqleval__losses WHERE NOT (typeof(amounts) = 'BIGINT')),
sqleval__buckets AS (FROM sqleval__stage_buckets('sqleval__chosen_4')),
-- Marks the negatives that tie with their bucket's positives.
sqleval__levels AS (FROM sqleval__buckets
  SELECT *, bucket AS level,
    CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied,
    CASE WHEN score_ = bucket THEN neg_square ELSE 0 END AS tied_square
),
sqleval__tally_3 AS (FROM sqleval__levels
  SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_square) AS pos_square,
    SUM(neg_square) AS neg_square, SUM(tied) AS tied, SUM(tied_square) AS tied_square
  GROUP BY group_1, level
),
sqleval__sweep_3 AS (FROM sqleval__tally_3
  SELECT *,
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
),
-- Of a bucket's negatives, only those at its own score tie with its positives.
sqleval__ties AS (SELECT * EXCLUDE (neg, neg_square), tied AS neg, tied_square AS neg_square FROM sqleval__sweep_3),
sqleval__stacked_2 AS (
  SELECT *
  FROM sqleval__squares
  UNION ALL BY NAME
  SELECT * EXCLUDE (tied, tied_square)
  FROM sqleval__ties
),
sqleval__level_influences AS (FROM sqleval__stacked_2
  SELECT *,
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
),
sqleval__ranking AS (FROM sqleval__level_influences
  SELECT group_1, SUM(pos * (tn + neg / 2)) AS pairs_won, MAX(fp + tn) AS negatives,
    SUM(pos_square * placement * placement) AS pos_placements_squared,
    SUM(pos * placement) AS placements, SUM(pos_square * placement) AS pos_placements,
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
  GROUP BY group_1
),
sqleval__with_ranking AS (
  SELECT sqleval__confusion.*, sqleval__ranking.* EXCLUDE (group_1)
  FROM sqleval__confusion
  LEFT JOIN sqleval__ranking ON sqleval__confusion.group_1 IS NOT DISTINCT FROM sqleval__ranking.group_1
),
sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__with_ranking')),
sqleval__audit AS (FROM sqleval__stage_audit('sqleval__labels_across')),
sqleval__guards AS (FROM sqleval__stage_guards('sqleval__audit', direction, threshold)),
sqleval__metrics AS (FROM sqleval__stage_metrics('sqleval__guards', direction, threshold, beta, max_fpr)),
sqleval__in_range AS (FROM sqleval__stage_in_range('sqleval__metrics')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_filter', '@_raw', '@_sum', '@_sum_10', '@_sum_2', '@_sum_3', '@_sum_4', '@_sum_5', '@_sum_6', '@_sum_7', '@_sum_8', '@_sum_9', 'has_probabilities', 'has_threshold', 'is_valid', 'labels_differ', 'letters_high', 'letters_low', 'n_other', 'n_refused', 'other_high', 'other_low', 'pairs_tied', 'pairs_won', 'pairs_won_early', 'score_high', 'score_low', 'unlabeled_high', 'unlabeled_low']))
),
-- A case that a budget flags in part lies in two cells, with a part of its weight in each. This
-- gives each cell the square of its own part. `pos_ties` and `neg_ties` hold their products.
sqleval__ties_2 AS (FROM sqleval__in_range
  SELECT * EXCLUDE (fn_square, fp_square, neg_ties, pos_ties, tn_square, tp_square),
    CASE WHEN (ci_method = 'classic') THEN tp_square ELSE tp_square - pos_ties END AS tp_square,
    CASE WHEN (ci_method = 'classic') THEN fp_square ELSE fp_square - neg_ties END AS fp_square,
    CASE WHEN (ci_method = 'classic') THEN fn_square ELSE fn_square - pos_ties END AS fn_square,
    CASE WHEN (ci_method = 'classic') THEN tn_square ELSE tn_square - neg_ties END AS tn_square,
    CASE WHEN (ci_method = 'classic') THEN 0 ELSE pos_ties END AS pos_ties,
    CASE WHEN (ci_method = 'classic') THEN 0 ELSE neg_ties END AS neg_ties
),
sqleval__either_2 AS (FROM query_table(if((top IS NOT NULL), 'sqleval__ties_2', 'sqleval__in_range'))),
sqleval__sizes AS (FROM sqleval__either_2
  SELECT *, pos_total + neg_total AS whole,
    pos_total_square + neg_total_square AS whole_square,
    pos_total_square / NULLIF(pos_total, 0) AS pos_typical,
    neg_total_square / NULLIF(neg_total, 0) AS neg_typical,
    tp_square / NULLIF(tp, 0) AS tp_seen, fp_square / NULLIF(fp, 0) AS fp_seen,
    fn_square / NULLIF(fn, 0) AS fn_seen, tn_square / NULLIF(tn, 0) AS tn_seen,
    COALESCE(uf_square / NULLIF(uf, 0), lightest, 1::DOUBLE) AS uf_typical,
    COALESCE(uu_square / NULLIF(uu, 0), lightest, 1::DOUBLE) AS uu_typical
),
sqleval__sizes_2 AS (FROM sqleval__sizes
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
),
sqleval__sizes_3 AS (FROM sqleval__sizes_2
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
),
-- The counts at which slopes are taken: with one more case in each cell (Agresti and Caffo 2000).
sqleval__smoothed AS (FROM sqleval__sizes_3
  SELECT *,
    CASE WHEN (ci_method = 'classic') THEN tp
        ELSE sqleval__smoothed(tp, tp_likely, pos_total, fn_likely) END AS tp_mid,
    CASE WHEN (ci_method = 'classic') THEN fp
        ELSE sqleval__smoothed(fp, fp_likely, neg_total, tn_likely) END AS fp_mid,
    CASE WHEN (ci_method = 'classic') THEN fn
        ELSE sqleval__smoothed(fn, fn_likely, pos_total, tp_likely) END AS fn_mid,
    CASE WHEN (ci_method = 'classic') THEN tn
        ELSE sqleval__smoothed(tn, tn_likely, neg_total, fp_likely) END AS tn_mid,
    uf AS uf_mid, uu AS uu_mid
),
sqleval__steps AS (FROM sqleval__stage_steps('sqleval__smoothed')),
sqleval__slopes AS (FROM sqleval__stage_slopes('sqleval__steps', direction, threshold, beta)),
-- A variance, or the number of cases behind a share.
sqleval__spreads AS (FROM (
  SELECT * NOT GLOB '*__[0-9]*',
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
    positives / NULLIF(positives + neg_weight, 0) AS oe_ratio_share,
    (positives + neg_weight) / NULLIF(expected_weight, 0) AS oe_ratio_scale,
    sqleval__ratio_variance(positives / NULLIF(expected_weight, 0), expected_weight,
        positive_squares, oe_ratio_variance_sum, oe_ratio_variance_sum_2) AS oe_ratio_variance,
    sqleval__observed_size(sqleval__ratio_variance(positives / NULLIF(expected_weight, 0),
          expected_weight, positive_squares, oe_ratio_variance_sum, oe_ratio_variance_sum_2)
        * POWER(expected_weight, 2), positives, neg_weight, positive_squares,
        oe_ratio_size_sum) AS oe_ratio_size,
    any_scores / NULLIF(any_weight, 0) AS mean_score_share,
    1 AS mean_score_scale,
    sqleval__mean_variance(any_scores / NULLIF(any_weight, 0), any_weight, mean_score_variance_sum,
        mean_score_variance_sum_2, mean_score_variance_filter) AS mean_score_variance,
    (any_scores / NULLIF(any_weight, 0) * (1 - any_scores / NULLIF(any_weight, 0)) + 1e-20)
        / NULLIF(sqleval__mean_variance(any_scores / NULLIF(any_weight, 0), any_weight,
          mean_score_variance_sum, mean_score_variance_sum_2, mean_score_variance_filter) + 1e-50,
        0) AS mean_score_size,
    sqleval__z(ci, ci_method) AS z, 1 AS effect, whole / NULLIF(lightest, 0) AS tp_size,
    whole / NULLIF(lightest, 0) AS fp_size, whole / NULLIF(lightest, 0) AS fn_size,
    whole / NULLIF(lightest, 0) AS tn_size,
    flagged_value / NULLIF(COALESCE((fp_mid * fp_typical + tp_mid * tp_typical
            + uf_mid * uf_typical) / NULLIF(fp_mid + tp_mid + uf_mid, 0),
          (neg_total * fp_typical + pos_total * tp_typical + uf * uf_typical)
          / NULLIF(neg_total + pos_total + uf, 0), lightest)
        * ((whole + uf + uu) / NULLIF(lightest, 0)), 0) AS flagged_share,
    (whole + uf + uu) / NULLIF(lightest, 0) AS flagged_size,
    COALESCE((fp_mid * fp_typical + tp_mid * tp_typical + uf_mid * uf_typical)
        / NULLIF(fp_mid + tp_mid + uf_mid, 0),
        (neg_total * fp_typical + pos_total * tp_typical + uf * uf_typical)
        / NULLIF(neg_total + pos_total + uf, 0), lightest)
        * ((whole + uf + uu) / NULLIF(lightest, 0)) AS flagged_scale,
    sqleval__effective_size(flagged_rate_value, tp + (fp + uf) + fn + (tn + uu),
        COALESCE((fp_mid * fp_typical + tp_mid * tp_typical + uf_mid * uf_typical)
          / NULLIF(fp_mid + tp_mid + uf_mid, 0),
          (neg_total * fp_typical + pos_total * tp_typical + uf * uf_typical)
          / NULLIF(neg_total + pos_total + uf, 0), lightest),
        COALESCE((fn_mid * fn_typical + tn_mid * tn_typical + uu_mid * uu_typical)
          / NULLIF(fn_mid + tn_mid + uu_mid, 0), (pos_total * fn_typical + neg_total * tn_typical + uu
            * uu_typical) / NULLIF(pos_total + neg_total + uu, 0), lightest)) AS flagged_rate_size,
    1 AS flagged_rate_scale,
    sqleval__effective_size(prevalence_value, tp + fp + fn + tn,
        COALESCE((fn_mid * fn_typical + tp_mid * tp_typical) / NULLIF(fn_mid + tp_mid, 0),
          (pos_total * fn_typical + pos_total * tp_typical) / NULLIF(pos_total + pos_total, 0),
          lightest), COALESCE((fp_mid * fp_typical + tn_mid * tn_typical)
          / NULLIF(fp_mid + tn_mid, 0), (neg_total * fp_typical + neg_total * tn_typical)
          / NULLIF(neg_total + neg_total, 0), lightest)) AS prevalence_size,
    1 AS prevalence_scale,
    sqleval__effective_size(accuracy_value, tp + fp + fn + tn,
        COALESCE((tn_mid * tn_typical + tp_mid * tp_typical) / NULLIF(tn_mid + tp_mid, 0),
          (neg_total * tn_typical + pos_total * tp_typical) / NULLIF(neg_total + pos_total, 0),
          lightest), COALESCE((fn_mid * fn_typical + fp_mid * fp_typical)
          / NULLIF(fn_mid + fp_mid, 0), (pos_total * fn_typical + neg_total * fp_typical)
          / NULLIF(pos_total + neg_total, 0), lightest)) AS accuracy_size,
    1 AS accuracy_scale,
    sqleval__effective_size(precision_value, tp + fp, tp_typical, fp_typical) AS precision_size,
    1 AS precision_scale,
    sqleval__effective_size(recall_value, tp + fn, tp_typical, fn_typical) AS recall_size,
    1 AS recall_scale,
    sqleval__effective_size(specificity_value, tn + fp, tn_typical, fp_typical) AS specificity_size,
    1 AS specificity_scale,
    sqleval__effective_size(npv_value, tn + fn, tn_typical, fn_typical) AS npv_size,
    1 AS npv_scale,
    sqleval__effective_size(fpr_value, fp + tn, fp_typical, tn_typical) AS fpr_size,
    1 AS fpr_scale,
    sqleval__effective_size(fnr_value, tp + fn, fn_typical, tp_typical) AS fnr_size,
    1 AS fnr_scale,
    sqleval__effective_size(fdr_value, tp + fp, fp_typical, tp_typical) AS fdr_size,
    1 AS fdr_scale,
    (tp_mid / NULLIF(tp_mid + fn_mid, 0) + tn_mid / NULLIF(tn_mid + fp_mid, 0))
        / 2 AS balanced_accuracy_centre,
    2 * tp_mid / NULLIF(2 * tp_mid + fp_mid + fn_mid, 0) AS f1_centre,
    CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
        THEN tp_mid * tp_typical * POWER(f1_by_tp, 2) + fp_mid * fp_typical * POWER(f1_by_fp, 2)
        + fn_mid * fn_typical * POWER(f1_by_fn, 2) END AS f1_variance,
    (1 + beta::DOUBLE * beta::DOUBLE) * tp_mid / NULLIF((1 + beta::DOUBLE * beta::DOUBLE) * tp_mid
        + beta::DOUBLE * beta::DOUBLE * fn_mid + fp_mid, 0) AS fbeta_centre,
    CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
        THEN tp_mid * tp_typical * POWER(fbeta_by_tp, 2) + fp_mid * fp_typical * POWER(fbeta_by_fp, 2)
        + fn_mid * fn_typical * POWER(fbeta_by_fn, 2) END AS fbeta_variance,
    (tp_mid * tn_mid - fp_mid * fn_mid) / NULLIF(sqleval__geometric_mean((tp_mid + fp_mid)
          * (tn_mid + fn_mid), (tp_mid + fn_mid) * (tn_mid + fp_mid)), 0) AS mcc_centre,
    2 * (tp_mid * tn_mid - fp_mid * fn_mid) / NULLIF((tp_mid + fp_mid) * (fp_mid + tn_mid)
        + (tp_mid + fn_mid) * (fn_mid + tn_mid), 0) AS kappa_centre,
    sqleval__effective_size(jaccard_value, tp + fp + fn, tp_typical,
        COALESCE((fn_mid * fn_typical + fp_mid * fp_typical) / NULLIF(fn_mid + fp_mid, 0),
          (pos_total * fn_typical + neg_total * fp_typical) / NULLIF(pos_total + neg_total, 0),
          lightest)) AS jaccard_size,
    1 AS jaccard_scale,
    tp_mid / NULLIF(tp_mid + fn_mid, 0) - fp_mid / NULLIF(fp_mid + tn_mid, 0) AS youden_centre,
    tp_mid / NULLIF(tp_mid + fp_mid, 0) - fn_mid / NULLIF(tn_mid + fn_mid, 0) AS markedness_centre,
    tp_mid / NULLIF(tp_mid + fn_mid, 0)
        / NULLIF(fp_mid / NULLIF(fp_mid + tn_mid, 0), 0) AS lr_positive_centre,
    fn_mid / NULLIF(tp_mid + fn_mid, 0)
        / NULLIF(tn_mid / NULLIF(tn_mid + fp_mid, 0), 0) AS lr_negative_centre,
    tp_mid * tn_mid / NULLIF(fp_mid * fn_mid, 0) AS odds_ratio_centre,
    tp_mid / NULLIF(tp_mid + fn_mid, 0)
        / NULLIF((tp_mid + fp_mid) / NULLIF(tp_mid + fp_mid + fn_mid + tn_mid, 0), 0) AS lift_centre,
    CASE WHEN (direction = 'lower') THEN NULL
        WHEN sqleval__cut(threshold) >= 0 AND sqleval__cut(threshold) < 1
        THEN tp_mid - fp_mid * sqleval__cut(threshold) / NULLIF(1 - sqleval__cut(threshold), 0)
        WHEN sqleval__cut(threshold) > 1 AND tp_mid + fp_mid = 0 THEN 0 END
        / NULLIF(tp_mid + fp_mid + fn_mid + tn_mid, 0) AS net_benefit_centre,
    COLUMNS('(.*)__1$')['@_value'] / NULLIF(COLUMNS('(.*)__1$')['@_typical']
        * (whole / NULLIF(lightest, 0)), 0) AS '\1_share',
    COLUMNS(sqleval__of_each('@_typical')) * (whole / NULLIF(lightest, 0)) AS '\1_scale',
    COLUMNS('(.*)__2$')['@_value'] AS '\1_share',
    CASE WHEN (NOT (ci_method = 'classic') OR (tp > 0 OR tp_typical <= lightest * 1.000001::DOUBLE))
        AND (NOT (ci_method = 'classic') OR (fp > 0 OR fp_typical <= lightest * 1.000001::DOUBLE))
        AND ((NOT (ci_method = 'classic') OR (fn > 0 OR fn_typical <= lightest * 1.000001::DOUBLE))
          AND (NOT (ci_method = 'classic') OR (tn > 0 OR tn_typical <= lightest * 1.000001::DOUBLE)))
        THEN tp_mid * tp_typical * POWER(COLUMNS('(.*)__3$')['@_by_tp'], 2)
        + fp_mid * fp_typical * POWER(COLUMNS('(.*)__3$')['@_by_fp'], 2)
        + (fn_mid * fn_typical * POWER(COLUMNS('(.*)__3$')['@_by_fn'], 2)
          + tn_mid * tn_typical * POWER(COLUMNS('(.*)__3$')['@_by_tn'], 2)) END AS '\1_variance'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_tn(), ['@_value', '@_typical'], '__1')
    || sqleval__structs(sqleval__flagged_rate_to_jaccard(), ['@_value'], '__2')
    || sqleval__structs(sqleval__balanced_accuracy_to_net_benefit(), ['@_by_tp', '@_by_fp', '@_by_fn',
        '@_by_tn'], '__3') || ' FROM ' || 'sqleval__slopes')
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_cases', '@_down', '@_likely', '@_seen', '@_size_sum', '@_spread_sum', '@_spread_sum_2', '@_square', '@_up', '@_variance_filter', '@_variance_sum', '@_variance_sum_2', 'any_scores', 'any_weight', 'bins_noise_sum', 'bins_noise_sum_10', 'bins_noise_sum_2', 'bins_noise_sum_3', 'bins_noise_sum_4', 'bins_noise_sum_5', 'bins_noise_sum_6', 'bins_noise_sum_7', 'bins_noise_sum_8', 'bins_noise_sum_9', 'corrected_precisions', 'expected_weight', 'fn', 'fp_by_fn', 'fp_by_fp', 'fp_by_tn', 'fp_by_tp', 'fp_by_uf', 'fp_by_uu', 'neg_influences_squared', 'neg_lightest', 'neg_placements', 'neg_placements_squared', 'neg_total_square', 'neg_typical', 'neg_weight', 'negative_squares', 'negatives', 'placements', 'pos_influences', 'pos_influences_squared', 'pos_lightest', 'pos_placements', 'pos_placements_squared', 'pos_total_square', 'pos_typical', 'positive_squares', 'positives', 'precisions', 'tn', 'tp_by_fn', 'tp_by_fp', 'tp_by_tn', 'tp_by_tp', 'tp_by_uf', 'tp_by_uu', 'uf_down', 'uf_square', 'uf_up', 'uu', 'uu_down', 'uu_square', 'uu_up']))),
sqleval__steps_2 AS (FROM sqleval__spreads
  SELECT *,
    -- Moves a count a little up and down, to find a formula's slope by it.
    CASE WHEN tp_mid = 0 THEN 0.001::DOUBLE * tp_typical ELSE tp_mid * 1.00001::DOUBLE END AS tp_up,
    tp_mid * 0.99999::DOUBLE AS tp_down,
    CASE WHEN fp_mid = 0 THEN 0.001::DOUBLE * fp_typical ELSE fp_mid * 1.00001::DOUBLE END AS fp_up,
    fp_mid * 0.99999::DOUBLE AS fp_down,
    CASE WHEN uf_mid = 0 THEN 0.001::DOUBLE * uf_typical ELSE uf_mid * 1.00001::DOUBLE END AS uf_up,
    uf_mid * 0.99999::DOUBLE AS uf_down
),
sqleval__slopes_2 AS (FROM sqleval__steps_2
  SELECT *,
    (tp_up / NULLIF(tp_up + fp_mid + uf_mid, 0) - tp_down / NULLIF(tp_down + fp_mid + uf_mid, 0))
        / NULLIF(tp_up - tp_down, 0) AS tp_by_tp,
    (tp_mid / NULLIF(tp_mid + fp_up + uf_mid, 0) - tp_mid / NULLIF(tp_mid + fp_down + uf_mid, 0))
        / NULLIF(fp_up - fp_down, 0) AS tp_by_fp,
    0::DOUBLE AS tp_by_fn, 0::DOUBLE AS tp_by_tn,
    (tp_mid / NULLIF(tp_mid + fp_mid + uf_up, 0) - tp_mid / NULLIF(tp_mid + fp_mid + uf_down, 0))
        / NULLIF(uf_up - uf_down, 0) AS tp_by_uf,
    0::DOUBLE AS tp_by_uu,
    (fp_mid / NULLIF(tp_up + fp_mid + uf_mid, 0) - fp_mid / NULLIF(tp_down + fp_mid + uf_mid, 0))
        / NULLIF(tp_up - tp_down, 0) AS fp_by_tp,
    (fp_up / NULLIF(tp_mid + fp_up + uf_mid, 0) - fp_down / NULLIF(tp_mid + fp_down + uf_mid, 0))
        / NULLIF(fp_up - fp_down, 0) AS fp_by_fp,
    0::DOUBLE AS fp_by_fn, 0::DOUBLE AS fp_by_tn,
    (fp_mid / NULLIF(tp_mid + fp_mid + uf_up, 0) - fp_mid / NULLIF(tp_mid + fp_mid + uf_down, 0))
        / NULLIF(uf_up - uf_down, 0) AS fp_by_uf,
    0::DOUBLE AS fp_by_uu
),
sqleval__of_the_budget AS (FROM sqleval__slopes_2
  SELECT * EXCLUDE (fp_scale, fp_share, fp_size, tp_scale, tp_share, tp_size),
    tp_value / NULLIF(tp + fp + uf, 0) AS tp_share,
    sqleval__effective_size(tp_value / NULLIF(tp + fp + uf, 0), tp + fp + uf, tp_typical,
        COALESCE((fp_mid * fp_typical + uf_mid * uf_typical) / NULLIF(fp_mid + uf_mid, 0), (neg_total
            * fp_typical + uf * uf_typical) / NULLIF(neg_total + uf, 0), lightest)) AS tp_size,
    tp + fp + uf AS tp_scale,
    fp_value / NULLIF(tp + fp + uf, 0) AS fp_share,
    sqleval__effective_size(fp_value / NULLIF(tp + fp + uf, 0), tp + fp + uf, fp_typical,
        COALESCE((tp_mid * tp_typical + uf_mid * uf_typical) / NULLIF(tp_mid + uf_mid, 0), (pos_total
            * tp_typical + uf * uf_typical) / NULLIF(pos_total + uf, 0), lightest)) AS fp_size,
    tp + fp + uf AS fp_scale
),
sqleval__mid_slopes AS (FROM sqleval__stage_mid_slopes('sqleval__of_the_budget')),
sqleval__at_a_threshold AS (
  SELECT * NOT GLOB '*__[0-9]*',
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
    tp_mid * tp_typical * POWER(COLUMNS('(.*)__1$')['@_by_tp'] - COLUMNS('(.*)__1$')['@_mid_slope'],
        2) + fp_mid * fp_typical * POWER(COLUMNS('(.*)__1$')['@_by_fp']
        - COLUMNS('(.*)__1$')['@_mid_slope'], 2)
        + fn_mid * fn_typical * POWER(COLUMNS('(.*)__1$')['@_by_fn']
        - COLUMNS('(.*)__1$')['@_mid_slope'], 2)
        + (tn_mid * tn_typical * POWER(COLUMNS('(.*)__1$')['@_by_tn']
          - COLUMNS('(.*)__1$')['@_mid_slope'], 2)
        + uf_mid * uf_typical * POWER(COLUMNS('(.*)__1$')['@_by_uf']
          - COLUMNS('(.*)__1$')['@_mid_slope'], 2)
        + uu_mid * uu_typical * POWER(COLUMNS('(.*)__1$')['@_by_uu']
          - COLUMNS('(.*)__1$')['@_mid_slope'], 2)) AS '\1_fixed'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__flagged_to_net_benefit(), ['@_by_tp', '@_mid_slope', '@_by_fp',
        '@_by_fn', '@_by_tn', '@_by_uf', '@_by_uu'], '__1') || ' FROM ' || 'sqleval__mid_slopes')
),
sqleval__displacements AS (
  SELECT * NOT GLOB '*__[0-9]*',
    -- Under a budget, one more flagged case displaces a case at the cut. This subtracts the
    -- displaced case's slope from the slope of each flagged cell.
    COALESCE((displaced_pos * (COLUMNS('(.*)__1$')['@_by_tp'] - COLUMNS('(.*)__1$')['@_by_fn'])
          + GREATEST(displacing - displaced_pos, 0)
          * (COLUMNS('(.*)__1$')['@_by_fp'] - COLUMNS('(.*)__1$')['@_by_tn'])
          + uf * (COLUMNS('(.*)__1$')['@_by_uf'] - COLUMNS('(.*)__1$')['@_by_uu']))
        / NULLIF(tp + fp + uf, 0), 0) AS '\1_displaced_slope'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_net_benefit(), ['@_by_tp', '@_by_fn', '@_by_fp', '@_by_tn',
        '@_by_uf', '@_by_uu'], '__1') || ' FROM ' || 'sqleval__at_a_threshold')
),
sqleval__displacements_2 AS (FROM sqleval__stage_displacements('sqleval__displacements')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_by_fp', '@_by_tp', '@_by_uf', '@_displaced_slope', '@_down', '@_mid_slope', '@_up', 'displaced_pos', 'displacing', 'lightest', 'uf_down', 'uf_up']))
),
sqleval__moved AS (FROM sqleval__stage_moved('sqleval__displacements_2')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_top_by_fp', '@_top_by_tp', '@_top_by_uf']))
),
sqleval__mid_slopes_2 AS (FROM sqleval__stage_mid_slopes('sqleval__moved')),
sqleval__under_a_budget AS (FROM (
  SELECT * NOT GLOB '*__[0-9]*',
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
    tp_mid * tp_typical * POWER(COLUMNS('(.*)__1$')['@_by_tp'] - COLUMNS('(.*)__1$')['@_mid_slope'],
        2) + fp_mid * fp_typical * POWER(COLUMNS('(.*)__1$')['@_by_fp']
        - COLUMNS('(.*)__1$')['@_mid_slope'], 2)
        + fn_mid * fn_typical * POWER(COLUMNS('(.*)__1$')['@_by_fn']
        - COLUMNS('(.*)__1$')['@_mid_slope'], 2)
        + (tn_mid * tn_typical * POWER(COLUMNS('(.*)__1$')['@_by_tn']
          - COLUMNS('(.*)__1$')['@_mid_slope'], 2)
        + uf_mid * uf_typical * POWER(COLUMNS('(.*)__1$')['@_by_uf']
          - COLUMNS('(.*)__1$')['@_mid_slope'], 2)
        + uu_mid * uu_typical * POWER(COLUMNS('(.*)__1$')['@_by_uu']
          - COLUMNS('(.*)__1$')['@_mid_slope'], 2))
        + pos_ties * (2 * (COLUMNS('(.*)__1$')['@_by_tp'] - COLUMNS('(.*)__1$')['@_mid_slope'])
        * (COLUMNS('(.*)__1$')['@_by_fn'] - COLUMNS('(.*)__1$')['@_mid_slope']))
        + neg_ties * (2 * (COLUMNS('(.*)__1$')['@_by_fp'] - COLUMNS('(.*)__1$')['@_mid_slope'])
        * (COLUMNS('(.*)__1$')['@_by_tn'] - COLUMNS('(.*)__1$')['@_mid_slope'])) AS '\1_moved'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__flagged_to_net_benefit(), ['@_by_tp', '@_mid_slope', '@_by_fp',
        '@_by_fn', '@_by_tn', '@_by_uf', '@_by_uu'], '__1') || ' FROM ' || 'sqleval__mid_slopes_2')
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_by_fn', '@_by_fp', '@_by_tn', '@_by_tp', '@_by_uf', '@_by_uu', '@_mid', '@_mid_slope', '@_typical', 'neg_ties', 'pos_ties', 'uf_mid', 'uf_typical', 'uu_mid', 'uu_typical']))),
sqleval__spreads_2 AS (FROM (
  SELECT
    * EXCLUDE (accuracy_size, balanced_accuracy_variance, f1_variance, fbeta_variance, fdr_size, flagged_rate_size, flagged_size, fn_size, fnr_size, fp_size, fpr_size, jaccard_size, kappa_variance, lift_variance, lr_negative_variance, lr_positive_variance, markedness_variance, mcc_variance, net_benefit_variance, npv_size, odds_ratio_variance, precision_size, prevalence_size, recall_size, specificity_size, tn_size, tp_size, youden_variance) NOT GLOB '*__[0-9]*',
    COLUMNS('(.*)__1$')['@_size']
        / NULLIF(sqleval__budget_variance_ratio(COLUMNS('(.*)__1$')['@_moved'],
          COLUMNS('(.*)__1$')['@_fixed']), 0) AS '\1_size',
    COLUMNS('(.*)__2$')['@_variance']
        * sqleval__budget_variance_ratio(COLUMNS('(.*)__2$')['@_moved'],
        COLUMNS('(.*)__2$')['@_fixed']) AS '\1_variance'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_jaccard(), ['@_size', '@_moved', '@_fixed'], '__1')
    || sqleval__structs(sqleval__balanced_accuracy_to_net_benefit_2(), ['@_variance', '@_moved',
        '@_fixed'], '__2') || ' FROM ' || 'sqleval__under_a_budget')
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_fixed', '@_moved']))),
sqleval__either_3 AS (FROM (
  FROM query_table(if((top IS NOT NULL), 'sqleval__spreads_2', 'sqleval__spreads'))
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_by_fn', '@_by_fp', '@_by_tn', '@_by_tp', '@_by_uf', '@_by_uu', '@_mid', '@_typical', 'displaced_pos', 'displacing', 'lightest', 'neg_ties', 'pos_ties', 'uf_mid', 'uf_typical', 'uu_mid', 'uu_typical']))),
sqleval__scored_2 AS (SELECT * FROM sqleval__either WHERE COALESCE(score_, unlabeled_score) IS NOT NULL),
sqleval__alike AS (FROM sqleval__scored_2
  SELECT group_1, y, flag, edge_rate, cluster_key, SUM(weight_) AS weight_, SUM(square) AS square,
    MIN(score_) AS score_, MIN(case_weight) AS case_weight
  GROUP BY group_1, y, flag, edge_rate, cluster_key
),
sqleval__classes_2 AS (FROM sqleval__stage_classes('sqleval__alike')),
sqleval__unlabeled AS (SELECT *, CASE WHEN y IS NULL THEN flag END AS unlabeled_flag FROM sqleval__classes_2),
sqleval__confusion_2 AS (FROM sqleval__stage_confusion('sqleval__unlabeled')),
sqleval__sizes_4 AS (FROM sqleval__stage_sizes('sqleval__confusion_2')),
sqleval__sizes_5 AS (FROM sqleval__stage_sizes_2('sqleval__sizes_4')),
sqleval__sizes_6 AS (SELECT *, COLUMNS(sqleval__of_each('@_likely')) AS '\1_typical' FROM sqleval__sizes_5),
sqleval__smoothed_2 AS (FROM sqleval__sizes_6
  SELECT *, tp AS tp_mid, fp AS fp_mid, fn AS fn_mid, tn AS tn_mid, uf AS uf_mid, uu AS uu_mid
),
sqleval__steps_3 AS (FROM sqleval__stage_steps('sqleval__smoothed_2')),
sqleval__slopes_3 AS (FROM sqleval__stage_slopes('sqleval__steps_3', direction, threshold, beta)
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_by_fn', '@_by_fp', '@_by_tn', '@_by_tp', '@_by_uf', '@_by_uu', 'displaced_pos', 'displacing', 'fn', 'fp', 'group_1', 'reach', 'tn', 'tp', 'uf', 'uu', 'whole']))
),
sqleval__displacements_3 AS (FROM sqleval__stage_displacements_2('sqleval__slopes_3')),
sqleval__displacements_4 AS (FROM sqleval__stage_displacements('sqleval__displacements_3')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_by_fp', '@_by_tp', '@_by_uf', '@_displaced_slope', 'displaced_pos', 'displacing', 'reach']))
),
sqleval__moved_2 AS (FROM sqleval__stage_moved('sqleval__displacements_4')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_top_by_fp', '@_top_by_tp', '@_top_by_uf']))
),
sqleval__mean_slopes AS (FROM sqleval__stage_mean_slopes('sqleval__moved_2')),
sqleval__with_mean_slopes AS (
  SELECT sqleval__unlabeled.*, sqleval__mean_slopes.* EXCLUDE (group_1)
  FROM sqleval__unlabeled
  LEFT JOIN sqleval__mean_slopes ON sqleval__unlabeled.group_1 IS NOT DISTINCT FROM sqleval__mean_slopes.group_1
),
sqleval__influences AS (FROM sqleval__stage_influences('sqleval__with_mean_slopes')),
sqleval__influences_2 AS (FROM sqleval__stage_influences_2('sqleval__influences')
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_drift', '@_if_flagged', '@_if_unflagged', 'cluster_key', 'flag', 'group_1', 'neg', 'neg_square', 'pos', 'pos_square', 'square', 'weight_', 'y']))
),
sqleval__influences_3 AS (FROM sqleval__stage_influences_3('sqleval__influences_2')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_drift', '@_if_flagged', '@_if_unflagged']))
),
sqleval__influences_4 AS (FROM sqleval__stage_influences_4('sqleval__influences_3', ci_method)),
sqleval__unlabeled_2 AS (SELECT *, CASE WHEN y IS NULL THEN flag END AS unlabeled_flag FROM sqleval__classes_2),
sqleval__confusion_3 AS (FROM sqleval__stage_confusion_2('sqleval__unlabeled_2')),
sqleval__sizes_7 AS (FROM sqleval__stage_sizes('sqleval__confusion_3')),
sqleval__sizes_8 AS (FROM sqleval__stage_sizes_2('sqleval__sizes_7')),
sqleval__sizes_9 AS (SELECT *, COLUMNS(sqleval__of_each('@_likely')) AS '\1_typical' FROM sqleval__sizes_8),
sqleval__smoothed_3 AS (FROM sqleval__sizes_9
  SELECT *, tp AS tp_mid, fp AS fp_mid, fn AS fn_mid, tn AS tn_mid, uf AS uf_mid, uu AS uu_mid
),
sqleval__steps_4 AS (FROM sqleval__stage_steps('sqleval__smoothed_3')),
sqleval__slopes_4 AS (FROM sqleval__stage_slopes('sqleval__steps_4', direction, threshold, beta)
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_by_fn', '@_by_fp', '@_by_tn', '@_by_tp', '@_by_uf', '@_by_uu', 'fn', 'fp', 'group_1', 'tn', 'tp', 'uf', 'uu', 'whole']))
),
sqleval__mean_slopes_2 AS (FROM sqleval__stage_mean_slopes_2('sqleval__slopes_4')),
sqleval__with_mean_slopes_2 AS (
  SELECT sqleval__unlabeled_2.*, sqleval__mean_slopes_2.* EXCLUDE (group_1)
  FROM sqleval__unlabeled_2
  LEFT JOIN sqleval__mean_slopes_2 ON sqleval__unlabeled_2.group_1 IS NOT DISTINCT FROM sqleval__mean_slopes_2.group_1
),
sqleval__influences_5 AS (FROM sqleval__stage_influences_5('sqleval__with_mean_slopes_2')),
sqleval__influences_6 AS (FROM sqleval__stage_influences_2('sqleval__influences_5')
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_drift', '@_if_flagged', '@_if_unflagged', 'cluster_key', 'flag', 'group_1', 'neg', 'neg_square', 'pos', 'pos_square', 'square', 'weight_', 'y']))
),
sqleval__influences_7 AS (FROM sqleval__stage_influences_3('sqleval__influences_6')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_drift', '@_if_flagged', '@_if_unflagged']))
),
sqleval__influences_8 AS (FROM sqleval__stage_influences_4('sqleval__influences_7', ci_method)),
sqleval__either_4 AS (FROM query_table(if((top IS NOT NULL), 'sqleval__influences_4', 'sqleval__influences_8'))),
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
    SUM(weight_ * COLUMNS(sqleval__of_each('@_influence'))) AS '\1_pull',
    SUM(square * COLUMNS('(.*)__1$')['@_influence'] * COLUMNS('(.*)__1$')['@_influence']
        + COALESCE(square * COLUMNS('(.*)__1$')['@_extra'], 0)) AS '\1_by_row'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_net_benefit(), ['@_influence', '@_extra'], '__1') || ' FROM ' || 'sqleval__either_4')
  GROUP BY group_1, cluster_key
),
sqleval__leverages AS (FROM sqleval__stage_leverages('sqleval__units')),
sqleval__leverages_2 AS (FROM sqleval__leverages
  SELECT *,
    GREATEST(among_positives, among_negatives) AS among_classes
),
sqleval__pulls AS (FROM sqleval__stage_pulls('sqleval__leverages_2', ci_method)),
sqleval__pulls_2 AS (FROM sqleval__stage_pulls_2('sqleval__pulls')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_pull', '@_total_square', '@_whole_pull', 'among_classes', 'scored_total_square', 'unflagged_total_square']))
),
sqleval__all_scores AS (FROM sqleval__either
  SELECT * EXCLUDE (score_), COALESCE(score_, unlabeled_score) AS score_
  WHERE COALESCE(score_, unlabeled_score) IS NOT NULL
),
sqleval__classes_3 AS (FROM sqleval__all_scores
  SELECT * EXCLUDE (probability), sqleval__as_probability(score_) AS probability
),
sqleval__totals AS (FROM sqleval__classes_3
  SELECT group_1, SUM(weight_) AS scored_total, SUM(weight_ * probability) AS expected_total
  GROUP BY group_1
),
sqleval__with_totals AS (
  SELECT sqleval__classes_3.*, sqleval__totals.* EXCLUDE (group_1)
  FROM sqleval__classes_3
  LEFT JOIN sqleval__totals ON sqleval__classes_3.group_1 IS NOT DISTINCT FROM sqleval__totals.group_1
),
sqleval__influences_9 AS (FROM sqleval__stage_influences_6('sqleval__with_totals')),
sqleval__influences_10 AS (FROM sqleval__influences_9
  SELECT *,
    sqleval__less(probability, mean_score_mid) / NULLIF(scored_total, 0) AS mean_score_influence
),
sqleval__units_2 AS (FROM sqleval__influences_10
  SELECT group_1, SUM(weight_) AS scored_total, SUM(square) AS scored_total_square,
    -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
    -- `pull` is how far they move it together.
    SUM(weight_ * mean_score_influence) AS mean_score_pull
  GROUP BY group_1, cluster_key
),
sqleval__leverages_3 AS (FROM sqleval__units_2
  SELECT group_1, mean_score_pull,
    sqleval__leverage(scored_total, scored_total_square,
        SUM(scored_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_scored
),
sqleval__pulls_3 AS (FROM sqleval__leverages_3
  SELECT group_1,
    -- A large cluster draws the estimate towards itself, which hides its own influence. The
    -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
    -- 1985).
    CASE WHEN (ci_method = 'classic') THEN mean_score_pull ELSE mean_score_pull
        / NULLIF(1 - sqleval__clip(among_scored, 0, 0.75::DOUBLE), 0) END AS mean_score_whole_pull
),
sqleval__pulls_4 AS (FROM sqleval__pulls_3
  SELECT group_1,
    mean_score_whole_pull * mean_score_whole_pull AS mean_score_pull_squares
),
sqleval__scored_3 AS (SELECT * FROM sqleval__either WHERE score_ IS NOT NULL),
sqleval__buckets_2 AS (FROM sqleval__stage_buckets('sqleval__scored_3')),
sqleval__levels_2 AS (FROM sqleval__buckets_2
  SELECT *, bucket AS level,
    CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied
),
sqleval__tally_4 AS (FROM sqleval__levels_2
  SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied
  GROUP BY group_1, level
),
sqleval__sweep_4 AS (FROM sqleval__stage_sweep_2('sqleval__tally_4')),
sqleval__ties_3 AS (SELECT * EXCLUDE (neg), tied AS neg FROM sqleval__sweep_4),
sqleval__level_influences_2 AS (FROM sqleval__stage_level_influences('sqleval__ties_3')),
sqleval__levels_3 AS (FROM sqleval__stage_levels('sqleval__level_influences_2')),
sqleval__with_levels AS (FROM sqleval__stage_with_levels('sqleval__levels_2', 'sqleval__levels_3')),
sqleval__looked_up AS (FROM sqleval__stage_looked_up('sqleval__with_levels')),
sqleval__losses_2 AS (FROM sqleval__looked_up
  SELECT *,
    sqleval__log_loss_of(CASE WHEN y THEN probability ELSE 1 - probability END) AS log_loss_each,
    POWER(CASE WHEN y THEN 1 - probability ELSE probability END, 2) AS brier_each,
    CASE WHEN y THEN 1 - probability ELSE -probability END AS ece_each
),
sqleval__totals_2 AS (FROM sqleval__losses_2
  SELECT
    group_1, SUM(pos) AS pos_total, SUM(neg) AS neg_total, SUM(pos) + SUM(neg) AS labeled_total,
    SUM(weight_ * probability) AS expected_total,
    SUM(pos * placement) / NULLIF(SUM(pos), 0) AS mean_placement,
    SUM(pos * level_precision) / NULLIF(SUM(pos), 0) AS mean_precision,
    SUM(weight_ * log_loss_each) / NULLIF(SUM(pos) + SUM(neg), 0) AS log_loss_mean_of_each,
    SUM(weight_ * brier_each) / NULLIF(SUM(pos) + SUM(neg), 0) AS brier_mean_of_each,
    SUM(weight_ * ece_each) / NULLIF(SUM(pos) + SUM(neg), 0) AS ece_mean_of_each
  GROUP BY group_1
),
sqleval__with_totals_2 AS (
  SELECT sqleval__losses_2.*, sqleval__totals_2.* EXCLUDE (group_1)
  FROM sqleval__losses_2
  LEFT JOIN sqleval__totals_2 ON sqleval__losses_2.group_1 IS NOT DISTINCT FROM sqleval__totals_2.group_1
),
sqleval__influences_11 AS (FROM (FROM sqleval__with_totals_2
  SELECT *,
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
    2::DOUBLE * sqleval__less(CASE WHEN y THEN placement ELSE 1 - placement END, mean_placement)
        / NULLIF(CASE WHEN y THEN pos_total ELSE neg_total END, 0) AS gini_influence,
    -- A case's influence on the average precision is how it moves the precision of the positives at
    -- or below its score. A positive also adds its own precision to their mean.
    CASE WHEN y THEN level_pos_influence - mean_precision ELSE -level_neg_influence END
        / NULLIF(pos_total, 0) AS average_precision_influence,
    sqleval__less(CASE WHEN y THEN placement ELSE 1 - placement END, mean_placement)
        / NULLIF(CASE WHEN y THEN pos_total ELSE neg_total END, 0) AS ks_influence,
    -- A case's influence on observed over expected is its outcome less what the ratio expects of
    -- it, over the sum of the scores.
    pos_total / NULLIF(expected_total, 0) AS oe_ratio_mid
) SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_influence', '@_mid', 'cluster_key', 'expected_total', 'group_1', 'neg', 'neg_square', 'pos', 'pos_square', 'probability', 'weight_', 'y']))),
sqleval__influences_12 AS (FROM sqleval__stage_influences_7('sqleval__influences_11')),
sqleval__units_3 AS (FROM sqleval__influences_12
  SELECT group_1, SUM(pos) AS pos_total, SUM(neg) AS neg_total, SUM(pos_square) AS pos_total_square,
    SUM(neg_square) AS neg_total_square,
    -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
    -- `pull` is how far they move it together.
    SUM(weight_ * COLUMNS(sqleval__of_each('@_influence'))) AS '\1_pull'
  GROUP BY group_1, cluster_key
),
sqleval__leverages_4 AS (FROM sqleval__stage_leverages_2('sqleval__units_3')),
sqleval__leverages_5 AS (FROM sqleval__leverages_4
  SELECT *,
    GREATEST(among_positives, among_negatives) AS among_classes
),
sqleval__pulls_5 AS (
  SELECT group_1,
    CASE WHEN (ci_method = 'classic') THEN log_loss_pull ELSE log_loss_pull
        / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS log_loss_whole_pull,
    CASE WHEN (ci_method = 'classic') THEN brier_pull ELSE brier_pull
        / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS brier_whole_pull,
    CASE WHEN (ci_method = 'classic') THEN ece_pull ELSE ece_pull
        / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS ece_whole_pull,
    CASE WHEN (ci_method = 'classic') THEN oe_ratio_pull ELSE oe_ratio_pull
        / NULLIF(1 - sqleval__clip(among_positives, 0, 0.75::DOUBLE), 0) END AS oe_ratio_whole_pull,
    -- A large cluster draws the estimate towards itself, which hides its own influence. The
    -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
    -- 1985).
    CASE WHEN (ci_method = 'classic') THEN COLUMNS('(.*)__1$')['@_pull']
        ELSE COLUMNS('(.*)__1$')['@_pull']
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS '\1_whole_pull'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__roc_auc_to_ks(), ['@_pull'], '__1') || ' FROM ' || 'sqleval__leverages_5')
),
sqleval__pulls_6 AS (FROM sqleval__pulls_5
  SELECT group_1,
    COLUMNS(sqleval__of_each('@_whole_pull'))
        * COLUMNS(sqleval__of_each('@_whole_pull')) AS '\1_pull_squares'
),
sqleval__stacked_3 AS (
  SELECT *
  FROM sqleval__pulls_2
  UNION ALL BY NAME
  SELECT group_1, mean_score_pull_squares
  FROM sqleval__pulls_4
  UNION ALL BY NAME
  SELECT *
  FROM sqleval__pulls_6
),
sqleval__clusters_2 AS (FROM sqleval__stacked_3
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
    SUM(COLUMNS(sqleval__of_each('@_by_row'))) AS '\1_by_row',
    SUM(COLUMNS(sqleval__of_each('@_pull_squares'))) AS '\1_pull_squares'
  GROUP BY group_1
),
sqleval__clusters_3 AS (FROM sqleval__clusters_2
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
),
sqleval__clusters_4 AS (FROM sqleval__clusters_3
  SELECT *,
    LEAST(among_positives_freedom, among_negatives_freedom) AS among_classes_freedom
),
sqleval__student AS (FROM sqleval__clusters_4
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
),
sqleval__student_2 AS (FROM sqleval__student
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
),
sqleval__student_3 AS (FROM sqleval__student_2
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
),
sqleval__student_4 AS (FROM (FROM sqleval__student_3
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
) SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_by_row', '@_pull_squares', 'among_classes_freedom', 'among_classes_t_log', 'among_flagged_freedom', 'among_flagged_t_log', 'among_labeled_freedom', 'among_labeled_t_log', 'among_negatives_freedom', 'among_negatives_t_log', 'among_positives_freedom', 'among_positives_t_log', 'among_scored_freedom', 'among_scored_t_log', 'among_unflagged_freedom', 'among_unflagged_t_log', 'cluster_size', 'clusters', 'equal_freedom', 'equal_t_log', 'group_1']))),
sqleval__student_5 AS (FROM sqleval__student_4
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
),
sqleval__with_narrowed AS (
  SELECT sqleval__either_3.*, sqleval__student_5.* EXCLUDE (group_1)
  FROM sqleval__either_3
  LEFT JOIN sqleval__student_5 ON sqleval__either_3.group_1 IS NOT DISTINCT FROM sqleval__student_5.group_1
),
sqleval__counted AS (FROM sqleval__with_narrowed
  SELECT * EXCLUDE (clusters, z), equal_z AS z, COALESCE(clusters, 0) AS clusters
),
sqleval__effects AS (FROM (
  SELECT * NOT GLOB '*__[0-9]*',
    CASE WHEN roc_auc_variance > POWER(1e-09 * ks_value, 2)
        THEN sqleval__clustered(ks_pull_squares, clusters, (ci_method = 'classic'))
        / NULLIF(roc_auc_variance, 0) ELSE cluster_size END AS ks_observed_effect,
    -- The design effect (Kish 1965): the variance with clusters over that of independent rows. The
    -- adjusted method keeps it at 1 or more. If the rows show no variance, it is the cluster size,
    -- so that each cluster counts as one case.
    CASE WHEN COLUMNS('(.*)__1$')['@_by_row'] > POWER(1e-09 * COLUMNS('(.*)__1$')['@_value'], 2)
        THEN sqleval__clustered(COLUMNS('(.*)__1$')['@_pull_squares'], clusters,
          (ci_method = 'classic')) / NULLIF(COLUMNS('(.*)__1$')['@_by_row'], 0)
        ELSE cluster_size END AS '\1_observed_effect',
    CASE WHEN COLUMNS('(.*)__2$')['@_variance'] > POWER(1e-09 * COLUMNS('(.*)__2$')['@_value'], 2)
        THEN sqleval__clustered(COLUMNS('(.*)__2$')['@_pull_squares'], clusters,
          (ci_method = 'classic')) / NULLIF(COLUMNS('(.*)__2$')['@_variance'], 0)
        ELSE cluster_size END AS '\1_observed_effect'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_net_benefit(), ['@_by_row', '@_value', '@_pull_squares'], '__1')
    || sqleval__structs(sqleval__roc_auc_to_mean_score(), ['@_variance', '@_value', '@_pull_squares'],
        '__2') || ' FROM ' || 'sqleval__counted')
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_by_row', '@_pull_squares', 'among_classes_freedom', 'among_classes_t_log', 'among_flagged_freedom', 'among_flagged_t_log', 'among_labeled_freedom', 'among_labeled_t_log', 'among_negatives_freedom', 'among_negatives_t_log', 'among_positives_freedom', 'among_positives_t_log', 'among_scored_freedom', 'among_scored_t_log', 'among_unflagged_freedom', 'among_unflagged_t_log', 'cluster_size', 'ece_variance', 'effect', 'equal_freedom', 'equal_t_log', 'equal_z']))),
sqleval__effects_2 AS (FROM (
  SELECT * NOT GLOB '*__[0-9]*',
    CASE WHEN (ci_method = 'classic') THEN flagged_observed_effect ELSE sqleval__with_excess(1,
          flagged_observed_effect, among_scored_z / NULLIF(z, 0)) END AS flagged_effect,
    CASE WHEN (ci_method = 'classic') THEN flagged_rate_observed_effect ELSE sqleval__with_excess(1,
          flagged_rate_observed_effect, among_scored_z / NULLIF(z, 0)) END AS flagged_rate_effect,
    CASE WHEN (ci_method = 'classic') THEN precision_observed_effect ELSE sqleval__with_excess(1,
          precision_observed_effect, among_flagged_z / NULLIF(z, 0)) END AS precision_effect,
    CASE WHEN (ci_method = 'classic') THEN npv_observed_effect ELSE sqleval__with_excess(1,
          npv_observed_effect, among_unflagged_z / NULLIF(z, 0)) END AS npv_effect,
    CASE WHEN (ci_method = 'classic') THEN fdr_observed_effect ELSE sqleval__with_excess(1,
          fdr_observed_effect, among_flagged_z / NULLIF(z, 0)) END AS fdr_effect,
    CASE WHEN (ci_method = 'classic') THEN mean_score_observed_effect ELSE sqleval__with_excess(1,
          mean_score_observed_effect, among_scored_z / NULLIF(z, 0)) END AS mean_score_effect,
    CASE WHEN (ci_method = 'classic') THEN COLUMNS('(.*)__1$')['@_observed_effect']
        ELSE sqleval__with_excess(1, COLUMNS('(.*)__1$')['@_observed_effect'],
          among_positives_z / NULLIF(z, 0)) END AS '\1_effect',
    CASE WHEN (ci_method = 'classic') THEN COLUMNS('(.*)__2$')['@_observed_effect']
        ELSE sqleval__with_excess(1, COLUMNS('(.*)__2$')['@_observed_effect'],
          among_negatives_z / NULLIF(z, 0)) END AS '\1_effect',
    CASE WHEN (ci_method = 'classic') THEN COLUMNS('(.*)__3$')['@_observed_effect']
        ELSE sqleval__with_excess(1, COLUMNS('(.*)__3$')['@_observed_effect'],
          among_labeled_z / NULLIF(z, 0)) END AS '\1_effect',
    CASE WHEN (ci_method = 'classic') THEN COLUMNS('(.*)__4$')['@_observed_effect']
        ELSE sqleval__with_excess(1, COLUMNS('(.*)__4$')['@_observed_effect'],
          among_classes_z / NULLIF(z, 0)) END AS '\1_effect'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_oe_ratio(), ['@_observed_effect'], '__1')
    || sqleval__structs(sqleval__fp_to_fpr(), ['@_observed_effect'], '__2')
    || sqleval__structs(sqleval__prevalence_to_ece(), ['@_observed_effect'], '__3')
    || sqleval__structs(sqleval__balanced_accuracy_to_ks(), ['@_observed_effect'], '__4') || ' FROM ' || 'sqleval__effects')
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_observed_effect', 'among_classes_z', 'among_flagged_z', 'among_labeled_z', 'among_negatives_z', 'among_positives_z', 'among_scored_z', 'among_unflagged_z']))),
sqleval__no_effects AS (FROM sqleval__either_3
  SELECT *, effect AS tp_effect, effect AS fp_effect, effect AS fn_effect, effect AS tn_effect,
    effect AS flagged_effect,
    effect AS flagged_rate_effect,
    effect AS prevalence_effect, effect AS accuracy_effect, effect AS precision_effect,
    effect AS recall_effect,
    effect AS specificity_effect, effect AS npv_effect, effect AS fpr_effect, effect AS fnr_effect,
    effect AS fdr_effect, effect AS balanced_accuracy_effect,
    effect AS f1_effect, effect AS fbeta_effect, effect AS mcc_effect, effect AS kappa_effect,
    effect AS jaccard_effect, effect AS youden_effect, effect AS markedness_effect,
    effect AS lr_positive_effect, effect AS lr_negative_effect,
    effect AS odds_ratio_effect,
    effect AS lift_effect,
    effect AS net_benefit_effect,
    effect AS roc_auc_effect,
    effect AS gini_effect, effect AS average_precision_effect, effect AS ks_effect,
    effect AS log_loss_effect, effect AS brier_effect, effect AS ece_effect,
    effect AS oe_ratio_effect, effect AS mean_score_effect
),
sqleval__padded_2 AS (SELECT *, CAST(NULL AS DOUBLE) AS clusters FROM sqleval__no_effects),
sqleval__either_5 AS (FROM (
  FROM query_table(if((cluster IS NOT NULL), 'sqleval__effects_2', 'sqleval__padded_2'))
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['ece_variance', 'effect']))),
sqleval__no_method AS (FROM sqleval__either_5
  SELECT *, CAST(NULL AS DOUBLE) AS ks_low, CAST(NULL AS DOUBLE) AS ks_high,
    CAST(NULL AS DOUBLE) AS partial_auc_low, CAST(NULL AS DOUBLE) AS partial_auc_high,
    CAST(NULL AS DOUBLE) AS roc_auc_error_low, CAST(NULL AS DOUBLE) AS roc_auc_error_high,
    CAST(NULL AS DOUBLE) AS brier_skill_low, CAST(NULL AS DOUBLE) AS brier_skill_high,
    CAST(NULL AS DOUBLE) AS ece_low, CAST(NULL AS DOUBLE) AS ece_high
),
sqleval__intervals AS (FROM (
  SELECT * NOT GLOB '*__[0-9]*',
    z * SQRT(ABS(roc_auc_variance * roc_auc_effect)) AS roc_auc_margin,
    z * SQRT(ABS(gini_variance * gini_effect)) AS gini_margin,
    COLUMNS('(.*)__1$')['@_share'] AS '\1_hits',
    -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
    1 - COLUMNS('(.*)__1$')['@_share'] AS '\1_misses',
    -- The Wald interval, on the plain, log or logit scale.
    sqleval__delta_margin(COLUMNS('(.*)__2$')['@_value'],
        COLUMNS('(.*)__2$')['@_variance'] * COLUMNS('(.*)__2$')['@_effect'], z) AS '\1_margin'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_jaccard(), ['@_share'], '__1')
    || sqleval__structs(sqleval__balanced_accuracy_to_mean_score_2(), ['@_value', '@_variance',
        '@_effect'], '__2') || ' FROM ' || 'sqleval__no_method')
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_centre', '@_share', '@_variance', 'average_precision_effect', 'balanced_accuracy_effect', 'bins_noise', 'brier_effect', 'corrected_ap', 'ece_effect', 'f1_effect', 'fbeta_effect', 'fewer', 'gaps_expected', 'gaps_squared', 'gini_effect', 'kappa_effect', 'ks_effect', 'lift_effect', 'log_loss_effect', 'lr_negative_effect', 'lr_positive_effect', 'markedness_effect', 'mcc_effect', 'mean_score_effect', 'mean_score_scale', 'mean_score_size', 'neg_scores', 'neg_size', 'net_benefit_effect', 'odds_ratio_effect', 'oe_ratio_effect', 'oe_ratio_scale', 'oe_ratio_size', 'peak_fpr', 'peak_recall', 'pos_size', 'roc_auc_effect', 'unseen', 'whole', 'whole_size', 'whole_square', 'youden_effect']))),
sqleval__intervals_2 AS (FROM (
  SELECT * NOT GLOB '*__[0-9]*',
    net_benefit_value - net_benefit_margin AS net_benefit_low,
    sqleval__factor(average_precision_margin,
        average_precision_value * (1 - average_precision_value)) AS average_precision_factor,
    oe_ratio_value + oe_ratio_margin AS oe_ratio_high,
    sqleval__wilson_low(COLUMNS('(.*)__1$')['@_hits'], COLUMNS('(.*)__1$')['@_size']
        / NULLIF(COLUMNS('(.*)__1$')['@_effect'], 0), z) * COLUMNS('(.*)__1$')['@_scale'] AS '\1_low',
    (1 - sqleval__wilson_low(COLUMNS('(.*)__1$')['@_misses'],
          COLUMNS('(.*)__1$')['@_size'] / NULLIF(COLUMNS('(.*)__1$')['@_effect'], 0), z))
        * COLUMNS('(.*)__1$')['@_scale'] AS '\1_high',
    CASE WHEN COLUMNS('(.*)__2$')['@_value'] - COLUMNS('(.*)__2$')['@_margin'] < 0 THEN 0
        ELSE COLUMNS('(.*)__2$')['@_value'] - COLUMNS('(.*)__2$')['@_margin'] END AS '\1_low',
    CASE WHEN COLUMNS('(.*)__3$')['@_value'] + COLUMNS('(.*)__3$')['@_margin'] > 1 THEN 1
        ELSE COLUMNS('(.*)__3$')['@_value'] + COLUMNS('(.*)__3$')['@_margin'] END AS '\1_high',
    CASE WHEN COLUMNS('(.*)__4$')['@_value'] - COLUMNS('(.*)__4$')['@_margin'] < -1 THEN -1
        ELSE COLUMNS('(.*)__4$')['@_value'] - COLUMNS('(.*)__4$')['@_margin'] END AS '\1_low',
    sqleval__factor(COLUMNS('(.*)__5$')['@_margin'], COLUMNS('(.*)__5$')['@_value']) AS '\1_factor'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_jaccard(), ['@_hits', '@_size', '@_effect', '@_scale',
        '@_misses'], '__1')
    || sqleval__structs(sqleval__balanced_accuracy_to_mean_score_3(), ['@_value', '@_margin'], '__2')
    || sqleval__structs(sqleval__balanced_accuracy_to_mean_score_4(), ['@_value', '@_margin'], '__3')
    || sqleval__structs(sqleval__mcc_to_gini(), ['@_value', '@_margin'], '__4')
    || sqleval__structs(sqleval__lr_positive_to_brier(), ['@_margin', '@_value'], '__5') || ' FROM ' || 'sqleval__intervals')
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_effect', '@_hits', '@_margin', '@_misses', '@_scale', '@_size', 'z']))),
sqleval__intervals_3 AS (
  SELECT * NOT GLOB '*__[0-9]*',
    average_precision_value / NULLIF(average_precision_value
        + (1 - average_precision_value) * average_precision_factor, 0) AS average_precision_low,
    average_precision_value / NULLIF(average_precision_value + (1 - average_precision_value)
        / NULLIF(average_precision_factor, 0), 0) AS average_precision_high,
    CASE WHEN brier_value * brier_factor > 1 THEN 1
        ELSE brier_value * brier_factor END AS brier_high,
    COLUMNS('(.*)__1$')['@_value'] / NULLIF(COLUMNS('(.*)__1$')['@_factor'], 0) AS '\1_low',
    COLUMNS('(.*)__2$')['@_value'] * COLUMNS('(.*)__2$')['@_factor'] AS '\1_high'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__lr_positive_to_brier(), ['@_value', '@_factor'], '__1')
    || sqleval__structs(sqleval__lr_positive_to_log_loss(), ['@_value', '@_factor'], '__2') || ' FROM ' || 'sqleval__intervals_2')
),
sqleval__no_method_2 AS (FROM sqleval__either_5
  SELECT *, CAST(NULL AS DOUBLE) AS partial_auc_low, CAST(NULL AS DOUBLE) AS partial_auc_high,
    CAST(NULL AS DOUBLE) AS roc_auc_error_low, CAST(NULL AS DOUBLE) AS roc_auc_error_high,
    CAST(NULL AS DOUBLE) AS brier_skill_low, CAST(NULL AS DOUBLE) AS brier_skill_high
),
sqleval__intervals_4 AS (FROM (
  SELECT * NOT GLOB '*__[0-9]*',
    -- The Wilson interval for an F-score, for as many cases as its variance implies.
    f1_centre * (1 - f1_centre) / NULLIF(f1_variance, 0) / NULLIF(f1_effect, 0) AS f1_size,
    fbeta_centre * (1 - fbeta_centre) / NULLIF(fbeta_variance, 0)
        / NULLIF(fbeta_effect, 0) AS fbeta_size,
    roc_auc_value AS roc_auc_share,
    -- The Wilson interval for the AUC, as a share of as many cases as DeLong's variance implies.
    COALESCE(roc_auc_variance / NULLIF(roc_auc_value * (1 - roc_auc_value), 0), 0)
        + CASE WHEN unseen > 0 THEN POWER(unseen / NULLIF(pos_total + unseen, 0), 2)
        ELSE 0 END AS roc_auc_observed,
    (gini_value - -1) / 2 AS gini_share,
    COALESCE(gini_variance / NULLIF((gini_value - -1) * (1 - gini_value), 0), 0) + CASE WHEN unseen
        > 0 THEN POWER(unseen / NULLIF(pos_total + unseen, 0), 2) ELSE 0 END AS gini_observed,
    -- The Wilson interval for the average precision, around a value that is corrected for its bias.
    COALESCE((average_precision_variance
          + sqleval__unseen_variance(unseen, average_precision_value, pos_total))
        / NULLIF(average_precision_value * (1 - average_precision_value), 0),
        0) AS average_precision_observed,
    sqleval__informative_cases(average_precision_value, fewer) AS average_precision_cases,
    1 - (3 * average_precision_value + corrected_ap) / 4 AS average_precision_misses,
    -- The Wilson interval for the balanced accuracy, (1 + ks) / 2, at the threshold of the largest
    -- gap between the classes. The bounds are corrected for the upward bias of a maximum.
    SQRT(1 / NULLIF(pos_size, 0) + 1 / NULLIF(neg_size, 0)) AS ks_chance,
    (peak_recall * pos_size + 1) / NULLIF(pos_size + 2, 0) AS ks_peak_tp_rate,
    (peak_fpr * neg_size + 1) / NULLIF(neg_size + 2, 0) AS ks_peak_fp_rate,
    -- The score interval for a mean loss whose variance is proportional to it, as a Poisson mean's
    -- is. Half a case with a bad mistake is added to the variance, as a small sample may hold none.
    -LN(0.15::DOUBLE) / NULLIF(whole_size, 0) AS log_loss_step,
    POWER(0.85::DOUBLE, 2) / NULLIF(whole_size, 0) AS brier_step,
    -- A normal interval for ece. Sampling noise biases each bin's absolute gap upwards, so the
    -- lower bound also subtracts the bias that calibrated scores would have.
    SQRT(ece_effect * GREATEST(gaps_squared, gaps_expected, whole_square / NULLIF(whole_size, 0)))
        / NULLIF(whole, 0) AS ece_error,
    -- For a standard normal x, |x| has a mean of 0.798 and a standard deviation of 0.603.
    0.798::DOUBLE * SQRT(ece_effect) * bins_noise / NULLIF(whole, 0) AS ece_bias,
    -- The Wilson interval for a share of `size` cases. A count is such a share, times `scale`.
    sqleval__discounted(COLUMNS('(.*)__1$')['@_share'],
        COLUMNS('(.*)__1$')['@_size'] / NULLIF(COLUMNS('(.*)__1$')['@_effect'], 0)) AS '\1_hits',
    sqleval__discounted(1 - COLUMNS('(.*)__1$')['@_share'],
        COLUMNS('(.*)__1$')['@_size'] / NULLIF(COLUMNS('(.*)__1$')['@_effect'], 0)) AS '\1_misses',
    -- The delta method's interval at the smoothed counts, stretched halfway to the estimate.
    (3 * COLUMNS('(.*)__2$')['@_centre'] + COLUMNS('(.*)__2$')['@_value']) / 4 AS '\1_middle',
    sqleval__delta_margin(COLUMNS('(.*)__2$')['@_value'],
        COLUMNS('(.*)__2$')['@_variance'] * COLUMNS('(.*)__2$')['@_effect'], z)
        + ABS(COLUMNS('(.*)__2$')['@_centre'] - COLUMNS('(.*)__2$')['@_value']) / 4 AS '\1_margin'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_mean_score(), ['@_share', '@_size', '@_effect'], '__1')
    || sqleval__structs(sqleval__balanced_accuracy_to_net_benefit(), ['@_centre', '@_value',
        '@_variance', '@_effect'], '__2') || ' FROM ' || 'sqleval__no_method_2')
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['accuracy_share', 'average_precision_variance', 'balanced_accuracy_centre', 'balanced_accuracy_effect', 'balanced_accuracy_variance', 'bins_noise', 'ece_effect', 'f1_centre', 'f1_effect', 'f1_variance', 'fbeta_centre', 'fbeta_effect', 'fbeta_variance', 'fdr_share', 'flagged_rate_share', 'flagged_share', 'fn_share', 'fnr_share', 'fp_share', 'fpr_share', 'gaps_expected', 'gaps_squared', 'gini_variance', 'jaccard_share', 'kappa_centre', 'kappa_effect', 'kappa_variance', 'lift_effect', 'lift_variance', 'lr_negative_effect', 'lr_negative_variance', 'lr_positive_effect', 'lr_positive_variance', 'markedness_centre', 'markedness_effect', 'markedness_variance', 'mcc_centre', 'mcc_effect', 'mcc_variance', 'mean_score_share', 'mean_score_variance', 'net_benefit_centre', 'net_benefit_effect', 'net_benefit_variance', 'npv_share', 'odds_ratio_effect', 'odds_ratio_variance', 'oe_ratio_share', 'oe_ratio_variance', 'peak_fpr', 'peak_recall', 'precision_share', 'prevalence_share', 'recall_share', 'roc_auc_variance', 'specificity_share', 'tn_share', 'tp_share', 'whole_size', 'whole_square', 'youden_centre', 'youden_effect', 'youden_variance']))),
sqleval__intervals_5 AS (FROM (
  SELECT * NOT GLOB '*__[0-9]*',
    sqleval__clip(balanced_accuracy_middle - balanced_accuracy_margin, 0,
        balanced_accuracy_value) AS balanced_accuracy_low,
    sqleval__wilson_low(f1_value, f1_size, z) AS f1_low,
    1 - sqleval__wilson_low(1 - f1_value, f1_size, z) AS f1_high,
    sqleval__wilson_low(fbeta_value, fbeta_size, z) AS fbeta_low,
    1 - sqleval__wilson_low(1 - fbeta_value, fbeta_size, z) AS fbeta_high,
    CASE WHEN net_benefit_middle - net_benefit_margin > net_benefit_value THEN net_benefit_value
        ELSE net_benefit_middle - net_benefit_margin END AS net_benefit_low,
    -- Newcombe's variance, plus a term for a class so small that it could lie at the two extremes.
    (1 + ((pos_size + neg_size) / 2 - 1)
        * ((1 - roc_auc_share) / NULLIF(2 - roc_auc_share, 0)
          + roc_auc_share / NULLIF(1 + roc_auc_share, 0))) / NULLIF(pos_size * neg_size, 0)
        + 1 / NULLIF(POWER(fewer, 2), 0) AS roc_auc_modelled,
    sqleval__informative_cases(roc_auc_share, fewer) AS roc_auc_cases,
    (1 + ((pos_size + neg_size) / 2 - 1)
        * ((1 - gini_share) / NULLIF(2 - gini_share, 0) + gini_share / NULLIF(1 + gini_share, 0)))
        / NULLIF(pos_size * neg_size, 0) + 1 / NULLIF(POWER(fewer, 2), 0) AS gini_modelled,
    sqleval__informative_cases(gini_share, fewer) AS gini_cases,
    1 / NULLIF(sqleval__shrunk_upwards(average_precision_observed, average_precision_cases,
          (average_precision_value + 2 / NULLIF(fewer, 0)) / NULLIF(fewer, 0), 2), 0)
        / NULLIF(average_precision_effect, 0) AS average_precision_size,
    (1 - POWER(ks_peak_tp_rate - ks_peak_fp_rate, 2)) * ks_chance * ks_chance / 4 AS ks_modelled,
    z * z * log_loss_effect * (log_loss_variance + log_loss_step * log_loss_step / 2
        + sqleval__unseen_variance(unseen, sqleval__log_loss_of(neg_scores / NULLIF(neg_total, 0)),
          whole)) / NULLIF(log_loss_value + log_loss_step / 2, 0) AS log_loss_dispersion,
    z * z * brier_effect * (brier_variance + brier_step * brier_step / 2
        + sqleval__unseen_variance(unseen, POWER(1 - neg_scores / NULLIF(neg_total, 0), 2), whole))
        / NULLIF(brier_value + brier_step / 2, 0) AS brier_dispersion,
    sqleval__clip(ece_value - GREATEST(ece_bias + 0.603::DOUBLE * z * ece_error, z * ece_error), 0,
        1) AS ece_low,
    sqleval__clip(ece_value + z * ece_error, 0, 1) AS ece_high,
    sqleval__wilson_low(COLUMNS('(.*)__1$')['@_hits'], COLUMNS('(.*)__1$')['@_size']
        / NULLIF(COLUMNS('(.*)__1$')['@_effect'], 0), z) * COLUMNS('(.*)__1$')['@_scale'] AS '\1_low',
    (1 - sqleval__wilson_low(COLUMNS('(.*)__1$')['@_misses'],
          COLUMNS('(.*)__1$')['@_size'] / NULLIF(COLUMNS('(.*)__1$')['@_effect'], 0), z))
        * COLUMNS('(.*)__1$')['@_scale'] AS '\1_high',
    sqleval__clip(COLUMNS('(.*)__2$')['@_middle'] + COLUMNS('(.*)__2$')['@_margin'],
        COLUMNS('(.*)__2$')['@_value'], 1) AS '\1_high',
    sqleval__clip(COLUMNS('(.*)__3$')['@_middle'] - COLUMNS('(.*)__3$')['@_margin'], -1,
        COLUMNS('(.*)__3$')['@_value']) AS '\1_low',
    sqleval__factor(COLUMNS('(.*)__4$')['@_margin'],
        COLUMNS('(.*)__4$')['@_centre']) AS '\1_factor'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_mean_score(), ['@_hits', '@_size', '@_effect', '@_scale',
        '@_misses'], '__1')
    || sqleval__structs(sqleval__balanced_accuracy_to_net_benefit_4(), ['@_middle', '@_margin',
        '@_value'], '__2')
    || sqleval__structs(sqleval__mcc_to_markedness(), ['@_middle', '@_margin', '@_value'], '__3')
    || sqleval__structs(sqleval__lr_positive_to_lift(), ['@_margin', '@_centre'], '__4') || ' FROM ' || 'sqleval__intervals_4')
) SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_chance', '@_dispersion', '@_factor', '@_high', '@_low', '@_modelled', '@_peak_fp_rate', '@_peak_tp_rate', '@_share', '@_value', 'average_precision_misses', 'average_precision_size', 'clusters', 'corrected_ap', 'fp', 'gini_cases', 'gini_effect', 'gini_observed', 'group_1', 'known_negatives', 'known_positives', 'ks_effect', 'lift_middle', 'lr_negative_middle', 'lr_positive_middle', 'n', 'n_invalid', 'n_missing', 'n_positive', 'n_unscored', 'neg_size', 'neg_total', 'odds_ratio_middle', 'pos_size', 'pos_total', 'roc_auc_cases', 'roc_auc_effect', 'roc_auc_observed', 'tp', 'uf', 'z']))),
sqleval__intervals_6 AS (
  SELECT * NOT GLOB '*__[0-9]*',
    1 / NULLIF(sqleval__shrunk_upwards(roc_auc_observed, roc_auc_cases, roc_auc_modelled, 4), 0)
        / NULLIF(roc_auc_effect, 0) AS roc_auc_size,
    1 / NULLIF(sqleval__shrunk_upwards(gini_observed, gini_cases, gini_modelled, 4), 0)
        / NULLIF(gini_effect, 0) AS gini_size,
    sqleval__wilson_low(corrected_ap, average_precision_size, z) AS average_precision_low,
    1 - sqleval__wilson_low(average_precision_misses, average_precision_size,
        z) AS average_precision_raw_high,
    -- A peak no higher than chance could lie at any threshold, so its own rates then count for
    -- little.
    1 + sqleval__clip(POWER(ks_value / NULLIF(ks_chance, 0) / 3, 2), 0, 1)
        * ((ks_peak_tp_rate * (1 - ks_peak_tp_rate) / NULLIF(pos_size, 0)
          + ks_peak_fp_rate * (1 - ks_peak_fp_rate) / NULLIF(neg_size, 0)) / NULLIF(ks_modelled, 0)
        - 1) AS ks_variance_ratio,
    log_loss_value + log_loss_dispersion / 2
        + SQRT(log_loss_dispersion * (log_loss_value + log_loss_dispersion / 4)) AS log_loss_raw_high,
    brier_value + brier_dispersion / 2
        + SQRT(brier_dispersion * (brier_value + brier_dispersion / 4)) AS brier_raw_high,
    CASE WHEN COLUMNS('(.*)__1$')['@_middle'] / NULLIF(COLUMNS('(.*)__1$')['@_factor'], 0)
        > COLUMNS('(.*)__1$')['@_value'] THEN COLUMNS('(.*)__1$')['@_value']
        ELSE COLUMNS('(.*)__1$')['@_middle']
        / NULLIF(COLUMNS('(.*)__1$')['@_factor'], 0) END AS '\1_low',
    CASE WHEN COLUMNS('(.*)__1$')['@_middle'] * COLUMNS('(.*)__1$')['@_factor']
        < COLUMNS('(.*)__1$')['@_value'] THEN COLUMNS('(.*)__1$')['@_value']
        ELSE COLUMNS('(.*)__1$')['@_middle'] * COLUMNS('(.*)__1$')['@_factor'] END AS '\1_high'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__lr_positive_to_lift(), ['@_middle', '@_factor', '@_value'], '__1') || ' FROM ' || 'sqleval__intervals_5')
),
sqleval__intervals_7 AS (FROM sqleval__intervals_6
  SELECT *,
    sqleval__wilson_low(roc_auc_share, roc_auc_size, z) AS roc_auc_low,
    1 - sqleval__wilson_low(1 - roc_auc_share, roc_auc_size, z) AS roc_auc_high,
    -1 + 2 * sqleval__wilson_low(gini_share, gini_size, z) AS gini_low,
    1 - 2 * sqleval__wilson_low(1 - gini_share, gini_size, z) AS gini_high,
    CASE WHEN average_precision_raw_high < average_precision_value THEN average_precision_value
        ELSE average_precision_raw_high END AS average_precision_high,
    4 / NULLIF(ks_chance * ks_chance * ks_variance_ratio * ks_effect, 0) AS ks_size,
    -- The largest of many noisy gaps is biased upwards, and less so as the classes lie further
    -- apart.
    SQRT(ks_modelled * ks_variance_ratio * ks_effect)
        * CASE WHEN ks_value < 0.512::DOUBLE * ks_chance THEN 1
        ELSE 0.8::DOUBLE * POWER(ks_chance / NULLIF(ks_value, 0), 1::DOUBLE / 3) END AS ks_bias,
    log_loss_value * (log_loss_value / NULLIF(log_loss_raw_high, 0)) AS log_loss_low,
    log_loss_raw_high AS log_loss_high,
    brier_value * (brier_value / NULLIF(brier_raw_high, 0)) AS brier_low,
    CASE WHEN brier_raw_high > 1 THEN 1 ELSE brier_raw_high END AS brier_high
),
sqleval__intervals_8 AS (FROM sqleval__intervals_7
  SELECT *,
    sqleval__clip((1 + ks_value - ks_bias) / 2, 0, 1) AS ks_hits,
    sqleval__clip((1 - ks_value + ks_bias * (1 - POWER(ks_value, 3))) / 2, 0, 1) AS ks_misses
),
sqleval__intervals_9 AS (FROM (FROM sqleval__intervals_8
  SELECT *,
    2 * sqleval__wilson_low(ks_hits, ks_size, z) - 1 AS ks_lowest,
    1 - 2 * sqleval__wilson_low(ks_misses, ks_size, z) AS ks_highest
) SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_high', '@_highest', '@_low', '@_lowest', '@_value', 'clusters', 'fp', 'group_1', 'known_negatives', 'known_positives', 'n', 'n_invalid', 'n_missing', 'n_positive', 'n_unscored', 'neg_total', 'pos_total', 'tp', 'uf']))),
sqleval__intervals_10 AS (FROM sqleval__intervals_9
  SELECT *, sqleval__clip(ks_lowest, 0, ks_value) AS ks_low,
    sqleval__clip(ks_highest, ks_value, 1) AS ks_high
),
sqleval__either_6 AS (FROM (
  FROM query_table(if((ci_method = 'classic'), 'sqleval__intervals_3', 'sqleval__intervals_10'))
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_factor', '@_highest', '@_lowest']))),
sqleval__fixed AS (FROM sqleval__either_6
  SELECT * EXCLUDE (flagged_high, flagged_low, flagged_rate_high, flagged_rate_low),
    CAST(NULL AS DOUBLE) AS flagged_low, CAST(NULL AS DOUBLE) AS flagged_high,
    CAST(NULL AS DOUBLE) AS flagged_rate_low, CAST(NULL AS DOUBLE) AS flagged_rate_high
),
sqleval__either_7 AS (FROM query_table(if((top IS NOT NULL), 'sqleval__fixed', 'sqleval__either_6'))),
sqleval__losses_3 AS (FROM sqleval__stage_losses('sqleval__either', direction)),
sqleval__confusion_4 AS (FROM sqleval__losses_3
  SELECT group_1,
    COALESCE(SUM(CASE WHEN y THEN weight_ * flag END), 0) AS tp,
    COALESCE(SUM(CASE WHEN NOT y THEN weight_ * flag END), 0) AS fp,
    COALESCE(SUM(CASE WHEN y THEN weight_ * (1 - flag) END), 0) AS fn,
    COALESCE(SUM(CASE WHEN NOT y THEN weight_ * (1 - flag) END), 0) AS tn,
    -- The cases with no label: uf are flagged, and uu are unflagged.
    COALESCE(SUM(weight_ * unlabeled_flag), 0) AS uf,
    COALESCE(SUM(weight_ * (1 - unlabeled_flag)), 0) AS uu,
    COALESCE(SUM(CASE WHEN is_unscored AND y IS NOT NULL THEN cases END), 0) AS n_unscored,
    COALESCE(SUM(CASE WHEN y THEN weight_ END), 0) AS pos_total,
    COALESCE(SUM(CASE WHEN NOT y THEN weight_ END), 0) AS neg_total,
    COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
    COALESCE(SUM(CASE WHEN y THEN cases END), 0) AS n_positive,
    COALESCE(SUM(CASE WHEN outcome AND NOT invalid THEN cases END), 0) AS known_positives,
    COALESCE(SUM(CASE WHEN NOT outcome AND NOT invalid THEN cases END), 0) AS known_negatives,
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
    SUM(weight_ * sqleval__residual_in_bin(9, tenth, y, probability)) AS ece_sum_10,
    SUM(weight_ * probability) AS expected_weight, MIN(unlabeled_score) AS unlabeled_low,
    MAX(unlabeled_score) AS unlabeled_high,
    SUM(weight_ * sqleval__any_probability(score_, unlabeled_score)) AS any_scores,
    SUM(CASE WHEN COALESCE(score_, unlabeled_score) IS NOT NULL THEN weight_ END) AS any_weight
  GROUP BY group_1
),
sqleval__chosen_5 AS (SELECT group_1, y, score_ FROM sqleval__losses_3 WHERE (typeof(amounts) = 'BIGINT')),
sqleval__chosen_6 AS (SELECT group_1, y, score_ FROM sqleval__chosen_5 WHERE NOT (len(sqleval__list(groups)) = 0)),
sqleval__ranks_3 AS (FROM sqleval__stage_ranks('sqleval__chosen_6')),
sqleval__chosen_7 AS (SELECT group_1, y, score_ FROM sqleval__chosen_5 WHERE (len(sqleval__list(groups)) = 0)),
sqleval__ranks_4 AS (FROM sqleval__stage_ranks_2('sqleval__chosen_7')),
sqleval__stacked_4 AS (FROM sqleval__stage_stacked('sqleval__ranks_3', 'sqleval__ranks_4')),
sqleval__ranks_tally_2 AS (FROM sqleval__stage_ranks_tally('sqleval__stacked_4')),
sqleval__with_confusion_2 AS (FROM (
  SELECT sqleval__ranks_tally_2.*, sqleval__confusion_4.* EXCLUDE (group_1)
  FROM sqleval__ranks_tally_2
  JOIN sqleval__confusion_4 ON sqleval__ranks_tally_2.group_1 IS NOT DISTINCT FROM sqleval__confusion_4.group_1
) SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['above', 'group_1', 'neg_total', 'pos', 'pos_total', 'reached', 'score_']))),
sqleval__ranks_sweep_2 AS (FROM sqleval__stage_ranks_sweep('sqleval__with_confusion_2')),
sqleval__chosen_8 AS (SELECT * FROM sqleval__losses_3 WHERE NOT (typeof(amounts) = 'BIGINT')),
sqleval__buckets_3 AS (FROM sqleval__stage_buckets('sqleval__chosen_8')),
sqleval__levels_4 AS (FROM sqleval__buckets_3
  SELECT group_1, bucket AS level, pos, neg,
    CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied
),
sqleval__tally_5 AS (FROM sqleval__levels_4
  SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied
  GROUP BY group_1, level
),
sqleval__sweep_5 AS (FROM sqleval__stage_sweep_3('sqleval__tally_5')),
sqleval__ties_4 AS (SELECT *, tied AS neg FROM sqleval__sweep_5),
sqleval__stacked_5 AS (FROM sqleval__stage_stacked_2('sqleval__ranks_sweep_2', 'sqleval__ties_4')),
sqleval__ranking_2 AS (FROM sqleval__stacked_5
  SELECT group_1, SUM(pos * (tn + neg / 2)) AS pairs_won, MAX(fp + tn) AS negatives,
    SUM(pos * (tp / NULLIF(tp + fp, 0))) AS precisions,
    MAX(CASE WHEN pos > 0 THEN GREATEST(ABS(tp / NULLIF(tp + fn, 0) - fp / NULLIF(fp + tn, 0)),
            ABS((tp - pos) / NULLIF(tp + fn, 0) - (fp - neg) / NULLIF(fp + tn, 0))) END) AS ks_filter,
    SUM(pos * CASE WHEN fp / NULLIF(fp + tn, 0) <= max_fpr::DOUBLE
          THEN max_fpr::DOUBLE * (fp + tn) - (fp - neg / 2)
          WHEN (fp - neg) / NULLIF(fp + tn, 0) < max_fpr::DOUBLE THEN POWER(max_fpr::DOUBLE
            * (fp + tn) - (fp - neg), 2) / NULLIF(2 * neg, 0) ELSE 0 END) AS pairs_won_early,
    SUM(pos * neg) AS pairs_tied
  GROUP BY group_1
),
sqleval__with_ranking_2 AS (
  SELECT sqleval__confusion_4.*, sqleval__ranking_2.* EXCLUDE (group_1)
  FROM sqleval__confusion_4
  LEFT JOIN sqleval__ranking_2 ON sqleval__confusion_4.group_1 IS NOT DISTINCT FROM sqleval__ranking_2.group_1
),
sqleval__labels_across_2 AS (FROM sqleval__stage_labels_across('sqleval__with_ranking_2')),
sqleval__audit_2 AS (FROM sqleval__stage_audit('sqleval__labels_across_2')),
sqleval__guards_2 AS (FROM sqleval__stage_guards('sqleval__audit_2', direction, threshold)),
sqleval__metrics_2 AS (FROM sqleval__stage_metrics('sqleval__guards_2', direction, threshold, beta, max_fpr)
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_raw', '@_value', 'fp', 'group_1', 'known_negatives', 'known_positives', 'n', 'n_invalid', 'n_missing', 'n_positive', 'n_unscored', 'neg_total', 'pos_total', 'tp', 'uf']))
),
sqleval__in_range_2 AS (FROM sqleval__stage_in_range('sqleval__metrics_2')),
sqleval__padded_3 AS (FROM sqleval__in_range_2
  SELECT *, CAST(NULL AS DOUBLE) AS clusters, CAST(NULL AS DOUBLE) AS ks_low,
    CAST(NULL AS DOUBLE) AS ks_high, CAST(NULL AS DOUBLE) AS partial_auc_low,
    CAST(NULL AS DOUBLE) AS partial_auc_high, CAST(NULL AS DOUBLE) AS roc_auc_error_low,
    CAST(NULL AS DOUBLE) AS roc_auc_error_high, CAST(NULL AS DOUBLE) AS brier_skill_low,
    CAST(NULL AS DOUBLE) AS brier_skill_high, CAST(NULL AS DOUBLE) AS ece_low,
    CAST(NULL AS DOUBLE) AS ece_high, CAST(NULL AS DOUBLE) AS tp_low,
    CAST(NULL AS DOUBLE) AS tp_high, CAST(NULL AS DOUBLE) AS fp_low,
    CAST(NULL AS DOUBLE) AS fp_high, CAST(NULL AS DOUBLE) AS fn_low,
    CAST(NULL AS DOUBLE) AS fn_high, CAST(NULL AS DOUBLE) AS tn_low,
    CAST(NULL AS DOUBLE) AS tn_high, CAST(NULL AS DOUBLE) AS flagged_low,
    CAST(NULL AS DOUBLE) AS flagged_high,
    CAST(NULL AS DOUBLE) AS flagged_rate_low, CAST(NULL AS DOUBLE) AS flagged_rate_high,
    CAST(NULL AS DOUBLE) AS prevalence_low, CAST(NULL AS DOUBLE) AS prevalence_high,
    CAST(NULL AS DOUBLE) AS accuracy_low, CAST(NULL AS DOUBLE) AS accuracy_high,
    CAST(NULL AS DOUBLE) AS precision_low, CAST(NULL AS DOUBLE) AS precision_high,
    CAST(NULL AS DOUBLE) AS recall_low, CAST(NULL AS DOUBLE) AS recall_high,
    CAST(NULL AS DOUBLE) AS specificity_low, CAST(NULL AS DOUBLE) AS specificity_high,
    CAST(NULL AS DOUBLE) AS npv_low, CAST(NULL AS DOUBLE) AS npv_high,
    CAST(NULL AS DOUBLE) AS fpr_low, CAST(NULL AS DOUBLE) AS fpr_high,
    CAST(NULL AS DOUBLE) AS fnr_low, CAST(NULL AS DOUBLE) AS fnr_high,
    CAST(NULL AS DOUBLE) AS fdr_low, CAST(NULL AS DOUBLE) AS fdr_high,
    CAST(NULL AS DOUBLE) AS balanced_accuracy_low, CAST(NULL AS DOUBLE) AS balanced_accuracy_high,
    CAST(NULL AS DOUBLE) AS f1_low, CAST(NULL AS DOUBLE) AS f1_high,
    CAST(NULL AS DOUBLE) AS fbeta_low, CAST(NULL AS DOUBLE) AS fbeta_high,
    CAST(NULL AS DOUBLE) AS mcc_low, CAST(NULL AS DOUBLE) AS mcc_high,
    CAST(NULL AS DOUBLE) AS kappa_low, CAST(NULL AS DOUBLE) AS kappa_high,
    CAST(NULL AS DOUBLE) AS jaccard_low, CAST(NULL AS DOUBLE) AS jaccard_high,
    CAST(NULL AS DOUBLE) AS youden_low, CAST(NULL AS DOUBLE) AS youden_high,
    CAST(NULL AS DOUBLE) AS markedness_low, CAST(NULL AS DOUBLE) AS markedness_high,
    CAST(NULL AS DOUBLE) AS net_benefit_low, CAST(NULL AS DOUBLE) AS net_benefit_high,
    CAST(NULL AS DOUBLE) AS roc_auc_low, CAST(NULL AS DOUBLE) AS roc_auc_high,
    CAST(NULL AS DOUBLE) AS gini_low, CAST(NULL AS DOUBLE) AS gini_high,
    CAST(NULL AS DOUBLE) AS oe_ratio_low, CAST(NULL AS DOUBLE) AS oe_ratio_high,
    CAST(NULL AS DOUBLE) AS mean_score_low, CAST(NULL AS DOUBLE) AS mean_score_high,
    CAST(NULL AS DOUBLE) AS lr_positive_low, CAST(NULL AS DOUBLE) AS lr_positive_high,
    CAST(NULL AS DOUBLE) AS lr_negative_low, CAST(NULL AS DOUBLE) AS lr_negative_high,
    CAST(NULL AS DOUBLE) AS odds_ratio_low, CAST(NULL AS DOUBLE) AS odds_ratio_high,
    CAST(NULL AS DOUBLE) AS lift_low, CAST(NULL AS DOUBLE) AS lift_high,
    CAST(NULL AS DOUBLE) AS average_precision_low, CAST(NULL AS DOUBLE) AS average_precision_high,
    CAST(NULL AS DOUBLE) AS log_loss_low, CAST(NULL AS DOUBLE) AS log_loss_high,
    CAST(NULL AS DOUBLE) AS brier_low, CAST(NULL AS DOUBLE) AS brier_high
),
sqleval__either_8 AS (FROM (
  FROM query_table(if((ci IS NOT NULL), 'sqleval__either_7', 'sqleval__padded_3'))
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_raw'])))
FROM sqleval__either_8;

CREATE OR REPLACE MACRO sqleval_evaluate(
  source, label, score, groups := [], weight := NULL, count := NULL, threshold := NULL,
  positive := NULL, direction := 'higher', beta := 1, max_fpr := 0.1,
  metrics := ['tp', 'fp', 'fn', 'tn', 'prevalence', 'accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift', 'roc_auc', 'average_precision', 'log_loss', 'brier'],
  match_case := NULL, ci := NULL, ci_method := 'adjusted', cluster := NULL, top := NULL, per := []
) AS TABLE
WITH sqleval__found AS (
  FROM sqleval__estimates(
    source, label, score, groups, weight, count, sqleval__chosen_cut(threshold, top), top, per, positive, direction, beta,
    max_fpr, match_case, ci::DOUBLE, ci_method, cluster,
    flatten([[name, name || '_low', name || '_high'] FOR name IN sqleval__metrics()])
      || ['n', 'positives', 'n_missing', 'clusters', 'n_invalid']
  )
)
SELECT COLUMNS(list_concat(
  sqleval__list(groups), ['n', 'positives', 'n_missing', 'n_invalid'], if(cluster IS NULL, [], ['clusters']),
  flatten([
    [name] || if(ci IS NULL, [], [name || '_low', name || '_high'])
    FOR name IN list_intersect(sqleval__list(metrics), sqleval__metrics())
  ])
))
FROM (
  WITH
  sqleval__estimates AS (
    SELECT group_1, n, n_positive, n_missing, n_invalid, tp_value, fp_value, fn_value, tn_value, flagged_value, flagged_rate_value, prevalence_value, accuracy_value, precision_value, recall_value, specificity_value, npv_value, fpr_value, fnr_value, fdr_value, f1_value, fbeta_value, jaccard_value, lr_positive_value, lr_negative_value, odds_ratio_value, lift_value, net_benefit_value, log_loss_value, brier_skill_value, oe_ratio_value, balanced_accuracy_value, mcc_value, kappa_value, youden_value, markedness_value, roc_auc_value, gini_value, average_precision_value, ks_value, partial_auc_value, roc_auc_error_value, brier_value, ece_value, mean_score_value, clusters, ks_low, ks_high, partial_auc_low, partial_auc_high, roc_auc_error_low, roc_auc_error_high, brier_skill_low, brier_skill_high, ece_low, ece_high, tp_low, tp_high, fp_low, fp_high, fn_low, fn_high, tn_low, tn_high, flagged_low, flagged_high, flagged_rate_low, flagged_rate_high, prevalence_low, prevalence_high, accuracy_low, accuracy_high, precision_low, precision_high, recall_low, recall_high, specificity_low, specificity_high, npv_low, npv_high, fpr_low, fpr_high, fnr_low, fnr_high, fdr_low, fdr_high, balanced_accuracy_low, balanced_accuracy_high, f1_low, f1_high, fbeta_low, fbeta_high, mcc_low, mcc_high, kappa_low, kappa_high, jaccard_low, jaccard_high, youden_low, youden_high, markedness_low, markedness_high, net_benefit_low, net_benefit_high, roc_auc_low, roc_auc_high, gini_low, gini_high, oe_ratio_low, oe_ratio_high, mean_score_low, mean_score_high, lr_positive_low, lr_positive_high, lr_negative_low, lr_negative_high, odds_ratio_low, odds_ratio_high, lift_low, lift_high, average_precision_low, average_precision_high, log_loss_low, log_loss_high, brier_low, brier_high
    FROM sqleval__found
  ),
  sqleval__positives_known AS (SELECT *, n_positive AS shown_positives FROM sqleval__estimates)
  SELECT
    unnest(group_1) AS "groups", CAST(n AS BIGINT) AS "n", CAST(n_positive AS BIGINT) AS "positives",
    CAST(n_missing AS BIGINT) AS "n_missing", CAST(clusters AS BIGINT) AS "clusters",
    cast_to_type(tp_value, group_1.sqleval__unit) AS "tp",
    tp_low, tp_high,
    cast_to_type(fp_value, group_1.sqleval__unit) AS "fp",
    fp_low, fp_high,
    cast_to_type(fn_value, group_1.sqleval__unit) AS "fn",
    fn_low, fn_high,
    cast_to_type(tn_value, group_1.sqleval__unit) AS "tn",
    tn_low, tn_high,
    prevalence_value AS "prevalence", prevalence_low, prevalence_high,
    accuracy_value AS "accuracy", accuracy_low, accuracy_high,
    balanced_accuracy_value AS "balanced_accuracy", balanced_accuracy_low, balanced_accuracy_high,
    precision_value AS "precision", precision_low, precision_high,
    recall_value AS "recall", recall_low, recall_high,
    f1_value AS "f1", f1_low, f1_high,
    mcc_value AS "mcc", mcc_low, mcc_high,
    lift_value AS "lift", lift_low, lift_high,
    roc_auc_value AS "roc_auc", roc_auc_low, roc_auc_high,
    average_precision_value AS "average_precision", average_precision_low, average_precision_high,
    log_loss_value AS "log_loss", log_loss_low, log_loss_high,
    brier_value AS "brier", brier_low, brier_high,
    cast_to_type(flagged_value, group_1.sqleval__unit) AS "flagged",
    flagged_low, flagged_high,
    flagged_rate_value AS "flagged_rate", flagged_rate_low, flagged_rate_high,
    precision_value AS "ppv", precision_low AS "ppv_low", precision_high AS "ppv_high",
    precision_value AS "consistency", precision_low AS "consistency_low",
    precision_high AS "consistency_high", recall_value AS "sensitivity",
    recall_low AS "sensitivity_low", recall_high AS "sensitivity_high", recall_value AS "tpr",
    recall_low AS "tpr_low", recall_high AS "tpr_high", recall_value AS "coverage",
    recall_low AS "coverage_low", recall_high AS "coverage_high",
    specificity_value AS "specificity", specificity_low, specificity_high,
    npv_value AS "npv", npv_low, npv_high,
    fpr_value AS "fpr", fpr_low, fpr_high,
    fnr_value AS "fnr", fnr_low, fnr_high,
    fdr_value AS "fdr", fdr_low, fdr_high,
    fbeta_value AS "fbeta", fbeta_low, fbeta_high,
    kappa_value AS "kappa", kappa_low, kappa_high,
    jaccard_value AS "jaccard", jaccard_low, jaccard_high,
    youden_value AS "youden", youden_low, youden_high,
    markedness_value AS "markedness", markedness_low, markedness_high,
    lr_positive_value AS "lr_positive", lr_positive_low, lr_positive_high,
    lr_negative_value AS "lr_negative", lr_negative_low, lr_negative_high,
    odds_ratio_value AS "odds_ratio", odds_ratio_low, odds_ratio_high,
    net_benefit_value AS "net_benefit", net_benefit_low, net_benefit_high,
    gini_value AS "gini", gini_low, gini_high,
    ks_value AS "ks", ks_low, ks_high,
    partial_auc_value AS "partial_auc", partial_auc_low, partial_auc_high,
    roc_auc_error_value AS "roc_auc_error", roc_auc_error_low, roc_auc_error_high,
    brier_skill_value AS "brier_skill", brier_skill_low, brier_skill_high,
    ece_value AS "ece", ece_low, ece_high,
    oe_ratio_value AS "oe_ratio", oe_ratio_low, oe_ratio_high,
    mean_score_value AS "mean_score", mean_score_low, mean_score_high,
    CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__positives_known
  ORDER BY sqleval__positives_known.group_1 ASC NULLS LAST
)
WHERE sqleval__valid(direction, threshold, beta, max_fpr) AND sqleval__among(metrics, sqleval__metrics(), 'metric')
  AND sqleval__valid_budget(top, per, threshold, sqleval__list(metrics))
  AND if(cluster IS NULL OR ci IS NOT NULL, true, error('cluster is for intervals. Pass ci too, as in ci := 0.95.'));

CREATE OR REPLACE MACRO sqleval__verdicts(rows__, require, metrics, groups, top, ci, ci_method, min_n, min_positives, max_missing) AS TABLE
WITH sqleval__found AS (FROM query_table(rows__))
FROM (
  WITH
  sqleval__estimates AS (
    SELECT group_1, tp, fp, uf, n_unscored, pos_total, neg_total, n, n_positive, known_positives, known_negatives, n_missing, n_invalid, tp_value, fp_value, fn_value, tn_value, flagged_value, flagged_rate_value, prevalence_value, accuracy_value, precision_value, recall_value, specificity_value, npv_value, fpr_value, fnr_value, fdr_value, f1_value, fbeta_value, jaccard_value, lr_positive_value, lr_negative_value, odds_ratio_value, lift_value, net_benefit_value, log_loss_value, brier_skill_value, oe_ratio_value, balanced_accuracy_value, mcc_value, kappa_value, youden_value, markedness_value, roc_auc_value, gini_value, average_precision_value, ks_value, partial_auc_value, roc_auc_error_value, brier_value, ece_value, mean_score_value, clusters, ks_low, ks_high, partial_auc_low, partial_auc_high, roc_auc_error_low, roc_auc_error_high, brier_skill_low, brier_skill_high, ece_low, ece_high, tp_low, tp_high, fp_low, fp_high, fn_low, fn_high, tn_low, tn_high, flagged_low, flagged_high, flagged_rate_low, flagged_rate_high, prevalence_low, prevalence_high, accuracy_low, accuracy_high, precision_low, precision_high, recall_low, recall_high, specificity_low, specificity_high, npv_low, npv_high, fpr_low, fpr_high, fnr_low, fnr_high, fdr_low, fdr_high, balanced_accuracy_low, balanced_accuracy_high, f1_low, f1_high, fbeta_low, fbeta_high, mcc_low, mcc_high, kappa_low, kappa_high, jaccard_low, jaccard_high, youden_low, youden_high, markedness_low, markedness_high, net_benefit_low, net_benefit_high, roc_auc_low, roc_auc_high, gini_low, gini_high, oe_ratio_low, oe_ratio_high, mean_score_low, mean_score_high, lr_positive_low, lr_positive_high, lr_negative_low, lr_negative_high, odds_ratio_low, odds_ratio_high, lift_low, lift_high, average_precision_low, average_precision_high, log_loss_low, log_loss_high, brier_low, brier_high
    FROM sqleval__found
  ),
  sqleval__each_metric_number AS (
    SELECT group_1, tp, fp, uf, pos_total, neg_total, n, n_positive, known_positives, known_negatives,
      n_missing, n_invalid, clusters, each__[2] AS figure, each__[3] AS figure_low,
      each__[4] AS figure_high, sqleval__number_of(each__[1]) AS metric_number
    FROM (SELECT *, unnest(list_filter([
      if(sqleval__wants(metrics, 'tp'), ('tp', tp_value, tp_low, tp_high), NULL),
      if(sqleval__wants(metrics, 'fp'), ('fp', fp_value, fp_low, fp_high), NULL),
      if(sqleval__wants(metrics, 'fn'), ('fn', fn_value, fn_low, fn_high), NULL),
      if(sqleval__wants(metrics, 'tn'), ('tn', tn_value, tn_low, tn_high), NULL),
      if(sqleval__wants(metrics, 'flagged'), ('flagged', flagged_value, flagged_low, flagged_high),
          NULL),
      if(sqleval__wants(metrics, 'flagged_rate'),
          ('flagged_rate', flagged_rate_value, flagged_rate_low, flagged_rate_high), NULL),
      if(sqleval__wants(metrics, 'prevalence'),
          ('prevalence', prevalence_value, prevalence_low, prevalence_high), NULL),
      if(sqleval__wants(metrics, 'accuracy'),
          ('accuracy', accuracy_value, accuracy_low, accuracy_high), NULL),
      if(sqleval__wants(metrics, 'precision'),
          ('precision', precision_value, precision_low, precision_high), NULL),
      if(sqleval__wants(metrics, 'recall'), ('recall', recall_value, recall_low, recall_high), NULL),
      if(sqleval__wants(metrics, 'specificity'),
          ('specificity', specificity_value, specificity_low, specificity_high), NULL),
      if(sqleval__wants(metrics, 'npv'), ('npv', npv_value, npv_low, npv_high), NULL),
      if(sqleval__wants(metrics, 'fpr'), ('fpr', fpr_value, fpr_low, fpr_high), NULL),
      if(sqleval__wants(metrics, 'fnr'), ('fnr', fnr_value, fnr_low, fnr_high), NULL),
      if(sqleval__wants(metrics, 'fdr'), ('fdr', fdr_value, fdr_low, fdr_high), NULL),
      if(sqleval__wants(metrics, 'balanced_accuracy'), ('balanced_accuracy', balanced_accuracy_value,
            balanced_accuracy_low, balanced_accuracy_high), NULL),
      if(sqleval__wants(metrics, 'f1'), ('f1', f1_value, f1_low, f1_high), NULL),
      if(sqleval__wants(metrics, 'fbeta'), ('fbeta', fbeta_value, fbeta_low, fbeta_high), NULL),
      if(sqleval__wants(metrics, 'mcc'), ('mcc', mcc_value, mcc_low, mcc_high), NULL),
      if(sqleval__wants(metrics, 'kappa'), ('kappa', kappa_value, kappa_low, kappa_high), NULL),
      if(sqleval__wants(metrics, 'jaccard'), ('jaccard', jaccard_value, jaccard_low, jaccard_high),
          NULL),
      if(sqleval__wants(metrics, 'youden'), ('youden', youden_value, youden_low, youden_high), NULL),
      if(sqleval__wants(metrics, 'markedness'),
          ('markedness', markedness_value, markedness_low, markedness_high), NULL),
      if(sqleval__wants(metrics, 'lr_positive'),
          ('lr_positive', lr_positive_value, lr_positive_low, lr_positive_high), NULL),
      if(sqleval__wants(metrics, 'lr_negative'),
          ('lr_negative', lr_negative_value, lr_negative_low, lr_negative_high), NULL),
      if(sqleval__wants(metrics, 'odds_ratio'),
          ('odds_ratio', odds_ratio_value, odds_ratio_low, odds_ratio_high), NULL),
      if(sqleval__wants(metrics, 'lift'), ('lift', lift_value, lift_low, lift_high), NULL),
      if(sqleval__wants(metrics, 'net_benefit'),
          ('net_benefit', net_benefit_value, net_benefit_low, net_benefit_high), NULL),
      if(sqleval__wants(metrics, 'roc_auc'), ('roc_auc', roc_auc_value, roc_auc_low, roc_auc_high),
          NULL),
      if(sqleval__wants(metrics, 'gini'), ('gini', gini_value, gini_low, gini_high), NULL),
      if(sqleval__wants(metrics, 'average_precision'), ('average_precision', average_precision_value,
            average_precision_low, average_precision_high), NULL),
      if(sqleval__wants(metrics, 'ks'), ('ks', ks_value, ks_low, ks_high), NULL),
      if(sqleval__wants(metrics, 'partial_auc'),
          ('partial_auc', partial_auc_value, partial_auc_low, partial_auc_high), NULL),
      if(sqleval__wants(metrics, 'roc_auc_error'),
          ('roc_auc_error', roc_auc_error_value, roc_auc_error_low, roc_auc_error_high), NULL),
      if(sqleval__wants(metrics, 'log_loss'),
          ('log_loss', log_loss_value, log_loss_low, log_loss_high), NULL),
      if(sqleval__wants(metrics, 'brier'), ('brier', brier_value, brier_low, brier_high), NULL),
      if(sqleval__wants(metrics, 'brier_skill'),
          ('brier_skill', brier_skill_value, brier_skill_low, brier_skill_high), NULL),
      if(sqleval__wants(metrics, 'ece'), ('ece', ece_value, ece_low, ece_high), NULL),
      if(sqleval__wants(metrics, 'oe_ratio'),
          ('oe_ratio', oe_ratio_value, oe_ratio_low, oe_ratio_high), NULL),
      if(sqleval__wants(metrics, 'mean_score'),
          ('mean_score', mean_score_value, mean_score_low, mean_score_high), NULL),
      if(sqleval__wants(metrics, 'n'), ('n', n, NULL, NULL), NULL),
      if(sqleval__wants(metrics, 'positives'), ('positives', n_positive, NULL, NULL), NULL),
      if(sqleval__wants(metrics, 'n_missing'), ('n_missing', n_missing, NULL, NULL), NULL),
      if(sqleval__wants(metrics, 'n_unscored'), ('n_unscored', n_unscored, NULL, NULL), NULL),
    ], lambda x__: x__ IS NOT NULL)) AS each__ FROM sqleval__estimates)
  ),
  sqleval__steps AS (SELECT range AS step FROM range(len(sqleval__rules(require)) + 1)),
  sqleval__with_steps AS (
    SELECT sqleval__each_metric_number.*, sqleval__steps.*
    FROM sqleval__each_metric_number
    CROSS JOIN sqleval__steps
  ),
  sqleval__each_rule AS (FROM sqleval__with_steps
    SELECT *,
      [figure FOR requirement__ IN sqleval__rules(require)][step + 1] AS value,
      [figure_low FOR requirement__ IN sqleval__rules(require)][step + 1] AS low,
      [figure_high FOR requirement__ IN sqleval__rules(require)][step + 1] AS high
  ),
  sqleval__own_figures AS (FROM sqleval__each_rule
    SELECT *
    WHERE metric_number
        = COALESCE([sqleval__number_of(requirement__['name']) FOR requirement__ IN sqleval__rules(require)][step
        + 1], [sqleval__number_of(requirement__['name']) FOR requirement__ IN sqleval__rules(require)][0
        + 1])
  ),
  sqleval__no_periods AS (FROM sqleval__own_figures
    SELECT *, CAST(NULL AS DOUBLE) AS reference_n, CAST(NULL AS DOUBLE) AS reference_n_missing,
      CAST(NULL AS DOUBLE) AS reference_known_positives,
      CAST(NULL AS DOUBLE) AS reference_known_negatives,
      CAST(NULL AS TEXT) AS period_fault
  ),
  -- Tests whether a group's metrics can be trusted at all. `safeguard` names the first rule that
  -- the group breaks, and `broken` is that rule's number.
  sqleval__safeguards AS (FROM sqleval__no_periods
    SELECT *,
      -- A loss is beyond chance if its likelihood ratio statistic exceeds this. 9 is three standard
      -- errors, squared, and the logarithm is roughly Bonferroni's correction for the number of
      -- groups.
      9 + 2 * LN(SUM(1::DOUBLE) OVER (PARTITION BY step)) AS beyond_chance,
      n_missing / NULLIF(n + n_missing, 0) AS missing_share,
      known_positives - n_positive AS lost_positives,
      known_negatives - (n - n_positive) AS lost_negatives,
      pos_total / NULLIF(pos_total + neg_total, 0) AS prevalence,
      (pos_total + neg_total) / NULLIF(n, 0) AS mean_weight
  ),
  sqleval__safeguards_2 AS (FROM sqleval__safeguards
    SELECT *,
      -- One row with a wrong year would make any feed look fresh. A day allows for time zones. If a
      -- case with no outcome counts as negative, a broken feed of labels leaves no NULL behind. So
      -- this tests whether a class's cases are split between the periods in proportion to their
      -- sizes.
      CASE WHEN period_fault IS NOT NULL THEN 1 WHEN max_missing::DOUBLE >= 1 THEN NULL
          WHEN missing_share > max_missing::DOUBLE + 1e-12 * ABS(max_missing::DOUBLE) THEN 4
          WHEN sqleval__excess_over(lost_positives, known_positives, max_missing::DOUBLE)
          > beyond_chance THEN 5 WHEN sqleval__excess_over(lost_negatives, known_negatives,
            max_missing::DOUBLE) > beyond_chance THEN 6
          WHEN list_has_any(metrics, sqleval__need_flags())
          AND sqleval__excess_over(uf / NULLIF(mean_weight, 0), (tp + fp + uf) / NULLIF(mean_weight, 0),
            max_missing::DOUBLE) > beyond_chance THEN 7 END AS broken
  ),
  sqleval__safeguards_3 AS (FROM sqleval__safeguards_2
    SELECT *,
      CASE WHEN broken = 1 THEN period_fault WHEN broken = 2 THEN 'age <= '
          WHEN broken = 3 THEN 'no period is in the future'
          WHEN broken = 4 THEN 'missing <= ' || printf('%g%%', 100 * max_missing::DOUBLE)
          WHEN broken = 5 THEN 'missing positives <= ' || printf('%g%%', 100 * max_missing::DOUBLE)
          WHEN broken = 6 THEN 'missing negatives <= ' || printf('%g%%', 100 * max_missing::DOUBLE)
          WHEN broken = 7 THEN 'missing labels among the flagged <= ' || printf('%g%%',
            100 * max_missing::DOUBLE) WHEN broken = 8
          THEN 'missing in the reference <= ' || printf('%g%%', 100 * max_missing::DOUBLE)
          WHEN broken = 9 THEN 'missing positives in the reference <= ' || printf('%g%%',
            100 * max_missing::DOUBLE) WHEN broken = 10
          THEN 'missing negatives in the reference <= ' || printf('%g%%', 100 * max_missing::DOUBLE)
          WHEN broken = 11 THEN 'share of positives >= a fifth of the reference share'
          WHEN broken = 12 THEN 'share of negatives >= a fifth of the reference share'
          WHEN broken = 13 THEN 'missing in each class <= ' || printf('%g%%', 100 * max_missing::DOUBLE)
          ELSE CAST(NULL AS TEXT) END AS safeguard,
      CASE WHEN broken = 2 THEN NULL WHEN broken = 3 THEN NULL WHEN broken = 4 THEN missing_share
          WHEN broken = 5 THEN lost_positives / NULLIF(known_positives, 0)
          WHEN broken = 6 THEN lost_negatives / NULLIF(known_negatives, 0)
          WHEN broken = 7 THEN uf / NULLIF(tp + fp + uf, 0) WHEN broken = 8 THEN NULL
          WHEN broken = 9 THEN NULL WHEN broken = 10 THEN NULL WHEN broken = 11 THEN prevalence
          WHEN broken = 12 THEN 1 - prevalence WHEN broken = 13 THEN NULL END AS safeguard_value
  ),
  sqleval__each_group AS (SELECT *, 1::DOUBLE AS is_group FROM sqleval__safeguards_3),
  sqleval__stacked AS (
    SELECT * EXCLUDE (beyond_chance, figure, figure_high, figure_low, fp, lost_negatives, lost_positives, mean_weight, metric_number, missing_share, n_positive, period_fault, prevalence, tp, uf)
    FROM sqleval__each_group
    UNION ALL BY NAME
    SELECT step
    FROM sqleval__steps
  ),
  sqleval__groups_present AS (SELECT *, MAX(is_group) OVER () AS any_group FROM sqleval__stacked),
  sqleval__requirements AS (FROM sqleval__groups_present
    SELECT *,
      step = len(sqleval__rules(require)) AS is_safeguard,
      NOT (step = len(sqleval__rules(require)))
          AND [FALSE FOR requirement__ IN sqleval__rules(require)][step + 1] AS is_change,
      -- Each bound is moved by a part in 10^12, so that rounding alone decides nothing.
      [CASE WHEN sqleval__has_interval(requirement__['name'], ci, ci_method, top)
          THEN sqleval__meets(low, high, requirement__['comparison'], requirement__['bound'])
          ELSE sqleval__meets(value, value, requirement__['comparison'], requirement__['bound'])
          END FOR requirement__ IN sqleval__rules(require)][step + 1] AS maybe_met,
      [CASE WHEN sqleval__has_interval(requirement__['name'], ci, ci_method, top)
          THEN sqleval__meets(high, low, requirement__['comparison'], requirement__['bound'])
          ELSE sqleval__meets(value, value, requirement__['comparison'], requirement__['bound'])
          END FOR requirement__ IN sqleval__rules(require)][step + 1]
          AND NOT [FALSE FOR requirement__ IN sqleval__rules(require)][step + 1] AS all_meet
    WHERE is_group IS NOT NULL OR any_group IS NULL
  ),
  -- Gives each requirement its status. An undefined value never passes, and nor does a requirement
  -- for which every group is too small. Cases that were left out count towards a group's size, so
  -- that losing cases cannot get a group skipped.
  sqleval__verdicts AS (FROM sqleval__requirements
    SELECT * EXCLUDE (n, n_missing), COALESCE(n, 0) AS n, COALESCE(n_missing, 0) AS n_missing,
      COALESCE(n + n_missing, 0) >= coalesce(min_n, 0) AND (NOT is_change
          OR COALESCE(reference_n + reference_n_missing, 0) >= coalesce(min_n, 0)) AS has_cases,
      COALESCE(LEAST(known_positives, COALESCE(known_negatives, known_positives)), 0)
          >= coalesce(min_positives, 0) AND (NOT is_change OR COALESCE(LEAST(reference_known_positives,
              reference_known_negatives), 0) >= coalesce(min_positives, 0)) AS has_classes
  ),
  sqleval__verdicts_2 AS (FROM sqleval__verdicts
    SELECT *,
      CASE WHEN n_invalid > 0 THEN 'fail'
          WHEN is_safeguard THEN CASE WHEN has_cases OR broken <= 3 THEN 'fail' ELSE 'skipped' END
          WHEN MAX(CASE WHEN has_cases AND has_classes THEN 1 ELSE 0 END) OVER (PARTITION BY step) = 0
          THEN 'fail' WHEN NOT (has_cases AND has_classes) THEN 'skipped'
          WHEN NOT COALESCE(pos_total + neg_total > 0, FALSE) OR value IS NULL THEN 'fail'
          WHEN all_meet THEN 'pass' WHEN NOT maybe_met THEN 'fail' ELSE 'inconclusive' END AS status
  ),
  sqleval__shown AS (FROM sqleval__verdicts_2
    SELECT * EXCLUDE (value),
      CASE WHEN is_safeguard THEN safeguard_value ELSE value END AS value,
      CASE WHEN is_safeguard THEN safeguard
          ELSE [requirement__['text'] FOR requirement__ IN sqleval__rules(require)][step
          + 1] END AS requirement,
      CASE WHEN is_safeguard THEN NULL ELSE low END AS value_low,
      CASE WHEN is_safeguard THEN NULL ELSE high END AS value_high
    WHERE NOT is_safeguard OR (safeguard IS NOT NULL AND status = 'fail')
  )
  SELECT
    unnest(group_1) AS "groups", requirement, value, value_low, value_high, CAST(n AS BIGINT) AS "n",
    CAST(n_missing AS BIGINT) AS "n_missing", CAST(clusters AS BIGINT) AS "clusters", status,
    CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__shown
  ORDER BY sqleval__shown.group_1 ASC NULLS LAST, sqleval__shown.step ASC NULLS LAST
);

CREATE OR REPLACE MACRO sqleval_check(
  source, label, score, require := [], groups := [], weight := NULL, count := NULL, threshold := NULL,
  top := NULL, per := [], positive := NULL, direction := 'higher', beta := 1, max_fpr := 0.1, match_case := NULL,
  ci := NULL, ci_method := 'adjusted', cluster := NULL, min_n := 0, min_positives := 0, max_missing := 0.1
) AS TABLE
WITH sqleval__checked AS (
  FROM sqleval__estimates(
    source, label, score, groups, weight, count, sqleval__chosen_cut(threshold, top), top, per, positive, direction, beta,
    max_fpr, match_case, ci::DOUBLE, ci_method, cluster,
    ['requirement', 'value', 'value_low', 'value_high', 'n', 'n_missing', 'clusters', 'status', 'n_invalid']
  )
)
SELECT COLUMNS(list_concat(
  sqleval__list(groups), ['requirement', 'value', 'n', 'n_missing', 'status', 'n_invalid'],
  if(ci IS NULL, [], ['value_low', 'value_high']), if(cluster IS NULL, [], ['clusters'])
))
FROM sqleval__verdicts(
  'sqleval__checked', require, [rule__['name'] FOR rule__ IN sqleval__rules(require)], groups, top, ci, ci_method,
  min_n, min_positives, max_missing
)
-- A check with a bad argument may have no rows, which would pass. A subquery is run even then.
WHERE (SELECT CASE
  WHEN len(sqleval__list(require)) = 0 THEN error('There is nothing to check. Pass require := [''roc_auc >= 0.8''].')
  WHEN (max_missing BETWEEN 0 AND 1) IS NOT TRUE THEN error('max_missing must be a share from 0 to 1.')
  WHEN cluster IS NOT NULL AND ci IS NULL THEN error('cluster is for intervals. Pass ci too, as in ci := 0.95.')
  WHEN sqleval__readable(require, 'require') THEN sqleval__valid(direction, threshold, beta, max_fpr)
    AND sqleval__among([rule__['name'] FOR rule__ IN sqleval__rules(require)], sqleval__metrics() || ['n', 'positives', 'n_missing', 'n_unscored'], 'metric')
    AND sqleval__valid_budget(top, per, threshold, [rule__['name'] FOR rule__ IN sqleval__rules(require)])
END);

CREATE OR REPLACE MACRO sqleval__tests(
  source, label, baseline, score, metrics, groups, weight, count, threshold, top, per, unscored, positive, direction,
  beta, max_fpr, match_case, ci, ci_method, cluster
) AS TABLE
WITH
sqleval__observations AS (
  SELECT
    group_1, per_1, cluster_key, baseline_float32, float32, case_weight, given_score, baseline_,
    letters, is_unscored, missing, invalid, cases, weight_, square, y, score_, unlabeled_score,
    other, baseline_score, baseline_unlabeled_score, baseline_is_unscored, amounts
  FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
      ['model', 'baseline', 'metric', 'n', 'n_missing', 'clusters', 'model_value', 'baseline_value', 'difference', 'difference_low', 'difference_high', 'statistic', 'p_value', 'p_adjusted', 'n_invalid'], cluster := cluster, baseline := baseline, per := per, unscored := unscored, is_paired := true)
),
sqleval__turned AS (FROM sqleval__stage_turned('sqleval__observations')),
sqleval__all_scored AS (FROM sqleval__stage_all_scored('sqleval__turned')),
sqleval__classes AS (FROM sqleval__all_scored
  SELECT group_1, per_1, score_, CASE WHEN y THEN weight_ ELSE 0 END AS pos,
    CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg
),
sqleval__scored AS (SELECT * FROM sqleval__classes WHERE score_ IS NOT NULL),
sqleval__ranged AS (FROM sqleval__stage_ranged('sqleval__scored')),
sqleval__coarse AS (SELECT *, score_range AS level FROM sqleval__ranged),
sqleval__tally AS (FROM sqleval__coarse
  SELECT group_1, per_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, MIN(score_) AS low
  GROUP BY group_1, per_1, level
),
sqleval__sweep AS (FROM sqleval__stage_sweep('sqleval__tally')),
sqleval__ranges AS (FROM sqleval__stage_ranges('sqleval__sweep', top, ci)),
sqleval__with_ranges AS (FROM sqleval__stage_with_ranges('sqleval__ranged', 'sqleval__ranges')),
sqleval__opened AS (SELECT *, CASE WHEN is_touched THEN score_ ELSE range_low END AS level FROM sqleval__with_ranges),
sqleval__tally_2 AS (FROM sqleval__opened
  SELECT group_1, per_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
  GROUP BY group_1, per_1, level
),
sqleval__sweep_2 AS (FROM sqleval__stage_sweep('sqleval__tally_2')),
sqleval__near_cuts AS (FROM sqleval__stage_near_cuts('sqleval__sweep_2', top, ci)),
sqleval__places AS (SELECT *, tp + fp + (fn + tn) AS cases, tp + fp - pos - neg AS before FROM sqleval__near_cuts),
sqleval__places_2 AS (FROM sqleval__stage_places('sqleval__places', top)),
sqleval__places_3 AS (FROM sqleval__stage_places_2('sqleval__places_2', ci)),
sqleval__cuts AS (FROM sqleval__stage_cuts('sqleval__places_3')),
sqleval__with_cuts AS (FROM sqleval__stage_with_cuts('sqleval__turned', 'sqleval__cuts')),
sqleval__budget_flags AS (FROM sqleval__stage_budget_flags('sqleval__with_cuts')),
sqleval__budget_flags_2 AS (FROM sqleval__budget_flags
  SELECT *,
    CASE WHEN unlabeled_score IS NOT NULL THEN flag END AS unlabeled_flag
),
sqleval__flagged_once AS (FROM sqleval__budget_flags_2
  SELECT *, flag AS baseline_flag, unlabeled_flag AS baseline_unlabeled_flag,
    edge_rate AS baseline_edge_rate
),
sqleval__turned_2 AS (FROM sqleval__stage_turned('sqleval__flagged_once')),
sqleval__classes_2 AS (FROM sqleval__stage_classes_2('sqleval__turned_2')),
sqleval__all_scored_2 AS (FROM sqleval__stage_all_scored('sqleval__observations')),
sqleval__classes_3 AS (FROM sqleval__all_scored_2
  SELECT group_1, per_1, score_, CASE WHEN y THEN weight_ ELSE 0 END AS pos,
    CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg
),
sqleval__scored_2 AS (SELECT * FROM sqleval__classes_3 WHERE score_ IS NOT NULL),
sqleval__ranged_2 AS (FROM sqleval__stage_ranged('sqleval__scored_2')),
sqleval__coarse_2 AS (SELECT *, score_range AS level FROM sqleval__ranged_2),
sqleval__tally_3 AS (FROM sqleval__coarse_2
  SELECT group_1, per_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, MIN(score_) AS low
  GROUP BY group_1, per_1, level
),
sqleval__sweep_3 AS (FROM sqleval__stage_sweep('sqleval__tally_3')),
sqleval__ranges_2 AS (FROM sqleval__stage_ranges('sqleval__sweep_3', top, ci)),
sqleval__with_ranges_2 AS (FROM sqleval__stage_with_ranges('sqleval__ranged_2', 'sqleval__ranges_2')),
sqleval__opened_2 AS (FROM sqleval__with_ranges_2
  SELECT *,
    CASE WHEN is_touched THEN score_ ELSE range_low END AS level
),
sqleval__tally_4 AS (FROM sqleval__opened_2
  SELECT group_1, per_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
  GROUP BY group_1, per_1, level
),
sqleval__sweep_4 AS (FROM sqleval__stage_sweep('sqleval__tally_4')),
sqleval__near_cuts_2 AS (FROM sqleval__stage_near_cuts('sqleval__sweep_4', top, ci)),
sqleval__places_4 AS (FROM sqleval__near_cuts_2
  SELECT *, tp + fp + (fn + tn) AS cases, tp + fp - pos - neg AS before
),
sqleval__places_5 AS (FROM sqleval__stage_places('sqleval__places_4', top)),
sqleval__places_6 AS (FROM sqleval__stage_places_2('sqleval__places_5', ci)),
sqleval__cuts_2 AS (FROM sqleval__stage_cuts('sqleval__places_6')),
sqleval__with_cuts_2 AS (
  SELECT sqleval__classes_2.* EXCLUDE (cut_score, cut_share, edge_rate),
    sqleval__cuts_2.* EXCLUDE (group_1, per_1)
  FROM sqleval__classes_2
  LEFT JOIN sqleval__cuts_2 ON sqleval__classes_2.group_1 IS NOT DISTINCT FROM sqleval__cuts_2.group_1
      AND sqleval__classes_2.per_1 IS NOT DISTINCT FROM sqleval__cuts_2.per_1
),
sqleval__budget_flags_3 AS (FROM sqleval__with_cuts_2
  SELECT * EXCLUDE (flag),
    CASE WHEN is_unscored THEN 0::DOUBLE
        WHEN COALESCE(score_, unlabeled_score) > cut_score THEN 1::DOUBLE
        WHEN COALESCE(score_, unlabeled_score) = cut_score THEN cut_share ELSE 0::DOUBLE END AS flag
),
sqleval__budget_flags_4 AS (FROM sqleval__budget_flags_3
  SELECT * EXCLUDE (unlabeled_flag),
    CASE WHEN unlabeled_score IS NOT NULL THEN flag END AS unlabeled_flag
),
sqleval__turned_3 AS (FROM sqleval__stage_turned('sqleval__observations')),
sqleval__flags AS (FROM sqleval__turned_3
  SELECT *,
    score_ >= CASE WHEN coalesce(unscored = 'last', false)
        THEN CASE WHEN sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
            (direction = 'lower')) < -1.7976931348623157e+308 THEN -1.7976931348623157e+308
          ELSE sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
            (direction = 'lower')) END
        ELSE sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
          (direction = 'lower')) END AS flagged,
    CAST(CAST(unlabeled_score >= CASE WHEN coalesce(unscored = 'last', false)
            THEN CASE WHEN sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
                (direction = 'lower')) < -1.7976931348623157e+308 THEN -1.7976931348623157e+308
              ELSE sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
                (direction = 'lower')) END
            ELSE sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
              (direction = 'lower')) END AS INT) AS DOUBLE) AS unlabeled_flag
),
sqleval__flag_shares AS (FROM sqleval__flags
  SELECT *,
    COALESCE(CAST(CAST(flagged AS INT) AS DOUBLE), unlabeled_flag) AS flag
),
sqleval__flagged_once_2 AS (FROM sqleval__flag_shares
  SELECT *, flag AS baseline_flag, unlabeled_flag AS baseline_unlabeled_flag
),
sqleval__turned_4 AS (FROM sqleval__stage_turned('sqleval__flagged_once_2')),
sqleval__classes_4 AS (FROM sqleval__stage_classes_2('sqleval__turned_4')),
sqleval__flags_2 AS (FROM sqleval__classes_4
  SELECT * EXCLUDE (flagged, unlabeled_flag),
    score_ >= CASE WHEN coalesce(unscored = 'last', false)
        THEN CASE WHEN sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
            (direction = 'lower')) < -1.7976931348623157e+308 THEN -1.7976931348623157e+308
          ELSE sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
            (direction = 'lower')) END
        ELSE sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
          (direction = 'lower')) END AS flagged,
    CAST(CAST(unlabeled_score >= CASE WHEN coalesce(unscored = 'last', false)
            THEN CASE WHEN sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
                (direction = 'lower')) < -1.7976931348623157e+308 THEN -1.7976931348623157e+308
              ELSE sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
                (direction = 'lower')) END
            ELSE sqleval__signed(sqleval__as_stored(sqleval__cut(threshold), float32),
              (direction = 'lower')) END AS INT) AS DOUBLE) AS unlabeled_flag
),
sqleval__flag_shares_2 AS (FROM sqleval__flags_2
  SELECT * EXCLUDE (flag),
    COALESCE(CAST(CAST(flagged AS INT) AS DOUBLE), unlabeled_flag) AS flag
),
sqleval__padded AS (FROM sqleval__flag_shares_2
  SELECT *, CAST(NULL AS DOUBLE) AS baseline_edge_rate, CAST(NULL AS DOUBLE) AS edge_rate
),
sqleval__either AS (FROM (
  FROM query_table(if((top IS NOT NULL), 'sqleval__budget_flags_4', 'sqleval__padded'))
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['baseline_', 'cut_score', 'cut_share', 'flagged', 'given_score', 'per_1']))),
sqleval__losses AS (FROM sqleval__stage_losses('sqleval__either', direction)),
sqleval__confusion AS (FROM sqleval__stage_confusion_3('sqleval__losses')),
sqleval__chosen AS (SELECT group_1, y, score_ FROM sqleval__losses WHERE (typeof(amounts) = 'BIGINT')),
sqleval__chosen_2 AS (SELECT group_1, y, score_ FROM sqleval__chosen WHERE NOT (len(sqleval__list(groups)) = 0)),
sqleval__ranks AS (FROM sqleval__stage_ranks('sqleval__chosen_2')),
sqleval__chosen_3 AS (SELECT group_1, y, score_ FROM sqleval__chosen WHERE (len(sqleval__list(groups)) = 0)),
sqleval__ranks_2 AS (FROM sqleval__stage_ranks_2('sqleval__chosen_3')),
sqleval__stacked AS (FROM sqleval__stage_stacked('sqleval__ranks', 'sqleval__ranks_2')),
sqleval__ranks_tally AS (FROM sqleval__stage_ranks_tally('sqleval__stacked')),
sqleval__with_confusion AS (FROM (
  SELECT sqleval__ranks_tally.*, sqleval__confusion.* EXCLUDE (group_1)
  FROM sqleval__ranks_tally
  JOIN sqleval__confusion ON sqleval__ranks_tally.group_1 IS NOT DISTINCT FROM sqleval__confusion.group_1
) SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['above', 'group_1', 'neg_total', 'pos', 'pos_total', 'reached', 'score_']))),
sqleval__ranks_sweep AS (FROM sqleval__stage_ranks_sweep('sqleval__with_confusion')),
sqleval__chosen_4 AS (SELECT * FROM sqleval__losses WHERE NOT (typeof(amounts) = 'BIGINT')),
sqleval__buckets AS (FROM sqleval__stage_buckets('sqleval__chosen_4')),
sqleval__levels AS (FROM sqleval__buckets
  SELECT group_1, bucket AS level, pos, neg,
    CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied
),
sqleval__tally_5 AS (FROM sqleval__levels
  SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied
  GROUP BY group_1, level
),
sqleval__sweep_5 AS (FROM sqleval__stage_sweep_3('sqleval__tally_5')),
sqleval__ties AS (SELECT *, tied AS neg FROM sqleval__sweep_5),
sqleval__stacked_2 AS (FROM sqleval__stage_stacked_2('sqleval__ranks_sweep', 'sqleval__ties')),
sqleval__ranking AS (FROM sqleval__stage_ranking('sqleval__stacked_2', max_fpr)),
sqleval__with_ranking AS (
  SELECT sqleval__confusion.*, sqleval__ranking.* EXCLUDE (group_1)
  FROM sqleval__confusion
  LEFT JOIN sqleval__ranking ON sqleval__confusion.group_1 IS NOT DISTINCT FROM sqleval__ranking.group_1
),
sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__with_ranking')),
sqleval__audit AS (FROM sqleval__stage_audit('sqleval__labels_across')),
sqleval__guards AS (FROM sqleval__stage_guards('sqleval__audit', direction, threshold)),
sqleval__metrics AS (FROM sqleval__stage_metrics_2('sqleval__guards', direction, threshold, beta, max_fpr)
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_cases', '@_raw', '@_value', 'group_1', 'n', 'n_missing', 'neg_lightest', 'neg_total', 'pos_lightest', 'pos_total']))
),
sqleval__in_range AS (FROM sqleval__stage_in_range_2('sqleval__metrics')),
sqleval__model_metrics AS (FROM (FROM sqleval__in_range
  SELECT *,
    COLUMNS(sqleval__of_each('@_value')) AS 'model_\1_value'
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_raw', '@_value']))),
sqleval__turned_5 AS (FROM sqleval__stage_turned_2('sqleval__either')),
sqleval__classes_5 AS (FROM sqleval__turned_5
  SELECT * EXCLUDE (neg, pos, probability), sqleval__as_probability(score_) AS probability,
    CASE WHEN y THEN weight_ ELSE 0 END AS pos, CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg
),
sqleval__losses_2 AS (FROM sqleval__stage_losses('sqleval__classes_5', direction)),
sqleval__confusion_2 AS (FROM sqleval__stage_confusion_4('sqleval__losses_2')),
sqleval__chosen_5 AS (SELECT group_1, y, score_ FROM sqleval__losses_2 WHERE (typeof(amounts) = 'BIGINT')),
sqleval__chosen_6 AS (SELECT group_1, y, score_ FROM sqleval__chosen_5 WHERE NOT (len(sqleval__list(groups)) = 0)),
sqleval__ranks_3 AS (FROM sqleval__stage_ranks('sqleval__chosen_6')),
sqleval__chosen_7 AS (SELECT group_1, y, score_ FROM sqleval__chosen_5 WHERE (len(sqleval__list(groups)) = 0)),
sqleval__ranks_4 AS (FROM sqleval__stage_ranks_2('sqleval__chosen_7')),
sqleval__stacked_3 AS (FROM sqleval__stage_stacked('sqleval__ranks_3', 'sqleval__ranks_4')),
sqleval__ranks_tally_2 AS (FROM sqleval__stage_ranks_tally('sqleval__stacked_3')),
sqleval__with_confusion_2 AS (
  SELECT sqleval__ranks_tally_2.*, sqleval__confusion_2.* EXCLUDE (group_1)
  FROM sqleval__ranks_tally_2
  JOIN sqleval__confusion_2 ON sqleval__ranks_tally_2.group_1 IS NOT DISTINCT FROM sqleval__confusion_2.group_1
),
sqleval__ranks_sweep_2 AS (FROM sqleval__stage_ranks_sweep('sqleval__with_confusion_2')),
sqleval__chosen_8 AS (SELECT * FROM sqleval__losses_2 WHERE NOT (typeof(amounts) = 'BIGINT')),
sqleval__buckets_2 AS (FROM sqleval__stage_buckets('sqleval__chosen_8')),
sqleval__levels_2 AS (FROM sqleval__buckets_2
  SELECT group_1, bucket AS level, pos, neg,
    CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied
),
sqleval__tally_6 AS (FROM sqleval__levels_2
  SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied
  GROUP BY group_1, level
),
sqleval__sweep_6 AS (FROM sqleval__stage_sweep_3('sqleval__tally_6')),
sqleval__ties_2 AS (SELECT *, tied AS neg FROM sqleval__sweep_6),
sqleval__stacked_4 AS (FROM sqleval__stage_stacked_2('sqleval__ranks_sweep_2', 'sqleval__ties_2')),
sqleval__ranking_2 AS (FROM sqleval__stage_ranking('sqleval__stacked_4', max_fpr)),
sqleval__with_ranking_2 AS (
  SELECT sqleval__confusion_2.*, sqleval__ranking_2.* EXCLUDE (group_1)
  FROM sqleval__confusion_2
  LEFT JOIN sqleval__ranking_2 ON sqleval__confusion_2.group_1 IS NOT DISTINCT FROM sqleval__ranking_2.group_1
),
sqleval__labels_across_2 AS (FROM sqleval__stage_labels_across('sqleval__with_ranking_2')),
sqleval__audit_2 AS (FROM sqleval__stage_audit('sqleval__labels_across_2')),
sqleval__guards_2 AS (FROM sqleval__stage_guards('sqleval__audit_2', direction, threshold)),
sqleval__metrics_2 AS (FROM sqleval__stage_metrics_2('sqleval__guards_2', direction, threshold, beta, max_fpr)
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_raw', '@_value', 'group_1', 'neg_total', 'pos_total']))
),
sqleval__in_range_2 AS (FROM sqleval__stage_in_range_2('sqleval__metrics_2')),
sqleval__baseline_metrics AS (FROM (FROM sqleval__in_range_2
  SELECT *,
    COLUMNS(sqleval__of_each('@_value')) AS 'baseline_\1_value'
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_raw', '@_value']))),
sqleval__scored_3 AS (SELECT * FROM sqleval__either WHERE COALESCE(score_, unlabeled_score) IS NOT NULL),
sqleval__alike AS (FROM sqleval__scored_3
  SELECT group_1, y, flag, edge_rate, baseline_flag, baseline_edge_rate, cluster_key,
    SUM(weight_) AS weight_, SUM(square) AS square, MIN(score_) AS score_,
    MIN(case_weight) AS case_weight
  GROUP BY group_1, y, flag, edge_rate, baseline_flag, baseline_edge_rate, cluster_key
),
sqleval__turned_6 AS (FROM sqleval__stage_turned_3('sqleval__alike')),
sqleval__turned_7 AS (FROM sqleval__stage_turned_3('sqleval__turned_6')),
sqleval__turned_8 AS (FROM sqleval__stage_turned_3('sqleval__turned_7')),
sqleval__unlabeled AS (SELECT *, CASE WHEN y IS NULL THEN flag END AS unlabeled_flag FROM sqleval__turned_8),
sqleval__confusion_3 AS (FROM sqleval__stage_confusion('sqleval__unlabeled')),
sqleval__sizes AS (FROM sqleval__stage_sizes('sqleval__confusion_3')),
sqleval__sizes_2 AS (FROM sqleval__stage_sizes_2('sqleval__sizes')),
sqleval__sizes_3 AS (SELECT *, COLUMNS(sqleval__of_each('@_likely')) AS '\1_typical' FROM sqleval__sizes_2),
sqleval__smoothed AS (FROM sqleval__sizes_3
  SELECT *, tp AS tp_mid, fp AS fp_mid, fn AS fn_mid, tn AS tn_mid, uf AS uf_mid, uu AS uu_mid
),
sqleval__steps_2 AS (FROM sqleval__stage_steps('sqleval__smoothed')),
sqleval__slopes AS (FROM sqleval__stage_slopes('sqleval__steps_2', direction, threshold, beta)
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_by_fn', '@_by_fp', '@_by_tn', '@_by_tp', '@_by_uf', '@_by_uu', 'displaced_pos', 'displacing', 'fn', 'fp', 'group_1', 'reach', 'tn', 'tp', 'uf', 'uu', 'whole']))
),
sqleval__displacements AS (FROM sqleval__stage_displacements_2('sqleval__slopes')),
sqleval__displacements_2 AS (FROM sqleval__stage_displacements('sqleval__displacements')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_by_fp', '@_by_tp', '@_by_uf', '@_displaced_slope', 'displaced_pos', 'displacing', 'reach']))
),
sqleval__moved AS (FROM sqleval__stage_moved('sqleval__displacements_2')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_top_by_fp', '@_top_by_tp', '@_top_by_uf']))
),
sqleval__mean_slopes AS (FROM sqleval__stage_mean_slopes('sqleval__moved')),
sqleval__with_mean_slopes AS (
  SELECT sqleval__unlabeled.*, sqleval__mean_slopes.* EXCLUDE (group_1)
  FROM sqleval__unlabeled
  LEFT JOIN sqleval__mean_slopes ON sqleval__unlabeled.group_1 IS NOT DISTINCT FROM sqleval__mean_slopes.group_1
),
sqleval__influences AS (FROM sqleval__stage_influences('sqleval__with_mean_slopes')),
sqleval__influences_2 AS (FROM sqleval__stage_influences_2('sqleval__influences')
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_drift', '@_if_flagged', '@_if_unflagged', 'baseline_edge_rate', 'baseline_flag', 'case_weight', 'cluster_key', 'flag', 'group_1', 'score_', 'square', 'weight_', 'y']))
),
sqleval__influences_3 AS (FROM sqleval__stage_influences_3('sqleval__influences_2')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_if_flagged', '@_if_unflagged']))
),
sqleval__influences_4 AS (FROM sqleval__stage_influences_4('sqleval__influences_3', ci_method)),
sqleval__unlabeled_2 AS (SELECT *, CASE WHEN y IS NULL THEN flag END AS unlabeled_flag FROM sqleval__turned_8),
sqleval__confusion_4 AS (FROM sqleval__stage_confusion_2('sqleval__unlabeled_2')),
sqleval__sizes_4 AS (FROM sqleval__stage_sizes('sqleval__confusion_4')),
sqleval__sizes_5 AS (FROM sqleval__stage_sizes_2('sqleval__sizes_4')),
sqleval__sizes_6 AS (SELECT *, COLUMNS(sqleval__of_each('@_likely')) AS '\1_typical' FROM sqleval__sizes_5),
sqleval__smoothed_2 AS (FROM sqleval__sizes_6
  SELECT *, tp AS tp_mid, fp AS fp_mid, fn AS fn_mid, tn AS tn_mid, uf AS uf_mid, uu AS uu_mid
),
sqleval__steps_3 AS (FROM sqleval__stage_steps('sqleval__smoothed_2')),
sqleval__slopes_2 AS (FROM sqleval__stage_slopes('sqleval__steps_3', direction, threshold, beta)
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_by_fn', '@_by_fp', '@_by_tn', '@_by_tp', '@_by_uf', '@_by_uu', 'fn', 'fp', 'group_1', 'tn', 'tp', 'uf', 'uu', 'whole']))
),
sqleval__mean_slopes_2 AS (FROM sqleval__stage_mean_slopes_2('sqleval__slopes_2')),
sqleval__with_mean_slopes_2 AS (
  SELECT sqleval__unlabeled_2.*, sqleval__mean_slopes_2.* EXCLUDE (group_1)
  FROM sqleval__unlabeled_2
  LEFT JOIN sqleval__mean_slopes_2 ON sqleval__unlabeled_2.group_1 IS NOT DISTINCT FROM sqleval__mean_slopes_2.group_1
),
sqleval__influences_5 AS (FROM sqleval__stage_influences_5('sqleval__with_mean_slopes_2')),
sqleval__influences_6 AS (FROM sqleval__stage_influences_2('sqleval__influences_5')
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_drift', '@_if_flagged', '@_if_unflagged', 'baseline_edge_rate', 'baseline_flag', 'case_weight', 'cluster_key', 'flag', 'group_1', 'score_', 'square', 'weight_', 'y']))
),
sqleval__influences_7 AS (FROM sqleval__stage_influences_3('sqleval__influences_6')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_if_flagged', '@_if_unflagged']))
),
sqleval__influences_8 AS (FROM sqleval__stage_influences_4('sqleval__influences_7', ci_method)),
sqleval__either_2 AS (FROM query_table(if((top IS NOT NULL), 'sqleval__influences_4', 'sqleval__influences_8'))),
sqleval__references AS (FROM (FROM sqleval__either_2
  SELECT *,
    COLUMNS(sqleval__of_each('@_influence')) AS '\1_reference_influence',
    COLUMNS(sqleval__of_each('@_switch')) AS '\1_reference_switch',
    COLUMNS(sqleval__of_each('@_drift')) AS '\1_reference_drift',
    COLUMNS(sqleval__of_each('@_extra')) AS '\1_reference_extra'
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_drift', '@_extra', '@_influence', '@_switch']))),
sqleval__turned_9 AS (FROM sqleval__references
  SELECT * EXCLUDE (baseline_flag, flag), baseline_flag AS flag, baseline_edge_rate AS edge_rate,
    flag AS baseline_flag
),
sqleval__classes_6 AS (FROM sqleval__stage_classes('sqleval__turned_9')),
sqleval__unlabeled_3 AS (SELECT *, CASE WHEN y IS NULL THEN flag END AS unlabeled_flag FROM sqleval__classes_6),
sqleval__confusion_5 AS (FROM sqleval__stage_confusion('sqleval__unlabeled_3')),
sqleval__sizes_7 AS (FROM sqleval__stage_sizes('sqleval__confusion_5')),
sqleval__sizes_8 AS (FROM sqleval__stage_sizes_2('sqleval__sizes_7')),
sqleval__sizes_9 AS (SELECT *, COLUMNS(sqleval__of_each('@_likely')) AS '\1_typical' FROM sqleval__sizes_8),
sqleval__smoothed_3 AS (FROM sqleval__sizes_9
  SELECT *, tp AS tp_mid, fp AS fp_mid, fn AS fn_mid, tn AS tn_mid, uf AS uf_mid, uu AS uu_mid
),
sqleval__steps_4 AS (FROM sqleval__stage_steps('sqleval__smoothed_3')),
sqleval__slopes_3 AS (FROM sqleval__stage_slopes('sqleval__steps_4', direction, threshold, beta)
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_by_fn', '@_by_fp', '@_by_tn', '@_by_tp', '@_by_uf', '@_by_uu', 'displaced_pos', 'displacing', 'fn', 'fp', 'group_1', 'lightest', 'reach', 'tn', 'tp', 'uf', 'uu', 'whole']))
),
sqleval__displacements_3 AS (FROM sqleval__stage_displacements_2('sqleval__slopes_3')),
sqleval__displacements_4 AS (FROM sqleval__stage_displacements('sqleval__displacements_3')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_by_fp', '@_by_tp', '@_by_uf', '@_displaced_slope', 'displaced_pos', 'displacing', 'reach']))
),
sqleval__moved_2 AS (FROM sqleval__stage_moved('sqleval__displacements_4')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_top_by_fp', '@_top_by_tp', '@_top_by_uf']))
),
sqleval__mean_slopes_3 AS (FROM sqleval__stage_mean_slopes('sqleval__moved_2')),
sqleval__with_mean_slopes_3 AS (
  SELECT sqleval__unlabeled_3.*, sqleval__mean_slopes_3.* EXCLUDE (group_1)
  FROM sqleval__unlabeled_3
  LEFT JOIN sqleval__mean_slopes_3 ON sqleval__unlabeled_3.group_1 IS NOT DISTINCT FROM sqleval__mean_slopes_3.group_1
),
sqleval__influences_9 AS (FROM sqleval__stage_influences('sqleval__with_mean_slopes_3')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_mean_slope', 'baseline_edge_rate', 'case_weight', 'edge_rate', 'fn', 'fp', 'score_', 'tn', 'tp', 'uf', 'unlabeled_flag', 'uu', 'whole']))
),
sqleval__influences_10 AS (FROM sqleval__stage_influences_2('sqleval__influences_9')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_by_fn', '@_by_fp', '@_by_tn', '@_by_tp', '@_by_uf', '@_by_uu', '@_surcharge']))
),
sqleval__influences_11 AS (FROM sqleval__stage_influences_3('sqleval__influences_10')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_if_flagged', '@_if_unflagged']))
),
sqleval__influences_12 AS (FROM sqleval__stage_influences_4('sqleval__influences_11', ci_method)),
sqleval__unlabeled_4 AS (SELECT *, CASE WHEN y IS NULL THEN flag END AS unlabeled_flag FROM sqleval__classes_6),
sqleval__confusion_6 AS (FROM sqleval__stage_confusion_2('sqleval__unlabeled_4')),
sqleval__sizes_10 AS (FROM sqleval__stage_sizes('sqleval__confusion_6')),
sqleval__sizes_11 AS (FROM sqleval__stage_sizes_2('sqleval__sizes_10')),
sqleval__sizes_12 AS (SELECT *, COLUMNS(sqleval__of_each('@_likely')) AS '\1_typical' FROM sqleval__sizes_11),
sqleval__smoothed_4 AS (FROM sqleval__sizes_12
  SELECT *, tp AS tp_mid, fp AS fp_mid, fn AS fn_mid, tn AS tn_mid, uf AS uf_mid, uu AS uu_mid
),
sqleval__steps_5 AS (FROM sqleval__stage_steps('sqleval__smoothed_4')),
sqleval__slopes_4 AS (FROM sqleval__stage_slopes('sqleval__steps_5', direction, threshold, beta)
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_by_fn', '@_by_fp', '@_by_tn', '@_by_tp', '@_by_uf', '@_by_uu', 'fn', 'fp', 'group_1', 'lightest', 'tn', 'tp', 'uf', 'uu', 'whole']))
),
sqleval__mean_slopes_4 AS (FROM sqleval__stage_mean_slopes_2('sqleval__slopes_4')),
sqleval__with_mean_slopes_4 AS (
  SELECT sqleval__unlabeled_4.*, sqleval__mean_slopes_4.* EXCLUDE (group_1)
  FROM sqleval__unlabeled_4
  LEFT JOIN sqleval__mean_slopes_4 ON sqleval__unlabeled_4.group_1 IS NOT DISTINCT FROM sqleval__mean_slopes_4.group_1
),
sqleval__influences_13 AS (FROM sqleval__stage_influences_5('sqleval__with_mean_slopes_4')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_mean_slope', 'baseline_edge_rate', 'case_weight', 'edge_rate', 'fn', 'fp', 'score_', 'tn', 'tp', 'uf', 'unlabeled_flag', 'uu', 'whole']))
),
sqleval__influences_14 AS (FROM sqleval__stage_influences_2('sqleval__influences_13')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_by_fn', '@_by_fp', '@_by_tn', '@_by_tp', '@_by_uf', '@_by_uu', '@_surcharge']))
),
sqleval__influences_15 AS (FROM sqleval__stage_influences_3('sqleval__influences_14')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_if_flagged', '@_if_unflagged']))
),
sqleval__influences_16 AS (FROM sqleval__stage_influences_4('sqleval__influences_15', ci_method)),
sqleval__either_3 AS (FROM query_table(if((top IS NOT NULL), 'sqleval__influences_12', 'sqleval__influences_16'))),
sqleval__differences AS (FROM (
  SELECT
    COLUMNS(lambda c__: NOT c__ GLOB '*__[0-9]*' AND NOT sqleval__among_columns(c__, ['@_extra', '@_influence', '@_switch'])),
    -- A case's influence on the difference between two models is the difference of its influences.
    sqleval__less(COLUMNS('(.*)__1$')['@_influence'],
        COLUMNS('(.*)__1$')['@_reference_influence']) AS '\1_influence',
    (COLUMNS('(.*)__1$')['@_switch'] + COLUMNS('(.*)__1$')['@_reference_switch'])
        / 2 AS '\1_switch',
    COLUMNS('(.*)__1$')['@_extra'] + COLUMNS('(.*)__1$')['@_reference_extra']
        + COALESCE((COLUMNS('(.*)__1$')['@_drift'] - COLUMNS('(.*)__1$')['@_reference_drift'])
        * (2 * (COLUMNS('(.*)__1$')['@_influence'] - COLUMNS('(.*)__1$')['@_reference_influence'])
          + (COLUMNS('(.*)__1$')['@_drift'] - COLUMNS('(.*)__1$')['@_reference_drift'])
          * (1 - lightest * weight_ / NULLIF(square, 0)))
        - CASE WHEN (ci_method = 'classic')
          THEN 2 * COLUMNS('(.*)__1$')['@_switch'] * COLUMNS('(.*)__1$')['@_reference_switch']
          * (LEAST(flag, baseline_flag) - flag * baseline_flag) ELSE 0 END, 0) AS '\1_extra'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_net_benefit(), ['@_influence', '@_reference_influence',
        '@_switch', '@_reference_switch', '@_extra', '@_reference_extra', '@_drift',
        '@_reference_drift'], '__1') || ' FROM ' || 'sqleval__either_3')
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_drift', '@_reference_drift', '@_reference_extra', '@_reference_influence', '@_reference_switch', 'lightest']))),
sqleval__units AS (
  SELECT group_1, SUM(pos) AS pos_total, SUM(neg) AS neg_total, SUM(pos_square) AS pos_total_square,
    SUM(neg_square) AS neg_total_square,
    COALESCE(SUM(CASE WHEN y IS NOT NULL THEN weight_ * flag END), 0) AS flagged_total,
    COALESCE(SUM(CASE WHEN y IS NOT NULL THEN square * flag * flag END), 0) AS flagged_total_square,
    COALESCE(SUM(CASE WHEN y IS NOT NULL THEN weight_ * (1 - flag) END), 0) AS unflagged_total,
    COALESCE(SUM(CASE WHEN y IS NOT NULL THEN square * (1 - flag) * (1 - flag) END),
        0) AS unflagged_total_square,
    SUM(weight_) AS scored_total, SUM(square) AS scored_total_square,
    COALESCE(SUM(CASE WHEN y IS NOT NULL THEN square * ABS(flag - baseline_flag) END),
        0) AS discordant,
    -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
    -- `pull` is how far they move it together.
    SUM(weight_ * COLUMNS(sqleval__of_each('@_influence'))) AS '\1_pull',
    SUM(square * COLUMNS('(.*)__1$')['@_influence'] * COLUMNS('(.*)__1$')['@_influence']
        + COALESCE(square * COLUMNS('(.*)__1$')['@_extra'], 0)) AS '\1_by_row',
    SUM(pos_square * COLUMNS(sqleval__of_each('@_influence'))
        * COLUMNS(sqleval__of_each('@_influence'))) AS '\1_pos_by_row',
    SUM(square * COLUMNS(sqleval__of_each('@_switch'))
        * COLUMNS(sqleval__of_each('@_switch'))) AS '\1_step_squares',
    SUM(weight_ * ABS(COLUMNS(sqleval__of_each('@_switch')))) AS '\1_steps',
    SUM(pos * COLUMNS(sqleval__of_each('@_switch'))
        * COLUMNS(sqleval__of_each('@_switch'))) AS '\1_pos_step_squares',
    SUM(pos * ABS(COLUMNS(sqleval__of_each('@_switch')))) AS '\1_pos_steps',
    -- These two are over the cases that two models flag differently.
    SUM(square * POWER(COLUMNS(sqleval__of_each('@_switch')) * (flag - baseline_flag),
          2)) AS '\1_swap_squares',
    SUM(weight_ * ABS(COLUMNS(sqleval__of_each('@_switch'))
          * (flag - baseline_flag))) AS '\1_swaps'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_net_benefit(), ['@_influence', '@_extra'], '__1') || ' FROM ' || 'sqleval__differences')
  GROUP BY group_1, cluster_key
),
sqleval__leverages AS (FROM sqleval__stage_leverages('sqleval__units')),
sqleval__leverages_2 AS (FROM sqleval__leverages
  SELECT *,
    GREATEST(among_positives, among_negatives) AS among_classes
),
sqleval__pulls AS (FROM sqleval__stage_pulls('sqleval__leverages_2', ci_method)),
sqleval__pulls_2 AS (FROM sqleval__stage_pulls_2('sqleval__pulls')
  SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_pull', '@_total_square', '@_whole_pull', 'among_classes', 'scored_total_square', 'unflagged_total_square']))
),
sqleval__all_scores AS (FROM sqleval__either
  SELECT * EXCLUDE (baseline_score, score_), COALESCE(score_, unlabeled_score) AS score_,
    COALESCE(baseline_score, baseline_unlabeled_score) AS baseline_score
  WHERE COALESCE(score_, unlabeled_score) IS NOT NULL
),
sqleval__turned_10 AS (FROM sqleval__all_scores
  SELECT * EXCLUDE (baseline_score, score_), baseline_score AS score_, score_ AS baseline_score
),
sqleval__turned_11 AS (FROM sqleval__turned_10
  SELECT * EXCLUDE (baseline_score, score_), baseline_score AS score_, score_ AS baseline_score
),
sqleval__turned_12 AS (FROM sqleval__turned_11
  SELECT * EXCLUDE (baseline_score, score_), baseline_score AS score_, score_ AS baseline_score
),
sqleval__classes_7 AS (FROM sqleval__turned_12
  SELECT * EXCLUDE (probability), sqleval__as_probability(score_) AS probability
),
sqleval__totals AS (FROM sqleval__classes_7
  SELECT group_1, SUM(weight_) AS scored_total, SUM(weight_ * probability) AS expected_total
  GROUP BY group_1
),
sqleval__with_totals AS (
  SELECT sqleval__classes_7.*, sqleval__totals.* EXCLUDE (group_1)
  FROM sqleval__classes_7
  LEFT JOIN sqleval__totals ON sqleval__classes_7.group_1 IS NOT DISTINCT FROM sqleval__totals.group_1
),
sqleval__influences_17 AS (FROM sqleval__stage_influences_6('sqleval__with_totals')),
sqleval__influences_18 AS (FROM sqleval__influences_17
  SELECT *,
    sqleval__less(probability, mean_score_mid) / NULLIF(scored_total, 0) AS mean_score_influence
),
sqleval__references_2 AS (FROM sqleval__influences_18
  SELECT *,
    mean_score_influence AS mean_score_reference_influence
),
sqleval__turned_13 AS (SELECT * EXCLUDE (score_), baseline_score AS score_ FROM sqleval__references_2),
sqleval__classes_8 AS (FROM sqleval__turned_13
  SELECT * EXCLUDE (probability), sqleval__as_probability(score_) AS probability,
    CASE WHEN y THEN square ELSE 0 END AS pos_square
),
sqleval__totals_2 AS (FROM sqleval__classes_8
  SELECT group_1, SUM(weight_) AS scored_total, SUM(weight_ * probability) AS expected_total
  GROUP BY group_1
),
sqleval__with_totals_2 AS (
  SELECT sqleval__classes_8.* EXCLUDE (expected_total, scored_total),
    sqleval__totals_2.* EXCLUDE (group_1)
  FROM sqleval__classes_8
  LEFT JOIN sqleval__totals_2 ON sqleval__classes_8.group_1 IS NOT DISTINCT FROM sqleval__totals_2.group_1
),
sqleval__influences_19 AS (FROM sqleval__with_totals_2
  SELECT * EXCLUDE (mean_score_mid),
    -- A case's influence on the mean score is as on any mean, but a case with no label counts too.
    expected_total / NULLIF(scored_total, 0) AS mean_score_mid
),
sqleval__influences_20 AS (FROM sqleval__influences_19
  SELECT * EXCLUDE (mean_score_influence),
    sqleval__less(probability, mean_score_mid) / NULLIF(scored_total, 0) AS mean_score_influence
),
sqleval__differences_2 AS (FROM sqleval__influences_20
  SELECT * EXCLUDE (mean_score_influence),
    -- A case's influence on the difference between two models is the difference of its influences.
    sqleval__less(mean_score_influence, mean_score_reference_influence) AS mean_score_influence
),
sqleval__units_2 AS (FROM sqleval__differences_2
  SELECT group_1, SUM(weight_) AS scored_total, SUM(square) AS scored_total_square,
    -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
    -- `pull` is how far they move it together.
    SUM(weight_ * mean_score_influence) AS mean_score_pull,
    SUM(square * mean_score_influence * mean_score_influence) AS mean_score_by_row,
    SUM(pos_square * mean_score_influence * mean_score_influence) AS mean_score_pos_by_row
  GROUP BY group_1, cluster_key
),
sqleval__leverages_3 AS (FROM sqleval__units_2
  SELECT *,
    sqleval__leverage(scored_total, scored_total_square,
        SUM(scored_total) OVER (PARTITION BY sqleval__part(group_1))) AS among_scored
),
sqleval__pulls_3 AS (FROM sqleval__leverages_3
  SELECT group_1,
    mean_score_by_row, mean_score_pos_by_row,
    -- A large cluster draws the estimate towards itself, which hides its own influence. The
    -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
    -- 1985).
    CASE WHEN (ci_method = 'classic') THEN mean_score_pull ELSE mean_score_pull
        / NULLIF(1 - sqleval__clip(among_scored, 0, 0.75::DOUBLE), 0) END AS mean_score_whole_pull
),
sqleval__pulls_4 AS (FROM sqleval__pulls_3
  SELECT group_1,
    mean_score_by_row, mean_score_pos_by_row,
    mean_score_whole_pull * mean_score_whole_pull AS mean_score_pull_squares
),
sqleval__scored_4 AS (SELECT * FROM sqleval__either WHERE score_ IS NOT NULL),
sqleval__turned_14 AS (FROM sqleval__scored_4
  SELECT * EXCLUDE (baseline_score, score_), baseline_score AS score_, score_ AS baseline_score
),
sqleval__classes_9 AS (FROM sqleval__turned_14
  SELECT * EXCLUDE (neg, pos), CASE WHEN y THEN weight_ ELSE 0 END AS pos,
    CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg
),
sqleval__buckets_3 AS (FROM sqleval__stage_buckets('sqleval__classes_9')),
sqleval__levels_3 AS (FROM sqleval__buckets_3
  SELECT *, bucket AS level,
    CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied
),
sqleval__tally_7 AS (FROM sqleval__levels_3
  SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied
  GROUP BY group_1, level
),
sqleval__sweep_7 AS (FROM sqleval__stage_sweep_2('sqleval__tally_7')),
sqleval__ties_3 AS (SELECT * EXCLUDE (neg), tied AS neg FROM sqleval__sweep_7),
sqleval__level_influences AS (FROM sqleval__stage_level_influences('sqleval__ties_3')),
sqleval__levels_4 AS (FROM sqleval__stage_levels('sqleval__level_influences')),
sqleval__with_levels AS (FROM sqleval__stage_with_levels('sqleval__levels_3', 'sqleval__levels_4')),
sqleval__looked_up AS (FROM sqleval__stage_looked_up('sqleval__with_levels')),
sqleval__placed_once AS (FROM sqleval__looked_up
  SELECT *, placement AS baseline_placement, level_precision AS baseline_level_precision,
    level_pos_influence AS baseline_level_pos_influence,
    level_neg_influence AS baseline_level_neg_influence
),
sqleval__turned_15 AS (FROM sqleval__placed_once
  SELECT * EXCLUDE (baseline_score, score_), baseline_score AS score_, score_ AS baseline_score
),
sqleval__classes_10 AS (FROM sqleval__turned_15
  SELECT * EXCLUDE (neg, pos), CASE WHEN y THEN weight_ ELSE 0 END AS pos,
    CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg
),
sqleval__buckets_4 AS (FROM sqleval__classes_10
  SELECT * EXCLUDE (bucket),
    COALESCE(MAX(CASE WHEN pos > 0 THEN score_ END)
        OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC, pos DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW), CAST('-Infinity' AS DOUBLE)) AS bucket
),
sqleval__levels_5 AS (FROM sqleval__buckets_4
  SELECT * EXCLUDE (level, tied), bucket AS level,
    CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied
),
sqleval__tally_8 AS (FROM sqleval__levels_5
  SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied
  GROUP BY group_1, level
),
sqleval__sweep_8 AS (FROM sqleval__stage_sweep_2('sqleval__tally_8')),
sqleval__ties_4 AS (SELECT * EXCLUDE (neg), tied AS neg FROM sqleval__sweep_8),
sqleval__level_influences_2 AS (FROM sqleval__stage_level_influences('sqleval__ties_4')),
sqleval__levels_6 AS (FROM sqleval__stage_levels('sqleval__level_influences_2')),
sqleval__with_levels_2 AS (
  SELECT
    sqleval__levels_5.* EXCLUDE (level_fn, level_fp, level_neg, level_neg_influence, level_pos, level_pos_influence, level_precision, level_tn, level_tp),
    sqleval__levels_6.* EXCLUDE (group_1, level)
  FROM sqleval__levels_5
  LEFT JOIN sqleval__levels_6 ON sqleval__levels_5.group_1 IS NOT DISTINCT FROM sqleval__levels_6.group_1
      AND sqleval__levels_5.level IS NOT DISTINCT FROM sqleval__levels_6.level
),
sqleval__looked_up_2 AS (FROM sqleval__with_levels_2
  SELECT * EXCLUDE (placement),
    CASE WHEN y THEN (level_tn + level_neg / 2) / NULLIF(level_fp + level_tn, 0)
        ELSE (level_fn + CASE WHEN score_ = level THEN level_pos / 2 ELSE level_pos END)
        / NULLIF(level_tp + level_fn, 0) END AS placement
),
sqleval__turned_16 AS (FROM sqleval__looked_up_2
  SELECT
    * EXCLUDE (baseline_level_neg_influence, baseline_level_pos_influence, baseline_level_precision, baseline_placement, baseline_score, level_neg_influence, level_pos_influence, level_precision, placement, score_),
    baseline_score AS score_, score_ AS baseline_score, placement AS baseline_placement,
    level_precision AS baseline_level_precision,
    level_pos_influence AS baseline_level_pos_influence,
    level_neg_influence AS baseline_level_neg_influence,
    baseline_placement AS placement, baseline_level_precision AS level_precision,
    baseline_level_pos_influence AS level_pos_influence,
    baseline_level_neg_influence AS level_neg_influence
),
sqleval__classes_11 AS (FROM sqleval__turned_16
  SELECT * EXCLUDE (neg, pos, probability), sqleval__as_probability(score_) AS probability,
    CASE WHEN y THEN weight_ ELSE 0 END AS pos, CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg
),
sqleval__losses_3 AS (FROM sqleval__stage_losses_2('sqleval__classes_11')),
sqleval__totals_3 AS (FROM sqleval__stage_totals('sqleval__losses_3')),
sqleval__with_totals_3 AS (
  SELECT sqleval__losses_3.*, sqleval__totals_3.* EXCLUDE (group_1)
  FROM sqleval__losses_3
  LEFT JOIN sqleval__totals_3 ON sqleval__losses_3.group_1 IS NOT DISTINCT FROM sqleval__totals_3.group_1
),
sqleval__influences_21 AS (FROM (FROM sqleval__with_totals_3
  SELECT *,
    -- A case's influence on a mean is its distance from that mean, over the weight of all the
    -- cases.
    sqleval__less(log_loss_each, log_loss_mean_of_each)
        / NULLIF(labeled_total, 0) AS log_loss_influence,
    sqleval__less(brier_each, brier_mean_of_each) / NULLIF(labeled_total, 0) AS brier_influence,
    -- A case's influence on the AUC is the share of the other class that it is on the right side
    -- of, less the AUC, over the weight of its own class (DeLong, DeLong and Clarke-Pearson 1988).
    sqleval__less(CASE WHEN y THEN placement ELSE 1 - placement END, mean_placement)
        / NULLIF(CASE WHEN y THEN pos_total ELSE neg_total END, 0) AS roc_auc_influence,
    0::DOUBLE + mean_placement AS roc_auc_mid,
    2::DOUBLE * sqleval__less(CASE WHEN y THEN placement ELSE 1 - placement END, mean_placement)
        / NULLIF(CASE WHEN y THEN pos_total ELSE neg_total END, 0) AS gini_influence,
    -1::DOUBLE + 2::DOUBLE * mean_placement AS gini_mid,
    -- A case's influence on the average precision is how it moves the precision of the positives at
    -- or below its score. A positive also adds its own precision to their mean.
    CASE WHEN y THEN level_pos_influence - mean_precision ELSE -level_neg_influence END
        / NULLIF(pos_total, 0) AS average_precision_influence,
    mean_precision AS average_precision_mid,
    -- A case's influence on observed over expected is its outcome less what the ratio expects of
    -- it, over the sum of the scores.
    pos_total / NULLIF(expected_total, 0) AS oe_ratio_mid
) SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_influence', '@_mid', 'baseline_level_neg_influence', 'baseline_level_pos_influence', 'baseline_level_precision', 'baseline_placement', 'baseline_score', 'cluster_key', 'expected_total', 'group_1', 'probability', 'square', 'weight_', 'y']))),
sqleval__influences_22 AS (FROM sqleval__stage_influences_7('sqleval__influences_21')),
sqleval__references_3 AS (FROM sqleval__influences_22
  SELECT *,
    roc_auc_mid AS roc_auc_reference_mid,
    gini_mid AS gini_reference_mid,
    average_precision_mid AS average_precision_reference_mid,
    COLUMNS(sqleval__of_each('@_influence')) AS '\1_reference_influence'
),
sqleval__turned_17 AS (FROM sqleval__references_3
  SELECT *, baseline_score AS score_, baseline_placement AS placement,
    baseline_level_precision AS level_precision,
    baseline_level_pos_influence AS level_pos_influence,
    baseline_level_neg_influence AS level_neg_influence
),
sqleval__classes_12 AS (FROM sqleval__turned_17
  SELECT * EXCLUDE (probability), sqleval__as_probability(score_) AS probability,
    CASE WHEN y THEN weight_ ELSE 0 END AS pos, CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg,
    CASE WHEN y THEN square ELSE 0 END AS pos_square,
    CASE WHEN NOT y THEN square ELSE 0 END AS neg_square
),
sqleval__losses_4 AS (FROM sqleval__stage_losses_2('sqleval__classes_12')),
sqleval__totals_4 AS (FROM sqleval__stage_totals('sqleval__losses_4')),
sqleval__with_totals_4 AS (
  SELECT sqleval__losses_4.* EXCLUDE (expected_total), sqleval__totals_4.* EXCLUDE (group_1)
  FROM sqleval__losses_4
  LEFT JOIN sqleval__totals_4 ON sqleval__losses_4.group_1 IS NOT DISTINCT FROM sqleval__totals_4.group_1
),
sqleval__influences_23 AS (FROM sqleval__with_totals_4
  SELECT
    * EXCLUDE (average_precision_influence, average_precision_mid, brier_influence, gini_influence, gini_mid, log_loss_influence, oe_ratio_mid, roc_auc_influence, roc_auc_mid),
    -- A case's influence on a mean is its distance from that mean, over the weight of all the
    -- cases.
    sqleval__less(log_loss_each, log_loss_mean_of_each)
        / NULLIF(labeled_total, 0) AS log_loss_influence,
    sqleval__less(brier_each, brier_mean_of_each) / NULLIF(labeled_total, 0) AS brier_influence,
    -- A case's influence on the AUC is the share of the other class that it is on the right side
    -- of, less the AUC, over the weight of its own class (DeLong, DeLong and Clarke-Pearson 1988).
    sqleval__less(CASE WHEN y THEN placement ELSE 1 - placement END, mean_placement)
        / NULLIF(CASE WHEN y THEN pos_total ELSE neg_total END, 0) AS roc_auc_influence,
    0::DOUBLE + mean_placement AS roc_auc_mid,
    2::DOUBLE * sqleval__less(CASE WHEN y THEN placement ELSE 1 - placement END, mean_placement)
        / NULLIF(CASE WHEN y THEN pos_total ELSE neg_total END, 0) AS gini_influence,
    -1::DOUBLE + 2::DOUBLE * mean_placement AS gini_mid,
    -- A case's influence on the average precision is how it moves the precision of the positives at
    -- or below its score. A positive also adds its own precision to their mean.
    CASE WHEN y THEN level_pos_influence - mean_precision ELSE -level_neg_influence END
        / NULLIF(pos_total, 0) AS average_precision_influence,
    mean_precision AS average_precision_mid,
    -- A case's influence on observed over expected is its outcome less what the ratio expects of
    -- it, over the sum of the scores.
    pos_total / NULLIF(expected_total, 0) AS oe_ratio_mid
),
sqleval__influences_24 AS (FROM sqleval__influences_23
  SELECT * EXCLUDE (oe_ratio_influence),
    sqleval__less(CAST(CAST(y AS INT) AS DOUBLE), oe_ratio_mid * probability)
        / NULLIF(expected_total, 0) AS oe_ratio_influence
),
sqleval__differences_3 AS (
  SELECT
    * EXCLUDE (average_precision_influence, brier_influence, gini_influence, log_loss_influence, oe_ratio_influence, roc_auc_influence) NOT GLOB '*__[0-9]*',
    -- A case's influence on the difference between two models is the difference of its influences.
    sqleval__less(COLUMNS('(.*)__1$')['@_influence'],
        COLUMNS('(.*)__1$')['@_reference_influence']) AS '\1_influence'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__log_loss_to_oe_ratio(), ['@_influence', '@_reference_influence'],
        '__1') || ' FROM ' || 'sqleval__influences_24')
),
sqleval__units_3 AS (FROM sqleval__differences_3
  SELECT group_1, SUM(pos) AS pos_total, SUM(neg) AS neg_total, SUM(pos_square) AS pos_total_square,
    SUM(neg_square) AS neg_total_square,
    MAX(roc_auc_mid) AS roc_auc_mid,
    MAX(gini_mid) AS gini_mid,
    MAX(average_precision_mid) AS average_precision_mid,
    MAX(roc_auc_reference_mid) AS roc_auc_reference_mid,
    MAX(gini_reference_mid) AS gini_reference_mid,
    MAX(average_precision_reference_mid) AS average_precision_reference_mid,
    -- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and
    -- `pull` is how far they move it together.
    SUM(weight_ * COLUMNS(sqleval__of_each('@_influence'))) AS '\1_pull',
    SUM(square * COLUMNS(sqleval__of_each('@_influence'))
        * COLUMNS(sqleval__of_each('@_influence'))) AS '\1_by_row',
    SUM(pos_square * COLUMNS(sqleval__of_each('@_influence'))
        * COLUMNS(sqleval__of_each('@_influence'))) AS '\1_pos_by_row'
  GROUP BY group_1, cluster_key
),
sqleval__leverages_4 AS (FROM sqleval__stage_leverages_2('sqleval__units_3')),
sqleval__leverages_5 AS (FROM sqleval__leverages_4
  SELECT *,
    GREATEST(among_positives, among_negatives) AS among_classes
),
sqleval__pulls_5 AS (FROM sqleval__leverages_5
  SELECT *,
    -- A large cluster draws the estimate towards itself, which hides its own influence. The
    -- adjusted method divides by 1 less the leverage, as the jackknife does (MacKinnon and White
    -- 1985).
    CASE WHEN (ci_method = 'classic') THEN roc_auc_pull ELSE roc_auc_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS roc_auc_whole_pull,
    CASE WHEN (ci_method = 'classic') THEN gini_pull ELSE gini_pull
        / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0) END AS gini_whole_pull,
    CASE WHEN (ci_method = 'classic') THEN average_precision_pull
        ELSE average_precision_pull / NULLIF(1 - sqleval__clip(among_classes, 0, 0.75::DOUBLE), 0)
        END AS average_precision_whole_pull,
    CASE WHEN (ci_method = 'classic') THEN log_loss_pull ELSE log_loss_pull
        / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS log_loss_whole_pull,
    CASE WHEN (ci_method = 'classic') THEN brier_pull ELSE brier_pull
        / NULLIF(1 - sqleval__clip(among_labeled, 0, 0.75::DOUBLE), 0) END AS brier_whole_pull,
    CASE WHEN (ci_method = 'classic') THEN oe_ratio_pull ELSE oe_ratio_pull
        / NULLIF(1 - sqleval__clip(among_positives, 0, 0.75::DOUBLE), 0) END AS oe_ratio_whole_pull
),
sqleval__pulls_6 AS (FROM sqleval__stage_pulls_2('sqleval__pulls_5')),
sqleval__stacked_5 AS (
  SELECT *
  FROM sqleval__pulls_2
  UNION ALL BY NAME
  SELECT *
  FROM sqleval__pulls_4
  UNION ALL BY NAME
  SELECT * EXCLUDE (among_classes, among_labeled, among_negatives, among_positives, average_precision_pull, average_precision_whole_pull, brier_pull, brier_whole_pull, gini_pull, gini_whole_pull, log_loss_pull, log_loss_whole_pull, neg_total, neg_total_square, oe_ratio_pull, oe_ratio_whole_pull, pos_total, pos_total_square, roc_auc_pull, roc_auc_whole_pull)
  FROM sqleval__pulls_6
),
sqleval__clusters_2 AS (FROM sqleval__stacked_5
  SELECT group_1,
    COALESCE(SUM(CASE WHEN pos_total + neg_total > 0 THEN 1::DOUBLE END), 0) AS clusters,
    COALESCE(SUM(pos_total), 0) AS pos_total, COALESCE(SUM(neg_total), 0) AS neg_total,
    -- Each of these is the chance that two such cases share a cluster.
    SUM(pos_total * among_positives) / NULLIF(SUM(pos_total), 0) AS pos_crowding,
    SUM(neg_total * among_negatives) / NULLIF(SUM(neg_total), 0) AS neg_crowding,
    SUM(flagged_total * among_flagged) / NULLIF(SUM(flagged_total), 0) AS flagged_crowding,
    SUM(unflagged_total * among_unflagged) / NULLIF(SUM(unflagged_total), 0) AS unflagged_crowding,
    SUM((pos_total + neg_total) * among_labeled)
        / NULLIF(SUM(pos_total + neg_total), 0) AS labeled_crowding,
    SUM(scored_total * among_scored) / NULLIF(SUM(scored_total), 0) AS scored_crowding,
    SUM(pos_total_square) AS pos_total_square, SUM(neg_total_square) AS neg_total_square,
    SUM(discordant) AS discordant,
    MAX(roc_auc_mid) AS roc_auc_mid,
    MAX(gini_mid) AS gini_mid,
    MAX(average_precision_mid) AS average_precision_mid,
    MAX(roc_auc_reference_mid) AS roc_auc_reference_mid,
    MAX(gini_reference_mid) AS gini_reference_mid,
    MAX(average_precision_reference_mid) AS average_precision_reference_mid,
    SUM(COLUMNS(sqleval__of_each('@_by_row'))) AS '\1_by_row',
    SUM(COLUMNS(sqleval__of_each('@_pos_by_row'))) AS '\1_pos_by_row',
    SUM(COLUMNS(sqleval__of_each('@_pull_squares'))) AS '\1_pull_squares',
    SUM(COLUMNS(sqleval__of_each('@_step_squares'))) AS '\1_step_squares',
    SUM(COLUMNS(sqleval__of_each('@_steps'))) AS '\1_steps',
    SUM(COLUMNS(sqleval__of_each('@_pos_step_squares'))) AS '\1_pos_step_squares',
    SUM(COLUMNS(sqleval__of_each('@_pos_steps'))) AS '\1_pos_steps',
    SUM(COLUMNS(sqleval__of_each('@_swap_squares'))) AS '\1_swap_squares',
    SUM(COLUMNS(sqleval__of_each('@_swaps'))) AS '\1_swaps'
  GROUP BY group_1
),
sqleval__clusters_3 AS (FROM sqleval__clusters_2
  SELECT *,
    sqleval__freedom(pos_crowding, clusters, (ci_method = 'classic')) AS among_positives_freedom,
    sqleval__freedom(neg_crowding, clusters, (ci_method = 'classic')) AS among_negatives_freedom,
    sqleval__freedom(flagged_crowding, clusters, (ci_method = 'classic')) AS among_flagged_freedom,
    sqleval__freedom(unflagged_crowding, clusters,
        (ci_method = 'classic')) AS among_unflagged_freedom,
    sqleval__freedom(labeled_crowding, clusters, (ci_method = 'classic')) AS among_labeled_freedom,
    sqleval__freedom(scored_crowding, clusters, (ci_method = 'classic')) AS among_scored_freedom
),
sqleval__clusters_4 AS (FROM sqleval__clusters_3
  SELECT *,
    LEAST(among_positives_freedom, among_negatives_freedom) AS among_classes_freedom
),
sqleval__ranking_metrics AS (FROM sqleval__stage_ranking_metrics('sqleval__clusters_4')),
sqleval__stacked_6 AS (
  SELECT *
  FROM sqleval__model_metrics
  UNION ALL BY NAME
  SELECT *
  FROM sqleval__baseline_metrics
  UNION ALL BY NAME
  SELECT * EXCLUDE (average_precision_mid, average_precision_reference_mid, flagged_crowding, gini_mid, gini_reference_mid, labeled_crowding, neg_crowding, pos_crowding, roc_auc_mid, roc_auc_reference_mid, scored_crowding, unflagged_crowding)
  FROM sqleval__ranking_metrics
),
sqleval__merged AS (FROM sqleval__stacked_6
  SELECT group_1, MAX(n) AS n, MAX(n_missing) AS n_missing, MAX(pos_lightest) AS pos_lightest,
    MAX(neg_lightest) AS neg_lightest, MAX(pos_total) AS pos_total, MAX(neg_total) AS neg_total,
    MAX(clusters) AS clusters, MAX(pos_total_square) AS pos_total_square,
    MAX(neg_total_square) AS neg_total_square, MAX(discordant) AS discordant,
    MAX(among_positives_freedom) AS among_positives_freedom,
    MAX(among_negatives_freedom) AS among_negatives_freedom,
    MAX(among_flagged_freedom) AS among_flagged_freedom,
    MAX(among_unflagged_freedom) AS among_unflagged_freedom,
    MAX(among_labeled_freedom) AS among_labeled_freedom,
    MAX(among_scored_freedom) AS among_scored_freedom,
    MAX(among_classes_freedom) AS among_classes_freedom,
    MIN(pos_total) AS least_pos_total, MIN(neg_total) AS least_neg_total,
    MAX(COLUMNS(sqleval__of_each('@_cases'))) AS '\1_cases',
    MAX(COLUMNS(sqleval__of_each('model_@_value'))) AS 'model_\1_value',
    MAX(COLUMNS(sqleval__of_each('baseline_@_value'))) AS 'baseline_\1_value',
    MAX(COLUMNS(sqleval__of_each('@_by_row'))) AS '\1_by_row',
    MAX(COLUMNS(sqleval__of_each('@_pos_by_row'))) AS '\1_pos_by_row',
    MAX(COLUMNS(sqleval__of_each('@_pull_squares'))) AS '\1_pull_squares',
    MAX(COLUMNS(sqleval__of_each('@_step_squares'))) AS '\1_step_squares',
    MAX(COLUMNS(sqleval__of_each('@_steps'))) AS '\1_steps',
    MAX(COLUMNS(sqleval__of_each('@_pos_step_squares'))) AS '\1_pos_step_squares',
    MAX(COLUMNS(sqleval__of_each('@_pos_steps'))) AS '\1_pos_steps',
    MAX(COLUMNS(sqleval__of_each('@_swap_squares'))) AS '\1_swap_squares',
    MAX(COLUMNS(sqleval__of_each('@_swaps'))) AS '\1_swaps'
  GROUP BY group_1
),
sqleval__agreed AS (SELECT * FROM sqleval__merged),
sqleval__losses_5 AS (FROM sqleval__stage_losses('sqleval__either', direction)),
sqleval__confusion_7 AS (FROM sqleval__stage_confusion_3('sqleval__losses_5')),
sqleval__chosen_9 AS (SELECT group_1, y, score_ FROM sqleval__losses_5 WHERE (typeof(amounts) = 'BIGINT')),
sqleval__chosen_10 AS (SELECT group_1, y, score_ FROM sqleval__chosen_9 WHERE NOT (len(sqleval__list(groups)) = 0)),
sqleval__ranks_5 AS (FROM sqleval__stage_ranks('sqleval__chosen_10')),
sqleval__chosen_11 AS (SELECT group_1, y, score_ FROM sqleval__chosen_9 WHERE (len(sqleval__list(groups)) = 0)),
sqleval__ranks_6 AS (FROM sqleval__stage_ranks_2('sqleval__chosen_11')),
sqleval__stacked_7 AS (FROM sqleval__stage_stacked('sqleval__ranks_5', 'sqleval__ranks_6')),
sqleval__ranks_tally_3 AS (FROM sqleval__stage_ranks_tally('sqleval__stacked_7')),
sqleval__with_confusion_3 AS (FROM (
  SELECT sqleval__ranks_tally_3.*, sqleval__confusion_7.* EXCLUDE (group_1)
  FROM sqleval__ranks_tally_3
  JOIN sqleval__confusion_7 ON sqleval__ranks_tally_3.group_1 IS NOT DISTINCT FROM sqleval__confusion_7.group_1
) SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['above', 'group_1', 'neg_total', 'pos', 'pos_total', 'reached', 'score_']))),
sqleval__ranks_sweep_3 AS (FROM sqleval__stage_ranks_sweep('sqleval__with_confusion_3')),
sqleval__chosen_12 AS (SELECT * FROM sqleval__losses_5 WHERE NOT (typeof(amounts) = 'BIGINT')),
sqleval__buckets_5 AS (FROM sqleval__stage_buckets('sqleval__chosen_12')),
sqleval__levels_7 AS (FROM sqleval__buckets_5
  SELECT group_1, bucket AS level, pos, neg,
    CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied
),
sqleval__tally_9 AS (FROM sqleval__levels_7
  SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied
  GROUP BY group_1, level
),
sqleval__sweep_9 AS (FROM sqleval__stage_sweep_3('sqleval__tally_9')),
sqleval__ties_5 AS (SELECT *, tied AS neg FROM sqleval__sweep_9),
sqleval__stacked_8 AS (FROM sqleval__stage_stacked_2('sqleval__ranks_sweep_3', 'sqleval__ties_5')),
sqleval__ranking_3 AS (FROM sqleval__stage_ranking('sqleval__stacked_8', max_fpr)),
sqleval__with_ranking_3 AS (
  SELECT sqleval__confusion_7.*, sqleval__ranking_3.* EXCLUDE (group_1)
  FROM sqleval__confusion_7
  LEFT JOIN sqleval__ranking_3 ON sqleval__confusion_7.group_1 IS NOT DISTINCT FROM sqleval__ranking_3.group_1
),
sqleval__labels_across_3 AS (FROM sqleval__stage_labels_across('sqleval__with_ranking_3')),
sqleval__audit_3 AS (FROM sqleval__stage_audit('sqleval__labels_across_3')),
sqleval__guards_3 AS (FROM sqleval__stage_guards('sqleval__audit_3', direction, threshold)),
sqleval__metrics_3 AS (FROM sqleval__stage_metrics_2('sqleval__guards_3', direction, threshold, beta, max_fpr)
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_cases', '@_raw', '@_value', 'group_1', 'n', 'n_missing', 'neg_lightest', 'neg_total', 'pos_lightest', 'pos_total']))
),
sqleval__in_range_3 AS (FROM sqleval__stage_in_range_2('sqleval__metrics_3')),
sqleval__model_metrics_2 AS (FROM (FROM sqleval__in_range_3
  SELECT *,
    COLUMNS(sqleval__of_each('@_value')) AS 'model_\1_value'
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_raw', '@_value']))),
sqleval__turned_18 AS (FROM sqleval__stage_turned_2('sqleval__either')),
sqleval__classes_13 AS (FROM sqleval__turned_18
  SELECT * EXCLUDE (neg, pos, probability), sqleval__as_probability(score_) AS probability,
    CASE WHEN y THEN weight_ ELSE 0 END AS pos, CASE WHEN NOT y THEN weight_ ELSE 0 END AS neg
),
sqleval__losses_6 AS (FROM sqleval__stage_losses('sqleval__classes_13', direction)),
sqleval__confusion_8 AS (FROM sqleval__stage_confusion_4('sqleval__losses_6')),
sqleval__chosen_13 AS (SELECT group_1, y, score_ FROM sqleval__losses_6 WHERE (typeof(amounts) = 'BIGINT')),
sqleval__chosen_14 AS (SELECT group_1, y, score_ FROM sqleval__chosen_13 WHERE NOT (len(sqleval__list(groups)) = 0)),
sqleval__ranks_7 AS (FROM sqleval__stage_ranks('sqleval__chosen_14')),
sqleval__chosen_15 AS (SELECT group_1, y, score_ FROM sqleval__chosen_13 WHERE (len(sqleval__list(groups)) = 0)),
sqleval__ranks_8 AS (FROM sqleval__stage_ranks_2('sqleval__chosen_15')),
sqleval__stacked_9 AS (FROM sqleval__stage_stacked('sqleval__ranks_7', 'sqleval__ranks_8')),
sqleval__ranks_tally_4 AS (FROM sqleval__stage_ranks_tally('sqleval__stacked_9')),
sqleval__with_confusion_4 AS (
  SELECT sqleval__ranks_tally_4.*, sqleval__confusion_8.* EXCLUDE (group_1)
  FROM sqleval__ranks_tally_4
  JOIN sqleval__confusion_8 ON sqleval__ranks_tally_4.group_1 IS NOT DISTINCT FROM sqleval__confusion_8.group_1
),
sqleval__ranks_sweep_4 AS (FROM sqleval__stage_ranks_sweep('sqleval__with_confusion_4')),
sqleval__chosen_16 AS (SELECT * FROM sqleval__losses_6 WHERE NOT (typeof(amounts) = 'BIGINT')),
sqleval__buckets_6 AS (FROM sqleval__stage_buckets('sqleval__chosen_16')),
sqleval__levels_8 AS (FROM sqleval__buckets_6
  SELECT group_1, bucket AS level, pos, neg,
    CASE WHEN score_ = bucket THEN neg ELSE 0 END AS tied
),
sqleval__tally_10 AS (FROM sqleval__levels_8
  SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(tied) AS tied
  GROUP BY group_1, level
),
sqleval__sweep_10 AS (FROM sqleval__stage_sweep_3('sqleval__tally_10')),
sqleval__ties_6 AS (SELECT *, tied AS neg FROM sqleval__sweep_10),
sqleval__stacked_10 AS (FROM sqleval__stage_stacked_2('sqleval__ranks_sweep_4', 'sqleval__ties_6')),
sqleval__ranking_4 AS (FROM sqleval__stage_ranking('sqleval__stacked_10', max_fpr)),
sqleval__with_ranking_4 AS (
  SELECT sqleval__confusion_8.*, sqleval__ranking_4.* EXCLUDE (group_1)
  FROM sqleval__confusion_8
  LEFT JOIN sqleval__ranking_4 ON sqleval__confusion_8.group_1 IS NOT DISTINCT FROM sqleval__ranking_4.group_1
),
sqleval__labels_across_4 AS (FROM sqleval__stage_labels_across('sqleval__with_ranking_4')),
sqleval__audit_4 AS (FROM sqleval__stage_audit('sqleval__labels_across_4')),
sqleval__guards_4 AS (FROM sqleval__stage_guards('sqleval__audit_4', direction, threshold)),
sqleval__metrics_4 AS (FROM sqleval__stage_metrics_2('sqleval__guards_4', direction, threshold, beta, max_fpr)
  SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['@_raw', '@_value', 'group_1', 'neg_total', 'pos_total']))
),
sqleval__in_range_4 AS (FROM sqleval__stage_in_range_2('sqleval__metrics_4')),
sqleval__baseline_metrics_2 AS (FROM (FROM sqleval__in_range_4
  SELECT *,
    COLUMNS(sqleval__of_each('@_value')) AS 'baseline_\1_value'
) SELECT COLUMNS(lambda c__: NOT sqleval__among_columns(c__, ['@_raw', '@_value']))),
sqleval__units_4 AS (
  SELECT group_1, SUM(pos) AS pos_total, SUM(neg) AS neg_total, SUM(pos_square) AS pos_total_square,
    SUM(neg_square) AS neg_total_square,
    COALESCE(SUM(CASE WHEN y IS NOT NULL THEN square * ABS(flag - baseline_flag) END),
        0) AS discordant,
    SUM(square * COLUMNS('(.*)__1$')['@_influence'] * COLUMNS('(.*)__1$')['@_influence']
        + COALESCE(square * COLUMNS('(.*)__1$')['@_extra'], 0)) AS '\1_by_row',
    SUM(pos_square * COLUMNS(sqleval__of_each('@_influence'))
        * COLUMNS(sqleval__of_each('@_influence'))) AS '\1_pos_by_row',
    SUM(square * COLUMNS(sqleval__of_each('@_switch'))
        * COLUMNS(sqleval__of_each('@_switch'))) AS '\1_step_squares',
    SUM(weight_ * ABS(COLUMNS(sqleval__of_each('@_switch')))) AS '\1_steps',
    SUM(pos * COLUMNS(sqleval__of_each('@_switch'))
        * COLUMNS(sqleval__of_each('@_switch'))) AS '\1_pos_step_squares',
    SUM(pos * ABS(COLUMNS(sqleval__of_each('@_switch')))) AS '\1_pos_steps',
    -- These two are over the cases that two models flag differently.
    SUM(square * POWER(COLUMNS(sqleval__of_each('@_switch')) * (flag - baseline_flag),
          2)) AS '\1_swap_squares',
    SUM(weight_ * ABS(COLUMNS(sqleval__of_each('@_switch'))
          * (flag - baseline_flag))) AS '\1_swaps'
  FROM query('SELECT *'
    || sqleval__structs(sqleval__tp_to_net_benefit(), ['@_influence', '@_extra'], '__1') || ' FROM ' || 'sqleval__differences')
  GROUP BY group_1
),
sqleval__units_5 AS (FROM sqleval__differences_2
  SELECT group_1,
    SUM(square * mean_score_influence * mean_score_influence) AS mean_score_by_row,
    SUM(pos_square * mean_score_influence * mean_score_influence) AS mean_score_pos_by_row
  GROUP BY group_1
),
sqleval__units_6 AS (FROM sqleval__differences_3
  SELECT group_1,
    MAX(roc_auc_mid) AS roc_auc_mid,
    MAX(gini_mid) AS gini_mid,
    MAX(average_precision_mid) AS average_precision_mid,
    MAX(roc_auc_reference_mid) AS roc_auc_reference_mid,
    MAX(gini_reference_mid) AS gini_reference_mid,
    MAX(average_precision_reference_mid) AS average_precision_reference_mid,
    SUM(square * COLUMNS(sqleval__of_each('@_influence'))
        * COLUMNS(sqleval__of_each('@_influence'))) AS '\1_by_row',
    SUM(pos_square * COLUMNS(sqleval__of_each('@_influence'))
        * COLUMNS(sqleval__of_each('@_influence'))) AS '\1_pos_by_row'
  GROUP BY group_1
),
sqleval__stacked_11 AS (
  SELECT *
  FROM sqleval__units_4
  UNION ALL BY NAME
  SELECT group_1, mean_score_by_row, mean_score_pos_by_row
  FROM sqleval__units_5
  UNION ALL BY NAME
  SELECT *
  FROM sqleval__units_6
),
sqleval__added_up AS (FROM sqleval__stacked_11
  SELECT group_1, SUM(pos_total) AS pos_total, SUM(neg_total) AS neg_total,
    SUM(pos_total_square) AS pos_total_square, SUM(neg_total_square) AS neg_total_square,
    SUM(discordant) AS discordant,
    MAX(roc_auc_mid) AS roc_auc_mid,
    MAX(gini_mid) AS gini_mid,
    MAX(average_precision_mid) AS average_precision_mid,
    MAX(roc_auc_reference_mid) AS roc_auc_reference_mid,
    MAX(gini_reference_mid) AS gini_reference_mid,
    MAX(average_precision_reference_mid) AS average_precision_reference_mid,
    SUM(COLUMNS(sqleval__of_each('@_by_row'))) AS '\1_by_row',
    SUM(COLUMNS(sqleval__of_each('@_pos_by_row'))) AS '\1_pos_by_row',
    SUM(COLUMNS(sqleval__of_each('@_step_squares'))) AS '\1_step_squares',
    SUM(COLUMNS(sqleval__of_each('@_steps'))) AS '\1_steps',
    SUM(COLUMNS(sqleval__of_each('@_pos_step_squares'))) AS '\1_pos_step_squares',
    SUM(COLUMNS(sqleval__of_each('@_pos_steps'))) AS '\1_pos_steps',
    SUM(COLUMNS(sqleval__of_each('@_swap_squares'))) AS '\1_swap_squares',
    SUM(COLUMNS(sqleval__of_each('@_swaps'))) AS '\1_swaps'
  GROUP BY group_1
),
sqleval__ranking_metrics_2 AS (FROM sqleval__stage_ranking_metrics('sqleval__added_up')),
sqleval__stacked_12 AS (
  SELECT *
  FROM sqleval__model_metrics_2
  UNION ALL BY NAME
  SELECT *
  FROM sqleval__baseline_metrics_2
  UNION ALL BY NAME
  SELECT * EXCLUDE (average_precision_mid, average_precision_reference_mid, gini_mid, gini_reference_mid, roc_auc_mid, roc_auc_reference_mid)
  FROM sqleval__ranking_metrics_2
),
sqleval__merged_2 AS (FROM sqleval__stacked_12
  SELECT group_1, MAX(n) AS n, MAX(n_missing) AS n_missing, MAX(pos_lightest) AS pos_lightest,
    MAX(neg_lightest) AS neg_lightest, MAX(pos_total) AS pos_total, MAX(neg_total) AS neg_total,
    MAX(pos_total_square) AS pos_total_square, MAX(neg_total_square) AS neg_total_square,
    MAX(discordant) AS discordant, MIN(pos_total) AS least_pos_total,
    MIN(neg_total) AS least_neg_total,
    MAX(COLUMNS(sqleval__of_each('@_cases'))) AS '\1_cases',
    MAX(COLUMNS(sqleval__of_each('model_@_value'))) AS 'model_\1_value',
    MAX(COLUMNS(sqleval__of_each('baseline_@_value'))) AS 'baseline_\1_value',
    MAX(COLUMNS(sqleval__of_each('@_by_row'))) AS '\1_by_row',
    MAX(COLUMNS(sqleval__of_each('@_pos_by_row'))) AS '\1_pos_by_row',
    MAX(COLUMNS(sqleval__of_each('@_step_squares'))) AS '\1_step_squares',
    MAX(COLUMNS(sqleval__of_each('@_steps'))) AS '\1_steps',
    MAX(COLUMNS(sqleval__of_each('@_pos_step_squares'))) AS '\1_pos_step_squares',
    MAX(COLUMNS(sqleval__of_each('@_pos_steps'))) AS '\1_pos_steps',
    MAX(COLUMNS(sqleval__of_each('@_swap_squares'))) AS '\1_swap_squares',
    MAX(COLUMNS(sqleval__of_each('@_swaps'))) AS '\1_swaps'
  GROUP BY group_1
),
sqleval__agreed_2 AS (SELECT * FROM sqleval__merged_2),
sqleval__padded_2 AS (FROM sqleval__agreed_2
  SELECT *, CAST(NULL AS DOUBLE) AS clusters, CAST(NULL AS DOUBLE) AS tp_pull_squares,
    CAST(NULL AS DOUBLE) AS fp_pull_squares, CAST(NULL AS DOUBLE) AS fn_pull_squares,
    CAST(NULL AS DOUBLE) AS tn_pull_squares, CAST(NULL AS DOUBLE) AS flagged_pull_squares,
    CAST(NULL AS DOUBLE) AS flagged_rate_pull_squares,
    CAST(NULL AS DOUBLE) AS prevalence_pull_squares, CAST(NULL AS DOUBLE) AS accuracy_pull_squares,
    CAST(NULL AS DOUBLE) AS precision_pull_squares, CAST(NULL AS DOUBLE) AS recall_pull_squares,
    CAST(NULL AS DOUBLE) AS specificity_pull_squares,
    CAST(NULL AS DOUBLE) AS npv_pull_squares, CAST(NULL AS DOUBLE) AS fpr_pull_squares,
    CAST(NULL AS DOUBLE) AS fnr_pull_squares, CAST(NULL AS DOUBLE) AS fdr_pull_squares,
    CAST(NULL AS DOUBLE) AS balanced_accuracy_pull_squares,
    CAST(NULL AS DOUBLE) AS f1_pull_squares, CAST(NULL AS DOUBLE) AS fbeta_pull_squares,
    CAST(NULL AS DOUBLE) AS mcc_pull_squares, CAST(NULL AS DOUBLE) AS kappa_pull_squares,
    CAST(NULL AS DOUBLE) AS jaccard_pull_squares, CAST(NULL AS DOUBLE) AS youden_pull_squares,
    CAST(NULL AS DOUBLE) AS markedness_pull_squares,
    CAST(NULL AS DOUBLE) AS lr_positive_pull_squares,
    CAST(NULL AS DOUBLE) AS lr_negative_pull_squares,
    CAST(NULL AS DOUBLE) AS odds_ratio_pull_squares,
    CAST(NULL AS DOUBLE) AS lift_pull_squares,
    CAST(NULL AS DOUBLE) AS net_benefit_pull_squares,
    CAST(NULL AS DOUBLE) AS mean_score_pull_squares,
    CAST(NULL AS DOUBLE) AS roc_auc_pull_squares,
    CAST(NULL AS DOUBLE) AS gini_pull_squares,
    CAST(NULL AS DOUBLE) AS average_precision_pull_squares,
    CAST(NULL AS DOUBLE) AS log_loss_pull_squares, CAST(NULL AS DOUBLE) AS brier_pull_squares,
    CAST(NULL AS DOUBLE) AS oe_ratio_pull_squares, CAST(NULL AS DOUBLE) AS among_positives_freedom,
    CAST(NULL AS DOUBLE) AS among_negatives_freedom, CAST(NULL AS DOUBLE) AS among_flagged_freedom,
    CAST(NULL AS DOUBLE) AS among_unflagged_freedom, CAST(NULL AS DOUBLE) AS among_labeled_freedom,
    CAST(NULL AS DOUBLE) AS among_scored_freedom, CAST(NULL AS DOUBLE) AS among_classes_freedom
),
sqleval__either_4 AS (FROM query_table(if((cluster IS NOT NULL), 'sqleval__agreed', 'sqleval__padded_2'))),
sqleval__counted AS (SELECT * EXCLUDE (clusters), COALESCE(clusters, 0) AS clusters FROM sqleval__either_4),
sqleval__sizes_13 AS (FROM sqleval__counted
  SELECT *, pos_total + neg_total AS whole,
    pos_total_square + neg_total_square AS whole_square,
    pos_total_square / NULLIF(pos_total, 0) AS pos_typical,
    neg_total_square / NULLIF(neg_total, 0) AS neg_typical
),
sqleval__sizes_14 AS (FROM sqleval__sizes_13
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
            - pos_typical END, 0) ELSE 0 END AS unseen
),
sqleval__sizes_15 AS (SELECT *, LEAST(COALESCE(pos_size, 0), COALESCE(neg_size, 0)) AS fewer FROM sqleval__sizes_14),
sqleval__each_metric_number AS (
  SELECT group_1, n, n_missing, pos_total, neg_total, clusters, pos_total_square, discordant,
    pos_typical, neg_typical, each__[2] AS whole_size, pos_size, neg_size, unseen, fewer,
    each__[3] AS is_fixed, each__[4] AS by_row, each__[5] AS pos_by_row, each__[6] AS pull_squares,
    each__[7] AS swap_squares, each__[8] AS swaps, each__[9] AS step_squares, each__[10] AS steps,
    each__[11] AS pos_step_squares, each__[12] AS pos_steps, each__[13] AS kind,
    each__[14] AS is_average_precision, each__[15] AS is_accuracy, each__[16] AS cluster_freedom,
    each__[17] AS model_value, each__[18] AS baseline_value, each__[19] AS widest,
    sqleval__number_of(each__[1]) AS metric_number
  FROM (SELECT *, unnest(list_filter([
    if(sqleval__wants(metrics, 'tp'),
        ('tp', tp_cases, FALSE, tp_by_row, tp_pos_by_row, tp_pull_squares, tp_swap_squares, tp_swaps,
          tp_step_squares, tp_steps, tp_pos_step_squares, tp_pos_steps, 'cells', FALSE, FALSE,
          among_positives_freedom, model_tp_value, baseline_tp_value, 1e+100), NULL),
    if(sqleval__wants(metrics, 'fp'),
        ('fp', fp_cases, FALSE, fp_by_row, fp_pos_by_row, fp_pull_squares, fp_swap_squares, fp_swaps,
          fp_step_squares, fp_steps, fp_pos_step_squares, fp_pos_steps, 'cells', FALSE, FALSE,
          among_negatives_freedom, model_fp_value, baseline_fp_value, 1e+100), NULL),
    if(sqleval__wants(metrics, 'fn'),
        ('fn', fn_cases, FALSE, fn_by_row, fn_pos_by_row, fn_pull_squares, fn_swap_squares, fn_swaps,
          fn_step_squares, fn_steps, fn_pos_step_squares, fn_pos_steps, 'cells', FALSE, FALSE,
          among_positives_freedom, model_fn_value, baseline_fn_value, 1e+100), NULL),
    if(sqleval__wants(metrics, 'tn'),
        ('tn', tn_cases, FALSE, tn_by_row, tn_pos_by_row, tn_pull_squares, tn_swap_squares, tn_swaps,
          tn_step_squares, tn_steps, tn_pos_step_squares, tn_pos_steps, 'cells', FALSE, FALSE,
          among_negatives_freedom, model_tn_value, baseline_tn_value, 1e+100), NULL),
    if(sqleval__wants(metrics, 'flagged'),
        ('flagged', whole_size, TRUE, flagged_by_row, flagged_pos_by_row, flagged_pull_squares,
          flagged_swap_squares, flagged_swaps, flagged_step_squares, flagged_steps,
          flagged_pos_step_squares, flagged_pos_steps, 'cells', FALSE, FALSE, among_scored_freedom,
          model_flagged_value, baseline_flagged_value, 1e+100), NULL),
    if(sqleval__wants(metrics, 'flagged_rate'),
        ('flagged_rate', whole_size, TRUE, flagged_rate_by_row, flagged_rate_pos_by_row,
          flagged_rate_pull_squares, flagged_rate_swap_squares, flagged_rate_swaps,
          flagged_rate_step_squares, flagged_rate_steps, flagged_rate_pos_step_squares,
          flagged_rate_pos_steps, 'cells', FALSE, FALSE, among_scored_freedom,
          model_flagged_rate_value, baseline_flagged_rate_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'prevalence'),
        ('prevalence', whole_size, FALSE, prevalence_by_row, prevalence_pos_by_row,
          prevalence_pull_squares, prevalence_swap_squares, prevalence_swaps, prevalence_step_squares,
          prevalence_steps, prevalence_pos_step_squares, prevalence_pos_steps, 'cells', FALSE, FALSE,
          among_labeled_freedom, model_prevalence_value, baseline_prevalence_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'accuracy'),
        ('accuracy', whole_size, FALSE, accuracy_by_row, accuracy_pos_by_row, accuracy_pull_squares,
          accuracy_swap_squares, accuracy_swaps, accuracy_step_squares, accuracy_steps,
          accuracy_pos_step_squares, accuracy_pos_steps, 'cells', FALSE, TRUE, among_labeled_freedom,
          model_accuracy_value, baseline_accuracy_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'precision'),
        ('precision', whole_size, FALSE, precision_by_row, precision_pos_by_row,
          precision_pull_squares, precision_swap_squares, precision_swaps, precision_step_squares,
          precision_steps, precision_pos_step_squares, precision_pos_steps, 'cells', FALSE, FALSE,
          among_flagged_freedom, model_precision_value, baseline_precision_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'recall'),
        ('recall', whole_size, FALSE, recall_by_row, recall_pos_by_row, recall_pull_squares,
          recall_swap_squares, recall_swaps, recall_step_squares, recall_steps,
          recall_pos_step_squares, recall_pos_steps, 'cells', FALSE, FALSE, among_positives_freedom,
          model_recall_value, baseline_recall_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'specificity'),
        ('specificity', whole_size, FALSE, specificity_by_row, specificity_pos_by_row,
          specificity_pull_squares, specificity_swap_squares, specificity_swaps,
          specificity_step_squares, specificity_steps, specificity_pos_step_squares,
          specificity_pos_steps, 'cells', FALSE, FALSE, among_negatives_freedom,
          model_specificity_value, baseline_specificity_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'npv'),
        ('npv', whole_size, FALSE, npv_by_row, npv_pos_by_row, npv_pull_squares, npv_swap_squares,
          npv_swaps, npv_step_squares, npv_steps, npv_pos_step_squares, npv_pos_steps, 'cells', FALSE,
          FALSE, among_unflagged_freedom, model_npv_value, baseline_npv_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'fpr'),
        ('fpr', whole_size, FALSE, fpr_by_row, fpr_pos_by_row, fpr_pull_squares, fpr_swap_squares,
          fpr_swaps, fpr_step_squares, fpr_steps, fpr_pos_step_squares, fpr_pos_steps, 'cells', FALSE,
          FALSE, among_negatives_freedom, model_fpr_value, baseline_fpr_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'fnr'),
        ('fnr', whole_size, FALSE, fnr_by_row, fnr_pos_by_row, fnr_pull_squares, fnr_swap_squares,
          fnr_swaps, fnr_step_squares, fnr_steps, fnr_pos_step_squares, fnr_pos_steps, 'cells', FALSE,
          FALSE, among_positives_freedom, model_fnr_value, baseline_fnr_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'fdr'),
        ('fdr', whole_size, FALSE, fdr_by_row, fdr_pos_by_row, fdr_pull_squares, fdr_swap_squares,
          fdr_swaps, fdr_step_squares, fdr_steps, fdr_pos_step_squares, fdr_pos_steps, 'cells', FALSE,
          FALSE, among_flagged_freedom, model_fdr_value, baseline_fdr_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'balanced_accuracy'),
        ('balanced_accuracy', whole_size, FALSE, balanced_accuracy_by_row,
          balanced_accuracy_pos_by_row, balanced_accuracy_pull_squares,
          balanced_accuracy_swap_squares, balanced_accuracy_swaps, balanced_accuracy_step_squares,
          balanced_accuracy_steps, balanced_accuracy_pos_step_squares, balanced_accuracy_pos_steps,
          'cells', FALSE, FALSE, among_classes_freedom, model_balanced_accuracy_value,
          baseline_balanced_accuracy_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'f1'),
        ('f1', whole_size, FALSE, f1_by_row, f1_pos_by_row, f1_pull_squares, f1_swap_squares,
          f1_swaps, f1_step_squares, f1_steps, f1_pos_step_squares, f1_pos_steps, 'cells', FALSE,
          FALSE, among_classes_freedom, model_f1_value, baseline_f1_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'fbeta'),
        ('fbeta', whole_size, FALSE, fbeta_by_row, fbeta_pos_by_row, fbeta_pull_squares,
          fbeta_swap_squares, fbeta_swaps, fbeta_step_squares, fbeta_steps, fbeta_pos_step_squares,
          fbeta_pos_steps, 'cells', FALSE, FALSE, among_classes_freedom, model_fbeta_value,
          baseline_fbeta_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'mcc'),
        ('mcc', whole_size, FALSE, mcc_by_row, mcc_pos_by_row, mcc_pull_squares, mcc_swap_squares,
          mcc_swaps, mcc_step_squares, mcc_steps, mcc_pos_step_squares, mcc_pos_steps, 'cells', FALSE,
          FALSE, among_classes_freedom, model_mcc_value, baseline_mcc_value, 2::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'kappa'),
        ('kappa', whole_size, FALSE, kappa_by_row, kappa_pos_by_row, kappa_pull_squares,
          kappa_swap_squares, kappa_swaps, kappa_step_squares, kappa_steps, kappa_pos_step_squares,
          kappa_pos_steps, 'cells', FALSE, FALSE, among_classes_freedom, model_kappa_value,
          baseline_kappa_value, 2::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'jaccard'),
        ('jaccard', whole_size, FALSE, jaccard_by_row, jaccard_pos_by_row, jaccard_pull_squares,
          jaccard_swap_squares, jaccard_swaps, jaccard_step_squares, jaccard_steps,
          jaccard_pos_step_squares, jaccard_pos_steps, 'cells', FALSE, FALSE, among_classes_freedom,
          model_jaccard_value, baseline_jaccard_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'youden'),
        ('youden', whole_size, FALSE, youden_by_row, youden_pos_by_row, youden_pull_squares,
          youden_swap_squares, youden_swaps, youden_step_squares, youden_steps,
          youden_pos_step_squares, youden_pos_steps, 'cells', FALSE, FALSE, among_classes_freedom,
          model_youden_value, baseline_youden_value, 2::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'markedness'),
        ('markedness', whole_size, FALSE, markedness_by_row, markedness_pos_by_row,
          markedness_pull_squares, markedness_swap_squares, markedness_swaps, markedness_step_squares,
          markedness_steps, markedness_pos_step_squares, markedness_pos_steps, 'cells', FALSE, FALSE,
          among_classes_freedom, model_markedness_value, baseline_markedness_value, 2::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'lr_positive'),
        ('lr_positive', whole_size, FALSE, lr_positive_by_row, lr_positive_pos_by_row,
          lr_positive_pull_squares, lr_positive_swap_squares, lr_positive_swaps,
          lr_positive_step_squares, lr_positive_steps, lr_positive_pos_step_squares,
          lr_positive_pos_steps, 'cells', FALSE, FALSE, among_classes_freedom,
          model_lr_positive_value, baseline_lr_positive_value, 1e+100), NULL),
    if(sqleval__wants(metrics, 'lr_negative'),
        ('lr_negative', whole_size, FALSE, lr_negative_by_row, lr_negative_pos_by_row,
          lr_negative_pull_squares, lr_negative_swap_squares, lr_negative_swaps,
          lr_negative_step_squares, lr_negative_steps, lr_negative_pos_step_squares,
          lr_negative_pos_steps, 'cells', FALSE, FALSE, among_classes_freedom,
          model_lr_negative_value, baseline_lr_negative_value, 1e+100), NULL),
    if(sqleval__wants(metrics, 'odds_ratio'),
        ('odds_ratio', whole_size, FALSE, odds_ratio_by_row, odds_ratio_pos_by_row,
          odds_ratio_pull_squares, odds_ratio_swap_squares, odds_ratio_swaps, odds_ratio_step_squares,
          odds_ratio_steps, odds_ratio_pos_step_squares, odds_ratio_pos_steps, 'cells', FALSE, FALSE,
          among_classes_freedom, model_odds_ratio_value, baseline_odds_ratio_value, 1e+100), NULL),
    if(sqleval__wants(metrics, 'lift'),
        ('lift', whole_size, FALSE, lift_by_row, lift_pos_by_row, lift_pull_squares,
          lift_swap_squares, lift_swaps, lift_step_squares, lift_steps, lift_pos_step_squares,
          lift_pos_steps, 'cells', FALSE, FALSE, among_classes_freedom, model_lift_value,
          baseline_lift_value, 1e+100), NULL),
    if(sqleval__wants(metrics, 'net_benefit'),
        ('net_benefit', whole_size, FALSE, net_benefit_by_row, net_benefit_pos_by_row,
          net_benefit_pull_squares, net_benefit_swap_squares, net_benefit_swaps,
          net_benefit_step_squares, net_benefit_steps, net_benefit_pos_step_squares,
          net_benefit_pos_steps, 'cells', FALSE, FALSE, among_classes_freedom,
          model_net_benefit_value, baseline_net_benefit_value, 1e+100), NULL),
    if(sqleval__wants(metrics, 'roc_auc'),
        ('roc_auc', whole_size, FALSE, roc_auc_by_row, roc_auc_pos_by_row, roc_auc_pull_squares, NULL,
          NULL, NULL, NULL, NULL, NULL, 'ranks', FALSE, FALSE, among_classes_freedom,
          model_roc_auc_value, baseline_roc_auc_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'gini'),
        ('gini', whole_size, FALSE, gini_by_row, gini_pos_by_row, gini_pull_squares, NULL, NULL, NULL,
          NULL, NULL, NULL, 'ranks', FALSE, FALSE, among_classes_freedom, model_gini_value,
          baseline_gini_value, 2::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'average_precision'),
        ('average_precision', whole_size, FALSE, average_precision_by_row,
          average_precision_pos_by_row, average_precision_pull_squares, NULL, NULL, NULL, NULL, NULL,
          NULL, 'ranks', TRUE, FALSE, among_classes_freedom, model_average_precision_value,
          baseline_average_precision_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'ks'),
        ('ks', whole_size, FALSE, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'none', FALSE,
          FALSE, among_classes_freedom, model_ks_value, baseline_ks_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'partial_auc'),
        ('partial_auc', whole_size, FALSE, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
          'none', FALSE, FALSE, NULL, model_partial_auc_value, baseline_partial_auc_value, 1::DOUBLE),
        NULL),
    if(sqleval__wants(metrics, 'roc_auc_error'),
        ('roc_auc_error', whole_size, FALSE, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
          'none', FALSE, FALSE, NULL, model_roc_auc_error_value, baseline_roc_auc_error_value,
          0.5::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'log_loss'),
        ('log_loss', whole_size, FALSE, log_loss_by_row, log_loss_pos_by_row, log_loss_pull_squares,
          NULL, NULL, NULL, NULL, NULL, NULL, 'mean', FALSE, FALSE, among_labeled_freedom,
          model_log_loss_value, baseline_log_loss_value, 1e+100), NULL),
    if(sqleval__wants(metrics, 'brier'),
        ('brier', whole_size, FALSE, brier_by_row, brier_pos_by_row, brier_pull_squares, NULL, NULL,
          NULL, NULL, NULL, NULL, 'mean', FALSE, FALSE, among_labeled_freedom, model_brier_value,
          baseline_brier_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'brier_skill'),
        ('brier_skill', whole_size, FALSE, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
          'none', FALSE, FALSE, NULL, model_brier_skill_value, baseline_brier_skill_value, 1e+100),
        NULL),
    if(sqleval__wants(metrics, 'ece'),
        ('ece', whole_size, FALSE, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'none',
          FALSE, FALSE, among_labeled_freedom, model_ece_value, baseline_ece_value, 1::DOUBLE), NULL),
    if(sqleval__wants(metrics, 'oe_ratio'),
        ('oe_ratio', whole_size, FALSE, oe_ratio_by_row, oe_ratio_pos_by_row, oe_ratio_pull_squares,
          NULL, NULL, NULL, NULL, NULL, NULL, 'mean', FALSE, FALSE, among_positives_freedom,
          model_oe_ratio_value, baseline_oe_ratio_value, 1e+100), NULL),
    if(sqleval__wants(metrics, 'mean_score'),
        ('mean_score', whole_size, FALSE, mean_score_by_row, mean_score_pos_by_row,
          mean_score_pull_squares, NULL, NULL, NULL, NULL, NULL, NULL, 'mean', FALSE, FALSE,
          among_scored_freedom, model_mean_score_value, baseline_mean_score_value, 1::DOUBLE), NULL),
  ], lambda x__: x__ IS NOT NULL)) AS each__ FROM sqleval__sizes_15)
),
sqleval__budgeted AS (FROM sqleval__each_metric_number
  SELECT
    * EXCLUDE (by_row, is_accuracy, kind, pos_by_row, pos_step_squares, pos_steps, pull_squares, step_squares, steps, swap_squares, swaps),
    CASE WHEN (top IS NOT NULL) AND is_fixed THEN NULL ELSE by_row END AS by_row,
    CASE WHEN (top IS NOT NULL) AND is_fixed THEN NULL ELSE pos_by_row END AS pos_by_row,
    CASE WHEN (top IS NOT NULL) AND is_fixed THEN NULL ELSE pull_squares END AS pull_squares,
    CASE WHEN (top IS NOT NULL) AND is_fixed THEN NULL ELSE swap_squares END AS swap_squares,
    CASE WHEN (top IS NOT NULL) AND is_fixed THEN NULL ELSE swaps END AS swaps,
    CASE WHEN (top IS NOT NULL) AND is_fixed THEN NULL ELSE step_squares END AS step_squares,
    CASE WHEN (top IS NOT NULL) AND is_fixed THEN NULL ELSE steps END AS steps,
    CASE WHEN (top IS NOT NULL) AND is_fixed THEN NULL
        ELSE pos_step_squares END AS pos_step_squares,
    CASE WHEN (top IS NOT NULL) AND is_fixed THEN NULL ELSE pos_steps END AS pos_steps,
    CASE WHEN (top IS NOT NULL) AND is_fixed THEN 'none' ELSE kind END AS kind,
    is_accuracy AND NOT (top IS NOT NULL) AS is_accuracy
),
-- Chooses a paired test's variance, continuity correction and degrees of freedom. The classic
-- method takes the textbook's variance. The adjusted one takes the largest of the candidates.
sqleval__paired_variances AS (FROM sqleval__budgeted
  SELECT *,
    ABS(CASE WHEN kind = 'cells' THEN by_row
          WHEN kind = 'ranks' THEN CASE WHEN pos_size > 1.000000001::DOUBLE
            THEN pos_by_row * pos_size / NULLIF(pos_size - 1, 0) END
          + CASE WHEN neg_size > 1.000000001::DOUBLE
            THEN (by_row - pos_by_row) * neg_size / NULLIF(neg_size - 1, 0) END
          WHEN kind = 'mean' THEN CASE WHEN whole_size > 1.000000001::DOUBLE
            THEN by_row * whole_size / NULLIF(whole_size - 1, 0) END END) AS row_variance,
    (model_value + baseline_value) / 2 AS midway,
    -- The continuity correction is one typical step, which comes close to the exact test.
    CASE WHEN (ci_method = 'classic') THEN 0 ELSE COALESCE(swap_squares / NULLIF(swaps, 0),
          step_squares / NULLIF(steps, 0), 0) END AS correction
),
sqleval__paired_variances_2 AS (FROM sqleval__paired_variances
  SELECT *,
    CASE WHEN (cluster IS NOT NULL) THEN sqleval__clustered(pull_squares, clusters,
          (ci_method = 'classic')) ELSE row_variance END AS unit_variance,
    -- A sample often lacks the cases that would matter most, so the adjusted method adds one. It is
    -- a positive of unseen weight, or as dear as the dear ones are. For the average precision it is
    -- also a negative among the positives. A mean over many classes has a `prior` for its small
    -- ones.
    CASE WHEN (ci_method = 'classic') THEN 0
        ELSE COALESCE(CASE WHEN kind = 'cells'
            THEN POWER((pos_step_squares / NULLIF(pos_steps, 0) * (pos_typical + unseen)
                - pos_steps / NULLIF(pos_size, 0)) * (pos_total / NULLIF(pos_total + unseen, 0)), 2)
            WHEN kind = 'mean' THEN sqleval__unseen_variance(unseen,
              pos_total * SQRT(pos_by_row / NULLIF(pos_total_square, 0)), pos_total)
            ELSE CASE WHEN unseen > 0 THEN POWER(unseen / NULLIF(pos_total + unseen, 0), 2) ELSE 0 END
            * sqleval__clip((1 - midway) * (LEAST(widest, 2) - 1 + midway), 0, 1)
            + CASE WHEN is_average_precision THEN sqleval__unseen_variance(neg_typical, midway,
                pos_total) ELSE 0 END END, 0) END AS lacking,
    -- A mean has n - 1 degrees of freedom, and the two means of a ranking have Welch and
    -- Satterthwaite's.
    CASE WHEN pos_size > 1.000000001::DOUBLE THEN pos_by_row * pos_size
        / NULLIF(pos_size - 1, 0) END / NULLIF(row_variance, 0) AS pos_part
),
sqleval__paired_variances_3 AS (FROM sqleval__paired_variances_2
  SELECT *,
    CASE WHEN (ci_method = 'classic') OR unit_variance > row_variance THEN unit_variance
        WHEN unit_variance IS NOT NULL THEN row_variance END + lacking AS variance,
    -- The variance if the models' flags were exchangeable, which for a share is McNemar's. Models
    -- that never differ here may differ in another sample, so it is at least that of two switched
    -- flags, or of one reordered pair of cases. Those two flags may be of the kind that the sample
    -- lacks.
    2 * POWER(step_squares / NULLIF(steps, 0) + SQRT(lacking), 2) AS two_switches,
    CASE WHEN FLOOR(1e-09 + CASE WHEN (ci_method = 'classic') OR kind = 'cells' THEN 1e+18
            WHEN kind = 'ranks' THEN COALESCE(1
              / NULLIF(POWER(pos_part, 2) / NULLIF(pos_size - 1, 0)
                + POWER(1 - pos_part, 2) / NULLIF(neg_size - 1, 0), 0), fewer - 1)
            ELSE whole_size - 1 END) < 1 THEN 1
        ELSE FLOOR(1e-09 + CASE WHEN (ci_method = 'classic') OR kind = 'cells' THEN 1e+18
            WHEN kind = 'ranks' THEN COALESCE(1
              / NULLIF(POWER(pos_part, 2) / NULLIF(pos_size - 1, 0) + POWER(1 - pos_part, 2)
                / NULLIF(neg_size - 1, 0), 0), fewer - 1) ELSE whole_size - 1 END) END AS row_freedom
),
sqleval__paired_variances_4 AS (FROM sqleval__paired_variances_3
  SELECT *,
    CASE WHEN kind = 'ranks' THEN POWER(LEAST(widest, 2) / NULLIF(pos_size * neg_size, 0), 2)
        WHEN swap_squares > two_switches THEN swap_squares ELSE two_switches END AS least_variance
),
sqleval__paired_variances_5 AS (FROM sqleval__paired_variances_4
  SELECT *,
    CASE WHEN (ci_method = 'classic') AND is_accuracy AND NOT (cluster IS NOT NULL)
        THEN discordant / NULLIF(POWER(pos_total + neg_total, 2), 0) WHEN NOT (ci_method = 'classic')
        AND least_variance > variance THEN least_variance ELSE variance END AS null_variance
),
sqleval__paired_variances_6 AS (FROM sqleval__paired_variances_5
  SELECT *,
    -- Unequal clusters lower the degrees of freedom as far as the variance comes from them
    -- (Satterthwaite). If the models flag alike, both variances are rounding error, which must
    -- decide nothing.
    CASE WHEN (cluster IS NOT NULL)
        THEN LEAST(row_freedom, clusters - 1,
          CASE WHEN NOT (ci_method = 'classic')
            AND unit_variance - row_variance > 1e-06 * null_variance
            THEN FLOOR(1e-06 + cluster_freedom * POWER(unit_variance / NULLIF(unit_variance
                  - row_variance, 0), 2)) ELSE 1e+18 END) ELSE row_freedom END AS freedom
),
-- Sets z to the quantile of Student's t. With 1 or 2 degrees of freedom it has a closed form.
-- With more, Hill's series gives it to five digits, at a confidence of up to 0.999.
sqleval__student AS (FROM sqleval__paired_variances_6
  SELECT *,
    sqleval__z(ci, ci_method) * sqleval__z(ci, ci_method) AS z2,
    CASE WHEN freedom >= 1 THEN freedom - 0.5::DOUBLE END AS t_a
),
sqleval__student_2 AS (FROM sqleval__student
  SELECT *, 48 * t_a * t_a AS t_b,
    95.28::DOUBLE + z2 * (1.639::DOUBLE + z2 * 1.051::DOUBLE) - (43.59::DOUBLE + z2
        * (4.307::DOUBLE - z2 * (0.6911::DOUBLE - z2 * 0.0688::DOUBLE))) / NULLIF(t_a, 0) AS t_tail
),
sqleval__student_3 AS (FROM sqleval__student_2
  SELECT *,
    1 - (z2 + 3) / NULLIF(t_b, 0) + (94.5::DOUBLE + z2 * (36 + z2
          * (6.3::DOUBLE + z2 * 0.4::DOUBLE))) / NULLIF(t_b, 0) / NULLIF(t_b + t_tail, 0) AS t_series
),
sqleval__student_4 AS (FROM sqleval__student_3
  SELECT *,
    sqleval__clip(z2 * t_series * t_series / NULLIF(t_a, 0), 0, 200) AS t_log
),
sqleval__student_5 AS (FROM sqleval__student_4
  SELECT *,
    CASE WHEN freedom = 1 THEN TAN('1.5707963267948966'::DOUBLE * ci)
        WHEN freedom = 2 THEN ci * SQRT(2 / NULLIF(1 - ci * ci, 0))
        WHEN t_log < 0.01::DOUBLE THEN SQRT(freedom * t_log * (1 + t_log / 2
            * (1 + t_log / 3 * (1 + t_log / 4)))) ELSE SQRT(freedom * (EXP(t_log) - 1)) END AS z
),
-- The model's value minus the baseline's, with an interval and a z or t statistic.
sqleval__paired_tests AS (FROM (FROM sqleval__student_5
  SELECT *,
    -- An engine may add the same numbers in another order, and equal models must not differ.
    sqleval__less(model_value, baseline_value) AS difference,
    z * SQRT(ABS(variance)) + correction AS plain_margin
) SELECT COLUMNS(lambda c__: sqleval__among_columns(c__, ['baseline_value', 'clusters', 'correction', 'difference', 'freedom', 'group_1', 'metric_number', 'model_value', 'n', 'n_missing', 'null_variance', 'plain_margin', 'widest', 'z']))),
sqleval__paired_tests_2 AS (FROM sqleval__paired_tests
  SELECT *,
    -- A difference that is the same in every unit has no variance. It is given about the evidence
    -- of a sign test in which all the signs agree.
    CASE WHEN (ci_method = 'classic') OR null_variance > POWER(1e-09 * difference, 2)
        THEN null_variance WHEN null_variance IS NOT NULL
        THEN POWER(difference, 2) / NULLIF(freedom + 1, 0) END AS test_variance
),
sqleval__paired_tests_3 AS (FROM sqleval__paired_tests_2
  SELECT *,
    z * SQRT(ABS(test_variance)) + correction AS test_margin,
    CASE WHEN z IS NULL OR test_variance IS NULL THEN NULL
        WHEN ABS(difference) - correction <= 1e-09 * correction THEN 0 ELSE (difference
          - SIGN(difference) * correction) / NULLIF(SQRT(ABS(test_variance)), 0) END AS statistic
),
sqleval__paired_tests_4 AS (FROM sqleval__paired_tests_3
  SELECT *,
    -- The interval excludes 0 exactly when the test rejects. Further from 0, the margin moves from
    -- that of the null variance towards that of the estimated one.
    CASE WHEN (ci_method = 'classic') THEN plain_margin
        WHEN ABS(difference) <= test_margin THEN test_margin ELSE plain_margin
        + (test_margin - plain_margin) * test_margin / NULLIF(ABS(difference), 0) END AS margin
),
sqleval__paired_tests_5 AS (FROM sqleval__paired_tests_4
  SELECT *,
    sqleval__clip(difference - margin, -widest, widest) AS difference_low,
    sqleval__clip(difference + margin, -widest, widest) AS difference_high
),
sqleval__steps_6 AS (SELECT range AS step FROM range(len(metrics))),
sqleval__with_steps AS (
  SELECT sqleval__paired_tests_5.*, sqleval__steps_6.*
  FROM sqleval__paired_tests_5
  CROSS JOIN sqleval__steps_6
),
sqleval__titled AS (FROM sqleval__with_steps
  SELECT *,
    [title__ FOR title__ IN metrics][step + 1] AS metric,
    step AS title_number
  WHERE metric_number = [sqleval__number_of(title__) FOR title__ IN metrics][step + 1]
),
sqleval__models AS (FROM sqleval__titled
  SELECT *,
    (SELECT alias(score) FROM query_table(source) LIMIT 1) AS model_name
),
sqleval__baselines AS (FROM sqleval__models
  SELECT *,
    (SELECT alias(baseline) FROM query_table(source) LIMIT 1) AS baseline_
),
sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__baselines),
sqleval__confusion_9 AS (FROM sqleval__stage_confusion_5('sqleval__observations')),
sqleval__labels_across_5 AS (FROM sqleval__stage_labels_across('sqleval__confusion_9')),
sqleval__audit_5 AS (FROM sqleval__stage_audit_2('sqleval__labels_across_5')),
sqleval__unscored_share AS (FROM sqleval__observations
  SELECT
    COALESCE(SUM(CASE WHEN given_score IS NULL OR baseline_ IS NULL THEN cases END), 0)
        / NULLIF(SUM(cases), 0) AS example
),
sqleval__many_unscored AS (FROM sqleval__unscored_share
  SELECT example
  WHERE (top IS NOT NULL AND unscored IS NULL) AND example > '0.10000000000010001'::DOUBLE
),
sqleval__faults AS (SELECT SUM(1::DOUBLE) AS n_faults FROM sqleval__many_unscored),
sqleval__with_faults AS (SELECT group_1, n_invalid, n_faults FROM sqleval__audit_5 CROSS JOIN sqleval__faults),
sqleval__objected AS (SELECT group_1, n_invalid + COALESCE(n_faults, 0) AS n_invalid FROM sqleval__with_faults),
sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__objected WHERE n_invalid > 0),
sqleval__stacked_13 AS (
  SELECT * EXCLUDE (correction, freedom, margin, metric_number, null_variance, plain_margin, step, test_margin, test_variance, widest, z)
  FROM sqleval__valid
  UNION ALL BY NAME
  SELECT group_1, n_invalid
  FROM sqleval__invalid_groups
),
-- An invalid group keeps only the row that says so.
sqleval__worst AS (FROM sqleval__stacked_13
  SELECT *,
    MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
),
sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
SELECT unnest(group_1) AS "groups", model_name AS "model", baseline_ AS "baseline", metric,
  CAST(n AS BIGINT) AS "n", CAST(n_missing AS BIGINT) AS "n_missing",
  CAST(clusters AS BIGINT) AS "clusters", model_value, baseline_value, difference, difference_low,
  difference_high, statistic, CAST(n_invalid AS BIGINT) AS "n_invalid"
FROM sqleval__kept
ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.title_number ASC NULLS LAST;

CREATE OR REPLACE MACRO sqleval_compare(
  source, label, baseline, score, metrics := ['roc_auc', 'accuracy', 'log_loss', 'brier'],
  groups := [], weight := NULL, count := NULL, threshold := NULL, top := NULL, per := [], unscored := NULL,
  positive := NULL, direction := 'higher', beta := 1, max_fpr := 0.1, match_case := NULL,
  ci := 0.95, ci_method := 'adjusted', cluster := NULL
) AS TABLE
SELECT COLUMNS(lambda c__: c__ <> 'sqleval__unit' AND (cluster IS NOT NULL OR c__ <> 'clusters'))
FROM sqleval__tests(
  source, label, baseline, score,
  -- A model can win at a threshold just by flagging more, so its rate is shown too.
  sqleval__list(metrics) || if(
    list_has_any(sqleval__list(metrics), sqleval__need_threshold()) AND 'flagged_rate' NOT IN sqleval__list(metrics),
    ['flagged_rate'], []
  ),
  groups, weight, count, sqleval__chosen_cut(threshold, top), top, per, unscored, positive, direction, beta, max_fpr,
  match_case, coalesce(ci::DOUBLE, 0.95), ci_method, cluster
)
WHERE sqleval__valid(direction, threshold, beta, max_fpr) AND sqleval__among(metrics, sqleval__metrics(), 'metric')
  AND sqleval__valid_budget(top, per, threshold, sqleval__list(metrics))
  AND sqleval__among([coalesce(unscored, 'drop')], ['drop', 'last'], 'unscored');

CREATE OR REPLACE MACRO sqleval_sweep(
  source, label, score, thresholds BIGINT := 101, groups := [], weight := NULL, count := NULL,
  positive := NULL, direction := 'higher', beta := 1,
  metrics := ['accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift'],
  match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(sqleval__list(groups), ['threshold', 'tp', 'fp', 'fn', 'tn', 'n_invalid'], list_intersect(sqleval__list(metrics), sqleval__at_a_threshold())))
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, float32, letters, invalid, cases, weight_, y, score_, other, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
        ['threshold', 'tp', 'fp', 'fn', 'tn', 'accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift', 'prevalence', 'flagged', 'flagged_rate', 'ppv', 'consistency', 'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit', 'n_invalid'])
  ),
  sqleval__buckets AS (FROM sqleval__observations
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
  ),
  sqleval__tally AS (FROM sqleval__buckets
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    GROUP BY group_1, level
  ),
  sqleval__levels AS (SELECT group_1, pos, neg, score_ AS level FROM sqleval__tally),
  sqleval__groups_2 AS (SELECT group_1 FROM sqleval__tally GROUP BY group_1),
  sqleval__steps AS (SELECT range AS step FROM range(thresholds)),
  sqleval__with_steps AS (SELECT group_1, step FROM sqleval__groups_2 CROSS JOIN sqleval__steps),
  sqleval__empty_levels AS (FROM sqleval__with_steps
    SELECT group_1, CAST(step AS DOUBLE) AS level, 0::DOUBLE AS pos, 0::DOUBLE AS neg
  ),
  sqleval__stacked AS (FROM sqleval__stage_stacked('sqleval__levels', 'sqleval__empty_levels')),
  sqleval__tally_2 AS (FROM sqleval__stacked
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (FROM sqleval__stage_sweep_4('sqleval__tally_2')),
  sqleval__thresholds AS (FROM sqleval__sweep
    SELECT *,
      CASE WHEN (direction = 'lower') THEN thresholds - 1::DOUBLE - score_ ELSE score_ END
          / NULLIF(thresholds - 1::DOUBLE, 0) AS threshold_
    WHERE score_ >= 0
  ),
  sqleval__metrics AS (FROM sqleval__stage_metrics_3('sqleval__thresholds', direction, beta)),
  sqleval__in_range AS (FROM sqleval__stage_in_range_3('sqleval__metrics')),
  sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__in_range),
  sqleval__confusion AS (FROM sqleval__stage_confusion_5('sqleval__observations')),
  sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__confusion')),
  sqleval__audit AS (FROM sqleval__stage_audit_2('sqleval__labels_across')),
  sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__audit WHERE n_invalid > 0),
  sqleval__stacked_2 AS (FROM sqleval__stage_stacked_3('sqleval__valid', 'sqleval__invalid_groups')),
  sqleval__worst AS (FROM sqleval__stacked_2
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
  ),
  sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
  SELECT unnest(group_1) AS "groups", threshold_ AS "threshold",
    cast_to_type(tp_value, group_1.sqleval__unit) AS "tp",
    cast_to_type(fp_value, group_1.sqleval__unit) AS "fp",
    cast_to_type(fn_value, group_1.sqleval__unit) AS "fn",
    cast_to_type(tn_value, group_1.sqleval__unit) AS "tn",
    accuracy_value AS "accuracy", balanced_accuracy_value AS "balanced_accuracy",
    precision_value AS "precision", recall_value AS "recall",
    f1_value AS "f1", mcc_value AS "mcc",
    lift_value AS "lift",
    prevalence_value AS "prevalence",
    cast_to_type(flagged_value, group_1.sqleval__unit) AS "flagged",
    flagged_rate_value AS "flagged_rate", precision_value AS "ppv", precision_value AS "consistency",
    recall_value AS "sensitivity", recall_value AS "tpr", recall_value AS "coverage",
    specificity_value AS "specificity", npv_value AS "npv", fpr_value AS "fpr", fnr_value AS "fnr",
    fdr_value AS "fdr", fbeta_value AS "fbeta", kappa_value AS "kappa",
    jaccard_value AS "jaccard", youden_value AS "youden", markedness_value AS "markedness",
    lr_positive_value AS "lr_positive", lr_negative_value AS "lr_negative",
    odds_ratio_value AS "odds_ratio",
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
SELECT COLUMNS(list_concat(sqleval__list(groups), ['threshold', 'tp', 'fp', 'fn', 'tn', 'n_invalid'], list_intersect(sqleval__list(metrics), sqleval__at_a_threshold())))
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, float32, letters, invalid, cases, weight_, y, score_, other, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
        ['threshold', 'tp', 'fp', 'fn', 'tn', 'accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift', 'prevalence', 'flagged', 'flagged_rate', 'ppv', 'consistency', 'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit', 'n_invalid'])
  ),
  sqleval__buckets AS (FROM sqleval__observations
    SELECT group_1,
      sqleval__last_met(score_, sqleval__sorted(thresholds, direction), float32, direction) AS level,
      pos, neg
  ),
  sqleval__tally AS (FROM sqleval__buckets
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    GROUP BY group_1, level
  ),
  sqleval__levels AS (SELECT group_1, pos, neg, score_ AS level FROM sqleval__tally),
  sqleval__groups_2 AS (SELECT group_1 FROM sqleval__tally GROUP BY group_1),
  sqleval__steps AS (SELECT range AS step FROM range(len(sqleval__sorted(thresholds, direction)))),
  sqleval__with_steps AS (SELECT group_1, step FROM sqleval__groups_2 CROSS JOIN sqleval__steps),
  sqleval__empty_levels AS (FROM sqleval__with_steps
    SELECT group_1, CAST(step AS DOUBLE) AS level, 0::DOUBLE AS pos, 0::DOUBLE AS neg
  ),
  sqleval__stacked AS (FROM sqleval__stage_stacked('sqleval__levels', 'sqleval__empty_levels')),
  sqleval__tally_2 AS (FROM sqleval__stacked
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (FROM sqleval__stage_sweep_4('sqleval__tally_2')),
  sqleval__thresholds AS (FROM sqleval__sweep
    SELECT *,
      sqleval__nth(score_, sqleval__sorted(thresholds, direction), direction) AS threshold_
    WHERE score_ >= 0
  ),
  sqleval__metrics AS (FROM sqleval__stage_metrics_3('sqleval__thresholds', direction, beta)),
  sqleval__in_range AS (FROM sqleval__stage_in_range_3('sqleval__metrics')),
  sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__in_range),
  sqleval__confusion AS (FROM sqleval__stage_confusion_5('sqleval__observations')),
  sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__confusion')),
  sqleval__audit AS (FROM sqleval__stage_audit_2('sqleval__labels_across')),
  sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__audit WHERE n_invalid > 0),
  sqleval__stacked_2 AS (FROM sqleval__stage_stacked_3('sqleval__valid', 'sqleval__invalid_groups')),
  sqleval__worst AS (FROM sqleval__stacked_2
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
  ),
  sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
  SELECT unnest(group_1) AS "groups", threshold_ AS "threshold",
    cast_to_type(tp_value, group_1.sqleval__unit) AS "tp",
    cast_to_type(fp_value, group_1.sqleval__unit) AS "fp",
    cast_to_type(fn_value, group_1.sqleval__unit) AS "fn",
    cast_to_type(tn_value, group_1.sqleval__unit) AS "tn",
    accuracy_value AS "accuracy", balanced_accuracy_value AS "balanced_accuracy",
    precision_value AS "precision", recall_value AS "recall",
    f1_value AS "f1", mcc_value AS "mcc",
    lift_value AS "lift",
    prevalence_value AS "prevalence",
    cast_to_type(flagged_value, group_1.sqleval__unit) AS "flagged",
    flagged_rate_value AS "flagged_rate", precision_value AS "ppv", precision_value AS "consistency",
    recall_value AS "sensitivity", recall_value AS "tpr", recall_value AS "coverage",
    specificity_value AS "specificity", npv_value AS "npv", fpr_value AS "fpr", fnr_value AS "fnr",
    fdr_value AS "fdr", fbeta_value AS "fbeta", kappa_value AS "kappa",
    jaccard_value AS "jaccard", youden_value AS "youden", markedness_value AS "markedness",
    lr_positive_value AS "lr_positive", lr_negative_value AS "lr_negative",
    odds_ratio_value AS "odds_ratio",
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
SELECT COLUMNS(list_concat(sqleval__list(groups), ['threshold', 'tp', 'fp', 'fn', 'tn', 'n_invalid'], list_intersect(sqleval__list(metrics), sqleval__at_a_threshold())))
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, letters, missing, invalid, cases, weight_, y, score_, other, level, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
        ['threshold', 'tp', 'fp', 'fn', 'tn', 'accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift', 'prevalence', 'flagged', 'flagged_rate', 'ppv', 'consistency', 'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit', 'n_invalid'])
  ),
  sqleval__scored AS (SELECT * FROM sqleval__observations WHERE score_ IS NOT NULL),
  sqleval__tally AS (FROM sqleval__scored
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (FROM sqleval__stage_sweep_4('sqleval__tally')),
  sqleval__confusion AS (FROM sqleval__stage_confusion_6('sqleval__observations')),
  sqleval__empty_group AS (FROM sqleval__stage_empty_group('sqleval__confusion')),
  sqleval__stacked AS (FROM sqleval__stage_stacked('sqleval__sweep', 'sqleval__empty_group')),
  sqleval__thresholds AS (FROM sqleval__stage_thresholds('sqleval__stacked', direction)),
  sqleval__metrics AS (FROM sqleval__stage_metrics_3('sqleval__thresholds', direction, beta)),
  sqleval__in_range AS (FROM sqleval__stage_in_range_3('sqleval__metrics')),
  sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__in_range),
  sqleval__confusion_2 AS (FROM sqleval__stage_confusion_5('sqleval__observations')),
  sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__confusion_2')),
  sqleval__audit AS (FROM sqleval__stage_audit_2('sqleval__labels_across')),
  sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__audit WHERE n_invalid > 0),
  sqleval__stacked_2 AS (FROM sqleval__stage_stacked_3('sqleval__valid', 'sqleval__invalid_groups')),
  sqleval__worst AS (FROM sqleval__stacked_2
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
  ),
  sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
  SELECT unnest(group_1) AS "groups", threshold_ AS "threshold",
    cast_to_type(tp_value, group_1.sqleval__unit) AS "tp",
    cast_to_type(fp_value, group_1.sqleval__unit) AS "fp",
    cast_to_type(fn_value, group_1.sqleval__unit) AS "fn",
    cast_to_type(tn_value, group_1.sqleval__unit) AS "tn",
    accuracy_value AS "accuracy", balanced_accuracy_value AS "balanced_accuracy",
    precision_value AS "precision", recall_value AS "recall",
    f1_value AS "f1", mcc_value AS "mcc",
    lift_value AS "lift",
    prevalence_value AS "prevalence",
    cast_to_type(flagged_value, group_1.sqleval__unit) AS "flagged",
    flagged_rate_value AS "flagged_rate", precision_value AS "ppv", precision_value AS "consistency",
    recall_value AS "sensitivity", recall_value AS "tpr", recall_value AS "coverage",
    specificity_value AS "specificity", npv_value AS "npv", fpr_value AS "fpr", fnr_value AS "fnr",
    fdr_value AS "fdr", fbeta_value AS "fbeta", kappa_value AS "kappa",
    jaccard_value AS "jaccard", youden_value AS "youden", markedness_value AS "markedness",
    lr_positive_value AS "lr_positive", lr_negative_value AS "lr_negative",
    odds_ratio_value AS "odds_ratio",
    net_benefit_value AS "net_benefit", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.threshold_ ASC NULLS LAST
)
WHERE sqleval__valid(direction, beta := beta) AND sqleval__among(metrics, sqleval__at_a_threshold(), 'metric at a threshold')
  AND if(thresholds = 'all', true, error('thresholds takes a number of steps, a list of numbers, or ''all''.'));

CREATE OR REPLACE MACRO sqleval_roc_curve(
  source, label, score, groups := [], weight := NULL, count := NULL, positive := NULL, direction := 'higher',
  match_case := NULL, max_points := NULL
) AS TABLE
SELECT * EXCLUDE (sqleval__unit)
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, letters, missing, invalid, cases, weight_, y, score_, other, level, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
        ['threshold', 'fpr', 'tpr', 'n_invalid'])
  ),
  sqleval__scored AS (SELECT * FROM sqleval__observations WHERE score_ IS NOT NULL),
  sqleval__ranged AS (FROM sqleval__stage_ranged('sqleval__scored')),
  sqleval__coarse AS (SELECT * EXCLUDE (level), score_range AS level FROM sqleval__ranged),
  sqleval__tally AS (FROM sqleval__coarse
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, MIN(score_) AS low
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (FROM sqleval__stage_sweep_5('sqleval__tally')),
  sqleval__ranges AS (FROM sqleval__sweep
    SELECT group_1, score_ AS score_range, low AS range_low,
      SUM(1::DOUBLE) OVER (PARTITION BY sqleval__part(group_1)) <= max_points::DOUBLE - 1
          OR sqleval__stretch_at(tp, fn, fp, tn, max_points::DOUBLE - 1) > sqleval__stretch_at(tp - pos,
          fn + pos, fp - neg, tn + neg, max_points::DOUBLE - 1) AS is_touched
  ),
  sqleval__with_ranges AS (FROM sqleval__stage_with_ranges_2('sqleval__ranged', 'sqleval__ranges')),
  sqleval__opened AS (FROM sqleval__stage_opened('sqleval__with_ranges')),
  sqleval__tally_2 AS (FROM sqleval__opened
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    GROUP BY group_1, level
  ),
  sqleval__sweep_2 AS (FROM sqleval__stage_sweep_4('sqleval__tally_2')),
  sqleval__counted AS (FROM sqleval__sweep_2
    SELECT *,
      SUM(1::DOUBLE) OVER (PARTITION BY sqleval__part(group_1)) AS n_points
  ),
  -- Cuts a curve into stretches of equal length. If the curve has few enough points, each is kept
  -- apart.
  sqleval__stretches AS (FROM sqleval__counted
    SELECT *,
      sqleval__stretch_at(tp, fn, fp, tn, max_points::DOUBLE - 1) AS stretch,
      CASE WHEN n_points <= max_points::DOUBLE - 1 THEN tp + fp END AS kept_point
  ),
  -- Keeps the last point of each stretch. Counts are monotone, so these extremes all come from one
  -- row.
  sqleval__thinned AS (FROM sqleval__stretches
    SELECT group_1, MIN(score_) AS score_, MAX(tp) AS tp, MAX(fp) AS fp, MIN(fn) AS fn, MIN(tn) AS tn
    GROUP BY group_1, stretch, kept_point
  ),
  sqleval__scored_2 AS (SELECT * FROM sqleval__observations WHERE score_ IS NOT NULL),
  sqleval__tally_3 AS (FROM sqleval__scored_2
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    GROUP BY group_1, level
  ),
  sqleval__sweep_3 AS (FROM sqleval__stage_sweep_4('sqleval__tally_3')),
  sqleval__either AS (FROM query_table(if((max_points IS NOT NULL), 'sqleval__thinned', 'sqleval__sweep_3'))),
  sqleval__confusion AS (FROM sqleval__stage_confusion_6('sqleval__observations')),
  -- The row that the sweep lacks: a threshold that flags nobody.
  sqleval__nobody AS (FROM sqleval__confusion
    SELECT group_1, CAST('Infinity' AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp,
      pos_total AS fn, neg_total AS tn
    WHERE pos_total + neg_total > 0
  ),
  sqleval__empty_group AS (FROM sqleval__stage_empty_group('sqleval__confusion')),
  sqleval__stacked AS (
    SELECT *
    FROM sqleval__either
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__nobody
    UNION ALL BY NAME
    SELECT *
    FROM sqleval__empty_group
  ),
  sqleval__sizes AS (SELECT *, tp + fp AS size FROM sqleval__stacked),
  sqleval__thresholds AS (FROM sqleval__stage_thresholds('sqleval__sizes', direction)),
  sqleval__metrics AS (FROM sqleval__thresholds
    SELECT *,
      -- Share of negatives that are flagged.
      fp / NULLIF(fp + tn, 0) AS fpr_value,
      -- Share of positives that are flagged.
      tp / NULLIF(tp + fn, 0) AS recall_value
  ),
  sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__metrics),
  sqleval__confusion_2 AS (FROM sqleval__stage_confusion_5('sqleval__observations')),
  sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__confusion_2')),
  sqleval__audit AS (FROM sqleval__stage_audit_2('sqleval__labels_across')),
  sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__audit WHERE n_invalid > 0),
  sqleval__stacked_2 AS (
    SELECT * EXCLUDE (fn, fp, tn, tp)
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (FROM sqleval__stacked_2
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
  ),
  sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
  SELECT
    unnest(group_1) AS "groups", threshold_ AS "threshold", fpr_value AS "fpr", recall_value AS "tpr",
    CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.score_ DESC NULLS LAST,
    sqleval__kept.size ASC NULLS LAST
)
WHERE sqleval__valid(direction) AND sqleval__size(coalesce(max_points, 2), 'max_points', 2);

CREATE OR REPLACE MACRO sqleval_pr_curve(
  source, label, score, groups := [], weight := NULL, count := NULL, positive := NULL, direction := 'higher',
  match_case := NULL, max_points := NULL
) AS TABLE
SELECT * EXCLUDE (sqleval__unit)
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, letters, missing, invalid, cases, weight_, y, score_, other, level, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
        ['threshold', 'recall', 'precision', 'n_invalid'])
  ),
  sqleval__scored AS (SELECT * FROM sqleval__observations WHERE score_ IS NOT NULL),
  sqleval__ranged AS (FROM sqleval__stage_ranged('sqleval__scored')),
  sqleval__coarse AS (SELECT * EXCLUDE (level), score_range AS level FROM sqleval__ranged),
  sqleval__tally AS (FROM sqleval__coarse
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, MIN(score_) AS low
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (FROM sqleval__stage_sweep_5('sqleval__tally')),
  sqleval__ranges AS (FROM sqleval__sweep
    SELECT group_1, score_ AS score_range, low AS range_low,
      SUM(1::DOUBLE) OVER (PARTITION BY sqleval__part(group_1)) <= max_points::DOUBLE
          OR sqleval__stretch_at(tp, fn, fp, tn, max_points::DOUBLE) > sqleval__stretch_at(tp - pos,
          fn + pos, fp - neg, tn + neg, max_points::DOUBLE) AS is_touched
  ),
  sqleval__with_ranges AS (FROM sqleval__stage_with_ranges_2('sqleval__ranged', 'sqleval__ranges')),
  sqleval__opened AS (FROM sqleval__stage_opened('sqleval__with_ranges')),
  sqleval__tally_2 AS (FROM sqleval__opened
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    GROUP BY group_1, level
  ),
  sqleval__sweep_2 AS (FROM sqleval__stage_sweep_4('sqleval__tally_2')),
  sqleval__counted AS (FROM sqleval__sweep_2
    SELECT *,
      SUM(1::DOUBLE) OVER (PARTITION BY sqleval__part(group_1)) AS n_points
  ),
  sqleval__stretches AS (FROM sqleval__counted
    SELECT *,
      sqleval__stretch_at(tp, fn, fp, tn, max_points::DOUBLE) AS stretch,
      CASE WHEN n_points <= max_points::DOUBLE THEN tp + fp END AS kept_point
  ),
  sqleval__thinned AS (FROM sqleval__stretches
    SELECT group_1, MIN(score_) AS score_, MAX(tp) AS tp, MAX(fp) AS fp, MIN(fn) AS fn
    GROUP BY group_1, stretch, kept_point
  ),
  sqleval__scored_2 AS (SELECT * FROM sqleval__observations WHERE score_ IS NOT NULL),
  sqleval__tally_3 AS (FROM sqleval__scored_2
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    GROUP BY group_1, level
  ),
  sqleval__sweep_3 AS (FROM sqleval__tally_3
    SELECT group_1, score_,
      SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
      SUM(neg) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ DESC
          ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
      COALESCE(SUM(pos) OVER (PARTITION BY sqleval__part(group_1) ORDER BY score_ ASC
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS fn
  ),
  sqleval__either AS (FROM query_table(if((max_points IS NOT NULL), 'sqleval__thinned', 'sqleval__sweep_3'))),
  sqleval__confusion AS (FROM sqleval__stage_confusion_6('sqleval__observations')),
  sqleval__empty_group AS (FROM sqleval__confusion
    SELECT group_1, CAST(NULL AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp, 0::DOUBLE AS fn
    WHERE n_missing > 0 AND pos_total + neg_total = 0
  ),
  sqleval__stacked AS (FROM sqleval__stage_stacked('sqleval__either', 'sqleval__empty_group')),
  sqleval__sizes AS (SELECT *, tp + fp AS size FROM sqleval__stacked),
  sqleval__thresholds AS (FROM sqleval__stage_thresholds('sqleval__sizes', direction)),
  sqleval__metrics AS (FROM sqleval__thresholds
    SELECT *,
      -- Share of positives that are flagged.
      tp / NULLIF(tp + fn, 0) AS recall_value,
      -- Share of flagged cases that are positive.
      tp / NULLIF(tp + fp, 0) AS precision_value
  ),
  sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__metrics),
  sqleval__confusion_2 AS (FROM sqleval__stage_confusion_5('sqleval__observations')),
  sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__confusion_2')),
  sqleval__audit AS (FROM sqleval__stage_audit_2('sqleval__labels_across')),
  sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__audit WHERE n_invalid > 0),
  sqleval__stacked_2 AS (
    SELECT * EXCLUDE (fn, fp, tp)
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (FROM sqleval__stacked_2
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
  ),
  sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
  SELECT unnest(group_1) AS "groups", threshold_ AS "threshold", recall_value AS "recall",
    precision_value AS "precision", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.score_ DESC NULLS LAST,
    sqleval__kept.size ASC NULLS LAST
)
WHERE sqleval__valid(direction) AND sqleval__size(coalesce(max_points, 2), 'max_points', 2);

CREATE OR REPLACE MACRO sqleval_gains(
  source, label, score, bands DOUBLE := 10, groups := [], weight := NULL, count := NULL, positive := NULL,
  direction := 'higher', match_case := NULL
) AS TABLE
SELECT * EXCLUDE (sqleval__unit)
FROM (
  WITH
  sqleval__observations AS (
    SELECT group_1, letters, is_unscored, missing, invalid, cases, weight_, y, score_, other, pos, neg
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
        ['band', 'low', 'high', 'n', 'positives', 'rate', 'band_lift', 'flagged', 'precision', 'recall', 'lift', 'ks', 'n_invalid'])
  ),
  sqleval__scored AS (SELECT * FROM sqleval__observations WHERE score_ IS NOT NULL),
  sqleval__ranged AS (FROM sqleval__stage_ranged('sqleval__scored')),
  sqleval__coarse AS (SELECT *, score_range AS level FROM sqleval__ranged),
  sqleval__tally AS (FROM sqleval__coarse
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, MIN(score_) AS low
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (FROM sqleval__stage_sweep_5('sqleval__tally')),
  sqleval__ranges AS (FROM sqleval__sweep
    SELECT group_1, score_ AS score_range, low AS range_low,
      FLOOR((tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))) * bands::BIGINT
          / NULLIF(tp + fp + (fn + tn), 0)) >= (tp + fp - pos - neg - 1000 * (1e-12
            * ABS(tp + fp + (fn + tn)))) * bands::BIGINT / NULLIF(tp + fp + (fn + tn), 0) AS is_touched
  ),
  sqleval__with_ranges AS (FROM sqleval__stage_with_ranges_2('sqleval__ranged', 'sqleval__ranges')),
  sqleval__opened AS (FROM sqleval__stage_opened('sqleval__with_ranges')),
  sqleval__tally_2 AS (FROM sqleval__opened
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    GROUP BY group_1, level
  ),
  sqleval__sweep_2 AS (FROM sqleval__stage_sweep_5('sqleval__tally_2')),
  sqleval__near_cuts AS (FROM sqleval__sweep_2
    SELECT *
    WHERE FLOOR((tp + fp + 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))) * bands::BIGINT
        / NULLIF(tp + fp + (fn + tn), 0)) >= (tp + fp - pos - neg
        - 1000 * (1e-12 * ABS(tp + fp + (fn + tn)))) * bands::BIGINT / NULLIF(tp + fp + (fn + tn), 0)
  ),
  sqleval__points AS (FROM sqleval__stage_points('sqleval__near_cuts')),
  sqleval__confusion AS (FROM sqleval__stage_confusion_7('sqleval__observations')),
  sqleval__sized AS (FROM sqleval__confusion
    SELECT *, pos_total + neg_total AS total
    WHERE pos_total + neg_total + n_missing > 0
  ),
  sqleval__steps AS (SELECT range AS step FROM range(bands::BIGINT)),
  sqleval__with_steps AS (SELECT sqleval__sized.*, sqleval__steps.* FROM sqleval__sized CROSS JOIN sqleval__steps),
  sqleval__each_step AS (SELECT *, total * (step + 1) / NULLIF(bands::BIGINT, 0) AS cut FROM sqleval__with_steps),
  sqleval__marks AS (FROM sqleval__stage_marks('sqleval__each_step')),
  sqleval__stacked AS (FROM sqleval__stage_stacked_4('sqleval__points', 'sqleval__marks')),
  sqleval__neighbours AS (FROM sqleval__stage_neighbours('sqleval__stacked')),
  sqleval__agreed AS (SELECT * FROM sqleval__neighbours),
  sqleval__cuts AS (FROM sqleval__stage_cuts_2('sqleval__agreed')),
  sqleval__bands AS (FROM sqleval__stage_bands('sqleval__cuts')),
  sqleval__bands_2 AS (FROM sqleval__stage_bands_2('sqleval__bands')),
  sqleval__bands_3 AS (FROM sqleval__bands_2
    SELECT *,
      rate * (pos_total + neg_total) / NULLIF(pos_total, 0) AS band_lift
  ),
  sqleval__figures AS (FROM sqleval__stage_figures('sqleval__bands_3', direction)),
  sqleval__metrics AS (FROM sqleval__stage_metrics_4('sqleval__figures')),
  sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__metrics),
  sqleval__confusion_2 AS (FROM sqleval__stage_confusion_5('sqleval__observations')),
  sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__confusion_2')),
  sqleval__audit AS (FROM sqleval__stage_audit_2('sqleval__labels_across')),
  sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__audit WHERE n_invalid > 0),
  sqleval__stacked_2 AS (FROM sqleval__stage_stacked_5('sqleval__valid', 'sqleval__invalid_groups')),
  sqleval__worst AS (FROM sqleval__stacked_2
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
  ),
  sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
  SELECT
    unnest(group_1) AS "groups", CAST(band AS BIGINT) AS "band", least AS "low", most AS "high", n,
    positives, rate, band_lift, flagged, precision_value AS "precision", recall_value AS "recall",
    lift_value AS "lift", ks, CAST(n_invalid AS BIGINT) AS "n_invalid"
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
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
        ['band', 'low', 'high', 'n', 'positives', 'rate', 'band_lift', 'flagged', 'precision', 'recall', 'lift', 'ks', 'n_invalid'])
  ),
  sqleval__scored AS (SELECT * FROM sqleval__observations WHERE score_ IS NOT NULL),
  sqleval__ranged AS (FROM sqleval__stage_ranged('sqleval__scored')),
  sqleval__coarse AS (SELECT *, score_range AS level FROM sqleval__ranged),
  sqleval__tally AS (FROM sqleval__coarse
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, MIN(score_) AS low
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (FROM sqleval__stage_sweep_5('sqleval__tally')),
  sqleval__ranges AS (FROM sqleval__sweep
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
  ),
  sqleval__with_ranges AS (FROM sqleval__stage_with_ranges_2('sqleval__ranged', 'sqleval__ranges')),
  sqleval__opened AS (FROM sqleval__stage_opened('sqleval__with_ranges')),
  sqleval__tally_2 AS (FROM sqleval__opened
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg
    GROUP BY group_1, level
  ),
  sqleval__sweep_2 AS (FROM sqleval__stage_sweep_5('sqleval__tally_2')),
  sqleval__near_cuts AS (FROM sqleval__sweep_2
    SELECT *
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
  sqleval__points AS (FROM sqleval__stage_points('sqleval__near_cuts')),
  sqleval__confusion AS (FROM sqleval__stage_confusion_7('sqleval__observations')),
  sqleval__sized AS (FROM sqleval__confusion
    SELECT *, pos_total + neg_total AS total
    WHERE pos_total + neg_total + n_missing > 0
  ),
  sqleval__steps AS (SELECT range AS step FROM range(len(top))),
  sqleval__with_steps AS (SELECT sqleval__sized.*, sqleval__steps.* FROM sqleval__sized CROSS JOIN sqleval__steps),
  sqleval__each_step AS (FROM sqleval__with_steps
    SELECT *,
      LEAST(sqleval__nth(step, [if(x.is_share, 0, x.size) FOR x IN sqleval__cuts(top)], direction)
          + total * sqleval__nth(step, [if(x.is_share, x.size, 0) FOR x IN sqleval__cuts(top)],
            direction), total) AS cut
  ),
  sqleval__marks AS (FROM sqleval__stage_marks('sqleval__each_step')),
  sqleval__stacked AS (FROM sqleval__stage_stacked_4('sqleval__points', 'sqleval__marks')),
  sqleval__neighbours AS (FROM sqleval__stage_neighbours('sqleval__stacked')),
  sqleval__agreed AS (SELECT * FROM sqleval__neighbours),
  sqleval__cuts AS (FROM sqleval__stage_cuts_2('sqleval__agreed')),
  sqleval__bands AS (FROM sqleval__stage_bands('sqleval__cuts')),
  sqleval__bands_2 AS (FROM sqleval__stage_bands_2('sqleval__bands')),
  sqleval__bands_3 AS (FROM sqleval__bands_2
    SELECT *,
      rate * (pos_total + neg_total) / NULLIF(pos_total, 0) AS band_lift
  ),
  sqleval__figures AS (FROM sqleval__stage_figures('sqleval__bands_3', direction)),
  sqleval__metrics AS (FROM sqleval__stage_metrics_4('sqleval__figures')),
  sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__metrics),
  sqleval__confusion_2 AS (FROM sqleval__stage_confusion_5('sqleval__observations')),
  sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__confusion_2')),
  sqleval__audit AS (FROM sqleval__stage_audit_2('sqleval__labels_across')),
  sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__audit WHERE n_invalid > 0),
  sqleval__stacked_2 AS (FROM sqleval__stage_stacked_5('sqleval__valid', 'sqleval__invalid_groups')),
  sqleval__worst AS (FROM sqleval__stacked_2
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
  ),
  sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
  SELECT
    unnest(group_1) AS "groups", CAST(band AS BIGINT) AS "band", least AS "low", most AS "high", n,
    positives, rate, band_lift, flagged, precision_value AS "precision", recall_value AS "recall",
    lift_value AS "lift", ks, CAST(n_invalid AS BIGINT) AS "n_invalid"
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
WITH sqleval__uniform AS (
  WITH
  sqleval__observations AS (
    SELECT
      group_1, float32, letters, is_unscored, invalid, cases, weight_, y, score_, other, pos, neg,
      pos_square, neg_square
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
        ['bin', 'low', 'high', 'n', 'positives', 'mean_score', 'rate', 'rate_low', 'rate_high', 'n_invalid'])
  ),
  sqleval__levels AS (FROM sqleval__stage_levels_2('sqleval__observations', direction, bins)),
  sqleval__binned AS (FROM sqleval__stage_binned('sqleval__levels')),
  sqleval__levels_2 AS (SELECT *, score_ AS level FROM sqleval__binned),
  sqleval__groups_2 AS (SELECT group_1 FROM sqleval__binned GROUP BY group_1),
  sqleval__steps AS (SELECT range AS step FROM range(bins)),
  sqleval__with_steps AS (SELECT group_1, step FROM sqleval__groups_2 CROSS JOIN sqleval__steps),
  sqleval__empty_levels AS (FROM sqleval__with_steps
    SELECT group_1, CAST(step AS DOUBLE) AS level, 0::DOUBLE AS pos, 0::DOUBLE AS neg
  ),
  sqleval__stacked AS (FROM sqleval__stage_stacked_6('sqleval__levels_2', 'sqleval__empty_levels')),
  sqleval__reliability AS (FROM sqleval__stage_reliability('sqleval__stacked')),
  sqleval__edges AS (FROM sqleval__stage_edges('sqleval__reliability', direction, bins)),
  sqleval__calibration AS (FROM sqleval__stage_calibration('sqleval__edges')),
  sqleval__calibration_2 AS (FROM sqleval__stage_calibration_2('sqleval__calibration')),
  sqleval__independent AS (SELECT *, sqleval__z(ci, ci_method) AS z FROM sqleval__calibration_2),
  sqleval__bounds AS (FROM sqleval__stage_bounds('sqleval__independent', ci_method)),
  sqleval__bounds_2 AS (FROM sqleval__stage_bounds_2('sqleval__bounds')),
  sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__bounds_2),
  sqleval__improbable AS (FROM sqleval__stage_improbable('sqleval__observations')),
  sqleval__confusion AS (FROM sqleval__stage_confusion_5('sqleval__improbable')),
  sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__confusion')),
  sqleval__audit AS (FROM sqleval__stage_audit_2('sqleval__labels_across')),
  sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__audit WHERE n_invalid > 0),
  sqleval__stacked_2 AS (FROM sqleval__stage_stacked_7('sqleval__valid', 'sqleval__invalid_groups')),
  sqleval__worst AS (FROM sqleval__stacked_2
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
  ),
  sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
  SELECT unnest(group_1) AS "groups", CAST(bin AS BIGINT) AS "bin", low, high,
    cast_to_type(n, group_1.sqleval__unit) AS "n",
    cast_to_type(positives, group_1.sqleval__unit) AS "positives",
    mean_score, rate, rate_low, rate_high, CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.bin ASC NULLS LAST
),
sqleval__uniform_clustered AS (
  WITH
  sqleval__observations AS (
    SELECT
      group_1, cluster_key, float32, letters, is_unscored, invalid, cases, weight_, square, y, score_,
      other, pos, neg, pos_square, neg_square
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
        ['bin', 'low', 'high', 'n', 'positives', 'clusters', 'mean_score', 'rate', 'rate_low', 'rate_high', 'n_invalid'], cluster := cluster)
  ),
  sqleval__levels AS (FROM sqleval__stage_levels_2('sqleval__observations', direction, bins)),
  sqleval__binned AS (FROM sqleval__stage_binned('sqleval__levels')),
  sqleval__levels_2 AS (SELECT *, score_ AS level FROM sqleval__binned),
  sqleval__groups_2 AS (SELECT group_1 FROM sqleval__binned GROUP BY group_1),
  sqleval__steps AS (SELECT range AS step FROM range(bins)),
  sqleval__with_steps AS (SELECT group_1, step FROM sqleval__groups_2 CROSS JOIN sqleval__steps),
  sqleval__empty_levels AS (FROM sqleval__with_steps
    SELECT group_1, CAST(step AS DOUBLE) AS level, 0::DOUBLE AS pos, 0::DOUBLE AS neg
  ),
  sqleval__stacked AS (FROM sqleval__stage_stacked_6('sqleval__levels_2', 'sqleval__empty_levels')),
  sqleval__reliability AS (FROM sqleval__stage_reliability('sqleval__stacked')),
  sqleval__edges AS (FROM sqleval__stage_edges('sqleval__reliability', direction, bins)),
  sqleval__calibration AS (FROM sqleval__stage_calibration('sqleval__edges')),
  sqleval__calibration_2 AS (FROM sqleval__stage_calibration_2('sqleval__calibration')),
  sqleval__binned_2 AS (SELECT *, level AS bin FROM sqleval__levels WHERE score_ IS NOT NULL),
  sqleval__losses AS (SELECT *, CAST(CAST(y AS INT) AS DOUBLE) AS rate_each FROM sqleval__binned_2),
  sqleval__totals AS (FROM sqleval__stage_totals_2('sqleval__losses')),
  sqleval__with_totals AS (FROM sqleval__stage_with_totals('sqleval__losses', 'sqleval__totals')),
  sqleval__influences AS (FROM sqleval__stage_influences_8('sqleval__with_totals')),
  sqleval__units AS (FROM sqleval__stage_units('sqleval__influences')),
  sqleval__leverages AS (FROM sqleval__stage_leverages_3('sqleval__units')),
  sqleval__pulls AS (FROM sqleval__stage_pulls_3('sqleval__leverages', ci_method)),
  sqleval__pulls_2 AS (SELECT *, rate_whole_pull * rate_whole_pull AS rate_pull_squares FROM sqleval__pulls),
  sqleval__clusters_2 AS (FROM sqleval__stage_clusters('sqleval__pulls_2')),
  sqleval__clusters_3 AS (FROM sqleval__stage_clusters_2('sqleval__clusters_2', ci_method)),
  sqleval__student AS (FROM sqleval__stage_student('sqleval__clusters_3', ci, ci_method)),
  sqleval__student_2 AS (FROM sqleval__stage_student_2('sqleval__student')),
  sqleval__student_3 AS (FROM sqleval__stage_student_3('sqleval__student_2')),
  sqleval__student_4 AS (FROM sqleval__stage_student_4('sqleval__student_3')),
  sqleval__student_5 AS (FROM sqleval__stage_student_5('sqleval__student_4', ci)),
  sqleval__with_student AS (FROM sqleval__stage_with_totals('sqleval__calibration_2', 'sqleval__student_5')),
  sqleval__counted AS (SELECT * EXCLUDE (clusters), COALESCE(clusters, 0) AS clusters FROM sqleval__with_student),
  sqleval__effects AS (FROM sqleval__stage_effects('sqleval__counted', ci_method)),
  sqleval__effects_2 AS (FROM sqleval__stage_effects_2('sqleval__effects', ci_method)),
  sqleval__bounds AS (FROM sqleval__stage_bounds_3('sqleval__effects_2', ci_method)),
  sqleval__bounds_2 AS (FROM sqleval__stage_bounds_4('sqleval__bounds')),
  sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__bounds_2),
  sqleval__improbable AS (FROM sqleval__stage_improbable('sqleval__observations')),
  sqleval__confusion AS (FROM sqleval__stage_confusion_5('sqleval__improbable')),
  sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__confusion')),
  sqleval__audit AS (FROM sqleval__stage_audit_2('sqleval__labels_across')),
  sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__audit WHERE n_invalid > 0),
  sqleval__stacked_2 AS (FROM sqleval__stage_stacked_8('sqleval__valid', 'sqleval__invalid_groups')),
  sqleval__worst AS (FROM sqleval__stacked_2
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
  ),
  sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
  SELECT unnest(group_1) AS "groups", CAST(bin AS BIGINT) AS "bin", low, high,
    cast_to_type(n, group_1.sqleval__unit) AS "n",
    cast_to_type(positives, group_1.sqleval__unit) AS "positives",
    CAST(clusters AS BIGINT) AS "clusters", mean_score, rate, rate_low, rate_high,
    CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.bin ASC NULLS LAST
),
sqleval__quantile AS (
  WITH
  sqleval__observations AS (
    SELECT
      group_1, letters, is_unscored, missing, invalid, cases, weight_, y, score_, other, level, pos,
      neg, pos_square, neg_square
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
        ['bin', 'low', 'high', 'n', 'positives', 'mean_score', 'rate', 'rate_low', 'rate_high', 'n_invalid'])
  ),
  sqleval__scored AS (SELECT * FROM sqleval__observations WHERE score_ IS NOT NULL),
  sqleval__tally AS (FROM sqleval__stage_tally('sqleval__scored')),
  sqleval__sweep AS (FROM sqleval__stage_sweep_5('sqleval__tally')),
  sqleval__confusion AS (FROM sqleval__stage_confusion_6('sqleval__observations')),
  sqleval__empty_group AS (FROM sqleval__stage_empty_group_2('sqleval__confusion')),
  sqleval__stacked AS (FROM sqleval__stage_stacked('sqleval__sweep', 'sqleval__empty_group')),
  sqleval__quantiles AS (FROM sqleval__stage_quantiles('sqleval__stacked', bins)),
  sqleval__binned AS (FROM sqleval__stage_binned_2('sqleval__quantiles')),
  sqleval__levels AS (SELECT *, score_ AS level FROM sqleval__binned),
  sqleval__groups_2 AS (SELECT group_1 FROM sqleval__binned GROUP BY group_1),
  sqleval__steps AS (SELECT range AS step FROM range(bins)),
  sqleval__with_steps AS (SELECT group_1, step FROM sqleval__groups_2 CROSS JOIN sqleval__steps),
  sqleval__empty_levels AS (FROM sqleval__with_steps
    SELECT group_1, CAST(step AS DOUBLE) AS level, 0::DOUBLE AS pos, 0::DOUBLE AS neg
  ),
  sqleval__stacked_2 AS (FROM sqleval__stage_stacked_6('sqleval__levels', 'sqleval__empty_levels')),
  sqleval__reliability AS (FROM sqleval__stage_reliability_2('sqleval__stacked_2')),
  sqleval__calibration AS (FROM sqleval__stage_calibration('sqleval__reliability')),
  sqleval__calibration_2 AS (FROM sqleval__stage_calibration_2('sqleval__calibration')),
  sqleval__independent AS (SELECT *, sqleval__z(ci, ci_method) AS z FROM sqleval__calibration_2),
  sqleval__bounds AS (FROM sqleval__stage_bounds('sqleval__independent', ci_method)),
  sqleval__bounds_2 AS (FROM sqleval__stage_bounds_2('sqleval__bounds')),
  sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__bounds_2),
  sqleval__improbable AS (FROM sqleval__stage_improbable('sqleval__observations')),
  sqleval__confusion_2 AS (FROM sqleval__stage_confusion_5('sqleval__improbable')),
  sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__confusion_2')),
  sqleval__audit AS (FROM sqleval__stage_audit_2('sqleval__labels_across')),
  sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__audit WHERE n_invalid > 0),
  sqleval__stacked_3 AS (FROM sqleval__stage_stacked_7('sqleval__valid', 'sqleval__invalid_groups')),
  sqleval__worst AS (FROM sqleval__stacked_3
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
  ),
  sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
  SELECT unnest(group_1) AS "groups", CAST(bin AS BIGINT) AS "bin", low, high,
    cast_to_type(n, group_1.sqleval__unit) AS "n",
    cast_to_type(positives, group_1.sqleval__unit) AS "positives",
    mean_score, rate, rate_low, rate_high, CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.bin ASC NULLS LAST
),
sqleval__quantile_clustered AS (
  WITH
  sqleval__observations AS (
    SELECT
      group_1, cluster_key, letters, is_unscored, missing, invalid, cases, weight_, square, y, score_,
      other, level, pos, neg, pos_square, neg_square
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
        ['bin', 'low', 'high', 'n', 'positives', 'clusters', 'mean_score', 'rate', 'rate_low', 'rate_high', 'n_invalid'], cluster := cluster)
  ),
  sqleval__scored AS (SELECT * FROM sqleval__observations WHERE score_ IS NOT NULL),
  sqleval__tally AS (FROM sqleval__stage_tally('sqleval__scored')),
  sqleval__sweep AS (FROM sqleval__stage_sweep_5('sqleval__tally')),
  sqleval__confusion AS (FROM sqleval__stage_confusion_6('sqleval__observations')),
  sqleval__empty_group AS (FROM sqleval__stage_empty_group_2('sqleval__confusion')),
  sqleval__stacked AS (FROM sqleval__stage_stacked('sqleval__sweep', 'sqleval__empty_group')),
  sqleval__quantiles AS (FROM sqleval__stage_quantiles('sqleval__stacked', bins)),
  sqleval__binned AS (FROM sqleval__stage_binned_2('sqleval__quantiles')),
  sqleval__levels AS (SELECT *, score_ AS level FROM sqleval__binned),
  sqleval__groups_2 AS (SELECT group_1 FROM sqleval__binned GROUP BY group_1),
  sqleval__steps AS (SELECT range AS step FROM range(bins)),
  sqleval__with_steps AS (SELECT group_1, step FROM sqleval__groups_2 CROSS JOIN sqleval__steps),
  sqleval__empty_levels AS (FROM sqleval__with_steps
    SELECT group_1, CAST(step AS DOUBLE) AS level, 0::DOUBLE AS pos, 0::DOUBLE AS neg
  ),
  sqleval__stacked_2 AS (FROM sqleval__stage_stacked_6('sqleval__levels', 'sqleval__empty_levels')),
  sqleval__reliability AS (FROM sqleval__stage_reliability_2('sqleval__stacked_2')),
  sqleval__calibration AS (FROM sqleval__stage_calibration('sqleval__reliability')),
  sqleval__calibration_2 AS (FROM sqleval__stage_calibration_2('sqleval__calibration')),
  sqleval__scored_2 AS (SELECT * FROM sqleval__observations WHERE score_ IS NOT NULL),
  sqleval__binned_2 AS (SELECT group_1, score_, level AS bin FROM sqleval__quantiles WHERE score_ IS NOT NULL),
  sqleval__with_bins AS (
    SELECT sqleval__scored_2.*, sqleval__binned_2.* EXCLUDE (group_1, score_)
    FROM sqleval__scored_2
    LEFT JOIN sqleval__binned_2 ON sqleval__scored_2.group_1 IS NOT DISTINCT FROM sqleval__binned_2.group_1
        AND sqleval__scored_2.score_ IS NOT DISTINCT FROM sqleval__binned_2.score_
  ),
  sqleval__losses AS (SELECT *, CAST(CAST(y AS INT) AS DOUBLE) AS rate_each FROM sqleval__with_bins),
  sqleval__totals AS (FROM sqleval__stage_totals_2('sqleval__losses')),
  sqleval__with_totals AS (FROM sqleval__stage_with_totals('sqleval__losses', 'sqleval__totals')),
  sqleval__influences AS (FROM sqleval__stage_influences_8('sqleval__with_totals')),
  sqleval__units AS (FROM sqleval__stage_units('sqleval__influences')),
  sqleval__leverages AS (FROM sqleval__stage_leverages_3('sqleval__units')),
  sqleval__pulls AS (FROM sqleval__stage_pulls_3('sqleval__leverages', ci_method)),
  sqleval__pulls_2 AS (SELECT *, rate_whole_pull * rate_whole_pull AS rate_pull_squares FROM sqleval__pulls),
  sqleval__clusters_2 AS (FROM sqleval__stage_clusters('sqleval__pulls_2')),
  sqleval__clusters_3 AS (FROM sqleval__stage_clusters_2('sqleval__clusters_2', ci_method)),
  sqleval__student AS (FROM sqleval__stage_student('sqleval__clusters_3', ci, ci_method)),
  sqleval__student_2 AS (FROM sqleval__stage_student_2('sqleval__student')),
  sqleval__student_3 AS (FROM sqleval__stage_student_3('sqleval__student_2')),
  sqleval__student_4 AS (FROM sqleval__stage_student_4('sqleval__student_3')),
  sqleval__student_5 AS (FROM sqleval__stage_student_5('sqleval__student_4', ci)),
  sqleval__with_student AS (FROM sqleval__stage_with_totals('sqleval__calibration_2', 'sqleval__student_5')),
  sqleval__counted AS (SELECT * EXCLUDE (clusters), COALESCE(clusters, 0) AS clusters FROM sqleval__with_student),
  sqleval__effects AS (FROM sqleval__stage_effects('sqleval__counted', ci_method)),
  sqleval__effects_2 AS (FROM sqleval__stage_effects_2('sqleval__effects', ci_method)),
  sqleval__bounds AS (FROM sqleval__stage_bounds_3('sqleval__effects_2', ci_method)),
  sqleval__bounds_2 AS (FROM sqleval__stage_bounds_4('sqleval__bounds')),
  sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__bounds_2),
  sqleval__improbable AS (FROM sqleval__stage_improbable('sqleval__observations')),
  sqleval__confusion_2 AS (FROM sqleval__stage_confusion_5('sqleval__improbable')),
  sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__confusion_2')),
  sqleval__audit AS (FROM sqleval__stage_audit_2('sqleval__labels_across')),
  sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__audit WHERE n_invalid > 0),
  sqleval__stacked_3 AS (FROM sqleval__stage_stacked_8('sqleval__valid', 'sqleval__invalid_groups')),
  sqleval__worst AS (FROM sqleval__stacked_3
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
  ),
  sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
  SELECT unnest(group_1) AS "groups", CAST(bin AS BIGINT) AS "bin", low, high,
    cast_to_type(n, group_1.sqleval__unit) AS "n",
    cast_to_type(positives, group_1.sqleval__unit) AS "positives",
    CAST(clusters AS BIGINT) AS "clusters", mean_score, rate, rate_low, rate_high,
    CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST, sqleval__kept.bin ASC NULLS LAST
)
FROM query_table(if(strategy = 'quantile', 'sqleval__quantile', 'sqleval__uniform') || if(cluster IS NULL, '', '_clustered'))
WHERE sqleval__among([strategy], ['uniform', 'quantile'], 'strategy');

CREATE OR REPLACE MACRO sqleval_calibration(
  source, label, score, bins := 10, strategy := 'uniform', ci := NULL, ci_method := 'adjusted', cluster := NULL,
  groups := [], weight := NULL, count := NULL, positive := NULL, match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(sqleval__list(groups), ['bin', 'low', 'high', 'n', 'positives'], if(cluster IS NULL, [], ['clusters']),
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

CREATE OR REPLACE MACRO sqleval__named(metrics, subject_to, maximize, minimize) AS list_concat(
  sqleval__list(metrics), [rule['name'] FOR rule IN sqleval__rules(subject_to)],
  if(sqleval__by_cost(maximize, minimize), [], [coalesce(maximize, minimize)::TEXT])
);

CREATE OR REPLACE MACRO sqleval_best_threshold(
  source, label, score, maximize := NULL, minimize := NULL, subject_to := [], cost_fp := NULL, cost_fn := NULL,
  groups := [], weight := NULL, count := NULL, positive := NULL, direction := 'higher', beta := 1,
  metrics := ['accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift'],
  match_case := NULL
) AS TABLE
SELECT COLUMNS(list_concat(
  sqleval__list(groups), ['threshold', 'tp', 'fp', 'fn', 'tn', 'n_missing', 'n_invalid'],
  list_intersect(sqleval__named(metrics, subject_to, maximize, minimize), sqleval__at_a_threshold()),
  if(cost_fp IS NOT NULL, ['cost', 'cost_at_half', 'cost_flag_all', 'cost_flag_none'], [])
))
FROM (
  WITH
  sqleval__observations AS (
    SELECT
      group_1, letters, is_unscored, missing, invalid, cases, weight_, cost, y, score_, other, level,
      pos, neg, pos_cost, neg_cost
    FROM sqleval__rows(source, label, score, weight, count, positive, direction, match_case, groups,
        ['threshold', 'tp', 'fp', 'fn', 'tn', 'accuracy', 'balanced_accuracy', 'precision', 'recall', 'f1', 'mcc', 'lift', 'prevalence', 'flagged', 'flagged_rate', 'ppv', 'consistency', 'sensitivity', 'tpr', 'coverage', 'specificity', 'npv', 'fpr', 'fnr', 'fdr', 'fbeta', 'kappa', 'jaccard', 'youden', 'markedness', 'lr_positive', 'lr_negative', 'odds_ratio', 'net_benefit', 'cost', 'cost_at_half', 'cost_flag_all', 'cost_flag_none', 'n_missing', 'n_invalid'], cost_fp := cost_fp, cost_fn := cost_fn)
  ),
  sqleval__flags AS (FROM sqleval__observations
    SELECT *,
      score_ >= CASE WHEN (direction = 'lower') THEN -0.5::DOUBLE ELSE 0.5::DOUBLE END AS flagged
  ),
  sqleval__confusion AS (FROM sqleval__flags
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
    GROUP BY group_1
  ),
  -- The costs of three simple rules: a threshold of 0.5, flagging everyone, and flagging nobody.
  sqleval__baselines AS (FROM sqleval__confusion
    SELECT *,
      CASE WHEN NOT (direction = 'lower') AND COALESCE(score_low >= -0.0001::DOUBLE
            AND score_high <= 1.0001::DOUBLE, TRUE) THEN fp_cost + fn_cost END AS cost_at_half,
      neg_total_cost AS cost_flag_all, pos_total_cost AS cost_flag_none
  ),
  sqleval__scored AS (SELECT * FROM sqleval__observations WHERE score_ IS NOT NULL),
  sqleval__tally AS (FROM sqleval__scored
    SELECT group_1, level AS score_, SUM(pos) AS pos, SUM(neg) AS neg, SUM(pos_cost) AS pos_cost,
      SUM(neg_cost) AS neg_cost
    GROUP BY group_1, level
  ),
  sqleval__sweep AS (FROM sqleval__tally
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
  ),
  sqleval__nobody AS (FROM sqleval__confusion
    SELECT group_1, CAST('Infinity' AS DOUBLE) AS score_, 0::DOUBLE AS tp, 0::DOUBLE AS fp,
      pos_total AS fn, neg_total AS tn, 0::DOUBLE AS fp_cost, pos_total_cost AS fn_cost
    WHERE pos_total + neg_total > 0
  ),
  sqleval__stacked AS (FROM sqleval__stage_stacked('sqleval__sweep', 'sqleval__nobody')),
  sqleval__thresholds AS (FROM sqleval__stage_thresholds('sqleval__stacked', direction)),
  sqleval__metrics AS (FROM sqleval__stage_metrics_3('sqleval__thresholds', direction, beta)),
  sqleval__in_range AS (FROM sqleval__stage_in_range_3('sqleval__metrics')),
  sqleval__objectives AS (FROM sqleval__in_range
    SELECT *,
      CASE WHEN sqleval__by_cost(maximize, minimize) THEN -(fp_cost + fn_cost)
          WHEN (maximize IS NOT NULL) THEN CASE WHEN coalesce(maximize, minimize)::TEXT = 'tp'
            THEN tp_value WHEN coalesce(maximize, minimize)::TEXT = 'fp' THEN fp_value
            WHEN coalesce(maximize, minimize)::TEXT = 'fn' THEN fn_value
            WHEN coalesce(maximize, minimize)::TEXT = 'tn' THEN tn_value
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
          ELSE -CASE WHEN coalesce(maximize, minimize)::TEXT = 'tp' THEN tp_value
            WHEN coalesce(maximize, minimize)::TEXT = 'fp' THEN fp_value
            WHEN coalesce(maximize, minimize)::TEXT = 'fn' THEN fn_value
            WHEN coalesce(maximize, minimize)::TEXT = 'tn' THEN tn_value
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
    WHERE coalesce(list_bool_and([coalesce(sqleval__meets(CASE WHEN rule__['name'] = 'tp'
                THEN tp_value WHEN rule__['name'] = 'fp' THEN fp_value
                WHEN rule__['name'] = 'fn' THEN fn_value WHEN rule__['name'] = 'tn' THEN tn_value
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
                WHEN rule__['name'] = 'net_benefit' THEN net_benefit_value END,
              CASE WHEN rule__['name'] = 'tp' THEN tp_value WHEN rule__['name'] = 'fp' THEN fp_value
                WHEN rule__['name'] = 'fn' THEN fn_value WHEN rule__['name'] = 'tn' THEN tn_value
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
  sqleval__candidates AS (FROM sqleval__objectives
    SELECT *,
      MAX(objective) OVER (PARTITION BY sqleval__part(group_1)) AS peak
  ),
  -- Of the candidates that share the best objective, the one that flags fewest. Counts are monotone
  -- in the threshold, so these extremes all come from one row.
  sqleval__best AS (FROM sqleval__candidates
    SELECT group_1, MAX(score_) AS score_, MIN(tp) AS tp, MIN(fp) AS fp, MAX(fn) AS fn, MAX(tn) AS tn,
      MIN(fp_cost) + MAX(fn_cost) AS cost, MAX(tp + fn) AS pos_total, MAX(fp + tn) AS neg_total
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
  sqleval__merged AS (FROM sqleval__stacked_2
    SELECT
      group_1, MAX(n_missing) AS n_missing, MAX(pos_total) AS pos_total, MAX(neg_total) AS neg_total,
      MAX(cost_at_half) AS cost_at_half, MAX(cost_flag_all) AS cost_flag_all,
      MAX(cost_flag_none) AS cost_flag_none, MAX(score_) AS score_, MAX(tp) AS tp, MAX(fp) AS fp,
      MAX(fn) AS fn, MAX(tn) AS tn, MAX(cost) AS cost, MIN(pos_total) AS least_pos_total,
      MIN(neg_total) AS least_neg_total
    GROUP BY group_1
  ),
  sqleval__agreed AS (SELECT * FROM sqleval__merged),
  sqleval__thresholds_2 AS (FROM sqleval__stage_thresholds('sqleval__agreed', direction)),
  sqleval__metrics_2 AS (FROM sqleval__stage_metrics_3('sqleval__thresholds_2', direction, beta)),
  sqleval__in_range_2 AS (FROM sqleval__stage_in_range_3('sqleval__metrics_2')),
  sqleval__valid AS (SELECT *, 0::DOUBLE AS n_invalid FROM sqleval__in_range_2),
  sqleval__confusion_2 AS (FROM sqleval__stage_confusion_5('sqleval__observations')),
  sqleval__labels_across AS (FROM sqleval__stage_labels_across('sqleval__confusion_2')),
  sqleval__audit AS (FROM sqleval__stage_audit_2('sqleval__labels_across')),
  sqleval__invalid_groups AS (SELECT group_1, n_invalid FROM sqleval__audit WHERE n_invalid > 0),
  sqleval__stacked_3 AS (
    SELECT * EXCLUDE (balanced_accuracy_raw, fn, fp, kappa_raw, least_neg_total, least_pos_total, markedness_raw, mcc_raw, neg_total, pos_total, score_, tn, tp, youden_raw)
    FROM sqleval__valid
    UNION ALL BY NAME
    SELECT group_1, n_invalid
    FROM sqleval__invalid_groups
  ),
  sqleval__worst AS (FROM sqleval__stacked_3
    SELECT *,
      MAX(n_invalid) OVER (PARTITION BY sqleval__part(group_1)) AS most_invalid
  ),
  sqleval__kept AS (SELECT * FROM sqleval__worst WHERE n_invalid = most_invalid)
  SELECT unnest(group_1) AS "groups", threshold_ AS "threshold",
    cast_to_type(tp_value, group_1.sqleval__unit) AS "tp",
    cast_to_type(fp_value, group_1.sqleval__unit) AS "fp",
    cast_to_type(fn_value, group_1.sqleval__unit) AS "fn",
    cast_to_type(tn_value, group_1.sqleval__unit) AS "tn",
    accuracy_value AS "accuracy", balanced_accuracy_value AS "balanced_accuracy",
    precision_value AS "precision", recall_value AS "recall",
    f1_value AS "f1", mcc_value AS "mcc",
    lift_value AS "lift",
    prevalence_value AS "prevalence",
    cast_to_type(flagged_value, group_1.sqleval__unit) AS "flagged",
    flagged_rate_value AS "flagged_rate", precision_value AS "ppv", precision_value AS "consistency",
    recall_value AS "sensitivity", recall_value AS "tpr", recall_value AS "coverage",
    specificity_value AS "specificity", npv_value AS "npv", fpr_value AS "fpr", fnr_value AS "fnr",
    fdr_value AS "fdr", fbeta_value AS "fbeta", kappa_value AS "kappa",
    jaccard_value AS "jaccard", youden_value AS "youden", markedness_value AS "markedness",
    lr_positive_value AS "lr_positive", lr_negative_value AS "lr_negative",
    odds_ratio_value AS "odds_ratio",
    net_benefit_value AS "net_benefit", cost, cost_at_half, cost_flag_all, cost_flag_none,
    CAST(n_missing AS BIGINT) AS "n_missing", CAST(n_invalid AS BIGINT) AS "n_invalid"
  FROM sqleval__kept
  ORDER BY sqleval__kept.group_1 ASC NULLS LAST
)
WHERE sqleval__valid(direction, beta := beta) AND CASE
  WHEN (cost_fp IS NULL) <> (cost_fn IS NULL) THEN error('Give both cost_fp and cost_fn.')
  WHEN maximize IS NOT NULL AND minimize IS NOT NULL THEN error('Give maximize or minimize, not both.')
  WHEN sqleval__by_cost(maximize, minimize) AND cost_fp IS NULL
    THEN error('Say what is best: cost_fp and cost_fn, or a metric, as in maximize := ''f1''.')
  WHEN NOT sqleval__readable(subject_to, 'subject_to') THEN false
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
  cases: r__['cases'], weight: r__['weight'], y: r__['y'], score: r__['score'],
  unlabeled_score: r__['unlabeled_score'], other: r__['other'], probability: r__['probability'],
  pos: r__['pos'], neg: r__['neg'],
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
  term_24: r__['weight'] * sqleval__residual_in_bin(9, r__['tenth'], r__['y'], r__['probability']),
  term_25: r__['weight'] * r__['probability'],
  term_26: r__['unlabeled_score'],
  term_27: r__['weight'] * sqleval__any_probability(r__['score'], r__['unlabeled_score']),
  term_28: CASE WHEN COALESCE(r__['score'], r__['unlabeled_score']) IS NOT NULL THEN r__['weight'] END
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
  ece_sum_10: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_24),
  expected_weight: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_25),
  unlabeled_low: min(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_26),
  unlabeled_high: max(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_26),
  any_scores: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_27),
  any_weight: sum(sqleval__probability_terms(label, score, weight, count, positive, match_case).term_28)
}].list_transform(lambda r__: {
  n_unscored: r__['n_unscored'], pos_total: r__['pos_total'], neg_total: r__['neg_total'],
  score_low: r__['score_low'], score_high: r__['score_high'], log_loss_sum: r__['log_loss_sum'],
  brier_sum: r__['brier_sum'], brier_skill_sum: r__['brier_skill_sum'], positives: r__['positives'],
  neg_weight: r__['neg_weight'], ece_sum: r__['ece_sum'], ece_sum_2: r__['ece_sum_2'],
  ece_sum_3: r__['ece_sum_3'], ece_sum_4: r__['ece_sum_4'], ece_sum_5: r__['ece_sum_5'],
  ece_sum_6: r__['ece_sum_6'], ece_sum_7: r__['ece_sum_7'], ece_sum_8: r__['ece_sum_8'],
  ece_sum_9: r__['ece_sum_9'], ece_sum_10: r__['ece_sum_10'],
  expected_weight: r__['expected_weight'], unlabeled_low: r__['unlabeled_low'],
  unlabeled_high: r__['unlabeled_high'], any_scores: r__['any_scores'],
  any_weight: r__['any_weight'],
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
  ece_sum_9: r__['ece_sum_9'], ece_sum_10: r__['ece_sum_10'],
  expected_weight: r__['expected_weight'], unlabeled_low: r__['unlabeled_low'],
  unlabeled_high: r__['unlabeled_high'], any_scores: r__['any_scores'],
  any_weight: r__['any_weight'], n_invalid: r__['n_invalid'],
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
        + ABS(r__['ece_sum_10'])) / NULLIF(r__['positives'] + r__['neg_weight'], 0) END,
  oe_ratio_value: CASE WHEN r__['has_probabilities'] THEN r__['positives'] / NULLIF(r__['expected_weight'], 0) END,
  mean_score_raw: CASE WHEN r__['has_probabilities']
      THEN CASE WHEN COALESCE(r__['unlabeled_low'] >= -0.0001::DOUBLE AND r__['unlabeled_high']
          <= 1.0001::DOUBLE, TRUE) THEN r__['any_scores'] / NULLIF(r__['any_weight'], 0) END END
}).list_transform(lambda r__: {
  n_invalid: r__['n_invalid'], log_loss_value: r__['log_loss_value'],
  brier_skill_value: r__['brier_skill_value'], oe_ratio_value: r__['oe_ratio_value'],
  brier_value: sqleval__clip(r__['brier_raw'], 0, 1),
  ece_value: sqleval__clip(r__['ece_raw'], 0, 1),
  mean_score_value: sqleval__clip(r__['mean_score_raw'], 0, 1)
}).list_transform(lambda r__: {
  n_invalid: r__['n_invalid'],
  log_loss: r__['log_loss_value'],
  brier: r__['brier_value'],
  brier_skill: r__['brier_skill_value'],
  ece: r__['ece_value'],
  oe_ratio: r__['oe_ratio_value'],
  mean_score: r__['mean_score_value']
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
CREATE OR REPLACE MACRO sqleval_oe_ratio(
  label, score, weight := NULL, count := NULL, positive := NULL, match_case := NULL
) AS sqleval__probability_metrics(label, score, weight, count, positive, match_case).oe_ratio;
CREATE OR REPLACE MACRO sqleval_mean_score(
  label, score, weight := NULL, count := NULL, positive := NULL, match_case := NULL
) AS sqleval__probability_metrics(label, score, weight, count, positive, match_case).mean_score;
