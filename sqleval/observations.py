"""From the user's columns to observations: an outcome, a score and a weight on every row."""

from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from sqleval.data import Data
from sqleval.labels import Coding
from sqleval.relation import Columns, Relation
from sqleval.tree import Node, column, fold, literal, sql


def typed(data: Data, coding: Coding, columns: Columns, classes: dict[str, str]) -> Relation:
    """The source with numbers as doubles, and with `classes` ({name: private input}) as codes."""
    spelled = {
        f"{name}_spelled": coding.spelled(data.inputs[alias], alias)
        for name, alias in classes.items()
    }
    amounts = {"weight": data.number("weight", 1.0), "cases": data.number("count", 1.0)}
    folded = {
        name: coding.folded(data.inputs[alias], f"{name}_spelled")
        for name, alias in classes.items()
    }
    codes = {name: coding.code(name) for name in classes}
    return (
        data.grouped()
        .add("inputs", {**spelled, **amounts, **columns})
        .add("folded", folded)
        .add("coded", {**codes, "letters": coding.letters("label")})
    )


def any_null(names: Sequence[str]) -> Node:
    return fold(exp.Or, [sql("$x is null", x=column(name)) for name in names], False)


def observe(data: Data, costs: tuple[float | None, float | None] | None = None) -> Relation:
    """The rows of a binary verb. Several models become one more group key, `model`.

    `costs` prices a false alarm and a miss, where None stands for the column of that name.
    A `baseline` column in the data is a second score on the same rows.
    """
    baseline = data.other("baseline")
    models = data.predictions or data.scores
    aliases = {
        f"model_{i}": f"in_{'prediction' if data.predictions else 'score'}_{i}"
        for i in range(len(models))
    }
    aliases |= {"baseline": "in_baseline"} if baseline else {}
    guesses = aliases if data.predictions else {}
    coding = Coding(
        [data.label, *(data.inputs[alias] for alias in guesses.values())],
        [] if data.positive is None else [data.positive],
        data.match_case,
    )
    positive = coding.constant(1 if data.positive is None else data.positive)

    numeric = {name: alias for name, alias in aliases.items() if name not in guesses}
    numbers = {}
    for name, alias in numeric.items():
        numbers[name] = data.signed(data.inputs[alias].as_double(alias))
        numbers[f"{name}_float32"] = data.is_float32(alias)
    prices = dict(zip(("cost_fp", "cost_fn"), costs or (), strict=False))
    numbers |= {name: data.number(name, price) for name, price in prices.items()}
    rows = typed(data, coding, numbers, {"label": "in_label", **guesses})
    own = {"score": [column(f"model_{i}") for i in range(len(models))]}
    if not guesses:
        own["float32"] = [column(f"model_{i}_float32") for i in range(len(models))]
    if len(models) > 1:
        rows = rows.spread("model", own, len(models))
    else:
        rows = rows.add("scored", {name: only for name, (only,) in own.items()})
    outcome = sql("label = $positive", positive=positive)
    if prices:  # a row needs only the price of the error that its class can suffer
        price = sql("case when $outcome then cost_fn else cost_fp end", outcome=outcome)
        rows = rows.add("prices", {"price": price})

    scores = ["score", "baseline"] if baseline else ["score"]
    classes = ["label", *(scores if guesses else [])]
    others = [
        sql("case when $x <> $positive then $x end", x=column(name), positive=positive)
        for name in classes
    ]
    refused = [data.inputs[alias].too_long(alias, name) for name, alias in numeric.items()]
    if prices:
        refused.append(sql("bad_weight(price)"))
    refused += [sql("$a <> $b", a=a, b=b) for i, a in enumerate(others) for b in others[:i]]
    other: Any = exp.Coalesce(this=others[0], expressions=others[1:]) if guesses else others[0]
    if all(found.kind == "bool" for found in coding.columns) and positive.this in ("0", "1"):
        other = literal(0)  # a Boolean has no third value to look for
    elif data.positive is None:
        refused += [coding.is_unknown(name) for name in classes]
    flags = {
        name: sql("($x = $positive)::int::double", x=column(name), positive=positive)
        for name in classes[1:]
    }
    checked = rows.stage(
        "checked",
        {**flags, "other": other},
        incomplete=any_null([*scores[1:], *(["price"] if prices else [])]),
        refused=fold(exp.Or, refused, False),
    )
    return outcomes(checked, outcome, priced=bool(prices))


def outcomes(checked: Relation, outcome: Node, priced: bool = False) -> Relation:
    rows = checked.stage("observations", outcome=outcome)
    if priced:
        rows = rows.add("priced", {"cost": "weight * price"})
    return rows.stage("classes")
