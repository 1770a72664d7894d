-- The rows of the sweep that a cut falls in or beside, to be sorted in among the cuts.
select
  score,
  tp,
  tp - pos as tp_before,
  tp + fp as reached,
  tp + fp - pos - neg as before,
  tp + fp as past,
  tp + fp as short,
  (tp + fp) + (fn + tn) as swept,
  0 as is_cut
from sweep
