"""Readers and writers of records, one module a format."""

from tfate.formats.reading import READERS, read_records, read_texts
from tfate.formats.source import ReadOptions
from tfate.formats.streams import open_text
from tfate.formats.writing import WRITERS, write_records

__all__ = [
    "READERS",
    "WRITERS",
    "ReadOptions",
    "open_text",
    "read_records",
    "read_texts",
    "write_records",
]
