"""drift: how far each column has moved from a reference period. It needs no labels."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from sqleval import limits
from sqleval.arguments import Edges, Keys, Over, Unlabeled, as_list
from sqleval.errors import Error
from sqleval.ir.expressions import call, column, guard, literal, pick, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, fenced, passed
from sqleval.planning import observations
from sqleval.planning.banding import Bands
from sqleval.planning.call import Call
from sqleval.planning.inputs import NUMERIC, Column, Inputs
from sqleval.planning.plan import Objection, Output, Plan, own
from sqleval.planning.references import Periods
from sqleval.verbs.bands import Banded


def drift(
    source: Any = None,
    *,
    columns: Annotated[Keys | None, "Columns to watch: scores, features, or both."] = None,
    over: Over = None,
    reference: Annotated[
        Any, "A value of over, or a list of them. The default is the first."
    ] = None,
    edges: Edges = 10,
    **shared: Unpack[Unlabeled],
) -> Call:
    """The population stability index of each column in each period. It needs no labels.

    Columns, after the groups:
        <over>, column: The period, and what is watched.
        n: Cases, weighted.
        missing_rate: The share of them in which the column is missing.
        psi: How far its shares are from the reference's. Numbers are banded, and missing is a band.
        psi_noise: What psi would be on average if nothing had changed.

    >>> table = sqleval.drift(
    ...     "fixtures/loans.parquet", columns=["channel", "age"],
    ...     over=sqleval.every("applied_on", "month"), reference=["2026-01", "2026-02"],
    ... )
    >>> table.sort("psi")["column"].last()
    'channel'
    """
    if not as_list(columns) or over is None:
        raise Error(
            'Say what to watch, and over what, as in columns=["risk", "age"], over="month".'
        )
    limits.check("score columns", len(as_list(columns)))
    planner = Drift(Bands.of(edges), Periods.of(over, reference, "first"))
    return Call(source, {**shared, "score": as_list(columns)}, planner, "columns", splits=[over])


def _is_banded(source: Column) -> bool:
    return source.kind in NUMERIC and source.kind != "bool" and not source.grouping


def as_read(source: Column, value: Expr, alone: bool = True) -> dict[str, Expr]:
    """An `amount` to band, or a `category`. Categories of several columns need one type."""
    nothing = {"amount": sql("null::double"), "category": sql("null::text")}
    if _is_banded(source):
        return nothing | {"amount": sql("$x + 0.0", x=source.without_nan(source.as_double(value)))}
    key = source.as_key(value)
    if source.kind or source.grouping:
        return nothing | {"category": key if alone else source.as_text(key)}
    is_number = call("is_numeric", value)
    return {
        "amount": guard(is_number, sql("number(($x::text)::double) + 0.0", x=value)),
        "category": guard(sql("not $x", x=is_number), source.as_text(key)),
    }


@dataclass(frozen=True)
class Drift(Banded):
    def observe(self, inputs: Inputs) -> Relation:
        """Every row has a score, of 0, so that only a missing weight leaves it out."""
        plain = replace(inputs, scores=(Column("", "int"),))
        columns = observations.shared_columns(inputs, observations.binary_coding(plain))
        columns |= {
            "read_score": literal(0.0),
            "too_long": literal(False),
            "float32": literal(False),
        }
        first, *rest = each = [
            as_read(inputs.columns[alias], column(alias), len(inputs.models) == 1)
            for alias in inputs.model_aliases
        ]
        rows: Relation = fenced(inputs.source().add("inputs", columns if rest else columns | first))
        if rest:
            rows = rows.spread("model", {name: [one[name] for one in each] for name in first})
        return observations.observations(plain, rows)

    def amounts(self, inputs: Inputs, rows: Relation) -> Relation:
        return self.periods.with_reference(inputs, rows)

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        by_value = all(each.kind and not _is_banded(each) for each in inputs.scores)
        bands = Bands(1) if by_value else self.bands
        level = "case when amount is not null then reached when category is null then -1 else 0 end"
        levels = bands.placed(inputs, self.amounts(inputs, rows)).add("levels", {"level": level})
        period, band = [*rows.keys, *inputs.split_keys], ["level", "category"]
        cells = levels.keyed([*period, "is_reference", *band]).stage("bands/cells")
        pooled = cells.keyed([*rows.keys, *band]).stage("bands/pooled")
        absent = (
            pooled.keyed(rows.keys).stage("bands/reference").stage("bands/absent").keyed(period)
        )
        table = absent.add("shares", {"share": "n / sum(n) over ()"}).stage("bands/drift")

        (key,) = inputs.split_keys
        outputs = own("count", "n") + own("float", "missing_rate", "psi", "psi_noise")
        return Plan(
            table,
            outputs,
            rows,
            objections=() if all(map(_is_banded, inputs.scores)) else (_of_ids(inputs, rows),),
            ranks=False,
            leading=[Output(inputs.columns[key].title, key, "key")],
            leading_order=(key,),
        )


def _of_ids(inputs: Inputs, rows: Relation) -> Objection:
    models = [key for key in rows.keys if key == "model"]
    each = rows.select(
        "categories",
        passed(["category"]),
        where="category is not null",
        keys=models,
        group=["category"],
    )
    counts = each.select("counted", {"n_values": "sum(1.0)"}, group=())
    name = pick(column("model"), [model.title for model in inputs.models])
    many = sql("n_values > $most", most=limits.LIMITS["values in a column"])
    return Objection(
        counts.select("too_many", {"example": guard(many, name)}, where=many, keys=()),
        limits.too_many_values,
    )
