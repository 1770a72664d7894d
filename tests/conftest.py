import zlib

import pytest
from backends import ARRIVALS, BACKENDS, LOCAL, each
from hypothesis import HealthCheck, settings
from mock_store import loopback_only, store  # noqa: F401
from shell import sh  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=15,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    # Packed bytes hold the time, and every worker has to collect the same ids.
    return argname if isinstance(val, bytes) else None


def backend_of(item):
    return item.callspec.params.get("run") if hasattr(item, "callspec") else None


def is_left_out(item):
    backend = backend_of(item)
    if backend == "spark":
        return bool(item.get_closest_marker("not_on_spark"))
    names_its_backends = any(mark.args[0] == "run" for mark in item.iter_markers("parametrize"))
    if backend not in ARRIVALS or names_its_backends or not item.get_closest_marker("one_arrival"):
        return False
    # The name picks it, so that a module's tests are spread over them all.
    return backend != list(ARRIVALS)[zlib.crc32(item.originalname.encode()) % len(ARRIVALS)]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if not is_left_out(item)]
    for item in items:
        backend = backend_of(item)
        if backend not in (None, *LOCAL):
            item.add_marker(pytest.mark.slow)
        for gap in list(item.iter_markers("fails_on")):
            if backend in gap.args:
                item.add_marker(pytest.mark.xfail(**gap.kwargs))


@pytest.fixture(scope="session", params=each(BACKENDS))
def run(request):
    """run(verb, frame, **arguments) on each engine and plan."""
    with BACKENDS[request.param]() as backend:
        yield backend


@pytest.fixture(scope="session", params=LOCAL)
def local(request):
    """The same, in process only: for tests that make many calls."""
    with BACKENDS[request.param]() as backend:
        yield backend


@pytest.fixture(params=["polars", "duckdb"])
def engine(request):
    return request.param
