"""From the rows of a spreadsheet to records: the header, titles above it, and blank rows."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from tfate.formats.columns import SAMPLE, names_text, text_column, to_record
from tfate.formats.labels import Entry
from tfate.formats.source import Source

logger = logging.getLogger(__name__)

_TITLE_ROWS = 20


class Row(NamedTuple):
    """The cells that begin at a line, or the `problem` with them and their `raw` text."""

    line: int
    cells: Sequence[Any]
    raw: str = ""
    problem: str | None = None

    @property
    def filled(self) -> list[Any]:
        return [cell for cell in self.cells if not _blank(cell)]


def find_header(rows: Sequence[Row], wanted: str | None) -> int:
    """Return the index of the header among rows that are not blank."""
    sizes = [len(row.filled) for row in rows]
    usual = max(Counter(sizes).items(), key=lambda each: (each[1], each[0]))[0]
    named = [
        index
        for index, row in enumerate(rows[:_TITLE_ROWS])
        if any(isinstance(cell, str) and names_text(cell, wanted) for cell in row.cells)
    ]
    full = [index for index, size in enumerate(sizes) if size >= usual]
    # A lone name, such as "Reviews" above a wider table, is a title.
    fitting = [index for index in named if sizes[index] >= min(usual, 2)]
    above_data = [index for index in fitting if index <= full[0] or sizes[index] > sizes[full[0]]]
    return (above_data or full)[0]


def read(rows: Iterable[Row], source: Source) -> Iterator[Entry]:
    """Yield a record for each row below the header that is not blank."""
    rest = (row for row in rows if row.filled or row.problem)
    sample = list(islice(rest, SAMPLE))
    if not sample:
        return
    index = find_header(sample, source.options.text_column)
    header, body = sample[index], sample[index + 1 :]
    if header.problem:
        raise source.error(header.line, header.problem)
    if index:
        logger.info("%s: line %d is the header, with a title above it.", source.name, header.line)
    names = _names(header.cells)
    examples = [dict(zip(names, row.cells, strict=False)) for row in body]
    column = text_column([dict.fromkeys(names), *examples], source)
    if source.options.text_column is None and _is_data(column, header):
        raise source.error(
            header.line,
            f"{column[:80]!r} looks like a review, not a column's name. Add a header row; or if "
            "this is one, name the column with --text-column.",
        )
    for row in chain(body, rest):
        problem = row.problem
        if not problem and not all(map(_blank, row.cells[len(names) :])):
            problem = (
                f"the row has {len(row.cells)} cells and the header {len(names)}. Name every "
                "column, and put quotes around a text that holds the separator."
            )
        if problem:
            yield source.bad_row(row.line, problem, row.raw or repr(row.cells))
            continue
        fields = dict(zip_longest(names, row.cells[: len(names)]))
        unnamed = [n for n, cell in zip(names, header.cells, strict=True) if _blank(cell)]
        kept = {n: v for n, v in fields.items() if n == column or n not in unnamed or not _blank(v)}
        yield Entry(row.line, to_record(kept, column))


def _is_data(column: str, header: Row) -> bool:
    numbers = any(str(cell).strip().replace(".", "", 1).isdigit() for cell in header.filled)
    sentence = len(column.split()) > 3 or column.endswith((".", "!"))
    return not names_text(column, None) and (numbers or sentence)


def _names(cells: Sequence[Any]) -> list[str]:
    """Return a distinct name for each column."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = f"column {number}" if _blank(cell) else str(cell).strip()
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def _blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())
