# `make run` and `make test` need only Python 3.11 or later. They install into $(VENV).

PYTHON ?= python3
VENV ?= .venv
POS ?= 4433
PYTEST_ARGS ?=
RULES ?=

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --prefer-binary --editable

.PHONY: run site test lint format dev clean

run: $(VENV)/.installed
	$(BIN)/marlin analyze "$(POS)"

# This alone needs Node and npm.
site: $(VENV)/.installed-wasm
	$(BIN)/python site/build.py $(RULES)

test: dev
	$(BIN)/python -m pytest --numprocesses auto --dist loadfile $(PYTEST_ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

dev: $(VENV)/.installed-dev

clean:
	rm -rf .venv build dist .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Marlin needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	@$(BIN)/python -m compileall -q src
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@$(BIN)/python -m compileall -q src
	@touch $@ $(VENV)/.installed

$(VENV)/.installed-wasm: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[wasm]'
	@touch $@
