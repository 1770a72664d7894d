"""The planners' arguments as parameters, so that one plan serves every call of a macro."""

from collections.abc import Iterable
from dataclasses import replace

from sqleval import catalog
from sqleval.catalog import Chosen
from sqleval.ir.expressions import Parameter
from sqleval.ir.graph import Relation, Source, passed
from sqleval.planning.formulas import Options
from sqleval.planning.inputs import Column, Inputs
from sqleval.planning.strategies import Strategy

# No type is known. Weight, count and cluster are always read, and are 1 if the call names none.
INPUTS = Inputs(
    "source",
    named=tuple((role, Column(role)) for role in ("label", "weight", "count")),
    scores=(Column("score"),),
    by=(Column("groups"),),  # it stands for them all, however many
    positive=Parameter("positive"),
    lower=Parameter("lower"),
    match_case=Parameter("match_case"),
    weighted=Parameter("weighted"),
    strategy=Strategy(buckets=True),
)
CLUSTERED = replace(INPUTS, named=(*INPUTS.named, ("cluster", Column("cluster"))))
PREDICTED = replace(CLUSTERED, scores=(), predictions=(Column("prediction"),))
OPTIONS = Options(
    Parameter("threshold"), Parameter("threshold_given"), Parameter("beta"), Parameter("max_fpr")
)
BOUNDED = replace(OPTIONS, z=Parameter("z"), level=Parameter("level"), classic=Parameter("classic"))


def every(*families: str) -> Chosen:
    """Each built-in metric, or each one of some families, under its own name."""
    metrics = dict.fromkeys(catalog.builtin().values())
    return tuple((m.name, m) for m in metrics if m.family in families or not families)


def stand_in(name: str, relation: Relation, more_keys: Iterable[str] = ()) -> Source:
    """A table with the relation's columns, for a plan to start from. Another macro provides it."""
    keys = (*relation.keys, *more_keys)
    return Source(name, passed([*keys, *relation.columns]), (), keys, table=name)
