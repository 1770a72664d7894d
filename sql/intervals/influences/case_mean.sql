-- A case's influence on a mean over the cases that have a value. One that has none has no influence.
select
  *,
  sum(case when each is not null then weight end) over () as defined,
  coalesce(less(each, sum(weight * each) over () / defined) / defined, 0) as influence
from each_case
