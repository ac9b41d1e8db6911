"""Writing Excel workbooks (.xlsx), in which text is always text and never a formula."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import IO, Any

from tfate.errors import DataError
from tfate.formats.rows import findings
from tfate.formats.tables.excel import CONTINUED, MAX_ROWS
from tfate.records import Record

logger = logging.getLogger(__name__)

MAX_CELL = 32_767
"""The most UTF-16 units in one of Excel's cells."""
_EXACT = 10**15
"""Excel rounds a number from here on, which would spoil an id."""
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_WIDTHS = {"text": 60, "term": 24, "opinions": 30}


def write(records: Iterable[Record], stream: IO[bytes]) -> None:
    """Write a row for each finding. A text that no cell can hold goes on in the rows below."""
    import openpyxl
    from openpyxl.utils import get_column_letter

    layout = findings.Layout()
    with layout.spooled(records) as again:
        _check_rows(layout.row_count)
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet("aspects")
        sheet.freeze_panes = "A2"
        for number, name in enumerate(layout.columns, 1):
            if name in _WIDTHS:
                sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS[name]
        sheet.append([text_cell(sheet, name) for name in layout.columns])
        continued = 0
        for row in layout.rows(again):
            first, *others = zip_longest(*map(_pieces, row.values()))
            sheet.append([text_cell(sheet, value) for value in first])
            for cells in others:
                sheet.append([CONTINUED, *(text_cell(sheet, value) for value in cells[1:])])
            continued += len(others)
        _check_rows(layout.row_count + continued)
        book.save(stream)
    if continued:
        logger.warning(
            'Rows marked "%s", which hold the rest of a text that is too long for a cell: %d.',
            *(CONTINUED, continued),
        )


def _check_rows(count: int) -> None:
    if count >= MAX_ROWS:
        raise DataError(
            f"The table has {count:,} rows, and a sheet holds {MAX_ROWS - 1:,} below its header. "
            "Write .csv or .parquet instead."
        )


def _pieces(value: Any) -> Iterator[Any]:
    if (
        value is None
        or isinstance(value, float)
        or (isinstance(value, int) and abs(value) < _EXACT)
    ):
        yield value
        return
    text = findings.as_text(value)
    while text:
        piece = text[:MAX_CELL]
        while len(_escaped(piece).encode("utf-16-le")) > 2 * MAX_CELL:
            piece = piece[: len(piece) * 3 // 4]
        yield piece
        text = text[len(piece) :]


def text_cell(sheet: Any, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = _escaped(value)
    if not text.startswith(("=", "#")):  # Only these would become a formula or an error.
        return text
    from openpyxl.cell import WriteOnlyCell

    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    return cell


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
