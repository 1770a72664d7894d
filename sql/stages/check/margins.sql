-- The interval of the reference's mean. Its periods' margins add in squares (Zou and Donner
-- 2008), and `unexplained` allows for any clusters that they share.
-- A period that is too small for an interval is assumed to have the
-- same variance per case as the others.
select
  *,
  reference_value - sqrt(squares_below / margin_divisor) as reference_low,
  reference_value + sqrt(squares_above / margin_divisor) as reference_high,
  null::double as lowest,
  null::double as highest,
  0.0 as part
from periods
