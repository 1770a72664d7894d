-- What the interval of ece needs.
select

-- The squared gaps between outcome and probability.
sum(square * power(gap(y, probability), 2)) as gaps_squared,

-- The same if the scores were calibrated.
sum(square * probability * (1 - probability)) as gaps_expected,

-- The standard deviations of the bins' gaps in that case, added up.
sqrt(sum(square * noise_in(0, tenth, probability)))
  + sqrt(sum(square * noise_in(1, tenth, probability)))
  + sqrt(sum(square * noise_in(2, tenth, probability)))
  + sqrt(sum(square * noise_in(3, tenth, probability)))
  + sqrt(sum(square * noise_in(4, tenth, probability)))
  + sqrt(sum(square * noise_in(5, tenth, probability)))
  + sqrt(sum(square * noise_in(6, tenth, probability)))
  + sqrt(sum(square * noise_in(7, tenth, probability)))
  + sqrt(sum(square * noise_in(8, tenth, probability)))
  + sqrt(sum(square * noise_in(9, tenth, probability))) as bins_noise,

from classes
