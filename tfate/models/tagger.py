"""Composing the Keras model that a config describes."""

import keras
from keras.layers import Concatenate, Dense, Dropout

from tfate.config import Config
from tfate.layers.bilstm import BiLSTM
from tfate.layers.crf import CRF
from tfate.layers.heads import TAGS, SoftmaxHead
from tfate.layers.lattice import LatticeEdges, LatticeEmbedding

HEADS = {"crf": CRF, "softmax": SoftmaxHead}


def build_tagger(config: Config, width: int, labels: int = 0) -> keras.Model:
    """Return the trainable part of a model: word vectors in, the dict of a `Head` out.

    Its inputs are `vectors` `[B, T, width]`, `mask` `[B, T]` and, with a lattice of `labels`
    labels, `constituents` `[B, C, 3]`. Layer names are part of the stored format.
    """
    settings = config.model
    inputs = {
        "vectors": keras.Input((None, width), name="vectors"),
        "mask": keras.Input((None,), dtype="bool", name="mask"),
    }
    features = config.lattice.features if config.lattice else []
    if features:
        inputs["constituents"] = keras.Input((None, 3), dtype="int32", name="constituents")
    states, mask = inputs["vectors"], inputs["mask"]

    if settings.word_dropout:
        states = Dropout(settings.word_dropout, (None, None, 1), name="word_dropout")(states)
    if "average" in features:
        states = LatticeEmbedding(name="lattice_embedding")(states, inputs["constituents"], mask)
    states = Dropout(settings.input_dropout, name="input_dropout")(states)
    flags = [
        LatticeEdges(count, name=f"lattice_{name}")(inputs["constituents"], mask)
        for name, count in (("edges", 1), ("labels", labels))
        if name in features
    ]
    if flags:
        states = Concatenate(name="with_flags")([states, *flags])

    for number in range(1, settings.layers + 1):
        states = BiLSTM(settings.units, name=f"bilstm_{number}")(states, mask)
        states = Dropout(settings.dropout, name=f"dropout_{number}")(states)
    scores = Dense(len(TAGS), name="tag_scores")(states)
    return keras.Model(inputs, HEADS[settings.head](name="head")(scores, mask), name="tagger")
