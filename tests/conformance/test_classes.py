"""More than two classes against scikit-learn, on every engine."""

import numpy as np
import polars as pl
import pytest
from backends import refused
from oracles import close
from sklearn import metrics as sk

pytestmark = pytest.mark.one_arrival

CLASSES = ["Cat", "Dog", "Eel", "Fox"]
SCORES = {name: f"p{i}" for i, name in enumerate(CLASSES)}


def animals(n=200):
    random = np.random.default_rng(3)
    truth = random.choice(4, n, p=[0.4, 0.3, 0.2, 0.1])
    votes = np.array([random.multinomial(16, 0.2 + 0.2 * (np.arange(4) == t)) for t in truth]) / 16
    names = np.array(CLASSES)
    columns = dict(zip(SCORES.values(), votes.T))
    return pl.DataFrame(
        {
            "y": names[truth],
            "c": names[votes.argmax(axis=1)],
            "w": random.random(n) + 0.1,
            **columns,
        }
    )


@pytest.mark.parametrize("average", ["macro", "weighted", "micro"])
@pytest.mark.parametrize("weight", [None, "w"])
def test_averages(run, average, weight):
    frame = animals()
    y, c, scores = (
        frame["y"].to_numpy(),
        frame["c"].to_numpy(),
        frame.select(*SCORES.values()).to_numpy(),
    )
    w = {"sample_weight": frame["w"].to_numpy() if weight else None}
    hot = np.equal.outer(y, CLASSES)
    want = {
        "accuracy": sk.accuracy_score(y, c, **w),
        "balanced_accuracy": sk.balanced_accuracy_score(y, c, **w),
        "precision": sk.precision_score(y, c, average=average, **w),
        "recall": sk.recall_score(y, c, average=average, **w),
        "f1": sk.f1_score(y, c, average=average, **w),
        "mcc": sk.matthews_corrcoef(y, c, **w),
        "kappa": sk.cohen_kappa_score(y, c, **w),
    }
    got = run(
        "evaluate_multiclass", frame, label="y", prediction="c", average=average, weight=weight
    )
    assert close(got.select(*want).row(0), list(want.values()))
    want |= {
        "roc_auc": sk.roc_auc_score(hot, scores, average=average, **w),
        "average_precision": sk.average_precision_score(hot, scores, average=average, **w),
        "log_loss": sk.log_loss(y, scores, **w),
        "brier": sk.brier_score_loss(y, scores, **w),
    }
    if not weight and average != "micro":
        want["roc_auc_ovo"] = sk.roc_auc_score(y, scores, multi_class="ovo", average=average)
    got = run(
        "evaluate_multiclass",
        frame,
        label="y",
        score=SCORES,
        average=average,
        weight=weight,
        metrics=list(want),
    )
    assert close(got.select("n", *want).row(0), [len(y), *want.values()])


def test_a_row_per_class(run):
    frame = animals().with_columns(g=pl.int_range(pl.len()) % 2, y=pl.col("y").str.to_lowercase())
    result = run(
        "evaluate_multiclass",
        frame,
        label="y",
        score=SCORES,
        by="g",
        average=None,
        metrics=["fp", "specificity", "roc_auc", "log_loss"],
    )
    assert result.select("g", "class").rows() == [(g, name) for g in (0, 1) for name in CLASSES]
    for g, name, n, _, fp, specificity, auc, loss, support in result.rows():
        rows = frame.filter(g=g)
        y, flags, p = rows["y"] == name.lower(), rows["c"] == name, rows[SCORES[name]]
        assert support == y.sum()
        want = [
            100,
            (flags & ~y).sum(),
            sk.recall_score(~y, ~flags),
            sk.roc_auc_score(y, p),
            sk.log_loss(y, p),
        ]
        assert close([n, fp, specificity, auc, loss], want)


def test_undefined_classes_are_left_out_and_counted(run):
    frame = pl.DataFrame({"y": [1, 1, 2, 3, None], "c": [1, 4, 2, 2, 1]})
    row = run(
        "evaluate_multiclass",
        frame,
        label="y",
        prediction="c",
        metrics=["precision", "f1", "recall"],
    ).row(0, named=True)
    assert close(
        list(row.values()), [4, 1, (1 + 0.5 + 0 + 0) / 4, (2 / 3 + 2 / 3) / 4, 1.5 / 3, 4, 0, 0, 1]
    )
    assert list(row)[-4:-1] == ["classes", "precision_undefined", "f1_undefined"]


def test_top_k_shares_ties(run):
    frame = pl.DataFrame(
        {"y": [0, 1, 2, 2], "a": [5.0, 5, 5, None], "b": [3.0, 1, 3, 1], "c": [1.0, 1, 1, 1]}
    )
    result = run(
        "evaluate_multiclass",
        frame,
        label="y",
        score={0: "a", 1: "b", 2: "c"},
        metrics="top_k_accuracy",
    )
    assert result.row(0)[:3] == (3, 1, 1.5 / 3)


def test_confusion_of_many_classes(run):
    frame = animals(40).with_columns(g=pl.int_range(pl.len()) % 2)
    for given in ({"prediction": "c"}, {"score": SCORES}):
        result = run("confusion", frame, label="y", by="g", **given)
        assert (
            result.select("actual", "predicted").rows()
            == [(a, b) for a in CLASSES for b in CLASSES] * 2
        )
        want = [
            sk.confusion_matrix(frame.filter(g=g)["y"], frame.filter(g=g)["c"], labels=CLASSES)
            for g in (0, 1)
        ]
        assert result["n"].to_list() == np.ravel(want).tolist()


def test_a_label_with_no_score_column_is_an_error(run):
    with refused("holds 'Fox', but"):
        run(
            "evaluate_multiclass",
            animals(),
            label="y",
            score={name: SCORES[name] for name in CLASSES[:3]},
        )


def test_a_row_that_is_left_out_adds_no_log_loss(run):
    frame = pl.DataFrame(
        {"y": ["a", "b", None, "a"], "pa": [0.5, 0.5, 0.5, None], "pb": [0.5, 0.5, 0.5, 0.5]}
    )
    scores = {"a": "pa", "b": "pb"}
    result = run("evaluate_multiclass", frame, label="y", score=scores, metrics="log_loss")
    assert close(result["log_loss"].item(), np.log(2))


@pytest.mark.parametrize(("weight", "ci"), [(None, None), ("w", 0.9)])
def test_top_label_ece_sets_the_highest_score_against_being_right(run, weight, ci):
    frame = animals()
    highest = frame.select(*SCORES.values()).to_numpy().max(axis=1)
    w = frame["w"].to_numpy() if weight else np.ones(frame.height)
    gaps = w * ((frame["y"] == frame["c"]).to_numpy() - highest)
    want = np.abs(np.bincount(np.minimum(highest * 10, 9).astype(int), gaps)).sum() / w.sum()
    left_out = frame.head(2).with_columns(y=pl.Series([None, "Cat"]), p1=pl.Series([0.9, None]))
    result = run(
        "evaluate_multiclass",
        pl.concat([frame, left_out]),
        label="y",
        score=SCORES,
        weight=weight,
        ci=ci,
        metrics=["top_label_ece", "log_loss"],
    )
    assert close(result["top_label_ece"].item(), want)
