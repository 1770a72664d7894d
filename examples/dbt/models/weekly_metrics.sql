{{ sqleval.evaluate(
  ref('predictions'), label='outcome', score='risk',
  by=[sqleval.every('day', 'week'), 'region'], totals=true, metrics=['roc_auc', 'recall']
) }}
