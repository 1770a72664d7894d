"""A model or a label, where it is more than one plain column."""

from dataclasses import dataclass

from sqleval.arguments import Name

Class = str | float


@dataclass(frozen=True)
class Item:
    """One position in a column of lists, each of which holds `size` numbers."""

    column: Name
    place: int
    size: int


@dataclass(frozen=True)
class Tag:
    """Whether a column's list holds one tag: 1 if it does, and 0 if not."""

    column: Name
    spellings: tuple[str, ...]  # the ways in which the column writes the tag, as text
    # If these are given, a list that holds any other text gives 2, which makes its row invalid.
    allowed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scores:
    """A model that has a score for each class. With two classes, the positive one's comes first."""

    name: str
    columns: tuple[Name | Item | Tag, ...]


@dataclass(frozen=True)
class Indicators(Scores):
    """A label or a prediction that has a column of 0s and 1s for each of `classes`."""

    classes: tuple[Class, ...] = ()  # They are empty until the source has been looked at.
    is_one_hot: bool = False  # If so, a case has exactly one class. Otherwise they are its tags.


@dataclass(frozen=True)
class ScoredClasses:
    """The classes that a call's `Scores` are for. A call with plain scores has the defaults."""

    against_rest: tuple[Class, ...] = ()  # all the classes, if there are more than two
    only: int | None = None  # the position of the positive class among those, if one is named
    negatives: tuple[Class, ...] = ()  # with two classes, what the negative label may be
