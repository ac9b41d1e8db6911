"""Oracle words from a pretrained GPT-2, which reads forward only."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Self

import keras_hub
import numpy as np
import tensorflow as tf

from tfate.encoders.checkpoints import load_backbone
from tfate.encoders.vocabulary import Vocabulary, guess_spacing
from tfate.prototypes.generator import OWN_WORD, Generator, best
from tfate.storage.files import expand
from tfate.storage.stage_file import load_stage
from tfate.storage.weights import assign, model_weights

_WORD_PIECES = 4
"""How many pieces of one word the model reads."""
_LOGITS = 256
"""How many words are scored against the vocabulary at once."""
_SIZES = (
    "vocabulary_size",
    "num_layers",
    "num_heads",
    "hidden_dim",
    "intermediate_dim",
    "max_sequence_length",
)


class CausalModel(Generator):
    """Proposes each word from the words before it, among those that are a single piece."""

    directions = ("forward",)

    def __init__(self, backbone: keras_hub.models.GPT2Backbone, pieces: Vocabulary) -> None:
        self._backbone, self._pieces = backbone, pieces
        self.vocabulary, self._whole = pieces.words()
        self.longest = backbone.max_sequence_length

    @classmethod
    def load(cls, name: str) -> Self:
        """Load a hub model, a folder of one, or a file that `tfate train-causal` wrote."""
        if expand(name).is_file():
            return load_stage(cls.restore, "causal", expand(name))
        return cls(*load_backbone(name, ("gpt2",)))

    def __call__(self, words: tf.Tensor, mask: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        first = tf.range(tf.shape(mask)[1]) == 0
        real = tf.ragged.boolean_mask(words, mask).with_row_splits_dtype(tf.int32)
        spaced = tf.boolean_mask(guess_spacing(words) & ~first, mask)
        # The limit is the same for every word, or a word could change what is read before it.
        limit = tf.clip_by_value(self.longest // tf.shape(mask)[1], 1, _WORD_PIECES)
        pieces = real.with_values(self._pieces.split(real.values, spaced)[:, :limit])
        ids = pieces.merge_dims(1, 2).to_tensor()
        states = self._backbone(
            {"token_ids": ids, "padding_mask": tf.ones_like(ids)}, training=False
        )
        counts = real.with_values(pieces.values.row_lengths()).to_tensor(shape=tf.shape(mask))
        before = tf.maximum(tf.cumsum(counts, axis=1, exclusive=True) - 1, 0)
        found, scores = self._predict(tf.gather(states, before, batch_dims=1))
        found = tf.where(first[:, None], OWN_WORD, found)
        return found[:, :, None], tf.where(first[:, None], 1.0, scores)[:, :, None]

    def _predict(self, states: tf.Tensor) -> list[tf.Tensor]:
        flat = tf.reshape(states, [-1, states.shape[-1]])
        table = tf.convert_to_tensor(self._backbone.token_embedding.embeddings)

        def answer(done: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            logits = tf.matmul(flat[done : done + _LOGITS], table, transpose_b=True)
            return best(tf.nn.softmax(logits)[:, : len(self._whole)] * self._whole)

        def step(done: tf.Tensor, *found: tf.Tensor) -> list[tf.Tensor]:
            more = zip(found, answer(done), strict=True)
            return [done + _LOGITS, *(tf.concat(pair, 0) for pair in more)]

        start = [tf.constant(_LOGITS), *answer(tf.constant(0))]
        shapes = [tf.TensorShape([]), *(tf.TensorShape([None, e.shape[1]]) for e in start[1:])]
        _, *found = tf.while_loop(
            lambda done, *_: done < tf.shape(flat)[0], step, start, shapes, parallel_iterations=1
        )
        rows, steps = tf.shape(states)[0], tf.shape(states)[1]
        return [tf.reshape(each, [rows, steps, each.shape[1]]) for each in found]

    @property
    def weights(self) -> dict[str, tf.Variable]:
        return model_weights(self._backbone)

    def describe(self) -> dict[str, Any]:
        sizes = {name: getattr(self._backbone, name) for name in _SIZES}
        return {"vocabulary": asdict(self._pieces), "backbone": sizes}

    @classmethod
    def restore(cls, described: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> Self:
        backbone = keras_hub.models.GPT2Backbone(**described["backbone"])
        assign(backbone, weights)
        return cls(backbone, Vocabulary(**described["vocabulary"]))
