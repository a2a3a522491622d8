PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint pytest benchmark docs
MAKEFLAGS += --jobs=2  # mypy has one thread, so it runs beside the tests.
ifneq ($(filter docs,$(MAKECMDGOALS)),)
.NOTPARALLEL:  # Its pip must not change the environment under another pip, or under a test.
endif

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

docs: $(VENV)/installed-docs
	$(BIN)/mkdocs build
	@echo "Open build/site/index.html, or for search: $(BIN)/mkdocs serve"

# The site is made from the source alone, so it needs no torch.
$(VENV)/installed-docs: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(BIN)/pip install --quiet -c constraints.txt -e ".[docs]"
	touch $@

$(VENV)/installed: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(BIN)/pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)
