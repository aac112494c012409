BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --compile-bytecode --python $(BIN)/python $(addprefix --find-links=,$(PIP_FIND_LINKS))

# PyPI's PyTorch for Linux brings 2 GB of NVIDIA's libraries, so without a GPU we try the CPU build.
# `make book TORCH_INDEX=` takes PyPI's all the same, as for a login node that shares its .venv.
# The semicolon makes GNU Make 4.2 use a shell, without which it cannot find `command`.
ifeq ($(shell uname)$(shell command -v nvidia-smi;),Linux)
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
endif

.PHONY: book test test-full setup lint format bench picture

# `make book PYTHON=python3.13` starts afresh if .venv was made by another interpreter.
ifdef PYTHON
ifneq ($(shell $(PYTHON) -VV),$(shell $(BIN)/python -VV 2>/dev/null))
.PHONY: $(BIN)/uv
AFRESH := --clear
endif
endif

book: setup
	$(BIN)/stopword-bias book

test: setup
	$(BIN)/pytest -n 2 -m "not slow"

# Also builds the book, opens each page in a browser, re-runs chapters and handouts, and simulates.
test-full: test
	$(BIN)/pytest -n 2 --dist loadgroup -m slow

setup: .venv/.installed

$(BIN)/uv:
	$(or $(PYTHON),python3) -m venv $(AFRESH) .venv
	$(BIN)/python -m pip install --quiet uv

.venv/.installed: $(BIN)/uv requirements.txt pyproject.toml
ifneq ($(TORCH_INDEX),)
	UV_HTTP_CONNECT_TIMEOUT=2 UV_HTTP_RETRIES=0 $(INSTALL) --no-deps --default-index $(TORCH_INDEX) \
		-c requirements.txt torch || echo "That index cannot be used, so PyTorch comes from PyPI."
endif
	$(INSTALL) -r requirements.txt -e .
	touch $@

.venv/.installed-dev: .venv/.installed requirements-dev.txt
	$(INSTALL) -r requirements-dev.txt
	touch $@

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The scripts are the source. This rewrites their output-free notebooks and docs/parameters.md.
format: .venv/.installed-dev
	$(BIN)/ruff check --quiet --fix --select I .
	$(BIN)/ruff format --quiet .
	$(BIN)/python -m helpers.publish.manual

bench: .venv/.installed-dev
	@status=0; for script in benchmarks/[a-z]*.py; do \
		echo "== $$script"; $(BIN)/python $$script || status=1; \
	done; exit $$status

picture: book .venv/.installed-dev
	$(BIN)/python docs/picture.py _build/html
