"""Each paper's main table beside tfate's figures, for the page docs/papers.md.

    python -m benchmarks.papers

The figures come from the files that `tfate experiment` writes into `results`, beside this file.
On the page, each table follows a comment such as `<!-- rows of cl_lstm cl_bert -->`.
"""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

RESULTS = Path(__file__).parent / "results"
PAGE = Path(__file__).parents[1] / "docs" / "papers.md"
TABLE = re.compile(r"(<!-- rows of (.+) -->\n)(?:\|.*\n)*")

Cell = Mapping[str, str]
"""A line of a grid's CSV file."""


def refreshed(page: str, results: Path = RESULTS) -> str:
    """Return the page with each table written anew."""

    def rewrite(found: re.Match[str]) -> str:
        files = [results / f"{name}.csv" for name in found[2].split()]
        return found[1] + "".join(f"| {' | '.join(line)} |\n" for line in _table(files))

    return TABLE.sub(rewrite, page)


def _table(files: Sequence[Path]) -> Iterator[list[str]]:
    """Yield a table's lines. It has the rows with a published figure and at least one run."""
    rows: dict[str, dict[str, Cell]] = {}
    for file in files:
        with file.open(encoding="utf-8", newline="") as stream:
            for cell in csv.DictReader(stream):
                if cell["metric"] == "test.f1" and cell["published"]:
                    rows.setdefault(cell["row"], {})[cell["data"]] = cell
    sets = list(dict.fromkeys(name for cells in rows.values() for name in cells))
    yield ["Model", *(f"`{name}`, {whose}" for name in sets for whose in ("paper", "tfate"))]
    yield ["---", *["---:"] * 2 * len(sets)]
    for row, cells in rows.items():
        if any(cell["mean"] for cell in cells.values()):
            yield [row, *(figure for name in sets for figure in _figures(cells.get(name)))]


def _figures(cell: Cell | None) -> tuple[str, str]:
    if cell is None:
        return "", ""
    ours = "not run"
    if cell["mean"]:
        spread = f" ± {float(cell['spread']):.1f}" if cell["spread"] else ""
        ours = f"{float(cell['mean']):.1f}{spread} ({cell['seeds']})"
    return f"{float(cell['published']):.1f}", ours


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
