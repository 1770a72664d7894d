-- Only the ranges that a cut touches need their own scores. Any other stands as one score.
select * replace (case when is_touched then score else range_score end as level)
from ranges
