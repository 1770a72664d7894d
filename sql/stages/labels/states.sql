-- Why each prediction has the label that it has. With no time, it has none.
select
  *,
  coalesce(mature, true) as is_kept,
  case
    when mature is null then null
    when repeats is null then absent
    when conflict = 0 then outcome
  end as label
from joined
