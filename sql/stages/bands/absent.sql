-- What the reference's bands would add to the index of a period that had none of them.
select
  *,
  sum(portion) over () as reference_bands,
  sum(portion * psi_term(0.0, reference_share)) over () as all_absent
from reference
