"""sqleval.arrays and sqleval.scorer, against scikit-learn's functions and scorers."""

import math
import pickle
import subprocess
import sys

import numpy as np
import oracles
import polars as pl
import pytest
import sklearn
from sklearn import metrics as sk
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import sqleval
from sqleval import arrays

pytestmark = pytest.mark.filterwarnings("ignore::sqleval.Notice")

X, Y = make_classification(300, 6, n_informative=4, n_classes=3, flip_y=0.2, random_state=0)
W = np.random.default_rng(0).random(300) + 0.1
PETS, CHURN = np.array(["eel", "cat", "dog"])[Y], np.where(Y == 0, "churn", "stay")
BINARY = (Y == 0).astype(int)
OPTIONS = {"threshold": 0.4, "beta": oracles.BETA, "max_fpr": oracles.MAX_FPR}


def fitted(labels, model=LogisticRegression):
    return model().fit(X, labels)


def test_each_metric_is_a_float():
    scores = fitted(BINARY).predict_proba(X)[:, 1].round(2)
    for name in oracles.NAMES:
        got = getattr(arrays, name)(BINARY, scores, weight=W, **OPTIONS)
        assert type(got) is float
        assert oracles.close(got, oracles.metric(name, BINARY, scores, W, 0.4)), name


def test_undefined_is_nan():
    assert math.isnan(arrays.roc_auc([1, 1], [0.2, 0.7]))
    assert math.isnan(arrays.precision([0, 1], prediction=[0, 0]))


def test_predicted_classes_may_come_second():
    assert arrays.recall([0, 0, 1, 1], [0, 0, 1, 1], positive=0) == 1
    assert arrays.accuracy(["a", "b", "c", "c"], ["a", "b", "c", "a"]) == 0.75
    guesses = fitted(PETS).predict(X)
    want = sk.f1_score(PETS, guesses, average="macro")
    assert oracles.close(arrays.f1(PETS, guesses, average="macro"), want)


def test_classes_may_be_floats_and_a_trees_scores_stay_scores():
    guesses, of_three = fitted(BINARY).predict(X), fitted(Y).predict(X)
    assert oracles.close(arrays.accuracy(Y / 1, of_three / 1), sk.accuracy_score(Y, of_three))
    want = sk.f1_score(BINARY, guesses, pos_label=0)
    assert oracles.close(arrays.f1([*BINARY, math.nan], [*guesses, 0], positive=0), want)
    assert oracles.close(arrays.f1(BINARY, 1.0 - guesses, positive=0), want)
    assert oracles.close(arrays.f1(CHURN, 1.0 - guesses, positive="stay"), want)


def test_a_formula_that_survives_the_mean_over_classes_is_scored():
    model = fitted(Y)
    f2 = sqleval.scorer("mine = 5 * tp / (5 * tp + 4 * fn + fp)")(model, X, Y)
    assert oracles.close(f2, sk.fbeta_score(Y, model.predict(X), beta=2, average="macro"))
    (_, fp), (fn, _) = sk.confusion_matrix(Y == 2, model.predict(X) == 2)
    assert sqleval.scorer("cost = 5 * fn + fp", positive=2)(model, X, Y) == -(5 * fn + fp)


def test_an_option_of_another_metric_is_noticed():
    with pytest.warns(sqleval.Notice, match="partial_auc"):
        arrays.roc_auc([0, 1], [0.2, 0.7], max_fpr=0.2)


def test_many_classes_are_averaged():
    model = fitted(PETS)
    scores, guesses, classes = model.predict_proba(X), model.predict(X), model.classes_
    macro = sk.roc_auc_score(PETS, scores, multi_class="ovr")
    columns = dict(zip(classes, scores.T))
    for given in (scores, scores.tolist(), pl.DataFrame(columns)):
        assert oracles.close(arrays.roc_auc(PETS, given, classes=classes), macro)
    assert oracles.close(arrays.roc_auc(PETS, columns), macro)
    assert oracles.close(
        arrays.roc_auc(PETS, scores, classes=classes, positive="dog"),
        sk.roc_auc_score(PETS == "dog", columns["dog"]),
    )
    assert oracles.close(
        arrays.f1(PETS, prediction=guesses, average="weighted"),
        sk.f1_score(PETS, guesses, average="weighted"),
    )
    assert oracles.close(
        arrays.top_k_accuracy(PETS, scores, classes=classes, k=2),
        sk.top_k_accuracy_score(PETS, scores),
    )


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: arrays.f1(BINARY, W / 2, sample_weight=W), 'Did you mean "weight"'),
        (lambda: arrays.f1(y_true=BINARY), 'Did you mean "label"'),
        (lambda: arrays.roc_auc(BINARY, [W, -W]), "one model"),
        (lambda: arrays.f1(Y, prediction=Y), "average"),
        (lambda: arrays.f1(Y, np.eye(3)[Y], threshold=0.2), "highest score wins"),
        (lambda: sqleval.scorer("f1", pos_label="a"), 'Did you mean "positive"'),
        (lambda: arrays.f1(BINARY / 1, BINARY / 1, positive=0), "classes or scores"),
        (lambda: arrays.f1(CHURN, BINARY, positive="stay"), "classes or scores"),
        (lambda: arrays.roc_auc(W, BINARY), "labels first"),
        (lambda: arrays.f1(BINARY, W / 2, weight={0: 1, 1: 5}), "not one for each class"),
        (lambda: arrays.roc_auc(PETS, np.eye(3)[Y]), "in the order of their columns"),
        (lambda: sqleval.scorer("f1_samples"), 'Pass average="samples"'),
        (lambda: sqleval.scorer("f1", average="binary"), "Drop average"),
        (lambda: sqleval.scorer("cost = 5 * fn + fp")(fitted(Y), X, Y), "only count errors"),
        (lambda: sqleval.scorer("c = (fn + 5 * fp) / n")(fitted(Y), X, Y), "only count errors"),
        (lambda: sqleval.scorer("log_loss")(fitted(BINARY), X, Y), "no score for 2"),
        (lambda: sqleval.scorer("f1")(fitted(CHURN), X, CHURN), "'stay'. Name the positive"),
        (lambda: sqleval.scorer("flagged_rate"), "better="),
        (lambda: sqleval.scorer("cost = 10 * tp + 5 * fn + 2 * fp"), "better="),
        (lambda: sqleval.scorer(["f1", "mcc"]), "dict of scorers"),
        (lambda: sqleval.scorer("e = 1 - accuracy")(fitted(Y), X, Y), "all the classes at once"),
        (
            lambda: sqleval.scorer("f1", threshold=0.2)(fitted(BINARY, SVC), X, BINARY),
            "probability",
        ),
        (
            lambda: sqleval.scorer("roc_auc")(SVC(decision_function_shape="ovo").fit(X, Y), X, Y),
            "pairs",
        ),
        (lambda: sqleval.report(BINARY, W), "by name"),
        (lambda: sqleval.scorer("brier")(fitted(Y, LinearSVC), X, Y), "predict_proba"),
        (lambda: sqleval.scorer("f1")(LinearSVC(), X, Y), "fitted classifier"),
    ],
)
def test_mistakes_are_named(call, words):
    with pytest.raises(sqleval.Error, match=words):
        call()


def shallow_tree():
    """Its leaves tie, and some are even, where predict and a threshold of 0.5 disagree."""
    return DecisionTreeClassifier(min_samples_leaf=4, random_state=0)


THEIRS = [
    *(
        (labels, name, {}, theirs)
        for labels in (BINARY, CHURN, PETS)
        for name, theirs in [
            ("mcc", "matthews_corrcoef"),
            ("accuracy", "accuracy"),
            ("log_loss", "neg_log_loss"),
            ("roc_auc", "roc_auc_ovr" if labels is PETS else "roc_auc"),
        ]
    ),
    (BINARY, "average_precision", {}, "average_precision"),
    (BINARY * 2 - 1, "f1", {}, "f1"),
    (BINARY + 1, "recall", {}, "recall"),
    (CHURN, "f1", {"positive": "churn"}, sk.make_scorer(sk.f1_score, pos_label="churn")),
    (PETS, "f1", {}, "f1_macro"),
    (PETS, "f1", {"average": "weighted"}, "f1_weighted"),
    (PETS, "f1", {"positive": "dog"}, sk.make_scorer(sk.f1_score, labels=["dog"], average="macro")),
    (PETS, "roc_auc_ovo", {}, "roc_auc_ovo"),
]


@pytest.mark.parametrize(("labels", "name", "options", "theirs"), THEIRS)
def test_a_scorer_equals_scikit_learns(labels, name, options, theirs):
    ours = pickle.loads(pickle.dumps(sqleval.scorer(name, **options)))
    weight = {} if name == "roc_auc_ovo" else {"sample_weight": W}
    has_margins = name != "log_loss" and not (labels is PETS and name.startswith("roc_auc"))
    for kind in (LogisticRegression, shallow_tree, *[LinearSVC] * has_margins):
        model = fitted(labels, kind)
        want = sk.get_scorer(theirs)(model, X, labels, **weight)
        assert oracles.close(ours(model, X, labels, **weight), want), kind


@pytest.mark.parametrize(
    ("formula", "sign"), [("cost = 5 * fn + fp", -1), ("gain = -5 * fn - fp", 1)]
)
def test_a_search_lowers_a_cost_however_it_is_written(formula, sign):
    model = fitted(CHURN)
    flags, churned = model.predict_proba(X)[:, 0] >= 0.2, CHURN == "churn"
    cost = 5 * (churned & ~flags).sum() + (flags & ~churned).sum()
    scorer = sqleval.scorer(formula, threshold=0.2, positive="churn")
    assert scorer(model, X, CHURN) == -cost
    assert scorer.better == ("higher" if sign > 0 else "lower")


@pytest.mark.slow
@pytest.mark.parametrize(("labels", "is_routed"), [(CHURN, False), (PETS, True)])
def test_a_parallel_search_with_weights(labels, is_routed):
    with sklearn.config_context(enable_metadata_routing=is_routed):
        model, theirs = LogisticRegression(), sk.make_scorer(sk.matthews_corrcoef)
        if is_routed:
            model.set_fit_request(sample_weight=True)
            theirs.set_score_request(sample_weight=True)
        scoring = {"ours": sqleval.scorer("mcc"), "theirs": theirs}
        search = GridSearchCV(model, {"C": [0.01, 1]}, scoring=scoring, refit="ours", n_jobs=2)
        results = search.fit(X, labels, sample_weight=W).cv_results_
    np.testing.assert_allclose(results["mean_test_ours"], results["mean_test_theirs"], 1e-9)
    assert np.isfinite(results["mean_test_ours"]).all()


@pytest.mark.slow
def test_neither_needs_scikit_learn():
    code = "import sys, sqleval; sqleval.scorer('f1'); sqleval.arrays.f1([1], [0.9])"
    subprocess.run(
        [sys.executable, "-c", f"{code}; assert 'sklearn' not in sys.modules"], check=True
    )


TAGS = np.c_[Y == 0, X[:, 0] > 0, X[:, 1] + W > 1].astype(int)


@pytest.mark.parametrize(
    ("name", "options", "theirs"),
    [
        ("f1", {}, "f1_macro"),
        ("f1", {"average": "micro", "threshold": 0.500001}, "f1_micro"),
        ("accuracy", {}, "accuracy"),
        ("roc_auc", {}, "roc_auc"),
        ("hamming_loss", {}, sk.make_scorer(sk.hamming_loss, greater_is_better=False)),
    ],
)
def test_a_scorer_of_tags_equals_scikit_learns(name, options, theirs):
    for model in (OneVsRestClassifier(LogisticRegression()), shallow_tree()):
        model.fit(X, TAGS)
        want = sk.get_scorer(theirs)(model, X, TAGS, sample_weight=W)
        assert oracles.close(sqleval.scorer(name, **options)(model, X, TAGS, W), want), model


def test_floats_of_tags_take_what_scikit_learn_takes():
    flags = np.roll(TAGS, 1, axis=1) | TAGS & (W > 0.5)[:, None]
    assert oracles.close(arrays.f1(TAGS, flags), sk.f1_score(TAGS, flags, average="macro"))
    found = arrays.hamming_loss(TAGS.tolist(), flags.tolist())
    assert oracles.close(found, sk.hamming_loss(TAGS, flags))
    assert arrays.exact_match([{"a", "b"}, set(), {"a"}], [["b", "a"], [], ["b"]]) == 2 / 3
    assert arrays.recall([["a", "b"], ["b"]], prediction=[["a"], ["a"]], average="micro") == 1 / 3


def test_one_hot_labels_are_not_taken_for_tags_where_the_figure_would_differ():
    one_hot, shares = np.eye(3)[Y], fitted(Y).predict_proba(X)
    assert oracles.close(arrays.roc_auc(one_hot, shares), sk.roc_auc_score(one_hot, shares))
    assert oracles.close(arrays.top_k_accuracy(one_hot, shares), sk.top_k_accuracy_score(Y, shares))
    for function in (arrays.log_loss, arrays.f1):
        with pytest.raises(sqleval.Error, match="classes or tags"):
            function(one_hot, shares)


def test_one_of_many_predicted_classes_can_be_the_positive_one():
    guesses = np.roll(PETS, 1)
    want = sk.f1_score(PETS == "dog", guesses == "dog")
    assert oracles.close(arrays.f1(PETS, prediction=guesses, positive="dog"), want)
    with pytest.raises(sqleval.Error, match="'cat', 'dog' and 'eel'"):
        arrays.f1(PETS, prediction=guesses, positive="fox")


def test_a_scorer_can_decline_the_weights():
    with sklearn.config_context(enable_metadata_routing=True):
        model = LogisticRegression().set_fit_request(sample_weight=True)
        scoring = {
            "ours": sqleval.scorer("accuracy").set_score_request(sample_weight=False),
            "theirs": sk.make_scorer(sk.accuracy_score).set_score_request(sample_weight=False),
        }
        found = cross_validate(model, X, BINARY, scoring=scoring, params={"sample_weight": W})
    np.testing.assert_allclose(found["test_ours"], found["test_theirs"], 1e-9)
