-- Counts each model's rows, the keys that a model scores twice, and the rows that the first lacks.
select
  total(firsts, true) as firsts,
  total(others, true) as others,
  total(1.0, has_key and (firsts > 1 or others > 1)) as repeated,
  total(others, firsts = 0 or not has_key) as unpaired
from keyed
