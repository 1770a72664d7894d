-- A band's cases in the reference, beside those of each period.
select
  *,
  case when is_reference then n else 0 end as n_if_reference,
  sum(case when is_reference then n else 0 end) over () as reference_n,
  min(least_amount) over () as first_amount
from cells
