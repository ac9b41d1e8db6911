"""Where, and in which precision, a model is trained, and the process-wide settings behind that."""

import logging
import platform
import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext

import keras
import numpy as np
import tensorflow as tf
from keras.src.backend.common import global_state
from keras.src.random.seed_generator import GLOBAL_SEED_GENERATOR
from keras.src.utils.rng_utils import GLOBAL_RANDOM_SEED
from tensorflow.python.eager.context import global_seed
from tensorflow.python.framework.config import disable_op_determinism, is_op_determinism_enabled

from tfate.config import TrainingSettings
from tfate.errors import ConfigError
from tfate.runtime import cuda

logger = logging.getLogger(__name__)

_CPU = "/CPU:0"


def choose_strategy(settings: TrainingSettings) -> tf.distribute.Strategy:
    """Return the strategy that trains on `settings.device`, and say which device that is.

    `mirrored` is over all GPUs or, without them, over the logical CPU devices.
    """
    _check_device(settings)
    mirrored, gpus = settings.strategy == "mirrored", tf.config.list_logical_devices("GPU")
    on_gpu = bool(gpus) and settings.device != "cpu"
    if on_gpu:
        logger.info("Training on %s.", device_name(settings))
    elif settings.device == "cpu":
        logger.info("Training on the CPU, as training.device asks.")
    elif reason := _why_no_gpu():
        logger.warning("Training on the CPU, not the GPU: %s", reason)
    else:
        logger.info("Training on the CPU.")

    if mirrored:
        devices = gpus if on_gpu else tf.config.list_logical_devices("CPU")
        return tf.distribute.MirroredStrategy([device.name for device in devices])
    if gpus and not on_gpu:
        return tf.distribute.OneDeviceStrategy(_CPU)
    return tf.distribute.get_strategy()


def device_name(settings: TrainingSettings) -> str:
    """Return "the CPU", or the GPUs that train, with their models."""
    gpus = tf.config.list_logical_devices("GPU")
    if not gpus or settings.device == "cpu":
        return "the CPU"
    return _gpu_names(len(gpus) if settings.strategy == "mirrored" else 1)


@contextmanager
def on_device(settings: TrainingSettings) -> Iterator[None]:
    """Hold a whole run to `settings.device`: `gpu` fails at once, and `cpu` covers every stage."""
    _check_device(settings)
    avoid_gpu = settings.device == "cpu" and tf.config.list_logical_devices("GPU")
    with tf.device(_CPU) if avoid_gpu else nullcontext():
        yield


@contextmanager
def building(settings: TrainingSettings, strategy: tf.distribute.Strategy) -> Iterator[None]:
    """Give the layers made in this block the run's seed, precision and devices.

    The seeds and op determinism stay set for the fitting that follows: see `restoring_settings`.
    """
    keras.utils.set_random_seed(settings.seed)
    tf.config.experimental.enable_op_determinism()
    policy = keras.config.dtype_policy()
    keras.config.set_dtype_policy(settings.precision)
    try:
        with strategy.scope():
            yield
    finally:
        keras.config.set_dtype_policy(policy)


@contextmanager
def restoring_settings() -> Iterator[None]:
    """Run a block in float32, then put back the process-wide settings that training changes.

    Python's, NumPy's and Keras's random streams go on from where they were. TensorFlow's cannot
    be read, so it gets its seed back and starts again from that.
    """
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state(legacy=False))
        stack.callback(tf.random.set_seed, global_seed())
        for name in (GLOBAL_RANDOM_SEED, GLOBAL_SEED_GENERATOR):
            value = global_state.get_global_attribute(name)
            stack.callback(global_state.set_global_attribute, name, value)
        if not is_op_determinism_enabled():
            stack.callback(disable_op_determinism)
        stack.callback(keras.config.set_dtype_policy, keras.config.dtype_policy())
        # The caller's own policy would otherwise reach the frozen stages and the export.
        keras.config.set_dtype_policy("float32")
        yield


def _check_device(settings: TrainingSettings) -> None:
    if settings.device == "gpu" and not tf.config.list_logical_devices("GPU"):
        reason = _why_no_gpu() or "this machine has no NVIDIA GPU."
        raise ConfigError(
            f"training.device is gpu, but {reason} To train on the CPU, set it to auto or cpu."
        )


def _gpu_names(count: int) -> str:
    """Name the first `count` GPUs by their models."""
    details = map(tf.config.experimental.get_device_details, tf.config.get_visible_devices("GPU"))
    models = [each.get("device_name", "unknown model") for each in details][:count]
    return f"{'the GPU' if count == 1 else f'{count} GPUs'} ({', '.join(models)})"


def _why_no_gpu() -> str | None:
    """Return why TensorFlow has no GPU, with the remedy, or None if the machine has none."""
    if tf.config.list_physical_devices("GPU"):
        return "this program has hidden the GPU with tf.config.set_visible_devices."
    if platform.system() == "Darwin":
        return "TensorFlow has no support of its own for a Mac's GPU."
    if not cuda.has_gpu():
        return None
    if not tf.test.is_built_with_cuda():
        return "this build of TensorFlow has no CUDA. Its wheel for Linux on x86-64 has."
    return cuda.gpu_obstacle() or (
        "TensorFlow passed over the GPU, as it does if it was used before tfate was. Start a new "
        "process and call tfate first, or set TF_CPP_MIN_LOG_LEVEL=0 to see TensorFlow's reason."
    )
