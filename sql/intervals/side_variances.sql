-- In estimate, a metric of the confusion matrix has one slope for all the flagged bins, and one for
-- the others.
select
  *,
  power(by_tp - by_fp, 2) * doubt_1 + power(by_fn - by_tn, 2) * doubt_0 as variance,
  (by_tp - by_fp) * pull_1 + (by_fn - by_tn) * pull_0 as shift
from slopes
