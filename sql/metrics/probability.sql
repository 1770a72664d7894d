-- Metrics of the scores as probabilities. avg() is weighted: the loader rewrites it as two sums.
select

-- Mean surprise at the outcome. Confident mistakes cost most. Probabilities are clipped at 2^-52.
-- range: 0..inf, better: lower, interval: log
avg(surprise(case when y then probability else 1 - probability end)) as log_loss,

-- Mean squared gap between the score and the outcome.
-- range: 0..1, better: lower, interval: log
avg(power(case when y then 1 - probability else probability end, 2)) as brier,

-- Share of the Brier score saved over always predicting the prevalence; chance is 0.
-- range: -inf..1, better: higher
1 - brier * power(pos_total + neg_total, 2) / (pos_total * neg_total) as brier_skill,

-- Gap between the mean score and the rate of positives, averaged over ten equal-width bins.
-- range: 0..1, better: lower
abs(avg(gap_in(0))) + abs(avg(gap_in(1))) + abs(avg(gap_in(2))) + abs(avg(gap_in(3)))
  + abs(avg(gap_in(4))) + abs(avg(gap_in(5))) + abs(avg(gap_in(6))) + abs(avg(gap_in(7)))
  + abs(avg(gap_in(8))) + abs(avg(gap_in(9))) as ece,

from observations
