-- Counts the labelled cases at or below each score. An audit may sample the two sides of the
-- threshold at different rates, so each side is a `part` of its own, if both have labels.
select
  *,
  max(through) over () as reached,
  case when n_unflagged > 0 and n_flagged > 0 then side else 0 end as part,
  coalesce(score < lowest or score > highest, true)
    or coalesce(score > highest_unflagged and score < lowest_flagged, false) as is_beyond
from labeled_counts
