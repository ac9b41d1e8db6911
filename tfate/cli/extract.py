"""Find the aspect terms in texts. On a terminal they are highlighted; piped, it is JSON Lines."""

import argparse
import logging
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from tqdm import tqdm

from tfate.cli import options
from tfate.cli.terminal import highlight
from tfate.errors import ConfigError, DataError
from tfate.formats import read_texts, write_records
from tfate.spans import Record

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="a sentence or a whole review")
    options.add_model(parser, served=True)
    parser.add_argument(
        "--input",
        metavar="FILE",
        help="one text a line, JSON Lines or SemEval XML; - is standard input, which is also "
        "read when it is piped and no text is given",
    )
    options.add_output(parser)


def run(args: argparse.Namespace) -> None:
    records, total = _input(args.texts, args.input)
    found = _noting_errors(options.load_model(args).annotate(records))
    if args.output is not None or not sys.stdout.isatty():
        with tqdm(found, total=total, unit=" texts", leave=False, delay=2, disable=None) as counted:
            write_records(counted, args.output, args.format)
    elif args.format:
        write_records(found, None, args.format)
    else:
        for record in found:
            print(highlight(record))


def _input(texts: list[str], path: str | None) -> tuple[Iterable[Record], int | None]:
    """Return the records, and their number if known, failing now rather than after a long run."""
    if texts and path:
        raise ConfigError("Give either texts or --input, not both.")
    if texts:
        return [_argument(text, number) for number, text in enumerate(texts, 1)], len(texts)
    if path is None and sys.stdin.isatty():
        raise ConfigError("There is nothing to read. Give texts as arguments, or --input FILE.")
    if path and path != "-" and Path(path).is_file():
        return read_texts(path), sum(1 for _ in read_texts(path))
    rest = read_texts(path or "-")
    return chain(list(islice(rest, 1)), rest), None


def _argument(text: str, number: int) -> Record:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise DataError(f"Text {number} is not valid UTF-8. Convert it first.") from error
    return Record(text)


def _noting_errors(records: Iterable[Record]) -> Iterator[Record]:
    errors = 0
    first = ""
    for number, record in enumerate(records, 1):
        if record.error is not None:
            errors += 1
            first = first or f"record {number}: {record.error}"
        yield record
    if errors:
        logger.warning("Texts that could not be processed: %d. The first is %s", errors, first)
