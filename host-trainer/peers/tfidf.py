"""Scores a TF-IDF logistic regression on the split that `train --data` saved: tfidf.py RUN/split LABEL"""

import json
import sys
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import Pipeline, make_pipeline, make_union

Rows = tuple[list[str], list[str]]


def read(path: Path, label: str) -> Rows:
    with path.open(encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if label in row.get("labels", {})]
    return [row["text"] for row in rows], [row["labels"][label] for row in rows]


def fit(rows: Rows, strength: float) -> Pipeline:
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2, sublinear_tf=True)
    return make_pipeline(make_union(words, characters), LogisticRegression(C=strength, max_iter=1000)).fit(*rows)


def macro_f1(model: Pipeline, rows: Rows) -> float:
    return float(f1_score(rows[1], model.predict(rows[0]), average="macro"))


if __name__ == "__main__":
    train, dev, test = (read(Path(sys.argv[1], f"{part}.jsonl"), sys.argv[2]) for part in ("train", "dev", "test"))
    best = max((fit(train, strength) for strength in (1, 10, 100)), key=lambda model: macro_f1(model, dev))
    print(f"TF-IDF of words and characters, C chosen on dev: test macro-F1 {macro_f1(best, test):.4f}")
