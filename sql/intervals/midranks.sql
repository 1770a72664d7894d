-- Tuned for DuckDB, unweighted: the rows below each, a tie counting half. Ranks and count(*) read
-- only a frame's ends, which is far cheaper than a sum over it.
select
  *,
  (rank() over up - 1 + count(*) over up) / 2.0 as midrank,
  count(*) over every_row as n_ranked
from classes
window
  up as (order by score),
  every_row as (order by score rows between unbounded preceding and unbounded following)
