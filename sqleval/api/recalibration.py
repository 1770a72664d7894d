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
from sqleval.errors import Error
from sqleval.ir.expressions import call, column, doubles, guard, sql
from sqleval.ir.folding import Expr
from sqleval.planning import fits
from sqleval.planning.inputs.columns import Column
from sqleval.planning.result import Result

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

    def expr(self) -> pl.Expr:
        """Returns the mended score as a Polars expression, under the name of the score's column."""
        source = self._column
        score = pl.sql_expr(source.sql) if source.sql else named(source.name)
        if isinstance(self._score, pl.Expr):
            score = self._score
        return inlined(self._mended(column("score")), lambda _: score).alias(source.name)

    def sql(self, dialect: str = "duckdb") -> str:
        """Returns the mended score as an expression in a dialect of SQL."""
        if isinstance(self._score, pl.Expr) and not self._score.meta.is_column():
            raise Error("The score was a Polars expression, which has no SQL. Fit on a column.")
        source, writer = self._column, Writer(dialect)
        text = bracketed(source.sql) if source.sql else writer.name(source.name, quoted=True)
        return writer.text(self._mended(exp.Var(this=text)))

    @property
    def _column(self) -> Column:
        name, kind = self._result.frame.select("score_column", "kind").row(0)
        text = self._score.parts[0] if isinstance(self._score, Raw) else None
        return Column(name, kind or None, text)

    def _mended(self, value: Expr) -> Expr:
        frame, score = self._result.frame, self._column.as_double(value)
        if "slope" in frame.columns:
            fit = frame.row(0, named=True)
            x = fits.amount(score, None if fit["least"] is None else (fit["least"], fit["most"]))
            mended = sql(LOGISTIC, intercept=fit["intercept"], slope=fit["slope"], x=x)
        else:
            step = call("last_met", score, doubles([-math.inf, *frame["low"][1:]]))
            mended = call("nth", step, doubles(frame["probability"]))
        return guard(sql("$x is not null and is_number($x)", x=score), mended)

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table._repr_html_()
