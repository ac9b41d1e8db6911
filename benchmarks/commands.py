"""Running a tfate command and measuring what it costs."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Cost(NamedTuple):
    status: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    log: str


def measure(*arguments: object, cap: int | None = None) -> Cost:
    """Return what `measure_command` does, for tfate with these arguments."""
    return measure_command([sys.executable, "-m", "tfate", *map(str, arguments)], cap)


def succeeded(cost: Cost) -> Cost:
    """Return a cost, or end the benchmark with the log of a command that failed."""
    if cost.status:
        raise SystemExit(f"A command ended with status {cost.status}:\n{cost.log}")
    return cost


def measure_command(command: list[str], cap: int | None = None) -> Cost:
    """Return a whole command's times and peak resident memory.

    With a `cap` on its data, in bytes, it is also stopped after 15 seconds of CPU.
    """

    def limit() -> None:
        if cap:
            resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
            resource.setrlimit(resource.RLIMIT_CPU, (15, 15))

    with tempfile.TemporaryFile("w+") as log:
        began = time.monotonic()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log, preexec_fn=limit)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds, cpu_seconds = time.monotonic() - began, usage.ru_utime + usage.ru_stime
        log.seek(0)
        return Cost(process.returncode, seconds, cpu_seconds, usage.ru_maxrss / 1024, log.read())
