-- Flags the top cases down to each step's cut. A tie that the cut falls in is shared pro rata.
select
  step,
  max(cut) as flagged,
  max(tp - pos * coalesce(clip((tp + fp - cut) / (pos + neg), 0, 1), 0))
    filter (where tp + fp - pos - neg <= cut + slack(total)) as tp,
  max(tp + fn) as pos_total,
  max(fp + tn) as neg_total,
  max(score) as highest,
  max(score) filter (where tp + fp >= cut - slack(total)) as low,
  max(score) filter (where tp + fp > cut + slack(total)) as next_high
from sweep_by_steps
group by step
