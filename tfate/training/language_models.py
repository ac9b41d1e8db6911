"""Training the forward and backward language models on a stream of reviews."""

import logging
import shutil
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from tfate.config import LanguageModelSettings, VectorSettings
from tfate.errors import DataError
from tfate.layers.word_model import ProjectedWords, WordModel
from tfate.prototypes.language_models import (
    DIRECTIONS,
    SPECIAL,
    UNKNOWN,
    LanguageModels,
    in_reading_order,
)
from tfate.storage.files import cache_dir, digest
from tfate.storage.stage_file import save_stage
from tfate.text.reviews import Reviews
from tfate.text.tables import load_table
from tfate.text.vectors import WordVectors
from tfate.training.batches import Batches, map_rows
from tfate.training.corpus import Corpus
from tfate.training.devices import building, choose_strategy
from tfate.training.fit import fit
from tfate.training.order import Order
from tfate.training.perplexity import perplexity_on
from tfate.training.progress import run_folder

logger = logging.getLogger(__name__)

_RIVALS = 512
"""How many sampled words each true word competes with in training."""


def cached_models(reviews: Reviews, settings: LanguageModelSettings) -> Path:
    """Return the file of the pair for these reviews and settings, training it the first time."""
    path = cache_dir() / "lm" / f"{digest(reviews.key(), settings.model_dump())}.safetensors"
    if not path.is_file():
        train_models(reviews, settings, path)
    return path


class Material(NamedTuple):
    """What both directions learn from: each word's count, its `known` vector, and the sentences."""

    vocabulary: list[str]
    counts: np.ndarray
    known: np.ndarray | None
    corpus: Corpus


def read_material(reviews: Reviews, settings: LanguageModelSettings, folder: Path) -> Material:
    """Choose the vocabulary, and write the sentences as its ids under `folder`."""
    counts = Counter(word for sentence in reviews for word in sentence)
    # Words seen once stay unknown, so that the model learns how often to expect an unknown word.
    common = [word for word, count in counts.most_common(settings.vocabulary) if count > 1]
    if not common:
        raise DataError(f"{reviews.name}: too little text for a language model. Give more.")
    vocabulary = [*SPECIAL, *common]
    frequencies = np.array([0, counts.total(), *(counts[word] for word in common)], np.float32)
    frequencies[UNKNOWN] -= frequencies[len(SPECIAL) :].sum()
    known = _pretrained_vectors(settings.vectors, common) if settings.vectors else None
    folder.mkdir(parents=True, exist_ok=True)
    index = {word: number for number, word in enumerate(vocabulary)}
    sentences = ((words, [index.get(word, UNKNOWN) for word in words]) for words in reviews)
    return Material(vocabulary, frequencies + 0.01, known, Corpus.write(sentences, folder / "ids"))


def train_models(reviews: Reviews, settings: LanguageModelSettings, out: Path) -> dict[str, float]:
    """Train both directions, write them to `out`, and return their validation perplexities."""
    folder = run_folder(out.parent, reviews.key(), settings.model_dump())
    vocabulary, counts, known, corpus = read_material(reviews, settings, folder)
    train, validation = corpus.split(settings.holdout, reviews.name)
    order = Order(corpus.lengths[train])
    batches = Batches(order, lambda rows: corpus.read(tf.gather(train, rows)))
    held, training = map_rows(corpus.read, corpus.by_length(validation)), settings.training
    models, perplexity = {}, {}
    for direction in DIRECTIONS:
        logger.info("Training the %s LM on %d sentences of %s", direction, len(train), reviews.name)
        strategy = choose_strategy(training)
        with building(training, strategy):
            learner = _Learner(settings, counts, direction, known)
        words = learner.words
        metric = perplexity_on(held, partial(exact_losses, words, direction))
        fit(learner, learner.losses, batches, metric, training, strategy, folder / direction)
        perplexity[direction] = round(metric.measure(), 2)
        models[direction] = words if known is None else words.folded(settings)
    save_stage(LanguageModels(settings, vocabulary, models, perplexity), "lm", out)
    shutil.rmtree(folder)
    return perplexity


def exact_losses(words: WordModel, direction: str, ids: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """Return each word's loss under the full softmax. `<unk>` counts as a word."""
    states, targets = _predict(words, direction, ids, mask, training=False)
    return tf.nn.sparse_softmax_cross_entropy_with_logits(targets, words.logits(states))


def _predict(
    words: WordModel, direction: str, ids: tf.Tensor, mask: tf.Tensor, training: bool
) -> tuple[tf.Tensor, tf.Tensor]:
    ids, places = in_reading_order(ids, mask, direction), tf.where(mask)
    return tf.gather_nd(words(ids, training=training), places), tf.gather_nd(ids, places)


def _pretrained_vectors(name: str, words: list[str]) -> np.ndarray:
    """Return centred vectors of about unit length, behind rows of zeros for the special words."""
    vectors = WordVectors([load_table(VectorSettings(name=name))])(tf.constant(words)).numpy()
    vectors = vectors / np.linalg.norm(vectors, axis=1).max()
    return np.pad(vectors - vectors.mean(axis=0), [(len(SPECIAL), 0), (0, 0)])


class _Learner(keras.Model):
    """One direction's model with its training loss."""

    def __init__(
        self,
        settings: LanguageModelSettings,
        counts: np.ndarray,
        direction: str,
        known: np.ndarray | None,
    ) -> None:
        super().__init__()
        self.direction = direction
        self.words = (
            WordModel(len(counts), settings) if known is None else ProjectedWords(known, settings)
        )
        self.words.bias.assign(np.log(counts / counts.sum()))
        self.seeds = keras.random.SeedGenerator(settings.training.seed)
        self.chances = counts**0.75 / np.sum(counts**0.75)
        self.built = True

    def losses(self, ids: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
        """Return each word's loss, with the softmax's denominator estimated from a sample."""
        states, targets = _predict(self.words, self.direction, ids, mask, training=True)
        draws = keras.random.uniform((_RIVALS,), seed=self.seeds)
        rivals = tf.searchsorted(np.cumsum(self.chances)[:-1], draws)
        others = self.words.logits(states, rivals)
        others -= tf.math.log(_RIVALS * tf.gather(self.chances, rivals))
        others = tf.where(targets[:, None] == rivals, -1e9, others)
        own = tf.reduce_sum(states * self.words.rows(targets), axis=1)
        own += tf.gather(self.words.bias, targets)
        logits = tf.concat([own[:, None], others], axis=1)
        return tf.nn.sparse_softmax_cross_entropy_with_logits(tf.zeros_like(targets), logits)
