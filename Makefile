PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run compiled test test-compiled test-lowest test-wine test-browsers lint types bench pictures clean

run: .venv/installed
	@echo "The commands below are in $(BIN), which '. $(BIN)/activate' puts on your PATH." >&2
	@$(BIN)/maze-server $(ARGS)

# The same commands in .venv/compiled/bin, with a faster server. It needs a C compiler.
compiled:
	$(PYTHON) -m venv .venv/compiled
	HATCH_BUILD_HOOK_ENABLE_CUSTOM=1 .venv/compiled/bin/python -m pip install --quiet ".$(EXTRAS)"

# Tests start hundreds of commands. Where writing bytecode is off, each would compile the source.
test: .venv/installed-dev $(if $(shell command -v npm),node_modules/.installed)
	$(BIN)/python -m compileall -q shared server client
	$(BIN)/python -m tests.support.sandbox
	$(BIN)/pytest -n 4 --dist worksteal $(ARGS)

# The same tests, with each of the product's dependencies at the lowest version that it allows.
test-lowest:
	$(PYTHON) -m venv .venv/lowest
	sed -n 's/^.*"\([a-z][a-z_-]*\)\(\[[a-z]*\]\)\{0,1\}>=\([0-9.]*\).*/\1==\3/p' pyproject.toml \
		| grep -v -e hatchling -e import-linter > .venv/lowest/versions.txt
	.venv/lowest/bin/python -m pip install --quiet -c .venv/lowest/versions.txt --editable ".[dev]"
	.venv/lowest/bin/python -m tests.support.sandbox
	.venv/lowest/bin/pytest -n 4 --dist worksteal $(ARGS)

test-compiled: EXTRAS := [dev]
test-compiled: compiled
	.venv/compiled/bin/maze-server --version | grep compiled
	.venv/compiled/bin/python -m tests.support.sandbox
	.venv/compiled/bin/pytest -n 4 --dist worksteal $(ARGS)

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
	$(BIN)/python -m pip install --quiet mazelib==0.9.16
	$(BIN)/python -m tests.benchmarks $(ARGS)

pictures: .venv/installed-dev
	$(BIN)/python -m tests.pictures

clean:
	rm -rf .venv dist node_modules tests/benchmarks/colyseus/node_modules

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[classroom]"
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund --silent
	@touch $@
