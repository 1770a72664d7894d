"""evaluate_multilabel: cases that may each have any number of tags."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Unpack

from sqleval import catalog
from sqleval.arguments import (
    Beta,
    CiMethod,
    Cluster,
    Confidence,
    EachThreshold,
    MaxFpr,
    Shared,
    one_of,
    real,
)
from sqleval.catalog import MULTILABEL, Chosen, Metric, Metrics
from sqleval.errors import Error
from sqleval.ir.expressions import column, pick, sql
from sqleval.ir.graph import Relation
from sqleval.planning.call import Call
from sqleval.planning.each_model import EachModel
from sqleval.planning.inputs import tags
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import Output, Plan, Planner
from sqleval.planning.settings import DEFAULT_THRESHOLD, Settings
from sqleval.planning.tag_measure import TagMeasure
from sqleval.verbs import multiclass, suitability
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.traits import Arguments, Traits

TagAverage = Literal["macro", "weighted", "micro", "samples", None]


@Traits(
    example="posts.parquet --label tags --score hate=p_hate --score spam=p_spam",
    refuses=("positive", "unscored"),
    class_scores="tags",
    empty_metrics=suitability.empty_defaults,
    result_notices=multiclass.notices,
)
def evaluate_multilabel(
    source: Any = None,
    *,
    average: Annotated[TagAverage, "How tags are combined; none gives a row per tag."] = "macro",
    metrics: Metrics = None,
    threshold: Annotated[
        float | Sequence[float] | EachThreshold | None,
        "Flag a tag whose score reaches this, or one for each tag. The default is 0.5.",
    ] = None,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    ci: Confidence = None,
    ci_method: CiMethod = "adjusted",
    cluster: Cluster = None,
    **shared: Unpack[Shared],
) -> Call:
    """Metrics of cases that may each have several tags, from predicted tags or a score for each.

    Columns, after the groups:
        class: With average=None, the row's tag.
        n: Cases.
        n_missing: Cases left out for a missing value.
        clusters: With cluster, how many there are.
        <metric>: One for each metric.
        <metric>_low, <metric>_high: With ci, the ends of its interval.
        support: With average=None, the cases that have the tag, weighted.
        classes: With an average, how many tags it runs over.
        <metric>_undefined: With an average, the tags that it leaves out.

    >>> posts = pl.DataFrame({"tags": [["hate", "spam"], ["spam"], []], "user": [1, 2, 2]})
    >>> posts = posts.with_columns(flags=pl.Series([["spam"], ["spam"], []]))
    >>> table = sqleval.evaluate_multilabel(
    ...     posts, label="tags", prediction="flags", average="micro", ci=0.9, cluster="user"
    ... )
    >>> table["f1"].item()
    0.8
    >>> table = sqleval.evaluate_multilabel(posts, label="tags", prediction="flags", average=None)
    >>> table["recall"].to_list()
    [0.0, 1.0]
    >>> sqleval.evaluate_multilabel(posts, label="tags", prediction="flags")["f1"].item()
    0.5
    """
    multiclass.named_classes({"positive": shared.get("positive")})
    chosen = _choose(metrics, shared, one_of("average", average, TagAverage))
    # A metric of all the tags reads the flags, as a count does.
    named = [] if metrics is None else metrics_of(chosen)
    alike = [catalog.find("tp") if metric.family == MULTILABEL else metric for metric in named]
    reason = suitability.demand(alike, shared, threshold)
    # Once the tags are known, the threshold comes as a list of one for each.
    listed = threshold if isinstance(threshold, list) else []
    thresholds = tuple(real("threshold", each) for each in listed)
    cut = None if threshold is None else DEFAULT_THRESHOLD
    settings = Settings.checked(cut, beta, max_fpr, ci, False, ci_method, cluster)
    planner = EachModel(Multilabel(chosen, settings, average, thresholds))
    return Call(source, shared, planner, "classes", settings=settings, probabilities=reason)


def known(average: str | None) -> dict[str, Metric]:
    """Returns the metrics by name. With an average, accuracy is exact_match, as in scikit-learn."""
    of_all = catalog.read(MULTILABEL)
    return catalog.builtin() | of_all | ({"accuracy": of_all["exact_match"]} if average else {})


def _choose(metrics: Metrics, shared: Arguments, average: str | None) -> Chosen:
    """Returns the metrics that a call names or else the default ones, if they suit the average."""
    default = [name for name in multiclass.DEFAULT if name != "accuracy"]
    if average == "samples":
        default = ["precision", "recall", "f1", "jaccard"]
    default += [] if average is None else catalog.read(MULTILABEL)
    if shared.get("score") is not None and average != "samples":
        default += multiclass.DEFAULT_FOR_SCORES
    chosen = catalog.choose(metrics, default, known(average))
    multiclass.refuse_mixed_formulas(chosen, ["accuracy"] if average else [])
    for name, metric in chosen:
        if average is None and metric.family == MULTILABEL:
            raise Error(f"{name} describes all the tags at once. Ask for it with an average.")
        if average == "samples" and metric.family not in ("threshold", MULTILABEL):
            raise Error(f'average="samples" is for metrics of counts, and {name} reads scores.')
        if metric.needs_odds:
            raise Error(f"{name} prices errors by the threshold. Get each tag's from evaluate.")
    return chosen


@dataclass(frozen=True)
class Multilabel(Planner):
    chosen: Chosen
    settings: Settings
    average: str | None
    thresholds: tuple[float, ...]  # one for each tag, or none for the default

    def observe(self, inputs: Inputs) -> Relation:
        return tags.observe(inputs, self.thresholds or [DEFAULT_THRESHOLD] * len(inputs.tags))

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        measure = TagMeasure(inputs, metrics_of(self.chosen), self.settings, self.average)
        result = measure.measured(rows).estimates if self.average else self._each_tag(measure, rows)
        result = measure.where_fit(result)
        are_numbers = all(isinstance(tag, int) for tag in inputs.tags)
        name = Output("class", "spelled", "int" if are_numbers else "text")
        outputs = multiclass.outputs_of(measure, self.chosen, result, name)
        order, audits = () if self.average else ("code",), multiclass.extreme_scores(inputs)
        return Plan(result, outputs, rows, order, ranks=False, audits=audits)

    def _each_tag(self, measure: TagMeasure, rows: Relation) -> Relation:
        """Returns a row for each tag. Its intervals are those of a binary problem."""
        if self.settings.z is None and not self.settings.clustered:
            sizes = {name: f"overall_{name}" for name in ("n", "n_missing", "n_improper")}
            found: Relation = measure.each_class(rows, measure.tally(rows)).add("sizes", sizes)
        else:
            found = measure.of_binary(measure.against_rest(rows), measure.metrics, self.settings)
        names = pick(column("code"), measure.inputs.tags)
        return found.add("supports", {"spelled": names, "support": sql("pos_total")})
