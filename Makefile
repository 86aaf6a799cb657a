PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo install test lint bench lock

demo: install
	$(BIN)/deskhand demo

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# `make bench PARTS="peers load"` runs only those.
bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(PARTS)

# Rewrites constraints.txt after a change to pyproject.toml.
lock: .venv/installed-dev
	$(BIN)/uv pip compile pyproject.toml --all-extras --group dev --group bench --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Deskhand needs Python 3.11 or later: make PYTHON=python3.11")'
	@echo "Installing into .venv. The first time, this takes a minute or two."
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	@touch $@

.venv/installed-%: .venv/installed
	$(PIP) 'pip>=25.1'
	$(PIP) --group $*
	@touch $@
