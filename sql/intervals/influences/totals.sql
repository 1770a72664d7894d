-- Puts beside each row the totals of its group that its influence is measured from.
select
  *,
  sum(pos) over () as pos_total,
  sum(neg) over () as neg_total,
  sum(pos * placement) over () as placements,
  sum(pos * (level_tp / (level_tp + level_fp))) over () as precisions
from placements
