"""The SQL compiler, on DuckDB, against the Polars compiler, on graphs that no verb builds."""

import itertools
import random
from dataclasses import dataclass

import polars as pl
import pytest
from compiling import Tables, assert_same_rows
from sqlglot import exp

from sqleval.api.functions import perform
from sqleval.api.notices import Notices
from sqleval.engines.running import run_lazily
from sqleval.ir import stages
from sqleval.ir.expressions import Parameter, fill, names, parse, sql
from sqleval.ir.folding import is_constant
from sqleval.ir.graph import Source, steps, union
from sqleval.ir.passes import fused, prune
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Column
from sqleval.planning.plan import Plan, Planner, as_outputs
from sqleval.planning.statement import self_contained

VALUES = {
    "x": [-2.5, 0.0, 1.0, 3.0, None],
    "y": [-1.0, 0.0, 1.0, 0.5, None],
    "a": [True, False, None],
    "b": [True, False, None],
    "t": [" Ab ", "1.50", None],
}
GRID = pl.DataFrame(list(itertools.product(*VALUES.values())), list(VALUES), orient="row")
LEFT = pl.DataFrame(
    {
        "k": ["a", "a", "b", None, None, "c"],
        "j": [1, 2, 1, None, 1, 2],
        "x": [1.0, 2.0, None, 4.0, 5.0, -6.0],
        "id": range(6),
    }
)
RIGHT = pl.DataFrame(
    {
        "k": ["a", "a", None, "d", "b"],
        "j": [1, 1, None, 2, 2],
        "x": [10.0, 20.0, 30.0, 40.0, None],
        "z": [0.5, None, 1.5, 2.5, 0.0],
    }
)


@pytest.fixture(scope="module")
def tables():
    return Tables(grid=GRID.with_row_index("id"), lefts=LEFT, rights=RIGHT).with_macros()


def both(tables, relation):
    """The rows that the two compilers agree on."""
    rows = tables.in_duckdb(relation)
    assert_same_rows(rows, tables.in_polars(relation))
    return rows


SCALARS = [
    *(f"x {operator} y" for operator in ("+", "-", "*", "/", "=", "<>", "<", "<=", ">", ">=")),
    *(f"{function}(x)" for function in ("-", "abs", "sign", "exp", "floor", "ceil", "round")),
    *(f"{function}(x, y)" for function in ("coalesce", "nullif", "greatest", "least")),
    *("sqrt(abs(x))", "ln(abs(x) + 1)", "power(x, 2)", "power(2.0, y)", "isnan(x)", "tan(y)"),
    *("x - (y - 1)", "-(-x)", "x / (y * 2)", "x / 0", "1 / y", "0 * x", "x / 3"),
    *("a and b", "a or b", "not a", "not (a and b)", "(a or b) and x > 0", "a = b", "(x > y) = a"),
    *("x is null", "x is not null", "not (x is not null)", "a and null", "(x > 0) is null"),
    *("x in (1, 3)", "x not in (1, 3)", "x in (1, null)", "t in ('1.50', 'b')", "t = '1.50'"),
    *("lower(t)", "trim(t)", "rtrim(t, '0')", "a::int", "a::int::double", "(x / 3)::float::double"),
    "case when a then x when b then y else 7 end",
    "case when a then 1.0 else 0 end",
    "case when a then x end",
    "case when x > 0 then a else true end",
    "coalesce(null, x, 2)",
    "'a ' || t",
]
AGGREGATES = [
    f"{function}({value}){kept}"
    for function in ("sum", "min", "max")
    for value in ("x", "2.0")
    for kept in ("", *(f" filter (where {each})" for each in ("a", "x > 9", "true", "null")))
]
AGGREGATES += ["coalesce(sum(x), 0)", "coalesce(sum(x) filter (where x > 9), 0)", "min(t)"]
AGGREGATES += ["coalesce(max(x), 5)", "sum(x) / sum(y)", "max(x) is null"]
WINDOWS = [f"{function} over ()" for function in ("sum(x)", "min(x)", "max(x)", "sum(1.0)")] + [
    f"{function} over (order by id {order} rows between unbounded preceding and {end})"
    for function in ("sum(x)", "min(x)", "max(x)", "sum(1.0)")
    for order in ("", "desc")
    for end in ("current row", "1 preceding")
]
WINDOWS.append("max(null) over ()")


def test_the_expressions_cover_all_that_a_stage_may_hold():
    nodes = {type(n) for text in SCALARS + AGGREGATES + WINDOWS for n in parse(text).walk()}
    assert stages.SUPPORTED - nodes == {exp.Placeholder}  # which the planner replaces


@pytest.mark.parametrize("text", SCALARS)
def test_an_expression_means_what_it_does_in_duckdb(tables, text):
    ours = both(tables, tables.source("grid").select("one", {"id": "id", "value": text}))
    assert_same_rows(ours, tables.query(f"select id, {text} as value from grid"))


@pytest.mark.parametrize("text", SCALARS)
def test_folded_constants_equal_what_duckdb_computes(tables, text):
    used = sorted(names(parse(text)))
    rows = tables.con.execute(f"select distinct {', '.join(used)}, {text} from grid").fetchall()
    folded = {
        f"case_{i}": fill(parse(text), dict(zip(used, row[:-1]))) for i, row in enumerate(rows)
    }
    expected = pl.DataFrame({f"case_{i}": [row[-1]] for i, row in enumerate(rows)})
    assert_same_rows(both(tables, steps(1).select("constants", folded)), expected)


def test_constants_leave_no_trace():
    text = "case when $on and 2 * $k > 3 then x when lower($s) in ('a') then -$k else y end"
    assert sql(text, on=True, k=2, s="b") == sql("x")
    assert is_constant(sql(text, on=False, k=2, s="A"))


@pytest.mark.parametrize("keys", [(), ("b",), ("b", "t")], ids=str)
@pytest.mark.parametrize("where", [None, "y > 9"], ids=["rows", "no rows"])
def test_aggregates(tables, keys, where):
    columns = {f"value_{i}": text for i, text in enumerate(AGGREGATES)}
    ours = both(tables, tables.source("grid", keys).select("all", columns, where=where, group=()))
    listed = ", ".join([*keys, *(f"{text} as {name}" for name, text in columns.items())])
    query = f"select {listed} from grid where {where or 'true'} group by ({', '.join(keys)})"
    assert_same_rows(ours, tables.query(query))


@pytest.mark.parametrize("keys", [(), ("b",)], ids=str)
@pytest.mark.parametrize("text", WINDOWS)
def test_windows(tables, keys, text):
    ours = both(tables, tables.source("grid", keys).select("one", {"id": "id", "value": text}))
    within = text.replace("over (", "over (partition by b ") if keys else text
    query = f"select {', '.join([*keys, 'id'])}, {within} as value from grid"
    assert_same_rows(ours, tables.query(query))


@pytest.mark.parametrize(
    ("on", "keeps_left"),
    [((), False), *itertools.product([("k",), ("k", "j")], [False, True])],
    ids=str,
)
@pytest.mark.parametrize("where", [None, "z > 9"], ids=["rows", "no rows"])
def test_joins(tables, on, keeps_left, where):
    right = tables.source("rights").add("some", where=where)
    joined = tables.source("lefts").join(right, on, keeps_left)
    expected = []
    for row in LEFT.to_dicts():
        others = [o for o in RIGHT.to_dicts() if not where and all(o[k] == row[k] for k in on)]
        if keeps_left and not others:
            others = [{"z": None}]
        expected += [row | {"z": other["z"]} for other in others]
    assert_same_rows(both(tables, joined), pl.DataFrame(expected, LEFT.schema | {"z": pl.Float64}))
    for read in ({"z": "z"}, {"x": "x"}, {"one": "1"}):  # pruning must keep the rows
        assert both(tables, joined.select("some", read)).height == len(expected)


def test_a_cross_join_cannot_keep_unmatched_rows():
    with pytest.raises(ValueError, match="needs keys"):
        steps(2).join(steps(3), keeps_left=True)


def test_a_relation_joins_itself(tables):
    left = tables.source("lefts")
    assert both(tables, left.join(left, ["k"])).height == 4 + 1 + 4 + 1


def test_each_source_reads_its_own_table(tables):
    stacked = union(tables.source("lefts"), tables.source("rights"))
    assert_same_rows(both(tables, stacked), pl.concat([LEFT, RIGHT], how="diagonal"))
    assert both(tables, stacked.select("right_only", {"z": "z"})).height == 11


def test_a_source_may_hold_the_users_sql(tables):
    columns = {"twice": exp.Var(this="x * 2")}
    source = Source("source", columns, (), (), "lefts", exp.Var(this="k = 'a'"))
    assert sorted(both(tables, source)["twice"]) == [2, 4]


def test_a_spread_repeats_each_row(tables):
    lists = {"value": [sql("x"), None, sql("x * 2")], "same": [7, 7, 7], "word": list("pqr")}
    rows = both(tables, tables.source("lefts").unpivot("place", lists))
    picked = rows.filter(id=1).sort("place").select("place", "value", "same", "word")
    assert picked.rows() == [(0, 2, 7, "p"), (1, None, 7, "q"), (2, 4, 7, "r")]


@pytest.mark.parametrize("count", [1, 20, 21, 100, 101, 1234])
def test_steps(tables, count):
    assert sorted(both(tables, steps(count))["step"]) == list(range(count))


@pytest.mark.parametrize(
    ("clauses", "height"),
    [
        ({}, 6),
        ({"where": "x > 1"}, 3),
        ({"where": "false"}, 0),
        ({"where": "null"}, 0),
        ({"limit": 2}, 2),
        ({"limit": 0}, 0),
        ({"group": ()}, 1),
        ({"group": (), "where": "false"}, 1),
        ({"group": ["k"]}, 4),
    ],
    ids=str,
)
def test_a_select_of_constants_has_the_rows_that_sql_gives_it(tables, clauses, height):
    constants = tables.source("lefts").select("constants", {"one": "1", "no": "null"}, **clauses)
    assert both(tables, constants).rows() == [(1, None)] * height


def random_graph(tables, chance, depth):
    """Every relation keeps the keys k and j, and has some doubles."""
    if not depth:
        return tables.source(chance.choice(["lefts", "rights"]))
    rows, new = random_graph(tables, chance, depth - 1), f"v{chance.randrange(4)}"
    doubles = [name for name in rows.columns if name[0] in "xzv"]
    p, q = chance.choices(doubles, k=2)
    keys, total = chance.choice([(), ("k",), ("k", "j")]), chance.choice(["sum", "min", "max"])
    match chance.randrange(7):
        case 0:
            options = [f"{p} - {q}", f"{p} / 4", p, "2.0", "null", f"coalesce({p}, {q}, 1.5)"]
            return rows.add("computed", {new: chance.choice(options), p: chance.choice(options)})
        case 1:
            return rows.add(
                "kept", where=chance.choice([f"{p} >= {q}", f"{p} is not null", "j = 1"])
            )
        case 2:
            return rows.add("windowed", {new: f"{total}({p}) over ()"}, keys=keys).keyed(())
        case 3:
            sums = {"x": f"{total}({p})", new: f"total({q}, {p} > 1)"}
            return rows.select("grouped", sums, keys=("k", "j"), group=()).keyed(())
        case 4:
            return union(rows, random_graph(tables, chance, depth // 2))
        case 5:
            return rows.unpivot(f"place_{depth}", {new: [sql(p), sql(f"{q} + 1")]}).keyed(())
    other = chance.choice([rows, random_graph(tables, chance, depth // 2)])
    return rows.join(other.add("other", {new: "x"}), keys, bool(keys) and chance.random() < 0.5)


@pytest.mark.parametrize("seed", range(100))
def test_random_graphs(tables, seed):
    chance = random.Random(seed)
    graph = random_graph(tables, chance, chance.randint(2, 5))
    read = chance.sample(sorted(graph.columns), 2)
    narrow = both(tables, graph.select("read", {name: name for name in read}))
    assert_same_rows(narrow, both(tables, graph).select(read))


@pytest.mark.parametrize("seed", range(100))
def test_a_fused_graph_gives_the_same_rows(tables, seed):
    chance = random.Random(seed)
    graph = random_graph(tables, chance, chance.randint(3, 5))
    assert_same_rows(tables.in_duckdb(fused(graph)), tables.in_duckdb(graph))


def test_fusing_shortens_a_chain_and_computes_nothing_twice(tables):
    rows = tables.source("lefts").add("a", {"u": "x + 1"}).add("b", {"v": "u * 2"})
    once, twice = rows.select("c", {"w": "v - x"}), rows.select("c", {"w": "v * v"})
    assert [len(prune(fused(each))) for each in (once, twice)] == [2, 3]


@dataclass(frozen=True)
class Total(Planner):
    def observe(self, inputs):
        return inputs.source()

    def plan(self, inputs, rows):
        return Plan(
            rows.select("sums", {"total": "sum(in_value)"}, group=()), as_outputs("float", "total")
        )


def unlabeled(source, **shared):
    given = {"verb": "total", "by": "k", **shared}
    return Call(source, given, Total(), "nothing", {"value": "x"}, given=given)


TOTALS = [("a", 3.0), ("b", None), ("c", -6.0), (None, 9.0)]


def test_a_verb_may_have_no_label(engine):
    assert perform(unlabeled(LEFT, engine=engine)).rows() == TOTALS


def test_a_verb_with_no_label_runs_lazily_and_as_one_statement(tables):
    call = unlabeled(LEFT.lazy())
    assert run_lazily(call, Notices(call.given)).collect().rows() == TOTALS
    inputs = call.resolve("lefts", Column)
    plan = self_contained(inputs, call.planner.plan(inputs, call.planner.observe(inputs)))
    assert set(both(tables, plan.result).rows()) == set(TOTALS)


def test_python_cannot_branch_on_a_parameter():
    with pytest.raises(TypeError, match=r"\$lower is not known yet"):
        _ = "low" if Parameter("lower") else "high"
