"""Prints the instructions that a message takes on each ARM processor, in Tamiz, ONNX Runtime and stock tract."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import ort_int8
from peer import DEFAULT_BUNDLE, ROOT, Command, as_line, prepare, print_table, running, sample, screen
from qemu import CORES, PROCESSORS, emulated, emulated_python

# The first only warms up.
MESSAGES = 5


def millions_each(command: Command, lines: list[str], folder: Path, **variables: str) -> float:
    counter = folder / "counter"
    counter.write_bytes(bytes(8))
    counts = []
    with running(command, QEMU_PLUGIN=f"{folder}/count.so,counter={counter}", **variables) as peer:
        for line in lines:
            peer.ask(line)
            counts.append(int.from_bytes(counter.read_bytes(), sys.byteorder))
    return (counts[-1] - counts[0]) / (len(lines) - 1) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target_dir", type=Path)
    parser.add_argument("python_root", type=Path, help="the folder that arm-python filled")
    args = parser.parse_args()
    target_dir = args.target_dir

    texts, rows = sample()[:MESSAGES], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(
            ["cc", "-O2", "-shared", "-fPIC", ROOT / "tests/bench/count.c", "-o", folder / "count.so"], check=True
        )
        inputs = prepare(target_dir / "release/peers", DEFAULT_BUNDLE, texts, folder)
        graphs = [folder / "model.onnx", *ort_int8.forms(folder / "float.onnx").values()]
        for processor in PROCESSORS:
            tamiz = screen(emulated(processor, target_dir, "release/tamiz"))
            ours = millions_each(tamiz, list(map(as_line, texts)), folder)
            # tract would look for the processor in /proc/cpuinfo, which describes the host.
            hints = {"TRACT_CPU_ARM32_NEON": "true", "TRACT_CPU_AARCH64_KIND": processor}
            tract = [*emulated(processor, target_dir, "release/peers"), "tract", folder / "model.onnx"]
            stock = millions_each(tract, inputs, folder, **hints)
            beside_ort = ["No wheel", ""]
            if processor in CORES:
                ort = [*emulated_python(processor, args.python_root), ROOT / "tests/bench/ort_peer.py"]
                best = min(millions_each([*ort, graph], inputs, folder) for graph in graphs)
                beside_ort = [f"{best:.1f}", f"{ours / best:.2f}"]
            rows.append([f"`{processor}`", f"{ours:.1f}", *beside_ort, f"{stock:.1f}", f"{ours / stock:.2f}"])

    tokens = statistics.mean(sum(window[0][0][1] for window in json.loads(line)) for line in inputs[1:])
    print(f"Millions of instructions for a message, over {MESSAGES - 1} of {tokens:.0f} tokens on average.\n")
    print_table(["Processor", "Tamiz", "ONNX Runtime's best form", "Tamiz ÷ this", "Stock tract", "Tamiz ÷ this"], rows)


if __name__ == "__main__":
    main()
