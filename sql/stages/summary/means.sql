-- Adds the weighted mean across groups to each group's row, with its part in that mean and its
-- influence on it.
select
  *,
  sum(share * value) over () / sum(share) over () as mean,
  share / sum(share) over () as part,
  value - mean as mean_influence
from shares
