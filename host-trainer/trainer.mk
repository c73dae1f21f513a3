# The corpora, the shipped models and the trainer's benchmark.

DOWNLOADS ?= downloads
TRAINER = $(CARGO) run --quiet --locked -p host-trainer --

.PHONY: corpora model test-cuda bench-trainer

corpora: setup ## Rebuild the public corpora and the terminology from DOWNLOADS
	$(TRAINER) corpora $(DOWNLOADS)
	$(TRAINER) terminology export $(DOWNLOADS)/lexicons --out corpora/terms.csv

# Trains models/recipes/$(1).toml into runs/, unless that run has ended. Delete a run to train it again.
train = [ -e runs/$(1)/report.html ] && [ ! -e runs/$(1)/checkpoint ] || \
	$(TRAINER) train models/recipes/$(1).toml --out runs/$(1)

model: corpora ## Train the default and tiny bundles in models/ (about four hours of one core)
	$(call train,first-stage)
	$(call train,second-stage)
	$(call train,default)
	$(call train,tiny)
	cp runs/default/model.tamiz models/default.tamiz
	cp runs/tiny/model.tamiz models/tiny.tamiz

test-cuda: setup ## Compare a GPU's losses and gradients with the CPU's
	$(CARGO) test --workspace --locked --test trainer -- --ignored --nocapture cuda::

bench-trainer: setup setup-peers ## Measure the tokens trained each second, beside PyTorch
	@$(CARGO) run --quiet --locked -p host-trainer --example throughput | $(PYTHON) host-trainer/peers/throughput.py
