-- A case's influence on a mean is its distance from that mean, over the weight of all the cases.
select
  *,
  less(each, mean_of_each) / labeled_total as influence,
  mean_of_each as mid
from with_totals
