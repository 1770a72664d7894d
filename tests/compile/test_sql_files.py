"""Each file of sql/ runs in DuckDB as it is written, and gives the product's numbers."""

import math
import re
import shutil
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import NormalDist

import numpy as np
import polars as pl
import pytest
from compiling import Tables, assert_same_rows

import sqleval
from sqleval import catalog
from sqleval.compile.sql.expressions import Writer
from sqleval.engines.base import kind_of
from sqleval.ir import files, stages
from sqleval.ir.expressions import names
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Tuned
from sqleval.ir.passes import in_order
from sqleval.ir.stages import UnreadableSQL
from sqleval.planning.inputs import joined_models
from sqleval.planning.inputs.columns import Column
from sqleval.planning.inputs.joined_labels import LabelJoin, LateLabels
from sqleval.planning.inputs.joined_models import ModelJoin
from sqleval.planning.sweeps import budgets, strategies
from sqleval.planning.tables import ESTIMATES, OBSERVATIONS, SWEEP
from sqleval.verbs import class_scores, prepare
from sqleval.verbs.by_class import Lists

FILES = {
    path.relative_to(files.SQL_DIR).with_suffix("").as_posix()
    for folder in ("metrics", "intervals", "stages")
    for path in (files.SQL_DIR / folder).rglob("*.sql")
} - set(files.MACRO_FILES)
FORMULAS = {f"metrics/{family}" for family in ("threshold", "cost", "ranking", "probability")}
FORMULAS |= {
    *(f"metrics/{family}" for family in (*catalog.MULTICLASS, catalog.MULTILABEL)),
    "intervals/ranking",
    "intervals/probability",
}


def predictions(n=60):
    """With ties, and with a few rows that lack a label, a score or a weight."""
    random = np.random.default_rng(0)
    y, shares = random.integers(0, 2, n), random.dirichlet([2, 2, 2], n).round(1)
    shares[:, 2] = (1 - shares[:, 0] - shares[:, 1]).clip(0, 1).round(1)
    frame = pl.DataFrame(
        {
            "y": y,
            "p": (0.25 * y + 0.75 * random.random(n)).round(1),
            "old": random.random(n).round(2),
            "w": random.choice([0.0, 0.5, 2.0, 3.0], n),
            "c": random.integers(1, 4, n),
            "price": random.integers(1, 9, n),
            "fold": random.integers(0, 2, n),
            "month": [f"2026-0{1 + i % 3}" for i in range(n)],
            "pet": random.choice(list("abc"), n),
            "guess": random.choice(list("abc"), n),
            **{f"p_{pet}": shares[:, i] for i, pet in enumerate("abc")},
        }
    )
    holes = enumerate(["y", "p", "w", "pet"])
    return frame.with_columns(pl.when(pl.row_index() != i).then(name) for i, name in holes)


DATA = predictions()
PLAIN = {"label": "y", "score": "p"}
WEIGHTED = PLAIN | {"weight": "w", "count": "c"}
PETS = {"label": "pet", "score": {pet: f"p_{pet}" for pet in "abc"}, "weight": "w", "count": "c"}
COSTS = {"cost_fp": 1, "cost_fn": 3}
RANKED = {"metrics": ["roc_auc", "average_precision", "f1"], "ci": 0.9}
TESTED = ["roc_auc", "accuracy", "brier"]
EVERY_METHOD = [*TESTED, "fp", "mcc", "lift", "gini", "average_precision", "ks", "ece"]
AS_OF = {"as_of": "2026-03-01T12:00+01:00", "ci": 0.9}
TAGS = {"label": {"a": "y", "b": "fold"}, "score": {"a": "p", "b": "old"}, "weight": "w"}
CALLS = [
    ("evaluate", WEIGHTED | RANKED),
    ("evaluate", PLAIN | RANKED | {"direction": "lower", "threshold": 0.4}),
    ("evaluate", WEIGHTED | {"metrics": "roc_auc", "approximate": 2}),
    ("calibration", WEIGHTED | {"bins": 4, "strategy": "quantile", "ci": 0.9}),
    ("check", PLAIN | {"require": ["f1 > 0.1", "f1 > 0.99"], "min_n": 5}),
    ("compare", WEIGHTED | {"score": ["old", "p"], "metrics": ["roc_auc", "accuracy"]}),
    ("compare", PLAIN | {"score": ["old", "p"], "metrics": "roc_auc"}),
    ("roc_curve", WEIGHTED | {"max_points": 5}),
    ("roc_curve", PLAIN | {"where": "y is null"}),
    ("gains", WEIGHTED | {"bands": 4}),
    ("summarize", WEIGHTED | {"over": "fold", "metrics": ["f1", "brier"], "weighting": "pairs"}),
    ("tally", WEIGHTED | {"score": "old", "approximate": True}),
    ("best_threshold", WEIGHTED | COSTS | {"cost_fn": "price"}),
    ("best_threshold", WEIGHTED | COSTS | {"cost_fn": "price", "fold": "fold"}),
    ("best_threshold", PLAIN | COSTS | {"fold": "fold", "subject_to": "fp <= 9"}),
    ("evaluate", WEIGHTED | RANKED | {"metrics": EVERY_METHOD, "cluster": "price"}),
    ("evaluate", WEIGHTED | RANKED | {"metrics": EVERY_METHOD, "ci_method": "classic"}),
    ("compare", WEIGHTED | {"score": ["old", "p"], "metrics": TESTED, "cluster": "price"}),
    ("summarize", WEIGHTED | {"over": "fold", "metrics": "f1", "ci": 0.9, "cluster": "price"}),
    ("evaluate", WEIGHTED | COSTS | {"metrics": "mcc", "top": 0.3, "per": "fold", "ci": 0.9}),
    ("compare", WEIGHTED | {"score": ["old", "p"], "metrics": "recall", "top": 20}),
    ("evaluate_multiclass", {"label": "pet", "prediction": "guess", "weight": "w"}),
    ("evaluate_multiclass", PETS | {"metrics": ["f1"], "ci": 0.9, "cluster": "price"}),
    ("contrast", WEIGHTED | {"across": "pet", "metrics": ["roc_auc", "fpr", "lift"], "min_n": 9}),
    (
        "explain",
        WEIGHTED | {"across": "pet", "over": "fold", "reference": 0, "current": 1, "metric": "f1"},
    ),
    ("explain", WEIGHTED | {"across": "pet", "over": "fold", "reference": 0, "current": 1}),
    (
        "explain",
        PLAIN | {"across": "pet", "over": "fold", "reference": 0, "current": 1, "metric": "brier"},
    ),
    (
        "compare",
        WEIGHTED
        | COSTS
        | {"score": ["old", "p"], "metrics": "mcc", "top": 20, "ci_method": "classic"},
    ),
    ("evaluate_multiclass", PETS | {"metrics": "roc_auc", "ci": 0.9, "average": "weighted"}),
    ("contrast", WEIGHTED | {"across": "pet", "metrics": "fpr", "min_n": 9, "cluster": "price"}),
    ("check", {"label": "pet", "prediction": "guess", "require": "f1 > 0", "average": "macro"}),
    ("compare", WEIGHTED | {"score": ["old", "p"], "top": 20, "across": "pet"}),
    ("bands", WEIGHTED | {"edges": 3, "over": "fold", "reference": 0}),
    ("check", PLAIN | {"require": "change(f1) > 0", "over": "month", "max_age": "9d", **AS_OF}),
    ("drift", {"columns": "p", "edges": 3, "over": "fold", "weight": "w"}),
    ("evaluate", WEIGHTED | {"metrics": ["oe_ratio", "mean_score"], "ci": 0.9, "cluster": "price"}),
    ("best_threshold", WEIGHTED | COSTS | {"fold": 2, "subject_to": "recall > 0.3", "ci": 0.9}),
    ("mistakes", WEIGHTED),
    ("mistakes", PETS),
    ("overlap", WEIGHTED | {"score": ["old", "p"], "top": 20}),
    ("rules", {"label": "y", "across": ["pet", "fold"], "weight": "w"}),
    ("estimate", WEIGHTED | RANKED),
    ("evaluate_multilabel", TAGS | {"metrics": ["f1", "hamming_loss"], "ci": 0.9}),
]
TUNED_ALIKE = {"approximate", "cluster", "ci_method", "top"}
TUNED = [
    strategies.DistributedStrategy(rereads=True, retallies=True),
    strategies.DuckDBStrategy(buckets=True),
    strategies.PolarsStrategy(),
]


def plan(verb, arguments, strategy=strategies.PORTABLE):
    call = class_scores.resolved(prepare(verb, "data", **arguments), Lists())
    inputs = call.resolve("data", lambda name: Column(name, kind_of(DATA.schema[name])))
    inputs = replace(inputs, strategy=strategy)
    planner = call.planner.in_plain_sql().in_full()
    return planner.plan(inputs, planner.observe(inputs))


def joins():
    """The table stands for the outcomes, for the join as it is audited, and for long scores."""
    label, key = Column("y", "int"), Column("price", "int")
    spec = LateLabels(None, None, (("price", "price"),), "y")
    join = LabelJoin(spec, ("data", "data"), ((key, key),), label)
    join.known()
    read = {"mature": "group_1 > 2", "absent": "0", "repeats": "nullif(repeats, 7)"}
    read |= {"in_window": "group_1 < 5", "scored_at": "repeats", "matched_at": "group_1"}
    joined = join.outcomes().keyed(()).add("joined", read)
    joined.stage("labels/turns")
    each_outcome = joined.stage("labels/states").keyed(["matched_at"]).stage("labels/keys")
    latest = each_outcome.keyed(()).stage("labels/latest")
    latest.add("matched", {"is_matched": "repeats is not null"}).stage("labels/audit")
    pair = ModelJoin("data", Column("pet", "text"), (key,), Column("pet", "text"), "a", "b")
    joined_models.counts(pair.scores())


def reasons():
    """Only the dbt package's test says why a requirement failed."""
    requirements = ["roc_auc >= 0.99", "recall > 0", "f1 > 0.6"]
    arguments = {"label": "y", "score": "p", "by": "pet", "require": requirements, "ci": 0.8}
    call = prepare("check", "data", **arguments)
    inputs = call.resolve("data", Column)
    call.planner.plan(inputs, call.planner.observe(inputs)).result.stage("check/reasons")


def fits():
    """recalibrate runs most of its stages as it settles, before it has a plan."""
    rows = plan("evaluate", WEIGHTED).result
    *_, rows = (each for each in in_order(rows) if each.name == "classes")
    ranged = {"score_range": "floor(score * 4)", "is_end": "score = 1", "x": "score"}
    rows = rows.add("ranged", ranged, where="score is not null")
    rows.stage("recalibration/score_ranges")
    rows.stage("recalibration/isotonic_steps", lower=False)
    line = rows.stage("recalibration/fitted", intercept=-1.0, slope=2.0, weighted=True)
    step = line.stage("recalibration/likelihood").stage("recalibration/newton", origin=0.3)
    fit = step.add("fit", {"intercept": "intercept_step", "slope": "slope_step"})
    fit.stage("recalibration/coefficients", z=2.0)


def labels_of_no_known_type():
    """Plain SQL compares the groups' labels. Here each group holds one pet."""
    pets = {"label": "pet", "score": "p", "by": "pet", "positive": "a"}
    for where in (None, "pet <> 'c'"):
        sqleval.to_sql("evaluate", "data", **pets, where=where, metrics="tp")


@pytest.fixture(scope="module")
def tables():
    return Tables(data=DATA).with_macros()


@pytest.fixture(scope="module")
def uses():
    """For each file, the inputs and values that real plans give it: one of each shape."""
    seen, stage, each = defaultdict(dict), Relation.stage, Relation.each

    def spy(self, path, extra={}, /, **values):  # noqa: B006
        file = path if path.startswith("intervals/") else f"stages/{path}"
        offered = stage(self, path, **values).columns.keys() & stages.load(file).columns.keys()
        shape = (frozenset(offered), *values.values(), self.is_constant("weight"), is_tuned(self))
        seen[file].setdefault((*shape, in_order(self)[0].where), (self, values))
        return stage(self, path, extra, **values)

    def spy_on_each(self, name, uses, extra={}, group=None):  # noqa: B006
        """Each use is the stage on the same rows, with the stem's columns under plain names."""
        result = each(self, name, uses := list(uses), extra, group)
        keys = [*self.keys, *(group or ())]
        for stem, path, values in uses:
            own = stages.load(path).columns
            given = names(*(value for value in values.values() if isinstance(value, Expr)))
            plain = {
                n: f"{stem}_{n}" if f"{stem}_{n}" in self.columns else n
                for n in names(*own.values())
            }
            plain = {
                n: x for n, x in plain.items() if x in self.columns and (n not in own or n != x)
            }
            rows = self.select("plain", {n: n for n in given} | plain, keys=keys)
            alone = stage(rows, path.removeprefix("stages/"), **values)
            offered = frozenset(alone.columns.keys() & own.keys())
            seen[path].setdefault((stem, *values.values(), offered, is_tuned(self)), (rows, values))
            ours = result.select("ours", {n: f"{stem}_{n}" for n in offered}, keys=keys)
            seen["side by side"].setdefault((path, offered), (ours, alone))
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Relation, "each", spy_on_each)
        patch.setattr(Relation, "stage", spy)
        plans = [plan(*call) for call in CALLS]
        for strategy in TUNED:
            for verb, arguments in CALLS:
                if verb in ("evaluate", "gains", "compare") and not TUNED_ALIKE & set(arguments):
                    plan(verb, arguments, strategy)
        plans[3].rows.stage("sweep/ranges", factor=2.0**43 + 1)  # only its column is borrowed
        # explain runs this one as it settles its periods, before it has a plan.
        plans[3].rows.add("periods", {"is_current": "cases > 1"}).stage("change/unlabeled")
        for planned in plans:
            budgets.spent(planned.result)
        joins()
        reasons()
        fits()
        labels_of_no_known_type()
    return seen


def is_tuned(relation):
    return any(isinstance(each, Tuned) for each in in_order(relation))


def rows_of(tables, relation):
    return tables.in_polars(relation) if is_tuned(relation) else tables.in_duckdb(relation)


def as_written(tables, path, rows, **values):
    """A column that the input lacks is NULL here, and the product does not offer what needs it."""
    text, stage = re.sub(r"(?m)^ *--.*", "", files.text(path)), stages.load(path)
    known, absent = set(rows.columns), set()
    for name, node in stage.columns.items():
        absent |= names(node) - known
        known.add(name)
    padded = rows.with_columns(**dict.fromkeys(absent, pl.lit(None, pl.Float64)))
    tables.put(re.findall(r"^from (\w+)", text, re.M)[-1], padded)
    for name, value in values.items():
        if isinstance(value, Expr):  # This is an expression over the rows.
            text = re.sub(rf"\${name}\b", f"({Writer('duckdb').text(value)})", text)
    used = {name: value for name, value in values.items() if re.search(rf"\${name}\b", text)}
    return tables.query(text, used)


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(FILES - FORMULAS))
def test_a_stage_as_written_equals_the_compiled_one(tables, uses, path):
    compared = set()
    for source, values in uses[path].values():
        output = source.stage(path.removeprefix("stages/"), **values)
        given, ours = rows_of(tables, source), rows_of(tables, output)
        if keys := list(source.keys):  # the files have no groups, so each is run alone
            groups = given.partition_by(keys, as_dict=True).items()
        else:
            groups = [((), given)]
        parts = [
            as_written(tables, path, rows, **values).with_columns(
                pl.lit(value).alias(key) for key, value in zip(keys, group)
            )
            for group, rows in groups
        ]
        assert_same_rows(pl.concat(parts, how="diagonal_relaxed").select(ours.columns), ours)
        if ours.height:
            compared |= set(ours.columns)
    assert compared >= stages.load(path).columns.keys()


@pytest.mark.slow
def test_files_side_by_side_give_what_each_gives_alone(tables, uses):
    for ours, alone in uses["side by side"].values():
        assert_same_rows(rows_of(tables, ours), rows_of(tables, alone).select(list(ours.columns)))


def stage_of(tables, name, verb, arguments):
    """The rows of the last stage of that name in a plan."""
    *_, stage = (r for r in in_order(plan(verb, arguments).result) if r.name == name)
    return tables.in_duckdb(stage)


SETTINGS = {"threshold": 0.4, "beta": 2.0, "max_fpr": 0.3}
METRIC_FILES = {
    "threshold": ("guards", "evaluate", WEIGHTED | SETTINGS),
    "cost": ("guards", "evaluate", WEIGHTED | SETTINGS | COSTS),
    "ranking": ("sweep", "evaluate", WEIGHTED | SETTINGS),
    "probability": ("losses", "evaluate", WEIGHTED | SETTINGS),
    "multiclass": ("seen", "evaluate_multiclass", PETS | {"average": "weighted"}),
    "multiclass_probability": ("standings", "evaluate_multiclass", PETS),
    "multilabel": ("case_counts", "evaluate_multilabel", TAGS),
}


@pytest.mark.parametrize("family", sorted(p[8:] for p in FILES if p.startswith("metrics/")))
def test_metrics_as_written_equal_the_verbs(tables, family):
    stage, verb, arguments = METRIC_FILES[family]
    metrics = list(catalog.read(family))
    arguments = arguments | {"metrics": metrics}
    rows = stage_of(tables, stage, verb, arguments)
    values = SETTINGS | {"lower": False, "weighted": True, "classes": 3, "k": 2}
    written = as_written(tables, f"metrics/{family}", rows, **values).select(metrics)
    assert not any(written.null_count().row(0))
    assert_same_rows(written, getattr(sqleval, verb)(DATA, **arguments).select(metrics))


@pytest.mark.parametrize("columns", [PLAIN, WEIGHTED], ids=["plain", "weighted"])
def test_variances_as_written_give_the_bounds(tables, columns):
    arguments = columns | {"metrics": ["roc_auc", "gini", "average_precision"], "ci": 0.9}
    arguments |= {"ci_method": "classic"}
    influences = stage_of(tables, "level_influences", "evaluate", arguments)
    variances = as_written(tables, "intervals/ranking", influences, classic=True).row(0, named=True)
    ours = sqleval.evaluate(DATA, **arguments).row(0, named=True)
    for name in arguments["metrics"]:
        x, low = ours[name], ours[f"{name}_low"]
        margin, variance = x - low, variances[f"{name}_variance"]
        if name == "average_precision":
            margin = math.log(x / (1 - x) * (1 - low) / low) * x * (1 - x)
        assert margin == pytest.approx(NormalDist().inv_cdf(0.95) * math.sqrt(variance))


@pytest.mark.parametrize(
    ("family", "stage"), [("ranking", "level_influences"), ("probability", "losses")]
)
def test_what_intervals_need_as_written_equals_the_products(tables, family, stage):
    arguments = WEIGHTED | {"metrics": EVERY_METHOD, "ci": 0.9}
    ours = stage_of(tables, "spreads", "evaluate", arguments).select(
        list(catalog.for_intervals(family))
    )
    written = as_written(
        tables, f"intervals/{family}", stage_of(tables, stage, "evaluate", arguments), classic=False
    )
    assert_same_rows(written.select(ours.columns), ours)


FLAGS = "condition is_reversed float32 truths answers letters numerals y classic is_drawn"
WORDS = ["true", "no", "y", "f", "t", "1.0", "10", "2.50", "-3", "cat", None]
POOLS = dict.fromkeys(FLAGS.split(), (True, False, None)) | {
    "spelled": WORDS,
    "folded": WORDS,
    "comparison": [">=", ">", "<=", "<", "="],
}
TIMES = ["2026-01-05", "2026-01-05 10:30:15+05:30", "2026-01-05T10:30Z", "2026-01-05 09-08", "12"]
# The macros that read the text of a time. Only plain SQL has them, so Polars does not.
CALENDAR = set(re.findall(r"create macro (\w+)", files.text("stages/periods/calendar")))
CALENDAR_POOLS = {
    **dict.fromkeys(["first", "size", "place"], (1, 2, 4, 5)),
    "spelled": TIMES,
    "ending": [each[-6:] for each in TIMES],
    "y": (1969, 2000, 2024),
    "m": range(13),
}
SHARES = [0.1, 0.25, 0.7, float(np.float32(0.7)), 0.0, 1.0, None]


@pytest.mark.parametrize("name", files.macros())
def test_a_macro_is_used_and_equals_its_expansion(tables, name):
    python = [path.read_text("utf-8") for path in Path(sqleval.__file__).parent.rglob("*.py")]
    everything = "\n".join([*map(files.text, [*FILES, *files.MACRO_FILES]), *python])
    assert re.search(rf"(?<!create macro )\b{name}\(", everything)

    parameters, body = files.macros()[name]
    takes_roots = re.search(r"sqrt\(|axis_position\(|nonzero_share\(", body) and "abs(" not in body
    numbers = SHARES if takes_roots else [*SHARES, -0.6, 3.0, 1e19]
    random = np.random.default_rng(0)
    pools = CALENDAR_POOLS if name in CALENDAR else POOLS
    columns = {p: list(random.choice(pools.get(p, numbers), 200)) for p in parameters}
    source = tables.put("arguments", pl.DataFrame(columns))
    text = f"{name}({', '.join(parameters)})"
    written = tables.query(f"select {text} as result from arguments")
    ours = source.select("ours", {"result": text}, group=() if "sum(" in body else None)
    assert written["result"].count()
    assert_same_rows(written, tables.in_duckdb(ours))
    if name not in CALENDAR:
        assert_same_rows(written, tables.in_polars(ours))


@pytest.fixture
def add_metric(tmp_path, monkeypatch):
    """Adds text at the end of a family's select list, in a copy of sql/."""
    shutil.copytree(files.SQL_DIR, tmp_path / "sql", ignore=shutil.ignore_patterns("dbt", "duckdb"))
    monkeypatch.setattr(files, "SQL_DIR", tmp_path / "sql")

    def forget():
        for function in [stages.load, *vars(catalog.metrics).values()]:
            getattr(function, "cache_clear", lambda: None)()

    def add(family, text):
        path = tmp_path / f"sql/metrics/{family}.sql"
        path.write_text(path.read_text().replace("\nfrom ", f"\n{text}\n\nfrom "))
        forget()

    yield add
    forget()


NOTE = "-- Mine.\n-- range: 0..inf, better: higher\n"
KEPT = DATA.drop_nulls(["y", "p", "w"]).with_columns(mass=pl.col("w") * pl.col("c"))
HIGH, POSITIVE = KEPT.filter(pl.col("p") > 0.5), KEPT.filter(y=1)
MEAN_OF_POSITIVES = POSITIVE["p"].dot(POSITIVE["mass"]) / POSITIVE["mass"].sum()


@pytest.mark.parametrize(
    ("family", "formula", "expected"),
    [
        ("ranking", "sum(pos) filter (where score > 0.5)", HIGH["mass"].dot(HIGH["y"])),
        ("ranking", "max(score) filter (where pos > 0 and score < 0.55)", 0.5),
        ("probability", "sum(weight) filter (where probability > 0.5)", HIGH["mass"].sum()),
        ("probability", "avg(probability) filter (where y)", MEAN_OF_POSITIVES),
        ("probability", "weighted_avg(probability, weight) filter (where y)", MEAN_OF_POSITIVES),
    ],
)
def test_a_metric_may_have_a_filter(add_metric, engine, family, formula, expected):
    add_metric(family, f"{NOTE}{formula} as mine,")
    result = sqleval.evaluate(DATA, **WEIGHTED, metrics="mine", engine=engine)
    assert result["mine"].item() == pytest.approx(expected)


def test_a_missing_last_comma_drops_nothing(add_metric):
    before = list(catalog.read("threshold"))
    add_metric("threshold", f"{NOTE}2 * tp as mine")
    assert list(catalog.read("threshold")) == [*before, "mine"]
    result = sqleval.evaluate(DATA, **PLAIN, metrics=["mine", "tp"])
    assert result["mine"].item() == 2 * result["tp"].item() > 0


@pytest.mark.parametrize("family", ["threshold", "ranking", "probability"])
@pytest.mark.parametrize(
    "text",
    [
        f"{NOTE}1 as mine\n\n{NOTE}2 as other,",
        "-- Mine.\n1 as mine,",
        "1 as mine,",
        f"{NOTE}frobnicate(1) as mine,",
        f"{NOTE}count(*) as mine,",
    ],
    ids=["middle comma", "range", "comment", "function", "count"],
)
def test_an_unreadable_metric_is_an_error_that_names_the_file(add_metric, family, text):
    add_metric(family, text)
    with pytest.raises(UnreadableSQL, match=f"sql/metrics/{family}.sql"):
        sqleval.evaluate(DATA, **PLAIN, metrics="mine")


@pytest.mark.parametrize(
    ("family", "formula"),
    [("threshold", "2 * tpp"), ("ranking", "sum(pos * tpp)"), ("probability", "sum(tpp)")],
)
def test_an_unknown_column_is_an_error_that_names_it(add_metric, family, formula):
    add_metric(family, f"{NOTE}{formula} as mine,")
    with pytest.raises(KeyError, match="tpp"):
        sqleval.evaluate(DATA, **PLAIN, metrics="mine")


@pytest.mark.parametrize(
    "formula",
    ["sum(neg)", "sum(pos + neg)", "sum(neg / pos)", "min(score)", "max(fp) filter (where tp > 0)"],
)
def test_a_ranking_metric_may_not_read_rows_with_no_positive(add_metric, formula):
    add_metric("ranking", f"{NOTE}{formula} as mine,")
    with pytest.raises(UnreadableSQL, match="reads rows with no positive"):
        sqleval.evaluate(DATA, **PLAIN, metrics="mine")


@pytest.mark.parametrize(
    ("family", "table"),
    [("threshold", ESTIMATES), ("ranking", SWEEP), ("probability", OBSERVATIONS)],
)
def test_metrics_read_only_declared_columns(family, table):
    """A planner adds `tenth`, the bin of ece, to the rows of a call that needs it."""
    read = names(*(metric.tree for metric in catalog.read(family).values()))
    assert read - {"tenth"} <= table.columns.keys()


@pytest.mark.parametrize(
    "text",
    [
        "select sum(weight) over (partition by y) as a from t",
        "select sum(weight) over w as a from t window w as (partition by y order by score)",
        "select y, sum(weight) as a from t group by all",
        "select y, sum(weight) as a from t group by 1",
        "select y, sum(weight) as a from t group by rollup (y)",
        "select y, sum(weight) as a from t group by y having a > 2",
        "select y from t order by y",
        "select y from t limit 1",
        "select y from t qualify sum(weight) over () > 1",
        "select distinct y from t",
        "select y from t join u using (y)",
        "select y from (select y from t where y)",
        "with u as (from t) select y from u",
        "select y from t union all select y from t",
        "select * exclude (y) from t",
        "select avg(score) as a from t",
        "select weighted_avg(score, weight) as a from t",
    ],
)
def test_a_stage_is_refused_rather_than_read_in_part(text):
    with pytest.raises(UnreadableSQL, match=r"sql/stages/mine\.sql"):
        stages.read("stages/mine", f"-- Mine.\n{text}")
