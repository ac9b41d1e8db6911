"""What an export records about where it came from."""

from typing import Any

from tfate.config import Config
from tfate.inference.lineage import terms_of_use
from tfate.storage.files import expand
from tfate.storage.hub import resolved_revision
from tfate.storage.versions import find_version, read_metadata, stored_languages
from tfate.text.languages import measured_languages
from tfate.training.plan import Plan


def provenance(plan: Plan) -> dict[str, Any]:
    """Return, as JSON, the hub checkpoints' commits, the languages scored on, and the terms of use.

    A fine-tuned model keeps those of the model that it started from.
    """
    scored = [own for split, own in plan.records.items() if split != "train"]
    languages = [
        code
        for records in scored or [plan.records["train"]]
        for code in measured_languages(record.text for record in records)
    ]
    languages += plan.config.data.languages
    if plan.config.start_from:
        parent = find_version(expand(plan.config.start_from))
        revisions = read_metadata(parent).get("revisions", {})
        languages += stored_languages(parent)
    else:
        revisions = _revisions(plan.config)
    return {
        "revisions": revisions,
        "languages": list(dict.fromkeys(languages)),
        "terms_of_use": terms_of_use(plan.config),
    }


def _revisions(config: Config) -> dict[str, str]:
    named = [(each.name, each.revision) for each in config.vectors if each.name]
    if config.encoder:
        named.append((config.encoder.name, config.encoder.revision))
    if config.prototypes and (generator := config.prototypes.pretrained):
        named.append((generator, None))
    if config.prototypes and (vectors := config.prototypes.lm.vectors):
        named.append((vectors, None))
    commits = {name: resolved_revision(name, revision) for name, revision in named}
    return {name: commit for name, commit in commits.items() if commit}
