# The benchmark of every feature through every interface.

.PHONY: bench-features setup-features

setup-features: setup setup-programs setup-python
	$(call install,XlsxWriter==3.3.8)
	@command -v time >/dev/null || { $(AS_ROOT) apt-get update -qq && $(AS_ROOT) apt-get install -y -qq time; }

# Standard output is Markdown alone.
bench-features: ## Time every feature through every interface; ONLY="records page" chooses groups
	@$(MAKE) --no-print-directory setup-features release-programs release-package debug-programs >&2
	@PYTHONPATH=tests/bench $(PYTHON) -m features $(TARGET_DIR) $(if $(ONLY),--only $(ONLY)) $(BENCH_OPTIONS)
