"""evaluate_multiclass: each class against the rest by the binary formulas, and all at once."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from sqleval import catalog
from sqleval.arguments import (
    Beta,
    CiMethod,
    Cluster,
    Confidence,
    MaxFpr,
    Shared,
    as_list,
    one_of,
    whole,
)
from sqleval.catalog import Chosen, Metric, Metrics
from sqleval.errors import Error
from sqleval.ir.expressions import (
    column,
    guard,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed
from sqleval.planning import statement
from sqleval.planning.averaging import OF_COUNTS, OF_ROWS, Average, Averaging
from sqleval.planning.call import Call
from sqleval.planning.class_measure import IMPROPER, ClassMeasure
from sqleval.planning.combine import TOTALS, merge
from sqleval.planning.each_model import EachModel
from sqleval.planning.inputs import classes, labels
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.models import Scores
from sqleval.planning.intervals import averages, units
from sqleval.planning.joins import as_windows
from sqleval.planning.plan import (
    Objection,
    Output,
    Plan,
    Planner,
    as_outputs,
    metric_outputs,
)
from sqleval.planning.result import Result
from sqleval.planning.settings import DEFAULT_THRESHOLD, Settings
from sqleval.verbs import suitability
from sqleval.verbs.suitability import metrics_of
from sqleval.verbs.traits import Arguments, Traits

DEFAULT = ("accuracy", "balanced_accuracy", "precision", "recall", "f1", "mcc", "kappa")
DEFAULT_FOR_SCORES = ("roc_auc", "average_precision", "log_loss", "brier")


def notices(arguments: Arguments, result: Result) -> Iterator[str]:
    """Warns of scores that seem to be of other classes, and of what a mean leaves out."""
    if "roc_auc" in result.names("figure") and (result.frame[["roc_auc"]].mean() < 0.3).item():
        yield "The score ranks worse than chance. Check which column each class has."
    what = "cases" if arguments.get("average") == "samples" else "classes"
    for name in result.names("undefined"):
        if most := result.frame[name].max():
            metric = name.removesuffix("_undefined")
            yield f"{metric} is undefined for {most!s} of the {what}, which its mean leaves out."


@Traits(
    example="preds.parquet --label pet --score scores --classes cat,dog,eel",
    refuses=("positive",),
    class_scores="together",
    result_notices=notices,
)
def evaluate_multiclass(
    source: Any = None,
    *,
    average: Annotated[Average, "How classes are combined; none gives a row per class."] = "macro",
    metrics: Metrics = None,
    k: Annotated[int, "For top_k_accuracy: how many of the highest scores count."] = 2,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    ci: Confidence = None,
    ci_method: CiMethod = "adjusted",
    cluster: Cluster = None,
    **shared: Unpack[Shared],
) -> Call:
    """Metrics for any number of classes, from predicted classes or a score for each class.

    Columns, after the groups:
        class: With average=None, the class that the row sets against the rest.
        n: Cases.
        n_missing: Cases left out for a missing value.
        clusters: With cluster, how many there are.
        <metric>: One for each metric.
        <metric>_low, <metric>_high: With ci, the ends of its interval.
        support: With average=None, the cases of the class, weighted.
        classes: With an average, how many classes it runs over.
        <metric>_undefined: With an average, the classes that it leaves out.

    >>> pets = pl.DataFrame({"pet": ["cat", "dog", "eel"], "guess": ["cat", "dog", "dog"]})
    >>> table = sqleval.evaluate_multiclass(
    ...     pets, label="pet", prediction="guess", ci=0.9, cluster="guess"
    ... )
    >>> table["recall"].round(2).item()
    0.67
    >>> table = sqleval.evaluate_multiclass(pets, label="pet", prediction="guess", average=None)
    >>> table["recall"].to_list()
    [1.0, 1.0, 0.0]
    """
    chosen = choose(metrics, shared, one_of("average", average, Average))
    has_models = any(isinstance(model, Scores) for model in as_list(shared.get("score")))
    named = named_classes(shared, shared.get("classes") if has_models else None)
    reason = demand(chosen if metrics is not None else (), shared)
    # The highest score wins whatever its scale, as if the call had chosen its threshold.
    settings = Settings.checked(DEFAULT_THRESHOLD, beta, max_fpr, ci, False, ci_method, cluster)
    one = Multiclass(named, chosen, settings, average, whole("k", k, 1), bool(reason))
    planner = EachModel(one) if has_models else one
    given = by_highest_score(shared) if all(map(reads_only_order, metrics_of(chosen))) else shared
    return Call(source, given, planner, needs="classes", settings=settings, probabilities=reason)


def known(average: Average) -> dict[str, Metric]:
    """Returns the metrics by name. With an average, one of all the classes at once comes first."""
    overall, binary = catalog.of_all_classes(), catalog.builtin()
    return overall | binary if average is None else binary | overall


def choose(metrics: Metrics, shared: Arguments, average: Average) -> Chosen:
    """Returns the metrics that a call names or else the default ones, once they suit its models."""
    scored = shared.get("score") is not None
    chosen = catalog.choose(
        metrics, DEFAULT + DEFAULT_FOR_SCORES if scored else DEFAULT, known(average)
    )
    require_suitable(chosen, shared, average)
    return chosen


def refuse_mixed_formulas(chosen: Chosen, at_once: Container[str]) -> None:
    """Refuses a formula, which is taken for each class, if it names a metric of them all."""
    for name, metric in chosen:
        if metric.custom and (mixed := [x.name for x in metric.leaves if x.name in at_once]):
            raise Error(
                f"{name} is taken for each class, but {mixed[0]} is of all the classes at once. "
                f"Ask for {mixed[0]} by itself."
            )


def require_suitable(chosen: Chosen, shared: Arguments, average: Average) -> None:
    refuse_mixed_formulas(chosen, () if average is None else catalog.of_all_classes())
    for name, metric in chosen:
        if average is None and metric.family in catalog.MULTICLASS:
            raise Error(f"{name} describes all classes at once. Ask for it with an average.")
        if shared.get("score") is None and (metric.family == OF_ROWS or name == "roc_auc_ovo"):
            raise Error(f"{name} needs scores. Pass score as {{class: column}}.")
        if metric.needs_odds:
            raise Error(f"{name} needs a threshold, and here the highest score wins. Use evaluate.")


def demand(named: Chosen, shared: Arguments) -> str | None:
    """Refuses metrics that the models cannot give, and says why any need probabilities."""
    # The highest score wins whatever its scale, so only the probability metrics can be unfit.
    binary = catalog.builtin() | {"top_label_ece": catalog.find("ece")}
    alike = [binary.get(m.name) if m.family == OF_ROWS else m for m in metrics_of(named)]
    asked = [metric for metric in alike if metric and metric.family != OF_COUNTS]
    return suitability.demand(asked, shared, None if shared.get("score") is None else 0.5)


def reads_only_order(metric: Metric) -> bool:
    """Whether a metric depends only on the order of the classes within each row."""
    of_counts = metric.family in ("threshold", OF_COUNTS) and metric.name != "roc_auc_ovo"
    return of_counts or metric.name == "top_k_accuracy"


def by_highest_score(shared: Mapping[str, Any]) -> Mapping[str, Any]:
    """Returns the arguments of a call that reads only which class scores highest.

    The softmax keeps a row's order, so such a call need not say whether its scores are logits.
    """
    return {**shared, "logits": False} if shared.get("logits") is None else shared


def named_classes(shared: Mapping[str, Any], given: Iterable[Any] | None = None) -> classes.Classes:
    """Returns the classes in `given`, or else the keys of `score`, once they are checked.

    There are none for predicted classes, or for a column of lists that has not been seen yet.
    """
    if shared.get("positive") is not None:
        raise Error("positive has no meaning here, where each class is positive in turn. Drop it.")
    if given is None and not isinstance(shared.get("score"), Mapping):
        return ()
    given = list(shared["score"] if given is None else given)
    if len(given) < 2 or None in given:
        raise Error(
            'score needs a column for each class, as in score={"cat": "p_cat", "dog": "p_dog"}.'
        )
    named: tuple[Any, ...] = tuple(map(labels.plain, given))
    spellings = [str(value).strip() for value in named]
    if len(set(spellings if shared.get("match_case") else map(str.lower, spellings))) < len(named):
        raise Error(
            "One class is named twice. Outer spaces do not count, and nor does letter case "
            "unless match_case=True."
        )
    return named


@dataclass(frozen=True)
class Multiclass(Planner):
    named: classes.Classes
    chosen: Chosen
    settings: Settings
    average: Average
    k: int
    demands_probabilities: bool
    audits_itself: bool = False

    def in_plain_sql(self) -> Planner:
        """An engine audits first, to refuse bad data before the work. One statement cannot."""
        return replace(self, audits_itself=True)

    def observe(self, inputs: Inputs) -> Relation:
        return classes.observe(inputs, self.named)

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        measure = ClassMeasure(inputs, metrics_of(self.chosen), self.settings, self.average, self.k)
        order: tuple[str, ...] = ()
        tally = measure.tally(rows)
        tally = self._with_faults(inputs, tally) if self.audits_itself else tally
        if self.average is None:
            result, order = self._each_class(measure, rows, tally), ("spelled",)
        else:
            result = measure.measured(rows, tally).estimates
        outputs = outputs_of(measure, self.chosen, result, Output("class", "spelled", "label"))
        if self.audits_itself:
            return statement.blanked(Plan(result, outputs, order=order), rows.keys)
        objections = objections_to(inputs, rows, self.named, self.demands_probabilities)
        audits = classes.extreme_spellings(inputs) | extreme_scores(inputs)
        return Plan(result, outputs, rows, order, objections=objections, ranks=False, audits=audits)

    def _with_faults(self, inputs: Inputs, tally: Relation) -> Relation:
        """Counts as invalid all that `objections_to` finds, from the tally alone."""
        sided = tally.add("occurring", where="code is not null")
        names = classes.names_of(inputs, sided, self.named)
        improper = "overall_n_improper" if self.demands_probabilities else "0.0"
        found: Relation = tally.add("improper", {"n_faults": improper})
        for objection in classes.objections_to_sides(inputs, sided, names):
            found = statement.with_faults(found, tally, objection, sql("1.0"), tally.keys)
        return found.add("audited", {"overall_n_invalid": "overall_n_invalid + n_faults"})

    def _each_class(self, measure: ClassMeasure, rows: Relation, tally: Relation) -> Relation:
        """Returns a row for each class, with its name, its metrics and its group's sizes."""
        names = classes.names_of(measure.inputs, tally.keyed(["code"]), self.named)
        tally = as_windows(names).keyed(tally.keys)
        if self.settings.z is None and not self.settings.clustered:
            each_class = measure.each_class(rows, tally)
        else:
            each_class = self._with_intervals(measure, rows, tally)
        figures = {"support": sql("tp + fn")} | passed(
            ["spelled", *(m.column for m in measure.metrics)]
        )
        columns = {name: guard("code is not null", value) for name, value in figures.items()}
        columns |= {name: column(f"overall_{name}") for name in ("n", "n_missing", "n_invalid")}
        # A group with no class keeps its row only to say why it has none.
        kept = "code is not null or overall_n_missing > 0 or overall_n_invalid > 0"
        return each_class.add("supports", columns, where=kept)

    def _with_intervals(self, measure: ClassMeasure, rows: Relation, tally: Relation) -> Relation:
        """Returns each class with its intervals, as those of a binary problem against the rest."""
        inputs, metrics = measure.inputs, measure.metrics
        if self.named:
            binary = measure.against_rest(rows)
        else:
            names = classes.class_names(inputs, rows.stage("classes/cells"), ())
            binary = classes.against_rest(inputs, rows, names)
        # The intervals come with the values of the metrics of scores, which so take no other sort.
        found = [metric for metric in metrics if metric.family != "threshold"]
        kept = [metric.column for metric in found] + list(TOTALS if found else ())
        if self.settings.z is not None:
            kept += [m.stem + end for m in metrics for end in ("_low", "_high")]
        kept += [output.column for output in units.outputs(self.settings)]
        bounds = measure.of_binary(binary, metrics, self.settings).select("bounds", passed(kept))
        both = merge(measure.each_class(rows, tally, found), bounds)
        both = both.add("seen", where="tp is not null")
        return both if self.settings.z is None else averages.where_defined(both, metrics)


def outputs_of(measure: Averaging, chosen: Chosen, result: Relation, name: Output) -> list[Output]:
    """Returns the columns of a result, which with no average start with the class's `name`."""
    sizes = as_outputs("int", "n", "n_missing") + units.outputs(measure.settings)
    has_intervals = measure.settings.z is not None
    if measure.average is None:
        figures = metric_outputs(chosen, has_intervals)
        return [name._replace(role="row"), *sizes, *figures, *as_outputs("count", "support")]
    undefined = [
        Output(f"{title}_undefined", f"{metric.stem}_undefined", "int", role="undefined")
        for title, metric in chosen
        if f"{metric.stem}_undefined" in result.columns
    ]
    figures = metric_outputs(chosen, has_intervals, "float")
    return [*sizes, *figures, Output("classes", "n_classes", "int"), *undefined]


def objections_to(
    inputs: Inputs, rows: Relation, named: classes.Classes, demands_probabilities: bool
) -> tuple[Objection, ...]:
    """Returns the objections to a model's classes, and to scores that must be probabilities."""
    cells = rows.stage("classes/cells")
    objections = classes.objections(inputs, cells, classes.class_names(inputs, cells, named))
    if not demands_probabilities:
        return objections
    sums = rows.select("sums", {"example": "score_sum"}, where=IMPROPER)
    return (*objections, Objection(sums, _no_distribution))


def extreme_scores(inputs: Inputs) -> dict[str, Expr]:
    """Returns the aggregates that give the audit the range of all the classes' scores."""
    ends = {"score_low": "min(lowest)", "score_high": "max(highest)"} if inputs.scores else {}
    return {name: sql(f"{end} filter (where score is not null)") for name, end in ends.items()}


def _no_distribution(total: float) -> Error:
    return Error(
        f"A row's class scores sum to {total:g}, so they are not probabilities, which sum to 1. "
        "Divide them by their sum, or use ranking metrics, such as roc_auc. For logits, pass "
        "logits=True."
    )
