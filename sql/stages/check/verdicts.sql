-- An undefined value never passes, and nor does a check in which every group is too small.
-- Cases that were left out count towards a group's size, so that losing them is no way to skip.
select
  * replace (coalesce(n, 0) as n, coalesce(n_missing, 0) as n_missing),
  case
    when n_invalid > 0 or coalesce(max(n + n_missing) over (), 0) < $min_n then 'fail'
    when n + n_missing < $min_n then 'skipped'
    when pos_total + neg_total > 0 and value is not null and met then 'pass'
    else 'fail'
  end as status
from requirements
