-- The rows of the sweep that hold a positive.
select
  score,
  pos,
  round(reached * (pos_total + neg_total)) - above - pos as neg,
  sum(pos) over down as tp,
  round(reached * (pos_total + neg_total)) - sum(pos) over down as fp,
  pos_total - sum(pos) over down as fn,
  neg_total - (round(reached * (pos_total + neg_total)) - sum(pos) over down) as tn
from ranks_tally
window down as (order by score desc rows between unbounded preceding and current row)
