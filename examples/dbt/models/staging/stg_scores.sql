-- A row for each customer, day of scoring and model. Put your own table of predictions here.
select customer, scored_at, plan, version, risk
from {{ ref('scores') }}
where scored_at <= date '{{ var("today") }}'
