-- Adds the value and bounds of all the cases to each segment's row.

-- `whole_part` is for a segment that is compared with the rest of the cases. It is the segment's
-- share of the metric's denominator or, if it has none, the smaller of its shares of the two classes.
select
  * replace (max(n_invalid) over () as n_invalid),
  max(case when set_number = 0 then value end) over () as whole_value,
  max(case when set_number = 0 then low end) over () as whole_low,
  max(case when set_number = 0 then high end) over () as whole_high,
  case when $by_rest then coalesce(
    base / max(base) over (),
    least(coalesce(pos_total / max(pos_total) over (), 1), coalesce(neg_total / max(neg_total) over (), 1))
  ) else 0.0 end as whole_part
from each_metric
