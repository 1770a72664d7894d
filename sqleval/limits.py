"""Sets limits, far above real use, past which a call is refused before it exhausts the machine."""

from sqleval.errors import Error

LIMITS = {
    "steps in thresholds": 100_001,
    "thresholds in a list": 10_001,
    "bins": 10_000,
    "bands": 1_000,
    "edges": 100,
    "values in a column": 1_000,
    "values of over": 10_000,
    "sets of segments": 100,
    "cuts in top": 1_000,
    "possible rules": 100_000,
    "cases of each kind": 1_000_000,
    "classes": 2_000,
    "folds": 1_000,
    "score columns": 1_000,
    "rows in a result": 10_000_000,
    "metrics": 200,
    "requirements": 200,
    "characters in a formula": 2_000,
    "terms in a formula": 1_000,
    "nested brackets in a formula": 20,
    "chained operations in a formula": 100,
}
_WAYS_OUT = {
    "rows in a result": " Ask for fewer groups, or for fewer thresholds, bins, bands or classes.",
    "possible rules": " Lower depth, or leave out the columns of across that have the most values.",
    "values of over": ' Cut times into periods, as in over=every("scored_at", "week").',
}


def exceeded(what: str, found: int | None = None) -> Error:
    """Returns the error for too many of `what`, which is a key of LIMITS."""
    seen = "" if found is None else f" ({found:,})"
    return Error(f"Too many {what}{seen}. The limit is {LIMITS[what]:,}.{_WAYS_OUT.get(what, '')}")


def check(what: str, found: int) -> None:
    """Raises if `found` is over the limit on `what`."""
    if found > LIMITS[what]:
        raise exceeded(what, found)


def too_many_values(column: str) -> Error:
    return Error(
        f'"{column}" has too many values, as a column of IDs does. The limit is '
        f"{LIMITS['values in a column']:,}. Leave it out, or group it with every() or raw()."
    )
