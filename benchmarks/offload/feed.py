"""Batches from a bundle, padded to the few shapes that XLA compiles for."""

from collections.abc import Sequence

import numpy as np

from benchmarks.offload.bundle import Bundle, Job
from tfate.config import Config
from tfate.layers.heads import BEGIN, INSIDE
from tfate.training.order import Order

Batch = dict[str, np.ndarray]
_LENGTHS = (32, 96, 128)
_CONSTITUENTS = 96
_ROW = 160


class Feed:
    """The windows of one split of a job."""

    def __init__(self, bundle: Bundle, job: Job, split: str) -> None:
        self._config, self._facts = Config(**job["config"]), job["facts"]
        rows, splits = bundle[job["splits"][split]], bundle["splits"]
        self._words = [bundle["words"][splits[row] : splits[row + 1]] for row in rows]
        self.lengths = np.array(list(map(len, self._words)))
        self._tags = np.split(bundle[f"{job['splits'][split]}.tags"], np.cumsum(self.lengths)[:-1])
        self._borrowed, self._features = job["borrowed"] if split == "train" else 0, {}
        for key in job["features"]:
            kind = key.partition("-")[0]
            suffixes = {"oracles": ["", ".scores"], "encoder": ["", ".counts"], "lattice": [""]}
            for suffix in suffixes.get(kind, []):
                stored = bundle.ragged(key + suffix)
                self._features[kind + suffix] = [stored[row] for row in rows]
        if self._config.encoder:
            self._sequences = [self._lay_out(row) for row in range(len(rows))]

    def order(self) -> Order:
        if self._config.encoder is None:
            return Order(self.lengths, borrowed=self._borrowed)
        sizes = np.array([sum(map(len, each)) for each in self._sequences])
        return Order(sizes, self._config.encoder.batch_pieces, self._borrowed)

    def batch(self, rows: np.ndarray, random: np.random.Generator | None = None) -> Batch:
        """Return the windows `rows`. Training gives `random`, for the Replacement baseline."""
        config, size = self._config, self._config.training.batch_size
        steps = next(n for n in _LENGTHS[bool(config.encoder) :] if n >= self.lengths[rows].max())

        def padded(values: Sequence[np.ndarray], width: int = steps, fill: int = 0) -> np.ndarray:
            dtype = np.float32 if values[0].dtype.kind == "f" else np.int32
            array = np.full((size, width, *values[0].shape[1:]), fill, dtype)
            for row, each in enumerate(values):
                array[row, : len(each)] = each
            return array

        def feature(name: str, width: int = steps) -> np.ndarray:
            return padded([self._features[name][row] for row in rows], width)

        batch = {"ids": padded([self._words[row] for row in rows], fill=-1)}
        batch["mask"], batch["tags"] = batch["ids"] >= 0, padded([self._tags[row] for row in rows])
        batch["tags"][batch["tags"][:, 0] == INSIDE, 0] = BEGIN
        if config.lattice:
            batch["constituents"] = feature("lattice", _CONSTITUENTS)
        if config.prototypes:
            self._add_oracles(batch, feature("oracles"), feature("oracles.scores"), random)
        if config.encoder:
            capacity = config.encoder.batch_pieces
            sentences = [self._sequences[row][0] for row in rows]
            batch["pieces"], batch["rows"], firsts = _pack(sentences, capacity // 2)
            counts = [self._features["encoder.counts"][row] for row in rows]
            words = [first + 1 + np.cumsum(n) - n for first, n in zip(firsts, counts, strict=True)]
            batch["words"] = padded(words, fill=len(batch["pieces"]) - 1)
            if config.lattice and "attention" in config.lattice.features:
                phrases = [each for row in rows for each in self._sequences[row][1:]]
                batch["phrase_pieces"], batch["phrase_rows"], firsts = _pack(phrases, capacity)
                ends = np.cumsum([len(self._sequences[row]) - 1 for row in rows])
                batch["phrases"] = padded(np.split(firsts, ends[:-1]), _CONSTITUENTS, -1)
        return batch

    def _add_oracles(
        self, batch: Batch, ids: np.ndarray, scores: np.ndarray, random: np.random.Generator | None
    ) -> None:
        settings = self._config.prototypes
        assert settings
        scores[..., settings.top_k :] = 0
        if not (settings.forward and settings.backward):
            # One direction twice has the same mean as that direction alone.
            kept = [self._facts["directions"].index("forward" if settings.forward else "backward")]
            ids, scores = ids[:, :, kept * 2], scores[:, :, kept * 2]
        if settings.fusion != "replace":
            batch["oracles"], batch["scores"] = ids, scores
        elif random:
            ids, scores = (each.reshape(*each.shape[:2], -1) for each in (ids, scores))
            race = np.argmax(scores / random.exponential(size=scores.shape), -1, keepdims=True)
            swap = random.random(ids.shape[:2]) < settings.replace_rate
            batch["ids"] = np.where(swap, np.take_along_axis(ids, race, -1)[..., 0], batch["ids"])

    def _lay_out(self, row: int) -> list[np.ndarray]:
        """Return the (id, position) pairs of a sentence, and of its constituents within budget."""
        ids, (start, end) = self._features["encoder"][row], self._facts["special"]
        edges = np.concatenate([[0], np.cumsum(self._features["encoder.counts"][row])])
        spans, lattice = np.zeros((0, 2), int), self._config.lattice
        if lattice and "attention" in lattice.features:
            spans = edges[self._features["lattice"][row][:, :2]]
            spans = spans[np.argsort(spans[:, 1] - spans[:, 0], kind="stable")]
            spans = spans[np.cumsum(spans[:, 1] - spans[:, 0] + 2) <= lattice.budget]
        return [
            np.array([[start, *ids[low:high], end], [0, *range(low + 1, high + 2)]]).T
            for low, high in [(0, len(ids)), *spans]
        ]


def _pack(sequences: list[np.ndarray], capacity: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a pack whose last two pieces are spare, and where each sequence begins."""
    pieces = np.zeros((capacity + 2, 4), np.int32)
    rows = np.full((2 * capacity // _ROW, _ROW), -1, np.int32)
    firsts, cell = np.cumsum([0, *map(len, sequences)]), 0
    assert firsts[-1] <= capacity
    for number, (first, sequence) in enumerate(zip(firsts, sequences, strict=False)):
        size = len(sequence)
        cell += -cell % _ROW if cell % _ROW + size > _ROW else 0
        own = pieces[first : first + size]
        own[:, :2], own[:, 2], own[:, 3] = sequence, number, np.arange(cell, cell + size)
        rows.flat[cell : cell + size] = np.arange(first, first + size)
        cell += size
    return pieces, rows, firsts[:-1]
