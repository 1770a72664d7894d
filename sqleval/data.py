"""What a call evaluates, once its names are resolved against the source."""

import math
import struct
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlglot import exp

from sqleval.errors import Error
from sqleval.relation import Relation
from sqleval.tree import Node, call, column, literal, sql

# None where the type is not known, as in SQL written with no connection.
Kind = Literal["bool", "int", "decimal", "float", "float32", "float16", "text", "other"] | None
FLOATS = ("float", "float32", "float16")
PRECISIONS: tuple[Kind, Kind] = ("float", "float32")
NUMERIC = ("bool", "int", "decimal", *FLOATS)

# How the stages that touch every row are run; see sweeps.py.
Style = Literal["portable", "ranged", "split", "ranks", "counted", "searched", "listed", "packed"]

# A weighted tally stores its weights here, and reading it with count= applies them.
TALLY_WEIGHT = "sqleval_weight"
# The same or NULL, in SQL that cannot know whether the tally has that column.
STORED_WEIGHT = "sqleval_stored_weight"


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind = None
    sql: str | None = None  # set by raw()
    stored: str | None = None  # the engine's name for it, if that differs

    @property
    def node(self) -> Node:
        if self.sql is not None:
            return exp.Var(this=self.sql)
        return exp.Column(this=exp.Identifier(this=self.stored or self.name, quoted=True))

    def as_double(self, alias: str) -> Node:
        if self.kind == "other":
            raise Error(f'Column "{self.name}" must hold numbers, but has another type.')
        value = {"bool": "$x::int", "text": "nullif(trim($x::text), '')"}.get(self.kind or "", "$x")
        # Engines round a long decimal differently, but all parse its text to the nearest double.
        value = "$x::text" if self.kind == "decimal" else value
        double = f"{value}::double"
        exact = self.kind in ("bool", "int")
        return sql(double if exact else f"number({double})", x=column(alias))

    def as_key(self, alias: str) -> Node:
        """NaN is missing and -0.0 is 0.0, where engines would each group them in their own way."""
        value = column(alias)
        if self.kind in FLOATS:
            return sql("$x + 0.0", x=self.as_double(alias))
        if self.kind == "decimal":
            return sql("case when $x is not null then $y end", x=self.as_double(alias), y=value)
        return value if self.kind else call("untyped_key", value)

    def too_long(self, alias: str, double: str) -> Node:
        """True for a whole number that a double cannot tell from its neighbours."""
        if self.kind in ("bool", *FLOATS):
            return literal(False)
        return sql("too_long($x, trim($given::text))", x=column(double), given=column(alias))

    def rounded(self, value: float) -> float:
        """`value` as this column would store it, so that a stored 0.7 meets a threshold of 0.7."""
        code = {"float32": "f", "float16": "e"}.get(self.kind or "")
        try:
            narrow = struct.unpack(code, struct.pack(code, value))[0] if code else value
        except OverflowError:
            return value
        return value if math.isinf(narrow) else narrow


@dataclass(frozen=True)
class Data:
    table: str
    label: Column
    scores: tuple[Column, ...] = ()
    predictions: tuple[Column, ...] = ()
    by: tuple[Column, ...] = ()
    others: tuple[tuple[str, Column], ...] = ()  # weight, count, and a verb's own columns
    where: str | None = None
    positive: Any = None
    lower: bool = False
    match_case: bool | None = None
    style: Style = "portable"

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(f"group_{i + 1}" for i in range(len(self.by)))

    @property
    def weighted(self) -> bool:
        return self.other("weight") is not None

    def other(self, name: str) -> Column | None:
        return dict(self.others).get(name)

    @property
    def inputs(self) -> dict[str, Column]:
        """The user's columns under private names, which are all that later stages see."""
        return {
            **dict(zip(self.keys, self.by, strict=True)),
            "in_label": self.label,
            **{f"in_score_{i}": score for i, score in enumerate(self.scores)},
            **{f"in_prediction_{i}": found for i, found in enumerate(self.predictions)},
            **{f"in_{name}": found for name, found in self.others},
        }

    def source(self) -> Relation:
        columns = {alias: found.node for alias, found in self.inputs.items()}
        where = self.where and exp.Var(this=self.where)
        return Relation("source", columns, (), self.keys, where, kind="source", detail=self.table)

    def grouped(self) -> Relation:
        """The source, with the columns that rows are grouped by as keys."""
        own = [alias for alias in self.inputs if alias.startswith(("in_over_", "in_fold"))]
        keys = {alias: self.inputs[alias].as_key(alias) for alias in (*self.keys, *own)}
        return self.source().add("keyed", keys)

    def number(self, name: str, default: float | None = None) -> Node:
        """One of `others` as a double."""
        found = self.other(name)
        if found is None:
            return literal(default)
        value = found.as_double(f"in_{name}")
        return (
            sql("coalesce($x, 1.0)", x=value)
            if found.name in (TALLY_WEIGHT, STORED_WEIGHT)
            else value
        )

    def signed(self, value: Node) -> Node:
        """Between the user's scores and the stages', where higher always means positive.
        Either way -0.0 becomes 0.0, which some engines would keep apart."""
        return sql("0.0 - $x" if self.lower else "$x + 0.0", x=value)

    def is_float32(self, alias: str) -> Node:
        kind = self.inputs[alias].kind
        return literal(kind == "float32") if kind else call("is_float32", column(alias))

    def edge(self, threshold: float, score: Column) -> float:
        """A threshold on the stages' scale, as a column of this type would store it."""
        value = score.rounded(threshold)
        return 0.0 - value if self.lower else value

    def cut(self, threshold: float, baseline: bool = False) -> Node:
        """The same for the score or the baseline, whose type only the engine may know."""
        if self.predictions:
            return literal(0.5)
        score = (baseline and self.other("baseline")) or self.scores[0]
        wide, narrow = (
            self.edge(threshold, replace(score, kind=score.kind or kind)) for kind in PRECISIONS
        )
        if wide == narrow:
            return literal(wide)
        flag = column("baseline_float32" if baseline else "float32")
        return sql(
            "case when $flag then $narrow else $wide end", flag=flag, narrow=narrow, wide=wide
        )
