-- How far a metric of the tags' counts moves for a case, through the cell that one of its tags is in.
select
  *,
  case when y and flagged then by_tp when y then by_fn when flagged then by_fp else by_tn end as slope
from with_by_tag
