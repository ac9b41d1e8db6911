"""Perplexity, by which every kind of language model is validated."""

from collections.abc import Callable

import numpy as np
import tensorflow as tf

from tfate.training.fit import Metric


def perplexity_on(held: tf.data.Dataset, losses: Callable[..., tf.Tensor]) -> Metric:
    """Return the perplexity of the batches `held`, whose `losses` are one for each prediction."""
    traced = tf.function(losses, held.element_spec, autograph=False)

    def measure() -> float:
        return float(np.exp(np.concatenate([traced(*batch) for batch in held]).mean()))

    return Metric("perplexity", measure, sign=-1)
