"""Each job, as each library would do it. A runner takes a path and returns figures to compare.

Libraries are imported inside the runners, so that a process holds only the one that it measures.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module as lib
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks import data

Runner = Callable[[str], list[float]]
YP = {"label": "y", "score": "p"}
DEFAULT = ["roc_auc", "average_precision", "f1", "log_loss"]
THREE = ["roc_auc", "average_precision", "ks"]


@dataclass
class Job:
    title: str
    shape: str
    ours: Runner
    peers: dict[str, Runner] = field(default_factory=dict)
    rows: int | None = None  # if not the run's own number


def arrays(path: str, *more: str) -> list[Any]:
    return [column.to_numpy() for column in pl.read_parquet(path, columns=["y", "p", *more])]


def ours(metrics: list[str] | None = None, **options: Any) -> Runner:
    def run(path: str) -> list[float]:
        result = lib("sqleval").evaluate(path, **YP, metrics=metrics, **options)
        return [result[name].mean() for name in metrics or DEFAULT]

    return run


def verb(name: str, column: str, **options: Any) -> Runner:
    return lambda path: [getattr(lib("sqleval"), name)(path, **YP | options)[column][0]]


auc = partial(ours, ["roc_auc"])
best = partial(verb, "best_threshold", "f1", maximize="f1")
compare = partial(verb, "compare", "difference", score=["p", "q"])


def array_aucs(*weight: str, read: Callable[..., list[Any]] = arrays) -> dict[str, Runner]:
    def sklearn(y: Any, p: Any, w: Any = None) -> float:
        return lib("sklearn.metrics").roc_auc_score(y, p, sample_weight=w)

    def scors(y: Any, p: Any, w: Any = None) -> float:
        return lib("scors").roc_auc(y, p, weights=w)

    def rapidstats(*columns: Any) -> float:
        return lib("rapidstats").metrics.roc_auc(*columns)

    functions = {"scikit-learn": sklearn, "rapidstats": rapidstats, "scors": scors}
    return {name: lambda path, f=f: [f(*read(path, *weight))] for name, f in functions.items()}


def filtered(path: str) -> list[Any]:
    kept = pl.scan_parquet(path).filter(pl.col("g") >= 100).select("y", "p").collect()
    return [column.to_numpy() for column in kept]


def from_csv(path: str) -> list[Any]:
    return [column.to_numpy() for column in pl.read_csv(data.as_csv(path))]


def expression(library: str, grouped: bool = False) -> Runner:
    def run(path: str) -> list[float]:
        function = (
            lib("sqleval.polars").roc_auc if library == "sqleval" else lib(library).query_roc_auc
        )
        frame, value = pl.scan_parquet(path), function("y", "p").alias("auc")
        query = frame.group_by("g").agg(value) if grouped else frame.select(value)
        return [query.collect()["auc"].fill_nan(None).mean()]

    return run


def evaluate_in_agg(path: str) -> list[float]:
    figures = lib("sqleval.polars").evaluate("y", "p", metrics=THREE)
    found = pl.scan_parquet(path).group_by("g").agg(figures).collect().unnest("evaluate")
    return [found[name].mean() for name in THREE]


def in_a_loop(library: str, function: str) -> Runner:
    def run(path: str) -> list[float]:
        score = getattr(lib(library), function)
        groups = pl.read_parquet(path).partition_by("g")
        return [sum(score(g["y"].to_numpy(), g["p"].to_numpy()) for g in groups) / len(groups)]

    return run


def sklearn_default(path: str) -> list[float]:
    sk, (y, p) = lib("sklearn.metrics"), arrays(path)
    sk.brier_score_loss(y, p)
    _, fp, fn, tp = sk.confusion_matrix(y, p >= 0.5).ravel()  # the rest is arithmetic on these
    return [
        sk.roc_auc_score(y, p),
        sk.average_precision_score(y, p),
        2 * tp / (2 * tp + fp + fn),
        sk.log_loss(y, p),
    ]


def sklearn_each(path: str) -> list[float]:
    """As it is usually written, with a function for each threshold metric."""
    sk, (y, p) = lib("sklearn.metrics"), arrays(path)
    for name in ("accuracy", "balanced_accuracy", "precision", "recall", "f1"):
        getattr(sk, f"{name}_score")(y, p >= 0.5)
    sk.matthews_corrcoef(y, p >= 0.5)
    return sklearn_default(path)


def rapidstats_default(path: str) -> list[float]:
    """It has no log loss."""
    rs, (y, p) = lib("rapidstats").metrics, arrays(path)
    rs.brier_loss(y, p)
    return [rs.roc_auc(y, p), rs.average_precision(y, p), rs.confusion_matrix(y, p >= 0.5).fbeta]


def polars_ds_default(path: str) -> list[float]:
    pds = lib("polars_ds")
    metrics = (
        pds.query_binary_metrics("y", "p").alias("m"),
        pds.query_log_loss("y", "p").alias("loss"),
    )
    found, loss = pl.scan_parquet(path).select(metrics).collect().row(0)
    return [found["roc_auc"], found["avg_precision"], found["f"], loss]


def report(path: str) -> list[float]:
    lib("sqleval").report(path, label="y", score=["p", "q"], by="g")
    return []


def joined(**options: Any) -> Runner:
    def run(path: str) -> list[float]:
        sqleval = lib("sqleval")
        labeled = sqleval.join_labels(path, data.outcomes(path), on="id", label="fraud", absent=0)
        return [sqleval.evaluate(labeled, label="fraud", score="p", **options)["roc_auc"].item()]

    return run


def bare_join(path: str) -> list[float]:
    both = pl.scan_parquet(path).join(pl.scan_parquet(data.outcomes(path)), "id", "left")
    rows = both.select("p", y=pl.col("fraud").fill_null(0)).collect(engine="streaming")
    return [lib("sqleval").evaluate(rows, **YP)["roc_auc"].item()]


def windowed(**options: Any) -> Runner:
    def run(path: str) -> list[float]:
        sqleval = lib("sqleval")
        window = {"time": "at", "outcome_time": "ended", "within": "30d", "absent": 0}
        label = sqleval.raw("1 as y")
        labeled = sqleval.join_labels(path, data.events(path), on="customer", label=label, **window)
        return [sqleval.evaluate(labeled, **YP, **options)["roc_auc"].item()]

    return run


def bare_window(path: str) -> list[float]:
    both = (
        pl.scan_parquet(path)
        .sort("at")
        .join_asof(
            pl.scan_parquet(data.events(path)).sort("ended"),
            left_on="at",
            right_on="ended",
            by="customer",
            strategy="forward",
            tolerance="30d",
            check_sortedness=False,
        )
    )
    rows = both.select("p", y=pl.col("ended").is_not_null()).collect()
    return [lib("sqleval").evaluate(rows, **YP)["roc_auc"].item()]


def bare_window_in_duckdb(path: str) -> list[float]:
    with lib("duckdb").connect() as con:
        con.execute(
            "CREATE TABLE t AS SELECT p, coalesce(ended <= s.at + INTERVAL 30 DAY, false) AS y"
            f" FROM '{path}' s ASOF LEFT JOIN '{data.events(path)}' e"
            " ON s.customer = e.customer AND s.at <= ended"
        )
        return [lib("sqleval").evaluate("t", **YP, con=con)["roc_auc"].item()]


def bare_scan(path: str) -> list[float]:
    pl.scan_parquet(path).select(pl.col("y", "p").sum()).collect()
    return []


def sklearn_thresholds(path: str) -> list[float]:
    _, _, _, tp, _ = lib("sklearn.metrics").confusion_matrix_at_thresholds(*arrays(path))
    return [tp[-1]]


def sklearn_two_aucs(path: str) -> list[float]:
    y, *scores = arrays(path, "q")
    old, new = (lib("sklearn.metrics").roc_auc_score(y, score) for score in scores)
    return [new - old]


SEGMENTS = ["g", "channel", "store"]
FEATURES = ["p", *(f"x{i}" for i in range(9))]


def by_each(path: str) -> list[float]:
    for name in SEGMENTS:
        ours(by=name)(path)
    return []


def drift(path: str) -> list[float]:
    lib("sqleval").drift(path, columns=FEATURES, over="month")
    return []


def evidently_drift(path: str) -> list[float]:
    """Its bands are of equal width, so its figures differ."""
    os.environ["DO_NOT_TRACK"] = "1"
    evidently, rows = (
        lib("evidently"),
        lib("pandas").read_parquet(path, columns=[*FEATURES, "month"]),
    )
    kinds = evidently.DataDefinition(
        numerical_columns=FEATURES[:8], categorical_columns=FEATURES[8:]
    )
    reference, current = (
        evidently.Dataset.from_pandas(rows[rows.month == month], kinds) for month in (0, 1)
    )
    metrics = [lib("evidently.metrics").ValueDrift(column=name, method="psi") for name in FEATURES]
    evidently.Report(metrics).run(current, reference)
    return []


def many_columns(is_long: bool) -> Runner:
    def run(path: str) -> list[float]:
        wide, long = data.features(1000, 100)
        shape = (
            {"columns": "value", "by": "variable"} if is_long else {"columns": wide.columns[:-1]}
        )
        return [lib("sqleval").drift(long if is_long else wide, over="month", **shape)["psi"].sum()]

    return run


def many_classes(path: str) -> list[float]:
    y, scores = data.class_scores(50_000, 1000)
    found = lib("sqleval").evaluate_multiclass(label=y, score=scores)
    return list(found.select("f1", "roc_auc", "log_loss").row(0))


def sklearn_many_classes(path: str) -> list[float]:
    sk, (y, scores) = lib("sklearn.metrics"), data.class_scores(50_000, 1000)
    found = sk.classification_report(y, scores.argmax(axis=1), output_dict=True, zero_division=0)
    auc = sk.roc_auc_score(y, scores, multi_class="ovr")
    return [found["macro avg"]["f1-score"], auc, sk.log_loss(y, scores)]


def tags(*metrics: str) -> Runner:
    def run(path: str) -> list[float]:
        y, scores = data.tag_scores(1_000_000, 15)
        return list(
            lib("sqleval")
            .evaluate_multilabel(label=y, score=scores, metrics=metrics)
            .select(metrics)
            .row(0)
        )

    return run


def sklearn_tags(*metrics: str) -> Runner:
    def run(path: str) -> list[float]:
        sk, (y, scores) = lib("sklearn.metrics"), data.tag_scores(1_000_000, 15)
        each = {
            "f1": lambda: sk.f1_score(y, scores >= 0.5, average="macro"),
            "hamming_loss": lambda: sk.hamming_loss(y, scores >= 0.5),
            "roc_auc": lambda: sk.roc_auc_score(y, scores),
            "average_precision": lambda: sk.average_precision_score(y, scores),
        }
        return [each[name]() for name in metrics]

    return run


def one_float(module: str, name: str) -> Runner:
    """The arrays are read once, as a search's folds are in memory already."""
    read = cache(arrays)
    return lambda path: [getattr(lib(module), name)(*read(path))]


def recalibrated(method: str) -> Runner:
    """A fit is checked by the mended score of 0.1, to the precision of scikit-learn's solver."""

    def run(path: str) -> list[float]:
        fit = lib("sqleval").recalibrate(path, **YP, method=method)
        return [round(pl.DataFrame({"p": [0.1]}).select(fit.expr()).item(), 3)]

    return run


def logistic(path: str) -> list[float]:
    y, p = arrays(path)
    logit = lib("scipy.special").logit
    model = lib("sklearn.linear_model").LogisticRegression(C=float("inf"), tol=1e-6)
    return [round(model.fit(logit(p)[:, None], y).predict_proba([[logit(0.1)]])[0, 1], 3)]


def isotonic(path: str) -> list[float]:
    y, p = arrays(path)
    return [round(lib("sklearn.isotonic").IsotonicRegression().fit(p, y).predict([0.1])[0], 3)]


def estimated(one_in: int) -> Runner:
    def run(path: str) -> list[float]:
        label = pl.when(pl.row_index() % one_in == 0).then("y")
        lib("sqleval").estimate(pl.read_parquet(path), label=label, score="p", ci=0.95)
        return []

    return run


def rules(path: str) -> list[float]:
    lib("sqleval").rules(path, label="y", across=["g", "channel", "store"])
    return []


def unchecked(runner: Runner) -> Runner:
    """Another job's time as a yardstick; its figures are not comparable."""
    return lambda path: runner(path)[:0]


def on(shape: str, runner: Runner) -> Runner:
    """The same on another file of as many rows."""
    return unchecked(lambda path: runner(data.file(shape, int(Path(path).stem.split("_")[-1]))))


def process(*words: str) -> Runner:
    def run(path: str) -> list[float]:
        done = subprocess.run(
            [sys.executable, *words, path], capture_output=True, text=True, check=True
        )
        return [float(done.stdout.splitlines()[1].split(",")[-4])]

    return run


SCRIPT = """
import sys, pandas
from sklearn import metrics as m
rows = pandas.read_parquet(sys.argv[1])
y, p = rows.y, rows.p
print("f1,mcc,roc_auc,average_precision,log_loss,brier")
hard = [f(y, p >= 0.5) for f in (m.f1_score, m.matthews_corrcoef)]
soft = m.roc_auc_score, m.average_precision_score, m.log_loss, m.brier_score_loss
print(*hard, *(f(y, p) for f in soft), sep=",")
"""
AUCS = {**array_aucs(), "polars-ds": expression("polars_ds")}
DEFAULTS = {
    "scikit-learn": sklearn_default,
    "rapidstats": rapidstats_default,
    "polars-ds": polars_ds_default,
}
EVALUATE = {"default evaluate": unchecked(ours())}
DUCKDB = {"engine": "duckdb"}
IN_DUCKDB = {"default evaluate": unchecked(ours(**DUCKDB))}
TWO_AUCS = {"scikit-learn's two AUCs": sklearn_two_aucs}
GROUPED = {
    "scikit-learn": in_a_loop("sklearn.metrics", "roc_auc_score"),
    "rapidstats": in_a_loop("rapidstats.metrics", "roc_auc"),
    "scors": in_a_loop("scors", "roc_auc"),
    "polars-ds": expression("polars_ds", grouped=True),
}
COMMAND = ["-m", "sqleval", "evaluate", "--label", "y", "--score", "p", "--format", "csv"]

JOBS = {
    "auc": Job("Exact AUC", "plain", auc(), AUCS),
    "balanced": Job("AUC, balanced", "balanced", auc(), AUCS),
    "ties": Job("AUC, scores of 4 decimals", "ties", auc(), AUCS),
    "default": Job("The default set", "plain", ours(), DEFAULTS),
    "weighted": Job("Weighted AUC", "weighted", auc(weight="w"), array_aucs("w")),
    "where": Job("AUC with `where`", "groups", auc(where="g >= 100"), array_aucs(read=filtered)),
    "csv": Job(
        "AUC from a CSV", "plain", lambda path: auc()(data.as_csv(path)), array_aucs(read=from_csv)
    ),
    "countries": Job("AUC in 20 groups of text", "countries", auc(by="g"), GROUPED),
    "groups": Job("AUC in 1,000 groups", "groups", auc(by="g"), GROUPED),
    "users": Job(
        "AUC in 500,000 groups", "users", auc(by="g"), {"1,000 groups": on("groups", auc(by="g"))}
    ),
    "late": Job(
        "AUC in one group, then 200,000",
        "late",
        auc(by="g"),
        {"500,000 groups": on("users", auc(by="g"))},
    ),
    "select": Job(
        "Expression in select",
        "plain",
        expression("sqleval"),
        {"polars-ds": expression("polars_ds")},
    ),
    "agg": Job(
        "Expression in agg",
        "groups",
        expression("sqleval", True),
        {"polars-ds": expression("polars_ds", True)},
    ),
    "evaluate-agg": Job(
        "polars.evaluate of three metrics in agg, 1,000 groups",
        "groups",
        evaluate_in_agg,
        {"the verb": ours(THREE, by="g")},
    ),
    "approximate": Job("Approximate AUC", "plain", auc(approximate=True), {"bare scan": bare_scan}),
    "interval": Job("AUC with its interval", "plain", auc(ci=0.95), {"plain AUC": auc()}),
    "compare": Job("compare", "two", compare(), TWO_AUCS),
    "compare-clusters": Job(
        "compare, 500,000 clusters", "two_of_users", compare(cluster="g"), TWO_AUCS
    ),
    "cluster": Job(
        "Default set with intervals, 500,000 clusters",
        "users",
        ours(ci=0.95, cluster="g"),
        {"compare": on("two", compare())},
    ),
    "sweep": Job(
        "101 thresholds", "plain", verb("sweep", "tp"), {"scikit-learn": sklearn_thresholds}
    ),
    "report": Job("report, two models by 20 groups", "report", report, TWO_AUCS),
    "best": Job("best_threshold", "plain", best(), EVALUATE),
    "logistic": Job("recalibrate", "plain", recalibrated("logistic"), {"scikit-learn": logistic}),
    "isotonic": Job(
        "recalibrate, isotonic", "plain", recalibrated("isotonic"), {"scikit-learn": isotonic}
    ),
    "mistakes": Job("mistakes", "plain", unchecked(verb("mistakes", "score")), EVALUATE),
    "estimate": Job("estimate with ci, 1 label in 500", "plain", estimated(500), EVALUATE),
    "estimate_half": Job("estimate with ci, half labelled", "plain", estimated(2), EVALUATE),
    "rules": Job("rules of three columns", "segments", rules, EVALUATE),
    "top": Job(
        "top=500 per 100 days",
        "days",
        ours(top=500, per="g"),
        {"evaluate by day": unchecked(ours(by="g"))},
    ),
    "join": Job(
        "join_labels, 500,000 outcomes", "days", joined(), {"a bare join, then evaluate": bare_join}
    ),
    "window": Job(
        "join_labels with a window, 500,000 events",
        "customers",
        windowed(),
        {"a bare as-of join, then evaluate": bare_window},
    ),
    "duckdb-window": Job(
        "DuckDB: join_labels with a window",
        "customers",
        windowed(engine="duckdb"),
        {"a bare as-of join, then evaluate": bare_window_in_duckdb},
    ),
    "totals": Job(
        "totals over two columns",
        "segments",
        ours(by=SEGMENTS[:2], totals=True),
        {"no totals": unchecked(ours(by=SEGMENTS[:2]))},
    ),
    "contrast": Job(
        "contrast across three columns",
        "segments",
        verb("contrast", "value", across=SEGMENTS),
        {"evaluate by each": by_each},
    ),
    "drift": Job("drift of 10 columns", "features", drift, {"Evidently": evidently_drift}),
    "columns": Job(
        "drift of 100 columns, 1,000 rows",
        "plain",
        many_columns(is_long=False),
        {"the same as groups of one column": many_columns(is_long=True)},
        rows=1000,
    ),
    "classes": Job(
        "evaluate_multiclass, 50,000 rows by 1,000 classes",
        "plain",
        many_classes,
        {"scikit-learn's report, AUC and log loss": sklearn_many_classes},
        rows=1000,
    ),
    **{
        name: Job(
            f"evaluate_multilabel, 1M cases by 15 tags: {', '.join(metrics)}",
            "plain",
            tags(*metrics),
            {"scikit-learn": sklearn_tags(*metrics)},
            rows=1000,
        )
        for name, metrics in {
            "tags": ("f1", "hamming_loss", "roc_auc", "average_precision"),
            "tags-f1": ("f1",),
            "tags-auc": ("roc_auc",),
        }.items()
    },
    **{
        f"float-{rows}": Job(
            f"arrays.roc_auc, {rows:,} rows",
            "plain",
            one_float("sqleval.arrays", "roc_auc"),
            {"scikit-learn": one_float("sklearn.metrics", "roc_auc_score")},
            rows=rows,
        )
        for rows in (2_000, 100_000)
    },
    "gains": Job("gains", "plain", verb("gains", "lift"), EVALUATE),
    "curve": Job(
        "roc_curve of 250 points", "plain", verb("roc_curve", "tpr", max_points=250), EVALUATE
    ),
    "calibration": Job("calibration", "plain", verb("calibration", "n"), EVALUATE),
    "quantiles": Job(
        "calibration, quantile bins",
        "plain",
        verb("calibration", "n", strategy="quantile"),
        EVALUATE,
    ),
    "duckdb": Job("DuckDB: AUC", "plain", auc(**DUCKDB), {"rapidstats": AUCS["rapidstats"]}),
    "duckdb-weighted": Job(
        "DuckDB: weighted AUC",
        "weighted",
        auc(weight="w", **DUCKDB),
        {"unweighted": unchecked(auc(**DUCKDB))},
    ),
    "duckdb-default": Job(
        "DuckDB: the default set", "plain", ours(**DUCKDB), {"rapidstats": rapidstats_default}
    ),
    "duckdb-best": Job("DuckDB: best_threshold", "plain", best(**DUCKDB), IN_DUCKDB),
    "duckdb-gains": Job("DuckDB: gains", "plain", verb("gains", "lift", **DUCKDB), IN_DUCKDB),
    "duckdb-top": Job(
        "DuckDB: top=500 per 100 days",
        "days",
        ours(top=500, per="g", **DUCKDB),
        {"evaluate by day": unchecked(ours(by="g", **DUCKDB))},
    ),
    "duckdb-compare": Job("DuckDB: compare", "two", compare(**DUCKDB), TWO_AUCS),
    "duckdb-cluster": Job(
        "DuckDB: default set with intervals, 500,000 clusters",
        "users",
        ours(ci=0.95, cluster="g", **DUCKDB),
        {"compare": on("two", compare(**DUCKDB))},
    ),
    "small": Job(
        "Default set, 1,000 rows",
        "plain",
        ours(),
        {"scikit-learn": sklearn_default, "scikit-learn, a call per metric": sklearn_each},
        rows=1000,
    ),
    "command": Job(
        "Command line, 1,000 rows",
        "plain",
        process(*COMMAND),
        {"scikit-learn": process("-c", SCRIPT)},
        rows=1000,
    ),
}


SHAPES = {
    "equal": "all scores equal",
    "sorted": "sorted input",
    "rare": "0.01% positive",
    "common": "99% positive",
    "wide": "200 unused columns",
}
SCALE = {
    **{shape: Job(f"Default set, {title}", shape, ours()) for shape, title in SHAPES.items()},
    "skewed": Job("Default set, one huge group among tiny ones", "skewed", ours(by="g")),
    "ten": Job("Default set", "plain", ours()),
    "hundred": Job("Default set, 100M rows", "plain", ours(), rows=10**8),
    "ten-limited": Job("Default set, memory_limit 1GB", "plain", ours(memory_limit="1GB")),
    "limited": Job(
        "Default set, memory_limit 1GB, 100M rows",
        "plain",
        ours(memory_limit="1GB"),
        {"the same in DuckDB": ours(memory_limit="1GB", **DUCKDB)},
        rows=10**8,
    ),
    "compare-limited": Job("compare, memory_limit 1GB", "two", compare(memory_limit="1GB")),
    "join-limited": Job("join_labels, memory_limit 1GB", "days", joined(memory_limit="1GB")),
    "billion": Job(
        "Default set, memory_limit 2GB, 1 billion rows, 1% positive",
        "one_percent",
        ours(memory_limit="2GB"),
        rows=10**9,
    ),
}
