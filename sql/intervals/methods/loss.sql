-- The score interval for a mean loss whose variance is proportional to it, as a Poisson mean's is.
-- Half a case with a bad mistake is added to the variance, as a small sample may hold none.

-- A `step` is how far one such case moves the figure, and `dispersion` is z^2 times the variance over
-- the mean. The half case and the size of the mistake are tuned in tests/support/simulation.py.
-- `$unseen` is the variance that the weight of an unseen positive adds.
select
  *,
  $step as step,
  z * z * effect * (variance + step * step / 2 + $unseen) / (value + step / 2) as dispersion,
  value + dispersion / 2 + sqrt(dispersion * (value + dispersion / 4)) as raw_high,
  value * (value / raw_high) as low,
  clip(raw_high, '-inf'::double, $highest) as high
from spreads
