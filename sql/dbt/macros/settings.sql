{# These macros read the arguments that say where cases are flagged, what errors cost, and how intervals are made. #}

{% macro read_settings(q) %}
  {% set given = q.given %}
  {% set numbers = {'threshold': q.constants.default_threshold, 'beta': 1, 'max_fpr': 1, 'z': 1, 'confidence': 0.5} %}
  {% set thresholds = sqleval.as_list(given.get('threshold')) if q.baseline else [given.get('threshold')] %}
  {% if thresholds | length not in [0, 1, q.predictors | length + 1] %}
    {% do sqleval.refuse(q, 'threshold has ' ~ thresholds | length ~ ' values. Give one for all the models, or one for each.') %}
  {% endif %}
  {% set cuts = [] %}
  {% for value in thresholds if value is not none %}
    {% do cuts.append(sqleval.double(q, sqleval.real(dict(q, given={'threshold': value}), 'threshold', 'a number'))) %}
  {% endfor %}
  {% if 'beta' in given %}
    {% do numbers.update(beta=sqleval.real(q, 'beta', 'a number above 0', 0, 1e100, '()')) %}
  {% endif %}
  {% if 'max_fpr' in given %}
    {% do numbers.update(max_fpr=sqleval.real(q, 'max_fpr', 'above 0 and at most 1', 0, 1, '(]')) %}
  {% endif %}
  {% do q.update(ci=given.get('ci') is not none, ci_method=given.get('ci_method') or 'adjusted') %}
  {% if q.ci_method not in q.constants.with_intervals %}
    {% do sqleval.refuse(q, 'ci_method is "' ~ q.ci_method ~ '". Choose from adjusted and classic.') %}
  {% endif %}
  {% do q.update(classic=q.ci_method == 'classic', clustered=given.get('cluster') is not none) %}
  {% do q.wanted.extend(['cluster'] if q.clustered else []) %}
  {% do given.update(cluster=sqleval.key_without_nan(q, given.cluster)) if q.clustered else none %}
  {% if q.ci %}
    {% set confidence = sqleval.real(q, 'ci', 'between 0 and 1, such as 0.95', 0, 1, '()') %}
    {% do numbers.update(confidence=confidence, z=sqleval.critical(confidence)) %}
    {% do q.wanted.append('ci') %}
  {% endif %}
  {% for name, value in numbers.items() %}
    {% do q.update({name: sqleval.double(q, value)}) %}
  {% endfor %}
  {% set cuts = cuts or [q.threshold] %}
  {% do q.update(baseline_threshold=cuts[0], threshold=sqleval.pick('model', cuts[1:] or cuts)) %}
{% endmacro %}


{# Reads `top` and `per`. In `gains`, top is a list of cuts, which that verb reads itself. #}
{% macro read_budget(q) %}
  {% set given = q.given %}
  {% do q.update(has_top='per' in given and given.top is not none) %}
  {% if q.has_top and given.threshold is not none %}
    {% do sqleval.refuse(q, 'Give top or threshold, not both. top flags the highest cases instead.') %}
  {% elif q.has_top and q.prediction %}
    {% do sqleval.refuse(q, 'top ranks cases by their scores, and prediction holds classes. Pass score.') %}
  {% elif q.has_top %}
    {% set count, share = sqleval.count_or_share(q, 'top', given.top) %}
    {% do q.update(top_count=sqleval.double(q, count), top_share=sqleval.double(q, share), with_band=q.ci, threshold_given=true) %}
  {% elif given.get('per') %}
    {% do sqleval.refuse(q, 'per says where top applies. Pass top too, as in top=500, or use by.') %}
  {% endif %}
  {% for text in sqleval.as_list(given.get('per')) %}
    {% set name = 'per_' ~ loop.index %}
    {% do q.extra.update({'in_' ~ name: sqleval.key_without_nan(q, sqleval.named(sqleval.as_sql(q, 'per', text)).sql)}) %}
    {% do q.per.update({name: sqleval.as_key(q, 'in_' ~ name)}) %}
  {% endfor %}
{% endmacro %}


{# Returns a number of cases and a share of them, of which one is 0. As in Python, 1 is one case and 1.0 is all. #}
{% macro count_or_share(q, argument, value) %}
  {% if not sqleval.is_finite(value) or value <= 0 or (value > 1 and value % 1 != 0) %}
    {% do sqleval.refuse(q, argument ~ ' must be a whole number of cases, such as 100, or a share above 0, such as 0.01, not "' ~ value ~ '".') %}
  {% endif %}
  {% do return([0, value] if value is float and value <= 1 else [value, 0]) %}
{% endmacro %}


{# Sets q.costs to the SQL of each cost, if the call gives them. #}
{% macro read_costs(q) %}
  {% set costs = {'cost_fp': q.given.get('cost_fp'), 'cost_fn': q.given.get('cost_fn')} %}
  {% if (costs.cost_fp is none) != (costs.cost_fn is none) %}
    {% do sqleval.refuse(q, 'Give both cost_fp, the cost of a false alarm, and cost_fn, the cost of a miss.') %}
  {% elif costs.cost_fp == 0 and costs.cost_fn == 0 %}
    {% do sqleval.refuse(q, 'cost_fp and cost_fn are both 0, so every threshold is as good. Raise one.') %}
  {% endif %}
  {% for name, cost in costs.items() if cost is not none %}
    {% do q.costs.update({name: sqleval.as_sql(q, name, cost) if cost is string
      else sqleval.double(q, sqleval.real(q, name, 'a column or a number from 0 to 1e100', 0, 1e100))}) %}
  {% endfor %}
{% endmacro %}


{# Returns the normal quantile for a confidence level. Jinja has no erf, so Newton's method runs on its series. #}
{% macro critical(confidence) %}
  {% set at = namespace(z=0.0, step=1.0, term=0.0, total=0.0) %}
  {% for _ in range(60) if at.step > 1e-14 %}
    {% set at.term = at.z %}
    {% set at.total = 0.0 %}
    {% for k in range(150) %}
      {% set at.total = at.total + at.term %}
      {% set at.term = at.term * at.z * at.z / (2 * k + 3) %}
    {% endfor %}
    {% set density = 0.3989422804014327 * 2.718281828459045 ** (-at.z * at.z / 2) %}
    {% set at.step = confidence / 2 / density - at.total %}
    {% set at.z = at.z + at.step %}
  {% endfor %}
  {% do return(at.z) %}
{% endmacro %}


{% macro read_positive(q) %}
  {% set value = q.given.positive %}
  {% if value is not none and value is not string and not sqleval.is_finite(value) and value is not boolean %}
    {% do sqleval.refuse(q, 'positive is one number or text, not "' ~ value ~ '".') %}
  {% endif %}
  {% do q.update(positive='CAST(NULL AS ' ~ q.text ~ ')' if value is none else sqleval.literal(q, value | string | trim)) %}
{% endmacro %}
