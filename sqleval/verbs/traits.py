"""What a verb declares about itself, for the layers that run it and show its result.

No code outside a verb's module tests its name. It asks for the verb's traits instead.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from sqleval.planning.result import Result

if TYPE_CHECKING:  # `sqleval --help` imports the verbs, and should not wait for Polars.
    import polars as pl

Arguments = Mapping[str, Any]  # a call's arguments, as the user passed them
Verb = TypeVar("Verb", bound=Callable[..., Any])

ONE_MODEL = "preds.parquet --label outcome --score risk"


@dataclass(frozen=True)
class Traits:
    """A decorator for a verb's function. A verb that has none gets these defaults."""

    # The words after the command's name, in the example that --help shows.
    example: str = ONE_MODEL
    # Arguments that the verb takes only to explain why it cannot. --help leaves them out.
    refuses: tuple[str, ...] = ()
    # Arguments that may be {column: value}, each with the argument that lists those columns.
    keyed_by: Mapping[str, str] = field(default_factory=dict)
    # If this is false, `to_sql` refuses every call, and `sqleval sql` does not list the verb.
    has_plain_sql: bool = True
    # How the verb takes a score for each class. "against_rest" makes each class a binary problem
    # in a group of its own. "together" hands the verb {class: column}. "either" does that only
    # for a mapping, or for over two classes of which none is named as positive. "tags" hands it a
    # label and models that have a column for each tag.
    class_scores: Literal["against_rest", "together", "either", "tags"] = "against_rest"
    # With arrays, each case's position joins the columns that this argument lists, as `row`.
    numbers_arrays_in: str | None = None
    # If this is false, the function gives an object of its own, and so a LazyFrame's method does.
    gives_a_frame: bool = True
    # Says which default metrics are empty when the scores are not probabilities, if any are.
    empty_metrics: Callable[[Arguments], str | None] = lambda arguments: None
    # Words the verb's own notices from one model's audit, which has a row for each group.
    audit_notices: Callable[[Arguments, "pl.DataFrame"], Iterable[str]] = lambda *_: ()
    # Words the verb's own notices from its finished result.
    result_notices: Callable[[Arguments, Result], Iterable[str]] = lambda *_: ()

    def __call__(self, verb: Verb) -> Verb:
        verb.traits = self  # type: ignore[attr-defined]
        return verb


def traits_of(verb: Callable[..., Any] | None) -> Traits:
    return getattr(verb, "traits", Traits())
