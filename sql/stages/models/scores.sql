-- For each key, the other model's score, and the number of rows that each of the two models has.
select
  min(given) filter (where is_other) as other_score,
  total(1.0, is_first) as firsts,
  total(1.0, is_other) as others
from model_rows
where is_first or is_other
