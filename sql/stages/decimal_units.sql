-- The last decimal place is worth tens / parts. Both are whole, so one division rounds exactly.
select
  *,
  floor(power(10.0, clip(places, 0.0, 15.0)) + 0.5) as parts,
  floor(power(10.0, clip(-places, 0.0, 15.0)) + 0.5) as tens
from decimal_places
