"""Writes one expression as SQL with Jinja in it. The text is the same for every adapter.

A parameter is {{ q.name }}, the group keys are a list, and a function is a macro.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from sqlglot import exp

from codegen import functions
from codegen.decisions import CHOICE, decided, variable
from codegen.symbolic import every, stem_of
from sqleval.compile.sql.dialects import RESERVED, Dialect
from sqleval.compile.sql.expressions import Writer
from sqleval.compile.sql.wrapping import INDENT, wrapped
from sqleval.ir.expressions import REPLACEABLE, called, fill, rewrite
from sqleval.ir.folding import Expr, number
from sqleval.planning.intervals import influences

# A plan has these keys. Each stands for one of the call's lists, and so do the first two together.
LISTS = {"group_1": "q.groups", "model": "q.models", "over_1": "q.overs"}
TYPES = ("bigint", "double", "float", "int", "text")  # Adapters spell these differently.
LOOPS = {
    "pick": "CASE {0} WHEN {1} = {{{{ loop.index0 }}}} THEN {2} {{%- endfor %}} END",
    "all_of": "({0}({1}) AND {{% endfor %}}TRUE)",
}
WIDTH = 120  # of a line of Jinja, which is longer than the SQL that it becomes
_TAG = r"(\{\{ .*? \}\}|\{%-? .*? %\})"


def macro(signature: str, body: str) -> str:
    """Returns a macro's definition. Its output has no space at either end."""
    return f"{{% macro {signature} -%}}\n{broken(body)}\n{{%- endmacro %}}\n"


def usual_metrics() -> dict[str, list[str]]:
    """Returns the long lists of metrics that recur, which the constants hold under these names."""
    with_influences = [name for name, metric in every() if influences.kind(metric)]
    return {"of_the_counts": list(dict(every("threshold"))), "with_influences": with_influences}


def metric_list(stems: Sequence[str]) -> str:
    """Returns Jinja for a list of metrics whose order does not matter."""
    names = (name for name, usual in usual_metrics().items() if set(usual) == set(stems))
    return next((f"q.constants.{name}" for name in names), repr(list(stems)))


def listed(names: Iterable[str]) -> str:
    """Returns Jinja for a list of columns, in which the plan's keys stand for the call's."""
    names = list(names)
    lists = " + ".join(of_call for key, of_call in LISTS.items() if key in names)
    parts = [lists.replace("q.groups + q.models", "q.group_keys")] if lists else []
    rest = [name for name in names if name not in LISTS]
    # Where many metrics have the same columns, the list says each metric and each ending once.
    endings: dict[str, list[str]] = {}
    for name in rest:
        if stem := stem_of(name):
            endings.setdefault(stem, []).append(name.removeprefix(stem))
    alike: dict[tuple[str, ...], list[str]] = {}
    for stem, ends in endings.items():
        alike.setdefault(tuple(ends), []).append(stem)
    for same, stems in alike.items():
        if len(same) > 2 and len(stems) > 2:
            parts.append(f"sqleval.of_metrics({metric_list(stems)}, {list(same)})")
            rest = [name for name in rest if stem_of(name) not in stems]
    return " + ".join([*parts, repr(rest)] if rest or not parts else parts)


def broken(text: str) -> str:
    """Breaks long lines inside their Jinja tags, where a line break does not reach the SQL."""
    lines = []
    for line in text.split("\n"):
        margin = " " * (len(line) - len(line.lstrip())) + 2 * INDENT
        gaps, start, prefix = _gaps_in_tags(line) if len(line) > WIDTH else [], 0, ""
        while gaps and len(prefix) + len(line) - start > WIDTH:
            fitting = [gap for gap in gaps if len(prefix) + gap - start <= WIDTH]
            end = fitting[-1] if fitting else gaps[0]
            lines.append(prefix + line[start:end])
            gaps, start, prefix = [gap for gap in gaps if gap > end], end + 1, margin
        lines.append(prefix + line[start:])
    return "\n".join(lines)


def _gaps_in_tags(line: str) -> list[int]:
    gaps = []
    for tag in re.finditer(_TAG, line):
        for token in re.finditer(r""""[^"]*"|'[^']*'|(?<=,) | (?=~ |if |else )""", tag[0]):
            if token[0] == " ":
                gaps.append(tag.start() + token.start())
    return gaps


def _double(value: float) -> str:
    """With an exponent, a short number is a double, or becomes the nearest when it meets one."""
    if value.is_integer() and abs(value) < 2**31:
        return f"CAST({int(value)} AS {{{{ q.double }}}})"
    if len(text := repr(value)) < 10:
        return text if "e" in text else f"{text}e0"
    return f"CAST('{text}' AS {{{{ q.double }}}})"


class JinjaWriter(Writer):
    """Writes PostgreSQL's SQL, which is the strictest. What others would refuse is dispatched."""

    def __init__(self) -> None:
        infinity = "CAST('{}Infinity' AS {{{{ q.double }}}})"
        super().__init__(Dialect("postgres", _double, infinity, dict.fromkeys(REPLACEABLE, "")))
        self.functions_called: set[str] = set()
        self.expression = cache(self._expression)

    def _expression(self, node: Expr, null_type: str | None = None) -> str:
        """Returns an expression as text, in which Jinja makes the choices and calls functions.

        A column gives its `null_type`, because PostgreSQL cannot type a bare NULL or string there.
        """
        node = functions.with_calls(decided(node))
        return self.text(rewrite(_typed(node, null_type) if null_type else node, _bracketed))

    def function_macros(self) -> list[str]:
        """Returns a macro for each function of sql/ that the text written so far calls."""
        macros: dict[str, str] = {}
        while pending := self.functions_called - macros.keys():
            for name in pending:
                parameters = functions.functions()[name].parameters
                variables = ["q_" if each == "q" else each for each in parameters]
                tags = (exp.Var(this=f"{{{{ {each} }}}}") for each in variables)
                slots = dict(zip(parameters, tags, strict=True))
                body = _in_brackets(rewrite(fill(functions.body_of(name), slots), _bracketed))
                text = wrapped(self.text(body), 2 * INDENT, backslashes=False)
                macros[name] = macro(f"sql_{name}(q, {', '.join(variables)})", INDENT + text)
        return [macros[name] for name in sorted(macros)]

    def name(self, name: str, quoted: bool = False) -> str:
        """Adapters quote in different ways, so a reserved private name is changed instead."""
        return f"{name}_" if name in RESERVED else super().name(name, quoted)

    def own_form(self, node: Expr) -> str | None:
        name, parts = called(node), [self.write(part) for part in node.expressions]
        if isinstance(node, exp.Parameter):
            return f"{{{{ {variable(node.name)} }}}}"
        if isinstance(node, exp.Cast) and (kind := next(filter(node.is_type, TYPES), None)):
            return f"CAST({self.write(node.this)} AS {{{{ q.{kind} }}}})"
        if isinstance(node, exp.Trim) and node.expression:
            both = (as_argument(self.write(part)) for part in (node.this, node.expression))
            return f"{{{{ q.rtrim.format({', '.join(both)}) }}}}"
        if isinstance(node, exp.Substring):  # BigQuery and Snowflake lack the form with FROM.
            operands = (node.args.get(key) for key in ("this", "start", "length"))
            return f"SUBSTRING({', '.join(self.write(each) for each in operands if each)})"
        if name == CHOICE:
            condition = node.expressions[0].name
            return f"{{% if {condition} %}}{parts[1]}{{% else %}}{parts[2]}{{% endif %}}"
        if name in LOOPS:
            items = parts[0].strip("{ }")
            return LOOPS[name].format(f"{{% for {items[2:-1]} in {items} %}}", *parts[1:])
        if function := functions.function_called(node):
            self.functions_called.add(function)
            return f"{{{{ sqleval.sql_{function}(q, {', '.join(map(as_argument, parts))}) }}}}"
        if name:  # It is another macro of the package.
            return f"{{{{ sqleval.{name}({', '.join(map(as_argument, parts))}) }}}}"
        if isinstance(node, exp.Window):  # With no keys, no space may come before ORDER BY.
            return re.sub(r"(partition_by\([^()]*)\) }} ", r"\1, ' ') }}", self._window(node))
        return super().own_form(node)

    def partition(self, keys: Sequence[str]) -> str:
        return f"{{{{ sqleval.partition_by(q, {listed(keys)}) }}}}"


def _typed(node: Expr, null_type: str) -> Expr:
    if called(node) == CHOICE:
        condition, *sides = node.expressions
        node.set("expressions", [condition, *(_typed(side, null_type) for side in sides)])
    if isinstance(node, exp.Null):
        return exp.cast(node, null_type)
    return exp.cast(node, "text") if node.is_string else node


def _in_brackets(node: Expr) -> Expr:
    """Returns an expression that is safe to paste beside any operator."""
    if called(node) == CHOICE:
        node.set("expressions", [_in_brackets(part) for part in node.expressions])
    is_operation = isinstance(node, exp.Binary | exp.Not | exp.Neg | exp.In)
    return exp.Paren(this=node) if is_operation or (number(node) or 0) < 0 else node


def _bracketed(node: Expr) -> Expr:
    """Brackets what Jinja pastes in as text: a function's arguments, and a choice as an operand."""
    if functions.function_called(node):
        node.set("expressions", [_in_brackets(part) for part in node.expressions])
    elif isinstance(node, exp.Binary | exp.Not | exp.Neg | exp.In):
        for operand in (node.this, node.args.get("expression")):
            if operand is not None and called(operand) == CHOICE:
                _in_brackets(operand)
    return node


def as_argument(text: str) -> str:
    """Turns SQL that may have Jinja tags in it into an expression of Jinja's."""
    open_choices: list[tuple[str, list[str], list[str]]] = []
    terms: list[str] = []
    for piece in filter(None, re.split(_TAG, text)):
        if piece.startswith("{% if "):
            open_choices.append((piece[6:-3], terms, []))
            terms = []
        elif piece == "{% else %}":
            open_choices[-1][2].extend(terms)
            terms = []
        elif piece == "{% endif %}":
            condition, before, if_true = open_choices.pop()
            terms = [*before, f"({' ~ '.join(if_true)} if {condition} else {' ~ '.join(terms)})"]
        elif piece.startswith("{%"):
            raise ValueError(f"A loop cannot be an argument: {text}")
        else:
            terms.append(piece[3:-3] if piece.startswith("{{") else f'"{piece}"')
    return " ~ ".join(terms)
