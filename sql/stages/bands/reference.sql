-- The size of the reference. Several periods can make it up, and `portion` counts each band once.
select
  *,
  sum(n_if_reference) over () as reference_total,
  sum(case when is_reference then squares else 0 end) over () as reference_squares,
  reference_n / reference_total as reference_share,
  n_if_reference / reference_n as portion
from pooled
