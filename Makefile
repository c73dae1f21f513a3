# `make help` lists the targets.

CACHE ?= $(or $(TAMIZ_CACHE),$(HOME)/.cache/tamiz)
PYTHON = $(CACHE)/venv/bin/python
CARGO ?= cargo
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)
export CACHE

PEERS = mypy==2.5.0 onnx==1.24.0 onnxruntime==1.32.0 ruff==0.17.8 scikit-learn==1.9.1 transformers==5.27.1
NODE_PACKAGES = axe-core@4.14.1 eslint@9.39.5 @eslint/js@9.39.5 globals@17.15.1
NODE_MODULES = $(CACHE)/node/node_modules

.PHONY: help setup setup-peers setup-programs setup-node test lint

help: ## List the targets
	@grep -h '^[a-z0-9-]*:.*## ' $(MAKEFILE_LIST) | sed 's/:.*## /\t/' | sort | expand -t 20

$(PYTHON):
	python3 -m venv $(CACHE)/venv

# Installs Python packages, unless the same list was installed before.
define install
	@stamp=$(CACHE)/venv/installed-$$(echo '$(1)' | cksum | cut -d' ' -f1); \
	[ -e $$stamp ] || { echo 'installing $(1)' && $(PYTHON) -m pip install -q --no-compile $(1) && touch $$stamp; }
endef

# `make setup WHEEL=cu128` takes another build of libtorch than the default, and later calls keep to it. Each has a
# folder of its own, because NVIDIA's libraries for two versions of CUDA overwrite each other.
WHEEL ?= $(or $(shell cat $(CACHE)/wheel 2>/dev/null),cu130)
TORCH = torch==2.11.0
TORCH_VENV = $(CACHE)/$(if $(filter cu130,$(WHEEL)),venv,venv-$(WHEEL))

$(CACHE)/venv-%/installed: | $(PYTHON)
	$(call install,uv)
	python3 -m venv $(@D)
	$(PYTHON) -m uv pip install -q --python $(@D)/bin/python --torch-backend $* $(TORCH)
	@touch $@

setup: $(if $(filter cu130,$(WHEEL)),,$(TORCH_VENV)/installed) | $(PYTHON) ## Install libtorch, which the trainer needs (5 GB); WHEEL=cu128, cu126 or cpu chooses its build
	$(if $(filter cu130,$(WHEEL)),$(call install,$(TORCH)))
	@echo $(WHEEL) > $(CACHE)/wheel
	@torch=$$($(TORCH_VENV)/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/torch; \
	if [ -L .libtorch ] && [ "$$(readlink .libtorch)" != "$$torch" ]; then \
		$(CARGO) clean -q -p torch-sys && $(CARGO) clean -q --release -p torch-sys || exit; \
	fi; \
	ln -sfn "$$torch" .libtorch

setup-peers: | $(PYTHON) ## Install the Python tools that Tamiz is compared with, and the linters
	$(call install,$(PEERS))

setup-programs: ## Install the browser, the SMS daemon, the tracer and xmllint, which the tests drive
	@{ command -v chromium && command -v chromedriver && command -v gammu-smsd && command -v strace && command -v xmllint; } >/dev/null || \
	{ $(AS_ROOT) apt-get update -qq && $(AS_ROOT) apt-get install -y -qq --no-install-recommends chromium chromium-driver gammu-smsd strace libxml2-utils; }

setup-node: ## Install ESLint, and axe-core for the pages' tests
	@command -v npm >/dev/null || \
	{ $(AS_ROOT) apt-get update -qq && $(AS_ROOT) apt-get install -y -qq --no-install-recommends nodejs npm; }
	@stamp=$(NODE_MODULES)/.installed-$$(echo '$(NODE_PACKAGES)' | cksum | cut -d' ' -f1); \
	[ -e $$stamp ] || { npm install --prefix $(CACHE)/node --save-exact --ignore-scripts --no-audit --no-fund $(NODE_PACKAGES) && touch $$stamp; }

test: setup setup-programs setup-node ## Install what is missing, and run every test
	$(CARGO) test --workspace --locked

lint: setup setup-peers setup-python setup-node ## Check formatting, and run clippy, ruff, mypy and ESLint
	$(CARGO) fmt --all --check
	$(CARGO) fmt --check --manifest-path tests/fuzz/Cargo.toml
	$(CARGO) clippy --workspace --all-targets --locked -- -D warnings
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy $$(git ls-files '*.py')
	NODE_PATH=$(NODE_MODULES) $(NODE_MODULES)/.bin/eslint --max-warnings 0 --no-warn-ignored $$(git ls-files '*.js' '*.cjs' '*.mjs')

include firmware/firmware.mk firmware/packaging/packaging.mk host-trainer/trainer.mk
include firmware/python/python.mk tests/appliance.mk tests/bench/bench.mk tests/bench/features.mk
