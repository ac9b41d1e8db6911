"""Loading TensorFlow without its start-up chatter, and ready for a GPU."""

import functools
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from tfate.runtime.cuda import preload_cusolver


def set_environment() -> None:
    """Set the variables that TensorFlow reads as it is imported, where the user has not."""
    os.environ.setdefault("KERAS_BACKEND", "tensorflow")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if platform.machine().lower() in ("x86_64", "amd64"):
        # TensorFlow leaves oneDNN off on many processors where it makes these models faster.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")


@functools.cache
def load_tensorflow() -> None:
    """Import TensorFlow and TF.Text quietly, unless `TF_CPP_MIN_LOG_LEVEL` asks for their logs.

    A program that has imported TensorFlow itself keeps its environment and its log level.
    """
    preload_cusolver()
    with starting_quietly() as quiet:
        import tensorflow as tf
        import tensorflow_text  # noqa: F401  (registers the ops that exported graphs use)

        grow_gpu_memory()
    if quiet:
        tf.get_logger().setLevel("ERROR")


@contextmanager
def starting_quietly() -> Iterator[bool]:
    """Set TensorFlow's environment for a block that loads it, and yield whether it is muted."""
    first = "tensorflow" not in sys.modules
    if first:
        set_environment()
    quiet = first and os.environ["TF_CPP_MIN_LOG_LEVEL"] == "3"
    # TensorFlow writes its first lines straight to the descriptor, before it reads the log level.
    with _muted_descriptor() if quiet and sys.__stderr__ else nullcontext():
        yield quiet


def grow_gpu_memory() -> None:
    """Have TensorFlow take GPU memory as it needs it, unless the program has set that up itself."""
    import tensorflow as tf

    gpus = tf.config.list_physical_devices("GPU")
    if any(
        tf.config.get_logical_device_configuration(gpu)
        or tf.config.experimental.get_memory_growth(gpu) is not None
        for gpu in gpus
    ):
        return
    with suppress(RuntimeError):  # The setting is fixed once TensorFlow has run an op.
        for gpu in gpus:
            tf.config.experimental.set_memory_growth(gpu, True)


@contextmanager
def _muted_descriptor() -> Iterator[None]:
    """Discard what is written to descriptor 2. A notebook's `sys.stderr` is left as it is."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as sink:  # noqa: PTH123
            os.dup2(sink.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
