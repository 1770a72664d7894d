"""Stories with a planted truth, and what the opening of a report says of each."""

import datetime as dt
import html
import re

import numpy as np
import polars as pl
import pytest
from scipy.stats import norm
from sklearn import metrics as oracle

import sqleval

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::sqleval.Notice")]

CHANGING, WEAKEST = "Is it changing?", "Where is it weakest?"
WHICH, HOW_GOOD = "Which is better?", "How good is it?"
YP = {"label": "y", "score": "p"}
GUESS = {"label": "y", "prediction": "guess"}
STEADY = "No change was found"


def opening(report):
    """Returns each question's answer, in the order of the page."""
    parts = (part.split("\n", 1) for part in str(report).split("\n\n"))
    return {question: " ".join(answer.split()) for question, answer in parts}


def said(frame, question, **arguments):
    return opening(sqleval.report(frame, **arguments))[question]


def rows_of(report, kind):
    table = re.search(rf'<table class="figures {kind}">.*?</table>', report.html, re.S)[0]
    rows = (re.findall(r"<t[dh].*?>(.*?)</t[dh]>", row, re.S) for row in table.split("<tr")[1:])
    return [[html.unescape(re.sub("<.*?>", "", cell)).strip() for cell in row] for row in rows]


def scores(random, y, auc, rate=0.3):
    """Returns calibrated probabilities that have this AUC."""
    gap = np.sqrt(2) * norm.ppf(auc)
    logit = gap * (random.normal(size=len(y)) + gap * (y - 0.5)) + np.log(rate / (1 - rate))
    return 1 / (1 + np.exp(-logit))


def cases(random, n, auc, rate=0.3, **columns):
    y = random.binomial(1, rate, n)
    return pl.DataFrame({"y": y, "p": scores(random, y, auc, rate)}).with_columns(
        **{name: pl.lit(value) for name, value in columns.items()}
    )


def months(aucs, sizes=1000, seed=0):
    random, sizes = np.random.default_rng(seed), np.broadcast_to(sizes, len(aucs))
    return pl.concat(
        cases(random, n, auc, m=f"{2024 + i // 12}-{i % 12 + 1:02}")
        for i, (auc, n) in enumerate(zip(aucs, sizes, strict=True))
    )


def guessed(random, y, right, classes=4):
    wrong = (y + random.integers(1, classes, len(y))) % classes
    return np.where(random.random(len(y)) < right, y, wrong)


def auc(frame, *where):
    return f"{oracle.roc_auc_score(*frame.filter(*where).select('y', 'p')):.3f}"


def test_a_lasting_fall_opens_the_report(engine):
    frame = months([0.8] * 33 + [0.74] * 3)
    question, answer = next(
        iter(opening(sqleval.report(frame, **YP, over="m", engine=engine)).items())
    )
    each = [oracle.roc_auc_score(month["y"], month["p"]) for month in frame.partition_by("m")]
    then, now = f"{np.mean(each[:33]):.3f}", f"{np.mean(each[33:]):.3f}"
    assert question == CHANGING
    assert re.match(r"The ROC AUC of p fell in 2026-10 by 0\.0[4-7]\d, which is beyond", answer)
    assert f"lasted: it was {then} from 2024-01 to 2026-09, and {now} from 2026-10 to" in answer


# Each period's true AUC, its size, and how the first sentence goes on after the model's name.
STORIES = {
    "before a tiny last period": (
        [0.8] * 10 + [0.7] * 2,
        [2000] * 11 + [40],
        "fell in 2024-11 by .* too soon to tell whether that lasts",
    ),
    "in the last period": ([0.8] * 7 + [0.7], 2000, "fell in 2024-08 .* too soon to tell"),
    "a dip": (
        [0.8] * 8 + [0.68] * 2 + [0.8] * 6,
        1500,
        "dipped from 2024-09 to 2024-10 by .* and has recovered",
    ),
    "a dip that just ended": ([0.8] * 9 + [0.66, 0.8], 2000, "dipped in 2024-10 .* has recovered"),
    "a fall after a dip": (
        [0.8] * 4 + [0.6] + [0.8] * 8 + [0.73] * 3,
        2000,
        "fell in 2025-02 .* the fall has lasted",
    ),
    "a fall after a rise": (
        [0.7] * 9 + [0.82] * 5 + [0.75] * 2,
        2000,
        "fell in 2025-03 .* the fall has lasted",
    ),
    "half a recovery": (
        [0.85] * 6 + [0.6] * 2 + [0.75] * 4,
        2000,
        "fell from 2024-07 on .* come back only in part",
    ),
    "two abrupt falls": (
        [0.85] * 6 + [0.78] * 6 + [0.71] * 6,
        3000,
        "fell from 2024-07 on by 0.14.* the fall has lasted",
    ),
    "a slow decay": (np.linspace(0.85, 0.73, 18), 1500, "fell gradually .* the fall has lasted"),
    "a rise": ([0.7] * 6 + [0.8] * 6, 1000, "rose in 2024-07 .* the rise has lasted"),
    "a peak": ([0.75] * 6 + [0.9] + [0.75] * 6, 1500, "peaked in 2024-07 .* has come back"),
}


@pytest.mark.parametrize("story", STORIES)
def test_each_shape_of_change_is_named(story):
    aucs, sizes, words = STORIES[story]
    answer = said(months(aucs, sizes), CHANGING, **YP, over="m")
    assert re.match(f"The ROC AUC of p {words}", answer), answer


@pytest.mark.parametrize("sizes", [[2000] * 2, [25, 2000, 300, 5000, 40], [300] * 36, [15] * 200])
def test_a_steady_model_raises_no_alarm(sizes):
    answer = said(months([0.8] * len(sizes), sizes), CHANGING, **YP, over="m")
    assert answer.startswith(STEADY) and "shifted" not in answer
    assert ("too few cases in" in answer) == (sizes[-1] < 50)


def test_too_little_data_is_not_called_chance():
    answer = said(months([0.9, 0.9, 0.6], 25), CHANGING, **YP, over="m")
    assert answer == "By m, there are too few cases to tell whether p changed."


def test_seasons_that_move_the_scores_are_no_change():
    random = np.random.default_rng(0)
    rates = [0.05, 0.6] * 5 + [0.3] * 2  # Pooled, the first ten periods have a far higher AUC.
    frame = pl.concat(cases(random, 2000, 0.75, rate, m=i) for i, rate in enumerate(rates))
    assert said(frame, CHANGING, **YP, over="m").startswith(STEADY)


def test_many_classes_fall_and_the_segment_is_named(engine):
    random, n = np.random.default_rng(0), 12_000
    y, day, site = (
        random.integers(0, 4, n),
        random.integers(0, 360, n),
        random.choice(["a", "b"], n),
    )
    at = pl.Series(np.datetime64("2025-01-01") + day)
    is_broken = (at >= dt.date(2025, 9, 1)).to_numpy() & (site == "b")
    guess = guessed(random, y, np.where(is_broken, 0.36, 0.86))
    frame = pl.DataFrame({"y": y, "guess": guess, "at": at, "status": site})
    arguments = {"over": sqleval.every("at", "month"), "across": "status", "engine": engine}
    answers = opening(sqleval.report(frame, **GUESS, **arguments))
    assert re.match(r"The balanced accuracy of guess fell in 2025-09 by 0\.2", answers[CHANGING])
    assert re.search(r"within a segment is in status b, from 0\.8\d+ to 0\.3", answers[CHANGING])
    assert "By status, it is weakest in b, beyond chance" in answers[WEAKEST]


def test_class_scores_of_two_models_with_a_last_period_that_has_no_labels(engine):
    random, n = np.random.default_rng(0), 6000
    y, m = random.integers(0, 3, n), random.integers(0, 6, n)
    country = random.choice(["DE", "PT"], n, p=[0.8, 0.2])
    skills = {"old": np.where(m > 2, 0.7, 1.5), "new": np.where(country == "PT", 0.3, 2.2)}
    odds = {
        k: np.exp(random.normal(size=(n, 3)) + np.eye(3)[y] * x[:, None]) for k, x in skills.items()
    }
    models = {name: each / each.sum(1, keepdims=True) for name, each in odds.items()}
    frame = pl.DataFrame({"y": y, "m": m, "country": country, **models})
    frame = frame.with_columns(y=pl.when(pl.col("m") < 5).then("y"))
    arguments = {"over": "m", "across": "country", "engine": engine}
    answers = opening(sqleval.report(frame, label="y", score=list(models), **arguments))
    assert "new is worse than old in country PT, beyond chance" in answers[WHICH]
    assert answers[CHANGING].startswith("The balanced accuracy of old fell in m 3")
    assert "100.0% of the cases in m 5 lack a label" in answers[CHANGING]


def two_models(old, new, n=24_000):
    """Each model's AUC is a function of the month and the country."""
    random = np.random.default_rng(0)
    y, m = random.binomial(1, 0.3, n), random.integers(1, 13, n)
    country = random.choice(["DE", "FR", "PT"], n, p=[0.6, 0.32, 0.08])
    models = {name: scores(random, y, f(m, country)) for name, f in (("old", old), ("new", new))}
    frame = pl.DataFrame({"y": y, "m": m, "country": country, **models})
    return sqleval.report(frame, label="y", score=list(models), over="m", across="country")


def test_the_champions_fall_in_one_small_segment_is_told():
    report = two_models(lambda m, c: np.where((m > 9) & (c == "PT"), 0.6, 0.8), lambda m, c: 0.83)
    assert re.match("The ROC AUC of old in country PT fell in m 10", opening(report)[CHANGING])


def test_explain_is_run_on_the_change_that_was_found():
    report = two_models(lambda m, c: 0.7, lambda m, c: np.where((m > 7) & (c == "FR"), 0.6, 0.85))
    answer = opening(report)[CHANGING]
    assert "new fell in m 8" in answer and "within a segment is in country FR" in answer
    assert rows_of(report, "explained")[1][0] == "country: FR"


def test_where_the_better_model_is_worse():
    report = two_models(lambda m, c: 0.8, lambda m, c: np.where(c == "PT", 0.65, 0.86))
    answer = opening(report)[WHICH]
    assert answer.startswith("new is better than old, beyond chance")
    assert "new is worse than old in country PT, beyond chance" in answer
    assert "old is worse" not in answer and "also worse" not in answer


def test_two_sound_models_have_no_fault():
    answers = opening(two_models(lambda m, c: 0.8, lambda m, c: 0.83))
    assert "worse" not in answers[WHICH] and "probabilities" not in answers[HOW_GOOD]
    assert answers[WEAKEST] == "No segment does worse than the whole in ROC AUC beyond chance."
    assert answers[CHANGING].startswith(STEADY) and "old" not in answers[CHANGING]


@pytest.mark.parametrize("argument", ["across", "by"])
def test_the_weakest_has_the_largest_gap_that_is_beyond_chance(argument):
    random = np.random.default_rng(0)
    parts = {"large": (40_000, 0.76), "a: b": (250, 0.52), "good": (40_000, 0.86)}
    frame = pl.concat(cases(random, n, auc, value=name) for name, (n, auc) in parts.items())
    lucky = pl.DataFrame({"y": [1] + [0] * 30, "p": [0.2, *np.linspace(0.1, 0.5, 30)]})
    frame = pl.concat([frame, lucky.with_columns(value=pl.lit("lucky"))])
    report = sqleval.report(frame, **YP, **{argument: "value"})
    answer = opening(report)[WEAKEST]
    assert (
        f"a: b, beyond chance: ROC AUC is {auc(frame, pl.col('value') == 'a: b')} there" in answer
    )
    assert re.search(r"also falls short in (value )?large\.", answer)
    assert "a: b, beyond chance</b>: ROC AUC" in report.html
    if argument == "across":
        assert [row[0] for row in rows_of(report, "gaps")[1:3]] == ["value: a: b", "value: large"]


@pytest.mark.parametrize("argument", ["across", "by"])
def test_being_flagged_more_is_not_being_weak(argument):
    random, rates = np.random.default_rng(0), {"safe": 0.1, "usual": 0.2, "risky": 0.6}
    frame = pl.concat(cases(random, 3000, 0.8, rate, g=g) for g, rate in rates.items())
    answer = said(frame, WEAKEST, **YP, threshold=0.3, **{argument: "g"})
    assert re.match("No segment is weaker than the others|By g, .* could be chance", answer)


def test_among_many_equal_groups_none_is_weak():
    frame = months([0.8] * 100, 100)
    assert "which could be chance" in said(frame, WEAKEST, **YP, by="m")


@pytest.mark.parametrize("has_stray", [False, True])
def test_many_classes_get_the_paired_test(has_stray):
    random = np.random.default_rng(0)
    y = random.integers(0, 4, 5000)
    old = guessed(random, y, 0.7)
    new = np.where(np.isin(np.arange(5000), np.flatnonzero(old != y)[:60]), y, old)
    y[-1] = 9 if has_stray else y[-1]
    frame = pl.DataFrame({"y": y, "old": old, "new": new})
    answers = opening(sqleval.report(frame, label="y", prediction=["old", "new"]))
    assert answers[WHICH].startswith("new is better than old, beyond chance")
    assert re.match("Its weakest class is [0-3]:", answers[WEAKEST])
    assert "take 9" not in answers[WEAKEST]
    assert ("too few cases of 9 to judge" in answers[WEAKEST]) == has_stray


def test_a_rare_class_does_not_hide_sixty_mended_errors():
    cells = [("a", "a", "a", 2000), ("a", "b", "a", 60), ("b", "b", "b", 300)]
    cells += [("c", "c", "c", 8), ("c", "a", "a", 6)]
    frame = pl.DataFrame(cells, ["y", "old", "new", "k"], orient="row")
    answer = said(frame, WHICH, label="y", prediction=["old", "new"], count="k")
    assert answer.startswith("new gets more cases right than old, beyond chance")


def test_confusions_are_ranked_by_their_share_of_the_class():
    cells = [("big", "big", 900), ("big", "mid", 90), ("mid", "mid", 99), ("rare", "big", 30)]
    frame = pl.DataFrame(cells, ["y", "guess", "k"], orient="row")
    assert "is to take rare for big, in 100.0%" in said(frame, WEAKEST, **GUESS, count="k")


def test_weights_are_not_called_cases():
    random = np.random.default_rng(0)
    y = random.integers(0, 4, 500)
    frame = cases(random, 500, 0.8).with_columns(w=random.random(500) / 50)
    classes = frame.with_columns(y=y, guess=guessed(random, y, 0.7))
    answers = [opening(sqleval.report(frame, **YP, weight="w"))[HOW_GOOD]]
    answers += [said(classes, WEAKEST, **GUESS, weight="w")]
    for answer in answers:
        assert "by weight" in answer and not re.search(r"\d (weighted )?cases", answer)


def test_a_light_class_of_many_cases_is_judged():
    cells = [("a", "a", 500, 1000), ("b", "b", 500, 1000), ("c", "a", 200, 1), ("c", "c", 50, 1)]
    frame = pl.DataFrame(cells, ["y", "guess", "k", "w"], orient="row")
    assert said(frame, WEAKEST, **GUESS, count="k", weight="w").startswith("Its weakest class is c")


def test_a_tie_at_the_cut_is_explained():
    frame = pl.DataFrame({"y": [1, 1, 1, 1, 0, 0, 0, 0], "p": [9, 8, 5, 1, 5, 5, 2, 1]})
    assert "58.3% of the positives (cases at the cut count in part)" in said(
        frame, HOW_GOOD, **YP, top=3
    )


@pytest.fixture(scope="module")
def payments():
    files = "fixtures/payments.parquet", "fixtures/chargebacks.csv"
    late = {"time": "day", "wait": "60d", "as_of": "2026-05-30"}
    return sqleval.join_labels(*files, on="payment_id", label="fraud", absent=0, **late)


def test_a_budget_holds_for_costs_groups_and_overlap(payments):
    budget = {"label": "fraud", "score": ["risk", "challenger"], "top": 5, "per": "day"}
    costs, large = {"cost_fp": 2, "cost_fn": "amount"}, sqleval.bins("amount", [20, 50, 100])
    report = sqleval.report(
        payments, **budget, **costs, by=large, over=sqleval.every("day", "month")
    )
    answers = opening(report)
    name = answers[HOW_GOOD].split()[0]
    best = sqleval.best_threshold(payments, label="fraud", score=name, **costs).row(0, named=True)
    assert "flags 450 of 9,000 cases" in answers[HOW_GOOD]
    assert re.search(f"With no budget, .* flags {best['tp'] + best['fp']:,} of", answers[HOW_GOOD])
    assert "6,000 of the 15,000 predictions are immature" in answers[HOW_GOOD]
    assert "There are no labels yet in 2026-05" in answers[CHANGING]

    groups = [row for row in rows_of(report, "groups") if row[1] == name]
    found = sum(int(row[3]) * float(row[5].partition("%")[0]) / 100 for row in groups)
    whole = sqleval.evaluate(payments, **budget).filter(model=name)
    assert found == pytest.approx(whole["tp"].item(), abs=0.3)

    flags = sqleval.overlap(payments, **budget)
    shown = rows_of(report, "overlap")[1:]
    assert [row[0] for row in shown] == ["Both", "Only risk", "Only challenger", "Neither"]
    assert [float(row[1].replace(",", "")) for row in shown] == pytest.approx(flags["n"], abs=0.01)


def test_the_cheapest_threshold_gives_the_stated_cost():
    frame = months([0.8], 2000).with_columns(p=1 - (1 - pl.col("p")) * 1e-12)
    costs = {"cost_fp": 1, "cost_fn": 2}
    answer = said(frame, HOW_GOOD, **YP, **costs)
    cost, threshold = re.search(
        r"these cases is ([\d,]+), at a threshold of (\S+),", answer
    ).groups()
    paid = sqleval.evaluate(frame, **YP, **costs, threshold=float(threshold))["cost"].item()
    assert paid == int(cost.replace(",", ""))


@pytest.mark.parametrize(
    ("rate", "score", "words"),
    [
        (0.01, (pl.col("p") * 19).clip(0, 1), r"are 1\d times too high"),
        (0.3, pl.col("p") / 3, r"are [23]\.\d times too low"),
        (0.5, 1 / (1 + (1 / pl.col("p") - 1) ** 4), "cannot be taken as they stand"),
    ],
    ids=["high", "low", "too sure"],
)
def test_wrong_probabilities_are_said_to_be_so(rate, score, words):
    frame = cases(np.random.default_rng(0), 20_000, 0.75, rate)
    assert "probabilities" not in said(frame, HOW_GOOD, **YP)
    assert re.search(
        f"The probabilities of p {words}", said(frame.with_columns(p=score), HOW_GOOD, **YP)
    )


def test_wrong_probabilities_of_many_classes():
    random = np.random.default_rng(0)
    true = random.dirichlet([1, 1, 1], 4000)
    y = (random.random((4000, 1)) > true.cumsum(1)).sum(1)
    sure = true**5 / (true**5).sum(1, keepdims=True)
    assert "probabilities" not in said(None, HOW_GOOD, label=y, score=true)
    assert "cannot be taken as they stand" in said(None, HOW_GOOD, label=y, score=sure)


@pytest.mark.parametrize(
    ("first", "words"), [(0.4, "both models do worse than chance"), (0.5, "no model is clearly")]
)
def test_useless_models_have_no_winner(first, words):
    random = np.random.default_rng(0)
    y = random.binomial(1, 0.3, 3000)
    models = {
        k: random.normal(size=3000) + y * 2 * norm.ppf(x) for k, x in (("a", first), ("b", 0.3))
    }
    frame = pl.DataFrame({"y": y, **models})
    assert said(frame, WHICH, label="y", score=["a", "b"]).startswith(
        f"There is no winner, as {words}"
    )


def test_a_last_period_with_no_labels_is_estimated():
    frame = months([0.8] * 6).with_columns(y=pl.when(pl.col("m") < "2024-06").then("y"))
    report = sqleval.report(frame, **YP, over="m")
    answer = opening(report)[CHANGING]
    estimate = sqleval.estimate(frame, **YP, by="m", metrics="roc_auc")["roc_auc"][-1]
    assert "its 5 periods could be chance. There are no labels yet in 2024-06." in answer
    assert f"its estimated ROC AUC is {estimate:.3f}" in answer
    assert rows_of(report, "groups")[-1][:2] == ["2024-06", "1,000 left out"]


def test_early_labels_are_not_taken_for_a_change():
    is_in = (pl.col("m") < "2024-06") | ((pl.col("y") == 1) == (pl.col("p") < 0.3))
    frame = months([0.8] * 6).with_columns(y=pl.when(is_in).then("y"))
    answer = said(frame, CHANGING, **YP, over="m")
    assert answer.startswith(STEADY) and "The search leaves out 2024-06" in answer


def test_a_tiny_first_period_is_not_the_reference_of_drift():
    frame = months([0.8] * 4, [25, 2000, 2000, 2000])
    moved = frame.with_columns(p=pl.when(m="2024-04").then(pl.col("p") / 2).otherwise("p"))
    answer = said(moved, CHANGING, **YP, over="m")
    assert re.search(
        "In 2024-04, .* shifted in the scores of p .*, against those from 2024-01 to 2024-02",
        answer,
    )
    answer = said(frame.filter(pl.col("m") < "2024-03"), CHANGING, **YP, over="m")
    assert "too few cases" in answer and "PSI" not in answer


def test_the_lowest_scores_are_not_called_the_top():
    frame = months([0.8]).with_columns(p=-pl.col("p"), q=-pl.col("p").round(1))
    report = sqleval.report(frame, label="y", score=["p", "q"], direction="lower", top=50)
    assert "At the lowest-scoring 50 cases" in opening(report)[HOW_GOOD]
    assert not re.search("the top (50|of)", report.html)


def test_figures_that_differ_are_not_shown_as_equal():
    frame = months([0.8], 30_000).with_columns(q=pl.col("p") + (pl.col("y") - 0.5) * 1e-4)
    report = sqleval.report(frame, label="y", score=["p", "q"])
    first, second = re.search(
        r"chance: its ROC AUC is (\S+) against (\S+)\.", opening(report)[WHICH]
    ).groups()
    assert float(first) > float(second)
    better = [row for row in rows_of(report, "compared") if row[4].startswith("Better")]
    assert better and all(row[1] != row[2] for row in better)


@pytest.mark.parametrize("swings", ["level", "rate"])
def test_swings_in_the_scores_neither_hide_a_fall_nor_make_one(swings):
    """Pooled, these months have an AUC far from that of any one of them."""

    def months(late_auc):
        random, parts = np.random.default_rng(0), []
        for month in range(24):
            rate = [0.1, 0.4][month % 2] if swings == "rate" else 0.3
            part = cases(random, 2000, 0.8 if month < 20 else late_auc, rate, month=month)
            shift = 2 * (swings == "level" and month % 2)
            parts.append(part.with_columns((pl.col("p") / (1 - pl.col("p"))).log() + shift))
        return said(pl.concat(parts), CHANGING, **YP, over="month")

    assert months(0.8).startswith(STEADY)
    fall = months(0.74)
    then, now = map(float, re.search(r"it was (\S+) .* and (0\.\d+) from", fall).groups())
    assert "fell in month 20" in fall
    assert (then, now) == pytest.approx((0.8, 0.74), abs=0.015)


def by_month(month_of, count=12):
    random = np.random.default_rng(0)
    return pl.concat(month_of(random, m).with_columns(month=pl.lit(m)) for m in range(1, count + 1))


def test_a_winner_that_has_since_fallen_behind_is_not_recommended():
    def month_of(random, month):
        part = cases(random, 2000, 0.88 if month < 10 else 0.72)
        return part.with_columns(old=scores(random, part["y"].to_numpy(), 0.8))

    answer = said(by_month(month_of), WHICH, label="y", score=["old", "p"], over="month")
    assert answer.startswith("Since p fell, old has been ahead: its ROC AUC is 0.")
    assert "from month 10 to month 12, beyond chance in 3 of those" in answer
    assert "together. p is better than old" in answer


def test_scores_that_sink_below_the_threshold_open_the_report():
    def month_of(random, month):
        return cases(random, 1000, 0.8).with_columns(pl.col("p") * (1 if month < 9 else 0.4))

    report = sqleval.report(by_month(month_of), **YP, over="month", threshold=0.5)
    question, answer = next(iter(opening(report).items()))
    assert question == CHANGING
    assert answer.startswith("At a threshold of 0.5, the recall of p fell in month 9")
    assert "and 0.0% from month 9 to month 12" in answer


def test_a_customers_repeated_rows_are_no_drift():
    def month_of(random, month):
        part = cases(random, 25, 0.8).with_columns(customer=pl.int_range(25) + 100 * month)
        return pl.concat([part] * 40)

    answer = said(by_month(month_of, 6), CHANGING, **YP, over="month", cluster="customer")
    assert "shifted" not in answer


def test_the_opening_tells_of_lost_cases_a_cheaper_rival_and_a_loss_in_a_group():
    random = np.random.default_rng(0)
    frame = pl.concat(cases(random, 3000, x, country=c) for c, x in zip("ABCD", [0.9] * 3 + [0.6]))
    old = pl.Series(scores(random, frame["y"].to_numpy(), 0.78))
    frame = frame.with_columns(pl.when(pl.col("country") != "A").then(pl.col("p") / 5), old=old)
    given = {"label": "y", "score": ["old", "p"], "by": "country", "cost_fp": 1, "cost_fn": 5}
    answers = opening(sqleval.report(frame, **given))
    assert "p is worse than old in country D" in answers[WHICH]
    assert "the mistakes of old cost less" in answers[WHICH]
    assert "leave out 3,000 of 12,000 cases" in answers[HOW_GOOD]


def test_a_rival_that_never_predicts_a_class_is_named_despite_a_stray_label():
    y = np.random.default_rng(0).choice(3, 3000, p=[0.6, 0.35, 0.05])
    frame = pl.DataFrame({"y": [*y[1:], 9], "good": [*y[1:], 0], "lazy": [*y[1:] % 2, 0]})
    assert "lazy never predicts 2." in said(frame, WHICH, label="y", prediction=["lazy", "good"])


def sunk(part, is_sunk):
    return part.with_columns(pl.col("p") * (0.3 if is_sunk else 1))


@pytest.mark.parametrize("low", [range(3, 4), range(3, 13)], ids=["dip", "fall"])
def test_an_old_change_does_not_hide_scores_that_sink(low):
    frame = by_month(lambda r, m: sunk(cases(r, 2000, 0.72 if m in low else 0.82), m == 12))
    answer = said(frame, CHANGING, **YP, over="month", threshold=0.5)
    assert answer.startswith("At a threshold of 0.5, the recall of p fell in month 12")
    assert re.search("The ROC AUC of p (fell|dipped) in month 3", answer)


def test_a_fall_in_recall_that_the_auc_explains_is_told_once():
    frame = by_month(lambda r, m: cases(r, 2000, 0.85 if m < 7 else 0.7))
    assert "recall" not in said(frame, CHANGING, **YP, over="month", threshold=0.5)


def test_an_old_fall_does_not_hide_a_segments_collapse():
    def month_of(random, month):
        usual = 0.86 if month < 5 else 0.8
        west = cases(random, 400, 0.5 if month == 12 else usual, region="west")
        return pl.concat([west, cases(random, 4000, usual, region="rest")])

    answer = said(by_month(month_of), CHANGING, **YP, over="month", across="region")
    assert answer.startswith("The ROC AUC of p fell in month 5")
    assert "in region west fell in month 12" in answer


def test_the_latest_of_two_falls_is_dated():
    answer = said(months([0.88] * 4 + [0.82] * 7 + [0.68], 3000), CHANGING, **YP, over="m")
    assert re.search(r"The latest step was in 2024-12, from 0\.8[12]\d to 0\.6", answer)


def test_labels_that_taper_off_leave_the_full_periods_in_the_search():
    def month_of(random, month):
        part = cases(random, 2000, 0.85 if month < 4 else 0.72)
        is_late = pl.Series(random.random(2000) < (month - 5) * 0.13)
        return part.with_columns(y=pl.when(~is_late).then("y"))

    answer = said(by_month(month_of), CHANGING, **YP, over="month")
    assert answer.startswith("The ROC AUC of p fell in month 4")
    assert re.search(r"On the other cases of month 12, .* its ROC AUC is 0\.[67]", answer)


def test_no_change_is_claimed_only_for_the_periods_that_were_searched():
    frame = months([0.8] * 6).with_columns(y=pl.when(pl.col("m") < "2024-05").then("y"))
    assert said(frame, CHANGING, **YP, over="m").startswith(
        f"{STEADY} in the ROC AUC of p up to 2024-04:"
    )


@pytest.mark.parametrize(
    ("last", "words"),
    [
        ({"y": pl.lit(0)}, "No case is positive in month 12: it has 1,000 cases"),
        ({"p": pl.col("p") ** 0.3}, "p flags more often in month 12"),
        ({"y": pl.col("y") * (pl.row_index() % 3 == 0)}, "Positives are less common in month 12"),
    ],
)
def test_a_change_that_the_auc_cannot_show_leads(last, words):
    frame = by_month(lambda r, m: cases(r, 1000, 0.8))
    frame = frame.with_columns(
        pl.when(month=12).then(x).otherwise(name).alias(name) for name, x in last.items()
    )
    answer = said(frame, CHANGING, **YP, over="month", threshold=0.5)
    assert answer.startswith(words) and "too few" not in answer


def test_a_challenger_that_joined_late_has_not_drifted():
    def month_of(random, month):
        part = cases(random, 1000, 0.85, plan=None if month < 11 else "basic")
        old = scores(random, part["y"].to_numpy(), 0.8)
        late = pl.when(month > 9).then("p")
        return part.with_columns(late, pl.col("plan").cast(pl.String), old=old)

    given = {"label": "y", "score": ["old", "p"], "over": "month", "across": "plan"}
    answer = said(by_month(month_of), CHANGING, **given)
    assert answer.startswith(STEADY) and "shifted" not in answer


def test_a_retrained_challenger_that_leads_now_is_named_first():
    report = two_models(lambda m, c: 0.83, lambda m, c: np.where(m > 8, 0.88, 0.75))
    assert opening(report)[WHICH].startswith("Since new rose, new has been ahead")


def test_the_champions_fall_opens_the_report():
    report = two_models(lambda m, c: np.where(m > 9, 0.65, 0.83), lambda m, c: 0.83)
    assert str(report).startswith(f"{CHANGING}\nThe ROC AUC of old fell in m 10")


def test_the_model_that_finds_more_within_the_budget_is_named_first():
    random, n = np.random.default_rng(0), 40_000
    y = random.binomial(1, 0.05, n)
    narrow = np.where(y, random.normal(1.8, 0.3, n), random.normal(size=n))
    frame = pl.DataFrame({"y": y, "old": scores(random, y, 0.9), "new": narrow})
    frame = frame.with_columns(region=pl.row_index() % 3)
    answer = said(frame, WHICH, label="y", score=["old", "new"], top=400, across="region")
    found = [
        y[np.argsort(-frame[name].to_numpy())[:400]].sum() / y.sum() for name in ("old", "new")
    ]
    assert answer.startswith("When each flags the top 400 cases, old is better than new, beyond")
    assert "it finds {:.1%} of the positives, against {:.1%}".format(*found) in answer
    assert "new has a higher ROC AUC than old" in answer and "region" not in answer


def test_a_winner_in_balanced_accuracy_that_makes_more_mistakes_is_not_called_better():
    random = np.random.default_rng(0)
    y = random.choice(4, 8000, p=[0.7, 0.1, 0.1, 0.1])
    old, new = (guessed(random, y, np.where(y, *x)) for x in ((0.6, 0.95), (0.85, 0.7)))
    frame = pl.DataFrame({"y": y, "old": old, "new": new})
    answer = said(frame, WHICH, label="y", prediction=["old", "new"])
    assert answer.startswith("new has a higher balanced accuracy than old")
    assert "old gets more cases right than new, beyond chance" in answer


@pytest.mark.parametrize(("count", "metric"), [(4, "balanced accuracy"), (60, "accuracy")])
def test_the_class_that_broke_is_named_and_no_segment_is_blamed(count, metric):
    def month_of(random, month):
        y = np.where(random.random(800) < 0.4, 0, random.integers(1, count, 800))
        guess = guessed(random, y, np.where((y == 0) & (month == 12), 0.1, 0.8), count)
        return pl.DataFrame({"y": y, "guess": guess, "plan": random.choice(["a", "b"], 800)})

    answer = said(by_month(month_of), CHANGING, **GUESS, over="month", across="plan")
    assert answer.startswith(f"The {metric} of guess fell in month 12")
    assert "It fell most in class 0, whose recall" in answer and "in plan" not in answer


def test_a_new_segment_is_not_blamed_on_another_column():
    def month_of(random, month):
        new = cases(random, 1200 if month > 9 else 0, 0.55, region="new")
        part = pl.concat([cases(random, 3000, 0.85, region="home"), new])
        return part.with_columns(plan=pl.row_index() % 2)

    answer = said(by_month(month_of), CHANGING, **YP, over="month", across=["region", "plan"])
    assert "A shift in region accounts for" in answer and "in plan" not in answer


def test_a_tag_whose_scores_sink_opens_the_report():
    def month_of(random, month):
        spam, hate = sunk(cases(random, 500, 0.85), month > 10), cases(random, 500, 0.85)
        return spam.with_columns(hate=hate["y"], p_hate=hate["p"])

    model = {"label": {"spam": "y", "hate": "hate"}, "score": {"spam": "p", "hate": "p_hate"}}
    for threshold in (0.4, {"spam": 0.4, "hate": 0.5}):
        answers = opening(
            sqleval.report(by_month(month_of), **model, over="month", threshold=threshold)
        )
        assert "the recall of the model in tag spam fell in month 11" in answers[CHANGING]
        assert next(iter(answers)) == CHANGING and answers[HOW_GOOD].startswith("The model ranks")
