-- Under a budget, one more flagged case displaces a case at the cut. This subtracts the displaced
-- case's slope from the slope of each flagged cell.

-- by_<cell> is the metric's slope by that cell at a fixed threshold, and top_by_<cell> its slope
-- under the budget. `displacing` is the weight of the flagged cases that have a label, and
-- `displaced_pos` is how much of that would be positive at the rate found near the cut.
-- `$reach` is 1, or that of top/reach.sql if the cases are a segment of those that share the budget.
select
  *,
  $reach * coalesce((
    displaced_pos * (by_tp - by_fn) + greatest(displacing - displaced_pos, 0) * (by_fp - by_tn) + uf * (by_uf - by_uu)
  ) / (tp + fp + uf), 0) as displaced_slope,
  by_tp - displaced_slope as top_by_tp,
  by_fp - displaced_slope as top_by_fp,
  by_uf - displaced_slope as top_by_uf
from slopes
