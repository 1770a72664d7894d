"""Lays out plans as the dbt package's macros, with each distinct stage written once.

A stage's macro holds the columns that the stage computes, and a section's macro chains stages.
sql/dbt/macros/stages.sql drops what a call does not read, and writes the rest as CTEs.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlglot import exp

from codegen.decisions import variable
from codegen.jinja import JinjaWriter, as_argument, listed, macro, metric_list
from codegen.symbolic import METRIC_NUMBER, every_with_cost
from codegen.templates import Formula, by_metrics, with_slots
from sqleval.compile.sql.statements import comment, unused_name
from sqleval.compile.sql.wrapping import INDENT, wrapped
from sqleval.ir.expressions import called, column
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Join, Relation, Select, Source, Steps, Union, Unpivot
from sqleval.ir.passes import asked_of, in_order

# The columns of each relation that some call may read.
Reads = dict[Relation, set[str]]
METRIC = "{{ metric }}"


def reads_of(result: Relation, wanted: Iterable[str], choices: Iterable[str]) -> Reads:
    """Returns the columns behind the `wanted` ones. A parameter may name any of the `choices`."""
    order = in_order(result)
    reads: Reads = {relation: set(relation.keys) for relation in order}
    reads[result] |= result.columns.keys() & set(wanted)
    for relation in reversed(order):
        asked = relation.always_reads().union(*map(relation.reads, reads[relation]))
        if isinstance(relation, Select) and _names_a_column(relation):
            asked |= set(choices)
        for source, columns in asked_of(relation, asked):
            reads[source] |= columns
    return reads


def _names_a_column(select: Select) -> bool:
    nodes = filter(None, [select.where, *select.columns.values()])
    parameters = (each.name for node in nodes for each in node.find_all(exp.Parameter))
    return any(name.endswith("column") for name in parameters)


@dataclass
class Stage:
    """This is one stage's macro. Plans share it if they agree on the columns that both have."""

    macro_name: str
    formulas: dict[str, Formula] = field(default_factory=dict)
    passed: set[str] = field(default_factory=set)  # Some plan takes these from the stage's input.

    def agrees_with(self, formulas: Mapping[str, Formula], passed: set[str]) -> bool:
        if passed & self.formulas.keys() or self.passed & formulas.keys():
            return False
        common = self.formulas.keys() & formulas.keys()
        if not common:
            return not self.formulas and not formulas
        return all(self.formulas[name][:2] == formulas[name][:2] for name in common)


class Clauses(NamedTuple):
    """This holds everything about a stage but its columns."""

    name: str
    comment: str
    where: Expr | None
    options: str  # more arguments of the macro `select`


class Layout:
    """Collects the stages of all the sections."""

    def __init__(self) -> None:
        self.writer = JinjaWriter()
        self.stages: dict[Clauses, list[Stage]] = {}
        self.tables: dict[str, str] = {}  # the name of each macro of `_each_metric`, by its body

    def chain(self, result: Relation, reads: Reads) -> tuple[list[str], str]:
        """Returns the lines of Jinja that add a plan's stages, and the variable of the last."""
        variables: dict[Relation, str] = {}
        calls: dict[str, str] = {}
        for relation in in_order(result):
            inputs = [variables[source] for source in relation.inputs]
            if isinstance(relation, Source):
                variables[relation] = relation.name
            elif (added := self._call(relation, reads[relation], inputs)) is None:
                variables[relation] = inputs[0]
            else:
                taken = {*variables.values(), *(start.name for start in starts(result))}
                variables[relation] = calls.setdefault(added, unused_name(relation.name, taken))
        lines = [f"{INDENT}{{% set {name} = sqleval.{added} %}}" for added, name in calls.items()]
        return lines, variables[result]

    def _call(self, relation: Relation, reads: set[str], inputs: list[str]) -> str | None:
        """Returns the call that adds one relation, or None if it would change nothing."""

        def offered(columns: frozenset[str]) -> str:
            kept = reads & columns
            return listed(self.writer.name(name) for name in relation.columns if name in kept)

        match relation:
            case Steps(count=int(size)):
                return f"numbers(q, {size})"
            case Steps() if not isinstance(relation.count, int):
                return f"numbers(q, {variable(relation.count.name)})"
            case Union():
                lists = ["none" if reads <= each else offered(each) for each in relation.offered]
                return f"union(q, [{', '.join(inputs)}], [{', '.join(lists)}])"
            case Join(on=()):
                both = ", ".join(inputs)
                return f"cross_join(q, {relation.name!r}, {both}, {offered(relation.offered[1])})"
            case Join(keeps_left=True):
                both, keys = ", ".join(inputs), listed(relation.on)
                offers = offered(relation.offered[1])
                return f"left_join(q, {relation.name!r}, {both}, {keys}, {offers})"
            case Unpivot():
                return f"{self._each_metric(relation, reads)}(q, {inputs[0]})"
            case Select():
                stage = self._stage(relation, reads)
                return f"{stage.macro_name}(q, {inputs[0]})" if stage else None
        raise TypeError(f"The dbt package cannot write {relation.name}")

    def _each_metric(self, rows: Unpivot, reads: set[str]) -> str:
        """Returns the name of a macro that repeats each row for each of the call's metrics.

        The plan lists every metric's values, and those that agree but for its name are said once.
        """
        stems = [metric.stem for _, metric in every_with_cost()]
        assert rows.count == len(stems), "Only a list of all the metrics can be cut to a call's."
        own = [n for n, node in rows.columns.items() if n in rows.lists or node != column(n)]
        own = [name for name in own if name in reads and name != METRIC_NUMBER]

        def value(name: str) -> str:
            """Returns Jinja for the column's SQL. The commonest needs no list of its metrics."""
            alike: dict[str, list[str]] = {}
            for i, stem in enumerate(stems):
                node = rows.lists[name][i] if name in rows.lists else rows.columns[name]
                text = self.writer.expression(with_slots(node, stem, _slot), "double")
                alike.setdefault(as_argument(text), []).append(stem)
            *rare, usual = sorted(alike, key=lambda text: len(alike[text]))
            return "".join(f"({text}) if metric in {alike[text]} else " for text in rare) + usual

        lines = ["{% set chosen = [] %}", "{% for metric in q.measured %}"]
        lines += [f"{INDENT}{{% do chosen.append({{}}) %}}"]
        lines += [f"{INDENT}{{% do chosen[-1].update({name}={value(name)}) %}}" for name in own]
        lines += ["{% endfor %}", "{% do return(sqleval.each_metric(q, rows, chosen)) %}"]
        body = "\n".join(INDENT + line for line in lines)
        return self.tables.setdefault(
            body, unused_name("stage_metric_rows", {*self.tables.values()})
        )

    def _stage(self, select: Select, reads: set[str]) -> Stage | None:
        formulas = {
            name: Formula(node, _type_of(node, select.inputs[0]), select.notes.get(name, ""))
            for name, node in select.columns.items()
            if name in reads and node != column(name)
        }
        if not formulas and select.where is select.group is select.limit is None:
            return None
        options = ""
        if select.group is not None:
            options += f", group={listed(map(self.writer.name, select.group))}"
        if select.group == select.keys:
            options += ", is_total=true"
        if select.limit is not None:
            options += f", limit={select.limit}"
        elif select.fenced:
            options += ", is_fenced=true"

        passed = reads - formulas.keys()
        clauses = Clauses(select.name, select.comment, select.where, options)
        alike = self.stages.setdefault(clauses, [])
        stage = next((each for each in alike if each.agrees_with(formulas, passed)), None)
        if stage is None:
            taken = {each.macro_name for stages in self.stages.values() for each in stages}
            stage = Stage(unused_name(f"stage_{select.name}", taken))
            alike.append(stage)
        stage.formulas |= {n: each for n, each in formulas.items() if n not in stage.formulas}
        stage.passed |= passed
        return stage

    def stage_macros(self) -> list[str]:
        """Returns the macro of each stage that `chain` has met, in the order of their names."""
        macros = {
            stage.macro_name: macro(f"{stage.macro_name}(q, rows)", self._body(clauses, stage))
            for clauses, stages in self.stages.items()
            for stage in stages
        }
        macros |= {name: macro(f"{name}(q, rows)", body) for body, name in self.tables.items()}
        return [macros[name] for name in sorted(macros)]

    def _body(self, clauses: Clauses, stage: Stage) -> str:
        lines, options = [], clauses.options
        if clauses.where:
            where = wrapped(self.writer.expression(clauses.where), INDENT, backslashes=False)
            lines.append(f"{{% set where %}}{where}{{% endset -%}}")
            options += ", where=where"
        lines.append(f"{{% call(reads) sqleval.select(q, {clauses.name!r}, rows{options}) -%}}")
        lines += [*comment(clauses.comment, ""), "SELECT"]
        for stems, formulas in by_metrics(stage.formulas, _slot).items():
            entries = [line for entry in formulas.items() for line in self._entry(*entry)]
            if stems:
                loop = f"{{%- for metric in {metric_list(stems)} if metric ~ '_' in reads %}}"
                entries = [loop, *entries, "{%- endfor %}"]
            lines += [INDENT + line for line in entries]
        return "\n".join([*lines, "{% endcall %}"])

    def _entry(self, name: str, formula: Formula) -> list[str]:
        alias = name if METRIC in name else self.writer.name(name)
        text = self.writer.expression(formula.node, formula.null_type)
        value = wrapped(text, 2 * INDENT, backslashes=False, tail=len(alias) + 5)
        return [*comment(formula.note, 2 * INDENT), f"{value} AS {alias},"]


def starts(result: Relation) -> list[Source]:
    """Returns the stand-ins that a plan starts from."""
    return [relation for relation in in_order(result) if isinstance(relation, Source)]


def _slot(before: str, after: str) -> str:
    return before + METRIC + after


def _type_of(node: Expr, rows: Relation) -> str:
    """Returns the type to give a column if Jinja finds that it is NULL.

    That is double, unless the column's formula shows that it is text or a condition.
    """
    if isinstance(node, exp.Column):
        for source in reversed(in_order(rows)):
            formula = source.columns.get(node.name, node)
            if formula != node and source.inputs:
                return _type_of(formula, source.inputs[0])
    if isinstance(node, exp.Case):
        values = [*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")]
        return _type_of(next(x for x in values if x and not isinstance(x, exp.Null)), rows)
    if isinstance(node, exp.Coalesce | exp.Min | exp.Max | exp.Window | exp.Filter | exp.Nullif):
        return _type_of(node.this, rows)
    if isinstance(node, exp.Predicate | exp.Connector | exp.Not | exp.Boolean):
        return "boolean"
    is_cast_to_text = called(node) == "to_text" or (
        isinstance(node, exp.Cast) and node.is_type("text")
    )
    if node.is_string or is_cast_to_text or isinstance(node, exp.DPipe | exp.Lower | exp.Trim):
        return "text"
    return "double"
