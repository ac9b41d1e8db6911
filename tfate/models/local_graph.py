"""Cutting a pipeline in two at its encoder, as `tfate.storage.local_file` stores it."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from tensorflow.python.grappler import tf_optimizer

from exporters.saved_model import stored_keys
from tfate.encoders.masked_lm import Architecture
from tfate.encoders.onnx_graph import encoder_graph, overflow_graph
from tfate.models.pipeline import Pipeline, Tensors
from tfate.storage import local_file
from tfate.storage.local_file import LocalModel
from tfate.storage.weights import under, weight_name
from tfate.text.tensors import text_inputs
from tfate.text.windows import Windows, fold_chunks, map_windows
from tfate.text.words import Words

_PROBE = "The soup was cold, but our waiter was kind."
_SLICES = ("terms", "opinion_texts", "implicit_texts")
"""Outputs that `Extractor` does not read, since it cuts them from the text itself."""


def local_model(pipeline: Pipeline, version: Path) -> LocalModel | None:
    """Return the parts for a pipeline that is saved as `version`, if it is an encoder alone."""
    reader, model = pipeline.reader, pipeline.model
    if not isinstance(reader, Architecture) or pipeline.config.lattice:
        return None
    fed = [each for each in model.weights if not weight_name(each).startswith("encoder:")]
    stored = under("model", stored_keys(version))
    manifest: dict[str, Any] = {"probe": _probe(pipeline, reader)}

    def trace() -> None:
        def given(name: str, dtype: Any, shape: Any) -> tf.Tensor:
            return tf.compat.v1.placeholder(dtype, shape, name)

        def named(tensor: tf.Tensor, name: str) -> str:
            return str(tf.identity(tensor, name).op.name)

        words, windows = pipeline.split(given(local_file.TEXT, tf.string, [None]))
        for tensor, name in zip(_pieces(pipeline, words, windows), local_file.PIECES, strict=True):
            named(tensor, name)
        states = given(local_file.STATES, tf.float32, [None, reader.sizes.width])
        places = given(local_file.PLACES, tf.int32, [None])
        weights = [given("weight", each.dtype, each.shape) for each in fed]
        with keras.StatelessScope(list(zip(fed, weights, strict=True))):
            outputs = _findings(pipeline, words, windows, states, places)
        prefix = given(local_file.CHECKPOINT, tf.string, [])
        keys, kinds = zip(*(each for own in stored.values() for each in own.items()), strict=True)
        read = iter(
            tf.raw_ops.RestoreV2(
                prefix=prefix, tensor_names=keys, shape_and_slices=[""] * len(keys), dtypes=kinds
            )
        )
        manifest.update(
            outputs={k: named(v, "output") for k, v in outputs.items() if k not in _SLICES},
            fed={weight_name(k): v.op.name for k, v in zip(fed, weights, strict=True)},
            stored={k: [named(next(read), "stored") for _ in own] for k, own in stored.items()},
        )

    traced = tf.function(trace, autograph=False).get_concrete_function().graph
    fetches = [*local_file.PIECES, *manifest["outputs"].values()]
    fetches += [name for own in manifest["stored"].values() for name in own]
    inputs = [local_file.STATES, local_file.PLACES, *manifest["fed"].values()]
    graph = _flattened(traced, [*fetches, *inputs]).SerializeToString()
    # Most ops are tiny, so they run in the caller's thread.
    config = tf.compat.v1.ConfigProto(inter_op_parallelism_threads=-1, device_count={"GPU": 0})
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.opt_level = tf.compat.v1.OptimizerOptions.L0
    encoder = encoder_graph(reader.sizes)
    return LocalModel(graph, config.SerializeToString(), encoder, overflow_graph(), manifest)


def _pieces(pipeline: Pipeline, words: Words, windows: Windows) -> list[tf.Tensor]:
    """Return every window's pieces with `[CLS]` and `[SEP]`, their numbers, and the words' places.

    The places are by window, and then by word.
    """
    assert isinstance(pipeline.reader, Architecture)
    packer, origins = pipeline.reader.packer, _origins(windows)

    def add(rows: tf.Tensor, found: Tensors) -> Tensors:
        chunk = windows.take(rows).chunk(words)
        pieces = packer.split(chunk.words, chunk.mask, chunk.spaced)
        starts = tf.concat([pieces.starts[:, 0], tf.shape(pieces.ids)], 0)
        ids, splits = packer.enclosed(pieces.ids, starts)
        places = pieces.firsts + (splits - starts)[:-1, None] + 1 + tf.size(found["ids"])
        cells = tf.gather(origins, rows)[:, None] + tf.range(tf.shape(places)[1])
        real = tf.where(chunk.mask)
        return {
            "ids": tf.concat([found["ids"], ids], 0),
            "lengths": tf.concat([found["lengths"], splits[1:] - splits[:-1]], 0),
            "places": tf.tensor_scatter_nd_update(
                found["places"], tf.gather_nd(cells, real)[:, None], tf.gather_nd(places, real)
            ),
        }

    none = tf.compat.v1.placeholder_with_default(tf.zeros(0, tf.int32), [None])
    places = tf.zeros([tf.reduce_sum(windows.end - windows.first)], tf.int32)
    start = {"ids": none, "lengths": none, "places": places}
    found = fold_chunks(add, windows, start, pipeline.budget)
    return [found[name] for name in start]


def _findings(
    pipeline: Pipeline, words: Words, windows: Windows, states: tf.Tensor, places: tf.Tensor
) -> Tensors:
    """Return the signature's outputs, given the encoder's `states` at the pieces of `_pieces`."""
    model, origins = pipeline.model, _origins(windows)
    unused = {"pieces", "rows", *(["words"] if pipeline.config.text.rules == 1 else [])}
    inputs = {name: each for name, each in model.input.items() if name not in unused}
    heads = keras.Model([model.get_layer("encoder").output, *inputs.values()], model.output)

    def read(part: Windows, rows: tf.Tensor) -> Tensors:
        indices, mask = part.grid()
        own = tf.gather(places, indices + (tf.gather(origins, rows) - part.first)[:, None])
        values = {"mask": mask, "words": own, "tags": tf.zeros_like(own)}
        return heads([tf.gather(states, own), *map(values.get, inputs)], training=False)

    blank = pipeline.blank_values(words)
    return pipeline.decode(words, map_windows(read, windows, blank, pipeline.budget))


def _origins(windows: Windows) -> tf.Tensor:
    return tf.cumsum(windows.end - windows.first, exclusive=True)


def _probe(pipeline: Pipeline, reader: Architecture) -> dict[str, Any]:
    """Return a sentence's pieces, and the states that float32 gives them."""
    words, windows = pipeline.split(tf.constant(text_inputs([_PROBE])["text"]))
    pieces = reader.packer.split(*windows.take([0]).chunk(words)[1:])
    inputs = reader.packer.sentences(pieces)
    ids = inputs["pieces"][:, 0]
    states = pipeline.model.get_layer("encoder")(inputs | {"words": tf.range(tf.size(ids))[None]})
    return {"ids": ids.numpy().tolist(), "states": np.round(np.float64(states[0]), 3).tolist()}


def _flattened(traced: Any, kept: list[str]) -> Any:
    """Return a function's graph with its tables inside it, optimised so that loading need not."""
    graph = traced.as_graph_def()
    tables = {inner.op.name: outer for outer, inner in traced.captures}
    for node in graph.node:
        if node.name in tables:
            node.op = "Const"
            node.attr.clear()
            node.attr["dtype"].type = tables[node.name].dtype.as_datatype_enum
            node.attr["value"].tensor.CopyFrom(tf.make_tensor_proto(tables[node.name].numpy()))
    whole = tf.compat.v1.MetaGraphDef(graph_def=graph)
    whole.collection_def["train_op"].node_list.value.extend(kept)
    config = tf.compat.v1.ConfigProto()
    # These two would bring in ops for this machine's processor or GPU.
    options = config.graph_options.rewrite_options
    options.remapping = options.layout_optimizer = options.OFF
    graph = tf_optimizer.OptimizeGraph(config, whole)
    for node in graph.node:
        node.ClearField("experimental_debug_info")
        node.ClearField("device")
    graph.ClearField("debug_info")
    return graph
