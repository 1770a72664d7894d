-- The champion's rows, with a column of scores for each model.
{{ config(materialized='view') }}

{{ sqleval.join_models(
  ref('stg_scores'), model='version', models=['champion', 'challenger'],
  on=['customer', 'scored_at'], score='risk'
) }}
