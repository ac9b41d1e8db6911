import logging

import numpy as np
import pytest
import tensorflow as tf

from tests.conftest import unmark
from tfate.config import Config
from tfate.datasets.conventions import PartlyLabelled
from tfate.records import Aspect, Record
from tfate.tasks.alignment import Alignment
from tfate.tasks.base import Findings
from tfate.tasks.terms import Terms
from tfate.text.words import split_words


def collect_terms(words, tags, factors):
    findings = Findings(None, words, {"tags": tags, "factors": factors})
    Terms(Config()).decode(findings)
    return findings.outputs


@pytest.mark.parametrize(
    ("texts", "tags", "expected"),
    [
        (["a b c d e"], "OOBBB", [["c", "d", "e"]]),
        (["a b c d"], "OIIB", [["b c", "d"]]),
        (["é b", "c. D e"], "BIIIIO", [["é b"], ["c.", "D"]]),
        (["a", ""], "O", [[], []]),
    ],
)
def test_tags_become_terms(texts, tags, expected):
    ids = tf.constant(["OBI".index(tag) for tag in tags])
    out = collect_terms(split_words(tf.constant(texts)), ids, tf.zeros((len(tags), 3)))
    rows = zip(out["terms"].numpy(), out["counts"].numpy(), strict=True)
    assert [[term.decode() for term in terms[:count]] for terms, count in rows] == expected


def test_a_terms_confidence_multiplies_its_factors():
    factors = tf.math.log([[0.5, 0.1, 0.1], [0.1, 0.8, 0.9], [0.3, 0.1, 0.5]])
    out = collect_terms(split_words(tf.constant(["a b c"])), tf.constant([1, 2, 1]), factors)
    np.testing.assert_allclose(out["confidences"], [[0.5 * 0.8 * 0.9, 0.3 * 0.5]], rtol=1e-6)


def test_unreachable_gold_spans_are_counted_and_reported(caplog):
    records = [
        unmark("good [pizza]s"),
        Record("wine list", (Aspect("wine", 0, 4), Aspect("wine list", 0, 9)), id="r2"),
        unmark("[Yum! Sauce] rocks"),
    ]
    words = split_words(tf.constant([record.text for record in records]))
    with caplog.at_level(logging.WARNING):
        alignment = Alignment(records, words, "train")
    tags, faults = Terms(Config()).targets(alignment)["tags"], alignment.faults
    assert "".join("OBI"[tag] for tag in tags) == "OB" + "BI" + "BIIO"
    assert faults == {"off_boundary": 1, "overlapping": 1, "across_sentences": 1}
    assert "1 gold span(s) overlap another span, first 'wine' in text r2" in caplog.text


@pytest.mark.parametrize("chance", [0.8, 0.2])
def test_a_term_that_a_judged_source_left_unmarked_costs_its_chance(chance):
    record = PartlyLabelled(
        "good pizza here", unmark("good [pizza]").aspects, gap="unjudged_missing"
    )
    alignment = Alignment([record], split_words(tf.constant([record.text])), "train")
    costs = Terms(Config(data={"unmarked": chance})).targets(alignment)["tag_costs"]
    np.testing.assert_allclose(np.exp(costs[:, :2]), [[1, chance], [0, 1], [1, chance]], rtol=1e-6)
