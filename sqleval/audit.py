"""Turns what a query found wrong with the data into one clear error."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqleval.data import FLOATS, NUMERIC, Data
from sqleval.errors import Error, listed
from sqleval.relation import Relation
from sqleval.tree import Node, column, literal, sql

if TYPE_CHECKING:
    import polars as pl

Fetch = Callable[[Relation], "pl.DataFrame"]


class BadLabels(Error):
    """The labels are not the two classes that a binary verb needs."""


class NotProbabilities(Error):
    """The scores run from `low` to `high`, which is not within [0, 1]."""

    low: float
    high: float


def is_invalid(facts: "pl.DataFrame") -> bool:
    """Also across groups, each of which may hold only two of three values."""
    others = {*facts["other_low"].to_list(), *facts["other_high"].to_list()} - {None}
    return bool(facts["n_invalid"].sum()) or len(others) > 1


def score_range(data: Data, facts: "pl.DataFrame") -> tuple[float, float] | None:
    """The lowest and highest score, if there are any."""
    low: Any = facts["score_low"].min()
    high: Any = facts["score_high"].max()
    if low is None:
        return None
    return (0.0 - high, 0.0 - low) if data.lower else (low, high)


def improbable(data: Data, facts: "pl.DataFrame") -> tuple[float, float] | None:
    """The same, if they cannot be probabilities."""
    ends = score_range(data, facts)
    if ends and sql("are_probabilities($low, $high)", low=ends[0], high=ends[1]) == literal(False):
        return ends
    return None


def require_probabilities(data: Data, facts: "pl.DataFrame", reason: str | None) -> None:
    if reason and (found := improbable(data, facts)):
        which = " or ".join(f'"{score.name}"' for score in data.scores[:3])
        error = NotProbabilities(f"score {which} runs from {found[0]:g} to {found[1]:g}. {reason}")
        error.low, error.high = found
        raise error


def diagnose(data: Data, fetch: Fetch, classes: tuple[Any, ...] | None) -> Error:
    """Looks at the data again, for the values that made it invalid."""
    source = data.source().keyed(())

    def distinct(value: Node, where: str = "$x is not null") -> list[Any]:
        values = source.select("found", {"found": value}, where=sql(where, x=value))
        some = replace(values.select("some", {"found": "found"}, group=["found"]), detail=20)
        return sorted(value for value in fetch(some)["found"] if value == value)

    for name, found in data.others:
        if name in ("weight", "count", "cost_fp", "cost_fn"):
            rule = "bad_count($x)" if name == "count" else "bad_weight($x)"
            if values := distinct(data.number(name), rule):
                return bad_amount(name, found.name, values)

    for alias, score in data.inputs.items():
        if alias.startswith(("in_score", "in_baseline")) and data.scores:
            wide = source.add("doubles", {"double_value": score.as_double(alias)})
            rows = wide.add("too_long", where=score.too_long(alias, "double_value"))
            if fetch(replace(rows.select("some", {"found": "double_value"}), detail=1)).height:
                return too_long(score.name)
    if data.weighted and fetch(_vanishing(data)).height:
        return vanishing_weights(data)

    holds = {}
    for alias, found in data.inputs.items():
        argument = alias.split("_")[1].replace("baseline", "prediction")
        if argument == "label" or (argument == "prediction" and data.predictions):
            value = (
                column(alias) if found.kind in NUMERIC else sql("trim($x::text)", x=column(alias))
            )
            holds[f'{argument} "{found.name}"'] = distinct(value)
    if classes is None:
        return bad_labels(holds, data.positive)
    known = {str(value).strip().lower() for value in classes}
    (name, values), *_ = holds.items()
    unknown = [value for value in values if str(value).lower() not in known] or values
    return Error(
        f"{name} holds {listed(unknown)}, but score has columns only for {listed(classes)}. "
        "Give every class a score column, or leave rows out with where."
    )


def _vanishing(data: Data) -> Relation:
    most = {"most": sql("max($weight)", weight=data.number("weight"))}
    groups = data.source().select("heaviest", most, group=())
    return groups.add("vanishing", where="most > 0 and most < 1e-100")


def vanishing_weights(data: Data) -> Error:
    weight = data.inputs["in_weight"].name
    return Error(f'weight "{weight}" adds up to less than 1e-100. Scale it up with raw().')


def too_long(name: str) -> Error:
    return Error(
        f'score "{name}" holds whole numbers beyond 2^53, which doubles cannot tell apart. '
        "Subtract their offset with raw(), or cast them to a double."
    )


def from_extremes(data: Data, facts: "pl.DataFrame") -> Error:
    """The same from <argument>_low and _high alone, where the data cannot be read again."""

    def seen(*names: str) -> list[Any]:
        ends = [f"{name}_{end}" for name in names for end in ("low", "high")]
        return [value for end in ends for value in facts[end].drop_nulls().unique().sort().head(9)]

    for name, found in data.others:
        if values := [value for value in seen(name) if not 0 <= value <= 1e100]:
            return bad_amount(name, found.name, values)
    for score in data.scores:
        if score.kind not in FLOATS and facts["size_high"].max() >= 2**53:  # type: ignore[operator]
            return too_long(score.name)
    if data.weighted and 0 < min(facts["weight_high"].drop_nulls(), default=0) < 1e-100:
        return vanishing_weights(data)
    holds = {f'label "{data.label.name}"': seen("label")}
    holds |= {f'prediction "{found.name}"': seen("prediction") for found in data.predictions}
    error = bad_labels({name: sorted(set(values)) for name, values in holds.items()}, data.positive)
    also = " Counts must be whole numbers." if data.other("count") else ""
    return BadLabels(
        f"{error} Only the lowest and highest values are shown: a third is an error too.{also}"
    )


def bad_amount(argument: str, name: str, values: list[Any]) -> Error:
    rule = "Counts are whole numbers, 0 or more. For fractions, pass the column as weight."
    if argument != "count":
        rule = "It must be from 0 to 1e100. Correct it, or leave those rows out with where."
    return Error(f'{argument} "{name}" holds {listed(values, most=4)}. {rule}')


def bad_labels(holds: dict[str, list[Any]], positive: Any) -> Error:
    found = ", and ".join(f"{name} holds {listed(values)}" for name, values in holds.items())
    values = {str(value).lower(): value for seen in holds.values() for value in seen}
    if len(values) > 2:
        remedy = (
            "A binary metric needs two classes. Leave the others out with where, merge them with "
            "a raw() label, or use evaluate_multiclass."
        )
    else:
        start = "Say" if positive is None else f"None of them is {positive!r}. Say"
        options = [f'"{value}"' if isinstance(value, str) else value for value in values.values()]
        remedy = f"{start} which is positive: {' or '.join(f'positive={x}' for x in options)}."
    return BadLabels(f"{found}. {remedy}")
