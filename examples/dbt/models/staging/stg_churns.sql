-- A row for each customer who left. `loaded_at` is when the warehouse learned of it, up to ten days
-- later. The filter only lets the example move through time, so drop it for your own table.
select customer_id, churned_at, loaded_at
from {{ ref('churns') }}
where loaded_at <= date '{{ var("today") }}'
