-- One step of Newton's method, and the variances of the line's slope and of its value at x = $origin.

-- Around `centre`, the value and the slope have independent information.
select
  *,
  h1 / h0 as centre,
  h2 - h1 * centre as spread,
  (g1 - centre * g0) / spread as slope_step,
  g0 / h0 - centre * slope_step as intercept_step,
  (s2 - 2 * centre * s1 + centre * centre * s0) / spread / spread as slope_variance,
  s0 / h0 / h0 + 2 * ($origin - centre) * (s1 - centre * s0) / h0 / spread
    + power($origin - centre, 2) * slope_variance as intercept_variance,
  -- This is about how far the step moves the log odds of a typical case.
  sqrt(power(g0 / h0, 2) + slope_step * slope_step * abs(spread) / h0) as step_size
from likelihood
