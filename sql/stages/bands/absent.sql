-- What the reference's bands would add to the index of a period that had none of them.
select
  *,
  sum(n_if_reference) over () as reference_total,
  sum(case when is_reference then squares else 0 end) over () as reference_squares,
  reference_n / reference_total as reference_share,
  -- Several periods can make up the reference, and these portions count each band once.
  n_if_reference / reference_n as portion,
  sum(portion) over () as reference_bands,
  sum(portion * psi_term(0.0, reference_share)) over () as all_absent
from pooled
