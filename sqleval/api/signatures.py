"""Sets what help() and inspect.signature show of a function that takes **shared."""

import textwrap
from collections.abc import Callable, Iterable
from functools import wraps
from inspect import Parameter, cleandoc, signature
from typing import Any, TypeVar

from sqleval.arguments import Argument, declared

F = TypeVar("F", bound=Callable[..., Any])


def presented(function: F, name: str, doc: str | None, arguments: Iterable[Argument]) -> F:
    """Lists the arguments in the signature, and their help after the docstring's first paragraph.

    `name` is the dotted one that users call it by. The signature has no types, which would bury
    the names.
    """
    arguments = list(arguments)
    original = signature(function)
    summary, _, rest = cleandoc(doc or "").partition("\n\n")
    lines = [line for each in arguments for line in _entry(each)]
    function.__doc__ = "\n".join([summary, "", "Arguments:", *lines, "", rest]).rstrip()
    function.__module__, _, function.__name__ = name.rpartition(".")
    function.__qualname__ = function.__name__
    parameters = [Parameter(each.name, each.kind, default=each.default) for each in arguments]
    function.__signature__ = original.replace(parameters=parameters)  # type: ignore[attr-defined]
    return function


def spelled_out(module: str) -> Callable[[F], F]:
    """Decorates a function that takes **shared, so that it lists them and accepts arrays."""

    def decorate(function: Any) -> Any:
        @wraps(function)
        def taking_arrays(*args: Any, **arguments: Any) -> Any:
            from sqleval.api.arrays import with_source

            known = declared(function)
            source, arguments = with_source(function.__name__, known, *args, **arguments)
            return function(source, **arguments)

        name = f"{module}.{function.__name__}"
        return presented(taking_arrays, name, function.__doc__, declared(function).values())

    return decorate


def _entry(argument: Argument) -> list[str]:
    name = f"    {argument.name} ".ljust(18)
    return textwrap.wrap(argument.help, 96, initial_indent=name, subsequent_indent=" " * 18)
