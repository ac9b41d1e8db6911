"""Files that appear whole or not at all, and the user's cache folder."""

import glob
import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs

BUNDLED = Path(__file__).parents[1] / "data"
"""The files that ship inside the package."""


def cache_dir() -> Path:
    """Return `$TFATE_CACHE`, or the platform's cache folder for tfate. It may not exist yet."""
    return Path(os.environ.get("TFATE_CACHE") or platformdirs.user_cache_dir("tfate"))


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield an unused name beside `path`; what is written there becomes `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        yield draft
        copy_permissions(path, draft)
        draft.replace(path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


def drafts(path: Path) -> list[Path]:
    """Return the unfinished files that `atomic` has beside `path`."""
    found = path.parent.glob(f".{'[0-9a-f]' * 8}.{glob.escape(path.name)}")
    return [each for each in found if each.is_file()]


def copy_permissions(old: Path, new: Path) -> None:
    """Give a file the mode of the one that it will replace, and its owners if that is allowed."""
    if old.is_file() and new.is_file():
        status = old.stat()
        for owners in ((-1, status.st_gid), (status.st_uid, -1)) if hasattr(os, "chown") else ():
            with suppress(OSError):
                os.chown(new, *owners)
        with suppress(PermissionError):  # Some file systems have no modes.
            shutil.copymode(old, new)


def sha256(path: Path) -> str:
    """Return the checksum of a file, in hexadecimal."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest(*values: Any) -> str:
    """Return a short key that changes when any of these JSON values does."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def expand(name: str) -> Path:
    """Return a path from a config, with `~` and `$VARIABLES` expanded."""
    return Path(os.path.expandvars(name)).expanduser()
