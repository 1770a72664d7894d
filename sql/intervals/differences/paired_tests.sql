-- The model's value minus the baseline's, with an interval and a z or t statistic.
select
  *,
  -- An engine may add the same numbers in another order, and equal models must not differ.
  less(model_value, baseline_value) as difference,
  -- A difference that is the same in every unit has no variance. It is given about the evidence of
  -- a sign test in which all the signs agree.
  case
    when $classic or null_variance > power(1e-9 * difference, 2) then null_variance
    when null_variance is not null then power(difference, 2) / (freedom + 1)
  end as test_variance,
  wald_margin(test_variance, z) + correction as test_margin,
  wald_margin(variance, z) + correction as plain_margin,
  -- The interval excludes 0 exactly when the test rejects. Further from 0, the margin moves from
  -- that of the null variance towards that of the estimated one.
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
