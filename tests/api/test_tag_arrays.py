"""Tags as a notebook holds them: matrices, frames, dicts and lists."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracles import close
from scipy import sparse
from sklearn import metrics as sk

import sqleval

TAGS = ["spam", "hate", "nsfw"]
random = np.random.default_rng(0)
Y = (random.random((60, 3)) < 0.4).astype(int)
P = (0.3 * Y + 0.7 * random.random((60, 3))).round(1)
F1 = sk.f1_score(Y, P >= 0.5, average=None)


def frame(matrix, prefix=""):
    return pd.DataFrame(matrix, columns=[prefix + tag for tag in TAGS])


def lists(matrix):
    return [[TAGS[i] for i in np.flatnonzero(row)] for row in matrix]


FORMS = {
    "matrices": {"label": Y, "score": P, "classes": TAGS},
    "sparse": {"label": sparse.csr_matrix(Y), "prediction": P >= 0.5, "classes": TAGS},
    "rows": {"label": Y.tolist(), "score": P.tolist(), "classes": TAGS},
    "unnamed frames": {"label": pd.DataFrame(Y), "score": pd.DataFrame(P), "classes": TAGS},
    "a frame and a matrix": {"label": frame(Y), "score": P},
    "frames in two orders": {"label": frame(Y), "score": frame(P)[TAGS[::-1]]},
    "frames with a prefix": {"label": frame(Y), "score": pl.from_pandas(frame(P, "p_"))},
    "dicts": {"label": dict(frame(Y)), "prediction": dict(frame(P >= 0.5)[TAGS[::-1]])},
    "lists": {"label": lists(Y), "score": frame(P)},
    "sets": {"label": list(map(set, lists(Y))), "prediction": pd.Series(lists(P >= 0.5))},
}


@pytest.mark.parametrize("verb", ["evaluate_multilabel", "evaluate"])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_each_tags_figure(verb, form):
    own = {"average": None} if verb == "evaluate_multilabel" else {}
    found = dict(getattr(sqleval, verb)(**FORMS[form], **own)["class", "f1"].rows())
    assert close([found[tag] for tag in TAGS], F1)


def test_a_list_of_matrices_or_frames_is_several_models():
    for models in ([P, P**2], [frame(P)[TAGS[::-1]], frame(P**2)]):
        result = sqleval.compare(label=frame(Y), score=models, metrics="f1")
        assert close(result.filter(metric="f1")["baseline_value"], F1)


@pytest.mark.parametrize(
    ("labels", "scores"),
    [
        (["y_spam", "y_hate", "y_nsfw"], ["p_nsfw", "p_hate", "p_spam"]),
        (["y0", "y1", "y2"], ["p1", "p0", "p2"]),
        (["spam", "hate", "self_harm"], ["hate", "spam", "self-harm"]),
        (["spamLabel", "hateLabel", "nsfwLabel"], ["hateScore", "spamScore", "nsfwScore"]),
    ],
)
def test_columns_whose_names_hint_at_another_order_are_refused(labels, scores):
    label, score = pd.DataFrame(Y, columns=labels), pd.DataFrame(P, columns=scores)
    with pytest.raises(sqleval.Error, match="another order"):
        sqleval.evaluate_multilabel(label=label, score=score)


def test_a_series_of_thresholds_goes_by_its_index():
    given = {"label": frame(Y), "score": P, "average": None, "metrics": "tp"}
    want = sqleval.evaluate_multilabel(**given, threshold=[0.2, 0.5, 0.8])
    for each in (pd.Series([0.8, 0.5, 0.2], TAGS[::-1]), pd.Series([0.2, 0.5, 0.8])):
        assert sqleval.evaluate_multilabel(**given, threshold=each).equals(want)


def test_an_expression_takes_no_threshold_for_each_tag():
    with pytest.raises(sqleval.Error, match="needs tags"):
        pl.DataFrame({"y": [1], "p": [0.3]}).select(sqleval.polars.tp("y", "p", threshold={1: 0.2}))


def test_a_forests_matrix_for_each_tag_is_not_several_models():
    with pytest.raises(sqleval.Error, match="column_stack"):
        sqleval.evaluate_multilabel(label=Y[:, :2], score=[np.c_[1 - p, p] for p in P.T[:2]])


def test_a_binary_verb_says_that_it_took_one_hot_labels_for_tags():
    with pytest.warns(sqleval.Notice, match="exactly one label"):
        sqleval.check(label=np.eye(3)[P.argmax(1)], score=P, require="accuracy > 0.5")


def test_a_float_is_no_figure_for_each_tag():
    with pytest.raises(sqleval.Error, match="average=None"):
        sqleval.arrays.f1(Y, P, average=None)


def test_one_tags_mistakes_and_the_range_of_margins():
    posts = pl.from_pandas(frame(P)).with_columns(tags=pl.Series(lists(Y)))
    given = {"label": "tags", "score": dict(zip(TAGS, TAGS)), "positive": "hate", "n": 60}
    assert sqleval.mistakes(posts, **given).height == ((P >= 0.5) != Y)[:, 1].sum()
    with pytest.warns(sqleval.Notice, match="from -4 to 5"):
        sqleval.evaluate_multilabel(label=[[1, 0], [0, 1]], score=np.array([[5, -4], [-1, 2]]))


def test_cases_that_each_have_one_tag_are_still_lists():
    result = sqleval.evaluate_multilabel(label=[["a"], None, ["b"]], prediction=[["a"]] * 3)
    assert result.select("n_missing", "exact_match").row(0) == (1, 0.5)


def test_lists_of_two_numbers_are_tags_unless_they_are_0s_and_1s():
    result = sqleval.evaluate_multilabel(label=[[0, 3], [1, 3]], prediction=[[0, 3], [0, 3]])
    assert result.select("classes", "hamming_loss").row(0) == (3, 2 / 6)


def test_one_hot_labels_equal_the_classes():
    classes, shares = random.integers(3, size=60), random.dirichlet([1, 1, 1], 60)
    want = sqleval.evaluate_multiclass(label=classes, score=shares)
    one_hot = np.eye(3)[classes]
    assert sqleval.evaluate_multiclass(label=one_hot, score=shares).equals(want)
    for guesses in (shares.argmax(1), np.eye(3)[shares.argmax(1)]):
        found = sqleval.evaluate_multiclass(label=one_hot, prediction=guesses)
        assert close(found["f1"], want["f1"])
    both = sqleval.evaluate_multiclass(label=classes, score=[shares, shares[::-1]])
    assert both.drop("model").head(1).equals(want)
    assert both["model"].to_list() == ["score_1", "score_2"]


def test_two_columns_that_do_not_sum_to_1_are_probably_two_models():
    with pytest.warns(sqleval.Notice, match="probably two models"):
        sqleval.evaluate(label=Y[:, 0], score=P[:, :2], metrics="tp")


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum(["low", "high"])])
def test_grades_as_a_score_are_named(dtype, engine):
    grades = pl.Series(["low", "high"], dtype=dtype)
    with pytest.raises(sqleval.Error, match="holds 'high' and 'low', and needs numbers"):
        sqleval.evaluate(label=[0, 1], score=grades, engine=engine)


def test_an_enum_of_grades_is_named_by_an_expression():
    frame = pl.DataFrame({"y": [0, 1], "grade": ["low", "high"], "mark": ["1", "2"]})
    frame = frame.cast({"grade": pl.Enum(["low", "high"]), "mark": pl.Enum(["1", "2", "none"])})
    with pytest.raises(sqleval.Error, match="holds 'high' and 'low', and needs numbers"):
        frame.select(sqleval.polars.roc_auc("y", "grade"))
    assert frame.select(sqleval.polars.roc_auc("y", "mark")).item() == 1


@pytest.mark.parametrize("average", ["macro", "micro"])
def test_many_cases_with_ties_groups_and_weights_equal_scikit_learn(average):
    """With this many rows, Polars repeats the cases for each tag by another plan."""
    random, n = np.random.default_rng(0), 120_000
    y = random.binomial(1, [0.4, 0.1, 0.02, 0.2], (n, 4))
    p = (0.3 * y + 0.7 * random.random(y.shape)).round(3)
    group, weight = random.integers(2, size=n), random.random(n)
    found = sqleval.evaluate_multilabel(label=y, score=p, by=group, weight=weight, average=average)
    for i, row in enumerate(found.to_dicts()):
        own = group == i
        for name in ("roc_auc", "average_precision"):
            theirs = getattr(sk, f"{name}_score")
            expected = theirs(y[own], p[own], sample_weight=weight[own], average=average)
            assert row[name] == pytest.approx(expected, abs=1e-9)
    assert found.height == 2
