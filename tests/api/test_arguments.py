"""A bad call gets one clear message with the way out."""

import pytest
from oracles import sample, usable

import sqleval

FRAME = sample(30)

BAD = [
    ("evaluate", {"score": "pp"}, 'No column "pp" in the frame. Did you mean "p"'),
    ("evaluate", {"label": None}, "true outcome"),
    ("evaluate", {"score": []}, "column of scores"),
    ("evaluate", {"score": 3}, "column name"),
    ("evaluate", {"score": "g"}, "g[012]"),
    ("evaluate", {"prediction": "y"}, "not both"),
    ("evaluate", {"treshold": 0.3}, 'Did you mean "threshold"'),
    ("evaluate", {"threshold": float("nan")}, "threshold must be a number"),
    ("evaluate", {"metrics": ["roc_uac"]}, 'Did you mean "roc_auc"'),
    ("evaluate", {"metrics": []}, "empty"),
    ("evaluate", {"ci": 95}, "0.95"),
    ("evaluate", {"beta": 0}, "beta"),
    ("evaluate", {"max_fpr": 2}, "max_fpr"),
    ("evaluate", {"direction": "up"}, "'higher' and 'lower'"),
    ("evaluate", {"direction": "lower", "metrics": "f1"}, "Pass threshold"),
    ("evaluate", {"direction": "lower", "metrics": "brier"}, "probabilities"),
    ("evaluate", {"positive": "churn"}, "holds numbers"),
    ("evaluate", {"positive": 5}, "0 and 1"),
    ("evaluate", {"by": sqleval.raw("f as n")}, 'two columns called "n"'),
    ("evaluate", {"by": ["g", "g"]}, 'two columns called "g"'),
    ("evaluate", {"where": "f >"}, "f >"),
    ("evaluate", {"memory_limit": "lots"}, "1GB"),
    ("evaluate", {"score": None, "prediction": "y", "metrics": "roc_auc"}, "needs scores"),
    ("evaluate", {"score": None, "prediction": "y", "threshold": 0.3}, "already a class"),
    ("sweep", {"thresholds": 1}, "at least 2"),
    ("sweep", {"thresholds": 10**9}, "limit is 100,001"),
    ("sweep", {"thresholds": "some"}, '"all"'),
    ("sweep", {"metrics": "roc_auc"}, "does not depend on the threshold"),
    ("roc_curve", {"score": None, "prediction": "y"}, "Pass score"),
    ("best_threshold", {}, "Say what is best"),
    ("best_threshold", {"cost_fp": 1}, "both"),
    ("best_threshold", {"cost_fp": -1, "cost_fn": 1}, "from 0 to 1e100"),
    ("best_threshold", {"cost_fp": 1, "cost_fn": sqleval.raw("k - 1")}, "cost_fn .* holds -1"),
    ("best_threshold", {"maximize": "f1", "minimize": "fp"}, "not both"),
    ("best_threshold", {"maximize": "f2"}, 'No metric "f2"'),
    ("best_threshold", {"maximize": "f1", "subject_to": "recall => 1"}, "recall >= 0.6"),
    ("gains", {"bands": 0}, "at least 1"),
    ("gains", {"top": [2.5]}, "share"),
    ("gains", {"top": [1], "bands": 2}, "not both"),
    ("calibration", {"bins": 10**7}, "limit is 10,000"),
    ("calibration", {"strategy": "even"}, "quantile"),
    ("calibration", {"score": "k"}, "probabilities"),
    ("compare", {}, "two or more"),
    ("summarize", {}, "over="),
    ("check", {}, "require="),
    ("evaluate_multiclass", {}, "column for each class"),
]


@pytest.mark.parametrize(("verb", "arguments", "words"), BAD, ids=[case[2] for case in BAD])
def test_bad_calls(engine, verb, arguments, words):
    with pytest.raises(sqleval.Error, match=words):
        getattr(sqleval, verb)(FRAME, **{"label": "y", "score": "p", "engine": engine} | arguments)


@pytest.mark.parametrize(
    "formula",
    [
        "(select 1)",
        "read_text('notes.txt')",
        "tp; drop table t",
        "sum(tp)",
        "t.tp",
        "'1'",
        "tpp",
        "tp +",
        "",
        "1e999",
        "(" * 500 + "tp" + ")" * 500,
        "-" * 900 + " tp",
        "- " * 900 + "tp",
        "tp + " * 1000 + "tp",
        "sqrt(" * 15 + "tp" + ")" * 15,
    ],
    ids=lambda formula: formula[:20],
)
def test_a_formula_is_only_arithmetic_of_bounded_size(formula):
    with pytest.raises(sqleval.Error):
        sqleval.metric("mine", formula)


def test_a_formula_is_accepted_wherever_a_name_is(engine):
    mine = sqleval.metric("it's mine", "5 * fn + fp")
    shared = {"label": "y", "score": "p", "engine": engine}
    row = sqleval.evaluate(FRAME, **shared, metrics=["fn", "fp", mine]).row(0)
    assert row[-1] == 5 * row[-3] + row[-2]
    require = f"{mine} <= {row[-1]}"
    assert sqleval.check(FRAME, **shared, metrics=mine, require=require)["status"].item() == "pass"
    with pytest.raises(sqleval.Error, match="No metric"):  # Its name holds only where it is passed.
        sqleval.evaluate(FRAME, **shared, metrics=mine.name)
    by_formula = sqleval.best_threshold(FRAME, **shared, minimize=mine)
    by_cost = sqleval.best_threshold(FRAME, **shared, cost_fp=1, cost_fn=5)
    assert by_formula.select("threshold", mine.name).row(0) == by_cost.select(
        "threshold", "cost"
    ).row(0)
    with pytest.raises(sqleval.Error, match="built-in"):
        sqleval.metric("f1", "tp")


def test_too_many_classes_are_refused_before_the_grid_is_built(engine):
    ids = sample(50_000).with_row_index()
    with pytest.raises(sqleval.Error, match="Too many classes"):
        sqleval.confusion(ids, label="index", prediction="k", engine=engine)
    with pytest.raises(sqleval.Error, match="Too many folds"):
        sqleval.best_threshold(
            ids, label="y", score="p", maximize="f1", fold="index", engine=engine
        )


def test_assert_check_lists_what_failed():
    sqleval.assert_check(usable(FRAME), label="y", score="p", require="roc_auc > 0.5")
    with pytest.raises(AssertionError, match=r"3 of 3 checks failed:\n  n > 99 \[g=g0\]: \d+ on"):
        sqleval.assert_check(usable(FRAME), label="y", score="p", by="g", require="n > 99")


def test_the_catalog_declares_every_metric():
    table = sqleval.metrics()
    assert table["name"].is_unique().all()
    assert set(table["better"]) == {"higher", "lower", "neither"}
    assert (table["low"] < table["high"]).all()
    assert table["description"].str.ends_with(".").all()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"metrics": "accuracy_ratio"}, 'Did you mean "gini"'),
        ({"metrics": "tnr"}, 'Did you mean "specificity"'),
        ({"metrics": "mse"}, "Choose from"),
        ({"metrics": "precision_at_k"}, "Choose from"),
        ({"metrics": "top_k_accuracy"}, "evaluate_multiclass"),
        ({"sample_weight": [1, 1]}, 'Did you mean "weight"'),
        ({"pos_label": 1}, 'Did you mean "positive"'),
        ({"label": None, "score": None, "y_true": [0, 1]}, 'Did you mean "label"'),
    ],
)
def test_a_suggestion_is_never_another_statistic(arguments, words):
    with pytest.raises(sqleval.Error, match=words):
        sqleval.evaluate(**{"label": [0, 1], "score": [0.2, 0.7], **arguments})


def test_an_argument_of_another_verb_gets_no_false_suggestion():
    with pytest.raises(sqleval.Error, match="Choose from"):
        sqleval.gains(FRAME, label="y", score="p", cost_fn=5)


def test_predicted_classes_are_not_sent_to_best_threshold():
    with pytest.warns(sqleval.Notice, match=r"recall and mcc\.$"):
        sqleval.evaluate(label=[0, 0, 0, 1], prediction=[0, 0, 0, 0])
