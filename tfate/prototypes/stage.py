"""From a generator's oracle words to what the tagger reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf

from tfate.config import PrototypeSettings
from tfate.layers.prototypes import PrototypeMixture
from tfate.prototypes.generator import OWN_WORD, Generator
from tfate.prototypes.masked import MaskedModel
from tfate.prototypes.synonyms import Synonyms
from tfate.text.vectors import WordVectors


@dataclass(frozen=True)
class Prototypes:
    """Applies the settings to oracle `ids` and `scores`, which thus need no recomputing."""

    settings: PrototypeSettings
    generator: Generator
    vectors: WordVectors

    @property
    def directions(self) -> list[str]:
        """The generator's directions that are switched on."""
        switches = {"forward": self.settings.forward, "backward": self.settings.backward}
        return [each for each in self.generator.directions if switches.get(each, True)]

    def oracles(
        self, words: tf.Tensor, ids: tf.Tensor, scores: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Return the oracle words in use and their scores, each `[B, T, directions, top_k]`."""
        kept = [self.generator.directions.index(each) for each in self.directions]
        ids, scores = (tf.gather(each, kept, axis=2) for each in (ids, scores))
        own = words[:, :, None, None]
        named = tf.gather(tf.constant(self.generator.vocabulary), tf.maximum(ids, 0))
        oracles = tf.where(ids == OWN_WORD, own, named)
        if not self.settings.others_only:
            return oracles[..., : self.settings.top_k], scores[..., : self.settings.top_k]
        same = tf.strings.lower(named, "utf-8") == tf.strings.lower(own, "utf-8")
        scores = tf.where(same & (ids != OWN_WORD), 0.0, scores)
        scores, places = tf.math.top_k(scores, self.settings.top_k)
        return tf.gather(oracles, places, batch_dims=3), scores

    def mix(
        self, words: tf.Tensor, mask: tf.Tensor, ids: tf.Tensor, scores: tf.Tensor
    ) -> tf.Tensor:
        """Return the soft prototypes `[B, T, width]`."""
        oracles, scores = self.oracles(words, ids, scores)
        mixture = PrototypeMixture(self.settings.weighting == "softmax", dtype="float32")
        return mixture(self.vectors(oracles), scores, mask)

    def replace(
        self, words: tf.Tensor, ids: tf.Tensor, scores: tf.Tensor, seed: tf.Tensor
    ) -> tf.Tensor:
        """The Replacement baseline: swap some words for an oracle word drawn by its score."""
        flat = tf.concat([tf.shape(words), [-1]], 0)
        oracles, scores = (tf.reshape(each, flat) for each in self.oracles(words, ids, scores))
        race = scores / -tf.math.log(tf.random.stateless_uniform(tf.shape(scores), seed))
        drawn = tf.gather(oracles, tf.argmax(race, axis=-1), batch_dims=2)
        swap = tf.random.stateless_uniform(tf.shape(words), seed + 1) < self.settings.replace_rate
        return tf.ensure_shape(tf.where(swap, drawn, words), (None, None))


def restore_generator(
    source: str,
    described: Mapping[str, Any],
    weights: Mapping[str, np.ndarray],
    vectors: WordVectors,
) -> Generator:
    """Rebuild a generator from an export."""
    # KerasHub takes seconds to import, so only the generators that use it do.
    if source == "lm":
        from tfate.prototypes.language_models import LanguageModels

        return LanguageModels.restore(described, weights)
    if source == "masked":
        return MaskedModel.restore(described, weights)
    if source == "causal":
        from tfate.prototypes.causal import CausalModel

        return CausalModel.restore(described, weights)
    return Synonyms(described["vocabulary"], vectors)
