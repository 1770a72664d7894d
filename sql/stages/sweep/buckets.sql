-- Ranking metrics and the usual best thresholds change only at a positive's score. So each negative
-- joins the bucket of the nearest positive at or below it, and the tally has a row for each bucket.
select
  *,
  coalesce(
    max(case when pos > 0 or is_highest then score end) over up,
    case when $in_ranges then min(score) over up else '-inf'::double end
  ) as bucket
from classes
window up as (order by score, pos desc rows between unbounded preceding and current row)
