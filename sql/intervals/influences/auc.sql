-- A case's influence on the AUC is the share of the other class that it is on the right side of,
-- less the AUC, over the weight of its own class (DeLong, DeLong and Clarke-Pearson 1988).
select
  *,
  (1 - $lowest) * less(case when y then placement else 1 - placement end, mean_placement)
    / case when y then pos_total else neg_total end as influence,
  $lowest + (1 - $lowest) * mean_placement as mid
from with_totals
