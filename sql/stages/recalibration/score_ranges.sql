-- Tallies the scores in narrow ranges, on which a fit finds nearly its answer with no more scans.
select
  score_range,
  min(score) as low,
  max(score) as high,
  sum(pos) as pos,
  sum(neg) as neg,
  sum(pos_square) as pos_square,
  sum(neg_square) as neg_square,
  sum(weight * summable(clip(score, -1e50, 1e50))) / sum(weight) as mean
from ranged
where score is not null
group by score_range, is_end, y
