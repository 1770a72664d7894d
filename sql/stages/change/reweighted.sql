-- A segment that the reference lacks has no weight.
select * replace (weight * factor as weight, square * factor * factor as square)
from factors
where factor > 0
