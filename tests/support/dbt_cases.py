"""Calls of the dbt macros, each of which must give what Python gives for the same arguments."""

import oracles
import polars as pl

THRESHOLD = [name for name in oracles.NAMES if oracles.catalog.find(name).family == "threshold"]
ODD = "It's $double @classes \\ ${x} 100%"


def frame():
    """Returns rows with ties, zero weights, missing values, one-class groups and a NULL key."""
    rows = oracles.with_edge_groups(oracles.sample(n=120))
    missing = [
        {"g": "g0", "y": y, "p": p, "q": 0.5, "k": 2, "w": w, "f": 0}
        for y, p, w in [(None, 0.4, 1.0), (1, None, 1.0), (0, float("nan"), 1.0), (1, 0.8, None)]
    ]
    y = pl.col("y")
    return pl.concat([rows, pl.DataFrame(missing, schema=rows.schema)]).with_columns(
        p32=pl.col("p").cast(pl.Float32),
        flag=y == 1,
        status=y.replace_strict({1: ODD, 0: "stay"}, return_dtype=pl.String),
        cased=y.replace_strict({1: "A", 0: "a"}, return_dtype=pl.String),
        nan_key=pl.col("f").replace_strict({0: 0.5, 1: float("nan"), 2: None}),
        guess=(pl.col("q") > 0.5).cast(pl.Int64),
        logit=pl.col("p") * 8 - 4,
        score=y,
        label=pl.col("p"),
        tp=pl.col("w"),
        step=pl.col("g"),
    )


def assert_same(got, want):
    """Compares a macro's result with Python's, which has p-values and no n_invalid."""
    want = want.drop("p_value", "p_adjusted", strict=False)
    assert got.columns == [*want.columns, "n_invalid"]
    assert set(got["n_invalid"]) <= {0, None}
    keys = [name for name in want.columns if want[name].dtype == pl.String]
    counts = [name for name in want.columns if want[name].dtype == pl.Int64 and name != "actual"]
    assert all(got[name].dtype != pl.Float64 for name in counts)
    # A table has no order. Classes are text in dbt, which cannot see the type of an expression.
    classes = pl.selectors.by_name("actual", "predicted", require_all=False).cast(pl.String)
    got, want = (rows.select(want.columns).with_columns(classes) for rows in (got, want))
    order = [*keys, pl.selectors.integer(), pl.selectors.string(), pl.selectors.date()]
    order.append(pl.selectors.float().cast(pl.Float64).round(7))
    got, want = (rows.cast(want.schema).sort(*order) for rows in (got, want))
    for name in want.columns:
        a, b = got[name].to_list(), want[name].to_list()
        same = oracles.close(a, b) if want[name].dtype.is_float() else a == b
        assert same, f"{name}: {a} {b}"


def case(verb, spark=False, **arguments):
    scored = {} if "prediction" in arguments else {"score": "p"}
    return verb, arguments if verb == "drift" else {"label": "y", **scored, **arguments}, spark


# Spark takes seconds to plan a query, so it gets those marked for it.
CASES = [
    case("evaluate"),
    case("evaluate", by="g", metrics=oracles.NAMES, ci=0.9, weight="w", beta=2, max_fpr=0.3),
    case("evaluate", by=["g", "f"], metrics=["log_loss", "ppv", "tp", "mcc"], ci=0.999, count="k"),
    case(
        "evaluate", True, score=["p32", "q"], by="g", threshold=0.7, metrics=["tp", "ece", "gini"]
    ),
    case(
        "evaluate", True, label="status", positive=ODD.upper(), metrics=["recall", "brier"], ci=0.9
    ),
    case("evaluate", label="score", score="label", weight="tp", by="step", approximate=True),
    case("evaluate", label="flag", score="logit", by="g"),
    case("evaluate", score="logit", direction="lower", threshold=-1.6, positive=0),
    case("evaluate", direction="lower", where="f > 0 -- some folds"),
    case("evaluate", prediction=["guess", "y"], label="flag"),
    case("evaluate", where="f < 0"),
    case("evaluate", by="g", metrics=oracles.NAMES, ci=0.9, weight="w", cluster="k"),
    case("evaluate", True, metrics=["roc_auc", "f1"], ci=0.9, cluster="g", ci_method="classic"),
    case("evaluate", score=["p", "q"], metrics="brier", cluster="nan_key"),
    case("calibration", bins=3, strategy="quantile", ci=0.9, cluster="g"),
    case("check", by="g", require="recall > 0.2", ci=0.9, cluster="f", min_positives=2),
    case("confusion", score="p32", threshold=0.7, by="g", weight="w"),
    case("confusion", True, label="status", positive=ODD, count="k"),
    case("confusion", score="logit", direction="lower", threshold=0),
    case("confusion", label="f", prediction="k", by="g"),
    case("confusion", prediction="guess", positive=1),
    case("sweep", by="g", score="p32"),
    case("sweep", thresholds=11, direction="lower", weight="w", metrics="fbeta", beta=2),
    case("sweep", True, thresholds=[0.7, 0.3, 0.7, 2], score=["p32", "q"], metrics="npv"),
    case("sweep", thresholds=[-0.8, 1.6, 0], score="logit", direction="lower", by="g"),
    case("sweep", thresholds=[0.3], metrics=THRESHOLD),
    case("sweep", thresholds="all", by="g", weight="w"),
    case("best_threshold", maximize="mcc", by="g"),
    case(
        "best_threshold", minimize="fpr", subject_to=["recall >= 60%", "tn > 1"], by="g", weight="w"
    ),
    case("best_threshold", maximize="f1", direction="lower", positive=0, score=["p", "q"]),
    case("best_threshold", maximize="net_benefit", cost_fp=1, cost_fn=2.5),
    case("best_threshold", cost_fp=1, cost_fn=5, by="g", count="k"),
    case("best_threshold", True, cost_fp=1, cost_fn="w", subject_to="ppv >= 0.4", metrics=[]),
    case("gains", by="g"),
    case("gains", bands=3, direction="lower", weight="w"),
    case("gains", True, top=[1, 0.25, 1.0, 1000], by="g"),
    case("calibration", score="p32", by="g", ci=0.8, weight="w"),
    case("calibration", True, bins=4, strategy="quantile"),
    case("tally", score="p32", by="g", count="k"),
    case("tally", weight="w", approximate=True, direction="lower"),
    case("tally", prediction="guess"),
    case("tally", True, score="logit", approximate=2),
    case("evaluate", label="cased", positive="A", match_case=True, approximate=3, by="nan_key"),
    case("check", by="g", require="n > 1", max_missing=0.05),
    case("check", by="g", require=["roc_auc >= 0.7", "n_missing = 0", "fpr < 20%"], min_n=3),
    case("check", score=["p", "q"], require=["roc_auc > 0.9", "n >= 5", "ks <= 0.1"], ci=0.95),
    case("check", by="g", require="recall >= 0", where="f < 0"),
    case("check", True, by="g", over="f", reference=[0], require="change(f1) > 0", totals=True),
    case(
        "contrast",
        score=["p", "q"],
        across=["g", "f"],
        depth=2,
        min_n=5,
        reference={"f": 1},
        cluster="k",
    ),
    case("evaluate", True, top=9, per="f", by="g", metrics=["tp", "flagged", "roc_auc"], ci=0.9),
    case("evaluate", top=0.2, metrics=["recall", "mcc"], ci=0.9, cluster="k", weight="w"),
    case("evaluate", cost_fp=2, cost_fn="w", metrics="f1", ci=0.9, totals=True, by="f"),
    case("evaluate", prediction="guess", cost_fp=1, cost_fn=5, ci=0.9, cluster="k"),
    case("evaluate", top=5, approximate=2, metrics=["roc_auc", "precision"]),
    case("confusion", top=7, per="nan_key", by="g"),
    case("contrast", across="f", top=0.3, metrics=["recall", "flagged_rate"]),
    case("roc_curve", True, max_points=5, by="g"),
    case("roc_curve", score=["p32", "q"], direction="lower"),
    case("pr_curve", weight="w"),
    case("pr_curve", max_points=3, by="f"),
    case("compare", True, score=["q", "p"], metrics=["roc_auc", "ppv"]),
    case(
        "compare", score=["q", "p", "p32"], threshold=[0.4, 0.5, 0.7], by="g", ci_method="classic"
    ),
    case("compare", score=["q", "p"], metrics=oracles.NAMES, cluster="k", cost_fp=1, cost_fn="w"),
    case("compare", score=["q", "p"], metrics="recall", top=8, per="f", across=["k", "flag"]),
    case("compare", score=["q", "p"], metrics="recall", top=3, over=["f", "k"], cluster="g"),
    case("compare", prediction=["guess", "y"], weight="w"),
    case("summarize", True, over="f", metrics=["roc_auc", "ppv", "precision"], ci=0.9),
    case("summarize", over=["f", "k"], top=2, weighting="rows", ci=0.9, cluster="g"),
    case("check", score=["q", "p"], require=["difference(roc_auc) >= 0", "f1 > 0.2"], by="g"),
    case(
        "check",
        score=["q", "p"],
        require=["difference(cost) < 9", "difference(ks) > -1", "change(recall) > -0.5"],
        top=0.4,
        cost_fp=1,
        cost_fn=3,
        over="f",
        ci=0.8,
    ),
    case("bands", score="p32", edges=[0.3, 0.7], by="g", count="k"),
    case("bands", True, label=None, score=["p", "q"], edges=3, over="f", reference=1, by="g"),
    case("drift", columns=["p32", "status", "flag", "nan_key"], over="f", by="g", weight="w"),
]
