"""A short search for the batch size at which a peer is fastest."""

from benchmarks.speed.process import Ask

SIZES = (1, 2, 4, 8, 16, 32, 64, 128)
_TRIAL_SECONDS = 2.0
_PROBE, _FEWEST = 8, 16
_PATIENCE = 2


def best_size(ask: Ask, texts: list[str], smallest: int) -> int:
    """Try growing sizes, until two in a row are no better than the best.

    A peer that is too slow for all the texts gets those of middling length. Its batches are then
    padded about as much as those of the whole, which it sorts. A scattered sample would have more
    padding, and favour small batches.
    """
    ordered = sorted(texts, key=len)

    def middle(count: int) -> list[str]:
        start = max(0, (len(ordered) - count) // 2)
        return ordered[start : start + count]

    probe = min(ask([middle(_PROBE)] * 2, smallest).seconds) / _PROBE
    count = max(int(_TRIAL_SECONDS / probe), _FEWEST * smallest)
    # Whole batches only, or a short last one would count against the larger sizes.
    sample = ordered if count >= len(ordered) else middle(2 ** (count.bit_length() - 1))
    repeats = min(3, max(1, int(_TRIAL_SECONDS / probe / len(sample))))
    best, least, misses = smallest, float("inf"), 0
    for size in SIZES[SIZES.index(smallest) :]:
        seconds = min(ask([sample] * repeats, size).seconds)
        best, least, misses = (size, seconds, 0) if seconds < least else (best, least, misses + 1)
        if misses == _PATIENCE or size >= len(sample):
            break
    return best
