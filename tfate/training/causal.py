"""Tuning a pretrained GPT-2 on reviews, as a source of oracle words."""

import logging
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tensorflow as tf

from tfate.config.schema import CausalTuningSettings
from tfate.encoders.checkpoints import load_backbone
from tfate.encoders.vocabulary import Vocabulary, guess_spacing
from tfate.inference.lineage import file_terms
from tfate.prototypes.causal import CausalModel
from tfate.storage.stage_file import save_stage
from tfate.text.reviews import Reviews
from tfate.training.batches import Batches, map_rows
from tfate.training.corpus import Corpus
from tfate.training.devices import building, choose_strategy
from tfate.training.fit import fit
from tfate.training.order import Order
from tfate.training.perplexity import perplexity_on
from tfate.training.progress import run_folder

logger = logging.getLogger(__name__)

_VALIDATION_SENTENCES = 500


def tune(reviews: Reviews, settings: CausalTuningSettings, out: Path) -> tuple[float, float]:
    """Write the tuned model to `out`, and return its validation perplexity before and after."""
    training = settings.training
    strategy = choose_strategy(training)
    with building(training, strategy):
        backbone, pieces = load_backbone(settings.name, ("gpt2",))
    generator = CausalModel(backbone, pieces)
    # The embedding is also the output layer. Frozen, it keeps the words that the reviews lack.
    backbone.token_embedding.trainable = False
    folder = run_folder(out.parent, reviews.key(), settings.model_dump(), generator.key())
    folder.mkdir(parents=True, exist_ok=True)
    corpus = Corpus.write(_sentences(reviews, pieces, generator.longest), folder / "ids")
    train, validation = corpus.split(settings.holdout, reviews.name)
    random = np.random.default_rng(training.seed)
    train = random.permutation(train)[: settings.sentences].astype(np.int32)
    validation = random.permutation(validation)[:_VALIDATION_SENTENCES]

    def losses(ids: tf.Tensor, mask: tf.Tensor, *, training: bool = True) -> tf.Tensor:
        inputs = {"token_ids": ids[:, :-1], "padding_mask": tf.ones_like(ids[:, :-1])}
        places = tf.where(mask[:, 1:])
        states = tf.gather_nd(backbone(inputs, training=training), places)
        logits = tf.matmul(states, backbone.token_embedding.embeddings, transpose_b=True)
        targets = tf.gather_nd(ids[:, 1:], places)
        return tf.nn.sparse_softmax_cross_entropy_with_logits(targets, logits)

    held = map_rows(corpus.read, corpus.by_length(validation))
    perplexity = perplexity_on(held, lambda *batch: losses(*batch, training=False))

    logger.info("Tuning %s on %d sentences of %s", settings.name, len(train), reviews.name)
    before = perplexity.measure()
    batches = Batches(Order(corpus.lengths[train]), lambda r: corpus.read(tf.gather(train, r)))
    fit(backbone, losses, batches, perplexity, training, strategy, folder)
    terms = list(file_terms([reviews.name, settings.name]))
    save_stage(generator, "causal", out, terms_of_use=terms)
    shutil.rmtree(folder)
    return before, perplexity.measure()


def _sentences(
    reviews: Reviews, pieces: Vocabulary, longest: int
) -> Iterator[tuple[list[str], np.ndarray]]:
    """Yield each sentence's words and pieces, spaced as `CausalModel` will read them.

    One that is too long for the model comes in parts. A lone piece has nothing to predict.
    """
    specs = [tf.TensorSpec([None], dtype) for dtype in (tf.string, tf.bool)]
    split = tf.function(pieces.split, specs, autograph=False)
    for block in reviews.blocks():
        spaced = guess_spacing(block.words).numpy()
        spaced[[first for first, _ in block.sentences]] = False
        found = split(block.words, spaced)
        ids, splits = found.values.numpy(), found.row_splits.numpy()
        for first, end in block.sentences:
            for start in range(splits[first], splits[end] - 1, longest - 1):
                yield block.lowered[first:end], ids[start : min(start + longest, splits[end])]
