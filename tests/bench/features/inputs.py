"""Messages from the model-written test sets, and files of them in each format."""

import csv
import json
import random
import re
from collections.abc import Callable
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import xlsxwriter
from peer import ROOT


class Message(NamedTuple):
    id: str
    sender: str
    text: str
    ade: str


@cache
def written() -> list[tuple[str, bool]]:
    """Each text without its marks, and whether it tells of a side effect."""
    files = sorted((ROOT / "models/written").glob("e[ns].*test.txt"))
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    rows = [line.split("|", 2) for line in lines if line and not line.startswith("#")]
    random.Random(1).shuffle(rows)
    return [(re.sub(r"\[\w+:([^]]*)]", r"\1", text).replace("⏎", " "), "ade" in labels) for _, labels, text in rows]


def messages(count: int) -> list[Message]:
    """Each sender has three."""
    return [
        Message(f"m{index}", f"+34000{index // 3:06}", text, "yes" if is_ade else "no")
        for index, (text, is_ade) in enumerate(islice(cycle(written()), count))
    ]


def long_text(characters: int) -> str:
    """Messages run together into one sentence, so that no step can stop at a sentence's end."""
    prose = re.sub(r"[.!?]", "", " ".join(text for text, _ in written()))
    return "".join(islice(cycle(prose), characters))


def write_lines(path: Path, rows: list[Message]) -> None:
    path.write_text("".join(f"{row.text}\n" for row in rows), encoding="utf-8")


def write_csv(path: Path, rows: list[Message]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([Message._fields, *rows])


def write_json_lines(path: Path, rows: list[Message]) -> None:
    path.write_text("".join(json.dumps(row._asdict()) + "\n" for row in rows))


def write_json(path: Path, rows: list[Message]) -> None:
    path.write_text(json.dumps([row._asdict() for row in rows], indent=2))


def write_workbook(path: Path, rows: list[Message]) -> None:
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False, "strings_to_urls": False}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([Message._fields, *rows]):
            sheet.write_row(number, 0, row)


def write_chat(path: Path, rows: list[Message]) -> None:
    path.write_text("".join(f"15/03/2027, 10:15 - {row.sender}: {row.text}\n" for row in rows), encoding="utf-8")


#: Each format's file, and what writes it.
FORMATS: dict[str, tuple[str, Callable[[Path, list[Message]], None]]] = {
    "text lines": ("messages.txt", write_lines),
    "CSV": ("messages.csv", write_csv),
    "JSON Lines": ("messages.jsonl", write_json_lines),
    "JSON": ("messages.json", write_json),
    "xlsx": ("messages.xlsx", write_workbook),
    "a WhatsApp chat": ("chat.txt", write_chat),
}


def file_of(folder: Path, rows: list[Message], kind: str = "text lines") -> Path:
    name, write = FORMATS[kind]
    write(folder / name, rows)
    return folder / name
