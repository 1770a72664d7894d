"""Whole graphs: their order, a copy with changes, and a copy with only what is read."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from sqleval.ir.expressions import column
from sqleval.ir.graph import Join, Relation, Select


def in_order(result: Relation) -> list[Relation]:
    """The relations behind `result`, and then itself. Each comes after its inputs."""
    order: dict[Relation, None] = {}

    def visit(relation: Relation) -> None:
        if relation not in order:
            for source in relation.inputs:
                visit(source)
            order[relation] = None

    visit(result)
    return list(order)


def rebuilt(result: Relation, change: Callable[[Relation, Relation], Relation]) -> Relation:
    """`change` gets each relation as it was, and with its new inputs."""
    done: dict[Relation, Relation] = {}
    for relation in in_order(result):
        inputs = tuple(done[source] for source in relation.inputs)
        done[relation] = change(relation, replace(relation, inputs=inputs))
    return done[result]


def asked_of(relation: Relation, reads: set[str]) -> list[tuple[Relation, set[str]]]:
    """Each input, and those of the columns that come from it."""
    if isinstance(relation, Join):
        sides = zip(relation.inputs, relation.offered, strict=True)
        return [(source, reads & (offered | set(relation.on))) for source, offered in sides]
    return [(source, reads & source.columns.keys()) for source in relation.inputs]


@lru_cache(maxsize=256)
def prune(result: Relation) -> list[Relation]:
    """The graph in order, with only the columns that are read, and no SELECT that does nothing."""
    order = in_order(result)
    wanted = {relation: set(relation.keys) for relation in order}
    wanted[result] |= result.columns.keys()
    for relation in reversed(order):
        own = wanted[relation] = wanted[relation] or {next(iter(relation.columns))}
        reads = relation.always_reads().union(*map(relation.reads, own))
        for source, asked in asked_of(relation, reads):
            wanted[source] |= asked

    def narrowed(original: Relation, relation: Relation) -> Relation:
        kept = {name: node for name, node in relation.columns.items() if name in wanted[original]}
        relation = replace(relation, columns=kept)
        return relation.inputs[0] if is_idle(relation) and original is not result else relation

    return in_order(rebuilt(result, narrowed))


def is_idle(relation: Relation) -> bool:
    return (
        isinstance(relation, Select)
        and relation.where is relation.group is relation.limit is None
        and all(node == column(name) for name, node in relation.columns.items())
    )
