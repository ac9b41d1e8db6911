import argparse
import os

from benchmarks.speed import cold_start, precision, throughput, whole_job
from tfate.errors import ModelError
from tfate.runtime import load_tensorflow
from tfate.storage.versions import find_version

PARTS = ("speed", "start", "job", "precision", "stages")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("models", nargs="+", help="folders, or the names ready and semeval")
    parser.add_argument("--part", action="append", choices=PARTS, help="by default, all of them")
    parser.add_argument("--peers", metavar="PYTHON", help="the Python that has requirements.txt")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--rows", type=int, default=20_000, help="the size of the whole job")
    args = parser.parse_args()
    try:
        for model in args.models:
            find_version(model)
    except ModelError as error:
        parser.error(str(error))
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # The peers inherit it.
    parts = args.part or PARTS
    if "speed" in parts:
        throughput.compare(args.models, args.peers, args.rounds)
    if "start" in parts:
        cold_start.compare(args.models, args.rounds)
    if "job" in parts:
        whole_job.compare(args.models, args.rows, args.rounds)
    if "precision" in parts:
        precision.compare(args.models)
    if "stages" in parts:
        load_tensorflow()
        from benchmarks.speed import stages

        stages.compare(args.models)


main()
