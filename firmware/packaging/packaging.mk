# The Debian packages.

DEB_FOLDER ?= $(TARGET_DIR)/debian
AMD64_BINARY ?= $(TARGET_DIR)/release/tamiz
ARM64_BINARY ?= $(TARGET_DIR)/aarch64-unknown-linux-gnu/release/tamiz
ARMHF_BINARY ?= $(TARGET_DIR)/armv7-unknown-linux-gnueabihf/release/tamiz

# A binary that is named on the command line is used as it is. Any other is built first.
build_unless_named = $(if $(filter file,$(origin $(1))),$(2))
AMD64_READY = $(call build_unless_named,AMD64_BINARY,amd64-binary)

# Installs Debian packages, unless they are there.
apt_install = dpkg --status $(1) >/dev/null 2>&1 || \
	{ $(AS_ROOT) apt-get update -qq && $(AS_ROOT) apt-get install -y -qq --no-install-recommends $(1); }

.PHONY: deb deb-amd64 deb-arm64 deb-armhf amd64-binary check-boot lint-shell setup-dependencies

deb: deb-amd64 deb-arm64 deb-armhf ## Build the Debian packages for amd64, arm64 and armhf

deb-amd64: $(AMD64_READY)
	firmware/packaging/build-deb amd64 $(AMD64_BINARY) $(AMD64_BINARY) $(DEB_FOLDER)

deb-arm64: $(AMD64_READY) $(call build_unless_named,ARM64_BINARY,arm)
	firmware/packaging/build-deb arm64 $(ARM64_BINARY) $(AMD64_BINARY) $(DEB_FOLDER)

deb-armhf: $(AMD64_READY) $(call build_unless_named,ARMHF_BINARY,arm)
	firmware/packaging/build-deb armhf $(ARMHF_BINARY) $(AMD64_BINARY) $(DEB_FOLDER)

amd64-binary:
	$(CARGO) build --release --locked

BOOT_FOLDER ?= $(CACHE)/boot

check-boot: deb-amd64 ## Boot Debian 12 in QEMU, and follow the deployment guide there with the amd64 package
	@$(call apt_install,debootstrap qemu-system-x86 e2fsprogs)
	$(AS_ROOT) firmware/packaging/check-boot $(DEB_FOLDER)/tamiz_$$($(AMD64_BINARY) --version | cut -d' ' -f2)_amd64.deb $(BOOT_FOLDER)

SHELL_FILES = $(addprefix firmware/packaging/,check-boot check-boot-guest kiosk set-clock)
SHELL_FILES += tests/tests/end_to_end/appliance/locked-modem

lint: lint-shell

lint-shell:
	@$(call apt_install,shellcheck)
	shellcheck $(SHELL_FILES)

# What the package needs: Gammu's driver for SQLite, and hwclock.
setup-programs: setup-dependencies

setup-dependencies:
	@$(call apt_install,libdbd-sqlite3 util-linux-extra)
