"""calibration: whether a score of 0.3 comes true three times in ten."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Unpack

from sqleval import limits
from sqleval.arguments import Confidence, Settings, Shared, one_of, whole
from sqleval.errors import Error
from sqleval.ir.expressions import Number, Parameter, column, sql
from sqleval.ir.graph import Relation, steps
from sqleval.planning.call import Call
from sqleval.planning.formulas import Options
from sqleval.planning.grids import EvenGrid, filled
from sqleval.planning.inputs import Inputs
from sqleval.planning.plan import Plan, Planner, own
from sqleval.verbs.curves import with_unscored

Strategy = Literal["uniform", "quantile"]


def calibration(
    source: Any,
    *,
    bins: Annotated[int, "Number of bins."] = 10,
    strategy: Annotated[Strategy, "Bins of equal width, or of equal size."] = "uniform",
    ci: Confidence = None,
    **shared: Unpack[Shared],
) -> Call:
    """The reliability table: the mean score and the rate of positives in each bin.

    Columns, after the groups:
        bin: From 0, the lowest scores.
        low, high: Its edges or, with strategy="quantile", its lowest and highest score.
        n, positives: Its cases and positives, weighted.
        mean_score, rate: What was predicted, and what came true.
        rate_low, rate_high: With ci, the ends of the rate's interval.

    >>> table = sqleval.calibration(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", bins=4, ci=0.95
    ... )
    >>> table["rate"].round(2).to_list()
    [0.04, 0.3, 0.42, 0.7]
    """
    limits.check("bins", count := whole("bins", bins, least=1))
    reason = "calibration needs probabilities of the positive class, from 0 to 1."
    if shared.get("direction") == "lower":
        raise Error(f'{reason} Scores with direction="lower" are not.')
    planner = Calibration(
        count, one_of("strategy", strategy, Strategy), Options.of(Settings(ci=ci)).z
    )
    return Call(source, shared, planner, needs="score", probabilities=reason)


@dataclass(frozen=True)
class Calibration(Planner):
    bins: int | Parameter
    strategy: Strategy
    z: Number | None

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        grid = EvenGrid(
            inputs, self.bins + 1 if isinstance(self.bins, int) else sql("$n + 1", n=self.bins)
        )
        if self.strategy == "uniform":
            levels = rows.add("levels", {"level": grid.bin(column("score"))})
            edges = {"low": grid.value(column("bin")), "high": grid.value(sql("bin + 1"))}
        else:
            sweep = with_unscored(inputs.strategy.sweep(rows, inputs.weighted), rows)
            levels, edges = sweep.stage("calibration/quantiles", bins=self.bins), {}
        every_bin = filled(levels.stage("calibration/binned"), bins := steps(self.bins))
        table = every_bin.stage("calibration/reliability").add("edges", edges)
        outputs = own("int", "bin") + own("float", "low", "high") + own("count", "n", "positives")
        outputs += own("float", "mean_score", "rate")
        if self.z is not None:
            table = table.stage("intervals/calibration", z=self.z)
            outputs += own("float", "rate_low", "rate_high")
        return Plan(table, outputs, rows, order=("bin",), needs_probabilities=True, grid=(bins,))
