import argparse
import json
import statistics
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from tfate.config.schema import MINILM
from tfate.datasets import read_named

PEERS = {
    "pipeline, BERT-base": ("pipeline", "google-bert/bert-base-uncased"),
    "pipeline, MiniLM": ("pipeline", MINILM),
    "ONNX Runtime, MiniLM": ("onnx", "Xenova/all-MiniLM-L6-v2"),
}
REVIEWS, SINGLES = 45, 60


def workloads() -> dict[str, list[list[str]]]:
    """Return the requests of each measure. A review is the `res16` sentences that share its id."""
    sentences = [record.text for record in read_named("lap14", "test")]
    reviews = defaultdict(list)
    for record in read_named("res16", "test"):
        reviews[str(record.id).partition(":")[0]].append(record.text)
    return {
        "Sentences a second": [sentences],
        "Reviews a second": [[" ".join(each) for each in reviews.values()][:REVIEWS]],
        "One sentence, ms": [[each] for each in sentences[:SINGLES]],
    }


def ask(process: "subprocess.Popen[str]", requests: list[list[str]]) -> list[float]:
    assert process.stdin and process.stdout
    print(json.dumps(requests), file=process.stdin, flush=True)
    return list(json.loads(process.stdout.readline()))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--peers", metavar="PYTHON", help="the Python that has requirements.txt")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    script, loads = Path(__file__).with_name("contestant.py"), workloads()
    commands = {name: [args.peers, script, *peer] for name, peer in PEERS.items() if args.peers}
    commands |= {f"`{m.name}`": [sys.executable, script, "tfate", m] for m in args.models}
    figures = defaultdict(list)
    with ExitStack() as stack:
        processes = {}
        for name, command in commands.items():
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
            processes[name] = stack.enter_context(process)
            ask(process, [loads["Sentences a second"][0][:64], *loads["One sentence, ms"][-5:]])
        for _ in range(args.rounds):
            for measure, requests in loads.items():
                for name, process in processes.items():
                    seconds = statistics.median(ask(process, requests))
                    rate = len(requests[0]) / seconds
                    figures[name, measure].append(1000 * seconds if len(requests) > 1 else rate)
    print(f"| | {' | '.join(loads)} |\n|---|---|---|---|")
    for name in commands:
        rounds = (figures[name, measure] for measure in loads)
        cells = (f"{statistics.median(r):,.1f} ({min(r):,.1f} to {max(r):,.1f})" for r in rounds)
        print(f"| {name} | {' | '.join(cells)} |")


main()
