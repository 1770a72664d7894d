-- The band of equal weight in which the middle of each tie lies. The lowest score starts no band.
select
  *,
  case when fn + tn > 0
    then floor((fn + tn + (pos + neg) / 2) * $bands / ((tp + fp) + (fn + tn)) + 1e-9)
    else 0 end as quantile
from sweep
