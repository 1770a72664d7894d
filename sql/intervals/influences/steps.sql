-- Moves a count a little up and down, to find a formula's slope by it.

-- An empty cell is moved only up, by a part of its typical case.
select
  *,
  case when mid = 0 then $if_empty * typical else mid * 1.00001 end as up,
  mid * 0.99999 as down
from smoothed
