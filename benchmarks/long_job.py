"""The time and memory of `tfate extract` on a CSV file, and on one of ten times the rows.

    python -m benchmarks.long_job MODEL [ROWS]

A row is a sentence of the bundled sample and its own number, so no two are alike.
"""

import csv
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tfate.datasets import read_named


def distinct_texts(count: int) -> Iterator[str]:
    texts = itertools.cycle(record.text for record in read_named("sample", "train"))
    return (f"{next(texts)} #{number}" for number in range(count))


def measure(model: str, rows: int, folder: Path) -> tuple[float, float]:
    """Return the whole command's seconds, and its peak resident memory in GiB."""
    source, output = folder / "reviews.csv", folder / "aspects.jsonl"
    with source.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", "review"])
        writer.writerows(enumerate(distinct_texts(rows)))
    flags = [f"--model={model}", f"--input={source}", f"--output={output}"]
    began = time.monotonic()
    process = subprocess.Popen([sys.executable, "-m", "tfate", "extract", *flags])
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - began
    if status or output.read_bytes().count(b"\n") != rows:
        raise SystemExit(f"The job on {rows:,} rows failed, or lost some.")
    return seconds, usage.ru_maxrss / 2**20


def main() -> None:
    model, rows = sys.argv[1], int([*sys.argv, "20000"][2])
    found = []
    for size in (rows, 10 * rows):
        with tempfile.TemporaryDirectory() as folder:
            seconds, memory = measure(model, size, Path(folder))
        print(f"{size:,} rows: {seconds:.0f} s, {memory:.2f} GiB")
        found.append((seconds, memory))
    times, memories = (large / small for small, large in zip(*found, strict=True))
    print(f"Ten times the rows: {times:.1f} times the time, {memories:.2f} times the memory")


if __name__ == "__main__":
    main()
