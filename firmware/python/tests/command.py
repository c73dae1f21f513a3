"""The `tamiz` command, whose results the package must give, and messages to compare them on."""

import json
import os
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
TINY = ROOT / "models/tiny.tamiz"

HARM = "Zoloft gives me nausea"
DANGER = "no puedo respirar"
SITE_SIGNS = "[mordedura de araña]\nspider + bit|bite|bitten\n"
SITE_DANGER = "He was bitten by a spider"

MESSAGES = [
    *(ROOT / "firmware/src/cli/bench/messages.txt").read_text(encoding="utf-8").splitlines(),
    HARM,
    DANGER,
    "La sertralina me da náuseas, pero no mareos",
    "My father died in hospital after the warfarin",
    "😷 two\nlines,\ta \x00 and a rash",
    "У меня болит голова",
    "",
]


def run(texts: Iterable[str], *options: str | Path) -> str:
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    arguments = [os.environ["TAMIZ_PROGRAM"], "screen", "--input-format", "jsonl", *options]
    finished = subprocess.run(arguments, input=lines.encode(), capture_output=True)
    assert finished.stdout, finished.stderr
    return finished.stdout.decode("utf-8-sig")


def screen(texts: Iterable[str], *options: str | Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in run(texts, *options).splitlines()]


def without_ids(results: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return [result | {"id": None} for result in results]


def manual_examples() -> list[str]:
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    return [block.split("```")[0] for block in manual.split("```python\n")[1:]]
