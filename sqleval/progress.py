"""Shows how long work is going, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

# A terminal has room for one display. Work that starts inside other work adds a line to it.
_displays: list[Any] = []


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Shows a spinner and the time so far, until the block ends.

    It yields a function that takes how much more of the `total` is done.
    """
    # A display replaces sys.stderr, with an object that before rich 15 is no terminal.
    if not (_displays or (sys.stderr and sys.stderr.isatty())):
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import (
        Progress,
        SpinnerColumn,
        TaskProgressColumn,
        TextColumn,
        TimeElapsedColumn,
    )

    with ExitStack() as stack:
        if not _displays:
            text = TextColumn("{task.description}", markup=False)
            columns = SpinnerColumn(), text, TaskProgressColumn(), TimeElapsedColumn()
            console = Console(stderr=True)
            new = Progress(*columns, console=console, transient=True, redirect_stdout=False)
            _displays.append(stack.enter_context(new))
            stack.callback(_displays.clear)
        display = _displays[0]
        task = display.add_task(label, total=total)
        stack.callback(display.remove_task, task)
        display.refresh()
        yield lambda done: display.advance(task, done)
