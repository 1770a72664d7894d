-- Tallies the cases. A cell holds one labelled score, or the cases with no label that lie between two
-- labelled scores and in one narrow range. `open` is the weight of the cases that have no label.
select
  side,
  case when min(score) = max(score) then min(score) else min(score) / 2 + max(score) / 2 end as score,
  total(own_weight, y and known_outcome) as known_pos,
  total(own_weight, y and not known_outcome) as known_neg,
  total(square, y) as known_square,
  total(cases, y) as known_cases,
  total(own_weight, is_scored and not y) as open,
  total(square, is_scored and not y) as open_square,
  total(cases, known_outcome is not null) as labeled_cases,
  total(cases, is_scored and not y) as open_cases
from ranged
group by side, level, score_range, is_tied
