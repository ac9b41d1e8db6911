"""Reading all that a run needs from disk, so that a bad file fails before TensorFlow loads."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tfate.config import Config, DataSettings, LabelSource, LatticeSettings
from tfate.datasets import SPLITS, load_corpus, read_named, split_name
from tfate.datasets.conventions import gap_of
from tfate.datasets.splits import Corpus
from tfate.errors import DataError
from tfate.formats.word_counts import read_word_counts
from tfate.lattice.sources import open_source
from tfate.records import MAX_TEXT_LENGTH, Constituent, Record, fingerprint
from tfate.runtime import load_tensorflow
from tfate.storage.files import digest, expand
from tfate.storage.versions import find_version
from tfate.tasks import task_names
from tfate.training.sources import as_reviews, as_taught, further_texts, joined, read_source

logger = logging.getLogger(__name__)

Parses = Sequence[Sequence[Constituent]]


@dataclass(frozen=True)
class Plan:
    """A config and its data by split. `parses` is empty unless they come from outside the graph.

    The last `auxiliary` training records are those of `data.first_stage` and the teacher.
    `names` says, for people, where each split is from. `word_counts` are those of the lists in
    `encoder.vocabulary`.
    """

    config: Config
    records: dict[str, list[Record]]
    parses: dict[str, Parses]
    checksums: dict[str, str]
    auxiliary: int = 0
    names: dict[str, str] = field(default_factory=dict)
    word_counts: dict[str, float] = field(default_factory=dict)

    def key(self) -> str:
        """Return a digest of the settings and of all the data, as read."""
        records = {
            split: [(repr(r), gap_of(r)) for r in own] for split, own in self.records.items()
        }
        return digest(self.config.model_dump(), records, repr(self.parses))


def make_plan(config: Config, given: Mapping[str, Sequence[Record]] | None = None) -> Plan:
    """Read and check the splits, and have the lattice's source parse them.

    The splits that are `given` in memory stand in for the files that the config names for them.
    """
    data, given = config.data, given or {}
    task_names(config)
    word_counts = _word_counts(config)
    splits: dict[str, Any] = {split: expand(name) for split, name in data.files().items()}
    corpus = load_corpus(
        name=data.name,
        holdout=data.holdout,
        seed=data.seed,
        trust_offsets=data.trust_offsets,
        by_review=data.holds_out_reviews,
        **{**splits, **given},
    )
    records = {split: getattr(corpus, split) for split in SPLITS if getattr(corpus, split)}
    if not data.train:
        records["train"] = as_taught(records["train"], LabelSource(name=data.name), data)
    for source in (*(LabelSource(name=name) for name in data.also), *data.sources):
        kept, held = read_source(source, data, records)
        records["train"] = records["train"] + kept
        if held:
            records["validation"] = records.get("validation", []) + held
    own = len(records["train"])
    for name in data.first_stage:
        further = further_texts(name, data, records)
        records["train"] = records["train"] + as_taught(further, LabelSource(name=name), data)
    if config.teacher:
        records["train"] = records["train"] + _pseudo_labelled(config, records)
    auxiliary = records["train"][own:]
    records["train"] = records["train"][:own]
    if data.whole_reviews:
        records = {split: as_reviews(members) for split, members in records.items()}
    records["train"] = [*joined(records["train"], data.join), *auxiliary]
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
    names = _names(data, corpus)
    return Plan(config, records, parses, corpus.checksums, len(auxiliary), names, word_counts)


def _word_counts(config: Config) -> dict[str, float]:
    if config.start_from or not (config.encoder and config.encoder.vocabulary):
        return {}
    return read_word_counts(map(expand, config.encoder.vocabulary.words))


def _names(data: DataSettings, corpus: Corpus) -> dict[str, str]:
    names = {split: split_name(data.name, split) for split in SPLITS} | data.files()
    if "validation" not in corpus.checksums:
        names["validation"] = f"texts held out of {names['train']}"
    if others := [*data.also, *(each.name or each.file or "" for each in data.sources)]:
        for split in ("train", "validation"):
            names[split] += f", with {', '.join(others)}"
    return names


def _pseudo_labelled(config: Config, records: dict[str, list[Record]]) -> list[Record]:
    assert config.teacher
    for name in config.teacher.models:
        find_version(expand(name))
    load_tensorflow()
    from tfate.text.reviews import sentence_keys
    from tfate.training.distillation import pseudo_label

    scored = [r.text[:MAX_TEXT_LENGTH] for split in SPLITS[1:] for r in records.get(split, [])]
    joined_sets = [*config.data.also, *(each.name for each in config.data.sources if each.name)]
    scored += [r.text for name in joined_sets for r in read_named(name, "test")]
    unseen = {*map(fingerprint, scored), *(key for keys in sentence_keys(scored) for key in keys)}
    named = [
        r.text for name in config.teacher.sets for r in further_texts(name, config.data, records)
    ]
    return pseudo_label(config.teacher, records["train"], named, unseen)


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
