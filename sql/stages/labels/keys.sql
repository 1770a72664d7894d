-- Counts the predictions that each outcome is joined to. One more row holds all the other
-- predictions.
select
  sum(1.0) as n,
  total(1.0, is_kept and label is not null and repeats is not null) as labeled,
  total(1.0, is_kept and label is not null and repeats is null) as assumed,
  total(1.0, not is_kept) as immature,
  max(repeats) as repeats,
  min(scored_at) as first_scored_at,
  max(scored_at) as last_scored_at
from states
