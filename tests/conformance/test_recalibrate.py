"""recalibrate, against statsmodels and scikit-learn, and oe_ratio against the binomial."""

import duckdb
import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from backends import ENGINES, not_on_spark, on
from oracles import close, sample, scored, usable
from scipy import stats
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression

import sqleval

YP = {"label": "y", "score": "p"}


def undersampled(n=1500, seed=0):
    """The scores' odds are 19 times too high."""
    random = np.random.default_rng(seed)
    log_odds = random.normal(-2.5, 1.5, n)
    return pl.DataFrame(
        {
            "y": (random.random(n) < expit(log_odds)).astype(int),
            "p": expit(log_odds + np.log(19)),
            "k": random.integers(4, size=n),
            "w": random.random(n) * 3,
        }
    )


def fit(run, frame, **arguments):
    """In process a backend gives the bare result, as it does for any verb."""
    result = run("recalibrate", frame, **YP, **arguments)
    return getattr(result, "table", result)


def glm(y, x, cov_type="nonrobust", **weights):
    model = sm.GLM(y.to_numpy(), sm.add_constant(np.array(x)), sm.families.Binomial(), **weights)
    found = model.fit(tol=1e-13, cov_type=cov_type)
    return np.column_stack([found.params, found.conf_int(0.1)]).ravel()


@on(*ENGINES)
def test_the_logistic_fit_is_that_of_statsmodels(run):
    frame = undersampled()
    got = fit(run, frame, ci=0.9, count="k").row(0)[:6]
    want = glm(frame["y"], logit(frame["p"]), freq_weights=frame["k"].to_numpy())
    assert close(got[::3], want[::3], 1e-9)
    assert close(got, want, 1e-5)


def test_weights_have_the_sandwich_variance_whatever_their_scale(local):
    frame = undersampled()
    want = glm(frame["y"], logit(frame["p"]), "HC0", var_weights=frame["w"].to_numpy())
    for scale in (1, 1e6):
        got = fit(local, frame.with_columns(pl.col("w") * scale), ci=0.9, weight="w")
        assert close(got.row(0)[:6], want, 1e-5)


@pytest.mark.parametrize(
    ("offset", "scale", "options"),
    [(600, -20, {"direction": "lower"}), (1e9, 1, {}), (0.5, 0.01, {"logits": True})],
)
def test_any_other_score_is_fitted_as_it_is(local, offset, scale, options):
    frame = undersampled()
    x = logit(frame["p"].to_numpy())
    intercept, slope = glm(frame["y"], x)[::3]
    got = fit(local, frame.with_columns(p=offset + scale * x), **options)
    assert close(
        got.select("intercept", "slope").row(0),
        [intercept - slope * offset / scale, slope / scale],
        1e-6,
    )


@on(*ENGINES)
@pytest.mark.parametrize("direction", ["higher", pytest.param("lower", marks=not_on_spark)])
def test_the_isotonic_fit_is_that_of_scikit_learn(run, direction):
    frame, rises = undersampled(), direction == "higher"
    frame = frame.with_columns(p=(pl.col("p") if rises else -pl.col("p")).round(4))
    steps = fit(run, frame, method="isotonic", weight="w", direction=direction)
    model = IsotonicRegression(increasing=rises).fit(frame["p"], frame["y"], frame["w"])
    fitted = frame.with_columns(probability=model.predict(frame["p"]))
    want = fitted.group_by(pl.col("probability").round(11).alias("step")).agg(
        low=pl.min("p"), high=pl.max("p"), n=pl.sum("w"), probability=pl.first("probability")
    )
    assert close(steps[:, :4].rows(), want.drop("step").sort("low").rows())


@pytest.mark.parametrize("method", ["logistic", "isotonic"])
def test_the_mended_scores_come_true_on_new_cases(method):
    mended = sqleval.recalibrate(undersampled(40_000), **YP, method=method).expr()
    fresh = undersampled(40_000, seed=1)
    before, after = (
        sqleval.evaluate(rows, **YP, metrics=["oe_ratio", "ece"])
        for rows in (fresh, fresh.with_columns(mended))
    )
    assert before["oe_ratio"].item() < 0.25
    assert after["oe_ratio"].item() == pytest.approx(1, abs=0.05)
    assert after["ece"].item() < 0.01


@on("duckdb", "sqlite", "postgres", "clickhouse", "spark")
@pytest.mark.parametrize("method", ["logistic", "isotonic"])
def test_the_sql_gives_what_the_expression_does(run, method, request):
    name = "the risk"
    found = sqleval.recalibrate(
        undersampled().rename({"p": name}), label="y", score=name, method=method
    )
    lows = found.table["low"].to_list() if method == "isotonic" else []
    frame = pl.DataFrame({name: [0.0, 1.0, None, 1e-9, 0.3, *lows]}).with_row_index("i")
    want = frame.select(found.expr()).to_series()
    assert want.null_count() == 1
    assert not lows or want[5:].equals(found.table["probability"])
    if not hasattr(run, "con"):
        got = duckdb.sql(f"select {found.sql()} from frame order by i").pl().to_series()
    else:
        mended = sqleval.raw(found.sql(request.node.callspec.params["run"]))
        got = run(
            "evaluate", frame.cast({"i": pl.Int64}), score=mended, by="i", metrics="mean_score"
        )["mean_score"]
    assert close(got, want)


@pytest.mark.parametrize("fitted", [pl.Float32, pl.Float64])
@pytest.mark.parametrize("stored", [pl.Float32, pl.Float64])
def test_a_step_starts_at_its_score_in_either_type(fitted, stored):
    frame = pl.DataFrame({"p": [0.05, 0.1, 0.1, 0.7], "y": [0, 1, 0, 1]})
    found = sqleval.recalibrate(frame.cast({"p": fitted}), **YP, method="isotonic")
    frame = frame.select(other=pl.col("p").cast(stored))
    in_sql = duckdb.sql(f"select {found.sql(score='other')} from frame").pl()
    for mended in (frame.select(found.expr("other")), in_sql):
        assert mended.to_series().to_list() == [0, 0.5, 0.5, 1]


def test_a_stray_score_is_not_taken_for_a_probability():
    frame = undersampled()
    with pytest.warns(sqleval.Notice, match="not probabilities"):
        sqleval.recalibrate(label=[*frame["y"], 0], score=[*frame["p"], -1], method="logistic")
    mended = sqleval.recalibrate(frame, **YP).expr(pl.lit(np.array([50, -1, np.nan, 0.5])))
    assert pl.select(mended).to_series().is_null().to_list() == [True, True, True, False]


def test_a_wrong_score_of_0_or_1_does_not_decide_the_slope():
    frame = undersampled(5000).with_columns(pl.col("p").round(2))
    ends = pl.DataFrame({"y": [1, 0], "p": [0.0, 1.0]})
    with pytest.warns(sqleval.Notice, match="Scores of 0 or 1"):
        found = sqleval.recalibrate(pl.concat([frame["y", "p"], ends]), **YP)
    assert found.table["slope"].item() == pytest.approx(1, abs=0.1)
    assert 0 < ends.select(found.expr())["p"].min() < 0.001


@pytest.mark.parametrize(
    ("y", "p", "words"),
    [
        ([0, 0, 0], [0.1, 0.2, 0.3], "no case with a score is positive"),
        ([0, 0, 1, 1], [0.1, 0.2, 0.3, 0.4], "separate the two classes"),
        ([0, 0, 1, 1], [0.1, 0.3, 0.3, 0.4], "separate the two classes"),
        ([1, 0], [0.1, 0.2], "separate the two classes"),
        ([0, 1], [0.2, 0.2], "same score"),
        ([0, 1, 0, 1], [0.1, 0.2, 0.3, np.inf], "infinite"),
        ([0, 2, 3], [0.1, 0.2, 0.3], "needs two classes"),
    ],
)
def test_data_that_allow_no_line_are_refused(local, y, p, words):
    with pytest.raises(sqleval.Error, match=words):
        fit(local, pl.DataFrame({"y": y, "p": p}))


def test_a_line_is_found_when_the_classes_barely_overlap():
    p = np.linspace(0.01, 0.99, 4000)
    y = (p > 0.4).astype(int)
    y[[1590, 1593]] = 1, 0
    got = sqleval.recalibrate(label=y, score=p, ci=0.9).table
    assert close(got.row(0), glm(pl.Series(y), logit(p)), 1e-4)


def test_a_lazy_frame_and_an_expression_give_a_fit_too():
    frame = undersampled().with_columns(safe=1 - pl.col("p"))
    found = frame.lazy().sqleval.recalibrate(label="y", score=1 - pl.col("safe"))
    plain = sqleval.recalibrate(frame, **YP)
    assert close(frame.select(found.expr()).to_series(), frame.select(plain.expr()).to_series())
    with pytest.raises(sqleval.Error, match="has no SQL"):
        found.sql()


@pytest.mark.one_arrival
@not_on_spark
def test_the_mean_score_counts_the_cases_that_have_no_label(run):
    frame = sample().with_columns(y=pl.when(pl.col("g") != "g0").then("y"))
    options = {"by": "g", "weight": "w", "metrics": ["mean_score", "oe_ratio"], "ci": 0.9}
    result = run("evaluate", frame, **YP, **options, cluster="f", ci_method="classic")
    for row in result.iter_rows(named=True):
        rows, known = (
            of(frame).filter(g=row["g"], w=pl.col("w").replace(0, None)) for of in (scored, usable)
        )
        for name, cases, top, bottom in (
            ("mean_score", rows, "p", 1),
            ("oe_ratio", known, "y", "p"),
        ):
            sums = cases.group_by("f").agg(
                a=pl.col("w").dot(top),
                b=(pl.col("w") * (pl.col(bottom) if bottom == "p" else 1)).sum(),
            )
            if sums.is_empty():
                assert row[name] is None
                continue
            value = sums["a"].sum() / sums["b"].sum()
            pulls = (sums["a"] - value * sums["b"]) / sums["b"].sum()
            margin = stats.t.ppf(0.95, 2) * np.sqrt((pulls**2).sum() * 3 / 2)
            # Only labelled cases make a cluster count, so a group with none has no interval.
            high = value + margin if known.height else None
            assert close([row[name], row[f"{name}_high"]], [value, high], 1e-6)


@pytest.mark.parametrize(
    ("n", "p"), [(200, 0.005), (1000, 0.002), (40, 0.05), (3000, 0.01), (30, 0.5)]
)
def test_a_grades_interval_covers_by_the_binomial(n, p):
    """Each possible number of defaults is a group, so the coverage is exact."""
    defaults = np.arange(min(n, 90) + 1)
    frame = pl.DataFrame({"g": np.repeat(defaults, 2), "y": [1, 0] * len(defaults), "p": p})
    frame = frame.with_columns(k=pl.when(y=1).then("g").otherwise(n - pl.col("g")))
    result = sqleval.evaluate(
        frame, **YP, count="k", by="g", metrics=["oe_ratio", "prevalence"], ci=0.95
    )
    for end in ("", "_low", "_high"):
        assert close(result["oe_ratio" + end], result["prevalence" + end] / p, 1e-7)
    for ratio in (0.5, 1, 1.9):
        covers = (result["oe_ratio_low"] <= ratio) & (ratio <= result["oe_ratio_high"])
        assert stats.binom.pmf(defaults, n, ratio * p) @ covers.to_numpy() >= 0.9


@pytest.mark.parametrize(("n", "centre", "spread"), [(300, -5.5, 1), (60, -2, 1.5), (200, 0, 4)])
def test_both_intervals_cover_when_the_scores_differ(n, centre, spread):
    random, trials = np.random.default_rng(0), 1000
    p = expit(random.normal(centre, spread, n * trials))
    frame = pl.DataFrame(
        {"g": np.repeat(range(trials), n), "p": p, "y": random.random(len(p)) < 0.8 * p}
    )
    result = sqleval.evaluate(frame, **YP, by="g", metrics=["oe_ratio", "mean_score"], ci=0.95)
    for name, truth in (("oe_ratio", 0.8), ("mean_score", float(p.mean()))):
        assert (
            0.92
            <= ((result[f"{name}_low"] <= truth) & (truth <= result[f"{name}_high"])).mean()
            <= 0.995
        )
