-- Cuts the m labelled cases of a part into m^(2/3) bins of equal size, without splitting a tie. A
-- case with no label joins the bin of the nearest labelled score below it.

-- Wider bins flatten the rate at the ends, where shifted inputs may put many cases. Narrow ones do
-- little harm, as their errors cancel in each metric.
select
  *,
  case when n_unflagged = 0 or part = 1 then n_flagged else n_unflagged end as part_size,
  reached - sum(known_cases) over () - part * n_unflagged as before,
  floor(before * floor(power(part_size, 0.667)) / part_size + 1e-9) as bin
from reached
