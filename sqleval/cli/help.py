"""What --help shows beside the options."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

MODEL = "preds.parquet --label outcome --score risk"
EXAMPLES = {
    "evaluate": f"{MODEL} --by region --ci 0.95",
    "confusion": f"{MODEL} --threshold 0.2",
    "sweep": f"{MODEL} --thresholds 0.1,0.2,0.5",
    "best_threshold": f"{MODEL} --cost-fp 1 --cost-fn 20 --fold fold",
    "gains": f"{MODEL} --top 100,1%",
    "compare": "preds.parquet --label outcome --score old --score new",
    "summarize": f"{MODEL} --over fold",
    "contrast": f"{MODEL} --across country,age:25,45",
    "explain": f"{MODEL} --over scored_at:month --across country,channel",
    "bands": f"{MODEL} --over scored_at:month --reference 2026-01",
    "drift": "preds.parquet --columns risk,age --over scored_at:month",
    "evaluate_multiclass": "preds.parquet --label pet --score scores --classes cat,dog,eel",
    "check": f'{MODEL} --require "roc_auc >= 0.8"',
    "report": f"{MODEL} -o report.html",
    "audit": "preds.parquet --labels outcomes.csv --on id --label outcome",
}
SQL = """A column or the source can be SQL, as in "sql:status = 'churn'"."""


def described(command: str, summary: str, before: str = "") -> str:
    example = f"sqleval {before}{command.replace('_', '-')} {EXAMPLES.get(command, MODEL)}"
    return f"{summary}\n\nExample: {example}\n\n{SQL}"


class _Plain:
    """Typer would show each flag's and argument's Python type."""

    def get_params(self, context: Any) -> list[Any]:
        parameters = super().get_params(context)  # type: ignore[misc]
        for each in parameters:
            if getattr(each, "is_flag", False):
                each.metavar = " "
            elif each.param_type_name == "argument":
                each.display_type_rich = lambda ctx: None
        return parameters


class Command(_Plain, TyperCommand):
    pass


class Group(_Plain, TyperGroup):
    pass
