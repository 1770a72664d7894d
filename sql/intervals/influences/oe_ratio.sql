-- A case's influence on observed over expected is its outcome less what the ratio expects of it, over
-- the sum of the scores.
select
  *,
  pos_total / expected_total as mid,
  less(y::int::double, mid * probability) / expected_total as influence
from with_totals
