-- The scores, the cases and the rate of positives in each step of the isotonic fit.
select
  level,
  min(signed(score, $lower)) as low,
  max(signed(score, $lower)) as high,
  sum(weight) as n,
  sum(pos) / sum(weight) as probability
from stepped
where score is not null
group by level
