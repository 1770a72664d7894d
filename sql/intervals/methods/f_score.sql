-- The Wilson interval for an F-score, for as many cases as its variance implies.

-- The variance is the delta method's, at the smoothed counts. The interval is skewed, as the score is
-- when it rests on a few cases, or on heavy ones.
select
  *,
  centre * (1 - centre) / variance / effect as size,
  wilson_low(value, size, z) as low,
  1 - wilson_low(1 - value, size, z) as high
from spreads
