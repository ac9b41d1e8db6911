"""tfate's own table, which has a row for each finding: an aspect or an implicit judgement.

The columns are the fixed ones, the first record's other fields, `extra` for any further fields,
and last those optional fields of aspects that the data has. A column of the user's is therefore
never taken for one of these, whatever its name.
"""

import json
import logging
import math
import tempfile
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from tfate.records import Aspect, Opinion, Record, fields_of, to_dict

logger = logging.getLogger(__name__)

MAX_REPEATED = 2_000_000
"""The most characters that a file spends on repeating one record's text and other fields."""
MAX_CARRIED = 16_000
"""The most fields of the input that get a column of their own."""

Row = dict[str, Any]
FIXED = {
    **{"record": int, "id": str, "text": str},
    **{field.name: field.type for field in fields_of(Aspect) if not field.optional},
    "error": str,
}
OVERFLOW, SPANS, IMPLICIT = "extra", "opinion_spans", "implicit"
OPTIONAL = {
    **{
        field.name: str if field.many else field.type
        for field in fields_of(Aspect)
        if field.optional
    },
    **{SPANS: str, IMPLICIT: bool},
}
SHARED = [
    field.name
    for field in fields_of(Opinion)
    if field.name not in ("text", "start", "end") and field.name in {*FIXED, *OPTIONAL}
]
"""The fields of an implicit judgement that have the same column as an aspect's."""
_to_json = json.JSONEncoder(ensure_ascii=False).encode


class Noted(NamedTuple):
    """What a table needs of a record, as JSON values."""

    text: str
    id: str | int | None
    error: str | None
    extra: Row
    findings: list[Row]


class Layout:
    """The columns that some records need. Each record is `note`d before any row is made."""

    def __init__(self) -> None:
        self.row_count = 0
        self._first: Record | None = None
        self._optional: set[str] = set()
        self._types: defaultdict[str, set[type]] = defaultdict(set)

    def note(self, record: Record) -> Noted:
        if self._first is None or (self._first.error is not None and record.error is None):
            self._first = record
        found = _findings(record)
        for finding in found:
            self.row_count += 1
            self._optional.update(finding)
        carried = {name: record.extra.get(name) for name in self._first.extra}
        for name, value in (carried | {"id": record.id}).items():
            if value is not None:
                self._types[name].add(str if _is_wide(value) else type(value))
        return Noted(record.text, record.id, record.error, dict(record.extra), found)

    @contextmanager
    def spooled(self, records: Iterable[Record]) -> Iterator[Iterator[Noted]]:
        """Note all the records at once, and then give them for `rows`, without holding them."""
        with tempfile.TemporaryFile() as file:
            file.writelines(f"{json.dumps(self.note(each))}\n".encode() for each in records)
            file.seek(0)
            yield (Noted(*json.loads(line)) for line in file)

    @property
    def columns(self) -> dict[str, type]:
        """Return each column's name, and the type that holds all its values."""
        optional = {name: kind for name, kind in OPTIONAL.items() if name in self._optional}
        carried = {name: self._type_of(name) for name in self._carried()}
        return FIXED | {"id": self._type_of("id")} | carried | {OVERFLOW: str} | optional

    def rows(self, records: Iterable[Noted], limit: float = MAX_REPEATED) -> Iterator[Row]:
        """Yield a row for each finding, and one for each record that has none."""
        empty, carried, shortened = dict.fromkeys(self.columns), self._carried(), 0
        for number, record in enumerate(records, 1):
            key = {"record": number, "id": record.id}
            shared = {
                "text": record.text,
                "error": record.error,
                **{name: record.extra.get(name) for name in carried},
                OVERFLOW: {n: v for n, v in record.extra.items() if n not in carried} or None,
            }
            first, *others = record.findings
            yield empty | key | shared | first
            if others and len(others) * len(str(shared)) > limit:
                shared, shortened = {}, shortened + 1
            yield from (empty | key | shared | finding for finding in others)
        if shortened:
            logger.warning(
                "Reviews too long to repeat for each finding, whose text and other fields are in "
                "their first row alone: %d.",
                shortened,
            )

    def _carried(self) -> dict[str, None]:
        taken = {*FIXED, OVERFLOW, *self._optional}
        names = [name for name in (self._first.extra if self._first else ()) if name not in taken]
        return dict.fromkeys(names[:MAX_CARRIED])

    def _type_of(self, name: str) -> type:
        types = self._types[name]
        if types == {int, float}:
            return float
        return next(iter(types)) if types in ({int}, {float}, {bool}) else str


def table_rows(records: Sequence[Record]) -> tuple[list[str], list[Row]]:
    """Return the columns and the rows of the table that the writers write. Empty cells are None."""
    layout = Layout()
    noted = list(map(layout.note, records))
    return list(layout.columns), list(layout.rows(noted, math.inf))


def as_text(value: Any) -> str:
    """Return a cell of a column of text, which holds any other value as JSON."""
    return value if isinstance(value, str) else _to_json(value)


def _is_wide(value: Any) -> bool:
    return isinstance(value, int) and abs(value) >= 2**63


def _findings(record: Record) -> list[Row]:
    """Return the cells that differ between a record's rows."""
    mark = {} if record.implicit is None else {IMPLICIT: False}
    found = [to_dict(aspect) | _opinion_cells(aspect.opinions) | mark for aspect in record.aspects]
    for opinion in record.implicit or ():
        shared = {name: value for name, value in to_dict(opinion).items() if name in SHARED}
        found.append(shared | _opinion_cells([opinion]) | {IMPLICIT: True})
    return found or [mark]


def _opinion_cells(opinions: Sequence[Opinion] | None) -> Row:
    """Return the opinions' words, for people, and their offsets and sentiments, for programs."""
    if opinions is None:
        return {}
    spans = [{key: v for key, v in to_dict(each).items() if key != "text"} for each in opinions]
    return {"opinions": "; ".join(each.text for each in opinions), SPANS: spans}


def holds(columns: Container[Any]) -> bool:
    """Whether these are the columns of such a table."""
    return all(name in columns for name in FIXED)
