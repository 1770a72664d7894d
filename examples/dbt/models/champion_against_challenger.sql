-- A customer is scored many times, so the test takes each customer as one unit.
{{ sqleval.compare(
  ref('labeled'), label='churned', score=['champion', 'challenger'], cluster='customer',
  metrics=['roc_auc', 'average_precision']
) }}
