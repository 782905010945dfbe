PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed

.PHONY: demo test lint style install-check

demo: $(READY)
	$(BIN)/accelerate launch examples/train.py --recipe examples/recipes/demo.yaml
	$(BIN)/logic2text generate --model outputs/demo --input examples/sample/test.jsonl --no-guard
	$(BIN)/logic2text describe examples/tables/league.csv

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

style: $(READY)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# Installs a built wheel, then the last commit, each into a new environment, and uses them.
install-check: $(READY)
	$(BIN)/pytest -m install

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable ".[dev]"
	touch $@
