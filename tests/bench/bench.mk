# The benchmarks beside other runtimes.

# The folder with psytar.test.jsonl and socialdisner.test.jsonl. Without it, a committed sample is timed.
EVAL ?= corpora

VAERS ?= downloads/vaers.jsonl.gz

.PHONY: bench bench-arm bench-loops check-signals lint-bench

RTEN = --locked --manifest-path tests/bench/rten/Cargo.toml --target-dir $(TARGET_DIR)/rten

# Standard output is Markdown alone.
bench: ## Measure speed and footprint beside ONNX Runtime, rten and stock tract
	@$(MAKE) --no-print-directory setup-peers release-programs >&2
	@$(CARGO) build --release $(RTEN)
	@$(PYTHON) tests/bench/speed.py $(TARGET_DIR) --eval $(EVAL) $(BENCH_OPTIONS)

ARM_PYTHON = $(CACHE)/arm-python

bench-arm: ## Count each message's instructions under QEMU, beside ONNX Runtime and stock tract
	@$(MAKE) --no-print-directory test-arm setup-peers release-programs >&2
	@firmware/arm-cargo build $(AARCH64) --release --locked -p firmware -p bench
	@firmware/arm-cargo build $(ARMV7) --release --locked -p firmware -p bench
	@tests/bench/arm-python $(ARM_PYTHON) $(filter onnxruntime==%,$(PEERS)) >&2
	@$(PYTHON) tests/bench/instructions.py $(TARGET_DIR) $(ARM_PYTHON)

LLVM_MCA ?= llvm-mca-22
KERNELS_ASSEMBLY = $(TARGET_DIR)/kernels.s

bench-loops: ## Estimate how near the AArch64 kernels' loops come to each core's peak
	@command -v $(LLVM_MCA) >/dev/null || $(AS_ROOT) apt-get install -y -qq --no-install-recommends llvm-22 >&2
	@firmware/arm-cargo rustc $(AARCH64) --release --locked -p kernels -- -C codegen-units=1 --emit asm=$(KERNELS_ASSEMBLY)
	@python3 tests/bench/loops.py $(KERNELS_ASSEMBLY) $(LLVM_MCA)

check-signals: $(AMD64_READY) | $(PYTHON) ## Compare the measures of signals with vigipy's, on counts from VAERS
	$(call install,vigipy==3.5.1)
	$(PYTHON) tests/bench/check_signals.py $(AMD64_BINARY) $(VAERS)

SHELL_FILES += tests/bench/arm-python

# The rten peer is outside the workspace.
lint: lint-bench
lint-bench:
	$(CARGO) fmt --check --manifest-path tests/bench/rten/Cargo.toml
	$(CARGO) clippy $(RTEN) -- -D warnings
