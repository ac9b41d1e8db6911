import numpy as np
import pytest
import tensorflow as tf

from tests.conftest import RECORDS
from tfate import Extractor, fit
from tfate.config import Config
from tfate.models.tagger import build_tagger
from tfate.storage.weights import assign, model_weights
from tfate.training.recipe import make_recipe


def test_biases_move_their_own_logits_and_only_outside_training():
    config = Config(model={"sentiment": True}, decoding={"term_bias": -0.5, "neutral_bias": -2.0})
    plain = build_tagger(Config(model={"sentiment": True}), 4, 0)
    biased = build_tagger(config, 4, 0)
    assign(biased, {name: each.numpy() for name, each in model_weights(plain).items()})
    inputs = {"vectors": tf.zeros((1, 2, 4)), "mask": tf.ones((1, 2), tf.bool)}

    def moved(name, training):
        return (biased(inputs, training=training)[name] - plain(inputs)[name])[0]

    np.testing.assert_allclose(moved("scores", False), [[0, -0.5, -0.5]] * 2)
    np.testing.assert_allclose(moved("sentiment_scores", False), [[0, 0, -2]] * 2)
    np.testing.assert_allclose(moved("scores", True), 0)
    np.testing.assert_allclose(moved("sentiment_scores", True), 0)


@pytest.mark.slow
def test_a_bias_is_exported_and_a_tuned_model_starts_without_it(tiny, tmp_path):
    overrides = [*tiny, "training.epochs=1", "decoding.term_bias=20"]
    run = fit("bilstm_crf", overrides=overrides, out=tmp_path)
    text = RECORDS[0].text
    (found,) = Extractor.load(run.path).extract([text])
    assert "".join(each.term for each in found).replace(" ", "") == text.replace(" ", "")
    child = make_recipe(None, run.path, None, {"train": None}, None, [], False)
    assert child.config.decoding.term_bias == 0
