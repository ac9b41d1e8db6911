"""Reading records from a file of any known format."""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from tfate.errors import DataError
from tfate.formats import jsonl, plain, semeval, softproto
from tfate.formats.labels import Entry, checked_records
from tfate.formats.streams import format_suffix, open_bytes, preview, source_name
from tfate.spans import Record

READERS: dict[str, Callable[[io.BufferedReader, str], Iterator[Entry]]] = {
    "jsonl": jsonl.read,
    "semeval": semeval.read,
    "text": plain.read,
}

_BEGINNINGS = {
    "jsonl": re.compile(r'\s*(\[\s*)?\{\s*"'),
    "semeval": re.compile(r"\s*<(\?xml|!--|!DOCTYPE|sentences\b|Reviews\b)"),
}
_SUFFIXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".xml": "semeval"}

# Read as one text a line, these would give nonsense rather than an error.
_UNREAD_SUFFIXES = (".csv", ".tsv", ".conll", ".xls", ".xlsx", ".parquet")
_READABLE = "SemEval XML, JSON Lines, or a UTF-8 .txt file with one text a line"


def read_records(
    path: str | Path, *, labelled: bool = False, trust_offsets: bool = False
) -> Iterator[Record]:
    """Yield the records of a file, or of standard input for "-", in order.

    Args:
        path: SemEval XML, JSON Lines or plain text, gzipped or not; or a SoftProto folder.
        labelled: refuse records that do not say what their aspects are.
        trust_offsets: go on where a term differs from the text that its offsets mark.

    Raises:
        DataError: during iteration, naming the file, the line and the remedy.
    """
    return checked_records(_entries(path, labelled), source_name(path), trust_offsets)


def read_texts(path: str | Path) -> Iterator[Record]:
    """Yield the records of a file without their aspects, which are therefore not checked."""
    return (entry.record for entry in _entries(path, labelled=False))


def _entries(path: str | Path, labelled: bool) -> Iterator[Entry]:
    if softproto.holds(path):
        yield from softproto.read(Path(path))
        return
    name = source_name(path)
    with open_bytes(path) as stream:
        reader = READERS[_format_of(preview(stream), format_suffix(path), name)]
        for entry in reader(stream, name):
            if labelled and entry.labels is None:
                raise DataError(
                    f"{name}, line {entry.line}: this text has no labels. Use SemEval XML, or "
                    'JSON Lines with "aspects" in every record ([] where there are none).'
                )
            yield entry


def _format_of(beginning: str, suffix: str, name: str) -> str:
    """Tell a format by how the content begins, and failing that by the suffix."""
    for format, pattern in _BEGINNINGS.items():
        if pattern.match(beginning):
            return format
    if suffix in _UNREAD_SUFFIXES:
        raise DataError(f"{name}: tfate does not read {suffix} files. Give it {_READABLE}.")
    if "\0" in beginning:
        raise DataError(
            f"{name}: this is a binary file, or UTF-16 without a byte-order mark. "
            f"Give tfate {_READABLE}."
        )
    return _SUFFIXES.get(suffix, "text")
