"""explain: its split for every metric, the segment that its words name, and missing labels."""

import numpy as np
import polars as pl
import pytest
from change_oracles import within_segments
from oracles import BETA, MAX_FPR, close, metric, sample, usable

import sqleval
from sqleval import catalog
from sqleval.api.functions import in_full
from sqleval.errors import collected_notices
from sqleval.reporting.wording import explanation

GIVEN = {"label": "y", "score": "p", "over": "m", "across": "c"}
METRICS = list(dict.fromkeys(each.name for each in catalog.builtin().values()))


@pytest.fixture(scope="module")
def turnover():
    """One segment vanishes, one is new, one keeps only rows of no weight, and one is NULL."""
    rows = usable(sample(500)).with_columns(m=pl.row_index() % 2, c=pl.row_index() // 2 % 7)
    place = pl.col("c")
    return rows.filter(
        ~((place == 0) & (pl.col("m") == 1)), ~((place == 1) & (pl.col("m") == 0))
    ).with_columns(
        w=pl.when((place == 2) & (pl.col("m") == 1)).then(0.0).otherwise("w"),
        c=pl.when(place != 3).then(place.clip(0, 5).cast(pl.String)),
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", METRICS)
def test_within_is_on_the_segments_that_both_periods_have(turnover, name):
    def value(rows):
        return float(metric(name, rows["y"], rows["p"], rows["w"], 0.5))

    before, after = turnover.filter(m=0), turnover.filter(m=1)
    within = within_segments(before, after, "c", "w", value)
    given = {"weight": "w", "metric": name, "min_n": 1}
    result = sqleval.explain(turnover, **GIVEN, **given, beta=BETA, max_fpr=MAX_FPR)
    want = [value(after) - value(before) - within, within]
    assert close(result.select("mix", "within").row(0), want)


def cases(month, name, n, positives=0.4, skill=2.0, level=0.0):
    """Scores at even quantiles, so that a segment is the same in each month but for its size."""
    parts = []
    for y, size in ((1, round(n * positives)), (0, n - round(n * positives))):
        shares = (np.arange(size) + 0.5) / size
        logit = np.log(shares / (1 - shares)) / 1.7 + skill * (y - 0.5) + level
        parts.append(
            pl.DataFrame({"y": np.full(size, y), "p": (1 / (1 + np.exp(-logit))).round(2)})
        )
    return pl.concat(parts).with_columns(c=pl.lit(name), m=month)


def shifted(before, after, **culprit):
    """Many cases move from a to b, which are alike. The culprit's share changes by less."""
    parts = [cases(1, "a", 6000), cases(1, "b", 2000), cases(2, "a", 2000), cases(2, "b", 6000)]
    sizes = {1: before, 2: after}
    return pl.concat([*parts, *(cases(m, "culprit", n, **culprit) for m, n in sizes.items() if n)])


def words(frame, name="roc_auc", **given):
    rows = in_full("explain", frame, **GIVEN, metric=name, **given).to_dicts()
    return " ".join(explanation(rows, name, 0.95))


@pytest.mark.slow
@pytest.mark.parametrize(("before", "after"), [(200, 1500), (0, 1500), (1500, 0)])
@pytest.mark.parametrize(
    "name", ["roc_auc", "mcc", "precision", "fp", "brier", "average_precision"]
)
def test_the_words_name_the_segment_that_adds_most_to_mix(name, before, after):
    frame = shifted(before, after, skill=-1.0)
    if name == "fp":  # More cases of any kind raise a count, so the number of cases is kept level.
        frame = pl.concat([frame, cases(1 if before < after else 2, "a", abs(after - before))])
    said = words(frame, name)
    assert "A shift in c accounts for" in said and "of it: culprit went from" in said


@pytest.mark.parametrize("culprit", [{"level": 3, "positives": 0.05}, {"level": 3, "positives": 0}])
def test_a_segment_can_lower_the_auc_only_through_its_pairs_with_others(culprit, engine):
    assert "of it: culprit went from 2.4% to 15.8%" in words(
        shifted(200, 1500, **culprit), engine=engine
    )


def test_the_named_segment_may_be_too_small_to_be_shown():
    said = words(shifted(200, 1500, skill=-1.0), min_n=2000)
    assert "of it: culprit went from 2.4% to 15.8%" in said


def test_periods_with_no_segment_in_common_are_not_split():
    frame = pl.concat([cases(1, "old", 2000), cases(2, "new", 2000, skill=0.5)])
    assert sqleval.explain(frame, **GIVEN).select("mix", "within").rows() == [(None, None)] * 2
    said = words(frame)
    assert "too little in common in c" in said and "No segment has enough cases" in said


def lacking(shares, n=200, **more):
    """A month for each share, in which that share of the labels is missing."""
    return pl.concat(
        cases(m, "a", n).with_columns(
            y=pl.when(pl.row_index() % 100 >= round(100 * share)).then("y"), **more
        )
        for m, share in enumerate(shares, 1)
    )


@pytest.mark.parametrize("shares", [(0, 0.11), (0.3, 0), (0.5, 0.61)])
def test_uneven_missing_labels_are_refused(shares, engine):
    with pytest.raises(sqleval.Error, match=rf"{shares[1]:.1%} .* in m 2.*join_labels"):
        sqleval.explain(lacking(shares), **GIVEN, engine=engine)
    assert sqleval.explain(lacking(shares), **GIVEN, engine=engine, max_missing=0.3).height == 1


@pytest.mark.slow
@pytest.mark.parametrize("shares", [(0, 0.1), (0.6, 0.7), (0.9, 0, 0)])
def test_even_missing_labels_are_compared(shares, engine):
    assert sqleval.explain(lacking(shares), **GIVEN, engine=engine).height == 1


def test_missing_labels_are_counted_in_cases(engine):
    rows = lacking((0, 0.05)).with_columns(k=pl.when(pl.col("y").is_null()).then(10).otherwise(1))
    with pytest.raises(sqleval.Error, match=r"34\.5% of the cases"):
        sqleval.explain(rows, **GIVEN, count="k", engine=engine)


def test_one_group_of_early_labels_is_refused_unless_that_could_be_chance(engine):
    others = lacking((0, 0), 5000, site=pl.lit("large"))
    late = pl.concat([others, lacking((0, 0.5), site=pl.lit("late"))])
    with pytest.raises(sqleval.Error, match=r"50\.0% of the cases of site late have no label"):
        sqleval.explain(late, **GIVEN, by="site", engine=engine)
    tiny = pl.concat([others, lacking((0, 0.02), 10, site=pl.lit("tiny"))])
    assert sqleval.explain(tiny, **GIVEN, by="site", engine=engine, min_n=1).height == 2


@pytest.mark.slow
def test_only_a_period_that_would_have_been_chosen_is_passed_over(engine):
    def told(shares, **given):
        with collected_notices() as notices:
            sqleval.explain(lacking(shares), **GIVEN, engine=engine, **given)
        return notices

    assert told((1, 0, 0)) == []
    assert told((0, 1, 0)) == [
        "There are no labels in m 2, which was passed over. This compares m 3 with m 1."
    ]
    assert "This compares m 3 with m 1" in told((0, 0, 0, 1), reference=1)[0]
    with pytest.raises(sqleval.Error, match="join_labels"):
        told((0, 0, 1), current=3)
    with pytest.raises(sqleval.Error, match="no labels in m 2"):
        told((0, 1))


def test_a_report_does_not_judge_a_period_of_early_labels(tmp_path):
    path = tmp_path / "report.html"
    sqleval.report(lacking((0, 0, 0.5), 1000), **GIVEN, output=path)
    page = path.read_text(encoding="utf-8")
    assert "The search leaves out m 3: 50.0% of the cases in m 3 lack a label" in page


@pytest.mark.slow
def test_a_report_reads_no_shift_into_a_handful_of_cases(tmp_path):
    random, path = np.random.default_rng(0), tmp_path / "report.html"
    rows = pl.DataFrame({"y": [0, 1] * 8, "p": random.random(16), "m": [1] * 8 + [2] * 8})
    sqleval.report(rows, label="y", score="p", over="m", output=path)
    assert "have shifted" not in path.read_text(encoding="utf-8")
