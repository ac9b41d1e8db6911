"""Continuing an encoder's masked-LM training on reviews, which is how BERT-PT was made."""

import logging
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tensorflow as tf

from tfate.config import PostTrainingSettings
from tfate.encoders.checkpoints import load_pretrained
from tfate.encoders.masked_lm import Architecture, MaskedLM, Pretrained
from tfate.inference.lineage import file_terms
from tfate.layers.encoder import Tensors
from tfate.storage.stage_file import save_stage
from tfate.storage.weights import model_weights, weights_key
from tfate.text.reviews import Reviews
from tfate.training.batches import Batches, map_rows
from tfate.training.corpus import Corpus
from tfate.training.devices import building, choose_strategy
from tfate.training.fit import fit
from tfate.training.order import Order
from tfate.training.perplexity import perplexity_on
from tfate.training.progress import run_folder

logger = logging.getLogger(__name__)

_VALIDATION_SENTENCES = 2000


def post_train(reviews: Reviews, settings: PostTrainingSettings, out: Path) -> tuple[float, float]:
    """Write the encoder to `out`, and return its validation perplexity before and after."""
    pretrained, training = load_pretrained(settings.name), settings.training
    architecture = pretrained.architecture
    folder = run_folder(
        out.parent, reviews.key(), settings.model_dump(), weights_key(pretrained.weights)
    )
    folder.mkdir(parents=True, exist_ok=True)
    corpus = Corpus.write(_sentences(reviews, architecture), folder / "ids")
    train, validation = corpus.split(settings.holdout, reviews.name)
    random = np.random.default_rng(training.seed)
    train = random.permutation(train)[: settings.sentences]
    validation = random.permutation(validation)[:_VALIDATION_SENTENCES]
    strategy = choose_strategy(training)
    with building(training, strategy):
        model = MaskedLM(pretrained, settings.dropout)
    if not pretrained.has_head:
        logger.info("%s has no prediction head, so it gets a new one.", settings.name)
        counts = np.bincount(corpus.ids[:10_000_000], minlength=architecture.sizes.vocabulary) + 0.1
        model.head.bias.assign(np.log(counts / counts.sum()))

    def build(rows: tf.Tensor) -> tuple[Tensors, tf.Tensor]:
        seed = tf.stack([training.seed, tf.reduce_sum(rows * tf.range(1, tf.size(rows) + 1))])
        return hide(architecture, *corpus.read(rows), settings.mask_rate, seed)

    def losses(inputs: Tensors, targets: tf.Tensor, *, training: bool = True) -> tf.Tensor:
        logits = tf.cast(model(inputs, training=training), tf.float32)
        return tf.nn.sparse_softmax_cross_entropy_with_logits(targets, logits)

    held = map_rows(build, corpus.by_length(validation))
    perplexity = perplexity_on(held, lambda *batch: losses(*batch, training=False))

    logger.info("Post-training %s on %d sentences of %s", settings.name, len(train), reviews.name)
    before = perplexity.measure()
    order = Order(corpus.lengths[train] + 2, settings.batch_pieces)
    batches = Batches(order, lambda rows: build(tf.gather(train.astype(np.int32), rows)))
    fit(model, losses, batches, perplexity, training, strategy, folder)
    terms = list(file_terms([reviews.name, settings.name]))
    save_stage(Pretrained(architecture, model_weights(model)), "encoder", out, terms_of_use=terms)
    shutil.rmtree(folder)
    return before, perplexity.measure()


def hide(
    architecture: Architecture, ids: tf.Tensor, mask: tf.Tensor, rate: float, seed: tf.Tensor
) -> tuple[Tensors, tf.Tensor]:
    """Return a `MaskedLM`'s inputs and targets for padded sentences.

    As in BERT, 80% of the chosen pieces become `[MASK]`, 10% a random piece, and 10% stay.
    """
    ragged = tf.ragged.boolean_mask(ids, mask).with_row_splits_dtype(tf.int32)
    ids, vocabulary = ragged.values, architecture.vocabulary
    choice, kind, piece = tf.unstack(tf.random.stateless_uniform((3, tf.size(ids)), seed), 3)
    chosen = choice <= tf.maximum(rate, tf.reduce_min(choice))
    other = tf.where(kind < 0.9, tf.cast(piece * len(vocabulary.keys), tf.int32), ids)
    shown = tf.where(chosen, tf.where(kind < 0.8, vocabulary.id("mask"), other), ids)
    pack = architecture.packer.pack(shown, ragged.row_splits)
    places = tf.range(tf.size(ids)) + 2 * ragged.value_rowids() + 1
    inputs = {"pieces": pack.pieces, "rows": pack.rows, "words": tf.boolean_mask(places, chosen)}
    return inputs, tf.boolean_mask(ids, chosen)


def _sentences(
    reviews: Reviews, architecture: Architecture
) -> Iterator[tuple[list[str], np.ndarray]]:
    """Yield each sentence's words and pieces. One that is too long for the model comes in parts."""
    specs = [tf.TensorSpec([None], dtype) for dtype in (tf.string, tf.bool)]
    split = tf.function(architecture.vocabulary.split, specs, autograph=False)
    longest = architecture.sizes.positions - 2
    for block in reviews.blocks():
        pieces = split(block.words, block.spaced)
        ids, splits = pieces.values.numpy(), pieces.row_splits.numpy()
        for first, end in block.sentences:
            for start in range(splits[first], splits[end], longest):
                yield block.lowered[first:end], ids[start : min(start + longest, splits[end])]
