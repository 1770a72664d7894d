-- Each case's residual under the line $intercept + $slope * x, and the variance of its outcome.

-- Both probabilities come from the odds of the less likely class, so that neither rounds to 0.
select
  *,
  $intercept + $slope * x as line,
  exp(-clip(abs(line), 0, 200)) as odds,
  case when line > 0 then 1.0 else odds end / (1 + odds) as if_positive,
  case when line > 0 then odds else 1.0 end / (1 + odds) as if_negative,
  pos * if_negative - neg * if_positive as residual,
  (pos + neg) * if_positive * if_negative as information,
  -- Weights are not repeats, so with them the variance is the sandwich estimator's (White 1980).
  case when $weighted then pos_square * if_negative * if_negative + neg_square * if_positive * if_positive
    else information end as scatter
from amounts
