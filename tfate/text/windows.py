"""Overlapping windows over sentences, and running a model on them in bounded memory."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import tensorflow as tf

from tfate.text.words import Words, owners, ranges

Tensors = dict[str, tf.Tensor]

WORD_BUDGET = 2048
"""How many words, padding included, a model reads at once."""


class Windows(NamedTuple):
    """Runs of words, each field `int32[W]` and in words of the whole batch.

    A window reads `first:end` and answers for `own_first:own_end`. Every word has one owner.
    """

    first: tf.Tensor
    end: tf.Tensor
    own_first: tf.Tensor
    own_end: tf.Tensor

    def take(self, rows: tf.Tensor) -> "Windows":
        """Return the windows at the indices `rows`."""
        return Windows(*(tf.gather(field, rows) for field in self))

    def grid(self) -> tuple[tf.Tensor, tf.Tensor]:
        """Return word indices `[W, T]`, valid even on padding, and the mask of real words."""
        indices = self.first[:, None] + tf.range(tf.reduce_max(self.end - self.first))
        mask = indices < self.end[:, None]
        return tf.where(mask, indices, self.first[:, None]), mask

    def chunk(self, words: Words) -> "Chunk":
        """Return these windows with their words."""
        indices, mask = self.grid()
        before = tf.gather(words.ends, tf.maximum(indices - 1, 0))
        spaced = (tf.gather(words.starts, indices) != before) | (indices == self.first[:, None])
        return Chunk(self, tf.gather(words.words, indices), mask, spaced)

    def scatter(self, flat: tf.Tensor, values: tf.Tensor) -> tf.Tensor:
        """Return per-word `flat` `[N, ...]` with the owned words of `values` `[W, T, ...]` set."""
        indices = self.first[:, None] + tf.range(tf.shape(values)[1])
        owned = tf.where((self.own_first[:, None] <= indices) & (indices < self.own_end[:, None]))
        return tf.tensor_scatter_nd_update(
            flat, tf.gather_nd(indices, owned)[:, None], tf.gather_nd(values, owned)
        )


class Chunk(NamedTuple):
    """Some windows as a padded batch: `words` `string[W, T]` and `mask` `bool[W, T]`.

    A word is `spaced` unless it touches the word before it in the window.
    """

    windows: Windows
    words: tf.Tensor
    mask: tf.Tensor
    spaced: tf.Tensor


def passage_starts(words: Words, context: str) -> tf.Tensor:
    """Return the edges, in words, of what is read together: each `sentence`, or each `review`."""
    if context == "sentence":
        return words.sentence_starts
    return tf.unique(tf.searchsorted(words.starts, words.text_starts)).y


def split_windows(passage_starts: tf.Tensor, size: int, overlap: int) -> Windows:
    """Give each passage one window, or several of `size` words that share `overlap`."""
    starts, ends = passage_starts[:-1], passage_starts[1:]
    stride = size - overlap
    counts = tf.maximum(ends - starts - overlap - 1, 0) // stride + 1
    splits, nth = ranges(tf.zeros_like(counts), counts)
    passage = owners(splits)
    first = tf.gather(starts, passage) + nth * stride
    passage_end = tf.gather(ends, passage)
    end = tf.minimum(first + size, passage_end)
    return Windows(
        first=first,
        end=end,
        own_first=tf.where(nth == 0, first, first + overlap // 2),
        own_end=tf.where(end == passage_end, end, first + stride + overlap // 2),
    )


def chunks(windows: Windows, budget: int = WORD_BUDGET) -> Iterator[tf.Tensor]:
    """Yield, eagerly, the indices of the windows in each chunk that `map_windows` would read."""
    lengths, order = _longest_first(windows)
    done = 0
    while done < len(order):
        start, done = done, int(_chunk_end(lengths, done, budget))
        yield order[start:done]


def map_windows(
    read: Callable[[Windows, tf.Tensor], Tensors],
    windows: Windows,
    flat: Tensors,
    budget: int = WORD_BUDGET,
) -> Tensors:
    """Fill the per-word tensors `flat` from what `read` returns for chunks and their indices."""

    def fill(rows: tf.Tensor, flat: Tensors) -> Tensors:
        chunk = windows.take(rows)
        values = read(chunk, rows)
        return {name: chunk.scatter(flat[name], values[name]) for name in flat}

    return fold_chunks(fill, windows, flat, budget)


def fold_chunks(
    add: Callable[[tf.Tensor, Tensors], Tensors], windows: Windows, state: Tensors, budget: int
) -> Tensors:
    """Pass `state` through `add` with the indices of each chunk of the windows.

    Windows go longest first, in chunks of similar length and at most `budget` words.
    """
    lengths, order = _longest_first(windows)

    def step(done: tf.Tensor, state: Tensors) -> tuple[tf.Tensor, Tensors]:
        end = _chunk_end(lengths, done, budget)
        return end, add(order[done:end], state)

    return tf.while_loop(
        lambda done, _: done < tf.size(order),
        step,
        (tf.constant(0), state),
        shape_invariants=(tf.TensorShape([]), {name: each.shape for name, each in state.items()}),
        parallel_iterations=1,
    )[1]


def _longest_first(windows: Windows) -> tuple[tf.Tensor, tf.Tensor]:
    return tf.math.top_k(windows.end - windows.first, tf.size(windows.first))


def _chunk_end(lengths: tf.Tensor, start: tf.Tensor, budget: int) -> tf.Tensor:
    longest = lengths[start]
    padding = tf.cumsum(longest - lengths[start : start + budget // longest])
    # Past this much padding, a further chunk is cheaper than a wider one.
    return start + tf.reduce_sum(tf.cast(padding <= WORD_BUDGET // 8, tf.int32))
