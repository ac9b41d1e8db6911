"""Finding aspect terms with a trained model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from tfate.errors import DataError, ModelError
from tfate.runtime import load_tensorflow
from tfate.spans import MAX_TEXT_LENGTH, Aspect, Constituent, Record
from tfate.versions import find_version

if TYPE_CHECKING:
    from exporters.session import Session

__all__ = ["Extractor"]

_BATCH_TEXTS = 512
_BATCH_CHARACTERS = 200_000


class Extractor:
    """Runs an exported model the way TensorFlow Serving does. It may be shared between threads."""

    def __init__(self, session: "Session") -> None:
        self._session = session

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Load a version folder, or the newest version in a model's folder."""
        version = find_version(path)
        load_tensorflow()
        import tensorflow as tf
        from google.protobuf.message import DecodeError

        from exporters.session import Session

        try:
            return cls(Session(version))
        except (tf.errors.OpError, DecodeError, OSError, RuntimeError) as error:
            raise ModelError(f"{version} is damaged and does not load. Copy it again.") from error

    def extract(self, texts: Iterable[str]) -> list[list[Aspect]]:
        """Return the aspects of each text, in order, with `text[start:end] == term`.

        Raises:
            DataError: a text has more than 100,000 code points. `annotate` goes on instead.
        """
        if isinstance(texts, str | bytes):
            raise TypeError("extract takes a list of texts: extract([text])[0] reads one.")
        found = []
        for index, record in enumerate(self.annotate(map(Record, texts))):
            if record.error:
                raise DataError(f"texts[{index}]: {record.error}")
            found.append(list(record.aspects))
        return found

    def annotate(self, records: Iterable[Record]) -> Iterator[Record]:
        """Yield each record with the aspects found in it, or with an `error` if it is too long."""
        for batch in _batches(records):
            yield from annotate_batch(self._session, batch)


def annotate_batch(
    session: "Session",
    records: Sequence[Record],
    parses: Sequence[Sequence[Constituent]] | None = None,
) -> list[Record]:
    """Run one request: on raw text, or with the texts' own constituents."""
    from tfate import tensors

    texts = [record.text for record in records]
    inputs = tensors.text_inputs(texts)
    if parses is None:
        outputs = session.run(inputs)
    else:
        inputs |= tensors.constituent_inputs(parses)
        outputs = session.run(inputs, tensors.WITH_CONSTITUENTS)
    found = tensors.read_aspects(texts, outputs)
    return [
        replace(record, aspects=tuple(aspects), error=_too_long(record) if long else None)
        for record, aspects, long in zip(records, found, outputs["too_long"], strict=True)
    ]


def _too_long(record: Record) -> str:
    return f"the text has {len(record.text):,} characters; split it at {MAX_TEXT_LENGTH:,} or less."


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    characters = 0
    for index, record in enumerate(records):
        if not isinstance(record.text, str):
            raise TypeError(f"Text {index} is {type(record.text).__name__}, not str.")
        batch.append(record)
        characters += len(record.text)
        if len(batch) == _BATCH_TEXTS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
