# Generated from sql/ by `make generate`.
version: 2

macros:
  - name: evaluate
    description: "Metrics of a binary classifier, in a row per group and model. Columns and conditions are SQL as written."
    arguments:
      - {name: source, description: "A ref(), a source(), or the name of a CTE."}
      - {name: label, description: "Column with the true outcome."}
      - {name: score, description: "Column of scores, or one per model."}
      - {name: prediction, description: "Instead of a score: a column of predicted classes."}
      - {name: by, description: "Columns to group by. An expression needs a name, as in `lower(region) as region`."}
      - {name: positive, description: "The label value that counts as positive."}
      - {name: direction, description: "Which end of the score means positive. One of: higher, lower."}
      - {name: count, description: "Column: the row stands for that many identical cases."}
      - {name: weight, description: "Column: sampling or importance weight."}
      - {name: where, description: "SQL condition on the rows."}
      - {name: metrics, description: "Metric names."}
      - {name: threshold, description: "Flag a row whose score reaches this. The default is 0.5."}
      - {name: beta, description: "For fbeta: how many times more recall matters than precision. Default: 1.0."}
      - {name: max_fpr, description: "For partial_auc: the false positive rate to stop at. Default: 0.1."}
      - {name: ci, description: "Confidence level of intervals, such as 0.95."}
      - {name: approximate, description: "Snap scores to a fixed grid: no sort, and bounded memory."}
      - {name: match_case, description: "Whether labels that differ in letter case are two classes."}
      - {name: ci_method, description: "Intervals that also hold in small samples, or the textbook's. One of: adjusted, classic. Default: adjusted."}
      - {name: cluster, description: "Column, such as the customer, whose rows are not independent."}
      - {name: totals, description: "Add subtotals and a grand total, as a ROLLUP of by does."}
      - {name: logits, description: "Whether to take the softmax of class scores, or the sigmoid of one score."}
      - {name: unscored, description: "A case with no score is left out, or is ranked last and never flagged. One of: drop, last."}
  - name: confusion
    description: "The confusion matrix of any number of classes, in a row per cell. Columns and conditions are SQL as written."
    arguments:
      - {name: source, description: "A ref(), a source(), or the name of a CTE."}
      - {name: label, description: "Column with the true outcome."}
      - {name: score, description: "Column of scores, or one per model."}
      - {name: prediction, description: "Instead of a score: a column of predicted classes."}
      - {name: by, description: "Columns to group by. An expression needs a name, as in `lower(region) as region`."}
      - {name: positive, description: "The label value that counts as positive."}
      - {name: direction, description: "Which end of the score means positive. One of: higher, lower."}
      - {name: count, description: "Column: the row stands for that many identical cases."}
      - {name: weight, description: "Column: sampling or importance weight."}
      - {name: where, description: "SQL condition on the rows."}
      - {name: threshold, description: "Flag a row whose score reaches this. The default is 0.5."}
      - {name: match_case, description: "Whether labels that differ in letter case are two classes."}
      - {name: logits, description: "Whether to take the softmax of class scores, or the sigmoid of one score."}
      - {name: unscored, description: "A case with no score is left out, or is ranked last and never flagged. One of: drop, last."}
  - name: sweep
    description: "The confusion matrix and its metrics at each of many thresholds. Columns and conditions are SQL as written."
    arguments:
      - {name: source, description: "A ref(), a source(), or the name of a CTE."}
      - {name: label, description: "Column with the true outcome."}
      - {name: score, description: "Column of scores, or one per model."}
      - {name: prediction, description: "Instead of a score: a column of predicted classes."}
      - {name: by, description: "Columns to group by. An expression needs a name, as in `lower(region) as region`."}
      - {name: positive, description: "The label value that counts as positive."}
      - {name: direction, description: "Which end of the score means positive. One of: higher, lower."}
      - {name: count, description: "Column: the row stands for that many identical cases."}
      - {name: weight, description: "Column: sampling or importance weight."}
      - {name: where, description: "SQL condition on the rows."}
      - {name: thresholds, description: "A number of even steps from 0 to 1, a list, or \"all\" distinct scores."}
      - {name: metrics, description: "Metric names."}
      - {name: beta, description: "For fbeta: how many times more recall matters than precision. Default: 1.0."}
      - {name: match_case, description: "Whether labels that differ in letter case are two classes."}
      - {name: logits, description: "Whether to take the softmax of class scores, or the sigmoid of one score."}
      - {name: unscored, description: "A case with no score is left out, or is ranked last and never flagged. One of: drop, last."}
  - name: best_threshold
    description: "The threshold that minimizes cost or optimizes a metric, exact over all distinct scores. Columns and conditions are SQL as written."
    arguments:
      - {name: source, description: "A ref(), a source(), or the name of a CTE."}
      - {name: label, description: "Column with the true outcome."}
      - {name: score, description: "Column of scores, or one per model."}
      - {name: prediction, description: "Instead of a score: a column of predicted classes."}
      - {name: by, description: "Columns to group by. An expression needs a name, as in `lower(region) as region`."}
      - {name: positive, description: "The label value that counts as positive."}
      - {name: direction, description: "Which end of the score means positive. One of: higher, lower."}
      - {name: count, description: "Column: the row stands for that many identical cases."}
      - {name: weight, description: "Column: sampling or importance weight."}
      - {name: where, description: "SQL condition on the rows."}
      - {name: maximize, description: "The metric to make largest."}
      - {name: minimize, description: "The metric to make smallest."}
      - {name: subject_to, description: "Constraints, such as \"precision >= 0.9\"."}
      - {name: cost_fp, description: "Cost of a false alarm: a number or a column."}
      - {name: cost_fn, description: "Cost of a miss: a number or a column."}
      - {name: metrics, description: "Metric names."}
      - {name: beta, description: "For fbeta: how many times more recall matters than precision. Default: 1.0."}
      - {name: match_case, description: "Whether labels that differ in letter case are two classes."}
      - {name: logits, description: "Whether to take the softmax of class scores, or the sigmoid of one score."}
      - {name: unscored, description: "A case with no score is left out, or is ranked last and never flagged. One of: drop, last."}
  - name: gains
    description: "The decile table: each band's figures, and precision, recall and lift down to it. Columns and conditions are SQL as written."
    arguments:
      - {name: source, description: "A ref(), a source(), or the name of a CTE."}
      - {name: label, description: "Column with the true outcome."}
      - {name: score, description: "Column of scores, or one per model."}
      - {name: prediction, description: "Instead of a score: a column of predicted classes."}
      - {name: by, description: "Columns to group by. An expression needs a name, as in `lower(region) as region`."}
      - {name: positive, description: "The label value that counts as positive."}
      - {name: direction, description: "Which end of the score means positive. One of: higher, lower."}
      - {name: count, description: "Column: the row stands for that many identical cases."}
      - {name: weight, description: "Column: sampling or importance weight."}
      - {name: where, description: "SQL condition on the rows."}
      - {name: bands, description: "Number of bands of equal size. The default is 10."}
      - {name: top, description: "Instead of bands: counts (100) or shares (0.01)."}
      - {name: match_case, description: "Whether labels that differ in letter case are two classes."}
      - {name: logits, description: "Whether to take the softmax of class scores, or the sigmoid of one score."}
      - {name: unscored, description: "A case with no score is left out, or is ranked last and never flagged. One of: drop, last."}
  - name: calibration
    description: "The reliability table: the mean score and the rate of positives in each bin. Columns and conditions are SQL as written."
    arguments:
      - {name: source, description: "A ref(), a source(), or the name of a CTE."}
      - {name: label, description: "Column with the true outcome."}
      - {name: score, description: "Column of scores, or one per model."}
      - {name: prediction, description: "Instead of a score: a column of predicted classes."}
      - {name: by, description: "Columns to group by. An expression needs a name, as in `lower(region) as region`."}
      - {name: positive, description: "The label value that counts as positive."}
      - {name: direction, description: "Which end of the score means positive. One of: higher, lower."}
      - {name: count, description: "Column: the row stands for that many identical cases."}
      - {name: weight, description: "Column: sampling or importance weight."}
      - {name: where, description: "SQL condition on the rows."}
      - {name: bins, description: "Number of bins. Default: 10."}
      - {name: strategy, description: "Bins of equal width, or of equal size. One of: uniform, quantile. Default: uniform."}
      - {name: ci, description: "Confidence level of intervals, such as 0.95."}
      - {name: match_case, description: "Whether labels that differ in letter case are two classes."}
      - {name: ci_method, description: "Intervals that also hold in small samples, or the textbook's. One of: adjusted, classic. Default: adjusted."}
      - {name: cluster, description: "Column, such as the customer, whose rows are not independent."}
      - {name: logits, description: "Whether to take the softmax of class scores, or the sigmoid of one score."}
      - {name: unscored, description: "A case with no score is left out, or is ranked last and never flagged. One of: drop, last."}
  - name: tally
    description: "Counts of each label and score. Stack tallies, and read them with count=\"count\". Columns and conditions are SQL as written."
    arguments:
      - {name: source, description: "A ref(), a source(), or the name of a CTE."}
      - {name: label, description: "Column with the true outcome."}
      - {name: score, description: "Column of scores, or one per model."}
      - {name: prediction, description: "Instead of a score: a column of predicted classes."}
      - {name: by, description: "Columns to group by. An expression needs a name, as in `lower(region) as region`."}
      - {name: positive, description: "The label value that counts as positive."}
      - {name: direction, description: "Which end of the score means positive. One of: higher, lower."}
      - {name: count, description: "Column: the row stands for that many identical cases."}
      - {name: weight, description: "Column: sampling or importance weight."}
      - {name: where, description: "SQL condition on the rows."}
      - {name: approximate, description: "Snap scores to a fixed grid: no sort, and bounded memory."}
      - {name: match_case, description: "Whether labels that differ in letter case are two classes."}
      - {name: logits, description: "Whether to take the softmax of class scores, or the sigmoid of one score."}
      - {name: unscored, description: "A case with no score is left out, or is ranked last and never flagged. One of: drop, last."}
  - name: check
    description: "Tests requirements on metrics: a row per group and requirement, with its status. Columns and conditions are SQL as written."
    arguments:
      - {name: source, description: "A ref(), a source(), or the name of a CTE."}
      - {name: label, description: "Column with the true outcome."}
      - {name: score, description: "Column of scores, or one per model."}
      - {name: prediction, description: "Instead of a score: a column of predicted classes."}
      - {name: by, description: "Columns to group by. An expression needs a name, as in `lower(region) as region`."}
      - {name: positive, description: "The label value that counts as positive."}
      - {name: direction, description: "Which end of the score means positive. One of: higher, lower."}
      - {name: count, description: "Column: the row stands for that many identical cases."}
      - {name: weight, description: "Column: sampling or importance weight."}
      - {name: where, description: "SQL condition on the rows."}
      - {name: require, description: "Such as \"roc_auc >= 0.8\". A figure may be change(...)."}
      - {name: min_n, description: "Skip groups with fewer cases than this."}
      - {name: ci, description: "Confidence level of intervals, such as 0.95."}
      - {name: threshold, description: "Flag a row whose score reaches this. The default is 0.5."}
      - {name: beta, description: "For fbeta: how many times more recall matters than precision. Default: 1.0."}
      - {name: max_fpr, description: "For partial_auc: the false positive rate to stop at. Default: 0.1."}
      - {name: max_missing, description: "Fail a group that lost a larger share of its cases. Default: 0.1."}
      - {name: match_case, description: "Whether labels that differ in letter case are two classes."}
      - {name: ci_method, description: "Intervals that also hold in small samples, or the textbook's. One of: adjusted, classic. Default: adjusted."}
      - {name: cluster, description: "Column, such as the customer, whose rows are not independent."}
      - {name: strict, description: "An inconclusive requirement fails the build too."}
      - {name: min_positives, description: "Skip groups with fewer cases in their smaller class."}
      - {name: totals, description: "Add subtotals and a grand total, as a ROLLUP of by does."}
      - {name: over, description: "Column of periods, of which one is tested."}
      - {name: reference, description: "For change(): a value of over, or a list. The default is all the earlier ones."}
      - {name: current, description: "The value of over to test. The default is the latest."}
      - {name: lag, description: "Test the period this many before the latest, which is unfinished."}
      - {name: lookback, description: "The reference is only this many periods before the tested one."}
      - {name: max_age, description: "Fail if the tested period began longer ago than this, such as 14d."}
      - {name: as_of, description: "When the data was gathered. The default is now."}
      - {name: logits, description: "Whether to take the softmax of class scores, or the sigmoid of one score."}
      - {name: unscored, description: "A case with no score is left out, or is ranked last and never flagged. One of: drop, last."}
  - name: contrast
    description: "Each segment against a reference or all the rows, with the clearest shortfall first. Columns and conditions are SQL as written."
    arguments:
      - {name: source, description: "A ref(), a source(), or the name of a CTE."}
      - {name: label, description: "Column with the true outcome."}
      - {name: score, description: "Column of scores, or one per model."}
      - {name: prediction, description: "Instead of a score: a column of predicted classes."}
      - {name: by, description: "Columns to group by. An expression needs a name, as in `lower(region) as region`."}
      - {name: positive, description: "The label value that counts as positive."}
      - {name: direction, description: "Which end of the score means positive. One of: higher, lower."}
      - {name: count, description: "Column: the row stands for that many identical cases."}
      - {name: weight, description: "Column: sampling or importance weight."}
      - {name: where, description: "SQL condition on the rows."}
      - {name: across, description: "Columns whose values are the segments. Numbers are not cut into quartiles."}
      - {name: reference, description: "The segment to set the others against, or {column: value}. The default is all rows."}
      - {name: depth, description: "With 2 or 3, combinations of that many of those columns too. Default: 1."}
      - {name: min_n, description: "Leave out segments with fewer cases than this. Default: 30."}
      - {name: metrics, description: "Metric names."}
      - {name: threshold, description: "Flag a row whose score reaches this. The default is 0.5."}
      - {name: ci, description: "Confidence level of intervals, such as 0.95. Default: 0.95."}
      - {name: ci_method, description: "Intervals that also hold in small samples, or the textbook's. One of: adjusted, classic. Default: adjusted."}
      - {name: cluster, description: "Column, such as the customer, whose rows are not independent."}
      - {name: beta, description: "For fbeta: how many times more recall matters than precision. Default: 1.0."}
      - {name: max_fpr, description: "For partial_auc: the false positive rate to stop at. Default: 0.1."}
      - {name: match_case, description: "Whether labels that differ in letter case are two classes."}
      - {name: logits, description: "Whether to take the softmax of class scores, or the sigmoid of one score."}
      - {name: unscored, description: "A case with no score is left out, or is ranked last and never flagged. One of: drop, last."}
  - name: bands
    description: "The scorecard table: each band of scores in each period, on the same edges for them all. Columns and conditions are SQL as written."
    arguments:
      - {name: source, description: "A ref(), a source(), or the name of a CTE."}
      - {name: label, description: "Column with the true outcome, if it is known."}
      - {name: score, description: "Column of scores, or one per model."}
      - {name: by, description: "Columns to group by. An expression needs a name, as in `lower(region) as region`."}
      - {name: positive, description: "The label value that counts as positive."}
      - {name: direction, description: "Which end of the score means positive. One of: higher, lower."}
      - {name: count, description: "Column: the row stands for that many identical cases."}
      - {name: weight, description: "Column: sampling or importance weight."}
      - {name: where, description: "SQL condition on the rows."}
      - {name: edges, description: "A number of quantiles of the reference, or where to cut. Default: 10."}
      - {name: over, description: "Column, such as the month, whose values are set side by side."}
      - {name: reference, description: "The value of over that sets the edges, or a list of them."}
      - {name: match_case, description: "Whether labels that differ in letter case are two classes."}
      - {name: logits, description: "Whether to take the softmax of class scores, or the sigmoid of one score."}
      - {name: unscored, description: "A case with no score is left out, or is ranked last and never flagged. One of: drop, last."}
  - name: drift
    description: "The population stability index of each column in each period. It needs no labels. Columns and conditions are SQL as written."
    arguments:
      - {name: source, description: "A ref(), a source(), or the name of a CTE."}
      - {name: by, description: "Columns to group by. An expression needs a name, as in `lower(region) as region`."}
      - {name: count, description: "Column: the row stands for that many identical cases."}
      - {name: weight, description: "Column: sampling or importance weight."}
      - {name: where, description: "SQL condition on the rows."}
      - {name: columns, description: "Columns to watch: scores, features, or both."}
      - {name: over, description: "Column, such as the month, whose values are set side by side."}
      - {name: reference, description: "A value of over, or a list of them. The default is the first."}
      - {name: edges, description: "A number of quantiles of the reference, or where to cut. Default: 10."}
  - name: test_check
    description: "Fails with a row for each group and requirement that is not met. Columns and conditions are SQL as written."
    arguments:
      - {name: model, description: "The model under test."}
      - {name: label, description: "Column with the true outcome."}
      - {name: score, description: "Column of scores, or one per model."}
      - {name: prediction, description: "Instead of a score: a column of predicted classes."}
      - {name: by, description: "Columns to group by. An expression needs a name, as in `lower(region) as region`."}
      - {name: positive, description: "The label value that counts as positive."}
      - {name: direction, description: "Which end of the score means positive. One of: higher, lower."}
      - {name: count, description: "Column: the row stands for that many identical cases."}
      - {name: weight, description: "Column: sampling or importance weight."}
      - {name: where, description: "SQL condition on the rows."}
      - {name: require, description: "Such as \"roc_auc >= 0.8\". A figure may be change(...)."}
      - {name: min_n, description: "Skip groups with fewer cases than this."}
      - {name: ci, description: "Confidence level of intervals, such as 0.95."}
      - {name: threshold, description: "Flag a row whose score reaches this. The default is 0.5."}
      - {name: beta, description: "For fbeta: how many times more recall matters than precision. Default: 1.0."}
      - {name: max_fpr, description: "For partial_auc: the false positive rate to stop at. Default: 0.1."}
      - {name: max_missing, description: "Fail a group that lost a larger share of its cases. Default: 0.1."}
      - {name: match_case, description: "Whether labels that differ in letter case are two classes."}
      - {name: ci_method, description: "Intervals that also hold in small samples, or the textbook's. One of: adjusted, classic. Default: adjusted."}
      - {name: cluster, description: "Column, such as the customer, whose rows are not independent."}
      - {name: strict, description: "An inconclusive requirement fails the build too."}
      - {name: min_positives, description: "Skip groups with fewer cases in their smaller class."}
      - {name: totals, description: "Add subtotals and a grand total, as a ROLLUP of by does."}
      - {name: over, description: "Column of periods, of which one is tested."}
      - {name: reference, description: "For change(): a value of over, or a list. The default is all the earlier ones."}
      - {name: current, description: "The value of over to test. The default is the latest."}
      - {name: lag, description: "Test the period this many before the latest, which is unfinished."}
      - {name: lookback, description: "The reference is only this many periods before the tested one."}
      - {name: max_age, description: "Fail if the tested period began longer ago than this, such as 14d."}
      - {name: as_of, description: "When the data was gathered. The default is now."}
      - {name: logits, description: "Whether to take the softmax of class scores, or the sigmoid of one score."}
      - {name: unscored, description: "A case with no score is left out, or is ranked last and never flagged. One of: drop, last."}
