"""rules, against brute force and against noise."""

from itertools import combinations

import numpy as np
import polars as pl
import pytest
from backends import ENGINES, on
from oracles import by_counts, close, counts
from scipy import stats

import sqleval
from sqleval.engines.significance import fisher


def study(n=40, seed=0):
    """c is a and b together, and d is sometimes missing."""
    random = np.random.default_rng(seed)
    a, b, e = random.integers(2, size=(3, n))
    y = np.where(random.random(n) < 0.85, a & b, random.integers(2, size=n))
    d = [None if x == "-" else str(x) for x in random.choice(list("uv-"), n)]
    return pl.DataFrame({"y": y, "a": a, "b": b, "c": a & b, "d": d, "e": e})


def brute_force(frame, across, depth, min_n):
    """Each rule's cases, by its two names."""
    rules, shorter = {}, set()
    for size in range(1, depth + 1):
        found = {}
        for names in combinations(across, size):
            for values, rows in frame.with_row_index().group_by(names):
                parts = ["(missing)" if value is None else str(value) for value in values]
                segment = None if values == (None,) else " & ".join(parts)
                found[" & ".join(names), segment] = frozenset(rows["index"])
        rules |= {rule: cases for rule, cases in found.items() if cases not in shorter}
        shorter |= set(found.values())
    return {rule: cases for rule, cases in rules.items() if len(cases) >= min_n}


@on(*ENGINES, "polars-lazy")
def test_rules_are_those_of_brute_force(run):
    frame, across = study(), list("abcde")
    result = run("rules", frame, label="y", across=across, depth=3, n=1000, min_n=2)
    rules = brute_force(frame, across, 3, 2)
    assert set(result.select("across", "segment").rows()) == rules.keys()
    assert ("a & b", "1 & 1") not in rules
    assert result.row(0)[:2] == ("c", "1")
    assert result["balanced_accuracy"].round(10).is_sorted(descending=True)
    for row in result.iter_rows(named=True):
        flags = [i in rules[row["across"], row["segment"]] for i in range(frame.height)]
        tp, fp, fn, tn = map(int, counts(frame["y"] == 1, flags, [1] * frame.height))
        names = {"consistency": "precision", "coverage": "recall", "lift": "lift", "mcc": "mcc"}
        want = {name: by_counts(metric, tp, fp, fn, tn) for name, metric in names.items()}
        p_value = stats.fisher_exact([[tp, fp], [fn, tn]], "greater").pvalue
        want |= {"tp": tp, "fp": fp, "fn": fn, "tn": tn, "p_adjusted": min(p_value * len(rules), 1)}
        assert close([row[name] for name in want], list(want.values()))
        assert (row["sufficient"], row["necessary"]) == (fp == 0, fn == 0)


def test_each_group_has_its_own_best_rules(local):
    both = pl.concat([study(seed=g).with_columns(g=g, k=g + 1) for g in range(2)])
    options = {"label": "y", "across": list("abe"), "maximize": "f1", "n": 3}
    result = local("rules", both, **options, by="g", count="k").drop("p_adjusted")
    for g in range(2):
        alone = local("rules", pl.concat([study(seed=g)] * (g + 1)), **options)
        assert result.filter(g=g).drop("g").equals(alone.drop("p_adjusted"))


@pytest.mark.parametrize(
    "cells", [(0, 0, 3, 4), (1, 9, 9, 1), (4000, 36000, 9500, 90500), (5, 0, 0, 5)]
)
def test_fishers_test_is_scipys(cells):
    want = stats.fisher_exact(np.reshape(cells, (2, 2)), "greater").pvalue
    assert fisher(*cells) == pytest.approx(want, rel=1e-8)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_noise_seldom_gives_a_clear_rule(is_weighted):
    """The weighted sample takes every positive of one segment, and a fifth of the other cases."""
    random, alarms, trials = np.random.default_rng(0), 0, 100
    for _ in range(trials):
        frame = pl.DataFrame(random.integers(2, size=(600, 5)), list("yabcd"))
        weight = pl.when(is_weighted, pl.col("y") * pl.col("a") == 0).then(5).otherwise(1)
        frame = frame.with_columns(w=weight).filter(pl.col("w") * pl.lit(random.random(600)) < 1)
        result = sqleval.rules(frame, label="y", across=list("abcd"), weight="w", n=100)
        alarms += result["p_adjusted"].min() < 0.05
    assert alarms <= 0.07 * trials


def test_a_planted_rule_is_found_and_is_clear():
    random = np.random.default_rng(0)
    frame = pl.DataFrame({"amount": random.random(4000), "shop": random.integers(5, size=4000)})
    is_risky = (frame["amount"] > 0.76) & (frame["shop"] == 3)
    frame = frame.with_columns(y=random.random(4000) < 0.01 + 0.5 * is_risky.to_numpy())
    best = sqleval.rules(frame, label="y", across=["amount", "shop"], maximize="mcc").row(
        0, named=True
    )
    assert (best["across"], best["segment"][:6], best["segment"][-3:]) == (
        "amount & shop",
        ">= 0.7",
        "& 3",
    )
    assert best["p_adjusted"] < 1e-20


def test_too_many_rules_are_refused_before_they_are_counted():
    ids = [str(i) for i in range(500)]
    frame = pl.DataFrame({"y": [0, 1] * 250, "a": ids, "b": ids})
    with pytest.raises(sqleval.Error, match=r"Too many possible rules \(251,000\).*Lower depth"):
        sqleval.rules(frame, label="y", across=["a", "b"])


def test_a_rule_has_no_scores_and_two_classes():
    with pytest.raises(sqleval.Error, match="roc_auc needs scores"):
        sqleval.rules(study(), label="y", across="a", maximize="roc_auc")
    with pytest.raises(sqleval.Error, match="across holds the label"):
        sqleval.rules(study(), label="y", across=["a", "y"])
    with pytest.raises(sqleval.Error, match="which is positive"):
        sqleval.rules(study(), label="d", across="a")
