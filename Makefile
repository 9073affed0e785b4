BIN := .venv/bin
BENCH := benchmarks/.venv
SUPERSET := bi/.venv
TEST_HOME := $(CURDIR)/target/test-home
# uv finds or downloads the interpreter in .python-version. Without uv on PATH, pip installs it here.
LOCAL_UV := .tools/bin/uv
UV := $(or $(shell command -v uv),$(LOCAL_UV))
PYTHON ?= $(shell cat .python-version)
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# Arguments: the environment's directory, and the Python version or interpreter.
create_environment = @$(UV) venv --quiet --clear --no-project --python '$(2)' $(1) \
	|| { echo "Install Python $(2), which uv could neither find nor download." >&2; exit 1; }

.PHONY: install install-superset demo test test-fast lint test-dbt test-python test-superset
.PHONY: check-chromium bench reader lock

install: .venv/.installed

# pip runs from /, where a version manager does not apply this project's .python-version.
$(LOCAL_UV):
	@(cd / && python3 -m pip install --quiet --target "$(CURDIR)/.tools" uv) >/dev/null 2>&1 \
		|| { echo "Install uv (https://docs.astral.sh/uv/), which pip could not install." >&2; exit 1; }

.venv/.installed: pyproject.toml requirements.txt .python-version | $(UV)
	$(call create_environment,.venv,$(PYTHON))
	$(UV) pip install --quiet --python .venv --no-deps pip -r requirements.txt --editable .
	$(BIN)/python -m compileall -qq -j 0 -x /tests/ ingest app .venv/lib || true
	touch $@

.venv/.installed-dev: .venv/.installed requirements-dev.txt | $(UV)
	$(UV) pip install --quiet --python .venv --no-deps -r requirements-dev.txt
	touch $@

demo: install
	$(BIN)/ssr demo
	$(BIN)/ssr report --survey demo --out report.html

check-chromium:
	@command -v chromium >/dev/null \
		|| { echo "Install Chromium for the browser tests (Debian: apt-get install chromium), or run make test-fast." >&2; exit 1; }

test: check-chromium .venv/.installed-dev
	$(MAKE) --jobs 2 lint test-dbt
	$(MAKE) test-python

test-fast: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/pytest --quiet --numprocesses 2 --dist worksteal -m "not slow"

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/sqlfluff lint models analyses tests/dbt

# A plain `dbt build`, which also runs the unit tests and the formula tests.
test-dbt: install
	rm -rf "$(TEST_HOME)"
	SSR_HOME="$(TEST_HOME)" $(BIN)/ssr ingest examples/demo
	SSR_HOME="$(TEST_HOME)" $(BIN)/dbt build --quiet
	SSR_HOME="$(TEST_HOME)" $(BIN)/ssr publish

test-python: check-chromium .venv/.installed-dev
	$(PYTEST)

# Superset needs older versions of Python, pandas and DuckDB, so it has a separate environment.
SUPERSET_PYTHON ?= >=3.11,<3.13
install-superset: $(SUPERSET)/.installed

$(SUPERSET)/.installed: bi/requirements.txt bi/constraints.txt | $(UV)
	$(call create_environment,$(SUPERSET),$(SUPERSET_PYTHON))
	$(UV) pip install --quiet --python $(SUPERSET) -r bi/requirements.txt
	touch $@

test-superset: check-chromium .venv/.installed-dev $(SUPERSET)/.installed
	SUPERSET_BIN="$(abspath $(SUPERSET))/bin" $(BIN)/pytest tests/superset

# The baseline model and training need PyTorch, so they have a separate environment.
$(BENCH)/.installed: pyproject.toml requirements.txt .python-version | $(UV)
	$(call create_environment,$(BENCH),$(PYTHON))
	$(UV) pip install --quiet --python $(BENCH) -r requirements.txt psutil --editable ".[sentence-transformers]"
	touch $@

# TEXTS names CSV files of real answers, in a column `text`, to use in place of the bank.
bench: $(BENCH)/.installed
	$(BENCH)/bin/python benchmarks/speed.py $(if $(TEXTS),--texts $(TEXTS))

# PRESET is fast, accurate or multilingual. PUBLIC is the directory that docs/training.md describes.
PRESET ?= fast
reader: $(BENCH)/.installed
	$(BENCH)/bin/python training/train.py $(PRESET) "$(PUBLIC)"

LOCK := $(UV) pip compile --quiet --upgrade --universal --no-header --no-annotate
lock: | $(UV)
	$(LOCK) pyproject.toml -o requirements.txt
	$(LOCK) --group dev --constraints requirements.txt -o requirements-dev.txt
