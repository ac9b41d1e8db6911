"""Score a file of predictions, from tfate or any other system, against gold labels."""

import argparse
from pathlib import Path

from tfate.cli import scoresheet
from tfate.errors import DataError
from tfate.scoring import score


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--gold", type=Path, required=True, metavar="FILE", help="the true labels")
    parser.add_argument(
        "--predicted",
        type=Path,
        required=True,
        metavar="FILE",
        help="the same texts with predicted aspects; - is standard input",
    )
    scoresheet.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    gold = scoresheet.read_labelled(args.gold, args.trust_offsets)
    predicted = scoresheet.read_labelled(args.predicted, args.trust_offsets)
    train = scoresheet.read_labelled(args.train, args.trust_offsets) if args.train else None
    parses = scoresheet.read_parses(args.parses, gold)
    try:
        scores = score(gold, predicted, train=train, constituents=parses)
    except DataError as error:
        raise DataError(f"{args.predicted} does not match {args.gold}. {error}") from error
    scoresheet.show(scores, args.json)
