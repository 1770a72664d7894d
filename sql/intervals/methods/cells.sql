-- The delta method at the smoothed counts, around their figure and halfway to the estimate.
select
  *,
  (3 * centre + value) / 4 as middle,
  delta_margin(value, variance * effect, z) + abs(centre - value) / 4 as margin,
  factor(margin, centre) as factor,
  clip(case when $scale = 'log' then middle / factor else middle - margin end, $lowest, value) as low,
  clip(case when $scale = 'log' then middle * factor else middle + margin end, value, $highest) as high
from spreads
