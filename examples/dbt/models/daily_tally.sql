-- A day is tallied when its window closes, and again whenever a churn in that window is loaded late.
-- `loaded_through` remembers how far the churns had been read.
{% if target.type == 'spark' %}
  {{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by='scored_at') }}
{% else %}
  {{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='scored_at') }}
{% endif %}

{% set last_day, last_load = run_query('select max(scored_at), max(loaded_through) from ' ~ this)[0]
  if is_incremental() else [none, none] %}

{% set is_new_or_changed %}
  scored_at > date '{{ last_day }}' or scored_at in (
    select scores.scored_at
    from {{ ref('labeled') }} as scores
    join {{ ref('stg_churns') }} as churns on churns.customer_id = scores.customer
    where churns.loaded_at >= date '{{ last_load }}'
      and churns.churned_at between scores.scored_at and scores.scored_at + interval '30' day
  )
{% endset %}

select tally.*, (select max(loaded_at) from {{ ref('stg_churns') }}) as loaded_through
from (
{{ sqleval.tally(
  ref('labeled'), label='churned', score='champion', by=['scored_at', 'plan'], approximate=true,
  where=is_new_or_changed if last_day and last_load else none
) }}
) as tally
