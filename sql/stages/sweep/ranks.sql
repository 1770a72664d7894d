-- Tuned for DuckDB, unweighted: one sort and no tally. Both functions are needed for ties.
select y, score, rank() over down - 1 as above, cume_dist() over down as reached
from observations
where score is not null
window down as (order by score desc)
