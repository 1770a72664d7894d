"""overlap: the cases that two models flag alike and apart, and how each kind turned out."""

from dataclasses import dataclass
from typing import Any, Unpack

from sqleval import catalog
from sqleval.arguments import Per, Shared, Thresholds, Top
from sqleval.errors import Error
from sqleval.ir.expressions import column, sql
from sqleval.ir.graph import Relation
from sqleval.planning import binary_pairs
from sqleval.planning.call import Call
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import Plan, Planner, Type, as_outputs
from sqleval.planning.settings import Settings
from sqleval.verbs import compare, suitability
from sqleval.verbs.traits import Traits

CELLS = ("both", "first", "second", "neither")


@Traits(example="preds.parquet --label outcome --score old --score new --top 500")
def overlap(
    source: Any = None,
    *,
    threshold: Thresholds = None,
    top: Top = None,
    per: Per = None,
    **shared: Unpack[Shared],
) -> Call:
    """The cases that two models both flag, that only one flags, and that neither does.

    Columns, after the groups:
        flagged_by: both, each model's name for the cases that it alone flags, and neither.
        n: Those cases, weighted.
        positives, rate: With label, the positives among them, and their share.

    >>> table = sqleval.overlap(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score=["risk_old", "risk"], top=500
    ... )
    >>> table["flagged_by"].to_list()
    ['both', 'risk_old', 'risk', 'neither']
    """
    models = shared.get("score") if shared.get("prediction") is None else shared.get("prediction")
    if not isinstance(models, list | tuple) or len(models) != 2:
        raise Error('overlap needs two models, as in score=["old", "new"].')
    first, each = compare.thresholds_of(threshold, shared)
    settings = Settings.checked(first, top=top, per=per)
    return Call(
        source,
        shared,
        Overlap(settings, top is not None and shared.get("unscored") is None),
        "baseline",
        settings=settings,
        thresholds=each,
        probabilities=suitability.demand([catalog.find("flagged")], shared, first, top),
        needs_label=False,
        shows_models=False,
    )


@dataclass(frozen=True)
class Overlap(Planner):
    settings: Settings
    doubts_unscored: bool  # With a budget, the call must say what an unscored case is.

    def observe(self, inputs: Inputs) -> Relation:
        return binary_pairs.paired(inputs, observations.observe(inputs))

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        totals = binary_pairs.with_flags(inputs, rows, self.settings).stage("overlap/pair_cells")
        first, second = inputs.columns["in_baseline"], inputs.models[0]
        cells = totals.unpivot(
            "cell",
            {
                "flagged_by": ["both", first.name, second.name, "neither"],
                "n": [column(f"by_{cell}") for cell in CELLS],
                "found": [column(f"pos_by_{cell}") for cell in CELLS],
            },
        )
        positives = sql("case when $has_label then found end", has_label=inputs.has_label)
        rates = {"positives": positives, "rate": sql("$x / n", x=positives)}
        counts: Type = "float" if self.settings.budget else "count"
        outputs = as_outputs("text", "flagged_by", role="row")
        outputs += as_outputs(counts, "n", "positives") + as_outputs("float", "rate")
        has_cut = bool(inputs.predictions) or self.settings.threshold_given
        plan = Plan(
            cells.add("rates", rates),
            outputs,
            order=("cell",),
            needs_probabilities=not has_cut,
            ranks=False,
        )
        return compare.with_pair_audited(inputs, plan, rows, self.doubts_unscored)
