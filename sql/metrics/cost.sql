-- This metric reads the totals of a call that gives cost_fp and cost_fn.
select

-- What the false alarms and the misses cost.
-- range: 0..inf, better: lower, interval: log
fp_cost + fn_cost as cost,

from confusion
