"""CSV and TSV, whatever their separator."""

import csv
import math
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TextIO

from tfate.formats.labels import Entry
from tfate.formats.rows import findings
from tfate.formats.source import MAX_COLUMNS, MAX_RECORD, SAMPLE, Source, look_ahead
from tfate.formats.tables import header
from tfate.formats.tables.header import Row
from tfate.records import Record

Line = tuple[int, str]
SEPARATORS = ",;\t|"
_SINGLE_COLUMN = "\x1f"
_DIALECT_SAMPLE = 20_000
_MAX_LINES = 200_000
"""The most lines in one row. Past them, its quote counts as not closed."""
_QUOTES = 'A quote is not closed, or stands alone in a quoted cell. Write "" for a quote in a text.'
_LINE_END = re.compile("\r\n?")
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


def read(source: Source) -> Iterator[Entry]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    sample, lines = look_ahead(source.lines(newline=""), 2 * SAMPLE)
    if sample and sample[0][1].lower().startswith("sep="):  # Excel's hint
        sample, lines = sample[1:], islice(lines, 1, None)
    separator = _separator(sample, source)
    first, *below = [line for _, line in sample if separator in line] or [""]
    names = Row(0, [cell.strip('"\r\n') for cell in first.split(separator, MAX_COLUMNS)])
    if findings.holds(names.cells):
        rows = _rows(lines, separator, source, trust_quotes=True)
        return header.read((r._replace(cells=list(map(_unguarded, r.cells))) for r in rows), source)
    # In a file written as `id, review`, the space after a separator is part of no cell.
    spaced = 0 < first.count(separator) == first.count(f"{separator} ")
    spaced = spaced and names.names_text(source.options.text_columns)
    spaced = spaced and all(f"{separator} " in line for line in below[:1])
    unix = ((number, _LINE_END.sub("\n", line)) for number, line in lines)
    return header.read(_rows(unix, separator, source, spaced=spaced), source)


def _separator(sample: Sequence[Line], source: Source) -> str:
    """Return the separator that CleverCSV finds most consistent, of those that give a header."""
    fitting = [each for each in SEPARATORS if _gives_header(sample, each, source)]
    if len(fitting) < 2:
        return fitting[0] if fitting else _SINGLE_COLUMN
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(each, '"', "") for each in fitting]
    text = "".join(line for _, line in sample)[:_DIALECT_SAMPLE]
    scores = ConsistencyDetector().compute_consistency_scores(text, dialects)
    return str(max(dialects, key=lambda each: scores[each].Q or 0).delimiter)


def _gives_header(sample: Sequence[Line], separator: str, source: Source) -> bool:
    """Tell a table from a single column of reviews, which is full of commas too."""
    wanted = source.options.text_columns
    rows = [row for row in _rows(iter(sample), separator, source) if row.size]
    index = header.find_header(rows, wanted) if rows and source.options.header else 0
    if not rows or len(cells := rows[index].cells) < 2:
        return False
    # Commas in sentences have a space after them, and those between cells seldom do.
    spaced = [row.cells[1].startswith(" ") for row in rows[index:] if len(row.cells) == len(cells)]
    is_regular = len(spaced) > len(rows) / 2 and not all(spaced[:2])
    return is_regular or rows[index].names_text(wanted)


def _rows(
    lines: Iterator[Line],
    separator: str,
    source: Source,
    *,
    spaced: bool = False,
    trust_quotes: bool = False,
) -> Iterator[Row]:
    """Yield each row. One with broken quotes costs only its first line."""
    again: deque[Line] = deque()
    taken: list[Line] = []
    width = 0

    def feed() -> Iterator[str]:
        while len(taken) < _MAX_LINES and (line := again.popleft() if again else next(lines, None)):
            taken.append(line)
            yield line[1]

    while True:
        is_stray = separator in ("\t", _SINGLE_COLUMN)  # These often hold quotes as plain text.
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=spaced, strict=True
            ):
                header.check_width(len(cells), taken[0][0], source)
                if taken[1:] and not trust_quotes and _are_rows(taken, separator, width):
                    is_stray = True
                    break
                width = max(width, len(cells))
                yield Row(taken[0][0], cells, "".join(text for _, text in taken).rstrip("\r\n"))
                taken.clear()
            else:
                return
        except csv.Error:
            pass
        number, raw = taken[0][0], taken[0][1].rstrip("\r\n")
        again.extendleft(reversed(taken[1:]))
        taken.clear()
        header.check_width(raw.count(separator) * is_stray, number, source)
        yield Row(number, raw.split(separator), raw) if is_stray else Row(number, [], raw, _QUOTES)


def _are_rows(lines: Sequence[Line], separator: str, width: int) -> bool:
    """Whether the lines between two quotes are each a row, and not the paragraphs of a review."""
    texts = [text for _, text in lines if text.strip()]
    if separator == "," and not all(re.match(r"[^\s,]*\d[^,]*,\S", text) for text in texts):
        return False  # Only an id or a date tells a row's commas from a sentence's.
    return width > 1 and all(text.count(separator) == width - 1 for text in texts)


def write(records: Iterable[Record], stream: TextIO, separator: str = ",") -> None:
    """Write a row for each finding."""
    layout = findings.Layout()
    with layout.spooled(records) as again:
        writer = csv.writer(stream, delimiter=separator)
        writer.writerow(map(guarded, layout.columns))
        writer.writerows(map(guarded, row.values()) for row in layout.rows(again))


def guarded(value: Any) -> str:
    """Return a cell that a spreadsheet shows and never evaluates."""
    if value is None:
        return ""
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return repr(value)  # This is its JSON, for a tenth of the time.
    text = findings.as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
