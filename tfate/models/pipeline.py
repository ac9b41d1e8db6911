"""The one path from raw text to terms, which training and the export share."""

from collections.abc import Sequence
from dataclasses import dataclass

import keras
import tensorflow as tf

from tfate.config import Config
from tfate.lattice.builtin import SpanParser
from tfate.lattice.given import GivenLattice
from tfate.models.terms import collect_terms, untagged
from tfate.prototypes.stage import Prototypes
from tfate.text.vectors import WordVectors
from tfate.text.windows import Chunk, Windows, map_windows, split_windows
from tfate.text.words import Words, split_words

Tensors = dict[str, tf.Tensor]


@dataclass(frozen=True)
class Pipeline:
    """The frozen stages of a model, and the Keras `model` that they feed.

    `labels` are the constituent labels that the lattice keeps.
    """

    config: Config
    vectors: WordVectors
    parser: SpanParser | None
    labels: Sequence[str]
    prototypes: Prototypes | None
    model: keras.Model

    def split(self, text: tf.Tensor) -> tuple[Words, Windows]:
        words, settings = split_words(text), self.config.text
        return words, split_windows(words.sentence_starts, settings.window, settings.overlap)

    def constituents(self, chunk: Chunk, given: GivenLattice | None) -> Tensors:
        """Return the lattice, if the model has one: from `given`, or else from the parser."""
        if given:
            return {"constituents": given.within(chunk.windows)}
        if self.parser:
            return {"constituents": self.parser(chunk.words, chunk.mask, self.labels)}
        return {}

    def inputs(self, chunk: Chunk, features: Tensors) -> Tensors:
        """Return the inputs of `model`, given the `features` that training caches."""
        inputs = {"vectors": self.vectors(chunk.words), "mask": chunk.mask, **features}
        if "tags" in self.model.input:
            inputs["tags"] = tf.zeros_like(chunk.mask, tf.int32)
        return inputs

    def read(self, chunk: Chunk, given: GivenLattice | None = None) -> Tensors:
        """Return the head's outputs for a chunk, with the features that led to them."""
        features, oracles = self.constituents(chunk, given), {}
        if self.prototypes and self.config.serves_prototypes:
            oracles["ids"], oracles["scores"] = self.prototypes.generator(chunk.words, chunk.mask)
            features["prototypes"] = self.prototypes.mix(chunk.words, chunk.mask, **oracles)
        outputs = self.model(self.inputs(chunk, features), training=False)
        return {**outputs, **features, **{f"oracle_{k}": each for k, each in oracles.items()}}

    def extract(self, text: tf.Tensor, **constituents: tf.Tensor) -> Tensors:
        """Return the outputs of the SavedModel for `string[B]`, and perhaps its constituents."""
        words, windows = self.split(text)
        given = GivenLattice(words, self.labels, **constituents) if constituents else None
        tagged = map_windows(
            lambda part: self.read(part.chunk(words), given), windows, untagged(words)
        )
        return collect_terms(words, **tagged)
