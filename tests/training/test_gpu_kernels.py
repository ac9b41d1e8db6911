"""Every op of every trainer's step must have a GPU kernel for its types, under op determinism."""

import json

import numpy as np
import pytest
import tensorflow as tf

from tests.conftest import MARKED, train_arguments
from tests.training.gpu_kernels import unfit_ops
from tfate.cli import main
from tfate.encoders.masked_lm import Architecture, Pretrained
from tfate.encoders.vocabulary import Vocabulary
from tfate.layers.encoder import Encoder, Sizes
from tfate.storage.stage_file import save_stage
from tfate.storage.weights import model_weights

pytestmark = pytest.mark.skipif(not tf.test.is_built_with_cuda(), reason="no GPU kernels to list")
MIXED = pytest.mark.parametrize("precision", ["mixed_float16", "mixed_bfloat16"])
TAGGERS = {
    "softproto_cl_lstm": ["prototypes.source=synonym", "lattice.features=[average, edges, labels]"],
    "decnn": ["model.word_dropout=0.1", "training.r_drop=1"],
    "seq2seq": [],
}


class TracedError(Exception):
    """Ends a run with the graph of its step, before that is ever run."""


@pytest.fixture
def step_of(monkeypatch):
    """Maps a command's arguments to the graph of its training step."""
    strategy = type(tf.distribute.get_strategy())
    run = strategy.run

    def trace(*arguments):
        run(*arguments)
        raise TracedError(tf.compat.v1.get_default_graph())

    def step(arguments):
        with pytest.raises(TracedError) as stopped:
            main(list(map(str, arguments)))
        (graph,) = stopped.value.args
        assert b"ResourceApplyAdam" in graph.as_graph_def().SerializeToString()
        return graph

    monkeypatch.setattr(strategy, "run", trace)
    return step


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    keys = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the"]
    sizes = Sizes(len(keys), positions=512, width=8, layers=3, heads=2, inner=8, epsilon=1e-5)
    layer = Encoder(sizes, name="encoder")
    layer.build()
    weights = model_weights(layer)
    path = tmp_path_factory.mktemp("encoder") / "tiny"
    save_stage(Pretrained(Architecture(Vocabulary(keys), sizes), weights), "encoder", path)
    return path


@pytest.fixture
def reviews(tmp_path):
    lines = [f"{text.strip()} {number}" for number, text in enumerate(MARKED * 8)]
    (tmp_path / "reviews.txt").write_text("\n".join(lines), encoding="utf-8")
    return tmp_path / "reviews.txt"


def test_the_check_finds_a_missing_kernel_and_one_that_raises():
    @tf.function(autograph=False)
    def step(values):
        changed = tf.tensor_scatter_nd_update(values, [[0]], values[:1])
        return changed, tf.raw_ops.Bincount(arr=[1], size=2, weights=[1.0])

    def unfit(dtype):
        return unfit_ops(step.get_concrete_function(np.ones(2, dtype)).graph)

    assert unfit("float32") == {"Bincount(float32)"}
    assert unfit("float16") == {"Bincount(float32)", "TensorScatterUpdate(float16, int32)"}


@pytest.mark.slow
@MIXED
@pytest.mark.parametrize("config", TAGGERS)
def test_a_tagger_on_word_vectors(step_of, tiny, tmp_path, config, precision):
    overrides = [*tiny, *TAGGERS[config], "model.layers=1", f"training.precision={precision}"]
    assert unfit_ops(step_of(train_arguments(config, tmp_path, overrides))) == set()


@pytest.mark.slow
@MIXED
def test_cl_bert_with_sentiment(step_of, encoder, tmp_path, precision):
    aspect = {"term": "soup", "start": 4, "end": 8, "sentiment": "positive"}
    data = tmp_path / "rated.jsonl"
    data.write_text(json.dumps({"text": "The soup was good.", "aspects": [aspect]}))
    overrides = [f"encoder.name={encoder}", "encoder.train_pieces=true", "model.sentiment=true"]
    overrides += [f"data.train={data}", "data.holdout=0", f"training.precision={precision}"]
    assert unfit_ops(step_of(train_arguments("cl_bert", tmp_path / "out", overrides))) == set()


@pytest.mark.slow
def test_post_training(step_of, encoder, reviews, tmp_path):
    arguments = [reviews, "--encoder", encoder, "--out", tmp_path / "out"]
    assert unfit_ops(step_of(["train-encoder", *arguments])) == set()


@pytest.mark.slow
def test_a_language_model(step_of, reviews, tmp_path):
    arguments = [reviews, "--set=width=8", "--set=layers=1", "--out", tmp_path / "out"]
    assert unfit_ops(step_of(["train-lm", *arguments])) == set()


@pytest.mark.slow
def test_the_parser(step_of, tiny_hub, tmp_path):
    (tmp_path / "trees.txt").write_text("(S (NP (X Soup)) (X !))")
    arguments = ["--source=file", "--parses", tmp_path / "trees.txt", "--out", tmp_path / "out"]
    settings = [f"--set=vectors={tiny_hub}", "--set=model={width: 8, units: 8, layers: 1}"]
    assert unfit_ops(step_of(["train-parser", *arguments, *settings])) == set()


@pytest.mark.slow
def test_tuning_a_gpt2(step_of, checkpoint, reviews, tmp_path):
    arguments = [reviews, "--name", checkpoint("gpt2")[0], "--out", tmp_path / "out"]
    assert unfit_ops(step_of(["train-causal", *arguments])) == set()
