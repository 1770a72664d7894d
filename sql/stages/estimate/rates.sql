-- Each bin's rate of positives, and how unsure that is.

-- `smoothed` adds one positive and one negative to each part, spread over its bins, since a few
-- labels often show no positive. `spread` is the variance of one case's outcome.
select
  *,
  sum(known_pos) over () / sum(known_pos + known_neg) over () as rate,
  sum(known_pos + known_neg) over () / sum(known_square) over () * sum(known_pos + known_neg) over ()
    as bin_size,
  (rate * part_size + 1) / (part_size + 2) as smoothed,
  clip(coalesce(unbiased(smoothed * (1 - smoothed), bin_size), 0.25), 0, 0.5) as spread
from rate_bins
