-- The counts at which slopes are taken: with one more case in each cell (Agresti and Caffo 2000).

-- The classic method, and the unlabelled cells uf and uu, keep their counts.
select
  *,
  case when $classic then tp else smoothed(tp, tp_likely, pos_total, fn_likely) end as tp_mid,
  case when $classic then fp else smoothed(fp, fp_likely, neg_total, tn_likely) end as fp_mid,
  case when $classic then fn else smoothed(fn, fn_likely, pos_total, tp_likely) end as fn_mid,
  case when $classic then tn else smoothed(tn, tn_likely, neg_total, fp_likely) end as tn_mid,
  uf as uf_mid,
  uu as uu_mid
from sizes
