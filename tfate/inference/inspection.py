"""Looking inside a trained model."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from tfate.errors import DataError
from tfate.inference.lineage import stored_terms
from tfate.records import MAX_TEXT_LENGTH
from tfate.runtime import load_tensorflow
from tfate.storage.versions import find_version, read_metadata, stored_bytes

if TYPE_CHECKING:
    from tfate.models.explanation import WordReport


def describe_model(model: str | Path | None) -> dict[str, Any]:
    """Return, as JSON, where a model is, its size, and all that it records about itself."""
    from tfate.inference.local.session import describe_path

    version = find_version(model)
    facts = {"path": str(version), "bytes": stored_bytes(version), **read_metadata(version)}
    return facts | {"terms_of_use": stored_terms(version), "arithmetic": describe_path(version)}


def explain_text(text: str, model: str | Path | None) -> list["WordReport"]:
    """Return what a model sees and concludes at each word of a text."""
    if len(text) > MAX_TEXT_LENGTH:
        raise DataError(f"The text has over {MAX_TEXT_LENGTH:,} characters. Give a part of it.")
    version = find_version(model)
    load_tensorflow()
    from tfate.models.explanation import explain
    from tfate.models.storage import rebuild

    return list(explain(rebuild(version), text))
