"""The CRF layer against the answers that oracle.py wrote. `make test-addons` runs both."""

import os

import numpy as np
import pytest
import tensorflow as tf

from tfate.layers.crf import CRF

WEIGHTS = ["transitions", "start", "end"]

with np.load(os.environ["TFATE_ADDONS_ORACLE"]) as stored:
    CASES = {}
    for key, array in stored.items():
        name, field = key.split(".")
        CASES.setdefault(name, {})[field] = array


@pytest.fixture(params=CASES)
def case(request):
    case = CASES[request.param]
    return {**case, "mask": np.arange(case["tags"].shape[1]) < case["lengths"][:, None]}


@pytest.fixture
def layer(case):
    layer = CRF()
    layer.build((None, None, 3))
    for name in WEIGHTS:
        getattr(layer, name).assign(case[name])
    return layer


def tensors(case, *names):
    return [tf.constant(case[name]) for name in names]


def test_the_loss_is_the_negative_log_likelihood(layer, case):
    losses = layer.loss(*tensors(case, "scores", "tags", "mask"))
    np.testing.assert_allclose(losses, -case["log_likelihoods"], rtol=1e-5, atol=1e-5)


def test_the_best_paths_agree(layer, case):
    paths = np.asarray(layer(*tensors(case, "scores", "mask"))["tags"])
    np.testing.assert_array_equal(paths[case["mask"]], case["paths"][case["mask"]])


def test_the_gradients_agree(layer, case):
    scores, tags, mask = tensors(case, "scores", "tags", "mask")
    sources = {"scores": scores, **{name: getattr(layer, name).value for name in WEIGHTS}}
    with tf.GradientTape() as tape:
        tape.watch(scores)
        loss = tf.reduce_sum(layer.loss(scores, tags, mask))
    for name, gradient in tape.gradient(loss, sources, unconnected_gradients="zero").items():
        expected = case[f"{name}_gradient"]
        np.testing.assert_allclose(gradient, expected, rtol=1e-4, atol=1e-4, err_msg=name)
