-- The score interval for a mean whose variance grows in step with it. Half a case with the loss of
-- a bad mistake is added to the spread, as few rows may hold none.
select
  *,
  $mistake / whole_size as step,
  z * z * effect * (variance + step * step / 2) / (value + step / 2) as growth,
  value + growth / 2 + sqrt(growth * (value + growth / 4)) as reach,
  value * (value / reach) as low,
  clip(reach, '-inf'::double, $highest) as high
from spreads
