"""Starting a contestant, and putting requests to it."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

SCRIPT = Path(__file__).with_name("contestant.py")


class Timing(NamedTuple):
    """The seconds of each request, and the process's peak resident memory so far."""

    seconds: list[float]
    megabytes: float


Ask = Callable[[list[list[str]], int], Timing]
"""Times some requests at a batch size, which only a peer heeds."""


@contextmanager
def started(python: str, *arguments: str) -> Iterator[Ask]:
    """Keep a contestant loaded."""
    command = [python, str(SCRIPT), *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as own:

        def ask(requests: list[list[str]], batch: int) -> Timing:
            assert own.stdin and own.stdout
            print(json.dumps([requests, batch]), file=own.stdin, flush=True)
            if not (answer := own.stdout.readline()):
                raise SystemExit(f"The contestant {' '.join(arguments)} failed.")
            return Timing(*json.loads(answer))

        yield ask
