"""calibration: whether a score of 0.3 comes true three times in ten."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Unpack

from sqleval import limits
from sqleval.arguments import CiMethod, Cluster, Confidence, Shared, one_of, whole
from sqleval.errors import Error
from sqleval.ir.expressions import Parameter, column, sql
from sqleval.ir.graph import Relation, Use, passed, steps
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.intervals import bounds, influences, units
from sqleval.planning.plan import Plan, Planner, as_outputs
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps.grids import EvenGrid, filled
from sqleval.verbs import suitability
from sqleval.verbs.curves import with_empty_groups
from sqleval.verbs.traits import Traits

Strategy = Literal["uniform", "quantile"]


@Traits(refuses=("prediction", "direction"))
def calibration(
    source: Any = None,
    *,
    bins: Annotated[int, "Number of bins."] = 10,
    strategy: Annotated[Strategy, "Bins of equal width, or of equal size."] = "uniform",
    ci: Confidence = None,
    ci_method: CiMethod = "adjusted",
    cluster: Cluster = None,
    **shared: Unpack[Shared],
) -> Call:
    """The reliability table: the mean score and the rate of positives in each bin.

    Columns, after the groups:
        bin: From 0, the lowest scores.
        low, high: Its edges or, with strategy="quantile", its lowest and highest score.
        n, positives: Its cases and positives, weighted.
        clusters: With cluster, how many of them it holds.
        mean_score, rate: What was predicted, and what came true.
        rate_low, rate_high: With ci, the ends of the rate's interval.

    >>> table = sqleval.calibration(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", bins=4,
    ...     ci=0.95, cluster="field",
    ... )
    >>> table["rate"].round(2).to_list()
    [0.04, 0.3, 0.42, 0.7]
    """
    count = whole("bins", bins, least=1)
    limits.check("bins", count)
    reason = "calibration needs probabilities of the positive class, from 0 to 1."
    if shared.get("direction") == "lower":
        raise Error(f'{reason} Scores with direction="lower" are not.')
    suitability.refuse_unscored_last(shared, "calibration")
    settings = Settings.checked(ci=ci, ci_method=ci_method, cluster=cluster)
    planner = Calibration(count, one_of("strategy", strategy, Strategy), settings)
    return Call(source, shared, planner, needs="score", settings=settings, probabilities=reason)


@dataclass(frozen=True)
class Calibration(Planner):
    bins: int | Parameter
    strategy: Strategy
    settings: Settings

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        grid = EvenGrid(
            inputs, self.bins + 1 if isinstance(self.bins, int) else sql("$n + 1", n=self.bins)
        )
        if self.strategy == "uniform":
            levels = rows.add("levels", {"level": grid.bin(column("score"))})
            edges = {"low": grid.value(column("bin")), "high": grid.value(sql("bin + 1"))}
        else:
            sweep = with_empty_groups(inputs.strategy.sweep(rows, inputs.weighted), rows)
            levels, edges = sweep.stage("calibration/quantiles", bins=self.bins), {}
        bins = steps(self.bins)
        every_bin = filled(levels.stage("calibration/binned"), bins)
        reliability = every_bin.stage("calibration/reliability").add("edges", edges)
        table: Relation = reliability.stage("intervals/calibration")
        if self.settings.clustered:
            table = self._with_effects(inputs, table, rows, levels)
        else:
            table = table.add("independent", bounds.independent(self.settings))
        share = Use("rate", "intervals/methods/share", {"classic": self.settings.classic})
        table = table.add("shares", {"rate_share": "rate", "rate_scale": "1"}).each(
            "bounds", [share]
        )
        outputs = (
            as_outputs("int", "bin", role="row")
            + as_outputs("float", "low", "high")
            + as_outputs("count", "n", "positives")
        )
        outputs += units.outputs(self.settings) + as_outputs("float", "mean_score", "rate")
        if self.settings.z is not None:
            outputs += as_outputs("float", "rate_low", "rate_high")
        return Plan(table, outputs, rows, order=("bin",), needs_probabilities=True, grid=(bins,))

    def _with_effects(
        self, inputs: Inputs, table: Relation, rows: Relation, levels: Relation
    ) -> Relation:
        """Adds each bin's design effect, which is found from the clusters within that bin."""
        binned: Relation = levels.add("binned", {"bin": "level"}, where="score is not null")
        if self.strategy == "quantile":
            scored = rows.add("scored", where="score is not null")
            binned = inputs.joins.lookup(
                scored, binned.select("bins", passed(["score", "bin"])), ["score"]
            )
        keys, bases = [*rows.keys, "bin"], {"rate": units.LABELED}
        cases = influences.of_means(inputs, binned.keyed(keys), {"rate": sql("y::int::double")})
        sums = units.added_up(units.by_unit(cases, bases, self.settings), self.settings)
        both = inputs.joins.beside(table.keyed(keys), sums).add("values", {"rate_value": "rate"})
        return bounds.with_effects(both, bases, {}, self.settings).keyed(rows.keys)
