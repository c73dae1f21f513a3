"""Prints tests/trainer/references.json: the ids and hidden states that transformers gives for a few sentences."""

import json

import torch
from transformers import AutoModel, AutoTokenizer

ENCODERS = ["sentence-transformers/all-MiniLM-L6-v2", "distilbert/distilroberta-base", "FacebookAI/xlm-roberta-base"]
SENTENCES = ["Zoloft's side effects kept me awake, and I can't eat.", "Me dio náuseas."]

# One in this many dimensions of each token's state is kept.
STEP = 96


def reference(encoder: str) -> dict[str, object]:
    tokenizer = AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)
    model = AutoModel.from_pretrained(encoder).eval()
    ids = [tokenizer(sentence)["input_ids"] for sentence in SENTENCES]
    with torch.no_grad():
        states = [model(torch.tensor([row])).last_hidden_state[0, :, ::STEP].flatten().tolist() for row in ids]
    rounded = [[round(value, 6) for value in row] for row in states]
    return {"encoder": encoder, "sentences": SENTENCES, "ids": ids, "step": STEP, "states": rounded}


if __name__ == "__main__":
    print("[" + ",\n".join(json.dumps(reference(encoder), ensure_ascii=False) for encoder in ENCODERS) + "]")
