-- How much of each row is flagged.
select
  *,
  case when score > cut_score then 1.0 when score = cut_score then cut_share else 0.0 end as flag
from with_cuts
