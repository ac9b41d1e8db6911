"""Layers that encode a constituency lattice (Yang et al., COLING 2020).

A lattice is `int32[B, C, 3]`: each constituent's first word, the word after its last, and the
index of its label. A constituent of no words is padding.
"""

from typing import Any

import keras
from keras import ops

from tfate.layers.heads import Tensor, masked


def _places(constituents: Tensor, steps: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Return three of `bool[B, C, T]`: the word is in the constituent, is its first, its last."""
    positions = ops.arange(steps)
    first, end = constituents[:, :, 0:1], constituents[:, :, 1:2]
    inside = ops.logical_and(first <= positions, positions < end)
    opens = ops.logical_and(inside, ops.equal(positions, first))
    closes = ops.logical_and(inside, ops.equal(positions, end - 1))
    return inside, opens, closes


@keras.saving.register_keras_serializable(package="tfate")
class LatticeEmbedding(keras.layers.Layer):
    """Equations 2 to 4: joins to each word the mean of the constituents that cover it.

    A constituent is the mean of its words, and a word under none gets zeros.
    Maps `[B, T, D]`, a lattice and a mask to `[B, T, 2 * D]`.
    """

    def call(self, vectors: Tensor, constituents: Tensor, mask: Tensor) -> Tensor:
        vectors = masked(vectors, mask)
        inside, _, _ = _places(constituents, ops.shape(vectors)[1])
        cover = ops.cast(ops.logical_and(inside, mask[:, None, :]), vectors.dtype)
        per_word = cover / ops.maximum(ops.sum(cover, axis=1, keepdims=True), 1)
        per_constituent = cover / ops.maximum(ops.sum(cover, axis=2, keepdims=True), 1)
        mixing = ops.matmul(ops.transpose(per_word, (0, 2, 1)), per_constituent)
        return ops.concatenate([vectors, ops.matmul(mixing, vectors)], axis=-1)

    def compute_output_spec(self, vectors: Tensor, constituents: Tensor, mask: Tensor) -> Tensor:
        return keras.KerasTensor((*mask.shape, 2 * vectors.shape[-1]), self.compute_dtype)


@keras.saving.register_keras_serializable(package="tfate")
class LatticeEdges(keras.layers.Layer):
    """Flags whether a constituent covers, starts at and ends at each word.

    Maps a lattice and a mask to `[B, T, 3 * labels]`, grouped by kind of flag. With `labels=1` the
    constituents' labels are ignored.
    """

    def __init__(self, labels: int = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.labels = labels

    def call(self, constituents: Tensor, mask: Tensor) -> Tensor:
        dtype = self.compute_dtype
        label = ops.minimum(constituents[:, :, 2], self.labels - 1)
        label = ops.one_hot(label, self.labels, dtype=dtype)
        counts = [
            ops.matmul(ops.transpose(ops.cast(place, dtype), (0, 2, 1)), label)
            for place in _places(constituents, ops.shape(mask)[1])
        ]
        return masked(ops.minimum(ops.concatenate(counts, axis=-1), 1), mask)

    def compute_output_spec(self, constituents: Tensor, mask: Tensor) -> Tensor:
        return keras.KerasTensor((*mask.shape, 3 * self.labels), self.compute_dtype)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "labels": self.labels}
