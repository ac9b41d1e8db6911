"""Run the frozen stages once for all the trials that have no result yet, and bundle them."""

import argparse
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from benchmarks.offload import RESULTS
from benchmarks.offload.bundle import Job, ragged, write_bundle
from tfate.cli import experiment
from tfate.config import Config, TextSettings, find_config, load_settings
from tfate.encoders.checkpoints import load_pretrained
from tfate.encoders.packing import Packer
from tfate.experiments.grid import Grid, trials
from tfate.experiments.ledger import Ledger
from tfate.files import digest
from tfate.lattice.given import GivenLattice
from tfate.models.pipeline import Pipeline
from tfate.prototypes.generator import OWN_WORD
from tfate.spans import Record
from tfate.tensors import constituent_inputs, text_inputs
from tfate.text.vectors import WordVectors
from tfate.text.windows import Chunk, chunks, split_windows
from tfate.text.words import split_words
from tfate.training.assembly import assemble
from tfate.training.labels import gold_tags
from tfate.training.plan import Plan, make_plan
from tfate.weights import under


class Shelf:
    """The features of every distinct text, each computed once under a key of what it depends on."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        texts = {r.text: None for plan in plans for split in plan.records.values() for r in split}
        self._numbers = {text: number for number, text in enumerate(texts)}
        self._words = split_words(tf.constant(text_inputs(list(texts))["text"]))
        self._windows = split_windows(self._words.sentence_starts, TextSettings().window, 0)
        assert len(self._windows.first) + 1 == len(self._words.sentence_starts), "A long sentence"
        origins = tf.gather(self._words.starts, self._windows.first)
        self._first_window = np.searchsorted(origins, self._words.text_starts)
        self._strings: dict[str, int] = {}
        self._ids = self._intern([word.decode() for word in self._words.words.numpy()])
        self.arrays = {"words": self._ids, "splits": self._words.sentence_starts.numpy()}
        self._users: dict[str, list[Plan]] = defaultdict(list)
        self._pipelines: dict[int, Pipeline] = {}
        self.facts: dict[str, dict[str, Any]] = defaultdict(dict)

    def job(self, plan: Plan) -> Job:
        """Return a plan's job, and note which features it needs."""
        config, train = plan.config, plan.records["train"]
        assert config.text == TextSettings() and config.training.select != "best"
        assert not (config.model.sentiment or config.start_from)
        splits = {}
        for split, records in plan.records.items():
            splits[split] = key = digest([asdict(record) for record in records])
            if key not in self.arrays:
                self.arrays[key] = self._rows(records)
                words = split_words(tf.constant(text_inputs([r.text for r in records])["text"]))
                self.arrays[f"{key}.tags"] = gold_tags(records, words, split)[0][:, 0].astype(
                    np.int8
                )
        features = _keys(config)
        for key in features:
            self._users[key].append(plan)
        borrowed = len(self._rows(train[len(train) - plan.borrowed :]))
        return {
            "config": config.model_dump(),
            "splits": splits,
            "borrowed": borrowed,
            "features": features,
        }

    def fill(self) -> None:
        """Compute all the features. Vectors come last, as oracle words need theirs too."""
        for key in sorted(self._users):
            print(f"Computing {key}", flush=True)
            getattr(self, f"_{key.partition('-')[0]}")(key, self._users[key])

    def _lattice(self, key: str, plans: list[Plan]) -> None:
        pipeline, given = self._pipeline(plans[0]), None
        found: dict[int, np.ndarray] = {}
        if plans[0].parses:
            parses = {
                record.text: parse
                for plan in plans
                for split, records in plan.records.items()
                for record, parse in zip(records, plan.parses[split], strict=True)
            }
            inputs = constituent_inputs([parses.get(text, []) for text in self._numbers])
            given = GivenLattice(self._words, pipeline.labels, **inputs)
        for rows, chunk in self._chunks(plans):
            lattices = pipeline.constituents(chunk, given)["constituents"].numpy().astype(np.int16)
            found |= {r: a[a[:, 0] < a[:, 1]] for r, a in zip(rows, lattices, strict=True)}
        self._store(key, found)
        self.facts[key] = {"labels": len(pipeline.labels)}

    def _oracles(self, key: str, plans: list[Plan]) -> None:
        prototypes = self._pipeline(plans[0]).prototypes
        assert prototypes
        generator, ids, scores = prototypes.generator, {}, {}
        names, splits = self._intern(generator.vocabulary), self.arrays["splits"]
        specs = [tf.TensorSpec((None, None), dtype) for dtype in (tf.string, tf.bool)]
        generate = tf.function(generator.__call__, specs, autograph=False)
        for rows, chunk in self._chunks(plans):
            answers = (each.numpy() for each in generate(chunk.words, chunk.mask))
            for row, found, values in zip(rows, *answers, strict=True):
                own = self._ids[splits[row] : splits[row + 1], None, None]
                ids[row] = np.where(found[: len(own)] == OWN_WORD, own, names[found[: len(own)]])
                scores[row] = values[: len(own)].astype(np.float16)
        self._store(key, ids)
        self._store(f"{key}.scores", scores)
        self.facts[key] = {"directions": list(generator.directions), **generator.measures()}

    def _encoder(self, key: str, plans: list[Plan]) -> None:
        """Store pieces, and the encoder's weights in float16 with only those pieces' rows."""
        assert plans[0].config.encoder
        pretrained = load_pretrained(plans[0].config.encoder.name)
        vocabulary, sizes = pretrained.architecture.vocabulary, pretrained.architecture.sizes
        ids, counts = {}, {}
        for rows, chunk in self._chunks(plans):
            pieces = Packer(vocabulary, sizes.positions).split(*chunk[1:])
            flat, starts, ends = (each.numpy() for each in pieces)
            for row, start, end in zip(rows, starts, ends, strict=True):
                ids[row], counts[row] = flat[start[0] : end[-1]], (end - start)[end > start]
        special = [vocabulary.id("start"), vocabulary.id("end")]
        used = np.unique(np.concatenate([special, *ids.values()]))
        self._store(
            key, {row: np.searchsorted(used, a).astype(np.uint16) for row, a in ids.items()}
        )
        self._store(f"{key}.counts", counts)
        weights = under("encoder", pretrained.weights)
        weights["pieces"] = weights["pieces"][used]
        self.arrays |= {f"{key}:{name}": each.astype(np.float16) for name, each in weights.items()}
        self.facts[key] = {
            "sizes": asdict(replace(sizes, vocabulary=len(used))),
            "special": np.searchsorted(used, special).tolist(),
        }

    def _vectors(self, key: str, plans: list[Plan]) -> None:
        reader = self._pipeline(plans[0]).reader
        assert isinstance(reader, WordVectors)
        table = reader.tables[_keys(plans[0].config).index(key)]
        rows, splits = self._needed(plans), self.arrays["splits"]
        needed = [self._ids[splits[row] : splits[row + 1]] for row in rows]
        for other in {k for plan in plans for k in _keys(plan.config) if k.startswith("oracles")}:
            needed.append(self.arrays[f"{other}.values"].ravel())
        used, strings = np.unique(np.concatenate(needed)), np.array(list(self._strings), object)
        matrix = np.zeros((len(strings), table.width), np.float16)
        matrix[used] = WordVectors([table])(tf.constant(strings[used]))
        self.arrays[key] = matrix

    def _intern(self, strings: Sequence[str]) -> np.ndarray:
        numbers = [self._strings.setdefault(each, len(self._strings)) for each in strings]
        return np.array(numbers, np.uint16)

    def _rows(self, records: Sequence[Record]) -> np.ndarray:
        edges, numbers = self._first_window, (self._numbers[record.text] for record in records)
        return np.array([row for n in numbers for row in range(edges[n], edges[n + 1])], np.int32)

    def _needed(self, plans: list[Plan]) -> np.ndarray:
        records = {r.text: r for plan in plans for split in plan.records.values() for r in split}
        return self._rows(list(records.values()))

    def _chunks(self, plans: list[Plan]) -> Iterator[tuple[np.ndarray, Chunk]]:
        needed = self._needed(plans)
        for part in chunks(self._windows.take(needed)):
            rows = needed[part.numpy()]
            yield rows, self._windows.take(rows).chunk(self._words)

    def _pipeline(self, plan: Plan) -> Pipeline:
        if id(plan) not in self._pipelines:
            self._pipelines[id(plan)] = assemble(plan)
        return self._pipelines[id(plan)]

    def _store(self, key: str, rows: dict[int, np.ndarray]) -> None:
        self.arrays |= ragged(key, rows, len(self._windows.first))


def _keys(config: Config) -> list[str]:
    """Return the keys of a config's features, with its tables of vectors first and in order."""
    data, keys = config.data.model_dump(), []
    for each in config.vectors:
        own_text = each.source == "fasttext" and not each.text
        keys.append(f"vectors-{digest(each.model_dump(), own_text and data)}")
    if config.encoder:
        keys.append(f"encoder-{digest(config.encoder.name)}")
    if lattice := config.lattice:
        source = lattice.model_dump(include={"source", "name", "files", "labels", "parser"})
        keys.append(f"lattice-{digest(source, lattice.labels == 'all' and data)}")
    if prototypes := config.prototypes:
        source = prototypes.model_dump(include={"source", "name", "text", "lm"})
        vectors = prototypes.source == "synonym" and keys[: len(config.vectors)]
        keys.append(f"oracles-{digest(source, not prototypes.text and data, vectors)}")
    return keys


def pending(selections: Sequence[str]) -> Iterator[tuple[Config, bool]]:
    """Yield once each chosen config that lacks a result, and whether it is to be tested."""
    parser, ledger = argparse.ArgumentParser(), Ledger(RESULTS / "runs.jsonl")
    experiment.add_arguments(parser)
    for selection in selections:
        args = parser.parse_args(shlex.split(selection))
        path = find_config(args.file)
        grid = load_settings(Grid, path)
        for trial in experiment.chosen(list(trials(grid, path)), args):
            if not ledger.has(trial.config, grid.needs_test):
                yield trial.config, grid.needs_test


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("selections", nargs="+", help="arguments of `tfate experiment`, quoted")
    args = parser.parse_args()
    read: dict[str, Plan] = {}
    plans: dict[str, Plan] = {}
    for config, tested in pending(args.selections):
        outside = config.lattice and config.lattice.source != "builtin" and config.lattice
        key = repr((config.data, outside))
        read[key] = read.get(key) or make_plan(config)
        records = {k: v for k, v in read[key].records.items() if tested or k != "test"}
        if tested or repr(config) not in plans:
            plans[repr(config)] = replace(read[key], config=config, records=records)
    shelf = Shelf(list(plans.values()))
    jobs = [shelf.job(plan) for plan in plans.values()]
    shelf.fill()
    for job in jobs:
        job["facts"] = {name: v for key in job["features"] for name, v in shelf.facts[key].items()}
    write_bundle(args.bundle, jobs, shelf.arrays)
    print(f"{len(jobs)} jobs, {args.bundle.stat().st_size / 2**20:.1f} MiB")


if __name__ == "__main__":
    main()
