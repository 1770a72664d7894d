"""calibration: whether a score of 0.3 comes true three times in ten."""

from typing import Annotated, Any, Literal, Unpack

from sqleval import intervals, limits, sweeps
from sqleval.arguments import Level, Settings, Shared, one_of, whole
from sqleval.data import Data
from sqleval.errors import Error
from sqleval.grids import Grid, filled
from sqleval.observations import observe
from sqleval.plan import Job, Plan, count_type, keep, own
from sqleval.tree import column, sql
from sqleval.verbs import verb

Strategy = Literal["uniform", "quantile"]


@verb
def calibration(
    source: Any,
    *,
    bins: Annotated[int, "Number of bins."] = 10,
    strategy: Annotated[Strategy, "Bins of equal width, or of equal size."] = "uniform",
    ci: Level = None,
    **shared: Unpack[Shared],
) -> Job:
    """The reliability table: the mean score and the rate of positives in each bin."""
    limits.check("bins", count := whole("bins", bins, least=1))
    options = (count, one_of("strategy", strategy, Strategy), Settings(ci=ci).ci)
    return Job(source, shared, plan_calibration, options, needs="score")


def plan_calibration(data: Data, bins: int, strategy: Strategy, ci: float | None) -> Plan:
    reason = "calibration needs probabilities of the positive class, from 0 to 1."
    if data.lower:
        raise Error(f'{reason} Scores with direction="lower" are not.')
    rows = observe(data)
    if strategy == "uniform":
        grid = Grid.of(data, bins + 1)
        binned = rows.add("binned", {"level": grid.bin(column("score"))})
        edges = {"low": grid.value(column("score")), "high": grid.value(sql("score + 1"))}
    else:
        # A tie goes whole to the bin in which it starts.
        level = "clip(floor((fn + tn) * $bins / (tp + fp + fn + tn) + 1e-9), 0.0, $bins - 1)"
        binned = sweeps.sweep(data, rows).add("binned", {"level": sql(level, bins=float(bins))})
        edges = {}
    parts = {
        "score_sum": "sum((pos + neg) * as_probability(score))",
        "low": "min(score)",
        "high": "max(score)",
    }
    again = {"score_sum": "sum(score_sum)", "low": "min(low)", "high": "max(high)"}
    table = (
        filled(binned.stage("tally", parts), bins)
        .stage("tally", again)
        .add(
            "bins",
            {
                **edges,
                "bin": "score",
                "n": "pos + neg",
                "positives": "pos",
                "mean_score": "clip(score_sum / (pos + neg), 0.0, 1.0)",
                "rate": "pos / (pos + neg)",
            },
            where="score is not null",
        )
    )
    outputs = (
        own("int", "bin") + own("float", "low", "high") + own(count_type(data), "n", "positives")
    )
    outputs += own("float", "mean_score", "rate")
    if ci:
        z = intervals.critical(ci)
        ends = {"rate_low": -z, "rate_high": z}
        typical = "typical({0}, {0}_square, sum({0}) over (), sum({0}_square) over ())"
        pos, neg = (typical.format(side) for side in ("pos", "neg"))
        weights = sql(f"coalesce({pos}, {neg})"), sql(f"coalesce({neg}, {pos})")
        size = intervals.share_size(column("rate"), column("n"), *weights)
        bounds = {
            name: intervals.wilson(column("rate"), column("size"), z) for name, z in ends.items()
        }
        table = table.add("sized", {"size": size}).add("bounds", bounds)
        table = intervals.clipped(table, {"rate": (0.0, 1.0)})
        outputs += own("float", *ends)
    return Plan(keep(table, outputs), outputs, rows, ("bin",), reason, unguarded=True)
