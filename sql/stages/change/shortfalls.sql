-- Which segments are shown, and in what order. A rate of which neither end is better, such as the
-- share flagged, follows the clear shortfalls in the other metrics.
select
  *,
  $is_segment and $size < $min_n as is_small,
  $is_segment and ($size >= $min_n or n_invalid > 0) as is_kept,
  round(1e6 * case
    when better = 'lower' then -statistic
    when better = 'neither' and statistic < -3 then -3 - 1 / (1 - 3 / statistic) / 100
    else statistic
  end) as shortfall
from contrast
