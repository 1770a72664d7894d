"""Writes one expression for the DuckDB macros. A function of sql/ is called, and not pasted in."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from codegen import functions
from sqleval.compile.sql.expressions import Writer
from sqleval.compile.sql.statements import unused_name
from sqleval.compile.sql.wrapping import INDENT, wrapped
from sqleval.ir.expressions import called
from sqleval.ir.folding import Expr

# This gives each parameter of the plans, from the macros' arguments.
PARAMETERS = {
    "lower": "(direction = 'lower')",
    "positive": "trim(positive::TEXT)",
    "match_case": "match_case::BOOLEAN",
    "threshold": "sqleval__cut(threshold)",
    "threshold_given": "(threshold IS NOT NULL)",
    "beta": "beta::DOUBLE",
    "max_fpr": "max_fpr::DOUBLE",
    "confidence": "ci",
    "z": "sqleval__z(ci, ci_method)",
    "classic": "(ci_method = 'classic')",
    "clustered": "(cluster IS NOT NULL)",
    "ungrouped": "(len(sqleval__list(groups)) = 0)",
    "steps": "thresholds",
    "listed": "sqleval__sorted(thresholds, direction)",
    "n_listed": "len(sqleval__sorted(thresholds, direction))",
    "bands": "bands::BIGINT",
    "n_cuts": "len(top)",
    "counts": "[if(x.is_share, 0, x.size) FOR x IN sqleval__cuts(top)]",
    "shares": "[if(x.is_share, x.size, 0) FOR x IN sqleval__cuts(top)]",
    "bins": "bins",
    "by_cost": "sqleval__by_cost(maximize, minimize)",
    "maximize": "(maximize IS NOT NULL)",
    "goal": "coalesce(maximize, minimize)::TEXT",
    "rules": "sqleval__rules(subject_to)",
    **{f"rule.{part}": f"rule__['{part}']" for part in ("name", "comparison", "bound")},
    "has_top": "(top IS NOT NULL)",
    "top_count": "if(sqleval__is_share(top), 0, top::DOUBLE)",
    "top_share": "if(sqleval__is_share(top), sqleval__double(top), 0)",
    "with_band": "(ci IS NOT NULL)",
    "has_ci": "(ci IS NOT NULL)",
    "is_thinned": "(max_points IS NOT NULL)",
    "max_points": "max_points::DOUBLE",
    "ranks_unscored": "coalesce(unscored = 'last', false)",
    "doubts_unscored": "(top IS NOT NULL AND unscored IS NULL)",
    "baseline_name": "(SELECT alias(baseline) FROM query_table(source) LIMIT 1)",
    "model_name": "(SELECT alias(score) FROM query_table(source) LIMIT 1)",
    "titles": "metrics",
    "n_titles": "len(metrics)",
    "title.text": "title__",
    "title.number": "sqleval__number_of(title__)",
    "requirements": "sqleval__rules(require)",
    "n_requirements": "len(sqleval__rules(require))",
    "n_steps": "len(sqleval__rules(require)) + 1",
    **{f"requirement.{x}": f"requirement__['{x}']" for x in ("text", "comparison", "bound")},
    "requirement.number": "sqleval__number_of(requirement__['name'])",
    "requirement.has_interval": "sqleval__has_interval(requirement__['name'], ci, ci_method, top)",
    "needs_flags": "list_has_any(metrics, sqleval__need_flags())",
    "min_n": "coalesce(min_n, 0)",
    "min_positives": "coalesce(min_positives, 0)",
    "max_missing": "max_missing::DOUBLE",
    "max_missing_text": "printf('%g%%', 100 * max_missing::DOUBLE)",
}
# An argument replaces any column of the same name in a macro's body, so such a column is renamed.
_ARGUMENTS = """
    source label score baseline weight count groups positive direction match_case unscored metrics
    threshold thresholds top per beta max_fpr ci ci_method cluster cost_fp cost_fn bands bins
    maximize minimize subject_to max_points require min_n min_positives max_missing
"""
ARGUMENTS = _ARGUMENTS.split()


class MacroWriter(Writer):
    """Writes expressions for the macros, and notes which functions of sql/ they call."""

    def __init__(self) -> None:
        super().__init__("duckdb")
        self.definitions: dict[str, str] = {}  # Each function comes after those that it calls.
        self.sets: dict[tuple[str, ...], str] = {}

    def name(self, name: str, quoted: bool = False) -> str:
        return f"{name}_" if name in ARGUMENTS and not quoted else super().name(name, quoted)

    def text(self, node: Expr, tables: Mapping[str, str] = {}) -> str:
        return super().text(functions.with_calls(node), tables)

    def partition(self, keys: Sequence[str]) -> str:
        return super().partition([f"sqleval__part({x})" if x == "group_1" else x for x in keys])

    def set_of(self, stems: tuple[str, ...]) -> str:
        """Returns a call that gives these metrics' stems. Each such list is written once.

        It is named after its first and last metric, so that a new list renames few others.
        """
        if stems not in self.sets:
            taken = set(self.sets.values())
            self.sets[stems] = unused_name(f"sqleval__{stems[0]}_to_{stems[-1]}", taken)
        name = f"{self.sets[stems]}()"
        self.definitions[name] = f"CREATE OR REPLACE MACRO {name} AS {list(stems)};"
        return name

    def wrapped(self, node: Expr) -> str:
        return wrapped(self.text(node), 2 * INDENT, backslashes=False)

    def own_form(self, node: Expr) -> str | None:
        if isinstance(node, exp.Parameter):
            return PARAMETERS[node.name]
        name, parts = called(node), [self.write(part) for part in node.expressions]
        if function := functions.function_called(node):
            self._define(function)
            return f"sqleval__{function}({', '.join(parts)})"
        if name == "is_whole_type":
            return f"(typeof({parts[0]}) = 'BIGINT')"
        if name == "pick":  # Its loop's variable is the list's name, less the last letter.
            (item,) = (n[:-1] for n in ("titles", "requirements") if PARAMETERS[n] == parts[0])
            return f"[{parts[2]} FOR {item}__ IN {parts[0]}][{parts[1]} + 1]"
        if name == "all_of":
            each = f"[coalesce({parts[1]}, false) FOR rule__ IN {parts[0]}]"
            return f"coalesce(list_bool_and({each}), true)"
        if name == "last_met" and len(parts) == 2:  # It searches sizes, and not thresholds.
            return f"sqleval__last_met({parts[0]}, list_distinct({parts[1]}), false, 'higher')"
        if name in ("nth", "last_met"):
            return f"sqleval__{name}({', '.join(parts)}, direction)"
        return super().own_form(node)

    def _define(self, function: str) -> None:
        if function not in self.definitions:
            parameters = ", ".join(map(self.name, functions.functions()[function].parameters))
            body = wrapped(super().text(functions.body_of(function)), INDENT, backslashes=False)
            signature = f"sqleval__{function}({parameters})"
            self.definitions[function] = f"CREATE OR REPLACE MACRO {signature} AS\n{INDENT}{body};"
