import functools
import json
import os
import re
import shutil
import sys

import filelock
import numpy as np
import pytest
import safetensors.numpy

from tfate.cli import main
from tfate.formats import write_records
from tfate.records import Aspect, Record
from tfate.runtime.tensorflow import set_environment

set_environment()
# PyTorch's CUDA build brings Triton, which crashes a process that has imported TensorFlow.
sys.modules.setdefault("triton", None)

HEAVY_FIXTURES = {"benepar_folder", "browser", "checkpoint", "spark_home"}


def pytest_ignore_collect(collection_path, config):
    """The quick tests do not even import a module that is heavy as a whole."""
    if "not heavy" in config.option.markexpr and collection_path.match("test_*.py"):
        return b"\npytestmark = pytest.mark.heavy\n" in collection_path.read_bytes() or None
    return None


def pytest_itemcollected(item):
    if HEAVY_FIXTURES & set(item.fixturenames):
        item.add_marker(pytest.mark.heavy)


MARKED = [
    "The [pizza] came fresh yet the [service] dragged on.",
    "One [hinge] is stiff and the other [hinge] squeaks.",
    "Solid [battery life].",
    "My cousin drove us over on Sunday.",
    "We walked home at ten.",
    "Shady [terrace].",
    "Instead of steam, I got cold [tea].",
    "😍😍 5 of 5, my [tête de veau] was silky",
    "   ## ~~  grandma’s [ramen] is the best",
    "Its [fan] (the rear one)\n\n\u200b whines :(\n",
    "I loved the [fish and chips with peas] and the [wine list].",
    "the [rice] is dry so the [rice] is dry so the [rice] is dry so the [rice] is dry",
]


def unmark(marked):
    """Return the record of a text whose terms stand in square brackets."""
    aspects = []
    for number, match in enumerate(re.finditer(r"\[(.+?)\]", marked)):
        start = match.start() - 2 * number
        aspects.append(Aspect(match[1], start, start + len(match[1])))
    return Record(re.sub(r"[\[\]]", "", marked), tuple(aspects))


RECORDS = [unmark(marked) for marked in MARKED]


def spans(aspects):
    return [(aspect.start, aspect.end) for aspect in aspects]


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Returns the folder that `make` fills, in the first of a run's processes to ask."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder(name, make):
        path, done = shared / name, shared / f"{name}.done"
        with filelock.FileLock(shared / f"{name}.lock"):
            if not done.exists():
                path.mkdir(exist_ok=True)
                make(path)
                done.touch()
        return path

    return folder


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TFATE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def write_tiny_hub(folder):
    letters = "abcdefghijklmnopqrstuvwxyz0123456789"
    words = sorted(set(re.findall("[a-z]{2,}", " ".join(MARKED).lower())))
    keys = ["[PAD]", "[UNK]", *".,'/():~#", *letters, *(f"##{c}" for c in letters), *words]
    (folder / "vocab.txt").write_text("\n".join(keys) + "\n")
    (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": True}))
    table = np.random.default_rng(0).normal(size=(len(keys), 32)).astype(np.float32)
    weights = {"bert.embeddings.word_embeddings.weight": table}
    safetensors.numpy.save_file(weights, folder / "model.safetensors")


@pytest.fixture(scope="session")
def tiny_hub(made_once):
    """A folder laid out as a BERT model, with a random table of 32 columns."""
    return made_once("tiny_hub", write_tiny_hub)


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    """Maps a model family to the folder of a tiny model, that model, and its tokenizer."""
    from tests.tiny_models import write_checkpoint

    @functools.cache
    def write(family):
        folder = tmp_path_factory.mktemp(family)
        return folder, *write_checkpoint(family, folder)

    return write


@pytest.fixture(scope="session")
def labelled(made_once):
    name = "reviews.jsonl"
    return made_once("labelled", lambda folder: write_records(RECORDS, folder / name, None)) / name


@pytest.fixture(scope="session")
def tiny(tiny_hub, labelled):
    """Overrides under which a config learns `RECORDS` by heart within seconds."""
    return [
        f"vectors={json.dumps([{'name': str(tiny_hub), 'scale': 1.0}, {'source': 'shape'}])}",
        *(f"data.{split}={labelled}" for split in ("train", "validation", "test")),
        "model.units=24",
        "model.input_dropout=0.1",
        "model.dropout=0.1",
        "training.epochs=25",
        "training.batch_size=4",
        "training.learning_rate=0.02",
    ]


def train_arguments(config, out, overrides):
    sets = [word for override in overrides for word in ("--set", override)]
    return ["train", "--config", str(config), "--out", str(out), *sets]


@pytest.fixture(scope="session")
def trained(made_once, tiny):
    """The folder of an exported `cl_lstm` that knows `RECORDS` by heart."""

    def train(folder):
        overrides = [*tiny, "text={window: 16, overlap: 8}"]
        assert main(train_arguments("cl_lstm", folder / "cl_lstm", overrides)) == 0

    return made_once("trained", train) / "cl_lstm"


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium, from `$CHROMIUM` or the PATH."""
    names = filter(None, [os.environ.get("CHROMIUM"), "chromium", "google-chrome"])
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
