PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/uv pip install --python $(BIN)/python -c constraints.txt
# The tests start Python many times, which is slow where bytecode is not kept.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --dist loadgroup --no-loadscope-reorder --durations 15
# The slow tests that mostly wait: for a schedule, a walltime, or the end of an outage.
WAITING := tests/flows/scheduling tests/flows/test_compose.py \
  $(addprefix tests/flows/execution/test_,hosts.py lost_schedulers.py slurm.py)

.PHONY: demo test test-quick lint types test-slow test-waiting test-busy bench .typing

# The run makes the bytecode of what it imports, which is a third of what is installed.
demo: $(VENV)/.run
	PYTHONDONTWRITEBYTECODE= $(BIN)/parlour run baseline
	@echo "To explore these results in a browser, and to play: $(BIN)/parlour serve"

test: lint
	@$(MAKE) --no-print-directory --jobs 2 types test-quick

test-quick: $(VENV)/.dev
	$(PYTEST) --numprocesses 2

# Much of the slow tests' time is spent waiting, so more of them run at once than there are cores.
test-slow: $(VENV)/.dev $(VENV)/.old-duckdb
	$(PYTEST) --numprocesses 4 -m slow

# The same tests in two parts, for CI to run side by side.
test-waiting: $(VENV)/.dev
	$(PYTEST) --numprocesses 2 -m slow $(WAITING)

test-busy: $(VENV)/.dev $(VENV)/.old-duckdb
	$(PYTEST) --numprocesses 3 -m slow $(addprefix --ignore=,$(WAITING))

lint: $(VENV)/.dev .typing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/isort --check .
	cd .typing && PYTHONPATH=../tests/support $(abspath $(BIN))/lint-imports ../pyproject.toml --no-cache --no-logo

types: $(VENV)/.dev .typing
	$(BIN)/mypy -p parlour

# Links that show the checkers the five root folders as the one package that they install as.
.typing:
	@rm -rf .typing && mkdir -p .typing/parlour
	@cd .typing/parlour && ln -s ../../parlour/* ../../flows ../../tasks ../../games ../../warehouse .

bench: $(VENV)/.bench $(VENV)/.liteefg
	$(BIN)/python benchmarks $(ONLY)

$(BIN)/uv:
	@echo "Making an environment in $(VENV)"
	@$(PYTHON) -m venv $(VENV)
	@echo "Installing uv into it"
	@$(BIN)/python -m pip install --quiet -c constraints.txt uv

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing Parlour and its pinned dependencies"
	@(while sleep 5; do echo "  still installing"; done) & trap "kill $$!" EXIT; $(INSTALL) --quiet -e .
	@touch $@

# The clients that users' own tools are built on, which must be able to read the warehouse.
$(VENV)/.old-duckdb: | $(BIN)/uv
	@for version in 1.2.2 1.3.2 1.4.5 1.5.6; do \
	  $(BIN)/uv pip install --quiet --python $(BIN)/python --target $(VENV)/old-duckdb/$$version \
	    duckdb==$$version || exit; done
	@touch $@

# A peer of the solvers, which is built from C++. It is not in the extra `bench`, as it would bring
# JAX and some forty other packages that only its nets use.
$(VENV)/.liteefg: | $(BIN)/uv
	$(INSTALL) --quiet --no-deps liteefg==1.0.0
	@touch $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --quiet --compile-bytecode -e ".[$*]"
	@touch $@
