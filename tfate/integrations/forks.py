"""Running a model from a forked process, such as a worker of spaCy's `nlp.pipe`.

TensorFlow's threads do not survive a fork. If the parent had started them, any model that the child
runs waits for them for ever. Such a child hands its records to a fresh interpreter instead.
(multiprocessing's "spawn" would run the user's script again, which need not be guarded for that.)
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterable
from typing import Any

from tfate.errors import ModelError, TfateError
from tfate.inference.extractor import Extractor
from tfate.records import Record
from tfate.runtime.c_api import is_loaded

_inherited_tensorflow = False


def _note_fork() -> None:
    global _inherited_tensorflow
    _inherited_tensorflow = is_loaded()


os.register_at_fork(after_in_child=_note_fork)


class ChildExtractor:
    """An extractor that runs in an interpreter of its own, which ends with this process."""

    def __init__(self, model: str | None) -> None:
        command = [sys.executable, "-P", "-m", __name__]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        self._child: Any = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self.fields: frozenset[str] = self._ask(model)

    def annotate(self, records: Iterable[Record]) -> list[Record]:
        return self._ask(list(records))

    def _ask(self, question: Any) -> Any:
        try:
            _send(question, self._child.stdin)
            answer = pickle.load(self._child.stdout)
        except (EOFError, BrokenPipeError) as error:
            raise ModelError(
                f"The model's process ended with status {self._child.wait()}. If memory ran out, "
                "use fewer processes."
            ) from error
        if isinstance(answer, TfateError):
            raise answer
        return answer


def load_extractor(model: str | None) -> Extractor | ChildExtractor:
    """Return an extractor that works in this process, however the process was started."""
    return ChildExtractor(model) if _inherited_tensorflow else Extractor.load(model)


def _send(value: Any, stream: Any) -> None:
    pickle.dump(value, stream)
    stream.flush()


def _answer() -> None:
    """Read a model's location and then lists of records, until the parent closes the pipe."""
    extractor = None
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        question = pickle.load(sys.stdin.buffer)
        try:
            if extractor is None:
                extractor = Extractor.load(question)
                _send(extractor.fields, sys.stdout.buffer)
            else:
                _send(list(extractor.annotate(question)), sys.stdout.buffer)
        except TfateError as error:
            _send(error, sys.stdout.buffer)


if __name__ == "__main__":
    _answer()
