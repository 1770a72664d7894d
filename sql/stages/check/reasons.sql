-- Says in words why a requirement did not pass. It follows the order in which the status is found.
select
  *,
  case
    when status in ('pass', 'skipped') then null::text
    when period_fault is not null then 'There is no period to test, or none to compare it with.'
    when n_invalid > 0 then 'Some labels, weights or counts are invalid.'
    when is_safeguard then 'This safeguard is broken, so the figures cannot be trusted.'
    when n + n_missing = 0 then 'There are no cases to test.'
    when not (has_cases and has_classes) then 'Every group is smaller than min_n or min_positives.'
    when value is null then 'The figure is undefined for these cases, such as an AUC of one class.'
    when status = 'inconclusive' then 'Only a part of the interval meets the requirement.'
    when low is not null then 'No part of the interval meets the requirement.'
    else 'The value does not meet the requirement.'
  end as reason
from shown
