"""Excel workbooks (.xlsx)."""

import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from tfate.errors import DataError
from tfate.formats import table
from tfate.formats.labels import Entry
from tfate.formats.source import Source

MAX_UNPACKED = 1_000_000_000


def read(source: Source) -> Iterator[Entry]:
    """Yield the rows of the sheet. A formula gives the value that Excel last stored for it."""
    return table.read(_rows(source), source)


def _rows(source: Source) -> Iterator[table.Row]:
    import openpyxl

    try:
        with source.file() as file:
            parts = zipfile.ZipFile(file).infolist()
            if sum(part.file_size for part in parts) > MAX_UNPACKED:
                raise DataError(f"{source.name} unpacks to over 1 GB. Save the sheet as CSV.")
            # Only the sheets are streamed.
            source.check_size(sum(p.file_size for p in parts if "sharedStrings" in p.filename))
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            for number, cells in enumerate(_sheet(book, source).values, 1):
                yield table.Row(number, list(map(_value, cells)))
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise DataError(
            f"{source.name} is not a workbook that can be read ({type(error).__name__}). "
            "Unpack it if it is a zip archive, or save it again as .xlsx or CSV."
        ) from error


def _value(cell: Any) -> Any:
    """Return a cell as Excel shows it, for which 1.0 is 1."""
    from openpyxl.utils.escape import unescape

    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    if isinstance(cell, str):
        # Undo escapes such as `_x000D_`. An emoji may be written as two of them.
        return unescape(cell).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return cell


def _sheet(book: Any, source: Source) -> Any:
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs state too few rows, which would cut the rest.
    wanted = source.options.sheet
    if wanted is None:
        found = [sheet for sheet in book.worksheets if any(map(any, sheet.values))]
        found = found or book.worksheets[:1]
    else:
        found = [sheet for sheet in book.worksheets if sheet.title.lower() == wanted.lower()]
    if len(found) != 1:
        listed = ", ".join(repr(sheet.title) for sheet in found or book.worksheets)
        raise DataError(f"{source.name} has the sheets {listed}. Name one with --sheet.")
    return found[0]
