-- The variance of a metric over all the classes. The adjusted method adds a prior for small ones.
select
  *,
  case when $clustered then clustered(pull_squares, clusters, $classic) else by_row end as by_unit,
  case when $classic then by_unit
    when $clustered then with_excess(by_row, by_unit, among_labeled_z / equal_z) + prior
    else by_row + prior end as variance
from added_up
