"""Defines the errors and notices that users see, and the helpers that word them."""

import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from types import FrameType


class Error(Exception):
    """The call or its input is bad. The message names the cause and the way out."""


class EngineError(Error):
    """The engine refused or failed. `sql` holds the statement that was sent, if any."""

    def __init__(self, message: str, sql: str | None = None) -> None:
        super().__init__(f"{message}\n\nThe SQL was:\n{sql}" if sql else message)
        self.summary = message
        self.sql = sql


class BadLabels(Error):
    """The labels are not the two classes that a binary verb needs."""


class NotProbabilities(Error):
    """The scores run from `low` to `high`, which is not within [0, 1]."""

    low: float
    high: float


class CheckFailed(Error, AssertionError):
    """A requirement was not met."""


class Notice(UserWarning):
    """The result is right, but the user should know something, such as the rows it leaves out."""


_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)


def notify(message: str) -> None:
    """Warns from the user's own line, unless the notices are being collected."""
    collected = _collected.get()
    if collected is None:
        frame: FrameType | None = sys._getframe()
        depth = 1
        while frame and frame.f_globals.get("__name__", "").split(".")[0] == "sqleval":
            frame, depth = frame.f_back, depth + 1
        warnings.warn(message, Notice, stacklevel=depth)
    elif message not in collected:
        collected.append(message)


@contextmanager
def collected_notices() -> Iterator[list[str]]:
    """Keeps this thread's notices in a list, each once, in place of warning."""
    collected: list[str] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)


def listed(values: Iterable[object], most: int = 8) -> str:
    """Returns the values as in `'a', 'b' and 'c'`, cut short when there are many."""
    texts = [text if len(text) <= 60 else text[:57] + "..." for text in map(repr, values)]
    if len(texts) > most:
        return ", ".join(texts[:most]) + " and more"
    return and_joined(texts)


def and_joined(words: Sequence[str]) -> str:
    """Returns the words as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


# scikit-learn and others call our metrics and arguments by these names, less an ending such as
# _score.
ELSEWHERE = {
    **dict.fromkeys(["pr_auc", "prauc", "auc_pr", "aucpr", "auprc", "ap"], "average_precision"),
    **dict.fromkeys(["auc", "auroc"], "roc_auc"),
    **dict.fromkeys(["accuracy_ratio", "somers_d"], "gini"),
    "tnr": "specificity",
    "matthews_corrcoef": "mcc",
    "cohen_kappa": "kappa",
    "d2_brier": "brier_skill",
    "positive_likelihood_ratio": "lr_positive",
    "negative_likelihood_ratio": "lr_negative",
    "sample_weight": "weight",
    "pos_label": "positive",
    "labels": "classes",
    "y_true": "label",
    **dict.fromkeys(["y", "y_prob", "y_proba"], "score"),
    "y_pred": "prediction",
}


def suggest(name: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """Returns a sentence that offers the nearest known name, or else lists some."""
    folded = {option.strip().lower(): option for option in known}
    if near := get_close_matches(name.strip().lower(), folded, n=1, cutoff=likeness):
        return f'Did you mean "{folded[near[0]]}"?'
    return f"Choose from {listed(folded.values(), most=20)}."


def suggest_term(name: str, known: Iterable[str]) -> str:
    """Suggests one of our own metrics or arguments, by its name elsewhere or for a slip of the pen.

    A name that is merely similar is often another statistic, as tnr is beside tpr.
    """
    known, folded = list(known), name.strip().lower()
    plain = re.sub(r"^neg_|(_score|_loss|_macro|_micro|_weighted|_samples|_ovr)+$", "", folded)
    for meant in (ELSEWHERE.get(plain), plain, f"{plain}_loss"):
        if meant in known:
            average = re.search("_(macro|micro|weighted|samples)$", folded)
            more = f' Pass average="{average[1]}" with it.' if average else ""
            return f'Did you mean "{meant}"?{more}'
    return suggest(name, known, likeness=0.8 if len(folded) > 4 else 1)


def refuse_unknown(function: str, given: Iterable[str], known: Iterable[str]) -> None:
    """Raises, with a suggestion, if a function was given an argument that it does not have."""
    known = list(known)
    for name in (name for name in given if name not in known):
        raise Error(f'{function} has no argument "{name}". {suggest_term(name, known)}')


def find_column(name: str, columns: Iterable[str], source: str) -> str:
    """Returns the column that `name` means, or raises with a suggestion.

    That is the name itself, or the only one that is equal but for letter case and outer spaces.
    """
    columns = list(columns)
    if name in columns:
        return name
    fits = [column for column in columns if column.strip().lower() == name.strip().lower()]
    if len(fits) == 1:
        return fits[0]
    if fits:
        raise Error(f'Column "{name}" could be {listed(fits)} in {source}. Spell it exactly.')
    raise Error(f'No column "{name}" in {source}. {suggest(name, columns)}')
