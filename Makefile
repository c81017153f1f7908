PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PACKAGES := phonekit-core phonekit-features phonekit-classifiers phonekit-segmenters phonekit-app
PROJECTS := pyproject.toml $(PACKAGES:%=%/pyproject.toml)
# The root package pins the other five, so all six go to pip in one call.
INSTALL := $(BIN)/python -m pip install --quiet $(PACKAGES:%=--editable %) --editable

.PHONY: install demo test lint reference figures bench

install: $(VENV)/.installed

demo: install
	$(BIN)/phonekit run wavelet-src

test: $(VENV)/.installed-test
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

reference: install
	$(BIN)/python tools/write_reference.py

# These two need real speech, in the folder PHONEKIT_TEST_DATA. ONLY=word picks a part.
figures: $(VENV)/.installed-neural
	$(BIN)/python tools/measure_figures.py $(ONLY)

bench: $(VENV)/.installed-neural $(VENV)/.installed-bench
	$(BIN)/python benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: $(PROJECTS) | $(BIN)/python
	$(INSTALL) .
	@touch $@

$(VENV)/.installed-%: $(PROJECTS) | $(BIN)/python
	$(INSTALL) ".[$*]"
	@touch $@ $(VENV)/.installed
