"""The transformer that is each of SoftProto's language models."""

import keras
import keras_hub
import numpy as np
from keras import ops

from tfate.config import LanguageModelSettings
from tfate.layers.heads import Shape, Tensor, previous


class WordModel(keras.Model):
    """Maps word ids `[B, T]` to the states `[B, T, width]` that predict them from those before."""

    def __init__(self, size: int, settings: LanguageModelSettings) -> None:
        super().__init__(name="words")
        self.size, self.width = size, settings.width
        spread = keras.initializers.RandomNormal(stddev=self.width**-0.5)
        self.embedding = keras.layers.Embedding(size, self.width, spread, name="embedding")
        self.positions = keras_hub.layers.SinePositionEncoding(name="positions")
        self.noise = keras.layers.Dropout(settings.dropout, name="noise")
        self.blocks = [
            keras_hub.layers.TransformerDecoder(
                4 * self.width,
                settings.heads,
                settings.dropout,
                normalize_first=True,
                name=f"block_{n}",
            )
            for n in range(1, settings.layers + 1)
        ]
        self.norm = keras.layers.LayerNormalization(name="norm")
        self.build((None, None))

    def build(self, ids_shape: Shape) -> None:
        self.embedding.build(ids_shape)
        for layer in (*self.blocks, self.norm):
            layer.build((*ids_shape, self.width))
        self.bias = self.add_weight((self.size,), "zeros", name="bias")

    def call(self, ids: Tensor, training: bool = False) -> Tensor:
        # Shifted right, behind the id 0 of <s>. Attention is causal, so padding reaches no word.
        states = self.rows(previous(ids)) * self.width**0.5
        states = self.noise(states + self.positions(states), training=training)
        for block in self.blocks:
            states = block(states, training=training)
        return self.norm(states)

    def rows(self, ids: Tensor | None = None) -> Tensor:
        """Return the embeddings of the words `ids`, or of all."""
        return self.embedding.embeddings if ids is None else self.embedding(ids)

    def logits(self, states: Tensor, ids: Tensor | None = None) -> Tensor:
        """Score the words `ids`, or all, with the embedding as the output layer."""
        bias = self.bias if ids is None else ops.take(self.bias, ids, axis=0)
        return ops.matmul(states, ops.transpose(self.rows(ids))) + bias


class ProjectedWords(WordModel):
    """A model whose embedding is a correction to a learnt projection of `known` vectors.

    What it learns of one word thus carries over to similar words that the text seldom has.
    """

    def __init__(self, known: np.ndarray, settings: LanguageModelSettings) -> None:
        self.known = ops.convert_to_tensor(known)  # The parent's constructor calls `build` with it.
        super().__init__(len(known), settings)

    def build(self, ids_shape: Shape) -> None:
        super().build(ids_shape)
        spread = keras.initializers.RandomNormal(stddev=self.width**-0.5)
        shape = (self.known.shape[1], self.width)
        self.projection = self.add_weight(shape, spread, name="projection")
        self.embedding.embeddings.assign(0.2 * self.embedding.embeddings)

    def rows(self, ids: Tensor | None = None) -> Tensor:
        known = self.known if ids is None else ops.take(self.known, ids, axis=0)
        return super().rows(ids) + ops.matmul(known, self.projection)

    def folded(self, settings: LanguageModelSettings) -> WordModel:
        """Return a plain model that gives the same answers without the vectors."""
        plain = WordModel(self.size, settings)
        plain.set_weights([each.numpy() for each in self.weights if each is not self.projection])
        plain.embedding.embeddings.assign(self.rows())
        return plain
