-- A case's influence on a mean is its distance from that mean, over the weight of all the cases.
select
  *,
  less(each, sum_of_each / (pos_total + neg_total)) / (pos_total + neg_total) as influence,
  sum_of_each / (pos_total + neg_total) as mid
from with_totals
