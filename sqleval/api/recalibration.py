"""What `recalibrate` returns: the fit as a table, and the mended score in Polars and in SQL."""

import math
from dataclasses import dataclass
from typing import Any

import polars as pl
from sqlglot import exp

from sqleval.arguments import Raw
from sqleval.compile.lazy.expressions import inlined, named
from sqleval.compile.sql.expressions import Writer
from sqleval.compile.sql.names import bracketed
from sqleval.engines.base import kind_of
from sqleval.errors import Error
from sqleval.ir.expressions import call, column, doubles, fill, guard, sql
from sqleval.ir.folding import Expr
from sqleval.planning import fits
from sqleval.planning.inputs.columns import Column, Inputs
from sqleval.planning.result import Result
from sqleval.planning.sweeps.grids import ListedGrid

# This is the macro sigmoid, in a form that names its argument once, since people read this SQL.
LOGISTIC = "1 / (1 + exp(-least(greatest($intercept + $slope * $x, -700), 700)))"


@dataclass(frozen=True, repr=False)
class Recalibration:
    """A fit of scores to outcomes. A missing score stays missing when it is mended."""

    _result: Result
    _score: Any = None  # the argument `score`, which matters if it was SQL or an expression

    @property
    def table(self) -> pl.DataFrame:
        """The intercept and the slope, or the steps."""
        return self._result.without("detail").frame

    def expr(self, score: str | pl.Expr | None = None) -> pl.Expr:
        """Returns the mended score as a Polars expression, under the name of the score's column.

        `score` is the column to mend, if that is not the one that was fitted.
        """
        source = self._column(score if isinstance(score, str) else None)
        score = self._score if score is None else score
        if not isinstance(score, pl.Expr):
            score = pl.sql_expr(source.sql) if source.sql else named(source.name)

        def build(typed: list[tuple[pl.Expr, Any]]) -> pl.Expr:
            ((value, dtype),) = typed
            mended = self._mended(Column(source.name, kind_of(dtype)), column("score"))
            return inlined(mended, lambda _: value)

        return pl.pipe_with_dtype([score], build).alias(source.name)

    def sql(self, dialect: str = "duckdb", score: str | None = None) -> str:
        """Returns the mended score as an expression of SQL. `score` is as in `expr`."""
        if score is None and isinstance(self._score, pl.Expr) and not self._score.meta.is_column():
            raise Error("The score was a Polars expression, which has no SQL. Name a column.")
        source, writer = self._column(score), Writer(dialect)
        text = bracketed(source.sql) if source.sql else writer.name(source.name, quoted=True)
        return writer.text(self._mended(source, exp.Var(this=text)))

    def _column(self, name: str | None) -> Column:
        """Describes the column to mend. Its type is unknown, as it may be in another table."""
        text = self._score.parts[0] if name is None and isinstance(self._score, Raw) else None
        return Column(name or self._result.frame["score_column"][0], None, text)

    def _mended(self, source: Column, value: Expr) -> Expr:
        frame = self._result.frame
        if "slope" not in frame.columns:
            # As text, a float32 gives the short decimal that it stands for, which suits any column.
            lows = frame["low"].cast(pl.String).cast(pl.Float64)
            steps = ListedGrid(Inputs("", scores=(source,)), (-math.inf, *lows[1:]))
            step = steps.place(source.without_nan(source.as_double(value)))
            step = fill(step, {"float32": source.is_float32(value)})
            return call("nth", step, doubles(frame["probability"]))
        # A line hardly moves with a score's last bit, so a plain cast is enough.
        fit, score = frame.row(0, named=True), sql("$x::double", x=value)
        ends = None if fit["least"] is None else (fit["least"], fit["most"])
        x = fits.amount(score, ends)
        is_usable = "$x is not null and " + (
            "are_probabilities($x, $x)" if ends else "is_number($x)"
        )
        mended = sql(LOGISTIC, intercept=fit["intercept"], slope=fit["slope"], x=x)
        return guard(sql(is_usable, x=score), mended)

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table._repr_html_()
