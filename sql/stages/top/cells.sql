-- The confusion matrix under a budget, where a row at the cut may be flagged in part.
select
  total(weight * flag, y) as tp,
  total(weight * flag, not y) as fp,
  total(weight * (1 - flag), y) as fn,
  total(weight * (1 - flag), not y) as tn,
  total(square * flag, y) as tp_square,
  total(square * flag, not y) as fp_square,
  total(square * (1 - flag), y) as fn_square,
  total(square * (1 - flag), not y) as tn_square,
  total(cases * flag, y and score is not null) as tp_cases,
  total(cases * flag, not y and score is not null) as fp_cases,
  total(cases * (1 - flag), y and score is not null) as fn_cases,
  total(cases * (1 - flag), not y and score is not null) as tn_cases,
  total(square * flag * (1 - flag), y) as pos_ties,
  total(square * flag * (1 - flag), not y) as neg_ties,
  total(cost * flag, not y) as fp_cost,
  total(cost * (1 - flag), y) as fn_cost,
  -- Each flag displaces a case at the cut. These are the weight of the labelled flags, and the
  -- expected weight of the positives among all the displaced cases.
  total(weight * flag, y is not null and edge_rate is not null) as displacing,
  total(weight * flag * edge_rate, true) as displaced_pos
from budget_flags
