-- Makes an observation of each cluster's portion of a group. A portion is no case, so it has no
-- variance of its own.
select *, true as y, portion * part as weight, 0.0 as square
from with_influences
where portion * mean_influence is not null
