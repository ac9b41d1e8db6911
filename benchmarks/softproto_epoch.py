"""One epoch of DE-CNN + SoftProto on res16: tfate against the published recipe in PyTorch.

    python benchmarks/softproto_epoch.py

It needs PyTorch, and the files that the config `softproto_released` names. The peer has the paper's
sizes (400 columns, where tfate's vectors have 484), batches of 8, and pads to 75 words. Its inputs
are random numbers, which cost the same as real ones.
"""

import statistics
import tempfile
import time
from pathlib import Path

import torch
from torch import nn

from tfate.config import Config, find_config, load_settings
from tfate.runtime import load_tensorflow
from tfate.training.plan import make_plan

EPOCHS, WIDTH, BATCH, LENGTH, TOP_K, VOCABULARY = 3, 400, 8, 75, 7, 8500


class Peer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.table = nn.Embedding(VOCABULARY, WIDTH).requires_grad_(False)
        self.gate = nn.Linear(2 * WIDTH, 2 * WIDTH)
        self.first = nn.ModuleList(nn.Conv1d(2 * WIDTH, 128, n, padding=n // 2) for n in (5, 3))
        self.later = nn.ModuleList(nn.Conv1d(256, 256, 5, padding=2) for _ in range(3))
        self.dropout, self.scores = nn.Dropout(0.5), nn.Linear(256, 3)

    def forward(
        self, words: torch.Tensor, oracles: torch.Tensor, shares: torch.Tensor
    ) -> torch.Tensor:
        prototypes = (shares[:, :, None] @ self.table(oracles))[:, :, 0]
        joined = torch.cat([self.table(words), prototypes], -1)
        states = self.dropout(self.gate(joined).sigmoid() * joined).transpose(1, 2)
        states = torch.cat([convolution(states) for convolution in self.first], 1).relu()
        for convolution in self.later:
            states = convolution(self.dropout(states)).relu()
        return self.scores(states.transpose(1, 2))


def peer_epoch(sentences: int) -> float:
    model = Peer()
    optimizer = torch.optim.Adam([each for each in model.parameters() if each.requires_grad], 1e-4)
    words, tags = (torch.randint(high, (BATCH, LENGTH)) for high in (VOCABULARY, 3))
    oracles = torch.randint(VOCABULARY, (BATCH, LENGTH, 2 * TOP_K))
    shares = torch.rand(oracles.shape) / TOP_K
    began = time.monotonic()
    for _ in range(sentences // BATCH):
        optimizer.zero_grad()
        scores = model(words, oracles, shares)
        nn.functional.cross_entropy(scores.transpose(1, 2), tags).backward()
        optimizer.step()
    return time.monotonic() - began


def main() -> None:
    overrides = [f"training.epochs={EPOCHS}"]
    plan = make_plan(load_settings(Config, find_config("softproto_released"), overrides))
    peer = statistics.median(peer_epoch(len(plan.records["train"])) for _ in range(EPOCHS))
    load_tensorflow()
    from tfate.training.run import train

    with tempfile.TemporaryDirectory() as folder:
        ours = train(plan, Path(folder), validation_only=True).measures["epoch_seconds"]
    print(f"Median of {EPOCHS} epochs: PyTorch {peer:.1f} s, tfate {ours:.1f} s")
    print(f"tfate is {peer / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
