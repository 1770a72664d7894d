-- A score is positive if its customer left within 30 days of it. Scores of the last 30 days are left
-- out, as their windows are still open.
{{ sqleval.join_labels(
  ref('paired'), ref('stg_churns'), on={'customer': 'customer_id'}, label='1 as churned', absent=0,
  time='scored_at', outcome_time='churned_at', within='30d', as_of=var('today')
) }}
