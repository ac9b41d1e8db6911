"""Frozen word vectors as a TensorFlow stage: any string in, a vector out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import tensorflow as tf

from tfate.text.pieces import WordPieces
from tfate.text.words import owners, ranges

NGRAM_PREFIX = "ngram:"
NGRAM_SIZES = (3, 4, 5, 6)
_NGRAM_REACH = 40
_SHAPES = (r"\p{Lu}.*", r"\p{Lu}{2,}", r".+\p{Lu}.*", r".*\pN.*", r"\pN+", r"[^\pL\pN]+")


@dataclass(frozen=True)
class Table:
    """One source of vectors.

    - `words`: a word's row, else its lower-cased form's, else the mean of the rows of its
      character n-grams (keys such as `ngram:<pi`), else zeros.
    - `pieces`, `cased_pieces`: the mean of the rows of the word's WordPiece pieces.
    - `shape`: flags for capitals, digits and punctuation. It has no keys and no matrix.

    With `scale`, each vector is stretched to that root mean square; flags are multiplied by it.
    """

    kind: Literal["words", "pieces", "cased_pieces", "shape"]
    keys: Sequence[str] = ()
    matrix: np.ndarray | None = None
    scale: float | None = None

    @property
    def width(self) -> int:
        return len(_SHAPES) if self.matrix is None else self.matrix.shape[1]


class WordVectors:
    """Looks words up in several tables and joins the results. Matrices are kept as float16."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.tables = tuple(tables)
        self.width = sum(table.width for table in tables)
        with tf.device("CPU:0"):
            self._lookups = [_Lookup(table) for table in tables]
        self.weights = {
            str(index): lookup.matrix
            for index, lookup in enumerate(self._lookups)
            if lookup.matrix is not None
        }
        self.resources = [lookup.index for lookup in self._lookups if lookup.index is not None]

    def __call__(self, words: tf.Tensor) -> tf.Tensor:
        """Map `string[...]` to `float32[..., width]`."""
        with tf.device("CPU:0"):
            distinct, indices = tf.unique(tf.reshape(words, [-1]))
            vectors = tf.concat([lookup(distinct) for lookup in self._lookups], axis=1)
            vectors = tf.gather(vectors, tf.reshape(indices, tf.shape(words)))
        return tf.ensure_shape(vectors, [*words.shape, self.width])

    def describe(self) -> list[dict[str, Any]]:
        """Return, as JSON, all that `restore` needs beside `weights`."""
        return [{"kind": t.kind, "scale": t.scale, "keys": list(t.keys)} for t in self.tables]

    @classmethod
    def restore(cls, described: list[dict[str, Any]], weights: Mapping[str, np.ndarray]) -> Self:
        return cls(
            [
                Table(**table, matrix=None if table["kind"] == "shape" else weights[str(index)])
                for index, table in enumerate(described)
            ]
        )


class _Lookup:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.matrix = self.index = None
        if table.matrix is not None:
            self.matrix = tf.Variable(table.matrix.astype(np.float16, copy=False), trainable=False)
        if table.kind == "words":
            rows = tf.lookup.KeyValueTensorInitializer(list(table.keys), tf.range(len(table.keys)))
            self.index = tf.lookup.StaticHashTable(rows, default_value=-1)
            self.composes = any(key.startswith(NGRAM_PREFIX) for key in table.keys)
        elif table.kind != "shape":
            self.pieces = WordPieces(table.keys, lowercase=table.kind == "pieces")

    def __call__(self, words: tf.Tensor) -> tf.Tensor:
        scale = self.table.scale
        if self.table.kind == "shape":
            flags = tf.stack([tf.strings.regex_full_match(words, s) for s in _SHAPES], axis=1)
            return tf.cast(flags, tf.float32) * (scale or 1.0)
        vectors = self._whole(words) if self.table.kind == "words" else self._pieces(words)
        if scale is None:
            return vectors
        return tf.math.l2_normalize(vectors, axis=1) * (scale * self.table.width**0.5)

    def _rows(self, ids: tf.Tensor) -> tf.Tensor:
        return tf.cast(tf.gather(self.matrix, ids), tf.float32)

    def _means(self, ids: tf.Tensor, splits: tf.Tensor) -> tf.Tensor:
        """Return the mean row of each run of `ids`, leaving out the negative ones."""
        runs, rows = tf.where(ids >= 0, owners(splits), -1), self._rows(tf.maximum(ids, 0))
        return tf.math.unsorted_segment_mean(rows, runs, tf.size(splits) - 1)

    def _whole(self, words: tf.Tensor) -> tf.Tensor:
        assert self.index is not None
        lowered = tf.strings.lower(words, "utf-8")
        ids = self.index.lookup(words)
        ids = tf.where(ids >= 0, ids, self.index.lookup(lowered))
        unknown = self._compose(tf.where(ids < 0, lowered, "")) if self.composes else 0.0
        return tf.where(ids[:, None] >= 0, self._rows(tf.maximum(ids, 0)), unknown)

    def _compose(self, words: tf.Tensor) -> tf.Tensor:
        assert self.index is not None
        marked = tf.strings.substr("<" + words + ">", 0, _NGRAM_REACH, "UTF8_CHAR")
        lengths = tf.strings.length(marked, unit="UTF8_CHAR")
        counts = tf.reshape(tf.maximum(lengths[:, None] - NGRAM_SIZES + 1, 0), [-1])
        splits, starts = ranges(tf.zeros_like(counts), counts)
        run = owners(splits)
        kinds = len(NGRAM_SIZES)
        sizes = tf.gather(NGRAM_SIZES, run % kinds)
        ngrams = tf.strings.substr(tf.gather(marked, run // kinds), starts, sizes, "UTF8_CHAR")
        return self._means(self.index.lookup(NGRAM_PREFIX + ngrams), splits[::kinds])

    def _pieces(self, words: tf.Tensor) -> tf.Tensor:
        pieces = self.pieces(words)
        return self._means(pieces.values, pieces.row_splits)
