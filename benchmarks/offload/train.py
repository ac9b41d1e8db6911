"""Train a bundle's jobs with Keras on JAX, and append each one's tags to a file."""

import argparse
import json
import math
import multiprocessing
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import jax
import keras
import numpy as np

from benchmarks.offload.bundle import Bundle, Job
from benchmarks.offload.feed import Batch, Feed
from tfate.config import Config
from tfate.layers.encoder import Sizes
from tfate.layers.prototypes import PrototypeMixture
from tfate.models.tagger import build_tagger
from tfate.training.objective import tagging_losses
from tfate.training.optimizer import Schedule, build_optimizer
from tfate.weights import weight_name

Arrays = list[Any]
_UNCOMPILED = {
    "data": None,
    "vectors": None,
    "lattice": {"source", "name", "files", "labels", "start"},
    "prototypes": {"name", "text", "lm", "top_k", "forward", "backward"},
    "training": {"epochs", "learning_rate", "warmup", "select", "average_share", "seed"},
}
"""The settings that jobs may differ in and still share their compiled steps."""


class Learner:
    """The compiled steps of one architecture."""

    def __init__(self, config: Config, model: keras.Model) -> None:
        self._config, self._model = config, model
        self._optimizer = build_optimizer(model, config.training, 0.0)
        self._learn, self._tag = jax.jit(self._step, donate_argnums=0), jax.jit(self._predict)

    def fit(self, config: Config, model: keras.Model, feed: Feed, table: Any) -> tuple[Arrays, ...]:
        """Return the trained and the other variables of `model`, which is left as it is."""
        settings, groups = config.training, (model.trainable_variables, self._optimizer.variables)
        state = [
            [each.value.copy() for each in g] for g in (*groups, model.non_trainable_variables)
        ]
        epochs, random = feed.order().epochs(settings), np.random.default_rng(settings.seed)
        total = sum(map(len, epochs))
        rates = iter(np.asarray(Schedule(settings, total)(np.arange(total))))
        last = math.ceil(settings.average_share * settings.epochs)
        last, kept = last if settings.select == "average" else 1, []
        for number, epoch in enumerate(epochs):
            for rows in epoch:
                state = self._learn(state, feed.batch(rows, random), table, next(rates))
            if number >= len(epochs) - last:
                kept.append(jax.device_get(state[0]))
        return jax.device_put([sum(each) / last for each in zip(*kept, strict=True)]), state[2]

    def tags(self, variables: tuple[Arrays, ...], feed: Feed, table: Any) -> str:
        """Return a digit for each word of a split."""
        found: dict[int, np.ndarray] = {}
        settings = self._config.training.model_copy(update={"epochs": 1})
        for rows in feed.order().epochs(settings)[0]:
            tags = np.asarray(self._tag(*variables, feed.batch(rows), table))
            found |= {row: each[: feed.lengths[row]] for row, each in zip(rows, tags, strict=False)}
        return "".join(str(tag) for row in sorted(found) for tag in found[row])

    def _inputs(self, batch: Batch, table: Any) -> Batch:
        if self._config.vectors:
            batch = {**batch, "vectors": table[batch["ids"]]}
        if self._config.prototypes and self._config.serves_prototypes:
            mix = PrototypeMixture(self._config.prototypes.weighting == "softmax")
            batch["prototypes"] = mix.call(table[batch["oracles"]], batch["scores"], batch["mask"])
        return {name: batch[name] for name in self._model.input}

    def _scope(self, trained: Arrays, others: Arrays) -> keras.StatelessScope:
        variables = [*self._model.trainable_variables, *self._model.non_trainable_variables]
        return keras.StatelessScope(list(zip(variables, [*trained, *others], strict=True)))

    def _step(self, state: list[Arrays], batch: Batch, table: Any, rate: Any) -> list[Arrays]:
        (trained, slots, others), model, settings = state, self._model, self._config.training

        def loss(trained: Arrays) -> tuple[Any, Arrays]:
            with self._scope(trained, others) as scope:
                losses = tagging_losses(model, settings, self._inputs(batch, table), batch["tags"])
            after = [scope.get_current_value(each) for each in model.non_trainable_variables]
            return losses.sum() / settings.batch_size, after

        gradients, after = jax.grad(loss, has_aux=True)(trained)
        named = zip(self._optimizer.variables, slots, strict=True)
        slots = [rate if variable.name == "learning_rate" else value for variable, value in named]
        return [*self._optimizer.stateless_apply(slots, gradients, trained), after]

    def _predict(self, trained: Arrays, others: Arrays, batch: Batch, table: Any) -> Any:
        with self._scope(trained, others):
            return self._model(self._inputs(batch, table), training=False)["tags"]


def untrained(bundle: Bundle, job: Job) -> tuple[keras.Model, Any]:
    """Return a job's model as training begins, and its word vectors."""
    config, facts = Config(**job["config"]), job["facts"]
    keras.utils.set_random_seed(config.training.seed)
    if not config.encoder:
        table = np.concatenate([bundle[k] for k in job["features"][: len(config.vectors)]], 1)
        model = build_tagger(config, table.shape[1], facts.get("labels", 0))
        return model, jax.device_put(table.astype(np.float32))
    model = build_tagger(config, Sizes(**facts["sizes"]), facts.get("labels", 0))
    weights = {weight_name(each): each for each in model.weights}
    for name, value in bundle.under(f"{job['features'][0]}:").items():
        weights[f"encoder:{name}"].assign(value.astype(np.float32))
    return model, None


def work(path: Path, out: Path, deadline: float, numbers: list[int]) -> None:
    """Run jobs of one architecture, and begin none after the deadline."""
    bundle, learner = Bundle(path), None
    for number in numbers:
        began, job = time.time(), bundle.jobs[number]
        if began > deadline:
            return
        config, (model, table) = Config(**job["config"]), untrained(bundle, job)
        learner = learner or Learner(config, model)
        feeds = {split: Feed(bundle, job, split) for split in job["splits"]}
        variables = learner.fit(config, model, feeds.pop("train"), table)
        tags = {s: learner.tags(variables, feed, table) for s, feed in feeds.items()}
        parameters = sum(math.prod(each.shape) for each in model.trainable_weights)
        found = {"job": number, "tags": tags, "parameters": parameters}
        with out.open("ab", buffering=0) as stream:
            line = json.dumps(found | {"device": jax.devices()[0].device_kind})
            stream.write(f"{line}\n".encode())
        print(f"Job {number}: {time.time() - began:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("tags", type=Path, help="jobs that this file has are not run again")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--share", type=int, default=12, help="how many jobs a worker takes")
    parser.add_argument("--seconds", type=float, default=math.inf, help="begin no job after this")
    args = parser.parse_args()
    lines = args.tags.read_text().splitlines() if args.tags.exists() else []
    done, alike = {json.loads(line)["job"] for line in lines}, defaultdict(list)
    exclude: Any = {name: keys or True for name, keys in _UNCOMPILED.items()}
    for number, job in enumerate(Bundle(args.bundle).jobs):
        config = Config(**job["config"])
        shapes = len(config.vectors), job["facts"].get("labels"), job["facts"].get("directions")
        widths = [each.name for each in config.vectors]
        if number not in done:
            alike[repr((config.model_dump(exclude=exclude), shapes, widths))].append(number)
    shares = [g[n : n + args.share] for g in alike.values() for n in range(0, len(g), args.share)]
    run = partial(work, args.bundle, args.tags, time.time() + args.seconds)
    with multiprocessing.get_context("spawn").Pool(args.workers) as pool:
        for result in [pool.apply_async(run, [share]) for share in sorted(shares)]:
            try:
                result.get()
            except Exception as error:  # The other shares are worth finishing.
                print(f"A share of the jobs failed: {error!r}\n{error.__cause__}", flush=True)


if __name__ == "__main__":
    main()
