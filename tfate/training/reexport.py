"""Exporting a trained model again, and measuring what that changes."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exporters.deployment import write_deployment
from tfate import datasets
from tfate.config import DataSettings, parse_settings
from tfate.errors import ConfigError, option
from tfate.inference.evaluation import read_gold
from tfate.inference.extractor import Extractor
from tfate.inference.lineage import stored_terms
from tfate.inference.local.session import open_saved_model
from tfate.records import Record
from tfate.scoring import Scores, score
from tfate.storage.files import expand
from tfate.storage.folders import versions_folder
from tfate.storage.versions import READY, SEMEVAL, can_batch, find_version, read_metadata

if TYPE_CHECKING:
    from exporters.compression import Storage
    from exporters.session import Session

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reexport:
    """The `old` and `new` versions, their scores on `data`, and the deployment files `written`."""

    old: Path
    new: Path
    data: str
    before: Scores
    after: Scores
    written: list[str]


def export_again(
    model: str | Path | None,
    out: Path | None,
    weights: "Storage | None",
    data: str | None,
    gold: Path | None,
) -> Reexport:
    """Write a new version with today's graph. By default it is scored on the model's own data."""
    version = find_version(model)
    if out is None and (version.parent in (READY, SEMEVAL) or not version.name.isdecimal()):
        raise ConfigError(f"Give {option('out')}, the folder to write the new version in.")
    out, metadata = versions_folder(out or version.parent), read_metadata(version)
    name, records = _gold(parse_settings(DataSettings, metadata["config"]["data"]), data, gold)
    before = score(records, list(Extractor(open_saved_model(version)).annotate(records)))
    from tfate.models.storage import OWN_METADATA, export, rebuild

    after = []

    def measure(session: "Session") -> dict[str, Any]:
        extractor = Extractor(session)
        found, rated = list(extractor.annotate(records)), extractor.classify(records)
        after.append(score(records, found, rated=rated))
        return {
            "scores_as_trained": metadata.get("scores", {}),
            "terms_of_use": stored_terms(version),
            **{key: value for key, value in metadata.items() if key not in OWN_METADATA},
            "scores": {name: after[0].to_dict()},
        }

    new = export(rebuild(version), out, measure, weights or metadata.get("weights", "float32"))
    return Reexport(version, new, name, before, after[0], write_deployment(out, can_batch(new)))


def _gold(own: DataSettings, data: str | None, gold: Path | None) -> tuple[str, list[Record]]:
    """Return labelled records to compare on, and their name."""
    held_out = own.test or own.validation
    if not (gold or data) and held_out and expand(held_out).exists():
        gold = expand(held_out)
    if gold:
        return read_gold(gold, None, own.trust_offsets)
    if own.train and not data:
        logger.warning("The model's test file is not at hand. Name one with %s.", option("gold"))
    name = data or ("sample" if own.train else own.name)
    return name, datasets.read_named(name, datasets.evaluation_split(name))
