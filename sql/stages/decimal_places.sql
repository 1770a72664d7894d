-- The decimal places that give `cell` $digits significant digits: of itself or, between a half and
-- one, of its distance from one. NULL where powers of ten would not be exact.
select
  *,
  case
    when abs(cell) > 0.5 and abs(cell) < 1 - 1e-11
      then $digits - 1 - floor(ln(1 - abs(cell)) / 2.302585092994046)
    when (abs(cell) > 1e-11 and abs(cell) <= 0.5) or (abs(cell) >= 1 and abs(cell) < 1e15)
      then $digits - 1 - floor(ln(abs(cell)) / 2.302585092994046)
  end as places
from cells
