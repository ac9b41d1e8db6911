"""tfate's own format: JSON Lines, one record a line."""

import io
import json
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any, TextIO

from pydantic import AliasChoices, BaseModel, Field, StrictInt, ValidationError

from tfate.errors import DataError
from tfate.formats.labels import Entry
from tfate.formats.streams import decoded
from tfate.spans import Aspect, Record

logger = logging.getLogger(__name__)

_EXAMPLE = '{"text": "Nice patio.", "aspects": [{"term": "patio", "start": 5, "end": 10}]}'

# JSON allows these as they are, but terminals obey some and other readers end a line at others.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


class _Label(BaseModel, extra="allow"):
    term: str
    start: int
    end: int
    confidence: float | None = Field(default=None, allow_inf_nan=False)
    sentiment: str | None = Field(None, validation_alias=AliasChoices("sentiment", "polarity"))


class _Line(BaseModel, extra="allow"):
    text: str
    aspects: list[_Label] | None = None
    id: str | StrictInt | None = None
    error: str | None = None


def read(stream: io.BufferedReader, name: str) -> Iterator[Entry]:
    """Yield the record on each line that is not blank."""
    ignored: set[str] = set()
    with decoded(stream, name) as lines:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            fields = _parse(line, f"{name}, line {number}")
            record = Record(
                fields.text, id=fields.id, error=fields.error, extra=fields.model_extra or {}
            )
            if fields.aspects is None:
                yield Entry(number, record)
                continue
            labels = []
            for label in fields.aspects:
                ignored.update(label.model_extra or ())
                labels.append(
                    Aspect(label.term, label.start, label.end, label.confidence, label.sentiment)
                )
            yield Entry(number, record, labels)
    if ignored:
        logger.warning("%s: these fields of aspects are not kept: %s.", name, sorted(ignored))


def write(records: Iterable[Record], stream: TextIO) -> None:
    """Write one line for each record."""
    for record in records:
        stream.write(to_json(record) + "\n")


def to_json(record: Record) -> str:
    """Return a record as one line of JSON, without the fields that it lacks."""
    own = {
        "id": record.id,
        "text": record.text,
        "aspects": [_present(asdict(aspect)) for aspect in record.aspects],
        "error": record.error,
    }
    extra = {key: value for key, value in record.extra.items() if key not in own}
    line = json.dumps(_present(own) | extra, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def _parse(line: str, place: str) -> _Line:
    try:
        return _Line.model_validate_json(line.rstrip("\n"))
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].replace("at line 1 column", "at column")
        if first["loc"][:1] == ("id",):
            problem = '"id": Input should be a string or an integer'
        elif first["loc"]:
            problem = f'"{".".join(map(str, first["loc"]))}": {problem}'
        raise DataError(
            f"{place}: {problem}. Each line must be one whole JSON object, such as {_EXAMPLE}"
        ) from error
