-- A large cluster draws the estimate towards itself, which hides its own influence. The adjusted
-- method divides by 1 less the leverage, as the jackknife does (MacKinnon and White 1985).

-- The bound of 0.75 on the leverage is that of Fay and Graubard (2001).
select
  *,
  case when $classic then pull else pull / (1 - clip($leverage, 0, 0.75)) end as whole_pull,
  whole_pull * whole_pull as pull_squares
from leverages
