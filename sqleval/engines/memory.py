"""How much memory this process may use."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqleval.errors import Error


def limit(given: Any) -> str:
    """The memory_limit argument in DuckDB's form. A number is bytes."""
    text = f"{given}B" if isinstance(given, int) else str(given).strip()
    match = re.fullmatch(r"(\d+\.?\d*) ?([KMGT]i?B?|B)", text, re.I)
    if not match or not float(match[1]):
        raise Error(f'memory_limit must be a size, such as "1GB" or "500MB", not {given!r}.')
    return match[1] + match[2].upper().removesuffix("B") + "B"


def fits(size: int) -> bool:
    # Asking takes a millisecond, and any process that got this far has room for a megabyte.
    return size < 2**20 or size < (available() or size + 1)


def available(root: Path = Path("/")) -> int | None:
    """Bytes free on the machine or allowed in the container, whichever is less."""
    ceilings = []
    with suppress(AttributeError, ValueError, OSError):
        ceilings.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError):
        free = re.findall(r"MemAvailable: *(\d+)", (root / "proc/meminfo").read_text())
        ceilings += [int(kilobytes) * 1024 for kilobytes in free]
    groups = ["/"]
    with suppress(OSError):
        groups += re.findall(
            r"^\d+:(?:memory)?:(.*)", (root / "proc/self/cgroup").read_text(), re.M
        )
    for group in (Path(name.lstrip("/")) for name in groups):
        for level in (group, *group.parents):
            for file in (level / "memory.max", "memory" / level / "memory.limit_in_bytes"):
                with suppress(OSError, ValueError):  # absent, or "max"
                    ceilings.append(int((root / "sys/fs/cgroup" / file).read_text()))
    return min(ceilings, default=None)
