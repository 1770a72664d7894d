-- An undefined value never passes, and nor does a check in which every group is too small.
-- Cases that were left out count towards a group's size, so that losing them is no way to skip.
select
  * replace (coalesce(n, 0) as n, coalesce(n_missing, 0) as n_missing),
  n + n_missing >= $min_n as has_cases,
  $min_positives = 0 or least(known_positives, known_negatives) >= $min_positives as has_classes,
  case
    when n_invalid > 0 or max(case when has_cases and has_classes then 1 else 0 end) over () = 0
      then 'fail'
    when not has_cases or not (has_classes or quiet) then 'skipped'
    when not coalesce(pos_total + neg_total > 0, false) or value is null then 'fail'
    when surely_met then 'pass'
    when not maybe_met then 'fail'
    else 'inconclusive'
  end as status
from requirements
