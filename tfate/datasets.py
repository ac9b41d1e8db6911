"""The named data sets, and the splits that a training run uses."""

import json
import logging
import os
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from tfate.download import download
from tfate.errors import ConfigError, DataError
from tfate.files import cache_dir, sha256
from tfate.formats import read_records, softproto
from tfate.spans import Record, fingerprint

logger = logging.getLogger(__name__)

SEMEVAL = ("lap14", "res14", "res15", "res16")
NAMES = ("sample", *SEMEVAL, "mams")
SPLITS = ("train", "validation", "test")
HOST = "https://raw.githubusercontent.com"
BUNDLED = Path(__file__).parent / "data"
MAX_HOLDOUT_PERCENT = 15


@dataclass(frozen=True)
class PinnedFile:
    """An entry of the manifest: where a split is published, and what it holds."""

    dataset: str
    split: str
    file: str
    repository: str
    commit: str
    path: str
    sha256: str
    sentences: int
    aspects: int


@dataclass(frozen=True)
class Corpus:
    """The records of a training run, and the SHA-256 of each split that came from a file."""

    train: list[Record]
    validation: list[Record]
    test: list[Record]
    checksums: dict[str, str]


def manifest() -> list[PinnedFile]:
    """Return the files of all the named sets but the bundled sample."""
    return [PinnedFile(**entry) for entry in json.loads((BUNDLED / "manifest.json").read_bytes())]


def named_file(name: str, split: str) -> Path | None:
    """Return the file of a named set's split, or None if the set has no such split.

    It is looked for under `$TFATE_DATA`, then in the cache, and is otherwise downloaded.
    """
    if split not in _splits_of(name):
        return None
    if name == "sample":
        return BUNDLED / "sample" / f"{split}.jsonl"
    pinned = next(entry for entry in manifest() if (entry.dataset, entry.split) == (name, split))
    return _own_copy(pinned) or _cached_copy(pinned)


def read_named(name: str, split: str) -> list[Record]:
    """Return the records of a named set's split: none, if the set has no such split."""
    path = named_file(name, split)
    return list(read_records(path, labelled=True)) if path else []


def evaluation_split(name: str) -> str:
    """Return the split that a named set is scored on: "validation" if it has no "test"."""
    return "test" if "test" in _splits_of(name) else "validation"


def load_corpus(
    *,
    name: str | None = None,
    train: Path | None = None,
    validation: Path | None = None,
    test: Path | None = None,
    holdout: int = 150,
    seed: int = 0,
    trust_offsets: bool = False,
) -> Corpus:
    """Read the splits for a training run.

    With `train`, only the given files are used. Without it they replace splits of the set `name`,
    which is the sample by default. Where that leaves no validation file, `hold_out` makes the
    split. `test` is empty if there is no file for it.
    """
    paths = {"train": train, "validation": validation, "test": test}
    if train is None:
        paths = {split: paths[split] or named_file(name or "sample", split) for split in SPLITS}
    files = {split: path for split, path in paths.items() if path is not None}
    records = {split: _read_split(path, split, trust_offsets) for split, path in files.items()}
    if "validation" not in records:
        records["train"], records["validation"] = hold_out(records["train"], holdout, seed)
        if not _has_aspects(records["train"]):
            raise DataError(
                f"{files['train']}: every text with an aspect was held out for validation. "
                "Label more texts, or give a separate file with --validation."
            )
    checksums = {split: _checksum(path) for split, path in files.items()}
    return Corpus(records["train"], records["validation"], records.get("test", []), checksums)


def hold_out(records: Sequence[Record], size: int, seed: int) -> tuple[list[Record], list[Record]]:
    """Split records into those kept and up to `size` held out, both in their first order.

    At most 15% are held out, and all copies of a text land on the same side.
    """
    room = min(size, len(records) * MAX_HOLDOUT_PERCENT // 100)
    keys = [fingerprint(record.text) for record in records]
    copies = sorted(Counter(keys).items())
    random.Random(seed).shuffle(copies)
    held = set()
    for key, count in copies:
        if count <= room:
            held.add(key)
            room -= count
    return (
        [record for record, key in zip(records, keys, strict=True) if key not in held],
        [record for record, key in zip(records, keys, strict=True) if key in held],
    )


def drop_test_sentences(records: Iterable[Record], names: Iterable[str] = SEMEVAL) -> list[Record]:
    """Return the records whose text is not one that any of the named sets is scored on."""
    unseen = {
        fingerprint(record.text)
        for name in names
        for record in read_named(name, evaluation_split(name))
    }
    return [record for record in records if fingerprint(record.text) not in unseen]


def _splits_of(name: str) -> list[str]:
    if name not in NAMES:
        raise ConfigError(f"There is no data set {name!r}. Choose from {', '.join(NAMES)}.")
    if name == "sample":
        return ["train", "test"]
    return [entry.split for entry in manifest() if entry.dataset == name]


def _own_copy(pinned: PinnedFile) -> Path | None:
    folder = os.environ.get("TFATE_DATA")
    if not folder:
        return None
    path = Path(folder).expanduser() / pinned.file
    if not path.is_file():
        logger.warning("TFATE_DATA is set, but there is no %s. Trying the cache.", path)
        return None
    if sha256(path) != pinned.sha256:
        logger.warning(
            "%s differs from the pinned %s file, so its scores may not compare with others'.",
            path,
            pinned.dataset,
        )
    return path


def _cached_copy(pinned: PinnedFile) -> Path:
    path = cache_dir() / "data" / pinned.file
    if not path.is_file() or sha256(path) != pinned.sha256:
        url = f"{HOST}/{pinned.repository}/{pinned.commit}/{quote(pinned.path)}"
        logger.info("Downloading the %s split of %s to %s", pinned.split, pinned.dataset, path)
        remedy = (
            f"Try again, or fetch it some other way, save it as FOLDER/{pinned.file} and set "
            "TFATE_DATA=FOLDER. --data sample needs no download."
        )
        download(url, path, pinned.sha256, remedy=remedy)
    return path


def _read_split(path: Path, split: str, trust_offsets: bool) -> list[Record]:
    if str(path) == "-" or path.is_fifo():
        raise DataError(f"{path}: {split} data is read twice, to checksum it. Save it to a file.")
    records = list(read_records(path, labelled=True, trust_offsets=trust_offsets))
    if split == "test":
        return records
    if not records:
        raise DataError(f"{path}: the {split} file is empty. Give a file of labelled texts.")
    if not _has_aspects(records):
        raise DataError(
            f"{path}: no text in the {split} file has an aspect. Label the terms in it, "
            "or give another file."
        )
    return records


def _checksum(path: Path) -> str:
    files = [path / name for name in softproto.FILES] if softproto.holds(path) else [path]
    return " ".join(map(sha256, files))


def _has_aspects(records: Iterable[Record]) -> bool:
    return any(record.aspects for record in records)
