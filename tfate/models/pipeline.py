"""The one path from raw text to terms, which training and the export share."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import keras
import tensorflow as tf

from tfate.config import Config
from tfate.encoders.masked_lm import Architecture
from tfate.lattice.builtin import SpanParser
from tfate.lattice.given import GivenLattice
from tfate.models.tagger import build_tagger
from tfate.models.terms import collect_terms, rate_spans, untagged
from tfate.prototypes.stage import Prototypes
from tfate.text.vectors import WordVectors
from tfate.text.windows import WORD_BUDGET, Chunk, Windows, map_windows, split_windows
from tfate.text.words import Words, split_words

Tensors = dict[str, tf.Tensor]


@dataclass(frozen=True)
class Pipeline:
    """The frozen stages of a model, and the Keras `model` that they feed.

    Words reach it through `reader`: their vectors, or the pieces of an encoder's architecture.
    `labels` are the constituent labels that the lattice keeps. `trained` names the weights of
    `model` that further training starts from.
    """

    config: Config
    reader: WordVectors | Architecture
    parser: SpanParser | None
    labels: Sequence[str]
    prototypes: Prototypes | None
    model: keras.Model
    trained: Collection[str] = ()

    @property
    def budget(self) -> int:
        """How many words are read at once. An encoder needs more memory for each."""
        if "phrases" in self.model.input:
            return WORD_BUDGET // 4
        return WORD_BUDGET // 2 if self.config.encoder else WORD_BUDGET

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
        inputs = {"mask": chunk.mask, "tags": tf.zeros_like(chunk.mask, tf.int32), **features}
        if isinstance(self.reader, WordVectors):
            inputs["vectors"] = self.reader(chunk.words)
        else:
            packer, lattice = self.reader.packer, self.config.lattice
            pieces = packer.split(chunk.words, chunk.mask, chunk.spaced)
            inputs |= packer.sentences(pieces)
            if lattice and "phrases" in self.model.input:
                inputs |= packer.phrases(pieces, features["constituents"], lattice.budget)
        return {name: inputs[name] for name in self.model.input}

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
        words, tagged = self._tag(text, **constituents)
        return collect_terms(words, **tagged)

    def rate(self, text: tf.Tensor, starts: tf.Tensor, ends: tf.Tensor) -> Tensors:
        """Return the sentiments of spans that the caller gives."""
        words, tagged = self._tag(text)
        return {"sentiments": rate_spans(words, tagged["sentiment_scores"], starts, ends)}

    def _tag(self, text: tf.Tensor, **constituents: tf.Tensor) -> tuple[Words, Tensors]:
        words, windows = self.split(text)
        given = GivenLattice(words, self.labels, **constituents) if constituents else None
        flat = untagged(words, self.config.model.sentiment)
        return words, map_windows(
            lambda part: self.read(part.chunk(words), given), windows, flat, self.budget
        )


def tagger_for(
    config: Config, reader: WordVectors | Architecture, labels: Sequence[str]
) -> keras.Model:
    """Return an untrained Keras model that fits these stages."""
    source = reader.width if isinstance(reader, WordVectors) else reader.sizes
    return build_tagger(config, source, len(labels))
