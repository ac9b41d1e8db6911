"""The head that gives each aspect a sentiment."""

from typing import Any

import keras
from keras import ops

from tfate.layers.heads import BEGIN, OUTSIDE, Shape, Tensor, masked, pick

UNRATED = -1
_CLASSES = 3
_REACH = 16


@keras.saving.register_keras_serializable(package="tfate")
class SentimentHead(keras.layers.Layer):
    """Maps `[B, T, D]` and a mask to scores `[B, T, 3]`. A span's are the mean of its words'.

    Each word attends to its sentence, with a learnt preference for each distance. Being per word,
    the scores serve any span, also one across the windows of a long sentence.
    """

    def __init__(self, units: int = 128, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units

    def build(self, states_shape: tuple[int, ...], mask_shape: Shape | None = None) -> None:
        units = self.units
        self.kernel = self.add_weight((states_shape[-1], 4 * units), name="kernel")
        self.bias = self.add_weight((4 * units,), "zeros", name="bias")
        self.distances = self.add_weight((2 * _REACH + 1,), "zeros", name="distances")
        self.scores = self.add_weight((2 * units, _CLASSES), name="scores")

    def call(self, states: Tensor, mask: Tensor) -> Tensor:
        projected = ops.matmul(masked(states, mask), self.kernel) + self.bias
        query, key, value, own = ops.split(projected, 4, axis=-1)
        steps = ops.arange(ops.shape(mask)[1])
        nearness = ops.take(
            self.distances, ops.clip(steps - steps[:, None], -_REACH, _REACH) + _REACH
        )
        fit = ops.einsum("bqd,bkd->bqk", query, key) * self.units**-0.5 + nearness
        context = ops.matmul(ops.softmax(ops.where(mask[:, None, :], fit, -1e4)), ops.relu(value))
        scores = ops.matmul(ops.concatenate([ops.relu(own), context], axis=-1), self.scores)
        return ops.cast(masked(scores, mask), "float32")

    def loss(self, scores: Tensor, tags: Tensor, sentiments: Tensor) -> Tensor:
        """Return the negative log-likelihood `[B]` of the gold spans that are not `UNRATED`."""
        spans = ops.where(
            ops.equal(tags, OUTSIDE), 0, ops.cumsum(ops.equal(tags, BEGIN), 1, "int32")
        )
        together = ops.cast(ops.equal(spans[:, :, None], spans[:, None, :]), scores.dtype)
        means = ops.matmul(together, scores) / ops.sum(together, axis=-1, keepdims=True)
        counted = ops.logical_and(ops.equal(tags, BEGIN), sentiments >= 0)
        logs = pick(ops.log_softmax(means), ops.maximum(sentiments, 0))
        return -ops.sum(ops.where(counted, logs, 0.0), axis=1)

    def compute_output_spec(self, states: Tensor, mask: Tensor) -> Tensor:
        return keras.KerasTensor((*mask.shape, _CLASSES), "float32")

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "units": self.units}
