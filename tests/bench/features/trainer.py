"""The trainer's commands, on one thread of the processor."""

from peer import ROOT, TINY_BUNDLE

from .inputs import file_of, messages
from .measure import Bench, Costs

COMPUTING = ["--device=cpu", "--threads=1"]


def measure(bench: Bench, count: int) -> Costs:
    file = file_of(bench.folder, messages(count), "CSV")
    recipe = bench.folder / "recipe.toml"
    network = (ROOT / "host-trainer/recipes/demonstration.toml").read_text()
    recipe.write_text(f'{network}\n[[train]]\npath = "{file.name}"\n')
    yield "`train`, the demonstration's network", bench.run(bench.trainer, "train", recipe, "--out=run", *COMPUTING)
    for verb in ["eval", "predict"]:
        yield f"`{verb}`, tiny bundle", bench.run(bench.trainer, verb, TINY_BUNDLE, file, *COMPUTING)
        yield f"`{verb}`, that run in f32", bench.run(bench.trainer, verb, "run", file, *COMPUTING)
