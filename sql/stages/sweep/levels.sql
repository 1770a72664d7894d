-- Marks the negatives that tie with their bucket's positives.
select
  *,
  case when score = bucket then neg else 0 end as tied,
  case when score = bucket then neg_square else 0 end as tied_square
from buckets
