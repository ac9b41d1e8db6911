"""Grouping records into batches, so that the model does not see a text twice."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from tfate.records import MAX_TEXT_LENGTH, Aspect, Opinion, Record

REMEMBERED_TEXTS, REMEMBERED_CHARACTERS = 20_000, 2_000_000
"""Past either, the text that was seen longest ago is forgotten."""
HELD_BATCHES = 8
"""With its repeats, a batch holds at most this many times what the model is given at once."""


@dataclass(slots=True)
class _Answer:
    """What the model finds in one text. It is blank until that text's batch is `answered`."""

    aspects: tuple[Aspect, ...] = ()
    implicit: tuple[Opinion, ...] | None = None


@dataclass
class Batch:
    """Consecutive records, of whose texts only the `new` ones need the model."""

    records: list[Record] = field(default_factory=list)
    answers: list[_Answer] = field(default_factory=list)
    new: dict[str, _Answer] = field(default_factory=dict)

    def answered(self, found: Iterable[Record]) -> Iterator[Record]:
        """Yield the records, given what was found in the new texts.

        Batches must be answered in order, since a repeat shares an earlier batch's answer.
        """
        for answer, each in zip(self.new.values(), found, strict=True):
            answer.aspects, answer.implicit = each.aspects, each.implicit
        for record, answer in zip(self.records, self.answers, strict=True):
            yield replace(
                record, aspects=answer.aspects, implicit=answer.implicit, error=_error(record)
            )


class _Recent:
    """The answers for the texts that were seen last."""

    def __init__(self) -> None:
        self._answers: OrderedDict[str, _Answer] = OrderedDict()
        self._characters = 0

    def get(self, text: str) -> _Answer | None:
        if (answer := self._answers.get(text)) is not None:
            self._answers.move_to_end(text)
        return answer

    def add(self, text: str, answer: _Answer) -> None:
        self._answers[text] = answer
        self._characters += len(text)
        while len(self._answers) > REMEMBERED_TEXTS or self._characters > REMEMBERED_CHARACTERS:
            self._characters -= len(self._answers.popitem(last=False)[0])


def batches(records: Iterable[Record], texts: int, characters: int) -> Iterator[Batch]:
    """Yield a batch whenever its new texts reach that number, or that many characters."""
    recent = _Recent()
    batch, new_characters, held_characters = Batch(), 0, 0
    for record in records:
        text = model_text(record)
        if (answer := recent.get(text) or batch.new.get(text)) is None:
            answer = batch.new[text] = _Answer()
            recent.add(text, answer)
            new_characters += len(text)
        batch.records.append(record)
        batch.answers.append(answer)
        held_characters += len(record.text)
        if (
            len(batch.new) >= texts
            or new_characters >= characters
            or len(batch.records) >= HELD_BATCHES * texts
            or held_characters >= HELD_BATCHES * characters
        ):
            yield batch
            batch, new_characters, held_characters = Batch(), 0, 0
    if batch.records:
        yield batch


def model_text(record: Record) -> str:
    """Return what the model is given for a record, which is nothing if that has an error."""
    return "" if _error(record) else record.text


def _error(record: Record) -> str | None:
    if record.error or len(record.text) <= MAX_TEXT_LENGTH:
        return record.error
    return f"the text has {len(record.text):,} characters; split it at {MAX_TEXT_LENGTH:,} or less."
