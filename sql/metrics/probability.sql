-- These metrics read the scores as probabilities, from a row for each observation. A metric that is
-- a weighted_avg() gets an interval and a paired test with no more code.
select

-- Mean surprise at the outcome. Confident mistakes cost most. Probabilities are clipped at 2^-52.
-- range: 0..inf, better: lower, interval: log
weighted_avg(log_loss_of(case when y then probability else 1 - probability end), weight) as log_loss,

-- Mean squared gap between the score and the outcome.
-- range: 0..1, better: lower, interval: log
weighted_avg(power(case when y then 1 - probability else probability end, 2), weight) as brier,

sum(pos) as pos_weight,

sum(neg) as neg_weight,

-- Share of the Brier score saved over always predicting the prevalence; chance is 0.
-- range: -inf..1, better: higher
1 - brier * power(pos_weight + neg_weight, 2) / (pos_weight * neg_weight) as brier_skill,

-- Gap between the mean score and the rate of positives, averaged over ten equal-width bins.
-- range: 0..1, better: lower, interval: ece
binned_residuals(weight, tenth, y, probability) / (pos_weight + neg_weight) as ece,

sum(weight * probability) as expected_weight,

-- Positives over the sum of the scores: observed over expected. Calibrated scores give 1.
-- range: 0..inf, better: neither, interval: observed
pos_weight / expected_weight as oe_ratio,

sum(weight * any_probability(score, unlabeled_score)) as any_scores,

sum(weight) filter (where coalesce(score, unlabeled_score) is not null) as any_weight,

min(unlabeled_score) as unlabeled_low,

max(unlabeled_score) as unlabeled_high,

-- Mean score, which is the prevalence that the scores predict.
-- range: 0..1, better: neither, interval: scores, label: optional
case when are_probabilities(unlabeled_low, unlabeled_high) then any_scores / any_weight end
  as mean_score,

from classes
