-- Puts the tested period beside its reference. The reference's value is the mean of its periods'
-- values, because pooling their rows would read a shift in all the scores as a weak model.
select
  max(value) filter (where is_current) as value,
  max(low) filter (where is_current) as low,
  max(high) filter (where is_current) as high,
  -- `cases` counts the cases behind the value. For flagged_rate, they need not have a label.
  sum(cases * value) filter (where is_reference)
    / sum(cases) filter (where is_reference and value is not null) as reference_value,
  sum(cases) filter (where is_reference and value is not null)
    * sum(cases) filter (where is_reference and high - low is not null) as margin_divisor,
  sum(power(cases * (value - low), 2)) filter (where is_reference) as squares_below,
  sum(power(cases * (high - value), 2)) filter (where is_reference) as squares_above,
  coalesce(max(slope) filter (where is_current), 0) as slope,
  coalesce(max(unexplained) filter (where is_current), 1) as unexplained,
  -- A row with no period may belong to the tested one, so it is missing there.
  total(n, is_current) as n,
  total(n_missing, is_current) + total(n + n_missing, period_key is null) as n_missing,
  total(n_positive, is_current) as n_positive,
  total(known_positives, is_current or period_key is null) as known_positives,
  total(known_negatives, is_current or period_key is null) as known_negatives,
  total(n, is_reference) as reference_n,
  total(n_missing, is_reference) as reference_n_missing,
  total(n_positive, is_reference) as reference_n_positive,
  total(known_positives, is_reference) as reference_known_positives,
  total(known_negatives, is_reference) as reference_known_negatives,
  sum(pos_total) filter (where is_reference) / sum(pos_total + neg_total) filter (where is_reference)
    as reference_prevalence,
  max(period_fault) as period_fault
from each_rule
