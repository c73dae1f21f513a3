# The corpora, the shipped models and the trainer's benchmark.

DOWNLOADS ?= downloads
TRAINER = $(CARGO) run --quiet --locked -p host-trainer --

.PHONY: corpora model bench-trainer

corpora: setup ## Rebuild the public corpora and the terminology from DOWNLOADS
	$(TRAINER) corpora $(DOWNLOADS)
	$(TRAINER) terminology export $(DOWNLOADS)/lexicons --out corpora/terms.csv

# Trains models/recipes/$(1).toml into runs/, unless that run has ended. Delete a run to train it again.
train = [ -e runs/$(notdir $(1))/ensemble.json ] || \
	{ [ -e runs/$(notdir $(1))/report.html ] && [ ! -e runs/$(notdir $(1))/checkpoint ]; } || \
	$(TRAINER) train models/recipes/$(1).toml --out runs/$(notdir $(1))

model: corpora ## Train the teachers, and the default and tiny bundles in models/ (about two hours of one core)
	$(call train,plain)
	$(call train,experiments/roberta)
	$(call train,english-teacher)
	$(call train,experiments/fusion)
	$(TRAINER) gather runs/plain/model.tamiz runs/fusion/member-? --out runs/disease-teacher
	$(call train,default)
	$(call train,tiny)
	cp runs/default/model.tamiz models/default.tamiz
	cp runs/tiny/model.tamiz models/tiny.tamiz

bench-trainer: setup setup-peers ## Measure the tokens trained each second, beside PyTorch
	@$(CARGO) run --quiet --locked -p host-trainer --example throughput | $(PYTHON) host-trainer/peers/throughput.py
