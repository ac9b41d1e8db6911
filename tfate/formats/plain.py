"""Plain text, one text a line."""

import io
from collections.abc import Iterator

from tfate.formats.labels import Entry
from tfate.formats.streams import decoded
from tfate.spans import Record


def read(stream: io.BufferedReader, name: str) -> Iterator[Entry]:
    """Yield every line, blank ones too, so that record N is always line N."""
    with decoded(stream, name) as lines:
        for number, line in enumerate(lines, 1):
            yield Entry(number, Record(line.removesuffix("\n")))
