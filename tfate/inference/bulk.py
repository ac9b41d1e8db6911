"""Extracting from whole files and tables, with progress, and resuming after a kill."""

import logging
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from tfate.errors import DataError, option
from tfate.formats import ReadOptions, read_rows, read_texts, write_records
from tfate.inference.extractor import Extractor, annotate_ahead, open_model
from tfate.inference.inputs import as_records, frame_rows, is_pandas
from tfate.inference.jobs import run_job
from tfate.inference.remote.address import is_url
from tfate.records import Record
from tfate.storage.versions import METADATA_FILE, find_version

logger = logging.getLogger(__name__)

_LOG_SECONDS = 15


def review_records(reviews: Any, options: ReadOptions) -> Iterator[Record]:
    """Return the records of a path, a DataFrame, or an iterable of texts, records or dicts."""
    if isinstance(reviews, str | os.PathLike):
        if isinstance(reviews, str) and reviews != "-" and not os.path.exists(reviews):  # noqa: PTH110
            raise DataError(
                f"There is no file {reviews[:80]!r}. A string is taken as a path: to extract from "
                "one text, give it in a list."
            )
        return read_texts(reviews if isinstance(reviews, str) else Path(reviews), options)
    if is_pandas(reviews, "DataFrame"):
        return read_rows(frame_rows(reviews), "the DataFrame", options)
    if isinstance(reviews, bytes | Mapping):
        raise DataError(
            f"Give a path, a DataFrame or a list of texts, not {type(reviews).__name__}."
        )
    items = list(reviews)
    if items and all(isinstance(each, Mapping) for each in items):
        return read_rows(items, "the list", options)
    if options.text_column and not is_pandas(reviews, "Series"):
        raise DataError(f"{option('text')} names a column, but these reviews have no columns.")
    return as_records(map(_as_text, items))


def read_ahead(path: str, options: ReadOptions) -> tuple[Iterator[Record], int | None]:
    """Return a file's records, and their number if known, failing now and not after a long run."""
    if not _is_file(path):
        rest = read_texts(path, options)
        return chain(list(islice(rest, 1)), rest), None
    logging.disable(logging.WARNING)  # The second reading says the same.
    try:
        return read_texts(path, options), sum(1 for _ in read_texts(path, options))
    finally:
        logging.disable(logging.NOTSET)


def extract_file(
    path: str,
    output: Path | None,
    format: str | None,
    options: ReadOptions,
    model: str | Path | None,
    timeout: float,
) -> None:
    """Extract from a file, or standard input for "-", in flat memory.

    From one regular file to another, a job that was killed resumes.
    """
    records, total = read_ahead(path, options)
    extractor = open_model(model, timeout)
    is_file, running = _is_file(path), ExitStack()

    def annotate(left: Iterable[Record], done: int = 0) -> Iterator[Record]:
        if not is_file:  # Waiting for a pipe's next batch would hold back the one that is done.
            return _showing_progress(extractor.annotate(left), done, total)
        found = running.enter_context(closing(annotate_ahead(extractor, left)))
        return _showing_progress(found, done, total)

    def write(found: Iterable[Record]) -> None:
        write_records(noting_errors(found), output, format)

    with running:
        if is_file and output and str(output) != "-" and (output.is_file() or not output.exists()):
            run_job(records, annotate, write, output, _identity(Path(path), model, options))
        else:
            write(annotate(records))


def annotate_with_progress(
    extractor: Extractor, records: Iterable[Record], total: int | None
) -> Iterator[Record]:
    return noting_errors(_showing_progress(extractor.annotate(records), 0, total))


def noting_errors(records: Iterable[Record]) -> Iterator[Record]:
    """Pass records on, and warn at the end of those that have an error."""
    errors, first = 0, ""
    for number, record in enumerate(records, 1):
        if record.error is not None:
            errors += 1
            first = first or f"record {number}: {record.error}"
        yield record
    if errors:
        logger.warning("Texts that could not be processed: %d. The first is %s", errors, first)


def _as_text(review: Any) -> Any:
    """A column of reviews may hold gaps, and answers such as 10."""
    if review is None:
        return ""
    return str(review) if isinstance(review, int | float) and review == review else review


def _is_file(path: str) -> bool:
    return path != "-" and Path(path).is_file()


def _identity(path: Path, model: str | Path | None, options: ReadOptions) -> list[Any]:
    """Return what must be unchanged for a job to resume."""
    files = [path] if is_url(model) else [path, find_version(model) / METADATA_FILE]
    states = [(str(f.resolve()), f.stat().st_size, f.stat().st_mtime_ns) for f in files]
    return [states, is_url(model) and model, asdict(options)]


def _showing_progress(records: Iterable[Record], done: int, total: int | None) -> Iterator[Record]:
    """Show a bar on a terminal, and elsewhere a line now and then."""
    shown = time.monotonic()
    with tqdm(
        records, None, total, False, unit=" texts", initial=done, delay=2, disable=None
    ) as bar:
        for number, record in enumerate(bar, done + 1):
            if bar.disable and time.monotonic() - shown > _LOG_SECONDS:
                logger.info("Texts done: %d%s", number, f" of {total}" if total else "")
                shown = time.monotonic()
            yield record
