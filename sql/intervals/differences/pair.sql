-- A case's influence on the difference between two models is the difference of its influences.

-- `extra` holds two more parts of the variance by row. The classic method tosses one coin for both
-- models. And a count's population is fixed only as far as its cases were certain to be sampled,
-- which the lightest are taken to be.
select
  * replace (
    less(influence, reference_influence) as influence,
    (switch + reference_switch) / 2 as switch,
    extra + reference_extra + coalesce(
      (drift - reference_drift) * (2 * (influence - reference_influence)
        + (drift - reference_drift) * (1 - lightest * weight / square))
      - case when $classic
        then 2 * switch * reference_switch * (least(flag, baseline_flag) - flag * baseline_flag) else 0 end,
      0
    ) as extra
  )
from influences
