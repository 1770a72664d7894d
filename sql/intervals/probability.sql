-- The intervals of ece, oe_ratio and mean_score read these. `square` is a row's squared weight.
select

-- The sum of the squared residuals, which are outcome minus probability.
sum(square * power(gap(y, probability), 2)) as gaps_squared,

-- The variance of their mean, against which the design effect is measured.
gaps_squared / sum(pos + neg) / sum(pos + neg) as ece_variance,

-- The expected sum of the squared residuals if the scores are calibrated.
sum(square * probability * (1 - probability)) as gaps_expected,

-- The standard deviation of each bin's total residual if the scores are calibrated, summed over
-- bins.
sqrt(sum(square * variance_in_bin(0, tenth, probability)))
  + sqrt(sum(square * variance_in_bin(1, tenth, probability)))
  + sqrt(sum(square * variance_in_bin(2, tenth, probability)))
  + sqrt(sum(square * variance_in_bin(3, tenth, probability)))
  + sqrt(sum(square * variance_in_bin(4, tenth, probability)))
  + sqrt(sum(square * variance_in_bin(5, tenth, probability)))
  + sqrt(sum(square * variance_in_bin(6, tenth, probability)))
  + sqrt(sum(square * variance_in_bin(7, tenth, probability)))
  + sqrt(sum(square * variance_in_bin(8, tenth, probability)))
  + sqrt(sum(square * variance_in_bin(9, tenth, probability))) as bins_noise,

-- oe_ratio is the share of positives, times a scale of one over the mean score.
pos_total / whole as oe_ratio_share,

-- The whole weight over the sum of the scores.
whole / sum(weight * probability) as oe_ratio_scale,

-- The delta method's variance of a ratio of two sums.
abs(
  pos_total_square - 2 * oe_ratio_value * sum(pos_square * probability)
  + power(oe_ratio_value, 2) * sum(square * power(probability, 2))
) / sum(weight * probability) / sum(weight * probability) as oe_ratio_variance,

-- The number of cases that this implies, which for equal scores is that of the binomial.
observed_size(
  oe_ratio_variance / power(oe_ratio_scale, 2) / (oe_ratio_share * (1 - oe_ratio_share)),
  1 / effective_size(oe_ratio_share, whole, coalesce(pos_typical, neg_typical), coalesce(neg_typical, pos_typical)),
  fewer
) as oe_ratio_size,

-- The mean score is read as a share, which makes its interval as skewed as small scores are.
mean_score_value as mean_score_share,

-- A share needs no scale.
1 as mean_score_scale,

-- The variance of a mean, over all the cases that have a score.
mean_variance(
  mean_score_value,
  sum(weight) filter (where coalesce(score, unlabeled_score) is not null),
  sum(square * power(any_probability(score, unlabeled_score), 2)),
  sum(square * any_probability(score, unlabeled_score)),
  sum(square) filter (where coalesce(score, unlabeled_score) is not null)
) as mean_score_variance,

-- The number of cases that this implies. If the scores are all equal, it is as good as infinite.
(mean_score_value * (1 - mean_score_value) + 1e-20) / (mean_score_variance + 1e-50) as mean_score_size,

from classes
