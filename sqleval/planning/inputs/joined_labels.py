"""Plans `join_labels`, for predictions whose labels are in another table."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from sqleval.arguments import Name, Raw
from sqleval.errors import Error
from sqleval.ir import stages
from sqleval.ir.expressions import call, column, fill, guard, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Extended, Relation, Source, passed
from sqleval.planning.combine import merge
from sqleval.planning.inputs.columns import FLOATS, NUMERIC, Column, Inputs
from sqleval.planning.inputs.durations import Wait
from sqleval.planning.inputs.joined import Joined, fails_if, key_names, with_has_key
from sqleval.planning.inputs.labels import Class
from sqleval.planning.plan import Plan, Planner, as_outputs

# A column of the dbt package's join. In tables that earlier releases stored, it is 1 on a row whose
# outcomes differ.
CONFLICT = "sqleval_conflict"
CONFLICT_MESSAGE = "The outcomes conflict. Keep one for each key. Two differ where {} is "
# The columns that the join adds for its audit, by the names that the stages give them.
AUDITED = {name: f"sqleval_{name}" for name in ("is_kept", "label", "repeats", "scored_at")}
COUNTS = ("n", "labeled", "assumed", "immature", "duplicates")
MICROSECOND = timedelta(microseconds=1)


@dataclass(frozen=True, eq=False)
class LateLabels(Joined):
    """This holds the arguments of `join_labels`."""

    outcomes: Any
    on: tuple[tuple[str, str], ...]  # each a column of the predictions, and one of the outcomes
    label: Name
    absent: Class | None = None
    time: str | None = None
    wait: Wait | None = None
    as_of: datetime | None = None  # None means the time at which the source is read.
    outcome_time: str | None = None
    within: timedelta | None = None
    keeps_immature: bool = False  # If so, an immature prediction stays, with no label.

    @property
    def sources(self) -> list[Any]:
        return [self.predictions, self.outcomes]

    @property
    def name(self) -> str:
        """The name of the label column that the predictions gain."""
        return self.label.parts[1] if isinstance(self.label, Raw) else self.label

    @property
    def identity(self) -> dict[str, str]:
        """The columns that tell one outcome from another, with their names in an audited join."""
        names = key_names(len(self.on)) + ([Extended.TIME] if self.outcome_time else [])
        return {name: f"sqleval_{name}" for name in names}


def with_immature(source: Any) -> Any:
    """Returns a source whose join of labels, if it has one, keeps the immature predictions."""
    if not isinstance(source, Joined):
        return source
    source = replace(source, predictions=with_immature(source.predictions))
    return replace(source, keeps_immature=True) if isinstance(source, LateLabels) else source


@dataclass(frozen=True)
class LabelJoin:
    """This is a `LateLabels` whose column names are resolved against both tables."""

    spec: LateLabels
    tables: tuple[str, str]  # Here and in each key, the predictions' comes before the outcomes'.
    keys: tuple[tuple[Column, Column], ...]
    label: Column
    time: Column | None = None
    outcome_time: Column | None = None
    match_case: bool = False
    # This is the latest time that is mature, if the times' zone is known. It is in UTC if they have
    # a zone.
    cutoff: datetime | None = None
    held: Relation | None = None  # the rows of `outcomes`, if the engine has computed them

    @classmethod
    def of(
        cls,
        spec: LateLabels,
        tables: tuple[str, str],
        ours: Callable[[Name], Column],
        theirs: Callable[[Name], Column],
        match_case: bool | None,
    ) -> "LabelJoin":
        keys = tuple((ours(own), theirs(other)) for own, other in spec.on)
        times = {
            "time": ours(spec.time) if spec.time else None,
            "outcome_time": theirs(spec.outcome_time) if spec.outcome_time else None,
        }
        for argument, time in times.items():
            if time and time.kind in NUMERIC:
                raise Error(
                    f'{argument} "{time.name}" holds numbers. Name a column of dates or times.'
                )
        time, outcome_time = times.values()
        return cls(spec, tables, keys, theirs(spec.label), time, outcome_time, bool(match_case))

    def without_window(self) -> "LabelJoin":
        spec = replace(self.spec, outcome_time=None, within=None)
        return replace(self, spec=spec, outcome_time=None, held=None)

    @property
    def _keys(self) -> dict[str, tuple[Column, Column]]:
        return dict(zip(key_names(len(self.keys)), self.keys, strict=True))

    def outcome_source(self) -> Source:
        columns = {name: theirs.node for name, (_, theirs) in self._keys.items()}
        columns["given"] = self.label.node
        if self.outcome_time:
            columns["given_time"] = self.outcome_time.node
        return Source("outcome_source", columns, table=self.tables[1])

    def outcomes(self) -> Relation:
        """Returns a row for each outcome: for each key or, with a window, each key and time."""
        if self.held:
            return self.held
        columns = {
            name: _comparable(theirs, ours, column(name))
            for name, (ours, theirs) in self._keys.items()
        }
        if self.outcome_time:
            columns[Extended.TIME] = _in_micros(self.outcome_time, column("given_time"))
        rows = self.outcome_source().select(
            "outcome_rows", columns | self._outcome(), keys=list(columns)
        )
        return self._reduced(rows)

    def _outcome(self) -> dict[str, Expr]:
        """Returns the outcome, and the form in which two of them are compared.

        A Boolean outcome is an integer here, as not every engine has min() for Booleans.
        """
        is_text = self.label.kind not in NUMERIC
        if self.label.kind == "bool":
            outcome = sql("given::int")
        elif not is_text:
            outcome = self.label.as_key(column("given"))
        elif self.label.kind:
            outcome = sql("nullif(trim(given::text), '')")
        else:
            text = sql("trim(to_text(given))")
            outcome = sql("case when lower($x) not in ('', 'nan') then $x end", x=text)
        folded = sql("lower($x)", x=outcome) if is_text and not self.match_case else outcome
        return {"outcome": outcome, "folded": folded}

    def _reduced(self, rows: Relation) -> Relation:
        return rows.stage("labels/outcomes")

    def labeled(self, is_plain: bool = False) -> Extended:
        """Returns the mature predictions with their labels.

        Plain SQL has no audit to find a conflict, so there a filter fails on one. A filter runs
        whichever columns are read.
        """
        states = self._states()
        where = states["is_kept"]
        if is_plain:
            is_sound = fails_if(sql("conflict > 0"), self._conflict_message, column("group_1"))
            checked = "case when $kept and $used then $is_sound else $kept end"
            where = sql(checked, kept=where, used=states["is_used"], is_sound=is_sound)
        return self._extended({self.spec.name: states["label"]}, where)

    def audited(self) -> Extended:
        """Returns every prediction with its label, its outcome's identity and AUDITED."""
        states = self._states()
        of_outcome = passed(["repeats", *self.spec.identity]) | {"scored_at": self._scored_at}
        states |= {name: guard(states["is_used"], node) for name, node in of_outcome.items()}
        columns = {alias: states[name] for name, alias in (AUDITED | self.spec.identity).items()}
        return self._extended({self.spec.name: states["label"], **columns})

    def _extended(self, columns: dict[str, Expr], where: Expr | None = None) -> Extended:
        own = {f"own_{name}": ours.node for name, (ours, _) in self._keys.items()}
        own |= {"own_time": self.time.node} if self.time else {}
        source = Source("source", own, table=self.tables[0])
        on = {
            name: _comparable(ours, theirs, column(f"own_{name}"))
            for name, (ours, theirs) in self._keys.items()
        }
        if not self.outcome_time:
            return Extended("labeled", columns, (source, self.outcomes()), on=on, where=where)
        timed = self.outcomes().keyed(list(on)).stage("labels/turns")
        return Extended(
            "windowed", columns, (source, timed), on=on, where=where, at=self._scored_at
        )

    def _states(self) -> dict[str, Expr]:
        """Returns the columns of labels/states.sql, each in terms of the two tables."""
        read: dict[str, object] = {"mature": self._mature, "absent": self._absent}
        read["in_window"] = self._in_window(self._scored_at) if self.outcome_time else True
        if self.label.kind == "bool":
            read["outcome"] = sql("outcome = 1")
        states: dict[str, Expr] = {}
        for name, node in stages.load("stages/labels/states").columns.items():
            states[name] = fill(node, read | states)
        if self.spec.keeps_immature:
            states |= {"label": guard(states["is_kept"], states["label"]), "is_kept": literal(True)}
        return states

    def _in_window(self, scored_at: Expr) -> Expr:
        return sql(f"{Extended.TIME} - $time <= $within", time=scored_at, within=self._within)

    @property
    def _within(self) -> object:
        return (self.spec.within or timedelta(0)) // MICROSECOND

    @property
    def _scored_at(self) -> Expr:
        return _in_micros(self.time, column("own_time")) if self.time else sql("null::double")

    @property
    def _conflict_message(self) -> object:
        return CONFLICT_MESSAGE.format(self.keys[0][0].name)

    @property
    def _mature(self) -> Expr:
        """The condition that a prediction's wait is over.

        Without a `cutoff` it is left to the database, which reads a time that has no zone in its
        session's zone.
        """
        wait, as_of = self.spec.wait, self.spec.as_of
        if not (self.time and wait):
            return literal(True)
        if self.cutoff:
            since_1970 = self.cutoff.replace(tzinfo=UTC) - datetime(1970, 1, 1, tzinfo=UTC)
            return sql("$x <= $cutoff", x=self._scored_at, cutoff=since_1970 // MICROSECOND)
        if as_of and (as_of.tzinfo or wait.follows_calendar(as_of)):
            latest = call("written_instant", str(as_of - wait.length))
        else:
            present = call("written_instant", str(as_of)) if as_of else call("present_instant")
            latest = call("earlier_instant", present, int(wait.length.total_seconds()))
        time = call("as_instant", _without_blanks(self.time, column("own_time")))
        return sql("$time <= $latest", time=time, latest=latest)

    @property
    def _absent(self) -> object:
        """The label of a prediction that has no outcome, in the label's own type."""
        absent, kind = self.spec.absent, self.label.kind
        if absent is None:
            return None
        if kind not in NUMERIC:
            return str(absent)
        text = {"true": "1", "false": "0"}.get(str(absent).lower(), str(absent))
        if not re.fullmatch(r"[01]" if kind == "bool" else r"-?\d+(\.\d+)?", text):
            holds = "true and false" if kind == "bool" else "numbers"
            raise Error(f'absent is {absent!r}, but label "{self.label.name}" holds {holds}.')
        if kind == "bool":
            return text == "1"
        return float(text) if "." in text else int(text)

    def counts(self, audited: str) -> Relation:
        """Returns one row that counts what became of the predictions in the table `audited`."""
        named = tuple((name, Column(alias)) for name, alias in AUDITED.items())
        inputs = Inputs(audited, named, splits=tuple(map(Column, self.spec.identity.values())))
        each_outcome = Audit().by_outcome(inputs, Audit().observe(inputs))
        if self.outcome_time:
            *keys, _ = identity = dict(zip(self.spec.identity, inputs.split_keys, strict=True))
            found = each_outcome.add("identified", identity, keys=list(identity))
            counted = found.without([*inputs.split_keys, "is_matched"])
            both = merge(counted, self.outcomes().select("all_outcomes", {}))
            latest = both.keyed(keys).stage("labels/latest")
            each_outcome = latest.add("reached", {"is_matched": self._in_window(column("latest"))})
        return each_outcome.keyed(()).stage("labels/audit")

    def known(self) -> Relation:
        """Returns one row that counts the outcomes, their duplicates and their conflicts."""
        return with_has_key(self.outcomes()).stage("labels/known")

    def busiest(self) -> Relation:
        """Returns one row with the most rows of outcomes that any key has."""
        keys = list(self._keys)
        sizes = self.outcome_source().select("sizes", {"size": "sum(1.0)"}, keys=keys, group=())
        return sizes.select("busiest", {"size": "coalesce(max(size), 0)"}, keys=(), group=())

    def conflict(self) -> Relation:
        """Returns the identity of one outcome whose rows differ, and two of their labels."""
        columns = passed([*self.spec.identity, "outcome", "other_outcome"])
        return with_has_key(self.outcomes()).select(
            "conflicts", columns, where="has_key and conflict > 0", limit=1
        )


def _without_blanks(time: Column, value: Expr) -> Expr:
    return sql("nullif(trim($x::text), '')", x=value) if time.kind == "text" else value


def _in_micros(time: Column, value: Expr) -> Expr:
    return call("in_micros", _without_blanks(time, value))


def _comparable(key: Column, other: Column, value: Expr) -> Expr:
    """Converts a key to a form that can be compared with the other table's.

    If one side is text, the number 41 becomes '41', and so does not match '041'.
    """
    kinds = {key.kind, other.kind}
    if None in kinds or (len(kinds) == 1 and "text" not in kinds):
        return key.as_key(value) if key.kind in FLOATS else value
    if "bool" in kinds or ("other" in kinds and "text" not in kinds):
        words = {"bool": "true and false", "text": "text", "other": "dates or the like"}
        ours, theirs = (words.get(str(side.kind), "numbers") for side in (key, other))
        raise Error(
            f'on "{key.name}" holds {ours} in one table and {theirs} in the other, so no key can '
            "match. Cast them to one type."
        )
    if key.kind in FLOATS:  # pandas stores whole numbers as floats once one is missing.
        whole = "case when $x = floor($x) and not beyond_a_double($x) then $x::bigint end"
        value = sql(whole, x=key.as_key(value))
    return sql("$x::text", x=value) if "text" in kinds else value


@dataclass(frozen=True)
class Audit(Planner):
    """This counts what became of the predictions, in a join that keeps its immature rows.

    The call's splits are the outcomes' identity.
    """

    def observe(self, inputs: Inputs) -> Relation:
        keys = {key: inputs.columns[key].as_key(column(key)) for key in inputs.keys}
        return inputs.source().add(
            "states", keys | {name: column(f"in_{name}") for name in AUDITED}
        )

    def by_outcome(self, inputs: Inputs, rows: Relation) -> Relation:
        counts = rows.keyed([*rows.keys, *inputs.split_keys]).stage("labels/keys")
        return counts.add("matched", {"is_matched": "repeats is not null"})

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        counts = self.by_outcome(inputs, rows).keyed(rows.keys).stage("labels/audit")
        return Plan(counts, as_outputs("int", *COUNTS))
