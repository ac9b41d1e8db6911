"""Printing figures as Markdown."""

import statistics
from collections.abc import Sequence
from pathlib import Path


def label(model: str) -> str:
    """Return a model's name, with its version if the folder is one."""
    path = Path(model)
    return f"`{path.parent.name}/{path.name}`" if path.name.isdigit() else f"`{path.name}`"


def spread(rounds: Sequence[float], digits: int = 1) -> str:
    """Return the median of some rounds, and their range."""
    figures = (statistics.median(rounds), min(rounds), max(rounds))
    return "{} ({} to {})".format(*(f"{each:,.{digits}f}" for each in figures))


def ratios(above: Sequence[float], below: Sequence[float]) -> str:
    """Return the spread of the ratios within each round."""
    return spread([a / b for a, b in zip(above, below, strict=True)], 2)


def print_table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print rows that each begin with their name."""
    print(f"| | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |")
    print(flush=True)
