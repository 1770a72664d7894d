"""Scores in long form and timed outcomes, with their joins worked out row by row."""

import random
from datetime import datetime, timedelta

import polars as pl

START, WITHIN, AS_OF = datetime(2026, 3, 1), timedelta(days=5), datetime(2026, 3, 28)
WINDOW = {
    "on": {"customer": "customer_id"},
    "label": "churned",
    "absent": 0,
    "time": "scored_at",
    "outcome_time": "ended_at",
    "within": "5d",
    "as_of": AS_OF.isoformat(" "),
}
MODELS = {"model": "version", "on": ["customer", "scored_at"], "score": "risk"}


def events(seed=1):
    """Times are on a coarse grid, so that many outcomes fall on each end of a window."""
    draw = random.Random(seed)

    def times(count):
        return [START + timedelta(hours=12 * step) for step in draw.sample(range(60), count)]

    scored = [(customer, at) for customer in range(12) for at in times(9)]
    scored += [(None, START), (3, None)]
    predictions = pl.DataFrame(
        [(i, *key, draw.randrange(10) / 10) for i, key in enumerate(scored)],
        ["place", "customer", "scored_at", "risk"],
        orient="row",
    )
    ended = [(c, at, draw.choice([1, 1, 0])) for c in range(2, 14) for at in times(c % 6 + 1)]
    ended += [*ended[:3], (None, START, 1), (4, None, 1)]
    return predictions, pl.DataFrame(ended, ["customer_id", "ended_at", "churned"], orient="row")


PREDICTIONS, OUTCOMES = events()


def in_window(prediction, outcome):
    (_, customer, scored_at, _), (customer_id, ended_at, _) = prediction, outcome
    if None in (customer, scored_at, ended_at):
        return False
    return customer == customer_id and scored_at <= ended_at <= scored_at + WITHIN


def by_hand():
    """Returns the mature predictions, each with the earliest outcome in its window."""
    labels = []
    for row in PREDICTIONS.rows():
        found = sorted(each[1:] for each in OUTCOMES.rows() if in_window(row, each))
        labels.append(found[0][1] if found else None if row[2] is None else 0)
    is_mature = (pl.col("scored_at") <= AS_OF - WITHIN).fill_null(True)
    return PREDICTIONS.with_columns(churned=pl.Series(labels)).filter(is_mature)


def long_form():
    """The challenger lacks some of the champion's rows, and has three of its own."""
    champion = PREDICTIONS.with_columns(version=pl.lit("champion"))
    challenger = champion.with_columns(version=pl.lit("it's new"), risk=pl.col("place") % 7 / 8)
    challenger = challenger.filter(pl.col("place") % 10 != 3, pl.col("place") < 108)
    strays = challenger.head(3).with_columns(pl.col("customer") + 100)
    retired = champion.with_columns(version=pl.lit("old"), risk=1 - pl.col("risk"))
    rows = pl.concat([challenger, retired, champion, strays])
    return rows, dict(challenger.select("place", "risk").rows())


LONG, CHALLENGER = long_form()
NAMES = ["champion", "it's new", "old"]
WIDE = by_hand().with_columns(
    pl.col("place").replace_strict(CHALLENGER, default=None).alias("it's new"),
    champion="risk",
    old=pl.when(pl.col("place") < 108).then(1 - pl.col("risk")),
)
