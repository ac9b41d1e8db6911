"""Constituents that arrive as character spans, placed on words and windows inside the graph."""

from collections.abc import Sequence

import tensorflow as tf

from tfate.text.windows import Windows
from tfate.text.words import Words, in_batch


class GivenLattice:
    """The constituents `[B, C]` of a batch of texts whose label is among `kept`.

    A span grows to whole words. One that holds no word, as padding does, is ignored.
    """

    def __init__(
        self,
        words: Words,
        kept: Sequence[str],
        constituent_starts: tf.Tensor,
        constituent_ends: tf.Tensor,
        constituent_labels: tf.Tensor,
    ) -> None:
        starts, ends = (
            tf.reshape(in_batch(words, each), [-1])
            for each in (constituent_starts, constituent_ends)
        )
        first = tf.searchsorted(words.ends, starts, side="right")
        end = tf.searchsorted(words.starts, ends, side="left")
        matches = tf.reshape(constituent_labels, [-1, 1]) == tf.constant([list(kept)])
        label = tf.argmax(matches, axis=1, output_type=tf.int32)
        real = tf.reduce_any(matches, axis=1) & (first < end) & (starts < ends)
        spans = tf.boolean_mask(tf.stack([first, end, label], axis=1), real)
        self._spans = tf.gather(spans, tf.argsort(spans[:, 0], stable=True))

    def within(self, windows: Windows) -> tf.Tensor:
        """Return the lattice `int32[W, C, 3]` of the constituents that lie whole in each window."""
        low = tf.searchsorted(self._spans[:, 0], windows.first)
        high = tf.searchsorted(self._spans[:, 0], windows.end)
        indices = low[:, None] + tf.range(tf.reduce_max(high - low))
        present = indices < high[:, None]
        spans = tf.gather(self._spans, tf.where(present, indices, 0))
        whole = present & (spans[:, :, 1] <= windows.end[:, None])
        return tf.where(whole[:, :, None], spans - windows.first[:, None, None] * [1, 1, 0], 0)
