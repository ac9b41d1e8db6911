"""Opinions: the words that judge, which aspects they are about, and with what sentiment.

Opinions are tagged as terms are. Each aspect is then paired with the few opinions nearest to it,
so the work is linear in the text. An opinion that no aspect takes is an implicit judgement.
"""

from collections.abc import Iterator
from dataclasses import replace

import keras
import numpy as np
import tensorflow as tf

from tfate.layers.heads import TAGS, Tensor
from tfate.records import SENTIMENTS, Opinion, Record, opinions_are_labelled
from tfate.scoring import Scores
from tfate.tasks.alignment import Alignment, Placed
from tfate.tasks.base import Features, Findings, Task, Tensors
from tfate.tasks.pairs import REACH, Pairs, PairScorer, nearby_pairs
from tfate.tasks.sentiment import UNLABELLED, sentiment_index, sentiment_names, sentiment_outputs
from tfate.tasks.spans import Rows, Spans, span_means
from tfate.tasks.tagging import PartialTags, Tagged, tag, tagging_loss, window_costs, window_tags
from tfate.text.windows import passage_starts
from tfate.text.words import Words, owners, positions

_UNLINKED = -2
"""In the target `links`. A linked pair has its sentiment's index, or `UNLABELLED`."""
_NEUTRAL = SENTIMENTS.index("neutral")
_THRESHOLD, _LOWEST_THRESHOLD, _RUNNER_UP_THRESHOLD = 0.5, 0.3, 0.9
_TINY = 1e-6
_UNMARKED = 0.8
"""The chance that an opinion is unmarked in a set that has no implicit judgements."""


class Opinions(Task):
    """With this task, an aspect's sentiment is that of its opinions, and neutral without any."""

    layers = ("opinion_scores", "opinion_head", "opinion_pairs")
    decoded = ("opinion_tags", "pair_vectors")
    regularized = ("opinion_scores",)
    span_outputs = ("sentiments", "sentiment_confidences")
    missing_labels = "no training text has an opinion"

    def head(self, features: Features) -> Tensors:
        states = features.joined("opinion_states")
        scores = keras.layers.Dense(len(TAGS), name="opinion_scores")(states)
        tagged = tag(self.config.model.head, "opinion_head", scores, features)
        return {
            "opinion_scores": tagged["scores"],
            "opinion_tags": tagged["tags"],
            "pair_vectors": PairScorer(name="opinion_pairs")(states),
        }

    def is_labelled(self, record: Record) -> bool:
        return any(_opinions(record))

    def merit(self, scores: Scores) -> float | None:
        return scores.opinions.triplets.f1 if scores.opinions else None

    def targets(self, alignment: Alignment) -> dict[str, np.ndarray]:
        placed, _ = alignment.place(_distinct_opinions, "opinion")
        known = alignment.by_word([opinions_are_labelled(each) for each in alignment.records])
        tags = PartialTags(alignment.size, [(each.first, each.end) for each in placed])
        tags.leave_open(~known)
        # Beside sets that mark implicit judgements, one that does not is no evidence against them.
        lacking = [record.implicit is None for record in alignment.records]
        if not all(lacking):
            tags.doubt_unmarked(alignment.by_word(lacking) & known, _UNMARKED)
        return {
            **tags.targets("opinion_tags", "opinion_tag_costs"),
            "opinion_sentiments": _own_sentiments(alignment, placed),
            "links": _links(alignment, placed),
            "sentences": alignment.sentences,
        }

    def in_windows(self, targets: Tensors, mask: tf.Tensor) -> Tensors:
        changed = {"opinion_tags": window_tags(targets["opinion_tags"], mask)}
        return changed | window_costs(targets, "opinion_tag_costs")

    def loss(self, model: keras.Model, outputs: Tensors, targets: Tensors, mask: Tensor) -> Tensor:
        tags, costs = targets["opinion_tags"], targets.get("opinion_tag_costs")
        head = model.get_layer("opinion_head")
        tagging = tagging_loss(head, outputs["opinion_scores"], tags, mask, costs)
        return tagging + _pairing_loss(model.get_layer("opinion_pairs"), outputs, targets)

    def decode(self, findings: Findings) -> None:
        words, values, aspects = findings.words, findings.values, findings.aspects
        assert aspects is not None
        scorer = findings.model.get_layer("opinion_pairs")
        terms = Tagged.read(values["tags"], words.sentence_starts)
        tagged = Tagged.read(values["opinion_tags"], words.sentence_starts)
        first, end = tagged.edges()
        pairs = nearby_pairs(
            (aspects.first, aspects.end),
            (first, end),
            passage_starts(words, self.config.text.context),
        )
        landmarks = terms.opens, owners(words.sentence_starts)
        links, scores = scorer.score(values["pair_vectors"], pairs, *landmarks)

        # What the sentiment head, if there is one, makes of each aspect.
        prior = tf.fill((tf.size(aspects.first), len(SENTIMENTS)), 1 / len(SENTIMENTS))
        if "sentiment_scores" in values:
            prior = tf.nn.softmax(
                span_means(values["sentiment_scores"], aspects.first, aspects.end)
            )
        linked = positions(_is_linked(tf.sigmoid(links), pairs, prior[:, _NEUTRAL]))
        aspect, opinion, scores = (
            tf.gather(x, linked) for x in (pairs.aspect, pairs.opinion, scores)
        )
        scores += tf.math.log(tf.gather(prior, aspect) + _TINY)
        findings.outputs |= sentiment_outputs(aspects, _verdicts(scores, aspect, prior))

        rows = Rows.of(words, tf.gather(words.starts, tf.gather(aspects.first, aspect)))
        found = Spans(tf.gather(first, opinion), tf.gather(end, opinion), rows)
        findings.outputs |= _described("opinion", words, found, scores)
        before = tf.cumsum(aspects.rows.counts, exclusive=True)
        findings.outputs["opinion_aspects"] = tf.maximum(rows.pad(aspect) - before[:, None], 0)

        uses = tf.math.unsorted_segment_sum(tf.ones_like(opinion), opinion, tf.size(first))
        implicit = Spans.found(words, *(tf.gather(x, positions(uses == 0)) for x in (first, end)))
        scores = scorer.own_sentiments(values["pair_vectors"], implicit.first, implicit.end)
        findings.outputs |= _described("implicit", words, implicit, scores)


def _opinions(record: Record) -> Iterator[Opinion]:
    for aspect in record.aspects:
        yield from aspect.opinions or ()
    yield from record.implicit or ()


def _distinct_opinions(record: Record) -> list[Opinion]:
    """Return one opinion a span. It has no sentiment where that differs from aspect to aspect."""
    by_span: dict[tuple[int, int], Opinion] = {}
    for opinion in _opinions(record):
        if by_span.setdefault((opinion.start, opinion.end), opinion) != opinion:
            by_span[opinion.start, opinion.end] = replace(opinion, sentiment=None)
    return list(by_span.values())


def _own_sentiments(alignment: Alignment, opinions: list[Placed[Opinion]]) -> np.ndarray:
    sentiments = np.full(alignment.size, UNLABELLED, np.int32)
    for opinion, _, first, end in opinions:
        sentiments[first:end] = sentiment_index(opinion.sentiment)
    return sentiments


def _links(alignment: Alignment, opinions: list[Placed[Opinion]]) -> np.ndarray:
    """Return, at each aspect's first word, what it has to do with the opinion at each offset."""
    links = np.full((alignment.size, 2 * REACH + 1), _UNLINKED, np.int8)
    firsts = {(each.record, each.label.start, each.label.end): each.first for each in opinions}
    for aspect, record, first, _ in alignment.aspects:
        for opinion in aspect.opinions or ():
            place = firsts.get((record, opinion.start, opinion.end))
            if place is not None and abs(place - first) <= REACH:
                links[first, place - first + REACH] = sentiment_index(opinion.sentiment)
    return links


def _pairing_loss(scorer: PairScorer, outputs: Tensors, targets: Tensors) -> tf.Tensor:
    """Return the loss `[B]` on the gold spans' links and sentiments, with windows end to end."""
    count, steps = tf.unstack(tf.shape(targets["tags"]))
    edges = tf.range(count + 1) * steps

    def flat(values: tf.Tensor) -> tf.Tensor:
        return tf.reshape(values, [count * steps, *values.shape[2:]])

    def by_window(losses: tf.Tensor, words: tf.Tensor) -> tf.Tensor:
        return tf.math.unsorted_segment_sum(losses, words // steps, count)

    vectors = flat(outputs["pair_vectors"])
    terms, opinions = (Tagged.read(flat(targets[name]), edges) for name in ("tags", "opinion_tags"))
    first, end = opinions.edges()
    pairs: Pairs = nearby_pairs(terms.edges(), (first, end), edges)
    links, scores = scorer.score(vectors, pairs, terms.opens, flat(targets["sentences"]))
    places = tf.stack([pairs.aspect_first, pairs.opinion_first - pairs.aspect_first + REACH], 1)
    gold = tf.gather_nd(flat(tf.cast(targets["links"], tf.int32)), places)
    linking = tf.nn.sigmoid_cross_entropy_with_logits(tf.cast(gold != _UNLINKED, tf.float32), links)
    own = _cross_entropy(
        scorer.own_sentiments(vectors, first, end),
        tf.gather(flat(targets["opinion_sentiments"]), first),
    )
    paired = linking + _cross_entropy(scores, gold)
    return by_window(paired, pairs.aspect_first) + by_window(own, first)


def _cross_entropy(scores: tf.Tensor, gold: tf.Tensor) -> tf.Tensor:
    """A negative index has no loss."""
    return -tf.reduce_sum(tf.one_hot(gold, len(SENTIMENTS)) * tf.nn.log_softmax(scores), axis=1)


def _is_linked(chances: tf.Tensor, pairs: Pairs, neutral: tf.Tensor) -> tf.Tensor:
    """Choose pairs. One that is the best for neither its aspect nor its opinion must be sure.

    An aspect that is unlikely to be `neutral` takes its best opinion more readily.
    """

    def is_best(spans: tf.Tensor) -> tf.Tensor:
        count = tf.reduce_max(tf.concat([spans + 1, [0]], 0))
        return chances == tf.gather(tf.math.unsorted_segment_max(chances, spans, count), spans)

    lowered = tf.gather(tf.clip_by_value(neutral, _LOWEST_THRESHOLD, _THRESHOLD), pairs.aspect)
    others = tf.where(is_best(pairs.opinion), _THRESHOLD, _RUNNER_UP_THRESHOLD)
    return chances > tf.where(is_best(pairs.aspect), lowered, others)


def _verdicts(scores: tf.Tensor, aspect: tf.Tensor, prior: tf.Tensor) -> tf.Tensor:
    """Return each aspect's chances of the sentiments that its opinions have, and 0 for the others.

    An aspect without any opinion can only be neutral, with the chance that the `prior` gives.
    """
    count = tf.shape(prior)[0]
    chances = tf.math.unsorted_segment_mean(tf.nn.softmax(scores), aspect, count)
    votes = tf.one_hot(tf.argmax(scores, axis=1), len(SENTIMENTS))
    held = tf.math.unsorted_segment_sum(votes, aspect, count) > 0
    unjudged = (prior + _TINY) * tf.one_hot(_NEUTRAL, len(SENTIMENTS))
    return tf.where(tf.reduce_any(held, 1, keepdims=True), tf.where(held, chances, 0.0), unjudged)


def _described(kind: str, words: Words, spans: Spans, scores: tf.Tensor) -> Tensors:
    texts, starts, ends = spans.located(words)
    return {
        f"{kind}_texts": texts,
        f"{kind}_starts": starts,
        f"{kind}_ends": ends,
        f"{kind}_sentiments": spans.rows.pad(sentiment_names(scores)),
        f"{kind}_counts": spans.rows.counts,
    }
