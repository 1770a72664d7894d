-- These are the sums and variances that the ranking metrics' intervals read. A column that ends in
-- _square sums squared weights. Sums over the negatives use summation by parts, so that they too
-- need only the rows of the sweep that hold a positive.

-- The AUC's variance is that of DeLong, DeLong and Clarke-Pearson (1988). The average precision's
-- comes from its influence function. The 0.24 and the 2 in `corrected_precisions` were fitted in
-- tests/support/simulation.py.
select

sum(pos) as positives,

max(fp + tn) as negatives,

sum(pos_square) as positive_squares,

max(fp_square + tn_square) as negative_squares,

sum(pos * placement) as placements,

sum(pos_square * placement) as pos_placements,

sum(pos_square * placement * placement) as pos_placements_squared,

sum(pos_share * (tn_square + neg_square / 2)) as neg_placements,

sum(pos_share * (
  neg_square * ((tp - 3 * pos / 4) / (tp + fn)) + tn_square * ((2 * tp - pos) / (tp + fn))
)) as neg_placements_squared,

-- DeLong's variance: that of the positives' mean placement, plus that of the negatives'.
mean_variance(placements / positives, positives, pos_placements_squared, pos_placements, positive_squares)
  + mean_variance(placements / positives, negatives, neg_placements_squared, neg_placements, negative_squares)
  as roc_auc_variance,

-- Gini is twice the AUC.
4 * roc_auc_variance as gini_variance,

sum(pos * (tp / (tp + fp))) as precisions,

sum(pos_square * pos_influence) as pos_influences,

sum(pos_square * pos_influence * pos_influence) as pos_influences_squared,

sum(fp_square * neg_influence_here * (2 * neg_influence - neg_influence_here)) as neg_influences_squared,

-- The sum of each row's squared influence on the estimate. The classic interval adds that of one more
-- negative among the positives, because a sample often misses the few that score so high.
(
  pos_influences_squared - 2 * (precisions / positives) * pos_influences
  + power(precisions / positives, 2) * positive_squares + neg_influences_squared
  + case when $classic then power(precisions / positives * (negative_squares / negatives), 2) else 0 end
) / (positives * positives - positive_squares) as average_precision_variance,

sum(pos * (tp / (tp + fp + (fp_square + tn_square) / (fp + tn) * (0.24 + 2 * inverse_pos_size))))
  as corrected_precisions,

-- The average precision, corrected for its upward bias by part of a typical negative above every
-- score. The part is about a quarter, and more when positives are very few.
corrected_precisions / positives as corrected_ap,

-- The recall where the classes are furthest apart.
max(tp / (tp + fn)) filter (where is_peak) as peak_recall,

-- The false positive rate where the classes are furthest apart.
max(fp / (fp + tn)) filter (where is_peak) as peak_fpr,

from level_influences
