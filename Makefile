# Each target does its own set-up, from only Python 3.11 or newer. docs/running.md has the way without make.

PYTHON ?= python3
BIN := .venv/bin
export PATH := $(PATH):/usr/sbin:/sbin

.PHONY: run test lint lint-python lint-web types bench check-language bench-language language-model check-mosquitto chaos audit platforms frameworks board lock runtime development tools

# For instance: make run ARGS="--lan --challenge nand"
run: runtime
	@exec $(BIN)/python -m knobnet up $(ARGS)

test: tools node_modules/.package-lock.json
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

chaos: tools
	$(BIN)/python -m pytest -m chaos $(ARGS)

audit: tools node_modules/.package-lock.json
	$(BIN)/python -m pytest -m "audit or not audit" tests/screens/test_every_page.py $(ARGS)

# Windows Python, WebKit, Firefox, ARM and MicroPython. What they need goes into PLATFORMS. For one: ARGS="-k webkit"
export PLATFORMS ?= .platforms
platforms: tools .venv-lock/bin/uv
	PATH="$$PATH:$(CURDIR)/.venv-lock/bin" $(BIN)/python -m pytest -m platforms tests/platforms $(ARGS)

# The broker's tests on another Mosquitto, for instance: make check-mosquitto MOSQUITTO=/opt/conda/sbin/mosquitto
check-mosquitto: tools
	@test -x "$(MOSQUITTO)" || { echo "Name the program: make check-mosquitto MOSQUITTO=/path/to/mosquitto"; exit 1; }
	PATH="$$(cd "$$(dirname "$(MOSQUITTO)")" && pwd):$$PATH" $(BIN)/python -m pytest -k "not embedded" \
		$(addprefix tests/launcher/test_,brokers.py tls.py mosquitto_versions.py) $(ARGS)

# Our exports in real PyTorch and onnxruntime. PyTorch is large, so it has an environment of its own.
FRAMEWORKS ?= .venv-frameworks
frameworks:
	$(PYTHON) -m venv $(FRAMEWORKS)
	$(FRAMEWORKS)/bin/pip install --quiet --constraint requirements.lock --editable . \
		torch==2.13.0 onnxscript onnxruntime pytest pytest-timeout
	$(FRAMEWORKS)/bin/python -m pytest --noconftest tests/frameworks/check_*.py $(ARGS)

# For instance: make bench ARGS=latency
bench: tools
	@$(BIN)/python -m benchmarks $(ARGS)

# These two download the language model into .language/, once. FROM=folder takes the hub's files from there instead.
check-language: language-model
	$(BIN)/python -m pytest -m real_model tests/language/test_real_model.py $(ARGS)

bench-language: language-model .venv-torch/installed
	@$(BIN)/python -m benchmarks language

language-model: tools
	$(BIN)/python -m knobnet challenge fetch language --data .language $(if $(FROM),--from "$(FROM)")

.venv-torch/installed:
	$(PYTHON) -m venv .venv-torch
	.venv-torch/bin/pip install --quiet torch==2.13.0 transformers
	touch $@

lint: lint-python lint-web

lint-python: development
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-web: node_modules/.package-lock.json
	npm run --silent lint

# Rewrites the browser's types from the Python ones.
types: runtime
	$(BIN)/python -m scripts.browser_types

# On a Raspberry Pi: install the edge agent.
board:
	sh edge_node/install.sh

# Pins what pyproject.toml newly asks for, on every platform. ARGS=--upgrade moves the other pins too.
COMPILE := .venv-lock/bin/uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate --quiet
lock: .venv-lock/bin/uv
	$(COMPILE) --extra dev --output-file requirements.lock $(ARGS)
	$(COMPILE) --constraints requirements.lock --excludes scripts/unused_libraries.txt --output-file requirements-run.lock

.venv-lock/bin/uv:
	$(PYTHON) -m venv .venv-lock
	.venv-lock/bin/pip install --quiet uv

runtime:
	@$(PYTHON) scripts/prepare_venv.py

development:
	@$(PYTHON) scripts/prepare_venv.py --dev

tools: development
	@$(BIN)/python -m scripts.install_test_tools

node_modules/.package-lock.json: package-lock.json | tools
	npm ci --no-audit --no-fund
