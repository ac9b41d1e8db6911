"""The values that every part of tfate exchanges.

All offsets are half-open and count code points of the untouched text, as Python's slices do. The
fields of an aspect are stated here alone: the writers, Spark and spaCy derive theirs from it.
"""

import dataclasses
import functools
import typing
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar

MAX_TEXT_LENGTH = 100_000
"""The longest text, in code points, that a model reads."""
SENTIMENTS = ("positive", "negative", "neutral")
"""What a model predicts. Labels may also be "conflict", which is neither learnt nor scored."""

_OPTIONAL = {"optional": True}
_UNWRITTEN = {"written": False}
Value = TypeVar("Value")


def _repr(value: Any) -> str:
    shown = ", ".join(f"{name}={each!r}" for name, each in _set_fields(value).items())
    return f"{type(value).__name__}({shown})"


@dataclass(frozen=True, repr=False)
class Opinion:
    """Words that judge something. The review's `text[start:end]` is this `text`.

    Only an implicit judgement gets a `topic`. Any other opinion shares its aspect's.
    """

    text: str
    start: int
    end: int
    sentiment: str | None = None
    topic: str | None = field(default=None, metadata=_OPTIONAL)
    fits_no_topic: bool = field(default=False, compare=False, metadata=_UNWRITTEN)

    __repr__ = _repr


@dataclass(frozen=True, repr=False)
class Aspect:
    """A thing that the text names, with `text[start:end] == term`.

    A field is None where the model does not predict it, or where it was not labelled. Empty
    `opinions` mean that nothing judges the aspect. `categories`, such as `FOOD#QUALITY`, come from
    labelled data alone, and `topic` from `tfate.topics`. Where that finds none, it sets
    `fits_no_topic`, which is written as `"topic": null`.
    """

    term: str
    start: int
    end: int
    confidence: float | None = None
    sentiment: str | None = None
    sentiment_confidence: float | None = field(default=None, metadata=_OPTIONAL)
    opinions: tuple[Opinion, ...] | None = field(default=None, metadata=_OPTIONAL)
    categories: tuple[str, ...] | None = field(default=None, metadata=_OPTIONAL)
    topic: str | None = field(default=None, metadata=_OPTIONAL)
    fits_no_topic: bool = field(default=False, compare=False, metadata=_UNWRITTEN)

    __repr__ = _repr


@dataclass(frozen=True, order=True)
class Constituent:
    """A labelled phrase, such as the NP `text[start:end]`."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, repr=False)
class Record:
    """A text and its aspects, which are distinct and sorted by offset.

    `error` says why the text could not be processed. `extra` holds the other fields of the input,
    which are carried through to the output. `implicit` holds the judgements of things that the
    text does not name; it is None where they were neither predicted nor labelled.
    """

    text: str
    aspects: tuple[Aspect, ...] = ()
    id: str | int | None = None
    error: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    implicit: tuple[Opinion, ...] | None = field(default=None, metadata=_OPTIONAL)

    __repr__ = _repr


class Field(NamedTuple):
    """A field of an `Aspect` or an `Opinion`. With `many`, it is a tuple of values of its `type`.

    A table or a schema has an `optional` field only where its data does.
    """

    name: str
    type: type
    many: bool
    optional: bool


@functools.cache
def fields_of(kind: type) -> tuple[Field, ...]:
    """Return the fields of `Aspect` or `Opinion` that are written, in order."""
    found = []
    for each in _written(kind):
        own: Any = each.type
        if isinstance(own, UnionType):
            (own,) = set(typing.get_args(own)) - {NoneType}
        many = typing.get_origin(own) is tuple
        item = typing.get_args(own)[0] if many else own
        found.append(Field(each.name, item, many, each.metadata == _OPTIONAL))
    return tuple(found)


def to_dict(value: Aspect | Opinion, *, keep_none: bool = False) -> dict[str, Any]:
    """Return JSON values by field. With `keep_none`, only optional fields may be left out."""
    return {
        name: [_plain(item) for item in each] if isinstance(each, tuple) else each
        for name, each in _set_fields(value).items()
        if keep_none or each is not None or name == "topic"
    }


def from_dict(kind: type[Value], values: Mapping[str, Any]) -> Value:
    """Return the `Aspect` or `Opinion` that `to_dict` was given. Nothing is checked."""
    own = dict(values)
    for name, item in _nested(typing.cast(type, kind)):
        if own.get(name) is not None:
            own[name] = tuple(from_dict(item, each) if item else each for each in own[name])
    return kind(**with_null_topic(own))


def with_null_topic(values: dict[str, Any]) -> dict[str, Any]:
    """Return a span's written values as arguments, in which a null topic is `fits_no_topic`."""
    return {"fits_no_topic": values.get("topic", "") is None} | values


def opinions_are_labelled(record: Record) -> bool:
    """Whether a record says what its opinions are, even if that is none."""
    if record.aspects:
        return all(aspect.opinions is not None for aspect in record.aspects)
    return record.implicit is not None


def fingerprint(text: str) -> str:
    """Return a key that copies of a sentence share whatever their case, spacing or punctuation.

    Combining marks count, since they are the vowels of Hindi and Thai.
    """
    folded = unicodedata.normalize("NFC", text.casefold())
    return "".join(each for each in folded if each.isalnum() or _is_spelling_mark(each))


def _is_spelling_mark(character: str) -> bool:
    """Whether a character is a combining mark, and not one that only styles an emoji."""
    return unicodedata.category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"


def _plain(item: Any) -> Any:
    return to_dict(item) if isinstance(item, Opinion) else item


@functools.cache
def _written(kind: type) -> tuple[dataclasses.Field[Any], ...]:
    return tuple(each for each in dataclasses.fields(kind) if each.metadata != _UNWRITTEN)


@functools.cache
def _nested(kind: type) -> tuple[tuple[str, type | None], ...]:
    """Return the fields that are tuples, each with the class of its items if they are spans."""
    many = (each for each in fields_of(kind) if each.many)
    return tuple((f.name, f.type if dataclasses.is_dataclass(f.type) else None) for f in many)


@functools.cache
def _always_set(kind: type) -> tuple[tuple[str, bool], ...]:
    return tuple((each.name, each.metadata != _OPTIONAL) for each in _written(kind))


def _set_fields(value: Any) -> dict[str, Any]:
    kind: type = type(value)
    values = {
        name: each
        for name, always in _always_set(kind)
        if (each := getattr(value, name)) is not None or always
    }
    if getattr(value, "fits_no_topic", False):
        values.setdefault("topic", None)
    return values
