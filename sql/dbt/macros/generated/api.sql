{# Generated from sql/ by `make generate`. #}

{% macro evaluate(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  metrics=None,
  threshold=None,
  beta=1.0,
  max_fpr=0.1,
  ci=None,
  approximate=False,
  match_case=None,
  ci_method='adjusted',
  cluster=None,
  totals=False,
  logits=None,
  unscored=None,
  top=None,
  per=None,
  cost_fp=None,
  cost_fn=None
) -%}
{% do return(sqleval.build_evaluate(sqleval.request('evaluate', {'source': source, 'label': label, 'score': score,
    'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight,
    'where': where, 'metrics': metrics, 'threshold': threshold, 'beta': beta, 'max_fpr': max_fpr, 'ci': ci,
    'approximate': approximate, 'match_case': match_case, 'ci_method': ci_method, 'cluster': cluster, 'totals': totals,
    'logits': logits, 'unscored': unscored, 'top': top, 'per': per, 'cost_fp': cost_fp, 'cost_fn': cost_fn}, varargs,
    kwargs))) %}
{%- endmacro %}

{% macro confusion(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  threshold=None,
  match_case=None,
  logits=None,
  unscored=None,
  top=None,
  per=None
) -%}
{% do return(sqleval.build_confusion(sqleval.request('confusion', {'source': source, 'label': label, 'score': score,
    'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight,
    'where': where, 'threshold': threshold, 'match_case': match_case, 'logits': logits, 'unscored': unscored,
    'top': top, 'per': per}, varargs, kwargs))) %}
{%- endmacro %}

{% macro sweep(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  thresholds=101,
  metrics=None,
  beta=1.0,
  match_case=None,
  logits=None,
  unscored=None
) -%}
{% do return(sqleval.build_sweep(sqleval.request('sweep', {'source': source, 'label': label, 'score': score,
    'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight,
    'where': where, 'thresholds': thresholds, 'metrics': metrics, 'beta': beta, 'match_case': match_case,
    'logits': logits, 'unscored': unscored}, varargs, kwargs))) %}
{%- endmacro %}

{% macro best_threshold(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  maximize=None,
  minimize=None,
  subject_to=None,
  cost_fp=None,
  cost_fn=None,
  metrics=None,
  beta=1.0,
  match_case=None,
  logits=None,
  unscored=None
) -%}
{% do return(sqleval.build_best_threshold(sqleval.request('best_threshold', {'source': source, 'label': label,
    'score': score, 'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count,
    'weight': weight, 'where': where, 'maximize': maximize, 'minimize': minimize, 'subject_to': subject_to,
    'cost_fp': cost_fp, 'cost_fn': cost_fn, 'metrics': metrics, 'beta': beta, 'match_case': match_case,
    'logits': logits, 'unscored': unscored}, varargs, kwargs))) %}
{%- endmacro %}

{% macro gains(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  bands=None,
  top=None,
  match_case=None,
  logits=None,
  unscored=None
) -%}
{% do return(sqleval.build_gains(sqleval.request('gains', {'source': source, 'label': label, 'score': score,
    'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight,
    'where': where, 'bands': bands, 'top': top, 'match_case': match_case, 'logits': logits, 'unscored': unscored},
    varargs, kwargs))) %}
{%- endmacro %}

{% macro calibration(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  bins=10,
  strategy='uniform',
  ci=None,
  match_case=None,
  ci_method='adjusted',
  cluster=None,
  logits=None,
  unscored=None
) -%}
{% do return(sqleval.build_calibration(sqleval.request('calibration', {'source': source, 'label': label, 'score': score,
    'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight,
    'where': where, 'bins': bins, 'strategy': strategy, 'ci': ci, 'match_case': match_case, 'ci_method': ci_method,
    'cluster': cluster, 'logits': logits, 'unscored': unscored}, varargs, kwargs))) %}
{%- endmacro %}

{% macro tally(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  approximate=False,
  match_case=None,
  logits=None,
  unscored=None
) -%}
{% do return(sqleval.build_tally(sqleval.request('tally', {'source': source, 'label': label, 'score': score,
    'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight,
    'where': where, 'approximate': approximate, 'match_case': match_case, 'logits': logits, 'unscored': unscored},
    varargs, kwargs))) %}
{%- endmacro %}

{% macro check(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  require=None,
  min_n=0,
  ci=None,
  threshold=None,
  beta=1.0,
  max_fpr=0.1,
  max_missing=0.1,
  match_case=None,
  ci_method='adjusted',
  cluster=None,
  strict=False,
  min_positives=0,
  totals=False,
  over=None,
  reference=None,
  current=None,
  lag=0,
  lookback=None,
  max_age=None,
  as_of=None,
  logits=None,
  unscored=None,
  top=None,
  per=None,
  cost_fp=None,
  cost_fn=None
) -%}
{% do return(sqleval.build_check(sqleval.request('check', {'source': source, 'label': label, 'score': score,
    'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight,
    'where': where, 'require': require, 'min_n': min_n, 'ci': ci, 'threshold': threshold, 'beta': beta,
    'max_fpr': max_fpr, 'max_missing': max_missing, 'match_case': match_case, 'ci_method': ci_method,
    'cluster': cluster, 'strict': strict, 'min_positives': min_positives, 'totals': totals, 'over': over,
    'reference': reference, 'current': current, 'lag': lag, 'lookback': lookback, 'max_age': max_age, 'as_of': as_of,
    'logits': logits, 'unscored': unscored, 'top': top, 'per': per, 'cost_fp': cost_fp, 'cost_fn': cost_fn}, varargs,
    kwargs))) %}
{%- endmacro %}

{% macro contrast(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  across=None,
  reference=None,
  depth=1,
  min_n=30,
  metrics=None,
  threshold=None,
  ci=0.95,
  ci_method='adjusted',
  cluster=None,
  beta=1.0,
  max_fpr=0.1,
  match_case=None,
  logits=None,
  unscored=None,
  top=None,
  per=None
) -%}
{% do return(sqleval.build_contrast(sqleval.request('contrast', {'source': source, 'label': label, 'score': score,
    'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight,
    'where': where, 'across': across, 'reference': reference, 'depth': depth, 'min_n': min_n, 'metrics': metrics,
    'threshold': threshold, 'ci': ci, 'ci_method': ci_method, 'cluster': cluster, 'beta': beta, 'max_fpr': max_fpr,
    'match_case': match_case, 'logits': logits, 'unscored': unscored, 'top': top, 'per': per}, varargs, kwargs))) %}
{%- endmacro %}

{% macro bands(
  source,
  label=None,
  score=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  edges=10,
  over=None,
  reference=None,
  match_case=None,
  logits=None,
  unscored=None
) -%}
{% do return(sqleval.build_bands(sqleval.request('bands', {'source': source, 'label': label, 'score': score, 'by': by,
    'positive': positive, 'direction': direction, 'count': count, 'weight': weight, 'where': where, 'edges': edges,
    'over': over, 'reference': reference, 'match_case': match_case, 'logits': logits, 'unscored': unscored}, varargs,
    kwargs))) %}
{%- endmacro %}

{% macro drift(
  source,
  by=None,
  count=None,
  weight=None,
  where=None,
  columns=None,
  over=None,
  reference=None,
  edges=10
) -%}
{% do return(sqleval.build_drift(sqleval.request('drift', {'source': source, 'by': by, 'count': count, 'weight': weight,
    'where': where, 'columns': columns, 'over': over, 'reference': reference, 'edges': edges}, varargs, kwargs))) %}
{%- endmacro %}

{% macro roc_curve(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  max_points=None,
  match_case=None,
  logits=None,
  unscored=None
) -%}
{% do return(sqleval.build_roc_curve(sqleval.request('roc_curve', {'source': source, 'label': label, 'score': score,
    'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight,
    'where': where, 'max_points': max_points, 'match_case': match_case, 'logits': logits, 'unscored': unscored},
    varargs, kwargs))) %}
{%- endmacro %}

{% macro pr_curve(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  max_points=None,
  match_case=None,
  logits=None,
  unscored=None
) -%}
{% do return(sqleval.build_pr_curve(sqleval.request('pr_curve', {'source': source, 'label': label, 'score': score,
    'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight,
    'where': where, 'max_points': max_points, 'match_case': match_case, 'logits': logits, 'unscored': unscored},
    varargs, kwargs))) %}
{%- endmacro %}

{% macro compare(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  metrics=None,
  threshold=None,
  ci=0.95,
  ci_method='adjusted',
  cluster=None,
  over=None,
  across=None,
  depth=1,
  beta=1.0,
  max_fpr=0.1,
  match_case=None,
  logits=None,
  unscored=None,
  top=None,
  per=None,
  cost_fp=None,
  cost_fn=None
) -%}
{% do return(sqleval.build_compare(sqleval.request('compare', {'source': source, 'label': label, 'score': score,
    'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight,
    'where': where, 'metrics': metrics, 'threshold': threshold, 'ci': ci, 'ci_method': ci_method, 'cluster': cluster,
    'over': over, 'across': across, 'depth': depth, 'beta': beta, 'max_fpr': max_fpr, 'match_case': match_case,
    'logits': logits, 'unscored': unscored, 'top': top, 'per': per, 'cost_fp': cost_fp, 'cost_fn': cost_fn}, varargs,
    kwargs))) %}
{%- endmacro %}

{% macro summarize(
  source,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  over=None,
  weighting='equal',
  metrics=None,
  threshold=None,
  ci=None,
  ci_method='adjusted',
  cluster=None,
  beta=1.0,
  max_fpr=0.1,
  match_case=None,
  logits=None,
  unscored=None,
  top=None,
  per=None
) -%}
{% do return(sqleval.build_summarize(sqleval.request('summarize', {'source': source, 'label': label, 'score': score,
    'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight,
    'where': where, 'over': over, 'weighting': weighting, 'metrics': metrics, 'threshold': threshold, 'ci': ci,
    'ci_method': ci_method, 'cluster': cluster, 'beta': beta, 'max_fpr': max_fpr, 'match_case': match_case,
    'logits': logits, 'unscored': unscored, 'top': top, 'per': per}, varargs, kwargs))) %}
{%- endmacro %}

{% test check(
  model,
  label=None,
  score=None,
  prediction=None,
  by=None,
  positive=None,
  direction=None,
  count=None,
  weight=None,
  where=None,
  require=None,
  min_n=0,
  ci=None,
  threshold=None,
  beta=1.0,
  max_fpr=0.1,
  max_missing=0.1,
  match_case=None,
  ci_method='adjusted',
  cluster=None,
  strict=False,
  min_positives=0,
  totals=False,
  over=None,
  reference=None,
  current=None,
  lag=0,
  lookback=None,
  max_age=None,
  as_of=None,
  logits=None,
  unscored=None,
  top=None,
  per=None,
  cost_fp=None,
  cost_fn=None
) %}
{{ sqleval.failures(sqleval.request('check', {'source': model, 'label': label, 'score': score, 'prediction': prediction, 'by': by, 'positive': positive, 'direction': direction, 'count': count, 'weight': weight, 'where': where, 'require': require, 'min_n': min_n, 'ci': ci, 'threshold': threshold, 'beta': beta, 'max_fpr': max_fpr, 'max_missing': max_missing, 'match_case': match_case, 'ci_method': ci_method, 'cluster': cluster, 'strict': strict, 'min_positives': min_positives, 'totals': totals, 'over': over, 'reference': reference, 'current': current, 'lag': lag, 'lookback': lookback, 'max_age': max_age, 'as_of': as_of, 'logits': logits, 'unscored': unscored, 'top': top, 'per': per, 'cost_fp': cost_fp, 'cost_fn': cost_fn}, varargs, kwargs)) }}
{% endtest %}

{% macro explain() -%}
{% do sqleval.refuse(dict(verb='explain', given=[varargs, kwargs]),
    'dbt does not offer it. Call it from Python, or on the command line.') %}
{%- endmacro %}

{% macro evaluate_multiclass() -%}
{% do sqleval.refuse(dict(verb='evaluate_multiclass', given=[varargs, kwargs]),
    'dbt does not offer it. `sqleval sql evaluate-multiclass` prints its SQL, for a model of your own.') %}
{%- endmacro %}

{% macro evaluate_multilabel() -%}
{% do sqleval.refuse(dict(verb='evaluate_multilabel', given=[varargs, kwargs]),
    'dbt does not offer it. `sqleval sql evaluate-multilabel` prints its SQL, for a model of your own.') %}
{%- endmacro %}

{% macro mistakes() -%}
{% do sqleval.refuse(dict(verb='mistakes', given=[varargs, kwargs]),
    'dbt does not offer it. `sqleval sql mistakes` prints its SQL, for a model of your own.') %}
{%- endmacro %}

{% macro overlap() -%}
{% do sqleval.refuse(dict(verb='overlap', given=[varargs, kwargs]),
    'dbt does not offer it. `sqleval sql overlap` prints its SQL, for a model of your own.') %}
{%- endmacro %}

{% macro estimate() -%}
{% do sqleval.refuse(dict(verb='estimate', given=[varargs, kwargs]),
    'dbt does not offer it. `sqleval sql estimate` prints its SQL, for a model of your own.') %}
{%- endmacro %}

{% macro rules() -%}
{% do sqleval.refuse(dict(verb='rules', given=[varargs, kwargs]),
    'dbt does not offer it. `sqleval sql rules` prints its SQL, for a model of your own.') %}
{%- endmacro %}

{% macro recalibrate() -%}
{% do sqleval.refuse(dict(verb='recalibrate', given=[varargs, kwargs]),
    'dbt does not offer it. Call it from Python, or on the command line.') %}
{%- endmacro %}

{% macro report() -%}
{% do sqleval.refuse(dict(verb='report', given=[varargs, kwargs]),
    'dbt does not offer it. Call it from Python, or on the command line.') %}
{%- endmacro %}
