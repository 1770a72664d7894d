-- The checks test this view, on which nothing depends. A failing test on `labeled` itself would make
-- `dbt build` skip the monitoring models, just when they are needed.
{{ config(materialized='view') }}

select * from {{ ref('labeled') }}
