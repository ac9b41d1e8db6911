"""Writing a pipeline as a version folder, and rebuilding it from that folder alone."""

import json
import platform
from collections.abc import Callable, Mapping
from importlib.metadata import version as package_version
from pathlib import Path
from typing import Any

import tensorflow as tf

from exporters import saved_model
from exporters.compression import Storage
from exporters.session import DEFAULT_SIGNATURE, Session
from exporters.versions import publish
from exporters.warmup import Request
from tfate.about import __version__
from tfate.config import Config
from tfate.encoders.masked_lm import Architecture
from tfate.errors import ModelError
from tfate.lattice.builtin import SpanParser
from tfate.models.calibration import Scaling
from tfate.models.local_graph import local_model
from tfate.models.pipeline import Pipeline, tagger_for
from tfate.prototypes.stage import Prototypes, restore_generator
from tfate.records import Aspect, Constituent, Record
from tfate.storage.files import digest
from tfate.storage.local_file import write_local
from tfate.storage.versions import FORMAT, METADATA_FILE, STAGES_FILE, find_version, read_metadata
from tfate.storage.weights import assign, model_weights, prefixed, under, weights_key
from tfate.text.tensors import (
    RATE_SPANS,
    WITH_CONSTITUENTS,
    constituent_inputs,
    optional_fields,
    span_inputs,
    text_inputs,
)
from tfate.text.vectors import WordVectors

OWN_METADATA = ("format", "config", "weights", "packages", "fields")
"""The keys that `export` fills itself."""

_WARMUP_TEXTS = (
    "The soup was cold, but our waiter was kind. Would go again!",
    "",
    "Crème brûlée 🔥 and a battery that lasts",
    "the keyboard is fine and " * 60,
)


def export(
    pipeline: Pipeline,
    base: Path,
    measure: Callable[[Session], Mapping[str, Any]] = lambda _: {},
    storage: Storage = "float32",
) -> Path:
    """Write the next version under `base`, and return its folder.

    `measure` gets the model as loaded from disk. What it returns goes into the metadata.
    """
    signatures, requests = _signatures(pipeline)
    weights, stages, resources = _contents(pipeline)

    def write(draft: Path) -> None:
        try:
            session = saved_model.save(draft, signatures, weights, resources, requests, storage)
        except saved_model.ExportError as error:
            raise ModelError(f"The model was not exported. {error}") from error
        if local := local_model(pipeline, draft):
            write_local(draft, local)
        metadata = {
            "format": FORMAT,
            "config": pipeline.config.model_dump(),
            "weights": storage,
            "packages": _packages(),
            "fields": optional_fields(session.signatures[DEFAULT_SIGNATURE].outputs),
            **measure(session),
        }
        (draft / STAGES_FILE).write_text(json.dumps(stages, separators=(",", ":")))
        (draft / METADATA_FILE).write_text(json.dumps(metadata, indent=2) + "\n")

    try:
        return publish(base, write)
    except OSError as error:
        raise ModelError(f"The model was not exported to {base}: {error.strerror}.") from error


def rebuild(path: str | Path) -> Pipeline:
    """Return the pipeline of an exported model, with its Keras model. Nothing else is read."""
    version = find_version(path)
    try:
        config = Config(**read_metadata(version)["config"])
        stages = json.loads((version / STAGES_FILE).read_bytes())
        weights = saved_model.read_weights(version)
        reader = (
            Architecture.restore(stages["encoder"])
            if config.encoder
            else WordVectors.restore(stages["vectors"], under("vectors", weights))
        )
        parser = None
        if "parser" in stages:
            parser = SpanParser.restore(stages["parser"], under("parser", weights))
        prototypes = None
        if config.prototypes and config.serves_prototypes and isinstance(reader, WordVectors):
            stored = stages["generator"], under("generator", weights)
            generator = restore_generator(config.prototypes.source, *stored, reader)
            prototypes = Prototypes(config.prototypes, generator, reader)
        model = tagger_for(config, reader, stages["labels"])
        assign(model, under("model", weights))
        calibration = {name: Scaling(*each) for name, each in stages.get("calibration", {}).items()}
    except (OSError, KeyError, ValueError, TypeError, AttributeError, tf.errors.OpError) as error:
        raise ModelError(f"{version} is damaged and cannot be rebuilt. Copy it again.") from error
    return Pipeline(config, reader, parser, stages["labels"], prototypes, model, (), calibration)


def content_key(pipeline: Pipeline) -> str:
    """Return a digest of the frozen stages, and of the weights that training starts from."""
    weights, stages, _ = _contents(pipeline)
    random = prefixed(
        "model", dict.fromkeys(model_weights(pipeline.model).keys() - set(pipeline.trained))
    )
    if pipeline.prototypes:  # A generator that only replaces words is not part of an export.
        stages["generator"] = pipeline.prototypes.generator.key()
    return digest(stages, weights_key({k: v for k, v in weights.items() if k not in random}))


def _contents(pipeline: Pipeline) -> tuple[dict[str, Any], dict[str, Any], list[Any]]:
    """Return the weights by name, the stages as JSON, and the lookup tables."""
    weights = prefixed("model", model_weights(pipeline.model))
    stages: dict[str, Any] = {"labels": pipeline.labels}
    resources = []
    if isinstance(pipeline.reader, WordVectors):
        weights |= prefixed("vectors", pipeline.reader.weights)
        resources += pipeline.reader.resources
    stages["encoder" if pipeline.config.encoder else "vectors"] = pipeline.reader.describe()
    if pipeline.parser:
        weights |= prefixed("parser", pipeline.parser.weights)
        stages["parser"] = pipeline.parser.describe()
    if pipeline.prototypes and pipeline.config.serves_prototypes:
        generator = pipeline.prototypes.generator
        weights |= prefixed("generator", generator.weights)
        stages["generator"] = generator.describe()
        resources += generator.resources
    if pipeline.calibration:
        stages["calibration"] = pipeline.calibration
    return weights, stages, resources


def _signatures(pipeline: Pipeline) -> tuple[dict[str, Any], list[Request]]:
    def trace(function: Callable[..., Any], **specs: tuple[int, tf.DType]) -> Any:
        inputs = {
            name: tf.TensorSpec([None] * rank, dtype, name) for name, (rank, dtype) in specs.items()
        }
        return tf.function(function, autograph=False).get_concrete_function(**inputs)

    signatures = {DEFAULT_SIGNATURE: trace(pipeline.extract, text=(1, tf.string))}
    batches = (_WARMUP_TEXTS[:1], _WARMUP_TEXTS)
    requests: list[Request] = [(DEFAULT_SIGNATURE, text_inputs(texts)) for texts in batches]
    if pipeline.config.takes_constituents:
        signatures[WITH_CONSTITUENTS] = trace(
            pipeline.extract,
            text=(1, tf.string),
            constituent_starts=(2, tf.int32),
            constituent_ends=(2, tf.int32),
            constituent_labels=(2, tf.string),
        )
        parse = constituent_inputs([[Constituent(0, 8, pipeline.labels[0])]])
        requests.append((WITH_CONSTITUENTS, text_inputs(_WARMUP_TEXTS[:1]) | parse))
    if pipeline.span_outputs:
        spans = dict.fromkeys(("starts", "ends"), (2, tf.int32))
        signatures[RATE_SPANS] = trace(pipeline.rate, text=(1, tf.string), **spans)
        soup = Record(_WARMUP_TEXTS[0], (Aspect("soup", 4, 8),))
        requests.append((RATE_SPANS, span_inputs([soup])))
    return signatures, requests


def _packages() -> dict[str, str]:
    return {
        "python": platform.python_version(),
        "tfate": __version__,
        "tensorflow": tf.__version__,
        **{name: package_version(name) for name in ("tensorflow-text", "keras", "numpy")},
    }
