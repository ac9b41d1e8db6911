"""The byte-pair tokenizer of RoBERTa and GPT-2, from core TensorFlow ops.

Unlike KerasHub's it keeps no cache, which would grow in a server, and knows no special tokens, so
`<mask>` in a review is plain text.
"""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from tfate.text.words import owners

MAX_CHARACTERS = 200
"""How much of a word is read. Its first pieces, which are all that a model uses, lie within."""

_PARTS = r"('s|'t|'re|'ve|'m|'ll|'d| ?\pL+| ?\pN+| ?[^\s\pL\pN]+)"
_NO_MERGE = 2**30


def byte_characters() -> list[str]:
    """Return the printable character by which a vocabulary spells each of the 256 bytes."""
    stand_ins = map(chr, range(256, 512))
    plain = (chr(byte).isprintable() and byte != ord(" ") for byte in range(256))
    return [chr(byte) if own else next(stand_ins) for byte, own in enumerate(plain)]


class BytePairs:
    """Splits `string[N]` words into ragged int32 indices of `keys`.

    A word that follows a space must begin with one. `merges` are pairs of keys such as `"t h"`,
    the first to be merged first.
    """

    def __init__(self, keys: Sequence[str], merges: Sequence[str]) -> None:
        index = {key: number for number, key in enumerate(keys)}
        pairs = [merge.split(" ") for merge in merges]
        codes = np.array([index[left] * len(keys) + index[right] for left, right in pairs], "i8")
        ranks = np.argsort(codes, kind="stable")
        self._size = len(keys)
        self._bytes = np.array([index[character] for character in byte_characters()], np.int32)
        # A last entry that is above every pair keeps each search within the arrays.
        self._codes = np.append(codes[ranks], len(keys) ** 2)
        self._ranks = np.append(ranks, _NO_MERGE).astype(np.int32)
        self._merged = np.array([index[left + right] for left, right in pairs] + [0], np.int32)

    def __call__(self, words: tf.Tensor) -> tf.RaggedTensor:
        distinct, copies = tf.unique(tf.strings.substr(words, 0, MAX_CHARACTERS, "UTF8_CHAR"))
        marked = tf.strings.regex_replace(distinct, _PARTS, "\\1\n")
        codes = tf.cast(tf.io.decode_raw(tf.strings.reduce_join(marked), tf.uint8), tf.int32)
        word = owners(tf.concat([[0], tf.cumsum(tf.strings.length(marked))], 0))
        part = tf.cumsum(tf.cast(codes == ord("\n"), tf.int32))
        symbols = tf.stack([tf.gather(self._bytes, codes), part, word], axis=1)
        symbols = self._merge(tf.boolean_mask(symbols, codes != ord("\n")))
        splits = tf.searchsorted(symbols[:, 2], tf.range(tf.size(distinct) + 1))
        return tf.gather(
            tf.RaggedTensor.from_row_splits(symbols[:, 0], splits, validate=False), copies
        )

    def _merge(self, symbols: tf.Tensor) -> tf.Tensor:
        """Merge the best pair of every part, until none is left. A symbol is (id, part, word)."""
        codes, ranks, merged = map(tf.constant, (self._codes, self._ranks, self._merged))

        def step(_: tf.Tensor, symbols: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            ids, part = tf.cast(symbols[:, 0], tf.int64), symbols[:, 1]
            count, places = tf.size(part), tf.range(tf.size(part))
            pair = ids * self._size + tf.roll(ids, -1, 0)
            found = tf.searchsorted(codes, pair)
            joins = (tf.gather(codes, found) == pair) & (part == tf.concat([part, [-1]], 0)[1:])
            rank = tf.where(joins, tf.gather(ranks, found), _NO_MERGE)

            def lowest(values: tf.Tensor) -> tf.Tensor:
                size = tf.reduce_max(tf.concat([part, [0]], 0)) + 1
                return tf.gather(tf.math.unsorted_segment_min(values, part, size), part)

            chosen = places == lowest(tf.where(joins & (rank == lowest(rank)), places, count))
            new = tf.gather(merged, tf.where(chosen, rank, 0))
            symbols = tf.where(chosen[:, None] & [True, False, False], new[:, None], symbols)
            return tf.reduce_any(chosen), tf.boolean_mask(symbols, ~tf.roll(chosen, 1, 0))

        shapes = tf.TensorShape([]), tf.TensorShape([None, 3])
        return tf.while_loop(lambda going, _: going, step, (tf.constant(True), symbols), shapes)[1]
