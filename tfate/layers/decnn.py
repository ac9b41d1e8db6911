"""The convolutions of DE-CNN (Xu et al., ACL 2018)."""

from typing import Any

import keras
from keras import ops

from tfate.layers.heads import Shape, Tensor, masked


@keras.saving.register_keras_serializable(package="tfate")
class DECNN(keras.layers.Layer):
    """Maps `[B, T, D]` and a mask to `[B, T, units]`, zero on padding.

    Convolutions of widths 5 and 3 share the first layer; `layers` more of width 5 follow.
    """

    def __init__(
        self, units: int = 256, layers: int = 3, dropout: float = 0.5, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.units, self.depth, self.dropout = units, layers, dropout

    def build(self, inputs_shape: tuple[int, ...], mask_shape: Shape | None = None) -> None:
        def convolution(name: str, inputs: int, filters: int, size: int) -> keras.layers.Conv1D:
            layer = keras.layers.Conv1D(
                filters, size, padding="same", activation="relu", name=name, dtype=self.dtype_policy
            )
            layer.build((None, None, inputs))
            return layer

        width, half = inputs_shape[-1], self.units // 2
        self.wide = convolution("wide", width, self.units - half, 5)
        self.narrow = convolution("narrow", width, half, 3)
        self.stack = [
            convolution(f"conv_{number}", self.units, self.units, 5)
            for number in range(1, self.depth + 1)
        ]
        self.noise = keras.layers.Dropout(self.dropout, name="noise", dtype=self.dtype_policy)

    def call(self, inputs: Tensor, mask: Tensor, training: bool = False) -> Tensor:
        # Padding is zeroed before every convolution, or it would refill and leak into the words.
        states = masked(inputs, mask)
        states = ops.concatenate([self.wide(states), self.narrow(states)], axis=-1)
        for convolution in self.stack:
            states = convolution(masked(self.noise(states, training=training), mask))
        return masked(states, mask)

    def compute_output_spec(self, inputs: Tensor, mask: Tensor, training: bool = False) -> Tensor:
        return keras.KerasTensor((*mask.shape, self.units), self.compute_dtype)

    def get_config(self) -> dict[str, Any]:
        own = {"units": self.units, "layers": self.depth, "dropout": self.dropout}
        return {**super().get_config(), **own}
