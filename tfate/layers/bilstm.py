"""A bidirectional LSTM that is quick on a CPU and exports with no GPU-only op."""

from typing import Any

import keras
import numpy as np
from keras import ops

from tfate.layers.heads import Shape, Tensor, masked


@keras.saving.register_keras_serializable(package="tfate")
class BiLSTM(keras.layers.Layer):
    """Maps `[B, T, D]` and a mask to `[B, T, 2 * units]`, zero on padding.

    It computes what `Bidirectional(LSTM(units))` does, from as many weights. The inputs are
    projected once, outside the loop, and one loop runs both directions.
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units

    def build(self, inputs_shape: Shape, mask_shape: Shape | None = None) -> None:
        units = self.units
        self.kernel = self.add_weight((inputs_shape[-1], 8 * units), name="kernel")
        self.recurrent_kernel = self.add_weight(
            (2, units, 4 * units), _orthogonal_pair, name="recurrent_kernel"
        )
        self.bias = self.add_weight((8 * units,), _open_forget_gates, name="bias")

    def call(self, inputs: Tensor, mask: Tensor) -> Tensor:
        units, (rows, length) = self.units, ops.shape(mask)
        # Where each direction reads at each step, `[B, T, 2]`. Padding comes last in both.
        steps, lengths = ops.arange(length), ops.sum(ops.cast(mask, "int32"), 1, keepdims=True)
        backward = ops.where(mask, lengths - 1 - steps, steps)
        places = ops.stack([ops.broadcast_to(steps, (rows, length)), backward], axis=-1)
        row, direction = ops.arange(rows)[:, None, None], ops.arange(2)

        # One gather reverses, transposes and splits: `[T, 4 gates, 2 directions, B, units]`.
        projected = ops.matmul(ops.reshape(inputs, (-1, inputs.shape[-1])), self.kernel) + self.bias
        order = ops.transpose(((row * length + places) * 2 + direction) * 4, (1, 2, 0))
        order = order[:, None] + ops.arange(4)[:, None, None]
        projected = ops.take(ops.reshape(projected, (-1, units)), order, axis=0)
        # The same for the kernel's rows, `[4, 2, units, units]`. A transposition is slower.
        by_gate = np.arange(8 * units, dtype=np.int32).reshape(2, units, 4).transpose(2, 0, 1)
        recurrent = ops.take(ops.reshape(self.recurrent_kernel, (-1, units)), by_gate, axis=0)

        def step(state: tuple[Tensor, Tensor], projected: Tensor) -> tuple[Any, Any]:
            hidden, cell = state
            gates = projected + ops.matmul(hidden, recurrent)
            write, forget, candidate, read = ops.unstack(gates, num=4)
            cell = ops.sigmoid(forget) * cell + ops.sigmoid(write) * ops.tanh(candidate)
            state = (ops.sigmoid(read) * ops.tanh(cell), cell)
            return state, state

        zeros = ops.zeros((2, rows, units), self.compute_dtype)
        _, (states, _) = ops.scan(step, (zeros, zeros), projected)
        states = ops.take(
            ops.reshape(states, (-1, units)), (places * 2 + direction) * rows + row, axis=0
        )
        return masked(ops.reshape(states, (rows, length, 2 * units)), mask)

    def compute_output_shape(self, inputs_shape: Shape, mask_shape: Shape | None = None) -> Shape:
        return (*inputs_shape[:-1], 2 * self.units)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "units": self.units}


def _orthogonal_pair(shape: tuple[int, ...], dtype: str | None = None) -> Tensor:
    return ops.stack([keras.initializers.Orthogonal()(shape[1:], dtype) for _ in range(2)])


def _open_forget_gates(shape: tuple[int, ...], dtype: str | None = None) -> Tensor:
    return ops.convert_to_tensor(np.repeat([0.0, 1.0, 0.0, 0.0] * 2, shape[0] // 8), dtype)
