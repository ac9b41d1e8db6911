"""From raw text to spans: tfate's exports beside `transformers` and ONNX Runtime.

Each contestant is a process that stays loaded. A peer runs at its best batch size, which another
process searches for, so that the sizes that lose do not count in its peak memory. tfate chooses its
own batches. No text is given twice in a request, since tfate would run it only once.
"""

import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from benchmarks.speed.batch_sizes import best_size
from benchmarks.speed.process import SCRIPT, started
from benchmarks.speed.tables import label, print_table, spread
from tfate.config.schema import MINILM
from tfate.datasets import read_named

ONNX_MINILM = "Xenova/all-MiniLM-L6-v2"
SENTENCES, REVIEWS, SINGLE = "Sentences a second", "Reviews a second", "One sentence, ms"
_REVIEWS, _SINGLES = 45, 60
_SMALLEST_BATCH = {SENTENCES: 4, REVIEWS: 1}


def workloads() -> dict[str, list[list[str]]]:
    """Return the requests of each measure. A review is the `res16` sentences that share its id."""
    sentences = list(dict.fromkeys(record.text for record in read_named("lap14", "test")))
    reviews = defaultdict(list)
    for record in read_named("res16", "test"):
        reviews[str(record.id).partition(":")[0]].append(record.text)
    return {
        SENTENCES: [sentences],
        REVIEWS: [[" ".join(each) for each in reviews.values()][:_REVIEWS]],
        SINGLE: [[each] for each in sentences[:_SINGLES]],
    }


def peers(python: str, folder: Path) -> dict[str, list[str]]:
    """Return each peer's command, having written the eight-bit model into `folder`."""
    int8 = str(folder / "int8.onnx")
    subprocess.run([python, SCRIPT.with_name("quantize.py"), ONNX_MINILM, int8], check=True)
    return {
        "pipeline, BERT-base": [python, "pipeline", "google-bert/bert-base-uncased"],
        "pipeline, MiniLM": [python, "pipeline", MINILM],
        "ONNX Runtime, MiniLM": [python, "onnx", ONNX_MINILM],
        "ONNX Runtime, MiniLM, int8": [python, "onnx", ONNX_MINILM, int8],
    }


def compare(models: Sequence[str], peer_python: str | None, rounds: int) -> None:
    loads = workloads()
    figures, memory = defaultdict(list), {}
    sizes: defaultdict[str, dict[str, int]] = defaultdict(dict)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        commands = peers(peer_python, folder) if peer_python else {}
        for name, command in commands.items():
            with started(*command) as ask:
                for measure, smallest in _SMALLEST_BATCH.items():
                    sizes[name][measure] = best_size(ask, loads[measure][0], smallest)
        commands |= {label(model): [sys.executable, "tfate", model] for model in models}
        contestants = {n: stack.enter_context(started(*each)) for n, each in commands.items()}
        for name, ask in contestants.items():
            ask([loads[SENTENCES][0][:64], *loads[SINGLE][-5:]], sizes[name].get(SENTENCES, 1))
        for _ in range(rounds):
            for measure, requests in loads.items():
                for name, ask in contestants.items():
                    timing = ask(requests, sizes[name].get(measure, 1))
                    seconds, memory[name] = statistics.median(timing.seconds), timing.megabytes
                    rate = len(requests[0]) / seconds
                    figures[name, measure].append(1000 * seconds if measure == SINGLE else rate)
    rows = [
        [
            name,
            *(spread(figures[name, measure]) for measure in loads),
            ", ".join(map(str, sizes[name].values())) or "its own",
            f"{memory[name]:,.0f}",
        ]
        for name in commands
    ]
    print_table([*loads, "Batch of sentences, of reviews", "Peak memory, MiB"], rows)
