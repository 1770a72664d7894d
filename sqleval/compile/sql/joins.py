"""The predictions beside their outcomes, as a table that the user's own SQL can read too."""

from collections.abc import Sequence
from datetime import datetime

from sqlglot import exp

from sqleval.compile.sql.expressions import Writer
from sqleval.compile.sql.statements import render
from sqleval.ir.expressions import literal
from sqleval.ir.folding import Expr
from sqleval.planning.inputs import Column
from sqleval.planning.late_labels import AUDITED, CONFLICT, Join

# A column as a time; a time that is written out; and the present, less some seconds.
_TIMES = {
    "sqlite": ("JULIANDAY({})", "JULIANDAY('{}')", "(JULIANDAY('now') - {} / 86400.0)"),
    "clickhouse": (
        "toDateTime64({}, 6)",
        "parseDateTime64BestEffort('{}', 6)",
        "(now64(6) - INTERVAL {} SECOND)",
    ),
}


def joined(
    join: Join,
    table: str,
    dialect: str,
    cutoff: datetime | None,
    columns: Sequence[str] | None = None,
    audited: bool = False,
) -> str:
    """`columns` are those of the predictions to keep, if not all. A row is mature up to `cutoff`,
    which the engine's clock gives if it is None. To be `audited`, every row stays."""
    writer = Writer(dialect)

    def ours(source: Column) -> Expr:
        return exp.Var(this=f"sqleval_p.{writer.name(source.name, quoted=True)}")

    def theirs(name: str) -> Expr:
        return exp.Var(this=f"sqleval_o.{name}")

    read = {name: theirs(name) for name in ("outcome", "repeats", "conflict")}
    mature = literal(True)
    if join.time and join.spec.wait is not None:
        seconds = int(join.spec.wait.total_seconds())
        mature = exp.Var(this=f"({_is_mature(writer, ours(join.time).name, cutoff, seconds)})")
    states = join.states(read | {"mature": mature}) | read
    added = {join.spec.name: states["label"]}
    if audited:
        added |= {alias: states[name] for name, alias in AUDITED.items()}
        added |= {name: theirs(name) for name in join.spec.key_names}
    elif join.label.kind is None:
        added[CONFLICT] = read["conflict"]
    items = ["sqleval_p.*"] if columns is None else [ours(Column(name)).name for name in columns]
    items += [f"{writer.text(x)} AS {writer.name(name, quoted=True)}" for name, x in added.items()]
    pairs = zip(join.our_keys(ours), join.spec.key_names, strict=True)
    same = " AND ".join(f"({writer.text(key)}) = sqleval_o.{name}" for key, name in pairs)
    lines = [
        f"(SELECT {', '.join(items)}",
        f"FROM {table} AS sqleval_p",
        f"LEFT JOIN (\n{render(join.outcomes(), dialect)}\n) AS sqleval_o ON {same}",
        *([] if audited or not join.time else [f"WHERE {writer.text(states['is_kept'])}"]),
    ]
    return "\n".join(lines) + ")"


def _is_mature(writer: Writer, time: str, cutoff: datetime | None, wait: int) -> str:
    if forms := _TIMES.get(writer.rules.writer):
        latest = forms[2].format(wait) if cutoff is None else forms[1].format(cutoff)
        return f"{forms[0].format(time)} <= {latest}"
    kind = "timestamp" if cutoff and not cutoff.tzinfo else "timestamptz"
    interval = exp.Interval(this=literal(str(wait)), unit=exp.var("SECOND"))
    bound: Expr = exp.Sub(this=exp.CurrentTimestamp(), expression=interval)
    if cutoff:
        bound = exp.cast(literal(str(cutoff)), kind)
    return writer.write(exp.LTE(this=exp.cast(exp.Var(this=time), kind), expression=bound))
