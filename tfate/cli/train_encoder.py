"""Continue a pretrained encoder's masked-LM training on your reviews."""

import argparse
import logging

from tfate.cli import options, reviews
from tfate.config import PostTrainingSettings, parse_settings
from tfate.config.schema import MINILM

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reviews.add_arguments(parser)
    parser.add_argument(
        "--encoder", default=MINILM, metavar="NAME", help="as encoder.name (default: %(default)s)"
    )
    options.add_set(parser)


def run(args: argparse.Namespace) -> None:
    settings = parse_settings(PostTrainingSettings, {"name": args.encoder}, args.set)
    text = reviews.open_reviews(args)
    from tfate.training.post_training import post_train

    before, after = post_train(text, settings, args.out)
    print(f"Validation perplexity of hidden pieces: {before:.2f} before, {after:.2f} after")
    logger.info("Wrote %s. Use it as encoder.name, or as a masked prototypes.name.", args.out)
