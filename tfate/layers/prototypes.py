"""The layers of SoftProto (Chen and Qian, EMNLP 2020)."""

from typing import Any

import keras
from keras import ops

from tfate.layers.heads import Shape, Tensor, masked


@keras.saving.register_keras_serializable(package="tfate")
class PrototypeMixture(keras.layers.Layer):
    """Equation 4, averaged over the directions: each word's soft prototype `[B, T, D]`.

    It takes the oracle words' `vectors` `[B, T, directions, K, D]` and `scores`
    `[B, T, directions, K]`, and a mask. An oracle word whose score is zero is absent.
    The scores are scaled to sum to 1, as in the paper; with `softmax` they go through a softmax
    instead, as in its code, which makes them nearly equal.
    """

    def __init__(self, softmax: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.softmax = softmax

    def call(self, vectors: Tensor, scores: Tensor, mask: Tensor) -> Tensor:
        weights = ops.where(scores > 0, ops.exp(scores) if self.softmax else scores, 0.0)
        weights = ops.divide_no_nan(weights, ops.sum(weights, axis=-1, keepdims=True))
        mixed = ops.matmul(ops.expand_dims(weights, -2), vectors)
        return masked(ops.mean(mixed, axis=(2, 3)), mask)

    def compute_output_spec(self, vectors: Tensor, scores: Tensor, mask: Tensor) -> Tensor:
        return keras.KerasTensor((*mask.shape, vectors.shape[-1]), self.compute_dtype)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "softmax": self.softmax}


@keras.saving.register_keras_serializable(package="tfate")
class GatingConditioner(keras.layers.Layer):
    """Equation 5: gates the join of words and prototypes, both `[B, T, D]`, to `[B, T, 2 * D]`.

    Without `concatenate`, the gate still reads both but passes only the words: `[B, T, D]`.
    """

    def __init__(self, concatenate: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.concatenate = concatenate

    def build(self, words_shape: tuple[int, ...], prototypes_shape: Shape | None = None) -> None:
        width = words_shape[-1]
        self.width = 2 * width if self.concatenate else width
        self.kernel = self.add_weight((2 * width, self.width), name="kernel")
        self.bias = self.add_weight((self.width,), "zeros", name="bias")

    def call(self, words: Tensor, prototypes: Tensor, mask: Tensor) -> Tensor:
        joined = ops.concatenate([words, prototypes], axis=-1)
        gate = ops.sigmoid(ops.matmul(joined, self.kernel) + self.bias)
        return masked(gate * (joined if self.concatenate else words), mask)

    def compute_output_spec(self, words: Tensor, prototypes: Tensor, mask: Tensor) -> Tensor:
        return keras.KerasTensor((*mask.shape, self.width), self.compute_dtype)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "concatenate": self.concatenate}
