"""Running a graph through TensorFlow's C API, which loads far sooner than its Python package.

The functions are those of `tensorflow/c/c_api.h`. The libraries are the installed package's own, so
a program may import that too, before or after.
"""

import ctypes
import functools
import sys
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from tfate.runtime.tensorflow import starting_quietly

_TYPES = {1: "float32", 3: "int32", 6: "int8", 7: "object", 9: "int64", 10: "bool", 19: "float16"}
_CODES = {np.dtype(name): code for code, name in _TYPES.items()}
_STRING_SIZE = 24
_TEXT_LIBRARIES = ("_fast_wordpiece_tokenizer", "_normalize_ops")
"""TF.Text's libraries with the ops that an encoder's tokenizers use."""

_P = c_void_p
_PORTS = (_P, _P, c_int)
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    # name: (the result, the arguments...)
    "NewStatus": (_P,),
    "DeleteStatus": (None, _P),
    "GetCode": (c_int, _P),
    "Message": (c_char_p, _P),
    "LoadLibrary": (_P, c_char_p, _P),
    "NewBufferFromString": (_P, c_char_p, c_size_t),
    "DeleteBuffer": (None, _P),
    "NewGraph": (_P,),
    "DeleteGraph": (None, _P),
    "NewImportGraphDefOptions": (_P,),
    "DeleteImportGraphDefOptions": (None, _P),
    "GraphImportGraphDef": (None, _P, _P, _P, _P),
    "GraphOperationByName": (_P, _P, c_char_p),
    "NewSessionOptions": (_P,),
    "DeleteSessionOptions": (None, _P),
    "SetConfig": (None, _P, c_char_p, c_size_t, _P),
    "NewSession": (_P, _P, _P, _P),
    "DeleteSession": (None, _P, _P),
    "SessionRun": (None, _P, _P, *_PORTS, *_PORTS, _P, c_int, _P, _P),
    "AllocateTensor": (_P, c_int, _P, c_int, c_size_t),
    "DeleteTensor": (None, _P),
    "TensorType": (c_int, _P),
    "NumDims": (c_int, _P),
    "Dim": (c_int64, _P, c_int),
    "TensorData": (_P, _P),
    "StringInit": (None, _P),
    "StringCopy": (None, _P, c_char_p, c_size_t),
    "StringDealloc": (None, _P),
    "StringGetDataPointer": (_P, _P),
    "StringGetSize": (c_size_t, _P),
}


class GraphError(RuntimeError):
    """What TensorFlow said as it failed."""


class _Port(ctypes.Structure):
    _fields_ = (("operation", c_void_p), ("index", c_int))


class Tensor:
    """A copy of an array that TensorFlow can read, any number of times. Strings are bytes."""

    def __init__(self, array: np.ndarray) -> None:
        api, strings = _api(), array.dtype == object
        size = array.size * (_STRING_SIZE if strings else array.itemsize)
        shape = (c_int64 * array.ndim)(*array.shape)
        self.handle = api.TF_AllocateTensor(_CODES[array.dtype], shape, array.ndim, size)
        data = api.TF_TensorData(self.handle) or 0
        cells = range(data, data + size * strings, _STRING_SIZE)
        if strings:
            for cell, text in zip(cells, array.flat, strict=True):
                api.TF_StringInit(cell)
                api.TF_StringCopy(cell, text, len(text))
        else:
            plain = np.ascontiguousarray(array)
            ctypes.memmove(data, plain.ctypes.data, size)
        weakref.finalize(self, _release, self.handle, cells).atexit = False


class Graph:
    """A session of a `GraphDef` with a `ConfigProto`, both serialised. Threads may share it."""

    def __init__(self, graph: bytes, config: bytes) -> None:
        api = _api()
        self._graph = api.TF_NewGraph()
        with ExitStack() as stack:
            buffer = api.TF_NewBufferFromString(graph, len(graph))
            importing, options = api.TF_NewImportGraphDefOptions(), api.TF_NewSessionOptions()
            stack.callback(api.TF_DeleteBuffer, buffer)
            stack.callback(api.TF_DeleteImportGraphDefOptions, importing)
            stack.callback(api.TF_DeleteSessionOptions, options)
            with _status(api) as status:
                api.TF_GraphImportGraphDef(self._graph, buffer, importing, status)
            with _status(api) as status:
                api.TF_SetConfig(options, config, len(config), status)
            with _status(api) as status:
                self._session = api.TF_NewSession(self._graph, options, status)
        self._ports = functools.cache(functools.partial(_ports, self._graph))
        weakref.finalize(self, _close, self._session, self._graph).atexit = False

    def run(self, feeds: Mapping[str, Tensor], fetches: Sequence[str]) -> list[np.ndarray]:
        """Return the first outputs of the ops named in `fetches`, given those of the `feeds`."""
        api, results = _api(), (c_void_p * len(fetches))()
        given = (c_void_p * len(feeds))(*(each.handle for each in feeds.values()))
        inputs = self._ports(*feeds), given, len(feeds)
        outputs = self._ports(*fetches), results, len(fetches)
        try:
            with _status(api) as status:
                api.TF_SessionRun(self._session, None, *inputs, *outputs, None, 0, None, status)
            return list(map(_array, results))
        finally:
            for each in filter(None, results):
                api.TF_DeleteTensor(each)


def is_loaded() -> bool:
    """Whether this process has loaded TensorFlow, in either way."""
    return "tensorflow" in sys.modules or bool(_api.cache_info().currsize)


def obstacle() -> str | None:
    """Return why the libraries do not load, as where a build of TensorFlow lays them out anew."""
    try:
        _api()
    except (OSError, AttributeError, GraphError) as error:
        return str(error)
    return None


@functools.cache
def _api() -> ctypes.CDLL:
    def folder(package: str) -> Path:
        spec = find_spec(package)
        assert spec and spec.origin
        return Path(spec.origin).parent

    shared, suffix = ("{}.2.dylib", ".dylib") if sys.platform == "darwin" else ("{}.so.2", ".so")
    with starting_quietly():
        ctypes.CDLL(str(folder("tensorflow") / shared.format("libtensorflow_framework")))
        api = ctypes.CDLL(str(folder("tensorflow") / shared.format("libtensorflow_cc")))
    for name, (result, *arguments) in _PROTOTYPES.items():
        function = getattr(api, f"TF_{name}")
        function.restype, function.argtypes = result, arguments
    for name in _TEXT_LIBRARIES:
        with _status(api) as status:
            api.TF_LoadLibrary(
                bytes(folder("tensorflow_text") / f"python/ops/{name}{suffix}"), status
            )
    return api


@contextmanager
def _status(api: ctypes.CDLL) -> Iterator[int]:
    status = api.TF_NewStatus()
    try:
        yield status
        if api.TF_GetCode(status):
            raise GraphError(api.TF_Message(status).decode(errors="replace"))
    finally:
        api.TF_DeleteStatus(status)


def _ports(graph: int, *names: str) -> Any:
    found = [_api().TF_GraphOperationByName(graph, name.encode()) for name in names]
    if None in found:
        raise GraphError(f"The graph has no op {names[found.index(None)]}.")
    return (_Port * len(names))(*(_Port(operation, 0) for operation in found))


def _array(tensor: int) -> np.ndarray:
    api = _api()
    shape = [api.TF_Dim(tensor, axis) for axis in range(api.TF_NumDims(tensor))]
    array, data = np.empty(shape, _TYPES[api.TF_TensorType(tensor)]), api.TF_TensorData(tensor) or 0
    if array.dtype != object:
        ctypes.memmove(array.ctypes.data, data, array.nbytes)
        return array
    array.reshape(-1)[:] = [
        ctypes.string_at(api.TF_StringGetDataPointer(cell), api.TF_StringGetSize(cell))
        for cell in range(data, data + array.size * _STRING_SIZE, _STRING_SIZE)
    ]
    return array


def _release(tensor: int, strings: range) -> None:
    api = _api()
    for cell in strings:
        api.TF_StringDealloc(cell)
    api.TF_DeleteTensor(tensor)


def _close(session: int, graph: int) -> None:
    api = _api()
    with _status(api) as status:
        api.TF_DeleteSession(session, status)
    api.TF_DeleteGraph(graph)
