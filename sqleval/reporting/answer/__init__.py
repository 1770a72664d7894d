"""Writes the sentences that a report opens with, in a module for each question."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from sqleval.escaping import printable
from sqleval.reporting.answer import changing, how_good, tags, weakest, which
from sqleval.reporting.findings import UNNAMED, Findings
from sqleval.reporting.wording import Claim


class Answer(NamedTuple):
    question: str
    section: str  # This section of the page has the figures behind it.
    finding: str  # The page shows these first words in bold.
    rest: str


def answers(findings: Findings) -> list[Answer]:
    """Returns the answer to each question that the report can answer."""
    best = findings.best
    if best.rows("contrast"):
        weak = "weak"
    else:
        weak = next((name for name in findings.groups if name != "timeline"), "metrics")
    askers = [which.sentences, how_good.sentences, weakest.sentences]
    if findings.has_tags:
        askers, weak = [tags.which, tags.how_good, tags.weakest], "tags"
    questions = ["Which is better?", "How good is it?", "Where is it weakest?"]
    sections = ["comparison", "metrics", weak]
    parts = list(zip(questions, sections, (ask(findings) for ask in askers), strict=True))
    # After a fall, the figures of all the periods together flatter the model, so the fall leads.
    place = 0 if best.has_fallen or findings.models[0].has_fallen else len(parts)
    parts.insert(place, ("Is it changing?", "timeline", changing.sentences(findings)))
    found = []
    for question, section, sentences in parts:
        if first := next(sentences, None):
            finding = first.finding if isinstance(first, Claim) else first
            text = " ".join(map(_as_sentence, [first, *sentences]))
            found.append(Answer(question, section, text[: len(finding)], text[len(finding) :]))
    return found


def _as_sentence(text: str) -> str:
    """Capitalizes the words for a model that has no name. A column's name stays as it is."""
    return text[0].upper() + text[1:] if text.startswith(f"{UNNAMED} ") else text


def as_text(opening: Sequence[Answer]) -> str:
    """Returns each question on a line, with its answer below it."""
    return "\n\n".join(
        f"{question}\n{textwrap.fill(printable(finding + rest), 80, break_on_hyphens=False)}"
        for question, _, finding, rest in opening
    )
