PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed

.PHONY: demo test lint style model-check install-check default-model

demo: $(READY)
	$(BIN)/logic2text describe examples/tables/deliveries.csv
	$(BIN)/logic2text generate --input examples/sample/test.jsonl

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

style: $(READY)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# Downloads the default model's backbone.
model-check: $(READY)
	$(BIN)/pytest -m download

# Installs a built wheel, then the last commit, each into a new environment, and uses them.
install-check: $(READY)
	$(BIN)/pytest -m install

# Trains the model in the package afresh, into outputs/default-closing/adapter.
default-model: $(READY)
	$(BIN)/python examples/train.py --recipe examples/recipes/default.yaml
	$(BIN)/python examples/train.py --recipe examples/recipes/default-closing.yaml

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable ".[dev]"
	touch $@
