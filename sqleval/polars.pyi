# Generated from sql/metrics/ by `make generate`.
from sqleval.api.evaluating import evaluate as evaluate
from sqleval.api.expressions import MetricFunction
from sqleval.api.expressions import metric as metric

tp: MetricFunction
fp: MetricFunction
fn: MetricFunction
tn: MetricFunction
flagged: MetricFunction
flagged_rate: MetricFunction
prevalence: MetricFunction
accuracy: MetricFunction
precision: MetricFunction
ppv: MetricFunction
consistency: MetricFunction
recall: MetricFunction
sensitivity: MetricFunction
tpr: MetricFunction
coverage: MetricFunction
specificity: MetricFunction
npv: MetricFunction
fpr: MetricFunction
fnr: MetricFunction
fdr: MetricFunction
balanced_accuracy: MetricFunction
f1: MetricFunction
fbeta: MetricFunction
mcc: MetricFunction
kappa: MetricFunction
jaccard: MetricFunction
youden: MetricFunction
markedness: MetricFunction
lr_positive: MetricFunction
lr_negative: MetricFunction
odds_ratio: MetricFunction
lift: MetricFunction
net_benefit: MetricFunction
roc_auc: MetricFunction
gini: MetricFunction
average_precision: MetricFunction
ks: MetricFunction
partial_auc: MetricFunction
roc_auc_error: MetricFunction
log_loss: MetricFunction
brier: MetricFunction
brier_skill: MetricFunction
ece: MetricFunction
oe_ratio: MetricFunction
mean_score: MetricFunction
