"""One JSON document: a list of records or texts, perhaps inside an object."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from tfate.errors import DataError
from tfate.formats import objects
from tfate.formats.labels import Entry
from tfate.formats.source import MAX_WHOLE, Source


def read(source: Source) -> Iterator[Entry]:
    """Yield each item. In messages, its "line" is its number in the list."""
    lines, size = [], 0
    for _, line in source.lines(MAX_WHOLE):
        lines.append(line)
        source.check_size(size := size + len(line))
    try:
        document = from_json("".join(lines)) if size else []
    except ValueError as error:
        raise DataError(
            f"{source.name}: invalid JSON: {error}. If each line is a record, name it .jsonl."
        ) from error
    del lines
    yield from objects.read(enumerate(_items(document, source), 1), source)


def _items(document: Any, source: Source) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if isinstance(document.get(source.options.text_column or "text"), str):
        return [document]
    columns = list(document.values())
    if columns and all(isinstance(c, dict) and c.keys() == columns[0].keys() for c in columns):
        if all(map(str.isdigit, columns[0])):  # As pandas writes a table.
            return [{name: column[row] for name, column in document.items()} for row in columns[0]]
        return [{"id": key, **value} for key, value in document.items()]
    lists = [key for key, value in document.items() if isinstance(value, list) and value]
    if len(lists) > 1:
        raise DataError(
            f"{source.name} holds several lists: {', '.join(lists)}. Give one list of records."
        )
    return document[lists[0]] if lists else [document]
