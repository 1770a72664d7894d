-- A case's influence on the mean score is as on any mean, but a case with no label counts too.
select
  *,
  expected_total / scored_total as mid,
  less(probability, mid) / scored_total as influence
from with_totals
