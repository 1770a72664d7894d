"""Turns what a query found wrong with the data into one clear error."""

import re
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import polars as pl

from sqleval import limits
from sqleval.engines.base import SAMPLE, Engine
from sqleval.errors import BadLabels, Error, NotProbabilities, listed
from sqleval.ir.expressions import column, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed
from sqleval.planning.call import Call
from sqleval.planning.inputs import labels, logits
from sqleval.planning.inputs.classes import scores_as_prediction
from sqleval.planning.inputs.columns import NUMERIC, Column, Inputs
from sqleval.planning.inputs.indicators import MISMARKED, with_indicators
from sqleval.planning.plan import planned
from sqleval.planning.sweeps.approximation import blurred

AMOUNTS = ("weight", "count", "cost_fp", "cost_fn")
Fetch = Callable[[Relation], pl.DataFrame]
ANY_LIST = re.compile(r"\[.*\]|\{.*\}", re.S)
# This matches a list as JSON, Python, NumPy and PostgreSQL write it, but not a class such as [UNK].
LIST_IN_TEXT = re.compile(
    r"""\[\s*(["'].*["']|([-+\d.,e\s]|true|false)*)\s*\]|\{.*\}""", re.S | re.I
)


def require_clean(call: Call, inputs: Inputs, engine: Engine, audit_rows: pl.DataFrame) -> None:
    """Raises if the audit's rows show invalid data, an objection, or a result that is too large."""
    if "blurred" in audit_rows.columns and audit_rows["blurred"].cast(pl.Boolean).any():
        raise blurred(inputs)
    for side, argument in (("label", "label"), ("guess", "prediction")):
        if f"{side}_min_spelled" in audit_rows.columns:
            ends = [*audit_rows[f"{side}_min_spelled"], *audit_rows[f"{side}_max_spelled"]]
            _refuse_lists(argument, inputs.label if side == "label" else inputs.models[0], ends)
    if is_invalid(audit_rows):
        raise _diagnosis(call, inputs, lambda relation: next(engine.fetch(relation)))
    require_probabilities(inputs, audit_rows, call.probabilities)
    for i, objection in enumerate(planned(call.planner, inputs).objections):
        example = audit_rows[f"example_{i}"].first()
        if example is not None:
            raise objection.error(example)
    if "result_rows" in audit_rows.columns and audit_rows.height:
        limits.check("rows in a result", int(audit_rows["result_rows"][0]))


def refuse_words(inputs: Inputs, engine: Engine) -> None:
    """Raises if a column that must hold numbers holds other text, which fails any query of it."""
    roles = {f"in_{role}": role for role in AMOUNTS}
    roles |= dict.fromkeys([*inputs.model_aliases, "in_baseline"] if inputs.scores else [], "score")
    for alias, role in roles.items():
        source = inputs.columns.get(alias)
        for name, part in source.by_class(alias).items() if source else ():
            if part.kind != "text":
                continue
            texts = inputs.source().select("texts", {"spelled": f"trim({name}::text)"}, keys=())
            some = texts.select(
                "some", passed(["spelled"]), where="spelled <> ''", group=["spelled"], limit=SAMPLE
            )
            require_numbers(role, part.name, next(engine.fetch(some))["spelled"], "raw()")


def require_numbers(role: str, name: str, texts: pl.Series, means: str) -> None:
    """Raises if any of a column's texts is no number. The user can mend it by these `means`."""
    if words := sorted(texts.filter(texts.cast(pl.Float64, strict=False).is_null())):
        advice = "Pass predicted classes as prediction, and " * (role == "score")
        raise Error(
            f'{role} "{name}" holds {listed(words, 4)}, and needs numbers. '
            + f"{advice}turn grades into numbers with {means}.".capitalize()
        )


def _refuse_lists(argument: str, source: Column, values: Sequence[Any]) -> None:
    """Raises if all these values of a column of classes are lists that were written as text."""
    form = ANY_LIST if source.kind == "other" else LIST_IN_TEXT
    texts = [value for value in values if value is not None]
    if texts and all(isinstance(text, str) and form.fullmatch(text) for text in texts):
        advice = f" If {texts[0][:60]!r} is the name of one class, pass the column with raw()."
        raise labels.lists_as_classes(argument, source.name, advice)


def is_invalid(audit_rows: pl.DataFrame) -> bool:
    """Returns whether the audit found invalid rows, or a third class across the groups.

    Each group alone may hold only two of three values, and so look valid.
    """

    def varies(name: str) -> bool:
        low, high = audit_rows[f"{name}_low"], audit_rows[f"{name}_high"]
        return low.count() > 0 and low.min() != high.max()

    return bool(audit_rows["n_invalid"].sum()) or varies("other") or varies("letters")


def score_range(inputs: Inputs, audit_rows: pl.DataFrame) -> tuple[float, float] | None:
    """Returns the lowest and highest score as the source holds them, or None if it has none."""
    low: Any = audit_rows["score_low"].min()
    high: Any = audit_rows["score_high"].max()
    if low is None:
        return None
    return (0.0 - high, 0.0 - low) if inputs.lower else (low, high)


def improbable(inputs: Inputs, audit_rows: pl.DataFrame) -> tuple[float, float] | None:
    """Returns the lowest and highest score if they cannot be probabilities, and otherwise None."""
    ends = score_range(inputs, audit_rows)
    fits = not ends or sql("are_probabilities($a, $b)", a=ends[0], b=ends[1]) == literal(True)
    return None if fits else ends


def require_probabilities(inputs: Inputs, audit_rows: pl.DataFrame, reason: str | None) -> None:
    """Raises if the scores are not probabilities, and the call has a `reason` to need them."""
    if not reason:
        return
    ends = improbable(inputs, audit_rows)
    if ends:
        which = " or ".join(f'"{score.name}"' for score in inputs.scores[:3])
        error = NotProbabilities(f"score {which} runs from {ends[0]:g} to {ends[1]:g}. {reason}")
        error.low, error.high = ends
        raise error


def _diagnosis(call: Call, inputs: Inputs, fetch: Fetch) -> Error:
    """Queries the data again for the values that made it invalid, and returns their error."""
    rows = with_indicators(inputs, inputs.source())

    def distinct(value: Expr, where: Expr | None = None) -> list[Any]:
        """Returns up to 20 of an expression's distinct values, from rows that meet `where`."""
        kept = where or sql("$x is not null", x=value)
        values = rows.select("examples", {"example": value}, where=kept, keys=())
        some = values.select("some", {"example": "example"}, group=["example"], limit=20)
        return sorted(value for value in fetch(some)["example"].drop_nulls() if value == value)

    models = list(inputs.model_aliases)
    if inputs.get("baseline"):
        models.append("in_baseline")

    for role, source in inputs.named:
        if role in AMOUNTS:
            amount = _as_number(inputs, f"in_{role}")
            bad = sql("bad_count($x)" if role == "count" else "bad_weight($x)", x=amount)
            if values := distinct(amount, bad):
                return _bad_amount(role, source, values)
    for model in models if inputs.scores else ():
        for alias, source in inputs.columns[model].by_class(model).items():
            if distinct(source.as_double(column(alias)), source.too_long(column(alias))):
                return _too_long(source)
    if inputs.weighted:
        most = sql("max($x)", x=_as_number(inputs, "in_weight"))
        heaviest = rows.select("heaviest", {"most": most}, group=())
        if fetch(heaviest.add("vanishing", where="most > 0 and most < 1e-100")).height:
            return _vanishing(inputs)

    if inputs.label.indicators and (error := _bad_indicators(inputs, fetch)):
        return error

    class_scores = models if call.per_class else list(chain(*inputs.class_score_aliases))
    if inputs.logits is None and class_scores:
        doubles = [_as_number(inputs, alias) for alias in class_scores]
        if distinct(literal(1), logits.may_be_logits(inputs, doubles)):
            return _may_be_logits()

    return _bad_classes(call, inputs, _classes_held(inputs, models, distinct))


def _bad_indicators(inputs: Inputs, fetch: Fetch) -> Error | None:
    """Returns the error for indicators that are not 0 or 1, or not one-hot, if a row has such."""
    parts = {
        name: ("label" if alias == "in_label" else "prediction", part)
        for alias, source in inputs.columns.items()
        if source.indicators and alias.startswith("in_")
        for name, part in source.by_class(alias).items()
    }
    held = {f"{name}_held": name for name in parts}
    rows = with_indicators(inputs, inputs.source().add("as_held", held))
    read = passed([*held, *(f"{name}_is_other" for name in parts)])
    example = fetch(rows.select("example", read, where=MISMARKED, limit=1))
    if example.is_empty():
        return None
    for name, (argument, part) in parts.items():
        if example[f"{name}_is_other"].item():
            value = example[f"{name}_held"].item()
            advice = "If it means that a label is not known, make it NULL."
            if argument == "prediction":
                advice = "Pass probabilities or other scores as score."
            return Error(
                f'{argument} "{part.name}" holds {value!r}. Each of its values must be 0 or 1, '
                f"or true or false. {advice}"
            )
    return Error(
        "A one-hot row needs exactly one 1, and some have none or several. For any number of tags "
        "a case, use evaluate_multilabel."
    )


def _as_number(inputs: Inputs, alias: str) -> Expr:
    """Returns an input column as a double, with NULL for NaN."""
    source = inputs.columns[alias]
    return source.without_nan(source.as_double(column(alias)))


def _classes_held(
    inputs: Inputs, models: Sequence[str], distinct: Callable[[Expr], list[Any]]
) -> dict[str, list[Any]]:
    """Returns some values of the label and of each prediction, by the column's name in messages."""
    aliases = ["in_label"] if inputs.has_label else []
    if inputs.predictions:
        aliases += models
    holds = {}
    for alias in aliases:
        source, value = inputs.columns[alias], column(alias)
        argument = "label" if alias == "in_label" else "prediction"
        values = distinct(value if source.kind in NUMERIC else sql("trim($x::text)", x=value))
        _refuse_lists(argument, source, values)
        holds[f'{argument} "{source.name}"'] = values
    return holds


def _bad_classes(call: Call, inputs: Inputs, holds: dict[str, list[Any]]) -> Error:
    """Returns the error for labels that have no score, or that are not two classes."""
    (name, values), *_ = holds.items()
    classes = call.classes
    if inputs.negatives and len(values) <= 2:
        classes = [inputs.negatives[0], 1 if inputs.positive is None else inputs.positive]
    elif not (call.per_class or inputs.classes or call.shared.get("classes")):
        return _bad_labels(holds, inputs)
    known = {str(value).strip().lower() for value in classes}
    unknown = [value for value in values if str(value).lower() not in known] or values
    return Error(
        f"{name} holds {listed(unknown)}, but score is only for {listed(classes)}. "
        "Name the scores' classes in classes, in the order of their columns, as a model's "
        "classes_ has them. Or leave rows out with where."
    )


def error_from_extremes(inputs: Inputs, audit_rows: pl.DataFrame) -> Error:
    """Returns the error for invalid data that cannot be read again.

    It has only each input's lowest and highest value, in the columns <alias>_low and <alias>_high.
    """

    def seen(alias: str) -> list[Any]:
        ends = pl.concat([audit_rows[f"{alias}_low"], audit_rows[f"{alias}_high"]])
        return ends.drop_nulls().unique().sort().to_list()

    for role, source in inputs.named:
        if role in AMOUNTS and source.kind in NUMERIC:
            if values := [value for value in seen(f"in_{role}") if not 0 <= value <= 1e100]:
                return _bad_amount(role, source, values)
            if role == "weight" and any(
                0 < most < 1e-100 for most in audit_rows["in_weight_high"].drop_nulls()
            ):
                return _vanishing(inputs)
    (alias,), (model,) = inputs.model_aliases, inputs.models
    if (
        inputs.scores
        and model.kind in ("int", "decimal")
        and max(map(abs, seen(alias)), default=0) >= 2**53
    ):
        return _too_long(model)
    holds = {f'label "{inputs.label.name}"': seen("in_label")} if inputs.has_label else {}
    if inputs.predictions:
        holds[f'prediction "{model.name}"'] = seen(alias)
    also = " Counts must be whole numbers." if inputs.get("count") else ""
    return BadLabels(
        f"{_bad_labels(holds, inputs)} Only the lowest and highest values are shown: "
        f"a third is an error too.{also}"
    )


def _may_be_logits() -> Error:
    return Error(
        "The class scores hold a negative value, so they are not probabilities. Say what they are: "
        "logits=True takes their softmax, and logits=False ranks each column as it is."
    )


def _vanishing(inputs: Inputs) -> Error:
    weight = inputs.columns["in_weight"].name
    return Error(f'weight "{weight}" adds up to less than 1e-100. Scale it up with raw().')


def _too_long(score: Column) -> Error:
    return Error(
        f'score "{score.name}" holds whole numbers beyond 2^53, which doubles cannot tell apart. '
        "Subtract their offset with raw(), or cast them to a double."
    )


def _bad_amount(role: str, source: Column, values: list[Any]) -> Error:
    rule = "Counts are whole numbers, 0 or more. For fractions, pass the column as weight."
    if role != "count":
        rule = "It must be from 0 to 1e100. Correct it, or leave those rows out with where."
    return Error(f'{role} "{source.name}" holds {listed(values, most=4)}. {rule}')


def _bad_labels(holds: dict[str, list[Any]], inputs: Inputs) -> Error:
    """Returns the error for values that are not two classes of which the positive one is known."""
    description = ", and ".join(f"{name} holds {listed(values)}" for name, values in holds.items())
    normalized = str if inputs.match_case else str.lower
    values = {normalized(str(value)): value for seen in holds.values() for value in seen}
    label, *predictions = (
        [x for x in seen if isinstance(x, float) and not x.is_integer()] for seen in holds.values()
    )
    fractions = list(chain(*predictions))
    if fractions and not label:
        return BadLabels(str(scores_as_prediction(fractions[0])))
    if len(values) > 2:
        return BadLabels(
            f"{description}. A binary metric needs two classes. Leave the others out with where, "
            "merge them with a raw() label, or use evaluate_multiclass. To compare, summarize or "
            "check many classes, pass average. If a value means that the label is not known yet, "
            "make it NULL with raw()."
        )
    start = "Say" if inputs.positive is None else f"None of them is {inputs.positive!r}. Say"
    options = [f'"{value}"' if isinstance(value, str) else value for value in values.values()]
    choices = " or ".join(f"positive={option}" for option in options)
    return BadLabels(f"{description}. {start} which is positive: {choices}.")
