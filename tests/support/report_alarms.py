"""Prints how often a report finds a change in models that do not change.

python tests/support/report_alarms.py [RUNS [SETTING ...]]
"""

import sys

import numpy as np
import polars as pl

from sqleval.planning.settings import Settings
from sqleval.reporting import periods
from sqleval.reporting.findings import Findings, Model
from sqleval.reporting.request import Request

UNEVEN = [25, 3000, 200, 60, 1500, 800, 40, 2500, 100, 400, 1000, 40]
# Each setting is the sizes of its periods, and what else it has.
SETTINGS = {
    "2 periods": ([1000] * 2, {}),
    "4 periods": ([500] * 4, {}),
    "36 periods": ([300] * 36, {}),
    "200 small periods": ([20] * 200, {}),
    "12 uneven periods": (UNEVEN, {}),
    "3 models": ([300] * 12, {"models": 3}),
    "5 segments": ([600] * 12, {"across": ["segment"]}),
    "clusters": ([400] * 12, {"cluster": "customer"}),
    "4 classes": (UNEVEN, {"classes": 4}),
    "a threshold": ([500] * 4, {"threshold": 1.0}),
}


def has_alarm(random, sizes, models=1, across=(), cluster=None, classes=2, threshold=None):
    period = np.repeat(range(len(sizes)), sizes)
    n = len(period)
    # A customer has about 16 cases over 4 periods, which share an outcome and part of a score.
    customer = (period + random.integers(0, 4, n)) * 25 + random.integers(0, 25, n)
    owner = customer if cluster else np.arange(n)
    y = random.choice(classes, n, p=[0.8, 0.2] if classes == 2 else None)[owner]
    columns = {"y": y, "period": period, "customer": customer, "segment": random.integers(0, 5, n)}
    names = [f"model_{i}" for i in range(models)]
    for name in names:
        noise = random.normal(size=n)[owner] + random.normal(size=n)
        columns[name] = 1.7 * y + noise if classes == 2 else (y + (noise > 1)) % classes
    role, main = ("score", "roc_auc") if classes == 2 else ("prediction", "balanced_accuracy")
    settings, shared = (
        Settings.checked(threshold, ci=0.95, cluster=cluster),
        {"label": "y", role: names},
    )
    request = Request(pl.DataFrame(columns), shared, settings, {}, list(across), "period")
    others = dict.fromkeys(["tp", "recall", "prevalence"], 0.2) if threshold else {}
    others |= {"accuracy": 0.8} if classes > 2 else {}
    # Only the search is run, and it needs to know only that the models have the metric.
    searched = [Model(name, name, {main: 0.8} | others) for name in names]
    findings = Findings(request, searched, main, classes > 2, segment_keys=across)
    periods.examine(findings, [])
    return any(model.change or model.falls or model.moved_rates for model in searched)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 200
    for seed, (name, (sizes, rest)) in enumerate(SETTINGS.items()):
        if name in (sys.argv[2:] or SETTINGS):
            random = np.random.default_rng(seed)
            alarms = sum(has_alarm(random, sizes, **rest) for _ in range(runs))
            print(f"| {name} | {alarms} of {runs} |", flush=True)
