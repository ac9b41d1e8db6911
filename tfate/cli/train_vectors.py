"""Train fastText vectors on reviews, for use as domain vectors."""

import argparse
import logging

from tfate.cli import reviews
from tfate.errors import ConfigError

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reviews.add_arguments(parser)
    parser.add_argument("--width", type=int, default=100, metavar="N", help="default: 100")
    parser.add_argument("--epochs", type=int, metavar="N", help="default: 5 to 50, by the size")


def run(args: argparse.Namespace) -> None:
    if args.width < 1 or (args.epochs is not None and args.epochs < 1):
        raise ConfigError("--width and --epochs must be at least 1.")
    text = reviews.open_reviews(args)
    from tfate.text.domain import train_vectors

    train_vectors(text, args.out, args.width, args.epochs)
    logger.info("Wrote %s. Add {source: file, name: %s} to `vectors`.", args.out, args.out)
