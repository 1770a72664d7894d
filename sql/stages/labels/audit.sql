-- Counts the predictions by what became of them: labelled, given the `absent` label, or left out as
-- immature.
select
  coalesce(sum(n), 0) as n,
  coalesce(sum(labeled), 0) as labeled,
  coalesce(sum(assumed), 0) as assumed,
  coalesce(sum(immature), 0) as immature,
  coalesce(sum(repeats - 1), 0) as duplicates,
  total(1.0, is_matched) as matched,
  total(1.0, first_scored_at < last_scored_at) as rescored
from matched
