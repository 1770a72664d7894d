"""Makes a user's text safe to print. The command line's messages use this without Polars."""

import re


def printable(text: str) -> str:
    """Shows control characters as escapes, so that a user's text cannot drive the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)
