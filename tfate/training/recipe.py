"""From the arguments of `tfate.fit` to the config of a run."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfate import datasets
from tfate.config import Config, find_config, load_settings, parse_settings
from tfate.errors import ConfigError, option
from tfate.records import Record
from tfate.storage.versions import READY, find_version, read_metadata

IN_MEMORY = "the given records"
"""What a config says in place of a file's name."""


@dataclass(frozen=True)
class Recipe:
    """A config, the `name` of its default folder, and the splits that were `given` in memory."""

    config: Config
    name: str
    given: Mapping[str, Sequence[Record]]


def make_recipe(
    config: str | Path | None,
    start_from: str | Path | None,
    data: str | None,
    splits: Mapping[str, Any],
    seed: int | None,
    overrides: Mapping[str, Any] | Sequence[str],
    trust_offsets: bool,
) -> Recipe:
    """Return the recipe. `splits` are paths, records or None, and replace the config's files."""
    if data and splits["train"] is not None:
        raise ConfigError(f"Give either {option('data')} or {option('train')}, not both.")
    if data:
        datasets.describe(data)
    splits = {split: each for split, each in splits.items() if each is not None}
    given = {split: list(each) for split, each in splits.items() if not _is_path(each)}
    values: dict[str, Any] = {}
    if data or "train" in splits:
        values = {f"data.{split}": None for split in datasets.SPLITS}
    named = {
        "data.name": data,
        **{f"data.{split}": IN_MEMORY if split in given else splits[split] for split in splits},
        "data.trust_offsets": trust_offsets or None,
        "training.seed": seed,
    }
    values |= {key: value for key, value in named.items() if value is not None}
    version = None if start_from is None else find_version(start_from).resolve()
    if version:
        values["start_from"] = version
    if isinstance(overrides, str):
        overrides = [overrides]
    own = as_overrides(overrides) if isinstance(overrides, Mapping) else overrides
    changes = [*own, *as_overrides(values)]
    if config is not None:
        path = find_config(config)
        return Recipe(load_settings(Config, path, changes), path.stem, given)
    if version is None:
        raise ConfigError(
            f"Give a config such as cl_lstm, or a model to fine-tune with {option('start_from')}."
        )
    settings = parse_settings(Config, _for_fine_tuning(version), changes)
    parent = "ready" if str(start_from) == "ready" else version.parent.name
    return Recipe(settings, f"{parent}_tuned", given)


def as_overrides(values: Mapping[str, Any]) -> list[str]:
    """Return values by dotted key as `key=value` overrides."""

    def plain(value: Any) -> Any:
        return value.item() if hasattr(value, "item") else str(value)  # NumPy's numbers; paths.

    return [f"{k}={json.dumps(v, ensure_ascii=False, default=plain)}" for k, v in values.items()]


def _is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def _for_fine_tuning(version: Path) -> dict[str, Any]:
    """Return a model's config without what it learnt from, which need not be at hand."""
    stored = read_metadata(version)["config"]
    stored |= {"data": {"join": stored["data"].get("join", 1)}, "teacher": None}
    stored.pop("decoding", None)  # Its biases were chosen for that data.
    if version.parent == READY.resolve():  # Its bfloat16 is slow on most processors.
        stored["training"]["precision"] = "float32"
    if stored["lattice"]:  # Raw text gets the built-in parser's phrases.
        stored["lattice"] |= {"source": "builtin", "name": None, "files": []}
    return stored
