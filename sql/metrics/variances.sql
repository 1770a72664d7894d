-- Variances of ranking metrics. A *_square column sums squared weights. Sums over the negatives
-- are taken by parts, so that these too need only the rows that hold a positive.
select

-- DeLong, DeLong and Clarke-Pearson: the spread of the positives' placements, and the negatives'.
mean_variance(
  sum(pos * ((tn + neg / 2) / (fp + tn))),
  pos_total,
  sum(pos_square * power((tn + neg / 2) / (fp + tn), 2)),
  sum(pos_square * ((tn + neg / 2) / (fp + tn))),
  pos_total_square
) + mean_variance(
  sum(pos / (tp + fn) * (tn + neg / 2)),
  neg_total,
  sum(pos / (tp + fn) * (
    neg_square * ((tp - 3 * pos / 4) / (tp + fn)) + tn_square * ((2 * tp - pos) / (tp + fn))
  )),
  sum(pos / (tp + fn) * (tn_square + neg_square / 2)),
  neg_total_square
) as roc_auc,

-- Gini is twice the AUC.
4 * roc_auc as gini,

-- The sum of each row's squared influence on the estimate. The last term is for one more negative
-- of typical weight among the positives: when negatives are sampled, those are the ones missed.
(
  sum(pos_square * power(tp / (tp + fp) + pos_pull, 2))
  - 2 * sum(pos * tp / (tp + fp)) / pos_total * sum(pos_square * (tp / (tp + fp) + pos_pull))
  + power(sum(pos * tp / (tp + fp)) / pos_total, 2) * pos_total_square
  + sum(fp_square * neg_pull_here * (2 * neg_pull - neg_pull_here))
  + power(sum(pos * tp / (tp + fp)) / pos_total * neg_total_square / neg_total, 2)
) / (pos_total * pos_total - pos_total_square) as average_precision,

from pulls, confusion
