-- Each class against the rest. The subtraction can leave dust where the true count is zero.
select
  *,
  sum(tp + fn) over () as whole,
  case when whole - (tp + fn) - fp > slack(whole) then whole - (tp + fn) - fp else 0 end as tn,
  tp + fn as pos_total,
  fp + tn as neg_total
from class_errors
