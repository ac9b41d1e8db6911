"""A fresh `tfate extract` of one sentence, beside a fresh Python that only imports TensorFlow.

The first round is not counted, so that every command finds its files in the system's cache.
"""

import statistics
import sys
from collections.abc import Sequence

from benchmarks.commands import measure, measure_command, succeeded
from benchmarks.speed.tables import label, print_table, ratios, spread

IMPORT = "import tensorflow, tensorflow_text"


def compare(models: Sequence[str], rounds: int) -> None:
    turns = [
        [
            succeeded(measure_command([sys.executable, "-c", IMPORT])),
            *(succeeded(measure("extract", "--model", model, "Good food.")) for model in models),
        ]
        for _ in range(1 + rounds)
    ]
    costs = list(zip(*turns[1:], strict=True))
    seconds = [[cost.seconds for cost in each] for each in costs]
    memory = [statistics.median(cost.megabytes for cost in each) for each in costs]
    names = [f"`{IMPORT}`", *map(label, models)]
    rows = [
        [name, spread(own, 2), ratios(own, seconds[0]), f"{peak:,.0f}", f"{peak / memory[0]:.2f}"]
        for name, own, peak in zip(names, seconds, memory, strict=True)
    ]
    print_table(["Cold start, s", "Ratio", "Peak memory, MiB", "Ratio"], rows)
