"""The jobs that train a frozen stage. Each opens its files before TensorFlow loads."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tfate import datasets
from tfate.config import (
    LanguageModelSettings,
    ParserConfig,
    PostTrainingSettings,
    find_config,
    load_settings,
    parse_settings,
)
from tfate.config.schema import CausalTuningSettings
from tfate.errors import ConfigError, option
from tfate.formats import read_texts
from tfate.lattice.parsed_texts import prepare
from tfate.records import Record
from tfate.runtime import load_tensorflow

if TYPE_CHECKING:
    from tfate.text.reviews import Reviews


def fit_language_models(
    files: Sequence[Path], exclude: Sequence[str], overrides: Sequence[str], out: Path
) -> dict[str, float]:
    """Train SoftProto's two language models, and return their validation perplexities."""
    settings = parse_settings(LanguageModelSettings, {}, overrides)
    reviews = _open_reviews(files, exclude)
    from tfate.training.language_models import train_models

    return train_models(reviews, settings, out)


def fit_encoder(
    files: Sequence[Path], exclude: Sequence[str], name: str, overrides: Sequence[str], out: Path
) -> tuple[float, float]:
    """Post-train an encoder, and return its validation perplexity before and after."""
    settings = parse_settings(PostTrainingSettings, {"name": name}, overrides)
    reviews = _open_reviews(files, exclude)
    from tfate.training.post_training import post_train

    return post_train(reviews, settings, out)


def fit_causal(
    files: Sequence[Path], exclude: Sequence[str], name: str, overrides: Sequence[str], out: Path
) -> tuple[float, float]:
    """Tune a GPT-2, and return its validation perplexity before and after."""
    settings = parse_settings(CausalTuningSettings, {"name": name}, overrides)
    reviews = _open_reviews(files, exclude)
    from tfate.training.causal import tune

    return tune(reviews, settings, out)


def fit_vectors(
    files: Sequence[Path], exclude: Sequence[str], width: int, epochs: int | None, out: Path
) -> None:
    """Train fastText vectors."""
    if width < 1 or (epochs is not None and epochs < 1):
        raise ConfigError(f"{option('width')} and {option('epochs')} must be at least 1.")
    reviews = _open_reviews(files, exclude)
    from tfate.text.domain import train_vectors

    train_vectors(reviews, out, width, epochs)


def fit_parser(
    recipe: str | None, teacher: dict[str, Any], overrides: Sequence[str], out: Path
) -> tuple[float | None, int]:
    """Train the built-in parser by a recipe, or from the settings of one teacher.

    It returns the F1 on the held-out texts, if there are any, and their number.
    """
    teacher = {key: value for key, value in teacher.items() if value}
    if recipe and teacher:
        raise ConfigError("--name, --text and --parses go with --source. A recipe names its own.")
    if recipe:
        config = load_settings(ParserConfig, find_config(recipe), overrides)
    else:
        config = parse_settings(ParserConfig, {"stages": [{"teachers": [teacher]}]}, overrides)
    stages, held = prepare(config)
    load_tensorflow()
    from tfate.training.parser import train_parser

    return train_parser(config, stages, held, out), len(held)


def _open_reviews(files: Sequence[Path], exclude: Sequence[str]) -> "Reviews":
    """Return the reviews, less the sentences of the sets' test splits and files in `exclude`."""
    unseen: list[Record] = []
    for name in exclude:
        if name in datasets.NAMES:
            unseen += datasets.read_named(name, datasets.evaluation_split(name))
        else:
            unseen += read_texts(name)
    for path in files:
        next(read_texts(path), None)
    load_tensorflow()
    from tfate.text.reviews import Reviews

    return Reviews(files, unseen=unseen)
