"""Batches as `tf.data` datasets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf

from tfate.training.order import Order


@dataclass(frozen=True)
class Batches:
    """Examples in an `order`. `build` turns `int32[B]` of their indices into a batch."""

    order: Order
    build: Callable[[tf.Tensor], Any]

    def distribute(self, plan: list[np.ndarray], strategy: tf.distribute.Strategy) -> Any:
        """Return the batches of `plan`, each shared out among the replicas before it is built."""
        replicas = strategy.num_replicas_in_sync
        # No replica can go without, so a batch that is too small repeats its examples.
        filled = (np.resize(rows, max(len(rows), replicas)) for rows in plan)
        shares = [share for rows in filled for share in np.array_split(rows, replicas)]
        return strategy.distribute_datasets_from_function(
            lambda _: map_rows(self.build, shares).prefetch(2)
        )


def map_rows(function: Callable[[tf.Tensor], Any], plan: list[np.ndarray]) -> tf.data.Dataset:
    """Return a dataset of `function(rows)` for each array of indices in `plan`."""
    rows = np.concatenate([np.zeros(0), *plan]).astype(np.int32)
    ragged = tf.RaggedTensor.from_row_lengths(rows, np.array(list(map(len, plan)), np.int64))
    convertless = tf.autograph.experimental.do_not_convert(function)
    return tf.data.Dataset.from_tensor_slices(ragged).map(convertless)
