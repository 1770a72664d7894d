"""Describes a call's inputs, once its column names are resolved against the source."""

import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from sqlglot import exp

from sqleval.arguments import Grouping
from sqleval.errors import Error
from sqleval.groupings import Bins, EachClass, Every
from sqleval.ir.expressions import (
    Flag,
    Number,
    Parameter,
    call,
    column,
    guard,
    literal,
    pick,
    searched,
    sql,
)
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Source
from sqleval.planning.inputs.models import Item, Tag
from sqleval.planning.joins import Joins
from sqleval.planning.sweeps.strategies import PORTABLE, Strategy

# A kind is a column's type. It is None if that is unknown, as in SQL written with no connection.
Kind = (
    Literal[
        "bool", "int", "decimal", "float", "float32", "float16", "text", "list", "list32", "other"
    ]
    | Literal["list16", "list_of_bools", "list_of_texts", "nested"]
    | None
)
# Each kind of list of numbers, and the kind of its items. Any other list or struct is "nested",
# unless it is a list of texts.
LISTS: dict[Kind, Kind] = {
    "list": "float",
    "list32": "float32",
    "list16": "float16",
    "list_of_bools": "bool",
}
ANY_LISTS = (*LISTS, "list_of_texts", "nested")
FLOATS = ("float", "float32", "float16")
NUMERIC = ("bool", "int", "decimal", *FLOATS)

CLUSTER = "cluster_key"
PEER = "peer"  # the role of another model, whose missing values leave cases out of this one too
TALLY_COLUMNS = ("label", "count")  # Every saved tally has these, beside its scores.
# A weighted tally stores its weights here, and reading it with count= applies them.
TALLY_WEIGHT = "sqleval_weight"
# SQL that cannot know whether a tally is weighted reads this column, which holds that or NULL.
STORED_WEIGHT = "sqleval_stored_weight"


def as_stored(value: float, kind: Kind) -> float:
    """Rounds a threshold as a column of this kind would store it.

    This is the macro of the same name in Python. It also knows float16, and is quick enough for a
    long list of thresholds.
    """
    if kind == "float16" or (kind == "float32" and 1e-44 < abs(value) < 3.4e38):
        code = "e" if kind == "float16" else "f"
        with suppress(OverflowError):
            (value,) = struct.unpack(code, struct.pack(code, value))
    return value


@dataclass(frozen=True)
class Column:
    """This is one of the user's columns.

    Its methods take the expression that holds its value, since stages rename the column.
    """

    name: str
    kind: Kind = None
    sql: str | None = None  # set by raw()
    stored: str | None = None  # the engine's name for it, if that differs
    threshold: float | None = None  # set for a model that has its own
    grouping: Grouping | None = None  # set by every() or bins()
    part: Item | Tag | None = None  # set if only this is read of a column of lists
    others: tuple["Column", ...] = ()  # a model's scores for the classes after its first
    # A label or a prediction may be made from these. The stage `tags.with_indicators` reads them.
    indicators: tuple["Column", ...] = ()
    one_hot: tuple[str | float, ...] = ()  # the indicators' classes, if a case has only one

    @property
    def title(self) -> str:
        return self.grouping.title if isinstance(self.grouping, Every | EachClass) else self.name

    @property
    def node(self) -> Expr:
        """The expression that reads the column from the user's table."""
        name = exp.Identifier(this=self.stored or self.name, quoted=True)
        whole = exp.Column(this=name) if self.sql is None else exp.Var(this=self.sql)
        if isinstance(self.part, Tag):
            texts = (call("texts", *each) for each in (self.part.spellings, self.part.allowed))
            return call("has_tag", whole, *texts)
        return call("item", whole, self.part.place, self.part.size) if self.part else whole

    def by_class(self, alias: str) -> dict[str, "Column"]:
        """Returns the column of each class or tag by its private name, given this one's own."""
        if self.indicators:
            return {f"{alias}_is_{i}": each for i, each in enumerate(self.indicators)}
        return {alias: self} | {f"{alias}_{i}": each for i, each in enumerate(self.others, 1)}

    def as_double(self, value: Expr) -> Expr:
        if self.kind in ("other", *ANY_LISTS):
            raise Error(f'Column "{self.name}" must hold numbers, but has another type.')
        forms = {
            None: "untyped_double($x)",
            "bool": "$x::int::double",
            "text": "strict_double(nullif(trim($x::text), ''))",
            # Engines round a long decimal differently, but all parse its text alike.
            "decimal": "strict_double($x::text)",
        }
        return sql(forms.get(self.kind, "$x::double"), x=value)

    def without_nan(self, double: Expr) -> Expr:
        return double if self.kind in ("bool", "int") else sql("number($x)", x=double)

    def as_key(self, value: Expr) -> Expr:
        """Returns the value as a group key, cut into periods or bins if the column has a grouping.

        NaN becomes NULL and -0.0 becomes 0.0, as each engine would group them in its own way.
        """
        if isinstance(self.grouping, Every):
            if self.kind in NUMERIC:
                raise Error(f'every() needs dates or times, and "{self.name}" holds numbers.')
            return call("start_of", value, self.grouping.unit, self.kind == "text")
        if isinstance(self.grouping, Bins):
            return self._bin(value, self.grouping.edges)
        if self.kind in FLOATS:
            return sql("number($x::double) + 0.0", x=value)
        if self.kind == "decimal":
            return sql(
                "case when is_number($double) then $x end", double=self.as_double(value), x=value
            )
        return value if self.kind else call("untyped_key", value)

    def _bin(self, value: Expr, edges: tuple[float, ...]) -> Expr:
        number = self.without_nan(self.as_double(value))
        stored = [
            as_stored(edge, self.kind)
            if self.kind
            else sql("as_stored($x, $narrow)", x=edge, narrow=self.is_float32(value))
            for edge in edges
        ]
        place = searched(number, stored, range(len(edges) + 1))
        return guard(sql("$x is not null", x=number), place)

    def shown(self, key: Expr) -> Expr:
        """Returns a key as the user sees it, which for a bin is its label."""
        return pick(key, self.grouping.labels) if isinstance(self.grouping, Bins) else key

    def as_text(self, key: Expr) -> Expr:
        if isinstance(self.grouping, Bins):
            return self.shown(key)
        if self.kind == "bool":
            return sql("case when $x then 'true' when not $x then 'false' end", x=key)
        if self.kind == "float32":
            key = sql("as_short_decimal($x)", x=key)
        return sql("$x::text", x=key)

    def is_among(self, key: Expr, texts: Sequence[str]) -> Expr:
        """Builds the test that `as_text` is one of `texts`.

        Polars runs it with no cast of each row.
        """
        if not texts:
            return literal(False)
        is_plain = self.as_text(key) == sql("$x::text", x=key)
        among = call("is_among", key if is_plain else self.as_text(key), *texts)
        return sql("coalesce($x, false)", x=among)

    def is_float32(self, value: Expr) -> Expr:
        return literal(self.kind == "float32") if self.kind else call("is_float32", value)

    def too_long(self, value: Expr) -> Expr:
        """Builds the test for a whole number that a double cannot tell from its neighbours."""
        if self.kind in ("bool", *FLOATS):
            return literal(False)
        double = self.as_double(value) if self.kind else call("strict_double", value)
        if self.kind in ("int", "decimal"):
            return sql("beyond_a_double(number($double))", double=double)
        is_whole = (
            "case when beyond_a_double($double) then is_digits(trim($x::text)) else false end"
        )
        return sql(is_whole, double=double, x=value)


@dataclass(frozen=True)
class Inputs:
    """This holds the columns that a call reads, how to read them, and the engine's strategy."""

    table: str
    named: tuple[tuple[str, Column], ...] = ()  # label, weight, count, and a verb's own columns
    scores: tuple[Column, ...] = ()
    predictions: tuple[Column, ...] = ()
    by: tuple[Column, ...] = ()
    splits: tuple[Column, ...] = ()  # a verb's own group columns, such as the fold
    per: tuple[Column, ...] = ()  # the columns within whose values a budget applies
    where: str | None = None
    positive: str | float | Parameter | None = None
    lower: Flag = False
    match_case: Flag | None = None
    weighted: Flag = False
    strategy: Strategy = PORTABLE
    classes: tuple[str | float, ...] = ()  # each is set against the rest, as the last group key
    tags: tuple[str | float, ...] = ()  # A case may have any number of these.
    only: int | None = None  # the index of a class, if only that one is set against the rest
    logits: Flag | None = None  # None if the call does not say whether the scores are logits
    negatives: tuple[str | float, ...] = ()  # with two class scores, what the other label may be
    ranks_unscored: Flag = False  # unscored="last"
    has_label: Flag = True
    has_fixed_prices: bool = False  # whether costs are numbers, which `observe` puts on every row

    @property
    def label(self) -> Column:
        """The label's column. In a call with no label, every case counts as positive."""
        return self.get("label") or Column("", "bool")

    @property
    def joins(self) -> Joins:
        return self.strategy.joins

    @property
    def has_prices(self) -> bool:
        return self.has_fixed_prices or any(map(self.get, ("cost_fp", "cost_fn")))

    @property
    def cluster_keys(self) -> list[str]:
        """The observations' column of clusters, if the call has one."""
        return [CLUSTER] if self.get("cluster") else []

    @property
    def peers(self) -> dict[str, Column]:
        """The other models whose missing values leave cases out of this one, by private name."""
        named = () if self.ranks_unscored is True else self.named
        return {f"in_{role}": source for role, source in named if role.startswith(PEER)}

    @property
    def models(self) -> tuple[Column, ...]:
        return self.predictions or self.scores

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(f"group_{i + 1}" for i in range(len(self.by)))

    @property
    def split_keys(self) -> tuple[str, ...]:
        return tuple(f"split_{i + 1}" for i in range(len(self.splits)))

    @property
    def per_keys(self) -> tuple[str, ...]:
        return tuple(f"per_{i + 1}" for i in range(len(self.per)))

    @property
    def model_aliases(self) -> tuple[str, ...]:
        return tuple(f"in_model_{i + 1}" for i in range(len(self.models)))

    @property
    def columns(self) -> dict[str, Column]:
        """The user's columns by their private names, which are all that later stages see."""
        aliased = {
            **dict(zip((*self.keys, *self.split_keys), (*self.by, *self.splits), strict=True)),
            **dict(zip(self.per_keys, self.per, strict=True)),
            **{f"in_{role}": source for role, source in self.named},
            **dict(zip(self.model_aliases, self.models, strict=True)),
        }
        return aliased | {
            name: each
            for alias, source in aliased.items()
            for name, each in source.by_class(alias).items()
        }

    @property
    def class_score_aliases(self) -> list[list[str]]:
        """For each model that has a score for each class, the private names of those scores.

        The scores of tags are not among them, as each of those stands by itself.
        """
        models = () if self.tags else self.columns.items()
        return [list(source.by_class(alias)) for alias, source in models if source.others]

    @property
    def has_class_key(self) -> bool:
        return bool(self.classes) and self.only is None

    def get(self, role: str) -> Column | None:
        return dict(self.named).get(role)

    def without_baseline(self) -> "Inputs":
        return replace(self, named=tuple(each for each in self.named if each[0] != "baseline"))

    def source(self) -> Source:
        columns = {alias: source.node for alias, source in self.columns.items()}
        where = exp.Var(this=self.where) if self.where else None
        return Source("source", columns, (), self.keys, self.table, where)

    def signed(self, score: Expr) -> Expr:
        """Converts a score to the stages' scale, where higher means positive, or back again."""
        return sql("signed($score, $lower)", score=score, lower=self.lower)

    def cut(self, threshold: Number | Expr) -> Expr:
        """Converts a threshold to the stages' scale, rounded as the model's scores are."""
        if self.predictions:
            return literal(0.5)
        score = self.scores[0]
        if score.kind == "float16" and isinstance(threshold, float):  # SQL has no such cast
            threshold = as_stored(threshold, score.kind)
        float32 = literal(score.kind == "float32") if score.kind else column("float32")
        cut = self.signed(sql("as_stored($x, $float32)", x=threshold, float32=float32))
        raised = "case when $last then above_unscored($cut) else $cut end"
        return sql(raised, last=self.ranks_unscored, cut=cut)

    def is_unscored(self, score: Expr) -> Expr:
        """Builds the test that a score on the stages' scale stands for a case that has none."""
        return sql("$last and $x = '-inf'::double", last=self.ranks_unscored, x=score)
