-- Whether a rule is sufficient or necessary for the outcome, and what its test needs.

-- Fisher's exact test counts the cases, whatever they weigh. So with weights, `statistic` also asks
-- whether the rule flags a larger share of the positives' weight than of the negatives'.
select
  *,
  fp_cases = 0 as sufficient,
  fn_cases = 0 and tp_cases > 0 as necessary,
  tp / (tp + fn) as pos_share,
  fp / (fp + tn) as neg_share,
  case when $weighted then (pos_share - neg_share) / sqrt(
    (pos_square * power(1 - pos_share, 2) + fn_square * power(pos_share, 2)) / power(tp + fn, 2)
    + (neg_square * power(1 - neg_share, 2) + tn_square * power(neg_share, 2)) / power(fp + tn, 2)
  ) end as statistic
from rule_counts
