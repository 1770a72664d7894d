"""evaluate and summarize: metrics of each group, and their spread across groups."""

from typing import Annotated, Any, Literal, Unpack

from sqleval import catalog
from sqleval.arguments import (
    Approximate,
    Beta,
    Level,
    MaxFpr,
    Metrics,
    Names,
    Settings,
    Shared,
    Threshold,
    as_list,
    one_of,
)
from sqleval.catalog import Chosen
from sqleval.data import Data
from sqleval.errors import Error
from sqleval.measure import measure, needs_probabilities, private, refuse_unfit
from sqleval.observations import observe
from sqleval.plan import AUDIT, MOMENTS, Job, Output, Plan, keep, metric_outputs, own
from sqleval.relation import TOTALS
from sqleval.tree import column, pick, sql
from sqleval.verbs import verb

Weighting = Literal["equal", "rows", "positives", "pairs"]
SHARES = {
    "equal": "1.0",
    "rows": "pos_total + neg_total",
    "positives": "pos_total",
    "pairs": "pos_total * neg_total",
}


def select_metrics(
    metrics: Metrics, shared: Shared, default: tuple[str, ...] = catalog.DEFAULT
) -> tuple[Chosen, bool]:
    """The metrics to compute, and whether they were asked for by name."""
    if shared.get("prediction") is not None:
        default = tuple(name for name in default if catalog.find(name).family == "threshold")
    if not (chosen := catalog.choose(metrics, default)):
        raise Error("metrics is empty. Name some, or leave it out for the default set.")
    return chosen, metrics is not None


def demand(data: Data, chosen: Chosen, settings: Settings, named: bool = True) -> str | None:
    """Checks the metrics that were asked for, and says why they need probabilities, if they do."""
    refuse_unfit(data, [metric for _, metric in chosen if named], settings)
    needy = [
        metric for _, metric in chosen if named and needs_probabilities(data, metric, settings)
    ]
    for metric in needy:
        if metric.uses("probability"):
            return (
                f"{metric} needs probabilities, from 0 to 1. Use ranking metrics, such as roc_auc."
            )
    return default_threshold(str(needy[0])) if needy else None


def default_threshold(needs: str) -> str:
    return f"The default threshold, 0.5, suits only probabilities. Pass threshold for {needs}."


@verb
def evaluate(
    source: Any,
    *,
    metrics: Metrics = None,
    threshold: Threshold = None,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    ci: Level = None,
    approximate: Approximate = False,
    **shared: Unpack[Shared],
) -> Job:
    """Metrics of a binary classifier, in a row per group and model."""
    chosen, named = select_metrics(metrics, shared)
    if approximate and any(metric.uses("ranking") for _, metric in chosen):
        chosen = tuple((dict(chosen) | {"roc_auc_error": catalog.find("roc_auc_error")}).items())
    settings = Settings(threshold, beta, max_fpr, ci, approximate)
    return Job(source, shared, plan_evaluate, (chosen, settings, named))


def noticed(data: Data, chosen: Chosen, settings: Settings) -> list[str]:
    """The columns of `measure` that errors and notices are worded from."""
    columns = [*AUDIT, "n_blurred"] if settings.approximate else [*AUDIT]
    if any(metric.name == "roc_auc" for _, metric in chosen):
        return [*columns, *TOTALS, "roc_auc_value"]
    return [*columns, *(MOMENTS if data.scores else TOTALS)]


def plan_evaluate(data: Data, chosen: Chosen, settings: Settings, named: bool) -> Plan:
    reason = demand(data, chosen, settings, named)
    rows = observe(data)
    outputs = own("int", "n", "positives", "n_missing")
    outputs += metric_outputs(data, chosen, bounds=settings.ci is not None)
    result = keep(measure(data, rows, chosen, settings), outputs, *noticed(data, chosen, settings))
    return Plan(result, outputs, rows, probabilities=reason)


@verb
def summarize(
    source: Any,
    *,
    over: Annotated[Names | None, "Columns whose groups are compared, such as the fold."] = None,
    weighting: Annotated[Weighting, "How much each group counts in the mean."] = "equal",
    metrics: Metrics = None,
    threshold: Threshold = None,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    **shared: Unpack[Shared],
) -> Job:
    """Mean, standard deviation and range of each metric across folds, weeks or users."""
    if not as_list(over):
        raise Error('summarize needs the column to summarize across, such as over="fold".')
    default = tuple(name for name in catalog.DEFAULT if name not in catalog.COUNTS)
    chosen, named = select_metrics(metrics, shared, default)
    options = (
        chosen,
        Settings(threshold, beta, max_fpr),
        named,
        one_of("weighting", weighting, Weighting),
    )
    keys = {f"over_{i}": name for i, name in enumerate(as_list(over))}
    return Job(source, shared, _plan_summary, options, keys=keys)


def _plan_summary(
    data: Data, chosen: Chosen, settings: Settings, named: bool, weighting: str
) -> Plan:
    reason = demand(data, chosen, settings, named)
    rows = observe(data)
    over = [alias for alias in data.inputs if alias.startswith("in_over_")]
    groups = measure(data, rows.keyed([*rows.keys, *over]), chosen, settings).keyed(rows.keys)
    values = [column(private(name, metric, chosen)) for name, metric in chosen]
    summary = (
        groups.spread("metric_number", {"value": values}, len(chosen))
        .add("shares", {"share": f"case when value is not null then {SHARES[weighting]} end"})
        .add("scaled", {"share": "share / max(share) over ()"})  # or their squares could overflow
        .add("metric_values", {"mean": sql("sum(share * value) over () / sum(share) over ()")})
        .stage("summary")
        .add("named", {"metric": pick(column("metric_number"), dict(chosen))})
    )
    outputs: list[Output] = [
        ("metric", "metric", "text"),
        *own("float", "mean", "std"),
        ("min", "lowest", "float"),
        ("max", "highest", "float"),
        ("groups", "n_groups", "int"),
        ("groups_undefined", "n_undefined", "int"),
        *own("int", "n_missing"),
    ]
    return Plan(keep(summary, outputs), outputs, rows, ("metric_number",), reason)
