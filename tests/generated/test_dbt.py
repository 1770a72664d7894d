"""Real dbt runs of the example project and of more calls, compared with Python's results."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, chdir, closing
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path
from unittest import mock
from urllib.parse import urlparse

import duckdb
import polars as pl
import pytest
from dbt_cases import CASES, assert_same, frame
from servers import need, postgres_server, spark_session

import sqleval

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/dbt"
FRAME = frame()
SCORES, CHURNS = (
    pl.read_csv(EXAMPLE / f"seeds/{name}.csv", try_parse_dates=True)
    for name in ("scores", "churns")
)
MODELS = ["champion", "challenger"]

# The rows that each test must return. None of them may pass.
GATES = {
    "one_class": ("require: ['roc_auc >= 0'], where: y = 1", 1),
    "empty": ("require: ['n >= 0'], by: [g], where: f < 0", 1),
    "all_skipped": ("require: ['roc_auc >= 0'], by: [f], min_n: 1000", 3),
    "third_label": ("require: ['n >= 0'], label: k, min_n: 1", 1),
    "strict": ("require: ['roc_auc >= 0.8'], ci: 0.999999, strict: true", 1),
    "not_probabilities": ("require: ['recall >= 0'], score: logit", 1),
}
OUTCOMES = pl.DataFrame(
    {
        "g": ["g0"] * 4 + ["g1"] * 2 + [None],
        "k": [1, 1, 2, 2, 3, 3, 2],
        "fraud": [1, 1, None, 1, 0, 1, 1],
    }
)
# The models that read a join whose outcomes conflict, none of which may build.
CONFLICTED = ["conflict_table", "conflict_inline", "conflict_ephemeral", "conflict_in_cte"]
JOINED = {"label": "fraud", "score": "p", "by": "g", "metrics": ["tp", "prevalence"]}
ODD_NAMES = ('a "b".%', "select", "It's p")
INVALID = ["evaluate", "confusion", "sweep", "best_threshold", "gains", "calibration", "tally"]


def run(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True)


def export(*arguments):
    return run(sys.executable, "-m", "sqleval", "export", *arguments)


def call(verb, source="ref('cases')", **arguments):
    return f"{{{{ sqleval.{verb}({source}, **{arguments!r}) }}}}"


def selects(rows, spark):
    """Returns a SELECT of the frame's rows, with their types."""
    types = {
        pl.String: "string" if spark else "text",
        pl.Float64: "double" if spark else "double precision",
        pl.Float32: "real",
        pl.Int64: "bigint",
        pl.Boolean: "boolean",
    }

    def text(value):
        value = str(value).replace("nan", "NaN")
        if spark:
            return value.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\{")
        return value.replace("'", "''")

    values = ", ".join(
        "(" + ", ".join("null" if v is None else f"'{text(v)}'" for v in row) + ")"
        for row in rows.iter_rows()
    )
    casts = ", ".join(f"cast({c} as {types[kind]}) as {c}" for c, kind in rows.schema.items())
    return f"select {casts} from (values {values}) as v({', '.join(rows.columns)})"


class Project:
    """This is a copy of the example project, with the package installed and more models."""

    def __init__(self, folder, target, query):
        self.folder, self.target, self.query = folder / "examples/dbt", target, query
        shutil.copytree(EXAMPLE, self.folder, ignore=shutil.ignore_patterns(*self.litter))
        package = folder / "sql/dbt"
        assert export("dbt", package).returncode == 0
        if target == "duckdb":
            git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]
            for step in (["init", "-b", "main"], ["add", "sql"], ["commit", "-m", "Package"]):
                assert run(*git, *step).returncode == 0
            entry = f"{{git: '{folder.as_uri()}', subdirectory: sql/dbt, revision: main}}"
            (self.folder / "packages.yml").write_text(f"packages: [{entry}]")
        self._add_cases(target == "spark")
        assert self.dbt("deps").success

    litter = (EXAMPLE / ".gitignore").read_text().replace("/", "").split()

    def _add_cases(self, spark):
        self.cases = {i: case for i, case in enumerate(CASES) if case[2] or not spark}
        self.gates = dict(list(GATES.items())[: 1 if spark else None])
        self.invalid = INVALID[: 1 if spark else None]
        columns = {"label": "y", "score": "p"}
        models = {f"case_{i}": call(verb, **given) for i, (verb, given, _) in self.cases.items()}
        models["cases"] = selects(FRAME, spark)
        models["weighted_tally"] = call("tally", **columns, by="f", weight="w", count="k")
        tally = {"label": "label", "score": "score", "count": "count"}
        models["from_tally"] = call("evaluate", "ref('weighted_tally')", **tally)
        for verb in self.invalid:
            bad = "case when f = 0 and k = 0 then 2 else y end"
            goal = {"maximize": "f1"} if verb == "best_threshold" else {}
            weight = "case when f = 1 then -1 else 1 end"
            models[f"invalid_{verb}"] = call(
                verb, label=bad, score="p", by="f", weight=weight, **goal
            )
        for verb in ("confusion", "calibration")[: 0 if spark else None]:
            models[f"logits_{verb}"] = call(verb, label="y", score="logit")
        g, y, p = (
            f"`{name}`" if spark else '"' + name.replace('"', '""') + '"' for name in ODD_NAMES
        )
        renamed = f"select g as {g}, y as {y}, p as {p} from {{{{ ref('cases') }}}}"
        odd = {"label": y, "score": [p], "by": g, "metrics": "f1"}
        models["unstored"] = "{{ config(materialized='ephemeral') }}" + renamed
        models["from_ephemeral"] = call("evaluate", "ref('unstored')", **odd)
        inner = call("evaluate", "'tally'", **odd)
        models["from_cte"] = f"with tally as ({renamed}) select * from ({inner}) as found"
        narrow = {"label": "y", "score": "p32", "threshold": 0.7, "metrics": "tp"}
        for name, source, given in [
            ("narrow_in_cte", "cases", narrow),
            ("tally_in_cte", "weighted_tally", tally),
        ]:
            inner = call("evaluate", "'kept'", **given)
            rows = f"select * from {{{{ ref('{source}') }}}}"
            models[name] = f"with kept as ({rows}) select * from ({inner}) as found"
        models["dated"] = (
            "select *, date '2026-01-01' + cast(f as int) as day from {{ ref('cases') }}"
        )
        models["outcomes"] = selects(OUTCOMES, spark)
        late = "on=['g', 'k'], label='fraud', absent=0, time='day', wait='1w', as_of='2026-01-09'"
        models["agreeing"] = "select * from {{ ref('outcomes') }} where g <> 'g1'"
        join = f"sqleval.join_labels(ref('dated'), ref('agreeing'), {late})"
        models["joined"] = f"{{{{ {join} }}}}"
        # As releases that did not fail on a conflict stored it.
        models["labeled_earlier"] = (
            "select g, p, case when g = 'g1' and k = 3 then null else fraud end as fraud,"
            " case when g = 'g1' and k = 3 then 1 else 0 end as sqleval_conflict"
            " from {{ ref('joined') }}"
        )
        sources = {"stored": "ref('joined')", "inline": join, "earlier": "ref('labeled_earlier')"}
        for name, source in sources.items():
            models[f"{name}_join"] = call("evaluate", source, **JOINED)
        clash = join.replace("agreeing", "outcomes")
        models["conflict_table"] = f"{{{{ {clash} }}}}"
        models["conflict_inline"] = call("evaluate", clash, **JOINED)
        models["unstored_join"] = f"{{{{ config(materialized='ephemeral') }}}}{{{{ {clash} }}}}"
        models["conflict_ephemeral"] = call("evaluate", "ref('unstored_join')", **JOINED)
        models["conflict_in_cte"] = f"with kept as ({{{{ {clash} }}}}) select p from kept"
        twice = "model='g', models=['g0', 'g1'], on='f', score='p'"
        models["two_scores"] = f"{{{{ sqleval.join_models(ref('cases'), {twice}) }}}}"
        flags = "select g, k, fraud = 1 as fraud from {{ ref('agreeing') }}"
        models["flags"], late = flags, late.replace("absent=0", "absent=false")
        models["labeled_by_flags"] = (
            f"{{{{ sqleval.join_labels(ref('dated'), ref('flags'), {late}) }}}}"
        )
        models["binned"] = (
            "{{ sqleval.evaluate(ref('cases'), 'y', 'p', by=sqleval.bins('p32', [0.7, 0.3])) }}"
        )
        for name, text in models.items():
            (self.folder / f"models/{name}.sql").write_text(text)

        def gate(name, arguments, where=None):
            given = dict(pair.split(": ") for pair in arguments.split(", "))
            where = given.pop("where", where)
            config = "{severity: warn" + (f", where: '{where}'}}" if where else "}")
            pairs = ", ".join(f"{key}: {value}" for key, value in (columns | given).items())
            return f"{{sqleval.check: {{name: {name}, arguments: {{{pairs}}}, config: {config}}}}}"

        # The filter hides the table in a subquery, and the tally's weights must still apply.
        tp = sqleval.evaluate(FRAME, **columns, weight="w", count="k", where="f > 0")["tp"].item()
        stored = f"label: label, score: score, count: count, require: ['tp = {tp}']"
        tests = {
            "cases": [gate(name, arguments) for name, (arguments, _) in self.gates.items()],
            "weighted_tally": [gate("weights_apply", stored, "f > 0")],
        }
        entries = (f"{{name: {name}, data_tests: [{', '.join(t)}]}}" for name, t in tests.items())
        (self.folder / "models/cases.yml").write_text(f"models: [{', '.join(entries)}]")

    def dbt(self, *words, manifest=None):
        from dbt.cli.main import dbtRunner

        quiet = ["--log-level", "none", "--log-level-file", "none", "--no-write-json"]
        with chdir(self.folder):
            return dbtRunner(manifest).invoke([*words, "--target", self.target, *quiet])

    def build(self, *words):
        """Returns the result of each seed, model and test, by name."""
        done = self.dbt("build", *words)
        assert done.exception is None, str(done.exception)
        return {result.node.name: result for result in done.result}

    @cached_property
    def manifest(self):
        return self.dbt("parse").result

    def read(self, table):
        names, rows = self.query(f"select * from {table if '.' in table else 'example.' + table}")
        return pl.DataFrame(rows, schema=names, orient="row", infer_schema_length=None)

    def table(self, name):
        assert self.first[name].status == "success", self.first[name].message
        return self.read(name)


def fetch(cursor):
    return [column[0] for column in cursor.description], cursor.fetchall()


def connect(target, folder, stack):
    """Returns the environment for profiles.yml, and a function from SQL to its names and rows."""
    if target == "spark":
        spark = stack.enter_context(spark_session())

        def query_spark(text):
            found = spark.sql(text)
            return found.columns, list(map(tuple, found.collect()))

        return {}, query_spark
    if target == "postgres":
        url = stack.enter_context(postgres_server())
        import psycopg

        con, parts = stack.enter_context(psycopg.connect(url, autocommit=True)), urlparse(url)
        server = {"PGHOST": parts.hostname, "PGPORT": str(parts.port), "PGPASSWORD": parts.password}
        server |= {"PGUSER": parts.username, "PGDATABASE": parts.path[1:]}
        return server, lambda text: fetch(con.execute(text))

    def query(text):
        with closing(duckdb.connect(str(folder / "warehouse.duckdb"))) as con:
            return fetch(con.execute(text))

    return {"DUCKDB_PATH": str(folder / "warehouse.duckdb")}, query


TARGETS = ["duckdb", "postgres", "spark"]


def on(target, *values):
    return pytest.param(target, *values, marks=pytest.mark.xdist_group(f"dbt-{target}"))


@pytest.fixture(scope="module", params=list(map(on, TARGETS)))
def project(request, tmp_path_factory):
    target, folder = request.param, tmp_path_factory.mktemp("dbt")
    need("dbt")
    need(f"dbt.adapters.{target}")
    with ExitStack() as stack:
        environment, query = connect(target, folder, stack)
        stack.enter_context(mock.patch.dict(os.environ, environment, DO_NOT_TRACK="1"))
        found = Project(folder, target, query)
        found.first = found.build()
        yield found


def test_macros_give_what_python_gives(project, subtests):
    for i, (verb, arguments, _) in project.cases.items():
        with subtests.test(f"case_{i}: {verb}"):
            want = getattr(sqleval, verb)(FRAME, **arguments)
            assert_same(project.table(f"case_{i}"), want)


def test_quoted_names_in_a_source_that_is_not_a_table(project):
    g, y, p = ODD_NAMES
    rows = FRAME.rename({"g": g, "y": y, "p": p})
    want = sqleval.evaluate(rows, label=y, score=[p], by=g, metrics="f1")
    assert_same(project.table("from_ephemeral"), want)
    assert_same(project.table("from_cte"), want)


def test_a_weighted_tally_applies_its_weights(project):
    want = sqleval.evaluate(FRAME, label="y", score="p", weight="w", count="k")
    assert_same(project.table("from_tally"), want)
    assert_same(project.table("tally_in_cte"), want)
    assert project.first["weights_apply"].status == "pass"


def test_a_stored_float32_meets_its_own_threshold_in_a_cte(project):
    want = sqleval.evaluate(FRAME, label="y", score="p", threshold=0.7, metrics="tp")
    assert_same(project.table("narrow_in_cte"), want)


def test_invalid_rows_never_become_a_number(project):
    for verb in project.invalid:
        result = project.table(f"invalid_{verb}")
        bad = result.filter(pl.col("f") < 2)
        kept = {"evaluate": ["n", "positives", "n_missing"], "tally": ["label"]}.get(verb, [])
        assert sorted(bad["f"]) == [0, 1] and bad["n_invalid"].min() > 0
        assert {v for row in bad.drop("f", "n_invalid", *kept).rows() for v in row} == {None}
        assert set(result.filter(f=2)["n_invalid"]) == {0}
    for name in (name for name in project.first if name.startswith("logits_")):
        (row,) = project.table(name).rows()
        assert set(row[:-1]) == {None} and row[-1] > 0


def mature_rows():
    return FRAME.filter(pl.col("f") < 2).with_columns(
        fraud=((pl.col("g") == "g0") & pl.col("k").is_in([1, 2])).fill_null(False)
    )


def test_joined_labels_count_once(project):
    assert project.table("joined").height == mature_rows().height
    for name in ("stored_join", "inline_join"):
        assert_same(project.table(name), sqleval.evaluate(mature_rows(), **JOINED))


def test_a_joined_label_keeps_its_type(project):
    labels = project.table("labeled_by_flags")["fraud"]
    assert (labels.dtype, labels.sum()) == (pl.Boolean, mature_rows()["fraud"].sum())


def test_two_scores_for_a_model_and_key_fail(project):
    result = project.first["two_scores"]
    assert result.status == "error" and "two scores for one key" in result.message


def test_bins_are_groups(project):
    want = sqleval.evaluate(FRAME, label="y", score="p", by=sqleval.bins("p32", [0.3, 0.7]))
    assert_same(project.table("binned"), want)


def test_a_conflict_of_outcomes_fails_whatever_reads_it(project):
    for name in CONFLICTED:
        result = project.first[name]
        assert (name, result.status) == (name, "error")
        assert "The outcomes conflict" in result.message


def test_a_conflict_that_an_earlier_release_stored_is_invalid(project):
    mature, got = mature_rows(), project.table("earlier_join")
    assert got.filter(g="g1")["n_invalid"].item() == mature.filter(g="g1", k=3).height > 0
    others = pl.col("g").ne_missing("g1")
    assert_same(got.filter(others), sqleval.evaluate(mature.filter(others), **JOINED))


def test_a_check_never_passes_by_accident(project):
    for name, (_, failures) in project.gates.items():
        result = project.first[name]
        assert (name, result.status, result.failures) == (name, "warn", failures), result.message


def labeled_by_hand(today):
    """The example's table of labelled scores, with none of sqleval's joins."""
    scores = SCORES.filter(pl.col("scored_at") <= today - timedelta(days=30))
    known = CHURNS.filter(pl.col("loaded_at") <= today)
    rows = scores.pivot("version", values="risk")
    rows = rows.join(known, left_on="customer", right_on="customer_id", how="left")
    days = (pl.col("churned_at") - pl.col("scored_at")).dt.total_days()
    return rows.with_columns(churned=days.is_between(0, 30).fill_null(False))


MONTH = sqleval.every("scored_at", "month")


def monthly(rows):
    options = {"metrics": ["roc_auc", "average_precision"], "approximate": True}
    return sqleval.evaluate(rows, label="churned", score="champion", by=MONTH, **options)


def test_the_example_project(project):
    today = date(2026, 5, 28)
    rows, both = labeled_by_hand(today), {"label": "churned", "score": MODELS}
    budget = {"top": 10, "per": "scored_at"}
    priced = {
        "metrics": ["roc_auc", "flagged", "precision", "recall"],
        "cost_fp": 5,
        "cost_fn": 200,
    }
    scored = SCORES.filter(pl.col("scored_at") <= today).pivot("version", values="risk")
    for name, want in {
        "champion_against_challenger": sqleval.compare(
            rows, **both, cluster="customer", metrics=["roc_auc", "average_precision"]
        ),
        "daily_budget": sqleval.evaluate(rows, **both, **budget, by=MONTH, **priced),
        "roc_for_dashboard": sqleval.roc_curve(rows, **both, max_points=50),
        "monthly_metrics": monthly(rows),
        "monthly_drift": sqleval.drift(scored, columns=["champion", "plan"], over=MONTH, edges=4),
        "weak_spots": sqleval.contrast(
            rows, label="churned", score="champion", across="plan", metrics="roc_auc"
        ),
    }.items():
        assert_same(project.table(name), want)
    for name in ("champion_holds_up", "challenger_is_no_worse"):
        assert project.first[name].status == "pass", project.first[name].message
    parents = project.manifest.nodes.values()
    assert not [n.name for n in parents if n.resource_type == "model" and "gate" in str(n.refs)]

    # A month on, late churns have changed a day that was tallied. January's scores change too, but
    # those days must not be read again.
    later = labeled_by_hand(date(2026, 7, 1))
    tallied = later.filter(pl.col("scored_at") <= rows["scored_at"].max())
    assert tallied["churned"].sum() > rows["churned"].sum()
    january = pl.col("scored_at") < date(2026, 2, 1)
    changed = SCORES.with_columns(risk=pl.when(january).then(0.5).otherwise("risk"))
    changed.write_csv(project.folder / "seeds/scores.csv")
    words = ["--vars", "{today: '2026-07-01'}", "--select", "+monthly_metrics", "gate"]
    results = project.build(*words, "--exclude", "resource_type:test")
    assert {result.status for result in results.values()} == {"success"}
    assert_same(project.read("monthly_metrics"), monthly(later))

    failed = project.dbt("test", "--vars", "{demanding: true}", "--select", "nearly_perfect")
    assert not failed.success
    (result,) = failed.result
    assert (result.status, result.failures) == ("fail", 2), result.message
    stored = project.read("example_dbt_test__audit.nearly_perfect")
    assert sorted(stored.select("plan", "status").rows()) == [("basic", "fail"), ("plus", "fail")]
    assert set(stored["reason"]) == {"The value does not meet the requirement."}
    assert "label='churned', score='champion'" in stored["tested"][0]


BAD = [
    ("evaluate", {"treshold": 0.3}, 'No argument "treshold"'),
    ("evaluate", {"label": None}, "label="),
    ("evaluate", {"prediction": "guess"}, "either score"),
    ("evaluate", {"weight": 2}, "weight takes a column"),
    ("evaluate", {"metrics": ["auk"]}, 'metrics names "auk"'),
    ("evaluate", {"metrics": []}, "metrics is empty"),
    ("evaluate", {"threshold": "high"}, "threshold must be"),
    ("evaluate", {"ci": 95}, "ci must be"),
    ("evaluate", {"direction": "low"}, "direction is"),
    ("evaluate", {"direction": "lower", "metrics": "f1"}, "f1 has no default threshold"),
    ("evaluate", {"score": None, "prediction": "guess", "metrics": "gini"}, "gini needs scores"),
    ("evaluate", {"by": "lower(g)"}, "by holds the expression"),
    ("evaluate", {"by": "tp"}, 'two columns called "tp"'),
    ("evaluate", {"by": "g, f"}, "Use a list, as in by=['g', 'f']"),
    ("evaluate", {"classes": [0, 1]}, 'dbt does not offer the argument "classes"'),
    ("evaluate", {"metrics": "a = 2 * tp"}, "does not offer formulas"),
    ("evaluate", {"metrics": "cost"}, "cost needs cost_fp"),
    ("evaluate", {"top": 5, "threshold": 0.2}, "top or threshold"),
    ("evaluate", {"top": 5, "metrics": "net_benefit"}, "instead of top"),
    ("evaluate", {"per": "g"}, "Pass top"),
    ("explain", {}, "dbt does not offer it"),
    ("evaluate_multiclass", {}, "sqleval sql evaluate-multiclass"),
    ("compare", {}, "two or more models"),
    ("compare", {"score": ["p", "q"], "threshold": [0.1, 0.2, 0.3]}, "threshold has 3 values"),
    ("summarize", {}, "summarize across"),
    ("roc_curve", {"max_points": 1}, "max_points must be"),
    ("check", {"require": "difference(f1) > 0"}, "two or more"),
    ("join_models", {}, 'No argument "label"'),
    ("sweep", {"thresholds": 1}, "thresholds must be"),
    ("sweep", {"thresholds": []}, "thresholds takes"),
    ("sweep", {"metrics": "roc_auc"}, "does not depend on the threshold"),
    ("best_threshold", {}, "Say what is best"),
    ("best_threshold", {"cost_fp": -1, "cost_fn": 1}, "cost_fp must be"),
    ("gains", {"top": [1.5]}, "Each of top"),
    ("calibration", {"bins": 10**9}, "Too many bins"),
    ("check", {"require": "change(f1) > 0"}, "Pass over"),
    ("contrast", {"across": ["g", "f"], "reference": 1}, "which column of across"),
    ("bands", {"edges": ["a"]}, "edges takes"),
    ("check", {}, "nothing to check"),
    ("check", {"require": "roc_auc => 0.8"}, "require cannot read"),
    ("check", {"require": "f1 > 0", "min_n": 0.5}, "min_n must be"),
]


@pytest.mark.parametrize("project", [on("duckdb")], indirect=True)
def test_a_bad_argument_is_a_compile_error_that_names_it(project):
    for verb, arguments, message in BAD:
        text = call(verb, "'t'", **{"label": "y", "score": "p", **arguments})
        failure = project.dbt("compile", "--inline", text, manifest=project.manifest).exception
        error = str(failure.__context__)  # dbt logs this one, and raises one of its own
        assert f"sqleval.{verb}: " in error and message in error, error
    clash = "{{ sqleval.join_labels(ref('cases'), ref('outcomes'), on='k', label='1 as Y') }}"
    failure = project.dbt("compile", "--inline", clash, manifest=project.manifest).exception
    assert "already, and the join adds one" in str(failure)
    documented = project.manifest.macros["macro.sqleval.evaluate"]
    assert documented.description and "threshold" in [a.name for a in documented.arguments]


def test_export_duckdb(tmp_path):
    macros = (ROOT / "sql/duckdb/macros.sql").read_text(encoding="utf-8")
    assert export("duckdb").stdout == macros
    for arguments in ([tmp_path], ["-o", tmp_path / "macros.sql"]):
        assert export("duckdb", *arguments).returncode == 0
        assert (tmp_path / "macros.sql").read_text(encoding="utf-8") == macros


def test_temporary_macros_load_beside_a_read_only_database(tmp_path):
    with duckdb.connect(tmp_path / "warehouse.duckdb") as con:
        con.execute("CREATE TABLE t AS FROM (VALUES (0, 0.1), (1, 0.8)) AS v(y, p)")
    with duckdb.connect(tmp_path / "warehouse.duckdb", read_only=True) as con:
        con.execute(export("duckdb", "--temporary").stdout)
        checked = con.sql("FROM sqleval_check(t, y, p, require := 'roc_auc = 1')").pl()
        assert checked["status"].item() == "pass"


def test_export_replaces_an_earlier_one(tmp_path):
    assert export("dbt", tmp_path).returncode == 0
    fresh = set(tmp_path.rglob("*.*"))
    (tmp_path / "macros/generated/plans.sql").write_text("{% macro estimates() %}{% endmacro %}")
    mine = tmp_path / "macros/mine.sql"
    mine.write_text("{# mine #}")
    assert export("dbt", tmp_path).returncode == 0
    assert set(tmp_path.rglob("*.*")) == fresh | {mine}


@pytest.mark.parametrize(
    ("what", "path", "mine"),
    [("duckdb", "x.sql", "x.sql"), ("dbt", "", "dbt_project.yml"), ("dbt", "", "macros/verbs.sql")],
)
def test_export_keeps_the_users_files(tmp_path, what, path, mine):
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).write_text("name: mine\n")
    done = export(what, tmp_path / path)
    assert done.returncode == 2 and "not from an export" in done.stderr
    assert [file.read_text() for file in tmp_path.rglob("*.*")] == ["name: mine\n"]
