-- The strongest evidence that one class lost over $max_missing of its cases, and the largest share
-- that such a class lost. The input has a row for each class.
select
  max(excess_over(known - kept, known, $max_missing)) as class_loss,
  max((known - kept) / known) filter (where excess_over(known - kept, known, $max_missing) > 9) as class_lost_share
from each_label
