"""Reading all that a run needs from disk, so that a bad file fails before TensorFlow loads."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from tfate.config import Config, LatticeSettings
from tfate.datasets import SPLITS, load_corpus, read_named
from tfate.errors import DataError
from tfate.files import expand
from tfate.lattice.sources import open_source
from tfate.spans import MAX_TEXT_LENGTH, Constituent, Record, fingerprint

logger = logging.getLogger(__name__)

Parses = Sequence[Sequence[Constituent]]


@dataclass(frozen=True)
class Plan:
    """A config and its data by split. `parses` is empty unless they come from outside the graph.

    The last `borrowed` training records are those of `data.first_stage`.
    """

    config: Config
    records: dict[str, list[Record]]
    parses: dict[str, Parses]
    checksums: dict[str, str]
    borrowed: int = 0


def make_plan(config: Config) -> Plan:
    """Read and check the splits, and have the lattice's source parse them."""
    data = config.data
    files = {split: expand(name) for split, name in data.files().items()}
    corpus = load_corpus(
        name=data.name,
        holdout=data.holdout,
        seed=data.seed,
        trust_offsets=data.trust_offsets,
        **files,
    )
    records = {split: getattr(corpus, split) for split in SPLITS if getattr(corpus, split)}
    borrowed = _first_stage(config, records)
    records["train"] = [*corpus.train, *borrowed]
    for split in records.keys() - {"test"}:
        for record in records[split]:
            if len(record.text) > MAX_TEXT_LENGTH:
                raise DataError(
                    f"The {split} text that begins {record.text[:40]!r} has {len(record.text):,} "
                    f"characters, and a model reads {MAX_TEXT_LENGTH:,}. Split it."
                )
    config.training.check_validation("validation" in records)
    parses = {}
    if config.lattice and config.takes_constituents:
        parses = _parse(config.lattice, records)
    return Plan(config, records, parses, corpus.checksums, len(borrowed))


def _first_stage(config: Config, records: dict[str, list[Record]]) -> list[Record]:
    """Return the other sets' training texts, once each, less those that any split here holds."""
    own = None if config.data.train else config.data.name
    seen = {fingerprint(record.text) for split in records.values() for record in split}
    borrowed = []
    for name in config.data.first_stage:
        for record in read_named(name, "train") if name != own else []:
            if fingerprint(record.text) not in seen:
                seen.add(fingerprint(record.text))
                borrowed.append(record)
    return borrowed


def _parse(lattice: LatticeSettings, records: dict[str, list[Record]]) -> dict[str, Parses]:
    source = open_source(lattice)
    parses: dict[str, Parses] = {}
    for split, members in records.items():
        found = source.parse([record.text for record in members])
        absent = [r.text for r, parse in zip(members, found, strict=True) if parse is None]
        if len(absent) == len(members):
            raise DataError(
                f"No {split} text is in {', '.join(lattice.files)}. "
                "Add that split's parses to lattice.files."
            )
        if absent:
            logger.warning(
                "%s: %d text(s) have no parse and get no constituents, first %r.",
                *(split, len(absent), absent[0][:60]),
            )
        parses[split] = [parse or [] for parse in found]
    return parses
