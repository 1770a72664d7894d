"""Charts as Altair objects. Each takes a source and the arguments of the verb that it draws.

>>> chart = sqleval.plot.roc_curve(
...     "fixtures/outbreaks.parquet", label="outbreak", score=["risk_old", "risk"]
... )
"""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Any, ParamSpec, Unpack, cast

from sqleval import catalog, verbs
from sqleval.api.signatures import presented, spelled_out
from sqleval.arguments import Shared, as_list, declared, real, whole
from sqleval.errors import Error
from sqleval.planning.call import Call

if TYPE_CHECKING:
    from sqleval.plot.style import Chart

__all__ = [
    "bands",
    "best_threshold",
    "calibration",
    "confusion",
    "contrast",
    "distribution",
    "drift",
    "estimate",
    "evaluate",
    "explain",
    "gains",
    "lift",
    "overlap",
    "pr_curve",
    "roc_curve",
    "rules",
    "sweep",
]

# `_chart` lists here each verb that has a chart of the same name. Its command takes --plot.
DRAWN: set[str] = set()
POINTS = 400
SCORED = 'label="outbreak", score="risk"'
P = ParamSpec("P")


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


def _chart(
    name: str, verb: Callable[P, Call], summary: str, example: str = "", **defaults: Any
) -> Callable[P, "Chart"]:
    """Returns a function that runs `verb`, and draws its result with the chart called `name`.

    `defaults` take the place of the verb's own.
    """
    if name == verb.__name__:
        DRAWN.add(name)

    def chart(*args: Any, **given: Any) -> "Chart":
        require()
        from sqleval.api import functions
        from sqleval.api.arrays import with_source
        from sqleval.plot.standalone import draw

        source, given = with_source(name, declared(verb), *args, **given)
        arguments = defaults | given
        if given.get("top") is not None and "bands" not in given:
            arguments.pop("bands", None)
        result = functions.with_outputs(verb.__name__, True, source=source, **arguments)
        return draw(name, result, arguments)

    doc = f"""{summary}

    >>> chart = sqleval.plot.{name}(
    ...     "fixtures/outbreaks.parquet", {example or SCORED}
    ... )
    """
    shown = [replace(a, default=defaults.get(a.name, a.default)) for a in declared(verb).values()]
    return cast(Callable[P, "Chart"], presented(chart, f"{__name__}.{name}", doc, shown))


roc_curve = _chart(
    "roc_curve",
    verbs.curves.roc_curve,
    "Recall against the false positive rate.",
    max_points=POINTS,
)
pr_curve = _chart(
    "pr_curve",
    verbs.curves.pr_curve,
    "Precision against recall, in the steps that average precision sums.",
    max_points=POINTS,
)
gains = _chart(
    "gains",
    verbs.gains.gains,
    "The share of positives found by working down the list of scores.",
    bands=100,
)
lift = _chart(
    "lift",
    verbs.gains.gains,
    "How many times better than chance the top of the list is.",
    bands=100,
)
calibration = _chart(
    "calibration",
    verbs.calibration.calibration,
    "The rate of positives against the mean score of each bin, with intervals.",
    ci=0.95,
)
sweep = _chart("sweep", verbs.curves.sweep, "Metrics against the threshold.")
confusion = _chart(
    "confusion",
    verbs.confusion.confusion,
    "The confusion matrix, shaded by each cell's share of its actual class.",
)
evaluate = _chart(
    "evaluate",
    verbs.evaluate.evaluate,
    "Each group's metrics with intervals, worst first, or as lines when a group is a time.",
    ci=0.95,
)
estimate = _chart(
    "estimate",
    verbs.estimate.estimate,
    "Each group's estimated metrics with intervals, drawn as those of evaluate are.",
    ci=0.95,
)
overlap = _chart(
    "overlap",
    verbs.overlap.overlap,
    "How many cases both models flag and only one does, and the rate of positives among them.",
    'label="outbreak", score=["risk_old", "risk"], top=500',
)
rules = _chart(
    "rules",
    verbs.rules.rules,
    "The consistency and the coverage of the best rules.",
    'label="outbreak", across=["region", "crop_value"]',
)
contrast = _chart(
    "contrast",
    verbs.contrast.contrast,
    "How far each segment is from the reference, with intervals.",
    f'{SCORED}, across="region"',
)
explain = _chart(
    "explain",
    verbs.explain.explain,
    "The parts of a change, and how each segment's metric and share moved.",
    f'{SCORED}, over="week", across="region"',
)
bands = _chart("bands", verbs.bands.bands, "Each band's share of the cases and rate of positives.")
drift = _chart(
    "drift",
    verbs.drift.drift,
    "Each column's population stability index over time.",
    'columns=["risk", "risk_old"], over="week"',
)


@spelled_out(__name__)
def distribution(
    source: Any = None,
    *,
    bins: Annotated[int, "About how many bins. Their edges are round numbers."] = 40,
    **shared: Unpack[Shared],
) -> "Chart":
    """A histogram of each class's scores.

    >>> chart = sqleval.plot.distribution(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk"
    ... )
    """
    require()
    from sqleval.api import functions
    from sqleval.api.rereading import rereadable
    from sqleval.plot import histogram, standalone

    bins = whole("bins", bins, least=2)
    with rereadable(source, shared) as (source, given):
        ungrouped: dict[str, Any] = given | {"by": None}
        percentiles = functions.gains(source, bands=100, **ungrouped)
        edges = histogram.edges(percentiles, bins)
        counts = functions.with_outputs(
            "sweep", source=source, thresholds=edges.values, metrics=[], **given
        )
    return standalone.draw("distribution", counts, {**shared, "edges": edges})


@spelled_out(__name__)
def best_threshold(
    source: Any = None,
    *,
    cost_fp: Annotated[float, "Cost of a false alarm."],
    cost_fn: Annotated[float, "Cost of a miss."],
    **shared: Unpack[Shared],
) -> "Chart":
    """Total cost against the share of cases flagged, with the exact minimum marked.

    >>> chart = sqleval.plot.best_threshold(
    ...     "fixtures/outbreaks.parquet", label="outbreak", score="risk", cost_fp=1, cost_fn=20
    ... )
    """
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
        swept = functions.with_outputs(
            "sweep", source=source, thresholds=thresholds, metrics=["flagged_rate", cost], **given
        )
    return standalone.draw("best_threshold", standalone.with_minimum(swept, best), shared)
