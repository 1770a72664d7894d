-- Counts the labelled cases of all the groups, and finds the scores that they span, on each side of
-- the threshold.
select
  *,
  sum(known_cases) over up as through,
  sum(known_cases * side) over () as n_flagged,
  sum(known_cases * (1 - side)) over () as n_unflagged,
  min(case when known_cases > 0 then score end) over () as lowest,
  max(case when known_cases > 0 and side = 0 then score end) over () as highest_unflagged,
  min(case when known_cases > 0 and side = 1 then score end) over () as lowest_flagged,
  max(case when known_cases > 0 then score end) over () as highest
from score_cells
window up as (order by score rows between unbounded preceding and current row)
