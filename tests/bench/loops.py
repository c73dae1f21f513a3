"""Prints how near each hot loop of the AArch64 kernels comes to a core's peak, as llvm-mca estimates it."""

import argparse
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from peer import print_table

# LLVM models the Cortex-A72 and A76 as an A57. The Neoverse N1 is the A76's twin for servers, with a model of its own.
WITH_DOT_PRODUCT = ["cortex-a76", "neoverse-n1"]
WITHOUT_DOT_PRODUCT = ["cortex-a53", "cortex-a72"]
CORES = WITHOUT_DOT_PRODUCT + WITH_DOT_PRODUCT
ITERATIONS = 100


@dataclass
class Kernel:
    name: str
    cores: list[str]
    # Its loop is the innermost one with the most instructions that match this.
    mark: str
    # The instructions that do its work. Their throughput alone is the peak.
    work: str
    # If that loop is short, its rounds in one round of the loop around it, which is then measured whole.
    rounds: int = 0


KERNELS = [
    Kernel("int8 tile, `neon`", WITHOUT_DOT_PRODUCT, r"smlal", r"smlal"),
    Kernel("The same, with its widening to 32 bits", WITHOUT_DOT_PRODUCT, r"smlal", r"smull|smlal", rounds=3),
    Kernel("int8 tile, `neon-dotprod`", WITH_DOT_PRODUCT, r"sdot", r"sdot"),
    Kernel("f32 tile of attention", CORES, r"fmul.*\.s\[", r"(fmul|fadd)\sv"),
    Kernel("GELU", CORES, r"fdiv\sv", r"(f\w+|bi[tf]|bsl)\sv"),
]


def loops(lines: list[str]) -> list[range]:
    """The lines from each label to each branch back to it."""
    labels = {line.removesuffix(":"): at for at, line in enumerate(lines) if line.endswith(":")}
    branches = ((at, re.fullmatch(r"(?:b\.\w+|cbn?z)\s.*?(\.LBB\w+)", line)) for at, line in enumerate(lines))
    return [range(labels[branch[1]], at + 1) for at, branch in branches if branch and labels[branch[1]] < at]


def is_instruction(line: str) -> bool:
    return not line.startswith((".", "//")) and not line.endswith(":")


def hot_loop(lines: list[str], kernel: Kernel) -> list[str]:
    """The instructions of one round."""
    every = loops(lines)
    straight = [loop for loop in every if not any(lines[at].startswith(".LBB") for at in loop[1:])]
    inner = max(straight, key=lambda loop: sum(bool(re.match(kernel.mark, lines[at])) for at in loop))
    body = list(inner)
    if kernel.rounds:
        outer = min((loop for loop in every if loop.start < inner.start and loop.stop > inner.stop), key=len)
        body = [*range(outer.start, inner.start), *body * kernel.rounds, *range(inner.stop, outer.stop)]
    return [lines[at] for at in body if is_instruction(lines[at])]


def figure(mca: str, core: str, instructions: list[str], name: str) -> float:
    command = [mca, "-mtriple=aarch64", f"-mcpu={core}", f"-iterations={ITERATIONS}"]
    report = subprocess.check_output(command, input="\n".join(instructions), text=True)
    return float(re.findall(rf"{name}:\s*([\d.]+)", report)[0])


def share_of_peak(mca: str, core: str, body: list[str], kernel: Kernel) -> float:
    work = [line for line in body if re.match(kernel.work, line)]
    return figure(mca, core, work, "Block RThroughput") * ITERATIONS / figure(mca, core, body, "Total Cycles")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assembly", type=Path, help="the kernels, as rustc emits them")
    parser.add_argument("mca", help="the llvm-mca to run")
    args = parser.parse_args()

    lines, rows = [line.strip() for line in args.assembly.read_text().splitlines() if line.strip()], []
    for kernel in KERNELS:
        body = hot_loop(lines, kernel)
        shares = {core: f"{share_of_peak(args.mca, core, body, kernel):.0%}" for core in kernel.cores}
        rows.append([kernel.name, str(len(body)), *(shares.get(core, "") for core in CORES)])
    print_table(["Loop", "Instructions", *(f"`{core}`" for core in CORES)], rows)


if __name__ == "__main__":
    main()
