-- Takes the larger of the variances by group and by cluster, since groups may lie within clusters
-- or clusters within groups.
select
  * replace (
    case when clusters > 1 and variance is not null
      then greatest(variance, clustered(mean_pull_squares, clusters, $classic)) end as variance,
    clip(size, 0, among_labeled_freedom + 1) as size
  )
from counted
