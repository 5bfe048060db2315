# Each target sets up .venv first. To choose the interpreter: make PYTHON=/path/to/python3.13 demo
BIN := .venv/bin
READY := .venv/.ready
NODE_READY := node_modules/.ready
PYTEST := $(BIN)/python -m pytest
# Without bytecode, every run compiles its tools and all that they import anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help setup demo test test-all test-install lint lint-page schemas seeds vectors pin goldens bench chaos

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-13s %s\n", $$1, $$2 }' Makefile

setup: $(READY) ## install turnlog and its development tools in .venv

demo: $(BIN)/turnlog ## play every game and a small season over a real Redis, then audit them
	@$(BIN)/turnlog demo

test: $(READY) ## run the quick tests; ARGS="-k seal" passes on to pytest
	$(PYTEST) -n 3 --dist worksteal $(ARGS)

test-all: $(READY) ## run the slow suites, which `make test` leaves out; for both: make test test-all
	$(PYTEST) -n 3 --dist worksteal -m slow $(ARGS)

test-install: $(READY) ## install from a wheel and from git, outside the checkout, and run the demo
	$(PYTEST) -m slow tests/services/cli/test_install.py

lint: $(READY) lint-page ## check style, formatting, types and who imports whom
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

lint-page: $(NODE_READY) ## check the web page's style and types; needs Node 20 or later
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc --project tsconfig.node.json
	node_modules/.bin/tsc
	node_modules/.bin/tsc --project examples/node_bot

schemas: $(BIN)/turnlog ## remake events/schemas/
	$(BIN)/python events/schemas/generate.py

seeds: $(BIN)/turnlog ## remake the starter logs in seeds/
	$(BIN)/python seeds/generate.py
	$(BIN)/python seeds/tournament.py

vectors: $(BIN)/turnlog ## remake the verifiers' test vectors in vectors/
	$(BIN)/python vectors/generate.py

pin: $(READY) schemas ## add new public names, flags, routes, fields and metrics to what is promised
	$(BIN)/python -m tests.promises pin $(ARGS)

goldens: $(READY) schemas ## for a release: save exports and a Redis that every later one must open
	$(BIN)/python -m tests.promises goldens $(ARGS)

bench: $(READY) ## run the benchmarks
	$(BIN)/python -m benchmarks

chaos: $(READY) ## play under injected faults, and check that nothing was lost
	$(BIN)/python -m tests.chaos

$(BIN)/uv:
	@for python in $(or $(PYTHON),python3 python3.13 python3.12 python3.11 python3.14 python); do \
	    if $$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then \
	        echo "Making .venv with $$($$python -V)..."; \
	        $$python -m venv .venv && exit; \
	        echo "That failed. On Debian and Ubuntu: apt install python3-venv" >&2; exit 1; \
	    fi; \
	done; \
	echo "turnlog needs Python 3.11 or later. Install it, or name it: make PYTHON=/path/to/python" >&2; \
	exit 1
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

# uv is many times quicker, but only pip reads pip's settings, such as a mirror.
install = $(BIN)/uv pip install --quiet --python $(BIN)/python --editable $(1) \
	|| $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable $(1)

$(BIN)/turnlog: pyproject.toml | $(BIN)/uv
	@echo "Installing turnlog in .venv..."
	@$(call install,.)
	@touch $@

$(READY): pyproject.toml | $(BIN)/uv
	@echo "Installing turnlog and its development tools in .venv..."
	@$(call install,'.[dev$(comma)discord$(comma)telegram$(comma)cjk]')
	@touch $@ $(BIN)/turnlog

$(NODE_READY): package.json
	@command -v npm >/dev/null || { echo "Checking the web page needs Node and npm." >&2; exit 1; }
	@npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@

comma := ,
