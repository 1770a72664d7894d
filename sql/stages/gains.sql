-- The counts down to each cut, and the band between it and the cut before.
select
  *,
  clip(reached - tp, 0.0, neg_total) as fp,
  clip(pos_total - tp, 0.0, pos_total) as fn,
  clip(neg_total - (reached - tp), 0.0, neg_total) as tn,
  reached - coalesce(max(reached) over earlier, 0.0) as n,
  tp - coalesce(max(tp) over earlier, 0.0) as positives,
  coalesce(min(next_high) over earlier, highest) as high
from gains_cuts
window earlier as (order by reached, step rows between unbounded preceding and 1 preceding)
