-- Counts each class's hits, misses and false alarms. The input holds each cell twice: under its
-- true class (side 0), and under its predicted class (side 1).
select
  code,
  total(amount, side = 0 and label = guess) as tp,
  total(amount, side = 0 and label <> guess) as fn,
  total(amount, side = 1 and label <> guess) as fp,
  total(amount_square, side = 0) as pos_total_square
from sides
group by code
