-- The model less the baseline, with Wald's interval and a z statistic.
select
  *,
  -- An engine may add the same numbers in another order, and equal models must not differ.
  case when abs(model_value - baseline_value) <= slack(model_value) then 0
    else model_value - baseline_value end as difference,
  wald_margin(paired_variance, $z) as margin,
  clip(difference - margin, -widest, widest) as difference_low,
  clip(difference + margin, -widest, widest) as difference_high,
  case when null_variance is not null and difference = 0 then 0
    else difference / sqrt(abs(null_variance)) end as statistic
from each_metric
