-- Completes each class's confusion matrix against the rest. The subtraction can leave rounding
-- error where the true count is zero, which is dropped.

-- If a class has several rows, `$once` is true on only one of them.
select
  *,
  sum(case when $once then tp + fn end) over () as whole,
  case when whole - (tp + fn) - fp > tolerance(whole) then whole - (tp + fn) - fp else 0 end as tn,
  tp + fn as pos_total,
  fp + tn as neg_total,
  sum(case when $once then pos_total_square end) over () / whole as typical
from class_errors
