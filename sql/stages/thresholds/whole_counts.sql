-- A constraint on a count is for all the folds, so a training set's counts are scaled up to them.
select
  *,
  whole_total / (tp + fp + fn + tn) as scale,
  tp * scale as whole_tp,
  fp * scale as whole_fp,
  fn * scale as whole_fn,
  tn * scale as whole_tn
from counts
