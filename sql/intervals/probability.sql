-- These are the sums that the interval of ece reads. `square` is a row's squared weight.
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

from classes
