-- What the team's calls achieve and cost, by month. A needless call costs 5, and a missed churn 200.
{{ sqleval.evaluate(
  ref('labeled'), label='churned', score=['champion', 'challenger'],
  by=sqleval.every('scored_at', 'month'), top=var('calls_a_day'), per='scored_at',
  metrics=['roc_auc', 'flagged', 'precision', 'recall'], cost_fp=5, cost_fn=200
) }}
