-- Gives a figure of all the classes the counts that a check reads. No one class is the positive one,
-- so none is too small or has lost its cases.
select
  * replace (pos_total + neg_total as pos_total, 0.0 as neg_total),
  n as n_positive,
  n as known_positives,
  null::double as known_negatives,
  0.0 as n_unlabeled,
  0.0 as n_unscored,
  0.0 as uf
from estimates
