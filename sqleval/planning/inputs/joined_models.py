"""Plans `join_models`, for models whose scores are logged in long form, a row for each."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from sqleval.arguments import Name
from sqleval.ir.expressions import call, column, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Extended, Relation, Source, passed
from sqleval.planning.inputs.columns import FLOATS, NUMERIC, Column, as_stored
from sqleval.planning.inputs.joined import Joined, fails_if, key_names, with_has_key

REPEAT_MESSAGE = "A model has two scores for one key. Keep one for each. There are two where {} is "


@dataclass(frozen=True, eq=False)
class LongModels(Joined):
    """This holds the arguments of `join_models`."""

    model: str
    models: tuple[str, ...]  # the values of `model` as text, which also name the new columns
    on: tuple[str, ...]
    score: str


@dataclass(frozen=True)
class ModelJoin:
    """This joins one model's scores to the first model's rows. A call makes one for each."""

    table: str
    model: Column
    keys: tuple[Column, ...]
    score: Column
    first: str
    other: str  # It is the first again if the call names only one model.

    @classmethod
    def each(
        cls, spec: LongModels, table: str, find: Callable[[Name], Column]
    ) -> list["ModelJoin"]:
        columns = find(spec.model), tuple(map(find, spec.on)), find(spec.score)
        first, *others = spec.models
        return [cls(table, *columns, first, other) for other in others or [first]]

    @property
    def _keys(self) -> dict[str, Column]:
        return dict(zip(key_names(len(self.keys)), self.keys, strict=True))

    def _is(self, name: str, value: Expr) -> Expr:
        """Builds the test that a row is of the model with this name."""
        if self.model.kind in ("decimal", *FLOATS):  # Engines spell such a number in many ways.
            with suppress(ValueError):
                number = as_stored(float(name), self.model.kind)
                return sql("$x = $number", x=self.model.as_double(value), number=number)
        text = self.model.as_text(value) if self.model.kind else call("to_text", value)
        return sql("$x = $name", x=text, name=name.lower() if self.model.kind == "bool" else name)

    def source(self) -> Source:
        columns = {name: key.node for name, key in self._keys.items()}
        columns |= {"given_model": self.model.node, "given": self.score.node}
        return Source("model_source", columns, table=self.table)

    def scores(self) -> Relation:
        """Returns a row for each key that either model has, as in models/scores.sql."""
        keys = {name: _as_key(key, column(name)) for name, key in self._keys.items()}
        marks = {
            "is_first": self._is(self.first, column("given_model")),
            "is_other": self._is(self.other, column("given_model")),
        }
        rows = self.source().select("model_rows", keys | marks | passed(["given"]), keys=list(keys))
        # Any engine has min() for numbers, and PostgreSQL's is much faster than its any_known.
        is_number = self.score.kind in NUMERIC and self.score.kind != "bool"
        of_any_type = {"other_score": "any_known(case when is_other then given end)"}
        return rows.stage("models/scores", {} if is_number else of_any_type)

    def extended(self, table: str, scores: Relation, is_plain: bool = False) -> Extended:
        """Returns the first model's rows of `table`, with a column for the other model.

        `table` is the long one, and then the first model gets its column too, or else the result
        of the join before. Plain SQL has no audit, so there a filter fails on two scores.
        """
        own = {f"own_{name}": key.node for name, key in self._keys.items()}
        own |= {"own_model": self.model.node, "own_score": self.score.node}
        columns = {self.first: column("own_score")} if table == self.table else {}
        columns.setdefault(self.other, column("other_score"))
        where = self._is(self.first, column("own_model"))
        if is_plain:
            is_sound = fails_if(sql("firsts > 1 or others > 1"), self._message, column("group_1"))
            where = sql("$is_first and $is_sound", is_first=where, is_sound=is_sound)
        on = {name: _as_key(key, column(f"own_{name}")) for name, key in self._keys.items()}
        source = Source("source", own, table=table)
        return Extended("paired_models", columns, (source, scores), on=on, where=where)

    @property
    def _message(self) -> object:
        return REPEAT_MESSAGE.format(self.keys[0].name)

    def names(self, most: int) -> Relation:
        """Returns up to `most` of the values in the column of models, as text."""
        texts = self.source().select("texts", {"model": self.model.as_text(column("given_model"))})
        return texts.select("models", passed(["model"]), group=["model"], limit=most)


def _as_key(key: Column, value: Expr) -> Expr:
    return key.as_key(value) if key.kind in FLOATS else value


def counts(scores: Relation) -> Relation:
    """Returns one row, with the columns of models/audit.sql."""
    return with_has_key(scores).stage("models/audit")


def repeat(scores: Relation) -> Relation:
    """Returns one key that a model scores twice, and the first model's number of rows for it."""
    is_repeated = "has_key and (firsts > 1 or others > 1)"
    columns = passed([*scores.keys, "firsts"])
    return with_has_key(scores).select("repeats", columns, where=is_repeated, limit=1)
