-- A case's influence on the average precision is how it moves the precision of the positives at or
-- below its score. A positive also adds its own precision to their mean.
select
  *,
  case when y then level_pos_influence - precisions / pos_total else -level_neg_influence end
    / pos_total as influence,
  precisions / pos_total as mid
from with_totals
