"""The `tfate` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import gc
import importlib
import io
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tfate import __version__
from tfate.cli.terminal import harmless
from tfate.errors import TfateError, on_command_line

COMMANDS = {
    "train": ("tfate.cli.train", "train a model and export it"),
    "extract": ("tfate.cli.extract", "find the aspect terms in texts"),
    "sample": ("tfate.cli.sample", "pick the sentences most worth labelling"),
    "topics": ("tfate.cli.topics", "group extracted aspects into topics"),
    "report": ("tfate.cli.report", "show what reviews complain of and praise, as a page"),
    "evaluate": ("tfate.cli.evaluate", "score a model on labelled texts"),
    "score": ("tfate.cli.score", "score a file of predictions against gold labels"),
    "convert": ("tfate.cli.convert", "write a file's records in another format"),
    "explain": ("tfate.cli.explain", "show what a model sees at each word"),
    "info": ("tfate.cli.info", "describe a trained model"),
    "export": ("tfate.cli.export", "export a model again, with the files that deploy it"),
    "serve": ("tfate.cli.serve", "serve a model over REST and gRPC"),
    "experiment": ("tfate.cli.experiment", "run a grid of configs, data sets and seeds"),
    "distill": ("tfate.cli.distill", "train a small model with the help of a larger one"),
    "train-parser": ("tfate.cli.train_parser", "train the built-in constituent parser"),
    "train-lm": ("tfate.cli.train_lm", "train SoftProto's language models on reviews"),
    "train-encoder": ("tfate.cli.train_encoder", "post-train a pretrained encoder on reviews"),
    "train-vectors": ("tfate.cli.train_vectors", "train domain word vectors on reviews"),
    "train-causal": ("tfate.cli.train_causal", "tune a GPT-2 on reviews, for SoftProto"),
}

USER_ERROR = 2
# What a shell reports for a process ended by SIGINT and by SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    # Importing TensorFlow and tracing graphs make millions of lasting objects, which the collector
    # would otherwise visit again and again.
    gc.set_threshold(100_000)
    arguments = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    try:
        args = _parser(arguments[0] if arguments else None).parse_args(arguments)
        with on_command_line(), _log_to_stderr("tfate"), _log_to_stderr("exporters"):
            args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except (TfateError, OSError) as error:
        print(f"tfate: error: {harmless(_describe(error))}", file=sys.stderr)
        return USER_ERROR
    return 0


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    """Build the parser, importing only the chosen command so that the others cost nothing."""
    parser = argparse.ArgumentParser(prog="tfate", description="Find what reviews talk about.")
    parser.add_argument("--version", action="version", version=f"tfate {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name == chosen:
            module = importlib.import_module(module_name)
            command.description = module.__doc__
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}."
    return str(error)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = "tfate: warning: " if record.levelno >= logging.WARNING else ""
        return prefix + harmless(super().format(record))


@contextmanager
def _log_to_stderr(package: str) -> Iterator[None]:
    """Show a package's log once, even after a library has given the root logger a handler."""
    logger = logging.getLogger(package)
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    level, propagate = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate
