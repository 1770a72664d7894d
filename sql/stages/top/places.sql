-- Where each score stands against a budget of $count cases and a $share of them all.
select
  *,
  (tp + fp) + (fn + tn) as cases,
  least($count + $share * cases, cases) as budget,
  tp + fp - pos - neg as before,
  -- The band of cases on either side of the cut, whose rate of positives is that at the cut.
  case when $with_band then least(budget, cases - budget) / 4 else 0 end as band
from sweep
