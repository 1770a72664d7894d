-- Completes each class's confusion matrix against the rest. The subtraction can leave rounding
-- error where the true count is zero, which is dropped.
select
  *,
  sum(tp + fn) over () as whole,
  case when whole - (tp + fn) - fp > tolerance(whole) then whole - (tp + fn) - fp else 0 end as tn,
  tp + fn as pos_total,
  fp + tn as neg_total,
  sum(pos_total_square) over () / whole as typical
from class_errors
