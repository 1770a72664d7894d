"""Gives the planners parameters for arguments, so that one plan serves every call of a macro."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

from sqleval import catalog
from sqleval.catalog import Chosen
from sqleval.ir.expressions import Flag, Number, Parameter
from sqleval.ir.graph import Relation, Source, Unpivot, passed
from sqleval.ir.passes import rebuilt
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.settings import Budget, Settings
from sqleval.planning.sweeps.strategies import Strategy

# No type is known. Weight, count and cluster are always read, and are 1 if the call names none.
INPUTS = Inputs(
    "source",
    named=tuple((role, Column(role)) for role in ("label", "weight", "count")),
    scores=(Column("score"),),
    by=(Column("groups"),),  # This one stands for all the group columns.
    positive=Parameter("positive"),
    lower=Parameter("lower"),
    match_case=Parameter("match_case"),
    weighted=Parameter("weighted"),
    strategy=Strategy(buckets=True),
)
CLUSTERED = replace(INPUTS, named=(*INPUTS.named, ("cluster", Column("cluster"))))
PREDICTED = replace(CLUSTERED, scores=(), predictions=(Column("prediction"),))
METRIC_NUMBER = "metric_number"  # A plan that has a row for each metric numbers them in this key.


@dataclass(frozen=True)
class SymbolicSettings(Settings):
    """These settings also give a parameter for each derived value, which the macro works out."""

    is_coarse: bool = False  # With `approximate`, the grid has the call's number of digits.

    @property
    def threshold_given(self) -> Flag:
        return Parameter("threshold_given")

    @property
    def z(self) -> Number | None:
        return None if self.ci is None else Parameter("z")

    @property
    def classic(self) -> Flag:
        return False if self.ci is None else Parameter("classic")

    @property
    def budget(self) -> Budget | None:
        if self.top is None:
            return None
        return Budget(Parameter("top_count"), Parameter("top_share"), Parameter("with_band"))

    @property
    def digits(self) -> Parameter | None:
        return Parameter("digits") if self.is_coarse else None


SETTINGS = SymbolicSettings(Parameter("threshold"), Parameter("beta"), Parameter("max_fpr"))
BOUNDED = replace(SETTINGS, ci=Parameter("confidence"))
WITH_CLUSTERS = replace(BOUNDED, cluster="cluster")


def with_top(settings: SymbolicSettings) -> SymbolicSettings:
    """Returns the settings of a call that gives `top`, whose value the macro has."""
    return replace(settings, top=1)


def every(*families: str) -> Chosen:
    """Returns the built-in metrics, or those of some families, each under its own name."""
    metrics = dict.fromkeys(catalog.builtin().values())
    return tuple((m.name, m) for m in metrics if m.family in families or not families)


def every_with_cost() -> Chosen:
    return (*every(), *catalog.read("cost").items())


@cache
def stem_of(name: str) -> str | None:
    """Returns the stem of the built-in metric that a column is named after, if there is one."""
    stems = (metric.stem for _, metric in every() if f"{name}_".startswith(f"{metric.stem}_"))
    return max(stems, key=len, default=None)


def joined_unpivots(result: Relation) -> Relation:
    """Rewrites each unpivot as a join, but for those by metric, whose rows a call chooses."""

    def change(_: Relation, each: Relation) -> Relation:
        if isinstance(each, Unpivot) and each.keys[-1] != METRIC_NUMBER:
            return each.as_join()
        return each

    return rebuilt(result, change)


@dataclass(frozen=True, eq=False)
class StandIn(Source):
    """A plan starts from this table. When the SQL is put together, another macro gives its rows.

    Formulas that fold alike come out alike, and a generated file then holds them once. So the
    columns that `is_opaque` accepts are never replaced by what they are known to equal.
    """

    is_opaque: Callable[[str], bool] = lambda name: name.endswith("_mid")

    @cached_property
    def opaque(self) -> Callable[[str], bool]:
        return self.is_opaque


def stand_in(name: str, relation: Relation, more_keys: Iterable[str] = ()) -> StandIn:
    """Returns a stand-in with the relation's columns."""
    keys = (*relation.keys, *more_keys)
    return StandIn(name, passed([*keys, *relation.columns]), (), keys, table=name)
