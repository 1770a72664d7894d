"""The arguments, as help(), the command line and a type checker see them."""

import doctest
import inspect
import pickle
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import polars as pl
import pytest
import typer

import sqleval
from sqleval import catalog
from sqleval.api import functions
from sqleval.api.functions import Recalibration
from sqleval.arguments import Outcomes, Shared, Unlabeled, title
from sqleval.cli.commands import build
from sqleval.verbs import VERBS

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
WITH_A_SOURCE = [
    *(getattr(sqleval, name) for name in [*VERBS, "assert_check", "report"]),
    *(getattr(sqleval.plot, name) for name in sqleval.plot.__all__),
]
LABELED = [each for each in WITH_A_SOURCE if each.__name__ not in ("bands", "drift")]
OTHERS = [sqleval, sqleval.plot, sqleval.to_sql, sqleval.polars.metric, sqleval.polars.roc_auc]


def dotted(thing):
    return thing.__name__ if inspect.ismodule(thing) else f"{thing.__module__}.{thing.__name__}"


def entries(function):
    """Each argument's help, as the docstring gives it."""
    listed = function.__doc__.split("Arguments:\n")[1].split("\n\n")[0]
    return dict(line.split(None, 1) for line in re.sub(r"\n {5,}", " ", listed).splitlines())


def run_examples(thing):
    names = {"sqleval": sqleval, "pl": pl}
    test = doctest.DocTestParser().get_doctest(thing.__doc__, names, dotted(thing), None, 0)
    failed, tried = doctest.DocTestRunner().run(test)
    assert tried and not failed


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("function", WITH_A_SOURCE, ids=dotted)
def test_every_argument_is_in_the_signature_and_has_help(function):
    source, *keywords = inspect.signature(function).parameters.values()
    assert {each.kind for each in keywords} == {inspect.Parameter.KEYWORD_ONLY}
    if function in LABELED:
        assert (keywords[0].name, keywords[0].default) == ("label", None)
    others = {"rules": Outcomes, "bands": Unlabeled, "drift": Unlabeled}
    shared = others.get(function.__name__, Shared)
    assert shared.__annotations__.keys() <= {each.name for each in keywords}
    assert list(entries(function)) == [each.name for each in (source, *keywords)]
    assert pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize("verb", [*VERBS, "report"])
def test_the_command_line_has_the_same_help(verb):
    function = getattr(sqleval, verb)
    command = typer.main.get_command(build([verb])).commands[verb.replace("_", "-")]
    options = {option.name: option.help for option in command.params}
    for name, text in entries(function).items():
        assert name == "source" or options[name].startswith(text)
    summary, example, *_ = command.help.split("\n\n")
    assert summary and "\n" not in summary
    assert example.startswith(f"Example: sqleval {command.name} ")


def test_methods_and_expressions_show_their_arguments():
    whole = entries(sqleval.evaluate)
    for frame in (pl.DataFrame(), pl.LazyFrame()):
        method = frame.sqleval.evaluate
        assert list(inspect.signature(method).parameters) == list(entries(method)) == [*whole][1:]
    assert entries(sqleval.polars.f1)["weight"] == whole["weight"]
    method = pl.col("y").sqleval.f1
    assert list(inspect.signature(method).parameters) == list(entries(sqleval.polars.f1))[1:]
    assert "by" not in entries(method)


# Two models may overlap before any label is known.
@pytest.mark.parametrize("function", [f for f in LABELED if f.__name__ != "overlap"], ids=dotted)
def test_a_missing_label_is_our_error(function):
    own = {
        "score": "y",
        "over": "y",
        "across": "y",
        "metric": "f1",
        "require": "f1 > 0",
        "cost_fp": 1,
        "cost_fn": 1,
    }
    own = {name: value for name, value in own.items() if name in entries(function)}
    with pytest.raises(sqleval.Error, match="true outcome"):
        function(pl.DataFrame({"y": [1]}), **own)


@pytest.mark.parametrize("thing", [*WITH_A_SOURCE[len(VERBS) :], *OTHERS], ids=dotted)
def test_examples_run(thing, checkout):
    run_examples(thing)


@pytest.mark.parametrize("verb", VERBS)
def test_a_verbs_examples_give_the_columns_that_it_documents(verb, checkout, monkeypatch):
    columns, perform = set(), functions.perform

    def spy_on_a_fit(*parts):
        fit = Recalibration(*parts)
        columns.update(fit.table.columns)
        return fit

    def spy(call):
        result = perform(call)
        splits = {title(key) for key in call.splits} - {"fold"}
        split = "<keep>" if verb == "mistakes" else "<over>"
        shown = set(result.columns) - set(call.by)
        columns.update(split if name in splits else name for name in shown)
        return result

    monkeypatch.setattr(functions, "perform", spy)
    monkeypatch.setattr(functions, "Recalibration", spy_on_a_fit)
    run_examples(function := getattr(sqleval, verb))
    section = re.split("Columns, .*:\n", function.__doc__)[1].split("\n\n")[0]
    documented = set(", ".join(re.findall(r"^    (\S.*?): ", section, re.M)).split(", "))
    names = [*catalog.builtin(), *(each.name for each in catalog.everything())]
    metric = f"^({'|'.join(names)})(?=$|_(low|high|undefined)$)"
    assert {c if c in documented else re.sub(metric, "<metric>", c) for c in columns} == documented


WRONG = """\
sqleval.evalute("t", label="y", score="p")
sqleval.evaluate("t", "y", "p")
sqleval.evaluate("t", label="y", scor="p")
sqleval.evaluate("t", label="y", score="p", direction="up")
sqleval.sweep("t", label="y", score="p", threshold=0.5)
sqleval.assert_check("t", label="y", score="p", requires="f1 > 0")
sqleval.assert_check("t", label=1, score="p", require="f1 > 0")
sqleval.report("t", label="y", score="p", titel="Churn")
sqleval.to_sql("evaluate", "t", label="y", score="p", metrcs="f1")
sqleval.to_sql("evaluate", "t", label=1, score="p")
sqleval.to_sql("gains", "t", label="y", score="p", bins=3)
sqleval.to_sql(sqleval.sweep, "t", label="y", score="p", treshold=3)
sqleval.plot.roc_curve("t", label="y", score="p", max_point=9)
sqleval.plot.lift("t", label=1, score="p")
sqleval.plot.distribution("t", label="y", score="p", bin=9)
sqleval.polars.f1("y", "p", treshold=0.2)
sqleval.evaluate("t", label="y", score="p").heigth
"""
RIGHT = """\
sqleval.to_sql(sqleval.sweep, "t", label="y", score="p", thresholds=3, dialect="spark")
sqleval.to_sql(input(), sqleval.raw("select 1"), label="y", score="p")
sqleval.gains("t", label="y", score=("a", "b"), top=[100, 0.01])
"""


def test_mypy_refuses_each_mistake_and_no_documented_call(tmp_path):
    if not (mypy := shutil.which("mypy", path=Path(sys.prefix, "lint/bin"))):
        pytest.skip("make lint installs mypy")
    parse = doctest.DocTestParser().get_examples
    examples = ["".join(e.source for e in parse(f.__doc__)) for f in WITH_A_SOURCE + OTHERS]
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        blocks = re.findall(
            r"(?<!-->\n)^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S
        )
        examples.append("".join(blocks) or "pass\n")
    right = [f"def _{i}() -> None:\n{textwrap.indent(e, '    ')}" for i, e in enumerate(examples)]
    snippet = tmp_path / "snippet.py"
    snippet.write_text("".join([WRONG, RIGHT, *right, "import polars as pl, sqleval\n"]), "utf-8")
    options = ["--disable-error-code", "used-before-def", "--follow-imports", "silent"]
    command = [mypy, "--python-executable", sys.executable, *options, snippet]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    # Type checkers see neither a namespace that is registered at run time, nor a dict's keys.
    errors = re.findall(r'snippet.py:(\d+): error: (?!.*(?:attribute "sqleval"|"\*\*dict))', output)
    assert set(map(int, errors)) == set(range(1, WRONG.count("\n") + 1)), output


@pytest.mark.parametrize("imports", ["sqleval, polars", "polars, sqleval"])
def test_importing_adds_the_namespaces_and_no_hook(imports):
    code = f"""import sys, {imports}
for subject in (polars.DataFrame(), polars.LazyFrame()):
    assert subject.sqleval.evaluate
assert polars.col("y").sqleval.roc_auc
print([getattr(hook, "__module__", "") for hook in sys.meta_path + sys.path_hooks])
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "importlib" in done.stdout and "sqleval" not in done.stdout
