"""A linear-chain conditional random field over BIO tags."""

from collections.abc import Callable

import keras
import numpy as np
from keras import ops

from tfate.layers.heads import (
    BEGIN,
    INSIDE,
    OUTSIDE,
    TAGS,
    Head,
    Shape,
    Tensor,
    following,
    masked,
    pick,
    previous,
)

FORBIDDEN = -1e4
"""The score of an illegal move: its probability is zero in float32, and sums stay finite."""


@keras.saving.register_keras_serializable(package="tfate")
class CRF(Head):
    """Scores whole tag paths. `I` can neither start a sentence nor follow `O`.

    The weights are `transitions` `[from, to]`, `start` and `end`. An empty row has no loss.
    """

    def build(self, scores_shape: Shape, mask_shape: Shape | None = None) -> None:
        size = len(TAGS)
        self.transitions = self.add_weight((size, size), "zeros", name="transitions")
        self.start = self.add_weight((size,), "zeros", name="start")
        self.end = self.add_weight((size,), "zeros", name="end")

    def call(self, scores: Tensor, mask: Tensor) -> dict[str, Tensor]:
        tags = self.decode(scores, mask)
        probabilities, factors = self.marginals(scores, tags, mask)
        return {
            "scores": masked(scores, mask),
            "tags": tags,
            "probabilities": probabilities,
            "factors": factors,
        }

    def loss(self, scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        scores, moves = self._potentials(scores, mask)
        steps = pick(ops.take(moves, previous(tags), axis=0), tags)
        steps = ops.where(ops.logical_and(mask, previous(mask)), steps, 0.0)
        path = ops.sum(pick(scores, tags) + steps, axis=1)
        total = _log_sum(_sweep(scores, moves, mask, _log_sum)[:, -1] + scores[:, -1], 1)
        return ops.where(mask[:, 0], total - path, 0.0)

    def decode(self, scores: Tensor, mask: Tensor) -> Tensor:
        """Return the best legal path `[B, T]`, by Viterbi's algorithm."""
        scores, moves = self._potentials(scores, mask)
        best = _sweep(scores, moves, mask, ops.max) + scores
        # sources[b, t, j] is the best tag at t given tag j at t + 1. Padding passes j through.
        sources = ops.argmax(best[:, :, :, None] + moves, axis=2)
        sources = ops.where(following(mask)[:, :, None], sources, ops.arange(len(TAGS)))

        def step(tag: Tensor, source: Tensor) -> tuple[Tensor, Tensor]:
            tag = pick(source, tag)
            return tag, tag

        last = ops.argmax(best[:, -1], axis=-1)
        _, tags = ops.scan(step, last, ops.transpose(sources, (1, 0, 2)), reverse=True)
        return ops.where(mask, ops.transpose(tags), OUTSIDE)

    def marginals(self, scores: Tensor, tags: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return the `probabilities`, and the `factors` of the terms in the legal path `tags`.

        A CRF's posterior is a Markov chain, so the product of a term's factors is exactly the
        total probability of the paths that hold that term.
        """
        scores, moves = self._potentials(scores, mask)
        before = _sweep(scores, moves, mask, _log_sum)
        after = _sweep(scores, ops.transpose(moves), mask, _log_sum, reverse=True)
        logs = ops.log_softmax(before + scores + after)
        # The distribution of each tag given that the one before is as in `tags`.
        onward = ops.log_softmax(ops.take(moves, previous(tags), axis=0) + scores + after)
        stops = ops.where(mask, ops.logaddexp(onward[..., OUTSIDE], onward[..., BEGIN]), 0.0)
        factors = ops.stack([logs[..., BEGIN], onward[..., INSIDE], following(stops)], axis=-1)
        return masked(ops.exp(logs), mask), masked(factors, mask)

    def _potentials(self, scores: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return the scores with `start` and `end` folded in, and the legal transitions."""
        illegal = np.zeros((len(TAGS), len(TAGS)), bool)
        illegal[OUTSIDE, INSIDE] = True
        start = ops.where(illegal[OUTSIDE], FORBIDDEN, self.start)
        scores = (
            scores
            + ops.where(previous(mask)[:, :, None], 0.0, start)
            + ops.where(following(mask)[:, :, None], 0.0, self.end)
        )
        return masked(scores, mask), ops.where(illegal, FORBIDDEN, self.transitions)


def _log_sum(values: Tensor, axis: int) -> Tensor:
    # Scores are finite, so this skips the checks that make `ops.logsumexp` slow inside a loop.
    peak = ops.stop_gradient(ops.max(values, axis))
    return peak + ops.log(ops.sum(ops.exp(values - ops.expand_dims(peak, axis)), axis))


def _sweep(
    scores: Tensor,
    moves: Tensor,
    mask: Tensor,
    combine: Callable[[Tensor, int], Tensor],
    reverse: bool = False,
) -> Tensor:
    """Return `[B, T, 3]`: all paths that arrive at each tag, combined, less the tag's own score.

    Padding carries the state of the last word onward unchanged.
    """
    linked = ops.logical_and(mask, previous(mask) if reverse else following(mask))

    def step(arriving: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
        state, link = arriving + inputs[:, :-1], inputs[:, -1:] > 0
        return ops.where(link, combine(state[:, :, None] + moves, 1), state), arriving

    # One tensor, as `ops.scan` cannot take several of unknown length on TensorFlow.
    steps = ops.concatenate([scores, ops.cast(linked, scores.dtype)[:, :, None]], axis=-1)
    start = ops.zeros_like(scores[:, 0])
    _, arrivals = ops.scan(step, start, ops.transpose(steps, (1, 0, 2)), reverse=reverse)
    return ops.transpose(arrivals, (1, 0, 2))
