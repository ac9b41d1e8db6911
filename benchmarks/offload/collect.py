"""Score the tags that came back on character spans, and add them to the ledger."""

import argparse
import functools
import json
from collections.abc import Sequence
from pathlib import Path

import tensorflow as tf

from benchmarks.offload import RESULTS
from benchmarks.offload.bundle import Bundle
from tfate.config import Config
from tfate.experiments.ledger import Ledger
from tfate.models.terms import collect_terms, untagged
from tfate.scoring import score
from tfate.spans import Record
from tfate.tensors import text_inputs, with_aspects
from tfate.text.words import split_words
from tfate.training.plan import make_plan
from tfate.training.run import OWN_CONSTITUENTS


@functools.cache
def splits(data: str) -> dict[str, list[Record]]:
    return make_plan(Config(data=json.loads(data))).records


def annotated(records: Sequence[Record], tags: str) -> list[Record]:
    texts = [record.text for record in records]
    words = split_words(tf.constant(text_inputs(texts)["text"]))
    assert len(tags) == len(words.words)
    flat = untagged(words) | {"tags": tf.constant(list(map(int, tags)))}
    return with_aspects(records, collect_terms(words, **flat))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("tags", type=Path)
    args = parser.parse_args()
    jobs, ledger = Bundle(args.bundle).jobs, Ledger(RESULTS / "runs.jsonl")
    for found in map(json.loads, args.tags.read_text().splitlines()):
        job, tags = jobs[found.pop("job")], found.pop("tags")
        config = Config(**job["config"])
        if ledger.has(config, "test" in tags):
            continue
        records = splits(config.data.model_dump_json())
        result = found | {"validation_only": "test" not in tags}
        if "perplexity" in job["facts"]:
            result["perplexity"] = job["facts"]["perplexity"]
        for split, digits in tags.items():
            gold, train = records[split], records["train"] if split == "test" else None
            given = split == "test" and config.lattice and config.lattice.source != "builtin"
            scores = score(gold, annotated(gold, digits), train=train).to_dict()
            scores.pop("by_length")
            result[split + OWN_CONSTITUENTS if given else split] = scores
        ledger.add(config, result)


if __name__ == "__main__":
    main()
