"""Generates the dbt package's SQL, its public macros, their docs, and the constants they read."""

import json
import pprint
from typing import Any, get_args

from sqlglot import exp

from codegen import dbt_writing
from codegen.dbt_queries import SEGMENT
from codegen.jinja import TYPES, macro, usual_metrics
from codegen.symbolic import BOUNDED, every, every_with_cost, with_top
from sqleval import catalog, limits, verbs
from sqleval.arguments import RUN_OPTIONS, Method, declared
from sqleval.compile.sql import periods, scopes, times
from sqleval.compile.sql.expressions import Writer
from sqleval.errors import Error
from sqleval.groupings import Unit
from sqleval.ir import stages
from sqleval.ir.expressions import REPLACEABLE, call, literal, sql
from sqleval.planning.inputs import durations, joined_labels, joined_models
from sqleval.planning.inputs.columns import STORED_WEIGHT, TALLY_WEIGHT
from sqleval.planning.intervals import bounds, differences, influences, units
from sqleval.planning.segments.periods_in_sql import EVERY_PERIOD, NOW
from sqleval.planning.settings import DEFAULT_THRESHOLD
from sqleval.planning.sweeps.strategies import DISTRIBUTED_DIALECTS
from sqleval.verbs import compare, contrast, suitability, summarize
from sqleval.verbs.best_threshold import NO_GAIN
from sqleval.verbs.check import failing
from sqleval.verbs.gate import SIZES
from sqleval.verbs.traits import traits_of

FOLDER = "sql/dbt/macros/generated"
NOTICE = "Generated from sql/ by `make generate`."
GUIDES = {
    "stages": """

   Each macro lists the columns that one stage computes. `q` holds the call's arguments, and
   `rows` names the stage before. `sqleval.select`, in ../stages.sql, adds FROM and the columns
   that pass through, and keeps only the lines that the result reads.""",
    "results": """

   Each macro is a verb's last SELECT. `q` holds the call's arguments, `q.wanted` the metrics and
   options that add columns, and `rows` names the last stage.""",
}
# Each has its own macros, or dbt would give Redshift PostgreSQL's, and Databricks Spark's.
ADAPTERS = (
    "duckdb",
    "postgres",
    "spark",
    "redshift",
    "databricks",
    "snowflake",
    "bigquery",
    "trino",
)

# The arguments that the package's own macros read. Any other must be in LEFT_OUT, so that a new one
# cannot be accepted and then ignored. Jinja also takes them by position, so a new one goes last.
SHARED = "label score prediction by positive direction count weight where {} match_case"
VERBS = {
    "evaluate": "metrics threshold beta max_fpr ci approximate",
    "confusion": "threshold",
    "sweep": "thresholds metrics beta",
    "best_threshold": "maximize minimize subject_to cost_fp cost_fn metrics beta",
    "gains": "bands top",
    "calibration": "bins strategy ci",
    "tally": "approximate",
    "check": "require min_n ci threshold beta max_fpr max_missing",
    "contrast": "across reference depth min_n metrics threshold ci ci_method cluster beta max_fpr",
    "bands": "edges over reference",
    "drift": "columns over reference edges",
    "roc_curve": "max_points",
    "pr_curve": "max_points",
    "compare": "metrics threshold ci ci_method cluster over across depth beta max_fpr",
    "summarize": "over weighting metrics threshold ci ci_method cluster beta max_fpr",
}
CI_OPTIONS = "ci_method cluster"
# These follow the shared arguments in each signature.
LAST = {
    "evaluate": f"{CI_OPTIONS} totals",
    "calibration": CI_OPTIONS,
    "check": f"{CI_OPTIONS} strict min_positives totals over reference"
    " current lag lookback max_age as_of",
}
# These end the signature of each verb that has them.
LAST_OF_ALL = "logits unscored top per cost_fp cost_fn"
LEFT_OUT = {"source", *RUN_OPTIONS, "classes", "fold", "average", "check.metrics"}
LEFT_OUT |= {"best_threshold.ci", "best_threshold.ci_method"}
# Each of Python's other functions is a macro that says where to find it.
ELSEWHERE = "dbt does not offer it. Call it from Python, or on the command line."
PRINTABLE = "dbt does not offer it. `sqleval sql {}` prints its SQL, for a model of your own."
# Where a macro takes less than Python does, or takes it in another form.
HELP = {
    "source": "A ref(), a source(), or the name of a CTE.",
    "by": "Columns to group by. An expression needs a name, as in `lower(region) as region`.",
    "metrics": "Metric names.",
    "require": 'Such as "roc_auc >= 0.8". A figure may be change(...) or difference(...).',
    "across": "Columns whose values are the segments. Numbers are not cut into quartiles.",
    "maximize": "The metric to make largest.",
    "minimize": "The metric to make smallest.",
    "thresholds": 'A number of even steps from 0 to 1, a list, or "all" distinct scores.',
}
# The shared arguments, threshold and top under which some metrics are refused.
SITUATIONS: dict[str, tuple[dict[str, str], float | None, int | None]] = {
    "prediction": ({"prediction": "guess"}, None, None),
    "lower": ({"direction": "lower"}, 0.0, None),
    "lower_with_no_threshold": ({"direction": "lower"}, None, None),
    "unscored_last": ({"unscored": "last"}, 0.0, None),
    "top": ({}, None, 1),
}


def files() -> dict[str, str]:
    macros = dbt_writing.files() | {
        "constants": [_constants()],
        "adapters": [*map(_dispatched, REPLACEABLE), *map(_dialect, ADAPTERS)],
        "api": [*map(_public, VERBS), _test(), *_absent()],
    }
    texts = {
        f"{FOLDER}/{name}.sql": "\n".join([f"{{# {NOTICE}{GUIDES.get(name, '')} #}}\n", *parts])
        for name, parts in macros.items()
    }
    return texts | {f"{FOLDER}/api.yml": _docs()}


def arguments(verb: str) -> dict[str, tuple[Any, str]]:
    """Returns each argument's default and help, in the macro's order."""
    known = declared(verbs.VERBS[verb])
    taken = SHARED.format(VERBS[verb]).split() + LAST.get(verb, "").split() + LAST_OF_ALL.split()
    taken = [name for name in dict.fromkeys(taken) if name in known]
    for name in known.keys() - taken:
        if not {name, f"{verb}.{name}"} & LEFT_OUT:
            raise LookupError(f"The dbt package must read {verb}'s {name}, or leave it out.")
    defaults = {name: None if name == "label" else known[name].default for name in taken}
    # dbt has no tags, so their sentence is cut from the help.
    notes = {name: known[name].help.partition(" For tags")[0] for name in taken} | HELP
    helped = {name: (defaults[name], notes[name]) for name in taken}
    return {"source": (None, HELP["source"]), **helped}


def _jinja(value: object) -> str:
    """Writes a value in Jinja, which reads lists, dicts, text, None and numbers as Python does."""
    return pprint.pformat(value, width=120, compact=True, sort_dicts=False)


def _signature(verb: str, first: str) -> tuple[str, str]:
    """Returns a macro's parameters, and the call that checks their values."""
    _, *rest = arguments(verb).items()
    parameters = ",\n  ".join([first, *(f"{name}={_jinja(d)}" for name, (d, _) in rest)])
    values = ", ".join([f"'source': {first}", *(f"'{name}': {name}" for name, _ in rest)])
    return f"(\n  {parameters}\n)", f"sqleval.request('{verb}', {{{values}}}, varargs, kwargs)"


def _public(verb: str) -> str:
    parameters, request = _signature(verb, "source")
    return macro(verb + parameters, f"{{% do return(sqleval.build_{verb}({request})) %}}")


def _test() -> str:
    """Returns the generic test, which selects the rows of `check` that fail."""
    parameters, request = _signature("check", "model")
    return (
        f"{{% test check{parameters} %}}\n{{{{ sqleval.failures({request}) }}}}\n{{% endtest %}}\n"
    )


def _absent() -> list[str]:
    """Returns a macro that refuses each verb which dbt lacks. dbt's own error would not say so."""
    messages = {name: _advice(name) for name in (*verbs.VERBS, "report") if name not in VERBS}
    refusal = "{{% do sqleval.refuse(dict(verb={!r}, given=[varargs, kwargs]), {!r}) %}}"
    return [macro(f"{name}()", refusal.format(name, text)) for name, text in messages.items()]


def _advice(verb: str) -> str:
    has_sql = verb in verbs.VERBS and traits_of(verbs.VERBS[verb]).has_plain_sql
    return PRINTABLE.format(verb.replace("_", "-")) if has_sql else ELSEWHERE


def _docs() -> str:
    test = "Fails with a row for each group and requirement that is not met."
    entries = [(verb, verb, str(verbs.VERBS[verb].__doc__).split("\n\n")[0]) for verb in VERBS]
    lines = [f"# {NOTICE}", "version: 2", "", "macros:"]
    for name, verb, summary in [*entries, ("test_check", "check", test)]:
        summary = f"{summary} Columns and conditions are SQL as written."
        lines += [f"  - name: {name}", f"    description: {json.dumps(summary)}", "    arguments:"]
        for argument, (_, help) in arguments(verb).items():
            if (name, argument) == ("test_check", "source"):
                argument, help = "model", "The model under test."
            lines.append(f"      - {{name: {argument}, description: {json.dumps(help)}}}")
    return "\n".join(lines) + "\n"


def _refusals(
    shared: dict[str, str], threshold: float | None, top: int | None
) -> list[list[object]]:
    """Returns each refusal's message, with {} for the metric, and the metrics that get it."""
    refused: dict[str, list[str]] = {}
    for name, metric in every_with_cost():
        try:
            suitability.demand([metric], shared, threshold, top)
        except Error as error:
            refused.setdefault(str(error).replace(name, "{}", 1), []).append(name)
    return [[message, names] for message, names in refused.items()]


def _figure(figure: differences.Figure) -> list[object]:
    """Returns what `contrast` needs to know of a metric, with its formulas as SQL."""
    writer = Writer("postgres")
    base, cases = (
        None if formula is None else writer.text(literal(formula))
        for formula in (figure.base, figure.cases)
    )
    return [base, figure.lowest, figure.highest, figure.better, cases]


def _unit_columns() -> dict[str, list[str]]:
    """Returns the columns of a unit: the shared ones, and the ends of each metric's own."""

    def columns(*files: str) -> list[str]:
        return [name for file in files for name in stages.load(f"{units.FOLDER}/{file}").columns]

    return {
        "shared": columns("units", "leverages"),
        "own": [f"_{end}" for end in columns("sums", "pulls")],
    }


def _defaults(verb: str) -> dict[str, object]:
    return {name: value for name, (value, _) in arguments(verb).items() if value is not None}


def _constants() -> str:
    """Returns the macro that gives the hand-written Jinja Python's tables and constants."""
    metrics = every_with_cost()
    constants = {
        "metrics": {name: metric.name for name, metric in catalog.builtin().items()},
        **usual_metrics(),
        "of_a_segment": list(SEGMENT),
        "in_order": list(dict(metrics)),
        "with_tests": [name for name, metric in metrics if influences.has_own(metric)],
        "fixed_by_budget": [name for name, metric in metrics if with_top(BOUNDED).fixes(metric)],
        "need_threshold": [name for name, metric in metrics if metric.needs_threshold],
        "families": {family: list(dict(every(family))) for family in ("threshold", "ranking")},
        "centered": [name for name, metric in every("threshold") if metric.low == -1],
        "no_gain": {comparison: list(names) for comparison, names in NO_GAIN.items()},
        "with_intervals": {
            way: [name for name, metric in metrics if bounds.method(metric, way == "classic")]
            for way in get_args(Method)
        },
        "influences": {
            rows: [name for name, metric in metrics if influences.pass_of(metric) == rows]
            for rows in ("cells", "all_scores", "scores")
        },
        "units": _unit_columns(),
        "adapters": list(ADAPTERS),
        "counts": list(catalog.COUNTS),
        "need_no_label": [name for name, metric in metrics if not metric.needs_label],
        "need_flags": [name for name, m in metrics if m.needs_threshold and m.needs_label],
        "whole": [name for name, metric in metrics if metric.is_count],
        "default": list(catalog.DEFAULT),
        "default_at_a_threshold": list(suitability.AT_A_THRESHOLD),
        "default_for_pairs": list(compare.DEFAULT),
        "default_for_summaries": list(summarize.DEFAULT),
        "weightings": list(get_args(summarize.Weighting)),
        "failing": {strict: list(failing(strict)) for strict in (True, False)},
        "left_out": sorted(name.rpartition(".")[2] for name in LEFT_OUT - {"check.metrics"}),
        "conflict_message": joined_labels.CONFLICT_MESSAGE,
        "repeat_message": joined_models.REPEAT_MESSAGE,
        "default_for_segments": list(contrast.DEFAULT),
        "figures": {each.metric: _figure(each) for each in differences.figures(metrics)},
        "default_threshold": DEFAULT_THRESHOLD,
        "sizes": SIZES,
        "every_period": EVERY_PERIOD,
        "refusals": {name: _refusals(*situation) for name, situation in SITUATIONS.items()},
        "conflict": joined_labels.CONFLICT,
        "seconds": durations.SECONDS,
        "scope_sizes": {"most": scopes.MOST_STAGES, "fewest": scopes.FEWEST_STAGES},
        "defaults": {verb: _defaults(verb) for verb in VERBS},
        "limits": limits.LIMITS,
        "tally_weight": TALLY_WEIGHT,
        "stored_weight": STORED_WEIGHT,
    }
    return macro("constants()", f"{{% do return({_jinja(constants)}) %}}")


def _dispatched(function: str) -> str:
    """Returns the macros of a function that each adapter writes in its own way."""
    form = call(function, exp.Var(this="{{ x }}"))
    bodies = {function: f"{{{{ adapter.dispatch('{function}', 'sqleval')(x) }}}}"}
    bodies |= {f"{adapter}__{function}": Writer(adapter).text(form) for adapter in ADAPTERS}
    return "".join(f"{{% macro {n}(x) %}}{body}{{% endmacro %}}\n" for n, body in bodies.items())


def _dialect(adapter: str) -> str:
    """Returns the macro that says how one adapter's SQL differs."""
    writer = Writer(adapter)
    constants = {
        **{name: writer.write(exp.DataType.build(name)) for name in TYPES},
        "is_distributed": adapter in DISTRIBUTED_DIALECTS,
        "scope": scopes.SCOPE if writer.rules.limits_rounds else "",
        "finds_nan_keys": "untyped_key" in writer.forms,
        "upper_case": adapter == "snowflake",
        "key": writer.forms.get("key", "{}"),
        "rtrim": writer.text(sql("rtrim($x, $y)", x=exp.Var(this="{0}"), y=exp.Var(this="{1}"))),
        "seconds": writer.write(
            exp.Interval(this=literal("86400"), unit=exp.var("SECOND"))
        ).replace("86400", "{}"),
        "periods": {unit: periods.start_of(adapter, "{}", unit) for unit in get_args(Unit)},
        "now": writer.text(NOW),
        "instants": times.instants(writer.rules.writer),
        "has_as_of_join": bool(writer.rules.as_of_join),
        "fence": writer.rules.fence,
        "backslashes": writer.backslashes,
        "substitutes": writer.rules.substitutes,
        "tally": (writer.rules.tally or "").format(
            table="{}",
            weight=TALLY_WEIGHT,
            stored_weight=STORED_WEIGHT,
            null=writer.text(sql("null::double")),
        ),
    }
    return macro(f"{adapter}__dialect()", f"{{% do return({_jinja(constants)}) %}}")
