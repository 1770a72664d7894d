"""Periods, bins, totals, contrast, explain, bands, drift and change(), on every engine."""

import datetime as dt
import math
from collections import Counter

import numpy as np
import polars as pl
import pytest
from backends import not_on_spark, refused
from change_oracles import band_of, psi, quantile_edges, within_segments
from oracles import close, metric, sample, usable, with_edge_groups
from statsmodels.stats.proportion import confint_proportions_2indep

import sqleval

pytestmark = pytest.mark.one_arrival

YP = {"label": "y", "score": "p"}
DAYS = ["1969-12-28", "2024-02-29", "2025-12-28", "2025-12-29", "2026-01-04", "2026-09-30"]
STARTS = {
    "day": lambda day: day,
    "week": lambda day: day - dt.timedelta(day.weekday()),
    "month": lambda day: day.replace(day=1),
    "quarter": lambda day: dt.date(day.year, (day.month - 1) // 3 * 3 + 1, 1),
    "year": lambda day: dt.date(day.year, 1, 1),
}


def value(name, rows, weight=None, threshold=0.5):
    found = metric(name, rows["y"], rows["p"], rows[weight] if weight else None, threshold)
    return None if found is None else float(found)


@pytest.mark.parametrize("unit", STARTS)
def test_periods_start_on_their_first_day(run, unit):
    days = [dt.date.fromisoformat(day) for day in DAYS]
    frame = pl.DataFrame({"on": [*days, days[-1], None], "y": [0, 1] * 4, "p": [0.3] * 8})
    result = run("evaluate", frame, **YP, by=sqleval.every("on", unit), metrics="tp")
    want = sorted(Counter(STARTS[unit](day) for day in frame["on"].drop_nulls()).items())
    got = [(start and str(start), n) for start, n in result.select(unit, "n").rows()]
    assert got == [*((str(start), n) for start, n in want), (None, 1)]


@not_on_spark
def test_periods_of_times_in_text_stay_in_their_zone(run):
    times = ["2026-01-04 23:30:00-05:00", "2026-01-05 00:30:00-05:00", "2026-01-05 00:59:59-05:00"]
    frame = pl.DataFrame({"at": times, "y": [0, 1, 1], "p": [0.3] * 3})
    result = run("evaluate", frame, **YP, by=sqleval.every("at", "week"), metrics="tp")
    assert [(str(a), b) for a, b in result.select("week", "n").rows()] == [
        ("2025-12-29", 1),
        ("2026-01-05", 2),
    ]


@not_on_spark
def test_bins_hold_their_lower_edge_and_keep_their_order(run):
    age = [100.0, 25.0, 24.9, 45.0, 5.0, math.nan, None, 44.0]
    frame = pl.DataFrame({"age": age, "y": [0, 1] * 4, "p": [0.3] * 8})
    result = run("evaluate", frame, **YP, by=sqleval.bins("age", [45, 25, 100]), metrics="tp")
    want = [("< 25", 2), ("[25, 45)", 2), ("[45, 100)", 1), (">= 100", 1), (None, 2)]
    assert result.select("age", "n").rows() == want


@pytest.mark.slow
@not_on_spark
def test_totals_are_the_calls_with_fewer_groups(run):
    frame = with_edge_groups(sample(120))
    given = {
        "label": "y",
        "score": ["p", "q"],
        "weight": "w",
        "metrics": ["roc_auc", "f1"],
        "ci": 0.9,
    }
    result = run("evaluate", frame, **given, by=["g", "f"], totals=True)
    for by in (["g", "f"], ["g"], []):
        want = sqleval.evaluate(frame, **given, by=by)
        got = result.filter(grouped_by=", ".join(by))
        assert close(got.select(want.columns).rows(), want.rows())
        assert all(got[name].is_null().all() for name in {"g", "f"} - set(by))
    # The NULL key's own total comes before the grand total.
    assert result["grouped_by"].tail(6).to_list() == ["g, f", "g, f", "g", "g", "", ""]


@not_on_spark
def test_a_total_is_invalid_if_one_of_its_groups_is(run):
    frame = sample(30).with_columns(w=pl.when(pl.row_index() == 5).then(-1.0).otherwise(1.0))
    with refused("weight"):
        run("evaluate", frame, **YP, by="g", weight="w", totals=True, metrics="f1")


@pytest.mark.parametrize("reference", [None, {"g": "g1", "f": 2}])
def test_contrast_is_each_segments_metric_beside_the_references(run, reference):
    frame = sample(240).with_columns(g=pl.when(pl.col("g") != "g2").then("g"))
    rows, names = usable(frame), ["roc_auc", "recall", "lift"]
    given = {"across": ["g", "f"], "depth": 2, "reference": reference, "weight": "w", "min_n": 26}
    result = run("contrast", frame, **YP, **given, metrics=names)
    want = {}
    for columns in (["g"], ["f"], ["g", "f"]):
        own = reference and {name: reference[name] for name in columns}
        against = rows.filter(**own) if own else rows
        for key, part in rows.group_by(columns):
            text = " & ".join("(missing)" if each is None else str(each) for each in key)
            if part.height >= 26 and not part.equals(against):
                for name in names:
                    a, b = value(name, part, "w"), value(name, against, "w")
                    row = (part.height, part["y"].sum(), a, b, a - b, a / b)
                    want[" & ".join(columns), None if key == (None,) else text, name] = row
    figures = result.select("n", "positives", "value", "reference_value", "difference", "ratio")
    got = dict(zip(result.select("across", "segment", "metric").rows(), figures.rows()))
    assert got.keys() == want.keys() and 0 < len(want) < 45
    assert all(close(got[key], want[key]) for key in want)
    ours = sqleval.contrast(frame, **YP, **given, metrics=names).drop("p_value", "p_adjusted")
    assert close(result.select(ours.columns).rows(), ours.rows(), 1e-7)


@not_on_spark
def test_a_gap_has_newcombes_interval(run):
    rows = usable(sample(300))
    given = {"across": "g", "metrics": "flagged_rate", "ci": 0.9, "ci_method": "classic"}
    flags = {g: ((part["p"] >= 0.5).sum(), part.height) for (g,), part in rows.group_by("g")}
    for row in run("contrast", rows, **YP, **given, reference="g0").to_dicts():
        ends = confint_proportions_2indep(
            *flags[row["segment"]], *flags["g0"], method="newcomb", alpha=0.1
        )
        assert close([row["difference_low"], row["difference_high"]], ends)
    # Against all the rows, it is the gap to the others, times their share.
    for row in run("contrast", rows, **YP, **given).to_dicts():
        others = np.sum([flags[g] for g in flags if g != row["segment"]], axis=0)
        ends = confint_proportions_2indep(
            *flags[row["segment"]], *others, method="newcomb", alpha=0.1
        )
        assert close(
            [row["difference_low"], row["difference_high"]],
            np.array(ends) * others[1] / rows.height,
            1e-7,
        )


@not_on_spark
@pytest.mark.parametrize("weight", [None, "w"])
def test_explain_reweights_the_current_rows(run, weight):
    frame = sample(300).with_columns(
        g=pl.when(pl.col("k") + pl.col("f") > 3).then(pl.lit("new")).otherwise("g")
    )
    rows = usable(frame).with_columns(u=pl.col("w") if weight else 1.0)
    before, after = rows.filter(f=0), rows.filter(f=2)
    result = run(
        "explain", frame, **YP, over="f", reference=0, across=["g", "k"], weight=weight, min_n=1
    )
    assert result.height == 8
    for row in result.to_dicts():
        name, is_own = row["across"], pl.col(row["across"]).cast(pl.String) == row["segment"]
        within = within_segments(before, after, name, "u", lambda part: value("roc_auc", part, "u"))
        want = [part.filter(is_own)["u"].sum() / part["u"].sum() for part in (before, after)]
        want += [
            value("roc_auc", own, "u") if (own := part.filter(is_own)).height else None
            for part in (before, after)
        ]
        want += [value("roc_auc", after, "u") - value("roc_auc", before, "u") - within, within]
        names = ["reference_share", "share", "reference_value", "value", "mix", "within"]
        assert close([row[each] for each in names], want)


@not_on_spark
@pytest.mark.parametrize(("edges", "direction"), [(4, "higher"), ([0.2, 0.5, 2], "lower")])
def test_bands_freeze_the_references_edges(run, edges, direction):
    frame = sample(240).filter((pl.col("f") < 2) | (pl.col("p") < 0.4))
    given = {"over": "f", "reference": [0, 1], "edges": edges, "direction": direction}
    result = run("bands", frame, **YP, **given, by="g", weight="w")
    for (g,), rows in usable(frame).group_by("g"):
        reference = rows.filter(pl.col("f") < 2)
        cuts = quantile_edges(reference["p"], reference["w"], 4) if edges == 4 else edges
        spans = list(zip([-math.inf, *cuts], [*cuts, math.inf]))[
            :: 1 if direction == "lower" else -1
        ]
        for (f,), part in rows.group_by("f"):
            sizes = [
                {
                    i: side.filter(pl.col("p").is_between(*span, "left"))["w"].sum()
                    for i, span in enumerate(spans)
                }
                for side in (part, reference, part.filter(y=1), part.filter(y=0))
            ]
            n, base, pos, neg = (np.array(list(each.values())) for each in sizes)
            got = result.filter(g=g, f=f)
            assert got.select("band", "low", "high").rows() == [
                (i, *x) for i, x in enumerate(spans, 1)
            ]
            assert close(got["n"], n) and close(got["positives"], pos)
            assert close(got["share"], n / n.sum()) and close(
                got["reference_share"], base / base.sum()
            )
            assert close(got["psi"], psi(*sizes[:2]))
            assert close(got["rate"], [a / b if b else None for a, b in zip(pos, n)])
            assert close(got["recall"], pos.cumsum() / pos.sum())
            assert close(got["ks"], abs(pos.cumsum() / pos.sum() - neg.cumsum() / neg.sum()))


@not_on_spark
def test_bands_need_no_label_and_never_split_a_tie(run):
    frame = pl.DataFrame({"p": [0.0] * 17 + [0.4, 0.9, 0.9, None]})
    result = run("bands", frame.with_columns(id=1), score="p")
    assert result.columns == ["band", "low", "high", "n", "share"]
    assert result.rows() == [
        (1, 0.9, math.inf, 2, 0.1),
        (2, 0.4, 0.9, 1, 0.05),
        (3, -math.inf, 0.4, 17, 0.85),
    ]


@pytest.mark.parametrize(("edges", "reference"), [(4, None), ([0.35, 1.5], [0, 2])])
def test_drift_is_the_psi_of_each_column(run, edges, reference):
    frame = sample(200).with_columns(
        g=pl.when(pl.col("f") == 1)
        .then(pl.col("g").replace({"g0": "new", "g1": None}))
        .otherwise("g"),
        flag=pl.col("y") == 1,
    )
    columns = ["p", "g", "k", "flag"]
    result = run(
        "drift", frame, columns=columns, over="f", reference=reference, edges=edges, count="k"
    )
    assert result.select("f", "column").rows() == [(f, name) for f in range(3) for name in columns]
    base = frame.filter(pl.col("f").is_in(reference or [0]))
    for row in result.to_dicts():
        name, sides = row["column"], [Counter(), Counter()]
        band = band_of(base[name], base["k"], edges) if name in "pk" else None
        for side, rows in zip(sides, (frame.filter(f=row["f"]), base)):
            for x, k in rows.filter(pl.col("k") > 0).select(pl.col(name).alias("x"), "k").rows():
                side[band(x) if band else x] += k
        n, m, terms = sides[0].total(), sides[1].total(), psi(*sides)
        want = [n, sides[0][None] / n, sum(terms), (len(terms) - 1) * (1 / n + 1 / m)]
        assert close([row[each] for each in ("n", "missing_rate", "psi", "psi_noise")], want)


@not_on_spark
@pytest.mark.parametrize("reference", [None, 2])
def test_a_check_tests_the_latest_period_and_its_change(run, reference):
    frame = sample(240).filter((pl.col("g") != "g2") | (pl.col("f") == 0))
    require = ["change(roc_auc) >= -0.02", "recall > 0.3"]
    result = run(
        "check",
        frame,
        **YP,
        by="g",
        over="f",
        reference=reference,
        require=require,
        totals=True,
        max_missing=1,
    )
    rows, latest = usable(frame), 1 if reference else 2
    for g, part in [("g0", rows.filter(g="g0")), ("g1", rows.filter(g="g1")), (None, rows)]:
        now, earlier = (
            part.filter(f=latest),
            [part.filter(f=f) for f in ([2] if reference else [0, 1])],
        )
        then = np.average(
            [value("roc_auc", x) for x in earlier], weights=[x.height for x in earlier]
        )
        want = [value("roc_auc", now) - then, value("recall", now)]
        got = result.filter(pl.col("g").eq_missing(g))
        assert close(got["value"], want) and set(got["n"]) == {now.height}
        assert got["status"].to_list() == [
            "pass" if ok else "fail" for ok in (want[0] >= -0.02, want[1] > 0.3)
        ]
    # A group that has gone from the latest period is no pass.
    assert result.filter(g="g2")["status"].to_list() == ([] if reference else ["fail"] * 2)
