-- Groups may lie within clusters, or clusters within groups. The larger variance is the one to trust.
select
  * replace (
    case when clusters > 1 and variance is not null
      then greatest(variance, clustered(squares, clusters)) end as variance,
    clip(size, 0, clusters) as size
  )
from counted
