"""Labelled texts after the frozen stages, which run once and are kept in memory."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import tensorflow as tf

from tfate.lattice.given import GivenLattice
from tfate.layers.heads import BEGIN, INSIDE
from tfate.models.pipeline import Pipeline, Tensors
from tfate.models.terms import collect_terms, untagged
from tfate.spans import Constituent, Record
from tfate.tensors import constituent_inputs, read_aspects, text_inputs
from tfate.text.windows import chunks
from tfate.training.batches import Batches, map_rows
from tfate.training.labels import gold_tags


class Examples:
    """The windows of one split. `parses` replace the built-in parser's constituents."""

    def __init__(
        self,
        pipeline: Pipeline,
        records: Sequence[Record],
        parses: Sequence[Sequence[Constituent]] | None,
        split: str,
    ) -> None:
        self._pipeline, self.records = pipeline, records
        self._texts = [record.text for record in records]
        words, windows = pipeline.split(tf.constant(text_inputs(self._texts)["text"], tf.string))
        self._words, self._windows = words, windows
        tags, self.faults = gold_tags(records, words, split)
        self._tags = tf.constant(tags)
        self._chunks = [rows.numpy() for rows in chunks(windows)]
        given = None
        if parses is not None:
            given = GivenLattice(words, pipeline.labels, **constituent_inputs(parses))
        self._annotations = self._cache(
            lambda rows: pipeline.annotate(words, windows.take(rows), given)
        )
        self._inputs = map_rows(self._build_inputs, self._chunks).cache()

    def batches(self) -> Batches:
        """Return batches of the model's inputs and the gold tags."""

        def build(rows: tf.Tensor) -> tuple[Tensors, tf.Tensor]:
            indices, mask = self._windows.take(rows).grid()
            tags = tf.where(mask, tf.gather(self._tags, indices), 0)
            # A window may begin inside a term, where the CRF allows no I.
            cut = (tf.range(tf.shape(tags)[1]) == 0) & (tags == INSIDE)
            return self._build_inputs(rows), tf.where(cut, BEGIN, tags)

        return Batches((self._windows.end - self._windows.first).numpy(), build)

    def predict(self, model: Callable[[Tensors], Tensors]) -> list[Record]:
        """Return the records with the aspects that `model` finds from the cached features."""
        flat = untagged(self._words)
        for rows, inputs in zip(self._chunks, self._inputs, strict=True):
            chunk, outputs = self._windows.take(rows), model(inputs)
            flat = {name: chunk.scatter(flat[name], outputs[name]) for name in flat}
        found = read_aspects(self._texts, collect_terms(self._words, **flat))
        return [
            replace(record, aspects=tuple(aspects))
            for record, aspects in zip(self.records, found, strict=True)
        ]

    def _cache(self, annotate: Callable[[tf.Tensor], Tensors]) -> dict[str, tf.RaggedTensor]:
        """Return what `annotate` gives for each window, in the windows' order."""
        if not self._pipeline.parser:
            return {}
        parts = list(map_rows(annotate, self._chunks))
        order = np.argsort(np.concatenate(self._chunks))
        return {
            name: tf.gather(
                tf.concat([tf.RaggedTensor.from_tensor(p[name]) for p in parts], 0), order
            )
            for name in parts[0]
        }

    def _build_inputs(self, rows: tf.Tensor) -> Tensors:
        cached = {
            name: tf.gather(each, rows).to_tensor() for name, each in self._annotations.items()
        }
        return self._pipeline.inputs(self._words, self._windows.take(rows), cached)
