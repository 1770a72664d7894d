-- The time of the last prediction up to each outcome. An outcome that lies in any prediction's window
-- lies in that one's.
select
  *,
  max(last_scored_at) over (order by matched_at rows between unbounded preceding and current row)
    as latest
from merged
