import itertools
import random

import numpy as np
import pytest
import tensorflow as tf

from tfate.text.windows import WORD_BUDGET, chunks, map_windows, split_windows
from tfate.text.words import split_words


def sentences(text):
    words = split_words(tf.constant([text]))
    found = [word.decode() for word in words.words.numpy()]
    return [" ".join(found[a:b]) for a, b in itertools.pairwise(words.sentence_starts.numpy())]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Lee paid $9.99 for 2.5 GHz. Nice!", ["Dr . Lee paid $ 9.99 for 2.5 GHz .", "Nice !"]),
        ("good food. bad wine?! ok", ["good food .", "bad wine ? !", "ok"]),
        ("I didn’t like the chef's soup", ["I did n't like the chef 's soup"]),
        ("Well... fine... Then home", ["Well ... fine ...", "Then home"]),
        ('He said "no." We left', ['He said " no . "', "We left"]),
        ("A 12 oz. steak, e.g. Wagyu", ["A 12 oz . steak , e . g . Wagyu"]),
        ("Open at 9 a.m. daily, etc. Go", ["Open at 9 a . m . daily , etc .", "Go"]),
        ("P. F. Chang at St. Marks", ["P . F . Chang at St . Marks"]),
        ("Very tasty.The end", ["Very tasty .", "The end"]),
        ("wrapped\r\nline\r\n\r\nnew\n- item", ["wrapped line", "new", "- item"]),
        ("wi-fi/LTE v1.2.3 at 7:30", ["wi - fi / LTE v1.2.3 at 7:30"]),
        ("寿司。좋아요 cafe\u0301", ["寿 司 。", "좋아요 cafe\u0301"]),
        ("a\x00b\u200bc\xa0d", ["a b c d"]),
        (" \t\n", []),
        ("", []),
    ],
)
def test_words_and_sentences(text, expected):
    assert sentences(text) == expected


def test_offsets_are_code_points_and_nothing_visible_is_lost():
    pieces = ["a", "Zé", "9", ".", "!", "n't", "'s", " ", "\n", "🔥", "寿", "Dr.", "\ufeff", "\x00"]
    choose = random.Random(0).choices
    texts = ["".join(choose(pieces, k=size % 25)) for size in range(400)]
    words = split_words(tf.constant(texts))
    joined = "".join(text + " " for text in texts)
    found = [joined[a:b] for a, b in zip(words.starts.numpy(), words.ends.numpy(), strict=True)]
    assert found == [word.decode() for word in words.words.numpy()]
    assert "".join(found) == joined.translate(dict.fromkeys(map(ord, " \n\ufeff\x00")))


def test_texts_of_a_batch_share_no_word_or_sentence():
    words = split_words(tf.constant(["one", "", "two Dr.", "Three"]))
    assert words.sentence_starts.numpy().tolist() == [0, 1, 4, 5]


@pytest.mark.parametrize(("size", "overlap"), [(8, 4), (8, 3), (5, 0), (2, 1)])
def test_every_word_has_one_owner_with_context(size, overlap):
    edges = np.cumsum(np.arange(30), dtype=np.int32)
    first, end, own_first, own_end = map(
        np.asarray, split_windows(tf.constant(edges), size, overlap)
    )
    assert np.concatenate(list(map(np.arange, own_first, own_end))).tolist() == [*range(edges[-1])]
    assert (end - first).max() == size
    assert (np.searchsorted(edges, first, "right") == np.searchsorted(edges, end)).all()
    assert (np.isin(first, edges) | (own_first - first >= overlap // 2)).all()
    assert (np.isin(end, edges) | (end - own_end >= overlap // 2)).all()


def test_chunks_keep_to_the_budget_and_fill_every_word():
    windows = split_windows(tf.constant([0, 3, 9000, 9001, 9020]), 128, 32)
    sizes = [int(tf.size(windows.take(rows).grid()[1])) for rows in chunks(windows)]
    assert len(sizes) > 4 and max(sizes) <= WORD_BUDGET
    flat = {"index": tf.fill([9020], -1)}
    filled = map_windows(lambda chunk, _: {"index": chunk.grid()[0]}, windows, flat)
    assert filled["index"].numpy().tolist() == list(range(9020))
