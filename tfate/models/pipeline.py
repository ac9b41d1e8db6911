"""The one path from raw text to terms, which training and the export share."""

from collections.abc import Sequence
from dataclasses import dataclass

import keras
import tensorflow as tf

from tfate.config import Config
from tfate.lattice.builtin import SpanParser
from tfate.lattice.given import GivenLattice
from tfate.models.terms import collect_terms, untagged
from tfate.text.vectors import WordVectors
from tfate.text.windows import Windows, map_windows, split_windows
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
    model: keras.Model

    def split(self, text: tf.Tensor) -> tuple[Words, Windows]:
        words, settings = split_words(text), self.config.text
        return words, split_windows(words.sentence_starts, settings.window, settings.overlap)

    def annotate(self, words: Words, windows: Windows, given: GivenLattice | None) -> Tensors:
        """Run the costly frozen stages on a chunk of windows. Training caches the result."""
        if given:
            return {"constituents": given.within(windows)}
        if self.parser:
            indices, mask = windows.grid()
            return {"constituents": self.parser(tf.gather(words.words, indices), mask, self.labels)}
        return {}

    def inputs(self, words: Words, windows: Windows, annotations: Tensors) -> Tensors:
        """Return the inputs of `model` for a chunk of windows."""
        indices, mask = windows.grid()
        return {
            "vectors": self.vectors(tf.gather(words.words, indices)),
            "mask": mask,
            **annotations,
        }

    def extract(self, text: tf.Tensor, **constituents: tf.Tensor) -> Tensors:
        """Return the outputs of the SavedModel for `string[B]`, and perhaps its constituents."""
        words, windows = self.split(text)
        given = GivenLattice(words, self.labels, **constituents) if constituents else None

        def read(chunk: Windows) -> Tensors:
            inputs = self.inputs(words, chunk, self.annotate(words, chunk, given))
            return dict(self.model(inputs, training=False))

        return collect_terms(words, **map_windows(read, windows, untagged(words)))
