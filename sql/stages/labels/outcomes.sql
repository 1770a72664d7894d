-- Reduces the outcomes to a row for each key, or with a window for each key and time. Repeats count
-- once, and a NULL gives way to a value.
select
  min(outcome) as outcome,
  max(outcome) as other_outcome,
  sum(1.0) as repeats,
  case when min(folded) <> max(folded) then 1.0 else 0.0 end as conflict
from outcome_rows
