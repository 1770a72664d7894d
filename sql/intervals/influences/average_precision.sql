-- A case's influence on the average precision is how it moves the precision of the positives at or
-- below its score. A positive also adds its own precision to their mean.
select
  *,
  case when y then level_pos_influence - mean_precision else -level_neg_influence end
    / pos_total as influence,
  mean_precision as mid
from with_totals
