"""Trains in PyTorch on the batches that the example `throughput` prints, and compares their speeds.

Both train the same encoder and head on one thread, with AdamW and clipping.
"""

import json
import sys
import time
from typing import Any

import torch
from transformers import AutoModel


class Classifier(torch.nn.Module):
    def __init__(self, encoder: str) -> None:
        super().__init__()
        # The trainer has no dropout on the attention weights.
        self.encoder = AutoModel.from_pretrained(encoder, add_pooling_layer=False, attention_probs_dropout_prob=0.0)
        width = self.encoder.config.hidden_size
        self.score = torch.nn.Sequential(torch.nn.Linear(width, 64), torch.nn.Tanh(), torch.nn.Linear(64, 1))
        self.dropout, self.logit = torch.nn.Dropout(0.1), torch.nn.Linear(width, 1)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        present = ids != 0
        states = self.dropout(self.encoder(ids, attention_mask=present).last_hidden_state)
        attention = self.score(states).squeeze(-1).masked_fill(~present, -torch.inf).softmax(-1)
        return self.logit((attention.unsqueeze(1) @ states).squeeze(1)).squeeze(1)


def seconds(device: str) -> float:
    """The process's CPU time, or for a GPU the wall's time once its work is done."""
    if device == "cpu":
        return time.process_time()
    torch.cuda.synchronize()
    return time.monotonic()


def tokens_each_second(run: dict[str, Any]) -> float:
    device = run["device"]
    model = Classifier(run["encoder"]).to(device).train()
    optimiser = torch.optim.AdamW(model.parameters(), lr=1e-4, fused=True)
    started, tokens = 0.0, 0
    for step, batch in enumerate(run["batches"]):
        if step == run["warm_up"]:
            started, tokens = seconds(device), 0
        ids, labels = torch.tensor(batch["ids"]), torch.tensor(batch["labels"], dtype=torch.float32)
        tokens += int((ids != 0).sum())
        ids, labels = ids.to(device, non_blocking=True), labels.to(device, non_blocking=True)
        with torch.autocast(device, torch.bfloat16, enabled=run["bf16"]):
            logits = model(ids)
        torch.nn.functional.binary_cross_entropy_with_logits(logits.float(), labels).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
    return tokens / (seconds(device) - started)


if __name__ == "__main__":
    runs = [json.loads(line) for line in sys.stdin]
    torch.set_num_threads(1)
    for run in runs:
        ours, theirs = run["tokens_each_second"], tokens_each_second(run)
        setting = f"{run['device']}, {'bf16' if run['bf16'] else 'f32'}"
        print(f"{setting}: trainer {ours:.0f} tokens/s, PyTorch {theirs:.0f} tokens/s, ratio {ours / theirs:.2f}")
