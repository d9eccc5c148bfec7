PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed

.PHONY: demo demo-fleet quick test lint bench example clean

demo: $(READY)  ## Take a small project through the workflow, in .demo/
	@$(BIN)/python examples/demo.py .demo/pantry

demo-fleet: $(READY)  ## Take three plans to landed code, with a script for an agent
	@$(BIN)/python -m examples.fleet .demo/fleet

quick: $(READY)  ## Run the tests that start no process
	$(BIN)/python -m pytest -q -n auto --dist loadfile --quick -rfE $(ARGS)

test: $(READY)  ## Run the tests; those whose toolchain is missing are skipped by name
	$(BIN)/python -m pytest -q -n auto --dist loadfile $(ARGS)

lint: $(READY)  ## Style, types and the layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: $(READY)  ## Paired timings, of a wheel in a clean virtual environment
	$(BIN)/python -m benchmarks.run $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m benchmarks.retro_stream 1000000 3)

example: $(READY)  ## Write .keystone-example/ again from a run of the demo
	$(BIN)/python examples/demo.py .demo/pantry --keep-example .keystone-example

clean:
	rm -rf $(VENV) .demo dist

$(READY): pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Keystone needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@
