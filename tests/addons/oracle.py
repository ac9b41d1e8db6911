"""Write what TensorFlow Addons' CRF makes of seeded random batches: `python oracle.py OUT.npz`.

This runs in the environment of requirements.txt and imports nothing of tfate.
"""

import sys

import numpy as np
import tensorflow as tf
import tensorflow_addons as tfa

OUTSIDE, BEGIN, INSIDE = range(3)
FORBIDDEN = -1e4

# The rows' lengths, the padded width, and the spread of the scores.
CASES = {
    "one_word": ([1, 1, 1, 1], 1, 1.0),
    "one_word_padded": ([1, 1, 1], 4, 1.0),
    "no_padding": ([6] * 5, 6, 1.0),
    "mixed": ([9, 1, 4, 2, 7, 1, 3, 9], 9, 1.0),
    "all_padded": ([5, 2, 3, 1], 8, 1.0),
    "peaked": ([12, 5, 1, 8, 2, 11], 12, 8.0),
    "long": ([80, 33, 1, 57], 80, 2.0),
}


def draw(random, lengths, width, spread):
    """Return a batch with legal tags, and noise in its padding."""
    tags = random.integers(3, size=(len(lengths), width), dtype=np.int32)
    before = np.pad(tags[:, :-1], [(0, 0), (1, 0)], constant_values=OUTSIDE)
    tags[(tags == INSIDE) & (before == OUTSIDE)] = BEGIN
    shapes = {"scores": (*tags.shape, 3), "transitions": (3, 3), "start": (3,), "end": (3,)}
    floats = {k: random.normal(0, spread, shape).astype(np.float32) for k, shape in shapes.items()}
    return floats, tags, np.array(lengths, np.int32)


def answer(floats, tags, lengths):
    """Return the log-likelihoods, the best paths, and the gradients of the summed loss."""
    variables = {name: tf.Variable(value) for name, value in floats.items()}
    illegal = np.zeros((3, 3), bool)
    illegal[OUTSIDE, INSIDE] = True
    with tf.GradientTape() as tape:
        transitions = tf.where(illegal, FORBIDDEN, variables["transitions"])
        start = tf.where(illegal[OUTSIDE], FORBIDDEN, variables["start"])
        # Addons' functions take no boundary scores: they join those of the first and last word.
        first = tf.one_hot(tf.zeros_like(lengths), tags.shape[1])[..., None]
        last = tf.one_hot(lengths - 1, tags.shape[1])[..., None]
        scores = variables["scores"] + first * start + last * variables["end"]
        likelihoods, _ = tfa.text.crf_log_likelihood(scores, tags, lengths, transitions)
        loss = -tf.reduce_sum(likelihoods)
    gradients = tape.gradient(loss, variables, unconnected_gradients="zero")
    paths, _ = tfa.text.crf_decode(scores, transitions, lengths)
    return {
        "log_likelihoods": likelihoods,
        "paths": paths,
        **{f"{name}_gradient": tf.convert_to_tensor(value) for name, value in gradients.items()},
    }


def main(output):
    random = np.random.default_rng(0)
    arrays = {}
    for case, settings in CASES.items():
        floats, tags, lengths = draw(random, *settings)
        values = {**floats, "tags": tags, "lengths": lengths, **answer(floats, tags, lengths)}
        arrays |= {f"{case}.{name}": np.asarray(value) for name, value in values.items()}
    np.savez(output, **arrays)
    print(f"Wrote {len(CASES)} batches from TensorFlow Addons {tfa.__version__} to {output}")


if __name__ == "__main__":
    main(*sys.argv[1:])
