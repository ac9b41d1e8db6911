"""Describe a trained model: what it is made of, what it learnt from, and how it scored."""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from tfate.cli import options
from tfate.cli.terminal import harmless
from tfate.config import Config, parse_settings
from tfate.inference.inspection import describe_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("--json", action="store_true", help="print all that the model records")


def run(args: argparse.Namespace) -> None:
    facts = describe_model(args.model)
    if args.json:
        print(json.dumps(facts, indent=2))
        return
    for name, value in _lines(facts, parse_settings(Config, facts["config"])):
        print(f"{name + ':':<16}{harmless(value)}")


def _terms(entries: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    if restricted := [each["source"] for each in entries if each["restricted"]]:
        named = ", ".join(restricted)
        yield "Use", f"research and evaluation only, as it learnt from {named}"
    groups: dict[tuple[str, str | None], list[str]] = {}
    for each in entries:
        groups.setdefault((each["terms"], each.get("through")), []).append(each["source"])
    for (terms, through), sources in groups.items():
        route = f", through its {through}" if through else ""
        yield "Terms", f"{terms} ({', '.join(sources)}{route})"


def _lines(facts: dict[str, Any], config: Config) -> Iterator[tuple[str, str]]:
    yield "Version", f"{facts['path']} (format {facts['format']})"
    yield "Size", f"{facts['bytes'] / 1e6:.1f} MB, weights as {facts.get('weights', 'float32')}"
    yield "Arithmetic", facts["arithmetic"]
    if config.encoder:
        yield "Encoder", config.encoder.name
    else:
        yield "Word vectors", ", ".join(each.name or each.source for each in config.vectors)
    if lattice := config.lattice:
        yield (
            "Lattice",
            f"{', '.join(lattice.features)}; trained with {lattice.source} constituents",
        )
    if config.prototypes:
        yield "Prototypes", f"{config.prototypes.source}, fused by {config.prototypes.fusion}"
    yield "Tagger", f"{config.model.tagger} with a {config.model.head} head"
    yield "Sentiment", "yes" if "sentiment" in config.model.all_tasks else "no"
    yield "Tasks", ", ".join(config.model.all_tasks)
    if languages := facts.get("languages"):
        yield "Languages", ", ".join(languages)
    if "parameters" in facts:
        yield "Trained", f"{facts['parameters']:,} weights, for {facts['epochs']} epochs"
    data = config.data
    sources = [each.name or each.file or "" for each in data.sources]
    yield "Data", ", ".join([data.train or data.name, *data.also, *sources, *data.first_stage])
    yield from _terms(facts["terms_of_use"])
    for split, scores in facts.get("scores", {}).items():
        source = f" ({scores['data']})" if "data" in scores else ""
        yield "F1", f"{100 * scores['f1']:.2f} on {split.replace('_', ' ')}{source}"
    for name, commit in facts.get("revisions", {}).items():
        yield "Revision", f"{name} at {commit}"
    yield "Packages", ", ".join(f"{name} {each}" for name, each in facts["packages"].items())
