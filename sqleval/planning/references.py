"""The values of a group column that a call names, and the periods that they stand for."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqleval import limits
from sqleval.arguments import Key, as_list
from sqleval.errors import Error
from sqleval.groupings import Every
from sqleval.ir.expressions import column, literal, sql
from sqleval.ir.graph import Relation
from sqleval.planning.inputs import NUMERIC, Column, Inputs
from sqleval.planning.plan import Look, Value

MOST_SHOWN = 12


def spelled(value: Any, key: Key | None = None) -> str:
    """A value as most engines write it. A month or a year stands for its first day."""
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, list | tuple | set | dict):
        raise Error(f"A reference is a value of its column, such as a date, not {value!r}.")
    if isinstance(value, datetime.datetime):
        return value.replace(tzinfo=None).isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    if isinstance(key, Every) and key.unit in ("month", "quarter", "year"):
        return text + "-01-01"[len(text) - 4 :] if len(text) in (4, 7) else text
    return text


def in_words(source: Column, texts: Sequence[str]) -> str:
    """Some values of `over`, for a sentence."""
    unit = source.grouping.unit if isinstance(source.grouping, Every) else None
    size = {"year": 4, "month": 7}.get(unit or "")
    values = ", ".join(text[:size] for text in texts)
    if unit in ("week", "quarter"):
        return f"the {unit}{'s' * (len(texts) > 1)} of {values}"
    return f"{source.title} {values}" if source.kind in NUMERIC else values


def found(argument: str, text: str, source: Column, values: Sequence[Value]) -> list[Value]:
    """The values that `text` means. Two hours can read the same, when the clocks go back."""
    readings = {text}
    if source.kind != "text" or source.grouping:
        readings.add(text.lower())
        for read in (float, datetime.datetime.fromisoformat):
            with suppress(ValueError):
                readings.add(spelled(read(text)))
    exact = [value for value in values if value.text == text]
    if meant := exact or [value for value in values if spelled(value.shown) in readings]:
        return meant
    shown = [repr(spelled(value.shown))[:60] for value in values]
    if len(shown) > MOST_SHOWN:
        shown[MOST_SHOWN // 2 : -MOST_SHOWN // 2] = ["..."]
    holds = ", ".join(shown) or "no values"
    raise Error(f'{argument} is {text!r}, which does not occur. "{source.title}" holds {holds}.')


@dataclass(frozen=True)
class Periods:
    """Which values of `over`, the call's last group column, are the reference, and the current."""

    reference: tuple[str, ...] = ()
    default: Literal["none", "first", "previous", "earlier"] = "none"  # for the reference
    current: tuple[str, ...] = ()  # by default the latest that is not in the reference

    @classmethod
    def of(cls, over: Any, reference: Any, default: Any, current: Any = None) -> "Periods":
        if isinstance(over, list | tuple):
            raise Error('over takes one column, such as over="month".')
        if over is None and reference is not None:
            raise Error('reference is a value of over. Name that column, as in over="month".')
        if reference is not None and not as_list(reference):
            raise Error("reference is empty. Give a value of over, or a list of them.")
        first, second = (
            tuple(spelled(each, over) for each in ([x] if isinstance(x, dict) else as_list(x)))
            for x in (reference, current)
        )
        return cls(first, default, second)

    def settled(self, inputs: Inputs, look: Look) -> "Periods":
        """With each value as the engine spells it, and the defaults chosen."""
        source = inputs.splits[-1]
        values = look.values(inputs, inputs.split_keys[-1], limits.LIMITS["values of over"])
        if values is None:
            raise limits.exceeded("values of over")
        reference, current = (
            [value for text in texts for value in found(name, text, source, values)]
            for name, texts in (("reference", self.reference), ("current", self.current))
        )
        if set(reference) & set(current):
            raise Error("reference and current share a value. Give each its own.")
        if self.default == "first":
            reference = reference or values[:1]
        elif self.default != "none":
            current = current or [value for value in values if value not in reference][-1:]
        if self.default == "previous":
            reference = reference or values[: min(map(values.index, current), default=0)][-1:]
            if not (reference and current):
                missing = "earlier value to be the reference" if current else "other value"
                raise Error(
                    f'"{source.title}" holds no {missing}, so there is no change to explain.'
                )
        first, second = (tuple(value.text for value in each) for each in (reference, current))
        return replace(self, reference=first, current=second)

    def with_reference(self, inputs: Inputs, rows: Relation) -> Relation:
        """Adds `is_reference`. With none, all the rows stand in."""
        if "is_reference" in rows.columns:
            return rows
        if not self.reference and self.default != "first":
            return rows.add("marked", {"is_reference": literal(True)})
        source, key = inputs.splits[-1], inputs.split_keys[-1]
        if self.reference:
            is_reference = source.is_among(column(key), self.reference)
        else:
            rows = rows.join(
                rows.select("earliest", {"first_key": f"min({key})"}, keys=(), group=())
            )
            is_reference = sql(f"coalesce({key} = first_key, false)")
        return rows.add("marked", {"is_reference": is_reference})

    def both(self, inputs: Inputs, rows: Relation) -> Relation:
        """The rows of the two periods, with `is_current` as one more key."""
        source, key = inputs.splits[-1], inputs.split_keys[-1]
        named = source.is_among(column(key), self.reference) if self.reference else literal(False)
        if self.current:
            is_current = source.is_among(column(key), self.current)
        else:
            others = rows.add("others", where=sql("not $x", x=named))
            rows = rows.join(
                others.select("latest", {"last_key": f"max({key})"}, keys=(), group=())
            )
            is_current = sql(f"coalesce({key} = last_key, false)")
        kept = sql("$a or $b", a=is_current, b=named) if self.reference else f"{key} is not null"
        keys = [*rows.keys, "is_current"]
        return rows.add("periods", {"is_current": is_current}, where=kept).keyed(keys)
