-- The confusion matrix with each score as the threshold.

-- If weights are fractions, a total minus a running sum can leave rounding error in place of zero.
-- With `upward`, fn and tn are summed from below, which avoids that for the price of a second sort.
select
  *,
  sum(pos) over down as tp,
  sum(neg) over down as fp,
  case when $upward then coalesce(sum(pos) over below, 0)
    else sum(pos) over () - sum(pos) over down end as fn,
  case when $upward then coalesce(sum(neg) over below, 0)
    else sum(neg) over () - sum(neg) over down end as tn,
  sum(neg_square) over down as fp_square,
  sum(neg_square) over () - sum(neg_square) over down as tn_square,
  sum(pos_square) over down as tp_square,
  sum(pos_square) over () - sum(pos_square) over down as fn_square,
  sum(pos_cases) over down as tp_cases,
  sum(neg_cases) over down as fp_cases,
  sum(pos_cases) over () - sum(pos_cases) over down as fn_cases,
  sum(neg_cases) over () - sum(neg_cases) over down as tn_cases,
  sum(neg_cost) over down as fp_cost,
  coalesce(sum(pos_cost) over below, 0) as fn_cost
from tally
window
  down as (order by score desc rows between unbounded preceding and current row),
  below as (order by score rows between unbounded preceding and 1 preceding)
