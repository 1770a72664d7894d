"""A few of the settings behind the tables in docs/statistics.md."""

import polars as pl
import pytest
import random_settings
from simulation import Setting, coverage, failures_of_calibrated, false_alarms

pytestmark = pytest.mark.slow
AUDIT = "An audit by the verdict"


@pytest.mark.parametrize(
    ("setting", "least", "most"),
    [
        (Setting(0.5, 8, 0.5), 0.9, 1),
        (Setting(0.97, 8, 0.5), 0.9, 1),
        (Setting(0.7, 250, 0.01), 0.9, 1),
        (Setting(0.97, 250, 0.03), 0.9, 1),
        (Setting(0.86, 2000, 0.3), 0.93, 0.97),
        (Setting(0.86, 2000, 0.3, one_in=10), 0.93, 0.97),
        (Setting(0.86, 2000, 0.05, one_in=10), 0.93, 0.97),
        (Setting(0.5, 2000, 0.05, top=0.02), 0.92, 1),
        (Setting(0.86, 2000, 0.05, top=0.1, days=4), 0.93, 0.97),
        (Setting(0.86, 600, 0.05, per_cluster=20), 0.9, 1),
        (Setting(0.86, 2000, 0.3, per_cluster=20), 0.92, 0.97),
    ],
    ids=str,
)
def test_95_percent_intervals_hold_their_level(setting, least, most):
    found = coverage(setting)
    assert found.filter(~pl.col("covers").is_between(least, most)).rows() == []
    assert found["null"].max() == found["point"].max() == 0


@pytest.mark.parametrize(
    "setting",
    [
        Setting(0.7, 12, 0.5),
        Setting(0.7, 12, 0.5, per_cluster=3),
        Setting(0.86, 250, 0.03),
        Setting(0.86, 250, 0.08, top=0.04),
        Setting(0.7, 600, 0.05, per_cluster=20),
    ],
    ids=str,
)
def test_equal_models_seldom_differ(setting):
    assert false_alarms(setting)["alarms"].max() <= 0.07


@pytest.mark.parametrize("rows", [30, 250])
def test_calibrated_groups_seldom_fail_on_ece(rows):
    assert failures_of_calibrated(rows, 0.3) <= 0.05


@pytest.mark.parametrize("name", random_settings.STUDIES)
def test_intervals_hold_in_settings_that_are_drawn_at_random(name):
    """An interval for a gap of nothing that covers 92% is a test with 8% of false alarms."""
    found = random_settings.study(name, seed=2, settings=1, trials=600)
    least = 0.92 if name.startswith("`compare`") else 0.9
    is_known_gap = (pl.col("metric") == "specificity") & (name == AUDIT)  # See the next test.
    assert found.filter(pl.col("covers") < least).rows() == []
    assert found.filter(pl.col("width") > 1.5, ~is_known_gap).rows() == []
    assert found.height >= 4


@pytest.mark.xfail(reason="An audit fixes the number flagged, which the weights do not show.")
def test_specificity_is_not_too_wide_in_an_audit():
    found = random_settings.study(AUDIT, seed=2, settings=1, trials=600)
    assert found.filter(metric="specificity")["width"].item() <= 1.5
