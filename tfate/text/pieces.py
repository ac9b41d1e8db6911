"""BERT's word pieces, in the graph."""

import functools
import unicodedata
from collections.abc import Sequence

import numpy as np
import tensorflow as tf
import tensorflow_text as tf_text

from tfate.text.words import decode, encode, ranges, shared_table

UNKNOWN_PIECE = "[UNK]"


class WordPieces:
    """Splits `string[N]` words into ragged int32 indices of `keys`. A word may get none.

    TF.Text's normaliser is one op, but folds more than BERT's does, such as ß to ss and … to three
    stops. That suits a word's vector; an encoder wants the `exact` pieces that it was trained on.
    """

    def __init__(self, keys: Sequence[str], lowercase: bool, exact: bool = False) -> None:
        self._normalize = (
            functools.partial(_normalize, lowercase=lowercase)
            if exact
            else tf_text.FastBertNormalizer(lowercase).normalize
        )
        self._tokenizer = tf_text.FastWordpieceTokenizer(
            list(keys), token_out_type=tf.int32, unknown_token=UNKNOWN_PIECE
        )

    def __call__(self, words: tf.Tensor) -> tf.RaggedTensor:
        return self._tokenizer.tokenize(self._normalize(words)).with_row_splits_dtype(tf.int32)


def _normalize(words: tf.Tensor, lowercase: bool) -> tf.Tensor:
    changed, edges, replacements = _changes(lowercase)
    splits, codes = decode(words)
    found = tf.searchsorted(changed, codes)
    listed, own = tf.gather(changed, found) == codes, tf.size(replacements) + tf.range(splits[-1])
    grown, indices = ranges(
        tf.where(listed, tf.gather(edges, found), own),
        tf.where(listed, tf.gather(edges, found + 1), own + 1),
    )
    return encode(tf.gather(tf.concat([replacements, codes], 0), indices), tf.gather(grown, splits))


@functools.cache
def _changes(lowercase: bool) -> tuple[tf.Tensor, ...]:
    """Return the code points that BERT rewrites, and the edges and codes of what they become."""
    changes = {0xFFFD: "", 0x110000: ""}  # The last keeps every search within the table.
    for code in range(0x30000):
        character = new = chr(code)
        if unicodedata.category(character) in ("Cc", "Cf", "Co"):
            new = ""
        elif lowercase:
            parts = unicodedata.normalize("NFD", character)
            new = "".join(each for each in parts if unicodedata.category(each) != "Mn").lower()
        if new != character:
            changes[code] = new
    codes = sorted(changes)
    edges = np.cumsum([0, *(len(changes[code]) for code in codes)])
    replacements = [ord(character) for code in codes for character in changes[code]]
    return tuple(shared_table(np.array(each, np.int32)) for each in (codes, edges, replacements))
