-- Adds up a figure's influences. `by_row` is its variance if the cases are independent, and `pull`
-- is how far they move it together.

-- A `step` is how far one typical case moves the figure when its flag is switched. The last two
-- columns are for a figure that is set against that of all the cases.
select
  sum(weight * influence) as pull,
  sum(square * influence * influence + coalesce(square * extra, 0)) as by_row,
  sum(pos_square * influence * influence) as pos_by_row,
  sum(square * switch * switch) as step_squares,
  sum(weight * abs(switch)) as steps,
  sum(pos * switch * switch) as pos_step_squares,
  sum(pos * abs(switch)) as pos_steps,
  -- These two are over the cases that two models flag differently.
  sum(square * power(switch * (flag - baseline_flag), 2)) as swap_squares,
  sum(weight * abs(switch * (flag - baseline_flag))) as swaps,
  sum(weight * abs(influence)) as spread,
  sum(square * influence * reference_influence) as with_reference
from influences
