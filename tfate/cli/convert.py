"""Write the records of any readable file as JSON Lines, CSV, SemEval XML or CoNLL."""

import argparse

from tfate.cli import options
from tfate.formats import read_records, write_records


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="SemEval XML, JSON Lines or one text a line, gzipped or not; - is standard input",
    )
    options.add_output(parser)
    options.add_trust_offsets(parser)


def run(args: argparse.Namespace) -> None:
    records = read_records(args.file, trust_offsets=args.trust_offsets)
    write_records(records, args.output, args.format)
