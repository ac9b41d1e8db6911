"""Parquet files."""

from collections.abc import Iterator
from typing import Any

from tfate.errors import DataError
from tfate.formats import objects
from tfate.formats.labels import Entry
from tfate.formats.source import Source


def read(source: Source) -> Iterator[Entry]:
    return objects.read(enumerate(_rows(source), 1), source)


def _rows(source: Source) -> Iterator[dict[str, Any]]:
    import pyarrow.parquet

    try:
        with source.file() as file:
            stored = pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            for batch in stored.iter_batches(1024):
                yield from batch.to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise DataError(f"{source.name} cannot be read as Parquet ({error}).") from error
