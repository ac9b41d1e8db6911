"""Oracle words from a masked language model of the BERT family: SoftProtoB."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Self

import keras
import keras_hub
import numpy as np
import safetensors
import tensorflow as tf

from tfate.config.schema import ORACLE_WORDS
from tfate.errors import DataError
from tfate.hub import hub_file
from tfate.prototypes.generator import Generator, best
from tfate.text.pieces import WordPieces
from tfate.text.tables import read_piece_keys
from tfate.weights import assign, model_weights, prefixed, under

CONTEXT = 48
"""How many pieces on each side of a masked word the model sees."""
_COPIES = 48
_SIZES = (
    "vocabulary_size",
    "num_layers",
    "num_heads",
    "hidden_dim",
    "intermediate_dim",
    "max_sequence_length",
)
_HEAD = ("dense.weight", "dense.bias", "LayerNorm.weight", "LayerNorm.bias")


class MaskedModel(Generator):
    """Hides each word behind one `[MASK]`, in a copy of its sentence, and asks for whole words."""

    def __init__(
        self, vocabulary: Sequence[str], lowercase: bool, backbone: keras.Model, bias: np.ndarray
    ) -> None:
        self.vocabulary, self._lowercase, self._backbone = vocabulary, lowercase, backbone
        self._pieces = WordPieces(vocabulary, lowercase)
        self._bias = tf.Variable(bias, trainable=False)
        states = keras.Input((backbone.hidden_dim,))
        hidden = keras.layers.Dense(backbone.hidden_dim, "gelu", name="dense")(states)
        hidden = keras.layers.LayerNormalization(epsilon=1e-12, name="norm")(hidden)
        self._head = keras.Model(states, hidden)

    @classmethod
    def load(cls, name: str) -> Self:
        """Load a hub model or a folder with its prediction head, which KerasHub leaves random."""
        keys, lowercase = read_piece_keys(name)
        folder, path = hub_file(name, "config.json").parent, hub_file(name, "model.safetensors")
        with safetensors.safe_open(path, "numpy") as stored:
            head = {
                key.replace("gamma", "weight").replace("beta", "bias"): stored.get_tensor(key)
                for key in stored.keys()  # noqa: SIM118
                if key.startswith("cls.predictions.") and "decoder" not in key
            }
        try:
            kernel, *others = (head[f"cls.predictions.transform.{part}"] for part in _HEAD)
            bias = head["cls.predictions.bias"].astype(np.float32)
        except KeyError as error:
            raise DataError(
                f"{name} has no masked-language-model head. Name a BERT model that has one, such "
                "as google-bert/bert-base-uncased."
            ) from error
        model = cls(keys, lowercase, keras_hub.models.BertBackbone.from_preset(str(folder)), bias)
        model._head.set_weights([kernel.T, *others])
        return model

    def __call__(self, words: tf.Tensor, mask: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        places = tf.where(mask)
        pieces = self._pieces(tf.gather_nd(words, places))
        start, end = pieces.row_starts(), pieces.row_limits()
        rows = places[:, 0]
        left = start - tf.gather(start, tf.searchsorted(rows, rows, side="left"))
        right = tf.gather(end, tf.searchsorted(rows, rows, side="right") - 1) - end
        reach = min(CONTEXT, (self._backbone.max_sequence_length - 3) // 2)
        copies = tf.stack([start, end, tf.minimum(left, reach), tf.minimum(right, reach)], axis=1)

        def step(done: tf.Tensor, *found: tf.Tensor) -> list[tf.Tensor]:
            answers = self._fill(pieces.values, copies[done : done + _COPIES])
            here = places[done : done + _COPIES]
            updated = map(tf.tensor_scatter_nd_update, found, (here, here), answers)
            return [done + _COPIES, *updated]

        shape = tf.concat([tf.shape(mask), [ORACLE_WORDS]], 0)
        empty = [tf.zeros(shape, dtype) for dtype in (tf.int32, tf.float32)]
        _, ids, scores = tf.while_loop(
            lambda done, *_: done < tf.shape(copies)[0], step, [0, *empty], parallel_iterations=1
        )
        ids, scores = (
            tf.ensure_shape(each[:, :, None], (None, None, 1, ORACLE_WORDS))
            for each in (ids, scores)
        )
        return ids, scores

    def _fill(self, pieces: tf.Tensor, copies: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Return the best words `[N, K]` for copies of the form `[CLS] left [MASK] right [SEP]`."""
        start, end, left, right = tf.unstack(copies[:, :, None], 4, axis=1)
        hidden, last = left + 1, left + right + 2
        steps = tf.range(tf.reduce_max(last) + 1)
        source = tf.where(steps < hidden, start - hidden + steps, end - hidden - 1 + steps)
        ids = tf.gather(tf.concat([pieces, [0]], 0), tf.clip_by_value(source, 0, tf.size(pieces)))
        for step, token in ((0, "[CLS]"), (hidden, "[MASK]"), (last, "[SEP]")):
            ids = tf.where(steps == step, self.vocabulary.index(token), ids)
        inputs = {
            "token_ids": ids,
            "segment_ids": tf.zeros_like(ids),
            "padding_mask": tf.cast(steps <= last, tf.int32),
        }
        states = self._backbone(inputs, training=False)["sequence_output"]
        states = self._head(tf.gather(states, hidden[:, 0], batch_dims=1))
        table = self._backbone.token_embedding.embeddings
        logits = tf.matmul(states, tf.convert_to_tensor(table), transpose_b=True) + self._bias
        whole = np.array([not re.fullmatch(r"##.+|\[.+\]", key) for key in self.vocabulary], "f")
        return best(tf.nn.softmax(logits)[:, : len(whole)] * whole)

    @property
    def weights(self) -> dict[str, tf.Variable]:
        return {
            **prefixed("backbone", model_weights(self._backbone)),
            **prefixed("head", model_weights(self._head)),
            "bias": self._bias,
        }

    def describe(self) -> dict[str, Any]:
        return {
            "vocabulary": list(self.vocabulary),
            "lowercase": self._lowercase,
            "backbone": {name: getattr(self._backbone, name) for name in _SIZES},
        }

    @classmethod
    def restore(cls, described: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> Self:
        backbone = keras_hub.models.BertBackbone(**described["backbone"])
        model = cls(described["vocabulary"], described["lowercase"], backbone, weights["bias"])
        assign(backbone, under("backbone", weights))
        assign(model._head, under("head", weights))
        return model
