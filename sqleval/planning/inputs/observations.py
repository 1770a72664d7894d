"""Turns the user's columns into observations, which have an outcome, a score and a weight.

`read` is the one step that depends on the columns' types. The generated macros have their own.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from sqlglot import exp

from sqleval.arguments import Name
from sqleval.ir.expressions import Number, any_of, column, joined, literal, sql
from sqleval.ir.folding import Expr, number
from sqleval.ir.graph import Relation, fenced, passed
from sqleval.planning.inputs import logits
from sqleval.planning.inputs.columns import (
    CLUSTER,
    FLOATS,
    PEER,
    STORED_WEIGHT,
    TALLY_WEIGHT,
    Column,
    Inputs,
)
from sqleval.planning.inputs.indicators import MISMARKED, with_indicators
from sqleval.planning.inputs.labels import Coding
from sqleval.planning.inputs.logits import MAY_BE_LOGITS
from sqleval.planning.tables import OBSERVATIONS

Prices = tuple[tuple[str, Number | None], ...]  # None for the column of that name
# `read` would give these columns for a score that is always 0.
NO_SCORE = {"read_score": literal(0.0), "too_long": literal(False), "float32": literal(False)}


def fixed(prices: Mapping[str, float | Name]) -> Prices:
    """Returns the prices in a hashable form, with None for each that names a column."""
    return tuple((name, x if isinstance(x, float) else None) for name, x in prices.items())


def price_columns(prices: Mapping[str, float | Name]) -> dict[str, Name]:
    return {name: x for name, x in prices.items() if not isinstance(x, float)}


def observe(inputs: Inputs, prices: Mapping[str, Number | None] = {}) -> Relation:
    """Returns the observations of a binary verb. Several models add the group key `model`.

    `prices` has cost_fp and cost_fn, each a number or None for the column of that name.
    """
    inputs, rows = logits.with_class_scores(replace(inputs, has_fixed_prices=bool(prices)))
    inputs, rows = _against_rest(inputs, rows)
    return observations(inputs, read(inputs, binary_coding(inputs), prices, rows))


def without_a_model(inputs: Inputs) -> Relation:
    """Returns the observations of a call that has a label and no model. Each has a score of 0."""
    inputs, rows = _against_rest(inputs, inputs.source())
    plain = replace(inputs, scores=(Column("", "bool"),))
    columns = shared_columns(inputs, binary_coding(plain))
    return observations(plain, fenced(rows.select("inputs", columns | NO_SCORE)))


def _against_rest(inputs: Inputs, rows: Relation) -> tuple[Inputs, Relation]:
    """Repeats the source for each class or tag, if it has any, with a label of 1 or 0.

    A label that is none of the classes becomes 2, which the audit then refuses.
    """
    if not inputs.classes:
        return inputs, rows
    rows = with_indicators(inputs, rows)
    columns, wide = passed(rows.columns), rows
    if not inputs.tags:
        coding = Coding([inputs.label], inputs.classes, inputs.match_case, binary=False)
        spelled = {"label_spelled": coding.spelled(inputs.label, column("in_label"))}
        coded = coding.coded(rows.add("labels", spelled), ["label"], {})
        wide = fenced(coded.add("numbered", {"place": coding.place(inputs.classes)}))
        label = "case when label is not null then coalesce((place = class_place)::int, 2) end"
        columns["in_label"] = sql(label)
    places = range(len(inputs.classes)) if inputs.only is None else [inputs.only]
    lists: dict[str, Sequence[object]] = {"class_place": places}
    for alias, source in inputs.columns.items():
        if source.others or source.indicators:
            names = list(source.by_class(alias))
            form = "$x::int" if source.indicators else "$x"
            lists[alias] = [sql(form, x=column(names[i])) for i in places]
    binary = replace(
        inputs, named=tuple((dict(inputs.named) | {"label": Column("", "int")}).items())
    )
    if inputs.has_class_key:
        columns[inputs.keys[-1]] = column("class_place")
        binary = replace(binary, by=(*inputs.by[:-1], Column("", "int")))
    repeated = wide.unpivot("class_number", lists)
    return binary, repeated.select("against_rest", columns, keys=inputs.keys)


def binary_coding(inputs: Inputs) -> Coding:
    """Returns the coding that the label and any predicted classes of a binary verb share."""
    baseline = inputs.get("baseline")
    guesses = list(inputs.predictions)
    if guesses and baseline:
        guesses.append(baseline)
    named = [] if inputs.positive is None else [inputs.positive]
    labels = [inputs.label] if inputs.get("label") or not guesses else []
    return Coding([*labels, *guesses], named, inputs.match_case, binary=True)


def read(
    inputs: Inputs,
    coding: Coding,
    prices: Mapping[str, Number | None] = {},
    rows: Relation | None = None,
) -> Relation:
    """Reads the source's classes as they are spelled, and its numbers as doubles.

    Several models are stacked, each in rows of its own. A baseline stays on the model's row.
    """

    def model(alias: str, prefix: str = "") -> dict[str, Expr]:
        source, value = inputs.columns[alias], column(alias)
        if inputs.predictions:
            return {f"{prefix}guess_spelled": coding.spelled(source, value)}
        return {
            f"{prefix}read_score": source.as_double(value),
            f"{prefix}float32": source.is_float32(value),
            f"{prefix}too_long": source.too_long(value),
        }

    columns = shared_columns(inputs, coding)
    columns |= {f"read_{role}": _amount(inputs, role, price) for role, price in prices.items()}
    if inputs.get("baseline"):
        columns |= model("in_baseline", "baseline_")
    first, *rest = models = [model(alias) for alias in inputs.model_aliases]
    rows = rows or with_indicators(inputs, inputs.source())
    if logits.are_in_doubt(inputs):
        columns |= passed([MAY_BE_LOGITS])
    if not rest:
        is_parsed = not all(x.kind in ("bool", "int", *FLOATS) for x in inputs.columns.values())
        return rows.select("inputs", columns | first, fenced=is_parsed)
    rows = fenced(rows.add("inputs", columns))
    return rows.unpivot("model", {name: [of_model[name] for of_model in models] for name in first})


def shared_columns(inputs: Inputs, coding: Coding) -> dict[str, Expr]:
    """Returns the columns that all the models share: keys, label, weight, count and cluster."""
    keys = (*inputs.keys, *inputs.split_keys, *inputs.per_keys)
    columns = {key: inputs.columns[key].as_key(column(key)) for key in keys}
    if inputs.get("label"):
        columns["label_spelled"] = coding.spelled(inputs.label, column("in_label"))
    else:
        columns["label_spelled"] = literal(1 if coding.numeric else "1")
    columns["read_weight"] = _amount(inputs, "weight", 1.0)
    columns["read_count"] = _amount(inputs, "count", 1.0)
    if inputs.tags or inputs.label.one_hot:
        columns[MISMARKED] = column(MISMARKED)
    if cluster := inputs.get("cluster"):
        columns[CLUSTER] = cluster.as_key(column("in_cluster"))

    def peer_value(alias: str, source: Column) -> Expr:
        if inputs.predictions:
            return coding.spelled(source, column(alias))
        return source.without_nan(source.as_double(column(alias)))

    if inputs.peers:
        peers = [peer_value(alias, source) for alias, source in inputs.peers.items()]
        columns[PEER] = sql("case when not $x then 1 end", x=any_null(peers))
    return columns


def also_needed(inputs: Inputs) -> list[Expr]:
    """Returns the columns that a case must have beside its label, score and weight."""
    needed = [column(name) for name in inputs.cluster_keys]
    if inputs.peers:
        needed.append(column(PEER))
    return needed


def _amount(inputs: Inputs, role: str, otherwise: Number | None) -> Expr:
    """Reads a weight, count or price as a double, or gives `otherwise` if the call has none."""
    source = inputs.get(role)
    if not source:
        return literal(otherwise)
    value = source.as_double(column(f"in_{role}"))
    if source.name in (TALLY_WEIGHT, STORED_WEIGHT):
        return sql("coalesce($x, 1)", x=value)
    return value


def amounts(inputs: Inputs) -> dict[str, Expr]:
    """Returns the weight, the count and any prices from the rows of `read`, with NaN as NULL."""
    roles = {"weight": "case_weight", "count": "given_cases"}
    if inputs.has_prices:
        roles |= {"cost_fp": "cost_fp", "cost_fn": "cost_fn"}
    return {
        name: (inputs.get(role) or Column(role)).without_nan(column(f"read_{role}"))
        for role, name in roles.items()
    }


def any_null(values: Iterable[Expr]) -> Expr:
    return any_of(tuple(sql("$x is null", x=value) for value in values))


def observations(inputs: Inputs, rows: Relation) -> Relation:
    """Turns the rows that `read` gives into observations."""
    coding, baseline = binary_coding(inputs), inputs.get("baseline")
    # Each model's prefix in `rows`, the column that its score goes to, and its source.
    models = [("", "given_score", inputs.models[0])]
    if baseline:
        models.append(("baseline_", "baseline", baseline))
    numbers = amounts(inputs) | {"positive": coding.constant(inputs.positive)}
    sides, columns, refused = ["label"], {}, []
    for prefix, name, source in models:
        if inputs.predictions:
            sides.append(f"{prefix}guess")
            columns[name] = sql(f"({prefix}guess = positive)::int::double")
            columns[f"{prefix}float32"] = literal(False)
        else:
            numbers[name] = score_of(inputs, source, column(f"{prefix}read_score"))
            numbers[f"{prefix}float32"] = logits.unless_logits(inputs, column(f"{prefix}float32"))
            refused.append(column(f"{prefix}too_long"))
    rows = coding.coded(rows, sides, numbers)
    if inputs.predictions and not inputs.get("label"):
        rows = rows.add("no_labels", {"label": "positive"})

    others = [sql(f"case when {side} <> positive then {side} end") for side in sides]
    refused += [sql("$a <> $b", a=a, b=b) for a, b in combinations(others, 2)]
    if coding.kinds == {"bool"} and number(numbers["positive"]) in (0, 1):
        others = [literal(None)]  # A Boolean has no third value to look for.
    else:
        unknown = any_of(tuple(coding.is_unknown(column(side)) for side in sides))
        refused.append(
            sql("$positive is null and $unknown", positive=inputs.positive, unknown=unknown)
        )

    if logits.are_in_doubt(inputs):
        refused.append(column(MAY_BE_LOGITS))
    if inputs.negatives and inputs.get("label"):
        is_stray = coding.is_none_of(column("label"), inputs.negatives)
        refused.append(sql("label <> positive and $x", x=is_stray))

    needed = [columns.get("baseline", column("baseline"))] if baseline else []
    needed += also_needed(inputs)
    if inputs.has_prices:  # A row needs only the price of the error that it can suffer.
        columns["price"] = sql("case when label = positive then cost_fn else cost_fp end")
        needed.append(sql("case when label is null then 0 else $x end", x=columns["price"]))
        refused.append(sql("bad_weight($x)", x=columns["price"]))
    first, *rest = others
    other = exp.Coalesce(this=first, expressions=rest) if rest else first
    columns |= {"outcome": sql("label = positive"), "other_label": other}
    if inputs.scores:
        columns["is_unscored"] = inputs.is_unscored(column("given_score"))
    return validated(rows, columns, any_null(needed), joined(exp.Or, refused, False))


def score_of(inputs: Inputs, source: Column, double: Expr) -> Expr:
    """Converts a model's score to the stages' scale, where higher always means positive."""
    score = inputs.signed(logits.with_sigmoid(inputs, source.without_nan(double)))
    last = "case when $last then coalesce(above_unscored($x), '-inf'::double) else $x end"
    return sql(last, last=inputs.ranks_unscored, x=score)


def validated(
    rows: Relation, columns: Mapping[str, Expr], incomplete: Expr, refused: Expr
) -> Relation:
    """Completes the observations, by marking the rows that are missing or invalid.

    `incomplete` is true of a row that lacks some other needed value, such as its cluster. `refused`
    is true of a row that holds a value with no meaning.
    """
    comment = "Whether each case is positive, and whether it holds a value that has no meaning."
    columns = {
        "is_unscored": literal(False),
        "price": literal(None),
        **columns,
        "incomplete": incomplete,
        "refused": any_of(filter(None, [refused, rows.if_held(MISMARKED)])),
    }
    outcomes = rows.add("outcomes", columns, comment=comment)
    return OBSERVATIONS.checked(fenced(outcomes.stage("rows/observations")).stage("rows/classes"))


def flagged(inputs: Inputs, rows: Relation, threshold: Number | Expr) -> Relation:
    """Adds `flagged`, and for a case with no label `unlabeled_flag`, which is 1 or 0."""
    cut = inputs.cut(threshold)
    flags = {"flagged": "score >= $cut", "unlabeled_flag": "(unlabeled_score >= $cut)::int::double"}
    return rows.add("flags", {name: sql(flag, cut=cut) for name, flag in flags.items()})
