"""Seq2Seq4ATE (Ma et al., ACL 2019): tagging as decoding, with position-aware attention."""

from typing import Any

import keras
from keras import ops
from keras.layers import GRU, Dense, GRUCell

from tfate.layers.heads import TAGS, Shape, Tensor, masked, previous

_TAG_WIDTH = 50


class Bidirectional(keras.layers.Layer):
    """Keras's `Bidirectional(GRU(units))`, under the names by which stored models hold its weights.

    Keras's wrapper copies its layer by serialising it. While a model loads, Keras shares serialised
    layers by their memory address, so both directions can come out as one layer.
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.supports_masking = True
        # cuDNN's op would not run on a CPU server.
        options = {"return_sequences": True, "use_cudnn": False, "dtype": self.dtype_policy}
        self.forward_layer = GRU(units, name="forward_gru", **options)
        self.backward_layer = GRU(units, go_backwards=True, name="backward_gru", **options)

    def build(self, inputs_shape: Shape) -> None:
        self.forward_layer.build(inputs_shape)
        self.backward_layer.build(inputs_shape)

    def call(self, inputs: Tensor, mask: Tensor) -> Tensor:
        forward = self.forward_layer(inputs, mask=mask)
        backward = ops.flip(self.backward_layer(inputs, mask=mask), 1)
        return masked(ops.concatenate([forward, backward], -1), mask)


@keras.saving.register_keras_serializable(package="tfate")
class Seq2Seq(keras.layers.Layer):
    """Maps `[B, T, D]`, gold `tags` `[B, T]` and a mask to tag scores `[B, T, 3]`.

    In training the decoder is fed the gold tag before each word. Otherwise `tags` is ignored, and
    it is fed its own best. The tag before the first word is `O`.
    """

    def __init__(
        self, units: int = 300, layers: int = 2, dropout: float = 0.5, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.units, self.depth, self.dropout = units, layers, dropout

    def build(self, inputs_shape: tuple[int, ...], tags_shape: Shape | None = None) -> None:
        units, policy = self.units, self.dtype_policy

        def built(layer: keras.layers.Layer, *shape: int | None) -> Any:
            layer.build((None, *shape))
            return layer

        self.encoders, self.decoders = [], []
        for number in range(1, self.depth + 1):
            encoder = Bidirectional(units, name=f"encoder_{number}", dtype=policy)
            decoder = GRUCell(units, name=f"decoder_{number}", dtype=policy)
            self.encoders.append(
                built(encoder, None, inputs_shape[-1] if number == 1 else 2 * units)
            )
            self.decoders.append(built(decoder, _TAG_WIDTH + 2 * units if number == 1 else units))
        self.tag_vectors = self.add_weight((len(TAGS), _TAG_WIDTH), name="tag_vectors")
        self.attention = built(Dense(units, name="attention", dtype=policy), 3 * units)
        self.attention_vector = self.add_weight((units, 1), name="attention_vector")
        self.from_encoder = built(
            Dense(units, "relu", name="from_encoder", dtype=policy), 2 * units
        )
        self.from_decoder = built(Dense(units, "relu", name="from_decoder", dtype=policy), units)
        self.gate = built(Dense(units, "sigmoid", name="gate", dtype=policy), units)
        self.scores = built(Dense(len(TAGS), name="scores", dtype=policy), units)
        self.noise = keras.layers.Dropout(self.dropout, name="noise", dtype=policy)

    def call(self, inputs: Tensor, tags: Tensor, mask: Tensor, training: bool = False) -> Tensor:
        encoded, initial = self._encode(inputs, mask, training)
        own = self.from_encoder(encoded)
        attend = self._attender(encoded, mask)
        gold = ops.one_hot(previous(tags), len(TAGS), dtype=self.compute_dtype)
        tag_vectors = ops.convert_to_tensor(self.tag_vectors)

        def step(state: list[Tensor], position: Tensor) -> tuple[list[Tensor], list[Tensor]]:
            scores, *hidden = state
            if training:
                tag = ops.take(gold, position, axis=1)
            else:
                tag = ops.one_hot(ops.argmax(scores, -1), len(TAGS), dtype=self.compute_dtype)
            fed = ops.concatenate([ops.matmul(tag, tag_vectors), attend(hidden[-1], position)], -1)
            for index, decoder in enumerate(self.decoders):
                fed = hidden[index] = decoder(fed, [hidden[index]])[0]
            if not training:
                scores = self._score(ops.take(own, position, axis=1), fed)
            return [scores, *hidden], [scores, *hidden]

        start = [ops.zeros_like(gold[:, 0]), *initial]
        _, steps = ops.scan(step, start, ops.arange(ops.shape(mask)[1]))
        scores, *_, decoded = (ops.transpose(each, (1, 0, 2)) for each in steps)
        # With the tags known beforehand, scoring need not be part of the loop.
        return masked(self._score(own, decoded) if training else scores, mask)

    def _encode(self, states: Tensor, mask: Tensor, training: bool) -> tuple[Tensor, list[Tensor]]:
        """Return the last layer's states, and each layer's summary to start the decoder from."""
        initial = []
        for encoder in self.encoders:
            states = encoder(states, mask=mask)
            initial.append(states[:, 0, self.units :])
            states = self.noise(states, training=training)
        return states, initial

    def _attender(self, encoded: Tensor, mask: Tensor) -> Any:
        """Return the function from a decoder state and a position to the attention summary."""
        # The score is linear in the decoder's state and in the encoder's, so it splits in two.
        weights = ops.matmul(self.attention.kernel, self.attention_vector)
        bias = ops.sum(self.attention.bias * self.attention_vector[:, 0])
        keys = ops.matmul(encoded, weights[self.units :])[:, :, 0] + bias
        positions = ops.arange(ops.shape(mask)[1])

        def attend(hidden: Tensor, position: Tensor) -> Tensor:
            scores = ops.cast(keys + ops.matmul(hidden, weights[: self.units]), "float32")
            scores /= ops.log2(2 + ops.cast(ops.abs(positions - position), "float32"))
            shares = ops.cast(ops.softmax(ops.where(mask, scores, -1e9)), encoded.dtype)
            return ops.matmul(shares[:, None, :], encoded)[:, 0]

        return attend

    def _score(self, own: Tensor, decoded: Tensor) -> Tensor:
        gate = self.gate(own + self.from_decoder(decoded))
        return self.scores(gate * own + (1 - gate) * decoded)

    def compute_output_spec(
        self, inputs: Tensor, tags: Tensor, mask: Tensor, training: bool = False
    ) -> Tensor:
        return keras.KerasTensor((*mask.shape, len(TAGS)), self.compute_dtype)

    def get_config(self) -> dict[str, Any]:
        own = {"units": self.units, "layers": self.depth, "dropout": self.dropout}
        return {**super().get_config(), **own}
