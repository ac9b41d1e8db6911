"""Train a small student on what a trained teacher finds in unlabelled text, then on the labels."""

import argparse

from tfate.cli import train
from tfate.training.recipe import as_overrides


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--teacher", required=True, metavar="DIR", help="a trained model")
    parser.add_argument(
        "--with-teacher",
        action="append",
        metavar="DIR",
        help="a further model that votes on the labels; may be repeated",
    )
    parser.add_argument(
        "--text", action="append", metavar="FILE", help="unlabelled reviews; may be repeated"
    )
    parser.add_argument(
        "--augment", type=int, metavar="N", help="also N copies of each text, with swapped terms"
    )
    train.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    flags = {"model": args.teacher, "text": args.text, "augment": args.augment}
    flags["others"] = args.with_teacher
    args.set += as_overrides({f"teacher.{k}": v for k, v in flags.items() if v is not None})
    train.run(args)
