-- One tag's confusion matrix, from whether each case holds the tag and is flagged for it.
select
  total(weight, y is not null and held and flagged) as tp,
  total(weight, y is not null and not held and flagged) as fp,
  total(weight, y is not null and held and not flagged) as fn,
  total(weight, y is not null and not held and not flagged) as tn,
  total(square, y is not null and held) as pos_total_square
from classes
