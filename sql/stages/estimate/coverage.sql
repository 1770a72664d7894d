-- Each group's cases, and the weight of those whose scores lie beyond all the labelled ones. Of m
-- labelled cases' span, 2 / (m + 1) of any other cases lie outside by chance.
select
  total(labeled_cases + open_cases, is_positive) as n_scored,
  total(labeled_cases, is_positive) as n_labeled,
  total(open, is_positive and rate is null) as without_rate,
  total(weight, side = 1) as flagged_whole,
  total(weight, side = 0) as unflagged_whole,
  total(open, is_positive and is_beyond and side = 1) as flagged_beyond,
  total(open, is_positive and is_beyond and side = 0) as unflagged_beyond,
  total(open * 2 / (part_size + 1), is_positive and side = 1) as flagged_by_chance,
  total(open * 2 / (part_size + 1), is_positive and side = 0) as unflagged_by_chance,
  -- How many more positives its labelled cases hold than the rates expect, and the variance of that.
  total(known_pos - rate * (known_pos + known_neg), is_positive) as surprise,
  total(known_square * spread, is_positive) as surprise_variance
from expected
