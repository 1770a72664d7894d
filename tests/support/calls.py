"""A call of every verb, for the columns of oracles.sample."""

import math

from oracles import NAMES

YP = {"label": "y", "score": "p"}
PER_CLASS = {"label": "y", "score": {0: "q", 1: "p"}}
CALLS = {
    "evaluate": ("evaluate", {**YP, "metrics": NAMES, "weight": "w"}),
    "intervals": ("evaluate", {"label": "y", "score": ["p", "q"], "count": "k", "ci": 0.9}),
    "approximate": ("evaluate", {**YP, "approximate": True, "direction": "lower"}),
    "confusion": ("confusion", {**YP, "threshold": 0.3}),
    "matrix": ("confusion", {"label": "f", "prediction": "k"}),
    "sweep": ("sweep", {**YP, "thresholds": 23}),
    "listed": ("sweep", {**YP, "thresholds": [0.3, -math.inf, 0.7]}),
    "roc_curve": ("roc_curve", {**YP, "max_points": 8}),
    "pr_curve": ("pr_curve", YP),
    "best_threshold": ("best_threshold", {**YP, "maximize": "f1"}),
    "folds": ("best_threshold", {**YP, "cost_fp": 1, "cost_fn": "k", "fold": "f"}),
    "gains": ("gains", {**YP, "bands": 4}),
    "calibration": ("calibration", {**YP, "bins": 4, "ci": 0.9}),
    "compare": ("compare", {"label": "y", "score": ["p", "q"]}),
    "summarize": ("summarize", {**YP, "over": "f", "metrics": ["roc_auc", "f1"]}),
    "multiclass": ("evaluate_multiclass", PER_CLASS),
    "per_class": ("evaluate_multiclass", {**PER_CLASS, "average": None}),
    "multilabel": (
        "evaluate_multilabel",
        {"label": dict.fromkeys("ab", "y"), "score": {"a": "p", "b": "q"}},
    ),
    "check": ("check", {**YP, "require": ["roc_auc > 0.6", "tp > 3"]}),
    "totals": ("evaluate", {**YP, "metrics": "roc_auc", "totals": True}),
    "changes": ("check", {**YP, "require": "change(f1) > 0", "over": "f"}),
    "contrast": ("contrast", {**YP, "across": "f", "metrics": "recall", "min_n": 1}),
    "bands": ("bands", {**YP, "edges": 3, "over": "f", "reference": 0}),
    "drift": ("drift", {"columns": ["p", "g"], "edges": 3, "over": "f"}),
    "mistakes": ("mistakes", {**YP, "n": 3, "keep": ["k", "w"]}),
    "overlap": ("overlap", {"label": "y", "score": ["p", "q"], "threshold": [0.4, 0.6]}),
    "estimate": ("estimate", {**YP, "metrics": ["recall", "roc_auc"], "ci": 0.9}),
    "rules": ("rules", {"label": "y", "across": ["f", "k"], "n": 5}),
    "tally": ("tally", YP),
}
