{# Generated from sql/ by `make generate`. #}

{% macro sql_any_probability(q, score, unlabeled_score) -%}
  {{ sqleval.sql_as_probability(q, "COALESCE(" ~ score ~ ", " ~ unlabeled_score ~ ")") }}
{%- endmacro %}

{% macro sql_as_probability(q, x) -%}
  {{ sqleval.summable(sqleval.sql_clip(q, x, "0", "1")) }}
{%- endmacro %}

{% macro sql_as_short_decimal(q, x) -%}
  CASE WHEN ABS({{ x }}) > CAST(1000000000 AS {{ q.double }}) OR ABS({{ x }}) < 1e-06 THEN {{ x }}
      WHEN CAST(CAST(FLOOR({{ x }} * 1000 + 0.5e0) / 1000 AS {{ q.float }}) AS {{ q.double }})
      = {{ x }} THEN FLOOR({{ x }} * 1000 + 0.5e0) / 1000
      WHEN CAST(CAST(FLOOR({{ x }} * 1000000 + 0.5e0) / 1000000 AS {{ q.float }}) AS {{ q.double }})
      = {{ x }} THEN FLOOR({{ x }} * 1000000 + 0.5e0) / 1000000 ELSE {{ x }} END
{%- endmacro %}

{% macro sql_as_stored(q, x, float32) -%}
  CASE WHEN {{ float32 }} AND ABS({{ x }}) > 1e-44 AND ABS({{ x }}) < 3.4e+38
      THEN CAST(CAST({{ x }} AS {{ q.float }}) AS {{ q.double }}) ELSE {{ x }} END
{%- endmacro %}

{% macro sql_axis_position(q, share) -%}
  COALESCE({{ share }} + SQRT(SQRT({{ share }})), 2)
{%- endmacro %}

{% macro sql_bad_count(q, x) -%}
  ({{ x }} < 0 OR {{ x }} > 1e+18 OR {{ x }} <> FLOOR({{ x }}))
{%- endmacro %}

{% macro sql_bad_weight(q, x) -%}
  ({{ x }} < 0 OR {{ x }} > 1e+100)
{%- endmacro %}

{% macro sql_budget_variance_ratio(q, moved, fixed) -%}
  CASE WHEN {{ moved }} > 0 AND {{ fixed }} > 0 THEN {{ moved }} / NULLIF({{ fixed }}, 0)
      ELSE 1 END
{%- endmacro %}

{% macro sql_clip(q, x, low, high) -%}
  CASE WHEN {{ x }} < {{ low }} THEN {{ low }} WHEN {{ x }} > {{ high }} THEN {{ high }}
      ELSE {{ x }} END
{%- endmacro %}

{% macro sql_delta_margin(q, x, variance, z) -%}
  CASE WHEN {{ variance }} > POWER(1e-09 * {{ x }}, 2)
      THEN {{ z }} * SQRT(ABS({{ variance }})) END
{%- endmacro %}

{% macro sql_deviance(q, p, q_, n) -%}
  (2 * {{ n }} * ({{ sqleval.sql_divergence_term(q, p, q_) }}
        + {{ sqleval.sql_divergence_term(q, "(1 - " ~ p ~ ")", "(1 - " ~ q_ ~ ")") }}))
{%- endmacro %}

{% macro sql_digits_at(q, spelled, first, size) -%}
  CASE WHEN {{ sqleval.sql_is_whole_number(q, "SUBSTRING(" ~ spelled ~ ", " ~ first ~ ", " ~ size ~ ")") }}
      THEN CAST(SUBSTRING({{ spelled }}, {{ first }}, {{ size }}) AS {{ q.double }}) END
{%- endmacro %}

{% macro sql_discounted(q, p, n) -%}
  GREATEST({{ p }} / 2, LEAST({{ p }}, (11 * {{ p }} - 6 / NULLIF({{ n }}, 0)) / 10))
{%- endmacro %}

{% macro sql_divergence_term(q, p, q_) -%}
  CASE WHEN {{ p }} > 0 AND {{ q_ }} > 0 THEN {{ p }} * LN({{ p }} / NULLIF({{ q_ }}, 0))
      WHEN {{ p }} <= 0 THEN 0 END
{%- endmacro %}

{% macro sql_effective_size(q, p, whole, inside, outside) -%}
  ({{ whole }} / NULLIF({{ inside }} * (1 - {{ p }}) + {{ outside }} * {{ p }}, 0))
{%- endmacro %}

{% macro sql_ending_of(q, spelled) -%}
  CASE WHEN SUBSTRING({{ spelled }}, 14, 1) = ':'
      THEN SUBSTRING({{ spelled }}, LENGTH({{ spelled }}) - 5, 6) END
{%- endmacro %}

{% macro sql_excess_over(q, hits, n, q_) -%}
  CASE WHEN {{ hits }} - 0.5e0 > {{ q_ }} * {{ n }}
      THEN CASE WHEN {{ q_ }} > 0
        THEN {{ sqleval.sql_deviance(q, "((" ~ hits ~ " - 0.5e0) / NULLIF(" ~ n ~ ", 0))", q_, n) }}
        ELSE 1e+100 END END
{%- endmacro %}

{% macro sql_explained_size(q, binomial_size, residual, binomial, typical) -%}
  ({{ binomial_size }} / NULLIF(COALESCE(GREATEST({{ residual }} / NULLIF({{ binomial }}, 0),
            ({{ residual }} / NULLIF({{ typical }}, 0) / NULLIF({{ typical }}, 0)
              * ({{ residual }} / NULLIF({{ binomial }}, 0)) + 4) / NULLIF({{ residual }}
              / NULLIF({{ typical }}, 0) / NULLIF({{ typical }}, 0) + 4, 0)), 1), 0))
{%- endmacro %}

{% macro sql_factor(q, margin, slope) -%}
  EXP(CASE WHEN {{ margin }} > 50 * {{ slope }} THEN 50
        ELSE {{ margin }} / NULLIF({{ slope }}, 0) END)
{%- endmacro %}

{% macro sql_first_of_month(q, y, m) -%}
  CASE WHEN {{ m }} > 2 THEN {{ sqleval.sql_march_first(q, y) }}
      + FLOOR((153 * {{ m }} - 457) / 5) WHEN {{ m }} > 0
      THEN {{ sqleval.sql_march_first(q, "(" ~ y ~ " - 1)") }} + 275 + 31 * {{ m }} END
{%- endmacro %}

{% macro sql_for_leverage(q, excess, z) -%}
  COALESCE(POWER((1 + ({{ z }} * {{ z }} + 1) / 4
          * {{ sqleval.sql_clip(q, excess, "0", "0.75e0") }})
        / NULLIF(1 - {{ sqleval.sql_clip(q, excess, "0", "0.75e0") }}, 0), 2), 1)
{%- endmacro %}

{% macro sql_geometric_mean(q, a, b) -%}
  ({{ a }} * SQRT({{ b }} / NULLIF({{ a }}, 0)))
{%- endmacro %}

{% macro sql_implied_size(q, low, high, z) -%}
  ({{ z }} * {{ z }} * {{ sqleval.sql_squared_affinity(q, low, high) }}
      / NULLIF(1 - {{ sqleval.sql_squared_affinity(q, low, high) }}, 0))
{%- endmacro %}

{% macro sql_informative_cases(q, p, n) -%}
  LEAST({{ n }} - 1, 4 * {{ n }} * {{ p }} * (1 - {{ p }}))
{%- endmacro %}

{% macro sql_is_whole_number(q, spelled) -%}
  ({{ spelled }} <> '' AND {{ q.rtrim.format(spelled, "'0123456789'") }} = '')
{%- endmacro %}

{% macro sql_joint_margin(q, first, second, share) -%}
  SQRT({{ first }} * {{ first }} + {{ share }} * {{ second }} * {{ second }})
{%- endmacro %}

{% macro sql_left_over(q, slope, covariance, own, reference) -%}
  COALESCE(ABS(1 - {{ slope }} * (2 * {{ covariance }} - {{ slope }} * {{ own }})
        / NULLIF({{ reference }}, 0)), 1)
{%- endmacro %}

{% macro sql_less(q, a, b) -%}
  CASE WHEN ABS({{ a }} - {{ b }}) <= 1e-12 * ABS({{ a }}) THEN 0 ELSE {{ a }} - {{ b }} END
{%- endmacro %}

{% macro sql_leverage(q, weight, square, whole) -%}
  COALESCE({{ sqleval.sql_less(q, weight, "(" ~ square ~ " / NULLIF(" ~ weight ~ ", 0))") }}
      / NULLIF({{ whole }}, 0), 0)
{%- endmacro %}

{% macro sql_likely_weight(q, weight, own, same_class, same_flag, opposite) -%}
  CASE WHEN {{ weight }} > 0 AND {{ same_class }} > {{ own }} AND {{ same_flag }} > {{ own }}
      THEN ({{ weight }} * {{ own }} + POWER(LEAST({{ same_class }}, {{ same_flag }}), 2))
      / NULLIF({{ weight }} + LEAST({{ same_class }}, {{ same_flag }}), 0)
      WHEN {{ weight }} > 0 THEN {{ own }}
      WHEN {{ same_class }} IS NULL OR {{ same_flag }} IS NULL
      THEN COALESCE({{ same_class }}, {{ same_flag }})
      ELSE {{ sqleval.sql_clip(q, "COALESCE(" ~ same_class ~ " * (" ~ same_flag ~ " / NULLIF(" ~ opposite
          ~ ", 0)), CAST('Infinity' AS " ~ q.double ~ "))", "LEAST(" ~ same_class ~ ", " ~ same_flag ~ ")", "GREATEST("
          ~ same_class ~ ", " ~ same_flag ~ ")") }}
      END
{%- endmacro %}

{% macro sql_log_loss_of(q, p) -%}
  (-LN({{ sqleval.sql_clip(q, p, "CAST('2.220446049250313e-16' AS " ~ q.double ~ ")", "CAST('0.9999999999999998' AS "
      ~ q.double ~ ")") }}))
{%- endmacro %}

{% macro sql_march_first(q, y) -%}
  (365 * {{ y }} + FLOOR({{ y }} / 4) - FLOOR({{ y }} / 100) + FLOOR({{ y }} / 400) - 719468)
{%- endmacro %}

{% macro sql_mean_variance(q, m, w, w2x2, w2x, w2) -%}
  (CASE WHEN {{ w2x2 }} - 2 * {{ m }} * {{ w2x }} + POWER({{ m }}, 2) * {{ w2 }}
        <= 1e-12 * ABS({{ w2x2 }}) THEN 0 ELSE {{ w2x2 }} - 2 * {{ m }} * {{ w2x }}
        + POWER({{ m }}, 2) * {{ w2 }} END / NULLIF({{ w }} * {{ w }} - {{ w2 }}, 0))
{%- endmacro %}

{% macro sql_monday_of(q, day_number) -%}
  (4 + 7 * FLOOR(({{ day_number }} - 4) / 7))
{%- endmacro %}

{% macro sql_nearest_edge(q, x, steps) -%}
  FLOOR({{ sqleval.sql_clip(q, x, "0", "1") }} * {{ steps }} + 0.5e0)
{%- endmacro %}

{% macro sql_number(q, x) -%}
  CASE WHEN {{ sqleval.is_number(x) }} THEN {{ x }} END
{%- endmacro %}

{% macro sql_observed_size(q, residual, pos, neg, pos2, neg2) -%}
  {{ sqleval.sql_explained_size(q, sqleval.sql_effective_size(q, "(" ~ pos ~ " / NULLIF(" ~ pos ~ " + " ~ neg ~ ", 0))",
      "(" ~ pos ~ " + " ~ neg ~ ")", "COALESCE(" ~ pos2 ~ " / NULLIF(" ~ pos ~ ", 0), " ~ neg2 ~ " / NULLIF(" ~ neg
      ~ ", 0))", "COALESCE(" ~ neg2 ~ " / NULLIF(" ~ neg ~ ", 0), " ~ pos2 ~ " / NULLIF(" ~ pos ~ ", 0))"), residual,
      "(" ~ pos2 ~ " * POWER(" ~ neg ~ " / NULLIF(" ~ pos ~ " + " ~ neg ~ ", 0), 2) + " ~ neg2 ~ " * POWER(" ~ pos
      ~ " / NULLIF(" ~ pos ~ " + " ~ neg ~ ", 0), 2))", "(" ~ pos2 ~ " / NULLIF(" ~ pos ~ ", 0))") }}
{%- endmacro %}

{% macro sql_offset_in(q, ending) -%}
  COALESCE(CASE WHEN SUBSTRING({{ ending }}, 4, 1) = '+' THEN 1
        WHEN SUBSTRING({{ ending }}, 4, 1) = '-' THEN -1 END * 3600
      * {{ sqleval.sql_digits_at(q, ending, "5", "2") }},
      CASE WHEN SUBSTRING({{ ending }}, 2, 1) = '+' THEN 1
        WHEN SUBSTRING({{ ending }}, 2, 1) = '-' THEN -1 END
      * (3600 * {{ sqleval.sql_digits_at(q, ending, "3", "2") }}
        + 60 * {{ sqleval.sql_digits_at(q, ending, "5", "2") }}),
      CASE WHEN SUBSTRING({{ ending }}, 1, 1) = '+' THEN 1
        WHEN SUBSTRING({{ ending }}, 1, 1) = '-' THEN -1 END
      * (3600 * {{ sqleval.sql_digits_at(q, ending, "2", "2") }}
        + 60 * {{ sqleval.sql_digits_at(q, ending, "5", "2") }}), CASE WHEN SUBSTRING({{ ending }},
          6, 1) = 'Z' OR SUBSTRING({{ ending }}, 4, 3) = 'UTC' THEN 0 END)
{%- endmacro %}

{% macro sql_pair_of_letters(q, folded) -%}
  CASE WHEN {{ folded }} IN ('y', 'n') THEN 1 WHEN {{ folded }} IN ('t', 'f') THEN 2 END
{%- endmacro %}

{% macro sql_pairs_in_cell(q, low, high, w, w2) -%}
  CASE WHEN {{ low }} < {{ high }} THEN {{ w }} * {{ w }} - {{ w2 }} ELSE 0 END
{%- endmacro %}

{% macro sql_psi_term(q, share, reference) -%}
  ((CASE WHEN {{ share }} = 0 THEN 0.0001e0 ELSE {{ share }} END
        - CASE WHEN {{ reference }} = 0 THEN 0.0001e0 ELSE {{ reference }} END)
      * LN(CASE WHEN {{ share }} = 0 THEN 0.0001e0 ELSE {{ share }} END
        / NULLIF(CASE WHEN {{ reference }} = 0 THEN 0.0001e0 ELSE {{ reference }} END, 0)))
{%- endmacro %}

{% macro sql_ratio_variance(q, r, bottom, aa, ab, bb) -%}
  (ABS({{ aa }} - 2 * {{ r }} * {{ ab }} + {{ r }} * {{ r }} * {{ bb }}) / NULLIF({{ bottom }}, 0)
      / NULLIF({{ bottom }}, 0))
{%- endmacro %}

{% macro sql_residual_in_bin(q, bin, tenth, y, p) -%}
  CASE WHEN {{ tenth }} <> {{ bin }} THEN 0
      ELSE CASE WHEN {{ y }} THEN 1 - {{ p }} ELSE -{{ p }} END END
{%- endmacro %}

{% macro sql_round_bits(q, x, factor) -%}
  ({{ x }} * {{ factor }} - ({{ x }} * {{ factor }} - {{ x }}))
{%- endmacro %}

{% macro sql_seconds_of_day(q, spelled) -%}
  CASE WHEN SUBSTRING({{ spelled }}, 11, 1) IN (' ', 'T')
      THEN 3600 * {{ sqleval.sql_digits_at(q, spelled, "12", "2") }}
      + CASE WHEN SUBSTRING({{ spelled }}, 14, 1) = ':'
        THEN 60 * {{ sqleval.sql_digits_at(q, spelled, "15", "2") }} ELSE 0 END
      + CASE WHEN SUBSTRING({{ spelled }}, 17, 1) = ':'
        THEN {{ sqleval.sql_digits_at(q, spelled, "18", "2") }} ELSE 0 END ELSE 0 END
{%- endmacro %}

{% macro sql_shrunk_upwards(q, observed, cases, modelled, prior_cases) -%}
  GREATEST({{ observed }}, ({{ cases }} * {{ observed }} + {{ prior_cases }} * {{ modelled }})
      / NULLIF({{ cases }} + {{ prior_cases }}, 0))
{%- endmacro %}

{% macro sql_smoothed(q, cell, typical, class_weight, other_typical) -%}
  COALESCE(({{ cell }} + {{ typical }}) * ({{ class_weight }}
        / NULLIF({{ class_weight }} + ({{ typical }} + {{ other_typical }}), 0)), 0)
{%- endmacro %}

{% macro sql_snap(q, x) -%}
  CASE WHEN ABS({{ x }}) > 0.5e0 AND ABS({{ x }}) < 1
      THEN SIGN({{ x }})
      - {{ sqleval.sql_round_bits(q, "(SIGN(" ~ x ~ ") - " ~ x ~ ")", "CAST('274877906945.0' AS " ~ q.double ~ ")") }}
      WHEN ABS({{ x }}) < 1e+290 THEN {{ x }} * CAST('274877906945.0' AS {{ q.double }})
      - ({{ x }} * CAST('274877906945.0' AS {{ q.double }}) - {{ x }}) ELSE {{ x }} END
{%- endmacro %}

{% macro sql_squared_affinity(q, low, high) -%}
  (POWER(SQRT(ABS({{ low }} * {{ high }})) + SQRT(ABS((1 - {{ low }}) * (1 - {{ high }}))), 2))
{%- endmacro %}

{% macro sql_stretch_at(q, tp, fn, fp, tn, points) -%}
  CEIL({{ points }}
      * (({{ sqleval.sql_axis_position(q, "(" ~ tp ~ " / NULLIF(" ~ tp ~ " + " ~ fn ~ ", 0))") }}
          + {{ sqleval.sql_axis_position(q, "(" ~ fp ~ " / NULLIF(" ~ fp ~ " + " ~ tn ~ ", 0))") }})
        / 4))
{%- endmacro %}

{% macro sql_too_blurred(q, pairs, w, w2) -%}
  ({{ w }} * {{ w }} >= 4 * {{ w2 }} AND {{ pairs }} > ({{ w }} * {{ w }} - {{ w2 }}) / 4)
{%- endmacro %}

{% macro sql_unseen_variance(q, weight, x, whole) -%}
  CASE WHEN {{ weight }} > 0 THEN POWER({{ x }} * {{ weight }}
        / NULLIF({{ whole }} + {{ weight }}, 0), 2) ELSE 0 END
{%- endmacro %}

{% macro sql_wilson_low(q, p, n, z) -%}
  ({{ p }} * {{ p }} * {{ n }} / NULLIF({{ p }} * {{ n }} + {{ z }} * {{ z }} / 2
        + {{ z }} * SQRT({{ p }} * (1 - {{ p }}) * {{ n }} + {{ z }} * {{ z }} / 4), 0))
{%- endmacro %}

{% macro sql_with_excess(q, by_row, by_cluster, ratio) -%}
  ({{ by_row }} + {{ ratio }} * {{ ratio }} * CASE WHEN {{ by_cluster }} - {{ by_row }} < 0 THEN 0
        ELSE {{ by_cluster }} - {{ by_row }} END)
{%- endmacro %}
