-- The design effect (Kish 1965): the variance with clusters over that of independent rows. The
-- adjusted method keeps it at 1 or more. If the rows show no variance, it is the cluster size, so
-- that each cluster counts as one case.
select
  *,
  case when $independent > power(1e-9 * value, 2) then clustered(pull_squares, clusters, $classic) / $independent
    else cluster_size end as observed_effect,
  case when $classic then observed_effect else with_excess(1, observed_effect, $z / equal_z) end as effect
from with_clusters
