-- A small class often shows no variance by luck, so the adjusted method adds a `prior`. It is a part
-- of the squared step by which one case can move the mean over the classes.

-- The parts, an eighth and a half, are tuned in tests/support/simulation.py. `cases` is the size of
-- the classes that most of the variance comes from (Welch and Satterthwaite), for a paired test.
select
  coalesce(sum(power((1 - $lowest) * class_share * (pos_total_square / pos_total / pos_total), 2)), 0)
    / case when $is_auc then 8 else 2 end as prior,
  greatest(2, coalesce(
    power(sum(power(class_share, 2) * (pos_total_square / pos_total / pos_total)), 2)
      / sum(power(class_share, 4) * power(pos_total_square / pos_total / pos_total, 3)),
    2
  )) as cases
from class_shares
