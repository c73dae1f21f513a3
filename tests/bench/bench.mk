# The benchmarks beside other runtimes.

# The folder with psytar.test.jsonl and socialdisner.test.jsonl. Without it, a committed sample is timed.
EVAL ?= corpora

VAERS ?= downloads/vaers.jsonl.gz

.PHONY: bench bench-arm check-signals lint-bench

RTEN = --locked --manifest-path tests/bench/rten/Cargo.toml --target-dir $(TARGET_DIR)/rten

# Standard output is Markdown alone.
bench: ## Measure speed and footprint beside ONNX Runtime, rten and stock tract
	@$(MAKE) --no-print-directory setup-peers release-programs >&2
	@$(CARGO) build --release $(RTEN)
	@$(PYTHON) tests/bench/speed.py $(TARGET_DIR) --eval $(EVAL) $(BENCH_OPTIONS)

bench-arm: ## Count each message's instructions under QEMU, beside stock tract
	@$(MAKE) --no-print-directory test-arm release-programs >&2
	@firmware/arm-cargo build $(AARCH64) --release --locked -p firmware -p bench
	@firmware/arm-cargo build $(ARMV7) --release --locked -p firmware -p bench
	@python3 tests/bench/instructions.py $(TARGET_DIR)

check-signals: $(AMD64_READY) | $(PYTHON) ## Compare the measures of signals with vigipy's, on counts from VAERS
	$(call install,vigipy==3.5.1)
	$(PYTHON) tests/bench/check_signals.py $(AMD64_BINARY) $(VAERS)

# The rten peer is outside the workspace.
lint: lint-bench
lint-bench:
	$(CARGO) fmt --check --manifest-path tests/bench/rten/Cargo.toml
	$(CARGO) clippy $(RTEN) -- -D warnings
