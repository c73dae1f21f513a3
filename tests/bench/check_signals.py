"""Compares `tamiz signals` with vigipy, and with the published formula for IC, on counts from VAERS's reports.

Tamiz counts people and vigipy counts pairs of a drug and a reaction. So each pair that `tamiz screen` finds in a
report becomes a record of its own, and the two count the same.
"""

import argparse
import gzip
import io
import json
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import vigipy

Span = dict[str, Any]

TOLERANCE = 5e-5


def run(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def pairs(tamiz: Path, vaers: Path, reports: int) -> Iterator[tuple[Span, Span]]:
    with gzip.open(vaers, "rt") as rows:
        texts = [json.loads(row)["text"] for row in rows]
    sample = "".join(json.dumps({"text": text}) + "\n" for text in texts[:: max(1, len(texts) // reports)])
    for line in run(tamiz, "screen", "--input-format", "jsonl", stdin=sample).splitlines():
        spans = [span for span in json.loads(line)["spans"] if span["concept"] and not span["negated"]]
        drugs = {s["concept"]["id"]: s for s in spans if s.get("suspect") and "+" not in s["concept"]["id"]}
        reactions = {s["concept"]["id"]: s for s in spans if s["label"] == "reaction"}
        yield from ((drug, reaction) for drug in drugs.values() for reaction in reactions.values())


def export_line(seq: int, spans: tuple[Span, Span]) -> str:
    predicted = {"flags": {"ade": {"score": 1, "flagged": True}}, "spans": spans, "model": "check"}
    record = {"id": str(uuid.uuid4()), "seq": seq, "text": "", "site": "VAERS", "channel": "api", "state": "new"}
    empty: dict[str, object] = {"labels": {}, "spans": {}, "answers": {}, "history": []}
    time = {"time": "2027-01-01T00:00:00Z", "time_doubtful": False}
    return json.dumps({**record, **empty, **time, "predicted": predicted}) + "\n"


def signals(tamiz: Path, found: list[tuple[Span, Span]], folder: Path) -> pd.DataFrame:
    (folder / "passphrase").write_text("five quite unrelated words")
    options: list[str | Path] = ["--data", folder / "data", "--passphrase-file", folder / "passphrase"]
    run(tamiz, "init", *options)
    run(tamiz, "import", *options, "-", stdin="".join(export_line(seq, pair) for seq, pair in enumerate(found, 1)))
    table = pd.read_csv(io.StringIO(run(tamiz, "signals", *options, "--format", "csv")))
    return table.set_index(["drug_code", "reaction_code"])


def references(found: list[tuple[Span, Span]]) -> pd.DataFrame:
    rows = pd.DataFrame([[span["concept"]["id"] for span in pair] for pair in found], columns=["name", "AE"])
    counts = rows.value_counts()
    container = vigipy.convert(counts.reset_index())
    prr, ror = (
        method(container, min_events=1).all_signals.set_index(["Product", "Adverse Event"])
        for method in (vigipy.prr, vigipy.ror)
    )
    # Norén, Hopstadius and Bate (2013).
    expected = counts.groupby("name").transform("sum") * counts.groupby("AE").transform("sum") / counts.sum()
    ic = np.log2((counts + 0.5) / (expected + 0.5))
    ic025 = ic - 3.3 * (counts + 0.5) ** -0.5 - 2 * (counts + 0.5) ** -1.5
    ratios = {"prr": prr["PRR"], "ror": ror["ROR"], "ror_low": ror["CI Lower"], "ror_high": ror["CI Upper"]}
    return pd.DataFrame({"reports": counts, **ratios, "ic": ic, "ic025": ic025})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tamiz", type=Path)
    parser.add_argument("vaers", type=Path, help="vaers.jsonl.gz")
    parser.add_argument("--reports", type=int, default=2000, help="about how many of its reports to screen")
    arguments = parser.parse_args()

    found = list(pairs(arguments.tamiz, arguments.vaers, arguments.reports))
    with tempfile.TemporaryDirectory() as folder:
        ours = signals(arguments.tamiz, found, Path(folder))
    theirs = references(found)
    if not found or set(ours.index) != set(theirs.index):
        raise SystemExit("error: the two do not have the same pairs")
    print(f"{len(found)} reports of {len(ours)} pairs; the largest difference, as a share of values above 1:")
    theirs = theirs.loc[ours.index]
    differences = ((ours[theirs.columns] - theirs.to_numpy()).abs() / theirs.abs().clip(lower=1).to_numpy()).max(
        skipna=False
    )
    print(differences.to_string())
    if not (differences < TOLERANCE).all():
        raise SystemExit("error: the measures differ")


if __name__ == "__main__":
    main()
