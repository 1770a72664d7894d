"""drift: how far each column has moved from a reference period. It needs no labels."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from sqleval import limits
from sqleval.arguments import Edges, Keys, Over, Unlabeled, as_list
from sqleval.errors import Error, listed, notify
from sqleval.ir.expressions import call, case, column, guard, literal, names, pick, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, fenced, passed
from sqleval.planning.call import Call
from sqleval.planning.inputs import observations, spellings
from sqleval.planning.inputs.columns import NUMERIC, Column, Inputs
from sqleval.planning.plan import Objection, Output, Plan, Planner, Probe, as_outputs, split_outputs
from sqleval.planning.segments.banding import FEW_VALUES, Bands
from sqleval.planning.segments.references import Periods, in_words
from sqleval.verbs.bands import Banded
from sqleval.verbs.traits import Traits


@Traits(example="preds.parquet --columns risk,age --over scored_at:month")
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
        psi: How far its shares are from the reference's, by band or category. Missing is a band.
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
    bands = replace(Bands.of(edges), isolates_values=True)
    planner = Drift(bands, Periods.of(over, reference, "first"))
    return Call(source, {**shared, "score": as_list(columns)}, planner, "columns", splits=[over])


def _is_number(source: Column) -> bool:
    return source.kind in NUMERIC and source.kind != "bool" and not source.grouping


def as_read(
    source: Column, value: Expr, alone: bool = True, is_category: bool = False
) -> dict[str, Expr]:
    """Returns SQL that reads a watched value as an `amount` to band, or else as a `category`.

    Unless the column is `alone` in its query, a category becomes text, the type that all can share.
    `is_time` is true where the amount is the seconds of a date, a time or a duration.
    """
    read = {"amount": sql("null::double"), "category": sql("null::text"), "is_time": literal(False)}
    if _is_number(source) and not is_category:
        return read | {"amount": sql("$x + 0.0", x=source.without_nan(source.as_double(value)))}
    key = source.as_key(value)
    category = key if alone and (source.kind or source.grouping) else source.as_text(key)
    if is_category or source.grouping or source.kind not in (None, "other"):
        return read | {"category": category}
    # Only the engine can tell what this column holds.
    is_number = literal(False) if source.kind else call("is_numeric", value)
    number, seconds = sql("number(($x::text)::double)", x=value), call("in_seconds", value)
    return {
        "amount": sql("$x + 0.0", x=case([(is_number, number)], seconds)),
        "category": guard(sql("not $a and $b is null", a=is_number, b=seconds), category),
        "is_time": sql("$x is not null", x=seconds),
    }


@dataclass(frozen=True)
class Drift(Banded):
    categories: frozenset[str] = frozenset()  # the columns that go by value, whatever they hold
    has_details: bool = False

    def in_full(self) -> Planner:
        return replace(self, has_details=True)

    def settled(self, inputs: Inputs, probe: Probe) -> tuple[Planner, Inputs]:
        periods = self.periods.settled(inputs, probe)
        for alias, source in zip(inputs.model_aliases, inputs.scores, strict=True):
            if source.kind == "text" and not source.grouping:
                values = probe.values(inputs, alias, limits.LIMITS["values in a column"])
                if values is None:
                    raise limits.too_many_values(source.title)
                _note_spellings(source, [value.text for value in values])
        declared = probe.categories()
        return replace(self, periods=periods, categories=declared), inputs

    def _is_category(self, source: Column) -> bool:
        return source.name in self.categories and not source.sql

    def _read(self, inputs: Inputs) -> list[dict[str, Expr]]:
        """Returns each watched column as `as_read` gives it."""
        return [
            as_read(source, column(alias), len(inputs.scores) == 1, self._is_category(source))
            for alias, source in zip(inputs.model_aliases, inputs.scores, strict=True)
        ]

    def observe(self, inputs: Inputs) -> Relation:
        """Gives every row a score of 0, so that only a missing weight leaves a row out."""
        plain = replace(inputs, scores=(Column("", "int"),))
        columns = observations.shared_columns(inputs, observations.binary_coding(plain))
        columns |= observations.NO_SCORE
        first, *rest = each = self._read(inputs)
        rows: Relation = fenced(inputs.source().add("inputs", columns if rest else columns | first))
        if rest:
            rows = rows.unpivot("model", {name: [one[name] for one in each] for name in first})
        return observations.observations(plain, rows)

    def amounts(self, inputs: Inputs, rows: Relation) -> Relation:
        return self.periods.with_reference(inputs, rows)

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        read = self._read(inputs)
        has_amounts = any(names(each["amount"]) for each in read)
        has_categories = any(names(each["category"]) for each in read)
        bands = self.bands if has_amounts else Bands(1)
        level = "case when amount is not null then reached when category is null then -1 else 0 end"
        band, period = ["level", "category"], [*rows.keys, *inputs.split_keys]
        marked = self.amounts(inputs, rows)
        if self.periods.reference or self.periods.is_marked or inputs.strategy.is_local:
            levels = bands.placed(inputs, marked).add("levels", {"level": level})
            cells = levels.keyed([*period, "is_reference", *band]).stage("bands/cells")
        else:
            # Marking the rows of the first period takes a scan, and marking its cells takes none.
            levels = bands.placed(inputs, rows, marked).add("levels", {"level": level})
            key = inputs.split_keys[-1]
            is_first = {"is_reference": f"coalesce({key} = min({key}) over (), false)"}
            cells = levels.keyed([*period, *band]).stage("bands/cells")
            cells = cells.add("marked", is_first, keys=())
        pooled = cells.keyed([*rows.keys, *band]).stage("bands/pooled")
        absent = (
            pooled.keyed(rows.keys).stage("bands/reference").stage("bands/absent").keyed(period)
        )
        table = absent.add("shares", {"share": "n / sum(n) over ()"}).stage("bands/drift")

        objections = [_of_ids(inputs, rows)] if has_categories else []
        if bands.edges is not None and any(names(each["is_time"]) for each in read):
            objections.append(_of_times(inputs, rows))
        outputs = as_outputs("count", "n") + as_outputs("float", "missing_rate", "psi", "psi_noise")
        if self.has_details:
            words = literal(in_words(inputs.splits[-1], self.periods.reference))
            table = table.add("periods", {"reference_period": words})
            outputs.append(Output("reference_period", "reference_period", "text", role="detail"))
        return Plan(
            table,
            outputs,
            rows,
            objections=tuple(objections),
            ranks=False,
            leading=split_outputs(inputs),
            leading_order=inputs.split_keys,
        )


def _note_spellings(source: Column, values: list[str]) -> None:
    """Gives notice of categories whose spelling alone could make a column seem to drift."""
    if twins := spellings.case_twins(values):
        notify(f'Column "{source.name}" holds {listed(twins)}, which differ only in letter case.')
    if len(spellings.numerals(values)) > max(FEW_VALUES, len(values) / 2):
        notify(
            f'Column "{source.name}" holds numbers as text, so each is a category and goes by '
            "value. If they are quantities, cast them to numbers, which are banded."
        )


def _of_ids(inputs: Inputs, rows: Relation) -> Objection:
    """Objects to a column with too many categories, which is probably an identifier."""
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


def _of_times(inputs: Inputs, rows: Relation) -> Objection:
    """Listed edges are plain numbers, which have no unit and so cannot cut dates or durations."""
    name = pick(column("model"), [model.title for model in inputs.models])
    example = {"example": guard("is_time", name)}
    return Objection(
        rows.select("times", example, where="is_time"),
        lambda title: Error(
            f'"{title}" holds dates, times or durations, and edges lists plain numbers. Give edges '
            "a number of quantiles, or turn the column into numbers with raw()."
        ),
    )
