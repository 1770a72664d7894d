"""Arrays in place of a source, matrices of class scores, and their intervals."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracles import close
from polars.testing import assert_frame_equal
from simulation import class_coverage, of_classes, of_tags
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

import sqleval

random = np.random.default_rng(0)
Y = random.integers(3, size=300)
P = random.dirichlet([2, 2, 2], 300) + 0.3 * np.eye(3)[Y]
P /= P.sum(axis=1, keepdims=True)
NAMES = np.array(["cat", "dog", "eel"])
y, p, g = Y == 1, P[:, 1], random.integers(2, size=300)
AUC = sk.roc_auc_score(y, p)


@pytest.mark.parametrize(
    "form",
    [np.array, list, tuple, pd.Series, pl.Series, lambda x: x[:, None], lambda x: x.astype(object)],
)
def test_any_array_is_a_column(form):
    assert close(sqleval.evaluate(label=form(y), score=form(p))["roc_auc"].item(), AUC)


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, list, pl.Series])
def test_of_predict_probas_two_columns_the_positives_is_the_score(form):
    both = form(np.c_[1 - p, p])
    assert close(sqleval.evaluate(label=y, score=both)["roc_auc"].item(), AUC)
    words = {"label": np.where(y, "ham", "spam"), "score": both}
    result = sqleval.evaluate(**words, classes=["spam", "ham"], positive="spam")
    assert close(result["roc_auc"].item(), AUC) and result["positives"].item() == (~y).sum()


@pytest.mark.slow
def test_every_column_can_be_an_array():
    frame = pl.DataFrame({"y": y, "a": p, "b": p**0.5, "g": g, "w": p + 1, "k": g + 1, "c": Y})
    named = {"label": "y", "by": "g", "weight": "w", "count": "k", "cluster": "c"}
    want = sqleval.evaluate(frame, **named, score=["a", "b"], ci=0.9)
    arrays = {role: frame[name].to_pandas() for role, name in named.items()}
    for models in ([frame["a"], frame["b"]], frame.select("a", "b"), frame.to_pandas()[["a", "b"]]):
        assert_frame_equal(sqleval.evaluate(**arrays, score=models, ci=0.9), want)
    assert sqleval.compare(label=y, score=[p, p**2])["model"][0] == "score_2"
    assert sqleval.evaluate(label=y, score=p, by=sqleval.bins(p, 0.5))["by"].to_list() == [
        "< 0.5",
        ">= 0.5",
    ]
    assert sqleval.plot.roc_curve(label=Y, score=P, by=g).to_dict()
    assert "0.5" in sqleval.report(label=y, score=p, by=g).html


def test_masked_and_missing_values_are_missing():
    result = sqleval.evaluate(
        label=["yes", np.nan, "no", "no"], score=np.ma.masked_equal([0.9, 0.5, 0.2, 7], 7)
    )
    assert result.select("n", "n_missing").row(0) == (2, 2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"label": y, "score": p[:9]}, "label has 300 values, but score has 9"),
        ({"label": y, "score": [p, p[:9]]}, "has 9"),
        ({"label": Y, "score": P[:9]}, "has 9"),
        ({"label": Y, "score": P, "classes": [0, 1]}, "has 3 numbers a row, but classes names 2"),
        ({"label": Y, "score": P[:, :2]}, "two classes"),
        ({"label": Y, "score": P, "classes": [0, 1, 1]}, "twice"),
        ({"label": NAMES[Y], "score": P}, "classes in classes"),
        ({"label": NAMES[g], "score": P[:, :2], "positive": "dog"}, "Pass classes"),
        ({"label": NAMES[g], "score": P[:, :2], "classes": NAMES[:2]}, "positive"),
        ({"label": y, "score": p, "classes": [0, 1]}, "column for each class"),
        ({"label": np.eye(3)[Y], "score": P[:, :2]}, "2 values for each case"),
        ({"label": [0, 1], "score": [[0.1, 0.9], [0.3, 0.7]]}, "models or rows"),
        ({"label": "y", "score": p}, "pass the source"),
        (
            {"source": pl.DataFrame({"y": y}), "label": "y", "score": np.zeros(5000)},
            "leave the source out",
        ),
        ({}, "Pass a source"),
    ],
)
def test_bad_arrays(arguments, words):
    with pytest.raises(sqleval.Error, match=words):
        sqleval.evaluate(**arguments)


def test_a_row_for_each_class_is_the_classification_report():
    result = sqleval.evaluate_multiclass(label=NAMES[Y], score=P, classes=NAMES, average=None)
    want = sk.precision_recall_fscore_support(Y, P.argmax(axis=1))
    assert close(result.select("precision", "recall", "f1", "support").to_numpy().T.tolist(), want)


def test_lists_in_text_files(tmp_path):
    want = sqleval.evaluate_multiclass(label=Y, score=P)
    lines = [json.dumps({"y": int(a), "p": b.tolist()}) for a, b in zip(Y, P)]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    pd.DataFrame({"y": Y, "p": list(P)}).to_csv(tmp_path / "a.csv")
    for name in ("a.jsonl", "a.csv"):
        for options in ({}, {"engine": "duckdb"}):
            assert_frame_equal(
                sqleval.evaluate_multiclass(tmp_path / name, label="y", score="p", **options), want
            )
    (tmp_path / "b.jsonl").write_text(lines[0] + '\n{"y": 1, "p": [0.1, "x", 0.2]}')
    with pytest.raises(sqleval.Error, match="row 2, which is no list of numbers"):
        sqleval.evaluate_multiclass(tmp_path / "b.jsonl", label="y", score="p")


@pytest.mark.parametrize("text", ["1,0.83\n0,0.2\n", "yes;0,83\nno;0,2\n", "1\t1\n0\t1\n"])
def test_a_file_with_no_header_is_told_so(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(sqleval.Error, match="no header"):
        sqleval.evaluate(tmp_path / "a.csv", label="y", score="p")


def test_accuracy_has_wilsons_interval():
    row = sqleval.evaluate_multiclass(label=Y, prediction=P.argmax(axis=1), ci=0.9).row(
        0, named=True
    )
    want = proportion_confint((P.argmax(axis=1) == Y).sum(), 300, 0.1, "wilson")
    assert close([row["accuracy_low"], row["accuracy_high"]], want, 1e-7)


@pytest.mark.parametrize("average", ["macro", "weighted", "micro"])
def test_an_averages_interval_is_as_wide_as_the_jackknife_says(average):
    names = ["precision", "f1", "mcc", "balanced_accuracy", "roc_auc", "average_precision", "brier"]
    rows = pl.DataFrame({"y": Y, "p": P, "c": np.arange(300) // 3})
    given = {"label": "y", "score": "p", "metrics": names, "average": average}
    without = rows.join(rows.select(gone="c").unique(), how="cross").filter(
        pl.col("c") != pl.col("gone")
    )
    others = sqleval.evaluate_multiclass(without, **given, by="gone")
    result = sqleval.evaluate_multiclass(rows, **given, ci=0.95, cluster="c", ci_method="classic")
    for name in names:
        error = (result[f"{name}_high"] - result[f"{name}_low"]).item() / 2 / 1.984
        assert error == pytest.approx(others[name].std(ddof=0) * 99**0.5, rel=0.05), name


@pytest.mark.parametrize("draw", [of_classes, of_tags])
def test_the_averages_intervals_hold_their_level(draw):
    assert class_coverage(100, [0.6, 0.3, 0.1], draw, trials=300).min() >= 0.9


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sqleval.evaluate(y, score=p), "by name"),
        (lambda: sqleval.evaluate(label=y, score={"lr": p, "rf": p}), "If these are models"),
        (lambda: sqleval.compare(label=y, score={"lr": p, "rf": p}), "If these are models"),
        (lambda: sqleval.compare(label=y, score=[p, p], classes=[0, 1]), "one model's class"),
        (
            lambda: sqleval.evaluate_multiclass(label=Y, score=[p, p], classes=[0, 1, 2]),
            "names 2 columns, but classes names 3",
        ),
        (lambda: sqleval.evaluate(pl.DataFrame({"y": y}), label="y", score=3), r"not int\.$"),
    ],
)
def test_a_message_fits_the_mistake(call, words):
    with pytest.raises(sqleval.Error, match=words):
        call()
