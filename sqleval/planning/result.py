"""The columns of a result, and the result as tables, charts and notices receive it."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from sqleval.ir.expressions import Flag

if TYPE_CHECKING:
    import polars as pl

# A "count" is a whole number unless there are weights. A "stored_score" is a narrow float if all
# the models' scores are. A "p" is a p-value, which Python finds from private columns by the
# plan's `test`, as SQL has no distribution functions.
Type = Literal[
    "float", "int", "count", "bool", "stored_score", "text", "label", "key", "model", "p"
]
Test = Literal["student", "fisher"]

Role = Literal[
    "group",  # a column of `by`
    "class",  # the class that is set against the rest
    "grouped_by",  # with totals, the groups that the row is not added up over
    "split",  # one of the verb's own group columns, such as the period or the fold
    "model",  # the model or, in drift, the column that is watched
    "row",  # what tells one group's rows apart, such as the threshold or the band
    "figure",
    "undefined",  # the number of classes that a metric's average leaves out
    "detail",  # a column that only a chart or a summary in words needs
    "noticed",  # a column that the verb's notices read, and that is then dropped
]
KEY_ROLES: tuple[Role, ...] = ("group", "class", "grouped_by", "split", "model")


class Output(NamedTuple):
    """One column of a result."""

    name: str  # The user sees this name, and may have chosen it.
    column: str  # The plan knows the column by this private name.
    type: Type
    when: Flag = True  # If this is false, the result does not have the column.
    role: Role = "figure"

    @property
    def is_bound(self) -> bool:
        """Whether the column is one end of an interval."""
        return self.role == "figure" and self.column.endswith(("_low", "_high"))


class Result(NamedTuple):
    """A verb's result, with a description of each column.

    Users name their groups and formulas, so a column called "model" or "class" may be anything.
    Code that shows a result finds its columns by role.
    """

    frame: "pl.DataFrame"
    outputs: list[Output]

    @classmethod
    def of_frame(cls, frame: "pl.DataFrame", groups: int = 0) -> "Result":
        """Describes a table that no plan made, whose first `groups` columns are its groups."""
        outputs = [Output(name, name, "key", role="group") for name in frame.columns[:groups]]
        outputs += [Output(name, name, "float") for name in frame.columns[groups:]]
        return cls(frame, outputs)

    def names(self, *roles: Role) -> list[str]:
        """Returns the names of the columns that have any of these roles, in their order."""
        return [output.name for output in self.outputs if output.role in roles]

    @property
    def keys(self) -> list[str]:
        """The first columns, which say which group, period or model a row belongs to."""
        return self.names(*KEY_ROLES)

    @property
    def has_intervals(self) -> bool:
        return any(output.is_bound for output in self.outputs)

    def without(self, *roles: Role) -> "Result":
        """Returns the result without the columns that have any of these roles."""
        kept = [output for output in self.outputs if output.role not in roles]
        if len(kept) == len(self.outputs):
            return self
        return Result(self.frame[[output.name for output in kept]], kept)
