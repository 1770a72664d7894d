"""Plans the mean of a value across the groups of `over`, and its variance."""

from collections.abc import Mapping, Sequence

from sqleval.catalog import Metric
from sqleval.ir.expressions import Parameter, column, pick, sql
from sqleval.ir.graph import Relation, passed
from sqleval.planning.combine import merge
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import bounds, units
from sqleval.planning.plan import Output
from sqleval.planning.settings import Settings

GROUPS = [Output("groups", "n_groups", "int"), Output("groups_undefined", "n_undefined", "int")]


def across(
    inputs: Inputs,
    rows: Relation,
    values: Relation,
    over: Sequence[str],
    metrics: Sequence[Metric],
    settings: Settings,
    weighting: str | Parameter = "equal",
    extra: Mapping[str, str] = {},
) -> Relation:
    """Summarizes `values`, which has a `value` for each group of the keys `over` and each metric.

    The result has the columns of summary/summary.sql and intervals/student.sql. `rows` are the
    observations, which say what clusters each group holds.
    """
    counts_all = [not metric.needs_label and "uf" in values.columns for metric in metrics]
    unlabeled = [sql("uf + uu" if each else "0") for each in counts_all]
    of_metric = pick(column("metric_number"), unlabeled)
    shares = values.stage("summary/shares", weighting=weighting, unlabeled=of_metric)
    means = shares.stage("summary/means")
    summary: Relation = means.stage("summary/summary", extra)
    if settings.clustered:
        both = merge(summary, _by_cluster(inputs, rows, means, over, metrics, settings))
        summary = units.counted(both).stage("summary/clustered", classic=settings.classic)
    # Unequal shares lower the effective number of groups, but two groups always get an interval.
    freedom = "case when size > 1 then greatest(floor(size + 1e-9), 2) - 1 end"
    return bounds.with_student(summary, freedom, settings)


def _by_cluster(
    inputs: Inputs,
    rows: Relation,
    means: Relation,
    over: Sequence[str],
    metrics: Sequence[Metric],
    settings: Settings,
) -> Relation:
    """Adds up the groups' influences by cluster. A group's weight is shared among its clusters."""
    weights = {"labeled": "sum(weight) filter (where score is not null)", "scored": "sum(weight)"}
    parts = {f"{name}_portion": f"{name} / sum({name}) over ()" for name in weights}
    # A metric that needs no label is also taken over the cases that have none.
    used = [column("labeled_portion" if m.needs_label else "scored_portion") for m in metrics]
    cluster = inputs.cluster_keys
    portions = (
        rows.add("scored", where="coalesce(score, unlabeled_score) is not null")
        .select("cells", passed(cluster) | weights, keys=[*rows.keys, *over], group=cluster)
        .add("portions", parts)
        .keyed(rows.keys)
        .unpivot("metric_number", {"portion": used})
    )
    groups = means.select("influences", passed([*over, "part", "mean_influence"]))
    cases = (
        inputs.joins.lookup(portions, groups, over).stage("summary/portions").stage("rows/classes")
    )
    by_cluster = units.by_unit(cases, {"mean": units.LABELED}, settings)
    sums = units.added_up(by_cluster, settings)
    return sums.select(
        "by_cluster", passed(["clusters", "mean_pull_squares", "among_labeled_freedom"])
    )
