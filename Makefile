PYTHON ?= python3
# TensorFlow 2.15, which Addons needs, has no wheels for a later Python.
ADDONS_PYTHON ?= python3.11

BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --constraint constraints.txt
METADATA := setup.py constraints.txt

.PHONY: train install test lint test-addons

# Train CL-LSTM on the bundled sample, and show what it extracts.
train: .venv/.base
	$(BIN)/python -m tfate.train --config configs/cl_lstm.yaml
	$(BIN)/tfate extract --model saved_models/cl_lstm \
		"The battery life is great, but the keyboard feels cheap." \
		"We loved the garlic bread, although the service was slow."

# Install the package with the extras that the tests and the linters use.
install: .venv/.dev

test: .venv/.dev
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Compare the CRF layer with TensorFlow Addons', which runs in an environment of its own.
test-addons: .venv/.dev .venv-addons/.installed
	.venv-addons/bin/python tests/addons/oracle.py .venv-addons/oracle.npz
	TFATE_ADDONS_ORACLE=.venv-addons/oracle.npz $(BIN)/python -m pytest tests/addons/check_crf.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.base: $(METADATA) | $(BIN)/pip
	$(PIP_INSTALL) --editable .
	touch $@

.venv/.dev: $(METADATA) | $(BIN)/pip
	$(PIP_INSTALL) --editable ".[dev]"
	touch .venv/.base $@

.venv-addons/.installed: tests/addons/requirements.txt
	$(ADDONS_PYTHON) -m venv .venv-addons
	.venv-addons/bin/python -m pip install --requirement $<
	touch $@
