"""Where, and in which precision, a model is trained."""

from collections.abc import Iterator
from contextlib import contextmanager

import keras
import tensorflow as tf

from tfate.config import TrainingSettings


def choose_strategy(settings: TrainingSettings) -> tf.distribute.Strategy:
    """Return TensorFlow's default, which uses a GPU if there is one, or a mirror over all GPUs.

    Without GPUs the mirror is over the logical CPU devices.
    """
    if settings.strategy == "single":
        return tf.distribute.get_strategy()
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    return tf.distribute.MirroredStrategy([device.name for device in devices])


@contextmanager
def building(settings: TrainingSettings, strategy: tf.distribute.Strategy) -> Iterator[None]:
    """Give the layers made in this block the run's seed, precision and devices."""
    keras.utils.set_random_seed(settings.seed)
    tf.config.experimental.enable_op_determinism()
    policy = keras.config.dtype_policy()
    keras.config.set_dtype_policy(settings.precision)
    try:
        with strategy.scope():
            yield
    finally:
        keras.config.set_dtype_policy(policy)
