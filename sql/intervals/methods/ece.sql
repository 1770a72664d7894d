-- Noise adds to each bin's gap and never takes away, so the lower end also takes off its mean.
select
  *,
  sqrt(effect * greatest(gaps_squared, gaps_expected, whole_square / whole_size))
    / whole as error,
  -- The mean of |x| for a normal x is 0.798 of its standard deviation, and the spread 0.603.
  0.798 * sqrt(effect) * bins_noise / whole as bias,
  clip(value - greatest(bias + 0.603 * z * error, z * error), 0, 1) as low,
  clip(value + z * error, 0, 1) as high
from spreads
