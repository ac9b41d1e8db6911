"""Joining further labelled data to a run's own."""

import functools
import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tfate import datasets
from tfate.config import DataSettings, LabelSource
from tfate.datasets.catalog import SAMPLES
from tfate.datasets.conventions import gap_of, masked
from tfate.datasets.holdout import review_of
from tfate.formats import read_records
from tfate.records import Opinion, Record, fingerprint, opinions_are_labelled
from tfate.storage.files import expand

Splits = dict[str, list[Record]]

_JOINED_LENGTH = 400
"""Texts are not joined past this many characters."""


def further_texts(name: str, data: DataSettings, splits: Splits) -> list[Record]:
    """Return another set's training texts, less test sentences and those in `splits` already."""
    if name == data.name and not data.train:
        return []
    found = _unseen(datasets.read_named(name, "train"), splits)
    if name in SAMPLES:
        return found
    # These sets share sentences with SemEval's English ones.
    related = name in (*datasets.SEMEVAL, "mams") or name.startswith("aste_")
    scored = {*set_names(data), *(datasets.SEMEVAL if related else ())} - SAMPLES.keys()
    return datasets.drop_test_sentences(found, sorted(scored))


def set_names(data: DataSettings) -> list[str]:
    """Return the named sets that a run learns from."""
    own = [] if data.train else [data.name]
    return [*own, *data.also, *(each.name for each in data.sources if each.name), *data.first_stage]


def as_taught(records: Iterable[Record], source: LabelSource, data: DataSettings) -> list[Record]:
    """Return a source's records, masked where they do not say what the model is to learn."""
    return [masked(each, source.labels, _convention(source), data.convention) for each in records]


def read_source(
    source: LabelSource, data: DataSettings, splits: Splits
) -> tuple[list[Record], ...]:
    """Return a source's training records, and those that validate.

    A source of another convention than the model's validates nothing, as it would mislead.
    """
    if source.name:
        found = further_texts(source.name, data, splits)
    else:
        path = expand(source.file or "")
        found = _unseen(read_records(path, labelled=True, trust_offsets=data.trust_offsets), splits)
    found = as_taught(found, source, data)
    if any(map(gap_of, found)):
        return found, []
    return datasets.hold_out(found, data.holdout, data.seed, data.holds_out_reviews)


def joined(records: Sequence[Record], most: int) -> Iterator[Record]:
    """Join runs of up to `most` short texts, so that sentences teach a model that reads reviews."""
    chance, room, held = random.Random(0), 0, None
    for record in records:
        if held and room and _can_join(held, record):
            held, room = _join(held, record), room - 1
            continue
        if held:
            yield held
        held, room = record, chance.randrange(most)
    if held:
        yield held


def as_reviews(records: Iterable[Record]) -> list[Record]:
    """Join the neighbouring texts of each review into one. Texts without a review stay apart."""
    found: list[Record] = []
    for (review, _), run in itertools.groupby(records, lambda r: (review_of(r), _masking(r))):
        texts = list(run)
        found += texts if review is None else [functools.reduce(_join, texts)]
    return found


def _convention(source: LabelSource) -> str | None:
    return source.convention or (source.name and datasets.describe(source.name).convention)


def _unseen(records: Iterable[Record], splits: Splits) -> list[Record]:
    seen = {fingerprint(record.text) for split in splits.values() for record in split}
    return [record for record in records if fingerprint(record.text) not in seen]


def _masking(record: Record) -> tuple[object, ...]:
    return gap_of(record), opinions_are_labelled(record), record.implicit is None


def _can_join(first: Record, second: Record) -> bool:
    short = len(first.text) + len(second.text) <= _JOINED_LENGTH
    return short and _masking(first) == _masking(second)


def _join(first: Record, second: Record) -> Record:
    # Two line breaks end a sentence, whatever stands around them.
    text = f"{first.text}\n\n"

    def moved(opinions: tuple[Opinion, ...] | None) -> tuple[Opinion, ...] | None:
        return opinions and tuple(
            replace(each, start=each.start + len(text), end=each.end + len(text))
            for each in opinions
        )

    aspects = tuple(
        replace(a, start=a.start + len(text), end=a.end + len(text), opinions=moved(a.opinions))
        for a in second.aspects
    )
    implicit = None if first.implicit is None else first.implicit + (moved(second.implicit) or ())
    return replace(
        first, text=text + second.text, aspects=first.aspects + aspects, implicit=implicit
    )
