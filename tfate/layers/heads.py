"""What every tagging head returns, and the simplest head."""

from collections.abc import Sequence
from typing import Any

import keras
from keras import ops

Tensor = Any
Shape = tuple[int | None, ...]

OUTSIDE, BEGIN, INSIDE = 0, 1, 2
TAGS = ("O", "B", "I")


class Head(keras.layers.Layer):
    """Turns tag scores `[B, T, 3]` and a mask `[B, T]` into a dict, always in float32.

    - `scores` `[B, T, 3]`: the input, for `loss`.
    - `tags` `[B, T]`: the decoded tags; `OUTSIDE` on padding.
    - `probabilities` `[B, T, 3]`: each tag's marginal probability.
    - `factors` `[B, T, 3]`: the log-probabilities that a term *opens* at the word, *continues*
      into it, and *closes* after it. A decoded term's probability is the product of `opens` at its
      first word, `continues` at each later one and `closes` at its last. Being per word, factors
      can be joined across the windows of a long sentence.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{**kwargs, "dtype": "float32"})

    def compute_output_spec(self, scores: Tensor, mask: Tensor) -> dict[str, Tensor]:
        names = ("scores", "probabilities", "factors")
        floats = {name: keras.KerasTensor(scores.shape, "float32") for name in names}
        return {**floats, "tags": keras.KerasTensor(mask.shape, "int32")}

    def loss(self, scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """Return the negative log-likelihood `[B]` of `tags`."""
        raise NotImplementedError


def pick(values: Tensor, tags: Tensor) -> Tensor:
    """Return the entry of `values` `[..., 3]` that each of `tags` `[...]` names."""
    return ops.sum(values * ops.one_hot(tags, len(TAGS), dtype=values.dtype), axis=-1)


def previous(values: Tensor) -> Tensor:
    """Return at each step of `[B, T, ...]` the value of the step before, and zero at the first."""
    return ops.concatenate([ops.zeros_like(values[:, :1]), values[:, :-1]], axis=1)


def following(values: Tensor) -> Tensor:
    """Return at each step of `[B, T, ...]` the value of the step after, and zero at the last."""
    return ops.concatenate([values[:, 1:], ops.zeros_like(values[:, :1])], axis=1)


def masked(values: Tensor, mask: Tensor) -> Tensor:
    """Return `values` `[B, T, D]` with zeros on padding."""
    return ops.where(mask[:, :, None], values, ops.zeros_like(values))


@keras.saving.register_keras_serializable(package="tfate")
class InferenceBias(keras.layers.Layer):
    """Adds `biases` to logits `[..., classes]`, except in training, which would learn them away."""

    def __init__(self, biases: Sequence[float], **kwargs: Any) -> None:
        super().__init__(**{**kwargs, "dtype": "float32"})
        self.biases = list(biases)

    def call(self, logits: Tensor, training: bool = False) -> Tensor:
        return logits if training else logits + ops.convert_to_tensor(self.biases, "float32")

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "biases": self.biases}


@keras.saving.register_keras_serializable(package="tfate")
class SoftmaxHead(Head):
    """Tags each word independently. An `I` that follows no term opens one."""

    def call(self, scores: Tensor, mask: Tensor) -> dict[str, Tensor]:
        scores = masked(scores, mask)
        logs = ops.log_softmax(scores)
        outside, begin, inside = ops.unstack(logs, num=len(TAGS), axis=-1)
        opens = ops.logaddexp(begin, inside + previous(outside))
        closes = following(ops.where(mask, ops.logaddexp(outside, begin), 0.0))
        return {
            "scores": scores,
            "tags": ops.argmax(scores, axis=-1),
            "probabilities": masked(ops.exp(logs), mask),
            "factors": masked(ops.stack([opens, inside, closes], axis=-1), mask),
        }

    def loss(self, scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        return -ops.sum(ops.where(mask, pick(ops.log_softmax(scores), tags), 0.0), axis=1)
