"""Differences between models, in compare and check, against their definitions on each engine."""

import numpy as np
import polars as pl
import pytest
from backends import fails_on, not_on_spark, on, refused
from influences import clustered_test
from oracles import close, metric, sample, usable
from sklearn import metrics as sk

import sqleval

pytestmark = pytest.mark.one_arrival

PAIR = {"label": "y", "score": ["p", "q"]}
CLASSIC = {"ci": 0.9, "ci_method": "classic", "cluster": "c", "weight": "w"}
TEST = ["difference", "difference_low", "difference_high", "statistic"]
NEAR = 1e-6  # as near as Student's t is found
PETS = ["cat", "dog", "eel"]
OLD, NEW = ({pet: f"{model}_{pet}" for pet in PETS} for model in ("old", "new"))


def customers(n=150):
    frame = sample(n, seed=1).with_columns(c=pl.int_range(pl.len()) % 8, w=pl.col("w") + 0.5)
    return frame.with_columns(price=1 + pl.col("k") * 3.5)


def pets(n=90):
    """Two models' tied scores for three classes, and the classes that they predict."""
    random = np.random.default_rng(1)
    truth = random.choice(3, n, p=[0.5, 0.3, 0.2])
    columns = {"pet": np.array(PETS)[truth], "w": random.random(n) + 0.5, "c": np.arange(n) % 6}
    for model, skill in (("old", 0.1), ("new", 0.25)):
        chances = (1 - skill) / 3 + skill * np.eye(3)[truth]
        votes = (random.multinomial(13, chances) + 1) / 16
        columns |= {f"{model}_{pet}": votes[:, i] for i, pet in enumerate(PETS)}
        columns[model] = np.array(PETS)[votes.argmax(axis=1)]
    return pl.DataFrame(columns).with_columns(f=pl.int_range(pl.len()) % 2)


def of_pets(name, rows, model, average="macro", weights=None):
    y, guess, w = rows["pet"].to_numpy(), rows[model].to_numpy(), {"sample_weight": weights}
    hot, scores = np.equal.outer(y, PETS), rows.select(f"^{model}_.*$").to_numpy()
    return {
        "accuracy": lambda: sk.accuracy_score(y, guess, **w),
        "mcc": lambda: sk.matthews_corrcoef(y, guess, **w),
        "f1": lambda: sk.f1_score(y, guess, average=average, **w),
        "roc_auc": lambda: sk.roc_auc_score(hot, scores, average=average, **w),
        "average_precision": lambda: sk.average_precision_score(hot, scores, average=average, **w),
        "log_loss": lambda: sk.log_loss(y, scores, **w),
    }[name]()


@fails_on("trino", reason="It overflows the default stack, as docs/warehouses.md says.")
def test_average_precision_formulas_and_cost_have_paired_tests(run):
    frame, metrics = customers(), ["average_precision", "blend = roc_auc * recall - brier"]
    costs = {"cost_fp": 2, "cost_fn": "price"}
    result = run("compare", frame, **PAIR, **CLASSIC, **costs, metrics=metrics)
    rows = usable(frame)
    y = rows["y"].to_numpy() == 1

    def figure(name, score, w):
        def of(part):
            return float(metric(part, y, rows[score], w))

        if name == "cost":  # The population's weight is held fixed.
            errors = np.where(y, rows["price"], 2) * (y != (rows[score] >= 0.5).to_numpy())
            return np.average(errors, weights=w) * rows["w"].sum()
        return of("roc_auc") * of("recall") - of("brier") if name == "blend" else of(name)

    assert result["metric"].to_list() == ["average_precision", "blend", "cost", "flagged_rate"]
    for name, *got in result.select("metric", *TEST).rows()[:3]:
        want = clustered_test(
            lambda w, name=name: figure(name, "q", w) - figure(name, "p", w), rows["w"], rows["c"]
        )
        assert close(got, want, NEAR), name


@not_on_spark
def test_cost_has_the_interval_of_a_total(run):
    frame = customers()
    given = {"label": "y", "score": "p", "metrics": "f1", "ci": 0.9, "ci_method": "classic"}
    row = run("evaluate", frame, **given, cost_fp=2, cost_fn="price").row(0, named=True)
    wrong = pl.col("y") != (pl.col("p") >= 0.5)
    costs = usable(frame).select(wrong * pl.when(pl.col("y") == 1).then("price").otherwise(2))
    total, error = costs.to_series().sum(), np.std(costs.to_numpy()) * np.sqrt(costs.height)
    want = total * np.exp(np.array([0, -1, 1]) * 1.6448536269514722 * error / total)
    assert close([row["cost"], row["cost_low"], row["cost_high"]], want, 1e-8)


@pytest.mark.slow
@not_on_spark
@pytest.mark.parametrize("average", ["macro", "weighted", "micro"])
def test_averages_over_classes_have_paired_tests(run, average):
    frame, names = pets(), ["f1", "roc_auc"]
    names += ["mcc", "average_precision", "log_loss"] if average == "macro" else []
    given = {"label": "pet", "score": [OLD, NEW], "average": average, "metrics": names}
    result = run("compare", frame, **given, **CLASSIC)
    for name, *got in result.select("metric", *TEST).rows():

        def gap(w, name=name):
            return of_pets(name, frame, "new", average, w) - of_pets(name, frame, "old", average, w)

        assert close(got, clustered_test(gap, frame["w"], frame["c"]), NEAR), name
    assert result["metric"].to_list() == names


def test_predicted_classes_get_mcnemars_test(run):
    frame = pets()
    given = {"label": "pet", "prediction": ["old", "new"], "average": "macro"}
    row = run("compare", frame, **given, metrics="accuracy", ci_method="classic").row(0, named=True)
    old, new = ((frame[model] == frame["pet"]).to_numpy() * 1 for model in ("old", "new"))
    want = [new.mean(), old.mean(), (new - old).sum() / np.sqrt((new != old).sum())]
    assert close([row["model_value"], row["baseline_value"], row["statistic"]], want)


@not_on_spark
def test_with_no_average_accuracy_is_still_of_all_the_classes(run):
    frame, given = pets(), {"label": "pet", "metrics": ["roc_auc", "accuracy"]}
    compared = run("compare", frame, **given, score=[OLD, NEW])
    summary = run("summarize", frame, **given, score=NEW, over="f")
    for result in (compared, summary):
        want = [*((pet, "roc_auc") for pet in PETS), (None, "accuracy")]
        assert result.select("class", "metric").rows() == want
    gap = of_pets("accuracy", frame, "new") - of_pets("accuracy", frame, "old")
    folds = [of_pets("accuracy", rows, "new") for rows in frame.partition_by("f")]
    assert close([compared["difference"][-1], summary["mean"][-1]], [gap, np.mean(folds)])


@not_on_spark
def test_summarize_and_check_take_an_average(run):
    frame, given = pets(), {"label": "pet", "prediction": ["old", "new"], "average": "weighted"}
    folds = [
        [of_pets("f1", rows, model, "weighted") for rows in frame.sort("f").partition_by("f")]
        for model in ("old", "new")
    ]
    summary = run("summarize", frame, **given, over="f", metrics="f1")
    assert close(summary["mean"], np.mean(folds, axis=1))
    require = ["change(f1) > -1", "difference(f1) > 0"]
    checked = run("check", frame, **given, over="f", require=require)
    (old_then, old_now), (new_then, new_now) = folds
    assert checked["model"].to_list() == ["old", "new", "new"]
    assert close(checked["value"], [old_now - old_then, new_now - new_then, new_now - old_now])


@pytest.mark.slow
@not_on_spark
def test_each_segment_is_compared_as_if_alone(run):
    frame = customers().with_columns(g=pl.when(pl.col("g") != "g2").then("g"))
    given = {**PAIR, "metrics": ["roc_auc", "recall"], "weight": "w"}
    result = run("compare", frame, **given, across="g")
    places = result.select("across", "segment").unique(maintain_order=True).rows()
    assert places == [(None, None), ("g", "g0"), ("g", "g1"), ("g", None)]
    for across, segment in places:
        rows = frame.filter(pl.col("g").eq_missing(segment)) if across else frame
        got = result.filter(
            pl.col("across").eq_missing(across), pl.col("segment").eq_missing(segment)
        )
        want = sqleval.compare(rows, **given).select("n", *TEST)
        assert close(got.select(want.columns).rows(), want.rows(), 1e-7)


def halved_in_one_country(n=3000):
    """The challenger ranks better, but passes over half of the positives of one small country."""
    random = np.random.default_rng(0)
    y, country = random.random(n) < 0.2, random.choice(["DE", "FR", "PT"], n, p=[0.45, 0.4, 0.15])
    noise, is_lost = random.normal(size=n), y & (country == "PT") & (random.random(n) < 0.5)
    scores = {"p": noise + 1.5 * y, "q": noise + np.where(is_lost, -2, 2.6 * y)}
    return pl.DataFrame({"y": y, "country": country, **scores})


@not_on_spark
def test_a_challenger_that_is_worse_in_one_country_shows_under_one_budget(run):
    frame = halved_in_one_country()
    result = run("compare", frame, **PAIR, metrics="recall", top=600, across="country")
    recalls = result.filter(metric="recall")
    flags = frame.with_columns(pl.col("p", "q").rank(descending=True) <= 600).filter("y")
    want = flags.group_by("country").agg(pl.mean("q", "p")).sort("country")
    assert close(recalls.select("model_value", "baseline_value").rows()[1:], want[:, 1:].rows())
    assert (recalls["difference_low"] > 0).to_list() == [True, True, True, False]
    assert recalls["difference_high"][-1] < 0


def test_a_difference_is_checked_as_it_is_compared(run):
    frame = customers().with_columns(q=pl.when(pl.row_index() > 3).then("q"))
    given, require = {**PAIR, "ci": 0.9}, ["difference(roc_auc) >= 0.5", "recall >= 0"]
    result = run("check", frame, **given, require=require)
    assert result.select("model", "requirement", "status").rows() == [
        ("p", require[1], "pass"),
        ("q", require[0], "fail"),
        ("q", require[1], "pass"),
    ]
    want = sqleval.compare(frame, **given, metrics="roc_auc").select(*TEST[:3], "n", "n_missing")
    got = result.select("value", "value_low", "value_high", "n", "n_missing")
    assert close(got.row(1), want.row(0), 1e-7)
    assert got["n"][0] == usable(frame).height > got["n"][1]


@pytest.mark.slow
@on("polars", "duckdb", "to_sql", "postgres", "clickhouse")
def test_a_difference_is_of_the_tested_period_and_of_each_total(run):
    frame = customers()
    given = {**PAIR, "top": 0.3, "ci": 0.9, "cluster": "c"}
    options = {"over": "f", "by": "g", "totals": True, "max_missing": 1}
    result = run("check", frame, **given, **options, require="difference(recall) > -2")
    latest = frame.filter(f=2)
    want = [sqleval.compare(latest, **given, metrics="recall", by=by) for by in ("g", None)]
    rows = [row for each in want for row in each.filter(metric="recall").select(TEST[:3]).rows()]
    assert close(result.select("value", "value_low", "value_high").rows(), rows, 1e-7)


@not_on_spark
def test_a_difference_does_not_pass_on_lost_or_invalid_rows(run):
    frame, given = customers(), {**PAIR, "require": "difference(roc_auc) > -1"}
    lost = frame.with_columns(p=pl.when(pl.col("k") > 0).then("p"))
    result = run("check", lost, **given)
    assert result.filter(status="fail").select("model", "requirement").rows() == [
        ("p", "missing <= 10%"),
        ("q", "missing <= 10%"),
    ]
    assert set(run("check", frame.clear(), **given)["status"]) == {"fail"}
    with refused("two classes"):
        run("check", frame.with_columns(y=pl.col("y") + pl.col("f")), **given)


def test_rounding_does_not_choose_the_freedom_of_a_difference_with_no_variance(local):
    """Both models spend each budget on positives alone, so only rounding tells them apart."""
    frame = pl.DataFrame(
        {
            "y": [1, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1],
            "p": [0.61, 0.36, 0.62, 0.08, 0.66, 0.61, 0.52, 0.66, 0.2, 0.73, 0.47, 0.52],
            "q": [0.1, 0.35, 0.3, 0.23, 0.38, 0.7, 0.26, 0.54, 0.67, 0.23, 0.85, 0.61],
            "w": [0.2, 1.7, 0.9, 1.6, 2.0, 0.9, 0.7, 0.4, 2.4, 2.5, 2.3, 1.5],
            "k": [1, 3, 3, 1, 0, 3, 2, 1, 0, 1, 3, 3],
            "user": [8, 3, 2, 0, 9, 8, 5, 6, 10, 9, 5, 2],
            "day": [1, 0, 0, 0, 0, 1, 1, 1, 0, 0, 1, 0],
        }
    )
    options = {"top": 1, "per": "day", "weight": "w", "count": "k", "cluster": "user", "ci": 0.9}
    options |= {"label": "y", "score": ["p", "q"], "metrics": "mine = 5 * fn + fp + 1"}
    shuffled = (frame.sample(fraction=1, shuffle=True, seed=seed) for seed in range(6))
    first, *rest = (local("compare", rows, **options)["difference_low"][0] for rows in shuffled)
    assert rest == pytest.approx([first] * 5, rel=1e-6)
