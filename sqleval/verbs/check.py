"""check: requirements on metrics, as a gate for a build."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Annotated, Any, NamedTuple, Unpack

from sqleval import catalog
from sqleval.arguments import (
    Beta,
    CiMethod,
    Cluster,
    Confidence,
    CostFn,
    CostFp,
    Expression,
    Key,
    MaxFpr,
    Per,
    Shared,
    Threshold,
    Top,
    Totals,
    as_list,
    flag,
    prices,
    real,
    whole,
)
from sqleval.catalog import Metrics, requirements
from sqleval.catalog.requirements import Requirement
from sqleval.errors import Error
from sqleval.planning.call import Call
from sqleval.planning.inputs import durations, observations
from sqleval.planning.result import Result
from sqleval.planning.segments.references import Periods
from sqleval.planning.settings import Settings
from sqleval.verbs import all_classes, multiclass, suitability
from sqleval.verbs.all_classes import AllClasses, Averaged
from sqleval.verbs.gate import DAY, SIZES, Check
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.traits import ONE_MODEL, Arguments, Traits
from sqleval.verbs.verdicts import Safeguards, Verdicts


def _notices(arguments: Arguments, result: Result) -> Iterator[str]:
    """Names the requirements that `ci` could not weigh, as their metrics have no interval."""
    if "value_low" not in result.frame.columns:
        return
    import polars as pl

    rows = result.frame.filter(pl.col("value_low").is_null(), pl.col("status") != "skipped")
    bounded = set(result.frame.drop_nulls("value_low")["requirement"])
    unbounded = set(rows.drop_nulls("value")["requirement"]) - bounded
    for text in as_list(arguments.get("require")):
        if text in unbounded and re.split("[<>=]", text)[0].strip() not in SIZES:
            yield f'"{text}" has no interval here, so it cannot be tested against chance.'


@Traits(example=f'{ONE_MODEL} --require "roc_auc >= 0.8"', result_notices=_notices)
def check(
    source: Any = None,
    *,
    require: Annotated[
        Sequence[str] | str | None,
        'Such as "roc_auc >= 0.8", "change(f1) > -0.1" or, between models, "difference(f1) > 0".',
    ] = None,
    min_n: Annotated[int, "Skip groups with fewer cases than this."] = 0,
    min_positives: Annotated[int, "Skip groups with fewer cases in their smaller class."] = 0,
    max_missing: Annotated[float, "Fail a group that lost a larger share of its cases."] = 0.1,
    ci: Confidence = None,
    ci_method: CiMethod = "adjusted",
    cluster: Cluster = None,
    strict: Annotated[bool, "An inconclusive requirement fails the build too."] = False,
    metrics: Annotated[
        Metrics, 'Formulas that requirements name, such as "cost = 5 * fn + fp".'
    ] = None,
    threshold: Threshold = None,
    top: Top = None,
    per: Per = None,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    totals: Totals = False,
    over: Annotated[Key | Expression | None, "Column of periods, of which one is tested."] = None,
    current: Annotated[Any, "The value of over to test. The default is the latest."] = None,
    lag: Annotated[int, "Test the period this many before the latest, which is unfinished."] = 0,
    reference: Annotated[
        Any, "For change(): a value of over, or a list. The default is all the earlier ones."
    ] = None,
    lookback: Annotated[
        int | None, "The reference is only this many periods before the tested one."
    ] = None,
    max_age: Annotated[
        str | timedelta | None, "Fail if the tested period began longer ago than this, such as 14d."
    ] = None,
    as_of: Annotated[str | date | None, "When the data was gathered. The default is now."] = None,
    average: Averaged = None,
    cost_fp: CostFp = None,
    cost_fn: CostFn = None,
    **shared: Unpack[Shared],
) -> Call:
    """Tests requirements on metrics: a row per group and requirement, with its status.

    Columns, after the groups:
        grouped_by: With totals, the columns that the row is grouped by. The others are NULL.
        <over>: With over, the period that was tested.
        requirement: As it was written.
        value: The figure that it tests.
        value_low, value_high: With ci, the ends of its interval.
        reference_value: With over, the figure that a change is measured from.
        n: Cases.
        n_missing: Cases left out for a missing value.
        clusters: With cluster, how many there are.
        status: pass, fail, skipped or, with ci, inconclusive.

    >>> table = sqleval.check(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk",
    ...     require=["roc_auc >= 0.7", "recall >= 0.9"], ci=0.95, cluster="field", totals=True,
    ...     over="week", lag=1,
    ... )
    >>> table["status"].to_list()
    ['pass', 'fail']
    """
    settings = Settings.checked(
        threshold, beta, max_fpr, ci, ci_method=ci_method, cluster=cluster, top=top, per=per
    )
    flag("strict", strict)
    all_classes.refuse_with_average(average, threshold=threshold, top=top, cost_fp=cost_fp)
    priced = prices(cost_fp, cost_fn)
    known = catalog.formulas_of(catalog.choose(metrics, ()))
    known |= multiclass.known(average) if average else {}
    known |= suitability.cost(known) if priced else {}
    required = requirements.read("require", require, known, compares=True)
    if not required:
        raise Error('check needs something to check, such as require="roc_auc >= 0.8".')
    chosen = tuple({each.name: each.metric for each in required if each.name not in SIZES}.items())
    if average:
        multiclass.require_suitable(chosen, shared, average)
        reason = multiclass.demand(chosen, shared)
        chosen, at_once = (), AllClasses.averaged(chosen, average, shared, reason)
    else:
        chosen, at_once = AllClasses.parted(chosen, shared)
        reason = suitability.demand(metrics_of(chosen), shared, threshold, top)
    compared = _compared(required, shared)
    max_missing = real("max_missing", max_missing, "a share from 0 to 1", lambda x: 0 <= x <= 1)
    min_n = whole("min_n", min_n or 0, least=0)
    min_positives = whole("min_positives", min_positives or 0, least=0)
    has_change = any(each.is_change for each in required)
    if over is None and has_change:
        raise Error('change() needs the column of periods. Pass over, as in over="week".')
    needs_flags = any(metric.needs_threshold and metric.needs_label for _, metric in chosen)
    safeguards = Safeguards(min_n, max_missing, f"{max_missing * 100:g}%", has_change, needs_flags)
    if max_age is not None:
        days = durations.duration(max_age, "max_age") / DAY
        text = max_age.strip() if isinstance(max_age, str) else f"{days:g}d"
        safeguards = replace(safeguards, max_age=days, max_age_text=text)
    elif as_of is not None:
        raise Error('as_of is when max_age is measured to. Pass that too, as in max_age="14d".')
    periods = _periods(over, current, lag, reference, lookback, max_age, has_change)
    counts_positives = any(each.name == "positives" for each in required)
    planner = Check(
        chosen,
        settings,
        Verdicts((), safeguards, min_positives, periods),
        required,
        None if as_of is None else durations.moment(as_of),
        at_once,
        prices=observations.fixed(priced),
        totals=flag("totals", totals),
    )
    needs_label = suitability.needs_label(chosen + at_once.chosen) or bool(average)
    return Call(
        source,
        at_once.shared(shared, chosen),
        planner,
        "paired" if compared else "either",
        observations.price_columns(priced),
        splits=as_list(over),
        settings=settings,
        probabilities=reason,
        needs_label=needs_label or min_positives > 0 or counts_positives,
    )


def _compared(required: Sequence[Requirement], shared: Arguments) -> bool:
    """Whether a requirement is on a difference between models, once those are checked."""
    compared = [each for each in required if each.is_difference]
    for size in (each.name for each in compared if each.name in SIZES):
        raise Error(f"Paired models have the same {size}. difference() takes a metric.")
    models = as_list(
        shared.get("score") if shared.get("prediction") is None else shared["prediction"]
    )
    if compared and models and models[0] in models[1:]:
        raise Error("difference() sets each later model against the first, which is named twice.")
    return bool(compared)


def _periods(
    over: Any, current: Any, lag: Any, reference: Any, lookback: Any, max_age: Any, has_change: bool
) -> Periods | None:
    """Checks the arguments that choose the tested period and its reference."""
    periods = Periods.of(over, reference, "earlier" if has_change else "any_earlier", current)
    lag = whole("lag", lag or 0, least=0)
    if lookback is not None:
        lookback = whole("lookback", lookback, least=1)
    if over is None:
        if lag or lookback or max_age is not None:
            raise Error('lag, lookback and max_age need periods. Pass over, as in over="week".')
        return None
    if len(periods.current) > 1:
        raise Error("current is the one period to test. Make a check for each.")
    if lag and periods.current:
        raise Error("current and lag both say which period to test. Give one.")
    if lookback and periods.reference:
        raise Error("reference and lookback both say what a change is measured from. Give one.")
    return replace(periods, lag=lag, lookback=lookback)


def failing(strict: bool | None) -> tuple[str, ...]:
    """Returns the statuses that fail a build."""
    return ("fail", "inconclusive") if strict else ("fail",)


class Outcome(NamedTuple):
    """One row of a check's result, in words."""

    group: str
    name: str  # the requirement and its group
    description: str  # the name, and the figure that was found
    status: str


def outcomes(result: Result) -> list[Outcome]:
    found = []
    for row in result.frame.iter_rows(named=True):
        group = _group_name(result, row)
        name = f"{row['requirement']} [{group}]" if group else row["requirement"]
        found.append(Outcome(group, name, f"{name}: {_finding(row)}", row["status"]))
    return found


def _group_name(result: Result, row: dict[str, Any]) -> str:
    """Names a row's group, period and model, without the groups that a total adds up over."""
    if not result.names("grouped_by"):
        return ", ".join(f"{name}={row[name]}" for name in result.keys)
    grouped_by = f", {row['grouped_by']}, "
    keys = [name for name in result.names("group", "class") if f", {name}, " in grouped_by]
    keys += result.names("split", "model")
    return ", ".join(f"{name}={row[name]}" for name in keys) or "all cases"


def _finding(row: dict[str, Any]) -> str:
    value = "undefined" if row["value"] is None else f"{row['value']:.6g}"
    if row.get("value_low") is not None:
        value += f" ({row['value_low']:.4g} to {row['value_high']:.4g})"
    doubt = " is inconclusive" if row["status"] == "inconclusive" else ""
    return f"{value} on {row['n']:,} cases{doubt}"
