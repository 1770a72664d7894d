-- Cuts a curve into stretches of equal length. The fourth roots stretch its start, where the few
-- highest scores decide its shape. A curve with few enough points keeps them all.
select
  *,
  coalesce(tp / (tp + fn), 1) as tpr,
  coalesce(fp / (fp + tn), 1) as fpr,
  ceil($points * ((tpr + fpr + sqrt(sqrt(tpr)) + sqrt(sqrt(fpr))) / 4)) as stretch,
  case when n_points <= $points then tp + fp end as own
from sweep
