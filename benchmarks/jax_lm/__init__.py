"""SoftProto's language models, trained under JAX, one direction at a time.

    python -m benchmarks.jax_lm.prepare CONFIG REVIEWS FOLDER
    KERAS_BACKEND=jax python -m benchmarks.jax_lm.train CONFIG FOLDER forward
    KERAS_BACKEND=jax python -m benchmarks.jax_lm.train CONFIG FOLDER backward
    python -m benchmarks.jax_lm.collect CONFIG FOLDER OUT

The model, the hold-out, the batches and the loss are those of `tfate train-lm`, and CONFIG holds
its settings. `train` needs JAX and Optax beside tfate.
"""

from pathlib import Path

from tfate.config import LanguageModelSettings, load_settings


def read_settings(path: str, overrides: list[str]) -> LanguageModelSettings:
    return load_settings(LanguageModelSettings, Path(path), overrides)
