"""Compare each layer's outputs and gradients on an accelerator with those on the CPU, in JAX.

    KERAS_BACKEND=jax python -m benchmarks.layer_parity

A figure is the largest difference over the largest value. Weights and inputs are random.
"""

from collections.abc import Callable
from typing import Any

import jax
import keras
import numpy as np

from tfate.config import LanguageModelSettings
from tfate.layers.bilstm import BiLSTM
from tfate.layers.crf import CRF
from tfate.layers.decnn import DECNN
from tfate.layers.encoder import Encoder, Sizes
from tfate.layers.heads import SoftmaxHead
from tfate.layers.lattice import LatticeEmbedding
from tfate.layers.prototypes import GatingConditioner, PrototypeMixture
from tfate.layers.seq2seq import Seq2Seq
from tfate.layers.span_scorer import NO_SPAN, SpanScorer
from tfate.layers.word_model import WordModel

ROWS, WORDS, WIDTH = 4, 21, 32
Case = tuple[keras.Layer, list[Any]]


class CRFLoss(CRF):
    def call(self, scores: Any, mask: Any) -> Any:
        return self.loss(scores, keras.ops.cast(mask, "int32"), mask)


def pack(rows: int, length: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a pack with one sequence in each row."""
    cells = np.arange(rows * length, dtype=np.int32)
    pieces = np.stack([cells % 50, cells % length, cells // length, cells], axis=1)
    return pieces, cells.reshape(rows, length)


def cases(random: np.random.Generator) -> dict[str, Case]:
    def floats(*shape: int) -> np.ndarray:
        return random.normal(size=(ROWS, WORDS, *shape)).astype(np.float32)

    mask = np.arange(WORDS) < np.array([[WORDS], [9], [2], [1]])
    words, scores, tags = floats(WIDTH), floats(3), mask.astype(np.int32)
    constituents = np.tile(np.array([[0, 1, 0], [1, 2, 0], [0, 2, 0]], np.int32), (ROWS, 1, 1))
    (pieces, rows), (phrase_pieces, phrase_rows) = pack(ROWS, WORDS), pack(2 * ROWS, 5)
    packs = {
        "pieces": pieces,
        "rows": rows,
        "words": rows[:, 1:],
        "phrase_pieces": phrase_pieces,
        "phrase_rows": phrase_rows,
        "phrases": phrase_rows[:, 0].reshape(ROWS, 2),
    }
    sizes = Sizes(50, WORDS, WIDTH, layers=3, heads=4, inner=64, epsilon=1e-12)
    return {
        "BiLSTM": (BiLSTM(16), [words, mask]),
        "DE-CNN": (DECNN(16), [words, mask]),
        "Seq2Seq": (Seq2Seq(16), [words, tags, mask]),
        "Softmax": (SoftmaxHead(), [scores, mask]),
        "CRF": (CRF(), [scores, mask]),
        "CRF loss": (CRFLoss(), [scores, mask]),
        "Lattice embedding": (LatticeEmbedding(), [words, constituents, mask]),
        "Prototype mixture": (PrototypeMixture(), [floats(2, 3, WIDTH), abs(floats(2, 3)), mask]),
        "Gate": (GatingConditioner(), [words, floats(WIDTH), mask]),
        "Span scorer": (SpanScorer(3, 16), [words, mask]),
        "Encoder with lattice attention": (Encoder(sizes, lattice_layers=[1, 3]), [packs]),
        "Language model": (WordModel(50, LanguageModelSettings(width=WIDTH)), [rows % 50]),
    }


def measure(layer: keras.Layer, inputs: list[Any], random: np.random.Generator) -> list[float]:
    """Return the differences in the outputs and in the gradients."""
    layer(*inputs)
    weights = [
        random.normal(0, 0.3, each.shape).astype(np.float32) for each in layer.trainable_variables
    ]
    frozen = [np.asarray(each) for each in layer.non_trainable_variables]
    first, *rest = inputs

    def outputs(weights: list[Any], first: Any) -> Any:
        return layer.stateless_call(weights, frozen, first, *rest)[0]

    def loss(weights: list[Any], first: Any) -> Any:
        # The sine weighs the outputs unequally, and the clip leaves out the scores of no span.
        leaves = jax.tree.leaves(outputs(weights, first))
        return sum(jax.numpy.sin(each.clip(-50, 50)).sum() for each in leaves)

    varied = 0 if isinstance(first, dict) or first.dtype == np.int32 else (0, 1)
    return [difference(each, weights, first) for each in (outputs, jax.grad(loss, varied))]


def difference(function: Callable[..., Any], *arguments: Any) -> float:
    def on(device: Any) -> np.ndarray:
        found = jax.tree.leaves(jax.jit(function)(*jax.device_put(arguments, device)))
        return np.concatenate([np.ravel(each) for each in found])

    expected = on(jax.devices("cpu")[0])
    scale = np.abs(expected[expected != NO_SPAN]).max()
    return float(np.abs(on(jax.devices()[0]) - expected).max() / scale)


def main() -> None:
    if keras.backend.backend() != "jax" or jax.default_backend() == "cpu":
        raise SystemExit("This needs KERAS_BACKEND=jax, and a JAX that has an accelerator.")
    jax.config.update("jax_default_matmul_precision", "highest")
    random = np.random.default_rng(0)
    print(f"{jax.devices()[0].device_kind}, JAX {jax.__version__}, Keras {keras.__version__}\n")
    print("| Layer | Outputs | Gradients |\n|---|---|---|")
    for name, (layer, inputs) in cases(random).items():
        outputs, gradients = measure(layer, inputs, random)
        print(f"| {name} | {outputs:.0e} | {gradients:.0e} |", flush=True)


if __name__ == "__main__":
    main()
