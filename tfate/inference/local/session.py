"""Choosing how a model runs here, and running it by way of its local file."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tfate.errors import ConfigError, ModelError
from tfate.runtime import c_api, cuda, load_tensorflow
from tfate.storage import local_file
from tfate.storage.local_file import LocalModel, read_local
from tfate.storage.weights import under

if TYPE_CHECKING:
    from exporters.session import Session

VARIABLE = "TFATE_ARITHMETIC"
_CHOICES = ("auto", "int8", "float32")
_TOLERANCE = 0.15
"""How far the probe's states may be from float32's, as a share of their spread."""


class LocalSession:
    """Gives the outputs of `serving_default`, less the strings that are slices of the text."""

    def __init__(self, version: Path, model: LocalModel) -> None:
        from tfate.inference.local.encoder import EightBitEncoder, weight_limit

        self._version, manifest = version, model.manifest
        self._graph, self._outputs = c_api.Graph(model.graph, model.config), manifest["outputs"]
        weights = self._read_weights(manifest["stored"])
        self._weights = {op: c_api.Tensor(weights[name]) for name, op in manifest["fed"].items()}
        limit = weight_limit(model.overflow)
        self._encoder = EightBitEncoder(model.encoder, under("encoder", weights), limit)
        ids, exact = (np.array(manifest["probe"][name]) for name in ("ids", "states"))
        error = self._encoder(ids, np.array([len(ids)])) - exact
        self.is_accurate = np.linalg.norm(error) <= _TOLERANCE * np.linalg.norm(
            exact - exact.mean(0)
        )

    def run(self, inputs: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        text = {local_file.TEXT: c_api.Tensor(inputs["text"])}
        ids, lengths, places = self._graph.run(text, local_file.PIECES)
        encoded = {
            local_file.STATES: c_api.Tensor(self._encoder(ids, lengths)),
            local_file.PLACES: c_api.Tensor(places),
        }
        found = self._graph.run(text | encoded | self._weights, list(self._outputs.values()))
        return dict(zip(self._outputs, found, strict=True))

    @cached_property
    def saved_model(self) -> "Session":
        """The SavedModel itself, for its other signatures."""
        return open_saved_model(self._version)

    def _read_weights(self, stored: Mapping[str, list[str]]) -> dict[str, np.ndarray]:
        prefix = np.array(os.fsencode(self._version / "variables" / "variables"), object)
        ops = [op for own in stored.values() for op in own]
        found = self._graph.run({local_file.CHECKPOINT: c_api.Tensor(prefix)}, ops)
        parts = dict(zip(ops, found, strict=True))
        return {
            name: np.multiply(*map(parts.pop, own), dtype=np.float32) if own[1:] else parts[own[0]]
            for name, own in stored.items()
        }


def open_session(version: Path) -> "LocalSession | Session":
    """Return the fastest way to run a version here."""
    return _local(version)[0] or open_saved_model(version)


def describe_path(version: Path) -> str:
    """Say which arithmetic this machine uses for a version, and why."""
    return _local(version)[1]


def _local(version: Path) -> tuple[LocalSession | None, str]:
    wanted, plain = os.environ.get(VARIABLE) or "auto", "float32 in TensorFlow"
    if wanted not in _CHOICES:
        raise ConfigError(f"{VARIABLE} is {wanted!r}. Set it to one of: {', '.join(_CHOICES)}.")
    if wanted == "float32":
        return None, f"{plain}, as {VARIABLE} asks"
    try:
        if (model := read_local(version)) is None:
            return None, plain
        if wanted == "auto" and cuda.has_gpu() and not cuda.gpu_obstacle():
            return None, f"{plain}, since this machine has a GPU"
        if obstacle := c_api.obstacle():
            return None, f"{plain}, since its C library does not load by itself ({obstacle})"
        session = LocalSession(version, model)
    except ImportError:
        raise  # The installation is at fault, and not the model.
    except Exception as error:  # ONNX Runtime's errors have no narrower class in common.
        raise _damaged(version) from error
    if wanted == "auto" and not session.is_accurate:
        return None, f"{plain}, since eight bits are too coarse for this encoder here"
    return session, "int8 in ONNX Runtime for the encoder, and float32 in TensorFlow for the rest"


def open_saved_model(version: Path) -> "Session":
    """Return a version as a server runs it, in float32."""
    load_tensorflow()
    from exporters.errors import DamagedError
    from exporters.session import Session

    try:
        return Session(version)
    except DamagedError as error:
        raise _damaged(version) from error


def _damaged(version: Path) -> ModelError:
    return ModelError(f"{version} is damaged and does not load. Copy it again.")
