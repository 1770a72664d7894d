-- Variances of the ranking metrics. A *_square column sums squared weights. Sums over the negatives
-- are taken by parts, so that these too need only the rows that hold a positive.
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

-- DeLong, DeLong and Clarke-Pearson: the spread of the positives' placements, and the negatives'.
mean_variance(placements / positives, positives, pos_placements_squared, pos_placements, positive_squares)
  + mean_variance(placements / positives, negatives, neg_placements_squared, neg_placements, negative_squares)
  as roc_auc,

-- Gini is twice the AUC.
4 * roc_auc as gini,

sum(pos * (tp / (tp + fp))) as precisions,

sum(pos_square * pos_pull) as pos_pulls,

sum(pos_square * pos_pull * pos_pull) as pos_pulls_squared,

sum(fp_square * neg_pull_here * (2 * neg_pull - neg_pull_here)) as neg_pulls_squared,

-- The sum of each row's squared influence on the estimate. The last term is for one more negative
-- of typical weight among the positives: when negatives are sampled, those are the ones missed.
(
  pos_pulls_squared - 2 * (precisions / positives) * pos_pulls
  + power(precisions / positives, 2) * positive_squares + neg_pulls_squared
  + power(precisions / positives * (negative_squares / negatives), 2)
) / (positives * positives - positive_squares) as average_precision,

from pulls
