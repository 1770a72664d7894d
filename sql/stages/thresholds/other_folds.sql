-- What the other folds hold at a level that this one has, and what they all hold.
select
  *,
  sum(pos) over () as all_pos,
  sum(neg) over () as all_neg,
  sum(pos_cost) over () as all_pos_cost,
  sum(neg_cost) over () as all_neg_cost,
  others(pos, all_pos) as other_pos,
  others(neg, all_neg) as other_neg,
  others(pos_cost, all_pos_cost) as other_pos_cost,
  others(neg_cost, all_neg_cost) as other_neg_cost
from tally
