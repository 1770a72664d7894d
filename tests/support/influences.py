"""Influences as their definition gives them: a figure's slope in the weights of some rows."""

import math

import numpy as np
from scipy import stats

STEP = 1e-5


def pulls(figure, weights, units):
    """For each unit, in order, how fast `figure(weights)` grows as the unit's weights do."""
    weights, units = np.asarray(weights, float), np.asarray(units)

    def at(unit, change):
        return float(figure(weights * (1 + change * (units == unit))))

    return np.array([(at(u, STEP) - at(u, -STEP)) / (2 * STEP) for u in np.unique(units)])


def clustered_error(figure, weights, clusters):
    found = pulls(figure, weights, clusters)
    return math.sqrt(found @ found * len(found) / (len(found) - 1))


def clustered_test(figure, weights, clusters, confidence=0.9):
    """The figure, the ends of Student's interval for it, and its t statistic."""
    value, error = (
        float(figure(np.asarray(weights, float))),
        clustered_error(figure, weights, clusters),
    )
    margin = stats.t.ppf((1 + confidence) / 2, len(set(clusters)) - 1) * error
    return [value, value - margin, value + margin, value / error]
