-- These macros turn an estimate and its variance into the bounds of an interval. z is the quantile
-- of the normal distribution, or of Student's t.

-- The lower bound of the Wilson score interval (Wilson 1927) for a share p of n cases, in a form
-- that rounding cannot carry below 0. The upper bound is 1 - wilson_low(1 - p, n, z).
create macro wilson_low(p, n, z) as
  p * p * n / (p * n + z * z / 2 + z * sqrt(p * (1 - p) * n + z * z / 4));

-- Wilson's bound covers too seldom when it rests on a few cases, so their share is discounted
-- first. One case counts as 0.5, two as 1.6 and so on, and six or more count in full. These
-- constants were fitted in tests/support/simulation.py.
create macro discounted(p, n) as greatest(p / 2, least(p, (11 * p - 6 / n) / 10));

-- A small sample often underestimates its variance. This shrinks the observed variance towards a
-- model's, which counts as `prior_cases` more cases. It never lowers the variance.
create macro shrunk_upwards(observed, cases, modelled, prior_cases) as
  greatest(observed, (cases * observed + prior_cases * modelled) / (cases + prior_cases));

-- How many of n cases inform the variance of a share p. They are fewer as p nears 0 or 1. This rule
-- was fitted in tests/support/simulation.py.
create macro informative_cases(p, n) as least(n - 1, 4 * n * p * (1 - p));

-- The weight of a typical case in a cell: the sum of the squared weights (w2) over the sum of the
-- weights (w). An empty cell takes that of the classes that could have filled it.
create macro typical(w, w2, class_w, class_w2) as coalesce(w2 / w, class_w2 / class_w);

-- The effective sample size (Kish 1965) of a weighted share p: how many unweighted cases would give
-- it the same variance. `inside` and `outside` are the typical weights of the cases that are in the
-- share and of those that are not.
create macro effective_size(p, whole, inside, outside) as whole / (inside * (1 - p) + outside * p);

-- The number of cases behind the share of positives, when the scores explain part of the outcomes.
-- `residual` is the sum of the squares of what they leave, and `binomial` is that sum for equal scores.
-- A few errors say little, so the ratio of the two is shrunk towards 1, as if by four more.
create macro explained_size(binomial_size, residual, binomial, typical) as
  binomial_size / coalesce(
    shrunk_upwards(residual / binomial, residual / typical / typical, 1, 4), 1
  );

-- That size, from the weight of each class and the sum of its squared weights.
create macro observed_size(residual, pos, neg, pos2, neg2) as explained_size(
  effective_size(pos / (pos + neg), pos + neg, coalesce(pos2 / pos, neg2 / neg), coalesce(neg2 / neg, pos2 / pos)),
  residual, pos2 * power(neg / (pos + neg), 2) + neg2 * power(pos / (pos + neg), 2), pos2 / pos
);

-- Half the width of the Wald interval. abs() guards against a variance that rounds to just under 0.
create macro wald_margin(variance, z) as z * sqrt(abs(variance));

-- The Wald margin for the delta method. An empty cell can make the variance vanish. That shows too
-- little data and not certainty, so the margin is then NULL.
create macro delta_margin(x, variance, z) as
  case when variance > power(1e-9 * x, 2) then wald_margin(variance, z) end;

-- Carries a margin to the log scale, where it is a factor of x, or to the logit scale, where it is
-- a factor of the odds. `slope` is x or x * (1 - x). The cap of 50 keeps exp() from overflowing.
create macro factor(margin, slope) as exp(case when margin > 50 * slope then 50 else margin / slope end);

-- The bounds of an interval on the logit scale: x with its odds divided or multiplied by `factor`.
create macro odds_low(x, factor) as x / (x + (1 - x) * factor);

create macro odds_high(x, factor) as x / (x + (1 - x) / factor);

-- The squared Bhattacharyya coefficient of two shares. For the bounds of a Wilson interval of n
-- cases, it equals n / (n + z^2).
create macro squared_affinity(low, high) as power(sqrt(abs(low * high)) + sqrt(abs((1 - low) * (1 - high))), 2);

-- The number of cases for which a Wilson interval has these bounds.
create macro implied_size(low, high, z) as z * z * squared_affinity(low, high) / (1 - squared_affinity(low, high));

-- The margin of a sum of two independent parts, with a `share` of the second's variance.
create macro joint_margin(first, second, share) as sqrt(first * first + share * second * second);

-- The lower bound of a / b, from the lower bound of a and the upper bound of b. This is the method
-- of variance estimates recovery (MOVER) for a ratio (Donner and Zou 2012). `product` is a * b, less
-- the covariance of their margins.
create macro ratio_low(a, a_low, b, b_high, product) as case
  when a_low < -1e-9 * abs(a) or b < 0 then null
  when a_low <= 1e-9 * a and b_high > 0 then 0
  else a_low * (2 * a - a_low)
    / (product + sqrt(abs(product * product - a_low * (2 * a - a_low) * b_high * (2 * b - b_high))))
end;

-- One term of the Kullback-Leibler divergence, with 0 * ln(0) taken as 0.
create macro divergence_term(p, q) as case when p > 0 and q > 0 then p * ln(p / q) when p <= 0 then 0 end;

-- The binomial deviance, or likelihood ratio statistic, of a share p of n cases against a share q.
create macro deviance(p, q, n) as 2 * n * (divergence_term(p, q) + divergence_term(1 - p, 1 - q));

-- The one-sided likelihood ratio statistic that `hits` of n cases exceed a share q, with a
-- continuity correction of half a case. It is NULL if they do not exceed it.
create macro excess_over(hits, n, q) as case
  when hits - 0.5 > q * n then case when q > 0 then deviance((hits - 0.5) / n, q, n) else 1e100 end
end;
