-- A case that a budget flags in part lies in two cells, with a part of its weight in each. This
-- gives each cell the square of its own part. `pos_ties` and `neg_ties` hold their products.

-- The classic method draws such a case by lot, and so puts it whole into one cell or the other.
select * replace (
  case when $classic then tp_square else tp_square - pos_ties end as tp_square,
  case when $classic then fn_square else fn_square - pos_ties end as fn_square,
  case when $classic then fp_square else fp_square - neg_ties end as fp_square,
  case when $classic then tn_square else tn_square - neg_ties end as tn_square,
  case when $classic then 0 else pos_ties end as pos_ties,
  case when $classic then 0 else neg_ties end as neg_ties
)
from metrics
