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

sum(pos) as pos_weight,

sum(neg) as neg_weight,

sum(pos_square) as pos_squares,

sum(neg_square) as neg_squares,

sum(weight * probability) as expected_weight,

-- oe_ratio is the share of positives, times a scale.
pos_weight / (pos_weight + neg_weight) as oe_ratio_share,

-- That scale is one over the mean score.
(pos_weight + neg_weight) / expected_weight as oe_ratio_scale,

-- The delta method's variance of the ratio.
ratio_variance(
  pos_weight / expected_weight, expected_weight,
  pos_squares, sum(pos_square * probability), sum(square * power(probability, 2))
) as oe_ratio_variance,

-- The number of cases that this implies, which for equal scores is that of the binomial.
observed_size(
  oe_ratio_variance * power(expected_weight, 2), pos_weight, neg_weight, pos_squares, neg_squares
) as oe_ratio_size,

sum(weight) filter (where coalesce(score, unlabeled_score) is not null) as any_weight,

-- The mean score is read as a share, which makes its interval as skewed as small scores are.
sum(weight * any_probability(score, unlabeled_score)) / any_weight as mean_score_share,

-- A share needs no scale.
1 as mean_score_scale,

-- The variance of a mean, over all the cases that have a score.
mean_variance(
  mean_score_share,
  any_weight,
  sum(square * power(any_probability(score, unlabeled_score), 2)),
  sum(square * any_probability(score, unlabeled_score)),
  sum(square) filter (where coalesce(score, unlabeled_score) is not null)
) as mean_score_variance,

-- The number of cases that this implies. If the scores are all equal, it is as good as infinite.
(mean_score_share * (1 - mean_score_share) + 1e-20) / (mean_score_variance + 1e-50) as mean_score_size,

from classes
