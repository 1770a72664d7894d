-- What it would cost to cut at a half, to flag everyone, and to flag nobody.
select
  n_missing,
  pos_total,
  neg_total,
  case when not $lower and are_probabilities(score_low, score_high) then fp_cost + fn_cost end
    as cost_at_half,
  neg_total_cost as cost_flag_all,
  pos_total_cost as cost_flag_none
from confusion
