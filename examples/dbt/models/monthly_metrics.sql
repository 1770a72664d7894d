-- Daily AUCs do not average to the month's AUC, but daily tallies add up.
{{ sqleval.evaluate(
  ref('daily_tally'), label='label', score='score', count='count',
  by=sqleval.every('scored_at', 'month'), metrics=['roc_auc', 'average_precision'], approximate=true
) }}
