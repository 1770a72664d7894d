-- The weight of each class at each distinct score, or in each bucket of scores.
select
  level as score,
  sum(pos) as pos,
  sum(neg) as neg,
  sum(pos_square) as pos_square,
  sum(neg_square) as neg_square,
  sum(pos_cases) as pos_cases,
  sum(neg_cases) as neg_cases,
  sum(pos_cost) as pos_cost,
  sum(neg_cost) as neg_cost,
  sum(tied) as tied,
  sum(tied_square) as tied_square
from classes
group by level
