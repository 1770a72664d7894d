-- Bins of equal weight. A tie goes whole to the bin in which it starts.
select *, clip(floor((fn + tn) * $bins / (tp + fp + fn + tn) + 1e-9), 0, $bins - 1) as level
from sweep
