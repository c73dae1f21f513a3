# The Python package: its wheel and its tests.

PYTHON_TEST_PACKAGES = mypy==2.5.0 pandas==3.1.2 polars==2.2.0 pyarrow==27.0.0 pyspark==4.3.0 pytest==9.2.0

# Each folder holds the package `tamiz`, ready to import.
DEBUG_PACKAGE = $(TARGET_DIR)/debug/python
RELEASE_PACKAGE = $(TARGET_DIR)/release/python
WHEELS = $(TARGET_DIR)/wheels

.PHONY: wheel setup-python test-python release-package check-python

wheel: | $(PYTHON) ## Build the Python package's wheel into target/wheels
	rm -f $(WHEELS)/tamiz-*.whl
	$(PYTHON) -m pip wheel -q --no-deps --wheel-dir $(WHEELS) .

setup-python: | $(PYTHON) ## Install pytest, pandas, Polars, Spark and Java, for the Python package's tests
	$(call install,$(PYTHON_TEST_PACKAGES))
	@command -v java >/dev/null || \
	{ $(AS_ROOT) apt-get update -qq && $(AS_ROOT) apt-get install -y -qq --no-install-recommends default-jre-headless; }

test: test-python

# With a test among the targets, dependencies have the features of `cargo test --workspace` and are not built again.
test-python: setup setup-python ## Test the Python package on a debug build
	$(CARGO) build --workspace --lib --bin tamiz --test firmware --locked
	rm -rf $(DEBUG_PACKAGE) && mkdir $(DEBUG_PACKAGE) && cp -r firmware/python/tamiz $(DEBUG_PACKAGE)
	ln -sf $(TARGET_DIR)/debug/libtamiz_python.so $(DEBUG_PACKAGE)/tamiz/_native.abi3.so
	PYTHONPATH=$(DEBUG_PACKAGE) TAMIZ_PROGRAM=$(TARGET_DIR)/debug/tamiz $(PYTHON) -m pytest -q $(PYTEST_OPTIONS)

release-package: wheel
	rm -rf $(RELEASE_PACKAGE)
	$(PYTHON) -m pip install -q --target $(RELEASE_PACKAGE) $(WHEELS)/tamiz-*.whl

check-python: setup-python release-package release-programs ## Test the wheel, installs from git and source, and 100,000 messages on Spark
	PYTHONPATH=$(RELEASE_PACKAGE) TAMIZ_PROGRAM=$(TARGET_DIR)/release/tamiz CARGO_TARGET_DIR=$(TARGET_DIR) \
	$(PYTHON) -m pytest -q -m '' $(PYTEST_OPTIONS)
