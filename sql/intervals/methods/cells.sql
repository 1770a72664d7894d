-- The delta method's interval at the smoothed counts, stretched halfway to the estimate.

-- `centre` is the metric at the counts of smoothed.sql. The interval is the smallest that holds the
-- Wald intervals around that and around the point halfway to `value`. The halfway point was fitted
-- in tests/support/simulation.py.
select
  *,
  (3 * centre + value) / 4 as middle,
  delta_margin(value, variance * effect, z) + abs(centre - value) / 4 as margin,
  factor(margin, centre) as factor,
  case when $scale = 'log' then clip(middle / factor, '-inf'::double, value)
    else clip(middle - margin, $lowest, value) end as low,
  clip(case when $scale = 'log' then middle * factor else middle + margin end, value, $highest) as high
from spreads
