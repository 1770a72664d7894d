-- Gives each prediction its label: its outcome, or `absent` if it has none in its window. The label
-- is NULL if the outcomes conflict, or if the prediction's time is missing.
select
  *,
  coalesce(mature, true) as is_kept,
  repeats is not null and in_window as is_used,
  case
    when mature is null then null
    when not is_used then absent
    when conflict = 0 then outcome
  end as label
from joined
