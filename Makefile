PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin

.PHONY: demo test lint format pins setup

demo: setup
	@.ci/system-packages demo
	$(BIN)/weekloop demo $(ARGS)

test: setup
	@.ci/system-packages test
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 3 --dist worksteal $(ARGS)

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: setup
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

pins: setup
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@test -n "$(PYTHON)" || { echo "Weekloop needs Python 3.11 or later. Install it, or run: make PYTHON=/path/to/python"; exit 1; }
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv || { echo "On Debian or Ubuntu: sudo apt-get install python3-venv"; exit 1; }
	@echo "Installing Weekloop into .venv"
	@$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]' || { \
		test "$$(uname)" != Darwin || echo "Weekloop needs macOS 14 on Apple silicon, or macOS 13 and Python 3.11 to 3.13 on Intel."; exit 1; }
	@touch $@
