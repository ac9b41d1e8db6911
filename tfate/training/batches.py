"""Length-bucketed `tf.data` batches, in an order that depends only on the seed and the epoch."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf

from tfate.config import TrainingSettings

_JITTER = 0.15
"""How far lengths are blurred before sorting, so that a batch's members change between epochs."""


@dataclass(frozen=True)
class Batches:
    """Examples of these `lengths`. `build` turns `int32[B]` of their indices into a batch."""

    lengths: np.ndarray
    build: Callable[[tf.Tensor], Any]

    def per_epoch(self, settings: TrainingSettings) -> int:
        return math.ceil(len(self.lengths) / settings.batch_size)

    def dataset(self, settings: TrainingSettings, first_epoch: int = 0) -> tf.data.Dataset:
        """Return the batches of every epoch from `first_epoch` on."""
        plan = []
        for epoch in range(first_epoch, settings.epochs):
            random = np.random.default_rng([settings.seed, epoch])
            blur = random.uniform(1 - _JITTER, 1 + _JITTER, len(self.lengths))
            batches = np.array_split(np.argsort(self.lengths * blur), self.per_epoch(settings))
            plan += [batches[index] for index in random.permutation(len(batches))]
        return map_rows(self.build, plan).prefetch(2)


def map_rows(function: Callable[[tf.Tensor], Any], plan: list[np.ndarray]) -> tf.data.Dataset:
    """Return a dataset of `function(rows)` for each array of indices in `plan`."""
    rows = np.concatenate([np.zeros(0), *plan]).astype(np.int32)
    ragged = tf.RaggedTensor.from_row_lengths(rows, np.array(list(map(len, plan)), np.int64))
    convertless = tf.autograph.experimental.do_not_convert(function)
    return tf.data.Dataset.from_tensor_slices(ragged).map(convertless)
