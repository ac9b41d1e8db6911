"""The file that carries jobs, and the features of their windows, to the accelerator."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tfate.files import atomic

Job = dict[str, Any]


def write_bundle(path: Path, jobs: Sequence[Job], arrays: Mapping[str, np.ndarray]) -> None:
    with atomic(path) as draft, draft.open("wb") as stream:
        listed = np.frombuffer(json.dumps(jobs).encode(), np.uint8)
        np.savez_compressed(stream, allow_pickle=False, jobs=listed, **arrays)


class Bundle:
    """`jobs` in order of priority, and arrays by name."""

    def __init__(self, path: Path) -> None:
        self._stored = np.load(path)
        self._read: dict[str, np.ndarray] = {}
        self.jobs: list[Job] = json.loads(self._stored["jobs"].tobytes())

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._read:
            self._read[name] = self._stored[name]
        return self._read[name]

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        names = [name for name in self._stored if name.startswith(prefix)]
        return {name.removeprefix(prefix): self[name] for name in names}

    def ragged(self, name: str) -> list[np.ndarray]:
        """Return the rows that `ragged` stored."""
        return np.split(self[f"{name}.values"], np.cumsum(self[f"{name}.lengths"])[:-1])


def ragged(name: str, rows: Mapping[int, np.ndarray], count: int) -> dict[str, np.ndarray]:
    """Return `count` rows of differing length as two arrays. Those not given are empty."""
    lengths = [len(rows.get(number, ())) for number in range(count)]
    values = np.concatenate([rows[number] for number in sorted(rows)])
    return {f"{name}.values": values, f"{name}.lengths": np.array(lengths, np.int32)}
