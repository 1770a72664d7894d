PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test test-slow lint generate benchmark engines test-trino test-old

demo: $(VENV)/.core
	$(BIN)/sqleval evaluate fixtures/outbreaks.parquet --label outbreak --score risk --by region

test: $(VENV)/.test
	$(BIN)/pytest -n 2 --dist loadgroup -m "not slow"

# Skips the engines that are not installed, and says so.
test-slow: $(VENV)/.test
	$(BIN)/pytest -n 2 --dist loadgroup -m slow

# The linters live apart: mypy and dbt need versions of pathspec that exclude each other.
LINT = $(VENV)/lint/bin
lint: $(VENV)/.test $(VENV)/.lint
	$(LINT)/ruff check .
	$(LINT)/ruff format --check .
	$(LINT)/mypy --python-executable $(BIN)/python
	$(LINT)/lint-imports --no-cache

generate: $(VENV)/.core
	$(BIN)/python -m codegen

benchmark: $(VENV)/.test $(VENV)/.group-peers
	$(BIN)/python -m benchmarks $(JOBS)

# Clients and servers for the tests of warehouses, dbt and the report's page.
engines: $(VENV)/.test $(VENV)/.group-engines

# Trino is 1.4 GB, so it is opt-in. Needs micromamba, unless TRINO_PREFIX already holds it.
TRINO_PREFIX ?= $(VENV)/trino
test-trino: $(VENV)/.test $(VENV)/.group-trino $(TRINO_PREFIX)/opt/trino-server
	TRINO_PREFIX=$(TRINO_PREFIX) $(BIN)/pytest -k trino

# The oldest servers that are supported, in an environment of their own. Needs micromamba.
OLD = $(VENV)/old
# This test's own SQL subtracts two times, which ClickHouse 24.8 cannot do.
TOO_NEW = clickhouse and test_the_difference_of_two_times_is_banded
test-old: $(OLD)/postgres
	$(MAKE) VENV=$(OLD)/venv $(OLD)/venv/.test $(OLD)/venv/.group-old-servers
	PATH="$(abspath $(OLD))/postgres/bin:$$PATH" $(OLD)/venv/bin/pytest -n 2 --dist loadgroup \
		-k "(postgres or clickhouse or spark and not not_on_spark) and not ($(TOO_NEW))" \
		tests/conformance tests/api/test_plain_sql.py

$(OLD)/postgres:
	micromamba create --yes --prefix $(abspath $@) --channel conda-forge postgresql=9.5

$(TRINO_PREFIX)/opt/trino-server:
	micromamba create --yes --prefix $(abspath $(TRINO_PREFIX)) --channel conda-forge trino-server=434

$(VENV)/.core: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.test: $(VENV)/.core
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@

$(VENV)/.lint: $(VENV)/.core
	$(PYTHON) -m venv $(VENV)/lint
	$(LINT)/python -m pip install --quiet "pip>=25.1"
	$(LINT)/python -m pip install --quiet --group lint
	touch $@

$(VENV)/.group-%: $(VENV)/.core
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --group $*
	touch $@
