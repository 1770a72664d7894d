"""Turns a plan into one statement that needs no Python.

Such a statement cannot raise, so it reports bad data in the column `n_invalid`.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqleval.ir.expressions import column, guard, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, passed, union
from sqleval.planning import sharing
from sqleval.planning.combine import merge
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import Objection, Output, Plan, audit, with_audit
from sqleval.planning.segments.grouping_sets import SET, GroupingSets


def self_contained(inputs: Inputs, plan: Plan, in_one_scan: bool = False) -> Plan:
    """Returns a plan in which each invalid group is one row of NULLs, beside its `n_invalid`.

    P-values are left out, as Python computes them. If the audit is made `in_one_scan`, the plan's
    objections must suit `_audited_at_once`.
    """
    plan = replace(plan, outputs=[output for output in plan.outputs if output.type != "p"])
    outputs = [*plan.outputs, Output("n_invalid", "n_invalid", "int")]
    if plan.kept:
        plan = replace(plan, result=plan.result.add("kept", where=plan.kept))
    if plan.rows is None:
        return replace(plan, outputs=outputs) if plan.audit_columns else plan
    marks = {name: literal(value) for name, value in plan.if_invalid.items()}
    outside = "invalid or ($needed and not is_unscored and not are_probabilities(score, score))"
    rows = plan.rows.add("improbable", {"invalid": sql(outside, needed=plan.needs_probabilities)})
    audited = _audited_at_once if in_one_scan and plan.objections else _audited
    invalid = audited(inputs, plan, rows).select(
        "invalid_groups", passed(["n_invalid"]) | marks, where="n_invalid > 0"
    )
    columns = [output.column for output in (*plan.leading, *plan.outputs)]
    columns += [name.lstrip("-") for name in plan.order]
    valid = plan.result.select("valid", passed(columns) | {"n_invalid": literal(0.0)})
    both = union(valid.keyed(plan.rows.keys), invalid)
    comment = "An invalid group keeps only the row that says so."
    worst = both.add("worst", {"most_invalid": "max(n_invalid) over ()"}, comment=comment)
    kept = worst.add("kept", where="n_invalid = most_invalid")
    return replace(plan, result=kept, outputs=outputs, rows=None)


def blanked(plan: Plan, keys: Sequence[str]) -> Plan:
    """Does what `self_contained` does, for a result that has each group's `n_invalid` already."""
    kept = sql("n_invalid = 0 or $first", first=sharing.is_first("n_invalid"))
    marked = plan.result.add("first_rows", {"is_kept": kept}, keys=keys)
    values = {out.column: guard("n_invalid = 0", column(out.column)) for out in plan.outputs}
    comment = "An invalid group keeps only a row that says so."
    result = marked.add("kept", values, where="is_kept", comment=comment)
    return Plan(result, plan.outputs, order=plan.order, audit_columns=("n_invalid",))


def with_faults(
    tally: Relation, start: Relation, objection: Objection, copies: Expr, keys: Sequence[str]
) -> Relation:
    """Adds an objection's faults to the tally's column `n_faults`, with no scan of their own.

    The faults follow from `start`, of whose rows each row of the tally stands for as many `copies`.
    `keys` are the groups.
    """
    steps = sharing.steps_between(start, objection.faults)
    counted = sharing.with_row_count(tally, "n_found", steps, copies, _spoiled(objection, keys))
    return counted.add("objected", {"n_faults": "n_faults + n_found"}).without(["n_found"])


def _spoiled(objection: Objection, keys: Sequence[str]) -> Sequence[str]:
    """Returns the keys of what a fault spoils: its own group if it has one, or else them all."""
    return keys if objection.faults.keys == tuple(keys) else ()


def _audited(inputs: Inputs, plan: Plan, rows: Relation) -> Relation:
    """Returns each group's `n_invalid`: its invalid rows, plus the faults of every objection."""
    groups: Relation = audit(inputs, rows).select("own_faults", passed(["n_invalid"]))
    for objection in plan.objections:
        keys = _spoiled(objection, rows.keys)
        faults = objection.faults.select("faults", {"n_faults": "sum(1.0)"}, keys=keys, group=())
        both = merge(groups, faults) if keys else groups.join(faults)
        groups = both.select("objected", {"n_invalid": "n_invalid + coalesce(n_faults, 0)"})
    return groups


def _audited_at_once(inputs: Inputs, plan: Plan, rows: Relation) -> Relation:
    """Does what `_audited` does in one scan, with a grouping set for each objection.

    Each objection must start by filtering the plan's rows or taking their distinct values, on
    columns that have few values.
    """
    assert plan.rows
    firsts = (sharing.steps_between(plan.rows, each.faults)[0] for each in plan.objections)
    sets = [rows.keys, *([*first.keys, *sorted(first.always_reads())] for first in firsts)]
    parts, whole = sharing.in_parts(rows.stage("totals/confusion", {"n_rows": "sum(1.0)"}))
    every_key = list(dict.fromkeys(key for keys in sets for key in keys))
    tally = rows.select("shared_tally", parts, keys=every_key, group=())
    repeated = GroupingSets(parts=[(keys, {}) for keys in sets]).repeated(tally)
    found: Relation = repeated.select("each_set", whole, group=()).add("sets", {"n_faults": "0.0"})
    for number, objection in enumerate(plan.objections, 1):
        copies = sql(f"case when {SET} = {number} then n_rows else 0 end")
        found = with_faults(found, plan.rows, objection, copies, rows.keys)
    groups = with_audit(inputs, found.add("groups", where=f"{SET} = 0", keys=rows.keys))
    return groups.select("objected", {"n_invalid": "n_invalid + n_faults"})
