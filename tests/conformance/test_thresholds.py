"""Sweeps, curves, chosen thresholds, gains and calibration against brute force, on every engine."""

import math
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from brute_force import best, flagged_positives, table
from oracles import by_counts, close, metric, parts, sample, usable, with_edge_groups
from sklearn import metrics as sk

pytestmark = pytest.mark.one_arrival

YP = {"label": "y", "score": "p"}
COUNTS = ["tp", "fp", "fn", "tn"]
weighting = pytest.mark.parametrize("weight", [None, "w"])


@pytest.mark.parametrize(
    ("thresholds", "direction", "weight"),
    [
        (11, "higher", None),
        (101, "lower", "w"),
        ([0.7, -1, 0.25, 0.3, math.inf], "higher", "w"),
        ([0.3, 0.1], "lower", None),
        ("all", "higher", "w"),
        ("all", "lower", None),
    ],
)
def test_sweep(run, thresholds, direction, weight):
    frame = with_edge_groups(sample(120))
    result = run(
        "sweep",
        frame,
        **YP,
        by="g",
        thresholds=thresholds,
        direction=direction,
        weight=weight,
        metrics=["npv", "mcc"],
    )
    assert result.columns == ["g", "threshold", *COUNTS, "npv", "mcc"]
    for rows, got in parts(frame, result):
        if isinstance(thresholds, int):
            expected = [i / (thresholds - 1) for i in range(thresholds)]
        else:
            expected = sorted(
                set(rows.filter(pl.col("w") > 0 if weight else True)["p"])
                if thresholds == "all"
                else thresholds
            )
        assert got["threshold"].to_list() == expected
        for row in got.rows():
            cells = table(rows, row[1], weight, direction)
            assert close(row[2:], [*cells, by_counts("npv", *cells), by_counts("mcc", *cells)])


def test_sweep_of_nothing_has_every_threshold(run):
    assert run("sweep", sample().clear(), **YP, thresholds=2, metrics="f1").rows() == [
        (0, 0, 0, 0, 0, None),
        (1, 0, 0, 0, 0, None),
    ]


@weighting
def test_curves_equal_scikit_learn(run, weight):
    frame = sample(seed=1)
    kept = usable(frame).filter(pl.col("w") > 0 if weight else True)
    given = kept["y"], kept["p"]
    weights = kept["w"] if weight else None
    roc = run("roc_curve", frame, **YP, weight=weight)
    assert roc.columns == ["threshold", "fpr", "tpr"]
    fpr, tpr, thresholds = sk.roc_curve(*given, sample_weight=weights, drop_intermediate=False)
    assert close(roc.get_columns(), [thresholds, fpr, tpr])
    precision, recall, thresholds = sk.precision_recall_curve(*given, sample_weight=weights)
    curve = run("pr_curve", frame, **YP, weight=weight).reverse()
    assert close(curve.get_columns(), [thresholds, recall[:-1], precision[:-1]])


def test_thinned_curves_are_points_of_the_whole(run):
    frame = sample(600, seed=1)
    whole = run("roc_curve", frame, **YP)
    thin = run("roc_curve", frame, **YP, max_points=20)
    assert 12 <= thin.height <= 20
    assert set(thin.rows()) <= set(whole.rows())
    assert (thin.row(0), thin.row(-1)) == (whole.row(0), whole.row(-1))
    assert run("roc_curve", frame, **YP, max_points=whole.height).equals(whole)
    assert run("pr_curve", frame, **YP, max_points=5).height <= 5


def test_confusion_has_every_cell_in_the_labels_own_terms(run):
    frame = pl.DataFrame({"y": ["Churn", "stay", "stay"], "p": [0.9, 0.2, 0.5], "g": [1, 2, 2]})
    result = run("confusion", frame, **YP, positive="churn", by="g")
    assert result.columns == ["g", "actual", "predicted", "n"]
    cells = [(a, b) for a in ("Churn", "stay") for b in ("Churn", "stay")]
    assert result.select("actual", "predicted").rows() == cells * 2
    assert result["n"].to_list() == [1, 0, 0, 0, 0, 0, 1, 1]
    zeros = pl.DataFrame({"y": [0, 0], "p": [0.9, 0.1]})
    assert run("confusion", zeros, **YP).rows() == [(0, 0, 1), (0, 1, 1), (1, 0, 0), (1, 1, 0)]


@pytest.mark.parametrize(
    ("arguments", "objective"),
    [
        ({"maximize": "youden"}, lambda c: by_counts("youden", *c)),
        ({"maximize": "mcc", "weight": "w", "direction": "lower"}, lambda c: by_counts("mcc", *c)),
        ({"minimize": "abs(fp - 2 * fn)", "count": "k"}, lambda c: -abs(c[1] - 2 * c[2])),
        ({"cost_fp": 0.1, "cost_fn": 0.3}, lambda c: -c[1] - 3 * c[2]),
        (
            {"maximize": "recall", "subject_to": ["precision >= 60%", "flagged <= 20"]},
            lambda c: (
                by_counts("recall", *c)
                if 0 < c[0] + c[1] <= 20 and c[0] / (c[0] + c[1]) >= Fraction(3, 5)
                else None
            ),
        ),
    ],
    ids=["youden", "mcc", "formula", "costs", "constraints"],
)
def test_best_threshold(run, arguments, objective):
    frame = with_edge_groups(sample(150))
    result = run("best_threshold", frame, **YP, by="g", **arguments)
    amount, direction = (
        arguments.get("weight") or arguments.get("count"),
        arguments.get("direction", "higher"),
    )
    for rows, got in parts(frame, result):
        want = best(rows, objective, amount, direction)
        assert got["threshold"].item() == want
        assert close(
            got.select(COUNTS).row(0),
            [None] * 4 if want is None else table(rows, want, amount, direction),
        )


def test_costs_from_a_column_and_held_out_folds(run):
    frame = sample(180, groups=2).with_columns(amount=pl.col("k") * 1.5)

    def cost(rows, threshold):
        priced = rows.with_columns(price=pl.when(y=1).then("amount").otherwise(1.0))
        return sum(table(priced, threshold, "price")[1:3])

    def cheapest(rows):
        return min([math.inf, *sorted(set(rows["p"]), reverse=True)], key=lambda t: cost(rows, t))

    columns = ["threshold", "cost", "cost_at_half", "cost_flag_all", "cost_flag_none", *COUNTS]
    for fold in (None, "f"):
        result = run("best_threshold", frame, **YP, by="g", cost_fp=1, cost_fn="amount", fold=fold)
        assert result.height == (6 if fold else 2)
        for row in result.to_dicts():
            train = test = usable(frame).filter(g=row["g"])
            if fold:
                train, test = train.filter(pl.col("f") != row["f"]), train.filter(f=row["f"])
            chosen = cheapest(train)
            want = [
                chosen,
                *(cost(test, t) for t in (chosen, 0.5, 0, math.inf)),
                *table(test, chosen),
            ]
            assert close([row[name] for name in columns], want)


@weighting
def test_gains_share_ties_pro_rata(run, weight):
    frame = with_edge_groups(sample(100))
    result = run("gains", frame, **YP, by="g", bands=7, weight=weight)
    for rows, got in parts(frame, result):
        tp, fp, _, _ = table(rows, 0, weight)
        cuts = [(tp + fp) * band / 7 for band in range(8)]
        found = [flagged_positives(rows, cut, weight) for cut in cuts]
        assert got["band"].to_list() == list(range(1, 8))
        assert close(got["flagged"], cuts[1:])
        assert close(got["positives"], [b - a for a, b in zip(found, found[1:])])
        assert close(got["rate"], [(b - a) / cuts[1] for a, b in zip(found, found[1:])])
        cells = [(hit, cut - hit, tp - hit, fp - cut + hit) for hit, cut in zip(found, cuts)][1:]
        for name in ("precision", "recall", "lift"):
            assert close(got[name], [by_counts(name, *c) for c in cells])
        assert close(got["ks"], [(j := by_counts("youden", *c)) and abs(j) for c in cells])


def test_gains_score_ranges_and_top(run):
    frame = pl.DataFrame({"y": [1, 1, 0, 1, 0, 0, 0, 0], "p": [8.0, 7, 6, 5, 5, 3, 2, 1]})
    assert run("gains", frame, **YP, bands=4).select("low", "high").rows() == [
        (7, 8),
        (5, 6),
        (3, 5),
        (1, 2),
    ]
    assert run("gains", frame, **YP, bands=2, direction="lower").select("low", "high").rows() == [
        (1, 5),
        (5, 8),
    ]
    top = run("gains", frame, **YP, top=[4, 0.25, 100])
    assert close(
        top.select("flagged", "precision", "n").rows(), [(4, 2.5 / 4, 2), (2, 1, 2), (8, 3 / 8, 4)]
    )


@weighting
def test_calibration_bins_are_closed_on_the_left(run, weight):
    frame = with_edge_groups(sample(seed=1)).with_columns(one=1)
    result = run("calibration", frame, **YP, by="g", bins=20, weight=weight)
    assert result.columns == ["g", "bin", "low", "high", "n", "positives", "mean_score", "rate"]
    for rows, got in parts(frame, result):
        rows = rows.with_columns(
            bin=np.searchsorted(np.arange(1, 20) / 20, rows["p"], side="right"), w=weight or "one"
        )
        for i, row in enumerate(got.drop("g").rows()):
            w, y, p = rows.filter(bin=i).select("w", "y", "p")
            means = [(w * x).sum() / w.sum() if w.sum() else None for x in (p, y)]
            assert row[:3] == (i, i / 20, (i + 1) / 20)
            assert close(row[3:], [w.sum(), (w * y).sum(), *means])


def test_quantile_bins_never_split_a_tie(run):
    frame = pl.DataFrame(
        {"y": [0, 0, 1, 0, 1, 0, 1, 1], "p": [0.1, 0.2, 0.2, 0.2, 0.2, 0.6, 0.7, 0.9]}
    )
    result = run("calibration", frame, **YP, bins=4, strategy="quantile")
    assert result.select("low", "high", "n", "rate").rows() == [
        (0.1, 0.2, 5, 0.4),
        (None, None, 0, None),
        (0.6, 0.6, 1, 0),
        (0.7, 0.9, 2, 1),
    ]
    assert close(
        run("evaluate", frame, **YP, metrics="ece")["ece"].item(),
        metric("ece", frame["y"], frame["p"]),
    )
