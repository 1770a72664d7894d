-- A case's influence on a metric of the confusion matrix is the metric's slope by its cell.

-- `switch` is what flagging the case changes. `drift` is the mean slope, which is not zero for a
-- count, and is taken off to hold the population's size fixed. A case at a budget's cut is flagged
-- in part. The classic method tosses a coin for it, which adds the variance `extra`.
select
  *,
  $formula as mid,
  case when $is_priced then price - case when y then fn_price else fp_price end else 0 end as surcharge,
  case when y then by_tp when not y then by_fp + surcharge else by_uf end as if_flagged,
  case when y then by_fn + surcharge when not y then by_tn else by_uu end as if_unflagged,
  if_flagged - if_unflagged as switch,
  case when y is not null or $counts_unlabeled then mean_slope else 0 end as drift,
  flag * if_flagged + (1 - flag) * if_unflagged - drift as influence,
  case when $classic then switch * switch * flag * (1 - flag) else 0 end as extra
from slopes
