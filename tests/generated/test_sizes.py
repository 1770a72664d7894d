"""The generated SQL stays small enough for a person to review."""

import difflib
import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import duckdb
import macro_calls
import pytest
from dbt_cases import CASES

from codegen import ROOT
from codegen.dbt_package import FOLDER

MACROS = "sql/duckdb/macros.sql"
YP = {"label": "y", "score": "p"}
NEW_METRIC = """\
-- Geometric mean of precision and recall.
-- range: 0..1, better: higher
sqrt(precision * recall) as a_new_metric,
"""


def generated_dbt():
    return "".join(path.read_text(encoding="utf-8") for path in (ROOT / FOLDER).glob("*.sql"))


def test_the_dbt_package_is_small():
    """The limit leaves room for more verbs. It covers characters, so long lines do not help."""
    text = generated_dbt()
    assert text.count("\n") < 14_000
    assert len(text) < 14_000 * 60


def test_each_stage_of_the_dbt_package_is_written_once():
    bodies = re.findall(r"(?s)\{% macro stage_\w+(.*?)endmacro", generated_dbt())
    assert len(set(bodies)) == len(bodies) > 100


def test_no_two_macros_of_the_dbt_package_share_a_name():
    """Each verb is a macro, so a new verb may take a helper's name. dbt then loads nothing."""
    files = (ROOT / FOLDER).parent.rglob("*.sql")
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    names = Counter(re.findall(r"\{%-? macro (\w+)", text))
    assert len(names) > 100
    assert [name for name, times in names.items() if times > 1] == []


def test_the_duckdb_macros_are_small():
    assert (ROOT / MACROS).read_text(encoding="utf-8").count("\n") < 8_000


@pytest.mark.slow
def test_a_new_metric_changes_few_lines_of_the_duckdb_macros(tmp_path):
    """Its formula is in six statements, and its interval needs a slope for each of four cells."""
    for folder in ("codegen", "sql", "sqleval"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    metrics = tmp_path / "sql/metrics/threshold.sql"
    before_jaccard = r"(?m)^(?=-- Overlap of)"
    metrics.write_text(re.sub(before_jaccard, NEW_METRIC, metrics.read_text(), count=1))
    script = f"from codegen import duckdb_macros; print(duckdb_macros.files()[{MACROS!r}], end='')"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    after = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    before = (ROOT / MACROS).read_text(encoding="utf-8")
    difference = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0)
    signs = [line[0] for line in difference]
    assert "sqleval_a_new_metric(" in after
    assert signs.count("+") < 200
    assert signs.count("-") < 60  # Only lists of names change, by a few lines each.


@pytest.fixture(scope="module")
def render():
    with macro_calls.dbt_as_written() as sql:
        yield sql


@pytest.mark.slow
@pytest.mark.xdist_group("dbt-sizes")
class TestCompiledDbt:
    def test_a_plain_auc_is_short_and_names_its_call(self, render):
        text = render("evaluate", "t", **YP, metrics="roc_auc")
        heading, *lines = text.splitlines()
        assert heading == "-- sqleval.evaluate(source='t', label='y', score='p', metrics='roc_auc')"
        assert len([line for line in lines if not line.lstrip().startswith("--")]) <= 150
        assert not re.search(r"\b(flagged|has_threshold|tp|case_weight)\b", text)

    def test_no_option_is_left_for_the_engine_to_decide(self, render):
        for verb, arguments, _ in CASES:
            text = render(verb, "t", **arguments)
            assert not re.search(r"(?i)\b(WHEN|NOT) (TRUE|FALSE)\b", text), (verb, arguments)
            assert not re.search(r"SELECT \*\s+FROM \w+\n\)", text), (verb, arguments)

    @pytest.mark.parametrize(
        "value",
        ["a\nb", "a\rb", "a\\", "*/ ${x} {{ y }};", "it's", "x AS y,\n  -- z\nSELECT\n  tp"],
    )
    def test_a_users_text_stays_text(self, render, value):
        text = render("evaluate", "t", **YP, positive=value, metrics="tp")
        heading = text.partition("\nWITH ")[0]
        assert all(line.startswith("--") for line in heading.splitlines())
        assert not re.search(r"[\\$;{}]|\*/", heading)
        with duckdb.connect() as con:
            con.execute("CREATE TABLE t AS SELECT unnest([?, 'other']) AS y, 0.9 AS p", [value])
            assert con.sql(text).pl()["tp"].item() == 1
