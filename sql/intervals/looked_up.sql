-- The same placements from each row's level of the sweep, with no sort of their own.
select
  *,
  case
    when y then (level_tn + level_neg / 2) / (level_fp + level_tn)
    else (level_fn + case when score = level then level_pos / 2 else level_pos end) / (level_tp + level_fn)
  end as placement
from with_levels
