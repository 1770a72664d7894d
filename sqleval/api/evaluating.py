"""sqleval.polars.evaluate: all the columns of `evaluate` as one expression, from one sort."""

from dataclasses import replace
from inspect import Parameter
from typing import Any, Unpack

import polars as pl

from sqleval import verbs
from sqleval.api.expressions import Input, Options
from sqleval.api.functions import perform
from sqleval.api.notices import Notices
from sqleval.api.signatures import presented
from sqleval.arguments import Method, declared
from sqleval.catalog import Metrics
from sqleval.compile.lazy.expressions import named
from sqleval.engines.running import run_lazily
from sqleval.errors import Error, collected_notices, suggest_term

GROUP = "sqleval_group"


class EvaluateOptions(Options, total=False):
    metrics: Metrics
    top: int | float
    per: Input
    cost_fp: float | Input
    cost_fn: float | Input
    ci: float
    ci_method: Method
    cluster: Input
    approximate: bool | int


_KNOWN = declared(verbs.evaluate.evaluate)


def evaluate(
    label: Input | None = None, score: Input | None = None, **options: Unpack[EvaluateOptions]
) -> pl.Expr:
    """The columns of `sqleval.evaluate` as one struct, for select, agg and over.

    A column is a name or an expression.

    >>> frame = pl.read_parquet("fixtures/outbreaks.parquet").sort("week")
    >>> figures = sqleval.polars.evaluate("outbreak", "risk", metrics="roc_auc", ci=0.95)
    >>> rolling = frame.group_by_dynamic("week", every="1w", period="4w").agg(figures)
    >>> rolling.unnest("evaluate").columns[-3:]
    ['roc_auc', 'roc_auc_low', 'roc_auc_high']
    """
    for name in options.keys() - EvaluateOptions.__annotations__.keys():
        advice = suggest_term(name, EvaluateOptions.__annotations__)
        advice = "Use Polars to group and filter." if name in _KNOWN else advice
        raise Error(f'An expression has no argument "{name}". {advice}')
    arguments: dict[str, Any] = {"label": label, "score": score, **options}
    columns = {}
    for role, value in arguments.items():
        if _KNOWN[role].is_column and isinstance(value, str | pl.Expr):
            columns[role] = named(value) if isinstance(value, str) else value
        elif _KNOWN[role].is_column and not isinstance(value, int | float | None):
            raise Error("An expression's columns are names or Polars expressions, one each.")
    # An error names a column by its own name, unless two roles share that.
    titles = [
        x.meta.output_name(raise_if_undetermined=False) or role for role, x in columns.items()
    ]
    names = titles if len({*map(str.lower, titles)}) == len(titles) else list(columns)
    arguments |= dict(zip(columns, names, strict=True))
    verbs.prepare("evaluate", None, **arguments)  # A bad argument is an error at once.

    def build(typed: list[tuple[pl.Expr, Any]]) -> pl.Expr:
        schema = {name: dtype for name, (_, dtype) in zip(names, typed, strict=True)}
        call = verbs.prepare("evaluate", pl.LazyFrame(schema=schema), **arguments)
        result = pl.Struct(run_lazily(call, Notices(call.given)).collect_schema())
        rows = pl.struct(value.alias(name) for name, (value, _) in zip(names, typed, strict=True))
        return rows.implode().map_batches(
            lambda groups: _of_groups(groups, arguments).cast(result), result, is_elementwise=True
        )

    return pl.pipe_with_dtype(list(columns.values()), build).alias("evaluate")


def _of_groups(groups: pl.Series, arguments: dict[str, Any]) -> pl.Series:
    """Evaluates the rows of all the groups together. `groups` has a list of rows for each."""

    def figures(rows: pl.DataFrame, by: str | None = None) -> pl.DataFrame:
        return perform(verbs.prepare("evaluate", rows, **arguments, by=by, engine="polars"))

    numbered = groups.to_frame("rows").with_row_index(GROUP)
    rows = numbered.explode("rows", empty_as_null=False, keep_nulls=False).unnest("rows")
    if groups.len() == 1:
        return figures(rows).to_struct()
    found = figures(rows, GROUP)
    if found.height < groups.len():  # A group with no rows is in no result.
        with collected_notices():
            nothing = figures(rows.clear())
        empty = numbered.select(GROUP).join(found, GROUP, "anti").join(nothing, how="cross")
        found = pl.concat([found, empty], how="vertical_relaxed").sort(GROUP)
    return found.drop(GROUP).to_struct()


presented(
    evaluate,
    "sqleval.polars.evaluate",
    evaluate.__doc__,
    [
        *(
            replace(_KNOWN[name], kind=Parameter.POSITIONAL_OR_KEYWORD)
            for name in ("label", "score")
        ),
        *(each for name, each in _KNOWN.items() if name in EvaluateOptions.__annotations__),
    ],
)
