-- Cuts a curve into stretches of equal length. A curve with few enough points keeps them all.
select
  *,
  stretch_at(tp, fn, fp, tn, $points) as stretch,
  case when n_points <= $points then tp + fp end as own
from sweep
