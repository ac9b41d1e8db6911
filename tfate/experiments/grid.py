"""An experiment file: rows of configs, crossed with data sets and seeds."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from tfate.config import Config, find_config, load_settings
from tfate.config.schema import DataName, Seed, Settings
from tfate.errors import ConfigError

METRICS = {
    # name: (title, the factor that it is shown with)
    "test.f1": ("Test F1", 100),
    "test.tail.f1": ("Test F1 on texts with a tail term", 100),
    "test.ill_extraction_rate": ("Ill-extraction rate on test", 100),
    "test.coverage.exact": ("Exact lattice coverage on test", 100),
    "test.coverage.right_edge": ("Right-edge lattice coverage on test", 100),
    "test_with_constituents.f1": ("Test F1 with the training source's constituents", 100),
    "validation.f1": ("Validation F1", 100),
    "test.opinions.spans.f1": ("Test F1 of opinions", 100),
    "test.opinions.pairs.f1": ("Test F1 of pairs", 100),
    "test.opinions.triplets.f1": ("Test F1 of triplets", 100),
    "validation.opinions.triplets.f1": ("Validation F1 of triplets", 100),
    "test.sentiment.accuracy": ("Sentiment accuracy on the gold spans of test", 100),
    "test.calibration.confidence": ("Calibration error of confidence on test, in percent", 100),
    "test.calibration.sentiment_confidence": (
        "Calibration error of sentiment_confidence on test, in percent",
        100,
    ),
    "perplexity.forward": ("Validation perplexity of the forward LM", 1),
    "perplexity.backward": ("Validation perplexity of the backward LM", 1),
    "parameters": ("Trainable weights", 1),
    "epoch_seconds": ("Seconds an epoch", 1),
    "seconds": ("Minutes a run", 1 / 60),
    "peak_bytes": ("Peak resident memory, in GB", 1e-9),
}


class Sweep(Settings):
    key: str
    values: Annotated[list[Any], Field(min_length=1)]


class Row(Settings):
    name: str
    config: str
    set: dict[str, Any] = {}
    by_data: dict[DataName, dict[str, Any]] = {}
    sweep: Sweep | None = None
    baseline: str | None = None
    published: dict[DataName, float | list[float | None]] = {}
    needs: str = ""


class Grid(Settings):
    format: Literal[1] = 1
    title: str
    note: str = ""
    data: Annotated[list[DataName], Field(min_length=1)]
    seeds: Annotated[list[Seed], Field(min_length=1)] = [0]
    vary_holdout: bool = False
    metrics: Annotated[list[str], Field(min_length=1)] = ["test.f1"]
    set: dict[str, Any] = {}
    rows: Annotated[list[Row], Field(min_length=1)]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        names = [row.name for row in self.rows]
        for what, values in (("row", names), ("seed", self.seeds), ("data set", self.data)):
            if len(values) != len(dict.fromkeys(values)):
                raise ValueError(f"a {what} is listed twice")
        for row in self.rows:
            if row.baseline not in (None, *names):
                raise ValueError(f"the baseline {row.baseline!r} is not the name of a row")
        if unknown := [metric for metric in self.metrics if metric not in METRICS]:
            raise ValueError(f"unknown metric {unknown[0]}; choose from {', '.join(METRICS)}")
        return self

    @property
    def needs_test(self) -> bool:
        return any(metric.startswith("test") for metric in self.metrics)


@dataclass(frozen=True)
class Trial:
    """One run of a grid. `value` indexes the row's sweep, and is 0 without one."""

    row: str
    data: str
    value: int
    seed: int
    config: Config

    @property
    def folder(self) -> Path:
        """Where its export is kept. The values of a sweep become versions there."""
        return Path(re.sub(r"[^\w+-]+", "_", self.row), self.data, f"seed_{self.seed}")


def trials(grid: Grid, path: Path) -> Iterator[Trial]:
    """Yield every run, seed by seed, so that a partial experiment has each cell once."""
    for seed in grid.seeds:
        for data in grid.data:
            for row in grid.rows:
                swept = [{row.sweep.key: each} for each in row.sweep.values] if row.sweep else [{}]
                for value, setting in enumerate(swept):
                    own = {"data.name": data, "training.seed": seed}
                    own |= {"data.seed": seed} if grid.vary_holdout else {}
                    given = grid.set | row.set | row.by_data.get(data, {}) | setting
                    config = _config(row, path, data, _merged(own, given))
                    yield Trial(row.name, data, value, seed, config)


def _merged(own: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Return both overrides. A section that is `given` whole keeps the trial's `own` keys."""
    values = own | given
    for key, value in own.items():
        section, name = key.split(".")
        if isinstance(values.get(section), dict):
            values[section] = {name: given.get(key, value)} | values[section]
    return values


def _config(row: Row, path: Path, data: str, values: dict[str, Any]) -> Config:
    domain = "electronics" if data == "lap14" else "restaurants"
    overrides = [
        f"{key}={json.dumps(value)}".replace("{data}", data).replace("{domain}", domain)
        for key, value in values.items()
    ]
    beside = path.parent / row.config
    try:
        file = find_config(beside if beside.is_file() else row.config)
        return load_settings(Config, file, overrides)
    except ConfigError as error:
        reason = str(error).removeprefix("--set: ").removeprefix("overrides: ")
        raise ConfigError(f"{path}, row {row.name!r}: {reason}") from error
