"""The training loop, for any Keras model with a per-example loss."""

import logging
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import keras
import tensorflow as tf
from tqdm import tqdm

from tfate.config import TrainingSettings
from tfate.errors import ConfigError
from tfate.training.batches import Batches
from tfate.training.optimizer import Schedule, build_optimizer
from tfate.training.progress import Progress, Row

logger = logging.getLogger(__name__)


class Metric(NamedTuple):
    """How to `measure` the model on validation data. With a `sign` of -1, lower is better."""

    name: str
    measure: Callable[[], float]
    sign: int = 1


def fit(
    model: keras.Model,
    losses: Callable[..., tf.Tensor],
    batches: Batches,
    metric: Metric | None,
    settings: TrainingSettings,
    strategy: tf.distribute.Strategy,
    folder: Path,
) -> list[Row]:
    """Train `model`, leave the selected weights in it, and return a row for each epoch.

    Args:
        model: built under `building` with the same settings and strategy.
        losses: maps the members of a batch to each example's loss.
        batches: the training data.
        metric: is taken after each epoch, if there is validation data.
        folder: gets the logs and the checkpoint. A checkpoint found there is resumed.
    """
    epochs = batches.order.epochs(settings)
    with strategy.scope():
        optimizer = build_optimizer(model, settings, Schedule(settings, sum(map(len, epochs))))
    state = [*model.variables, *optimizer.variables]
    column, sign = (f"validation_{metric.name}", metric.sign) if metric else ("loss", -1)
    progress = Progress(
        settings, model.trainable_weights, state, folder, lambda r: sign * r[column]
    )
    if progress.history:
        logger.info("Resuming after epoch %d, from %s", len(progress.history), folder)

    def learn(*batch: Any) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(losses(*batch))
            scaled = optimizer.scale_loss(loss / settings.batch_size)
        gradients = tape.gradient(scaled, model.trainable_weights)
        optimizer.apply(list(map(tf.convert_to_tensor, gradients)), model.trainable_weights)
        return loss

    @tf.function(autograph=False)
    def step(iterator: Any) -> tf.Tensor:
        return strategy.reduce("sum", strategy.run(learn, next(iterator)), axis=None)

    if not progress.finished:
        left = [rows for epoch in epochs[len(progress.history) :] for rows in epoch]
        iterator = iter(batches.distribute(left, strategy))
    while not progress.finished:
        epoch, began = len(progress.history) + 1, time.monotonic()
        title = f"epoch {epoch}/{settings.epochs}"
        bar = tqdm(epochs[epoch - 1], title, leave=False, disable=None, unit=" batches")
        loss = sum(float(step(iterator)) for _ in bar) / sum(map(len, epochs[epoch - 1]))
        if not math.isfinite(loss):
            raise ConfigError(f"The loss is {loss} in {title}. Lower training.learning_rate.")
        row = {"epoch": epoch, "loss": loss, "seconds": time.monotonic() - began}
        shown = ""
        if metric:
            row[column] = metric.measure()
            shown = f", validation {metric.name} {row[column]:.4g}"
        progress.add(row)
        logger.info("%s: loss %.3f%s, %.1f s", title, loss, shown, row["seconds"])
    if len(progress.history) < settings.epochs:
        logger.info("Stopped early: no better on validation for %d epochs.", settings.patience)
    progress.select()
    return progress.history
