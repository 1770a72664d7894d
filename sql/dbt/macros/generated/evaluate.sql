{# Generated from sql/ by `make generate`. #}

{% macro evaluate_result(q) -%}
SELECT {{ sqleval.group_columns(q, ['n', 'positives', 'n_missing', 'clusters', 'n_invalid']) }}
  CAST(n AS {{ q.bigint }}) AS n,
  CAST(n_positive AS {{ q.bigint }}) AS positives,
  CAST(n_missing AS {{ q.bigint }}) AS n_missing,
  {%- if 'cluster' in q.wanted %}
  CAST(clusters AS {{ q.bigint }}) AS clusters,
  {%- endif %}
  {{ sqleval.metric_columns(q) }}
  CAST(n_invalid AS {{ q.bigint }}) AS n_invalid
FROM sqleval_estimates
{{ sqleval.order_by('sqleval_estimates', q.group_keys, []) }}
{%- endmacro %}
