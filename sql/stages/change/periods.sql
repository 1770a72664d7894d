-- Puts the current period's value and bounds beside the reference's. `part` is 0, as the two share
-- no cases.
select
  max(value) filter (where is_current) as value,
  max(low) filter (where is_current) as low,
  max(high) filter (where is_current) as high,
  max(value) filter (where not is_current) as reference_value,
  max(low) filter (where not is_current) as reference_low,
  max(high) filter (where not is_current) as reference_high,
  max(lowest) as lowest,
  max(highest) as highest,
  max(slope) filter (where is_current) as slope,
  max(unexplained) filter (where is_current) as unexplained,
  0.0 as part
from each_metric
