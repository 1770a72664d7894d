"""Generates the DuckDB macros that are aggregates, such as sqleval_mcc(label, score).

An aggregate is one expression, so its stages run on a list that holds one struct.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from sqlglot import exp

from codegen import symbolic
from codegen.duckdb_writer import MacroWriter
from codegen.symbolic import SETTINGS, every, stand_in
from sqleval import catalog
from sqleval.catalog import Metric
from sqleval.compile.sql.wrapping import INDENT, packed
from sqleval.ir.expressions import (
    column,
    extracted,
    fill,
    guard,
    is_aggregate,
    rewrite,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Select, Source, passed
from sqleval.ir.passes import prune
from sqleval.planning.formulas import Terms, with_metrics
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Column
from sqleval.planning.measure import Measure
from sqleval.planning.plan import audit
from sqleval.verbs import suitability

# The optional arguments of each family's aggregates.
AGGREGATES = {
    "threshold": "weight count threshold positive direction beta match_case",
    "probability": "weight count positive match_case",
    "ranking": "positive direction max_fpr match_case",
}
DEFAULTS = {"direction": "'higher'", "beta": "1", "max_fpr": "0.1"}
UNGROUPED = replace(symbolic.INPUTS, by=(), weighted=True)


def _step(writer: MacroWriter, columns: Mapping[str, Expr]) -> str:
    """Returns the SQL that turns each struct of a list into one with these columns."""

    def field(node: Expr) -> Expr:
        return exp.Var(this=f"r__['{node.name}']") if isinstance(node, exp.Column) else node

    def entry(name: str) -> str:
        return f"{name}: {writer.wrapped(rewrite(columns[name], field))}"

    kept = [name for name, node in columns.items() if node == column(name)]
    lines = [*packed(map(entry, kept), INDENT), *(entry(n) for n in columns if n not in kept)]
    return ".list_transform(lambda r__: {\n  " + ",\n  ".join(lines) + "\n})"


def _steps(writer: MacroWriter, stages: Sequence[Relation]) -> str:
    return "".join(
        _step(writer, stage.columns) for stage in stages if not isinstance(stage, Source)
    )


def parts(writer: MacroWriter) -> dict[str, str]:
    """Returns the text for each <name> of the template that belongs to the aggregates."""
    observed = observations.observe(UNGROUPED)
    audited = audit(UNGROUPED, stand_in("rows", observed)).select("faults", passed(["n_invalid"]))
    texts = _ranking(writer) | _audit(writer, prune(audited))
    texts["ranked_row"] = _steps(writer, _ranked(observed))
    texts["ranked_numbers"] = _ranked_numbers(writer)
    read = set(prune(audited)[0].columns)
    for family in ("threshold", "probability"):
        measure = Measure(UNGROUPED, suitability.metrics_of(every(family)), SETTINGS)
        if family == "probability":
            measure = replace(measure, inputs=replace(UNGROUPED, lower=False))
        rows = observations.flagged(UNGROUPED, stand_in("rows", observed), SETTINGS.cut)
        stages = prune(_values(measure.of(rows), family, "n_invalid"))
        texts |= _summed(writer, family, stages)
        read |= stages[0].columns.keys()
    row = observed.select("row", passed(name for name in observed.columns if name in read))
    public = [_public(name, metric) for name, metric in catalog.builtin().items()]
    return texts | {"row": _steps(writer, prune(row)), "aggregates": "\n".join(public)}


def _ranked(observed: Relation) -> list[Relation]:
    """Returns the stages that give a row's outcome and score, which are NULL if either is."""
    has_both = "outcome is not null and given_score is not null"
    columns = {"y": "outcome", "score": "given_score"}
    return prune(
        observed.select("ranked", {n: guard(has_both, column(x)) for n, x in columns.items()})
    )


def _ranked_numbers(writer: MacroWriter) -> str:
    """Returns what `_ranked` gives as one struct, for whole numbers whose positive is 1."""
    typed = replace(UNGROUPED, named=(("label", Column("label", "int")),), positive=None)
    arguments = {"in_label": "label::DOUBLE", "in_model_1": "score"}
    values: dict[str, Expr] = {name: exp.Var(this=text) for name, text in arguments.items()}
    for stage in _ranked(observations.observe(typed))[1:]:
        values = {name: fill(node, values) for name, node in stage.columns.items()}
    return "{" + ",\n  ".join(f"{n}: {writer.wrapped(x)}" for n, x in values.items()) + "}"


def _values(estimates: Relation, family: str, *more: str) -> Relation:
    return estimates.select(
        "values", passed(more) | {n: column(m.column) for n, m in every(family)}
    )


def _of_each_row(aggregate: Expr) -> tuple[str, Expr]:
    """Returns an aggregate's function, and the value that it takes from a row."""
    if isinstance(aggregate, exp.Filter):
        return aggregate.this.key, guard(aggregate.expression.this, aggregate.this.this)
    return aggregate.key, aggregate.this


def _split(
    writer: MacroWriter, stages: list[Relation], total: Callable[[str, str], str]
) -> tuple[str, dict[str, Expr], str]:
    """Returns the steps to each row's terms, the totals of those, and the steps after the totals.

    `total` gives the SQL of an aggregate, from the names of its function and of its term.
    """
    at = next(i for i, s in enumerate(stages) if isinstance(s, Select) and s.group is not None)
    terms: dict[Expr, str] = {}

    def of_term(aggregate: Expr) -> Expr:
        function, value = _of_each_row(aggregate)
        return exp.Var(this=total(function, terms.setdefault(value, f"term_{len(terms) + 1}")))

    totals = {name: extracted(x, is_aggregate, of_term) for name, x in stages[at].columns.items()}
    before = _steps(writer, stages[:at]) + _step(writer, {name: x for x, name in terms.items()})
    return before, totals, _steps(writer, stages[at + 1 :])


def _summed(writer: MacroWriter, family: str, stages: list[Relation]) -> dict[str, str]:
    """Returns the SQL of a family that needs no sort: each row's terms, and then the metrics."""
    # An aggregate of a bare field lets DuckDB work out each row's struct only once.
    row = f"sqleval__{family}_terms({', '.join(['label', 'score', *AGGREGATES[family].split()])})"
    terms, totals, after = _split(
        writer, stages, lambda function, term: f"{function}({row}.{term})"
    )
    fields = ",\n  ".join(f"{name}: {writer.text(node)}" for name, node in totals.items())
    return {f"{family}_terms": terms, f"{family}_metrics": f"[{{\n  {fields}\n}}]{after}"}


def _of_list(function: str, term: str) -> str:
    return f"list_{function}(list_transform(r__, lambda t: t['{term}']))"


def _audit(writer: MacroWriter, stages: list[Relation]) -> dict[str, str]:
    """Returns the SQL that audits a list of observations: their terms, and then `n_invalid`."""
    terms, totals, after = _split(writer, stages, _of_list)
    return {"audit_terms": terms, "audit": _step(writer, totals) + after}


def _ranking(writer: MacroWriter) -> dict[str, str]:
    """Returns the SQL of the ranking metrics: the terms of a listed sweep, and then the metrics."""
    terms = Terms()
    formulas = {m: SETTINGS.filled(terms.take(m.tree, m.stem), False) for _, m in every("ranking")}
    per_row = {
        name: _of_each_row(SETTINGS.filled(term, False)) for name, term in terms.columns.items()
    }
    totals = {
        name: exp.Var(this=_of_list(function, name)) for name, (function, _) in per_row.items()
    }
    stages = prune(_values(with_metrics(Source("totals", passed(totals)), formulas), "ranking"))
    return {
        "ranking_terms": _step(writer, {name: value for name, (_, value) in per_row.items()}),
        "ranking_metrics": _step(writer, totals) + _steps(writer, stages),
    }


def _public(name: str, metric: Metric) -> str:
    """Returns a metric's public macro, which offers only the arguments that it has a use for."""
    used = {slot.name for slot in metric.tree.find_all(exp.Placeholder)}
    unused = {"beta", "max_fpr"} - used | ({"direction"} if metric.needs_odds else set())
    arguments = AGGREGATES[metric.family].split()
    offered = ["label", "score"]
    offered += [
        f"{each} := {DEFAULTS.get(each, 'NULL')}" for each in arguments if each not in unused
    ]
    passing = [DEFAULTS[each] if each in unused else each for each in arguments]
    value = f"sqleval__{metric.family}_metrics(label, score, {', '.join(passing)}).{metric.name}"
    if metric.is_count:
        value = f"cast_to_type({value}, sqleval__unit(weight))"
    return f"CREATE OR REPLACE MACRO sqleval_{name}(\n  {', '.join(offered)}\n) AS {value};"
