"""The options that several commands share."""

import argparse
from pathlib import Path

from tfate.formats import WRITERS


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        required=True,
        metavar="DIR",
        help="a trained model's folder (for its newest version), or one version in it",
    )


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output", type=Path, metavar="FILE", help="where to write (default: standard output)"
    )
    parser.add_argument(
        "--format", choices=WRITERS, help="default: by the suffix of --output, or else jsonl"
    )


def add_trust_offsets(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trust-offsets",
        action="store_true",
        help="go on where a labelled term differs from the text that its offsets mark",
    )


def add_set(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="override a config key, as in training.epochs=3; may be repeated",
    )


def add_out_file(parser: argparse.ArgumentParser) -> None:
    """Add `--out`, which is checked now and not after the training."""

    def file(name: str) -> Path:
        if Path(name).is_dir():
            raise argparse.ArgumentTypeError(f"{name} is a folder. Give the name of a file.")
        return Path(name)

    parser.add_argument("--out", type=file, required=True, metavar="FILE", help="where to write")
