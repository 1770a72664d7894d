-- The gradient of the log likelihood, its information matrix, and the variance of the gradient.
select
  sum(residual) as g0,
  sum(residual * x) as g1,
  sum(information) as h0,
  sum(information * x) as h1,
  sum(information * x * x) as h2,
  sum(scatter) as s0,
  sum(scatter * x) as s1,
  sum(scatter * x * x) as s2
from fitted
