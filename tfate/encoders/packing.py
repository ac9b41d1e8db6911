"""From words and constituents to the packs that `tfate.layers.encoder` describes."""

from dataclasses import dataclass
from typing import NamedTuple

import tensorflow as tf

from tfate.encoders.vocabulary import Vocabulary
from tfate.text.words import owners, positions, ranges

WORD_PIECES = 16
"""How many pieces of one word an encoder reads. The word's tag is that of its first."""
_ROW = 32
"""The length that attention's rows are filled to, unless a sequence is longer."""


class Pieces(NamedTuple):
    """The `ids` `[N]` of a batch of windows, where each word's `starts` and `ends` `[W, T]` index.

    `firsts` index the piece that holds each word's first character. Words that share a piece have
    ranges that overlap. Padding has no pieces, and lies at the end of its window's.
    """

    ids: tf.Tensor
    starts: tf.Tensor
    ends: tf.Tensor
    firsts: tf.Tensor


class Pack(NamedTuple):
    """A pack, and the index `[S]` in it of each sequence's `[CLS]`."""

    pieces: tf.Tensor
    rows: tf.Tensor
    firsts: tf.Tensor


@dataclass(frozen=True)
class Packer:
    """Makes the inputs of an encoder that knows `vocabulary` and has this many `positions`."""

    vocabulary: Vocabulary
    positions: int

    def split(self, words: tf.Tensor, mask: tf.Tensor, spaced: tf.Tensor) -> Pieces:
        """Give every word a piece at least, and shorten the longest until their window fits."""
        shared = self.vocabulary.spans_words
        if shared:  # No piece may reach into padding, or into the next window.
            spaced |= ~mask | (tf.range(tf.shape(mask)[1]) == 0)
        found = self.vocabulary.split(tf.reshape(words, [-1]), tf.reshape(spaced, [-1]))
        sizes = tf.reshape(found.row_lengths(), tf.shape(mask))
        wanted = (sizes if shared else tf.maximum(sizes, 1)) * tf.cast(mask, tf.int32)
        totals = tf.reduce_sum(tf.minimum(wanted[..., None], tf.range(2, WORD_PIECES + 1)), axis=1)
        limits = 1 + tf.reduce_sum(tf.cast(totals <= self.positions - 2, tf.int32), axis=1)
        counts = tf.minimum(wanted, limits[:, None])
        begins = tf.where(found.row_lengths() > 0, found.row_starts(), tf.size(found.values))
        splits, kept = ranges(begins, begins + tf.reshape(counts, [-1]))
        ids = tf.gather(tf.concat([found.values, [self.vocabulary.id("unknown")]], 0), kept)
        ends = tf.reshape(splits[1:], tf.shape(mask))
        starts = ends - counts
        if not shared:
            return Pieces(ids, starts, ends, starts)
        # A word with no piece of its own, or only a space, lies in the piece that comes next.
        spaces = self.vocabulary.is_space(tf.gather(tf.concat([ids, [-1]], 0), starts))
        firsts = starts + tf.cast(mask & spaces & ((counts > 1) | (counts == wanted)), tf.int32)
        firsts = tf.where(mask, tf.minimum(firsts, ends[:, -1:] - 1), starts)
        return Pieces(ids, starts, tf.where(mask, tf.maximum(ends, firsts + 1), ends), firsts)

    def sentences(self, pieces: Pieces) -> dict[str, tf.Tensor]:
        """Return the windows' pack, and the index of each word's first piece."""
        origins = pieces.starts[:, 0]
        pack = self.pack(pieces.ids, tf.concat([origins, tf.shape(pieces.ids)], 0))
        words = pieces.firsts - origins[:, None] + pack.firsts[:, None] + 1
        return {"pieces": pack.pieces, "rows": pack.rows, "words": words}

    def phrases(self, pieces: Pieces, constituents: tf.Tensor, budget: int) -> dict[str, tf.Tensor]:
        """Return the constituents' pack, in which pieces keep their positions in the sentence."""
        starts, ends, kept = within_budget(pieces, constituents, budget)
        offsets = starts - pieces.starts[:, :1]
        chosen = positions(tf.reshape(kept, [-1]))

        def listed(values: tf.Tensor) -> tf.Tensor:
            # One empty sequence more, as a pack cannot be empty.
            return tf.concat([tf.gather(tf.reshape(values, [-1]), chosen), [0]], 0)

        splits, indices = ranges(listed(starts), listed(ends))
        pack = self.pack(tf.gather(pieces.ids, indices), splits, listed(offsets))
        found = tf.scatter_nd(chosen[:, None], pack.firsts[:-1] + 1, [tf.size(kept)]) - 1
        phrases = tf.pad(tf.reshape(found, tf.shape(kept)), [[0, 0], [0, 1]], constant_values=-1)
        return {"phrase_pieces": pack.pieces, "phrase_rows": pack.rows, "phrases": phrases}

    def enclosed(self, ids: tf.Tensor, splits: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Return the ids and the splits of each run as `[CLS] run [SEP]`."""
        splits += 2 * tf.range(tf.size(splits))
        sequence = owners(splits)
        index = tf.range(tf.size(sequence))
        ids = tf.gather(tf.concat([[0], ids, [0]], 0), index - 2 * sequence)
        ids = tf.where(index + 1 == tf.gather(splits[1:], sequence), self.vocabulary.id("end"), ids)
        ids = tf.where(index == tf.gather(splits, sequence), self.vocabulary.id("start"), ids)
        return ids, splits

    def pack(self, ids: tf.Tensor, splits: tf.Tensor, offsets: tf.Tensor | None = None) -> Pack:
        """Pack each run of `ids` as `[CLS] run [SEP]`, with positions shifted by its offset."""
        ids, splits = self.enclosed(ids, splits)
        sequence = owners(splits)
        index = tf.range(tf.size(sequence))
        step = index - tf.gather(splits, sequence)
        if offsets is not None:
            step += tf.where(step == 0, 0, tf.gather(offsets, sequence))
        cuts = _fill_rows(splits)
        length, row = tf.reduce_max(cuts[1:] - cuts[:-1]), owners(cuts)
        rows = cuts[:-1, None] + tf.range(length)
        cell = row * length + index - tf.gather(cuts, row)
        pieces = tf.stack([ids, step, sequence, cell], axis=1)
        return Pack(pieces, tf.where(rows < cuts[1:, None], rows, -1), splits[:-1])


def within_budget(
    pieces: Pieces, constituents: tf.Tensor, budget: int
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Return each constituent's range of pieces `[W, C]`, and whether it is kept.

    A window keeps its shortest constituents, up to `budget` pieces with their `[CLS]` and `[SEP]`.
    """
    first, end = constituents[:, :, 0], constituents[:, :, 1]
    starts = tf.gather(pieces.starts, first, batch_dims=1)
    ends = tf.gather(pieces.ends, tf.maximum(end - 1, 0), batch_dims=1)
    costs = tf.where(first < end, ends - starts + 2, 0)
    order = tf.argsort(costs, stable=True)
    spent = tf.cumsum(tf.gather(costs, order, batch_dims=1), axis=1)
    return (
        starts,
        ends,
        (first < end) & (tf.gather(spent, tf.argsort(order), batch_dims=1) <= budget),
    )


def _fill_rows(splits: tf.Tensor) -> tf.Tensor:
    """Return those of the sequences' `splits` at which a row is full."""
    length = tf.maximum(tf.reduce_max(splits[1:] - splits[:-1]), _ROW)
    reach = tf.searchsorted(splits, splits + length, side="right") - 1
    last = tf.size(splits) - 1
    (cuts,) = tf.while_loop(
        lambda cuts: cuts[-1] < last,
        lambda cuts: [tf.concat([cuts, tf.gather(reach, cuts[-1:])], 0)],
        [tf.zeros((1,), tf.int32)],
        [tf.TensorShape([None])],
    )
    return tf.gather(splits, cuts)
