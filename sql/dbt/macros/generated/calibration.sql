{# Generated from sql/ by `make generate`. #}

{% macro calibration_uniform(q) -%}
sqleval_rows AS (
  SELECT {{ sqleval.leading(q.group_keys) }} float32, letters, invalid, cases, weight, y, score, other, pos, neg
    {%- if 'ci' in q.wanted %},
    pos_square, neg_square
    {%- endif %}
  FROM sqleval_cases
),
sqleval_levels AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    score,
    CASE WHEN FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
          WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
          ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
        * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
      - CAST(score < CASE WHEN {{ q.lower }}
          THEN -CASE WHEN float32 THEN CAST(CAST(CASE WHEN {{ q.lower }}
                THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }})
                - FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
                ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0
                THEN 0 WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5) END
                / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}),
                0) AS REAL) AS {{ q.double }}) ELSE CASE WHEN {{ q.lower }}
              THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }})
              - FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
              ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5) END
            / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}), 0) END
          ELSE CASE WHEN float32 THEN CAST(CAST(CASE WHEN {{ q.lower }}
                THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }})
                - FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
                ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0
                THEN 0 WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5) END
                / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}),
                0) AS REAL) AS {{ q.double }}) ELSE CASE WHEN {{ q.lower }}
              THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }})
              - FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
              ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5) END
            / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}), 0) END END AS INT) < 0 THEN 0
      WHEN FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
          WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
          ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
        * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
      - CAST(score < CASE WHEN {{ q.lower }}
          THEN -CASE WHEN float32 THEN CAST(CAST(CASE WHEN {{ q.lower }}
                THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }})
                - FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
                ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0
                THEN 0 WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5) END
                / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}),
                0) AS REAL) AS {{ q.double }}) ELSE CASE WHEN {{ q.lower }}
              THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }})
              - FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
              ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5) END
            / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}), 0) END
          ELSE CASE WHEN float32 THEN CAST(CAST(CASE WHEN {{ q.lower }}
                THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }})
                - FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
                ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0
                THEN 0 WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5) END
                / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}),
                0) AS REAL) AS {{ q.double }}) ELSE CASE WHEN {{ q.lower }}
              THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }})
              - FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
              ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5) END
            / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}), 0) END END AS INT)
      > {{ q.size }} + 1 - CAST(1 AS {{ q.double }}) - 1
      THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }}) - 1
      ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
          WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
          ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
        * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
      - CAST(score < CASE WHEN {{ q.lower }}
          THEN -CASE WHEN float32 THEN CAST(CAST(CASE WHEN {{ q.lower }}
                THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }})
                - FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
                ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0
                THEN 0 WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5) END
                / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}),
                0) AS REAL) AS {{ q.double }}) ELSE CASE WHEN {{ q.lower }}
              THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }})
              - FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
              ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5) END
            / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}), 0) END
          ELSE CASE WHEN float32 THEN CAST(CAST(CASE WHEN {{ q.lower }}
                THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }})
                - FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
                ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0
                THEN 0 WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5) END
                / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}),
                0) AS REAL) AS {{ q.double }}) ELSE CASE WHEN {{ q.lower }}
              THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }})
              - FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5)
              ELSE FLOOR(CASE WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END < 0 THEN 0
                WHEN CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END > 1 THEN 1
                ELSE CASE WHEN {{ q.lower }} THEN score + 1 ELSE score END END
                * ({{ q.size }} + 1 - CAST(1 AS {{ q.double }})) + 0.5) END
            / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}), 0) END END AS INT) END AS level,
    pos, neg
    {%- if 'ci' in q.wanted %},
    pos_square, neg_square
    {%- endif %}
  FROM sqleval_rows
),
-- The cases in each bin that holds any.
sqleval_binned AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    level AS score, SUM(pos) AS pos, SUM(neg) AS neg,
    SUM((pos + neg)
      * {{ sqleval.tame("CASE WHEN score < 0 THEN 0 WHEN score > 1 THEN 1 ELSE score END") }}) AS score_sum
    {%- if 'ci' in q.wanted %},
    SUM(pos_square) AS pos_square, SUM(neg_square) AS neg_square
    {%- endif %}
  FROM sqleval_levels
  {{ sqleval.group_by(q.group_keys + ['level']) }}
),
sqleval_levels_2 AS (
  SELECT {{ sqleval.leading(q.group_keys) }} pos, neg, score_sum, score AS level
    {%- if 'ci' in q.wanted %},
    pos_square, neg_square
    {%- endif %}
  FROM sqleval_binned
),
sqleval_groups AS (
  SELECT {{ sqleval.leading(q.group_keys) }} COUNT(*) AS n_rows
  FROM sqleval_binned
  {{ sqleval.group_by(q.group_keys) }}
),
sqleval_steps AS (
  {{ sqleval.steps(q.size) }}
),
sqleval_with_steps AS (
  SELECT {{ sqleval.leading(q.group_keys) }} step
  FROM sqleval_groups
  CROSS JOIN sqleval_steps
),
sqleval_empty_levels AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    CAST(step AS {{ q.double }}) AS level, CAST(0 AS {{ q.double }}) AS pos,
    CAST(0 AS {{ q.double }}) AS neg
  FROM sqleval_with_steps
),
sqleval_stacked AS (
  SELECT {{ sqleval.leading(q.group_keys) }} pos, neg, score_sum, level
    {%- if 'ci' in q.wanted %},
    pos_square, neg_square
    {%- endif %}
  FROM sqleval_levels_2
  UNION ALL
  SELECT {{ sqleval.leading(q.group_keys) }} pos, neg, NULL AS score_sum, level
    {%- if 'ci' in q.wanted %},
    NULL AS pos_square, NULL AS neg_square
    {%- endif %}
  FROM sqleval_empty_levels
),
-- The mean score of each bin, beside the share of its cases that are positive.
sqleval_reliability AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    level AS bin, SUM(pos) + SUM(neg) AS n, SUM(pos) AS positives,
    CASE WHEN SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0) < 0 THEN 0
      WHEN SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0) > 1 THEN 1
      ELSE SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0) END AS mean_score,
    SUM(pos) / NULLIF(SUM(pos) + SUM(neg), 0) AS rate
    {%- if 'ci' in q.wanted %},
    SUM(neg) AS negatives, SUM(pos_square) AS pos_square, SUM(neg_square) AS neg_square
    {%- endif %}
  FROM sqleval_stacked
  WHERE level IS NOT NULL
  {{ sqleval.group_by(q.group_keys + ['level']) }}
),
sqleval_edges AS (
  SELECT *,
    CASE WHEN {{ q.lower }} THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }}) - bin ELSE bin END
      / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}), 0) AS low,
    CASE WHEN {{ q.lower }} THEN {{ q.size }} + 1 - CAST(1 AS {{ q.double }}) - (bin + 1)
      ELSE bin + 1 END / NULLIF({{ q.size }} + 1 - CAST(1 AS {{ q.double }}), 0) AS high
  FROM sqleval_reliability
),
-- Wilson's interval for each bin's rate. A class that no bin holds borrows the other's weight.
sqleval_calibration AS (
  SELECT {{ sqleval.leading(q.group_keys) }} bin, low, high, n, positives, mean_score, rate
    {%- if 'ci' in q.wanted %},
    COALESCE(pos_square / NULLIF(positives, 0),
      SUM(pos_square) OVER ({{ sqleval.partition_by(q.group_keys) }})
      / NULLIF(SUM(positives) OVER ({{ sqleval.partition_by(q.group_keys) }}), 0)) AS pos_weight,
    COALESCE(neg_square / NULLIF(negatives, 0),
      SUM(neg_square) OVER ({{ sqleval.partition_by(q.group_keys) }})
      / NULLIF(SUM(negatives) OVER ({{ sqleval.partition_by(q.group_keys) }}), 0)) AS neg_weight
    {%- endif %}
  FROM sqleval_edges
),
sqleval_calibration_2 AS (
  SELECT {{ sqleval.leading(q.group_keys) }} bin, low, high, n, positives, mean_score, rate
    {%- if 'ci' in q.wanted %},
    n / NULLIF(COALESCE(pos_weight, neg_weight) * (1 - rate)
      + COALESCE(neg_weight, pos_weight) * rate, 0) AS size
    {%- endif %}
  FROM sqleval_calibration
),
sqleval_calibration_3 AS (
  SELECT *
    {%- if 'ci' in q.wanted %},
    rate * size + {{ q.z }} * {{ q.z }} / 2
      + {{ q.z }} * SQRT(rate * (1 - rate) * size + {{ q.z }} * {{ q.z }} / 4) AS reach
    {%- endif %}
  FROM sqleval_calibration_2
),
sqleval_calibration_4 AS (
  SELECT {{ sqleval.leading(q.group_keys) }} bin, low, high, n, positives, mean_score, rate
    {%- if 'ci' in q.wanted %},
    rate * rate * size / NULLIF(reach, 0) AS rate_low,
    reach / NULLIF(GREATEST(reach, size + {{ q.z }} * {{ q.z }} / 2 + {{ q.z }} * {{ q.z }} / 2),
      0) AS rate_high
    {%- endif %}
  FROM sqleval_calibration_3
),
sqleval_valid AS (
  SELECT *, CAST(0 AS {{ q.double }}) AS n_invalid
  FROM sqleval_calibration_4
),
sqleval_improbable AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    letters,
    invalid OR NOT COALESCE(score >= -0.0001 AND score <= 1.0001, TRUE) AS invalid,
    cases, weight, y, other
  FROM sqleval_rows
),
-- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
sqleval_confusion AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    COALESCE(SUM(CASE WHEN y THEN weight END), 0) AS pos_total,
    COALESCE(SUM(CASE WHEN NOT y THEN weight END), 0) AS neg_total,
    COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
    COALESCE(SUM(CASE WHEN invalid THEN CAST(1 AS {{ q.double }}) END), 0) AS n_refused,
    COALESCE(SUM(CASE WHEN other IS NOT NULL THEN CAST(1 AS {{ q.double }}) END), 0) AS n_other,
    MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
    MAX(letters) AS letters_high
  FROM sqleval_improbable
  {{ sqleval.group_by(q.group_keys) }}
),
-- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
sqleval_audit AS (
  SELECT *,
    n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
      THEN GREATEST(n_other, 1) WHEN {{ q.weighted }} AND pos_total + neg_total > 0
      AND pos_total + neg_total < 1e-100 THEN n ELSE 0 END AS n_invalid
  FROM sqleval_confusion
),
sqleval_invalid_groups AS (
  SELECT *
  FROM sqleval_audit
  WHERE n_invalid > 0
),
sqleval_stacked_2 AS (
  SELECT {{ sqleval.leading(q.group_keys) }} bin, low, high, n, positives, mean_score, rate, n_invalid
    {%- if 'ci' in q.wanted %},
    rate_low, rate_high
    {%- endif %}
  FROM sqleval_valid
  UNION ALL
  SELECT {{ sqleval.leading(q.group_keys) }}
    NULL AS bin, NULL AS low, NULL AS high, NULL AS n, NULL AS positives, NULL AS mean_score,
    NULL AS rate, n_invalid
    {%- if 'ci' in q.wanted %},
    NULL AS rate_low, NULL AS rate_high
    {%- endif %}
  FROM sqleval_invalid_groups
),
-- An invalid group keeps only the row that says so.
sqleval_worst AS (
  SELECT *,
    MAX(n_invalid) OVER ({{ sqleval.partition_by(q.group_keys) }}) AS most_invalid
  FROM sqleval_stacked_2
),
sqleval_kept AS (
  SELECT {{ sqleval.leading(q.group_keys) }} bin, low, high, n, positives, mean_score, rate, n_invalid
    {%- if 'ci' in q.wanted %},
    rate_low, rate_high
    {%- endif %}
  FROM sqleval_worst
  WHERE n_invalid = most_invalid
)
SELECT {{ sqleval.group_columns(q, ['bin', 'low', 'high', 'n', 'positives', 'mean_score', 'rate', 'rate_low', 'rate_high', 'n_invalid']) }}
  CAST(bin AS BIGINT) AS bin,
  low,
  high,
  CAST(n AS {{ q.count_type }}) AS n,
  CAST(positives AS {{ q.count_type }}) AS positives,
  mean_score,
  rate,
  {%- if 'ci' in q.wanted %}
  rate_low,
  {%- endif %}
  {%- if 'ci' in q.wanted %}
  rate_high,
  {%- endif %}
  CAST(n_invalid AS BIGINT) AS n_invalid
FROM sqleval_kept
{{ sqleval.order_by('sqleval_kept', q.group_keys, ['bin ASC']) }}
{%- endmacro %}

{% macro calibration_quantile(q) -%}
{%- if q.is_cluster -%} {{ sqleval.calibration_quantile_in_ranges(q) }} {%- else -%}
sqleval_rows AS (
  SELECT {{ sqleval.leading(q.group_keys) }} letters, missing, invalid, cases, weight, y, score, other, level, pos, neg
    {%- if 'ci' in q.wanted %},
    pos_square, neg_square
    {%- endif %}
  FROM sqleval_cases
),
sqleval_scored AS (
  SELECT {{ sqleval.leading(q.group_keys) }} level, pos, neg
    {%- if 'ci' in q.wanted %},
    pos_square, neg_square
    {%- endif %}
  FROM sqleval_rows
  WHERE score IS NOT NULL
),
-- The weight of each class at each distinct score, or in each bucket of scores.
sqleval_tally AS (
  SELECT {{ sqleval.leading(q.group_keys) }} level AS score, SUM(pos) AS pos, SUM(neg) AS neg
    {%- if 'ci' in q.wanted %},
    SUM(pos_square) AS pos_square, SUM(neg_square) AS neg_square
    {%- endif %}
  FROM sqleval_scored
  {{ sqleval.group_by(q.group_keys + ['level']) }}
),
-- The confusion matrix with each score as the threshold.
sqleval_sweep AS (
  SELECT *,
    SUM(pos) OVER ({{ sqleval.partition_by(q.group_keys) }} ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
    SUM(neg) OVER ({{ sqleval.partition_by(q.group_keys) }} ORDER BY score DESC
      ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
    CASE WHEN {{ q.weighted }} THEN COALESCE(SUM(pos)
        OVER ({{ sqleval.partition_by(q.group_keys) }} ORDER BY score ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
      ELSE SUM(pos) OVER ({{ sqleval.partition_by(q.group_keys) }}) - SUM(pos)
      OVER ({{ sqleval.partition_by(q.group_keys) }} ORDER BY score DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) END AS fn,
    CASE WHEN {{ q.weighted }} THEN COALESCE(SUM(neg)
        OVER ({{ sqleval.partition_by(q.group_keys) }} ORDER BY score ASC
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
      ELSE SUM(neg) OVER ({{ sqleval.partition_by(q.group_keys) }}) - SUM(neg)
      OVER ({{ sqleval.partition_by(q.group_keys) }} ORDER BY score DESC
        ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) END AS tn
  FROM sqleval_tally
),
-- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
sqleval_confusion AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    COALESCE(SUM(CASE WHEN y THEN weight END), 0) AS pos_total,
    COALESCE(SUM(CASE WHEN NOT y THEN weight END), 0) AS neg_total,
    COALESCE(SUM(CASE WHEN missing AND NOT invalid THEN cases END), 0) AS n_missing
  FROM sqleval_rows
  {{ sqleval.group_by(q.group_keys) }}
),
-- Stands in the sweep for a group whose cases were all left out, so that it does not vanish.
sqleval_unscored AS (
  SELECT
    *, CAST(NULL AS {{ q.double }}) AS score, CAST(0 AS {{ q.double }}) AS pos,
    CAST(0 AS {{ q.double }}) AS neg, CAST(0 AS {{ q.double }}) AS tp,
    CAST(0 AS {{ q.double }}) AS fp, CAST(0 AS {{ q.double }}) AS fn,
    CAST(0 AS {{ q.double }}) AS tn
  FROM sqleval_confusion
  WHERE n_missing > 0 AND pos_total + neg_total = 0
),
sqleval_stacked AS (
  SELECT {{ sqleval.leading(q.group_keys) }} score, pos, neg, tp, fp, fn, tn
    {%- if 'ci' in q.wanted %},
    pos_square, neg_square
    {%- endif %}
  FROM sqleval_sweep
  UNION ALL
  SELECT {{ sqleval.leading(q.group_keys) }} score, pos, neg, tp, fp, fn, tn
    {%- if 'ci' in q.wanted %},
    NULL AS pos_square, NULL AS neg_square
    {%- endif %}
  FROM sqleval_unscored
),
-- Bins of equal weight. A tie goes whole to the bin in which it starts.
sqleval_quantiles AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    score, pos, neg,
    CASE WHEN FLOOR((fn + tn) * {{ q.size }} / NULLIF(tp + fp + fn + tn, 0) + 1e-09) < 0 THEN 0
      WHEN FLOOR((fn + tn) * {{ q.size }} / NULLIF(tp + fp + fn + tn, 0) + 1e-09) > {{ q.size }} - 1
      THEN {{ q.size }} - 1 ELSE FLOOR((fn + tn) * {{ q.size }} / NULLIF(tp + fp + fn + tn, 0)
        + 1e-09) END AS level
    {%- if 'ci' in q.wanted %},
    pos_square, neg_square
    {%- endif %}
  FROM sqleval_stacked
),
-- The cases in each bin that holds any.
sqleval_binned AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    level AS score, SUM(pos) AS pos, SUM(neg) AS neg,
    SUM((pos + neg)
      * {{ sqleval.tame("CASE WHEN score < 0 THEN 0 WHEN score > 1 THEN 1 ELSE score END") }}) AS score_sum,
    CASE WHEN MIN(score) < 0 THEN 0 WHEN MIN(score) > 1 THEN 1 ELSE MIN(score) END AS low,
    CASE WHEN MAX(score) < 0 THEN 0 WHEN MAX(score) > 1 THEN 1 ELSE MAX(score) END AS high
    {%- if 'ci' in q.wanted %},
    SUM(pos_square) AS pos_square, SUM(neg_square) AS neg_square
    {%- endif %}
  FROM sqleval_quantiles
  {{ sqleval.group_by(q.group_keys + ['level']) }}
),
sqleval_levels AS (
  SELECT {{ sqleval.leading(q.group_keys) }} pos, neg, score_sum, low, high, score AS level
    {%- if 'ci' in q.wanted %},
    pos_square, neg_square
    {%- endif %}
  FROM sqleval_binned
),
sqleval_groups AS (
  SELECT {{ sqleval.leading(q.group_keys) }} COUNT(*) AS n_rows
  FROM sqleval_binned
  {{ sqleval.group_by(q.group_keys) }}
),
sqleval_steps AS (
  {{ sqleval.steps(q.size) }}
),
sqleval_with_steps AS (
  SELECT {{ sqleval.leading(q.group_keys) }} step
  FROM sqleval_groups
  CROSS JOIN sqleval_steps
),
sqleval_empty_levels AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    CAST(step AS {{ q.double }}) AS level, CAST(0 AS {{ q.double }}) AS pos,
    CAST(0 AS {{ q.double }}) AS neg
  FROM sqleval_with_steps
),
sqleval_stacked_2 AS (
  SELECT {{ sqleval.leading(q.group_keys) }} pos, neg, score_sum, low, high, level
    {%- if 'ci' in q.wanted %},
    pos_square, neg_square
    {%- endif %}
  FROM sqleval_levels
  UNION ALL
  SELECT {{ sqleval.leading(q.group_keys) }} pos, neg, NULL AS score_sum, NULL AS low, NULL AS high, level
    {%- if 'ci' in q.wanted %},
    NULL AS pos_square, NULL AS neg_square
    {%- endif %}
  FROM sqleval_empty_levels
),
-- The mean score of each bin, beside the share of its cases that are positive.
sqleval_reliability AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    level AS bin, MIN(low) AS low, MAX(high) AS high, SUM(pos) + SUM(neg) AS n,
    SUM(pos) AS positives,
    CASE WHEN SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0) < 0 THEN 0
      WHEN SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0) > 1 THEN 1
      ELSE SUM(score_sum) / NULLIF(SUM(pos) + SUM(neg), 0) END AS mean_score,
    SUM(pos) / NULLIF(SUM(pos) + SUM(neg), 0) AS rate
    {%- if 'ci' in q.wanted %},
    SUM(neg) AS negatives, SUM(pos_square) AS pos_square, SUM(neg_square) AS neg_square
    {%- endif %}
  FROM sqleval_stacked_2
  WHERE level IS NOT NULL
  {{ sqleval.group_by(q.group_keys + ['level']) }}
),
-- Wilson's interval for each bin's rate. A class that no bin holds borrows the other's weight.
sqleval_calibration AS (
  SELECT {{ sqleval.leading(q.group_keys) }} bin, low, high, n, positives, mean_score, rate
    {%- if 'ci' in q.wanted %},
    COALESCE(pos_square / NULLIF(positives, 0),
      SUM(pos_square) OVER ({{ sqleval.partition_by(q.group_keys) }})
      / NULLIF(SUM(positives) OVER ({{ sqleval.partition_by(q.group_keys) }}), 0)) AS pos_weight,
    COALESCE(neg_square / NULLIF(negatives, 0),
      SUM(neg_square) OVER ({{ sqleval.partition_by(q.group_keys) }})
      / NULLIF(SUM(negatives) OVER ({{ sqleval.partition_by(q.group_keys) }}), 0)) AS neg_weight
    {%- endif %}
  FROM sqleval_reliability
),
sqleval_calibration_2 AS (
  SELECT {{ sqleval.leading(q.group_keys) }} bin, low, high, n, positives, mean_score, rate
    {%- if 'ci' in q.wanted %},
    n / NULLIF(COALESCE(pos_weight, neg_weight) * (1 - rate)
      + COALESCE(neg_weight, pos_weight) * rate, 0) AS size
    {%- endif %}
  FROM sqleval_calibration
),
sqleval_calibration_3 AS (
  SELECT *
    {%- if 'ci' in q.wanted %},
    rate * size + {{ q.z }} * {{ q.z }} / 2
      + {{ q.z }} * SQRT(rate * (1 - rate) * size + {{ q.z }} * {{ q.z }} / 4) AS reach
    {%- endif %}
  FROM sqleval_calibration_2
),
sqleval_calibration_4 AS (
  SELECT {{ sqleval.leading(q.group_keys) }} bin, low, high, n, positives, mean_score, rate
    {%- if 'ci' in q.wanted %},
    rate * rate * size / NULLIF(reach, 0) AS rate_low,
    reach / NULLIF(GREATEST(reach, size + {{ q.z }} * {{ q.z }} / 2 + {{ q.z }} * {{ q.z }} / 2),
      0) AS rate_high
    {%- endif %}
  FROM sqleval_calibration_3
),
sqleval_valid AS (
  SELECT *, CAST(0 AS {{ q.double }}) AS n_invalid
  FROM sqleval_calibration_4
),
sqleval_improbable AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    letters,
    invalid OR NOT COALESCE(score >= -0.0001 AND score <= 1.0001, TRUE) AS invalid,
    cases, weight, y, other
  FROM sqleval_rows
),
-- Each group's totals: the confusion matrix at one threshold, and the counts that are audited.
sqleval_confusion_2 AS (
  SELECT {{ sqleval.leading(q.group_keys) }}
    COALESCE(SUM(CASE WHEN y THEN weight END), 0) AS pos_total,
    COALESCE(SUM(CASE WHEN NOT y THEN weight END), 0) AS neg_total,
    COALESCE(SUM(CASE WHEN y IS NOT NULL THEN cases END), 0) AS n,
    COALESCE(SUM(CASE WHEN invalid THEN CAST(1 AS {{ q.double }}) END), 0) AS n_refused,
    COALESCE(SUM(CASE WHEN other IS NOT NULL THEN CAST(1 AS {{ q.double }}) END), 0) AS n_other,
    MIN(other) AS other_low, MAX(other) AS other_high, MIN(letters) AS letters_low,
    MAX(letters) AS letters_high
  FROM sqleval_improbable
  {{ sqleval.group_by(q.group_keys) }}
),
-- Counts the rows that spoil a group: bad weights, or labels that are not two classes.
sqleval_audit AS (
  SELECT *,
    n_refused + CASE WHEN other_low <> other_high OR COALESCE(letters_low <> letters_high, FALSE)
      THEN GREATEST(n_other, 1) WHEN {{ q.weighted }} AND pos_total + neg_total > 0
      AND pos_total + neg_total < 1e-100 THEN n ELSE 0 END AS n_invalid
  FROM sqleval_confusion_2
),
sqleval_invalid_groups AS (
  SELECT *
  FROM sqleval_audit
  WHERE n_invalid > 0
),
sqleval_stacked_3 AS (
  SELECT {{ sqleval.leading(q.group_keys) }} bin, low, high, n, positives, mean_score, rate, n_invalid
    {%- if 'ci' in q.wanted %},
    rate_low, rate_high
    {%- endif %}
  FROM sqleval_valid
  UNION ALL
  SELECT {{ sqleval.leading(q.group_keys) }}
    NULL AS bin, NULL AS low, NULL AS high, NULL AS n, NULL AS positives, NULL AS mean_score,
    NULL AS rate, n_invalid
    {%- if 'ci' in q.wanted %},
    NULL AS rate_low, NULL AS rate_high
    {%- endif %}
  FROM sqleval_invalid_groups
),
-- An invalid group keeps only the row that says so.
sqleval_worst AS (
  SELECT *,
    MAX(n_invalid) OVER ({{ sqleval.partition_by(q.group_keys) }}) AS most_invalid
  FROM sqleval_stacked_3
),
sqleval_kept AS (
  SELECT {{ sqleval.leading(q.group_keys) }} bin, low, high, n, positives, mean_score, rate, n_invalid
    {%- if 'ci' in q.wanted %},
    rate_low, rate_high
    {%- endif %}
  FROM sqleval_worst
  WHERE n_invalid = most_invalid
)
SELECT {{ sqleval.group_columns(q, ['bin', 'low', 'high', 'n', 'positives', 'mean_score', 'rate', 'rate_low', 'rate_high', 'n_invalid']) }}
  CAST(bin AS BIGINT) AS bin,
  low,
  high,
  CAST(n AS {{ q.count_type }}) AS n,
  CAST(positives AS {{ q.count_type }}) AS positives,
  mean_score,
  rate,
  {%- if 'ci' in q.wanted %}
  rate_low,
  {%- endif %}
  {%- if 'ci' in q.wanted %}
  rate_high,
  {%- endif %}
  CAST(n_invalid AS BIGINT) AS n_invalid
FROM sqleval_kept
{{ sqleval.order_by('sqleval_kept', q.group_keys, ['bin ASC']) }}
{%- endif %}
{%- endmacro %}
