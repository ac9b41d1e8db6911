"""`tfate extract` from one CSV file to another, beside `Extractor.extract` on the same texts.

No two texts are alike, and each row has four other columns.

Start-up is left out of both. `Extractor.extract` is timed in a process that has loaded the model
and answered one text. From the command's wall time is taken that of the same command on one row,
in the same round. All that grows with the file stays in: checking it, the journal and the writing.
The last column leaves the command's start-up in, so it depends on the number of rows.
"""

import csv
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.commands import measure, succeeded
from benchmarks.long_job import distinct_texts
from benchmarks.speed.process import started
from benchmarks.speed.tables import label, print_table, ratios, spread


def job_seconds(model: str, texts: Sequence[str]) -> float:
    """Return the wall time of the whole command."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "big.csv"), Path(folder, "out.csv")
        with source.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(["id", "date", "stars", "product", "review"])
            for n, text in enumerate(texts):
                writer.writerow([n, f"2024-05-{1 + n % 28:02}", 1 + n % 5, f"SKU-{n % 97}", text])
        cost = succeeded(
            measure("extract", "--model", model, "--input", source, "--output", output)
        )
        with output.open(encoding="utf-8-sig", newline="") as stream:
            if len({row["id"] for row in csv.DictReader(stream) if not row["error"]}) != len(texts):
                raise SystemExit(f"The job on {len(texts):,} rows lost some.")
    return cost.seconds


def compare(models: Sequence[str], size: int, rounds: int) -> None:
    texts, rows = list(distinct_texts(size)), []
    for model in models:
        library, net, gross = [], [], []
        with started(sys.executable, "tfate", model) as ask:
            ask([texts[:1]], 1)
            for _ in range(rounds):
                library.append(size / ask([texts], 1).seconds[0])
                start_up, whole = job_seconds(model, texts[:1]), job_seconds(model, texts)
                if whole <= start_up:
                    raise SystemExit("The job is too short to tell from start-up. Raise --rows.")
                net.append((size - 1) / (whole - start_up))
                gross.append(size / whole)
        rates = [spread(library, 0), spread(net, 0)]
        rows.append([label(model), *rates, ratios(net, library), ratios(gross, library)])
    columns = ["`extract`, texts a second", "CSV job, rows a second", "Ratio"]
    print_table([*columns, f"Ratio with start-up, {size:,} rows"], rows)
