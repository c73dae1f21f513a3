# The device's program: its ARM builds, its checks on other processors and runtimes, and its benchmarks.

CARGO ?= cargo
TARGET_DIR = $(abspath $(or $(CARGO_TARGET_DIR),target))
AARCH64 = aarch64-unknown-linux-gnu
ARMV7 = armv7-unknown-linux-gnueabihf
BARE_METAL = thumbv7em-none-eabihf

# `cross` or `debian`.
ARM_BUILDER ?= $(shell docker info >/dev/null 2>&1 && echo cross || echo debian)

# The folder with psytar.test.jsonl and socialdisner.test.jsonl. Without it, a committed sample is timed.
EVAL ?= ../shared/eval

.PHONY: arm arm-with-cross arm-with-debian test-arm check-arm compare-arm check-no-std check-onnx
.PHONY: bench bench-arm lint-bench debug-programs release-programs

arm: ## Build tamiz for 64-bit and 32-bit ARM
	@$(MAKE) --no-print-directory arm-with-$(ARM_BUILDER)

arm-with-cross:
	command -v cross >/dev/null || cargo install cross --locked
	cross build --target $(AARCH64) --release --locked
	cross build --target $(ARMV7) --release --locked

arm-with-debian:
	make/arm-cargo build $(AARCH64) --release --locked
	make/arm-cargo build $(ARMV7) --release --locked

test-arm: ## Test each ARM kernel against its scalar twin, under QEMU
	QEMU_CPU=cortex-a7 EXPECTED_KERNELS=neon make/arm-cargo test $(ARMV7) --locked -q -p kernels --tests
	QEMU_CPU=cortex-a53 EXPECTED_KERNELS=neon make/arm-cargo test $(AARCH64) --locked -q -p kernels --tests
	QEMU_CPU=cortex-a76 EXPECTED_KERNELS=neon-dotprod make/arm-cargo test $(AARCH64) --locked -q -p kernels --tests

# It asks for what `make test` builds, so that no dependency is built again with other features.
debug-programs: setup
	$(CARGO) build --workspace --bins --tests --locked

release-programs:
	$(CARGO) build --release --locked -p firmware -p bench

check-arm: test-arm debug-programs ## Test the ARM kernels, and compare a debug build's results on ARMv7 with this machine's
	make/arm-cargo build $(ARMV7) --locked --no-default-features --features embedded-model
	python3 bench/compare_arm.py $(TARGET_DIR) --profile debug --every 4 cortex-a7

compare-arm: test-arm arm release-programs ## Compare the release builds' results on three ARM processors with this machine's
	python3 bench/compare_arm.py $(TARGET_DIR) cortex-a7 cortex-a53 cortex-a76

check-no-std: ## Build the text path for a microcontroller
	sysroot=$$(make/sysroot $(BARE_METAL)) && CARGO_TARGET_THUMBV7EM_NONE_EABIHF_RUSTFLAGS=--sysroot=$$sysroot \
	cargo build --locked -p shared --target $(BARE_METAL)

check-onnx: setup-peers debug-programs ## Check that each bundle's graph is standard ONNX, and that ONNX Runtime agrees
	$(PYTHON) bench/check_onnx.py $(TARGET_DIR) $(wildcard models/*.tamiz)

RTEN = --locked --manifest-path bench/rten/Cargo.toml --target-dir $(TARGET_DIR)/rten

# Standard output is Markdown alone.
bench: ## Measure speed and footprint beside ONNX Runtime, rten and stock tract
	@$(MAKE) --no-print-directory setup-peers release-programs >&2
	@$(CARGO) build --release $(RTEN)
	@$(PYTHON) bench/speed.py $(TARGET_DIR) --eval $(EVAL) $(BENCH_OPTIONS)

bench-arm: ## Count each message's instructions under QEMU, beside stock tract
	@$(MAKE) --no-print-directory test-arm release-programs >&2
	@make/arm-cargo build $(AARCH64) --release --locked -p firmware -p bench
	@make/arm-cargo build $(ARMV7) --release --locked -p firmware -p bench
	@python3 bench/instructions.py $(TARGET_DIR)

# The rten peer is outside the workspace.
lint: lint-bench
lint-bench:
	$(CARGO) fmt --check --manifest-path bench/rten/Cargo.toml
	$(CARGO) clippy $(RTEN) -- -D warnings
