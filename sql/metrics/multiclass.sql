-- These metrics cover all the classes at once. They read a row for each class, which holds its
-- counts against the rest.
select

-- Share of cases called correctly.
-- range: 0..1, better: higher
sum(tp) / sum(tp + fn) as accuracy,

-- Mean recall of the classes that occur.
-- range: 0..1, better: higher
sum(tp / (tp + fn)) / sum(1.0) filter (where tp + fn > 0) as balanced_accuracy,

-- Correlation between the predicted and the true classes (Gorodkin); chance is 0.
-- range: -1..1, better: higher
(sum(tp) * sum(tp + fn) - sum((tp + fp) * (tp + fn))) / geometric_mean(
  sum((tp + fp) * (tn + fn)), sum((tp + fn) * (tn + fp))
) as mcc,

-- Agreement beyond chance (Cohen).
-- range: -1..1, better: higher
(sum(tp) * sum(tp + fn) - sum((tp + fp) * (tp + fn)))
  / (power(sum(tp + fn), 2) - sum((tp + fp) * (tp + fn))) as kappa,

-- AUC averaged over pairs of classes (Hand and Till). A class's mean AUC against each other class
-- is its AUC against the rest once every class has the same total weight.
-- range: 0..1, better: higher, interval: none
case when $weighted
  then (sum(balanced_auc * (tp + fn)) + sum(rest_auc * (fp + tn)) / (sum(1.0) filter (where tp + fn > 0) - 1))
    / (2 * sum(tp + fn))
  else sum(balanced_auc) / sum(1.0) filter (where balanced_auc is not null)
end as roc_auc_ovo,

from class_counts
