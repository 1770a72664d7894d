-- Gives each requirement its status. An undefined value never passes, and nor does a requirement
-- for which every group is too small. Cases that were left out count towards a group's size, so
-- that losing cases cannot get a group skipped.
select
  * replace (coalesce(n, 0) as n, coalesce(n_missing, 0) as n_missing),
  coalesce(n + n_missing, 0) >= $min_n
    and (not is_change or coalesce(reference_n + reference_n_missing, 0) >= $min_n) as has_cases,
  coalesce(least(known_positives, coalesce(known_negatives, known_positives)), 0) >= $min_positives
    and (not is_change
      or coalesce(least(reference_known_positives, reference_known_negatives), 0) >= $min_positives)
    as has_classes,
  case
    when n_invalid > 0 then 'fail'
    when is_safeguard then case when has_cases or broken <= 3 then 'fail' else 'skipped' end
    when max(case when has_cases and has_classes then 1 else 0 end) over () = 0 then 'fail'
    when not (has_cases and has_classes) then 'skipped'
    when not coalesce(pos_total + neg_total > 0, false) or value is null then 'fail'
    when all_meet then 'pass'
    when not maybe_met then 'fail'
    else 'inconclusive'
  end as status
from requirements
