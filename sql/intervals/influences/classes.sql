-- A case's influence on a metric of all the classes' counts. A wrong prediction is a miss of one
-- class and a false alarm of another, and every case is a true negative of the remaining classes.

-- The slopes are those of the case's true class, and of the class that is guessed. The true
-- negatives add the same to every case, and that goes when the mean is taken off.
select
  *,
  case when y then label_by_tp else label_by_fn + (guess_by_fp - guess_by_tn) end - label_by_tn as slope,
  label_by_tp - label_by_fn as switch,
  less(slope, sum(weight * slope) over () / sum(weight) over ()) as influence
from cells
