-- The Wilson interval for the AUC, as a share of as many cases as DeLong's variance implies.

-- Each variance here is divided by share * (1 - share), which makes it 1 over a sample size. In a
-- small sample, DeLong's variance (`observed`) is shrunk towards `modelled`, which is that of
-- Hanley and McNeil (1982) as Newcombe (2006) modified it. The model's weight of 4 cases, and the
-- term 1 / fewer^2, were fitted in tests/support/simulation.py. `effect` is the design effect.
-- The `unseen` weight of sizes.sql varies as one case of the share would.
select
  *,
  (value - $lowest) / (1 - $lowest) as share,
  coalesce(variance / ((value - $lowest) * (1 - value)), 0) + unseen_variance(unseen, 1, pos_total) as observed,
  -- Newcombe's variance, plus a term for a class so small that it could lie at the two extremes.
  (1 + ((pos_size + neg_size) / 2 - 1) * ((1 - share) / (2 - share) + share / (1 + share)))
    / (pos_size * neg_size) + 1 / power(fewer, 2) as modelled,
  informative_cases(share, fewer) as cases,
  1 / shrunk_upwards(observed, cases, modelled, 4) / effect as size,
  $lowest + (1 - $lowest) * wilson_low(share, size, z) as low,
  1 - (1 - $lowest) * wilson_low(1 - share, size, z) as high
from spreads
