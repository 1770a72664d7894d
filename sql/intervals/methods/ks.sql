-- Wilson's interval for the balanced accuracy, (1 + ks) / 2, at the threshold of the largest gap.
select
  *,
  sqrt(1 / pos_size + 1 / neg_size) as chance,
  (peak_recall * pos_size + 1) / (pos_size + 2) as r,
  (peak_fpr * neg_size + 1) / (neg_size + 2) as f,
  (1 - power(r - f, 2)) * chance * chance / 4 as usual,
  -- A peak no higher than chance would give could be anywhere, so its place says little.
  1 + clip(power(value / chance / 3, 2), 0, 1)
    * ((r * (1 - r) / pos_size + f * (1 - f) / neg_size) / usual - 1) as unevenness,
  4 / (chance * chance * unevenness * effect) as size,
  -- The largest of many noisy gaps runs high, by less as the classes lie further apart.
  sqrt(usual * unevenness * effect)
    * case when value < 0.512 * chance then 1 else 0.8 * power(chance / value, 1.0 / 3) end as bias,
  clip((1 + value - bias) / 2, 0, 1) as hits,
  clip((1 - value + bias * (1 - power(value, 3))) / 2, 0, 1) as misses,
  2 * wilson_low(hits, size, z) - 1 as lowest,
  1 - 2 * wilson_low(misses, size, z) as highest,
  clip(lowest, 0, value) as low,
  clip(highest, value, 1) as high
from spreads
