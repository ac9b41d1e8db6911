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
        forward, backward = ops.split(ops.matmul(inputs, self.kernel) + self.bias, 2, axis=-1)
        # With each row reversed within its length, padding comes last in both directions.
        steps = ops.transpose(ops.stack([forward, _reverse(backward, mask)]), (2, 0, 1, 3))
        recurrent_kernel = ops.convert_to_tensor(self.recurrent_kernel)

        def step(state: tuple[Tensor, Tensor], projected: Tensor) -> tuple[Any, Any]:
            hidden, cell = state
            gates = projected + ops.matmul(hidden, recurrent_kernel)
            write, forget, candidate, read = ops.split(gates, 4, axis=-1)
            cell = ops.sigmoid(forget) * cell + ops.sigmoid(write) * ops.tanh(candidate)
            state = (ops.sigmoid(read) * ops.tanh(cell), cell)
            return state, state

        zeros = ops.zeros((2, ops.shape(inputs)[0], self.units), self.compute_dtype)
        _, (states, _) = ops.scan(step, (zeros, zeros), steps)
        forward, backward = ops.unstack(ops.transpose(states, (1, 2, 0, 3)), num=2)
        return masked(ops.concatenate([forward, _reverse(backward, mask)], axis=-1), mask)

    def compute_output_shape(self, inputs_shape: Shape, mask_shape: Shape | None = None) -> Shape:
        return (*inputs_shape[:-1], 2 * self.units)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "units": self.units}


def _reverse(values: Tensor, mask: Tensor) -> Tensor:
    """Reverse the words of each row of `[B, T, D]`, leaving its padding in place."""
    rows, steps, width = ops.shape(values)
    lengths = ops.sum(ops.cast(mask, "int32"), axis=1, keepdims=True)
    positions = ops.where(mask, lengths - 1 - ops.arange(steps), ops.arange(steps))
    flat = ops.reshape(values, (rows * steps, width))
    return ops.take(flat, ops.arange(rows)[:, None] * steps + positions, axis=0)


def _orthogonal_pair(shape: tuple[int, ...], dtype: str | None = None) -> Tensor:
    return ops.stack([keras.initializers.Orthogonal()(shape[1:], dtype) for _ in range(2)])


def _open_forget_gates(shape: tuple[int, ...], dtype: str | None = None) -> Tensor:
    return ops.convert_to_tensor(np.repeat([0.0, 1.0, 0.0, 0.0] * 2, shape[0] // 8), dtype)
