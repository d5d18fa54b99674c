PYTHON ?= python3
DEVICE ?= cuda
BIN := .venv/bin

.PHONY: run install test lint results gpu-check

run: install
	$(BIN)/sumlens app $(ARGS)

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

results: install
	$(BIN)/python -m benchmarks.update_results $(DATA) $(MODELS)

gpu-check: .venv/installed-dev
	HF_HUB_OFFLINE=1 $(BIN)/pytest tests/test_training_devices.py
	HF_HUB_OFFLINE=1 $(BIN)/python -m benchmarks.gpu_check --device $(DEVICE) $(ARGS)

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sumlens needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --disable-pip-version-check -r requirements.txt -e .
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --disable-pip-version-check -r requirements-dev.txt
	@touch $@
