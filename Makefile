# Every target sets up .venv first. Examples:
#   make run CONFIG=study.yaml FLAGS="--profile config/profiles/slurm"
#   make test FLAGS="-k decoder"
PYTHON = python3
CONFIG = config/config.yaml
FLAGS =

BIN = .venv/bin
INSTALLED = .venv/.installed
UNFINISHED = .venv/.unfinished
# With exec, a signal that make passes on reaches pytest, which can then stop what it started.
PYTEST = exec env $(ONE_THREAD) $(BIN)/python -m pytest
ONE_THREAD = OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1
# The lowest and the newest that pyproject.toml allows.
SNAKEMAKES = '==9.20.0' '<10'
OF_SNAKEMAKE = $(patsubst %,tests/workflow/test_%.py,reruns failures forking module retries) \
	tests/report/test_run_output.py tests/compatibility tests/cluster
OTHER = .venv/other-snakemake
PACKAGES = -c 'import site; print(site.getsitepackages()[0])'
WRONG_VERSION = hopscope needs Python 3.11 to 3.13, not %s. Remove any .venv, then try: make PYTHON=python3.11
INTEL_MAC = hopscope needs torch, which has no build for Intel Macs. On Apple silicon, use an arm64 Python.
CUDA_SIZE = PyPI's torch for Linux brings several GB of CUDA. The README says how to take the CPU build.
CHECK_PYTHON = -c 'import platform, sys; \
	(3, 11) <= sys.version_info < (3, 14) or sys.exit("$(WRONG_VERSION)" % platform.python_version()); \
	(platform.system(), platform.machine()) != ("Darwin", "x86_64") or sys.exit("$(INTEL_MAC)")'

.PHONY: run install test lint test-cluster test-snakemake test-packaging bench

run: $(INSTALLED)
	$(BIN)/hopscope run $(CONFIG) $(FLAGS)

install: $(INSTALLED)

test: $(INSTALLED)
	$(PYTEST) --numprocesses 2 --dist loadfile $(FLAGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

test-cluster: $(INSTALLED)
	$(PYTEST) -m cluster tests/cluster $(FLAGS)

# Each Snakemake gets an environment of its own, which takes all else from .venv.
test-snakemake: $(INSTALLED)
	@set -e; for wanted in $(SNAKEMAKES); do \
		$(BIN)/python -m venv --clear $(OTHER); \
		$(OTHER)/bin/pip install --quiet --no-deps "snakemake$$wanted"; \
		grep --quiet --line-regexp "$$($(OTHER)/bin/pip freeze)" envs/requirements.txt && continue; \
		echo "import site; site.addsitedir('$$($(BIN)/python $(PACKAGES))')" > "$$($(OTHER)/bin/python $(PACKAGES))/rest.pth"; \
		env $(ONE_THREAD) $(OTHER)/bin/python -m pytest -m "not packaging" $(OF_SNAKEMAKE) $(FLAGS); \
	done

test-packaging: $(INSTALLED)
	$(PYTEST) -m packaging tests/packaging $(FLAGS)

bench: $(INSTALLED)
	$(BIN)/python -m tests.benchmarks.run $(ONLY)

# pip trusts a half-written package, so a first install that was cut short starts over.
# Any other .venv whose Python runs is kept and brought up to the pins.
$(INSTALLED): envs/requirements.txt pyproject.toml
	@if [ -e $(UNFINISHED) ] || ! $(BIN)/python -c '' 2>/dev/null; then \
		$(PYTHON) $(CHECK_PYTHON) && rm -rf .venv && mkdir .venv && touch $(UNFINISHED) && \
		$(PYTHON) -m venv .venv; \
	else \
		$(BIN)/python $(CHECK_PYTHON) && \
		{ $(BIN)/python -c 'import pip' 2>/dev/null || $(BIN)/python -m ensurepip; }; \
	fi
	@[ "$$(uname)" != Linux ] || $(BIN)/python -m pip show --quiet torch 2>/dev/null || echo "$(CUDA_SIZE)"
	$(BIN)/python -m pip install --requirement envs/requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	@rm -f $(UNFINISHED) && touch $@
