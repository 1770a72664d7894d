-- What gives each segment of the current rows the share that it has in the reference.
select
  *,
  before / sum(before) over () * (sum(after) over () / after) as factor
from segment_weights
