PYTHON ?= python3
BIN := .venv/bin
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: install demo test slow real-tools lint packages lowest bench lock

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	$(BIN)/python -m compileall -q assignments autograder reference src/biograde/__init__.py
	touch $@

demo: install
	rm -rf build/demo
	$(BIN)/biograde demo build/demo

test: install
	$(BIN)/pytest -n auto --dist loadfile -m "not real_tools and not slow"

slow: install
	$(BIN)/pytest -n auto --dist loadfile -m slow

real-tools: install
	$(BIN)/pytest -n auto --dist loadfile -m real_tools

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

packages: install
	.ci/packages

lowest: install
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/lowest
	$(BIN)/uv pip install --quiet --python build/lowest --resolution lowest-direct --compile-bytecode -e ".[dask]"
	$(BIN)/uv pip install --quiet --python build/lowest networkx $$(grep -E '^(hypothesis|marionette-driver|playwright|pytest|pytest-xdist)==' requirements.lock)
	build/lowest/bin/pytest -n auto --dist loadfile -m "not real_tools and not slow"

bench: install build/peers/installed
	$(BIN)/python benchmarks/against_peers.py build/peers/bin/python
	$(BIN)/python benchmarks/commands.py 30 1000
	$(BIN)/python benchmarks/real_sizes.py

build/peers/installed: benchmarks/peers.lock | install
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/peers
	$(BIN)/uv pip install --quiet --python build/peers --compile-bytecode -r $<
	touch $@

lock:
	$(COMPILE) benchmarks/peers.in -o benchmarks/peers.lock
	$(COMPILE) --all-extras --group dev pyproject.toml -o requirements.lock
