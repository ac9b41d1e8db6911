"""Aspect terms: the things that a text names."""

import keras
import numpy as np
import tensorflow as tf

from tfate.datasets.conventions import gap_of, is_judged
from tfate.layers.heads import OUTSIDE, TAGS, InferenceBias, Tensor
from tfate.scoring import Scores
from tfate.tasks.alignment import Alignment
from tfate.tasks.base import Features, Findings, Task, Tensors
from tfate.tasks.spans import Spans
from tfate.tasks.tagging import PartialTags, Tagged, tag, tagging_loss, window_costs, window_tags


class Terms(Task):
    """Tags each word. No term runs on into the next sentence."""

    layers = ("tag_scores", "head")
    decoded = ("tags", "factors")
    regularized = ("scores",)

    def head(self, features: Features) -> Tensors:
        scores = features.tag_scores
        if scores is None:
            scores = keras.layers.Dense(len(TAGS), name="tag_scores")(features.states)
        if bias := self.config.decoding.term_bias:
            biases = [0.0 if each == OUTSIDE else bias for each in range(len(TAGS))]
            scores = InferenceBias(biases, name="term_bias")(scores)
        return tag(self.config.model.head, "head", scores, features)

    def targets(self, alignment: Alignment) -> dict[str, np.ndarray]:
        tags = PartialTags(alignment.size, [(each.first, each.end) for each in alignment.aspects])
        gaps = [gap_of(record) for record in alignment.records]
        tags.leave_open(alignment.by_word([gap == "all" for gap in gaps]))
        incomplete = alignment.by_word([gap == "unjudged_missing" for gap in gaps])
        tags.doubt_unmarked(incomplete, self.config.data.unmarked)
        unjudged = np.zeros(alignment.size, bool)
        for aspect, record, first, end in alignment.aspects:
            unjudged[first:end] = gaps[record] == "unjudged_marked" and not is_judged(aspect)
        tags.leave_open(unjudged)
        return tags.targets("tags", "tag_costs")

    def in_windows(self, targets: Tensors, mask: tf.Tensor) -> Tensors:
        return {"tags": window_tags(targets["tags"], mask)} | window_costs(targets, "tag_costs")

    def loss(self, model: keras.Model, outputs: Tensors, targets: Tensors, mask: Tensor) -> Tensor:
        head, costs = model.get_layer("head"), targets.get("tag_costs")
        return tagging_loss(head, outputs["scores"], targets["tags"], mask, costs)

    def decode(self, findings: Findings) -> None:
        if findings.aspects is not None:
            return
        words = findings.words
        tagged = Tagged.read(findings.values["tags"], words.sentence_starts)
        aspects = findings.aspects = Spans.found(words, *tagged.edges())
        terms, starts, ends = aspects.located(words)
        findings.outputs |= {
            "terms": terms,
            "starts": starts,
            "ends": ends,
            "confidences": aspects.rows.pad(tagged.probabilities(findings.values["factors"])),
            "counts": aspects.rows.counts,
        }

    def merit(self, scores: Scores) -> float:
        return scores.f1
