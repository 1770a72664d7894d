-- Each count a little higher and lower, for the slopes of the delta method.
select
  * replace (case when $weighted then lightest else 1.0 end as lightest),
  $z as z,
  pos_total + neg_total as whole,
  pos_total_square + neg_total_square as whole_square,
  tp * 1.00001 as tp_up, tp * 0.99999 as tp_down,
  fp * 1.00001 as fp_up, fp * 0.99999 as fp_down,
  fn * 1.00001 as fn_up, fn * 0.99999 as fn_down,
  tn * 1.00001 as tn_up, tn * 0.99999 as tn_down
from metrics
