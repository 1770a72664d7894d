"""What a report says, and of which rows."""

import html
import re

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as oracle

import sqleval
from sqleval.plot.names import labels

pytestmark = pytest.mark.slow

OUTBREAKS = pl.read_parquet("fixtures/outbreaks.parquet")
BOTH = {"label": "outbreak", "score": ["risk_old", "risk"]}


def part(report, name):
    section = re.search(rf'<section id="{name}".*?</section>', report.html, re.S)[0]
    spaced = re.sub(r"</t[dh]>", " ", section)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())


def answer(*source, **arguments):
    return part(sqleval.report(*source, **arguments), "answer")


def scored(n, separation, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(n) % 2
    return y, 1 / (1 + np.exp(-separation * (y - 0.5) - random.normal(size=n)))


@pytest.mark.parametrize("order", [1, -1])
def test_it_opens_with_the_better_model_at_the_same_alert_rate(order):
    report = sqleval.report(OUTBREAKS, label="outbreak", score=BOTH["score"][::order])
    said = part(report, "answer")
    assert "risk is better than risk_old, beyond chance: its ROC AUC is 0.850 against 0.786" in said
    old, new = sqleval.evaluate(OUTBREAKS, **BOTH, top=0.05)["recall"]
    assert f"top 5% of cases, risk finds {new:.1%} of the positives, and risk_old {old:.1%}" in said
    assert f"{order * (new - old) * 100:+.1f} pts" in part(report, "comparison")


def test_of_three_models_it_says_which_are_beaten():
    y, best = scored(2000, 2)
    near = best + np.random.default_rng(1).normal(size=2000) * 0.002
    frame = pl.DataFrame({"y": y, "weak": scored(2000, 0.5, 2)[1], "a": best, "b": near})
    said = answer(frame, label="y", score=["weak", "a", "b"])
    assert re.search(r"[ab] is better than weak, beyond chance", said)
    assert re.search(r"[ab] is not clearly better than [ab]", said)


@pytest.mark.parametrize(
    ("n", "separation", "words"),
    [
        (8, 1, "too few cases to tell how good"),
        (2000, -1, "ranks worse than chance"),
        (2000, 0, "not clearly better than chance"),
        (2000, 1, "ranks a positive ahead of a negative"),
    ],
)
def test_how_good(n, separation, words):
    y, p = scored(n, separation)
    assert words in answer(label=y, score=p)
    assert words in answer(label=y, score=-p, direction="lower", ci=None)


def test_too_few_cases_to_compare():
    y, p = scored(10, 1)
    assert "too few cases to tell whether" in answer(label=y, score=[p, scored(10, 1, 5)[1]])


def test_lower_scores_get_true_words_and_a_summary():
    report = sqleval.report(
        OUTBREAKS.with_columns(-pl.col("risk")), label="outbreak", score="risk", direction="lower"
    )
    recall = sqleval.evaluate(OUTBREAKS, label="outbreak", score="risk", top=0.1)["recall"][0]
    assert "outscores" not in report.html
    assert f"with the lowest scores, risk finds {recall:.1%}" in part(report, "metrics")


@pytest.mark.parametrize("form", ["null", "nan", "lists", "classes", "csv"])
def test_models_are_judged_on_the_same_rows(form, engine, tmp_path):
    kept = OUTBREAKS.filter(pl.col("fold") > 2)
    gap = float("nan") if form == "nan" else None
    source = OUTBREAKS.with_columns(risk=pl.when(pl.col("fold") > 2).then("risk").otherwise(gap))
    both, arguments = pl.col(BOTH["score"]), BOTH | {"by": "region", "engine": engine}
    if form == "lists":
        lists = {
            x: pl.when(pl.col(x).is_not_null()).then(pl.concat_list(1 - pl.col(x), x))
            for x in BOTH["score"]
        }
        source = source.with_columns(**lists)
    elif form in ("classes", "csv"):
        source, kept = (each.with_columns(both > 0.1) for each in (source, kept))
        arguments["prediction"] = arguments.pop("score")
    if form == "csv":
        source.write_csv(source := tmp_path / "scored.csv")
    with pytest.warns(sqleval.Notice, match="cases that all cover"):
        report = sqleval.report(source, **arguments)
    expected = sqleval.report(kept, **arguments)
    lost = re.compile(r"These figures leave out 4,800 of 12,000 cases, .*?\. ")
    assert lost.subn("", part(report, "answer")) == (part(expected, "answer"), 1)
    for name in ("metrics", "comparison", "segments"):
        assert part(report, name) == part(expected, name)
    stops = [page.html.partition('"models":')[2].partition("\n")[0] for page in (report, expected)]
    assert stops[0] == stops[1]


def test_models_with_no_case_in_common_are_judged_apart():
    side = pl.col("fold") > 2
    frame = OUTBREAKS.with_columns(pl.when(side).then("risk"), pl.when(~side).then("risk_old"))
    own = frame.drop_nulls("risk")
    said = answer(frame, **BOTH)
    assert "each is judged on its own cases" in said
    assert f"{oracle.roc_auc_score(own['outbreak'], own['risk']):.3f}" in said


def test_a_logit_leaves_the_other_models_their_comparison():
    frame = OUTBREAKS.with_columns(logit=pl.col("risk") * 9 - 4)
    report = sqleval.report(
        frame, label="outbreak", score=["logit", "risk_old", "risk"], by="region"
    )
    comparison = part(report, "comparison")
    overall = comparison.partition("Segments in which")[0]
    assert "Brier score 0.0443 0.0411" in overall and overall.count("Recall ") == 3
    assert re.findall("Left out[^:]*:", part(report, "metrics")) == ["Left out for logit only:"] * 2
    assert "Precision" in part(report, "segments")


def test_weak_segments_and_the_change(engine):
    arguments = {
        "label": "defaulted",
        "score": "risk",
        "across": ["country", "channel"],
        "cluster": "branch",
        "engine": engine,
    }
    month = sqleval.every("applied_on", "month")
    report = sqleval.report("fixtures/loans.parquet", over=month, **arguments)
    loans, said = pl.read_parquet("fixtures/loans.parquet"), part(report, "answer")

    def auc(rows):
        return f"{oracle.roc_auc_score(*loans.filter(rows).select('defaulted', 'risk')):.3f}"

    brokers = auc(pl.col("channel") == "broker")
    assert f"weakest in channel broker, beyond chance: ROC AUC is {brokers} there" in said
    before, june = (
        auc(pl.col("applied_on").dt.month() < 6),
        auc(pl.col("applied_on").dt.month() == 6),
    )
    assert re.search(r"fell in 2026-06 by [\d.]+, which is beyond chance", said)
    assert f"it was {before} from 2026-01 to 2026-05, and {june} in 2026-06" in said
    assert "country PT" in said and "shifted in channel (PSI" in said
    assert "take each branch as one independent cluster" in part(report, "metrics")


def test_a_slow_decay_is_told_and_a_period_with_no_labels_is_passed_over():
    months = [scored(1500, 2 - i / 12, i) for i in range(13)]
    frame = pl.concat(pl.DataFrame({"y": y, "p": p, "t": i}) for i, (y, p) in enumerate(months))
    said = answer(
        frame.with_columns(pl.when(pl.col("t") < 12).then("y")), label="y", score="p", over="t"
    )
    assert re.search(r"fell gradually by [\d.]+, which is beyond chance.* to t 11\.", said)
    assert "There are no labels yet in t 12." in said
    assert "too few cases to tell" in answer(frame.filter(t=0), label="y", score="p", over="t")


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("g", [f"{year}-{month:02}" for year in (2024, 2025) for month in range(1, 13)]),
        ("g", [f"2025-W{week}" for week in range(1, 41)]),
        ("week", list(range(1, 41))),
        ("week_no", [f"W{week}" for week in range(1, 41)]),
    ],
)
def test_time_runs_in_order(name, keys):
    y, p = scored(len(keys) * 20, 1)
    frame = pl.DataFrame({"y": y, "p": p, name: np.repeat(keys, 20)})
    report = sqleval.report(frame, label="y", score="p", by=name)
    assert re.findall(r'scope="row">([^<]*)<', report.html.partition('id="segments"')[2]) == [
        *map(str, keys)
    ]
    assert "orst" not in part(report, "segments")


def test_joined_labels_are_audited():
    files = "fixtures/payments.parquet", "fixtures/chargebacks.csv"
    labeled = sqleval.join_labels(
        *files, on="payment_id", label="fraud", absent=0, time="day", wait="60d", as_of="2026-05-30"
    )
    said = part(sqleval.report(labeled, label="fraud", score="risk"), "labels")
    for name, count in labeled.audit().drop("n").row(0, named=True).items():
        assert f"{name.capitalize()} {count:,} " in said


def test_each_form_of_many_classes_gets_its_page(engine):
    scores = np.random.default_rng(0).dirichlet([1, 1, 1], 60)
    y = np.array(list("abc"))[(scores.argmax(1) + (np.arange(60) % 4 == 0)) % 3]
    frame = pl.DataFrame(scores, list("ABC")).with_columns(
        y=y, p=scores, guess=np.array(list("abc"))[scores.argmax(1)]
    )
    forms = [
        {"prediction": "guess"},
        {"score": "p", "classes": list("abc")},
        {"score": list("ABC"), "classes": list("abc")},
        {"score": dict(zip("abc", "ABC"))},
    ]
    pages = [sqleval.report(frame, label="y", engine=engine, **form) for form in forms]
    assert len({part(page, "confusion") for page in pages}) == 1
    assert "It gets 75.0% of all cases right" in part(pages[0], "answer")
    for form in forms[1:]:
        one = answer(frame, label="y", positive="b", cost_fp=1, cost_fn=3, over="guess", **form)
        assert f"ROC AUC is {oracle.roc_auc_score(y == 'b', scores[:, 1]):.3f}" in one
    with pytest.raises(sqleval.Error, match="name it with positive"):
        sqleval.report(frame, label="y", threshold=0.3, **forms[1])
    with pytest.raises(sqleval.Error, match="Say which is positive"):
        sqleval.report(label=["a", "b"], prediction=["b", "b"])


@pytest.mark.parametrize("most", [22, 60])
def test_shortened_labels_keep_what_differs(most):
    start, end = "Northern distribution centre " * 3, " of the company" * 5
    names = [start + x + end + y for x in ("east", "west") for y in "12"] + [start, "short"]
    short = labels(([name] for name in names), most)
    assert len(set(short)) == len(names) and max(map(len, short)) <= most
    assert [label[-1] for label in short[:4]] == list("1212") and short[-1] == "short"
