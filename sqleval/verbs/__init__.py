"""The verbs. Each checks its arguments and returns a Job; `verb` makes a function to run it."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from inspect import signature
from typing import TYPE_CHECKING, Any, ParamSpec

from sqleval.arguments import Shared
from sqleval.errors import Error, suggest
from sqleval.plan import Job

if TYPE_CHECKING:
    import polars as pl

P = ParamSpec("P")

VERBS: dict[str, Callable[..., Job]] = {}


def verb(prepare: Callable[P, Job]) -> Callable[P, "pl.DataFrame"]:
    VERBS[prepare.__name__] = prepare

    @wraps(prepare)
    def run(*args: P.args, **kwargs: P.kwargs) -> "pl.DataFrame":
        from sqleval.running import run

        return run(job(prepare.__name__, *args, **kwargs))

    run.__signature__ = signature(prepare).replace(return_annotation="polars.DataFrame")  # type: ignore[attr-defined]
    return run


def job(name: str, /, *args: Any, **arguments: Any) -> Job:
    if name not in VERBS:
        raise Error(f'No verb "{name}". {suggest(str(name), VERBS)}')
    prepared = VERBS[name](*args, **arguments)
    for argument in prepared.shared.keys() - Shared.__annotations__.keys():
        known = [*signature(VERBS[name]).parameters, *Shared.__annotations__]
        known.remove("shared")
        raise Error(f'{name} has no argument "{argument}". {suggest(argument, known)}')
    return replace(prepared, call={"verb": name, **arguments})
