"""Optional packages, loaded with an error that says how to install them."""

from collections.abc import Sequence
from typing import Any

from tfate.errors import ModelError, TfateError


def load_spacy(pipeline: str, exclude: Sequence[str] = ()) -> Any:
    """Return the spaCy pipeline with this package name, or in this folder."""
    try:
        import spacy
    except ImportError as error:
        raise TfateError(
            f"spaCy cannot be imported ({error}). Install the spacy extra: "
            'pip install ".[spacy]" in a clone of tfate.'
        ) from error
    try:
        return spacy.load(pipeline, exclude=exclude)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"Cannot load the spaCy pipeline {pipeline!r}. Give a pipeline's folder, or "
            f"install one: python -m spacy download en_core_web_md. spaCy said: {error}"
        ) from error
