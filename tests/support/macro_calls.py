"""Turns a verb's call into the SQL of the dbt package or of the DuckDB macros."""

import os
import re
import shutil
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import pytest
from servers import need

import sqleval
from codegen import dbt_package
from sqleval.arguments import Raw, as_list, declared
from sqleval.catalog import COUNTS
from sqleval.compile.sql import periods
from sqleval.compile.sql.expressions import Writer
from sqleval.groupings import Bins, Every
from sqleval.ir.expressions import literal
from sqleval.ir.files import SQL_DIR
from sqleval.verbs import VERBS

PROFILE = "calls: {target: test, outputs: {test: {type: duckdb, path: ':memory:'}}}"
SHARED = "label score by weight count where positive direction match_case"
FLAGGING = "threshold top per beta max_fpr ci ci_method cluster"
TABLE_MACROS = {
    "evaluate": f"{SHARED} metrics {FLAGGING}".split(),
    "check": f"{SHARED} require min_n min_positives max_missing strict {FLAGGING}".split(),
    "compare": f"{SHARED} metrics unscored {FLAGGING}".split(),
    "sweep": f"{SHARED} thresholds metrics beta".split(),
    "roc_curve": f"{SHARED} max_points".split(),
    "pr_curve": f"{SHARED} max_points".split(),
    "gains": f"{SHARED} bands top".split(),
    "calibration": f"{SHARED.replace('direction', '')} bins strategy ci ci_method cluster".split(),
    "best_threshold": f"{SHARED} maximize minimize subject_to cost_fp cost_fn metrics beta".split(),
}
DUCKDB = Writer("duckdb")


def _as_sql(value):
    if isinstance(value, str):
        return DUCKDB.name(value, quoted=True)
    if isinstance(value, list):
        return list(map(_as_sql, value))
    if isinstance(value, Bins):
        return Bins(_as_sql(value.column), value.edges)
    if isinstance(value, Every):
        start = periods.start_of("postgres", _as_sql(value.column), value.unit)
        return f"{start} as {value.unit}"
    return value.sql if isinstance(value, Raw) else value


def _in_backticks(value):
    if isinstance(value, list):
        return list(map(_in_backticks, value))
    return value.replace('"', "`") if isinstance(value, str) else value


def _offered(verb, given, taken):
    """Returns the arguments with columns as SQL, or skips a test of something not offered."""
    if verb not in taken:
        pytest.skip("the verb is not offered here")
    known = declared(VERBS[verb])
    given = {name: value for name, value in given.items() if value is not known[name].default}
    metrics = [m for name in ("metrics", "maximize", "minimize") for m in as_list(given.get(name))]
    models = given.get("score") if isinstance(given.get("score"), list) else [given.get("score")]
    if given.keys() - set(taken[verb]) or any(isinstance(model, dict) for model in models):
        pytest.skip("the argument is not offered here")
    if not all(name.isidentifier() for name in metrics):
        pytest.skip("formulas are not offered here")
    return {name: _as_sql(v) if known[name].is_column else v for name, v in given.items()}


@contextmanager
def dbt_as_written():
    """Yields sql(verb, source, dialect, **arguments), which renders a macro and builds nothing.

    The adapter is DuckDB's, and for another `dialect` its macros are dispatched to instead.
    """
    need("dbt.adapters.duckdb")
    from dbt.adapters.factory import get_adapter_by_type
    from dbt.cli.main import dbtRunner
    from dbt.context.providers import BaseDatabaseWrapper
    from dbt.exceptions import CompilationError

    with TemporaryDirectory() as folder, mock.patch.dict(os.environ, DO_NOT_TRACK="1"):
        shutil.copytree(SQL_DIR / "dbt", Path(folder, "dbt_packages/sqleval"))
        Path(folder, "dbt_project.yml").write_text("{name: calls, profile: calls}")
        Path(folder, "profiles.yml").write_text(PROFILE)
        places = ["--project-dir", folder, "--profiles-dir", folder]
        parsed = dbtRunner().invoke(["parse", *places, "--log-level", "none"])
        assert parsed.success, parsed.exception
        adapter = get_adapter_by_type("duckdb")

        def sql(verb, source=None, dialect="duckdb", **arguments):
            arguments |= {} if source is None else {"source": source}
            quote = partial(Writer(dialect).name, quoted=True)
            try:
                with (
                    mock.patch.object(
                        BaseDatabaseWrapper, "_get_adapter_macro_prefixes", lambda _: [dialect]
                    ),
                    mock.patch.object(adapter, "quote", quote),
                ):
                    return adapter.execute_macro(verb, project="sqleval", kwargs=arguments)
            except CompilationError as error:
                raise sqleval.Error(str(error)) from None

        yield sql


@contextmanager
def dbt():
    """Yields a function like that of `dbt_as_written`, which takes Python's names of columns."""
    taken = {verb: dbt_package.arguments(verb) for verb in dbt_package.VERBS}
    with dbt_as_written() as render:

        def sql(verb, source, dialect="duckdb", **arguments):
            def binned(value):
                if isinstance(value, Bins):
                    return render("bins", dialect=dialect, column=value.column, edges=value.edges)
                return list(map(binned, value)) if isinstance(value, list) else value

            offered = _offered(verb, arguments, taken)
            arguments = {"source": source, **{name: binned(x) for name, x in offered.items()}}
            if dialect in ("bigquery", "spark", "databricks"):
                arguments = {k: _in_backticks(v) for k, v in arguments.items()}
            return render(verb, dialect=dialect, **arguments)

        yield sql


def _value(value):
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    return DUCKDB.text(literal(value))


def table_macro(verb, source, **arguments):
    """Returns a query that calls a DuckDB macro, and puts its columns in Python's order."""
    given = _offered(verb, arguments, TABLE_MACROS)
    groups = as_list(arguments.get("by"))
    if "label" not in given:
        pytest.skip("the macros take a label")
    scores = as_list(given["score"])
    if isinstance(given["score"], list) != (verb == "compare") or len(scores) > 2:
        pytest.skip("the macros take one score, or one pair")
    if not all(isinstance(name, str) for name in [*groups, *as_list(arguments.get("per"))]):
        pytest.skip("the macros take groups by name")
    if isinstance(given.get("threshold"), list):
        pytest.skip("the macros take one threshold")
    if any(re.search(r"[(*/+]", text) for text in as_list(given.get("require"))):
        pytest.skip("formulas are not offered here")
    if verb == "compare":
        given["baseline"], given["score"] = scores
    given.pop("strict", None)  # It changes no row of the result.
    rows = f"FROM {source} WHERE ({given.pop('where', 'true')}\n)"
    by_name = ("cluster", "per", "cost_fp", "cost_fn")
    given |= {name: arguments[name] for name in by_name if name in given}
    if verb == "gains" and "top" in given:
        given["top"] = list(map(repr, as_list(given["top"])))
    given |= {"by": groups} | ({"metrics": as_list(given["metrics"])} if "metrics" in given else {})
    named = [
        f"{'groups' if name == 'by' else name} := "
        + (value if name in ("label", "score", "baseline", "weight", "count") else _value(value))
        for name, value in given.items()
    ]
    keys = _as_sql(groups)
    counts = COUNTS if verb == "sweep" else ()
    has_order = verb in ("best_threshold", "compare")
    shown = [name for name in given.get("metrics", []) if name not in counts and not has_order]
    ends = ["", "_low", "_high"] if "ci" in given else [""]
    last = [
        *(_as_sql(name + end) for name in shown for end in ends),
        "n_invalid",
    ]
    columns = ", ".join([*keys, f"* EXCLUDE ({', '.join(keys + last)})", *last])
    order = f"ORDER BY {' ASC, '.join(keys)} ASC" if len(keys) > 1 and verb == "evaluate" else ""
    call = f"sqleval_{verb}(kept, {', '.join(named)})"
    return f"WITH kept AS ({rows}) SELECT {columns} FROM {call} {order}"
