# The full-size forms of the appliance's checks, and its pictures.

IGNORED_TEST = $(CARGO) test --workspace --locked --test end_to_end -- --ignored --nocapture
FULL_SIZE_TEST = TAMIZ_PROGRAM=$(abspath $(AMD64_BINARY)) $(IGNORED_TEST)

.PHONY: check-appliance check-kills check-power-cuts check-lost-pages check-load check-import check-package screenshots

check-appliance: check-kills check-power-cuts check-lost-pages check-load check-import check-package ## Run the appliance's checks at full size

check-kills: setup $(AMD64_READY)
	$(FULL_SIZE_TEST) two_thousand_kills

check-power-cuts: setup setup-programs $(AMD64_READY)
	$(FULL_SIZE_TEST) a_thousand_power_cuts

check-lost-pages: setup
	$(CARGO) test --workspace --locked --test store -- --ignored --nocapture each_page

check-load: setup $(AMD64_READY)
	$(FULL_SIZE_TEST) thirty_two_clients

check-import: setup $(AMD64_READY)
	$(FULL_SIZE_TEST) killed_a_hundred_times

check-package: setup-programs deb-amd64
	$(AS_ROOT) firmware/packaging/check-deb $(DEB_FOLDER)/tamiz_$$($(AMD64_BINARY) --version | cut -d' ' -f2)_amd64.deb

screenshots: setup setup-programs ## Picture each screen in target/screenshots, and renew the manual's pictures
	$(IGNORED_TEST) each_screen_is_pictured
	cp target/screenshots/danger-touch-es.png docs/images/kiosk.png
	cp target/screenshots/review-laptop-en.png docs/images/review.png
	cp target/screenshots/case-laptop-en.png docs/images/case.png
	cp target/screenshots/made-up-signals.png docs/images/signals.png
