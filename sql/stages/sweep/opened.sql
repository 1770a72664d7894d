-- Only the ranges that a cut touches need their own scores. Any other stands as its lowest.
select * replace (case when is_touched then score else range_low end as level)
from ranges
