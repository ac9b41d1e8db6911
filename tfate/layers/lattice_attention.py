"""The lattice attention of CL-BERT (Yang et al., COLING 2020)."""

from typing import Any

import keras
from keras import ops

from tfate.layers.heads import Shape, Tensor


@keras.saving.register_keras_serializable(package="tfate")
class LatticeAttention(keras.layers.Layer):
    """Equations 7 to 9: updates a sentence's `[CLS]` state from those of its constituents.

    Maps `sentences` `[B, D]`, `phrases` `[B, C, D]` and `present` `bool[B, C]` to `[B, D]`.
    Without constituents the summary is zero. With `identity`, the layer starts by returning
    `sentences`, so that training begins from the pretrained encoder.
    """

    def __init__(self, identity: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.identity = identity

    def build(self, sentences_shape: Any, phrases_shape: Shape | None = None) -> None:
        width = sentences_shape[-1]
        self.query, self.key, self.value = (
            self.add_weight((width, width), name=name) for name in ("query", "key", "value")
        )
        start = "identity" if self.identity else "glorot_uniform"
        self.kernel = self.add_weight((2 * width, width), start, name="kernel")
        self.bias = self.add_weight((width,), "zeros", name="bias")

    def call(self, sentences: Tensor, phrases: Tensor, present: Tensor) -> Tensor:
        # Both projections are linear, so they apply once a sentence and not once a constituent.
        probe = ops.matmul(ops.matmul(sentences, self.query), ops.transpose(self.key))
        scores = ops.cast(ops.sum(phrases * probe[:, None], axis=-1), "float32")
        shares = ops.softmax(ops.where(present, scores / phrases.shape[-1] ** 0.5, -1e9))
        shares = ops.cast(ops.where(present, shares, 0.0), phrases.dtype)
        summary = ops.matmul(ops.sum(shares[:, :, None] * phrases, axis=1), self.value)
        return ops.matmul(ops.concatenate([sentences, summary], axis=-1), self.kernel) + self.bias

    def compute_output_spec(self, sentences: Tensor, phrases: Tensor, present: Tensor) -> Tensor:
        return keras.KerasTensor(sentences.shape, self.compute_dtype)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "identity": self.identity}
