-- The totals that the threshold which flags nobody needs.
select sum(pos) as pos_total, sum(neg) as neg_total, sum(pos_cost) as pos_total_cost
from tally
