# The appliance: its packages, the full-size forms of its checks, and its pictures.

DEB_FOLDER ?= target/debian
AMD64_BINARY ?= target/release/tamiz
ARM64_BINARY ?= target/aarch64-unknown-linux-gnu/release/tamiz
ARMHF_BINARY ?= target/armv7-unknown-linux-gnueabihf/release/tamiz

# A binary that is named on the command line is used as it is. Any other is built first.
build_unless_named = $(if $(filter file,$(origin $(1))),$(2))
AMD64_READY = $(call build_unless_named,AMD64_BINARY,amd64-binary)

IGNORED_TEST = $(CARGO) test --workspace --locked --test end_to_end -- --ignored --nocapture
FULL_SIZE_TEST = TAMIZ_PROGRAM=$(abspath $(AMD64_BINARY)) $(IGNORED_TEST)

.PHONY: deb deb-amd64 deb-arm64 deb-armhf amd64-binary
.PHONY: check-appliance check-kills check-load check-scale check-package screenshots

deb: deb-amd64 deb-arm64 deb-armhf ## Build the Debian packages for amd64, arm64 and armhf

deb-amd64: $(AMD64_READY)
	packaging/build-deb amd64 $(AMD64_BINARY) $(AMD64_BINARY) $(DEB_FOLDER)

deb-arm64: $(AMD64_READY) $(call build_unless_named,ARM64_BINARY,arm)
	packaging/build-deb arm64 $(ARM64_BINARY) $(AMD64_BINARY) $(DEB_FOLDER)

deb-armhf: $(AMD64_READY) $(call build_unless_named,ARMHF_BINARY,arm)
	packaging/build-deb armhf $(ARMHF_BINARY) $(AMD64_BINARY) $(DEB_FOLDER)

amd64-binary:
	$(CARGO) build --release --locked

check-appliance: check-kills check-load check-scale check-package ## Run the appliance's checks at full size

check-kills: setup $(AMD64_READY)
	$(FULL_SIZE_TEST) two_hundred_kills

check-load: setup $(AMD64_READY)
	$(FULL_SIZE_TEST) thirty_two_clients

# Filling the store takes 200,000 synchronised commits, so it lies in memory.
check-scale: setup $(AMD64_READY)
	TMPDIR=/dev/shm $(FULL_SIZE_TEST) a_hundred_thousand_messages

check-package: setup-programs deb-amd64
	$(AS_ROOT) packaging/check-deb $(DEB_FOLDER)/tamiz_$$($(AMD64_BINARY) --version | cut -d' ' -f2)_amd64.deb

screenshots: setup setup-programs ## Picture each screen in target/screenshots, and renew the manual's two pictures
	$(IGNORED_TEST) each_screen_is_pictured
	cp target/screenshots/danger-touch-es.png docs/images/kiosk.png
	cp target/screenshots/review-laptop-en.png docs/images/review.png
