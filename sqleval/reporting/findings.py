"""Defines the records that hold what a report has found."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from sqleval.arguments import Grouping, Key, title
from sqleval.planning.inputs.columns import Column
from sqleval.planning.segments import period_order
from sqleval.planning.segments.references import in_words, spelled
from sqleval.plot import histogram
from sqleval.reporting.request import Request

Row = dict[str, Any]
UNNAMED = "the model"  # This stands for a lone model that is no single column.
FEW = 10  # A class with fewer cases than this is hard to judge.
SMALLEST = 30  # A segment or a group with fewer cases is not tested, as in `contrast`.
FACTOR_OFF = 1.25  # A rate or a probability is called off if it misses an interval by this factor.


@dataclass(frozen=True)
class Change:
    """A Change is a move of a metric that is beyond chance, between two spans of periods."""

    metric: str
    before: Sequence[Any]
    during: Sequence[Any]
    onset: Any  # It began in this period, which is earlier than `during` if it came in steps.
    then: float
    now: float
    segment: tuple[Key, Any] | None = None  # If this is set, it is of that column's value alone.
    since: float | None = None  # If it has come back beyond chance, this is the figure since.
    has_lasted: bool = False  # If true, the later half of `during` shows it too.
    is_gradual: bool = False
    has_eased: bool = False  # If true, it was larger between `onset` and `during`.
    before_step: float | None = None  # If it came in steps, the latest began from this figure.

    @property
    def is_fall(self) -> bool:
        return self.now < self.then

    @property
    def is_lasting_fall(self) -> bool:
        """Whether it is a fall from which no recovery was found."""
        return self.is_fall and self.since is None


@dataclass(eq=False)
class Model:
    """A Model holds one model's figures."""

    name: str
    argument: Any  # This is the model as the call names it.
    values: Row  # This is its row of evaluate.
    no_skill: Row = field(default_factory=dict)  # A model that knows nothing gets these metrics.
    results: dict[str, pl.DataFrame] = field(default_factory=dict)  # The verbs gave these tables.
    span: tuple[float, float] | None = None  # These are its lowest and highest score.
    edges: histogram.Edges | None = None
    threshold: float | None = None  # This one is in use, if any is.
    has_hull: bool = False  # If true, the explorer's lowest cost is exact at any prices.
    small_classes: Sequence[Any] = ()  # These occur, but in too few cases to be judged.
    change: Change | None = None
    segment_fall: Change | None = None
    second_fall: Change | None = None  # This fall in recall or accuracy is not one of `change`.
    # With many classes, this segment and this class fell clearly further than all the cases.
    hardest_hit: Sequence[Change] = ()
    moved_rates: Sequence[Row] = ()  # These shares of positives or flags are unusual of late.
    tag_falls: Sequence[Change] = ()  # These are the falls in single tags, the clearest first.
    searched_tags: Sequence[Any] = ()  # These tags had enough cases for a fall to show.
    is_searched: bool = False  # If true, its periods held enough cases to search for a change.

    def has(self, metric: str) -> bool:
        return self.values.get(metric) is not None

    def rows(self, result: str) -> list[Row]:
        return self.results[result].to_dicts() if result in self.results else []

    @property
    def falls(self) -> list[Change]:
        """Its falls of every kind. A lasting one leads, and a second fall is the later one."""
        changes = self.second_fall, self.change, self.segment_fall, *self.tag_falls
        found = [each for each in changes if each and each.is_fall]
        return sorted(found, key=lambda each: not each.is_lasting_fall)

    @property
    def has_fallen(self) -> bool:
        """Whether it fell in all the cases or in a tag, and has not recovered."""
        return any(each.is_lasting_fall and each is not self.segment_fall for each in self.falls)


@dataclass(frozen=True)
class Groups:
    """Groups holds the metrics of every model in each group.

    They are sorted by the first metric.
    """

    keys: Sequence[Key]
    frame: pl.DataFrame
    metrics: Sequence[str]
    is_timeline: bool = False
    # These rows of `frame` are the best model's groups that fall short beyond chance, worst first.
    short: Sequence[Row] | None = None  # It is None if they were not tested.

    @property
    def has_order(self) -> bool:
        """Returns whether its first key says which of the periods is the latest."""
        if self.frame.is_empty():
            return True
        periods = self.frame["_key0"]
        if periods.dtype == pl.Enum:
            return True
        distinct = periods.drop_nulls().unique().to_list()
        return len(distinct) < 2 or period_order.in_order(distinct) is not None

    @property
    def title(self) -> str:
        return " and ".join(map(title, self.keys))

    def period(self, value: Any) -> str:
        """Names a value of a timeline's key, as `explain` does."""
        (key,), is_number = self.keys, self.frame["_key0"].dtype.is_numeric()
        grouping = key if isinstance(key, Grouping) else None
        column = Column(self.title, "float" if is_number else "text", grouping=grouping)
        return in_words(column, [spelled(value)])

    def span(self, periods: Sequence[Any]) -> str:
        """Says when some consecutive periods of a timeline were."""
        first, last = self.period(periods[0]), self.period(periods[-1])
        return f"in {first}" if first == last else f"from {first} to {last}"


@dataclass
class Findings:
    """Findings holds everything that the page shows."""

    request: Request
    models: list[Model]
    main: str  # Models, groups and periods are judged by this metric.
    is_multiclass: bool = False
    uncovered: int = 0  # This many cases are left out, as only some of the models cover them.
    is_paired: bool = True  # If false, the models have no case in common.
    compared: list[Row] = field(default_factory=list)  # These test each model against a baseline.
    rivals: list[Row] = field(default_factory=list)  # These test each against the best, on `main`.
    by_segment: list[Row] = field(default_factory=list)  # These are `compared`, in each segment.
    since_turn: list[Row] = field(default_factory=list)  # These test each period after `turn`.
    overlap: tuple[Model, Model, list[Row]] | None = None  # This says whom two models flag.
    rate: float | None = None  # With no budget, each model flags this share in the comparison.
    groups: dict[str, Groups] = field(default_factory=dict)  # A key names a section of the page.
    segment_keys: Sequence[Key] = ()  # These are `across`, with numbers cut as its segments are.
    drift: pl.DataFrame | None = None
    drift_reference: Sequence[Any] = ()
    has_tags: bool = False  # If so, `is_multiclass` is true too.
    audit: Row | None = None  # This is the audit of joined labels.

    @property
    def averaged(self) -> dict[str, str]:
        """The argument that makes `compare` or `check` take all the classes at once, if needed."""
        return {"average": "macro"} if self.is_multiclass else {}

    @property
    def immature(self) -> int:
        """How many predictions a join of labels leaves out as too recent."""
        return self.audit["immature"] if self.audit else 0

    def having(self, metric: str) -> list[Model]:
        return [model for model in self.models if model.has(metric)]

    @property
    def best(self) -> Model:
        judged = self.having(self.main)
        if not judged:
            return next(iter(self.having("prevalence")), self.models[0])
        return max(judged, key=lambda model: model.values[self.main])

    @property
    def turn(self) -> tuple[Model, Change] | None:
        """A move that may have ended the best model's lead: its own fall, or another's rise."""
        for each in filter(None, [self.best.change, *self.best.tag_falls]):
            if each.is_lasting_fall and each.metric == self.main:
                return self.best, each
        for model in self.models:
            found = model.change
            if model is not self.best and found and not found.is_fall and found.since is None:
                return model, found
        return None

    def of_tag(self, tag: Any) -> "Findings":
        """Returns findings whose calls take one tag alone, as a binary problem."""
        request = replace(self.request, shared=self.request.shared | {"positive": tag})
        return replace(self, request=request, is_multiclass=False, has_tags=False)

    def stacked(self, result: str) -> pl.DataFrame | None:
        """Returns all the models' tables of one result as one, with a column `model`."""
        parts = [
            model.results[result].with_columns(model=pl.lit(model.name))
            for model in self.models
            if result in model.results
        ]
        return pl.concat(parts, how="diagonal_relaxed") if parts else None
