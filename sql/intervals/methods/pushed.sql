-- Under a budget, one more flagged case pushes out a case at the cut, and its slope allows for that.
select
  *,
  coalesce((pushed_pos * (by_tp - by_fn) + (pushed - pushed_pos) * (by_fp - by_tn)) / (tp + fp), 0)
    as push,
  by_tp - push as top_by_tp,
  by_fp - push as top_by_fp
from slopes
