-- Tests whether a group's metrics can be trusted at all. `safeguard` names the first rule that the
-- group breaks, and `broken` is that rule's number.

-- Rules 1 to 3 are about the periods, 4 to 7 about cases lost from the tested period, 8 to 10 about
-- cases lost from the reference, 11 and 12 about a class that has all but vanished, and 13 about the
-- losses of one of many classes. A `known` count includes the cases that have a label but were left out.
select
  *,
  -- A loss is beyond chance if its likelihood ratio statistic exceeds this. 9 is three standard
  -- errors, squared, and the logarithm is roughly Bonferroni's correction for the number of groups.
  9 + 2 * ln(sum(1.0) over ()) as beyond_chance,
  n_missing / (n + n_missing) as missing_share,
  known_positives - n_positive as lost_positives,
  known_negatives - (n - n_positive) as lost_negatives,
  reference_known_positives - reference_n_positive as reference_lost_positives,
  reference_known_negatives - (reference_n - reference_n_positive) as reference_lost_negatives,
  pos_total / (pos_total + neg_total) as prevalence,
  (pos_total + neg_total) / n as mean_weight,
  -- If the reference is too small, its changes are skipped, so its losses do not matter.
  $needs_reference and reference_n + reference_n_missing >= $min_n as uses_reference,
  case
    when period_fault is not null then 1
    when $max_age is not null and not coalesce(age <= $max_age + tolerance($max_age), false) then 2
    -- One row with a wrong year would make any feed look fresh. A day allows for time zones.
    when $max_age is not null and least_age < -1 then 3
    when $max_missing >= 1 then null
    when missing_share > $max_missing + tolerance($max_missing) then 4
    when excess_over(lost_positives, known_positives, $max_missing) > beyond_chance then 5
    when excess_over(lost_negatives, known_negatives, $max_missing) > beyond_chance then 6
    when $needs_flags and excess_over(uf / mean_weight, (tp + fp + uf) / mean_weight, $max_missing)
      > beyond_chance then 7
    when uses_reference and reference_n_missing / (reference_n + reference_n_missing)
      > $max_missing + tolerance($max_missing) then 8
    when uses_reference
      and excess_over(reference_lost_positives, reference_known_positives, $max_missing) > beyond_chance
      then 9
    when uses_reference
      and excess_over(reference_lost_negatives, reference_known_negatives, $max_missing) > beyond_chance
      then 10
    -- If a case with no outcome counts as negative, a broken feed of labels leaves no NULL behind.
    -- So this tests whether a class's cases are split between the periods in proportion to their
    -- sizes.
    when prevalence < reference_prevalence / 5 and excess_over(
      reference_n_positive, reference_n_positive + n_positive, reference_n / (reference_n + n)
    ) > beyond_chance then 11
    when 1 - prevalence < (1 - reference_prevalence) / 5 and excess_over(
      reference_n - reference_n_positive,
      reference_n - reference_n_positive + (n - n_positive),
      reference_n / (reference_n + n)
    ) > beyond_chance then 12
    when class_loss > beyond_chance then 13
  end as broken,
  case
    when broken = 1 then period_fault
    when broken = 2 then 'age <= ' || $max_age_text
    when broken = 3 then 'no period is in the future'
    when broken = 4 then 'missing <= ' || $max_missing_text
    when broken = 5 then 'missing positives <= ' || $max_missing_text
    when broken = 6 then 'missing negatives <= ' || $max_missing_text
    when broken = 7 then 'missing labels among the flagged <= ' || $max_missing_text
    when broken = 8 then 'missing in the reference <= ' || $max_missing_text
    when broken = 9 then 'missing positives in the reference <= ' || $max_missing_text
    when broken = 10 then 'missing negatives in the reference <= ' || $max_missing_text
    when broken = 11 then 'share of positives >= a fifth of the reference share'
    when broken = 12 then 'share of negatives >= a fifth of the reference share'
    when broken = 13 then 'missing in each class <= ' || $max_missing_text
    else null::text
  end as safeguard,
  case
    when broken = 2 then age
    when broken = 3 then least_age
    when broken = 4 then missing_share
    when broken = 5 then lost_positives / known_positives
    when broken = 6 then lost_negatives / known_negatives
    when broken = 7 then uf / (tp + fp + uf)
    when broken = 8 then reference_n_missing / (reference_n + reference_n_missing)
    when broken = 9 then reference_lost_positives / reference_known_positives
    when broken = 10 then reference_lost_negatives / reference_known_negatives
    when broken = 11 then prevalence
    when broken = 12 then 1 - prevalence
    when broken = 13 then class_lost_share
  end as safeguard_value,
  case when broken = 11 then reference_prevalence when broken = 12 then 1 - reference_prevalence end
    as safeguard_reference
from each_group
