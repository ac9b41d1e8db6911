"""Writing a SavedModel that the server can load, and proving that it does."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from exporters.compression import Compressed, Storage, shrinks, widen
from exporters.deployment import SERVING_VERSION
from exporters.errors import NO_ROOM, NO_ROOM_REMEDY, DamagedError, ExportError
from exporters.ops import refusals
from exporters.session import READ_ERRORS, Session
from exporters.warmup import Request, read_warmup, write_warmup

_KEY = "weights/{}/.ATTRIBUTES/VARIABLE_VALUE"


def save(
    folder: Path,
    signatures: Mapping[str, Any],
    weights: Mapping[str, tf.Variable],
    resources: Iterable[Any],
    requests: Iterable[Request],
    storage: Storage = "float32",
) -> Session:
    """Write concrete functions to `folder`, check the result, and return it loaded.

    The check replays `requests`, which become the warm-up file, against the functions themselves.
    Names in `weights` must hold no "/" or ".", which checkpoints respell. With a smaller `storage`,
    the weights are rounded in place.
    """
    # Bare variables are tracked, never a Keras model: that loads in Python but not in the server.
    root = tf.Module()
    root.weights = {
        name: Compressed(each, storage) if shrinks(each, storage) else each
        for name, each in weights.items()
    }
    root.resources = list(resources)
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    try:
        tf.saved_model.save(root, str(folder), dict(signatures), options)
        write_warmup(folder, requests)
    except (tf.errors.OpError, ValueError) as error:
        # TensorFlow gives the system's reason as text alone.
        full = [reason for reason in map(os.strerror, NO_ROOM) if reason in str(error)]
        if not full:
            raise
        raise ExportError(f"{folder.parent}: {full[0]}. {NO_ROOM_REMEDY}.") from error
    if reasons := refusals(folder):
        raise ExportError(
            f"TensorFlow Serving {SERVING_VERSION} cannot run it: {'; '.join(reasons)}."
        )
    session = Session(folder)
    for signature, inputs in read_warmup(folder):
        served = session.run(inputs, signature)
        tensors = {name: tf.constant(values) for name, values in inputs.items()}
        for name, expected in signatures[signature](**tensors).items():
            if not _same(served[name], expected.numpy()):
                raise ExportError(f"Once saved, {signature} gives other {name} for {inputs}.")
    return session


def read_weights(version: Path) -> dict[str, np.ndarray]:
    """Return the `weights` that `save` was given, by name, or raise `DamagedError`."""
    try:
        return _read_weights(version)
    except READ_ERRORS as error:
        raise DamagedError(version) from error


def stored_keys(version: Path) -> dict[str, dict[str, tf.DType]]:
    """Return each weight's key in the checkpoint with its type, then that of any scales."""
    kinds = tf.train.load_checkpoint(str(version / "variables" / "variables"))
    prefix, suffix = _KEY.split("{}")
    found: dict[str, dict[str, tf.DType]] = {}
    for key, kind in sorted(kinds.get_variable_to_dtype_map().items(), reverse=True):
        if key.startswith(prefix):
            name = key.removeprefix(prefix).removesuffix(suffix).partition("/")[0]
            found.setdefault(name, {})[key] = kind
    return found


def _read_weights(version: Path) -> dict[str, np.ndarray]:
    reader = tf.train.load_checkpoint(str(version / "variables" / "variables"))
    stored = {name: [*map(reader.get_tensor, keys)] for name, keys in stored_keys(version).items()}
    return {name: widen(*parts) if parts[1:] else parts[0] for name, parts in stored.items()}


def _same(served: np.ndarray, expected: np.ndarray) -> bool:
    if served.shape == expected.shape and served.dtype.kind == "f":
        return np.allclose(served, expected, atol=1e-3)
    return np.array_equal(served, expected)
