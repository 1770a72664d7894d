-- A cell that holds a short decimal takes its value, so that a score of 0.7 stays 0.7.
select * replace (case when snap(nearest) = cell then nearest else cell end as cell)
from decimals
