-- Cuts the m labelled cases of a part into sqrt(m) bins of equal size, without splitting a tie. A
-- case with no label joins the bin of the nearest labelled score below it.
select
  *,
  case when n_unflagged = 0 or part = 1 then n_flagged else n_unflagged end as part_size,
  reached - sum(known_cases) over () - part * n_unflagged as before,
  floor(before * floor(sqrt(part_size)) / part_size + 1e-9) as bin
from reached
