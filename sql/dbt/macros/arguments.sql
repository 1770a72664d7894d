{# Checks a call's arguments, and returns the dict q, which every other macro takes first.

   q.given holds the arguments as they were passed, and q.constants Python's tables. q.metrics lists the result's
   metrics, and q.wanted those and the options that add columns. The rest are the parameters of the generated SQL. #}

{% macro request(verb, given, extra, unknown) %}
  {% set q = {'verb': verb, 'given': given, 'constants': sqleval.constants(), 'costs': {}, 'metrics': [], 'wanted': []} %}
  {% do q.update(extra={}, verb_columns={}, leading={}, n_sets=0, stages={}, heading=sqleval.heading(q)) %}
  {% do q.update(overs=[], per={}, baseline=none, in_segments=false) %}
  {% do sqleval.refuse_others(q, extra, unknown) %}
  {% if given.source is none or given.source is undefined %}
    {% do sqleval.refuse(q, "Name the source, as in ref('predictions').") %}
  {% endif %}
  {% for name in ['label', 'score', 'prediction', 'positive', 'direction', 'match_case', 'totals', 'over', 'logits', 'unscored'] %}
    {% do given.update({name: given.get(name)}) %}
  {% endfor %}
  {% do given.update(direction=given.direction or none) %}
  {% if verb in ['contrast', 'compare'] and given.ci is none %}
    {% do given.update(ci=q.constants.defaults[verb].ci) %}
  {% endif %}
  {% if verb == 'drift' %}
    {% if not given.columns or given.over is none %}
      {% do sqleval.refuse(q, "Say what to watch, and over what, as in columns=['risk', 'age'], over='month'.") %}
    {% endif %}
    {% do given.update(score=sqleval.as_list(given.columns)) %}
  {% endif %}
  {% do sqleval.need_label(q) if verb not in ['evaluate', 'check', 'contrast', 'compare', 'summarize', 'bands', 'drift'] else none %}
  {% set is_prediction = given.prediction is not none %}
  {% set predictors = given.prediction if is_prediction else given.score %}
  {% if not predictors or (is_prediction and given.score is not none) %}
    {% do sqleval.refuse(q, "Give either score, as in score='risk', or prediction, a column of classes.") %}
  {% endif %}
  {% if given.direction not in [none, 'higher', 'lower'] %}
    {% do sqleval.refuse(q, 'direction is "' ~ given.direction ~ '". Choose from higher and lower.') %}
  {% endif %}
  {% if is_prediction and verb not in ['evaluate', 'confusion', 'tally', 'check', 'contrast', 'compare', 'summarize'] %}
    {% do sqleval.refuse(q, 'Thresholds need scores, and prediction holds classes. Pass score.') %}
  {% endif %}
  {% if is_prediction and (given.direction == 'lower' or given.get('threshold') is not none) %}
    {% do sqleval.refuse(q, 'direction and threshold apply to a score, and prediction holds classes.') %}
  {% endif %}
  {% if given.unscored not in [none, 'drop', 'last'] %}
    {% do sqleval.refuse(q, 'unscored is "' ~ given.unscored ~ '". Choose from drop and last.') %}
  {% endif %}
  {% if is_prediction and (given.logits or given.unscored == 'last') %}
    {% do sqleval.refuse(q, 'logits and unscored apply to a score, and prediction holds classes.') %}
  {% endif %}
  {% if given.get('approximate') not in [none, true, false, 2, 3, 4] %}
    {% do sqleval.refuse(q, 'approximate must be true, false, or 2 to 4 significant digits, not "' ~ given.approximate ~ '".') %}
  {% endif %}
  {% for name in ['match_case', 'strict', 'totals', 'logits'] if given.get(name) not in [none, true, false] %}
    {% do sqleval.refuse(q, name ~ ' must be true or false, not "' ~ given[name] ~ '".') %}
  {% endfor %}
  {% for name in ['label', 'weight', 'count', 'where', 'cluster'] if given.get(name) is not none %}
    {% do sqleval.as_sql(q, name, given[name]) %}
  {% endfor %}

  {% do q.update(adapter.dispatch('dialect', 'sqleval')()) %}
  {% do q.update(
    prediction=is_prediction,
    has_label=given.label is not none,
    logits=given.logits == true,
    ranks_unscored=given.unscored == 'last',
    lower=given.direction == 'lower',
    match_case=given.match_case == true,
    threshold_given=is_prediction or given.get('threshold') is not none,
    digits=(given.get('approximate') or 0) | int,
    names_models=predictors is not string,
    predictors=[],
    by=[],
  ) %}
  {% for predictor in sqleval.as_list(predictors) %}
    {% do q.predictors.append(sqleval.named(sqleval.as_sql(q, 'prediction' if is_prediction else 'score', predictor))) %}
  {% endfor %}
  {% if verb == 'compare' %}
    {% if q.predictors | length < 2 %}
      {% do sqleval.refuse(q, "It needs two or more models, as in score=['old', 'new'].") %}
    {% endif %}
    {% do q.update(baseline=q.predictors.pop(0)) %}
  {% endif %}
  {% do q.update({'groups': [], 'models': ['model'] if q.predictors | length > 1 else []}) %}
  {% for group in sqleval.as_list(given.by) %}
    {% do q.by.append(sqleval.titled(q, 'by', group)) %}
    {% do q.groups.append('group_' ~ loop.index) %}
  {% endfor %}
  {% do q.update(group_keys=q.groups + q.models) %}
  {% do sqleval.read_totals(q) if given.totals else none %}

  {% do sqleval.read_settings(q) %}
  {% do sqleval.read_budget(q) %}
  {% do sqleval.read_costs(q) %}
  {% do sqleval.read_positive(q) %}
  {% do sqleval.read_source(q) %}
  {% do return(q) %}
{% endmacro %}


{# Returns a comment that names the call. It leaves out any character that could end it, or that a tool would act on. #}
{% macro heading(q) %}
  {% set lines = ['-- sqleval.' ~ q.verb ~ '('] %}
  {% for name, value in q.given.items() if value is not none and value != q.constants.defaults[q.verb].get(name) %}
    {% set text = modules.re.sub('[\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\\\$;{}]|(?<=[*])/|(?<=/)[*]', ' ', value | string) %}
    {% set text = text | truncate(200, killwords=true) %}
    {% set entry = name ~ '=' ~ ("'" ~ text ~ "'" if value is string else text) ~ (')' if loop.last else ',') %}
    {% set fits = loop.first or lines[-1] | length + entry | length < 100 %}
    {% do lines.append((lines.pop() ~ ('' if loop.first else ' ') if fits else '--   ') ~ entry) %}
  {% endfor %}
  {% do return(lines | join('\n')) %}
{% endmacro %}


{% macro default__dialect() %}
  {% do exceptions.raise_compiler_error('sqleval has no SQL for ' ~ target.type ~ '. It has for ' ~ sqleval.constants().adapters | join(', ') ~ '.') %}
{% endmacro %}


{% macro refuse(q, message) %}
  {% do exceptions.raise_compiler_error('sqleval.' ~ q.verb ~ ': ' ~ message) %}
{% endmacro %}


{% macro refuse_others(q, extra, unknown) %}
  {% for name in unknown %}
    {% do sqleval.refuse(q, 'dbt does not offer the argument "' ~ name ~ '". The Python function has it.'
      if name in sqleval.constants().left_out else 'No argument "' ~ name ~ '". Choose from ' ~ q.given | join(', ') ~ '.') %}
  {% endfor %}
  {% if extra %}
    {% do sqleval.refuse(q, 'Too many positional arguments. Pass them by name.') %}
  {% endif %}
{% endmacro %}


{% macro need_label(q) %}
  {% if q.given.label is none %}
    {% do sqleval.refuse(q, "Name the column with the true outcome, as in label='outcome'.") %}
  {% endif %}
{% endmacro %}


{% macro as_list(value) %}
  {% set several = value is iterable and value is not string and value is not mapping %}
  {% do return([] if value is none else value | list if several else [value]) %}
{% endmacro %}


{% macro as_sql(q, name, value) %}
  {% if value is not string or not value.strip() %}
    {% do sqleval.refuse(q, name ~ ' takes a column or SQL as text, not "' ~ value ~ '".') %}
  {% elif modules.re.match('\\s*(\\w+|"[^"]+"|`[^`]+`)\\s*,', value) %}
    {% set columns = value.split(',') | map('trim') | list %}
    {% do sqleval.refuse(q, name ~ ' holds several columns in one text. Use a list, as in ' ~ name ~ '=' ~ columns ~ '.') %}
  {% endif %}
  {% do return(value.strip()) %}
{% endmacro %}


{# Splits `expression as alias`. A bare column is its own alias, and `name` is without quotes. #}
{% macro named(text) %}
  {% set word = '(\\w+|"(?:[^"]|"")+"|`(?:[^`]|``)+`)' %}
  {% set aliased = modules.re.fullmatch('(?is)(.*\\S)\\s+as\\s+' ~ word, text) %}
  {% set bare = modules.re.fullmatch('(?:\\w+\\.)*(?!\\d)' ~ word, text) %}
  {% set alias = aliased.group(2) if aliased else bare.group(1) if bare else none %}
  {% set quoted = alias and alias[0] in '"`' %}
  {% do return({
    'sql': aliased.group(1) if aliased else text,
    'alias': alias,
    'name': alias[1:-1].replace(alias[0] * 2, alias[0]) if quoted else alias or text,
  }) %}
{% endmacro %}


{# Splits a column that the result shows, as `named` does. Such a column must have a name. #}
{% macro titled(q, argument, text) %}
  {% set column = sqleval.named(sqleval.as_sql(q, argument, text)) %}
  {% if not column.alias %}
    {% do sqleval.refuse(q, argument ~ ' holds the expression "' ~ text ~ '". Name it, as in "' ~ text ~ ' as ' ~ ('outcome' if argument == 'label' else 'segment') ~ '".') %}
  {% endif %}
  {% do return(dict(column, sql=sqleval.key_without_nan(q, column.sql))) %}
{% endmacro %}


{# A NaN key is NULL. Redshift's SQL cannot ask a value's type, so there dbt looks up the column's. #}
{% macro key_without_nan(q, text) %}
  {% set column = sqleval.named(text) %}
  {% set is_float = not q.finds_nan_keys and column.alias
    and sqleval.column_types(q.given.source).get(column.name | lower) in ['real', 'double precision'] %}
  {% do return('NULLIF(' ~ text ~ ", 'NaN')" if is_float else text) %}
{% endmacro %}


{% macro is_real(value) %}
  {% do return(value is number and value is not boolean and value == value) %}
{% endmacro %}


{% macro is_finite(value) %}
  {% do return(sqleval.is_real(value) and value - value == 0) %}
{% endmacro %}


{# Returns the argument, if it is a number from `low` to `high`. `ends` says which of those are allowed. #}
{% macro real(q, name, should, low='-inf', high='inf', ends='[]') %}
  {% set value, low, high = q.given[name], low | float, high | float %}
  {% if not sqleval.is_real(value) or value < low or value > high
    or (value == low and ends[0] == '(') or (value == high and ends[1] == ')') %}
    {% do sqleval.refuse(q, name ~ ' must be ' ~ should ~ ', not "' ~ value ~ '".') %}
  {% endif %}
  {% do return(value) %}
{% endmacro %}


{% macro whole(q, name, least, limit=none) %}
  {% set should = 'a whole number of at least ' ~ least %}
  {% set value = sqleval.real(q, name, should, least, ends='[)') %}
  {% if value != value | int %}
    {% do sqleval.refuse(q, name ~ ' must be ' ~ should ~ ', not "' ~ value ~ '".') %}
  {% endif %}
  {% do return(sqleval.limited(q, limit, value | int) if limit else value | int) %}
{% endmacro %}


{% macro limited(q, what, size) %}
  {% if size > q.constants.limits[what] %}
    {% do sqleval.refuse(q, 'Too many ' ~ what ~ '. The limit is ' ~ q.constants.limits[what] ~ '.') %}
  {% endif %}
  {% do return(size) %}
{% endmacro %}
