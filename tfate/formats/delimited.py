"""Reading CSV and TSV, whatever their separator."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from tfate.formats import table
from tfate.formats.columns import SAMPLE, names_text
from tfate.formats.labels import Entry
from tfate.formats.source import MAX_RECORD, Source
from tfate.formats.table import Row

Line = tuple[int, str]
SEPARATORS = ",;\t|"
_SINGLE_COLUMN = "\x1f"
_QUOTES = 'A quote is not closed, or stands alone in a quoted cell. Write "" for a quote in a text.'


def read(source: Source) -> Iterator[Entry]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = source.lines()
    sample = list(islice(lines, 2 * SAMPLE))
    if sample and sample[0][1].lower().startswith("sep="):  # Excel's hint
        del sample[0]
    separator = _separator(sample, source.options.text_column)
    # In a file written as `id, review`, the space after a separator is part of no cell.
    first = next((line for _, line in sample if separator in line), "")
    spaced = 0 < first.count(separator) == first.count(f"{separator} ") and any(
        names_text(cell, source.options.text_column) for cell in first.split(separator)
    )
    return table.read(_rows(chain(sample, lines), separator, spaced), source)


def _separator(sample: Sequence[Line], wanted: str | None) -> str:
    """Return the separator under which there is a header, and most rows are as wide as that."""

    def merit(separator: str) -> tuple[bool, float, int]:
        rows = [row for row in _rows(iter(sample), separator) if row.filled]
        if not rows:
            return False, 0, 0
        index = table.find_header(rows, wanted)
        cells = rows[index].cells
        named = any(names_text(cell, wanted) for cell in cells)
        # Commas in sentences have a space after them, and those in a header seldom do.
        if len(cells) < 2 or (not named and cells[1].startswith(" ")):
            return False, 0, 0
        agreeing = sum(len(row.cells) == len(cells) for row in rows[index:]) / len(rows)
        return named, agreeing if named or agreeing > 0.5 else 0, len(cells)

    merits = {separator: merit(separator) for separator in SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best][1] else _SINGLE_COLUMN


def _rows(lines: Iterator[Line], separator: str, spaced: bool = False) -> Iterator[Row]:
    """Yield each row. One with broken quotes costs only its first line."""
    again: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, None)):
            taken.append(line)
            yield line[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=spaced, strict=True
            ):
                yield Row(taken[0][0], cells, "".join(text for _, text in taken).rstrip("\n"))
                taken.clear()
            return
        except csv.Error:
            number, raw = taken[0][0], taken[0][1].rstrip("\n")
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            # Tab-separated and one-column files often hold quotes as plain text.
            if separator in ("\t", _SINGLE_COLUMN):
                yield Row(number, raw.split(separator), raw)
            else:
                yield Row(number, [], raw, _QUOTES)
