-- The weight of the cases that both models flag, that only one does, and that neither does.

-- A budget flags the cases that tie at its cut in part. Both models draw the same lots for those, so
-- two equal scores flag the same cases.
select
  total(weight * least(flag, baseline_flag), score is not null) as by_both,
  total(weight * (baseline_flag - least(flag, baseline_flag)), score is not null) as by_first,
  total(weight * (flag - least(flag, baseline_flag)), score is not null) as by_second,
  total(weight * (1 - greatest(flag, baseline_flag)), score is not null) as by_neither,
  total(pos * least(flag, baseline_flag), score is not null) as pos_by_both,
  total(pos * (baseline_flag - least(flag, baseline_flag)), score is not null) as pos_by_first,
  total(pos * (flag - least(flag, baseline_flag)), score is not null) as pos_by_second,
  total(pos * (1 - greatest(flag, baseline_flag)), score is not null) as pos_by_neither
from flag_shares
