-- The weight of the cases of each kind that a metric may divide by, and their squared weights.
select
  sum(pos) as pos_total,
  sum(neg) as neg_total,
  sum(pos_square) as pos_total_square,
  sum(neg_square) as neg_total_square,
  total(weight * flag, y is not null) as flagged_total,
  total(square * flag * flag, y is not null) as flagged_total_square,
  total(weight * (1 - flag), y is not null) as unflagged_total,
  total(square * (1 - flag) * (1 - flag), y is not null) as unflagged_total_square,
  sum(weight) as scored_total,
  sum(square) as scored_total_square,
  -- McNemar's test of two models' accuracy counts the cases that they call differently.
  total(square * abs(flag - baseline_flag), y is not null) as discordant
from influences
