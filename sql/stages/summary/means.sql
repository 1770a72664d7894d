-- The mean across groups, on each group's row, and how far that group moves it.
select
  *,
  sum(share * value) over () / sum(share) over () as mean,
  sum(share) over () as all_shares,
  share * (value - mean) / all_shares as influence
from shares
