"""Turns labels and predicted classes of any type or spelling into codes that can be compared."""

import math
import numbers
from collections.abc import Sequence
from typing import Any

from sqleval.errors import Error
from sqleval.ir.expressions import Flag, Parameter, all_of, any_of, case, column, literal, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, fenced
from sqleval.planning.inputs.columns import ANY_LISTS, FLOATS, NUMERIC, Column
from sqleval.planning.inputs.models import Class

CLEANED = "NaN is missing, and a higher score always means positive."
_WORDS = {"true": 1, "yes": 1, "false": 0, "no": 0}


def plain(value: Any) -> Class | None:
    """Converts a label value that the user gave to a hashable Python number or string."""
    value = value.item() if hasattr(value, "item") else value
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, numbers.Number) and math.isfinite(number := float(value)):  # type: ignore[arg-type]
        return int(value) if number.is_integer() else number  # type: ignore[call-overload]
    if isinstance(value, list | tuple | set | dict | float):
        raise Error(f"A label value, such as positive, is one number or text, not {value!r}.")
    return str(value)


def lists_as_classes(argument: str, name: str, advice: str = "") -> Error:
    if argument == "prediction":
        advice = f" Pass a score for each class as score.{advice}"
    else:
        advice = f" For several tags a case, use evaluate_multilabel.{advice}"
    return Error(f'{argument} "{name}" holds lists. It needs one class for each case.{advice}')


class Coding:
    """A coding turns the label and the predictions into codes that agree with each other.

    Numbers stay numbers. Anything else becomes text with no outer spaces, in lower case unless
    `match_case` is set. `named` holds the classes that the call names.
    """

    def __init__(
        self,
        columns: Sequence[Column],
        named: Sequence[Class | Parameter],
        match_case: Flag | None,
        binary: bool,
    ) -> None:
        for i, source in enumerate(columns):
            if source.kind in ANY_LISTS:
                raise lists_as_classes("prediction" if i else "label", source.name)
        self.label, self.match_case, self.binary = columns[0], match_case, binary
        self.kinds = {source.kind for source in columns}
        self.numeric = self.kinds <= set(NUMERIC)
        self.named = tuple(sql("lower($x)", x=_text(value)) for value in named)
        # With many classes, yes, 1 and 1.0 count as one only if column types could explain that.
        numbers = [value for value in named if isinstance(value, int | float)]
        answers = binary or "bool" in self.kinds or set(numbers) == {0, 1} == set(named)
        self.spellings = {
            "truths": answers or None in self.kinds,
            "answers": answers,
            "numerals": binary or bool(numbers) or self.kinds != {"text"},
        }

    def spelled(self, source: Column, value: Expr) -> Expr:
        """Returns a column's value as results show it, in a type that all the columns share."""
        if self.numeric and self.kinds & set(FLOATS):
            # ClickHouse has no type for both integers and doubles.
            double = sql("$x + 0.0", x=source.without_nan(source.as_double(value)))
            return self._as_narrowest(double) if source.kind in ("float", "decimal") else double
        if source.kind:
            value = sql("$x::int", x=value) if source.kind == "bool" else source.as_key(value)
        if self.numeric:
            return value
        if source.kind in FLOATS:
            value = sql("as_short_decimal($x)", x=value) if source.kind == "float32" else value
            is_whole = "$x = floor($x) and abs($x) < 1e18"
            return sql(f"case when {is_whole} then ($x::bigint)::text else $x::text end", x=value)
        return sql("nullif(trim($x::text), '')" if source.kind else "trimmed_text($x)", x=value)

    def _as_narrowest(self, double: Expr) -> Expr:
        """Rounds a double to 4 bytes if any column is float32, so that equal classes match."""
        return sql("as_stored($x, $narrow)", x=double, narrow="float32" in self.kinds)

    def coded(self, rows: Relation, sides: Sequence[str], beside: dict[str, Expr]) -> Relation:
        """Adds each side's code, from its column <side>_spelled, and the columns `beside`."""
        if self.numeric:
            codes = {side: column(f"{side}_spelled") for side in sides}
            columns = beside | codes | {"letters": literal(None)}
            # One score is read too few times to repay a fence.
            return rows.add("cleaned", columns, comment=CLEANED, fenced=not self.binary)
        folded = {f"{side}_folded": self.folded(column(f"{side}_spelled")) for side in sides}
        folded["reads_letters"] = self._reads_letters()
        rows = fenced(rows.add("cleaned", beside | folded, comment=CLEANED))
        letters = column("reads_letters")
        codes = {
            side: self._code(column(f"{side}_spelled"), column(f"{side}_folded"), letters)
            for side in sides
        }
        pairs = sql("case when reads_letters then pair_of_letters(label_folded) end")
        comment = "One code for each class, however it is spelled: yes, true and 1.0 are all 1."
        return fenced(rows.add("coded", codes | {"letters": pairs}, comment=comment))

    def folded(self, spelled: Expr) -> Expr:
        """Returns text in lower case.

        In a column of unknown type, 'nan' is missing unless named.
        """
        if None not in self.kinds:
            return sql("lower($x)", x=spelled)
        names_nan = any_of(tuple(sql("$x = 'nan'", x=value) for value in self.named))
        is_class = "$names_nan or lower($x) not in ('nan', '-nan')"
        return sql(
            f"case when is_bit($x) then $x when {is_class} then lower($x) end",
            x=spelled,
            names_nan=names_nan,
        )

    def _reads_letters(self) -> Expr:
        """Builds the test of whether y/n and t/f mean true and false.

        They do not if the call names another class: beside positive="M", F is a class like any
        other.
        """
        is_word = "coalesce($x in ('1', '0', 'true', 'false', 'yes', 'no'), true)"
        return all_of((literal(self.binary), *(sql(is_word, x=value) for value in self.named)))

    def _code(self, spelled: Expr, folded: Expr, letters: Expr) -> Expr:
        kept = "case when $match_case and $folded is not null then $spelled else $folded end"
        return sql(
            "class_code($kept, $folded, $truths, $answers, $letters, $numerals)",
            kept=sql(kept, match_case=self._matches_case(), spelled=spelled, folded=folded),
            folded=folded,
            letters=letters,
            **self.spellings,
        )

    def _matches_case(self) -> Expr:
        return sql("coalesce($x, false)", x=self.match_case)

    def constant(self, value: Class | Parameter | None, argument: str = "positive") -> Expr:
        """Returns the code of a class that the call names, or that of 1 if it names none."""
        if not self.numeric:
            spelled = sql("coalesce($x, '1')", x=_text(value))
            return self._code(spelled, sql("lower($x)", x=spelled), literal(False))
        text = "1" if value is None else str(value).strip()
        try:
            number = int(text) if text.lstrip("-").isdigit() else _WORDS.get(text.lower(), text)
            code = plain(float(number)) if isinstance(number, str) else number
        except (ValueError, Error):
            holds = "true and false" if self.label.kind == "bool" else "numbers"
            raise Error(
                f'{argument} names {value!r}, but label "{self.label.name}" holds {holds}. '
                "Name one of its values."
            ) from None
        return self._as_narrowest(literal(code)) if isinstance(code, float) else literal(code)

    def place(self, classes: Sequence[Class]) -> Expr:
        """Returns the index of the column `label` among the classes that have a score."""
        codes = (self.constant(value, "score") for value in classes)
        return case((sql("label = $code", code=code), i) for i, code in enumerate(codes))

    def is_none_of(self, code: Expr, classes: Sequence[Class]) -> Expr:
        """Builds the test that a code is none of these classes, read as the labels are."""

        def code_of(value: Class) -> Expr:
            if self.numeric:
                return self.constant(value, "score")
            spelled = literal(_text(value))
            return self._code(spelled, sql("lower($x)", x=spelled), self._reads_letters())

        return all_of(tuple(sql("$a <> $b", a=code, b=code_of(name)) for name in classes))

    def is_unknown(self, code: Expr) -> Expr:
        """Builds the test for a code other than 1, 0 and -1, which needs `positive` to be read."""
        return sql("$x not in (1, 0, -1)" if self.numeric else "$x not in ('1', '0', '-1')", x=code)


def _text(value: Class | Parameter | None) -> str | Parameter | None:
    return value if value is None or isinstance(value, Parameter) else str(value).strip()
