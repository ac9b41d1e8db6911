"""The one path from raw text to findings, which training and the export share."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import keras
import tensorflow as tf

from tfate.config import Config
from tfate.encoders.masked_lm import Architecture
from tfate.lattice.builtin import SpanParser
from tfate.lattice.given import GivenLattice
from tfate.models.calibration import Scaling
from tfate.models.tagger import build_tagger
from tfate.prototypes.stage import Prototypes
from tfate.tasks import load_tasks
from tfate.tasks.base import Findings, Task
from tfate.tasks.spans import Spans
from tfate.text.vectors import WordVectors
from tfate.text.windows import (
    WORD_BUDGET,
    Chunk,
    Windows,
    map_windows,
    passage_starts,
    split_windows,
)
from tfate.text.words import Words, split_words

Tensors = dict[str, tf.Tensor]


@dataclass(frozen=True)
class Pipeline:
    """The frozen stages of a model, and the Keras `model` that they feed.

    Words reach it through `reader`: their vectors, or the pieces of an encoder's architecture.
    `labels` are the constituent labels that the lattice keeps. `trained` names the weights of
    `model` that further training starts from. `calibration` is by the name of an output.
    """

    config: Config
    reader: WordVectors | Architecture
    parser: SpanParser | None
    labels: Sequence[str]
    prototypes: Prototypes | None
    model: keras.Model
    trained: Collection[str] = ()
    calibration: Mapping[str, Scaling] = field(default_factory=dict)

    @cached_property
    def tasks(self) -> list[Task]:
        return list(load_tasks(self.config).values())

    @cached_property
    def traced_model(self) -> Callable[[Tensors], Tensors]:
        """`model` at inference, as one graph for every shape of input."""
        specs = {name: tf.TensorSpec(x.shape, x.dtype) for name, x in self.model.input.items()}
        return tf.function(lambda x: self.model(x, training=False), [specs], autograph=False)

    @property
    def span_outputs(self) -> list[str]:
        """The outputs that `rate` gives."""
        return [name for task in self.tasks for name in task.span_outputs]

    @property
    def budget(self) -> int:
        """How many words are read at once. An encoder needs more memory for each."""
        if "phrases" in self.model.input:
            return WORD_BUDGET // 4
        return WORD_BUDGET // 2 if self.config.encoder else WORD_BUDGET

    def split(self, text: tf.Tensor) -> tuple[Words, Windows]:
        settings = self.config.text
        words = split_words(text, settings.rules)
        passages = passage_starts(words, settings.context)
        return words, split_windows(passages, settings.window, settings.overlap)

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
        outputs = self.traced_model(self.inputs(chunk, features))
        return {**outputs, **features, **{f"oracle_{k}": each for k, each in oracles.items()}}

    def extract(self, text: tf.Tensor, **constituents: tf.Tensor) -> Tensors:
        """Return the outputs of the SavedModel for `string[B]`, and perhaps its constituents."""
        words, values = self._read_words(text, **constituents)
        return self.decode(words, values)

    def rate(self, text: tf.Tensor, starts: tf.Tensor, ends: tf.Tensor) -> Tensors:
        """Return what the tasks say of spans that the caller gives."""
        words, values = self._read_words(text)
        outputs = self.decode(words, values, Spans.given(words, starts, ends))
        return {name: outputs[name] for name in self.span_outputs}

    def blank_values(self, words: Words) -> Tensors:
        """Return zeros for each word in place of what `decode` takes, for windows to fill."""
        specs = {name: self.model.output[name] for task in self.tasks for name in task.decoded}
        count = tf.size(words.starts)
        return {name: tf.zeros((count, *s.shape[2:]), s.dtype) for name, s in specs.items()}

    def decode(self, words: Words, values: Tensors, aspects: Spans | None = None) -> Tensors:
        """Return the signature's outputs, given the model's `values` for each word."""
        findings = Findings(self.model, words, values, aspects, {"too_long": words.too_long})
        for task in self.tasks:
            task.decode(findings)
        return {
            name: self.calibration[name](values) if name in self.calibration else values
            for name, values in findings.outputs.items()
        }

    def _read_words(self, text: tf.Tensor, **constituents: tf.Tensor) -> tuple[Words, Tensors]:
        words, windows = self.split(text)
        given = GivenLattice(words, self.labels, **constituents) if constituents else None
        blank = self.blank_values(words)
        return words, map_windows(
            lambda part, _: self.read(part.chunk(words), given), windows, blank, self.budget
        )


def tagger_for(
    config: Config, reader: WordVectors | Architecture, labels: Sequence[str]
) -> keras.Model:
    """Return an untrained Keras model that fits these stages."""
    source = reader.width if isinstance(reader, WordVectors) else reader.sizes
    return build_tagger(config, source, len(labels))
