-- An outcome is the next one for the predictions that were made since the key's previous outcome.
select
  *,
  max(matched_at) over (order by matched_at rows between unbounded preceding and 1 preceding)
    as previous_at
from outcomes
where matched_at is not null
