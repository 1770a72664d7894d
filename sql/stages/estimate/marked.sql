-- Marks the labelled cases as if they were the positives, so that each case can be given the nearest
-- labelled score at or below its own. What a case really is and weighs moves to other columns.
select * replace (
  score is not null as y,
  coalesce(score, unlabeled_score, 0.0) as score,
  1.0 as weight
),
  y as known_outcome,
  weight as own_weight,
  coalesce(score, unlabeled_score) is not null as is_scored,
  coalesce(flagged::int::double, unlabeled_flag, 0) as side
from flags
