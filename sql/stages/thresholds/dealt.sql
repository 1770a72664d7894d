-- Deals each row to one of $folds folds, by a hash of its `place` in its class. The first rows of the
-- two classes are dealt in turn from opposite ends, so that no fold is left without a case.
select
  *,
  modulo(2 * place + coalesce(y::int, 0), 33554393.0) as seed,
  scrambled(seed) as once,
  scrambled(once) as twice,
  scrambled(twice) as drawn,
  case
    when place > $folds then modulo(drawn, $folds)
    when y then place - 1
    else $folds - place
  end as own_fold
from places
