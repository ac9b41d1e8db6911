"""Finding aspect terms with a trained model, here or on a server."""

from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from tfate.errors import DataError
from tfate.inference.batching import Batch, batches, model_text
from tfate.inference.inputs import as_records
from tfate.inference.overlap import one_ahead
from tfate.inference.remote.address import Address, is_url
from tfate.records import Aspect, Record
from tfate.runtime import load_tensorflow
from tfate.storage.versions import find_version, stored_languages
from tfate.text.languages import LanguageCheck

if TYPE_CHECKING:
    import numpy as np

__all__ = ["Client", "Extractor"]

TIMEOUT = 60.0


class Backend(Protocol):
    def run(self, inputs: Mapping[str, "np.ndarray"]) -> Mapping[str, "np.ndarray"]:
        """Return the outputs of `serving_default`."""


class Extractor:
    """Runs an exported model on this machine. It may be shared between threads."""

    _BATCH_TEXTS, _BATCH_CHARACTERS = 1024, 200_000

    def __init__(self, backend: Backend, languages: Collection[str] = ()) -> None:
        self._backend = backend
        self._language_check = LanguageCheck(languages)

    @staticmethod
    def load(path: str | Path | None = None) -> "Extractor":
        """Load a model.

        Args:
            path: one version, a model's folder for its newest version, or a served model's URL.
                By default it is the ready model.

        Returns:
            An extractor, which is a `Client` for a URL.

        Raises:
            ModelError: there is no such model, or it is damaged.

        Example:
            >>> extractor = tfate.Extractor.load()
        """
        if is_url(path):
            return Client(str(path))
        version = find_version(path)
        from tfate.inference.local.session import open_session

        return Extractor(open_session(version), stored_languages(version))

    def extract(self, texts: Iterable[str]) -> list[list[Aspect]]:
        """Find the aspects of each text.

        Args:
            texts: strings, as a list or a pandas Series. NaN is an empty text.

        Returns:
            For each text, its aspects in order, with `text[start:end] == term`.

        Raises:
            DataError: a text has more than 100,000 code points. `annotate` goes on instead.
            TypeError: `texts` is one string or a DataFrame, or holds something else than text.

        Example:
            >>> (aspects,) = tfate.Extractor.load().extract(["Great battery life."])
            >>> [(aspect.term, aspect.start, aspect.end) for aspect in aspects]
            [('battery life', 6, 18)]
        """
        found = []
        for index, record in enumerate(self.annotate(texts)):
            if record.error:
                raise DataError(f"texts[{index}]: {record.error}")
            found.append(list(record.aspects))
        return found

    def annotate(self, records: Iterable[Record | str]) -> Iterator[Record]:
        """Yield a record for each one given, with what the model finds, as the input is read.

        A text that repeats a recent one is not run again.

        Args:
            records: records or texts. A record's own aspects are replaced, and its other fields
                are kept.

        Returns:
            The records, in order. One whose text is too long, or that had an `error`, has an
            `error` and no aspects.

        Raises:
            TypeError: `records` is one string or a DataFrame, or holds something else than text.

        Example:
            >>> records = tfate.Extractor.load().annotate(["Great battery life."])
            >>> next(records).aspects[0].term
            'battery life'
        """
        for batch in self._new_batches(records):
            yield from _answered(batch, self._run(batch))

    @cached_property
    def fields(self) -> frozenset[str]:
        """Which of `sentiment_confidence`, `opinions` and `implicit` the model predicts."""
        from tfate.text.tensors import optional_fields, text_inputs

        return frozenset(optional_fields(self._backend.run(text_inputs([""]))))

    def classify(self, records: Iterable[Record]) -> list[Record] | None:
        """Return records with the sentiments that the model gives to their own aspects.

        It is None for a model without sentiment, and for one on a server.
        """
        from tfate.inference.outputs import with_ratings
        from tfate.text.tensors import RATE_SPANS, span_inputs

        session: Any = getattr(self._backend, "saved_model", self._backend)
        if RATE_SPANS not in getattr(session, "signatures", ()):
            return None
        return [
            record
            for batch in self._batches(records)
            for record in with_ratings(batch, session.run(span_inputs(batch), RATE_SPANS))
        ]

    def _new_batches(self, records: Iterable[Record | str]) -> Iterator[Batch]:
        for batch in batches(as_records(records), self._BATCH_TEXTS, self._BATCH_CHARACTERS):
            self._language_check.feed(map(model_text, batch.records))
            yield batch

    def _run(self, batch: Batch) -> Mapping[str, "np.ndarray"]:
        from tfate.text.tensors import text_inputs

        return self._backend.run(text_inputs(list(batch.new))) if batch.new else {}

    def _batches(self, records: Iterable[Record]) -> Iterator[Sequence[Record]]:
        batch: list[Record] = []
        characters = 0
        for record in records:
            batch.append(record)
            characters += len(record.text)
            if len(batch) == self._BATCH_TEXTS or characters >= self._BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
        if batch:
            yield batch


class Client(Extractor):
    """An `Extractor` whose model runs in TensorFlow Serving. Its methods may raise `ServerError`.

    Args:
        url: `http://HOST:8501/v1/models/NAME`, or `grpc://HOST:8500/v1/models/NAME`. Also `https`
            and `grpcs`, and `/versions/N` at the end. REST does not import TensorFlow.
        timeout: the seconds to wait for each request. Large inputs are split into several.
        retries: how often to try again, with back-off, while the server is busy or out of reach.
    """

    # Within the deployment's max_batch_size, and within seconds for the slowest encoder.
    _BATCH_TEXTS, _BATCH_CHARACTERS = 64, 10_000

    def __init__(self, url: str, *, timeout: float = TIMEOUT, retries: int = 5) -> None:
        address = Address.parse(url)
        if address.scheme.startswith("http"):
            from tfate.inference.remote.rest import RestSession

            super().__init__(RestSession(address, timeout, retries))
        else:
            load_tensorflow()
            from tfate.inference.remote.grpc import GrpcSession

            super().__init__(GrpcSession(address, timeout, retries))


def open_model(model: str | Path | Extractor | None, timeout: float = TIMEOUT) -> Extractor:
    """Return the extractor of a folder, a URL or the ready model, or the one that is given."""
    if isinstance(model, Extractor):
        return model
    return Client(str(model), timeout=timeout) if is_url(model) else Extractor.load(model)


def annotate_ahead(
    extractor: Extractor, records: Iterable[Record]
) -> Generator[Record, None, None]:
    """Yield what `annotate` does, while a thread runs the model on the next batch.

    This is for input that never keeps its reader waiting. Close the generator to end the thread.
    """
    # Only a local model is sure to return soon. A request in a thread would not heed Ctrl-C.
    if type(extractor) is not Extractor:
        yield from extractor.annotate(records)
        return
    with closing(one_ahead(extractor._run, extractor._new_batches(records))) as results:
        for batch, outputs in results:
            yield from _answered(batch, outputs)


def _answered(batch: Batch, outputs: Mapping[str, "np.ndarray"]) -> Iterator[Record]:
    from tfate.inference.outputs import with_findings

    return batch.answered(with_findings(list(map(Record, batch.new)), outputs))
