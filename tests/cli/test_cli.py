"""The command line, as a user runs it."""

import io
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest
from oracles import close
from polars.testing import assert_frame_equal

import sqleval

OUTBREAKS = str(Path(__file__).parents[2] / "fixtures/outbreaks.parquet")
RISK = [OUTBREAKS, "--label", "outbreak", "--score", "risk"]
COMMAND = [sys.executable, "-m", "sqleval"]


CALLS = {
    "evaluate": (
        ["--by", "region", "--ci", "0.9", "--score", "risk_old"],
        {"by": "region", "ci": 0.9, "score": ["risk", "risk_old"]},
    ),
    "confusion": (["--threshold", "0.1"], {"threshold": 0.1}),
    "sweep": (
        ["--thresholds", "0.1", "--thresholds", "0.2", "-m", "f1,mcc"],
        {"thresholds": [0.1, 0.2], "metrics": ["f1", "mcc"]},
    ),
    "roc_curve": (["--max-points", "9"], {"max_points": 9}),
    "pr_curve": (["--by", "sql:fold > 2 as late"], {"by": sqleval.raw("fold > 2 as late")}),
    "best_threshold": (
        ["--cost-fp", "50", "--cost-fn", "crop_value", "--fold", "fold"],
        {"cost_fp": 50, "cost_fn": "crop_value", "fold": "fold"},
    ),
    "gains": (["--top", "100", "--top", "1%"], {"top": [100, 0.01]}),
    "calibration": (["--strategy", "quantile"], {"strategy": "quantile"}),
    "compare": (["--score", "risk_old"], {"score": ["risk", "risk_old"]}),
    "summarize": (
        ["--over", "fold", "--weighting", "pairs"],
        {"over": "fold", "weighting": "pairs"},
    ),
    "check": (["--require", "roc_auc > 0.8", "--positive", "1"], {"require": "roc_auc > 0.8"}),
    "tally": (["--approximate"], {"approximate": True}),
}


def test_what_changed_on_the_command_line(sh):
    loans = [
        LOANS := OUTBREAKS.replace("outbreaks", "loans"),
        "--label",
        "defaulted",
        "--score",
        "risk",
    ]
    month, age = sqleval.every("applied_on", "month"), sqleval.bins("age", [25, 45])
    over = ["--over", "applied_on:month"]
    calls = {
        "evaluate": (
            ["--by", "age:25,45,country", "--totals"],
            {"by": [age, "country"], "totals": True},
        ),
        "contrast": (
            [
                "--across",
                "country,age:25,45",
                "--reference",
                "country=DE",
                "--reference",
                "age=< 25",
            ],
            {"across": ["country", age], "reference": {"country": "DE", "age": "< 25"}},
        ),
        "explain": ([*over, "--across", "channel"], {"over": month, "across": "channel"}),
        "bands": (
            [*over, "--reference", "2026-01", "--reference", "2026-02", "--edges", "0.1,0.3"],
            {"over": month, "reference": ["2026-01", "2026-02"], "edges": [0.1, 0.3]},
        ),
        "drift": (
            [*over, "--columns", "age,channel", "--edges", "5"],
            {"over": month, "columns": ["age", "channel"], "edges": 5},
        ),
    }
    for verb, (flags, arguments) in calls.items():
        source, model = (
            (loans[:1], {}) if verb == "drift" else (loans, {"label": "defaulted", "score": "risk"})
        )
        sh(verb, *source, *flags, "-o", "out.parquet", "--plot", "out.svg")
        assert_frame_equal(
            pl.read_parquet("out.parquet"), getattr(sqleval, verb)(LOANS, **model, **arguments)
        )
        assert max(map(len, sh(verb, *source, *flags)[0].splitlines())) <= 80
    sh("evaluate", *loans, "--by", "applied_on:week", "--by", "country", "--plot", "out.svg")
    assert Path("out.svg").read_text().count('aria-roledescription="line mark"') == 3 * 4


@pytest.mark.slow
@pytest.mark.parametrize("verb", CALLS)
def test_each_command_equals_its_function_and_fits_80_columns(sh, verb):
    flags, arguments = CALLS[verb]
    words = [verb.replace("_", "-"), *RISK, *flags]
    want = getattr(sqleval, verb)(OUTBREAKS, **{"label": "outbreak", "score": "risk"} | arguments)
    sh(*words, "-o", "out.parquet")
    got = pl.read_parquet("out.parquet")
    assert got.schema == want.schema
    assert close(*(frame.select(pl.selectors.numeric()).rows() for frame in (got, want)))
    assert 0 < max(map(len, sh(*words)[0].splitlines())) <= 80
    assert sh("sql", *words)[0].startswith("WITH")


def test_formats(sh):
    words = ["roc-curve", *RISK, "--max-points", "2", "--format"]
    assert json.loads(sh(*words, "json")[0])[0] == {"threshold": "Infinity", "fpr": 0, "tpr": 0}
    assert pl.read_csv(io.StringIO(sh(*words, "csv")[0]))["tpr"].to_list() == [0, 1]
    assert sh(*words, "markdown")[0].startswith("| threshold")


def test_the_confusion_matrix_names_its_axes(sh):
    Path("rows.csv").write_text("y,c\ncat,cat\ncat,dog\ncat,dog\ndog,dog\neel,cat\n")
    lines = [
        line.split()
        for line in sh("confusion", "rows.csv", "--label", "y", "--prediction", "c")[0].splitlines()
    ]
    assert lines[0] == ["predicted:", "cat", "dog", "eel"]
    assert lines[2] == ["actual", "cat", "1", "2", "0"]


def test_a_score_column_per_class(sh):
    Path("rows.csv").write_text("y,a,b,c\na,.6,.3,.1\nb,.2,.7,.1\nc,.5,.1,.4\n")
    for scores in (["a", "b", "c"], ["a=a", "b=b", "c=c"]):
        out, err = sh(
            "evaluate-multiclass",
            "rows.csv",
            "--label",
            "y",
            *(f"--score={s}" for s in scores),
            "--format",
            "json",
        )
        assert close(json.loads(out)[0]["accuracy"], 2 / 3)
        assert json.loads(out)[0]["precision"] == 0.5 and "undefined" not in err


def test_notes_say_what_the_figures_do_not(sh):
    Path("rows.csv").write_text("y,p,logit\n1,0.2,-1\n0,0.1,-2\n0,0.3,2\n0,,\n")
    rows = ["rows.csv", "--label", "y", "--score"]
    err = sh("evaluate", *rows, "p")[1]
    assert "1 of 4 cases were left out" in err
    assert "no better than always predicting the majority class (66.7%)" in err
    assert "Scores run from -2 to 2" in sh("evaluate", *rows, "logit")[1]
    assert (
        "No threshold satisfies"
        in sh("best-threshold", *rows, "p", "--maximize", "f1", "--subject-to", "tp > 5")[1]
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["evaluate", "absent.parquet", *RISK[1:]], "absent.parquet"),
        (["evaluate", *RISK[:-1], "rsk"], 'Did you mean "risk"'),
        (
            ["evaluate", RISK[0], *RISK[3:], "--label", "region", "--where", "region < 's'"],
            "--positive east",
        ),
        (["evaluate", *RISK, "--where", "absent > 1"], "absent"),
        (["evaluate", *RISK, "-o", OUTBREAKS], "input"),
        (["evaluate", *RISK, "--format", "xml"], "markdown"),
        (["compare", *RISK], "--score old --score new"),
        (["metrics", "rock_auc"], "roc_auc"),
        (["check", "--config", "absent.toml"], "absent.toml"),
    ],
)
def test_bad_input_exits_2_with_one_message(sh, words, message):
    out, err = sh(*words, code=2)
    assert out == ""
    assert message in err


def test_users_text_stays_text(sh):
    pl.DataFrame({"y": 1, "p": 0.5, "g": ["[red]a[/]", "\x1b[2Jb", "=1+1"]}).write_parquet(
        "rows.parquet"
    )
    words = ["evaluate", "rows.parquet", "--label", "y", "--score", "p", "--by", "g"]
    table = sh(*words)[0]
    assert "[red]a[/]" in table
    assert "\x1b" not in table
    assert "'=1+1" in sh(*words, "--format", "csv")[0]


def test_a_file_is_read_whatever_database_the_environment_names(sh, monkeypatch):
    monkeypatch.setenv("SQLEVAL_DB", "absent.duckdb")
    assert "0.8500" in sh("evaluate", *RISK)[0]
    assert "No database file absent.duckdb" in sh("evaluate", "preds", *RISK[1:], code=2)[1]


def test_metrics(sh):
    assert "Matthews" in sh("metrics")[0]
    assert "tp / (tp + fn)" in sh("metrics", "sensitivity")[0]
    assert len(json.loads(sh("metrics", "--format", "json")[0])) == sqleval.metrics().height


def test_checks_from_a_file_with_junit(sh):
    Path("gates").mkdir()
    Path("gates/rows.csv").write_text("y,p,g\n1,0.9,<a>\n0,0.1,<a>\n1,0.2,b\n0,0.6,b\n1,0.5,c\n")
    Path("gates/checks.toml").write_text(
        'source = "rows.csv"\nlabel = "y"\nscore = "p"\n'
        '[[check]]\nname = "overall"\nrequire = ["roc_auc >= 0.6"]\n'
        '[[check]]\nname = "segments"\nby = ["g"]\nmin_n = 2\nrequire = ["roc_auc >= 0.6"]\n'
    )
    out, err = sh(
        "check", "--config", "gates/checks.toml", "--junit", "out.xml", "--format", "json", code=1
    )
    assert [row["status"] for row in json.loads(out)] == ["pass", "pass", "fail", "skipped"]
    assert "2 passed, 1 failed, 1 skipped" in err
    cases = {
        case.get("name"): [child.tag for child in case]
        for case in ElementTree.parse("out.xml").iter("testcase")
    }
    assert cases["roc_auc >= 0.6 [g=<a>]"] == []
    assert cases["roc_auc >= 0.6 [g=b]"] == ["failure"]


@pytest.mark.parametrize(
    ("flags", "code", "tag"), [([], 0, "skipped"), (["--strict"], 1, "failure")]
)
def test_an_inconclusive_check_fails_only_if_strict(sh, flags, code, tag):
    doubtful = ["--ci", "0.95", "--require", "roc_auc >= 0.85", "--junit", "out.xml"]
    _, err = sh("check", *RISK, *doubtful, *flags, code=code)
    assert "0 passed, 0 failed, 0 skipped, 1 inconclusive" in err
    (case,) = ElementTree.parse("out.xml").iter("testcase")
    assert [child.tag for child in case] == [tag]


def test_labels_from_another_file_on_every_kind_of_command(sh):
    Path("p.csv").write_text(
        "id,day,p,q\n007,2026-01-01,0.9,0.2\n7,2026-01-01,0.1,0.8\n8,2026-03-01,1,1\n"
    )
    Path("o.csv").write_text("id,fraud\n007,1\n007,1\n8,1\n")
    join = ["p.csv", "--labels", "o.csv", "--on", "id", "--label", "fraud", "--absent", "0"]
    join += ["--time", "day", "--wait", "30d", "--as-of", "2026-03-02"]

    def result(*words, code=0):
        return json.loads(sh(words[0], *join, *words[1:], "--format", "json", code=code)[0])

    assert list(result("audit")[0].values()) == [3, 1, 1, 1, 1, 0]
    assert result("evaluate", "--score", "p", "--top", "1", "--per", "day")[0]["recall"] == 1
    assert result("evaluate", "--score", "p", "--top", "25%")[0]["tp"] == 0.5
    assert result("check", "--score", "q", "--require", "roc_auc > 0.5", code=1)[0]["value"] == 0
    two = ["--score", "p", "--score", "q", "--threshold", "0.95", "--threshold", "0.1"]
    rates = result("compare", *two, "-m", "recall")[-1]
    assert (rates["baseline_value"], rates["model_value"]) == (0, 1)
    assert "LEFT JOIN" in sh("sql", "evaluate", *join, "--score", "p")[0]
    assert "--on KEY" in sh("evaluate", *join[:3], "--label", "fraud", "--score", "p", code=2)[1]
    sh("evaluate", *join, "--score", "p", "-o", "o.csv", code=2)


def test_help_imports_no_engine():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "best-threshold" in done.stdout
    assert not imported & {"polars", "duckdb", "pyarrow", "altair"}


def test_standard_input_and_a_closed_pipe():
    words = [
        "sweep",
        "-",
        "--label",
        "y",
        "--score",
        "p",
        "--thresholds",
        "20001",
        "--format",
        "csv",
    ]
    with subprocess.Popen(
        [*COMMAND, *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdin.write(b"y,p\n1,0.9\n0,0.2\n")
        process.stdin.close()
        assert process.stdout.readline().startswith(b"threshold,tp")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_is_quiet_and_leaves_nothing(tmp_path, stop):
    endless = "sql:select range % 2 as y, range % 9 as p from range(1000000000000)"
    command = [
        *COMMAND,
        "evaluate",
        endless,
        "--label",
        "y",
        "--score",
        "p",
        "-o",
        tmp_path / "out.csv",
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while not list(tmp_path.iterdir()) and process.poll() is None:
                time.sleep(0.05)
            time.sleep(1.5)
            process.send_signal(stop)
            assert (process.wait(30), process.stderr.read()) == (130, b"")
        finally:
            process.kill()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("verb", ["evaluate", "sweep", "calibration", "drift", "report", "export"])
def test_help_speaks_the_command_lines_language(sh, verb):
    text = sh(verb, "--help")[0]
    assert not re.search(r"<(bool|list|str|int|float|path)", text)
    assert ("--prediction" in text) == (verb in ("evaluate", "report"))
    if verb not in ("drift", "export"):
        assert re.findall(r"│ (--\w+)", text)[:2] == ["--label", "--score"]
        assert f"Example: sqleval {verb} " in text and "sql:" in text


def test_the_version(sh):
    assert sh("--version")[0] == f"sqleval {sqleval.__version__}\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-m", "roc_auc_score"], 'mean "roc_auc"?'),
        (["-m", "pr_auc"], 'mean "average_precision"?'),
        (["-m", "neg_log_loss"], 'mean "log_loss"?'),
        (["-m", "brier_score_loss"], 'mean "brier"?'),
        (["--ci", "95"], "--ci must be"),
        (["--cost-fp", "1"], "Give both --cost-fp, the cost of a false alarm, and --cost-fn,"),
        (["--top", "5", "--threshold", "0.2"], "Give --top or --threshold, not both"),
        (["--by", "cost_fp"], 'No column "cost_fp"'),
        (["--label", "fold"], "--label has 2 columns"),
    ],
)
def test_errors_lead_to_our_words(sh, words, message):
    assert message in sh("evaluate", *RISK, *words, code=2)[1]


def test_many_classes_lead_to_their_command(sh):
    error = sh("evaluate", OUTBREAKS, "--label", "region", "--score", "risk", code=2)[1]
    assert "use evaluate-multiclass" in error


def test_tags_have_a_column_and_a_threshold_each(sh):
    tags = [
        "--label",
        "new=outbreak,old=outbreak",
        "--score",
        "old=risk_old",
        "--score",
        "new=risk",
    ]
    tags += ["--threshold", "old=0.3,new=0.2", "--average", "none", "-m", "tp", "--format", "csv"]
    rows = pl.read_parquet(OUTBREAKS).filter(outbreak=1)
    want = [("new", (rows["risk"] >= 0.2).sum()), ("old", (rows["risk_old"] >= 0.3).sum())]
    found = pl.read_csv(sh("evaluate-multilabel", OUTBREAKS, *tags)[0].encode())
    assert found["class", "tp"].rows() == want
    both = sh("evaluate-multilabel", OUTBREAKS, *tags, "--score", "old=risk,new=risk")[0]
    assert pl.read_csv(both.encode())["model"].unique().sort().to_list() == ["model_1", "model_2"]


def test_tables_are_whole_at_80_columns(sh):
    for words in (["gains"], ["compare", "--score", "risk_old", "--by", "region"]):
        text = sh(words[0], *RISK, *words[1:])[0]
        assert text.count("\n--") == 1 and max(map(len, text.splitlines())) <= 80
    logits = [OUTBREAKS, "--label", "outbreak", "--score", "crop_value", "--by", "region,fold"]
    assert "brier" not in sh("evaluate", *logits)[0]
    assert "majority" not in sh("evaluate", *RISK, "--threshold", "0.05")[1]


def test_class_scores_and_their_report(sh):
    Path("pets.jsonl").write_text(
        '{"pet": "cat", "p": [0.7, 0.2, 0.1]}\n{"pet": "dog", "p": [0.5, 0.4, 0.1]}\n'
        '{"pet": "eel", "p": [0, 0, 1]}'
    )
    words = ["pets.jsonl", "--label", "pet", "--score", "p", "--classes", "cat,dog,eel"]
    head, _, cat, *_ = sh("evaluate-multiclass", *words, "--average", "none")[0].splitlines()
    assert head.split() == ["class", "precision", "recall", "f1", "roc_auc", "support"]
    assert cat.split() == ["cat", "0.5000", "1.0000", "0.6667", "1.0000", "1"]
    assert sh("roc-curve", *words, "--format", "csv", "--plot", "a.svg")[0].startswith(
        "class,threshold"
    )
