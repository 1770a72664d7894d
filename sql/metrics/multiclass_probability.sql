-- These metrics cover all the classes at once, and read a row for each observation. `probability`
-- is the one that the model gave to the true class.

-- Where overflow is an error, a row that is left out has a probability of 0, and so needs a guard.
select

-- Mean surprise at the true class.
-- range: 0..inf, better: lower
weighted_avg(log_loss_of(case when score is not null then probability end), weight) as log_loss,

-- Mean squared gap summed over the classes; halved for two, where it is the binary Brier score.
-- range: 0..2, better: lower
weighted_avg(squared_gaps, weight) / case when $classes = 2 then 2 else 1 end as brier,

-- Share of cases whose true class is among the k highest scores. Ties share the last places.
-- range: 0..1, better: higher
weighted_avg(clip(($k - classes_above) / classes_tied, 0, 1), weight) as top_k_accuracy,

from standings
