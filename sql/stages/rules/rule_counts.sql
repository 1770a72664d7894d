-- Takes each segment as a model that flags its cases. The segments of one set hold all the cases
-- between them, so the rest of the set is what a rule leaves unflagged.
select
  *,
  pos as tp,
  neg as fp,
  less(sum(pos) over (), pos) as fn,
  less(sum(neg) over (), neg) as tn,
  pos_cases as tp_cases,
  neg_cases as fp_cases,
  sum(pos_cases) over () - pos_cases as fn_cases,
  sum(neg_cases) over () - neg_cases as tn_cases,
  less(sum(pos_square) over (), pos_square) as fn_square,
  less(sum(neg_square) over (), neg_square) as tn_square
from segments
where pos_cases + neg_cases > 0
