"""Reads a file of sql/ that holds one SELECT. sql/README.md has the rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import sqlglot
from sqlglot import exp

from sqleval.ir import files
from sqleval.ir.expressions import REPLACEABLE, called, remembered, rewrite, tidy
from sqleval.ir.folding import OPERATORS, Expr

# Both compilers, to SQL and to Polars, can write these nodes.
SUPPORTED = {
    *OPERATORS,
    *(exp.Div, exp.Neg, exp.Abs, exp.Sign, exp.Sqrt, exp.Ln, exp.Exp, exp.Pow, exp.Floor, exp.Ceil),
    *(exp.Tan, exp.DPipe),
    *(exp.And, exp.Or, exp.Not, exp.Is, exp.In, exp.IsNan, exp.Lower, exp.Trim, exp.Round),
    *(exp.Case, exp.If, exp.Coalesce, exp.Nullif, exp.Greatest, exp.Least, exp.Cast, exp.DataType),
    *(exp.Column, exp.Identifier, exp.Literal, exp.Boolean, exp.Null, exp.Placeholder),
    *(exp.Sum, exp.Min, exp.Max, exp.Filter, exp.Where),
    *(exp.Window, exp.WindowSpec, exp.Order, exp.Ordered),
}
# Only the stages that choose periods in plain SQL may use these, as they have no Python to help.
TEXT = {exp.Substring, exp.Length}
# The stages that are tuned for DuckDB may also use these, over a named window.
RANKS = {exp.Rank, exp.CumeDist, exp.Count, exp.Star}


class UnreadableSQL(Exception):
    """A file of sql/ breaks the loader's rules.

    This is a bug in sqleval, and not a user's error.
    """


@dataclass(frozen=True)
class Stage:
    """A stage is one SELECT of sql/, parsed, with its macros expanded and its $names unfilled."""

    name: str
    comment: str
    star: bool  # whether it passes on its input's columns
    columns: Mapping[str, Expr]
    notes: Mapping[str, str]  # the comment above each column that has one
    texts: Mapping[str, str]  # each column as the file writes it
    where: Expr | None
    group: tuple[str, ...] | None  # None unless it aggregates


@cache
def load(path: str) -> Stage:
    """Returns the stage in a file. `path` is relative to sql/, and has no suffix."""
    return read(path, files.text(path))


def read(path: str, source: str) -> Stage:
    """Parses the text of one SELECT, expands its macros, and checks it against the rules."""
    try:
        select = sqlglot.parse_one(source, read="duckdb")
    except sqlglot.errors.SqlglotError as error:
        raise UnreadableSQL(f"sql/{path}.sql: {error}") from None
    _require_known_clauses(path, select)
    windows = {window.name: tidy(window) for window in select.args.get("windows") or []}
    allowed = SUPPORTED | RANKS if windows else SUPPORTED
    if path.startswith("stages/periods/"):
        allowed = allowed | TEXT
    functions = set(REPLACEABLE)
    if path.startswith("metrics/"):  # The planner of metrics writes a mean as two sums.
        allowed, functions = allowed | {exp.Avg}, functions | {"weighted_avg"}

    def checked(node: Expr) -> Expr:
        """Writes out a named window, and refuses a node that a compiler lacks."""
        if isinstance(node, exp.Window) and node.args.get("alias"):
            frame = windows[node.args["alias"].name].copy().args
            return exp.Window(this=node.this, order=frame["order"], spec=frame.get("spec"))
        if type(node) not in allowed and called(node) not in functions:
            raise UnreadableSQL(f"sql/{path}.sql: not every engine has {node.sql('duckdb')}")
        return node

    items = select.expressions
    has_star = isinstance(items[0], exp.Star)
    if has_star:
        items = [*(items[0].args.get("replace") or []), *items[1:]]
    columns = {node.alias_or_name: rewrite(tidy(node.unalias()), checked) for node in items}
    if len(columns) < len(items) or not all(isinstance(n, exp.Alias | exp.Column) for n in items):
        raise UnreadableSQL(f"sql/{path}.sql: each column needs a name of its own")
    where = select.args.get("where")
    comment, entries = files.entries(source)
    return Stage(
        name=path.rpartition("/")[2],
        comment=comment,
        star=has_star,
        columns=columns,
        notes={name: note for name, (note, _) in entries.items() if note},
        texts={name: text for name, (_, text) in entries.items()},
        where=rewrite(tidy(where.this), checked) if where else None,
        group=_group(select, columns),
    )


def _require_known_clauses(path: str, select: Expr) -> None:
    """Refuses what a Stage cannot hold, since to ignore it would give other rows than the file."""
    if not isinstance(select, exp.Select):
        raise UnreadableSQL(f"sql/{path}.sql: a stage is one SELECT")
    clauses = {name for name, value in select.args.items() if value}
    if others := clauses - {"expressions", "from_", "where", "group", "windows"}:
        raise UnreadableSQL(f"sql/{path}.sql: a stage cannot have {', '.join(sorted(others))}")
    if "from_" in clauses and not isinstance(select.args["from_"].this, exp.Table):
        raise UnreadableSQL(f"sql/{path}.sql: FROM must be a name")
    if any(window.args.get("partition_by") for window in select.find_all(exp.Window)):
        raise UnreadableSQL(
            f"sql/{path}.sql: a window cannot have PARTITION BY. It is partitioned by the keys, "
            "to which Relation.keyed can add."
        )
    if any(
        star.args.get("except_") or star.args.get("rename") for star in select.find_all(exp.Star)
    ):
        raise UnreadableSQL(f"sql/{path}.sql: * may have only REPLACE")
    group = select.args.get("group")
    if group and {type(node) for node in group.iter_expressions()} != {exp.Column}:
        raise UnreadableSQL(f"sql/{path}.sql: GROUP BY must name its columns")


@remembered
def aggregates(node: Expr) -> bool:
    """Returns whether a formula holds an aggregate that is not a window's."""
    parts = node.walk(prune=lambda part: isinstance(part, exp.Window))
    return any(isinstance(part, exp.AggFunc) for part in parts)


def _group(select: Expr, columns: Mapping[str, Expr]) -> tuple[str, ...] | None:
    """Returns the columns of the GROUP BY, or None if the SELECT does not aggregate."""
    if group := select.args.get("group"):
        return tuple(node.name for node in group.expressions)
    return () if any(map(aggregates, columns.values())) else None
