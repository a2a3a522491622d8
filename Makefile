PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint pytest benchmark
MAKEFLAGS += --jobs=2  # mypy has one thread, so it runs beside the tests.

demo: $(VENV)/installed
	$(BIN)/python scripts/demo.py

test: lint pytest

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

pytest: $(VENV)/installed
	$(BIN)/pytest -q -n 2

benchmark: $(VENV)/installed
	$(BIN)/python scripts/benchmark.py

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@
