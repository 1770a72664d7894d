"""Notices on standard error, in the command line's words."""

import textwrap

from sqleval.cli.terminal import as_flags, say


def tell(notices: list[str]) -> None:
    for notice in notices:
        note = "Note: " + as_flags(notice)
        say(textwrap.fill(note, 80, break_on_hyphens=False))
