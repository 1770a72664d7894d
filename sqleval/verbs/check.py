"""check: requirements on metrics, as a gate for a build."""

from typing import Annotated, Any, Unpack

from sqleval import catalog, requirements
from sqleval.arguments import Beta, Level, MaxFpr, Metrics, Settings, Shared, Threshold, real, whole
from sqleval.data import Data
from sqleval.errors import CheckFailed, Error
from sqleval.measure import measure, private
from sqleval.observations import observe
from sqleval.plan import Job, Plan, keep, own
from sqleval.relation import steps, union
from sqleval.requirements import Requirement
from sqleval.tree import column, pick, sql
from sqleval.verbs import verb
from sqleval.verbs.evaluate import demand, noticed

SIZES = ("n", "positives", "n_missing", "missing_share")


@verb
def check(
    source: Any,
    *,
    require: Annotated[list[str] | str | None, 'Requirements, such as "roc_auc >= 0.8".'] = None,
    min_n: Annotated[int, "Skip groups with fewer cases than this."] = 0,
    max_missing: Annotated[float, "Fail a group that lost a larger share of its cases."] = 0.1,
    ci: Level = None,
    metrics: Annotated[
        Metrics, 'Formulas that requirements name, such as "cost = 5 * fn + fp".'
    ] = None,
    threshold: Threshold = None,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    **shared: Unpack[Shared],
) -> Job:
    """Tests requirements on metrics: a row per group and requirement, with its status."""
    formulas = catalog.formulas_of(catalog.choose(metrics, ()))
    if not (rules := requirements.read("require", require, formulas)):
        raise Error('check needs something to check, such as require="roc_auc >= 0.8".')
    min_n = whole("min_n", 0 if min_n is None else min_n, least=0)
    most = real("max_missing", max_missing, "a share from 0 to 1", lambda x: 0 <= x <= 1)
    text = f"missing <= {most * 100:g}%"
    rules += (Requirement(text, "missing_share", catalog.find("fnr"), "<=", most, quiet=True),)
    return Job(source, shared, plan_check, (rules, min_n, Settings(threshold, beta, max_fpr, ci)))


def plan_check(data: Data, rules: tuple[Requirement, ...], min_n: int, settings: Settings) -> Plan:
    chosen = tuple({rule.name: rule.metric for rule in rules if rule.name not in SIZES}.items())
    reason = demand(data, chosen, settings)
    rows = observe(data)
    share = {"missing_share": "n_missing / (n + n_missing)", "is_group": "1.0"}
    found = measure(data, rows, chosen, settings).add("missing_shares", share)
    aliases = [
        rule.name if rule.name in SIZES else private(rule.name, rule.metric, chosen)
        for rule in rules
    ]
    step = column("step")
    ends = ("_low", "_high") if settings.ci else ()
    values = {
        f"value{end}": pick(
            step, [column(a + end) if a + end in found.columns else None for a in aliases]
        )
        for end in ("", *ends)
    }
    values["requirement"] = pick(step, [rule.text for rule in rules])
    # A table with no groups at all still gives rows, which fail.
    each = steps(len(rules))
    both = union(found.add("each_group", {"step": step}, join=each), each)
    present = both.add("groups_present", {"any_group": "max(is_group) over ()"}, keys=())
    listed = present.add("listed", values, where="is_group is not null or any_group is null")
    low, high = [sql(f"coalesce(value{end}, value)") for end in ends] or [column("value")] * 2
    met = pick(step, [rule.met(low, high) for rule in rules])
    models = [key for key in found.keys if key == "model"]
    verdicts = listed.add("requirements", {"met": met}, keys=models).stage("verdicts", min_n=min_n)
    quiet = pick(step, [rule.quiet for rule in rules])
    shown = sql("not $quiet or (status = 'fail' and not coalesce(met, true))", quiet=quiet)
    result = verdicts.add("shown", where=shown, keys=found.keys)
    outputs = own("text", "requirement") + own("float", "value", *(f"value{end}" for end in ends))
    outputs += own("int", "n", "n_missing") + own("text", "status")
    kept = keep(result, outputs, "step", *noticed(data, chosen, settings))
    return Plan(kept, outputs, rows, ("step",), reason)


def assert_check(source: Any, **arguments: Any) -> None:
    """Runs `check` and raises an AssertionError that lists what failed. For use in tests."""
    __tracebackhide__ = True
    rows = check(source, **arguments).to_dicts()
    if failed := [row for row in rows if row["status"] == "fail"]:
        lines = [f"  {describe(row)}" for row in failed[:20]]
        raise CheckFailed("\n".join([f"{len(failed)} of {len(rows)} checks failed:", *lines]))


def case_name(row: dict[str, Any]) -> str:
    groups = list(row)[: list(row).index("requirement")]
    where = ", ".join(f"{name}={row[name]}" for name in groups)
    return row["requirement"] + (f" [{where}]" if where else "")


def describe(row: dict[str, Any]) -> str:
    """One row of a check's result, in words."""
    value = "undefined" if row["value"] is None else f"{row['value']:.6g}"
    if row.get("value_low") is not None:
        value += f" ({row['value_low']:.4g} to {row['value_high']:.4g})"
    return f"{case_name(row)}: {value} on {row['n']:,} cases"
