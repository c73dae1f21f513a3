"""The ARM processors that QEMU stands in for."""

from pathlib import Path

from peer import Command

ARMV7 = ("qemu-arm", "arm-linux-gnueabihf", "armv7-unknown-linux-gnueabihf")
AARCH64 = ("qemu-aarch64", "aarch64-linux-gnu", "aarch64-unknown-linux-gnu")
PROCESSORS = {"cortex-a7": ARMV7, "cortex-a53": AARCH64, "cortex-a76": AARCH64}

# The part number and features of each 64-bit core, as Linux lists them.
CORES = {
    "cortex-a53": ("0xd03", "fp asimd crc32"),
    "cortex-a76": ("0xd0b", "fp asimd crc32 atomics fphp asimdhp asimdrdm lrcpc dcpop asimddp"),
}


def emulated(processor: str, target_dir: Path, program: str) -> Command:
    """The command that runs a program such as `release/tamiz`, as built for this processor."""
    qemu, libraries, target = PROCESSORS[processor]
    return [qemu, "-cpu", processor, "-L", f"/usr/{libraries}", target_dir / target / program]


def emulated_python(processor: str, root: Path) -> Command:
    """The command that runs the Python that `arm-python` put in `root`.

    ONNX Runtime looks for the processor in `/proc` and `/sys`. QEMU takes those files from `root` where it has them,
    so this describes one core there.
    """
    part, features = CORES[processor]
    description = {
        "processor": 0,
        "Features": features,
        "CPU implementer": "0x41",
        "CPU architecture": 8,
        "CPU part": part,
    }
    files = {"proc/cpuinfo": "".join(f"{key}\t: {value}\n" for key, value in description.items())}
    files |= {f"sys/devices/system/cpu/{name}": "0\n" for name in ["possible", "present", "online"]}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return ["qemu-aarch64", "-cpu", processor, "-L", root, root / "usr/bin/python3"]
