PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --quiet
PAGE_TOOLS := $(if $(shell command -v npm),node_modules/.installed)
# Four at once, since a test spends much of its time waiting for a race.
PYTEST := pytest -n 4 --dist worksteal

.PHONY: run compiled test test-slow test-compiled test-lowest test-wine test-browsers
.PHONY: lint types bench pictures clean sandbox new-venv

# Where writing bytecode is off, each process of the tests would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

run: .venv/installed
	@echo "The commands below are in $(BIN), which '. $(BIN)/activate' puts on your PATH." >&2
	@$(BIN)/maze-server $(ARGS)

# The same commands in .venv/compiled/bin, with a faster server. It needs a C compiler.
compiled: .venv/installed
	$(BIN)/python -m venv .venv/compiled
	HATCH_BUILD_HOOK_ENABLE_CUSTOM=1 .venv/compiled/bin/python -m pip install --quiet ".$(EXTRAS)"

test: sandbox $(PAGE_TOOLS)
	$(BIN)/$(PYTEST) -m "not slow" $(ARGS)

# The tests that need nginx, Redis or PostgreSQL, plant a fault, are long runs, or take a
# browser down a rare path.
test-slow: sandbox $(PAGE_TOOLS)
	$(BIN)/$(PYTEST) -m slow $(ARGS)

sandbox: .venv/installed-dev
	$(BIN)/python -m tests.support.sandbox

# The quick tests, with each of the product's dependencies at the lowest version that it allows.
test-lowest: .venv/installed $(PAGE_TOOLS)
	$(BIN)/python -m venv .venv/lowest
	sed -n 's/^.*"\([a-z][a-z_-]*\)\(\[[a-z]*\]\)\{0,1\}>=\([0-9.]*\).*/\1==\3/p' pyproject.toml \
		| grep -v -e hatchling -e import-linter > .venv/lowest/versions.txt
	.venv/lowest/bin/python -m pip install --quiet -c .venv/lowest/versions.txt --editable ".[dev]"
	.venv/lowest/bin/python -m tests.support.sandbox
	.venv/lowest/bin/$(PYTEST) -m "not slow" $(ARGS)

USE_COMPILED := tests/server $(addprefix tests/shared/,rules modes protocol replays) \
	$(addprefix tests/end_to_end/test_,simulation.py new_mode.py playing.py)
test-compiled: EXTRAS := [dev]
test-compiled: compiled $(PAGE_TOOLS)
	.venv/compiled/bin/maze-server --version | grep compiled
	.venv/compiled/bin/python -m tests.support.sandbox
	.venv/compiled/bin/$(PYTEST) $(USE_COMPILED) $(ARGS)

test-wine: .venv/installed-dev
	.ci/wine

# A race with a reload in Firefox and in WebKitGTK, which is Safari's engine.
test-browsers: .venv/installed-dev
	$(BIN)/pytest tests/other_browsers.py $(ARGS)

lint: .venv/installed-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports
	npx --no-install biome ci --error-on-warnings .
	npx --no-install tsc

# The page's types, from the Python messages.
types: .venv/installed-dev
	$(BIN)/python -m tests.page_types

bench: .venv/installed-dev
	$(PIP) mazelib==0.9.16
	$(BIN)/python -m tests.benchmarks $(ARGS)

pictures: .venv/installed-dev
	$(BIN)/python -m tests.pictures

clean:
	rm -rf .venv dist node_modules tests/benchmarks/colyseus/node_modules

# An install that has finished writes down which Python made it, and where. .venv is kept while that
# is still true, unless PYTHON is given and names another.
DESCRIBE := -c 'import os, sys; print(sys.hexversion, os.path.realpath(sys.base_prefix), os.getcwd())'
INSTALLED_WITH := $(shell cat .venv/installed 2>/dev/null)
VENV_PYTHON := $(shell $(BIN)/python $(DESCRIBE) 2>/dev/null || echo broken)
ifeq ($(origin PYTHON),file)
WANTED_PYTHON := $(VENV_PYTHON)
else
WANTED_PYTHON := $(shell $(PYTHON) $(DESCRIBE) 2>/dev/null)
endif
ifneq ($(INSTALLED_WITH),$(VENV_PYTHON))
.venv/installed: new-venv
else ifneq ($(WANTED_PYTHON),$(VENV_PYTHON))
.venv/installed: new-venv
endif

new-venv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		found=$$($(PYTHON) --version 2>&1) || found="not a Python that runs"; \
		echo "Maze Race needs Python 3.11 or newer, and $(PYTHON) is $$found." >&2; \
		echo "Name a newer one, as in: make $(or $(MAKECMDGOALS),run) PYTHON=python3.13" >&2; \
		exit 1; }
	$(PYTHON) -m venv --clear .venv

# The sandbox and the ssh door have no wheels for some systems, where the rest still runs.
.venv/installed: pyproject.toml
	@rm -f $@
	@echo "Installing into .venv..." >&2
	@$(PIP) --only-binary componentize-py,wasmtime --editable ".[classroom]" 2>/dev/null || { \
		$(PIP) --editable . && \
		echo "The sandbox could not be installed here. Only --class and grade need it." >&2; }
	@$(PIP) --only-binary cryptography "asyncssh>=2.25" 2>/dev/null || \
		echo "asyncssh could not be installed here. Only --ssh needs it." >&2
	@$(BIN)/python $(DESCRIBE) > $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable ".[dev]"
	@touch $@

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund --silent
	@touch $@
