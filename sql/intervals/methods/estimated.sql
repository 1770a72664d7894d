-- The smallest interval that holds the Wald intervals around the estimate and around its value at the
-- smoothed rates, which is `shift` away.
select
  *,
  clip(value + clip(shift, '-inf'::double, 0) - wald_margin(variance, $z), $lowest, value) as low,
  clip(value + clip(shift, 0, 'inf'::double) + wald_margin(variance, $z), value, $highest) as high
from merged
