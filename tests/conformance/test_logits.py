"""logits=True takes the sigmoid or the softmax, and class scores must fit the labels."""

import numpy as np
import polars as pl
import pytest
from backends import on, refused
from oracles import close
from scipy.special import expit, softmax
from sklearn import metrics as sk

import sqleval

PETS = ["cat", "dog", "eel"]
random = np.random.default_rng(5)
PLACE = random.integers(3, size=40)
# Each row has a level of its own, which the softmax removes. Rows come twice, to give ties.
LOGITS = random.normal(size=(40, 3)) + 1.5 * np.eye(3)[PLACE] + random.normal(size=(40, 1)) * 900
LOGITS[0], LOGITS[1] = [-np.inf, 0.5, 0.25], [-2000, 3000, 1000]
PLACE, LOGITS = np.r_[PLACE, PLACE[::-1] % 2], np.r_[LOGITS, LOGITS]
FRAME = pl.DataFrame(
    {"y": np.array(PETS)[PLACE], "w": random.integers(1, 4, 80) / 2, **dict(zip(PETS, LOGITS.T))}
).with_columns(is_dog=pl.col("y") == "dog")
EACH = {pet: pet for pet in PETS}
everywhere = on(
    *("polars", "polars-lazy", "duckdb", "csv", "where", "to_sql"),
    *("sqlite", "postgres", "clickhouse", "spark", "trino"),
)


@everywhere
def test_one_score_goes_through_the_sigmoid(run):
    logit = np.r_[random.normal(size=74).round(1), -np.inf, np.inf, -800, 800, 0, 0]
    frame = FRAME.with_columns(z=logit)
    y, p, w = frame["is_dog"], expit(logit), frame["w"]
    names = ["roc_auc", "brier", "recall"]
    got = run("evaluate", frame, label="is_dog", score="z", weight="w", logits=True, metrics=names)
    want = [
        sk.roc_auc_score(y, p, sample_weight=w),
        sk.brier_score_loss(y, p, sample_weight=w),
        sk.recall_score(y, logit >= 0, sample_weight=w),
    ]
    assert close(got.select(names).row(0), want)


@on("polars", "duckdb", "to_sql", "postgres")
def test_a_float32_logit_does_not_narrow_the_threshold(run):
    frame = pl.DataFrame({"y": [1, 1, 0], "z": pl.Series([0.0, 1.0, None], dtype=pl.Float32)})
    given = {"label": "y", "score": "z", "logits": True, "metrics": "tp"}
    assert run("evaluate", frame, **given, threshold=0.5 + 1e-12)["tp"].item() == 1


@everywhere
def test_class_scores_go_through_the_softmax(run):
    p = softmax(LOGITS, axis=1)
    names = ["roc_auc", "brier", "accuracy", "top_k_accuracy"]
    got = run("evaluate_multiclass", FRAME, label="y", score=EACH, logits=True, metrics=names)
    want = [
        sk.roc_auc_score(PLACE, p, multi_class="ovr"),
        sk.brier_score_loss(PLACE, p),
        sk.accuracy_score(PLACE, LOGITS.argmax(axis=1)),
        np.mean(LOGITS.argmin(axis=1) != PLACE),
    ]
    assert close(got.select(names).row(0), want)


@everywhere
@pytest.mark.parametrize("logits", [True, False])
def test_each_class_against_the_rest(run, logits):
    scores = softmax(LOGITS, axis=1) if logits else LOGITS.clip(-1e9)
    got = run("evaluate", FRAME, label="y", score=EACH, logits=logits, metrics="roc_auc")
    assert close(got["roc_auc"], [sk.roc_auc_score(i == PLACE, scores[:, i]) for i in range(3)])


@on("polars", "duckdb", "to_sql", "postgres")
def test_two_logits_are_compared_with_one(run):
    frame = FRAME.with_columns(z=pl.col("eel") / 900)
    models = [{False: "cat", True: "dog"}, "z"]
    given = {"label": "is_dog", "logits": True, "metrics": "brier"}
    want = [
        sk.brier_score_loss(PLACE == 1, p)
        for p in (softmax(LOGITS[:, :2], axis=1)[:, 1], expit(frame["z"].to_numpy()))
    ]
    assert close(run("evaluate", frame, score=models, **given)["brier"], want)
    compared = run("compare", frame, score=models, **given)
    assert close(compared.select("baseline_value", "model_value").row(0), want)


@on("polars", "duckdb", "to_sql", "sqlite", "postgres", "clickhouse")
def test_a_row_with_no_softmax_is_missing(run):
    first = [None, np.nan, -np.inf, np.inf, 1.0]
    frame = pl.DataFrame({"y": [0, 1, 0, 0, 1], "a": first, "b": [1.0, 1.0, -np.inf, 0.0, 1.0]})
    for verb in ("evaluate", "evaluate_multiclass"):
        got = run(verb, frame, label="y", score={0: "a", 1: "b"}, logits=True, metrics="brier")
        assert close(got.select("n", "n_missing", "brier").row(0), [2, 3, 0.125])


@on("polars", "polars-lazy", "duckdb", "to_sql", "sqlite", "postgres")
def test_a_negative_class_score_needs_logits(run):
    frame = FRAME.with_columns(pl.col("dog", "eel").abs())  # only cat is ever negative
    calls = [
        ("evaluate_multiclass", {"label": "y", "score": EACH}),
        ("roc_curve", {"label": "y", "score": EACH, "positive": "dog"}),
        ("evaluate", {"label": "is_dog", "score": {False: "cat", True: "dog"}}),
    ]
    for verb, given in calls:
        with refused("logits=True.*logits=False"):
            run(verb, frame, **given)


@on("polars", "duckdb", "to_sql")
def test_the_highest_score_needs_no_logits(run):
    guesses = LOGITS.argmax(axis=1)
    got = run("evaluate_multiclass", FRAME, label="y", score=EACH, metrics=["accuracy", "mcc"])
    want = [sk.accuracy_score(PLACE, guesses), sk.matthews_corrcoef(PLACE, guesses)]
    assert close(got.select("accuracy", "mcc").row(0), want)
    cells = run("confusion", FRAME, label="y", score=EACH)
    assert cells["n"].to_list() == sk.confusion_matrix(PLACE, guesses).ravel().tolist()


@pytest.mark.slow
@on("polars", "duckdb", "to_sql", "postgres")
@pytest.mark.parametrize(
    ("labels", "classes", "positive"),
    [([1, 2], [0, 1], 1), (["cat", "dog"], ["eel", "dog"], "dog"), ([-1, 1], [0, 1], None)],
)
def test_two_class_scores_must_fit_the_labels(run, labels, classes, positive):
    frame = pl.DataFrame({"y": labels * 2, "a": [0.9, 0.2, 0.6, 0.6], "b": [0.1, 0.8, 0.4, 0.4]})
    with refused("classes in classes"):
        run("evaluate", frame, label="y", score=["a", "b"], classes=classes, positive=positive)


@on("polars", "duckdb", "postgres")
@pytest.mark.parametrize("change", [lambda p: p * 1e200, lambda p: p * 1e-200, lambda p: p**90])
def test_the_interval_of_an_average_auc_depends_only_on_ranks(run, change):
    def bounds(scores):
        frame = FRAME.with_columns(**dict(zip(PETS, scores.T)))
        got = run("evaluate_multiclass", frame, label="y", score=EACH, metrics="roc_auc", ci=0.9)
        return got.select("roc_auc_low", "roc_auc_high").row(0)

    scores = (softmax(LOGITS, axis=1).round(2) + 0.01) / 2
    assert close(bounds(change(scores)), bounds(scores))


def test_logits_do_not_apply_to_a_prediction():
    with pytest.raises(sqleval.Error, match="logits applies to a score"):
        sqleval.evaluate(FRAME, label="is_dog", prediction="is_dog", logits=True)
