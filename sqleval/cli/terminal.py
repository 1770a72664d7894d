"""Writes messages and results to the terminal."""

import io
import os
import re
import sys
from contextlib import suppress

from sqleval.arguments import declared
from sqleval.errors import Error
from sqleval.escaping import printable
from sqleval.verbs import VERBS

ARGUMENT = "|".join({name for verb in VERBS.values() for name in declared(verb)} - {"source"})
NAME = rf"(?<![\w/.-])(?:{ARGUMENT})(?![\w/-]|\.\w)"
HELPERS = {"raw()": "sql:", "every()": "COLUMN:week"}
BEFORE = "[Pp]ass|[Gg]ive|[Rr]aise|[Dd]rop|out with|use|one with|classes in"
AFTER = "must|is|are|takes|names|has|needs|applies|says|cannot|gives|share|do"
# This matches where a word is an argument's name, and not plain English.
IN_WORDS = "|".join(
    [
        r"""(?P<quoted>"[^"]*"|(?<!\w)'[^']*'(?!\w))""",
        rf"(?P<verb>\b(?:{'|'.join(verb for verb in VERBS if '_' in verb)})\b)",
        r"(?P<helper>raw\(\)|every\(\))",
        rf"\b(?:{BEFORE}) {NAME}(?: or {NAME})?(?! [a-z]+ (?:of|that)\b)",
        rf"""(?:^|(?<=\. )){NAME}(?: and {NAME})?(?= (?:["']|(?:{AFTER})\b))""",
        rf"(?=[a-z]+_[a-z]){NAME}",
    ]
)


def prepare_streams() -> None:
    """Escapes characters that the locale lacks, and keeps messages out of the result."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.stderr = sys.stderr or io.StringIO()


def say(message: str) -> None:
    """Writes to standard error. A failure to do so is ignored."""
    with suppress(OSError):
        print(printable(message), file=sys.stderr)


def show(content: str | bytes) -> None:
    """Writes to standard output. A reader that stops early, such as head, is no error."""
    if sys.stdout is None:
        raise Error("Cannot write the result: standard output is closed.")
    try:
        if isinstance(content, bytes):
            sys.stdout.buffer.write(content)
        else:
            sys.stdout.write(content)
        sys.stdout.flush()
    except BrokenPipeError:
        pass
    except OSError as error:
        raise Error(f"Cannot write the result: {error.strerror}.") from error


def drop_unwritten() -> None:
    """Discards output that cannot be written.

    Python would try again as it exits, and replace the exit code when that fails.
    """
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def as_flags(message: str) -> str:
    """Rewrites a message that names Python's arguments in terms of the command line's flags."""

    def flag(name: str) -> str:
        return "--db" if name == "con" else "--" + name.replace("_", "-")

    def example(match: re.Match[str]) -> str:
        values = match[2]
        if values[0] in "[{":
            return " ".join(
                f"{flag(match[1])} {item}"
                for item in re.sub(r'[]["{}]', "", values).replace(": ", "=").split(", ")
            )
        if values == "False":
            return flag(f"no_{match[1]}")
        if values.startswith("raw("):
            return f"{flag(match[1])} 'sql:{values[5:-2]}'"
        return flag(match[1]) + (
            "" if values == "True" else " " + re.sub(r'^"([\w.,-]+)"$', r"\1", values)
        )

    message = re.sub(
        rf"""(?<![\w'"])({ARGUMENT})=("[^"]*"|\[.*?]|{{.*?}}|raw\('.*?'\)|-?\w+(?:\.\d+)?)""",
        example,
        message,
    )

    def word(match: re.Match[str]) -> str:
        if match["quoted"]:  # the user's own text
            return match[0]
        if match["verb"]:
            return match[0].replace("_", "-")
        return (
            HELPERS[match[0]]
            if match["helper"]
            else re.sub(NAME, lambda name: flag(name[0]), match[0])
        )

    return re.sub(IN_WORDS, word, message)
