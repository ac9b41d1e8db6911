"""Parquet files."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

from tfate.errors import DataError
from tfate.formats.labels import Entry
from tfate.formats.rows import entries, findings
from tfate.formats.source import MAX_RECORD, Source
from tfate.records import Record

_GROUP_ROWS, _GROUP_SIZE = 8192, 4_000_000
"""A row group is written once it has so many rows, or so many characters of text."""


def read(source: Source) -> Iterator[Entry]:
    return entries.read(enumerate(_rows(source), 1), source, usual="text")


def _rows(source: Source) -> Iterator[dict[str, Any]]:
    import pyarrow.parquet

    try:
        with source.file() as file:
            stored = pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            for group in map(stored.metadata.row_group, range(stored.num_row_groups)):
                if group.total_byte_size > MAX_RECORD * max(group.num_rows, 1):
                    raise DataError(
                        f"{source.name} has rows of over {MAX_RECORD:,} bytes. Split them."
                    )
            for batch in stored.iter_batches(128):
                yield from batch.to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise DataError(f"{source.name} cannot be read as Parquet ({error}).") from error


def write(records: Iterable[Record], stream: IO[bytes]) -> None:
    """Write a row for each finding. A column whose values differ in type holds them as text."""
    import pyarrow.parquet

    types = {int: "int64", float: "float64", bool: "bool", str: "string"}
    layout = findings.Layout()
    with layout.spooled(records) as again:
        columns = layout.columns
        schema = pyarrow.schema([(name, types[kind]) for name, kind in columns.items()])
        with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
            for rows in _groups(layout.rows(again)):
                cells = {
                    name: [_cell(row[name], columns[name]) for row in rows] for name in columns
                }
                writer.write_table(pyarrow.table(cells, schema))


def _groups(rows: Iterable[findings.Row]) -> Iterator[list[findings.Row]]:
    group, size = [], 0
    for row in rows:
        group.append(row)
        size += len(row["text"] or "") + len(row)
        if len(group) == _GROUP_ROWS or size > _GROUP_SIZE:
            yield group
            group, size = [], 0
    if group:
        yield group


def _cell(value: Any, kind: type) -> Any:
    if value is None:
        return None
    return findings.as_text(value) if kind is str else kind(value)
