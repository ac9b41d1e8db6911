"""Texts that a trained model labels for another to learn from."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from tfate.config import DistillationSettings
from tfate.formats import read_records, read_texts, write_records
from tfate.inference.extractor import Extractor
from tfate.records import Aspect, Opinion, Record, fingerprint
from tfate.storage.files import cache_dir, digest, expand, sha256
from tfate.storage.versions import METADATA_FILE, find_version

logger = logging.getLogger(__name__)

Span = TypeVar("Span", Aspect, Opinion)


def pseudo_label(
    settings: DistillationSettings,
    labelled: Sequence[Record],
    named: Sequence[str],
    unseen: Container[str],
) -> list[Record]:
    """Return the files' texts, the `named` sets' and the augmented ones with the teachers' aspects.

    A text that has one of the sentences whose fingerprints are `unseen` is left out. The labels are
    cached, so that a run which resumes does not ask the teachers again.
    """
    given = (record.text for name in settings.text for record in read_texts(expand(name)))
    texts = list(dict.fromkeys([*given, *named, *swapped(labelled, settings.augment)]))
    kept = _without(texts, unseen)
    if len(kept) < len(texts):
        logger.info("Left out %d texts with a validation or test sentence.", len(texts) - len(kept))
    labels = [_labelled(find_version(expand(name)), kept) for name in settings.models]
    return [vote(versions) for versions in zip(*labels, strict=True)]


def vote(versions: Sequence[Record]) -> Record:
    """Return one text with the spans that more than half of its labelled `versions` have."""
    voters = [each.implicit for each in versions if each.implicit is not None]
    return replace(
        versions[0],
        aspects=_majority([each.aspects for each in versions]),
        implicit=_majority(voters) if voters else None,
    )


def swapped(records: Sequence[Record], copies: int) -> Iterator[str]:
    """Yield `copies` of each text that has aspects, with other texts' terms in their places.

    Terms are drawn from nearby records, which are likely to be of the same domain.
    """
    chance, marked = random.Random(0), [record for record in records if record.aspects]
    for number, record in list(enumerate(marked)) * copies:
        parts, position = [], 0
        for aspect in record.aspects:
            if aspect.start >= position:
                other = marked[
                    chance.randrange(max(number - 300, 0), min(number + 300, len(marked)))
                ]
                parts += [record.text[position : aspect.start], chance.choice(other.aspects).term]
                position = aspect.end
        yield "".join([*parts, record.text[position:]])


def _labelled(version: Path, texts: Sequence[str]) -> list[Record]:
    identity = [sha256(version / name) for name in (METADATA_FILE, "variables/variables.index")]
    path = cache_dir() / "pseudo_labels" / f"{digest(identity, texts)}.jsonl"
    if not path.is_file():
        logger.info("%s is labelling %d texts", version, len(texts))
        found = Extractor.load(version).annotate(map(Record, texts))
        write_records(tqdm(found, total=len(texts), unit=" texts", leave=False, disable=None), path)
    return list(read_records(path))


def _majority(voters: Sequence[Sequence[Span]]) -> tuple[Span, ...]:
    """Return each winning span as the first voter has it who gives its commonest sentiment."""
    votes = defaultdict(list)
    for span in chain.from_iterable(voters):
        votes[span.start, span.end].append(span)
    winners = []
    for _, spans in sorted(votes.items()):
        if 2 * len(spans) > len(voters):
            sentiments = Counter(span.sentiment for span in spans if span.sentiment)
            winners.append(max(spans, key=lambda span: sentiments[span.sentiment or ""]))
    return tuple(winners)


def _without(texts: list[str], unseen: Container[str]) -> list[str]:
    from tfate.text.reviews import sentence_keys

    keys = sentence_keys(texts)
    return [
        text
        for text, own in zip(texts, keys, strict=True)
        if own and not any(key and key in unseen for key in (fingerprint(text), *own))
    ]
