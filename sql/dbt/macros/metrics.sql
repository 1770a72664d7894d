{# These macros read the arguments that name metrics. #}

{# Returns the metric that a name or alias stands for, or refuses it if this call cannot have it. #}
{% macro metric(q, argument, name, at_a_threshold=false) %}
  {% set metric = q.constants.metrics.get(name.strip().lower()) if name is string else none %}
  {% set metric = 'cost' if q.costs and name is string and name.strip().lower() == 'cost' else metric %}
  {% if name == 'cost' and not metric %}
    {% do sqleval.refuse(q, 'cost needs cost_fp and cost_fn.') %}
  {% elif not metric and name is string and modules.re.search('[-+*/(=]', name) %}
    {% do sqleval.refuse(q, argument ~ ' holds the formula "' ~ name ~ '", and dbt does not offer formulas. Compute it from the result.') %}
  {% elif not metric %}
    {% do sqleval.refuse(q, argument ~ ' names "' ~ name ~ '", which is no metric. Choose from ' ~ q.constants.metrics | join(', ') ~ '.') %}
  {% endif %}
  {% if at_a_threshold and metric not in q.constants.families.threshold %}
    {% do sqleval.refuse(q, argument ~ ' names ' ~ name ~ ', which does not depend on the threshold. Use a metric such as f1.') %}
  {% endif %}
  {% set situation = 'prediction' if q.prediction else none if not q.lower
    else 'lower' if q.threshold_given or at_a_threshold else 'lower_with_no_threshold' %}
  {% for each in [situation, q.ranks_unscored and 'unscored_last', q.has_top and 'top'] if each %}
    {% for message, metrics in q.constants.refusals[each] if metric in metrics %}
      {% do sqleval.refuse(q, message.format(name)) %}
    {% endfor %}
  {% endfor %}
  {% do sqleval.want(q, metric) %}
  {% do return(metric) %}
{% endmacro %}


{% macro want(q, metric) %}
  {% do sqleval.need_label(q) if metric not in q.constants.need_no_label else none %}
  {% do q.wanted.extend([metric]) %}
{% endmacro %}


{# Adds metrics to the result, each once, under the name that was asked for. #}
{% macro show(q, argument, names, at_a_threshold=false) %}
  {% for name in sqleval.as_list(names) %}
    {% set entry = [name | trim, sqleval.metric(q, argument, name, at_a_threshold)] %}
    {% if entry not in q.metrics %}
      {% do q.metrics.append(entry) %}
    {% endif %}
  {% endfor %}
{% endmacro %}


{# Adds a metric that the call did not name. If it does not suit the scores it is NULL, and no error. #}
{% macro show_usual(q, name) %}
  {% if [name, name] not in q.metrics and (not q.prediction or name in q.constants.families.threshold) %}
    {% do q.metrics.append([name, name]) %}
    {% do sqleval.want(q, name) %}
  {% endif %}
{% endmacro %}


{# Adds the metrics that the call names, or else the usual ones, and then the cost if it gives costs. #}
{% macro show_chosen(q, usual) %}
  {% for name in usual if q.given.metrics is none %}
    {% do sqleval.show_usual(q, name) %}
  {% endfor %}
  {% do sqleval.show(q, 'metrics', q.given.metrics) %}
  {% if not q.metrics %}
    {% do sqleval.refuse(q, 'metrics is empty. Name some, or leave it out for the default set.') %}
  {% endif %}
  {% do sqleval.show(q, 'metrics', 'cost') if q.costs else none %}
{% endmacro %}


{# Returns the name of each metric's column for each ending. #}
{% macro of_metrics(metrics, endings) %}
  {% set names = [] %}
  {% for metric in metrics %}
    {% do names.extend((metric ~ endings | join(' ' ~ metric)).split()) %}
  {% endfor %}
  {% do return(names) %}
{% endmacro %}


{# Reads an argument's conditions, such as "recall >= 0.6". #}
{% macro read_rules(q, argument) %}
  {% set pattern = '\\s*(\\w+)\\s*(>=|<=|==|>|<|=)\\s*([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?)\\s*(%?)\\s*' %}
  {% set rules = [] %}
  {% for text in sqleval.as_list(q.given[argument]) %}
    {% set whole = argument == 'require' and text is string and modules.re.fullmatch('(?i)\\s*(change|difference)\\s*\\((.*)\\)(.*)', text) %}
    {% set parts = text is string and modules.re.fullmatch(pattern, whole.group(2) ~ whole.group(3) if whole else text) %}
    {% if not parts or not sqleval.is_finite(parts.group(3) | float) %}
      {% do sqleval.refuse(q, argument ~ ' cannot read "' ~ text ~ '". Write a metric, one of >=, >, <=, < and =, and a number, as in "recall >= 0.6".') %}
    {% endif %}
    {% do rules.append({
      'text': sqleval.literal(q, text),
      'name': parts.group(1),
      'is_change': whole.group(1) | lower == 'change' if whole else false,
      'is_difference': whole.group(1) | lower == 'difference' if whole else false,
      'comparison': sqleval.literal(q, parts.group(2).replace('==', '=')),
      'bound': sqleval.double(q, parts.group(3) | float / (100 if parts.group(4) else 1)),
    }) %}
  {% endfor %}
  {% do sqleval.limited(q, 'requirements', rules | length) %}
  {% do return(rules) %}
{% endmacro %}
