"""Extraction jobs that survive a kill, by keeping finished records in a journal."""

import glob
import logging
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

import filelock

from tfate.errors import ConfigError
from tfate.formats.spool import from_line, to_line
from tfate.records import Record
from tfate.storage.files import digest, drafts

logger = logging.getLogger(__name__)

Annotate = Callable[[Iterable[Record], int], Iterator[Record]]
"""Annotates the records that are left, given how many are done."""
_LAYOUT = 2
"""Changes with the journal's layout, so that an older journal is not taken up."""


def run_job(
    records: Iterable[Record],
    annotate: Annotate,
    write: Callable[[Iterable[Record]], None],
    output: Path,
    identity: Any,
) -> None:
    """`write` records as they are annotated, keeping them in a hidden journal beside `output`.

    A journal is taken up again by a job with the same JSON `identity`, and replaced by any other.
    """
    journal = output.with_name(f".{output.name}.{digest(identity, _LAYOUT)}.partial")
    lock = output.with_name(f".{output.name}.lock")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(lock, blocking=False):
            for stale in output.parent.glob(f".{glob.escape(output.name)}.{'?' * 16}.partial"):
                if stale != journal:
                    logger.info("The input or the model has changed, so the job starts afresh.")
                    stale.unlink()
            for draft in drafts(output.resolve()):  # A killed writer could not remove its own.
                draft.unlink()
            journal.touch(0o600)  # The output may be private.
            with journal.open("ab+") as stream:
                done = _finished(stream)
                if done:
                    logger.info("Resuming after %d records.", done)
                write(_journalled(stream, annotate(islice(records, done, None), done)))
            journal.unlink()
    except filelock.Timeout as error:
        raise ConfigError(f"Another job is writing {output}. Wait, or write elsewhere.") from error
    lock.unlink(missing_ok=True)


def _journalled(stream: IO[bytes], records: Iterable[Record]) -> Iterator[Record]:
    """Yield the records of a journal, and then the new ones, adding each to it."""
    stream.seek(0)
    yield from map(from_line, stream)
    for record in records:
        stream.write(to_line(record))
        yield record


def _finished(stream: IO[bytes]) -> int:
    """Return how many whole records a journal has, and cut off whatever follows them."""
    stream.seek(0)
    done = size = 0
    for line in stream:
        if not line.endswith(b"}\n") or b"\0" in line:
            break
        done, size = done + 1, size + len(line)
    stream.truncate(size)
    return done
