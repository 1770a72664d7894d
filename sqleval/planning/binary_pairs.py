"""Pairs two models that each have one score or one prediction."""

from collections.abc import Sequence
from dataclasses import replace

from sqleval.catalog import Metric
from sqleval.ir.expressions import column, guard, pick
from sqleval.ir.graph import Relation, passed
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.observations import flagged
from sqleval.planning.intervals import influences
from sqleval.planning.intervals.pairs import BASELINE, Pairs, turned
from sqleval.planning.measure import Measure
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps import budgets

FLAGS = ("flag", "flagged", "unlabeled_flag", "edge_rate")


def paired(inputs: Inputs, rows: Relation) -> Relation:
    """Turns observations that have a `baseline` into a pair's rows."""
    theirs = {
        "baseline_score": guard("score is not null", column("baseline")),
        "baseline_unlabeled_score": guard("unlabeled_score is not null", column("baseline")),
        "baseline_is_unscored": inputs.is_unscored(column("baseline")),
    }
    return rows.add("paired", theirs)


def of(inputs: Inputs, metrics: tuple[Metric, ...], settings: Settings) -> Pairs:
    """Returns the plan of the tests, for rows that have both models' flags."""
    return Pairs(inputs, metrics, settings, *_sides(inputs, metrics, settings))


def with_flags(inputs: Inputs, rows: Relation, settings: Settings) -> Relation:
    """Adds both models' flags. Each has its own threshold, or spends the whole budget."""

    def flag(side: Measure, target: Relation, own: Relation) -> Relation:
        cut = flagged(side.inputs, target, side.settings.cut)
        if budget := settings.budget:
            return budgets.flagged(inputs, cut, budgets.cuts(inputs, own, budget))
        return influences.with_flag(cut)

    model, baseline = _sides(inputs, (), settings)
    swapped = turned(rows)
    once = flag(baseline, swapped, swapped)
    theirs = {BASELINE + name: column(name) for name in FLAGS if name in once.columns}
    return flag(model, turned(once.select("flagged_once", passed(rows.columns) | theirs)), rows)


def with_reach(inputs: Inputs, rows: Relation, keys: Sequence[str]) -> Relation:
    """Adds `reach` to the rows of segments, which share a budget if they agree on `keys`."""
    sums = rows.select(
        "segments", {"discordant": "sum(weight * abs(flag - baseline_flag))"}, group=()
    )
    reaches = (
        sums.keyed(keys).stage("top/reach").select("reaches", passed(["reach"]), keys=rows.keys)
    )
    return inputs.joins.broadcast(rows, reaches, ())


def _sides(inputs: Inputs, metrics: tuple[Metric, ...], settings: Settings) -> list[Measure]:
    """Returns the model's measure and the baseline's, each with its own threshold if it has one."""
    baseline = inputs.columns["in_baseline"]
    sides = []
    for models in (inputs.models, (baseline,)):
        first, *rest = thresholds = [model.threshold for model in models]
        own = pick(column("model"), thresholds) if rest else first
        cut = settings if first is None else replace(settings, threshold=own)
        side = inputs if inputs.predictions else replace(inputs, scores=models)
        sides.append(Measure(side, tuple(dict.fromkeys(metrics)), cut))
    return sides
