"""Train one direction, and write the weights of its last epoch. Further arguments are KEY=VALUE."""

import sys
import time
from pathlib import Path
from typing import Any

import jax
import keras
import numpy as np
import optax
from jax import numpy as jnp

from benchmarks.jax_lm import read_settings
from tfate.config import TrainingSettings
from tfate.layers.word_model import ProjectedWords
from tfate.storage.weights import weight_name
from tfate.training.order import Order

RIVALS = 512
WIDTHS = (*range(6, 42, 3), 48, 64, 128) if jax.default_backend() == "cpu" else (16, 32, 128)
"""A batch is padded to one of these. JAX compiles each shape anew, and a CPU pays for padding."""


def as_rows(ids: np.ndarray, lengths: np.ndarray, direction: str) -> np.ndarray:
    """Return a sentence a row, in reading order. Zero, which no word has, is the padding."""
    rows = np.zeros((len(lengths), WIDTHS[-1]), np.int32)
    for row, own in zip(rows, np.split(ids, np.cumsum(lengths)[:-1]), strict=True):
        row[: len(own)] = own if direction == "forward" else own[::-1]
    return rows


def padded(rows: np.ndarray, size: int) -> np.ndarray:
    width = next(each for each in WIDTHS if not rows[:, each:].any())
    return np.pad(rows[:, :width], [(0, size - len(rows)), (0, 0)])


def adamw(settings: TrainingSettings, total: int) -> optax.GradientTransformation:
    warmup = int(settings.warmup * total)

    def rate(step: Any) -> Any:
        later = (total - step) / (total - warmup) if settings.schedule == "linear" else 1.0
        return settings.learning_rate * jnp.minimum((step + 1) / (warmup + 1), later)

    return optax.chain(
        optax.clip_by_global_norm(settings.clip_norm or np.inf),
        optax.adamw(
            rate,
            eps=1e-7,
            weight_decay=settings.weight_decay,
            mask=lambda weights: [each.ndim > 1 for each in weights],
        ),
    )


def main(config: str, folder: str, direction: str, *overrides: str) -> None:
    settings, material = read_settings(config, list(overrides)), np.load(f"{folder}/material.npz")
    training, counts, size = settings.training, material["counts"], settings.training.batch_size
    rows = as_rows(material["ids"], material["lengths"], direction)
    train, held = rows[material["train"]], rows[material["validation"]]
    held = held[np.argsort((held > 0).sum(1))]
    epochs = Order((train > 0).sum(1)).epochs(training)
    keras.utils.set_random_seed(training.seed)
    model = ProjectedWords(material["known"].astype(np.float32), settings)
    model.bias.assign(np.log(counts / counts.sum()))
    chances = jnp.array(counts**0.75 / np.sum(counts**0.75))
    variables, seeds = model.trainable_variables, model.non_trainable_variables
    optimizer = adamw(training, sum(map(len, epochs)))

    def sampled_loss(weights: list[Any], ids: Any, key: Any) -> Any:
        draw, noise = jax.random.split(key)
        rivals = jax.random.choice(draw, len(counts), (RIVALS,), p=chances)
        fresh = jax.random.bits(noise, (len(seeds), 2))
        with keras.StatelessScope(list(zip(variables + seeds, [*weights, *fresh], strict=True))):
            states = model(ids, training=True)
            others = model.logits(states, rivals) - jnp.log(RIVALS * chances[rivals])
            own = jnp.sum(states * model.rows(ids), -1) + model.bias.value[ids]
        others = jnp.where(ids[..., None] == rivals, -1e9, others)
        losses = jnp.logaddexp(own, jax.nn.logsumexp(others, -1)) - own
        return jnp.sum(losses * (ids > 0)) / size

    @jax.jit
    def exact_loss(weights: list[Any], ids: Any) -> Any:
        with keras.StatelessScope(list(zip(variables, weights, strict=True))):
            logits = model.logits(model(ids))
        return jnp.sum(optax.softmax_cross_entropy_with_integer_labels(logits, ids) * (ids > 0))

    @jax.jit
    def step(weights: list[Any], state: Any, key: Any, ids: Any) -> Any:
        key, own = jax.random.split(key)
        updates, state = optimizer.update(jax.grad(sampled_loss)(weights, ids, own), state, weights)
        return optax.apply_updates(weights, updates), state, key

    weights = [each.value for each in variables]
    state, key, began = optimizer.init(weights), jax.random.key(training.seed), time.monotonic()
    for number, epoch in enumerate(epochs, 1):
        for batch in epoch:
            weights, state, key = step(weights, state, key, padded(train[batch], size))
        parts = (padded(held[start : start + size], size) for start in range(0, len(held), size))
        perplexity = np.exp(sum(exact_loss(weights, part) for part in parts) / (held > 0).sum())
        print(f"epoch {number}: {perplexity:.2f}, {time.monotonic() - began:.0f} s", flush=True)
    for variable, value in zip(variables, weights, strict=True):
        variable.assign(value)
    folded = model.folded(settings).weights
    plain: dict[str, Any] = {weight_name(each): np.float16(each) for each in folded}
    np.savez(Path(folder, f"{direction}.npz"), **plain)


if __name__ == "__main__":
    main(*sys.argv[1:])
