-- The fitted line, with Wald intervals.
select
  *,
  intercept - wald_margin(intercept_variance, $z) as intercept_low,
  intercept + wald_margin(intercept_variance, $z) as intercept_high,
  slope - wald_margin(slope_variance, $z) as slope_low,
  slope + wald_margin(slope_variance, $z) as slope_high
from fit
