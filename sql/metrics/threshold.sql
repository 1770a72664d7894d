-- These metrics read one confusion matrix. Division by zero gives NULL, as the loader guards every
-- "/".

-- A metric with `label: optional` also counts the cases that have no label, except in a sweep.
-- `interval` names the metric's method, and the default is the delta method.
select

-- Positives that are flagged.
-- range: 0..inf, better: higher, interval: count
tp as tp,

-- Negatives that are flagged: false alarms.
-- range: 0..inf, better: lower, interval: count
fp as fp,

-- Positives that are not flagged: misses.
-- range: 0..inf, better: lower, interval: count
fn as fn,

-- Negatives that are not flagged.
-- range: 0..inf, better: higher, interval: count
tn as tn,

-- Cases that are flagged.
-- range: 0..inf, better: neither, interval: count, label: optional
tp + fp as flagged,

-- Share of cases that are flagged.
-- range: 0..1, better: neither, interval: wilson, label: optional
(tp + fp) / (tp + fp + fn + tn) as flagged_rate,

-- Share of cases that are positive.
-- range: 0..1, better: neither, interval: wilson
(tp + fn) / (tp + fp + fn + tn) as prevalence,

-- Share of cases called correctly. When positives are rare, flagging nobody scores well.
-- range: 0..1, better: higher, interval: wilson
(tp + tn) / (tp + fp + fn + tn) as accuracy,

-- Share of flagged cases that are positive.
-- range: 0..1, better: higher, interval: wilson, aliases: ppv consistency
tp / (tp + fp) as precision,

-- Share of positives that are flagged.
-- range: 0..1, better: higher, interval: wilson, aliases: sensitivity tpr coverage
tp / (tp + fn) as recall,

-- Share of negatives that are not flagged.
-- range: 0..1, better: higher, interval: wilson
tn / (tn + fp) as specificity,

-- Share of unflagged cases that are negative.
-- range: 0..1, better: higher, interval: wilson
tn / (tn + fn) as npv,

-- Share of negatives that are flagged.
-- range: 0..1, better: lower, interval: wilson
fp / (fp + tn) as fpr,

-- Share of positives that are missed.
-- range: 0..1, better: lower, interval: wilson
fn / (tp + fn) as fnr,

-- Share of flagged cases that are false alarms.
-- range: 0..1, better: lower, interval: wilson
fp / (tp + fp) as fdr,

-- Mean of the shares of positives and of negatives called correctly; chance is 0.5.
-- range: 0..1, better: higher
(recall + specificity) / 2 as balanced_accuracy,

-- Harmonic mean of precision and recall.
-- range: 0..1, better: higher, interval: f_score
2 * tp / (2 * tp + fp + fn) as f1,

-- F1 with recall counting beta times as much as precision.
-- range: 0..1, better: higher, interval: f_score
(1 + $beta * $beta) * tp / ((1 + $beta * $beta) * tp + $beta * $beta * fn + fp) as fbeta,

-- Correlation between the flags and the outcomes (Matthews); chance is 0.
-- range: -1..1, better: higher
(tp * tn - fp * fn) / geometric_mean((tp + fp) * (tn + fn), (tp + fn) * (tn + fp)) as mcc,

-- Agreement beyond chance (Cohen).
-- range: -1..1, better: higher
2 * (tp * tn - fp * fn) / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)) as kappa,

-- Overlap of the flagged cases and the positives.
-- range: 0..1, better: higher, interval: wilson
tp / (tp + fp + fn) as jaccard,

-- Recall minus the false positive rate (Youden's J); chance is 0.
-- range: -1..1, better: higher
recall - fpr as youden,

-- Precision minus the share of unflagged cases that are positive; chance is 0.
-- range: -1..1, better: higher
precision - fn / (tn + fn) as markedness,

-- How much a flag multiplies the odds of being positive.
-- range: 0..inf, better: higher, interval: log
recall / fpr as lr_positive,

-- How much the lack of a flag multiplies the odds of being positive.
-- range: 0..inf, better: lower, interval: log
fnr / specificity as lr_negative,

-- Odds of being positive when flagged, over the odds when not.
-- range: 0..inf, better: higher, interval: log
tp * tn / (fp * fn) as odds_ratio,

-- How many times more positives are found than by flagging as many at random; chance is 1.
-- range: 0..inf, better: higher, interval: log
recall / flagged_rate as lift,

-- True positives per case, less false alarms priced at the threshold's odds (decision curves).
-- range: -inf..1, better: higher
case
  when $lower then null
  when $threshold >= 0 and $threshold < 1 then tp - fp * $threshold / (1 - $threshold)
  when $threshold > 1 and tp + fp = 0 then 0
end / (tp + fp + fn + tn) as net_benefit,

from confusion
