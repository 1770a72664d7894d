-- The model less the baseline, with an interval and a z or t statistic.
select
  *,
  -- An engine may add the same numbers in another order, and equal models must not differ.
  case when abs(model_value - baseline_value) <= slack(model_value) then 0
    else model_value - baseline_value end as difference,
  -- A difference that is the same throughout is as sure as that many signs that agree.
  case
    when $classic or null_variance > power(1e-9 * difference, 2) then null_variance
    when null_variance is not null then power(difference, 2) / (freedom + 1)
  end as test_variance,
  wald_margin(test_variance, z) + correction as test_margin,
  wald_margin(variance, z) + correction as plain_margin,
  -- The interval leaves out 0 just when the test does. The further from 0, the less the variance
  -- under no difference has to say.
  case
    when $classic then plain_margin
    when abs(difference) <= test_margin then test_margin
    else plain_margin + (test_margin - plain_margin) * test_margin / abs(difference)
  end as margin,
  clip(difference - margin, -widest, widest) as difference_low,
  clip(difference + margin, -widest, widest) as difference_high,
  case
    when z is null or test_variance is null then null
    when abs(difference) - correction <= 1e-9 * correction then 0
    else (difference - sign(difference) * correction) / sqrt(abs(test_variance))
  end as statistic
from variances
