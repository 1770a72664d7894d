-- A case's influence on the AUC is the share of the other class that it is on the right side of,
-- less the AUC, over the weight of its own class (DeLong, DeLong and Clarke-Pearson 1988).
select
  *,
  (1 - $lowest) * case when y then less(placement, placements / pos_total) / pos_total
    else less(1 - placement, placements / pos_total) / neg_total end as influence,
  $lowest + (1 - $lowest) * placements / pos_total as mid
from with_totals
