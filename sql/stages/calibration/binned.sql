-- The cases in each bin that holds any.
select
  level as score,
  sum(pos) as pos,
  sum(neg) as neg,
  sum(pos_square) as pos_square,
  sum(neg_square) as neg_square,
  sum((pos + neg) * as_probability(score)) as score_sum,
  min(score) as low,
  max(score) as high
from classes
group by level
