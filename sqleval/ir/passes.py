"""These passes work on a whole graph: they order it, rebuild it with changes, and prune it."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from functools import lru_cache

from sqlglot import exp

from sqleval.ir.expressions import column, fill, holds, names
from sqleval.ir.graph import Join, Relation, Select


def in_order(result: Relation) -> list[Relation]:
    """Lists `result` and all the relations behind it, each after its inputs."""
    order: dict[Relation, None] = {}

    def visit(relation: Relation) -> None:
        if relation not in order:
            for source in relation.inputs:
                visit(source)
            order[relation] = None

    visit(result)
    return list(order)


def rebuilt(result: Relation, change: Callable[[Relation, Relation], Relation]) -> Relation:
    """Returns a copy of the graph in which `change` has replaced each relation.

    `change` gets the original relation, and a copy of it that has the new inputs.
    """
    done: dict[Relation, Relation] = {}
    for relation in in_order(result):
        inputs = tuple(done[source] for source in relation.inputs)
        done[relation] = change(relation, replace(relation, inputs=inputs))
    return done[result]


def asked_of(relation: Relation, reads: set[str]) -> list[tuple[Relation, set[str]]]:
    """Pairs each input of a relation with the columns in `reads` that it supplies."""
    if isinstance(relation, Join):
        sides = zip(relation.inputs, relation.offered, strict=True)
        return [(source, reads & (offered | set(relation.on))) for source, offered in sides]
    return [(source, reads & source.columns.keys()) for source in relation.inputs]


def readings(
    relations: Sequence[Relation], repeated: Container[Relation] | None = None
) -> Counter[Relation]:
    """Counts how often each relation is read, if the `repeated` ones run again for each reader.

    By default they all do. Each relation must come after its inputs.
    """
    counts = Counter(relations[-1:])
    for each in reversed(relations):
        for source in each.inputs:
            counts[source] += counts[each] if repeated is None or each in repeated else 1
    return counts


@lru_cache(maxsize=256)
def prune(result: Relation) -> list[Relation]:
    """Lists the graph in order, without unread columns or SELECTs that do nothing."""
    order = in_order(result)
    wanted = {relation: set(relation.keys) for relation in order}
    wanted[result] |= result.columns.keys()
    for relation in reversed(order):
        if not wanted[relation]:  # A SELECT needs at least one column.
            wanted[relation] = {next(iter(relation.columns))}
        reads = relation.always_reads().union(*map(relation.reads, wanted[relation]))
        for source, asked in asked_of(relation, reads):
            wanted[source] |= asked

    def narrowed(original: Relation, relation: Relation) -> Relation:
        kept = {name: node for name, node in relation.columns.items() if name in wanted[original]}
        relation = replace(relation, columns=kept)
        return relation.inputs[0] if is_idle(relation) and original is not result else relation

    return in_order(rebuilt(result, narrowed))


def fused(result: Relation) -> Relation:
    """Returns a graph with a shorter chain, in which some SELECTs are part of their one reader.

    A SELECT is taken in if it only computes columns, each of which that reader uses once at most.
    """
    relations = prune(result)
    readers = Counter(source for relation in relations for source in relation.inputs)

    def change(original: Relation, outer: Relation) -> Relation:
        inner = outer.inputs[0] if isinstance(outer, Select) else None
        if not (isinstance(outer, Select) and isinstance(inner, Select)):
            return outer
        if readers[original.inputs[0]] > 1 or inner.where or inner.group is not None or inner.limit:
            return outer
        computed = {name: x for name, x in inner.columns.items() if x != column(name)}
        nodes = [*outer.columns.values(), *filter(None, [outer.where])]
        uses = Counter(each.name for node in nodes for each in node.find_all(exp.Column))
        copied = (x for name, x in computed.items() if uses[name] > 1)
        if (
            not all(isinstance(x, exp.Column) for x in copied)
            or any(holds(x, exp.Window) or not names(x) for x in computed.values())
            or computed.keys() & set(outer.group or ())
        ):
            return outer
        columns = {name: fill(node, computed) for name, node in outer.columns.items()}
        where = outer.where and fill(outer.where, computed)
        return replace(outer, columns=columns, where=where, inputs=inner.inputs)

    return rebuilt(relations[-1], change)


def is_idle(relation: Relation) -> bool:
    """Tells whether a relation is a SELECT that only passes on some of its input's columns."""
    return (
        isinstance(relation, Select)
        and relation.where is relation.group is relation.limit is None
        and all(node == column(name) for name, node in relation.columns.items())
    )
