"""Running a grid: the trials that have no result yet, and then its tables."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tfate.config import find_config, load_settings
from tfate.errors import ConfigError, option
from tfate.experiments.cells import gather
from tfate.experiments.grid import Grid, Trial, trials
from tfate.experiments.ledger import Ledger
from tfate.experiments.report import write_report
from tfate.experiments.runner import run_trial
from tfate.storage.files import cache_dir

logger = logging.getLogger(__name__)


def run_grid(
    name: str | Path,
    out: Path,
    only: Mapping[str, Sequence[Any] | None],
    keep: Path | None = None,
    report_only: bool = False,
) -> str:
    """Run a grid into the folder `out`, and return its page as Markdown.

    `only` may limit the runs by `row`, `data` and `seed`. Exports are kept under `keep`, if given.
    """
    path = find_config(name)
    grid = load_settings(Grid, path)
    everything = list(trials(grid, path))
    ledger = Ledger(out / "runs.jsonl")

    def report() -> str:
        return write_report(grid, gather(grid, everything, ledger), out / path.stem, str(name))

    wanted = [] if report_only else _chosen(everything, only)
    page = report()
    for number, trial in enumerate(wanted, 1):
        if not ledger.has(trial.config, grid.needs_test):
            logger.info(
                "Run %d of %d: %s on %s, seed %d",
                *(number, len(wanted), trial.row, trial.data, trial.seed),
            )
            kept = keep and keep / trial.folder
            result = run_trial(trial.config, grid.needs_test, cache_dir() / "trials", kept)
            ledger.add(trial.config, result)
            page = report()
    return page


def _chosen(trials: list[Trial], only: Mapping[str, Sequence[Any] | None]) -> list[Trial]:
    """Return the trials that `only` leaves."""
    left = trials
    for field in ("row", "data", "seed"):
        known = dict.fromkeys(getattr(trial, field) for trial in trials)
        wanted = only.get(field) or known
        if unknown := [each for each in wanted if each not in known]:
            raise ConfigError(
                f"{option(field, unknown[0])} is not in the grid, which has {list(known)}."
            )
        left = [trial for trial in left if getattr(trial, field) in wanted]
    return left
