import numpy as np
import pytest
import tensorflow as tf

from benchmarks.speed import stages
from tfate.models.storage import rebuild


def test_a_loops_body_counts_once_and_constants_not_at_all():
    def count(turns):
        def run(x):
            return tf.while_loop(lambda n, _: n < turns, lambda n, x: (n + 1, tf.sin(x)), (0, x))

        return stages.count_ops(tf.function(run).get_concrete_function(tf.TensorSpec([])).graph)

    assert count(2) == count(200) == 5  # The loop, its test, two additions and the sine.


@pytest.mark.slow
def test_the_stages_end_in_the_models_own_answer(trained):
    pipeline, texts = rebuild(trained), ["The soup was cold."]
    found = list(stages.stages(pipeline, texts))
    assert "Parser" in [name for name, *_ in found]
    _, decode, arguments = found[-1]
    whole = pipeline.extract(tf.constant(texts))
    for name, values in decode(*arguments).items():
        np.testing.assert_array_equal(values, whole[name])
