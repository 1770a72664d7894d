"""evaluate_multiclass: each class against the rest by the binary formulas, and all at once."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, Unpack

from sqlglot import exp

from sqleval import catalog, labels
from sqleval.arguments import Beta, MaxFpr, Metrics, Settings, Shared, one_of, whole
from sqleval.catalog import COUNTS, Chosen
from sqleval.data import NUMERIC, Data
from sqleval.errors import Error
from sqleval.labels import Coding
from sqleval.measure import IN_RANGE, Terms, at_threshold, measure, private, within_range
from sqleval.observations import any_null, outcomes, typed
from sqleval.plan import Job, Objection, Output, Plan, keep, limited, metric_outputs, own
from sqleval.relation import TOTALS, Relation, attach, guard, merge, passed, union
from sqleval.tree import Node, case, column, fill, fold, literal, parse, pick, sql
from sqleval.verbs import verb
from sqleval.verbs.evaluate import demand

Average = Literal["macro", "weighted", "micro", None]
DEFAULT = ("accuracy", "balanced_accuracy", "precision", "recall", "f1", "mcc", "kappa")
DEFAULT_FOR_SCORES = ("roc_auc", "average_precision", "log_loss", "brier")
OVERALL = catalog.MULTICLASS
OFF = "abs(score_sum - 1) > 0.05 + 1e-9"  # too far from 1 for probabilities


@verb
def evaluate_multiclass(
    source: Any,
    *,
    average: Annotated[Average, "How classes are combined; none gives a row per class."] = "macro",
    metrics: Metrics = None,
    k: Annotated[int, "For top_k_accuracy: how many of the highest scores count."] = 2,
    beta: Beta = 1.0,
    max_fpr: MaxFpr = 0.1,
    **shared: Unpack[Shared],
) -> Job:
    """Metrics for any number of classes, from predicted classes or a score column per class."""
    overall = {name: found for family in OVERALL for name, found in catalog.read(family).items()}
    binary = catalog.builtin()
    known = overall | binary if one_of("average", average, Average) is None else binary | overall
    scored = shared.get("score") is not None
    chosen = catalog.choose(metrics, DEFAULT + DEFAULT_FOR_SCORES * scored, known)
    for name, metric in chosen:
        if average is None and metric.family in OVERALL:
            raise Error(f"{name} describes all classes at once. Ask for it with an average.")
        if not scored and (metric.family == "multiclass_probability" or name == "roc_auc_ovo"):
            raise Error(f"{name} needs scores. Pass score as {{class: column}}.")
        if any(leaf.name == "net_benefit" for leaf in metric.leaves):
            raise Error(f"{name} needs a threshold, and here the highest score wins. Use evaluate.")
    options = (
        chosen,
        Settings(None, beta, max_fpr),
        metrics is not None,
        average,
        whole("k", k, 1),
    )
    return class_job(source, shared, _plan, *options)


def class_job(source: Any, shared: Shared, build: Callable[..., Plan], *options: Any) -> Job:
    """A job whose first option is the classes that have a score column, or None."""
    if shared.get("positive") is not None:
        raise Error("positive has no meaning here, where each class is positive in turn. Drop it.")
    score, classes = shared.get("score"), None
    if score is not None:
        if not isinstance(score, Mapping) or len(score) < 2:
            raise Error(
                'score needs a column for each class, as in score={"cat": "p_cat", "dog": "p_dog"}.'
            )
        classes = tuple(labels.plain(value) for value in score)
        spellings = [str(value).strip() for value in classes]
        if len(set(spellings if shared.get("match_case") else map(str.lower, spellings))) < len(
            score
        ):
            raise Error(
                "score names one class twice. Outer spaces do not count, and nor does letter case "
                "unless match_case=True."
            )
    return Job(source, shared, build, (classes, *options), needs="classes")


def class_rows(data: Data, classes: tuple[Any, ...] | None) -> Relation:
    """Observations with the codes `label` and `guess`, where y says whether they agree."""
    if classes is None:
        guesses = {f"guess_{i}": f"in_prediction_{i}" for i in range(len(data.predictions))}
        coding = Coding([data.label, *data.predictions], (), data.match_case, binary=False)
        rows = typed(data, coding, {"score": "1.0", "other": "0"}, {"label": "in_label", **guesses})
        picks = {
            f"guess{end}": [column(name + end) for name in guesses] for end in ("", "_spelled")
        }
        if len(guesses) > 1:
            rows = rows.spread("model", picks, len(guesses))
        else:
            rows = rows.add("guessed", {name: only for name, (only,) in picks.items()})
        checked = rows.stage("checked", incomplete=any_null(["guess"]), refused=False)
        written = {f"{side}_written": f"{side}_spelled" for side in ("label", "guess")}
        return outcomes(checked, sql("label = guess")).add("written", written)

    coding = Coding([data.label], classes, data.match_case, binary=False)
    codes = [coding.constant(value, "score") for value in classes]
    numbers = {
        f"score_{i}": data.signed(s.as_double(f"in_score_{i}")) for i, s in enumerate(data.scores)
    }
    scores = [column(name) for name in numbers]
    rows = typed(data, coding, numbers, {"label": "in_label"}).add(
        "numbered",
        {
            "label": case((sql("label = $code", code=code), i) for i, code in enumerate(codes)),
            "stray": sql(
                "label is not null and not $known",
                known=fold(exp.Or, [sql("label = $c", c=c) for c in codes]),
            ),
            "highest": fold(exp.Greatest, scores),
            "lowest": fold(exp.Least, scores),
            "other": "0",
            "label_written": "label_spelled",
            "score_sum": fold(exp.Add, [sql("tame($x)", x=score) for score in scores]),
        },
    )
    guess = case((sql("$x = highest", x=score), i) for i, score in enumerate(scores))
    rows = rows.add("guessed", {"guess": guess, "score": pick(column("label"), scores)})
    refused = [score.too_long(f"in_score_{i}", f"score_{i}") for i, score in enumerate(data.scores)]
    checked = rows.stage(
        "checked",
        incomplete=any_null(list(numbers)),
        refused=fold(exp.Or, [column("stray"), *refused]),
    )
    spelled = codes if coding.numeric else [str(value) for value in classes]
    names = {f"{name}_spelled": pick(column(name), spelled) for name in ("label", "guess")}
    names["guess_written"] = sql("case when guess < 0 then label_written end")  # none, of its type
    return outcomes(checked, sql("label = guess")).add("spelled", names)


def class_cells(rows: Relation, classes: tuple[Any, ...] | None) -> tuple[Relation, Relation]:
    """The weight in each occupied cell of the confusion matrix, and every class's code and name."""
    values = {
        **passed(["label", "guess"]),
        "amount": "sum(weight)",
        "label_spelled": "min(label_spelled)",
        "guess_spelled": "min(guess_spelled)",
        **{
            f"{side}_{end}": f"{end}({side}_written)"
            for side in ("label", "guess")
            for end in ("min", "max")
        },
    }
    cells = rows.select("cells", values, where="score is not null", group=["label", "guess"])
    spelling = "coalesce(min(spelled) filter (where side = 0), min(spelled))"
    names = _sides(cells).select(
        "classes_seen", {"code": "code", "spelled": spelling}, keys=(), group=["code"]
    )
    return cells, names


def class_objections(data: Data, cells: Relation, names: Relation) -> tuple[Objection, ...]:
    objections = [limited("classes", names)]
    kinds = {each.kind for each in (data.label, *data.predictions)}
    if kinds <= set(NUMERIC):
        return tuple(objections)
    models = [key for key in cells.keys if key == "model"]
    ends = {"example": "min(written_min)", "other_spelling": "max(written_max)"}
    spellings = _sides(cells).select(
        "spellings", passed(["side", "code"]) | ends, keys=models, group=["side", "code"]
    )
    if data.match_case is None:
        # A column of numbers spells each in one way, so in plain SQL 1 beside 1.0 is text too.
        twice = "example <> other_spelling and ($untyped or lower(example) = lower(other_spelling))"
        faults = spellings.add("two_spellings", where=sql(twice, untyped=None in kinds))
        objections.append(Objection(faults, _differs_in_case))
    if data.predictions:
        sides = {"sides": "sum(1.0)", "side": "min(side)", "example": "min(example)"}
        codes = spellings.select("class_sides", passed(["code"]) | sides, group=["code"])
        word = "min(example) filter (where side = {} and not is_numeral(code))"
        words = {
            "shared": "max(sides) - 1",
            "label_word": word.format(0),
            "guess_word": word.format(1),
        }
        apart = "shared = 0 and (label_word is null) <> (guess_word is null)"
        faults = codes.select("class_words", words, group=()).add(
            "unlike", {"example": "coalesce(label_word, guess_word)"}, where=apart
        )
        objections.append(Objection(faults, _names_against_codes))
    return tuple(objections)


def _no_distribution(total: float) -> Error:
    return Error(
        f"A row's class scores sum to {total:g}, so they are not probabilities, which sum to 1. "
        "Divide them by their sum, or use ranking metrics, such as roc_auc."
    )


def _differs_in_case(example: str) -> Error:
    return Error(
        f"One column holds the class {example!r} in more than one letter case. Say which: "
        "match_case=True (two classes) or match_case=False (one)."
    )


def _names_against_codes(example: str) -> Error:
    return Error(
        f"label and prediction share no class: one holds numbers, and the other text such as "
        f"{example!r}. Turn the codes into names with raw()."
    )


def _sides(cells: Relation) -> Relation:
    """Each cell twice: under its true class (side 0) and under its predicted class."""
    pairs = {"code": ("label", "guess"), "spelled": ("label_spelled", "guess_spelled")}
    pairs |= {f"written_{end}": (f"label_{end}", f"guess_{end}") for end in ("min", "max")}
    return cells.spread("side", {name: [*map(column, pair)] for name, pair in pairs.items()}, 2)


def _class_counts(cells: Relation) -> Relation:
    counts = {
        "code": "code",
        "tp": "sum(amount) filter (where side = 0 and label = guess)",
        "fn": "sum(amount) filter (where side = 0 and label <> guess)",
        "fp": "sum(amount) filter (where side = 1 and label <> guess)",
    }
    found = _sides(cells).select("class_errors", counts, keys=cells.keys, group=["code"])
    rest = found.add("class_totals", {"total": "sum(tp + fn) over ()"})
    # The subtraction can leave dust where the true count is zero.
    tn = "case when total - (tp + fn) - fp > slack(total) then total - (tp + fn) - fp else 0.0 end"
    return rest.add("class_counts", {"tn": tn}, keys=(*cells.keys, "code"))


def _if_unpredicted(formula: Node) -> Node:
    """Never predicting a class must be no gain, so its precision is that of one false alarm."""
    if sql("tp + fp") not in formula.find_all(exp.Add):
        return formula
    once = fill(formula, {"fp": sql("slack(fn)")})
    return sql("coalesce($x, case when tp + fp = 0 then $once end)", x=formula, once=once)


def _against_rest(rows: Relation, count: int) -> Relation:
    """Each row once per class, as a binary observation of that class."""
    each = rows.spread("code", {"own": [column(f"score_{i}") for i in range(count)]}, count)
    binary = {
        "y": guard("y is not null", sql("label = code")),
        "score": guard("score is not null", column("own")),
    }
    return each.add("against_rest", binary).stage("classes")


def _plan(
    data: Data,
    classes: tuple[Any, ...] | None,
    chosen: Chosen,
    settings: Settings,
    named: bool,
    average: Average,
    k: int,
) -> Plan:
    rows = class_rows(data, classes)
    alias = {name: private(name, metric, chosen) for name, metric in chosen}
    # The highest score wins whatever its scale, so only the probability metrics can be unfit.
    free = replace(settings, threshold=0.5 if classes else None)
    per_class = tuple(item for item in chosen if item[1].family not in OVERALL)
    by_counts = tuple(item for item in per_class if item[1].family == "threshold")
    by_scores = tuple(item for item in per_class if item not in by_counts)
    losses = catalog.choose(
        [n for n, m in chosen if m.family == OVERALL[1] and m.better == "lower"], ()
    )
    reason = demand(data, per_class + losses, free, named)
    cells, names = class_cells(rows, classes)
    objections = class_objections(data, cells, names)
    if reason:
        off = rows.select("sums", {"example": "score_sum"}, where=f"score is not null and {OFF}")
        objections += (Objection(off, _no_distribution),)

    def scored(binary: Relation, wanted: Chosen, names: dict[str, str]) -> Relation:
        # Any row that is no distribution spoils the probability metrics of every class.
        worst = {"n_off": f"sum(1.0) filter (where score is not null and {OFF})"}
        found = measure(data, binary, wanted, free, sql("guess = code"), worst)
        values = {
            names[n]: guard(
                sql("not $needs or n_off = 0", needs=m.uses("probability")),
                column(private(n, m, wanted)),
            )
            for n, m in wanted
        }
        return found.select("scored", values | passed(TOTALS if binary is against_rest else []))

    def of_counts(counts: Relation) -> Relation:
        values = at_threshold(by_counts, settings, literal(None))
        values = {alias[n]: values[private(n, m, by_counts)] for n, m in by_counts}
        if average in ("macro", "weighted"):
            values = {name: _if_unpredicted(value) for name, value in values.items()}
        return counts.add("by_counts", values)

    counts = _class_counts(cells)
    parts = [counts.add("class_sizes", {"pos_total": "tp + fn", "neg_total": "fp + tn"})]
    against_rest = None
    if classes:
        against_rest = binary = _against_rest(rows, len(classes))
        if by_scores and average != "micro":
            parts.append(scored(binary, by_scores, alias))
        if "roc_auc_ovo" in alias:
            auc = catalog.choose("roc_auc", ())
            even = "weight / sum(case when score is not null then weight end) over ()"
            balanced = rows.add("balanced", {"weight": even}, keys=(*rows.keys, "label")).keyed(
                rows.keys
            )
            parts.append(
                scored(_against_rest(balanced, len(classes)), auc, {"roc_auc": "balanced_auc"})
            )
            if average == "weighted":
                parts.append(scored(binary, auc, {"roc_auc": "rest_auc"}))
    seen = of_counts(merge(*parts).add("seen", where="tp is not null"))
    totals = _totals(data, rows, chosen, alias, k)
    outputs = own("int", "n", "n_missing")
    audited = (
        rows.add(
            "extremes",
            {
                "score": guard(
                    "score is not null", sql("case when lowest < 0 then lowest else highest end")
                )
            },
        )
        if classes
        else rows
    )

    if average is None:
        spelled = names.add("class_names", keys=["code"])
        unscored = totals.select(
            "unscored", {}, where="n_missing > 0 and pos_total + neg_total = 0"
        )
        each = union(within_range(seen, {alias[n]: m for n, m in chosen}), unscored)
        rows_out = attach(attach(each, totals, ["n", "n_missing"]), spelled, ["spelled"])
        outputs = [("class", "spelled", "label"), *outputs, *metric_outputs(data, chosen)]
        return Plan(
            keep(rows_out, outputs),
            outputs,
            audited,
            ("spelled",),
            reason,
            objections=objections,
            ranks=False,
        )

    seen = seen.keyed(rows.keys)
    values: dict[str, Any] = {
        "n_classes": "sum(1.0)",
        "pos_total": "sum(tp)",
        "neg_total": "sum(fn)",
    }
    values |= {
        alias[n]: fill(parse(m.formula), weighted=average == "weighted")
        for n, m in chosen
        if m.family == OVERALL[0]
    }
    left_out: list[Output] = []
    pooled = []
    if average == "micro":
        averaged = of_counts(
            seen.select("pooled", values | {c: f"sum({c})" for c in COUNTS}, group=())
        )
        if by_scores:
            pooled.append(scored(binary.keyed(rows.keys), by_scores, alias))
    else:
        share = parse("tp + fn" if average == "weighted" else "1.0")
        for name, _ in per_class:
            given = {"x": column(alias[name]), "share": share}
            values[alias[name]] = sql(
                "sum($share * $x) / sum($share) filter (where $x is not null)", **given
            )
            values[f"{alias[name]}_undefined"] = sql("sum(1.0) filter (where $x is null)", **given)
            left_out.append((f"{name}_undefined", f"{alias[name]}_undefined", "int"))
        averaged = seen.select("averaged", values, group=())
    outputs += [(name, alias[name], "float") for name, _ in chosen]
    outputs += [("classes", "n_classes", "int"), *left_out]
    tallies = {name: f"coalesce({name}, 0.0)" for _, name, kind in outputs if kind == "int"}
    result = merge(totals, averaged, *pooled).add("filled", tallies)
    result = within_range(result, {alias[name]: metric for name, metric in chosen})
    return Plan(
        keep(result, outputs), outputs, audited, (), reason, objections=objections, ranks=False
    )


def _totals(data: Data, rows: Relation, chosen: Chosen, alias: dict[str, str], k: int) -> Relation:
    """n, n_missing and the metrics that need every class's score on a row."""
    terms = Terms("row_term")
    values: dict[str, Node] = {}
    for name, metric in chosen:
        if metric.family == OVERALL[1]:
            value = terms.take(fill(parse(metric.formula), classes=len(data.scores), k=float(k)))
            fit = metric.better == "higher" or (not data.lower and sql(f"{IN_RANGE} and n_off = 0"))
            values[alias[name]] = guard(literal(fit), value)
    if values:

        def total(each: str) -> Node:
            parts = [sql(each, x=column(f"score_{i}"), i=i) for i in range(len(data.scores))]
            return guard("score is not null", fold(exp.Add, parts))

        rows = rows.add(
            "standings",
            {
                "squared_gaps": total("power((label = $i)::int::double - as_probability($x), 2)"),
                "classes_above": total("($x > score)::int::double"),
                "classes_tied": total("($x = score)::int::double"),
            },
        )
        terms["n_off"] = sql(f"sum(1.0) filter (where score is not null and {OFF})")
        terms["score_low"] = sql("min(lowest) filter (where score is not null)")
        terms["score_high"] = sql("max(highest) filter (where score is not null)")
    return rows.stage("confusion", terms).select(
        "overall", {**passed(["n", "n_missing", *TOTALS]), **values}
    )
