"""What eight-bit arithmetic costs in F1, on the validation data that a model's config names."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.speed.tables import label, print_table
from tfate import DataError, Extractor
from tfate.config import Config, parse_settings
from tfate.inference.local.session import LocalSession, open_saved_model, open_session
from tfate.records import Record
from tfate.scoring import score
from tfate.storage.versions import find_version, read_metadata
from tfate.training.plan import make_plan


def validation_records(version: Path) -> Sequence[Record]:
    # A teacher labels only training texts, and need not be at hand.
    config = parse_settings(Config, read_metadata(version)["config"] | {"teacher": None})
    return make_plan(config).records.get("validation", [])


def compare(models: Sequence[str]) -> None:
    rows = []
    for model in models:
        version = find_version(model)
        local = open_session(version)
        if not isinstance(local, LocalSession):
            print(f"{label(model)} runs in float32 here.\n")
            continue
        try:
            gold = validation_records(version)
        except DataError as error:
            print(f"{label(model)} is not scored, since its data cannot be read: {error}\n")
            continue
        if not gold:
            print(f"{label(model)} has no validation data.\n")
            continue
        exact, rounded = (
            100 * score(gold, list(Extractor(session).annotate(gold))).f1
            for session in (open_saved_model(version), local)
        )
        figures = [f"{exact:.2f}", f"{rounded:.2f}", f"{rounded - exact:+.2f}"]
        rows.append([label(model), f"{len(gold):,}", *figures])
    print_table(["Validation texts", "F1 in float32", "F1 in eight bits", "Change"], rows)
