-- The weight of the cases that hold each tag, of those that do not, and of a typical case.
select
  *,
  tp + fn as pos_total,
  fp + tn as neg_total,
  (overall_pos_total_square + overall_neg_total_square) / (tp + fn + fp + tn) as typical
from each_tag
