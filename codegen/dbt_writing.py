"""Writes the sections of the dbt package as macros, with the stages and last SELECTs they need."""

import re

from sqlglot import exp

from codegen.dbt_layout import Layout, reads_of, starts
from codegen.dbt_queries import READ_BY_HAND, read_rows, sections
from codegen.dbt_sections import EVERY, INPUTS, PREDICTED, Query
from codegen.jinja import JinjaWriter, macro
from codegen.symbolic import joined_unpivots
from sqleval.catalog import COUNTS, UNLABELED
from sqleval.compile.sql.dialects import RESERVED
from sqleval.compile.sql.wrapping import INDENT, wrapped
from sqleval.ir.expressions import Parameter, fill, names, sql
from sqleval.planning.inputs import observations
from sqleval.planning.inputs.columns import Column
from sqleval.planning.intervals.differences import DEPENDENCE
from sqleval.planning.intervals.pairs import DIFFERENCE
from sqleval.planning.plan import Output, Plan
from sqleval.planning.segments.banding import FEW_VALUES
from sqleval.verbs.best_threshold import COSTS
from sqleval.verbs.drift import as_read
from sqleval.verbs.gate import SIZES

METRIC_COLUMNS = {name + end for name, _ in EVERY for end in ("_value", "_low", "_high")}
# A parameter whose name ends in "column" may name any of these.
CHOICES = {f"{name}_{end}" for name, _ in EVERY for end in (*DEPENDENCE, *DIFFERENCE)}
CHOICES |= {*METRIC_COLUMNS, *SIZES.values(), *COUNTS, *UNLABELED, "n_unlabeled"}
# The other outputs that only some calls have.
OPTIONAL = {
    **dict.fromkeys(["value_low", "value_high", "rate_low", "rate_high"], "ci"),
    **dict.fromkeys(["mean_low", "mean_high"], "ci"),
    **dict.fromkeys(["groups", "groups_undefined"], "groups"),
    **dict.fromkeys(COSTS, "costs"),
    "clusters": "cluster",
    "over": "over",
    "reason": "reason",
}
CASTS = {
    "int": "{{ q.bigint }}",
    "count": "{{ q.count_type }}",
    "stored_score": "{{ q.score_type }}",
}


def files() -> dict[str, list[str]]:
    """Returns the macros of each generated file that holds SQL."""
    queries = [query._replace(result=joined_unpivots(query.result)) for query in sections()]
    # A section keeps the columns that any later one reads of its stand-in.
    asked = {name: set(columns) for name, columns in READ_BY_HAND.items()}
    reads = {}
    # Some sections run twice, or read what a later one gives, so all are asked again.
    for query in [*reversed(queries)] * 3:
        wanted = (
            asked.setdefault(query.provides.table, set())
            if query.provides
            else _result_columns(query)
        )
        reads[query.name] = reads_of(query.result, wanted, CHOICES)
        for start in starts(query.result):
            asked.setdefault(start.table, set()).update(reads[query.name][start])

    layout = Layout()
    macros = []
    endings: dict[str, str] = {}  # The name of the macro that holds each distinct last SELECT.
    for query in queries:
        arguments = ", ".join(["q", *sorted({start.name for start in starts(query.result)})])
        lines, result = layout.chain(query.result, reads[query.name])
        # The last stage is read only once, so it needs no variable.
        if lines and (last := re.fullmatch(rf" *{{% set {result} = (.*) %}}", lines[-1])):
            lines, result = lines[:-1], last[1]
        if (other := f"{query.name}_in_ranges") in reads:
            lines.insert(
                0,
                f"  {{% do return(sqleval.{other}({arguments})) if q.is_distributed else none %}}",
            )
        if query.plan:
            ending = endings.setdefault(_final_select(query.plan), f"select_{query.name}")
            result = f"sqleval.{ending}(q, {result})"
        lines.append(f"  {{% do return({query.ending.replace('{}', result, 1)}) %}}")
        macros.append(macro(f"{query.name}({arguments})", "\n".join(lines)))
    return {
        "sections": macros,
        "stages": layout.stage_macros(),
        "results": [macro(f"{name}(q, rows)", text) for text, name in endings.items()],
        "readers": _readers(layout.writer),
        "functions": layout.writer.function_macros(),
    }


def _result_columns(query: Query) -> set[str]:
    """Returns the columns that a last SELECT shows or sorts by."""
    if not query.plan:
        return set(query.result.columns)
    shown = {output.column for output in (*query.plan.leading, *query.plan.outputs)}
    return shown | {name.lstrip("-") for name in (*query.plan.leading_order, *query.plan.order)}


def _is_chosen(plan: Plan, output: Output) -> bool:
    """Says whether an output is a metric that a call picks, and not one of a verb's fixed few."""
    metrics = [each for each in plan.outputs if each.column in METRIC_COLUMNS]
    return output in metrics and len(metrics) > 9


def _option(output: Output) -> str | None:
    """Returns what q.wanted must hold for the result to have this output, if anything."""
    return output.when.name if isinstance(output.when, Parameter) else OPTIONAL.get(output.name)


def _final_select(plan: Plan) -> str:
    """Returns the Jinja that writes a statement, around the SELECT that names a verb's outputs."""
    fixed = [output for output in plan.outputs if not _is_chosen(plan, output)]
    lines = [f"SELECT{{{{ sqleval.group_columns(q, {[output.name for output in fixed]}) }}}}"]
    for output in plan.outputs:
        cast = CASTS.get(output.type)
        value = f"CAST({output.column} AS {cast})" if cast else output.column
        alias = output.name
        alias = f"{{{{ sqleval.quoted(q, {alias!r}) }}}}" if alias in RESERVED else alias
        line = f"  {value}," if value == alias else f"  {value} AS {alias},"
        if output.type == "key":
            line = f"  {value} AS {{{{ q.over.alias }}}},"
        if output not in fixed:
            line = "  {{- sqleval.metric_columns(q) }}"
        elif option := _option(output):
            line = f"  {{%- if {option!r} in q.wanted %}}\n{line}\n  {{%- endif %}}"
        if line not in lines:
            lines.append(line)
    order = [f"{name.lstrip('-')} {'DESC' if name[0] == '-' else 'ASC'}" for name in plan.order]
    keys = "q.group_keys"
    if plan.leading_order:
        keys = f"q.groups + {list(plan.leading_order)} + q.models"
    return "\n".join(
        [
            "{% call(table) sqleval.statement(q, rows) %}",
            "\n".join(lines).removesuffix(","),
            "FROM {{ table }}",
            f"{{{{ sqleval.order_by(q, table, {keys}, {order}) }}}}",
            "{% endcall %}",
        ]
    )


def _readers(writer: JinjaWriter) -> list[str]:
    """Returns the macros with which the hand-written Jinja reads a user's column or a threshold."""
    x = exp.Var(this="{{ x }}")
    read = {**read_rows(PREDICTED).columns, **read_rows(INPUTS).columns}
    formulas = {
        name: fill(read[column], dict.fromkeys(names(read[column]), x))
        for name, column in {
            "as_key": "group_1",
            "as_spelled": "label_spelled",
            "as_double": "read_score",
            "has_float32": "float32",
            "too_long": "too_long",
        }.items()
    }
    formulas["as_known"] = sql("number($x)", x=formulas["as_double"])
    edge = exp.Var(this="{{ q.edge }}")
    formulas["as_edge"] = sql("as_stored($edge, $x)", edge=edge, x=formulas["has_float32"])
    formulas["as_cut"] = INPUTS.cut(x)
    formulas |= {f"as_{name}": node for name, node in as_read(Column(""), x).items()}
    formulas["as_number"] = INPUTS.signed(
        observations.score_of(INPUTS, Column("", "float"), formulas["as_double"])
    )
    readers = [
        macro(f"{name}(q, x)", INDENT + wrapped(writer.expression(formula), 2 * INDENT, False))
        for name, formula in formulas.items()
    ]
    return [*readers, macro("few_values()", f"{{% do return({FEW_VALUES}) %}}")]
