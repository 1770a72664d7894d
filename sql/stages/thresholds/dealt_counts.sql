-- A row's part in each fold, if it stands for many cases. Its own fold gets the square root of their
-- number, and the rest go round evenly. The folds then differ as much as random ones would.
select
  *,
  floor(sqrt(cases)) as surplus,
  (step = own_fold)::int * surplus
    + floor((cases - surplus + modulo(step + floor(drawn / $folds), $folds)) / $folds) as dealt_cases
from with_steps
