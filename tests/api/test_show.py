"""sqleval.show gives the command's tables, as text and as HTML."""

import re
from functools import partial
from xml.etree import ElementTree

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

import sqleval
from sqleval.cli.commands import build
from sqleval.verbs import VERBS

pytestmark = pytest.mark.filterwarnings("ignore::sqleval.Notice")

FILE = "fixtures/outbreaks.parquet"
RISK = {"label": "outbreak", "score": "risk"}
BOTH = {"label": "outbreak", "score": ["risk_old", "risk"]}
CALLS = dict.fromkeys(VERBS, RISK) | {
    "evaluate": RISK | {"metrics": "roc_auc", "ci": 0.95},
    "best_threshold": RISK | {"maximize": "f1"},
    "compare": BOTH,
    "overlap": BOTH,
    "summarize": RISK | {"over": "fold"},
    "contrast": RISK | {"across": "region"},
    "explain": RISK | {"over": "fold", "across": "region"},
    "drift": {"columns": "risk", "over": "fold"},
    "evaluate_multiclass": {"label": "region", "prediction": "region"},
    "evaluate_multilabel": BOTH | {"label": ["outbreak", "outbreak"], "classes": ["a", "b"]},
    "rules": {"label": "outbreak", "across": "region"},
    "check": RISK | {"require": "roc_auc > 0.5"},
}


def cells(shown):
    root = ElementTree.fromstring(shown._repr_html_())
    return [[cell.text or "" for cell in row] for row in root.iter("tr")]


@pytest.mark.slow
@pytest.mark.parametrize("verb", CALLS)
def test_each_verb_prints_as_its_command_does(verb):
    arguments = CALLS[verb]
    shown = getattr(sqleval.show, verb)(FILE, **arguments)
    flags = [
        f"--{name}={','.join(value) if isinstance(value, list) else value}"
        for name, value in arguments.items()
    ]
    printed = CliRunner().invoke(build([verb]), [verb, FILE, *flags]).stdout
    printed = printed.replace("Use -o or --format csv for all", "They are all in .frame")
    # A fit's last digits depend on the order in which threads add up their sums.
    rounded = partial(re.sub, r"(\.\d{9})\d+", r"\1")
    assert rounded(f"{shown}\n") == rounded(printed)
    want = getattr(sqleval, verb)(FILE, **arguments)
    assert_frame_equal(shown.frame, getattr(want, "table", want))
    assert len(cells(shown)) > 1


def test_the_page_has_each_interval_beside_its_figure():
    shown = sqleval.show.evaluate(FILE, **RISK, ci=0.95)
    row = shown.frame.row(0, named=True)
    want = "{roc_auc:.4f} [{roc_auc_low:.4f}, {roc_auc_high:.4f}]".format(**row)
    assert ["roc_auc", want] in cells(shown)


def test_ten_classes_are_one_matrix():
    labels = list("abcdefghij")
    rows = cells(sqleval.show.confusion(label=labels, prediction=labels[::-1]))
    assert rows[0] == ["predicted:", *labels]
    assert [len(row) for row in rows] == [11] * 11
    assert rows[1] == ["actual a", *"0000000001"]


def test_a_users_text_stays_text():
    name = "<script>$x$ &amp;\x1b[31m"
    frame = pl.DataFrame({"y": [0, 1], "p": [0.2, 0.8], "<b>": name})
    for verb in (sqleval.show.evaluate, sqleval.show.confusion):
        shown = verb(frame, label="y", score="p", by="<b>")
        root = ElementTree.fromstring(shown._repr_html_())
        assert "<script>$x$ &amp;\\x1b[31m" in "".join(root.itertext())
        assert not {"script", "b"} & {node.tag for node in root.iter()}
        assert "mathjax_ignore" in root.get("class") and "\x1b" not in str(shown)


@pytest.mark.slow
def test_a_report_prints_its_opening_answer():
    page = sqleval.report(FILE, **BOTH)
    assert str(page).startswith("Which is better?\nrisk ")
    assert "How good is it?" in str(page) and "<" not in str(page)
