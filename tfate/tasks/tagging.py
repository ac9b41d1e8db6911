"""Spans as BIO tags, for every task that tags words."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import tensorflow as tf
from keras import ops

from tfate.layers.crf import CRF, FORBIDDEN
from tfate.layers.heads import BEGIN, INSIDE, OUTSIDE, TAGS, Head, SoftmaxHead, Tensor
from tfate.tasks.base import Features
from tfate.text.words import positions

_HEADS = {"crf": CRF, "softmax": SoftmaxHead}


def tag(kind: str, name: str, scores: Tensor, features: Features) -> dict[str, Tensor]:
    """Return the outputs of a head of this kind and name for tag `scores` `[B, T, 3]`."""
    if features.continues is not None:
        # Words in one piece, such as Chinese characters, get the same scores. Each would open a
        # span of its own, so the later ones continue it instead.
        outside, begin, inside = (scores[:, :, n] for n in (OUTSIDE, BEGIN, INSIDE))
        joined = [outside, ops.minimum(begin, inside), ops.maximum(begin, inside)]
        scores = ops.where(features.continues[:, :, None], ops.stack(joined, axis=-1), scores)
    return _HEADS[kind](name=name)(scores, features.mask)


class Tagged(NamedTuple):
    """Flags `[N]` for the words that lie `inside` a span, that open one, and that close one."""

    inside: tf.Tensor
    opens: tf.Tensor
    closes: tf.Tensor

    @classmethod
    def read(cls, tags: tf.Tensor, breaks: tf.Tensor) -> "Tagged":
        """Read tags `[N]`. An `I` that follows no span opens one, and so does one at a break."""
        inside = tags != OUTSIDE
        follows = tf.tensor_scatter_nd_update(
            tf.concat([[False], inside], 0), breaks[:, None], tf.zeros_like(breaks, tf.bool)
        )[:-1]
        continues = (tags == INSIDE) & follows
        return cls(inside, inside & ~continues, inside & ~tf.concat([continues, [False]], 0)[1:])

    def edges(self) -> tuple[tf.Tensor, tf.Tensor]:
        """Return each span's first word, and the word after its last."""
        return positions(self.opens), positions(self.closes) + 1

    def probabilities(self, factors: tf.Tensor) -> tf.Tensor:
        """Return each span's probability, from a head's `factors` `[N, 3]`."""
        logs = tf.where(self.opens, factors[:, 0], factors[:, 1])
        logs += tf.where(self.closes, factors[:, 2], 0.0)
        opened = tf.cast(self.opens, tf.int32)
        span = tf.where(self.inside, tf.cumsum(opened) - 1, -1)
        sums = tf.math.unsorted_segment_sum(logs, span, tf.reduce_sum(opened))
        return tf.exp(tf.minimum(sums, 0.0))


class PartialTags:
    """The gold `tags` of `size` words, of which some may be uncertain.

    An uncertain word's other tags are allowed, at a cost that is a log-probability.
    """

    def __init__(self, size: int, spans: Iterable[tuple[int, int]]) -> None:
        self.tags = np.full(size, OUTSIDE, np.int32)
        for first, end in spans:
            self.tags[first], self.tags[first + 1 : end] = BEGIN, INSIDE
        self._certain = np.where(self.tags[:, None] == np.arange(len(TAGS)), 0, FORBIDDEN)
        self._costs = self._certain.astype(np.float32)

    def leave_open(self, words: np.ndarray) -> None:
        """Allow every tag at the words that are flagged."""
        self._costs[words] = 0

    def doubt_unmarked(self, words: np.ndarray, chance: float) -> None:
        """Allow further spans among the flagged words. The marked spans keep their edges.

        `chance` is how likely a true span is to be unmarked there. At 1, nothing in such a text
        would speak against tagging every word.
        """
        unmarked = words & (self.tags == OUTSIDE)
        self._costs[unmarked, BEGIN] = math.log(chance)
        self._costs[unmarked & (np.roll(self.tags, 1) == OUTSIDE), INSIDE] = 0

    def targets(self, tags: str, costs: str) -> dict[str, np.ndarray]:
        """Return the tags, and the costs if any word is uncertain, under these names."""
        certain = np.array_equal(self._costs, self._certain)
        return {tags: self.tags} if certain else {tags: self.tags, costs: self._costs}


def tagging_loss(
    head: Head, scores: Tensor, tags: Tensor, mask: Tensor, costs: Tensor | None
) -> Tensor:
    """Return the negative log-likelihood `[B]` of `tags`, or of the paths that `costs` allow."""
    loss = head.loss(scores, tags, mask)
    # The gold path costs nothing, so its score cancels and leaves the ratio of two normalisers.
    return loss if costs is None else loss - head.loss(scores + costs, tags, mask)


def window_costs(targets: dict[str, Tensor], name: str) -> dict[str, Tensor]:
    """Return the costs of this name, if there are any, made to agree with `window_tags`."""
    if name not in targets:
        return {}
    outside, begin, inside = tf.unstack(targets[name], axis=-1)
    first = tf.range(tf.shape(begin)[1]) == 0
    return {
        name: tf.stack([outside, tf.where(first, tf.maximum(begin, inside), begin), inside], -1)
    }


def window_tags(tags: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """Return legal tags `[B, T]`. A window may begin inside a span, where the CRF allows no `I`."""
    tags = tf.where(mask, tags, OUTSIDE)
    return tf.where((tf.range(tf.shape(tags)[1]) == 0) & (tags == INSIDE), BEGIN, tags)
