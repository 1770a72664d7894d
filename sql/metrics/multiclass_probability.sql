-- These metrics cover all the classes at once, and read a row for each observation. `probability`
-- is the one that the model gave to the true class.
select

-- Mean surprise at the true class.
-- range: 0..inf, better: lower
weighted_avg(log_loss_of(probability), weight) as log_loss,

-- Mean squared gap summed over the classes; halved for two, where it is the binary Brier score.
-- range: 0..2, better: lower
weighted_avg(squared_gaps, weight) / case when $classes = 2 then 2 else 1 end as brier,

-- Share of cases whose true class is among the k highest scores. Ties share the last places.
-- range: 0..1, better: higher
weighted_avg(clip(($k - classes_above) / classes_tied, 0, 1), weight) as top_k_accuracy,

-- Gap between the highest score and the share of cases called correctly, over ten equal-width bins.
-- range: 0..1, better: lower, interval: none
binned_residuals(weight, top_tenth, y, top_probability) / sum(pos + neg) as top_label_ece,

from standings
