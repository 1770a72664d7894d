-- What all the folds hold at a level, beside each one's part.
select
  *,
  sum(pos) over () as all_pos,
  sum(neg) over () as all_neg,
  sum(pos_cost) over () as all_pos_cost,
  sum(neg_cost) over () as all_neg_cost
from tally
