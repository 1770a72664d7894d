-- Each class's share of a ranking metric's mean, and what the mean gains per case of that class.

-- The input has a row for each class. That may be one case's copy for the class.
select
  *,
  case when value is not null then case when $weighted then pos_total else 1.0 end end as class_size,
  class_size / sum(class_size) over () as class_share,
  sum(class_size * value) over () / sum(class_size) over () as class_mean,
  (value - class_mean) / sum(class_size) over () as class_gain
from each_class
