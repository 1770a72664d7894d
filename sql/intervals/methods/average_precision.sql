-- The Wilson interval for the average precision, around a value that is corrected for its bias.

-- A sample often lacks the rare negatives that score highest, which biases the estimate upwards.
-- As in auc.sql, the observed variance is shrunk towards a model's. The model (value + 2 / fewer) /
-- fewer, its weight of 2 cases, and the quarter of the correction that the upper bound takes were
-- all fitted in tests/support/simulation.py.
select
  *,
  coalesce((variance + unseen_variance(unseen, value, pos_total)) / (value * (1 - value)), 0) as observed,
  informative_cases(value, fewer) as cases,
  1 / shrunk_upwards(observed, cases, (value + 2 / fewer) / fewer, 2) / effect as size,
  1 - (3 * value + corrected_ap) / 4 as misses,
  wilson_low(corrected_ap, size, z) as low,
  1 - wilson_low(misses, size, z) as raw_high,
  clip(raw_high, value, 'inf'::double) as high
from spreads
