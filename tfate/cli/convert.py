"""Write the records of any readable file as JSON Lines, CSV, SemEval XML or CoNLL."""

import argparse

from tfate.cli import options
from tfate.formats import read_records, write_records


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a file in any readable format, gzipped or not; - is standard input",
    )
    options.add_reading(parser)
    options.add_output(parser)
    options.add_trust_offsets(parser)


def run(args: argparse.Namespace) -> None:
    records = read_records(
        args.file, trust_offsets=args.trust_offsets, options=options.reading(args)
    )
    write_records(records, args.output, args.format)
