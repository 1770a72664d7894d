"""Coverage, false alarms and width in settings that are drawn at random, so that none is tuned to.

Run it for the table in docs/statistics.md. Its arguments are a seed and a number of settings.
"""

import sys
import warnings
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import special, stats

import sqleval

AT_A_CUT = ["accuracy", "precision", "recall", "specificity", "f1", "mcc"]
METRICS = [*AT_A_CUT, "roc_auc", "average_precision", "log_loss", "brier"]
FORMULA = "blend = roc_auc - brier"
COSTS = {"cost_fp": 1, "cost_fn": "price"}
POPULATION = 400_000


class World(NamedTuple):
    """Where the cases come from: normal evidence in each class, which may be rounded into ties."""

    rows: int
    prevalence: float
    auc: float
    step: float  # of the rounding, in standard deviations, or 0
    flagged: float  # the share of the positives that the threshold flags, roughly

    @classmethod
    def drawn(cls, random, ties=0.3):
        rows = int(np.exp(random.uniform(np.log(300), np.log(2000))))
        prevalence = np.exp(random.uniform(np.log(max(40 / rows, 0.03)), np.log(0.5)))
        step = random.uniform(0.2, 1.2) * (random.random() < ties)
        return cls(rows, prevalence, random.uniform(0.62, 0.93), step, random.uniform(0.4, 0.85))

    @property
    def gap(self):
        return stats.norm.ppf(self.auc) * np.sqrt(2)

    def scores(self, y, noise, shift=0.0):
        evidence = noise + self.gap * y + shift
        evidence = np.round(evidence / self.step) * self.step if self.step else evidence
        return self.probability(evidence)

    def probability(self, evidence):
        return special.expit(self.gap * (evidence - self.gap / 2) + special.logit(self.prevalence))

    @property
    def threshold(self):
        return float(self.probability(self.gap - stats.norm.ppf(self.flagged)))


class Design(NamedTuple):
    """How the cases are sampled: their weights, and the clusters that they come in."""

    weights: str = "equal"
    tail: float = 0.0
    clusters: str = "none"
    count: int = 0
    largest: float = 0.0  # the share of the rows in the one large cluster
    shared: float = 0.0  # the part of the evidence's variance that a cluster shares

    @classmethod
    def drawn(cls, random, weights=("equal",), clusters=("none",)):
        weight, cluster = str(random.choice(weights)), str(random.choice(clusters))
        tails = {"lognormal": (0.5, 2), "pareto": (1.2, 3), "sampled": (2, 30), "equal": (0, 0)}
        sizes = int(random.integers(30, 120)), random.uniform(0.2, 0.5), random.uniform(0.1, 0.5)
        return cls(weight, random.uniform(*tails[weight]), cluster, *sizes)

    def cluster_of_each(self, random, rows):
        if self.clusters == "none":
            return np.arange(rows)
        shares = np.ones(self.count)
        if self.clusters == "lognormal":
            shares = random.lognormal(0, 1.2, self.count)
        elif self.clusters == "one large":
            shares[0] = (self.count - 1) * self.largest / (1 - self.largest)
        return np.searchsorted(shares.cumsum() / shares.sum(), (np.arange(rows) + 0.5) / rows)

    def weight_of_each(self, random, y):
        return {
            "equal": lambda: np.ones(y.shape),
            "lognormal": lambda: random.lognormal(0, self.tail, y.shape),
            "pareto": lambda: 1 + random.pareto(self.tail, y.shape),
            "sampled": lambda: np.where(y, 1, self.tail),
        }[self.weights]()

    @property
    def arguments(self):
        weight = None if self.weights == "equal" else "w"
        return {"weight": weight, "cluster": None if self.clusters == "none" else "c"}


def draw(random, world, design, trials, shift=0.0):
    """Two equally good models, p and q. Sampling keeps `rows` of them in all."""
    cluster = design.cluster_of_each(random, world.rows)

    def normal(shared):
        shared *= design.clusters != "none"
        common = random.normal(size=(trials, cluster.max() + 1))[:, cluster]
        return np.sqrt(shared) * common + np.sqrt(1 - shared) * random.normal(size=common.shape)

    odds = special.logit(world.prevalence) + (
        np.log(design.tail) if design.weights == "sampled" else 0
    )
    y, both = normal(design.shared / 3) < stats.norm.ppf(special.expit(odds)), normal(design.shared)
    # A cluster is easy or hard for both of its classes, so its effect does not cancel in an AUC.
    noises = ((2 * y - 1) * (both + normal(design.shared)) / np.sqrt(2) for _ in range(2))
    p, q = (world.scores(y, noise, shift) for noise in noises)
    columns = {"y": y, "p": p, "q": q, "w": design.weight_of_each(random, y)}
    columns |= {"c": np.tile(cluster, trials), "trial": np.arange(trials).repeat(world.rows)}
    columns["price"] = random.lognormal(1, 0.8, y.shape)
    return pl.DataFrame({name: np.ravel(values) for name, values in columns.items()})


def population(world, shift=0.0):
    """Even steps of each class's quantiles, which weigh `rows` in all."""
    y = np.repeat([True, False], POPULATION // 2)
    noise = np.tile(stats.norm.ppf((np.arange(POPULATION // 2) + 0.5) / (POPULATION // 2)), 2)
    w = np.where(y, world.prevalence, 1 - world.prevalence) * world.rows / (POPULATION // 2)
    columns = {"y": y, "p": world.scores(y, noise, shift), "w": w, "noise": noise}
    return pl.DataFrame(columns).with_columns(price=np.exp(1 + 0.8**2 / 2))


def judged(table, truth, value="value"):
    """For each metric: how often the interval holds the truth, and its width over the ideal one.

    The ideal is what the estimates' own spread calls for. A trial with no interval is a miss.
    """
    low, high = pl.col(f"{value}_low"), pl.col(f"{value}_high")
    holds = (low <= truth + 1e-9) & (truth - 1e-9 <= high)
    width = (high - low).mean() / (2 * 1.96 * pl.col(value).std())
    groups = table.drop_nulls(value).group_by("metric", maintain_order=True)
    return groups.agg(covers=holds.fill_null(False).mean(), width=width)


def of_evaluate(rows, everyone, metrics, ours, **both):
    found = sqleval.evaluate(
        rows, label="y", score="p", by="trial", metrics=metrics, ci=0.95, **ours, **both
    )
    truths = sqleval.evaluate(everyone, label="y", score="p", weight="w", metrics=metrics, **both)
    ends = {"value": "", "value_low": "_low", "value_high": "_high"}
    tables = (
        found.select(
            metric=pl.lit(name), truth=truths[name].item(), **{k: name + e for k, e in ends.items()}
        )
        for name in truths.columns[3:]
    )
    return judged(pl.concat(tables, how="vertical_relaxed"), pl.col("truth"))


def of_compare(rows, metrics, **arguments):
    found = sqleval.compare(
        rows, label="y", score=["p", "q"], by="trial", metrics=metrics, **arguments
    )
    return judged(found.filter(pl.col("metric") != "flagged_rate"), 0, "difference")


def alone(random, trials, **kinds):
    world, design = World.drawn(random), Design.drawn(random, **kinds)
    costs = COSTS if design.weights == "equal" else {}  # Weights change the size of the population.
    rows, given = draw(random, world, design, trials), {"threshold": world.threshold, **costs}
    return (world, design), of_evaluate(
        rows, population(world), [*METRICS, FORMULA], design.arguments, **given
    )


def paired(random, trials, **kinds):
    world, design = World.drawn(random), Design.drawn(random, **kinds)
    rows = draw(random, world, design, trials)
    given = {"threshold": world.threshold, **COSTS, **design.arguments}
    return (world, design), of_compare(rows, [*METRICS, FORMULA], **given)


def budget(random, trials, is_paired=False):
    """The cut lies in a tie, which may be far larger than the budget."""
    world, top = World.drawn(random, ties=1), random.uniform(0.02, 0.2)
    rows, metrics = draw(random, world, Design(), trials), ["precision", "recall", "f1", "lift"]
    if is_paired:
        return (world, top), of_compare(rows, metrics, top=top)
    return (world, top), of_evaluate(rows, population(world), metrics, {}, top=top)


def audit(random, trials, is_paired=False):
    """So many flagged and unflagged cases are labelled, each weighted for its side.

    The model that they are sampled by flags few cases, so a sample often holds no miss.
    """
    world, sizes = World.drawn(random, ties=0), random.integers(100, 400, 2)
    world = world._replace(prevalence=np.exp(random.uniform(np.log(0.02), np.log(0.3))))
    world = world._replace(auc=random.uniform(0.75, 0.96))
    everyone = population(world)
    is_flagged, samples = pl.col("p") >= world.threshold, []
    for side, size in zip((everyone.filter(is_flagged), everyone.filter(~is_flagged)), sizes):
        chosen = random.choice(
            side.height, size * trials, p=(side["w"] / side["w"].sum()).to_numpy()
        )
        own = {"w": side["w"].sum() / size, "trial": np.arange(trials).repeat(size)}
        samples.append(side[chosen].with_columns(**own))
    rows, given = pl.concat(samples), {"threshold": world.threshold}
    setting = (world, tuple(map(int, sizes)))
    if not is_paired:
        return setting, of_evaluate(rows, everyone, METRICS, {"weight": "w"}, **given)
    noise = 0.7 * rows["noise"].to_numpy() + np.sqrt(0.51) * random.normal(size=rows.height)
    rows = rows.with_columns(q=world.scores(rows["y"].to_numpy(), noise))
    return setting, of_compare(rows, METRICS, weight="w", **given)


def segment(random, trials, differs=False):
    """A segment against all the rows. The rest differs in its design or else in its cases."""
    world, share, shift = World.drawn(random), random.uniform(0.1, 0.9), 0.0
    worlds = [world._replace(rows=int(2 * world.rows * part)) for part in (share, 1 - share)]
    designs, scale = [Design(), Design()], 1.0
    if differs:
        worlds[1], shift = (
            worlds[1]._replace(prevalence=world.prevalence / random.uniform(2, 10)),
            -random.uniform(0, 2),
        )
    else:
        designs[random.integers(2)] = Design.drawn(
            random, ("equal", "lognormal"), ("none", "equal", "lognormal")
        )
        scale = np.exp(random.uniform(-2.3, 2.3))
    parts, everyone = [], []
    for i, (own, design) in enumerate(zip(worlds, designs)):
        named = {"segment": pl.lit("ab"[i]), "w": pl.col("w") * scale**i}
        # Each case falls in its segment by chance, so the segments' sizes vary between trials.
        rows = draw(
            random,
            own._replace(rows=2 * own.rows if differs else own.rows),
            design,
            trials,
            shift * i,
        )
        rows = rows.filter(random.random(rows.height) < 0.5) if differs else rows
        parts.append(rows.with_columns(c=2 * pl.col("c") + i, **named))
        everyone.append(population(own, shift * i).with_columns(**named))
    given = {
        "label": "y",
        "score": "p",
        "across": "segment",
        "threshold": world.threshold,
        "weight": "w",
    }
    given["metrics"] = [
        "accuracy",
        "recall",
        "precision",
        "fpr",
        "roc_auc",
        "average_precision",
        "brier",
    ]
    cluster = "c" if any(design.clusters != "none" for design in designs) else None
    found = sqleval.contrast(pl.concat(parts), **given, by="trial", cluster=cluster).filter(
        segment="a"
    )
    truths = sqleval.contrast(pl.concat(everyone), **given, ci_method="classic").filter(segment="a")
    found = found.join(truths.select("metric", truth="difference"), on="metric")
    found = found.filter(pl.col("difference") != 0)  # The rest may hold no case that counts.
    return (*worlds, *designs, scale, shift), judged(found, pl.col("truth"), "difference")


def panel(random, trials):
    """The same customers in every period, with much the same evidence each time."""
    world, periods, kept = World.drawn(random), random.integers(2, 5), random.uniform(0.3, 0.95)
    shape = (trials, world.rows // 2)
    y, own = random.random(shape) < world.prevalence, random.normal(size=shape)
    frames = []
    for period in range(periods):
        p = world.scores(y, np.sqrt(kept) * own + np.sqrt(1 - kept) * random.normal(size=shape))
        trial, customer = np.indices(shape)
        columns = {"y": y, "p": p, "trial": trial, "c": customer}
        frames.append(
            pl.DataFrame({k: v.ravel() for k, v in columns.items()}).with_columns(t=period)
        )
    require = [f"change({name}) >= 0" for name in METRICS]
    given = {"by": "trial", "over": "t", "cluster": "c", "ci": 0.95, "threshold": world.threshold}
    found = sqleval.check(pl.concat(frames), label="y", score="p", require=require, **given)
    names = pl.col("requirement").str.extract(r"\((\w+)\)")
    return (world, int(periods), kept), judged(
        found.with_columns(metric=names).drop_nulls("metric"), 0
    )


def many_classes(random, trials):
    """Two equally good models of three to six classes, some of them rare."""
    count, rows, gap = random.integers(3, 7), random.integers(150, 600), random.uniform(0.8, 2.5)
    shares = 0.8 * random.dirichlet(np.full(count, 1.5)) + 0.2 / count
    y = random.choice(count, rows * trials, p=shares)
    both = random.normal(size=(len(y), count))
    evidence = (
        (both + random.normal(size=both.shape)) / np.sqrt(2) + gap * np.eye(count)[y]
        for _ in range(2)
    )
    p, q = (special.softmax(gap * each + np.log(shares), axis=1) for each in evidence)
    frame = pl.DataFrame({"y": y, "p": p, "q": q, "trial": np.arange(len(y)) // rows})
    average = str(random.choice(["macro", "weighted"]))
    return (int(rows), shares.round(2).tolist(), gap, average), of_compare(
        frame, None, average=average
    )


HEAVY, UNEQUAL = {"weights": ("lognormal", "pareto")}, {"clusters": ("lognormal", "one large")}
ANY = {"weights": ("equal", "sampled", "lognormal"), "clusters": ("none", "equal", "lognormal")}
STUDIES = {
    "Any weights and clusters": (alone, ANY),
    "Heavy-tailed weights": (alone, HEAVY),
    "Unequal clusters": (alone, UNEQUAL),
    "An audit by the verdict": (audit, {}),
    "`top` inside a tie": (budget, {}),
    "`compare`, any weights and clusters": (paired, ANY),
    "`compare`, heavy-tailed weights": (paired, HEAVY),
    "`compare`, unequal clusters": (paired, UNEQUAL),
    "`compare`, `top` inside a tie": (budget, {"is_paired": True}),
    "`compare`, an audit by one model's verdict": (audit, {"is_paired": True}),
    "`compare`, many classes": (many_classes, {}),
    "`contrast`, the rest has another design": (segment, {}),
    "`contrast`, the segment holds most positives": (segment, {"differs": True}),
    "`change()` in the same customers": (panel, {}),
}


def study(name, seed, settings, trials=1000):
    """Returns a row for each of a study's settings and metrics."""
    function, options = STUDIES[name]
    results = []
    for number in range(settings):
        random = np.random.default_rng([seed, list(STUDIES).index(name), number])
        setting, found = function(random, trials, **options)
        results.append(found.with_columns(setting=pl.lit(str(setting))))
    return pl.concat(results)


if __name__ == "__main__":
    warnings.simplefilter("ignore", sqleval.Notice)
    seed, settings = map(int, sys.argv[1:] or (11, 12))
    print("| Setting | Worst coverage | Median | Worst width | Median |\n|---|---|---|---|---|")
    for name in STUDIES:
        found = study(name, seed, settings)
        worst, widest = (
            found.sort("covers").row(0, named=True),
            found.sort("width").row(-1, named=True),
        )
        cells = [
            f"{100 * worst['covers']:.1f} (`{worst['metric']}`)",
            f"{100 * found['covers'].median():.1f}",
        ]
        cells += [f"{widest['width']:.2f} (`{widest['metric']}`)", f"{found['width'].median():.2f}"]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
