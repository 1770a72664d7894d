"""Writes the user's table with columns joined to it, as a subquery that their own SQL can read."""

from sqlglot import exp

from sqleval.compile.sql.expressions import Writer
from sqleval.compile.sql.statements import subquery
from sqleval.ir.expressions import column, fill, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Extended, Source

OWN, VALUES = "sqleval_p", "sqleval_o"


def table_sql(rows: Extended, dialect: str) -> str:
    """Returns what a FROM clause says to read the rows."""
    writer, (source, _) = Writer(dialect), rows.inputs
    assert isinstance(source, Source)
    join, match = "LEFT JOIN", rows.is_next
    if rows.at and writer.rules.as_of_join and not rows.is_sparse:
        join, match = "ASOF LEFT JOIN", sql(writer.rules.as_of_join, at=rows.at)
    values = rows.values(match)

    def own(name: str) -> str:
        return f"{OWN}.{writer.name(name, quoted=True)}"

    places = {name: own(node.name) for name, node in source.columns.items()}
    places |= {name: f"{VALUES}.{writer.name(name)}" for name in values.columns}

    def text(node: Expr) -> str:
        return writer.text(fill(node, {name: exp.Var(this=at) for name, at in places.items()}))

    # Plain SQL cannot see whether the table has a column of the same name as a new one. An engine
    # that allows both reads the first, so the new ones come first.
    items = [f"{text(x)} AS {writer.name(name, quoted=True)}" for name, x in rows.columns.items()]
    items += [f"{OWN}.*"] if rows.kept is None else map(own, rows.kept)
    same = [sql("$a = $b", a=key, b=column(name)) for name, key in rows.on.items()]
    conditions = [text(each) for each in (*same, match) if each != literal(True)]
    lines = [
        f"(SELECT {', '.join(items)}",
        f"FROM {source.table} AS {OWN}",
        f"{join} (\n{subquery(values, dialect)}\n) AS {VALUES} ON {' AND '.join(conditions)}",
    ]
    if rows.where and rows.where != literal(True):
        lines.append(f"WHERE {text(rows.where)}")
    return "\n".join(lines) + ")"
