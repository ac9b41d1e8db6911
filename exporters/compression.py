"""Weights that are stored small and widened once, as the model loads."""

from typing import Literal

import numpy as np
import tensorflow as tf

Storage = Literal["float32", "float16", "int8"]
_SMALLEST = 4096
"""Weights with fewer numbers, such as biases and norms, are stored as they are."""


class Compressed(tf.saved_model.experimental.TrackableResource):
    """Stands in for a variable in a SavedModel. The loader's init op fills it from `values`.

    The variable itself is rounded to what will be served. Eight bits have a scale for each row.
    """

    def __init__(self, variable: tf.Variable, storage: Storage) -> None:
        array = variable.numpy().astype(np.float32)
        scales = np.ones((), np.float32)
        if storage == "int8":
            scales = np.maximum(np.abs(array).max(-1, keepdims=True), 1e-30) / 127
            array = np.round(array / scales)
        self.values = tf.Variable(array.astype(storage), trainable=False)
        self.scales = tf.Variable(scales, trainable=False)
        variable.assign(widen(self.values.numpy(), scales).astype(variable.dtype.name))
        self._kind = variable.dtype, variable.shape.as_list()
        super().__init__()
        for name in ("values", "scales"):
            self._track_trackable(getattr(self, name), name)
        # Traced functions have captured this handle. Saving maps it to `_create_resource`'s.
        self._resource_handle = variable.handle

    def _create_resource(self) -> tf.Tensor:
        dtype, shape = self._kind
        return tf.raw_ops.VarHandleOp(dtype=dtype, shape=shape, shared_name=f"wide_{id(self)}")

    def _initialize(self) -> tf.Operation:
        value = tf.cast(tf.cast(self.values, tf.float32) * self.scales, self._kind[0])
        return tf.raw_ops.AssignVariableOp(resource=self.resource_handle, value=value)


def shrinks(variable: tf.Variable, storage: Storage) -> bool:
    """Whether `Compressed` is worth using for this variable."""
    large = variable.shape.rank > 1 and variable.shape.num_elements() >= _SMALLEST
    return large and variable.dtype.is_floating and variable.dtype.size > np.dtype(storage).itemsize


def widen(values: np.ndarray, scales: np.ndarray) -> np.ndarray:
    return values.astype(np.float32) * scales
