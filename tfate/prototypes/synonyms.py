"""The paper's Synonym baseline: a word's nearest neighbours stand in for its oracle words."""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf

from tfate.prototypes.generator import Generator, best
from tfate.text.vectors import WordVectors


class Synonyms(Generator):
    """Proposes the other words of `vocabulary` by cosine similarity, whatever the context."""

    def __init__(self, vocabulary: Sequence[str], vectors: WordVectors) -> None:
        self.vocabulary, self._vectors = vocabulary, vectors
        table = tf.math.l2_normalize(vectors(tf.constant(vocabulary)), axis=1)
        self._table = tf.Variable(table, trainable=False)

    def __call__(self, words: tf.Tensor, mask: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        distinct, indices = tf.unique(tf.reshape(tf.strings.lower(words, "utf-8"), [-1]))
        vectors = tf.math.l2_normalize(self._vectors(distinct), axis=1)
        cosines = tf.maximum(tf.matmul(vectors, self._table, transpose_b=True), 0.0)
        others = tf.where(distinct[:, None] == tf.constant(self.vocabulary), 0.0, cosines)
        indices = tf.ensure_shape(tf.reshape(indices, tf.shape(words)), (None, None))
        ids, scores = (tf.gather(each, indices)[:, :, None] for each in best(others))
        return ids, scores

    @property
    def weights(self) -> dict[str, tf.Variable]:
        return {"table": self._table}

    def describe(self) -> dict[str, Any]:
        return {"vocabulary": list(self.vocabulary)}
