"""Stories with a planted truth in one of several tags, and what a report says of each."""

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as oracle
from test_report_stories import CHANGING, HOW_GOOD, WEAKEST, WHICH, opening, rows_of, scores

import sqleval

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::sqleval.Notice")]

RATES = {"spam": 0.3, "<b>hate": 0.15, "scam": 0.1, "rare": 0.0005}
LABEL = {tag: f"y {tag}" for tag in RATES}
OLD, NEW = ({tag: f"{name} {tag}" for tag in RATES} for name in ("old", "new"))


def posts(seed, auc=lambda model, tag, month, country: 0.85, n=500):
    random, parts = np.random.default_rng(seed), []
    for month in range(1, 13):
        for country in ("DE", "FR"):
            part = {"month": month, "country": country}
            for tag, rate in RATES.items():
                y = part[LABEL[tag]] = random.binomial(1, rate, n)
                for model in ("old", "new"):
                    part[f"{model} {tag}"] = scores(
                        random, y, auc(model, tag, month, country), rate
                    )
            parts.append(pl.DataFrame(part))
    return pl.concat(parts)


def test_each_planted_fault_is_told_of_its_own_tag():
    def auc(model, tag, month, country):
        if model == "old" and tag != "rare":
            return 0.9 if tag == "spam" else 0.65
        if tag == "scam" and month >= 10:
            return 0.7
        return 0.7 if (tag, country) == ("<b>hate", "FR") else 0.85

    frame = posts(0, auc)
    report = sqleval.report(frame, label=LABEL, score=[OLD, NEW], across="country", over="month")
    said = opening(report)
    assert next(iter(said)) == CHANGING
    assert "model_2 in tag scam fell in month 10" in said[CHANGING]
    assert "has lasted" in said[CHANGING] and "also" not in said[CHANGING]
    assert "too few cases of rare" in said[CHANGING]
    assert "better than model_1 on 2 of 4 tags" in said[WHICH] and "worse on spam," in said[WHICH]
    assert "falls short on <b>hate in country FR" in said[WEAKEST] and "also" not in said[WEAKEST]
    assert "<b>hate" not in report.html.partition('<script type="application/json"')[0]
    y, p = (frame.select(each.values()).to_numpy() for each in (LABEL, NEW))
    assert f"{oracle.roc_auc_score(y, p):.3f}" in said[HOW_GOOD]
    assert f"finds {oracle.recall_score(y, p >= 0.5, average='micro'):.1%}" in said[HOW_GOOD]
    assert f"flagging nothing gets {(y.sum(1) == 0).mean():.1%}" in said[HOW_GOOD]


def test_a_rival_that_has_been_ahead_on_a_tag_since_its_fall_is_named():
    def auc(model, tag, month, country):
        return 0.8 if model == "old" else 0.65 if tag == "spam" and month > 10 else 0.9

    said = opening(sqleval.report(posts(6, auc), label=LABEL, score=[OLD, NEW], over="month"))
    assert said[WHICH].startswith("Since model_2 fell, model_1 has been ahead on spam")


def test_nothing_is_found_where_nothing_is_wrong():
    given = {"label": LABEL, "score": [OLD, NEW], "by": "country", "over": "month"}
    said = opening(sqleval.report(posts(1), **given))
    assert "not clearly better" in said[WHICH] and "worse" not in said[WHICH]
    assert said[CHANGING].startswith("No fall was found")
    assert "No tag's ROC AUC falls short" in said[WEAKEST]
    assert "probabilities" not in said[HOW_GOOD]


def test_thresholds_costs_and_wrong_probabilities():
    frame = posts(2).with_columns(pl.col(NEW["scam"]).sqrt())
    given, costs = {"label": LABEL, "score": NEW}, {"cost_fp": 1, "cost_fn": 5}
    best = sqleval.best_threshold(frame, **given, **costs)
    report = sqleval.report(frame, **given, **costs, threshold=best)
    said, cost = opening(report)[HOW_GOOD], f"{best['cost'].sum():,.0f}"
    assert f"there cost {cost}." in said and f"these cases is {cost}." in said
    assert "too high for scam." in said and "each tag's own threshold" in said
    assert [row[0] for row in rows_of(report, "cheapest")[1:]] == list(RATES)


def test_lists_of_predicted_tags_and_one_tag_alone():
    frame = posts(3, n=100)

    def listed(columns):
        return pl.concat_list(pl.when(pl.col(x) >= 0.5).then(pl.lit(t)) for t, x in columns.items())

    lists = frame.select("month", tags=listed(LABEL), flags=listed(NEW))
    said = opening(sqleval.report(lists, label="tags", prediction="flags", over="month"))
    assert "on average over the tags" in said[HOW_GOOD] and "weakest tag is scam" in said[WEAKEST]
    one = sqleval.report(frame, label=LABEL, score=NEW, positive="spam")
    assert f"{oracle.roc_auc_score(frame['y spam'], frame['new spam']):.3f}" in str(one)


@pytest.mark.parametrize("rows", [0, 1, 12])
def test_too_few_cases_are_never_a_verdict(rows):
    given = {"label": LABEL, "score": [OLD, NEW], "across": "country", "over": "month"}
    said = str(sqleval.report(posts(4, n=1).head(rows), **given)).replace("\n", " ")
    assert "too few cases" in said and "beyond chance" not in said


def test_charts_name_the_tags():
    chart = sqleval.plot.evaluate(posts(5, n=20), label=LABEL, score=NEW, threshold=RATES)
    assert "predicting tags, at a threshold for each" in " ".join(chart.title.subtitle)
