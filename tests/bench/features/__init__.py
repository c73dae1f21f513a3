"""Times every feature through every interface, on a small input and a large one. `make bench-features` runs it."""
