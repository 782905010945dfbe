PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed

.PHONY: demo test lint style model-check install-check gpu-check postgres-check spark-check default-model

demo: $(READY)
	$(BIN)/logic2text describe examples/tables/deliveries.csv
	$(BIN)/logic2text compare examples/tables/deliveries.csv --period year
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

# Training and generation on CUDA, in float32 and bfloat16.
gpu-check: $(READY)
	LOGIC2TEXT_GPU=1 $(BIN)/pytest -m gpu

# The engines' tests on a PostgreSQL server that lasts only as long as they do. Needs Debian's postgresql.
postgres-check: $(READY)
	pg_virtualenv -t -c --locale=C.UTF-8 sh -c \
		'LOGIC2TEXT_POSTGRES=postgresql://$$PGUSER:$$PGPASSWORD@$$PGHOST:$$PGPORT/$$PGDATABASE $(BIN)/pytest -m postgres'

# The same on Spark in local mode. Needs Java 17, such as Debian's default-jre-headless.
spark-check: $(READY)
	$(BIN)/pip install --constraint constraints.txt pyspark
	LOGIC2TEXT_SPARK=1 $(BIN)/pytest -m spark

# Trains the model in the package afresh, into outputs/default/adapter.
default-model: $(READY)
	$(BIN)/python examples/train.py --recipe examples/recipes/default.yaml

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable ".[dev]"
	touch $@
