"""Independent answers: scikit-learn where it has the metric, and exact fractions where not."""

import math
import warnings
from fractions import Fraction

import numpy as np
import polars as pl
from scipy import stats
from sklearn import metrics as sk

from sqleval import catalog

BETA, MAX_FPR = 2.0, 0.3
NAMES = [metric.name for metric in dict.fromkeys(catalog.builtin().values())]


def counts(y, flags, w):
    cells = [(True, True), (False, True), (True, False), (False, False)]
    return [sum(Fraction(k) for k, *cell in zip(w, y, flags) if tuple(cell) == c) for c in cells]


def by_counts(name, tp, fp, fn, tn, threshold=0.5, beta=BETA):
    """Textbook definitions in exact fractions, with None for a division by zero."""
    n, b2 = tp + fp + fn + tn, Fraction(beta) ** 2
    tp, fp, fn, tn = map(Fraction, (tp, fp, fn, tn))

    def kappa():
        chance = ((tp + fp) * (tp + fn) + (tn + fn) * (tn + fp)) / n**2
        return ((tp + tn) / n - chance) / (1 - chance)

    def net_benefit():
        if 0 <= threshold < 1:
            return tp / n - fp / n * Fraction(threshold) / (1 - Fraction(threshold))
        return 0 / n if threshold > 1 and tp + fp == 0 else None

    def mcc():
        top = tp * tn - fp * fn
        return math.copysign(
            math.sqrt(top**2 / ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))), top
        )

    formulas = {
        "tp": lambda: tp,
        "fp": lambda: fp,
        "fn": lambda: fn,
        "tn": lambda: tn,
        "flagged": lambda: tp + fp,
        "flagged_rate": lambda: (tp + fp) / n,
        "prevalence": lambda: (tp + fn) / n,
        "accuracy": lambda: (tp + tn) / n,
        "precision": lambda: tp / (tp + fp),
        "recall": lambda: tp / (tp + fn),
        "specificity": lambda: tn / (tn + fp),
        "npv": lambda: tn / (tn + fn),
        "fpr": lambda: 1 - tn / (tn + fp),
        "fnr": lambda: 1 - tp / (tp + fn),
        "fdr": lambda: 1 - tp / (tp + fp),
        "balanced_accuracy": lambda: (tp / (tp + fn) + tn / (tn + fp)) / 2,
        "f1": lambda: tp / (tp + (fp + fn) / 2),
        "fbeta": lambda: tp / (tp + (fp + b2 * fn) / (1 + b2)),
        "mcc": mcc,
        "kappa": kappa,
        "jaccard": lambda: tp / (n - tn),
        "youden": lambda: tp / (tp + fn) + tn / (tn + fp) - 1,
        "markedness": lambda: tp / (tp + fp) + tn / (tn + fn) - 1,
        "lr_positive": lambda: tp / (tp + fn) / (fp / (fp + tn)),
        "lr_negative": lambda: fn / (tp + fn) / (tn / (fp + tn)),
        "odds_ratio": lambda: tp * tn / (fp * fn),
        "lift": lambda: tp / (tp + fp) / ((tp + fn) / n),
        "net_benefit": net_benefit,
    }
    try:
        return formulas[name]()
    except ZeroDivisionError:
        return None


def by_scores(name, y, p, w):
    y, p, w = (np.array(x)[np.array(w) > 0] for x in (y, p, w))
    y = y.astype(bool)
    needs = {"average_precision": y.any(), "log_loss": y.size, "brier": y.size, "ece": y.size}
    needs |= {"mean_score": y.size, "oe_ratio": p.sum()}
    if not needs.get(name, y.any() and not y.all()):
        return None
    ranks = stats.rankdata(p)  # scikit-learn refuses infinite scores

    def ks():
        fpr, tpr, _ = sk.roc_curve(y, ranks, sample_weight=w, drop_intermediate=False)
        return np.abs(tpr - fpr).max()

    def ece():
        bins = np.searchsorted(np.arange(1, 10) / 10, p, side="right")
        return sum(abs(np.sum((w * (y - p))[bins == b])) for b in range(10)) / w.sum()

    ties = np.outer(w[y], w[~y]) * np.equal.outer(p[y], p[~y]) if name == "roc_auc_error" else None
    formulas = {
        "roc_auc": lambda: sk.roc_auc_score(y, ranks, sample_weight=w),
        "gini": lambda: 2 * sk.roc_auc_score(y, ranks, sample_weight=w) - 1,
        "average_precision": lambda: sk.average_precision_score(y, ranks, sample_weight=w),
        "ks": ks,
        "partial_auc": lambda: sk.roc_auc_score(y, ranks, sample_weight=w, max_fpr=MAX_FPR),
        "roc_auc_error": lambda: ties.sum() / 2 / w[y].sum() / w[~y].sum(),
        "log_loss": lambda: sk.log_loss(y, p, sample_weight=w, labels=[False, True]),
        "brier": lambda: sk.brier_score_loss(y, p, sample_weight=w, pos_label=True),
        "brier_skill": lambda: sk.d2_brier_score(y, p, sample_weight=w, pos_label=True),
        "ece": ece,
        "mean_score": lambda: np.average(p, weights=w),
        "oe_ratio": lambda: w[y].sum() / (w @ p),
    }
    with warnings.catch_warnings(action="ignore"):
        return formulas[name]()


def metric(name, y, p, w=None, threshold=0.5):
    w = [1] * len(y) if w is None else list(w)
    if catalog.find(name).family != "threshold":
        return by_scores(name, list(y), list(p), w)
    return by_counts(
        name, *counts([bool(label) for label in y], [s >= threshold for s in p], w), threshold
    )


def placements(y, p):
    """DeLong's V10 and V01, from every pair."""
    y, p = np.array(y, bool), np.array(p)
    wins = np.greater.outer(p[y], p[~y]) + np.equal.outer(p[y], p[~y]) / 2
    return wins.mean(axis=1), wins.mean(axis=0)


def delong_variance(positives, negatives):
    return sum(np.var(side, ddof=1) / len(side) for side in (positives, negatives))


def sample(n=240, seed=0, groups=3):
    """The n rows of `complete`, and among them some with a NaN or NULL score, or no label."""
    frame = complete(n, seed, groups).with_row_index()
    lacks = [{"p": math.nan, "q": math.nan}, {"p": None, "q": None}, {"y": None}]
    lost = [
        frame.gather_every(60, offset=i).with_columns(**lack).cast(frame.schema)
        for i, lack in enumerate(lacks)
    ]
    return pl.concat([frame, *lost]).sort("index", maintain_order=True).drop("index")


def usable(frame):
    """The rows of a sample that an oracle is given."""
    return frame.filter(pl.col("y").is_not_null(), pl.col("p").is_not_nan())


def scored(frame):
    """The rows that can be flagged: those with a score, whether or not they have a label."""
    return frame.filter(pl.col("p").is_not_nan())


def complete(n=240, seed=0, groups=3):
    """Tied scores from two models, whole counts and fractional weights, some of them zero."""
    random = np.random.default_rng(seed)
    y = (random.random(n) < 0.35).astype(int)
    noise = random.normal(size=(2, n))
    p, q = (1 / (1 + np.exp(0.9 - 1.4 * y - noise))).round(1 + seed % 2)
    return pl.DataFrame(
        {
            "g": [f"g{i}" for i in random.integers(groups, size=n)],
            "y": y,
            "p": p,
            "q": q,
            "k": random.integers(4, size=n),
            "w": (random.random(n) * 3 * (random.random(n) > 0.1)).round(3),
            "f": random.integers(3, size=n),
        }
    )


def with_edge_groups(frame):
    """Adds groups of one class, one row, one score, perfect order, and a NULL key."""
    edges = {
        "all negative": ([0, 0, 0], [0.2, 0.7, 0.7]),
        "all positive": ([1, 1], [0.0, 1.0]),
        "one row": ([1], [0.5]),
        "one score": ([1, 0, 0, 1], [0.3] * 4),
        "perfect": ([1, 1, 0, 0], [1.0, 0.9, 0.1, 1e-300]),
        None: ([1, 0, 1, 0], [0.6, 0.6, 0.0, 1.0]),
    }
    rows = [
        {"g": g, "y": y, "p": p, "q": 1 - p, "k": 2, "w": 0.1 * (i + 1), "f": i % 3}
        for g, columns in edges.items()
        for i, (y, p) in enumerate(zip(*columns))
    ]
    return pl.concat([frame, pl.DataFrame(rows, schema=frame.schema)])


def parts(frame, result, key="g"):
    """Each group's usable rows, beside its rows of the result."""
    assert set(result[key]) == set(frame[key])
    for (value,), rows in frame.group_by(key, maintain_order=True):
        yield usable(rows), result.filter(pl.col(key).eq_missing(value))


def close(got, want, tolerance=1e-9):
    if isinstance(want, list | tuple | np.ndarray | pl.Series):
        return len(got) == len(want) and all(close(a, b, tolerance) for a, b in zip(got, want))
    if got is None or want is None:
        return got is want
    if isinstance(want, str):
        return got == want
    return math.isclose(got, want, rel_tol=tolerance, abs_tol=tolerance)
