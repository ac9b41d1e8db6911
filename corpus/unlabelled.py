"""The open texts that the teacher labels for the ready model."""

import random
import re
from collections.abc import Container, Iterable

from corpus import conversion
from corpus.detokenisation import detokenised
from tfate import datasets
from tfate.records import Record, fingerprint

_DOMAINS = ("book", "electronics", "fashion", "grocery", "home", "pet", "toy")
SIZES = {
    **{(f"dmaste_{domain}", "unlabelled"): 1500 for domain in _DOMAINS},
    ("mams", "train"): 1500,
    ("product_reviews_1", "train"): 1000,
    ("product_reviews_2", "train"): 2000,
    ("pros_cons", "unlabelled"): 2000,
    ("terma", "train"): 1000,
}
"""How many texts each split gives."""
MAX_LENGTH = 700
"""Longer reviews cost more time than they teach."""


def sentences(text: str) -> set[str]:
    """Return the fingerprints of a text and of its sentences."""
    return set(map(fingerprint, [text, *re.split(r"[.!?]", text)])) - {""}


def chosen(
    records: Iterable[Record], size: int, labelled: Container[str], scored: set[str]
) -> list[Record]:
    """Return up to `size` texts, as typed, with none `labelled` or holding a `scored` sentence."""
    distinct = {fingerprint(record.text): record for record in records}
    fit = [
        record
        for key, record in distinct.items()
        if key
        and key not in labelled
        and len(record.text) <= MAX_LENGTH
        and not conversion.has_markup(record)
        and scored.isdisjoint(sentences(record.text))
    ]
    return [detokenised(Record(r.text)) for r in random.Random(0).sample(fit, min(size, len(fit)))]


def unlabelled(labelled: Iterable[Record]) -> list[Record]:
    """Return texts of the open sets other than those that are `labelled` already."""
    related = [n for n in datasets.NAMES if n.startswith("dmaste_")] + ["mams", *datasets.SEMEVAL]
    scored = {
        key
        for name in related
        for split in ("validation", "test")
        for record in datasets.read_named(name, split)
        for key in sentences(record.text)
    }
    known = {fingerprint(record.text) for record in labelled}
    return [
        record
        for (name, split), size in SIZES.items()
        for record in chosen(datasets.read_named(name, split), size, known, scored)
    ]
