"""Writing cells as a Markdown page, a CSV file and, for sweeps, a plot."""

import csv
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path

from tfate.experiments.cells import Cell
from tfate.experiments.grid import METRICS, Grid, Row
from tfate.storage.files import atomic

_LEGEND = (
    "Mean ± standard deviation over n seeds; then the gain over the row's baseline, with the "
    "p-value of a two-sided {test}; then [the published figure]."
)


def write_report(grid: Grid, cells: Sequence[Cell], stem: Path, name: str = "") -> str:
    """Write `stem` with the suffixes .md, .csv and perhaps .png, and return the Markdown.

    `name` is how the command line names the grid, if not as `stem` does.
    """
    run = {cell.row for cell in cells if cell.runs}
    waiting = [row for row in grid.rows if row.needs and row.name not in run]
    rows = [row for row in grid.rows if row not in waiting]
    test = "paired t-test" if grid.vary_holdout else "Welch's t-test"
    parts = [f"# {grid.title}", grid.note.strip(), _LEGEND.format(test=test)]
    parts += [_table(grid, rows, cells, metric) for metric in grid.metrics]
    parts.append(_waiting(waiting, name or stem.name))
    swept = [
        cell
        for cell in cells
        if cell.value is not None and cell.mean is not None and cell.metric == grid.metrics[0]
    ]
    if swept:
        _plot(grid, swept, Path(f"{stem}.png"))
        parts.append(f"![The sweeps]({stem.name}.png)")
    page = "\n\n".join(filter(None, parts)) + "\n"
    with atomic(Path(f"{stem}.md")) as draft:
        draft.write_text(page, encoding="utf-8")
    with atomic(Path(f"{stem}.csv")) as draft, draft.open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, [field.name for field in fields(Cell)], lineterminator="\n")
        writer.writeheader()
        for cell in map(asdict, cells):
            writer.writerow(
                {k: round(v, 6) if isinstance(v, float) else v for k, v in cell.items()}
            )
    return page


def _waiting(rows: Sequence[Row], grid: str) -> str:
    """Name the rows that wait for something, each with the command that runs it."""
    lines = []
    for row in rows:
        command = shlex.join(["tfate", "experiment", grid, "--row", row.name])
        lines.append(f"- {row.name} needs {row.needs}: `{command}`")
    return "## Rows that need a download\n\n" + "\n".join(lines) if lines else ""


def _table(grid: Grid, rows: Sequence[Row], cells: Sequence[Cell], metric: str) -> str:
    own = [cell for cell in cells if cell.metric == metric]
    tried = Counter((cell.row, cell.data) for cell in own if cell.runs)
    shown = {(cell.row, cell.data): cell for cell in own if cell.chosen}
    lines = [["", *grid.data], ["---"] * (len(grid.data) + 1)]
    for row in rows:
        texts = (_text(shown[row.name, data], row, tried[row.name, data]) for data in grid.data)
        lines.append([row.name.replace("|", "\\|"), *texts])
    return f"## {METRICS[metric][0]}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _text(cell: Cell, row: Row, tried: int) -> str:
    style = ",.0f" if cell.metric == "parameters" else ".2f"
    text = "does not apply" if cell.runs else "not run"
    if cell.mean is not None:
        text = f"{cell.mean:{style}}" + (f" ± {cell.spread:{style}}" if cell.spread else "")
        text += f" (n={cell.seeds})"
        if row.sweep:
            text += f" at {row.sweep.key}={cell.value}"
            if tried < len(row.sweep.values):
                text += f" ({tried} of {len(row.sweep.values)} values run)"
    if cell.gain is not None:
        text += f", {cell.gain:+{style}}"
    if cell.p_value is not None:
        text += f" (p={cell.p_value:.2g})"
    return text if cell.published is None else f"{text} [{cell.published:{style}}]"


def _plot(grid: Grid, cells: Sequence[Cell], path: Path) -> None:
    from tfate.experiments.plot import Panel, Point, save_panels

    panels = []
    for row in grid.rows:
        if row.sweep:
            lines: dict[str, list[Point]] = {data: [] for data in grid.data}
            for cell in (cell for cell in cells if cell.row == row.name):
                place = row.sweep.values.index(cell.value)
                lines[cell.data].append(Point(place, cell.mean or 0, cell.spread or 0))
            values = list(map(str, row.sweep.values))
            panels.append(Panel(row.name, row.sweep.key, values, lines))
    with atomic(path) as draft:
        save_panels(panels, METRICS[grid.metrics[0]][0], draft)
