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
        potentials, moves = self._potentials(scores, mask)
        best, before, after = _all_sweeps(potentials, moves, mask)
        tags = _trace_back(best + potentials, moves, mask)
        probabilities, factors = _marginals(before, potentials + after, moves, tags, mask)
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
        total = _log_sum(_sweep(scores, moves, _links(mask))[:, -1] + scores[:, -1], 1)
        return ops.where(mask[:, 0], total - path, 0.0)

    def _potentials(self, scores: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return the scores with `start` and `end` folded in, and the legal transitions."""
        illegal = np.zeros((len(TAGS), len(TAGS)), bool)
        illegal[OUTSIDE, INSIDE] = True
        # JAX's `where` takes no Keras variable.
        start, end, moves = map(ops.convert_to_tensor, (self.start, self.end, self.transitions))
        start = ops.where(illegal[OUTSIDE], FORBIDDEN, start)
        scores = (
            scores
            + ops.where(previous(mask)[:, :, None], 0.0, start)
            + ops.where(following(mask)[:, :, None], 0.0, end)
        )
        return masked(scores, mask), ops.where(illegal, FORBIDDEN, moves)


def _trace_back(best: Tensor, moves: Tensor, mask: Tensor) -> Tensor:
    """Return Viterbi's path `[B, T]`, given the score of the `best` path that ends in each tag."""
    # sources[b, t, j] is the best tag at t given tag j at t + 1. Padding passes j through.
    sources = ops.argmax(best[:, :, :, None] + moves, axis=2)
    sources = ops.where(following(mask)[:, :, None], sources, ops.arange(len(TAGS)))

    def compose(later: Tensor, earlier: Tensor) -> Tensor:
        return _chosen(earlier, later)

    # Each word's best tag, given the tag after the last word.
    given = ops.flip(_prefixes(compose, ops.transpose(ops.flip(sources, 1), (2, 0, 1))), 2)
    return ops.where(mask, _chosen(given, ops.argmax(best[:, -1:], axis=-1)), OUTSIDE)


def _chosen(values: Tensor, tags: Tensor) -> Tensor:
    """Return, of `values` `[3, ...]`, the entries for these `tags`."""
    outside, begin, inside = ops.unstack(values, num=len(TAGS))
    return ops.where(tags == OUTSIDE, outside, ops.where(tags == BEGIN, begin, inside))


def _marginals(
    before: Tensor, onward: Tensor, moves: Tensor, tags: Tensor, mask: Tensor
) -> tuple[Tensor, Tensor]:
    """Return the `probabilities`, and the `factors` of the terms in the legal path `tags`.

    `before` sums the paths up to each tag, and `onward` those from it. A CRF's posterior is a
    Markov chain, so the product of a term's factors is exactly the probability of the paths that
    hold that term.
    """
    logs = ops.log_softmax(before + onward)
    # The distribution of each tag given that the one before is as in `tags`.
    given = ops.log_softmax(ops.take(moves, previous(tags), axis=0) + onward)
    stops = ops.where(mask, ops.logaddexp(given[..., OUTSIDE], given[..., BEGIN]), 0.0)
    factors = ops.stack([logs[..., BEGIN], given[..., INSIDE], following(stops)], axis=-1)
    return masked(ops.exp(logs), mask), masked(factors, mask)


def _all_sweeps(scores: Tensor, moves: Tensor, mask: Tensor) -> list[Tensor]:
    """Return the best and the sum of the paths before each tag, and the sum of those after it.

    The three run as one batch, since a loop's steps cost far more than their arithmetic.
    """
    links = [_links(mask), _links(mask), _links(ops.flip(mask, 1))]
    rows = ops.ones_like(scores[:, :1, :1])
    found = _sweep(
        ops.concatenate([scores, scores, ops.flip(scores, 1)]),
        ops.concatenate([rows * moves, rows * moves, rows * ops.transpose(moves)]),
        ops.concatenate(links),
        softness=ops.concatenate([0 * rows, rows, rows])[:, 0],
    )
    best, before, after = ops.split(found, 3)
    return [best, before, ops.flip(after, 1)]


def _links(mask: Tensor) -> Tensor:
    return ops.logical_and(mask, following(mask))


def _log_sum(values: Tensor, axis: int, softness: Tensor = 1.0) -> Tensor:
    """Return the log of the sum of the exponentials; or, with a `softness` of 0, the maximum."""
    # Scores are finite, so this skips the checks that make `ops.logsumexp` slow inside a loop.
    peak = ops.stop_gradient(ops.max(values, axis))
    return peak + softness * ops.log(ops.sum(ops.exp(values - ops.expand_dims(peak, axis)), axis))


def _sweep(scores: Tensor, moves: Tensor, links: Tensor, softness: Tensor = 1.0) -> Tensor:
    """Return `[B, T, 3]`: all paths that arrive at each tag, combined, less the tag's own score.

    Where a step `links` to no next word, its state is carried onward unchanged.
    """
    stay = np.where(np.eye(len(TAGS)), 0, -1e30).astype(np.float32)
    # Each step's own scores and its moves, as one matrix `[from, to]`.
    steps = scores[:, :, :, None] + ops.where(
        links[:, :, None, None], ops.expand_dims(moves, -3), stay
    )

    def multiply(earlier: Tensor, later: Tensor) -> Tensor:
        by_middle = ops.expand_dims(ops.transpose(earlier, (1, 0, 2, 3)), 2)
        return _log_sum(by_middle + ops.expand_dims(later, 1), 0, softness)

    products = _prefixes(multiply, ops.transpose(steps, (2, 3, 0, 1)))
    leaving = ops.transpose(_log_sum(products, 0, softness), (1, 2, 0))
    return ops.pad(leaving, [(0, 0), (1, 0), (0, 0)])[:, :-1]


def _prefixes(combine: Callable[[Tensor, Tensor], Tensor], values: Tensor) -> Tensor:
    """Return the running combination of `values` along their last axis, of T steps.

    `combine` must be associative. Each round doubles the reach, so there are log2(T) rounds, where
    a plain scan has T. The cost of a round is mostly that of starting its ops, on a GPU above all.
    """
    steps = ops.shape(values)[-1]
    if isinstance(steps, int):
        rounds = max(steps - 1, 1).bit_length()
    else:
        rounds = 1 + ops.sum(ops.cast(2 ** np.arange(1, 30, dtype=np.int32) < steps, "int32"))
    places = ops.arange(steps)

    def double(_: Tensor, state: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
        reach, found = state
        joined = combine(ops.roll(found, reach, axis=-1), found)
        return 2 * reach, ops.where(places >= reach, joined, found)

    return ops.fori_loop(0, rounds, double, (ops.convert_to_tensor(1, "int32"), values))[1]
