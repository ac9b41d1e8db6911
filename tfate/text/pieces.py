"""BERT's word pieces, in the graph."""

from collections.abc import Sequence

import tensorflow as tf
import tensorflow_text as tf_text

UNKNOWN_PIECE = "[UNK]"


class WordPieces:
    """Splits `string[N]` words into ragged int32 indices of `keys`. A word may get none."""

    def __init__(self, keys: Sequence[str], lowercase: bool) -> None:
        self._normalizer = tf_text.FastBertNormalizer(lowercase)
        self._tokenizer = tf_text.FastWordpieceTokenizer(
            list(keys), token_out_type=tf.int32, unknown_token=UNKNOWN_PIECE
        )

    def __call__(self, words: tf.Tensor) -> tf.RaggedTensor:
        pieces = self._tokenizer.tokenize(self._normalizer.normalize(words))
        return pieces.with_row_splits_dtype(tf.int32)
