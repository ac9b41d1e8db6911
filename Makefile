PYTHON ?= python3
# TensorFlow 2.15, which Addons needs, has no wheels for a later Python.
ADDONS_PYTHON ?= python3.11

MODELS ?= saved_models/cl_lstm
PARTS ?= speed start job precision stages

BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --constraint constraints.txt
BIOME_VERSION := 2.6.11
METADATA := setup.py constraints.txt
# The models are tiny, so two processes of one thread beat one of two.
PYTEST := TF_NUM_INTRAOP_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

.PHONY: train ready install test test-all lint lint-pages test-addons
.PHONY: test-serving-version benchmark

# Train CL-LSTM on the bundled sample, and show what it extracts.
train: .venv/.base
	$(BIN)/python -m tfate.train --config configs/cl_lstm.yaml
	$(BIN)/tfate extract --model saved_models/cl_lstm \
		"The battery life is great, but the keyboard feels cheap." \
		"We loved the garlic bread, although the service was slow."

# Make the ready model from openly licensed data. Its eight-bit export is the newest version in
# saved_models/ready_distilled. This wants a GPU or a processor with bfloat16 instructions.
ready: .venv/.ready
	$(BIN)/python -m corpus.build --keep-intensifiers
	$(BIN)/tfate train --config ready_open
	$(BIN)/tfate export --model saved_models/ready_open --weights int8
	$(BIN)/tfate train --config ready_teacher
	$(BIN)/tfate train --config ready_distilled
	$(BIN)/tfate export --model saved_models/ready_distilled --weights int8

# Install the package with the extras that all the tests and the linters use.
install: .venv/.dev

# The quick tests, which need neither PyTorch, Spark nor Chromium.
test: .venv/.test
	$(PYTEST) -m "not slow and not heavy"

# The quick tests, and then all the others.
test-all: test .venv/.dev
	$(PYTEST) -m "slow or heavy"

lint: .venv/.dev lint-pages
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Lint the scripts and styles of the report and the demo page. This needs Node.js.
lint-pages:
	npx --yes @biomejs/biome@$(BIOME_VERSION) ci --error-on-warnings

# Compare the CRF layer with TensorFlow Addons', which runs in an environment of its own.
test-addons: .venv/.dev .venv-addons/.installed
	.venv-addons/bin/python tests/addons/oracle.py .venv-addons/oracle.npz
	TFATE_ADDONS_ORACLE=.venv-addons/oracle.npz $(BIN)/python -m pytest tests/addons/check_crf.py

# Run the exports in MODELS on the TensorFlow and TF.Text of the pinned TensorFlow Serving.
test-serving-version: .venv/.base .venv-serving/.installed
	set -e; for model in $(MODELS); do \
		$(BIN)/tfate extract --model $$model --input tfate/data/sample/test.jsonl \
			--output .venv-serving/expected.jsonl; \
		.venv-serving/bin/python tests/serving_version/replay.py $$model .venv-serving/expected.jsonl; \
	done

# Time MODELS, which are folders or the names ready and semeval. The PARTS are their speed beside
# transformers and ONNX Runtime, their cold start, a whole job on a CSV file, the F1 of eight bits,
# and the cost of each stage.
benchmark: .venv/.base $(if $(filter speed,$(PARTS)),.venv-peers/.installed)
	$(BIN)/python -m benchmarks.speed $(PARTS:%=--part %) --peers .venv-peers/bin/python $(MODELS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.base: $(METADATA) | $(BIN)/pip
	$(PIP_INSTALL) --editable .
	touch $@

.venv/.ready: $(METADATA) | $(BIN)/pip
	$(PIP_INSTALL) --editable ".[ready]"
	touch .venv/.base $@

.venv/.test: $(METADATA) | $(BIN)/pip
	$(PIP_INSTALL) --editable ".[test]"
	touch .venv/.base $@

.venv/.dev: $(METADATA) | $(BIN)/pip
	$(PIP_INSTALL) --editable ".[dev]"
	touch .venv/.base .venv/.test $@

.venv-addons/.installed: tests/addons/requirements.txt
.venv-addons/.installed: PYTHON = $(ADDONS_PYTHON)
.venv-serving/.installed: tests/serving_version/requirements.txt
.venv-peers/.installed: benchmarks/speed/requirements.txt

.venv-addons/.installed .venv-serving/.installed .venv-peers/.installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --requirement $^
	touch $@
