"""Plans observations of any number of classes, and the checks on their confusion matrix."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlglot import exp

from sqleval.errors import Error
from sqleval.ir.expressions import any_of, case, column, guard, joined, literal, pick, sql
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Select, fenced, passed
from sqleval.planning.inputs import logits, observations
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.indicators import with_indicators
from sqleval.planning.inputs.labels import Class, Coding
from sqleval.planning.plan import Objection, limited
from sqleval.planning.tables import OBSERVATIONS

Classes = tuple[Class, ...]  # those that have a score column; empty for predicted classes


def coding_of(inputs: Inputs, classes: Classes) -> Coding:
    guesses = [*inputs.predictions, inputs.get("baseline") if inputs.predictions else None]
    return Coding([inputs.label, *filter(None, guesses)], classes, inputs.match_case, binary=False)


def observe(inputs: Inputs, classes: Classes) -> Relation:
    """Returns observations with the codes `label` and `guess`, where y says whether they agree.

    `guess` is the predicted class. If the call has a baseline, the rows are a pair's.
    """
    if classes:
        return _scored(inputs, classes)
    return predicted(inputs, observations.read(inputs, coding_of(inputs, ())))


def _sides(inputs: Inputs) -> list[str]:
    """Returns the prefix of the model's columns and, if the call has one, of the baseline's."""
    return ["", "baseline_"] if inputs.get("baseline") else [""]


def predicted(inputs: Inputs, rows: Relation) -> Relation:
    """Turns the rows that `observations.read` gives into observations of predicted classes."""
    guesses = [f"{side}guess" for side in _sides(inputs)]
    rows = coding_of(inputs, ()).coded(rows, ["label", *guesses], observations.amounts(inputs))
    scores = {f"{side}given_score": literal(1.0) for side in _sides(inputs)}
    return _validated(inputs, rows, scores, list(map(column, guesses)), literal(False))


def _scored(inputs: Inputs, classes: Classes) -> Relation:
    """Returns observations from a score for each class.

    A code is an index into `classes`. `guess` is the class with the highest score, and `score` is
    the score of the true class.
    """
    coding = coding_of(inputs, classes)
    models = dict(
        zip(_sides(inputs), [inputs.model_aliases, *inputs.class_score_aliases], strict=True)
    )
    sources = {alias: inputs.columns[alias] for aliases in models.values() for alias in aliases}
    doubles = {alias: source.as_double(column(alias)) for alias, source in sources.items()}
    too_long = any_of(tuple(source.too_long(column(alias)) for alias, source in sources.items()))
    read = observations.shared_columns(inputs, coding) | doubles | {"too_long": too_long}
    doubled: Relation = fenced(with_indicators(inputs, inputs.source()).select("inputs", read))
    cleaned = {alias: source.without_nan(column(alias)) for alias, source in sources.items()}
    in_doubt = {logits.MAY_BE_LOGITS: logits.may_be_logits(inputs, cleaned.values())}

    def numbered(name: str, values: Mapping[str, Expr]) -> dict[str, Expr]:
        places = ((side, *each) for side in models for each in enumerate(models[side]))
        return {f"{side}{name}_{i}": inputs.signed(values[alias]) for side, i, alias in places}

    numbers = numbered("score", cleaned)
    if inputs.logits:
        doubled = fenced(doubled.add("logits", cleaned | numbered("logit", cleaned)))
        for aliases in models.values():
            doubled = logits.with_softmax(doubled, aliases)
        numbers = numbered("score", passed(sources))

    ends = {"label": coding.place(classes), "has_label": sql("label is not null")}
    guesses, columns = {}, {"guess_spelled": column("label_spelled")}  # never read, but of its type
    for side in models:
        scores = [column(f"{side}score_{i}") for i in range(len(classes))]
        standings = [column(side + name) for name in standing_names(inputs)]
        ends |= {
            f"{side}highest": joined(exp.Greatest, scores),
            f"{side}best": joined(exp.Greatest, standings),
            f"{side}lowest": joined(exp.Least, scores),
            f"{side}score_sum": joined(exp.Add, [sql("summable($x)", x=x) for x in scores]),
        }
        is_best = (sql(f"$x = {side}best", x=standing) for standing in standings)
        guesses[f"{side}guess"] = case(zip(is_best, range(len(classes)), strict=True))
        columns[f"{side}given_score"] = pick(column("label"), scores)
    beside = observations.amounts(inputs) | numbers | in_doubt
    rows = fenced(coding.coded(doubled, ["label"], beside).add("numbered", ends))
    refused = sql("too_long or may_be_logits or (has_label and label is null)")
    needed = list(map(column, numbers))
    return _validated(inputs, rows.add("guessed", guesses), columns, needed, refused)


def _validated(
    inputs: Inputs, rows: Relation, columns: Mapping[str, Expr], needed: list[Expr], refused: Expr
) -> Relation:
    """Completes the observations, whose outcome is whether the guess is right."""
    outcome = {"outcome": sql("label = guess"), "other_label": literal(None)}
    found = observations.validated(rows, {**outcome, **columns}, _lacks(inputs, needed), refused)
    if not inputs.get("baseline"):
        return found
    theirs = {
        "baseline_y": "case when y is not null then label = baseline_guess end",
        "baseline_score": "case when score is not null then baseline_given_score end",
    }
    return found.add("paired", theirs)


def standing_names(inputs: Inputs) -> list[str]:
    """Returns the columns that order the classes within a row.

    For logits these are the logits themselves, as the softmax rounds all the very low ones to 0.
    """
    return [f"{'logit' if inputs.logits else 'score'}_{i}" for i in range(len(inputs.scores))]


def _lacks(inputs: Inputs, needed: list[Expr]) -> Expr:
    return observations.any_null(needed + observations.also_needed(inputs))


def against_rest(inputs: Inputs, rows: Relation, names: Relation) -> Relation:
    """Turns predicted classes into binary observations, once for each class against the rest.

    Rows with the same label and prediction are merged first.
    """
    sums = {name: f"sum({name})" for name in ("weight", "square", "cases")}
    kinds = ["label", "guess", *inputs.cluster_keys]
    columns = passed(kinds) | sums | {"case_weight": "min(case_weight)"}
    cells = rows.select("alike", columns, where="score is not null", group=kinds)
    binary: dict[str, Any] = {
        "y": "label = code",
        "outcome": "label = code",
        "flagged": "guess = code",
        "score": "1.0",
    }
    binary |= {"missing": "false", "invalid": "false", "other": "null", "letters": "null"}
    binary |= {"is_unscored": "false", "unlabeled_flag": "null::double"}
    binary |= {"unlabeled_score": "null::double", "cost": "null"}
    repeated = cells.join(names.select("codes", passed(["code"])))
    by_class = repeated.add("against_rest", binary, keys=[*rows.keys, "code"])
    return OBSERVATIONS.checked(by_class.stage("rows/classes"))


def sides(cells: Relation) -> Relation:
    """Lists each cell twice: under its true class (side 0) and its predicted class (side 1).

    The cells of merged rows have no spellings.
    """
    ends = {"code": "", "first_spelling": "_first", "last_spelling": "_last"}
    held = {name: end for name, end in ends.items() if f"label{end}" in cells.columns}
    lists = {name: [column(f"label{end}"), column(f"guess{end}")] for name, end in held.items()}
    return cells.unpivot("side", lists).keyed(cells.keys)


def all_cells(rows: Relation, sums: Mapping[str, Expr]) -> Relation:
    """Returns the cells with more `sums`, and one cell of no class for the rows left out."""
    own = ("label", "guess", "weight", "square")
    blanked = rows.add("left_out", {name: guard("score is not null", column(name)) for name in own})
    return replace(blanked.stage("classes/cells", sums), where=None)


def class_names(inputs: Inputs, cells: Relation, classes: Classes) -> Relation:
    """Returns a row for every class that occurs in any group, with its code and its spelling."""
    return names_of(inputs, sides(cells), classes)


def names_of(inputs: Inputs, sided: Relation, classes: Classes) -> Select:
    """Does what `class_names` does, given the rows of `sides` or a tally of them."""
    spelled = sql("coalesce(min(first_spelling) filter (where side = 0), min(first_spelling))")
    columns = {
        "code": column("code"),
        "spelled": spelling(inputs, classes, column("code"), spelled),
    }
    return sided.select("class_names", columns, keys=(), group=["code"])


def spelling(inputs: Inputs, classes: Classes, code: Expr, as_found: Expr) -> Expr:
    """Builds the name of the class with this code: as the call names it, or else `as_found`."""
    if not classes:
        return as_found
    coding = coding_of(inputs, classes)
    return pick(code, [coding.constant(x) if coding.numeric else str(x) for x in classes])


def objections(inputs: Inputs, cells: Relation, names: Relation) -> tuple[Objection, ...]:
    """Returns the objections to the classes as a whole. The first that holds gives the error."""
    return objections_to_sides(inputs, sides(cells), names)


def objections_to_sides(inputs: Inputs, sided: Relation, names: Relation) -> tuple[Objection, ...]:
    """Does what `objections` does, given the rows of `sides` or a tally of them."""
    # Classes that have a score each are already limited by the number of columns.
    too_many = (limited("classes", names),) if inputs.predictions else ()
    coding = coding_of(inputs, ())
    written = sided.add("written", where=sql("$both or side = 0", both=bool(inputs.predictions)))
    spellings = written.keyed([key for key in sided.keys if key == "model"]).stage(
        "classes/spellings"
    )
    aggregates = {"n_sides": "sum(1.0)", "side": "min(side)", "example": "min(example)"}
    class_sides = spellings.select(
        "class_sides", {**passed(["code"]), **aggregates}, group=["code"]
    )
    may_be_scores = any(source.kind not in ("bool", "int") for source in inputs.predictions)
    first = (_scores_as_classes(coding, class_sides), *too_many) if may_be_scores else too_many
    if coding.numeric:
        return first
    # A column of numbers spells each in one way, so in plain SQL 1 beside 1.0 is text too.
    twice = sql(
        "$match_case is null and example <> last_spelling"
        " and ($untyped or lower(example) = lower(last_spelling))",
        match_case=inputs.match_case,
        untyped=None in coding.kinds,
    )
    in_two_cases = Objection(spellings.add("spelled_twice", where=twice), _differs_in_case)
    if not inputs.predictions:
        return (in_two_cases,)
    unlike = class_sides.stage("classes/vocabularies").add(
        "unlike",
        {"example": "coalesce(label_word, guess_word)"},
        where="not share_a_class and (label_word is null) <> (guess_word is null)",
    )
    return *first, in_two_cases, Objection(unlike, _names_against_codes)


def _scores_as_classes(coding: Coding, class_sides: Relation) -> Objection:
    """Objects to predictions with fractions, which are scores unless the labels have them too."""
    has_fraction = "code <> floor(code)" if coding.numeric else "is_fraction(code)"
    fractions = class_sides.add("class_forms", {"has_fraction": has_fraction}).stage(
        "classes/fractions"
    )
    faults = fractions.add(
        "scores_as_classes",
        {"example": "fraction"},
        where="fraction is not null and not (labels_have_fractions and share_a_class)",
    )
    return Objection(faults, scores_as_prediction)


def scores_as_prediction(example: object) -> Error:
    return Error(
        f"prediction holds numbers such as {example}, which are not among the labels. It takes "
        "predicted classes. Pass probabilities or other scores as score."
    )


def extreme_spellings(inputs: Inputs) -> dict[str, Expr]:
    """Returns aggregates for the first and last class of each column that might hold lists.

    The audit looks at those, because text files and some drivers give a list as text.
    """
    columns = {"label": [inputs.label], "guess": inputs.predictions}
    return {
        f"{side}_{end}_spelled": sql(f"{end}({side}_spelled)")
        for side, sources in columns.items()
        if any(x.kind in ("text", "other", None) and not (x.sql or x.one_hot) for x in sources)
        for end in ("min", "max")
    }


def _differs_in_case(example: str) -> Error:
    return Error(
        f"One column holds the class {example!r} in more than one letter case. Say what is meant: "
        "match_case=True (two classes) or match_case=False (one)."
    )


def _names_against_codes(example: str) -> Error:
    return Error(
        "label and prediction share no class: one holds numbers, and the other text such as "
        f"{example!r}. Turn the codes into names with raw()."
    )
