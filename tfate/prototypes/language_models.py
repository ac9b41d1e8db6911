"""A forward and a backward transformer language model over lower-cased words."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import tensorflow as tf

from tfate.config import LanguageModelSettings
from tfate.layers.word_model import WordModel
from tfate.prototypes.generator import OWN_WORD, Generator, best
from tfate.storage.weights import assign, model_weights, prefixed, under

SPECIAL = ("<s>", "<unk>")
"""The first two words of a vocabulary. Neither is ever an oracle word."""
UNKNOWN = 1
DIRECTIONS = ("forward", "backward")


def in_reading_order(values: tf.Tensor, mask: tf.Tensor, direction: str) -> tf.Tensor:
    """Return `[B, T, ...]` as a direction reads it. Doing so twice restores it."""
    if direction == "forward":
        return values
    return tf.reverse_sequence(values, tf.reduce_sum(tf.cast(mask, tf.int32), 1), 1, 0)


class LanguageModels(Generator):
    """Proposes each word from the words before it, and again from the words after it."""

    directions = DIRECTIONS

    def __init__(
        self,
        settings: LanguageModelSettings,
        vocabulary: Sequence[str],
        models: Mapping[str, WordModel],
        perplexity: Mapping[str, float],
    ) -> None:
        self.settings, self.vocabulary, self.models = settings, vocabulary, models
        self.perplexity = dict(perplexity)
        ids = tf.lookup.KeyValueTensorInitializer(list(vocabulary), tf.range(len(vocabulary)))
        self.resources = [tf.lookup.StaticHashTable(ids, UNKNOWN)]

    def __call__(self, words: tf.Tensor, mask: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        ids = self.resources[0].lookup(tf.strings.lower(words, "utf-8"))
        real = np.float32(np.arange(len(self.vocabulary)) >= len(SPECIAL))
        # The first word read has nothing to be predicted from, and stands for itself.
        first = (tf.range(tf.shape(mask)[1]) == 0)[:, None]
        answers = []
        for direction in self.directions:
            model = self.models[direction]
            states = model(in_reading_order(ids, mask, direction), training=False)
            found, scores = best(tf.nn.softmax(model.logits(states)) * real)
            found, scores = tf.where(first, OWN_WORD, found), tf.where(first, 1.0, scores)
            answers.append([in_reading_order(each, mask, direction) for each in (found, scores)])
        found, scores = (tf.stack(each, axis=2) for each in zip(*answers, strict=True))
        return found, scores

    @property
    def weights(self) -> dict[str, tf.Variable]:
        return {
            name: weight
            for direction, model in self.models.items()
            for name, weight in prefixed(direction, model_weights(model)).items()
        }

    def measures(self) -> dict[str, Any]:
        return {"perplexity": self.perplexity}

    def describe(self) -> dict[str, Any]:
        return {
            "settings": self.settings.model_dump(),
            "vocabulary": list(self.vocabulary),
            "perplexity": self.perplexity,
        }

    @classmethod
    def restore(cls, described: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> Self:
        settings, vocabulary = (
            LanguageModelSettings(**described["settings"]),
            described["vocabulary"],
        )
        models = {direction: WordModel(len(vocabulary), settings) for direction in DIRECTIONS}
        for direction, model in models.items():
            assign(model, under(direction, weights))
        return cls(settings, vocabulary, models, described["perplexity"])
