"""Charts as Altair objects. Each takes a source and the arguments of the verb that it draws.

>>> chart = roc_curve("predictions.parquet", label="outcome", score=["old", "new"])
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, Unpack

from sqleval import catalog
from sqleval.arguments import Shared, as_list, real, whole
from sqleval.errors import Error

if TYPE_CHECKING:
    from sqleval.plot.style import Chart

__all__ = [
    "best_threshold",
    "calibration",
    "confusion",
    "distribution",
    "evaluate",
    "gains",
    "lift",
    "pr_curve",
    "roc_curve",
    "sweep",
]

# The verbs whose result is all that their chart needs. Their commands take --plot.
DRAWN = ("roc_curve", "pr_curve", "gains", "calibration", "sweep", "confusion", "evaluate")
POINTS = 400


def require() -> None:
    """Fails before any query is run if the libraries that draw are missing."""
    for library in ("altair", "jinja2", "vl_convert"):
        try:
            import_module(library)
        except ImportError:
            raise Error(
                f"Charts and reports need the plot extra, and {library} is missing. "
                'In a checkout of sqleval, run: pip install ".[plot]"'
            ) from None


def _chart(name: str, verb: str, source: Any, arguments: dict[str, Any]) -> "Chart":
    require()
    from sqleval.api import functions
    from sqleval.plot.standalone import draw

    return draw(name, getattr(functions, verb)(source, **arguments), arguments)


def roc_curve(source: Any, **arguments: Any) -> "Chart":
    """Recall against the false positive rate."""
    return _chart("roc_curve", "roc_curve", source, {"max_points": POINTS} | arguments)


def pr_curve(source: Any, **arguments: Any) -> "Chart":
    """Precision against recall, in the steps that average precision sums."""
    return _chart("pr_curve", "pr_curve", source, {"max_points": POINTS} | arguments)


def gains(source: Any, **arguments: Any) -> "Chart":
    """The share of positives found by working down the list of scores."""
    return _chart("gains", "gains", source, _percentiles(arguments))


def lift(source: Any, **arguments: Any) -> "Chart":
    """How many times better than chance the top of the list is. Takes the arguments of gains."""
    return _chart("lift", "gains", source, _percentiles(arguments))


def _percentiles(arguments: dict[str, Any]) -> dict[str, Any]:
    return {"bands": 100} | arguments if arguments.get("top") is None else arguments


def calibration(source: Any, **arguments: Any) -> "Chart":
    """The rate of positives against the mean score of each bin, with intervals."""
    return _chart("calibration", "calibration", source, {"ci": 0.95} | arguments)


def sweep(source: Any, **arguments: Any) -> "Chart":
    """Metrics against the threshold."""
    return _chart("sweep", "sweep", source, arguments)


def confusion(source: Any, **arguments: Any) -> "Chart":
    """The confusion matrix, shaded by each cell's share of its actual class."""
    return _chart("confusion", "confusion", source, arguments)


def evaluate(source: Any, **arguments: Any) -> "Chart":
    """Each group's metrics with intervals, worst first, or as lines when the group is a date."""
    return _chart("evaluate", "evaluate", source, {"ci": 0.95} | arguments)


def distribution(source: Any, *, bins: int = 40, **shared: Unpack[Shared]) -> "Chart":
    """A histogram of each class's scores, in about `bins` bins with round edges."""
    require()
    from sqleval.api import functions
    from sqleval.api.rereading import rereadable
    from sqleval.plot import histogram, standalone

    bins = whole("bins", bins, least=2)
    with rereadable(source, shared) as (source, given):
        ungrouped: dict[str, Any] = given | {"by": None}
        percentiles = functions.gains(source, bands=100, **ungrouped)
        edges = histogram.edges(percentiles, bins)
        counts = functions.sweep(source, thresholds=edges.values, metrics=[], **given)
    return standalone.draw("distribution", counts, {**shared, "edges": edges})


def best_threshold(
    source: Any, *, cost_fp: float, cost_fn: float, **shared: Unpack[Shared]
) -> "Chart":
    """Total cost against the share of cases flagged, with the exact minimum marked."""
    require()
    from sqleval.api import functions
    from sqleval.api.rereading import rereadable
    from sqleval.plot import standalone

    costs: dict[str, Any] = {
        "cost_fp": real("cost_fp", cost_fp),
        "cost_fn": real("cost_fn", cost_fn),
    }
    cost = catalog.from_formula("cost", "{cost_fp} * fp + {cost_fn} * fn".format(**costs))
    points = max(POINTS // max(len(as_list(shared.get("score"))), 1), 2)
    with rereadable(source, shared) as (source, given):
        ungrouped: dict[str, Any] = given | {"by": None}
        best = functions.best_threshold(source, metrics="flagged_rate", **costs, **given)
        curve = functions.roc_curve(source, max_points=points, **ungrouped)
        thresholds = curve["threshold"].drop_nulls().to_list() or [0.0]
        swept = functions.sweep(
            source, thresholds=thresholds, metrics=["flagged_rate", cost], **given
        )
    return standalone.draw("best_threshold", swept, {**shared, "best": best})
