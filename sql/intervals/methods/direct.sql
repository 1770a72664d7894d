-- The variance of a figure that has no closed form. The adjusted method allows for a small class,
-- and for the leverage of its heavy cases.
select
  *,
  by_row * case when $classic then 1
    else for_leverage(1 / fewer, $z) / power(1 - coalesce(clip(1 / fewer - 1 / least(n_positive, n - n_positive), 0, 0.75), 0), 2)
  end as variance
from added_up
