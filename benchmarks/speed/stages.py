"""How many ops each stage of a model has, and what it costs on one sentence in float32."""

import statistics
import timeit
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import tensorflow as tf

from benchmarks.speed.tables import label, print_table
from tfate.models.pipeline import Pipeline, Tensors
from tfate.models.storage import rebuild
from tfate.text.tensors import text_inputs
from tfate.text.windows import Chunk, Windows, map_windows
from tfate.text.words import Words

SENTENCE = "The battery life is great, but the keyboard feels cheap and the fan is too loud."
_OTHERS = ["Good food.", "The waiter was rude."]
_FREE = {"Const", "Identity", "NoOp", "Placeholder"}

Stage = tuple[str, Callable[..., Any], tuple[Any, ...]]


def stages(pipeline: Pipeline, texts: Sequence[str]) -> Iterator[Stage]:
    """Yield each stage's name and function, with the arguments that it gets for some texts."""
    text = tf.constant(text_inputs(texts)["text"])
    yield "Words and sentences", pipeline.split, (text,)
    words, windows = pipeline.split(text)

    def gather(words: Words, windows: Windows, outputs: Tensors) -> Tensors:
        blank = pipeline.blank_values(words)
        return map_windows(lambda *_: outputs, windows, blank, pipeline.budget)

    def prepare(words: Words, windows: Windows, features: Tensors) -> Tensors:
        return pipeline.inputs(windows.chunk(words), features)

    def parse(chunk: Chunk) -> Tensors:
        return pipeline.constituents(chunk, None)

    chunk = windows.chunk(words)
    read = pipeline.read(chunk)
    features: Tensors = {key: read[key] for key in ("constituents", "prototypes") if key in read}
    yield "Sorting and chunking", gather, (words, windows, read)
    if pipeline.parser:
        yield "Parser", parse, (chunk,)
    yield "Pieces or vectors", prepare, (words, windows, features)
    yield "Network", pipeline.traced_model, (prepare(words, windows, features),)
    yield "Decoding", pipeline.decode, (words, gather(words, windows, read))


def count_ops(graph: tf.Graph) -> int:
    """Count the ops that compute something. A loop's body counts once."""
    whole = graph.as_graph_def()
    nodes = [*whole.node, *(node for each in whole.library.function for node in each.node_def)]
    return sum(node.op not in _FREE for node in nodes)


def _measure(stage: Stage, wider: Stage) -> tuple[int, float]:
    """Return a stage's ops and milliseconds. Sizes that differ in `wider` are left open."""
    _, function, arguments = stage

    def spec(one: tf.Tensor, other: tf.Tensor) -> tf.TensorSpec:
        return tf.TensorSpec(one.shape.most_specific_compatible_shape(other.shape), one.dtype)

    specs = tf.nest.map_structure(spec, arguments, wider[2])
    traced = tf.function(lambda given: function(*given), autograph=False)
    concrete = traced.get_concrete_function(specs)
    times = timeit.repeat(lambda: concrete(arguments), number=1, repeat=200)
    return count_ops(concrete.graph), 1000 * statistics.median(times)


def compare(models: Sequence[str]) -> None:
    for model in models:
        pipeline = rebuild(model)
        # An export takes any shape, so nothing may be folded away for this one.
        pairs = zip(stages(pipeline, [SENTENCE]), stages(pipeline, _OTHERS), strict=True)
        found = {stage[0]: _measure(stage, wider) for stage, wider in pairs}
        total = sum(time for _, time in found.values())
        rows = [
            [name, f"{ops:,}", f"{time:.1f}", f"{time / total:.0%}"]
            for name, (ops, time) in found.items()
        ]
        print_table([f"{label(model)}: ops", "ms", "Share"], rows)
