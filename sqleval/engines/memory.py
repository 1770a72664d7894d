"""Finds how much memory this process may use."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqleval.errors import Error

BYTES_PER_VALUE = 60  # Polars needs this much for a value that it sorts, in the costliest verb.
# For cgroups v2 and v1, these give the mount, the files of the limit and of the use, and the prefix
# in memory.stat.
CGROUPS = [
    ("sys/fs/cgroup", "memory.max", "memory.current", ""),
    ("sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
]


def checked(size: Any) -> str:
    """Returns the memory_limit argument in DuckDB's form. A number counts bytes."""
    text = f"{size}B" if isinstance(size, int) else str(size).strip()
    match = re.fullmatch(r"(\d+\.?\d*) ?([KMGT]i?B?|B)", text, re.I)
    if not match or not float(match[1]):
        raise Error(f'memory_limit must be a size, such as "1GB" or "500MB", not {size!r}.')
    return match[1] + match[2].upper().removesuffix("B") + "B"


def in_bytes(size: Any) -> int:
    """Returns the memory_limit argument as a number."""
    number, prefix, is_binary = re.findall(r"([\d.]+)([KMGT]?)(I?)", checked(size))[0]
    return int(float(number) * (1024 if is_binary else 1000) ** " KMGT".index(prefix or " "))


def fits(size: int, limit: Any = None) -> bool:
    """Returns whether some bytes fit under a memory_limit or, with none, in what is available."""
    if limit is not None:
        return size < in_bytes(limit)
    # Asking takes a millisecond, and any process that got this far has room for a megabyte.
    return size < 2**20 or size < available()


def can_sort(rows: int, columns: int) -> bool:
    return fits(rows * columns * BYTES_PER_VALUE)


def available(root: Path = Path("/")) -> int:
    """Returns the bytes free on the machine or left in the container, whichever is less."""
    import psutil

    return max(0, min([psutil.virtual_memory().available, *_left_in_cgroups(root)]))


def _left_in_cgroups(root: Path) -> Iterator[int]:
    """Yields the bytes left in each cgroup at or above ours, as psutil sees only the machine."""
    groups = ["", *re.findall(r"^\d+:(?:memory)?:/(.*)", _text(root / "proc/self/cgroup"), re.M)]
    for cgroup in {above for group in map(Path, groups) for above in (group, *group.parents)}:
        for mount, ceiling, use, prefix in CGROUPS:
            folder = root / mount / cgroup
            allowed = _text(folder / ceiling)
            if allowed.isdigit():  # With no limit, the file is absent or says "max".
                # Cached files count as use, but the kernel gives them up on demand.
                stat = _text(folder / "memory.stat")
                cached = re.findall(rf"^{prefix}(?:in)?active_file (\d+)", stat, re.M)
                yield int(allowed) - int(_text(folder / use) or 0) + sum(map(int, cached))


def _text(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
