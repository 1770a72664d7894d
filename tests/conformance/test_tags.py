"""Cases with several tags, in each form and on every engine, against scikit-learn."""

import json

import numpy as np
import polars as pl
import pytest
from backends import ENGINES, not_on_spark, on, refused
from oracles import close
from sklearn import metrics as sk

import sqleval

TAGS = ["spam", "hate", "o'nsfw"]  # not in alphabetical order
N = 120
random = np.random.default_rng(0)
MOOD = random.normal(size=(N, 1))  # A case's tags depend on each other.
Y = MOOD + random.normal(size=(N, 3)) > [0.2, 0.9, 1.3]
P, Q = ((0.3 * Y + 0.7 * random.random((N, 3))).round(1) for _ in range(2))
W = random.integers(1, 4, N) / 2


def columns(prefix):
    return {tag: f"{prefix}{i}" for i, tag in enumerate(TAGS)}


def as_tags(matrix):
    return pl.Series([[TAGS[i] for i in np.flatnonzero(row)] for row in matrix])


MATRICES = {"y": Y.astype(int), "p": P, "q": Q, "f": P >= 0.5}
FRAME = pl.DataFrame(
    {f"{name}{i}": each[:, i] for name, each in MATRICES.items() for i in range(3)}
    | {"w": W, "g": random.integers(2, size=N), "c": random.integers(40, size=N)}
)
LISTS = FRAME.with_columns(
    tags=as_tags(Y),
    flags=as_tags(P >= 0.5),
    numbers=pl.Series([np.flatnonzero(row).tolist() for row in Y]),
    **{name: pl.Series(each.tolist()) for name, each in MATRICES.items()},
)
YP = {"label": columns("y"), "score": columns("p")}
everywhere = on(*ENGINES, "polars-lazy", "to_sql")
LOOKING = ("polars", "polars-lazy", "duckdb", "where", "pandas", "postgres", "clickhouse", "spark")
with_lists = on(*LOOKING, "trino", "to_sql")


def oracle(y, p, w, average, threshold=0.5):
    flags, given = p >= threshold, {"average": average, "sample_weight": w}
    found = {
        "precision": sk.precision_score(y, flags, **given),
        "recall": sk.recall_score(y, flags, **given),
        "f1": sk.f1_score(y, flags, **given),
        "jaccard": sk.jaccard_score(y, flags, **given),
        "roc_auc": sk.roc_auc_score(y, p, **given),
        "average_precision": sk.average_precision_score(y, p, **given),
    }
    if average is None:
        return found
    briers = np.average((y - p) ** 2, 0, w)
    return found | {
        "exact_match": sk.accuracy_score(y, flags, sample_weight=w),
        "accuracy": sk.accuracy_score(y, flags, sample_weight=w),
        "hamming_loss": sk.hamming_loss(y, flags, sample_weight=w),
        "brier": np.average(briers, weights=w @ y if average == "weighted" else None),
    }


@everywhere
@pytest.mark.parametrize("average", ["macro", "weighted", "micro", None])
def test_averages_equal_scikit_learns(run, average):
    cuts = [0.4, 0.5, 0.7]
    names = list(oracle(Y, P, W, average))
    given = {"weight": "w", "by": "g", "average": average, "threshold": cuts, "metrics": names}
    result = run("evaluate_multilabel", FRAME, **YP, **given)
    for group in (0, 1):
        kept, rows = (FRAME["g"] == group).to_numpy(), result.filter(g=group)
        for name, want in oracle(Y[kept], P[kept], W[kept], average, cuts).items():
            assert close(rows[name], np.atleast_1d(want)), name
        assert set(rows["n"]) == {kept.sum()}
        if average is None:
            assert rows["class"].to_list() == TAGS
            assert close(rows["support"], W[kept] @ Y[kept])


@on("polars", "duckdb", "postgres", "to_sql")
def test_an_average_over_samples_leaves_out_the_cases_with_no_value(run):
    result = run("evaluate_multilabel", FRAME, **YP, weight="w", average="samples")
    for name, measure in (("recall", sk.recall_score), ("f1", sk.f1_score)):
        want = measure(Y, P >= 0.5, average="samples", sample_weight=W, zero_division=np.nan)
        assert close(result[name].item(), want)
    assert result["recall_undefined"].item() == (~Y.any(1)).sum()


FORMS = {
    "lists of tags": {"label": "tags", "score": columns("p")},
    "lists of tags and of scores": {"label": "tags", "score": "p", "classes": TAGS},
    "predicted tags": {"label": "tags", "prediction": "flags", "classes": TAGS},
    "predicted columns": {"label": "tags", "prediction": columns("f")},
    "columns in another order": {**YP, "score": dict(reversed(columns("p").items()))},
}
SEEN_FORMS = {
    "tags that are found": {"label": "tags", "prediction": "flags"},
    "lists of indicators": {"label": "y", "prediction": "f", "classes": TAGS},
    "tags that are numbers": {"label": "numbers", "score": "p"},
    "lists of columns": {"label": ["y0", "y1", "y2"], "score": ["p0", "p1", "p2"]},
}


def assert_same_f1(run, frame, given):
    result = run("evaluate_multilabel", frame, **given, metrics=["f1", "exact_match"])
    want = oracle(Y, P, np.ones(N), "macro")
    assert close(result.select("n", "f1", "exact_match").row(0), [N, want["f1"], want["accuracy"]])


@with_lists
@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_figures(run, form):
    assert_same_f1(run, LISTS, FORMS[form])


@on(*LOOKING, "trino")
@pytest.mark.parametrize("form", SEEN_FORMS)
def test_an_engine_sees_what_the_lists_hold(run, form):
    assert_same_f1(run, LISTS, SEEN_FORMS[form])


@on("sqlite", "csv")
@pytest.mark.parametrize("form", [*FORMS, *SEEN_FORMS])
def test_lists_may_be_written_as_json(run, form):
    lists = LISTS.select(pl.selectors.list())
    texts = [pl.Series(each.name, map(json.dumps, each.to_list())) for each in lists]
    assert_same_f1(run, LISTS.with_columns(texts), (FORMS | SEEN_FORMS)[form])


@on("csv")
@pytest.mark.parametrize(
    "written",
    [
        str,
        lambda x: str(np.array(x)),
        lambda x: str(set(x)),
        lambda x: str([*np.array(x)]),
        lambda x: f"[{', '.join(x)}]",
    ],
)
def test_a_file_may_hold_lists_as_any_library_writes_them(run, written):
    frame = FRAME.with_columns(tags=pl.Series(map(written, LISTS["tags"].to_list())))
    assert_same_f1(run, frame, FORMS["lists of tags"])
    assert run("evaluate", frame, **FORMS["lists of tags"])["positives"].to_list() == [*Y.sum(0)]


@on("csv")
def test_a_stray_cell_among_a_files_lists_is_named(run):
    cells = ["spam", *map(str, LISTS["tags"].to_list()[1:])]
    with refused("holds lists, and also 'spam'"):
        assert_same_f1(run, FRAME.with_columns(tags=pl.Series(cells)), FORMS["lists of tags"])


@on("polars", "duckdb", "csv", "sqlite", "postgres", "to_sql")
def test_each_tags_column_may_have_a_type_of_its_own(run):
    words = pl.col("y2").replace_strict({0: "No", 1: " yes"})
    assert_same_f1(run, FRAME.with_columns(pl.col("y0") == 1, pl.col("y1") * 1.0, words), YP)


@on(*LOOKING)
def test_a_tag_may_be_repeated_or_written_in_another_case(run):
    shouted = pl.col("tags").list.eval(" " + pl.element().str.to_uppercase())
    frame = LISTS.with_columns(pl.concat_list("tags", "tags", shouted))
    assert_same_f1(run, frame, FORMS["lists of tags"])
    assert_same_f1(run, frame, {"label": "tags", "prediction": "flags", "match_case": False})
    with refused("letter case"):
        run("evaluate_multilabel", frame, label="tags", prediction="flags")


@with_lists
def test_a_tag_with_no_score_is_refused(run):
    with refused("'hate'"):
        run("evaluate_multilabel", LISTS, label="tags", score={"spam": "p0", "o'nsfw": "p2"})


@on("polars", "polars-lazy", "duckdb", "csv", "sqlite", "postgres", "to_sql")
@pytest.mark.parametrize("verb", ["evaluate_multilabel", "evaluate"])
def test_indicators_must_be_0_or_1(run, verb):
    with refused('label "y1" holds -1'):
        run(verb, FRAME.with_columns(pl.col("y1").replace(0, -1)), **YP)
    with refused('prediction "p0" holds 0.*as score'):
        run(verb, FRAME, label=columns("y"), prediction=columns("p"))


@on("polars", "duckdb", "postgres", "to_sql")
def test_a_case_that_lacks_any_value_is_left_out_whole(run):
    row = pl.int_range(N)
    frame = LISTS.with_columns(pl.when(row != 0).then("tags"), pl.when(row != 1).then("p1"))
    for average in ("macro", None):
        given = {"label": "tags", "score": columns("p"), "average": average, "metrics": "roc_auc"}
        result = run("evaluate_multilabel", frame, **given)
        assert set(result.select("n", "n_missing").rows()) == {(N - 2, 2)}
        want = sk.roc_auc_score(Y[2:], P[2:], average=average)
        assert close(result["roc_auc"], np.atleast_1d(want))


@on("polars", "duckdb", "to_sql")
def test_logits_take_a_sigmoid_each_and_margins_have_no_default_threshold(run):
    inside = FRAME.with_columns(pl.col("^p.$").clip(0.01, 0.99))
    logits = inside.with_columns((pl.col("^p.$") / (1 - pl.col("^p.$"))).log())
    for verb in ("evaluate_multilabel", "evaluate"):
        given = {**YP, "threshold": 0.45, "metrics": ["f1", "log_loss"]}
        found, want = run(verb, logits, **given, logits=True), run(verb, inside, **given)
        assert close(found.select("f1", "log_loss").rows(), want.select("f1", "log_loss").rows())
    # The other tags' scores would pass for probabilities.
    result = run("evaluate_multilabel", FRAME.with_columns(pl.col("p0") * 3), **YP)
    assert result.select("f1", "exact_match", "brier").row(0) == (None, None, None)
    assert close(result["roc_auc"].item(), sk.roc_auc_score(Y, P))


def test_a_tag_that_is_never_flagged_counts_and_one_that_never_occurs_is_named():
    y, flags = np.c_[Y, np.zeros(N)], np.c_[P[:, :2] >= 0.5, np.zeros((N, 2))]
    with pytest.warns(sqleval.Notice, match="undefined for 1 of"):
        result = sqleval.evaluate_multilabel(label=y, prediction=flags, metrics="precision")
    want = sk.precision_score(Y, flags[:, :3], average="macro", zero_division=0)
    assert close(result.select("precision", "classes").row(0), [want, 4])


@on("polars", "duckdb", "sqlite", "to_sql")
def test_several_models_each_get_their_rows(run):
    models = [columns("p"), columns("q")]
    result = run("evaluate_multilabel", FRAME, label=columns("y"), score=models, metrics="roc_auc")
    assert result["model"].to_list() == ["model_1", "model_2"]
    assert close(result["roc_auc"], [sk.roc_auc_score(Y, P), sk.roc_auc_score(Y, Q)])


CALLS = {
    "evaluate": {"ci": 0.9, "cluster": "c", "weight": "w", "threshold": 0.4},
    "confusion": {"threshold": 0.4},
    "sweep": {"thresholds": [0.3, 0.6]},
    "roc_curve": {},
    "gains": {"bands": 4},
    "calibration": {"bins": 3},
    "best_threshold": {"maximize": "f1", "fold": "g"},
    "summarize": {"over": "g", "metrics": "recall", "top": 10},
    "contrast": {"across": "g", "metrics": "roc_auc"},
    "explain": {"over": "g", "across": sqleval.bins("w", 1), "min_n": 1},
    "bands": {},
    "mistakes": {"n": 2, "keep": "c"},
    "estimate": {"metrics": "recall"},
    "check": {"require": ["roc_auc > 0.8", "accuracy > 0.7"]},
    "tally": {},
    "compare": {"metrics": ["roc_auc", "accuracy"]},
    "overlap": {},
    "rules": {"across": "g"},
}


@on("polars", "duckdb", "postgres")
@pytest.mark.parametrize("verb", CALLS)
def test_a_binary_verb_runs_each_tag_by_itself(run, verb):
    def models(of):
        if verb in ("compare", "overlap"):
            return {"score": [of("p"), of("q")]}
        return {} if verb == "rules" else {"score": of("p")}

    result = run(verb, LISTS, label="tags", **models(columns), **CALLS[verb])
    assert result["class"].unique(maintain_order=True).to_list() == (
        sorted(TAGS) if verb == "rules" else TAGS
    )
    for i, tag in enumerate(TAGS):
        own = models(lambda name, i=i: f"{name}{i}")
        want = getattr(sqleval, verb)(FRAME, label=f"y{i}", **own, **CALLS[verb])
        # A correction for several tests counts those of all the tags.
        figures = pl.selectors.numeric() - pl.selectors.matches("p_adjusted")
        found = result.filter(pl.col("class") == tag)
        assert close(found.select(figures).rows(), want.select(figures).rows(), 1e-7)


@on("polars", "duckdb", "sqlite", "clickhouse", "to_sql")
def test_the_best_thresholds_can_be_passed_back(run):
    narrow = FRAME.with_columns(pl.col("^p.$").cast(pl.Float32))
    best = run("best_threshold", narrow, **YP, maximize="f1")
    assert best["threshold"].n_unique() > 1
    for threshold in (best, dict(best.select("class", "threshold").rows()[::-1])):
        for verb, own in (("evaluate_multilabel", {"average": None}), ("evaluate", {"ci": 0.9})):
            again = run(verb, narrow, **YP, threshold=threshold, metrics="f1", **own)
            assert close(again["f1"], best["f1"])
    again = run("evaluate_multilabel", narrow, **YP, threshold=best["threshold"])
    assert close(again["f1"].item(), best["f1"].mean())


INTERVALS = [
    "f1",
    "precision",
    "exact_match",
    "hamming_loss",
    "roc_auc",
    "average_precision",
    "brier",
]


@pytest.mark.parametrize("average", ["macro", "weighted", "micro"])
def test_an_interval_takes_a_cases_tags_as_one_unit(average):
    """Copies of a tag add nothing, where as rows of their own they would narrow the interval."""
    given = {"average": average, "metrics": INTERVALS, "ci": 0.95, "ci_method": "classic"}
    once = sqleval.evaluate_multilabel(label=Y, score=P, **given)
    copied = sqleval.evaluate_multilabel(label=np.tile(Y, 4), score=np.tile(P, 4), **given)
    assert once.null_count().sum_horizontal().item() == 0
    assert close(once.drop("classes").row(0), copied.drop("classes").row(0), 1e-6)


def test_a_tag_that_never_occurs_does_not_widen_an_interval():
    given = {"metrics": ["f1", "recall", "roc_auc"], "ci": 0.95}
    more = sqleval.evaluate_multilabel(label=np.c_[Y, 0 * W], score=np.c_[P, 0 * W], **given)
    bounds = pl.selectors.ends_with("_low", "_high")
    want = sqleval.evaluate_multilabel(label=Y, score=P, **given).select(bounds)
    assert close(more.select(bounds).row(0), want.row(0), 1e-6)


@pytest.mark.parametrize("average", ["macro", "weighted", "micro", "samples"])
def test_an_intervals_width_is_the_bootstraps(average):
    random, n = np.random.default_rng(1), 3000
    y = random.normal(size=(n, 1)) + random.normal(size=(n, 4)) > [0, 0.5, 1, 1.5]
    p = (1 / (1 + np.exp(1 - 2 * y + random.normal(size=(n, 1)) * 1.2))).round(2)
    names = INTERVALS[:4] if average == "samples" else INTERVALS
    given = {"average": average, "metrics": names}
    found = sqleval.evaluate_multilabel(label=y, score=p, ci=0.95, **given)
    drawn = random.integers(n, size=300 * n)
    again = sqleval.evaluate_multilabel(
        label=y[drawn], score=p[drawn], by=np.arange(300).repeat(n), **given
    )
    for name in names:
        width = (found[f"{name}_high"] - found[f"{name}_low"]).item()
        assert width / (2 * 1.96 * again[name].std()) == pytest.approx(1, abs=0.13), name


@on("duckdb", "duckdb-portable", "duckdb-ranged", "sqlite", "postgres", "clickhouse", "trino")
@pytest.mark.parametrize(("average", "cluster"), [("weighted", "c"), ("micro", None), (None, "c")])
@not_on_spark
def test_intervals_are_the_same_everywhere(run, average, cluster):
    names = [name for name in INTERVALS if average or "_" not in name]
    given = {**YP, "average": average, "cluster": cluster, "metrics": names, "ci": 0.9}
    given |= {"weight": "w", "by": "g"}
    want = sqleval.evaluate_multilabel(FRAME, **given).drop("class", strict=False)
    assert close(run("evaluate_multilabel", FRAME, **given)[want.columns].rows(), want.rows(), 1e-6)


PLACE = random.integers(3, size=N)
SHARES = [(each + 0.1) / (each + 0.1).sum(1, keepdims=True) for each in (P, Q)]
ONE_HOT = pl.DataFrame(
    {f"y{i}": i == PLACE for i in range(3)}
    | {f"{name}{i}": each[:, i] for name, each in zip("pq", SHARES, strict=True) for i in range(3)}
)


@on("polars", "polars-lazy", "duckdb", "sqlite", "postgres", "to_sql")
def test_many_classes_take_one_hot_labels_and_several_models(run):
    given = {"label": columns("y"), "metrics": ["log_loss", "accuracy"]}
    result = run("evaluate_multiclass", ONE_HOT, score=[columns("p"), columns("q")], **given)
    want = [(sk.log_loss(PLACE, x), sk.accuracy_score(PLACE, x.argmax(1))) for x in SHARES]
    assert close(result.select(given["metrics"]).rows(), want)
    assert close(
        run("evaluate_multiclass", ONE_HOT, score=columns("p"), **given)["log_loss"], want[0][:1]
    )
    with refused("exactly one 1.*evaluate_multilabel"):
        run("evaluate_multiclass", ONE_HOT.with_columns(y0=False), score=columns("p"), **given)


@pytest.mark.parametrize(
    ("verb", "given", "message"),
    [
        ("evaluate_multilabel", {"label": "y0", "score": "p0"}, "one value for each case"),
        ("evaluate_multilabel", {"label": "tags", "score": "p"}, "Name the tags in classes"),
        ("evaluate_multilabel", {**YP, "score": {"spam": "p0"}}, "Name each of those once"),
        ("evaluate_multilabel", {**YP, "score": ["p0", "p1"]}, "2 values for each case"),
        ("evaluate_multilabel", {**YP, "threshold": [0.1, 0.2]}, "tag: threshold"),
        ("evaluate_multilabel", {**YP, "threshold": {"spam": 0.1}}, "threshold is for 'spam'"),
        (
            "evaluate_multilabel",
            {**FORMS["columns in another order"], "threshold": [0.1, 0.2, 0.3]},
            "not clear which",
        ),
        ("evaluate_multilabel", {**YP, "average": None, "metrics": "exact_match"}, "an average"),
        ("evaluate_multiclass", {"label": "tags", "prediction": "flags"}, "evaluate_multilabel"),
        ("evaluate", {**YP, "metrics": "hamming_loss"}, "evaluate_multilabel"),
        ("evaluate", {**YP, "positive": 1}, "one of the tags"),
        ("evaluate", {"label": "y0", "score": "p0", "threshold": {"spam": 0.1}}, "needs tags"),
        ("summarize", {**YP, "over": "g", "average": "macro"}, "each tag by itself"),
        ("recalibrate", {"label": "y", "score": "p"}, "one tag at a time"),
    ],
)
def test_a_call_that_cannot_be_read_says_why(verb, given, message):
    with pytest.raises(sqleval.Error, match=message):
        getattr(sqleval, verb)(LISTS, **given)
