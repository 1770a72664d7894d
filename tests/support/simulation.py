"""How often intervals cover the truth, and tests raise a false alarm.

Run it for the tables in docs/statistics.md.
"""

import itertools
import warnings
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import special, stats

import sqleval
from sqleval.catalog import DEFAULT
from sqleval.engines.significance import holm

METRICS = [*DEFAULT, "ks"]
COMPARED = ["roc_auc", "accuracy", "recall", "precision", "f1", "mcc", "log_loss", "brier"]
AUCS = (0.5, 0.7, 0.86, 0.97)
POPULATION = 400_000


class Setting(NamedTuple):
    """Normal evidence in each class, and the probability that it would give at even odds."""

    auc: float
    rows: int
    prevalence: float
    one_in: int = 1  # of the negatives is kept, with that weight
    per_cluster: int = 1  # rows that share half of the evidence's variance, and 30% of the label's
    spread: float = 1.0  # of the positives' evidence
    top: float | None = None  # a share of the rows, in place of the threshold of 0.5
    days: int = 1  # within each of which it applies

    def scores(self, y, noise):
        gap = stats.norm.ppf(self.auc) * np.hypot(1, self.spread)
        evidence = np.where(y, gap + self.spread * noise, noise)
        return special.expit(max(gap, 0.5) * (evidence - gap / 2))


def draw(setting, trials, seed=0):
    """Two equally good models, p and q. Trials with fewer than 3 of a class are left out."""
    random, size = np.random.default_rng(seed), setting.rows * trials

    def normal(shared):
        common = random.normal(size=size // setting.per_cluster).repeat(setting.per_cluster)
        return np.sqrt(shared) * common + np.sqrt(1 - shared) * random.normal(size=size)

    y, both = normal(0.3) < stats.norm.ppf(setting.prevalence), normal(0.5)
    p, q = (setting.scores(y, (both + normal(0.5)) / np.sqrt(2)) for _ in range(2))
    place, w = np.arange(size), np.where(y, 1.0, setting.one_in)
    rows = pl.DataFrame({"y": y, "p": p, "q": q, "w": w})
    rows = rows.with_columns(
        trial=place // setting.rows, c=place // setting.per_cluster, day=place % setting.days
    )
    fewer = pl.min_horizontal(pl.col("y").sum(), (~pl.col("y")).sum()).over("trial")
    return rows.filter(random.random(size) < 1 / w).filter(fewer >= 3)


@cache
def truth(setting):
    """From even steps of each class's quantiles."""
    y = np.repeat([True, False], POPULATION)
    noise = np.tile(stats.norm.ppf((np.arange(POPULATION) + 0.5) / POPULATION), 2)
    w = np.where(y, setting.prevalence, 1 - setting.prevalence) * setting.rows / POPULATION
    rows = {"y": y, "p": setting.scores(y, noise), "w": w}
    found = sqleval.evaluate(
        rows, label="y", score="p", weight="w", metrics=METRICS, top=setting.top
    )
    return found.row(0, named=True)


def arguments(setting):
    weight = "w" if setting.one_in > 1 else None
    cluster = "c" if setting.per_cluster > 1 else None
    budget = {"top": setting.top, "per": "day" if setting.days > 1 else None}
    return {"label": "y", "by": "trial", "ci": 0.95, "weight": weight, "cluster": cluster, **budget}


def coverage(setting, trials=2000, **more):
    """For each metric: of the trials that define it, the share whose interval holds the truth, the
    share with no interval (which is a miss), and the share with one of no width."""
    rows = draw(setting, trials)
    result = sqleval.evaluate(rows, score="p", metrics=METRICS, **arguments(setting), **more)
    found = {}
    for name in METRICS:
        low, high = pl.col(f"{name}_low"), pl.col(f"{name}_high")
        holds = (low <= truth(setting)[name] + 1e-9) & (truth(setting)[name] <= high)
        shares = {"covers": holds, "null": low.is_null(), "point": low == high}
        defined = result.drop_nulls(name)
        found[name] = defined.select(**{k: v.fill_null(False).mean() for k, v in shares.items()})
    return pl.concat(found.values()).with_columns(metric=pl.Series(METRICS))


def false_alarms(setting, trials=2000, **more):
    rows = draw(setting, trials)
    result = sqleval.compare(rows, score=["p", "q"], metrics=COMPARED, **arguments(setting), **more)
    alarms = (pl.col("p_value") < 0.05).fill_null(False).mean()
    return result.group_by("metric", maintain_order=True).agg(alarms=alarms)


def failures_of_calibrated(rows, prevalence, trials=2000):
    """The share of perfectly calibrated groups that fail ece <= 0.02."""
    random = np.random.default_rng(0)
    p = random.beta(1, 1 / prevalence - 1, size=rows * trials)
    frame = {"y": random.random(len(p)) < p, "p": p, "trial": np.arange(len(p)) // rows}
    checked = sqleval.check(frame, label="y", score="p", by="trial", require="ece <= 0.02", ci=0.95)
    return (checked["status"] == "fail").mean()


def at_each_auc(*shapes, **more):
    return [Setting(auc, *shape, **more) for auc, shape in itertools.product(AUCS, shapes)]


COLUMNS = {
    "3 to 20 cases": at_each_auc((8, 0.5), (30, 0.15), (250, 0.01), (250, 0.03), (250, 0.08)),
    "100 cases or more": at_each_auc((200, 0.5), (2000, 0.05), (2000, 0.3)),
    "Sampled negatives": at_each_auc((2000, 0.05, 10), (2000, 0.3, 10)),
    "Unequal spreads": at_each_auc((250, 0.02), (2000, 0.05), spread=2.0),
    "30 clusters": at_each_auc((600, 0.05, 1, 20), (600, 0.3, 1, 20)),
    "100 clusters": at_each_auc((2000, 0.05, 1, 20), (2000, 0.3, 1, 20)),
    "`top`": [
        *at_each_auc((500, 0.05), (2000, 0.05), (2000, 0.3), top=0.02),
        *at_each_auc((2000, 0.05), top=0.1, days=4),
    ],
}
ALARMS = {
    "12 rows": at_each_auc((12, 0.5), (12, 0.3)),
    "250 rows": at_each_auc((250, 0.03), (250, 0.3)),
    "10,000 rows": [Setting(0.86, 10_000, 0.05)],
    "12 rows in 4 clusters": at_each_auc((12, 0.5, 1, 3)),
    "30 clusters": at_each_auc((600, 0.05, 1, 20), (600, 0.3, 1, 20)),
    "500 clusters": [Setting(0.86, 10_000, 0.05, 1, 20)],
    "`top`": at_each_auc((250, 0.08), (2000, 0.05), top=0.04),
}


def false_leads(size, prevalence, auc, trials=400, **options):
    """The share of trials in which contrast finds something among 50 segments that are alike."""
    rows = draw(Setting(auc, 50 * size, prevalence), trials).with_columns(segment=pl.col("c") % 50)
    across = {"across": "segment", "by": "trial", "threshold": 0.7, **options}
    found = sqleval.contrast(rows.cast({"segment": pl.String}), label="y", score="p", **across)
    leads = found.group_by("trial").agg(lead=(holm(pl.col("p_value")) < 0.05).any())
    return leads["lead"].mean()


def contrast_coverage(auc, shares, trials=1000):
    """For each metric and segment, how often the interval holds the gap to all the rows. The first
    segment has more positives, weaker evidence and higher scores."""

    def contrasts(size, count):
        random = np.random.default_rng(size)
        is_first = random.random(size * count) < shares
        y = random.random(size * count) < np.where(is_first, 0.3, 0.1)
        gap = stats.norm.ppf(auc) * np.sqrt(2) * np.where(is_first, 0.7, 1)
        p = special.expit(y * gap + random.normal(size=len(y)) + 0.5 * is_first - 1)
        rows = pl.DataFrame({"y": y, "p": p, "first": is_first, "trial": np.arange(len(y)) // size})
        return sqleval.contrast(rows, label="y", score="p", across="first", by="trial")

    truth = contrasts(4_000_000, 1).select("segment", "metric", truth="difference")
    found = contrasts(1000, trials).join(truth, on=["segment", "metric"])
    holds = pl.col("truth").is_between("difference_low", "difference_high")
    return found.group_by("segment", "metric").agg(holds.mean())["truth"]


def of_classes(random, size, shares):
    y = random.choice(len(shares), size, p=shares)
    evidence = 1.5 * (random.normal(size=(size, len(shares))) + 1.5 * np.eye(len(shares))[y])
    return sqleval.evaluate_multiclass, y, special.softmax(evidence + np.log(shares), axis=1)


def of_tags(random, size, shares):
    """A case's tags depend on each other, and so do the errors in their scores."""

    def shared():
        return (random.normal(size=(size, 1)) + random.normal(size=(size, len(shares)))) / 2**0.5

    y = shared() < special.ndtri(shares)
    evidence = 1.5 * (shared() + 1.5 * (y - 0.5))
    return sqleval.evaluate_multilabel, y, special.expit(evidence + special.logit(shares))


def class_coverage(size, shares, draw=of_classes, trials=1000):
    """For each default metric of classes or tags, how often its macro interval holds the truth."""

    def evaluated(size, count, **options):
        verb, y, scores = draw(np.random.default_rng(size), size * count, shares)
        return verb(label=y, score=scores, by=np.arange(len(y)) // size, **options)

    truth, found = evaluated(POPULATION, 1), evaluated(size, trials, ci=0.95)
    names = [name for name in truth.columns if f"{name}_low" in found.columns]
    holds = (
        pl.lit(truth[n].item()).is_between(f"{n}_low", f"{n}_high").mean().alias(n) for n in names
    )
    return pl.Series(found.select(holds).row(0))


def show(columns, measure, cell, names):
    results = [pl.concat(map(measure, settings)) for settings in columns.values()]
    print(f"| Metric | {' | '.join(columns)} |\n" + "|---" * (len(columns) + 1) + "|")
    for name in names:
        print(f"| `{name}` |", " | ".join(cell(r.filter(metric=name)) for r in results), "|")
    return results


if __name__ == "__main__":
    warnings.simplefilter("ignore", sqleval.Notice)

    def span(rows):
        return f"{100 * rows['covers'].min():.1f} to {100 * rows['covers'].max():.1f}"

    results = show(COLUMNS, coverage, span, METRICS)
    for name, title in {"null": "No interval", "point": "Zero width"}.items():
        print(f"| {title} |", " | ".join(f"{100 * r[name].max():.1f}" for r in results), "|")
    print()
    show(ALARMS, false_alarms, lambda rows: f"{100 * rows['alarms'].max():.1f}", COMPARED)
    shapes = itertools.product((30, 250, 2000), (0.05, 0.5))
    print(f"\nece fails at most {max(failures_of_calibrated(*each) for each in shapes):.1%}")
    shapes = itertools.product((40, 200, 1000), (0.03, 0.3), (0.7, 0.95))
    print(f"contrast gives a lead in at most {max(false_leads(*each) for each in shapes):.1%}")
    held = pl.concat(contrast_coverage(*each) for each in itertools.product((0.7, 0.9), (0.1, 0.5)))
    print(f"its intervals cover {held.min():.1%} to {held.max():.1%}")
    for title, draw in {"many classes": of_classes, "tags": of_tags}.items():
        shapes = itertools.product((100, 1000), ([0.6, 0.3, 0.1], [0.2] * 5))
        held = pl.concat(class_coverage(*each, draw) for each in shapes)
        print(f"averages of {title} cover {held.min():.1%} to {held.max():.1%}")
