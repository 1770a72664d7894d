-- A case's influence on a metric of the tags' counts. `slope` is the sum of its tags' slopes, which
-- is taken before anything is squared, as one case's tags are not independent.
select
  *,
  less(slope, sum(weight * slope) over () / sum(weight) over ()) as influence
from each_case
