"""The encoder of `tfate.encoders.onnx_graph`, in ONNX Runtime."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np

# ONNX Runtime reports its use to its maker, unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

_BATCH_PIECES = 384
"""Larger batches no longer fit the processor's cache."""


class EightBitEncoder:
    """`weights` are float32, by their names within the encoder. Threads may share it.

    Kernels are rounded to the integers from `-limit` to `limit`.
    """

    def __init__(self, graph: bytes, weights: Mapping[str, np.ndarray], limit: int) -> None:
        given = dict(weights)
        self._pieces, self._positions = given.pop("pieces"), given.pop("positions")
        for name in [name for name in given if name.endswith(":kernel")]:
            scales = np.maximum(np.abs(given[name]).max(axis=0), 1e-30) / np.float32(limit)
            given[name] = np.rint(given[name] / scales).astype(np.int8)
            given[f"{name}:scales"] = scales
        options = _options()
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in given.values()]
        options.add_external_initializers(list(given), values)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._given = given, values  # The session may read them for as long as it lives.

    def __call__(self, ids: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Return the states `[N, width]` of sequences of these `lengths`, which lie end to end."""
        states = np.empty((len(ids), self._pieces.shape[1]), np.float32)
        starts = np.cumsum(lengths) - lengths

        def fill(places: np.ndarray) -> None:
            embedded = self._pieces[ids[places]] + self._positions[: places.shape[1]]
            states[places.ravel()] = self._session.run(None, {"embedded": embedded})[0]

        batches = []
        for length in sorted(set(lengths.tolist()), reverse=True):
            places = starts[lengths == length, None] + np.arange(length)
            size = max(_BATCH_PIECES // length, 1)
            batches += [places[first : first + size] for first in range(0, len(places), size)]
        if len(batches) == 1:
            fill(batches[0])
        else:
            with ThreadPoolExecutor(_cores()) as pool:
                list(pool.map(fill, batches))
        return states


def weight_limit(overflow_graph: bytes) -> int:
    """Return the largest weight whose products this processor adds exactly.

    An x86 processor without VNNI adds them in pairs, in 16 bits, so it leaves room for half.
    """
    session = onnxruntime.InferenceSession(overflow_graph, _options(), ["CPUExecutionProvider"])
    values = np.full(session.get_inputs()[0].shape, 255, np.uint8)
    (sums,) = session.run(None, {"values": values})
    return 127 if np.all(sums == 255 * 127 * values.shape[1]) else 64


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.enable_mem_pattern = False
    # A batch for each core is a third faster than all the cores on each op. One further thread
    # helps a lone batch, and costs the others nothing as long as it sleeps between ops.
    options.intra_op_num_threads = min(_cores(), 2)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
