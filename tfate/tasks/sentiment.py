"""Sentiment: how each aspect is judged."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import ops

from tfate.layers.heads import BEGIN, OUTSIDE, InferenceBias, Shape, Tensor, masked, pick
from tfate.records import SENTIMENTS, Record
from tfate.tasks.alignment import Alignment
from tfate.tasks.base import Features, Findings, Task, Tensors
from tfate.tasks.spans import Spans, span_means

UNLABELLED = -1
_CLASSES = len(SENTIMENTS)
_REACH = 16


class Sentiment(Task):
    """Classifies each aspect. One labelled `conflict`, or not at all, is left out of the loss."""

    layers = ("sentiment",)
    decoded = ("sentiment_scores",)
    span_outputs = ("sentiments", "sentiment_confidences")
    missing_labels = "no training aspect is positive, negative or neutral"

    def head(self, features: Features) -> Tensors:
        states = features.joined("with_states")
        scores = SentimentHead(name="sentiment")(states, features.mask)
        if bias := self.config.decoding.neutral_bias:
            biases = [bias if each == "neutral" else 0.0 for each in SENTIMENTS]
            scores = InferenceBias(biases, name="neutral_bias")(scores)
        return {"sentiment_scores": scores}

    def is_labelled(self, record: Record) -> bool:
        return any(aspect.sentiment in SENTIMENTS for aspect in record.aspects)

    def targets(self, alignment: Alignment) -> dict[str, np.ndarray]:
        sentiments = np.full(alignment.size, UNLABELLED, np.int32)
        for aspect, _, first, end in alignment.aspects:
            sentiments[first:end] = sentiment_index(aspect.sentiment)
        return {"sentiments": sentiments}

    def loss(self, model: keras.Model, outputs: Tensors, targets: Tensors, mask: Tensor) -> Tensor:
        head = model.get_layer("sentiment")
        return head.loss(outputs["sentiment_scores"], targets["tags"], targets["sentiments"])

    def decode(self, findings: Findings) -> None:
        assert findings.aspects is not None
        first, end, _ = findings.aspects
        scores = span_means(findings.values["sentiment_scores"], first, end)
        findings.outputs |= sentiment_outputs(findings.aspects, tf.nn.softmax(scores))


def sentiment_index(sentiment: str | None) -> int:
    return SENTIMENTS.index(sentiment) if sentiment in SENTIMENTS else UNLABELLED


def sentiment_names(scores: tf.Tensor) -> tf.Tensor:
    """Return the name of the best of each row of `scores` `[S, 3]`."""
    return tf.gather(tf.constant(SENTIMENTS), tf.argmax(scores, axis=1))


def sentiment_outputs(aspects: Spans, probabilities: tf.Tensor) -> Tensors:
    """Return the outputs for `probabilities` `[S, 3]`. A span that holds no word gets ""."""
    real, pad = aspects.first < aspects.end, aspects.rows.pad
    return {
        "sentiments": pad(tf.where(real, sentiment_names(probabilities), "")),
        "sentiment_confidences": pad(tf.where(real, tf.reduce_max(probabilities, axis=1), 0.0)),
    }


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
        """Return the negative log-likelihood `[B]` of the gold spans that are not `UNLABELLED`."""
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
