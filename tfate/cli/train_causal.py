"""Tune a pretrained GPT-2 on your reviews, as SoftProto's source of oracle words."""

import argparse
import logging

from tfate.cli import options, reviews
from tfate.config.schema import DISTILGPT2
from tfate.training.stages import fit_causal

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reviews.add_arguments(parser)
    parser.add_argument(
        "--name", default=DISTILGPT2, help="a GPT-2 on the hub, or a folder (default: %(default)s)"
    )
    options.add_set(parser)


def run(args: argparse.Namespace) -> None:
    before, after = fit_causal(args.files, args.exclude, args.name, args.set, args.out)
    print(f"Validation perplexity of pieces: {before:.2f} before, {after:.2f} after")
    logger.info("Wrote %s. Use it as prototypes.name, with prototypes.source=causal.", args.out)
