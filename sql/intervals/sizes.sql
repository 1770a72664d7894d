-- Each class's effective sample size (Kish), and the typical weight of the cases in each cell.

-- `whole` is the weight of both classes, `lightest` the least weight of a case, and `fewer` the
-- smaller class's effective size. A typical weight is the sum of the squared weights over the sum of
-- the weights. `unseen` is how much more than that a positive may weigh. The classic method gives an empty cell that of its class.
select
  * replace (case when $weighted then lightest else 1.0 end as lightest),
  pos_total + neg_total as whole,
  pos_total_square + neg_total_square as whole_square,
  case when $weighted then whole / whole_square * whole else whole end as whole_size,
  case when $weighted then pos_total_square / pos_total else 1.0 end as pos_typical,
  case when $weighted then neg_total_square / neg_total else 1.0 end as neg_typical,
  pos_total / pos_typical as pos_size,
  neg_total / neg_typical as neg_size,
  least(coalesce(pos_size, 0), coalesce(neg_size, 0)) as fewer,
  -- If the weights go by the score, as in an audit, a positive that the sample lacks may weigh what a
  -- typical negative does. If they go by the class, the lightest case of each shows by how much less.
  case when $weighted and not $classic
    then coalesce(clip(neg_typical * clip(pos_lightest / neg_lightest, 0, 1) - pos_typical, 0, 'inf'::double), 0)
    else 0 end as unseen,
  tp_square / tp as tp_seen,
  fp_square / fp as fp_seen,
  fn_square / fn as fn_seen,
  tn_square / tn as tn_seen,
  case when $weighted then coalesce(
    case when $classic then tp_seen else likely_weight(tp, tp_seen, fn_seen, fp_seen, tn_seen) end, pos_typical, lightest
  ) else 1.0 end as tp_likely,
  case when $weighted then coalesce(
    case when $classic then fp_seen else likely_weight(fp, fp_seen, tn_seen, tp_seen, fn_seen) end, neg_typical, lightest
  ) else 1.0 end as fp_likely,
  case when $weighted then coalesce(
    case when $classic then fn_seen else likely_weight(fn, fn_seen, tp_seen, tn_seen, fp_seen) end, pos_typical, lightest
  ) else 1.0 end as fn_likely,
  case when $weighted then coalesce(
    case when $classic then tn_seen else likely_weight(tn, tn_seen, fp_seen, fn_seen, tp_seen) end, neg_typical, lightest
  ) else 1.0 end as tn_likely,
  case when $weighted and not $classic then tp_likely * for_leverage(tp_seen / tp - 1 / tp_cases, $z)
    else tp_likely end as tp_typical,
  case when $weighted and not $classic then fp_likely * for_leverage(fp_seen / fp - 1 / fp_cases, $z)
    else fp_likely end as fp_typical,
  case when $weighted and not $classic then fn_likely * for_leverage(fn_seen / fn - 1 / fn_cases, $z)
    else fn_likely end as fn_typical,
  case when $weighted and not $classic then tn_likely * for_leverage(tn_seen / tn - 1 / tn_cases, $z)
    else tn_likely end as tn_typical,
  case when $weighted then coalesce(uf_square / uf, lightest, 1.0) else 1.0 end as uf_typical,
  case when $weighted then coalesce(uu_square / uu, lightest, 1.0) else 1.0 end as uu_typical
from metrics
