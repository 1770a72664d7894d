"""Turns a SQL expression's tree into a Polars expression with the same meaning."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any

import polars as pl
from sqlglot import exp

from sqleval import limits
from sqleval.errors import Error
from sqleval.ir.expressions import REPLACEABLE, called, listed, literal, remembered, sql
from sqleval.ir.folding import OPERATORS, Expr, number

Resolve = Callable[[str], pl.Expr]

BINARY: dict[type, Callable[[Any, Any], Any]] = {
    **OPERATORS,
    exp.And: operator.and_,
    exp.Or: operator.or_,
    exp.Pow: operator.pow,
    exp.DPipe: operator.add,
    exp.Nullif: lambda a, b: pl.when(a.ne_missing(b)).then(a),
}
UNARY: dict[type, Callable[[pl.Expr], pl.Expr]] = {
    exp.Not: pl.Expr.not_,
    exp.Neg: pl.Expr.neg,
    exp.Abs: pl.Expr.abs,
    exp.Sign: pl.Expr.sign,
    exp.Sqrt: pl.Expr.sqrt,
    exp.Ln: pl.Expr.log,
    exp.Exp: pl.Expr.exp,
    exp.Tan: pl.Expr.tan,
    exp.Floor: pl.Expr.floor,
    exp.Ceil: pl.Expr.ceil,
    exp.Round: lambda x: x.round(mode="half_away_from_zero"),
    exp.IsNan: pl.Expr.is_nan,
    exp.Lower: lambda text: text.str.to_lowercase(),
}
MANY: dict[type, Callable[..., pl.Expr]] = {
    exp.Coalesce: pl.coalesce,
    exp.Greatest: pl.max_horizontal,
    exp.Least: pl.min_horizontal,
}
# An int is only ever made from a Boolean.
TYPES = {
    "DOUBLE": pl.Float64,
    "FLOAT": pl.Float32,
    "BIGINT": pl.Int64,
    "INT": pl.Int8,
    "TEXT": pl.String,
}
_ISO_TIME = (
    r"^(?<day>\d{4}-\d\d?-\d\d?)"
    r"(?:[T ](?<hour>\d\d?)(?<minute>:\d\d)?(?<second>:\d\d(?:[.,]\d+)?)?"
    r" ?(?<zone>Z|UTC|GMT|(?<sign>[+-])(?<hours>\d\d)(?::?(?<minutes>\d\d))?)?)?$"
)


@remembered
def walk(node: Expr) -> pl.Expr:
    """Returns the Polars expression for a SQL expression over a frame's columns."""
    return pl.col(node.name) if type(node) is exp.Column else _operation(node, walk)


def inlined(node: Expr, resolve: Resolve) -> pl.Expr:
    """Does what `walk` does, where `resolve` gives each column's values."""
    if type(node) is exp.Column:
        return resolve(node.name)
    return _operation(node, partial(inlined, resolve=resolve))


def _operation(node: Expr, go: Callable[[Expr], pl.Expr]) -> pl.Expr:
    """Compiles any node but a column. `go` compiles its operands."""
    kind, this = type(node), node.this
    if kind in (exp.Literal, exp.Boolean, exp.Null):
        value = number(node)
        if value is None:
            return pl.lit(this)
        return pl.lit(value, pl.Float64 if isinstance(value, float) else None)
    if kind is exp.Coalesce and _is_sum(this) and list(map(number, node.expressions)) == [0]:
        return _aggregate(this, go, empty_is_zero=True)
    if kind in BINARY:
        return BINARY[kind](go(this), go(node.expression))
    if kind in UNARY:
        return UNARY[kind](go(this))
    if kind in MANY:
        return MANY[kind](go(this), *map(go, node.expressions))
    if kind is exp.Div:
        return _divide(go(this), go(node.expression), node.expression)
    if kind is exp.Is:
        return go(this).is_not_null() if node.args.get("negate") else go(this).is_null()
    if kind is exp.In:
        return reduce(operator.or_, [go(this) == go(value) for value in node.expressions])
    if kind is exp.Cast:
        return go(this).cast(TYPES[node.args["to"].this.name])
    if kind is exp.Trim:
        if node.expression:
            return go(this).str.strip_chars_end(node.expression.name)
        return go(this).str.strip_chars(" \xa0")
    if kind is exp.Case:
        return _case(node, go)
    if kind in (exp.Filter, exp.Sum, exp.Min, exp.Max):
        return _aggregate(node, go, empty_is_zero=False)
    return _function(node, go)


def _function(node: Expr, go: Callable[[Expr], pl.Expr]) -> pl.Expr:
    """Compiles a call of one of sqleval's own functions. `go` compiles its arguments."""
    name = called(node)
    if name == "in_seconds":
        return go(node.expressions[0]).map_batches(_in_seconds, pl.Float64, is_elementwise=True)
    if name == "in_micros":
        return go(node.expressions[0]).map_batches(_in_micros, pl.Int64, is_elementwise=True)
    if name == "any_known":
        return go(node.expressions[0]).first(ignore_nulls=True)
    if name in REPLACEABLE:
        return go(sql(REPLACEABLE[name], x=node.expressions[0]))
    if name in ("nth", "last_met"):
        subject, constants = node.expressions
        values = pl.Series(listed(constants), dtype=pl.Float64)
        if name == "nth":
            return pl.lit(values).gather(go(subject).cast(pl.Int64))
        # As an expression, the search would wait for all the rows and then use one core.
        search = partial(values.search_sorted, side="right")
        met = go(subject).map_batches(search, pl.get_index_type(), is_elementwise=True)
        place = met.cast(pl.Float64) - 1
        return pl.when(go(subject).is_not_null()).then(place)
    if name == "start_of":
        subject, unit, is_text = node.expressions
        return _start_of(go(subject), unit.name, is_text.this)
    if name == "is_among":
        subject, *texts = node.expressions
        among = partial(_is_among, [text.name for text in texts])
        return go(subject).map_batches(among, pl.Boolean, is_elementwise=True)
    if name == "result_fits":
        rows_per_group, *keys = map(go, node.expressions)
        groups = pl.struct(keys).n_unique() if keys else pl.lit(1)
        return (groups.cast(pl.Float64) * rows_per_group.max()).map_batches(
            _fits, pl.Boolean, returns_scalar=True
        )
    raise NotImplementedError(node.sql())


def iso_time(text: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """Splits ISO text into the time as it is written, and its offset from UTC.

    The time is NULL for text in any other form, and the offset is NULL if the text has none.
    """
    parts = text.cast(pl.String).str.strip_chars().str.extract_groups(_ISO_TIME).struct

    def field(name: str, default: str) -> pl.Expr:
        return pl.field(name).fill_null(default)

    clock = [field("hour", "00"), field("minute", ":00"), field("second", ":00")]
    written = pl.concat_str(pl.field("day"), pl.lit(" "), *clock).str.replace(",", ".")
    minutes = field("hours", "0").cast(pl.Int64) * 60 + field("minutes", "0").cast(pl.Int64)
    minutes = pl.when(pl.field("sign") == "-").then(-minutes).otherwise(minutes)
    time = written.str.to_datetime("%F %T%.f", time_unit="us", strict=False)
    offset = pl.when(pl.field("zone").is_not_null()).then(pl.duration(minutes=minutes))
    return (
        parts.with_fields(time=time).struct.field("time"),
        parts.with_fields(offset=offset).struct.field("offset"),
    )


def _start_of(time: pl.Expr, unit: str, is_text: bool) -> pl.Expr:
    """Gives what `compile.sql.periods.start_of` gives: an hour of text is moved to UTC."""
    if is_text:
        _, offset = iso_time(time)
        text = time.cast(pl.String).str.strip_chars().replace("", None).str
        time = text.head(10).str.to_date("%F")
        if unit == "hour":
            hour = pl.time(text.slice(11, 2).replace("", "0").cast(pl.Int8))
            return time.dt.combine(hour) - offset.fill_null(pl.duration())
    if unit == "hour":
        return time.dt.truncate("1h")
    return time.dt.date().dt.truncate("1mo" if unit == "month" else f"1{unit[0]}")


def _in_seconds(values: pl.Series) -> pl.Series:
    """Returns times and durations as seconds, and NULL for values of any other type."""
    if values.dtype == pl.Time:
        values = values.cast(pl.Duration("us"))
    if values.dtype == pl.Duration:
        return values.dt.total_seconds(fractional=True)
    if values.dtype.is_temporal():
        return values.dt.epoch("us") / 1e6
    return pl.Series(dtype=pl.Float64).clear(values.len())


def _in_micros(times: pl.Series) -> pl.Series:
    """Returns dates, times or ISO text as microseconds since 1970."""
    if times.dtype == pl.String:
        local, offset = iso_time(pl.lit(times))
        times = pl.select(local - offset.fill_null(pl.duration())).to_series()
    if times.dtype not in (pl.Date, pl.Datetime):
        raise Error(f'Column "{times.name}" must hold dates or times, but holds {times.dtype}.')
    return times.dt.epoch("us")


def _is_among(texts: list[str], keys: pl.Series) -> pl.Series:
    """Tests whether each key's text is among `texts`. Only the distinct keys are cast to text."""
    distinct = keys.unique()
    return keys.is_in(distinct.filter(distinct.cast(pl.String).is_in(texts)).implode())


def _fits(rows: pl.Series) -> bool:
    limits.check("rows in a result", int(rows.sum()))
    return True


def named(name: str) -> pl.Expr:
    """Returns a column as `pl.col` does, but never takes `*` or `^a$` for a pattern."""
    if name == "*" or name.startswith("^"):
        return pl.col(f"^{pl.escape_regex(name)}$")
    return pl.col(name)


def struct(fields: Mapping[str, pl.Expr]) -> pl.Expr:
    return pl.struct(value.alias(name) for name, value in fields.items())


def _divide(numerator: pl.Expr, denominator: pl.Expr, node: Expr) -> pl.Expr:
    """Divides as SQL does, with NULL for a zero denominator. `node` is the denominator's tree."""
    constant = number(node)
    if constant and abs(math.frexp(constant)[0]) == 0.5:  # A power of two has an exact reciprocal.
        return numerator / denominator
    if constant is not None or isinstance(node, exp.Column):
        # Polars divides by a scalar through its reciprocal, so that 49 / 49 falls short of 1.
        # Adding a column of zeros stops the denominator from being a scalar.
        denominator = denominator + numerator.is_null()
    if constant:
        return numerator / denominator
    return numerator / pl.when(denominator != 0).then(denominator)


def _case(node: Expr, go: Callable[[Expr], pl.Expr]) -> pl.Expr:
    ifs, default = node.args["ifs"], node.args.get("default")
    if len(ifs) == 1 and (ifs[0].args["true"], number(default)) == (literal(1.0), 0):
        return go(ifs[0].this).fill_null(False).cast(pl.Float64)
    if len(ifs) > 50:  # A chain of when() nests, and a long one overflows the stack.
        halves = [exp.Case(ifs=half) for half in (ifs[: len(ifs) // 2], ifs[len(ifs) // 2 :])]
        return pl.coalesce(*map(go, halves), *([go(default)] if default else []))
    chain: Any = pl
    for branch in ifs:
        chain = chain.when(go(branch.this)).then(go(branch.args["true"]))
    return chain.otherwise(go(default) if default else None)


def _is_sum(node: Expr) -> bool:
    return isinstance(node.this if isinstance(node, exp.Filter) else node, exp.Sum)


def _aggregate(node: Expr, go: Callable[[Expr], pl.Expr], empty_is_zero: bool) -> pl.Expr:
    """Compiles a sum, min or max, with or without FILTER.

    A sum of nothing is 0 in Polars. It is made NULL, as in SQL, unless `empty_is_zero`.
    """
    where = go(node.expression.this) if isinstance(node, exp.Filter) else None
    function = node if where is None else node.this
    value, constant = go(function.this), number(function.this)
    if constant is not None:
        rows = pl.len() if where is None else where.sum()
        result = rows.cast(pl.Float64) * constant if _is_sum(node) else value
    else:
        value = value if where is None else pl.when(where).then(value)
        if not _is_sum(node):
            return value.min() if isinstance(function, exp.Min) else value.max()
        rows, result = value.count(), value.sum()
    return result if empty_is_zero else pl.when(rows > 0).then(result)
