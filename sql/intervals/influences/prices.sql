-- The mean price of each kind of error. At these prices, cost is a formula of the four counts.
select
  *,
  coalesce(fp_cost / fp, neg_total_cost / neg_total, 0) as fp_price,
  coalesce(fn_cost / fn, pos_total_cost / pos_total, 0) as fn_price,
  fp * fp_price + fn * fn_price as priced_errors
from confusion
