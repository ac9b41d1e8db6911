"""A biaffine scorer of every span of a sentence."""

from typing import Any

import keras
from keras import ops

from tfate.layers.heads import Shape, Tensor, following, masked, previous

NO_SPAN = -1e4


@keras.saving.register_keras_serializable(package="tfate")
class SpanScorer(keras.layers.Layer):
    """Maps a BiLSTM's states `[B, T, D]` and a mask to float32 logits `[B, labels, first, last]`.

    An edge is described by the words on both sides of it. Pairs that are no span get `NO_SPAN`.
    """

    def __init__(self, labels: int, units: int, dropout: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.labels, self.units, self.dropout = labels, units, dropout

    def build(self, states_shape: tuple[int, ...], mask_shape: Shape | None = None) -> None:
        policy = self.dtype_policy
        self.left = keras.layers.Dense(self.units, "leaky_relu", name="left", dtype=policy)
        self.right = keras.layers.Dense(self.units, "leaky_relu", name="right", dtype=policy)
        self.noise = keras.layers.Dropout(self.dropout, name="noise", dtype=policy)
        for dense in (self.left, self.right):
            dense.build((None, None, 2 * states_shape[-1]))
        shape = (self.labels, self.units + 1, self.units + 1)
        self.kernel = self.add_weight(shape, "zeros", name="kernel")

    def call(self, states: Tensor, mask: Tensor, training: bool = False) -> Tensor:
        states = masked(states, mask)

        def edge(dense: keras.layers.Dense, neighbours: Tensor) -> Tensor:
            hidden = dense(ops.concatenate([states, neighbours], axis=-1))
            hidden = self.noise(hidden, training=training)
            return ops.concatenate([hidden, ops.ones_like(hidden[:, :, :1])], axis=-1)

        left, right = edge(self.left, previous(states)), edge(self.right, following(states))
        scores = ops.einsum("blie,bje->blij", ops.einsum("bid,lde->blie", left, self.kernel), right)
        positions = ops.arange(ops.shape(mask)[1])
        spans = ops.logical_and(positions[:, None] <= positions, mask[:, None, None, :])
        return ops.where(spans, ops.cast(scores, "float32"), NO_SPAN)

    def compute_output_spec(self, states: Tensor, mask: Tensor, training: bool = False) -> Tensor:
        rows, steps = mask.shape
        return keras.KerasTensor((rows, self.labels, steps, steps), "float32")

    def get_config(self) -> dict[str, Any]:
        own = {"labels": self.labels, "units": self.units, "dropout": self.dropout}
        return {**super().get_config(), **own}
