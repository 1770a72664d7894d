-- The row that the sweep lacks: a threshold that flags nobody.
select
  'inf'::double as score,
  0.0 as tp,
  0.0 as fp,
  pos_total as fn,
  neg_total as tn,
  0.0 as fp_cost,
  pos_total_cost as fn_cost
from confusion
where pos_total + neg_total > 0
