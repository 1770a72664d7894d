-- The decimal that is nearest to `cell`, and the one before that.
select
  *,
  floor(cell * parts / tens + 0.5) * tens / parts as nearest,
  floor(cell * parts / tens - 0.5) * tens / parts as previous
from decimal_units
