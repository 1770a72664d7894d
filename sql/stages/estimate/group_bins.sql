-- Each group's cases in each bin. `doubt` is the variance of the weight of its unseen positives: from
-- the error in the bin's rate, and from the outcomes themselves. `pull` is what smoothing adds to it.
select
  side,
  part,
  bin,
  sum(summable(clip(score, -1e50, 1e50)) * (known_pos + known_neg + open)) / sum(known_pos + known_neg + open)
    as score,
  sum(known_pos) as known_pos,
  sum(known_neg) as known_neg,
  sum(open) as open,
  max(smoothed) as rate,
  max(spread) * (sum(open) / max(bin_size) * sum(open) + sum(open_square)) as doubt,
  sum(open) * (max(smoothed) - max(rate)) as pull
from rates
where known_pos + known_neg + open > 0
group by side, part, bin
