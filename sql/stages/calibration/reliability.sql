-- The mean score of each bin, beside the share of its cases that are positive.
select
  level as bin,
  min(low) as low,
  max(high) as high,
  sum(pos) + sum(neg) as n,
  sum(pos) as positives,
  sum(neg) as negatives,
  sum(pos_square) as pos_square,
  sum(neg_square) as neg_square,
  clip(sum(score_sum) / (sum(pos) + sum(neg)), 0, 1) as mean_score,
  sum(pos) / (sum(pos) + sum(neg)) as rate
from every_bin
where level is not null
group by level
