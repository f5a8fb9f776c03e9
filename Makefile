IS_SUPPORTED := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))'
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11; do \
	$$python $(IS_SUPPORTED) 2> /dev/null && echo $$python && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
RECIPE := pyproject.toml requirements.txt constraints.txt

# Python compiles only the few modules that are used, once.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint chromium

run: .venv/.installed
	$(BIN)/topiclab app $(ARGS)

# One process more than two cores, since the browser tests often wait.
test: .venv/.installed-dev chromium
	$(BIN)/python -m pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder --durations 10 $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@"$(PYTHON)" $(IS_SUPPORTED) 2> /dev/null || { echo "topiclab needs Python 3.11, 3.12 or 3.13. Install 3.13 from" \
		"python.org or with your package manager, or name one: make PYTHON=/path/to/python3.13"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.installed: $(RECIPE) | $(BIN)/python
	@echo "Installing topiclab into .venv. This takes a few minutes, once."
	$(INSTALL) .
	$(BIN)/python -m topiclab.workflow.warm_up
	@touch $@

.venv/.installed-dev: $(RECIPE) | $(BIN)/python
	$(INSTALL) '.[dev]' --no-compile
	@touch $@

# The browser tests use the system's Chromium, else Playwright's own.
chromium: .venv/.installed-dev
	@command -v "$${CHROMIUM:-chromium}" || command -v chromium-browser || command -v google-chrome \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium > /dev/null; } \
		|| $(BIN)/playwright install chromium
