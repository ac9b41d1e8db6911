"""Train a forward and a backward language model, as SoftProto's source of oracle words."""

import argparse
import logging

from tfate.cli import options, reviews
from tfate.config import LanguageModelSettings, parse_settings

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reviews.add_arguments(parser)
    options.add_set(parser)


def run(args: argparse.Namespace) -> None:
    settings = parse_settings(LanguageModelSettings, {}, args.set)
    text = reviews.open_reviews(args)
    from tfate.training.language_models import train_models

    for direction, perplexity in train_models(text, settings, args.out).items():
        print(f"Validation perplexity, {direction}: {perplexity}")
    logger.info("Wrote %s. Use it with --set prototypes.name=%s", args.out, args.out)
