"""Openly licensed reviews without labels, for the teacher to label."""

import random
import re
from collections.abc import Collection, Iterator

from corpus import conversion
from corpus.detokenisation import detokenised
from tfate import datasets
from tfate.records import Record, fingerprint

SOURCES = {
    **{(f"dmaste_{each}", "unlabelled"): 2500 for each in ("book", "grocery", "pet", "toy")},
    **{(f"dmaste_{each}", "unlabelled"): 1000 for each in ("electronics", "fashion", "home")},
    ("pros_cons", "unlabelled"): 2500,
    ("product_reviews_1", "train"): 1500,
    ("product_reviews_2", "train"): 1500,
    ("mams", "train"): 1500,
    ("terma", "train"): 1000,
}
"""How many texts each set and split gives. Their own labels, if they have any, are not used."""

_LONGEST = 700
_COMMONPLACE = 25
"""A sentence with fewer letters than this, such as "Great book", recurs by chance."""


def unlabelled(labelled: Collection[Record]) -> list[Record]:
    """Return texts that are not among the `labelled`, and share no sentence with a scored set."""
    scored = {
        key
        for name in datasets.NAMES
        if name.startswith("dmaste_") or name in datasets.SEMEVAL
        for split in {"validation", "test"}.intersection(datasets.splits_of(name))
        for record in datasets.read_named(name, split)
        for key in _keys(record.text)
    }
    scored |= {fingerprint(record.text) for record in labelled}
    found = []
    for (name, split), size in SOURCES.items():
        texts = [
            record.text
            for record in datasets.read_named(name, split)
            if 0 < len(record.text) <= _LONGEST
            and not conversion.has_markup(record)
            and scored.isdisjoint(_keys(record.text))
        ]
        found += random.Random(0).sample(texts, min(size, len(texts)))
    return [detokenised(Record(text)) for text in found]


def _keys(text: str) -> Iterator[str]:
    yield fingerprint(text)
    sentences = map(fingerprint, re.split(r"[.!?]", text))
    yield from (key for key in sentences if len(key) >= _COMMONPLACE)
