import keras
import numpy as np
import pytest
import tensorflow as tf

from tfate.layers.bilstm import BiLSTM
from tfate.layers.crf import CRF
from tfate.layers.decnn import DECNN
from tfate.layers.heads import SoftmaxHead
from tfate.layers.lattice import LatticeEdges, LatticeEmbedding
from tfate.layers.prototypes import GatingConditioner, PrototypeMixture
from tfate.layers.seq2seq import Seq2Seq
from tfate.layers.span_scorer import NO_SPAN, SpanScorer
from tfate.tasks.sentiment import SentimentHead

RANDOM = np.random.default_rng(0)
BATCH = {
    "vectors": RANDOM.normal(size=(2, 5, 3)).astype("float32"),
    "lattice": np.int32([[[0, 2, 0], [1, 3, 1], [0, 0, 0]], [[0, 5, 1], [4, 5, 0], [2, 4, 0]]]),
    "prototypes": RANDOM.normal(size=(2, 5, 3)).astype("float32"),
    "oracles": RANDOM.normal(size=(2, 5, 2, 4, 3)).astype("float32"),
    "scores": RANDOM.uniform(size=(2, 5, 2, 4)).astype("float32"),
    "tags": np.int32([[1, 2, 0, 0, 0], [0, 1, 1, 2, 0]]),
    "mask": np.arange(5) < np.array([[3], [5]]),
}
FIRST_ROW = {key: each[:1, : 2 if key == "lattice" else 3] for key, each in BATCH.items()}
LAYERS = {
    "bilstm": (lambda: BiLSTM(4), "vectors mask"),
    "decnn": (lambda: DECNN(8, 2), "vectors mask"),
    "seq2seq": (lambda: Seq2Seq(6, 2), "vectors tags mask"),
    "gate": (GatingConditioner, "vectors prototypes mask"),
    "gate_words": (lambda: GatingConditioner(concatenate=False), "vectors prototypes mask"),
    "mixture": (lambda: PrototypeMixture(softmax=True), "oracles scores mask"),
    "crf": (CRF, "vectors mask"),
    "softmax": (SoftmaxHead, "vectors mask"),
    "lattice_embedding": (LatticeEmbedding, "vectors lattice mask"),
    "lattice_edges": (lambda: LatticeEdges(2), "lattice mask"),
    "sentiment": (lambda: SentimentHead(4), "vectors mask"),
    "span_scorer": (lambda: SpanScorer(2, 4, 0.1), "vectors mask"),
}


def wrap(name):
    """Return a model of one layer with random weights, and what picks its inputs from a batch."""
    make, keys = LAYERS[name]
    inputs = [
        keras.Input((None, *BATCH[key].shape[2:]), dtype=BATCH[key].dtype.name)
        for key in keys.split()
    ]
    model = keras.Model(inputs, make()(*inputs))
    model.set_weights(
        [np.random.default_rng(1).normal(0, 0.4, weight.shape) for weight in model.weights]
    )
    return model, lambda batch: [tf.constant(batch[key]) for key in keys.split()]


@pytest.mark.parametrize("name", LAYERS)
def test_survives_a_keras_round_trip(name, tmp_path):
    model, pick = wrap(name)
    model.save(tmp_path / "layer.keras")
    loaded = keras.saving.load_model(tmp_path / "layer.keras")
    assert loaded.layers[-1].get_config() == model.layers[-1].get_config()
    outputs = [keras.tree.flatten(each(pick(BATCH))) for each in (model, loaded)]
    for before, after, declared in zip(*outputs, model.outputs, strict=True):
        np.testing.assert_array_equal(before, after)
        assert after.shape.is_compatible_with(declared.shape)
        assert after.dtype == declared.dtype


def test_seq2seq_loads_when_python_reuses_an_address(tmp_path, monkeypatch):
    model, pick = wrap("seq2seq")
    model.save(tmp_path / "layer.keras")
    monkeypatch.setattr("keras.src.saving.serialization_lib.id", lambda _: 1, raising=False)
    loaded = keras.saving.load_model(tmp_path / "layer.keras")
    np.testing.assert_array_equal(loaded(pick(BATCH)), model(pick(BATCH)))


def test_seq2seq_keeps_the_weight_names_of_stored_models():
    paths = {weight.path.split("/", 1)[1] for weight in wrap("seq2seq")[0].weights}
    assert {f"encoder_1/{way}_gru/gru_cell/kernel" for way in ("forward", "backward")} <= paths


@pytest.mark.parametrize("name", LAYERS)
def test_ignores_padding(name):
    model, pick = wrap(name)
    noisy = {**BATCH, "vectors": np.where(BATCH["mask"][..., None], BATCH["vectors"], 1e3)}
    outputs = [keras.tree.flatten(model(pick(batch))) for batch in (FIRST_ROW, noisy)]
    for alone, padded in zip(*outputs, strict=True):
        np.testing.assert_allclose(padded[tuple(map(slice, alone.shape))], alone, atol=1e-4)


@pytest.mark.parametrize("name", [name for name in LAYERS if wrap(name)[0].weights])
def test_every_weight_gets_a_gradient(name):
    model, pick = wrap(name)
    with tf.GradientTape() as tape:
        outputs = [
            each for each in keras.tree.flatten(model(pick(BATCH))) if each.dtype.is_floating
        ]
        loss = sum(tf.reduce_sum(tf.tanh(each / 10) ** 2) for each in outputs)
    for gradient in map(tf.convert_to_tensor, tape.gradient(loss, model.trainable_weights)):
        assert np.isfinite(gradient).all() and np.any(gradient)


def test_bilstm_equals_the_keras_layer():
    ours = BiLSTM(4)
    found = ours(BATCH["vectors"], BATCH["mask"])
    theirs = keras.layers.Bidirectional(keras.layers.LSTM(4, return_sequences=True))
    theirs.build(BATCH["vectors"].shape)
    kernel, recurrent, bias = ours.get_weights()
    halves = zip(np.split(kernel, 2, axis=1), recurrent, np.split(bias, 2), strict=True)
    theirs.set_weights([weight for half in halves for weight in half])
    expected = theirs(BATCH["vectors"], mask=tf.constant(BATCH["mask"]))
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_lattice_embedding_on_paper():
    # Words 1 2 6 10; constituents (1 2) = 1.5 and (1 2 6) = 3; the last word is under neither.
    vectors, mask = np.float32([[[1], [2], [6], [10]]]), np.ones((1, 4), bool)
    found = LatticeEmbedding()(vectors, np.int32([[[0, 2, 0], [0, 3, 1], [0, 0, 0]]]), mask)
    np.testing.assert_allclose(found, [[[1, 2.25], [2, 2.25], [6, 3], [10, 0]]], rtol=1e-6)


def test_lattice_embedding_without_constituents_is_zero():
    found = LatticeEmbedding()(
        np.ones((1, 2, 1), "f"), np.zeros((1, 0, 3), "i"), np.ones((1, 2), bool)
    )
    assert found.numpy().tolist() == [[[1, 0], [1, 0]]]


def test_lattice_edges_on_paper():
    lattice, mask = np.int32([[[0, 2, 0], [1, 3, 1], [0, 0, 0]]]), np.ones((1, 4), bool)
    merged = [[1, 1, 0], [1, 1, 1], [1, 0, 1], [0, 0, 0]]
    by_label = [[1, 0, 1, 0, 0, 0], [1, 1, 0, 1, 1, 0], [0, 1, 0, 0, 0, 1], [0] * 6]
    assert LatticeEdges()(lattice, mask).numpy().tolist() == [merged]
    assert LatticeEdges(2)(lattice, mask).numpy().tolist() == [by_label]


def test_span_scorer_scores_only_spans():
    logits = SpanScorer(1, 4)(BATCH["vectors"], BATCH["mask"]).numpy()
    assert np.argwhere(logits[0, 0] > NO_SPAN).tolist() == [
        [first, last] for first in range(3) for last in range(first, 3)
    ]


@pytest.mark.parametrize(("softmax", "first"), [(False, 2.5), (True, 4 - 2 / (1 + np.exp(-0.2)))])
def test_prototype_mixture_on_paper(softmax, first):
    # One direction mixes 2 and 4 as 3 to 1; the other has only 10. A zero score is no word.
    vectors = np.float32([[2, 4, 99], [10, 99, 99]]).reshape(1, 1, 2, 3, 1)
    scores = np.float32([[[[0.3, 0.1, 0], [0.5, 0, 0]]]])
    found = PrototypeMixture(softmax)(vectors, scores, np.ones((1, 1), bool))
    np.testing.assert_allclose(found, [[[(first + 10) / 2]]], rtol=1e-6)


@pytest.mark.parametrize(("concatenate", "expected"), [(True, [1.5, 2]), (False, [1.5])])
def test_gating_conditioner_on_paper(concatenate, expected):
    # The gates are sigmoid(2 - 4/2 + ln 3) = 3/4 and sigmoid(0) = 1/2.
    gate, inputs = GatingConditioner(concatenate), (tf.constant([[[2.0]]]), tf.constant([[[4.0]]]))
    gate(*inputs, tf.ones((1, 1), tf.bool))
    width = len(expected)
    gate.set_weights([np.float32([[1, 0], [-0.5, 0]])[:, :width], np.log([3, 1])[:width]])
    np.testing.assert_allclose(gate(*inputs, tf.ones((1, 1), tf.bool)), [[expected]], rtol=1e-6)


def test_greedy_decoding_is_teacher_forcing_on_its_own_tags():
    layer, vectors, mask = (
        Seq2Seq(6, 2, 0.0),
        tf.constant(BATCH["vectors"]),
        tf.constant(BATCH["mask"]),
    )
    greedy = layer(vectors, BATCH["tags"], mask)
    own = tf.argmax(greedy, -1, tf.int32)
    np.testing.assert_array_equal(layer(vectors, own, mask), greedy)
    np.testing.assert_allclose(layer(vectors, own, mask, training=True), greedy, atol=1e-6)
    other = layer(vectors, (own + 1) % 3, mask, training=True)
    np.testing.assert_allclose(other[:, 0], greedy[:, 0], atol=1e-6)
    assert not np.allclose(other[:, 1], greedy[:, 1], atol=1e-4)
