"""The file beside an export with which tfate itself runs it faster. A server ignores it.

It holds the export's graph cut in two at the encoder, and the encoder for ONNX Runtime. It has no
weights: those are read from the export's own checkpoint.
"""

import json
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

FORMAT = 1
LOCAL_FILE = "assets.extra/local.zip"

TEXT, CHECKPOINT, STATES, PLACES = "text", "checkpoint", "states", "places"
"""The graph's inputs, beside the weights outside the encoder."""
PIECES = ("pieces_ids", "pieces_lengths", "pieces_places")
"""What the graph gives the encoder: the sequences end to end, and each word's place in them."""


class LocalModel(NamedTuple):
    """A `GraphDef`, its `ConfigProto`, two ONNX models, and what joins them.

    The `manifest` maps `outputs` and the `fed` weights to ops, and each `stored` weight to the ops
    that read its values and any scales. Its `probe` is some `ids`, and their float32 `states`.
    """

    graph: bytes
    config: bytes
    encoder: bytes
    overflow: bytes
    manifest: dict[str, Any]


_PARTS = ("graph.pb", "config.pb", "encoder.onnx", "overflow.onnx")


def write_local(version: Path, model: LocalModel) -> None:
    with zipfile.ZipFile(version / LOCAL_FILE, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", json.dumps({"format": FORMAT, **model.manifest}))
        for name, content in zip(_PARTS, model, strict=False):
            archive.writestr(name, content)  # type: ignore[arg-type]


def read_local(version: Path) -> LocalModel | None:
    """Return None if the version has no such file, or one of a later format."""
    if not (version / LOCAL_FILE).is_file():
        return None
    with zipfile.ZipFile(version / LOCAL_FILE) as archive:
        manifest = json.loads(archive.read("manifest.json"))
        if manifest["format"] != FORMAT:
            return None
        graph, config, encoder, overflow = map(archive.read, _PARTS)
        return LocalModel(graph, config, encoder, overflow, manifest)
