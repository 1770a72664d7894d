"""The arguments that verbs share, declared once: for type checkers, help() and the command line."""

import math
import numbers
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from inspect import Parameter, signature
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    Protocol,
    TypedDict,
    Union,
    get_args,
    get_origin,
)

from sqleval.errors import Error, listed


@dataclass(frozen=True)
class Raw:
    """SQL in place of a column name or a source. It goes to the engine as written."""

    sql: str

    @property
    def parts(self) -> tuple[str, str]:
        """The expression and the name of its result column, which `... as name` sets."""
        named = re.fullmatch(r'(.*\S)\s+as\s+(?:(\w+)|"([^"]+)")\s*', self.sql, re.I | re.S)
        return (named[1], named[2] or named[3]) if named else (self.sql, self.sql)


def raw(sql: str) -> Raw:
    """Marks text as SQL, for a column or the source. A plain string is always a name.

    >>> label = raw("status = 'churn'")
    """
    if not isinstance(sql, str) or not sql.strip():
        raise Error(f"raw() takes SQL text, such as raw(\"status = 'churn'\"), not {sql!r}.")
    return Raw(sql.strip().rstrip(";"))


Name = str | Raw


class Array(Protocol):
    """Values in place of a column's name: a list, a NumPy array, a Series or a frame."""

    def __len__(self) -> int: ...


class Expression(Protocol):
    """A Polars expression in place of a column's name, where the source is a Polars frame."""

    def alias(self, name: str) -> Any: ...


Data = str | Raw | Array | Expression
Names = Data | Sequence[Data | Mapping[Any, Data]]


@dataclass(frozen=True)
class Grouping:
    """A column whose values are grouped, as every() and bins() return it."""

    column: Any  # its name or, until a call has a source, its values

    @property
    def title(self) -> str:
        """The name of its column in a result."""
        return title(self.column)


Key = str | Raw | Grouping
Keys = Key | Array | Expression | Sequence[Key | Array | Expression]


def title(key: Key) -> str:
    return key if isinstance(key, str) else key.parts[1] if isinstance(key, Raw) else key.title


class Rows(TypedDict, total=False):
    by: Annotated[Keys | None, "Columns to group by."]
    count: Annotated[Data | None, "Column: the row stands for that many identical cases."]
    weight: Annotated[Data | None, "Column: sampling or importance weight."]
    where: Annotated[str | Raw | Expression | None, "SQL condition on the rows."]


ByClass = Names | Mapping[Any, Data] | None
Score = Annotated[ByClass, "Column of scores, or one per model."]
ClassOrder = Annotated[
    Iterable[Any] | None, "With a score for each class, the classes in its order."
]


class Label(TypedDict, total=False):
    label: Annotated[ByClass, "Column with the true outcome. For tags, their lists or columns."]


class Models(Label, total=False):
    score: Score
    prediction: Annotated[
        ByClass, "Instead of a score: a column of predicted classes. For tags, as label."
    ]
    classes: ClassOrder


class Columns(Models, Rows):
    pass


class LabelMeaning(TypedDict, total=False):
    positive: Annotated[Any, "The label value that counts as positive."]
    match_case: Annotated[bool | None, "Whether labels that differ in letter case are two classes."]


class Meaning(LabelMeaning, total=False):
    """The arguments that say how values are read. Polars expressions take these too."""

    direction: Annotated[
        Literal["higher", "lower"] | None, "Which end of the score means positive."
    ]
    logits: Annotated[
        bool | None, "Whether to take the softmax of class scores, or the sigmoid of one score."
    ]
    unscored: Annotated[
        Literal["drop", "last"] | None,
        "A case with no score is left out, or is ranked last and never flagged.",
    ]


class EngineOptions(TypedDict, total=False):
    con: Annotated[Any, "Database to run in: a URL or .duckdb file."]
    dialect: Annotated[str | None, "SQL dialect of the database."]
    engine: Annotated[Literal["duckdb", "polars"] | None, "Overrides the choice of engine."]
    memory_limit: Annotated[str | int | None, "Such as 1GB. Works in slices, or spills to disk."]


class FileOptions(TypedDict, total=False):
    sheet: Annotated[str | None, "Sheet of a workbook."]
    decimal: Annotated[str | None, "Decimal mark of a text file."]
    encoding: Annotated[str | None, "Encoding of a text file."]
    date_format: Annotated[str | None, "How a text file spells dates, such as %d/%m/%Y."]
    storage_options: Annotated[Mapping[str, Any] | None, "Settings and keys of an object store."]


class RunOptions(EngineOptions, FileOptions):
    """The arguments that say where and how to run, and so have no bearing on the SQL."""


class Shared(Columns, Meaning, RunOptions):
    """The arguments that nearly every verb takes."""


class Unlabeled(Rows, RunOptions):
    """The shared arguments of a verb that reads no label and no model."""


class Outcomes(Label, Rows, LabelMeaning, RunOptions):
    """The shared arguments of a verb that reads a label and no model."""


class Scores(TypedDict, total=False):
    label: Annotated[ByClass, "Column with the true outcome, if it is known."]
    score: Score
    classes: ClassOrder


class Scored(Scores, Rows, Meaning, RunOptions):
    """The shared arguments of a verb that reads scores, and can do without a label."""


FILE_OPTIONS = tuple(FileOptions.__annotations__)
RUN_OPTIONS = tuple(RunOptions.__annotations__)

Source = Annotated[
    Any, "A file, folder or URL; a frame; with con, a table's name; or none, for arrays."
]
# Each tag or class may have its own threshold, from a dict or from best_threshold's table.
EachThreshold = Mapping[Any, float] | Array
Threshold = Annotated[
    float | EachThreshold | None, "Flag a row whose score reaches this. The default is 0.5."
]
Thresholds = Annotated[
    float | Sequence[float] | None, "Flag a row whose score reaches this, or one for each model."
]
Top = Annotated[
    int | float | None, "Instead of a threshold: flag the highest cases (500) or share (0.02)."
]
Per = Annotated[Keys | None, "Columns, such as the day, within each of which top is flagged."]
Cost = float | Data | None
CostFp = Annotated[Cost, "Cost of a false alarm: a number or a column."]
CostFn = Annotated[Cost, "Cost of a miss: a number or a column."]
Beta = Annotated[float, "For fbeta: how many times more recall matters than precision."]
MaxFpr = Annotated[float, "For partial_auc: the false positive rate to stop at."]
Confidence = Annotated[float | None, "Confidence level of intervals, such as 0.95."]
Method = Literal["adjusted", "classic"]
CiMethod = Annotated[Method, "Intervals that also hold in small samples, or the textbook's."]
Cluster = Annotated[
    Key | Array | Expression | None, "Column, such as the customer, whose rows are not independent."
]
Over = Annotated[
    Key | Array | Expression | None, "Column, such as the month, whose values are set side by side."
]
Across = Annotated[Keys | None, "Columns whose values are the segments."]
Depth = Annotated[int, "With 2 or 3, combinations of that many of those columns too."]
MinN = Annotated[int, "Leave out segments with fewer cases than this."]
Edges = Annotated[int | Iterable[float], "A number of quantiles of the reference, or where to cut."]
Totals = Annotated[bool, "Add subtotals and a grand total, as a ROLLUP of by does."]
Approximate = Annotated[bool | int, "Snap scores to a fixed grid: no sort, and bounded memory."]


@dataclass(frozen=True)
class Argument:
    """One argument of a verb, as help(), the command line and the generated macros see it."""

    name: str
    type: Any
    note: str
    default: Any = None  # Parameter.empty if it is required
    kind: Any = Parameter.KEYWORD_ONLY

    @cached_property
    def types(self) -> list[Any]:
        """The types that it may have, other than None."""
        is_union = get_origin(self.type) in (Union, UnionType)
        return [t for t in (get_args(self.type) if is_union else [self.type]) if t is not NoneType]

    @property
    def is_list(self) -> bool:
        return any(get_origin(each) in (list, Sequence, Iterable) for each in self.types)

    @cached_property
    def is_column(self) -> bool:
        return Raw in self.types and self.name != "where"

    @property
    def is_key(self) -> bool:
        return Grouping in self.types

    @property
    def help(self) -> str:
        choices = [c for t in self.types if get_origin(t) is Literal for c in get_args(t)]
        sentences = [self.note]
        if choices:
            sentences.append(f"One of: {', '.join(map(str, choices))}.")
        if self.default and self.default is not Parameter.empty:
            sentences[0] = self.note.partition(" The default is")[
                0
            ]  # That was the meaning of None.
            sentences.append(f"Default: {self.default}.")
        return " ".join(sentences)


@cache
def declared(function: Callable[..., Any]) -> dict[str, Argument]:
    """Returns every argument of a function such as a verb, with those of **shared listed too."""
    hints = function.__annotations__
    source, *others = signature(function).parameters.values()
    own = [each for each in others if each.name in hints and each.name != "shared"]
    shared = get_args(hints["shared"])[0].__annotations__

    def argument(name: str, hint: Any, default: Any = None, kind: Any = Argument.kind) -> Argument:
        type, *_, note = get_args(hint)
        return Argument(name, type, note, default, kind)

    arguments = [
        argument(source.name, Source, source.default, source.kind),
        *(argument(name, hint) for name, hint in shared.items() if name in Columns.__annotations__),
        *(argument(each.name, hints[each.name], each.default) for each in own),
        *(argument(name, hint) for name, hint in shared.items()),
    ]
    return {each.name: each for each in arguments}


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def is_by_class(threshold: Any) -> bool:
    """Whether a threshold is {class: threshold}, or a table such as best_threshold's.

    A pandas Series is a mapping too, unless its index only counts its rows.
    """
    if (
        hasattr(threshold, "items")
        and type(getattr(threshold, "index", 0)).__name__ != "RangeIndex"
    ):
        return True
    return hasattr(type(threshold), "columns")


def real(name: str, value: Any, should: str = "a number", within: Any = lambda x: True) -> float:
    """Returns `value` as a float, or raises an error that says what it `should` be."""
    is_number = isinstance(value, numbers.Number) and not isinstance(value, bool | complex)
    if not is_number or math.isnan(value) or not within(float(value)):
        shown = "a table to show. Its figures are in .frame" if hasattr(value, "frame") else ""
        raise Error(f"{name} must be {should}, not {shown or repr(value)}.")
    return float(value)


def whole(name: str, value: Any, least: int) -> int:
    should = f"a whole number of at least {least}"
    return int(real(name, value, should, lambda x: x >= least and x.is_integer()))


def count_or_share(name: str, given: Any) -> tuple[float, float]:
    """Returns a count and a share, of which one is 0. 1 is one case, and 1.0 is all of them."""
    should = "a whole number of cases, such as 100, or a share above 0, such as 0.01"
    size = real(name, given, should, lambda x: 0 < x < 1 or (x >= 1 and x.is_integer()))
    return (0.0, size) if size < 1 or (size == 1 and isinstance(given, float)) else (size, 0.0)


def prices(cost_fp: Any, cost_fn: Any) -> dict[str, float | Name]:
    """Returns the two costs by name, each a number or a column, or nothing if neither is given."""
    both = {"cost_fp": cost_fp, "cost_fn": cost_fn}
    given = {name: price for name, price in both.items() if price is not None}
    if len(given) == 1:
        raise Error(
            "Give both cost_fp, the cost of a false alarm, and cost_fn, the cost of a miss."
        )
    should = "a column or a number from 0 to 1e100"
    return {
        name: price
        if isinstance(price, Name)
        else real(name, price, should, lambda x: 0 <= x <= 1e100)
        for name, price in given.items()
    }


def flag(name: str, value: Any) -> bool:
    return bool(one_of(name, value, [None, True, False]))


def one_of(name: str, value: Any, options: Any) -> Any:
    """Returns `value` if it is among `options`, a list or a Literal type, and raises if not."""
    options = get_args(options) or options
    if value not in list(options):
        raise Error(f"{name} is {value!r}. Choose from {listed(options, most=20)}.")
    return value
